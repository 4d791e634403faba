// Copying what is needed of a model once its meshes and materials are on the device.
#include "model/model.h"

#include "model/animation.h"
#include "model/files.h"

#include <string.h>

typedef struct copier {
    tess_arena *arena;
    bool failed;
} copier;

static void *copy_items(copier *work, const void *items, size_t count, size_t item_size) {
    void *copy = tess_arena_copy(work->arena, items, count, item_size);
    work->failed = work->failed || copy == NULL;
    return copy;
}

#define COPY(work, items, count) copy_items((work), (items), (count), sizeof *(items))

static const char *copy_name(copier *work, const char *name) {
    return name != NULL && name[0] != '\0' ? copy_items(work, name, strlen(name) + 1, 1) : "";
}

static void copy_meshes(copier *work, tess_model *model) {
    tess_model_mesh *meshes = COPY(work, model->meshes, model->mesh_count);
    tess_model_skin *skins = COPY(work, model->skins, model->skin_count);
    for (uint32_t mesh = 0; !work->failed && mesh < model->mesh_count; mesh++) {
        meshes[mesh].name = copy_name(work, meshes[mesh].name);
        meshes[mesh].materials = COPY(work, meshes[mesh].materials, meshes[mesh].material_count);
        if (mesh < model->skin_count) {
            skins[mesh].joints = COPY(work, skins[mesh].joints, skins[mesh].joint_count);
        }
    }
    model->meshes = meshes;
    model->skins = skins;
}

static void copy_nodes(copier *work, tess_model *model) {
    tess_model_node *nodes = COPY(work, model->nodes, model->node_count);
    for (uint32_t node = 0; !work->failed && node < model->node_count; node++) {
        nodes[node].name = copy_name(work, nodes[node].name);
    }
    model->nodes = nodes;
}

static void copy_variants(copier *work, tess_model *model) {
    tess_model_variant *variants = COPY(work, model->variants, model->variant_count);
    for (uint32_t index = 0; !work->failed && index < model->variant_count; index++) {
        variants[index].name = copy_name(work, variants[index].name);
        variants[index].swaps = COPY(work, variants[index].swaps, variants[index].swap_count);
    }
    model->variants = variants;
}

static void copy_clip(copier *work, tess_model_clip *clip) {
    clip->name = copy_name(work, clip->name);
    tess_clip_channel *channels = COPY(work, clip->channels, clip->channel_count);
    for (uint32_t index = 0; !work->failed && index < clip->channel_count; index++) {
        tess_clip_channel *channel = &channels[index];
        const size_t values = (size_t)channel->key_count * tess_values_a_key(channel->interpolation);
        channel->times = COPY(work, channel->times, channel->key_count);
        channel->values = COPY(work, channel->values, values);
    }
    clip->channels = channels;
}

bool tess_model_copy_tree(const tess_model *model, tess_arena *arena, tess_model *copy) {
    tess_model_summary *summary = tess_arena_allocate(arena, 1, sizeof *summary);
    if (summary == NULL) {
        return false;
    }
    tess_model_summarise(model, summary);
    copier work = {.arena = arena};
    *copy = *model;
    copy->summary = summary;
    copy->geometries = NULL;
    copy->materials = NULL;
    copy->images = NULL;
    copy->image_count = 0;
    copy->instances = COPY(&work, model->instances, model->instance_count);
    copy->lights = COPY(&work, model->lights, model->light_count);
    copy->cameras = COPY(&work, model->cameras, model->camera_count);
    copy->attachments = COPY(&work, model->attachments, model->attachment_count);
    copy->owners = COPY(&work, model->owners, model->owner_count);
    copy->scalars = COPY(&work, model->scalars, model->scalar_count);
    copy->morphs = COPY(&work, model->morphs, model->morph_count);
    copy->light_mounts = COPY(&work, model->light_mounts, model->light_mount_count);
    copy->camera_mounts = COPY(&work, model->camera_mounts, model->camera_mount_count);
    copy_variants(&work, copy);
    copy_meshes(&work, copy);
    copy_nodes(&work, copy);
    tess_model_clip *clips = COPY(&work, model->clips, model->clip_count);
    for (uint32_t clip = 0; !work.failed && clip < model->clip_count; clip++) {
        copy_clip(&work, &clips[clip]);
    }
    copy->clips = clips;
    return !work.failed && tess_model_keep_files(arena, copy);
}
