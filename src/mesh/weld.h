// Welding: finding equal positions among millions, on all threads.
#ifndef TESS_MESH_WELD_H
#define TESS_MESH_WELD_H

#include "base/arena.h"
#include "base/thread_pool.h"
#include "mesh/source.h"

#include <tessera/maths.h>

// Sets `firsts[i]` to the lowest index whose position equals `positions[i]`. Positions are whole numbers of steps.
tess_status tess_weld_positions(tess_thread_pool *pool, const tess_allocator *allocator, const tess_vec3 *positions,
                                size_t count, uint32_t *firsts);

// An edge is open if its triangles walk it more often one way than the other. Around a vertex with no open edge, each
// neighbour follows it as often as it precedes it, so the balances of its corners add up to zero. Elsewhere they do
// not, even where several borders meet. `firsts` names the triangle's corners.
static inline uint32_t tess_corner_balance(const uint32_t firsts[3], size_t which) {
    const uint32_t next = (firsts[(which + 1) % 3] + 1) * 0x9e3779b9u;
    const uint32_t previous = (firsts[(which + 2) % 3] + 1) * 0x9e3779b9u;
    return (next ^ next >> 15) - (previous ^ previous >> 15);
}

// Vertices of a skin that meet at rest are one point of the surface only if they move alike. Otherwise they belong to
// plates that merely touch.

// `firsts` gives for each vertex the first with its position. Afterwards it gives the first of those that moves as it
// does. The influences lie `stride` bytes apart.
tess_status tess_part_plates(tess_arena *scratch, const tess_vertex_format *format, const tess_influence *influences,
                             size_t stride, uint32_t count, uint32_t *firsts);

// Gives each of the geometry's vertices its position in steps, and the first that is the same point of the surface.
tess_status tess_weld_source(tess_thread_pool *pool, tess_arena *scratch, const tess_source *source,
                             tess_vec3 **positions, uint32_t **firsts);

#endif
