#include "runtime/audio/track.h"

#include <string.h>

enum { CUT_SAMPLES = 96 };

void track_open(track *player, workspace *ws, const ir_graph *graph, uint32_t index, int64_t first_sample) {
    const ir_track *source = &graph->tracks.items[index];
    player->notes = score_open(ws, graph, index, first_sample);
    player->sound = source->instrument ? instrument_find(source->instrument) : NULL;
    player->heard = source->origin == IR_TRACK_AUDIO_IN ? ARENA_NEW(&ws->memory, intake, 1) : NULL;
    player->presence = score_is_arranged_at(&player->notes, first_sample);
    // A note has the same power wherever it stands. A recording in the middle is left as it is.
    player->left = player->sound ? sqrt((1 - source->pan) / 2) : fmin(1 - source->pan, 1);
    player->right = player->sound ? sqrt((1 + source->pan) / 2) : fmin(1 + source->pan, 1);
}

void track_carry_on(track *player, const track *previous) {
    memcpy(player->voices, previous->voices, sizeof player->voices);
    player->output = previous->output;
    player->side = previous->side;
    player->presence = previous->presence;
    if (player->heard)
        *player->heard = *previous->heard;
}

static voice *quietest_voice(track *player) {
    voice *quietest = player->voices;
    for (voice *other = player->voices; other < player->voices + TRACK_VOICES; other++)
        if (voice_loudness(other) < voice_loudness(quietest))
            quietest = other;
    return quietest;
}

static void play_voices(track *player, size_t from, size_t to) {
    for (size_t i = 0; i < TRACK_VOICES && from < to; i++)
        voice_play(&player->voices[i], player->output.samples + from, to - from);
}

static void play_notes(track *player, const wave_bank *bank, int64_t first_sample) {
    size_t done = 0;
    for (score_note note; score_take(&player->notes, first_sample + AUDIO_BLOCK, &note);) {
        play_voices(player, done, (size_t)(note.start - first_sample));
        done = (size_t)(note.start - first_sample);
        // The noise depends on when the note falls, so a seek does not change it.
        voice *free_voice = quietest_voice(player);
        *free_voice = voice_start(note.instrument ? instrument_find(note.instrument) : player->sound, bank, note.midi,
                                  note.length, (uint32_t)note.start);
        free_voice->velocity = note.velocity;
    }
    play_voices(player, done, AUDIO_BLOCK);
}

static void play_recording(track *player, int64_t first_sample) {
    const ir_track *source = &player->notes.source;
    int64_t at = first_sample - llround(source->offset * AUDIO_RATE);
    for (int i = 0; i < AUDIO_BLOCK; i++, at++) {
        double change = score_is_arranged_at(&player->notes, first_sample + i) ? 1.0 / CUT_SAMPLES : -1.0 / CUT_SAMPLES;
        player->presence = fmin(fmax(player->presence + change, 0), 1);
        bool within = at >= 0 && (size_t)at < source->file.frames;
        const float *frame = player->heard ? intake_take(player->heard) : within ? &source->file.stereo[2 * at] : NULL;
        double left = frame ? frame[0] : 0, right = frame ? frame[1] : 0;
        player->output.samples[i] = player->presence * (left + right) / 2;
        player->side.samples[i] = player->presence * source->gain * (left - right) / 2;
    }
}

void track_play(track *player, const wave_bank *bank, int64_t first_sample) {
    player->output = (audio_block){0};
    if (player->sound)
        play_notes(player, bank, first_sample);
    else
        play_recording(player, first_sample);
    for (size_t i = 0; i < AUDIO_BLOCK; i++)
        player->output.samples[i] *= player->notes.source.gain;
}
