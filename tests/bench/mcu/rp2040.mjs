// node rp2040.mjs FIRMWARE.bin ARGUMENT...: runs a program on one core of an emulated RP2040, from the start of its flash.
// The program gets its arguments, files to read, a terminal and the count of cycles by Arm semihosting.
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { RP2040 } from '../../../.deps/rp2040/node_modules/rp2040js/dist/esm/index.js';

const FLASH = 0x10000000;
const RAM = 0x20000000;
const SEMIHOSTING = 0xab;
const APPLICATION_EXIT = 0x20026;

const [firmware, ...programArguments] = process.argv.slice(2);
const chip = new RP2040();
const core = chip.core;

/** The word at this index of a call's block of parameters. @param {number} index */
const parameter = (index) => chip.readUint32(core.registers[1] + 4 * index);

/** @param {number} address @param {number} length */
const ram = (address, length) => chip.sram.subarray(address - RAM, address - RAM + length);

/** The text may be in flash. @param {number} address @param {number} length */
const text = (address, length) => Buffer.from(Array.from({ length }, (_, i) => chip.readUint8(address + i))).toString();

/** @param {string} why @returns {never} */
function crash(why) {
  console.error(`rp2040: ${why}, at 0x${core.PC.toString(16)}`);
  process.exit(1);
}

function open() {
  try {
    return openSync(text(parameter(0), parameter(2)), 'r');
  } catch {
    return -1;
  }
}

function commandLine() {
  const line = Buffer.from(`${programArguments.join(' ')}\0`);
  if (line.length > parameter(1)) return -1;
  ram(parameter(0), line.length).set(line);
  chip.writeUint32(core.registers[1] + 4, line.length - 1);
  return 0;
}

function elapsed() {
  chip.writeUint32(core.registers[1], core.cycles % 2 ** 32);
  chip.writeUint32(core.registers[1] + 4, Math.floor(core.cycles / 2 ** 32));
}

/** The semihosting calls, by number. What one returns is the program's result. @type {Record<number, () => number | void>} */
const calls = {
  0x01: open,
  0x02: () => closeSync(parameter(0)),
  0x03: () => void process.stdout.write(Uint8Array.of(chip.readUint8(core.registers[1]))),
  0x06: () => parameter(2) - readSync(parameter(0), ram(parameter(1), parameter(2))),
  0x13: () => 0, // The last error, which is not kept.
  0x15: commandLine,
  0x18: () => process.exit(core.registers[1] === APPLICATION_EXIT ? 0 : 1),
  0x30: elapsed,
};

chip.onBreak = (code) => {
  const call = code === SEMIHOSTING ? calls[core.registers[0]] : undefined;
  if (!call) crash(`breakpoint ${code} with call ${core.registers[0]} is not supported`);
  core.registers[0] = call() ?? 0;
};
// The emulator only logs a bad address or instruction, where the chip would fault.
/** @param {string} _source @param {string} message */
const fault = (_source, message) => crash(message);
chip.logger = { debug() {}, info() {}, warn: fault, error: fault };

chip.flash.set(readFileSync(firmware));
core.VTOR = FLASH;
core.reset();
for (;;) core.executeInstruction();
