#include "lod/simplify/fit.h"

#include "base/error.h"

#define NO_TRIANGLE UINT32_MAX
#define MOST_STEPS 8

// A walk that ends on a triangle which faces another way has gone round an edge, and others are tried.
#define LEAST_LIKENESS 0.6f

// In errors: how far a vertex moves, how much of a sample's height counts, and the depth past which an obstacle must
// have been put on the wrong triangle.
#define MOST_MOVE 0.7f
#define MOST_HEIGHT 2.0f

#define MOST_DEPTH 3.0f

// In thicknesses, for a solid.
#define MOST_RISE 0.15f
#define MOST_SINK 0.4f

#define HEIGHT_PASSES 3
#define LAYER_PASSES 5

// Where two edges cross, the gap may be a little wider than at any sample.
#define LAYER_MARGIN 1.15f
#define SINKING_MARGIN 0.08f // In errors. What is covered can afford it.
#define LEAST_LEVERAGE 0.4f

// A coarse triangle as it was when the samples were taken.
typedef struct tess_fit_plane {
    uint32_t corners[3]; // First vertices.
    float area;
    tess_vec3 origin, normal;
    tess_vec3 duals[2]; // A point's offset from the origin times these gives its shares of the last two corners.
} plane;

typedef struct tess_fit_sample {
    tess_vec3 point;
    uint32_t triangle; // Of the coarse patch.
    float shares[3];
    float height;
    float weight;    // The area that it stands for.
    uint32_t origin; // The fine triangle whose middle it is, or the number of those plus a fine vertex.
} sample;

// A witness of a layer, and the coarse triangle that must pass it.
typedef struct tess_fit_obstacle {
    sample place;
    float side;
} obstacle;

typedef struct locator {
    tess_fit *fit;
    uint32_t *homes; // For each fine first vertex, a coarse corner nearby.
    float *areas;    // For each fine first vertex, that of its triangles.
    uint32_t *found; // And the sample of one of them, plus one.
} locator;

static void describe_plane(const tess_patch *coarse, size_t triangle, plane *made) {
    const tess_vec3 origin = tess_patch_corner(coarse, triangle * 3);
    const tess_vec3 first = tess_vec3_subtract(tess_patch_corner(coarse, triangle * 3 + 1), origin);
    const tess_vec3 second = tess_vec3_subtract(tess_patch_corner(coarse, triangle * 3 + 2), origin);
    const tess_vec3 cross = tess_vec3_cross(first, second);
    const float length = tess_vec3_length(cross);
    const float scale = length > 0.0f ? 1.0f / length : 0.0f;
    const tess_vec3 normal = tess_vec3_scale(cross, scale);
    const uint32_t *corners = coarse->indices + triangle * 3;
    *made = (plane){{coarse->firsts[corners[0]], coarse->firsts[corners[1]], coarse->firsts[corners[2]]},
                    0.5f * length,
                    origin,
                    normal,
                    {tess_vec3_scale(tess_vec3_cross(second, normal), scale),
                     tess_vec3_scale(tess_vec3_cross(normal, first), scale)}};
}

// Returns the corner with the least share, which is below zero for a point that lies beyond the opposite side.
static inline size_t project(const plane *onto, tess_vec3 point, float shares[3], float *height) {
    const tess_vec3 offset = tess_vec3_subtract(point, onto->origin);
    shares[1] = tess_vec3_dot(offset, onto->duals[0]);
    shares[2] = tess_vec3_dot(offset, onto->duals[1]);
    shares[0] = 1.0f - shares[1] - shares[2];
    *height = tess_vec3_dot(offset, onto->normal);
    const size_t least = shares[1] < shares[2] ? 1 : 2;
    return shares[0] < shares[least] ? 0 : least;
}

// Walks across the coarse triangles towards the point, as far as a border or a ridge.
static void walk(const tess_fit *fit, uint32_t triangle, sample *located) {
    uint32_t previous = NO_TRIANGLE;
    for (int step = 0;; step++) {
        const size_t least = project(&fit->planes[triangle], located->point, located->shares, &located->height);
        located->triangle = triangle;
        if (located->shares[least] >= -1e-3f) {
            return;
        }
        const uint32_t across = fit->draft->opposites[(size_t)triangle * 3 + (least + 1) % 3];
        if (across == TESS_NO_CORNER || across / 3 == previous || step == MOST_STEPS) {
            break;
        }
        previous = triangle;
        triangle = across / 3;
    }
    float sum = 0.0f;
    for (size_t corner = 0; corner < 3; corner++) {
        sum += located->shares[corner] = tess_greater(located->shares[corner], 0.0f);
    }
    for (size_t corner = 0; corner < 3; corner++) {
        located->shares[corner] /= sum;
    }
}

static tess_vec3 foot(const tess_fit *fit, const sample *located) {
    const uint32_t *corners = fit->planes[located->triangle].corners;
    const tess_vec3 *positions = fit->draft->coarse->positions;
    const tess_vec3 origin = positions[corners[0]];
    const tess_vec3 along =
        tess_vec3_add_scaled(origin, tess_vec3_subtract(positions[corners[1]], origin), located->shares[1]);
    return tess_vec3_add_scaled(along, tess_vec3_subtract(positions[corners[2]], origin), located->shares[2]);
}

// Lower is better. A triangle that faces away is the other side of something thin.
static float mismatch(const tess_fit *fit, const sample *located, tess_vec3 normal) {
    const float likeness = tess_vec3_dot(fit->planes[located->triangle].normal, normal);
    return tess_vec3_distance(foot(fit, located), located->point) + (1.0f - likeness) * fit->draft->error;
}

static void try_around(const tess_fit *fit, uint32_t start, tess_vec3 normal, sample *best, float *least) {
    uint32_t corner = start;
    for (int step = 0; step < MOST_STEPS; step++) {
        sample trial = {.point = best->point};
        walk(fit, corner / 3, &trial);
        const float apart = mismatch(fit, &trial, normal);
        if (apart < *least) {
            *least = apart;
            *best = trial;
        }
        corner = fit->draft->opposites[corner];
        if (corner == TESS_NO_CORNER || (corner = (uint32_t)tess_next_corner(corner)) == start) {
            return;
        }
    }
}

static uint32_t heir_of(const tess_draft *draft, uint32_t vertex) {
    return draft->fates[draft->parts->of_vertex[vertex]].heir;
}

// Vertices that have gone take their homes from their neighbours, and parts that have gone from their heirs.
static tess_status find_homes(tess_arena *scratch, const locator *work) {
    const tess_draft *draft = work->fit->draft;
    const tess_patch *fine = draft->fine;
    memset(work->homes, 0xff, fine->vertex_count * sizeof *work->homes);
    for (uint32_t corner = 0; corner < draft->coarse->triangle_count * 3; corner++) {
        work->homes[work->fit->planes[corner / 3].corners[corner % 3]] = corner;
    }
    for (bool is_spreading = true, is_done = false; is_spreading && !is_done;) {
        is_spreading = false;
        is_done = true;
        for (const uint32_t *corners = fine->indices; corners < fine->indices + (size_t)fine->triangle_count * 3;
             corners += 3) {
            uint32_t *homes[3] = {&work->homes[fine->firsts[corners[0]]], &work->homes[fine->firsts[corners[1]]],
                                  &work->homes[fine->firsts[corners[2]]]};
            const uint32_t any = tess_min_u32(*homes[0], tess_min_u32(*homes[1], *homes[2]));
            is_done = is_done && any != TESS_NO_CORNER;
            for (size_t corner = 0; corner < 3; corner++) {
                is_spreading |= *homes[corner] == TESS_NO_CORNER && any != TESS_NO_CORNER;
                *homes[corner] = *homes[corner] == TESS_NO_CORNER ? any : *homes[corner];
            }
        }
    }
    if (draft->parts->count == 0 || work->fit->obstacles == NULL) {
        return TESS_OK;
    }
    uint32_t *of_part; // Plus one.
    TESS_TRY(TESS_NEW(scratch, of_part, draft->parts->count));
    for (uint32_t corner = 0; corner < draft->coarse->triangle_count * 3; corner++) {
        of_part[heir_of(draft, draft->coarse->indices[corner])] = corner + 1;
    }
    for (uint32_t vertex = 0; vertex < fine->vertex_count; vertex++) {
        const uint32_t heir = heir_of(draft, vertex);
        if (draft->fates[heir].partner == draft->parts->of_vertex[vertex] && draft->parts->items[heir].is_sheet &&
            work->homes[vertex] == TESS_NO_CORNER) {
            work->homes[vertex] = of_part[heir] - 1;
        }
    }
    return TESS_OK;
}

// Three quarters of a triangle's area go to its middle and the rest to its corners, which integrates a parabola
// exactly.
static const sample *sample_triangle(const locator *work, size_t triangle) {
    tess_fit *fit = work->fit;
    const tess_patch *fine = fit->draft->fine;
    const uint32_t *corners = fine->indices + triangle * 3;
    const uint32_t firsts[3] = {fine->firsts[corners[0]], fine->firsts[corners[1]], fine->firsts[corners[2]]};
    const tess_vec3 cross = tess_patch_cross(fine, triangle);
    const float length = tess_vec3_length(cross);
    if (work->homes[firsts[0]] == TESS_NO_CORNER || length == 0.0f) {
        return NULL;
    }
    const tess_vec3 sides =
        tess_vec3_subtract(tess_patch_edge(fine, triangle * 3), tess_patch_edge(fine, triangle * 3 + 2));
    sample *middle = &fit->samples[fit->sample_count++];
    *middle = (sample){.point = tess_vec3_add_scaled(fine->positions[firsts[0]], sides, 1.0f / 3.0f)};
    walk(fit, work->homes[firsts[0]] / 3, middle);
    if (tess_vec3_dot(fit->planes[middle->triangle].normal, cross) < LEAST_LIKENESS * length) {
        const tess_vec3 normal = tess_vec3_scale(cross, 1.0f / length);
        float least = mismatch(fit, middle, normal);
        for (size_t corner = 0; corner < 3; corner++) {
            try_around(fit, work->homes[firsts[corner]], normal, middle, &least);
        }
    }
    middle->weight = 0.375f * length;
    middle->origin = (uint32_t)triangle;
    for (size_t corner = 0; corner < 3; corner++) {
        work->areas[firsts[corner]] += 0.5f * length;
        work->found[firsts[corner]] = (uint32_t)fit->sample_count;
    }
    return middle;
}

static void sample_vertex(const locator *work, uint32_t vertex) {
    tess_fit *fit = work->fit;
    sample *own = &fit->samples[fit->sample_count++];
    *own = (sample){.point = fit->draft->fine->positions[vertex],
                    .weight = work->areas[vertex] / 12.0f,
                    .origin = fit->draft->fine->triangle_count + vertex};
    const uint32_t home = work->homes[vertex];
    const bool has_stayed = fit->planes[home / 3].corners[home % 3] == vertex;
    walk(fit, has_stayed ? home / 3 : fit->samples[work->found[vertex] - 1].triangle, own);
}

static void find_normals(const tess_fit *fit) {
    const tess_patch *coarse = fit->draft->coarse;
    for (const plane *each = fit->planes; each < fit->planes + coarse->triangle_count; each++) {
        for (size_t corner = 0; corner < 3; corner++) {
            tess_vec3 *normal = &fit->normals[each->corners[corner]];
            *normal = tess_vec3_add_scaled(*normal, each->normal, sqrtf(each->area));
        }
    }
    for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
        fit->normals[vertex] = coarse->locked[vertex] ? (tess_vec3){0} : tess_vec3_normalise(fit->normals[vertex]);
    }
}

// A solid that has merged is somewhere else.
static bool keeps_layers(const tess_draft *draft, size_t triangle) {
    if (draft->parts->count == 0) {
        return true;
    }
    const uint32_t heir = heir_of(draft, draft->fine->indices[triangle * 3]);
    return draft->fates[heir].partner == heir || draft->parts->items[heir].is_sheet;
}

tess_status tess_fit_begin(tess_arena *scratch, const tess_draft *draft, tess_fit *fit) {
    const tess_patch *fine = draft->fine;
    *fit = (tess_fit){.draft = draft};
    locator work = {.fit = fit};
    TESS_TRY(TESS_NEW(scratch, fit->samples, (size_t)fine->triangle_count + fine->vertex_count));
    TESS_TRY(TESS_NEW(scratch, fit->planes, draft->coarse->triangle_count));
    TESS_TRY(TESS_NEW(scratch, fit->normals, fine->vertex_count));
    TESS_TRY(TESS_NEW(scratch, work.homes, fine->vertex_count));
    TESS_TRY(TESS_NEW(scratch, work.areas, fine->vertex_count));
    TESS_TRY(TESS_NEW(scratch, work.found, fine->vertex_count));
    for (size_t triangle = 0; triangle < draft->coarse->triangle_count; triangle++) {
        describe_plane(draft->coarse, triangle, &fit->planes[triangle]);
    }
    size_t obstacle_count = 0;
    for (uint32_t witness = 0; witness < fine->witness_count; witness++) {
        obstacle_count += fine->witnesses[witness].side != 0.0f ? 1 : 0;
    }
    TESS_TRY(obstacle_count > 0 ? TESS_NEW(scratch, fit->obstacles, obstacle_count) : TESS_OK);
    find_normals(fit);
    TESS_TRY(find_homes(scratch, &work));
    for (size_t triangle = 0, witness = 0; triangle < fine->triangle_count; triangle++) {
        const sample *middle = sample_triangle(&work, triangle);
        for (; witness < fine->witness_count && fine->witnesses[witness].triangle == triangle; witness++) {
            if (middle != NULL && fine->witnesses[witness].side != 0.0f && keeps_layers(draft, triangle)) {
                obstacle *made = &fit->obstacles[fit->obstacle_count++];
                *made = (obstacle){{.point = fine->witnesses[witness].position}, fine->witnesses[witness].side};
                walk(fit, middle->triangle, &made->place);
            }
        }
    }
    for (uint32_t vertex = 0; vertex < fine->vertex_count; vertex++) {
        if (work.found[vertex] != 0) {
            sample_vertex(&work, vertex);
        }
    }
    return TESS_OK;
}

// For one coarse triangle.
typedef struct moments {
    float heights[3]; // The integral of the height, times each corner's share.
    float weight;
    float leverages[3]; // How far the triangle rises for a step of each corner.
} moments;

static bool is_fitted(const tess_draft *draft, uint32_t vertex) {
    return draft->parts->count == 0 || tess_part_is_fitted(draft, draft->parts->of_vertex[vertex]);
}

static void add_up_moments(const tess_fit *fit, moments *all, float *masses) {
    const float most = MOST_HEIGHT * fit->draft->error;
    for (const sample *each = fit->samples; each < fit->samples + fit->sample_count; each++) {
        moments *own = &all[each->triangle];
        const float volume = each->weight * tess_within(each->height, -most, most);
        own->weight += each->weight;
        for (size_t corner = 0; corner < 3; corner++) {
            own->heights[corner] += volume * each->shares[corner];
        }
    }
    for (size_t triangle = 0; triangle < fit->draft->coarse->triangle_count; triangle++) {
        const plane *face = &fit->planes[triangle];
        all[triangle].weight = tess_greater(all[triangle].weight, face->area);
        for (size_t corner = 0; corner < 3; corner++) {
            const float leverage = tess_vec3_dot(fit->normals[face->corners[corner]], face->normal);
            all[triangle].leverages[corner] = leverage;
            masses[face->corners[corner]] += all[triangle].weight / 3.0f * tess_greater(leverage * leverage, 0.25f);
        }
    }
}

// Jacobi's iteration with lumped masses, whose first pass already restores the volume.
tess_status tess_fit_heights(tess_arena *scratch, const tess_fit *fit) {
    const tess_patch *coarse = fit->draft->coarse;
    moments *all;
    float *masses;
    TESS_TRY(TESS_NEW(scratch, all, coarse->triangle_count));
    TESS_TRY(TESS_NEW(scratch, masses, 3 * (size_t)coarse->vertex_count));
    float *moves = masses + coarse->vertex_count;
    float *pulls = moves + coarse->vertex_count;
    add_up_moments(fit, all, masses);
    const float most = MOST_MOVE * fit->draft->error;
    for (int pass = 0; pass < HEIGHT_PASSES; pass++) {
        for (size_t triangle = 0; triangle < coarse->triangle_count; triangle++) {
            const uint32_t *corners = fit->planes[triangle].corners;
            const moments *own = &all[triangle];
            const float rises[3] = {moves[corners[0]] * own->leverages[0], moves[corners[1]] * own->leverages[1],
                                    moves[corners[2]] * own->leverages[2]};
            for (size_t corner = 0; corner < 3; corner++) {
                const float risen = own->weight / 12.0f * (rises[0] + rises[1] + rises[2] + rises[corner]);
                pulls[corners[corner]] += own->leverages[corner] * (own->heights[corner] - risen);
            }
        }
        for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
            if (masses[vertex] > 0.0f && is_fitted(fit->draft, vertex)) {
                moves[vertex] = tess_within(moves[vertex] + pulls[vertex] / masses[vertex], -most, most);
            }
            pulls[vertex] = 0.0f;
        }
    }
    for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
        coarse->positions[vertex] =
            tess_vec3_add_scaled(coarse->positions[vertex], fit->normals[vertex], moves[vertex]);
    }
    return TESS_OK;
}

// How far the coarse surface is on the right side of it. Its triangle may have moved sideways too.
static float clearance(const tess_fit *fit, const obstacle *of) {
    const tess_vec3 offset = tess_vec3_subtract(foot(fit, &of->place), of->place.point);
    return of->side * tess_vec3_dot(offset, fit->planes[of->place.triangle].normal);
}

// A solid that swelled by much would cover more than it should.
static float longest_push(const tess_draft *draft, uint32_t vertex, float side) {
    const tess_part *part = draft->parts->count > 0 ? &draft->parts->items[draft->parts->of_vertex[vertex]] : NULL;
    return part == NULL || part->is_sheet ? FLT_MAX : (side > 0.0f ? MOST_RISE : MOST_SINK) * part->thickness;
}

// Moves the surface up, for a `side` of 1, or down, until it clears those obstacles. Returns whether it had to.
static bool push(const tess_fit *fit, float side, float margin, float *pushes, float *totals) {
    const tess_patch *coarse = fit->draft->coarse;
    bool has_moved = false;
    for (const obstacle *each = fit->obstacles; each < fit->obstacles + fit->obstacle_count; each++) {
        const float depth = each->side == side ? margin - clearance(fit, each) : 0.0f;
        if (depth <= 0.25f || depth > MOST_DEPTH * fit->draft->error) {
            continue;
        }
        const plane *face = &fit->planes[each->place.triangle];
        float leverages[3];
        float squares = 0.0f;
        float sum = 0.0f;
        for (size_t corner = 0; corner < 3; corner++) {
            leverages[corner] = each->place.shares[corner] *
                                fmaxf(tess_vec3_dot(fit->normals[face->corners[corner]], face->normal), 0.0f);
            squares += leverages[corner] * leverages[corner];
            sum += leverages[corner];
        }
        for (size_t corner = 0; corner < 3 && sum >= LEAST_LEVERAGE; corner++) {
            float *own = &pushes[face->corners[corner]];
            *own = tess_greater(*own, (LAYER_MARGIN * depth + 0.5f) * leverages[corner] / squares);
            has_moved = true;
        }
    }
    for (uint32_t vertex = 0; has_moved && vertex < coarse->vertex_count; vertex++) {
        const float move = side * fminf(pushes[vertex], longest_push(fit->draft, vertex, side));
        coarse->positions[vertex] = tess_vec3_add_scaled(coarse->positions[vertex], fit->normals[vertex], move);
        totals[vertex] += move;
        pushes[vertex] = 0.0f;
    }
    return has_moved;
}

// Each quarter of a coarse triangle keeps its nearest obstacle on either side, so that they do not pile up.
static tess_status keep_witnesses(tess_arena *scratch, tess_arena *lasting, const tess_fit *fit) {
    tess_patch *coarse = fit->draft->coarse;
    const size_t cell_count = (size_t)coarse->triangle_count * 8;
    const obstacle **nearest = tess_arena_allocate(scratch, cell_count, sizeof(const obstacle *));
    TESS_TRY(nearest != NULL ? TESS_NEW(lasting, coarse->witnesses, tess_min_u64(cell_count, fit->obstacle_count))
                             : TESS_ERROR_OUT_OF_MEMORY);
    for (const obstacle *each = fit->obstacles; each < fit->obstacles + fit->obstacle_count; each++) {
        const float *shares = each->place.shares;
        const size_t quarter = shares[0] > 0.5f ? 0 : shares[1] > 0.5f ? 1 : shares[2] > 0.5f ? 2 : 3;
        const obstacle **held = &nearest[(size_t)each->place.triangle * 8 + quarter * 2 + (each->side > 0.0f ? 1 : 0)];
        *held = *held == NULL || clearance(fit, each) < clearance(fit, *held) ? each : *held;
    }
    for (size_t cell = 0; cell < cell_count; cell++) {
        if (nearest[cell] != NULL) {
            coarse->witnesses[coarse->witness_count++] =
                (tess_witness){nearest[cell]->place.point, nearest[cell]->place.triangle, nearest[cell]->side};
        }
    }
    return TESS_OK;
}

// Over the solids that have risen on the whole. Those that have sunk are hidden.
static void measure_swelling(const tess_fit *fit, const float *totals, tess_lift *lift) {
    const tess_parts *parts = fit->draft->parts;
    float gain = 0.0f;
    for (const plane *face = fit->planes; face < fit->planes + fit->draft->coarse->triangle_count && parts->count > 0;
         face++) {
        const tess_part *part = &parts->items[parts->of_vertex[face->corners[0]]];
        const float rise = (totals[face->corners[0]] + totals[face->corners[1]] + totals[face->corners[2]]) / 3.0f;
        if (!part->is_sheet && rise >= 0.0f) {
            gain += face->area * rise / fmaxf(part->thickness, 1.0f);
            lift->coverage += 0.25f * face->area;
        }
    }
    lift->swelling = 0.25f * gain / fmaxf(lift->coverage, 1.0f);
}

// A layer between two others must pass above the one and below the other, so it is pushed both ways in turn.
tess_status tess_fit_layers(tess_arena *scratch, tess_arena *lasting, const tess_fit *fit, tess_lift *lift) {
    if (fit->obstacle_count == 0) {
        return TESS_OK;
    }
    float *pushes;
    TESS_TRY(TESS_NEW(scratch, pushes, 2 * (size_t)fit->draft->coarse->vertex_count));
    float *totals = pushes + fit->draft->coarse->vertex_count;
    for (int pass = 0; pass < LAYER_PASSES; pass++) {
        const bool has_risen = push(fit, 1.0f, 0.0f, pushes, totals);
        const bool has_sunk = push(fit, -1.0f, pass == 0 ? SINKING_MARGIN * fit->draft->error : 0.0f, pushes, totals);
        lift->has_moved |= has_risen || has_sunk;
        if (!(has_risen && has_sunk) && (pass > 0 || has_risen == has_sunk)) {
            break;
        }
    }
    measure_swelling(fit, totals, lift);
    return keep_witnesses(scratch, lasting, fit);
}

tess_status tess_fit_give_leads(tess_arena *lasting, const tess_fit *fit, tess_leads *leads) {
    const tess_patch *fine = fit->draft->fine;
    const uint32_t coarse_count = fit->draft->coarse->triangle_count;
    float *least_shares; // For each coarse triangle, of the sample that is nearest to its middle.
    TESS_TRY(TESS_NEW(lasting, leads->coarse_triangles, (size_t)fine->triangle_count + coarse_count));
    TESS_TRY(TESS_NEW(lasting, leads->squares, (size_t)fine->triangle_count + fine->vertex_count + coarse_count));
    leads->fine_triangles = leads->coarse_triangles + fine->triangle_count;
    least_shares = leads->squares + fine->triangle_count + fine->vertex_count;
    for (const sample *each = fit->samples; each < fit->samples + fit->sample_count; each++) {
        const tess_vec3 offset = tess_vec3_subtract(foot(fit, each), each->point);
        leads->squares[each->origin] = tess_vec3_dot(offset, offset) + FLT_MIN;
        const float least = tess_lesser(each->shares[0], tess_lesser(each->shares[1], each->shares[2]));
        if (each->origin >= fine->triangle_count) {
            continue;
        }
        leads->coarse_triangles[each->origin] = each->triangle;
        if (least >= least_shares[each->triangle]) {
            least_shares[each->triangle] = least;
            leads->fine_triangles[each->triangle] = each->origin;
        }
    }
    // Those that have no lead follow the one before.
    for (uint32_t triangle = 1; triangle < fine->triangle_count; triangle++) {
        leads->coarse_triangles[triangle] =
            leads->coarse_triangles[leads->squares[triangle] > 0.0f ? triangle : triangle - 1];
    }
    for (uint32_t triangle = 1; triangle < coarse_count; triangle++) {
        leads->fine_triangles[triangle] =
            leads->fine_triangles[leads->fine_triangles[triangle] != 0 ? triangle : triangle - 1];
    }
    return TESS_OK;
}
