// The Arduino sketch, built by Arduino's builder for stand-ins of three boards, takes an upload and keeps it.
#include "tests/cli/drive.h"
#include "tests/player/terminal.h"

DRIVE_SUITE(arduino);

static void expect_sketch_to_play(const char *macro) {
    need_tools("arduino-builder g++");
    drive(0, "\"$ROOT\"/tests/player/arduino/build.sh %s", macro);
    const int line = terminal_open("port");
    save("last.volta", "tint = control #000\nscreen = if vis.index == 59 then tint else #000\n");
    drive(0,
          "play() { ./sketch <&%d >&%d 3>lights & board=$!; \"$@\"; status=$?\n"
          "  for i in $(seq 200); do [ \"$(tail -n 1 lights)\" = '255 0 255' ] || sleep 0.05; done; kill $board; "
          "return $status; }\n"
          "twice() { voltac upload last.volta --to port && voltac upload last.volta --to port --set tint=f0f; }\n"
          "play twice &&\n"
          "play true && tail -n 1 lights | grep -x '255 0 255'",
          line, line);
}

Test(arduino, esp32) { expect_sketch_to_play("ESP32"); }
Test(arduino, rp2040) { expect_sketch_to_play("ARDUINO_ARCH_RP2040"); }
Test(arduino, teensy) { expect_sketch_to_play("TEENSYDUINO"); }
