// Close layers: a label on a can, a liner in a housing, a road on its ground. A ray goes both ways from the middle of a
// triangle, and where it meets a parallel surface that looks different, each of the two gets half of the gap as room.
// Most triangles have no layer, so a few scouts go first, and only the runs of triangles near a find are measured.
#include "base/error.h"
#include "lod/survey/site.h"

#define RUN_TRIANGLES 32u
#define SCOUT_STRIDE 17u
#define RUNS_A_TURN 64

// A gap counts up to this share of the size of the smaller piece. Pieces that may differ only in their textures, and
// those that are as small and alike as leaves, must be snug: closer, and more nearly parallel.
#define MOST_GAP 0.08f
#define MOST_SNUG_GAP 0.03f
#define LEAST_COSINE 0.9f
#define LEAST_SNUG_COSINE 0.99f
#define LEAF_TRIANGLES 8u
#define LEAF_SIZES 8.0f

// A gap that is this many times as wide as a triangle matters only to levels so coarse that the scouts will do.
#define WIDE_GAP 2.0f

// Surfaces closer than this many steps are in no order.
#define LEAST_GAP 1.0f
#define LEAST_COLOUR_DIFFERENCE 0.1f

// As many instances are looked at as have this many triangles together.
#define TRIANGLES_LOOKED_AT 4096u
#define MOST_INSTANCES 16u

// Only separate pieces or materials can be layers, and only if they can look different.
static tess_status may_have_own_layers(tess_surveyed_mesh *mesh, bool *may) {
    *may = mesh->source->material_slots > 1;
    if (*may || (mesh->source->format.attributes & (TESS_HAS_COLOUR | TESS_HAS_UV0 | TESS_HAS_UV1)) == 0) {
        return TESS_OK;
    }
    TESS_TRY(tess_find_pieces(mesh));
    for (uint32_t piece = 0, count = 0; piece < mesh->piece_count && !*may; piece++) {
        count += mesh->pieces[piece].triangle_count > 0 ? 1 : 0;
        *may = count > 1;
    }
    return TESS_OK;
}

tess_status tess_prepare_for_layers(const tess_site *site, tess_surveyed_mesh *mesh) {
    const tess_geometry *geometry = mesh->source->geometry;
    bool may;
    TESS_TRY(may_have_own_layers(mesh, &may));
    if (!may && site->model == NULL) {
        return TESS_OK;
    }
    uint32_t *indices;
    uint32_t *triangles;
    TESS_TRY(tess_find_pieces(mesh));
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->rooms, (size_t)geometry->vertex_count * 2));
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->is_run_layered, tess_divide_up(geometry->triangle_count, RUN_TRIANGLES)));
    TESS_TRY(TESS_NEW(&mesh->memory, triangles, geometry->triangle_count));
    TESS_TRY(TESS_NEW(&mesh->memory, indices, (size_t)geometry->triangle_count * 3));
    for (uint32_t corner = 0; corner < geometry->triangle_count * 3; corner++) {
        indices[corner] = tess_first_at(mesh, corner);
        triangles[corner / 3] = corner / 3;
    }
    TESS_TRY(tess_search_tree_create(&mesh->memory, mesh->positions, indices, triangles, geometry->triangle_count,
                                     &mesh->faces));
    tess_arena_free(&mesh->memory, indices);
    return TESS_OK;
}

// A triangle of a search tree, in one of its mesh's instances or in none.
typedef struct face {
    const tess_surveyed_mesh *mesh;
    const tess_placement *placement;
    uint32_t triangle;
} face;

typedef struct hit {
    face found;
    float along;      // As a share of the ray's reach.
    float gap;        // In the position steps of what it has found.
    bool is_in_front; // The ray started in front of what it has found.
} hit;

typedef struct ray {
    const tess_site *site;
    face start;
    tess_sweep own_sweep;
    hit nearest[2]; // Above and below.

    // The mesh that is being searched, and the ray in its position steps.
    face target;
    tess_sweep sweep;
} ray;

static size_t corner_of(const face *of) {
    return (size_t)of->mesh->faces.labels[of->triangle] * 3;
}

static uint32_t material_of(const tess_site *site, const face *of) {
    const uint16_t *slots = of->mesh->source->geometry->material_slots;
    const uint32_t slot = slots != NULL ? slots[corner_of(of) / 3] : 0;
    if (of->placement == NULL) {
        return slot;
    }
    const tess_model_instance *instance = of->placement->instance;
    const tess_model_mesh *mesh = site->model->meshes != NULL ? &site->model->meshes[instance->mesh] : NULL;
    const bool has_own =
        instance->material == TESS_NO_INDEX && mesh != NULL && mesh->materials != NULL && slot < mesh->material_count;
    return has_own ? mesh->materials[slot] : instance->material;
}

static tess_vec3 colour_of(const face *of) {
    const tess_geometry *geometry = of->mesh->source->geometry;
    return geometry->colours != NULL
               ? tess_vec3_load(geometry->colours + (size_t)tess_corner_vertex(geometry, corner_of(of)) * 4)
               : TESS_VEC3(1.0f, 1.0f, 1.0f);
}

// `cosine` is that of the angle between their normals.
static bool are_layers(const ray *cast, const hit *candidate, float cosine) {
    const tess_piece *own = tess_piece_at(cast->start.mesh, corner_of(&cast->start));
    const tess_piece *other = tess_piece_at(candidate->found.mesh, corner_of(&candidate->found));
    const float own_share = fabsf(candidate->along) * tess_vec3_length(cast->own_sweep.reach) / sqrtf(own->area);
    const float other_share = candidate->gap / sqrtf(other->area);
    // Where solids stand face to face, neither face shows.
    if (cosine < 0.0f && candidate->along > 0.0f && !tess_piece_is_sheet(own_share > other_share ? own : other)) {
        return false;
    }
    const bool is_snug = fmaxf(own_share, other_share) <= MOST_SNUG_GAP && fabsf(cosine) >= LEAST_SNUG_COSINE;
    if (!is_snug && tess_max_u32(own->triangle_count, other->triangle_count) <= LEAF_TRIANGLES &&
        fmaxf(own->area, other->area) < LEAF_SIZES * fminf(own->area, other->area)) {
        return false;
    }
    if (material_of(cast->site, &cast->start) != material_of(cast->site, &candidate->found)) {
        return other_share <= MOST_GAP;
    }
    if (own == other && candidate->found.placement == cast->start.placement) {
        return false;
    }
    if (tess_vec3_distance(colour_of(&cast->start), colour_of(&candidate->found)) > LEAST_COLOUR_DIFFERENCE) {
        return other_share <= MOST_GAP;
    }
    return tess_has_uv_set(cast->start.mesh->source->format.attributes, 0) && is_snug;
}

// Möller and Trumbore's test (1997).
static void try_triangle(void *context, uint32_t triangle) {
    ray *cast = context;
    const tess_patch *patch = &cast->target.mesh->faces.patch;
    const tess_vec3 origin = tess_patch_corner(patch, (size_t)triangle * 3);
    const tess_vec3 first = tess_vec3_subtract(tess_patch_corner(patch, (size_t)triangle * 3 + 1), origin);
    const tess_vec3 second = tess_vec3_subtract(tess_patch_corner(patch, (size_t)triangle * 3 + 2), origin);
    const tess_vec3 offset = tess_vec3_subtract(cast->sweep.middle, origin);
    const tess_vec3 normal = tess_vec3_cross(first, second);
    const tess_vec3 across = tess_vec3_cross(offset, cast->sweep.reach);
    const float facing = tess_vec3_dot(normal, cast->sweep.reach);
    const float u = -tess_vec3_dot(second, across) / facing;
    const float v = tess_vec3_dot(first, across) / facing;
    const float along = -tess_vec3_dot(normal, offset) / facing;
    if (!(u >= 0.0f && v >= 0.0f && u + v <= 1.0f && fabsf(along) <= 1.0f)) {
        return;
    }
    const float length = tess_vec3_length(cast->sweep.reach);
    const float cosine = facing / (length * tess_vec3_length(normal));
    hit candidate = {cast->target, along, fabsf(along) * length, along * facing < 0.0f};
    candidate.found.triangle = triangle;
    hit *nearest = &cast->nearest[along > 0.0f ? 0 : 1];
    const bool is_apart =
        fminf(candidate.gap, fabsf(along) * tess_vec3_length(cast->own_sweep.reach)) > LEAST_GAP * 0.5f;
    if (is_apart && fabsf(cosine) >= LEAST_COSINE &&
        (nearest->found.mesh == NULL || fabsf(along) < fabsf(nearest->along)) && are_layers(cast, &candidate, cosine)) {
        *nearest = candidate;
    }
}

static void try_neighbour(void *context, uint32_t placement) {
    ray *cast = context;
    const tess_placement *other = &cast->site->placements[placement];
    if (other != cast->start.placement) {
        cast->target = (face){&cast->site->meshes[other->instance->mesh], other, 0};
        cast->sweep = (tess_sweep){tess_carry(cast->start.placement, other, cast->own_sweep.middle, true),
                                   tess_carry(cast->start.placement, other, cast->own_sweep.reach, false), 0.0f};
        tess_bvh_sweep(&cast->target.mesh->faces.boxes, &cast->sweep, try_triangle, cast);
    }
}

// The least room wins, whichever thread comes first. Positive floats are in the order of their bits.
static void give_room(const face *to, bool is_above, float room) {
    uint32_t bits;
    memcpy(&bits, &room, sizeof bits);
    for (size_t corner = (size_t)to->triangle * 3; corner < (size_t)to->triangle * 3 + 3; corner++) {
        atomic_uint *cell = &to->mesh->rooms[(size_t)to->mesh->faces.patch.indices[corner] * 2 + (is_above ? 0 : 1)];
        unsigned held = atomic_load_explicit(cell, memory_order_relaxed);
        while (held < ~bits && !atomic_compare_exchange_weak(cell, &held, ~bits)) {
        }
    }
}

tess_room tess_room_at(const tess_surveyed_mesh *mesh, uint32_t first) {
    float rooms[2];
    for (size_t side = 0; side < 2; side++) {
        const uint32_t held = atomic_load_explicit(&mesh->rooms[(size_t)first * 2 + side], memory_order_relaxed);
        const uint32_t bits = held != 0 ? ~held : 0;
        memcpy(&rooms[side], &bits, sizeof bits);
    }
    return (tess_room){rooms[0], rooms[1]};
}

typedef struct prober {
    const tess_site *site;
    const tess_surveyed_mesh *mesh;
    bool is_scouting;
    bool has_own_layers;
    uint32_t instance_count;
} prober;

static float wide_gap(const face *at) {
    return WIDE_GAP * sqrtf(tess_vec3_length(tess_patch_cross(&at->mesh->faces.patch, at->triangle)));
}

static void note_gap(const prober *work, const face *at, bool is_above, float gap) {
    give_room(at, is_above, 0.5f * gap);
    if (work->is_scouting && gap < 0.5f * wide_gap(at)) {
        atomic_store(&at->mesh->is_run_layered[at->triangle / RUN_TRIANGLES], true);
    }
}

static void note_hits(const prober *work, ray *cast) {
    for (size_t side = 0; side < 2; side++) {
        const hit *nearest = &cast->nearest[side];
        if (nearest->found.mesh == NULL) {
            continue;
        }
        note_gap(work, &cast->start, side == 0, fabsf(nearest->along) * tess_vec3_length(cast->own_sweep.reach));
        note_gap(work, &nearest->found, nearest->is_in_front, nearest->gap);
    }
    memset(cast->nearest, 0, sizeof cast->nearest);
}

static void probe(const prober *work, uint32_t triangle) {
    const tess_patch *patch = &work->mesh->faces.patch;
    ray cast = {.site = work->site, .start = {work->mesh, NULL, triangle}};
    const tess_vec3 sides = tess_vec3_subtract(tess_patch_edge(patch, (size_t)triangle * 3),
                                               tess_patch_edge(patch, (size_t)triangle * 3 + 2));
    const float widest = MOST_GAP * sqrtf(tess_piece_at(work->mesh, corner_of(&cast.start))->area);
    const float reach = work->is_scouting ? widest : fminf(widest, wide_gap(&cast.start));
    cast.own_sweep.middle = tess_vec3_add_scaled(tess_patch_corner(patch, (size_t)triangle * 3), sides, 1.0f / 3.0f);
    cast.own_sweep.reach = tess_vec3_scale(tess_vec3_normalise(tess_patch_cross(patch, triangle)), reach);
    if (tess_vec3_length(cast.own_sweep.reach) < LEAST_GAP) {
        return;
    }
    if (work->has_own_layers) {
        cast.target = cast.start;
        cast.sweep = cast.own_sweep;
        tess_bvh_sweep(&work->mesh->faces.boxes, &cast.sweep, try_triangle, &cast);
        note_hits(work, &cast);
    }
    for (uint32_t nth = 0; nth < work->instance_count; nth++) {
        cast.start.placement = tess_nth_placement(work->site, work->mesh, nth);
        tess_visit_neighbours(work->site, cast.start.placement, &cast.own_sweep, try_neighbour, &cast);
        note_hits(work, &cast);
    }
}

// A piece too small to be sure of a scout has one in each few of its triangles.
static bool is_scout(const tess_surveyed_mesh *mesh, uint32_t triangle) {
    const uint32_t own = mesh->faces.labels[triangle];
    return own % tess_min_u32(tess_piece_at(mesh, (size_t)own * 3)->triangle_count, SCOUT_STRIDE) == 0;
}

static bool is_near_a_find(const tess_surveyed_mesh *mesh, size_t run) {
    const size_t last = (mesh->faces.patch.triangle_count - 1) / RUN_TRIANGLES;
    return atomic_load(&mesh->is_run_layered[run]) || atomic_load(&mesh->is_run_layered[run > 0 ? run - 1 : 0]) ||
           atomic_load(&mesh->is_run_layered[run < last ? run + 1 : last]);
}

static tess_status probe_runs(void *context, size_t begin, size_t end) {
    const prober *work = context;
    for (uint32_t run = (uint32_t)begin; run < end; run++) {
        const uint32_t last = tess_min_u32((run + 1) * RUN_TRIANGLES, work->mesh->faces.patch.triangle_count);
        const bool is_wanted = work->is_scouting || is_near_a_find(work->mesh, run);
        for (uint32_t triangle = run * RUN_TRIANGLES; is_wanted && triangle < last; triangle++) {
            if (is_scout(work->mesh, triangle) == work->is_scouting) {
                probe(work, triangle);
            }
        }
    }
    return TESS_OK;
}

static tess_status probe_mesh(const tess_site *site, tess_surveyed_mesh *mesh, bool is_scouting) {
    const uint32_t count = mesh->faces.patch.triangle_count;
    if (count == 0) {
        return TESS_OK;
    }
    const uint32_t affordable = tess_min_u32(tess_divide_up(TRIANGLES_LOOKED_AT, count), MOST_INSTANCES);
    prober work = {site, mesh, is_scouting, false, tess_min_u32(affordable, mesh->placement_count)};
    TESS_TRY(may_have_own_layers(mesh, &work.has_own_layers));
    return tess_thread_pool_for_ranges(site->pool, tess_divide_up(count, RUN_TRIANGLES), RUNS_A_TURN, probe_runs,
                                       &work);
}

tess_status tess_scout_for_layers(const tess_site *site, tess_surveyed_mesh *mesh) {
    return probe_mesh(site, mesh, true);
}

tess_status tess_measure_layers(const tess_site *site, tess_surveyed_mesh *mesh) {
    return probe_mesh(site, mesh, false);
}
