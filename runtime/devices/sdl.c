#include "runtime/devices/sdl.h"

#include "runtime/os/library.h"

#define AS_SYMBOL(name) {"SDL_" #name, offsetof(sdl_calls, name)},

bool sdl_start(sdl_calls *sdl, uint32_t subsystem, failure *error) {
    static const library_symbol symbols[] = {SDL_CALLS(AS_SYMBOL){0}};
    const char *lacking = library_bind((const char *const[]){"libSDL2-2.0.so.0", NULL}, symbols, sdl);
    if (lacking)
        return failure_set(error, FAILURE_UNAVAILABLE, "cannot load %s: on Debian or Ubuntu, install libsdl2-2.0-0",
                           lacking);
    sdl->SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return !sdl->InitSubSystem(subsystem) || failure_set(error, FAILURE_UNAVAILABLE, "%s", sdl->GetError());
}
