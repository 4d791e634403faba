// The examples that edit a scene, bring their own WGSL or play a game draw what they say.
#include "harness.h"
#include "pictures.h"
#include "skip.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WIDTH 640
#define HEIGHT 360

static picture read_example(uint32_t width, uint32_t height) {
    size_t size = 0;
    const char *file = read_file("example.pam", &size);
    const char *pixels = strstr(file, "ENDHDR\n") + strlen("ENDHDR\n");
    assert_int_equal(size - (size_t)(pixels - file), width * height * 4);
    return (picture){width, height, (const uint8_t *)pixels};
}

static picture run_example(const char *name) {
    run(0, "test $(wc -l <'%s/examples/%s.c') -lt 90", PROJECT_FOLDER, name);
    run(0, "%s >example.pam", name);
    return read_example(WIDTH, HEIGHT);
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

static void the_game_is_won_and_shows_its_parts(void **state) {
    (void)state;
    if (access(FONT_FILE, R_OK) != 0) {
        skip_because("the build has no font");
    }
    // The player chases only strays that a pick has found.
    expect_text(run(0, "game '%s' 160 >example.pam", FONT_FILE).err, "4 of 4 penned");
    const picture image = read_example(160, 90);
    int ring = 0;
    int player = 0;
    int lettering = 0;
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            ring += warmth_at(image, x, y) > 130 && green_at(image, x, y) > 190;
            player += y > 30 && warmth_at(image, x, y) < -60;
            lettering += x > 4 && x < 40 && y > 4 && y < 10 && blue_at(image, x, y) > 150;
        }
    }
    assert_true(ring > 10 && player > 15 && lettering > 15);
    // The surface function makes earth in the pen, and grass outside.
    assert_true(red_at(image, 80, 36) > green_at(image, 80, 36));
    assert_true(red_at(image, 130, 70) + 20 < green_at(image, 130, 70));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_edits_paints_one_pebble_and_removes_another),
        cmocka_unit_test(own_pass_draws_rings_on_the_ground_alone),
        cmocka_unit_test(own_material_veins_both_spheres),
        cmocka_unit_test(the_game_is_won_and_shows_its_parts),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
