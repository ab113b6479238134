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

static void close_sound(void *file) { sf_close(file); }

const char *sound_read(arena *memory, const char *path, sound_clip *out) {
    const char *unreadable = files_check_regular(path);
    if (unreadable)
        return unreadable;
    SF_INFO info = {0};
    SNDFILE *file = arena_own(memory, sf_open(path, SFM_READ, &info), close_sound);
    if (!file)
        return sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT ? "it is not WAV, AIFF, FLAC, Ogg or MP3"
                                                            : text_format(memory, "%s", sf_strerror(NULL));
    if (info.frames == SF_COUNT_MAX || is_cut_short(file))
        return "it is cut short";
    if ((double)info.frames / info.samplerate > LIMIT_SOUND_SECONDS ||
        (double)info.frames * info.channels > LIMIT_SOUND_SAMPLES)
        return text_format(memory, "it is past the limit of %d minutes, or of %d million samples",
                           LIMIT_SOUND_SECONDS / 60, LIMIT_SOUND_SAMPLES / 1000000);
    float *samples = ARENA_NEW(memory, float, (size_t)(info.frames * info.channels));
    const sf_count_t frames = sf_readf_float(file, samples, info.frames);
    const bool estimated = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG; // An MP3's length may be a guess.
    *out = (sound_clip){samples, (size_t)frames, info.samplerate, info.channels};
    if (frames < info.frames && !(estimated && (double)frames > 0.9 * (double)info.frames))
        return "it is cut short or damaged";
    return frames ? NULL : "it holds no sound";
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

static const char *resample(arena *memory, const sound_clip *clip, const float *own, ir_recording *out) {
    const size_t frames = (size_t)ceil((double)clip->frames * IR_SAMPLE_RATE / clip->rate);
    float *stereo = ARENA_NEW(memory, float, 2 * frames);
    const char *fault = NULL;
    if (clip->rate == IR_SAMPLE_RATE)
        memcpy(stereo, own, 2 * frames * sizeof(float));
    else
        fault = soxr_oneshot(clip->rate, IR_SAMPLE_RATE, 2, own, clip->frames, NULL, stereo, frames, NULL, NULL, NULL,
                             NULL);
    *out = (ir_recording){.stereo = stereo, .frames = frames, .seconds = (double)clip->frames / clip->rate};
    transients_find(memory, out);
    return fault;
}

const char *sound_load(arena *memory, const char *path, ir_recording *out) {
    arena *scratch = arena_scratch(memory);
    sound_clip clip = {0};
    const char *fault = sound_read(scratch, path, &clip);
    fault = fault ? text_format(memory, "%s", fault) : resample(memory, &clip, to_stereo(scratch, &clip), out);
    arena_release(scratch);
    return fault;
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
