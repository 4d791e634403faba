// Clusters (meshlets) as the builder holds them, and how a patch is cut into them.
#ifndef TESS_LOD_CLUSTERS_H
#define TESS_LOD_CLUSTERS_H

#include "lod/simplify/patch.h"

#define TESS_NO_GROUP UINT32_MAX

// Packed from the start: the builder keeps no other copy of any level.
typedef struct tess_cluster {
    tess_cluster_record record; // Without its offsets.
    uint32_t *words;
    uint32_t word_count;
    uint32_t witness_count; // They follow the words, in the same allocation.
    bool has_notes;         // One for each vertex then follows those.
    uint32_t source_group;  // TESS_NO_GROUP for source triangles.
} tess_cluster;

static inline tess_witness *tess_cluster_witnesses(const tess_cluster *cluster) {
    return (tess_witness *)(cluster->words + cluster->word_count);
}

static inline tess_note *tess_cluster_notes(const tess_cluster *cluster) {
    return (tess_note *)(tess_cluster_witnesses(cluster) + cluster->witness_count);
}

// Owns its clusters' words. Zeroed, it is empty.
typedef struct tess_cluster_list {
    tess_cluster *items;
    size_t count;
    size_t capacity;
} tess_cluster_list;

// Moves `count` clusters to the end of the list, and leaves them without words. On failure they keep them.
tess_status tess_cluster_list_take(const tess_allocator *allocator, tess_cluster_list *list, tess_cluster *clusters,
                                   size_t count);

void tess_cluster_list_release(const tess_allocator *allocator, tess_cluster_list *list);

typedef struct tess_sort_item {
    float centre[3];
    uint32_t number;
} tess_sort_item;

// Afterwards no item before `middle` lies further along their longest axis than any from there on.
void tess_split_in_space(tess_sort_item *items, size_t count, size_t middle);

// Cuts a welded patch into clusters of one material slot each, and appends them to the list.
tess_status tess_clusterise(tess_arena *scratch, const tess_patch *patch, uint32_t level, tess_cluster_list *list);

#endif
