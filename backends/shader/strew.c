// Prints the passes that draw something for each texel of their sources: two triangles for a splat's capsule, or a
// scatter's point. The blender adds up their fragments. They have no compute shader.
#include "backends/shader/frame.h"

typedef struct {
    // Statements that leave `place`, from 0 to 1 across the target, and each of `handed`. They know `instance`, and for
    // a capsule its `corner`.
    const char *vertex;
    const char *handed[2]; // The values that each fragment gets from its vertices. The second may be NULL.
    const char *fragment;  // The value to store, from those and `position`.
    bool is_point;
} strewing;

static const char *find_sources(printer *p, const char *first, const char *second) {
    const char *readers[] = {printer_texel(p, p->pass->source, 0), printer_texel(p, p->pass->second, 0)};
    const char *width = printer_number(p, printer_grid(p, p->pass->source)->width);
    return text_format(p->memory,
                       "    let pixel: vec2i = vec2i(instance %% i32(%s), instance / i32(%s));\n"
                       "    let %s: vec4f = %s(pixel.x, pixel.y);\n"
                       "    let %s: vec4f = %s(pixel.x, pixel.y);\n",
                       width, width, first, readers[0], second, readers[1]);
}

static const char *target_size(printer *p) {
    const char *width = printer_number(p, target_grid(p)->width);
    return text_format(p->memory, "vec2f(%s, %s)", width, printer_stored_rows(p, target_grid(p)));
}

static strewing describe_capsules(printer *p) {
    const char *sources = find_sources(p, "start", "end"), *rows = printer_number(p, target_grid(p)->height);
    const char *source_rows = printer_number(p, printer_grid(p, p->pass->source)->height);
    return (strewing){
        text_format(p->memory,
                    "%s"
                    "    let axis: vec4f = capsule_axis(start, end);\n"
                    "    let stroke: vec4f = capsule_stroke(start, end, f32(pixel.y / i32(%s)) * %s);\n"
                    "    let place: vec2f = capsule_corner(axis, stroke, corner) / %s;\n",
                    sources, source_rows, rows, target_size(p)),
        {"axis", "stroke"},
        text_format(p->memory, "vec4f(capsule_light(own_axis, own_stroke, position.xy, %s), 0.0, 0.0, 0.0)", rows),
        false};
}

// A point beyond the target lies half a pixel or more outside it, so it is clipped.
static strewing describe_points(printer *p) {
    const char *sources = find_sources(p, "texel", "value");
    return (strewing){
        text_format(p->memory, "%s    let place: vec2f = (floor(texel.xy) + 0.5) / %s;\n", sources, target_size(p)),
        {"value"},
        "own_value",
        true};
}

static const char *how_to_draw(const strewing *s) {
    return s->is_point ? "Draw one point for each texel of the sources" : "Draw six vertices for each instance";
}

// Prints for each value that is handed on, which the arguments know as `name`, and its number as `i`.
#define EACH_HANDED(out, s, ...)                                             \
    for (unsigned i = 0; i < COUNT_OF((s)->handed) && (s)->handed[i]; i++) { \
        const char *name = (s)->handed[i];                                   \
        text_printf(out, __VA_ARGS__);                                       \
    }

// The functions that read the sources, after the helpers that they or `code` call.
static const char *print_readers(printer *p, const char *code) {
    text out = {.memory = p->memory};
    text_put(&out, frame_helpers(p->language, p->memory, text_format(p->memory, "%s%s", p->readers.bytes, code)));
    dialect_translate(p->language, p->readers.bytes, &out);
    return out.bytes;
}

static const char *print_wgsl(printer *p, const strewing *s) {
    text out = frame_start(p, 0);
    text_printf(&out, "\n%sstruct Corner {\n    @builtin(position) position: vec4f,\n",
                print_readers(p, text_format(p->memory, "%s %s", s->vertex, s->fragment)));
    EACH_HANDED(&out, s, "    @location(%u) @interpolate(flat) %s: vec4f,\n", i, name)
    text_printf(&out,
                "}\n\n// %s, with no buffers.\n@vertex\n"
                "fn %s(@builtin(vertex_index) vertex_number: u32, @builtin(instance_index) number: u32) -> Corner {\n"
                "%s%s"
                "    return Corner(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0)",
                how_to_draw(s), shader_entry_point(SHADER_WGSL, SHADER_VERTEX),
                s->is_point ? "    let instance: i32 = i32(vertex_number);\n"
                            : "    let corner: i32 = i32(vertex_number);\n    let instance: i32 = i32(number);\n",
                s->vertex);
    EACH_HANDED(&out, s, ", %s", name)
    text_printf(&out, ");\n}\n\n@fragment\nfn %s(@builtin(position) position: vec4f",
                shader_entry_point(SHADER_WGSL, SHADER_FRAGMENT));
    EACH_HANDED(&out, s, ",\n        @location(%u) @interpolate(flat) own_%s: vec4f", i, name)
    text_printf(&out, ") -> @location(0) vec4f {\n    return %s;\n}\n", s->fragment);
    return out.bytes;
}

static const char *print_glsl_vertex(printer *p, const strewing *s) {
    text out = frame_start(p, 300);
    EACH_HANDED(&out, s, "flat out vec4 own_%s;\n", name)
    text_printf(&out, "\n%s// %s, with no attributes.\nvoid main() {\n%s", print_readers(p, s->vertex), how_to_draw(s),
                s->is_point ? "    int instance = gl_VertexID;\n    gl_PointSize = 1.0;\n"
                            : "    int corner = gl_VertexID;\n    int instance = gl_InstanceID;\n");
    dialect_translate(p->language, s->vertex, &out);
    EACH_HANDED(&out, s, "    own_%s = %s;\n", name, name)
    text_put(&out, "    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);\n}\n");
    return out.bytes;
}

static const char *print_glsl_fragment(printer *p, const strewing *s) {
    text out = frame_start(p, 300);
    EACH_HANDED(&out, s, "flat in vec4 own_%s;\n", name)
    text_printf(&out, "layout(location = 0) out vec4 destination;\n\n%svoid main() {\n%s",
                frame_helpers(p->language, p->memory, s->fragment),
                s->is_point ? "" : "    vec4 position = gl_FragCoord;\n");
    dialect_translate(p->language, text_format(p->memory, "    destination = %s;\n}\n", s->fragment), &out);
    return out.bytes;
}

shader_sources strew_print(printer *p) {
    const strewing s = p->pass->kind == PLAN_PASS_SPLAT ? describe_capsules(p) : describe_points(p);
    if (!p->language->is_wgsl)
        return (shader_sources){{print_glsl_vertex(p, &s), print_glsl_fragment(p, &s)}};
    const char *module = print_wgsl(p, &s);
    return (shader_sources){{module, module}};
}
