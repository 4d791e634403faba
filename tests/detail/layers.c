// Close layers keep their order, within a mesh and across the meshes of a model.
#include "picture.h"
#include "works.h"

#define TURN (2.0f * TESS_PI)

// The second mesh has the red material, and its own place.
static subject build_pair(const soup meshes[2], tess_model_instance instances[2], tess_mat4 place, bool knows_model) {
    instances[0] = (tess_model_instance){0, 0, tess_mat4_identity()};
    instances[1] = (tess_model_instance){1, 1, place};
    const tess_geometry geometries[2] = {soup_geometry(&meshes[0], 0), soup_geometry(&meshes[1], 0)};
    const tess_model model = {.mesh_count = 2, .instance_count = 2, .instances = instances};
    subject built = {.mesh_count = 2, .instance_count = 2, .instances = instances};
    const tess_build_options options = {.model = knows_model ? &model : NULL};
    assert_int_equal(tess_hierarchy_build(geometries, 2, &options, built.hierarchies, NULL), TESS_OK);
    return built;
}

static void check_and_release(subject *built, soup meshes[2], const char *name) {
    uint32_t triangles = 0;
    for (int octave = 0; octave < 3; octave++) {
        triangles =
            check_picture(built, tess_vec3_scale(TESS_VEC3(0.3f, 0.2f, 1.0f), ldexpf(3.0f, octave)), 0.1f, name);
    }
    assert_true(triangles <= (meshes[0].count + meshes[1].count) / 8);
    for (size_t mesh = 0; mesh < 2; mesh++) {
        tess_hierarchy_destroy(built->hierarchies[mesh]);
        soup_release(&meshes[mesh]);
    }
}

static void a_label_in_a_mesh_of_its_own_stays_on_top(void **state) {
    (void)state;
    soup meshes[2] = {0};
    add_globe(&meshes[0], 1.0f, 128, 64, TURN, TESS_PI, false);
    add_globe(&meshes[1], 1.0005f, 48, 30, 1.2f, 0.8f, true);
    const tess_vec3 shift = {5.0f, -2.0f, 1.0f};
    for (size_t index = 0; index < (size_t)meshes[1].count * 3; index++) {
        meshes[1].positions[index] = tess_vec3_subtract(meshes[1].positions[index], shift);
    }
    tess_model_instance instances[2];
    const tess_mat4 place =
        tess_mat4_multiply(tess_mat4_rotation(TESS_VEC3(1.0f, 1.0f, 3.0f), 0.7f), tess_mat4_translation(shift));
    subject built = build_pair(meshes, instances, place, true);
    check_and_release(&built, meshes, "the label");
}

static void a_liner_in_a_mesh_of_its_own_stays_hidden(void **state) {
    (void)state;
    soup meshes[2] = {0};
    add_globe(&meshes[0], 1.0f, 128, 64, TURN, TESS_PI, false);
    add_globe(&meshes[1], 0.998f, 100, 50, TURN, TESS_PI, true);
    tess_model_instance instances[2];
    const tess_mat4 place = tess_mat4_rotation(TESS_VEC3(1.0f, 0.0f, 0.2f), 1.0f);
    subject blind = build_pair(meshes, instances, place, false);
    picture *shown = draw(&blind, TESS_VEC3(0.0f, 0.0f, 6.0f), 1.0f);
    assert_true(red_area(shown) > 0.02f * covered_area(shown));
    test_free(shown);
    tess_hierarchy_destroy(blind.hierarchies[0]);
    tess_hierarchy_destroy(blind.hierarchies[1]);
    subject built = build_pair(meshes, instances, place, true);
    check_and_release(&built, meshes, "the liner");
}

// The builder sees one material, and only a texture could tell the two apart.
static void a_layer_of_the_same_material_stays_on_top(void **state) {
    (void)state;
    soup mesh = {0};
    add_globe(&mesh, 1.0f, 128, 64, TURN, TESS_PI, false);
    const uint32_t base = mesh.count;
    add_globe(&mesh, 1.0005f, 48, 30, 1.2f, 0.8f, true);
    for (size_t index = 0; index < (size_t)mesh.count * 3; index++) {
        mesh.uvs[0][index] = (tess_vec2){mesh.positions[index].x + (index / 3 < base ? 0.0f : RED_FROM_U + 2.0f),
                                         mesh.positions[index].y};
    }
    const subject drawn = {.mesh_count = 1, .hierarchies = {build_checked(soup_geometry(&mesh, TESS_HAS_UV0))}};
    check_picture(&drawn, TESS_VEC3(1.0f, 0.6f, 3.0f), 0.1f, "the label");
    check_picture(&drawn, TESS_VEC3(4.0f, 2.4f, 12.0f), 0.1f, "the label");
    tess_hierarchy_destroy(drawn.hierarchies[0]);
    soup_release(&mesh);
}

static void a_model_of_other_meshes_is_refused(void **state) {
    (void)state;
    tess_shape box = make_box(TESS_VEC3(1.0f, 1.0f, 1.0f), 1);
    const tess_build_options options = {.model = &(tess_model){.mesh_count = 2}};
    tess_hierarchy *hierarchy;
    tess_error error;
    assert_int_equal(tess_hierarchy_build(&box.geometry, 1, &options, &hierarchy, &error), TESS_ERROR_INVALID_ARGUMENT);
    assert_string_equal(error.message, "the options' model has 2 meshes, but there are 1 geometries");
    tess_shape_release(&box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_label_in_a_mesh_of_its_own_stays_on_top),
        cmocka_unit_test(a_liner_in_a_mesh_of_its_own_stays_hidden),
        cmocka_unit_test(a_layer_of_the_same_material_stays_on_top),
        cmocka_unit_test(a_model_of_other_meshes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_works(works_of_layers, works_of_layers_count);
}
