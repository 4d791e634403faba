// The forward pipeline's meshes and draws.
#ifndef TESS_SCENE_FORWARD_FORWARD_H
#define TESS_SCENE_FORWARD_FORWARD_H

#include "base/slots.h"
#include "scene/changing_buffer.h"
#include "scene/scene_shared.h"

#include <tessera/forward.h>

// The triangles of one material slot.
typedef struct tess_mesh_part {
    uint32_t first_triangle, triangle_count;
    uint32_t material; // Its index.
} tess_mesh_part;

typedef struct tess_plain_mesh {
    tess_changing_buffer vertices, indices;
    uint32_t vertex_count, triangle_count;
    tess_box bounds;
    tess_mesh_part *parts;
    size_t part_count, part_capacity;
    uint32_t users; // Draws and passes.
} tess_plain_mesh;

typedef struct tess_scene_draw {
    tess_changing_buffer copies;
    uint32_t count; // 0 in a vacant slot.
    uint32_t mesh;
    uint32_t material; // Or TESS_NO_MATERIAL.
    bool hidden, casts_shadow, has_mirrors;

    // The least and the greatest value of each entry of the transforms, from which bounds follow for any mesh.
    tess_mat4 least, greatest;
} tess_scene_draw;

// A mesh on its way to the device. Its arrays only ever grow.
typedef struct tess_staged_mesh {
    tess_forward_vertex *vertices;
    uint32_t *indices, *sorted_indices;
    uint16_t *slots; // One for each triangle.
    size_t vertex_count, triangle_count;
    size_t vertex_capacity, index_capacity, sorted_capacity, slot_capacity;
} tess_staged_mesh;

typedef struct tess_forward {
    tess_slots mesh_slots, draw_slots;
    tess_plain_mesh *meshes;
    tess_scene_draw *draws;

    // Every material's index in turn. A draw gets its own by where this is bound as a vertex buffer.
    tess_buffer material_numbers;
    size_t numbered_materials;

    uint64_t move_version; // Of the last change that has motion vectors.

    tess_staged_mesh staged;
    tess_instance_record *staged_copies;
    size_t staged_copy_capacity;
} tess_forward;

tess_status tess_forward_meshes_create(tess_scene *scene, tess_error *error);
tess_status tess_forward_meshes_reserve(tess_scene *scene, uint32_t more, tess_error *error);
tess_status tess_draws_create(tess_scene *scene, tess_error *error);
tess_status tess_draws_reserve(tess_scene *scene, uint32_t more, tess_error *error);
void tess_forward_release(tess_renderer *renderer, tess_forward *forward);

// Makes `material_numbers` reach every material that there is room for. Call it before a mesh or a draw takes one.
tess_status tess_forward_number_materials(tess_scene *scene, tess_error *error);

// Adds a user to a mesh, or takes one away. Accepts a zeroed handle.
void tess_forward_count_user(tess_forward *forward, tess_forward_mesh mesh, bool adds);

// Deforms one that was made from this hierarchy.
tess_status tess_scene_pose_forward_mesh(tess_scene *scene, tess_forward_mesh mesh, const tess_hierarchy *hierarchy,
                                         const tess_bone *bones, const float *weights, tess_error *error);

// As tess_scene_add_forward_mesh, with the source triangles of `desc`'s hierarchy.
tess_status tess_scene_add_forward_hierarchy(tess_scene *scene, const tess_mesh_desc *desc, tess_forward_mesh *mesh,
                                             tess_error *error);

// Whether it has a triangle to draw.
bool tess_draw_is_shown(const tess_forward *forward, const tess_scene_draw *draw);
tess_box tess_draw_bounds(const tess_forward *forward, const tess_scene_draw *draw);

typedef struct tess_forward_totals {
    uint64_t triangles, bytes;
    tess_box bounds;
} tess_forward_totals;

tess_forward_totals tess_forward_sum(const tess_forward *forward);

#endif
