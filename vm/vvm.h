// The Volta VM: draws a compiled image into a layer of pixels. It is freestanding C11 with no heap, no globals and
// no recursion, and its frames are the same to the bit on every processor.
//
//     vvm_prepare(image, bytes, &config, block, sizeof block, &vm);
//     for (;;) {
//         vvm_advance(vm, elapsed_microseconds);                  // The layer now holds a frame,
//         vvm_correct(vvm_layer_of(vm), &wire, frame++, samples); // and these are for the lights.
//     }
#ifndef VOLTA_VM_VVM_H
#define VOLTA_VM_VVM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define VVM_STATUSES(X)                                             \
    X(OK,             "no fault")                                   \
    X(NOT_AN_IMAGE,   "it is not a Volta image")                    \
    X(MISALIGNED,     "it is not aligned to four bytes")            \
    X(NEWER_VERSION,  "it was made by a newer Volta")               \
    X(WRONG_LENGTH,   "it was cut short or added to")               \
    X(BAD_CHECKSUM,   "it is damaged: its checksum is wrong")       \
    X(BAD_HEADER,     "its header is not valid")                    \
    X(BAD_RECORD,     "a plane, pass or input is not valid")        \
    X(BAD_OP,         "an instruction is not valid")                \
    X(BAD_OPERAND,    "an operand does not exist")                  \
    X(BAD_JUMP,       "a loop or a skip is not closed")             \
    X(TOO_MUCH_WORK,  "its loops pass 65535 steps")                 \
    X(BAD_CONFIG,     "the layer or worker count is not valid")     \
    X(CANVAS_TOO_BIG, "the canvas is larger than the image allows") \
    X(UNBOUND_EXTERN, "the host lacks one of its externs")          \
    X(OUT_OF_MEMORY,  "the block is too small")                     \
    X(LACKS_FLOAT,    "this VM lacks the family float")             \
    X(LACKS_NOISE,    "this VM lacks the family noise")             \
    X(LACKS_PLANES,   "this VM lacks the family planes")            \
    X(LACKS_SPLAT,    "this VM lacks the family splat")             \
    X(LACKS_NOTES,    "this VM lacks the family notes")             \
    X(LACKS_SPEED,    "this VM lacks the family speed")             \
    X(OVER_BUDGET,    "its work could pass the budget")             \
    X(BAD_BUILD,      "this VM fuses multiply-adds")
// clang-format on

// The families of ops, in the order of the statuses above. A VM has them all, unless its sources are compiled with
// VVM_FAMILIES defined as those that it is to have, such as -DVVM_FAMILIES='VVM_FAMILY_NOISE|VVM_FAMILY_PLANES'.
enum {
    VVM_FAMILY_CORE = 0, // Always there: fixed-point maths, loops, tables, tick code and output correction.
    VVM_FAMILY_FLOAT = 1,
    VVM_FAMILY_NOISE = 2,
    VVM_FAMILY_PLANES = 4, // Feedbacks, filters, pictures and reductions.
    VVM_FAMILY_SPLAT = 8,  // Agents, particles and scans, which need planes too.
    VVM_FAMILY_NOTES = 16, // vvm_note.
    VVM_FAMILY_SPEED = 32, // Unrolled loops, and cheaper forms of some maths ops.
    VVM_FAMILY_ALL = 63,
};
#ifndef VVM_FAMILIES
#define VVM_FAMILIES VVM_FAMILY_ALL
#endif

#define VVM_AS_STATUS(id, text) VVM_##id,
typedef enum { VVM_STATUSES(VVM_AS_STATUS) } vvm_status;

const char *vvm_explain(vvm_status status);

// What an image says about itself. The strings point into the image.
typedef struct {
    uint16_t width, height, depth; // What the program asks for.
    uint16_t most_side, most_depth;
    uint16_t most_extent; // The greatest ratio of a side to the shortest side that is longer than 1.
    uint16_t input_count, extern_count, pass_count;
    double sim_rate;
    uint64_t source_hash;
    const char *output, *profile;
    bool has_planes; // It draws more than its output.
    bool has_state;  // A frame depends on the ticks before it.
    bool alpha;
    uint8_t families;     // The families of ops that the image needs.
    uint32_t most_pixels; // The most pixels that one slice of the canvas may have.
    // A bound on the work of one tick at the size above, found from the code. A unit is one fixed-point op on one
    // pixel. It is infinite if even finding the planes' sizes would pass the usual budget.
    double work;
} vvm_info;

// Checks a whole image. One that passes cannot touch memory outside its block and layer, and its work for each tick
// has a bound. `info` may be NULL.
vvm_status vvm_verify(const void *image, size_t bytes, vvm_info *info);

// A colour control takes four slots in a row with one name: premultiplied linear red, green, blue and alpha. A Vec2
// takes two Float slots in the same way.
typedef enum { VVM_INPUT_FLOAT, VVM_INPUT_BOOL, VVM_INPUT_COLOUR, VVM_INPUT_BRIDGE } vvm_input_kind;
typedef struct {
    const char *name;
    vvm_input_kind kind;
    double initial, min, max;
} vvm_input;

// `types` has a letter for each argument and then one for the result: f for Float, i for Int, b for Bool.
typedef struct {
    const char *name, *types;
} vvm_signature;

// These take a verified image, and an index below the count in its info.
vvm_input vvm_describe_input(const void *image, uint16_t slot);
vvm_signature vvm_describe_extern(const void *image, uint16_t index);
const char *vvm_pass_name(const void *image, uint16_t pass);

typedef enum { VVM_RED, VVM_GREEN, VVM_BLUE, VVM_ALPHA, VVM_WHITE } vvm_channel;

// The pixels that the VM draws into. With a white channel, the light that red, green and blue share is moved into it.
// If `pixels` is NULL the VM makes the layer in its block. If `bytes` is 0 too, it uses two linear bytes a sample if
// they fit, and otherwise one byte of sRGB.
typedef struct {
    void *pixels;  // Top row first, slices stacked. Aligned for its samples, which are in the processor's order.
    size_t stride; // Bytes from one row to the next.
    uint16_t width, height, depth;
    uint8_t bytes;    // The size of a sample: 1 or 2.
    uint8_t channels; // 1 to 5.
    uint8_t order[5]; // The vvm_channel of each sample of a pixel.
    bool srgb;        // Otherwise samples are linear light.
} vvm_layer;

// The span ops, built for one instruction set. vm/engines.h lists those of a desktop.
typedef struct vvm_engine vvm_engine;

enum { VVM_MOST_ARGUMENTS = 8 };

// A function of the host's, for a program's `extern` of that name. It is called during a step.
typedef struct {
    const char *name;
    double (*call)(void *user, const double arguments[VVM_MOST_ARGUMENTS]);
    void *user;
} vvm_extern;

// The budget of a config that names none, for a layer of this many pixels. A 64-bit processor counts as a desktop's.
#define VVM_DEVICE_BUDGET(pixels) (3e7 + 2e3 * (pixels))
#define VVM_DESKTOP_BUDGET(pixels) (4e9 + 1e6 * (pixels))
#define VVM_USUAL_BUDGET(pixels) (UINTPTR_MAX > UINT32_MAX ? VVM_DESKTOP_BUDGET(pixels) : VVM_DEVICE_BUDGET(pixels))

// All but the layer may be left zero.
typedef struct {
    vvm_layer layer;
    const vvm_extern *externs;
    unsigned extern_count;
    const vvm_engine *engine;
    unsigned workers;
    // Calls `job` once for each worker, perhaps all at once, and returns when all have finished.
    void (*parallel)(void *pool, void (*job)(void *argument, unsigned worker), void *argument);
    void *pool;
    void (*pass_ended)(void *user, uint32_t pass);
    void *user;
    // The most work that a tick may take, in the units of vvm_info. vvm_prepare refuses an image that could take more.
    double budget;
    // A flag of the host's, which an interrupt, a signal handler or another thread may set. While it is not 0, a step
    // ends early and returns false. The host clears it, and only between steps.
    const volatile int *cancel;
} vvm_config;

// The bytes that a machine needs. Memory beyond `least` goes to caches, the most useful first. They change the speed
// and never the picture.
typedef struct {
    uint64_t least, most;
    double work; // The bound on a tick's work for this layer, which vvm_prepare holds to the budget.
} vvm_needs;

// Finds how large a block the image needs, including the layer if that has no pixels. vvm_measure and vvm_prepare both
// verify the image.
vvm_status vvm_measure(const void *image, size_t bytes, const vvm_config *config, vvm_needs *needs);

// The most stack that any function here takes on a 32-bit microcontroller, when built by GCC with -Os. The host's
// externs and interrupts need theirs besides.
enum { VVM_STACK_BYTES = 2560 };

typedef struct vvm vvm;

// Makes a machine in `block`. The block, the image, the externs and the layer must last as long as the machine is used.
vvm_status vvm_prepare(const void *image, size_t bytes, const vvm_config *config, void *block, size_t block_bytes,
                       vvm **machine);
const vvm_layer *vvm_layer_of(const vvm *machine);

// Lets a machine that has just been prepared, in another block, carry on from `previous`. It takes over the clock, and
// each control, state, feedback and note that both have. The previous block and image may then be reused.
void vvm_inherit(vvm *machine, const vvm *previous);

// vvm_find_input returns the first slot of the input with this name, or -1. vvm_set_input ignores a slot of -1, and
// clamps the value to the input's range.
int vvm_find_input(const vvm *machine, const char *name);
void vvm_set_input(vvm *machine, int slot, double value);

enum { VVM_MOST_NOTES = 32 }; // A machine forgets older ones.
enum { VVM_NO_PITCH = 255 };  // In place of a MIDI note, for a sound such as a clap.

// Starts a note of the track that has this binding, or with a velocity of 0 ends it, as in MIDI. The next tick's
// `onset`, `count`, `held`, `voice` and `emit` see it. Returns false if the image watches no such track.
bool vvm_note(vvm *machine, const char *track, uint8_t midi, uint8_t velocity);

// A plane that the host writes between ticks, which starts transparent. The plane of a `vis.input` has uint16_t samples
// of linear light, premultiplied by alpha. The plane of a `vis.scan` has int32_t samples with 24 fraction bits: for
// each sound sample of the tick, its x, its y and the weight of the stroke to the next.
typedef struct {
    void *channels[4]; // By vvm_channel, each with its top row first; NULL for one that the image does not read.
    uint32_t stride;   // Samples from one row to the next.
    uint16_t width, height;
    uint8_t bytes; // The size of a sample.
} vvm_feed;

// Returns false if the image has no feed with that name.
bool vvm_find_feed(const vvm *machine, const char *name, vvm_feed *feed);

// Draws the next tick, `microseconds` after the last. The difference of two readings of a 32-bit clock serves, even
// across its wrap. Returns false if the step was cancelled. The layer is then partly drawn, and states and feedbacks
// are as they were before the step.
bool vvm_advance(vvm *machine, uint32_t microseconds);
// Draws a tick for a host that keeps the time itself. `time` and `dt` are in seconds.
bool vvm_step(vvm *machine, double tick, double time, double dt);

// Declares the two functions that a file from `voltac --emit c -o NAME.c` defines. They are vvm_measure and vvm_prepare
// for that file's own image and compiled code.
#define VVM_NATIVE(NAME)                                                               \
    VVM_LINKAGE vvm_status NAME##_measure(const vvm_config *config, vvm_needs *needs); \
    VVM_LINKAGE vvm_status NAME##_prepare(const vvm_config *config, void *block, size_t block_bytes, vvm **machine)
#ifdef __cplusplus
#define VVM_LINKAGE extern "C"
#else
#define VVM_LINKAGE extern
#endif

typedef enum { VVM_DITHER_TEMPORAL, VVM_DITHER_ORDERED, VVM_DITHER_NONE } vvm_dither;

// How a layer reaches the lights. Start from vvm_plain_wire, since a zero here means dark.
typedef struct {
    uint8_t bytes;   // The size of a sample: 1, or 2 with the high byte first.
    bool serpentine; // Every other row runs backward.
    vvm_dither dither;
    uint16_t brightness;               // 65535 is full.
    uint16_t balance[VVM_WHITE + 1];   // Likewise, for each vvm_channel.
    const uint16_t *curve;             // 257 outputs for linear light in even steps from 0 to 1; or NULL.
    uint32_t most_milliamps;           // 0 for no limit.
    uint16_t milliamps[VVM_WHITE + 1]; // The current of each vvm_channel of one light, fully on.
    uint16_t idle_microamps;           // The current of one light that is dark.
} vvm_wire;

// A wire that is linear, at full brightness, dithered in time and has no current limit. It assumes 20 mA a channel and
// 1 mA a dark light, as for a WS2812.
vvm_wire vvm_plain_wire(uint8_t bytes);

// Writes the layer's samples for the wire, in its order and with no gaps, and returns the milliamps that they draw.
// That is within the limit, unless dark lights alone exceed it. `frame` counts up by one for each that is shown.
// `samples` may be written more than once, so it must not overlap the layer or be sent until the call returns.
uint32_t vvm_correct(const vvm_layer *layer, const vvm_wire *wire, uint32_t frame, uint8_t *samples);

#ifdef __cplusplus
}
#endif

#endif
