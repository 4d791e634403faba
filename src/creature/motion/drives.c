// Which dials turn which joints, and by how much: the character of each kind of body part.
#include "creature/motion/plan.h"

#define WINGTIP_LAG 0.15f // Of a beat.

typedef struct wiring {
    tess_motion_plan *plan;
    const tess_rig *rig;
    tess_vec3 turns[TESS_RIG_MAX_BONES][TESS_DIAL_COUNT]; // In creature space.
} wiring;

static const tess_vec3 x_axis = {1.0f, 0.0f, 0.0f};
static const tess_vec3 y_axis = {0.0f, 1.0f, 0.0f};
static const tess_vec3 z_axis = {0.0f, 0.0f, 1.0f};

static void drive(wiring *wires, uint32_t bone, tess_dial dial, tess_vec3 axis, float radians) {
    wires->turns[bone][dial] = tess_vec3_add_scaled(wires->turns[bone][dial], axis, radians);
}

// Follows the sine of the wave whose first dial is `sine`, `lag` cycles behind.
static void drive_wave(wiring *wires, uint32_t bone, tess_dial sine, tess_vec3 axis, float radians, float lag) {
    drive(wires, bone, sine, axis, radians * tess_cosine(lag));
    drive(wires, bone, (tess_dial)(sine + 1), axis, -radians * tess_sine(lag));
}

// All the way from rest to the high limit.
static void drive_open(wiring *wires, uint32_t bone, tess_dial dial, float share) {
    const tess_joint *joint = &wires->plan->joints[bone];
    if (bone != 0) {
        drive(wires, bone, dial, joint->axes[0], share * (joint->high - joint->rest));
    }
}

static tess_vec3 direction_of(const tess_rig_bone *bone) {
    return tess_vec3_normalise(tess_vec3_subtract(bone->tip, bone->pivot));
}

static float side_of(const tess_rig_bone *bone) {
    return bone->tip.x < 0.0f ? -1.0f : 1.0f;
}

static void drive_trunk(wiring *wires) {
    const tess_rig_run *spine = &wires->rig->spine;
    drive(wires, 0, TESS_DIAL_PITCH, x_axis, 1.0f);
    drive(wires, 0, TESS_DIAL_ROLL, z_axis, 1.0f);
    for (uint32_t link = 0; link < spine->count; link++) {
        drive(wires, spine->bones[link], TESS_DIAL_BEND, y_axis, 0.5f / (float)spine->count);
        drive(wires, 0, TESS_DIAL_BEND, y_axis, -0.25f / (float)spine->count);
    }
    if (wires->plan->gait.locomotion == TESS_RIG_WALKER && !wires->plan->sprawls) {
        // The weight goes over the foot that is down.
        const bool is_biped = wires->plan->leg_count <= 2;
        wires->plan->shift.y = (is_biped ? 0.025f : 0.008f) * wires->plan->hip_height;
        drive(wires, 0, TESS_DIAL_WAVE_COSINE, z_axis, is_biped ? 0.05f : 0.03f);
    }
}

// The neck goes down until the muzzle is just above the ground, and the head hangs from it.
static void drive_grazing(wiring *wires) {
    const tess_rig *rig = wires->rig;
    const tess_rig_bone *head = &rig->bones[rig->head];
    const tess_vec3 base = rig->bones[rig->neck.bones[0]].pivot;
    const tess_vec3 neck = tess_vec3_subtract(head->pivot, base);
    const float fall = base.y + rig->stand_lift - tess_vec3_distance(head->tip, head->pivot) - 0.1f * rig->length;
    const float dip = asinf(tess_within(fall / tess_greater(tess_vec3_length(neck), 1e-6f), -0.5f, 0.8f));
    const float down = dip + atan2f(neck.y, neck.z);
    float left = down;
    for (uint32_t link = 0; link < rig->neck.count; link++) {
        const tess_joint *joint = &wires->plan->joints[rig->neck.bones[link]];
        const float room = joint->axes[0].x > 0.9f ? joint->high - joint->rest : joint->swing;
        const float angle = tess_lesser(link + 1 < rig->neck.count ? 0.75f * left : left, room);
        drive(wires, rig->neck.bones[link], TESS_DIAL_GRAZE, x_axis, angle);
        left -= angle;
    }
    const tess_vec3 muzzle = direction_of(head);
    drive(wires, rig->head, TESS_DIAL_GRAZE, x_axis, 1.1f + atan2f(muzzle.y, muzzle.z) - (down - left));
}

static void drive_neck(wiring *wires) {
    const tess_rig *rig = wires->rig;
    const float share = 1.0f / (float)(rig->neck.count + 1);
    for (uint32_t link = 0; link <= rig->neck.count; link++) {
        const uint32_t bone = link < rig->neck.count ? rig->neck.bones[link] : rig->head;
        if (bone == 0) {
            continue;
        }
        drive(wires, bone, TESS_DIAL_GAZE_YAW, y_axis, share);
        drive(wires, bone, TESS_DIAL_GAZE_PITCH, x_axis, share);
        drive(wires, bone, TESS_DIAL_BEND, y_axis, 0.6f * share);
        // The head stays level while the trunk rocks.
        drive(wires, bone, TESS_DIAL_PITCH, x_axis, -0.8f * share);
        drive(wires, bone, TESS_DIAL_ROLL, z_axis, -0.7f * share);
    }
    if (rig->neck.count > 0 && rig->head != 0) {
        const float rise = direction_of(&rig->bones[rig->neck.bones[0]]).y;
        drive(wires, rig->neck.bones[0], TESS_DIAL_NOD, x_axis, 0.07f);
        drive(wires, rig->head, TESS_DIAL_NOD, x_axis, -0.05f);
        drive(wires, rig->neck.bones[0], TESS_DIAL_RUSH, x_axis, 0.35f * rise);
        drive(wires, rig->head, TESS_DIAL_RUSH, x_axis, -0.35f * rise);
        if (rig->gait.grazes) {
            drive_grazing(wires);
        }
    }
}

static void drive_face(wiring *wires) {
    drive_open(wires, wires->rig->jaw, TESS_DIAL_JAW, 1.0f);
    for (uint32_t index = 0; index < wires->rig->eye_count; index++) {
        const tess_rig_eye *eye = &wires->rig->eyes[index];
        if (eye->eye != 0) {
            drive(wires, eye->eye, TESS_DIAL_EYE_YAW, y_axis, 1.0f);
        }
        drive_open(wires, eye->lid, TESS_DIAL_BLINK, 1.0f);
    }
}

static void drive_wing(wiring *wires, const tess_rig_run *run) {
    const float side = side_of(&wires->rig->bones[run->bones[run->count - 1]]);
    for (uint32_t link = 0; link < run->count; link++) {
        const uint32_t bone = run->bones[link];
        const float along = (float)link / (float)tess_max_u32(run->count - 1u, 1);
        const float beat = link == 0 ? 0.7f : 0.55f / (float)(run->count - 1);
        drive_wave(wires, bone, TESS_DIAL_WAVE_SINE, z_axis, side * beat, WINGTIP_LAG * along);
        if (link == 0) {
            // The leading edge dips on the way down.
            drive(wires, bone, TESS_DIAL_WAVE_COSINE, x_axis, -0.15f);
            drive(wires, bone, TESS_DIAL_FOLD, y_axis, -0.15f * side);
            drive(wires, bone, TESS_DIAL_IDLE_SINE, z_axis, 0.04f * side);
        } else {
            drive(wires, bone, TESS_DIAL_FOLD, y_axis, 0.7f * side / (float)(run->count - 1));
            drive(wires, bone, TESS_DIAL_FOLD, z_axis, -0.3f * side / (float)(run->count - 1));
        }
    }
}

static void drive_limb(wiring *wires, const tess_rig_limb *limb) {
    const tess_rig_locomotion locomotion = wires->plan->gait.locomotion;
    if (limb->kind == TESS_RIG_WING && locomotion == TESS_RIG_FLYER && limb->run.count > 0) {
        drive_wing(wires, &limb->run);
        return;
    }
    for (uint32_t link = 0; link < limb->run.count && limb->kind != TESS_RIG_WING; link++) {
        const uint32_t bone = limb->run.bones[link];
        const tess_rig_bone *source = &wires->rig->bones[bone];
        const tess_vec3 hinge = wires->plan->joints[bone].axes[0];
        const float lag = 0.08f * (float)link;
        const float opposed = side_of(source) < 0.0f && locomotion == TESS_RIG_WALKER ? 0.5f : 0.0f;
        if (limb->kind == TESS_RIG_ARM) {
            const float back = hinge.x < 0.0f ? 1.0f : -1.0f;
            drive_wave(wires, bone, TESS_DIAL_WAVE_SINE, hinge, back * (link == 0 ? 0.35f : 0.2f), opposed + lag);
            drive_wave(wires, bone, TESS_DIAL_IDLE_SINE, hinge, 0.05f, lag);
        } else if (limb->kind == TESS_RIG_FIN) {
            drive_wave(wires, bone, TESS_DIAL_IDLE_SINE, hinge, 0.25f, lag);
            drive_wave(wires, bone, TESS_DIAL_WAVE_SINE, hinge, 0.12f, lag);
        } else if (link + 1 < limb->run.count) {
            drive_wave(wires, bone, TESS_DIAL_IDLE_SINE, hinge, 0.12f, 0.6f * opposed + lag);
            drive_wave(wires, bone, TESS_DIAL_WAVE_SINE, hinge, 0.05f, opposed + lag);
        } else {
            drive_open(wires, bone, opposed > 0.0f ? TESS_DIAL_JAW : TESS_DIAL_TWITCH, 0.9f);
        }
    }
}

static void drive_chain(wiring *wires, const tess_rig_chain *chain) {
    const bool carries_wave = chain->kind == TESS_RIG_TAIL && wires->plan->gait.locomotion == TESS_RIG_SWIMMER;
    const float give = (1.0f - 0.7f * chain->stiffness) / (float)tess_max_u32(chain->run.count, 1);
    for (uint32_t link = 0; link < chain->run.count; link++) {
        const uint32_t bone = chain->run.bones[link];
        const tess_rig_bone *source = &wires->rig->bones[bone];
        const float along = ((float)link + 0.5f) / (float)chain->run.count;
        // Turning about cross(way, direction) leaves the tip behind a body that moves that way.
        const tess_vec3 direction = direction_of(source);
        const tess_vec3 droop = tess_vec3_cross((tess_vec3){0.0f, 1.0f, direction.y > 0.5f ? 0.8f : 0.0f}, direction);
        const tess_vec3 wag = tess_vec3_cross(x_axis, direction);
        if (carries_wave) {
            drive(wires, bone, TESS_DIAL_BEND, y_axis, -0.8f / (float)chain->run.count);
            continue;
        }
        drive(wires, bone, along < 0.5f ? TESS_DIAL_BASE_YAW : TESS_DIAL_TIP_YAW, y_axis, -give);
        drive(wires, bone, along < 0.5f ? TESS_DIAL_BASE_RISE : TESS_DIAL_TIP_RISE, droop, give);
        drive(wires, bone, TESS_DIAL_RUSH, tess_vec3_cross(z_axis, direction), 0.6f * give);
        if (chain->kind == TESS_RIG_TAIL) {
            drive_wave(wires, bone, TESS_DIAL_IDLE_SINE, wag, 0.6f * give, 0.3f * along);
        } else if (chain->kind == TESS_RIG_EAR) {
            drive(wires, bone, TESS_DIAL_TWITCH, tess_vec3_cross(z_axis, direction), 0.7f * give);
        } else {
            drive_wave(wires, bone, TESS_DIAL_IDLE_SINE, wag, 0.5f * give, 0.2f * (along + side_of(source)));
            drive(wires, bone, TESS_DIAL_TWITCH, droop, 0.5f * give);
        }
    }
}

// How far to the side a swimmer's body is at `z`, by the wave's sine and cosine. The wave is as long as the body.
static tess_vec2 swimming_offset(const wiring *wires, float z) {
    float nose = -FLT_MAX;
    for (uint32_t bone = 0; bone < wires->rig->bone_count; bone++) {
        nose = tess_greater(nose, tess_greater(wires->rig->bones[bone].tip.z, wires->rig->bones[bone].pivot.z));
    }
    const float back = tess_within((nose - z) / wires->rig->length, 0.0f, 1.2f);
    const float amplitude = (0.02f + 0.08f * back * back) * wires->rig->length;
    return (tess_vec2){amplitude * tess_cosine(back), -amplitude * tess_sine(back)};
}

// Hips and shoulders each swing their leading leg forwards, and the tail passes that on as a travelling wave.
static tess_vec2 walking_yaw(const wiring *wires, float z) {
    const tess_motion_plan *plan = wires->plan;
    float hind = plan->legs[0].hip.z;
    float fore = hind;
    for (uint32_t leg = 1; leg < plan->leg_count; leg++) {
        hind = tess_lesser(hind, plan->legs[leg].hip.z);
        fore = tess_greater(fore, plan->legs[leg].hip.z);
    }
    const float swing = plan->gait.rigid ? 0.02f : (plan->leg_count <= 2 ? 0.08f : 0.035f) + 0.25f * plan->gait.sway;
    if (z >= hind) {
        const float along = tess_lesser((z - hind) / tess_greater(fore - hind, 0.3f * plan->length), 1.0f);
        return (tess_vec2){swing * (plan->leg_count <= 2 ? 1.0f - along : tess_cosine(0.5f * along)), 0.0f};
    }
    const float back = (hind - z) / plan->length;
    const float amplitude = swing * (1.0f + 1.5f * back);
    return (tess_vec2){amplitude * tess_cosine(back), -amplitude * tess_sine(back)};
}

// A bone's own yaw in creature space, by the wave's sine and cosine.
static tess_vec2 winding_yaw(const wiring *wires, uint32_t index) {
    const tess_rig_bone *bone = &wires->rig->bones[index];
    if (wires->plan->gait.locomotion == TESS_RIG_WALKER) {
        const tess_vec2 yaw = walking_yaw(wires, index == 0 ? bone->pivot.z : 0.5f * (bone->pivot.z + bone->tip.z));
        return index != 0 && index == wires->rig->head ? (tess_vec2){0} : yaw;
    }
    const float least = 0.02f * wires->rig->length;
    const float run = fabsf(bone->tip.z - bone->pivot.z) > least ? bone->tip.z - bone->pivot.z : least;
    const tess_vec2 from = swimming_offset(wires, bone->pivot.z);
    const tess_vec2 to = swimming_offset(wires, bone->pivot.z + run);
    return (tess_vec2){(to.x - from.x) / run, (to.y - from.y) / run};
}

static void mark_run(const tess_rig_run *run, bool *marks) {
    for (uint32_t link = 0; link < run->count; link++) {
        marks[run->bones[link]] = true;
    }
}

// From head to tail, each bone turns by the difference between its yaw and its parent's.
static void drive_winding(wiring *wires) {
    const tess_rig *rig = wires->rig;
    bool winds[TESS_RIG_MAX_BONES] = {true};
    winds[rig->head] = true;
    mark_run(&rig->spine, winds);
    for (uint32_t chain = 0; chain < rig->chain_count; chain++) {
        if (rig->chains[chain].kind == TESS_RIG_TAIL) {
            mark_run(&rig->chains[chain].run, winds);
        }
    }
    tess_vec2 yaws[TESS_RIG_MAX_BONES] = {0};
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const tess_vec2 inherited = yaws[rig->bones[bone].parent];
        yaws[bone] = winds[bone] ? winding_yaw(wires, bone) : inherited;
        drive(wires, bone, TESS_DIAL_WAVE_SINE, y_axis, yaws[bone].x - inherited.x);
        drive(wires, bone, TESS_DIAL_WAVE_COSINE, y_axis, yaws[bone].y - inherited.y);
    }
    if (rig->gait.locomotion == TESS_RIG_SWIMMER) {
        wires->plan->shift = swimming_offset(wires, rig->bones[0].pivot.z);
    }
}

static bool is_driven_by(const wiring *wires, uint32_t bone, uint32_t dial) {
    return tess_vec3_length(wires->turns[bone][dial]) > 1e-4f;
}

static void put_in_lane(float (*vectors)[4], size_t lane, tess_vec3 vector) {
    vectors[0][lane] = vector.x;
    vectors[1][lane] = vector.y;
    vectors[2][lane] = vector.z;
}

static void lay_out_quartet(const tess_joint *joints, tess_quartet *quartet) {
    float rests[4];
    for (size_t lane = 0; lane < 4; lane++) {
        const tess_joint *joint = &joints[quartet->bones[lane]];
        rests[lane] = joint->rest;
        quartet->low[lane] = joint->low;
        quartet->high[lane] = joint->high;
        quartet->swing[lane] = joint->swing;
        put_in_lane(quartet->pivot, lane, joint->pivot);
        for (size_t axis = 0; axis < 3; axis++) {
            put_in_lane(quartet->axes[axis], lane, joint->axes[axis]);
        }
    }
    memcpy(&quartet->rest, rests, sizeof rests);
}

static void list_drives(wiring *wires, tess_quartet *quartet) {
    for (uint32_t dial = 0; dial < TESS_DIAL_COUNT; dial++) {
        float angles[3][4];
        bool is_used = false;
        for (size_t lane = 0; lane < 4; lane++) {
            const uint32_t bone = quartet->bones[lane];
            is_used = is_used || is_driven_by(wires, bone, dial);
            for (size_t axis = 0; axis < 3; axis++) {
                angles[axis][lane] = tess_vec3_dot(wires->turns[bone][dial], wires->plan->joints[bone].axes[axis]);
            }
        }
        if (is_used) {
            tess_drive *listed = &wires->plan->drives[quartet->first_drive + quartet->drive_count++];
            memcpy(listed->angles, angles, sizeof angles);
            listed->dial = dial;
        }
    }
}

static void form_quartets(wiring *wires) {
    tess_motion_plan *plan = wires->plan;
    uint32_t count = 0;
    for (uint32_t bone = 0; bone < plan->bone_count; bone++) {
        tess_joint *joint = &plan->joints[bone];
        bool turns = joint->rest != 0.0f;
        for (uint32_t dial = 0; dial < TESS_DIAL_COUNT; dial++) {
            turns = turns || is_driven_by(wires, bone, dial);
        }
        if (turns && joint->kind == TESS_JOINT_FIXED) {
            joint->kind = TESS_JOINT_DRIVEN;
            memset(&plan->quartets[count / 4].bones[count % 4], (int)bone, 4 - count % 4);
            count++;
        }
    }
    plan->quartet_count = tess_divide_up(count, 4);
    uint32_t drives = 0;
    for (tess_quartet *quartet = plan->quartets; quartet < plan->quartets + plan->quartet_count; quartet++) {
        quartet->first_drive = drives;
        lay_out_quartet(plan->joints, quartet);
        list_drives(wires, quartet);
        drives += quartet->drive_count;
    }
}

// A tip moves by at most each ancestor's angle times the length of the bones between them.
static void measure_levers(wiring *wires) {
    tess_motion_plan *plan = wires->plan;
    const tess_rig_bone *bones = wires->rig->bones;
    float radius = 0.0f;
    for (uint32_t end = 0; end < plan->bone_count; end++) {
        float levers[TESS_DIAL_COUNT] = {0};
        float length = tess_vec3_distance(bones[end].tip, bones[end].pivot);
        for (uint32_t bone = end;; bone = bones[bone].parent) {
            for (uint32_t dial = 0; dial < TESS_DIAL_COUNT; dial++) {
                levers[dial] += length * tess_vec3_length(wires->turns[bone][dial]);
                plan->levers[dial] = tess_greater(plan->levers[dial], levers[dial]);
            }
            if (bone == 0) {
                break;
            }
            length += tess_vec3_distance(bones[bone].pivot, bones[bones[bone].parent].pivot);
        }
        radius = tess_greater(radius, length + tess_vec3_length(bones[0].pivot));
    }
    plan->levers[TESS_DIAL_LIFT] = 2.0f;
    plan->levers[TESS_DIAL_SQUASH] = radius;
    plan->levers[TESS_DIAL_BREATH] = TESS_MOST_BREATH * radius;
    plan->levers[TESS_DIAL_WAVE_SINE] += fabsf(plan->shift.x);
    plan->levers[TESS_DIAL_WAVE_COSINE] += fabsf(plan->shift.y);
}

void tess_motion_plan_drives(tess_motion_plan *plan) {
    const tess_rig *rig = plan->rig;
    wiring wires = {.plan = plan, .rig = rig};
    drive_trunk(&wires);
    drive_neck(&wires);
    drive_face(&wires);
    for (uint32_t limb = 0; limb < rig->limb_count; limb++) {
        drive_limb(&wires, &rig->limbs[limb]);
    }
    for (uint32_t chain = 0; chain < rig->chain_count; chain++) {
        drive_chain(&wires, &rig->chains[chain]);
    }
    if (rig->gait.locomotion == TESS_RIG_WALKER || rig->gait.locomotion == TESS_RIG_SWIMMER) {
        drive_winding(&wires);
    }
    form_quartets(&wires);
    measure_levers(&wires);
}
