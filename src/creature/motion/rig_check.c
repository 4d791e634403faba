// Whether a rig keeps the rules that motion relies on.
#include "base/memory.h"
#include "base/range_check.h"
#include "creature/motion/arithmetic.h"
#include "creature/rig.h"

#define FARTHEST 1e4f
#define REFUSE(error, ...) TESS_FAIL((error), TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static tess_status check_numbers(const tess_rig *rig, tess_error *error) {
    const tess_choice_check counts[] = {
        {"bone_count", rig->bone_count, TESS_RIG_MAX_BONES},    {"eye_count", rig->eye_count, TESS_RIG_MAX_EYES},
        {"leg_count", rig->leg_count, TESS_RIG_MAX_LEGS},       {"limb_count", rig->limb_count, TESS_RIG_MAX_LIMBS},
        {"chain_count", rig->chain_count, TESS_RIG_MAX_CHAINS}, {"locomotion", rig->gait.locomotion, TESS_RIG_SWIMMER},
    };
    TESS_TRY(tess_check_choices("rig", counts, TESS_COUNT(counts), error));
    const tess_range_check checks[] = {
        {"length", &rig->length, 1, 1e-4f, FARTHEST},
        {"stand_lift", &rig->stand_lift, 1, -FARTHEST, FARTHEST},
        {"cruise_speed", &rig->gait.cruise_speed, 1, 0.0f, FARTHEST},
        {"top_speed", &rig->gait.top_speed, 1, 0.0f, FARTHEST},
        {"turn_rate", &rig->gait.turn_rate, 1, 0.0f, 15.0f},
        {"hop_height", &rig->gait.hop_height, 1, 0.0f, FARTHEST},
        {"beat_rate", &rig->gait.beat_rate, 1, 0.0f, FARTHEST},
        {"sway", &rig->gait.sway, 1, 0.0f, 1.0f},
        {"squash", &rig->gait.squash, 1, 0.0f, 1.0f},
        {"variation", &rig->variation, 4, 0.0f, 0.9f},
    };
    return tess_check_ranges("rig", checks, TESS_COUNT(checks), error);
}

static tess_status check_bone(const tess_rig *rig, uint32_t index, tess_error *error) {
    const tess_rig_bone *bone = &rig->bones[index];
    if (!tess_vec3_is_finite(bone->pivot) || !tess_vec3_is_finite(bone->tip)) {
        return REFUSE(error, "bone %u has a pivot or a tip that is not finite", index);
    }
    if (bone->parent >= tess_max_u32(index, 1) || bone->halves >= tess_max_u32(index, 1)) {
        return REFUSE(error, "bone %u must come after its parent, and after any bone that it halves", index);
    }
    if (bone->halves != 0 && rig->bones[bone->halves].parent != bone->parent) {
        return REFUSE(error, "bone %u halves bone %u, and must have the same parent", index, bone->halves);
    }
    if (index == 0 || bone->halves != 0) {
        return TESS_OK;
    }
    if (!(fabsf(tess_vec3_length(bone->axis) - 1.0f) < 0.01f)) {
        return REFUSE(error, "bone %u has an axis that is not of unit length", index);
    }
    if (!(bone->low >= -3.2f && bone->low <= bone->rest && bone->rest <= bone->high && bone->high <= 3.2f &&
          bone->swing >= 0.0f && bone->swing <= 3.2f)) {
        return REFUSE(error, "bone %u needs low <= rest <= high and a swing from 0, all within half a turn", index);
    }
    return TESS_OK;
}

static tess_status check_run(const tess_rig *rig, const tess_rig_run *run, const char *name, tess_error *error) {
    if (run->count > TESS_RIG_MAX_RUN) {
        return REFUSE(error, "%s has %u bones; the most is %d", name, run->count, TESS_RIG_MAX_RUN);
    }
    for (uint32_t link = 0; link < run->count; link++) {
        const uint32_t bone = run->bones[link];
        if (bone == 0 || bone >= rig->bone_count || (link > 0 && rig->bones[bone].parent != run->bones[link - 1])) {
            return REFUSE(error, "%s names bone %u, which is not the next in a line of bones", name, bone);
        }
    }
    return TESS_OK;
}

// Marks the leg's bones in `taken`.
static tess_status check_leg(const tess_rig *rig, uint32_t index, bool *taken, tess_error *error) {
    const tess_rig_leg *leg = &rig->legs[index];
    const uint8_t bones[] = {leg->yaw, leg->upper, leg->lower, leg->foot};
    tess_rig_run run = {0};
    for (size_t which = leg->yaw != 0 ? 0 : 1; which < (leg->foot != 0 ? 4u : 3u); which++) {
        run.bones[run.count++] = bones[which];
    }
    TESS_TRY(check_run(rig, &run, "a leg", error));
    for (uint32_t link = 0; link < run.count; link++) {
        if (taken[run.bones[link]] || rig->bones[run.bones[link]].halves != 0) {
            return REFUSE(error, "leg %u names bone %u, which has another job", index, run.bones[link]);
        }
        taken[run.bones[link]] = true;
    }
    const tess_vec3 hip = rig->bones[leg->upper].pivot;
    const tess_vec3 knee = rig->bones[leg->lower].pivot;
    const tess_vec3 ankle = leg->foot != 0 ? rig->bones[leg->foot].pivot : leg->sole;
    const float least = 1e-4f * rig->length;
    if (!tess_vec3_is_finite(leg->home) || !tess_vec3_is_finite(leg->sole) ||
        !(tess_lesser(tess_vec3_distance(hip, knee), tess_vec3_distance(knee, ankle)) > least)) {
        return REFUSE(error, "leg %u needs a finite home and sole, and two bones of some length", index);
    }
    const tess_vec3 hinge = tess_vec3_cross(tess_vec3_normalise(leg->bend), tess_vec3_subtract(ankle, hip));
    if (!(tess_vec3_length(hinge) > least)) {
        return REFUSE(error, "leg %u has a bend that does not point away from the leg", index);
    }
    return TESS_OK;
}

static tess_status check_legs(const tess_rig *rig, tess_error *error) {
    bool taken[TESS_RIG_MAX_BONES] = {false};
    for (uint32_t index = 0; index < rig->leg_count; index++) {
        TESS_TRY(check_leg(rig, index, taken, error));
    }
    for (uint32_t index = 0; index < rig->leg_count; index++) {
        const tess_rig_leg *leg = &rig->legs[index];
        const uint32_t first = leg->yaw != 0 ? leg->yaw : leg->upper;
        for (uint32_t bone = rig->bones[first].parent; bone != 0; bone = rig->bones[bone].parent) {
            if (taken[bone] || rig->bones[bone].halves != 0) {
                return REFUSE(error, "leg %u hangs from bone %u, which is a helper or part of a leg", index, bone);
            }
        }
    }
    return TESS_OK;
}

static tess_status check_parts(const tess_rig *rig, tess_error *error) {
    TESS_TRY(check_run(rig, &rig->spine, "the spine", error));
    TESS_TRY(check_run(rig, &rig->neck, "the neck", error));
    uint32_t last = tess_max_u32(rig->head, rig->jaw);
    for (uint32_t eye = 0; eye < rig->eye_count; eye++) {
        last = tess_max_u32(last, tess_max_u32(rig->eyes[eye].eye, rig->eyes[eye].lid));
    }
    if (last >= rig->bone_count) {
        return REFUSE(error, "the head, the jaw or an eye names bone %u of a rig with %u", last, rig->bone_count);
    }
    for (uint32_t limb = 0; limb < rig->limb_count; limb++) {
        TESS_TRY(check_run(rig, &rig->limbs[limb].run, "a limb", error));
    }
    for (uint32_t chain = 0; chain < rig->chain_count; chain++) {
        TESS_TRY(check_run(rig, &rig->chains[chain].run, "a chain", error));
        const tess_range_check stiffness = {"stiffness", &rig->chains[chain].stiffness, 1, 0.0f, 1.0f};
        TESS_TRY(tess_check_ranges("chain", &stiffness, 1, error));
    }
    return TESS_OK;
}

tess_status tess_rig_check(const tess_rig *rig, tess_error *error) {
    TESS_TRY(check_numbers(rig, error));
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        TESS_TRY(check_bone(rig, bone, error));
    }
    TESS_TRY(check_parts(rig, error));
    return check_legs(rig, error);
}
