// Hierarchies of real files. Those under TESSERA_DATA are skipped where that folder is absent.
#include "checks.h"
#include "skip.h"

#include <tessera/import.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static tess_model *import(const char *variable, const char *name) {
    const char *folder = getenv(variable);
    char path[4096];
    snprintf(path, sizeof(path), "%s/%s", folder != NULL ? folder : "", name);
    if (access(path, R_OK) != 0) {
        skip_without_data();
    }
    tess_model *model = NULL;
    tess_error error;
    if (tess_import_model(path, NULL, &model, &error) != TESS_OK) {
        fail_msg("%s", error.message);
        abort();
    }
    return model;
}

static void the_faceted_ball_stays_a_ball(void **state) {
    (void)state;
    tess_model *model = import("TESSERA_CASES", "faceted_ball.stl");
    tess_hierarchy *hierarchy = build_checked(model->geometries[0]);
    check_cuts_are_closed(hierarchy, 20);
    check_errors_are_honest(hierarchy, 1.1f);
    check_root_is_small(hierarchy);
    soup cut = cut_at(hierarchy, 0.15f);
    assert_true(cut.count <= 200);
    for (size_t index = 0; index < (size_t)cut.count * 3; index++) {
        assert_float_equal(tess_vec3_length(cut.positions[index]), 1.0f, 0.15f);
        assert_true(tess_vec3_dot(soup_cross(&cut, index / 3), cut.positions[index]) > 0.0f);
    }
    soup_release(&cut);
    tess_hierarchy_destroy(hierarchy);
    tess_import_release_model(model);
}

static void the_dragon_meets_its_figures(void **state) {
    (void)state;
    tess_model *model = import("TESSERA_DATA", "scans/dragon_vrip.ply.xz");
    tess_hierarchy *hierarchy = build_checked(model->geometries[0]);
    const tess_hierarchy_info info = tess_hierarchy_describe(hierarchy);
    assert_true((double)info.triangles / info.clusters >= 121.8);
    assert_true(info.device_bytes <= 20ull * info.source_triangles);
    check_root_is_small(hierarchy);
    assert_float_equal(coverage_at(hierarchy, 1.0f) / coverage_at(hierarchy, 0.0f), 1.0f, 0.15f);

    // At an error of one pixel, for a dragon so many pixels long.
    const float lengths[] = {3.0f, 20.0f, 100.0f, 1000.0f};
    const uint32_t most_triangles[] = {16, 512, 4500, 65000};
    soup source = cut_at(hierarchy, 0.0f);
    for (size_t index = 0; index < 4; index++) {
        const float pixel = (info.bounds.max.x - info.bounds.min.x) / lengths[index];
        soup cut = cut_at(hierarchy, pixel);
        assert_uint_in_range(cut.count, 8, most_triangles[index]);
        assert_true(distance_between(&source, &cut) <= 2.0f * pixel);
        soup_release(&cut);
    }
    soup_release(&source);
    tess_hierarchy_destroy(hierarchy);
    tess_import_release_model(model);
}

static void authored_models_have_honest_errors(void **state) {
    (void)state;
    const char *names[] = {"gltf/DamagedHelmet.glb", "gltf/SheenChair/SheenChair.gltf", "gltf/Fox.glb",
                           "obj/spider/spider.obj",  "ply/octagonal_pocket_le.ply",     "stl/plate_holes.STL"};
    for (size_t file = 0; file < sizeof(names) / sizeof(names[0]); file++) {
        tess_model *model = import("TESSERA_DATA", names[file]);
        for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
            tess_hierarchy *hierarchy = build_checked(model->geometries[mesh]);
            check_errors_are_honest(hierarchy, 2.0f);
            check_root_is_small(hierarchy);
            tess_hierarchy_destroy(hierarchy);
        }
        tess_import_release_model(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faceted_ball_stays_a_ball),
        cmocka_unit_test(the_dragon_meets_its_figures),
        cmocka_unit_test(authored_models_have_honest_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
