// Finds the parts of an image.
#include "image.h"

#include "machine.h"
#include "tick_maths.h"

_Static_assert(sizeof(vvm_header) == 112 && sizeof(vvm_plane) == 20 && sizeof(vvm_table) == 8 &&
                   sizeof(vvm_pass) == 32 && sizeof(vvm_input_record) == 10 && sizeof(vvm_extern_record) == 4 &&
                   sizeof(vvm_watch) == 12,
               "The Volta VM reads an image in place, so it needs structures with no added padding.");

bool vvm_image_open(vvm_image *image, const void *bytes) {
#define AS_LAYOUT(id, name, item) {offsetof(vvm_image, name), sizeof(item)},
    static const struct { uint8_t pointer, item_bytes; } sections[] = {VVM_SECTIONS(AS_LAYOUT)};
    const vvm_header *header = image->header = bytes;
    uint64_t at = header->version > 1 ? sizeof *header : offsetof(vvm_header, families);
    for (int i = 0; i < VVM_SECTION_COUNT; i++) {
        const void *start = (const uint8_t *)bytes + (at <= header->bytes ? at : 0);
        VVM_COPY((uint8_t *)image + sections[i].pointer, &start, sizeof start);
        at += ((uint64_t)header->counts[i] * sections[i].item_bytes + 3) / 4 * 4;
    }
    image->uniforms = VVM_COUNT(image, POINTS) + VVM_COUNT(image, LITERALS);
    return at == header->bytes;
}

vvm_tick_program vvm_image_tick(const vvm_image *image) {
    return (vvm_tick_program){.code = image->tick,
                              .words = VVM_COUNT(image, TICK),
                              .constants = image->constants,
                              .constant_count = (uint16_t)(VVM_COUNT(image, CONSTANTS) / sizeof(double)),
                              .register_count = image->header->tick_registers,
                              .input_count = (uint16_t)VVM_COUNT(image, INPUTS),
                              .state_count = (uint16_t)VVM_COUNT(image, STATES),
                              .extern_count = (uint16_t)VVM_COUNT(image, EXTERNS),
                              .export_count = (uint16_t)VVM_COUNT(image, POINTS)};
}

vvm_tick_program vvm_image_setup(const vvm_image *image) {
    return (vvm_tick_program){.code = image->setup,
                              .words = VVM_COUNT(image, SETUP),
                              .constants = image->constants,
                              .constant_count = vvm_image_tick(image).constant_count,
                              .register_count = VVM_SETUP_REGISTERS,
                              .export_count = (uint16_t)((VVM_HAS(PLANES) ? 3 : 2) * VVM_COUNT(image, PLANES))};
}

double vvm_image_constant(const vvm_image *image, uint16_t index) {
    double value;
    VVM_COPY(&value, image->constants + index * sizeof value, sizeof value);
    return value;
}

int64_t vvm_scaled(double x, int point) {
    const uint64_t bits = vvm_bits_of(x), digits = (bits << 12 >> 12) | (uint64_t)1 << 52;
    const int up = vvm_exponent_of(x) + point - 52;
    const int64_t whole = bits >> 63 ? -(int64_t)digits : (int64_t)digits;
    if (!vvm_is_not_zero(x) || up > 63)
        return 0;
    return up < 0 ? whole >> (up < -63 ? 63 : -up) : (int64_t)((uint64_t)whole << up);
}

int32_t vvm_encode(double value, int point) {
    if (VVM_HAS(FLOAT) && point == VVM_FLOAT) {
        const double size = __builtin_fabs(value), largest = 0x1.fffffep127; // Not every processor has subnormals.
        return (int32_t)vvm_float_bits(
            size >= 0x1p-126 ? (float)(size < largest ? value : __builtin_copysign(largest, value)) : 0);
    }
    const int exponent = vvm_exponent_of(value);
    if (exponent > 1023 && vvm_bits_of(value) << 12) // NaN.
        return 0;
    const int64_t rounded = (vvm_scaled(value, point + 1) + 1) >> 1;
    if (exponent + point > 30 || (uint64_t)rounded + INT32_MAX > 2U * INT32_MAX)
        return vvm_bits_of(value) >> 63 ? -INT32_MAX : INT32_MAX;
    return (int32_t)rounded;
}

double vvm_decode(int32_t bits, int point) {
    return VVM_HAS(FLOAT) && point == VVM_FLOAT ? vvm_bits_float((uint32_t)bits) : bits * vvm_power_of_two(-point);
}

static uint32_t add_to_checksum(uint32_t crc, uint8_t byte) {
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (0xEDB88320U & -(crc & 1));
    return crc;
}

// CRC-32, as zlib has it. A microcontroller takes a bit at a time: its images are small, and a table would not be. A
// desktop's images may hold photographs, so it takes eight bytes at a time, from tables of what each byte becomes.
uint32_t vvm_checksum(const void *image, size_t bytes) {
    const uint8_t *data = image;
    uint32_t crc = UINT32_MAX;
    size_t at = offsetof(vvm_header, version);
#if SIZE_MAX > UINT32_MAX
    uint32_t after[8][256];
    for (unsigned i = 0; bytes > sizeof after && i < 8 * 256; i++)
        after[i / 256][i % 256] =
            i < 256 ? add_to_checksum(0, (uint8_t)i) : add_to_checksum(after[i / 256 - 1][i % 256], 0);
    for (; bytes > sizeof after && at + 8 <= bytes; at += 8)
        crc = after[7][(crc & 255) ^ data[at]] ^ after[6][(crc >> 8 & 255) ^ data[at + 1]] ^
              after[5][(crc >> 16 & 255) ^ data[at + 2]] ^ after[4][crc >> 24 ^ data[at + 3]] ^ after[3][data[at + 4]] ^
              after[2][data[at + 5]] ^ after[1][data[at + 6]] ^ after[0][data[at + 7]];
#endif
    for (; at < bytes; at++)
        crc = add_to_checksum(crc, data[at]);
    return ~crc;
}

unsigned vvm_families_used(const vvm_image *image) {
    unsigned families = VVM_COUNT(image, WATCHES) ? VVM_FAMILY_NOTES : 0;
    for (uint32_t i = 0; i < VVM_COUNT(image, POINTS); i++)
        families |= image->points[i] == VVM_FLOAT ? VVM_FAMILY_FLOAT : 0;
    for (const vvm_plane *plane = image->planes; plane < image->planes + VVM_COUNT(image, PLANES); plane++)
        families |= plane->format == VVM_FORMAT_LAYER ? 0
                    : vvm_holds_floats(plane)         ? VVM_FAMILY_FLOAT_PLANES
                                                      : VVM_FAMILY_PLANES;
    for (const vvm_pass *pass = image->passes; pass < image->passes + VVM_COUNT(image, PASSES); pass++) {
        const uint16_t *at = image->code + pass->start, *end = at + pass->row_words + pass->span_words;
        families |= pass->kind >= VVM_PASS_SPLAT ? VVM_FAMILY_SPLAT : pass->kind ? VVM_FAMILY_PLANES : 0;
        for (; at < end; at += vvm_shapes[*at & 0xFF].words)
            families |= vvm_shapes[*at & 0xFF].families;
    }
    const vvm_tick_program programs[] = {vvm_image_setup(image), vvm_image_tick(image)};
    for (const vvm_tick_program *each = programs; each < programs + 2; each++)
        for (const uint16_t *at = each->code; at < each->code + each->words; at += vvm_tick_shape_of(*at)->words)
            families |= vvm_tick_shape_of(*at)->families;
    return families;
}

#define SHAPE(head, results, operands, immediates, most_p, families, check, role) \
    {results, operands, immediates, most_p, (head) + (results) + (operands) + (immediates), check, role, families},
#define AS_SHAPE(id, function, name, results, operands, immediates, most_p, families, role, check, ...)    \
    SHAPE(VVM_HEAD_WORDS, results, operands, immediates, most_p, VVM_FAMILY_##families, VVM_CHECK_##check, \
          VVM_ROLE_##role)
#define AS_TICK_SHAPE(id, name, results, operands, immediates, families, role, check, ...) \
    SHAPE(1, results, operands, immediates, 0, VVM_FAMILY_##families, VVM_TICK_CHECK_##check, VVM_ROLE_##role)
#define AS_TEXT(id, text) text "\0"

const vvm_shape vvm_shapes[] = {VVM_OPS(AS_SHAPE)};
const vvm_shape vvm_tick_shapes[] = {VVM_TICK_OPS(AS_TICK_SHAPE)};

const vvm_shape *vvm_shape_of(unsigned op) {
    return op < sizeof vvm_shapes / sizeof *vvm_shapes ? &vvm_shapes[op] : NULL;
}

const vvm_shape *vvm_tick_shape_of(unsigned op) { return op < VVM_TICK_OP_COUNT ? &vvm_tick_shapes[op] : NULL; }

const char *vvm_explain(vvm_status status) {
    const char *text = VVM_STATUSES(AS_TEXT); // One after another, which spares a table of pointers.
    for (unsigned before = status; before; before -= !*text++)
        continue;
    return text;
}

vvm_input vvm_describe_input(const void *image, uint16_t slot) {
    vvm_image opened;
    vvm_image_open(&opened, image);
    const vvm_input_record *input = &opened.inputs[slot];
    return (vvm_input){opened.names + input->name, input->kind, vvm_image_constant(&opened, input->initial),
                       vvm_image_constant(&opened, input->min), vvm_image_constant(&opened, input->max)};
}

vvm_signature vvm_describe_extern(const void *image, uint16_t index) {
    vvm_image opened;
    vvm_image_open(&opened, image);
    return (vvm_signature){opened.names + opened.externs[index].name, opened.names + opened.externs[index].types};
}

const char *vvm_pass_name(const void *image, uint16_t pass) {
    vvm_image opened;
    vvm_image_open(&opened, image);
    return opened.names + opened.passes[pass].name;
}
