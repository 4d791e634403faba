// The state of one mesh's build, and its stages in the order in which they run. Past the check of the source they
// fail only for want of memory or by being cancelled, so they return a bare status.
#ifndef TESS_LOD_BUILDER_H
#define TESS_LOD_BUILDER_H

#include "base/thread_pool.h"
#include "lod/clusters.h"
#include "lod/simplify/simplify.h"
#include "lod/survey/survey.h"
#include "mesh/source.h"

#include <tessera/geometry.h>

#include <stdatomic.h>

// Counts the work that all threads have done, and tells the host on its own thread.

// Work is counted in triangles handled. A source triangle is cut into a cluster once, and levels that halve send as
// many again through the simplifier, which takes about twice as long.
#define TESS_WORK_TO_CLUSTERISE 1u
#define TESS_WORK_TO_SIMPLIFY 2u
#define TESS_WORK_A_SOURCE_TRIANGLE (TESS_WORK_TO_CLUSTERISE + 2 * TESS_WORK_TO_SIMPLIFY)

typedef struct tess_progress {
    const tess_build_options *options;
    const tess_thread_pool *pool;
    uint64_t expected;
    atomic_uint_fast64_t done;
    atomic_bool cancelled;
    float reported;
} tess_progress;

// Any thread may call this. Returns TESS_ERROR_CANCELLED once the host has asked to stop.
tess_status tess_progress_advance(tess_progress *progress, uint64_t work);

typedef struct tess_group {
    tess_group_record record; // Without its offset.
    tess_box box;
    tess_fidelity fidelity; // Of the clusters that replace it.
    size_t first_cluster;   // Among the builder's grouped clusters.
} tess_group;

typedef struct tess_builder {
    const tess_allocator *allocator;
    tess_thread_pool *pool;
    tess_progress *progress;
    tess_source source;
    const tess_findings *findings;
    float least_error; // That is stated for the levels still to be made, in position steps.
    tess_morph_table morphs;
    tess_sample_poses sample_poses;
    tess_cluster_list loose;   // The coarsest cut so far. Its clusters have no group yet.
    tess_cluster_list grouped; // Group after group.
    tess_group *groups;
    size_t group_count;
    size_t group_capacity;
} tess_builder;

// As tess_hierarchy_build, with one of `findings` for each geometry. With NULL it makes its own.
tess_status tess_build_surveyed(const tess_geometry *geometries, uint32_t count, const tess_build_options *options,
                                const tess_findings *findings, tess_hierarchy **hierarchies, tess_error *error);

// Makes the loose clusters of level 0.
tess_status tess_build_source_clusters(tess_builder *builder);

// Groups and simplifies the loose clusters until none is left.
tess_status tess_build_levels(tess_builder *builder);

// Lays out the groups and their clusters as the device keeps them.
tess_status tess_build_block(tess_builder *builder, tess_hierarchy **hierarchy);

// Gives the hierarchy of a skin its bone count, bone boxes and reach, and its morph targets' extents.
tess_status tess_build_bone_boxes(const tess_builder *builder, tess_hierarchy *hierarchy);

#endif
