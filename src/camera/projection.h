// The one owner of projection and of the depth convention.
//
// Depth is reversed: 1 at the near plane, falling with distance, and 0 where nothing is. In perspective it is
// near / distance, less what makes it 0 at the camera's far plane if there is one. In an orthographic view it falls
// linearly across the scene. So whatever clips at depths of 0 and 1 keeps to both planes.
#ifndef TESS_CAMERA_PROJECTION_H
#define TESS_CAMERA_PROJECTION_H

#include "base/error.h"
#include "base/maths.h"
#include "base/shader_types.h"

#include <tessera/camera.h>

// A picture that frames something is this much larger than it.
#define TESS_FRAMING_MARGIN 1.12f

typedef struct tess_projection {
    tess_vec3 eye;
    tess_vec3 right, up, forward; // Unit vectors.
    bool orthographic;
    float half_width, half_height; // Of the picture: in world units, or in perspective at a distance of 1.
    float near_plane;              // Distance at which depth is 1.
    float far_plane;               // Distance beyond which nothing of the scene shows.
    float far_clip;                // The camera's own far plane, or 0.
    tess_vec2 jitter;              // How far the picture is moved, in units of its half size.
    tess_up_axis up_axis;
} tess_projection;

// Checks the camera and fills in its defaults. `bounds` contains the scene.
tess_status tess_projection_from_camera(const tess_camera *camera, float aspect, tess_box bounds,
                                        tess_projection *projection, tess_error *error);

// Takes points that are relative to `origin` to clip space.
tess_mat4 tess_projection_matrix(const tess_projection *projection, tess_vec3 origin);

// All but the times and the frame's index. `previous` has no jitter.
tess_view_camera tess_projection_describe(const tess_projection *projection, const tess_projection *previous,
                                          tess_uvec2 size);

// The least and the greatest distance along the view axis within a box.
tess_vec2 tess_projection_distances(const tess_projection *projection, tess_box box);

// A camera that backs away from its target until every point that it is shown is in the picture.
typedef struct tess_framing {
    tess_camera camera;
    tess_projection axes;
    float distance;
} tess_framing;

// It aims at the centre of `bounds`.
tess_framing tess_framing_begin(tess_camera camera, tess_box bounds, float aspect);
void tess_framing_keep(tess_framing *state, tess_vec3 point);
void tess_framing_keep_box(tess_framing *state, tess_box box);
tess_camera tess_framing_end(tess_framing state);

// `forward` has unit length.
tess_vec3 tess_camera_default_up(tess_vec3 forward, tess_up_axis axis);

// From the axes in which Y is up to those in which `up` is, and back.
static inline tess_vec3 tess_from_upright(tess_up_axis up, tess_vec3 direction) {
    return tess_direction_from_scene(&(tess_space){.up = up}, direction);
}

static inline tess_vec3 tess_to_upright(tess_up_axis up, tess_vec3 direction) {
    return tess_direction_to_scene(&(tess_space){.up = up}, direction);
}

// The direction about which a camera orbits, of unit length.
tess_vec3 tess_camera_pole(const tess_camera *camera);

// Whether the host has left it to the library to say where the camera stands.
static inline bool tess_camera_is_unplaced(const tess_camera *camera) {
    return tess_vec3_equal(camera->eye, (tess_vec3){0}) && tess_vec3_equal(camera->target, (tess_vec3){0});
}

#endif
