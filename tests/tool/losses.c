// That the tool destroys no input, and loses nothing in silence. None of this gets as far as a device.
#include "harness.h"

static int enter(void **state) {
    const int status = harness_enter(state);
    run(0,
        "cp \"$TESSERA_CASES/windows_paths/maps/four colours.png\" chair.png && cp chair.png original.png && "
        "printf 'newmtl a\\nmap_Kd chair.png\\n' > chair.mtl && "
        "printf 'mtllib chair.mtl\\nv 0 0 0\\nv 1 0 0\\nv 0 1 0\\nvt 0 0\\nusemtl a\\nf 1/1 2/1 3/1\\n' > chair.obj");
    return status;
}

static void no_output_replaces_a_file_that_the_model_uses(void **state) {
    (void)state;
    run(0, "ln chair.png hard.png && ln -s chair.png soft0.png");
    const char *commands[] = {"render chair.obj -o chair.png",     "render chair.obj -o out.png --ids ./chair.png",
                              "render chair.obj -o hard.png",      "render chair.obj -o soft%d.png --frames 0:1",
                              "bench chair.obj --stats chair.mtl", "bake chair.obj -o chair.mtl"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        expect_text(run(1, "tessera %s", commands[i]).err, "is a file that chair.obj uses");
    }
    run(0, "cmp chair.png original.png && grep -q newmtl chair.mtl");
}

static void a_bake_that_has_lost_something_fails(void **state) {
    (void)state;
    run(0, "mkdir bare && cp chair.obj bare");
    expect_text(run(1, "tessera bake bare/chair.obj -o lost.tess").err, "chair.mtl");
    run(0, "cp chair.mtl bare");
    expect_text(run(1, "tessera bake bare/chair.obj -o lost.tess").err, "--accept-loss");
    // The picture would become its texture.
    expect_text(run(1, "tessera render bare/chair.obj -o bare/chair.png").err, "uses");
    run(0, "head -c 40 chair.png > bare/chair.png");
    expect_text(run(1, "tessera bake bare/chair.obj -o lost.tess").err, "chair.png");
    run(1, "test -e lost.tess");
    run(0, "tessera bake bare/chair.obj -o lost.tess --accept-loss");
    expect_text(run(0, "tessera info lost.tess").err, "when it was baked, the image 'chair.png' is left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_output_replaces_a_file_that_the_model_uses),
        cmocka_unit_test(a_bake_that_has_lost_something_fails),
    };
    return cmocka_run_group_tests(tests, enter, harness_leave);
}
