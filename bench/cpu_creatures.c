// What creatures cost on one core: to compile each preset, and to move a crowd of them over hills and lakes.
#include "cpu.h"

#include <tessera/creature.h>
#include <tessera/population.h>

#include <math.h>
#include <os.h>
#include <stdlib.h>

#define MOST_SPECIES 32
#define LAND_SIDE 512
#define LAND_MARGIN 50.0f
#define SWIMMING_DEPTH 1.5f
#define FLYING_HEIGHT 30.0f
#define JOURNEY 40.0f // Further than any creature gets while it is timed.
#define FULL_TURN 6.2831853f
#define WARM_UP_TICKS 120
#define TIMED_TICKS 60

typedef struct menagerie {
    uint32_t species_count;
    tess_species *species[MOST_SPECIES];
    double compile_seconds[MOST_SPECIES];
    tess_ground *ground;
    tess_water_surface surface;
    tess_landscape landscape;
    tess_population *population;
    uint32_t count;
    tess_creature *creatures;
} menagerie;

static bool compile_presets(menagerie *zoo) {
    for (uint32_t i = 0; i < MOST_SPECIES && tess_creature_preset_at(i) != NULL; i++) {
        tess_error error;
        const double start = tess_os_seconds();
        if (!succeeded(tess_species_compile(tess_creature_preset_at(i), NULL, &zoo->species[i], &error), &error)) {
            return false;
        }
        zoo->compile_seconds[zoo->species_count++] = tess_os_seconds() - start;
    }
    return true;
}

static bool make_land(menagerie *zoo) {
    static float heights[LAND_SIDE][LAND_SIDE];
    for (int row = 0; row < LAND_SIDE; row++) {
        for (int column = 0; column < LAND_SIDE; column++) {
            const float x = (float)column;
            heights[row][column] = 3.0f + 7.0f * sinf(0.04f * x) * cosf(0.03f * (float)row) + 0.3f * sinf(0.5f * x);
        }
    }
    const tess_ground_desc desc = {.columns = LAND_SIDE, .rows = LAND_SIDE, .heights = heights[0], .has_water = true};
    tess_error error;
    const tess_status status = tess_ground_create(&desc, &zoo->ground, &error);
    zoo->surface = tess_water_surface_defaults();
    zoo->landscape = (tess_landscape){.ground = zoo->ground, .surface = &zoo->surface};
    return succeeded(status, &error);
}

static tess_vec3 find_home(const menagerie *zoo, tess_locomotion locomotion, uint32_t *state) {
    tess_vec2 place;
    bool is_deep = false;
    do {
        place.x = LAND_MARGIN + (LAND_SIDE - 2.0f * LAND_MARGIN) * tess_random(state);
        place.y = LAND_MARGIN + (LAND_SIDE - 2.0f * LAND_MARGIN) * tess_random(state);
        is_deep = tess_ground_at(zoo->ground, place).water_depth > SWIMMING_DEPTH;
    } while (is_deep != (locomotion == TESS_LOCOMOTION_SWIMMER));
    return (tess_vec3){place.x, locomotion == TESS_LOCOMOTION_FLYER ? FLYING_HEIGHT : -1.0f, place.y};
}

static bool release_creature(menagerie *zoo, uint32_t index, uint32_t *state) {
    const uint32_t species = index % zoo->species_count;
    const tess_locomotion locomotion = tess_creature_preset_at(species)->gait.locomotion;
    const tess_vec3 home = find_home(zoo, locomotion, state);
    const float heading = FULL_TURN * tess_random(state);
    const tess_creature_desc desc = {.species = species, .position = home, .seed = index};
    const tess_steering order = {.kind = locomotion == TESS_LOCOMOTION_FLYER ? TESS_STEER_PATH : TESS_STEER_TARGET,
                                 .target = {home.x + JOURNEY * sinf(heading), home.y, home.z + JOURNEY * cosf(heading)},
                                 .path = {.centre = home, .radii = {20.0f, 30.0f}, .yaw = heading, .rise = 2.0f}};
    tess_error error;
    return succeeded(tess_creature_spawn(zoo->population, &desc, &zoo->creatures[index], &error), &error) &&
           succeeded(tess_creature_steer(zoo->population, zoo->creatures[index], &order, &error), &error);
}

static bool make_crowd(menagerie *zoo) {
    tess_population_species kinds[MOST_SPECIES];
    for (uint32_t i = 0; i < zoo->species_count; i++) {
        kinds[i] = (tess_population_species){zoo->species[i], zoo->count / zoo->species_count + 1};
    }
    const tess_population_desc desc = {.species = kinds,
                                       .species_count = zoo->species_count,
                                       .surroundings = tess_landscape_surroundings(&zoo->landscape),
                                       .thread_count = 1};
    tess_error error;
    bool made = succeeded(tess_population_create(&desc, &zoo->population, &error), &error);
    uint32_t state = 1;
    for (uint32_t i = 0; made && i < zoo->count; i++) {
        made = release_creature(zoo, i, &state);
    }
    return made;
}

// In the order of their slots, as a renderer does.
static void pose_all(const tess_population *population) {
    const uint32_t pages = tess_population_describe(population).pages;
    for (uint32_t page = 0; page < pages; page++) {
        tess_creature_info states[TESS_CREATURES_PER_PAGE];
        const uint64_t live = tess_population_read_page(population, page, states).live;
        for (uint32_t i = 0; i < TESS_CREATURES_PER_PAGE; i++) {
            tess_bone bones[TESS_MAX_CREATURE_BONES];
            if ((live >> i & 1) != 0) {
                tess_creature_pose(population, states[i].creature, bones);
            }
        }
    }
}

static bool time_crowd(const menagerie *zoo) {
    double tick_seconds = 0.0;
    double pose_seconds = 0.0;
    for (int tick = 0; tick < WARM_UP_TICKS + TIMED_TICKS; tick++) {
        tess_error error;
        const double start = tess_os_seconds();
        // Between two ticks, so that poses have to be blended.
        if (!succeeded(tess_population_advance(zoo->population, (tick + 0.6) / TESS_TICKS_PER_SECOND, &error),
                       &error)) {
            return false;
        }
        const double ticked = tess_os_seconds();
        if (tick >= WARM_UP_TICKS) {
            pose_all(zoo->population);
            tick_seconds += ticked - start;
            pose_seconds += tess_os_seconds() - ticked;
        }
    }
    const tess_population_info crowd = tess_population_describe(zoo->population);
    const double microseconds_each = 1e6 / TIMED_TICKS / zoo->count;
    printf("{\"creatures\": %u, \"resting\": %u, \"starved\": %u, \"tick_us\": %g, \"pose_us\": %g, \"compile_s\": {",
           crowd.creatures, crowd.resting, crowd.starved, tick_seconds * microseconds_each,
           pose_seconds * microseconds_each);
    for (uint32_t i = 0; i < zoo->species_count; i++) {
        printf("%s\"%s\": %g", i > 0 ? ", " : "", tess_creature_preset_at(i)->name, zoo->compile_seconds[i]);
    }
    puts("}}");
    return true;
}

bool measure_creatures(uint32_t count) {
    menagerie zoo = {.count = count, .creatures = calloc(count, sizeof(tess_creature))};
    if (zoo.creatures == NULL) {
        fputs("error: out of memory\n", stderr);
        return false;
    }
    const bool measured =
        compile_presets(&zoo) && zoo.species_count > 0 && make_land(&zoo) && make_crowd(&zoo) && time_crowd(&zoo);
    tess_population_destroy(zoo.population);
    tess_ground_destroy(zoo.ground);
    for (uint32_t i = 0; i < zoo.species_count; i++) {
        tess_species_destroy(zoo.species[i]);
    }
    free(zoo.creatures);
    return measured;
}
