// What play and stream share with the export of a sequence, which runs the same player.
#pragma once

#include "runtime/live/player.h"
#include "tools/voltac/session.h"

// The player that the command line asks for. It reads a program that is on standard input, and reports a failure.
player_options play_describe(cli_session *session);
