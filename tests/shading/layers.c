// Any number of see-through layers, and coplanar ones, by each way of drawing them.
#include "render/pass_fixture.h"

static const tess_vec3 origin = {0, 0, 0};

typedef enum way {
    BY_COMPUTE,
    BY_HARDWARE,
    BY_DRAWS,
    BY_BOTH_PIPELINES,
    WAY_COUNT
} way;

static stage open_way(tess_renderer *renderer, way chosen, uint32_t side) {
    stage set = open_stage(renderer, side, side, NULL);
    set.frame.raster = chosen == BY_HARDWARE ? TESS_RASTER_HARDWARE : TESS_RASTER_COMPUTE;
    set.frame.background = TESS_BACKGROUND_COLOUR;
    set.frame.background_colour = origin;
    set_environment(&set, even_light(0.5f));
    return set;
}

static void add_sheet(stage *set, way chosen, uint32_t number, tess_mat4 transform, tess_material_desc material) {
    add_square_of(set, chosen == BY_DRAWS || (chosen == BY_BOTH_PIPELINES && number % 3 == 0), transform, material);
}

static tess_mat4 at_depth(float depth) {
    return placed(TESS_VEC3(0, 0, -depth), TESS_VEC3(4, 4, 1));
}

static tess_material_desc blended(tess_material_desc material, float opacity) {
    material.alpha_mode = TESS_ALPHA_BLEND;
    material.opacity = opacity;
    return material;
}

static void a_sheet_shows_behind_four_faint_ones(void **state) {
    for (way chosen = 0; chosen < WAY_COUNT; chosen++) {
        stage set = open_way(*state, chosen, 11);
        for (uint32_t sheet = 0; sheet < 5; sheet++) {
            add_sheet(&set, chosen, sheet, at_depth(0.1f * (float)sheet),
                      sheet < 4 ? blended(unlit(1, 1, 1), 0.02f) : blended(unlit(1, 0, 0), 0.95f));
        }
        const float through = powf(0.98f, 4);
        assert_near(colour_at(&set, origin), 1 - through * 0.05f, 1 - through, 1 - through, 0);
        close_stage(&set);
    }
}

// Adds unlit, lit, textured and glass sheets in a shuffled order, and returns what they come to in front of black.
static tess_vec3 add_pile(stage *set, way chosen, uint32_t count, float opacity) {
    const tess_texture half = add_texel(set, 255, 255, 255, 128, false);
    tess_material_desc *materials = calloc(count, sizeof *materials);
    tess_vec3 sum = origin;
    tess_vec3 through = {1, 1, 1};
    for (uint32_t sheet = 0; sheet < count; sheet++) {
        const float place = (float)sheet / (float)count;
        const tess_vec3 colour = {place, 1 - place, (float)(sheet % 2)};
        tess_material_desc *material = &materials[sheet];
        *material = blended(matte(colour.x, colour.y, colour.z), opacity);
        material->unlit = sheet % 4 == 0;
        material->transmission = sheet % 4 == 3 ? 1.0f : 0.0f;
        material->roughness = 0;
        material->maps[TESS_MAP_BASE_COLOUR].texture = sheet % 4 == 2 ? half : (tess_texture){0};
        const float alpha = sheet % 4 == 2 ? opacity * 128 / 255 : opacity;
        const float light = material->unlit ? 1.0f : 0.5f * (1 - material->transmission);
        sum = tess_vec3_add_scaled(sum, tess_vec3_multiply(through, colour), alpha * light);
        const tess_vec3 passing = tess_vec3_scale(colour, material->transmission);
        through = tess_vec3_multiply(through, tess_vec3_mix(TESS_VEC3(1, 1, 1), passing, alpha));
    }
    for (uint32_t turn = 0; turn < count; turn++) {
        const uint32_t sheet = turn * 7 % count;
        add_sheet(set, chosen, sheet, at_depth((float)sheet / (float)count), materials[sheet]);
    }
    free(materials);
    return sum;
}

static void assert_filled_with(stage *set, tess_vec3 colour) {
    picture image = draw_once(set);
    for (size_t pixel = 0; pixel < (size_t)set->width * set->height; pixel++) {
        assert_near(linear_colour(&image, pixel), colour.x, colour.y, colour.z, 0.002f);
    }
    assert_same_picture(image, draw_once(set));
}

static void assert_folded(const stage *set, uint32_t pixels, uint32_t approximate) {
    tess_frame_stats stats;
    assert_ok(tess_view_stats(set->view, &stats, &test_error));
    assert_int_equal(stats.folded_pixels, pixels);
    assert_int_equal(stats.approximate_pixels, approximate);
}

static void tens_of_layers_give_the_true_result(void **state) {
    for (way chosen = 0; chosen < WAY_COUNT; chosen++) {
        stage set = open_way(*state, chosen, 19);
        const tess_vec3 expected = add_pile(&set, chosen, 40, 0.1f);
        for (uint32_t layers = 1; layers <= TESS_MAX_BLEND_LAYERS; layers *= 4) {
            tess_view_destroy(set.view);
            const tess_view_desc desc = {.width = 19, .height = 19, .blend_layers = layers};
            assert_ok(tess_view_create(*state, &desc, &set.view, &test_error));
            assert_filled_with(&set, expected);
            assert_folded(&set, 19 * 19, 0);
        }
        close_stage(&set);
    }
}

// That is more than the pool has for each pixel.
static void pixels_share_their_tails_when_the_pool_is_full(void **state) {
    for (way chosen = 0; chosen < WAY_COUNT; chosen++) {
        stage set = open_way(*state, chosen, 11);
        assert_filled_with(&set, add_pile(&set, chosen, 400, 0.01f));
        // One in each square of two by two has a tail of its own.
        assert_folded(&set, 11 * 11, 11 * 11 - 6 * 6);
        close_stage(&set);
    }
}

// Each sheet is turned and stretched in the plane by another amount, so that their depths round differently.
static void coplanar_layers_are_painted_in_the_scenes_order(void **state) {
    for (uint32_t index = 0; index < 4 * BY_BOTH_PIPELINES; index++) {
        const way chosen = index / 4;
        const uint32_t count = index % 2 == 0 ? 2 : 7;
        const bool is_tilted = index / 2 % 2 == 1;
        stage set = open_way(*state, chosen, 31);
        set.frame.camera.fov_degrees = 10;
        tess_vec3 expected = origin;
        for (uint32_t sheet = 0; sheet < count; sheet++) {
            const tess_vec3 colour = {sheet % 3 == 0, sheet % 3 == 2, sheet % 3 == 1};
            const tess_mat4 tilt = tess_mat4_rotation(TESS_VEC3(1, 2, 0), is_tilted ? 0.9f : 0.0f);
            const tess_mat4 turn = tess_mat4_rotation(TESS_VEC3(0, 0, 1), (float)sheet);
            const tess_mat4 stretch = placed(origin, TESS_VEC3(1.3f + 0.1f * (float)sheet, 1.4f, 1));
            add_sheet(&set, chosen, sheet, tess_mat4_multiply(tilt, tess_mat4_multiply(turn, stretch)),
                      film(colour.x, colour.y, colour.z));
            expected = tess_vec3_mix(expected, colour, 0.5f);
        }
        assert_filled_with(&set, expected);
        close_stage(&set);
    }
}

// Two grids of many clusters in one mesh, with the same positions and a material each.
static void within_a_mesh_the_later_material_lies_on_top(void **state) {
    tess_shape grid;
    assert_ok(tess_shape_height_field(&(tess_height_field_desc){.columns = 21, .rows = 21}, &grid, &test_error));
    uint32_t indices[2][800][3];
    uint16_t slots[2 * 800];
    assert_int_equal(grid.geometry.triangle_count, 800);
    for (uint32_t triangle = 0; triangle < 2 * 800; triangle++) {
        memcpy(indices[triangle / 800][triangle % 800], grid.geometry.indices + 3 * (size_t)(triangle % 800),
               sizeof **indices);
        slots[triangle] = (uint16_t)(triangle / 800);
    }
    tess_geometry both = grid.geometry;
    both.triangle_count = 2 * 800;
    both.indices = indices[0][0];
    both.material_slots = slots;
    tess_hierarchy *hierarchy = build_hierarchy(&both);
    stage set = open_way(*state, BY_COMPUTE, 31);
    const tess_material_desc films[] = {film(1, 0, 0), film(0, 0, 1)};
    const tess_material materials[] = {add_material(&set, &films[0]), add_material(&set, &films[1])};
    const tess_mesh_desc desc = {.hierarchy = hierarchy, .materials = materials, .material_count = 2};
    tess_mesh mesh;
    assert_ok(tess_scene_add_mesh(set.scene, &desc, &mesh, &test_error));
    add_instance(&set, mesh, tess_mat4_identity());
    set.frame.camera = (tess_camera){.eye = {0.3f, 1, 0.5f}, .fov_degrees = 15};
    assert_filled_with(&set, TESS_VEC3(0.25f, 0, 0.5f));
    close_stage(&set);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&grid);
}

static void a_small_gap_still_decides_the_order(void **state) {
    stage set = open_way(*state, BY_COMPUTE, 11);
    add_sheet(&set, BY_COMPUTE, 0, at_depth(0), film(1, 0, 0));
    add_sheet(&set, BY_COMPUTE, 1, at_depth(1e-4f), film(0, 0, 1));
    assert_filled_with(&set, TESS_VEC3(0.5f, 0, 0.25f));
    close_stage(&set);
}

static void a_pass_that_writes_depth_hides_the_end_of_a_tail(void **state) {
    for (way chosen = BY_HARDWARE; chosen < WAY_COUNT; chosen++) {
        stage set = open_way(*state, chosen, 11);
        for (uint32_t sheet = 0; sheet < 12; sheet++) {
            add_sheet(&set, chosen, sheet, at_depth(0.1f * (float)sheet), blended(unlit(1, 0, 0), 0.1f));
        }
        add_pass(&set, square_pass(SQUARE("-0.65", "vec4f(0.0, 0.0, 1.0, 1.0)"), TESS_PHASE_OPAQUE, TESS_DEPTH_WRITE));
        const float through = powf(0.9f, 7);
        assert_near(colour_at(&set, origin), 1 - through, 0, through, 0);
        close_stage(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_shows_behind_four_faint_ones),
        cmocka_unit_test(tens_of_layers_give_the_true_result),
        cmocka_unit_test(pixels_share_their_tails_when_the_pool_is_full),
        cmocka_unit_test(coplanar_layers_are_painted_in_the_scenes_order),
        cmocka_unit_test(within_a_mesh_the_later_material_lies_on_top),
        cmocka_unit_test(a_small_gap_still_decides_the_order),
        cmocka_unit_test(a_pass_that_writes_depth_hides_the_end_of_a_tail),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
