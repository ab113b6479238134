// isf.mjs ROOT API NAME...: parses each NAME.fs with the interactive-shader-format package, and writes its shader to
// NAME.frag. Chromium then draws it at 128x72 and 60 frames a second, and frame 30 goes to NAME/tick-0030.png.
// The package's own renderer shows a pass's buffer to later passes a frame late, so the host here is our own.
// Inputs keep their defaults, except those in NAME.json; an image is one pixel of orange above one of blue.
import { strict as assert } from "node:assert";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const [root, api, ...names] = process.argv.slice(2);
const require = createRequire(`${root}/.deps/browser/`);
const { Parser } = require("interactive-shader-format");
const args = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"];
const browser = await require("playwright-core").chromium.launch({ executablePath: "/usr/bin/chromium", args });

function draw({ api, vertex, fragment, passes, inputs }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 72 });
  const gl = canvas.getContext(api, { antialias: false, premultipliedAlpha: false });
  ["OES_texture_float", "OES_texture_float_linear", "WEBGL_color_buffer_float", "EXT_color_buffer_float"].forEach((name) => gl.getExtension(name));
  const modern = api === "webgl2", program = gl.createProgram();
  for (const [type, code, way] of [[gl.VERTEX_SHADER, vertex, "out"], [gl.FRAGMENT_SHADER, fragment, "in"]]) {
    const shader = gl.createShader(type);
    const prelude = `#version 300 es\n#define varying ${way}\n#define attribute in\n#define texture2D texture\nout highp vec4 Shown;\n`;
    gl.shaderSource(shader, modern ? prelude + code.replaceAll("gl_FragColor", "Shown") : code);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);

  const set = (kind, name, value) => gl[`uniform${kind}`](gl.getUniformLocation(program, name), value);
  let units = 0;
  function image(name, size, float, pixels) {
    const made = { unit: units++, texture: gl.createTexture(), size };
    gl.activeTexture(gl.TEXTURE0 + made.unit);
    gl.bindTexture(gl.TEXTURE_2D, made.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, float && modern ? gl.RGBA32F : gl.RGBA, ...size, 0, gl.RGBA, float ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis) => gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE));
    set("1i", name, made.unit);
    set("2fv", `_${name}_imgSize`, size);
    set("4fv", `_${name}_imgRect`, [0, 0, 1, 1]);
    return made;
  }
  for (const { NAME, TYPE, DEFAULT } of inputs) {
    if (TYPE === "image") image(NAME, [1, 2], false, new Uint8Array([0, 0, 255, 255, 255, 128, 0, 255]));
    else set({ float: "1f", bool: "1i", color: "4fv" }[TYPE], NAME, DEFAULT);
  }
  const side = (formula) => Math.floor(new Function("$WIDTH", "$HEIGHT", "floor", "min", "max", `return ${formula}`)(128, 72, Math.floor, Math.min, Math.max));
  const targets = passes.map((pass) => pass.target && image(pass.target, [side(pass.width), side(pass.height)], pass.float, null));
  const framebuffer = gl.createFramebuffer();
  function aim(target) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, target ? framebuffer : null);
    if (target) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.texture, 0);
  }
  gl.clearColor(0.7, 0.3, 0.5, 0.9);
  for (let frame = 0; frame <= 30; frame++) {
    // Nothing may rely on what a new buffer holds, or on one that is not persistent.
    for (const target of targets.filter((target, i) => target && !(frame && passes[i].persistent))) {
      aim(target);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    set("1i", "FRAMEINDEX", frame);
    set("1f", "TIME", frame / 60);
    set("1f", "TIMEDELTA", frame ? 1 / 60 : 0);
    targets.forEach((target, index) => {
      const size = target ? target.size : [128, 72];
      const bind = (texture) => target && (gl.activeTexture(gl.TEXTURE0 + target.unit), gl.bindTexture(gl.TEXTURE_2D, texture));
      bind(null);
      aim(target);
      gl.viewport(0, 0, ...size);
      set("1i", "PASSINDEX", index);
      set("2fv", "RENDERSIZE", size);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      bind(target?.texture);
    });
  }
  if (gl.getError()) throw new Error("WebGL reported an error");
  return canvas.toDataURL();
}

for (const name of names) {
  const effect = new Parser();
  effect.parse(readFileSync(`${name}.fs`, "utf8"));
  assert(effect.valid, `${name}: ${effect.error}`);
  writeFileSync(`${name}.frag`, effect.fragmentShader);
  console.log(effect.description, effect.type, effect.inputs.map((input) => `${input.LABEL}:${input.TYPE}`).join(" "));
  const given = existsSync(`${name}.json`) ? JSON.parse(readFileSync(`${name}.json`, "utf8")) : {};
  const inputs = effect.inputs.map((input) => ({ ...input, DEFAULT: given[input.LABEL] ?? input.DEFAULT }));
  const page = await browser.newPage();
  const url = await page.evaluate(draw, { api, vertex: effect.vertexShader, fragment: effect.fragmentShader, passes: effect.passes, inputs });
  mkdirSync(name, { recursive: true });
  writeFileSync(`${name}/tick-0030.png`, Buffer.from(url.split(",")[1], "base64"));
  await page.close();
}
await browser.close();
