#include "harness.h"

#include <string.h>

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define CORNERS "property list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1.5 0 0\n1.5 2 0\n0 2 0\n"

static const char quad[] =
    "ply\nformat ascii 1.0\nelement vertex 4\n" XYZ "element face 1\n" CORNERS "end_header\n" SQUARE "4 0 1 2 3\n";

static const char *write_ply(const char *rest) {
    return write_text("model.ply", text_of("ply\nformat ascii 1.0\n%s", rest));
}

static const char *write_changed_quad(const char *old, const char *replacement) {
    return write_text("model.ply", replaced(quad, old, replacement));
}

TEST(a_bare_mesh_is_matte_grey_and_leaves_normals_to_the_builder) {
    const tess_model *model = load(write_text("model.ply", quad));
    ASSERT_SHAPE(model, 2, 0, 0, 0, 1.5, 2, 0);
    assert_true(model->geometries->normals == NULL && !model->geometries->flat);
    assert_true(model->origin[0] == 0.0 && model->origin[1] == 0.0 && model->origin[2] == 0.0);
    const tess_material_desc *desc = &material_of(model, 0, 0)->desc;
    ASSERT_FLOATS(&desc->base_colour, 0.7, 0.7, 0.7);
    assert_true(desc->metalness == 0.0f && desc->roughness > 0.7f && desc->two_sided);
}

TEST(text_loads_alike_however_it_was_saved) {
    const char *changes[][2] = {{"ply\n", "\xEF\xBB\xBFply\n"},
                                {"ply\n", "\n PLY\n"},
                                {"\n", "\r\n"},
                                {"\n", "\r"},
                                {"\n", " \n\n  "},
                                {" ", "\t "},
                                {"1.5", "1,5"},
                                {"3\n", "3"},
                                {"float", "FLOAT32"},
                                {"element face", "comment end_header\nobj_info x\nelement face"},
                                {"vertex_indices", "vertex_index"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        ASSERT_SHAPE(load(write_changed_quad(changes[i][0], changes[i][1])), 2, 0, 0, 0, 1.5, 2, 0);
    }
    ASSERT_SHAPE(load(write_text("named.OBJ", quad)), 2, 0, 0, 0, 1.5, 2, 0);
    uint8_t wide[2 * sizeof quad] = {0xFF, 0xFE};
    for (size_t i = 0; quad[i] != '\0'; i++) {
        wide[2 * i + 2] = (uint8_t)quad[i];
    }
    ASSERT_SHAPE(load(write_bytes("wide.ply", wide, sizeof wide)), 2, 0, 0, 0, 1.5, 2, 0);
}

static void put(uint8_t **at, uint64_t bits, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++) {
        *(*at)++ = (uint8_t)(bits >> 8 * (big_endian ? size - 1 - i : i));
    }
}

TEST(binary_of_either_byte_order_and_mixed_types) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t file[512];
        uint8_t *at = (uint8_t *)stpcpy(
            (char *)file, text_of("ply\nformat binary_%s_endian 1.0\nelement vertex 3\nproperty double x\nproperty "
                                  "short y\nproperty list uchar ushort extra\nproperty char z\nelement face "
                                  "1\nproperty list ushort uint vertex_indices\nend_header\n",
                                  big_endian ? "big" : "little"));
        for (int64_t i = 0; i < 3; i++) {
            const double x = 0.1 * (double)(i * i);
            uint64_t bits = 0;
            memcpy(&bits, &x, sizeof bits);
            put(&at, bits, 8, big_endian);
            put(&at, (uint64_t)(-300 * i), 2, big_endian);
            put(&at, (uint64_t)i, 1, big_endian);
            put(&at, 0, 2 * (size_t)i, big_endian);
            put(&at, (uint64_t)-i, 1, big_endian);
        }
        put(&at, 3, 2, big_endian);
        for (uint64_t i = 0; i < 3; i++) {
            put(&at, i, 4, big_endian);
        }
        ASSERT_SHAPE(load(write_bytes("model.ply", file, (size_t)(at - file))), 1, 0, -600, -2, 0.4, 0, 0);
        assert_refused(write_bytes("model.ply", file, (size_t)(at - file) - 1), TESS_ERROR_MALFORMED,
                       "face 1 of 1: the file is cut short");
    }
}

TEST(strips_restart_and_keep_their_winding) {
    const tess_model *model = load(write_ply(
        "element vertex 4\n" XYZ "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE
        "11 0 1 3 2 -1 0 0 0 1 3 2\n"));
    assert_int_equal(model->geometries->triangle_count, 4);
    double front = 0.0;
    double back = 0.0;
    measure_areas(model->geometries, &front, &back);
    assert_true(front == 6.0 && back == 0.0);
}

TEST(elements_come_in_any_order_and_unknown_ones_are_skipped) {
    const char *path = write_ply("element face 1\nproperty uchar flags\n" CORNERS
                                 "element nothing 999999999\nelement camera 1\nproperty float x\nelement vertex 4\n" XYZ
                                 "end_header\n9 3 0 1 2\n77\n" SQUARE);
    ASSERT_SHAPE(load(path), 1, 0, 0, 0, 1.5, 2, 0);
}

TEST(vertices_have_normals_uvs_and_linear_colours) {
    const char *types[][2] = {{"uchar", "255 0 188"},      {"float", "1 0 0.7372549"}, {"float", "255 0 188"},
                              {"ushort", "65535 0 48316"}, {"ushort", "255 0 188"},    {"int", "255 0 188"},
                              {"uint", "65535 0 48316"},   {"char", "-1 0 -68"},       {"double", "1 0 0.7372549"}};
    for (size_t i = 0; i < TESS_COUNT(types); i++) {
        const char *header = replaced("property T red\nproperty T green\nproperty T blue\n", "T", types[i][0]);
        const char *body =
            replaced("0 0 0 0 0 2 0.25 1 C\n1 0 0 0 0 0 0 0 C\n0 1 0 0 0 1 0 0 C\n3 0 1 2\n", "C", types[i][1]);
        const tess_model *model = load(write_ply(
            text_of("element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty float nz\nproperty float "
                    "s\nproperty float t\n%selement face 1\n" CORNERS "end_header\n%s",
                    header, body)));
        ASSERT_FLOATS(model->geometries->colours, 1, 0, 0.5028865, 1);
        ASSERT_FLOATS(model->geometries->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1);
        ASSERT_FLOATS(model->geometries->uvs[0], 0.25, 0);
        ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 1, 1);
    }
}

TEST(colours_may_be_packed_as_pcl_does) {
    const char *header = "element vertex 3\n" XYZ "property uint rgba\nelement face 1\n" CORNERS "end_header\n";
    const char *body = replaced("0 0 0 C\n1 0 0 C\n0 1 0 C\n3 0 1 2\n", "C", "4294901948");
    ASSERT_FLOATS(load(write_ply(text_of("%s%s", header, body)))->geometries->colours, 1, 0, 0.5028865, 1);
}

TEST(faces_have_colours) {
    const tess_model *model =
        load(write_ply("element vertex 4\n" XYZ "element face 2\n" CORNERS
                       "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" SQUARE
                       "4 0 1 2 3 255 0 0\n3 0 2 1 0 0 255\n"));
    const tess_geometry *geometry = model->geometries;
    ASSERT_FLOATS(geometry->colours + 4 * geometry->indices[5], 1, 0, 0, 1);
    ASSERT_FLOATS(geometry->colours + 4 * geometry->indices[6], 0, 0, 1, 1);
}

TEST(faces_have_uvs_and_textures) {
    write_png("first map.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    write_png("second.png", 1, 1, (const uint8_t[]){4, 5, 6, 255});
    const tess_model *model = load(write_ply(
        "comment TextureFile first map.png\ncomment TextureFile second.png\nelement vertex 4\n" XYZ
        "element face 2\n" CORNERS "property list uchar float texcoord\nproperty int texnumber\nend_header\n" SQUARE
        "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0.5 0.25 1 1 0 1 0\n"));
    const tess_geometry *geometry = model->geometries;
    ASSERT_FLOATS(geometry->uvs[0] + 2 * geometry->indices[0], 0, 1);
    ASSERT_FLOATS(geometry->uvs[0] + 2 * geometry->indices[3], 0.5, 0.75);
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_BASE_COLOUR, 0, 0), 0x040506FF);
    assert_int_equal(sample(model, material_of(model, 0, 1), TESS_MAP_BASE_COLOUR, 0, 0), 0x010203FF);
}

TEST(a_survey_keeps_its_millimetres) {
    const char *survey =
        "0 0 0\n500000.001 5400000.002 300\n500001.003 5400000.002 300\n500000.001 5400001.007 300.004\n";
    const tess_model *model = load(write_text("model.ply", replaced(replaced(quad, SQUARE, survey), "4 0 1", "3 1")));
    ASSERT_SHAPE(model, 1, 500000.001, 5400000.002, 300, 500001.003, 5400001.007, 300.004);
}

TEST(what_cannot_be_drawn_is_named_and_the_rest_loads) {
    ASSERT_SHAPE(load_warning_of(write_changed_quad("0 2 0\n", "nan 2 0\n"), "not a finite number"), 1, 0, 0, 0, 1.5, 2,
                 0);
    load_warning_of(write_text("model.ply", text_of("%s2 0 1\n2 1 2\n", replaced(quad, "face 1", "face 3"))), "lines");
    load_warning_of(write_text("model.ply", text_of("%s3 0 1 2\n", quad)), "more lines than its header counts");
    assert_refused(write_ply("element vertex 4\n" XYZ "end_header\n" SQUARE), TESS_ERROR_NOTHING_TO_DRAW,
                   "point cloud");
}

TEST(damage_is_refused_with_its_place) {
    const char *changes[][3] = {
        {"1.5 2 0", "1.5 two 0", "line 12, vertex 3 of 4: 'two' is not a number"},
        {"1.5 0 0", "1.5 0 0 7", "line 11, vertex 2 of 4"},
        {"2 3\n", "2 4\n", "vertex 4, but there are only 4"},
        {"2 3\n", "2 -1\n", "vertex -1"},
        {"2 3\n", "2 2.5\n", "2.5 is not the index"},
        {"4 0 1", "4000000000 0 1", "cut short"},
        {"4 0 1", "-4 0 1", "not the length of a list"},
        {"vertex 4", "vertex 1000000000", "promises 1000000000 of 'vertex'"},
        {"vertex 4", "vertex -4", "line 3: the element 'vertex' needs a count"},
        {"float z", "real z", "line 6: 'real' is not a PLY type"},
        {"float z", "float w", "no x, y and z"},
        {"property float z", "proprety float z", "not 'proprety'"},
        {"vertex_indices", "corners", "no list named 'vertex_indices'"},
        {"ascii", "morse", "'morse' is not a PLY format"},
        {"format ascii 1.0\n", "", "no 'format'"},
    };
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        assert_refused(write_changed_quad(changes[i][0], changes[i][1]), TESS_ERROR_MALFORMED, changes[i][2]);
    }
    assert_refused(write_ply("element vertex 4\n"), TESS_ERROR_MALFORMED, "no 'end_header'");
}

TEST(painted_faces_show_through_blank_vertices) {
    const char *text = "element vertex 3\n" XYZ "C"
                       "element face 1\n" CORNERS "C"
                       "end_header\n"
                       "0 0 0 192 192 192\n1 0 0 192 192 192\n0 1 0 192 192 192\n3 0 1 2 255 0 0\n";
    text = replaced(text, "C", "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    ASSERT_FLOATS(load(write_ply(text))->geometries->colours, 1, 0, 0, 1);
    ASSERT_FLOATS(load(write_ply(replaced(text, "192 192 192", "0 0 255")))->geometries->colours, 0, 0, 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_bare_mesh_is_matte_grey_and_leaves_normals_to_the_builder),
        IN_FOLDER(text_loads_alike_however_it_was_saved),
        IN_FOLDER(binary_of_either_byte_order_and_mixed_types),
        IN_FOLDER(strips_restart_and_keep_their_winding),
        IN_FOLDER(elements_come_in_any_order_and_unknown_ones_are_skipped),
        IN_FOLDER(vertices_have_normals_uvs_and_linear_colours),
        IN_FOLDER(colours_may_be_packed_as_pcl_does),
        IN_FOLDER(faces_have_colours),
        IN_FOLDER(faces_have_uvs_and_textures),
        IN_FOLDER(a_survey_keeps_its_millimetres),
        IN_FOLDER(what_cannot_be_drawn_is_named_and_the_rest_loads),
        IN_FOLDER(damage_is_refused_with_its_place),
        IN_FOLDER(painted_faces_show_through_blank_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
