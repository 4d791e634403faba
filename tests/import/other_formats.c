// STL, one of the long tail, and what is not read.
#include "harness.h"

#include <stdio.h>
#include <string.h>

static const char facet[] = "solid part one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 "
                            "0\nendloop\nendfacet\nendsolid part one\n";

TEST(text_stl_loads_alike_however_it_was_saved) {
    const char *changes[][2] = {{"solid part one\nf", "\xEF\xBB\xBF SOLID\nf"},
                                {"\n", "\r\n\r\n"},
                                {"\n", "\r"},
                                {" ", "\t"},
                                {"1.5", "1,5"},
                                {"1.5", "1.500000e+000"},
                                {"vertex", "VERTEX"},
                                {"part one", "facet vertex"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        const tess_model *model = load(write_text("part", replaced(facet, changes[i][0], changes[i][1])));
        ASSERT_SHAPE(model, 1, 0, 0, 0, 1.5, 2, 0);
        assert_true(model->geometries->flat);
        ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 0.7, 0.7, 0.7);
    }
    ASSERT_SHAPE(load(write_text("two.stl", text_of("%s%s", facet, replaced(facet, "1.5", "3")))), 2, 0, 0, 0, 3, 2, 0);
}

TEST(stl_without_normals_leaves_them_to_the_builder) {
    const tess_geometry *geometry = load(write_text("part.stl", replaced(facet, "0 0 1", "0 0 0")))->geometries;
    assert_true(geometry->normals == NULL && !geometry->flat);
}

TEST(a_text_stl_survey_keeps_its_millimetres) {
    const char *path = write_text("far.stl", replaced(facet, " 0\n", " 5400000.001\n"));
    ASSERT_SHAPE(load(path), 1, 0, 0, 5400000.001, 1.5, 2, 5400000.001);
}

TEST(a_short_text_stl_is_noticed) {
    assert_refused(write_bytes("part.stl", facet, 73), TESS_ERROR_MALFORMED, "cut short");
    assert_refused(write_text("part.stl", replaced(facet, "outer loop", "facet")), TESS_ERROR_MALFORMED, "line 3");
    ASSERT_SHAPE(load(write_text("line.stl", replaced(facet, "\n", " "))), 1, 0, 0, 0, 1.5, 2, 0);
    load_warning_of(write_text("part.stl", replaced(facet, "endsolid part one", "")), "no 'endsolid'");
}

TEST(binary_stl_is_told_by_its_size) {
    size_t size = 0;
    uint8_t *file = read_file(case_path("binary_named_solid.stl"), &size);
    ASSERT_SHAPE(load(write_bytes("padded", file, size + 1)), 4, 0, 0, 0, 2, 3, 4);
    assert_refused(write_bytes("short.stl", file, size - 1), TESS_ERROR_MALFORMED,
                   "promises 284 bytes, and it has 283");
    memcpy(file, (const char[]){'p', 'l', 'y', '\n'}, 4);
    ASSERT_SHAPE(load(write_bytes("named.ply", file, size)), 4, 0, 0, 0, 2, 3, 4);
    file[0] = 'x';
    file[83] = 0x7F;
    assert_refused(write_bytes("huge.STL", file, size), TESS_ERROR_MALFORMED, "cut short");
}

TEST(stl_has_z_up_unless_told_otherwise) {
    assert_int_equal(load(write_text("part.stl", facet))->up, TESS_UP_Z);
    assert_int_equal(load(case_path("binary_named_solid.stl"))->up, TESS_UP_Z);
    import_options()->has_up = true;
    assert_int_equal(load("part.stl")->up, TESS_UP_Y);
}

// Gives the four facets two attributes in turn. Returns the colour of the second, or NULL.
static const float *load_stl_colour(const char *header, uint16_t first, uint16_t second) {
    size_t size = 0;
    uint8_t *file = read_file(case_path("binary_named_solid.stl"), &size);
    snprintf((char *)file, 80, "%-79s", header);
    for (size_t i = 0; i < 4; i++) {
        file[132 + 50 * i] = (uint8_t)(i % 2 == 0 ? first : second);
        file[133 + 50 * i] = (uint8_t)((i % 2 == 0 ? first : second) >> 8);
    }
    const tess_geometry *geometry = load(write_bytes("part.stl", file, size))->geometries;
    return geometry->colours != NULL ? geometry->colours + 4 * geometry->indices[3] : NULL;
}

TEST(stl_colours_follow_their_convention_and_are_not_garbage) {
    const char *magics = "made by COLOR=\xBC\xFF\xFF\xFF";
    ASSERT_FLOATS(load_stl_colour(magics, 0x8000, 0x001F), 1, 0, 0, 1);
    ASSERT_FLOATS(load_stl_colour(magics, 0x001F, 0x801F), 0.5028865, 1, 1, 1);
    ASSERT_FLOATS(load_stl_colour(magics, 0, 0), 0.5028865, 1, 1, 1);
    ASSERT_FLOATS(load_stl_colour("COLOR=\x7F\x7F\x7F\xFF MATERIAL=AAA", 0xFFFF, 0x801F), 1, 0, 0, 1);
    ASSERT_FLOATS(load_stl_colour("VCG", 0xFFFF, 0xFC00), 1, 0, 0, 1);
    ASSERT_FLOATS(load_stl_colour("VisCAM", 0xFC00, 0), 0.7, 0.7, 0.7, 1);
    assert_null(load_stl_colour("spaces", 0x2020, 0x2020));
    assert_null(load_stl_colour("uninitialised", 0xCCCC, 0xCCCC));
    assert_null(load_stl_colour("anything", 0x1234, 0xFC00));
}

TEST(the_long_tail_is_told_by_content_too) {
    const char *names[] = {"model.X", "model", "model.3ds"};
    const char *text = "xof 0303txt 0032\nMesh { 3; 0;0;0;, 1;0;0;, 0;2;0;; 1; 3;0,1,2;; }\n";
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        ASSERT_SHAPE(load(write_text(names[i], text)), 1, 0, 0, 0, 1, 2, 0);
    }
}

TEST(kinds_that_are_not_read_are_not_supported) {
    const char *step = "ISO-10303-21;\nHEADER;\nFILE_SCHEMA (( 'AUTOMOTIVE_DESIGN' ));\nENDSEC;\n";
    const char *files[][3] = {
        {"part", step, "STEP is not supported; export it"},
        {"house.ifc", replaced(step, "AUTOMOTIVE_DESIGN", "IFC4X3"), "IFC4 is not supported; export"},
        {"part", text_of("%72sS      1\n", ""), "IGES is not supported"},
        {"scene", "#usda 1.0\n", "USD is not supported; export it as glTF"},
        {"scene.usd", "PXR-USDC", "USD is not supported"},
        {"scene.usdz", "PK\3\4", "USD is not supported"},
        {"old.fbx", "; FBX 6.1.0 project file\n", "FBX 6.1 is not supported"},
        {"old", "FBXHeaderExtension: {\nFBXVersion: 6100\n}", "FBX 6.1 is not supported"},
        {"new.blend", "BLENDER-v402REND", "Blender 3 or later is not supported"},
        {"new.blend", "BLENDER17-01v0500", "Blender 3 or later is not supported"},
        {"new.blend", "\x28\xB5\x2F\xFD", "not supported"},
        {"survey", "LASF", "LAS or LAZ is not supported"},
        {"house", "\xFF\xFE\xFF\x0ES", "SketchUp's format is not supported"},
        {"plan.DWG", "AC1032", "DWG is not supported"},
        {"cache", "Ogawa\xFF", "Alembic is not supported"},
        {"arm.xml", "<?xml version='1.0'?>\n<robot name='a'/>", "robot's description is not supported"},
        {"curved.obj", "v 0 0 0\ncstype bezier\nsurf 0 1 0 1 1\n", "are not supported"}};
    for (size_t i = 0; i < TESS_COUNT(files); i++) {
        assert_refused(write_text(files[i][0], files[i][1]), TESS_ERROR_UNSUPPORTED, files[i][2]);
    }
    const char binary[] = "Kaydara FBX Binary  \0\x1A\0\xD4\x17\0\0";
    assert_refused(write_bytes("old.fbx", binary, sizeof binary), TESS_ERROR_UNSUPPORTED, "FBX 6.1 is not supported");
}

TEST(what_is_no_model_is_called_so) {
    assert_refused(write_text("empty.obj", ""), TESS_ERROR_MALFORMED, "empty");
    assert_refused(write_text("blank.stl", " \n"), TESS_ERROR_MALFORMED, "empty");
    assert_refused(write_text("a.glb", "version https://git-lfs"), TESS_ERROR_MALFORMED, "git lfs pull");
    assert_refused(write_text("a.obj", "\n<!doctype html>"), TESS_ERROR_MALFORMED, "web page");
    assert_refused(write_text("a.ply", "Dear diary"), TESS_ERROR_MALFORMED, "not PLY");
    assert_refused(write_text("a.txt", "Dear diary"), TESS_ERROR_UNSUPPORTED, "not a model in any known format");
    assert_refused(write_text("a.json", "{\"name\": 1}"), TESS_ERROR_UNSUPPORTED, "JSON, but not glTF");
    assert_refused(write_text("a.fbx", "; FBX 7.4.0 project file\n{{{"), TESS_ERROR_MALFORMED, "FBX");
}

TEST(x3d_takes_the_first_of_a_textures_places) {
    write_png("near.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    const char *text =
        "<?xml version='1.0'?><X3D><Scene><Shape><Appearance><ImageTexture url='\"near.png\" \"far.png\"'/>"
        "</Appearance><Box/></Shape></Scene></X3D>";
    assert_int_equal(load(write_text("box.x3d", text))->image_count, 1);
    // assimp's own name for no texture is no loss.
    assert_null(load(write_text("bare.x3d", replaced(text, "\"near.png\" \"far.png\"", "$texture_dummy.bmp")))->loss);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(text_stl_loads_alike_however_it_was_saved),
        IN_FOLDER(stl_without_normals_leaves_them_to_the_builder),
        IN_FOLDER(a_text_stl_survey_keeps_its_millimetres),
        IN_FOLDER(a_short_text_stl_is_noticed),
        IN_FOLDER(binary_stl_is_told_by_its_size),
        IN_FOLDER(stl_has_z_up_unless_told_otherwise),
        IN_FOLDER(stl_colours_follow_their_convention_and_are_not_garbage),
        IN_FOLDER(the_long_tail_is_told_by_content_too),
        IN_FOLDER(kinds_that_are_not_read_are_not_supported),
        IN_FOLDER(what_is_no_model_is_called_so),
        IN_FOLDER(x3d_takes_the_first_of_a_textures_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
