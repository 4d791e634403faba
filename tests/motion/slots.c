// Handles, pages, stamps, rest and memory.
#include "menagerie.h"
#include "meter.h"

#include <tessera/creature.h>

#include <stdatomic.h>
#include <string.h>

static void count_visit(void *user, uint32_t page) {
    atomic_fetch_add((atomic_uint *)user, page + 1);
}

static void only_creation_allocates_and_nothing_is_left(void **state) {
    (void)state;
    course track = {.kind = COURSE_PLATFORM, .size = 0.1f};
    tess_population *population = NULL;
    meter book = {0};
    const tess_population_desc desc = {
        .surroundings = course_surroundings(&track), .thread_count = 3, .allocator = weighing_allocator(&book)};
    for (size_t failing = 1; population == NULL; failing++) {
        assert_int_equal(book.live, 0);
        book = (meter){.failing = failing, .keeps_failing = true};
        const tess_status status = try_population(desc, 100, &population);
        assert_int_equal(status, population != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY);
    }
    book.failing = SIZE_MAX;
    const size_t made = book.allocations;
    for (uint32_t species = 0; species < animal_count(); species++) {
        const tess_creature creature = spawn(population, species, (tess_vec3){0}, species);
        steer(population, creature, (tess_steering){.velocity = {1, 0, 0}});
        run_ticks(population, 10);
        assert_int_equal(tess_creature_reparent(population, creature, 1, NULL), TESS_OK);
        assert_int_equal(tess_creature_teleport(population, creature, (tess_vec3){1, 0, 1}, 2, NULL), TESS_OK);
        hash_population(population);
    }
    const tess_population_info statistics = tess_population_describe(population);
    atomic_uint sum = 0;
    tess_population_for_pages(population, count_visit, &sum);
    assert_int_equal(atomic_load(&sum), statistics.pages * (statistics.pages + 1) / 2);
    assert_int_equal(book.allocations, made);
    assert_true(statistics.peak_bytes <= book.peak_bytes && statistics.peak_bytes + 1024 >= book.peak_bytes);
    tess_population_destroy(population);
    assert_int_equal(book.live, 0);
}

static void a_full_species_refuses_and_a_reused_slot_is_new(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 70, 1);
    tess_creature creatures[70];
    for (uint32_t index = 0; index < 70; index++) {
        creatures[index] = spawn(population, 1, (tess_vec3){0}, index);
    }
    tess_creature extra;
    tess_error error;
    assert_int_equal(tess_creature_spawn(population, &(tess_creature_desc){.species = 1}, &extra, &error),
                     TESS_ERROR_CAPACITY);
    assert_non_null(strstr(error.message, "capacity"));
    assert_int_equal(tess_population_describe(population).creatures, 70);
    assert_int_equal(tess_population_describe(population).pages_in_use, 2);

    const tess_creature_info old = describe(population, creatures[5]);
    assert_int_equal(tess_creature_remove(population, old.creature, NULL), TESS_OK);
    const tess_creature_info reborn = describe(population, spawn(population, 1, (tess_vec3){0}, 5));
    assert_int_equal(reborn.creature.slot, old.creature.slot);
    assert_true(reborn.history != old.history && reborn.root_stamp != old.root_stamp &&
                reborn.pose_stamp != old.pose_stamp);
    const tess_creature stale[] = {old.creature, {0}, {UINT32_MAX, 1}, {creatures[69].slot + 1, 1}};
    for (size_t index = 0; index < TESS_COUNT(stale); index++) {
        tess_bone bones[TESS_MAX_CREATURE_BONES];
        assert_int_equal(tess_creature_pose(population, stale[index], bones), 0);
        assert_int_equal(tess_creature_remove(population, stale[index], NULL), TESS_ERROR_STALE_HANDLE);
        assert_int_equal(tess_creature_steer(population, stale[index], &(tess_steering){0}, NULL),
                         TESS_ERROR_STALE_HANDLE);
        assert_int_equal(tess_creature_teleport(population, stale[index], (tess_vec3){0}, 0, NULL),
                         TESS_ERROR_STALE_HANDLE);
    }
    tess_population_destroy(population);
}

static void a_spawn_may_decline_its_handle(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature_desc desc = {0};
    assert_int_equal(tess_creature_spawn(population, &desc, NULL, NULL), TESS_OK);
    assert_int_equal(tess_creature_spawn(population, &desc, NULL, NULL), TESS_ERROR_CAPACITY);
    assert_int_equal(tess_population_describe(population).creatures, 1);
    tess_population_destroy(population);
}

static void each_page_holds_one_species(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 65, 1);
    const tess_population_info statistics = tess_population_describe(population);
    assert_int_equal(statistics.pages, 2 * animal_count());
    for (uint32_t index = 0; index < statistics.pages; index++) {
        const tess_population_page page = tess_population_read_page(population, index, NULL);
        assert_int_equal(page.species, index / 2);
        assert_int_equal(page.bone_count, animal_at(page.species)->rig.bone_count);
    }
    assert_int_equal(tess_population_read_page(population, statistics.pages, NULL).bone_count, 0);
    tess_population_destroy(population);
}

static void individuals_vary_within_the_envelope(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 200, 1);
    const tess_rig_variation envelope = animal_at(0)->rig.variation;
    float widest = 0.0f;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const tess_creature creature = spawn(population, 0, (tess_vec3){0}, seed);
        widest = fmaxf(widest, fabsf(scale_of(population, creature) - 1.0f));
        assert_true(describe(population, creature).tint.y <= (1 + envelope.brightness) * (1 + envelope.hue) + 1e-6f);
        assert_true(describe(population, creature).tint.y >= (1 - envelope.brightness) * (1 - envelope.hue) - 1e-6f);
    }
    assert_true(widest > 0.9f * envelope.size && widest < envelope.size + 1e-6f);
    tess_population_destroy(population);
}

static void bad_input_is_named_and_changes_nothing(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 2, 1);
    const tess_creature walker = spawn(population, 0, (tess_vec3){0}, 1);
    const uint64_t before = hash_population(population);
    tess_creature none;
    tess_error error;
    assert_int_not_equal(tess_creature_spawn(population, &(tess_creature_desc){.species = 99}, &none, &error), TESS_OK);
    assert_non_null(strstr(error.message, "species"));
    assert_int_not_equal(tess_creature_spawn(population, &(tess_creature_desc){.scale = -1}, &none, &error), TESS_OK);
    assert_non_null(strstr(error.message, "scale"));
    assert_int_not_equal(tess_creature_teleport(population, walker, (tess_vec3){NAN, 0, 0}, 0, &error), TESS_OK);
    assert_non_null(strstr(error.message, "position"));
    assert_int_not_equal(tess_creature_steer(population, walker, &(tess_steering){.velocity.x = INFINITY}, &error),
                         TESS_OK);
    assert_non_null(strstr(error.message, "velocity"));
    assert_int_not_equal(tess_creature_steer(population, walker, &(tess_steering){.kind = TESS_STEER_PATH}, &error),
                         TESS_OK);
    assert_non_null(strstr(error.message, "flyers"));
    assert_int_not_equal(tess_creature_reparent(population, walker, 1, &error), TESS_OK);
    assert_non_null(strstr(error.message, "support"));
    assert_int_equal(hash_population(population), before);
    tess_population_destroy(population);
    assert_int_equal(tess_population_create(&(tess_population_desc){0}, &population, NULL),
                     TESS_ERROR_INVALID_ARGUMENT);
    assert_null(population);
}

// Equal stamps must mean equal values, on the way to rest and at rest. Returns the last state.
static tess_creature_info watch_stamps(tess_population *population, tess_creature creature, double seconds) {
    tess_bone bones[2][TESS_MAX_CREATURE_BONES];
    tess_creature_info last = describe(population, creature);
    tess_creature_pose(population, creature, bones[1]);
    const double start = population->time;
    for (int frame = 0; frame < (int)(seconds * 100); frame++) {
        assert_int_equal(tess_population_advance(population, start + 0.01 * (frame + 1), NULL), TESS_OK);
        const tess_creature_info now = describe(population, creature);
        const uint32_t count = tess_creature_pose(population, creature, bones[frame % 2]);
        for (size_t entry = 0; entry < 16 && now.root_stamp == last.root_stamp; entry++) {
            assert_true(now.root.m[entry] == last.root.m[entry]);
        }
        if (now.pose_stamp == last.pose_stamp) {
            assert_memory_equal(bones[0], bones[1], count * sizeof(tess_bone));
        }
        assert_int_equal(now.history, last.history);
        last = now;
    }
    return last;
}

static void idle_creatures_come_to_rest(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 4 * animal_count(); trial++) {
        const uint32_t species = trial / 4;
        if (animal_at(species)->rig.gait.locomotion > TESS_RIG_HOPPER) {
            continue;
        }
        course track = {.kind = (course_kind)(trial % 4), .size = 0.02f};
        tess_population *population = make_population(course_surroundings(&track), 1, 1);
        const tess_creature creature = spawn(population, species, (tess_vec3){0}, trial);
        steer(population, creature, (tess_steering){.velocity = {0.3f, 0, 0.3f}});
        watch_stamps(population, creature, 2.0);
        steer(population, creature, (tess_steering){0});
        const tess_creature_info early = watch_stamps(population, creature, TESS_SECONDS_TO_REST + 4.0);
        steer(population, creature, (tess_steering){0});
        const tess_creature_info late = watch_stamps(population, creature, 1.0);
        expect_at_most(animal_at(species)->name, "restlessness", (float)!early.resting, 0.0f);
        assert_int_equal(tess_population_describe(population).resting, 1);
        assert_int_equal(late.pose_stamp, early.pose_stamp);
        assert_int_equal(late.root_stamp == early.root_stamp, track.kind != COURSE_PLATFORM);
        steer(population, creature, (tess_steering){.stays_awake = true});
        assert_false(watch_stamps(population, creature, TESS_SECONDS_TO_REST + 1.0).resting);
        tess_population_destroy(population);
    }
}

static double count_seconds(void *user) {
    return ++*(double *)user;
}

static void a_compiled_species_joins_a_population(void **state) {
    (void)state;
    tess_species *beetle = NULL;
    assert_int_equal(tess_species_compile(tess_creature_preset("beetle"), NULL, &beetle, NULL), TESS_OK);
    double seconds = 0.0;
    const tess_population_species species = {beetle, 1};
    const tess_population_desc desc = {
        .species = &species, .species_count = 1, .clock = count_seconds, .clock_user = &seconds};
    tess_population *population = NULL;
    assert_int_equal(tess_population_create(&desc, &population, NULL), TESS_OK);
    tess_bone bones[TESS_MAX_CREATURE_BONES];
    assert_int_equal(tess_creature_pose(population, spawn(population, 0, (tess_vec3){0}, 1), bones),
                     tess_species_rig(beetle)->bone_count);
    run_ticks(population, 4);
    assert_true(tess_population_describe(population).tick_seconds == 0.25);
    tess_population_destroy(population);
    tess_species_destroy(beetle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_creation_allocates_and_nothing_is_left),
        cmocka_unit_test(a_full_species_refuses_and_a_reused_slot_is_new),
        cmocka_unit_test(a_spawn_may_decline_its_handle),
        cmocka_unit_test(each_page_holds_one_species),
        cmocka_unit_test(individuals_vary_within_the_envelope),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
        cmocka_unit_test(idle_creatures_come_to_rest),
        cmocka_unit_test(a_compiled_species_joins_a_population),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
