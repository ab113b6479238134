fn pass0(pixel: vec2i) -> vec3f {
    let p: vec2f = uv_of(pixel);
    let waves: vec4f = sin(vec4f(5.0 * p.x, 4.0 * p.y, 3.0 * (p.x + p.y), 6.0 * length(p)) + u.v[1]);
    return palette(0.5 + dot(waves, vec4f(0.125)));
}
