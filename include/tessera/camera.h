/// Cameras, and the poses that tools need. docs/cameras.md has the conventions.
#ifndef TESSERA_CAMERA_H
#define TESSERA_CAMERA_H

#include <tessera/space.h>

#define TESS_DEFAULT_FOV_DEGREES 45.0f
#define TESS_LENS_COEFFICIENTS 8
#define TESS_WIDEST_LENS_DEGREES 89.5 ///< From the view axis.

/// The axes of a camera's own space. Both have x to the right.
typedef enum tess_camera_axes {
    TESS_AXES_OPENGL, ///< y is up, and it looks along -z, as in glTF, Blender, MuJoCo and NeRF.
    TESS_AXES_OPENCV  ///< y is down, and it looks along +z, as in COLMAP, Open3D and ROS's optical frames.
} tess_camera_axes;

/// A calibration, in pixels that count right and down from the picture's corner. The first one's centre is at 0.5, 0.5,
/// so add 0.5 to the cx and cy of OpenCV and ROS.
typedef struct tess_intrinsics {
    float fx, fy, cx, cy;

    /// Of the calibrated picture. One of another size shows it scaled, and one of another shape sees more on two sides.
    uint32_t width, height;
} tess_intrinsics;

typedef enum tess_lens_model {
    TESS_LENS_PINHOLE,
    TESS_LENS_OPENCV, ///< k1, k2, p1, p2, k3, k4, k5, k6: ROS's plumb_bob and rational_polynomial.
    TESS_LENS_FISHEYE ///< k1, k2, k3, k4 of cv::fisheye: ROS's equidistant.
} tess_lens_model;

/// Each pixel is drawn along its own ray. Those that have none show nothing: beyond where the polynomial folds back,
/// and beyond TESS_WIDEST_LENS_DEGREES.
typedef struct tess_lens {
    tess_lens_model model;
    float coefficients[TESS_LENS_COEFFICIENTS]; ///< In OpenCV's order, and zero after the model's last.
} tess_lens;

/// Its planes are distances along the view axis. What they cut away still casts shadows.
typedef struct tess_camera {
    tess_vec3 eye;
    tess_vec3 target;

    /// Default: along `up_axis`. A camera that looks along that axis has +Y at the top if it is Z, and otherwise -Z
    /// when looking down and +Z when looking up.
    tess_vec3 up;

    float fov_degrees;  ///< Vertical field of view. Default TESS_DEFAULT_FOV_DEGREES.
    float ortho_height; ///< Above zero, the camera is orthographic and sees this many units from bottom to top.
    float near_plane;   ///< Nothing nearer is drawn. Default: in perspective 1/10,000 of the way to the target, else 0.
    float far_plane;    ///< Nothing farther is drawn. Default: no limit.

    /// Width over height of a frame that the picture must hold whole: a narrower one sees more above and below.
    /// Default: the picture's own.
    float aspect;

    /// The vertical, for the calls that know no scene. tess_scene_frame sets it, and a frame takes its scene's instead.
    tess_up_axis up_axis;

    tess_intrinsics intrinsics; ///< If given, in place of `fov_degrees` and `aspect`. Only in perspective.
    tess_lens lens;             ///< Only in perspective. Without intrinsics, `fov_degrees` gives the focal length.
} tess_camera;

/// Places the camera by a matrix from its own space to the scene's. That may scale evenly, but not shear or mirror.
///
/// The target is put as far from the eye as the origin is, which keeps the direction exact. A default near plane stays
/// within 1/10,000 of a unit all the same.
TESS_API tess_status tess_camera_set_pose(tess_camera *camera, tess_mat4 pose, tess_camera_axes axes,
                                          tess_error *error);

TESS_API tess_mat4 tess_camera_pose(const tess_camera *camera, tess_camera_axes axes);

/// Moves `camera` along its own line of sight, and aims it at the centre of `bounds`, so that the box fills a picture
/// of `aspect` (width over height) with a small margin. If eye and target coincide, it looks from the front, a little
/// to the right and above. An orthographic camera keeps its height.
TESS_API tess_camera tess_camera_frame(tess_camera camera, tess_box bounds, float aspect);

/// Swings the eye around the target: `yaw` radians about the up direction, then `pitch` radians upwards, stopping
/// just short of the poles.
TESS_API tess_camera tess_camera_orbit(tess_camera camera, float yaw, float pitch);

/// Turns the whole camera about the vertical through its target, anticlockwise from above, as on a turntable. One is a
/// full turn.
TESS_API tess_camera tess_camera_turn(tess_camera camera, double turns);

/// A camera as one frame of one view has it. Shaders have the same fields, as `tess_camera`.
///
/// Clip space has x to the right and y up. Depth is reversed: 1 at the near plane, falling with distance, and 0 where
/// nothing is. Pixels count right and down from the picture's corner, so the first one's centre is at 0.5, 0.5.
/// The matrices leave out the lens, which the functions below follow.
typedef struct tess_view_camera {
    tess_mat4 view;       ///< From the scene to the eye's space, which looks along -Z.
    tess_mat4 projection; ///< From there to clip space, with the jitter.
    tess_mat4 view_projection;
    tess_mat4 inverse_view_projection;
    tess_mat4 previous_view_projection; ///< Of the last frame, without its jitter.
    tess_vec3 eye;
    float near_plane;
    tess_vec3 forward;
    float far_plane; ///< The frame shows nothing of the scene beyond it.
    tess_vec3 right;
    float time; ///< Seconds, as the frame's description has them.
    tess_vec3 up;
    float frame_length;
    tess_vec2 size; ///< Of the picture that is being drawn, in pixels.
    tess_vec2 inverse_size;
    tess_vec2 jitter;     ///< Pixels by which anti-aliasing has moved the picture, right and down.
    uint32_t frame_index; ///< How many frames the view has drawn before.
    uint32_t is_orthographic;

    // Only the host has the rest.

    tess_camera source; ///< What the frame was given.
    float lens_limit;   ///< Radians from the view axis within which the lens has rays. Zero without one.
} tess_view_camera;

// The twins of the shader prelude's functions of the same names.

/// To clip space. What a lens does not see lies far outside the picture.
TESS_API tess_vec4 tess_project(const tess_view_camera *camera, tess_vec3 position);

/// From 0, 0 at the top left to 1, 1. It means nothing for a position behind the eye.
TESS_API tess_vec2 tess_screen_uv(const tess_view_camera *camera, tess_vec3 position);

/// Distance along the view axis, for a depth above zero.
TESS_API float tess_linear_depth(const tess_view_camera *camera, float depth);
TESS_API tess_vec3 tess_position_at(const tess_view_camera *camera, tess_vec2 pixel, float depth);

/// A pixel at a distance d along the view axis, as depth images hold it, shows `origin` + d `direction`. False if the
/// lens has no ray there.
TESS_API bool tess_pixel_ray(const tess_view_camera *camera, tess_vec2 pixel, tess_vec3 *origin, tess_vec3 *direction);

#endif
