// Checking a value against an annotation such as `Const Seconds`, and converting it where the language allows.
// A check that fails reports an error and returns the error value. `what` names the value in that error.
#pragma once

#include "compiler/elaborate/value.h"

// Zero in a field accepts anything.
typedef struct {
    const struct elab_word *type;
    uint8_t unit, domain;
    ast_fields fields; // Those that a record must have.
} elab_annotation;

// The value that an error is about: "'name' of owner", as in "'r' of vis.sdfCircle"; or else `phrase`.
typedef struct {
    const char *name, *owner;
    const char *phrase;
} elab_subject;

// coerce.c
// Returns false after reporting an unknown word.
bool elab_read_annotation(elab *e, const ast_annotation *written, elab_annotation *annotation);
// Reads known words up to a comma or the end of the string, and returns what follows.
const char *elab_parse_annotation(const char *words, elab_annotation *annotation);
// Each of the words that an annotation may have, counting from 0; and then NULL.
const char *elab_annotation_word(uint32_t number);
// A sentence that says what such a word accepts, or "" if it is unknown or accepts anything.
const char *elab_explain_annotation_word(arena *memory, const char *word);
// Whether a parameter's annotation starts with that word.
bool elab_is_annotated_as(const ast_pattern *parameter, const char *word);
typedef enum { ELAB_NO_SCOPE, ELAB_PLAIN_SCOPE, ELAB_MUTUAL_SCOPE } elab_scope_kind;
elab_scope_kind elab_annotated_scope(const ast_annotation *written);
elab_value elab_coerce(elab *e, elab_value value, elab_annotation annotation, elab_subject what);
// Holds a value to an annotation in the source, which may be empty.
elab_value elab_as_written(elab *e, elab_value value, const ast_annotation *written, elab_subject what);
elab_value elab_as(elab *e, elab_value value, const char *words, const char *what);
elab_value elab_as_type(elab *e, elab_value value, ir_type type, const char *what);
// Turns a vector into a tuple of its components, and returns any other value unchanged.
elab_value elab_as_tuple(elab *e, elab_value value);

typedef enum {
    ELAB_UNIT_ANY,
    ELAB_UNIT_RADIANS,
    ELAB_UNIT_TURNS,
    ELAB_UNIT_SECONDS,
    ELAB_UNIT_HERTZ,
    ELAB_UNIT_PER_SECOND,
    ELAB_UNIT_TICKS,
    ELAB_UNIT_GAIN,
} elab_unit;

// units.c
// Drops a number's unit, converting it to seconds, hertz, radians or linear gain.
elab_value elab_plain(elab *e, elab_value value);
// Converts a number that has a unit to the unit that a parameter wants.
elab_value elab_convert(elab *e, elab_value value, elab_unit unit, const char *what);
const char *elab_unit_name(ast_unit unit);
// Such as "a time, in s, ms or c".
const char *elab_describe_unit(elab_unit unit);

// quantities.c
elab_quantity elab_quantity_of_unit(ast_unit unit);
// The quantity of a sum of two values, or of a choice between them.
elab_quantity elab_common_quantity(const elab *e, elab_value a, elab_value b);
elab_quantity elab_quantity_of_result(const elab *e, ir_op op, const elab_value *args);
// Whether a parameter would misread the value as a plain number. If so, elab_convert_quantity converts it, or warns
// that only a part of it had a unit.
bool elab_quantity_matters(elab_value value, elab_unit wanted);
elab_value elab_convert_quantity(elab *e, elab_value value, elab_unit wanted, const char *what);

// core_tempo.c
// The program's beats a minute, or its map's usual tempo. The first call evaluates its `tempo` binding.
double elab_tempo(elab *e);
// How long the first so many bars of the song last.
double elab_song_seconds(elab *e, double bars);
// The time from which bars and scenes are worked out. In an editable program, the host can shift it.
ir_ref elab_song_time(elab *e);
