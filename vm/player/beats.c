// Keeps several players in step. A leader sends beats, which say what it is playing and how far in it is.
#include "state.h"

enum {
    BEAT_PAUSE = VVM_SECOND / 4,
    LEADER_SILENCE = 3 * VVM_SECOND, // After this a follower plays its own list again.
    MOST_SLEW = 250,                 // Microseconds a beat, which is ten times what two crystals drift apart by.
    LEAST_JUMP = VVM_SECOND / 2,
};
#define UNKNOWN_TIME UINT32_MAX
#define LONGEST_TIME ((uint64_t)1 << 52) // Microseconds, or ticks, that a double still counts exactly.

static void send_beat(vvm_player *player) {
    const vvm_deck *deck = player->front;
    const vvm_entry *entry = deck->machine ? vvm_store_find_id(player, deck->id) : NULL;
    uint8_t bytes[VVM_BEAT_BYTES];
    vvm_message beat = {.bytes = bytes, .room = sizeof bytes};
    vvm_player_read_clock(player);
    vvm_message_start(&beat, VVM_BEAT, 0);
    vvm_message_put(&beat, (uint64_t)(player->now - deck->origin), 8);
    vvm_message_put(&beat, deck->ticks, 8);
    vvm_message_put(&beat, player->knows_time ? vvm_player_day_milliseconds(player) : UNKNOWN_TIME, 4);
    vvm_message_put_text(&beat, entry ? entry->name : "");
    vvm_message_send(&beat, player->board->write_followers, player->board->user);
    player->beat_due = player->now + BEAT_PAUSE;
}

// A beat can only come late, which makes the leader seem behind. So a deck catches up at once, but drops back slowly.
static void keep_time(vvm_player *player, vvm_deck *deck, int64_t elapsed, uint64_t ticks) {
    const int64_t ahead = player->now - deck->origin - elapsed;
    const bool jumps = ahead > LEAST_JUMP || ahead < -LEAST_JUMP;
    const int64_t change = jumps || ahead < MOST_SLEW ? ahead : MOST_SLEW;
    deck->origin += change;
    deck->due = jumps ? player->now : deck->due + change;
    if (jumps)
        deck->slot = (int64_t)((double)elapsed * deck->rate / VVM_SECOND) - 1;
    if (deck->ticks + 1 < ticks || deck->ticks > ticks + 1)
        deck->ticks = ticks;
}

static void follow_beat(vvm_player *player, vvm_message *beat) {
    const vvm_message_head head = vvm_message_head_of(beat);
    const uint64_t elapsed = vvm_message_get(beat, 8), ticks = vvm_message_get(beat, 8);
    const uint32_t time = (uint32_t)vvm_message_get(beat, 4);
    const char *name = vvm_message_get_text(beat);
    if (head.protocol != VVM_PROTOCOL || head.kind != VVM_BEAT || beat->failed || (elapsed | ticks) >= LONGEST_TIME)
        return;
    if (time != UNKNOWN_TIME)
        vvm_player_set_time(player, time);
    vvm_entry *entry = vvm_store_find(player, name);
    if (*name && (!entry || entry->fault))
        return;
    vvm_player_read_clock(player);
    const int64_t heard = player->now;
    const unsigned playing = player->front->machine ? player->front->id : 0, wanted = *name ? entry->id : 0;
    if (playing != wanted && heard < player->held_until)
        return;
    player->following_until = heard + LEADER_SILENCE;
    if (!wanted)
        vvm_list_go_dark(player);
    else if (!vvm_list_play(player, entry, true).refusal)
        keep_time(player, player->front, (int64_t)elapsed + (player->now - heard), ticks);
}

void vvm_beats_run(vvm_player *player) {
    const vvm_board *board = player->board;
    uint8_t bytes[2 * VVM_BEAT_BYTES];
    const size_t count = board->read_leader ? board->read_leader(board->user, bytes, sizeof bytes) : 0;
    for (size_t i = 0; i < count; i++)
        if (vvm_message_receive(&player->beat, bytes[i]))
            follow_beat(player, &player->beat);
    if (board->write_followers && player->now >= player->beat_due)
        send_beat(player);
}
