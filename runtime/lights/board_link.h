// Carries requests to a board's player over a serial port, and brings its replies back. A request that gets no reply is
// sent again. Each function that returns false has filled in `error`.
#pragma once

#include "ir/base/failure.h"
#include "vm/player/protocol.h"

// Set `path` and `baud`, and `port` to -1.
typedef struct {
    const char *path;
    unsigned baud;
    int port;
    failure error;
    vvm_refusal refusal;  // Of the last request.
    unsigned read_buffer; // The most bytes that may be sent at once. It is 0 until the board has said.
    uint16_t number;      // Of the last request.
    vvm_message request, reply;
    uint8_t request_bytes[VVM_REQUEST_BYTES], reply_bytes[VVM_REPLY_BYTES];
} board_link;

// Opens the port if it is not open, and waits until no other voltac is using it.
bool board_link_claim(board_link *link);
void board_link_release(board_link *link);
void board_link_close(board_link *link);

// Starts a request, for the caller to put its fields in.
vvm_message *board_link_request(board_link *link, vvm_message_kind kind);
// Sends it, and leaves the reply's fields ready to read. `what` says what was asked, as in "take 'fire'".
bool board_link_ask(board_link *link, const char *what);
// Whether the reply had all the fields that were read.
bool board_link_check_reply(board_link *link);
// A text of the reply's, with anything that a terminal might act on replaced.
const char *board_link_text(board_link *link, arena *memory);
