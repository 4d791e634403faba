// The pictures of demo:city and demo:forest, at a small count.
#include "harness.h"
#include "pictures.h"

#define WIDTH 96
#define HEIGHT 54

static picture render(const char *arguments) {
    const outcome result =
        run(0, "tessera render --size 96x54 " NO_EFFECTS "%s -o out.png --ids ids.png --stats stats.json", arguments);
    expect_no_text(result.err, "warning");
    return read_png("out.png");
}

static uint32_t count_redder_than(picture image, int level) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        count += red_at(image, i % WIDTH, i / WIDTH) > level;
    }
    return count;
}

static void expect_sky_above_and_no_edge_below(void) {
    const picture ids = read_png("ids.png");
    assert_int_equal(id_at(ids, WIDTH / 2, 0), 0);
    for (uint32_t i = WIDTH * (HEIGHT * 2 / 3); i < WIDTH * HEIGHT; i++) {
        assert_int_not_equal(id_at(ids, i % WIDTH, i / WIDTH), 0);
    }
}

static void the_city_is_lit_by_its_lamps_and_takes_a_preset(void **state) {
    (void)state;
    const picture night = render("demo:city --count 9");
    expect_sky_above_and_no_edge_below();
    assert_true(blue_at(night, WIDTH / 2, 0) < 128);
    assert_true(count_redder_than(night, 150) > WIDTH * HEIGHT / 30);
    assert_true(blue_at(render("demo:city --count 9 --preset noon"), WIDTH / 2, 0) > 150);
}

static void the_forest_follows_its_count_and_seed(void **state) {
    (void)state;
    render("demo:forest --count 30");
    expect_sky_above_and_no_edge_below();
    // The ground, the lake, each tree's wood and foliage, and as many plants as trees.
    expect_near(number_at(read_json("stats.json"), "scene.instances"), 2 + 3 * 30, 0);
    run(0, "mv out.png first.png");
    render("demo:forest --count 30 --threads 1");
    run(0, "cmp out.png first.png");
    render("demo:forest --count 30 --seed 1");
    run(1, "cmp out.png first.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_city_is_lit_by_its_lamps_and_takes_a_preset),
        cmocka_unit_test(the_forest_follows_its_count_and_seed),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
