// Adding, replacing and removing meshes.
#include "base/maths.h"
#include "mesh/hierarchy.h"
#include "scene/growth.h"
#include "scene/scene.h"

#include <inttypes.h>

static tess_status extend(tess_scene *scene, uint32_t capacity, tess_error *error) {
    tess_meshes *meshes = &scene->meshes;
    const tess_allocator *allocator = &scene->renderer->allocator;
    if (!TESS_EXTEND(allocator, meshes->records, meshes->slots.capacity, capacity) ||
        !tess_ranges_reserve(allocator, &scene->heap.pinned, capacity) ||
        !tess_residency_reserve_meshes(allocator, &scene->paging.residency, capacity)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's meshes");
    }
    return tess_slots_extend(allocator, &meshes->slots, capacity, error);
}

tess_status tess_meshes_create(tess_scene *scene, tess_error *error) {
    scene->meshes.slots = tess_slots_within("mesh", "max_meshes", scene->desc.max_meshes, UINT32_MAX, UINT64_MAX);
    return extend(scene, scene->desc.max_meshes, error);
}

tess_status tess_meshes_reserve(tess_scene *scene, uint32_t more, tess_error *error) {
    const uint32_t capacity = tess_slots_capacity_for(&scene->meshes.slots, more);
    return capacity > scene->meshes.slots.capacity ? extend(scene, capacity, error) : TESS_OK;
}

void tess_meshes_release(const tess_allocator *allocator, tess_meshes *meshes) {
    for (uint32_t slot = 0; slot < meshes->slots.end; slot++) {
        tess_release(allocator, meshes->records[slot].many_materials);
        tess_release(allocator, meshes->records[slot].skin);
    }
    tess_release(allocator, meshes->records);
    tess_slots_release(allocator, &meshes->slots);
}

static uint32_t *materials_of(tess_scene_mesh *mesh) {
    return mesh->material_count <= TESS_FEW_MATERIALS ? mesh->few_materials : mesh->many_materials;
}

static tess_status check_mesh(const tess_scene *scene, const tess_mesh_desc *desc, tess_error *error) {
    if (desc->hierarchy == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a mesh needs a hierarchy, from tess_hierarchy_build");
    }
    return tess_materials_check_slots(&scene->materials, desc->materials, desc->material_count,
                                      desc->hierarchy->info.material_slots, error);
}

static uint32_t pinned_rows(const tess_hierarchy *hierarchy) {
    return (uint32_t)(hierarchy->info.pinned_bytes / TESS_ROW_BYTES);
}

static tess_status check_heap_room(const tess_ranges *pinned, tess_range old, uint32_t rows, tess_error *error) {
    if (tess_ranges_have_room(pinned, old, rows)) {
        return TESS_OK;
    }
    const uint32_t left = pinned->size - pinned->taken + old.count;
    return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                     "the mesh takes %" PRIu64 " bytes, but the scene has %" PRIu64 " left%s; raise geometry_bytes",
                     (uint64_t)rows * TESS_ROW_BYTES, (uint64_t)left * TESS_ROW_BYTES,
                     left >= rows ? ", and removals have left those in smaller pieces" : "");
}

// After this, nothing stands in the way of putting the hierarchy into the slot, with `skin`.
static tess_status make_room(tess_scene *scene, uint32_t slot, const tess_hierarchy *hierarchy, tess_mesh_skin **skin,
                             tess_error *error) {
    tess_scene_mesh *mesh = &scene->meshes.records[slot];
    const tess_heap_rows rows = {.pinned = pinned_rows(hierarchy),
                                 .paged =
                                     (hierarchy->info.device_bytes - hierarchy->info.pinned_bytes) / TESS_ROW_BYTES};
    TESS_TRY(tess_paging_make_room(&scene->paging, slot, hierarchy, error));
    TESS_TRY(tess_scene_reserve_rows(scene, rows, mesh->rows, error));
    TESS_TRY(check_heap_room(&scene->heap.pinned, mesh->rows, pinned_rows(hierarchy), error));
    if (hierarchy->info.material_slots > TESS_FEW_MATERIALS) {
        uint32_t *grown = tess_grow(&scene->renderer->allocator, mesh->many_materials, &mesh->many_materials_capacity,
                                    hierarchy->info.material_slots, sizeof *grown);
        if (grown == NULL) {
            return TESS_OUT_OF_MEMORY(error, "a mesh's materials");
        }
        mesh->many_materials = grown;
    }
    if (hierarchy->info.bone_count > 0) {
        *skin = tess_mesh_skin_create(&scene->renderer->allocator, hierarchy);
        return *skin != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a mesh's skin");
    }
    return TESS_OK;
}

static tess_status check_no_poses(const tess_scene *scene, uint32_t slot, tess_error *error) {
    const tess_mesh_skin *skin = scene->meshes.records[slot].skin;
    if (skin != NULL && skin->pose_count > 0) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE, "the mesh still has poses (%u); remove those first",
                         skin->pose_count);
    }
    return TESS_OK;
}

static void clear_slot(tess_scene *scene, uint32_t slot) {
    tess_scene_mesh *mesh = &scene->meshes.records[slot];
    for (uint32_t index = 0; index < mesh->material_count; index++) {
        tess_materials_let_go(&scene->materials, materials_of(mesh)[index]);
    }
    mesh->material_count = 0;
    tess_release(&scene->renderer->allocator, mesh->skin);
    mesh->skin = NULL;
    tess_paging_remove_mesh(&scene->paging, slot);
    tess_ranges_give_back(&scene->heap.pinned, &mesh->rows);
    // What is staged for these rows must land before their next owner's does.
    tess_scatter_flush(&scene->scatter);
}

static void write_material_table(tess_scene *scene, tess_scene_mesh *mesh, bool has_lid) {
    const uint32_t table_row = mesh->rows.first + TESS_ROWS_OF(tess_mesh_record);
    for (uint32_t first = 0; first < mesh->material_count; first += TESS_ROW_WORDS) {
        uint32_t row[TESS_ROW_WORDS] = {0};
        memcpy(row, materials_of(mesh) + first,
               tess_min_u32(mesh->material_count - first, TESS_ROW_WORDS) * sizeof *row);
        row[0] |= first == 0 && has_lid ? TESS_MESH_HAS_LID : 0;
        tess_heap_write(&scene->heap, table_row + first / TESS_ROW_WORDS, row, 1);
    }
}

static void write_block(tess_scene *scene, uint32_t slot, const tess_hierarchy *hierarchy, bool has_lid) {
    tess_scene_mesh *mesh = &scene->meshes.records[slot];
    const tess_uvec4 *block = (const void *)hierarchy->block;
    tess_heap_write(&scene->heap, mesh->rows.first, block, TESS_ROWS_OF(tess_mesh_record));
    write_material_table(scene, mesh, has_lid);
    uint32_t rest = hierarchy->block->groups_offset;
    const uint32_t morphs = tess_morph_table_row(hierarchy->info.material_slots);
    if (rest > morphs) {
        tess_heap_write(&scene->heap, mesh->rows.first + morphs, block + morphs, rest - morphs);
    }
    if (hierarchy->info.pages > 0) {
        tess_paging_add_mesh(&scene->paging, slot, hierarchy, mesh->rows.first);
        rest += hierarchy->group_count * TESS_ROWS_OF(tess_group_record);
    }
    tess_heap_write(&scene->heap, mesh->rows.first + rest, block + rest, mesh->rows.count - rest);
}

static void fill_slot(tess_scene *scene, uint32_t slot, const tess_mesh_desc *desc, tess_mesh_skin *skin,
                      bool has_lid) {
    const tess_hierarchy_info *info = &desc->hierarchy->info;
    tess_scene_mesh *mesh = &scene->meshes.records[slot];
    tess_ranges_replace(&scene->heap.pinned, &mesh->rows, pinned_rows(desc->hierarchy));
    mesh->centre = tess_box_centre(info->bounds);
    mesh->half_size = tess_vec3_scale(tess_vec3_subtract(info->bounds.max, info->bounds.min), 0.5f);
    mesh->skin = skin;
    if (skin != NULL) {
        mesh->centre = skin->reach_centre;
        mesh->half_size = skin->reach_half_size;
    }
    mesh->counts = (tess_mesh_counts){info->source_triangles, info->clusters, desc->hierarchy->root_clusters};
    mesh->material_count = info->material_slots;
    for (uint32_t index = 0; index < mesh->material_count; index++) {
        const tess_material material = desc->materials != NULL ? desc->materials[index] : (tess_material){0};
        materials_of(mesh)[index] = tess_material_index(material, TESS_DEFAULT_MATERIAL);
        tess_materials_hold(&scene->materials, materials_of(mesh)[index]);
    }
    write_block(scene, slot, desc->hierarchy, has_lid);
}

tess_status tess_scene_add_mesh(tess_scene *scene, const tess_mesh_desc *desc, tess_mesh *mesh, tess_error *error) {
    return tess_scene_add_mesh_of_model(scene, desc, false, mesh, error);
}

tess_status tess_scene_add_mesh_of_model(tess_scene *scene, const tess_mesh_desc *desc, bool has_lid, tess_mesh *mesh,
                                         tess_error *error) {
    tess_slots *slots = &scene->meshes.slots;
    TESS_TRY(check_mesh(scene, desc, error));
    TESS_TRY(tess_meshes_reserve(scene, 1, error));
    TESS_TRY(tess_slots_check_room(slots, error));
    const uint32_t slot = tess_slots_take(slots);
    tess_mesh_skin *skin = NULL;
    const tess_status status = make_room(scene, slot, desc->hierarchy, &skin, error);
    if (status != TESS_OK) {
        tess_slots_give_back(slots, slot);
        return status;
    }
    fill_slot(scene, slot, desc, skin, has_lid && skin == NULL);
    if (mesh != NULL) {
        *mesh = (tess_mesh){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_mesh(tess_scene *scene, tess_mesh mesh, const tess_mesh_desc *desc, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->meshes.slots, mesh.slot, mesh.generation, error));
    TESS_TRY(check_mesh(scene, desc, error));
    TESS_TRY(check_no_poses(scene, mesh.slot, error));
    tess_mesh_skin *skin = NULL;
    TESS_TRY(make_room(scene, mesh.slot, desc->hierarchy, &skin, error));
    tess_instances_withdraw(scene, mesh.slot);
    clear_slot(scene, mesh.slot);
    fill_slot(scene, mesh.slot, desc, skin, false);
    tess_instances_restore(scene, mesh.slot);
    return TESS_OK;
}

tess_status tess_scene_remove_mesh(tess_scene *scene, tess_mesh mesh, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->meshes.slots, mesh.slot, mesh.generation, error));
    const uint32_t users = scene->meshes.records[mesh.slot].instance_count;
    if (users > 0) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE, "the mesh still has instances (%u); change or remove those first",
                         users);
    }
    TESS_TRY(check_no_poses(scene, mesh.slot, error));
    clear_slot(scene, mesh.slot);
    tess_slots_give_back(&scene->meshes.slots, mesh.slot);
    return TESS_OK;
}
