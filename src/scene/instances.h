// A scene's instances.
#ifndef TESS_SCENE_INSTANCES_H
#define TESS_SCENE_INSTANCES_H

#include "scene/extent.h"
#include "scene/meshes.h"
#include "scene/scene_shared.h"
#include "scene/table.h"
#include "scene/transforms.h"

// One workgroup selects 256 instances, and a dispatch has at most 65,535 of them.
#define TESS_MAX_INSTANCES (256u * 65535u)

// A mesh's instances form a ring.
typedef struct tess_instance_links {
    uint32_t mesh;
    uint32_t pose; // If its record has one.
    uint32_t previous, next;
} tess_instance_links;

typedef struct tess_instances {
    tess_slots slots;
    tess_table table;
    tess_table labels; // A row for each slot, as far as any has a tess_instance_label.
    tess_instance_links *links;
    tess_extent *extent;
    tess_mesh_counts totals; // Over those that are not hidden.

    // The device's table as it was before the last round of moves, for motion vectors. The first move creates
    // it.
    tess_buffer before_move;
    uint32_t differing_first, differing_end; // Outside this span of slots, the two are the same.
    bool has_moved;                          // Since the last frame.
} tess_instances;

tess_status tess_instances_create(tess_scene *scene, tess_error *error);
tess_status tess_instances_reserve(tess_scene *scene, uint32_t more, tess_error *error);
void tess_instances_release(tess_renderer *renderer, tess_instances *instances);

void tess_instances_upload(tess_instances *instances, tess_scatter *scatter);

// Takes the memory that a move would.
tess_status tess_instances_prepare_moves(tess_scene *scene, tess_error *error);

// Around those that are not hidden; empty if there is none.
tess_box tess_instances_bounds(const tess_scene *scene);

// The same, without the slots from `first` up to `end`.
tess_box tess_instances_bounds_without(const tess_scene *scene, uint32_t first, uint32_t end);

// Grows `box` to hold the mesh where the transform puts it.
static inline void tess_enclose_mesh(const tess_mat4 *transform, const tess_scene_mesh *mesh,
                                     tess_wide_box *restrict box) {
    const float *m = transform->m;
    const tess_vec3 centre = mesh->centre;
    const tess_vec3 half = mesh->half_size;
    TESS_VECTOR_LOOP
    for (size_t row = 0; row < 4; row++) {
        const float middle = m[row] * centre.x + m[4 + row] * centre.y + m[8 + row] * centre.z + m[12 + row];
        const float reach = fabsf(m[row]) * half.x + fabsf(m[4 + row]) * half.y + fabsf(m[8 + row]) * half.z;
        box->low[row] = box->low[row] < middle - reach ? box->low[row] : middle - reach;
        box->high[row] = box->high[row] > middle + reach ? box->high[row] : middle + reach;
    }
}

// These come before and after a change of a mesh.
void tess_instances_withdraw(tess_scene *scene, uint32_t mesh_slot);
void tess_instances_restore(tess_scene *scene, uint32_t mesh_slot);

#endif
