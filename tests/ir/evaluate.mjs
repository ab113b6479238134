// node evaluate.mjs MATHS.js: applies each op that "ops" lists to the doubles in "operands", and writes "results".
import { appendFileSync, readFileSync } from "node:fs";

const ops = new Function(`"use strict"; ${readFileSync(process.argv[2], "utf8")}; return ops;`)();
const operands = new Float64Array(new Uint8Array(readFileSync("operands")).buffer), count = operands.length / 3;
for (const line of readFileSync("ops", "utf8").trim().split("\n")) {
  const [name, salt, part] = line.split(" "), results = new Float64Array(count);
  for (let i = 0; i < count; i++) results[i] = ops[name](operands[i], operands[count + i], operands[2 * count + i], +salt, +part);
  appendFileSync("results", results);
}
