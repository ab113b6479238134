// Plays a Volta effect on one RGB LED, which is wired to three PWM pins. First compile the effect, in this folder:
//
//     voltac effect.volta --emit c-array -o effect.h
//
// For a strip or a matrix, set WIDTH and HEIGHT, and hand `samples` to your LED library in place of analogWrite.
#include <vvm.h>
#include <vvm_song.h>

#include "effect.h"

const uint16_t WIDTH = 1, HEIGHT = 1;
const int PINS[] = {3, 4, 5};

static uint8_t block[8192], samples[WIDTH * HEIGHT * 3];
static vvm *machine;
static vvm_song song;
static vvm_status status;
static uint32_t frame, last;

void setup() {
    Serial.begin(115200);
    vvm_config config = {};
    config.layer.width = WIDTH;
    config.layer.height = HEIGHT;
    config.layer.depth = 1;
    config.layer.channels = 3;
    config.layer.order[0] = VVM_RED;
    config.layer.order[1] = VVM_GREEN;
    config.layer.order[2] = VVM_BLUE;
    status = vvm_prepare(effect_image, sizeof effect_image, &config, block, sizeof block, &machine);
    if (status == VVM_OK)
        vvm_play_song(machine, &song);
}

void loop() {
    if (status != VVM_OK) {
        Serial.println(vvm_explain(status));
        delay(1000);
        return;
    }
    const uint32_t now = micros();
    vvm_advance(machine, now - last);
    last = now;
    const vvm_wire wire = vvm_plain_wire(1);
    vvm_correct(vvm_layer_of(machine), &wire, frame++, samples);
    for (int channel = 0; channel < 3; channel++)
        analogWrite(PINS[channel], samples[channel]);
}
