// tess_verify_detail passes an honest hierarchy, and fails one whose errors are understated.
#include "mesh/hierarchy.h"
#include "render/fixture.h"

#include <tessera/verify.h>

static tess_detail_report verify_rock(tess_renderer *renderer, float error_share) {
    tess_hierarchy *hierarchy = build_blob(48, 1);
    tess_group_record *groups = (tess_group_record *)((tess_uvec4 *)hierarchy->block + hierarchy->block->groups_offset);
    for (tess_group_record *group = groups; group < groups + hierarchy->group_count; group++) {
        group->error *= group->error < TESS_ROOT_ERROR ? error_share : 1.0f;
        group->least_own_error *= error_share;
    }
    stage set = open_stage(renderer, 403, 301, NULL);
    tess_mesh mesh;
    assert_ok(tess_scene_add_mesh(set.scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &mesh, &test_error));
    add_instance(&set, mesh, tess_mat4_identity());
    set.frame.camera.eye = TESS_VEC3(0.0f, 0.0f, 3.0f);
    tess_detail_report report;
    assert_ok(tess_verify_detail(set.view, set.scene, &set.frame, &report, &test_error));
    close_stage(&set);
    tess_hierarchy_destroy(hierarchy);
    return report;
}

static void an_honest_hierarchy_passes(void **state) {
    const tess_detail_report report = verify_rock(*state, 1.0f);
    assert_true(report.passed && report.first_fault[0] == '\0');
    assert_true(report.pictures == 2 && report.blocks >= 20 && report.changed_blocks == 0);
}

static void a_root_that_is_drawn_close_up_fails(void **state) {
    const tess_detail_report report = verify_rock(*state, 0.001f);
    assert_false(report.passed);
    assert_non_null(strstr(report.first_fault, "in a picture 1/4 the size, the levels of detail"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_honest_hierarchy_passes),
        cmocka_unit_test(a_root_that_is_drawn_close_up_fails),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
