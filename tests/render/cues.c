// Cues: where they lie, what hides them, and how they blend. They are blue, which the terrain lacks.
#include "render/coast.h"
#include "render/ledger.h"

#define SIDE 161
#define PIXELS ((size_t)SIDE * SIDE)
#define MANY 1000
#define BLUE \
    { 0, 0, 1, 1 }

static tess_status try_cues(coast *land, tess_cues_desc cues) {
    cues.terrain_ids = land->terrain_ids;
    cues.terrain_id_count = COAST_TILES;
    return tess_scene_set_cues(land->set.scene, &cues, &test_error);
}

static float blue_at(const coast *land, const picture *image, float x, float z) {
    return linear_colour(image, pixel_showing(&land->set, on_terrain(land, x, z))).z;
}

// How far within a cue a place is; below zero outside.
typedef float (*inset_function)(float x, float z);

// Pixels well within have this much blue, and those well outside none. Returns how many are within.
static uint32_t check_terrain(const coast *land, const picture *image, inset_function inset, float blue, float margin) {
    uint32_t within = 0;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        if (is_terrain(land, image->ids[pixel])) {
            const tess_vec3 position = position_shown(&land->set, image, pixel);
            const float depth = inset(position.x, position.z);
            const float found = linear_colour(image, pixel).z;
            assert_true(found < blue + 0.01f);
            if (fabsf(depth) > margin) {
                assert_float_equal(found, (depth > 0 ? blue : 0), 0.01f);
                within += depth > 0;
            }
        }
    }
    return within;
}

static float inset_in_ring_or_print(float x, float z) {
    const float ring = 1 - fabsf(hypotf(x + 5, z - 6) - 6);
    const tess_vec3 local =
        tess_mat4_transform_point(tess_mat4_rotation((tess_vec3){0, 1, 0}, -0.5f), (tess_vec3){x, 0, z + 8});
    return fmaxf(ring, fminf(5 - fabsf(local.x), 2 - fabsf(local.z)));
}

static void cues_lie_on_raised_tilted_and_rough_ground_at_any_detail(void **state) {
    coast land = open_coast(*state, SIDE);
    const tess_cue_ring ring = {.place = {-5, 6}, .radius = 7, .width = 2, .colour = BLUE};
    const tess_cue_footprint print = {.place = {0, -8}, .half_size = {5, 2}, .yaw = 0.5f, .colour = BLUE};
    assert_ok(
        try_cues(&land, (tess_cues_desc){.rings = &ring, .ring_count = 1, .footprints = &print, .footprint_count = 1}));
    const tess_camera cameras[] = {map_camera(), {.eye = {10, 35, 15}}, {.eye = {-5, 38, -8}}};
    for (size_t index = 0; index < 2 * TESS_COUNT(cameras); index++) {
        land.set.frame.camera = cameras[index / 2];
        land.set.frame.lod_error = index % 2 == 0 ? 0 : 100;
        picture image = draw_once(&land.set);
        keep_picture(&image, "cues");
        assert_true(check_terrain(&land, &image, inset_in_ring_or_print, 1, 0.35f) > 1000);
        release_picture(&image);
    }
    close_coast(&land);
}

static const tess_vec2 zigzag[] = {{-14, -2}, {0, 0}, {0, 0}, {-12, 5}, {3, 12}, {-4, -6}, {-3, -14}};

static float inset_in_zigzag(float x, float z) {
    float nearest = FLT_MAX;
    for (size_t index = 1; index < TESS_COUNT(zigzag); index++) {
        const tess_vec3 step = {zigzag[index].x - zigzag[index - 1].x, 0, zigzag[index].y - zigzag[index - 1].y};
        const tess_vec3 offset = {x - zigzag[index - 1].x, 0, z - zigzag[index - 1].y};
        const float share = tess_clamp(tess_vec3_dot(offset, step) / fmaxf(tess_vec3_dot(step, step), 1e-9f), 0, 1);
        nearest = fminf(nearest, tess_vec3_length(tess_vec3_subtract(offset, tess_vec3_scale(step, share))));
    }
    return 0.8f - nearest;
}

static void a_path_has_no_gap_and_blends_once(void **state) {
    coast land = open_coast(*state, SIDE);
    const tess_cue_path path = {
        .points = zigzag, .point_count = TESS_COUNT(zigzag), .width = 1.6f, .colour = {0, 0, 1, 0.5f}};
    assert_ok(try_cues(&land, (tess_cues_desc){.paths = &path, .path_count = 1}));
    picture image = draw_once(&land.set);
    keep_picture(&image, "path");
    assert_true(check_terrain(&land, &image, inset_in_zigzag, 0.5f, 0.11f) > 1500);
    release_picture(&image);
    close_coast(&land);
}

static void dashes_run_on_round_a_corner_with_time(void **state) {
    coast land = open_coast(*state, SIDE);
    const tess_vec2 points[] = {{-12, 0}, {-2, 0}, {-2, -12}};
    const tess_cue_path path = {
        .points = points, .point_count = 3, .width = 1, .dash = 3, .gap = 3, .speed = 1.5f, .colour = BLUE};
    assert_ok(try_cues(&land, (tess_cues_desc){.paths = &path, .path_count = 1}));
    for (int second = 0; second <= 2; second += 2) {
        land.set.frame.time = second;
        picture image = draw_once(&land.set);
        for (int step = 0; step < 7; step++) {
            const float along = 1 + 3 * (float)step;
            const float found = blue_at(&land, &image, fminf(along - 12, -2), fminf(10 - along, 0));
            assert_float_equal(found, ((step + second / 2) % 2 == 0 ? 1.0f : 0.0f), 0.01f);
        }
        release_picture(&image);
    }
    close_coast(&land);
}

// A surface a hair above the plateau, around x = -12, z = 3.
static const char mat_source[] = "#include <tessera.wgsl>\n"
                                 "@compute @workgroup_size(8, 8)\n"
                                 "fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                                 "    let position = tess_scene_position(id.xy);\n"
                                 "    if distance(position.xz, vec2f(-12.0, 3.0)) < 1.5 {\n"
                                 "        _ = tess_store_depth(id.xy, tess_scene_depth(id.xy) * 1.0001);\n"
                                 "    }\n"
                                 "}\n";

static void add_things_that_stand(stage *set) {
    const tess_material_desc red = unlit(1, 0, 0);
    const tess_mesh box = add_box(set, 1);
    add_instance_of(set, box, placed((tess_vec3){-3, 3, 0}, (tess_vec3){1, 4, 3}), &red);
    add_instance_of(set, box, placed((tess_vec3){-9, COAST_PLATEAU, -2}, (tess_vec3){2, 0.01f, 2}), &red);
    tess_shape shape;
    assert_ok(tess_shape_box(&(tess_box_desc){.size = {2, 0.02f, 2}}, &shape, &test_error));
    const tess_mat4 transform = tess_mat4_translation((tess_vec3){-8, COAST_PLATEAU, 3});
    tess_draw_desc draw = {.transforms = &transform, .count = 1, .material = add_material(set, &red)};
    assert_ok(tess_scene_add_forward_mesh(set->scene, &(tess_forward_mesh_desc){.geometry = shape.geometry}, &draw.mesh,
                                          &test_error));
    assert_ok(tess_scene_add_draw(set->scene, &draw, NULL, &test_error));
    tess_shape_release(&shape);
    const tess_pass_desc mat = {.name = "mat",
                                .source = mat_source,
                                .phase = TESS_PHASE_OPAQUE,
                                .depth = TESS_DEPTH_READ_WRITE,
                                .id = 77,
                                .work.per_pixel = true};
    assert_ok(tess_scene_add_pass(set->scene, &mat, NULL, &test_error));
}

static void cues_cover_terrain_and_water_but_nothing_that_stands_there(void **state) {
    coast land = open_coast(*state, SIDE);
    add_things_that_stand(&land.set);
    const tess_water_surface surface = tess_water_surface_defaults();
    assert_ok(tess_scene_set_water(land.set.scene, &surface, &test_error));
    const tess_cue_ring everywhere = {.radius = 500, .colour = BLUE};
    assert_ok(try_cues(&land, (tess_cues_desc){.rings = &everywhere, .ring_count = 1}));
    land.set.frame.camera = (tess_camera){.eye = {8, 24, 12}, .target = {-5, 3, 0}};
    picture image = draw_once(&land.set);
    const uint32_t ids[] = {COAST_TILES + 1, COAST_TILES + 2, TESS_FIRST_DRAW_ID, 77, TESS_WATER_ID};
    uint32_t counts[TESS_COUNT(ids)] = {0};
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        const uint32_t id = image.ids[pixel];
        assert_int_equal(image.colour[pixel][2], is_terrain(&land, id) || id == TESS_WATER_ID ? 255 : 0);
        for (size_t index = 0; index < TESS_COUNT(ids); index++) {
            counts[index] += id == ids[index];
        }
    }
    for (size_t index = 0; index < TESS_COUNT(ids); index++) {
        assert_true(counts[index] > 50);
    }
    release_picture(&image);
    close_coast(&land);
}

static void outlines_shadows_and_lit_paint_stack_in_order(void **state) {
    coast land = open_coast(*state, SIDE);
    set_environment(&land.set, even_light(0.25f));
    const tess_cue_footprint prints[] = {
        {.place = {-8, 0}, .half_size = {4, 4}, .colour = BLUE},
        {.place = {8, 0}, .half_size = {4, 4}, .corner_radius = 3, .width = 1, .colour = BLUE, .lit = true},
    };
    const tess_cue_blob_shadow blob = {.place = {-8, 0}, .radius = 3, .opacity = 0.75f};
    const tess_cue_ring ring = {.place = {-8, 0}, .radius = 2, .width = 0.8f, .colour = BLUE};
    assert_ok(try_cues(&land, (tess_cues_desc){.footprints = prints,
                                               .footprint_count = 2,
                                               .blob_shadows = &blob,
                                               .blob_shadow_count = 1,
                                               .rings = &ring,
                                               .ring_count = 1}));
    picture image = draw_once(&land.set);
    const float probes[][3] = {{-8, 0, 0.25f}, {-8, 1.6f, 1},     {-8, 3.3f, 1},
                               {8, 0, 0},      {11.5f, 0, 0.25f}, {11.6f, 3.6f, 0}};
    for (size_t index = 0; index < TESS_COUNT(probes); index++) {
        assert_float_equal(blue_at(&land, &image, probes[index][0], probes[index][1]), probes[index][2], 0.01f);
    }
    release_picture(&image);
    close_coast(&land);
}

static void many_thin_rings_keep_their_area_and_allocate_nothing(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    coast land = open_coast(renderer, 2 * SIDE);
    tess_cue_ring *rings = test_calloc(MANY, sizeof *rings);
    size_t allocations = 0;
    for (uint32_t round = 0; round < 4; round++) {
        for (uint32_t index = 0; index < MANY; index++) {
            const uint32_t row = index / 32;
            const tess_vec2 place = {0.97f * (float)(index % 32) - 15 + 0.01f * (float)round, 0.97f * (float)row - 15};
            rings[index] = (tess_cue_ring){.place = place, .radius = 0.4f, .width = 0.04f, .colour = BLUE};
        }
        allocations = counts.allocations;
        assert_ok(try_cues(&land, (tess_cues_desc){.rings = rings, .ring_count = MANY}));
    }
    assert_int_equal(counts.allocations, allocations);
    picture image = draw_once(&land.set);
    float covered = 0;
    for (size_t pixel = 0; pixel < 4 * PIXELS; pixel++) {
        covered += linear_colour(&image, pixel).z;
    }
    const float pixel_side = COAST_HALF_SIDE / SIDE;
    const float area = MANY * TESS_PI * (0.4f * 0.4f - 0.36f * 0.36f);
    assert_float_equal(covered * pixel_side * pixel_side, area, 0.02f * area);
    release_picture(&image);
    test_free(rings);
    close_coast(&land);
    close_counted_renderer(renderer, &counts);
}

static void bad_cues_change_nothing_and_none_cost_nothing(void **state) {
    coast land = open_coast(*state, 33);
    land.set.frame.camera = (tess_camera){.eye = {0, 40, 10}};
    picture bare = draw_once(&land.set);
    const tess_cue_ring rings[] = {{.radius = 5, .colour = BLUE}, {.place = {NAN, 0}, .radius = 1}};
    assert_ok(try_cues(&land, (tess_cues_desc){.rings = rings, .ring_count = 1, .groups = 2}));
    const picture before = draw_once(&land.set);
    assert_true(count_differences(&bare, &before) > 0 && count_passes(&before, "cues") == 1);
    const tess_status invalid = TESS_ERROR_INVALID_ARGUMENT;
    assert_fails(try_cues(&land, (tess_cues_desc){.rings = rings, .ring_count = 2}), invalid, "ring 1");
    assert_fails(try_cues(&land, (tess_cues_desc){.ring_count = 2}), invalid, "rings are NULL");
    assert_fails(try_cues(&land, (tess_cues_desc){.paths = &(tess_cue_path){.points = zigzag, .point_count = 1},
                                                  .path_count = 1}),
                 invalid, "2 points");
    assert_fails(try_cues(&land, (tess_cues_desc){.paths = &(tess_cue_path){.points = zigzag, .point_count = 2},
                                                  .path_count = 1}),
                 invalid, "width");
    assert_fails(try_cues(&land, (tess_cues_desc){.footprints = &(tess_cue_footprint){.yaw = 1}, .footprint_count = 1}),
                 invalid, "half_size");
    assert_fails(tess_scene_set_cues(land.set.scene, &(tess_cues_desc){.rings = rings, .ring_count = 1}, &test_error),
                 invalid, "terrain_ids");
    assert_same_picture(before, draw_once(&land.set));

    land.set.frame.hidden_groups = 2;
    picture hidden = draw_once(&land.set);
    assert_int_equal(count_differences(&bare, &hidden), 0);
    release_picture(&hidden);
    land.set.frame.hidden_groups = 0;
    assert_ok(tess_scene_set_cues(land.set.scene, NULL, &test_error));
    const picture after = draw_once(&land.set);
    assert_int_equal(count_passes(&after, "cues") + count_passes(&after, "copy colour"), 0);
    assert_same_picture(bare, after);
    close_coast(&land);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cues_lie_on_raised_tilted_and_rough_ground_at_any_detail),
        cmocka_unit_test(a_path_has_no_gap_and_blends_once),
        cmocka_unit_test(dashes_run_on_round_a_corner_with_time),
        cmocka_unit_test(cues_cover_terrain_and_water_but_nothing_that_stands_there),
        cmocka_unit_test(outlines_shadows_and_lit_paint_stack_in_order),
        cmocka_unit_test(many_thin_rings_keep_their_area_and_allocate_nothing),
        cmocka_unit_test(bad_cues_change_nothing_and_none_cost_nothing),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
