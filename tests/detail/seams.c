// Borders that something else meets stay shut without `keep_borders`, and the others still simplify.
#include "picture.h"

#define CELLS 24u

// It repeats every CELLS, and lies on a grid that any position step here divides.
static tess_vec3 ground_point(uint32_t column, uint32_t row) {
    const float x = (float)(column % CELLS) / CELLS;
    const float z = (float)(row % CELLS) / CELLS;
    const float height =
        0.08f * sinf(2.0f * TESS_PI * x) * cosf(4.0f * TESS_PI * z) + 0.05f * sinf(6.0f * TESS_PI * (x + z));
    return TESS_VEC3((float)column / 32.0f, rintf(height * 1024.0f) / 1024.0f, (float)row / 32.0f);
}

static void add_cell(soup *mesh, uint32_t column, uint32_t row) {
    soup_add_triangle(mesh, ground_point(column, row), ground_point(column, row + 1),
                      ground_point(column + 1, row + 1));
    soup_add_triangle(mesh, ground_point(column, row), ground_point(column + 1, row + 1),
                      ground_point(column + 1, row));
}

// Whether the cut at this error has a vertex there.
static bool keeps_point(const tess_hierarchy *hierarchy, tess_vec3 position, float error) {
    soup cut = cut_at(hierarchy, error);
    bool is_there = false;
    for (size_t index = 0; index < (size_t)cut.count * 3; index++) {
        is_there |= tess_vec3_equal(cut.positions[index], position);
    }
    soup_release(&cut);
    return is_there;
}

static uint32_t triangles_at(const tess_hierarchy *hierarchy, float error) {
    soup cut = cut_at(hierarchy, error);
    const uint32_t count = cut.count;
    soup_release(&cut);
    return count;
}

static void a_tile_built_alone_keeps_its_borders_until_it_is_below_a_pixel(void **state) {
    (void)state;
    soup tile = {0};
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        add_cell(&tile, cell % CELLS, cell / CELLS);
    }
    tess_hierarchy *hierarchy = build_checked(soup_geometry(&tile, 0));
    for (uint32_t along = 0; along <= CELLS; along++) {
        for (uint32_t side = 0; side <= CELLS; side += CELLS) {
            assert_true(keeps_point(hierarchy, ground_point(along, side), 0.75f));
            assert_true(keeps_point(hierarchy, ground_point(side, along), 0.75f));
        }
    }
    assert_uint_in_range(triangles_at(hierarchy, 0.75f), 4 * CELLS - 2, 5 * CELLS);
    check_root_is_small(hierarchy);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&tile);
}

static void a_flat_sheet_and_a_round_hole_are_no_cuts(void **state) {
    (void)state;
    tess_shape sheet = make_flat_field(64);
    tess_hierarchy *hierarchy = build_checked(sheet.geometry);
    assert_true(triangles_at(hierarchy, 0.001f) <= 16);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&sheet);

    soup ball = {0};
    soup holed = {0};
    soup_add_shape(&ball, make_sphere(40), tess_mat4_identity());
    for (size_t triangle = 0; triangle < ball.count; triangle++) {
        const tess_vec3 *points = ball.positions + triangle * 3;
        if (points[0].x + points[0].y + points[0].z < 1.6f) {
            soup_add_triangle(&holed, points[0], points[1], points[2]);
        }
    }
    hierarchy = build_checked(soup_geometry(&holed, 0));
    assert_true(triangles_at(hierarchy, 0.4f) <= 64);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&ball);
    soup_release(&holed);
}

static void add_placed(soup *whole, const soup *part, tess_vec3 shift) {
    for (size_t index = 0; index < (size_t)part->count * 3; index += 3) {
        soup_add_triangle(whole, tess_vec3_add(part->positions[index], shift),
                          tess_vec3_add(part->positions[index + 1], shift),
                          tess_vec3_add(part->positions[index + 2], shift));
    }
}

// A cap, whose rim is nowhere near the sides of the rock's box, is a mesh of its own with its own origin.
static void meshes_that_meet_in_a_model_are_closed_together(void **state) {
    (void)state;
    const tess_vec3 origin = {4.0f, -2.0f, 0.5f};
    soup rock = {0};
    soup parts[2] = {0};
    soup_add_shape(&rock, make_rock(40, 2), tess_mat4_identity());
    for (size_t index = 0; index < (size_t)rock.count * 3; index += 3) {
        tess_vec3 points[3];
        const bool is_cap = rock.positions[index].x + rock.positions[index].y + rock.positions[index].z > 1.1f;
        for (size_t which = 0; which < 3; which++) {
            const tess_vec3 steps = tess_vec3_scale(rock.positions[index + which], 4096.0f);
            points[which] = tess_vec3_scale(TESS_VEC3(rintf(steps.x), rintf(steps.y), rintf(steps.z)), 1.0f / 4096.0f);
            points[which] = is_cap ? tess_vec3_subtract(points[which], origin) : points[which];
        }
        soup_add_triangle(&parts[is_cap], points[0], points[1], points[2]);
    }
    const tess_geometry geometries[2] = {soup_geometry(&parts[0], 0), soup_geometry(&parts[1], 0)};
    const tess_model_instance instances[2] = {{0, 0, tess_mat4_identity()}, {1, 0, tess_mat4_translation(origin)}};
    const tess_model model = {.mesh_count = 2, .instance_count = 2, .instances = instances};
    for (int knows_model = 0; knows_model < 2; knows_model++) {
        tess_hierarchy *built[2];
        const tess_build_options options = {.model = knows_model ? &model : NULL};
        assert_int_equal(tess_hierarchy_build(geometries, 2, &options, built, NULL), TESS_OK);
        soup whole = cut_at(built[0], 0.15f);
        soup cap = cut_at(built[1], 0.01f);
        add_placed(&whole, &cap, origin);
        assert_int_equal(is_closed(&whole), knows_model);
        assert_true(whole.count < rock.count / 8);
        check_root_is_small(built[0]);
        soup_release(&whole);
        soup_release(&cap);
        tess_hierarchy_destroy(built[0]);
        tess_hierarchy_destroy(built[1]);
    }
    soup_release(&rock);
    soup_release(&parts[0]);
    soup_release(&parts[1]);
}

// A strip has too long a border to be taken for a cut, and is met only at its ends.
static void instances_of_one_small_tile_keep_what_they_share(void **state) {
    (void)state;
    soup tile = {0};
    for (uint32_t cell = 0; cell < CELLS * 3; cell++) {
        add_cell(&tile, cell % CELLS, cell / CELLS);
    }
    tess_model_instance instances[40];
    for (uint32_t index = 0; index < TESS_COUNT(instances); index++) {
        instances[index] =
            (tess_model_instance){0, 0, tess_mat4_translation(TESS_VEC3(0.75f * (float)index, 0.0f, 0.0f))};
    }
    const tess_geometry geometry = soup_geometry(&tile, 0);
    const tess_model model = {.mesh_count = 1, .instance_count = TESS_COUNT(instances), .instances = instances};
    tess_hierarchy *hierarchy;
    assert_int_equal(tess_hierarchy_build(&geometry, 1, &(tess_build_options){.model = &model}, &hierarchy, NULL),
                     TESS_OK);
    // Its corners are on free borders too.
    for (uint32_t row = 1; row < 3; row++) {
        assert_true(keeps_point(hierarchy, ground_point(0, row), 0.05f) &&
                    keeps_point(hierarchy, ground_point(CELLS, row), 0.05f));
    }
    assert_true(triangles_at(hierarchy, 0.05f) <= 16);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&tile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_built_alone_keeps_its_borders_until_it_is_below_a_pixel),
        cmocka_unit_test(a_flat_sheet_and_a_round_hole_are_no_cuts),
        cmocka_unit_test(meshes_that_meet_in_a_model_are_closed_together),
        cmocka_unit_test(instances_of_one_small_tile_keep_what_they_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
