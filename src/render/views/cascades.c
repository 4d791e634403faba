#include "render/views/cascades.h"

#include "base/maths.h"

// Each cascade reaches at most this many times as far as the one before.
#define LARGEST_RATIO 3.3f

// Room around a sphere for the band in which a map gives way to the next, and for the filter.
#define MARGIN 1.12f

// A map follows the view in steps of about this share of its sphere's radius, and is wider by half a step. So a still
// scene's maps are drawn again only now and then, while each frame's still depend on its camera alone.
#define STEP 0.125f

// That of 60 degrees from the axis.
#define WIDE_SPREAD 3.0f

typedef struct sphere {
    tess_vec3 centre;
    float radius;
} sphere;

static float round_up_in_steps(float value, float steps_per_octave) {
    return exp2f(ceilf(log2f(value) * steps_per_octave) / steps_per_octave);
}

// The square of the way from the view axis to the picture's farthest corner.
static float spread_of(const tess_projection *view) {
    const tess_vec2 extent = tess_projection_extent(view);
    return extent.x * extent.x + extent.y * extent.y;
}

// A slab across a wide lens's frustum would be vast, so there distances count from the eye and not along the axis.
static bool slices_in_shells(const tess_projection *view) {
    return tess_projection_has_lens(view) && spread_of(view) > WIDE_SPREAD;
}

// The smallest around the part of the view between two distances.
static sphere slice_sphere(const tess_projection *view, float near, float far) {
    const float spread = spread_of(view);
    if (slices_in_shells(view)) {
        const float ahead = far / sqrtf(1 + spread);
        return (sphere){tess_vec3_add_scaled(view->eye, view->forward, ahead), ahead * sqrtf(spread)};
    }
    const float middle = view->orthographic ? (near + far) / 2 : fminf((near + far) / 2 * (1 + spread), far);
    const float radius = sqrtf((far - middle) * (far - middle) + spread * (view->orthographic ? 1 : far * far));
    return (sphere){tess_vec3_add(view->eye, tess_vec3_scale(view->forward, middle)), radius};
}

// The nearest point of a grid along the cascade's axes. Every point near it gives the same bits.
static tess_vec3 snapped(tess_vec3 point, const tess_projection *cascade, double spacing) {
    const tess_vec3 axes[] = {cascade->right, cascade->up, cascade->forward};
    double sum[3] = {0};
    for (const tess_vec3 *axis = axes; axis < axes + 3; axis++) {
        const double distance = (double)point.x * axis->x + (double)point.y * axis->y + (double)point.z * axis->z;
        const double whole = round(distance / spacing) * spacing;
        sum[0] += whole * axis->x;
        sum[1] += whole * axis->y;
        sum[2] += whole * axis->z;
    }
    return TESS_VEC3((float)sum[0], (float)sum[1], (float)sum[2]);
}

static tess_projection look_from_sun(sphere region, float step, tess_box bounds, tess_vec3 to_sun, tess_up_axis up,
                                     uint32_t map_size) {
    const bool is_overhead = fabsf(tess_to_upright(up, to_sun).y) >= 0.99f;
    const tess_vec3 pole = tess_from_upright(up, is_overhead ? TESS_VEC3(0, 0, 1) : TESS_UP);
    tess_projection cascade = {.orthographic = true, .forward = tess_vec3_scale(to_sun, -1.0f)};
    cascade.right = tess_vec3_normalise(tess_vec3_cross(cascade.forward, pole));
    cascade.up = tess_vec3_cross(cascade.right, cascade.forward);
    cascade.half_width = cascade.half_height = region.radius * (MARGIN + step / 2);
    const double texel = 2.0 * cascade.half_width / map_size;
    cascade.eye = snapped(region.centre, &cascade, texel * fmax(floor(step * region.radius / texel), 1.0));
    // The near plane lies behind the eye, past all that could cast a shadow, in view or not.
    const float slack = cascade.half_width - region.radius;
    cascade.near_plane = fminf(tess_projection_distances(&cascade, bounds).x, -region.radius) - slack;
    cascade.far_plane = cascade.half_width;
    return cascade;
}

uint32_t tess_fit_cascades(const tess_projection *view, tess_box bounds, tess_vec3 to_sun,
                           const tess_shadow_options *options, tess_projection *cascades) {
    const sphere scene = {tess_box_centre(bounds), tess_vec3_distance(bounds.max, bounds.min) / 2};
    if (scene.radius == 0.0f) {
        return 0;
    }
    // From the scene's sphere rather than its box, so that turning the camera changes nothing.
    const float to_scene = tess_vec3_distance(scene.centre, view->eye);
    float far = round_up_in_steps(to_scene + scene.radius, 4);
    far = options->distance > 0.0f ? fminf(far, options->distance) : far;
    const float corner_cosine = 1 / sqrtf(spread_of(view) + 1);
    const bool in_shells = slices_in_shells(view);
    far = view->far_clip > 0.0f ? fminf(far, view->far_clip / (in_shells ? corner_cosine : 1)) : far;
    const tess_vec3 closest = tess_vec3_min(tess_vec3_max(view->eye, bounds.min), bounds.max);
    const float gap = tess_vec3_distance(closest, view->eye) * (in_shells ? 1 : corner_cosine);
    const float near =
        view->orthographic || gap < far * 1e-4f ? 0.0f : fminf(1 / round_up_in_steps(1 / gap, 2), far / 2);

    const float count = (float)options->cascades;
    const float ratio = near > 0.0f ? fminf(powf(far / near, 1 / count), LARGEST_RATIO) : LARGEST_RATIO;
    float start = near;
    for (uint32_t index = 0; index < options->cascades; index++) {
        const float end =
            view->orthographic ? far * (float)(index + 1) / count : far * powf(ratio, (float)index + 1 - count);
        const sphere slice = slice_sphere(view, start, end);
        // A map that is hardly finer than one of the whole scene is not worth drawing.
        const bool takes_all = slice.radius * 1.3f >= scene.radius;
        cascades[index] = look_from_sun(takes_all ? scene : slice, takes_all ? 0.0f : STEP, bounds, to_sun,
                                        view->up_axis, options->map_size);
        if (takes_all) {
            return index + 1;
        }
        start = end;
    }
    return options->cascades;
}
