// OFF and its variants.
#include "harness.h"

#include <string.h>

static const char square[] = "OFF\n4 1 0\n0 0 0\n1.5 0 0\n1.5 2 0\n0 2 0\n4 0 1 2 3\n";

static const tess_geometry *load_geometry(const char *text) {
    return load(write_text("model.off", text))->geometries;
}

static const float *colour_of_triangle(const tess_geometry *geometry, size_t triangle) {
    return geometry->colours + 4 * geometry->indices[3 * triangle];
}

TEST(text_loads_alike_however_it_was_saved) {
    const char *changes[][2] = {{"OFF", "\xEF\xBB\xBF# made by hand\n\nOFF"},
                                {"OFF\n", "OFF "},
                                {"OFF\n", "OFF"},
                                {"OFF\n", ""},
                                {"OFF\n", "nOFF\n3\n"},
                                {"4 1 0\n", "4 1\n"},
                                {"\n", " # 1 2 3\r\n\r\n"},
                                {"\n", "\r"},
                                {" ", "\t"},
                                {"2 3\n", "\n2 3 7"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        const tess_model *model = load(write_text("model.off", replaced(square, changes[i][0], changes[i][1])));
        ASSERT_SHAPE(model, 2, 0, 0, 0, 1.5, 2, 0);
        assert_null(model->geometries->colours);
    }
}

TEST(vertices_have_what_the_keyword_says) {
    const char *forms[][2] = {{"COFF", "255 0 188 255"},        {"COFF", "255 0 188"},
                              {"COFF", "1 0 0.7372549 1.0"},    {"OFF", "255 0 188"},
                              {"CNOFF", "0 3 4 255 0 188 255"}, {"C4OFF", "1 255 0 188 255"}};
    const char *text = "KEY\n3 1 0\n0 0 0 REST\n1 0 0 REST\n0 1 0 REST\n3 0 1 2\n";
    for (size_t i = 0; i < TESS_COUNT(forms); i++) {
        const tess_model *model =
            load(write_text("model", replaced(replaced(text, "KEY", forms[i][0]), "REST", forms[i][1])));
        ASSERT_FLOATS(model->geometries->colours, 1, 0, 0.5028865, 1);
        ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 1, 1);
    }
    const tess_geometry *geometry =
        load_geometry(replaced(replaced(text, "KEY", "STCNOFF"), "REST", "0 3 4 1 0 0 1 .25 1"));
    ASSERT_FLOATS(geometry->normals, 0, 0.6, 0.8);
    ASSERT_FLOATS(geometry->colours, 1, 0, 0, 1);
    ASSERT_FLOATS(geometry->uvs[0], 0.25, 0);
}

TEST(faces_have_colours_or_are_plain) {
    const char *three = replaced(square, "4 1 0", "4 3 0");
    const char *faces[] = {"3 255 0 0\n3 0 1 2\n3 0 1 3 0 0 188 255\n",
                           "3 1.0 0 0 1\n3 0 1 2 5\n3 0 1 3 0 0 .7372549\n"};
    for (size_t i = 0; i < TESS_COUNT(faces); i++) {
        const tess_geometry *geometry = load_geometry(replaced(three, "3\n", faces[i]));
        ASSERT_FLOATS(colour_of_triangle(geometry, 1), 1, 0, 0, 1);
        ASSERT_FLOATS(colour_of_triangle(geometry, 2), 0.7, 0.7, 0.7, 1);
        ASSERT_FLOATS(colour_of_triangle(geometry, 3), 0, 0, 0.5028865, 1);
    }
}

TEST(binary_is_big_endian) {
    const uint32_t one = 0x3F800000;
    const uint32_t words[] = {3, 1, 0, 0, 0, 0, one, 0, 0, 0, one, 0, 3, 0, 1, 2, 3, 0, one, 0};
    uint8_t file[11 + sizeof words] = "OFF BINARY\n";
    for (size_t i = 0; i < sizeof words; i++) {
        file[11 + i] = (uint8_t)(words[i / 4] >> (24 - 8 * (i % 4)));
    }
    const tess_model *model = load(write_bytes("model", file, sizeof file));
    ASSERT_SHAPE(model, 1, 0, 0, 0, 1, 1, 0);
    ASSERT_FLOATS(model->geometries->colours, 0, 1, 0, 1);
    assert_refused(write_bytes("model", file, sizeof file - 1), TESS_ERROR_MALFORMED, "cut short");
}

TEST(damage_is_refused_with_its_place) {
    const char *changes[][3] = {{"1.5 2 0", "1.5 two 0", "line 5: 'two' is not a number"},
                                {"4 1 0", "2000000000 2000000000 0", "cut short"},
                                {"4 1 0", "-4 1 0", "-4 is not a count of vertices"},
                                {"2 3\n", "2 4\n", "vertex 4, but there are only 4"},
                                {"4 0 1", "4000000000 0 1", "cut short"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        assert_refused(write_text("model.off", replaced(square, changes[i][0], changes[i][1])), TESS_ERROR_MALFORMED,
                       changes[i][2]);
    }
    assert_refused(write_text("model.off", "OFF\n1 0 0\n0 0 0\n"), TESS_ERROR_NOTHING_TO_DRAW, "point cloud");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(text_loads_alike_however_it_was_saved), IN_FOLDER(vertices_have_what_the_keyword_says),
        IN_FOLDER(faces_have_colours_or_are_plain),       IN_FOLDER(binary_is_big_endian),
        IN_FOLDER(damage_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
