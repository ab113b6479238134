// @ts-check
// Sets the inputs that come from the page's surroundings: `vis.pointer` and `vis.timeOfDay`.
const DAY_SECONDS = 86400;

/**
 * @param {PointerEvent} event
 * @returns {number[]} Its place in uv units, held within the picture, which the canvas shows centred.
 */
function findUv({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect(), { width, height } = canvas;
  const scale = (canvas.classList.contains("fills") ? Math.max : Math.min)(box.width / width, box.height / height);
  const unit = Math.min(width, height) > 1 ? Math.min(width, height) : Math.max(width, height);
  const x = (clientX - box.left - box.width / 2) / scale, y = (box.top + box.height / 2 - clientY) / scale;
  return [clamp(2 * x, -width, width) / unit, clamp(2 * y, -height, height) / unit];
}

/**
 * @param {Input[]} declared
 * @param {number[]} inputs
 * @returns {(time: number) => void} Brings the inputs up to date for a frame whose last tick is at that time.
 */
function watchSurroundings(declared, inputs) {
  const [pointer, press, day] = ["pointer", "press", "timeOfDay"].map((role) => declared.find((input) => input.role === role));
  let isDown = false, wasPressed = false;
  /** @param {PointerEvent} event */
  function follow(event) {
    if (!pointer || !event.isPrimary || (event.target !== canvas && !isDown)) return;
    findUv(event).forEach((place, axis) => (inputs[pointer.slot + axis] = clamp(place, pointer.min, pointer.max)));
    isDown = (event.buttons & 1) !== 0;
    wasPressed ||= isDown;
  }
  addEventListener("pointerdown", follow);
  addEventListener("pointermove", follow);
  addEventListener("pointerup", follow);
  addEventListener("pointercancel", () => (isDown = false));
  document.body.classList.toggle("pointed", !!pointer);
  return (time) => {
    // A tap that falls between two frames is down for one.
    if (press) inputs[press.slot] = +(isDown || wasPressed);
    wasPressed = false;
    if (!day) return;
    const date = new Date(), seconds = date.getTime() / 1000 - 60 * date.getTimezoneOffset() - time;
    inputs[day.slot] = seconds - DAY_SECONDS * Math.floor(seconds / DAY_SECONDS);
  };
}
