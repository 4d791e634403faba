// Adding and moving instances.
#include "base/maths.h"
#include "scene/scene.h"

// Shaders divide by an instance's stretch.
#define LEAST_STRETCH 1e-15f

// Shaders square distances, which must stay finite.
#define LARGEST_COORDINATE 1e15f

static tess_box placed_bounds(tess_box bounds, const tess_mat4 *transform) {
    tess_box placed = tess_box_empty();
    for (uint32_t corner = 0; corner < 8; corner++) {
        placed = tess_box_include(placed, tess_mat4_transform_point(*transform, tess_box_corner(bounds, corner)));
    }
    return placed;
}

// Turns all zeros into the identity.
static tess_status check_transform(tess_mat4 *transform, tess_error *error) {
    const float *m = transform->m;
    bool is_zero = true;
    for (size_t index = 0; index < 16; index++) {
        if (!(fabsf(m[index]) <= LARGEST_COORDINATE)) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "element %zu of the transform is %g; it must be a number within %g", index,
                             (double)m[index], (double)LARGEST_COORDINATE);
        }
        is_zero = is_zero && m[index] == 0.0f;
    }
    if (is_zero) {
        *transform = tess_mat4_identity();
    }
    // The tolerance is for matrices that have been through an inversion.
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1.0f) > 1e-4f) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the transform's last row is %g, %g, %g, %g rather than 0, 0, 0, 1; matrices are column-major",
                         (double)m[3], (double)m[7], (double)m[11], (double)m[15]);
    }
    return TESS_OK;
}

static tess_instance_record *place(tess_scene *scene, uint32_t slot, const tess_mat4 *transform) {
    tess_instance_record *record = tess_table_edit(&scene->instances, slot);
    const float *m = transform->m;
    for (size_t row = 0; row < 3; row++) {
        record->rows[row] = (tess_vec4){m[row], m[4 + row], m[8 + row], m[12 + row]};
    }
    record->handedness = tess_mat4_determinant(transform) < 0.0f ? -1.0f : 1.0f;
    record->stretch = fmaxf(tess_mat4_largest_stretch(transform), LEAST_STRETCH);
    const tess_box bounds = placed_bounds(scene->meshes[scene->instance_meshes[slot]].bounds, transform);
    scene->totals.bounds = tess_box_include(tess_box_include(scene->totals.bounds, bounds.min), bounds.max);
    tess_scene_note_edit(scene);
    return record;
}

tess_status tess_scene_add_instance(tess_scene *scene, const tess_instance_desc *desc, tess_instance *instance,
                                    tess_error *error) {
    if (desc->mesh.generation != TESS_FIRST_GENERATION || desc->mesh.slot >= scene->totals.meshes) {
        return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the instance's mesh is not one of this scene's");
    }
    uint32_t material = 0;
    TESS_TRY(tess_scene_material_slot(scene, desc->material, TESS_NO_MATERIAL, &material, error));
    tess_mat4 transform = desc->transform;
    TESS_TRY(check_transform(&transform, error));
    if (scene->instances.count == scene->instances.capacity) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY, "the scene already has its %u instances; raise max_instances",
                         scene->instances.capacity);
    }

    const uint32_t slot = scene->instances.count++;
    const tess_scene_mesh *mesh = &scene->meshes[desc->mesh.slot];
    scene->instance_meshes[slot] = desc->mesh.slot;
    tess_instance_record *record = place(scene, slot, &transform);
    record->mesh_row = mesh->row;
    record->material = material;
    scene->totals.triangles += mesh->triangles;
    scene->totals.clusters += mesh->clusters;
    scene->totals.root_clusters += mesh->root_clusters;
    if (instance != NULL) {
        *instance = (tess_instance){.slot = slot, .generation = TESS_FIRST_GENERATION};
    }
    return TESS_OK;
}

tess_status tess_scene_move_instances(tess_scene *scene, const tess_instance *instances, const tess_mat4 *transforms,
                                      uint32_t count, tess_error *error) {
    for (uint32_t index = 0; index < count; index++) {
        if (instances[index].generation != TESS_FIRST_GENERATION || instances[index].slot >= scene->instances.count) {
            return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the instance is not one of this scene's");
        }
        tess_mat4 transform = transforms[index];
        TESS_TRY(check_transform(&transform, error));
        place(scene, instances[index].slot, &transform);
    }
    return TESS_OK;
}
