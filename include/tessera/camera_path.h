/// Cameras that move with time. Needs no GPU. load.h reads a path from a file.
#ifndef TESSERA_CAMERA_PATH_H
#define TESSERA_CAMERA_PATH_H

#include <tessera/camera.h>

/// Immutable, so threads may share it.
typedef struct tess_camera_path tess_camera_path;

/// A flight through the cameras in their order, at an even speed, from time 0 to `seconds`. One with the eye and the
/// target of the one before is left out, and two must remain. `allocator` may be NULL.
TESS_API tess_status tess_camera_path_create_flight(const tess_camera *cameras, uint32_t count, double seconds,
                                                    const tess_allocator *allocator, tess_camera_path **path,
                                                    tess_error *error);

/// Accepts NULL.
TESS_API void tess_camera_path_destroy(tess_camera_path *path);

/// Before the path starts and after it ends, the camera waits. A file's keys are in a model's own coordinates, from
/// which this takes `origin`: see tess_scene_origin. It may be NULL, and a flight does not read it.
TESS_API tess_camera tess_camera_path_at(const tess_camera_path *path, double seconds, const double *origin);

/// The size of the picture that a path's first camera took, if it was read from a camera's file. Else this is false.
TESS_API bool tess_camera_path_picture_size(const tess_camera_path *path, uint32_t *width, uint32_t *height);

#endif
