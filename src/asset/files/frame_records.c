#include "asset/files/frame_records.h"

#include "asset/camera_path.h"
#include "base/atomic_file.h"
#include "base/checksum.h"

#include <tessera/actor.h>

#include <string.h>

// Field by field, since padding has any bytes.
#define MIX(sum, value) tess_checksum_add(&(sum), &(value), sizeof(value))

static uint64_t actors_checksum(const tess_scene *scene) {
    uint64_t sum = 0;
    tess_actor_info actor;
    for (uint32_t index = 0;
         tess_scene_describe_actor(scene, tess_scene_actor_at(scene, index), &actor, NULL) == TESS_OK; index++) {
        for (uint32_t file = 0; file < actor.model->file_count; file++) {
            MIX(sum, actor.model->files[file].checksum);
        }
        MIX(sum, actor.model->up);
        MIX(sum, actor.transform);
        MIX(sum, actor.copy_count);
        MIX(sum, actor.clip);
        MIX(sum, actor.variant);
    }
    return sum;
}

static uint64_t lighting_checksum(const tess_scene *scene) {
    const tess_lighting_info light = tess_scene_describe_lighting(scene);
    const double numbers[] = {tess_scene_up_axis(scene), light.has_sun, light.exposure, light.surroundings_exposure};
    uint64_t sum = 0;
    MIX(sum, numbers);
    MIX(sum, light.sun_direction);
    return sum;
}

static uint64_t frame_checksum(const tess_frame_desc *frame) {
    const tess_shadow_options *shadows = &frame->shadows;
    const double choices[] = {
        frame->lod_error,    frame->show,          frame->tonemap,           frame->background,
        frame->antialiasing, frame->hidden_groups, frame->ambient_occlusion, frame->ambient_occlusion_radius,
        shadows->enabled,    shadows->map_size,    shadows->cascades,        shadows->distance,
        shadows->slope_bias, shadows->taps,        frame->has_culling_camera};
    uint64_t sum = 0;
    MIX(sum, choices);
    MIX(sum, frame->camera);
    MIX(sum, frame->culling_camera);
    MIX(sum, frame->background_colour);
    return sum;
}

uint64_t tess_sequence_recipe(const tess_view *view, const tess_scene *scene, const tess_sequence_desc *desc,
                              const tess_frame_desc *frame) {
    const tess_view_info size = tess_view_describe(view);
    const double numbers[] = {size.width,       size.height,         size.resolution_scale, size.blend_layers,
                              desc->start_time, frame->frame_length, desc->turn_seconds};
    const uint64_t sums[] = {desc->recipe, actors_checksum(scene), lighting_checksum(scene), frame_checksum(frame),
                             desc->camera_path != NULL ? tess_camera_path_checksum(desc->camera_path) : 0};
    uint64_t sum = tess_checksum(tess_version(), strlen(tess_version()));
    MIX(sum, numbers);
    MIX(sum, sums);
    return sum;
}

#define ATTRIBUTE "user.tessera.frame"

// False if the file is missing, or is a pipe or a device.
static bool measure_file(const tess_capture *capture, uint32_t part, uint64_t recipe, uint64_t *sum) {
    const bool is_read = tess_checksum_file(capture->paths[part], sum);
    const char *format = tess_capture_format(capture, part);
    MIX(*sum, recipe);
    MIX(*sum, capture->number);
    MIX(*sum, part);
    tess_checksum_add(sum, format, strlen(format));
    return is_read;
}

static bool name_sidecar(const char *path, char sidecar[TESS_PATH_BYTES]) {
    const int folder = (int)tess_folder_length(path);
    return snprintf(sidecar, TESS_PATH_BYTES, "%.*s.tessera/%s.sum", folder, path, path + folder) < TESS_PATH_BYTES;
}

static void store_record(const char *path, uint64_t sum) {
    char sidecar[TESS_PATH_BYTES];
    char folder[TESS_PATH_BYTES];
    tess_atomic_file file;
    if (!tess_os_set_attribute(path, ATTRIBUTE, &sum, sizeof sum) && name_sidecar(path, sidecar) &&
        tess_path_beside(sidecar, "", folder) && tess_os_make_folder(folder) &&
        tess_atomic_file_open_stream(sidecar, &file, NULL) == TESS_OK) {
        fwrite(&sum, sizeof sum, 1, file.stream);
        tess_atomic_file_commit(&file, NULL);
        tess_atomic_file_end(&file);
    }
}

static bool load_record(const char *path, uint64_t *sum) {
    char sidecar[TESS_PATH_BYTES];
    tess_file file;
    bool is_read = tess_os_get_attribute(path, ATTRIBUTE, sum, sizeof *sum);
    if (!is_read && name_sidecar(path, sidecar) && tess_file_open(sidecar, &file, NULL) == TESS_OK) {
        is_read = tess_file_read_at(&file, 0, sizeof *sum, sum, NULL) == TESS_OK;
        tess_file_close(&file);
    }
    return is_read;
}

void tess_frame_record(const tess_capture *capture, uint64_t recipe) {
    for (uint32_t part = 0; part < TESS_CAPTURE_PARTS; part++) {
        uint64_t sum = 0;
        if (capture->paths[part] != NULL && measure_file(capture, part, recipe, &sum)) {
            store_record(capture->paths[part], sum);
        }
    }
}

bool tess_frame_is_finished(const tess_capture *capture, uint64_t recipe) {
    bool finished = true;
    for (uint32_t part = 0; finished && part < TESS_CAPTURE_PARTS; part++) {
        const char *path = capture->paths[part];
        uint64_t recorded = 0;
        uint64_t sum = 0;
        finished = path == NULL ||
                   (load_record(path, &recorded) && measure_file(capture, part, recipe, &sum) && sum == recorded);
    }
    return finished;
}
