/// What creatures stand on, swim in and fly through. The host answers batches of questions; creatures change nothing.
#ifndef TESSERA_SURROUNDINGS_H
#define TESSERA_SURROUNDINGS_H

#include <tessera/water.h>

/// For so many ticks a creature goes on with the last valid answer. Then it idles until there is one again.
#define TESS_HOLD_TICKS 6

/// Which parts of an answer hold. A part that is not finite counts as missing too.
typedef enum tess_answer_part {
    TESS_ANSWER_GROUND = 1,  ///< `support`, `point` and `normal`.
    TESS_ANSWER_SURFACE = 2, ///< `surface`.
    TESS_ANSWER_CURRENT = 4,
    TESS_ANSWER_BED = 8,
    TESS_ANSWER_WIND = 16,
    TESS_ANSWER_GRAVITY = 32,
} tess_answer_part;

/// The ground to stand on, straight above or below the position asked about.
typedef struct tess_ground_answer {
    uint32_t valid;          ///< Bits of tess_answer_part, here and below.
    uint32_t support;        ///< Zero for ground that never moves.
    tess_vec3 point, normal; ///< In the scene's space.
} tess_ground_answer;

typedef struct tess_water_answer {
    uint32_t valid;     ///< Zero where there is no water.
    float surface, bed; ///< Heights.
    tess_vec3 current;  ///< The water's own velocity, which waves are no part of.
} tess_water_answer;

typedef struct tess_air_answer {
    uint32_t valid;
    tess_vec3 wind;
    float gravity; ///< Along -Y; above zero.
} tess_air_answer;

/// Something that moves and carries creatures. The velocities of its points follow from its transforms.
typedef struct tess_support {
    bool valid;
    tess_mat4 transform; ///< A turn and a shift. One that scales counts as missing.
    uint32_t history;    ///< Change it when the support jumps: its riders' histories then change too.
} tess_support;

/// Answers arrive zeroed, and so invalid. A batch whose `time` is left more than TESS_HOLD_TICKS behind is stale, and
/// counts as missing.
typedef struct tess_question {
    const tess_vec3 *positions;
    uint32_t count;
    double time; ///< A provider that answers from older data writes that data's time here.
} tess_question;

/// The callbacks may run on several threads at once. Without `ground` it is level at Y = 0, without `water` that is
/// still and endless, and without `air` there is no wind and the Earth's gravity.
typedef struct tess_surroundings {
    void (*ground)(void *user, tess_question *question, tess_ground_answer *answers);
    void (*water)(void *user, tess_question *question, tess_water_answer *answers);
    void (*air)(void *user, tess_question *question, tess_air_answer *answers);

    /// Called before each tick, alone, so that all the tick's batches see one version. Fills in the supports with ids
    /// from 1 to `support_count`, from index 0. Returns the ground's version: when it changes, all feet are put down
    /// anew.
    uint64_t (*begin_tick)(void *user, double time, tess_support *supports);
    uint32_t support_count;
    void *user;
} tess_surroundings;

/// The renderer's own ground and water, with a steady current and wind.
typedef struct tess_landscape {
    const tess_ground *ground;
    const tess_water_surface *surface; ///< NULL for water without waves.
    tess_vec3 current, wind;
    float gravity; ///< Default 9.81.
} tess_landscape;

/// The landscape is not copied, and must outlive the population.
TESS_API tess_surroundings tess_landscape_surroundings(const tess_landscape *landscape);

#endif
