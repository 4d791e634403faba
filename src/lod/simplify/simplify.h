// Making a patch with about half the triangles, and saying honestly how different it looks.
#ifndef TESS_LOD_SIMPLIFY_SIMPLIFY_H
#define TESS_LOD_SIMPLIFY_SIMPLIFY_H

#include "lod/simplify/patch.h"
#include "lod/simplify/sample_poses.h"

// The rasteriser packs clusters this small eight to a workgroup, so nothing is gained below it.
#define TESS_ROOT_TRIANGLES 16u
#define TESS_ROOT_VERTICES 16u

// Far beyond the grid, yet still below TESS_ROOT_ERROR in the mesh's units.
#define TESS_LARGEST_ERROR 1e12f

// Keeps errors apart after the device has scaled and rounded them.
#define TESS_LEAST_ERROR_GROWTH 1.01f

// What one level hands on to the next. Errors are in position steps, and against the source.
typedef struct tess_fidelity {
    float error;    // What the device compares with its threshold.
    float added;    // How far the surface may reach into space that the source leaves empty.
    float posed;    // How far a skin may lie from the source in its poses.
    float swelling; // By what share solids cover more, for having been lifted clear of their layers.
    float coverage; // Of the whole mesh, from the round in which it is first a few pixels across; 0 until then.
} tess_fidelity;

// Where a patch comes from.
typedef struct tess_patch_origin {
    uint32_t source_triangles; // Of the whole mesh.
    bool is_whole_mesh;
    const tess_sample_poses *sample_poses;
    tess_fidelity fidelity;
} tess_patch_origin;

typedef struct tess_simplified {
    tess_patch patch; // Welded, with witnesses. It has no triangles if nothing worth a level could be made.
    tess_fidelity fidelity;
    bool is_among_parts; // Some were thin or small, so other neighbours might have let it do much better.
} tess_simplified;

// Locked vertices stay, with the edges between them, and a closed surface stays closed. The result's error is above the
// origin's.
tess_status tess_simplify(tess_arena *scratch, tess_patch *patch, const tess_patch_origin *origin,
                          tess_simplified *result);

#endif
