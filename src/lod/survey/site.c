#include "lod/survey/site.h"

#include "base/error.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/union_find.h"

#include <stdlib.h>

tess_status tess_search_tree_create(tess_arena *memory, tess_vec3 *positions, const uint32_t *indices, uint32_t *labels,
                                    uint32_t count, tess_search_tree *tree) {
    *tree = (tess_search_tree){.patch = {.triangle_count = count, .positions = positions}, .labels = labels};
    if (count == 0) {
        return TESS_OK;
    }
    tess_vec3 *centres;
    uint32_t *ranks;
    TESS_TRY(TESS_NEW(memory, tree->patch.indices, (size_t)count * 3));
    TESS_TRY(TESS_NEW(memory, centres, count));
    TESS_TRY(TESS_NEW(memory, ranks, count));
    for (size_t triangle = 0; triangle < count; triangle++) {
        const uint32_t *corners = indices + triangle * 3;
        centres[triangle] =
            tess_vec3_add(tess_vec3_add(positions[corners[0]], positions[corners[1]]), positions[corners[2]]);
    }
    TESS_TRY(tess_meshopt_sort_in_space(centres, labels, ranks, count));
    for (size_t triangle = 0; triangle < count; triangle++) {
        memcpy(tree->patch.indices + (size_t)ranks[triangle] * 3, indices + triangle * 3, 3 * sizeof *indices);
    }
    tess_arena_free(memory, centres);
    tess_arena_free(memory, ranks);
    return tess_bvh_create(memory, &tree->patch, &tree->boxes);
}

tess_status tess_find_pieces(tess_surveyed_mesh *mesh) {
    const tess_geometry *geometry = mesh->source->geometry;
    if (mesh->pieces != NULL) {
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->piece_numbers, geometry->vertex_count));
    uint32_t *roots = mesh->piece_numbers;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        roots[vertex] = mesh->stitches != NULL ? mesh->stitches[mesh->firsts[vertex]] : mesh->firsts[vertex];
    }
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner += 3) {
        tess_union_find_join(roots, tess_first_at(mesh, corner), tess_first_at(mesh, corner + 1));
        tess_union_find_join(roots, tess_first_at(mesh, corner), tess_first_at(mesh, corner + 2));
    }
    mesh->piece_count = tess_union_find_number(roots, geometry->vertex_count);
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->pieces, mesh->piece_count));
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner += 3) {
        const tess_vec3 origin = mesh->positions[tess_first_at(mesh, corner)];
        const tess_vec3 cross =
            tess_vec3_cross(tess_vec3_subtract(mesh->positions[tess_first_at(mesh, corner + 1)], origin),
                            tess_vec3_subtract(mesh->positions[tess_first_at(mesh, corner + 2)], origin));
        tess_piece *piece = &mesh->pieces[roots[tess_first_at(mesh, corner)]];
        piece->area += 0.5f * tess_vec3_length(cross);
        piece->facing = tess_vec3_add_scaled(piece->facing, cross, 0.5f);
        piece->triangle_count++;
    }
    return TESS_OK;
}

static int compare_half_edges(const void *left, const void *right) {
    const tess_half_edge *a = left;
    const tess_half_edge *b = right;
    if (a->low != b->low || a->high != b->high) {
        return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a->high > b->high) - (a->high < b->high);
    }
    return (a->corner > b->corner) - (a->corner < b->corner);
}

tess_status tess_list_half_edges(const tess_surveyed_mesh *mesh, tess_arena *memory, const atomic_uint *marks,
                                 tess_half_edges *edges) {
    for (uint32_t corner = 0; corner < mesh->source->geometry->triangle_count * 3; corner++) {
        const uint32_t from = tess_first_at(mesh, corner);
        if (marks != NULL && atomic_load_explicit(&marks[from], memory_order_relaxed) == 0) {
            continue;
        }
        const uint32_t to = tess_first_at(mesh, tess_next_corner(corner));
        if (to != from && (marks == NULL || atomic_load_explicit(&marks[to], memory_order_relaxed) != 0)) {
            TESS_TRY(TESS_APPEND(memory, *edges,
                                 ((tess_half_edge){tess_min_u32(from, to), tess_max_u32(from, to), corner})));
        }
    }
    if (edges->count > 0) {
        qsort(edges->items, edges->count, sizeof *edges->items, compare_half_edges);
    }
    return TESS_OK;
}

size_t tess_end_of_edge(const tess_half_edges *edges, size_t start) {
    size_t end = start;
    while (end < edges->count && edges->items[end].low == edges->items[start].low &&
           edges->items[end].high == edges->items[start].high) {
        end++;
    }
    return end;
}

static tess_vec3 along_axes(const tess_placement *placement, tess_vec3 vector) {
    const tess_vec3 sum = tess_vec3_scale(placement->axes[0], vector.x);
    return tess_vec3_add_scaled(tess_vec3_add_scaled(sum, placement->axes[1], vector.y), placement->axes[2], vector.z);
}

// The origins are subtracted first, so that two neighbours far from the model's own lose no precision.
tess_vec3 tess_carry(const tess_placement *from, const tess_placement *to, tess_vec3 vector, bool is_point) {
    const tess_vec3 offset = is_point ? tess_vec3_subtract(from->origin, to->origin) : (tess_vec3){0};
    const tess_vec3 placed = tess_vec3_add(along_axes(from, vector), offset);
    return TESS_VEC3(tess_vec3_dot(to->inverse_rows[0], placed), tess_vec3_dot(to->inverse_rows[1], placed),
                     tess_vec3_dot(to->inverse_rows[2], placed));
}

typedef struct relay {
    const uint32_t *labels;
    void (*visit)(void *context, uint32_t placement);
    void *context;
} relay;

static void relay_label(void *context, uint32_t triangle) {
    const relay *to = context;
    to->visit(to->context, to->labels[triangle]);
}

void tess_visit_neighbours(const tess_site *site, const tess_placement *own, const tess_sweep *sweep,
                           void (*visit)(void *context, uint32_t placement), void *context) {
    const tess_sweep placed = {tess_vec3_add(along_axes(own, sweep->middle), own->origin),
                               along_axes(own, sweep->reach), sweep->margin * own->step};
    relay to = {site->neighbours.labels, visit, context};
    tess_bvh_sweep(&site->neighbours.boxes, &placed, relay_label, &to);
}

// Multiples of a prime that no count can have as a factor reach every remainder once.
const tess_placement *tess_nth_placement(const tess_site *site, const tess_surveyed_mesh *mesh, uint32_t nth) {
    const uint64_t place = (mesh->placement_count / 2 + (uint64_t)nth * 2654435761u) % mesh->placement_count;
    return &site->placements[mesh->placements[place]];
}
