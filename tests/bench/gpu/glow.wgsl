// Folding and turning keep lengths, so the edge's width needs the gradient only where the two shapes blend.
fn shapes(pixel: vec2i) -> vec3f {
    var p: vec2f = abs(uv_of(pixel));
    let radius: f32 = length(p);
    p = p - 2.0 * max(dot(p, vec2f(-0.8660254, 0.5)), 0.0) * vec2f(-0.8660254, 0.5);
    p = p - 2.0 * max(dot(p, vec2f(-0.5, 0.8660254)), 0.0) * vec2f(-0.5, 0.8660254) - vec2f(0.55, 0.1);
    let bar: vec3f = box(p * u.v[1].x + vec2f(p.y, -p.x) * u.v[1].y, vec2f(0.3, 0.05));
    let away: vec2f = p - vec2f(0.2, 0.0);
    let ball: f32 = length(away) - 0.12;
    let blend: f32 = max(1.0 - 12.5 * abs(bar.x - ball), 0.0);
    let edge: f32 = min(bar.x, ball) - 0.02 * blend * blend;
    if (2.0 * u.v[0].z < edge) {
        return vec3f(0.0);
    }
    let slope: vec2f = mix(bar.yz * u.v[1].x + vec2f(-bar.z, bar.y) * u.v[1].y, normalize(away), vec2f(0.5 * blend));
    let hue: vec3f = clamp(abs(fract(0.5 * radius + vec3f(0.0, 0.6666667, 0.33333334)) * 6.0 - 3.0) - 1.0, vec3f(0.0), vec3f(1.0));
    return (0.3 + 0.7 * hue) * cover(-edge / length(slope));
}

// `taps` is the first one's place, the gap in its pair, the number of pairs and the plane's length. `bell` is the first
// weight, the second, the ratio of the third to that, and the ratio of each ratio to the last.
fn blurred(pixel: vec2i, axis: vec2i, stride: f32, taps: vec4f, bell: vec4f) -> vec3f {
    let along: i32 = pixel.x * axis.x + pixel.y * axis.y;
    let rest: vec2i = pixel - along * axis;
    let first: i32 = along * i32(stride) + i32(taps.x);
    let last: i32 = i32(taps.w) - 1;
    var sum: vec3f = vec3f(0.0);
    var weights: vec3f = bell.xyz;
    for (var i: i32 = 0; i < i32(taps.z); i += 1) {
        sum += weights.x * (codes_at(rest + axis * clamp(first - i, 0, last)) + codes_at(rest + axis * clamp(first + i + i32(taps.y), 0, last)));
        weights = vec3f(weights.y, weights.y * weights.z, weights.z * bell.w);
    }
    return sum / 65536.0;
}

fn pass0(pixel: vec2i) -> vec3f {
    let colour: vec3f = shapes(pixel);
    return colour * step(0.5, dot(colour, vec3f(0.2126, 0.7152, 0.0722)));
}

fn pass1(pixel: vec2i) -> vec3f {
    return blurred(pixel, vec2i(0, 1), u.v[1].z, u.v[2], u.v[3]);
}

fn pass2(pixel: vec2i) -> vec3f {
    return blurred(pixel, vec2i(1, 0), u.v[1].z, u.v[4], u.v[5]);
}

fn pass3(pixel: vec2i) -> vec3f {
    return blurred(pixel, vec2i(1, 0), 1.0, u.v[6], u.v[7]);
}

fn pass4(pixel: vec2i) -> vec3f {
    return blurred(pixel, vec2i(0, 1), 1.0, u.v[8], u.v[9]);
}

fn pass5(pixel: vec2i) -> vec3f {
    let size: vec2f = vec2f(u.v[6].w, u.v[8].w);
    return shapes(pixel) + read_plane((vec2f(pixel) + 0.5 - 0.5 * u.v[0].xy) / u.v[1].z + 0.5 * size - 0.5, size);
}
