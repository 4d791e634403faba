// The camera as the options ask for it: where it starts, and how it moves with time.
#ifndef TOOL_SESSION_CAMERA_H
#define TOOL_SESSION_CAMERA_H

#include "session/input.h"

#include <tessera/camera_path.h>
#include <tessera/scene.h>

typedef struct camera_rig {
    const tess_camera_path *path; // That of --camera-path, or the flight.
    tess_camera_path *flight;
    tess_camera start;
    double origin[3]; // What to add to a point of the scene to get the coordinates that the user works in.
    tess_up_axis up;
} camera_rig;

// Reads the file of --camera or --camera-path into the options, which may take their size from it. The caller destroys
// `cameras` once they are no longer used.
bool camera_read_files(tool_options *options, tess_camera_path **cameras);

// Does all else that can fail before there is a scene. Call camera_release whether or not it succeeds.
bool camera_prepare(const tool_options *options, const tool_input *input, camera_rig *rig);

// Chooses where it starts.
bool camera_place(const tool_options *options, const tool_input *input, const tess_scene *scene, camera_rig *rig);

// Leaves `camera` alone if there is no turntable, flight, path or --camera. The scene is at that moment already.
bool camera_move(const tool_options *options, const camera_rig *rig, const tess_scene *scene, double seconds,
                 tess_camera *camera);

// Applies the options that change a camera: its lens, its planes and its place.
bool camera_adjust(const tool_options *options, const camera_rig *rig, tess_camera *camera);

void camera_release(camera_rig *rig);

#endif
