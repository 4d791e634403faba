#include "session/camera.h"

#include "base/maths.h"
#include "common/report.h"
#include "session/grid.h"

#include <tessera/actor.h>
#include <tessera/load.h>
#include <tessera/still.h>

bool camera_read_files(tool_options *options, tess_camera_path **cameras) {
    if (options->camera.name != NULL ||
        options->pose.count + options->intrinsics.count + options->distortion.count + options->fisheye.count > 0) {
        return FAIL("calibrated cameras cannot be drawn yet");
    }
    tess_error error;
    if (options->camera_path != NULL &&
        !succeeded(tess_camera_path_read(options->camera_path, NULL, cameras, &error), &error)) {
        return false;
    }
    options->read_cameras = *cameras;
    return true;
}

bool camera_prepare(const tool_options *options, const tool_input *input, camera_rig *rig) {
    const tess_model *model = input_model(input);
    if (options->camera.index != NOT_GIVEN && options->camera.index >= model->camera_count) {
        return FAIL("%s has no camera %u: it has %u, counted from 0", options->input, options->camera.index,
                    model->camera_count);
    }
    tess_error error;
    if (options->fly && tess_camera_path_create_flight(model->cameras, model->camera_count, options->duration, NULL,
                                                       &rig->flight, &error) != TESS_OK) {
        return FAIL("--fly through %s: %s", options->input, error.message);
    }
    rig->path = options->camera_path != NULL ? options->read_cameras : rig->flight;
    return true;
}

static tess_camera with_lens(const tool_options *options, tess_camera camera) {
    if (options->fov > 0.0f) {
        camera.fov_degrees = options->fov;
    }
    if (options->fov > 0.0f || options->ortho > 0.0f) {
        camera.ortho_height = options->ortho;
        camera.aspect = 0.0f;
    }
    return camera;
}

// A plane of the file's gives way where an option has put the other past it.
static void choose_planes(const tool_options *options, tess_camera *camera) {
    if (options->near_plane > 0.0f) {
        camera->near_plane = options->near_plane;
        camera->far_plane = camera->far_plane > camera->near_plane ? camera->far_plane : 0.0f;
    }
    if (options->far_plane > 0.0f) {
        camera->far_plane = options->far_plane;
        camera->near_plane = camera->near_plane < camera->far_plane ? camera->near_plane : 0.0f;
    }
}

bool camera_adjust(const tool_options *options, const camera_rig *rig, tess_camera *camera) {
    *camera = with_lens(options, *camera);
    choose_planes(options, camera);
    camera->up_axis = rig->up;
    if (options->target.given) {
        camera->target = tess_vec3_relative_to(rig->origin, options->target.xyz);
    }
    if (options->eye.given) {
        camera->eye = tess_vec3_relative_to(rig->origin, options->eye.xyz);
    }
    if (tess_vec3_hypot(tess_vec3_subtract(camera->target, camera->eye)) == 0.0f) {
        return FAIL("the camera stands on its own target; give an --eye and a --target that lie further apart");
    }
    return true;
}

// The camera before the options change it.
static tess_camera default_camera(const tool_options *options, const tool_input *input, const tess_scene *scene) {
    const tess_model *model = input_model(input);
    if (options->grid > 0) {
        return grid_camera(options->grid, model->up);
    }
    if (input->demo != NULL && model->camera_count > 0) {
        return model->cameras[0];
    }
    // Framing depends on the lens.
    const tess_camera lens = with_lens(options, (tess_camera){0});
    const float aspect = (float)options->size.width / (float)options->size.height;
    const bool is_chosen = options->eye.given || options->target.given;
    return options->turntable && !is_chosen ? tess_scene_frame_turn(scene, lens, aspect)
                                            : tess_scene_frame(scene, lens, aspect);
}

// Where its clip has it at the scene's time.
static bool follow_file_camera(const tool_options *options, const camera_rig *rig, const tess_scene *scene,
                               tess_camera *camera) {
    tess_error error;
    return succeeded(
               tess_scene_actor_camera(scene, tess_scene_actor_at(scene, 0), options->camera.index, camera, &error),
               &error) &&
           camera_adjust(options, rig, camera);
}

bool camera_place(const tool_options *options, const tool_input *input, const tess_scene *scene, camera_rig *rig) {
    tess_scene_origin(scene, rig->origin);
    rig->up = tess_scene_up_axis(scene);
    if (options->camera.index != NOT_GIVEN) {
        return follow_file_camera(options, rig, scene, &rig->start);
    }
    rig->start = default_camera(options, input, scene);
    return camera_adjust(options, rig, &rig->start);
}

bool camera_move(const tool_options *options, const camera_rig *rig, const tess_scene *scene, double seconds,
                 tess_camera *camera) {
    tess_camera start = rig->start;
    if (options->camera.index != NOT_GIVEN) {
        if (!follow_file_camera(options, rig, scene, &start)) {
            return false;
        }
        *camera = start;
    }
    if (options->turntable) {
        *camera = tess_camera_turn(start, seconds / options->duration);
    }
    if (rig->path == NULL) {
        return true;
    }
    *camera = tess_scene_camera_on_path(scene, rig->path, seconds);
    return camera_adjust(options, rig, camera);
}

void camera_release(camera_rig *rig) {
    tess_camera_path_destroy(rig->flight);
    rig->flight = NULL;
    rig->path = NULL;
}
