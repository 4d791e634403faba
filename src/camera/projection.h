// The one owner of projection and of the depth convention.
//
// Depth is reversed: 1 at the near plane, falling with distance, and 0 where nothing is. In perspective it is
// near / distance, less what makes it 0 at the camera's far plane if there is one. In an orthographic view it falls
// linearly across the scene. So whatever clips at depths of 0 and 1 keeps to both planes.
//
// A camera with a lens is a pinhole camera whose samples lie on no regular grid. Its projection is that of a pinhole
// picture which holds them all, so whatever only needs a frustum and depth need not know of the lens.
#ifndef TESS_CAMERA_PROJECTION_H
#define TESS_CAMERA_PROJECTION_H

#include "base/error.h"
#include "base/maths.h"
#include "base/shader_types.h"
#include "camera/lens.h"

#include <tessera/camera.h>

// A picture that frames something is this much larger than it.
#define TESS_FRAMING_MARGIN 1.12f

typedef struct tess_projection {
    tess_vec3 eye;
    tess_vec3 right, up, forward; // Unit vectors.
    bool orthographic;
    float half_width, half_height; // Of the picture: in world units, or in perspective at a distance of 1.
    tess_vec2 shift;               // Where the view axis meets the picture, in units of its half size.
    float near_plane;              // Distance at which depth is 1.
    float far_plane;               // Distance beyond which nothing of the scene shows.
    float far_clip;                // The camera's own far plane, or 0.
    tess_vec2 jitter;              // How far the picture is moved, in units of its half size.
    tess_up_axis up_axis;
    tess_lens_fit lens; // Zeroed without one.
    tess_camera source;
} tess_projection;

static inline bool tess_projection_has_lens(const tess_projection *projection) {
    return projection->lens.limit > 0.0f;
}

// Where the view axis lies in clip space. A lens has its shift and its jitter in its rays instead.
static inline tess_vec2 tess_projection_clip_shift(const tess_projection *projection) {
    const tess_vec2 jitter = tess_projection_has_lens(projection) ? (tess_vec2){0} : projection->jitter;
    return (tess_vec2){projection->shift.x + jitter.x, projection->shift.y + jitter.y};
}

static inline tess_lens_record tess_projection_lens(const tess_projection *projection) {
    return tess_lens_describe(&projection->source.lens, &projection->lens);
}

// Checks the camera and fills in its defaults. `bounds` contains the scene.
tess_status tess_projection_from_camera(const tess_camera *camera, float aspect, tess_box bounds,
                                        tess_projection *projection, tess_error *error);

// The same, but quicker if either of `others`, which may be NULL, has the same lens and intrinsics.
tess_status tess_projection_like(const tess_camera *camera, float aspect, tess_box bounds,
                                 const tess_projection *const others[2], tess_projection *projection,
                                 tess_error *error);

// The half size of the smallest pinhole picture that is centred on the view axis and holds this one.
static inline tess_vec2 tess_projection_extent(const tess_projection *projection) {
    return (tess_vec2){projection->half_width * (1.0f + fabsf(projection->shift.x)),
                       projection->half_height * (1.0f + fabsf(projection->shift.y))};
}

// A length looks at most `pixels_per_unit` times itself, in pixels, over the greater of its distance along the view
// axis and `corner_cosine` times its distance from the eye.
typedef struct tess_detail_scale {
    float pixels_per_unit, corner_cosine;
} tess_detail_scale;

tess_detail_scale tess_projection_detail_scale(const tess_projection *projection, tess_uvec2 size);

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

// It looks the same way, however far from the origin it ends up.
tess_camera tess_camera_moved(tess_camera camera, const double offset[3]);

// It turns and moves with the transform, but is not scaled, sheared or mirrored.
tess_camera tess_camera_carry(tess_camera camera, const tess_mat4 *transform);

// For a target at `distance`. `far_plane` may be zero.
float tess_default_near_plane(float distance, float far_plane);

// Sets the projection's three axes. `right` and `up` are zero if the camera's own up lies along `forward`.
void tess_camera_orient(const tess_camera *camera, tess_vec3 forward, tess_projection *projection);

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
