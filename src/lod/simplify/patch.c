#include "lod/simplify/patch.h"

#include "base/error.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/union_find.h"
#include "mesh/weld.h"

#include <meshoptimizer.h>
#include <string.h>

tess_status tess_patch_create(tess_arena *scratch, const tess_vertex_format *format, uint32_t vertex_count,
                              uint32_t triangle_count, tess_patch *patch) {
    *patch = (tess_patch){.format = *format, .vertex_count = vertex_count, .triangle_count = triangle_count};
    patch->vertices = tess_arena_allocate(scratch, vertex_count, sizeof(tess_vertex));
    patch->indices = tess_arena_allocate(scratch, triangle_count, 3 * sizeof(uint32_t));
    patch->locked = tess_arena_allocate(scratch, vertex_count, sizeof(bool));
    patch->positions = tess_arena_allocate(scratch, vertex_count, sizeof(tess_vec3));
    patch->firsts = tess_arena_allocate(scratch, vertex_count, sizeof(uint32_t));
    const bool complete = patch->vertices != NULL && patch->indices != NULL && patch->locked != NULL &&
                          patch->positions != NULL && patch->firsts != NULL;
    return complete ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

tess_status tess_patch_copy(tess_arena *scratch, const tess_patch *patch, tess_patch *copy) {
    TESS_TRY(tess_patch_create(scratch, &patch->format, patch->vertex_count, patch->triangle_count, copy));
    memcpy(copy->vertices, patch->vertices, patch->vertex_count * sizeof(tess_vertex));
    memcpy(copy->indices, patch->indices, patch->triangle_count * sizeof(uint32_t) * 3);
    memcpy(copy->locked, patch->locked, patch->vertex_count * sizeof(bool));
    memcpy(copy->positions, patch->positions, patch->vertex_count * sizeof(tess_vec3));
    memcpy(copy->firsts, patch->firsts, patch->vertex_count * sizeof(uint32_t));
    if (patch->notes != NULL) {
        copy->notes = tess_arena_copy(scratch, patch->notes, patch->vertex_count, sizeof(tess_note));
    }
    return patch->notes == NULL || copy->notes != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

static tess_status remap_notes(tess_arena *scratch, const uint32_t *remap, size_t count, tess_patch *patch) {
    tess_note *notes;
    TESS_TRY(TESS_NEW(scratch, notes, count));
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        if (remap[vertex] != UINT32_MAX) {
            const bool is_kept = notes[remap[vertex]].is_kept;
            notes[remap[vertex]] = patch->notes[vertex];
            notes[remap[vertex]].is_kept |= is_kept;
        }
    }
    patch->notes = notes;
    return TESS_OK;
}

// A stitch can bring a free vertex onto a kept one.
static void share_kept_positions(const tess_patch *patch) {
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        patch->notes[patch->firsts[vertex]].is_kept |= patch->notes[vertex].is_kept;
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        patch->notes[vertex].is_kept = patch->notes[patch->firsts[vertex]].is_kept;
        patch->locked[vertex] |= patch->notes[vertex].is_kept;
    }
}

tess_status tess_patch_weld(tess_arena *scratch, tess_patch *patch) {
    const size_t index_count = (size_t)patch->triangle_count * 3;
    uint32_t *remap = patch->firsts;
    size_t count;
    TESS_TRY(tess_meshopt_remap_vertices(remap, patch->indices, index_count, patch->vertices, patch->vertex_count,
                                         sizeof(tess_vertex), &count));
    tess_vertex *vertices = tess_arena_allocate(scratch, count, sizeof(tess_vertex));
    bool *locked = tess_arena_allocate(scratch, count, sizeof(bool));
    if (vertices == NULL || locked == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        const uint32_t place = remap[vertex];
        if (place != UINT32_MAX) {
            vertices[place] = patch->vertices[vertex];
            locked[place] = locked[place] || patch->locked[vertex];
            patch->positions[place] = tess_vertex_position(&vertices[place]);
        }
    }
    TESS_TRY(patch->notes != NULL ? remap_notes(scratch, remap, count, patch) : TESS_OK);
    meshopt_remapIndexBuffer(patch->indices, patch->indices, index_count, remap);
    patch->vertices = vertices;
    patch->locked = locked;
    patch->vertex_count = (uint32_t)count;
    TESS_TRY(tess_meshopt_remap_positions(patch->firsts, &patch->positions->x, count));
    if (tess_patch_has_skin(patch)) {
        TESS_TRY(tess_part_plates(scratch, &patch->format, &vertices->influence, sizeof(tess_vertex),
                                  patch->vertex_count, patch->firsts));
    }
    if (patch->notes != NULL) {
        share_kept_positions(patch);
    }
    return TESS_OK;
}

void tess_patch_drop_collapsed(tess_patch *patch) {
    size_t kept = 0;
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        if (!tess_patch_is_collapsed(patch, triangle)) {
            memmove(patch->indices + kept * 3, patch->indices + triangle * 3, 3 * sizeof(uint32_t));
            kept++;
        }
    }
    patch->triangle_count = (uint32_t)kept;
}

tess_box tess_patch_box(const tess_patch *patch) {
    tess_box box = tess_box_empty();
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        box = tess_box_include(box, patch->positions[vertex]);
    }
    return box;
}

void tess_patch_settle(tess_patch *patch) {
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        tess_vertex_move(&patch->vertices[vertex], patch->positions[patch->firsts[vertex]]);
    }
}

tess_status tess_patch_number_parts(tess_arena *scratch, const tess_patch *patch, uint32_t **numbers, uint32_t *count) {
    TESS_TRY(TESS_NEW(scratch, *numbers, patch->vertex_count));
    memcpy(*numbers, patch->firsts, patch->vertex_count * sizeof **numbers);
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner += 3) {
        tess_union_find_join(*numbers, patch->indices[corner], patch->indices[corner + 1]);
        tess_union_find_join(*numbers, patch->indices[corner], patch->indices[corner + 2]);
    }
    *count = tess_union_find_number(*numbers, patch->vertex_count);
    return TESS_OK;
}

// Each edge waits in a list at its start until the one that runs back comes.
tess_status tess_patch_find_opposites(tess_arena *scratch, const tess_patch *patch, uint32_t **opposites) {
    const uint32_t count = patch->triangle_count * 3;
    uint32_t *heads; // Corners plus one.
    struct {
        uint32_t end, link;
    } * edges;
    TESS_TRY(TESS_NEW(scratch, *opposites, count));
    TESS_TRY(TESS_NEW(scratch, heads, patch->vertex_count));
    TESS_TRY(TESS_NEW(scratch, edges, count));
    for (uint32_t corner = 0; corner < count; corner++) {
        const uint32_t from = patch->firsts[patch->indices[corner]];
        const uint32_t to = patch->firsts[patch->indices[tess_next_corner(corner)]];
        uint32_t *link = &heads[to];
        while (*link != 0 && edges[*link - 1].end != from) {
            link = &edges[*link - 1].link;
        }
        (*opposites)[corner] = *link != 0 ? *link - 1 : TESS_NO_CORNER;
        if (*link != 0) {
            (*opposites)[*link - 1] = corner;
            *link = edges[*link - 1].link;
        } else {
            edges[corner].end = to;
            edges[corner].link = heads[from];
            heads[from] = corner + 1;
        }
    }
    tess_arena_free(scratch, edges);
    return TESS_OK;
}

tess_status tess_patch_find_open_vertices(tess_arena *scratch, const tess_patch *patch, bool **is_open) {
    uint32_t *balances;
    TESS_TRY(TESS_NEW(scratch, *is_open, patch->vertex_count));
    TESS_TRY(TESS_NEW(scratch, balances, patch->vertex_count));
    for (const uint32_t *corners = patch->indices; corners < patch->indices + (size_t)patch->triangle_count * 3;
         corners += 3) {
        const uint32_t firsts[3] = {patch->firsts[corners[0]], patch->firsts[corners[1]], patch->firsts[corners[2]]};
        for (size_t corner = 0; corner < 3; corner++) {
            balances[firsts[corner]] += tess_corner_balance(firsts, corner);
        }
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        (*is_open)[vertex] = balances[vertex] != 0;
    }
    return TESS_OK;
}

// By the factors L D L^T, in doubles, since a thin part's matrix is nearly singular.
tess_vec3 tess_solve_symmetric(const tess_vec3 *rows, tess_vec3 right_side) {
    const double first = rows[0].x;
    const double yx = rows[0].y / first;
    const double zx = rows[0].z / first;
    const double second = fmax(rows[1].y - yx * rows[0].y, FLT_EPSILON * rows[1].y);
    const double zy = (rows[1].z - yx * rows[0].z) / second;
    const double third = fmax(rows[2].z - zx * rows[0].z - zy * zy * second, FLT_EPSILON * rows[2].z);
    const double middle = right_side.y - yx * right_side.x;
    const double z = (right_side.z - zx * right_side.x - zy * middle) / third;
    const double y = middle / second - zy * z;
    const tess_vec3 solution = {(float)(right_side.x / first - yx * y - zx * z), (float)y, (float)z};
    return tess_vec3_is_finite(solution) ? solution : (tess_vec3){0};
}

size_t tess_patch_nearest_corner(const tess_patch *patch, size_t triangle, tess_vec3 point) {
    size_t nearest = triangle * 3;
    float least = FLT_MAX;
    for (size_t corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
        const tess_vec3 offset = tess_vec3_subtract(patch->positions[patch->indices[corner]], point);
        const float square = tess_vec3_dot(offset, offset);
        nearest = square < least ? corner : nearest;
        least = square < least ? square : least;
    }
    return nearest;
}
