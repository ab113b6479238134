// The listener's values against the desktop's, on every tick of each sound. docs/microphone.md gives these tolerances.
#include "tests/listener/rig.h"

#include <criterion/criterion.h>

TestSuite(desktop, .fini = rig_end);

typedef struct {
    const char *source;
    double mean, most; // The tolerances: for the mean difference over all values and ticks, and for 99 in 100 of them.
} comparison;

// A spectrum's bars above the sound's highest frequency are not compared. They are mostly 0, which would flatter the
// mean.
static bool is_audible(const ir_graph *graph, const ir_input *input, uint32_t rate) {
    const ir_bridge *bridge = input->kind == IR_INPUT_BRIDGE ? &graph->bridges.items[input->bridge] : NULL;
    if (!bridge || bridge->kind != IR_BRIDGE_SPECTRUM)
        return input->kind != IR_INPUT_CONTROL;
    const double start = (double)input->element / bridge->value_count;
    return 24000 * (bridge->settings[3] > 0 ? pow(1200, start - 1) : start) < rate / 2.0 - 1400;
}

// The desktop holds back two ticks of live sound against jitter, but finds onsets at once. `lead` is the number of
// ticks by which it gets the sound early, so that what is compared is in step.
static void compare(const comparison *wanted, const sound *heard, sound_kind kind, size_t lead) {
    effect device = effect_open(wanted->source);
    vvm_microphone microphone;
    vvm_microphone_start(&microphone, heard->rate);
    sound_settle(&microphone, heard->rate);
    audio_engine *engine = audio_open(device.graph, 0);
    const uint32_t slots = device.graph->input_slots;
    double *inputs = ARENA_NEW(&rig_memory, double, slots), total = 0, compared = 0, misses = 0, worst = 0, largest = 0;
    for (uint32_t slot = 0; slot < slots; slot++)
        inputs[slot] = device.machine->inputs[slot];
    audio_hear(engine, heard->desktop, lead * TICK_SAMPLES, 1);
    for (size_t tick = 0; tick < SOUND_TICKS; tick++) {
        audio_advance(engine, (double)tick / TICK_RATE, inputs);
        effect_tick(&device, &microphone, TICK_MICROSECONDS);
        VEC_EACH (input, device.graph->inputs) {
            if (!is_audible(device.graph, input, heard->rate))
                continue;
            const uint32_t slot = input->slot;
            compared++;
            const double difference = fabs(inputs[slot] - device.machine->inputs[slot]);
            total += difference;
            worst = fmax(worst, difference);
            misses += difference > wanted->most;

            largest = fmax(largest, inputs[slot]);
        }
        audio_hear(engine, heard->desktop + (tick + lead) * TICK_SAMPLES, TICK_SAMPLES, 1);
        sound_play(heard, &microphone, tick, tick + 1);
    }
    audio_close(engine);
    const double mean = total / compared;
    cr_expect(kind == SOUND_SILENCE ? worst == 0 : mean <= wanted->mean && misses <= compared / 100 && largest > 0.05,
              "sound %d at %u Hz: the mean difference is %g, and %g%% miss, of values up to %g, for %s", kind,
              heard->rate, mean, 100 * misses / compared, largest, wanted->source);
}

#define BANDS(options) "b = vis.bands audioIn " options "\nscreen = b.low + b.mid + b.high"

static void compare_at(uint32_t rate) {
    static const comparison levels[] = {
        {"screen = follow (tapLive audioIn)", 0.01, 0.03},
        {"screen = follow (tapLive audioIn) { attack = 1ms, release = 2s }", 0.01, 0.03},
        {"k = control 0.5\nscreen = follow (-3 * k * tapLive (audioIn { gain = 2 }) / 4) + k", 0.01, 0.03},
        {"screen = vis.level audioIn", 0.002, 0.02},
        {"screen = vis.peak audioIn", 0.02, 0.1},
        {BANDS(""), 0.001, 0.005},
        {BANDS("{ auto = true }"), 0.03, 0.15},
        {"screen = vis.spectrum audioIn", 0.03, 0.2},
        {"screen = vis.spectrum audioIn { scale = \"log\", bars = 16 }", 0.03, 0.2},
        {"screen = vis.spectrum audioIn { scale = \"log\", size = 200, window = \"blackman\", smooth = 0.8 }", 0.03,
         0.2},
        {"screen = vis.spectrum (audioIn { gain = 0.3 }) { size = 64, bars = 10, window = \"rect\" }", 0.06, 0.35},
    };
    for (sound_kind kind = 0; kind < SOUND_KINDS; kind++) {
        const sound heard = sound_make(kind, rate);
        for (size_t i = 0; i < COUNT_OF(levels); i++)
            compare(&levels[i], &heard, kind, 1);
        // A chance peak in steady noise can count as an onset on one side and just miss on the other.
        const double extra = kind == SOUND_NOISE ? 2 : 0;
        compare(&(comparison){"screen = vis.count audioIn", extra, extra}, &heard, kind, 0);
    }
}

Test(desktop, agrees_at_8000) { compare_at(8000); }
Test(desktop, agrees_at_16000) { compare_at(16000); }
Test(desktop, agrees_at_22050) { compare_at(22050); }
Test(desktop, agrees_at_44100) { compare_at(44100); }
Test(desktop, agrees_at_48000) { compare_at(48000); }
