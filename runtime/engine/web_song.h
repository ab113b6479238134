// Plays a song ahead of time for a web page, and records its sound and what each tick hears of it.
#pragma once

#include "api/program.h"

// Runs inside a guard on the program's workspace. Returns false after reporting an error there.
bool web_record_song(compiled_program *program, web_song *out);
