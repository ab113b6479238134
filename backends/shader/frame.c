#include "backends/shader/frame.h"

#include "backends/shader/helpers.h"

#include <string.h>

static void print_title(printer *p, text *out) {
    const char *name = p->pass->name ? p->pass->name : "";
    text_printf(out, "// Written by voltac. plan.json says how to run this pass: %s\n\n",
                names_comment(p->memory, name, strlen(name)));
}

static void start_wgsl(printer *p, text *out) {
    print_title(p, out);
    text_printf(out, "struct Uniforms {\n%s}\n\n", p->layout->wgsl_members);
    text_printf(out, "@group(0) @binding(%d) var<uniform> u: Uniforms;\n", SHADER_UNIFORM_BINDING);
    if (!plan_pass_strews(p->pass))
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
    text_put(out, FRAME_PRAGMA);
    text_put(out, "precision highp float;\nprecision highp int;\n\n");
    text_printf(out, "layout(std140) uniform Uniforms {\n%s} u;\n\n", p->layout->glsl_members);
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

const char *frame_helpers(const dialect *language, arena *memory, const char *code) {
    text out = {.memory = memory};
    const char *helpers = language->helpers;
    if (language->replacements)
        helpers = text_format(memory, "%s\n%s", language->replacements, helpers);
    dialect_translate(language, helpers_select(memory, helpers, code), &out);
    return text_string(&out);
}
