#include "lod/simplify/grow.h"

#include "base/error.h"
#include "lod/simplify/coverage.h"

// A part is thin up to this many times the error. A lone body is better served by its fitted volume until it is
// thinner still, and has no inside to fit below the last.
#define THIN_ERRORS 12.0f
#define THIN_BODY_ERRORS 2.5f
#define FITTED_ERRORS 1.5f

// A part this simple is taken to hide none of itself but its back.
#define CONVEX_TRIANGLES 16u

// A wire is so many thicknesses long, and has at most this share of the area of a square on its length.
#define WIRE_LENGTH 50.0f
#define MOST_WIRE_FILLING 0.15f

#define NEWTON_STEPS 4
#define CLOSE_ENOUGH 0.003f
#define CLOSE_ENOUGH_FOR_BARS 0.03f
#define BAR_LENGTH 3.0f

// A miss in the mean coverage counts this many times as much as one from a single side. A dilation by the whole error
// counts as much as a miss by this share.
#define MEAN_WEIGHT 6.0f
#define DILATION_WEIGHT 0.04f

#define MOST_DILATION 2.0f // In errors.
#define MOST_SCALING 3.0f  // Of the half size.
#define MOST_EROSION 0.6f  // Of the half size.

// Heirs overlap and leave gaps as their parts did not, so they all grow a little more or less to make up for it.
#define CROWD_STEPS 2
#define LEAST_CROWD 4u
#define LEAST_BOOST 0.85f
#define LEAST_LEAF_BOOST 0.96f
#define MOST_BOOST 1.4f
#define CROWD_RESPONSE 0.6f
#define LEAST_SPARSE_SHARE 0.4f // Of the projected area, in which solids count twice.
#define CROWD_NOISE 0.015f

#define ALIGNED_COSINE 0.95f

// Where parts are packed solid, heirs that overlap cover little more, and those that do not leave holes. So they fill
// their boxes if that adds at most this much to the coverage, and much of it is hidden; less, where fewer of them
// touch.
#define LEAST_OVERHANG 0.1f
#define MOST_FILLING_GAIN 0.2f
#define MOST_FILLING_SHOWN 0.7f

#define MOST_WHOLE_SCALING 1.5f

// What changes along an outline counts as a strip this many times as wide along the side of what is covered.
#define OUTLINE_WEIGHT 1.0f

// A faceted body of the right volume covers a little more than the round one. Eroding it would put its faces too deep.
#define FACET_EXCESS 0.01f

// A miss up to this share of the coverage is free. The rest counts as a strip along the side of what is covered.
#define TOLERATED_MISS 0.05f
#define MISS_WEIGHT 1.5f

// A part that stays, and all that it stands for.
typedef struct family {
    uint32_t *fine_triangles, *coarse_triangles, *vertices;
    uint32_t fine_count, coarse_count, vertex_count;
    bool grows;
    tess_coverage wanted;
    tess_coverage shown; // Of each unit of its projected area, what the rest of it does not hide.
    tess_vec3 shift;
    float natural[3]; // The dilation along each axis of its box that it would have by shape alone.
    float dilation[3];

    float apartness; // From 0, where it touches its partner, to 1.
    bool is_a_bar;   // Its shape alone tells well enough how to grow.
    bool is_crossed; // They are sheets that face different ways, as leaves do, so it keeps its proportions.
    bool is_uneven;  // The heir is far from their shape, so it will overlap others as they did not.

    // If they touch: whether they make a box together, or overhang; and how it would fill the box around them both.
    bool is_flush, is_staggered;
    tess_vec3 filling_shift;
    float filling[3];
} family;

typedef struct grower {
    const tess_draft *draft;
    tess_coverage_meter meter;
    family *families; // By the heirs' numbers.
    tess_vec3 *mitres;
    tess_vec3 *starts;                 // The positions before growing.
    uint32_t *fine_list, *coarse_list; // Those of the families that grow come first.
    uint32_t fine_count, coarse_count;
} grower;

static bool is_thin(const tess_draft *draft, uint32_t part) {
    const tess_part *own = &draft->parts->items[part];
    return own->thickness < (own->is_sheet || draft->is_aggregate ? THIN_ERRORS : THIN_BODY_ERRORS) * draft->error;
}

bool tess_part_is_fitted(const tess_draft *draft, uint32_t part) {
    const tess_part *own = &draft->parts->items[part];
    return draft->fates[part].partner == part && (own->is_sheet || own->thickness > FITTED_ERRORS * draft->error);
}

static family *family_of(const grower *work, uint32_t vertex) {
    return &work->families[work->draft->fates[work->draft->parts->of_vertex[vertex]].heir];
}

static tess_triangle_set fine_set(const grower *work, const uint32_t *triangles, uint32_t count) {
    return (tess_triangle_set){work->draft->fine, work->draft->parts->opposites, triangles, count};
}

static tess_triangle_set coarse_set(const grower *work, const uint32_t *triangles, uint32_t count) {
    return (tess_triangle_set){work->draft->coarse, work->draft->opposites, triangles, count};
}

// Returns whether any grows.
static bool count_families(grower *work) {
    const tess_draft *draft = work->draft;
    for (uint32_t part = 0; part < draft->parts->count; part++) {
        work->families[draft->fates[part].heir].fine_count += draft->parts->items[part].triangle_count;
    }
    for (size_t triangle = 0; triangle < draft->coarse->triangle_count; triangle++) {
        family_of(work, draft->coarse->indices[triangle * 3])->coarse_count++;
    }
    for (uint32_t part = 0; part < draft->parts->count; part++) {
        family *own = &work->families[part];
        const bool has_partner = draft->fates[part].partner != part;
        own->grows = own->coarse_count < own->fine_count && (has_partner || is_thin(draft, part));
        work->fine_count += own->grows ? own->fine_count : 0;
    }
    return work->fine_count > 0;
}

// Thin parts that have not changed are listed too, since they are among those that the others hide.
static tess_status list_families(tess_arena *scratch, grower *work) {
    const tess_draft *draft = work->draft;
    uint32_t *vertices;
    bool *is_seen;
    TESS_TRY(TESS_NEW(scratch, work->fine_list, draft->fine->triangle_count));
    TESS_TRY(TESS_NEW(scratch, work->coarse_list, draft->coarse->triangle_count));
    TESS_TRY(TESS_NEW(scratch, vertices, (size_t)draft->coarse->triangle_count * 3));
    TESS_TRY(TESS_NEW(scratch, is_seen, draft->coarse->vertex_count));
    work->fine_count = 0;
    for (uint32_t part = 0; part < draft->parts->count; part++) {
        family *own = &work->families[part];
        if (own->grows || is_thin(draft, part)) {
            own->fine_triangles = work->fine_list + work->fine_count;
            own->coarse_triangles = work->coarse_list + work->coarse_count;
            own->vertices = vertices + (size_t)work->coarse_count * 3;
            work->fine_count += own->fine_count;
            work->coarse_count += own->coarse_count;
        }
        own->fine_count = own->coarse_count = 0;
    }
    for (uint32_t triangle = 0; triangle < draft->fine->triangle_count; triangle++) {
        family *own = family_of(work, draft->fine->indices[(size_t)triangle * 3]);
        if (own->fine_triangles != NULL) {
            own->fine_triangles[own->fine_count++] = triangle;
        }
    }
    for (uint32_t corner = 0; corner < draft->coarse->triangle_count * 3; corner++) {
        const uint32_t first = draft->coarse->firsts[draft->coarse->indices[corner]];
        family *own = family_of(work, first);
        if (own->vertices != NULL && corner % 3 == 0) {
            own->coarse_triangles[own->coarse_count++] = corner / 3;
        }
        if (own->vertices != NULL && !is_seen[first] && !draft->coarse->locked[first]) {
            is_seen[first] = true;
            own->vertices[own->vertex_count++] = first;
        }
    }
    return TESS_OK;
}

// It is too thin to hide much of itself, and to be measured without noise.
static bool is_a_wire(const tess_part *part) {
    const float *half = part->box.half_sizes;
    const float length = 2.0f * fmaxf(half[0], fmaxf(half[1], half[2]));
    return !part->is_sheet && !part->fills_box && part->thickness * WIRE_LENGTH < length &&
           part->area < MOST_WIRE_FILLING * length * length;
}

// A sheet may be a cutout, which hides less than its triangles do, so sheets count in full where they overlap.
static bool hides_nothing(const tess_part *part) {
    return is_a_wire(part) ||
           (!part->is_locked && (part->is_sheet ? part->triangle_count <= TESS_CLUSTER_TRIANGLES
                                                : part->fills_box && part->triangle_count <= CONVEX_TRIANGLES));
}

// Dilating a box or a card scales it. Simple parts of other shapes are scaled too, since a sharp tip would shoot out.
static bool is_scaled(const tess_part *part) {
    return hides_nothing(part) && part->fills_box && !tess_part_is_lattice(part) &&
           part->triangle_count <= CONVEX_TRIANGLES;
}

static void scale_in_place_of_mitres(const grower *work, const tess_frame_box *box, const family *own) {
    for (uint32_t index = 0; index < own->vertex_count; index++) {
        const uint32_t vertex = own->vertices[index];
        const tess_vec3 offset = tess_vec3_subtract(work->starts[vertex], box->centre);
        work->mitres[vertex] = (tess_vec3){0};
        for (size_t axis = 0; axis < 3; axis++) {
            const float along = tess_vec3_dot(offset, box->axes[axis]) / fmaxf(box->half_sizes[axis], 1.0f);
            const bool is_flat = box->half_sizes[axis] <= 1.0f;
            work->mitres[vertex] = tess_vec3_add_scaled(work->mitres[vertex], box->axes[axis], is_flat ? 0.0f : along);
        }
    }
}

static void dilate(const grower *work, const family *own, const tess_frame_box *box, const float dilation[3]) {
    for (uint32_t index = 0; index < own->vertex_count; index++) {
        const uint32_t vertex = own->vertices[index];
        tess_vec3 position = tess_vec3_add(work->starts[vertex], own->shift);
        for (size_t axis = 0; axis < 3; axis++) {
            position = tess_vec3_add_scaled(position, box->axes[axis],
                                            dilation[axis] * tess_vec3_dot(work->mitres[vertex], box->axes[axis]));
        }
        work->draft->coarse->positions[vertex] = position;
    }
}

static bool is_a_box(const tess_part *part) {
    const float *half = part->box.half_sizes;
    const float faces = 8.0f * (half[0] * half[1] + half[1] * half[2] + half[2] * half[0]);
    return is_scaled(part) && part->area > 0.95f * (part->is_sheet ? 0.5f * faces : faces);
}

// Two separate bars of one length, side by side, become one with a cross-section as much larger both ways. End to end
// they become one as long as both, which the heir already is. Returns whether that is so.
static bool scale_as_bars(const tess_part *heir, const tess_part *partner, const float *low, const float *high,
                          family *own) {
    const float *half = heir->box.half_sizes;
    const size_t longest = half[0] > half[1] && half[0] > half[2] ? 0 : half[1] > half[2] ? 1 : 2;
    const size_t across[2] = {(longest + 1) % 3, (longest + 2) % 3};
    if (half[longest] < BAR_LENGTH * fmaxf(half[across[0]], half[across[1]])) {
        return false;
    }
    if (fmaxf(fabsf(low[longest] + half[longest]), fabsf(high[longest] - half[longest])) >
        LEAST_OVERHANG * half[longest]) {
        return fminf(fabsf(low[longest]), fabsf(high[longest])) > half[longest];
    }
    for (size_t index = 0; index < 2; index++) {
        own->dilation[across[index]] = own->natural[across[index]] =
            half[across[index]] * partner->area / fmaxf(heir->area, 1.0f);
    }
    return true;
}

// Their boxes may overlap, corner to corner, although they do not.
static bool are_separate_pipes(const tess_part *heir, const tess_part *partner) {
    const float *half = heir->box.half_sizes;
    const float longest = fmaxf(half[0], fmaxf(half[1], half[2]));
    const float width = half[0] + half[1] + half[2] - longest;
    return !heir->is_sheet && !is_a_box(heir) && longest > 0.5f * BAR_LENGTH * width &&
           tess_vec3_distance(heir->box.centre, partner->box.centre) > 0.5f * width;
}

// The heir moves towards its partner by that one's share of the area, and spreads over as much of their common box as
// it has gained.
static void place_between(const grower *work, const tess_part *heir, const tess_part *partner, family *own) {
    const tess_box extent = tess_extent_in(&heir->box, work->draft->fine, partner->triangles, partner->triangle_count);
    const float share = partner->area / fmaxf(heir->area + partner->area, FLT_MIN);
    float low[3];
    float high[3];
    tess_vec3_store(low, extent.min);
    tess_vec3_store(high, extent.max);
    own->is_crossed = heir->is_sheet && tess_vec3_dot(tess_vec3_normalise(heir->facing),
                                                      tess_vec3_normalise(partner->facing)) < ALIGNED_COSINE;
    uint32_t uneven_axes = 0;
    float widest_gap = 0.0f;
    for (size_t axis = 0; axis < 3; axis++) {
        const float half = heir->box.half_sizes[axis];
        const float below = fminf(low[axis] + half, 0.0f);
        const float above = fmaxf(high[axis] - half, 0.0f);
        const float spread = 0.5f * fminf(above - below, high[axis] - low[axis]);
        own->natural[axis] = heir->fills_box ? fminf(spread, half) : 0.0f;
        const float shift =
            tess_clamp(share * 0.5f * (low[axis] + high[axis]), below + own->natural[axis], above - own->natural[axis]);
        own->shift = tess_vec3_add_scaled(own->shift, heir->box.axes[axis], shift);
        own->natural[axis] =
            own->is_crossed ? half * (sqrtf(1.0f / (1.0f - fminf(share, 0.7f))) - 1.0f) : own->natural[axis];
        own->dilation[axis] = own->natural[axis];
        const float gap = fmaxf(fmaxf(low[axis] - half, -half - high[axis]), 0.0f);
        own->filling[axis] = 0.5f * (above - below - tess_open_gap(&heir->box, gap));
        own->filling_shift = tess_vec3_add_scaled(own->filling_shift, heir->box.axes[axis], 0.5f * (above + below));
        const float overhang = fmaxf(fabsf(low[axis] + half), fabsf(high[axis] - half));
        widest_gap = fmaxf(widest_gap, gap);
        uneven_axes += overhang > LEAST_OVERHANG * 2.0f * half + 1.0f ? 1 : 0;
    }
    const bool are_boxes = heir->fills_box && partner->fills_box;
    own->apartness = are_boxes ? tess_apartness(&heir->box, widest_gap) : 0.0f;
    own->apartness = are_boxes && are_separate_pipes(heir, partner) ? 1.0f : own->apartness;
    own->is_a_bar = own->apartness == 1.0f && !own->is_crossed && scale_as_bars(heir, partner, low, high, own);
    own->is_uneven = (uneven_axes > 1 && own->apartness < 1.0f) || !are_boxes || own->is_crossed;
    const bool touch = are_boxes && own->apartness < 0.5f && !own->is_crossed;
    own->is_flush = touch && own->apartness == 0.0f && !own->is_uneven && is_a_box(heir) && is_a_box(partner);
    own->is_staggered = touch && own->is_uneven;
}

static tess_status measure_part(grower *work, const tess_part *part, const tess_triangle_set *set,
                                tess_coverage *coverage) {
    if (!hides_nothing(part)) {
        return tess_measure_coverage(&work->meter, set, coverage);
    }
    *coverage = tess_projected_area(set);
    for (size_t view = 0; view < TESS_VIEWS && !part->is_sheet; view++) {
        coverage->areas[view] *= 0.5f;
    }
    return TESS_OK;
}

static tess_status measure_shown(grower *work, const tess_part *heir, family *own) {
    const tess_triangle_set set = coarse_set(work, own->coarse_triangles, own->coarse_count);
    const tess_coverage projected = tess_projected_area(&set);
    TESS_TRY(measure_part(work, heir, &set, &own->shown));
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        own->shown.areas[view] /= fmaxf(projected.areas[view], FLT_MIN);
    }
    return TESS_OK;
}

// For each view, as a share of the mean that is wanted; and last, their mean. Returns the root mean square.
static float find_misses(const grower *work, const family *own, float boost, float misses[TESS_VIEWS + 1]) {
    const tess_triangle_set set = coarse_set(work, own->coarse_triangles, own->coarse_count);
    const tess_coverage projected = tess_projected_area(&set);
    const float scale = 1.0f / fmaxf(tess_mean_coverage(&own->wanted), 1.0f);
    float sum = 0.0f;
    float squares = 0.0f;
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        misses[view] = (boost * own->wanted.areas[view] - own->shown.areas[view] * projected.areas[view]) * scale;
        sum += misses[view];
        squares += misses[view] * misses[view];
    }
    misses[TESS_VIEWS] = MEAN_WEIGHT * sum / sqrtf(TESS_VIEWS);
    return sqrtf(squares / TESS_VIEWS);
}

// One step of Gauss and Newton's method, with dilations in units of `reach`. Returns false once there is little to
// gain.
static bool improve(const grower *work, const tess_part *heir, float boost, float reach, family *own) {
    float misses[TESS_VIEWS + 1];
    float slopes[3][TESS_VIEWS + 1];
    if (find_misses(work, own, boost, misses) < (own->is_a_bar ? CLOSE_ENOUGH_FOR_BARS : CLOSE_ENOUGH)) {
        return false;
    }
    const float nudge = fmaxf(0.1f * fminf(reach, heir->thickness), 0.5f);
    for (size_t axis = 0; axis < 3; axis++) {
        float nudged[3] = {own->dilation[0], own->dilation[1], own->dilation[2]};
        nudged[axis] += nudge;
        dilate(work, own, &heir->box, nudged);
        find_misses(work, own, boost, slopes[axis]);
        for (size_t view = 0; view <= TESS_VIEWS; view++) {
            slopes[axis][view] = (misses[view] - slopes[axis][view]) * (reach / nudge);
        }
    }
    const float damping = DILATION_WEIGHT * DILATION_WEIGHT * TESS_VIEWS;
    tess_vec3 rows[3] = {{damping, 0.0f, 0.0f}, {0.0f, damping, 0.0f}, {0.0f, 0.0f, damping}};
    tess_vec3 sum = tess_vec3_scale(tess_vec3_subtract(tess_vec3_load(own->natural), tess_vec3_load(own->dilation)),
                                    damping / reach);
    for (size_t view = 0; view <= TESS_VIEWS; view++) {
        const tess_vec3 slope = {slopes[0][view], slopes[1][view], slopes[2][view]};
        for (size_t axis = 0; axis < 3; axis++) {
            rows[axis] = tess_vec3_add_scaled(rows[axis], slope, slopes[axis][view]);
        }
        sum = tess_vec3_add_scaled(sum, slope, misses[view]);
    }
    float step[3];
    tess_vec3_store(step, tess_vec3_scale(tess_solve_symmetric(rows, sum), reach));
    float longest = 0.0f;
    for (size_t axis = 0; axis < 3; axis++) {
        const float least = -MOST_EROSION * (heir->fills_box ? fminf(heir->box.half_sizes[axis], reach)
                                                             : fminf(heir->thickness, reach));
        const float most = fminf(own->natural[axis] + MOST_DILATION * work->draft->error,
                                 is_scaled(heir) ? MOST_SCALING * heir->box.half_sizes[axis] : FLT_MAX);
        const float before = own->dilation[axis];
        own->dilation[axis] = tess_clamp(before + step[axis], least, most);
        longest = fmaxf(longest, fabsf(own->dilation[axis] - before));
    }
    dilate(work, own, &heir->box, own->dilation);
    return longest > nudge;
}

static void solve(const grower *work, const tess_part *heir, float boost, family *own) {
    const float *half = heir->box.half_sizes;
    const float reach = fmaxf(fminf(work->draft->error, 2.0f * fmaxf(half[0], fmaxf(half[1], half[2]))), 1.0f);
    for (int step = 0; step < NEWTON_STEPS && improve(work, heir, boost, reach, own); step++) {
    }
}

static void blend_colours(const tess_draft *draft, const tess_part *heir, const tess_part *partner, float share) {
    const tess_vec4 change = tess_vec4_add_scaled(partner->colour, heir->colour, -1.0f);
    for (size_t corner = 0; corner < (size_t)heir->triangle_count * 3 && tess_vec4_dot(change, change) > 1e-6f;
         corner++) {
        const uint32_t vertex = draft->fine->indices[(size_t)heir->triangles[corner / 3] * 3 + corner % 3];
        const tess_vec4 colour =
            tess_vec4_add_scaled(tess_colour_decode(draft->fine->vertices[vertex].colour), change, share);
        draft->coarse->vertices[vertex].colour = tess_colour_encode(colour);
    }
}

// Separate parts count in full, although from some sides one hides the other: in a row of them, those are the sides
// from which the next hides them anyway. So a row becomes a larger copy of itself, as open from every side as it was.
static tess_status add_partner(grower *work, uint32_t part) {
    const tess_draft *draft = work->draft;
    const tess_part *pair[2] = {&draft->parts->items[part], &draft->parts->items[draft->fates[part].partner]};
    family *own = &work->families[part];
    tess_coverage alone[2];
    for (size_t which = 0; which < 2; which++) {
        const tess_triangle_set set = fine_set(work, pair[which]->triangles, pair[which]->triangle_count);
        TESS_TRY(measure_part(work, pair[which], &set, &alone[which]));
    }
    if ((pair[0]->is_sheet && hides_nothing(pair[0])) || is_a_wire(pair[0])) {
        own->apartness = 1.0f;
    }
    const tess_triangle_set all = fine_set(work, own->fine_triangles, own->fine_count);
    TESS_TRY(own->apartness < 1.0f || draft->fates[part].has_specks
                 ? tess_measure_coverage(&work->meter, &all, &own->wanted)
                 : TESS_OK);
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        const float hidden = alone[0].areas[view] + alone[1].areas[view] - own->wanted.areas[view];
        own->wanted.areas[view] += own->apartness * fmaxf(hidden, 0.0f);
    }
    // The heir takes on its partner's colour, unless that one was hidden within it.
    const float first = tess_mean_coverage(&alone[0]);
    const float second = fmaxf(tess_mean_coverage(&alone[1]), 1.0f);
    const float shown = tess_clamp(4.0f * (tess_mean_coverage(&own->wanted) - first) / second, 0.0f, 1.0f);
    blend_colours(draft, pair[0], pair[1], shown * second / (first + second));
    return TESS_OK;
}

// The root mean square over the views.
static float share_missed(const tess_coverage *wanted, const tess_coverage *covered) {
    const float mean = fmaxf(tess_mean_coverage(wanted), 1.0f);
    float squares = 0.0f;
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        const float miss = (covered->areas[view] - wanted->areas[view]) / mean;
        squares += miss * miss;
    }
    return sqrtf(squares / TESS_VIEWS);
}

// Collapses within a flat face change nothing.
static bool has_kept_its_shape(const grower *work, const family *own) {
    const tess_triangle_set fine = fine_set(work, own->fine_triangles, own->fine_count);
    const tess_triangle_set coarse = coarse_set(work, own->coarse_triangles, own->coarse_count);
    const tess_coverage before = tess_projected_area(&fine);
    const tess_coverage after = tess_projected_area(&coarse);
    return share_missed(&before, &after) < 2.0f * CLOSE_ENOUGH;
}

static void swap_filling(const grower *work, const tess_part *heir, family *own) {
    const family before = *own;
    own->shift = before.filling_shift;
    own->filling_shift = before.shift;
    memcpy(own->dilation, before.filling, sizeof own->dilation);
    memcpy(own->filling, before.dilation, sizeof own->filling);
    dilate(work, own, &heir->box, own->dilation);
}

static tess_status grow_family(grower *work, uint32_t part) {
    const tess_draft *draft = work->draft;
    const tess_part *heir = &draft->parts->items[part];
    family *own = &work->families[part];
    const tess_triangle_set all = fine_set(work, own->fine_triangles, own->fine_count);
    if (is_scaled(heir)) {
        scale_in_place_of_mitres(work, &heir->box, own);
    }
    if (draft->fates[part].partner != part) {
        place_between(work, heir, &draft->parts->items[draft->fates[part].partner], own);
        dilate(work, own, &heir->box, own->dilation);
        TESS_TRY(add_partner(work, part));
        if (own->is_flush) {
            swap_filling(work, heir, own);
            return measure_shown(work, heir, own);
        }
    } else if (has_kept_its_shape(work, own)) {
        own->grows = false;
        return TESS_OK;
    } else {
        TESS_TRY(draft->fates[part].has_specks ? tess_measure_coverage(&work->meter, &all, &own->wanted)
                                               : measure_part(work, heir, &all, &own->wanted));
    }
    // What a part hides of itself changes as it grows, so after much growth that is measured again.
    for (int pass = 0; pass < 2; pass++) {
        float misses[TESS_VIEWS + 1];
        TESS_TRY(measure_shown(work, heir, own));
        const float miss = find_misses(work, own, 1.0f, misses);
        const float excess = -misses[TESS_VIEWS] / (MEAN_WEIGHT * sqrtf(TESS_VIEWS));
        const bool is_faceted = !draft->is_aggregate && tess_part_is_fitted(draft, part);
        solve(work, heir, is_faceted ? 1.0f + tess_clamp(excess, 0.0f, FACET_EXCESS) : 1.0f, own);
        if (miss < TOLERATED_MISS || hides_nothing(heir)) {
            break;
        }
    }
    return TESS_OK;
}

static void boost_pairs(const grower *work, float boost) {
    for (uint32_t part = 0; part < work->draft->parts->count; part++) {
        family *own = &work->families[part];
        if (own->is_uneven) {
            solve(work, &work->draft->parts->items[part],
                  own->is_crossed ? tess_clamp(boost, LEAST_LEAF_BOOST, 1.0f) : boost, own);
        }
    }
}

float tess_error_of_miss(float share, float coverage) {
    return MISS_WEIGHT * fmaxf(share - TOLERATED_MISS, 0.0f) * sqrtf(coverage);
}

// What parts miss one by one cancels where they are turned at random, and adds up where they are all alike.
static float error_of_families(const grower *work) {
    tess_coverage wanted = {0};
    tess_coverage covered = {0};
    for (uint32_t part = 0; part < work->draft->parts->count; part++) {
        const family *own = &work->families[part];
        const tess_triangle_set set = coarse_set(work, own->coarse_triangles, own->coarse_count);
        const tess_coverage projected = tess_projected_area(&set);
        const float usual = work->draft->parts->items[part].is_sheet ? 1.0f : 0.5f;
        for (size_t view = 0; view < TESS_VIEWS; view++) {
            const float area = projected.areas[view] * (own->grows ? own->shown.areas[view] : usual);
            wanted.areas[view] += own->grows ? own->wanted.areas[view] : area;
            covered.areas[view] += area;
        }
    }
    return tess_error_of_miss(share_missed(&wanted, &covered), tess_mean_coverage(&wanted));
}

// The parts of one object hide each other, so what they miss may not show.
static tess_status excuse_hidden_misses(grower *work, float *error) {
    const tess_triangle_set fine = fine_set(work, work->fine_list, work->fine_count);
    const tess_triangle_set coarse = coarse_set(work, work->coarse_list, work->coarse_count);
    tess_coverage wanted;
    tess_coverage covered;
    TESS_TRY(tess_measure_coverage(&work->meter, &fine, &wanted));
    TESS_TRY(tess_measure_coverage(&work->meter, &coarse, &covered));
    *error = fminf(*error, tess_error_of_miss(share_missed(&wanted, &covered), tess_mean_coverage(&wanted)));
    return TESS_OK;
}

static void swap_fillings(const grower *work) {
    for (uint32_t part = 0; part < work->draft->parts->count; part++) {
        if (work->families[part].is_staggered) {
            swap_filling(work, &work->draft->parts->items[part], &work->families[part]);
        }
    }
}

static tess_status fill_if_solid(grower *work, float wanted, float touching_share, bool *is_solid) {
    const tess_triangle_set coarse = coarse_set(work, work->coarse_list, work->coarse_count);
    const tess_coverage before = tess_projected_area(&coarse);
    swap_fillings(work);
    const tess_coverage after = tess_projected_area(&coarse);
    const float growth = tess_mean_coverage(&after) / fmaxf(tess_mean_coverage(&before), 1.0f) - 1.0f;
    if (growth > 0.0f) {
        float filled;
        TESS_TRY(tess_sample_coverage(&work->meter, &coarse, &filled));
        *is_solid = filled / wanted - 1.0f <=
                    touching_share * fminf(MOST_FILLING_GAIN, MOST_FILLING_SHOWN * growth + 2.0f * CROWD_NOISE);
    }
    if (!*is_solid) {
        swap_fillings(work);
    }
    return TESS_OK;
}

static tess_status match_crowd(grower *work) {
    uint32_t uneven = 0;
    uint32_t staggered = 0;
    uint32_t pairs = 0;
    uint32_t touching = 0;
    bool has_solids = false;
    for (const family *own = work->families; own < work->families + work->draft->parts->count; own++) {
        has_solids |= own->is_uneven && !work->draft->parts->items[own - work->families].is_sheet;
        pairs += work->draft->fates[own - work->families].partner != own - work->families ? 1 : 0;
        touching += own->is_flush || own->is_staggered ? 1 : 0;
        uneven += own->is_uneven ? 1 : 0;
        staggered += own->is_staggered ? 1 : 0;
    }
    if (uneven < LEAST_CROWD && staggered == 0) {
        return TESS_OK;
    }
    const tess_triangle_set fine = fine_set(work, work->fine_list, work->fine_count);
    const tess_triangle_set coarse = coarse_set(work, work->coarse_list, work->coarse_count);
    float wanted;
    bool is_solid = false;
    TESS_TRY(tess_sample_coverage(&work->meter, &fine, &wanted));
    const float share = (float)touching / (float)pairs;
    TESS_TRY(staggered > 0 ? fill_if_solid(work, wanted, share, &is_solid) : TESS_OK);
    // Where they hide little of each other, any difference is the sample's own.
    const tess_coverage projected = tess_projected_area(&fine);
    const bool is_sparse = has_solids && staggered == 0 && wanted > LEAST_SPARSE_SHARE * tess_mean_coverage(&projected);
    float boost = 1.0f;
    for (int step = 0; step < CROWD_STEPS && uneven >= LEAST_CROWD && !is_solid && !is_sparse; step++) {
        float covered;
        TESS_TRY(tess_sample_coverage(&work->meter, &coarse, &covered));
        if (fabsf(covered / wanted - 1.0f) < CROWD_NOISE) {
            break;
        }
        boost = tess_clamp(boost + (1.0f - covered / wanted) / CROWD_RESPONSE, LEAST_BOOST, MOST_BOOST);
        boost_pairs(work, boost);
    }
    return TESS_OK;
}

tess_status tess_grow_parts(tess_arena *scratch, const tess_draft *draft, float *error, bool *has_grown) {
    grower work = {.draft = draft, .meter = {.scratch = scratch}};
    *error = 0.0f;
    TESS_TRY(TESS_NEW(scratch, work.families, draft->parts->count));
    if (draft->parts->count == 0 || !count_families(&work)) {
        return TESS_OK;
    }
    *has_grown = true;
    // From here on only first vertices move, so the triangles must name those.
    tess_patch joined = *draft->coarse;
    tess_draft by_position = *draft;
    by_position.coarse = &joined;
    work.draft = &by_position;
    TESS_TRY(TESS_NEW(scratch, joined.indices, (size_t)joined.triangle_count * 3));
    for (size_t corner = 0; corner < (size_t)joined.triangle_count * 3; corner++) {
        joined.indices[corner] = joined.firsts[draft->coarse->indices[corner]];
    }
    TESS_TRY(TESS_NEW(scratch, work.starts, joined.vertex_count));
    memcpy(work.starts, joined.positions, joined.vertex_count * sizeof *work.starts);
    TESS_TRY(list_families(scratch, &work));
    TESS_TRY(tess_find_mitres(scratch, &joined, draft->opposites, draft->parts, &work.mitres));
    for (uint32_t part = 0; part < draft->parts->count; part++) {
        TESS_TRY(work.families[part].grows ? grow_family(&work, part) : TESS_OK);
    }
    *error = error_of_families(&work);
    TESS_TRY(match_crowd(&work));
    return *error > draft->error && !draft->is_aggregate ? excuse_hidden_misses(&work, error) : TESS_OK;
}

static tess_status measure_whole(tess_arena *scratch, const tess_patch *patch, float *coverage) {
    uint32_t *opposites;
    uint32_t *triangles;
    TESS_TRY(tess_patch_find_opposites(scratch, patch, &opposites));
    TESS_TRY(TESS_NEW(scratch, triangles, patch->triangle_count));
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        triangles[triangle] = triangle;
    }
    tess_coverage measured;
    TESS_TRY(tess_measure_coverage(&(tess_coverage_meter){.scratch = scratch, .may_be_one_sided = true},
                                   &(tess_triangle_set){patch, opposites, triangles, patch->triangle_count},
                                   &measured));
    *coverage = fmaxf(tess_mean_coverage(&measured), 1.0f);
    return TESS_OK;
}

tess_status tess_grow_whole(tess_arena *scratch, const tess_draft *draft, float *coverage) {
    const tess_patch *coarse = draft->coarse;
    TESS_TRY(*coverage == 0.0f ? measure_whole(scratch, draft->fine, coverage) : TESS_OK);
    for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
        coarse->positions[vertex] = coarse->positions[coarse->firsts[vertex]];
    }
    float covered;
    TESS_TRY(measure_whole(scratch, coarse, &covered));
    const tess_box box = tess_patch_box(draft->fine);
    const float most = fminf(1.0f + 2.0f * draft->error / fmaxf(tess_longest_side(box), 1.0f), MOST_WHOLE_SCALING);
    const float scale = tess_clamp(sqrtf(*coverage / covered), 1.0f / most, most);
    for (uint32_t vertex = 0; vertex < coarse->vertex_count; vertex++) {
        coarse->positions[vertex] = tess_scale_about(coarse->positions[vertex], tess_box_centre(box), scale);
    }
    return TESS_OK;
}

static void append_shape(const tess_patch *patch, tess_patch *both) {
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner++) {
        both->indices[(size_t)both->triangle_count * 3 + corner] = both->vertex_count + patch->indices[corner];
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        both->positions[both->vertex_count + vertex] = patch->positions[vertex];
        both->firsts[both->vertex_count + vertex] = both->vertex_count + patch->firsts[vertex];
    }
    both->triangle_count += patch->triangle_count;
    both->vertex_count += patch->vertex_count;
}

tess_status tess_error_of_outline(tess_arena *scratch, const tess_patch *fine, const tess_patch *coarse, float *error) {
    tess_patch both;
    TESS_TRY(tess_patch_create(scratch, &fine->format, fine->vertex_count + coarse->vertex_count,
                               fine->triangle_count + coarse->triangle_count, &both));
    both.vertex_count = both.triangle_count = 0;
    append_shape(fine, &both);
    append_shape(coarse, &both);
    float areas[3];
    TESS_TRY(measure_whole(scratch, fine, &areas[0]));
    TESS_TRY(measure_whole(scratch, coarse, &areas[1]));
    TESS_TRY(measure_whole(scratch, &both, &areas[2]));
    *error = OUTLINE_WEIGHT * (2.0f * areas[2] - areas[0] - areas[1]) / sqrtf(areas[0]);
    return TESS_OK;
}
