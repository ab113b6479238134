// Lays the player out in its memory, keeps its clock, and runs its parts in turn.
#include "state.h"

enum {
    PLAYER_ALIGNMENT = 8,
    LEAST_DECK_BYTES = 2048,
    MOST_LIGHTS = 1 << 20,
    READS_A_RUN = 64, // So that a host which never pauses cannot stop the show.
    LATE_FACTOR = 4,  // The first frame also fills the caches, so it may take longer than the limit.
};

static bool is_valid_board(const vvm_board *board) {
    const vvm_layer *layer = &board->layer;
    const uint64_t lights = (uint64_t)layer->width * layer->height * layer->depth;
    return board->name && board->microseconds && board->show && board->read && board->write && board->load &&
           board->store && board->read_buffer_bytes >= VVM_LEAST_READ_BUFFER && board->blocks >= VVM_LEAST_BLOCKS &&
           board->blocks <= VVM_MOST_BLOCKS && lights && lights <= MOST_LIGHTS && layer->channels &&
           layer->channels <= sizeof layer->order && (board->wire.bytes == 1 || board->wire.bytes == 2);
}

static size_t rounded_up(size_t bytes) { return (bytes + PLAYER_ALIGNMENT - 1) / PLAYER_ALIGNMENT * PLAYER_ALIGNMENT; }

vvm_player *vvm_player_start(const vvm_board *board, void *memory, size_t bytes) {
    if (!memory || !is_valid_board(board))
        return NULL;
    const size_t light_bytes = (size_t)board->layer.channels * board->wire.bytes;
    const size_t frame_bytes = rounded_up((vvm_layer_lights(&board->layer) + VVM_SPARE_LIGHTS) * light_bytes);
    const size_t skipped = -(uintptr_t)memory % PLAYER_ALIGNMENT, player_bytes = rounded_up(sizeof(vvm_player));
    const size_t own = player_bytes + (board->samples_a_second ? rounded_up(sizeof(vvm_microphone)) : 0);
    const size_t fixed = skipped + own + 2 * frame_bytes;
    if (bytes < fixed + (size_t)2 * LEAST_DECK_BYTES)
        return NULL;
    uint8_t *const start = (uint8_t *)memory + skipped;
    vvm_player *player = VVM_CLEAR(start, own);
    player->board = board;
    player->sample_bytes = vvm_layer_lights(&board->layer) * light_bytes;
    player->deck_bytes = (bytes - fixed) / 2 / PLAYER_ALIGNMENT * PLAYER_ALIGNMENT;
    for (size_t i = 0; i < 2; i++) {
        player->samples[i] = start + own + i * frame_bytes;
        player->decks[i].memory = start + own + 2 * frame_bytes + i * player->deck_bytes;
    }
    if (board->samples_a_second) {
        player->microphone = (vvm_microphone *)(start + player_bytes);
        vvm_microphone_start(player->microphone, board->samples_a_second);
    }
    player->front = &player->decks[0];
    player->back = &player->decks[1];
    player->request = (vvm_message){.bytes = player->request_bytes, .room = sizeof player->request_bytes};
    player->reply = (vvm_message){.bytes = player->reply_bytes, .room = sizeof player->reply_bytes};
    player->beat = (vvm_message){.bytes = player->beat_bytes, .room = sizeof player->beat_bytes};
    player->last_reading = board->microseconds(board->user);

    vvm_store_open(player);
    vvm_entry *first = vvm_store_find_id(player, player->catalogue.playing);
    if (first)
        vvm_list_play(player, first, false);
    return player;
}

void vvm_player_read_clock(vvm_player *player) {
    const uint32_t reading = player->board->microseconds(player->board->user);
    player->now += reading - player->last_reading;
    player->last_reading = reading;
}

uint32_t vvm_player_day_milliseconds(const vvm_player *player) {
    return (uint32_t)((uint64_t)(player->now - player->midnight) / VVM_MILLISECOND % VVM_DAY_MILLISECONDS);
}

void vvm_player_set_time(vvm_player *player, uint32_t milliseconds) {
    vvm_player_read_clock(player);
    player->midnight = player->now - (int64_t)milliseconds * VVM_MILLISECOND;
    player->knows_time = true;
}

static void read_requests(vvm_player *player) {
    const vvm_board *board = player->board;
    uint8_t bytes[32];
    for (size_t reads = 0, count; reads < READS_A_RUN && (count = board->read(board->user, bytes, sizeof bytes));
         reads++)
        for (size_t i = 0; i < count; i++)
            if (vvm_message_receive(&player->request, bytes[i]))
                vvm_requests_answer(player);
}

void vvm_player_run(vvm_player *player) {
    vvm_player_read_clock(player);
    read_requests(player);
    vvm_beats_run(player);
    vvm_list_advance(player);
    vvm_decks_show_if_due(player);
    if (player->save_due && player->now >= player->save_due)
        vvm_store_save(player);
}

void vvm_player_watch(vvm_player *player) {
    const vvm_board *board = player->board;
    if (player->is_drawing &&
        (board->microseconds(board->user) - player->draw_start) / LATE_FACTOR > vvm_board_frame_limit(board))
        player->cancel = true;
}

bool vvm_player_play(vvm_player *player, const char *name) {
    vvm_entry *entry = name ? vvm_store_find(player, name) : NULL;
    vvm_store_save_soon(player);
    return name ? entry && !vvm_list_play(player, entry, true).refusal : vvm_list_play_after(player, player->last_id);
}

bool vvm_player_set(vvm_player *player, const char *control, const double *values, unsigned count) {
    return !vvm_settings_change(player, player->front, control, values, count).refusal;
}

bool vvm_player_note(vvm_player *player, const char *track, uint8_t midi, uint8_t velocity) {
    bool is_followed = false;
    for (size_t i = 0; i < 2; i++)
        is_followed |= player->decks[i].machine && vvm_note(player->decks[i].machine, track, midi, velocity);
    return is_followed;
}

void vvm_player_hear(vvm_player *player, const int16_t *samples, size_t count) {
    if (player->microphone)
        vvm_microphone_hear(player->microphone, samples, count);
}
