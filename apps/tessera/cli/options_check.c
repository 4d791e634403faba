#include "cli/options_check.h"

#include "common/report.h"
#include "demos/demos.h"
#include "session/presets.h"

#define SHADOW_SIZE_STEP 8

static bool check_input(const char *command_name, const tool_options *options) {
    if (options->input == NULL || options->input[0] == '\0') {
        return FAIL("%s needs an input: a model file, or a demo such as demo:rocks", command_name);
    }
    if (demo_is_meant(options->input)) {
        return demo_find(options->input) != NULL;
    }
    if (preset_is_meant(options->input) && preset_find(options->input) == NULL) {
        return false;
    }
    return options->count == 0 || FAIL("--count is for demos; --grid N draws copies of a model");
}

bool options_check_creature(const tool_options *options) {
    const char *const *paths = options->creature_paths;
    const bool writes = paths[CREATURE_MODEL] != NULL || paths[CREATURE_REPORT] != NULL || paths[CREATURE_SPEC] != NULL;
    if (options->list) {
        return (options->input == NULL && !writes) || FAIL("--list takes no spec and writes no file");
    }
    if (options->input == NULL || options->input[0] == '\0') {
        return FAIL("creature needs a spec: a JSON file, or a preset such as preset:grazer");
    }
    if (preset_is_meant(options->input) && preset_find(options->input) == NULL) {
        return false;
    }
    return writes || FAIL("creature needs to know where the model goes: add -o OUT.glb");
}

static bool check_lens(const tool_options *options) {
    if (options->ortho > 0.0f && options->fov > 0.0f) {
        report_warning("--fov has no effect with --ortho");
    }
    if (options->distortion.count > 0 && options->fisheye.count > 0) {
        return FAIL("only one of --distortion and --fisheye can describe the lens");
    }
    if (options->distortion.count + options->fisheye.count > 0 && options->ortho > 0.0f) {
        return FAIL("--distortion and --fisheye cannot be combined with --ortho, whose rays are parallel");
    }
    const number_list *intrinsics = &options->intrinsics;
    if (intrinsics->count > 0 && (options->fov > 0.0f || options->ortho > 0.0f)) {
        return FAIL("--intrinsics cannot be combined with --fov or --ortho, since it has a field of view of its own");
    }
    return intrinsics->count == 0 || (intrinsics->numbers[0] > 0.0 && intrinsics->numbers[1] > 0.0) ||
           FAIL("--intrinsics needs an fx and an fy above zero");
}

static bool check_pose(const tool_options *options) {
    if (options->pose.count == 0) {
        return options->pose_axes == NOT_GIVEN || FAIL("--pose-axes needs --pose");
    }
    if (options->fly || options->camera_path != NULL) {
        return FAIL("--pose cannot be combined with --fly or --camera-path, which move the camera");
    }
    return (!options->eye.given && !options->target.given) ||
           FAIL("--pose cannot be combined with --eye or --target, since it places the camera itself");
}

static bool names_a_camera(const tool_options *options) {
    return options->camera.index != NOT_GIVEN || options->camera.name != NULL;
}

static bool check_camera(const tool_options *options) {
    if (!check_lens(options) || !check_pose(options)) {
        return false;
    }
    if (options->far_plane > 0.0f && options->far_plane <= options->near_plane) {
        return FAIL("--far must lie beyond --near");
    }
    if (options->camera.index != NOT_GIVEN && options->grid > 0) {
        return FAIL("--camera cannot be combined with --grid, which moves the model away from its cameras");
    }
    const double *eye = options->eye.xyz;
    const double *target = options->target.xyz;
    if (options->eye.given && options->target.given && eye[0] == target[0] && eye[1] == target[1] &&
        eye[2] == target[2]) {
        return FAIL("--eye and --target are the same point, so the camera has no direction");
    }
    return true;
}

static bool check_flight(command_id command, const tool_options *options) {
    if (!options->fly) {
        if (options->duration != DEFAULT_DURATION && !options->turntable) {
            report_warning("--duration has no effect without --fly or --turntable");
        }
        return true;
    }
    if (options->grid > 0) {
        return FAIL("--fly cannot be combined with --grid, which moves the model away from its cameras");
    }
    if (names_a_camera(options)) {
        return FAIL("--fly cannot be combined with --camera, since it goes through all the cameras");
    }
    return command == COMMAND_BENCH || options->time <= options->duration ||
           FAIL("--time %g is past the end of the flight, which takes %g s; --duration changes that", options->time,
                options->duration);
}

static bool check_sequence(const tool_options *options) {
    if (options->fly + options->turntable + (options->camera_path != NULL) > 1) {
        return FAIL("only one of --fly, --turntable and --camera-path can move the camera");
    }
    if (options->camera_path != NULL && names_a_camera(options)) {
        return FAIL("--camera-path cannot be combined with --camera, since it has cameras of its own");
    }
    if (!options->frames.given) {
        if (options->frame_rate != TESS_DEFAULT_FRAME_RATE) {
            report_warning("--fps has no effect without --frames");
        }
        return !options->skip_finished || FAIL("--skip-finished needs --frames");
    }
    const uint32_t last = options->frames.last;
    const double end = options->time + last / options->frame_rate;
    // The slack is for a last frame that falls on the end, but for rounding.
    if (options->fly && end > options->duration * (1.0 + 1e-12)) {
        return FAIL("frame %u, at %g s, is past the end of the flight, which takes %g s; --duration changes that", last,
                    end, options->duration);
    }
    return end <= LATEST_TIME || FAIL("frame %u is at %g s, but time ends at %g s", last, end, LATEST_TIME);
}

static bool check_light(const tool_options *options) {
    if (options->probe_degrees != 0.0f && options->probe_path == NULL) {
        report_warning("--env-rotation has no effect without --env");
    }
    const double *sun = options->sun.xyz;
    if (options->sun.given && sun[0] == 0.0 && sun[1] == 0.0 && sun[2] == 0.0) {
        return FAIL("--sun needs a direction, which 0,0,0 is not");
    }
    return options->shadow.map_size % SHADOW_SIZE_STEP == 0 ||
           FAIL("--shadow-size needs a multiple of %d, not %u", SHADOW_SIZE_STEP, options->shadow.map_size);
}

static bool check_outputs(command_id command, const tool_options *options) {
    if (command == COMMAND_RENDER && !options_name_an_output(options)) {
        return FAIL("render needs to know where the picture goes: add -o OUT.png");
    }
    if (options->labels_path != NULL && options->forward) {
        return FAIL("--labels cannot be combined with --pipeline forward, whose draws have only their ids");
    }
    if (options->paths[OUTPUT_CLASSES] != NULL && options->labels_path == NULL) {
        report_warning("every class is 0 without --labels");
    }
    if (options->paths[OUTPUT_FLOW] != NULL && !options->frames.given) {
        if (options->show == TESS_SHOW_MOTION) {
            return FAIL("--flow with --show motion needs --frames");
        }
        report_warning("a still picture has no flow; for that of frame F, give --frames F");
    }
    return true;
}

bool options_check(command_id command, const char *command_name, const tool_options *options) {
    if (!check_input(command_name, options) || !check_camera(options) || !check_flight(command, options) ||
        !check_sequence(options) || !check_light(options)) {
        return false;
    }
    if (command == COMMAND_BAKE && options->archive_path == NULL) {
        return FAIL("bake needs to know where the file goes: add -o OUT.tess");
    }
    return check_outputs(command, options);
}
