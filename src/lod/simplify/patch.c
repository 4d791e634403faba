#include "lod/simplify/patch.h"

#include "base/error.h"
#include "mesh/meshopt_bridge.h"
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
    return TESS_OK;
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
    meshopt_remapIndexBuffer(patch->indices, patch->indices, index_count, remap);
    patch->vertices = vertices;
    patch->locked = locked;
    patch->vertex_count = (uint32_t)count;
    TESS_TRY(tess_meshopt_remap_positions(patch->firsts, &patch->positions->x, count));
    if (tess_patch_has_skin(patch)) {
        return tess_part_plates(scratch, &patch->format, &vertices->influence, sizeof(tess_vertex), patch->vertex_count,
                                patch->firsts);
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

tess_vec3 tess_patch_cross(const tess_patch *patch, size_t triangle) {
    const uint32_t *corners = patch->indices + triangle * 3;
    const tess_vec3 origin = patch->positions[corners[0]];
    return tess_vec3_cross(tess_vec3_subtract(patch->positions[corners[1]], origin),
                           tess_vec3_subtract(patch->positions[corners[2]], origin));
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
