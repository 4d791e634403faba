// Filling and emptying slots, and giving orders.
#include "base/range_check.h"
#include "creature/population/population.h"

#define FARTHEST 1e8f

tess_status tess_population_find(const tess_population *population, tess_creature creature, tess_life **life,
                                 tess_error *error) {
    if (creature.slot / TESS_CREATURES_PER_PAGE < population->page_count &&
        tess_slot_is_live(population, creature.slot)) {
        *life = tess_life_in(tess_breed_of(population, creature.slot), creature.slot);
        if ((*life)->generation == creature.generation) {
            return TESS_OK;
        }
    }
    return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the handle names no creature of this population");
}

static tess_status check_place(const tess_vec3 *position, const float *heading, tess_error *error) {
    const tess_range_check checks[] = {
        {"position", position, 3, -FARTHEST, FARTHEST},
        {"heading", heading, 1, -FLT_MAX, FLT_MAX},
    };
    return tess_check_ranges("creature", checks, TESS_COUNT(checks), error);
}

// The lowest that is free, which keeps creatures on few pages.
static uint32_t take_slot(tess_population *population, tess_breed *breed) {
    while (population->pages[breed->first_open_page].live == UINT64_MAX) {
        breed->first_open_page++;
    }
    uint64_t *live = &population->pages[breed->first_open_page].live;
    uint32_t place = 0;
    while ((*live >> place & 1u) != 0) {
        place++;
    }
    *live |= (uint64_t)1 << place;
    breed->count++;
    return breed->first_open_page * TESS_CREATURES_PER_PAGE + place;
}

static void choose_traits(const tess_rig_variation *variation, uint32_t seed, float scale, tess_life *life) {
    const uint32_t build = tess_scramble(seed + 0x51ED270Bu);
    const uint32_t colour = tess_scramble(build + 1);
    const float brightness = 1.0f + variation->brightness * tess_signed_byte(colour, 3);
    life->seed = tess_scramble(colour + 1);
    life->scale = scale * (1.0f + variation->size * tess_signed_byte(build, 0));
    life->tempo = 1.0f + variation->tempo * tess_signed_byte(build, 1);
    life->tint = (tess_vec3){brightness * (1.0f + variation->hue * tess_signed_byte(colour, 0)),
                             brightness * (1.0f + variation->hue * tess_signed_byte(colour, 1)),
                             brightness * (1.0f + variation->hue * tess_signed_byte(colour, 2))};
}

tess_status tess_creature_spawn(tess_population *population, const tess_creature_desc *desc, tess_creature *creature,
                                tess_error *error) {
    const float scale = desc->scale != 0.0f ? desc->scale : 1.0f;
    const tess_choice_check species = {"species", desc->species, population->breed_count - 1};
    const tess_range_check size = {"scale", &scale, 1, 1e-3f, 1e3f};
    TESS_TRY(tess_check_choices("creature", &species, 1, error));
    TESS_TRY(tess_check_ranges("creature", &size, 1, error));
    TESS_TRY(check_place(&desc->position, &desc->heading, error));
    tess_breed *breed = &population->breeds[desc->species];
    if (breed->count == breed->capacity) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY, "all %u creatures of species %u are alive; raise its capacity",
                         breed->capacity, desc->species);
    }
    const uint32_t slot = take_slot(population, breed);
    tess_life *life = tess_life_in(breed, slot);
    life->generation = life->generation % UINT32_MAX + 1;
    life->parent = 0;
    life->steering = (tess_steering){0};
    choose_traits(&breed->plan.rig->variation, desc->seed, scale, life);
    tess_life_place(&breed->plan, &population->world, life, desc->position, desc->heading);
    if (creature != NULL) {
        *creature = (tess_creature){slot, life->generation};
    }
    return TESS_OK;
}

tess_status tess_creature_remove(tess_population *population, tess_creature creature, tess_error *error) {
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    const uint32_t page = creature.slot / TESS_CREATURES_PER_PAGE;
    tess_breed *breed = &population->breeds[population->pages[page].species];
    population->pages[page].live &= ~((uint64_t)1 << (creature.slot % TESS_CREATURES_PER_PAGE));
    breed->first_open_page = tess_min_u32(breed->first_open_page, page);
    breed->count--;
    return TESS_OK;
}

tess_status tess_creature_teleport(tess_population *population, tess_creature creature, tess_vec3 position,
                                   float heading, tess_error *error) {
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    TESS_TRY(check_place(&position, &heading, error));
    tess_life_place(&tess_breed_of(population, creature.slot)->plan, &population->world, life, position, heading);
    return TESS_OK;
}

tess_status tess_creature_reparent(tess_population *population, tess_creature creature, uint32_t support,
                                   tess_error *error) {
    const tess_world *world = &population->world;
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    const tess_choice_check id = {"support", support, world->surroundings.support_count};
    TESS_TRY(tess_check_choices("creature", &id, 1, error));
    if (!world->carriers[support].is_known) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "support %u has not yet had a valid transform", support);
    }
    tess_life_reparent(&tess_breed_of(population, creature.slot)->plan, world, life, support);
    return TESS_OK;
}

static tess_status check_steering(const tess_motion_plan *plan, const tess_steering *steering, tess_error *error) {
    const tess_choice_check kind = {"kind", steering->kind, TESS_STEER_PATH};
    TESS_TRY(tess_check_choices("steering", &kind, 1, error));
    const bool is_path = steering->kind == TESS_STEER_PATH;
    if (is_path && plan->gait.locomotion != TESS_RIG_FLYER) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "only flyers follow paths; steer others by target");
    }
    const tess_range_check checks[] = {
        {"velocity", &steering->velocity, 3, -FARTHEST, FARTHEST},
        {"target", &steering->target, 3, -FARTHEST, FARTHEST},
        {"speed", &steering->speed, 1, 0.0f, FLT_MAX},
        {"path.centre", &steering->path.centre, 3, -FARTHEST, FARTHEST},
        {"path.radii", &steering->path.radii, 2, 1e-3f, FARTHEST},
        {"path.yaw", &steering->path.yaw, 1, -1e3f, 1e3f},
        {"path.rise", &steering->path.rise, 1, -FARTHEST, FARTHEST},
        {"path.start", &steering->path.start, 1, -FARTHEST, FARTHEST},
    };
    return tess_check_ranges("steering", checks, is_path ? TESS_COUNT(checks) : 3, error);
}

static bool are_same_orders(const tess_steering *a, const tess_steering *b) {
    const tess_flight_path *p = &a->path;
    const tess_flight_path *q = &b->path;
    const bool is_same_path = tess_vec3_equal(p->centre, q->centre) && p->radii.x == q->radii.x &&
                              p->radii.y == q->radii.y && p->yaw == q->yaw && p->rise == q->rise &&
                              p->start == q->start && p->clockwise == q->clockwise;
    return a->kind == b->kind && tess_vec3_equal(a->velocity, b->velocity) && tess_vec3_equal(a->target, b->target) &&
           a->speed == b->speed && a->stays_awake == b->stays_awake && (a->kind != TESS_STEER_PATH || is_same_path);
}

tess_status tess_creature_steer(tess_population *population, tess_creature creature, const tess_steering *steering,
                                tess_error *error) {
    tess_life *life = NULL;
    TESS_TRY(tess_population_find(population, creature, &life, error));
    TESS_TRY(check_steering(&tess_breed_of(population, creature.slot)->plan, steering, error));
    // A host that repeats its orders every frame must not keep the creature from resting.
    if (!are_same_orders(&life->steering, steering)) {
        life->steering = *steering;
        life->arrived = false;
        life->jumped = life->jumped || steering->kind == TESS_STEER_PATH;
        tess_life_wake(life);
    }
    return TESS_OK;
}
