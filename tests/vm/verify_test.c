// For each of the verifier's rules, an image that breaks it, and the reason given.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>
#include <string.h>

static test_image good, broken;
static vvm_image parts;
static vvm_header *header;

static void start(void) { good = machines_compile(machines_busy_source); }

TestSuite(verify, .init = start);

#define BREAK(edit, reason)                   \
    do {                                      \
        broken = machines_copy(good);         \
        header = (vvm_header *)broken.bytes;  \
        vvm_image_open(&parts, broken.bytes); \
        edit;                                 \
        expect_refusal(#edit, VVM_##reason);  \
    } while (0)

static void expect_refusal(const char *edit, vvm_status reason) {
    machines_seal(broken);
    vvm_status found = vvm_verify(broken.bytes, broken.size, NULL);
    cr_expect_eq(found, reason, "after %s: %s", edit, vvm_explain(found));
    free(broken.bytes);
}

#define PLANE(i) ((vvm_plane *)parts.planes)[i]
#define PASS(i) ((vvm_pass *)parts.passes)[i]
#define TABLE ((vvm_table *)parts.tables)[0]
#define INPUT ((vvm_input_record *)parts.inputs)[0]
#define LAST(id) (VVM_COUNT(&parts, id) - 1)

// The words of the first instruction with an op.
static uint16_t *span_op(vvm_op op) {
    uint16_t *at = (uint16_t *)parts.code;
    while ((*at & 0xFF) != op) {
        at += vvm_shape_of(*at & 0xFF)->words;
        cr_assert_lt(at, parts.code + VVM_COUNT(&parts, CODE), "the image lacks op %d", op);
    }
    return at;
}

static uint16_t *tick_op(vvm_tick_op op) {
    uint16_t *at = (uint16_t *)parts.tick;
    while (*at != op) {
        at += vvm_tick_shape_of(*at)->words;
        cr_assert_lt(at, parts.tick + VVM_COUNT(&parts, TICK), "the image lacks tick op %d", op);
    }
    return at;
}

// Pads a section with zeros, or cuts it.
static void resize(int section, const void *start, size_t item_bytes, uint32_t count) {
    const size_t at = (size_t)((const uint8_t *)start - broken.bytes);
    const size_t had = (header->counts[section] * item_bytes + 3) / 4 * 4, has = (count * item_bytes + 3) / 4 * 4;
    uint8_t *bytes = calloc(1, broken.size - had + has);
    cr_assert(bytes);
    memcpy(bytes, broken.bytes, at + (had < has ? had : has));
    memcpy(bytes + at + has, broken.bytes + at + had, broken.size - at - had);
    free(broken.bytes);
    broken = (test_image){bytes, broken.size - had + has};
    header = (vvm_header *)bytes;
    header->counts[section] = count;
    header->bytes = (uint32_t)broken.size;
    vvm_image_open(&parts, bytes);
}
#define RESIZE(id, name, count) resize(VVM_SECTION_##id, parts.name, sizeof *parts.name, count)

// Makes the setup code this many empty loops, one inside another.
static void nest_loops(uint16_t depth) {
    RESIZE(SETUP, setup, 6U * depth);
    uint16_t *code = (uint16_t *)parts.setup;
    for (size_t level = 0; level < depth; level++) {
        memcpy(code + 5 * level, (uint16_t[]){VVM_TICK_LOOP, 0, 0, 1, (uint16_t)(6 * (depth - level) - 5)},
               5 * sizeof *code);
        code[(size_t)5 * depth + level] = VVM_TICK_NEXT;
    }
}

// Gives the last plane a twin that uses its memory.
static vvm_plane *add_twin(void) {
    RESIZE(PLANES, planes, VVM_COUNT(&parts, PLANES) + 1);
    PLANE(LAST(PLANES)) = PLANE(LAST(PLANES) - 1);
    return &PLANE(LAST(PLANES));
}

static vvm_pass *reduction(void) {
    vvm_pass *pass = &PASS(0);
    while (pass->kind == VVM_PASS_MAP)
        pass++;
    return pass;
}

Test(verify, describes_a_good_image) {
    vvm_info info;
    cr_assert_eq(vvm_verify(good.bytes, good.size, &info), VVM_OK);
    cr_expect(info.width == 37 && info.height == 21 && info.depth == 1 && info.sim_rate == 60);
    cr_expect(info.has_planes && info.has_state && info.input_count == 1);
    cr_expect_str_eq(info.output, "screen");
    vvm_input level = vvm_describe_input(good.bytes, 0);
    cr_expect(!strcmp(level.name, "level") && level.initial == 0.5 && level.min == 0 && level.max == 1);
}

Test(verify, refuses_every_prefix_and_every_flipped_bit) {
    for (size_t size = 1; size < good.size; size++) {
        test_image cut = machines_copy((test_image){good.bytes, size});
        if (vvm_verify(cut.bytes, size, NULL) != (size < 4 ? VVM_NOT_AN_IMAGE : VVM_WRONG_LENGTH))
            cr_assert_fail("cut to %zu bytes", size);
        free(cut.bytes);
    }
    for (size_t at = 0; at < good.size; at++) {
        good.bytes[at] ^= 1U << at % 8;
        if (vvm_verify(good.bytes, good.size, NULL) == VVM_OK)
            cr_assert_fail("byte %zu flipped", at);
        good.bytes[at] ^= 1U << at % 8;
    }
    cr_expect_eq(vvm_verify(good.bytes + 1, good.size - 1, NULL), VVM_MISALIGNED);
}

Test(verify, the_checksum_is_crc32) {
    cr_expect_eq(vvm_checksum("skipped:123456789", 17), 0xCBF43926);
    static uint8_t large[20011];
    for (size_t i = 0; i < sizeof large; i++)
        large[i] = (uint8_t)(i * i / 7);
    cr_expect_eq(vvm_checksum(large, sizeof large), 0xAB812996); // From zlib.
}

Test(verify, header) {
    BREAK(header->magic++, NOT_AN_IMAGE);
    BREAK(header->version++, NEWER_VERSION);
    BREAK(header->version = 0, BAD_HEADER);
    BREAK(header->bytes += 4, WRONG_LENGTH);
    BREAK(header->counts[VVM_SECTION_CODE] += 2, BAD_HEADER);
    BREAK(header->counts[VVM_SECTION_LITERALS] += 1U << 30, BAD_HEADER);
    BREAK(((char *)parts.names)[LAST(NAMES)] = 'x', BAD_HEADER);
    BREAK(header->output = UINT16_MAX, BAD_HEADER);
    BREAK(header->profile = UINT16_MAX, BAD_HEADER);
    BREAK(header->sim_rate = UINT16_MAX, BAD_HEADER);
    BREAK(header->sim_rate = INPUT.min, BAD_HEADER);
    BREAK(memcpy((uint8_t *)parts.constants + sizeof(double) * header->sim_rate, &(double){65536}, sizeof(double)),
          BAD_HEADER);
    BREAK(header->width = 0, BAD_HEADER);
    BREAK(header->height = 0, BAD_HEADER);
    BREAK(header->depth = 0, BAD_HEADER);
    BREAK(RESIZE(NAMES, names, 0), BAD_HEADER);
    BREAK(RESIZE(PASSES, passes, 0), BAD_HEADER);
    BREAK(RESIZE(STATES, states, UINT16_MAX), OK);
    BREAK(RESIZE(STATES, states, UINT16_MAX + 1), BAD_HEADER);
    BREAK(RESIZE(PLANES, planes, INT16_MAX + 1), BAD_HEADER);
    BREAK(RESIZE(CONSTANTS, constants, sizeof(double) * VVM_TICK_CONSTANT), OK);
    BREAK(RESIZE(CONSTANTS, constants, sizeof(double) * (VVM_TICK_CONSTANT + 1)), BAD_HEADER);
    BREAK(header->most_side = VVM_MOST_SIDE, OK);
    BREAK(header->most_side = VVM_MOST_SIDE + 1, BAD_HEADER);
    BREAK(header->tick_registers = VVM_TICK_CONSTANT, OK);
    BREAK(header->tick_registers = VVM_TICK_CONSTANT + 1, BAD_HEADER);
}

Test(verify, records) {
    BREAK(((uint8_t *)parts.points)[0] = VVM_FINEST_POINT + 1, BAD_RECORD);
    BREAK(((uint8_t *)parts.points)[LAST(POINTS)] = VVM_MOVING_POINT, BAD_RECORD);
    BREAK(INPUT.name = UINT16_MAX, BAD_RECORD);
    BREAK(INPUT.kind = VVM_INPUT_BRIDGE + 1, BAD_RECORD);
    BREAK(INPUT.initial = UINT16_MAX, BAD_RECORD);
    BREAK(INPUT.min = UINT16_MAX, BAD_RECORD);
    BREAK(INPUT.max = UINT16_MAX, BAD_RECORD);
    BREAK(PLANE(0).channels = 0, BAD_RECORD);
    BREAK(PLANE(0).points[0] = VVM_MOST_POINT + 1, BAD_RECORD);
    BREAK(PLANE(0).height = (uint16_t)parts.uniforms, BAD_RECORD);
    BREAK(TABLE.channels = 0, BAD_RECORD);
    BREAK(TABLE.channels = 5, BAD_RECORD);
    BREAK(TABLE.start += 2, BAD_RECORD);
    BREAK(PASS(0).name = UINT16_MAX, BAD_RECORD);
    BREAK(reduction()->source = UINT16_MAX, BAD_RECORD);
    BREAK(reduction()->plane = PASS(LAST(PASSES)).plane, BAD_RECORD);
    BREAK(PLANE(0).format = VVM_FORMAT_UNIFORMS, BAD_RECORD);
    BREAK(PLANE(0).channels = 5, BAD_RECORD);
    BREAK(PLANE(0).frames = 0, BAD_RECORD);
    BREAK(PLANE(0).storage = 1, BAD_RECORD);
    BREAK(PLANE(LAST(PLANES)).storage = 0, BAD_RECORD);
    BREAK(PLANE(0).width = (uint16_t)parts.uniforms, BAD_RECORD);
    BREAK(TABLE.length = 0, BAD_RECORD);
    BREAK(TABLE.start += 4, BAD_RECORD);
    BREAK(TABLE.format = VVM_FORMAT_U8, BAD_RECORD);
    BREAK(TABLE.format = VVM_FORMAT_UNIFORMS, BAD_RECORD);
    BREAK(PASS(0).kind = VVM_PASS_MIN + 1, BAD_RECORD);
    BREAK(PASS(0).guard = (uint16_t)parts.uniforms, BAD_RECORD);
    BREAK(PASS(0).plane = UINT16_MAX, BAD_RECORD);
    BREAK(PASS(0).age = 2, BAD_RECORD);
    BREAK(PASS(0).positions = VVM_MOST_POSITION_CACHES + 1, BAD_RECORD);
    BREAK(PASS(LAST(PASSES)).span_words++, BAD_RECORD);
    BREAK(reduction()->source = PASS(LAST(PASSES)).plane, BAD_RECORD);
}

Test(verify, tick_code) {
    BREAK(tick_op(VVM_TICK_CLOCK)[0] = VVM_TICK_OP_COUNT, BAD_OP);
    BREAK(tick_op(VVM_TICK_CLOCK)[1] = header->tick_registers, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_CLOCK)[1] = VVM_TICK_CONSTANT, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_CLOCK)[2] = VVM_CLOCKS, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_ADD)[2] = UINT16_MAX, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_INPUT)[2] = 1, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_KEEP)[2] = (uint16_t)VVM_COUNT(&parts, STATES), BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_EXPORT)[2] = (uint16_t)VVM_COUNT(&parts, POINTS), BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_NOISE)[7] = 4, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_LOOP)[4]++, BAD_JUMP);
    BREAK(tick_op(VVM_TICK_STATE)[3] = (uint16_t)VVM_COUNT(&parts, STATES), BAD_OPERAND);
    BREAK(RESIZE(TICK, tick, LAST(TICK)), BAD_OP);
    BREAK(nest_loops(VVM_LOOP_DEPTH), OK);
    BREAK(nest_loops(VVM_LOOP_DEPTH + 1), BAD_JUMP);
    BREAK((nest_loops(1), RESIZE(SETUP, setup, 5)), BAD_JUMP);
}

Test(verify, span_code) {
    BREAK(span_op(VVM_ADD)[0] = VVM_OP_COUNT, BAD_OP);
    BREAK(span_op(VVM_ADD)[0] |= 1 << 8, BAD_OP);
    BREAK(PASS(LAST(PASSES)).span_words--, BAD_OP);
    BREAK(span_op(VVM_ADD)[2] = 0, BAD_OPERAND);
    BREAK(span_op(VVM_ADD)[3] = UINT16_MAX, BAD_OPERAND);
    BREAK(span_op(VVM_NOISE)[6] = VVM_MOST_POINT + 1, BAD_OPERAND);
    BREAK(span_op(VVM_ROW)[0] = VVM_COLUMN, BAD_OPERAND); // A span, in a register that holds one number.
    BREAK(span_op(VVM_ROW)[0] = VVM_STORE, BAD_OP);
    BREAK(span_op(VVM_LOOP)[2] = span_op(VVM_UNTIL)[2], BAD_OPERAND);
    BREAK(span_op(VVM_LOOKUP)[7] = VVM_MOST_POINT + 1, BAD_OPERAND);
    BREAK(span_op(VVM_LOOKUP)[8] = 1, BAD_OPERAND);
    BREAK(TABLE.channels = 1, BAD_OPERAND);
    BREAK(PLANE(span_op(VVM_SAMPLE)[9]).channels = 1, BAD_OPERAND);
    BREAK(PLANE(PASS(0).plane).format = VVM_FORMAT_LAYER, BAD_OPERAND);
    BREAK(span_op(VVM_SAMPLE)[9] = UINT16_MAX, BAD_OPERAND);
    BREAK(span_op(VVM_SAMPLE)[9] = PASS(LAST(PASSES)).plane, BAD_OPERAND);
    BREAK(span_op(VVM_SAMPLE)[10] = 0, BAD_OPERAND); // The frame that the pass writes.
    BREAK(span_op(VVM_SAMPLE)[10] = 2, BAD_OPERAND);
    BREAK(span_op(VVM_SAMPLE)[11] = VVM_EDGE_MIRROR + 1, BAD_OPERAND);
    BREAK(span_op(VVM_STORE)[3] = 4, BAD_OPERAND);
    BREAK(span_op(VVM_SHOW)[6] = VVM_MOST_POINT - 15, BAD_OPERAND);
}

Test(verify, jumps) {
    BREAK(span_op(VVM_SKIP)[3]++, BAD_JUMP);
    BREAK(span_op(VVM_SKIP)[3] = UINT16_MAX, BAD_JUMP);
    BREAK(span_op(VVM_LOOP)[5]--, BAD_JUMP);
    BREAK(span_op(VVM_NEXT)[1] ^= 4, BAD_JUMP);
    BREAK(span_op(VVM_ROW)[0] = VVM_NEXT, BAD_JUMP);
    BREAK(span_op(VVM_LOOP)[4] = VVM_MOST_ITERATIONS, OK);
}

Test(verify, nested_loops_multiply_their_work) {
    good = machines_compile("screen = vis.iterate vis.ramp 255 (\\a i -> vis.iterate a 256 (\\b k -> b * b))");
    BREAK(span_op(VVM_LOOP)[4] = 255, OK);
    BREAK(span_op(VVM_LOOP)[4] = 256, TOO_MUCH_WORK);
}

Test(verify, externs) {
    good = machines_compile("extern knob : Int -> Float\nscreen = vis.grey (knob 1)\n");
    vvm_signature knob = vvm_describe_extern(good.bytes, 0);
    cr_expect(!strcmp(knob.name, "knob") && !strcmp(knob.types, "if"));
    BREAK(tick_op(VVM_TICK_CALL)[2] = 1, BAD_OPERAND);
    BREAK(tick_op(VVM_TICK_ARGUMENT)[2] = VVM_MOST_ARGUMENTS - 1, OK);
    BREAK(tick_op(VVM_TICK_ARGUMENT)[2] = VVM_MOST_ARGUMENTS, BAD_OPERAND);
    BREAK(((vvm_extern_record *)parts.externs)->name = UINT16_MAX, BAD_RECORD);
    BREAK(((vvm_extern_record *)parts.externs)->types = UINT16_MAX, BAD_RECORD);
}

static vvm_pass *pass_of(vvm_pass_kind kind) {
    vvm_pass *pass = &PASS(0);
    while (pass->kind != kind)
        cr_assert_leq(++pass, &PASS(LAST(PASSES)));
    return pass;
}

static vvm_plane *plane_of(vvm_plane_kind kind) {
    vvm_plane *plane = &PLANE(0);
    while (plane->kind != kind)
        cr_assert_leq(++plane, &PLANE(LAST(PLANES)));
    return plane;
}

Test(verify, splats_repeats_and_media) {
    good = machines_compile(machines_lively_source);
    BREAK(pass_of(VVM_PASS_SPLAT)->kind = VVM_PASS_PUT + 1, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_SPLAT)->second = UINT16_MAX, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_SPLAT)->second = pass_of(VVM_PASS_SPLAT)->plane, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_SPLAT)->plane = pass_of(VVM_PASS_SPLAT)->source, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_REPEAT)->source = (uint16_t)parts.uniforms, BAD_RECORD);
    BREAK(PLANE(pass_of(VVM_PASS_REPEAT)->plane).frames = 3, BAD_RECORD);
    BREAK(PASS(0).plane = (uint16_t)(plane_of(VVM_PLANE_STILL) - parts.planes), BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->height += 1000, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->width = 0, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->height = 0, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->frames = 2, BAD_RECORD);
    BREAK(PLANE(pass_of(VVM_PASS_SPLAT)->plane).channels = 2, BAD_RECORD);
    BREAK(PLANE(pass_of(VVM_PASS_SPLAT)->plane).kind = VVM_PLANE_FLAT, BAD_RECORD);
    BREAK(PLANE(pass_of(VVM_PASS_SPLAT)->source).kind = VVM_PLANE_FLAT, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->identity--, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->format = VVM_FORMAT_I32, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_STILL)->kind++, BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_FEED)->identity = UINT16_MAX, BAD_RECORD);
    BREAK((add_twin(), PLANE(LAST(PLANES)) = *plane_of(VVM_PLANE_FEED)), BAD_RECORD);
    BREAK(plane_of(VVM_PLANE_FEED)->format = VVM_FORMAT_LAYER, BAD_RECORD);
    BREAK(((vvm_watch *)parts.watches)->slot = UINT16_MAX, BAD_RECORD);
    BREAK(((vvm_watch *)parts.watches)->track = UINT16_MAX, BAD_RECORD);
}

Test(verify, planes_that_share_memory_are_alike) {
    BREAK(add_twin(), OK);
    BREAK(add_twin()->format = VVM_FORMAT_U8, BAD_RECORD);
    BREAK(add_twin()->frames++, BAD_RECORD);
    BREAK(add_twin()->kind = VVM_PLANE_FLAT, BAD_RECORD);
    BREAK((add_twin()->channels = 2), BAD_RECORD);
    BREAK((add_twin(), add_twin(), PLANE(LAST(PLANES)).storage = (uint16_t)(LAST(PLANES) - 1)), BAD_RECORD);
}

Test(verify, scatters) {
    good = machines_compile(machines_agents_source);
    BREAK((void)0, OK);
    BREAK(pass_of(VVM_PASS_SUM)->second = UINT16_MAX, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_PUT)->source = UINT16_MAX, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_SUM)->source = pass_of(VVM_PASS_SUM)->second, BAD_RECORD); // A place has two channels.
    BREAK(pass_of(VVM_PASS_SUM)->second = pass_of(VVM_PASS_SUM)->plane, BAD_RECORD);
    BREAK(pass_of(VVM_PASS_PUT)->plane = (uint16_t)LAST(PLANES), BAD_RECORD); // That is the layer.
}

Test(verify, families_and_floats) {
    BREAK(header->families &= ~(uint32_t)VVM_FAMILY_NOISE, BAD_HEADER);
    BREAK(header->families |= VVM_FAMILY_SPLAT, BAD_HEADER);
    good = machines_compile(machines_float_source);
    BREAK((void)0, OK);
    BREAK(span_op(VVM_FLOOKUP)[7] = 1, BAD_OPERAND);
    BREAK(TABLE.channels = 1, BAD_OPERAND);
    BREAK(TABLE.format = VVM_FORMAT_U16, BAD_OPERAND);
    BREAK(span_op(VVM_FSAMPLE)[9] = UINT16_MAX, BAD_OPERAND);
    BREAK(span_op(VVM_FSAMPLE)[10] = 0, BAD_OPERAND);
    BREAK(span_op(VVM_TO_FIXED)[0] = VVM_TO_FIXED | (VVM_MOST_POINT + 1) << 8, BAD_OP);
    BREAK(PLANE(span_op(VVM_FSAMPLE)[9]).format = VVM_FORMAT_U16, BAD_RECORD);
    BREAK(PLANE(span_op(VVM_FSAMPLE)[9]).points[1] = 16, BAD_RECORD);
}
