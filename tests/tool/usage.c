// Help, wrong usage, and the failures that come before a device is opened.
#include "harness.h"

#define RENDER "tessera render steps.ply -o out.png "

typedef struct refusal {
    const char *command;
    const char *message;
} refusal;

static void expect_refusals(int status, const refusal *cases) {
    for (; cases->command != NULL; cases++) {
        const outcome result = run(status, "%s", cases->command);
        expect_text(result.err, cases->message);
        assert_string_equal(result.out, "");
    }
    run(0, "test ! -e out.png");
}

static void help_goes_to_standard_output(void **state) {
    (void)state;
    const outcome general = run(0, "tessera --help");
    assert_string_equal(general.err, "");
    expect_text(general.out, "adapters");
    expect_text(general.out, "demo:rocks");
    assert_string_equal(run(2, "tessera").err, general.out);
    expect_text(run(0, "tessera --version").out, "tessera 0.");

    const outcome bench = run(0, "tessera bench --help");
    expect_text(bench.out, "--samples N");
    expect_text(bench.out, "auto compute hardware");
    expect_no_text(bench.out, "--views");
    assert_string_equal(run(0, "tessera help bench").out, bench.out);
    assert_string_equal(run(0, "tessera bench ring.ply -h").out, bench.out);
}

static void mistyped_names_get_the_nearest(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"tessera rendre steps.ply", "did you mean 'render'?"},
        {RENDER "--szie 3x3", "unknown option '--szie'; did you mean '--size'?"},
        {RENDER "--lod=2", "did you mean '--lod-error'?"},
        {RENDER "-size 3x3", "did you mean '--size'?"},
        {RENDER "--show normals", "did you mean 'normal'?"},
        {RENDER "--cull frustum,oclusion", "did you mean 'occlusion'?"},
        {RENDER "--tonemap filmic", "(it has none, aces, agx, neutral)\n"},
        {"tessera info demo:rock", "did you mean 'rocks'?"},
        {0},
    };
    expect_refusals(2, cases);
    expect_no_text(run(2, RENDER "--quality 3").err, "did you mean");
}

static void what_does_not_exist_yet_is_refused(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"tessera view", "view needs an input"},
        {RENDER "--frames=0:9", "-o needs a place for the frame's number"},
        {0},
    };
    expect_refusals(2, cases);
}

static void bad_values_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {RENDER "--size 0x10", "from 1 to 8192"},
        {RENDER "--size 10x8193", "not '10x8193'"},
        {RENDER "--size 10", "--size needs a width and a height"},
        {RENDER "--size 10x10x10", "--size needs a width and a height"},
        {RENDER "--size", "--size needs a value"},
        {RENDER "--stats --grid 2", "--stats needs a value"},
        {RENDER "--stats=", "an empty value"},
        {RENDER "--eye 1,2", "three finite numbers"},
        {RENDER "--eye 1,2,3,4", "three finite numbers"},
        {RENDER "--target nan,0,0", "three finite numbers"},
        {RENDER "--target 1e39,0,0", "three finite numbers"},
        {RENDER "--eye 1,2,3 --target=1,2,3", "the same point"},
        {RENDER "--fov 180", "--fov needs a number"},
        {RENDER "--ortho 0", "--ortho needs a number"},
        {RENDER "--lod-error -1", "not '-1'"},
        {RENDER "--grid 1.5", "--grid needs a whole number"},
        {RENDER "--grid -1", "--grid needs a whole number"},
        {RENDER "--seed 4294967296", "from 0 to 4294967295"},
        {RENDER "--cull none,cone", "cannot be combined"},
        {RENDER "--cull cone,", "has no choice ''"},
        {RENDER "--background 255,0,0", "from 0 to 1"},
        {RENDER "--shadows yes", "it has on, off"},
        {RENDER "--shadow-size 100", "a multiple of 8"},
        {RENDER "--scale 0.2", "from 0.25 to 1"},
        {RENDER "--sun 0,0,0", "--sun needs a direction"},
        {RENDER "--exposure 0", "--exposure needs a number"},
        {RENDER "--time -1", "--time needs a number"},
        {RENDER "--memory 0", "--memory needs a number"},
        {RENDER "--fly --time 3 --duration 2", "past the end of the flight"},
        {"tessera bake steps.ply -o out.tess --precision 25", "from 4 to 24"},
        {"tessera bake steps.ply -o out.tess --textures bc1", "it has plain, bc7"},
        {RENDER "--two-sided=no", "takes no value"},
        {0},
    };
    expect_refusals(2, cases);
}

static void arguments_must_suit_the_command(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"tessera render steps.ply", "add -o OUT.png"},
        {"tessera render -o out.png", "needs an input"},
        {RENDER "ring.ply", "takes one input"},
        {RENDER "--samples 3", "--samples does not apply to render"},
        {RENDER "--camera 0 --grid 2", "cannot be combined with --grid"},
        {RENDER "--fly --grid 2", "--fly cannot be combined with --grid"},
        {RENDER "--fly --camera 0", "--fly cannot be combined with --camera"},
        {"tessera bake steps.ply", "add -o OUT.tess"},
        {"tessera bake steps.ply -o out.tess --grid 2", "--grid does not apply to bake"},
        {RENDER "--count 3", "--count is for demos"},
        {"tessera adapters ring.ply", "takes no input"},
        {0},
    };
    expect_refusals(2, cases);
}

static void no_output_may_destroy_another_file(void **state) {
    (void)state;
    run(0, "cp steps.ply model && ln -s model alias");
    static const refusal cases[] = {
        {"tessera render model -o ./model", "would overwrite the input"},
        {"tessera render model -o alias", "would overwrite the input"},
        {"tessera bake model -o alias", "would overwrite the input"},
        {"tessera render steps.ply -o new/a/out.png --ids ./new//a/./out.png", "both write"},
        {"tessera bake steps.ply -o ring.ply", "writes only .tess files"},
        {RENDER "--ids ./out.png", "-o and --ids both write to"},
        {"tessera render steps.ply -o - --stats /dev/stdout", "-o and --stats both write to"},
        {"tessera render steps.ply -o ring.ply", "writes only .png, .exr, .pfm or .npy files"},
        {RENDER "--depth depth.PNG", "writes only .pfm, .exr or .npy files"},
        {0},
    };
    expect_refusals(2, cases);
    run(0, "cmp steps.ply model");
}

// The input does not exist, so a message about the output shows that the output was tried first.
static void unwritable_paths_are_found_first(void **state) {
    (void)state;
    run(0, "mkdir folder && mkfifo pipe && ln -s loop loop");
    static const refusal cases[] = {
        {"tessera render absent.ply -o nowhere/../out.png", "'nowhere/../out.png': its folder does not exist"},
        {"tessera render absent.ply -o nowhere/", "it is a folder"},
        {"tessera render absent.ply -o nowhere/out.png", "absent.ply"},
        {"tessera render absent.ply -o folder", "it is a folder"},
        {"tessera render absent.ply -o loop", "cannot write 'loop'"},
        {"tessera render absent.ply -o steps.ply/out.png", "cannot write 'steps.ply/out.png'"},
        {"tessera render absent.ply -o $(printf %0300d 0)", "too long"},
        {"tessera bake absent.ply -o steps.ply/a/out.tess", "cannot write 'steps.ply/a/out.tess'"},
        {"tessera bake absent.ply -o folder", "it is a folder"},
        {"tessera bake absent.ply -o -", "must be an ordinary file"},
        {"tessera bake absent.ply -o pipe", "must be an ordinary file"},
        {"tessera bench absent.ply -o out.png --stats loop/s.json", "cannot write 'loop/s.json'"},
        {0},
    };
    expect_refusals(1, cases);
    expect_no_text(run(0, "ls -A").out, ".tmp");
    run(0, "test ! -e nowhere");
}

static void bad_inputs_fail_with_their_name(void **state) {
    (void)state;
    run(0, "head -c 1000 ring.ply >cut.ply");
    static const refusal cases[] = {
        {"tessera render absent.ply -o out.png", "absent.ply"},
        {"tessera info absent.ply --json", "TESS_ERROR_FILE"},
        {RENDER "--fly", "steps.ply: a flight needs at least two different cameras, and has 0"},
        {"tessera verify cut.ply", "cut.ply"},
        {"tessera info cut.ply", "TESS_ERROR_MALFORMED"},
        {0},
    };
    expect_refusals(1, cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_goes_to_standard_output),       cmocka_unit_test(mistyped_names_get_the_nearest),
        cmocka_unit_test(what_does_not_exist_yet_is_refused), cmocka_unit_test(bad_values_are_named),
        cmocka_unit_test(arguments_must_suit_the_command),    cmocka_unit_test(no_output_may_destroy_another_file),
        cmocka_unit_test(unwritable_paths_are_found_first),   cmocka_unit_test(bad_inputs_fail_with_their_name),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
