// Plays a song ahead of time for a page: its sound as FLAC, and what each tick hears of it.
#include "runtime/audio/master.h"
#include "runtime/engine/timeline.h"
#include "runtime/engine/transport.h"
#include "runtime/media/sound.h"
#include "runtime/web/parts.h"

enum { LONGEST_SECONDS = 600, MOST_BYTES = 256 << 20 };

typedef struct {
    const ir_graph *graph;
    web_song *song;
    audio_engine *listener, *player;
    const char *fault;
} baking;

static size_t beam_bytes(const ir_media *media) {
    return media->kind == IR_MEDIA_BEAM ? sizeof(float) * IR_MEDIA_CHANNELS * media->view.width * media->view.height
                                        : 0;
}

static void bake_ticks(const baking *job) {
    const ir_graph *graph = job->graph;
    double *values = ARENA_NEW(&graph->ws->memory, double, graph->input_slots);
    for (uint32_t tick = 0; tick < job->song->ticks; tick++) {
        audio_advance(job->listener, tick / graph->output.sim_rate, values);
        VEC_EACH (input, graph->inputs)
            if (transport_is_heard(input))
                text_append(&job->song->inputs, &(float){(float)values[input->slot]}, sizeof(float));
        for (uint32_t i = 0; i < graph->media.count; i++)
            if (beam_bytes(&graph->media.items[i]))
                text_append(&job->song->beams[i], audio_beam(job->listener, i).texels,
                            beam_bytes(&graph->media.items[i]));
    }
}

static void bake(void *argument) {
    baking *job = argument;
    arena *memory = &job->graph->ws->memory;
    bake_ticks(job);
    if (!job->graph->tracks.count)
        return;
    const size_t frames = (size_t)llround(job->song->seconds * IR_SAMPLE_RATE);
    float *stereo = ARENA_NEW(memory, float, 2 * frames);
    master *mix = ARENA_NEW(memory, master, 1);
    master_start(mix, job->player);
    master_render(mix, stereo, frames);
    job->fault = sound_to_flac(stereo, frames, &job->song->flac);
}

bool web_bake_song(play_program *program, web_song *out) {
    const ir_graph *graph = program->graph;
    arena *memory = &program->ws.memory;
    *out = (web_song){
        .flac.memory = memory, .inputs.memory = memory, .beams = ARENA_NEW(memory, text, graph->media.count)};
    size_t tick_bytes = 0;
    VEC_EACH (input, graph->inputs)
        tick_bytes += transport_is_heard(input) ? sizeof(float) : 0;
    for (uint32_t i = 0; i < graph->media.count; i++) {
        out->beams[i].memory = memory;
        tick_bytes += beam_bytes(&graph->media.items[i]);
    }
    if (!tick_bytes && !graph->tracks.count)
        return true;
    out->seconds = timeline_length(graph);
    const double ticks = ceil(out->seconds * program->sim_rate - 1e-9);
    if (out->seconds > LONGEST_SECONDS || ticks * (double)tick_bytes > MOST_BYTES)
        diag_limit(&program->ws, (volta_span){0},
                   "a page may hold %d seconds of a song, and %d MiB of what its picture reads of it", LONGEST_SECONDS,
                   MOST_BYTES >> 20);
    out->ticks = (uint32_t)ticks;

    baking job = {graph, out, audio_open(graph, 0), audio_open(graph, 0), NULL};
    const bool baked = job.listener && job.player && arena_guard(memory, bake, &job);
    audio_close(job.listener);
    audio_close(job.player);
    memory->exhausted |= !baked;
    if (job.fault)
        diag_error(&program->ws, (volta_span){0}, "write", "cannot encode the page's sound: %s", job.fault);
    return baked && !job.fault;
}
