// Anti-aliasing, motion vectors, tone curves and backgrounds.
#include "render/flat_light.h"

#define SIDE 65
#define SLANT 0.2f

// An orange half-plane below a slanted line through the picture's centre. A pixel is one unit wide.
static stage open_edge(tess_renderer *renderer, float resolution_scale) {
    stage set = open_stage(renderer, SIDE, SIDE, NULL);
    tess_view_destroy(set.view);
    const tess_view_desc desc = {.width = SIDE, .height = SIDE, .resolution_scale = resolution_scale};
    assert_ok(tess_view_create(renderer, &desc, &set.view, &test_error));
    const tess_material_desc orange = unlit(1, 0.25f, 0);
    const tess_mat4 below = placed((tess_vec3){0, -200, 0}, (tess_vec3){200, 200, 1});
    add_instance_of(&set, add_square(&set), tess_mat4_multiply(tess_mat4_rotation(TESS_VEC3(0, 0, 1), SLANT), below),
                    &orange);
    set.frame.camera.ortho_height = SIDE;
    set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    return set;
}

// How far the edge, as each column's sum of alpha places it, is from the true line, in pixels.
typedef struct edge_error {
    float offset;     // On average.
    float raggedness; // The deviation about that.
} edge_error;

static edge_error measure_edge(const picture *image, float camera_height) {
    float mean = 0;
    float mean_square = 0;
    for (size_t x = 4; x < SIDE - 4; x++) {
        float error = camera_height - SIDE / 2.0f - ((float)x + 0.5f - SIDE / 2.0f) * tanf(SLANT);
        for (size_t y = 0; y < SIDE; y++) {
            error += (float)image->colour[y * SIDE + x][3] / 255;
        }
        mean += error / (SIDE - 8);
        mean_square += error * error / (SIDE - 8);
    }
    return (edge_error){fabsf(mean), sqrtf(mean_square - mean * mean)};
}

static void stills_converge_to_clean_edges_with_straight_alpha(void **state) {
    const float scales[] = {1, 0.5f};
    for (size_t index = 0; index < TESS_COUNT(scales); index++) {
        stage set = open_edge(*state, scales[index]);
        picture smooth = draw_settled(&set);
        keep_picture(&smooth, index == 0 ? "edge" : "edge_enlarged");
        const edge_error error = measure_edge(&smooth, 0);
        assert_true(hypotf(error.offset, error.raggedness) < 0.05f);
        uint32_t partial = 0;
        for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
            partial += smooth.colour[pixel][3] > 25 && smooth.colour[pixel][3] < 230;
            if (smooth.colour[pixel][3] > 0) {
                assert_near(linear_colour(&smooth, pixel), 1, 0.25f, 0, 0.01f);
            }
        }
        // Smooth, but not blurred.
        assert_uint_in_range(partial, SIDE * 3 / 4, SIDE * 3 / 2);
        picture again = draw_once(&set);
        assert_int_equal(count_differences(&smooth, &again), 0);

        set.frame.antialiasing = TESS_ANTIALIASING_NONE;
        picture jagged = draw_once(&set);
        assert_true(measure_edge(&jagged, 0).raggedness > 0.25f);
        assert_memory_equal(smooth.ids, jagged.ids, sizeof(uint32_t[SIDE * SIDE]));
        assert_memory_equal(smooth.depth, jagged.depth, sizeof(float[SIDE * SIDE]));
        release_picture(&smooth);
        release_picture(&again);
        release_picture(&jagged);
        close_stage(&set);
    }
}

static void edges_stay_smooth_and_in_place_while_the_camera_moves(void **state) {
    stage set = open_edge(*state, 1);
    for (int frame = 0; frame < 30; frame++) {
        set.frame.camera.eye.y = set.frame.camera.target.y = 0.7f * (float)frame - 10;
        picture image = draw_once(&set);
        const edge_error error = measure_edge(&image, set.frame.camera.eye.y);
        assert_true(frame < 12 || (error.raggedness < 0.1f && error.offset < 0.2f));
        assert_false(tess_view_settled(set.view));
        release_picture(&image);
    }
    close_stage(&set);
}

static void what_has_gone_leaves_no_ghost_and_a_cut_forgets_all(void **state) {
    stage set = open_edge(*state, 1);
    picture fresh = draw_settled(&set);
    const tess_instance ball =
        add_instance(&set, add_sphere(&set, 8), placed((tess_vec3){0, 0, -5}, (tess_vec3){9, 9, 9}));
    picture with_ball = draw_settled(&set);
    move_instance(&set, ball, tess_mat4_translation(TESS_VEC3(500, 0, -5)));
    picture gone = draw_once(&set);
    const size_t above = pixel_of(&set, TESS_VEC3(0, 5, 0));
    assert_int_equal(with_ball.colour[above][3], 255);
    assert_int_equal(gone.colour[above][3], 0);
    set.frame.camera.eye.z = 6;
    set.frame.cut = true;
    picture after_cut = draw_settled(&set);
    assert_memory_equal(after_cut.colour, fresh.colour, sizeof(uint8_t[SIDE * SIDE][4]));
    release_picture(&fresh);
    release_picture(&with_ball);
    release_picture(&gone);
    release_picture(&after_cut);
    close_stage(&set);
}

static void motion_vectors_follow_parallax(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_mesh square = add_square(&set);
    add_instance(&set, square, placed((tess_vec3){0, 0, 0}, (tess_vec3){1, 1, 1}));
    add_instance(&set, square, placed((tess_vec3){0, 0, -5}, (tess_vec3){9, 9, 1}));
    set.frame.camera.fov_degrees = 90;
    set.frame.show = TESS_SHOW_MOTION;
    picture still = draw_once(&set);
    assert_memory_equal(still.colour[SIDE * SIDE / 2], "\x80\x80\x80\xff", 4);
    set.frame.camera.eye = TESS_VEC3(0.4f, 0.2f, 5);
    set.frame.camera.target = TESS_VEC3(0.4f, 0.2f, 0);
    picture moved = draw_once(&set);
    const tess_vec3 points[] = {{0, 0, 0}, {5, 0, -5}};
    for (size_t index = 0; index < 2; index++) {
        const float pixels_per_unit = SIDE / 2.0f / (5 - points[index].z);
        const uint8_t *stored = moved.colour[pixel_of(&set, points[index])];
        assert_float_equal(stored[0], 128 - 4 * 0.4f * pixels_per_unit, 1);
        assert_float_equal(stored[1], 128 + 4 * 0.2f * pixels_per_unit, 1);
    }
    release_picture(&still);
    release_picture(&moved);
    close_stage(&set);
}

static void tone_curves_rise_smoothly_towards_white(void **state) {
    stage set = open_stage(*state, 24, 1, NULL);
    const tess_mesh square = add_square(&set);
    for (int stop = 0; stop < 24; stop++) {
        // Middle grey is at 8, and each step is half a stop.
        const float grey = 0.18f * exp2f((float)(stop - 8) / 2);
        tess_material_desc material = matte(0, 0, 0);
        material.emission = TESS_VEC3(grey, grey, grey);
        add_instance_of(&set, square, placed((tess_vec3){(float)stop - 11.5f, 0, 0}, (tess_vec3){0.5f, 1, 1}),
                        &material);
    }
    set.frame.camera.ortho_height = 1;
    const float middle_greys[] = {[TESS_TONEMAP_NEUTRAL] = 0.14f,
                                  [TESS_TONEMAP_NONE] = 0.18f,
                                  [TESS_TONEMAP_ACES] = 0.213f,
                                  [TESS_TONEMAP_AGX] = 0.215f,
                                  [TESS_TONEMAP_RAW] = 0.0272f};
    for (set.frame.tonemap = TESS_TONEMAP_NEUTRAL; set.frame.tonemap <= TESS_TONEMAP_RAW; set.frame.tonemap++) {
        picture image = draw_once(&set);
        const float middle = middle_greys[set.frame.tonemap];
        assert_near(linear_colour(&image, 8), middle, middle, middle, 0.003f);
        for (size_t stop = 1; stop < 24; stop++) {
            assert_true(image.colour[stop][1] >= image.colour[stop - 1][1]);
        }
        // Only without a curve is a radiance of 1.4 already white.
        assert_int_equal(image.colour[14][1] == 255,
                         set.frame.tonemap == TESS_TONEMAP_NONE || set.frame.tonemap == TESS_TONEMAP_RAW);
        assert_true(image.colour[23][1] >= 252);
        release_picture(&image);
    }
    close_stage(&set);
}

static void a_background_colour_is_shown_as_given(void **state) {
    stage set = open_edge(*state, 1);
    set.frame.tonemap = TESS_TONEMAP_ACES;
    set.frame.background = TESS_BACKGROUND_COLOUR;
    set.frame.background_colour = TESS_VEC3(0.2f, 0.4f, 1);
    picture image = draw_settled(&set);
    assert_memory_equal(image.colour[0], "\x33\x66\xff\xff", 4);
    release_picture(&image);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stills_converge_to_clean_edges_with_straight_alpha),
        cmocka_unit_test(edges_stay_smooth_and_in_place_while_the_camera_moves),
        cmocka_unit_test(what_has_gone_leaves_no_ghost_and_a_cut_forgets_all),
        cmocka_unit_test(motion_vectors_follow_parallax),
        cmocka_unit_test(tone_curves_rise_smoothly_towards_white),
        cmocka_unit_test(a_background_colour_is_shown_as_given),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
