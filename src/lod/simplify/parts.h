// The parts of a patch: its sets of connected triangles, each with a shape and a look.
#ifndef TESS_LOD_SIMPLIFY_PARTS_H
#define TESS_LOD_SIMPLIFY_PARTS_H

#include "lod/simplify/patch.h"

// An oriented bounding box.
typedef struct tess_frame_box {
    tess_vec3 axes[3];
    tess_vec3 centre;
    float half_sizes[3];
} tess_frame_box;

// Lengths are in position steps.
typedef struct tess_part {
    uint32_t *triangles; // Its run of the list that all parts share.
    uint32_t triangle_count;
    float area;
    tess_vec3 facing; // The sum of its triangles' normals, each as long as its area.

    // Its area over what that gains when it is dilated by one step: a wire's radius, or a quarter of a leaf's side.
    float thickness;
    float edge_length; // Root mean square.
    tess_frame_box box;
    tess_vec4 colour;    // The mean, linear.
    uint32_t slot;       // Of its largest triangle.
    uint32_t hole_count; // A handle counts as two.
    bool is_locked;      // It has a vertex that must stay.
    bool is_sheet;       // It faces mostly one way, so it grows at its border and does not thicken.
    bool fills_box;      // As a brick, a pipe or a leaf does, and a bent wire does not.
    bool is_layer;       // It lies close upon something that looks different.
} tess_part;

static inline bool tess_part_is_lattice(const tess_part *part) {
    return part->hole_count > 3;
}

typedef struct tess_parts {
    uint32_t count;
    tess_part *items;
    uint32_t *of_vertex;
    uint32_t *opposites; // See tess_patch_find_opposites.
} tess_parts;

// The patch must have no collapsed triangles. One that is plainly a stretch of some larger surface gets no parts, since
// nothing in it can merge or grow.
tess_status tess_find_parts(tess_arena *scratch, const tess_patch *patch, tess_parts *parts);

// The way that each first vertex goes when its part is dilated by one step: faces move outwards, and so do borders,
// within their sheet. `patch` may be a simpler form of the one that has these parts.
tess_status tess_find_mitres(tess_arena *scratch, const tess_patch *patch, const uint32_t *opposites,
                             const tess_parts *parts, tess_vec3 **mitres);

// The least and greatest coordinates of some triangles along a box's axes, from its centre.
tess_box tess_extent_in(const tess_frame_box *frame, const tess_patch *patch, const uint32_t *triangles,
                        uint32_t count);

#endif
