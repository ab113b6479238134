#include "runtime/live/mix.h"

#define FADER_STEP (1.0 / 480) // The most that the gains move in a sample, so that a jump does not click.
// The sound is mixed a little ahead of the picture. A new song that would lose no more than this plays from its very
// start, and so keeps its first notes.
#define MOST_LATE_SECONDS 0.1

// Both decks are at their full level in the middle.
static void mix_frame(void *user, float frame[2]) {
    live_mix *mix = user;
    mix->heard_fader += fmin(fmax(mix->fader - mix->heard_fader, -FADER_STEP), FADER_STEP);
    mix->played++;
    frame[0] = frame[1] = 0;
    for (unsigned deck = 0; deck < MIX_DECKS; deck++) {
        float own[2] = {0}, gain = (float)fmin(2 * (deck ? mix->heard_fader : 1 - mix->heard_fader), 1);
        if (mix->engines[deck])
            audio_render(mix->engines[deck], own, 1);
        frame[0] += gain * own[0];
        frame[1] += gain * own[1];
    }
}

void mix_open(live_mix *mix, bool passes_input) {
    *mix = (live_mix){.passes_input = passes_input};
    monitor_open(&mix->lock);
    master_start_from(&mix->limiter, mix_frame, mix);
}

static audio_engine *open_engine(mix_song song, double start) {
    audio_engine *engine = song.graph && song.graph->tracks.count ? audio_open(song.graph, start) : NULL;
    if (engine && song.inputs)
        audio_set_inputs(engine, song.inputs);
    return engine;
}

// The lock is held. Returns the engine that was there.
static audio_engine *put_engine(live_mix *mix, unsigned deck, audio_engine *engine, bool carries_on) {
    audio_engine *previous = mix->engines[deck];
    if (engine)
        audio_carry_on(engine, carries_on ? previous : NULL, (double)mix->played / AUDIO_RATE - mix->origins[deck]);
    mix->engines[deck] = engine;
    return previous;
}

void mix_place(live_mix *mix, const mix_song songs[MIX_DECKS], double start, double elapsed) {
    audio_engine *engines[] = {open_engine(songs[0], start), open_engine(songs[1], start)};
    monitor_enter(&mix->lock);
    mix->start = start;
    mix->played = mix->given = llround(elapsed * AUDIO_RATE);
    mix->heard_fader = mix->fader;
    for (unsigned deck = 0; deck < MIX_DECKS; deck++) {
        mix->origins[deck] = songs[deck].origin;
        engines[deck] = put_engine(mix, deck, engines[deck], false);
    }
    master_start_from(&mix->limiter, mix_frame, mix);
    monitor_leave(&mix->lock);
    audio_close(engines[0]);
    audio_close(engines[1]);
}

void mix_change(live_mix *mix, unsigned deck, mix_song song, bool carries_on) {
    audio_engine *engine = open_engine(song, mix->start);
    monitor_enter(&mix->lock);
    const double now = (double)mix->played / AUDIO_RATE;
    if (!carries_on)
        mix->origins[deck] = now - song.origin < MOST_LATE_SECONDS ? now : song.origin;
    engine = put_engine(mix, deck, engine, carries_on);
    monitor_leave(&mix->lock);
    audio_close(engine);
}

void mix_fade(live_mix *mix, double fader) {
    monitor_enter(&mix->lock);
    mix->fader = fader;
    monitor_leave(&mix->lock);
}

void mix_set_inputs(live_mix *mix, unsigned deck, const double *inputs) {
    monitor_enter(&mix->lock);
    if (mix->engines[deck])
        audio_set_inputs(mix->engines[deck], inputs);
    monitor_leave(&mix->lock);
}

void mix_key(live_mix *mix, int channel, int midi, double velocity) {
    monitor_enter(&mix->lock);
    for (unsigned deck = 0; deck < MIX_DECKS; deck++)
        if (mix->engines[deck])
            audio_key(mix->engines[deck], channel, midi, velocity);
    monitor_leave(&mix->lock);
}

void mix_hear(live_mix *mix, const float *samples, size_t frames, int channels) {
    monitor_enter(&mix->lock);
    for (unsigned deck = 0; deck < MIX_DECKS && mix->passes_input; deck++)
        if (mix->engines[deck])
            audio_hear(mix->engines[deck], samples, frames, channels);
    monitor_leave(&mix->lock);
}

int64_t mix_render(live_mix *mix, float *stereo, size_t frames) {
    monitor_enter(&mix->lock);
    int64_t first = mix->given;
    master_render(&mix->limiter, stereo, frames);
    mix->given += (int64_t)frames;
    monitor_leave(&mix->lock);
    return first;
}

void mix_close(live_mix *mix) {
    audio_close(mix->engines[0]);
    audio_close(mix->engines[1]);
    monitor_close(&mix->lock);
}
