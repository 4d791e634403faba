// Builds the cluster DAG above the source (Cignoni et al., "Batched Multi Triangulation", 2005; Karis, Stubbe and
// Wihlidal, "Nanite: A Deep Dive", 2021).
//
// Each round groups the loose clusters, simplifies each group to half its triangles with its border locked, and splits
// what is left into new loose clusters. The next round's borders fall elsewhere.
#include "base/error.h"
#include "base/memory.h"
#include "base/thread_pool.h"
#include "lod/builder.h"
#include "lod/clusters.h"
#include "lod/simplify/simplify.h"
#include "mesh/bounds.h"
#include "mesh/hierarchy.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/packing.h"
#include "mesh/weld.h"

#include <stdlib.h>

// Which clusters of a cut are simplified together, and which of their vertices must stay where they are.
typedef struct tess_partition {
    uint32_t part_count;
    uint32_t *part_starts;   // Where each part's clusters start in `members`, and where the last ends.
    uint32_t *members;       // Cluster numbers, part after part.
    uint32_t *vertex_starts; // Where each cluster's vertices start in `firsts`.
    uint32_t *firsts;        // For each vertex of each cluster, the first with its position.
    bool *shared;            // For each first vertex, whether several parts have its position.
} tess_partition;

#define CLUSTERS_A_TURN 128

typedef struct partitioner {
    const tess_cluster_list *clusters;
    tess_partition *partition;
    uint32_t *vertex_counts;
    tess_vec3 *positions;
    uint32_t *parts; // For each cluster.
} partitioner;

static tess_vec3 stitched(tess_vec3 position, const tess_note *note) {
    return tess_vec3_add(position, TESS_VEC3(note->stitch[0], note->stitch[1], note->stitch[2]));
}

static tess_status unpack_positions(void *context, size_t begin, size_t end) {
    const partitioner *work = context;
    for (size_t index = begin; index < end; index++) {
        const tess_cluster *cluster = &work->clusters->items[index];
        tess_vec3 *positions = work->positions + work->partition->vertex_starts[index];
        tess_cluster_unpack_positions(&cluster->record, cluster->words, positions);
        for (uint32_t vertex = 0; cluster->has_notes && vertex < work->vertex_counts[index]; vertex++) {
            positions[vertex] = stitched(positions[vertex], &tess_cluster_notes(cluster)[vertex]);
        }
    }
    return TESS_OK;
}

static tess_status find_neighbours(tess_thread_pool *pool, tess_arena *scratch, partitioner *work) {
    tess_partition *partition = work->partition;
    const size_t count = work->clusters->count;
    for (size_t index = 0; index < count; index++) {
        work->vertex_counts[index] = tess_record_vertex_count(&work->clusters->items[index].record);
        partition->vertex_starts[index + 1] = partition->vertex_starts[index] + work->vertex_counts[index];
    }
    const size_t vertex_count = partition->vertex_starts[count];
    work->positions = tess_arena_allocate(scratch, vertex_count, sizeof(tess_vec3));
    partition->firsts = tess_arena_allocate(scratch, vertex_count, sizeof(uint32_t));
    partition->shared = tess_arena_allocate(scratch, vertex_count, sizeof(bool));
    if (work->positions == NULL || partition->firsts == NULL || partition->shared == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_thread_pool_for_ranges(pool, count, CLUSTERS_A_TURN, unpack_positions, work));
    return tess_weld_positions(pool, &scratch->allocator, work->positions, vertex_count, partition->firsts);
}

static void list_members(const partitioner *work) {
    tess_partition *partition = work->partition;
    for (size_t index = 0; index < work->clusters->count; index++) {
        partition->part_starts[work->parts[index]]++;
    }
    for (size_t part = 0; part < partition->part_count; part++) {
        partition->part_starts[part + 1] += partition->part_starts[part];
    }
    for (size_t index = work->clusters->count; index-- > 0;) {
        partition->members[--partition->part_starts[work->parts[index]]] = (uint32_t)index;
    }
}

static tess_status mark_shared(tess_arena *scratch, const partitioner *work) {
    const tess_partition *partition = work->partition;
    const uint32_t *starts = partition->vertex_starts;
    uint32_t *owners = tess_arena_allocate(scratch, starts[work->clusters->count], sizeof(uint32_t));
    if (owners == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t index = 0; index < work->clusters->count; index++) {
        for (uint32_t vertex = starts[index]; vertex < starts[index + 1]; vertex++) {
            const uint32_t first = partition->firsts[vertex];
            owners[vertex] = work->parts[index];
            partition->shared[first] |= owners[first] != owners[vertex];
        }
    }
    return TESS_OK;
}

// Makes parts of at most `most_clusters` neighbours. The partition's arrays come from `scratch`.
static tess_status partition_clusters(tess_thread_pool *pool, tess_arena *scratch, const tess_cluster_list *clusters,
                                      uint32_t most_clusters, tess_partition *partition) {
    const size_t count = clusters->count;
    partitioner work = {.clusters = clusters, .partition = partition};
    *partition = (tess_partition){.part_count = 1};
    work.vertex_counts = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    work.parts = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    partition->part_starts = tess_arena_allocate(scratch, count + 1, sizeof(uint32_t));
    partition->members = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    partition->vertex_starts = tess_arena_allocate(scratch, count + 1, sizeof(uint32_t));
    if (work.vertex_counts == NULL || work.parts == NULL || partition->part_starts == NULL ||
        partition->members == NULL || partition->vertex_starts == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(find_neighbours(pool, scratch, &work));
    if (count > most_clusters) {
        // A part may be a third larger than is asked for.
        const size_t vertex_count = partition->vertex_starts[count];
        const tess_meshopt_mesh mesh = {partition->firsts, vertex_count, work.positions, vertex_count};
        TESS_TRY(tess_meshopt_partition(&mesh, work.vertex_counts, count, (size_t)most_clusters * 3 / 4, work.parts,
                                        &partition->part_count));
    }
    list_members(&work);
    return mark_shared(scratch, &work);
}

static void append_cluster(const tess_partition *partition, const tess_cluster_list *clusters, uint32_t index,
                           tess_patch *patch) {
    const tess_cluster *cluster = &clusters->items[index];
    for (uint32_t witness = 0; witness < cluster->witness_count; witness++) {
        patch->witnesses[patch->witness_count] = tess_cluster_witnesses(cluster)[witness];
        patch->witnesses[patch->witness_count++].triangle += patch->triangle_count;
    }
    tess_unpacked_cluster unpacked;
    tess_cluster_unpack(&cluster->record, cluster->words, &unpacked);
    for (uint32_t triangle = 0; triangle < unpacked.triangle_count; triangle++) {
        uint32_t *corners = patch->indices + (size_t)patch->triangle_count++ * 3;
        for (size_t corner = 0; corner < 3; corner++) {
            corners[corner] = patch->vertex_count + unpacked.triangles[triangle][corner];
        }
    }
    const uint32_t *firsts = partition->firsts + partition->vertex_starts[index];
    for (uint32_t vertex = 0; vertex < unpacked.vertex_count; vertex++) {
        const uint32_t place = patch->vertex_count++;
        patch->vertices[place] = unpacked.vertices[vertex];
        patch->locked[place] = partition->shared[firsts[vertex]];
        if (cluster->has_notes) {
            const tess_note *note = &tess_cluster_notes(cluster)[vertex];
            tess_vertex_move(&patch->vertices[place], stitched(tess_vertex_position(&patch->vertices[place]), note));
            patch->notes[place] = (tess_note){.is_kept = note->is_kept};
            patch->locked[place] |= note->is_kept;
        }
    }
}

// Unpacks a part's clusters into one welded patch, whose shared vertices are locked.
static tess_status partition_read(tess_arena *scratch, const tess_partition *partition, const tess_builder *builder,
                                  size_t part, tess_patch *patch) {
    const tess_cluster_list *clusters = &builder->loose;
    const uint32_t *members = partition->members + partition->part_starts[part];
    const uint32_t count = partition->part_starts[part + 1] - partition->part_starts[part];
    uint32_t vertex_count = 0;
    uint32_t triangle_count = 0;
    uint32_t witness_count = 0;
    bool has_notes = false;
    for (uint32_t member = 0; member < count; member++) {
        const tess_cluster *cluster = &clusters->items[members[member]];
        vertex_count += tess_record_vertex_count(&cluster->record);
        triangle_count += tess_record_triangle_count(&cluster->record);
        witness_count += cluster->witness_count;
        has_notes |= cluster->has_notes;
    }
    TESS_TRY(tess_patch_create(scratch, &builder->source.format, vertex_count, triangle_count, patch));
    patch->witnesses = tess_arena_allocate(scratch, witness_count, sizeof(tess_witness));
    if (patch->witnesses == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(has_notes ? TESS_NEW(scratch, patch->notes, vertex_count) : TESS_OK);
    patch->vertex_count = 0;
    patch->triangle_count = 0;
    for (uint32_t member = 0; member < count; member++) {
        append_cluster(partition, clusters, members[member], patch);
    }
    return tess_patch_weld(scratch, patch);
}

// The rounds, and the groups that they leave.

#define USUAL_GROUP_CLUSTERS 20u

// Of an error, over both the level before and the round's median.
#define MOST_LEAP 2.0f

// A cluster's level must fit a byte.
#define MOST_ROUNDS 250

// What became of one part of a partition.
typedef struct outcome {
    tess_cluster_list clusters; // Empty if it could not be simplified.
    tess_fidelity fidelity;
    bool may_wait;
} outcome;

typedef struct round_state {
    tess_builder *builder;
    tess_partition partition;
    outcome *outcomes;
} round_state;

// The greatest level and errors among a part's clusters.
static uint32_t part_history(const round_state *round, size_t part, tess_fidelity *fidelity) {
    const tess_partition *partition = &round->partition;
    uint32_t level = 0;
    for (uint32_t member = partition->part_starts[part]; member < partition->part_starts[part + 1]; member++) {
        const tess_cluster *cluster = &round->builder->loose.items[partition->members[member]];
        level = tess_max_u32(level, tess_record_level(&cluster->record));
        if (cluster->source_group != TESS_NO_GROUP) {
            const tess_fidelity *own = &round->builder->groups[cluster->source_group].fidelity;
            fidelity->error = fmaxf(fidelity->error, own->error);
            fidelity->added = fmaxf(fidelity->added, own->added);
            fidelity->swelling = fmaxf(fidelity->swelling, own->swelling);
            fidelity->coverage = fmaxf(fidelity->coverage, own->coverage);
            fidelity->posed = fmaxf(fidelity->posed, own->posed);
        }
    }
    return level;
}

static float longest_stitch(const round_state *round, size_t part) {
    const tess_partition *partition = &round->partition;
    float longest = 0.0f;
    for (uint32_t member = partition->part_starts[part]; member < partition->part_starts[part + 1]; member++) {
        const tess_cluster *cluster = &round->builder->loose.items[partition->members[member]];
        for (uint32_t vertex = 0; cluster->has_notes && vertex < tess_record_vertex_count(&cluster->record); vertex++) {
            longest = fmaxf(longest, tess_vec3_length(stitched((tess_vec3){0}, &tess_cluster_notes(cluster)[vertex])));
        }
    }
    return longest;
}

static tess_status replace_part(const round_state *round, size_t part, tess_arena *scratch) {
    tess_patch patch;
    TESS_TRY(partition_read(scratch, &round->partition, round->builder, part, &patch));
    TESS_TRY(tess_progress_advance(round->builder->progress, (uint64_t)patch.triangle_count * TESS_WORK_TO_SIMPLIFY));
    const tess_geometry *geometry = round->builder->source.geometry;
    tess_patch_origin origin = {.source_triangles = geometry->triangle_count,
                                .is_whole_mesh = round->partition.part_count == 1,
                                .sample_poses = &round->builder->sample_poses};
    const uint32_t level = part_history(round, part, &origin.fidelity);
    origin.fidelity.error = fmaxf(origin.fidelity.error, longest_stitch(round, part));
    tess_simplified simplified;
    TESS_TRY(tess_simplify(scratch, &patch, &origin, &simplified));
    if (simplified.patch.triangle_count == 0) {
        return TESS_OK;
    }
    round->outcomes[part].fidelity = simplified.fidelity;
    round->outcomes[part].may_wait =
        simplified.is_among_parts && simplified.fidelity.error > MOST_LEAP * origin.fidelity.error;
    return tess_clusterise(scratch, &simplified.patch, level + 1, &round->outcomes[part].clusters);
}

static tess_status simplify_part(void *context, size_t part) {
    const round_state *round = context;
    tess_arena scratch = tess_arena_make(round->builder->allocator);
    const tess_status status = replace_part(round, part, &scratch);
    tess_arena_release(&scratch);
    return status;
}

// Describes a group of clusters as a root.
static tess_group describe_group(const tess_builder *builder, size_t first_cluster, size_t count) {
    tess_group group = {
        .record = {.cluster_count = (uint32_t)count, .error = TESS_ROOT_ERROR, .least_own_error = TESS_ROOT_ERROR},
        .box = tess_box_empty(),
        .first_cluster = first_cluster};
    tess_vec4 spheres[2 * TESS_GROUP_CLUSTERS];
    size_t sphere_count = 0;
    for (size_t index = first_cluster; index < first_cluster + count; index++) {
        const tess_cluster *cluster = &builder->grouped.items[index];
        const tess_box box = tess_cluster_box(&cluster->record);
        group.box = tess_box_include(tess_box_include(group.box, box.min), box.max);
        group.record.level = tess_max_u32(group.record.level, tess_record_level(&cluster->record));
        spheres[sphere_count++] = tess_cluster_sphere(&cluster->record);
        float own_error = 0.0f;
        if (cluster->source_group != TESS_NO_GROUP) {
            const tess_group *source = &builder->groups[cluster->source_group];
            spheres[sphere_count++] = source->record.lod_sphere;
            own_error = source->record.error;
        }
        group.record.least_own_error = fminf(group.record.least_own_error, own_error);
    }
    group.record.lod_sphere = tess_enclose_spheres(spheres, sphere_count, sizeof(tess_vec4));
    group.record.box_centre = tess_box_centre(group.box);
    group.record.box_half_size = tess_box_half_size(group.box);
    return group;
}

static tess_status move_part(const round_state *round, size_t part, tess_cluster_list *list) {
    const tess_partition *partition = &round->partition;
    for (uint32_t member = partition->part_starts[part]; member < partition->part_starts[part + 1]; member++) {
        tess_cluster *cluster = &round->builder->loose.items[partition->members[member]];
        TESS_TRY(tess_cluster_list_take(round->builder->allocator, list, cluster, 1));
    }
    return TESS_OK;
}

// Makes the part the builder's last group.
static tess_status add_group(const round_state *round, size_t part) {
    tess_builder *builder = round->builder;
    tess_group *groups = tess_grow(builder->allocator, builder->groups, &builder->group_capacity,
                                   builder->group_count + 1, sizeof(tess_group));
    if (groups == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    builder->groups = groups;
    const size_t first_cluster = builder->grouped.count;
    TESS_TRY(move_part(round, part, &builder->grouped));
    groups[builder->group_count++] = describe_group(builder, first_cluster, builder->grouped.count - first_cluster);
    return TESS_OK;
}

// A part that could not be simplified stays loose, and gets other neighbours in the next round.
static tess_status collect_part(const round_state *round, size_t part, tess_cluster_list *next) {
    tess_builder *builder = round->builder;
    const outcome *result = &round->outcomes[part];
    if (result->clusters.count == 0) {
        return move_part(round, part, next);
    }
    TESS_TRY(add_group(round, part));
    tess_group *group = &builder->groups[builder->group_count - 1];
    group->fidelity = result->fidelity;
    group->record.error = fmaxf(result->fidelity.error, builder->least_error) * builder->source.format.position_step;
    for (size_t index = 0; index < result->clusters.count; index++) {
        result->clusters.items[index].source_group = (uint32_t)builder->group_count - 1;
    }
    return tess_cluster_list_take(builder->allocator, next, result->clusters.items, result->clusters.count);
}

static int compare_floats(const void *left, const void *right) {
    return (*(const float *)left > *(const float *)right) - (*(const float *)left < *(const float *)right);
}

// Small parts merge only with those in their own group. One that found too few, and paid for it, tries again with
// other neighbours. At least half go ahead.
static tess_status put_off_leaps(const round_state *round, tess_arena *scratch) {
    float *errors;
    TESS_TRY(TESS_NEW(scratch, errors, round->partition.part_count));
    size_t count = 0;
    for (const outcome *each = round->outcomes; each < round->outcomes + round->partition.part_count; each++) {
        errors[count] = each->fidelity.error;
        count += each->clusters.count > 0 ? 1 : 0;
    }
    qsort(errors, count, sizeof *errors, compare_floats);
    for (outcome *each = round->outcomes; each < round->outcomes + round->partition.part_count; each++) {
        if (each->may_wait && each->fidelity.error > MOST_LEAP * errors[(count - 1) / 2]) {
            tess_cluster_list_release(round->builder->allocator, &each->clusters);
        }
    }
    return TESS_OK;
}

static tess_status simplify_parts(round_state *round, tess_arena *scratch) {
    tess_builder *builder = round->builder;
    const size_t count = round->partition.part_count;
    round->outcomes = tess_arena_allocate(scratch, count, sizeof(outcome));
    if (round->outcomes == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_status status = tess_thread_pool_for(builder->pool, count, simplify_part, round);
    status = status == TESS_OK ? put_off_leaps(round, scratch) : status;
    tess_cluster_list next = {0};
    for (size_t part = 0; part < count; part++) {
        if (status == TESS_OK) {
            status = collect_part(round, part, &next);
        }
        tess_cluster_list_release(builder->allocator, &round->outcomes[part].clusters);
    }
    tess_cluster_list_release(builder->allocator, &builder->loose);
    builder->loose = next;
    return status;
}

static tess_status make_roots(round_state *round, tess_arena *scratch) {
    (void)scratch;
    tess_builder *builder = round->builder;
    for (size_t part = 0; part < round->partition.part_count; part++) {
        TESS_TRY(add_group(round, part));
    }
    tess_cluster_list_release(builder->allocator, &builder->loose);
    return TESS_OK;
}

static tess_status run_round(tess_builder *builder, uint32_t group_clusters,
                             tess_status (*use_parts)(round_state *, tess_arena *)) {
    tess_arena scratch = tess_arena_make(builder->allocator);
    round_state round = {.builder = builder};
    tess_status status = partition_clusters(builder->pool, &scratch, &builder->loose, group_clusters, &round.partition);
    if (status == TESS_OK) {
        status = use_parts(&round, &scratch);
    }
    tess_arena_release(&scratch);
    return status;
}

static bool is_small_enough(const tess_cluster_list *cut) {
    uint32_t triangles = 0;
    for (size_t index = 0; index < cut->count; index++) {
        triangles += tess_record_triangle_count(&cut->items[index].record);
        if (triangles > TESS_ROOT_TRIANGLES ||
            tess_record_vertex_count(&cut->items[index].record) > TESS_ROOT_VERTICES) {
            return false;
        }
    }
    return true;
}

// Separate faces run out of vertices long before a cluster is full.
static bool has_thin_clusters(const tess_cluster_list *cut) {
    uint64_t triangles = 0;
    for (size_t index = 0; index < cut->count; index++) {
        triangles += tess_record_triangle_count(&cut->items[index].record);
    }
    return triangles * TESS_GROUP_CLUSTERS < (uint64_t)cut->count * TESS_CLUSTER_TRIANGLES * USUAL_GROUP_CLUSTERS;
}

// Once nothing else can go. Returns false if they have been released before, or never are.
static bool release_borders(tess_builder *builder) {
    if (builder->least_error > 0.0f || builder->findings->release_error == 0.0f) {
        return false;
    }
    builder->least_error = fminf(builder->findings->release_error, TESS_LARGEST_ERROR);
    for (const tess_cluster *cluster = builder->loose.items; cluster < builder->loose.items + builder->loose.count;
         cluster++) {
        for (uint32_t vertex = 0; cluster->has_notes && vertex < tess_record_vertex_count(&cluster->record); vertex++) {
            tess_cluster_notes(cluster)[vertex].is_kept = false;
        }
    }
    return true;
}

tess_status tess_build_levels(tess_builder *builder) {
    uint32_t group_clusters = has_thin_clusters(&builder->loose) ? TESS_GROUP_CLUSTERS : USUAL_GROUP_CLUSTERS;
    for (int round = 0; round < MOST_ROUNDS && !is_small_enough(&builder->loose); round++) {
        const size_t groups_before = builder->group_count;
        TESS_TRY(run_round(builder, group_clusters, simplify_parts));
        builder->least_error *= TESS_LEAST_ERROR_GROWTH;
        if (builder->group_count == groups_before) {
            if (group_clusters == TESS_GROUP_CLUSTERS && !release_borders(builder)) {
                break;
            }
            group_clusters = TESS_GROUP_CLUSTERS;
        }
    }
    return run_round(builder, TESS_GROUP_CLUSTERS, make_roots);
}
