// The cost model: the kinds of work that a tick is made of, and what each kind costs on each device.
// backends/bytecode/profile.c counts the work. docs/performance.md says how close the estimates come.
#pragma once

#include "ir/base/workspace.h"

typedef enum {
    COST_SCALAR_VM,
    COST_VECTOR_VM,
    COST_CPU,
    COST_SOFTWARE_GPU,
    COST_GPU,
    COST_CORTEX_M4,
    COST_CORTEX_M0,
    COST_RV32
} cost_device;

// Each row of the op tables names one of these kinds. `name` is its key in costs.json. `wt` is its weight in the
// compiler's own choices, which must suit every device: about how many additions it is worth. The rest are its prices:
// nanoseconds on one thread or on a whole GPU, and instructions on a microcontroller with no floating-point unit. A
// price of 0 means that the device does no such work, or that its cost is part of another price.
// tests/bench/mcu/prices.sh fits the last three columns.
// clang-format off
//    id                  name                wt   scalar  vector  cpu      Mesa    GPU      M4     M0     RV32
#define WORK_KINDS_OF(X)                                                                                               \
    /* Counted for each pixel that an op works out. A read is counted for each channel too. */                         \
    X(PLAIN,              "plain",            1,   0.977,  0.0566, 0.00803, 0.0524, 5.04e-6, 1.67,  1.25,  1.5)        \
    X(CLAMP,              "clamp",            1,   0.89,   0.0609, 0.00917, 0.08,   4.93e-6, 11.4,  23,    14.2)       \
    X(SUM,                "sum",              1,   0.246,  0.0307, 0.01,    0.0506, 4.24e-6, 0.804, 1.2,   1.16)       \
    X(SATURATE,           "saturate",         1,   1.5,    0.0606, 0,       0,      0,       29.6,  44.4,  18.5)       \
    X(HIGH,               "high",             2,   0.344,  0.068,  0,       0,      0,       1.85,  15.4,  3.88)       \
    X(PRODUCT,            "product",          2,   1.36,   0.109,  0,       0,      0,       16.6,  45.2,  23.3)       \
    X(ROOT,               "root",             12,  12.2,   1.33,   0,       0,      0,       123,   395,   172)        \
    X(WAVE,               "wave",             12,  2.55,   0.319,  0,       0,      0,       55.3,  192,   62.5)       \
    X(SHORT_WAVE,         "shortWave",        6,   1.5,    0.319,  0,       0,      0,       4.89,  9.03,  8.05)       \
    X(TABLE_WAVE,         "tableWave",        8,   2,     0.319,  0,       0,      0,       32.2,  39.8,  44.7)        \
    X(SHORT_ROOT,         "shortRoot",        9,   4,      0.6,    0,       0,      0,       44.7,  119,   71.9)       \
    X(SOLID_NOISE,        "solidNoise",       40,  20,     3,      0,       0,      0,       134,   226,   184)        \
    X(CURVE,              "curve",            12,  5.04,   0.586,  0,       0,      0,       72.5,  218,   116)        \
    X(POWER,              "power",            25,  19.8,   2.11,   0,       0,      0,       77.6,  250,   111)        \
    X(RANDOM,             "random",           6,   3.09,   0.336,  0,       0,      0,       33.7,  29.4,  24.1)       \
    X(NOISE,              "noise",            40,  11.8,   2.57,   0,       0,      0,       93.8,  143,   104)        \
    X(SLOPES,             "slopes",           100, 103,    8.07,   0,       0,      0,       1260,  2360,  2210)       \
    X(LOOKUP,             "lookup",           12,  3.42,   0.837,  0,       0,      0,       37,    107,   59.9)       \
    X(SAMPLE,             "sample",           12,  2.22,   0.732,  0,       0,      0,       22.5,  48.2,  26.1)       \
    X(LOAD,               "load",             12,  2.06,   0.743,  0.663,   0.735,  8.89e-4, 31.8,  43,    38.3)       \
    X(LOAD_ROW,           "loadRow",          12,  0.541,  0.201,  0.139,   1.15,   8.42e-4, 9.53,  13.4,  12.6)       \
    X(STORE,              "store",            12,  0.545,  0.0913, 0.133,   0.377,  0,       1.5,   1.37,  1.57)       \
    X(FLOAT,              "float",            1,   0.611,  0.0539, 0.00745, 0.0725, 3.28e-5, 50.6,  89,    102)        \
    X(FLOAT_ROOT,         "floatRoot",        6,   2.02,   0.339,  0.251,   0.119,  1.23e-4, 186,   461,   243)        \
    X(FLOAT_WAVE,         "floatWave",        9,   4.86,   0.384,  0.289,   0.68,   5.56e-4, 788,   2300,  1700)       \
    X(FLOAT_CURVE,        "floatCurve",       8,   4.7,    0.371,  0.281,   2.68,   0.00139, 1220,  3430,  2020)       \
    X(FLOAT_POWER,        "floatPower",       16,  10.6,   0.869,  1.03,    2.71,   0.00179, 1050,  2040,  1890)       \
    X(FLOAT_RANDOM,       "floatRandom",      8,   4,      0.3,    0.327,   0.621,  7.41e-4, 154,   380,   260)        \
    X(FLOAT_NOISE,        "floatNoise",       40,  19.4,   1.28,   1.76,    3.84,   0.0033,  3210,  6090,  6920)       \
    X(FLOAT_LOOKUP,       "floatLookup",      12,  1.9,    0.374,  0.452,   0.786,  2.17e-4, 96.6,  255,   165)        \
    X(FLOAT_SAMPLE,       "floatSample",      12,  4.27,   0.467,  0.52,    4.69,   0.00297, 500,   1130,  1040)       \
    /* Counted for each pixel that takes one of an op's other paths. profile_ops.c says when each is taken. */         \
    X(ODD_WIDTHS,         "oddWidths",        0,   0.307,  0,      0,       0,      0,       5.37,  8.22,  6.29)       \
    X(COPY,               "copy",             0,   0.246,  0.0566, 0.00803, 0.0524, 5.04e-6, 1.27,  1.72,  1.68)       \
    X(DISC,               "disc",             0,   14.6,   2,      0,       0,      0,       161,   431,   251)        \
    X(NOISE_CALL,         "noiseCall",        0,   2.6,    0.268,  0,       0,      0,       24.8,  40.8,  33.9)       \
    X(NOISE_ALONG,        "noiseAlong",       0,   5.9,    1.76,   0,       0,      0,       77.1,  58.7,  69.9)       \
    X(NOISE_DEPTH,        "noiseDepth",       0,   6.91,   0.741,  0,       0,      0,       49,    79.6,  70.3)       \
    X(SLOPES_ALONG,       "slopesAlong",      0,   6.58,   1.88,   0,       0,      0,       112,   145,   94.1)       \
    X(FLAT_SLOPES,        "flatSlopes",       0,   21.1,   3.29,   0,       0,      0,       153,   230,   188)        \
    X(ENTRY,              "entry",            0,   2.29,   0.402,  0,       0,      0,       19.1,  28.3,  25)         \
    X(SLOW_CODE,          "slowCode",         0,   4.62,   0.695,  0,       0,      0,       83.3,  175,   110)        \
    X(SLOW_NUMBER,        "slowNumber",       0,   6.12,   1.04,   0,       0,      0,       58.4,  171,   76.7)       \
    X(SLOW_PLACE,         "slowPlace",        0,   5.71,   0.364,  0.225,   0,      0,       86.4,  114,   98.5)       \
    X(WRAPPED_PLACE,      "wrappedPlace",     0,   8.01,   1,      0.5,     0.5,    0,       157,   369,   252)        \
    X(ENCODE,             "encode",           0,   1.5,    0.2,    0,       0,      0,       14.4,  21.6,  17.7)       \
    X(FLOAT_SLOPE,        "floatSlope",       0,   9.44,   0.989,  0.67,    0.75,   0.00117, 741,   2300,  1810)       \
    X(FLOAT_NOISE_DEPTH,  "floatNoiseDepth",  0,   10,     0.7,    0.581,   0.585,  0,       3340,  10100, 8520)       \
    X(FLOAT_PLACE,        "floatPlace",       0,   5.01,   0.464,  0.321,   1.12,   0,       154,   350,   266)        \
    /* Counted for each span: an op's start, more for one with no quick form, its operands, a jump, a cached op, */    \
    /* each channel of a plane or table that is opened, and each cell of the noise lattice that is entered. */         \
    X(START,              "start",            0,   10.4,   10.9,   1.4,     0,      0,       40.8,  46.6,  48.5)       \
    X(SLOW_START,         "slowStart",        0,   0,      0,      0,       0,      0,       196,   406,   258)        \
    X(OPERAND,            "operand",          0,   0.974,  1.07,   0,       0,      0,       6.91,  9.56,  8.85)       \
    X(JUMP,               "jump",             1,   9.36,   8.03,   4.13,    0.111,  4.82e-6, 17.8,  26.5,  23.4)       \
    X(CACHED,             "cached",           0,   2.14,   3.43,   1.31,    0,      0,       9.32,  18.1,  12.8)       \
    X(OPEN,               "open",             0,   7.24,   6.6,    13.9,    0,      0,       25.4,  30.8,  31.1)       \
    X(NOISE_CELL,         "noiseCell",        0,   10.5,   0,      0,       0,      0,       132,   214,   192)        \
    X(NOISE_LINE,         "noiseLine",        0,   25.6,   0,      0,       0,      0,       188,   346,   275)        \
    X(SPAN,               "span",             0,   19,     16.9,   19.2,    0,      0,       53.7,  72,    68.9)       \
    /* Counted for each row, pass or tick; and for each pixel of a plane, the output or a reduction's source. */       \
    X(ROW,                "row",              0,   18.9,   18.8,   21.3,    0,      0,       36,    53.7,  43.7)       \
    X(PASS,               "pass",             0,   1500,   1470,   2050,    15800,  13000,   1200,  1020,  1110)       \
    X(TICK,               "tick",             0,   1420,   1420,   1210,    12400,  18700,   0,     0,     0)          \
    X(PIXEL,              "pixel",            0,   0.572,  0.344,  0.736,   9.4,    0.0036,  0,     0,     0)          \
    X(OUTPUT,             "output",           0,   0.468,  0.169,  0.874,   7.92,   0.00476, 0,     0,     0)          \
    X(REDUCE,             "reduce",           0,   1.27,   1.23,   1.49,    10.8,   0.013,   16.1,  28.2,  20.6)       \
    /* Counted for each light: what vvm_correct takes with brightness, dithering and a current limit. */               \
    X(CORRECT,            "correct",          0,   0,      0,      0,       0,      0,       55,    95,    55)         \
    /* Counted for each capsule of a splat, for each one with any weight, and for each texel near that one. */         \
    X(CAPSULE,            "capsule",          0,   24.1,   22.9,   18.9,    291,    125,     0,     0,     0)          \
    X(STROKE,             "stroke",           0,   98,     77.3,   36.9,    192,    0,       836,   2110,  1400)       \
    X(STROKE_TEXEL,       "strokeTexel",      0,   15,     2,      0,       0,      0,       176,   439,   294)        \
    X(FLOAT_STROKE_TEXEL, "floatStrokeTexel", 0,   17.8,   1.92,   1.73,    2.93,   0,       4710,  10400, 8740)       \
    /* Counted for each texel of a scatter's source, and for each of its channels. */                                  \
    X(POINT,              "point",            0,   2,      2,      2,       120,    1,       14,    20,    16)         \
    X(POINT_CHANNEL,      "pointChannel",     0,   1,      1,      1,       2,      0,       9,     13,    11)         \
    /* Counted for each op of tick code. */                                                                            \
    X(TICK_PLAIN,         "tickPlain",        0,   5.98,   5.94,   6.28,    5.98,   6,       50.7,  69.9,  62.3)       \
    X(TICK_SUM,           "tickSum",          0,   5.97,   5.99,   6.59,    5.93,   6,       61.4,  97.6,  114)        \
    X(TICK_EXPORT,        "tickExport",       0,   12,     11.9,   13.1,    11.9,   12,      249,   578,   369)        \
    X(TICK_CURVE,         "tickCurve",        0,   25,     25,     25.2,    24.9,   25,      341,   480,   468)        \
    X(TICK_SHORT_WAVE,    "tickShortWave",    0,   12,     12,     12,      12,     12,      303,   1500,  876)        \
    X(TICK_WAVE,          "tickWave",         0,   29.9,   30,     31,      29.8,   30,      2910,  7680,  6680)       \
    X(TICK_POWER,         "tickPower",        0,   79.8,   79.3,   80,      79.5,   80,      6250,  21000, 15500)
// clang-format on
#define WORK_AS_KIND(id, ...) WORK_##id,
typedef enum { WORK_KINDS_OF(WORK_AS_KIND) WORK_KINDS } work_kind;

// The boards that --board names. The clock and the cycles that an instruction takes on average are assumptions.
// clang-format off
//    name       processor     prices          MHz  cycles  KiB
#define COST_BOARDS(X)                                   \
    X("rp2040",  "Cortex-M0+", COST_CORTEX_M0, 133, 1.4, 264) \
    X("esp32c3", "RV32IMC",    COST_RV32,      160, 1.4, 400) \
    X("m4",      "Cortex-M4",  COST_CORTEX_M4, 120, 1.4, 0)
// clang-format on
typedef struct {
    const char *name, *processor;
    cost_device device;
    double megahertz, cycles;
    size_t ram_kibibytes; // All that the chip has; or 0 if that varies.
} cost_board;
extern const cost_board cost_boards[];

typedef struct {
    const char *name;
    volta_span span;
    double work[WORK_KINDS]; // How much of each kind one thread does in a tick.
    double ms;
} cost_pass;

typedef struct {
    cost_device device;
    double ms;
    cost_pass *passes; // In the order of the plan's passes.
    uint32_t pass_count;
} cost_estimate;

const char *cost_work_name(work_kind kind);
unsigned cost_weight(work_kind kind);

// The table's prices for a device, by work_kind. `voltac bench --calibrate` fits others to the user's machine.
const double *cost_usual_prices(cost_device device);
// The total price of a tally. Both arrays are by work_kind.
double cost_of_work(const double *work, const double *prices);
// Sets the milliseconds of each pass and of the whole tick.
void cost_price(cost_estimate *estimate, const double *prices);
