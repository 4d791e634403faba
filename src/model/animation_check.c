// What must hold of a model's nodes, skins, attachments, morphs, mounts and clips before they are sampled.
#include "model/animation.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>

#define REFUSE(error, ...) TESS_FAIL((error), TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static tess_status check_arrays(const tess_model *model, tess_error *error) {
    const struct {
        const char *name;
        uint32_t count;
        const void *items;
        const char *owners; // Those of which it has one for each, if it has any.
        uint32_t owner_count;
    } arrays[] = {
        {"nodes", model->node_count, model->nodes, NULL, 0},
        {"clips", model->clip_count, model->clips, NULL, 0},
        {"scalars", model->scalar_count, model->scalars, NULL, 0},
        {"skins", model->skin_count, model->skins, "meshes", model->mesh_count},
        {"morphs", model->morph_count, model->morphs, "meshes", model->mesh_count},
        {"attachments", model->attachment_count, model->attachments, "instances", model->instance_count},
        {"owners", model->owner_count, model->owners, "instances", model->instance_count},
        {"mounts", model->light_mount_count, model->light_mounts, "lights", model->light_count},
        {"mounts", model->camera_mount_count, model->camera_mounts, "cameras", model->camera_count},
    };
    for (size_t i = 0; i < TESS_COUNT(arrays); i++) {
        if (arrays[i].count > 0 && arrays[i].items == NULL) {
            return REFUSE(error, "the model counts %s whose array is NULL", arrays[i].name);
        }
        if (arrays[i].count > 0 && arrays[i].owners != NULL && arrays[i].count != arrays[i].owner_count) {
            return REFUSE(error, "the model has %u %s for %u %s", arrays[i].count, arrays[i].name,
                          arrays[i].owner_count, arrays[i].owners);
        }
    }
    return TESS_OK;
}

static tess_status check_scalars(const tess_model *model, const char *owner, uint32_t index, uint32_t first,
                                 uint32_t count, tess_error *error) {
    if (count > 0 && (uint64_t)first + count > model->scalar_count) {
        return REFUSE(error, "the model's %s %u names %u scalars from %u on, but it has %u", owner, index, count, first,
                      model->scalar_count);
    }
    return TESS_OK;
}

static tess_status check_node(const tess_model *model, const char *owner, uint32_t index, uint32_t node,
                              tess_error *error) {
    if (node >= model->node_count) {
        return REFUSE(error, "the model's %s %u names node %u, but it has %u", owner, index, node, model->node_count);
    }
    return TESS_OK;
}

static tess_status check_skin(const tess_model *model, uint32_t index, tess_error *error) {
    const tess_model_skin *skin = &model->skins[index];
    if (skin->joint_count > TESS_MAX_BONES || (skin->joint_count > 0 && skin->joints == NULL)) {
        return REFUSE(error, "the model's skin %u counts %u joints; it must list them, and at most %d", index,
                      skin->joint_count, TESS_MAX_BONES);
    }
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        TESS_TRY(check_node(model, "skin", index, skin->joints[joint].node, error));
    }
    return TESS_OK;
}

static tess_status check_morph(const tess_model *model, uint32_t index, tess_error *error) {
    const tess_model_morph *morph = &model->morphs[index];
    if (morph->target_count > TESS_MAX_MORPH_TARGETS) {
        return REFUSE(error, "the model's morph %u has over %d targets", index, TESS_MAX_MORPH_TARGETS);
    }
    return check_scalars(model, "morph", index, morph->first_scalar, morph->target_count, error);
}

static tess_status check_mounts(const tess_model *model, const tess_model_mount *mounts, uint32_t count,
                                uint32_t scalars_each, tess_error *error) {
    for (uint32_t index = 0; index < count; index++) {
        const tess_model_mount *mount = &mounts[index];
        TESS_TRY(mount->link.node != TESS_NO_INDEX ? check_node(model, "mount", index, mount->link.node, error)
                                                   : TESS_OK);
        TESS_TRY(check_scalars(model, "mount", index, mount->first_scalar,
                               mount->first_scalar != TESS_NO_INDEX ? scalars_each : 0, error));
    }
    return TESS_OK;
}

static const char *find_channel_fault(const tess_clip_channel *channel) {
    if ((uint32_t)channel->property > TESS_PROPERTY_SCALAR ||
        (uint32_t)channel->interpolation > TESS_INTERPOLATION_CUBIC) {
        return "its property or interpolation names no choice";
    }
    if (channel->property == TESS_PROPERTY_SCALAR && channel->node != TESS_NO_INDEX) {
        return "a scalar has no node";
    }
    if (channel->key_count == 0 || channel->times == NULL || channel->values == NULL) {
        return "it has no keys";
    }
    for (uint32_t key = 0; key < channel->key_count; key++) {
        if (!isfinite(channel->times[key]) || (key > 0 && channel->times[key] < channel->times[key - 1])) {
            return "its times must be finite and never fall";
        }
    }
    return NULL;
}

static tess_status check_clip(const tess_model *model, uint32_t index, tess_error *error) {
    const tess_model_clip *clip = &model->clips[index];
    if (!(clip->duration >= 0.0f) || (clip->channel_count > 0 && clip->channels == NULL)) {
        return REFUSE(error, "the model's clip %u has a negative duration, or its channels are NULL", index);
    }
    for (uint32_t place = 0; place < clip->channel_count; place++) {
        const tess_clip_channel *channel = &clip->channels[place];
        TESS_TRY(channel->property == TESS_PROPERTY_SCALAR
                     ? check_scalars(model, "clip", index, channel->scalar, 1, error)
                     : check_node(model, "clip", index, channel->node, error));
        const char *fault = place > 0 && channel->node < channel[-1].node
                                ? "channels must be in the order of their nodes"
                                : find_channel_fault(channel);
        if (fault != NULL) {
            return REFUSE(error, "the model's clip %u, channel %u: %s", index, place, fault);
        }
    }
    return TESS_OK;
}

tess_status tess_check_animation(const tess_model *model, tess_error *error) {
    TESS_TRY(check_arrays(model, error));
    for (uint32_t index = 0; index < model->node_count; index++) {
        const uint32_t parent = model->nodes[index].parent;
        if (parent != TESS_NO_INDEX && parent >= index) {
            return REFUSE(error, "the model's node %u has the parent %u, which does not come before it", index, parent);
        }
    }
    for (uint32_t index = 0; index < model->skin_count; index++) {
        TESS_TRY(check_skin(model, index, error));
    }
    for (uint32_t index = 0; index < model->attachment_count; index++) {
        if (tess_model_is_attached(model, index)) {
            TESS_TRY(check_node(model, "attachment", index, model->attachments[index].node, error));
        }
    }
    for (uint32_t index = 0; index < model->owner_count; index++) {
        if (model->owners[index] != TESS_NO_INDEX) {
            TESS_TRY(check_node(model, "owner", index, model->owners[index], error));
        }
    }
    for (uint32_t index = 0; index < model->morph_count; index++) {
        TESS_TRY(check_morph(model, index, error));
    }
    TESS_TRY(check_mounts(model, model->light_mounts, model->light_mount_count, TESS_LIGHT_SCALARS, error));
    TESS_TRY(check_mounts(model, model->camera_mounts, model->camera_mount_count, 1, error));
    for (uint32_t index = 0; index < model->clip_count; index++) {
        TESS_TRY(check_clip(model, index, error));
    }
    return TESS_OK;
}

tess_status tess_check_deformers(const tess_model *model, uint32_t mesh, uint32_t bone_count, uint32_t target_count,
                                 tess_error *error) {
    const uint32_t joint_count = tess_model_joint_count(model, mesh);
    if (joint_count != 0 && joint_count != bone_count) {
        return REFUSE(error, "its geometry has %u bones, but its skin has %u joints", bone_count, joint_count);
    }
    const uint32_t weight_count = tess_model_target_count(model, mesh);
    if (weight_count != 0 && weight_count != target_count) {
        return REFUSE(error, "its geometry has %u morph targets, but its morph has %u", target_count, weight_count);
    }
    return TESS_OK;
}
