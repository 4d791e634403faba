#include "import/phong/phong.h"

#include "base/maths.h"
#include "import/common/text.h"
#include "import/image/image.h"

#include <string.h>

// A map that repeats within another is tiled into an image of up to this side.
#define LARGEST_TILED_SIDE 4096.0f

// Files do not say how high white is above black. This share of a map's side looks as bumps are meant to.
#define BUMP_HEIGHT (1.0f / 128.0f)
#define LEAST_BUMP_TEXELS 4.0f

// Alphas beyond these are all or nothing, give or take a JPEG's noise.
#define CLEAR_ALPHA 24
#define SOLID_ALPHA 232

// In place of a channel: all four, of which three are sRGB.
#define COLOUR_CHANNELS TESS_CHANNEL_USUAL

// Part of an image that goes into another. `scale` and `offset` lead from that other's UVs to its own.
typedef struct layer {
    uint32_t image;
    uint32_t from, to;
    uint32_t wraps[2];
    float scale[2], offset[2];
    float base, gain;
} layer;

typedef enum task {
    TASK_PACK,
    TASK_BUMP,
    TASK_JUDGE_ALPHA
} task;

typedef struct recipe {
    uint32_t task;
    uint32_t layer_count;
    layer layers[2];
} recipe;

typedef enum alpha_kind {
    ALPHA_SOLID,
    ALPHA_MASK,
    ALPHA_SOFT
} alpha_kind;

tess_phong_material tess_phong_defaults(void) {
    tess_phong_material material = {.factors = tess_model_material_defaults()};
    for (size_t role = 0; role < TESS_PHONG_ROLES; role++) {
        material.maps[role] = (tess_phong_map){.image = TESS_NO_INDEX,
                                               .desc.scale = {1.0f, 1.0f},
                                               .channel = TESS_CHANNEL_USUAL,
                                               .gain = 1.0f,
                                               .strength = 1.0f};
    }
    return material;
}

// An exponent n has the highlight of alpha = sqrt(2 / (n + 2)) (Walter et al., 2007); roughness is its root.
float tess_phong_roughness(float shininess) {
    return sqrtf(sqrtf(2.0f / (fmaxf(shininess, 0.0f) + 2.0f)));
}

bool tess_phong_is_gloss(const char *name) {
    bool is_gloss = false;
    for (tess_text rest = tess_text_of_string(name); rest.at < rest.end; rest.at++) {
        is_gloss |= tess_text_starts_with(rest, "gloss") || tess_text_starts_with(rest, "smoothness");
        is_gloss &= *rest.at != '/' && *rest.at != '\\' && !tess_text_starts_with(rest, "rough");
    }
    return is_gloss;
}

// Work on texels.

static const uint8_t *texel_at(const tess_image *image, size_t x, size_t y) {
    return image->pixels + 4 * (y * image->width + x);
}

// Luminance has the weights of Rec. 709, in 256ths.
static uint8_t channel_of(const uint8_t *texel, uint32_t channel) {
    return channel == TESS_CHANNEL_LUMINANCE ? (uint8_t)((54 * texel[0] + 183 * texel[1] + 19 * texel[2]) >> 8)
                                             : texel[channel];
}

static uint8_t to_byte(float value) {
    return (uint8_t)(tess_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

// The column or row of a layer's image at a place along one of the axes of the image that it goes into.
static uint32_t find_texel(const layer *source, size_t axis, double place, uint32_t side) {
    place = place * source->scale[axis] + source->offset[axis];
    if (source->wraps[axis] == TESS_WRAP_REPEAT) {
        place -= floor(place);
    } else if (source->wraps[axis] == TESS_WRAP_MIRROR) {
        place = fabs(place - 2.0 * round(0.5 * place));
    }
    return (uint32_t)fmin(fmax(place * side, 0.0), side - 1.0);
}

static tess_status paint_layer(tess_importer *importer, const layer *source, const uint32_t sides[2], uint8_t *pixels) {
    const tess_image *image = &importer->images.items[source->image];
    const bool is_colour = source->from == COLOUR_CHANNELS;
    uint8_t meanings[256];
    for (size_t i = 0; i < TESS_COUNT(meanings); i++) {
        const float value = (float)i / 255.0f;
        meanings[i] = to_byte(is_colour ? tess_linear_to_srgb(source->base + source->gain * tess_srgb_to_linear(value))
                                        : source->base + source->gain * value);
    }
    uint32_t *columns = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, columns, sides[0]));
    for (uint32_t x = 0; x < sides[0]; x++) {
        columns[x] = find_texel(source, 0, (x + 0.5) / sides[0], image->width);
    }
    for (uint32_t y = 0; y < sides[1]; y++) {
        const uint32_t row = find_texel(source, 1, (y + 0.5) / sides[1], image->height);
        for (uint32_t x = 0; x < sides[0]; x++, pixels += 4) {
            const uint8_t *texel = texel_at(image, columns[x], row);
            if (is_colour) {
                memcpy(pixels, (const uint8_t[]){meanings[texel[0]], meanings[texel[1]], meanings[texel[2]], texel[3]},
                       4);
            } else {
                pixels[source->to] = meanings[channel_of(texel, source->from)];
            }
        }
    }
    tess_arena_free(&importer->scratch, columns);
    return TESS_OK;
}

static tess_status pack_layers(tess_importer *importer, const recipe *wanted, uint32_t *index) {
    uint32_t sides[2] = {1, 1};
    for (const layer *source = wanted->layers; source < wanted->layers + wanted->layer_count; source++) {
        const tess_image *image = &importer->images.items[source->image];
        for (size_t axis = 0; axis < 2; axis++) {
            const float own = (float)(axis == 0 ? image->width : image->height);
            const float tiled = tess_clamp(own * fabsf(source->scale[axis]), own, fmaxf(own, LARGEST_TILED_SIDE));
            sides[axis] = tess_max_u32(sides[axis], (uint32_t)tiled);
        }
    }
    uint8_t *pixels = NULL;
    TESS_TRY(tess_image_add_white(importer, sides[0], sides[1], &pixels, index));
    for (size_t i = 0; i < wanted->layer_count; i++) {
        TESS_TRY(paint_layer(importer, &wanted->layers[i], sides, pixels));
    }
    return TESS_OK;
}

// Normals are blue on average, where heights are grey or the colours of the surface.
static bool holds_normals(const tess_image *image) {
    const size_t count = (size_t)image->width * image->height;
    double sums[3] = {0.0, 0.0, 0.0};
    for (size_t i = 0; i < count; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            sums[channel] += image->pixels[4 * i + channel];
        }
    }
    return sums[2] > fmax(sums[0], sums[1]) + 0.2 * 255.0 * (double)count;
}

static uint32_t step_along(uint32_t place, bool is_forward, uint32_t side, uint32_t wrap) {
    if (place == (is_forward ? side - 1 : 0)) {
        return wrap == TESS_WRAP_REPEAT ? side - 1 - place : place;
    }
    return is_forward ? place + 1 : place - 1;
}

// By central differences. Green points to the top of the image.
static tess_status derive_normal_map(tess_importer *importer, const layer *source, uint32_t *index) {
    const tess_image heights = importer->images.items[source->image];
    if (holds_normals(&heights)) {
        *index = source->image;
        return TESS_OK;
    }
    uint8_t *pixels = NULL;
    TESS_TRY(tess_image_add_white(importer, heights.width, heights.height, &pixels, index));
    const float texels = fmaxf(BUMP_HEIGHT * (float)tess_max_u32(heights.width, heights.height), LEAST_BUMP_TEXELS);
    const float slope = source->gain * texels / (2.0f * 255.0f);
    for (uint32_t y = 0; y < heights.height; y++) {
        const uint32_t above = step_along(y, false, heights.height, source->wraps[1]);
        const uint32_t below = step_along(y, true, heights.height, source->wraps[1]);
        for (uint32_t x = 0; x < heights.width; x++, pixels += 4) {
            const uint32_t left = step_along(x, false, heights.width, source->wraps[0]);
            const uint32_t right = step_along(x, true, heights.width, source->wraps[0]);
            const int across = channel_of(texel_at(&heights, left, y), source->from) -
                               channel_of(texel_at(&heights, right, y), source->from);
            const int up = channel_of(texel_at(&heights, x, below), source->from) -
                           channel_of(texel_at(&heights, x, above), source->from);
            const tess_vec3 normal = tess_vec3_normalise(TESS_VEC3(slope * (float)across, slope * (float)up, 1.0f));
            pixels[0] = to_byte(0.5f + 0.5f * normal.x);
            pixels[1] = to_byte(0.5f + 0.5f * normal.y);
            pixels[2] = to_byte(0.5f + 0.5f * normal.z);
        }
    }
    return TESS_OK;
}

static bool is_partial(const tess_image *image, size_t x, size_t y) {
    const uint8_t alpha =
        texel_at(image, (size_t)tess_min_u64(x, image->width - 1), (size_t)tess_min_u64(y, image->height - 1))[3];
    return alpha >= CLEAR_ALPHA && alpha <= SOLID_ALPHA;
}

// A mask has alphas between all and nothing only along its edges, and never in patches.
static alpha_kind judge_alpha(const tess_image *image) {
    const size_t reach = 4;
    const uint64_t count = (uint64_t)image->width * image->height;
    uint64_t sum = 0;
    uint64_t clear = 0;
    uint64_t partial = 0;
    uint64_t in_patches = 0;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const uint8_t alpha = texel_at(image, x, y)[3];
            sum += alpha;
            clear += alpha < CLEAR_ALPHA;
            if (alpha >= CLEAR_ALPHA && alpha <= SOLID_ALPHA) {
                partial++;
                in_patches += is_partial(image, x + reach, y) && is_partial(image, x, y + reach) &&
                              is_partial(image, x + reach, y + reach) &&
                              is_partial(image, x + reach / 2, y + reach / 2);
            }
        }
    }
    const uint64_t visible = count - clear;
    if (visible == 0 || 2 * partial > visible || 100 * in_patches > visible) {
        return ALPHA_SOFT;
    }
    return clear > 0 ? ALPHA_MASK : sum < 250 * count ? ALPHA_SOFT : ALPHA_SOLID;
}

// From maps to the material.

static tess_status follow(tess_phong_converter *converter, const recipe *wanted, uint32_t *result) {
    tess_importer *importer = converter->importer;
    converter->recipes.arena = &importer->scratch;
    converter->recipes.key_size = sizeof *wanted;
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(&converter->recipes, wanted, &number));
    if (number < converter->results.count) {
        *result = converter->results.items[number];
        return TESS_OK;
    }
    if (wanted->task == TASK_JUDGE_ALPHA) {
        *result = judge_alpha(&importer->images.items[wanted->layers[0].image]);
    } else {
        TESS_TRY(wanted->task == TASK_PACK ? pack_layers(importer, wanted, result)
                                           : derive_normal_map(importer, wanted->layers, result));
    }
    return TESS_APPEND(&importer->scratch, converter->results, *result);
}

static tess_status find_alpha_kind(tess_phong_converter *converter, uint32_t image, uint32_t *kind) {
    return follow(converter, &(recipe){TASK_JUDGE_ALPHA, 1, {{.image = image}}}, kind);
}

// Compressed texels can only be used as they are.
static bool has_texels(const tess_phong_converter *converter, const tess_phong_map *map) {
    return map->image != TESS_NO_INDEX && converter->importer->images.items[map->image].format == TESS_TEXELS_RGBA8;
}

// The map as a layer of an image that is sampled as `frame` says.
static layer layer_of(const tess_phong_map *map, const tess_map_desc *frame, tess_channel usual, tess_channel to) {
    const bool keeps_colours = usual == COLOUR_CHANNELS;
    layer made = {.image = map->image,
                  .from = map->channel == TESS_CHANNEL_USUAL || keeps_colours ? usual : map->channel,
                  .to = to,
                  .wraps = {map->desc.wrap_u, map->desc.wrap_v},
                  .base = map->base,
                  .gain = map->gain};
    for (size_t axis = 0; axis < 2; axis++) {
        made.scale[axis] = frame->scale[axis] != 0.0f ? map->desc.scale[axis] / frame->scale[axis] : 1.0f;
        made.offset[axis] = map->desc.offset[axis] - made.scale[axis] * frame->offset[axis];
    }
    return made;
}

// One of up to two maps that share an image: its usual channel, and the channel that it goes to.
typedef struct ingredient {
    const tess_phong_map *map;
    tess_channel usual, to;
} ingredient;

static float repeats_of(const tess_phong_map *map) {
    return fabsf(map->desc.scale[0] * map->desc.scale[1]);
}

// Gives the material's `target` one image of both maps. It is sampled as the map that repeats least is.
static tess_status pack(tess_phong_converter *converter, ingredient first, ingredient second,
                        tess_model_material *material, tess_map target) {
    const bool has_first = has_texels(converter, first.map);
    const bool has_second = second.map != NULL && has_texels(converter, second.map);
    const bool is_as_it_is =
        !has_second && first.usual == COLOUR_CHANNELS && first.map->base == 0.0f && first.map->gain == 1.0f;
    if (is_as_it_is || (!has_first && (!has_second || first.map->image != TESS_NO_INDEX))) {
        material->images[target] = first.map->image;
        material->desc.maps[target] = first.map->desc;
        return TESS_OK;
    }
    const bool follows_second = !has_first || (has_second && repeats_of(second.map) < repeats_of(first.map));
    const tess_map_desc *frame = follows_second ? &second.map->desc : &first.map->desc;
    recipe wanted = {.task = TASK_PACK};
    if (has_first) {
        wanted.layers[wanted.layer_count++] = layer_of(first.map, frame, first.usual, first.to);
    }
    if (has_second) {
        wanted.layers[wanted.layer_count++] = layer_of(second.map, frame, second.usual, second.to);
    }
    material->desc.maps[target] = *frame;
    return follow(converter, &wanted, &material->images[target]);
}

static tess_status use_colours(tess_phong_converter *converter, const tess_phong_map *map,
                               tess_model_material *material, tess_map target) {
    return pack(converter, (ingredient){map, COLOUR_CHANNELS, COLOUR_CHANNELS}, (ingredient){0}, material, target);
}

static tess_status use_colour_and_opacity(tess_phong_converter *converter, const tess_phong_material *source,
                                          tess_model_material *material) {
    const tess_phong_map *colour = &source->maps[TESS_PHONG_COLOUR];
    const tess_phong_map *opacity = &source->maps[TESS_PHONG_OPACITY];
    const bool is_own_alpha = opacity->image == colour->image && opacity->channel == TESS_CHANNEL_USUAL &&
                              opacity->base == 0.0f && opacity->gain == 1.0f;
    if (!has_texels(converter, opacity) || is_own_alpha) {
        return use_colours(converter, colour, material, TESS_MAP_BASE_COLOUR);
    }
    uint32_t kind = ALPHA_SOLID;
    TESS_TRY(find_alpha_kind(converter, opacity->image, &kind));
    const ingredient alpha = {opacity, kind == ALPHA_SOLID ? TESS_CHANNEL_LUMINANCE : TESS_CHANNEL_ALPHA,
                              TESS_CHANNEL_ALPHA};
    return pack(converter, (ingredient){colour, COLOUR_CHANNELS, COLOUR_CHANNELS}, alpha, material,
                TESS_MAP_BASE_COLOUR);
}

static tess_status choose_alpha_mode(tess_phong_converter *converter, const tess_phong_material *source,
                                     tess_model_material *material) {
    tess_material_desc *desc = &material->desc;
    const bool has_opacity_map = source->maps[TESS_PHONG_OPACITY].image != TESS_NO_INDEX;
    const tess_phong_map packed = {.image = material->images[TESS_MAP_BASE_COLOUR]};
    uint32_t kind = has_opacity_map ? ALPHA_MASK : ALPHA_SOLID;
    if (has_texels(converter, &packed)) {
        TESS_TRY(find_alpha_kind(converter, packed.image, &kind));
    }
    if (kind == ALPHA_SOFT && !has_opacity_map && !source->has_soft_alpha) {
        kind = ALPHA_SOLID;
    }
    if (desc->opacity == 0.0f || (desc->opacity == 1.0f && kind == ALPHA_MASK)) {
        desc->alpha_mode = TESS_ALPHA_CUTOUT;
    } else if (desc->opacity < 1.0f || kind == ALPHA_SOFT) {
        desc->alpha_mode = TESS_ALPHA_BLEND;
    }
    desc->two_sided |= kind == ALPHA_MASK; // Its holes show the inside even of a closed surface.
    return TESS_OK;
}

static tess_status use_metal_and_roughness(tess_phong_converter *converter, const tess_phong_material *source,
                                           tess_model_material *material) {
    // These channels are right for a grey image, and for one that glTF's conventions have packed.
    const ingredient roughness = {&source->maps[TESS_PHONG_ROUGHNESS], TESS_CHANNEL_GREEN, TESS_CHANNEL_GREEN};
    const ingredient metalness = {&source->maps[TESS_PHONG_METALNESS], TESS_CHANNEL_BLUE, TESS_CHANNEL_BLUE};
    material->desc.roughness = roughness.map->image != TESS_NO_INDEX ? 1.0f : material->desc.roughness;
    material->desc.metalness = has_texels(converter, metalness.map) ? 1.0f : material->desc.metalness;
    return pack(converter, roughness, metalness, material, TESS_MAP_METAL_ROUGHNESS);
}

static tess_status use_normals(tess_phong_converter *converter, const tess_phong_material *source,
                               tess_model_material *material) {
    const bool is_bump = source->maps[TESS_PHONG_NORMAL].image == TESS_NO_INDEX;
    const tess_phong_map *map = &source->maps[is_bump ? TESS_PHONG_BUMP : TESS_PHONG_NORMAL];
    material->images[TESS_MAP_NORMAL] = map->image;
    material->desc.maps[TESS_MAP_NORMAL] = map->desc;
    material->desc.normal_scale = map->strength;
    if (!is_bump || !has_texels(converter, map)) {
        return TESS_OK;
    }
    const recipe wanted = {TASK_BUMP, 1, {layer_of(map, &map->desc, TESS_CHANNEL_LUMINANCE, TESS_CHANNEL_RED)}};
    return follow(converter, &wanted, &material->images[TESS_MAP_NORMAL]);
}

// Exporters write black, or nothing, for a colour that a map has replaced.
static void lift_black(tess_vec3 *factor, const tess_phong_map *map) {
    if (map->image != TESS_NO_INDEX && tess_vec3_length(*factor) == 0.0f) {
        *factor = TESS_VEC3(1.0f, 1.0f, 1.0f);
    }
}

tess_status tess_phong_add(tess_phong_converter *converter, const tess_phong_material *source, uint32_t *index) {
    tess_importer *importer = converter->importer;
    tess_model_material material = source->factors;
    lift_black(&material.desc.base_colour, &source->maps[TESS_PHONG_COLOUR]);
    lift_black(&material.desc.emission, &source->maps[TESS_PHONG_EMISSION]);
    TESS_TRY(use_colour_and_opacity(converter, source, &material));
    TESS_TRY(choose_alpha_mode(converter, source, &material));
    TESS_TRY(use_metal_and_roughness(converter, source, &material));
    TESS_TRY(use_normals(converter, source, &material));
    TESS_TRY(use_colours(converter, &source->maps[TESS_PHONG_EMISSION], &material, TESS_MAP_EMISSION));
    TESS_TRY(use_colours(converter, &source->maps[TESS_PHONG_SPECULAR], &material, TESS_MAP_SPECULAR_COLOUR));
    material.images[TESS_MAP_OCCLUSION] = source->maps[TESS_PHONG_OCCLUSION].image;
    material.desc.maps[TESS_MAP_OCCLUSION] = source->maps[TESS_PHONG_OCCLUSION].desc;
    *index = (uint32_t)importer->materials.count;
    return TESS_APPEND(&importer->kept, importer->materials, material);
}
