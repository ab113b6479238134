// For firmware that presents an image's controls to a person, or that has a pointer or a clock. Drawing needs none of
// this, so firmware that does not call it does not carry it.
#ifndef VOLTA_VM_VVM_CONTROLS_H
#define VOLTA_VM_VVM_CONTROLS_H

#include "vvm.h"

#ifdef __cplusplus
extern "C" {
#endif

// The names of the inputs that a host sets from its own pointer and clock, and does not show as knobs.
#define VVM_POINTER "vis.pointer"           // x and then y, in uv units.
#define VVM_POINTER_DOWN "vis.pointer.down" // 0 or 1.
#define VVM_TIME_OF_DAY "vis.timeOfDay"     // The seconds since midnight at the machine's time 0, from 0 to 86400.

// How a host is to present a control. The image snaps any value to the steps by itself.
typedef struct {
    const char *label; // The control's name, unless the program gives it a label.
    double step;       // Or 0.
    uint16_t choice_count;
    uint8_t part, parts; // This slot's place among the control's slots, and their number.
    bool is_knob;        // It is false for a bridge, the pointer and the time of day.
} vvm_control;

// These two take a verified image, and a slot below its input_count. The strings point into the image.
vvm_control vvm_describe_control(const void *image, uint16_t slot);
// The name of a choice's value, or NULL if there is no such choice.
const char *vvm_choice_name(const void *image, uint16_t slot, unsigned choice);

// Makes `vis.timeOfDay` read these seconds since midnight at the machine's `time`, and count on from there.
void vvm_set_time_of_day(vvm *machine, double seconds, double time);
// The time of the last tick that vvm_advance drew, in seconds.
double vvm_time(const vvm *machine);

#ifdef __cplusplus
}
#endif

#endif
