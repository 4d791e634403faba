// A species' rig as the nodes and the skin of its model, and one loop of its gait as a clip.
#include "base/memory.h"
#include "creature/species.h"
#include "mesh/skin.h"

#include <stdio.h>

#define CLIP_STEPS 32
#define KEYS (CLIP_STEPS + 1)
#define PROPERTIES 3
#define POLAR_STEPS 4

typedef struct clip_store {
    char names[TESS_RIG_MAX_BONES][24];
    tess_model_node nodes[TESS_RIG_MAX_BONES];
    tess_node_link joints[TESS_RIG_MAX_BONES];
    tess_model_skin skin;
    tess_model_clip clip;
    tess_clip_channel channels[TESS_RIG_MAX_BONES * PROPERTIES];
    float times[KEYS];
    tess_vec4 values[][PROPERTIES][KEYS]; // For each bone.
} clip_store;

static void name_bone(clip_store *made, uint32_t bone, const char *name, uint32_t number) {
    if (bone != 0) {
        snprintf(made->names[bone], sizeof made->names[bone], "%s.%u", name, number % 100);
    }
}

static void name_run(clip_store *made, const tess_rig_run *run, const char *kind, uint32_t number) {
    char name[16];
    snprintf(name, sizeof name, "%s%u", kind, number % 100);
    for (uint32_t i = 0; i < run->count; i++) {
        name_bone(made, run->bones[i], name, i);
    }
}

// Names come from roles, since the parts' ids have no effect on a species.
static void name_bones(clip_store *made, const tess_rig *rig) {
    static const char *const limbs[] = {"arm", "claw", "wing", "fin"};
    static const char *const chains[] = {"tail", "ear", "antenna"};
    snprintf(made->names[0], sizeof made->names[0], "trunk");
    for (uint32_t bone = 1; bone < rig->bone_count; bone++) {
        name_bone(made, bone, "helper", bone);
    }
    name_run(made, &rig->spine, "spine", 0);
    name_run(made, &rig->neck, "neck", 0);
    name_bone(made, rig->head, "head", 0);
    name_bone(made, rig->jaw, "jaw", 0);
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        name_bone(made, rig->legs[i].yaw, "hip", i);
        name_bone(made, rig->legs[i].upper, "thigh", i);
        name_bone(made, rig->legs[i].lower, "shin", i);
        name_bone(made, rig->legs[i].foot, "foot", i);
    }
    for (uint32_t i = 0; i < rig->eye_count; i++) {
        name_bone(made, rig->eyes[i].eye, "eye", i);
        name_bone(made, rig->eyes[i].lid, "lid", i);
    }
    for (uint32_t i = 0; i < rig->limb_count; i++) {
        name_run(made, &rig->limbs[i].run, limbs[rig->limbs[i].kind], i);
    }
    for (uint32_t i = 0; i < rig->chain_count; i++) {
        name_run(made, &rig->chains[i].run, chains[rig->chains[i].kind], i);
    }
}

// The rotation nearest to a transform's linear part, by Newton's method for the polar decomposition.
static tess_linear nearest_rotation(const tess_mat4 *transform) {
    tess_linear turn = {
        {tess_mat4_column(transform, 0), tess_mat4_column(transform, 1), tess_mat4_column(transform, 2)}};
    for (uint32_t step = 0; step < POLAR_STEPS; step++) {
        const tess_linear old = turn;
        const float determinant = tess_vec3_dot(old.columns[0], tess_vec3_cross(old.columns[1], old.columns[2]));
        for (uint32_t i = 0; i < 3; i++) {
            const tess_vec3 dual = tess_vec3_cross(old.columns[(i + 1) % 3], old.columns[(i + 2) % 3]);
            turn.columns[i] = tess_vec3_mix(old.columns[i], tess_vec3_scale(dual, 1.0f / determinant), 0.5f);
        }
    }
    return turn;
}

// Each candidate is the quaternion times one of its components. The longest is the most exact.
static tess_vec4 quaternion_of(const tess_linear *turn, tess_vec4 previous) {
    const tess_vec3 x = turn->columns[0];
    const tess_vec3 y = turn->columns[1];
    const tess_vec3 z = turn->columns[2];
    const tess_vec4 candidates[] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                                    {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                    {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                    {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    tess_vec4 best = candidates[0];
    for (size_t i = 1; i < TESS_COUNT(candidates); i++) {
        best = tess_vec4_dot(candidates[i], candidates[i]) > tess_vec4_dot(best, best) ? candidates[i] : best;
    }
    return tess_vec4_add_scaled((tess_vec4){0}, best,
                                copysignf(1.0f, tess_vec4_dot(best, previous)) / sqrtf(tess_vec4_dot(best, best)));
}

// Nodes cannot shear, as a bone under a squashed trunk may. Each key is found from where its parent's key really
// puts the parent, so that every pivot is exact and no error is handed down.
static void set_keys(clip_store *made, const tess_rig *rig, uint32_t key) {
    tess_bone pose[TESS_RIG_MAX_BONES];
    tess_mat4 placed[TESS_RIG_MAX_BONES];
    tess_rig_cycle(rig, (float)(key % CLIP_STEPS) / CLIP_STEPS, pose);
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const tess_mat4 parent = bone > 0 ? placed[rig->bones[bone].parent] : tess_mat4_identity();
        const tess_mat4 wanted =
            tess_mat4_multiply(tess_bone_to_mat4(&pose[bone]), tess_mat4_translation(rig->bones[bone].pivot));
        tess_mat4 local = tess_mat4_multiply(tess_mat4_inverse(parent), wanted);
        const tess_linear turn = nearest_rotation(&local);
        float scales[3];
        for (size_t i = 0; i < 3; i++) {
            scales[i] = tess_vec3_dot(tess_mat4_column(&local, i), turn.columns[i]);
            local.m[4 * i] = turn.columns[i].x * scales[i];
            local.m[4 * i + 1] = turn.columns[i].y * scales[i];
            local.m[4 * i + 2] = turn.columns[i].z * scales[i];
        }
        placed[bone] = tess_mat4_multiply(parent, local);
        tess_vec4 *rotations = made->values[bone][TESS_PROPERTY_ROTATION];
        rotations[key] = quaternion_of(&turn, key > 0 ? rotations[key - 1] : (tess_vec4){0, 0, 0, 1});
        made->values[bone][TESS_PROPERTY_TRANSLATION][key] = tess_vec4_make(tess_mat4_column(&local, 3), 0.0f);
        made->values[bone][TESS_PROPERTY_SCALE][key] = tess_vec4_make(tess_vec3_load(scales), 0.0f);
    }
}

// Of translations and scales, those that stay at rest but for rounding are left out.
static void add_channel(clip_store *made, uint32_t bone, tess_clip_property property, float tolerance) {
    const tess_model_node *node = &made->nodes[bone];
    const tess_vec4 *values = made->values[bone][property];
    bool moves = property == TESS_PROPERTY_ROTATION;
    for (uint32_t key = 0; key < KEYS; key++) {
        const tess_vec3 rest = property == TESS_PROPERTY_SCALE ? node->scale : node->translation;
        moves |= tess_vec3_distance(tess_vec4_xyz(values[key]), rest) > tolerance;
    }
    if (moves) {
        made->channels[made->clip.channel_count++] =
            (tess_clip_channel){bone, property, TESS_INTERPOLATION_LINEAR, KEYS, made->times, values, 0};
    }
}

static void add_node(clip_store *made, const tess_rig *rig, uint32_t index) {
    const tess_rig_bone *bone = &rig->bones[index];
    made->nodes[index] = (tess_model_node){
        .name = made->names[index],
        .parent = index > 0 ? bone->parent : TESS_NO_INDEX,
        .translation = index > 0 ? tess_vec3_subtract(bone->pivot, rig->bones[bone->parent].pivot) : bone->pivot,
        .rotation = {0, 0, 0, 1},
        .scale = {1, 1, 1},
        .frame = tess_mat4_identity()};
    made->joints[index] = (tess_node_link){index, tess_mat4_translation(tess_vec3_scale(bone->pivot, -1.0f))};
    add_channel(made, index, TESS_PROPERTY_TRANSLATION, 1e-5f * rig->length);
    add_channel(made, index, TESS_PROPERTY_ROTATION, 0.0f);
    add_channel(made, index, TESS_PROPERTY_SCALE, 1e-5f);
}

bool tess_species_add_clip(tess_species *species) {
    static const char *const names[] = {"walk", "hop", "fly", "swim"};
    const tess_rig *rig = &species->rig;
    clip_store *made =
        tess_arena_allocate(&species->memory, 1, sizeof *made + rig->bone_count * sizeof made->values[0]);
    if (made == NULL) {
        return false;
    }
    const float duration = tess_rig_cycle_seconds(rig);
    made->clip = (tess_model_clip){names[rig->gait.locomotion], duration, 0, made->channels};
    made->skin = (tess_model_skin){rig->bone_count, made->joints, tess_mat4_identity()};
    name_bones(made, rig);
    for (uint32_t key = 0; key < KEYS; key++) {
        made->times[key] = duration * (float)key / CLIP_STEPS;
        set_keys(made, rig, key);
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        add_node(made, rig, bone);
    }
    tess_model *model = &species->model;
    model->node_count = rig->bone_count;
    model->nodes = made->nodes;
    model->skin_count = model->clip_count = 1;
    model->skins = &made->skin;
    model->clips = &made->clip;
    return true;
}
