// The wgpu back end: our WGSL on WebGPU.
#include "runtime/exec/gpu.h"
#include "runtime/exec/wgpu_device.h"

#include <stdio.h>
#include <string.h>

enum {
    ROW_ALIGNMENT = 256, // Of a copy from a texture to a buffer, in bytes.
    MOST_IN_FLIGHT = 8,  // Submissions; each holds memory until it has been drawn.
};

typedef struct {
    WGPUTexture texture;
    WGPUTextureView view;
} plane_texture;

typedef struct {
    WGPUBindGroupLayout bindings;
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    WGPUBindGroupEntry *entries;
} pass_pipeline;

typedef struct {
    gpu_executor gpu;
    webgpu api;
    WGPUBuffer uniforms, readback;
    plane_texture *textures;
    pass_pipeline *pipelines;
    WGPUCommandEncoder encoder; // NULL until there is something to submit.
    WGPUSubmissionIndex in_flight[MOST_IN_FLIGHT];
    uint64_t submissions;
} wgpu_executor;

static const WGPUTextureFormat texture_formats[] = {[SHADER_R32F] = WGPUTextureFormat_R32Float,
                                                    [SHADER_RGBA32F] = WGPUTextureFormat_RGBA32Float,
                                                    [SHADER_RGBA16UI] = WGPUTextureFormat_RGBA16Uint,
                                                    [SHADER_RGBA8UI] = WGPUTextureFormat_RGBA8Uint,
                                                    [SHADER_RGBA8] = WGPUTextureFormat_RGBA8Unorm};

static size_t uniform_bytes(const gpu_executor *gpu) { return sizeof(float) * gpu->layout->floats; }

static bool connect_device(gpu_executor *gpu, exec_error *error) {
    webgpu *api = &((wgpu_executor *)gpu)->api;
    if (!webgpu_open(api, error))
        return false;
    (void)snprintf(gpu->base.adapter, sizeof gpu->base.adapter, "%s", api->name);
    gpu->limits = (gpu_limits){.side = api->limits.maxTextureDimension2D,
                               .pass_textures = api->limits.maxSampledTexturesPerShaderStage,
                               .uniform_bytes = api->limits.maxUniformBufferBindingSize,
                               .compute = true,
                               .blends = api->blends_floats};
    return true;
}

static void make_texture(wgpu_executor *w, const gpu_texture *wanted, plane_texture *made) {
    const webgpu *api = &w->api;
    WGPUTextureUsage drawn =
        w->gpu.stage == SHADER_COMPUTE ? WGPUTextureUsage_StorageBinding : WGPUTextureUsage_RenderAttachment;
    const WGPUTextureDescriptor description = {
        .usage = WGPUTextureUsage_TextureBinding |
                 (wanted->written ? WGPUTextureUsage_CopyDst : drawn | WGPUTextureUsage_CopySrc) |
                 (wanted->blended ? WGPUTextureUsage_RenderAttachment : 0),
        .dimension = WGPUTextureDimension_2D,
        .size = {wanted->width, wanted->height, 1},
        .format = texture_formats[wanted->format],
        .mipLevelCount = 1,
        .sampleCount = 1};
    made->texture = api->DeviceCreateTexture(api->device, &description);
    made->view = api->TextureCreateView(made->texture, NULL);
}

static void write_texture(gpu_executor *gpu, uint32_t texture, const void *texels) {
    const wgpu_executor *w = (wgpu_executor *)gpu;
    const gpu_texture *shape = &gpu->textures.items[texture];
    uint32_t row = shape->width * shader_format_describe(shape->format)->bytes;
    w->api.QueueWriteTexture(w->api.queue, &(WGPUTexelCopyTextureInfo){.texture = w->textures[texture].texture}, texels,
                             (size_t)row * shape->height, &(WGPUTexelCopyBufferLayout){0, row, shape->height},
                             &(WGPUExtent3D){shape->width, shape->height, 1});
}

// A pass's entries are its textures, the uniforms and, for a compute shader alone, the target.
static uint32_t entry_count(const gpu_executor *gpu, uint32_t pass) {
    return gpu->layout->passes[pass].textures.count + (gpu_stage_of(gpu, pass) == SHADER_COMPUTE ? 2 : 1);
}

static void make_bindings(wgpu_executor *w, uint32_t pass, WGPUTextureFormat target) {
    const gpu_executor *gpu = &w->gpu;
    const shader_pass_layout *placed = &gpu->layout->passes[pass];
    uint32_t textures = placed->textures.count;
    WGPUBindGroupLayoutEntry *kinds = ARENA_NEW(gpu->memory, WGPUBindGroupLayoutEntry, textures + 2);
    for (uint32_t i = 0; i < textures; i++) {
        bool integer = shader_format_describe(placed->textures.items[i].format)->integer;
        kinds[i] = (WGPUBindGroupLayoutEntry){
            .binding = SHADER_FIRST_TEXTURE_BINDING + i,
            .texture = {.sampleType = integer ? WGPUTextureSampleType_Uint : WGPUTextureSampleType_UnfilterableFloat,
                        .viewDimension = WGPUTextureViewDimension_2D}};
    }
    kinds[textures] = (WGPUBindGroupLayoutEntry){.binding = SHADER_UNIFORM_BINDING,
                                                 .buffer = {.type = WGPUBufferBindingType_Uniform}};
    kinds[textures + 1] = (WGPUBindGroupLayoutEntry){.binding = SHADER_TARGET_BINDING,
                                                     .storageTexture = {.access = WGPUStorageTextureAccess_WriteOnly,
                                                                        .format = target,
                                                                        .viewDimension = WGPUTextureViewDimension_2D}};
    pass_pipeline *made = &w->pipelines[pass];
    made->entries = ARENA_NEW(gpu->memory, WGPUBindGroupEntry, textures + 2);
    for (uint32_t i = 0; i < textures + 2; i++) {
        kinds[i].visibility = gpu_is_splat(gpu, pass)        ? WGPUShaderStage_Vertex | WGPUShaderStage_Fragment
                              : gpu->stage == SHADER_COMPUTE ? WGPUShaderStage_Compute
                                                             : WGPUShaderStage_Fragment;
        made->entries[i].binding = kinds[i].binding;
    }
    made->entries[textures].buffer = w->uniforms;
    made->entries[textures].size = uniform_bytes(gpu);
    made->bindings = w->api.DeviceCreateBindGroupLayout(
        w->api.device, &(WGPUBindGroupLayoutDescriptor){.entryCount = entry_count(gpu, pass), .entries = kinds});
}

static WGPUStringView entry_point(shader_stage stage) { return webgpu_string(shader_entry_point(SHADER_WGSL, stage)); }

static WGPURenderPipeline make_render_pipeline(const webgpu *api, WGPUPipelineLayout layout, WGPUShaderModule module,
                                               WGPUTextureFormat target, bool adds) {
    const WGPUBlendComponent sum = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_One};
    const WGPUBlendState blend = {sum, sum};
    const WGPUColorTargetState colour = {
        .format = target, .blend = adds ? &blend : NULL, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment = {
        .module = module, .entryPoint = entry_point(SHADER_FRAGMENT), .targetCount = 1, .targets = &colour};
    const WGPURenderPipelineDescriptor description = {
        .layout = layout,
        .vertex = {.module = module, .entryPoint = entry_point(SHADER_VERTEX)},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment};
    return api->DeviceCreateRenderPipeline(api->device, &description);
}

static void make_pipeline(wgpu_executor *w, uint32_t pass) {
    const webgpu *api = &w->api;
    const ir_plan *plan = w->gpu.layout->plan;
    WGPUTextureFormat target =
        texture_formats[shader_plane_format(&plan->planes.items[plan->passes.items[pass].plane])];
    const WGPUShaderSourceWGSL source = {
        .chain = {.sType = WGPUSType_ShaderSourceWGSL},
        .code = webgpu_string(shader_print_pass(w->gpu.layout, pass, SHADER_WGSL).text[SHADER_FRAGMENT])};
    make_bindings(w, pass, target);
    pass_pipeline *made = &w->pipelines[pass];
    WGPUShaderModule module =
        api->DeviceCreateShaderModule(api->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUPipelineLayout layout = api->DeviceCreatePipelineLayout(
        api->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &made->bindings});
    if (gpu_stage_of(&w->gpu, pass) == SHADER_COMPUTE)
        made->compute = api->DeviceCreateComputePipeline(
            api->device,
            &(WGPUComputePipelineDescriptor){.layout = layout,
                                             .compute = {.module = module, .entryPoint = entry_point(SHADER_COMPUTE)}});
    else
        made->render = make_render_pipeline(api, layout, module, target, gpu_is_splat(&w->gpu, pass));
    api->PipelineLayoutRelease(layout);
    api->ShaderModuleRelease(module);
}

static WGPUBuffer make_buffer(const webgpu *api, WGPUBufferUsage usage, size_t bytes) {
    return api->DeviceCreateBuffer(api->device,
                                   &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = bytes});
}

static bool prepare(gpu_executor *gpu, exec_error *error) {
    wgpu_executor *w = (wgpu_executor *)gpu;
    w->textures = ARENA_NEW(gpu->memory, plane_texture, gpu->textures.count);
    w->pipelines = ARENA_NEW(gpu->memory, pass_pipeline, gpu->base.pass_count);
    w->uniforms = make_buffer(&w->api, WGPUBufferUsage_Uniform, uniform_bytes(gpu));
    for (uint32_t i = 0; i < gpu->textures.count; i++)
        make_texture(w, &gpu->textures.items[i], &w->textures[i]);
    for (uint32_t i = 0; i < gpu->base.pass_count; i++)
        make_pipeline(w, i);
    return webgpu_check(&w->api, error);
}

static void upload_uniforms(gpu_executor *gpu) {
    const wgpu_executor *w = (wgpu_executor *)gpu;
    w->api.QueueWriteBuffer(w->api.queue, w->uniforms, 0, gpu->uniforms, uniform_bytes(gpu));
}

static WGPUCommandEncoder encoder(wgpu_executor *w) {
    if (!w->encoder)
        w->encoder = w->api.DeviceCreateCommandEncoder(w->api.device, NULL);
    return w->encoder;
}

static void encode_compute(wgpu_executor *w, const gpu_draw *draw, WGPUBindGroup group) {
    const webgpu *api = &w->api;
    WGPUComputePassEncoder pass = api->CommandEncoderBeginComputePass(encoder(w), NULL);
    api->ComputePassEncoderSetPipeline(pass, w->pipelines[draw->pass].compute);
    api->ComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    api->ComputePassEncoderDispatchWorkgroups(pass, gpu_groups(draw->width, SHADER_GROUP_WIDTH),
                                              gpu_groups(draw->height, SHADER_GROUP_HEIGHT), 1);
    api->ComputePassEncoderEnd(pass);
    api->ComputePassEncoderRelease(pass);
}

static void encode_render(wgpu_executor *w, const gpu_draw *draw, WGPUBindGroup group) {
    const webgpu *api = &w->api;
    const WGPURenderPassColorAttachment target = {.view = w->textures[draw->target].view,
                                                  .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                  .loadOp = draw->capsules ? WGPULoadOp_Clear : WGPULoadOp_Load,
                                                  .storeOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass = api->CommandEncoderBeginRenderPass(
        encoder(w), &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &target});
    api->RenderPassEncoderSetPipeline(pass, w->pipelines[draw->pass].render);
    api->RenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    api->RenderPassEncoderSetScissorRect(pass, 0, 0, draw->width, draw->height);
    api->RenderPassEncoderDraw(pass, draw->capsules ? GPU_CAPSULE_CORNERS : 3, draw->capsules ? draw->capsules : 1, 0,
                               0);
    api->RenderPassEncoderEnd(pass);
    api->RenderPassEncoderRelease(pass);
}

// The bind group is new each time, since a memory's frames take turns.
static void draw_pass(gpu_executor *gpu, const gpu_draw *draw) {
    wgpu_executor *w = (wgpu_executor *)gpu;
    const pass_pipeline *pipeline = &w->pipelines[draw->pass];
    uint32_t textures = gpu->layout->passes[draw->pass].textures.count;
    for (uint32_t i = 0; i < textures; i++)
        pipeline->entries[i].textureView = w->textures[draw->sources[i]].view;
    pipeline->entries[textures + 1].textureView = w->textures[draw->target].view;
    WGPUBindGroup group = w->api.DeviceCreateBindGroup(
        w->api.device, &(WGPUBindGroupDescriptor){.layout = pipeline->bindings,
                                                  .entryCount = entry_count(gpu, draw->pass),
                                                  .entries = pipeline->entries});
    (gpu_stage_of(gpu, draw->pass) == SHADER_COMPUTE ? encode_compute : encode_render)(w, draw, group);
    w->api.BindGroupRelease(group);
}

static void send_commands(wgpu_executor *w) {
    const webgpu *api = &w->api;
    WGPUCommandBuffer commands = api->CommandEncoderFinish(w->encoder, NULL);
    api->CommandEncoderRelease(w->encoder);
    w->encoder = NULL;
    if (!api->fault[0]) {
        WGPUSubmissionIndex *oldest = &w->in_flight[w->submissions % MOST_IN_FLIGHT];
        if (w->submissions++ >= MOST_IN_FLIGHT)
            api->DevicePoll(api->device, true, oldest);
        *oldest = api->QueueSubmitForIndex(api->queue, 1, &commands);
    }
    api->CommandBufferRelease(commands);
}

static bool submit(gpu_executor *gpu, bool wait, exec_error *error) {
    wgpu_executor *w = (wgpu_executor *)gpu;
    if (w->encoder)
        send_commands(w);
    if (wait && !w->api.fault[0])
        w->api.DevicePoll(w->api.device, true, NULL);
    return webgpu_check(&w->api, error);
}

static void take_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *mapped, void *unused) {
    (void)message, (void)unused;
    *(bool *)mapped = status == WGPUMapAsyncStatus_Success;
}

static bool read_texture(gpu_executor *gpu, uint32_t texture, uint32_t width, uint32_t height, uint8_t *rgba,
                         exec_error *error) {
    wgpu_executor *w = (wgpu_executor *)gpu;
    const webgpu *api = &w->api;
    uint32_t row = 4 * width, stride = gpu_groups(row, ROW_ALIGNMENT) * ROW_ALIGNMENT;
    size_t bytes = (size_t)stride * height;
    if (!w->readback)
        w->readback = make_buffer(api, WGPUBufferUsage_MapRead, bytes);
    api->CommandEncoderCopyTextureToBuffer(
        encoder(w), &(WGPUTexelCopyTextureInfo){.texture = w->textures[texture].texture},
        &(WGPUTexelCopyBufferInfo){{0, stride, height}, w->readback}, &(WGPUExtent3D){width, height, 1});
    if (!submit(gpu, false, error))
        return false;
    bool mapped = false;
    api->BufferMapAsync(w->readback, WGPUMapMode_Read, 0, bytes,
                        (WGPUBufferMapCallbackInfo){
                            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = take_mapping, .userdata1 = &mapped});
    api->DevicePoll(api->device, true, NULL);
    if (!mapped)
        return exec_fail(error, EXEC_UNAVAILABLE, "%s did not hand the frame back", gpu->base.adapter);
    const uint8_t *rows = api->BufferGetConstMappedRange(w->readback, 0, bytes);
    for (size_t y = 0; y < height; y++)
        memcpy(rgba + y * row, rows + y * stride, row);
    api->BufferUnmap(w->readback);
    return true;
}

#define RELEASE(kind, object) ((object) ? api->kind##Release(object) : (void)0)

static void disconnect(gpu_executor *gpu) {
    wgpu_executor *w = (wgpu_executor *)gpu;
    webgpu *api = &w->api;
    for (uint32_t i = 0; w->pipelines && i < gpu->base.pass_count; i++) {
        RELEASE(ComputePipeline, w->pipelines[i].compute);
        RELEASE(RenderPipeline, w->pipelines[i].render);
        RELEASE(BindGroupLayout, w->pipelines[i].bindings);
    }
    for (uint32_t i = 0; w->textures && i < gpu->textures.count; i++) {
        RELEASE(TextureView, w->textures[i].view);
        RELEASE(Texture, w->textures[i].texture);
    }
    RELEASE(Buffer, w->uniforms);
    RELEASE(Buffer, w->readback);
    webgpu_close(api);
}

static executor *open_wgpu(const exec_options *options, exec_error *error) {
    static const gpu_api api = {.backend = &exec_wgpu,
                                .state_bytes = sizeof(wgpu_executor),
                                .connect = connect_device,
                                .prepare = prepare,
                                .upload_uniforms = upload_uniforms,
                                .write = write_texture,
                                .draw = draw_pass,
                                .submit = submit,
                                .read = read_texture,
                                .disconnect = disconnect};
    return gpu_open(&api, options, error);
}

const exec_backend exec_wgpu = {"wgpu", open_wgpu, gpu_step, gpu_finish, gpu_read, gpu_close};
