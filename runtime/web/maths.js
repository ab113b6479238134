// The maths ops of tick code, as ir/maths.c defines them.
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const finiteOrZero = (x) => (Number.isFinite(x) ? x : 0);
const narrow = (x) => (Number.isFinite(x) ? clamp(x, -3.4028234663852886e38, 3.4028234663852886e38) : x);
const mixBits = (bits) => Math.imul(bits ^ (bits >>> 16), 0x7feb352d);

function hashCorner(point, salt, corner) {
  const factors = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d];
  const share = (axis) => Math.imul((Math.floor(point[axis]) + ((corner >> axis) & 1)) & 1023, factors[axis]);
  return mixBits(share(0) ^ share(1) ^ share(2) ^ salt);
}

// Part 0 is the noise, and parts 1 to 3 are its slopes.
function noise(x, y, z, salt, part) {
  let total = 0;
  for (let corner = 0; corner < 8; corner++) {
    const hash = hashCorner([x, y, z], salt, corner);
    let height = 0, weight = 1, along = 0, change = 1;
    [x, y, z].forEach((place, axis) => {
      const t = place - Math.floor(place), far = (corner >> axis) & 1;
      const slope = (hash << [0, 16, 8][axis]) / 2 ** 31;
      const fade = t * t * t * (t * (6 * t - 15) + 10), share = far ? fade : 1 - fade;
      height += slope * (t - far);
      if (axis + 1 === part) [along, change] = [slope * share, (2 * far - 1) * 30 * t * t * (t - 1) * (t - 1)];
      else weight *= share;
    });
    total += (along + height * change) * weight;
  }
  return total;
}

const ops = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b !== 0 ? a / b : 32767 * ((a > 0) - (a < 0))),
  mod: (a, b) => (b !== 0 ? a - b * Math.floor(a / b) : 0),
  neg: (a) => -a,
  abs: Math.abs,
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (a < b ? b : a),
  floor: Math.floor,
  fract: (a) => a - Math.floor(a),
  mix: (a, b, t) => a + (b - a) * t,
  sqrt: (a) => (a > 0 ? Math.sqrt(a) : 0),
  cbrt: Math.cbrt,
  exp: (a) => Math.exp(Math.min(a, 80)),
  log: (a) => Math.log(Math.max(a, 1e-20)),
  pow: (a, p) => (a > 0 ? Math.min(a ** p, Math.exp(80)) : p > 0 ? 0 : p < 0 ? 32767 : 1),
  sin: Math.sin,
  cos: Math.cos,
  atan2: (a, b) => Math.atan2(a + 0, b + 0),
  hypot: (a, b) => Math.sqrt(a * a + b * b),
  less: (a, b) => +(a < b),
  lessEqual: (a, b) => +(a <= b),
  equal: (a, b) => +(a === b),
  and: (a, b) => +(a !== 0 && b !== 0),
  or: (a, b) => +(a !== 0 || b !== 0),
  not: (a) => +(a === 0),
  select: (condition, then, otherwise) => (condition !== 0 ? then : otherwise),
  noise,
  random: (x, y, z, salt) => (mixBits(hashCorner([x, y, z], salt, 0)) >>> 16) / 65536,
};

function readClocks(tick, time, dt, [width, height, depth]) {
  const sides = [width, height, depth].filter((side) => side > 1), shortest = sides.length ? Math.min(...sides) : 1;
  return { tick, time, dt, width, height, depth, extentX: width / shortest, extentY: height / shortest, pixel: 2 / shortest };
}
