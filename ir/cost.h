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
    X(PLAIN,              "plain",            1,   0.977,  0.0566, 0.00803, 0.0524, 5.04e-6, 12,    18,    13.2)       \
    X(CLAMP,              "clamp",            1,   0.89,   0.0609, 0.00917, 0.08,   4.93e-6, 19.3,  29,    21.2)       \
    X(SUM,                "sum",              1,   0.246,  0.0307, 0.01,    0.0506, 4.24e-6, 2.98,  4.47,  3.28)       \
    X(SATURATE,           "saturate",         1,   1.5,    0.0606, 0,       0,      0,       32.6,  48.9,  35.9)       \
    X(HIGH,               "high",             2,   0.344,  0.068,  0,       0,      0,       4.88,  12.2,  7.32)       \
    X(PRODUCT,            "product",          2,   1.36,   0.109,  0,       0,      0,       28.6,  71.5,  42.9)       \
    X(ROOT,               "root",             12,  12.2,   1.33,   0,       0,      0,       93.4,  234,   140)        \
    X(WAVE,               "wave",             12,  2.55,   0.319,  0,       0,      0,       32,    80,    48)         \
    X(CURVE,              "curve",            12,  5.04,   0.586,  0,       0,      0,       59.8,  150,   89.7)       \
    X(POWER,              "power",            25,  19.8,   2.11,   0,       0,      0,       136,   340,   204)        \
    X(RANDOM,             "random",           6,   3.09,   0.336,  0,       0,      0,       28.7,  43,    31.6)       \
    X(NOISE,              "noise",            40,  11.8,   2.57,   0,       0,      0,       81,    202,   122)        \
    X(SLOPES,             "slopes",           100, 103,    8.07,   0,       0,      0,       1230,  1840,  1350)       \
    X(LOOKUP,             "lookup",           12,  3.42,   0.837,  0,       0,      0,       38.8,  97,    58.2)       \
    X(SAMPLE,             "sample",           12,  2.22,   0.732,  0,       0,      0,       21.6,  54,    32.4)       \
    X(LOAD,               "load",             12,  2.06,   0.743,  0.663,   0.735,  8.89e-4, 17.7,  26.5,  19.5)       \
    X(LOAD_ROW,           "loadRow",          12,  0.541,  0.201,  0.139,   1.15,   8.42e-4, 12.5,  18.8,  13.8)       \
    X(STORE,              "store",            12,  0.545,  0.0913, 0.133,   0.377,  0,       5.08,  7.62,  5.59)       \
    X(FLOAT,              "float",            1,   0.611,  0.0539, 0.00745, 0.0725, 3.28e-5, 60.8,  152,   91.2)       \
    X(FLOAT_ROOT,         "floatRoot",        6,   2.02,   0.339,  0.251,   0.119,  1.23e-4, 222,   555,   333)        \
    X(FLOAT_WAVE,         "floatWave",        9,   4.86,   0.384,  0.289,   0.68,   5.56e-4, 744,   1860,  1120)       \
    X(FLOAT_CURVE,        "floatCurve",       8,   4.7,    0.371,  0.281,   2.68,   0.00139, 809,   2020,  1210)       \
    X(FLOAT_POWER,        "floatPower",       16,  10.6,   0.869,  1.03,    2.71,   0.00179, 1210,  3020,  1820)       \
    X(FLOAT_RANDOM,       "floatRandom",      8,   4,      0.3,    0.327,   0.621,  7.41e-4, 190,   475,   285)        \
    X(FLOAT_NOISE,        "floatNoise",       40,  19.4,   1.28,   1.76,    3.84,   0.0033,  2480,  6200,  3720)       \
    X(FLOAT_LOOKUP,       "floatLookup",      12,  1.9,    0.374,  0.452,   0.786,  2.17e-4, 139,   348,   208)        \
    X(FLOAT_SAMPLE,       "floatSample",      12,  4.27,   0.467,  0.52,    4.69,   0.00297, 532,   1330,  798)        \
    /* Counted for each pixel that takes one of an op's other paths. profile_ops.c says when each is taken. */         \
    X(ODD_WIDTHS,         "oddWidths",        0,   0.307,  0,      0,       0,      0,       10.1,  15.1,  11.1)       \
    X(DISC,               "disc",             0,   14.6,   2,      0,       0,      0,       201,   502,   302)        \
    X(NOISE_CALL,         "noiseCall",        0,   2.6,    0.268,  0,       0,      0,       30.5,  45.8,  33.6)       \
    X(NOISE_ALONG,        "noiseAlong",       0,   5.9,    1.76,   0,       0,      0,       44.4,  66.6,  48.8)       \
    X(NOISE_DEPTH,        "noiseDepth",       0,   6.91,   0.741,  0,       0,      0,       54.2,  81.3,  59.6)       \
    X(SLOPES_ALONG,       "slopesAlong",      0,   6.58,   1.88,   0,       0,      0,       74.7,  112,   82.2)       \
    X(FLAT_SLOPES,        "flatSlopes",       0,   21.1,   3.29,   0,       0,      0,       192,   288,   211)        \
    X(ENTRY,              "entry",            0,   2.29,   0.402,  0,       0,      0,       26.4,  39.6,  29)         \
    X(SLOW_CODE,          "slowCode",         0,   4.62,   0.695,  0,       0,      0,       47.8,  71.7,  52.6)       \
    X(SLOW_NUMBER,        "slowNumber",       0,   6.12,   1.04,   0,       0,      0,       73.7,  111,   81.1)       \
    X(SLOW_PLACE,         "slowPlace",        0,   5.71,   0.364,  0.225,   0,      0,       88.5,  133,   97.4)       \
    X(WRAPPED_PLACE,      "wrappedPlace",     0,   8.01,   1,      0.5,     0.5,    0,       294,   441,   323)        \
    X(ENCODE,             "encode",           0,   1.5,    0.2,    0,       0,      0,       18,    27,    19.8)       \
    X(FLOAT_SLOPE,        "floatSlope",       0,   9.44,   0.989,  0.67,    0.75,   0.00117, 1010,  2520,  1520)       \
    X(FLOAT_NOISE_DEPTH,  "floatNoiseDepth",  0,   10,     0.7,    0.581,   0.585,  0,       4000,  10000, 6000)       \
    X(FLOAT_PLACE,        "floatPlace",       0,   5.01,   0.464,  0.321,   1.12,   0,       245,   612,   368)        \
    /* Counted for each span: an op's start, its operands, a jump, an op that a cache saves, each channel */           \
    /* of a plane or table that is opened, and each cell of the noise lattice that is entered. */                      \
    X(START,              "start",            0,   10.4,   10.9,   1.4,     0,      0,       83.2,  125,   91.5)       \
    X(OPERAND,            "operand",          0,   0.974,  1.07,   0,       0,      0,       14.1,  21.1,  15.5)       \
    X(JUMP,               "jump",             1,   9.36,   8.03,   4.13,    0.111,  4.82e-6, 37.6,  56.4,  41.4)       \
    X(CACHED,             "cached",           0,   2.14,   3.43,   1.31,    0,      0,       17.8,  26.7,  19.6)       \
    X(OPEN,               "open",             0,   7.24,   6.6,    13.9,    0,      0,       74.5,  112,   82)         \
    X(NOISE_CELL,         "noiseCell",        0,   10.5,   0,      0,       0,      0,       160,   240,   176)        \
    X(NOISE_LINE,         "noiseLine",        0,   25.6,   0,      0,       0,      0,       247,   370,   272)        \
    X(SPAN,               "span",             0,   19,     16.9,   19.2,    0,      0,       129,   194,   142)        \
    /* Counted for each row, pass or tick; and for each pixel of a plane, the output or a reduction's source. */       \
    X(ROW,                "row",              0,   18.9,   18.8,   21.3,    0,      0,       53.4,  80.1,  58.7)       \
    X(PASS,               "pass",             0,   1500,   1470,   2050,    15800,  13000,   727,   1090,  800)        \
    X(TICK,               "tick",             0,   1420,   1420,   1210,    12400,  18700,   0,     0,     0)          \
    X(PIXEL,              "pixel",            0,   0.572,  0.344,  0.736,   9.4,    0.0036,  0,     0,     0)          \
    X(OUTPUT,             "output",           0,   0.468,  0.169,  0.874,   7.92,   0.00476, 0,     0,     0)          \
    X(REDUCE,             "reduce",           0,   1.27,   1.23,   1.49,    10.8,   0.013,   17.8,  26.7,  19.6)       \
    /* Counted for each light: what vvm_correct takes with brightness, dithering and a current limit. */               \
    X(CORRECT,            "correct",          0,   0,      0,      0,       0,      0,       55,    95,    55)         \
    /* Counted for each capsule of a splat, for each one with any weight, and for each texel near that one. */         \
    X(CAPSULE,            "capsule",          0,   24.1,   22.9,   18.9,    291,    125,     0,     0,     0)          \
    X(STROKE,             "stroke",           0,   98,     77.3,   36.9,    192,    0,       1010,  2520,  1520)       \
    X(STROKE_TEXEL,       "strokeTexel",      0,   15,     2,      0,       0,      0,       220,   550,   330)        \
    X(FLOAT_STROKE_TEXEL, "floatStrokeTexel", 0,   17.8,   1.92,   1.73,    2.93,   0,       2650,  6620,  3980)       \
    /* Counted for each op of tick code. */                                                                            \
    X(TICK_PLAIN,         "tickPlain",        0,   5.98,   5.94,   6.28,    5.98,   6,       73.7,  184,   111)        \
    X(TICK_SUM,           "tickSum",          0,   5.97,   5.99,   6.59,    5.93,   6,       189,   472,   284)        \
    X(TICK_EXPORT,        "tickExport",       0,   12,     11.9,   13.1,    11.9,   12,      289,   722,   434)        \
    X(TICK_CURVE,         "tickCurve",        0,   25,     25,     25.2,    24.9,   25,      1240,  3100,  1860)       \
    X(TICK_WAVE,          "tickWave",         0,   29.9,   30,     31,      29.8,   30,      3560,  8900,  5340)       \
    X(TICK_POWER,         "tickPower",        0,   79.8,   79.3,   80,      79.5,   80,      6430,  16100, 9640)
// clang-format on
#define WORK_AS_KIND(id, ...) WORK_##id,
typedef enum { WORK_KINDS_OF(WORK_AS_KIND) WORK_KINDS } work_kind;

// The boards that --board names. The clock and the cycles that an instruction takes on average are assumptions.
// clang-format off
//    name       processor     prices          MHz  cycles
#define COST_BOARDS(X)                                   \
    X("rp2040",  "Cortex-M0+", COST_CORTEX_M0, 133, 1.4) \
    X("esp32c3", "RV32IMC",    COST_RV32,      160, 1.4) \
    X("m4",      "Cortex-M4",  COST_CORTEX_M4, 120, 1.4)
// clang-format on
typedef struct {
    const char *name, *processor;
    cost_device device;
    double megahertz, cycles;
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
