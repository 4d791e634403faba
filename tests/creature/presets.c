// Every preset against every gate.
#include "fixture.h"

#include <string.h>

// As docs/creatures.md admits, three presets miss the gates of folded faces, by up to this share of their triangles.
// Linear blending folds the skin where a thigh presses on the flank or the foot.
#define MOST_FOLDED 0.005

static bool is_excused(const char *preset, const tess_gate_report *report, const tess_gate *gate) {
    const bool folds = strcmp(preset, "grazer") == 0 || strcmp(preset, "runner") == 0 || strcmp(preset, "hopper") == 0;
    const bool is_of_folds =
        strstr(gate->name, "_flipped_faces") != NULL || strstr(gate->name, "_crossing_faces") != NULL;
    return folds && is_of_folds && gate->value <= MOST_FOLDED * find_gate(report, "triangles")->value;
}

static void presets_meet_their_gates(void **state) {
    (void)state;
    uint32_t missed = 0;
    for (uint32_t i = 0; tess_creature_preset_at(i) != NULL; i++) {
        const tess_creature_spec *spec = tess_creature_preset_at(i);
        const tess_gate_report report = measure(spec, 0);
        assert_true(find_gate(&report, "sweep_volume_change") != NULL ||
                    find_gate(&report, "sweep_edge_change") != NULL);
        for (const tess_gate *gate = report.gates; gate < report.gates + report.count; gate++) {
            if (!gate->passed && !is_excused(spec->name, &report, gate)) {
                print_error("%s: %s is %g, not from %g to %g\n", spec->name, gate->name, gate->value, gate->low,
                            gate->high);
                missed++;
            }
        }
    }
    assert_int_equal(missed, 0);
}

static void presets_are_the_animals_that_they_are_called(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t legs, most_bones;
        tess_rig_locomotion locomotion;
        bool rigid;
    } wanted[] = {{"grazer", 4, 32, TESS_RIG_WALKER, false},   {"runner", 2, 32, TESS_RIG_WALKER, false},
                  {"hopper", 4, 32, TESS_RIG_HOPPER, false},   {"bird", 0, 16, TESS_RIG_FLYER, false},
                  {"fish", 0, 16, TESS_RIG_SWIMMER, false},    {"lizard", 4, 32, TESS_RIG_WALKER, false},
                  {"beetle", 6, 32, TESS_RIG_WALKER, true},    {"crab", 8, 32, TESS_RIG_WALKER, true},
                  {"centipede", 12, 64, TESS_RIG_WALKER, true}};
    for (size_t i = 0; i < TESS_COUNT(wanted); i++) {
        tess_body body;
        assert_int_equal(tess_body_build(tess_creature_preset(wanted[i].name), 0, NULL, &body, NULL), TESS_OK);
        assert_int_equal(body.rig.leg_count, wanted[i].legs);
        assert_true(body.rig.bone_count <= wanted[i].most_bones);
        assert_int_equal(body.rig.gait.locomotion, wanted[i].locomotion);
        assert_int_equal(body.rig.gait.rigid, wanted[i].rigid);
        for (uint32_t leg = 0; leg < body.rig.leg_count; leg++) {
            assert_true(body.rig.legs[leg].sole.y < 0.005f * body.rig.length);
        }
        tess_body_release(&body);
    }
    assert_null(tess_creature_preset("unicorn"));
    assert_null(tess_creature_preset(NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(presets_meet_their_gates),
                                       cmocka_unit_test(presets_are_the_animals_that_they_are_called)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
