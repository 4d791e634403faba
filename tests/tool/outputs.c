// How files are written: whole or not at all, and in place where they cannot be replaced.
#include "harness.h"
#include "pictures.h"

#define RENDER "tessera render steps.ply --size 33x21 " NO_EFFECTS

static void a_failure_leaves_earlier_files_intact(void **state) {
    (void)state;
    run(0, "mkdir kept && echo earlier >kept/out.png");
    expect_text(run(1, RENDER "-o kept/out.png --depth kept/new.pfm --stats /dev/full").err,
                "cannot write '/dev/full': No space left");
    expect_text(run(1, RENDER "-o kept/out.png --adapter 'no such thing'").err, "TESS_ERROR_NO_ADAPTER");
    assert_string_equal(read_file("kept/out.png", NULL), "earlier\n");
    assert_string_equal(run(0, "ls -A kept").out, "out.png\n");
}

static void replacing_a_file_keeps_its_links_and_permissions(void **state) {
    (void)state;
    run(0, "mkdir links && echo earlier >real.png && chmod 640 real.png && "
           "ln -s ../real.png links/out.png && ln -s future.png links/ids.png");
    run(0, RENDER "-o links/out.png --ids links/ids.png");
    run(0, "test -L links/out.png && test -L links/ids.png");
    assert_int_equal(read_png("real.png").width, 33);
    assert_int_equal(read_png("links/future.png").width, 33);
    expect_text(run(0, "ls -l real.png").out, "-rw-r-----");
}

static void missing_folders_are_made(void **state) {
    (void)state;
    run(0, RENDER "-o made/for/it/out.png --depth made/./depth//d.pfm --stats \"$PWD/made/too/s.json\"");
    run(0, "test -s made/for/it/out.png && test -s made/depth/d.pfm && test -s made/too/s.json");
    run(0, RENDER "--turntable --frames 0:2 -o take/%%d/out.png && test -s take/0/out.png && test -s take/2/out.png");
    run(0, "tessera bake steps.ply -o baked/steps.tess && test -s baked/steps.tess");
}

static void streams_get_the_same_bytes_as_files(void **state) {
    (void)state;
    run(0, RENDER "--output file.png --depth file.pfm --ids file-ids.png");
    run(0, "mkfifo pipe; timeout 60 cat pipe >piped.pfm & " RENDER
           "-o /dev/stdout --depth pipe --ids /dev/fd/3 --stats /dev/null 3>held.png | cat >piped.png; wait");
    run(0, "cmp file.png piped.png && cmp file.pfm piped.pfm && cmp file-ids.png held.png && test -p pipe");

    run(0, "echo earlier >log && " RENDER "-o /dev/null --depth /dev/null --stats - >>log");
    const char *log = read_file("log", NULL);
    assert_memory_equal(log, "earlier\n", 8);
    expect_near(number_at(parse_json(log + 8), "width"), 33, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_leaves_earlier_files_intact),
        cmocka_unit_test(replacing_a_file_keeps_its_links_and_permissions),
        cmocka_unit_test(missing_folders_are_made),
        cmocka_unit_test(streams_get_the_same_bytes_as_files),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
