// The outline of what is covered is made of contour edges, where the surface ends or turns away. Rows are laid across
// those, and the lengths inside are added up exactly, so a wire needs no sample to fall on it.
#include "lod/simplify/coverage.h"

#include "base/error.h"

// The x, y and z of directions that repel each other and their opposites. None lies along a mesh's axis, and
// the first four are far apart.
static const float views[3][TESS_VIEWS] = {
    {0.6797f, -0.3776f, -0.6253f, 0.5260f, 0.1398f, 0.9716f, 0.7652f, 0.5642f, -0.3084f, -0.8662f, 0.0405f, -0.1020f},
    {0.7205f, 0.3642f, 0.2023f, -0.7719f, 0.8069f, -0.2317f, 0.1973f, -0.7518f, -0.5417f, -0.3328f, 0.2373f, -0.9707f},
    {-0.1374f, 0.8513f, -0.7537f, 0.3571f, -0.5740f, -0.0484f, -0.6128f, -0.3413f, -0.7819f, -0.3726f, -0.9706f,
     -0.2175f}};

#define ROWS_AN_EDGE 2.0f
#define LEAST_ROWS 16u
#define MOST_ROWS 96u
#define MOST_CROSSINGS 1024.0f
#define SAMPLED_VIEWS 4u

// Rows lie across the longest edge, but not squarely, lest they run along the other bars of a lattice.
#define ROW_TILT 0.43f

// How many more surfaces lie to the right of an edge than to its left: those that face the view, and the others.
typedef struct windings {
    int16_t front, back;
} windings;

typedef struct tess_contour_edge {
    tess_vec2 low, high;
    windings turn;
} contour_edge;

typedef struct tess_crossing {
    float x;
    windings turn;
} crossing;

static void project_onto_views(tess_vec3 cross, float *restrict along) {
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        along[view] = cross.x * views[0][view] + cross.y * views[1][view] + cross.z * views[2][view];
    }
}

tess_coverage tess_projected_area(const tess_triangle_set *set) {
    tess_coverage sum = {0};
    for (uint32_t index = 0; index < set->count; index++) {
        float along[TESS_VIEWS];
        project_onto_views(tess_patch_cross(set->patch, set->triangles[index]), along);
        for (size_t view = 0; view < TESS_VIEWS; view++) {
            sum.areas[view] += 0.5f * fabsf(along[view]);
        }
    }
    return sum;
}

float tess_mean_coverage(const tess_coverage *coverage) {
    float sum = 0.0f;
    for (size_t view = 0; view < TESS_VIEWS; view++) {
        sum += coverage->areas[view];
    }
    return sum / TESS_VIEWS;
}

// Gives each triangle a bit for every view that it faces, and returns the longest edge.
static tess_vec3 find_facings(const tess_triangle_set *set, uint16_t *facings) {
    tess_vec3 longest = {0};
    for (uint32_t index = 0; index < set->count; index++) {
        const size_t triangle = set->triangles[index];
        float along[TESS_VIEWS];
        project_onto_views(tess_patch_cross(set->patch, triangle), along);
        uint32_t bits = 0;
        for (uint32_t view = 0; view < TESS_VIEWS; view++) {
            bits |= (uint32_t)(along[view] > 0.0f) << view;
        }
        facings[triangle] = (uint16_t)bits;
        const tess_vec3 edge = tess_patch_edge(set->patch, triangle * 3);
        longest = tess_vec3_dot(edge, edge) > tess_vec3_dot(longest, longest) ? edge : longest;
    }
    return longest;
}

// Lists the corners whose edges are a contour in any view, each above the bits of those views.
static size_t list_contours(const tess_triangle_set *set, const uint16_t *facings, uint64_t *contours) {
    size_t count = 0;
    for (uint32_t index = 0; index < set->count; index++) {
        const uint32_t triangle = set->triangles[index];
        for (uint32_t corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
            const uint32_t other = set->opposites[corner];
            const uint32_t bits = other == TESS_NO_CORNER ? UINT16_MAX
                                  : other < corner        ? 0
                                                          : facings[triangle] ^ facings[other / 3];
            contours[count] = (uint64_t)corner << 16 | bits;
            count += bits != 0 ? 1 : 0;
        }
    }
    return count;
}

static void project_contour(tess_coverage_meter *meter, const tess_triangle_set *set, size_t view, tess_vec3 longest) {
    const tess_vec3 axis = {views[0][view], views[1][view], views[2][view]};
    const tess_vec3 flat = tess_vec3_normalise(tess_vec3_reject(longest, axis));
    const tess_vec3 along = tess_vec3_dot(flat, flat) > 0.0f ? flat : tess_vec3_across(axis);
    const tess_vec3 up = tess_vec3_normalise(tess_vec3_add_scaled(along, tess_vec3_cross(axis, along), ROW_TILT));
    const tess_vec3 right = tess_vec3_cross(up, axis);
    const tess_vec3 origin = tess_patch_corner(set->patch, (size_t)set->triangles[0] * 3);
    meter->contour.count = 0;
    for (size_t index = 0; index < meter->corners.count; index++) {
        if ((meter->corners.items[index] >> view & 1u) == 0) {
            continue;
        }
        const size_t corner = (size_t)(meter->corners.items[index] >> 16);
        const tess_vec3 from = tess_vec3_subtract(tess_patch_corner(set->patch, corner), origin);
        const tess_vec3 to = tess_vec3_subtract(tess_patch_corner(set->patch, tess_next_corner(corner)), origin);
        const tess_vec2 a = {tess_vec3_dot(from, right), tess_vec3_dot(from, up)};
        const tess_vec2 b = {tess_vec3_dot(to, right), tess_vec3_dot(to, up)};
        const bool is_fold = set->opposites[corner] != TESS_NO_CORNER;
        const bool faces = (meter->facings.items[corner / 3] >> view & 1u) != 0;
        const int16_t sign = faces == (a.y < b.y) ? 1 : -1;
        const windings turn = {(int16_t)(is_fold || faces ? sign : 0), (int16_t)(is_fold || !faces ? sign : 0)};
        meter->contour.items[meter->contour.count++] =
            a.y < b.y ? (contour_edge){a, b, turn} : (contour_edge){b, a, turn};
    }
}

typedef struct rows {
    uint32_t count;
    float bottom, spacing, density;
    uint32_t ends[MOST_ROWS + 1]; // Of each row's crossings.
} rows;

static void lay_rows(const tess_coverage_meter *meter, rows *laid) {
    float low = FLT_MAX;
    float high = -FLT_MAX;
    float rise = 0.0f;
    for (const contour_edge *edge = meter->contour.items; edge < meter->contour.items + meter->contour.count; edge++) {
        low = tess_lesser(low, edge->low.y);
        high = tess_greater(high, edge->high.y);
        rise += edge->high.y - edge->low.y;
    }
    const float crossings = fminf(ROWS_AN_EDGE * (float)meter->contour.count, MOST_CROSSINGS);
    laid->count = rise > 0.0f ? (uint32_t)tess_within(crossings * (high - low) / rise, LEAST_ROWS, MOST_ROWS) : 0;
    laid->bottom = low;
    laid->spacing = laid->count > 0 ? (high - low) / (float)laid->count : 0.0f;
    laid->density = laid->count > 0 ? 1.0f / laid->spacing : 0.0f;
    memset(laid->ends, 0, (laid->count + 1) * sizeof *laid->ends);
}

static uint32_t row_above(const rows *laid, float y) {
    return tess_min_u32((uint32_t)((y - laid->bottom) * laid->density + 0.5f), laid->count);
}

static tess_status cross_rows(tess_coverage_meter *meter, rows *laid) {
    const contour_edge *end = meter->contour.items + meter->contour.count;
    for (const contour_edge *edge = meter->contour.items; edge < end; edge++) {
        laid->ends[row_above(laid, edge->low.y)]++;
        laid->ends[row_above(laid, edge->high.y)]--;
    }
    uint32_t total = 0;
    for (uint32_t row = 0, crossing_count = 0; row < laid->count; row++) {
        crossing_count += laid->ends[row];
        laid->ends[row] = total;
        total += crossing_count;
    }
    TESS_TRY(TESS_RESERVE(meter->scratch, meter->crossings, total));
    for (const contour_edge *edge = meter->contour.items; edge < end; edge++) {
        const float slope = (edge->high.x - edge->low.x) / tess_greater(edge->high.y - edge->low.y, 1e-6f);
        for (uint32_t row = row_above(laid, edge->low.y), last = row_above(laid, edge->high.y); row < last; row++) {
            const float y = laid->bottom + ((float)row + 0.5f) * laid->spacing;
            meter->crossings.items[laid->ends[row]++] = (crossing){edge->low.x + slope * (y - edge->low.y), edge->turn};
        }
    }
    return TESS_OK;
}

// Shell's sort, since most rows have a handful.
static void sort_crossings(crossing *items, size_t count) {
    for (size_t gap = count / 5 + 1;; gap = gap / 3 + 1) {
        for (size_t next = gap; next < count; next++) {
            const crossing item = items[next];
            size_t place = next;
            for (; place >= gap && items[place - gap].x > item.x; place -= gap) {
                items[place] = items[place - gap];
            }
            items[place] = item;
        }
        if (gap == 1) {
            return;
        }
    }
}

static float covered_length(crossing *items, size_t count, bool may_be_one_sided) {
    sort_crossings(items, count);
    const float weights[3] = {0.0f, may_be_one_sided ? 0.75f : 1.0f, 1.0f}; // By how many ways it is covered.
    float length = 0.0f;
    int32_t front = 0;
    int32_t back = 0;
    for (size_t index = 1; index < count; index++) {
        front += items[index - 1].turn.front;
        back += items[index - 1].turn.back;
        length += weights[(front != 0) + (back != 0)] * (items[index].x - items[index - 1].x);
    }
    return length;
}

static tess_status measure(tess_coverage_meter *meter, const tess_triangle_set *set, size_t view_count,
                           tess_coverage *coverage) {
    *coverage = (tess_coverage){0};
    if (set->count == 0) {
        return TESS_OK;
    }
    meter->corners.count = meter->contour.count = 0;
    TESS_TRY(TESS_RESERVE(meter->scratch, meter->facings, set->patch->triangle_count));
    TESS_TRY(TESS_RESERVE(meter->scratch, meter->corners, (size_t)set->count * 3));
    TESS_TRY(TESS_RESERVE(meter->scratch, meter->contour, (size_t)set->count * 3));
    const tess_vec3 longest = find_facings(set, meter->facings.items);
    meter->corners.count = list_contours(set, meter->facings.items, meter->corners.items);
    for (size_t view = 0; view < view_count; view++) {
        project_contour(meter, set, view, longest);
        rows laid;
        lay_rows(meter, &laid);
        TESS_TRY(cross_rows(meter, &laid));
        for (uint32_t row = 0, start = 0; row < laid.count; start = laid.ends[row++]) {
            coverage->areas[view] += laid.spacing * covered_length(meter->crossings.items + start,
                                                                   laid.ends[row] - start, meter->may_be_one_sided);
        }
    }
    return TESS_OK;
}

tess_status tess_measure_coverage(tess_coverage_meter *meter, const tess_triangle_set *set, tess_coverage *coverage) {
    return measure(meter, set, TESS_VIEWS, coverage);
}

tess_status tess_sample_coverage(tess_coverage_meter *meter, const tess_triangle_set *set, float *coverage) {
    tess_coverage measured;
    TESS_TRY(measure(meter, set, SAMPLED_VIEWS, &measured));
    *coverage = fmaxf(tess_mean_coverage(&measured) * TESS_VIEWS / SAMPLED_VIEWS, 1.0f);
    return TESS_OK;
}
