#include "scene/worlds/worlds.h"

#include <string.h>

static tess_status check_item(const tess_slots *slots, uint32_t slot, uint32_t generation, uint32_t item,
                              tess_error *error) {
    const tess_status status = tess_slots_check(slots, slot, generation, error);
    if (status != TESS_OK) {
        tess_error_prefix(error, "the worlds' %s %u: ", slots->noun, item);
    }
    return status;
}

tess_status tess_worlds_check_items(const tess_scene *scene, const tess_worlds_desc *desc, tess_error *error) {
    for (uint32_t item = 0; item < desc->instance_count; item++) {
        const tess_instance instance = desc->instances[item];
        TESS_TRY(check_item(&scene->instances.slots, instance.slot, instance.generation, item, error));
    }
    for (uint32_t item = 0; item < desc->material_count; item++) {
        const tess_material material = desc->materials[item];
        TESS_TRY(check_item(&scene->materials.slots, material.slot, material.generation, item, error));
    }
    for (uint32_t item = 0; item < desc->light_count; item++) {
        const tess_light light = desc->lights[item];
        TESS_TRY(check_item(&scene->lights.slots, light.slot, light.generation, item, error));
    }
    return TESS_OK;
}

static void *copy_of(const tess_allocator *allocator, const void *items, uint32_t count, size_t item_size) {
    void *copy = tess_allocate(allocator, count, item_size);
    return copy != NULL && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

static tess_varied_table begin_table(const tess_worlds *worlds, const tess_table *source, uint32_t item_count) {
    return (tess_varied_table){
        .source = source,
        .world_count = worlds->desc.count,
        .items = tess_allocate(&worlds->scene->renderer->allocator, item_count, sizeof(uint32_t)),
        .item_count = item_count,
    };
}

static tess_status create_parts(tess_worlds *worlds, const tess_worlds_desc *given, tess_error *error) {
    const tess_scene *scene = worlds->scene;
    const tess_allocator *allocator = &scene->renderer->allocator;
    tess_worlds_desc *desc = &worlds->desc;
    *desc = *given;
    desc->instances = copy_of(allocator, given->instances, given->instance_count, sizeof *given->instances);
    desc->materials = copy_of(allocator, given->materials, given->material_count, sizeof *given->materials);
    desc->lights = copy_of(allocator, given->lights, given->light_count, sizeof *given->lights);
    uint32_t *carriers = tess_allocate(allocator, given->instance_count, sizeof *carriers);
    desc->carriers = carriers;
    worlds->instances = begin_table(worlds, &scene->instances.table, desc->instance_count);
    worlds->materials = begin_table(worlds, &scene->materials.table, desc->material_count);
    worlds->lights = begin_table(worlds, &scene->lights.table, desc->light_count);
    if (carriers == NULL || desc->instances == NULL || desc->materials == NULL || desc->lights == NULL ||
        worlds->instances.items == NULL || worlds->materials.items == NULL || worlds->lights.items == NULL) {
        return TESS_OUT_OF_MEMORY(error, "worlds");
    }
    for (uint32_t item = 0; item < desc->instance_count; item++) {
        worlds->instances.items[item] = desc->instances[item].slot;
        carriers[item] = given->carriers != NULL ? given->carriers[item] : item;
    }
    for (uint32_t item = 0; item < desc->material_count; item++) {
        worlds->materials.items[item] = tess_material_index(desc->materials[item], TESS_DEFAULT_MATERIAL);
    }
    for (uint32_t item = 0; item < desc->light_count; item++) {
        worlds->lights.items[item] = desc->lights[item].slot;
    }
    TESS_TRY(tess_varied_table_create(scene->renderer, "instance", &worlds->instances, error));
    TESS_TRY(tess_varied_table_create(scene->renderer, "material", &worlds->materials, error));
    TESS_TRY(tess_varied_table_create(scene->renderer, "light", &worlds->lights, error));
    worlds->each = tess_allocate(allocator, desc->count, sizeof *worlds->each);
    worlds->poses = tess_allocate(allocator, (size_t)desc->count * desc->instance_count, sizeof *worlds->poses);
    worlds->textures = tess_allocate(allocator, (size_t)desc->count * desc->material_count, sizeof *worlds->textures);
    return worlds->each != NULL && worlds->poses != NULL && worlds->textures != NULL
               ? TESS_OK
               : TESS_OUT_OF_MEMORY(error, "worlds");
}

tess_status tess_worlds_create(tess_scene *scene, const tess_worlds_desc *desc, tess_worlds **worlds,
                               tess_error *error) {
    *worlds = NULL;
    if (desc->count == 0 || desc->count > TESS_MAX_WORLDS) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there cannot be %u worlds; their count runs from 1 to %u",
                         desc->count, TESS_MAX_WORLDS);
    }
    if ((desc->instance_count > 0 && desc->instances == NULL) ||
        (desc->material_count > 0 && desc->materials == NULL) || (desc->light_count > 0 && desc->lights == NULL)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the worlds' description has a count without its array");
    }
    TESS_TRY(tess_worlds_check_items(scene, desc, error));
    tess_worlds *created = tess_allocate(&scene->renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "worlds");
    }
    created->scene = scene;
    created->identity = created->edit_version = created->binding_version = tess_gpu_next_version(scene->renderer);
    const tess_status status = create_parts(created, desc, error);
    if (status != TESS_OK) {
        tess_worlds_destroy(created);
        return status;
    }
    *worlds = created;
    return TESS_OK;
}

void tess_worlds_destroy(tess_worlds *worlds) {
    if (worlds == NULL) {
        return;
    }
    tess_renderer *renderer = worlds->scene->renderer;
    tess_varied_table_release(renderer, &worlds->instances);
    tess_varied_table_release(renderer, &worlds->materials);
    tess_varied_table_release(renderer, &worlds->lights);
    const void *const arrays[] = {worlds->desc.instances, worlds->desc.materials, worlds->desc.lights,
                                  worlds->desc.carriers,  worlds->offsets,        worlds->each,
                                  worlds->poses,          worlds->textures,       worlds};
    for (size_t index = 0; index < TESS_COUNT(arrays); index++) {
        tess_release(&renderer->allocator, arrays[index]);
    }
}

// Following the scene. Poses and textures are put back later, once their handles have been checked.

static bool owns(const tess_worlds *worlds, uint32_t world, tess_world_array array) {
    return (worlds->each[world].own & (uint32_t)array) != 0;
}

static void keep_own_instance(void *worlds, uint32_t world, const void *before, void *record) {
    const tess_instance_record *own = before;
    tess_instance_record *instance = record;
    if (owns(worlds, world, TESS_OWN_TRANSFORMS)) {
        const tess_mat4 transform = tess_transform_of(own);
        tess_transform_store(&transform, instance);
    }
    if (owns(worlds, world, TESS_OWN_HIDDEN)) {
        instance->flags = (instance->flags & ~TESS_INSTANCE_HIDDEN) | (own->flags & TESS_INSTANCE_HIDDEN);
    }
}

static void keep_own_material(void *user, uint32_t world, const void *before, void *record) {
    const tess_worlds *worlds = user;
    if (owns(worlds, world, TESS_OWN_COLOURS)) {
        tess_material_recolour(worlds->scene, record, ((const tess_material_record *)before)->base_colour);
    }
}

static void keep_own_light(void *worlds, uint32_t world, const void *before, void *record) {
    if (owns(worlds, world, TESS_OWN_LIGHTS)) {
        memcpy(record, before, sizeof(tess_light_record));
    }
}

// A world may show what the scene hides.
static tess_mesh_counts count_most(const tess_worlds *worlds) {
    const tess_scene *scene = worlds->scene;
    tess_mesh_counts totals = scene->instances.totals;
    for (uint32_t item = 0; item < worlds->instances.item_count; item++) {
        const uint32_t slot = worlds->instances.items[item];
        const tess_instance_record *record = tess_table_read(&scene->instances.table, slot);
        if ((record->flags & TESS_INSTANCE_HIDDEN) != 0) {
            const tess_mesh_counts *counts = &scene->meshes.records[scene->instances.links[slot].mesh].counts;
            totals.triangles += counts->triangles;
            totals.clusters += counts->clusters;
            totals.root_clusters += counts->root_clusters;
        }
    }
    return totals;
}

void tess_world_measure(tess_worlds *worlds, uint32_t world) {
    const tess_scene *scene = worlds->scene;
    const tess_varied_span span = worlds->instances.span;
    tess_wide_box box = TESS_EMPTY_WIDE_BOX;
    for (uint32_t slot = span.first; slot < span.first + span.count; slot++) {
        const tess_instance_record *record = tess_varied_record(&worlds->instances, world, slot);
        if ((record->flags & TESS_INSTANCE_HIDDEN) == 0) {
            const tess_mat4 transform = tess_transform_of(record);
            tess_enclose_mesh(&transform, &scene->meshes.records[scene->instances.links[slot].mesh], &box);
        }
    }
    worlds->each[world].bounds = tess_narrow_box(&box);
}

static tess_status measure_worlds(void *worlds, size_t begin, size_t end) {
    for (size_t world = begin; world < end; world++) {
        tess_world_measure(worlds, (uint32_t)world);
    }
    return TESS_OK;
}

void tess_worlds_follow_scene(tess_worlds *worlds) {
    const tess_scene *scene = worlds->scene;
    if (worlds->followed_version == scene->edit_version) {
        return;
    }
    worlds->followed_version = scene->edit_version;
    tess_varied_table_follow(&worlds->instances, keep_own_instance, worlds);
    tess_varied_table_follow(&worlds->materials, keep_own_material, worlds);
    tess_varied_table_follow(&worlds->lights, keep_own_light, worlds);
    const tess_varied_span span = worlds->instances.span;
    worlds->shared_bounds = tess_box_join(tess_instances_bounds_without(scene, span.first, span.first + span.count),
                                          tess_forward_sum(&scene->forward).bounds);
    worlds->totals = count_most(worlds);
    tess_gpu_for_each(scene->renderer, worlds->desc.count, measure_worlds, worlds);
}

static tess_status renew_handles(tess_worlds *worlds, uint32_t world, tess_error *error) {
    if (owns(worlds, world, TESS_OWN_POSES)) {
        TESS_TRY(tess_worlds_check_poses(worlds, &worlds->poses[(size_t)world * worlds->desc.instance_count], error));
        tess_world_apply_poses(worlds, world);
    }
    if (owns(worlds, world, TESS_OWN_TEXTURES)) {
        const tess_texture *textures = &worlds->textures[(size_t)world * worlds->desc.material_count];
        TESS_TRY(tess_worlds_check_textures(worlds, textures, error));
        tess_world_apply_textures(worlds, world);
    }
    return TESS_OK;
}

tess_status tess_worlds_prepare(tess_worlds *worlds, tess_error *error) {
    const tess_scene *scene = worlds->scene;
    if (worlds->checked_version == scene->edit_version) {
        return TESS_OK;
    }
    TESS_TRY(tess_worlds_check_items(scene, &worlds->desc, error));
    tess_worlds_follow_scene(worlds);
    for (uint32_t world = 0; world < worlds->desc.count; world++) {
        const tess_status status = renew_handles(worlds, world, error);
        if (status != TESS_OK) {
            tess_error_prefix(error, "world %u: ", world);
            return status;
        }
    }
    tess_varied_table *const tables[] = {&worlds->instances, &worlds->materials, &worlds->lights};
    for (size_t table = 0; table < TESS_COUNT(tables); table++) {
        bool changed = false;
        const tess_status status =
            tess_varied_table_reserve(scene->renderer, "the worlds' tables", tables[table], &changed, error);
        worlds->binding_version = changed ? tess_gpu_next_version(scene->renderer) : worlds->binding_version;
        TESS_TRY(status);
    }
    worlds->checked_version = scene->edit_version;
    return TESS_OK;
}

uint64_t tess_worlds_upload(tess_worlds *worlds) {
    const tess_scene *scene = worlds->scene;
    const bool copies = worlds->copied_version != scene->edit_version;
    worlds->copied_version = scene->edit_version;
    return tess_varied_table_upload(scene->renderer, &worlds->instances, copies ? scene->instances.slots.end : 0) +
           tess_varied_table_upload(scene->renderer, &worlds->materials, copies ? scene->materials.slots.end + 1 : 0) +
           tess_varied_table_upload(scene->renderer, &worlds->lights, copies ? scene->lights.slots.end : 0);
}

void tess_worlds_bind(const tess_worlds *worlds, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "instances", tess_varied_buffer(&worlds->instances));
    tess_bind_buffer(bindings, "materials", tess_varied_buffer(&worlds->materials));
    tess_bind_buffer(bindings, "lights", tess_varied_buffer(&worlds->lights));
}

tess_box tess_world_bounds(const tess_worlds *worlds, uint32_t world) {
    const tess_box bounds = tess_box_join(worlds->shared_bounds, worlds->each[world].bounds);
    return bounds.min.x <= bounds.max.x ? bounds : (tess_box){{0, 0, 0}, {0, 0, 0}};
}

tess_sun tess_world_sun(const tess_worlds *worlds, uint32_t world) {
    const tess_scene *scene = worlds->scene;
    if (owns(worlds, world, TESS_OWN_SUN)) {
        return worlds->each[world].sun;
    }
    if (scene->lights.sun != 0) {
        return tess_lighting_sun_of(scene, tess_varied_read(&worlds->lights, world, scene->lights.sun - 1));
    }
    return (tess_sun){scene->environment.sun_direction, scene->environment.sun_irradiance};
}

tess_status tess_worlds_transform(tess_worlds *worlds, uint32_t world, tess_instance instance, tess_mat4 *transform,
                                  tess_error *error) {
    TESS_TRY(tess_worlds_check_number(worlds, world, error));
    TESS_TRY(tess_slots_check(&worlds->scene->instances.slots, instance.slot, instance.generation, error));
    tess_worlds_follow_scene(worlds);
    *transform = tess_transform_of(tess_varied_read(&worlds->instances, world, instance.slot));
    return TESS_OK;
}
