// The options for light, shadows, anti-aliasing and what a file brings with it, each judged by its pixels.
#include "harness.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

// From above, ten pixels to a unit. The square covers x from 30 to 50, and its shadow reaches on to 60.
#define TABLE "table.ply --size 80x41 --ortho 4.1 --eye 0,10,0 --target 0,0,0 --tonemap none --sun -1,1,0 "
#define SHADOWED TABLE "--shadows on --ao off --shadow-size 256 "
#define ROW 20
#define SUNLIT 70
#define SHADED 55

#define SKY "table.ply --size 33x33 --eye 0,3,8 --target 0,2,0 --tonemap none "
#define RING "ring.ply --size 64x48 --background transparent "

static picture render(const char *arguments) {
    run(0, "tessera render " NO_EFFECTS "%s -o out.png --stats stats.json", arguments);
    return read_png("out.png");
}

static double linear(int stored) {
    return pow((stored / 255.0 + 0.055) / 1.055, 2.4);
}

static int shadow_depth(picture table) {
    return green_at(table, SUNLIT, ROW) - green_at(table, SHADED, ROW);
}

// Pixels across the shadow's far edge that are neither lit nor shaded.
static int penumbra_width(picture table) {
    int width = 0;
    for (uint32_t x = SHADED; x < SUNLIT; x++) {
        const int green = green_at(table, x, ROW);
        width += green > green_at(table, 52, ROW) + 3 && green < green_at(table, SUNLIT, ROW) - 3;
    }
    return width;
}

static uint32_t count_partly_covered(picture image) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < image.width * image.height; i++) {
        count += image.pixels[4 * i + 3] % 255 != 0;
    }
    return count;
}

static void effects_are_on_by_default_and_reported(void **state) {
    (void)state;
    json_t *stats = parse_json(run(0, "tessera render " TABLE "--shadow-size 128 -o out.png --stats -").out);
    assert_true(flag_at(stats, "effects.shadows"));
    assert_true(flag_at(stats, "effects.ambient_occlusion"));
    assert_true(flag_at(stats, "effects.antialiasing"));
    assert_true(number_at(stats, "drawn.shadow_triangles") >= 2);
    assert_true(shadow_depth(read_png("out.png")) > 20);

    expect_text(run(0, "tessera bench " TABLE "--samples 1 --shadows off -o out.png").out,
                "shadows off, ambient occlusion off, anti-aliasing on");
    assert_true(abs(shadow_depth(read_png("out.png"))) < 3);

    stats = parse_json(run(0, "tessera verify " TABLE "--views 1 --stats - | sed -n '/^{/,$p'").out);
    assert_false(flag_at(stats, "effects.shadows") || flag_at(stats, "effects.antialiasing"));
}

static void shadows_follow_the_sun_and_their_options(void **state) {
    (void)state;
    const picture mirrored = render(SHADOWED "--sun 1e-30,1e-30,0");
    assert_true(green_at(mirrored, SHADED, ROW) > green_at(mirrored, 79 - SHADED, ROW) + 20);

    const int narrow = penumbra_width(render(SHADOWED "--shadow-taps 1"));
    assert_true(penumbra_width(render(SHADOWED "--shadow-taps 9")) > narrow);
    assert_true(penumbra_width(render(SHADOWED "--shadow-size 128")) > penumbra_width(render(SHADOWED)));
    assert_true(abs(shadow_depth(render(SHADOWED "--shadow-bias 100"))) < 3);
}

static void shadows_have_a_reach_and_cascades(void **state) {
    (void)state;
#define LOW "table.ply --size 64x48 --eye 2,0.6,2.5 --target 1,0,0 --sun -1,1,0 --shadows on --ao off --shadow-size 64 "
    const picture several = render(LOW);
    const double triangles = number_at(read_json("stats.json"), "drawn.shadow_triangles");
    const picture one = render(LOW "--shadow-cascades 1");
    assert_true(number_at(read_json("stats.json"), "drawn.shadow_triangles") < triangles);
    assert_memory_not_equal(several.pixels, one.pixels, 64 * 48 * 4);
    assert_true(green_at(render(LOW "--shadow-distance 1"), 32, 24) > green_at(several, 32, 24) + 20);
}

static void ambient_occlusion_darkens_only_what_is_hemmed_in(void **state) {
    (void)state;
    // Eight pixels to a unit, so the floor is beside the square at x = 106 and in the open at x = 125.
#define WIDE TABLE "--size 192x192 --ortho 24 --preset overcast "
    const picture open = render(WIDE);
    const picture occluded = render(WIDE "--ao on");
    assert_true(green_at(occluded, 106, 96) < green_at(open, 106, 96) - 5);
    expect_near(green_at(occluded, 125, 96), green_at(open, 125, 96), 1);
}

static void antialiasing_softens_edges_but_moves_no_depth_or_id(void **state) {
    (void)state;
    assert_int_equal(count_partly_covered(render(RING "--depth plain.pfm --ids plain.png")), 0);
    assert_true(count_partly_covered(render(RING "--aa taa --depth d.pfm --ids i.png")) > 40);
    run(0, "cmp d.pfm plain.pfm && cmp i.png plain.png");
    run(0, "tessera bench " RING "--shadows off --samples 3 --depth d.pfm --ids i.png");
    run(0, "cmp d.pfm plain.pfm && cmp i.png plain.png");
}

static void scale_shrinks_the_scene_but_no_output(void **state) {
    (void)state;
    render(RING "--depth plain.pfm --ids plain.png");
    const double covered = number_at(read_json("stats.json"), "covered_pixels");
    const picture image = render(RING "--scale 0.5 --depth d.pfm --ids i.png");
    expect_near(number_at(read_json("stats.json"), "covered_pixels"), covered / 4, covered / 20);
    expect_near(number_at(read_json("stats.json"), "effects.scale"), 0.5, 0);
    expect_near(64 * 48 - count_colour(image, 0), covered, covered / 4);
    run(0, "cmp d.pfm plain.pfm && cmp i.png plain.png");
}

static void motion_shows_only_when_the_camera_moves(void **state) {
    (void)state;
    expect_near(red_at(render(TABLE "--show motion"), 5, 5), 128, 1);
    run(0, "tessera bench table.ply --size 101x301 --fov 40 --eye 0,1,3.9 --target 0,0,-3 --show motion "
           "--samples 2 -o out.png");
    assert_true(abs(red_at(read_png("out.png"), 50, 300) - 128) >= 2);
}

static void presets_exposure_and_fog_change_the_light(void **state) {
    (void)state;
    const picture noon = render(SKY "--preset noon");
    assert_true(blue_at(noon, 16, 0) > red_at(noon, 16, 0) + 10);
    assert_true(green_at(render(SKY "--preset night"), 16, 30) < green_at(noon, 16, 30) / 2);

    const picture plain = render(TABLE "--exposure 0.5");
    const picture dim = render(TABLE "--exposure 0.125");
    expect_near(linear(green_at(plain, SUNLIT, ROW)) / linear(green_at(dim, SUNLIT, ROW)), 4.0, 0.2);

    // The floor is 10 away, so this fog leaves 1 / e of its contrast.
    const double fog = linear(green_at(render(TABLE "--exposure 0.5 --fog 100"), SUNLIT, ROW));
    const double misty = linear(green_at(render(TABLE "--exposure 0.5 --fog 0.1"), SUNLIT, ROW));
    expect_near((misty - fog) / (linear(green_at(plain, SUNLIT, ROW)) - fog), exp(-1.0), 0.04);
}

static void a_panorama_lights_alone_and_turns(void **state) {
    (void)state;
    const picture image = render(SKY "--env sky.hdr --shadows on --ao off");
    expect_near(linear(red_at(image, 16, 0)), 0.5, 0.02);
    expect_near(linear(red_at(image, 16, 30)), 0.25, 0.05);
    assert_true(green_at(image, 16, 30) < 12);
    assert_false(flag_at(read_json("stats.json"), "effects.shadows"));

    // A quarter turn anticlockwise takes the red half from -Z to -X.
    const picture turned = render(SKY "--env sky.hdr --env-rotation 90 --sun 0,1,0");
    assert_true(red_at(turned, 0, 0) > 150 && blue_at(turned, 32, 0) > 150);
    assert_true(green_at(turned, 16, 30) > 100);
    assert_int_equal(colour_at(render(SKY "--env sky.hdr --background 0,1,0"), 16, 0), 0x00FF00FFu);
    expect_text(run(1, "tessera render " SKY "--env missing.hdr -o out.png").err, "missing.hdr");
}

static void a_files_cameras_lights_and_layers_are_drawn(void **state) {
    (void)state;
#define PANES "panes.gltf --size 40x40 --tonemap none --background 0,0,0 "
    const picture lamp = render(PANES "--camera 0 --preset night");
    assert_true(green_at(lamp, 20, 20) > red_at(lamp, 20, 20) + 60);

    const picture layers = render(PANES "--camera 1");
    assert_int_equal(count_colour(layers, 0x000000FFu), 40 * 40 - 20 * 20);
    expect_near(linear(red_at(layers, 20, 20)), 0.5, 0.02);
    expect_near(linear(blue_at(layers, 20, 20)), 0.25, 0.02);
    expect_near(linear(blue_at(render(PANES "--camera 1 --blend-layers 1"), 20, 20)), 0.25, 0.02);
    render(PANES "--grid 2 --eye 0,0,9 --ortho 5 --blend-layers 2");
    assert_true(number_at(read_json("stats.json"), "folded_pixels") > 0);
    expect_text(run(1, "tessera render " PANES "--camera 2 -o out.png").err, "has no camera 2: it has 2");
}

static void a_confined_model_reads_only_its_folder(void **state) {
    (void)state;
    run(0, "mkdir inner && sed s,panes.bin,../panes.bin, panes.gltf >inner/panes.gltf");
    assert_true(red_at(render("inner/panes.gltf --size 9x9 --camera 1 --background 0,0,0 --confine ."), 4, 4) > 100);
    expect_text(run(1, "tessera render inner/panes.gltf --confine inner -o out.png").err, "confined");
}

static void the_forward_pipeline_draws_the_same_lit_and_shadowed_picture(void **state) {
    (void)state;
    const picture clusters = render(SHADOWED);
    const double triangles = number_at(read_json("stats.json"), "scene.triangles");
    assert_true(number_at(read_json("stats.json"), "drawn.clusters") > 0);

    const picture draws = render(SHADOWED "--pipeline forward");
    json_t *stats = read_json("stats.json");
    expect_near(number_at(stats, "drawn.clusters"), 0, 0);
    expect_near(number_at(stats, "drawn.triangles"), triangles, 0);
    assert_true(shadow_depth(draws) > 20);
    for (uint32_t x = 0; x < draws.width; x++) {
        expect_near(green_at(draws, x, ROW), green_at(clusters, x, ROW), 2);
    }
    expect_text(run(1, "tessera render table.ply -o out.png --pipeline forward --memory 8").err,
                "cannot follow --memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_are_on_by_default_and_reported),
        cmocka_unit_test(shadows_follow_the_sun_and_their_options),
        cmocka_unit_test(shadows_have_a_reach_and_cascades),
        cmocka_unit_test(ambient_occlusion_darkens_only_what_is_hemmed_in),
        cmocka_unit_test(antialiasing_softens_edges_but_moves_no_depth_or_id),
        cmocka_unit_test(scale_shrinks_the_scene_but_no_output),
        cmocka_unit_test(motion_shows_only_when_the_camera_moves),
        cmocka_unit_test(presets_exposure_and_fog_change_the_light),
        cmocka_unit_test(a_panorama_lights_alone_and_turns),
        cmocka_unit_test(a_files_cameras_lights_and_layers_are_drawn),
        cmocka_unit_test(a_confined_model_reads_only_its_folder),
        cmocka_unit_test(the_forward_pipeline_draws_the_same_lit_and_shadowed_picture),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
