#include "tools/voltac/boards.h"

#include "runtime/os/signals.h"

#include <string.h>

static void close_link(void *link) { board_link_close(link); }

cli_board *boards_open(cli_session *session) {
    arena *memory = &session->ws.memory;
    cli_board *board = ARENA_NEW(memory, cli_board, 1);
    board->session = session;
    board->link = (board_link){session->request.typed[FLAG_TO], session->request.baud, .port = -1};
    board->scratch = arena_scratch(memory);
    arena_own(memory, &board->link, close_link);
    return board;
}

bool boards_check(cli_board *board, bool succeeded) {
    const failure *error = &board->link.error;
    if (succeeded || signals_interrupted())
        return succeeded;
    if (error->kind == FAILURE_REFUSED)
        SESSION_ERROR(&board->session->ws, "refused", "%s", error->message);
    else
        SESSION_ERROR(&board->session->ws, "unavailable", "%s", error->message);
    session_report(board->session, &board->session->ws, NULL);
    return false;
}

bool boards_greet(cli_board *board) {
    board_link *link = &board->link;
    arena_release(board->scratch);
    return boards_check(board, board_link_claim(link) && board_greet(link, board->scratch, &board->facts) &&
                                   board_set_time(link));
}

bool boards_list(cli_board *board, board_effects *out) {
    *out = (board_effects){0};
    return boards_check(board, board_greet(&board->link, board->scratch, &board->facts) &&
                                   board_list_effects(&board->link, board->scratch, board->facts.effect_count, out));
}

board_effect *boards_find(const board_effects *effects, const char *name) {
    VEC_EACH (effect, *effects)
        if (!strcmp(effect->name, name))
            return effect;
    return NULL;
}

// An effect that is given its first turn gets the usual fade too.
bool boards_apply_timing(cli_board *board, board_effect *effect) {
    const cli_request *request = &board->session->request;
    if (!request->typed[FLAG_EVERY] && !request->typed[FLAG_FADE])
        return true;
    if (request->typed[FLAG_FADE] || !effect->seconds)
        effect->fade = request->live.fade;
    if (request->typed[FLAG_EVERY])
        effect->seconds = request->live.every;
    return boards_check(board, board_schedule(&board->link, effect));
}

bool boards_finish(cli_board *board) {
    const cli_request *request = &board->session->request;
    return boards_check(
        board, (!request->typed[FLAG_BRIGHTNESS] || board_set_brightness(&board->link, request->live.brightness)) &&
                   board_save(&board->link));
}
