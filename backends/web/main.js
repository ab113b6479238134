// @ts-check
// Plays the page on WebGPU or else WebGL2, and opens a device again whenever one is lost.
const MOST_TICKS_A_FRAME = 4, RETRY_MS = 1000;
// WebGPU is given up after a second loss within this time.
const REPEATED_LOSS_MS = 60000;

/** @type {Plan} */
const { output, inputs: declared } = JSON.parse(program.glsl["plan.json"]);
const inputs = declared.flatMap((input) => input.initial), tickState = /** @type {number[]} */ ([]);
const heldTick = asked.has("tick") ? Number(asked.get("tick")) : null, surface = watchScreen(output);
document.title = program.title;
for (const input of declared) if (input.kind === "control" && !input.role) addControl(input, inputs);
const readSurroundings = watchSurroundings(declared, inputs);

/** @type {(() => number) | undefined} The clock starts with the first frame. */
let now;
let nextTick = 0, hasDrawn = false;

/**
 * Draws until the device is lost. Throws if the device fails in any other way.
 * @param {Device} device
 */
async function drawOn(device) {
  let hasEnded = false, lastFrame = performance.now();
  const end = () => (hasEnded = true);
  device.ended.then(end, end);
  while (!hasEnded) {
    const size = surface.size(device.longestSide);
    const player = await preparePlan(device, [size[0], size[1], output.depth], inputs, heldTick === null ? tickState : []);
    if (heldTick !== null) nextTick = 0;
    form.oninput = () => heldTick !== null && !hasEnded && player.step(heldTick);
    // A new player has nothing to show until it has drawn a tick.
    for (let isBlank = true; !hasEnded && String(surface.size(device.longestSide)) === String(size); ) {
      const due = heldTick ?? Math.floor((now ??= startClock())() * output.simRate);
      if (heldTick === null) nextTick = Math.max(nextTick, due + 1 - MOST_TICKS_A_FRAME * Math.ceil(output.simRate / 60));
      if (heldTick === null && (isBlank || nextTick <= due)) readSurroundings(due / output.simRate);
      for (const last = isBlank ? Math.max(due, nextTick) : due; nextTick <= last; ) player.step(nextTick++);
      surface.fit(player);
      player.show();
      Object.assign(canvas.dataset, { api: device.name, tick: nextTick - 1 });
      message.remove();
      [isBlank, hasDrawn] = [false, true];
      const frame = await new Promise(requestAnimationFrame);
      if (heldTick === null) surface.noteFrame(frame - lastFrame);
      lastFrame = frame;
    }
    form.oninput = null;
    player.free();
  }
  await device.ended;
}

/** Returns once WebGPU has proved missing, broken or unreliable. */
async function playOnWebGpu() {
  for (let lastLoss = -Infinity; ; lastLoss = performance.now()) {
    const device = await openWebGpu(canvas, program.wgsl);
    if (!device) return;
    await drawOn(device).finally(device.close);
    if (performance.now() - lastLoss < REPEATED_LOSS_MS) return;
  }
}

/** Throws once WebGL2 cannot be had. */
async function playOnWebGl() {
  for (;;) {
    replaceCanvas();
    const gl = getWebGl(canvas);
    do {
      try {
        await drawOn(openWebGl(gl, program.glsl));
      } catch (error) {
        if (!gl.isContextLost()) throw error;
      }
    } while (await isRestored(canvas, RETRY_MS));
  }
}

// While a GPU is being reset, a browser may give no context of either kind. So a page that has drawn keeps trying.
async function play() {
  for (let wait = RETRY_MS; ; wait = Math.min(2 * wait, 30 * RETRY_MS)) {
    if (asked.get("api") !== "webgl2") await playOnWebGpu().catch((error) => console.warn("Trying WebGL2, since WebGPU failed:", error));
    await playOnWebGl().catch((error) => {
      showError(error);
      if (!hasDrawn) throw error;
    });
    await new Promise((done) => setTimeout(done, wait));
    replaceCanvas();
  }
}

play();
