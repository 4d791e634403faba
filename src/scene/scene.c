// A scene's life, and what it hands to a frame.
#include "scene/scene.h"

#include "base/maths.h"
#include "base/range_check.h"

tess_scene_desc tess_scene_defaults(void) {
    return (tess_scene_desc){
        .max_instances = 65536,
        .max_meshes = 4096,
        .max_materials = 4096,
        .geometry_bytes = UINT64_C(64) << 20,
        .max_textures = 4096,
        .texture_bytes = UINT64_C(256) << 20,
        .max_lights = 1024,
        .compressed_texture_bytes = UINT64_C(64) << 20,
        .max_pages = 65536,
        .max_forward_meshes = 1024,
        .max_draws = 1024,
    };
}

static tess_status create_pools(tess_scene *scene, tess_error *error) {
    tess_renderer *renderer = scene->renderer;
    const tess_scene_desc *desc = &scene->desc;
    TESS_TRY(tess_scatter_create(renderer, &scene->scatter, error));
    scene->heap.scatter = &scene->scatter;
    TESS_TRY(tess_heap_resize(&scene->heap, tess_heap_rows_of(desc), error));
    TESS_TRY(tess_paging_create(&scene->heap, desc, &scene->paging, error));
    TESS_TRY(tess_meshes_create(scene, error));
    TESS_TRY(tess_poses_fit_to_heap(scene, error));
    TESS_TRY(tess_instances_create(scene, error));
    TESS_TRY(tess_textures_create(scene, error));
    TESS_TRY(tess_lights_create(scene, error));
    TESS_TRY(tess_forward_meshes_create(scene, error));
    TESS_TRY(tess_draws_create(scene, error));
    TESS_TRY(tess_shaders_create(&renderer->allocator, tess_heap_defines(&scene->heap), &scene->shaders, error));
    TESS_TRY(tess_storages_create(&renderer->allocator, &scene->storages, error));
    TESS_TRY(tess_passes_create(&renderer->allocator, &scene->passes, error));
    TESS_TRY(tess_materials_create(scene, error));
    TESS_TRY(tess_scene_set_probe(scene, NULL, error));
    const tess_environment environment = tess_environment_preset(TESS_ENVIRONMENT_STUDIO);
    return tess_scene_set_environment(scene, &environment, error);
}

tess_status tess_scene_create(tess_renderer *renderer, const tess_scene_desc *desc, tess_scene **scene,
                              tess_error *error) {
    *scene = NULL;
    tess_scene *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a scene");
    }
    created->renderer = renderer;
    created->desc = desc != NULL ? *desc : (tess_scene_desc){0};
    created->round = 1;
    created->next = renderer->scenes;
    renderer->scenes = created;
    const tess_status status = create_pools(created, error);
    if (status != TESS_OK) {
        tess_scene_destroy(created);
        return status;
    }
    *scene = created;
    return TESS_OK;
}

void tess_scene_destroy(tess_scene *scene) {
    if (scene == NULL) {
        return;
    }
    tess_renderer *renderer = scene->renderer;
    tess_scene **link = &renderer->scenes;
    while (*link != scene) {
        link = &(*link)->next;
    }
    *link = scene->next;
    tess_parts_release(renderer, scene->parts);
    tess_passes_release(renderer, &scene->passes);
    tess_storages_release(renderer, &scene->storages);
    tess_shaders_release(renderer, &scene->shaders);
    tess_forward_release(renderer, &scene->forward);
    tess_paging_release(&renderer->allocator, &scene->paging);
    tess_heap_release(renderer, &scene->heap);
    tess_meshes_release(&renderer->allocator, &scene->meshes);
    tess_poses_release(&renderer->allocator, &scene->poses);
    tess_instances_release(renderer, &scene->instances);
    tess_materials_release(renderer, &scene->materials);
    tess_textures_release(renderer, &scene->textures);
    tess_lights_release(renderer, &scene->lights);
    tess_panorama_release(renderer, &scene->lighting.panorama);
    tess_scatter_release(&scene->scatter);
    tess_release(&renderer->allocator, scene);
}

tess_scene_info tess_scene_describe(const tess_scene *scene) {
    const tess_forward_totals forward = tess_forward_sum(&scene->forward);
    const tess_box bounds = tess_box_join(tess_instances_bounds(scene), forward.bounds);
    const uint64_t pinned_rows = scene->heap.pinned.taken;
    return (tess_scene_info){
        .instances = scene->instances.slots.count,
        .meshes = scene->meshes.slots.count,
        .materials = scene->materials.slots.count,
        .textures = scene->textures.slots.count,
        .lights = scene->lights.slots.count,
        .poses = scene->poses.count,
        .pose_pages = scene->poses.block_count,
        .triangles = scene->instances.totals.triangles + forward.triangles,
        .resident_bytes =
            (pinned_rows + scene->paging.residency.places.taken + scene->heap.posed.taken) * TESS_ROW_BYTES +
            forward.bytes,
        .bounds = bounds.min.x <= bounds.max.x ? bounds : (tess_box){{0, 0, 0}, {0, 0, 0}},
        .pinned_bytes = pinned_rows * TESS_ROW_BYTES,
    };
}

tess_status tess_scene_set_space(tess_scene *scene, const tess_space *space, tess_error *error) {
    const float unit = space->unit != 0.0f ? space->unit : 1.0f;
    const tess_range_check ranges[] = {{"unit", &unit, 1, 1e-15f, 1e15f}, {"origin", &space->origin, 3, -1e15f, 1e15f}};
    TESS_TRY(tess_check_ranges("space", ranges, TESS_COUNT(ranges), error));
    TESS_TRY(tess_check_choices("space", &(tess_choice_check){"up", space->up, TESS_UP_X}, 1, error));
    scene->space = *space;
    tess_scene_note_edit(scene);
    return TESS_OK;
}

tess_paging_info tess_scene_describe_paging(const tess_scene *scene) {
    return tess_paging_describe(&scene->paging);
}

void tess_scene_update_streaming(tess_scene *scene) {
    if (tess_paging_turn(&scene->paging)) {
        tess_scene_note_edit(scene);
    }
}

tess_status tess_scene_wait_for_pages(tess_scene *scene, tess_error *error) {
    bool changed = false;
    const tess_status status = tess_paging_wait(&scene->paging, &changed, error);
    if (changed) {
        tess_scene_note_edit(scene);
    }
    return status;
}

uint64_t tess_scene_upload(tess_scene *scene) {
    scene->round++;
    tess_instances_upload(&scene->instances, &scene->scatter);
    tess_table_upload(&scene->materials.table, &scene->scatter);
    tess_table_upload(&scene->lights.table, &scene->scatter);
    tess_scatter_flush(&scene->scatter);
    const uint64_t bytes = scene->unreported_upload_bytes + scene->scatter.sent_bytes;
    scene->unreported_upload_bytes = 0;
    scene->scatter.sent_bytes = 0;
    return bytes;
}

void tess_scene_bind(const tess_scene *scene, tess_bindings *bindings) {
    tess_bind_rows(bindings, "geometry", &scene->heap.device.rows);
    tess_bind_buffer(bindings, "instances", tess_table_buffer(&scene->instances.table));
    tess_bind_buffer(bindings, "instances_before_move", &scene->instances.before_move);
    tess_bind_buffer(bindings, "instance_labels", tess_table_buffer(&scene->instances.labels));
    tess_bind_buffer(bindings, "materials", tess_table_buffer(&scene->materials.table));
    tess_bind_buffer(bindings, "lights", tess_table_buffer(&scene->lights.table));
    tess_parts_bind(scene->parts, bindings);
    tess_textures_bind(&scene->textures, bindings);
    tess_panorama_bind(&scene->lighting.panorama, bindings);
    tess_bind_sampler(bindings, "clamping_sampler", scene->renderer->clamping_sampler);
    tess_bind_sampler(bindings, "panorama_sampler", scene->renderer->panorama_sampler);
}
