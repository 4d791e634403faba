// The functions of meshoptimizer that take memory, for C. When that runs out they throw, which would end a C program.
// Here they return TESS_ERROR_OUT_OF_MEMORY instead. meshoptimizer.h describes the arguments.
#ifndef TESS_MESH_MESHOPT_BRIDGE_H
#define TESS_MESH_MESHOPT_BRIDGE_H

#include <tessera/base.h>
#include <tessera/maths.h>

struct meshopt_Meshlet;

typedef struct tess_meshopt_mesh {
    const uint32_t *indices;
    size_t index_count;
    const tess_vec3 *positions;
    size_t vertex_count;
} tess_meshopt_mesh;

typedef struct tess_meshopt_meshlets {
    struct meshopt_Meshlet *meshlets;
    uint32_t *vertices;
    uint8_t *triangles;
    size_t most_vertices, most_triangles; // In one meshlet.
} tess_meshopt_meshlets;

typedef struct tess_meshopt_attributes {
    const float *values;
    size_t stride; // In bytes.
    const float *weights;
    size_t count;
    const uint8_t *flags; // One for each vertex.
} tess_meshopt_attributes;

TESS_API tess_status tess_meshopt_remap_vertices(uint32_t *remap, const uint32_t *indices, size_t index_count,
                                                 const void *vertices, size_t vertex_count, size_t vertex_size,
                                                 size_t *unique_count);

// `positions` has three floats for each.
TESS_API tess_status tess_meshopt_remap_positions(uint32_t *firsts, const float *positions, size_t count);

// Sorts `points` along a curve through space, and their `labels` with them. `ranks` is room for the work.
TESS_API tess_status tess_meshopt_sort_in_space(tess_vec3 *points, uint32_t *labels, uint32_t *ranks, size_t count);

// Three ways to make meshlets: in the triangles' order, along their edges, and by planes.
TESS_API tess_status tess_meshopt_scan_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                                size_t *count);

TESS_API tess_status tess_meshopt_grow_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                                size_t *count);

TESS_API tess_status tess_meshopt_cut_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                               float fill_weight, size_t *count);

// The mesh's indices are those of all clusters, one after another.
TESS_API tess_status tess_meshopt_partition(const tess_meshopt_mesh *mesh, const uint32_t *index_counts,
                                            size_t cluster_count, size_t part_size, uint32_t *parts,
                                            uint32_t *part_count);

// `index_count` is the target on entry, and the length of `indices` on return. Errors are absolute.
TESS_API tess_status tess_meshopt_simplify(const tess_meshopt_mesh *mesh, const tess_meshopt_attributes *attributes,
                                           float limit, uint32_t *indices, size_t *index_count, float *error);

#endif
