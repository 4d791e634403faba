#include "geometry/clusters.h"

#include "base/memory.h"
#include "geometry/bounds.h"
#include "geometry/packing.h"

#include <meshoptimizer.h>
#include <string.h>

// How much a narrow cone counts against a compact cluster.
#define CONE_WEIGHT 0.0f

typedef struct cutter {
    const tess_allocator *allocator;
    const tess_patch *patch;
    uint32_t level;
    tess_cluster_list *list;
    uint32_t *slot_indices;
    struct meshopt_Meshlet *meshlets;
    uint32_t *meshlet_vertices;
    uint8_t *meshlet_triangles;
} cutter;

tess_status tess_cluster_list_take(const tess_allocator *allocator, tess_cluster_list *list, tess_cluster *clusters,
                                   size_t count) {
    tess_cluster *items = tess_grow(allocator, list->items, &list->capacity, list->count + count, sizeof(tess_cluster));
    if (items == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    list->items = items;
    for (size_t index = 0; index < count; index++) {
        items[list->count++] = clusters[index];
        clusters[index].words = NULL;
    }
    return TESS_OK;
}

void tess_cluster_list_release(const tess_allocator *allocator, tess_cluster_list *list) {
    for (size_t index = 0; index < list->count; index++) {
        tess_release(allocator, list->items[index].words);
    }
    tess_release(allocator, list->items);
    *list = (tess_cluster_list){0};
}

static tess_status append_meshlet(const cutter *work, const struct meshopt_Meshlet *meshlet, uint32_t slot) {
    tess_unpacked_cluster unpacked;
    unpacked.format = work->patch->format;
    unpacked.vertex_count = meshlet->vertex_count;
    unpacked.triangle_count = meshlet->triangle_count;
    memcpy(unpacked.triangles, work->meshlet_triangles + meshlet->triangle_offset, (size_t)meshlet->triangle_count * 3);
    for (uint32_t vertex = 0; vertex < meshlet->vertex_count; vertex++) {
        unpacked.vertices[vertex] = work->patch->vertices[work->meshlet_vertices[meshlet->vertex_offset + vertex]];
    }

    uint32_t words[TESS_CLUSTER_WORDS];
    tess_cluster cluster = {.record = {.material_slot = slot}, .source_group = TESS_NO_GROUP};
    cluster.word_count = tess_cluster_pack(&unpacked, work->level, &cluster.record, words);
    tess_bound_cluster(&unpacked, &cluster.record);
    cluster.words = tess_allocate(work->allocator, cluster.word_count, sizeof(uint32_t));
    if (cluster.words == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    memcpy(cluster.words, words, cluster.word_count * sizeof(uint32_t));
    const tess_status status = tess_cluster_list_take(work->allocator, work->list, &cluster, 1);
    tess_release(work->allocator, cluster.words);
    return status;
}

// Cuts the triangles of one slot, and finds the next slot that has any, or UINT32_MAX.
static tess_status cut_slot(const cutter *work, uint32_t slot, uint32_t *next_slot) {
    const tess_patch *patch = work->patch;
    size_t index_count = 0;
    *next_slot = UINT32_MAX;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner += 3) {
        const uint32_t own = patch->vertices[patch->indices[corner]].material_slot;
        if (own == slot) {
            memcpy(work->slot_indices + index_count, patch->indices + corner, 3 * sizeof(uint32_t));
            index_count += 3;
        } else if (own > slot) {
            *next_slot = tess_min_u32(*next_slot, own);
        }
    }
    const size_t count =
        meshopt_buildMeshlets(work->meshlets, work->meshlet_vertices, work->meshlet_triangles, work->slot_indices,
                              index_count, &patch->positions->x, patch->vertex_count, sizeof(tess_vec3),
                              TESS_CLUSTER_VERTICES, TESS_CLUSTER_TRIANGLES, CONE_WEIGHT);
    for (size_t index = 0; index < count; index++) {
        TESS_TRY(append_meshlet(work, &work->meshlets[index], slot));
    }
    return TESS_OK;
}

tess_status tess_clusterise(tess_scratch *scratch, const tess_patch *patch, uint32_t level, tess_cluster_list *list) {
    const size_t index_count = (size_t)patch->triangle_count * 3;
    const size_t most = meshopt_buildMeshletsBound(index_count, TESS_CLUSTER_VERTICES, TESS_CLUSTER_TRIANGLES);
    cutter work = {.allocator = scratch->allocator, .patch = patch, .level = level, .list = list};
    work.slot_indices = tess_scratch_take(scratch, index_count, sizeof(uint32_t));
    work.meshlets = tess_scratch_take(scratch, most, sizeof(struct meshopt_Meshlet));
    work.meshlet_vertices = tess_scratch_take(scratch, index_count, sizeof(uint32_t));
    work.meshlet_triangles = tess_scratch_take(scratch, index_count, sizeof(uint8_t));
    if (work.slot_indices == NULL || work.meshlets == NULL || work.meshlet_vertices == NULL ||
        work.meshlet_triangles == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t slot = 0; slot != UINT32_MAX;) {
        TESS_TRY(cut_slot(&work, slot, &slot));
    }
    return TESS_OK;
}
