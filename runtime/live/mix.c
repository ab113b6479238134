#include "runtime/live/mix.h"

#define FADER_STEP (1.0 / 480) // The most that the gains move in a sample, so that a jump does not click.

// Both decks are at their full level in the middle.
static void mix_frame(void *user, float frame[2]) {
    live_band *band = user;
    band->heard_fader += fmin(fmax(band->fader - band->heard_fader, -FADER_STEP), FADER_STEP);
    band->played++;
    frame[0] = frame[1] = 0;
    for (unsigned deck = 0; deck < BAND_DECKS; deck++) {
        float own[2] = {0}, gain = (float)fmin(2 * (deck ? band->heard_fader : 1 - band->heard_fader), 1);
        if (band->engines[deck])
            audio_render(band->engines[deck], own, 1);
        frame[0] += gain * own[0];
        frame[1] += gain * own[1];
    }
}

void band_open(live_band *band, bool passes_input) {
    *band = (live_band){.lock = PTHREAD_MUTEX_INITIALIZER, .passes_input = passes_input};
    master_start_from(&band->limiter, mix_frame, band);
}

static audio_engine *open_engine(const ir_graph *graph, double start) {
    return graph && graph->tracks.count ? audio_open(graph, start) : NULL;
}

// The lock is held. Returns the engine that was there.
static audio_engine *put_engine(live_band *band, unsigned deck, audio_engine *engine, bool carries_on) {
    audio_engine *previous = band->engines[deck];
    if (engine)
        audio_carry_on(engine, carries_on ? previous : NULL, (double)band->played / AUDIO_RATE);
    band->engines[deck] = engine;
    return previous;
}

void band_place(live_band *band, const ir_graph *const graphs[BAND_DECKS], double start, double elapsed) {
    audio_engine *engines[] = {open_engine(graphs[0], start), open_engine(graphs[1], start)};
    pthread_mutex_lock(&band->lock);
    band->start = start;
    band->played = band->given = llround(elapsed * AUDIO_RATE);
    band->heard_fader = band->fader;
    for (unsigned deck = 0; deck < BAND_DECKS; deck++)
        engines[deck] = put_engine(band, deck, engines[deck], false);
    master_start_from(&band->limiter, mix_frame, band);
    pthread_mutex_unlock(&band->lock);
    audio_close(engines[0]);
    audio_close(engines[1]);
}

void band_change(live_band *band, unsigned deck, const ir_graph *graph, bool carries_on) {
    audio_engine *engine = open_engine(graph, band->start);
    pthread_mutex_lock(&band->lock);
    engine = put_engine(band, deck, engine, carries_on);
    pthread_mutex_unlock(&band->lock);
    audio_close(engine);
}

void band_fade(live_band *band, double fader) {
    pthread_mutex_lock(&band->lock);
    band->fader = fader;
    pthread_mutex_unlock(&band->lock);
}

void band_key(live_band *band, int channel, int midi, double velocity) {
    pthread_mutex_lock(&band->lock);
    for (unsigned deck = 0; deck < BAND_DECKS; deck++)
        if (band->engines[deck])
            audio_key(band->engines[deck], channel, midi, velocity);
    pthread_mutex_unlock(&band->lock);
}

void band_hear(live_band *band, const float *samples, size_t frames, int channels) {
    pthread_mutex_lock(&band->lock);
    for (unsigned deck = 0; deck < BAND_DECKS && band->passes_input; deck++)
        if (band->engines[deck])
            audio_hear(band->engines[deck], samples, frames, channels);
    pthread_mutex_unlock(&band->lock);
}

int64_t band_render(live_band *band, float *stereo, size_t frames) {
    pthread_mutex_lock(&band->lock);
    int64_t first = band->given;
    master_render(&band->limiter, stereo, frames);
    band->given += (int64_t)frames;
    pthread_mutex_unlock(&band->lock);
    return first;
}

void band_close(live_band *band) {
    audio_close(band->engines[0]);
    audio_close(band->engines[1]);
}
