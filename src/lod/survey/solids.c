// Small solids that touch, as boards and blocks do. Where they share corners they would count as one tangled surface,
// which can neither collapse nor merge. So each is made one position step larger all round, and has corners of its own.
#include "base/error.h"
#include "lod/survey/site.h"
#include "mesh/union_find.h"

// A surface has at most two triangles for each vertex. Solids that share corners have more.
#define LEAST_TRIANGLES_A_VERTEX 2.1f
#define MOST_SOLID_TRIANGLES 64u
#define LEAST_SOLIDS 8u

// In position steps, so that one more does not show.
#define LEAST_THICKNESS 4.0f

// More than this many triangles on one edge are a tangle.
#define MOST_ON_AN_EDGE 16u

// In radians. Triangles closer than this lie against each other.
#define LEAST_ANGLE 0.02f

typedef struct solid {
    uint32_t triangle_count;
    float volume, area; // Six times and twice.
    tess_vec3 origin;
    tess_box box;
    bool is_open, touches;
} solid;

static tess_vec3 position_at(const tess_surveyed_mesh *mesh, size_t corner) {
    return mesh->positions[tess_first_at(mesh, corner)];
}

// From one triangle to another that runs back along its edge, through what lies behind the first.
static float inner_angle(const tess_surveyed_mesh *mesh, size_t corner, size_t other) {
    const tess_vec3 origin = position_at(mesh, corner);
    const tess_vec3 along =
        tess_vec3_normalise(tess_vec3_subtract(position_at(mesh, tess_next_corner(corner)), origin));
    const tess_vec3 own = tess_vec3_normalise(tess_vec3_reject(
        tess_vec3_subtract(position_at(mesh, tess_next_corner(tess_next_corner(corner))), origin), along));
    const tess_vec3 apex = tess_vec3_subtract(position_at(mesh, tess_next_corner(tess_next_corner(other))), origin);
    const float angle = atan2f(tess_vec3_dot(apex, tess_vec3_cross(own, along)), tess_vec3_dot(apex, own));
    return angle < LEAST_ANGLE ? angle + 2.0f * TESS_PI : angle;
}

// Joins each triangle on an edge with the one that closes the space behind it.
static void join_around(const tess_surveyed_mesh *mesh, const tess_half_edge *edges, size_t count, uint32_t *roots,
                        bool *is_open) {
    for (size_t own = 0; own < count; own++) {
        float least = FLT_MAX;
        uint32_t nearest = edges[own].corner;
        for (size_t other = 0; other < count && count <= MOST_ON_AN_EDGE; other++) {
            if (tess_first_at(mesh, edges[other].corner) != tess_first_at(mesh, edges[own].corner)) {
                const float angle = count > 2 ? inner_angle(mesh, edges[own].corner, edges[other].corner) : 0.0f;
                nearest = angle < least ? edges[other].corner : nearest;
                least = fminf(least, angle);
            }
        }
        is_open[edges[own].corner / 3] |= least == FLT_MAX;
        tess_union_find_join(roots, edges[own].corner / 3, nearest / 3);
    }
}

static tess_status find_solids(tess_surveyed_mesh *mesh, tess_arena *scratch, uint32_t *numbers, solid **solids) {
    const uint32_t count = mesh->source->geometry->triangle_count;
    tess_half_edges edges = {0};
    bool *is_open;
    TESS_TRY(tess_list_half_edges(mesh, scratch, NULL, &edges));
    TESS_TRY(TESS_NEW(scratch, is_open, count));
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        numbers[triangle] = triangle;
    }
    for (size_t start = 0, end = 0; start < edges.count; start = end) {
        end = tess_end_of_edge(&edges, start);
        join_around(mesh, edges.items + start, end - start, numbers, is_open);
    }
    const uint32_t solid_count = tess_union_find_number(numbers, count);
    TESS_TRY(TESS_NEW(scratch, *solids, solid_count));
    for (size_t triangle = 0; triangle < count; triangle++) {
        solid *own = &(*solids)[numbers[triangle]];
        if (own->triangle_count++ == 0) {
            own->origin = position_at(mesh, triangle * 3);
            own->box = tess_box_empty();
        }
        tess_vec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            corners[corner] = tess_vec3_subtract(position_at(mesh, triangle * 3 + corner), own->origin);
            own->box = tess_box_include(own->box, position_at(mesh, triangle * 3 + corner));
        }
        const tess_vec3 cross =
            tess_vec3_cross(tess_vec3_subtract(corners[1], corners[0]), tess_vec3_subtract(corners[2], corners[0]));
        own->volume += tess_vec3_dot(cross, corners[0]);
        own->area += tess_vec3_length(cross);
        own->is_open |= is_open[triangle];
    }
    return TESS_OK;
}

// A plate's thickness is twice its volume over its area.
static bool is_to_be_parted(const solid *own) {
    return own->touches && !own->is_open && own->triangle_count <= MOST_SOLID_TRIANGLES &&
           own->volume > 1.5f * LEAST_THICKNESS * own->area;
}

// Returns how many are to be parted.
static uint32_t find_touching(const tess_surveyed_mesh *mesh, const uint32_t *numbers, uint32_t *owners,
                              solid *solids) {
    const uint32_t count = mesh->source->geometry->triangle_count;
    uint32_t solid_count = 0;
    for (size_t corner = 0; corner < (size_t)count * 3; corner++) {
        uint32_t *owner = &owners[tess_first_at(mesh, corner)]; // Plus one.
        if (*owner != 0 && *owner != numbers[corner / 3] + 1) {
            solids[*owner - 1].touches = solids[numbers[corner / 3]].touches = true;
        }
        *owner = numbers[corner / 3] + 1;
        solid_count = tess_max_u32(solid_count, *owner);
    }
    uint32_t parted = 0;
    for (uint32_t index = 0; index < solid_count; index++) {
        parted += is_to_be_parted(&solids[index]) ? 1 : 0;
    }
    return parted;
}

static tess_status part_solids(tess_surveyed_mesh *mesh, tess_arena *scratch, tess_nudge **nudges) {
    const tess_geometry *geometry = mesh->source->geometry;
    uint32_t *numbers;
    uint32_t *owners;
    solid *solids;
    TESS_TRY(TESS_NEW(scratch, numbers, geometry->triangle_count));
    TESS_TRY(TESS_NEW(scratch, owners, geometry->vertex_count));
    TESS_TRY(find_solids(mesh, scratch, numbers, &solids));
    if (find_touching(mesh, numbers, owners, solids) < LEAST_SOLIDS) {
        return TESS_OK;
    }
    *nudges = tess_allocate(&scratch->allocator, geometry->triangle_count, 3 * sizeof(tess_nudge));
    for (size_t corner = 0; *nudges != NULL && corner < (size_t)geometry->triangle_count * 3; corner++) {
        const solid *own = &solids[numbers[corner / 3]];
        // Within the mesh's own box, which so stays true.
        const tess_vec3 position = position_at(mesh, corner);
        const tess_vec3 outwards = tess_vec3_subtract(position, tess_box_centre(own->box));
        const tess_vec3 moved = tess_vec3_add(
            position, TESS_VEC3(copysignf(1.0f, outwards.x), copysignf(1.0f, outwards.y), copysignf(1.0f, outwards.z)));
        const tess_box bounds = mesh->source->grid_bounds;
        const tess_vec3 move =
            tess_vec3_subtract(tess_vec3_min(tess_vec3_max(moved, bounds.min), bounds.max), position);
        (*nudges)[corner] = is_to_be_parted(own) ? (tess_nudge){{(int8_t)move.x, (int8_t)move.y, (int8_t)move.z, 0}}
                                                 : (tess_nudge){{0}};
    }
    return *nudges != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

// Whoever has chosen a grid, or keeps borders, counts on every vertex being where it was put.
tess_status tess_part_touching_solids(tess_surveyed_mesh *mesh, tess_nudge **nudges) {
    const tess_geometry *geometry = mesh->source->geometry;
    uint32_t positions = 0;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        positions += mesh->firsts[vertex] == vertex ? 1 : 0;
    }
    if ((float)geometry->triangle_count < LEAST_TRIANGLES_A_VERTEX * (float)positions ||
        geometry->position_step != 0.0f || geometry->keep_borders || tess_geometry_bone_count(geometry) > 0) {
        return TESS_OK;
    }
    tess_arena scratch = tess_arena_make(&mesh->memory.allocator);
    const tess_status status = part_solids(mesh, &scratch, nudges);
    tess_arena_release(&scratch);
    return status;
}
