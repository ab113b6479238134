// The parts of a video_index, which video_index.c fills in and video_decoder.c reads.
#pragma once

#include "ir/base/vec.h"
#include "runtime/media/video_file.h"
#include "runtime/media/video_frame.h"

// A packet is the coded form of one frame. Packets are listed in the order of decoding, and frames in that of showing.
typedef struct {
    int64_t position, pts, dts; // As FFmpeg gives them. They find the packet again after a seek.
    int size;
    bool is_key;   // Decoding can start here.
    int64_t frame; // The number of its frame, or -1 if that is never shown.
} video_packet;

struct video_index {
    const char *path;
    ffmpeg_input probed; // It stays open, for what probing learnt of the stream. Nothing reads from it again.
    const AVStream *stream;
    VEC(video_packet) packets;
    uint32_t frame_count;
    const uint32_t *keys; // For each frame, the packet from which to decode it.
    // The file, such as an AVI, does not say in what order frames are shown, so they are counted as they are decoded.
    bool counts_frames;
};

// Decodes the first frame, to learn whether the file plays, and the asset's size and opacity.
bool video_describe_frames(const video_index *index, ir_asset *asset, failure *why);
