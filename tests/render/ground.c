// The ground on the device: shaders against their twins, what is drawn against the queries, and the water.
#include "render/coast.h"

#define SIDE 121
#define PIXELS ((size_t)SIDE * SIDE)
#define PLACES 512

static const tess_camera cameras[] = {
    {.eye = {0, 50, 0}, .ortho_height = 40},
    {.eye = {0, 45, 25}},
    {.eye = {-25, 42, -20}},
    {.eye = {24, 36, -8}, .fov_degrees = 60},
    {.eye = {10, 30, 10}, .ortho_height = 45},
};

static tess_water_surface add_water(coast *land) {
    const tess_water_surface surface = tess_water_surface_defaults();
    assert_ok(tess_scene_set_water(land->set.scene, &surface, &test_error));
    return surface;
}

typedef struct answer {
    tess_vec2 place;
    float on_ground, is_water;
    tess_vec3 normal;
    float height;
    float water_depth, shore_distance, water_height, level;
} answer;

static const char asking_source[] =
    "#include <tessera.wgsl>\n"
    "#resource var<storage, read_write> answers: array<array<vec4f, 3>>;\n"
    "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
    "    let place = answers[id.x][0].xy;\n"
    "    let point = tess_ground_at(place);\n"
    "    answers[id.x] = array(vec4f(place, f32(point.on_ground), f32(point.is_water)),\n"
    "        vec4f(point.normal, point.height),\n"
    "        vec4f(point.water_depth, point.shore_distance, tess_water_height(place), tess_water_level()));\n"
    "}\n";

static void check_answer(const coast *land, const tess_water_surface *surface, const answer *found) {
    const tess_ground_point point = tess_ground_at(land->ground, found->place);
    assert_true(found->on_ground == point.on_ground && found->is_water == point.is_water);
    assert_float_equal(found->height, point.height, 1e-5f);
    assert_true(tess_vec3_length(tess_vec3_subtract(found->normal, point.normal)) < 1e-5f);
    assert_float_equal(found->water_depth, point.water_depth, 1e-5f);
    assert_float_equal(found->shore_distance, point.shore_distance, 1e-5f);
    float height = COAST_LEVEL;
    assert_true(tess_water_height(land->ground, surface, found->place, land->set.frame.time, &height) ==
                point.is_water);
    assert_float_equal(found->water_height, height, 1e-4f);
    assert_true(found->level == COAST_LEVEL && fabsf(height - COAST_LEVEL) <= surface->wave_height);
}

static void shaders_agree_with_their_twins(void **state) {
    coast land = open_coast(*state, 8);
    const tess_water_surface surface = add_water(&land);
    answer answers[PLACES] = {{.place = {COAST_HALF_SIDE, COAST_HALF_SIDE}}, {.place = COAST_HOLLOW}};
    uint32_t seed = 1;
    for (size_t index = 2; index < PLACES; index++) {
        answers[index].place.x = 40 * tess_random(&seed) - 20;
        answers[index].place.y = 40 * tess_random(&seed) - 20;
    }
    tess_pass_resource resource = {.name = "answers"};
    assert_ok(tess_scene_add_storage(land.set.scene, answers, sizeof answers, &resource.storage, &test_error));
    const tess_pass_desc desc = {.name = "ask",
                                 .source = asking_source,
                                 .phase = TESS_PHASE_DECALS,
                                 .resources = &resource,
                                 .resource_count = 1,
                                 .work.workgroups = {PLACES}};
    assert_ok(tess_scene_add_pass(land.set.scene, &desc, NULL, &test_error));
    land.set.frame.time = 12.3;
    picture image = draw_once(&land.set);
    release_picture(&image);
    assert_ok(tess_scene_read_storage(land.set.scene, resource.storage, answers, sizeof answers, &test_error));
    for (size_t index = 0; index < PLACES; index++) {
        check_answer(&land, &surface, &answers[index]);
    }

    assert_ok(tess_scene_set_water(land.set.scene, NULL, &test_error));
    assert_ok(tess_scene_set_ground(land.set.scene, NULL, &test_error));
    image = draw_once(&land.set);
    release_picture(&image);
    assert_ok(tess_scene_read_storage(land.set.scene, resource.storage, answers, sizeof answers, &test_error));
    assert_true(answers[1].on_ground == 0 && answers[1].is_water == 0);
    close_coast(&land);
}

static void a_surface_function_reads_the_mask(void **state) {
    coast land = open_coast(*state, SIDE);
    const tess_shader_desc shader = {
        "wet", "#include <tessera.wgsl>\n"
               "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
               "    var tinted = given;\n"
               "    tinted.base_colour = vec3f(0.0, 0.0, f32(tess_ground_at(point.position.xz).is_water));\n"
               "    return tinted;\n"
               "}\n"};
    tess_material_desc material = matte(1, 1, 1);
    assert_ok(tess_scene_add_shader(land.set.scene, &shader, &material.shader, &test_error));
    add_instance_of(&land.set, add_box(&land.set, 1), placed((tess_vec3){0, 8, 0}, (tess_vec3){40, 1, 40}), &material);
    picture image = draw_once(&land.set);
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        const tess_vec3 position = position_shown(&land.set, &image, pixel);
        const tess_ground_point point = tess_ground_at(land.ground, (tess_vec2){position.x, position.z});
        assert_true(fabsf(point.height - COAST_LEVEL) < 1e-3f || (image.colour[pixel][2] > 128) == point.is_water);
    }
    release_picture(&image);
    close_coast(&land);
}

static tess_vec2 place_on_level(const stage *set, size_t pixel) {
    const tess_view_camera camera = tess_view_last_camera(set->view);
    const size_t row = pixel / SIDE;
    const tess_vec2 centre = {(float)(pixel % SIDE) + 0.5f, (float)row + 0.5f};
    const tess_vec3 start = tess_position_at(&camera, centre, 1);
    const tess_vec3 step = tess_vec3_subtract(tess_position_at(&camera, centre, 1e-4f), start);
    const float share = (COAST_LEVEL - start.y) / step.y;
    return (tess_vec2){start.x + share * step.x, start.z + share * step.z};
}

// Every pixel of terrain or water is where the queries say, and none has water on dry land or a bed without it.
static void check_every_pixel(const coast *land, const tess_water_surface *surface, const picture *image) {
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        if (image->ids[pixel] == 0) {
            // It looks under the land's open edge.
            assert_false(tess_ground_at(land->ground, place_on_level(&land->set, pixel)).water_depth > 0.01f);
            continue;
        }
        const tess_vec3 position = position_shown(&land->set, image, pixel);
        const tess_vec2 place = {position.x, position.z};
        const tess_ground_point point = tess_ground_at(land->ground, place);
        if (image->ids[pixel] == TESS_WATER_ID) {
            float height = COAST_LEVEL;
            assert_true(tess_water_height(land->ground, surface, place, land->set.frame.time, &height) ||
                        point.height < COAST_LEVEL + 1e-3f);
            assert_float_equal(position.y, height, 0.1f * surface->wave_height);
        } else if (is_terrain(land, image->ids[pixel])) {
            assert_float_equal(position.y, point.height, 0.01f);
            assert_true(point.water_depth < 0.01f);
        }
    }
}

static void land_water_and_props_line_up_from_every_camera(void **state) {
    coast land = open_coast(*state, SIDE);
    const tess_water_surface surface = add_water(&land);
    const tess_stand_desc stand = {.place = {-3, -4}, .scale = 2, .base_radius = 0.5f, .tilt = 1};
    tess_mat4 transform;
    assert_ok(tess_ground_stand(land.ground, &stand, &transform, &test_error));
    const tess_material_desc red = unlit(1, 0, 0);
    const tess_instance prop = add_instance_of(&land.set, add_box(&land.set, 1), transform, &red);
    land.set.frame.lod_error = 0;
    land.set.frame.time = 4.5;
    for (size_t index = 0; index < TESS_COUNT(cameras); index++) {
        land.set.frame.camera = cameras[index];
        picture image = draw_once(&land.set);
        keep_picture(&image, (const char *[]){"map", "south", "north_west", "east", "oblique"}[index]);
        const tess_vec3 dry[] = {{-10, COAST_PLATEAU, 2}, {-2, 2.5f, 3}, {COAST_HOLLOW.x, 0.5f, COAST_HOLLOW.y}};
        for (size_t point = 0; point < TESS_COUNT(dry); point++) {
            const size_t pixel = pixel_showing(&land.set, dry[point]);
            assert_true(is_terrain(&land, image.ids[pixel]));
            assert_float_equal(position_shown(&land.set, &image, pixel).y, dry[point].y, 0.15f);
            assert_near(linear_colour(&image, pixel), 0, COAST_GREEN, 0, 0.01f);
        }
        assert_int_equal(image.ids[pixel_showing(&land.set, (tess_vec3){9, COAST_LEVEL, 0})], TESS_WATER_ID);
        assert_int_equal(image.ids[pixel_showing(&land.set, (tess_vec3){17, COAST_LEVEL, 0})], TESS_WATER_ID);
        assert_int_equal(image.ids[pixel_showing(&land.set, on_terrain(&land, -3, -4))], prop.slot + 1);
        check_every_pixel(&land, &surface, &image);
        release_picture(&image);
    }
    close_coast(&land);
}

static void tiles_leave_no_gap_at_any_error(void **state) {
    coast land = open_coast(*state, 3 * SIDE);
    const tess_camera close_by[] = {{.eye = {-5, 16, 12}, .target = {0, 1, 7}, .fov_degrees = 30},
                                    {.eye = {4, 16, -2}, .target = {-2, 1, 4}, .fov_degrees = 40}};
    for (size_t index = 0; index < TESS_COUNT(close_by); index++) {
        uint64_t triangles[3];
        for (size_t level = 0; level < TESS_COUNT(triangles); level++) {
            land.set.frame.camera = close_by[index];
            land.set.frame.lod_error = (const float[]){0, 6, 200}[level];
            picture image = draw_once(&land.set);
            assert_int_equal(image.stats.covered_pixels, 9 * PIXELS);
            triangles[level] = image.stats.drawn_triangles;
            release_picture(&image);
        }
        assert_true(triangles[2] < triangles[0] / 2);
    }
    close_coast(&land);
}

static void water_absorbs_by_depth_and_foams_at_the_shore(void **state) {
    coast land = open_coast(*state, SIDE);
    tess_environment environment = even_light(1);
    environment.water = (tess_water_fog){.level = 99, .absorption = {0.2f, 0.2f, 0.2f}};
    set_environment(&land.set, environment);
    tess_water_surface still = {.wave_length = 9, .wind = {1, 0}, .foam_width = 2};
    assert_ok(tess_scene_set_water(land.set.scene, &still, &test_error));
    picture image = draw_once(&land.set);
    for (int x = 5; x < 11; x++) {
        const size_t pixel = pixel_showing(&land.set, (tess_vec3){(float)x, COAST_LEVEL, 0});
        const tess_vec3 position = position_shown(&land.set, &image, pixel);
        const float depth = tess_ground_at(land.ground, (tess_vec2){position.x, position.z}).water_depth;
        // Down and up again, under a mirror of 2%.
        assert_near(linear_colour(&image, pixel), 0.02f, 0.02f + 0.98f * COAST_GREEN * expf(-0.4f * depth), 0.02f,
                    0.005f);
    }
    assert_true(linear_colour(&image, pixel_showing(&land.set, (tess_vec3){COAST_SHORE + 0.15f, 0, 0})).x > 0.5f);
    assert_true(linear_colour(&image, pixel_showing(&land.set, (tess_vec3){COAST_SHORE - 0.2f, 0, 0})).x == 0);
    release_picture(&image);

    // An eye below the level is in water only where the mask says so.
    land.set.frame.camera = (tess_camera){.eye = {COAST_HOLLOW.x, 0.8f, COAST_HOLLOW.y}, .target = {-14, 1.5f, -10}};
    image = draw_once(&land.set);
    assert_near(linear_colour(&image, PIXELS / 2), 0, COAST_GREEN, 0, 0.005f);
    release_picture(&image);
    land.set.frame.camera = (tess_camera){.eye = {12, 0, 0}, .target = {12, -2, 0}};
    image = draw_once(&land.set);
    assert_near(linear_colour(&image, PIXELS / 2), 0, COAST_GREEN * expf(-0.4f), 0, 0.005f);
    release_picture(&image);
    close_coast(&land);
}

static void water_follows_time_alone_and_can_be_left_out(void **state) {
    coast land = open_coast(*state, SIDE);
    land.set.frame.camera = cameras[3];
    picture dry = draw_once(&land.set);
    tess_water_surface surface = tess_water_surface_defaults();
    surface.groups = 4;
    assert_ok(tess_scene_set_water(land.set.scene, &surface, &test_error));
    const picture first = draw_once(&land.set);
    land.set.frame.time = 1;
    picture later = draw_once(&land.set);
    assert_true(count_differences(&first, &later) > PIXELS / 4);
    assert_int_equal(count_passes(&later, "water"), 1);
    release_picture(&later);
    land.set.frame.time = 0;
    assert_same_picture(first, draw_once(&land.set));

    land.set.frame.hidden_groups = 4;
    picture hidden = draw_once(&land.set);
    assert_int_equal(count_differences(&dry, &hidden), 0);
    assert_int_equal(count_passes(&hidden, "water") + count_passes(&hidden, "water's depth"), 0);
    release_picture(&hidden);
    land.set.frame.hidden_groups = 0;
    assert_ok(tess_scene_set_water(land.set.scene, NULL, &test_error));
    assert_same_picture(dry, draw_once(&land.set));
    close_coast(&land);
}

static void bad_water_is_refused_and_changes_nothing(void **state) {
    coast land = open_coast(*state, 33);
    tess_scene *scene = land.set.scene;
    tess_water_surface surface = add_water(&land);
    const picture before = draw_once(&land.set);
    assert_fails(tess_scene_set_water(scene, &(tess_water_surface){0}, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "tess_water_surface_defaults");
    surface.wave_height = NAN;
    assert_fails(tess_scene_set_water(scene, &surface, &test_error), TESS_ERROR_INVALID_ARGUMENT, "wave_height");
    assert_fails(tess_scene_set_ground(scene, NULL, &test_error), TESS_ERROR_IN_USE, "water");
    assert_same_picture(before, draw_once(&land.set));
    assert_ok(tess_scene_set_water(scene, NULL, &test_error));
    assert_ok(tess_scene_set_ground(scene, NULL, &test_error));
    surface = tess_water_surface_defaults();
    assert_fails(tess_scene_set_water(scene, &surface, &test_error), TESS_ERROR_INVALID_ARGUMENT, "no ground");
    close_coast(&land);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaders_agree_with_their_twins),
        cmocka_unit_test(a_surface_function_reads_the_mask),
        cmocka_unit_test(land_water_and_props_line_up_from_every_camera),
        cmocka_unit_test(tiles_leave_no_gap_at_any_error),
        cmocka_unit_test(water_absorbs_by_depth_and_foams_at_the_shore),
        cmocka_unit_test(water_follows_time_alone_and_can_be_left_out),
        cmocka_unit_test(bad_water_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
