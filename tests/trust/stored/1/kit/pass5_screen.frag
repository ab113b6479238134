#version 300 es
// Written by voltac. plan.json says how to run this pass: screen

precision highp float;
precision highp int;

layout(std140) uniform Uniforms {
    float slices;
    float width;
    float height;
    float pixel_size;
    float width_2; // From line 4.
    float width_3; // From line 8.
    float width_4; // From line 8.
    float t1; // From line 4.
    float t2; // From line 4.
    float t3; // From line 4.
    float t4; // From line 4.
    float t5; // From line 4.
    float t6; // From line 4.
    float level; // From line 1.
    float t7; // From line 6.
    float t8; // From line 6.
    float t9; // From line 6.
    float t10; // From line 6.
    float t11; // From line 6.
    float t12; // From line 6.
    float t13; // From line 5.
} u;

uniform highp usampler2D tail_tail_now;
uniform highp sampler2D mean_of_vis_mean_now_3;
layout(location = 0) out vec4 destination;

// Drivers' sines go wrong far from 0. A turn is taken off in two parts, the first of which multiplies exactly.
float within_turn(float x) {
    float turns = floor(x * 0.15915494 + 0.5);
    return x - turns * 6.28125 - turns * 0.0019353072;
}

// Each edge_ function takes a whole coordinate to a texel of an axis that has `size` of them.
int edge_clamp(float at, float size) {
    return int(clamp(at, 0.0, size - 1.0));
}

// Code k is k / 65536, except that the last one is 1.
vec4 scale_wide(vec4 k) {
    return max(k / 65536.0, k - 65534.0);
}

vec4 decode_wide(uvec4 codes) {
    return scale_wide(vec4(ivec4(codes)));
}

vec4 clip(vec4 v) {
    return clamp(v, vec4(0.0), vec4(1.0));
}

// The sRGB curve in 8-bit codes. A polynomial in the fourth root is within 0.003 of a code, and cheaper than pow.
float srgb_code(float x) {
    float r = sqrt(sqrt(x));
    float tail = -142.176691 + r * (69.5518221 - r * 16.0035428);
    return mix(-15.7155749 + r * (42.0683701 + r * (317.274569 + r * tail)), 3294.6 * x, x <= 0.0031308);
}

// Rounds here, since drivers do not agree on how a store rounds.
vec4 encode_display(vec4 v) {
    vec4 c = clip(v);
    return floor(vec4(srgb_code(c.r), srgb_code(c.g), srgb_code(c.b), 255.0 * c.a) + 0.5) / 255.0;
}

vec4 texel_tail_tail_now(int x, int y) {
    return decode_wide(texelFetch(tail_tail_now, ivec2(x, y), 0));
}

vec4 texel_mean_of_vis_mean_now_3(int x, int y) {
    return texelFetch(mean_of_vis_mean_now_3, ivec2(x, y), 0);
}

vec4 load_mean_of_vis_mean_now_3_clamp(vec2 at) {
    vec2 size = vec2(1.0, 1.0);
    ivec2 at_texel = ivec2(edge_clamp(at.x, size.x), edge_clamp(at.y, size.y));
    return texel_mean_of_vis_mean_now_3(at_texel.x, at_texel.y);
}

vec4 draw(ivec2 pixel) {
    float pixel_column = float(pixel.x);
    // 6: tail = vis.feedback "tail" (\last -> spot * level |> vis.over (last |> vis.zoom 1.1 |> vis.decay 6))
    vec4 tail = texel_tail_tail_now(pixel.x, pixel.y);
    // 5: curl = vis.iterate vis.ramp 3 (\v i -> vis.sin (2 * v))
    float t1 = (pixel_column + 0.5 - 0.5 * u.width) * u.pixel_size * u.t13 + 0.5;
    float v = t1;
    for (float i = 0.0; i < 3.0; i += 1.0) {
        v = sin(within_turn(v * 2.0));
    }
    // 8: screen = vis.output [#04a * curl * vis.mean vis.rampR, tail] { width = 32, height = 18 }
    vec4 texel = load_mean_of_vis_mean_now_3_clamp(vec2(0.0, 0.0));
    float t2 = 1.0 - tail.a;
    return encode_display(vec4(tail.r, tail.g + v * 0.05780543 * texel.r * t2, tail.b + v * 0.40197778 * texel.r * t2, 1.0));
}

void main() {
    destination = draw(ivec2(gl_FragCoord.xy));
}
