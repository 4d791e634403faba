#include "lod/simplify/merge.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// Its ends are first vertices.
typedef struct edge {
    float length;
    uint32_t from;
    uint32_t to;
} edge;

typedef struct merger {
    tess_patch *patch;
    edge *edges;
    uint32_t *destinations; // For each first vertex that a pass has touched, where it goes, plus one.
    float *travelled;       // For each first vertex, how far those that it now stands for have come.
    float furthest;
} merger;

static int compare_edges(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

// Lists each side of each triangle that can shrink, shortest first.
static size_t list_edges(const merger *work) {
    const tess_patch *patch = work->patch;
    size_t count = 0;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const uint32_t a = patch->firsts[patch->indices[corner]];
        const uint32_t b = patch->firsts[patch->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        const float lead = work->travelled[a] - work->travelled[b];
        const uint32_t lighter = lead < 0.0f || (lead == 0.0f && a > b) ? a : b;
        const uint32_t from = patch->locked[lighter] ? a + b - lighter : lighter;
        if (!patch->locked[from]) {
            const float length = tess_vec3_distance(patch->positions[a], patch->positions[b]);
            work->edges[count++] = (edge){length + work->travelled[from], from, a + b - from};
        }
    }
    qsort(work->edges, count, sizeof(edge), compare_edges);
    return count;
}

// Chooses edges that share no end. Returns whether there are any.
static bool choose_edges(merger *work, size_t count, uint32_t excess) {
    // Longer edges wait for the next pass, in which the shorter ones that are passed over now get their turn.
    const size_t considered = count < (size_t)excess * 2 ? count : (size_t)excess * 2;
    uint32_t removed = 0;
    for (size_t index = 0; index < considered && removed < excess; index++) {
        const edge *shortest = &work->edges[index];
        uint32_t sides = 1;
        while (index + 1 < count && compare_edges(shortest, &work->edges[index + 1]) == 0) {
            index++;
            sides++;
        }
        if (work->destinations[shortest->from] == 0 && work->destinations[shortest->to] == 0 &&
            removed + sides < work->patch->triangle_count) {
            work->destinations[shortest->from] = shortest->to + 1;
            work->destinations[shortest->to] = shortest->to + 1;
            work->travelled[shortest->to] = fmaxf(work->travelled[shortest->to], shortest->length);
            work->furthest = fmaxf(work->furthest, shortest->length);
            removed += sides;
        }
    }
    return removed > 0;
}

// A triangle that shrinks away joins two vertices of one chart. The one that moves becomes the other, or every edge
// between their triangles would be a new seam.
static void join_vertices(tess_patch *patch, const uint32_t *destinations) {
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        const uint32_t vertex = patch->indices[corner];
        const uint32_t destination = destinations[patch->firsts[vertex]];
        for (size_t other = corner - corner % 3; other < corner - corner % 3 + 3; other++) {
            if (other != corner && patch->firsts[patch->indices[other]] + 1 == destination) {
                patch->vertices[vertex] = patch->vertices[patch->indices[other]];
            }
        }
    }
}

void tess_merge_vertices(tess_patch *patch, const uint32_t *destinations) {
    join_vertices(patch, destinations);
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        const uint32_t destination = destinations[patch->firsts[vertex]];
        if (destination != 0) {
            const uint32_t first = destination - 1;
            memmove(patch->vertices[vertex].position, patch->vertices[first].position, sizeof(int32_t[3]));
            if (patch->firsts[vertex] != first) {
                patch->vertices[vertex].influence = patch->vertices[first].influence;
            }
            patch->positions[vertex] = patch->positions[first];
            patch->locked[vertex] = patch->locked[first];
            patch->firsts[vertex] = first;
            if (patch->notes != NULL) {
                patch->notes[vertex] = patch->notes[first];
            }
        }
    }
    tess_patch_drop_collapsed(patch);
}

static bool can_share(const tess_patch *patch, uint32_t a, uint32_t b) {
    return patch->vertices[a].material_slot == patch->vertices[b].material_slot && patch->firsts[a] == patch->firsts[b];
}

tess_status tess_merge_short_edges(tess_arena *scratch, tess_patch *patch, uint32_t target, float *error) {
    merger work = {.patch = patch};
    work.edges = tess_arena_allocate(scratch, patch->triangle_count, 3 * sizeof(edge));
    work.destinations = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint32_t));
    work.travelled = tess_arena_allocate(scratch, patch->vertex_count, sizeof(float));
    if (work.edges == NULL || work.destinations == NULL || work.travelled == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_patch_drop_collapsed(patch);
    while (patch->triangle_count > target && choose_edges(&work, list_edges(&work), patch->triangle_count - target)) {
        tess_merge_vertices(patch, work.destinations);
        memset(work.destinations, 0, patch->vertex_count * sizeof(uint32_t));
    }
    // The rest of each triangle slides less than the corner that moves.
    *error = 0.5f * work.furthest;
    return TESS_OK;
}

void tess_merge_seams(tess_patch *patch, float *error) {
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        tess_vertex merged = patch->vertices[vertex];
        tess_vec3 normal = {0.0f, 0.0f, 0.0f};
        for (uint32_t other = vertex; other < patch->vertex_count; other++) {
            if (can_share(patch, vertex, other)) {
                normal = tess_vec3_add(normal, tess_direction_decode(patch->vertices[other].normal, TESS_NORMAL_BITS));
            }
        }
        if (patch->format.attributes & TESS_HAS_NORMAL) {
            merged.normal = tess_direction_encode(normal, TESS_NORMAL_BITS);
        }
        for (uint32_t other = 0; other < patch->vertex_count; other++) {
            if (can_share(patch, vertex, other)) {
                patch->vertices[other] = merged;
            }
        }
    }
    // Any face may now be shaded wrongly, so this is only for a mesh about two pixels across.
    *error = 0.5f * tess_longest_side(tess_patch_box(patch));
}
