// SDL2, which is loaded when a window or a sound device is first wanted.
#pragma once

#include "ir/base/failure.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

// clang-format off
#define SDL_CALLS(X)                                                                                            \
    X(InitSubSystem) X(QuitSubSystem) X(SetHint) X(GetError) X(GetCurrentVideoDriver)                           \
    X(GetNumVideoDisplays) X(CreateWindow) X(DestroyWindow) X(SetWindowFullscreen) X(GetWindowFlags)            \
    X(ShowCursor) X(WaitEvent) X(PollEvent) X(PushEvent) X(GetWindowSize)                                       \
    X(CreateRenderer) X(DestroyRenderer) X(GetRendererOutputSize) X(SetRenderDrawColor) X(RenderClear)          \
    X(RenderCopy) X(RenderPresent) X(CreateTexture) X(DestroyTexture) X(UpdateTexture) X(SetTextureBlendMode)   \
    X(GetNumAudioDevices) X(GetAudioDeviceName) X(OpenAudioDevice) X(CloseAudioDevice) X(PauseAudioDevice)      \
    X(GetAudioDeviceStatus) X(DequeueAudio) X(TLSCleanup)
// clang-format on

#define SDL_AS_POINTER(name) __typeof__(SDL_##name) *name;
typedef struct {
    SDL_CALLS(SDL_AS_POINTER)
} sdl_calls;

// Loads the library and starts one of its subsystems, which the caller must quit.
bool sdl_start(sdl_calls *sdl, uint32_t subsystem, failure *error);
