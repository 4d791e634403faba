// Hierarchies of meshes that deform.
#include "checks.h"
#include "meter.h"

#include "base/memory.h"
#include "model/model.h"

#include <stdlib.h>
#include <string.h>

// A mesh along the x axis, whose bones each take one unit of it.
typedef struct chain {
    soup mesh;
    uint8_t *bones;
    float *weights;
    tess_bone *poses;
    tess_geometry geometry;
} chain;

// Each joint turns at random.
static void make_pose(uint32_t bone_count, uint32_t *random, tess_bone *pose) {
    tess_mat4 carried = tess_mat4_identity();
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        const tess_vec3 joint = {(float)bone, 0.0f, 0.0f};
        carried = tess_mat4_multiply(carried, tess_mat4_translation(joint));
        carried = tess_mat4_multiply(carried, tess_mat4_rotation(random_point(random), 0.8f * tess_random(random)));
        carried = tess_mat4_multiply(carried, tess_mat4_translation(tess_vec3_scale(joint, -1.0f)));
        pose[bone] = tess_bone_from_mat4(carried);
    }
}

static void weigh(const chain *made, size_t vertex, uint32_t bone_count, bool is_rigid) {
    uint8_t *bones = made->bones + vertex * TESS_BONES_PER_VERTEX;
    float *weights = made->weights + vertex * TESS_BONES_PER_VERTEX;
    if (is_rigid) {
        bones[0] = (uint8_t)(vertex / 3 / (made->mesh.count / bone_count));
        weights[0] = 1.0f;
        return;
    }
    const float along = made->mesh.positions[vertex].x;
    for (int which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        const float bone = floorf(along + 0.5f) + (float)which - 2.0f;
        const float nearness = fmaxf(1.0f - fabsf(bone + 0.5f - along) / 1.2f, 0.0f);
        bones[which] = (uint8_t)tess_clamp(bone, 0.0f, (float)bone_count - 1.0f);
        weights[which] = nearness * nearness;
    }
}

static chain make_chain(soup mesh, uint32_t bone_count, uint32_t pose_count, bool is_rigid) {
    chain made = {.mesh = mesh, .geometry = soup_geometry(&mesh, 0)};
    made.bones = test_calloc((size_t)mesh.count * 3, TESS_BONES_PER_VERTEX);
    made.weights = test_calloc((size_t)mesh.count * 3, TESS_BONES_PER_VERTEX * sizeof(float));
    made.poses = test_calloc((size_t)pose_count * bone_count, sizeof(tess_bone));
    for (size_t vertex = 0; vertex < (size_t)mesh.count * 3; vertex++) {
        weigh(&made, vertex, bone_count, is_rigid);
    }
    uint32_t random = 7;
    for (size_t pose = 0; pose < pose_count; pose++) {
        make_pose(bone_count, &random, made.poses + pose * bone_count);
    }
    made.geometry.skin = (tess_skin){bone_count, made.bones, made.weights, made.poses, pose_count};
    return made;
}

static chain make_body(tess_shape shape, float width, uint32_t bone_count, uint32_t pose_count) {
    const tess_box box = tess_geometry_bounds(&shape.geometry, NULL);
    const float scale = 1.0f / (box.max.x - box.min.x);
    const tess_mat4 stretch = tess_mat4_scaling(TESS_VEC3((float)bone_count * scale, width * scale, width * scale));
    soup mesh = {0};
    soup_add_shape(&mesh, shape, tess_mat4_multiply(stretch, tess_mat4_translation(TESS_VEC3(-box.min.x, 0, 0))));
    return make_chain(mesh, bone_count, pose_count, false);
}

// Cubes whose faces meet vertex for vertex.
static chain make_plates(uint32_t bone_count) {
    soup mesh = {0};
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        soup_add_shape(&mesh, make_box(TESS_VEC3(1.0f, 1.0f, 1.0f), 8),
                       tess_mat4_translation(TESS_VEC3((float)bone + 0.5f, 0.0f, 0.0f)));
    }
    return make_chain(mesh, bone_count, 64, true);
}

static void release_chain(chain *made) {
    soup_release(&made->mesh);
    test_free(made->bones);
    test_free(made->weights);
    test_free(made->poses);
}

// Returns the greatest ratio of a cut's distance from the source to its error, in poses that the builder has not seen.
static float ratio_in_new_poses(const tess_hierarchy *hierarchy) {
    float worst = 0.0f;
    uint32_t random = 1234;
    for (int round = 0; round < 3; round++) {
        tess_bone pose[TESS_MAX_BONES];
        make_pose(hierarchy->info.bone_count, &random, pose);
        worst = fmaxf(worst, worst_ratio_in_pose(hierarchy, pose));
    }
    return worst;
}

static void errors_hold_in_poses_that_the_builder_has_not_seen(void **state) {
    (void)state;
    chain bodies[] = {make_body(make_rock(24, 3), 3.0f, 12, 256),
                      make_body(make_box(TESS_VEC3(1.0f, 1.0f, 0.3f), 20), 1.5f, 4, 256), make_plates(6)};
    for (size_t index = 0; index < TESS_COUNT(bodies); index++) {
        tess_hierarchy *hierarchy = build_checked(bodies[index].geometry);
        const float ratio = ratio_in_new_poses(hierarchy);
        print_message("%u triangles: at most %.2f times the error\n", bodies[index].mesh.count, (double)ratio);
        assert_true(ratio <= 2.0f);
        assert_true(ratio >= 0.4f);
        check_errors_are_honest(hierarchy, 2.0f);
        check_cuts_are_closed(hierarchy, 8);
        check_root_is_small(hierarchy);
        tess_hierarchy_destroy(hierarchy);
        release_chain(&bodies[index]);
    }
}

static void without_poses_a_bent_slab_is_further_off_than_its_errors_say(void **state) {
    (void)state;
    chain slab = make_body(make_box(TESS_VEC3(1.0f, 1.0f, 0.3f), 20), 1.5f, 4, 1);
    slab.geometry.skin.pose_count = 0;
    slab.geometry.flat = true;
    tess_hierarchy *hierarchy = build_checked(slab.geometry);
    assert_true(ratio_in_new_poses(hierarchy) > 2.0f);
    tess_hierarchy_destroy(hierarchy);
    release_chain(&slab);
}

static void plates_that_touch_stay_closed_and_apart(void **state) {
    (void)state;
    chain plates = make_plates(6);
    tess_hierarchy *hierarchy = build_checked(plates.geometry);
    float errors[MOST_CUTS];
    for (size_t index = list_cut_errors(hierarchy, 1.1f, errors); index-- > 0;) {
        soup cut = cut_at(hierarchy, errors[index]);
        // Plates merge only at a few pixels, and move no further than the error before that.
        for (size_t place = 0; errors[index] < 0.25f && place < (size_t)cut.count * 3; place++) {
            assert_int_equal(cut.influences[place].bones, cut.influences[place - place % 3].bones);
            const float bone = (float)tess_influence_bone(cut.influences[place], 0);
            assert_float_equal(cut.positions[place].x, bone + 0.5f, 0.5f + errors[index]);
        }
        soup_pose(&cut, plates.poses);
        assert_true(is_closed(&cut));
        soup_release(&cut);
    }
    tess_hierarchy_destroy(hierarchy);
    release_chain(&plates);
}

static void a_seam_whose_weights_were_rounded_apart_stays_closed(void **state) {
    (void)state;
    chain body = make_body(make_sphere(16), 2.0f, 4, 16);
    for (size_t vertex = 0; vertex < (size_t)body.mesh.count * 3 / 2; vertex++) {
        body.weights[vertex * TESS_BONES_PER_VERTEX + 1] *= 1.02f;
    }
    tess_hierarchy *hierarchy = build_checked(body.geometry);
    check_cuts_are_closed(hierarchy, 16);
    tess_hierarchy_destroy(hierarchy);
    release_chain(&body);
}

static bool holds(tess_box box, tess_vec3 point) {
    const tess_box grown = tess_box_include(box, point);
    return tess_vec3_length(tess_vec3_subtract(grown.min, box.min)) < 1e-4f &&
           tess_vec3_length(tess_vec3_subtract(grown.max, box.max)) < 1e-4f;
}

// Returns whether it has too many bones to list.
static bool check_bones(const tess_hierarchy *hierarchy, const tess_cluster_record *cluster, const tess_bone *pose) {
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    assert_true((decoded.attributes & TESS_HAS_SKIN) != 0 && cluster->cone_sine == 1.0f);
    bool moves[TESS_MAX_BONES] = {0};
    for (uint32_t vertex = 0; vertex < decoded.vertex_count; vertex++) {
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            const uint32_t bone = tess_influence_bone(decoded.influences[vertex], which);
            assert_true(holds(hierarchy->bone_boxes[bone], decoded.positions[vertex]));
            moves[bone] = true;
        }
        const tess_bone blend = tess_influence_blend(decoded.influences[vertex], pose);
        assert_true(holds(hierarchy->reach, tess_bone_point(&blend, decoded.positions[vertex])));
    }
    uint8_t expected[TESS_MAX_BONES] = {0};
    uint32_t count = 0;
    for (uint32_t bone = 0; bone < TESS_MAX_BONES; bone++) {
        expected[count] = (uint8_t)bone;
        count += moves[bone] ? 1 : 0;
    }
    uint32_t position_bits = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        position_bits += (uint32_t)(cluster->grid_size.x >> bit != 0) + (uint32_t)(cluster->grid_size.y >> bit != 0) +
                         (uint32_t)(cluster->grid_size.z >> bit != 0);
    }
    const size_t words = tess_divide_up(decoded.triangle_count * 3 * TESS_INDEX_BITS, 32) +
                         tess_divide_up(decoded.vertex_count * position_bits, 32);
    const uint8_t *list = (const uint8_t *)cluster + (size_t)cluster->data_offset * TESS_ROW_BYTES + words * 4;
    for (uint32_t place = 0; place < TESS_CLUSTER_BONES; place++) {
        const uint32_t many = place == 0 ? TESS_MANY_BONES : 0;
        assert_int_equal(list[place], count > TESS_CLUSTER_BONES ? many : expected[tess_min_u32(place, count - 1)]);
    }
    for (size_t vertex = 0; vertex < decoded.vertex_count; vertex++) {
        assert_memory_equal(list + TESS_CLUSTER_BONES + 8 * vertex, &decoded.influences[vertex], 8);
    }
    return count > TESS_CLUSTER_BONES;
}

static void clusters_list_their_bones_and_boxes_hold_every_level(void **state) {
    (void)state;
    chain body = make_body(make_rock(16, 1), 4.0f, 24, 8);
    tess_hierarchy *hierarchy = build_checked(body.geometry);
    assert_int_equal(hierarchy->info.bone_count, 24);
    uint32_t unlisted = 0;
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        const tess_group_record *record = tess_mesh_groups(hierarchy->block) + group;
        for (uint32_t index = 0; index < record->cluster_count; index++) {
            const tess_bone *pose = body.poses + (size_t)(index % 8) * 24;
            unlisted += check_bones(hierarchy, tess_group_clusters(hierarchy->block, record) + index, pose) ? 1 : 0;
        }
    }
    assert_uint_in_range(unlisted, 1, hierarchy->info.clusters - 1);
    tess_hierarchy_destroy(hierarchy);
    release_chain(&body);
}

static void any_thread_count_gives_the_same_bytes(void **state) {
    (void)state;
    chain body = make_body(make_rock(50, 2), 6.0f, 32, 256);
    tess_hierarchy *built[2];
    for (uint32_t index = 0; index < 2; index++) {
        const tess_build_options options = {.thread_count = 1 + 4 * index};
        assert_int_equal(tess_hierarchy_build(&body.geometry, 1, &options, &built[index], NULL), TESS_OK);
    }
    assert_int_equal(built[0]->info.device_bytes, built[1]->info.device_bytes);
    assert_memory_equal(built[0]->block, built[1]->block, built[0]->info.device_bytes);
    assert_memory_equal(built[0]->bone_boxes, built[1]->bone_boxes, 32 * sizeof(tess_box));
    tess_hierarchy_destroy(built[0]);
    tess_hierarchy_destroy(built[1]);
    release_chain(&body);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    chain body = make_body(make_sphere(2), 2.0f, 3, 4);
    tess_status status = TESS_ERROR_OUT_OF_MEMORY;
    for (size_t allowed = 0; status == TESS_ERROR_OUT_OF_MEMORY; allowed++) {
        meter books = {.failing = allowed + 1};
        const tess_build_options options = {.thread_count = 1, .allocator = counting_allocator(&books)};
        tess_hierarchy *hierarchy = NULL;
        status = tess_hierarchy_build(&body.geometry, 1, &options, &hierarchy, NULL);
        assert_true(status != TESS_OK || (hierarchy->info.levels > 1 && books.allocations <= allowed));
        tess_hierarchy_destroy(hierarchy);
        assert_int_equal(books.live, 0);
    }
    assert_int_equal(status, TESS_OK);
    release_chain(&body);
}

static void check_refused(const tess_geometry *geometry, tess_skin skin, const char *cause) {
    tess_geometry changed = *geometry;
    changed.skin = skin;
    tess_hierarchy *hierarchy = NULL;
    tess_error error;
    assert_int_not_equal(tess_hierarchy_build(&changed, 1, NULL, &hierarchy, &error), TESS_OK);
    if (strstr(error.message, cause) == NULL) {
        fail_msg("'%s' does not say '%s'", error.message, cause);
    }
}

static void a_bad_skin_is_refused_with_its_cause(void **state) {
    (void)state;
    chain plates = make_plates(2);
    const tess_geometry *geometry = &plates.geometry;
    check_refused(geometry, (tess_skin){0, plates.bones, plates.weights, NULL, 0}, "bone_count is 0");
    check_refused(geometry, (tess_skin){257, plates.bones, plates.weights, NULL, 0}, "257 bones");
    check_refused(geometry, (tess_skin){2, NULL, plates.weights, NULL, 0}, "skin.bones is NULL");
    check_refused(geometry, (tess_skin){2, plates.bones, NULL, NULL, 0}, "skin.weights is NULL");
    check_refused(geometry, (tess_skin){2, plates.bones, plates.weights, NULL, 3}, "skin.poses is NULL");
    check_refused(geometry, (tess_skin){1, plates.bones, plates.weights, NULL, 0}, "has bone 1");
    plates.weights[8] = 0.0f;
    check_refused(geometry, geometry->skin, "vertex 2 are all zero");
    plates.weights[8] = -1.0f;
    check_refused(geometry, geometry->skin, "vertex 2 has the weight -1");
    plates.poses[7].rows[1].w = NAN;
    check_refused(geometry, geometry->skin, "bone 1 of pose 3");
    release_chain(&plates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_hold_in_poses_that_the_builder_has_not_seen),
        cmocka_unit_test(without_poses_a_bent_slab_is_further_off_than_its_errors_say),
        cmocka_unit_test(plates_that_touch_stay_closed_and_apart),
        cmocka_unit_test(a_seam_whose_weights_were_rounded_apart_stays_closed),
        cmocka_unit_test(clusters_list_their_bones_and_boxes_hold_every_level),
        cmocka_unit_test(any_thread_count_gives_the_same_bytes),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_bad_skin_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
