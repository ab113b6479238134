// A show that runs by the clock on the wall, watched through one light: saves, ports, sound, a camera and the window.
// Nothing here is timed; each step waits for what it expects.
#include "tests/cli/drive.h"
#include "tests/live/receiver.h"

#include <math.h>
#include <time.h>

enum { PATIENCE_SECONDS = 30 };

static receiver light;

static void start(void) {
    drive_start();
    light = receiver_open();
}

static void end(void) {
    drive(0, "if [ -e pid ]; then kill $(cat pid); fi");
    drive_end();
}

TestSuite(devices, .init = start, .fini = end);

// In the background, with `before` in front of the command.
static void begin_show(const char *before, const char *command) {
    drive(0,
          "(%s sh -c 'echo $$ >pid; exec voltac %s --to ddp://127.0.0.1:%u#0-0 --dither none' >log 2>&1; echo $? "
          ">status) >/dev/null 2>&1 &",
          before, command, light.port);
}

static void await(const char *condition) {
    drive(0, "for i in $(seq %d); do %s && exit; sleep 0.02; done; cat log >&2; exit 1", 50 * PATIENCE_SECONDS,
          condition);
}

static void await_light(uint32_t colour) {
    uint32_t found = 0;
    for (time_t end_time = time(NULL) + PATIENCE_SECONDS; time(NULL) < end_time;) {
        datagram got = receiver_next(&light, 1000);
        found = (uint32_t)got.bytes[10] << 16 | got.bytes[11] << 8 | got.bytes[12];
        if (got.length && found == colour)
            return;
    }
    cr_assert_fail("the light is %06x and not %06x after:\n%s", found, colour, load("log").bytes);
}

static void end_show(const char *how) {
    drive(0, "%s", how);
    await("test -s status");
    drive(0, "rm pid; cat log >&2; exit $(cat status)");
}

#define TERMINATE "kill $(cat pid)"

Test(devices, every_way_of_saving_reloads) {
    save("a.volta", "import \"./tint.volta\"\nscreen = tint\n");
    save("tint.volta", "tint = #f00\n");
    save("green.volta", "screen = #0f0\n");
    begin_show("", "stream a.volta --size 4x4");
    await_light(0xFF0000);
    save("tint.volta", "tint = #00f\n");
    await_light(0x0000FF);
    drive(0, "echo 'tint = #ff0' >.swap && mv .swap tint.volta");
    await_light(0xFFFF00);
    drive(0, "mv tint.volta tint.volta~ && echo 'tint = (' >tint.volta");
    await("grep -q 'tint.volta:1' log");
    while (receiver_next(&light, 0).length)
        continue;
    await_light(0xFFFF00);
    save("tint.volta", "tint = vis.image \"photo.png\" { fit = \"fill\", edge = \"clamp\" }\n");
    await("grep -q 'chequer' log");
    drive(0, "voltac render green.volta --size 4x4 -o photo.png");
    await_light(0x00FF00);
    drive(0, "sed -i s/0f0/0ff/ green.volta && voltac render green.volta --size 4x4 -o photo.png");
    await_light(0x00FFFF);
    end_show(TERMINATE);
}

Test(devices, a_layout_in_volta_reloads_and_so_does_what_it_imports) {
    save("a.volta", "screen = vis.segments [vis.segment #f00 { part = \"A\" }, vis.segment #00f { part = \"B\" }]\n");
    save("parts.volta", "a = vis.part \"A\" (0, 0)\nb = vis.part \"B\" (1, 0)\n");
    save("map.volta", "import \"parts.volta\"\nlayout = [a, b]\n");
    begin_show("", "stream a.volta --map map.volta");
    await_light(0xFF0000);
    save("map.volta", "import \"parts.volta\"\nlayout = [b, a]\n");
    await_light(0x0000FF);
    save("parts.volta", "a = (\n");
    await("grep -q 'parts.volta:1' log");
    save("parts.volta", "a = vis.part \"B\" (vis.lightRing 5)\nb = vis.part \"A\" (1, 0)\n");
    await_light(0xFF0000);
    end_show(TERMINATE);
}

static const char keyboard[] = "screen = vis.rgb (vis.held midiIn) (midiCc 7) 1\n";

Test(devices, a_raw_midi_port_may_be_unplugged_and_return) {
    save("a.volta", keyboard);
    begin_show("", "stream a.volta --size 1x1 --midi ./port");
    await("grep -q 'without the MIDI port' log");
    drive(0, "mkfifo port && printf '\\220\\74\\177' >port");
    await_light(0xFF00FF);
    drive(0, "rm port");
    await_light(0x0000FF);
    drive(0, "mkfifo port && printf '\\260\\7\\177' >port");
    await_light(0x00FFFF);
    end_show(TERMINATE);
}

Test(devices, so_may_a_port_of_the_systems) {
    save("a.volta", keyboard);
    save("plugged", "\x90\x3C\x7F");
    begin_show("LD_LIBRARY_PATH='" MOCKS "'", "stream a.volta --size 1x1");
    await_light(0xFF00FF);
    drive(0, "rm plugged");
    await_light(0x0000FF);
    drive(0, "printf '\\260\\7\\177' >new && mv new plugged");
    await_light(0x00FFFF);
    end_show(TERMINATE);
    drive(0, "test $(grep -c \"using the MIDI port 'Tiny Keys 0'\" log) = 2");
}

#define SEND(port, packet) receiver_send(&light, port, packet, sizeof(packet) - 1)

Test(devices, osc_sets_controls_and_listens_on_loopback_alone) {
    save("a.volta", "r = control 0\ntint = control #00f\nscreen = vis.add tint (vis.rgb r 0 0)\n");
    const unsigned port = receiver_closed_port();
    begin_show("", text_format(&test_memory, "stream a.volta --size 1x1 --osc %u", port));
    await_light(0x0000FF);
    drive(0, "grep -q ' 0100007F:%04X ' /proc/net/udp", port);
    SEND(port, "#bundle\0\0\0\0\0\0\0\0\1\x7f\xff\xff\xfc");
    SEND(port, "/volta/r\0\0\0\0,ff\0");
    SEND(port, "/volta/\33[2J\0,T\0\0");
    SEND(port, "/volta/r\0\0\0\0,f\0\0\x3f\x80\0\0");
    await_light(0xFF00FF);
    SEND(port, "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\x1c/volta/a/tint\0\0\0,s\0\0#0f0\0\0\0\0");
    await_light(0xFFFF00);
    end_show(TERMINATE);
    drive(0, "grep -q \"no control '?.2J'\" log");
}

Test(devices, osc_sets_the_pointer_with_two_numbers_and_a_float_with_the_first) {
    save("a.volta", "b = control 1\nscreen = vis.rgb vis.pointer.at.x vis.pointer.at.y b\n");
    const unsigned port = receiver_closed_port();
    begin_show("", text_format(&test_memory, "stream a.volta --size 1x1 --osc %u", port));
    await_light(0x0000FF);
    SEND(port, "/volta/pointer\0\0,ii\0\0\0\0\0\0\0\0\1");
    SEND(port, "/volta/b\0\0\0\0,ii\0\0\0\0\0\0\0\0\1");
    await_light(0x00FF00);
    end_show(TERMINATE);
}

Test(devices, live_sound_has_a_level_and_transients_on_its_own_channel) {
    enum { FRAMES = 48000 * 2 * PATIENCE_SECONDS / 10 };
    static float heard[FRAMES][2];
    for (int i = 0; i < FRAMES; i++)
        heard[i][1] = i % 12000 < 2400 ? 0.8F * sinf((float)(i % 12000) / 10) : 0;
    save_bytes("heard.raw", heard, sizeof heard);
    save("a.volta", "use vis\nright = audioIn { channel = 2 }\nover x least = if x > least then 1 else 0\n"
                    "screen = rgb (over (vis.count right) 2) (over (level right) 0.3) (over (vis.count (audioIn { "
                    "channel = 1 })) 0)\n");
    begin_show("SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILEIN=heard.raw", "stream a.volta --size 1x1 --audio-in default");
    await_light(0xFFFF00);
    await_light(0xFF0000);
    end_show(TERMINATE);
}

Test(devices, ticks_follow_the_speakers) {
    // This device takes 11 ms of sound every 2 ms, and the picture is held back by a second of it.
    save("a.volta", "tone = play \"sine\" !\"a4\"\nscreen = vis.grey 1\n");
    drive(0,
          "SDL_AUDIODRIVER=disk SDL_DISKAUDIODELAY=2 SDL_DISKAUDIOFILE=heard.raw voltac stream a.volta --size 1x1 "
          "--fps 500 "
          "--to ddp://127.0.0.1:%u --audio-out default --duration 2 --av-offset-ms 1000",
          light.port);
    const text heard = load("heard.raw");
    cr_expect_gt(heard.length, (size_t)8 * 48 * 2700);
    float peak = 0;
    for (size_t i = 0; i < heard.length / sizeof peak; i++)
        peak = fmaxf(peak, ((const float *)(const void *)heard.bytes)[i]);
    cr_expect(peak > 0.1 && peak < 0.9);
}

Test(devices, a_camera_starts_only_when_asked_may_come_late_and_may_lack_mjpeg) {
    save("a.volta", "screen = vis.camera 3 { fit = \"fill\", edge = \"clamp\" }\n");
    save("ffmpeg", "#!/bin/sh\necho \"$*\" >>asked\necho '[v4l2 @ 0x1] No such device' >&2\ncase $* in *mjpeg*) exit "
                   "1; esac\ntest -e plugged && tr '\\0' '\\377' </dev/zero | head -c 3686400 && "
                   "exec sleep 60\n");
    drive(0,
          "chmod +x ffmpeg && PATH=$PWD:$PATH voltac stream a.volta --size 16x9 --to ddp://127.0.0.1:%u --duration 0.1 "
          "&& test ! -e asked",
          receiver_closed_port());
    begin_show("PATH=$PWD:$PATH", "stream a.volta --size 16x9 --camera 3");
    await("grep -q 'without camera 3.*(ffmpeg: No such device)' log");
    drive(0, "head -n 1 asked | grep -q 'v4l2 -input_format mjpeg .*-i /dev/video3' && touch plugged");
    await_light(0xFFFFFF);
    end_show(TERMINATE);
}

static void press(const char *keys) { drive(0, ". ./display && xdotool mousemove 400 300 key %s", keys); }

static uint32_t on_screen(uint32_t x, uint32_t y) {
    drive(0, ". ./display && ffmpeg -v error -y -f x11grab -draw_mouse 0 -video_size 800x600 -i $DISPLAY -frames:v 1 "
             "screen.png");
    return pixel_at("screen.png", 800, 600, x, y) & 0xFFFFFF;
}

static void await_screen(uint32_t x, uint32_t y, bool is, uint32_t colour) {
    for (time_t end_time = time(NULL) + PATIENCE_SECONDS; (on_screen(x, y) == colour) != is;)
        cr_assert(time(NULL) < end_time, "the screen is %06x at (%u, %u)", on_screen(x, y), x, y);
}

Test(devices, the_window_shows_the_picture_and_takes_keys) {
    need_tools("xvfb-run xdotool ffmpeg");
    save("a.volta",
         "lit = control false\nscreen = vis.output [if lit then #0f0 else #f00] { width = 640, height = 360 }\n");
    save("noting", "#!/bin/sh\necho \"export DISPLAY=$DISPLAY XAUTHORITY=$XAUTHORITY\" >display\nexec \"$@\"\n");
    // The X libraries and Mesa keep what they allocate.
    begin_show("ASAN_OPTIONS=detect_leaks=0 xvfb-run -a -s '-screen 0 800x600x24' sh noting", "play a.volta");
    await_light(0xFF0000);
    await_screen(82, 122, true, 0xFF0000);
    cr_expect_eq(on_screen(70, 300), 0);
    save("a.volta", "screen = (\n");
    await_screen(82, 122, false, 0xFF0000);
    cr_expect_eq(on_screen(400, 400), 0xFF0000);
    press("Down Right");
    await_screen(400, 400, true, 0x00FF00);
    press("s shift+3 Left");
    await_screen(400, 400, true, 0xFF0000);
    cr_expect_eq(pixel_at("volta-0001.png", 640, 360, 0, 0), 0xFF00FF00);
    press("space 3");
    await_screen(400, 400, true, 0x00FF00);
    end_show(". ./display && xdotool key Escape");
    expect_err(drive(3, "echo 'screen = #fff' >a.volta; env -u DISPLAY -u WAYLAND_DISPLAY voltac play a.volta"),
               "cannot open a window");
}
