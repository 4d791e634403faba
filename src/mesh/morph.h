// Morph targets (blend shapes), in the sparse table that hierarchy_shared.h describes. skin.wgsl has the twin of
// tess_morph_vertex.
#ifndef TESS_MESH_MORPH_H
#define TESS_MESH_MORPH_H

#include "base/arena.h"
#include "base/maths.h"
#include "mesh/hierarchy_shared.h"

#include <tessera/geometry.h>

// So that a word's number fits any of a device's offsets.
#define TESS_MOST_MORPH_WORDS (1u << 29)

// What one target does at a weight of 1.
typedef struct tess_morph_extent {
    tess_box offsets; // Around what it adds to positions, and zero.
    tess_box shape;   // Around the mesh.
} tess_morph_extent;

// Zeroed for a mesh without targets.
typedef struct tess_morph_table {
    uint32_t target_count;
    uint32_t directory_count;
    uint32_t word_count;
    const uint32_t *words;
    const tess_morph_extent *extents;
} tess_morph_table;

static inline uint32_t tess_morph_directory_words(uint32_t target_count) {
    return 2 * tess_divide_up(target_count, 32);
}

// Also gives each vertex the word of its directory. Offsets are rounded to `position_step`.
tess_status tess_morph_table_build(tess_arena *arena, const tess_geometry *geometry, float position_step,
                                   tess_morph_table *table, const uint32_t **vertex_morphs);

// Whether every directory leads to entries that are there and finite.
bool tess_morph_table_is_sound(const tess_morph_table *table);

// Adds `factor` times a vertex's offset in each target to `sums`, which has one for each.
void tess_morph_add_offsets(const tess_morph_table *table, uint32_t morph, float factor, tess_vec3 *sums);

// The longest of those sums.
float tess_morph_longest(const tess_morph_table *table, const tess_vec3 *sums);

// Whether no target takes two vertices further apart than `tolerance`.
bool tess_morphs_agree(const tess_morph_table *table, uint32_t first, uint32_t second, float tolerance);

typedef struct tess_morph_weight {
    uint32_t target;
    float weight;
} tess_morph_weight;

// Lists those that are not zero, and returns how many. `weights` may be NULL.
uint32_t tess_morph_list_weights(const float *weights, uint32_t target_count, tess_morph_weight *listed);

typedef struct tess_morphing {
    const uint32_t *table_words;
    const tess_morph_weight *weights;
    uint32_t weight_count;
} tess_morphing;

void tess_morph_vertex(const tess_morphing *morphing, uint32_t morph, tess_vec3 *position, tess_vec3 *normal,
                       tess_vec3 *tangent);

// Around all that the weights add to any position.
tess_box tess_morph_offset_box(const tess_morph_extent *extents, const tess_morph_weight *weights, uint32_t count);

// For framing: about how far they make a mesh grow that lies in `rest` without them.
tess_box tess_morphed_box(tess_box rest, const tess_morph_extent *extents, const tess_morph_weight *weights,
                          uint32_t count);

// Around each sum of a point of the one and a point of the other.
static inline tess_box tess_box_sum(tess_box first, tess_box second) {
    return (tess_box){tess_vec3_add(first.min, second.min), tess_vec3_add(first.max, second.max)};
}

#endif
