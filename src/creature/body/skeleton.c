#include "creature/body/skeleton.h"

#include "base/memory.h"
#include "creature/spec_fields.h"

#define DEGREES (TESS_PI / 180.0f)

// Crowds pay for every bone, so helpers are added only while there are no more than this.
#define BONES_WITH_HELPERS 32

#define MOST_FLEXION (135.0f * DEGREES)
#define LEAST_FLEXION (4.0f * DEGREES)
#define DEFAULT_STIFFNESS 0.5f

typedef struct joint_habit {
    tess_vec3 hinge; // On the left side.
    float low, high, swing;
} joint_habit;

static const joint_habit habits[] = {
    [TESS_ROLE_SPINE] = {{1, 0, 0}, -10, 10, 15}, [TESS_ROLE_NECK] = {{1, 0, 0}, -15, 35, 20},
    [TESS_ROLE_HEAD] = {{1, 0, 0}, -25, 25, 25},  [TESS_ROLE_JAW] = {{1, 0, 0}, 0, 25, 0},
    [TESS_ROLE_LEG] = {{1, 0, 0}, -50, 50, 20},   [TESS_ROLE_ARM] = {{1, 0, 0}, -25, 25, 10},
    [TESS_ROLE_CLAW] = {{-1, 0, 0}, -10, 25, 10}, [TESS_ROLE_WING] = {{0, 0, 1}, -40, 40, 20},
    [TESS_ROLE_FIN] = {{0, 1, 0}, -25, 25, 10},   [TESS_ROLE_TAIL] = {{1, 0, 0}, -20, 20, 25},
    [TESS_ROLE_EAR] = {{1, 0, 0}, -25, 25, 25},   [TESS_ROLE_ANTENNA] = {{1, 0, 0}, -25, 25, 25}};

typedef struct rigger {
    tess_anatomy *anatomy;
    tess_rig *rig;
    tess_error *error;
    tess_rig_run *runs[TESS_MAX_PIECES]; // The one that each piece's bones are in.
} rigger;

#define REFUSE(work, ...) TESS_FAIL((work)->error, TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

// An axis of rotation mirrors the other way from a direction.
static tess_vec3 sided(const tess_piece *piece, tess_vec3 axis) {
    return piece->is_mirrored ? (tess_vec3){axis.x, -axis.y, -axis.z} : axis;
}

static tess_rig_bone bone_of_part(const tess_piece *piece) {
    const tess_creature_part *part = piece->part;
    const joint_habit *habit = &habits[part->role];
    const bool has_limits = part->low != 0.0f || part->high != 0.0f;
    const tess_vec3 hinge = tess_vec3_length(part->hinge) > 1e-6f ? tess_vec3_normalise(part->hinge) : habit->hinge;
    return (tess_rig_bone){.axis = sided(piece, hinge),
                           .low = (has_limits ? part->low : habit->low) * DEGREES,
                           .high = (has_limits ? part->high : habit->high) * DEGREES,
                           .swing = (part->swing > 0.0f ? part->swing : habit->swing) * DEGREES};
}

static uint8_t add_bone(tess_rig *rig, tess_rig_bone bone, uint8_t parent) {
    bone.parent = parent;
    rig->bones[rig->bone_count] = bone;
    return (uint8_t)rig->bone_count++;
}

// Returns the first.
static uint8_t add_joints(tess_rig *rig, tess_piece *piece, uint8_t parent) {
    const uint8_t first = (uint8_t)rig->bone_count;
    tess_rig_bone bone = bone_of_part(piece);
    bool has_begun = false;
    for (uint32_t i = 0; i < piece->knot_count; i++) {
        const tess_part_knot *knot = &piece->knots[i];
        if (has_begun) {
            rig->bones[parent].tip = knot->at;
        }
        if (knot->joint) {
            bone.pivot = knot->at;
            bone.tip = tess_vec3_add_scaled(knot->at, (tess_vec3){0, 0, 1}, knot->radius);
            parent = add_bone(rig, bone, parent);
            has_begun = true;
        }
        piece->bones[i] = has_begun ? parent : piece->bones[i];
    }
    return first;
}

static bool sprawls(const tess_piece *piece) {
    const tess_vec3 span = tess_vec3_subtract(piece->knots[piece->knot_count - 1].at, piece->knots[0].at);
    return fabsf(span.x) > 0.7f * fabsf(span.y);
}

// Of a leg and all that it carries, such as a hoof. Those pieces follow it, up to the first whose parent comes before
// it.
static float lowest_point(const tess_anatomy *anatomy, const tess_piece *leg) {
    const uint32_t index = (uint32_t)(leg - anatomy->pieces);
    float lowest = FLT_MAX;
    for (uint32_t i = index; i == index || (i < anatomy->piece_count && anatomy->pieces[i].parent >= index); i++) {
        const tess_piece *piece = &anatomy->pieces[i];
        if (piece->part->form != TESS_FORM_PAINT && piece->part->form != TESS_FORM_HOLLOW) {
            lowest = fminf(lowest, tess_solid_bounds(&piece->solid).min.y);
        }
    }
    return fmaxf(lowest, 0.0f);
}

static tess_status set_knee(rigger *work, const tess_piece *piece, tess_rig_leg *leg) {
    tess_rig_bone *upper = &work->rig->bones[leg->upper];
    tess_rig_bone *lower = &work->rig->bones[leg->lower];
    const tess_vec3 thigh = tess_vec3_normalise(tess_vec3_subtract(lower->pivot, upper->pivot));
    const tess_vec3 shin = tess_vec3_normalise(tess_vec3_subtract(lower->tip, lower->pivot));
    const float flexion = acosf(tess_within(tess_vec3_dot(thigh, shin), -1.0f, 1.0f));
    if (flexion < LEAST_FLEXION || flexion > TESS_PI - LEAST_FLEXION) {
        return REFUSE(work, "knots: the knee must be bent by at least %g degrees, to show which way it goes",
                      (double)(LEAST_FLEXION / DEGREES));
    }
    leg->bend = tess_vec3_normalise(tess_vec3_subtract(thigh, shin));
    upper->axis = lower->axis = tess_vec3_normalise(tess_vec3_cross(thigh, shin));
    lower->low = LEAST_FLEXION - flexion;
    lower->high = fmaxf(MOST_FLEXION - flexion, 0.0f);
    lower->swing = 0.0f;
    const tess_vec3 end = piece->knots[piece->knot_count - 1].at;
    leg->sole = leg->foot != 0 ? tess_vec3_mix(lower->tip, end, 0.5f) : end;
    leg->sole.y = lowest_point(work->anatomy, piece);
    leg->home = (tess_vec3){leg->sole.x, 0.0f, leg->sole.z};
    return TESS_OK;
}

static tess_status add_leg(rigger *work, tess_piece *piece, uint8_t parent) {
    tess_rig *rig = work->rig;
    if (rig->leg_count == TESS_RIG_MAX_LEGS) {
        return REFUSE(work, "role: a body has at most %d legs", TESS_RIG_MAX_LEGS);
    }
    tess_rig_leg *leg = &rig->legs[rig->leg_count++];
    if (sprawls(piece)) {
        tess_rig_bone yaw = bone_of_part(piece);
        yaw.axis = (tess_vec3){0, 1, 0};
        yaw.swing = 0.0f;
        parent = leg->yaw = add_bone(rig, yaw, parent);
    }
    leg->upper = add_joints(rig, piece, parent);
    leg->lower = (uint8_t)(leg->upper + 1);
    leg->foot = piece->joint_count == 3 ? (uint8_t)(leg->upper + 2) : 0;
    if (leg->yaw != 0) {
        rig->bones[leg->yaw].pivot = rig->bones[leg->upper].pivot;
        rig->bones[leg->yaw].tip = rig->bones[leg->upper].tip;
    }
    return set_knee(work, piece, leg);
}

static tess_status add_eye(rigger *work, tess_piece *piece, uint8_t parent) {
    tess_rig *rig = work->rig;
    if (rig->eye_count == TESS_RIG_MAX_EYES) {
        return REFUSE(work, "knots[0].joint: at most %d eyes can move", TESS_RIG_MAX_EYES);
    }
    const tess_vec3 *axes = piece->solid.axes.columns;
    const float range = (piece->part->swing > 0.0f ? piece->part->swing : 15.0f) * DEGREES;
    tess_rig_bone bone = {.pivot = piece->knots[0].at,
                          .tip = tess_vec3_add_scaled(piece->knots[0].at, axes[2], piece->knots[0].radius),
                          .axis = tess_vec3_cross(axes[1], axes[2]),
                          .low = -range,
                          .high = range,
                          .swing = range};
    tess_rig_eye *eye = &rig->eyes[rig->eye_count++];
    piece->bones[0] = eye->eye = add_bone(rig, bone, parent);
    if (piece->part->lid > 0.0f) {
        bone.low = bone.swing = 0.0f;
        bone.high = fmaxf(0.88f - piece->part->lid, 0.0f) * TESS_PI;
        eye->lid = add_bone(rig, bone, parent);
    }
    return TESS_OK;
}

// NULL if the rig has no room for another.
static tess_rig_run *begin_run(tess_rig *rig, const tess_creature_part *part) {
    if (part->role == TESS_ROLE_SPINE || part->role == TESS_ROLE_NECK) {
        tess_rig_run *run = part->role == TESS_ROLE_SPINE ? &rig->spine : &rig->neck;
        return run->count == 0 ? run : NULL;
    }
    if (part->role < TESS_ROLE_TAIL) {
        static const tess_rig_limb_kind kinds[] = {TESS_RIG_ARM, TESS_RIG_CLAW, TESS_RIG_WING, TESS_RIG_FIN};
        if (rig->limb_count == TESS_RIG_MAX_LIMBS) {
            return NULL;
        }
        rig->limbs[rig->limb_count].kind = kinds[part->role - TESS_ROLE_ARM];
        return &rig->limbs[rig->limb_count++].run;
    }
    static const tess_rig_chain_kind kinds[] = {TESS_RIG_TAIL, TESS_RIG_EAR, TESS_RIG_ANTENNA};
    if (rig->chain_count == TESS_RIG_MAX_CHAINS) {
        return NULL;
    }
    rig->chains[rig->chain_count].kind = kinds[part->role - TESS_ROLE_TAIL];
    rig->chains[rig->chain_count].stiffness = part->stiffness > 0.0f ? part->stiffness : DEFAULT_STIFFNESS;
    return &rig->chains[rig->chain_count++].run;
}

static tess_status add_run(rigger *work, uint32_t index, uint8_t parent) {
    tess_piece *piece = &work->anatomy->pieces[index];
    tess_rig_run *run = NULL;
    if (index > 0 && work->anatomy->pieces[piece->parent].part->role == piece->part->role) {
        run = work->runs[piece->parent];
    }
    if (run == NULL || (run->count > 0 ? run->bones[run->count - 1] : 0) != parent) {
        run = begin_run(work->rig, piece->part);
    }
    const char *role = tess_role_names[piece->part->role];
    if (run == NULL) {
        return REFUSE(work,
                      "role: there is no room for another %s: a body has one spine, one neck, %d arms, claws, wings "
                      "and fins, and %d tails, ears and antennae",
                      role, TESS_RIG_MAX_LIMBS, TESS_RIG_MAX_CHAINS);
    }
    // The trunk is in no run.
    const uint32_t first = tess_max_u32(add_joints(work->rig, piece, parent), 1);
    for (uint32_t bone = first; bone < work->rig->bone_count; bone++) {
        if (run->count == TESS_RIG_MAX_RUN) {
            return REFUSE(work, "knots: the %s has more than %d joints", role, TESS_RIG_MAX_RUN);
        }
        run->bones[run->count++] = (uint8_t)bone;
    }
    work->runs[index] = run;
    return TESS_OK;
}

static tess_status add_single(rigger *work, tess_piece *piece, uint8_t parent, uint8_t *bone) {
    if (*bone != 0) {
        return REFUSE(work, "role: a body has only one %s", tess_role_names[piece->part->role]);
    }
    *bone = add_joints(work->rig, piece, parent);
    return TESS_OK;
}

static uint8_t carrier_of(const tess_anatomy *anatomy, const tess_piece *piece) {
    if (piece->parent == TESS_NO_INDEX) {
        return 0;
    }
    // The nearest of the centre line, since the nearest surface would favour whatever is thick.
    const tess_piece *parent = &anatomy->pieces[piece->parent];
    const tess_solid *solid = &parent->solid;
    uint32_t knot = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < tess_max_u32(solid->sample_count - 1, 1); i++) {
        const tess_sample *cone = &solid->samples[i];
        const tess_vec3 offset = tess_vec3_subtract(tess_solid_enter(solid, piece->knots[0].at), cone->centre);
        const float travel = tess_within(tess_vec3_dot(offset, cone->axis), 0.0f, cone->length);
        const float distance = tess_vec3_length(tess_vec3_add_scaled(offset, cone->axis, -travel));
        if (distance <= least) {
            least = distance;
            knot = cone->knot;
        }
    }
    return parent->bones[knot];
}

static tess_status rig_piece(rigger *work, uint32_t index) {
    tess_piece *piece = &work->anatomy->pieces[index];
    const tess_creature_part *part = piece->part;
    const uint8_t parent = carrier_of(work->anatomy, piece);
    piece->first_bone = work->rig->bone_count;
    for (uint32_t i = 0; i < piece->knot_count; i++) {
        piece->bones[i] = parent;
    }
    if (piece->joint_count == 0) {
        return TESS_OK;
    }
    const bool has_extra =
        (part->form == TESS_FORM_EYE && part->lid > 0.0f) || (part->role == TESS_ROLE_LEG && sprawls(piece));
    if (work->rig->bone_count + piece->joint_count + has_extra > TESS_RIG_MAX_BONES) {
        return REFUSE(work, "knots: with its joints the body has more than %d bones", TESS_RIG_MAX_BONES);
    }
    switch (part->role) {
    case TESS_ROLE_NONE:
        return add_eye(work, piece, parent);
    case TESS_ROLE_LEG:
        return add_leg(work, piece, parent);
    case TESS_ROLE_HEAD:
        return add_single(work, piece, parent, &work->rig->head);
    case TESS_ROLE_JAW:
        return add_single(work, piece, parent, &work->rig->jaw);
    default:
        return add_run(work, index, parent);
    }
}

// For every knee of flesh or every ankle, or for none.
static void add_helpers(const tess_anatomy *anatomy, tess_rig *rig, bool at_ankles) {
    if (rig->bone_count + rig->leg_count > BONES_WITH_HELPERS) {
        return;
    }
    const tess_rig_leg *leg = rig->legs;
    for (const tess_piece *piece = anatomy->pieces; piece < anatomy->pieces + anatomy->piece_count; piece++) {
        if (piece->part->role != TESS_ROLE_LEG) {
            continue;
        }
        const uint8_t halved = at_ankles ? leg->foot : leg->lower;
        if (halved != 0 && piece->part->form == TESS_FORM_FLESH) {
            tess_rig_bone helper = rig->bones[halved];
            helper.halves = halved;
            add_bone(rig, helper, helper.parent);
        }
        leg++;
    }
}

static void describe_motion(const tess_anatomy *anatomy, tess_rig *rig) {
    static const tess_rig_locomotion kinds[] = {TESS_RIG_WALKER, TESS_RIG_HOPPER, TESS_RIG_FLYER, TESS_RIG_SWIMMER};
    const tess_creature_gait *gait = &anatomy->spec->gait;
    const tess_creature_variation *variation = &anatomy->spec->variation;
    rig->length = anatomy->length;
    rig->stand_lift = -gait->crouch;
    rig->gait = (tess_rig_gait){.locomotion = kinds[gait->locomotion],
                                .cruise_speed = gait->cruise_speed,
                                .top_speed = gait->top_speed,
                                .turn_rate = gait->turn_rate * DEGREES,
                                .hop_height = gait->hop_height,
                                .beat_rate = gait->beat_rate,
                                .sway = gait->sway,
                                .squash = gait->squash,
                                .sideways = gait->sideways,
                                .rigid = !tess_anatomy_has_flesh(anatomy),
                                .grazes = gait->grazes};
    rig->variation = (tess_rig_variation){.size = variation->size,
                                          .tempo = variation->tempo,
                                          .brightness = 0.6f * variation->colour,
                                          .hue = 0.25f * variation->colour};
}

tess_status tess_skeleton_build(tess_anatomy *anatomy, tess_rig *rig, tess_error *error) {
    *rig = (tess_rig){0};
    rigger work = {.anatomy = anatomy, .rig = rig, .error = error};
    for (uint32_t i = 0; i < anatomy->piece_count; i++) {
        const tess_status status = rig_piece(&work, i);
        if (status != TESS_OK) {
            tess_error_prefix(error, "part \"%s\": ", anatomy->pieces[i].part->id);
            return status;
        }
    }
    add_helpers(anatomy, rig, false);
    add_helpers(anatomy, rig, true);
    describe_motion(anatomy, rig);
    return TESS_OK;
}
