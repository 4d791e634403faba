// What the steps of a survey share: each mesh's surface in a form that can be searched, and where its instances stand.
#ifndef TESS_LOD_SURVEY_SITE_H
#define TESS_LOD_SURVEY_SITE_H

#include "lod/simplify/bvh.h"
#include "lod/survey/survey.h"

#include <stdatomic.h>

// Triangles sorted along a curve through space, with a BVH over them.
typedef struct tess_search_tree {
    tess_patch patch; // Only its positions and indices.
    uint32_t *labels; // For each triangle, the number that it came with.
    tess_bvh boxes;
} tess_search_tree;

// Connected triangles.
typedef struct tess_piece {
    float area;
    tess_vec3 facing;
    uint32_t triangle_count;
} tess_piece;

static inline bool tess_piece_is_sheet(const tess_piece *piece) {
    return tess_is_sheet(piece->facing, piece->area);
}

// Lengths are in the mesh's position steps.
typedef struct tess_surveyed_mesh {
    const tess_source *source;
    tess_arena memory;
    tess_vec3 *positions;
    uint32_t *firsts; // For each vertex, the first with its position.

    // Each open edge stands there as a triangle with no area, and is labelled with its corner of the geometry.
    tess_search_tree border;
    uint32_t *stitches; // For each first vertex, the one that it is stitched to, or itself. NULL without cracks.
    bool *is_kept;      // For each first vertex. NULL without a border.
    float release_error;

    uint32_t *piece_numbers; // For each first vertex. NULL until they are needed.
    tess_piece *pieces;
    uint32_t piece_count;

    tess_search_tree faces; // Empty if it can have no layers.
    atomic_bool *is_run_layered;
    atomic_uint *rooms; // For each first vertex, the complement of the bits of its room above, and of that below.

    uint32_t *placements; // Its own.
    uint32_t placement_count;
} tess_surveyed_mesh;

// An instance. Its axes take the mesh's position steps to the model's units.
typedef struct tess_placement {
    const tess_model_instance *instance;
    tess_vec3 axes[3], inverse_rows[3], origin;
    float step; // The length of the longest axis.
} tess_placement;

typedef struct tess_site {
    tess_thread_pool *pool;
    const tess_model *model; // NULL unless it has several instances.
    tess_surveyed_mesh *meshes;
    tess_placement *placements;
    tess_search_tree neighbours; // A triangle for each placement, whose box is the instance's.
    tess_findings *findings;
    float size; // Of the whole model.
} tess_site;

// Takes over the positions, and the labels, which it sorts. `indices` has three for each label, in their first order.
tess_status tess_search_tree_create(tess_arena *memory, tess_vec3 *positions, const uint32_t *indices, uint32_t *labels,
                                    uint32_t count, tess_search_tree *tree);

// Does nothing the second time.
tess_status tess_find_pieces(tess_surveyed_mesh *mesh);

static inline uint32_t tess_first_at(const tess_surveyed_mesh *mesh, size_t corner) {
    return mesh->firsts[tess_corner_vertex(mesh->source->geometry, corner)];
}

static inline const tess_piece *tess_piece_at(const tess_surveyed_mesh *mesh, size_t corner) {
    return &mesh->pieces[mesh->piece_numbers[tess_first_at(mesh, corner)]];
}

// A triangle's edge, with the lower and the higher of its first vertices.
typedef struct tess_half_edge {
    uint32_t low, high, corner;
} tess_half_edge;

typedef TESS_LIST(tess_half_edge) tess_half_edges;

// Those with the same ends come together. With `marks`, only those whose ends both have one that is not zero.
tess_status tess_list_half_edges(const tess_surveyed_mesh *mesh, tess_arena *memory, const atomic_uint *marks,
                                 tess_half_edges *edges);

// The first from `start` on that has other ends.
size_t tess_end_of_edge(const tess_half_edges *edges, size_t start);

// Takes a point, or with `is_point` false a direction, from one instance's position steps to another's.
tess_vec3 tess_carry(const tess_placement *from, const tess_placement *to, tess_vec3 vector, bool is_point);

// Calls `visit` with the number of each placement whose box the sweep may touch, among them `own`. The sweep is in the
// position steps of `own`.
void tess_visit_neighbours(const tess_site *site, const tess_placement *own, const tess_sweep *sweep,
                           void (*visit)(void *context, uint32_t placement), void *context);

// The mesh's instances are looked at in this order, which spreads the first few over the model.
const tess_placement *tess_nth_placement(const tess_site *site, const tess_surveyed_mesh *mesh, uint32_t nth);

// The steps, in their order. Each is done for all meshes before the next begins.

// Fills in `border` and `stitches`, and keeps the borders that it can tell by itself.
tess_status tess_find_borders(const tess_site *site, tess_surveyed_mesh *mesh);
tess_status tess_part_touching_solids(tess_surveyed_mesh *mesh, tess_nudge **nudges);
tess_status tess_prepare_for_layers(const tess_site *site, tess_surveyed_mesh *mesh);

tess_status tess_keep_met_borders(const tess_site *site, tess_surveyed_mesh *mesh);
tess_status tess_scout_for_layers(const tess_site *site, tess_surveyed_mesh *mesh);

tess_status tess_measure_layers(const tess_site *site, tess_surveyed_mesh *mesh);

tess_room tess_room_at(const tess_surveyed_mesh *mesh, uint32_t first);

#endif
