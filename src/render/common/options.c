#include "render/common/options.h"

#include "base/maths.h"
#include "base/range_check.h"

#define SHADOW_TEXELS_PER_PIXEL 4u
#define LARGEST_USUAL_SHADOW_MAP 2048u
#define SMALLEST_SHADOW_MAP_SIZE 64u
#define SHADOW_MAP_SIZE_STEP 8u // Which makes every map start where a binding may.
#define DEFAULT_SHADOW_TAPS 3u
#define MOST_SHADOW_TAPS 9u

tess_frame_desc tess_frame_defaults(void) {
    return (tess_frame_desc){
        .lod_error = 1.0f,
        .culls = TESS_CULL_ALL,
        .shadows = {.enabled = true},
        .antialiasing = TESS_ANTIALIASING_TEMPORAL,
        .ambient_occlusion = true,
    };
}

static tess_status check_frame(const tess_frame_desc *frame, tess_error *error) {
    const tess_choice_check choices[] = {
        {"culls", frame->culls, TESS_CULL_ALL},
        {"raster", frame->raster, TESS_RASTER_HARDWARE},
        {"show", frame->show, TESS_SHOW_SEGMENTS},
        {"tonemap", frame->tonemap, TESS_TONEMAP_RAW},
        {"background", frame->background, TESS_BACKGROUND_TRANSPARENT},
        {"antialiasing", frame->antialiasing, TESS_ANTIALIASING_TEMPORAL},
    };
    TESS_TRY(tess_check_choices("frame", choices, TESS_COUNT(choices), error));
    const float counts[] = {(float)frame->shadows.map_size, (float)frame->shadows.cascades, (float)frame->shadows.taps};
    const float time = fabs(frame->time) <= FLT_MAX ? (float)frame->time : NAN;
    const tess_range_check ranges[] = {
        {"time", &time, 1, -1e15f, 1e15f},
        {"frame_length", &frame->frame_length, 1, 0.0f, 1e15f},
        {"lod_error", &frame->lod_error, 1, 0.0f, 1e9f},
        {"background_colour", &frame->background_colour, 3, 0.0f, 1.0f},
        {"ambient_occlusion_radius", &frame->ambient_occlusion_radius, 1, 0.0f, 1e15f},
        {"shadows.distance", &frame->shadows.distance, 1, 0.0f, 1e15f},
        {"shadows.slope_bias", &frame->shadows.slope_bias, 1, 0.0f, 1000.0f},
        {"shadows.map_size", &counts[0], 1, SMALLEST_SHADOW_MAP_SIZE, TESS_MAX_VIEW_SIZE},
        {"shadows.cascades", &counts[1], 1, 1, TESS_MAX_CASCADES},
        {"shadows.taps", &counts[2], 1, 1, MOST_SHADOW_TAPS},
    };
    TESS_TRY(tess_check_ranges("frame", ranges, TESS_COUNT(ranges), error));
    if (frame->shadows.map_size % SHADOW_MAP_SIZE_STEP != 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the frame's shadows.map_size is %u, but must be a multiple of %u", frame->shadows.map_size,
                         SHADOW_MAP_SIZE_STEP);
    }
    return TESS_OK;
}

uint32_t tess_shadow_map_size(tess_uvec2 size, uint32_t texels_per_pixel) {
    const uint32_t steps = tess_divide_up(tess_max_u32(size.x, size.y), SMALLEST_SHADOW_MAP_SIZE);
    return tess_min_u32(steps * SMALLEST_SHADOW_MAP_SIZE * texels_per_pixel, LARGEST_USUAL_SHADOW_MAP);
}

tess_status tess_frame_complete(const tess_scene *scene, tess_uvec2 size, const tess_frame_desc *given,
                                tess_frame_desc *frame, tess_error *error) {
    const tess_shadow_options *shadows = &given->shadows;
    memset(frame, 0, sizeof *frame);
    frame->camera = given->camera;
    frame->lod_error = given->lod_error;
    frame->culls = given->culls;
    frame->raster = given->raster;
    frame->show = given->show;
    frame->tonemap = given->tonemap;
    frame->background = given->background;
    frame->background_colour = given->background_colour;
    frame->shadows.enabled = shadows->enabled;
    frame->shadows.map_size =
        shadows->map_size != 0 ? shadows->map_size : tess_shadow_map_size(size, SHADOW_TEXELS_PER_PIXEL);
    frame->shadows.cascades = shadows->cascades != 0 ? shadows->cascades : TESS_MAX_CASCADES;
    frame->shadows.distance = shadows->distance;
    frame->shadows.slope_bias = shadows->slope_bias != 0.0f ? shadows->slope_bias : 1.0f;
    frame->shadows.taps = shadows->taps != 0 ? shadows->taps : DEFAULT_SHADOW_TAPS;
    frame->antialiasing = given->antialiasing;
    frame->ambient_occlusion = given->ambient_occlusion;
    frame->ambient_occlusion_radius = given->ambient_occlusion_radius;
    frame->hidden_groups = given->hidden_groups;
    if (given->has_culling_camera) {
        frame->has_culling_camera = true;
        frame->culling_camera = given->culling_camera;
    }
    if (tess_scene_is_animated(scene)) {
        frame->time = given->time;
        frame->frame_length = given->frame_length;
    }
    // `cut` and `time_passes` are left out: they do not tell what a frame shows.
    return check_frame(frame, error);
}
