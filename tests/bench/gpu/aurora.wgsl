// `turn` is the cosine and sine of the sheet's angle, times its scale.
fn sheet(twisted: vec2f, turn: vec2f, salts: vec4u) -> f32 {
    let p: vec2f = vec2f(twisted.x * turn.x - twisted.y * turn.y, twisted.x * turn.y + twisted.y * turn.x);
    let bend: vec2f = vec2f(noise(p, u.v[1], salts.x), noise(p, u.v[1], salts.y));
    let q: vec2f = p + 0.8 * clamp(0.95 * bend + 0.5, vec2f(0.0), vec2f(1.0));
    return noise(q, u.v[1], salts.z) + 0.5 * noise(2.0 * q, u.v[2], salts.w);
}

fn pass0(pixel: vec2i) -> vec3f {
    let p: vec2f = uv_of(pixel);
    let twist: f32 = 0.9424778 * length(p);
    let twisted: vec2f = p * cos(twist) + vec2f(-p.y, p.x) * sin(twist);
    let first: f32 = sheet(twisted, u.v[3].xy, vec4u(0xA94EB2C9u, 0x367382E1u, 0x1D2086DAu, 0x7ADE2489u));
    let second: f32 = sheet(twisted, u.v[4].xy, vec4u(0x9C1D3402u, 0x54BEC0DDu, 0xAE9F368Au, 0x6E191E79u));
    let third: f32 = sheet(twisted, u.v[5].xy, vec4u(0x74CB1073u, 0xDABE8AFBu, 0xC67DD762u, 0xEFB788CAu));
    return palette(smoothstep(0.0, 0.4736842, max(first, max(second, third))));
}
