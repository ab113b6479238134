// Chooses the effect to play: each in turn for its length, within its hours.
#include "state.h"

// An entry that cannot be read leaves the front deck playing.
vvm_verdict vvm_list_play(vvm_player *player, vvm_entry *entry, bool was_asked_for) {
    vvm_deck *deck = player->front;
    if (deck->machine && deck->id == entry->id) {
        deck->turn_start = player->now;
        deck->was_asked_for = was_asked_for;
        return VVM_VERDICT(DONE);
    }
    deck = player->back;
    vvm_decks_clear_back(player);
    vvm_verdict verdict = VVM_VERDICT(STORAGE_FAILED);
    if (entry->bytes > player->deck_bytes)
        verdict = VVM_VERDICT_OVER(NO_MEMORY, entry->bytes, (uint32_t)player->deck_bytes);
    else if (vvm_store_read(player, entry->id, deck->memory, entry->bytes))
        verdict = vvm_decks_prepare(player, entry->bytes, entry->layout);
    entry->fault = (uint8_t)verdict.refusal;
    if (verdict.refusal)
        return verdict;
    deck->id = entry->id;
    deck->was_asked_for = was_asked_for;
    vvm_settings_apply(player, entry->id, deck->machine);
    vvm_decks_swap(player, entry->fade_milliseconds);
    return verdict;
}

void vvm_list_go_dark(vvm_player *player) {
    if (!player->front->machine)
        return;
    const vvm_entry *going = vvm_store_find_id(player, player->front->id);
    vvm_decks_clear_back(player);
    vvm_decks_swap(player, going ? going->fade_milliseconds : 0);
}

// A player that has not been told the time takes every hour to be right, so that a power cut does not leave it dark.
static bool is_in_hours(const vvm_player *player, const vvm_entry *entry) {
    if (entry->from == entry->until || !player->knows_time)
        return true;
    const uint32_t minute = vvm_player_day_milliseconds(player) / 60000;
    return entry->from < entry->until ? minute >= entry->from && minute < entry->until
                                      : minute >= entry->from || minute < entry->until;
}

static bool has_turns(const vvm_entry *entry) { return entry->milliseconds && !entry->fault; }

// If no entry has turns, any will do.
bool vvm_list_play_after(vvm_player *player, unsigned id) {
    vvm_catalogue *catalogue = &player->catalogue;
    const vvm_entry *last = vvm_store_find_id(player, id);
    bool is_a_list = false;
    for (unsigned i = 0; i < catalogue->count; i++)
        is_a_list |= has_turns(&catalogue->entries[i]);
    for (unsigned i = 0, first = last ? (unsigned)(last - catalogue->entries) + 1 : 0; i < catalogue->count; i++) {
        vvm_entry *entry = &catalogue->entries[(first + i) % catalogue->count];
        if ((is_a_list ? has_turns(entry) : !entry->fault) && is_in_hours(player, entry) &&
            !vvm_list_play(player, entry, false).refusal)
            return true;
    }
    vvm_list_go_dark(player);
    return false;
}

void vvm_list_advance(vvm_player *player) {
    const vvm_deck *deck = player->front;
    if (player->now < player->held_until || player->now < player->following_until || player->fade_end)
        return;
    const vvm_entry *entry = deck->machine ? vvm_store_find_id(player, deck->id) : NULL;
    const bool goes_on =
        entry && (deck->was_asked_for || is_in_hours(player, entry)) &&
        (!entry->milliseconds || player->now - deck->turn_start < (int64_t)entry->milliseconds * VVM_MILLISECOND);
    if (!goes_on)
        vvm_list_play_after(player, player->last_id);
}
