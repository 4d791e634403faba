// Equal orders before equal ticks give equal poses, however the time gets there.
#include "menagerie.h"

#define HALF_TICKS 5000u

static tess_population *make_crowd(course *track, uint32_t each, uint32_t thread_count) {
    tess_population *population = make_population(course_surroundings(track), each, thread_count);
    for (uint32_t index = 0; index < each * animal_count(); index++) {
        spawn(population, index % animal_count(), (tess_vec3){0.1f * (float)index, 0, 1}, index);
    }
    return population;
}

static void order_all(tess_population *population, uint32_t seed) {
    for (uint32_t slot = 0; slot < population->page_count * TESS_CREATURES_PER_PAGE; slot++) {
        if (tess_slot_is_live(population, slot)) {
            const tess_vec3 way = {tess_random(&seed) - 0.5f, 0, tess_random(&seed) - 0.5f};
            const tess_steering_kind kind = tess_random(&seed) < 0.7f ? TESS_STEER_VELOCITY : TESS_STEER_TARGET;
            steer(
                population, (tess_creature){slot, 1},
                (tess_steering){.kind = kind, .velocity = tess_vec3_scale(way, 4), .target = tess_vec3_scale(way, 30)});
        }
    }
}

// A rate of zero seeks, and a negative one hitches now and then.
static void play_until(tess_population *population, uint32_t tick, int rate) {
    const double end = (double)tick / TESS_TICKS_PER_SECOND;
    if (rate == 0) {
        assert_int_equal(tess_population_seek(population, end, NULL), TESS_OK);
        return;
    }
    uint32_t luck = tick;
    double time = population->time;
    while (time < end || tess_population_describe(population).ticks_behind > 0) {
        const uint64_t before = tess_population_describe(population).ticks;
        time = fmin(time + (rate > 0 ? 1.0 / rate : (tess_random(&luck) < 0.02f ? 0.7 : 0.011)), end);
        assert_int_equal(tess_population_advance(population, time, NULL), TESS_OK);
        assert_true(tess_population_describe(population).ticks - before <= TESS_MAX_CATCH_UP_TICKS);
    }
    assert_int_equal(tess_population_describe(population).ticks, tick);
}

static uint64_t play(course_kind kind, uint32_t each, uint32_t thread_count, uint32_t half, int rate, uint32_t seed) {
    course track = {.kind = kind, .size = 0.03f, .wind = {1, 0, 0}, .current = {0, 0, 0.1f}};
    tess_population *population = make_crowd(&track, each, thread_count);
    order_all(population, seed);
    play_until(population, half, rate);
    order_all(population, seed + 1);
    play_until(population, 2 * half, rate);
    const uint64_t hash = hash_population(population);
    tess_population_destroy(population);
    return hash;
}

static void poses_do_not_depend_on_the_frame_rate(void **state) {
    (void)state;
    const uint64_t expected = play(COURSE_PLATFORM, 1, 1, HALF_TICKS, 60, 1);
    const int rates[] = {30, 144, -1, 0};
    for (size_t index = 0; index < TESS_COUNT(rates); index++) {
        assert_int_equal(play(COURSE_PLATFORM, 1, 1, HALF_TICKS, rates[index], 1), expected);
    }
    assert_int_not_equal(play(COURSE_PLATFORM, 1, 1, HALF_TICKS, 60, 2), expected);
}

static void poses_do_not_depend_on_the_threads(void **state) {
    (void)state;
    const uint64_t expected = play(COURSE_STAIRS, 70, 1, 60, 60, 1);
    assert_int_equal(play(COURSE_STAIRS, 70, 2, 60, 60, 1), expected);
    assert_int_equal(play(COURSE_STAIRS, 70, 7, 60, 60, 1), expected);
}

static void frames_between_ticks_show_the_time_asked_for(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature walker = spawn(population, animal_named("four legs"), (tess_vec3){0}, 1);
    steer(population, walker, (tess_steering){.velocity = {0, 0, 1}});
    run_ticks(population, 3 * TESS_TICKS_PER_SECOND);
    const float start = position_of(population, walker).z;
    for (int frame = 1; frame < 20; frame++) {
        assert_int_equal(tess_population_advance(population, 3.0 + frame / 144.0, NULL), TESS_OK);
        assert_float_equal(position_of(population, walker).z - start, (float)frame / 144.0f, 1e-5f);
    }
    assert_int_equal(tess_population_advance(population, 1.0, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_population_advance(population, NAN, NULL), TESS_ERROR_INVALID_ARGUMENT);
    assert_int_equal(tess_population_seek(population, 1.0, NULL), TESS_ERROR_UNSUPPORTED);
    tess_population_destroy(population);
}

static void flyers_on_paths_seek_both_ways(void **state) {
    (void)state;
    tess_population *population = make_population((tess_surroundings){0}, 1, 1);
    const tess_creature bird = spawn(population, animal_named("bird"), (tess_vec3){0}, 1);
    steer(population, bird, (tess_steering){.kind = TESS_STEER_PATH, .path = {{0, 20, 0}, {15, 8}, 0.7f, 2.0f}});
    play_until(population, 1000, 60);
    const uint64_t stepped = hash_population(population);
    const uint32_t history = describe(population, bird).history;
    play_until(population, 100000000, 0);
    assert_int_not_equal(hash_population(population), stepped);
    play_until(population, 1000, 0);
    assert_int_equal(hash_population(population), stepped);
    assert_int_not_equal(describe(population, bird).history, history);
    tess_population_destroy(population);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_do_not_depend_on_the_frame_rate),
        cmocka_unit_test(poses_do_not_depend_on_the_threads),
        cmocka_unit_test(frames_between_ticks_show_the_time_asked_for),
        cmocka_unit_test(flyers_on_paths_seek_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
