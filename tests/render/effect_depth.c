// What smoke, particles, lines and outlines all promise: depth, groups, and no cost for nothing.
#include "render/effect_stage.h"
#include "render/ledger.h"

#define DRAW_ID 77
#define GROUP 4

// Each effect is red, lies at one of these heights, and spans the picture at z = 0.
#define SMOKE_Y 1.5f
#define PARTICLES_Y 0.0f
#define LINE_Y (-1.5f)

// Four black posts: an instance and a forward draw in front of the effects, and one of each behind them.
static const tess_vec3 posts[] = {{-2.1f, 0, 1.5f}, {2.1f, 0, 1.5f}, {-0.7f, 0, -1.5f}, {0.7f, 0, -1.5f}};

static void add_posts(stage *set) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const tess_forward_mesh_desc square = {
        .geometry = {.vertex_count = 4, .triangle_count = 2, .positions = corners, .indices = indices}};
    const tess_material_desc black = unlit(0, 0, 0);
    tess_draw_desc draw = {.count = 1, .material = add_material(set, &black)};
    assert_ok(tess_scene_add_forward_mesh(set->scene, &square, &draw.mesh, &test_error));
    for (uint32_t post = 0; post < TESS_COUNT(posts); post += 2) {
        const tess_vec3 size = {0.6f, 2.2f, 1};
        add_instance_of(set, add_square(set), placed(posts[post], size), &black);
        const tess_mat4 transform = placed(posts[post + 1], size);
        const uint32_t id = DRAW_ID + post;
        draw.transforms = &transform;
        draw.ids = &id;
        assert_ok(tess_scene_add_draw(set->scene, &draw, &(tess_draw){0}, &test_error));
    }
}

static tess_smoke_desc red_smoke(void) {
    const tess_box box = {{-4, SMOKE_Y - 0.4f, -0.5f}, {4, SMOKE_Y + 0.4f, 0.5f}};
    tess_smoke_desc smoke = even_smoke(box, 2, (tess_vec3){1, 0, 0});
    smoke.groups = GROUP;
    return smoke;
}

static void set_lists(stage *set) {
    tess_particle particles[TESS_COUNT(posts)];
    for (size_t post = 0; post < TESS_COUNT(posts); post++) {
        particles[post] = (tess_particle){
            .position = {posts[post].x, PARTICLES_Y, 0}, .size = 1.2f, .colour = {1, 0, 0, 1}, .emissive = true};
    }
    const tess_line line = {.start = {-4, LINE_Y, 0}, .end = {4, LINE_Y, 0}, .colour = {1, 0, 0, 1}, .width = 4};
    const tess_outline outlines[] = {{DRAW_ID + 2, {0, 1, 0, 1}, 1}, {2, {0, 0, 1, 1}, 1}};
    assert_ok(tess_scene_set_particles(set->scene, &(tess_particles_desc){particles, 4, GROUP}, &test_error));
    assert_ok(tess_scene_set_lines(set->scene, &(tess_lines_desc){&line, 1, GROUP}, &test_error));
    assert_ok(try_outlines(set, (tess_outlines_desc){.outlines = outlines, .count = 2, .groups = GROUP}));
}

static picture draw_and_probe(stage *set, float ortho_height) {
    set->frame.camera.ortho_height = ortho_height;
    const picture image = draw_once(set);
    const float heights[] = {SMOKE_Y, PARTICLES_Y, LINE_Y};
    for (size_t effect = 0; effect < TESS_COUNT(heights); effect++) {
        for (size_t post = 0; post < TESS_COUNT(posts); post++) {
            const size_t pixel = pixel_of(set, (tess_vec3){posts[post].x, heights[effect], 0});
            assert_int_not_equal(image.ids[pixel], 0);
            const float red = linear_colour(&image, pixel).x;
            assert_true(posts[post].z > 0 ? red == 0 : red > 0.6f);
        }
    }
    // The pixel above each of the far posts has its outline.
    for (size_t post = 2; post < TESS_COUNT(posts); post++) {
        size_t pixel = pixel_of(set, posts[post]);
        for (; image.ids[pixel] != 0; pixel -= image.width) {
        }
        assert_near(linear_colour(&image, pixel), 0, post == 3, post == 2, 0);
    }
    return image;
}

static void both_pipelines_hide_every_effect_in_either_order(void **state) {
    stage sets[] = {open_effect_stage(*state), open_effect_stage(*state)};
    add_posts(&sets[0]);
    add_cloud(&sets[0], red_smoke());
    set_lists(&sets[0]);
    set_lists(&sets[1]);
    add_cloud(&sets[1], red_smoke());
    add_posts(&sets[1]);
    assert_same_picture(draw_and_probe(&sets[0], 0), draw_and_probe(&sets[1], 0));
    assert_same_picture(draw_and_probe(&sets[0], EFFECT_ORTHO_HEIGHT), draw_and_probe(&sets[1], EFFECT_ORTHO_HEIGHT));

    close_stage(&sets[0]);
    close_stage(&sets[1]);
}

static void assert_plain(stage *set, const picture *plain) {
    picture image = draw_settled(set);
    assert_int_equal(image.stats.pass_count, plain->stats.pass_count);
    assert_int_equal(count_differences(&image, plain), 0);
    release_picture(&image);
}

static void steady_updates_allocate_nothing_and_idle_effects_have_no_pass(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    stage set = open_effect_stage(renderer);
    add_wall(&set, -2, unlit(0, 0, 1));
    picture plain = draw_settled(&set);
    tess_smoke_desc cloud = red_smoke();
    tess_smoke smoke = add_cloud(&set, cloud);
    set_lists(&set);
    picture busy = draw_settled(&set);
    assert_true(busy.stats.pass_count > plain.stats.pass_count);

    const size_t allocations = counts.allocations;
    for (uint32_t frame = 0; frame < 3; frame++) {
        set.frame.time += 0.1;
        assert_ok(tess_scene_remove_smoke(set.scene, smoke, &test_error));
        smoke = add_cloud(&set, cloud);
        assert_ok(tess_scene_set_smoke(set.scene, smoke, &cloud, &test_error));
        set_lists(&set);
        assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    }
    assert_int_equal(counts.allocations, allocations);

    set.frame.hidden_groups = GROUP;
    assert_plain(&set, &plain);
    set.frame.hidden_groups = 0;
    assert_same_picture(busy, draw_once(&set));
    assert_ok(tess_scene_remove_smoke(set.scene, smoke, &test_error));
    assert_ok(try_particles(&set, NULL, 0));
    assert_ok(try_lines(&set, NULL, 0));
    assert_ok(try_outlines(&set, (tess_outlines_desc){0}));
    assert_plain(&set, &plain);
    release_picture(&plain);
    close_stage(&set);
    close_counted_renderer(renderer, &counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_pipelines_hide_every_effect_in_either_order),
        cmocka_unit_test(steady_updates_allocate_nothing_and_idle_effects_have_no_pass),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
