#include "mesh/meshopt_bridge.h"

#include <meshoptimizer.h>
#include <new>

namespace {

// meshoptimizer frees what it has taken as the exception leaves it.
template <typename Call> tess_status guarded(Call call) {
    try {
        call();
    } catch (const std::bad_alloc &) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    return TESS_OK;
}

} // namespace

tess_status tess_meshopt_remap_vertices(uint32_t *remap, const uint32_t *indices, size_t index_count,
                                        const void *vertices, size_t vertex_count, size_t vertex_size,
                                        size_t *unique_count) {
    return guarded([&] {
        *unique_count = meshopt_generateVertexRemap(remap, indices, index_count, vertices, vertex_count, vertex_size);
    });
}

tess_status tess_meshopt_remap_positions(uint32_t *firsts, const float *positions, size_t count) {
    return guarded([&] { meshopt_generatePositionRemap(firsts, positions, count, 3 * sizeof(float)); });
}

tess_status tess_meshopt_sort_in_space(tess_vec3 *points, uint32_t *labels, uint32_t *ranks, size_t count) {
    return guarded([&] {
        meshopt_spatialSortRemap(ranks, &points->x, count, sizeof *points);
        meshopt_remapVertexBuffer(labels, labels, count, sizeof *labels, ranks);
        meshopt_remapVertexBuffer(points, points, count, sizeof *points, ranks);
    });
}

tess_status tess_meshopt_scan_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                       size_t *count) {
    return guarded([&] {
        *count =
            meshopt_buildMeshletsScan(room->meshlets, room->vertices, room->triangles, mesh->indices, mesh->index_count,
                                      mesh->vertex_count, room->most_vertices, room->most_triangles);
    });
}

tess_status tess_meshopt_grow_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                       size_t *count) {
    return guarded([&] {
        *count = meshopt_buildMeshlets(room->meshlets, room->vertices, room->triangles, mesh->indices,
                                       mesh->index_count, &mesh->positions->x, mesh->vertex_count, sizeof(tess_vec3),
                                       room->most_vertices, room->most_triangles, 0.0f);
    });
}

tess_status tess_meshopt_cut_meshlets(const tess_meshopt_mesh *mesh, const tess_meshopt_meshlets *room,
                                      float fill_weight, size_t *count) {
    return guarded([&] {
        *count =
            meshopt_buildMeshletsSpatial(room->meshlets, room->vertices, room->triangles, mesh->indices,
                                         mesh->index_count, &mesh->positions->x, mesh->vertex_count, sizeof(tess_vec3),
                                         room->most_vertices, room->most_triangles, room->most_triangles, fill_weight);
    });
}

tess_status tess_meshopt_partition(const tess_meshopt_mesh *mesh, const uint32_t *index_counts, size_t cluster_count,
                                   size_t part_size, uint32_t *parts, uint32_t *part_count) {
    return guarded([&] {
        *part_count = static_cast<uint32_t>(
            meshopt_partitionClusters(parts, mesh->indices, mesh->index_count, index_counts, cluster_count,
                                      &mesh->positions->x, mesh->vertex_count, sizeof(tess_vec3), part_size));
    });
}

tess_status tess_meshopt_simplify(const tess_meshopt_mesh *mesh, const tess_meshopt_attributes *attributes, float limit,
                                  uint32_t *indices, size_t *index_count, float *error) {
    return guarded([&] {
        *index_count = meshopt_simplifyWithAttributes(
            indices, mesh->indices, mesh->index_count, &mesh->positions->x, mesh->vertex_count, sizeof(tess_vec3),
            attributes->values, attributes->stride, attributes->weights, attributes->count, attributes->flags,
            *index_count, limit, meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, error);
    });
}
