// How the files that a model names are found. It needs no other library, so that it also runs under Wine.
#include "base/os/os_paths.h"
#include "import/common/reference.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

// Reads `name` for a model in tests/cases/windows_paths, confined to `folder` in there unless that is NULL.
static tess_status read_beside_model(const char *name, const char *folder) {
    char model[TESS_PATH_BYTES];
    char confinement[TESS_PATH_BYTES];
    snprintf(model, sizeof model, "%s/windows_paths/tile.obj", getenv("TESSERA_CASES"));
    assert_true(folder == NULL || tess_path_beside(model, folder, confinement));
    tess_error error;
    tess_importer importer = {
        .path = model, .options.confine_to = folder != NULL ? confinement : NULL, .error = &error};
    tess_bytes bytes;
    const tess_status status = tess_reference_read_file(&importer, name, &bytes);
    if (status == TESS_OK) {
        assert_true(bytes.size > 0 && importer.bytes_read == bytes.size);
    }
    tess_arena_release(&importer.scratch);
    tess_arena_release(&importer.kept);
    return status;
}

static void names_from_any_system_are_found(void **state) {
    (void)state;
    assert_int_equal(read_beside_model("maps/four colours.png", NULL), TESS_OK);
    assert_int_equal(read_beside_model("MAPS\\Four Colours.PNG", NULL), TESS_OK);
    assert_int_equal(read_beside_model("C:\\Users\\author\\tile\\maps\\four colours.png", NULL), TESS_OK);
    assert_int_equal(read_beside_model("/home/author/tile/maps/four colours.png", NULL), TESS_OK);
    assert_int_equal(read_beside_model("maps/five colours.png", NULL), TESS_ERROR_FILE);
    assert_int_equal(read_beside_model("maps", NULL), TESS_ERROR_FILE);
}

static void a_confined_model_reads_only_within_its_folder(void **state) {
    (void)state;
    assert_int_equal(read_beside_model("..\\concave_u.obj", ".."), TESS_OK);
    assert_int_equal(read_beside_model("..\\concave_u.obj", NULL), TESS_ERROR_FILE);
    assert_int_equal(read_beside_model("..\\concave_u.obj", "."), TESS_ERROR_FILE);
    assert_int_equal(read_beside_model("maps\\four colours.png", "maps/"), TESS_OK);
    assert_int_equal(read_beside_model("my tile.mtl", "maps"), TESS_ERROR_FILE);
    assert_int_equal(read_beside_model("my tile.mtl", "/"), TESS_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_from_any_system_are_found),
        cmocka_unit_test(a_confined_model_reads_only_within_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
