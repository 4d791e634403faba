// Making a population, and moving it through time.
#include "creature/population/population.h"

#define MOST_CREATURES (1u << 24)
#define MOST_SUPPORTS (1u << 20)
#define MOST_SECONDS 1e9

// A time this near a tick, in ticks, is that tick: sums of frame times are never exact.
#define TICK_SLACK 1e-5

// Workers take pages in runs, since each turn costs a lock.
#define PAGES_A_TURN 4

static tess_status check_desc(const tess_population_desc *desc, tess_error *error) {
    if (desc->species_count == 0 || desc->species == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a population needs at least one species");
    }
    uint64_t total = 0;
    for (uint32_t index = 0; index < desc->species_count; index++) {
        if (desc->species[index].species == NULL) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the population's species %u is NULL", index);
        }
        total +=
            (uint64_t)tess_divide_up(desc->species[index].capacity, TESS_CREATURES_PER_PAGE) * TESS_CREATURES_PER_PAGE;
    }
    if (total > MOST_CREATURES || desc->surroundings.support_count > MOST_SUPPORTS) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a population holds at most %u creatures and %u supports",
                         MOST_CREATURES, MOST_SUPPORTS);
    }
    if (desc->surroundings.support_count > 0 && desc->surroundings.begin_tick == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the surroundings have supports, but no begin_tick");
    }
    if (!(fabs(desc->start_time) <= MOST_SECONDS)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the population's start_time is %g", desc->start_time);
    }
    return TESS_OK;
}

static void *take(tess_population *population, size_t count, size_t size) {
    population->bytes += (uint64_t)count * size;
    return tess_allocate(&population->allocator, count, size);
}

static tess_status add_breed(tess_population *population, const tess_rig *rig, uint32_t capacity, tess_error *error) {
    TESS_TRY(tess_rig_check(rig, error));
    const uint32_t index = population->breed_count++;
    tess_breed *breed = &population->breeds[index];
    tess_motion_plan_make(rig, &breed->plan);
    breed->life_size = tess_life_size(&breed->plan);
    breed->first_page = population->page_count;
    breed->first_open_page = population->page_count;
    breed->capacity = capacity;
    breed->lives = take(population, capacity, breed->life_size);
    if (breed->lives == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the population's creatures");
    }
    for (uint32_t page = 0; page < tess_divide_up(capacity, TESS_CREATURES_PER_PAGE); page++) {
        population->pages[population->page_count++] =
            (tess_population_page){.species = index, .bone_count = rig->bone_count};
    }
    return TESS_OK;
}

static tess_status fill(tess_population *population, const tess_population_desc *desc,
                        const tess_rig *(*rig_of)(const tess_species *species), tess_error *error) {
    uint32_t pages = 0;
    for (uint32_t index = 0; index < desc->species_count; index++) {
        pages += tess_divide_up(desc->species[index].capacity, TESS_CREATURES_PER_PAGE);
    }
    tess_world *world = &population->world;
    population->breeds = take(population, desc->species_count, sizeof *population->breeds);
    population->pages = take(population, pages, sizeof *population->pages);
    world->reports = take(population, desc->surroundings.support_count, sizeof *world->reports);
    world->carriers = take(population, desc->surroundings.support_count + 1, sizeof *world->carriers);
    const uint32_t threads = desc->thread_count != 0 ? desc->thread_count : tess_core_count();
    population->pool = tess_thread_pool_create(&desc->allocator, tess_min_u32(threads, pages / PAGES_A_TURN + 1));
    if (population->breeds == NULL || population->pages == NULL || world->reports == NULL || world->carriers == NULL ||
        population->pool == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the population");
    }
    for (uint32_t index = 0; index < desc->species_count; index++) {
        TESS_TRY(add_breed(population, rig_of(desc->species[index].species), desc->species[index].capacity, error));
        population->breeds[index].species = desc->species[index].species;
    }
    tess_world_begin_tick(world, 0, desc->start_time);
    return TESS_OK;
}

tess_status tess_population_create_from_rigs(const tess_population_desc *desc,
                                             const tess_rig *(*rig_of)(const tess_species *species),
                                             tess_population **population, tess_error *error) {
    *population = NULL;
    TESS_TRY(check_desc(desc, error));
    tess_population *made = tess_allocate(&desc->allocator, 1, sizeof *made);
    if (made == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the population");
    }
    *made = (tess_population){.allocator = desc->allocator,
                              .world.surroundings = desc->surroundings,
                              .start_time = desc->start_time,
                              .time = desc->start_time,
                              .share = 1.0f,
                              .clock = desc->clock,
                              .clock_user = desc->clock_user,
                              .bytes = sizeof *made};
    const tess_status status = fill(made, desc, rig_of, error);
    if (status != TESS_OK) {
        tess_population_destroy(made);
        return status;
    }
    *population = made;
    return TESS_OK;
}

void tess_population_destroy(tess_population *population) {
    if (population == NULL) {
        return;
    }
    const tess_allocator allocator = population->allocator;
    tess_thread_pool_destroy(population->pool);
    for (uint32_t index = 0; index < population->breed_count; index++) {
        tess_release(&allocator, population->breeds[index].lives);
    }
    tess_release(&allocator, population->breeds);
    tess_release(&allocator, population->pages);
    tess_release(&allocator, population->world.reports);
    tess_release(&allocator, population->world.carriers);
    tess_release(&allocator, population);
}

typedef struct page_visit {
    void (*visit)(void *user, uint32_t page);
    void *user;
} page_visit;

static tess_status visit_pages(void *context, size_t begin, size_t end) {
    const page_visit *job = context;
    for (size_t page = begin; page < end; page++) {
        job->visit(job->user, (uint32_t)page);
    }
    return TESS_OK;
}

void tess_population_for_pages(const tess_population *population, void (*visit)(void *user, uint32_t page),
                               void *user) {
    page_visit job = {visit, user};
    tess_thread_pool_for_ranges(population->pool, population->page_count, PAGES_A_TURN, visit_pages, &job);
}

static void tick_page(void *user, uint32_t page) {
    const tess_population *population = user;
    const uint32_t slot = page * TESS_CREATURES_PER_PAGE;
    const tess_breed *breed = tess_breed_of(population, slot);
    tess_tick_page(&breed->plan, &population->world, (unsigned char *)tess_life_in(breed, slot),
                   population->pages[page].live);
}

static double read_clock(const tess_population *population) {
    return population->clock != NULL ? population->clock(population->clock_user) : 0.0;
}

static void tick_until(tess_population *population, int64_t last) {
    const int64_t first = population->world.tick + 1;
    if (first > last) {
        return;
    }
    const double began = read_clock(population);
    for (int64_t tick = first; tick <= last; tick++) {
        tess_world_begin_tick(&population->world, tick, population->start_time + (double)tick / TESS_TICKS_PER_SECOND);
        tess_population_for_pages(population, tick_page, population);
    }
    population->tick_seconds = (read_clock(population) - began) / (double)(last - first + 1);
}

static double ticks_at(const tess_population *population, double time) {
    return (time - population->start_time) * TESS_TICKS_PER_SECOND;
}

// The last tick is the first at or after the time, so that what is shown does not lag behind the host's clock.
static int64_t tick_due_at(const tess_population *population, double time) {
    return (int64_t)ceil(ticks_at(population, time) - TICK_SLACK);
}

static void show(tess_population *population, double time, int64_t most_ticks) {
    const int64_t before = population->world.tick;
    const int64_t due = tick_due_at(population, time);
    tick_until(population, due - before > most_ticks ? before + most_ticks : due);
    const double early = (double)population->world.tick - ticks_at(population, time);
    const float share = early > TICK_SLACK ? (float)(1.0 - early) : 1.0f;
    population->moments += population->world.tick != before || share != population->share ? 1 : 0;
    population->share = share;
    population->tick_due = due;
    population->time = time;
}

static tess_status check_time(const tess_population *population, double time, tess_error *error) {
    if (!(time >= population->start_time && time <= MOST_SECONDS)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the time is %g; give one from the start time, %g, on",
                         time, population->start_time);
    }
    return TESS_OK;
}

tess_status tess_population_advance(tess_population *population, double time, tess_error *error) {
    TESS_TRY(check_time(population, time, error));
    if (time < population->time) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the time ran backwards, from %.17g to %.17g",
                         population->time, time);
    }
    show(population, time, TESS_MAX_CATCH_UP_TICKS);
    return TESS_OK;
}

static bool are_all_on_paths(const tess_population *population) {
    for (uint32_t slot = 0; slot < population->page_count * TESS_CREATURES_PER_PAGE; slot++) {
        if (tess_slot_is_live(population, slot) &&
            tess_life_in(tess_breed_of(population, slot), slot)->steering.kind != TESS_STEER_PATH) {
            return false;
        }
    }
    return true;
}

// Two ticks fill both copies of what is shown, and one before those hears the gravity there.
static void leap(tess_population *population, int64_t due) {
    population->world.tick = due - 3;
    for (uint32_t slot = 0; slot < population->page_count * TESS_CREATURES_PER_PAGE; slot++) {
        if (tess_slot_is_live(population, slot)) {
            tess_life_in(tess_breed_of(population, slot), slot)->jumped = true;
        }
    }
}

tess_status tess_population_seek(tess_population *population, double time, tess_error *error) {
    TESS_TRY(check_time(population, time, error));
    const int64_t due = tick_due_at(population, time);
    const bool goes_back = due < population->world.tick;
    if ((goes_back || due > population->world.tick + TESS_MAX_CATCH_UP_TICKS) && are_all_on_paths(population)) {
        leap(population, due);
    } else if (goes_back) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "only flyers on paths can seek backwards; make the population anew and repeat its orders");
    }
    show(population, time, INT64_MAX);
    return TESS_OK;
}
