// tessera creature, and creatures as the INPUT of other commands.
#include "harness.h"

#include <string.h>

#define MANUAL PROJECT_FOLDER "/docs/creatures.md"

static void write_the_manuals_spec(void) {
    run(0, "sed -n '/^```json/,/^```$/p' '%s' | grep -v '^```' >chick.json", MANUAL);
}

static void the_manuals_spec_becomes_a_model_and_a_report(void **state) {
    (void)state;
    write_the_manuals_spec();
    const outcome made = run(0, "tessera creature chick.json -o chick.glb --report report.json --spec again.json");
    assert_string_equal(made.out, "");
    assert_string_equal(made.err, "");
    json_t *report = read_json("report.json");
    assert_int_equal(strlen(text_at(report, "identity.geometry")), 32);
    assert_true(flag_at(report, "gates.open_or_miswound_edges.passed"));
    expect_near(number_at(report, "gates.skin_components.value"), 1, 0);

    run(0, "tessera bake chick.json -o chick.tess");
    static const char *const inputs[] = {"chick.json", "chick.glb", "chick.tess"};
    for (size_t i = 0; i < sizeof inputs / sizeof inputs[0]; i++) {
        json_t *info = parse_json(run(0, "tessera info %s --json", inputs[i]).out);
        expect_near(number_at(info, "triangles"), number_at(report, "triangles"), 0);
    }
    run(0, "tessera creature again.json -o - | cmp - chick.glb");
    run(1, "tessera creature again.json --seed 1 -o - | cmp -s - chick.glb");
}

static void presets_are_listed_and_are_inputs(void **state) {
    (void)state;
    assert_string_equal(run(0, "tessera creature --list").out,
                        "grazer\nrunner\nhopper\nbird\nfish\nlizard\nbeetle\ncrab\ncentipede\n");
    assert_true(number_at(parse_json(run(0, "tessera info preset:crab --json").out), "hierarchy.levels") > 3);
}

static void mistakes_are_named_and_lose_nothing(void **state) {
    (void)state;
    write_the_manuals_spec();
    expect_text(run(2, "tessera creature preset:grazr -o a.glb").err, "grazer");
    expect_text(run(2, "tessera info preset:").err, "the presets are");
    expect_text(run(2, "tessera creature preset:crab").err, "-o OUT.glb");
    expect_text(run(2, "tessera creature -o a.glb").err, "needs a spec");
    expect_text(run(2, "tessera creature preset:crab -o a.png").err, "only .glb");
    expect_text(run(2, "tessera creature chick.json --report chick.json").err, "would overwrite the input");
    expect_text(run(1, "tessera creature absent.json -o a.glb").err, "absent.json");

    run(0, "echo earlier >kept.glb && sed 's/\"parent\": \"head\"/\"parent\": \"hed\"/' chick.json >bad.json");
    expect_text(run(1, "tessera creature bad.json -o kept.glb").err, "parent: no part has the id \"hed\"");
    expect_text(run(1, "tessera info bad.json").err, "parent: no part has the id \"hed\"");
    assert_string_equal(read_file("kept.glb", NULL), "earlier\n");
}

static void the_manual_has_every_key_and_gate(void **state) {
    (void)state;
    run(0, "tessera creature \"$TESSERA_CASES/creature_version_1.json\" --spec all.json --report soft.json");
    run(0, "tessera creature preset:crab --report hard.json");
    assert_string_equal(run(0,
                            "cat all.json soft.json hard.json | grep -o '\"[a-z_]*\":' | tr -d '\":' | sort -u | "
                            "while read -r key; do grep -q \"\\`$key\\`\" '%s' || echo \"$key\"; done",
                            MANUAL)
                            .out,
                        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manuals_spec_becomes_a_model_and_a_report),
                                       cmocka_unit_test(presets_are_listed_and_are_inputs),
                                       cmocka_unit_test(mistakes_are_named_and_lose_nothing),
                                       cmocka_unit_test(the_manual_has_every_key_and_gate)};
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
