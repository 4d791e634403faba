// SDL, loaded only when a window is wanted, so that the other commands need no display's libraries.
#ifndef VIEWER_SDL_H
#define VIEWER_SDL_H

#include <SDL3/SDL.h>

#define SDL_CALLS(X)         \
    X(CreateWindow)          \
    X(DestroyWindow)         \
    X(GetCurrentVideoDriver) \
    X(GetError)              \
    X(GetKeyboardState)      \
    X(GetNumberProperty)     \
    X(GetPathInfo)           \
    X(GetPointerProperty)    \
    X(GetWindowDisplayScale) \
    X(GetWindowPixelDensity) \
    X(GetWindowProperties)   \
    X(GetWindowSizeInPixels) \
    X(Init)                  \
    X(Metal_CreateView)      \
    X(Metal_DestroyView)     \
    X(Metal_GetLayer)        \
    X(PumpEvents)            \
    X(Quit)                  \
    X(SetAppMetadata)        \
    X(SetClipboardText)      \
    X(SetHint)               \
    X(SetWindowPosition)     \
    X(SetWindowSize)         \
    X(SetWindowTitle)        \
    X(ShowWindow)            \
    X(SyncWindow)            \
    X(WaitEventTimeout)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define SDL_CALL_MEMBER(name) __typeof__(SDL_##name) *name;

typedef struct sdl_calls {
    SDL_CALLS(SDL_CALL_MEMBER)
} sdl_calls;

// Filled in by sdl_load.
extern sdl_calls sdl;

bool sdl_load(void);

#endif
