// Plays the notes that an image holds, so that a song's lights need no host. Firmware that does not call this does not
// carry it, and its images see only the notes of vvm_note.
//
//     static vvm_song song;
//     vvm_prepare(image, bytes, &config, block, sizeof block, &vm);
//     vvm_play_song(vm, &song); // Each step from now on sees the song at that step's time.
#ifndef VOLTA_VM_VVM_SONG_H
#define VOLTA_VM_VVM_SONG_H

#include "vvm.h"

#ifdef __cplusplus
extern "C" {
#endif

// A cue is one use of `vis.onset`, `vis.count`, `vis.held`, `vis.voice` or `vis.emit` on notes that the image holds.
enum { VVM_MOST_CUES = 128 };

typedef struct {
    uint32_t oldest; // Every note before this one has ended, or has lost its place to a later one.
    int16_t pitch;   // The last pitch of a `vis.voice`.
    bool is_hosts;   // The host has taken this cue's inputs over.
} vvm_cue_state;

// A machine's place in its song. The fields are the VM's own.
typedef struct {
    void (*play)(vvm *machine, double time); // A pointer, so that vvm_step does not link the code in.
    const struct vvm_song_end *stored;
    uint64_t now; // The sample of the last tick.
    vvm_cue_state cues[VVM_MOST_CUES];
} vvm_song;

// Checks the notes in the machine's image, and has each later step play them. Returns false, and changes nothing, if
// the image has no notes or they are not valid. `song` must stay where it is for as long as the machine is used.
// The first vvm_note for a track stops that track's stored notes.
bool vvm_play_song(vvm *machine, vvm_song *song);

// Stops the song from setting this input and the others of its cue, so that the host can. Any other slot is ignored.
void vvm_take_input(vvm *machine, int slot);

#ifdef __cplusplus
}
#endif

#endif
