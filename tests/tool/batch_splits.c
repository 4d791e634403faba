// Any part of a sequence has the same bytes as the whole.
#include "harness.h"
#include "models.h"
#include "skip.h"

#include <string.h>

#define OUTPUTS "-o c%d.png --depth d%d.pfm --ids i%d.png --flow f%d.npy --objects o%d.json --cameras k%d.json"
#define STATS " --stats s%d.json"
#define HILLS "../hills.tess --size 96x54 --lod-error 0.05 --fly --fps 1 " NO_EFFECTS
#define EFFECTS "--size 64x36 --shadow-size 64 --shadow-cascades 1 "

// Draws frames 0 to `last` in one run, and the last two in another.
static void expect_same_in_part(const char *options, int last) {
    run(0, "rm -rf whole part && mkdir whole part");
    run(0, "cd whole && tessera render %s --frames 0:%d %s", options, last, OUTPUTS);
    run(0, "cd part && tessera render %s --frames %d:%d %s", options, last - 1, last, OUTPUTS);
    run(0, "cd part && test $(ls -A | wc -l) = %d && for f in *; do cmp $f ../whole/$f || exit 1; done",
        strstr(options, STATS) != NULL ? 14 : 12);
    run(1, "cmp -s part/c%d.png part/c%d.png", last - 1, last);
}

static void with_every_effect(void **state) {
    (void)state;
    expect_same_in_part("../ring.ply " EFFECTS "--grid 2 --turntable --fps 1 --scale 0.9" STATS, 2);
}

// The frames of a turntable share steps, and a part starts in the middle of one.
static void with_frames_that_are_drawn_together(void **state) {
    (void)state;
    const char *options = "../ring.ply " EFFECTS "--grid 2 --turntable --fps 1";
    expect_same_in_part(options, 4);
    run(0, "cd part && tessera render %s --frames 1:3 -o alone%%d.png && cmp alone3.png c3.png", options);
    run(0,
        "cd whole && cp f3.npy kept && rm c3.png f3.npy && tessera render %s --frames 0:4 --skip-finished %s && "
        "cmp f3.npy kept",
        options, OUTPUTS);
}

static void with_an_inset_and_effects(void **state) {
    (void)state;
    expect_same_in_part("demo:island --count 20 --size 96x54 " NO_EFFECTS "--fps 2", 2);
}

static void with_any_budget(void **state) {
    (void)state;
    write_hills();
    run(0, "tessera bake hills.gltf -o hills.tess");
    expect_same_in_part(HILLS "--memory 8" STATS, 8);
    expect_near(number_at(read_json("part/s8.json"), "paging.coarsening"), 1, 0);

    expect_same_in_part(HILLS "--memory 1" STATS, 9);
    expect_same_in_part(HILLS "--memory 0.6" STATS, 8);
    const double coarsening = number_at(read_json("part/s8.json"), "paging.coarsening");
    assert_true(coarsening > 1 && coarsening < 8);

    // Without statistics, frames are drawn together as far as the budget holds them.
    run(0, "rm -rf singly && mv whole singly");
    expect_same_in_part(HILLS "--memory 0.6", 8);
    run(0, "cd whole && for f in *; do cmp $f ../singly/$f || exit 1; done");

    // Beyond a factor of 8, pages that are left from earlier frames would show.
    expect_same_in_part(HILLS "--memory 0.14 --duration 19" STATS, 9);
    assert_true(number_at(read_json("part/s9.json"), "paging.coarsening") > 8);
}

static void with_chunks_that_come_and_go(void **state) {
    (void)state;
    expect_same_in_part("demo:voxels --count 2 --size 64x36 " NO_EFFECTS "--fps 0.5", 4);
}

static void with_the_motion_of_instances(void **state) {
    (void)state;
    expect_same_in_part("demo:swarm --count 500 --size 64x36 --show motion --fps 4" STATS, 3);
}

static void with_a_skinned_clip(void **state) {
    (void)state;
    expect_same_in_part("$TESSERA_CASES/skinned.tess --size 64x36 --two-sided " NO_EFFECTS "--fps 5", 3);
}

// The command is the manual's, with fewer and smaller frames.
static void with_gnu_parallel(void **state) {
    (void)state;
    if (strstr(run(0, "parallel --version 2>&1 || :").out, "GNU parallel") == NULL) {
        skip_because("GNU parallel is not installed");
    }
    run(0,
        "cp ring.ply model.tess && mkdir frames && sed -n '/^seq 0 24 239/,/^```/p' '%s/docs/batch.md' | "
        "sed '$d; s/0 24 239/0 2 5/; s/+ 23/+ 1/; s/--turntable/& --size 64x36 " NO_EFFECTS "/' >split.sh",
        PROJECT_FOLDER);
    run(0, "PARALLEL_HOME=$PWD sh split.sh && mv frames split && mkdir frames");
    run(0, "tessera render model.tess --turntable --size 64x36 " NO_EFFECTS "--fps 24 --frames 0:5 "
           "-o frames/%%04d.png && diff -r frames split");
}

// The manual's script, started for each task as Slurm would start it.
static void as_a_slurm_array(void **state) {
    (void)state;
    run(0,
        "rm -rf frames && mkdir frames && cp ring.ply model.tess && sed -n '/^#!.bin.sh/,/^```/p' '%s/docs/batch.md' | "
        "sed '$d; s/\\* 24/* 2/; s/+ 23/+ 1/; s/--turntable/& --size 64x36 " NO_EFFECTS "/' >task.sh",
        PROJECT_FOLDER);
    run(0, "SLURM_ARRAY_TASK_ID=1 sh task.sh && SLURM_ARRAY_TASK_ID=0 sh task.sh && mv frames tasks && mkdir frames");
    run(0, "tessera render model.tess --turntable --size 64x36 " NO_EFFECTS "--fps 24 --frames 0:3 "
           "-o frames/%%04d.png && diff -r frames tasks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_every_effect),
        cmocka_unit_test(with_frames_that_are_drawn_together),
        cmocka_unit_test(with_an_inset_and_effects),
        cmocka_unit_test(with_any_budget),
        cmocka_unit_test(with_chunks_that_come_and_go),
        cmocka_unit_test(with_the_motion_of_instances),
        cmocka_unit_test(with_a_skinned_clip),
        cmocka_unit_test(with_gnu_parallel),
        cmocka_unit_test(as_a_slurm_array),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
