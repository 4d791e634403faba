// What a glTF file's cameras, variants and names become.
#include "documents.h"

#include <string.h>

TEST(cameras_keep_their_numbers_their_shapes_and_their_planes) {
    const tess_model *model = load(write_triangle_gltf(
        false, "'scenes': [{'nodes': [0, 1, 2, 3]}], 'nodes': [{'mesh': 0}, {'camera': 1, 'translation': [1, 0, 0]},"
               "{'camera': 0, 'translation': [2, 0, 0]}, {'camera': 1, 'translation': [3, 0, 0]},"
               "{'camera': 2, 'translation': [4, 0, 0]}], 'cameras': ["
               "{'type': 'perspective', 'perspective': {'yfov': 1, 'aspectRatio': 2.39, 'znear': 0.5, 'zfar': 80}},"
               "{'type': 'orthographic', 'orthographic': {'xmag': 3, 'ymag': 2, 'znear': 4, 'zfar': 6}},"
               "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 2, 'zfar': 1}}, {}]"));
    const float places[] = {2, 1, 4, 0, 3};
    assert_int_equal(model->camera_count, TESS_COUNT(places));
    for (size_t camera = 0; camera < TESS_COUNT(places); camera++) {
        ASSERT_FLOATS(&model->cameras[camera].eye, places[camera], 0, 0);
    }
    ASSERT_FLOATS(&model->cameras[0].near_plane, 0.5, 80, 2.39);
    ASSERT_FLOATS(&model->cameras[1].ortho_height, 4, 4, 6, 1.5);
    ASSERT_FLOATS(&model->cameras[2].near_plane, 2, 0, 0);
}

TEST(parts_that_variants_tell_apart_get_their_own_slots) {
    const document file = triangle();
    const char *part = "{'attributes': {'POSITION': 0}, 'material': 0%s}";
    const char *mapped = ", 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [1]}]}}";
    const tess_model *model = load(write_document(
        &file, text_of("'nodes': [{'mesh': 0}], 'materials': [{}, {}], 'meshes': [{'primitives': [%s, %s, %s]}],"
                       "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'plain'}, {'name': 'red'}]}}",
                       replaced(part, "%s", mapped), replaced(part, "%s", ""), replaced(part, "%s", ""))));
    uint32_t red = 0;
    tess_error error;
    assert_int_equal(tess_model_find_variant(model, "red", &red, &error), TESS_OK);
    assert_int_equal(model->variants[0].swap_count, 0);
    assert_int_equal(model->variants[red].swap_count, 1);
    assert_memory_equal(model->variants[red].swaps, (&(tess_material_swap){0, 0, 1}), sizeof(tess_material_swap));
    assert_memory_equal(model->geometries->material_slots, ((const uint16_t[]){0, 1, 1}), 6);
    assert_int_equal(tess_model_find_variant(model, "blue", &red, &error), TESS_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "0 (plain), 1 (red)"));
}

TEST(instances_of_merged_meshes_keep_their_names) {
    const document file = triangle();
    const tess_model *model =
        load(write_document(&file, "'nodes': [{'mesh': 0}, {'mesh': 1}, {'mesh': 1, 'name': 'mug'}], 'meshes': ["
                                   "{'name': 'can', 'primitives': [{'attributes': {'POSITION': 0}}]},"
                                   "{'name': 'bowl', 'primitives': [{'attributes': {'POSITION': 0}}]}]"));
    const char *names[] = {"can", "bowl", "mug"};
    assert_int_equal(model->mesh_count, 1);
    for (size_t instance = 0; instance < TESS_COUNT(names); instance++) {
        assert_string_equal(model->nodes[model->owners[instance]].name, names[instance]);
    }
}

TEST(a_mesh_that_needs_tangents_does_not_share_one_without) {
    document file = triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD(&file, float, layout(FLOAT, "VEC2", 3), 0, 1, 1, 1, 0, 0);
    const char *mesh = "{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2}, 'material': X}]}";
    const tess_model *model =
        load(write_document(&file, text_of("'nodes': [{'mesh': 0}, {'mesh': 1}], 'meshes': [%s, %s], 'materials': [{},"
                                           "{'extensions': {'KHR_materials_anisotropy': {'anisotropyStrength': 1}}}]",
                                           replaced(mesh, "l': X", "l': 0"), replaced(mesh, "l': X", "l': 1"))));
    assert_non_null(model->geometries[model->instances[1].mesh].tangents);
}

TEST(an_odd_name_does_not_spoil_the_model) {
    const char *names[][2] = {{"W\xFCrfel", "W?rfel"},
                              {"cut \\ud83d", "cut ?"},
                              {"\\ude00\\ud83d\\ude00\\\\ud83d", "?\xF0\x9F\x98\x80\\ud83d"}};
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        const char *path = write_triangle_gltf(false, text_of("'nodes': [{'mesh': 0, 'name': '%s'}]", names[i][0]));
        assert_string_equal(load(path)->nodes->name, names[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(cameras_keep_their_numbers_their_shapes_and_their_planes),
        IN_FOLDER(parts_that_variants_tell_apart_get_their_own_slots),
        IN_FOLDER(instances_of_merged_meshes_keep_their_names),
        IN_FOLDER(a_mesh_that_needs_tangents_does_not_share_one_without),
        IN_FOLDER(an_odd_name_does_not_spoil_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
