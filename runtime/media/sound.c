#include "runtime/media/sound.h"

#include "ir/base/limits.h"
#include "runtime/media/transients.h"
#include "runtime/os/files.h"

#include <errno.h>
#include <math.h>
#include <sndfile.h>
#include <soxr.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    arena *memory;
    SNDFILE *file;
    SF_INFO info;
    sound_clip *out;
    const char *fault;
} decoding;

// libsndfile plays what there is of a WAV or AIFF file that was cut short, and says so only in its log, as in
// "data : 9600 (should be 56)". A file that was written to a pipe claims a size that is huge.
static bool is_cut_short(SNDFILE *file) {
    char log[4096] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *chunk = strstr(log, "\ndata : ") ? strstr(log, "\ndata : ") : strstr(log, " SSND : ");
    char *rest = NULL;
    long long claimed = chunk ? strtoll(chunk + strlen("\ndata : "), &rest, 10) : 0;
    return rest && !strncmp(rest, " (should be ", strlen(" (should be ")) && claimed < 0x7FFF0000;
}

static void decode(void *argument) {
    decoding *task = argument;
    const SF_INFO *info = &task->info;
    double seconds = (double)info->frames / info->samplerate;
    if (info->frames == SF_COUNT_MAX || is_cut_short(task->file)) {
        task->fault = "it is cut short";
    } else if (seconds > LIMIT_SOUND_SECONDS || (double)info->frames * info->channels > LIMIT_SOUND_SAMPLES) {
        task->fault = text_format(task->memory, "it is past the limit of %d minutes, or of %d million samples",
                                  LIMIT_SOUND_SECONDS / 60, LIMIT_SOUND_SAMPLES / 1000000);
    } else {
        float *samples = ARENA_NEW(task->memory, float, (size_t)(info->frames * info->channels));
        sf_count_t frames = sf_readf_float(task->file, samples, info->frames);
        bool estimated = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG; // An MP3's length may be a guess.
        *task->out = (sound_clip){samples, (size_t)frames, info->samplerate, info->channels};
        task->fault = frames < info->frames && !(estimated && (double)frames > 0.9 * (double)info->frames)
                          ? "it is cut short or damaged"
                      : frames ? NULL
                               : "it holds no sound";
    }
}

const char *sound_read(arena *memory, const char *path, sound_clip *out) {
    const char *unreadable = files_check_regular(path);
    if (unreadable)
        return unreadable;
    decoding task = {.memory = memory, .out = out};
    task.file = sf_open(path, SFM_READ, &task.info);
    if (!task.file)
        return sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT ? "it is not WAV, AIFF, FLAC, Ogg or MP3"
                                                            : text_format(memory, "%s", sf_strerror(NULL));
    bool finished = arena_guard(memory, decode, &task);
    sf_close(task.file);
    if (!finished)
        arena_abandon(memory);
    return task.fault;
}

// The first two channels are left and right. Any more go to both, 3 dB down.
static float *to_stereo(arena *memory, const sound_clip *clip) {
    float *stereo = ARENA_NEW(memory, float, 2 * clip->frames);
    for (size_t i = 0; i < clip->frames; i++) {
        const float *frame = clip->samples + i * (size_t)clip->channels;
        for (int side = 0; side < 2; side++) {
            double sum = frame[side % clip->channels];
            for (int more = 2; more < clip->channels; more++)
                sum += frame[more] * sqrt(0.5);
            stereo[2 * i + (size_t)side] = fabs(sum) < 1e6 ? (float)sum : 0;
        }
    }
    return stereo;
}

typedef struct {
    arena *memory, scratch;
    const char *path, *fault;
    ir_recording *out;
    float *stereo;
    sound_clip clip;
} loading;

static void read_as_stereo(void *argument) {
    loading *task = argument;
    task->fault = sound_read(&task->scratch, task->path, &task->clip);
    task->stereo = task->fault ? NULL : to_stereo(&task->scratch, &task->clip);
}

static void resample(void *argument) {
    loading *task = argument;
    const sound_clip *clip = &task->clip;
    if (task->fault) {
        task->fault = text_format(task->memory, "%s", task->fault);
        return;
    }
    size_t frames = (size_t)ceil((double)clip->frames * IR_SAMPLE_RATE / clip->rate);
    float *stereo = ARENA_NEW(task->memory, float, 2 * frames);
    if (clip->rate == IR_SAMPLE_RATE)
        memcpy(stereo, task->stereo, 2 * frames * sizeof(float));
    else
        task->fault = soxr_oneshot(clip->rate, IR_SAMPLE_RATE, 2, task->stereo, clip->frames, NULL, stereo, frames,
                                   NULL, NULL, NULL, NULL);
    *task->out = (ir_recording){.stereo = stereo, .frames = frames, .seconds = (double)clip->frames / clip->rate};
    transients_find(task->memory, task->out);
}

const char *sound_load(arena *memory, const char *path, ir_recording *out) {
    loading task = {.memory = memory, .path = path, .out = out};
    bool finished = arena_guard(&task.scratch, read_as_stereo, &task) && arena_guard(memory, resample, &task);
    arena_release(&task.scratch);
    memory->exhausted |= !finished;
    if (!finished)
        arena_abandon(memory);
    return task.fault;
}

const char *sound_create(const char *path, size_t frames, sound_writer **out) {
    enum { MOST_WAV_FRAMES = 500000000 };
    SF_INFO info = {.samplerate = IR_SAMPLE_RATE,
                    .channels = 2,
                    .format = (frames > MOST_WAV_FRAMES ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | SF_FORMAT_FLOAT};
    *out = sf_open(path, SFM_WRITE, &info);
    if (!*out)
        return sf_strerror(NULL);
    sf_command(*out, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE); // It would hold the time of day.
    return NULL;
}

const char *sound_append(sound_writer *writer, const float *stereo, size_t frames) {
    return sf_writef_float(writer, stereo, (sf_count_t)frames) == (sf_count_t)frames ? NULL : strerror(errno);
}

const char *sound_close(sound_writer **writer) {
    errno = 0; // libsndfile does not report a write that fails while it closes.
    int error = *writer ? sf_close(*writer) : 0;
    *writer = NULL;
    const bool cut_short = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
    return error ? sf_error_number(error) : cut_short ? strerror(errno) : NULL;
}

// FLAC's header is written again at the end, so it needs a file. The room is had first, so that none is left open.
const char *sound_to_flac(const float *stereo, size_t frames, text *out) {
    const size_t room = 5 * frames + 65536;
    char *bytes = ARENA_NEW(out->memory, char, room);
    FILE *scratch = tmpfile();
    if (!scratch)
        return strerror(errno);
    SF_INFO info = {.samplerate = IR_SAMPLE_RATE, .channels = 2, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    sound_writer *writer = sf_open_fd(fileno(scratch), SFM_WRITE, &info, SF_FALSE);
    const char *fault = writer ? sound_append(writer, stereo, frames) : sf_strerror(NULL),
               *closing = sound_close(&writer);
    const size_t length = fseek(scratch, 0, SEEK_SET) ? 0 : fread(bytes, 1, room, scratch);
    fault = fault ? fault : closing ? closing : length ? NULL : strerror(errno);
    (void)fclose(scratch);
    if (!fault)
        text_append(out, bytes, length);
    return fault;
}
