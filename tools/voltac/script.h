// Replays a file of ticks, edits, seeks and expectations, as fast as it can. docs/live.md lists its commands.
#pragma once

#include "runtime/live/player.h"

typedef struct live_script live_script;

// Both run inside a guard on the workspace, where they report mistakes and expectations that do not hold.
live_script *script_read(workspace *ws, const char *path);
void script_run(const live_script *script, live_player *player);
// Tells the writer of the programs that the script loads, and returns the pictures that it saves.
files_names script_list_files(const live_script *script, file_writer *writer);
