#include "verify/lens_reference.h"

#include <float.h>

// The samples are a quadtree: a rectangle for each pixel, then one around each two by two of those, and so on.
#define MOST_LEVELS 16

// As span_rectangle has them.
#define ARC 1.05
#define LEVER 1.5
#define FARTHEST_OVERSHOOT 1e4

#define CHORD_ROUNDING 1e-4
#define MARGIN_ROUNDING 0.01

static const tess_rectangle empty = {{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}};

typedef struct level {
    uint32_t width, height;
    size_t first;
} level;

// Returns the top one's number.
static size_t lay_out(tess_uvec2 size, level levels[MOST_LEVELS]) {
    size_t top = 0;
    for (levels[0] = (level){size.x, size.y, 0}; levels[top].width > 1 || levels[top].height > 1; top++) {
        const level below = levels[top];
        levels[top + 1] =
            (level){(below.width + 1) / 2, (below.height + 1) / 2, below.first + (size_t)below.width * below.height};
    }
    return top;
}

size_t tess_lens_sample_count(tess_uvec2 size) {
    level levels[MOST_LEVELS];
    return levels[lay_out(size, levels)].first + 1;
}

static size_t node_at(level on, uint32_t x, uint32_t y) {
    return on.first + (size_t)y * on.width + x;
}

static tess_lens_terms terms_of(const tess_lens_record *lens) {
    return (tess_lens_terms){
        .is_fisheye = (lens->flags & TESS_LENS_IS_FISHEYE) != 0,
        .numerator = {lens->numerator.x, lens->numerator.y, lens->numerator.z, lens->numerator.w},
        .denominator = {lens->denominator.x, lens->denominator.y, lens->denominator.z},
        .tangential = {lens->tangential.x, lens->tangential.y},
    };
}

static tess_rectangle joined(tess_rectangle a, tess_rectangle b) {
    return (tess_rectangle){{fmin(a.low[0], b.low[0]), fmin(a.low[1], b.low[1])},
                            {fmax(a.high[0], b.high[0]), fmax(a.high[1], b.high[1])}};
}

static tess_rectangle sample_at(const tess_snapshot *snapshot, const tess_lens_terms *terms, uint32_t x, uint32_t y) {
    const tess_lens_record *lens = &snapshot->lens;
    const tess_views_record *views = &snapshot->views;
    const double point[2] = {((2.0 * x + 1.0) / views->size.x - 1.0 - views->jitter.x - lens->shift.x) / lens->scale.x,
                             (1.0 - (2.0 * y + 1.0) / views->size.y - views->jitter.y - lens->shift.y) / lens->scale.y};
    double ray[2];
    // One that the device could take for none is left out.
    if (!tess_lens_undistort(terms, lens->limit, (double[]){point[0] * 1.00001, point[1] * 1.00001}, ray) ||
        !tess_lens_undistort(terms, lens->limit, point, ray)) {
        return empty;
    }
    const tess_dvec3 place =
        tess_exact_pixel(snapshot, (tess_clip_point){ray[0] / lens->bounds.x, ray[1] / lens->bounds.y, 0.0, 1.0});
    return (tess_rectangle){{place.x, place.y}, {place.x, place.y}};
}

void tess_lens_find_samples(tess_snapshot *snapshot) {
    const tess_lens_terms terms = terms_of(&snapshot->lens);
    level levels[MOST_LEVELS];
    const size_t top = lay_out(snapshot->views.size, levels);
    tess_rectangle *nodes = snapshot->lens_samples;
    for (size_t node = 0; node <= levels[top].first; node++) {
        nodes[node] = empty;
    }
    for (size_t number = 0; number <= top; number++) {
        for (uint32_t y = 0; y < levels[number].height; y++) {
            for (uint32_t x = 0; x < levels[number].width; x++) {
                tess_rectangle *own = &nodes[node_at(levels[number], x, y)];
                *own = number == 0 ? sample_at(snapshot, &terms, x, y) : *own;
                tess_rectangle *parent = number < top ? &nodes[node_at(levels[number + 1], x / 2, y / 2)] : own;
                *parent = joined(*parent, *own);
            }
        }
    }
}

// To the farthest of its four neighbours that have rays.
static double spacing_at(const tess_rectangle *nodes, level pixels, uint32_t x, uint32_t y) {
    const double *own = nodes[node_at(pixels, x, y)].low;
    const uint32_t neighbours[4][2] = {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}};
    double spacing = 0.0;
    for (size_t side = 0; side < 4; side++) {
        if (neighbours[side][0] < pixels.width && neighbours[side][1] < pixels.height) {
            const double *other = nodes[node_at(pixels, neighbours[side][0], neighbours[side][1])].low;
            spacing = other[0] < DBL_MAX ? fmax(spacing, hypot(other[0] - own[0], other[1] - own[1])) : spacing;
        }
    }
    return spacing > 0.0 ? spacing : 1.0;
}

void tess_lens_visit_samples(const tess_snapshot *snapshot, tess_rectangle within,
                             void (*visit)(void *user, const tess_sample *sample), void *user) {
    level levels[MOST_LEVELS];
    tess_uvec3 waiting[4 * MOST_LEVELS] = {{0, 0, (uint32_t)lay_out(snapshot->views.size, levels)}};
    for (size_t count = 1; count > 0;) {
        const tess_uvec3 at = waiting[--count];
        if (at.x >= levels[at.z].width || at.y >= levels[at.z].height) {
            continue;
        }
        const tess_rectangle *node = &snapshot->lens_samples[node_at(levels[at.z], at.x, at.y)];
        if (node->low[0] > within.high[0] || node->low[1] > within.high[1] || node->high[0] < within.low[0] ||
            node->high[1] < within.low[1]) {
            continue;
        }
        if (at.z == 0) {
            const double spacing = spacing_at(snapshot->lens_samples, levels[0], at.x, at.y);
            visit(user, &(tess_sample){at.x, at.y, {node->low[0], node->low[1]}, spacing});
        }
        for (uint32_t child = 0; at.z > 0 && child < 4; child++) {
            waiting[count++] = (tess_uvec3){2 * at.x + child % 2, 2 * at.y + child / 2, at.z - 1};
        }
    }
}

typedef struct lens_span {
    tess_rectangle pixels;
    double low[3], high[3];
    double overshoot;
} lens_span;

static void include_corner(const tess_snapshot *snapshot, tess_clip_point corner, lens_span *span) {
    const tess_lens_record *lens = &snapshot->lens;
    const tess_lens_terms terms = terms_of(lens);
    double place[3] = {corner.x * lens->bounds.x, corner.y * lens->bounds.y, corner.w};
    double point[2];
    const bool is_within = tess_lens_distort(&terms, lens->reach, place, point);
    const tess_vec2 jitter = snapshot->views.jitter;
    const tess_dvec3 pixel =
        tess_exact_pixel(snapshot, (tess_clip_point){point[0] * lens->scale.x + lens->shift.x + jitter.x,
                                                     point[1] * lens->scale.y + lens->shift.y + jitter.y, 0.0, 1.0});
    span->pixels = joined(span->pixels, (tess_rectangle){{pixel.x, pixel.y}, {pixel.x, pixel.y}});
    const double unit =
        (lens->flags & TESS_LENS_IS_SPHERICAL) != 0 ? hypot(hypot(place[0], place[1]), place[2]) : place[2];
    for (size_t axis = 0; axis < 3; axis++) {
        place[axis] /= unit;
        span->low[axis] = fmin(span->low[axis], place[axis]);
        span->high[axis] = fmax(span->high[axis], place[axis]);
    }
    if (!is_within) {
        span->overshoot = fmax(span->overshoot, hypot(hypot(place[0], place[1]) - lens->rim.x, place[2] - lens->rim.y));
    }
}

tess_rectangle tess_twin_lens_rectangle(const tess_snapshot *snapshot, const tess_clip_point corners[8], double doubt) {
    lens_span span = {empty, {DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}, 0.0};
    for (size_t corner = 0; corner < 8; corner++) {
        include_corner(snapshot, corners[corner], &span);
    }
    const double lean = doubt * CHORD_ROUNDING * (1.0 + span.overshoot);
    const double diameter =
        hypot(hypot(span.high[0] - span.low[0], span.high[1] - span.low[1]), span.high[2] - span.low[2]) + lean;
    if (diameter <= 1.0 && span.overshoot > fmax(diameter, 0.0) && span.overshoot + lean < FARTHEST_OVERSHOOT) {
        return (tess_rectangle){{1e9, 1e9}, {-1e9, -1e9}};
    }
    const double chord = diameter + 2.0 * span.overshoot;
    if (chord > 1.0) {
        return (tess_rectangle){{-1e9, -1e9}, {1e9, 1e9}};
    }
    const tess_lens_record *lens = &snapshot->lens;
    const double stray = (lens->bend * ARC * ARC / 8.0 * chord * chord + lens->speed * LEVER * span.overshoot) *
                         (1.0 + doubt * MARGIN_ROUNDING);
    const double margins[2] = {stray * lens->scale.x * snapshot->views.size.x / 2.0,
                               stray * lens->scale.y * snapshot->views.size.y / 2.0};
    for (size_t axis = 0; axis < 2; axis++) {
        span.pixels.low[axis] -= margins[axis];
        span.pixels.high[axis] += margins[axis];
    }
    return span.pixels;
}
