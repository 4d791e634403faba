#include "lod/simplify/thinning.h"

#include "base/error.h"

// A simple part has at most so many triangles, and one that has nothing left to lose at most those of a box or a card.
#define SIMPLE_TRIANGLES 24u
#define BOX_TRIANGLES 12u
#define CARD_TRIANGLES 2u
#define LEAST_AGGREGATE_SHARE 0.5f
#define LEAST_SHARE_WITH_TUBES 0.75f

// In errors. Rings must be found before collapses have broken them up.
#define TUBE_THICKNESS 40.0f

// Frail parts are collapsed as if they were this many errors thick, so that they keep their shapes and merge instead;
// but no thicker than this share of the patch, or the last few would never go. A lattice fattens by no more than this
// share of its edges, or its holes would turn inside out.
#define FATTENED_THICKNESS 4.0f
#define MOST_FATTENING 0.25f
#define MOST_LATTICE_FATTENING 0.3f

// Of its area.
#define WITHERED_SHARE 0.5f
#define MOST_RETRIES 3

// The limit rises in short steps once a level is in sight, until the triangles are within this multiple of the target.
#define LIMIT_STEP 1.3f
#define LONG_LIMIT_STEP 2.0f
#define IN_SIGHT 0.95f
#define CLOSE_TO_TARGET 1.2f

static tess_status find_shapes(tess_thinner *work) {
    const tess_patch *fine = work->fine->patch;
    if (work->mitres != NULL) {
        return TESS_OK;
    }
    TESS_TRY(tess_find_mitres(work->scratch, fine, work->parts->opposites, work->parts, &work->mitres));
    // A skin's rings hold its joints, and only collapses weigh those.
    return work->bending == NULL ? tess_find_rings(work->scratch, fine, work->parts, work->mitres, &work->rings)
                                 : TESS_OK;
}

tess_status tess_thinner_classify(tess_thinner *thinner, float error) {
    const tess_parts *parts = thinner->parts;
    const float enough = LEAST_AGGREGATE_SHARE * (float)thinner->fine->patch->triangle_count;
    const float enough_with_tubes = LEAST_SHARE_WITH_TUBES * (float)thinner->fine->patch->triangle_count;
    uint32_t simple = 0;
    uint32_t thin = 0;
    for (const tess_part *part = parts->items; part < parts->items + parts->count; part++) {
        const bool is_simple = part->triangle_count <= SIMPLE_TRIANGLES && !part->is_locked && parts->count > 1;
        simple += is_simple ? part->triangle_count : 0;
        thin += !is_simple && !part->is_sheet && part->thickness < TUBE_THICKNESS * error ? part->triangle_count : 0;
    }
    thinner->is_aggregate = (float)simple > enough;
    if (!thinner->is_aggregate && (float)(simple + thin) > enough_with_tubes) {
        TESS_TRY(find_shapes(thinner));
        thinner->is_aggregate =
            thinner->rings.change_count > 0 && (float)(simple + 2 * thinner->rings.tube_vertices) > enough_with_tubes;
    }
    return TESS_OK;
}

// Gives, for each part, whether it has stayed but with too little of its area.
static tess_status find_withered(const tess_thinner *work, tess_arena *scratch, const tess_patch *coarse,
                                 bool **has_withered) {
    float *areas;
    TESS_TRY(TESS_NEW(scratch, areas, work->parts->count));
    TESS_TRY(TESS_NEW(scratch, *has_withered, work->parts->count));
    for (size_t triangle = 0; triangle < coarse->triangle_count; triangle++) {
        areas[work->parts->of_vertex[coarse->indices[triangle * 3]]] +=
            0.5f * tess_vec3_length(tess_patch_cross(coarse, triangle));
    }
    for (uint32_t part = 0; part < work->parts->count && work->parts->count > 1; part++) {
        (*has_withered)[part] =
            work->fates[part].heir == part && areas[part] < WITHERED_SHARE * work->parts->items[part].area;
    }
    return TESS_OK;
}

tess_status tess_error_of_withering(const tess_thinner *thinner, const tess_patch *coarse, float *error) {
    *error = 0.0f;
    if (thinner->parts->count < 2) {
        return TESS_OK;
    }
    bool *has_withered;
    TESS_TRY(find_withered(thinner, thinner->scratch, coarse, &has_withered));
    if (memchr(has_withered, true, thinner->parts->count) != NULL) {
        TESS_TRY(tess_error_of_fading(thinner->scratch, thinner->fine, thinner->parts, has_withered, error));
    }
    return TESS_OK;
}

static bool has_nothing_to_lose(const tess_part *part) {
    return !part->is_locked && part->triangle_count <= (part->is_sheet ? CARD_TRIANGLES : BOX_TRIANGLES);
}

// Gives the shape by which collapses are judged, and the vertices that they must leave alone. Returns whether any is
// free.
static bool fatten(const tess_thinner *work, const tess_patch *coarse, const bool *pinned, tess_vec3 *positions,
                   bool *held) {
    const float most = MOST_FATTENING * work->width;
    const float thickness = fminf(FATTENED_THICKNESS * work->limit, most);
    bool any_is_free = false;
    for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
        const uint32_t first = coarse->firsts[vertex];
        const uint32_t number = work->parts->of_vertex[vertex];
        const tess_part *part = &work->parts->items[number];
        float added = work->is_frail[number] ? tess_greater(thickness - part->thickness, 0.0f) : 0.0f;
        added = tess_part_is_lattice(part) ? fminf(added, MOST_LATTICE_FATTENING * part->edge_length) : added;
        positions[vertex] = work->mitres != NULL
                                ? tess_vec3_add_scaled(coarse->positions[first], work->mitres[first], added)
                                : coarse->positions[first];
        const bool is_in_tube = work->rings.tube_vertices > 0 && work->rings.is_in_tube[first];
        held[vertex] = pinned[vertex] || (work->limit < most && (is_in_tube || has_nothing_to_lose(part)));
        any_is_free |= !held[first] && !coarse->locked[first];
    }
    return any_is_free;
}

static void drop_leavers(const tess_thinner *work, tess_patch *coarse) {
    const tess_patch *fine = work->fine->patch;
    coarse->triangle_count = 0;
    for (size_t corner = 0; corner < (size_t)fine->triangle_count * 3; corner += 3) {
        const uint32_t part = work->parts->of_vertex[fine->indices[corner]];
        if (work->fates[part].heir == part) {
            memcpy(coarse->indices + (size_t)coarse->triangle_count++ * 3, fine->indices + corner,
                   3 * sizeof(uint32_t));
        }
    }
}

// Says whether collapses have shown more parts to be frail.
static tess_status collapse_within_limit(tess_thinner *work, tess_arena *scratch, const tess_thinning_desc *desc,
                                         tess_patch *coarse, float *estimate, bool *must_retry) {
    tess_vec3 *positions;
    bool *held;
    TESS_TRY(TESS_NEW(scratch, positions, coarse->vertex_count));
    TESS_TRY(TESS_NEW(scratch, held, coarse->vertex_count));
    if (!fatten(work, coarse, desc->pinned, positions, held)) {
        return TESS_OK;
    }
    float error;
    TESS_TRY(tess_collapse_edges(
        scratch, coarse, &(tess_collapse_desc){work->bending, held, positions, desc->target, work->limit}, &error));
    *estimate = fmaxf(*estimate, error);
    bool *has_withered;
    TESS_TRY(find_withered(work, scratch, coarse, &has_withered));
    for (uint32_t part = 0; part < work->parts->count; part++) {
        *must_retry |= has_withered[part] && !work->is_frail[part];
        work->is_frail[part] |= has_withered[part];
    }
    return TESS_OK;
}

static tess_status thin_within_limit(tess_thinner *work, tess_arena *scratch, const tess_thinning_desc *desc,
                                     tess_patch *coarse, float *estimate, bool *must_retry) {
    const tess_patch *fine = work->fine->patch;
    *estimate = 0.0f;
    TESS_TRY(tess_patch_copy(scratch, fine, coarse));
    tess_choose_pairings(&work->pairings, work->parts, work->limit, fine->triangle_count - desc->target, work->fates,
                         estimate);
    drop_leavers(work, coarse);
    TESS_TRY(tess_simplify_rings(scratch, &work->rings, desc->pinned, work->limit, desc->target, coarse, estimate));
    return coarse->triangle_count > desc->target
               ? collapse_within_limit(work, scratch, desc, coarse, estimate, must_retry)
               : TESS_OK;
}

static tess_status climb(tess_thinner *work, tess_arena *scratch, const tess_thinning_desc *desc, tess_patch *coarse,
                         float *estimate) {
    const uint32_t enough = tess_min_u32((uint32_t)(CLOSE_TO_TARGET * (float)desc->target), desc->most);
    int retries = 0;
    for (bool had_a_level = false;;) {
        bool must_retry = false;
        tess_arena_release(scratch);
        TESS_TRY(thin_within_limit(work, scratch, desc, coarse, estimate, &must_retry));
        if (must_retry && retries++ < MOST_RETRIES) {
            continue;
        }
        if (coarse->triangle_count <= enough || had_a_level || work->limit > 2.0f * work->width) {
            return TESS_OK;
        }
        had_a_level = coarse->triangle_count <= desc->most;
        const bool is_in_sight = (float)coarse->triangle_count < IN_SIGHT * (float)work->fine->patch->triangle_count;
        work->limit *= is_in_sight ? LIMIT_STEP : LONG_LIMIT_STEP;
    }
}

static tess_status prepare(tess_thinner *work, const tess_thinning_desc *desc) {
    const tess_parts *parts = work->parts;
    TESS_TRY(TESS_NEW(work->scratch, work->is_frail, parts->count));
    for (uint32_t part = 0; part < parts->count; part++) {
        work->is_frail[part] = parts->items[part].triangle_count <= SIMPLE_TRIANGLES;
        TESS_TRY(!has_nothing_to_lose(&parts->items[part]) || parts->count <= SIMPLE_TRIANGLES ? find_shapes(work)
                                                                                               : TESS_OK);
    }
    work->width = tess_longest_side(tess_patch_box(work->fine->patch));
    work->limit = LIMIT_STEP * desc->least_error;
    return tess_list_pairings(work->scratch, work->fine, parts, work->is_aggregate, &work->pairings);
}

tess_status tess_thin(tess_thinner *thinner, const tess_thinning_desc *desc, tess_patch *coarse, float *estimate) {
    TESS_TRY(thinner->is_frail == NULL ? prepare(thinner, desc) : TESS_OK);
    tess_arena scratch = tess_arena_make(&thinner->scratch->allocator);
    tess_patch thinned;
    tess_status status = climb(thinner, &scratch, desc, &thinned, estimate);
    status = status == TESS_OK ? tess_patch_copy(thinner->scratch, &thinned, coarse) : status;
    tess_arena_release(&scratch);
    return status;
}
