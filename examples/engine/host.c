// Draws a folder from `voltac --emit glsl` on OpenGL ES 3, as another engine would: with plan.json and tick.c, and none
// of Volta's code. It writes the ticks that are named as PNG files. docs/shaders.md describes the steps.
//
//     cc host.c FOLDER/tick.c -o host $(pkg-config --cflags --libs egl glesv2 jansson libpng) -lm
//     ./host FOLDER OUT WIDTH HEIGHT TICK...
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <jansson.h>
#include <png.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What tick.c defines, and the function that it asks for when the program has an `extern`.
typedef struct {
    double tick, time, dt, width, height, depth;
} volta_moment;
void volta_reset(double *state);
void volta_tick(const volta_moment *now, const double *inputs, double *state, float *uniforms);
double volta_call(int function, const double *arguments);

double volta_call(int function, const double *arguments) {
    (void)function, (void)arguments;
    return 0;
}

typedef struct {
    GLuint *textures; // One for each of its frames.
    size_t frames, turns;
} plane;

typedef struct {
    const char *folder;
    json_t *plan, *plane_list, *pass_list;
    volta_moment now;
    double *inputs, *state;
    float *uniforms;
    size_t block_bytes;
    plane *planes;
    GLuint *programs, tables, uniform_texture;
} engine;

static void require(bool held, const char *what, const char *detail) {
    if (held)
        return;
    (void)fprintf(stderr, "host: %s %s\n", what, detail);
    exit(1);
}

static void *zeros(size_t count, size_t size) {
    void *made = calloc(count + 1, size);
    require(made, "out of", "memory");
    return made;
}

static json_t *get(const json_t *object, const char *key) { return json_object_get(object, key); }
static double number(const json_t *object, const char *key) { return json_number_value(get(object, key)); }
static size_t whole(const json_t *object, const char *key) { return (size_t)number(object, key); }
static const char *string(const json_t *object, const char *key) { return json_string_value(get(object, key)); }

static char *read_file(const engine *e, const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", e->folder, name);
    FILE *file = fopen(path, "rb");
    require(file && !fseek(file, 0, SEEK_END), "cannot read", path);
    const size_t length = (size_t)ftell(file);
    char *bytes = zeros(length, 1);
    require(!fseek(file, 0, SEEK_SET) && fread(bytes, 1, length, file) == length && !fclose(file), "cannot read", path);
    return bytes;
}

// The uniform that a key ending in "At" names.
static GLsizei uniform(const engine *e, const json_t *object, const char *key) {
    return (GLsizei)e->uniforms[whole(object, key) / sizeof(float)];
}

static GLsizei rows(const engine *e, const json_t *described, const char *key) {
    const GLsizei usual = json_is_true(get(described, "flat")) ? 1 : (GLsizei)e->now.depth;
    return uniform(e, described, key) * (get(described, "depth") ? (GLsizei)whole(described, "depth") : usual);
}

static void open_device(const json_t *requires) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    require(eglInitialize(display, NULL, NULL), "cannot start", "EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "cannot start", "OpenGL ES 3");
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    require(json_is_false(get(requires, "floatTargets")) || strstr(extensions, "EXT_color_buffer_float"),
            "the device cannot", "draw to floats");
    require(json_is_false(get(requires, "floatBlending")) || strstr(extensions, "EXT_float_blend"), "the device cannot",
            "blend floats");
    GLuint buffer, framebuffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_DITHER);
    glBlendFunc(GL_ONE, GL_ONE);
}

// With no texels, it is clear.
static GLuint make_texture(const char *format, GLsizei width, GLsizei height, const void *texels) {
    static const struct {
        const char *name;
        GLenum stored, channels, type;
    } formats[] = {{"r32f", GL_R32F, GL_RED, GL_FLOAT},
                   {"rgba32f", GL_RGBA32F, GL_RGBA, GL_FLOAT},
                   {"rgba16ui", GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
                   {"rgba8ui", GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
                   {"rgba8", GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}};
    size_t i = 0;
    while (strcmp(formats[i].name, format) != 0)
        require(++i < sizeof formats / sizeof *formats, "unknown format", format);
    void *clear = texels ? NULL : zeros((size_t)width * (size_t)height, 4 * sizeof(float));
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)formats[i].stored, width, height, 0, formats[i].channels, formats[i].type,
                 texels ? texels : clear);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    free(clear);
    return texture;
}

static void make_planes(engine *e) {
    e->planes = zeros(json_array_size(e->plane_list), sizeof(plane));
    for (size_t i = 0; i < json_array_size(e->plane_list); i++) {
        const json_t *described = json_array_get(e->plane_list, i);
        plane *made = &e->planes[i];
        made->frames = whole(described, "frames");
        made->textures = whole(described, "storage") == i ? zeros(made->frames, sizeof(GLuint))
                                                          : e->planes[whole(described, "storage")].textures;
        char *still = string(described, "file") ? read_file(e, string(described, "file")) : NULL;
        for (size_t frame = 0; frame < made->frames && whole(described, "storage") == i; frame++)
            made->textures[frame] = make_texture(string(described, "format"), uniform(e, described, "mostWidthAt"),
                                                 rows(e, described, "mostHeightAt"), still);
        free(still);
    }
    const json_t *tables = get(e->plan, "tables"), *numbers = get(tables, "texels");
    float *texels = zeros(json_array_size(numbers), sizeof(float));
    for (size_t i = 0; i < json_array_size(numbers); i++)
        texels[i] = (float)json_number_value(json_array_get(numbers, i));
    if (numbers)
        e->tables = make_texture(string(tables, "format"), (GLsizei)whole(tables, "width"),
                                 (GLsizei)whole(tables, "height"), texels);
    free(texels);
}

static GLuint make_program(const engine *e, const json_t *pass) {
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        char *source = read_file(e, string(get(pass, i ? "fragment" : "vertex"), "file"));
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, (const char *[]){source}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        free(source);
    }
    GLint linked = GL_FALSE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "cannot compile", string(pass, "name"));
    glUseProgram(program);
    const json_t *textures = get(pass, "textures");
    for (size_t unit = 0; unit < json_array_size(textures); unit++)
        glUniform1i(glGetUniformLocation(program, string(json_array_get(textures, unit), "name")), (GLint)unit);
    return program;
}

// Every input keeps its first value here. An engine would set controls from its own panel, and the rest from its sound.
static void prepare(engine *e) {
    const json_t *inputs = get(e->plan, "inputs");
    e->plane_list = get(e->plan, "planes");
    e->pass_list = get(e->plan, "passes");
    e->inputs = zeros(whole(get(e->plan, "tick"), "inputs"), sizeof(double));
    e->state = zeros(whole(get(e->plan, "tick"), "states"), sizeof(double));
    const json_t *uniforms = get(e->plan, "uniforms");
    e->block_bytes = whole(uniforms, get(uniforms, "texture") ? "blockBytes" : "bytes");
    e->uniforms = zeros(whole(uniforms, "bytes"), 1);
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i), *initial = get(input, "initial");
        for (size_t k = 0; k < json_array_size(initial); k++)
            e->inputs[whole(input, "slot") + k] = json_number_value(json_array_get(initial, k));
    }
    volta_reset(e->state);
    volta_tick(&e->now, e->inputs, e->state, e->uniforms); // Only to learn the planes' sizes.
    volta_reset(e->state);
    open_device(get(e->plan, "requires"));
    make_planes(e);
    e->programs = zeros(json_array_size(e->pass_list), sizeof(GLuint));
    for (size_t i = 0; i < json_array_size(e->pass_list); i++)
        e->programs[i] = make_program(e, json_array_get(e->pass_list, i));
}

// Of anything that has a `plane` and an `age`.
static GLuint texture_of(const engine *e, const json_t *read) {
    if (json_is_null(get(read, "plane")))
        return get(read, "uniforms") ? e->uniform_texture : e->tables;
    const plane *from = &e->planes[whole(read, "plane")];
    return from->textures[(from->turns + from->frames - whole(read, "age")) % from->frames];
}

static bool is_due(const engine *e, const json_t *pass) {
    return json_is_null(get(pass, "guardAt")) || uniform(e, pass, "guardAt");
}

static void run_pass(const engine *e, size_t index) {
    const json_t *pass = json_array_get(e->pass_list, index), *textures = get(pass, "textures");
    const json_t *target = json_array_get(e->plane_list, whole(pass, "plane"));
    if (!is_due(e, pass))
        return;
    glUseProgram(e->programs[index]);
    for (size_t unit = 0; unit < json_array_size(textures); unit++) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(GL_TEXTURE_2D, texture_of(e, json_array_get(textures, unit)));
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_of(e, pass), 0);
    glViewport(0, 0, uniform(e, target, "widthAt"), rows(e, target, "heightAt"));
    const bool splats = !strcmp(string(pass, "kind"), "splat");
    if (!splats && strcmp(string(pass, "kind"), "scatter") != 0) {
        glDrawArrays(GL_TRIANGLES, 0, 3);
        return;
    }
    const json_t *source = json_array_get(e->plane_list, whole(json_array_get(textures, 0), "plane"));
    const GLsizei count = uniform(e, source, "widthAt") * rows(e, source, "heightAt");
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    if (splats || json_is_true(get(pass, "adds")))
        glEnable(GL_BLEND);
    if (splats)
        glDrawArraysInstanced(GL_TRIANGLES, 0, 6, count);
    else
        glDrawArrays(GL_POINTS, 0, count);
    glDisable(GL_BLEND);
}

// Uniforms that are too many for a block are read from a texture.
static void upload_uniforms(engine *e) {
    const json_t *texture = get(get(e->plan, "uniforms"), "texture");
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)e->block_bytes, e->uniforms, GL_STREAM_DRAW);
    if (!texture)
        return;
    glDeleteTextures(1, &e->uniform_texture);
    e->uniform_texture = make_texture(string(texture, "format"), (GLsizei)whole(texture, "width"),
                                      (GLsizei)whole(texture, "height"), e->uniforms);
}

static void run_tick(engine *e) {
    volta_tick(&e->now, e->inputs, e->state, e->uniforms);
    upload_uniforms(e);
    for (size_t i = 0; i < json_array_size(e->plane_list); i++)
        e->planes[i].turns++;
    for (size_t last = 0; last < json_array_size(e->pass_list); last++) {
        const json_t *pass = json_array_get(e->pass_list, last);
        run_pass(e, last);
        for (int round = 1; get(pass, "roundsAt") && is_due(e, pass) && round < uniform(e, pass, "roundsAt"); round++) {
            e->planes[whole(pass, "plane")].turns++;
            for (size_t i = whole(pass, "repeatFrom"); i <= last; i++)
                run_pass(e, i);
        }
    }
}

// The last pass has left the output attached, and its first row is the picture's top.
static void write_frame(const engine *e, const char *folder) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)e->now.width,
                       .height = (png_uint_32)(e->now.height * e->now.depth),
                       .format = PNG_FORMAT_RGBA};
    void *pixels = zeros((size_t)image.width * image.height, 4);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tick-%04.0f.png", folder, e->now.tick);
    glReadPixels(0, 0, (GLsizei)image.width, (GLsizei)image.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "OpenGL failed before", path);
    require(png_image_write_to_file(&image, path, 0, pixels, 0, NULL), "cannot write", path);
    free(pixels);
}

int main(int count, char **arguments) {
    require(count > 5, "takes", "FOLDER OUT WIDTH HEIGHT TICK..., with the ticks rising");
    static engine e;
    e.folder = arguments[1];
    char *text = read_file(&e, "plan.json");
    e.plan = json_loads(text, 0, NULL);
    free(text);
    require(whole(e.plan, "version") <= 2 && !strcmp(string(e.plan, "language"), "glsl"), "needs",
            "GLSL, with version 1 or version 2 of plan.json");
    const json_t *output = get(e.plan, "output");
    const double rate = number(output, "simRate");
    e.now =
        (volta_moment){0, 0, 1 / rate, strtod(arguments[3], NULL), strtod(arguments[4], NULL), number(output, "depth")};
    prepare(&e);
    for (long tick = 0, next = 5; next < count; tick++) {
        e.now.tick = (double)tick;
        e.now.time = (double)tick / rate;
        run_tick(&e);
        if (tick >= strtol(arguments[next], NULL, 10)) {
            write_frame(&e, arguments[2]);
            next++;
        }
    }
    return 0;
}
