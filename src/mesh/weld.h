// Welding: finding equal positions among millions, on all threads.
#ifndef TESS_MESH_WELD_H
#define TESS_MESH_WELD_H

#include "base/arena.h"
#include "base/thread_pool.h"
#include "mesh/vertex.h"

#include <tessera/maths.h>

// Sets `firsts[i]` to the lowest index whose position equals `positions[i]`. Positions are whole numbers of steps.
tess_status tess_weld_positions(tess_thread_pool *pool, const tess_allocator *allocator, const tess_vec3 *positions,
                                size_t count, uint32_t *firsts);

// Vertices of a skin that meet at rest are one point of the surface only if they move alike. Otherwise they belong to
// plates that merely touch.

// `firsts` gives for each vertex the first with its position. Afterwards it gives the first of those that moves as it
// does. The influences lie `stride` bytes apart.
tess_status tess_part_plates(tess_arena *scratch, const tess_vertex_format *format, const tess_influence *influences,
                             size_t stride, uint32_t count, uint32_t *firsts);

#endif
