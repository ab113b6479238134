// Reads through a video's packets once, without decoding them, and works out when each frame shows.
#include "runtime/media/video_index.h"

#include "ir/base/limits.h"

#include <math.h>
#include <stdlib.h>

#define LONGEST_GAP 600.0     // Seconds. In a broadcast stream, a longer jump forward is a new clock and not a pause.
#define LONGEST_ROUNDING 1e-3 // Seconds. WebM and Matroska round each timestamp to a millisecond.

typedef struct {
    double start, duration; // In seconds, on the file's clock.
    uint32_t packet, key;
} timed_frame;
typedef VEC(timed_frame) frame_list;

// Follows a stream's clock from packet to packet.
typedef struct {
    double unit;     // Of its timestamps, in seconds.
    double usual;    // The length of a frame that does not give its own.
    bool may_jump;   // The container is of a kind whose clock may restart.
    double offset;   // What is added to timestamps, to undo those jumps.
    double expected; // When the next packet should be decoded. NAN at first.
} stream_clock;

static timed_frame time_packet(stream_clock *clock, const AVPacket *packet) {
    const double duration = packet->duration > 0 ? (double)packet->duration * clock->unit : clock->usual;
    const int64_t dts = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
    const int64_t pts = packet->pts != AV_NOPTS_VALUE ? packet->pts : dts;
    const double expected = isnan(clock->expected) ? 0 : clock->expected;
    if (dts == AV_NOPTS_VALUE) {
        clock->expected = expected + duration;
        return (timed_frame){.start = expected, .duration = duration};
    }
    const double jump = (double)dts * clock->unit + clock->offset - clock->expected;
    if (clock->may_jump && (jump > LONGEST_GAP || jump < -duration - 0.1))
        clock->offset -= jump;
    clock->expected = (double)dts * clock->unit + clock->offset + duration;
    return (timed_frame){.start = (double)pts * clock->unit + clock->offset, .duration = duration};
}

static double usual_rate(const AVStream *stream) {
    return stream->avg_frame_rate.num > 0 && stream->avg_frame_rate.den > 0 ? av_q2d(stream->avg_frame_rate)
           : stream->r_frame_rate.num > 0 && stream->r_frame_rate.den > 0   ? av_q2d(stream->r_frame_rate)
                                                                            : 25;
}

// DivX and Xvid pack two frames into one packet, and follow it with a nearly empty one that has the same flags.
static bool is_placeholder(const AVStream *stream, const AVPacket *packet) {
    return stream->codecpar->codec_id == AV_CODEC_ID_MPEG4 && packet->size < 20;
}

// A frame is not shown if an edit has trimmed it, or if it needs a keyframe from before the file began. A frame that
// comes after a keyframe but shows before it, in an open GOP, needs the keyframe before that one.
static void list_packets(arena *memory, arena *scratch, video_index *index, frame_list *frames) {
    ffmpeg_input *input = &index->probed;
    stream_clock clock = {av_q2d(index->stream->time_base), 1 / usual_rate(index->stream),
                          input->format->iformat->flags & AVFMT_TS_DISCONT, .expected = NAN};
    // A recording of a broadcast may begin between keyframes. Other files can start at their first packet, marked or
    // not.
    uint32_t key = clock.may_jump ? UINT32_MAX : 0, earlier_key = UINT32_MAX;
    double key_start = -INFINITY;
    for (AVPacket *packet = input->packet; input->av.av_read_frame(input->format, packet) >= 0;
         input->av.av_packet_unref(packet)) {
        if (packet->stream_index != index->stream->index)
            continue;
        timed_frame frame = time_packet(&clock, packet);
        const bool is_key = packet->flags & AV_PKT_FLAG_KEY && !is_placeholder(index->stream, packet);
        frame.packet = VEC_PUSH(memory, index->packets,
                                (video_packet){packet->pos, packet->pts, packet->dts, packet->size, is_key, -1});
        if (is_key) {
            earlier_key = frame.packet ? key : UINT32_MAX;
            key = frame.packet;
            key_start = frame.start;
        }
        frame.key = frame.start < key_start ? earlier_key : key;
        if (!(packet->flags & AV_PKT_FLAG_DISCARD) && packet->size)
            VEC_PUSH(scratch, *frames, frame);
    }
    uint32_t kept = 0;
    VEC_EACH (frame, *frames) {
        frame->key = key == UINT32_MAX ? 0 : frame->key; // Some files mark no keyframes.
        if (frame->key != UINT32_MAX)
            frames->items[kept++] = *frame;
    }
    frames->count = kept;
}

static int by_start(const void *one, const void *other) {
    const timed_frame *a = one, *b = other;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->packet > b->packet) - (a->packet < b->packet);
}

static bool is_evenly_spaced(const double *starts, uint32_t count, double rate, double rounding) {
    for (uint32_t i = 0; i <= count; i++)
        if (fabs(starts[i] - i / rate) > (i < count ? 1 : 2) * rounding + 1e-6)
            return false;
    return true;
}

// Evenly spaced frames keep their exact rate, so that a loop does not drift by the rounding of its timestamps.
static video_times time_frames(arena *memory, const video_index *index, const frame_list *frames) {
    const AVStream *stream = index->stream;
    const uint32_t count = frames->count;
    double *starts = ARENA_NEW(memory, double, count + 1);
    for (uint32_t i = 0; i < count; i++)
        starts[i] = frames->items[i].start - frames->items[0].start;
    const double unit = av_q2d(stream->time_base), rounding = unit <= LONGEST_ROUNDING ? unit : 0;
    // Where the file does not time its last frame, that frame is like the one before.
    const double last = frames->items[count - 1].duration;
    if (index->counts_frames && count > 2)
        starts[count - 1] = 2 * starts[count - 2] - starts[count - 3];
    starts[count] =
        starts[count - 1] + (last > unit || count < 2 ? last : fmax(starts[count - 1] - starts[count - 2], last));
    const double rates[] = {av_q2d(stream->r_frame_rate), usual_rate(stream)};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        if (rates[i] > 0 && is_evenly_spaced(starts, count, rates[i], rounding))
            return (video_times){count, .rate = rates[i]};
    for (uint32_t i = 1; i < count; i++) // A frame whose start was rounded up would otherwise miss its tick.
        starts[i] = fmax(starts[i] - rounding / 2, 0);
    return (video_times){count, .starts = starts};
}

static void number_frames(arena *memory, video_index *index, frame_list *frames) {
    qsort(frames->items, frames->count, sizeof *frames->items, by_start);
    uint32_t *keys = ARENA_NEW(memory, uint32_t, frames->count);
    bool is_reordered = false;
    for (uint32_t i = 0; i < frames->count; i++) {
        index->packets.items[frames->items[i].packet].frame = i;
        keys[i] = frames->items[i].key;
        is_reordered |= i && frames->items[i].packet < frames->items[i - 1].packet;
    }
    index->keys = keys;
    index->frame_count = frames->count;
    index->counts_frames = index->stream->codecpar->video_delay > 0 && !is_reordered;
}

static bool open_stream(video_index *index, failure *why) {
    ffmpeg_input *input = &index->probed;
    if (!ffmpeg_open(input, index->path, NULL, why))
        return false;
    (void)input->av.avformat_find_stream_info(input->format, NULL); // Decoding will say what is wrong.
    if (!(index->stream = frame_choose_stream(input, why)))
        return false;
    const AVCodecParameters *codec = index->stream->codecpar;
    return (int64_t)codec->width * codec->height <= LIMIT_PICTURE_PIXELS ||
           failure_set(why, FAILURE_REFUSED, "it is %dx%d, past the limit of %d pixels", codec->width, codec->height,
                       LIMIT_PICTURE_PIXELS);
}

const char *video_index_file(arena *memory, const video_index **out, video_times *times, ir_asset *asset) {
    video_index *index = ARENA_NEW(memory, video_index, 1);
    arena_own(memory, &index->probed, ffmpeg_close);
    index->path = asset->path;
    *out = index;
    failure why = {0};
    if (!open_stream(index, &why))
        return text_format(memory, "%s", why.message);
    arena *scratch = arena_scratch(memory);
    frame_list frames = {0};
    list_packets(memory, scratch, index, &frames);
    if (frames.count) {
        number_frames(memory, index, &frames);
        *times = time_frames(memory, index, &frames);
    }
    arena_release(scratch);
    const bool plays = frames.count ? video_describe_frames(index, asset, &why)
                                    : ffmpeg_fail(&index->probed, AVERROR_EOF, "it has no frames", &why);
    return plays ? NULL : text_format(memory, "%s", why.message);
}
