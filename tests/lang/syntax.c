// The tree that each form of the syntax gives.
#include "ir/base/limits.h"
#include "tests/lang/sketch.h"

#include <criterion/criterion.h>
#include <string.h>

static void parses(const char *source, const char *tree) {
    sketch result = sketch_source(source);
    cr_expect_str_eq(result.reports, "", "%s\nreports %s", source, result.reports);
    cr_expect_str_eq(result.tree, tree, "%s\ngives %s", source, result.tree);
}

Test(syntax, literals) {
    parses("a = [1, 0.5, .5, 1e-3, 2E+2, 1., true, false]", "a = (list 1 0.5 0.5 0.001 200 1 #t #f)");
    parses("a = [2s, 9ms, 5Hz, 1.5kHz, 120bpm, 90deg, 6dB, 4c, 1e3ms]",
           "a = (list 2s 0.009s 5Hz 1500Hz 120bpm 90deg 6dB 4c 1s)");
    parses("a = [#f80, #FF8800, #ff880080, #f808]", "a = (list #ff8800ff #ff8800ff #ff880080 #ff880088)");
    parses("a = \"x\\n\\t\\\"\\\\ -- \xC3\xA9\"", "a = 'x\n\t\"\\ -- \xC3\xA9'");
    parses("a = !\"c2 ~\n  [e2 g2]\"", "a = !'c2 ~\n  [e2 g2]'");
    parses("a = ([], {}, (1), (1, 2,), [1,], { k = 1, })", "a = (tuple (list) {} 1 (tuple 1 2) (list 1) {k=1})");
}

Test(syntax, precedence) {
    parses("a = p || q && 1 + 2 * 3 < -f x.y", "a = (|| p (&& q (< (+ 1 (* 2 3)) (neg (f x.y)))))");
    parses("a = 1 - 2 - 3 / 4 % 5", "a = (- (- 1 2) (% (/ 3 4) 5))");
    parses("a = -x * y", "a = (* (neg x) y)");
    parses("a = [p == q, p != q, p <= q, p >= q, p > q]", "a = (list (== p q) (!= p q) (<= p q) (>= p q) (> p q))");
    parses("a = 1 + if c then 2 else 3 + 4 |> f", "a = (+ 1 (if c 2 (f (+ 3 4))))");
    parses("a = let b = 1, c = 2 in b |> f", "a = (let b=1 c=2 (f b))");
    parses("a = \\x -> x |> f", "a = (fn x {} (f x))");
}

Test(syntax, application) {
    parses("a = f -1", "a = (- f 1)");
    parses("a = f (-1) .5 p.q.r { k = 1 }", "a = (f (neg 1) 0.5 p.q.r {k=1})");
    parses("a = [f(x), f(x, y), (f x).y]", "a = (list (f x) (f (tuple x y)) (f x).y)");
}

Test(syntax, pipes) {
    parses("a = x + 1 |> f p q |> vis.g", "a = (vis.g (f (+ x 1) p q))");
    parses("a = x |> (\\v -> v)", "a = ((fn v {} v) x)");
    parses("a = x |> \\v -> v + 1", "a = ((fn v {} (+ v 1)) x)");
    parses("a = x |> (make 2)", "a = ((make 2) x)");
    parses("a = x |> (pick 2) y", "a = ((pick 2) x y)");
}

Test(syntax, parameters) {
    parses("f _ (t: Tick Float) (a, (b, c: Int)) = a", "f = (fn _ t:Tick:Float <a <b c:Int>> {} a)");
    parses("f x { r = 1, tint: Const Color = #000, } = x", "f = (fn x {r=1 tint:Const:Color=#000000ff} x)");
    parses("f { r = 1 } = r", "f = (fn {r=1} r)");
    parses("a = let (p, q) = t, g x { k = 1 } = x, n: Int = 2, in g", "a = (let <p q>=t g=(fn x {k=1} x) n:Int=2 g)");
    parses("a = \\(p, q) i -> p", "a = (fn <p q> i {} p)");
}

Test(syntax, keywords_as_names) {
    parses("a = { in = r.in, as = r.if, use = 1 }", "a = {in=r.in as=r.if use=1}");
    parses("f as use = g as use import", "f = (fn as use {} (g as use import))");
    parses("inner = letter iffy", "inner = (letter iffy)");
}

Test(syntax, declarations) {
    parses("import \"a.volta\" as a\nimport \"b\"\nuse vis", "import a.volta a; import b -; use vis");
    parses("extern f : Int -> Float\nextern g: Float", "extern f:Int:Float; extern g:Float");
    parses("@identity \"one\"\n-- note\na = 1\nb = 2\n@identity \"two\" c = 3", "@one a = 1; b = 2; @two c = 3");
    parses("@shared\na = 1\nshared = 2\n@identity \"x\" @shared c = 3", "@shared a = 1; shared = 2; @shared @x c = 3");
    parses("", "");
    parses("-- nothing", "");
}

Test(syntax, layout) {
    parses("a = f\n  x\n\n-- note\n\ty\n|> g\nb = 2", "a = (g (f x y)); b = 2");
    parses("a = f {\nk = 1,\nm = [\n2\n]\n}\nb = 2", "a = (f {k=1 m=(list 2)}); b = 2");
}

Test(syntax, files_as_editors_save_them) {
    const char *tree = "a = (f 1); b = 2";
    parses("\xEF\xBB\xBF"
           "a = f\r\n\t1 -- caf\xC3\xA9\r\n--| doc\r\nb = 2",
           tree);
    parses("a = f\r  1\rb = 2\r", tree);
    parses("a = f\xC2\xA0"
           "1 -- Latin-1: caf\xE9\nb = 2\n",
           tree);
}

Test(syntax, a_range_is_parsed_alone_and_keeps_its_offsets) {
    static const char source[] = "a = (\nb = x |> f 1\nc = $";
    workspace ws = {0};
    uint32_t file = source_add(&ws, "test.volta", source, sizeof source - 1, true);
    ast_declarations found = parse_declarations(&ws, (volta_span){file, 6, 19});
    cr_assert_eq(found.count, 1);
    const ast_expr *call = found.items[0].value;
    cr_expect(found.items[0].span.start == 6 && found.items[0].span.end == 18);
    cr_expect(call->span.start == 10 && call->span.end == 18);
    cr_expect(call->call.site.start == 15 && call->call.site.end == 18);
    cr_expect_eq(call->depth, 2);
    cr_expect_eq(ws.diagnostics.count, 0);
    arena_release(&ws.memory);
}

static void nests_up_to(const char *open, const char *close, size_t most) {
    const size_t counts[] = {most, most + 1, 100000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *source = sketch_nest("a = ", open, "x", close, counts[i]);
        sketch result = sketch_source(source);
        bool refused = strstr(result.reports, "limit: ") && strstr(result.reports, "name a part");
        cr_expect(i ? refused && !result.finished : !*result.reports, "%zu of '%s%s'", counts[i], open, close);
    }
}

Test(syntax, nesting_limit) {
    nests_up_to("(", ")", LIMIT_NESTING);
    nests_up_to("[", "]", LIMIT_NESTING - 1);
    nests_up_to("", " + 1", LIMIT_NESTING - 1);
    nests_up_to("", " |> f", LIMIT_NESTING - 1);
    nests_up_to("", ".y", LIMIT_NESTING - 1);
    nests_up_to("- ", "", LIMIT_NESTING - 1);
    nests_up_to("if c then 1 else ", "", LIMIT_NESTING - 1);
    nests_up_to("let y = 1 in ", "", LIMIT_NESTING - 1);
    nests_up_to("f 1 { j = 1, k = (", ")}", LIMIT_NESTING / 2 - 1);
}

Test(syntax, a_long_list_is_not_deep) {
    const char *source = sketch_nest("a = [", "1, ", "]", "", 100000);
    cr_expect_str_eq(sketch_source(source).reports, "");
}
