#include "runtime/lights/map.h"

#include "ir/base/limits.h"
#include "runtime/lights/map_reader.h"
#include "runtime/os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_FILE_BYTES = 4 << 20 };

bool map_fail(map_reader *r, const char *format, ...) {
    text reason = {.memory = &r->ws->memory};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&reason, format, arguments);
    va_end(arguments);
    diag_error(r->ws, (volta_span){0}, "map", "cannot use the map '%s': %s", r->path, reason.bytes);
    return false;
}

bool map_add(map_reader *r, map_light light) {
    if (r->lights.count == LIMIT_LIGHTS)
        return map_fail(r, "it has more than the limit of %d lights", LIMIT_LIGHTS);
    VEC_PUSH(&r->ws->memory, r->lights, light);
    return true;
}

static int by_number(const void *a, const void *b) {
    double first = ((const map_light *)a)->number, second = ((const map_light *)b)->number;
    return (first > second) - (first < second);
}

// One channel may drive several bulbs of a model, and then it is placed among them.
static void merge_repeats(map_reader *r) {
    map_light *lights = r->lights.items;
    uint32_t kept = 0, repeated = 0, bulbs = 1;
    double first = 0;
    for (uint32_t i = 1; i < r->lights.count; i++) {
        bulbs = lights[i].number == lights[kept].number ? bulbs + 1 : 1;
        if (bulbs == 1)
            lights[++kept] = lights[i];
        for (int axis = 0; axis < 3; axis++)
            lights[kept].at[axis] += (lights[i].at[axis] - lights[kept].at[axis]) / bulbs;
        if (bulbs == 2 && !repeated++)
            first = lights[i].number;
    }
    r->lights.count = kept + 1;
    if (repeated)
        diag_warning(r->ws, (volta_span){0}, "map",
                     "the map '%s' lists %u of its lights more than once, the first being %g; each is placed in the "
                     "middle of its places",
                     r->path, repeated, first);
}

static bool put_in_order(map_reader *r) {
    if (!r->lights.count)
        return map_fail(r, "it has no lights; write x, y and perhaps z, a line for each");
    map_light *lights = r->lights.items;
    qsort(lights, r->lights.count, sizeof *lights, by_number);
    if (r->kind == MAP_MODEL)
        merge_repeats(r);
    r->first = r->kind == MAP_MODEL || (r->kind == MAP_TABLE && lights[0].number > 0);
    for (uint32_t i = 0; i < r->lights.count; i++) {
        if (i && lights[i].number == lights[i - 1].number)
            return map_fail(r, "two lights have the number %g", lights[i].number);
        if (r->kind == MAP_TABLE && lights[i].number != r->first + i)
            return map_fail(r, "light %u is missing: the next has the number %g", r->first + i, lights[i].number);
    }
    return lights[r->lights.count - 1].number - r->first < LIMIT_LIGHTS ||
           map_fail(r, "it has more than the limit of %d lights", LIMIT_LIGHTS);
}

// Open Pixel Control's panels stand in x and z.
static bool stands_in_z(const map_reader *r) {
    bool varies[3] = {0};
    VEC_EACH (light, r->lights)
        for (int axis = 0; axis < 3; axis++)
            varies[axis] |= light->at[axis] != r->lights.items[0].at[axis];
    return r->kind != MAP_MODEL && !varies[1] && varies[2];
}

static bool read_lights(map_reader *r) {
    text file = {.memory = &r->ws->memory};
    int error = files_read(r->path, MOST_FILE_BYTES, &file);
    if (error)
        return map_fail(r, "%s", error == EFBIG ? "it is larger than the limit of 4 MiB" : strerror(error));
    if (strlen(text_string(&file)) != file.length)
        return map_fail(r, "it is not UTF-8 text");
    char *content = arena_string(file.memory, text_string(&file), file.length);
    content += text_mark_length(content);
    char first = content[strspn(content, " \t\r\n")];
    if (first == '<')
        return map_read_model(r, content);
    return first == '[' || first == '{' ? map_read_json(r, content) : map_read_table(r, content);
}

bool map_load(workspace *ws, const char *name, const char *up, compile_map *out) {
    *out = (compile_map){.serpentine = !strcasecmp(name, "serpentine")};
    if (out->serpentine)
        return true;
    map_reader r = {.ws = ws, .path = name};
    if (!read_lights(&r) || !put_in_order(&r))
        return false;
    bool z_up = up ? !strcmp(up, "z") : stands_in_z(&r);
    uint32_t count = (uint32_t)r.lights.items[r.lights.count - 1].number - r.first + 1;
    compile_point *points = ARENA_NEW(&ws->memory, compile_point, count);
    for (uint32_t i = 0; i < count; i++)
        points[i].dark = true;
    VEC_EACH (light, r.lights) {
        const double *at = light->at;
        points[(uint32_t)light->number - r.first] = (compile_point){.at = {at[0], at[1 + z_up], z_up ? -at[1] : at[2]}};
    }
    *out = (compile_map){.points = points, .count = count};
    return true;
}
