// Plays effects that `voltac upload` sends over USB, on WS2812 lights. It is for an ESP32, an RP2040 or a Teensy 4, and
// needs the library FastLED. On an RP2040, choose a Flash Size that has a file system of at least 256 KB.
//
// Set the five lines below, and flash this once. After that:
//
//     voltac upload fire.volta --to /dev/ttyACM0 --watch
#include <FastLED.h>
#include <LittleFS.h>
#include <vvm.h>

#include <player/player.h>

#define DATA_PIN 2
#define COLOUR_ORDER GRB
const uint16_t WIDTH = 60, HEIGHT = 1;
const bool SERPENTINE = false;       // True if every other row of a matrix runs backward.
const uint32_t MOST_MILLIAMPS = 400; // This suits a USB port. Raise it to what the lights' own supply can give.
static_assert(MOST_MILLIAMPS > WIDTH * HEIGHT, "Each light takes 1 mA while it is dark, so none could be lit");

const size_t MEMORY_BYTES = 96 * 1024, READ_BUFFER_BYTES = 1024;
static CRGB leds[WIDTH * HEIGHT];
static vvm_board board;
static vvm_player *volatile player;

static void watch() {
    if (player)
        vvm_player_watch(player);
}

// Each board has its own way to start the files, the port and a timer.
#if defined(ESP32)
#include <Ticker.h>
#define FILES LittleFS
#define READING "r"
#define WRITING "w"
#define BLOCKS 64
static bool start_board() {
    static Ticker timer;
    timer.attach_ms(10, watch);
    Serial.setRxBufferSize(READ_BUFFER_BYTES);
    return LittleFS.begin(true);
}
#elif defined(ARDUINO_ARCH_RP2040)
#define FILES LittleFS
#define READING "r"
#define WRITING "w"
#define BLOCKS 48
static bool start_board() {
    static repeating_timer_t timer;
    add_repeating_timer_ms(10, [](repeating_timer_t *) { return watch(), true; }, nullptr, &timer);
    return LittleFS.begin();
}
#elif defined(TEENSYDUINO)
static LittleFS_Program FILES;
#define READING FILE_READ
#define WRITING FILE_WRITE
#define BLOCKS 12 // Each file takes a sector, which is up to 64 KB here.
static bool start_board() {
    static IntervalTimer timer;
    timer.begin(watch, 10000);
    return FILES.begin(960 * 1024);
}
#else
#error "This sketch is for an ESP32, an RP2040 or a Teensy 4"
#endif

// Each block of the player's storage is a file.
static const char *path_of(unsigned block) {
    static char path[24];
    snprintf(path, sizeof path, "/volta-%u", block);
    return path;
}

static bool load(void *, unsigned block, void *bytes, size_t count) {
    if (!FILES.exists(path_of(block)))
        return false;
    File file = FILES.open(path_of(block), READING);
    const bool whole = file && (size_t)file.read((uint8_t *)bytes, count) == count;
    file.close();
    return whole;
}

static bool store(void *, unsigned block, const void *bytes, size_t count) {
    if (FILES.exists(path_of(block)))
        FILES.remove(path_of(block));
    File file = FILES.open(path_of(block), WRITING);
    const bool whole = file && file.write((const uint8_t *)bytes, count) == count;
    file.close();
    return whole;
}

static size_t read_host(void *, uint8_t *bytes, size_t room) {
    size_t count = 0;
    while (count < room && Serial.available() > 0)
        bytes[count++] = (uint8_t)Serial.read();
    return count;
}

static void write_host(void *, const uint8_t *bytes, size_t count) { Serial.write(bytes, count); }

static uint32_t read_clock(void *) { return micros(); }

static void show(void *, const uint8_t *samples, size_t count) {
    memcpy((void *)leds, samples, count);
    FastLED.show();
}

void setup() {
    const bool has_files = start_board();
    Serial.begin(115200);
    // The player has already dimmed, limited and dithered each frame, so FastLED is to send it as it is.
    FastLED.addLeds<WS2812B, DATA_PIN, COLOUR_ORDER>(leds, WIDTH * HEIGHT);
    FastLED.setDither(DISABLE_DITHER);

    board.name = "Arduino";
    board.layer = {nullptr, 0, WIDTH, HEIGHT, 1, 0, 3, {VVM_RED, VVM_GREEN, VVM_BLUE}, false};
    board.wire = vvm_plain_wire(1);
    board.wire.serpentine = SERPENTINE;
    board.wire.most_milliamps = MOST_MILLIAMPS;
    board.microseconds = read_clock;
    board.show = show;
    board.read = read_host;
    board.write = write_host;
    board.read_buffer_bytes = READ_BUFFER_BYTES;
    board.load = load;
    board.store = store;
    board.blocks = BLOCKS;
    player = vvm_player_start(&board, malloc(MEMORY_BYTES), MEMORY_BYTES);
    while (!player || !has_files) {
        Serial.println(has_files ? "There is not enough memory for so many lights." : "The board has no file system.");
        delay(1000);
    }
}

void loop() { vvm_player_run(player); }
