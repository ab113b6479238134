// What the hand-written shaders share. They are in the part of WGSL that dialect_translate turns into GLSL.
// u.v[0] is the width, the height, a pixel's size and the time; uniforms.c has the rest.

fn uv_of(pixel: vec2i) -> vec2f {
    return (vec2f(pixel) + 0.5 - 0.5 * u.v[0].xy) * vec2f(u.v[0].z, -u.v[0].z);
}

fn to_codes(colour: vec3f) -> vec4u {
    return vec4u(vec4f(clamp(colour * 65536.0, vec3f(0.0), vec3f(65535.0)), 0.0));
}

fn to_srgb(colour: vec3f) -> vec4f {
    let c: vec3f = clamp(colour, vec3f(0.0), vec3f(1.0));
    let curve: vec3f = 1.055 * exp2(log2(max(c, vec3f(1e-9))) / 2.4) - 0.055;
    return vec4f(mix(curve, 12.92 * c, step(c, vec3f(0.0031308))), 1.0);
}

fn cover(inside: f32) -> f32 {
    let t: f32 = clamp(0.5 + inside * 0.8333333 / u.v[0].z, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// A cell's corners, blended through its depth: their slopes along x and y, and their heights at the point.
// `depth` is the cell along z, the way through it, and that way's fade.
fn slopes_of(near: vec4u, far: vec4u, shift: u32, fade: f32) -> vec4f {
    return mix(vec4f(vec4i(near << vec4u(shift))), vec4f(vec4i(far << vec4u(shift))), vec4f(fade));
}

fn corner_bits(cell: vec2f) -> vec4u {
    let whole: vec2u = vec2u(vec2i(cell));
    let ends: vec4u = (vec4u(whole, whole + 1u) & vec4u(1023u)) * vec4u(0x9E3779B1u, 0x85EBCA77u, 0x9E3779B1u, 0x85EBCA77u);
    return ends.xzxz ^ ends.yyww;
}

fn face_of(corners: vec4u, salt: u32, cell: f32) -> vec4u {
    let bits: vec4u = corners ^ vec4u(((u32(cell) & 1023u) * 0xC2B2AE3Du) ^ salt);
    return (bits ^ (bits >> vec4u(16u))) * 0x7FEB352Du;
}

fn rises_of(near: vec4u, far: vec4u, depth: vec4f) -> vec4f {
    return vec4f(vec4i(near << vec4u(8u))) * (depth.y * (1.0 - depth.z)) + vec4f(vec4i(far << vec4u(8u))) * ((depth.y - 1.0) * depth.z);
}

fn bilinear(v: vec4f, by: vec2f) -> f32 {
    return mix(mix(v.x, v.y, by.x), mix(v.z, v.w, by.x), by.y);
}

fn noise(p: vec2f, depth: vec4f, salt: u32) -> f32 {
    let cell: vec2f = floor(p);
    let t: vec2f = p - cell;
    let near: vec4u = face_of(corner_bits(cell), salt, depth.x);
    let far: vec4u = face_of(corner_bits(cell), salt, depth.x + 1.0);
    let v: vec4f = rises_of(near, far, depth) + slopes_of(near, far, 0u, depth.z) * vec2f(t.x, t.x - 1.0).xyxy + slopes_of(near, far, 16u, depth.z) * vec2f(t.y, t.y - 1.0).xxyy;
    return bilinear(v, t * t * t * (t * (6.0 * t - 15.0) + 10.0)) / 2147483648.0;
}

fn noise_gradient(p: vec2f, depth: vec4f, salt: u32) -> vec2f {
    let cell: vec2f = floor(p);
    let t: vec2f = p - cell;
    let near: vec4u = face_of(corner_bits(cell), salt, depth.x);
    let far: vec4u = face_of(corner_bits(cell), salt, depth.x + 1.0);
    let xs: vec4f = slopes_of(near, far, 0u, depth.z);
    let ys: vec4f = slopes_of(near, far, 16u, depth.z);
    let v: vec4f = rises_of(near, far, depth) + xs * vec2f(t.x, t.x - 1.0).xyxy + ys * vec2f(t.y, t.y - 1.0).xxyy;
    let fade: vec2f = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    let hump: vec2f = t * (t - 1.0);
    let across: vec2f = vec2f(mix(v.y - v.x, v.w - v.z, fade.y), mix(v.z - v.x, v.w - v.y, fade.x));
    return (vec2f(bilinear(xs, fade), bilinear(ys, fade)) + 30.0 * hump * hump * across) / 2147483648.0;
}

fn palette(shade: f32) -> vec3f {
    let at: f32 = clamp(shade * 256.0, 0.0, 255.999);
    return mix(textureLoad(tables, vec2i(i32(at), 0), 0).rgb, textureLoad(tables, vec2i(i32(at) + 1, 0), 0).rgb, vec3f(fract(at)));
}

fn codes_at(at: vec2i) -> vec3f {
    return vec3f(textureLoad(plane, at, 0).rgb);
}

// Between the texels of a plane of this size, with a clamped edge.
fn read_plane(position: vec2f, size: vec2f) -> vec3f {
    let at: vec2f = clamp(position, vec2f(0.0), size - 1.001);
    let corner: vec2i = vec2i(at);
    let t: vec2f = at - vec2f(corner);
    let upper: vec3f = mix(codes_at(corner), codes_at(corner + vec2i(1, 0)), vec3f(t.x));
    let lower: vec3f = mix(codes_at(corner + vec2i(0, 1)), codes_at(corner + vec2i(1, 1)), vec3f(t.x));
    return mix(upper, lower, vec3f(t.y)) / 65536.0;
}

// The length of a box's distance, and its gradient.
fn box(p: vec2f, half_size: vec2f) -> vec3f {
    let d: vec2f = abs(p) - half_size;
    let outside: f32 = length(max(d, vec2f(0.0)));
    if (0.0 < outside) {
        return vec3f(outside, sign(p) * max(d, vec2f(0.0)) / outside);
    }
    return vec3f(max(d.x, d.y), sign(p) * vec2f(step(d.y, d.x), 1.0 - step(d.y, d.x)));
}
