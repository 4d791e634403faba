// What a new user tries first: the manual's commands and the first example.
#include "harness.h"
#include "pictures.h"

#include <stdio.h>
#include <string.h>

#define MANUAL PROJECT_FOLDER "/docs/tool.md"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Later options win, which keeps the commands quick in software.
static const char *quickening(const char *command) {
    if (starts_with(command, "tessera bench")) {
        return "--size 97x55 --samples 2 " NO_EFFECTS;
    }
    if (strstr(command, "--frames") != NULL) {
        return "--size 97x55 --frames 0:1 " NO_EFFECTS;
    }
    return starts_with(command, "tessera render") || starts_with(command, "tessera verify") ? "--size 97x55 " NO_EFFECTS
                                                                                            : "";
}

static char *join_continued_lines(char *text) {
    for (char *end = strstr(text, "\\\n"); end != NULL; end = strstr(end, "\\\n")) {
        end[0] = end[1] = ' ';
    }
    return text;
}

// The viewer's own tests open its window, and those of batches split a sequence.
static void every_command_in_the_manual_runs(void **state) {
    (void)state;
    run(0, "cp ring.ply model.ply && cp ring.ply scan.ply && tessera creature preset:crab -o model.glb");
    run(0, "cat '%s'/README.md '%s'/docs/*.md >pages.md", PROJECT_FOLDER, PROJECT_FOLDER);
    char *pages = join_continued_lines(read_file("pages.md", NULL));
    int commands = 0;
    for (const char *line = strtok(pages, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        const char *command = starts_with(line, "build/") ? line + strlen("build/") : line;
        if (starts_with(command, "tessera ") && !starts_with(command, "tessera view")) {
            expect_no_text(run(0, "%s %s", command, quickening(command)).err, "warning");
            commands++;
        }
    }
    assert_true(commands >= 25);

    json_t *rocks = read_json("rocks.json");
    expect_near(number_at(rocks, "scene.meshes"), 2501, 0);
    assert_true(number_at(rocks, "scene.triangles") > 2500 * 768);
}

static void the_manual_has_every_option(void **state) {
    (void)state;
    const char *manual = read_file(MANUAL, NULL);
    const char *help =
        run(0, "tessera render --help && tessera bench --help && tessera verify --help && tessera bake --help").out;
    expect_text(help, "\n  -");
    for (const char *line = strstr(help, "\n  -"); line != NULL; line = strstr(line + 1, "\n  -")) {
        char name[40];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(line + 3, " "), line + 3);
        expect_text(manual, name);
    }
}

static void the_first_example_is_short_and_draws_a_lit_sphere(void **state) {
    (void)state;
    run(0, "test $(wc -l <'%s/examples/first_picture.c') -lt 40", PROJECT_FOLDER);
    expect_text(read_file(PROJECT_FOLDER "/README.md", NULL),
                read_file(PROJECT_FOLDER "/examples/first_picture.c", NULL));
    run(0, "first_picture >sphere.pam");
    static const char header[] = "P7\nWIDTH 640\nHEIGHT 360\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    size_t size = 0;
    const char *file = read_file("sphere.pam", &size);
    assert_int_equal(size, strlen(header) + 640 * 360 * 4);
    assert_true(starts_with(file, header));

    // The sphere's outline is 109 pixels from the middle, and it is lit from above.
    const picture image = {640, 360, (const uint8_t *)file + strlen(header)};
    const int top = (int)(colour_at(image, 320, 80) >> 24);
    const int bottom = (int)(colour_at(image, 320, 280) >> 24);
    assert_true(top > bottom + 40);
    assert_int_not_equal(colour_at(image, 320, 180), colour_at(image, 100, 180));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_in_the_manual_runs),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(the_first_example_is_short_and_draws_a_lit_sphere),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
