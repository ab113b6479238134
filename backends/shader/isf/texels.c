// Prints the functions that store a texel as bytes in a block of a buffer's pixels, and that read it back.
#include "backends/shader/isf/effect.h"

enum { PIXEL_BYTES = 3, TALLEST_BLOCK = 3, MOST_TEXEL_BYTES = 16 };

static bool stores(isf_texel texel, uint32_t channel) { return texel.channels >> channel & 1; }

static uint32_t pixel_count(isf_texel texel) {
    uint32_t bytes = 0;
    for (uint32_t c = 0; c < 4; c++)
        bytes += stores(texel, c) * texel.channel_bytes;
    return bytes ? (bytes + PIXEL_BYTES - 1) / PIXEL_BYTES : 1;
}

// A block is tall rather than wide, since most canvases are wide and a texture's sides are limited.
isf_texel isf_texel_of(ir_format format, uint8_t channels) {
    isf_texel texel = {format == IR_FORMAT_FLOAT ? 4 : format == IR_FORMAT_WIDE ? 2 : 1, channels, 1, 1};
    const uint32_t pixels = pixel_count(texel);
    texel.across = pixels > TALLEST_BLOCK ? 2 : 1;
    texel.down = (pixels + texel.across - 1) / texel.across;
    return texel;
}

// Some hosts' macros take nothing but a plain variable as the coordinate, and some give IMG_SIZE as integers.
void isf_print_bytes(const isf_stage *stage, text *out) {
    text_printf(out,
                "vec3 Bytes_%s(ivec2 pixel) {\n"
                "    vec2 _at = (vec2(pixel) + 0.5) / vec2(IMG_SIZE(%s));\n"
                "    vec4 _colour = IMG_NORM_PIXEL(%s, _at);\n"
                "    return floor(_colour.rgb * 255.0 + 0.5);\n"
                "}\n\n",
                stage->buffer, stage->buffer, stage->buffer);
}

void isf_print_unpack(isf_texel texel, const char *name, const char *bytes, text *out) {
    text_printf(out, "vec4 %s(ivec2 _texel) {\n    ivec2 _block = _texel * ivec2(%u, %u);\n", name, texel.across,
                texel.down);
    for (uint32_t i = 0; i < pixel_count(texel); i++)
        text_printf(out, "    vec3 _p%u = %s(_block + ivec2(%u, %u));\n", i, bytes, i % texel.across, i / texel.across);
    text_put(out, "    return vec4(");
    for (uint32_t c = 0, byte = 0; c < 4; c++) {
        text_printf(out, "%s%s", c ? ", " : "",
                    !stores(texel, c)          ? "0.0"
                    : texel.channel_bytes == 4 ? "float_of_bytes("
                    : texel.channel_bytes == 2 ? "code_of_bytes("
                                               : "");
        for (uint32_t i = 0; stores(texel, c) && i < texel.channel_bytes; i++, byte++)
            text_printf(out, "%s_p%u.%c", i ? ", " : "", byte / PIXEL_BYTES, "rgb"[byte % PIXEL_BYTES]);
        text_put(out, stores(texel, c) && texel.channel_bytes > 1 ? ")" : "");
    }
    text_put(out, ");\n}\n\n");
}

void isf_print_pack(const isf_stage *stage, text *out) {
    const isf_texel texel = stage->texel;
    const char *bytes[MOST_TEXEL_BYTES + PIXEL_BYTES], *pixels[MOST_TEXEL_BYTES];
    uint32_t count = 0;
    text_printf(out, "vec3 Pack_%s(vec4 value, ivec2 place) {\n    int part = place.y * %u + place.x;\n", stage->buffer,
                texel.across);
    for (uint32_t c = 0; c < 4; c++) {
        if (!stores(texel, c))
            continue;
        text_printf(out, "    vec4 %c = bytes_of_%s(value.%c);\n", "rgba"[c],
                    texel.channel_bytes == 4 ? "float" : "code", "rgba"[c]);
        for (uint32_t i = 0; i < texel.channel_bytes; i++)
            bytes[count++] = text_format(out->memory, "%c.%c", "rgba"[c], "xyzw"[i]);
    }
    while (count < COUNT_OF(bytes))
        bytes[count++] = "0.0";
    for (size_t i = 0; i < pixel_count(texel); i++) {
        const char *const *own = bytes + PIXEL_BYTES * i;
        pixels[i] = text_format(out->memory, "vec3(%s, %s, %s)", own[0], own[1], own[2]);
    }
    isf_print_choice(out, "part", pixels, pixel_count(texel), 1);
    text_put(out, "}\n\n");
}
