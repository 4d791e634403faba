// Smoke against Beer's law, its life, its light, and what the prelude says of it.
#include "render/effect_stage.h"

static const tess_vec3 origin = {0, 0, 0};
static const tess_vec3 black = {0, 0, 0};
static const tess_box cube = {{-1, -1, -1}, {1, 1, 1}};

static void change_cloud(stage *set, tess_smoke smoke, tess_smoke_desc desc) {
    assert_ok(tess_scene_set_smoke(set->scene, smoke, &desc, &test_error));
}

// Of black smoke before a white wall.
static void assert_optical_depth(stage *set, float expected) {
    const float through = expf(-expected);
    assert_near(colour_at(set, origin), through, through, through, 0.005f);
}

static stage open_white_wall(tess_renderer *renderer) {
    stage set = open_effect_stage(renderer);
    add_wall(&set, -2, unlit(1, 1, 1));
    return set;
}

static void it_lets_through_what_beers_law_says(void **state) {
    stage set = open_white_wall(*state);
    const tess_smoke smoke = add_cloud(&set, even_smoke(cube, 0.5f, black));
    assert_optical_depth(&set, 1);
    assert_near(colour_at(&set, (tess_vec3){1.5f, 0, 0}), 1, 1, 1, 0);
    set.frame.camera.ortho_height = EFFECT_ORTHO_HEIGHT;
    assert_optical_depth(&set, 1);
    set.frame.camera.ortho_height = 0;
    set.frame.camera.eye.z = 0.5f;
    assert_optical_depth(&set, 0.75f);
    set.frame.camera.eye.z = 8;

    // The wall cuts this one, and the next overlaps it.
    change_cloud(&set, smoke, even_smoke((tess_box){{-1, -1, -5}, {1, 1, -1.3f}}, 1, black));
    assert_optical_depth(&set, 0.7f);
    const tess_smoke second = add_cloud(&set, even_smoke((tess_box){{-1, -1, -1.6f}, {1, 1, 0.4f}}, 0.2f, black));
    assert_optical_depth(&set, 1.1f);
    assert_ok(tess_scene_remove_smoke(set.scene, second, &test_error));

    // Skipping the empty voxels must not skip these, which are a quarter of the box.
    uint8_t slab[TESS_MAX_SMOKE_SIDE] = {0};
    memset(&slab[4], UINT8_MAX, TESS_MAX_SMOKE_SIDE / 4);
    change_cloud(&set, smoke,
                 (tess_smoke_desc){.box = cube, .voxels = slab, .size = {1, 1, TESS_MAX_SMOKE_SIDE}, .density = 2});
    set.frame.camera.ortho_height = EFFECT_ORTHO_HEIGHT;
    const float pixels = 19 * 19;
    change_cloud(
        &set, smoke,
        (tess_smoke_desc){.box = {{-0.95f, -0.95f, -1}, {0.95f, 0.95f, 1}}, .density = 2, .keeps_voxels = true});
    const float hidden = (EFFECT_WIDTH * EFFECT_HEIGHT - sum_of_colours(&set).x) / pixels;
    assert_float_equal(hidden, 1 - expf(-1), 0.01f);
    close_stage(&set);
}

static void it_lives_from_its_birth_until_its_time_is_up(void **state) {
    stage set = open_white_wall(*state);
    tess_smoke_desc desc = even_smoke(cube, 0.5f, black);
    desc.birth = 1e9;
    desc.life = 10;
    desc.grow_time = 2;
    desc.fade_time = 4;
    const tess_smoke smoke = add_cloud(&set, desc);
    const float depths[][2] = {{-0.1f, 0}, {0.3f, 0}, {2, 1}, {6, 1}, {8, 0.25f}, {10, 0}};
    for (size_t index = 0; index < TESS_COUNT(depths); index++) {
        set.frame.time = desc.birth + (double)depths[index][0];
        assert_optical_depth(&set, depths[index][1]);
    }
    set.frame.time = desc.birth + 0.3;
    assert_true(colour_at(&set, (tess_vec3){0, -0.7f, 0}).x < 0.5f);

    desc.drift.x = 0.5f;
    change_cloud(&set, smoke, desc);
    set.frame.time = desc.birth + 4;
    assert_optical_depth(&set, 0);
    assert_true(colour_at(&set, (tess_vec3){2, 0, 0}).x < 0.5f);
    close_stage(&set);
}

static void clouds_and_blended_surfaces_mix_in_the_order_of_depth(void **state) {
    stage set = open_white_wall(*state);
    const tess_smoke_desc red = even_smoke((tess_box){{-1, -1, 0}, {1, 1, 2}}, 1, (tess_vec3){1, 0, 0});
    const tess_smoke_desc blue = even_smoke(cube, 1, (tess_vec3){0, 0, 1});
    const tess_smoke first = add_cloud(&set, red);
    const tess_smoke second = add_cloud(&set, blue);
    const tess_vec3 mixed = colour_at(&set, origin);
    assert_true(mixed.x > 2 * mixed.z && mixed.z > 2 * mixed.y);
    change_cloud(&set, first, blue);
    change_cloud(&set, second, red);
    assert_near(colour_at(&set, origin), mixed.x, mixed.y, mixed.z, 0.002f);
    assert_ok(tess_scene_remove_smoke(set.scene, second, &test_error));

    add_pane(&set, 0);
    const float fronts[] = {0, 0.5f, 2};
    for (size_t index = 0; index < TESS_COUNT(fronts); index++) {
        const float front = fronts[index];
        change_cloud(&set, first, even_smoke((tess_box){{-1, -1, front - 2}, {1, 1, front}}, 0.5f, black));
        const float before = expf(-0.5f * front);
        const float wall = 0.5f * expf(-1);
        assert_near(colour_at(&set, origin), wall, wall + 0.5f * before, wall, 0.005f);
    }
    close_stage(&set);
}

static void it_is_lit_shadowed_and_fogged(void **state) {
    stage set = open_effect_stage(*state);
    tess_environment environment = even_light(0);
    environment.sun_direction = (tess_vec3){1, 0, 0};
    environment.sun_irradiance = (tess_vec3){3, 0, 0};
    set_environment(&set, environment);
    add_wall(&set, -2, unlit(0, 0, 0));
    add_cloud(&set, even_smoke(cube, 3, (tess_vec3){1, 1, 1}));
    const tess_vec3 sunny_side = {0.85f, 0, 1};
    const float sunny = colour_at(&set, sunny_side).x;
    assert_true(sunny > 0.3f && colour_at(&set, (tess_vec3){-0.85f, 0, 1}).x < 0.4f * sunny);

    const tess_light_desc lamp = {.position = {0, 0, 2}, .intensity = {0, 2, 0}};
    assert_ok(tess_scene_add_light(set.scene, &lamp, &(tess_light){0}, &test_error));
    assert_true(colour_at(&set, origin).y > 0.1f);

    add_instance(&set, add_box(&set, 1), placed((tess_vec3){3, 0, 0}, (tess_vec3){0.5f, 4, 4}));
    set.frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 128, .cascades = 1};
    assert_true(colour_at(&set, sunny_side).x < 0.05f * sunny);

    environment.fog = (tess_fog){.radiance = {0, 0, 1}, .density = 0.1f, .thickness = 1};
    set_environment(&set, environment);
    const float mean_distance = 7 + 1.0f / 3;
    assert_float_equal(colour_at(&set, origin).z, 1 - expf(-0.1f * mean_distance), 0.01f);
    close_stage(&set);
}

static void made_shapes_stay_clear_of_their_box_and_move(void **state) {
    stage set = open_effect_stage(*state);
    set.frame.camera.ortho_height = EFFECT_ORTHO_HEIGHT;
    tess_smoke_desc desc = tess_smoke_defaults();
    desc.box = (tess_box){{-2, -2, -2}, {2, 2, 2}};
    const tess_smoke smoke = add_cloud(&set, desc);
    for (desc.shape = TESS_SMOKE_PUFF; desc.shape <= TESS_SMOKE_PLUME; desc.shape++) {
        change_cloud(&set, smoke, desc);
        set.frame.time = 3;
        picture image = draw_once(&set);
        assert_true(image.colour[pixel_of(&set, (tess_vec3){0, 0.3f, 0})][3] > 200);
        for (int along = -19; along <= 19; along++) {
            assert_uint_in_range(image.colour[pixel_of(&set, (tess_vec3){0.1f * (float)along, 2, 0})][3], 0, 2);
            assert_uint_in_range(image.colour[pixel_of(&set, (tess_vec3){-2, 0.1f * (float)along, 0})][3], 0, 2);
        }
        set.frame.time = 4;
        picture later = draw_once(&set);
        assert_true(count_differences(&image, &later) > 100);
        release_picture(&image);
        release_picture(&later);
    }
    close_stage(&set);
}

static void the_prelude_gives_back_what_was_given(void **state) {
    stage set = open_effect_stage(*state);
    float found[4][4];
    tess_pass_resource resource = {.name = "found"};
    assert_ok(tess_scene_add_storage(set.scene, NULL, sizeof found, &resource.storage, &test_error));
    const tess_pass_desc pass = {
        .name = "ask",
        .source = "#include <tessera.wgsl>\n#resource var<storage, read_write> found: array<vec4f, 4>;\n"
                  "@compute @workgroup_size(1) fn main() { let cloud = tess_smoke(0u);\n"
                  "found[0] = vec4f(cloud.low, cloud.age); found[1] = vec4f(cloud.high, cloud.time_left);\n"
                  "found[2] = vec4f(vec3f(cloud.size), f32(cloud.slot));\n"
                  "found[3] = vec4f(f32(tess_smoke_count()), tess_smoke_voxel(0u, vec3u(1u, 2u, 0u)),\n"
                  "    tess_smoke_density(vec3f(2.5, 0.5, 0.5)),\n"
                  "    tess_smoke_transmittance(vec3f(2.5, 0.5, 9.0), vec3f(2.5, 0.5, 0.25))); }",
        .phase = TESS_PHASE_BACKGROUND,
        .resources = &resource,
        .resource_count = 1,
        .work = {.workgroups = {1}}};
    assert_ok(tess_scene_add_pass(set.scene, &pass, NULL, &test_error));
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    assert_ok(tess_scene_read_storage(set.scene, resource.storage, found, sizeof found, &test_error));
    assert_memory_equal(found[3], ((float[]){0, 0, 0, 1}), sizeof found[3]);

    const tess_smoke removed = add_cloud(&set, even_smoke(cube, 1, black));
    const uint8_t voxels[] = {0, 102, 0, 0, 0, 51};
    const tess_smoke kept = add_cloud(&set, (tess_smoke_desc){.box = {{0, 0, 0}, {2, 3, 1}},
                                                              .voxels = voxels,
                                                              .size = {2, 3, 1},
                                                              .density = 5,
                                                              .birth = 3,
                                                              .life = 9,
                                                              .drift = {0.5f, 0, 0}});
    assert_ok(tess_scene_remove_smoke(set.scene, removed, &test_error));
    set.frame.time = 5;
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    assert_ok(tess_scene_read_storage(set.scene, resource.storage, found, sizeof found, &test_error));
    const float expected[4][4] = {{1, 0, 0, 2}, {3, 3, 1, 7}, {2, 3, 1, (float)kept.slot}, {1, 0.2f, 2, expf(-1.5f)}};
    for (size_t index = 0; index < 16; index++) {
        assert_float_equal(found[index / 4][index % 4], expected[index / 4][index % 4], 1e-3f);
    }
    close_stage(&set);
}

static void assert_refused(stage *set, tess_smoke smoke, tess_smoke_desc desc, const char *words) {
    assert_fails(tess_scene_set_smoke(set->scene, smoke, &desc, &test_error), TESS_ERROR_INVALID_ARGUMENT, words);
    assert_fails(tess_scene_add_smoke(set->scene, &desc, NULL, &test_error), TESS_ERROR_INVALID_ARGUMENT, words);
}

static void bad_input_is_named_and_changes_nothing(void **state) {
    stage set = open_white_wall(*state);
    assert_fails(tess_scene_remove_smoke(set.scene, (tess_smoke){0}, &test_error), TESS_ERROR_STALE_HANDLE, "smoke");
    const tess_smoke_desc good = even_smoke(cube, 0.25f, black);
    tess_smoke smoke = add_cloud(&set, good);
    assert_refused(&set, smoke, tess_smoke_defaults(), "box is empty");
    assert_refused(&set, smoke, even_smoke(cube, NAN, black), "density");
    assert_refused(&set, smoke, (tess_smoke_desc){.box = cube, .birth = 1e300}, "birth");
    assert_refused(&set, smoke, (tess_smoke_desc){.box = cube, .life = -1}, "life");
    assert_refused(&set, smoke, (tess_smoke_desc){.box = cube, .shape = TESS_SMOKE_PLUME + 1}, "shape");
    tess_smoke_desc large = good;
    large.size[1] = TESS_MAX_SMOKE_SIDE + 1;
    assert_refused(&set, smoke, large, "size");
    for (uint32_t count = 2; count < TESS_MAX_SMOKE_CLOUDS; count++) {
        tess_smoke_desc unborn = good;
        unborn.birth = 1;
        add_cloud(&set, unborn);
    }
    smoke = add_cloud(&set, good);
    assert_fails(tess_scene_add_smoke(set.scene, &good, NULL, &test_error), TESS_ERROR_CAPACITY, "smoke cloud");
    assert_optical_depth(&set, 1);
    assert_ok(tess_scene_remove_smoke(set.scene, smoke, &test_error));
    assert_fails(tess_scene_set_smoke(set.scene, smoke, &good, &test_error), TESS_ERROR_STALE_HANDLE, "removed");
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lets_through_what_beers_law_says),
        cmocka_unit_test(it_lives_from_its_birth_until_its_time_is_up),
        cmocka_unit_test(clouds_and_blended_surfaces_mix_in_the_order_of_depth),
        cmocka_unit_test(it_is_lit_shadowed_and_fogged),
        cmocka_unit_test(made_shapes_stay_clear_of_their_box_and_move),
        cmocka_unit_test(the_prelude_gives_back_what_was_given),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
