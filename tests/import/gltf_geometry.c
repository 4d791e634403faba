// glTF's accessors, primitives, nodes and poses.
#include "documents.h"

#include "model/animation.h"

#include <meshoptimizer.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *write_primitives(const document *file, const char *primitives) {
    return write_document(
        file, text_of("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [%s]}], 'materials': [{}, {}]", primitives));
}

static void assert_front_area(const tess_geometry *geometry, double expected) {
    double front = 0.0;
    double back = 0.0;
    measure_areas(geometry, &front, &back);
    assert_true(front == expected && back == 0.0);
}

TEST(quantised_and_interleaved_attributes) {
    document file = {0};
    const int16_t vertices[] = {9, -3, 0, 0, 9, 5, 0, 0, 9, 0, 7, 0};
    add_accessor(&file, vertices, sizeof vertices, ", 'byteStride': 8",
                 text_of("'byteOffset': 2, %s", layout(INT16, "VEC3", 3)));
    ADD(&file, int8_t, text_of("'normalized': true, %s", layout(INT8, "VEC2", 3)), -128, 127, -127, 0, 0, 0);
    ADD(&file, uint16_t, text_of("'normalized': true, %s", layout(UINT16, "VEC2", 3)), 65535, 13107, 0, 0, 0, 0);
    const tess_model *model =
        load(write_primitives(&file, "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}}"));
    ASSERT_SHAPE(model, 1, -3, 0, 0, 5, 7, 0);
    ASSERT_FLOATS(model->geometries->uvs[0], -1, 1, -1, 0);
    ASSERT_FLOATS(model->geometries->uvs[1], 1, 0.2);
    assert_true(model->geometries->flat && model->geometries->normals == NULL);
}

TEST(sparse_accessors_over_data_and_over_zeros) {
    document file = triangle();
    ADD(&file, uint8_t, layout(UINT8, "SCALAR", 2), 1, 2);
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 5, 0, 0, 0, 6, 0);
    const char *sparse = text_of(
        "%s, 'sparse': {'count': N, 'indices': {'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': 2}}",
        layout(FLOAT, "VEC3", 3));
    file.accessors = text_of("%s, {'bufferView': 0, %s}, {%s}", file.accessors, replaced(sparse, "N", "1"),
                             replaced(sparse, "N", "2"));
    ASSERT_SHAPE(load(write_primitives(&file, "{'attributes': {'POSITION': 3}}")), 1, 0, 0, 0, 5, 1, 0);
    ASSERT_SHAPE(load(write_primitives(&file, "{'attributes': {'POSITION': 4}}")), 1, 0, 0, 0, 5, 6, 0);
    write_bytes("1.bin", (const uint8_t[]){1, 3}, 2);
    assert_refused("model.gltf", TESS_ERROR_MALFORMED, "sparse indices");
}

TEST(strips_and_fans_keep_their_winding) {
    document file = {0};
    ADD(&file, float, layout(FLOAT, "VEC3", 5), 0, 0, 0, 2, 0, 0, 2, 2, 0, 1, 3, 0, 0, 2, 0);
    ADD(&file, uint32_t, layout(UINT32, "SCALAR", 5), 0, 1, 4, 2, 3);
    assert_front_area(load(write_primitives(&file, "{'attributes': {'POSITION': 0}, 'mode': 6}"))->geometries, 5.0);
    assert_front_area(
        load(write_primitives(&file, "{'attributes': {'POSITION': 0}, 'mode': 5, 'indices': 1}"))->geometries, 5.0);
    assert_refused(write_primitives(&file, "{'attributes': {'POSITION': 0}, 'mode': 0}"), TESS_ERROR_NOTHING_TO_DRAW,
                   "point cloud");
}

TEST(primitives_join_whatever_attributes_each_has) {
    document file = triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 1, 0, 0, 1, 0, 0, 1, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1);
    const tess_model *model =
        load(write_primitives(&file, "{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TANGENT': 2, 'COLOR_0': 1}, "
                                     "'material': 1}, {'attributes': {'POSITION': 0}, 'material': 0}"));
    const tess_geometry *geometry = model->geometries;
    assert_true(model->mesh_count == 1 && !geometry->flat);
    ASSERT_FLOATS(geometry->normals + 6, 0, 1, 0, 0, 0, 1);
    ASSERT_FLOATS(geometry->colours + 8, 0, 1, 0, 1, 1, 1, 1, 1);
    ASSERT_FLOATS(geometry->tangents, 1, 0, 0, -1);
    assert_ptr_equal(material_of(model, 0, 0), &model->materials[1]);
    assert_ptr_equal(material_of(model, 0, 1), &model->materials[0]);
}

TEST(a_primitive_keeps_only_the_vertices_that_it_uses) {
    document file = {0};
    ADD(&file, float, layout(FLOAT, "VEC3", 5), 9, 9, 9, 0, 0, 0, 1, 0, 0, NAN, 0, 0, 0, 1, 0);
    ADD(&file, uint16_t, layout(UINT16, "SCALAR", 3), 4, 1, 2);
    const tess_geometry *geometry =
        load(write_primitives(&file, "{'attributes': {'POSITION': 0}, 'indices': 1}"))->geometries;
    assert_int_equal(geometry->vertex_count, 3);
    assert_front_area(geometry, 0.5);
}

TEST(meshes_of_the_same_accessors_share_a_geometry) {
    const document file = triangle();
    const char *meshes = "{'primitives': [{P0}, {P0}]}, {'primitives': [{P1}, {P1}]}, {'primitives': [{P0}, {P1}]}, "
                         "{'primitives': [{P0}, {P1}]}";
    const tess_model *model = load(write_document(
        &file,
        text_of("'nodes': [{'mesh': 0}, {'mesh': 1}, {'mesh': 2}, {'mesh': 3}], 'materials': [{}, {}], 'meshes': [%s]",
                replaced(meshes, "P", "'attributes': {'POSITION': 0}, 'material': "))));
    assert_int_equal(model->mesh_count, 2);
    const size_t expected[4][2] = {{0, 0}, {1, 1}, {0, 1}, {0, 1}};
    for (uint32_t i = 0; i < 8; i++) {
        assert_ptr_equal(material_of(model, i / 2, i % 2), &model->materials[expected[i / 2][i % 2]]);
    }
}

TEST(only_the_default_scene_is_read_with_its_transforms) {
    const char *nodes = "'scene': 1, 'scenes': [{'nodes': [3]}, {'nodes': [0]}], 'nodes': ["
                        "{'matrix': [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,5,1], 'children': [1, 2]},"
                        "{'mesh': 0, 'translation': [1, 0, 0], 'rotation': [0, 0, 0.707, 0.707], 'scale': [3, 1, 1]},"
                        "{'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}}}, {'mesh': 0}]";
    ASSERT_SHAPE(load(write_triangle_gltf(false, nodes)), 1, 0, 0, 5, 2, 6, 5);
    ASSERT_SHAPE(load(write_triangle_gltf(false, replaced(nodes, "'scene': 1,", ""))), 1, 0, 0, 0, 1, 1, 0);
}

TEST(a_tree_may_be_of_any_depth) {
    size_t size = 0;
    const char *start = (const char *)read_file(write_triangle_gltf(false, "'nodes': [{'mesh': 0}"), &size);
    FILE *file = fopen("deep.gltf", "w");
    assert_non_null(file);
    fprintf(file, "%.*s", (int)size - 1, start);
    for (int node = 0; node < 50000; node++) {
        fprintf(file, ", {\"children\": [%d]}", node);
    }
    fprintf(file, ", {\"children\": [50000], \"translation\": [0, 0, 1]}]}");
    assert_int_equal(fclose(file), 0);
    ASSERT_SHAPE(load("deep.gltf"), 1, 0, 0, 1, 1, 1, 1);
}

TEST(far_nodes_and_far_vertices_go_through_the_origin) {
    const tess_model *model =
        load(write_triangle_gltf(false, "'nodes': [{'translation': [6378137.001, 0, -400000.25], 'children': [1]}, "
                                        "{'mesh': 0, 'translation': [0.002, 0, 0]}]"));
    ASSERT_SHAPE(model, 1, 6378137.003, 0, -400000.25, 6378138.003, 1, -400000.25);
    document file = {0};
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 1e6f, 0, 0, 1000001.0f, 0, 0, 1e6f, 1, 0);
    const char *members = "'nodes': [{'mesh': 0, 'translation': [X, 0, 0]}], 'meshes': [{'primitives': [{'attributes': "
                          "{'POSITION': 0}}]}]";
    ASSERT_SHAPE(load(write_document(&file, replaced(members, "X", "0.001"))), 1, 1000000.001, 0, 0, 1000001.001, 1, 0);
    ASSERT_SHAPE(load(write_document(&file, replaced(members, "X", "-999999.999"))), 1, 0.001, 0, 0, 1.001, 1, 0);
}

TEST(default_morph_weights_are_applied_and_a_node_overrides_them) {
    document file = triangle();
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 0, 0, 0, 0, 0, 0, 4);
    const tess_model *model = load(write_document(
        &file, "'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [0, -1]}], 'meshes': [{'weights': [2, 0.5], "
               "'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 0}, {'POSITION': 1}]}]}]"));
    ASSERT_FLOATS(model->geometries[0].positions, 0, 0, 0, 3, 0, 0, 0, 3, 2);
    ASSERT_FLOATS(model->geometries[1].positions, 0, 0, 0, 1, 0, 0, 0, 1, -4);
}

TEST(a_skin_follows_its_joints_and_not_its_node) {
    document file = triangle();
    ADD(&file, uint8_t, layout(UINT8, "VEC4", 3), 0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 1, 0, 0, 0, 0.25f, 0.25f, 0, 0, 1, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "MAT4", 2), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0,
        0, 0, 1, 0, 0, 0, -1, 1);
    ADD(&file, float, layout(FLOAT, "VEC3", 3), 0, 0, 1, 0, 0, 1, 0, 0, 1);
    const char *members =
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 50, 50]}, {'translation': [10, 0, 0], 'children': [2]},"
        "{'rotation': [1, 0, 0, 1], 'translation': [0, 0, 2]}], 'skins': [{'joints': [1, 2], 'inverseBindMatrices': "
        "3}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'NORMAL': 4}}]}]";
    const tess_model *model = load(write_document(&file, members));
    ASSERT_SHAPE(model, 1, 10, 0, 0, 11, 1, 3);
    ASSERT_FLOATS(model->geometries->positions + 3, 1, 0, 0);
    ASSERT_FLOATS(model->geometries->normals + 6, 0, 0, 1);
    tess_bone bones[TESS_MAX_BONES];
    const tess_mat4 blend = tess_skin_blend(&model->geometries->skin, 1, tess_model_rest_pose(model, 0, bones));
    const tess_vec3 posed = tess_mat4_transform_point(blend, (tess_vec3){1.0f, 0.0f, 0.0f});
    ASSERT_FLOATS(&posed, 1, 0.5, 1);

    model = load(write_document(&file, replaced(members, "'children'", "'scale': [1, 1, -1], 'children'")));
    ASSERT_SHAPE(model, 1, 10, 0, -3, 11, 1, 0);
    assert_true(model->instances->transform.m[10] < 0.0f);
    assert_refused(write_document(&file, replaced(members, "[1, 2]", "[1]")), TESS_ERROR_MALFORMED,
                   "uses joint 1, but the skin has 1");
}

static void add_meshopt(document *file, const uint8_t *packed, size_t size, const char *how, const char *accessor) {
    const char *view =
        text_of(", 'extensions': {'EXT_meshopt_compression': {'buffer': %zu, 'byteLength': %zu, 'count': 3, %s}}",
                file->count, size, how);
    add_accessor(file, packed, size, view, accessor);
}

TEST(meshopt_views_are_decoded_and_filtered) {
    float filtered[9];
    meshopt_encodeFilterExp(filtered, 3, 12, 15, (const float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}, meshopt_EncodeExpSeparate);
    uint8_t packed[1024];
    document file = {0};
    add_meshopt(&file, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12),
                "'byteStride': 12, 'mode': 'ATTRIBUTES', 'filter': 'EXPONENTIAL'", layout(FLOAT, "VEC3", 3));
    add_meshopt(&file, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, (const unsigned[]){1, 2, 0}, 3),
                "'byteStride': 2, 'mode': 'TRIANGLES'", layout(UINT16, "SCALAR", 3));
    const char *primitive = "{'attributes': {'POSITION': 0}, 'indices': 1}";
    assert_front_area(load(write_primitives(&file, primitive))->geometries, 3.0);
    const char *views = file.views;
    file.views = replaced(views, "'byteStride': 12", "'byteStride': 13");
    assert_refused(write_primitives(&file, primitive), TESS_ERROR_MALFORMED, "meshopt data is damaged");
    file.views = replaced(views, "'count': 3", "'count': 4000000000");
    assert_refused(write_primitives(&file, primitive), TESS_ERROR_MALFORMED, "cannot hold");
}

TEST(draco_primitives_are_decoded) {
    // A rectangle of 2 by 4 with UVs, from Draco's own encoder.
    const char *members =
        "'buffers': [{'uri': "
        "'data:application/octet-stream;base64,RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/"
        "wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEADAMBICMBIAMA8IP4fwAA8H8AAAAAAAAA/"
        "wcAAAAAAAAAAAAAAAAAAAAAgEALBQEBAAsDASAfASADACCE/DIAMgMAAgAAAIACgHAAAAAA/wMAAAAAAAAAAAAAAACAPwo='}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 146}], 'nodes': [{'mesh': 0}],"
        "'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': 4}, {'componentType': 5126, 'type': 'VEC2', "
        "'count': 4}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'extensions': {"
        "'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}}}}]}]";
    const tess_geometry *geometry = load(write_gltf(members))->geometries;
    double front = 0.0;
    double back = 0.0;
    measure_areas(geometry, &front, &back);
    assert_true(geometry->triangle_count == 2 && fabs(front - 8.0) < 0.01 && back == 0.0);
    ASSERT_FLOATS(geometry->uvs[0] + 2 * vertex_at(geometry, 0, 4, 0), 0, 1);
    assert_refused(write_gltf(replaced(members, "'byteLength': 146", "'byteLength': 20")), TESS_ERROR_MALFORMED,
                   "Draco data is damaged");
    assert_refused(write_gltf(replaced(members, "1}}}}", "7}}}}")), TESS_ERROR_MALFORMED, "no attribute 7");
}

TEST(a_glb_holds_its_buffer) {
    size_t length = 0;
    const char *json = (const char *)read_file(write_triangle_gltf(false, "'nodes': [{'mesh': 0}]"), &length);
    json = replaced(json, "\"uri\": \"triangle.bin\",", "");
    uint32_t file[256] = {0x46546C67, 2, sizeof file, 4 * 240, 0x4E4F534A};
    stpcpy((char *)&file[5], json);
    memcpy(&file[245], (const uint32_t[]){36, 0x004E4942}, 8);
    memcpy(&file[247], read_file("triangle.bin", &length), 36);
    ASSERT_SHAPE(load(write_bytes("named.gltf", file, sizeof file)), 1, 0, 0, 0, 1, 1, 0);
    assert_refused(write_bytes("short.glb", file, 1000), TESS_ERROR_MALFORMED, "1000 bytes of 1024");
    file[245] = 37;
    assert_refused(write_bytes("long.glb", file, sizeof file), TESS_ERROR_MALFORMED, "runs past the end");
    file[1] = 1;
    assert_refused(write_bytes("old.glb", file, sizeof file), TESS_ERROR_UNSUPPORTED, "convert it to glTF 2.0");
}

TEST(damage_is_refused_with_its_place) {
    const struct {
        const char *old, *replacement;
        tess_status status;
        const char *words;
    } changes[] = {
        {"'count': 3", "'count': 4000000000", TESS_ERROR_MALFORMED,
         "POSITION: accessor 0: its 4000000000 elements run"},
        {"'count': 3", "'count': -3", TESS_ERROR_MALFORMED, "\"count\" must be a whole number"},
        {"'bufferView': 0, 'componentType': 5126, 'count': 3", "'componentType': 5126, 'count': 900000000",
         TESS_ERROR_UNSUPPORTED, "has no buffer view"},
        {"'buffer': 0,", "'buffer': 0, 'byteOffset': 4294967290,", TESS_ERROR_MALFORMED, "which has only 36"},
        {"'buffer': 0,", "'buffer': 0, 'byteStride': 4,", TESS_ERROR_MALFORMED, "lie 4 apart"},
        {"5126", "5000", TESS_ERROR_MALFORMED, "not a \"componentType\""},
        {"VEC3", "VEC2", TESS_ERROR_MALFORMED, "its type is 'VEC2'"},
        {"'POSITION': 0", "'POSITION': 1", TESS_ERROR_MALFORMED, "no item 1 in \"accessors\""},
        {"{'mesh': 0}", "{'mesh': 0, 'children': [0]}", TESS_ERROR_MALFORMED, "its own ancestor"},
        {"{'mesh': 0}", "{'mesh': 0}, {'children': [0, 0]}", TESS_ERROR_MALFORMED, "must form a tree"},
        {"{'mesh': 0}", "{'mesh': 0, 'scale': [1, 1]}", TESS_ERROR_MALFORMED, "\"scale\" must be an array of 3"},
        {"{'mesh': 0}", "{'mesh': 0,}", TESS_ERROR_MALFORMED, "not valid JSON"},
        {"{'mesh': 0}", "{}", TESS_ERROR_NOTHING_TO_DRAW, "no triangles"},
        {"triangle.bin", "lost.bin", TESS_ERROR_FILE, "lost.bin"},
        {"2.0", "1.0", TESS_ERROR_UNSUPPORTED, "glTF 1.0"},
        {"'2.0'", "'2.1', 'minVersion': '2.1'", TESS_ERROR_UNSUPPORTED, "a reader of glTF 2.1"},
        {"'nodes'", "'extensionsRequired': ['EXT_new_packing'], 'nodes'", TESS_ERROR_UNSUPPORTED, "EXT_new_packing"},
    };
    size_t size = 0;
    const char *good =
        replaced((const char *)read_file(write_triangle_gltf(false, "'nodes': [{'mesh': 0}]"), &size), "\"", "'");
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        const char *bad = replaced(replaced(good, changes[i].old, changes[i].replacement), "'", "\"");
        assert_refused(write_text("bad.gltf", bad), changes[i].status, changes[i].words);
    }
    load(write_text("later.gltf", replaced(replaced(good, "'2.0'", "'2.1', 'minVersion': '2.0'"), "'", "\"")));
    document file = triangle();
    ADD(&file, uint8_t, layout(UINT8, "SCALAR", 3), 0, 1, 3);
    ADD(&file, float, layout(FLOAT, "VEC3", 2), 0, 0, 1, 0, 0, 1);
    assert_refused(write_primitives(&file, "{'attributes': {'POSITION': 0}, 'indices': 1}"), TESS_ERROR_MALFORMED,
                   "mesh 0: primitive 0: index 2 is 3");
    assert_refused(write_primitives(&file, "{'attributes': {'POSITION': 0, 'NORMAL': 2}}"), TESS_ERROR_MALFORMED,
                   "2 elements, where 3 are needed");
}

TEST(a_material_may_use_any_two_uv_sets) {
    write_png("a.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    document file = triangle();
    ADD(&file, float, layout(FLOAT, "VEC2", 3), 1, 1, 1, 1, 1, 1);
    ADD(&file, float, layout(FLOAT, "VEC2", 3), 2, 2, 2, 2, 2, 2);
    const char *mesh = "{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 1, 'TEXCOORD_3': "
                       "2}, 'material': M}]}";
    const char *members =
        text_of("'nodes': [{'mesh': 0}, {'mesh': 1}], 'meshes': [%s, %s], 'images': [{'uri': 'a.png'}], "
                "'textures': [{'source': 0}], 'materials': [{}, {'occlusionTexture': {'index': 0, 'texCoord': 3}, "
                "'emissiveTexture': {'index': 0}}]",
                replaced(mesh, ": M", ": 0"), replaced(mesh, ": M", ": 1"));
    const tess_model *model = load(write_document(&file, members));
    assert_int_equal(material_of(model, 1, 0)->desc.maps[TESS_MAP_OCCLUSION].uv_set, 1);
    ASSERT_FLOATS(model->geometries[model->instances[0].mesh].uvs[1], 1, 1);
    ASSERT_FLOATS(model->geometries[model->instances[1].mesh].uvs[0], 1, 1);
    ASSERT_FLOATS(model->geometries[model->instances[1].mesh].uvs[1], 2, 2);
    members = replaced(members, "'emissiveT", "'normalTexture': {'index': 0, 'texCoord': 1}, 'emissiveT");
    assert_non_null(load_warning_of(write_document(&file, members), "third UV set")->loss);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(quantised_and_interleaved_attributes),
        IN_FOLDER(sparse_accessors_over_data_and_over_zeros),
        IN_FOLDER(strips_and_fans_keep_their_winding),
        IN_FOLDER(primitives_join_whatever_attributes_each_has),
        IN_FOLDER(a_primitive_keeps_only_the_vertices_that_it_uses),
        IN_FOLDER(meshes_of_the_same_accessors_share_a_geometry),
        IN_FOLDER(only_the_default_scene_is_read_with_its_transforms),
        IN_FOLDER(a_tree_may_be_of_any_depth),
        IN_FOLDER(far_nodes_and_far_vertices_go_through_the_origin),
        IN_FOLDER(default_morph_weights_are_applied_and_a_node_overrides_them),
        IN_FOLDER(a_skin_follows_its_joints_and_not_its_node),
        IN_FOLDER(meshopt_views_are_decoded_and_filtered),
        IN_FOLDER(draco_primitives_are_decoded),
        IN_FOLDER(a_glb_holds_its_buffer),
        IN_FOLDER(damage_is_refused_with_its_place),
        IN_FOLDER(a_material_may_use_any_two_uv_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
