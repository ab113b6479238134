// The player turns a board into an installation. It takes effects from `voltac upload`, stores them, and plays them in
// turn. Like the VM it is freestanding, and it reaches the hardware only through the functions in a vvm_board.
// docs/player.md is its manual.
//
//     vvm_player *player = vvm_player_start(&board, memory, sizeof memory);
//     for (;;)
//         vvm_player_run(player);
#ifndef VOLTA_VM_PLAYER_H
#define VOLTA_VM_PLAYER_H

#include "../vvm.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VVM_BLOCK_BYTES = 4096, // The unit of storage, which is one sector of most flash chips.
    VVM_LEAST_BLOCKS = 4,   // Two hold the list of effects, and an effect is stored beside the one that it replaces.
    VVM_MOST_BLOCKS = 256,
    VVM_USUAL_FRAME_MICROSECONDS = 100000,
};

// Each function gets `user` first. None is called from vvm_player_watch but `microseconds`.
typedef struct {
    const char *name;
    void *user;
    vvm_layer layer; // Only its size, its channels and their order are read.
    vvm_wire wire;   // Its brightness is the most that `voltac device` can set.

    // A clock that may wrap.
    uint32_t (*microseconds)(void *user);
    // Starts to send a frame to the lights, once the last has gone. The samples stay as they are until the next call.
    void (*show)(void *user, const uint8_t *samples, size_t count);

    // Gives the bytes that have come from the host, without waiting, and returns their count.
    size_t (*read)(void *user, uint8_t *bytes, size_t room);
    void (*write)(void *user, const uint8_t *bytes, size_t count);
    uint16_t read_buffer_bytes; // How many bytes can wait unread. The host never sends more at once. At least 128.

    // Both read or write the start of one block, and return whether they could. `store` replaces the whole block. If
    // the power fails meanwhile, that block may hold anything, but the others must stay as they were.
    bool (*load)(void *user, unsigned block, void *bytes, size_t count);
    bool (*store)(void *user, unsigned block, const void *bytes, size_t count);
    uint16_t blocks;

    // The rest may be left zero.

    // A leader writes its clock with the first, and a follower reads that with the second.
    void (*write_followers)(void *user, const uint8_t *bytes, size_t count);
    size_t (*read_leader)(void *user, uint8_t *bytes, size_t room);
    uint32_t most_frame_microseconds; // An effect that takes longer to draw is refused. 0 stands for the usual.
    uint32_t samples_a_second;        // Those of vvm_player_hear, from 8,000 to 48,000.
    const vvm_extern *externs;
    unsigned extern_count;
    double budget; // As in vvm_config.
} vvm_board;

typedef struct vvm_player vvm_player;

// Starts with the effect that was playing when the list was last stored. The board and the memory must last as long as
// the player. Returns NULL if the board is not valid, or the memory has no room for even a tiny effect.
vvm_player *vvm_player_start(const vvm_board *board, void *memory, size_t bytes);

// Answers the host, and shows a frame if one is due. Call it again and again; it never waits.
void vvm_player_run(vvm_player *player);

// Ends a frame that is taking far too long. Call it every few milliseconds from a timer's interrupt. Without that, only
// the budget limits how long an upload can hold the show up.
void vvm_player_watch(vvm_player *player);

// The rest are called between runs, and not from an interrupt.

// Plays the effect of that name, or with NULL the next in the list. A restart then begins there. Returns false if there
// is none that can play.
bool vvm_player_play(vvm_player *player, const char *name);
// Sets a control of the effect that is playing, and soon stores it. A colour has four values, as in vvm_input, a Vec2
// has two, and any other control has one. Returns false if there is no such control, or no room to store it.
bool vvm_player_set(vvm_player *player, const char *control, const double *values, unsigned count);
// As vvm_note, for each effect that can be seen.
bool vvm_player_note(vvm_player *player, const char *track, uint8_t midi, uint8_t velocity);
// Gives the local time, as milliseconds since midnight. The player counts on from there.
void vvm_player_set_time(vvm_player *player, uint32_t milliseconds);
// Takes a microphone's samples, for effects that react to sound.
void vvm_player_hear(vvm_player *player, const int16_t *samples, size_t count);

#ifdef __cplusplus
}
#endif

#endif
