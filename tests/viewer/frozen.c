// A frame that is culled for one camera and drawn from another.
#include "render/fixture.h"

static const tess_camera FRONT = {.eye = {0.0f, 0.0f, 7.0f}};
static const tess_camera BEHIND = {.eye = {6.0f, 2.0f, -24.0f}, .target = {4.0f, 0.0f, 0.0f}, .fov_degrees = 45.0f};

static const tess_vec3 IN_VIEW = {-2.2f, 0.0f, 0.0f};
static const tess_vec3 HIDDEN = {1.5f, 0.0f, -4.0f};
static const tess_vec3 OUTSIDE = {10.0f, 0.0f, 0.0f};

// The wall's triangles are large, so the rasterisers queue them anew.
static stage open_yard(tess_renderer *renderer, tess_raster raster) {
    stage set = open_stage(renderer, 161, 121, NULL);
    const tess_mesh ball = add_sphere(&set, 24);
    add_instance(&set, ball, tess_mat4_translation(IN_VIEW));
    add_instance(&set, ball, tess_mat4_translation(HIDDEN));
    add_instance(&set, ball, tess_mat4_translation(OUTSIDE));
    add_instance(&set, add_square(&set), placed((tess_vec3){1.5f, 0.0f, 0.0f}, (tess_vec3){2.0f, 2.0f, 1.0f}));
    set.frame.camera = FRONT;
    set.frame.raster = raster;
    return set;
}

static void the_culling_camera_sees_the_ordinary_picture(void **state) {
    const tess_raster paths[] = {TESS_RASTER_COMPUTE, TESS_RASTER_HARDWARE};
    for (size_t index = 0; index < TESS_COUNT(paths); index++) {
        stage set = open_yard(*state, paths[index]);
        picture ordinary = draw_settled(&set);
        set.frame.has_culling_camera = true;
        set.frame.culling_camera = FRONT;
        renew_view(&set, 0);
        picture frozen = draw_settled(&set);
        assert_int_equal(frozen.stats.drawn_triangles, ordinary.stats.drawn_triangles);
        assert_same_picture(ordinary, frozen);
        close_stage(&set);
    }
}

static void another_camera_sees_what_the_first_kept(void **state) {
    stage set = open_yard(*state, TESS_RASTER_COMPUTE);
    picture front = draw_settled(&set);
    set.frame.camera = BEHIND;
    picture whole = draw_settled(&set);
    set.frame.has_culling_camera = true;
    set.frame.culling_camera = FRONT;
    picture frozen = draw_settled(&set);
    assert_int_equal(frozen.stats.drawn_triangles, front.stats.drawn_triangles);
    assert_int_equal(frozen.stats.culled_instances.frustum, 1);
    assert_int_equal(frozen.stats.culled_instances.occlusion, 1);
    assert_memory_equal(&frozen.stats.culled_clusters, &front.stats.culled_clusters, sizeof(tess_cull_counts));
    assert_int_equal(whole.ids[pixel_of(&set, HIDDEN)], 2);
    assert_int_equal(whole.ids[pixel_of(&set, OUTSIDE)], 3);
    assert_int_equal(frozen.ids[pixel_of(&set, HIDDEN)], 0);
    assert_int_equal(frozen.ids[pixel_of(&set, OUTSIDE)], 0);

    set.frame.culls = TESS_CULL_OCCLUSION | TESS_CULL_FRUSTUM;
    picture with_backs = draw_settled(&set);
    assert_int_equal(with_backs.ids[pixel_of(&set, IN_VIEW)], 1);

    set.frame.culling_camera = (tess_camera){0};
    assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "culling_camera");
    set.frame.culls = TESS_CULL_ALL;
    set.frame.has_culling_camera = false;
    assert_same_picture(whole, draw_settled(&set));
    release_picture(&front);
    release_picture(&frozen);
    release_picture(&with_backs);
    close_stage(&set);
}

static void a_window_without_handles_is_refused(void **state) {
    tess_window *window = NULL;
    assert_fails(tess_window_create(*state, &(tess_window_desc){.system = (tess_window_system)9}, &window, &test_error),
                 TESS_ERROR_UNSUPPORTED, "system");
    assert_int_not_equal(tess_window_create(*state, &(tess_window_desc){0}, &window, &test_error), TESS_OK);
    assert_null(window);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_culling_camera_sees_the_ordinary_picture),
        cmocka_unit_test(another_camera_sees_what_the_first_kept),
        cmocka_unit_test(a_window_without_handles_is_refused),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
