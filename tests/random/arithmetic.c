// The grammar of free-form arithmetic. Each form takes values of about 1 and gives one, whatever it passes through.
// So forms nest freely, and few pictures are flat. The variable `s` is a Float.
#include "tests/random/grammar.h"

enum { DEPTH = 3 };

// clang-format off
static const char *const leaves[] = {
    "uv.x", "uv.y", "ramp", "rampY", "rampR", "$c * uv.x - $c * uv.y", "uv.x * uv.y + $c", "sin ($c * uv.x + time)",
    "cos ($c * uv.y - $c * time)", "column * pixelSize.x - $c", "row * pixelSize.y * $c", "uv.x + sin ($c * time)",
    "$c * (uv.x + uv.y)", "uv.x - uv.y", "?ss", "?ss", "?ss",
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
    // Values that are faint over wide areas, though within a float's range, or huge along one line.
    "sign (exp (-20 * min (abs $a) 2) * $a)", "aa (pow (abs $a) $P)", "aa (exp (-16 * min (abs $a) 2) * $a)",
    "log (1 / ($E + abs $a)) / 9", "sqrt ($E * (1 / ($E + abs $a)))",
    // Difference quotients and slopes.
    "let f = \\s -> sin ($c * s) * @!@s$a@., q = $a in tanh ((f (q + $D) - f q) / $D)",
    "let f = \\q -> noiseAt (2 * q), p = $v in (f (p + vec2 $D 0) - f (p - vec2 $D 0)) / (4 * $D)",
    "tanh (ddx $a / pixelSize.x)",
    // Loops, whose carries settle, grow or shrink.
    "iterate $a $N (\\s i -> @!mix s (sin @s$a) 0.1)", "iterate 0 $N (\\s i -> @!s + $K * sin ($a + $c * i / $N)) / ($K * $N)",
    "log (iterate (0.1 + abs $a) $N (\\s i -> @!s * (1 + (9 + sin $a) / $N))) - 9",
    "iterate $a $N (\\s i -> @!s * (1 - 12 / ($N + 12))) * pow (1 + 12 / $N) $N",
    "let q = $L * (0.1 + abs $a) in iterate q $N (\\s i -> @!0.5 * (s + q / s)) / sqrt $L",
    "let (r, n) = iterate ($E * (0.1 + abs $a), 0) $N (\\(r, n) i -> @!(r * (1.5 + $c), n + 1)) { until = \\(r, n) -> r > $L } in sin (n + r / $L)",
    "let (r, n) = iterate ($L * (0.1 + abs $a), 0) $N (\\(r, n) i -> @!(r / (1.5 + $c), n + 1)) { until = \\(r, n) -> r < $E } in sin (n + r / $E)",
    "let k = $v, (q, n) = iterate (vec2 0 0, 0) $N (\\(q, n) i -> @!(vec2 (q.x * q.x - q.y * q.y) (2 * q.x * q.y) + k, n + 1)) { until = \\(q, n) -> dot q q > $L } in sin (0.2 * (n - log (1 + log (1 + dot q q))))",
    "let ray = unit (vec3 $a $a 2), (t, d) = iterate (0, 1) $N (\\(t, d) i -> @!let e = length (t * ray - vec3 0 0 3) - $c / 2 in (t + e, e)) { until = \\(t, d) -> d < $D || t > $M } in exp (-0.3 * t)",
    "sin (iterate 0 $N (\\s i -> @!s + 1 / ($D + abs (sin (i + $a)))) / $N)",
    "iterate (2 + $a) $N (\\s i -> @!max (s - 0.1) $a)", "(iterate $v $N (\\q i -> @!rotateVec q ($c / $N) + $v / $N)).x",
    // Memories.
    "?!sign (simulate \"$I\" 0 (\\s -> s + laplacian s + 0.1 * disc (0.3, 0) 0.2) { steps = $S, resolution = 16 } * $a)",
    "?!feedback \"$I\" (\\s -> s + $K * $a) { init = 0 } / (20 * $K)",
    "?!feedback \"$I\" (\\s -> mix s ($K * $a) 0.1) { init = 0 } / $K",
    "?!feedback \"$I\" (\\s -> 0.8 * s + 0.2 * sin @s$a@.) { init = 0 }",
    "?!0.1 * log (feedback \"$I\" (\\s -> s * (1 + 0.3 * sin $a)) { init = 1 })",
    "?!feedback \"$I\" (\\s -> 0.9 * (s |> rotate (0.1 * $c) |> zoom 1.03) + 0.1 * $K * $a) { init = 0 } / $K",
    "?!feedback \"$I\" (\\s -> 0.5 * (s + translate s (pixelSize.x, 0)) + $K * $a) { init = 0, edge = \"repeat\" } / (20 * $K)",
    "?!feedback \"$I\" (\\s -> (3.5 + 0.4 * sin $a) * s * (1 - s)) { init = 0.3 }",
    "?!(feedback \"$I\" (\\q -> rotateVec q 0.2 + $K * $v) { init = vec2 0 0 }).x / (5 * $K)",
    "mean ($K * $a) / $K + $a",
};

static const char *const plain_pairs[] = {"uv", "vec2 $a $a"};
static const char *const pairs[] = {
    "vec2 $a $a", "$v + $c * $v", "$a * $v", "rotateVec $v ($c * time)", "rotateVec $v $a", "unit ($K * $v)",
    "let q = $E * $v in q / sqrt (dot q q)", "sin (3 * $v)", "$w.zx", "fract ($c * $v) - 0.5", "reflect $v (unit $v)",
    "let q = $K * $v in q * $K / (dot q q + 0.2 * $K * $K)", "if $b then $v else $v",
};

static const char *const plain_triples[] = {"vec3 uv.x uv.y $c", "vec3 $a $a $a"};
static const char *const triples[] = {
    "vec3 $a $a $a", "unit ($K * $w)", "cross ($K * $w) $w / $K", "$w - $c * $w", "abs $w - 0.5",
    "let q = $K * $w in q / sqrt (dot q q)", "mix $w $w $a", "cos (3 * $w + time)",
};

static const char *const plain_truths[] = {"$a < $a"};
static const char *const truths[] = {
    "$a < $a", "$a >= 0.3 * $c", "$K * $a <= $K * $a", "let q = $K * $v in dot q q > $K * $K", "$b && $b", "$b || $b",
    "not $b", "floor (2 * $a) == 0", "column % 3 != 1", "sin (9 * time) > $a",
};

static const char *const pictures[] = {
    "grey (0.5 + 0.5 * sin (2 * $a))", "grey (0.5 + 0.4 * $a)", "let q = 0.5 + 0.5 * sin (2 * $w) in srgb q.x q.y q.z",
    "hsv (0.3 * $a) 0.8 (0.6 + 0.4 * sin $a)", "colorize (0.5 + 0.4 * tanh $a) \"dusk\"",
};
// clang-format on

static const form_kind kinds[] = {
    {'a', "uv.x", FORMS(leaves), FORMS(floats)},        {'v', "uv", FORMS(plain_pairs), FORMS(pairs)},
    {'w', "xyz", FORMS(plain_triples), FORMS(triples)}, {'b', "(uv.x < uv.y)", FORMS(plain_truths), FORMS(truths)},
    {'p', "ramp", FORMS(pictures), FORMS(pictures)},
};

// Each control is set to one end of its range.
grown_program arithmetic_grow(arena *memory, uint32_t seed, uint32_t attempt) {
    static const struct {
        const char *name;
        double min[2], initial, max[2]; // Each end lies between two bounds.
    } controls[] = {{"wide", {1e-6, 0.1}, 1, {10, 1e6}},
                    {"large", {2, 10}, 10, {100, 1e6}},
                    {"small", {1e-6, 0.01}, 0.1, {0.1, 1}}};
    grammar g = {memory, (uint64_t)seed << 32 | attempt, kinds, 0};
    grown_program made = {0};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        const char *min = grammar_number(&g, controls[i].min[0], controls[i].min[1]);
        const char *max = grammar_number(&g, controls[i].max[0], controls[i].max[1]);
        const char *line = text_format(memory, "%s = control %g { min = %s, max = %s }", controls[i].name,
                                       controls[i].initial, min, max);
        VEC_PUSH(memory, made.declarations,
                 (declaration){controls[i].name, line, phrase_roll(&g.state, 2) ? min : max});
    }
    made.root = grammar_grow(&g, 'p', DEPTH + (int)phrase_roll(&g.state, 2));
    return made;
}
