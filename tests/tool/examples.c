// The examples that edit a scene or bring their own WGSL draw what they say.
#include "harness.h"
#include "pictures.h"

#include <stdlib.h>
#include <string.h>

#define WIDTH 640
#define HEIGHT 360

static picture run_example(const char *name) {
    run(0, "test $(wc -l <'%s/examples/%s.c') -lt 90", PROJECT_FOLDER, name);
    run(0, "%s >example.pam", name);
    size_t size = 0;
    const char *file = read_file("example.pam", &size);
    const char *pixels = strstr(file, "ENDHDR\n") + strlen("ENDHDR\n");
    assert_int_equal(size - (size_t)(pixels - file), WIDTH * HEIGHT * 4);
    return (picture){WIDTH, HEIGHT, (const uint8_t *)pixels};
}

// Above zero for red, orange and gold, and below for blue.
static int warmth_at(picture image, uint32_t x, uint32_t y) {
    return red_at(image, x, y) - blue_at(image, x, y);
}

// How many separate runs of warm pixels a column has, from one row to before another.
static int count_bands(picture image, uint32_t x, uint32_t top, uint32_t bottom) {
    int count = 0;
    for (uint32_t y = top; y < bottom; y++) {
        count += warmth_at(image, x, y) > 30 && (y == top || warmth_at(image, x, y - 1) <= 30);
    }
    return count;
}

static void live_edits_paints_one_pebble_and_removes_another(void **state) {
    (void)state;
    const picture image = run_example("live_edits");
    assert_true(warmth_at(image, 320, 270) > 80);
    // The background is even from left to right, and a pebble is not.
    assert_true(abs(red_at(image, 320, 90) - red_at(image, 300, 90)) < 4);
    assert_true(abs(red_at(image, 320, 90) - red_at(image, 235, 95)) > 15);
}

static void own_pass_draws_rings_on_the_ground_alone(void **state) {
    (void)state;
    const picture image = run_example("own_pass");
    assert_int_equal(count_bands(image, 320, 80, 200), 0);
    assert_true(count_bands(image, 320, 215, HEIGHT) >= 3);
}

static void own_material_veins_both_spheres(void **state) {
    (void)state;
    const picture image = run_example("own_material");
    for (uint32_t x = 180; x <= 460; x += 280) {
        assert_true(count_bands(image, x, 70, 290) >= 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_edits_paints_one_pebble_and_removes_another),
        cmocka_unit_test(own_pass_draws_rings_on_the_ground_alone),
        cmocka_unit_test(own_material_veins_both_spheres),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
