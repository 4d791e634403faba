/// Cameras, and the poses that tools need.
#ifndef TESSERA_CAMERA_H
#define TESSERA_CAMERA_H

#include <tessera/maths.h>

/// A perspective camera sees infinitely far. An orthographic one sees everything in front of its eye.
typedef struct tess_camera {
    tess_vec3 eye;
    tess_vec3 target;
    tess_vec3 up;       ///< Default +Y; for a camera that looks along Y, -Z when looking down and +Z when looking up.
    float fov_degrees;  ///< Vertical field of view. Default 45.
    float ortho_height; ///< Above zero, the camera is orthographic and sees this many units from bottom to top.
    float near_plane;   ///< Nothing nearer is drawn in perspective. Default 1/10,000 of the distance to the target.
} tess_camera;

/// Moves `camera` along its own line of sight, and aims it at the centre of `bounds`, so that the box fills a picture
/// of `aspect` (width over height) with a small margin. If eye and target coincide, it looks from the front, a little
/// to the right and above. An orthographic camera keeps its height.
TESS_API tess_camera tess_camera_frame(tess_camera camera, tess_box bounds, float aspect);

/// Swings the eye around the target: `yaw` radians about the up direction, then `pitch` radians upwards, stopping
/// just short of the poles.
TESS_API tess_camera tess_camera_orbit(tess_camera camera, float yaw, float pitch);

#endif
