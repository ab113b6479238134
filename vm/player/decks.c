// Prepares effects, draws them on time, and mixes two of them during a fade.
#include "state.h"

enum { USUAL_RATE = 60, MOST_RATE = 1000, TRIAL_FRAMES = 3, DARK_PAUSE = 50 * VVM_MILLISECOND, WHOLE_SHARE = 1 << 15 };

void vvm_decks_clear_back(vvm_player *player) {
    *player->back = (vvm_deck){.memory = player->back->memory};
    player->fade_end = 0;
    player->upload.bytes = 0;
}

static vvm_verdict verdict_of(vvm_status status) {
    return (vvm_verdict){.refusal = status ? VVM_REFUSAL_BAD_IMAGE : VVM_REFUSAL_DONE, .status = status};
}

static uint32_t at_most_32_bits(uint64_t number) { return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX; }

// A fade mixes linear light, so the layer always has 16 bits.
vvm_verdict vvm_decks_prepare(vvm_player *player, uint32_t bytes, unsigned layout) {
    const bool has_own_size = layout & VVM_UPLOAD_OWN_SIZE;
    const vvm_board *board = player->board;
    vvm_deck *deck = player->back;
    vvm_info info;
    vvm_needs needs;
    deck->machine = NULL;
    vvm_status status = vvm_verify(deck->memory, bytes, &info);
    if (status)
        return verdict_of(status);
    vvm_config config = {.externs = board->externs,
                         .extern_count = board->extern_count,
                         .budget = board->budget,
                         .cancel = &player->cancel};
    config.layer = (vvm_layer){.width = has_own_size ? info.width : board->layer.width,
                               .height = has_own_size ? info.height : board->layer.height,
                               .depth = has_own_size ? info.depth : board->layer.depth,
                               .bytes = 2,
                               .channels = board->layer.channels};
    VVM_COPY(config.layer.order, board->layer.order, sizeof config.layer.order);
    const uint32_t lights = vvm_layer_lights(&board->layer),
                   spare = info.depth < VVM_SPARE_LIGHTS ? info.depth : VVM_SPARE_LIGHTS;
    const uint64_t pixels = (uint64_t)info.width * info.height * info.depth;
    if (has_own_size && pixels >= lights + spare)
        return VVM_VERDICT_OVER(TOO_MANY_LIGHTS, at_most_32_bits(pixels), lights);
    status =
        vvm_prepare(deck->memory, bytes, &config, deck->memory + bytes, player->deck_bytes - bytes, &deck->machine);
    if (status == VVM_OUT_OF_MEMORY && !vvm_measure(deck->memory, bytes, &config, &needs))
        return VVM_VERDICT_OVER(NO_MEMORY, at_most_32_bits(needs.least + bytes), at_most_32_bits(player->deck_bytes));
    if (status)
        return verdict_of(status);
    vvm_listener_start(&deck->listener, deck->machine);
    vvm_play_song(deck->machine, &deck->song);
    deck->is_serpentine = has_own_size ? layout & VVM_UPLOAD_SERPENTINE : board->wire.serpentine;
    deck->rate = info.sim_rate >= 1 && info.sim_rate <= MOST_RATE ? info.sim_rate : USUAL_RATE;
    deck->slot = -1;
    deck->ticks = 0;
    deck->time_input = vvm_find_input(deck->machine, "timeOfDay");
    deck->reads_time_of_day = vvm_find_input(deck->machine, VVM_TIME_OF_DAY) >= 0;
    return VVM_VERDICT(DONE);
}

// Draws the frame of a later slot. Returns false if that was cancelled. As on a desktop, time moves in whole ticks.
static bool step(vvm_player *player, vvm_deck *deck, int64_t slot) {
    const double passed = (double)(slot - deck->slot) / deck->rate, dt = passed < 1 ? passed : 1;
    if (player->knows_time && deck->time_input >= 0)
        vvm_set_input(deck->machine, deck->time_input, vvm_player_day_milliseconds(player) / 3.6e6);
    if (player->knows_time && deck->reads_time_of_day)
        vvm_set_time_of_day(deck->machine, vvm_player_day_milliseconds(player) / 1e3, (double)slot / deck->rate);
    vvm_player_read_clock(player);
    const int64_t start = player->now;
    if (player->microphone)
        vvm_listener_update(&deck->listener, player->microphone, deck->machine, (uint32_t)(dt * VVM_SECOND + 0.5));
    player->draw_start = player->last_reading;
    player->cancel = false;
    player->is_drawing = true;
    const bool is_whole = vvm_step(deck->machine, (double)deck->ticks, (double)slot / deck->rate, dt);
    player->is_drawing = false;
    vvm_player_read_clock(player);
    player->frame_microseconds = (uint32_t)(player->now - start);
    deck->slot = slot;
    deck->ticks += is_whole;
    deck->lost_frames = is_whole ? 0 : (uint8_t)(deck->lost_frames + 1);
    return is_whole;
}

// The first frame fills the caches, so it does not count.
vvm_verdict vvm_decks_try(vvm_player *player) {
    const uint32_t limit = vvm_board_frame_limit(player->board);
    for (int64_t slot = 0; slot < TRIAL_FRAMES; slot++) {
        if (!step(player, player->back, slot))
            break;
        if (slot && player->frame_microseconds <= limit)
            return VVM_VERDICT(DONE);
    }
    return VVM_VERDICT_OVER(TOO_SLOW, player->frame_microseconds, limit);
}

// Two pictures can be mixed only if their pixels are the same lights.
static bool can_mix(const vvm_deck *one, const vvm_deck *other) {
    if (!one->machine || !other->machine)
        return true;
    const vvm_layer *a = vvm_layer_of(one->machine), *b = vvm_layer_of(other->machine);
    return one->is_serpentine == other->is_serpentine && a->width == b->width && a->height == b->height &&
           a->depth == b->depth;
}

void vvm_decks_swap(vvm_player *player, uint32_t fade_milliseconds) {
    vvm_deck *coming = player->back;
    player->back = player->front;
    player->front = coming;
    vvm_player_read_clock(player);
    coming->origin = coming->turn_start = coming->due = player->fade_start = player->now;
    player->fade_end = player->now + (int64_t)fade_milliseconds * VVM_MILLISECOND;
    player->beat_due = player->dark_due = player->now;
    player->catalogue.playing = coming->machine ? coming->id : 0;
    player->last_id = coming->machine ? coming->id : player->last_id;
    if (!fade_milliseconds || !can_mix(coming, player->back))
        vvm_decks_clear_back(player);
}

// Brings a deck's layer up to the time, if a tick has passed. Returns false if the layer holds no whole frame.
static bool draw(vvm_player *player, vvm_deck *deck, bool must_redraw) {
    int64_t slot = (int64_t)((double)(player->now - deck->origin) * deck->rate / VVM_SECOND);
    if (slot <= deck->slot && !must_redraw)
        return true;
    slot = deck->slot < 0 ? 0 : slot > deck->slot ? slot : deck->slot + 1;
    deck->due = deck->origin + (int64_t)((double)(slot + 1) * VVM_SECOND / deck->rate) + 1;
    return step(player, deck, slot);
}

static void mix_into(const vvm_layer *into, const vvm_layer *other, int32_t share) {
    for (size_t row = 0; row < (size_t)into->height * into->depth; row++) {
        uint16_t *to = (uint16_t *)((uint8_t *)into->pixels + row * into->stride);
        const uint16_t *from = (const uint16_t *)((const uint8_t *)other->pixels + row * other->stride);
        for (size_t i = 0; i < (size_t)into->width * into->channels; i++)
            to[i] = (uint16_t)((to[i] * share + from[i] * (WHOLE_SHARE - share)) / WHOLE_SHARE);
    }
}

// `deck` is NULL for darkness. `share` dims it, from WHOLE_SHARE.
static void send(vvm_player *player, const vvm_deck *deck, int32_t share) {
    const vvm_board *board = player->board;
    uint8_t *samples = player->samples[player->frames % 2];
    size_t written = 0;
    if (deck) {
        const vvm_layer *layer = vvm_layer_of(deck->machine);
        vvm_wire wire = board->wire;
        wire.serpentine = deck->is_serpentine;
        const uint32_t brightness = (uint32_t)wire.brightness * player->catalogue.brightness / UINT16_MAX;
        wire.brightness = (uint16_t)(brightness * (uint32_t)share / WHOLE_SHARE);
        vvm_correct(layer, &wire, player->frames, samples);
        written = (size_t)vvm_layer_lights(layer) * layer->channels * wire.bytes;
    }
    if (written < player->sample_bytes)
        VVM_CLEAR(samples + written, player->sample_bytes - written);
    player->frames++;
    board->show(board->user, samples, player->sample_bytes);
}

void vvm_decks_show_if_due(vvm_player *player) {
    if (player->fade_end && player->now >= player->fade_end)
        vvm_decks_clear_back(player);
    vvm_deck *front = player->front, *fading = player->fade_end && player->back->machine ? player->back : NULL;
    vvm_deck *lead = front->machine ? front : fading;
    if (player->now < (lead ? lead->due : player->dark_due))
        return;
    player->dark_due = player->now + DARK_PAUSE;
    int32_t share = WHOLE_SHARE; // The front deck's.
    if (player->fade_end)
        share = (int32_t)((player->now - player->fade_start) * WHOLE_SHARE / (player->fade_end - player->fade_start));
    if (fading && fading != lead && !draw(player, fading, false)) {
        vvm_decks_clear_back(player);
        return;
    }
    if (lead && !draw(player, lead, true))
        return;
    if (fading && fading != lead)
        mix_into(vvm_layer_of(front->machine), vvm_layer_of(fading->machine), share);
    send(player, lead, lead != front ? WHOLE_SHARE - share : fading ? WHOLE_SHARE : share);
}
