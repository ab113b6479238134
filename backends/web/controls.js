// @ts-check
// The page's form: a field for each control, the button that starts the song, and any message.
const form = document.forms[0], message = document.createElement("output");

/** @param {number} code */
const toLinear = (code) => (code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4);
/** @param {number} light */
const toCode = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

/** @param {unknown} error */
function showError(error) {
  message.textContent = error instanceof Error ? error.message : String(error);
  form.prepend(message);
}

/**
 * @param {string} caption
 * @param {string[]} choices
 * @param {number} first
 * @param {(place: number) => unknown} choose
 */
function addMenu(caption, choices, first, choose) {
  const label = document.createElement("label"), menu = document.createElement("select");
  menu.append(...choices.map((choice, place) => new Option(choice, choice, false, place === first)));
  menu.oninput = () => choose(menu.selectedIndex);
  label.append(caption, menu);
  form.append(label);
}

/**
 * @param {Input} control
 * @param {number[]} inputs The field writes its value into these.
 */
function addControl(control, inputs) {
  const { name, type, slot, initial, min, max, step, choices, least, most } = control, caption = control.label ?? name;
  if (choices) return addMenu(caption, choices, initial[0], (place) => (inputs[slot] = place));
  if (least && most) {
    for (const axis of [0, 1]) {
      const label = `${caption} ${"xy"[axis]}`, range = { min: least[axis], max: most[axis] };
      addControl({ name, label, kind: "control", type: "Float", slot: slot + axis, initial: [initial[axis]], step, ...range }, inputs);
    }
    return;
  }
  const label = document.createElement("label"), field = document.createElement("input"), alpha = initial[3];
  /** @param {number} light */
  const digits = (light) => Math.round(255 * toCode(alpha ? light / alpha : 0)).toString(16).padStart(2, "0");
  if (type === "Color") Object.assign(field, { type: "color", value: `#${initial.slice(0, 3).map(digits).join("")}` });
  else if (type === "Bool") Object.assign(field, { type: "checkbox", checked: initial[0] });
  else Object.assign(field, { type: "range", min, max, step: step ?? "any", value: initial[0] });
  field.oninput = () => {
    if (type !== "Color") inputs[slot] = type === "Bool" ? +field.checked : clamp(field.valueAsNumber, min, max);
    else field.value.match(/\w\w/g)?.forEach((pair, i) => (inputs[slot + i] = toLinear(parseInt(pair, 16) / 255) * alpha));
  };
  label.append(caption, field);
  form.append(label);
}

/**
 * A browser starts sound only after a click.
 * @returns {() => number} Seconds into the show: by the sound while it plays, and otherwise by the page's clock.
 */
function startClock() {
  let read = () => performance.now() / 1000, origin = read();
  const now = () => read() - origin;
  if (!program.song.flac) return now;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Sound on" });
  /** @type {(clock: () => number, seconds: number) => unknown} */
  const follow = (clock, seconds) => ([read, origin] = [clock, clock() - seconds]);
  let /** @type {AudioContext} */ sound, /** @type {AudioBuffer} */ buffer, /** @type {(() => void) | undefined} */ stop;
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
