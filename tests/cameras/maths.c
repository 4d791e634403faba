// Poses, intrinsics and lenses on the host.
#include "camera/projection.h"
#include "lenses.h"
#include "render/fixture.h"

#define RANDOM_LENSES 300

static const tess_box anywhere = {{-1, -1, -1}, {1, 1, 1}};

// From -1 to 1.
static double draw(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 8) / 8388608.0 - 1.0;
}

// It stands at the origin, with the scene's axes as OpenCV's.
static tess_camera camera_of(const calibration *given) {
    tess_camera camera = {.intrinsics = given->intrinsics, .lens = given->lens};
    assert_ok(tess_camera_set_pose(&camera, tess_mat4_identity(), TESS_AXES_OPENCV, &test_error));
    return camera;
}

static tess_status project(const tess_camera *camera, float aspect, tess_projection *projection) {
    return tess_projection_from_camera(camera, aspect, anywhere, projection, &test_error);
}

static tess_view_camera describe(const tess_camera *camera, uint32_t width, uint32_t height) {
    tess_projection projection;
    assert_ok(project(camera, (float)width / (float)height, &projection));
    return tess_projection_describe(&projection, &projection, (tess_uvec2){width, height});
}

static void points_show_where_opencv_puts_them(void **state) {
    (void)state;
    // By projectPoints of OpenCV 4.13, whose pixels' centres are whole numbers.
    static const struct {
        calibration_index index;
        tess_vec3 point;
        tess_vec2 pixel;
    } cases[] = {
        {BARREL, {0.1f, -0.2f, 1.5f}, {397.5992f, 187.7889f}},
        {BARREL, {-1.1f, 0.7f, 2.0f}, {141.9438f, 391.3447f}},
        {MOUSTACHE, {-1.1f, 0.7f, 2.0f}, {28.3894f, 438.8717f}},
        {MOUSTACHE, {2.4f, 1.9f, 4.5f}, {603.6171f, 478.8071f}},
        {RATIONAL, {-1.1f, 0.7f, 2.0f}, {293.894f, 585.3154f}},
        {RATIONAL, {2.4f, 1.9f, 4.5f}, {970.5726f, 630.744f}},
        {FISHEYE, {-3.1f, 0.7f, 2.0f}, {66.5098f, 299.4428f}},
        {FISHEYE, {2.4f, 1.9f, 0.25f}, {476.5399f, 432.332f}},
    };
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        const tess_camera camera = camera_of(&calibrations[cases[i].index]);
        const tess_view_camera seen = describe(&camera, camera.intrinsics.width, camera.intrinsics.height);
        const tess_vec2 pixel = {cases[i].pixel.x + 0.5f, cases[i].pixel.y + 0.5f};
        const tess_vec2 uv = tess_screen_uv(&seen, cases[i].point);
        assert_float_equal(uv.x * seen.size.x, pixel.x, 5e-4);
        assert_float_equal(uv.y * seen.size.y, pixel.y, 5e-4);

        tess_vec3 origin, direction;
        assert_true(tess_pixel_ray(&seen, pixel, &origin, &direction));
        assert_true(tess_vec3_distance(tess_vec3_add_scaled(origin, direction, cases[i].point.z), cases[i].point) <
                    5e-5f);
        const tess_vec4 clip = tess_project(&seen, cases[i].point);
        assert_true(tess_vec3_distance(tess_position_at(&seen, pixel, clip.z / clip.w), cases[i].point) < 5e-5f);
    }
}

static void another_size_scales_and_another_shape_sees_more(void **state) {
    (void)state;
    const tess_camera camera = camera_of(&calibrations[OFF_CENTRE]);
    const tess_vec3 point = {1.0f, -0.5f, 2.0f};
    const tess_vec2 own = {140.0f + 380.0f * 0.5f, 350.0f - 520.0f * 0.25f};
    static const uint32_t cases[][4] = {{320, 240, 0, 0}, {400, 240, 40, 0}, {320, 300, 0, 30}};
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        const tess_view_camera seen = describe(&camera, cases[i][0], cases[i][1]);
        const tess_vec2 uv = tess_screen_uv(&seen, point);
        assert_float_equal(uv.x * seen.size.x, own.x / 2 + (float)cases[i][2], 1e-3);
        assert_float_equal(uv.y * seen.size.y, own.y / 2 + (float)cases[i][3], 1e-3);
    }
}

static void a_lens_ends_where_it_folds(void **state) {
    (void)state;
    // r - 0.3 r^3 turns back at a radius of 1.054, which shows at 0.7027.
    tess_camera camera = camera_of(&calibrations[FOLDING]);
    camera.lens = (tess_lens){TESS_LENS_OPENCV, {-0.3f}};
    const tess_view_camera seen = describe(&camera, 640, 480);
    assert_float_equal(tanf(seen.lens_limit), 1.054, 1e-3);
    tess_vec3 origin, direction;
    assert_true(tess_pixel_ray(&seen, (tess_vec2){320.0f + 281.0f, 240.0f}, &origin, &direction));
    assert_false(tess_pixel_ray(&seen, (tess_vec2){320.0f + 281.2f, 240.0f}, &origin, &direction));
    assert_true(tess_screen_uv(&seen, TESS_VEC3(1.8f, 0.0f, 1.0f)).x > 100.0f);
}

static tess_camera random_camera(uint32_t number, uint32_t *seed) {
    if (number < OFF_CENTRE) {
        return camera_of(&calibrations[number]);
    }
    const float focal_length = 300.0f * exp2f(2.0f * (float)draw(seed));
    calibration made = {.intrinsics = {focal_length, focal_length * (1.0f + 0.2f * (float)draw(seed)),
                                       320.0f + 200.0f * (float)draw(seed), 240.0f + 200.0f * (float)draw(seed), 640,
                                       480},
                        .lens.model = number % 3 == 0 ? TESS_LENS_FISHEYE : TESS_LENS_OPENCV};
    static const size_t counts[] = {4, 5, 8};
    for (size_t i = 0; i < counts[number % 3]; i++) {
        const bool is_small = made.lens.model == TESS_LENS_FISHEYE || i == 2 || i == 3;
        made.lens.coefficients[i] = (float)(draw(seed) * fabs(draw(seed))) * (is_small ? 0.05f : 0.6f);
    }
    return camera_of(&made);
}

// Moves `length` along a straight edge, as the fit measures that. Returns false if it ends beyond the reach.
static bool show(const tess_projection *projection, tess_vec3 from, tess_vec3 towards, double length, double point[2]) {
    const tess_lens_terms terms = tess_lens_terms_of(&projection->source.lens);
    const double kept = projection->lens.is_spherical ? cos(length) : 1.0;
    const double added = projection->lens.is_spherical ? sin(length) : length;
    const double direction[3] = {from.x * kept + towards.x * added, from.y * kept + towards.y * added,
                                 from.z * kept + towards.z * added};
    return tess_lens_distort(&terms, projection->lens.reach, direction, point);
}

static void expect_sweep_within_bounds(const tess_projection *projection, tess_vec3 ray, uint32_t *seed) {
    const tess_lens_fit *fit = &projection->lens;
    const tess_vec3 from = fit->is_spherical ? tess_vec3_normalise(ray) : ray;
    const tess_vec3 any = {(float)draw(seed), (float)draw(seed), (float)draw(seed)};
    const tess_vec3 towards = tess_vec3_normalise(tess_vec3_cross(fit->is_spherical ? from : TESS_VEC3(0, 0, 1), any));
    const double length = 0.02 + 0.3 * fabs(draw(seed));
    double start[2], middle[2], end[2];
    if (show(projection, from, towards, 0.0, start) && show(projection, from, towards, length, end)) {
        assert_true(show(projection, from, towards, length / 2, middle));
        assert_true(hypot(end[0] - start[0], end[1] - start[1]) <= fit->speed * length);
        assert_true(hypot(middle[0] - (start[0] + end[0]) / 2, middle[1] - (start[1] + end[1]) / 2) <=
                    fit->bend * length * length / 8 + 1e-7);
    }
}

static void every_ray_comes_back_and_keeps_within_the_bounds(void **state) {
    (void)state;
    uint32_t seed = 1;
    uint32_t rays = 0;
    for (uint32_t number = 0; number < RANDOM_LENSES; number++) {
        const tess_camera camera = random_camera(number, &seed);
        tess_projection projection;
        assert_ok(project(&camera, (float)camera.intrinsics.width / (float)camera.intrinsics.height, &projection));
        const tess_lens_fit *fit = &projection.lens;
        const tess_lens_terms terms = tess_lens_terms_of(&camera.lens);
        for (int place = 0; place < 21 * 21; place++) {
            const int row = place / 21;
            const double point[2] = {(place % 21 / 10.0 - 1.0 - fit->shift.x) * fit->half_size.x,
                                     (row / 10.0 - 1.0 - fit->shift.y) * fit->half_size.y};
            double ray[3] = {0.0, 0.0, 1.0};
            if (!tess_lens_undistort(&terms, fit->limit, point, ray)) {
                continue;
            }
            rays++;
            double back[2];
            assert_true(tess_lens_distort(&terms, fit->reach, ray, back));
            assert_true(hypot(back[0] - point[0], back[1] - point[1]) < 1e-9);
            assert_true(fabs(ray[0]) <= projection.half_width && fabs(ray[1]) <= projection.half_height);
            expect_sweep_within_bounds(&projection, TESS_VEC3((float)ray[0], (float)ray[1], 1.0f), &seed);
        }
    }
    assert_true(rays > RANDOM_LENSES * 200);
}

static void framing_keeps_a_box_in_the_picture(void **state) {
    (void)state;
    for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
        const tess_intrinsics given = calibrations[index].intrinsics;
        const tess_camera camera =
            tess_camera_frame((tess_camera){.intrinsics = given, .lens = calibrations[index].lens}, anywhere,
                              (float)given.width / (float)given.height);
        const tess_view_camera seen = describe(&camera, given.width, given.height);
        float nearest_side = 1.0f;
        for (uint32_t corner = 0; corner < 8; corner++) {
            const tess_vec2 uv = tess_screen_uv(&seen, tess_box_corner(anywhere, corner));
            nearest_side = fminf(nearest_side, fminf(fminf(uv.x, 1.0f - uv.x), fminf(uv.y, 1.0f - uv.y)));
        }
        assert_true(nearest_side > 0.0f && nearest_side < 0.25f);
    }
}

static void a_pose_keeps_its_direction_far_from_the_origin(void **state) {
    (void)state;
    const tess_mat4 pose = tess_mat4_multiply(tess_mat4_translation(TESS_VEC3(5000.3f, 2.0f, -7000.7f)),
                                              tess_mat4_rotation(tess_vec3_normalise(TESS_VEC3(1, 2, 3)), 1.1f));
    for (tess_camera_axes axes = TESS_AXES_OPENGL; axes <= TESS_AXES_OPENCV; axes++) {
        tess_camera camera = {0};
        assert_ok(tess_camera_set_pose(&camera, pose, axes, &test_error));
        const tess_mat4 back = tess_camera_pose(&camera, axes);
        for (size_t index = 0; index < 16; index++) {
            assert_true(fabsf(back.m[index] - pose.m[index]) < 3e-7f);
        }
        const tess_view_camera seen = describe(&camera, 64, 48);
        assert_true(fabsf(seen.forward.x - (axes == TESS_AXES_OPENCV ? pose.m[8] : -pose.m[8])) < 3e-7f);
        assert_true(seen.near_plane <= 1e-4f);
    }
}

static void a_calibration_that_will_not_do_is_refused(void **state) {
    (void)state;
    static const struct {
        tess_camera camera;
        const char *words;
    } cases[] = {
        {{.intrinsics = {500, 500, 320, 240, 0, 0}}, "intrinsics.width"},
        {{.intrinsics = {.width = 640, .height = 480}}, "intrinsics.fx"},
        {{.intrinsics = {500, 500, NAN, 240, 640, 480}}, "intrinsics.cx"},
        {{.lens.coefficients = {0.1f}}, "its lens.model has only 0"},
        {{.lens = {TESS_LENS_FISHEYE, {0, 0, 0, 0, 1}}}, "its lens.model has only 4"},
        {{.lens = {TESS_LENS_OPENCV, {NAN}}}, "lens.coefficients"},
        {{.lens.model = (tess_lens_model)3}, "lens.model"},
        {{.lens.model = TESS_LENS_FISHEYE, .ortho_height = 1}, "orthographic"},
    };
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        tess_camera camera = cases[i].camera;
        camera.eye.z = 1.0f;
        tess_projection projection;
        assert_fails(project(&camera, 1.0f, &projection), TESS_ERROR_INVALID_ARGUMENT, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_show_where_opencv_puts_them),
        cmocka_unit_test(another_size_scales_and_another_shape_sees_more),
        cmocka_unit_test(a_lens_ends_where_it_folds),
        cmocka_unit_test(every_ray_comes_back_and_keeps_within_the_bounds),
        cmocka_unit_test(framing_keeps_a_box_in_the_picture),
        cmocka_unit_test(a_pose_keeps_its_direction_far_from_the_origin),
        cmocka_unit_test(a_calibration_that_will_not_do_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
