// glTF's skins and animations, as animation.h samples them.
#include "documents.h"

#include "../geometry/checks.h"

#include <tessera/animation.h>

#include <stdio.h>
#include <string.h>

#define MOST_NODES 400

static tess_vec3 vertex_in_clip(const tess_model *model, uint32_t instance, uint32_t vertex, uint32_t clip,
                                double seconds) {
    tess_mat4 nodes[MOST_NODES];
    assert_true(model->node_count <= MOST_NODES);
    tess_model_place_nodes(model, clip, seconds, nodes);
    const uint32_t mesh = model->instances[instance].mesh;
    const tess_geometry *geometry = &model->geometries[mesh];
    tess_vec3 point = tess_vec3_load(geometry->positions + (size_t)vertex * 3);
    tess_bone bones[TESS_MAX_BONES];
    assert_int_equal(tess_model_mesh_bones(model, nodes, mesh, bones), geometry->skin.bone_count);
    if (geometry->skin.bone_count > 0) {
        point = tess_mat4_transform_point(tess_skin_blend(&geometry->skin, vertex, bones), point);
    }
    return tess_mat4_transform_point(tess_model_instance_transform(model, nodes, instance), point);
}

// Where the first instance has the triangle's corner (1, 0, 0).
#define ASSERT_TIP(model, clip, seconds, ...)                             \
    do {                                                                  \
        const tess_vec3 tip = vertex_in_clip(model, 0, 1, clip, seconds); \
        ASSERT_FLOATS(&tip, __VA_ARGS__);                                 \
    } while (0)

// Accessor 1 has the times 1 and 3, and the values go in accessor 2. The triangle hangs from the animated node.
static document keyed_triangle(void) {
    document file = triangle();
    ADD(&file, float, layout(FLOAT, "SCALAR", 2), 1, 3);
    return file;
}

static const char *animated(const char *path, const char *interpolation) {
    return text_of("'nodes': [{'mesh': 0, 'translation': [0, 0, 5]}, {'children': [0]}, {'mesh': 0}],"
                   "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                   "'animations': [{'name': 'go', 'samplers': [{'input': 1, 'output': 2, 'interpolation': '%s'}],"
                   "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': '%s'}}]}]",
                   interpolation, path);
}

TEST(rigid_instances_follow_linear_and_stepped_keys) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 2, 1, 1, 6, 3, 1);
    const tess_model *model = load(write_document(&file, animated("translation", "LINEAR")));
    assert_int_equal(model->clip_count, 1);
    assert_string_equal(model->clips->name, "go");
    ASSERT_FLOATS(&model->clips->duration, 3);
    ASSERT_SHAPE(model, 2, 0, 0, 0, 1, 1, 5);
    ASSERT_TIP(model, TESS_NO_INDEX, 2.0, 1, 0, 5);
    ASSERT_TIP(model, 0, 0.0, 3, 1, 6);
    ASSERT_TIP(model, 0, 1.5, 4, 1.5, 6);
    ASSERT_TIP(model, 0, 99.0, 7, 3, 6);
    assert_int_equal(model->attachments[1].node, TESS_NO_INDEX);

    model = load(write_document(&file, animated("scale", "STEP")));
    ASSERT_TIP(model, 0, 2.99, 2, 0, 5);
    ASSERT_TIP(model, 0, 3.0, 6, 0, 5);
}

TEST(rotations_take_the_shorter_arc_at_a_steady_speed) {
    document file = keyed_triangle();
    // A third of a turn about Z, given by the quaternion that lies the long way round.
    ADD(&file, float, layout(FLOAT, "VEC4", 2), 0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f);
    ASSERT_TIP(load(write_document(&file, animated("rotation", "LINEAR"))), 0, 1.5, 0.8660254, 0.5, 5);
}

TEST(cubic_keys_follow_their_slopes) {
    document file = keyed_triangle();
    // x = t^3 and y = 2t, which a cubic gives exactly.
    ADD(&file, float, layout(FLOAT, "VEC3", 6), 9, 9, 9, 1, 2, 0, 3, 2, 0, 27, 2, 0, 27, 6, 0, 9, 9, 9);
    const tess_model *model = load(write_document(&file, animated("translation", "CUBICSPLINE")));
    ASSERT_TIP(model, 0, 0.0, 2, 2, 5);
    ASSERT_TIP(model, 0, 1.5, 4.375, 3, 5);
    ASSERT_TIP(model, 0, 4.0, 28, 6, 5);
}

TEST(a_far_off_animation_keeps_its_shape) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 0, 0, 0, 0.002f, 0, 0);
    const char *members = replaced(animated("translation", "LINEAR"), "{'mesh': 0}]",
                                   "{'children': [1], 'translation': [5400000.125, 0, 0]}]");
    const tess_model *model = load(write_document(&file, members));
    assert_true(model->origin[0] > 5e6);
    ASSERT_TIP(model, 0, 2.0, 5400001.126 - model->origin[0], 0, 5 - model->origin[2]);
}

TEST(what_cannot_be_played_gets_a_warning) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 2, 1, 1, 6, 3, 1);
    ADD(&file, float, layout(FLOAT, "SCALAR", 2), 3, 1);
    const char *members = animated("translation", "LINEAR");
    const char *changes[][3] = {
        {"'path': 'translation'", "'path': 'pointer'", "the path 'pointer'"},
        {"'input': 1", "'input': 3", "animation 0 is left empty: channel 0: the time of key 1"},
        {"LINEAR", "CUBICSPLINE", "it has 2 elements, where 6 are needed"},
        {"'sampler': 0", "'sampler': 4", "its sampler is not among"},
    };
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        const char *path = write_document(&file, replaced(members, changes[i][0], changes[i][1]));
        ASSERT_TIP(load_warning_of(path, changes[i][2]), 0, 2.0, 1, 0, 5);
    }
}

TEST(a_skin_keeps_its_bind_pose_and_the_joints_that_it_uses) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 0, 0, 0, 0, 0, 8);
    ADD(&file, uint8_t, layout(UINT8, "VEC4", 3), 0, 9, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 1, 0, 0, 0, 3, 1, 0, 0, 1, 0, 0, 0);
    const tess_model *model = load(write_document(
        &file, "'nodes': [{'mesh': 0, 'skin': 0}, {'translation': [0, 4, 0]}, {}, {'children': [0, 1, 2], "
               "'scale': [2, 2, 2]}], 'skins': [{'joints': [3, 2, 1]}],"
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 3, 'WEIGHTS_0': 4}}]}],"
               "'animations': [{'samplers': [{'input': 1, 'output': 2}],"
               "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}]"));
    const tess_skin *skin = &model->geometries->skin;
    ASSERT_FLOATS(model->geometries->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_int_equal(skin->bone_count, 2);
    assert_memory_equal(skin->bones + 4, ((const uint8_t[]){0, 1}), 2);
    ASSERT_FLOATS(skin->weights + 4, 0.75, 0.25, 0, 0);
    ASSERT_SHAPE(model, 1, 0, 0, 0, 2, 10, 0);
    ASSERT_TIP(model, TESS_NO_INDEX, 0.0, 2, 2, 0);
    ASSERT_TIP(model, 0, 2.0, 2, 0, 2);

    // The builder's poses start at rest and span the clip.
    assert_true(skin->pose_count > 16);
    ASSERT_FLOATS(&skin->poses[1].rows[1], 0, 1, 0, 4);
    assert_true(skin->poses[skin->pose_count * 2 - 1].rows[2].w > 7.5f);
}

// Joint j stands at x = j.
static const char *row_of_joints(size_t count, const char *attributes) {
    char nodes[MOST_NODES * 32] = "{'mesh': 0, 'skin': 0}";
    char joints[MOST_NODES * 8] = "";
    for (size_t joint = 0; joint < count; joint++) {
        snprintf(nodes + strlen(nodes), sizeof nodes - strlen(nodes), ", {'translation': [%zu, 0, 0]}", joint);
        snprintf(joints + strlen(joints), sizeof joints - strlen(joints), "%s%zu", joint > 0 ? ", " : "", joint + 1);
    }
    return text_of("'nodes': [%s], 'skins': [{'joints': [%s]}], 'meshes': [{'primitives': [{'attributes': {%s}}]}]",
                   nodes, joints, attributes);
}

TEST(of_many_influences_the_largest_four_stay) {
    document file = triangle();
    ADD(&file, uint8_t, layout(UINT8, "VEC4", 3), 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 1, 0, 0, 0, 4, 1, 4, 4, 1, 0, 0, 0);
    ADD(&file, uint8_t, layout(UINT8, "VEC4", 3), 0, 0, 0, 0, 4, 5, 0, 0, 0, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 0, 0, 0, 0, 2, 4, 0, 0, 0, 0, 0, 0);
    const char *members =
        row_of_joints(6, "'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': 3, 'WEIGHTS_1': 4");
    const tess_model *model = load_warning_of(write_document(&file, members), "keep the four with the most weight");
    assert_int_equal(model->geometries->skin.bone_count, 4);
    ASSERT_TIP(model, TESS_NO_INDEX, 0.0, 1 + (0 + 2 + 3 + 5) / 4.0, 0, 0);
}

TEST(a_mesh_of_more_joints_than_bones_comes_in_pieces) {
    enum {
        VERTICES = 390
    };
    float positions[VERTICES][3] = {0};
    uint16_t joints[VERTICES][4] = {0};
    float weights[VERTICES][4] = {0};
    const uint32_t joint_counts[] = {TESS_MAX_BONES, TESS_MAX_BONES + 1, VERTICES};
    for (size_t i = 0; i < TESS_COUNT(joint_counts); i++) {
        for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
            joints[vertex][0] = (uint16_t)tess_min_u32(vertex, joint_counts[i] - 1);
            weights[vertex][0] = 1.0f;
            positions[vertex][1] = (float)(vertex % 2);
            positions[vertex][2] = joints[vertex][0];
        }
        document file = {0};
        add_accessor(&file, positions, sizeof positions, "", layout(FLOAT, "VEC3", VERTICES));
        add_accessor(&file, joints, sizeof joints, "", layout(UINT16, "VEC4", VERTICES));
        add_accessor(&file, weights, sizeof weights, "", layout(FLOAT, "VEC4", VERTICES));
        const tess_model *model =
            load(write_document(&file, row_of_joints(VERTICES, "'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2")));
        ASSERT_SHAPE(model, VERTICES / 3, 0, 0, 0, joint_counts[i] - 1, 1, joint_counts[i] - 1);
        assert_int_equal(model->instance_count, i == 0 ? 1 : 2);
        for (uint32_t piece = 0; piece < model->instance_count; piece++) {
            const tess_geometry *geometry = &model->geometries[model->instances[piece].mesh];
            assert_int_equal(model->owners[piece], model->owners[0]);
            assert_true(geometry->keep_borders == (i > 0) &&
                        geometry->position_step == model->geometries->position_step);
            // Joint j takes a vertex to x = j, and its z is j too.
            for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
                const tess_vec3 place = vertex_in_clip(model, piece, vertex, TESS_NO_INDEX, 0.0);
                assert_float_equal(place.x, place.z, 1e-3);
            }
        }
    }
}

static document morphing_triangle(void) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "SCALAR", 4), 0, 1, 1, 0);
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 0, 4, 0, 0, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 0, 0, 0, 0, 0, 8, 0);
    return file;
}

TEST(morph_targets_stay_only_where_a_clip_weighs_them) {
    document file = morphing_triangle();
    const tess_model *model =
        load(write_document(&file, "'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [0.5, 0]}, {'mesh': 0}],"
                                   "'meshes': [{'weights': [0, 0.25], 'primitives': [{'attributes': {'POSITION': 0}},"
                                   "{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 3}, {'POSITION': 4}]}]}],"
                                   "'animations': [{'samplers': [{'input': 1, 'output': 2}], 'channels': ["
                                   "{'sampler': 0, 'target': {'node': 1, 'path': 'weights'}},"
                                   "{'sampler': 0, 'target': {'node': 2, 'path': 'weights'}}]}]"));
    ASSERT_SHAPE(model, 6, 0, 0, 0, 3, 3, 0);
    assert_int_equal(model->geometries[model->instances[0].mesh].morph_target_count, 0);
    const uint32_t mesh = model->instances[1].mesh;
    ASSERT_FLOATS(model->geometries[mesh].morph_targets[0].positions, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0);
    float scalars[4];
    float weights[2];
    assert_int_equal(model->scalar_count, TESS_COUNT(scalars));
    tess_model_place_scalars(model, 0, 1.5, scalars);
    assert_int_equal(tess_model_mesh_weights(model, scalars, mesh, weights), 2);
    ASSERT_FLOATS(weights, 0.25 - 0.5, 0.75);
    tess_model_mesh_weights(model, scalars, model->instances[2].mesh, weights);
    ASSERT_FLOATS(weights, 0.25, 0.75 - 0.25);
}

TEST(cubic_weights_have_their_slopes_target_by_target) {
    document file = morphing_triangle();
    // The first is t^3 and the second 2t.
    ADD(&file, float, layout(FLOAT, "SCALAR", 12), 9, 9, 1, 2, 3, 2, 27, 2, 27, 6, 9, 9);
    const tess_model *model = load(write_document(
        &file, "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': ["
               "{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 3}, {'POSITION': 4}]}]}],"
               "'animations': [{'samplers': [{'input': 1, 'output': 5, 'interpolation': 'CUBICSPLINE'}], 'channels': ["
               "{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}]}]"));
    float scalars[2];
    tess_model_place_scalars(model, 0, 1.5, scalars);
    ASSERT_FLOATS(scalars, 3.375, 3);
}

static const char *by_pointer(int sampler, const char *pointer) {
    return text_of("{'sampler': %d, 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': "
                   "{'pointer': '%s'}}}}",
                   sampler, pointer);
}

TEST(lights_and_cameras_follow_their_nodes_and_their_own_keys) {
    document file = keyed_triangle();
    ADD(&file, float, layout(FLOAT, "VEC4", 2), 0, 0, 0, 1, 0, 1, 0, 0);
    ADD(&file, float, layout(FLOAT, "SCALAR", 2), 0.5f, 1.5f);
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 1, 0, 0, 0, 1, 0);
    const char *members = text_of(
        "'nodes': [{'mesh': 0}, {'children': [2]}, {'translation': [0, 0, 2], 'camera': 0,"
        "'extensions': {'KHR_lights_punctual': {'light': 0}}}], 'cameras': [{'perspective': {'yfov': 0.25}}],"
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'intensity': 7}]}},"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'animations': [{'samplers': ["
        "{'input': 1, 'output': 2}, {'input': 1, 'output': 3}, {'input': 1, 'output': 4}], 'channels': [%s, %s, %s]}]",
        by_pointer(1, "/cameras/0/perspective/yfov"), by_pointer(2, "/extensions/KHR_lights_punctual/lights/0/color"),
        by_pointer(0, "/nodes/1/rotation"));
    const tess_model *model = load(write_document(&file, members));
    tess_mat4 nodes[3];
    float scalars[5];
    tess_model_place_nodes(model, 0, 2.0, nodes);
    tess_model_place_scalars(model, 0, 2.0, scalars);
    const tess_light_desc light = tess_model_light(model, nodes, scalars, 0);
    ASSERT_FLOATS(&light.position, 2, 0, 0);
    ASSERT_FLOATS(&light.direction, -1, 0, 0);
    ASSERT_FLOATS(&light.intensity, 3.5, 3.5, 0);
    const tess_camera camera = tess_model_camera(model, nodes, scalars, 0);
    const tess_vec3 sight = tess_vec3_normalise(tess_vec3_subtract(camera.target, camera.eye));
    ASSERT_FLOATS(&camera.eye, 2, 0, 0);
    ASSERT_FLOATS(&sight, -1, 0, 0);
    ASSERT_FLOATS(&camera.fov_degrees, 57.29578);
    load_warning_of(write_document(&file, replaced(members, "/nodes/1/rotation", "/materials/0/x")), "/materials/0/x");
}

// The boxes come from a second implementation of the specification, in double precision.
TEST(real_clips_put_the_vertices_where_they_belong) {
    const struct {
        const char *name;
        uint32_t clip;
        double seconds, box[6];
    } cases[] = {
        {"gltf/Fox.glb", 0, 1.3, {-11.5971, -0.130679, -82.8269, 25.4805, 75.9853, 57.9242}},
        {"gltf/Fox.glb", 2, 0.47, {-13.2381, -1.62363, -95.1641, 13.9651, 73.3949, 69.1213}},
        {"gltf/CesiumMan.glb", 0, 0.6, {-0.237643, 0.0352775, -0.455068, 0.195835, 1.48774, 0.420202}},
    };
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        const tess_model *model = load(data_path(cases[i].name));
        tess_box box = tess_box_empty();
        for (uint32_t vertex = 0; vertex < model->geometries->vertex_count; vertex++) {
            box = tess_box_include(box, vertex_in_clip(model, 0, vertex, cases[i].clip, cases[i].seconds));
        }
        const float found[6] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
        for (size_t side = 0; side < 6; side++) {
            // Weights are rounded to a thousandth.
            assert_true(fabs(found[side] - cases[i].box[side]) <= 2e-4 * (cases[i].box[4] - cases[i].box[1]));
        }
    }
}

TEST(real_levels_keep_to_their_errors_between_the_sampled_poses) {
    const char *names[] = {"gltf/Fox.glb", "gltf/CesiumMan.glb"};
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        const tess_model *model = load(data_path(names[i]));
        tess_hierarchy *hierarchy = build_checked(*model->geometries);
        float worst = 0.0f;
        for (uint32_t moment = 0; moment < 3; moment++) {
            const uint32_t clip = moment % model->clip_count;
            tess_mat4 nodes[MOST_NODES];
            tess_bone bones[TESS_MAX_BONES];
            tess_model_place_nodes(model, clip, (moment + 1) / 4.0 * model->clips[clip].duration, nodes);
            tess_model_mesh_bones(model, nodes, 0, bones);
            worst = fmaxf(worst, worst_ratio_in_pose(hierarchy, bones));
        }
        print_message("%s: at most %.2f times the error\n", names[i], (double)worst);
        assert_true(worst <= 2.0f);
        tess_hierarchy_destroy(hierarchy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(rigid_instances_follow_linear_and_stepped_keys),
        IN_FOLDER(rotations_take_the_shorter_arc_at_a_steady_speed),
        IN_FOLDER(cubic_keys_follow_their_slopes),
        IN_FOLDER(a_far_off_animation_keeps_its_shape),
        IN_FOLDER(what_cannot_be_played_gets_a_warning),
        IN_FOLDER(a_skin_keeps_its_bind_pose_and_the_joints_that_it_uses),
        IN_FOLDER(of_many_influences_the_largest_four_stay),
        IN_FOLDER(a_mesh_of_more_joints_than_bones_comes_in_pieces),
        IN_FOLDER(morph_targets_stay_only_where_a_clip_weighs_them),
        IN_FOLDER(cubic_weights_have_their_slopes_target_by_target),
        IN_FOLDER(lights_and_cameras_follow_their_nodes_and_their_own_keys),
        IN_FOLDER(real_clips_put_the_vertices_where_they_belong),
        IN_FOLDER(real_levels_keep_to_their_errors_between_the_sampled_poses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
