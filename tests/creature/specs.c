// Specs that are wrong, or ask for what is unsupported, and what identities tell apart.
#include "fixture.h"

static tess_error refusal(const biped *edited, tess_status status) {
    tess_species *species = NULL;
    tess_error error = {0};
    assert_int_equal(tess_species_compile(&edited->spec, NULL, &species, &error), status);
    assert_null(species);
    return error;
}

#define EXPECT_REFUSAL(edit, status, text)                            \
    do {                                                              \
        biped it;                                                     \
        biped_make(&it);                                              \
        (edit);                                                       \
        const tess_error refused = refusal(&it, TESS_ERROR_##status); \
        expect_message(&refused, text);                               \
    } while (0)
#define EXPECT_INVALID(edit, text) EXPECT_REFUSAL(edit, INVALID_ARGUMENT, text)

static void a_bad_tree_names_the_part_and_the_field(void **state) {
    (void)state;
    EXPECT_INVALID(it.parts[LEG].id = "head", "part \"head\": id:");
    EXPECT_INVALID(it.parts[LEG].id = NULL, "parts[3]: id:");
    EXPECT_INVALID(it.parts[LEG].parent = "hip", "part \"leg\": parent: no part has the id \"hip\"");
    EXPECT_INVALID(it.parts[LEG].parent = "leg", "part \"leg\": parent: it is its own ancestor");
    EXPECT_INVALID(it.parts[BODY].parent = "head", "part \"body\": parent: it is its own ancestor");
    EXPECT_INVALID(it.parts[LEG].parent = NULL, "part \"leg\": parent:");
    EXPECT_INVALID(it.parts[LEG].parent = "eye", "part \"leg\": parent:");
    EXPECT_INVALID(it.parts[BODY].mirror = true, "part \"body\": mirror:");
    EXPECT_INVALID(it.parts[HEAD].mirror = true, "part \"head\": role: a body has only one head");
    EXPECT_INVALID(it.parts[HEAD].role = TESS_ROLE_NONE, "part \"head\": role:");
    EXPECT_INVALID(it.parts[LEG].copies = 9, "part \"leg\": role: a body has at most 16 legs");
    EXPECT_INVALID(it.spec.part_count = 0, "parts:");
    EXPECT_INVALID((it.parts[HEAD].copies = 64, it.parts[EYE].copies = 64), "twins and copies");
}

static void a_bad_number_names_the_part_and_the_field(void **state) {
    (void)state;
    EXPECT_INVALID(it.knots[LEG][1].radius = 0.0f, "part \"leg\": knots[1].radius:");
    EXPECT_INVALID(it.knots[LEG][1].radius = -1.0f, "part \"leg\": knots[1].radius:");
    EXPECT_INVALID(it.knots[LEG][2].radius = INFINITY, "part \"leg\": knots[2].radius:");
    EXPECT_INVALID(it.knots[HEAD][0].at.y = NAN, "part \"head\": knots[0].at:");
    EXPECT_INVALID(it.knots[LEG][3].at.y = -0.1f, "part \"leg\": knots[3].at: it is under the ground");
    EXPECT_INVALID(it.knots[LEG][3].at = it.knots[LEG][2].at, "part \"leg\": knots[3].at:");
    EXPECT_INVALID(it.knots[LEG][1].at.z = 0.0f, "part \"leg\": knots: the knee must be bent");
    EXPECT_INVALID(it.knots[LEG][2].radius = 0.01f, "part \"leg\": knots: flesh of radius 0.01");
    EXPECT_INVALID(it.parts[HEAD].blend = NAN, "part \"head\": blend:");
    EXPECT_INVALID(it.parts[HEAD].stretch.x = 1.0f, "part \"head\": stretch:");
    EXPECT_INVALID(it.parts[HEAD].tint = TESS_TINT_COUNT, "part \"head\": tint:");
    EXPECT_INVALID(it.parts[BODY].pattern = TESS_PATTERN_SPOTS, "part \"body\": pattern_size:");
    EXPECT_INVALID(it.spec.variation.size = 0.9f, "variation.size:");
    EXPECT_INVALID(it.spec.gait.sway = -1.0f, "gait.sway:");
    EXPECT_INVALID(it.spec.palette[TESS_TINT_IRIS] = 0xff000000, "palette.iris:");
    EXPECT_INVALID(it.spec.genus = 1, "genus:");
    EXPECT_REFUSAL(it.spec.cell = 0.001f, UNSUPPORTED, "raise \"cell\"");
}

static void a_body_that_would_split_is_unsupported(void **state) {
    (void)state;
    EXPECT_REFUSAL(it.parts[HEAD].origin.y = 0.3f, UNSUPPORTED, "part \"head\": knots: the body would split");
    EXPECT_REFUSAL(it.parts[BODY].form = TESS_FORM_HARD, UNSUPPORTED, "part \"head\": parent:");
    const tess_creature_part cut = {PART("cut", "leg", HOLLOW, NONE), KNOTS(AT(0.15, 0.3, 0.08, 0.12))};
    EXPECT_REFUSAL(it.parts[it.spec.part_count++] = cut, UNSUPPORTED, "part \"leg\": knots: the body would split");
}

static void a_body_that_would_merge_is_unsupported_unless_it_says_so(void **state) {
    (void)state;
    biped knock_kneed;
    biped_make(&knock_kneed);
    knock_kneed.knots[LEG][1].at.x = 0.04f;
    const tess_error error = refusal(&knock_kneed, TESS_ERROR_UNSUPPORTED);
    expect_message(&error, "part \"leg\": knots: it would merge with part \"leg\"");
    knock_kneed.spec.genus = 1;
    const tess_gate_report report = measure(&knock_kneed.spec, 0);
    assert_true(find_gate(&report, "skin_genus")->value == 1.0);
    assert_true(find_gate(&report, "open_or_miswound_edges")->passed);
}

// Bits 0, 1 and 2 are the settings, the topology and the geometry.
static int differences(const biped *edited, uint32_t seed) {
    biped plain;
    biped_make(&plain);
    const tess_species_identity a = identify(&plain.spec, 0);
    const tess_species_identity b = identify(&edited->spec, seed);
    return (a.settings.low != b.settings.low && a.settings.high != b.settings.high) +
           2 * (a.topology.low != b.topology.low && a.topology.high != b.topology.high) +
           4 * (a.geometry.low != b.geometry.low && a.geometry.high != b.geometry.high);
}

#define EXPECT_DIFFERENCES(edit, seed, bits)            \
    do {                                                \
        biped it;                                       \
        biped_make(&it);                                \
        (edit);                                         \
        assert_int_equal(differences(&it, seed), bits); \
    } while (0)

static void each_identity_follows_its_own_fields(void **state) {
    (void)state;
    EXPECT_DIFFERENCES(it.spec.name = "another", 0, 0);
    EXPECT_DIFFERENCES(it.parts[LEG].origin.x = -0.0f, 0, 0);
    EXPECT_DIFFERENCES(it.spec.cell = 0.02f, 0, 1);
    EXPECT_DIFFERENCES(it.knots[LEG][2].joint = false, 0, 2);
    EXPECT_DIFFERENCES(it.parts[EYE].mirror = false, 0, 2);
    EXPECT_DIFFERENCES(it.knots[LEG][2].radius += 1e-6f, 0, 4);
    EXPECT_DIFFERENCES(it.spec.palette[0]++, 0, 4);
    EXPECT_DIFFERENCES(it.spec.gait.grazes = true, 0, 4);
    EXPECT_DIFFERENCES(it.spec.name = NULL, 1, 4);
}

// Whatever a user's edits make of a body, it is refused with a reason or it is closed.
static void jumbled_bodies_are_refused_or_closed(void **state) {
    (void)state;
    uint32_t compiled = 0;
    for (uint32_t seed = 1; seed <= 12; seed++) {
        biped it;
        biped_make(&it);
        for (uint32_t i = 0; i < BIPED_PARTS * 4; i++) {
            tess_part_knot *knot = &it.knots[i / 4][i % 4];
            knot->at.x += 0.2f * (tess_body_random(seed, 4 * i) - 0.5f);
            knot->at.y += 0.2f * tess_body_random(seed, 4 * i + 1);
            knot->at.z += 0.2f * (tess_body_random(seed, 4 * i + 2) - 0.5f);
            knot->radius *= 1.0f + tess_body_random(seed, 4 * i + 3);
        }
        tess_gate_report report;
        tess_error error;
        if (tess_creature_spec_measure(&it.spec, NULL, &report, &error) != TESS_OK) {
            expect_message(&error, "part \"");
            continue;
        }
        compiled++;
        static const char *const promised[] = {"open_or_miswound_edges", "inward_shells", "degenerate_faces",
                                               "skin_components",        "skin_genus",    "forbidden_weights",
                                               "sibling_motion_lengths"};
        for (size_t i = 0; i < TESS_COUNT(promised); i++) {
            if (!find_gate(&report, promised[i])->passed) {
                fail_msg("seed %u misses %s", seed, promised[i]);
            }
        }
    }
    assert_true(compiled >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bad_tree_names_the_part_and_the_field),
                                       cmocka_unit_test(a_bad_number_names_the_part_and_the_field),
                                       cmocka_unit_test(a_body_that_would_split_is_unsupported),
                                       cmocka_unit_test(a_body_that_would_merge_is_unsupported_unless_it_says_so),
                                       cmocka_unit_test(each_identity_follows_its_own_fields),
                                       cmocka_unit_test(jumbled_bodies_are_refused_or_closed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
