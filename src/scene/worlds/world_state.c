// Checking the host's arrays, and putting them into the worlds' records.
#include "base/pose_arrays.h"
#include "base/range_check.h"
#include "scene/worlds/worlds.h"

#include <string.h>

static tess_status blame(tess_status status, const char *noun, uint32_t item, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "%s %u: ", noun, item);
    }
    return status;
}

tess_status tess_worlds_check_poses(const tess_worlds *worlds, const tess_pose *poses, tess_error *error) {
    const tess_scene *scene = worlds->scene;
    for (uint32_t item = 0; item < worlds->instances.item_count; item++) {
        const uint32_t mesh = scene->instances.links[worlds->instances.items[item]].mesh;
        TESS_TRY(blame(tess_poses_check(&scene->poses, poses[item], mesh, error), "instance", item, error));
    }
    return TESS_OK;
}

tess_status tess_worlds_check_textures(const tess_worlds *worlds, const tess_texture *textures, tess_error *error) {
    for (uint32_t item = 0; item < worlds->materials.item_count; item++) {
        if (textures[item].slot != 0 || textures[item].generation != 0) {
            TESS_TRY(
                blame(tess_textures_check(&worlds->scene->textures, textures[item], error), "material", item, error));
        }
    }
    return TESS_OK;
}

static tess_status check_transforms(const tess_mat4 *transforms, uint32_t count, tess_error *error) {
    for (uint32_t item = 0; item < count; item++) {
        if (!tess_transform_is_sound(&transforms[item])) {
            TESS_TRY(blame(tess_transform_check(&transforms[item], error), "instance", item, error));
        }
    }
    return TESS_OK;
}

static bool has_bodies(const tess_worlds_state *state) {
    return state->bodies.positions.first != NULL;
}

// With the row's own offset if it has one, and else the one that was kept.
static tess_mat4 carried(const tess_worlds *worlds, uint32_t world, const tess_worlds_state *row, uint32_t item) {
    const tess_mat4 body = tess_pose_at(&row->bodies, 0, worlds->desc.carriers[item]);
    if (worlds->offsets == NULL) {
        return body;
    }
    const size_t kept = (size_t)world * worlds->desc.instance_count + item;
    const float *offset =
        tess_transform_or_identity(row->offsets != NULL ? &row->offsets[item] : &worlds->offsets[kept])->m;
    tess_mat4 product;
    for (size_t column = 0; column < 16; column += 4) {
        TESS_VECTOR_LOOP
        for (size_t axis = 0; axis < 4; axis++) {
            product.m[column + axis] = body.m[axis] * offset[column] + body.m[4 + axis] * offset[column + 1] +
                                       body.m[8 + axis] * offset[column + 2] + body.m[12 + axis] * offset[column + 3];
        }
    }
    return product;
}

static tess_status check_bodies(const tess_worlds *worlds, uint32_t world, const tess_worlds_state *row,
                                tess_error *error) {
    for (uint32_t item = 0; item < worlds->desc.instance_count; item++) {
        const tess_mat4 transform = carried(worlds, world, row, item);
        if (!tess_transform_is_sound(&transform)) {
            TESS_TRY(blame(tess_transform_check(&transform, error), "body", worlds->desc.carriers[item], error));
        }
    }
    return TESS_OK;
}

static tess_status check_colours(const tess_vec4 *colours, uint32_t count, tess_error *error) {
    for (uint32_t item = 0; item < count; item++) {
        const tess_range_check checks[] = {{"base_colour", &colours[item], 3, 0.0f, FLT_MAX},
                                           {"opacity", &colours[item].w, 1, 0.0f, 1.0f}};
        TESS_TRY(blame(tess_check_ranges("material", checks, TESS_COUNT(checks), error), "material", item, error));
    }
    return TESS_OK;
}

static tess_status check_lights(const tess_light_desc *lights, uint32_t count, tess_error *error) {
    for (uint32_t item = 0; item < count; item++) {
        TESS_TRY(blame(tess_light_check(&lights[item], error), "light", item, error));
    }
    return TESS_OK;
}

static tess_status check_sun(const tess_sun *sun, tess_error *error) {
    const tess_range_check checks[] = {{"direction", &sun->direction, 3, -1e15f, 1e15f},
                                       {"irradiance", &sun->irradiance, 3, 0.0f, 1e27f}};
    TESS_TRY(tess_check_ranges("sun", checks, TESS_COUNT(checks), error));
    return tess_vec3_length(sun->direction) > 0.0f
               ? TESS_OK
               : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the sun has no direction");
}

// With each array moved on to this row.
static tess_worlds_state row_of(const tess_worlds_desc *desc, tess_worlds_state state, size_t row) {
#define ADVANCE(array, count) ((array) = (array) != NULL ? (array) + row * (count) : NULL)
    ADVANCE(state.transforms, desc->instance_count);
    ADVANCE(state.hidden, desc->instance_count);
    ADVANCE(state.poses, desc->instance_count);
    ADVANCE(state.colours, desc->material_count);
    ADVANCE(state.textures, desc->material_count);
    ADVANCE(state.lights, desc->light_count);
    ADVANCE(state.suns, 1);
    ADVANCE(state.offsets, desc->instance_count);
#undef ADVANCE
    tess_numbers *const arrays[] = {&state.bodies.positions, &state.bodies.rotations, &state.bodies.quaternions};
    for (size_t index = 0; index < TESS_COUNT(arrays); index++) {
        arrays[index]->first = arrays[index]->first != NULL ? tess_numbers_item(arrays[index], row, 0) : NULL;
    }
    return state;
}

static tess_status check_row(const tess_worlds *worlds, uint32_t world, const tess_worlds_state *row,
                             tess_error *error) {
    const tess_worlds_desc *desc = &worlds->desc;
    TESS_TRY(row->transforms != NULL ? check_transforms(row->transforms, desc->instance_count, error) : TESS_OK);
    TESS_TRY(row->offsets != NULL ? check_transforms(row->offsets, desc->instance_count, error) : TESS_OK);
    TESS_TRY(has_bodies(row) ? check_bodies(worlds, world, row, error) : TESS_OK);
    TESS_TRY(row->poses != NULL ? tess_worlds_check_poses(worlds, row->poses, error) : TESS_OK);
    TESS_TRY(row->colours != NULL ? check_colours(row->colours, desc->material_count, error) : TESS_OK);
    TESS_TRY(row->textures != NULL ? tess_worlds_check_textures(worlds, row->textures, error) : TESS_OK);
    TESS_TRY(row->lights != NULL ? check_lights(row->lights, desc->light_count, error) : TESS_OK);
    return row->suns != NULL ? check_sun(row->suns, error) : TESS_OK;
}

void tess_world_apply_poses(tess_worlds *worlds, uint32_t world) {
    tess_varied_table *table = &worlds->instances;
    for (uint32_t item = 0; item < table->item_count; item++) {
        const tess_pose pose = worlds->poses[(size_t)world * table->item_count + item];
        const uint32_t row = pose.generation != 0 ? tess_pose_row(&worlds->scene->poses, pose.slot) : 0;
        tess_instance_record *record = tess_varied_record(table, world, table->items[item]);
        table->is_dirty[world] |= record->pose_row != row;
        record->pose_row = row;
    }
}

void tess_world_apply_textures(tess_worlds *worlds, uint32_t world) {
    tess_varied_table *table = &worlds->materials;
    for (uint32_t item = 0; item < table->item_count; item++) {
        tess_material_record *record = tess_varied_record(table, world, table->items[item]);
        const tess_map_record map = record->maps[TESS_MAP_BASE_COLOUR];
        const uint32_t mask = record->map_mask;
        tess_material_retexture(worlds->scene, record, worlds->textures[(size_t)world * table->item_count + item]);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is bytes that would be sent.
        const bool has_moved = memcmp(&map, &record->maps[TESS_MAP_BASE_COLOUR], sizeof map) != 0;
        table->is_dirty[world] |= has_moved || mask != record->map_mask;
    }
}

static void set_instances(tess_worlds *worlds, uint32_t world, const tess_worlds_state *row) {
    const tess_varied_table table = worlds->instances;
    for (uint32_t item = 0; item < table.item_count; item++) {
        tess_instance_record *record = tess_varied_record(&table, world, table.items[item]);
        if (row->transforms != NULL) {
            tess_transform_store(tess_transform_or_identity(&row->transforms[item]), record);
        }
        if (row->offsets != NULL) {
            worlds->offsets[(size_t)world * table.item_count + item] = row->offsets[item];
        }
        if (has_bodies(row)) {
            const tess_mat4 transform = carried(worlds, world, row, item);
            tess_transform_store(&transform, record);
        }
        if (row->hidden != NULL) {
            record->flags = (record->flags & ~TESS_INSTANCE_HIDDEN) | (row->hidden[item] ? TESS_INSTANCE_HIDDEN : 0);
        }
        table.is_dirty[world] = true;
    }
    worlds->each[world].own |= (row->transforms != NULL || has_bodies(row) ? TESS_OWN_TRANSFORMS : 0) |
                               (row->hidden != NULL ? TESS_OWN_HIDDEN : 0);
    tess_world_measure(worlds, world);
}

static void set_colours(tess_worlds *worlds, uint32_t world, const tess_vec4 *colours) {
    tess_varied_table *table = &worlds->materials;
    for (uint32_t item = 0; item < table->item_count; item++) {
        tess_material_record *record = tess_varied_record(table, world, table->items[item]);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is bytes that would be sent.
        table->is_dirty[world] |= memcmp(&record->base_colour, &colours[item], sizeof *colours) != 0;
        tess_material_recolour(worlds->scene, record, colours[item]);
    }
}

static void set_lights(tess_worlds *worlds, uint32_t world, const tess_light_desc *lights) {
    tess_varied_table *table = &worlds->lights;
    for (uint32_t item = 0; item < table->item_count; item++) {
        tess_light_record *record = tess_varied_record(table, world, table->items[item]);
        *record = tess_light_describe(&lights[item], worlds->scene->lighting.up);
        table->is_dirty[world] = true;
    }
}

// These may change what the scene's frames need, so unlike the instances they are set by one thread.
static void set_rest(tess_worlds *worlds, uint32_t world, const tess_worlds_state *row) {
    const tess_worlds_desc *desc = &worlds->desc;
    tess_world *own = &worlds->each[world];
    if (row->poses != NULL) {
        own->own |= TESS_OWN_POSES;
        const size_t count = desc->instance_count;
        memcpy(&worlds->poses[world * count], row->poses, count * sizeof *row->poses);
        tess_world_apply_poses(worlds, world);
    }
    if (row->colours != NULL) {
        own->own |= TESS_OWN_COLOURS;
        set_colours(worlds, world, row->colours);
    }
    if (row->textures != NULL) {
        own->own |= TESS_OWN_TEXTURES;
        const size_t count = desc->material_count;
        memcpy(&worlds->textures[world * count], row->textures, count * sizeof *row->textures);
        tess_world_apply_textures(worlds, world);
    }
    if (row->lights != NULL) {
        own->own |= TESS_OWN_LIGHTS;
        set_lights(worlds, world, row->lights);
    }
    if (row->suns != NULL) {
        own->own |= TESS_OWN_SUN;
        own->sun = (tess_sun){tess_vec3_normalise(row->suns->direction), row->suns->irradiance};
    }
}

typedef struct update {
    tess_worlds *worlds;
    const tess_worlds_state *state;
    tess_error *error; // NULL while threads share it.
} update;

static uint32_t world_of(const tess_worlds_state *state, size_t number) {
    return state->worlds != NULL ? state->worlds[number] : (uint32_t)number;
}

static tess_status check_rows(void *user, size_t begin, size_t end) {
    const update *given = user;
    for (size_t number = begin; number < end; number++) {
        const uint32_t world = world_of(given->state, number);
        const tess_worlds_state row = row_of(&given->worlds->desc, *given->state, number);
        TESS_TRY(tess_worlds_check_number(given->worlds, world, given->error));
        TESS_TRY(blame(check_row(given->worlds, world, &row, given->error), "world", world, given->error));
    }
    return TESS_OK;
}

static tess_status set_instance_rows(void *user, size_t begin, size_t end) {
    const update *given = user;
    for (size_t number = begin; number < end; number++) {
        const tess_worlds_state row = row_of(&given->worlds->desc, *given->state, number);
        set_instances(given->worlds, world_of(given->state, number), &row);
    }
    return TESS_OK;
}

tess_status tess_worlds_set(tess_worlds *worlds, const tess_worlds_state *state, tess_error *error) {
    if (state->worlds == NULL && state->world_count != 0 && state->world_count != worlds->desc.count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the state has %u rows for %u worlds, and no list of them",
                         state->world_count, worlds->desc.count);
    }
    TESS_TRY(tess_worlds_check_items(worlds->scene, &worlds->desc, error));
    const uint32_t row_count = state->worlds != NULL ? state->world_count : worlds->desc.count;
    tess_renderer *renderer = worlds->scene->renderer;
    if (state->transforms != NULL && has_bodies(state)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the state has both transforms and bodies");
    }
    if (state->offsets != NULL && worlds->offsets == NULL) {
        worlds->offsets = tess_allocate(&renderer->allocator, (size_t)worlds->desc.count * worlds->desc.instance_count,
                                        sizeof *worlds->offsets);
        if (worlds->offsets == NULL) {
            return TESS_OUT_OF_MEMORY(error, "the worlds' offsets");
        }
    }
    update given = {worlds, state, NULL};
    if (tess_gpu_for_each(renderer, row_count, check_rows, &given) != TESS_OK) {
        given.error = error;
        return check_rows(&given, 0, row_count);
    }
    tess_worlds_follow_scene(worlds);
    if (state->transforms != NULL || state->hidden != NULL || state->offsets != NULL || has_bodies(state)) {
        // A list may name a world twice.
        (void)(state->worlds != NULL ? set_instance_rows(&given, 0, row_count)
                                     : tess_gpu_for_each(renderer, row_count, set_instance_rows, &given));
    }
    const bool has_rest = state->poses != NULL || state->colours != NULL || state->textures != NULL ||
                          state->lights != NULL || state->suns != NULL;
    for (uint32_t number = 0; number < row_count && has_rest; number++) {
        const tess_worlds_state row = row_of(&worlds->desc, *state, number);
        set_rest(worlds, world_of(state, number), &row);
    }
    worlds->edit_version = tess_gpu_next_version(renderer);
    return TESS_OK;
}
