// Takes an image into the back deck while the front one plays. It is verified, timed and stored before it is shown, so
// a bad one never reaches the storage or the lights.
#include "state.h"

vvm_verdict vvm_upload_begin(vvm_player *player, vvm_message *request, vvm_message *reply) {
    (void)reply;
    const uint32_t bytes = (uint32_t)vvm_message_get(request, 4);
    const size_t name_start = request->at;
    const char *name = vvm_message_get_text(request);
    const size_t name_bytes = request->at - name_start;
    if (request->failed || !bytes || !*name || name_bytes > VVM_NAME_BYTES)
        return VVM_VERDICT(MALFORMED);
    if (bytes > player->deck_bytes)
        return VVM_VERDICT_OVER(NO_MEMORY, bytes, (uint32_t)player->deck_bytes);
    const vvm_verdict verdict = vvm_store_check_room(player, name, bytes);
    if (verdict.refusal)
        return verdict;
    vvm_decks_clear_back(player);
    VVM_CLEAR(&player->upload, sizeof player->upload);
    VVM_COPY(player->upload.name, name, name_bytes);
    player->upload.bytes = bytes;
    return verdict;
}

vvm_verdict vvm_upload_data(vvm_player *player, vvm_message *request, vvm_message *reply) {
    (void)reply;
    const uint32_t offset = (uint32_t)vvm_message_get(request, 4);
    const size_t count = request->length - request->at;
    if (request->failed || !player->upload.bytes || offset != player->upload.received ||
        count > player->upload.bytes - offset)
        return VVM_VERDICT(OUT_OF_ORDER);
    VVM_COPY(player->back->memory + offset, request->bytes + request->at, count);
    player->upload.received += (uint32_t)count;
    return VVM_VERDICT(DONE);
}

static bool stays_unseen(const vvm_player *player, unsigned flags) {
    return flags & VVM_UPLOAD_UNSEEN && !(player->front->machine && player->front->id == player->back->id);
}

// The trial moves the machine's states on, so it is prepared again afterwards.
static vvm_verdict admit(vvm_player *player, uint32_t bytes, unsigned flags) {
    vvm_deck *deck = player->back;
    vvm_verdict verdict = vvm_decks_prepare(player, bytes, flags);
    if (verdict.refusal || (verdict = vvm_decks_try(player)).refusal ||
        (verdict = vvm_decks_prepare(player, bytes, flags)).refusal ||
        (verdict = vvm_store_check_room(player, player->upload.name, bytes)).refusal)
        return verdict;
    vvm_entry *entry = vvm_store_add(player, player->upload.name, deck->memory, bytes);
    if (!entry)
        return VVM_VERDICT(STORAGE_FAILED);
    entry->layout = flags & VVM_UPLOAD_LAYOUT;
    deck->id = entry->id;
    if (!stays_unseen(player, flags))
        player->catalogue.playing = entry->id;
    vvm_settings_apply(player, entry->id, flags & VVM_UPLOAD_FRESH ? NULL : deck->machine);
    return vvm_store_save(player);
}

vvm_verdict vvm_upload_end(vvm_player *player, vvm_message *request, vvm_message *reply) {
    const unsigned flags = (unsigned)vvm_message_get(request, 1);
    const uint32_t bytes = player->upload.bytes;
    if (request->failed || !bytes || player->upload.received != bytes)
        return VVM_VERDICT(OUT_OF_ORDER);
    const vvm_verdict verdict = admit(player, bytes, flags);
    if (verdict.refusal) {
        vvm_decks_clear_back(player);
        return verdict;
    }
    vvm_message_put(reply, player->frame_microseconds, 4);
    player->upload.bytes = 0;
    if (stays_unseen(player, flags)) // It waits in the back deck, where its controls can be set.
        return verdict;
    vvm_deck *edit = player->back;
    const vvm_deck old = *player->front;
    const bool carries_on = old.machine && old.id == edit->id && !(flags & VVM_UPLOAD_FRESH);
    if (carries_on)
        vvm_inherit(edit->machine, old.machine);
    edit->was_asked_for = true;
    vvm_decks_swap(player, 0);
    if (carries_on) {
        edit->origin = old.origin;
        edit->ticks = old.ticks;
        edit->slot = old.slot < 0 ? old.slot : (int64_t)((double)old.slot * (edit->rate / old.rate));
    }
    return verdict;
}
