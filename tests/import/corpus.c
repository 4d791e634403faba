// Real files with known answers, from the folder TESSERA_DATA. Skipped where that is absent.
#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_row(char *row) {
    char *field = strchr(row, '\t');
    assert_non_null(field);
    *field++ = '\0';
    print_message("%s\n", row);
    const uint64_t triangles = strtoull(field, &field, 10);
    double box[6];
    for (size_t i = 0; i < 6; i++) {
        box[i] = strtod(field, &field);
    }
    if (triangles == 0) {
        assert_refused(data_path(row), TESS_ERROR_NOTHING_TO_DRAW, "point cloud");
    } else if (strstr(row, "MeshPrimitiveModes") != NULL) {
        assert_shape(load_with_warnings(data_path(row)), triangles, box);
        assert_string_equal(warnings(), "points are not drawn\nlines are not drawn\n");
    } else {
        assert_shape(load(data_path(row)), triangles, box);
    }
}

TEST(every_fact_holds) {
    size_t size = 0;
    char *table = (char *)read_file(data_path("facts.tsv"), &size);
    char *rest = NULL;
    size_t count = 0;
    strtok_r(table, "\n", &rest);
    for (char *row = strtok_r(NULL, "\n", &rest); row != NULL; row = strtok_r(NULL, "\n", &rest), count++) {
        check_row(row);
    }
    assert_true(count > 0);
}

// The colour of the texture, averaged over the triangles' centres.
static void mean_colour(const tess_model *model, double mean[3]) {
    const tess_geometry *geometry = model->geometries;
    const tess_model_material *material = material_of(model, 0, 0);
    const tess_map_desc *map = &material->desc.maps[TESS_MAP_BASE_COLOUR];
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        float uv[2] = {map->offset[0], map->offset[1]};
        for (size_t i = 0; i < 6; i++) {
            uv[i % 2] +=
                geometry->uvs[0][2 * geometry->indices[3 * triangle + i / 2] + i % 2] * map->scale[i % 2] / 3.0f;
        }
        const uint32_t pixel =
            sample(model, material, TESS_MAP_BASE_COLOUR, uv[0] - floorf(uv[0]), uv[1] - floorf(uv[1]));
        for (size_t channel = 0; channel < 3; channel++) {
            mean[channel] += (double)(pixel >> (24 - 8 * channel) & 0xFF) / geometry->triangle_count;
        }
    }
}

TEST(every_encoding_of_the_duck_has_the_same_colours) {
    const char *names[] = {"Duck-Draco/Duck.gltf", "Duck-Embedded/Duck.gltf", "Duck-Quantized/Duck.gltf",
                           "Duck-meshopt.glb", "Duck-webp.glb"};
    double expected[3] = {0.0};
    mean_colour(load(data_path("gltf/Duck.glb")), expected);
    assert_true(expected[0] > 200.0 && expected[2] < 50.0);
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        double mean[3] = {0.0};
        mean_colour(load(data_path(text_of("gltf/%s", names[i]))), mean);
        assert_true(fabs(mean[0] - expected[0]) + fabs(mean[1] - expected[1]) + fabs(mean[2] - expected[2]) < 4.0);
    }
}

TEST(spheres_that_share_accessors_are_stored_once) {
    const tess_model *model = load(data_path("gltf/MetalRoughSpheresNoTextures.glb"));
    uint64_t stored = 0;
    for (size_t mesh = 0; mesh < model->mesh_count; mesh++) {
        stored += model->geometries[mesh].triangle_count;
    }
    assert_true(stored < tess_model_triangle_count(model) / 50);
}

TEST(the_sunrise_has_its_sun_above_the_horizon) {
    tess_hdr_image *image = NULL;
    assert_int_equal(tess_import_hdr(data_path("env/spruit_sunrise_1k_HDR.hdr"), NULL, &image, NULL), TESS_OK);
    assert_true(image->width == 1024 && image->height == 512);
    size_t brightest = 0;
    for (size_t i = 0; i < 3 * (size_t)1024 * 512; i++) {
        brightest = image->pixels[i] > image->pixels[brightest] ? i : brightest;
    }
    assert_true(image->pixels[brightest] > 1000.0f && brightest / 3 / 1024 < 256);
    tess_import_release_hdr(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_fact_holds),
        IN_FOLDER(every_encoding_of_the_duck_has_the_same_colours),
        IN_FOLDER(spheres_that_share_accessors_are_stored_once),
        IN_FOLDER(the_sunrise_has_its_sun_above_the_horizon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
