// The culls remove something, and never a pixel. The same checks must fail once a classic bug is planted.
#include "gpu/device.h"
#include "render/fixture.h"
#include "verify/reference_raster.h"

typedef enum variation {
    TURNED,
    SCALED,
    STRETCHED,
    MIRRORED,
    SHEARED,
    VARIATION_COUNT
} variation;

static tess_mat4 vary(variation kind) {
    const tess_mat4 turn = tess_mat4_rotation(TESS_VEC3(1, 2, 0.5f), 2.2f);
    tess_mat4 shape = tess_mat4_identity();
    if (kind == SCALED) {
        shape = tess_mat4_scaling(TESS_VEC3(1.4f, 1.4f, 1.4f));
    } else if (kind == STRETCHED) {
        shape = tess_mat4_scaling(TESS_VEC3(1.6f, 0.5f, 1.0f));
    } else if (kind == MIRRORED) {
        shape = tess_mat4_scaling(TESS_VEC3(-1, 1, 1));
    } else if (kind == SHEARED) {
        shape.m[4] = 0.9f;
    }
    return tess_mat4_multiply(turn, shape);
}

// Copies of one blob: in the open, across the picture's edge, outside it, partly behind a wall and wholly behind it.
// Nothing is near the world's origin, so local and world coordinates cannot be mixed up unnoticed.
static stage open_yard(tess_renderer *renderer, variation kind) {
    stage set = open_stage(renderer, 203, 151, NULL);
    const tess_mat4 yard = tess_mat4_translation(TESS_VEC3(40, -7, 13));
    const tess_mesh blob = add_blob(&set, 20, 5);
    const tess_vec3 positions[] = {{-1.5f, 0, 1}, {-4.6f, 0.5f, -1}, {15, 0, 0}, {1, 0.3f, -4}, {5, 0, -7}};
    for (size_t index = 0; index < TESS_COUNT(positions); index++) {
        const tess_mat4 place = tess_mat4_multiply(yard, tess_mat4_translation(positions[index]));
        add_instance(&set, blob, tess_mat4_multiply(place, vary(kind)));
    }
    add_instance(&set, add_square(&set),
                 tess_mat4_multiply(yard, placed((tess_vec3){4.4f, 0, 0}, (tess_vec3){4, 3, 1})));
    set.frame.camera.eye = tess_mat4_transform_point(yard, TESS_VEC3(0, 0.2f, 7));
    set.frame.camera.target = tess_mat4_transform_point(yard, TESS_VEC3(0, 0, 0));
    set.frame.lod_error = 0;
    return set;
}

static uint32_t removed_by(const tess_frame_stats *stats, tess_cull cull) {
    if (cull == TESS_CULL_FRUSTUM) {
        return stats->culled_clusters.frustum + stats->culled_groups.frustum;
    }
    return cull == TESS_CULL_CONE ? stats->culled_clusters.cone : stats->culled_clusters.occlusion;
}

typedef struct findings {
    uint32_t changed_pixels;
    uint32_t idle_culls; // Bits of the culls that were on and removed nothing.
    uint32_t failed_verifications;
    char fault[256];
} findings;

static findings examine(stage *set) {
    findings found = {0};
    set->frame.culls = 0;
    picture plain = draw_settled(set);
    keep_picture(&plain, "yard");
    assert_true(plain.stats.covered_pixels > set->width * set->height / 4);
    const uint32_t choices[] = {TESS_CULL_FRUSTUM, TESS_CULL_CONE, TESS_CULL_OCCLUSION, TESS_CULL_ALL};
    for (size_t index = 0; index < TESS_COUNT(choices); index++) {
        set->frame.culls = choices[index];
        picture culled = draw_settled(set);
        found.changed_pixels += count_differences(&plain, &culled);
        for (uint32_t cull = TESS_CULL_FRUSTUM; cull <= TESS_CULL_OCCLUSION; cull *= 2) {
            if ((choices[index] & cull) == 0) {
                assert_int_equal(removed_by(&culled.stats, (tess_cull)cull), 0);
            } else if (removed_by(&culled.stats, (tess_cull)cull) == 0) {
                found.idle_culls |= cull;
            }
        }
        const tess_verify_report report = verify_stage(set);
        if (!report.passed) {
            found.failed_verifications++;
            snprintf(found.fault, sizeof found.fault, "%s", report.first_fault);
        }
        assert_int_equal(report.drawn, culled.stats.drawn_clusters);
        release_picture(&culled);
    }
    release_picture(&plain);
    return found;
}

static void assert_sound(findings found) {
    assert_string_equal(found.fault, "");
    assert_int_equal(found.changed_pixels, 0);
    assert_int_equal(found.idle_culls, 0);
}

static void culls_remove_clusters_but_no_pixel(void **state) {
    for (variation kind = TURNED; kind < VARIATION_COUNT; kind++) {
        stage set = open_yard(*state, kind);
        assert_sound(examine(&set));
        picture image = draw_settled(&set);
        assert_int_equal(image.stats.culled_instances.frustum, 1);
        assert_int_equal(image.stats.culled_instances.occlusion, 1);
        release_picture(&image);
        close_stage(&set);
    }
}

static void culls_hold_for_a_simplified_cut_in_hardware_and_in_parallel_projection(void **state) {
    stage set = open_yard(*state, SHEARED);
    set.frame.lod_error = 0.15f;
    assert_sound(examine(&set));
    set.frame.raster = TESS_RASTER_HARDWARE;
    assert_sound(examine(&set));
    set.frame.raster = TESS_RASTER_COMPUTE;
    set.frame.camera.ortho_height = 7;
    assert_sound(examine(&set));
    close_stage(&set);
}

// Judged by the triangles alone: a cluster with one that faces the camera must survive the cone test, and one whose
// triangles all face well away must not.
static void assert_survivors(stage *set, uint32_t *survivals) {
    tess_snapshot snapshot;
    assert_ok(tess_snapshot_take(set->view, set->scene, NULL, &snapshot, &test_error));
    const tess_mesh_record *mesh = tess_snapshot_mesh(&snapshot, 0);
    const tess_group_record *groups = tess_mesh_groups(mesh);
    for (const tess_group_record *group = groups; group < groups + mesh->group_count; group++) {
        for (uint32_t index = 0; index < group->cluster_count; index++) {
            const tess_cluster_record *cluster = tess_group_clusters(mesh, group) + index;
            uint32_t listings = 0;
            const bool survived =
                tess_snapshot_cluster_cull_result(&snapshot, 0, cluster, &listings) == TESS_CULL_RESULT_EARLY;
            tess_decoded_cluster decoded;
            tess_cluster_decode(cluster, &decoded);
            const tess_reference_triangle triangle = tess_reference_place(&snapshot, 0, &decoded, 0);
            const bool is_source = tess_cluster_source_group(mesh, cluster) == NULL;
            assert_int_equal(survived, is_source && tess_reference_facing(&snapshot, &triangle) > 0);
            *survivals += survived;
        }
    }
    tess_snapshot_release(&snapshot);
}

// A box whose faces each have a material slot of their own, so that no cluster mixes
// them. For a flat cluster seen from afar the cone test has one right answer.
static tess_mesh add_patches(stage *set) {
    tess_shape box;
    assert_ok(tess_shape_box(&(tess_box_desc){.segments = 12}, &box, &test_error));
    uint16_t *slots = calloc(box.geometry.triangle_count, sizeof *slots);
    for (uint32_t triangle = 0; triangle < box.geometry.triangle_count; triangle++) {
        const float *normal = &box.geometry.normals[3 * box.geometry.indices[3 * triangle]];
        slots[triangle] = (uint16_t)lroundf(3 + normal[0] + 2 * normal[1] + 3 * normal[2]);
    }
    box.geometry.material_slots = slots;
    const tess_mesh mesh = add_geometry(set, &box.geometry);
    free(slots);
    tess_shape_release(&box);
    return mesh;
}

static void turning_an_object_leaves_exactly_the_clusters_that_face_the_camera(void **state) {
    stage set = open_stage(*state, 61, 47, NULL);
    const tess_instance instance = add_instance(&set, add_patches(&set), tess_mat4_identity());
    set.frame.camera = (tess_camera){.eye = {0, 0, 100}, .fov_degrees = 2};
    set.frame.culls = TESS_CULL_CONE;
    set.frame.lod_error = 0;
    uint32_t survivals = 0;
    for (int turn = 0; turn < 12; turn++) {
        const tess_mat4 yaw = tess_mat4_rotation(TESS_VEC3(0, 1, 0), 0.26f + (float)turn * TESS_PI / 6);
        const tess_mat4 tilt = tess_mat4_rotation(TESS_VEC3(1, 0, 0), turn % 2 == 0 ? 0.5f : -0.5f);
        move_instance(&set, instance, tess_mat4_multiply(tilt, yaw));
        assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
        assert_survivors(&set, &survivals);
    }
    assert_true(survivals >= 12 * 3);
    close_stage(&set);
}

// A coarse sphere's clusters bend through wide angles, which is where a wrong cone bites.
static uint32_t count_holes_in_ball(tess_renderer *renderer, int directions) {
    stage set = open_stage(renderer, 75, 75, NULL);
    add_instance(&set, add_sphere(&set, 16), placed((tess_vec3){3, 1, -2}, (tess_vec3){1, 1, 1}));
    set.frame.lod_error = 0;
    set.frame.camera.target = TESS_VEC3(3, 1, -2);
    uint32_t holes = 0;
    uint32_t random = 1;
    for (int direction = 0; direction < directions; direction++) {
        const float distance = 1.3f + 3 * tess_random(&random);
        set.frame.camera.eye = TESS_VEC3(3, 1, -2 + distance);
        set.frame.camera =
            tess_camera_orbit(set.frame.camera, 6.3f * tess_random(&random), 3 * tess_random(&random) - 1.5f);
        // The ball's outline is then a circle of 36 pixels' radius.
        set.frame.camera.fov_degrees = atanf(tanf(asinf(1 / distance)) * 37.5f / 36) * 360 / TESS_PI;
        picture image = draw_once(&set);
        for (int pixel = 0; pixel < 75 * 75; pixel++) {
            const div_t place = div(pixel, 75);
            holes += hypot(place.rem - 37, place.quot - 37) < 35 && image.ids[pixel] == 0;
        }
        release_picture(&image);
    }
    close_stage(&set);
    return holes;
}

static void no_background_shows_through_a_curved_surface(void **state) {
    assert_int_equal(count_holes_in_ball(*state, 64), 0);
}

static void a_camera_cut_loses_nothing_in_its_first_frame(void **state) {
    stage set = open_yard(*state, TURNED);
    picture before = draw_settled(&set);
    const tess_camera behind = tess_camera_orbit(set.frame.camera, -1.9f, 0.2f);
    set.frame.camera = behind;
    set.frame.camera.eye = tess_vec3_add(behind.eye, tess_vec3_subtract(behind.eye, behind.target));
    picture cut = draw_once(&set);
    assert_true(cut.stats.late_clusters > 0);
    assert_true(verify_stage(&set).passed);
    set.frame.culls = 0;
    picture plain = draw_once(&set);
    assert_int_equal(count_differences(&cut, &plain), 0);
    assert_true(count_differences(&cut, &before) > 1000);
    release_picture(&before);
    release_picture(&cut);
    release_picture(&plain);
    close_stage(&set);
}

// A renderer whose shaders have one piece of text replaced.
typedef struct sabotage {
    tess_renderer *renderer;
    tess_shader_file files[512];
    char text[16384];
} sabotage;

static sabotage *plant(const char *file, const char *right, const char *wrong) {
    sabotage *planted = calloc(1, sizeof *planted);
    assert_non_null(planted);
    open_baseline_renderer((void **)&planted->renderer);
    for (size_t index = 0; tess_shader_files[index].name != NULL; index++) {
        assert_true(index + 1 < TESS_COUNT(planted->files));
        planted->files[index] = tess_shader_files[index];
        const char *text = tess_shader_files[index].text;
        const char *found = strstr(text, right);
        if (strcmp(tess_shader_files[index].name, file) == 0 && found != NULL) {
            snprintf(planted->text, sizeof planted->text, "%.*s%s%s", (int)(found - text), text, wrong,
                     found + strlen(right));
            planted->files[index].text = planted->text;
        }
    }
    assert_string_not_equal(planted->text, "");
    planted->renderer->shader_files = planted->files;
    return planted;
}

static findings examine_planted(sabotage *planted) {
    stage set = open_yard(planted->renderer, TURNED);
    const findings found = examine(&set);
    close_stage(&set);
    tess_renderer_destroy(planted->renderer);
    free(planted);
    return found;
}

static void cosine_for_sine_is_caught(void **state) {
    (void)state;
    sabotage *planted = plant("cull_clusters.wgsl", "cluster.cone_sine + CONE_MARGIN",
                              "sqrt(1.0 - cluster.cone_sine * cluster.cone_sine)");
    const findings found = examine_planted(planted);
    assert_true(found.failed_verifications > 0);
    assert_true(found.changed_pixels > 0);
}

static void a_wrong_eye_is_caught(void **state) {
    (void)state;
    sabotage *planted =
        plant("cull_clusters.wgsl", "sight = eye_to_centre *", "sight = (eye_to_centre + camera.eye) *");
    assert_true(count_holes_in_ball(planted->renderer, 8) > 0);
    const findings found = examine_planted(planted);
    assert_true(found.failed_verifications > 0);
    assert_true(found.changed_pixels > 0);
}

static void bounds_left_in_local_space_are_caught(void **state) {
    (void)state;
    sabotage *planted = plant("bounds.wgsl", "place_point(placement, box.centre)", "box.centre + placement.origin");
    const findings found = examine_planted(planted);
    assert_true(found.failed_verifications > 0);
    assert_true(found.changed_pixels > 0);
}

// This one fails safe: the picture stays right, and only the count shows that the cull is dead.
static void a_zero_matrix_for_occlusion_is_caught(void **state) {
    (void)state;
    const findings found = examine_planted(plant("occlusion.wgsl", "camera.to_previous_clip", "mat4x4f()"));
    assert_int_equal(found.changed_pixels, 0);
    assert_int_equal(found.idle_culls, TESS_CULL_OCCLUSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(culls_remove_clusters_but_no_pixel),
        cmocka_unit_test(culls_hold_for_a_simplified_cut_in_hardware_and_in_parallel_projection),
        cmocka_unit_test(turning_an_object_leaves_exactly_the_clusters_that_face_the_camera),
        cmocka_unit_test(no_background_shows_through_a_curved_surface),
        cmocka_unit_test(a_camera_cut_loses_nothing_in_its_first_frame),
        cmocka_unit_test(cosine_for_sine_is_caught),
        cmocka_unit_test(a_wrong_eye_is_caught),
        cmocka_unit_test(bounds_left_in_local_space_are_caught),
        cmocka_unit_test(a_zero_matrix_for_occlusion_is_caught),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
