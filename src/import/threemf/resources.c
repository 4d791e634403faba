#include "import/threemf/resources.h"

#include "base/maths.h"
#include "import/image/image.h"

#include <string.h>

// A texture is laid over each colour below it as an image of its own, up to this many materials in all.
#define MOST_UNDERLAID_LOOKS 256u

// What a triangle's layers come to.
typedef struct painting {
    tess_threemf_resource *bases;
    uint32_t base;
    bool has_colours;
    tess_vec4 colours[3];
    tess_threemf_resource *texture;
    float uvs[3][2];
} painting;

// What a material other than a base material is made of.
typedef struct look {
    uint64_t texture; // Its address, or zero for a material under vertex colours.
    uint8_t underlay[3];
    uint8_t is_blended;
    uint32_t has_underlay;
} look;

tess_status tess_threemf_begin_resources(tess_threemf_resources *resources) {
    tess_arena *scratch = &resources->importer->scratch;
    resources->ids = (tess_key_set){.arena = scratch, .key_size = sizeof(uint32_t[2])};
    resources->looks = (tess_key_set){.arena = scratch, .key_size = sizeof(look)};
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        resources->values[kind] = (tess_key_set){.arena = scratch, .key_size = sizeof(float[4])};
    }
    return TESS_APPEND(scratch, resources->materials, TESS_NO_INDEX);
}

tess_status tess_threemf_add_resource(tess_threemf_resources *resources, uint32_t part, uint32_t id,
                                      tess_threemf_kind kind, tess_threemf_resource **resource) {
    tess_arena *scratch = &resources->importer->scratch;
    TESS_TRY(TESS_NEW(scratch, *resource, 1));
    **resource = (tess_threemf_resource){.kind = kind, .part = part, .mesh = TESS_NO_INDEX, .image = TESS_NO_INDEX};
    const uint32_t key[2] = {part, id};
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(&resources->ids, key, &number));
    if (number < resources->all.count) {
        return TESS_MALFORMED(resources->importer, "two resources have the id %u", id);
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    return TESS_APPEND(scratch, resources->all, *resource);
}

tess_threemf_resource *tess_threemf_find_resource(const tess_threemf_resources *resources, uint32_t part, uint32_t id) {
    const uint32_t key[2] = {part, id};
    const uint32_t number = tess_key_set_find(&resources->ids, key);
    return number != UINT32_MAX ? resources->all.items[number] : NULL;
}

// Materials.

static tess_status add_material(tess_threemf_resources *resources, tess_model_material material, uint32_t *number) {
    tess_importer *importer = resources->importer;
    *number = (uint32_t)resources->materials.count;
    TESS_TRY(TESS_APPEND(&importer->scratch, resources->materials, (uint32_t)importer->materials.count));
    return TESS_APPEND(&importer->kept, importer->materials, material);
}

static tess_status find_base_material(tess_threemf_resources *resources, const painting *paint, uint32_t *number) {
    tess_threemf_property *base = &paint->bases->properties.items[paint->base];
    if (base->material == 0) {
        tess_model_material material = tess_import_matte_material(1.0f);
        TESS_TRY(tess_import_name(resources->importer, base->name, &material.name));
        material.desc.base_colour = tess_vec3_load(base->values);
        material.desc.opacity = base->values[3];
        material.desc.alpha_mode = base->values[3] < 1.0f ? TESS_ALPHA_BLEND : TESS_ALPHA_OPAQUE;
        const tess_threemf_resource *finishes =
            tess_threemf_find_resource(resources, paint->bases->part, paint->bases->partner);
        if (finishes != NULL && finishes->kind == TESS_THREEMF_FINISHES && paint->base < finishes->properties.count) {
            material.desc.metalness = finishes->properties.items[paint->base].values[0];
            material.desc.roughness = finishes->properties.items[paint->base].values[1];
        }
        TESS_TRY(add_material(resources, material, &base->material));
    }
    *number = base->material;
    return TESS_OK;
}

static tess_status decode_texture(const tess_threemf_resources *resources, tess_threemf_resource *texture) {
    if (texture->is_decoded) {
        return TESS_OK;
    }
    texture->is_decoded = true;
    const uint32_t part = tess_package_find(resources->package, texture->name);
    tess_bytes bytes = {0};
    const tess_status found = part != TESS_NO_INDEX ? tess_package_read(resources->package, part, &bytes)
                                                    : TESS_MALFORMED(resources->importer, "it is not in the package");
    TESS_TRY(tess_image_add(resources->importer, (tess_image_request){.name = texture->name, .is_colour = true}, found,
                            bytes, &texture->image));
    tess_arena_free(&resources->importer->scratch, bytes.data);
    return TESS_OK;
}

// Replaces `index` by an image that shows the colour wherever it was not opaque.
static tess_status lay_over(tess_importer *importer, const uint8_t underlay[3], uint32_t *index) {
    const tess_image image = importer->images.items[*index];
    const size_t size = image.format == TESS_TEXELS_RGBA8 ? 4 * (size_t)image.width * image.height : 0;
    bool is_opaque = true;
    for (size_t i = 3; i < size && is_opaque; i += 4) {
        is_opaque = image.pixels[i] == UINT8_MAX;
    }
    if (is_opaque) {
        return TESS_OK;
    }
    uint8_t *pixels = NULL;
    TESS_TRY(tess_image_add_white(importer, image.width, image.height, &pixels, index));
    for (size_t i = 0; i < size; i += 4) {
        const float alpha = (float)image.pixels[i + 3] / 255.0f;
        for (size_t channel = 0; channel < 3; channel++) {
            uint8_t value = alpha == 0.0f ? underlay[channel] : image.pixels[i + channel];
            if (alpha > 0.0f && alpha < 1.0f) {
                const float mixed = tess_mix(tess_srgb_to_linear((float)underlay[channel] / 255.0f),
                                             tess_srgb_to_linear((float)value / 255.0f), alpha);
                value = (uint8_t)(255.0f * tess_linear_to_srgb(mixed) + 0.5f);
            }
            pixels[i + channel] = value;
        }
    }
    return TESS_OK;
}

static tess_status make_look(tess_threemf_resources *resources, const painting *paint, const look *wanted,
                             uint32_t *number) {
    tess_model_material material = tess_import_matte_material(1.0f);
    material.desc.alpha_mode = wanted->is_blended != 0 ? TESS_ALPHA_BLEND : TESS_ALPHA_OPAQUE;
    if (paint->texture != NULL) {
        TESS_TRY(tess_import_name(resources->importer, paint->texture->name, &material.name));
        material.desc.maps[TESS_MAP_BASE_COLOUR] = paint->texture->sampling;
        material.images[TESS_MAP_BASE_COLOUR] = paint->texture->image;
        TESS_TRY(wanted->has_underlay != 0
                     ? lay_over(resources->importer, wanted->underlay, &material.images[TESS_MAP_BASE_COLOUR])
                     : TESS_OK);
    }
    TESS_TRY(add_material(resources, material, number));
    return TESS_APPEND(&resources->importer->scratch, resources->look_materials, *number);
}

// A print is solid, so a texture's alpha shows only the layers below it, and counts for nothing where there are none.
static tess_status find_look(tess_threemf_resources *resources, const painting *paint, uint32_t *number) {
    look wanted = {.texture = (uintptr_t)paint->texture};
    if (paint->texture == NULL) {
        wanted.is_blended = fminf(fminf(paint->colours[0].w, paint->colours[1].w), paint->colours[2].w) < 1.0f;
    } else if (paint->has_colours || paint->bases != NULL) {
        const float channels[3] = {paint->colours[0].x, paint->colours[0].y, paint->colours[0].z};
        for (size_t i = 0; i < 3; i++) {
            wanted.underlay[i] = (uint8_t)(255.0f * tess_linear_to_srgb(channels[i]) + 0.5f);
        }
        wanted.has_underlay = 1;
        if (resources->looks.count >= MOST_UNDERLAID_LOOKS &&
            tess_key_set_find(&resources->looks, &wanted) == UINT32_MAX) {
            wanted = (look){.texture = wanted.texture};
        }
    }
    uint32_t known = 0;
    TESS_TRY(tess_key_set_add(&resources->looks, &wanted, &known));
    if (known == resources->look_materials.count) {
        return make_look(resources, paint, &wanted, number);
    }
    *number = resources->look_materials.items[known];
    return TESS_OK;
}

// Triangles.

static void paint_colours(const tess_threemf_resource *group, const uint32_t entries[3], painting *paint) {
    const bool is_lowest = !paint->has_colours && paint->bases == NULL;
    for (size_t corner = 0; corner < 3; corner++) {
        const float *values = group->properties.items[entries[corner]].values;
        const tess_vec4 below = paint->colours[corner];
        paint->colours[corner] =
            is_lowest ? tess_vec4_make(tess_vec3_load(values), values[3] > 0.0f ? values[3] : 1.0f)
                      : tess_vec4_make(tess_vec3_mix(tess_vec4_xyz(below), tess_vec3_load(values), values[3]),
                                       tess_mix(below.w, 1.0f, values[3]));
    }
}

static tess_status paint_layer(const tess_threemf_resources *resources, tess_threemf_resource *group,
                               const uint32_t entries[3], painting *paint) {
    const size_t count = group != NULL ? group->properties.count : 0;
    if (entries[0] >= count || entries[1] >= count || entries[2] >= count || group->kind == TESS_THREEMF_FINISHES) {
        tess_import_warn(resources->importer, "triangles whose properties are not in the file are plain");
        return TESS_OK;
    }
    if (group->kind != TESS_THREEMF_UVS) {
        paint_colours(group, entries, paint);
        const bool is_base = group->kind == TESS_THREEMF_BASE_MATERIALS && paint->bases == NULL &&
                             entries[0] == entries[1] && entries[0] == entries[2];
        paint->bases = is_base ? group : paint->bases;
        paint->base = is_base ? entries[0] : paint->base;
        paint->has_colours |= !is_base;
        return TESS_OK;
    }
    tess_threemf_resource *texture = tess_threemf_find_resource(resources, group->part, group->partner);
    if (texture == NULL || texture->kind != TESS_THREEMF_TEXTURE) {
        return TESS_MALFORMED(resources->importer, "UVs are for the texture %u, which is not there", group->partner);
    }
    TESS_TRY(decode_texture(resources, texture));
    if (texture->image == TESS_NO_INDEX) {
        return TESS_OK;
    }
    if (paint->texture != NULL) {
        tess_import_warn(resources->importer, "of several textures on one triangle, only the top one is drawn");
    }
    paint->texture = texture;
    for (size_t corner = 0; corner < 3; corner++) {
        memcpy(paint->uvs[corner], group->properties.items[entries[corner]].values, sizeof paint->uvs[corner]);
    }
    return TESS_OK;
}

static tess_status paint_layers(const tess_threemf_resources *resources, const tess_threemf_resource *layers,
                                const uint32_t entries[3], painting *paint) {
    const size_t count = layers->members.count;
    for (size_t layer = 0; layer < count; layer++) {
        uint32_t own[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const uint64_t place = (uint64_t)entries[corner] * count + layer;
            own[corner] = place < layers->indices.count ? layers->indices.items[place] : TESS_NO_INDEX;
        }
        TESS_TRY(paint_layer(
            resources, tess_threemf_find_resource(resources, layers->part, layers->members.items[layer]), own, paint));
    }
    return TESS_OK;
}

// Equal values are stored once, so that corners can share vertices.
static tess_status set_value(tess_threemf_resources *resources, tess_polygon_mesh *mesh, tess_attribute_kind kind,
                             size_t corner, tess_vec4 value) {
    uint32_t number = 0;
    TESS_TRY(tess_key_set_add(&resources->values[kind], &value, &number));
    if (number == tess_polygon_mesh_value_count(mesh, kind)) {
        TESS_TRY(tess_polygon_mesh_add_value(mesh, kind, (const double[]){value.x, value.y, value.z, value.w}));
    }
    return tess_polygon_mesh_set_value(mesh, kind, mesh->corners.count - 3 + corner, number);
}

tess_status tess_threemf_apply_properties(tess_threemf_resources *resources, tess_threemf_resource *group,
                                          const uint32_t entries[3], tess_polygon_mesh *mesh, uint32_t *material) {
    painting paint = {0};
    TESS_TRY(group != NULL && group->kind == TESS_THREEMF_LAYERS ? paint_layers(resources, group, entries, &paint)
                                                                 : paint_layer(resources, group, entries, &paint));
    *material = 0;
    if (paint.texture == NULL && !paint.has_colours) {
        return paint.bases != NULL ? find_base_material(resources, &paint, material) : TESS_OK;
    }
    for (size_t corner = 0; corner < 3; corner++) {
        const tess_vec4 uv = {paint.uvs[corner][0], paint.uvs[corner][1], 0.0f, 0.0f};
        TESS_TRY(paint.texture != NULL
                     ? set_value(resources, mesh, TESS_ATTRIBUTE_UV, corner, uv)
                     : set_value(resources, mesh, TESS_ATTRIBUTE_COLOUR, corner, paint.colours[corner]));
    }
    return find_look(resources, &paint, material);
}
