#include "backends/shader/frame.h"

#include "backends/shader/helpers.h"

#include <string.h>

static void print_title(printer *p, text *out) {
    const char *name = p->pass->name ? p->pass->name : "";
    text_printf(out, "// Written by voltac. plan.json says how to run this pass: %s\n\n",
                names_comment(p->memory, name, strlen(name)));
}

void frame_members(printer *p, text *out) { text_put(out, p->layout->declarations[p->language->is_wgsl]); }

static void start_wgsl(printer *p, text *out) {
    print_title(p, out);
    text_put(out, "struct Uniforms {\n");
    frame_members(p, out);
    text_printf(out, "}\n\n@group(0) @binding(%d) var<uniform> u: Uniforms;\n", SHADER_UNIFORM_BINDING);
    if (p->pass->kind != PLAN_PASS_SPLAT)
        text_printf(out, "@group(0) @binding(%d) var destination: texture_storage_2d<%s, write>;\n",
                    SHADER_TARGET_BINDING, target_format(p)->wgsl);
    unsigned binding = SHADER_FIRST_TEXTURE_BINDING;
    VEC_EACH (texture, p->bindings->textures)
        text_printf(out, "@group(0) @binding(%u) var %s: texture_2d<%s>;\n", binding++, texture->name,
                    shader_format_describe(texture->format)->integer ? "u32" : "f32");
}

static void start_glsl(printer *p, int version, text *out) {
    text_printf(out, "#version %d es\n", version);
    print_title(p, out);
    text_put(out, "precision highp float;\nprecision highp int;\n\nlayout(std140) uniform Uniforms {\n");
    frame_members(p, out);
    text_put(out, "} u;\n\n");
    VEC_EACH (texture, p->bindings->textures)
        text_printf(out, "uniform highp %ssampler2D %s;\n", shader_format_describe(texture->format)->integer ? "u" : "",
                    texture->name);
}

text frame_start(printer *p, int glsl_version) {
    text out = {.memory = p->memory};
    if (p->language->is_wgsl)
        start_wgsl(p, &out);
    else
        start_glsl(p, glsl_version, &out);
    return out;
}

text frame_functions(printer *p, const char *wgsl, const char *also_calling) {
    text out = {.memory = p->memory};
    const char *callers = text_format(p->memory, "%s%s", wgsl, also_calling);
    const char *helpers = p->language->helpers;
    if (p->language->replacements)
        helpers = text_format(p->memory, "%s\n%s", p->language->replacements, helpers);
    text_put(&out, "");
    dialect_translate(p->language, helpers_select(p->memory, helpers, callers), &out);
    dialect_translate(p->language, wgsl, &out);
    return out;
}
