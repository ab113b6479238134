// node rp2040.mjs FIRMWARE.bin LINE LOG: runs rp2040.c on an emulated RP2040, with its UART on the file descriptor LINE.
// It writes a line to LOG for each request and for each frame on the data pin, with the emulated milliseconds, and ends
// once the file `stop` exists.
//
// The emulator is slower than a chip, and by no fixed factor. So emulated time stands still while the host thinks, a
// request that the host repeats is dropped, and each request instead starts a fixed time after the last reply.
import { appendFileSync, existsSync, readFileSync, readSync, writeSync } from 'node:fs';
import { GPIOPinState, Simulator } from '../../.deps/rp2040/node_modules/rp2040js/dist/esm/index.js';

const HERTZ = 133e6;
const BYTE_NANOS = 1e10 / 115200;
const HOST_NANOS = 2e6; // A USB adapter polls each millisecond, each way.
const ERASE_NANOS = 45e6; // These two are typical of the W25Q16JV, which a Pico has.
const PAGE_NANOS = 0.4e6;
const STORAGE = 0x100000;
const FRAME_END = 0xc0;
const SAVE = 12; // A kind of request.
const STORE = 1; // The breakpoint with which the firmware asks for a block to be stored.
const PIN = 2;

const [firmware, lineArgument, log] = process.argv.slice(2);
const line = Number(lineArgument);
const { rp2040: chip, clock } = new Simulator();
const { core } = chip;
const [uart] = chip.uart;
const [pio] = chip.pio;

/** @param {string} what */
const note = (what) => appendFileSync(log, `${(clock.nanos / 1e6).toFixed(3)} ${what}\n`);

/** @param {string} _source @param {string} message */
function fault(_source, message) {
  console.error(`rp2040: ${message}, at 0x${core.PC.toString(16)}`);
  process.exit(1);
}

/** Calls `action` after `nanos`, and then as long after each call as it returns. @param {number} nanos @param {() => number | void} action */
function later(nanos, action) {
  const alarm = clock.createAlarm(() => {
    const pause = action();
    if (pause) alarm.schedule(pause);
  });
  alarm.schedule(nanos);
}

/** A WS2812 takes a pulse of over 500 ns for a 1, and a pause of 280 microseconds for the end of a frame. */
function decodeLights() {
  let rise = 0;
  let bits = '';
  const latch = clock.createAlarm(() => {
    note(`frame ${bits.replace(/.{8}/g, (byte) => parseInt(byte, 2).toString(16).padStart(2, '0'))}`);
    bits = '';
  });
  chip.gpio[PIN].addListener((state, before) => {
    if (state === GPIOPinState.High) rise = clock.nanos;
    if (before !== GPIOPinState.High) return;
    bits += clock.nanos - rise > 500 ? '1' : '0';
    latch.schedule(280e3);
  });
}

/** The emulator's own PIO ignores its divider. This one also rests while it has nothing to send. */
function clockPio() {
  const [machine] = pio.machines;
  pio.run = () =>
    later(1, () => {
      machine.step();
      pio.checkChangedPins();
      return machine.waiting ? 20e3 : (1e9 / HERTZ) * (machine.clockDivInt + machine.clockDivFrac / 256);
    });
}

function programFlash() {
  const [, block, from, count] = core.registers;
  const start = STORAGE + 4096 * block;
  chip.flash.fill(0xff, start, start + 4096);
  for (let i = 0; i < count; i++) chip.flash[start + i] = chip.readUint8(from + i);
  clock.tick(ERASE_NANOS + PAGE_NANOS * Math.ceil(count / 256));
  core.registers[0] = 1;
}

/** @param {number} nanos @param {() => boolean} isDone */
function run(nanos, isDone) {
  for (const end = clock.nanos + nanos; clock.nanos < end && !isDone(); )
    clock.tick(core.waiting && !core.pendingSystick ? clock.nanosToNextAlarm : (core.executeInstruction() * 1e9) / HERTZ);
}

/** Waits for a whole request that is not the last one again. @param {Buffer} last */
function nextRequest(last) {
  for (let request = []; !existsSync('stop'); ) {
    const byte = Buffer.alloc(1);
    try {
      readSync(line, byte);
    } catch {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      continue;
    }
    if (request.push(byte[0]) === 1 || byte[0] !== FRAME_END) continue;
    if (!last.equals(Buffer.from(request))) return Buffer.from(request);
    request = [];
  }
  return undefined;
}

/** The kind follows the frame's start, a checksum and a version. Escapes stand for no byte. @param {Buffer} request */
const kindOf = (request) => request.filter((byte) => byte !== 0xdb)[6];

/** @param {Buffer} request */
function converse(request) {
  /** @type {number[]} */
  const reply = [];
  let sent = 0;
  note(`request ${kindOf(request)}`);
  uart.onByte = (byte) => void reply.push(byte);
  later(HOST_NANOS + BYTE_NANOS, () => {
    uart.feedByte(request[sent++]);
    return sent < request.length ? BYTE_NANOS : 0;
  });
  run(5e9, () => reply.length > 1 && reply[reply.length - 1] === FRAME_END);
  run(reply.length * BYTE_NANOS, () => false);
  writeSync(line, Buffer.from(reply));
}

chip.logger = { debug() {}, info() {}, warn: fault, error: fault };
// The C library's start-up also breaks, to ask for a command line.
chip.onBreak = (code) => (code === STORE ? programFlash() : void (core.registers[0] = -1));
chip.flash.fill(0xff);
chip.flash.set(readFileSync(firmware));
chip.clkSys = HERTZ;
core.VTOR = 0x10000000;
core.reset();
decodeLights();
clockPio();
run(50e6, () => false);
for (let request = nextRequest(Buffer.alloc(0)); request; request = nextRequest(request)) {
  converse(request);
  if (kindOf(request) === SAVE) run(100e6, () => false); // That ends a command, and a person now looks at the lights.
}
