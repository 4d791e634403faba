// Animations. Each becomes the clip of the same index, whatever of it has to be left out.
#include "import/gltf/gltf.h"

#include "base/maths.h"
#include "import/common/clips.h"
#include "model/animation.h"

#include <stdlib.h>

// Channels can use the same accessors over and over, so that a small file unfolds into any number of keys.
#define FREE_KEYS (1u << 20)
#define MOST_KEYS_A_BYTE 2u

static bool find_name(const char *name, const char *const *names, uint32_t count, uint32_t *found) {
    for (*found = 0; *found < count; (*found)++) {
        if (strcmp(name, names[*found]) == 0) {
            return true;
        }
    }
    return false;
}

// What one of the file's channels changes: a property of a node, or a run of scalars, which each get a channel.
typedef struct target {
    tess_clip_channel channel; // Its node, its property and its first scalar.
    uint32_t channel_count;    // Zero if it is left out.
    uint32_t width;            // Numbers in an element of the sampler's output.
    float factor;
} target;

static tess_status read_times(tess_gltf *gltf, const json_t *sampler, uint32_t channel_count,
                              tess_clip_channel *channel) {
    tess_importer *importer = gltf->importer;
    tess_gltf_accessor input;
    TESS_TRY(tess_gltf_open_accessor(gltf, json_object_get(sampler, "input"), 1, 1, 0, &input));
    if (input.count == 0 || (uint64_t)input.count * channel_count > UINT32_MAX / 3) {
        return TESS_MALFORMED(importer, "its sampler has %u keys", input.count);
    }
    gltf->keys_read += (uint64_t)input.count * channel_count;
    if (gltf->keys_read > FREE_KEYS + importer->bytes_read * MOST_KEYS_A_BYTE) {
        return TESS_UNSUPPORTED(importer, "the animations repeat the same keys too often");
    }
    float *times = NULL;
    TESS_TRY(TESS_NEW(&importer->kept, times, input.count));
    for (uint32_t key = 0; key < input.count; key++) {
        double time = 0.0;
        tess_gltf_read_element(&input, key, &time);
        times[key] = (float)time;
        if (!isfinite(times[key]) || (key > 0 && times[key] < times[key - 1])) {
            return TESS_MALFORMED(importer, "the time of key %u is %g; times must be finite and never fall", key, time);
        }
    }
    channel->key_count = input.count;
    channel->times = times;
    return TESS_OK;
}

// Those of the target's channel `which`.
static tess_status read_values(tess_gltf *gltf, const tess_gltf_accessor *output, const target *changed, uint32_t which,
                               tess_clip_channel *channel) {
    const uint32_t count = channel->key_count * tess_values_a_key(channel->interpolation);
    const bool has_own_elements = changed->width == 1; // Morph weights take turns, where a colour's parts share one.
    tess_vec4 *values = NULL;
    TESS_TRY(TESS_NEW(&gltf->importer->kept, values, count));
    for (uint32_t index = 0; index < count; index++) {
        double value[4] = {0.0};
        tess_gltf_read_element(output, has_own_elements ? index * changed->channel_count + which : index, value);
        values[index] = channel->property == TESS_PROPERTY_SCALAR
                            ? (tess_vec4){.x = (float)value[has_own_elements ? 0 : which] * changed->factor}
                            : (tess_vec4){(float)value[0], (float)value[1], (float)value[2], (float)value[3]};
        if (!tess_vec3_is_finite(tess_vec4_xyz(values[index])) || !isfinite(values[index].w)) {
            return TESS_MALFORMED(gltf->importer, "value %u is not finite", index);
        }
    }
    channel->values = values;
    return TESS_OK;
}

typedef TESS_LIST(tess_clip_channel) channel_list;

static tess_status read_sampler(tess_gltf *gltf, const json_t *sampler, const target *changed, channel_list *channels) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    if (!json_is_object(sampler)) {
        return TESS_MALFORMED(gltf->importer, "its sampler is not among the animation's");
    }
    const char *name = tess_gltf_string(gltf, sampler, "interpolation", names[0]);
    uint32_t interpolation = 0;
    if (!find_name(name, names, TESS_COUNT(names), &interpolation)) {
        return TESS_MALFORMED(gltf->importer, "'%.40s' is not an \"interpolation\"", name);
    }
    tess_clip_channel channel = changed->channel;
    channel.interpolation = (tess_interpolation)interpolation;
    TESS_TRY(read_times(gltf, sampler, changed->channel_count, &channel));
    const uint32_t count = channel.key_count * tess_values_a_key(channel.interpolation) *
                           (changed->width == 1 ? changed->channel_count : 1);
    tess_gltf_accessor output;
    TESS_TRY(tess_gltf_open_accessor(gltf, json_object_get(sampler, "output"), changed->width, changed->width, count,
                                     &output));
    if (output.width == 0) {
        return TESS_MALFORMED(gltf->importer, "its sampler has no \"output\"");
    }
    for (uint32_t which = 0; which < changed->channel_count; which++) {
        channel.scalar = changed->channel.scalar + which;
        TESS_TRY(read_values(gltf, &output, changed, which, &channel));
        TESS_TRY(TESS_APPEND(&gltf->importer->kept, *channels, channel));
    }
    return TESS_OK;
}

static tess_status need_scalars(tess_gltf *gltf, uint32_t count, tess_gltf_scalars *scalars) {
    if (scalars->count > 0) {
        return TESS_OK;
    }
    scalars->count = count;
    return tess_import_add_scalars(gltf->importer, count, &scalars->first);
}

static target scalar_target(uint32_t first, uint32_t count, uint32_t width, float factor) {
    return (target){{.node = TESS_NO_INDEX, .property = TESS_PROPERTY_SCALAR, .scalar = first}, count, width, factor};
}

static tess_status aim_at_weights(tess_gltf *gltf, uint32_t node, target *changed) {
    const json_t *at_rest = NULL;
    uint32_t count = 0;
    TESS_TRY(
        tess_gltf_find_weights(gltf, json_array_get(json_object_get(gltf->root, "nodes"), node), &at_rest, &count));
    if (count > TESS_MAX_MORPH_TARGETS) {
        tess_import_warn(gltf->importer, "a mesh has more than %d morph targets, so its weights stay at rest",
                         TESS_MAX_MORPH_TARGETS);
        return TESS_OK;
    }
    tess_gltf_scalars *morph = &gltf->nodes[node].morph;
    TESS_TRY(count > 0 ? need_scalars(gltf, count, morph) : TESS_OK);
    for (uint32_t i = 0; i < count; i++) {
        const float weight = (float)json_number_value(json_array_get(at_rest, i));
        gltf->importer->scalars.items[morph->first + i] = isfinite(weight) ? weight : 0.0f;
    }
    *changed = scalar_target(morph->first, count, 1, 1.0f);
    return TESS_OK;
}

static tess_status aim_at_node(tess_gltf *gltf, uint32_t node, const char *path, target *changed) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    uint32_t property = 0;
    if (strcmp(path, "weights") == 0) {
        return aim_at_weights(gltf, node, changed);
    }
    if (find_name(path, paths, TESS_COUNT(paths), &property)) {
        *changed = (target){{.node = gltf->nodes[node].place, .property = (tess_clip_property)property},
                            1,
                            property == TESS_PROPERTY_ROTATION ? 4 : 3,
                            1.0f};
    } else {
        tess_import_warn(gltf->importer, "animation channels with the path '%.40s' are left out", path);
    }
    return TESS_OK;
}

// What follows `array`, an index below `count` and a slash in a JSON pointer, or NULL.
static const char *pointer_within(const char *pointer, const char *array, size_t count, uint32_t *index) {
    if (strncmp(pointer, array, strlen(array)) != 0) {
        return NULL;
    }
    const char *digits = pointer + strlen(array);
    const size_t length = strspn(digits, "0123456789");
    const unsigned long long number = strtoull(digits, NULL, 10);
    *index = (uint32_t)number;
    return length > 0 && digits[length] == '/' && number < count ? digits + length + 1 : NULL;
}

// KHR_animation_pointer. The scene's reader fills in what lights and cameras are at rest.
static tess_status aim_by_pointer(tess_gltf *gltf, const char *pointer, target *changed) {
    uint32_t index = 0;
    const char *rest = pointer_within(pointer, "/nodes/", tess_gltf_total(gltf, "nodes"), &index);
    if (rest != NULL) {
        return aim_at_node(gltf, index, rest, changed);
    }
    rest = pointer_within(pointer, "/extensions/KHR_lights_punctual/lights/", json_array_size(tess_gltf_lights(gltf)),
                          &index);
    if (rest != NULL && (strcmp(rest, "color") == 0 || strcmp(rest, "intensity") == 0)) {
        TESS_TRY(need_scalars(gltf, TESS_LIGHT_SCALARS, &gltf->lights[index]));
        const uint32_t first = gltf->lights[index].first;
        *changed = rest[0] == 'c' ? scalar_target(first, 3, 3, 1.0f) : scalar_target(first + 3, 1, 1, 1.0f);
        return TESS_OK;
    }
    rest = pointer_within(pointer, "/cameras/", tess_gltf_total(gltf, "cameras"), &index);
    if (rest != NULL && (strcmp(rest, "perspective/yfov") == 0 || strcmp(rest, "orthographic/ymag") == 0)) {
        TESS_TRY(need_scalars(gltf, 1, &gltf->cameras[index]));
        *changed = scalar_target(gltf->cameras[index].first, 1, 1, rest[0] == 'p' ? 180.0f / TESS_PI : 2.0f);
        return TESS_OK;
    }
    tess_import_warn(gltf->importer, "the animation of '%.100s' is left out", pointer);
    return TESS_OK;
}

static tess_status read_channel(tess_gltf *gltf, const json_t *samplers, const json_t *json, channel_list *channels) {
    const json_t *aim = tess_gltf_member(gltf, json, "target", JSON_OBJECT);
    const char *pointer =
        tess_gltf_string(gltf, tess_gltf_extension(gltf, aim, "KHR_animation_pointer"), "pointer", NULL);
    tess_gltf_item node;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(aim, "node"), "nodes", &node));
    target changed = {0};
    if (pointer != NULL) {
        TESS_TRY(aim_by_pointer(gltf, pointer, &changed));
    } else if (node.json != NULL) {
        TESS_TRY(aim_at_node(gltf, node.index, tess_gltf_string(gltf, aim, "path", ""), &changed));
    }
    const json_t *sampler = json_array_get(samplers, tess_gltf_count(gltf, json, "sampler", TESS_NO_INDEX));
    return changed.channel_count > 0 ? read_sampler(gltf, sampler, &changed, channels) : TESS_OK;
}

static tess_status read_channels(tess_gltf *gltf, const json_t *json, channel_list *channels) {
    const json_t *samplers = tess_gltf_member(gltf, json, "samplers", JSON_ARRAY);
    const json_t *listed = tess_gltf_member(gltf, json, "channels", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        TESS_TRY(
            tess_gltf_within(gltf, read_channel(gltf, samplers, json_array_get(listed, i), channels), "channel", i));
    }
    return TESS_OK;
}

// The model is still worth drawing without a damaged animation.
static tess_status read_clip(tess_gltf *gltf, const json_t *json, size_t index) {
    tess_importer *importer = gltf->importer;
    channel_list channels = {0};
    const tess_status status = read_channels(gltf, json, &channels);
    if (status == TESS_ERROR_OUT_OF_MEMORY) {
        return status;
    }
    if (status != TESS_OK) {
        tess_import_warn(importer, "animation %zu is left empty: %s", index, importer->error->message);
        channels.count = 0;
    }
    return tess_import_add_clip(importer, json_string_value(json_object_get(json, "name")), channels.items,
                                (uint32_t)channels.count);
}

tess_status tess_gltf_read_clips(tess_gltf *gltf) {
    const json_t *animations = tess_gltf_member(gltf, gltf->root, "animations", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(animations); i++) {
        TESS_TRY(read_clip(gltf, json_array_get(animations, i), i));
    }
    tess_import_finish_clips(gltf->importer);
    return TESS_OK;
}
