#include "runtime/engine/transport.h"

#include <string.h>

enum { LONGEST_STRIDE = 1024 }; // Ticks of sound played in one call, so that the caller can show progress.

static ir_feed feed(void *user, uint32_t index) {
    play_transport *transport = user;
    const ir_media *media = &transport->program->graph->media.items[index];
    if (media->kind == IR_MEDIA_BEAM)
        return audio_beam(transport->audio, index);
    if (media->kind == IR_MEDIA_FILM)
        return films_show(&transport->films[index], media, transport->given.now.time);
    return transport->supply ? transport->supply(transport->supplier, index) : (ir_feed){0};
}

static uint32_t media_count(const play_transport *transport) {
    return transport->program && transport->program->graph ? transport->program->graph->media.count : 0;
}

void transport_open(play_transport *transport, play_program *program, double start) {
    arena *memory = &program->ws.memory;
    *transport = (play_transport){.program = program, .start = start, .tick = -1};
    transport->inputs = ARENA_NEW(memory, double, program->slot_count);
    memcpy(transport->inputs, program->values, program->slot_count * sizeof(double));

    transport->given = (ir_tick){.inputs = transport->inputs, .feed = feed, .user = transport};
    transport->films = ARENA_NEW(memory, film_player, media_count(transport));

    bool listens = false;
    for (uint32_t i = 0; i < media_count(transport); i++)
        listens |= program->graph->media.items[i].kind == IR_MEDIA_BEAM;
    VEC_EACH (input, program->inputs)
        listens |= program->graph && transport_is_heard(input);
    transport->audio = listens ? audio_open(program->graph, start) : NULL;
    if (listens && !transport->audio) {
        memory->exhausted = true;
        arena_abandon(memory);
    }
}

void transport_close(play_transport *transport) {
    audio_close(transport->audio);
    for (uint32_t i = 0; transport->films && i < media_count(transport); i++)
        films_close(&transport->films[i]);
}

bool transport_check_films(play_transport *transport) {
    play_program *program = transport->program;
    for (uint32_t i = 0; i < media_count(transport); i++) {
        film_player *player = &transport->films[i];
        const ir_media *film = &program->graph->media.items[i];
        if (!player->fault[0] || player->reported)
            continue;
        player->reported = true;
        if (!program->placeholders) {
            diag_error(&program->ws, film->span, "media", "cannot play '%s': %s", film->asset->name, player->fault);
            return false;
        }
        diag_warning(&program->ws, film->span, "media", "cannot play all of '%s': %s", film->asset->name,
                     player->fault);
    }
    return true;
}

static void warn_of_stealing(play_transport *transport) {
    const ir_graph *graph = transport->program->graph;
    for (uint32_t i = 0; i < graph->bridges.count && !transport->warned; i++) {
        transport->warned = audio_has_stolen(transport->audio, i);
        if (!transport->warned)
            continue;
        diag_warning(graph->ws, graph->bridges.items[i].span, "stolen-note",
                     "more than %g notes were live at once, so the oldest vanished early",
                     graph->bridges.items[i].settings[0]);
        diag_hint(graph->ws, "raise `max`, or shorten `release`");
    }
}

void transport_move(play_transport *transport, ir_moment now, double elapsed) {
    transport->given.now = now;
    if (!transport->audio)
        return;
    audio_advance(transport->audio, elapsed, transport->inputs);
    warn_of_stealing(transport);
}

// A container is decoded from its start, so a new reader would hold the show up.
static void take_film(play_transport *transport, uint32_t index, play_transport *previous) {
    const ir_media *film = &transport->program->graph->media.items[index];
    for (uint32_t i = 0; i < media_count(previous) && !transport->films[index].serial; i++) {
        const ir_media *old = &previous->program->graph->media.items[i];
        if (old->kind != IR_MEDIA_FILM || old->asset->subject != film->asset->subject ||
            old->view.width != film->view.width || old->view.height != film->view.height)
            continue;
        transport->films[index] = previous->films[i];
        previous->films[i] = (film_player){0};
    }
}

bool transport_restart(play_transport *transport, double start, double elapsed, play_transport *previous) {
    if (transport->audio) {
        audio_engine *fresh = audio_open(transport->program->graph, start);
        if (!fresh)
            return false;
        audio_carry_on(fresh, previous ? previous->audio : NULL, elapsed);
        audio_close(transport->audio);
        transport->audio = fresh;
    }
    transport->start = start;
    for (uint32_t i = 0; previous && i < media_count(transport); i++)
        if (transport->program->graph->media.items[i].kind == IR_MEDIA_FILM)
            take_film(transport, i, previous);
    return true;
}

bool transport_advance(play_transport *transport, int64_t goal) {
    const play_program *program = transport->program;
    int64_t stride = program->remembers ? 1 : transport->audio ? LONGEST_STRIDE : goal - transport->tick;
    transport->tick = transport->tick + stride < goal ? transport->tick + stride : goal;

    double elapsed = (double)transport->tick / program->sim_rate;
    transport_move(transport, (ir_moment){(double)transport->tick, transport->start + elapsed, 1 / program->sim_rate},
                   elapsed);
    return program->remembers || transport->tick == goal;
}
