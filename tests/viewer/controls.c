// The camera controller, with no window.
#include "base/maths.h"

#include <tessera/controls.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// It sees 20 units from bottom to top at its target.
static const tess_camera FRONT = {.eye = {0.0f, 0.0f, 10.0f}, .fov_degrees = 90.0f};

static tess_camera after(tess_camera camera, tess_gestures gestures) {
    tess_controls controls = tess_controls_make(camera);
    assert_true(tess_controls_update(&controls, &gestures));
    return controls.camera;
}

static void assert_at(tess_vec3 point, tess_vec3 expected) {
    assert_true(tess_vec3_length(tess_vec3_subtract(point, expected)) < 1e-3f);
}

static void the_scene_follows_a_drag(void **state) {
    (void)state;
    const tess_camera orbited = after(FRONT, (tess_gestures){.orbit = {0.1f, 0.1f}});
    assert_true(orbited.eye.x < 0.0f && orbited.eye.y > 0.0f);
    assert_float_equal(tess_vec3_length(orbited.eye), 10.0f, 1e-3f);
    const tess_camera panned = after(FRONT, (tess_gestures){.pan = {0.25f, 0.5f}});
    assert_at(panned.target, (tess_vec3){-5.0f, 10.0f, 0.0f});
    assert_at(panned.eye, (tess_vec3){-5.0f, 10.0f, 10.0f});
    const tess_camera turned = after(FRONT, (tess_gestures){.look = {0.1f, 0.1f}});
    assert_at(turned.eye, FRONT.eye);
    assert_true(turned.target.x > 0.0f && turned.target.y < 0.0f);
}

static void zoom_halves_and_never_reaches_the_target(void **state) {
    (void)state;
    const tess_gestures halve = {.zoom = TESS_ZOOM_NOTCHES_TO_HALVE};
    assert_at(after(FRONT, halve).eye, (tess_vec3){0.0f, 0.0f, 5.0f});
    assert_true(after(FRONT, (tess_gestures){.zoom = 1e4f}).eye.z > 0.0f);
    const tess_camera flat = after((tess_camera){.eye = FRONT.eye, .ortho_height = 8.0f}, halve);
    assert_at(flat.eye, FRONT.eye);
    assert_float_equal(flat.ortho_height, 4.0f, 1e-4f);
}

static void flight_and_glides_do_not_depend_on_the_frame_rate(void **state) {
    (void)state;
    for (int glides = 0; glides < 2; glides++) {
        tess_controls slow = tess_controls_make(FRONT);
        if (glides) {
            tess_controls_focus(&slow, (tess_vec3){4.0f, 0.0f, 0.0f});
        }
        tess_controls quick = slow;
        const tess_vec3 keys = {glides ? 0.0f : 1.0f, 0.0f, 0.0f};
        tess_controls_update(&slow, &(tess_gestures){.fly = keys, .seconds = 0.2f});
        for (int frame = 0; frame < 20; frame++) {
            tess_controls_update(&quick, &(tess_gestures){.fly = keys, .seconds = 0.01f});
        }
        assert_true(slow.camera.target.x > 0.5f && slow.camera.target.x < 4.0f);
        assert_at(quick.camera.target, slow.camera.target);
    }
}

static void framing_arrives_and_a_gesture_ends_it(void **state) {
    (void)state;
    const tess_box box = {{20.0f, 0.0f, 0.0f}, {22.0f, 2.0f, 2.0f}};
    const tess_gestures wait = {.seconds = TESS_GLIDE_SECONDS};
    tess_controls controls = tess_controls_make(FRONT);
    tess_controls_frame(&controls, box, 2.0f);
    tess_controls interrupted = controls;
    assert_true(tess_controls_update(&controls, &wait));
    assert_at(controls.camera.eye, tess_camera_frame(FRONT, box, 2.0f).eye);
    assert_false(tess_controls_update(&controls, &wait));

    assert_true(tess_controls_update(&interrupted, &(tess_gestures){.zoom = 1.0f}));
    assert_false(tess_controls_update(&interrupted, &wait));
    assert_at(interrupted.camera.target, FRONT.target);

    controls = tess_controls_make((tess_camera){.eye = FRONT.eye, .ortho_height = 100.0f});
    tess_controls_frame(&controls, box, 2.0f);
    tess_controls_update(&controls, &wait);
    assert_true(controls.camera.ortho_height > 2.0f && controls.camera.ortho_height < 3.0f);
}

static void a_gesture_that_is_not_finite_is_ignored(void **state) {
    (void)state;
    tess_controls controls = tess_controls_make(FRONT);
    assert_false(tess_controls_update(&controls, &(tess_gestures){.pan = {NAN, 0.0f}}));
    assert_false(tess_controls_update(&controls, &(tess_gestures){.orbit = {INFINITY, 0.0f}}));
    assert_at(controls.camera.eye, FRONT.eye);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_follows_a_drag),
        cmocka_unit_test(zoom_halves_and_never_reaches_the_target),
        cmocka_unit_test(flight_and_glides_do_not_depend_on_the_frame_rate),
        cmocka_unit_test(framing_arrives_and_a_gesture_ends_it),
        cmocka_unit_test(a_gesture_that_is_not_finite_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
