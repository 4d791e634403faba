// The buffers and the camera of a tess_visibility. visibility_plan.c has its passes.
#include "render/visibility.h"

#include "base/maths.h"

// Where the hardware rasteriser is sound, it is expected to win from about this size of triangle, in pixels.
#define AUTO_HARDWARE_SIZE 16.0f

// Returns how many texels the pyramid has.
static uint32_t lay_out_pyramid(tess_camera_record *record) {
    tess_uvec4 level = {.x = record->size.x, .y = record->size.y};
    uint32_t texels = 0;
    for (size_t index = 0; index < TESS_PYRAMID_LEVELS; index++) {
        level = (tess_uvec4){.x = tess_divide_up(level.x, 2), .y = tess_divide_up(level.y, 2), .z = texels};
        record->pyramid_levels[index] = level;
        texels += level.x * level.y;
    }
    return texels;
}

tess_status tess_visibility_create(tess_renderer *renderer, uint32_t width, uint32_t height,
                                   tess_visibility *visibility, tess_error *error) {
    *visibility = (tess_visibility){.renderer = renderer, .record.size = {width, height}};
    const uint64_t picture_bytes = (uint64_t)width * height * sizeof(uint32_t);
    const uint64_t pyramid_bytes = lay_out_pyramid(&visibility->record) * sizeof(float);
    const tess_buffer_need needs[] = {
        {&visibility->camera, "the view's camera", sizeof(tess_camera_record), TESS_USAGE_UNIFORM},
        {&visibility->state, "the view's counters", sizeof(tess_visibility_state), TESS_USAGE_STORAGE},
        {&visibility->depth, "the view's depth", picture_bytes, TESS_USAGE_STORAGE},
        {&visibility->ids, "the view's ids", picture_bytes, TESS_USAGE_STORAGE},
        {&visibility->pyramid, "the view's depth pyramid", pyramid_bytes, TESS_USAGE_STORAGE},
    };
    return tess_buffers_reserve(renderer, needs, TESS_COUNT(needs), NULL, error);
}

void tess_visibility_release(tess_visibility *visibility) {
    tess_renderer *renderer = visibility->renderer;
    tess_buffer_release(renderer, &visibility->camera);
    tess_buffer_release(renderer, &visibility->state);
    tess_buffer_release(renderer, &visibility->depth);
    tess_buffer_release(renderer, &visibility->ids);
    tess_buffer_release(renderer, &visibility->pyramid);
    tess_buffer_release(renderer, &visibility->overdraw);
    tess_surface_release(renderer, &visibility->raster_target);
}

tess_visibility_options tess_visibility_choose(const tess_renderer *renderer, const tess_frame_desc *frame) {
    const bool splits = frame->raster == TESS_RASTER_AUTO && !renderer->has_weak_raster_hardware;
    return (tess_visibility_options){
        .occlusion = (frame->culls & TESS_CULL_OCCLUSION) != 0,
        .compute = frame->raster != TESS_RASTER_HARDWARE,
        .hardware = frame->raster == TESS_RASTER_HARDWARE || splits,
        .overdraw = frame->show == TESS_SHOW_OVERDRAW,
    };
}

tess_status tess_visibility_reserve(tess_visibility *visibility, tess_visibility_options options, tess_error *error) {
    if (options.overdraw && visibility->overdraw.handle == NULL) {
        TESS_TRY(tess_buffer_create(visibility->renderer, "the view's overdraw counts", visibility->depth.bytes,
                                    TESS_USAGE_STORAGE, &visibility->overdraw, error));
    }
    if (options.hardware && visibility->raster_target.handle == NULL) {
        const tess_surface_desc desc = {
            .label = "the hardware rasteriser's target",
            .width = visibility->record.size.x,
            .height = visibility->record.size.y,
            .format = TESS_RASTER_TARGET_FORMAT,
            .usage = WGPUTextureUsage_RenderAttachment,
        };
        TESS_TRY(tess_surface_create(visibility->renderer, &desc, &visibility->raster_target, error));
    }
    return TESS_OK;
}

void tess_visibility_bind(const tess_visibility *visibility, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "camera", &visibility->camera);
    tess_bind_buffer(bindings, "state", &visibility->state);
    tess_bind_buffer(bindings, "depth", &visibility->depth);
    tess_bind_buffer(bindings, "ids", &visibility->ids);
    tess_bind_buffer(bindings, "pyramid", &visibility->pyramid);
    // The shader that may show the counts needs some buffer even when it does not.
    tess_bind_buffer(bindings, "overdraw",
                     visibility->overdraw.handle != NULL ? &visibility->overdraw : &visibility->ids);
}

static void describe_projection(const tess_projection *projection, tess_camera_record *record) {
    record->to_clip = tess_projection_matrix(projection, projection->eye);
    record->eye = projection->eye;
    record->is_orthographic = projection->orthographic;
    record->forward = projection->forward;
    record->right = tess_vec3_scale(projection->right, projection->half_width);
    record->up = tess_vec3_scale(projection->up, projection->half_height);
    record->near_plane = projection->near_plane;
    record->far_plane = projection->far_plane;
    record->pixels_per_unit = (float)record->size.y / (2.0f * projection->half_height);
    record->jitter = projection->jitter;
    record->corner_cosine = 1.0f / tess_vec3_length(tess_vec3_make(projection->half_width, projection->half_height, 1));
}

uint64_t tess_visibility_aim(tess_visibility *visibility, const tess_projection *projection,
                             const tess_frame_desc *frame, const tess_scene *scene, const tess_lists *lists) {
    const tess_visibility_options options = tess_visibility_choose(visibility->renderer, frame);
    tess_camera_record *record = &visibility->record;
    describe_projection(projection, record);
    record->has_history = options.occlusion && visibility->has_pyramid;
    record->to_previous_clip =
        tess_projection_matrix(record->has_history ? &visibility->pyramid_projection : projection, projection->eye);
    record->lod_error = frame->lod_error;
    record->culls = frame->culls;
    record->instance_count = scene->instances.count;
    record->capacity = lists->capacity;
    record->root_clusters = (uint32_t)scene->totals.root_clusters;
    record->hardware_size = !options.hardware ? FLT_MAX : options.compute ? AUTO_HARDWARE_SIZE : 0.0f;
    tess_buffer_write(visibility->renderer, &visibility->camera, 0, record, sizeof *record);

    visibility->pyramid_projection = *projection;
    visibility->has_pyramid = options.occlusion;
    return sizeof *record;
}
