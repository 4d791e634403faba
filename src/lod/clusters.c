#include "lod/clusters.h"

#include "base/error.h"
#include "base/memory.h"
#include "mesh/bounds.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/packing.h"

#include <meshoptimizer.h>
#include <string.h>

// How much full clusters count against tight ones.
#define FILL_WEIGHT 0.5f

// Parts are packed whole where at least this many are small enough, since only a whole one can merge with another.
#define LEAST_SMALL_PARTS 8u

// The triangles of one part in one material slot.
typedef struct bundle {
    uint32_t first_corner, corner_count, vertex_count;
    tess_box box;
} bundle;

typedef struct cutter {
    const tess_allocator *allocator;
    const tess_patch *patch;
    uint32_t level;
    tess_cluster_list *list;
    uint32_t *slot_indices;
    struct meshopt_Meshlet *meshlets;
    uint32_t *meshlet_vertices;
    uint8_t *meshlet_triangles;
    uint32_t *witness_heads; // Lists of witness numbers plus one.
    uint32_t *witness_links;
    tess_witness *gathered; // Those of one meshlet.

    // The rest is NULL unless the patch has many parts.
    uint32_t *part_numbers;
    uint32_t part_count;
    bundle *bundles;
    tess_sort_item *items;
    uint32_t *bundled_indices;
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

static size_t longest_axis(const tess_sort_item *items, size_t count) {
    tess_box box = tess_box_empty();
    for (size_t index = 0; index < count; index += 1 + count / 1024) {
        box = tess_box_include(box, tess_vec3_load(items[index].centre));
    }
    const tess_vec3 size = tess_vec3_subtract(box.max, box.min);
    if (size.x >= size.y && size.x >= size.z) {
        return 0;
    }
    return size.y >= size.z ? 1 : 2;
}

// Quickselect (Hoare, 1961).
static void split_at(tess_sort_item *items, ptrdiff_t count, ptrdiff_t middle, size_t axis) {
    ptrdiff_t low = 0;
    ptrdiff_t high = count - 1;
    while (low < high) {
        const float pivot = items[middle].centre[axis];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (items[left].centre[axis] < pivot) {
                left++;
            }
            while (items[right].centre[axis] > pivot) {
                right--;
            }
            if (left <= right) {
                const tess_sort_item swapped = items[left];
                items[left++] = items[right];
                items[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

void tess_split_in_space(tess_sort_item *items, size_t count, size_t middle) {
    split_at(items, (ptrdiff_t)count, (ptrdiff_t)middle, longest_axis(items, count));
}

// A meshlet does not say which triangles it has taken, so each witness is filed under its triangle's first vertex.
static tess_status file_witnesses(tess_arena *scratch, cutter *work) {
    const tess_patch *patch = work->patch;
    work->witness_heads = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint32_t));
    work->witness_links = tess_arena_allocate(scratch, patch->witness_count, sizeof(uint32_t));
    work->gathered = tess_arena_allocate(scratch, patch->witness_count, sizeof(tess_witness));
    if (work->gathered == NULL || work->witness_heads == NULL || work->witness_links == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t witness = 0; witness < patch->witness_count; witness++) {
        uint32_t *head = &work->witness_heads[patch->indices[(size_t)patch->witnesses[witness].triangle * 3]];
        work->witness_links[witness] = *head;
        *head = witness + 1;
    }
    return TESS_OK;
}

static uint32_t gather_witnesses(const cutter *work, const struct meshopt_Meshlet *meshlet) {
    const uint32_t *vertices = work->meshlet_vertices + meshlet->vertex_offset;
    const uint8_t *corners = work->meshlet_triangles + meshlet->triangle_offset;
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < meshlet->triangle_count; triangle++, corners += 3) {
        uint32_t *link = &work->witness_heads[vertices[corners[0]]];
        while (*link != 0) {
            const tess_witness *witness = &work->patch->witnesses[*link - 1];
            const uint32_t *indices = work->patch->indices + (size_t)witness->triangle * 3;
            uint32_t *next = &work->witness_links[*link - 1];
            if (indices[1] == vertices[corners[1]] && indices[2] == vertices[corners[2]]) {
                work->gathered[count++] = (tess_witness){witness->position, triangle, witness->side};
                *link = *next;
            } else {
                link = next;
            }
        }
    }
    return count;
}

static tess_status append_meshlet(const cutter *work, const struct meshopt_Meshlet *meshlet, uint32_t slot) {
    tess_cluster cluster = {.record = {.material_slot = slot}, .source_group = TESS_NO_GROUP};
    tess_unpacked_cluster unpacked;
    tess_note notes[TESS_CLUSTER_VERTICES];
    unpacked.format = work->patch->format;
    unpacked.vertex_count = meshlet->vertex_count;
    unpacked.triangle_count = meshlet->triangle_count;
    memcpy(unpacked.triangles, work->meshlet_triangles + meshlet->triangle_offset, (size_t)meshlet->triangle_count * 3);
    for (uint32_t vertex = 0; vertex < meshlet->vertex_count; vertex++) {
        const uint32_t own = work->meshlet_vertices[meshlet->vertex_offset + vertex];
        unpacked.vertices[vertex] = work->patch->vertices[own];
        notes[vertex] = work->patch->notes != NULL ? work->patch->notes[own] : (tess_note){0};
        cluster.has_notes |= tess_note_says_anything(&notes[vertex]);
    }

    uint32_t words[TESS_CLUSTER_WORDS];
    cluster.word_count = tess_cluster_pack(&unpacked, work->level, &cluster.record, words);
    cluster.witness_count = gather_witnesses(work, meshlet);
    tess_bound_cluster(&unpacked, &cluster.record);
    const size_t word_bytes = cluster.word_count * sizeof(uint32_t);
    const size_t witness_bytes = cluster.witness_count * sizeof(tess_witness);
    const size_t note_bytes = cluster.has_notes ? meshlet->vertex_count * sizeof(tess_note) : 0;
    cluster.words = tess_allocate(work->allocator, 1, word_bytes + witness_bytes + note_bytes);
    if (cluster.words == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    memcpy(cluster.words, words, word_bytes);
    memcpy(tess_cluster_witnesses(&cluster), work->gathered, witness_bytes);
    memcpy(tess_cluster_notes(&cluster), notes, note_bytes);
    const tess_status status = tess_cluster_list_take(work->allocator, work->list, &cluster, 1);
    tess_release(work->allocator, cluster.words);
    return status;
}

static tess_status make_meshlets(const cutter *work, size_t index_count, size_t *count) {
    const tess_patch *patch = work->patch;
    const tess_meshopt_mesh mesh = {work->slot_indices, index_count, patch->positions, patch->vertex_count};
    const tess_meshopt_meshlets room = {work->meshlets, work->meshlet_vertices, work->meshlet_triangles,
                                        TESS_CLUSTER_VERTICES, TESS_CLUSTER_TRIANGLES};
    if (index_count <= (size_t)TESS_CLUSTER_TRIANGLES * 3) {
        TESS_TRY(tess_meshopt_scan_meshlets(&mesh, &room, count));
        if (*count == 1) {
            return TESS_OK;
        }
    }
    // Cutting by planes is several times as quick as growing clusters along edges, and gives tighter bounds. But where
    // seams make the vertices run out before the triangles, it leaves clusters half empty.
    TESS_TRY(tess_meshopt_cut_meshlets(&mesh, &room, FILL_WEIGHT, count));
    const size_t fewest = tess_divide_up((uint32_t)(index_count / 3), TESS_CLUSTER_TRIANGLES);
    return *count <= fewest + (fewest + 8) / 16 ? TESS_OK : tess_meshopt_grow_meshlets(&mesh, &room, count);
}

// Of the first so many of `slot_indices`.
static tess_status append_triangles(const cutter *work, size_t index_count, uint32_t slot) {
    size_t count = 0;
    TESS_TRY(index_count > 0 ? make_meshlets(work, index_count, &count) : TESS_OK);
    for (size_t index = 0; index < count; index++) {
        TESS_TRY(append_meshlet(work, &work->meshlets[index], slot));
    }
    return TESS_OK;
}

static uint32_t bundle_weight(const bundle *each) {
    return tess_max_u32(each->corner_count / 3, each->vertex_count);
}

static void bundle_parts(const cutter *work, size_t index_count, uint32_t slot) {
    const tess_patch *patch = work->patch;
    for (uint32_t part = 0; part < work->part_count; part++) {
        work->bundles[part] = (bundle){.box = tess_box_empty()};
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        bundle *own = &work->bundles[work->part_numbers[vertex]];
        if (patch->vertices[vertex].material_slot == slot) {
            own->vertex_count++;
            own->box = tess_box_include(own->box, patch->positions[vertex]);
        }
    }
    for (size_t corner = 0; corner < index_count; corner++) {
        work->bundles[work->part_numbers[work->slot_indices[corner]]].corner_count++;
    }
    for (uint32_t part = 0, start = 0; part < work->part_count; part++) {
        work->bundles[part].first_corner = start;
        start += work->bundles[part].corner_count;
        work->bundles[part].corner_count = 0;
    }
    for (size_t corner = 0; corner < index_count; corner++) {
        bundle *own = &work->bundles[work->part_numbers[work->slot_indices[corner]]];
        work->bundled_indices[own->first_corner + own->corner_count++] = work->slot_indices[corner];
    }
}

// As the leaves of a k-d tree, which have `run` items each.
static void order_in_space(tess_sort_item *items, uint32_t count, uint32_t run) {
    if (count > run) {
        const uint32_t middle = tess_divide_up(count, run) / 2 * run;
        tess_split_in_space(items, count, middle);
        order_in_space(items, middle, run);
        order_in_space(items + middle, count - middle, run);
    }
}

static size_t add_bundle(const cutter *work, const bundle *each, size_t index_count) {
    memcpy(work->slot_indices + index_count, work->bundled_indices + each->first_corner,
           each->corner_count * sizeof(uint32_t));
    return index_count + each->corner_count;
}

static tess_status append_small_parts(const cutter *work, uint32_t count, uint32_t slot) {
    size_t index_count = 0;
    uint32_t vertex_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        const bundle *each = &work->bundles[work->items[index].number];
        if (vertex_count + each->vertex_count > TESS_CLUSTER_VERTICES ||
            index_count + each->corner_count > (size_t)TESS_CLUSTER_TRIANGLES * 3) {
            TESS_TRY(append_triangles(work, index_count, slot));
            index_count = vertex_count = 0;
        }
        index_count = add_bundle(work, each, index_count);
        vertex_count += each->vertex_count;
    }
    return append_triangles(work, index_count, slot);
}

// Leaves the triangles of the other parts in `slot_indices`.
static tess_status pack_small_parts(const cutter *work, size_t *index_count, uint32_t slot) {
    bundle_parts(work, *index_count, slot);
    uint32_t count = 0;
    uint32_t weight = 0;
    for (uint32_t part = 0; part < work->part_count; part++) {
        const bundle *each = &work->bundles[part];
        if (each->corner_count > 0 && bundle_weight(each) <= TESS_CLUSTER_TRIANGLES / 2) {
            const tess_vec3 centre = tess_box_centre(each->box);
            work->items[count++] = (tess_sort_item){{centre.x, centre.y, centre.z}, part};
            weight += bundle_weight(each);
        }
    }
    if (count < LEAST_SMALL_PARTS || weight < *index_count / 12) {
        return TESS_OK;
    }
    order_in_space(work->items, count, TESS_CLUSTER_TRIANGLES * count / weight);
    TESS_TRY(append_small_parts(work, count, slot));
    *index_count = 0;
    for (const bundle *each = work->bundles; each < work->bundles + work->part_count; each++) {
        *index_count =
            bundle_weight(each) > TESS_CLUSTER_TRIANGLES / 2 ? add_bundle(work, each, *index_count) : *index_count;
    }
    return TESS_OK;
}

static tess_status find_parts(tess_arena *scratch, cutter *work) {
    TESS_TRY(tess_patch_number_parts(scratch, work->patch, &work->part_numbers, &work->part_count));
    if (work->part_count < LEAST_SMALL_PARTS) {
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(scratch, work->bundles, work->part_count));
    TESS_TRY(TESS_NEW(scratch, work->items, work->part_count));
    return TESS_NEW(scratch, work->bundled_indices, (size_t)work->patch->triangle_count * 3);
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
    TESS_TRY(work->bundles != NULL ? pack_small_parts(work, &index_count, slot) : TESS_OK);
    return append_triangles(work, index_count, slot);
}

tess_status tess_clusterise(tess_arena *scratch, const tess_patch *patch, uint32_t level, tess_cluster_list *list) {
    const size_t index_count = (size_t)patch->triangle_count * 3;
    const size_t most = meshopt_buildMeshletsBound(index_count, TESS_CLUSTER_VERTICES, TESS_CLUSTER_TRIANGLES);
    cutter work = {.allocator = &scratch->allocator, .patch = patch, .level = level, .list = list};
    work.slot_indices = tess_arena_allocate(scratch, index_count, sizeof(uint32_t));
    work.meshlets = tess_arena_allocate(scratch, most, sizeof(struct meshopt_Meshlet));
    work.meshlet_vertices = tess_arena_allocate(scratch, index_count, sizeof(uint32_t));
    work.meshlet_triangles = tess_arena_allocate(scratch, index_count, sizeof(uint8_t));
    if (work.slot_indices == NULL || work.meshlets == NULL || work.meshlet_vertices == NULL ||
        work.meshlet_triangles == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(file_witnesses(scratch, &work));
    TESS_TRY(find_parts(scratch, &work));
    for (uint32_t slot = 0; slot != UINT32_MAX;) {
        TESS_TRY(cut_slot(&work, slot, &slot));
    }
    return TESS_OK;
}
