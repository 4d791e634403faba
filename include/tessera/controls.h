/// A camera that a person steers. The host turns its own events into a tess_gestures and supplies the time, so a window
/// and a web page feel the same. Nothing here needs a device.
#ifndef TESSERA_CONTROLS_H
#define TESSERA_CONTROLS_H

#include <tessera/camera.h>

/// What happened since the last update. Drags are right and down, in heights of the picture.
typedef struct tess_gestures {
    tess_vec2 orbit; ///< Swings the eye around the target, so that the scene turns with the pointer.
    tess_vec2 pan;   ///< Slides the camera, so that what is as far away as the target stays under the pointer.
    tess_vec2 look;  ///< Turns the head towards the drag.
    float zoom;      ///< Notches of a wheel; positive goes nearer. A pinch that doubles is TESS_ZOOM_NOTCHES_TO_HALVE.
    tess_vec3 fly;   ///< Keys that are held, from -1 to 1: to the right, upwards, and along the line of sight.
    bool fast;       ///< Flies four times as fast.
    float seconds;   ///< Flight and glides advance by this.
} tess_gestures;

#define TESS_ZOOM_NOTCHES_TO_HALVE 4.0f
#define TESS_GLIDE_SECONDS 0.35f

/// Read `camera`. The rest is the library's, and may change from release to release.
typedef struct tess_controls {
    tess_camera camera;
    tess_camera goal;
    float glide_seconds; ///< Left until the camera is at `goal`.
    float reach;         ///< The first camera's distance from its target, by which zoom and flight are measured.
} tess_controls;

/// `camera` is one that a frame accepts.
TESS_API tess_controls tess_controls_make(tess_camera camera);

/// Returns whether the camera has moved. Any gesture ends a glide, and one that is not finite is ignored.
TESS_API bool tess_controls_update(tess_controls *controls, const tess_gestures *gestures);

/// Moves smoothly to `goal` over the next TESS_GLIDE_SECONDS of updates.
TESS_API void tess_controls_glide(tess_controls *controls, tess_camera goal);

/// Glides to where `bounds` fills a picture of `aspect`, seen from the present direction.
TESS_API void tess_controls_frame(tess_controls *controls, tess_box bounds, float aspect);

/// Turns the camera to `point`, which it will then orbit.
TESS_API void tess_controls_focus(tess_controls *controls, tess_vec3 point);

#endif
