// Keeps the song's place. Sound is always made in whole blocks counted from the start, so the samples do not depend
// on how a host divides up its requests.
#include "runtime/audio/engine_state.h"

#include <stdlib.h>

static void set_up(void *argument) {
    audio_engine *engine = argument;
    const ir_graph *graph = engine->graph;
    arena *memory = &engine->ws.memory;
    engine->tracks = ARENA_NEW(memory, track, graph->tracks.count);
    for (uint32_t i = 0; i < graph->tracks.count; i++)
        track_open(&engine->tracks[i], &engine->ws, graph, i, engine->first_sample);
    engine->listeners = followers_open(memory, graph, engine->tracks);
    engine->readers = bridges_open(&engine->ws, graph, engine->listeners.blocks, engine->first_sample);
}

audio_engine *audio_open(const ir_graph *graph, double start) {
    audio_engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    engine->graph = graph;
    engine->sim_rate = graph->output.sim_rate;
    engine->start = start;
    engine->first_sample = audio_samples(start);
    engine->bank = calloc(1, sizeof *engine->bank);
    if (engine->bank && arena_guard(&engine->ws.memory, set_up, engine))
        return engine;
    audio_close(engine);
    return NULL;
}

static void make_block(audio_engine *engine) {
    if (!engine->bank->filled)
        waves_fill(engine->bank);
    for (uint32_t i = 0; i < engine->graph->tracks.count; i++)
        track_play(&engine->tracks[i], engine->bank, engine->first_sample + engine->made);
    followers_listen(&engine->listeners, engine->first_sample + engine->made);
    bridges_listen(&engine->readers);
    engine->made += AUDIO_BLOCK;
}

// How far the host is into the last block made.
static size_t heard_of_block(const audio_engine *engine) {
    return (size_t)(engine->heard + AUDIO_BLOCK - engine->made);
}

static void play_to(audio_engine *engine, int64_t sample) {
    if (!engine->listeners.all.count && !engine->readers.need_sound)
        return;
    engine->heard = sample > engine->heard ? sample : engine->heard;
    while (engine->made < engine->heard)
        make_block(engine);
}

static void report(const audio_engine *engine, double *inputs) {
    followers_report(&engine->listeners, heard_of_block(engine), inputs);
    bridges_report(&engine->readers, inputs);
}

void audio_advance(audio_engine *engine, double elapsed, double *inputs) {
    // The bridges see every tick, drawn or not, so that no value depends on which ones a host draws.
    bool holds = engine->listeners.held.changing.count;
    for (; engine->readers.any || holds; engine->next_tick++) {
        int64_t sample = audio_samples((double)engine->next_tick / engine->sim_rate);
        if (sample > audio_samples(elapsed))
            break;
        play_to(engine, sample);
        engine->last_tick = sample;
        bridges_tick(&engine->readers, engine->first_sample + sample, (size_t)(engine->made - engine->heard));
        if (!holds)
            continue;
        report(engine, inputs);
        double tick = (double)engine->next_tick, time = engine->start + tick / engine->sim_rate;
        followers_hold(&engine->listeners, (ir_moment){tick, time, 1 / engine->sim_rate}, inputs);
    }
    play_to(engine, audio_samples(elapsed));
    report(engine, inputs);
}

ir_feed audio_beam(const audio_engine *engine, uint32_t media) {
    return (ir_feed){engine->readers.beams[media].texels, engine->readers.beams[media].serial};
}

bool audio_has_stolen(const audio_engine *engine, uint32_t bridge) {
    const watcher *notes = &engine->readers.all[bridge].notes;
    return notes->stole && notes->bridge.kind == IR_BRIDGE_NOTES;
}

void audio_render(audio_engine *engine, float *stereo, size_t frames) {
    for (size_t frame = 0; frame < frames; frame++, engine->heard++) {
        if (engine->heard == engine->made)
            make_block(engine);
        double left = 0, right = 0;
        for (uint32_t i = 0; i < engine->graph->tracks.count; i++) {
            const track *player = &engine->tracks[i];
            if (engine->solo && engine->solo != player)
                continue;
            double sample = player->output.samples[heard_of_block(engine)];
            double side = player->side.samples[heard_of_block(engine)];
            left += (sample + side) * player->left;
            right += (sample - side) * player->right;
        }
        stereo[2 * frame] = (float)left;
        stereo[2 * frame + 1] = (float)right;
    }
}

void audio_solo(audio_engine *engine, uint32_t index) { engine->solo = &engine->tracks[index]; }

void audio_end_at(audio_engine *engine, double seconds) {
    for (uint32_t i = 0; i < engine->graph->tracks.count; i++)
        engine->tracks[i].notes.song_end = audio_samples(seconds);
    for (uint32_t i = 0; i < engine->graph->bridges.count; i++)
        engine->readers.all[i].notes.notes.song_end = audio_samples(seconds);
}

void audio_close(audio_engine *engine) {
    if (!engine)
        return;
    arena_release(&engine->ws.memory);
    free(engine->bank);
    free(engine);
}
