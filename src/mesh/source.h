// The caller's geometry: checking it, choosing its grids, and reading quantised vertices from it.
#ifndef TESS_MESH_SOURCE_H
#define TESS_MESH_SOURCE_H

#include "mesh/vertex.h"

// No grid is finer, however small its mesh.
#define TESS_FINEST_STEP 0x1p-100f

typedef struct tess_source {
    const tess_geometry *geometry;
    tess_vertex_format format;
    uint32_t material_slots;
    tess_box grid_bounds;          // Of the vertices that triangles use, in position steps.
    const uint32_t *vertex_morphs; // The builder adds these, with the format's `morphs`.
} tess_source;

static inline uint32_t tess_geometry_bone_count(const tess_geometry *geometry) {
    return geometry->skin.bone_count == 0 && geometry->morph_target_count > 0 ? 1 : geometry->skin.bone_count;
}

// The vertex at a corner; triangle t has the corners 3t, 3t + 1 and 3t + 2.
static inline uint32_t tess_corner_vertex(const tess_geometry *geometry, size_t corner) {
    return geometry->indices != NULL ? geometry->indices[corner] : (uint32_t)corner;
}

static inline tess_vec3 tess_corner_position(const tess_geometry *geometry, size_t corner) {
    return tess_vec3_load(geometry->positions + (size_t)tess_corner_vertex(geometry, corner) * 3);
}

uint32_t tess_count_material_slots(const tess_geometry *geometry);

// Vertices that no triangle uses may hold anything.
tess_status tess_source_open(const tess_geometry *geometry, const tess_allocator *allocator, tess_source *source,
                             tess_error *error);

// Fails as tess_source_open would, but is quicker.
tess_status tess_source_check(const tess_geometry *geometry, const tess_allocator *allocator, tess_error *error);

// Rounded to a whole number of position steps.
tess_vec3 tess_source_position(const tess_source *source, uint32_t vertex);

// For any vertex, used or not.
tess_influence tess_source_influence(const tess_source *source, uint32_t vertex);

// Leaves the material slot zero, and the normal too unless the geometry gives it.
tess_vertex tess_source_vertex(const tess_source *source, uint32_t vertex);

#endif
