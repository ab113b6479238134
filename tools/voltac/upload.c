// voltac upload: compiles effects for a board and sends them, once or at each save.
#include "runtime/os/file_watch.h"
#include "runtime/os/files.h"
#include "runtime/os/signals.h"
#include "tools/voltac/boards.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/parcels.h"
#include "tools/voltac/upload_wled.h"
#include "vm/image.h"

#include <string.h>

#define GREETING_PAUSE 1.0  // Seconds. A board's list stands still for three after each request.
#define STEADY_SECONDS 0.02 // An editor empties a file or moves it aside just before it writes it.

typedef struct {
    cli_session *session;
    cli_board *board; // NULL for WLED.
    arena *round;     // For one look at the files.
    // By place on the command line: the checksum of the image that was last sent.
    uint32_t sent[VVM_MOST_EFFECTS];
    bool has_sent[VVM_MOST_EFFECTS];
    failure *error; // Why the last round failed at the board, if it did.
} uploader;

static void report_sent(uploader *u, const parcel *each, double frame_seconds) {
    text out = {.memory = u->round};
    text_printf(&out, "sent %s (%zu bytes)", each->effect.name, each->effect.bytes);
    if (frame_seconds >= 0)
        text_printf(&out, "; the board draws a frame in %.1f ms", 1e3 * frame_seconds);
    text_put(&out, "\n");
    session_say(u->session, &out);
    session_append(u->session, "uploaded",
                   json_pack("{ss sI so?}", "name", session_utf8(u->round, each->effect.name), "bytes",
                             (json_int_t)each->effect.bytes, "frameMs",
                             frame_seconds >= 0 ? json_real(1e3 * frame_seconds) : NULL));
}

static bool send_to_player(uploader *u, const parcel *each, bool is_fresh) {
    board_link *link = &u->board->link;
    double frame_seconds;
    bool done = board_upload(link, each->effect.name, each->image, each->effect.bytes,
                             each->flags | (is_fresh ? VVM_UPLOAD_FRESH : 0U), &frame_seconds);
    VEC_EACH (control, each->controls)
        done = done && board_set(link, each->effect.name, control->name, control->values, ir_type_width(control->type));
    if (done)
        report_sent(u, each, frame_seconds);
    return boards_check(u->board, done);
}

// The playlist's effects come first. The board's others stay stored, but lose their turns.
static bool arrange_playlist(uploader *u, const parcel_set *set) {
    board_link *link = &u->board->link;
    board_effects stored;
    bool done = true;
    for (uint32_t i = 0; i < set->all.count; i++) {
        const board_effect *effect = &set->all.items[i].effect;
        done = done && board_schedule(link, effect) && board_move(link, effect->name, i);
    }
    if (!boards_check(u->board, done) || !boards_list(u->board, &stored))
        return false;
    for (uint32_t i = set->all.count; i < stored.count; i++)
        done = done && board_schedule(link, &(board_effect){.name = stored.items[i].name});
    return boards_check(u->board, done && board_play_list(link, true));
}

static bool time_effects(uploader *u, const parcel_set *set) {
    const cli_request *request = &u->session->request;
    board_effects stored = {0};
    bool done = !(request->typed[FLAG_EVERY] || request->typed[FLAG_FADE]) || boards_list(u->board, &stored);
    VEC_EACH (each, set->all) {
        board_effect *effect = boards_find(&stored, each->effect.name);
        done = done && (!effect || boards_apply_timing(u->board, effect));
    }
    return done;
}

static bool send_to_wled(uploader *u, const parcel *each) {
    const bool done = upload_wled_send(u->session, each, u->error);
    if (done)
        report_sent(u, each, -1);
    return done;
}

// An effect that has not changed since it was last sent is left alone.
static bool send_all(uploader *u, const parcel_set *set) {
    for (uint32_t i = 0; i < set->all.count; i++) {
        const parcel *each = &set->all.items[i];
        const uint32_t checksum = ((const vvm_header *)each->image)->checksum;
        if (!set->is_playlist && u->has_sent[i] && u->sent[i] == checksum)
            continue;
        u->has_sent[i] = u->board ? send_to_player(u, each, set->is_playlist) : send_to_wled(u, each);
        u->sent[i] = checksum;
        if (!u->has_sent[i])
            return false;
    }
    return !u->board ||
           ((set->is_playlist ? arrange_playlist(u, set) : time_effects(u, set)) && boards_finish(u->board));
}

// Nothing is sent unless everything compiles.
static void upload_once(uploader *u) {
    arena_release(u->round);
    u->session->noted = (noted_files){.memory = u->round};
    parcel_set set = {.memory = u->round};
    u->error->kind = FAILURE_NONE;
    if (!parcels_gather(u->session, &set))
        return;
    if (u->board ? boards_greet(u->board) && parcels_compile(u->session, &set, &u->board->facts)
                 : upload_wled_compile(u->session, &set, u->error))
        send_all(u, &set);
    if (u->board)
        board_link_release(&u->board->link);
}

// 0 if every file is as it was read.
static uint64_t sum_of_changes(const noted_files *noted) {
    uint64_t sum = 0;
    VEC_EACH (file, noted->files)
        sum += files_stamp(file->path) - file->stamp;
    return sum;
}

// This keeps the board's list still. Returns whether the board answered.
static bool greet_quietly(uploader *u) {
    cli_board *board = u->board;
    if (!board)
        return false;
    arena_release(board->scratch);
    const bool answered = board_link_claim(&board->link) && board_greet(&board->link, board->scratch, &board->facts);
    board_link_release(&board->link);
    return answered;
}

// Returns after a save, after a board that was missing has come, or after Ctrl-C.
static void await_change(uploader *u, file_watch *watcher) {
    const noted_files *noted = &u->session->noted;
    const bool is_unreached = u->error->kind == FAILURE_UNAVAILABLE;
    file_watch_clear(watcher);
    VEC_EACH (file, noted->files)
        file_watch_add(watcher, file->path);
    for (double greeting_due = clock_seconds() + GREETING_PAUSE; !signals_interrupted();) {
        const uint64_t changes = sum_of_changes(noted);
        if (changes) {
            clock_sleep(STEADY_SECONDS);
            if (sum_of_changes(noted) == changes)
                return;
            continue;
        }
        file_watch_wait(watcher, GREETING_PAUSE / 4);
        if (clock_seconds() < greeting_due)
            continue;
        if (greet_quietly(u) && is_unreached)
            return;
        greeting_due = clock_seconds() + GREETING_PAUSE;
    }
}

static void close_watcher(void *watcher) { file_watch_close(watcher); }

static void upload_at_each_save(uploader *u) {
    workspace *ws = &u->session->ws;
    file_watch *watcher = arena_own(&ws->memory, file_watch_open(), close_watcher);
    if (!watcher) {
        SESSION_ERROR(ws, "unavailable", "the system cannot watch any more files");
        return;
    }
    signals_catch_interrupt();
    while (!signals_interrupted() && !u->session->stdout_failed) {
        ws->error_count = 0;
        upload_once(u);
        await_change(u, watcher);
    }
    u->session->status = STATUS_DONE;
}

void command_upload(cli_session *session) {
    failure wled_error = {0};
    uploader u = {.session = session, .round = arena_scratch(&session->ws.memory)};
    u.board = session->request.live.targets.count ? NULL : boards_open(session);
    u.error = u.board ? &u.board->link.error : &wled_error;
    if (session->request.typed[FLAG_WATCH])
        upload_at_each_save(&u);
    else
        upload_once(&u);
    session->noted = (noted_files){0};
}
