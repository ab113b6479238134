#version 300 es
// Written by voltac. plan.json says how to run this pass: tail/tail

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

uniform highp sampler2D tables;
uniform highp usampler2D tail_tail_age1;
layout(location = 0) out uvec4 destination;

// Unlike mix, this is exact where a and b are equal.
float lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

vec4 lerp4(vec4 a, vec4 b, float t) {
    return a + (b - a) * t;
}

float divide(float a, float b) {
    return mix(a / b, 32767.0 * sign(a), b == 0.0);
}

float hypot(float a, float b) {
    return sqrt(a * a + b * b);
}

// One axis's share of the hash, for the lattice points below and above x.
uvec2 axis_bits(float x, uint factor) {
    uint cell = uint(int(floor(x)));
    return (uvec2(cell, cell + 1u) & uvec2(1023u)) * factor;
}

uvec4 mix_bits(uvec4 bits) {
    return (bits ^ (bits >> uvec4(16u))) * 0x7FEB352Du;
}

// Of the corners (0, 0), (1, 0), (0, 1) and (1, 1) of a cell's near face, 0, or its far one, 1.
uvec4 face_hashes(uint salt, float x, float y, float z, int face) {
    uvec4 corners = axis_bits(x, 0x9E3779B1u).xyxy ^ axis_bits(y, 0x85EBCA77u).xxyy;
    return mix_bits(corners ^ uvec4(axis_bits(z, 0xC2B2AE3Du)[face] ^ salt));
}

vec4 slopes_y(uvec4 hash) {
    return vec4(ivec4(hash << uvec4(16u)));
}

// Noise that is wanted without its slopes leaves the bits below each field in. They move it by less than 2^-15.
vec4 rough_x(uvec4 hash) {
    return vec4(ivec4(hash));
}

vec4 rough_z(uvec4 hash) {
    return vec4(ivec4(hash << uvec4(8u)));
}

// How high each corner's slope has risen at the point t of the cell.
vec4 heights(vec4 xs, vec4 ys, vec2 t) {
    return xs * vec2(t.x, t.x - 1.0).xyxy + ys * vec2(t.y, t.y - 1.0).xxyy;
}

vec3 quintic(vec3 t) {
    return t * t * t * (t * (6.0 * t - 15.0) + 10.0);
}

float blend_corners(vec4 v, vec3 fade) {
    return lerp(lerp(v.x, v.y, fade.x), lerp(v.z, v.w, fade.x), fade.y);
}

float noise_3d(uint salt, float x, float y, float z) {
    vec3 t = vec3(x, y, z) - floor(vec3(x, y, z));
    vec3 fade = quintic(t);
    uvec4 near = face_hashes(salt, x, y, z, 0);
    uvec4 far = face_hashes(salt, x, y, z, 1);
    // Blending through the depth comes first, since its weights are usually the same for every noise.
    vec4 v = heights(lerp4(rough_x(near), rough_x(far), fade.z), lerp4(slopes_y(near), slopes_y(far), fade.z), t.xy);
    return blend_corners(v + rough_z(near) * (t.z * (1.0 - fade.z)) + rough_z(far) * ((t.z - 1.0) * fade.z), fade) / 2147483648.0;
}

int next_entry(int index, int last) {
    return min(index + 1, last);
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

uvec4 encode_wide(vec4 v) {
    return uvec4(ivec4(min(clip(v) * 65536.0, vec4(65535.0))));
}

vec4 table0(float position) {
    float at = clamp(position, 0.0, 256.0);
    int index = int(at);
    return lerp4(texelFetch(tables, ivec2(index, 0), 0),
                 texelFetch(tables, ivec2(next_entry(index, 256), 0), 0), at - float(index));
}

vec4 texel_tail_tail_age1(int x, int y) {
    return decode_wide(texelFetch(tail_tail_age1, ivec2(x, y), 0));
}

vec4 sample_tail_tail_age1_transparent(vec2 at) {
    vec2 size = vec2(u.width, u.height);
    vec2 held = clamp(at, vec2(0.0), size - 1.0);
    vec2 way = held - vec2(ivec2(held));
    ivec2 near = ivec2(held);
    ivec2 far = near + ivec2(int(0.0 < way.x), int(0.0 < way.y));
    vec4 upper = lerp4(
        vec4(ivec4(texelFetch(tail_tail_age1, ivec2(near.x, near.y), 0))),
        vec4(ivec4(texelFetch(tail_tail_age1, ivec2(far.x, near.y), 0))), way.x);
    vec4 lower = lerp4(
        vec4(ivec4(texelFetch(tail_tail_age1, ivec2(near.x, far.y), 0))),
        vec4(ivec4(texelFetch(tail_tail_age1, ivec2(far.x, far.y), 0))), way.x);
    vec2 inside = clamp(min(at + 1.0, size - at), vec2(0.0), vec2(1.0));
    return scale_wide(lerp4(upper, lower, way.y)) * (inside.x * inside.y);
}

uvec4 draw(ivec2 pixel) {
    float pixel_column = float(pixel.x);
    float pixel_row = float(pixel.y);
    float uv_x = (pixel_column + 0.5 - 0.5 * u.width) * u.pixel_size;
    float uv_y = (0.5 * u.height - 0.5 - pixel_row) * u.pixel_size;
    // 4: spot = vis.colorize (vis.noise { scale = 2, z = vis.time }) "ember" * vis.aa (vis.sdfBox 0.4 |> vis.rota...
    float t1 = max(noise_3d(0x1D2086DAu, uv_x * 2.0, uv_y * 2.0, u.t1) * 0.95 + 0.5, 0.0);
    vec4 entry = table0(min(t1, 1.0) * 256.0);
    float t2 = uv_x * u.t2 + uv_y * u.t4;
    float t3 = uv_x * u.t3 + uv_y * u.t2;
    float t4 = abs(t2) - 0.4;
    float t5 = abs(t3) - 0.4;
    float t6 = max(t4, 0.0);
    float t7 = max(t5, 0.0);
    float t8 = hypot(t6, t7);
    float t9 = max(t4, t5);
    bool t10 = t3 < 0.0;
    float t11 = t10 ? u.t4 : u.t3;
    bool t12 = t2 < 0.0;
    float t13 = t12 ? u.t6 : u.t2;
    bool t14 = t4 < t5;
    bool t15 = 0.0 < t9;
    bool t16 = t5 < 0.0;
    bool t17 = t4 < 0.0;
    bool t18 = 0.0 < t8;
    float t19 = t18 ? divide(t6, t8) : 0.70710677;
    float t20 = t18 ? divide(t7, t8) : 0.70710677;
    float t21 = (t15 ? 0.0 : (t14 ? t11 : t13)) + ((t17 ? 0.0 : t13) * t19 + (t16 ? 0.0 : t11) * t20);
    float t22 = t10 ? u.t6 : u.t2;
    float t23 = t12 ? u.t3 : u.t4;
    float t24 = (t15 ? 0.0 : (t14 ? t22 : t23)) + (t19 * (t17 ? 0.0 : t23) + t20 * (t16 ? 0.0 : t22));
    float t25 = max(0.5 - divide((t8 + min(t9, 0.0)) * u.t5, hypot(t21, t24)), 0.0);
    float t26 = min(t25, 1.0);
    float spot_a = t26 * t26 * (t26 * -2.0 + 3.0);
    float spot_r = entry.r * spot_a;
    float spot_g = entry.g * spot_a;
    float spot_b = entry.b * spot_a;
    // 6: tail = vis.feedback "tail" (\last -> spot * level |> vis.over (last |> vis.zoom 1.1 |> vis.decay 6))
    vec4 last = sample_tail_tail_age1_transparent(vec2(uv_x * u.t7 + u.t8, uv_y * u.t9 + u.t10));
    float t27 = spot_a * u.t12 + 1.0;
    return encode_wide(vec4(spot_r * u.level + last.r * u.t11 * t27, spot_g * u.level + last.g * u.t11 * t27, spot_b * u.level + last.b * u.t11 * t27, min(spot_a * u.level + last.a * u.t11 * t27, 1.0)));
}

void main() {
    destination = draw(ivec2(gl_FragCoord.xy));
}
