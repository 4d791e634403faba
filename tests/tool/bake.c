// tessera bake, and what can be told of a .tess file without a device.
#include "harness.h"
#include "models.h"

#include <tessera/archive.h>

#include <signal.h>

#define TILE "\"$TESSERA_CASES/windows_paths/tile.obj\""

static json_t *bake(const char *arguments) {
    const outcome result = run(0, "tessera bake --json %s", arguments);
    assert_string_equal(result.err, "");
    return parse_json(result.out);
}

static json_t *info(const char *input) {
    return parse_json(run(0, "tessera info --json %s", input).out);
}

static size_t size_of(const char *path) {
    size_t size = 0;
    read_file(path, &size);
    return size;
}

static int enter(void **state) {
    if (harness_enter(state) != 0) {
        return -1;
    }
    write_hills();
    run(0, "tessera bake hills.gltf -o hills.tess --threads 1");
    return 0;
}

static void the_figures_are_those_of_the_file(void **state) {
    (void)state;
    json_t *baked = bake("demo:rocks --count 20 -o rocks.tess");
    json_t *stored = info("rocks.tess");
    const double triangles = number_at(baked, "unique_triangles");
    expect_near(number_at(baked, "triangles"), number_at(stored, "triangles"), 0);
    expect_near(triangles - number_at(baked, "largest_mesh_triangles"), 20 * 768, 0);
    expect_near(number_at(baked, "file_bytes"), (double)size_of("rocks.tess"), 0);
    expect_near(number_at(stored, "file.bytes"), (double)size_of("rocks.tess"), 0);
    expect_near(number_at(stored, "file.version"), TESS_ARCHIVE_VERSION, 0);
    expect_near(number_at(baked, "device_bytes"), number_at(stored, "hierarchy.device_bytes"), 0);
    expect_near(number_at(baked, "bytes_per_triangle.geometry"), number_at(baked, "geometry_bytes") / triangles, 1e-3);
    assert_true(number_at(baked, "geometry_bytes") + number_at(baked, "texture_bytes") <=
                number_at(baked, "file_bytes"));
    assert_true(number_at(stored, "file.pages") > 0);
    assert_true(number_at(stored, "file.pinned_bytes") < number_at(baked, "device_bytes"));
    assert_true(number_at(baked, "seconds.load") > 0 && number_at(baked, "seconds.bake") > 0);
    assert_true(number_at(baked, "peak_resident_bytes") > number_at(baked, "device_bytes"));
    expect_text(run(0, "tessera info rocks.tess").out, "pinned bytes");
}

static void a_file_is_described_as_its_source_was(void **state) {
    (void)state;
    static const char *const sources[] = {"survey.ply", "panes.gltf", "ring.ply", TILE};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        // Its content tells what it is.
        run(0, "tessera bake %s -o stored", sources[i]);
        json_t *source = info(sources[i]);
        json_t *stored = info("stored");
        assert_true(json_is_null(value_at(source, "file")));
        json_object_set(source, "file", value_at(stored, "file"));
        json_object_set(source, "input", value_at(stored, "input"));
        assert_true(json_equal(source, stored));
    }
}

static void threads_change_no_byte_and_precision_does(void **state) {
    (void)state;
    run(0, "tessera bake hills.gltf -o threads.tess --threads 5 && cmp hills.tess threads.tess");
    assert_true(number_at(bake("ring.ply -o coarse.tess --precision 10"), "geometry_bytes") <
                number_at(bake("ring.ply -o fine.tess"), "geometry_bytes"));
}

static void a_bake_that_is_stopped_leaves_the_old_file(void **state) {
    (void)state;
    run(0, "mkdir kept && echo earlier >kept/out.tess");
    const outcome result = run(128 + SIGTERM, "RIG=terminate tessera_rigged bake ring.ply -o kept/out.tess; exit $?");
    expect_text(result.err, "interrupted");
    assert_string_equal(result.out, "");
    expect_text(run(1, "trap '' XFSZ; ulimit -f 16; tessera bake ring.ply -o kept/out.tess").err, "TESS_ERROR_FILE");
    assert_string_equal(run(0, "ls -A kept").out, "out.tess\n");

    run(128 + SIGKILL, "RIG=kill tessera_rigged bake ring.ply -o kept/out.tess; exit $?");
    assert_string_equal(read_file("kept/out.tess", NULL), "earlier\n");
    run(0, "tessera bake ring.ply -o kept/out.tess && tessera info kept/out.tess");
}

static void replacing_a_file_keeps_its_links_and_permissions(void **state) {
    (void)state;
    run(0, "echo earlier >real.tess && chmod 640 real.tess && ln -s real.tess link.tess");
    run(0, "tessera bake steps.ply -o link.tess && test -L link.tess && tessera info real.tess");
    expect_text(run(0, "ls -l real.tess").out, "-rw-r-----");
}

static void what_cannot_be_baked_is_told_so(void **state) {
    (void)state;
    expect_text(run(1, "tessera bake hills.tess -o again.tess").err, "is a .tess file already");
    expect_text(run(1, "mkdir -p apart && tessera bake hills.gltf -o again.tess --confine apart").err, "hills.bin");
    run(0, "test ! -e again.tess");
}

static void files_that_cannot_be_opened_say_why(void **state) {
    (void)state;
    const size_t size = size_of("hills.tess");
    const size_t lengths[] = {3, 9, 100, size / 2, size - 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const outcome result = run(1, "head -c %zu hills.tess >cut.tess && tessera info cut.tess", lengths[i]);
        expect_text(result.err, "cut.tess");
        expect_text(result.err, "TESS_ERROR_MALFORMED");
    }
    // The version follows the eight bytes of the signature.
    copy_damaged("hills.tess", "newer.tess", 8, 1);
    const outcome newer = run(1, "tessera info newer.tess");
    expect_text(newer.err, "version 253");
    expect_text(newer.err, "TESS_ERROR_UNSUPPORTED");
    expect_text(run(1, "gzip -1 -c hills.tess >packed.gz && tessera info packed.gz").err, "tess_archive_open");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_the_file),
        cmocka_unit_test(a_file_is_described_as_its_source_was),
        cmocka_unit_test(threads_change_no_byte_and_precision_does),
        cmocka_unit_test(a_bake_that_is_stopped_leaves_the_old_file),
        cmocka_unit_test(replacing_a_file_keeps_its_links_and_permissions),
        cmocka_unit_test(what_cannot_be_baked_is_told_so),
        cmocka_unit_test(files_that_cannot_be_opened_say_why),
    };
    return cmocka_run_group_tests(tests, enter, harness_leave);
}
