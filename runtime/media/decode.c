// Each decoder runs twice: for the size alone, and then into pixels that are already there. So nothing is allocated
// for a file that lies about its size, and the arena never gives up while a library holds memory.
#include "runtime/media/picture.h"

#include "ir/base/limits.h"
#include "runtime/os/files.h"

#include <libexif/exif-data.h>
#include <png.h>
#include <string.h>
// After stdio.h, which png.h brings.
#include <jerror.h>
#include <jpeglib.h>

#include <xxhash.h>

enum {
    MOST_FILE_BYTES = 512 << 20,
    MOST_PIXELS_A_BYTE = 8 * 1032, // One bit a pixel, deflated as far as can be.
};

typedef struct {
    const uint8_t *bytes;
    size_t length, read;
    picture image; // With no pixels, only its size is read.
    char fault[JMSG_LENGTH_MAX];
    jmp_buf escape;
} decoding;

static _Noreturn void give_up(decoding *job, const char *fault) {
    (void)snprintf(job->fault, sizeof job->fault, "%s", fault);
    longjmp(job->escape, 1);
}

static void fail_png(png_structp png, png_const_charp message) { give_up(png_get_error_ptr(png), message); }
static void ignore_png(png_structp png, png_const_charp message) { (void)png, (void)message; }

static void feed_png(png_structp png, png_bytep to, size_t count) {
    decoding *job = png_get_io_ptr(png);
    if (count > job->length - job->read)
        give_up(job, "it is cut short");
    memcpy(to, job->bytes + job->read, count);
    job->read += count;
}

static void read_png(decoding *job, png_structp png, png_infop info) {
    job->read = 0;
    png_set_read_fn(png, job, feed_png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    picture *image = &job->image;
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    if (!image->rgba)
        return;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png); passes; passes--)
        for (uint32_t row = 0; row < image->height; row++)
            png_read_row(png, picture_at(image, 0, row), NULL);
}

static void decode_png(decoding *job) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job, fail_png, ignore_png);
    png_infop info = png_create_info_struct(png);
    if (!setjmp(job->escape)) {
        if (!info)
            give_up(job, "there is not enough memory");
        read_png(job, png, info);
    }
    png_destroy_read_struct(&png, &info, NULL);
}

static void fail_jpeg(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up(jpeg->client_data, message);
}

// libjpeg fills what is missing with grey, and only warns.
static void note_jpeg(j_common_ptr jpeg, int level) {
    if (level < 0 && (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER))
        give_up(jpeg->client_data, "it is cut short or damaged");
}

static void read_jpeg(decoding *job, j_decompress_ptr jpeg) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, job->bytes, job->length);
    jpeg_read_header(jpeg, TRUE);
    picture *image = &job->image;
    image->width = jpeg->image_width;
    image->height = jpeg->image_height;
    if (!image->rgba)
        return;
    bool inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < image->height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){picture_at(image, 0, jpeg->output_scanline)}, 1);
    for (size_t i = 0; inks && i < 4 * picture_pixels(image); i++) // Adobe stores inks inverted, as what each lets by.
        image->rgba[i] = (uint8_t)(i % 4 == 3 ? UINT8_MAX : image->rgba[i] * image->rgba[i | 3] / UINT8_MAX);
}

static void decode_jpeg(decoding *job) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = job};
    errors.error_exit = fail_jpeg;
    errors.emit_message = note_jpeg;
    if (!setjmp(job->escape))
        read_jpeg(job, &jpeg);
    jpeg_destroy_decompress(&jpeg);
}

static unsigned orientation_of(const decoding *job) {
    ExifData *exif = exif_data_new_from_data(job->bytes, (unsigned)job->length);
    ExifEntry *entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    unsigned found = entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 1;
    if (exif)
        exif_data_unref(exif);
    return found;
}

// Orientations 5 to 8 swap the axes. Of the stored picture, 2, 3, 7 and 8 mirror the columns, and 3, 4, 6 and 7 the
// rows.
static picture upright(arena *memory, const picture *stored, unsigned orientation) {
    if (orientation < 2 || orientation > 8)
        return *stored;
    bool swaps = orientation >= 5, across = 0x18C >> orientation & 1, down = 0xD8 >> orientation & 1;
    picture turned =
        picture_new(memory, swaps ? stored->height : stored->width, swaps ? stored->width : stored->height, false);
    for (uint32_t y = 0; y < stored->height; y++) {
        for (uint32_t x = 0; x < stored->width; x++) {
            uint32_t i = across ? stored->width - 1 - x : x, j = down ? stored->height - 1 - y : y;
            memcpy(picture_at(&turned, swaps ? j : i, swaps ? i : j), picture_at(stored, x, y), 4);
        }
    }
    return turned;
}

static const char *check_size(arena *memory, const decoding *job) {
    const picture *image = &job->image;
    if (picture_pixels(image) > LIMIT_PICTURE_PIXELS)
        return text_format(memory, "it is %ux%u, past the limit of %d pixels", image->width, image->height,
                           LIMIT_PICTURE_PIXELS);
    if (picture_pixels(image) > MOST_PIXELS_A_BYTE * job->length)
        return text_format(memory, "it claims to be %ux%u, which its %zu bytes cannot hold", image->width,
                           image->height, job->length);
    return NULL;
}

const char *decode_picture(arena *memory, const char *path, picture *out, uint64_t *hash) {
    text file = {.memory = memory};
    int error = files_read(path, MOST_FILE_BYTES, &file);
    if (error || !file.length)
        return error ? strerror(error) : "it is empty";
    *hash = XXH3_64bits(file.bytes, file.length);
    decoding job = {.bytes = (const uint8_t *)file.bytes, .length = file.length};
    bool is_jpeg = !strncmp(file.bytes, "\xFF\xD8", 2);
    if (!is_jpeg && png_sig_cmp(job.bytes, 0, file.length))
        return "it is neither a PNG nor a JPEG file";
    for (int run = 0; run < 2; run++) {
        if (run)
            job.image = picture_new(memory, job.image.width, job.image.height, false);
        (is_jpeg ? decode_jpeg : decode_png)(&job);
        const char *fault = job.fault[0] ? text_format(memory, "%s", job.fault) : check_size(memory, &job);
        if (fault)
            return fault;
    }
    for (size_t i = 0; i < picture_pixels(&job.image); i++)
        job.image.alpha |= job.image.rgba[4 * i + 3] != UINT8_MAX;
    *out = is_jpeg ? upright(memory, &job.image, orientation_of(&job)) : job.image;
    return NULL;
}
