#include "session/camera.h"

#include "base/atomic_file.h"
#include "base/maths.h"
#include "base/os/os_files.h"
#include "base/output_names.h"
#include "common/report.h"
#include "session/grid.h"

#include <tessera/actor.h>
#include <tessera/load.h>
#include <tessera/still.h>

// A file may have a per cent sign in its name.
static bool is_pattern(const char *name) {
    char first[TESS_PATH_BYTES];
    tess_file_facts facts;
    return !tess_os_examine(name, &facts) && tess_expand_pattern("", name, 0, first, NULL) == TESS_OK;
}

static bool read_frames(const tool_options *options, tess_camera_path **cameras) {
    const char *written = options->paths[OUTPUT_CAMERAS];
    if (written != NULL && tess_paths_collide(written, options->camera_path)) {
        return FAIL("--cameras '%s' would overwrite the camera path", written);
    }
    const tess_camera_frames frames = {.pattern = options->camera_path,
                                       .first = options->frames.first,
                                       .last = options->frames.last,
                                       .start_time = options->frames.given ? options->time : 0.0,
                                       .frame_rate = options->frame_rate};
    tess_error error;
    return succeeded(tess_camera_path_read_frames(&frames, NULL, cameras, &error), &error);
}

static bool read_cameras(const tool_options *options, tess_camera_path **cameras) {
    if (options->camera_path != NULL && is_pattern(options->camera_path)) {
        return read_frames(options, cameras);
    }
    const char *file = options->camera.name != NULL ? options->camera.name : options->camera_path;
    tess_error error;
    return file == NULL || succeeded(tess_camera_path_read(file, NULL, cameras, &error), &error);
}

static bool take_size(tool_options *options) {
    picture_size size = options->size;
    const bool has_size = tess_camera_path_picture_size(options->read_cameras, &size.width, &size.height);
    if (!has_size && options->camera.name != NULL) {
        return FAIL("'%s' is a path of keys, and not one camera: give it to --camera-path", options->camera.name);
    }
    options->size = options->has_size ? options->size : size;
    return (options->size.width <= TESS_MAX_VIEW_SIZE && options->size.height <= TESS_MAX_VIEW_SIZE) ||
           FAIL("the camera's picture is %ux%u, but no side may exceed %u: give a --size", size.width, size.height,
                TESS_MAX_VIEW_SIZE);
}

// Changes nothing without --pose.
static bool take_pose(const tool_options *options, const double *origin, tess_camera *camera) {
    tess_mat4 pose = tess_mat4_identity();
    for (size_t i = 0; i < options->pose.count; i++) {
        pose.m[i % 4 * 4 + i / 4] = (float)(options->pose.numbers[i] - (i % 4 == 3 && i < 12 ? origin[i / 4] : 0.0));
    }
    const tess_camera_axes axes = options->pose_axes != NOT_GIVEN ? options->pose_axes : TESS_AXES_OPENGL;
    tess_error error;
    return options->pose.count == 0 || tess_camera_set_pose(camera, pose, axes, &error) == TESS_OK ||
           FAIL("--pose: %s", error.message);
}

bool camera_read_files(tool_options *options, tess_camera_path **cameras) {
    // A pose that will not do should not have to wait for the model.
    if (!take_pose(options, (double[3]){0}, &(tess_camera){0}) || !read_cameras(options, cameras)) {
        return false;
    }
    options->read_cameras = *cameras;
    const bool has_size = *cameras == NULL || take_size(options);
    options->calibrated_size = options->size;
    return has_size;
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

static tess_lens lens_of(tess_lens_model model, const number_list *coefficients) {
    tess_lens lens = {.model = model};
    for (size_t i = 0; i < coefficients->count; i++) {
        lens.coefficients[i] = (float)coefficients->numbers[i];
    }
    return lens;
}

static tess_camera with_lens(const tool_options *options, tess_camera camera) {
    if (options->fov > 0.0f) {
        camera.fov_degrees = options->fov;
    }
    if (options->fov > 0.0f || options->ortho > 0.0f || options->intrinsics.count > 0) {
        camera.ortho_height = options->ortho;
        camera.aspect = 0.0f;
        camera.intrinsics = (tess_intrinsics){0};
    }
    if (options->intrinsics.count > 0) {
        const double *given = options->intrinsics.numbers;
        camera.intrinsics = (tess_intrinsics){(float)given[0],
                                              (float)given[1],
                                              (float)given[2],
                                              (float)given[3],
                                              options->calibrated_size.width,
                                              options->calibrated_size.height};
    }
    if (options->ortho > 0.0f) {
        camera.lens = (tess_lens){0};
    } else if (options->distortion.count > 0) {
        camera.lens = lens_of(TESS_LENS_OPENCV, &options->distortion);
    } else if (options->fisheye.count > 0) {
        camera.lens = lens_of(TESS_LENS_FISHEYE, &options->fisheye);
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
    if (!take_pose(options, rig->origin, camera)) {
        return false;
    }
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
    if (options->camera.name != NULL) {
        return tess_scene_camera_on_path(scene, options->read_cameras, 0.0);
    }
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
