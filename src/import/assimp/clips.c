// assimp's animations, of nodes and of morph targets' weights.
#include "import/assimp/assimp.h"

#include "base/maths.h"
#include "import/common/clips.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <string.h>

#define USUAL_TICKS_A_SECOND 25.0

typedef struct clip_reader {
    tess_assimp *assimp;
    double seconds_a_tick;
    bool keeps_still_channels;
    TESS_LIST(tess_clip_channel) channels; // In the kept arena.

    // The keys of the channel at hand.
    TESS_LIST(float) times;
    TESS_LIST(tess_vec4) values;
} clip_reader;

// A key that is not finite is left out.
static tess_status add_key(clip_reader *reader, double ticks, tess_vec4 value) {
    tess_arena *scratch = &reader->assimp->importer->scratch;
    const float time = (float)(ticks * reader->seconds_a_tick);
    if (!isfinite(time) || !isfinite(tess_vec4_dot(value, value))) {
        return TESS_OK;
    }
    const float earliest = reader->times.count > 0 ? reader->times.items[reader->times.count - 1] : 0.0f;
    TESS_TRY(TESS_APPEND(scratch, reader->times, fmaxf(time, earliest)));
    return TESS_APPEND(scratch, reader->values, value);
}

static bool stays_at(const clip_reader *reader, tess_vec4 rest) {
    const float tolerance = 1e-12f * tess_vec4_dot(rest, rest);
    for (size_t key = 0; key < reader->values.count; key++) {
        const tess_vec4 difference = tess_vec4_add_scaled(reader->values.items[key], rest, -1.0f);
        if (tess_vec4_dot(difference, difference) > tolerance) {
            return false;
        }
    }
    return true;
}

// Exporters key all three properties of a node. One that stays at `rest`, which may be NULL, needs no channel.
static tess_status end_channel(clip_reader *reader, tess_clip_channel channel, const tess_vec4 *rest) {
    tess_arena *kept = &reader->assimp->importer->kept;
    const size_t count =
        rest != NULL && !reader->keeps_still_channels && stays_at(reader, *rest) ? 0 : reader->times.count;
    reader->times.count = reader->values.count = 0;
    if (count == 0) {
        return TESS_OK;
    }
    channel.key_count = (uint32_t)count;
    channel.times = tess_arena_copy(kept, reader->times.items, count, sizeof(float));
    channel.values = tess_arena_copy(kept, reader->values.items, count, sizeof(tess_vec4));
    return channel.times != NULL && channel.values != NULL ? TESS_APPEND(kept, reader->channels, channel)
                                                           : TESS_ERROR_OUT_OF_MEMORY;
}

static tess_vec4 vector_of(const struct aiVector3D *vector) {
    return (tess_vec4){vector->x, vector->y, vector->z, 0.0f};
}

static tess_vec4 rotation_of(const struct aiQuaternion *rotation) {
    const tess_vec4 written = {rotation->x, rotation->y, rotation->z, rotation->w};
    const float length = sqrtf(tess_vec4_dot(written, written));
    return length > 0.0f ? tess_vec4_add_scaled((tess_vec4){0}, written, 1.0f / length) : (tess_vec4){.w = 1.0f};
}

// Moves a node's own transform out of its frame, into the parts that clips change.
static void take_apart(const tess_assimp *assimp, uint32_t place) {
    tess_raw_node *raw = &assimp->importer->nodes.items[place];
    struct aiVector3D scale;
    struct aiQuaternion rotation;
    struct aiVector3D translation;
    aiDecomposeMatrix(&assimp->nodes.items[place].source->mTransformation, &scale, &rotation, &translation);
    raw->node.translation = tess_vec4_xyz(vector_of(&translation));
    raw->node.rotation = rotation_of(&rotation);
    raw->node.scale = tess_vec4_xyz(vector_of(&scale));
    raw->frame = tess_affine_identity();
}

static tess_status read_vector_keys(clip_reader *reader, const struct aiVectorKey *keys, size_t count,
                                    tess_clip_channel channel, tess_vec3 rest) {
    for (size_t key = 0; keys != NULL && key < count; key++) {
        TESS_TRY(add_key(reader, keys[key].mTime, vector_of(&keys[key].mValue)));
    }
    const tess_vec4 at_rest = tess_vec4_make(rest, 0.0f);
    return end_channel(reader, channel, &at_rest);
}

static tess_status read_node_keys(clip_reader *reader, const struct aiNodeAnim *source) {
    const uint32_t place = tess_assimp_find_node(reader->assimp, tess_text_of_string(source->mNodeName.data));
    if (place == TESS_NO_INDEX) {
        return TESS_OK;
    }
    take_apart(reader->assimp, place);
    const tess_model_node *node = &reader->assimp->importer->nodes.items[place].node;
    TESS_TRY(read_vector_keys(reader, source->mPositionKeys, source->mNumPositionKeys,
                              (tess_clip_channel){.node = place, .property = TESS_PROPERTY_TRANSLATION},
                              node->translation));
    TESS_TRY(read_vector_keys(reader, source->mScalingKeys, source->mNumScalingKeys,
                              (tess_clip_channel){.node = place, .property = TESS_PROPERTY_SCALE}, node->scale));
    for (size_t key = 0; source->mRotationKeys != NULL && key < source->mNumRotationKeys; key++) {
        TESS_TRY(add_key(reader, source->mRotationKeys[key].mTime, rotation_of(&source->mRotationKeys[key].mValue)));
    }
    return end_channel(reader, (tess_clip_channel){.node = place, .property = TESS_PROPERTY_ROTATION}, &node->rotation);
}

// FBX's channels are named after the node, a star and a number.
static tess_assimp_node *find_morphed_node(const tess_assimp *assimp, const struct aiString *channel_name) {
    tess_text name = tess_text_of_string(channel_name->data);
    const char *star = assimp->format == TESS_FORMAT_FBX ? strrchr(name.at, '*') : NULL;
    name.end = star != NULL ? star : name.end;
    uint32_t place = tess_assimp_find_node(assimp, name);
    while (place != TESS_NO_INDEX && assimp->nodes.items[place].source->mNumMeshes == 0) {
        place = assimp->nodes.items[place].namesake;
    }
    return place != TESS_NO_INDEX ? &assimp->nodes.items[place] : NULL;
}

static tess_status give_scalars(const tess_assimp *assimp, tess_assimp_node *node) {
    uint32_t count = 0;
    for (size_t i = 0; i < node->source->mNumMeshes; i++) {
        const unsigned mesh = node->source->mMeshes[i];
        if (mesh < assimp->scene->mNumMeshes && assimp->scene->mMeshes[mesh] != NULL) {
            count = tess_max_u32(count, assimp->scene->mMeshes[mesh]->mNumAnimMeshes);
        }
    }
    if (count > TESS_MAX_MORPH_TARGETS) {
        tess_import_warn(assimp->importer, "meshes with over %d morph targets stay at rest", TESS_MAX_MORPH_TARGETS);
        return TESS_OK;
    }
    node->target_count = count;
    return count > 0 ? tess_import_add_scalars(assimp->importer, count, &node->first_scalar) : TESS_OK;
}

// A key has weights for only some of the targets.
static tess_status read_morph_keys(clip_reader *reader, const struct aiMeshMorphAnim *source) {
    tess_assimp_node *node = find_morphed_node(reader->assimp, &source->mName);
    if (node == NULL || source->mKeys == NULL) {
        return TESS_OK;
    }
    TESS_TRY(node->target_count == 0 ? give_scalars(reader->assimp, node) : TESS_OK);
    for (uint32_t target = 0; target < node->target_count; target++) {
        for (const struct aiMeshMorphKey *key = source->mKeys; key < source->mKeys + source->mNumKeys; key++) {
            for (size_t i = 0; i < key->mNumValuesAndWeights; i++) {
                if (key->mValues[i] == target) {
                    TESS_TRY(add_key(reader, key->mTime, (tess_vec4){.x = (float)key->mWeights[i]}));
                }
            }
        }
        const tess_clip_channel channel = {
            .node = TESS_NO_INDEX, .property = TESS_PROPERTY_SCALAR, .scalar = node->first_scalar + target};
        TESS_TRY(end_channel(reader, channel, NULL));
    }
    return TESS_OK;
}

static void set_pace(clip_reader *reader, const struct aiAnimation *source) {
    reader->seconds_a_tick = 1.0 / (source->mTicksPerSecond > 0.0 ? source->mTicksPerSecond : USUAL_TICKS_A_SECOND);
}

static tess_status read_node_channels(clip_reader *reader, const struct aiAnimation *source) {
    set_pace(reader, source);
    for (size_t i = 0; source->mChannels != NULL && i < source->mNumChannels; i++) {
        TESS_TRY(source->mChannels[i] != NULL ? read_node_keys(reader, source->mChannels[i]) : TESS_OK);
    }
    return TESS_OK;
}

static tess_status read_morph_channels(clip_reader *reader, const struct aiAnimation *source) {
    set_pace(reader, source);
    for (size_t i = 0; source->mMorphMeshChannels != NULL && i < source->mNumMorphMeshChannels; i++) {
        TESS_TRY(source->mMorphMeshChannels[i] != NULL ? read_morph_keys(reader, source->mMorphMeshChannels[i])
                                                       : TESS_OK);
    }
    return TESS_OK;
}

static tess_status end_clip(clip_reader *reader, const char *name) {
    const tess_status status =
        tess_import_add_clip(reader->assimp->importer, name, reader->channels.items, (uint32_t)reader->channels.count);
    reader->channels.items = NULL;
    reader->channels.count = reader->channels.capacity = 0;
    return status;
}

// By default Blender writes every action on every animated object that it fits, as "object|action", and does not say
// which each object had. That one passes through the pose in which the file was saved, and often has the object's name.

typedef struct own_action {
    const struct aiAnimation *source; // NULL if the node has none.
    int likelihood;
} own_action;

static bool passes_through_rest(const tess_importer *importer, const tess_clip_channel *channel) {
    const tess_model_node *node = &importer->nodes.items[channel->node].node;
    const bool is_rotation = channel->property == TESS_PROPERTY_ROTATION;
    const tess_vec4 rest =
        is_rotation ? node->rotation
                    : tess_vec4_make(channel->property == TESS_PROPERTY_SCALE ? node->scale : node->translation, 0.0f);
    const float tolerance = 1e-6f * (1.0f + tess_vec4_dot(rest, rest));
    for (size_t key = 0; key < channel->key_count; key++) {
        const float sign = is_rotation && tess_vec4_dot(channel->values[key], rest) < 0.0f ? 1.0f : -1.0f;
        const tess_vec4 difference = tess_vec4_add_scaled(channel->values[key], rest, sign);
        if (tess_vec4_dot(difference, difference) <= tolerance) {
            return true;
        }
    }
    return false;
}

static void weigh_action(const tess_assimp *assimp, const struct aiAnimation *source, const tess_model_clip *clip,
                         own_action *actions) {
    const char *name = source->mName.data;
    const char *bar = strchr(name, '|');
    const uint32_t node = bar != NULL ? tess_assimp_find_node(assimp, (tess_text){name, bar}) : TESS_NO_INDEX;
    if (node == TESS_NO_INDEX) {
        return;
    }
    bool moves = false;
    bool fits_rest = true;
    for (size_t i = 0; i < clip->channel_count; i++) {
        if (clip->channels[i].node != TESS_NO_INDEX) {
            moves = true;
            fits_rest = fits_rest && passes_through_rest(assimp->importer, &clip->channels[i]);
        }
    }
    const bool is_namesake = strncmp(bar + 1, name, (size_t)(bar - name)) == 0;
    const int likelihood = (fits_rest ? 4 : 0) + (is_namesake ? 2 : 0) + (moves ? 1 : 0);
    if (actions[node].source == NULL || likelihood > actions[node].likelihood) {
        actions[node] = (own_action){source, likelihood};
    }
}

// Puts first a clip of all objects' own actions. It holds still what they do not move, so that no other clip joins it.
static tess_status add_scene_clip(clip_reader *reader, const own_action *actions) {
    tess_importer *importer = reader->assimp->importer;
    const struct aiAnimation *longest = NULL;
    size_t count = 0;
    for (size_t node = 0; node < importer->nodes.count; node++) {
        const struct aiAnimation *source = actions[node].source;
        count += source != NULL ? 1 : 0;
        longest = source != NULL && (longest == NULL || source->mDuration > longest->mDuration) ? source : longest;
    }
    if (count < 2) {
        return TESS_OK;
    }
    reader->keeps_still_channels = true;
    for (size_t node = 0; node < importer->nodes.count; node++) {
        TESS_TRY(actions[node].source != NULL ? read_node_channels(reader, actions[node].source) : TESS_OK);
    }
    // Each action has the shape keys of the whole scene.
    TESS_TRY(read_morph_channels(reader, longest));
    TESS_TRY(end_clip(reader, "Scene"));
    tess_model_clip *clips = importer->clips.items;
    const tess_model_clip scene = clips[importer->clips.count - 1];
    memmove(clips + 1, clips, (importer->clips.count - 1) * sizeof *clips);
    clips[0] = scene;
    return TESS_OK;
}

tess_status tess_assimp_read_clips(tess_assimp *assimp) {
    tess_importer *importer = assimp->importer;
    clip_reader reader = {.assimp = assimp};
    own_action *actions = NULL;
    if (assimp->format == TESS_FORMAT_FBX && assimp->blender_version > 0.0) {
        TESS_TRY(TESS_NEW(&importer->scratch, actions, importer->nodes.count));
    }
    for (size_t i = 0; i < assimp->scene->mNumAnimations; i++) {
        const struct aiAnimation *source = assimp->scene->mAnimations[i];
        if (source == NULL) {
            continue;
        }
        TESS_TRY(read_node_channels(&reader, source));
        TESS_TRY(read_morph_channels(&reader, source));
        TESS_TRY(end_clip(&reader, source->mName.data));
        if (actions != NULL) {
            weigh_action(assimp, source, &importer->clips.items[importer->clips.count - 1], actions);
        }
    }
    TESS_TRY(actions != NULL ? add_scene_clip(&reader, actions) : TESS_OK);
    tess_import_finish_clips(importer);
    return TESS_OK;
}
