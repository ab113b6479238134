#include "runtime/media/video_reader.h"

#include "ir/base/limits.h"
#include "runtime/media/resample.h"
#include "runtime/os/files.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { FOLDER_RATE = 30, MOST_REPORT_BYTES = 4096 };

// An asset's subject. A container has no files.
typedef struct {
    arena *memory;
    const char *folder;
    VEC(const char *) files;
} frame_list;

static bool names_picture(const char *path) {
    return path_has_extension(path, ".png") || path_has_extension(path, ".jpg") || path_has_extension(path, ".jpeg");
}

static void add_frame(void *user, const char *name) {
    frame_list *list = user;
    if (names_picture(name))
        VEC_PUSH(list->memory, list->files, path_join(list->memory, list->folder, name));
}

static const char *list_folder(arena *memory, const char *path, frame_list *list) {
    *list = (frame_list){.memory = memory, .folder = path};
    const int error = files_list(path, add_frame, list);
    return error ? strerror(error) : list->files.count ? NULL : "the folder has no PNG or JPEG files";
}

static const char *decode_file(arena *memory, const char *path, picture *out) {
    uint64_t unused;
    const char *reason = decode_picture(memory, path, out, &unused);
    return reason ? text_format(memory, "'%s': %s", path_name(path), reason) : NULL;
}

static const char *describe_pictures(arena *memory, const frame_list *list, ir_asset *out) {
    picture first;
    const char *reason = decode_file(memory, list->files.items[0], &first);
    if (reason)
        return reason;
    out->width = first.width;
    out->height = first.height;
    out->rate = out->rate > 0 ? out->rate : FOLDER_RATE;
    out->frames = list->files.count;
    int error = files_hash(list->files.items, list->files.count, &out->hash);
    return error ? strerror(error) : NULL;
}

// A line of ffprobe's, such as "width=640" or "avg_frame_rate=30000/1001"; 0 if there is none or it has no number.
static double reported(const char *report, const char *key) {
    const char *line = strstr(report, key);
    char *end = NULL;
    double value = line ? text_to_double(line + strlen(key), &end) : 0;
    double below = line && (*end == '/' || *end == ':') ? text_to_double(end + 1, NULL) : 1;
    return below > 0 ? value / below : 0;
}

static const char *explain_start(int error) {
    return error == ENOENT ? "a film in one file needs ffmpeg; on Debian or Ubuntu, install the package ffmpeg"
                           : strerror(error);
}

static const char *describe_container(arena *memory, const char *path, ir_asset *out) {
    int error = files_hash(&path, 1, &out->hash);
    if (error)
        return strerror(error);
    child_arguments list = {0};
    child_add_words(memory, &list,
                    "ffprobe -v error -select_streams v:0 -count_packets -of default=nw=1 -show_entries "
                    "stream=width,height,sample_aspect_ratio,pix_fmt,avg_frame_rate,r_frame_rate,nb_read_packets"
                    ":stream_side_data=rotation");
    child_add_file(memory, &list, path);
    char report[MOST_REPORT_BYTES] = "\n";
    child probe;
    if ((error = child_start(list.items, CHILD_OUTPUT | CHILD_ERRORS, &probe)))
        return explain_start(error);
    report[1 + fread(report + 1, 1, sizeof report - 2, probe.output)] = '\0';
    bool read = child_finish(&probe);

    double own_rate = reported(report, "\navg_frame_rate="), stretch = reported(report, "\nsample_aspect_ratio=");
    own_rate = own_rate > 0 ? own_rate : reported(report, "\nr_frame_rate=");
    double sides[] = {round(reported(report, "\nwidth=") * (stretch > 0 ? stretch : 1)), reported(report, "\nheight=")};
    if (!read || !(sides[0] >= 1 && sides[1] >= 1 && own_rate > 0 && reported(report, "\nnb_read_packets=") >= 1))
        return "ffprobe finds no film in it, so it is damaged or of another kind";
    if (sides[0] * sides[1] > LIMIT_PICTURE_PIXELS)
        return text_format(memory, "it is %gx%g, past the limit of %d pixels", sides[0], sides[1],
                           LIMIT_PICTURE_PIXELS);
    bool turned = fmod(fabs(reported(report, "\nrotation=")), 180) == 90; // ffmpeg turns it upright.
    out->width = sides[turned];
    out->height = sides[!turned];
    out->opaque = strstr(report, "\npix_fmt=yuv") && !strstr(report, "\npix_fmt=yuva");
    out->rate = out->rate > 0 ? out->rate : own_rate;
    out->frames =
        (uint32_t)fmin(fmax(round(reported(report, "\nnb_read_packets=") * out->rate / own_rate), 1), INT32_MAX);
    return NULL;
}

const char *video_describe(arena *memory, const char *path, double rate, ir_asset *out) {
    frame_list *list = ARENA_NEW(memory, frame_list, 1);
    *out = (ir_asset){.path = path, .subject = list, .rate = rate};
    const char *reason = files_is_folder(path) ? list_folder(memory, path, list) : NULL;
    if (!list->files.count && names_picture(path))
        VEC_PUSH(memory, list->files, path);
    return reason              ? reason
           : list->files.count ? describe_pictures(memory, list, out)
                               : describe_container(memory, path, out);
}

static int start_decoder(video_reader *self, arena *scratch, uint32_t frame) {
    video_close(self);
    child_arguments list = {0};
    text filters = {.memory = scratch};
    text_put(&filters, "-map 0:v:0 -vf setpts=PTS-STARTPTS,fps=");
    text_double(&filters, self->asset->rate);
    text_printf(&filters,
                ",trim=start_frame=%u,scale=%u:%u:flags=area+accurate_rnd+bitexact+full_chroma_int "
                "-vsync passthrough -f rawvideo -pix_fmt rgba pipe:1",
                frame, self->view.width, self->view.height);
    child_add_words(scratch, &list, "ffmpeg -nostdin -v quiet -i");
    child_add_file(scratch, &list, self->asset->path);
    child_add_words(scratch, &list, filters.bytes);
    self->next = frame;
    return child_start(list.items, CHILD_OUTPUT, &self->decoder);
}

// Packets are counted and not frames, so the last of these may turn out not to exist. The one before then stands in.
static const char *decode_frame(video_reader *self, arena *scratch, uint32_t frame, picture *out) {
    int error = !self->decoder.process || frame < self->next ? start_decoder(self, scratch, frame) : 0;
    if (error)
        return explain_start(error);
    *out = picture_new(scratch, self->view.width, self->view.height, true);
    while (self->next <= frame && fread(out->rgba, 4, picture_pixels(out), self->decoder.output) == picture_pixels(out))
        self->next++;
    if (self->next > frame)
        return NULL;
    video_close(self);
    if (frame && frame + 1 == self->asset->frames)
        return decode_frame(self, scratch, frame - 1, out);
    return text_format(scratch, "ffmpeg cannot decode frame %u", frame);
}

const char *video_read(video_reader *self, arena *scratch, uint32_t frame, uint16_t *texels) {
    const frame_list *list = self->asset->subject;
    picture image;
    const char *reason = list->files.count ? decode_file(scratch, list->files.items[frame], &image)
                                           : decode_frame(self, scratch, frame, &image);
    if (!reason)
        resample_picture(&image, scratch, &self->view, texels);
    return reason;
}

void video_close(video_reader *self) {
    child_kill(&self->decoder);
    child_finish(&self->decoder);
}
