// `turn` is the cosine and sine of the sheet's angle, times its scale.
fn sheet(twisted: vec2f, turn: vec2f, across_salt: u32, up_salt: u32, low_salt: u32, high_salt: u32) -> f32 {
    let p: vec2f = vec2f(twisted.x * turn.x - twisted.y * turn.y, twisted.x * turn.y + twisted.y * turn.x);
    let across: f32 = clamp(0.95 * noise(p, u.v[1], across_salt) + 0.5, 0.0, 1.0);
    let up: f32 = clamp(0.95 * noise(p, u.v[1], up_salt) + 0.5, 0.0, 1.0);
    let q: vec2f = p + 0.8 * vec2f(across, up);
    return noise(q, u.v[1], low_salt) + 0.5 * noise(2.0 * q, u.v[2], high_salt);
}

fn pass0(pixel: vec2i) -> vec3f {
    let p: vec2f = uv_of(pixel);
    let twist: f32 = 0.9424778 * length(p);
    // By components: NVIDIA's OpenGL driver gets `p * cos(twist) + vec2f(-p.y, p.x) * sin(twist)` wrong here.
    let twisted: vec2f = vec2f(p.x * cos(twist) - p.y * sin(twist), p.y * cos(twist) + p.x * sin(twist));
    let first: f32 = sheet(twisted, u.v[3].xy, 0xA94EB2C9u, 0x367382E1u, 0x1D2086DAu, 0x7ADE2489u);
    let second: f32 = sheet(twisted, u.v[4].xy, 0x9C1D3402u, 0x54BEC0DDu, 0xAE9F368Au, 0x6E191E79u);
    let third: f32 = sheet(twisted, u.v[5].xy, 0x74CB1073u, 0xDABE8AFBu, 0xC67DD762u, 0xEFB788CAu);
    let t: f32 = clamp(2.1111111 * max(first, max(second, third)), 0.0, 1.0);
    return palette(t * t * (3.0 - 2.0 * t));
}
