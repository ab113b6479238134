// What the dumps of the graph and the plan share. The shaders' manifest writes its JSON with these too.
#ifndef VOLTA_IR_DUMP_COMMON_H
#define VOLTA_IR_DUMP_COMMON_H

#include "ir/graph.h"

// The columns of a listing: an id and a name, what it is, two words that describe it, and its source line.
enum {
    DUMP_NAME_COLUMN = 10,
    DUMP_BODY_COLUMN = 26,
    DUMP_TYPE_COLUMN = 76,
    DUMP_PLACE_COLUMN = 84,
    DUMP_LINE_COLUMN = 100
};

// Six digits, which is as many as a person compares.
void dump_number(text *out, double value);
void dump_size(text *out, ir_size size);
// Ends a line with the output's size, tick rate and profile.
void dump_output(text *out, const ir_output *output);
// Starts a line of a listing, and leaves it at the body's column.
void dump_row_start(text *out, uint32_t id, const char *name);
// Ends it with its place, naming the file if it is not the first.
void dump_row_end(text *out, workspace *ws, volta_span span);

// Each starts with a comma if one is due. A NULL key makes an item of an array.
void dump_json_key(text *out, const char *key);
void dump_json_open(text *out, const char *key, const char *bracket);
// NULL, and what is not finite, are null.
void dump_json_string(text *out, const char *key, const char *value);
void dump_json_number(text *out, const char *key, double value);
// No node or value is null.
void dump_json_id(text *out, const char *key, uint32_t id);
void dump_json_size(text *out, ir_size size);
void dump_json_place(text *out, workspace *ws, volta_span span);

#endif
