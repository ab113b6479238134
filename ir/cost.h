// The cost model: the kinds of work that a tick is made of, and what each kind costs on each device.
// backends/bytecode/profile.c counts the work. docs/performance.md says how close the estimates come.
#ifndef VOLTA_IR_COST_H
#define VOLTA_IR_COST_H

#include "ir/base/workspace.h"

typedef enum { COST_SCALAR_VM, COST_VECTOR_VM, COST_CPU, COST_SOFTWARE_GPU, COST_GPU, COST_CORTEX_M4 } cost_device;

// Each row of the op tables names one of these kinds. `name` is its key in costs.json. `wt` is its weight in the
// compiler's own choices, which must suit every device: about how many additions it is worth. The rest are its prices:
// nanoseconds on one thread or on a whole GPU, and instructions on a Cortex-M4 with no floating-point unit. A price of
// 0 means that the device does no such work, or that its cost is part of another price.
// clang-format off
//    id                  name                wt   scalar  vector  cpu      Mesa    GPU      M4
#define WORK_KINDS_OF(X)                                                                                                      \
    /* Counted for each pixel that an op works out. A read is counted for each channel too. */                                \
    X(PLAIN,              "plain",            1,   0.974,  0.058,  0.00797, 0.051,  7.63e-6, 11)                              \
    X(CLAMP,              "clamp",            1,   0.884,  0.0605, 0.009,   0.0771, 7.63e-6, 19.1)                            \
    X(SUM,                "sum",              1,   0.246,  0.0313, 0.01,    0.0506, 7.63e-6, 2.96)                            \
    X(SATURATE,           "saturate",         1,   1.52,   0.0605, 0,       0,      0,       33.8)                            \
    X(HIGH,               "high",             2,   0.345,  0.0703, 0,       0,      0,       5.02)                            \
    X(PRODUCT,            "product",          2,   1.37,   0.105,  0,       0,      0,       28.1)                            \
    X(ROOT,               "root",             12,  12.2,   1.33,   0,       0,      0,       94.9)                            \
    X(WAVE,               "wave",             12,  2.62,   0.32,   0,       0,      0,       31)                              \
    X(CURVE,              "curve",            12,  5.03,   0.583,  0,       0,      0,       58.8)                            \
    X(POWER,              "power",            25,  20.4,   2.13,   0,       0,      0,       134)                             \
    X(RANDOM,             "random",           6,   3.11,   0.323,  0,       0,      0,       28.1)                            \
    X(NOISE,              "noise",            40,  11.8,   2.61,   0,       0,      0,       82.1)                            \
    X(SLOPES,             "slopes",           100, 105,    7.93,   0,       0,      0,       1170)                            \
    X(LOOKUP,             "lookup",           12,  3.43,   0.866,  0,       0,      0,       37)                              \
    X(SAMPLE,             "sample",           12,  2.31,   0.834,  0,       0,      0,       21.8)                            \
    X(LOAD,               "load",             12,  2.04,   0.731,  0.785,   0.919,  0.00134, 17.2)                            \
    X(LOAD_ROW,           "loadRow",          12,  0.539,  0.199,  0.12,    1.08,   0.00134, 13.2)                            \
    X(STORE,              "store",            12,  0.546,  0.0922, 0.167,   0.382,  0,       5.45)                            \
    X(FLOAT,              "float",            1,   0.623,  0.0512, 0.00743, 0.0758, 1e-5,    57)                              \
    X(FLOAT_ROOT,         "floatRoot",        6,   2,      0.324,  0.257,   0.119,  4.43e-5, 269)                             \
    X(FLOAT_WAVE,         "floatWave",        9,   4.83,   0.383,  0.311,   0.583,  0.00258, 363)                             \
    X(FLOAT_CURVE,        "floatCurve",       8,   4.71,   0.373,  0.317,   2.7,    0.00745, 942)                             \
    X(FLOAT_POWER,        "floatPower",       16,  10.6,   0.867,  1,       2.42,   0.00745, 785)                             \
    X(FLOAT_RANDOM,       "floatRandom",      8,   4,      0.3,    0.324,   0.676,  0.00258, 190)                             \
    X(FLOAT_NOISE,        "floatNoise",       40,  19.4,   1.31,   1.84,    4.02,   0.00879, 2590)                            \
    X(FLOAT_LOOKUP,       "floatLookup",      12,  1.9,    0.375,  0.385,   0.793,  0.00134, 126)                             \
    X(FLOAT_SAMPLE,       "floatSample",      12,  4.22,   0.465,  0.444,   5.38,   0.0053,  449)                             \
    /* Counted for each pixel that takes one of an op's other paths. profile_ops.c says when each is taken. */                \
    X(ODD_WIDTHS,         "oddWidths",        0,   0.305,  0,      0,       0,      0,       9.08)                            \
    X(DISC,               "disc",             0,   14.6,   2.01,   0,       0,      0,       202)                             \
    X(NOISE_CALL,         "noiseCall",        0,   2.63,   0.269,  0,       0,      0,       31.2)                            \
    X(NOISE_ALONG,        "noiseAlong",       0,   6.08,   1.88,   0,       0,      0,       46.2)                            \
    X(NOISE_DEPTH,        "noiseDepth",       0,   7.09,   0.744,  0,       0,      0,       56.2)                            \
    X(SLOPES_ALONG,       "slopesAlong",      0,   6.75,   2.19,   0,       0,      0,       73.2)                            \
    X(FLAT_SLOPES,        "flatSlopes",       0,   21,     3.27,   0,       0,      0,       158)                             \
    X(ENTRY,              "entry",            0,   2.29,   0.4,    0,       0,      0,       26.6)                            \
    X(SLOW_CODE,          "slowCode",         0,   4.72,   0.689,  0,       0,      0,       48.5)                            \
    X(SLOW_NUMBER,        "slowNumber",       0,   5.97,   1.02,   0,       0,      0,       75.8)                            \
    X(SLOW_PLACE,         "slowPlace",        0,   5.82,   0.345,  0.231,   0,      0,       87.7)                            \
    X(WRAPPED_PLACE,      "wrappedPlace",     0,   8.01,   1,      0.5,     0.5,    0,       298)                             \
    X(ENCODE,             "encode",           0,   1.5,    0.2,    0,       0,      0,       18)                              \
    X(FLOAT_SLOPE,        "floatSlope",       0,   9.44,   0.986,  0.74,    0.861,  0.00291, 1010)                            \
    X(FLOAT_NOISE_DEPTH,  "floatNoiseDepth",  0,   10,     0.7,    0.585,   0.571,  0,       4000)                            \
    X(FLOAT_PLACE,        "floatPlace",       0,   4.97,   0.464,  0.299,   1.03,   0,       271)                             \
    /* Counted for each span: an op's start, its operands, a jump, an op that a cache saves, a channel of a plane or table */ \
    /* that is opened, and a cell of the noise lattice that is entered or that the row crosses. */                            \
    X(START,              "start",            0,   10.5,   11.5,   1.66,    0,      0,       88)                              \
    X(OPERAND,            "operand",          0,   0.974,  1.08,   0,       0,      0,       12.6)                            \
    X(JUMP,               "jump",             1,   9.36,   8.15,   4.19,    0.117,  7.63e-6, 35.6)                            \
    X(CACHED,             "cached",           0,   2.13,   3.45,   1.41,    0,      0,       16.7)                            \
    X(OPEN,               "open",             0,   7.24,   6.72,   15.4,    0,      0,       72.8)                            \
    X(NOISE_CELL,         "noiseCell",        0,   10.5,   0,      0,       0,      0,       156)                             \
    X(NOISE_LINE,         "noiseLine",        0,   24.8,   0,      0,       0,      0,       248)                             \
    X(SPAN,               "span",             0,   19,     17,     20.7,    0,      0,       125)                             \
    /* Counted for each row, pass or tick; and for each pixel of a plane, of the output, or of a reduction's source. */       \
    X(ROW,                "row",              0,   18.9,   18.8,   22.8,    0,      0,       52.1)                            \
    X(PASS,               "pass",             0,   1490,   1460,   2060,    23500,  11300,   697)                             \
    X(TICK,               "tick",             0,   1410,   1440,   1440,    12500,  11000,   0)                               \
    X(PIXEL,              "pixel",            0,   0.572,  0.355,  0.745,   10.7,   0.0116,  0)                               \
    X(OUTPUT,             "output",           0,   0.468,  0.169,  1.13,    8.05,   0.00512, 0)                               \
    X(REDUCE,             "reduce",           0,   1.27,   1.24,   1.46,    10.3,   0.0116,  17.8)                            \
    /* Counted for each capsule of a splat, for each one that has any weight, and for each texel of its bounding box. */      \
    X(CAPSULE,            "capsule",          0,   24.1,   22.1,   18.9,    280,    583,     0)                               \
    X(STROKE,             "stroke",           0,   98,     77.7,   37.4,    192,    0,       1000)                            \
    X(STROKE_TEXEL,       "strokeTexel",      0,   15,     2,      0,       0,      0,       220)                             \
    X(FLOAT_STROKE_TEXEL, "floatStrokeTexel", 0,   17.8,   1.93,   1.75,    2.93,   0,       3390)                            \
    /* Counted for each op of tick code. */                                                                                   \
    X(TICK_PLAIN,         "tickPlain",        0,   5.98,   5.99,   6.46,    5.99,   6,       88.2)                            \
    X(TICK_SUM,           "tickSum",          0,   5.96,   6.04,   6.71,    5.98,   6,       218)                             \
    X(TICK_EXPORT,        "tickExport",       0,   11.9,   12,     13.6,    12,     12,      363)                             \
    X(TICK_CURVE,         "tickCurve",        0,   25,     25,     25.3,    24.9,   25,      1110)                            \
    X(TICK_WAVE,          "tickWave",         0,   29.9,   30.1,   31,      29.9,   30,      3210)                            \
    X(TICK_POWER,         "tickPower",        0,   79.8,   79.5,   84.9,    79.6,   80,      4890)
// clang-format on
#define WORK_AS_KIND(id, ...) WORK_##id,
typedef enum { WORK_KINDS_OF(WORK_AS_KIND) WORK_KINDS } work_kind;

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

#endif
