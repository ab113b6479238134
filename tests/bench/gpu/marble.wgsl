fn fbm(p: vec2f, salts: vec4u, last_salt: u32) -> f32 {
    let low: f32 = noise(p, u.v[1], salts.x) + 0.5 * noise(2.0 * p, u.v[2], salts.y) + 0.25 * noise(4.0 * p, u.v[3], salts.z);
    let sum: f32 = low + 0.125 * noise(8.0 * p, u.v[4], salts.w) + 0.0625 * noise(16.0 * p, u.v[5], last_salt);
    return clamp(0.5 + 0.4903226 * sum, 0.0, 1.0);
}

fn pass0(pixel: vec2i) -> vec3f {
    let middle: vec2f = 0.5 * u.v[0].xy - 0.5;
    let last: vec3f = read_plane(middle + (vec2f(pixel) - middle) / 1.002, u.v[0].xy);
    let p: vec2f = 2.0 * uv_of(pixel);
    let across: f32 = fbm(p, vec4u(0xAE9F368Au, 0x6E191E79u, 0xFE2A9521u, 0x5161C1ABu), 0x79E8D788u);
    let up: f32 = fbm(p, vec4u(0xC67DD762u, 0xEFB788CAu, 0xD70EC7D3u, 0x5C99A009u), 0x343403C6u);
    let shade: f32 = fbm(p + 2.0 * vec2f(across, up), vec4u(0xDBA57A2Cu, 0x5102A6EEu, 0xC9FC1FA2u, 0x79433D78u), 0x20E55994u);
    return mix(last, palette(shade), vec3f(0.2));
}
