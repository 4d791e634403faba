// A mesh's open edges, and what becomes of each. One that just misses another of the same mesh is a crack, and is
// stitched. One that another instance meets, or that looks cut from something larger, is kept: both its ends stay at
// every level, so it meets whichever level its neighbour is drawn at. The rest are free.
#include "base/error.h"
#include "lod/simplify/simplify.h"
#include "lod/survey/site.h"
#include "mesh/union_find.h"
#include "mesh/weld.h"

#define TRIANGLES_A_TURN 16384
#define EDGES_A_TURN 1024u
#define SCOUT_STRIDE 13u

// Two edges are one if they miss by no more than rounding to the grid can, or by this share of their length.
#define ROUNDING_STEPS 2.0f
#define MISSED_SHARE 0.01f

// Within a mesh they may miss by this share of their triangles' heights, if they overlap as much as they gape: that is
// noise, and no gap that anyone meant.
#define NOISY_SHARE 0.3f
#define PARALLEL_COSINE 0.99f

#define LONGEST_STITCH (INT16_MAX / 8.0f)

// Triangles that leave an edge the same way lie upon each other, and do not meet.
#define OVERLAP_COSINE 0.95f

// A cut runs within this many of its own edges from a side of the mesh's box, and along this share of that side.
#define CUT_EDGES 2.5f
#define LEAST_CUT_SPAN 0.25f
#define MOST_CUT_FLATNESS 0.95f
#define LEAST_CUT_SHEET 0.125f // Of the mesh's triangles,
#define LEAST_CUT_TUBE 0.9f    // and for a piece that may as well be a trunk or a post.
#define LEAST_CUT_LOOP 16u
#define LEAST_TRIANGLES_A_CUT_EDGE 4u

// Borders are given up once a cut mesh is this many pixels across, or the model in which they meet is.
#define RELEASED_MESH_PIXELS 0.5f
#define RELEASED_MODEL_PIXELS 8.0f

// Among many open edges, fewer than this meet by chance.
#define CHANCE_MEETINGS 8u

#define LEAF_TRIANGLES 8u
#define LEAST_LEAVES 64u

// As many instances are looked at as take about one search a triangle.
#define LEAST_SEARCHES 2048u
#define MOST_INSTANCES 256u

typedef struct balancer {
    const tess_surveyed_mesh *mesh;
    atomic_uint *balances;
} balancer;

static tess_status balance_range(void *context, size_t begin, size_t end) {
    const balancer *work = context;
    for (size_t corner = begin * 3; corner < end * 3; corner += 3) {
        const uint32_t firsts[3] = {tess_first_at(work->mesh, corner), tess_first_at(work->mesh, corner + 1),
                                    tess_first_at(work->mesh, corner + 2)};
        for (size_t index = 0; index < 3; index++) {
            atomic_fetch_add_explicit(&work->balances[firsts[index]], tess_corner_balance(firsts, index),
                                      memory_order_relaxed);
        }
    }
    return TESS_OK;
}

static tess_status list_open_edges(const tess_site *site, tess_surveyed_mesh *mesh) {
    const tess_geometry *geometry = mesh->source->geometry;
    balancer work = {.mesh = mesh};
    TESS_TRY(TESS_NEW(&mesh->memory, work.balances, geometry->vertex_count));
    TESS_TRY(tess_thread_pool_for_ranges(site->pool, geometry->triangle_count, TRIANGLES_A_TURN, balance_range, &work));
    tess_half_edges edges = {0};
    TESS_TRY(tess_list_half_edges(mesh, &mesh->memory, work.balances, &edges));
    tess_arena_free(&mesh->memory, work.balances);
    uint32_t *indices;
    uint32_t *corners;
    TESS_TRY(TESS_NEW(&mesh->memory, indices, edges.count * 3));
    TESS_TRY(TESS_NEW(&mesh->memory, corners, edges.count));
    uint32_t count = 0;
    for (size_t start = 0, end = 0; start < edges.count; start = end) {
        const tess_half_edge *edge = &edges.items[start];
        uint32_t walked[2] = {0, 0}; // Downwards and upwards.
        uint32_t last[2] = {0, 0};
        end = tess_end_of_edge(&edges, start);
        for (const tess_half_edge *each = edge; each < edges.items + end; each++) {
            const bool is_upwards = tess_first_at(mesh, each->corner) == edge->low;
            walked[is_upwards]++;
            last[is_upwards] = each->corner;
        }
        if (walked[0] != walked[1]) {
            memcpy(indices + (size_t)count * 3, (uint32_t[]){edge->low, edge->high, edge->high}, 3 * sizeof *indices);
            corners[count++] = last[walked[1] > walked[0]];
        }
    }
    tess_arena_free(&mesh->memory, edges.items);
    return tess_search_tree_create(&mesh->memory, mesh->positions, indices, corners, count, &mesh->border);
}

// An open edge, with the third corner of its triangle.
typedef struct rim {
    tess_vec3 from, to, apex;
} rim;

static rim rim_at(const tess_surveyed_mesh *mesh, uint32_t edge) {
    const size_t corner = mesh->border.labels[edge];
    const size_t next = tess_next_corner(corner);
    return (rim){mesh->positions[tess_first_at(mesh, corner)], mesh->positions[tess_first_at(mesh, next)],
                 mesh->positions[tess_first_at(mesh, tess_next_corner(next))]};
}

static tess_vec3 rim_direction(const rim *edge) {
    return tess_vec3_normalise(tess_vec3_subtract(edge->to, edge->from));
}

// To the apex, squarely.
static tess_vec3 inwards_from(const rim *edge) {
    return tess_vec3_reject(tess_vec3_subtract(edge->apex, edge->from), rim_direction(edge));
}

static bool overlap(const rim *first, const rim *second) {
    return tess_vec3_dot(tess_vec3_normalise(inwards_from(first)), tess_vec3_normalise(inwards_from(second))) >
           OVERLAP_COSINE;
}

static float tolerated_miss(const rim *edge) {
    const float length = tess_vec3_distance(edge->from, edge->to);
    return fminf(fmaxf(MISSED_SHARE * length, ROUNDING_STEPS), fminf(0.4f * length, LONGEST_STITCH));
}

static void keep(tess_surveyed_mesh *mesh, uint32_t edge) {
    mesh->is_kept[mesh->border.patch.indices[(size_t)edge * 3]] = true;
    mesh->is_kept[mesh->border.patch.indices[(size_t)edge * 3 + 1]] = true;
}

// Cracks.

typedef struct stitcher {
    const tess_surveyed_mesh *mesh;
    size_t stride;
    bool is_noisy;
    uint32_t *mates; // For each open edge, the one that runs back beside it, plus one.
} stitcher;

typedef struct mate_search {
    const tess_surveyed_mesh *mesh;
    rim edge;
    float miss;
    uint32_t mate;
} mate_search;

static void try_mate(void *context, uint32_t candidate) {
    mate_search *search = context;
    const rim other = rim_at(search->mesh, candidate);
    const float miss =
        fmaxf(tess_vec3_distance(search->edge.from, other.to), tess_vec3_distance(search->edge.to, other.from));
    if (miss < search->miss && !overlap(&search->edge, &other)) {
        search->miss = miss;
        search->mate = candidate + 1;
    }
}

static tess_status find_mates(void *context, size_t begin, size_t end) {
    const stitcher *work = context;
    for (size_t edge = begin; edge < end; edge += work->stride) {
        mate_search search = {.mesh = work->mesh, .edge = rim_at(work->mesh, (uint32_t)edge)};
        const float height =
            fminf(tess_vec3_length(inwards_from(&search.edge)), tess_vec3_distance(search.edge.from, search.edge.to));
        search.miss =
            fmaxf(tolerated_miss(&search.edge), work->is_noisy ? fminf(NOISY_SHARE * height, LONGEST_STITCH) : 0.0f);
        const tess_sweep around = {.middle = tess_vec3_mix(search.edge.from, search.edge.to, 0.5f),
                                   .margin = search.miss};
        tess_bvh_sweep(&work->mesh->border.boxes, &around, try_mate, &search);
        work->mates[edge] = search.mate;
    }
    return TESS_OK;
}

static tess_status begin_stitches(tess_surveyed_mesh *mesh) {
    const uint32_t count = mesh->source->geometry->vertex_count;
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->stitches, count));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        mesh->stitches[vertex] = vertex;
    }
    return TESS_OK;
}

// From what the scouts have found. Returns false if there are too few cracks to matter.
static bool judge_cracks(const tess_surveyed_mesh *mesh, const uint32_t *mates, bool *is_noisy) {
    const uint32_t count = mesh->border.patch.triangle_count;
    uint32_t found = 0;
    float gaps = 0.0f;
    float misses = 0.0f;
    for (uint32_t edge = 0; edge < count; edge++) {
        if (mates[edge] != 0) {
            const rim own = rim_at(mesh, edge);
            const rim other = rim_at(mesh, mates[edge] - 1);
            const tess_vec3 miss = tess_vec3_subtract(own.from, other.to);
            gaps += tess_vec3_dot(miss, tess_vec3_normalise(inwards_from(&own)));
            misses += tess_vec3_length(miss);
            found += SCOUT_STRIDE;
        }
    }
    *is_noisy = found > count / 2 && fabsf(gaps) < 0.2f * misses;
    return count <= EDGES_A_TURN || found >= count / 64;
}

static tess_status stitch(const tess_site *site, tess_surveyed_mesh *mesh, uint32_t *mates) {
    const uint32_t count = mesh->border.patch.triangle_count;
    stitcher work = {mesh, SCOUT_STRIDE, true, mates};
    TESS_TRY(tess_thread_pool_for_ranges(site->pool, count, EDGES_A_TURN, find_mates, &work));
    const bool has_cracks = judge_cracks(mesh, mates, &work.is_noisy);
    memset(mates, 0, count * sizeof *mates);
    work.stride = 1;
    TESS_TRY(has_cracks ? tess_thread_pool_for_ranges(site->pool, count, EDGES_A_TURN, find_mates, &work) : TESS_OK);
    for (uint32_t edge = 0; edge < count; edge++) {
        if (mates[edge] != 0) {
            TESS_TRY(mesh->stitches == NULL ? begin_stitches(mesh) : TESS_OK);
            const uint32_t own = mesh->border.labels[edge];
            const uint32_t other = mesh->border.labels[mates[edge] - 1];
            tess_union_find_join(mesh->stitches, tess_first_at(mesh, own),
                                 tess_first_at(mesh, tess_next_corner(other)));
            tess_union_find_join(mesh->stitches, tess_first_at(mesh, tess_next_corner(own)),
                                 tess_first_at(mesh, other));
        }
    }
    for (uint32_t vertex = 0; mesh->stitches != NULL && vertex < mesh->source->geometry->vertex_count; vertex++) {
        mesh->stitches[vertex] = tess_union_find_root(mesh->stitches, vertex);
    }
    return TESS_OK;
}

// Cuts. A tile in a file of its own has no neighbour to be seen, but its surface runs into the sides of its box and
// ends there.

// A bit for each side of the box at which the edge ends the surface.
static uint32_t cut_sides(const tess_surveyed_mesh *mesh, uint32_t edge) {
    const rim own = rim_at(mesh, edge);
    const tess_box box = mesh->source->grid_bounds;
    const tess_vec3 along = tess_vec3_subtract(own.to, own.from);
    const tess_vec3 inwards = tess_vec3_subtract(own.apex, own.from);
    const float reach = CUT_EDGES * fmaxf(tess_vec3_length(along), tess_vec3_length(inwards));
    float normal[3];
    float gaps[2][3];
    tess_vec3_store(normal, tess_vec3_normalise(tess_vec3_cross(along, inwards)));
    tess_vec3_store(gaps[0], tess_vec3_subtract(tess_vec3_max(own.from, own.to), box.min));
    tess_vec3_store(gaps[1], tess_vec3_subtract(box.max, tess_vec3_min(own.from, own.to)));
    uint32_t sides = 0;
    for (uint32_t side = 0; side < 6; side++) {
        sides |= (uint32_t)(gaps[side / 3][side % 3] <= reach && fabsf(normal[side % 3]) < MOST_CUT_FLATNESS) << side;
    }
    return sides;
}

// Of the sides in `sides`, keeps those along which the edges run far enough, and returns how many edges those have.
static uint32_t find_long_cuts(const tess_surveyed_mesh *mesh, uint8_t *sides) {
    const uint32_t count = mesh->border.patch.triangle_count;
    float lengths[6] = {0};
    for (uint32_t edge = 0; edge < count; edge++) {
        const rim own = rim_at(mesh, edge);
        for (uint32_t side = 0; side < 6; side++) {
            lengths[side] += (sides[edge] >> side & 1u) != 0 ? tess_vec3_distance(own.from, own.to) : 0.0f;
        }
    }
    float size[3];
    tess_vec3_store(size, tess_vec3_subtract(mesh->source->grid_bounds.max, mesh->source->grid_bounds.min));
    uint32_t long_sides = 0;
    for (uint32_t side = 0; side < 6; side++) {
        long_sides |= (uint32_t)(lengths[side] >= LEAST_CUT_SPAN * fmaxf(size[(side + 1) % 3], size[(side + 2) % 3]))
                      << side;
    }
    uint32_t cut_count = 0;
    for (uint32_t edge = 0; edge < count; edge++) {
        sides[edge] &= (uint8_t)long_sides;
        cut_count += sides[edge] != 0 ? 1 : 0;
    }
    return cut_count;
}

static void count_loop_edges(const tess_surveyed_mesh *mesh, uint32_t *roots, uint32_t *counts) {
    const tess_patch *border = &mesh->border.patch;
    for (uint32_t vertex = 0; vertex < mesh->source->geometry->vertex_count; vertex++) {
        roots[vertex] = vertex;
    }
    for (size_t edge = 0; edge < border->triangle_count; edge++) {
        tess_union_find_join(roots, border->indices[edge * 3], border->indices[edge * 3 + 1]);
    }
    for (size_t edge = 0; edge < border->triangle_count; edge++) {
        counts[tess_union_find_root(roots, border->indices[edge * 3])]++;
    }
}

// A flat mesh needs none: its borders lose only the vertices that lie along them, until it is very small.
static tess_status keep_cuts(tess_surveyed_mesh *mesh, const uint32_t *mates) {
    const uint32_t count = mesh->border.patch.triangle_count;
    const uint32_t triangles = mesh->source->geometry->triangle_count;
    const tess_vec3 size = tess_vec3_subtract(mesh->source->grid_bounds.max, mesh->source->grid_bounds.min);
    uint8_t *sides;
    TESS_TRY(TESS_NEW(&mesh->memory, sides, count));
    for (uint32_t edge = 0; edge < count; edge++) {
        sides[edge] = mates[edge] == 0 ? (uint8_t)cut_sides(mesh, edge) : 0;
    }
    if (fminf(size.x, fminf(size.y, size.z)) <= ROUNDING_STEPS || find_long_cuts(mesh, sides) == 0) {
        return TESS_OK;
    }
    uint32_t *loops; // For each vertex, the first of its border; and for that, the border's edges.
    const uint32_t vertex_count = mesh->source->geometry->vertex_count;
    TESS_TRY(tess_find_pieces(mesh));
    TESS_TRY(TESS_NEW(&mesh->memory, loops, 2 * (size_t)vertex_count));
    count_loop_edges(mesh, loops, loops + vertex_count);
    for (uint32_t edge = 0; edge < count; edge++) {
        const tess_piece *piece = tess_piece_at(mesh, mesh->border.labels[edge]);
        const bool is_large = (float)piece->triangle_count >=
                              (tess_piece_is_sheet(piece) ? LEAST_CUT_SHEET : LEAST_CUT_TUBE) * (float)triangles;
        const uint32_t loop = tess_union_find_root(loops, mesh->border.patch.indices[(size_t)edge * 3]);
        sides[edge] = is_large && loops[vertex_count + loop] >= LEAST_CUT_LOOP ? sides[edge] : 0;
    }
    const uint32_t cut_count = find_long_cuts(mesh, sides);
    for (uint32_t edge = 0; edge < count && cut_count <= triangles / LEAST_TRIANGLES_A_CUT_EDGE; edge++) {
        if (sides[edge] != 0) {
            keep(mesh, edge);
            mesh->release_error = tess_longest_side(mesh->source->grid_bounds) / RELEASED_MESH_PIXELS;
        }
    }
    return TESS_OK;
}

tess_status tess_find_borders(const tess_site *site, tess_surveyed_mesh *mesh) {
    const tess_geometry *geometry = mesh->source->geometry;
    TESS_TRY(list_open_edges(site, mesh));
    const uint32_t count = mesh->border.patch.triangle_count;
    if (count == 0) {
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(&mesh->memory, mesh->is_kept, geometry->vertex_count));
    if (geometry->keep_borders) {
        for (uint32_t edge = 0; edge < count; edge++) {
            keep(mesh, edge);
        }
        return TESS_OK;
    }
    uint32_t *mates;
    TESS_TRY(TESS_NEW(&mesh->memory, mates, count));
    // The plates of a skin may lie edge to edge at rest, and part when it moves.
    TESS_TRY(tess_geometry_bone_count(geometry) == 0 ? stitch(site, mesh, mates) : TESS_OK);
    return keep_cuts(mesh, mates);
}

// Borders that other instances meet.

typedef struct meeter {
    const tess_site *site;
    const tess_surveyed_mesh *mesh;
    uint32_t instance_count;
    bool *is_met; // For each open edge.
} meeter;

typedef struct meeting_search {
    const tess_site *site;
    const tess_placement *own;
    rim edge;
    float miss;
    bool is_met;

    // In the neighbour's position steps.
    const tess_surveyed_mesh *neighbour;
    rim carried;
    tess_sweep around;
} meeting_search;

static void try_edge(void *context, uint32_t candidate) {
    meeting_search *search = context;
    const float square = search->around.margin * search->around.margin;
    if (search->is_met ||
        tess_square_distance(&search->neighbour->border.patch, candidate, search->around.middle, square) > square) {
        return;
    }
    const rim other = rim_at(search->neighbour, candidate);
    search->is_met = fabsf(tess_vec3_dot(rim_direction(&other), rim_direction(&search->carried))) > PARALLEL_COSINE &&
                     !overlap(&search->carried, &other);
}

static void try_neighbour(void *context, uint32_t placement) {
    meeting_search *search = context;
    const tess_placement *other = &search->site->placements[placement];
    search->neighbour = &search->site->meshes[other->instance->mesh];
    if (other == search->own || search->is_met || search->neighbour->border.patch.triangle_count == 0) {
        return;
    }
    search->carried = (rim){tess_carry(search->own, other, search->edge.from, true),
                            tess_carry(search->own, other, search->edge.to, true),
                            tess_carry(search->own, other, search->edge.apex, true)};
    search->around = (tess_sweep){.middle = tess_vec3_mix(search->carried.from, search->carried.to, 0.5f),
                                  .margin = search->miss * search->own->step / other->step + ROUNDING_STEPS};
    tess_bvh_sweep(&search->neighbour->border.boxes, &search->around, try_edge, search);
}

static tess_status find_meetings(void *context, size_t begin, size_t end) {
    const meeter *work = context;
    for (size_t edge = begin; edge < end; edge++) {
        // A leaf is no tile.
        const uint32_t triangles = work->mesh->source->geometry->triangle_count;
        if (tess_piece_at(work->mesh, work->mesh->border.labels[edge])->triangle_count <=
            tess_min_u32(LEAF_TRIANGLES, triangles / LEAST_LEAVES)) {
            continue;
        }
        meeting_search search = {.site = work->site, .edge = rim_at(work->mesh, (uint32_t)edge)};
        search.miss = tolerated_miss(&search.edge);
        const tess_sweep around = {.middle = tess_vec3_mix(search.edge.from, search.edge.to, 0.5f),
                                   .margin = search.miss};
        for (uint32_t nth = 0; nth < work->instance_count && !search.is_met; nth++) {
            search.own = tess_nth_placement(work->site, work->mesh, nth);
            tess_visit_neighbours(work->site, search.own, &around, try_neighbour, &search);
        }
        work->is_met[edge] = search.is_met;
    }
    return TESS_OK;
}

tess_status tess_keep_met_borders(const tess_site *site, tess_surveyed_mesh *mesh) {
    const tess_geometry *geometry = mesh->source->geometry;
    const uint32_t count = mesh->border.patch.triangle_count;
    if (count == 0 || mesh->placement_count == 0 || geometry->keep_borders ||
        geometry->triangle_count <= TESS_ROOT_TRIANGLES) {
        return TESS_OK;
    }
    const uint32_t affordable = tess_divide_up(tess_max_u32(geometry->triangle_count, LEAST_SEARCHES), count);
    meeter work = {site, mesh, tess_min_u32(tess_min_u32(affordable, MOST_INSTANCES), mesh->placement_count), NULL};
    TESS_TRY(TESS_NEW(&mesh->memory, work.is_met, count));
    TESS_TRY(tess_thread_pool_for_ranges(site->pool, count, EDGES_A_TURN, find_meetings, &work));
    uint32_t met = 0;
    for (uint32_t edge = 0; edge < count; edge++) {
        met += work.is_met[edge] ? 1 : 0;
    }
    if (met < tess_min_u32(CHANCE_MEETINGS, tess_divide_up(count, 4 * CHANCE_MEETINGS))) {
        return TESS_OK;
    }
    float least_step = FLT_MAX;
    for (uint32_t index = 0; index < mesh->placement_count; index++) {
        least_step = fminf(least_step, site->placements[mesh->placements[index]].step);
    }
    for (uint32_t edge = 0; edge < count; edge++) {
        if (work.is_met[edge]) {
            keep(mesh, edge);
            mesh->release_error = fmaxf(mesh->release_error, site->size / RELEASED_MODEL_PIXELS / least_step);
        }
    }
    return TESS_OK;
}
