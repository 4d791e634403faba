#include "render/cuts.h"

#include "verify/snapshot.h"

// An order-free sum over directed edges, in which an edge and its reverse cancel: zero for a closed surface.
static uint64_t edge_balance(const tess_decoded_cluster *cluster) {
    uint64_t hashes[TESS_CLUSTER_VERTICES];
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        uint32_t words[3];
        memcpy(words, &cluster->positions[vertex], sizeof words);
        uint64_t hash = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            hash = (hash ^ words[axis]) * UINT64_C(0x9e3779b97f4a7c15);
            hash ^= hash >> 29;
        }
        hashes[vertex] = hash;
    }
    uint64_t balance = 0;
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const uint64_t from = hashes[cluster->triangles[triangle][corner]];
            const uint64_t to = hashes[cluster->triangles[triangle][(corner + 1) % 3]];
            balance += from * (to >> 17) - to * (from >> 17);
        }
    }
    return balance;
}

uint32_t assert_cut_is_closed(stage *set) {
    tess_snapshot snapshot;
    assert_ok(tess_snapshot_take(set->view, set->scene, NULL, &snapshot, &test_error));
    uint64_t balance = 0;
    uint32_t levels = 0;
    for (uint32_t index = 0; index < snapshot.state.candidate_count; index++) {
        if (snapshot.candidates[index].pair_word >> TESS_CULL_RESULT_SHIFT == TESS_CULL_RESULT_EARLY) {
            const tess_cluster_record *cluster =
                (const void *)&snapshot.geometry[snapshot.candidates[index].cluster_row];
            tess_decoded_cluster decoded;
            tess_cluster_decode(cluster, &decoded);
            assert_true(levels != 0 || edge_balance(&decoded) != 0 ||
                        tess_cluster_group(tess_snapshot_mesh(&snapshot, 0), cluster)->cluster_count == 1);
            balance += edge_balance(&decoded);
            levels |= 1u << tess_cluster_group(tess_snapshot_mesh(&snapshot, 0), cluster)->level;
        }
    }
    tess_snapshot_release(&snapshot);
    assert_int_not_equal(levels, 0);
    assert_int_equal(balance, 0);
    return levels;
}
