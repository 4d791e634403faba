// Parts smaller than a pixel merge into fewer that cover what they did.
#include "picture.h"
#include "works.h"

#include <string.h>

static void coverage_is_that_of_a_box_however_thin(void **state) {
    (void)state;
    const tess_vec3 sizes[] = {{1.0f, 1.0f, 1.0f}, {4.0f, 2.0f, 0.01f}, {8.0f, 0.002f, 0.002f}};
    for (size_t index = 0; index < TESS_COUNT(sizes); index++) {
        const tess_vec3 size = sizes[index];
        soup box = {0};
        soup_add_shape(&box, make_box(size, 3), tess_mat4_identity());
        tess_geometry geometry = soup_geometry(&box, 0);
        geometry.position_step = 0x1p-16f;
        tess_hierarchy *hierarchy = build_checked(geometry);
        // A quarter of its surface, as for any convex body.
        const float expected = 0.5f * (size.x * size.y + size.y * size.z + size.z * size.x);
        assert_float_equal(coverage_at(hierarchy, 0.0f) / expected, 1.0f, 0.03f);
        tess_hierarchy_destroy(hierarchy);
        soup_release(&box);
    }
}

// Materials cannot blend, so each keeps its share of the planks.
static void planks_of_two_materials_keep_their_shares(void **state) {
    (void)state;
    soup planks = {0};
    for (uint32_t plank = 0; plank < 600; plank++) {
        const uint32_t first = planks.count;
        soup_add_shape(&planks, make_box(TESS_VEC3(0.03f, 4.0f, 0.01f), 1),
                       tess_mat4_translation(TESS_VEC3(0.04f * ((float)plank - 300.0f), 0.0f, 0.0f)));
        for (uint32_t triangle = first; triangle < planks.count; triangle++) {
            planks.slots[triangle] = plank / 60 % 3 == 0;
        }
    }
    const subject drawn = {.mesh_count = 1,
                           .hierarchies = {build_checked(soup_geometry(&planks, TESS_HAS_NORMAL | TESS_HAS_UV0))}};
    check_picture(&drawn, TESS_VEC3(8.0f, 5.0f, 26.0f), 0.1f, "planks");
    assert_true(check_picture(&drawn, TESS_VEC3(32.0f, 20.0f, 104.0f), 0.1f, "planks") <= planks.count / 4);
    tess_hierarchy_destroy(drawn.hierarchies[0]);
    soup_release(&planks);
}

static void the_bytes_are_the_same_for_any_thread_count(void **state) {
    (void)state;
    soup mesh = {0};
    for (size_t index = 0; index < works_of_parts_count; index++) {
        if (strstr("pipes touching_boards looser", works_of_parts[index].name) != NULL) {
            works_of_parts[index].make(&mesh);
        }
    }
    add_globe(&mesh, 1.002f, 48, 30, 1.2f, 0.8f, true);
    const tess_geometry geometry = soup_geometry(&mesh, TESS_HAS_COLOUR);
    tess_hierarchy *built[2];
    for (uint32_t index = 0; index < 2; index++) {
        const tess_build_options options = {.thread_count = 1 + 4 * index};
        assert_int_equal(tess_hierarchy_build(&geometry, 1, &options, &built[index], NULL), TESS_OK);
    }
    assert_int_equal(built[0]->info.device_bytes, built[1]->info.device_bytes);
    assert_memory_equal(built[0]->block, built[1]->block, built[0]->info.device_bytes);
    tess_hierarchy_destroy(built[0]);
    tess_hierarchy_destroy(built[1]);
    soup_release(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coverage_is_that_of_a_box_however_thin),
        cmocka_unit_test(planks_of_two_materials_keep_their_shares),
        cmocka_unit_test(the_bytes_are_the_same_for_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_works(works_of_parts, works_of_parts_count);
}
