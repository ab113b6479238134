#version 300 es
// Written by voltac. plan.json says how to run this pass: vis.mean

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

layout(location = 0) out vec4 destination;

float hypot(float a, float b) {
    return sqrt(a * a + b * b);
}

// By its bits, since a driver may assume that every float is finite.
float finite_or_zero(float x) {
    return mix(x, 0.0, (floatBitsToUint(x) & 0x7F800000u) == 0x7F800000u);
}

vec4 draw(ivec2 pixel) {
    float pixel_column = float(pixel.x);
    float pixel_row = float(pixel.y);
    // 8: screen = vis.output [#04a * curl * vis.mean vis.rampR, tail] { width = 32, height = 18 }
    float t1 = hypot((pixel_column + 0.5 - 0.5 * u.width) * u.pixel_size, (0.5 * u.height - 0.5 - pixel_row) * u.pixel_size);
    return vec4(finite_or_zero(t1), 0.0, 0.0, 0.0);
}

void main() {
    destination = draw(ivec2(gl_FragCoord.xy));
}
