// Each form takes values of about 1 and gives one, whatever it passes through. So forms nest freely, and few pictures
// are flat. In a form, $ and a letter stand for:
//     a  a Float        v  a Vec2      w  a Vec3      b  a Bool      s  a Float that may read the variable `s`
//     c  a constant from 0.3 to 3, a new one each time
// and for one number throughout the form, which may be a control:
//     K  1e-6 to 1e6    L  10 to 1e6   E  1e-6 to 0.1
// or a constant:
//     M  3 to 1000      D  1e-4 to 0.1      P  a power, 2 to 16      N  a count of steps, 8 to 300      I  a label
#include "tests/random/arithmetic.h"

#include <math.h>
#include <string.h>

enum { DEPTH = 3, LONGEST_LOOP = 300, LONGEST_INNER_LOOP = 12 };

// clang-format off
static const char *const leaves[] = {
    "uv.x", "uv.y", "ramp", "rampY", "rampR", "$c * uv.x - $c * uv.y", "uv.x * uv.y + $c", "sin ($c * uv.x + time)",
    "cos ($c * uv.y - $c * time)", "column * pixelSize.x - $c", "row * pixelSize.y * $c", "uv.x + sin ($c * time)",
};

static const char *const floats[] = {
    // Every op, on values that are tame.
    "$a + $a", "$a - $c * $a", "$a * $a", "(-$a)", "$a / (0.2 + abs $a)", "tanh ($a / $a)", "($c * $a) % (0.3 + abs $a)",
    "min $a $a", "max $a $a", "abs $a - 0.5", "floor ($c * 4 * $a) / 8", "fract ($c * $a)", "mix $a $a $a",
    "sqrt (abs $a)", "sqrt $a + $a", "exp (-(abs $a))", "0.3 * log ($E + abs $a)", "pow (min (abs $a) 2) (1 + sin $a)",
    "sin ($c * 4 * $a)", "cos ($c * $a + $c * time)", "atan2 $a $a / 2", "tanh (tan $a)", "acos (sin $a) - 1",
    "(toOKLab (grey (abs $a))).x", "noiseAt $w", "noiseAt (vec3 $a $a time)", "random (floor (4 * $v))",
    "fract ($a + $c * time)", "if $b then $a else $a", "smoothThreshold $a (-$c) $c", "clamp $a (-0.5) 1",
    "length $v", "length $w", "dot $v $v", "dot $w $w / 2", "cross $v $v", "$v.y", "$w.z",
    // Large and tiny values that come back into range.
    "($K * $a + $K * $a) / $K", "let q = $K * $a in q * q / ($K * $K)", "sqrt (abs ($K * $a)) / sqrt $K",
    "($K * $a) / ($K * (0.3 + abs $a))", "atan2 ($K * $a) ($K * $a) / 2", "length ($K * $w) / $K",
    "(($K * $a) % ($K * $c)) / $K", "mix ($K * $a) ($K * $a) ramp / $K", "max ($K * $a) ($K * $a) / $K",
    "let q = $K * $v in sqrt (dot q q) / $K", "let q = $K * $v in sin ($c * log (dot q q))",
    "let q = $M * $v in exp (-(dot q q) / ($M * $M))", "let q = vec2 column row * $M - $v in sin (sqrt (dot q q) / (9 * $M))",
    "log ($K * (0.1 + abs $a)) - log $K", "log (1 + $L * abs $a) / log $L", "($M + $a) - $M", "sin ($M * $a) * $a",
    "$E / ($E + abs $a * $E)", "1 / ($L * (0.3 + abs $a)) * $L", "tanh ($L * $a) * $a", "pow ($E * abs $a) 0.25 / pow $E 0.25",
    "pow (pow (abs $a) $P + pow (abs $a) $P) (1 / $P)", "pow (pow (9 * (0.1 + abs $a)) $P) (1 / $P) / 9",
    "-(log (exp (-2 * $P * sin $a) + exp (-2 * $P * sin $a))) / (2 * $P)", "log (exp (4 * $P * sin $a)) / (4 * $P)",
    "let q = $a, h = $M * $M - q * q in ($M - sqrt h) * $M",
    // Difference quotients and slopes.
    "let f = \\s -> sin ($c * s) * $s, q = $a in tanh ((f (q + $D) - f q) / $D)",
    "let f = \\q -> noiseAt (2 * q), p = $v in (f (p + vec2 $D 0) - f (p - vec2 $D 0)) / (4 * $D)",
    "tanh (ddx $a / pixelSize.x)",
    // Loops, whose carries settle, grow or shrink.
    "iterate $a $N (\\s i -> mix s (sin $s) 0.1)", "iterate 0 $N (\\s i -> s + $K * sin ($a + $c * i / $N)) / ($K * $N)",
    "log (iterate (0.1 + abs $a) $N (\\s i -> s * (1 + (9 + sin $a) / $N))) - 9",
    "iterate $a $N (\\s i -> s * (1 - 12 / ($N + 12))) * pow (1 + 12 / $N) $N",
    "let q = $L * (0.1 + abs $a) in iterate q $N (\\s i -> 0.5 * (s + q / s)) / sqrt $L",
    "let (r, n) = iterate ($E * (0.1 + abs $a), 0) $N (\\(r, n) i -> (r * (1.5 + $c), n + 1)) { until = \\(r, n) -> r > $L } in sin (n + r / $L)",
    "let (r, n) = iterate ($L * (0.1 + abs $a), 0) $N (\\(r, n) i -> (r / (1.5 + $c), n + 1)) { until = \\(r, n) -> r < $E } in sin (n + r / $E)",
    "let k = $v, (q, n) = iterate (vec2 0 0, 0) $N (\\(q, n) i -> (vec2 (q.x * q.x - q.y * q.y) (2 * q.x * q.y) + k, n + 1)) { until = \\(q, n) -> dot q q > $L } in sin (0.2 * (n - log (1 + log (1 + dot q q))))",
    "let ray = unit (vec3 $a $a 2), (t, d) = iterate (0, 1) $N (\\(t, d) i -> let e = length (t * ray - vec3 0 0 3) - $c / 2 in (t + e, e)) { until = \\(t, d) -> d < $D || t > $M } in exp (-0.3 * t)",
    "sin (iterate 0 $N (\\s i -> s + 1 / ($D + abs (sin (i + $a)))) / $N)",
    "iterate (2 + $a) $N (\\s i -> max (s - 0.1) $a)", "(iterate $v $N (\\q i -> rotateVec q ($c / $N) + $v / $N)).x",
};

// A feedback cannot be inside a loop or a function.
static const char *const feedbacks[] = {
    "feedback \"$I\" (\\s -> s + $K * $a) { init = 0 } / (20 * $K)",
    "feedback \"$I\" (\\s -> mix s ($K * $a) 0.1) { init = 0 } / $K",
    "feedback \"$I\" (\\s -> 0.8 * s + 0.2 * sin $s) { init = 0 }",
    "0.1 * log (feedback \"$I\" (\\s -> s * (1 + 0.3 * sin $a)) { init = 1 })",
    "feedback \"$I\" (\\s -> 0.9 * (s |> rotate (0.1 * $c) |> zoom 1.03) + 0.1 * $K * $a) { init = 0 } / $K",
    "feedback \"$I\" (\\s -> 0.5 * (s + translate s (pixelSize.x, 0)) + $K * $a) { init = 0, edge = \"repeat\" } / (20 * $K)",
    "feedback \"$I\" (\\s -> (3.5 + 0.4 * sin $a) * s * (1 - s)) { init = 0.3 }",
    "(feedback \"$I\" (\\q -> rotateVec q 0.2 + $K * $v) { init = vec2 0 0 }).x / (5 * $K)",
    "mean ($K * $a) / $K + $a",
};

static const char *const pairs[] = {
    "uv", "vec2 $a $a", "$v + $c * $v", "$a * $v", "rotateVec $v ($c * time)", "rotateVec $v $a", "unit ($K * $v)",
    "let q = $E * $v in q / sqrt (dot q q)", "sin (3 * $v)", "$w.zx", "fract ($c * $v) - 0.5", "reflect $v (unit $v)",
    "let q = $K * $v in q * $K / (dot q q + 0.2 * $K * $K)", "if $b then $v else $v",
};

static const char *const triples[] = {
    "vec3 uv.x uv.y $c", "vec3 $a $a $a", "unit ($K * $w)", "cross ($K * $w) $w / $K", "$w - $c * $w", "abs $w - 0.5",
    "let q = $K * $w in q / sqrt (dot q q)", "mix $w $w $a", "cos (3 * $w + time)",
};

static const char *const truths[] = {
    "$a < $a", "$a >= 0.3 * $c", "$K * $a <= $K * $a", "let q = $K * $v in dot q q > $K * $K", "$b && $b", "$b || $b",
    "not $b", "floor (2 * $a) == 0", "column % 3 != 1", "sin (9 * time) > $a",
};

static const char *const pictures[] = {
    "grey (0.5 + 0.5 * sin (2 * $a))", "grey (0.5 + 0.4 * $a)", "let q = 0.5 + 0.5 * sin (2 * $w) in srgb q.x q.y q.z",
    "hsv (0.3 * $a) 0.8 (0.6 + 0.4 * sin $a)", "colorize (0.5 + 0.4 * tanh $a) \"dusk\"",
};
// clang-format on

enum { WIDE, LARGE, SMALL };
static const char *const control_names[ARITHMETIC_CONTROLS] = {"wide", "large", "small"};

typedef struct {
    arena *memory;
    uint64_t state;
    unsigned labels;
} grower;

// What is around a hole.
typedef struct {
    int depth;
    unsigned loops;
    bool has_variable, in_function;
} context;

static uint32_t below(grower *g, size_t limit) { return phrase_roll(&g->state, limit); }
#define ANY(g, list) (list)[below(g, COUNT_OF(list))]

// Evenly spread over the powers of ten between the two.
static const char *number(grower *g, double least, double most) {
    return text_format(g->memory, "%.3g", least * pow(most / least, below(g, 1001) / 1000.0));
}

static const char *scale(grower *g, int control, double least, double most) {
    return below(g, 4) ? number(g, least, most) : control_names[control];
}

static const char *shared_number(grower *g, char letter, context around) {
    switch (letter) {
    case 'K': return scale(g, WIDE, 1e-6, 1e6);
    case 'L': return scale(g, LARGE, 10, 1e6);
    case 'E': return scale(g, SMALL, 1e-6, 0.1);
    case 'M': return number(g, 3, 1000);
    case 'D': return number(g, 1e-4, 0.1);
    case 'P': return text_format(g->memory, "%u", 2 + below(g, 15));
    case 'N': return text_format(g->memory, "%u", 8 + below(g, (around.loops ? LONGEST_INNER_LOOP : LONGEST_LOOP) - 7));
    default: return text_format(g->memory, "f%u", g->labels++);
    }
}

static const char *choose_form(grower *g, char kind, context around) {
    const bool ends = around.depth <= 0 || !below(g, 6);
    if (kind == 'v')
        return ends ? pairs[below(g, 2)] : ANY(g, pairs);
    if (kind == 'w')
        return ends ? triples[below(g, 2)] : ANY(g, triples);
    if (kind == 'b')
        return ends ? truths[0] : ANY(g, truths);
    if (ends)
        return around.has_variable && below(g, 2) ? "s" : ANY(g, leaves);
    return !around.in_function && !below(g, 14) ? ANY(g, feedbacks) : ANY(g, floats);
}

// What a hole shrinks to.
static const char *plainest(grower *g, char kind) {
    static const char *const coordinates[] = {"uv.x", "uv.y", "rampR"};
    return kind == 'v' ? "uv" : kind == 'w' ? "xyz" : kind == 'b' ? "(uv.x < uv.y)" : ANY(g, coordinates);
}

// The recursion ends with the leaves, which have no holes.
static phrase *grow(grower *g, const char *form, context around) {
    phrase *it = ARENA_NEW(g->memory, phrase, 1);
    text words = {.memory = g->memory};
    const char *shared['Z' - 'A' + 1] = {0};
    context inside = around;
    inside.depth--;
    inside.loops += strstr(form, "iterate") != NULL;
    inside.in_function |= strchr(form, '\\') != NULL;
    for (const char *at = form; *at; at++) {
        if (*at != '$') {
            text_append(&words, at, 1);
            continue;
        }
        const char kind = *++at;
        if (kind == 'c') {
            text_put(&words, number(g, 0.3, 3));
        } else if (kind <= 'Z') {
            const char **same = &shared[kind - 'A'];
            text_put(&words, *same = *same ? *same : shared_number(g, kind, around));
        } else {
            context here = inside;
            here.has_variable |= kind == 's';
            const size_t start = words.length;
            text_put(&words, plainest(g, kind));
            VEC_PUSH(g->memory, it->holes, (hole){start, words.length, grow(g, choose_form(g, kind, here), here)});
        }
    }
    it->words = text_string(&words);
    return it;
}

arithmetic_program arithmetic_grow(arena *memory, uint32_t seed, uint32_t attempt) {
    // Of each control: the bounds of its minimum, its first value, and the bounds of its maximum.
    static const double ranges[ARITHMETIC_CONTROLS][5] = {
        [WIDE] = {1e-6, 0.1, 1, 10, 1e6}, [LARGE] = {2, 10, 10, 100, 1e6}, [SMALL] = {1e-6, 0.01, 0.1, 0.1, 1}};
    grower g = {memory, (uint64_t)seed << 32 | attempt, 0};
    arithmetic_program made = {0};
    for (size_t i = 0; i < ARITHMETIC_CONTROLS; i++) {
        const double *range = ranges[i];
        const char *least = number(&g, range[0], range[1]), *most = number(&g, range[3], range[4]);
        made.controls[i].name = control_names[i];
        made.controls[i].declaration =
            text_format(memory, "%s = control %g { min = %s, max = %s }\n", control_names[i], range[2], least, most);
        made.controls[i].extreme = below(&g, 2) ? least : most;
    }
    const char *picture = ANY(&g, pictures);
    made.root = grow(&g, picture, (context){.depth = DEPTH + (int)below(&g, 2)});
    return made;
}

text arithmetic_print(arena *memory, const arithmetic_program *program, const phrase *root) {
    text picture = {.memory = memory}, out = {.memory = memory};
    phrase_print(root, &picture);
    text_put(&out, "use vis\n");
    for (size_t i = 0; i < ARITHMETIC_CONTROLS; i++)
        if (strstr(picture.bytes, program->controls[i].name))
            text_put(&out, program->controls[i].declaration);
    text_printf(&out, "screen = %s\n", picture.bytes);
    return out;
}
