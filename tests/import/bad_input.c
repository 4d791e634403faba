// Whatever is done to a file or to the allocator, an import gives a sound model or a named error, and leaks nothing.
#include "documents.h"
#include "meter.h"

#include <stdlib.h>
#include <string.h>

static tess_status import_and_check(const char *path, meter *books) {
    const tess_import_options options = {.allocator = counting_allocator(books)};
    tess_model *model = NULL;
    tess_error error = {0};
    const tess_status status = tess_import_model(path, &options, &model, &error);
    if (status == TESS_OK) {
        assert_sound(model);
    } else {
        assert_true(model == NULL && error.status == status && strstr(error.message, path) != NULL);
    }
    tess_import_release_model(model);
    assert_int_equal(books->live, 0);
    return status;
}

static const char *write_rich_ply(void) {
    write_png("a.png", 1, 1, (const uint8_t[]){1, 2, 3, 4});
    return write_text("rich.ply",
                      "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex "
                      "4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar "
                      "green\nproperty uchar blue\nelement face 2\nproperty list uchar int vertex_indices\nproperty "
                      "list uchar float texcoord\nproperty int texnumber\nend_header\n0 0 0 1 2 3\n2 1 0 4 5 6\n4 0 0 "
                      "7 8 9\n2 4 0 1 1 1\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n3 0 1 2 6 0 0 1 0 1 1 1\n");
}

static const char *write_rich_gltf(void) {
    return write_triangle_gltf(true,
                               "'materials': [{'name': 'a', 'normalTexture': {'index': 0}}], 'textures': [{'source': "
                               "0}], 'images': [{'uri': 'a.png'}], 'cameras': [{}],"
                               "'nodes': [{'mesh': 0, 'camera': 0, 'children': [1], 'scale': [1, 2, 3]}, {'mesh': 0, "
                               "'weights': [1], 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
                               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot'}]}}");
}

static const char *write_animated_gltf(void) {
    document file = triangle();
    ADD(&file, uint8_t, layout(UINT8, "VEC4", 3), 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "VEC4", 3), 1, 0, 0, 0, 3, 1, 0, 0, 1, 0, 0, 0);
    ADD(&file, float, layout(FLOAT, "SCALAR", 3), 0, 1, 2);
    const char *path = write_document(
        &file,
        "'nodes': [{'mesh': 0, 'skin': 0}, {'name': 'a', 'scale': [1, 200, 3], 'children': [2]}, {'mesh': 0}],"
        "'skins': [{'joints': [1, 2]}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}, "
        "{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}}]}], 'animations': [{'samplers': "
        "[{'input': 3, 'output': 2}], 'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'rotation'}}]}]");
    size_t size = 0;
    return write_text("animated.gltf", (const char *)read_file(path, &size));
}

TEST(any_allocation_may_fail) {
    const char *animated = write_animated_gltf();
    const char *paths[] = {animated,
                           write_rich_ply(),
                           write_rich_gltf(),
                           case_path("mirrored_instances.gltf"),
                           case_path("windows_paths/tile.obj"),
                           case_path("binary_named_solid.stl"),
                           case_path("../fuzz/seeds/obj/objects.obj"),
                           case_path("../fuzz/seeds/off/colours.off")};
    for (size_t i = 0; i < TESS_COUNT(paths); i++) {
        meter whole = {0};
        assert_int_equal(import_and_check(paths[i], &whole), TESS_OK);
        for (size_t failing = 1; failing <= whole.allocations; failing++) {
            meter books = {.failing = failing};
            assert_int_equal(import_and_check(paths[i], &books), TESS_ERROR_OUT_OF_MEMORY);
        }
    }
}

// Changing digits keeps a text file well formed, and so reaches the checks behind the parser.
static void mutate(uint8_t *data, size_t *size, uint32_t *random) {
    size_t place = next_random(random) % *size;
    const uint32_t kind = next_random(random) % 8;
    if (kind == 0) {
        *size = place + 1;
    } else if (kind < 3) {
        data[place] = (uint8_t)next_random(random);
    } else {
        while (place + 1 < *size && (data[place] < '0' || data[place] > '9')) {
            place++;
        }
        data[place] = (uint8_t) "0123456789e-"[next_random(random) % 12];
    }
}

TEST(damaged_files_neither_crash_nor_claim_memory) {
    const char *animated = write_animated_gltf();
    const char *paths[] = {write_rich_ply(),
                           write_rich_gltf(),
                           case_path("mirrored_instances.gltf"),
                           case_path("normalized_colours.gltf"),
                           case_path("header_end/lf.ply"),
                           case_path("relative_indices.obj"),
                           animated};
    uint32_t random = 2024;
    for (size_t i = 0; i < TESS_COUNT(paths); i++) {
        size_t whole_size = 0;
        const uint8_t *whole = read_file(paths[i], &whole_size);
        uint8_t *data = read_file(paths[i], &whole_size);
        size_t refusals = 0;
        const size_t rounds = 400;
        for (size_t round = 0; round < rounds; round++) {
            size_t size = whole_size;
            memcpy(data, whole, size);
            for (size_t changes = 0; changes <= round % 3; changes++) {
                mutate(data, &size, &random);
            }
            meter books = {0};
            refusals += import_and_check(write_bytes("damaged.ply", data, size), &books) != TESS_OK ? 1 : 0;
            assert_true(books.largest < 100000);
        }
        assert_true(refusals > 0 && refusals < rounds);
    }
}

// No list of meshes is ever made, and Clang's sanitiser sees any arithmetic on its null pointer.
TEST(a_file_may_lose_every_triangle) {
    const char *ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                      "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                      "nan 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    assert_refused(write_text("nan.ply", ply), TESS_ERROR_NOTHING_TO_DRAW, "nothing to draw");
}

TEST(null_arguments_are_named_and_optional_ones_optional) {
    tess_model *model = NULL;
    tess_hdr_image *image = NULL;
    assert_int_equal(tess_import_model(NULL, NULL, &model, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_import_model("a.ply", NULL, NULL, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_import_hdr(NULL, NULL, &image, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_import_model("absent.ply", NULL, &model, NULL), TESS_ERROR_FILE);
    tess_import_release_model(NULL);
    tess_import_release_hdr(NULL);
    tess_error error = {.message = "untouched"};
    assert_int_equal(tess_import_model(write_rich_ply(), NULL, &model, &error), TESS_OK);
    assert_string_equal(error.message, "untouched");
    tess_import_release_model(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(any_allocation_may_fail),
        IN_FOLDER(damaged_files_neither_crash_nor_claim_memory),
        IN_FOLDER(a_file_may_lose_every_triangle),
        IN_FOLDER(null_arguments_are_named_and_optional_ones_optional),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
