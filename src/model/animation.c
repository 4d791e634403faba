#include "model/animation.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Closer than this, the arc between two rotations is too short to measure, and as good as straight.
#define STRAIGHT_COSINE 0.99999f

static tess_vec4 weighted_sum(tess_vec4 a, float a_weight, tess_vec4 b, float b_weight) {
    return tess_vec4_add_scaled(tess_vec4_add_scaled((tess_vec4){0}, a, a_weight), b, b_weight);
}

// The shorter way round, at a steady speed.
static tess_vec4 slerp(tess_vec4 from, tess_vec4 to, float share) {
    const float cosine =
        tess_vec4_dot(from, to) / fmaxf(sqrtf(tess_vec4_dot(from, from) * tess_vec4_dot(to, to)), FLT_MIN);
    const float side = cosine < 0.0f ? -1.0f : 1.0f;
    if (!(fabsf(cosine) < STRAIGHT_COSINE)) {
        return weighted_sum(from, 1.0f - share, to, side * share);
    }
    const float angle = acosf(fabsf(cosine));
    return weighted_sum(from, sinf((1.0f - share) * angle) / sinf(angle), to, side * sinf(share * angle) / sinf(angle));
}

// `values` are the slope in, the value and the slope out of two keys that lie `span` apart.
static tess_vec4 hermite(const tess_vec4 *values, float span, float share) {
    const float left = 1.0f - share;
    const float eased = share * share * (3.0f - 2.0f * share);
    const tess_vec4 slopes = weighted_sum(values[2], share * left * left, values[3], -share * share * left);
    return tess_vec4_add_scaled(weighted_sum(values[1], 1.0f - eased, values[4], eased), slopes, span);
}

// The last key that is not after the time, or else the first.
static uint32_t find_key(const tess_clip_channel *channel, float seconds) {
    uint32_t low = 0;
    uint32_t high = channel->key_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= seconds) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static tess_vec4 sample(const tess_clip_channel *channel, float seconds) {
    const uint32_t key = find_key(channel, seconds);
    const bool is_cubic = channel->interpolation == TESS_INTERPOLATION_CUBIC;
    const tess_vec4 *values = channel->values + (size_t)key * tess_values_a_key(channel->interpolation);
    if (key + 1 == channel->key_count || !(seconds > channel->times[key]) ||
        channel->interpolation == TESS_INTERPOLATION_STEP) {
        return values[is_cubic ? 1 : 0];
    }
    const float span = channel->times[key + 1] - channel->times[key];
    const float share = (seconds - channel->times[key]) / span;
    if (is_cubic) {
        return hermite(values, span, share);
    }
    return channel->property == TESS_PROPERTY_ROTATION ? slerp(values[0], values[1], share)
                                                       : weighted_sum(values[0], 1.0f - share, values[1], share);
}

static void apply(const tess_clip_channel *channel, float seconds, tess_model_node *node) {
    const tess_vec4 value = sample(channel, seconds);
    if (channel->property == TESS_PROPERTY_TRANSLATION) {
        node->translation = tess_vec4_xyz(value);
    } else if (channel->property == TESS_PROPERTY_ROTATION) {
        node->rotation = value;
    } else {
        node->scale = tess_vec4_xyz(value);
    }
}

static tess_mat4 local_transform(const tess_model_node *node) {
    const tess_vec4 q = node->rotation;
    const float s = tess_vec4_dot(q, q) > FLT_MIN ? 2.0f / tess_vec4_dot(q, q) : 0.0f;
    const tess_vec3 t = node->translation;
    const tess_mat4 placed = {
        {1.0f - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w), s * (q.x * q.z - q.y * q.w), 0.0f, //
         s * (q.x * q.y - q.z * q.w), 1.0f - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.x * q.w), 0.0f, //
         s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w), 1.0f - s * (q.x * q.x + q.y * q.y), 0.0f, //
         t.x, t.y, t.z, 1.0f}};
    return tess_mat4_multiply(node->frame, tess_mat4_multiply(placed, tess_mat4_scaling(node->scale)));
}

static float clip_time(double seconds) {
    return (float)fmin(fmax(seconds, -FLT_MAX), FLT_MAX);
}

tess_model_clip tess_clip_or_rest(const tess_model *model, uint32_t clip) {
    return clip < model->clip_count ? model->clips[clip] : (tess_model_clip){0};
}

void tess_place_nodes_but(const tess_model *model, tess_model_clip played, double seconds, const bool *is_fixed,
                          tess_mat4 *nodes) {
    const float time = clip_time(seconds);
    uint32_t channel = 0;
    for (uint32_t index = 0; index < model->node_count; index++) {
        tess_model_node node = model->nodes[index];
        for (; channel < played.channel_count && played.channels[channel].node == index; channel++) {
            if (is_fixed == NULL || !is_fixed[index]) {
                apply(&played.channels[channel], time, &node);
            }
        }
        const tess_mat4 local = local_transform(&node);
        nodes[index] = node.parent < index ? tess_mat4_multiply(nodes[node.parent], local) : local;
    }
}

void tess_model_place_nodes(const tess_model *model, uint32_t clip, double seconds, tess_mat4 *nodes) {
    tess_place_nodes_but(model, tess_clip_or_rest(model, clip), seconds, NULL, nodes);
}

tess_mat4 tess_node_local(const tess_model *model, tess_model_clip played, double seconds, uint32_t index) {
    tess_model_node node = model->nodes[index];
    for (uint32_t channel = 0; channel < played.channel_count; channel++) {
        if (played.channels[channel].node == index) {
            apply(&played.channels[channel], clip_time(seconds), &node);
        }
    }
    return local_transform(&node);
}

tess_mat4 tess_model_instance_transform(const tess_model *model, const tess_mat4 *nodes, uint32_t instance) {
    if (!tess_model_is_attached(model, instance)) {
        return model->instances[instance].transform;
    }
    const tess_node_link *attachment = &model->attachments[instance];
    return tess_mat4_multiply(nodes[attachment->node], attachment->to_node);
}

static tess_bone make_bone(const tess_model_skin *skin, uint32_t joint, tess_mat4 node) {
    return tess_bone_from_mat4(
        tess_mat4_multiply(tess_mat4_multiply(skin->to_mesh, node), skin->joints[joint].to_node));
}

uint32_t tess_model_mesh_bones(const tess_model *model, const tess_mat4 *nodes, uint32_t mesh, tess_bone *bones) {
    const uint32_t count = tess_model_joint_count(model, mesh);
    for (uint32_t joint = 0; joint < count; joint++) {
        bones[joint] = make_bone(&model->skins[mesh], joint, nodes[model->skins[mesh].joints[joint].node]);
    }
    return count;
}

// Walks up the tree, which needs no room for the other nodes.
static tess_mat4 place_at_rest(const tess_model *model, uint32_t node) {
    tess_mat4 placed = local_transform(&model->nodes[node]);
    while (model->nodes[node].parent < node) {
        node = model->nodes[node].parent;
        placed = tess_mat4_multiply(local_transform(&model->nodes[node]), placed);
    }
    return placed;
}

const tess_bone *tess_model_rest_pose(const tess_model *model, uint32_t mesh, tess_bone *bones) {
    const uint32_t count = tess_model_joint_count(model, mesh);
    for (uint32_t joint = 0; joint < count; joint++) {
        const tess_model_skin *skin = &model->skins[mesh];
        bones[joint] = make_bone(skin, joint, place_at_rest(model, skin->joints[joint].node));
    }
    return count > 0 ? bones : NULL;
}

void tess_place_scalars(const tess_model *model, tess_model_clip played, double seconds, float *scalars) {
    for (uint32_t index = 0; index < model->scalar_count; index++) {
        scalars[index] = model->scalars[index];
    }
    // They have no node, and so come last.
    for (uint32_t end = played.channel_count; end > 0 && played.channels[end - 1].node == TESS_NO_INDEX; end--) {
        const tess_clip_channel *channel = &played.channels[end - 1];
        scalars[channel->scalar] = sample(channel, clip_time(seconds)).x;
    }
}

void tess_model_place_scalars(const tess_model *model, uint32_t clip, double seconds, float *scalars) {
    tess_place_scalars(model, tess_clip_or_rest(model, clip), seconds, scalars);
}

uint32_t tess_model_mesh_weights(const tess_model *model, const float *scalars, uint32_t mesh, float *weights) {
    const uint32_t count = tess_model_target_count(model, mesh);
    for (uint32_t target = 0; target < count; target++) {
        const uint32_t scalar = model->morphs[mesh].first_scalar + target;
        weights[target] = scalars != NULL ? scalars[scalar] - model->scalars[scalar] : 0.0f;
    }
    return count;
}

// Leaves a direction alone where the transform flattens it.
static void follow_mount(const tess_model_mount *mount, const tess_mat4 *nodes, tess_vec3 *position, tess_vec3 *forward,
                         tess_vec3 *up) {
    if (nodes == NULL || mount->link.node == TESS_NO_INDEX) {
        return;
    }
    const tess_mat4 transform = tess_mat4_multiply(nodes[mount->link.node], mount->link.to_node);
    const tess_vec3 back = tess_vec3_normalise(tess_mat4_column(&transform, 2));
    *position = tess_mat4_column(&transform, 3);
    if (tess_vec3_length(back) > 0.5f) {
        *forward = tess_vec3_scale(back, -1.0f);
        *up = tess_vec3_normalise(tess_mat4_column(&transform, 1));
    }
}

tess_light_desc tess_model_light(const tess_model *model, const tess_mat4 *nodes, const float *scalars,
                                 uint32_t light) {
    tess_light_desc placed = model->lights[light];
    if (model->light_mount_count == 0) {
        return placed;
    }
    const tess_model_mount *mount = &model->light_mounts[light];
    follow_mount(mount, nodes, &placed.position, &placed.direction, &(tess_vec3){0});
    if (scalars != NULL && mount->first_scalar != TESS_NO_INDEX) {
        // A spline may dip below zero.
        const float *own = scalars + mount->first_scalar;
        placed.intensity = tess_vec3_scale(tess_vec3_max(tess_vec3_load(own), (tess_vec3){0}), fmaxf(own[3], 0.0f));
    }
    return placed;
}

tess_camera tess_model_camera(const tess_model *model, const tess_mat4 *nodes, const float *scalars, uint32_t camera) {
    tess_camera placed = model->cameras[camera];
    if (model->camera_mount_count == 0) {
        return placed;
    }
    const tess_model_mount *mount = &model->camera_mounts[camera];
    if (nodes != NULL && mount->link.node != TESS_NO_INDEX) {
        const tess_vec3 sight = tess_vec3_subtract(placed.target, placed.eye);
        tess_vec3 forward = tess_vec3_normalise(sight);
        follow_mount(mount, nodes, &placed.eye, &forward, &placed.up);
        placed.target = tess_vec3_add_scaled(placed.eye, forward, tess_vec3_length(sight));
    }
    if (scalars != NULL && mount->first_scalar != TESS_NO_INDEX && placed.ortho_height > 0.0f) {
        placed.ortho_height = fmaxf(fabsf(scalars[mount->first_scalar]), 1e-12f);
    } else if (scalars != NULL && mount->first_scalar != TESS_NO_INDEX) {
        placed.fov_degrees = tess_clamp(scalars[mount->first_scalar], 0.01f, 179.0f);
    }
    return placed;
}

int tess_compare_channels(const void *left, const void *right) {
    const tess_clip_channel *a = left;
    const tess_clip_channel *b = right;
    const uint64_t first = (uint64_t)a->node << 32 | (a->node == TESS_NO_INDEX ? a->scalar : a->property);
    const uint64_t second = (uint64_t)b->node << 32 | (b->node == TESS_NO_INDEX ? b->scalar : b->property);
    return (first > second) - (first < second);
}

// Among the properties of all nodes, and then the scalars.
static size_t target_number(const tess_model *model, const tess_clip_channel *channel) {
    return channel->node != TESS_NO_INDEX ? (size_t)channel->node * TESS_PROPERTY_SCALAR + channel->property
                                          : (size_t)model->node_count * TESS_PROPERTY_SCALAR + channel->scalar;
}

bool tess_join_clips(const tess_model *model, tess_arena *arena, tess_model_clip *joined) {
    const size_t targets = (size_t)model->node_count * TESS_PROPERTY_SCALAR + model->scalar_count;
    bool *is_taken = tess_arena_allocate(arena, targets, sizeof *is_taken);
    TESS_LIST(tess_clip_channel) channels = {0};
    *joined = (tess_model_clip){.name = ""};
    for (uint32_t index = 0; is_taken != NULL && index < model->clip_count; index++) {
        const tess_model_clip *clip = &model->clips[index];
        bool is_apart = true;
        for (uint32_t channel = 0; channel < clip->channel_count; channel++) {
            is_apart = is_apart && !is_taken[target_number(model, &clip->channels[channel])];
        }
        for (uint32_t channel = 0; is_apart && channel < clip->channel_count; channel++) {
            is_taken[target_number(model, &clip->channels[channel])] = true;
            if (TESS_APPEND(arena, channels, clip->channels[channel]) != TESS_OK) {
                return false;
            }
        }
        joined->duration = is_apart ? fmaxf(joined->duration, clip->duration) : joined->duration;
    }
    if (channels.count > 0) {
        qsort(channels.items, channels.count, sizeof *channels.items, tess_compare_channels);
    }
    joined->channel_count = (uint32_t)channels.count;
    joined->channels = channels.items;
    tess_arena_free(arena, is_taken);
    return is_taken != NULL;
}
