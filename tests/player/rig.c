#include "tests/player/rig.h"

#include <stdlib.h>
#include <string.h>

enum { ERASED = 0xFF };

static uint32_t read_clock(void *user) { return ((test_rig *)user)->clock; }

static void show(void *user, const uint8_t *samples, size_t count) {
    test_rig *rig = user;
    memcpy(rig->shown, samples, count < sizeof rig->shown ? count : sizeof rig->shown);
    rig->frames++;
}

// What does not fit is lost, as on a real line.
void rig_put(void *line, const uint8_t *bytes, size_t count) {
    rig_line *to = line;
    if (to->at == to->length)
        to->at = to->length = 0;
    for (; count && to->length < sizeof to->bytes; count--)
        to->bytes[to->length++] = *bytes++;
}

static size_t take(rig_line *from, uint8_t *bytes, size_t room) {
    size_t count = 0;
    while (count < room && from->at < from->length)
        bytes[count++] = from->bytes[from->at++];
    return count;
}

static size_t read_host(void *user, uint8_t *bytes, size_t room) {
    return take(&((test_rig *)user)->from_host, bytes, room);
}
static size_t read_leader(void *user, uint8_t *bytes, size_t room) {
    return take(&((test_rig *)user)->from_leader, bytes, room);
}
static void write_host(void *user, const uint8_t *bytes, size_t count) {
    rig_put(&((test_rig *)user)->to_host, bytes, count);
}

static void write_followers(void *user, const uint8_t *bytes, size_t count) {
    const test_rig *rig = user;
    if (rig->follower)
        rig_put(&rig->follower->from_leader, bytes, count);
}

static bool load(void *user, unsigned block, void *bytes, size_t count) {
    if (block >= ((test_rig *)user)->board.blocks || count > VVM_BLOCK_BYTES)
        abort();
    memcpy(bytes, ((test_rig *)user)->flash[block], count);
    return true;
}

// An erasure that is cut short leaves some bits set, and a byte that is cut short has only some of its bits.
static bool store(void *user, unsigned block, const void *bytes, size_t count) {
    test_rig *rig = user;
    if (block >= ((test_rig *)user)->board.blocks || count > VVM_BLOCK_BYTES)
        abort();
    rig->stores++;
    if (rig->is_worn || !rig->power)
        return rig->is_worn;
    rig->power -= rig->power > 0;
    for (size_t i = 0; i < VVM_BLOCK_BYTES; i++)
        rig->flash[block][i] |= rig->power ? ERASED : (uint8_t)(i % 64 == 63);
    for (size_t i = 0; i < count && rig->power; i++) {
        rig->power -= rig->power > 0;
        rig->flash[block][i] = ((const uint8_t *)bytes)[i] | (rig->power ? 0 : 0x10);
    }
    return rig->power;
}

static double burn(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    test_rig *rig = user;
    rig->clock += arguments[0] > 0 && arguments[0] < 1e9 ? (uint32_t)arguments[0] : 0;
    if (rig->player)
        vvm_player_watch(rig->player);
    return 1;
}

void rig_open(test_rig *rig) {
    memset(rig, 0, offsetof(test_rig, memory));
    rig->burn = (vvm_extern){"burn", burn, rig};
    rig->board = (vvm_board){
        .name = "rig",
        .user = rig,
        .layer = {.width = 4, .height = 2, .depth = 1, .channels = 3, .order = {VVM_RED, VVM_GREEN, VVM_BLUE}},
        .wire = vvm_plain_wire(1),
        .microseconds = read_clock,
        .show = show,
        .read = read_host,
        .write = write_host,
        .read_buffer_bytes = 256,
        .load = load,
        .store = store,
        .blocks = RIG_BLOCKS,
        .write_followers = write_followers,
        .read_leader = read_leader,
        .externs = &rig->burn,
        .extern_count = 1,
        .budget = 1e7};
    rig->board.wire.dither = VVM_DITHER_NONE;
    rig->clock = UINT32_MAX - 500000; // So that every test sees it wrap.
    memset(rig->flash, ERASED, sizeof rig->flash);
    rig_restart(rig);
}

void rig_restart(test_rig *rig) {
    rig->power = -1;
    rig->from_host.length = rig->from_host.at = 0;
    rig->player = NULL;
    rig->player = vvm_player_start(&rig->board, rig->memory, sizeof rig->memory);
    if (!rig->player)
        abort();
    vvm_player_run(rig->player);
}

void rig_run(test_rig *rig, double seconds) {
    for (long left = (long)(1000 * seconds + 0.5); left; left--) {
        for (test_rig *each = rig; each; each = each->follower) {
            each->clock += 1000;
            vvm_player_run(each->player);
        }
    }
}

vvm_message *rig_request(test_rig *rig, vvm_message_kind kind) {
    rig->request = (vvm_message){.bytes = rig->request_bytes, .room = sizeof rig->request_bytes};
    vvm_message_start(&rig->request, kind, ++rig->number);
    return &rig->request;
}

int rig_ask(test_rig *rig) {
    rig->to_host.at = rig->to_host.length = 0;
    vvm_message_send(&rig->request, rig_put, &rig->from_host);
    while (rig->from_host.at < rig->from_host.length)
        vvm_player_run(rig->player);
    rig->reply = (vvm_message){.bytes = rig->reply_bytes, .room = sizeof rig->reply_bytes};
    for (uint8_t byte; take(&rig->to_host, &byte, 1);)
        if (vvm_message_receive(&rig->reply, byte))
            return (int)vvm_message_get(&rig->reply, 1);
    return -1;
}

int rig_ask_about(test_rig *rig, const char *name) {
    vvm_message_put_text(&rig->request, name);
    return rig_ask(rig);
}

int rig_upload(test_rig *rig, const char *name, const void *image, size_t bytes, unsigned flags) {
    vvm_message_put(rig_request(rig, VVM_ASK_BEGIN), bytes, 4);
    int refusal = rig_ask_about(rig, name);
    for (size_t sent = 0; sent < bytes && !refusal; refusal = rig_ask(rig)) {
        vvm_message *request = rig_request(rig, VVM_ASK_DATA);
        vvm_message_put(request, sent, 4);
        while (sent < bytes && request->length < request->room)
            vvm_message_put(request, ((const uint8_t *)image)[sent++], 1);
    }
    if (refusal)
        return refusal;
    vvm_message_put(rig_request(rig, VVM_ASK_END), flags, 1);
    return rig_ask(rig);
}
