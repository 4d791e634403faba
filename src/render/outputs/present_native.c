// Putting a frame into a window.
#include "gpu/window_native.h"
#include "render/view.h"

#include <tessera/webgpu.h>

#ifndef __EMSCRIPTEN__

tess_status tess_window_present(tess_window *window, tess_view *view, tess_error *error) {
    if (window->renderer != view->renderer) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the window and the view belong to different renderers");
    }
    if (view->repeats == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has no frame to show; render one first");
    }
    WGPUTexture texture = NULL;
    TESS_TRY(tess_window_acquire(window, view->desc.width, view->desc.height, &texture, error));
    const tess_status status = tess_view_copy_to_texture(view, texture, error);
    tess_window_finish(window, texture);
    return status;
}

#endif
