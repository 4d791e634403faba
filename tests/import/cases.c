// The rows of tests/cases/README.md, as far as they can be told without a picture.
#include "harness.h"

#include "base/maths.h"

#include <string.h>

TEST(mirrored_instances_keep_their_mirrors) {
    const tess_model *model = load(case_path("mirrored_instances.gltf"));
    ASSERT_SHAPE(model, 20, -0.5, -0.5, 0, 8.5, 0.5, 0);
    assert_int_equal(model->mesh_count, 1);
    assert_int_equal(model->instance_count, 5);
    const bool is_mirrored[] = {false, true, false, false, true};
    for (size_t i = 0; i < 5; i++) {
        const tess_mat4 *transform = &model->instances[i].transform;
        ASSERT_FLOATS(&transform->m[12], 2.0 * (double)i);
        assert_int_equal(tess_mat4_determinant(transform) < 0.0f, is_mirrored[i]);
    }
    const tess_geometry *geometry = &model->geometries[0];
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        tess_geometry one = *geometry;
        one.indices += 3 * triangle;
        one.triangle_count = 1;
        double front = 0.0;
        double back = 0.0;
        measure_areas(&one, &front, &back);
        const tess_material_desc *desc = &material_of(model, 0, triangle)->desc;
        assert_int_equal(desc->base_colour.y > desc->base_colour.x, front > back);
        assert_false(desc->two_sided);
    }
}

TEST(a_binary_stl_may_begin_with_solid) {
    ASSERT_SHAPE(load(case_path("binary_named_solid.stl")), 4, 0, 0, 0, 2, 3, 4);
}

TEST(binary_data_starts_right_after_the_header) {
    const tess_model *crlf = load(case_path("header_end/crlf.ply"));
    const tess_model *lf = load(case_path("header_end/lf.ply"));
    ASSERT_SHAPE(crlf, 4, 1, 0, 0, 3, 3, 4);
    ASSERT_SHAPE(lf, 4, 1, 0, 0, 3, 3, 4);
    assert_memory_equal(crlf->geometries->positions, lf->geometries->positions, 12 * sizeof(float));
    assert_memory_equal(crlf->geometries->indices, lf->geometries->indices, 12 * sizeof(uint32_t));

    size_t size = 0;
    char *file = (char *)read_file(case_path("header_end/lf.ply"), &size);
    const char *body = strstr(file, "end_header\n") + strlen("end_header\n");
    for (char *at = file; at < body; at++) {
        *at = (char)(*at == '\n' ? '\r' : *at);
    }
    ASSERT_SHAPE(load(write_bytes("cr.ply", file, size)), 4, 1, 0, 0, 3, 3, 4);
}

TEST(a_concave_polygon_keeps_its_notch) {
    const tess_model *model = load(case_path("concave_u.obj"));
    ASSERT_SHAPE(model, 6, 0, 0, 0, 3, 3, 0);
    double front = 0.0;
    double back = 0.0;
    measure_areas(model->geometries, &front, &back);
    assert_true(front == 7.0 && back == 0.0);
}

TEST(negative_indices_count_from_their_own_line) {
    const tess_model *model = load(case_path("relative_indices.obj"));
    ASSERT_SHAPE(model, 6, 0, 0, 0, 5, 3, 0);
    for (size_t bar = 0; bar < 3; bar++) {
        double front = 0.0;
        double back = 0.0;
        measure_areas(&model->geometries[bar], &front, &back);
        assert_true(front == (double)bar + 1.0 && back == 0.0);
    }
}

TEST(a_faceted_ball_comes_without_normals_to_hold_back_the_simplifier) {
    const tess_model *model = load(case_path("faceted_ball.stl"));
    ASSERT_SHAPE(model, 2048, -1, -1, -1, 1, 1, 1);
    assert_null(model->geometries->normals);
    assert_true(model->geometries->flat);
}

TEST(windows_paths_find_their_material_and_texture) {
    const tess_model *model = load(case_path("windows_paths/tile.obj"));
    ASSERT_SHAPE(model, 2, 0, 0, 0, 1, 1, 0);
    const struct {
        float x, y;
        uint32_t colour;
    } corners[] = {{0, 1, 0x800000}, {1, 1, 0x008000}, {0, 0, 0x000080}, {1, 0, 0x808000}};
    for (size_t i = 0; i < TESS_COUNT(corners); i++) {
        const float *uv = model->geometries->uvs[0] + 2 * vertex_at(model->geometries, corners[i].x, corners[i].y, 0);
        const uint32_t pixel = sample(model, material_of(model, 0, 0), TESS_MAP_BASE_COLOUR, uv[0], uv[1]);
        assert_int_equal(pixel >> 8 & 0x808080, corners[i].colour);
    }
}

TEST(integer_colours_are_scaled) {
    const tess_model *model = load(case_path("normalized_colours.gltf"));
    ASSERT_SHAPE(model, 6, -0.5, -0.5, 0, 4.5, 0.5, 0);
    assert_int_equal(model->mesh_count, 3);
    for (uint32_t mesh = 0; mesh < 3; mesh++) {
        for (size_t vertex = 0; vertex < model->geometries[mesh].vertex_count; vertex++) {
            ASSERT_FLOATS(model->geometries[mesh].colours + 4 * vertex, 0.2, 0.6, 0.4, 1.0);
        }
        assert_true(material_of(model, mesh, 0)->desc.unlit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(mirrored_instances_keep_their_mirrors),
        IN_FOLDER(a_binary_stl_may_begin_with_solid),
        IN_FOLDER(binary_data_starts_right_after_the_header),
        IN_FOLDER(a_concave_polygon_keeps_its_notch),
        IN_FOLDER(negative_indices_count_from_their_own_line),
        IN_FOLDER(a_faceted_ball_comes_without_normals_to_hold_back_the_simplifier),
        IN_FOLDER(windows_paths_find_their_material_and_texture),
        IN_FOLDER(integer_colours_are_scaled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
