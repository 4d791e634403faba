// Which surfaces show from behind, in the formats that cannot say.
#include "harness.h"

static const char points[] =
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 5 0 0\nv 8 0 0\nv 5 3 0\nv 5 0 3\nv -0 0 0\n";
static const char small[] = "f 1 3 2\nf 9 2 4\nf 2 3 4\nf 3 1 4\n";
static const char large[] = "f 5 7 6\nf 5 6 8\nf 6 7 8\nf 7 5 8\n";
static const char inside_out[] = "f 2 3 1\nf 4 2 1\nf 4 3 2\nf 4 1 3\n";

static const tess_model *load_faces(const char *faces) {
    write_text("a.mtl", "newmtl a\nnewmtl b\n");
    return load(write_text("a.obj", text_of("%s%s", points, faces)));
}

static bool is_two_sided(const char *faces) {
    return material_of(load_faces(faces), 0, 0)->desc.two_sided;
}

TEST(closed_surfaces_hide_their_backs) {
    assert_false(is_two_sided(small));
    assert_false(is_two_sided(text_of("%s%sf 1 1 2\n", small, large)));
}

TEST(faces_that_lie_back_to_back_each_keep_their_side) {
    assert_false(is_two_sided("usemtl a\nf 2 3 4\nf 1 2 4\nusemtl b\nf 4 3 2\nf 4 2 1\n"));
}

TEST(open_and_miswound_surfaces_show_them) {
    assert_true(is_two_sided("f 1 2 3\n"));
    assert_true(is_two_sided(replaced(small, "f 2 3 4\n", "")));
    assert_true(is_two_sided(replaced(small, "f 2 3 4\n", "f 4 3 2\n")));
}

TEST(a_shell_that_is_inside_out_shows_them_beside_a_larger_one_that_is_not) {
    assert_true(is_two_sided(inside_out));
    assert_true(is_two_sided(text_of("%s%s", large, inside_out)));
}

TEST(only_the_materials_of_such_shells_change) {
    const tess_model *model = load_faces(text_of("usemtl a\n%susemtl b\nf 1 2 3\n", large));
    assert_false(material_of(model, 0, 0)->desc.two_sided);
    assert_true(material_of(model, 0, 4)->desc.two_sided);
}

TEST(gltf_says_so_itself) {
    assert_false(material_of(load(write_triangle_gltf(false, "'nodes': [{'mesh': 0}]")), 0, 0)->desc.two_sided);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(closed_surfaces_hide_their_backs),
        IN_FOLDER(faces_that_lie_back_to_back_each_keep_their_side),
        IN_FOLDER(open_and_miswound_surfaces_show_them),
        IN_FOLDER(a_shell_that_is_inside_out_shows_them_beside_a_larger_one_that_is_not),
        IN_FOLDER(only_the_materials_of_such_shells_change),
        IN_FOLDER(gltf_says_so_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
