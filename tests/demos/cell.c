// demo:cell has the weight of a real robot's, and every world of it moves in its own way.
#include "show.h"

#include "base/maths.h"
#include "demos/cell/cell.h"

#include <tessera/actor.h>

#define WORLDS 64u

static float difference(const tess_mat4 *a, const tess_mat4 *b) {
    float sum = 0.0f;
    for (size_t entry = 0; entry < 16; entry++) {
        sum += fabsf(a->m[entry] - b->m[entry]);
    }
    return sum;
}

static void all_but_the_base_moves_in_every_step_of_every_world(void **state) {
    (void)state;
    static tess_mat4 before[WORLDS][CELL_INSTANCES], after[WORLDS][CELL_INSTANCES];
    demo_scene *demo = demo_create("demo:cell", 0, 0);
    const uint64_t triangles = tess_model_triangle_count(&demo->model);
    assert_true(triangles > 74000 && triangles < 79000);
    for (uint32_t step = 0; step < 250; step += 7) {
        cell_pose_worlds(demo, WORLDS, step, before[0]);
        cell_pose_worlds(demo, WORLDS, step + 1, after[0]);
        for (uint32_t world = 0; world < WORLDS; world++) {
            for (uint32_t instance = 1; instance < CELL_INSTANCES; instance++) {
                const float moved = difference(&before[world][instance], &after[world][instance]);
                assert_true(moved > 0.0f && moved < 0.6f);
                assert_true(after[world][instance].m[13] > 0.04f);
                assert_true(world == 0 || difference(&after[world][instance], &after[0][instance]) > 0.0f);
            }
        }
    }
    demo_destroy(demo);
}

static void its_instances_are_where_the_first_world_starts(void **state) {
    robot_cell cell;
    assert_true(cell_open(*state, &cell));
    tess_mat4 transforms[CELL_INSTANCES];
    cell_pose_worlds(cell.demo, 1, 0, transforms);
    for (uint32_t instance = 0; instance < CELL_INSTANCES; instance++) {
        assert_int_equal(cell.instances[instance].slot, cell.instances[0].slot + instance);
        assert_true(difference(&transforms[instance], &cell.demo->model.instances[instance].transform) < 1e-4f);
    }
    tess_node node;
    assert_int_equal(tess_scene_find_node(cell.scene, (tess_actor){0}, "base/link7", &node, NULL), TESS_OK);
    cell_close(&cell);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_but_the_base_moves_in_every_step_of_every_world),
        cmocka_unit_test(its_instances_are_where_the_first_world_starts),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
