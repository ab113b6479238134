// A run of span instructions with no jump as C: the narrow ones in order, and then one loop for all the wide ones.
#include "backends/bytecode/native.h"

typedef struct {
    const native_pass *of;
    arena *memory;
    text before, loop, after; // The loop's body, and what goes round it.
    text usual, missed;       // The loop's two conditions, each term after " && ".
    bool *touched, *written;  // By register.
    unsigned caches, names;
} block;

// One instruction, with its operands as C.
typedef struct {
    decoded it;
    bool wide;
    text *out; // Where it is worked out.
    const char *operands[4], *in;
    bool steady[4]; // The same all along the span.
    unsigned name;  // A number for whatever it declares.
} step;

static code_register find(const native_pass *of, uint32_t index) { return decode_register(of->image, of->pass, index); }

void native_find_inputs(arena *memory, const native_pass *pass, const uint16_t *start, const uint16_t *end,
                        bool *inputs) {
    bool *written = ARENA_NEW(memory, bool, native_register_count(pass));
    while (start < end) {
        const decoded it = decode_instruction(start);
        for (unsigned i = 0; i < it.shape->operands; i++)
            inputs[it.operands[i]] |= !written[it.operands[i]];
        for (unsigned i = 0; i < it.shape->results; i++)
            written[it.results[i]] |= it.wanted >> i & 1;
        start = it.end;
    }
}

static const char *name_of(block *b, uint32_t index) {
    code_register found = find(b->of, index);
    if (b->of->is_column[index])
        return "(column + (lane)i)";
    b->touched[index] = true;
    if (found.bank == BANK_LITERAL)
        return text_format(b->memory, "%uU", (uint32_t)b->of->image->literals[found.number]);
    const char *forms[] = {[BANK_EXPORT] = "u[%u]", [BANK_NARROW] = "n[%u]", "r%u", "c%u[i]", "p%u[i]"};
    return text_format(b->memory, forms[found.bank], found.number);
}

// A later narrow instruction may reuse a register before the loop starts, so the loop takes a copy.
static step read_step(block *b, const uint16_t *at) {
    step s = {.it = decode_instruction(at), .name = b->names++};
    s.wide = decode_is_wide(b->of->image, b->of->pass, &s.it);
    s.out = s.wide ? &b->loop : &b->before;
    for (unsigned i = 0; i < COUNT_OF(s.operands); i++) {
        code_bank bank = i < s.it.shape->operands ? find(b->of, s.it.operands[i]).bank : BANK_NONE;
        s.operands[i] = bank ? name_of(b, s.it.operands[i]) : "0";
        s.steady[i] = bank < BANK_WIDE;
        if (s.wide && (bank == BANK_EXPORT || bank == BANK_NARROW)) {
            const char *copy = text_format(b->memory, "%c%u", "wxyz"[(i + 1) % 4], s.name);
            text_printf(&b->before, "    const lane %s = %s;\n", copy, s.operands[i]);
            s.operands[i] = copy;
        }
    }
    text in = {.memory = b->memory};
    for (unsigned i = 0; i < s.it.shape->immediates; i++)
        text_printf(&in, "%s%u", i ? ", " : "", s.it.immediates[i]);
    s.in = in.length ? text_format(b->memory, "IN(%s)", in.bytes) : "NULL";
    return s;
}

static const char *noise_of(block *b, const step *s) {
    const char *const *at = s->operands;
    bool sloped = s->it.op == VVM_SLOPES;
    if (s->it.op == VVM_SOLID_NOISE) {
        text_printf(&b->before, "    solid_cell noise%u;\n    solid_enter(&noise%u, 0, 0, 0, vvm_salt(%s + 3));\n",
                    s->name, s->name, s->in);
        return text_format(b->memory, "lane_sar(solid_value(&noise%u, %s, %s, %s, %s), %u)", s->name, at[0], at[1],
                           at[2], s->in, 28 - s->it.p);
    }
    if (sloped && s->it.p != VVM_FLAT_SLOPES)
        return text_format(b->memory, "noise_parts(noise_with_slopes(%s, %s, %s, %s))", at[0], at[1], at[2], s->in);
    const char *start =
        text_format(b->memory, "native_start(&noise%u, %s, %s, %s)", s->name, s->steady[1] ? at[1] : "0", at[2], s->in);
    text_printf(&b->before, "    noise_line noise%u;\n", s->name);
    if (s->steady[2])
        text_printf(&b->before, "    %s;\n", start);
    const char *value = s->steady[1] && s->steady[2]
                            ? text_format(b->memory, "noise_along(&noise%u, %s, %s).%s", s->name, at[0], s->in,
                                          sloped ? "slopes" : "value")
                            : text_format(b->memory, "noise_%s(&noise%u.cell, %s, %s, %s)",
                                          sloped ? "gradient" : "value", s->name, at[0], at[1], s->in);
    value = sloped ? text_format(b->memory, "native_slopes(%s)", value)
                   : text_format(b->memory, "lane_sar(%s, %u)", value, 28 - s->it.p);
    return s->steady[2] ? value : text_format(b->memory, "(%s, %s)", start, value);
}

static const char *disc_of(block *b, const step *s) {
    const char *const *at = s->operands;
    text_printf(&b->before, "    const disc disc%u = disc_of(%s, %s, %u, %s);\n", s->name, at[2], at[3], s->it.p,
                s->in);
    const char *cover =
        text_format(b->memory, "disc_cover(disc%u, %s, %s, %u, %s)", s->name, at[0], at[1], s->it.p, s->in);
    if (!s->wide || !s->steady[1])
        return cover;
    text_printf(&b->before, "    const bool missed%u = disc_misses(disc%u, %s);\n", s->name, s->name, at[1]);
    text_printf(&b->missed, " && missed%u", s->name);
    return text_format(b->memory, "MISSED || missed%u ? 0 : %s", s->name, cover);
}

static const char *lookup_of(block *b, const step *s) {
    const vvm_image *image = b->of->image;
    const vvm_table *table = &image->tables[s->it.immediates[s->it.op == VVM_LOOKUP]];
    size_t byte = (size_t)(image->data - (const uint8_t *)image->header) + table->start;
    const char *first = table->format == VVM_FORMAT_UNIFORMS ? text_format(b->memory, "u + %u", table->start)
                        : table->format == VVM_FORMAT_U16
                            ? text_format(b->memory, "image.codes + %zu", byte / sizeof(uint16_t))
                            : text_format(b->memory, "image.words + %zu", byte / sizeof(uint32_t));
    if (s->it.op == VVM_FLOOKUP)
        return text_format(b->memory, "float_lookup(%s, %u, 1, %s, %u)", first, table->length, s->operands[0], s->it.p);
    return text_format(b->memory, "native_lookup(%s, (vvm_table){.format = %u, .length = %u}, %s, %u, %u)", first,
                       table->format, table->length, s->operands[0], s->it.p, s->it.immediates[0]);
}

static const char *float_noise_of(block *b, const step *s) {
    const char *const *at = s->operands;
    const char *start = text_format(b->memory, "float_noise_start(&noise%u, %s, vvm_salt(%s))", s->name, at[2], s->in);
    const char *value =
        text_format(b->memory, "float_noise_with_slopes(&noise%u, %s, %s, %u)", s->name, at[0], at[1], s->it.p);
    text_printf(&b->before, "    float_lattice noise%u;\n", s->name);
    if (s->steady[2])
        text_printf(&b->before, "    %s;\n", start);
    return s->steady[2] ? value : text_format(b->memory, "(%s, %s)", start, value);
}

static const char *plane_of(block *b, unsigned index) {
    const vvm_plane *plane = &b->of->image->planes[index];
    return text_format(b->memory, "(vvm_plane){.format = %u, .channels = %u, .kind = %u, .frames = %u}", plane->format,
                       plane->channels, plane->kind, plane->frames);
}

static unsigned texel_bytes(const block *b, unsigned index) {
    return vvm_format_bytes(b->of->image->planes[index].format);
}

static void open_view(block *b, const step *s, const char *slice) {
    text_printf(&b->before, "    const native_view view%u = native_open(span, %s, %s, %s);\n", s->name,
                plane_of(b, s->it.immediates[0]), slice, s->in);
}

// A read along a row needs no test of its place in the usual loop. `anywhere` is the same read at any place.
static const char *along_row(block *b, const step *s, const char *run, const char *anywhere) {
    text_printf(&b->before, "    const native_run run%u = %s;\n    native_keep_inside(&inside, view%u, run%u);\n",
                s->name, run, s->name, s->name);
    return text_format(b->memory, "USUAL ? native_texel(view%u, %u, run%u, i, %u) : %s", s->name,
                       texel_bytes(b, s->it.immediates[0]), s->name, s->it.p, anywhere);
}

static const char *read_of(block *b, const step *s) {
    bool sample = s->it.op == VVM_SAMPLE;
    const char *const *at = s->operands;
    const char *rest =
        text_format(b->memory, "%s%s, %s, %s, %u, %s", s->it.op == VVM_LOAD_ROW ? "column + (lane)i + " : "", at[0],
                    at[1], at[2], s->it.p, s->in);
    if (s->it.op == VVM_FSAMPLE)
        return text_format(b->memory, "native_fsample(span, %s)", rest);
    if (!s->steady[2])
        return text_format(b->memory, "native_read(span, %s, %s)", sample ? "VVM_SAMPLE" : "VVM_LOAD", rest);
    open_view(b, s, at[2]);
    const char *anywhere = text_format(b->memory, "native_%s(span, view%u, %u, %s)", sample ? "sample" : "load",
                                       s->name, texel_bytes(b, s->it.immediates[0]), rest);
    if (s->it.op != VVM_LOAD_ROW || !s->steady[0] || !s->steady[1])
        return anywhere;
    return along_row(b, s, text_format(b->memory, "{column + %s, %s}", at[0], at[1]), anywhere);
}

static const char *run_of(block *b, const step *s) {
    open_view(b, s, "0");
    return along_row(b, s, text_format(b->memory, "native_find_run(span, view%u, %s)", s->name, s->operands[0]),
                     text_format(b->memory, "native_load_run(view%u, %u, run%u, (lane)i, %u)", s->name,
                                 texel_bytes(b, s->it.immediates[0]), s->name, s->it.p));
}

static const char *pure_of(block *b, const step *s) {
#define AS_FUNCTION(id, function, ...) "pure_" #function,
    static const char *const functions[] = {VVM_OPS(AS_FUNCTION)};
    text out = {.memory = b->memory};
    text_put(&out, functions[s->it.op]);
    for (unsigned i = 0; i < 3 || i < s->it.shape->operands; i++)
        text_printf(&out, "%s%s", i ? ", " : "(", s->operands[i]);
    text_printf(&out, ", %u, %s)", s->it.p, s->in);
    return out.bytes;
}

static void put_assignment(block *b, const step *s, const char *value) {
    const bool several = s->it.shape->results > 1;
    text_put(s->out, s->wide ? "        " : "    ");
    if (s->it.caches)
        text_printf(s->out, "if (%s(%u)) ", s->wide ? "FILLING" : "EMPTY", s->it.caches);
    b->caches |= s->wide ? s->it.caches : 0;
    if (several)
        text_printf(s->out, "{ const lane_parts parts = %s; ", value);
    for (unsigned i = 0; i < s->it.shape->results; i++) {
        if (!(s->it.wanted >> i & 1))
            continue;
        b->written[s->it.results[i]] = true;
        text_printf(s->out, "%s = %s;%s", name_of(b, s->it.results[i]),
                    several ? text_format(b->memory, "parts.of[%u]", i) : value, several ? " " : "");
    }
    text_put(s->out, several ? "}\n" : "\n");
}

static void put_store(block *b, const step *s) {
    const vvm_pass *pass = b->of->pass;
    const unsigned bytes = texel_bytes(b, pass->plane);
    text_printf(&b->before, "    uint8_t *const texels%u = native_store_start(span, %s, %u, %u, %u);\n", s->name,
                plane_of(b, pass->plane), pass->plane, pass->age, s->it.immediates[0]);
    text_printf(&b->loop, "        store_lane(texels%u + i * %u, %s, %u, %u);\n", s->name, bytes, s->operands[0],
                s->it.p, bytes);
}

// A show is the last instruction of its pass, so its operands are still in their registers after the loop.
static void put_show(block *b, const step *s) {
    const char *const *at = s->operands;
    const uint16_t *from = s->it.operands;
    text_put(&b->before, "    uint8_t *const layer = native_layer(span, &usual);\n");
    text_put(&b->usual, " && layer");
    text_printf(&b->loop,
                "        if (USUAL || layer) {\n            native_show(layer, i, &usual, (lane_parts){{%s, %s, %s, "
                "%s}}, %s);\n        } else {\n",
                at[0], at[1], at[2], at[3], s->in);
    for (unsigned i = 0; i < s->it.shape->operands; i++)
        if (find(b->of, from[i]).bank == BANK_WIDE)
            text_printf(&b->loop, "            SPAN_OF(%u)[i] = %s;\n", from[i], at[i]);
    text_put(&b->loop, "        }\n");
    text_printf(&b->after, "    if (!layer)\n        native_show_span(span, IN(%u, %u, %u, %u), %s);\n", from[0],
                from[1], from[2], from[3], s->in);
}

static void put_step(block *b, const step *s) {
    const vvm_op op = s->it.op;
    switch ((vvm_role)s->it.shape->role) {
    case VVM_ROLE_PURE: put_assignment(b, s, op == VVM_DISC ? disc_of(b, s) : pure_of(b, s)); break;
    case VVM_ROLE_PLACE:
        if (b->of->is_column[s->it.results[0]])
            break;
        put_assignment(b, s, op == VVM_COLUMN ? "column + (lane)i" : op == VVM_ROW ? "span->row" : "span->slice");
        break;
    case VVM_ROLE_NOISE: put_assignment(b, s, op == VVM_FNOISE ? float_noise_of(b, s) : noise_of(b, s)); break;
    case VVM_ROLE_TABLE: put_assignment(b, s, lookup_of(b, s)); break;
    case VVM_ROLE_READ: put_assignment(b, s, op == VVM_LOAD_RUN ? run_of(b, s) : read_of(b, s)); break;
    case VVM_ROLE_WRITE: (op == VVM_STORE ? put_store : put_show)(b, s); break;
    case VVM_ROLE_JUMP: break; // A block has none.
    }
}

// A wide register is a variable within the loop, and goes through memory only to reach another block.
static void put_loop(block *b, const bool *inputs, text *out) {
    text first = {.memory = b->memory}, last = first;
    for (uint32_t i = 0; i < native_register_count(b->of); i++) {
        code_register found = find(b->of, i);
        if (!b->touched[i] || found.bank < BANK_WIDE)
            continue;
        const bool is_variable = found.bank == BANK_WIDE, leaves = b->written[i] && b->of->crosses[i];
        if (!is_variable || inputs[i] || leaves)
            text_printf(out, "    lane *const %c%u = SPAN_OF(%u);\n",
                        is_variable ? 's' : DECODE_BANK_LETTERS[found.bank], found.number, i);
        if (is_variable)
            text_printf(&first, inputs[i] ? "        lane r%u = s%u[i];\n" : "        lane r%u = 0;\n", found.number,
                        found.number);
        if (is_variable && leaves)
            text_printf(&last, "        s%u[i] = r%u;\n", found.number, found.number);
    }
    text_printf(out, "    EACH_PIXEL(%u, true%s, %s%s,\n%s%s%s    )\n", b->caches, text_string(&b->usual),
                b->missed.length ? "true" : "false", text_string(&b->missed), text_string(&first),
                text_string(&b->loop), text_string(&last));
}

void native_put_block(const native_pass *pass, const uint16_t *start, const uint16_t *end, text *out) {
    arena *memory = out->memory;
    const text empty = {.memory = memory};
    const uint32_t count = native_register_count(pass);
    block b = {
        pass, memory, empty, empty, empty, empty, empty, ARENA_NEW(memory, bool, count), ARENA_NEW(memory, bool, count),
        0,    0};
    bool *inputs = ARENA_NEW(memory, bool, count);
    native_find_inputs(memory, pass, start, end, inputs);
    for (const uint16_t *at = start; at < end;) {
        const step s = read_step(&b, at);
        put_step(&b, &s);
        at = s.it.end;
    }
    text_printf(out, "    NATIVE_REGISTERS(%u);\n%s", pass->image->uniforms, text_string(&b.before));
    if (b.loop.length)
        put_loop(&b, inputs, out);
    text_put(out, text_string(&b.after));
}
