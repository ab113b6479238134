// The compiler's limits. Exceeding one gives an error that names it. docs/limits.md lists them.
#pragma once

enum {
    LIMIT_SOURCE_BYTES = 4 << 20,
    LIMIT_NESTING = 256, // The depth of expressions, calls and imports. Each level uses C stack.
    LIMIT_NODES = 1000000,
    LIMIT_STEPS = 10000000,
    LIMIT_LOOP_DEPTH = 16,    // Each level of loops has one bit in a node's `binders`.
    LIMIT_ITERATIONS = 65535, // Loop steps for one pixel of one pass. Mesa silently ends loops after so many.
    LIMIT_TABLE_ENTRIES = 4096,
    LIMIT_INPUTS = 1024,       // Controls, followers and bridges.
    LIMIT_INPUT_SLOTS = 16384, // The numbers that all inputs hold together.
    LIMIT_INSTANCES = 512,
    LIMIT_ASSETS = 4096,
    LIMIT_TEXT_BYTES = 16384,
    LIMIT_PICTURE_PIXELS = 1 << 27, // A picture is decoded in memory, at four or eight bytes a pixel.
    LIMIT_TRACKS = 256,
    LIMIT_SOUNDS = 4096,            // Instruments, variants of samples and chains of effects, over all tracks.
    LIMIT_VARIANTS = 256,           // The samples of one name.
    LIMIT_DELAY_SAMPLES = 64 << 20, // What all audio delays hold together, counting each voice's.
    LIMIT_SONG_SECONDS = 86400,
    LIMIT_TEMPO_SPANS = 256,      // Each takes five ops of tick code.
    LIMIT_SOUND_SECONDS = 3600,   // A sound file is held in memory.
    LIMIT_LIGHTS = 262144,        // The lights in a map of points.
    LIMIT_PACKED_ENTRIES = 65535, // A table in a VM image has a 16-bit length.
    LIMIT_EXTERN_ARGUMENTS = 8,
    LIMIT_EXTERN_CALLS = 256,
    LIMIT_SIM_RATE = 48000, // One tick for each sample of sound.
    LIMIT_PASSES = 256,
    LIMIT_FEEDBACKS = 64,
    LIMIT_ROUNDS = 1024, // The times that a group of passes may repeat in one tick.
    LIMIT_DELAY_TICKS = 1024,
    LIMIT_SIDE = 16384,
    LIMIT_PLANE_BYTES = 1 << 30, // The default limit on memory for planes. The host may raise it.
};
