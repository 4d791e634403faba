// Every command that writes meets a full disk, a path that it cannot write, and an interrupt.
#include "skip.h"
#include "tool/harness.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define RENDER "tessera render steps.ply --size 64x48 " NO_EFFECTS
#define ON_A_TINY_DISK "unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=8k none tiny && "

typedef struct writer {
    const char *command; // The output's folder follows, and then `output`.
    const char *output;
    const char *file; // The first that it writes.
} writer;

// Each writes more than 4 KiB to its file.
static const writer writers[] = {
    {RENDER "-o /dev/null --depth", "out.pfm", "out.pfm"},
    {RENDER "--turntable --frames 0:2 -o spare%d.png --depth", "out%d.pfm", "out0.pfm"},
    {"tessera bake ring.ply -o", "out.tess", "out.tess"},
    {"tessera creature preset:fish -o", "out.glb", "out.glb"},
};
#define DRAWING_WRITERS 2
static const writer *const end_of_writers = writers + sizeof writers / sizeof writers[0];

static void plant_earlier_output(const writer *chosen) {
    run(0, "rm -rf kept && mkdir kept && echo earlier >kept/%s", chosen->file);
}

static void expect_only_earlier_output(const writer *chosen) {
    assert_string_equal(run(0, "cd kept && test \"$(ls -A)\" = %s && cat -- *", chosen->file).out, "earlier\n");
}

// The disk is a file system of two blocks, which only the command sees. The earlier output has one of them.
static void a_disk_that_fills_is_named(void **state) {
    (void)state;
    if (*run(0, "mkdir tiny && " ON_A_TINY_DISK "echo yes' || :").out == '\0') {
        skip_because("this user cannot mount a small file system");
    }
    for (const writer *chosen = writers; chosen < end_of_writers; chosen++) {
        const outcome result =
            run(0, ON_A_TINY_DISK "echo earlier >tiny/%s && %s tiny/%s; echo $?; ls -A tiny; cat tiny/*'", chosen->file,
                chosen->command, chosen->output);
        expect_text(result.err, chosen->file);
        expect_text(result.err, "No space left");
        char expected[64];
        snprintf(expected, sizeof expected, "1\n%s\nearlier\n", chosen->file);
        assert_string_equal(result.out, expected);
    }
}

static void a_path_that_cannot_be_written_is_named(void **state) {
    (void)state;
    for (const writer *chosen = writers; chosen < end_of_writers; chosen++) {
        expect_text(run(1, "%s absent/../%s", chosen->command, chosen->output).err, "its folder does not exist");
        expect_text(run(1, "%s ring.ply/%s", chosen->command, chosen->output).err, "Not a directory");
        expect_text(run(1, "mkdir -p taken/%s && %s taken/%s", chosen->file, chosen->command, chosen->output).err,
                    "it is a folder");
        // Permissions do not bind the superuser.
        if (geteuid() != 0) {
            plant_earlier_output(chosen);
            expect_text(run(1, "chmod 555 kept; %s kept/%s; status=$?; chmod 755 kept; exit $status", chosen->command,
                            chosen->output)
                            .err,
                        "Permission denied");
            expect_text(run(1, "chmod 444 kept/* && %s kept/%s", chosen->command, chosen->output).err,
                        "Permission denied");
            expect_only_earlier_output(chosen);
        }
    }
}

// A limit on a file's size raises one. It would strike a software driver's memory first, so nothing here draws.
static void a_signal_in_the_middle_of_a_write_leaves_nothing(void **state) {
    (void)state;
    for (const writer *chosen = writers + DRAWING_WRITERS; chosen < end_of_writers; chosen++) {
        plant_earlier_output(chosen);
        run(128 + SIGXFSZ, "ulimit -c 0; ulimit -f 8; %s kept/%s; exit $?", chosen->command, chosen->output);
        expect_only_earlier_output(chosen);
    }
}

// Each has written its first output, and waits for someone to read its last.
static void an_interrupt_between_outputs_leaves_nothing(void **state) {
    (void)state;
    static const writer waiters[] = {
        {RENDER "--size 256x256 --depth pipe -o", "out.png", "out.png"},
        {"tessera creature preset:fish --report kept/new.json -o pipe --spec", "out.json", "out.json"},
    };
    run(0, "mkfifo pipe");
    for (size_t index = 0; index < sizeof waiters / sizeof waiters[0]; index++) {
        plant_earlier_output(&waiters[index]);
        run(128 + SIGTERM, "%s kept/%s & exec 3<pipe; kill $!; wait $!", waiters[index].command, waiters[index].output);
        expect_only_earlier_output(&waiters[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disk_that_fills_is_named),
        cmocka_unit_test(a_path_that_cannot_be_written_is_named),
        cmocka_unit_test(a_signal_in_the_middle_of_a_write_leaves_nothing),
        cmocka_unit_test(an_interrupt_between_outputs_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
