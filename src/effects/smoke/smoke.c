// A scene's clouds, and the two passes that light and draw them.
#include "base/maths.h"
#include "base/range_check.h"
#include "effects/smoke/smoke_voxels.h"
#include "prelude/smoke_shared.h"
#include "scene/scene.h"

#include <tessera/camera.h>
#include <tessera/shapes.h>
#include <tessera/smoke.h>

#include <string.h>

// Where a cloud is, and how thick, at one frame's time.

#define DEFAULT_OPTICAL_DEPTH 24.0f
#define SIZE_AT_BIRTH 0.1f
#define STEPS_ACROSS 40.0f       // The shortest side,
#define MOST_STEPS_ACROSS 128.0f // unless the diagonal would then take more than this.
#define BILLOW_REPEATS 0.9f      // Along the shortest side.

// From 0 to 1 over `length` seconds.
static float progress(float seconds, float length) {
    return length > 0.0f ? tess_clamp(seconds / length, 0.0f, 1.0f) : 1.0f;
}

static float billow_offset(float flow, double age, uint32_t *state) {
    const double offset = (double)tess_random(state) - (double)(flow * BILLOW_REPEATS) * age;
    return (float)(offset - floor(offset));
}

// `desc` is valid, and has its grid's size. The record has no slot yet, and covers no pixels.
static tess_smoke_record smoke_at(const tess_smoke_desc *desc, double time) {
    const double exact_age = time - desc->birth;
    const float age = (float)exact_age;
    const float time_left = desc->life > 0.0f ? fmaxf(desc->life - age, 0.0f) : FLT_MAX;
    const float ungrown = 1.0f - progress(age, desc->grow_time);
    const float scale = 1.0f - (1.0f - SIZE_AT_BIRTH) * ungrown * ungrown * ungrown;
    const float left = progress(time_left, desc->fade_time);
    const float strength = age >= 0.0f && time_left > 0.0f ? left * left * progress(age, 0.1f * desc->grow_time) : 0.0f;

    const tess_vec3 whole = tess_vec3_subtract(desc->box.max, desc->box.min);
    const float side = tess_shortest_side(whole);
    const tess_vec3 extent = tess_vec3_scale(whole, scale);
    const tess_vec3 inset = {0.5f * (whole.x - extent.x), 0.0f, 0.5f * (whole.z - extent.z)};
    const tess_vec3 drifted =
        tess_vec3_scale(desc->drift, tess_clamp(age, 0.0f, desc->life > 0.0f ? desc->life : FLT_MAX));
    tess_smoke_record record = {
        .low = tess_vec3_add(tess_vec3_add(desc->box.min, inset), drifted),
        .extent = extent,
        .inverse_extent = {1.0f / extent.x, 1.0f / extent.y, 1.0f / extent.z},
        .density = (desc->density > 0.0f ? desc->density : DEFAULT_OPTICAL_DEPTH / side) * strength / scale,
        .step_length = scale * fmaxf(side / STEPS_ACROSS, tess_vec3_length(whole) / MOST_STEPS_ACROSS),
        .colour = desc->colour,
        .detail = desc->detail,
        .billow_scale = tess_vec3_scale(whole, BILLOW_REPEATS / side),
        .age = age,
        .time_left = time_left,
        .size = {desc->size[0], desc->size[1], desc->size[2]},
        .wear = 1.0f - left,
    };
    uint32_t state = desc->seed;
    record.billow_offset.x = billow_offset(desc->flow.x, exact_age, &state);
    record.billow_offset.y = billow_offset(desc->flow.y, exact_age, &state);
    record.billow_offset.z = billow_offset(desc->flow.z, exact_age, &state);
    return record;
}

static tess_uvec2 pixel_within(const tess_view_camera *camera, tess_vec3 uv, float margin) {
    return (tess_uvec2){(uint32_t)tess_clamp(uv.x * camera->size.x + margin, 0.0f, camera->size.x),
                        (uint32_t)tess_clamp(uv.y * camera->size.y + margin, 0.0f, camera->size.y)};
}

// Gives it the pixels that it may cover, and returns whether there are any.
static bool smoke_find_pixels(const tess_view_camera *camera, tess_smoke_record *record) {
    const tess_box box = {record->low, tess_vec3_add(record->low, record->extent)};
    tess_box covered = tess_box_empty();
    uint32_t behind = 0;
    for (uint32_t index = 0; index < 8; index++) {
        const tess_vec3 corner = tess_box_corner(box, index);
        const tess_vec2 uv = tess_screen_uv(camera, corner);
        covered = tess_box_include(covered, TESS_VEC3(uv.x, uv.y, 0.0f));
        behind += tess_vec3_dot(tess_vec3_subtract(corner, camera->eye), camera->forward) <= 0.0f ? 1 : 0;
    }
    if (behind == 8) {
        return false;
    }
    // Behind a lens, the box's edges bulge past its corners.
    if ((behind > 0 && !camera->is_orthographic) || camera->lens_limit > 0.0f) {
        covered = (tess_box){{0.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 0.0f}};
    }
    // The margins allow for the jitter.
    record->first_pixel = pixel_within(camera, covered.min, -1.0f);
    record->end_pixel = pixel_within(camera, covered.max, 2.0f);
    return record->first_pixel.x < record->end_pixel.x && record->first_pixel.y < record->end_pixel.y;
}

_Static_assert(TESS_SMOKE_SLOTS == TESS_MAX_SMOKE_CLOUDS && TESS_SMOKE_SIDE == TESS_MAX_SMOKE_SIDE, "one limit");

#define SMOKE_ORDER 100
#define FARTHEST 1e12f
#define THINNEST_BOX 1e-9f
#define BILLOW_TEXELS (TESS_SMOKE_BILLOW_SIDE + 1)

typedef struct smoke_part {
    tess_scene *scene;
    tess_slots slots;
    tess_smoke_desc clouds[TESS_SMOKE_SLOTS]; // With their grids' sizes, but not their voxels.
    tess_smoke_voxel *scratch;                // Room for the largest grid.
    tess_gpu_texture voxels, billows, light;
    tess_buffer table;
    tess_smoke_table sent;
    tess_uvec2 end_pixel; // Of the clouds in view.
    tess_pass light_pass, march_pass;
} smoke_part;

static void bind_smoke(const void *state, tess_bindings *bindings) {
    const smoke_part *smoke = state;
    if (smoke->march_pass.generation != 0) {
        tess_bind_buffer(bindings, "smoke_table", &smoke->table);
        tess_bind_texture(bindings, "smoke_voxels", smoke->voxels.view);
        tess_bind_texture(bindings, "smoke_billows", smoke->billows.view);
        tess_bind_texture(bindings, "smoke_light", smoke->light.view);
    }
}

static void release_smoke(tess_renderer *renderer, void *state) {
    smoke_part *smoke = state;
    tess_slots_release(&renderer->allocator, &smoke->slots);
    tess_release(&renderer->allocator, smoke->scratch);
    tess_gpu_texture_release(renderer, &smoke->voxels);
    tess_gpu_texture_release(renderer, &smoke->billows);
    tess_gpu_texture_release(renderer, &smoke->light);
    tess_buffer_release(renderer, &smoke->table);
    memset(smoke, 0, sizeof *smoke);
}

static const tess_part_kind smoke_kind = {sizeof(smoke_part), bind_smoke, release_smoke};

static void take_into_view(smoke_part *smoke, tess_smoke_table *table) {
    const tess_smoke_record *record = &table->clouds[table->count];
    const tess_uvec2 first = table->in_view != 0 ? table->first_pixel : record->first_pixel;
    table->first_pixel.x = tess_min_u32(first.x, record->first_pixel.x);
    table->first_pixel.y = tess_min_u32(first.y, record->first_pixel.y);
    smoke->end_pixel.x = tess_max_u32(smoke->end_pixel.x, record->end_pixel.x);
    smoke->end_pixel.y = tess_max_u32(smoke->end_pixel.y, record->end_pixel.y);
    table->in_view |= 1u << table->count;
}

static void send_table(smoke_part *smoke, const tess_smoke_table *table) {
    const size_t bytes = offsetof(tess_smoke_table, clouds) + table->count * sizeof(tess_smoke_record);
    if (memcmp(table, &smoke->sent, bytes) != 0) {
        memcpy(&smoke->sent, table, bytes);
        tess_buffer_write(smoke->scene->renderer, &smoke->table, 0, table, bytes);
        smoke->scene->unreported_upload_bytes += bytes;
    }
}

// The pass is in no group, so this runs for every view, and every pass of the frame finds the table up to date.
static void prepare_light(void *user, const tess_view_camera *camera, tess_pass_work *work) {
    smoke_part *smoke = user;
    const tess_frame_desc *frame = smoke->scene->passes.preparing->frame;
    tess_smoke_table table = {0};
    uint32_t count_in_view = 0;
    smoke->end_pixel = (tess_uvec2){0};
    for (uint32_t slot = 0; slot < smoke->slots.end; slot++) {
        if (!tess_slots_is_taken(&smoke->slots, slot)) {
            continue;
        }
        tess_smoke_record *record = &table.clouds[table.count];
        *record = smoke_at(&smoke->clouds[slot], frame->time);
        record->slot = slot;
        const bool is_shown = record->density > 0.0f && (smoke->clouds[slot].groups & frame->hidden_groups) == 0;
        table.shown |= is_shown ? 1u << table.count : 0;
        if (is_shown && smoke_find_pixels(camera, record)) {
            take_into_view(smoke, &table);
            count_in_view++;
        }
        table.count++;
    }
    send_table(smoke, &table);
    const uint32_t across = TESS_SMOKE_LIGHT_SIDE / TESS_SMOKE_LIGHT_WORKGROUP;
    *work = (tess_pass_work){.workgroups = {count_in_view > 0 ? across : 0, across, across * count_in_view}};
}

static void prepare_march(void *user, const tess_view_camera *camera, tess_pass_work *work) {
    (void)camera;
    const smoke_part *smoke = user;
    work->workgroups[0] = tess_divide_up(smoke->end_pixel.x - smoke->sent.first_pixel.x, TESS_PASS_WORKGROUP);
    work->workgroups[1] = tess_divide_up(smoke->end_pixel.y - smoke->sent.first_pixel.y, TESS_PASS_WORKGROUP);
}

static tess_status create_cubes(tess_renderer *renderer, tess_gpu_texture_desc desc, uint32_t side, uint32_t count,
                                tess_gpu_texture *surface, tess_error *error) {
    desc.width = side;
    desc.height = side;
    desc.depth = side * count;
    return tess_gpu_texture_create(renderer, &desc, surface, error);
}

static tess_status create_resources(tess_renderer *renderer, smoke_part *smoke, tess_error *error) {
    const size_t most_voxels = (size_t)TESS_SMOKE_SIDE * TESS_SMOKE_SIDE * TESS_SMOKE_SIDE;
    _Static_assert(2 * BILLOW_TEXELS * BILLOW_TEXELS * BILLOW_TEXELS <=
                       TESS_SMOKE_SIDE * TESS_SMOKE_SIDE * TESS_SMOKE_SIDE,
                   "the billows are made in the same room");
    TESS_TRY(tess_slots_create(&renderer->allocator, "smoke cloud", TESS_SMOKE_SLOTS, &smoke->slots, error));
    smoke->scratch = tess_allocate(&renderer->allocator, most_voxels, sizeof *smoke->scratch);
    if (smoke->scratch == NULL) {
        return TESS_OUT_OF_MEMORY(error, "smoke");
    }
    const tess_gpu_texture_desc voxels = {
        .label = "the smoke's voxels", .format = WGPUTextureFormat_RG8Unorm, .usage = TESS_USAGE_UPLOADED};
    const tess_gpu_texture_desc billows = {
        .label = "the smoke's billows", .format = WGPUTextureFormat_RGBA8Unorm, .usage = TESS_USAGE_UPLOADED};
    const tess_gpu_texture_desc light = {.label = "the smoke's light"};
    TESS_TRY(create_cubes(renderer, voxels, TESS_SMOKE_SIDE, TESS_SMOKE_SLOTS, &smoke->voxels, error));
    TESS_TRY(create_cubes(renderer, billows, BILLOW_TEXELS, 1, &smoke->billows, error));
    TESS_TRY(create_cubes(renderer, light, TESS_SMOKE_LIGHT_SIDE, TESS_SMOKE_SLOTS, &smoke->light, error));
    tess_smoke_make_billows((uint8_t(*)[4])smoke->scratch);
    smoke->scene->unreported_upload_bytes += tess_gpu_texture_write_solid(
        renderer, &smoke->billows, 0, (tess_uvec3){BILLOW_TEXELS, BILLOW_TEXELS, BILLOW_TEXELS}, smoke->scratch);
    return tess_buffer_create(renderer, "the smoke's table", sizeof smoke->sent, TESS_USAGE_UNIFORM, &smoke->table,
                              error);
}

static tess_status add_passes(tess_scene *scene, smoke_part *smoke, tess_error *error) {
    const tess_pass_desc light = {.name = "light smoke",
                                  .phase = TESS_PHASE_TRANSPARENT,
                                  .attachment = TESS_ATTACHMENT_NONE,
                                  .order = SMOKE_ORDER,
                                  .prepare = prepare_light,
                                  .user = smoke};
    const tess_pass_desc march = {.name = "smoke",
                                  .phase = TESS_PHASE_TRANSPARENT,
                                  .depth = TESS_DEPTH_READ,
                                  .order = SMOKE_ORDER,
                                  .prepare = prepare_march,
                                  .user = smoke};
    TESS_TRY(tess_scene_add_built_in_pass(scene, "smoke_light_pass.wgsl", &light, &smoke->light_pass, error));
    const tess_status status =
        tess_scene_add_built_in_pass(scene, "smoke_pass.wgsl", &march, &smoke->march_pass, error);
    if (status != TESS_OK) {
        tess_scene_remove_pass(scene, smoke->light_pass, NULL);
    }
    return status;
}

static tess_status start_smoke(tess_scene *scene, smoke_part *smoke, tess_error *error) {
    smoke->scene = scene;
    tess_status status = create_resources(scene->renderer, smoke, error);
    status = status == TESS_OK ? add_passes(scene, smoke, error) : status;
    if (status != TESS_OK) {
        release_smoke(scene->renderer, smoke);
    }
    return status;
}

static tess_status check_grid(const tess_smoke_desc *desc, tess_error *error) {
    for (size_t axis = 0; axis < 3 && desc->voxels != NULL; axis++) {
        if (desc->size[axis] == 0 || desc->size[axis] > TESS_MAX_SMOKE_SIDE) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the smoke's size holds %u, but must be from 1 to %d",
                             desc->size[axis], TESS_MAX_SMOKE_SIDE);
        }
    }
    return tess_check_choices("smoke", &(tess_choice_check){"shape", desc->shape, TESS_SMOKE_PLUME}, 1, error);
}

static tess_status check_smoke(const tess_smoke_desc *desc, tess_error *error) {
    const float birth = fabs(desc->birth) > (double)FLT_MAX ? INFINITY : (float)desc->birth;
    const tess_range_check checks[] = {
        {"box", &desc->box, 6, -FARTHEST, FARTHEST},
        {"density", &desc->density, 1, 0.0f, FARTHEST},
        {"colour", &desc->colour, 3, 0.0f, 1.0f},
        {"birth", &birth, 1, -FARTHEST, FARTHEST},
        {"life", &desc->life, 1, 0.0f, FLT_MAX},
        {"grow_time", &desc->grow_time, 1, 0.0f, FLT_MAX},
        {"fade_time", &desc->fade_time, 1, 0.0f, FARTHEST},
        {"drift", &desc->drift, 3, -FARTHEST, FARTHEST},
        {"detail", &desc->detail, 1, 0.0f, 1.0f},
        {"flow", &desc->flow, 3, -FARTHEST, FARTHEST},
    };
    TESS_TRY(tess_check_ranges("smoke", checks, TESS_COUNT(checks), error));
    if (tess_shortest_side(tess_vec3_subtract(desc->box.max, desc->box.min)) < THINNEST_BOX) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the smoke's box is empty: its max must exceed its min");
    }
    return check_grid(desc, error);
}

static void keep_cloud(smoke_part *smoke, uint32_t slot, const tess_smoke_desc *desc) {
    tess_smoke_desc *cloud = &smoke->clouds[slot];
    tess_uvec3 size = {cloud->size[0], cloud->size[1], cloud->size[2]};
    if (!desc->keeps_voxels) {
        size = tess_smoke_make_voxels(desc, smoke->scratch);
        smoke->scene->unreported_upload_bytes += tess_gpu_texture_write_solid(
            smoke->scene->renderer, &smoke->voxels, slot * TESS_SMOKE_SIDE, size, smoke->scratch);
    }
    *cloud = *desc;
    cloud->voxels = NULL;
    memcpy(cloud->size, &size, sizeof cloud->size);
    tess_scene_note_edit(smoke->scene);
}

static tess_status find_cloud(tess_scene *scene, tess_smoke cloud, smoke_part **smoke, tess_error *error) {
    *smoke = tess_scene_find_part(scene, &smoke_kind);
    if (*smoke == NULL || (*smoke)->scene == NULL) {
        return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the smoke cloud is not one of this scene's");
    }
    return tess_slots_check(&(*smoke)->slots, cloud.slot, cloud.generation, error);
}

tess_smoke_desc tess_smoke_defaults(void) {
    return (tess_smoke_desc){
        .colour = {0.7f, 0.7f, 0.7f}, .grow_time = 1.0f, .fade_time = 2.0f, .detail = 0.7f, .flow = {0.0f, 0.1f, 0.0f}};
}

tess_status tess_scene_add_smoke(tess_scene *scene, const tess_smoke_desc *desc, tess_smoke *smoke, tess_error *error) {
    TESS_TRY(check_smoke(desc, error));
    if (desc->keeps_voxels) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "new smoke has no voxels to keep; clear keeps_voxels");
    }
    smoke_part *part = tess_scene_need_part(scene, &smoke_kind);
    if (part == NULL) {
        return TESS_OUT_OF_MEMORY(error, "smoke");
    }
    if (part->scene == NULL) {
        TESS_TRY(start_smoke(scene, part, error));
    }
    TESS_TRY(tess_slots_check_room(&part->slots, error));
    const uint32_t slot = tess_slots_take(&part->slots);
    keep_cloud(part, slot, desc);
    if (smoke != NULL) {
        *smoke = (tess_smoke){.slot = slot, .generation = part->slots.generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_smoke(tess_scene *scene, tess_smoke smoke, const tess_smoke_desc *desc, tess_error *error) {
    smoke_part *part = NULL;
    TESS_TRY(find_cloud(scene, smoke, &part, error));
    TESS_TRY(check_smoke(desc, error));
    keep_cloud(part, smoke.slot, desc);
    return TESS_OK;
}

tess_status tess_scene_remove_smoke(tess_scene *scene, tess_smoke smoke, tess_error *error) {
    smoke_part *part = NULL;
    TESS_TRY(find_cloud(scene, smoke, &part, error));
    tess_slots_give_back(&part->slots, smoke.slot);
    tess_scene_note_edit(scene);
    return TESS_OK;
}
