// Writes and reads the PNG files that hold frames.
#include "runtime/media/picture.h"

#include "runtime/os/files.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

// The mark is an empty chunk that follows the header: a length, a name, and then a checksum.
static const char mark[] = "\0\0\0\0voLT";
enum { MARK_OFFSET = 33, MARK_BYTES = 12 };

bool picture_is_marked(const char *path) {
    char found[sizeof mark - 1];
    return files_peek(path, MARK_OFFSET, found, sizeof found) == sizeof found && !memcmp(found, mark, sizeof found);
}

static const uint8_t *without_alpha(arena *memory, const picture *image) {
    uint8_t *rgb = arena_allocate(memory, picture_pixels(image), 3);
    for (size_t i = 0; i < picture_pixels(image); i++)
        memcpy(rgb + 3 * i, image->rgba + 4 * i, 3);
    return rgb;
}

static void insert_mark(text *file) {
    uint8_t *chunk = (uint8_t *)file->bytes + MARK_OFFSET;
    memmove(chunk + MARK_BYTES, chunk, file->length - MARK_OFFSET);
    memcpy(chunk, mark, sizeof mark);
    png_save_uint_32(chunk + 8, (png_uint_32)crc32(0, chunk + 4, 4));
    file->length += MARK_BYTES;
}

static const char *write_png(arena *memory, const picture *image, text *out) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = image->alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    const uint8_t *pixels = image->alpha ? image->rgba : without_alpha(memory, image);
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    const size_t room = length + MARK_BYTES + 1;
    *out = (text){.memory = memory, .bytes = arena_allocate(memory, room, 1), .capacity = room};
    if (!png_image_write_to_memory(&png, out->bytes, &length, 0, pixels, 0, NULL))
        return text_format(memory, "%s", png.message);
    out->length = length;
    insert_mark(out);
    return NULL;
}

typedef struct {
    arena *memory;
    const picture *image;
    text *out;
    const char *fault;
} encoding;

static void encode(void *argument) {
    encoding *job = argument;
    job->fault = write_png(job->memory, job->image, job->out);
}

const char *picture_to_png(arena *memory, const picture *image, text *out) {
    encoding job = {memory, image, out, "there is not enough memory"};
    arena_guard(memory, encode, &job);
    return job.fault;
}

const char *picture_from_png(arena *memory, const text *file, uint32_t width, uint32_t height, picture *out) {
    *out = picture_new(memory, width, height, false); // First, since libpng holds memory of its own from here on.
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, text_string(file), file->length))
        return file->length ? text_format(memory, "%s", png.message) : "it is empty";
    if (png.width != width || png.height != height) {
        *out = (picture){.width = png.width, .height = png.height};
        png_image_free(&png);
        return NULL;
    }
    out->alpha = png.format & PNG_FORMAT_FLAG_ALPHA;
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // As viewers take a 16-bit file that names no curve.
    return png_image_finish_read(&png, NULL, out->rgba, 0, NULL) ? NULL : text_format(memory, "%s", png.message);
}
