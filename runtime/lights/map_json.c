// Maps in JSON: a list of points as Pixelblaze or Open Pixel Control writes it, or WLED's ledmap.
#include "runtime/lights/map_reader.h"

#include <jansson.h>
#include <math.h>
#include <strings.h>

static json_t *member(json_t *object, const char *name) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!strcasecmp(json_object_iter_key(at), name))
            return json_object_iter_value(at);
    return NULL;
}

static bool read_points(map_reader *r, json_t *list) {
    static const char *const axes[] = {"x", "y", "z"};
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *point = json_array_get(list, i);
        point = member(point, "point") ? member(point, "point") : point;
        map_light light = {.number = (double)i};
        for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
            json_t *value = json_is_array(point) ? json_array_get(point, axis) : member(point, axes[axis]);
            if (!(json_is_number(value) || (axis == 2 && !value)) || json_array_size(point) > COUNT_OF(axes))
                return map_fail(r, "point %zu is not two or three numbers", i + 1);
            light.at[axis] = json_number_value(value);
        }
        if (!map_add(r, light))
            return false;
    }
    return true;
}

static bool is_whole(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number == floor(number) && fabs(number) <= INT32_MAX;
}

// Each cell of a matrix, row by row from the top, has its light's number, or a negative one for none. With no
// width it is a strip.
static bool read_ledmap(map_reader *r, json_t *cells, json_t *width) {
    json_int_t columns = !width ? INT32_MAX : is_whole(width) ? (json_int_t)json_number_value(width) : 0;
    if (columns < 1)
        return map_fail(r, "its \"width\" is not a whole number from 1");
    for (json_int_t i = 0; (size_t)i < json_array_size(cells); i++) {
        json_t *cell = json_array_get(cells, (size_t)i);
        if (!is_whole(cell))
            return map_fail(r, "entry %lld of its \"map\" is not a whole number", (long long)i + 1);
        json_int_t row = i / columns;
        map_light light = {json_number_value(cell), {(double)(i % columns), (double)-row}};
        if (light.number >= 0 && !map_add(r, light))
            return false;
    }
    return true;
}

static void release_json(void *root) { json_decref(root); }

bool map_read_json(map_reader *r, const char *content) {
    json_error_t error;
    json_t *root = arena_own(&r->ws->memory, json_loads(content, 0, &error), release_json),
           *cells = member(root, "map");
    if (!root)
        return map_fail(r, "line %d: %s", error.line, error.text);
    if (json_is_array(root))
        return read_points(r, root);
    return json_is_array(cells) ? read_ledmap(r, cells, member(root, "width"))
                                : map_fail(r, "it is neither a list of points nor a ledmap");
}
