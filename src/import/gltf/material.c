// Materials and their extensions.
#include "base/maths.h"
#include "import/gltf/gltf.h"
#include "import/image/image.h"

// As good as infinite: a surface then reflects all that its specular colour allows.
#define HIGHEST_IOR 1000.0f

// A material's maps: which image each has, and how it is sampled.

enum {
    FILTER_NEAREST = 9728,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648
};

static tess_wrap read_wrap(tess_gltf *gltf, const json_t *sampler, const char *key) {
    const uint32_t code = tess_gltf_count(gltf, sampler, key, 0);
    return code == WRAP_CLAMP ? TESS_WRAP_CLAMP : code == WRAP_MIRROR ? TESS_WRAP_MIRROR : TESS_WRAP_REPEAT;
}

static void read_coordinates(tess_gltf *gltf, const json_t *use, tess_map_desc *map) {
    const json_t *transform = tess_gltf_extension(gltf, use, "KHR_texture_transform");
    map->uv_set = tess_gltf_count(gltf, transform, "texCoord", tess_gltf_count(gltf, use, "texCoord", 0));
    const float largest = 1e30f;
    double offset[2] = {0.0, 0.0};
    double scale[2] = {1.0, 1.0};
    tess_gltf_numbers(gltf, transform, "offset", offset, 2);
    tess_gltf_numbers(gltf, transform, "scale", scale, 2);
    for (size_t i = 0; i < 2; i++) {
        map->offset[i] = tess_clamp((float)offset[i], -largest, largest);
        map->scale[i] = tess_clamp((float)scale[i], -largest, largest);
    }
    map->rotation = tess_gltf_factor(gltf, transform, "rotation", 0.0, -largest, largest);
}

// Gives the material the map that the member `key` of `owner` describes, if there is one.
static tess_status gltf_read_map(tess_gltf *gltf, const json_t *owner, const char *key, tess_map which,
                                 tess_model_material *material) {
    const json_t *use = tess_gltf_member(gltf, owner, key, JSON_OBJECT);
    if (use == NULL) {
        return TESS_OK;
    }
    tess_gltf_item texture;
    tess_gltf_item sampler;
    TESS_TRY(tess_gltf_require(gltf, use, "index", "textures", &texture));
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(texture.json, "sampler"), "samplers", &sampler));
    tess_map_desc map = {.wrap_u = read_wrap(gltf, sampler.json, "wrapS"),
                         .wrap_v = read_wrap(gltf, sampler.json, "wrapT"),
                         .nearest = tess_gltf_count(gltf, sampler.json, "magFilter", 0) == FILTER_NEAREST};
    read_coordinates(gltf, use, &map);
    material->desc.maps[which] = map;
    return tess_gltf_choose_image(gltf, texture.json, which, &material->images[which]);
}

static float read_fraction(tess_gltf *gltf, const json_t *object, const char *key, double fallback) {
    return tess_gltf_factor(gltf, object, key, fallback, 0.0f, 1.0f);
}

static void read_base_colour(tess_gltf *gltf, const json_t *object, const char *key, tess_material_desc *desc) {
    double values[4] = {1.0, 1.0, 1.0, 1.0};
    tess_gltf_numbers(gltf, object, key, values, 4);
    desc->base_colour = tess_import_colour(values, 1.0f);
    desc->opacity = tess_clamp((float)values[3], 0.0f, 1.0f);
}

static tess_status read_core(tess_gltf *gltf, const json_t *json, tess_material_desc *desc) {
    desc->emission = tess_gltf_colour(gltf, json, "emissiveFactor", 0.0, TESS_BRIGHTEST_FACTOR);
    desc->two_sided = tess_gltf_flag(gltf, json, "doubleSided", false);
    desc->alpha_cutoff = tess_gltf_factor(gltf, json, "alphaCutoff", 0.5, 0.0f, 2.0f);
    const json_t *normal = tess_gltf_member(gltf, json, "normalTexture", JSON_OBJECT);
    desc->normal_scale = tess_gltf_factor(gltf, normal, "scale", 1.0, -1e6f, 1e6f);
    const json_t *occlusion = tess_gltf_member(gltf, json, "occlusionTexture", JSON_OBJECT);
    desc->occlusion_strength = read_fraction(gltf, occlusion, "strength", 1.0);

    const char *mode = tess_gltf_string(gltf, json, "alphaMode", "OPAQUE");
    if (strcmp(mode, "MASK") == 0) {
        desc->alpha_mode = TESS_ALPHA_CUTOUT;
    } else if (strcmp(mode, "BLEND") == 0) {
        desc->alpha_mode = TESS_ALPHA_BLEND;
    } else if (strcmp(mode, "OPAQUE") != 0) {
        return TESS_MALFORMED(gltf->importer, "\"alphaMode\" must be OPAQUE, MASK or BLEND, not '%.20s'", mode);
    }
    return TESS_OK;
}

static void read_volume(tess_gltf *gltf, const json_t *volume, tess_material_desc *desc) {
    desc->thickness = tess_gltf_factor(gltf, volume, "thicknessFactor", 0.0, 0.0f, FLT_MAX);
    desc->attenuation_colour = tess_gltf_colour(gltf, volume, "attenuationColor", 1.0, 1.0f);
    desc->attenuation_distance = tess_gltf_factor(gltf, volume, "attenuationDistance", 0.0, 0.0f, FLT_MAX);
}

static void read_anisotropy(tess_gltf *gltf, const json_t *anisotropy, tess_material_desc *desc) {
    desc->anisotropy = read_fraction(gltf, anisotropy, "anisotropyStrength", 0.0);
    desc->anisotropy_rotation = tess_gltf_factor(gltf, anisotropy, "anisotropyRotation", 0.0, -FLT_MAX, FLT_MAX);
}

static void read_iridescence(tess_gltf *gltf, const json_t *film, tess_material_desc *desc) {
    desc->iridescence = read_fraction(gltf, film, "iridescenceFactor", 0.0);
    desc->iridescence_ior = tess_gltf_factor(gltf, film, "iridescenceIor", 1.3, 1.0f, HIGHEST_IOR);
    desc->iridescence_thickness = tess_gltf_factor(gltf, film, "iridescenceThicknessMaximum", 400.0, 0.0f, FLT_MAX);
    desc->iridescence_least_thickness =
        tess_gltf_factor(gltf, film, "iridescenceThicknessMinimum", 100.0, 0.0f, FLT_MAX);
}

static void read_extensions(tess_gltf *gltf, const json_t *json, tess_material_desc *desc) {
    desc->unlit = tess_gltf_extension(gltf, json, "KHR_materials_unlit") != NULL;

    const json_t *emissive = tess_gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    const float strength = tess_gltf_factor(gltf, emissive, "emissiveStrength", 1.0, 0.0f, TESS_BRIGHTEST_FACTOR);
    desc->emission = tess_vec3_scale(desc->emission, strength);

    const json_t *transmission = tess_gltf_extension(gltf, json, "KHR_materials_transmission");
    desc->transmission = read_fraction(gltf, transmission, "transmissionFactor", 0.0);

    const json_t *sheen = tess_gltf_extension(gltf, json, "KHR_materials_sheen");
    desc->sheen_colour = tess_gltf_colour(gltf, sheen, "sheenColorFactor", 0.0, 1.0f);
    desc->sheen_roughness = read_fraction(gltf, sheen, "sheenRoughnessFactor", 0.0);

    const json_t *clearcoat = tess_gltf_extension(gltf, json, "KHR_materials_clearcoat");
    desc->clearcoat = read_fraction(gltf, clearcoat, "clearcoatFactor", 0.0);
    desc->clearcoat_roughness = read_fraction(gltf, clearcoat, "clearcoatRoughnessFactor", 0.0);
    const json_t *normal = tess_gltf_member(gltf, clearcoat, "clearcoatNormalTexture", JSON_OBJECT);
    desc->clearcoat_normal_scale = tess_gltf_factor(gltf, normal, "scale", 1.0, -1e6f, 1e6f);

    read_volume(gltf, tess_gltf_extension(gltf, json, "KHR_materials_volume"), desc);
    read_anisotropy(gltf, tess_gltf_extension(gltf, json, "KHR_materials_anisotropy"), desc);
    read_iridescence(gltf, tess_gltf_extension(gltf, json, "KHR_materials_iridescence"), desc);
}

// The maps that both workflows have.
static tess_status read_maps(tess_gltf *gltf, const json_t *json, tess_model_material *material) {
    static const struct {
        tess_map map;
        const char *extension;
        const char *key;
    } places[] = {
        {TESS_MAP_NORMAL, NULL, "normalTexture"},
        {TESS_MAP_OCCLUSION, NULL, "occlusionTexture"},
        {TESS_MAP_EMISSION, NULL, "emissiveTexture"},
        {TESS_MAP_TRANSMISSION, "KHR_materials_transmission", "transmissionTexture"},
        {TESS_MAP_SHEEN_COLOUR, "KHR_materials_sheen", "sheenColorTexture"},
        {TESS_MAP_SHEEN_ROUGHNESS, "KHR_materials_sheen", "sheenRoughnessTexture"},
        {TESS_MAP_CLEARCOAT, "KHR_materials_clearcoat", "clearcoatTexture"},
        {TESS_MAP_CLEARCOAT_ROUGHNESS, "KHR_materials_clearcoat", "clearcoatRoughnessTexture"},
        {TESS_MAP_CLEARCOAT_NORMAL, "KHR_materials_clearcoat", "clearcoatNormalTexture"},
        {TESS_MAP_THICKNESS, "KHR_materials_volume", "thicknessTexture"},
        {TESS_MAP_ANISOTROPY, "KHR_materials_anisotropy", "anisotropyTexture"},
        {TESS_MAP_IRIDESCENCE, "KHR_materials_iridescence", "iridescenceTexture"},
        {TESS_MAP_IRIDESCENCE_THICKNESS, "KHR_materials_iridescence", "iridescenceThicknessTexture"},
    };
    for (size_t place = 0; place < TESS_COUNT(places); place++) {
        const char *extension = places[place].extension;
        const json_t *owner = extension != NULL ? tess_gltf_extension(gltf, json, extension) : json;
        TESS_TRY(gltf_read_map(gltf, owner, places[place].key, places[place].map, material));
    }
    return TESS_OK;
}

static tess_status read_metal_roughness(tess_gltf *gltf, const json_t *json, tess_model_material *material) {
    tess_material_desc *desc = &material->desc;
    const json_t *pbr = tess_gltf_member(gltf, json, "pbrMetallicRoughness", JSON_OBJECT);
    read_base_colour(gltf, pbr, "baseColorFactor", desc);
    desc->metalness = read_fraction(gltf, pbr, "metallicFactor", 1.0);
    desc->roughness = read_fraction(gltf, pbr, "roughnessFactor", 1.0);
    TESS_TRY(gltf_read_map(gltf, pbr, "baseColorTexture", TESS_MAP_BASE_COLOUR, material));
    TESS_TRY(gltf_read_map(gltf, pbr, "metallicRoughnessTexture", TESS_MAP_METAL_ROUGHNESS, material));

    // Zero stands for an infinite index.
    const json_t *ior = tess_gltf_extension(gltf, json, "KHR_materials_ior");
    desc->ior = tess_gltf_factor(gltf, ior, "ior", 1.5, 0.0f, HIGHEST_IOR);
    desc->ior = desc->ior == 0.0f ? HIGHEST_IOR : fmaxf(desc->ior, 1.0f);

    const json_t *specular = tess_gltf_extension(gltf, json, "KHR_materials_specular");
    desc->specular = read_fraction(gltf, specular, "specularFactor", 1.0);
    desc->specular_colour = tess_gltf_colour(gltf, specular, "specularColorFactor", 1.0, TESS_BRIGHTEST_FACTOR);
    TESS_TRY(gltf_read_map(gltf, specular, "specularTexture", TESS_MAP_SPECULAR, material));
    return gltf_read_map(gltf, specular, "specularColorTexture", TESS_MAP_SPECULAR_COLOUR, material);
}

// A non-metal of infinite index reflects just its specular colour, and its base colour gets what that leaves. That is
// the specular-glossiness model, so no texel has to be converted.
static tess_status read_specular_glossiness(tess_gltf *gltf, const json_t *glossy, tess_model_material *material) {
    tess_material_desc *desc = &material->desc;
    read_base_colour(gltf, glossy, "diffuseFactor", desc);
    desc->metalness = 0.0f;
    desc->ior = HIGHEST_IOR;
    desc->specular_colour = tess_gltf_colour(gltf, glossy, "specularFactor", 1.0, 1.0f);
    desc->roughness = 1.0f - read_fraction(gltf, glossy, "glossinessFactor", 1.0);
    TESS_TRY(gltf_read_map(gltf, glossy, "diffuseTexture", TESS_MAP_BASE_COLOUR, material));
    TESS_TRY(gltf_read_map(gltf, glossy, "specularGlossinessTexture", TESS_MAP_SPECULAR_COLOUR, material));
    return gltf_read_map(gltf, glossy, "specularGlossinessTexture", TESS_MAP_GLOSSINESS, material);
}

static const tess_gltf_uv_sets first_uv_sets = {{0, 1}};

// A file's third or later set takes the place of one that the material does not use. Variants share a mesh's UVs, so
// there it cannot.
static tess_status place_uv_sets(tess_gltf *gltf, tess_model_material *material, tess_gltf_uv_sets *sets) {
    const bool has_variants = tess_gltf_extension(gltf, gltf->root, "KHR_materials_variants") != NULL;
    bool is_taken[TESS_UV_SETS] = {has_variants, has_variants};
    *sets = first_uv_sets;
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        uint32_t *set = &material->desc.maps[map].uv_set;
        if (material->images[map] == TESS_NO_INDEX) {
            *set = 0;
        } else if (*set < TESS_UV_SETS) {
            is_taken[*set] = true;
        }
    }
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        uint32_t *set = &material->desc.maps[map].uv_set;
        if (*set < TESS_UV_SETS) {
            continue;
        }
        uint32_t place = 0;
        while (place < TESS_UV_SETS && is_taken[place] && sets->numbers[place] != *set) {
            place++;
        }
        if (place < TESS_UV_SETS) {
            is_taken[place] = true;
            sets->numbers[place] = *set;
        } else {
            material->images[map] = TESS_NO_INDEX;
            TESS_TRY(
                tess_import_lose(gltf->importer, "a texture is left out: it needs a third UV set; use at most two"));
        }
        *set = place % TESS_UV_SETS;
    }
    return TESS_OK;
}

tess_gltf_uv_sets tess_gltf_uv_sets_of(tess_gltf *gltf, const json_t *primitive) {
    const json_t *material = json_object_get(primitive, "material");
    const double index = json_is_number(material) ? json_number_value(material) : -1.0;
    return tess_is_count(index, (double)tess_gltf_total(gltf, "materials") - 1.0) ? gltf->uv_sets[(size_t)index]
                                                                                  : first_uv_sets;
}

static tess_status read_material(tess_gltf *gltf, const json_t *json, tess_gltf_uv_sets *uv_sets) {
    if (!json_is_object(json)) {
        return TESS_MALFORMED(gltf->importer, "it is not an object");
    }
    tess_model_material material = tess_model_material_defaults();
    TESS_TRY(tess_import_name(gltf->importer, json_string_value(json_object_get(json, "name")), &material.name));
    TESS_TRY(read_core(gltf, json, &material.desc));
    read_extensions(gltf, json, &material.desc);
    // Where a file has both, metal-roughness is only the fallback.
    const json_t *glossy = tess_gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    TESS_TRY(glossy != NULL ? read_specular_glossiness(gltf, glossy, &material)
                            : read_metal_roughness(gltf, json, &material));
    TESS_TRY(read_maps(gltf, json, &material));
    TESS_TRY(place_uv_sets(gltf, &material, uv_sets));
    const bool has_emission_map = json_is_object(json_object_get(json, "emissiveTexture"));
    if (has_emission_map && material.images[TESS_MAP_EMISSION] == TESS_NO_INDEX) {
        material.desc.emission = TESS_VEC3(0.0f, 0.0f, 0.0f); // The factor alone would light up the whole surface.
    }
    return TESS_APPEND(&gltf->importer->kept, gltf->importer->materials, material);
}

tess_status tess_gltf_read_materials(tess_gltf *gltf) {
    const json_t *materials = tess_gltf_member(gltf, gltf->root, "materials", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(materials); i++) {
        TESS_TRY(tess_gltf_within(gltf, read_material(gltf, json_array_get(materials, i), &gltf->uv_sets[i]),
                                  "material", i));
    }
    return TESS_OK;
}
