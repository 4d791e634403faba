/// Crowds of creatures that walk, hop, fly and swim. Needs no GPU.
///
/// A population ticks at a fixed rate up to the time that the host gives it, and shows the moment between its last two
/// ticks. Equal calls before equal ticks give equal poses, at any frame rate and with any number of threads. Ticks only
/// move a small state; bones are worked out when asked for. Nothing allocates after creation. Any number of threads may
/// call the functions that take a const population, while no other call runs. Units are metres, seconds and radians.
#ifndef TESSERA_POPULATION_H
#define TESSERA_POPULATION_H

#include <tessera/skin.h>
#include <tessera/surroundings.h>

#define TESS_TICKS_PER_SECOND 60
#define TESS_MAX_CATCH_UP_TICKS 8
#define TESS_SECONDS_TO_REST 8
#define TESS_CREATURES_PER_PAGE 64
#define TESS_MAX_CREATURE_BONES 64
#define TESS_MAX_CREATURE_FEET 16

typedef struct tess_species tess_species;
typedef struct tess_population tess_population;

/// Zeroed, it names nothing.
typedef struct tess_creature {
    uint32_t slot; ///< Its page times TESS_CREATURES_PER_PAGE, plus its place there.
    uint32_t generation;
} tess_creature;

typedef struct tess_population_species {
    const tess_species *species; ///< Must outlive the population.
    uint32_t capacity;           ///< The most that live at once.
} tess_population_species;

typedef struct tess_population_desc {
    const tess_population_species *species;
    uint32_t species_count;
    tess_surroundings surroundings;
    double start_time;
    uint32_t thread_count; ///< With the caller's, so 1 starts none. Default: one for each core.

    double (*clock)(void *user); ///< Optional: seconds, for the statistics alone.
    void *clock_user;
    tess_allocator allocator;
} tess_population_desc;

TESS_API tess_status tess_population_create(const tess_population_desc *desc, tess_population **population,
                                            tess_error *error);

/// Accepts NULL.
TESS_API void tess_population_destroy(tess_population *population);

/// NULL past the last.
TESS_API const tess_species *tess_population_species_at(const tess_population *population, uint32_t index);

/// Ticks up to `time`, which must not run backwards. Beyond TESS_MAX_CATCH_UP_TICKS the creatures fall behind, and
/// later calls make that up.
TESS_API tess_status tess_population_advance(tess_population *population, double time, tess_error *error);

/// The same with no limit on the ticks. Only a population of flyers on paths can seek backwards.
TESS_API tess_status tess_population_seek(tess_population *population, double time, tess_error *error);

typedef struct tess_creature_desc {
    uint32_t species;   ///< An index into the population's.
    tess_vec3 position; ///< Walkers and hoppers stand on the ground that the provider finds from here.
    float heading;      ///< About +Y; zero faces +Z.
    uint32_t seed;      ///< Chooses size, tint, phase and tempo, within what the species allows.
    float scale;        ///< Multiplies that size. Default 1.
} tess_creature_desc;

/// Fills a slot with a creature that stands still. Fails with TESS_ERROR_CAPACITY when its species has none left.
/// `creature` may be NULL.
TESS_API tess_status tess_creature_spawn(tess_population *population, const tess_creature_desc *desc,
                                         tess_creature *creature, tess_error *error);
TESS_API tess_status tess_creature_remove(tess_population *population, tess_creature creature, tess_error *error);

/// Puts it elsewhere at a standstill. It keeps its orders.
TESS_API tess_status tess_creature_teleport(tess_population *population, tess_creature creature, tess_vec3 position,
                                            float heading, tess_error *error);

/// Has a support carry the creature, from where it is now, whatever it stands on. Zero undoes that: walkers and hoppers
/// then ride what is under their feet.
TESS_API tess_status tess_creature_reparent(tess_population *population, tess_creature creature, uint32_t support,
                                            tess_error *error);

typedef enum tess_steering_kind {
    TESS_STEER_VELOCITY, ///< Zeroed, it stops the creature. Flyers cannot stop, and circle.
    TESS_STEER_TARGET,   ///< Goes there and stops.
    TESS_STEER_FACE,     ///< Turns on the spot towards the target.
    TESS_STEER_PATH,     ///< Flyers only: the place is a function of time alone, so the flyer jumps on to the path.
} tess_steering_kind;

/// An ellipse that rises and falls twice a lap.
typedef struct tess_flight_path {
    tess_vec3 centre;
    tess_vec2 radii; ///< Along X and Z, before `yaw` turns them.
    float yaw;
    float rise;
    float start; ///< The share of a lap that is done at time zero.
    bool clockwise;
} tess_flight_path;

/// Speeds are capped at the species' top speed. Walkers and hoppers ignore Y. A swimmer keeps its depth below the
/// moving surface, and stays in the water.
typedef struct tess_steering {
    tess_steering_kind kind;
    tess_vec3 velocity; ///< Relative to the support, the water or the air.
    tess_vec3 target;
    float speed;           ///< Towards a target or along a path. Default: the species' cruising speed.
    tess_flight_path path; ///< In the space of the support that the flyer was reparented to, if any.

    /// With nothing to do, a walker or a hopper breathes and looks about for TESS_SECONDS_TO_REST, and then rests at no
    /// cost. This keeps it at that.
    bool stays_awake;
} tess_steering;

/// Holds from the next tick until the next order.
TESS_API tess_status tess_creature_steer(tess_population *population, tess_creature creature,
                                         const tess_steering *steering, tess_error *error);

/// A creature at the moment shown. Equal stamps mean equal values; stamps are never zero.
typedef struct tess_creature_info {
    tess_creature creature;
    uint32_t species;
    tess_mat4 root;     ///< From creature space to the scene's: a turn, a uniform scale and a shift.
    tess_vec3 velocity; ///< Its own, without that of what carries it.
    tess_vec3 tint;     ///< Multiplies its colours; near 1.
    uint32_t history;   ///< Changes when it must not be blended with what the slot showed before.
    uint32_t root_stamp, pose_stamp;

    /// A generous estimate of how far any joint or bone's tip has moved in creature space. While `history` holds, the
    /// difference between two readings says how wrong it would be to keep the earlier pose.
    double pose_travel;
    bool arrived; ///< It is at its target, or faces it.
    bool resting; ///< It holds its pose until something happens.
    bool starved; ///< It idles for want of valid surroundings.
} tess_creature_info;

TESS_API tess_status tess_creature_describe(const tess_population *population, tess_creature creature,
                                            tess_creature_info *info, tess_error *error);

/// Writes the species' bones, in creature space. Returns their number, or zero for a stale handle.
TESS_API uint32_t tess_creature_pose(const tess_population *population, tess_creature creature, tess_bone *bones);

typedef struct tess_creature_foot {
    tess_vec3 position, normal; ///< Of the sole, as the leg achieves it.
    float residual;             ///< How far that is from where it should be.
    uint32_t support;
    bool planted;
} tess_creature_foot;

/// For debug views, in the scene's space.
typedef struct tess_creature_skeleton {
    uint32_t bone_count, foot_count;
    tess_vec3 joints[TESS_MAX_CREATURE_BONES], tips[TESS_MAX_CREATURE_BONES];
    uint8_t parents[TESS_MAX_CREATURE_BONES];
    tess_creature_foot feet[TESS_MAX_CREATURE_FEET];
} tess_creature_skeleton;

TESS_API tess_status tess_creature_inspect(const tess_population *population, tess_creature creature,
                                           tess_creature_skeleton *skeleton, tess_error *error);

/// Only `live` ever changes.
typedef struct tess_population_page {
    uint32_t species;
    uint32_t bone_count;
    uint64_t live; ///< A bit for each slot.
} tess_population_page;

/// Fills those of TESS_CREATURES_PER_PAGE infos whose slots are live, unless `infos` is NULL. A page beyond the last
/// comes back zeroed.
TESS_API tess_population_page tess_population_read_page(const tess_population *population, uint32_t page,
                                                        tess_creature_info *infos);

/// Calls `visit` once for each page, on the population's threads, and waits. It may only read the population.
TESS_API void tess_population_for_pages(const tess_population *population, void (*visit)(void *user, uint32_t page),
                                        void *user);

typedef struct tess_population_info {
    uint32_t creatures, resting, starved;
    uint32_t pages, pages_in_use;
    uint64_t ticks;        ///< Since the start time.
    uint64_t ticks_behind; ///< Still to be made up.
    uint64_t peak_bytes;
    double tick_seconds; ///< The mean cost of a tick in the last call that made any. Zero without a clock.
} tess_population_info;

TESS_API tess_population_info tess_population_describe(const tess_population *population);

#endif
