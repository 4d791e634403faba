/// Finished pictures, for a host that can wait for them.
#ifndef TESSERA_STILL_H
#define TESSERA_STILL_H

#include <tessera/camera_path.h>
#include <tessera/view.h>

/// As tess_camera_frame, for all that the scene holds. Where that is only actors, it comes as close as their vertices
/// allow, and stands a little farther back if one plays a clip. A clip that travels is in view all the way.
TESS_API tess_camera tess_scene_frame(const tess_scene *scene, tess_camera camera, float aspect);

/// The same, but so far back that it all stays in the picture throughout tess_camera_turn.
TESS_API tess_camera tess_scene_frame_turn(const tess_scene *scene, tess_camera camera, float aspect);

/// As tess_camera_path_at, with the scene's origin and its up axis.
TESS_API tess_camera tess_scene_camera_on_path(const tess_scene *scene, const tess_camera_path *path, double seconds);

/// Resets the view, and draws until the picture can get no better: its pages are there, its lists are long enough, and
/// anti-aliasing has converged. Should that take over 256 frames, it stops, and tess_view_settled is false.
///
/// A NULL `frame` is tess_frame_defaults. A camera whose eye and target are both zero is placed by tess_scene_frame.
/// Draw any insets first. Native only.
TESS_API tess_status tess_view_render_still(tess_view *view, tess_scene *scene, const tess_frame_desc *frame,
                                            tess_error *error);

/// Reads the depth and the ids of the view's last frame as a batch has them: at the full size, at pixel centres, and
/// through what is less than half opaque. Where need be they are drawn anew from `scene`, and the view is left as it
/// is: so call this before the scene is edited again. Either array may be NULL. Native only.
TESS_API tess_status tess_view_read_exact(tess_view *view, tess_scene *scene, float *depth, uint32_t *ids,
                                          tess_error *error);

#endif
