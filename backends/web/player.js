// Runs plan.json on either device, with the page's controls and its song.
const MOST_TICKS_A_FRAME = 4;
const program = JSON.parse(document.getElementById("program").textContent);
const asked = new URLSearchParams(location.hash.slice(1));
const canvas = document.querySelector("canvas"), form = document.querySelector("form");

const decode = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const inflate = (base64) =>
  new Response(new Blob([decode(base64)]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
const toLinear = (code) => (code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4);
const toCode = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

// Returns a function that draws a tick, and one that shows the last.
async function preparePlan(device, size, inputs) {
  const { plan } = device, { song } = program, rate = plan.output.simRate;
  const uniforms = new Float32Array(plan.uniforms.bytes / 4), state = [];
  const at = (offset) => uniforms[offset / 4];
  const rows = (plane, offset) => at(offset) * (plane.flat ? 1 : size[2]);
  runTickCode(readClocks(0, 0, 1 / rate, size), inputs, [], uniforms);

  function makeTexture(format, width, height) {
    if (Math.max(width, height) <= device.longestSide) return device.makeTexture(format, width, height);
    throw new Error(`This needs a texture of ${width}x${height}, and this device allows ${device.longestSide} pixels a side.`);
  }
  const frames = [], turns = plan.planes.map(() => 0), beams = [];
  for (const [i, plane] of plan.planes.entries()) {
    const make = () => makeTexture(plane.format, at(plane.mostWidthAt), rows(plane, plane.mostHeightAt));
    frames.push(frames[plane.storage] ?? Array.from({ length: plane.frames }, make));
    if (plane.file) device.write(frames[i][0], new Uint16Array(await inflate(program.wgsl[plane.file])));
    if (song.beams[i]) beams.push([frames[i][0], new Float32Array(await inflate(song.beams[i]))]);
  }
  const [tables, uniformTexture] = [plan.tables, plan.uniforms.texture].map((each) => each && makeTexture(each.format, each.width, each.height));
  const block = uniforms.subarray(0, (plan.uniforms.blockBytes ?? plan.uniforms.bytes) / 4);
  if (tables) device.write(tables, new Float32Array(plan.tables.texels));
  const heard = plan.inputs.filter((input) => input.kind !== "control"), baked = new Float32Array(song.inputs ? await inflate(song.inputs) : []);

  const textureOf = ({ plane, age, uniforms }) =>
    uniforms ? uniformTexture : plane === null ? tables : frames[plane].at((turns[plane] - age) % frames[plane].length);
  const isDue = (pass) => pass.guardAt === null || at(pass.guardAt) !== 0;
  function run(index) {
    const pass = plan.passes[index], plane = plan.planes[pass.plane];
    const source = pass.kind === "splat" && plan.planes[pass.textures[0].plane];
    if (!isDue(pass)) return;
    device.draw({
      pass: index,
      target: textureOf(pass),
      sources: pass.textures.map(textureOf),
      width: at(plane.widthAt),
      height: rows(plane, plane.heightAt),
      capsules: source && at(source.widthAt) * rows(source, source.heightAt),
    });
  }
  function step(tick) {
    const inSong = song.ticks && Math.round(((tick / rate) % song.seconds) * rate) % song.ticks;
    heard.forEach((input, i) => (inputs[input.slot] = baked[inSong * heard.length + i]));
    for (const [texture, all] of beams) {
      const length = all.length / song.ticks;
      device.write(texture, all.subarray(inSong * length, (inSong + 1) * length));
    }
    runTickCode(readClocks(tick, tick / rate, 1 / rate, size), inputs, state, uniforms);
    device.upload(block);
    if (uniformTexture) device.write(uniformTexture, uniforms);
    turns.forEach((_, plane) => turns[plane]++);
    plan.passes.forEach((pass, last) => {
      run(last);
      for (let round = 1; pass.roundsAt !== undefined && isDue(pass) && round < at(pass.roundsAt); round++) {
        turns[pass.plane]++;
        for (let index = pass.repeatFrom; index <= last; index++) run(index);
      }
    });
    device.submit();
  }
  return [step, () => device.show(frames[plan.output.plane][0])];
}

function addControl({ name, type, slot, initial, min, max }, inputs) {
  const label = document.createElement("label"), field = document.createElement("input");
  const alpha = initial[3], digits = (light) => Math.round(255 * toCode(alpha ? light / alpha : 0)).toString(16).padStart(2, "0");
  if (type === "Color") Object.assign(field, { type: "color", value: `#${initial.slice(0, 3).map(digits).join("")}` });
  else if (type === "Bool") Object.assign(field, { type: "checkbox", checked: initial[0] });
  else Object.assign(field, { type: "range", min, max, step: "any", value: initial[0] });
  field.oninput = () => {
    if (type !== "Color") inputs[slot] = type === "Bool" ? +field.checked : clamp(field.valueAsNumber, min, max);
    else field.value.match(/\w\w/g).forEach((pair, i) => (inputs[slot + i] = toLinear(parseInt(pair, 16) / 255) * alpha));
  };
  label.append(name, field);
  form.append(label);
}

// Seconds into the show: by the sound while it plays, and otherwise by the page's clock. A browser starts sound only
// after a click.
function startClock() {
  let read = () => performance.now() / 1000, origin = read(), stop = null;
  const now = () => read() - origin;
  if (!program.song.flac) return now;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Sound on" });
  const follow = (clock, seconds) => ([read, origin] = [clock, clock() - seconds]);
  let sound, buffer;
  button.onclick = async () => {
    button.disabled = true;
    sound ??= new AudioContext({ sampleRate: 48000 });
    buffer ??= await sound.decodeAudioData(decode(program.song.flac).buffer);
    await sound.resume();
    if (stop) {
      stop = void stop();
      follow(() => performance.now() / 1000, now());
    } else {
      const source = new AudioBufferSourceNode(sound, { buffer, loop: true }), seconds = now();
      source.connect(sound.destination);
      source.start(0, seconds % buffer.duration);
      follow(() => sound.currentTime, seconds - sound.baseLatency - (sound.outputLatency ?? 0));
      stop = () => source.stop();
    }
    Object.assign(button, { disabled: false, textContent: stop ? "Sound off" : "Sound on" });
  };
  form.prepend(button);
  return now;
}

async function play() {
  document.title = program.title;
  const gpu = asked.get("api") === "webgl2" ? null : await openWebGpu(canvas, program.wgsl);
  const device = gpu ?? openWebGl(canvas, program.glsl);
  const { output } = device.plan, inputs = device.plan.inputs.flatMap((input) => input.initial);
  const [width, height] = /^([1-9]\d*)x([1-9]\d*)$/.exec(asked.get("size"))?.slice(1).map(Number) ?? [output.width, output.height];
  Object.assign(canvas, { width, height: height * output.depth, className: width <= 128 ? "lights" : "" });
  canvas.ondblclick = () => canvas.requestFullscreen();
  for (const input of device.plan.inputs) if (input.kind === "control") addControl(input, inputs);
  const [step, show] = await preparePlan(device, [width, height, output.depth], inputs);

  const held = asked.has("tick") ? Number(asked.get("tick")) : null, now = held === null && startClock();
  let next = 0;
  function frame() {
    const due = held ?? Math.floor(now() * output.simRate);
    if (held === null) next = Math.max(next, due + 1 - MOST_TICKS_A_FRAME * Math.ceil(output.simRate / 60));
    while (next <= due) step(next++);
    show();
    Object.assign(canvas.dataset, { api: device.name, tick: next - 1 });
    requestAnimationFrame(frame);
  }
  form.oninput = () => held !== null && step(held);
  frame();
}

play().catch((error) => {
  form.textContent = error.message;
  throw error;
});
