// A pseudo-terminal, which stands for a board's serial port.
#pragma once

#include <criterion/criterion.h>
#include <pty.h>
#include <unistd.h>

// Makes `link` lead to the host's end, and returns the board's. The host's end stays open, so the line never hangs up.
static inline int terminal_open(const char *link) {
    int board_end, host_end;
    cr_assert(!openpty(&board_end, &host_end, NULL, NULL, NULL));
    cr_assert(!symlink(ttyname(host_end), link));
    return board_end;
}
