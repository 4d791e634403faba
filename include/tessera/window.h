/// Showing frames in a window that the host has opened, with SDL, GLFW or the system's own calls. Native only.
#ifndef TESSERA_WINDOW_H
#define TESSERA_WINDOW_H

#include <tessera/view.h>

typedef struct tess_window tess_window;

typedef enum tess_window_system {
    TESS_WINDOW_XLIB,    ///< `display` is the Display *, and `number` the Window.
    TESS_WINDOW_WAYLAND, ///< `display` is the wl_display *, and `handle` the wl_surface *.
    TESS_WINDOW_WIN32,   ///< `display` is the HINSTANCE, and `handle` the HWND.
    TESS_WINDOW_METAL    ///< `handle` is the CAMetalLayer *.
} tess_window_system;

typedef struct tess_window_desc {
    tess_window_system system;
    void *display;
    void *handle;
    uint64_t number;
} tess_window_desc;

/// The renderer must have opened its own device; a host with its own has tess_view_copy_to_texture. It is
/// TESS_ERROR_UNSUPPORTED if the adapter cannot show pictures in that window.
TESS_API tess_status tess_window_create(tess_renderer *renderer, const tess_window_desc *desc, tess_window **window,
                                        tess_error *error);

/// Call it before the host's window and the renderer go. Accepts NULL.
TESS_API void tess_window_destroy(tess_window *window);

/// Shows the view's last frame at the display's next refresh. The view should have the window's size in pixels.
/// TESS_ERROR_NOT_READY means that the window is hidden or changing its size: try again with a later frame.
TESS_API tess_status tess_window_present(tess_window *window, tess_view *view, tess_error *error);

#endif
