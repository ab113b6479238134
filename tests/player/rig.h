// A board in memory for the player, with a clock that moves only when it is told to, and flash that can lose its power.
#pragma once

#include "vm/player/player.h"
#include "vm/player/protocol.h"

enum { RIG_BLOCKS = 12, RIG_MOST_BLOCKS = 40, RIG_MEMORY = 96 * 1024, RIG_LIGHTS = 8, RIG_SAMPLES = 3 * RIG_LIGHTS };

typedef struct {
    uint8_t bytes[4096];
    size_t length, at;
} rig_line;

typedef struct test_rig {
    vvm_board board; // Four lights by two, in RGB order, with no dithering.
    vvm_player *player;
    vvm_extern burn;
    uint32_t clock;
    rig_line from_host, to_host, from_leader;
    struct test_rig *follower;

    uint8_t flash[RIG_MOST_BLOCKS][VVM_BLOCK_BYTES];
    long power; // The erasures and bytes that can be written before the power fails; or negative for no end.
    unsigned stores;
    bool is_worn; // Writes seem to succeed, and change nothing.

    uint8_t shown[RIG_SAMPLES];
    unsigned frames;

    uint16_t number;
    vvm_message request, reply;
    uint8_t request_bytes[VVM_REQUEST_BYTES], reply_bytes[VVM_REPLY_BYTES];
    _Alignas(8) uint8_t memory[RIG_MEMORY];
} test_rig;

// Gives it erased flash, and starts it. An effect may call the extern `burn`, which lets that many microseconds pass.
void rig_open(test_rig *rig);
// Starts the player again, as after a power cut.
void rig_restart(test_rig *rig);
// Runs it for that long, a millisecond at a time.
void rig_run(test_rig *rig, double seconds);
void rig_put(void *line, const uint8_t *bytes, size_t count);

// rig_request starts a request, and rig_ask sends it. That returns the reply's vvm_refusal, or -1 for no reply.
vvm_message *rig_request(test_rig *rig, vvm_message_kind kind);
int rig_ask(test_rig *rig);
// Ends the request with a name, and sends it.
int rig_ask_about(test_rig *rig, const char *name);
int rig_upload(test_rig *rig, const char *name, const void *image, size_t bytes, unsigned flags);
