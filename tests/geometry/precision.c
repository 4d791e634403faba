// That the default grid keeps surfaces apart which lie close upon each other, and is no finer than it need be.
#include "mesh/source.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MOST_CELLS 200
#define MOST_VERTICES ((MOST_CELLS + 1) * (MOST_CELLS + 1) + 8)

typedef struct site {
    tess_vec3 positions[MOST_VERTICES];
    uint32_t indices[6 * MOST_VERTICES];
    uint16_t slots[2 * MOST_VERTICES];
    tess_geometry geometry;
} site;

static site made;

// A square of cells at a height, with a material of its own.
static void add_square(float side, uint32_t cells, float height, uint16_t slot) {
    tess_geometry *geometry = &made.geometry;
    for (uint32_t vertex = 0; vertex < (cells + 1) * (cells + 1); vertex++) {
        const uint32_t column = vertex % (cells + 1);
        const uint32_t row = vertex / (cells + 1);
        const uint32_t corners[] = {0, cells + 2, 1, 0, cells + 1, cells + 2};
        for (size_t i = 0; column < cells && row < cells && i < 6; i++) {
            made.indices[3 * (size_t)geometry->triangle_count + i % 3] = geometry->vertex_count + corners[i];
            made.slots[geometry->triangle_count] = slot;
            geometry->triangle_count += i % 3 == 2 ? 1 : 0;
        }
        made.positions[geometry->vertex_count++] = (tess_vec3){side * ((float)column / (float)cells - 0.5f), height,
                                                               side * ((float)row / (float)cells - 0.5f)};
    }
}

static void begin_site(void) {
    made.geometry =
        (tess_geometry){.positions = &made.positions->x, .indices = made.indices, .material_slots = made.slots};
}

static float step_when_tilted(float radians) {
    const tess_mat4 tilt = tess_mat4_rotation(tess_vec3_normalise((tess_vec3){1, 0, 2}), radians);
    for (uint32_t vertex = 0; vertex < made.geometry.vertex_count; vertex++) {
        made.positions[vertex] = tess_mat4_transform_point(tilt, made.positions[vertex]);
    }
    tess_source source;
    assert_int_equal(tess_source_open(&made.geometry, NULL, &source, NULL), TESS_OK);
    return source.format.position_step;
}

static void a_mark_stays_above_its_ground(void **state) {
    (void)state;
    const struct {
        float side, gap, tilt;
        uint32_t cells;
        uint16_t slot;
    } cases[] = {{600, 0.003f, 0, 1, 1},     {600, 0.003f, 0.4f, 1, 0},          {2000, 0.001f, 0, 1, 0},
                 {600, 0.003f, 0.4f, 50, 0}, {600, 0.003f, 0.4f, MOST_CELLS, 1}, {6e-4f, 3e-9f, 0.4f, 50, 0}};
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        begin_site();
        add_square(cases[i].side, cases[i].cells, 0, 0);
        add_square(cases[i].side / 600, 1, cases[i].gap, cases[i].slot);
        assert_true(step_when_tilted(cases[i].tilt) <= cases[i].gap / 3);
    }
}

static void a_ground_stays_below_a_mark_of_another_mesh(void **state) {
    (void)state;
    const uint32_t cells[] = {1, MOST_CELLS};
    for (size_t i = 0; i < TESS_COUNT(cells); i++) {
        begin_site();
        add_square(600, cells[i], 0.1f, 0);
        assert_true(step_when_tilted(i == 0 ? 0.4f : 0) <= 0.0003f);
    }
}

static void a_low_rim_keeps_its_height(void **state) {
    (void)state;
    begin_site();
    add_square(600, 50, 0, 0);
    add_square(1, 1, 0, 0);
    tess_vec3 *wall = made.positions + made.geometry.vertex_count - 4;
    wall[2] = tess_vec3_add(wall[0], (tess_vec3){0, 0.002f, 0});
    wall[3] = tess_vec3_add(wall[1], (tess_vec3){0, 0.002f, 0});
    assert_true(step_when_tilted(0.4f) <= 0.0007f);
}

static void without_a_reason_the_grid_stays_coarse(void **state) {
    (void)state;
    for (uint32_t tilted = 0; tilted < 2; tilted++) {
        begin_site();
        add_square(600, 50, 0, 0);
        add_square(1, 1, 0, 1);
        assert_true(step_when_tilted(0.4f * (float)tilted) == 1.0f / 128);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_stays_above_its_ground),
        cmocka_unit_test(a_ground_stays_below_a_mark_of_another_mesh),
        cmocka_unit_test(a_low_rim_keeps_its_height),
        cmocka_unit_test(without_a_reason_the_grid_stays_coarse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
