// @ts-check
// A device for the player, on WebGL2.

/** @param {HTMLCanvasElement} canvas */
function getWebGl(canvas) {
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This browser has neither WebGPU nor WebGL2.");
  // A browser restores a context only if the page cancels this event.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  return gl;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} ms
 * @returns {Promise<boolean>} Whether the canvas has its lost context back within that time.
 */
function isRestored(canvas, ms) {
  return new Promise((done) => {
    if (!canvas.getContext("webgl2")?.isContextLost()) done(true);
    canvas.addEventListener("webglcontextrestored", () => done(true), { once: true });
    setTimeout(done, ms, false);
  });
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Folder} files
 * @returns {Device<Shape & { texture: WebGLTexture | null, frame: WebGLFramebuffer | null }>}
 */
function openWebGl(gl, files) {
  /** @type {Plan} */
  const plan = JSON.parse(files["plan.json"]);
  if (plan.requires.floatTargets && !gl.getExtension("EXT_color_buffer_float"))
    throw new Error("This device cannot draw to floats.");
  if (plan.requires.floatBlending && !gl.getExtension("EXT_float_blend"))
    throw new Error("This device cannot blend floats.");
  /** @type {Record<string, number[]>} */
  const formats = {
    r32f: [gl.R32F],
    rgba32f: [gl.RGBA32F, gl.RGBA, gl.FLOAT],
    rgba16ui: [gl.RGBA16UI, gl.RGBA_INTEGER, gl.UNSIGNED_SHORT],
    rgba8ui: [gl.RGBA8UI],
    rgba8: [gl.RGBA8],
  };
  const programs = plan.passes.map((pass) => {
    const program = /** @type {WebGLProgram} */ (gl.createProgram());
    for (const stage of [pass.vertex, pass.fragment]) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage === pass.vertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
      gl.shaderSource(shader, files[stage.file]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${pass.name}: ${gl.getProgramInfoLog(program)}`);
    gl.useProgram(program);
    pass.textures.forEach((texture, unit) => gl.uniform1i(gl.getUniformLocation(program, texture.name), unit));
    return program;
  });
  gl.bindBufferBase(gl.UNIFORM_BUFFER, plan.uniforms.binding, gl.createBuffer());
  gl.disable(gl.DITHER);
  gl.blendFunc(gl.ONE, gl.ONE);

  return {
    name: "webgl2",
    plan,
    longestSide: gl.getParameter(gl.MAX_TEXTURE_SIZE),
    ended: new Promise((done) => gl.canvas.addEventListener("webglcontextlost", done, { once: true })),
    makeTexture(format, width, height) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, formats[format][0], width, height);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      return { texture, frame: null, format, width, height };
    },
    freeTexture({ texture, frame }) {
      if (!gl.isTexture(texture)) return; // It went with a lost context.
      gl.deleteFramebuffer(frame);
      gl.deleteTexture(texture);
    },
    write({ texture, format, width, height }, texels) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, formats[format][1], formats[format][2], texels);
    },
    upload: (uniforms) => gl.bufferData(gl.UNIFORM_BUFFER, uniforms, gl.STREAM_DRAW),
    draw({ pass, target, sources, width, height, strewn }) {
      gl.useProgram(programs[pass]);
      sources.forEach((source, unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, source.texture);
      });
      gl.bindFramebuffer(gl.FRAMEBUFFER, (target.frame ??= gl.createFramebuffer()));
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.texture, 0);
      gl.viewport(0, 0, width, height);
      if (!strewn) return gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
      const { kind, adds } = plan.passes[pass];
      if (kind === "splat" || adds) gl.enable(gl.BLEND);
      if (kind === "splat") gl.drawArraysInstanced(gl.TRIANGLES, 0, 6, strewn);
      else gl.drawArrays(gl.POINTS, 0, strewn);
      gl.disable(gl.BLEND);
    },
    submit: () => gl.flush(),
    show({ frame, width, height }) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.clear(gl.COLOR_BUFFER_BIT); // Without it, Chromium refuses the blit as a feedback loop.
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, frame);
      gl.blitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    },
  };
}
