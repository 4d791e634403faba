/// What a pixel of a view's last frame shows.
#ifndef TESSERA_PICK_H
#define TESSERA_PICK_H

#include <tessera/view.h>

#define TESS_PICKS_IN_FLIGHT 8

/// The nearest surface, blended ones included. All but `x` and `y` is zero where there is none.
typedef struct tess_pick {
    uint32_t x, y; ///< The pixel that was asked for.
    bool hit;
    uint32_t id; ///< As TESS_OUTPUT_IDS has it.

    /// Zeroed unless it is an instance's surface. The handle is the one it had in that frame, and so is stale if the
    /// instance has been removed since.
    tess_instance instance;

    tess_vec3 position; ///< Where the frame sampled the surface, within a scene's pixel of that asked for.
    tess_vec3 normal;   ///< Of the side that shows, without its material's maps.
} tess_pick;

/// Receives a result that is valid until it returns, or NULL and the reason.
typedef void (*tess_pick_callback)(void *user, const tess_pick *pick, const tess_error *error);

/// Call it straight after tess_view_render: once the scene has been edited it is TESS_ERROR_NOT_READY. Unless it fails,
/// `callback` runs once, from a later poll or wait, whatever becomes of the scene and the view in between.
TESS_API tess_status tess_view_request_pick(tess_view *view, const tess_scene *scene, uint32_t x, uint32_t y,
                                            tess_pick_callback callback, void *user, tess_error *error);

/// The same, but waits. Native only.
TESS_API tess_status tess_view_pick(tess_view *view, const tess_scene *scene, uint32_t x, uint32_t y, tess_pick *pick,
                                    tess_error *error);

#endif
