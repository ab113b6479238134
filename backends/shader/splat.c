// Prints a splat: two triangles for each capsule, whose fragments the blender adds up. It has no compute shader.
#include "backends/shader/frame.h"

// Statements that leave `axis`, `stroke` and `place`, which is from 0 to 1 across the target, for `instance` and
// `corner`.
static const char *print_corner(printer *p) {
    const char *start = printer_texel(p, p->pass->source, 0), *end = printer_texel(p, p->pass->second, 0);
    const plan_grid *source = printer_grid(p, p->pass->source);
    return text_format(p->memory,
                       "    let pixel: vec2i = vec2i(instance %% i32(%s), instance / i32(%s));\n"
                       "    let start: vec4f = %s(pixel.x, pixel.y);\n"
                       "    let end: vec4f = %s(pixel.x, pixel.y);\n"
                       "    let axis: vec4f = capsule_axis(start, end);\n"
                       "    let stroke: vec4f = capsule_stroke(start, end, f32(pixel.y / i32(%s)) * %s);\n"
                       "    let place: vec2f = capsule_corner(axis, stroke, corner) / vec2f(%s, %s);\n",
                       printer_number(p, source->width), printer_number(p, source->width), start, end,
                       printer_number(p, source->height), printer_number(p, target_grid(p)->height),
                       printer_number(p, target_grid(p)->width), printer_stored_rows(p, target_grid(p)));
}

// The functions that read the capsules, after the helpers that they or `code` call.
static const char *print_readers(printer *p, const char *code) {
    text out = {.memory = p->memory};
    text_put(&out, frame_helpers(p->language, p->memory, text_format(p->memory, "%s%s", p->readers.bytes, code)));
    dialect_translate(p->language, p->readers.bytes, &out);
    return out.bytes;
}

static const char *print_wgsl(printer *p, const char *corner, const char *rows) {
    text out = frame_start(p, 0);
    text_printf(
        &out,
        "\n%s"
        "struct Capsule {\n"
        "    @builtin(position) position: vec4f,\n"
        "    @location(0) @interpolate(flat) axis: vec4f,\n"
        "    @location(1) @interpolate(flat) stroke: vec4f,\n"
        "}\n\n"
        "// Draw six vertices for each instance, with no buffers.\n"
        "@vertex\n"
        "fn %s(@builtin(vertex_index) vertex_number: u32, @builtin(instance_index) number: u32) -> Capsule {\n"
        "    let corner: i32 = i32(vertex_number);\n"
        "    let instance: i32 = i32(number);\n"
        "%s"
        "    return Capsule(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), axis, stroke);\n"
        "}\n\n"
        "@fragment\n"
        "fn %s(capsule: Capsule) -> @location(0) vec4f {\n"
        "    return vec4f(capsule_light(capsule.axis, capsule.stroke, capsule.position.xy, %s), 0.0, 0.0, 0.0);\n"
        "}\n",
        print_readers(p, text_format(p->memory, "%s capsule_light", corner)),
        shader_entry_point(SHADER_WGSL, SHADER_VERTEX), corner, shader_entry_point(SHADER_WGSL, SHADER_FRAGMENT), rows);
    return out.bytes;
}

static const char *print_glsl_vertex(printer *p, const char *corner) {
    text out = frame_start(p, 300);
    text_printf(&out,
                "flat out vec4 own_axis;\nflat out vec4 own_stroke;\n\n"
                "%s"
                "// Draw six vertices for each instance, with no attributes.\n"
                "void main() {\n"
                "    int corner = gl_VertexID;\n"
                "    int instance = gl_InstanceID;\n",
                print_readers(p, corner));
    dialect_translate(p->language, corner, &out);
    text_put(&out, "    own_axis = axis;\n"
                   "    own_stroke = stroke;\n"
                   "    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);\n"
                   "}\n");
    return out.bytes;
}

static const char *print_glsl_fragment(printer *p, const char *rows) {
    text out = frame_start(p, 300);
    text_printf(&out,
                "flat in vec4 own_axis;\nflat in vec4 own_stroke;\nlayout(location = 0) out vec4 destination;\n\n"
                "%s"
                "void main() {\n"
                "    destination = vec4(capsule_light(own_axis, own_stroke, gl_FragCoord.xy, %s), 0.0, 0.0, 0.0);\n"
                "}\n",
                frame_helpers(p->language, p->memory, "capsule_light"), rows);
    return out.bytes;
}

shader_sources splat_print(printer *p) {
    const char *corner = print_corner(p), *rows = printer_number(p, target_grid(p)->height);
    if (!p->language->is_wgsl)
        return (shader_sources){{print_glsl_vertex(p, corner), print_glsl_fragment(p, rows)}};
    const char *module = print_wgsl(p, corner, rows);
    return (shader_sources){{module, module}};
}
