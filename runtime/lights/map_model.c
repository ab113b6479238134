// Maps from xLights: a custom model, whose grid of node numbers is an attribute in XML.
#include "runtime/lights/map_reader.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The cells are copied with malloc, because a failed arena allocation would jump out of Expat.
typedef struct {
    char *cells;
    bool compressed;
    unsigned models;
} model;

static void take_element(void *user, const char *name, const char **attributes) {
    (void)name;
    model *found = user;
    const char **grid = NULL;
    for (; *attributes; attributes += 2)
        if (*attributes[1] &&
            (!strcasecmp(*attributes, "CustomModel") || (!grid && !strcasecmp(*attributes, "CustomModelCompressed"))))
            grid = attributes;
    if (!grid || found->models++)
        return;
    found->compressed = strcasecmp(*grid, "CustomModel") != 0;
    found->cells = strdup(grid[1]);
}

// Reads up to the next separator, and leaves `*at` on it. A blank is 0.
static bool read_cell(map_reader *r, const char **at, double *out) {
    const char *start = *at;
    char *end;
    *out = (double)strtol(start, &end, 10);
    *at = end + strspn(end, " \t\r\n");
    return (*out >= 0 && strchr(",;|", **at)) ||
           map_fail(r, "its model has '%.*s', which is not a node's number", (int)strcspn(start, ",;|"), start);
}

// Commas part columns, semicolons rows from the top, and bars layers from the front.
static bool read_grid(map_reader *r, const char *at) {
    map_light light = {0};
    for (char separator = ','; separator; separator = *at++) {
        if (!read_cell(r, &at, &light.number) || (light.number > 0 && !map_add(r, light)))
            return false;
        light.at[0] = *at == ',' ? light.at[0] + 1 : 0;
        light.at[1] = *at == '|' ? 0 : light.at[1] - (*at == ';');
        light.at[2] -= *at == '|';
    }
    return true;
}

// Each node is its number, row, column and perhaps layer.
static bool read_nodes(map_reader *r, const char *at) {
    while (*at) {
        double cells[4] = {0};
        size_t count = 0;
        for (bool more = true; more && count < COUNT_OF(cells); at += *at != 0) {
            if (!read_cell(r, &at, &cells[count++]))
                return false;
            more = *at == ',';
        }
        if (count < 3 || cells[0] < 1)
            return map_fail(r, "node %u of its model is not a number, a row and a column", r->lights.count + 1);
        if (!map_add(r, (map_light){cells[0], {cells[2], -cells[1], -cells[3]}}))
            return false;
    }
    return true;
}

bool map_read_model(map_reader *r, const char *content) {
    model found = {0};
    r->kind = MAP_MODEL;
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return map_fail(r, "there is not enough memory");
    XML_SetUserData(parser, &found);
    XML_SetStartElementHandler(parser, take_element);
    bool parsed = XML_Parse(parser, content, (int)strlen(content), true) == XML_STATUS_OK;
    unsigned long line = XML_GetCurrentLineNumber(parser);
    enum XML_Error error = XML_GetErrorCode(parser);
    XML_ParserFree(parser);
    arena_own(&r->ws->memory, found.cells, free);
    if (!parsed)
        return map_fail(r, "line %lu: %s", line, XML_ErrorString(error));
    if (found.models > 1)
        return map_fail(r, "it has %u custom models; export one of them as an .xmodel", found.models);
    return found.cells ? (found.compressed ? read_nodes : read_grid)(r, found.cells)
                       : map_fail(r, "it has no custom model; in xLights, export the model as one");
}
