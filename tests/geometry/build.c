// tess_hierarchy_build as a caller sees it: threads, progress, bad input and memory.
#include "checks.h"
#include "failing_meshopt.h"
#include "meter.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define MESHES 12

typedef struct watcher {
    pthread_t thread;
    float last;
    float cancel_from;
    uint32_t calls;
    bool orderly;
} watcher;

static void any_thread_count_gives_the_same_bytes(void **state) {
    (void)state;
    tess_shape shapes[MESHES];
    tess_geometry geometries[MESHES];
    for (uint32_t index = 0; index < MESHES; index++) {
        shapes[index] = make_rock(index == 5 ? 50 : 8, index);
        geometries[index] = shapes[index].geometry;
        geometries[index].normals = index % 2 == 0 ? geometries[index].normals : NULL;
    }
    tess_hierarchy *first[MESHES];
    assert_int_equal(tess_hierarchy_build(geometries, MESHES, &(tess_build_options){.thread_count = 1}, first, NULL),
                     TESS_OK);
    for (uint32_t threads = 2; threads <= 18; threads *= 3) {
        tess_hierarchy *again[MESHES];
        const tess_build_options options = {.thread_count = threads};
        assert_int_equal(tess_hierarchy_build(geometries, MESHES, &options, again, NULL), TESS_OK);
        for (size_t index = 0; index < MESHES; index++) {
            assert_int_equal(again[index]->info.device_bytes, first[index]->info.device_bytes);
            assert_memory_equal(again[index]->block, first[index]->block, first[index]->info.device_bytes);
            tess_hierarchy_destroy(again[index]);
        }
    }
    for (size_t index = 0; index < MESHES; index++) {
        tess_hierarchy_destroy(first[index]);
        tess_shape_release(&shapes[index]);
    }
}

static bool watch(void *user, float fraction) {
    watcher *seen = user;
    seen->orderly = seen->orderly && pthread_equal(seen->thread, pthread_self()) && fraction >= seen->last &&
                    fraction <= 1.0f && (seen->calls == 0 || seen->last < seen->cancel_from);
    seen->last = fraction;
    seen->calls++;
    return fraction < seen->cancel_from;
}

static void progress_rises_and_can_cancel(void **state) {
    (void)state;
    tess_shape ball = make_sphere(40);
    const float cancel_points[] = {0.0f, 0.1f, 0.6f, 1.0f, 2.0f};
    for (size_t run = 0; run < 10; run++) {
        meter book = {0};
        watcher seen = {.thread = pthread_self(), .cancel_from = cancel_points[run / 2], .orderly = true};
        const tess_build_options options = {.thread_count = run % 2 == 0 ? 1 : 3,
                                            .progress = watch,
                                            .progress_user = &seen,
                                            .allocator = counting_allocator(&book)};
        tess_hierarchy *hierarchy;
        tess_error error;
        const tess_status status = tess_hierarchy_build(&ball.geometry, 1, &options, &hierarchy, &error);
        assert_true(seen.orderly);
        if (seen.cancel_from > 1.0f) {
            assert_int_equal(status, TESS_OK);
            assert_true(seen.last == 1.0f && seen.calls >= (options.thread_count == 1 ? 10 : 2));
        } else {
            assert_int_equal(status, TESS_ERROR_CANCELLED);
            assert_int_equal(error.status, TESS_ERROR_CANCELLED);
            assert_true(options.thread_count > 1 || seen.last < seen.cancel_from + 0.15f);
            assert_null(hierarchy);
        }
        tess_hierarchy_destroy(hierarchy);
        assert_int_equal(atomic_load(&book.live), 0);
    }
    tess_shape_release(&ball);
}

static tess_geometry one_triangle(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, NAN, INFINITY};
    static const uint32_t indices[] = {0, 1, 2};
    return (tess_geometry){.vertex_count = 4, .triangle_count = 1, .positions = positions, .indices = indices};
}

static void expect_refusal(tess_geometry bad, tess_status status, const char *cause) {
    meter book = {0};
    const tess_build_options options = {.allocator = counting_allocator(&book)};
    const tess_geometry geometries[] = {one_triangle(), bad, {0}};
    tess_hierarchy *hierarchies[3];
    tess_error error;
    assert_int_equal(tess_hierarchy_build(geometries, 3, &options, hierarchies, NULL), status);
    assert_int_equal(tess_hierarchy_build(geometries, 3, &options, hierarchies, &error), status);
    assert_int_equal(error.status, status);
    if (strstr(error.message, "geometry 1: ") != error.message || strstr(error.message, cause) == NULL) {
        fail_msg("\"%s\" does not say \"%s\" of geometry 1", error.message, cause);
    }
    assert_true(hierarchies[0] == NULL && hierarchies[1] == NULL && hierarchies[2] == NULL);
    assert_int_equal(atomic_load(&book.live), 0);
}

static void bad_geometry_is_named(void **state) {
    (void)state;
    const float broken[16] = {[4] = NAN};
    tess_geometry bad[9];
    for (size_t index = 0; index < 9; index++) {
        bad[index] = one_triangle();
    }
    bad[0].triangle_count = 0;
    expect_refusal(bad[0], TESS_ERROR_INVALID_GEOMETRY, "no triangles");
    bad[1].positions = NULL;
    expect_refusal(bad[1], TESS_ERROR_INVALID_GEOMETRY, "positions is NULL");
    bad[2].indices = (uint32_t[]){0, 1, 4};
    expect_refusal(bad[2], TESS_ERROR_INVALID_GEOMETRY, "triangle 0 has index 4");
    bad[3].indices = (uint32_t[]){0, 1, 3};
    expect_refusal(bad[3], TESS_ERROR_INVALID_GEOMETRY, "position of vertex 3");
    bad[4].indices = NULL;
    bad[4].triangle_count = 2;
    expect_refusal(bad[4], TESS_ERROR_INVALID_GEOMETRY, "need 6 vertices");
    bad[5].normals = broken;
    expect_refusal(bad[5], TESS_ERROR_INVALID_GEOMETRY, "normal of vertex 1");
    bad[6].colours = broken;
    expect_refusal(bad[6], TESS_ERROR_INVALID_GEOMETRY, "colour of vertex 1");
    bad[7].uvs[1] = broken;
    expect_refusal(bad[7], TESS_ERROR_INVALID_GEOMETRY, "UV of vertex 2");
    bad[8].tangents = broken;
    expect_refusal(bad[8], TESS_ERROR_INVALID_GEOMETRY, "tangent of vertex 1");
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    tess_geometry geometry = one_triangle();
    const float steps[] = {0.001f, -0.5f, NAN, INFINITY};
    for (size_t index = 0; index < 4; index++) {
        geometry.position_step = steps[index];
        expect_refusal(geometry, TESS_ERROR_INVALID_ARGUMENT, "power of two");
    }
    geometry.position_step = 0x1p-25f;
    expect_refusal(geometry, TESS_ERROR_INVALID_ARGUMENT, "too fine");
    geometry.position_step = 0x1p-24f;
    tess_hierarchy_destroy(build_checked(geometry));
    assert_int_equal(tess_hierarchy_build(&geometry, 1, NULL, NULL, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_hierarchy_build(NULL, 0, NULL, NULL, NULL), TESS_OK);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    // Leaves and a seamed solid, so that every stage runs.
    soup mesh = {0};
    uint32_t seed = 1;
    soup_add_shape(&mesh, make_rock(3, 1), tess_mat4_identity());
    for (int leaf = 0; leaf < 30; leaf++) {
        soup_add_shape(&mesh, make_flat_field(1), random_placement(&seed, 3.0f));
    }
    const tess_geometry geometries[] = {one_triangle(), soup_geometry(&mesh, TESS_HAS_UV0)};
    for (size_t call = 1;; call++) {
        meter book = {.failing = call};
        const tess_build_options options = {.allocator = counting_allocator(&book)};
        tess_hierarchy *hierarchies[2];
        tess_error error;
        const tess_status status = tess_hierarchy_build(geometries, 2, &options, hierarchies, &error);
        if (atomic_load(&book.allocations) < call) {
            assert_int_equal(status, TESS_OK);
            assert_true(call > 100);
            tess_hierarchy_destroy(hierarchies[0]);
            tess_hierarchy_destroy(hierarchies[1]);
            break;
        }
        assert_int_equal(status, TESS_ERROR_OUT_OF_MEMORY);
        assert_non_null(strstr(error.message, "out of memory"));
        assert_true(hierarchies[0] == NULL && hierarchies[1] == NULL);
        assert_int_equal(atomic_load(&book.live), 0);
    }
    soup_release(&mesh);
}

static void any_allocation_of_meshoptimizer_may_fail(void **state) {
    (void)state;
    // Enough clusters to be partitioned, and leaves to be sorted.
    soup rock = {0};
    soup bush = {0};
    uint32_t seed = 1;
    soup_add_shape(&rock, make_rock(15, 1), tess_mat4_identity());
    for (int leaf = 0; leaf < 200; leaf++) {
        soup_add_shape(&bush, make_flat_field(1), random_placement(&seed, 3.0f));
    }
    const tess_geometry geometries[] = {soup_geometry(&rock, TESS_HAS_UV0), soup_geometry(&bush, TESS_HAS_UV0)};
    size_t call = 0;
    for (bool has_failed = true; has_failed;) {
        meter book = {0};
        const tess_build_options options = {.allocator = counting_allocator(&book), .thread_count = 1};
        tess_hierarchy *hierarchies[2];
        fail_meshopt_allocation(++call);
        const tess_status status = tess_hierarchy_build(geometries, 2, &options, hierarchies, NULL);
        has_failed = has_meshopt_failed();
        fail_meshopt_allocation(0);
        assert_int_equal(status, has_failed ? TESS_ERROR_OUT_OF_MEMORY : TESS_OK);
        tess_hierarchy_destroy(hierarchies[0]);
        tess_hierarchy_destroy(hierarchies[1]);
        assert_int_equal(atomic_load(&book.live), 0);
        assert_int_equal(live_meshopt_allocations(), 0);
    }
    assert_true(call > 100);
    soup_release(&rock);
    soup_release(&bush);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_thread_count_gives_the_same_bytes),
        cmocka_unit_test(progress_rises_and_can_cancel),
        cmocka_unit_test(bad_geometry_is_named),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(any_allocation_of_meshoptimizer_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
