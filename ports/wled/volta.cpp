// A usermod for WLED 16 and later. Each .vbc file in WLED's file system becomes an effect, with its controls on WLED's
// sliders, check boxes and colours. docs/wled.md says how to build it.
#include "wled.h"

#include <vvm.h>
#include <vvm_controls.h>
#include <vvm_song.h>

#ifndef VOLTA_EFFECTS
#define VOLTA_EFFECTS 16 // The most files that become effects.
#endif
#ifndef VOLTA_IMAGE_BYTES
#define VOLTA_IMAGE_BYTES 32768 // The largest file. Each segment that plays one has a copy in RAM.
#endif
#ifndef VOLTA_MEMORY
#define VOLTA_MEMORY 49152 // The largest block that one segment's VM gets.
#endif
#ifndef VOLTA_BUDGET
#define VOLTA_BUDGET 3000000 // The most work for one frame, as in vvm_config.
#endif
#ifndef VOLTA_SLOWEST_MS
#define VOLTA_SLOWEST_MS 250 // An effect stops once three frames in a row have each taken longer.
#endif

// The VM is called only from WLED's main loop, and never from the web server's task.
#ifdef ESP8266
#error "The ESP8266's stack of 4 KiB is too small for both WLED and the Volta VM."
#elif defined(CONFIG_ARDUINO_LOOP_STACK_SIZE)
static_assert(CONFIG_ARDUINO_LOOP_STACK_SIZE >= VVM_STACK_BYTES + 4096, "the main loop's stack is too small");
#endif

namespace {

enum { SLIDERS = 5, CHECKS = 3, COLOURS = 3, KNOBS = SLIDERS + CHECKS + COLOURS };
enum { NAME_BYTES = 25, LABEL_LENGTH = 12, SLOW_FRAMES = 3, IDLE_MS = 2000, LONGEST_STEP_MS = 1000 };
enum { MOST_CLOCK_LEAD = 2 };           // The seconds by which an effect's time of day may be ahead of WLED's.
const char ORDER_FILE[] = "/volta.txt"; // Each effect's name, so that its number in a preset survives a reboot.
const char HIDDEN[] = "RSVD";           // WLED leaves an effect of this name out of its lists.

struct Effect {
    char name[NAME_BYTES]; // The file's name without ".vbc". It is empty if no file has had this place.
    char description[256]; // The name, labels and defaults, in WLED's format. WLED keeps a pointer to it.
    uint8_t mode;          // WLED's number for the effect, or 255 if WLED had no room.
    bool found;
    uint32_t hash;     // Of the file as it was last found valid, or 0.
    const char *fault; // Why the file is not playing, or null.
};

// One effect on one segment. WLED copies a segment's own data during a transition, and a VM cannot be moved, so the
// segment holds only a ticket, in `aux0`.
struct Player {
    Player *next;
    const Effect *effect;
    uint16_t ticket, width, height;
    uint32_t tried, playing; // The hashes of the file that it last tried to load, and of the one that it has.
    uint8_t *image, *block;
    vvm *machine; // Null if the image was refused.
    uint8_t *samples;
    int slots[KNOBS]; // The VM's input for each knob, or -1.
    uint32_t drawn_at, used_at;
    double first_time; // WLED's local time at the machine's time 0, in seconds since 1970.
    uint8_t slow_frames;
    bool drawn;
};

Effect effects[VOLTA_EFFECTS];
Player *players;
uint16_t last_ticket;

// Reads and verifies an effect's file. Returns null, or why it cannot be played. Either way, the caller frees `image`.
const char *read_image(const Effect &effect, uint8_t *&image, size_t &bytes, vvm_info &info) {
    char path[NAME_BYTES + 5];
    snprintf(path, sizeof path, "/%.24s.vbc", effect.name);
    File file = WLED_FS.open(path, "r");
    bytes = file ? file.size() : 0;
    image = bytes && bytes <= VOLTA_IMAGE_BYTES ? static_cast<uint8_t *>(d_malloc(bytes)) : nullptr;
    const bool read = image && file.read(image, bytes) == bytes;
    file.close();
    if (bytes > VOLTA_IMAGE_BYTES)
        return "the file is too large";
    if (!read)
        return bytes && !image ? "there is not enough free memory" : "the file is empty or cannot be read";
    const vvm_status status = vvm_verify(image, bytes, &info);
    return status == VVM_OK ? nullptr : vvm_explain(status);
}

// Gives the sliders, check boxes and colours to the controls of each kind, in the order of the source.
void assign_knobs(const uint8_t *image, const vvm_info &info, int *slots) {
    static const int starts[] = {0, SLIDERS, SLIDERS + CHECKS, KNOBS}; // By vvm_input_kind.
    int taken[VVM_INPUT_BRIDGE] = {};
    for (int knob = 0; knob < KNOBS; knob++)
        slots[knob] = -1;
    for (int slot = 0; slot < info.input_count; slot++) {
        const vvm_input_kind kind = vvm_describe_input(image, slot).kind;
        if (vvm_describe_control(image, slot).is_knob && starts[kind] + taken[kind] < starts[kind + 1])
            slots[starts[kind] + taken[kind]++] = slot;
        slot += kind == VVM_INPUT_COLOUR ? 3 : 0;
    }
}

int last_position(int knob) { return knob < SLIDERS - 1 ? 255 : knob < SLIDERS ? 31 : 1; }

int default_position(const vvm_input &input, int knob) {
    const double share = (input.initial - input.min) / (input.max - input.min);
    return share > 0 && share <= 1 ? int(share * last_position(knob) + 0.5) : 0;
}

// Writes at most LABEL_LENGTH letters, and returns their end. Each axis of a Vec2 has a slider of its own.
char *write_label(char *end, const vvm_control &control) {
    const bool is_axis = control.parts == 2;
    for (int i = 0; i < LABEL_LENGTH - 2 * is_axis && control.label[i]; i++)
        *end++ = isalnum(uint8_t(control.label[i])) || control.label[i] == ' ' ? control.label[i] : '_';
    return is_axis ? end + sprintf(end, " %c", control.part ? 'y' : 'x') : end;
}

// Writes "name@sliders,checks;colours;palette;dimensions;defaults". The longest fits in 256 bytes.
void describe(Effect &effect, const uint8_t *image, const vvm_info &info) {
    static const char keys[][3] = {"sx", "ix", "c1", "c2", "c3", "o1", "o2", "o3"};
    int slots[KNOBS];
    assign_knobs(image, info, slots);
    char text[sizeof effect.description] = {}, *end = text + sprintf(text, "%.24s", effect.name);
    for (int knob = 0; knob < KNOBS; knob++) {
        *end++ = knob == 0 ? '@' : knob == SLIDERS + CHECKS ? ';' : ',';
        if (slots[knob] >= 0)
            end = write_label(end, vvm_describe_control(image, slots[knob]));
    }
    end += sprintf(end, ";;12;");
    for (int knob = 0; knob < SLIDERS + CHECKS; knob++)
        if (slots[knob] >= 0)
            end += sprintf(end, "%s%s=%d", end[-1] == ';' ? "" : ",", keys[knob],
                           default_position(vvm_describe_input(image, slots[knob]), knob));
    memcpy(effect.description, text, sizeof text);
}

// A file that is not valid changes nothing but the fault, so a segment that has the earlier one plays on.
void examine(Effect &effect) {
    uint8_t *image;
    size_t bytes;
    vvm_info info;
    const char *fault = read_image(effect, image, bytes, info);
    uint32_t hash = 2166136261U; // FNV-1a.
    for (size_t i = 0; i < bytes && !fault; i++)
        hash = (hash ^ image[i]) * 16777619U;
    if (!fault) {
        effect.hash = hash | 1;
        describe(effect, image, info);
    }
    effect.fault = fault;
    d_free(image);
    for (Player *player = players; player; player = player->next)
        if (player->effect == &effect && (!player->machine || player->tried != player->playing))
            player->tried = 0; // It was refused, and now gets another try.
}

// Takes the name from a path such as "/fire.vbc". Other characters could break the description or WLED's page.
bool read_name(const char *path, char *name) {
    path += *path == '/';
    size_t length = 0;
    while (length < NAME_BYTES - 1 && (isalnum(uint8_t(path[length])) || path[length] == '-' || path[length] == '_'))
        length++;
    memset(name, 0, NAME_BYTES);
    memcpy(name, path, length);
    return length && !strcmp(path + length, ".vbc");
}

// Finds a file's effect. With `adds`, a new file gets a place that was never used, or else that of a deleted file.
Effect *effect_named(const char *name, bool adds) {
    Effect *spare = nullptr;
    for (Effect &effect : effects) {
        if (!strcmp(effect.name, name))
            return &effect;
        if (!effect.found && effect.mode != 255 && (!spare || (*spare->name && !*effect.name)))
            spare = &effect;
    }
    return adds ? spare : nullptr;
}

// Returns whether it added an effect.
bool find_files(bool adds) {
    bool added = false;
    File folder = WLED_FS.open("/", "r");
    for (File file = folder.openNextFile(); file; file = folder.openNextFile()) {
        char name[NAME_BYTES];
        Effect *effect = read_name(file.name(), name) ? effect_named(name, adds) : nullptr;
        if (effect && strcmp(effect->name, name) != 0) {
            memcpy(effect->name, name, sizeof name);
            strcpy(effect->description, HIDDEN);
            effect->hash = 0;
            added = true;
        }
        if (effect)
            effect->found = true;
    }
    return added;
}

void scan() {
    for (Effect &effect : effects)
        effect.found = false;
    find_files(false);
    if (find_files(true)) {
        File order = WLED_FS.open(ORDER_FILE, "w");
        for (const Effect &effect : effects) {
            order.write(reinterpret_cast<const uint8_t *>(effect.name), strlen(effect.name));
            order.write('\n');
        }
        order.close();
    }
    for (Effect &effect : effects) {
        if (effect.found)
            examine(effect);
        else
            strcpy(effect.description, HIDDEN);
    }
}

void read_order() {
    File order = WLED_FS.open(ORDER_FILE, "r");
    for (Effect &effect : effects) {
        for (int length = 0, letter; order && (letter = order.read()) > '\n';)
            if (length < NAME_BYTES - 1)
                effect.name[length++] = char(letter);
    }
}

void unload(Player &player) {
    d_free(player.image);
    d_free(player.block);
    player.image = player.block = nullptr;
    player.machine = nullptr;
}

// Returns null, or why the effect cannot play at this size.
const char *prepare(Player &player) {
    size_t bytes;
    vvm_info info;
    const char *fault = read_image(*player.effect, player.image, bytes, info);
    if (fault)
        return fault;
    assign_knobs(player.image, info, player.slots);
    vvm_config config = {};
    config.layer.width = player.width;
    config.layer.height = player.height;
    config.layer.depth = 1;
    config.layer.channels = 3;
    config.layer.order[0] = VVM_RED;
    config.layer.order[1] = VVM_GREEN;
    config.layer.order[2] = VVM_BLUE;
    config.budget = VOLTA_BUDGET;
    vvm_needs needs;
    vvm_status status = vvm_measure(player.image, bytes, &config, &needs);
    if (status != VVM_OK)
        return vvm_explain(status);
    if (needs.least > VOLTA_MEMORY)
        return "it needs too much memory at this size";
    // One allocation holds the song's state, the VM's block and then the samples. The VM can do without its caches.
    const size_t samples = size_t(3) * player.width * player.height;
    size_t room = needs.most < VOLTA_MEMORY ? size_t(needs.most) : VOLTA_MEMORY;
    player.block = static_cast<uint8_t *>(d_malloc(sizeof(vvm_song) + room + samples));
    if (!player.block)
        player.block = static_cast<uint8_t *>(d_malloc(sizeof(vvm_song) + (room = size_t(needs.least)) + samples));
    if (!player.block)
        return "there is not enough free memory";
    player.samples = player.block + sizeof(vvm_song) + room;
    status = vvm_prepare(player.image, bytes, &config, player.block + sizeof(vvm_song), room, &player.machine);
    if (status != VVM_OK)
        return vvm_explain(status);
    vvm_play_song(player.machine, reinterpret_cast<vvm_song *>(player.block));
    return nullptr;
}

// A new upload carries on from the old one's time and state. If it is refused, the old one plays on.
void load(Player &player, Effect &effect) {
    player.tried = effect.hash;
    Player fresh = player;
    fresh.image = fresh.block = nullptr;
    effect.fault = prepare(fresh);
    if (effect.fault) {
        unload(fresh);
        return;
    }
    if (player.machine)
        vvm_inherit(fresh.machine, player.machine);
    unload(player);
    player = fresh;
    player.playing = effect.hash;
    player.slow_frames = 0;
    player.drawn = false;
}

Player *find_player(const Effect &effect, uint16_t width, uint16_t height) {
    for (Player *player = players; player; player = player->next)
        if (player->ticket == SEGENV.aux0 && player->effect == &effect && player->width == width &&
            player->height == height)
            return player;
    Player *player = static_cast<Player *>(d_calloc(1, sizeof(Player)));
    if (!player)
        return nullptr;
    last_ticket = last_ticket == UINT16_MAX ? 1 : last_ticket + 1; // WLED clears `aux0` when it resets a segment.
    player->next = players;
    player->effect = &effect;
    player->ticket = SEGENV.aux0 = last_ticket;
    player->width = width;
    player->height = height;
    player->drawn_at = strip.now;
    return players = player;
}

// The light that WLED makes of a byte, from 0 to 255.
uint8_t light_of(uint8_t byte) { return gammaCorrectCol ? gamma8(byte) : byte; }

// A slider at its default position gives exactly the control's own value, which may lie between two positions.
void set_controls(const Player &player) {
    const int positions[] = {SEGMENT.speed,   SEGMENT.intensity, SEGMENT.custom1, SEGMENT.custom2,
                             SEGMENT.custom3, SEGMENT.check1,    SEGMENT.check2,  SEGMENT.check3};
    for (int knob = 0; knob < SLIDERS + CHECKS; knob++) {
        if (player.slots[knob] < 0)
            continue;
        const vvm_input input = vvm_describe_input(player.image, player.slots[knob]);
        const double moved = input.min + (input.max - input.min) * positions[knob] / last_position(knob);
        vvm_set_input(player.machine, player.slots[knob],
                      positions[knob] == default_position(input, knob) ? input.initial : moved);
    }
    for (int i = 0; i < COLOURS; i++) {
        const uint32_t colour = SEGCOLOR(i);
        const uint8_t parts[] = {light_of(R(colour)), light_of(G(colour)), light_of(B(colour)), 255};
        for (int k = 0, slot = player.slots[SLIDERS + CHECKS + i]; k < 4 && slot >= 0; k++)
            vvm_set_input(player.machine, slot + k, parts[k] / 255.0);
    }
}

// WLED's local time counts whole seconds, so the effect's own clock runs on until the two disagree.
void set_time_of_day(Player &player) {
    if (toki.getTimeSource() == TOKI_TS_NONE)
        return;
    const double time = vvm_time(player.machine), gap = double(localTime) - (player.first_time + time);
    if (gap > 0 || gap < -MOST_CLOCK_LEAD)
        player.first_time += gap;
    vvm_set_time_of_day(player.machine, player.first_time, 0);
}

// WLED applies its gamma, brightness and current limit afterward. So the samples are at full brightness, and each is
// the byte from which that gamma makes the right light.
void write_samples(const Player &player) {
    vvm_wire wire = vvm_plain_wire(1);
    wire.dither = VVM_DITHER_NONE; // WLED's own rounding would undo it.
    vvm_correct(vvm_layer_of(player.machine), &wire, 0, player.samples);
    static uint8_t byte_for[256];
    for (int light = 0, byte = 0; light < 256; light++) {
        while (byte < 255 && light_of(byte) < light)
            byte++;
        byte_for[light] = byte && light_of(byte) - light > light - light_of(byte - 1) ? byte - 1 : byte;
    }
    for (size_t i = 0; i < size_t(3) * player.width * player.height; i++)
        player.samples[i] = byte_for[player.samples[i]];
}

// The budget bounds the work, but some ops are far slower than others, so the time is watched too.
void advance(Player &player, Effect &effect) {
    const uint32_t began = millis(), elapsed = uint32_t(strip.now) - player.drawn_at;
    if (player.drawn && !elapsed)
        return; // During a transition, the segment's copy shows the same frame.
    set_controls(player);
    set_time_of_day(player);
    vvm_advance(player.machine, elapsed <= LONGEST_STEP_MS ? 1000 * elapsed : 0); // WLED's clock jumps when it syncs.
    write_samples(player);
    player.drawn = true;
    player.drawn_at = strip.now;
    player.slow_frames = uint32_t(millis()) - began > VOLTA_SLOWEST_MS ? player.slow_frames + 1 : 0;
    if (player.slow_frames == SLOW_FRAMES) {
        effect.fault = "it is too slow at this size";
        unload(player);
    }
}

void draw() {
    Effect *effect = effects;
    while (effect < effects + VOLTA_EFFECTS - 1 && effect->mode != SEGMENT.mode)
        effect++;
    const bool flat = SEGMENT.is2D();
    Player *player =
        effect->found && effect->hash ? find_player(*effect, flat ? SEG_W : SEGLEN, flat ? SEG_H : 1) : nullptr;
    if (player && player->tried != effect->hash)
        load(*player, *effect);
    if (player && player->machine)
        advance(*player, *effect);
    if (player)
        player->used_at = millis();
    if (!player || !player->machine) {
        SEGMENT.fill(BLACK);
        return;
    }
    const uint8_t *sample = player->samples;
    for (int y = 0; y < player->height; y++) {
        for (int x = 0; x < player->width; x++, sample += 3) {
            const uint32_t colour = RGBW32(sample[0], sample[1], sample[2], 0);
            if (flat)
                SEGMENT.setPixelColorXY(x, y, colour);
            else
                SEGMENT.setPixelColor(x, colour);
        }
    }
}

// WLED does not say when a segment stops playing an effect.
void release_idle_players() {
    for (Player **link = &players; *link;) {
        Player *player = *link;
        if (uint32_t(millis()) - player->used_at <= IDLE_MS) {
            link = &player->next;
            continue;
        }
        *link = player->next;
        unload(*player);
        d_free(player);
    }
}

class VoltaUsermod : public Usermod {
    uint8_t uploads = 0; // WLED's `cacheInvalidate` at the last scan. WLED changes it after each upload.

  public:
    // Every effect is added now, hidden, because adding one later could move a list that the web server is reading.
    void setup() override {
        for (Effect &effect : effects) {
            strcpy(effect.description, HIDDEN);
            effect.mode = strip.addEffect(255, &draw, effect.description);
        }
        read_order();
        uploads = cacheInvalidate;
        scan();
    }

    void loop() override {
        release_idle_players();
        if (uploads == cacheInvalidate)
            return;
        uploads = cacheInvalidate;
        scan();
    }

    // "volta" is for voltac, and "u" is shown on WLED's Info page.
    void addToJsonInfo(JsonObject &root) override {
        JsonObject limits = root.createNestedObject("volta");
        limits["memory"] = VOLTA_MEMORY;
        limits["image"] = VOLTA_IMAGE_BYTES;
        limits["budget"] = VOLTA_BUDGET;
        limits["families"] = int(VVM_FAMILIES);
        JsonObject shown = root["u"];
        if (shown.isNull())
            shown = root.createNestedObject("u");
        for (const Effect &effect : effects) {
            const char *fault = effect.fault;
            if (effect.found && fault)
                shown.createNestedArray(effect.name).add(fault);
        }
    }
};

VoltaUsermod volta;

} // namespace

REGISTER_USERMOD(volta);
