// The ground without a device: its queries against its own tiles, its water, props' bases and the scatter.
#include "base/memory.h"
#include "checks.h"

#include <tessera/ground.h>

#include <stdlib.h>
#include <string.h>

#define COLUMNS 71
#define ROWS 53
#define SAMPLES (COLUMNS * ROWS)

static tess_ground *create(tess_ground_desc desc) {
    tess_ground *ground = NULL;
    assert_int_equal(tess_ground_create(&desc, &ground, NULL), TESS_OK);
    return ground;
}

// Nothing about it is a power of two, and its last tiles are narrow.
static tess_ground *create_hills(void) {
    float heights[SAMPLES];
    for (uint32_t index = 0; index < SAMPLES; index++) {
        const uint32_t row = index / COLUMNS;
        heights[index] = 2.0f * tess_noise((tess_vec3){(float)(index % COLUMNS) / 14, 0, (float)row / 14}, 4, 5);
    }
    return create((tess_ground_desc){.columns = COLUMNS,
                                     .rows = ROWS,
                                     .heights = heights,
                                     .origin = {-7.3f, 100.1f},
                                     .spacing = 0.3f,
                                     .tile_cells = 40,
                                     .has_water = true,
                                     .water_level = -0.2f});
}

static tess_vec2 random_place(const tess_ground *ground, uint32_t *state) {
    const tess_box box = tess_ground_describe(ground).bounds;
    const float x = box.min.x + tess_random(state) * (box.max.x - box.min.x);
    return (tess_vec2){x, box.min.z + tess_random(state) * (box.max.z - box.min.z)};
}

static soup cut_tile(const tess_ground *ground, uint32_t tile, float error) {
    tess_shape shape;
    assert_int_equal(tess_ground_tile(ground, tile, &shape, NULL), TESS_OK);
    tess_hierarchy *hierarchy = build_checked(shape.geometry);
    const soup cut = cut_at(hierarchy, error);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&shape);
    return cut;
}

static void queries_agree_with_the_built_triangles(void **state) {
    (void)state;
    tess_ground *ground = create_hills();
    uint32_t triangles = 0;
    for (uint32_t tile = 0; tile < tess_ground_describe(ground).tile_count; tile++) {
        soup cut = cut_tile(ground, tile, 0.0f);
        for (size_t first = 0; first < (size_t)cut.count * 3; first += 3) {
            const tess_vec3 *corners = &cut.positions[first];
            const tess_vec3 inside = tess_vec3_add(tess_vec3_scale(corners[0], 0.5f),
                                                   tess_vec3_scale(tess_vec3_add(corners[1], corners[2]), 0.25f));
            const tess_ground_point at_corner = tess_ground_at(ground, (tess_vec2){corners->x, corners->z});
            assert_true(at_corner.on_ground && at_corner.height == corners->y);
            assert_true(tess_vec3_dot(at_corner.normal, cut.normals[first]) > 0.9999f);
            assert_float_equal(tess_ground_at(ground, (tess_vec2){inside.x, inside.z}).height, inside.y, 1e-6f);
            assert_true(soup_cross(&cut, first / 3).y > 0.0f);
        }
        triangles += cut.count;
        soup_release(&cut);
    }
    assert_int_equal(triangles, 2 * (COLUMNS - 1) * (ROWS - 1));
    tess_ground_destroy(ground);
}

static void assert_has_corner(const soup *mesh, const soup *other, size_t index) {
    size_t found = 0;
    while (found < (size_t)mesh->count * 3 &&
           tess_vec3_length(tess_vec3_subtract(mesh->positions[found], other->positions[index])) > 0.0f) {
        found++;
    }
    assert_true(found < (size_t)mesh->count * 3);
    assert_true(tess_vec3_dot(mesh->normals[found], other->normals[index]) > 0.9999f);
    assert_float_equal(mesh->uvs[0][found].x, other->uvs[0][index].x, 1e-4f);
    assert_float_equal(mesh->uvs[0][found].y, other->uvs[0][index].y, 1e-4f);
}

static void the_coarsest_tile_meets_the_finest(void **state) {
    (void)state;
    tess_ground *ground = create_hills();
    const tess_ground_info info = tess_ground_describe(ground);
    soup coarse = cut_tile(ground, 0, 1e9f);
    soup fine = cut_tile(ground, 1, 0.0f);
    assert_true(coarse.count < 2 * 40 * 40 / 4);
    uint32_t shared = 0;
    for (size_t index = 0; index < (size_t)fine.count * 3; index++) {
        if (fine.positions[index].x == info.bounds.min.x + 40 * info.spacing) {
            assert_has_corner(&coarse, &fine, index);
            shared++;
        }
    }
    assert_int_equal(shared, 3 * 40);
    soup_release(&coarse);
    soup_release(&fine);
    tess_ground_destroy(ground);
}

static void water_ends_at_the_level_and_a_hollow_stays_dry(void **state) {
    (void)state;
    const float heights[] = {-3, -1, 3, 1, -2, -2, -3, -1, 3, 1, -2, -2};
    const uint8_t mask[] = {1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0};
    tess_ground_desc desc = {.columns = 6, .rows = 2, .heights = heights, .has_water = true, .water_mask = mask};
    tess_ground *ground = create(desc);
    const tess_vec2 places[] = {{0.5f, 0.5f}, {1.24f, 0.3f}, {1.26f, 0.3f}, {4.5f, 0.5f}, {-2, 0}, {NAN, 0}};
    tess_ground_point points[TESS_COUNT(places)];
    assert_int_equal(tess_ground_query(ground, places, TESS_COUNT(places), points), 1);
    assert_true(points[0].is_water && points[1].is_water && !points[2].is_water && !points[3].is_water);
    assert_true(points[0].water_depth == 2 && points[3].water_depth == 0 && points[3].height == -2);
    assert_float_equal(points[0].shore_distance, 0.75f, 1e-5f);
    assert_float_equal(points[3].shore_distance, -3.25f, 1e-5f);
    assert_true(points[3].on_ground && !points[4].on_ground && !points[4].is_water && !points[5].on_ground);

    assert_int_equal(tess_ground_update(ground, heights, NULL, NULL), TESS_OK);
    assert_int_equal(tess_ground_query(ground, places, TESS_COUNT(places), points), 2);
    assert_true(points[3].is_water);
    tess_ground_destroy(ground);

    desc.open_sea = true;
    ground = create(desc);
    tess_ground_query(ground, places, TESS_COUNT(places), points);
    assert_true(!points[4].on_ground && points[4].is_water && !points[5].is_water);
    assert_float_equal(points[4].shore_distance, 3.25f, 1e-5f);
    tess_ground_destroy(ground);
}

static void the_shore_distance_of_a_cone_is_radial(void **state) {
    (void)state;
    float heights[SAMPLES];
    for (uint32_t index = 0; index < SAMPLES; index++) {
        const uint32_t row = index / COLUMNS;
        heights[index] = 0.3f * (15.0f - hypotf((float)(index % COLUMNS) - 30, (float)row - 25));
    }
    tess_ground *ground =
        create((tess_ground_desc){.columns = COLUMNS, .rows = ROWS, .heights = heights, .has_water = true});
    uint32_t seed = 1;
    for (uint32_t trial = 0; trial < 2000; trial++) {
        const tess_vec2 place = random_place(ground, &seed);
        const float radius = hypotf(place.x - 30, place.y - 25);
        if (radius > 2) {
            assert_float_equal(tess_ground_at(ground, place).shore_distance, radius - 15, 0.25f);
        }
    }
    tess_ground_destroy(ground);
}

// The greatest height above the ground of points all over the base.
static float widest_gap(const tess_ground *ground, tess_mat4 transform, float radius) {
    float widest = -FLT_MAX;
    for (uint32_t ring = 0; ring <= 30; ring++) {
        for (uint32_t spoke = 0; spoke < 150; spoke++) {
            const float out = radius * (float)ring / 30;
            const float angle = 2 * TESS_PI * (float)spoke / 150;
            const tess_vec3 point =
                tess_mat4_transform_point(transform, (tess_vec3){out * cosf(angle), 0, out * sinf(angle)});
            const tess_ground_point below = tess_ground_at(ground, (tess_vec2){point.x, point.z});
            widest = below.on_ground ? fmaxf(widest, point.y - below.height) : widest;
        }
    }
    return widest;
}

static void a_base_touches_the_ground_and_floats_nowhere(void **state) {
    (void)state;
    tess_ground *ground = create_hills();
    uint32_t seed = 2;
    for (uint32_t trial = 0; trial < 100; trial++) {
        const tess_stand_desc desc = {.place = random_place(ground, &seed),
                                      .yaw = (float)trial,
                                      .scale = 2,
                                      .base_radius = 0.4f,
                                      .tilt = (float)(trial % 2)};
        tess_mat4 transform;
        assert_int_equal(tess_ground_stand(ground, &desc, &transform, NULL), TESS_OK);
        assert_float_equal(widest_gap(ground, transform, desc.base_radius), 0.0f,
                           0.02f * desc.scale * desc.base_radius);
        assert_float_equal(tess_mat4_determinant(&transform), 8.0f, 1e-4f);
        const tess_mat4 turn = tess_mat4_rotation((tess_vec3){0, 1, 0}, desc.yaw);
        for (size_t entry = 0; entry < 12 && desc.tilt == 0; entry++) {
            assert_float_equal(transform.m[entry], 2 * turn.m[entry], 1e-5f);
        }
        assert_true(desc.tilt == 0 || transform.m[5] < 2);
    }
    tess_ground_destroy(ground);
}

static float sparser_in_the_west(void *user, tess_vec2 place, const tess_ground_point *point) {
    (void)user;
    return point->is_water ? 0.0f : (place.x < 3 ? 0.3f : 1.0f);
}

static uint32_t count_within(const tess_scatter_spot *spots, uint32_t count, tess_vec2 centre, float half_side) {
    uint32_t within = 0;
    for (uint32_t index = 0; index < count; index++) {
        within += fmaxf(fabsf(spots[index].place.x - centre.x), fabsf(spots[index].place.y - centre.y)) < half_side;
    }
    return within;
}

// The squared miss of regions' counts, over what thinning at random would give.
static float unevenness(const tess_ground *ground, const tess_scatter_spot *all, uint32_t total, uint32_t cap) {
    const float share = (float)cap / (float)total;
    float squared_miss = 0;
    float random_variance = 0;
    uint32_t seed = 3;
    for (uint32_t region = 0; region < 200; region++) {
        const tess_vec2 centre = random_place(ground, &seed);
        const float expected = share * (float)count_within(all, total, centre, 3);
        const float miss = (float)count_within(all, cap, centre, 3) - expected;
        // Only the spots along a region's edge can go either way, and their number grows as the root.
        assert_true(fabsf(miss) < 3 + 0.5f * sqrtf(expected));
        squared_miss += miss * miss;
        random_variance += expected * (1 - share);
    }
    return squared_miss / random_variance;
}

static void a_cap_keeps_a_subset_and_thins_every_region_alike(void **state) {
    (void)state;
    tess_ground *ground = create_hills();
    tess_scatter_desc desc = {.spacing = 0.15f, .seed = 7, .density = sparser_in_the_west};
    uint32_t total = 0;
    uint32_t count = 0;
    assert_int_equal(tess_ground_scatter(ground, &desc, UINT32_MAX, NULL, &total, NULL), TESS_OK);
    assert_uint_in_range(total, 2000, 8000);
    tess_scatter_spot *all = test_calloc(total, sizeof *all);
    tess_scatter_spot *some = test_calloc(total, sizeof *some);
    assert_int_equal(tess_ground_scatter(ground, &desc, UINT32_MAX, all, &count, NULL), TESS_OK);
    for (uint32_t index = 0; index < total; index++) {
        const tess_ground_point point = tess_ground_at(ground, all[index].place);
        assert_true(point.on_ground && !point.is_water);
        for (uint32_t other = 0; other < index; other++) {
            const tess_vec3 apart = {all[index].place.x - all[other].place.x, all[index].place.y - all[other].place.y,
                                     0};
            assert_true(tess_vec3_length(apart) >= desc.spacing * 0.9999f);
        }
    }
    for (uint32_t cap = total * 2 / 3; cap > 60; cap /= 3) {
        assert_int_equal(tess_ground_scatter(ground, &desc, cap, some, &count, NULL), TESS_OK);
        assert_int_equal(count, cap);
        assert_memory_equal(some, all, cap * sizeof *all);
        const float ratio = unevenness(ground, all, total, cap);
        print_message("%u of %u: %.3f of the variance of random thinning\n", cap, total, (double)ratio);
        assert_true(ratio < 0.3f);
    }
    desc.seed++;
    assert_int_equal(tess_ground_scatter(ground, &desc, 10, some, &count, NULL), TESS_OK);
    assert_memory_not_equal(some, all, 10 * sizeof *all);
    test_free(all);
    test_free(some);
    tess_ground_destroy(ground);
}

static void a_scatter_is_as_dense_as_it_says(void **state) {
    (void)state;
    const float heights[4] = {0};
    tess_ground *ground = create((tess_ground_desc){.columns = 2, .rows = 2, .heights = heights, .spacing = 100});
    uint32_t count = 0;
    assert_int_equal(tess_ground_scatter(ground, &(tess_scatter_desc){.spacing = 1}, UINT32_MAX, NULL, &count, NULL),
                     TESS_OK);
    assert_uint_in_range(count, 5500, 6500);
    tess_ground_destroy(ground);
}

static void assert_invalid(tess_status status, const tess_error *error, const char *words) {
    assert_int_equal(status, TESS_ERROR_INVALID_ARGUMENT);
    if (strstr(error->message, words) == NULL) {
        fail_msg("`%s` lacks `%s`", error->message, words);
    }
}

static void bad_input_is_named_and_changes_nothing(void **state) {
    (void)state;
    const float heights[] = {1, 1, 1, 1};
    const float broken[] = {1, 1, 1, NAN};
    const uint8_t mask[4] = {0};
    const struct {
        tess_ground_desc desc;
        const char *words;
    } cases[] = {
        {{.columns = 1, .rows = 2, .heights = heights}, "1 by 2"},
        {{.columns = 2, .rows = TESS_MAX_GROUND_SIDE + 1, .heights = heights}, "samples"},
        {{.columns = 2, .rows = 2}, "NULL"},
        {{.columns = 2, .rows = 2, .heights = broken}, "column 1, row 1"},
        {{.columns = 2, .rows = 2, .heights = heights, .spacing = -1}, "spacing"},
        {{.columns = 2, .rows = 2, .heights = heights, .origin = {1e8f, 0}}, "too far"},
        {{.columns = 2, .rows = 2, .heights = heights, .position_step = 0.3f}, "power of two"},
        {{.columns = 2, .rows = 2, .heights = heights, .position_step = 0x1p-30f}, "too fine"},
        {{.columns = 2, .rows = 2, .heights = heights, .water_mask = mask}, "has_water"},
        {{.columns = 2, .rows = 2, .heights = heights, .open_sea = true}, "has_water"},
    };
    tess_error error;
    tess_ground *ground = NULL;
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        assert_invalid(tess_ground_create(&cases[index].desc, &ground, &error), &error, cases[index].words);
        assert_null(ground);
    }
    ground = create((tess_ground_desc){.columns = 2, .rows = 2, .heights = heights});
    assert_invalid(tess_ground_update(ground, broken, NULL, &error), &error, "height");
    assert_true(tess_ground_describe(ground).version == 1 && tess_ground_at(ground, (tess_vec2){1, 1}).height == 1);
    tess_shape shape;
    assert_invalid(tess_ground_tile(ground, 1, &shape, &error), &error, "no tile 1");
    tess_mat4 transform;
    assert_invalid(tess_ground_stand(ground, &(tess_stand_desc){.place = {2, 0}}, &transform, &error), &error,
                   "not on");
    assert_invalid(tess_ground_stand(ground, &(tess_stand_desc){.tilt = 2}, &transform, &error), &error, "tilt");
    uint32_t count = 0;
    assert_invalid(tess_ground_scatter(ground, &(tess_scatter_desc){0}, 9, NULL, &count, &error), &error, "spacing");
    assert_invalid(tess_ground_scatter(ground, &(tess_scatter_desc){.spacing = 1e-6f}, 9, NULL, &count, &error), &error,
                   "too small");
    tess_ground_destroy(ground);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_the_built_triangles),
        cmocka_unit_test(the_coarsest_tile_meets_the_finest),
        cmocka_unit_test(water_ends_at_the_level_and_a_hollow_stays_dry),
        cmocka_unit_test(the_shore_distance_of_a_cone_is_radial),
        cmocka_unit_test(a_base_touches_the_ground_and_floats_nowhere),
        cmocka_unit_test(a_cap_keeps_a_subset_and_thins_every_region_alike),
        cmocka_unit_test(a_scatter_is_as_dense_as_it_says),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
