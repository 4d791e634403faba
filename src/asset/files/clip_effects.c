#include "asset/files/clip_effects.h"

#define SCALARS_OF_A_LIGHT 4u

// Unlike an instance, a light is tied to its node whether or not that moves.
static bool changes_light(const tess_model *model, const tess_model_clip *clip, const tess_model_mount *mount) {
    bool changes = false;
    for (uint32_t index = 0; !changes && index < clip->channel_count; index++) {
        const tess_clip_channel *channel = &clip->channels[index];
        changes = channel->property == TESS_PROPERTY_SCALAR && mount->first_scalar != TESS_NO_INDEX &&
                  channel->scalar - mount->first_scalar < SCALARS_OF_A_LIGHT;
        for (uint32_t node = mount->link.node; node != TESS_NO_INDEX; node = model->nodes[node].parent) {
            changes = changes || node == channel->node;
        }
    }
    return changes;
}

static bool has_moving_parts(const tess_model *model) {
    bool has_any = false;
    for (uint32_t index = 0; index < model->attachment_count; index++) {
        has_any = has_any || model->attachments[index].node != TESS_NO_INDEX;
    }
    for (uint32_t index = 0; index < model->skin_count; index++) {
        has_any = has_any || model->skins[index].joint_count > 0;
    }
    for (uint32_t index = 0; index < model->morph_count; index++) {
        has_any = has_any || model->morphs[index].target_count > 0;
    }
    for (uint32_t index = 0; index < model->light_mount_count; index++) {
        for (const tess_model_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
            has_any = has_any || changes_light(model, clip, &model->light_mounts[index]);
        }
    }
    return has_any;
}

bool tess_clips_change_scene(const tess_scene *scene) {
    bool changes = false;
    tess_actor_info actor;
    for (uint32_t index = 0;
         !changes && tess_scene_describe_actor(scene, tess_scene_actor_at(scene, index), &actor, NULL) == TESS_OK;
         index++) {
        changes = actor.clip != TESS_NO_INDEX && has_moving_parts(actor.model);
    }
    return changes;
}
