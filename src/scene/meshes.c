// Copying hierarchies into a scene's geometry heap.
#include "geometry/hierarchy.h"
#include "scene/scene.h"

#include <inttypes.h>

static tess_status check_room(const tess_scene *scene, const tess_hierarchy *hierarchy, tess_error *error) {
    if (scene->totals.meshes == scene->mesh_capacity) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY, "the scene already has its %u meshes; raise max_meshes",
                         scene->mesh_capacity);
    }
    const uint64_t room = scene->geometry.bytes - scene->totals.geometry_bytes;
    if (hierarchy->info.device_bytes > room) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                         "the mesh takes %" PRIu64 " bytes, but the scene has %" PRIu64 " left; raise geometry_bytes",
                         hierarchy->info.device_bytes, room);
    }
    return TESS_OK;
}

static tess_status upload_mesh(tess_scene *scene, const tess_mesh_desc *desc, bool has_lid, uint32_t *slots,
                               tess_error *error) {
    const tess_hierarchy_info *info = &desc->hierarchy->info;
    for (uint32_t slot = 0; slot < info->material_slots && desc->material_count > 0; slot++) {
        TESS_TRY(tess_scene_material_slot(scene, desc->materials[slot], 0, &slots[slot], error));
    }
    slots[0] |= has_lid ? TESS_MESH_HAS_LID : 0;
    const uint64_t offset = scene->totals.geometry_bytes;
    tess_gpu_begin_checks(scene->renderer);
    tess_buffer_write(scene->renderer, &scene->geometry, offset, desc->hierarchy->block, (size_t)info->device_bytes);
    tess_buffer_write(scene->renderer, &scene->geometry, offset + sizeof(tess_mesh_record), slots,
                      info->material_slots * sizeof *slots);
    return tess_gpu_end_checks(scene->renderer, error);
}

tess_status tess_scene_add_mesh(tess_scene *scene, const tess_mesh_desc *desc, tess_mesh *mesh, tess_error *error) {
    return tess_scene_add_mesh_of_model(scene, desc, false, mesh, error);
}

tess_status tess_scene_add_mesh_of_model(tess_scene *scene, const tess_mesh_desc *desc, bool has_lid, tess_mesh *mesh,
                                         tess_error *error) {
    const tess_hierarchy *hierarchy = desc->hierarchy;
    if (hierarchy == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a mesh needs a hierarchy, from tess_hierarchy_build");
    }
    const uint32_t given = desc->materials != NULL ? desc->material_count : 0;
    if ((desc->materials != NULL || desc->material_count > 0) && given < hierarchy->info.material_slots) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the mesh has %u material slots, but %u materials",
                         hierarchy->info.material_slots, given);
    }
    TESS_TRY(check_room(scene, hierarchy, error));
    uint32_t *slots = tess_allocate(&scene->renderer->allocator, hierarchy->info.material_slots, sizeof *slots);
    if (slots == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a mesh's materials");
    }
    const tess_status status = upload_mesh(scene, desc, has_lid, slots, error);
    tess_release(&scene->renderer->allocator, slots);
    TESS_TRY(status);

    const uint32_t slot = scene->totals.meshes++;
    scene->meshes[slot] = (tess_scene_mesh){
        .row = (uint32_t)(scene->totals.geometry_bytes / TESS_ROW_BYTES),
        .triangles = hierarchy->info.source_triangles,
        .clusters = hierarchy->info.clusters,
        .root_clusters = hierarchy->root_clusters,
        .bounds = hierarchy->info.bounds,
    };
    scene->totals.geometry_bytes += hierarchy->info.device_bytes;
    scene->unreported_upload_bytes += hierarchy->info.device_bytes;
    if (mesh != NULL) {
        *mesh = (tess_mesh){.slot = slot, .generation = TESS_FIRST_GENERATION};
    }
    return TESS_OK;
}
