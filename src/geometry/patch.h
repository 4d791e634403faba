// A patch is a small mesh of its own, which one thread works on: a chunk of the source, or a group's clusters.
#ifndef TESS_GEOMETRY_PATCH_H
#define TESS_GEOMETRY_PATCH_H

#include "geometry/scratch.h"
#include "geometry/vertex.h"

typedef struct tess_patch {
    tess_vertex_format format;
    uint32_t vertex_count;
    uint32_t triangle_count;
    tess_vertex *vertices;
    uint32_t *indices;    // A triangle has the material slot of its first vertex.
    bool *locked;         // For each vertex, whether another patch has its position too.
    tess_vec3 *positions; // For each vertex, in position steps.
    uint32_t *firsts;     // For each vertex, the first with its position.
} tess_patch;

// Makes a zeroed patch with these counts.
tess_status tess_patch_create(tess_scratch *scratch, const tess_vertex_format *format, uint32_t vertex_count,
                              uint32_t triangle_count, tess_patch *patch);

tess_status tess_patch_copy(tess_scratch *scratch, const tess_patch *patch, tess_patch *copy);

// Merges equal vertices, drops unused ones, and brings `positions` and `firsts` up to date.
tess_status tess_patch_weld(tess_scratch *scratch, tess_patch *patch);

// Drops the triangles that have two corners at one position, which leaves a closed surface closed.
void tess_patch_drop_collapsed(tess_patch *patch);

// The triangle's normal, with a length of twice its area.
tess_vec3 tess_patch_cross(const tess_patch *patch, size_t triangle);

#endif
