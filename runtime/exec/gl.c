// The gl back end: our GLSL on OpenGL ES.
#include "runtime/exec/gl_context.h"
#include "runtime/exec/gpu.h"

#include <epoxy/gl.h>
#include <stdio.h>

typedef struct {
    gpu_executor gpu;
    gl_context context;
    GLuint *textures, *framebuffers, *programs;
} gl_executor;

static const GLenum internal_formats[] = {[SHADER_R32F] = GL_R32F,
                                          [SHADER_RGBA32F] = GL_RGBA32F,
                                          [SHADER_RGBA16UI] = GL_RGBA16UI,
                                          [SHADER_RGBA8UI] = GL_RGBA8UI,
                                          [SHADER_RGBA8] = GL_RGBA8};

static gl_executor *enter(gpu_executor *gpu) {
    gl_executor *gl = (gl_executor *)gpu;
    gl_context_enter(&gl->context);
    return gl;
}

static bool check(const gpu_executor *gpu, exec_error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return exec_fail(error, EXEC_UNAVAILABLE, "%s is out of memory", gpu->base.adapter);
    return code == GL_NO_ERROR ||
           exec_fail(error, EXEC_UNAVAILABLE, "%s failed with OpenGL error 0x%04X", gpu->base.adapter, code);
}

static uint32_t limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return (uint32_t)value;
}

static bool connect_device(gpu_executor *gpu, exec_error *error) {
    if (!gl_context_open(&((gl_executor *)gpu)->context, error))
        return false;
    (void)snprintf(gpu->base.adapter, sizeof gpu->base.adapter, "%s", (const char *)glGetString(GL_RENDERER));
    gpu->limits = (gpu_limits){.side = limit(GL_MAX_TEXTURE_SIZE),
                               .pass_textures = limit(GL_MAX_TEXTURE_IMAGE_UNITS),
                               .uniform_bytes = limit(GL_MAX_UNIFORM_BLOCK_SIZE),
                               .compute = epoxy_gl_version() >= 31,
                               .blends = epoxy_has_gl_extension("GL_EXT_float_blend")};
    return true;
}

static bool make_texture(gl_executor *gl, uint32_t index, exec_error *error) {
    const gpu_texture *wanted = &gl->gpu.textures.items[index];
    const shader_format_info *format = shader_format_describe(wanted->format);
    GLsizei width = (GLsizei)wanted->width, height = (GLsizei)wanted->height;
    glGenTextures(1, &gl->textures[index]);
    glBindTexture(GL_TEXTURE_2D, gl->textures[index]);
    glTexStorage2D(GL_TEXTURE_2D, 1, internal_formats[wanted->format], width, height);
    // With a filter that its format cannot have, even texelFetch would read black.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (!check(&gl->gpu, error))
        return false;
    glGenFramebuffers(1, &gl->framebuffers[index]);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[index]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, gl->textures[index], 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return exec_fail(error, EXEC_REFUSED, "%s cannot draw to a texture of format %s", gl->gpu.base.adapter,
                         format->glsl);
    if (format->integer)
        glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    else
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    return true;
}

static bool attach(GLuint program, GLenum kind, const char *source, char *log, GLsizei log_size) {
    GLuint shader = glCreateShader(kind);
    GLint compiled = GL_FALSE;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, char *log, GLsizei log_size) {
    GLint linked = GL_FALSE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, log_size, NULL, log);
    return linked;
}

// The uniform block and the compute shader's image are at binding 0 from the start.
static bool make_program(gl_executor *gl, uint32_t pass, exec_error *error) {
    const gpu_executor *gpu = &gl->gpu;
    shader_sources sources = shader_print_pass(gpu->layout, pass, SHADER_GLSL);
    GLuint program = gl->programs[pass] = glCreateProgram();
    char log[sizeof error->message / 2] = "";
    bool compiled = gpu_stage_of(gpu, pass) == SHADER_COMPUTE
                        ? attach(program, GL_COMPUTE_SHADER, sources.text[SHADER_COMPUTE], log, sizeof log)
                        : attach(program, GL_VERTEX_SHADER, sources.text[SHADER_VERTEX], log, sizeof log) &&
                              attach(program, GL_FRAGMENT_SHADER, sources.text[SHADER_FRAGMENT], log, sizeof log);
    if (!compiled || !link_program(program, log, sizeof log))
        return exec_fail(error, EXEC_UNAVAILABLE, "%s cannot compile the pass '%s': %s", gpu->base.adapter,
                         gpu->base.passes[pass].name, log);
    glUseProgram(program);
    GLint unit = 0;
    VEC_EACH (binding, gpu->layout->passes[pass].textures)
        glUniform1i(glGetUniformLocation(program, binding->name), unit++);
    return true;
}

static bool prepare(gpu_executor *gpu, exec_error *error) {
    gl_executor *gl = enter(gpu);
    gl->textures = ARENA_NEW(gpu->memory, GLuint, gpu->textures.count);
    gl->framebuffers = ARENA_NEW(gpu->memory, GLuint, gpu->textures.count);
    gl->programs = ARENA_NEW(gpu->memory, GLuint, gpu->base.pass_count);
    GLuint uniforms;
    glGenBuffers(1, &uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, SHADER_UNIFORM_BINDING, uniforms);
    glDisable(GL_DITHER);
    glBlendFunc(GL_ONE, GL_ONE);
    for (uint32_t i = 0; i < gpu->textures.count; i++)
        if (!make_texture(gl, i, error))
            return false;
    for (uint32_t i = 0; i < gpu->base.pass_count; i++)
        if (!make_program(gl, i, error))
            return false;
    return check(gpu, error);
}

// New storage each tick, so that this need not wait for the last tick's passes.
static void upload_uniforms(gpu_executor *gpu) {
    enter(gpu);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)(sizeof(float) * gpu->layout->floats), gpu->uniforms, GL_STREAM_DRAW);
}

static void write_texture(gpu_executor *gpu, uint32_t texture, const void *texels) {
    const gpu_texture *shape = &gpu->textures.items[texture];
    bool codes = shape->format == SHADER_RGBA16UI;
    glBindTexture(GL_TEXTURE_2D, enter(gpu)->textures[texture]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)shape->width, (GLsizei)shape->height,
                    codes ? GL_RGBA_INTEGER : GL_RGBA, codes ? GL_UNSIGNED_SHORT : GL_FLOAT, texels);
}

static void add_capsules(uint32_t count) {
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glEnable(GL_BLEND);
    glDrawArraysInstanced(GL_TRIANGLES, 0, GPU_CAPSULE_CORNERS, (GLsizei)count);
    glDisable(GL_BLEND);
}

static void draw_pass(gpu_executor *gpu, const gpu_draw *draw) {
    const gl_executor *gl = enter(gpu);
    glUseProgram(gl->programs[draw->pass]);
    for (uint32_t i = 0; i < gpu->layout->passes[draw->pass].textures.count; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, gl->textures[draw->sources[i]]);
    }
    if (gpu_stage_of(gpu, draw->pass) == SHADER_COMPUTE) {
        glBindImageTexture(0, gl->textures[draw->target], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           internal_formats[gpu->textures.items[draw->target].format]);
        glDispatchCompute(gpu_groups(draw->width, SHADER_GROUP_WIDTH), gpu_groups(draw->height, SHADER_GROUP_HEIGHT),
                          1);
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    } else {
        glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[draw->target]);
        glViewport(0, 0, (GLsizei)draw->width, (GLsizei)draw->height);
        if (draw->capsules)
            add_capsules(draw->capsules);
        else
            glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static bool submit(gpu_executor *gpu, bool wait, exec_error *error) {
    enter(gpu);
    if (wait)
        glFinish();
    else
        glFlush();
    return check(gpu, error);
}

static bool read_texture(gpu_executor *gpu, uint32_t texture, uint32_t width, uint32_t height, uint8_t *rgba,
                         exec_error *error) {
    const gl_executor *gl = enter(gpu);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[texture]);
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return check(gpu, error);
}

static void disconnect(gpu_executor *gpu) { gl_context_close(&((gl_executor *)gpu)->context); }

static executor *open_gl(const exec_options *options, exec_error *error) {
    static const gpu_api api = {.backend = &exec_gl,
                                .state_bytes = sizeof(gl_executor),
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

const exec_backend exec_gl = {"gl", open_gl, gpu_step, gpu_finish, gpu_read, gpu_close};
