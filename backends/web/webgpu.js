// @ts-check
// A device for the player, on WebGPU.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Folder} files
 * @returns Null if the browser has no adapter that can draw the plan.
 */
async function openWebGpu(canvas, files) {
  /** @type {Plan} */
  const plan = JSON.parse(files["plan.json"]);
  const adapter = await navigator.gpu?.requestAdapter();
  /** @type {GPUFeatureName[]} */
  const requiredFeatures = plan.requires.floatBlending ? ["float32-blendable"] : [];
  if (!adapter || !requiredFeatures.every((feature) => adapter.features.has(feature))) return null;
  const requiredLimits = { maxTextureDimension2D: adapter.limits.maxTextureDimension2D };
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  return prepareWebGpu(device, canvas, plan, files).catch((error) => {
    device.destroy();
    throw error;
  });
}

/**
 * @param {GPUDevice} device
 * @param {HTMLCanvasElement} canvas
 * @param {Plan} plan
 * @param {Folder} files
 * @returns {Promise<Device<{ texture: GPUTexture, view: GPUTextureView, width: number, height: number }> & { close(): void }>}
 */
async function prepareWebGpu(device, canvas, plan, files) {
  // WebGPU reports most errors, running out of memory included, only by this event.
  const ended = new Promise((lose, fail) => {
    device.lost.then(lose);
    device.addEventListener("uncapturederror", (event) => fail(new Error(/** @type {GPUUncapturedErrorEvent} */ (event).error.message)));
  });
  ended.catch(() => {}); // The player looks at it later.

  const size = plan.uniforms.blockBytes ?? plan.uniforms.bytes;
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  /** @type {(binding: Binding) => GPUTextureSampleType} */
  const sampleType = ({ plane }) => (plane !== null && plan.planes[plane].format.endsWith("uint") ? "uint" : "unfilterable-float");
  /** @param {string} name */
  const formatOf = (name) => /** @type {GPUTextureFormat} */ (name);
  /** @type {GPUBlendComponent} */
  const sum = { srcFactor: "one", dstFactor: "one" };
  const passes = await Promise.all(plan.passes.map(async (pass) => {
    const entries = pass.textures.map((each) => ({ binding: each.binding, visibility, texture: { sampleType: sampleType(each) } }));
    const layout = device.createBindGroupLayout({ entries: [{ binding: plan.uniforms.binding, visibility, buffer: {} }, ...entries] });
    const module = device.createShaderModule({ code: files[pass.fragment.file] });
    const target = { format: formatOf(plan.planes[pass.plane].format), blend: pass.kind === "splat" || pass.adds ? { color: sum, alpha: sum } : undefined };
    const pipeline = await device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      vertex: { module, entryPoint: pass.vertex.entry },
      primitive: { topology: pass.kind === "scatter" ? "point-list" : "triangle-list" },
      fragment: { module, entryPoint: pass.fragment.entry, targets: [target] },
    });
    return { layout, pipeline };
  }));
  const context = canvas.getContext("webgpu");
  if (!context) throw new Error("The canvas gives no WebGPU context.");
  const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
  context.configure({ device, format: "rgba8unorm", usage: COPY_DST | RENDER_ATTACHMENT });
  let encoder = device.createCommandEncoder();
  function submit() {
    device.queue.submit([encoder.finish()]);
    encoder = device.createCommandEncoder();
  }

  return {
    name: "webgpu",
    plan,
    longestSide: device.limits.maxTextureDimension2D,
    ended,
    makeTexture(format, width, height) {
      const usage = COPY_SRC | COPY_DST | RENDER_ATTACHMENT | TEXTURE_BINDING;
      const texture = device.createTexture({ format: formatOf(format), size: [width, height], usage });
      return { texture, view: texture.createView(), width, height };
    },
    freeTexture: ({ texture }) => texture.destroy(),
    write({ texture, width, height }, texels) {
      device.queue.writeTexture({ texture }, texels, { bytesPerRow: texels.byteLength / height }, [width, height]);
    },
    upload: (uniforms) => device.queue.writeBuffer(buffer, 0, uniforms),
    draw({ pass, target, sources, width, height, strewn }) {
      /** @type {GPUBindGroupEntry[]} */
      const entries = sources.map(({ view }, i) => ({ binding: plan.passes[pass].textures[i].binding, resource: view }));
      entries.push({ binding: plan.uniforms.binding, resource: { buffer } });
      const drawing = encoder.beginRenderPass({
        colorAttachments: [{ view: target.view, loadOp: strewn ? "clear" : "load", storeOp: "store" }],
      });
      drawing.setPipeline(passes[pass].pipeline);
      drawing.setBindGroup(0, device.createBindGroup({ layout: passes[pass].layout, entries }));
      drawing.setScissorRect(0, 0, width, height);
      if (plan.passes[pass].kind === "splat") drawing.draw(6, strewn);
      else drawing.draw(strewn || 3);
      drawing.end();
    },
    submit,
    show({ texture, width, height }) {
      encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, [width, height]);
      submit();
    },
    close: () => device.destroy(),
  };
}
