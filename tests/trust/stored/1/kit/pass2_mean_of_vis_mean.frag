#version 300 es
// Written by voltac. plan.json says how to run this pass: mean of vis.mean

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

uniform highp sampler2D vis_mean_now;
layout(location = 0) out vec4 destination;

// By its bits, since a driver may assume that every float is finite.
float finite_or_zero(float x) {
    return mix(x, 0.0, (floatBitsToUint(x) & 0x7F800000u) == 0x7F800000u);
}

vec4 texel_vis_mean_now(int x, int y) {
    return texelFetch(vis_mean_now, ivec2(x, y), 0);
}

vec4 draw(ivec2 pixel) {
    ivec2 size = ivec2(vec2(u.width, u.height));
    ivec2 stride = ivec2(vec2(128.0, 128.0));
    float total = 0.0;
    for (int y = pixel.y; y < size.y; y += stride.y) {
        for (int x = pixel.x; x < size.x; x += stride.x) {
            total = total + texel_vis_mean_now(x, y).r;
        }
    }
    return vec4(finite_or_zero(total * float(stride.x * stride.y) / float(size.x * size.y)), 0.0, 0.0, 0.0);
}

void main() {
    destination = draw(ivec2(gl_FragCoord.xy));
}
