#include "render/cull/cameras.h"

#include "base/maths.h"

// Where the hardware rasteriser is sound, it is expected to win from about this size of triangle, in pixels.
#define AUTO_HARDWARE_SIZE 16.0f

// Uniform bindings start at multiples of 256 bytes.
typedef struct uniforms {
    union {
        tess_views_record views;
        uint8_t room[512];
    };
    tess_camera_record camera;
} uniforms;

// After those, the first camera's lens and its previous one.
#define LENS_OFFSET sizeof(uniforms)
#define PREVIOUS_LENS_OFFSET (LENS_OFFSET + 256)
#define UNIFORM_BYTES (PREVIOUS_LENS_OFFSET + sizeof(tess_lens_record))
_Static_assert(LENS_OFFSET % 256 == 0, "a lens must start where a binding may");

#define ROW_BYTES sizeof(tess_uvec4)
_Static_assert(offsetof(tess_view_line, motion) == TESS_MOTION_ROW * ROW_BYTES &&
                   offsetof(tess_view_line, cascades) == TESS_CASCADES_ROW * ROW_BYTES &&
                   offsetof(tess_view_line, hosts_camera) == TESS_HOSTS_CAMERA_ROW * ROW_BYTES &&
                   offsetof(tess_view_line, lens) == TESS_LENS_ROW * ROW_BYTES,
               "shaders must find the parts of a line");

tess_status tess_cameras_reserve(tess_renderer *renderer, const tess_plan_options *options, size_t line_bytes,
                                 tess_cameras *cameras, tess_error *error) {
    if (cameras->lines == NULL) {
        cameras->lines = tess_allocate(&renderer->allocator, options->view_capacity, line_bytes);
        cameras->line_bytes = line_bytes;
    }
    if (cameras->lines == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a view's cameras");
    }
    const tess_buffer_need need = {&cameras->uniforms, "a view's cameras", UNIFORM_BYTES, TESS_USAGE_UNIFORM};
    TESS_TRY(tess_buffers_reserve(renderer, &need, 1, NULL, error));
    const tess_gpu_texture_desc table = {
        .label = "a batch's cameras",
        .width = (uint32_t)(line_bytes / ROW_BYTES),
        .height = options->view_capacity,
        .format = WGPUTextureFormat_RGBA32Uint,
        .usage = TESS_USAGE_UPLOADED,
    };
    return options->is_batch ? tess_gpu_texture_reserve(renderer, &table, &cameras->table, error) : TESS_OK;
}

void tess_cameras_release(tess_renderer *renderer, tess_cameras *cameras) {
    tess_release(&renderer->allocator, cameras->lines);
    tess_buffer_release(renderer, &cameras->uniforms);
    tess_gpu_texture_release(renderer, &cameras->table);
    *cameras = (tess_cameras){0};
}

void tess_cameras_bind(const tess_cameras *cameras, tess_bindings *bindings) {
    tess_bind_range(bindings, "views", &cameras->uniforms, 0, sizeof(tess_views_record));
    tess_bind_range(bindings, "camera", &cameras->uniforms, offsetof(uniforms, camera), sizeof(tess_camera_record));
    tess_bind_range(bindings, "lens", &cameras->uniforms, LENS_OFFSET, sizeof(tess_lens_record));
    tess_bind_range(bindings, "last_lens", &cameras->uniforms, PREVIOUS_LENS_OFFSET, sizeof(tess_lens_record));
    tess_bind_texture(bindings, "view_table", cameras->table.view);
}

uint64_t tess_cameras_send(tess_renderer *renderer, const tess_cameras *cameras, size_t used_bytes) {
    uniforms sent = {.room = {0}, .camera = *tess_camera_at(cameras, 0)};
    sent.views = cameras->views;
    tess_buffer_write(renderer, &cameras->uniforms, 0, &sent, sizeof sent);
    if (cameras->table.handle == NULL) {
        return sizeof sent.views + sizeof sent.camera;
    }
    const tess_gpu_texture_region region = {.width = (uint32_t)(used_bytes / ROW_BYTES),
                                            .height = cameras->views.count};
    tess_gpu_texture_write(renderer, &cameras->table, region, cameras->lines, cameras->line_bytes);
    return sizeof sent.views + used_bytes * cameras->views.count;
}

uint64_t tess_cameras_send_lens(tess_renderer *renderer, const tess_cameras *cameras, const tess_frame_context *context,
                                const tess_projection *projection) {
    if (!context->options->has_lens) {
        return 0;
    }
    const tess_lens_record lens = tess_projection_lens(projection);
    tess_buffer_write(renderer, &cameras->uniforms, LENS_OFFSET, &lens, sizeof lens);
    return sizeof lens;
}

uint64_t tess_cameras_send_lenses(tess_renderer *renderer, const tess_cameras *cameras,
                                  const tess_frame_context *context) {
    const tess_shots *shots = context->shots;
    if (!context->options->has_lens) {
        return 0;
    }
    for (uint32_t view = 0; view < shots->count; view++) {
        tess_view_line *line = tess_line_at(cameras, view);
        line->lens = tess_projection_lens(&shots->items[view].projection);
        line->previous_lens = tess_projection_lens(tess_shot_previous(&shots->items[view]));
    }
    const tess_view_line *first = tess_line_at(cameras, 0);
    if (cameras->table.handle == NULL) {
        tess_buffer_write(renderer, &cameras->uniforms, LENS_OFFSET, &first->lens, sizeof first->lens);
        tess_buffer_write(renderer, &cameras->uniforms, PREVIOUS_LENS_OFFSET, &first->previous_lens,
                          sizeof first->lens);
    } else {
        const tess_gpu_texture_region region = {
            .x = TESS_LENS_ROW, .width = 2 * sizeof first->lens / ROW_BYTES, .height = shots->count};
        tess_gpu_texture_write(renderer, &cameras->table, region, &first->lens, cameras->line_bytes);
    }
    return 2 * sizeof first->lens * shots->count;
}

uint32_t tess_hzb_lay_out(tess_uvec2 size, tess_uvec4 levels[TESS_HZB_LEVELS]) {
    tess_uvec4 level = {.x = size.x, .y = size.y};
    uint32_t texels = 0;
    for (size_t index = 0; index < TESS_HZB_LEVELS; index++) {
        level = (tess_uvec4){.x = tess_divide_up(level.x, 2), .y = tess_divide_up(level.y, 2), .z = texels};
        levels[index] = level;
        texels += level.x * level.y;
    }
    return texels;
}

static float hardware_size(const tess_plan_options *options) {
    if (!options->hardware) {
        return FLT_MAX;
    }
    return options->compute ? AUTO_HARDWARE_SIZE : 0.0f;
}

tess_views_record tess_views_describe(const tess_frame_context *context, tess_uvec2 size) {
    const tess_shots *shots = context->shots;
    tess_views_record record = {
        .size = size,
        .output_size = size,
        .grid = context->options->grid,
        .count = shots->count,
        .instance_count = context->scene->instances.slots.end,
        .lod_error = context->frame->lod_error,
        .culls = context->frame->culls,
        .capacity = context->lists->capacity,
        .root_clusters = (uint32_t)tess_view_totals(context->scene, shots->worlds).root_clusters * shots->count,
        .hardware_size = hardware_size(context->options),
        .raster_rule = context->options->raster_rule,
        .block_capacity = context->lists->block_capacity,
        .least_step = context->scene->paging.budget.step,
        .skipped_flags = TESS_INSTANCE_HIDDEN,
    };
    if (shots->worlds != NULL) {
        record.instances = shots->worlds->instances.span;
        record.materials = shots->worlds->materials.span;
        record.lights = shots->worlds->lights.span;
    }
    tess_hzb_lay_out(size, record.hzb_levels);
    return record;
}

tess_camera_record tess_camera_describe(const tess_shot *shot, const tess_projection *projection, tess_uvec2 size) {
    const tess_detail_scale detail = tess_projection_detail_scale(projection, size);
    return (tess_camera_record){
        .to_clip = tess_projection_matrix(projection, projection->eye),
        .eye = projection->eye,
        .is_orthographic = projection->orthographic,
        .forward = projection->forward,
        .right = tess_vec3_scale(projection->right, projection->half_width),
        .up = tess_vec3_scale(projection->up, projection->half_height),
        .near_plane = projection->near_plane,
        .far_plane = projection->far_plane,
        .pixels_per_unit = detail.pixels_per_unit,
        .shift = tess_projection_clip_shift(projection),
        .distance_range = shot->distances,
        .corner_cosine = detail.corner_cosine,
        .world = shot->world,
        .sun_direction = shot->sun.direction,
        .sun_irradiance = shot->sun.irradiance,
    };
}
