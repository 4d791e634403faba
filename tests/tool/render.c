// What tessera render draws: cameras, the grid, depth, ids and the options that change the picture.
#include "harness.h"
#include "pictures.h"

#include <math.h>

#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define CLEAR 0u

#define PLAIN "--show albedo --background transparent "

// Ten pixels to a unit, with the origin in the middle of pixel (30, 22).
#define FRONT "--size 61x45 --ortho 4.5 --eye 0.02,0.02,5 --target 0.02,0.02,0 "

static picture render(const char *arguments) {
    assert_string_equal(run(0, "tessera render " NO_EFFECTS "%s -o out.png", arguments).out, "");
    return read_png("out.png");
}

static void expect_same(picture a, picture b) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_memory_equal(a.pixels, b.pixels, (size_t)a.width * a.height * 4);
}

static void every_output_is_the_right_way_up(void **state) {
    (void)state;
    const picture image = render("steps.ply " PLAIN FRONT "--depth depth.pfm --ids ids.png --stats stats.json");
    assert_int_equal(image.width, 61);
    assert_int_equal(image.height, 45);
    assert_int_equal(colour_at(image, 20, 12), RED);
    assert_int_equal(colour_at(image, 40, 32), GREEN);
    assert_int_equal(count_colour(image, RED), 400);
    assert_int_equal(count_colour(image, GREEN), 400);
    assert_int_equal(count_colour(image, CLEAR), 61 * 45 - 800);
    expect_near(number_at(read_json("stats.json"), "covered_pixels"), 800, 0);

    const picture depth = read_pfm("depth.pfm");
    expect_near(depth_at(depth, 20, 12), 5.0, 1e-4);
    expect_near(depth_at(depth, 40, 32), 4.0, 1e-4);
    expect_near(depth_at(depth, 20, 32), 0.0, 0.0);

    const picture ids = read_png("ids.png");
    assert_int_equal(id_at(ids, 20, 12), 1);
    assert_int_equal(id_at(ids, 20, 32), 0);
}

static void perspective_follows_fov_and_near(void **state) {
    (void)state;
    // At 90 degrees, a square of side 2 that is 5 away spans a fifth of the height.
    const picture image = render("steps.ply " PLAIN "--size 61x45 --eye -0.02,0.02,5 --target -0.02,0.02,0 --fov 90 "
                                 "--near 4.5 --depth depth.pfm");
    assert_int_equal(count_colour(image, RED), 9 * 9);
    assert_int_equal(count_colour(image, GREEN), 0);
    expect_near(depth_at(read_pfm("depth.pfm"), 23, 15), 5.0, 1e-4);
}

static void the_camera_is_in_the_files_own_coordinates(void **state) {
    (void)state;
    const picture far = render("survey.ply " PLAIN "--size 61x45 --ortho 4.5 --depth depth.pfm "
                               "--eye 500000.27,100.02,4000005.125 --target 500000.27,100.02,4000000.125");
    expect_same(far, render("steps.ply " PLAIN FRONT));
    expect_near(depth_at(read_pfm("depth.pfm"), 20, 12), 5.0, 1e-4);
}

static void the_default_camera_frames_the_model(void **state) {
    (void)state;
    const picture images[] = {render("survey.ply " PLAIN "--size 75x41"),
                              render("ring.ply " PLAIN "--size 33x77 --fov 20")};
    for (const picture *image = images; image < images + 2; image++) {
        uint32_t widest = 0;
        uint32_t tallest = 0;
        for (uint32_t i = 0; i < image->width * image->height; i++) {
            const uint32_t x = i % image->width;
            const uint32_t y = i / image->width;
            if (colour_at(*image, x, y) != CLEAR) {
                assert_true(x > 0 && y > 0 && x < image->width - 1 && y < image->height - 1);
                widest = x > widest ? x : widest;
                tallest = y > tallest ? y : tallest;
            }
        }
        assert_true(widest > image->width * 3 / 4 || tallest > image->height * 3 / 4);
    }
}

static void the_grid_centres_scales_and_numbers_its_copies(void **state) {
    (void)state;
    // From above, with 11 pixels from one copy to the next. The tube of each ring is 3.6 pixels from its centre.
    render("ring.ply --grid 17 --size 187x187 --ortho 37.4 --eye 0,10,0 --target 0,0,0 --lod-error 0.1 "
           "--ids ids.png --depth depth.pfm --stats stats.json");
    const picture ids = read_png("ids.png");
    for (uint32_t i = 0; i < 17 * 17; i++) {
        const uint32_t x = i % 17 * 11 + 5;
        const uint32_t y = i / 17 * 11 + 5;
        assert_int_equal(id_at(ids, x, y), 0);
        assert_int_equal(id_at(ids, x + 4, y), i + 1);
    }
    const double scale = 2.0 / 2.8;
    const double height = sqrt(pow(0.4 * scale, 2.0) - pow(0.8 - scale, 2.0));
    expect_near(depth_at(read_pfm("depth.pfm"), 9, 5), 10.0 - height, 0.03);
    json_t *stats = read_json("stats.json");
    expect_near(number_at(stats, "scene.instances"), 289, 0);
    expect_near(number_at(stats, "scene.triangles"), 289 * 16384, 0);
}

static void the_grid_has_its_own_camera_and_coordinates(void **state) {
    (void)state;
    const picture image = render("survey.ply " PLAIN "--grid 5 --size 61x45");
    assert_true(count_colour(image, RED) > 100);
    expect_same(image, render("survey.ply " PLAIN "--grid 5 --size 61x45 --eye 0,3.2,7.5 --target 0,0,0 --fov 55"));
}

static void backs_show_only_when_two_sided(void **state) {
    (void)state;
#define BEHIND PLAIN "--size 61x45 --ortho 4.5 --eye 0.02,0.02,-5 --target 0.02,0.02,0 "
    expect_text(run(0, "tessera render panes.gltf " BEHIND "-o out.png").err, "nothing is in view");
    assert_int_equal(count_colour(read_png("out.png"), CLEAR), 61 * 45);
    assert_int_equal(colour_at(render("panes.gltf " BEHIND "--two-sided"), 30, 22), 0xFFFFFFFFu);
    // PLY cannot say that a surface is one-sided.
    assert_int_equal(colour_at(render("steps.ply " BEHIND), 40, 12), RED);
}

static void show_tonemap_and_background_reach_the_picture(void **state) {
    (void)state;
    const picture normals = render("steps.ply " FRONT "--show normal --background 0.2,0.4,1");
    assert_int_equal(colour_at(normals, 0, 0), 0x3366FFFFu);
    const uint32_t normal = colour_at(normals, 20, 12);
    expect_near(normal >> 24, 127.5, 1.0);
    expect_near(normal >> 16 & 255, 127.5, 1.0);
    expect_near(normal >> 8 & 255, 255, 0.0);

    const uint32_t lit = colour_at(render("steps.ply " FRONT), 20, 12);
    assert_true(lit >> 24 > 2 * (lit >> 16 & 255));
    assert_int_not_equal(lit, colour_at(render("steps.ply " FRONT "--tonemap agx"), 20, 12));
}

static void the_demo_shows_rocks_under_a_sky_and_no_edge(void **state) {
    (void)state;
    render("demo:rocks --count 40 --size 161x91 --ids ids.png");
    const picture ids = read_png("ids.png");
    uint32_t rock_pixels = 0;
    for (uint32_t x = 0; x < ids.width; x++) {
        assert_int_equal(id_at(ids, x, 0), 0);
        for (uint32_t y = 1; y < ids.height; y++) {
            rock_pixels += id_at(ids, x, y) > 1 ? 1 : 0;
            // No sky shows below the ground, or below the middle of the picture.
            assert_true(id_at(ids, x, y) != 0 || (id_at(ids, x, y - 1) != 1 && y < ids.height / 2));
        }
    }
    assert_true(rock_pixels > ids.width * ids.height / 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_is_the_right_way_up),
        cmocka_unit_test(perspective_follows_fov_and_near),
        cmocka_unit_test(the_camera_is_in_the_files_own_coordinates),
        cmocka_unit_test(the_default_camera_frames_the_model),
        cmocka_unit_test(the_grid_centres_scales_and_numbers_its_copies),
        cmocka_unit_test(the_grid_has_its_own_camera_and_coordinates),
        cmocka_unit_test(backs_show_only_when_two_sided),
        cmocka_unit_test(show_tonemap_and_background_reach_the_picture),
        cmocka_unit_test(the_demo_shows_rocks_under_a_sky_and_no_edge),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
