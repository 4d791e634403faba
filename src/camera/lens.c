// The Brown-Conrady model with OpenCV's rational factor, and the fisheye of Kannala and Brandt (2006).
#include "camera/lens.h"

#include "base/memory.h"
#include "base/range_check.h"

#include <math.h>

#define WIDEST_ANGLE (TESS_WIDEST_LENS_DEGREES * 3.141592653589793 / 180.0)
#define LARGEST_COEFFICIENT 1e12f
#define FISHEYE_COEFFICIENTS 4

// A lens ends where it squeezes the picture to this share of its scale on the axis, just before it folds over.
#define LEAST_SLOPE 1e-3

// It also ends before a pole, where the denominator is this share of its terms. Floats could not tell its sign after
// that.
#define LEAST_DENOMINATOR 2e-4

#define FIRST_RADIUS (1.0 / 256.0)
#define RADIUS_RATIO 1.04
#define HALVINGS 24
#define MOST_ITERATIONS 64

// The bounds come from this many circles about the axis, with room for what lies between them, and for rounding.
#define CIRCLES 40
#define BOUND_SLACK 1.2
#define REACH_SLACK 1.001

// Of the widest angle: where the two measures of rays are compared.
#define TYPICAL_SHARE 0.75

tess_status tess_lens_check(const tess_lens *lens, tess_error *error) {
    TESS_TRY(
        tess_check_choices("camera", &(tess_choice_check){"lens.model", lens->model, TESS_LENS_FISHEYE}, 1, error));
    const tess_range_check range = {"lens.coefficients", lens->coefficients, TESS_LENS_COEFFICIENTS,
                                    -LARGEST_COEFFICIENT, LARGEST_COEFFICIENT};
    TESS_TRY(tess_check_ranges("camera", &range, 1, error));
    static const size_t counts[] = {0, TESS_LENS_COEFFICIENTS, FISHEYE_COEFFICIENTS};
    for (size_t index = counts[lens->model]; index < TESS_LENS_COEFFICIENTS; index++) {
        if (lens->coefficients[index] != 0.0f) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "the camera's lens.coefficients[%zu] is %g, but its lens.model has only %zu", index,
                             (double)lens->coefficients[index], counts[lens->model]);
        }
    }
    return TESS_OK;
}

bool tess_lens_bends(const tess_lens *lens) {
    bool bends = lens->model == TESS_LENS_FISHEYE;
    for (size_t index = 0; index < TESS_LENS_COEFFICIENTS; index++) {
        bends |= lens->coefficients[index] != 0.0f;
    }
    return bends;
}

tess_lens_terms tess_lens_terms_of(const tess_lens *lens) {
    const float *k = lens->coefficients;
    if (lens->model == TESS_LENS_FISHEYE) {
        return (tess_lens_terms){.is_fisheye = true, .numerator = {k[0], k[1], k[2], k[3]}};
    }
    // OpenCV's y is down.
    return (tess_lens_terms){
        .numerator = {k[0], k[1], k[4]}, .denominator = {k[5], k[6], k[7]}, .tangential = {k[3], -k[2]}};
}

static double length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

// The radial part: it takes a radius to `factor` times that.
typedef struct radial {
    double factor;
    double slope, curvature; // Of that product, against the radius.
    double denominator;
} radial;

static radial radial_at(const tess_lens_terms *terms, double radius) {
    const double *n = terms->numerator;
    const double *d = terms->denominator;
    const double s = radius * radius;
    const double denominator = 1.0 + s * (d[0] + s * (d[1] + s * d[2]));
    const double inverse = 1.0 / denominator;
    const double factor = (1.0 + s * (n[0] + s * (n[1] + s * (n[2] + s * n[3])))) * inverse;

    // Derivatives against the radius's square.
    const double below = d[0] + s * (2.0 * d[1] + s * 3.0 * d[2]);
    const double first = (n[0] + s * (2.0 * n[1] + s * (3.0 * n[2] + s * 4.0 * n[3])) - factor * below) * inverse;
    const double second = (2.0 * n[1] + s * (6.0 * n[2] + s * 12.0 * n[3]) - 2.0 * first * below -
                           factor * (2.0 * d[1] + s * 6.0 * d[2])) *
                          inverse;
    return (radial){factor, factor + 2.0 * s * first, radius * (6.0 * first + 4.0 * s * second), denominator};
}

// The tangential part moves a point by at most half of this times the radius's square, and adds at most this times the
// radius to any slope.
static double tangential_bound(const tess_lens_terms *terms) {
    return 6.0 * length_of(terms->tangential[0], terms->tangential[1]);
}

double tess_lens_angle(const tess_lens_terms *terms, double radius) {
    return terms->is_fisheye ? radius : atan(radius);
}

double tess_lens_radius(const tess_lens_terms *terms, double angle) {
    return terms->is_fisheye ? angle : tan(angle);
}

bool tess_lens_distort(const tess_lens_terms *terms, double limit, const double direction[3], double point[2]) {
    const double across = length_of(direction[0], direction[1]);
    double radius = INFINITY;
    if (direction[2] > 0.0) {
        radius = terms->is_fisheye ? atan2(across, direction[2]) : across / direction[2];
    }
    const bool is_within = radius <= limit;
    radius = fmin(radius, limit);
    const double x = across > 0.0 ? direction[0] / across * radius : radius;
    const double y = across > 0.0 ? direction[1] / across * radius : 0.0;
    const double *q = terms->tangential;
    const double scale = radial_at(terms, radius).factor + 2.0 * (q[0] * x + q[1] * y);
    point[0] = x * scale + q[0] * radius * radius;
    point[1] = y * scale + q[1] * radius * radius;
    return is_within;
}

// The last step above shows which way the source of a point lies, once its radius is known. So the inverse has one
// unknown, which a bracket can hold where Newton's method in the plane would run off.
typedef struct guess {
    double heading[2];
    double excess, slope; // By how much the radius overshoots the point, and the derivative of that.
} guess;

static guess try_radius(const tess_lens_terms *terms, const double point[2], double radius) {
    const double *q = terms->tangential;
    const double x = point[0] - q[0] * radius * radius;
    const double y = point[1] - q[1] * radius * radius;
    const double distance = fmax(length_of(x, y), 1e-300);
    const double lean = (q[0] * x + q[1] * y) / distance * radius;
    const radial at = radial_at(terms, radius);
    return (guess){{x / distance, y / distance}, radius * (at.factor + 2.0 * lean) - distance, at.slope + 6.0 * lean};
}

// On a curve like an S, Newton's steps can swing to and fro for ever. So the bracket is halved unless they shrink.
static double solve_radius(const tess_lens_terms *terms, const double point[2], double limit) {
    double low = 0.0;
    double high = limit;
    double radius = fmin(length_of(point[0], point[1]), limit / 2.0);
    double last_step = limit;
    double earlier_step = limit;
    for (int iteration = 0; iteration < MOST_ITERATIONS && last_step > 1e-12 * radius; iteration++) {
        const guess tried = try_radius(terms, point, radius);
        *(tried.excess > 0.0 ? &high : &low) = radius;
        double next = radius - tried.excess / tried.slope;
        next = next >= low && next <= high && fabs(next - radius) <= earlier_step / 2.0 ? next : (low + high) / 2.0;
        earlier_step = last_step;
        last_step = fabs(next - radius);
        radius = next;
    }
    return radius;
}

bool tess_lens_undistort(const tess_lens_terms *terms, double limit, const double point[2], double ray[2]) {
    const bool is_within = try_radius(terms, point, limit).excess >= 0.0;
    const double radius = is_within ? solve_radius(terms, point, limit) : limit;
    const guess found = try_radius(terms, point, radius);
    const double tangent = terms->is_fisheye ? tan(radius) : radius;
    ray[0] = found.heading[0] * tangent;
    ray[1] = found.heading[1] * tangent;
    return is_within;
}

// The Jacobian is symmetric, so the lens is one to one on any disc where that is positive definite.
static bool is_unfolded(const tess_lens_terms *terms, double tangential, double radius) {
    const radial at = radial_at(terms, radius);
    const double least = tangential * radius + LEAST_SLOPE;
    const double *d = terms->denominator;
    const double s = radius * radius;
    const double summed = 1.0 + s * (fabs(d[0]) + s * (fabs(d[1]) + s * fabs(d[2])));
    return at.denominator > LEAST_DENOMINATOR * summed && at.slope > least && at.factor > least;
}

static double find_limit(const tess_lens_terms *terms) {
    const double widest = tess_lens_radius(terms, WIDEST_ANGLE);
    const double tangential = tangential_bound(terms);
    double low = 0.0;
    double high = FIRST_RADIUS;
    while (is_unfolded(terms, tangential, high)) {
        if (high == widest) {
            return widest;
        }
        low = high;
        high = high * RADIUS_RATIO < widest ? high * RADIUS_RATIO : widest;
    }
    for (int halving = 0; halving < HALVINGS || low == 0.0; halving++) {
        const double middle = (low + high) / 2.0;
        *(is_unfolded(terms, tangential, middle) ? &low : &high) = middle;
    }
    return low;
}

// Tangential terms hold a point back the most when they point straight at it.
static double find_reach(const tess_lens_terms *terms, double limit, const double corner[2]) {
    tess_lens_terms worst = *terms;
    worst.tangential[0] = -tangential_bound(terms) / 6.0;
    worst.tangential[1] = 0.0;
    const double point[2] = {length_of(corner[0], corner[1]) * REACH_SLACK, 0.0};
    return try_radius(&worst, point, limit).excess >= 0.0 ? solve_radius(&worst, point, limit) : limit;
}

typedef struct sweep {
    double speed, bend;
} sweep;

// One circle about the axis, as a measure of rays has it.
typedef struct circle {
    double girth, girth_slope; // Its length for a radian about the axis, and how that changes outwards.
    double rate, acceleration; // How its source's radius changes outwards.
} circle;

static double greater(double a, double b) {
    return a > b ? a : b;
}

// In polar coordinates, a ray that crosses the circle at a slant has a share of each of the three bends.
static sweep include_circle(sweep most, circle on, double radius, radial at, double tangential) {
    const double outwards = at.slope * on.rate;
    const double around = at.factor * radius / on.girth;
    const double outward_bend = at.curvature * on.rate * on.rate + at.slope * on.acceleration;
    const double passing_bend = (outwards * on.girth_slope - around) / on.girth;
    const double slanting_bend = (outwards - around * on.girth_slope) / on.girth;
    const double bend = greater(fabs(outward_bend), fabs(passing_bend)) + fabs(slanting_bend) +
                        tangential * (on.rate * on.rate + radius * on.acceleration);
    return (sweep){greater(most.speed, greater(outwards, around) + tangential * radius * on.rate),
                   greater(most.bend, bend)};
}

// Over the circles so far.
typedef struct extremes {
    double bounds[2];
    double image_radius; // The last one's, without the tangential terms.
    sweep on_plane, on_sphere;
    double magnification, over_cosine;
} extremes;

static void measure_circle(const tess_lens_terms *terms, const double corner[2], double angle, extremes *most) {
    const double sine = sin(angle);
    const double cosine = cos(angle);
    const double radius = terms->is_fisheye ? angle : sine / cosine;
    const radial at = radial_at(terms, radius);
    const double tangential = tangential_bound(terms);

    // Of the ring between the last circle and this, the picture may cut off the sides.
    for (size_t axis = 0; axis < 2; axis++) {
        const double side = corner[axis] + tangential * radius * radius / 2.0;
        const double share = side < most->image_radius ? side / most->image_radius : 1.0;
        most->bounds[axis] = greater(most->bounds[axis], sine / cosine * share);
    }
    most->image_radius = at.factor * radius;

    const double rate = terms->is_fisheye ? 1.0 : 1.0 + radius * radius;
    const circle on_sphere = {sine, cosine, rate, terms->is_fisheye ? 0.0 : 2.0 * radius * rate};
    most->on_sphere = include_circle(most->on_sphere, on_sphere, radius, at, tangential);
    most->on_plane = include_circle(most->on_plane, (circle){radius, 1.0, 1.0, 0.0}, radius, at, tangential);

    const double magnification =
        greater(at.slope * rate * cosine, most->image_radius / sine) * cosine + tangential * radius;
    most->magnification = greater(most->magnification, magnification);
    most->over_cosine = greater(most->over_cosine, magnification / cosine);
}

static void measure_bounds(const tess_lens_terms *terms, const double corner[2], tess_lens_fit *fit) {
    const double widest = tess_lens_angle(terms, fit->reach);
    extremes most = {.on_plane.speed = 1.0, .on_sphere.speed = 1.0, .magnification = 1.0, .over_cosine = 1.0};
    for (int index = 1; index <= CIRCLES; index++) {
        measure_circle(terms, corner, widest * index / CIRCLES, &most);
    }
    fit->bounds = (tess_vec2){(float)(most.bounds[0] * REACH_SLACK), (float)(most.bounds[1] * REACH_SLACK)};
    fit->magnification = (float)most.magnification;
    fit->cosine = (float)(most.magnification / most.over_cosine);

    const double cosine = cos(widest * TYPICAL_SHARE);
    const double stretch = 1.0 / (cosine * cosine);
    fit->is_spherical = terms->is_fisheye || most.on_sphere.bend < most.on_plane.bend * stretch * stretch;
    const sweep chosen = fit->is_spherical ? most.on_sphere : most.on_plane;
    fit->rim = fit->is_spherical ? (tess_vec2){(float)sin(widest), (float)cos(widest)} : (tess_vec2){fit->reach, 1.0f};
    fit->speed = (float)(chosen.speed * BOUND_SLACK);
    fit->bend = (float)(chosen.bend * BOUND_SLACK);
}

tess_lens_fit tess_lens_fit_picture(const tess_lens *lens, tess_vec2 half_size, tess_vec2 shift) {
    const tess_lens_terms terms = tess_lens_terms_of(lens);
    const double corner[2] = {half_size.x * (1.0 + fabsf(shift.x)), half_size.y * (1.0 + fabsf(shift.y))};
    tess_lens_fit fit = {.half_size = half_size, .shift = shift, .limit = (float)find_limit(&terms)};
    fit.reach = (float)find_reach(&terms, fit.limit, corner);
    measure_bounds(&terms, corner, &fit);
    return fit;
}

tess_lens_record tess_lens_describe(const tess_lens *lens, const tess_lens_fit *fit) {
    if (fit->limit == 0.0f) {
        return (tess_lens_record){0};
    }
    const tess_lens_terms terms = tess_lens_terms_of(lens);
    const double *n = terms.numerator;
    const double *d = terms.denominator;
    return (tess_lens_record){
        .numerator = {(float)n[0], (float)n[1], (float)n[2], (float)n[3]},
        .denominator = {(float)d[0], (float)d[1], (float)d[2]},
        .flags = TESS_LENS_IS_PRESENT | (terms.is_fisheye ? TESS_LENS_IS_FISHEYE : 0) |
                 (fit->is_spherical ? TESS_LENS_IS_SPHERICAL : 0),
        .tangential = {(float)terms.tangential[0], (float)terms.tangential[1]},
        .bounds = fit->bounds,
        .scale = {1.0f / fit->half_size.x, 1.0f / fit->half_size.y},
        .shift = fit->shift,
        .limit = fit->limit,
        .reach = fit->reach,
        .speed = fit->speed,
        .bend = fit->bend,
        .rim = fit->rim,
    };
}
