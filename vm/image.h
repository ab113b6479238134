// The layout of an image, for the VM and the compiler. docs/bytecode.md describes it. All is little-endian.
#pragma once

#include "target.h"
#include "tick.h"

#include <stddef.h>

#define VVM_MAGIC 0x43425689U // 0x89, then "VBC".
enum { VVM_VERSION = 2 };

enum {
    VVM_MOST_SIDE = 16384,       // So that a texel's position fits 16.16 fixed point with room to each side.
    VVM_MOST_ITERATIONS = 65535, // Loop steps for one pixel, or for one tick's code.
    VVM_MOST_ROUNDS = 1024,
    VVM_SETUP_REGISTERS = 64,             // Setup code runs before the block is laid out, so these are on the stack.
    VVM_MOST_POSITION_CACHES = 15,        // Each has a bit in an instruction's `caches`; bit 0 is the columns'.
    VVM_BLOCK_DEPTH = VVM_LOOP_DEPTH + 1, // Nested loops, and one skip around them.
};

typedef enum { VVM_FORMAT_I32, VVM_FORMAT_U16, VVM_FORMAT_U8, VVM_FORMAT_LAYER, VVM_FORMAT_UNIFORMS } vvm_format;
typedef enum { VVM_EDGE_TRANSPARENT, VVM_EDGE_CLAMP, VVM_EDGE_REPEAT, VVM_EDGE_MIRROR } vvm_edge;
// A REPEAT is a MAP that ends a group of passes, which starts at pass `second`. The uniform `source` says how many
// times the group runs.
// SUM and PUT are scatters, which add each value to its texel or put it there.
typedef enum {
    VVM_PASS_MAP,
    VVM_PASS_REPEAT,
    VVM_PASS_MEAN,
    VVM_PASS_MAX,
    VVM_PASS_MIN,
    VVM_PASS_SPLAT,
    VVM_PASS_SUM,
    VVM_PASS_PUT
} vvm_pass_kind;
// Only a SLICED plane has more than one slice. The host writes a FEED, and a STILL's texels are in the data section.
typedef enum { VVM_PLANE_SLICED, VVM_PLANE_FLAT, VVM_PLANE_FEED, VVM_PLANE_STILL } vvm_plane_kind;

// Codes of 8 and 16 bits load with this many fraction bits.
enum { VVM_COLOUR_POINT = 28 };

// An export is a uniform that tick code sets. Its binary point is 0 to VVM_FINEST_POINT, or one of the two special
// values. A plane's point may be VVM_FLOAT too.
enum {
    VVM_FINEST_POINT = 62,
    VVM_FLOAT = 254,        // The value is the bits of a float.
    VVM_MOVING_POINT = 255, // The slot gets a mantissa, and the next one its point.
};

// Setup code exports the greatest width of plane p to slot 2p, and then its greatest height to slot 2p + 1.
// Among n planes, a SLICED one with a depth other than the layer's exports that to slot 2n + p.
typedef struct {
    uint8_t format, channels;
    uint8_t kind, kept; // Bit c of `kept` is set if the value's component c is stored.
    uint16_t frames;
    uint16_t storage;       // The plane whose memory it uses: itself or an earlier one.
    uint16_t width, height; // The uniforms that hold its size. For a STILL, the size itself.
    uint8_t points[4];      // Each channel's binary point. If one is VVM_FLOAT they all are.
    uint32_t identity; // A memory's hash, by which another image inherits it; a FEED's name; a STILL's data offset.
} vvm_plane;

// Each channel has length + 1 entries, the last one twice, so that a pair can always be read.
typedef struct {
    uint8_t format, channels;
    uint16_t length;
    uint32_t start; // An offset in the data section, or the first uniform.
} vvm_table;

// A pass's registers are numbered after the uniforms. First come the narrow ones, which hold one value. The rest hold a
// span: the wide ones, those cached for each column, and those cached for each position.
typedef struct {
    uint8_t kind, age;
    uint16_t name, plane;
    uint16_t source, second; // A reduction's plane, the two of a splat or a scatter, or a repeat's uniform and pass.
    uint16_t guard;          // A uniform, which is 0 when the pass is to be skipped.
    uint16_t narrow, wide, columns, positions;
    uint32_t start, row_words, span_words; // Code that runs once a row, and then once a span.
} vvm_pass;

typedef struct {
    uint16_t name, kind;
    uint16_t initial, min, max; // Indices of constants.
} vvm_input_record;

// In the names section, a control's name may be followed by notes. Each is a string that starts with one of these
// bytes, which UTF-8 never has. A step is the index of a constant, as four letters from 'a' to 'p', highest first.
enum { VVM_NOTE_CHOICE = 0xFD, VVM_NOTE_STEP, VVM_NOTE_LABEL };

typedef struct {
    uint16_t name, types; // Offsets in the names section.
} vvm_extern_record;

// What a watched input holds. COUNT is the number of notes so far and SINCE the seconds since the last, of the pitch
// `rank`, or of all pitches if `rank` is past 255. LIVE is the number of live notes, up to `most`. LOW and HIGH are the
// pitch of the live note that is `rank` from the bottom or the top. The rest describe live note number `rank`, counting
// from the oldest of the newest `most`.
typedef enum {
    VVM_WATCH_COUNT,
    VVM_WATCH_SINCE,
    VVM_WATCH_LIVE,
    VVM_WATCH_LOW,
    VVM_WATCH_HIGH,
    VVM_WATCH_MIDI,
    VVM_WATCH_VELOCITY,
    VVM_WATCH_AGE,
    VVM_WATCH_DURATION,
    VVM_WATCH_SEED
} vvm_watch_role;
enum { VVM_LINGER_RATE = 64 };

// An input that follows a track's notes.
typedef struct {
    uint16_t slot, track; // `track` is an offset in the names. All the watches of one track have the same offset.
    uint16_t role, rank, most;
    uint16_t linger; // How long a note stays live after its end, in 64ths of a second.
} vvm_watch;

// The sections follow the header in this order, each aligned to four bytes. The uniforms are tick code's exports and
// then the literals. STATES holds the hash of each state's identity. A state that says whether a memory is new has that
// memory's hash.
// clang-format off
//    id          name       item
#define VVM_SECTIONS(X)                         \
    X(CONSTANTS,  constants, uint8_t)           \
    X(SETUP,      setup,     uint16_t)          \
    X(TICK,       tick,      uint16_t)          \
    X(POINTS,     points,    uint8_t)           \
    X(LITERALS,   literals,  int32_t)           \
    X(CODE,       code,      uint16_t)          \
    X(PLANES,     planes,    vvm_plane)         \
    X(TABLES,     tables,    vvm_table)         \
    X(PASSES,     passes,    vvm_pass)          \
    X(INPUTS,     inputs,    vvm_input_record)  \
    X(EXTERNS,    externs,   vvm_extern_record) \
    X(WATCHES,    watches,   vvm_watch)         \
    X(STATES,     states,    uint32_t)          \
    X(DATA,       data,      uint8_t)           \
    X(NAMES,      names,     char)
// clang-format on

#define VVM_AS_SECTION(id, name, item) VVM_SECTION_##id,
enum { VVM_SECTIONS(VVM_AS_SECTION) VVM_SECTION_COUNT };

typedef struct {
    uint32_t magic;
    uint32_t checksum; // Of every byte after it.
    uint16_t version, alpha;
    uint32_t bytes;
    uint32_t source_hash[2];
    uint16_t width, height, depth;
    uint16_t most_side, most_depth, most_extent;
    uint16_t sim_rate;        // The index of a constant.
    uint16_t output, profile; // Offsets in the names section.
    uint16_t tick_registers;
    uint32_t counts[VVM_SECTION_COUNT]; // Each section's number of items.
    // The header of version 1 ends here.
    uint32_t families;    // The families of ops that the image needs.
    uint32_t most_pixels; // The most pixels that one slice of the canvas may have.
} vvm_header;

#define VVM_AS_POINTER(id, name, item) const item *name;
typedef struct {
    const vvm_header *header;
    VVM_SECTIONS(VVM_AS_POINTER)
    uint32_t uniforms;
} vvm_image;

#define VVM_COUNT(image, id) ((image)->header->counts[VVM_SECTION_##id])

static inline uint32_t vvm_most_pixels(const vvm_header *header) {
    return header->version > 1 ? header->most_pixels : (uint32_t)header->most_side * header->most_side;
}

// Finds the sections, and returns whether they fill the header's `bytes` exactly.
bool vvm_image_open(vvm_image *image, const void *bytes);
vvm_tick_program vvm_image_setup(const vvm_image *image);
vvm_tick_program vvm_image_tick(const vvm_image *image);
double vvm_image_constant(const vvm_image *image, uint16_t index);
uint32_t vvm_checksum(const void *image, size_t bytes);

static inline bool vvm_holds_floats(const vvm_plane *plane) { return plane->points[0] == VVM_FLOAT; }

static inline uint32_t vvm_float_bits(float x) {
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float vvm_bits_float(uint32_t bits) {
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

// Converts a number to 32 bits with that binary point, rounded and saturated; and converts it back.
int32_t vvm_encode(double value, int point);
double vvm_decode(int32_t bits, int point);

// The families that an image's ops, planes and watches belong to. Its sections and its code must be whole.
unsigned vvm_families_used(const vvm_image *image);

static inline unsigned vvm_format_bytes(unsigned format) {
    return format == VVM_FORMAT_U8 ? 1 : format == VVM_FORMAT_U16 ? 2 : 4;
}
