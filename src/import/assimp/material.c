// assimp's materials, most of which are Phong's.
#include "import/assimp/assimp.h"

#include "base/maths.h"
#include "base/os/os_paths.h"
#include "import/common/reference.h"
#include "import/image/image.h"
#include "import/phong/phong.h"

#include <assimp/material.h>
#include <assimp/scene.h>

#include <stdio.h>
#include <string.h>

typedef struct embedded_image {
    bool is_decoded;
    uint32_t image;
} embedded_image;

typedef struct material_reader {
    const tess_assimp *assimp;
    tess_phong_converter converter;
    embedded_image *embedded;
    TESS_LIST(tess_image_request) files;
} material_reader;

static tess_status decode_embedded(tess_importer *importer, const struct aiTexture *embedded, tess_phong_role role,
                                   uint32_t *index) {
    if (embedded->mHeight == 0) {
        const tess_bytes file = {(const uint8_t *)embedded->pcData, embedded->mWidth};
        return tess_image_add(importer, tess_phong_request(embedded->mFilename.data, role), TESS_OK, file, index);
    }
    uint8_t *pixels = NULL;
    TESS_TRY(tess_image_add_white(importer, embedded->mWidth, embedded->mHeight, &pixels, index));
    for (size_t i = 0; i < (size_t)embedded->mWidth * embedded->mHeight; i++) {
        const struct aiTexel *texel = &embedded->pcData[i];
        const uint8_t pixel[4] = {texel->r, texel->g, texel->b, texel->a};
        memcpy(pixels + 4 * i, pixel, sizeof pixel);
    }
    return TESS_OK;
}

static const char *last_name(const char *path) {
    const char *name = path;
    for (; *path != '\0'; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}

// An embedded image goes by "*" and its number, or by the name that its file had, perhaps in another folder.
static uint32_t find_embedded(const struct aiScene *scene, const char *name) {
    uint32_t found = TESS_NO_INDEX;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        char number[16];
        snprintf(number, sizeof number, "*%u", i);
        const struct aiTexture *embedded = scene->mTextures[i];
        if (embedded == NULL || embedded->pcData == NULL || embedded->mWidth == 0) {
            continue;
        }
        if (strcmp(name, number) == 0 || strcmp(name, embedded->mFilename.data) == 0) {
            return i;
        }
        found = strcmp(last_name(name), last_name(embedded->mFilename.data)) == 0 ? i : found;
    }
    return found;
}

// assimp makes up names for a texture that a file leaves to the game, and for Blender's procedural ones.
static bool names_an_image(const struct aiString *name) {
    const tess_text text = tess_text_of_string(name->data);
    return tess_text_length(text) > 0 && !tess_text_is(text, "$texture_dummy.bmp") &&
           !tess_text_starts_with(text, "Procedural,num=");
}

// X3D lists places to try, each in quotes. The first is the file's own.
static tess_text file_name_in(const struct aiString *name) {
    tess_text text = tess_text_unquote(tess_text_trim(tess_text_of_string(name->data)));
    const char *quote = memchr(text.at, '"', tess_text_length(text));
    text.end = quote != NULL && quote > text.at ? quote : text.end;
    return text;
}

static void bare_name(const struct aiString *name, char bare[AI_MAXLEN]) {
    const tess_text text = file_name_in(name);
    snprintf(bare, AI_MAXLEN, "%.*s", (int)tess_text_length(text), text.at);
}

static tess_status find_image(const material_reader *reader, const struct aiString *name, tess_phong_role role,
                              uint32_t *image) {
    tess_importer *importer = reader->assimp->importer;
    const uint32_t number = find_embedded(reader->assimp->scene, name->data);
    if (number == TESS_NO_INDEX) {
        char path[AI_MAXLEN];
        bare_name(name, path);
        return tess_image_add_file(importer, tess_phong_request(path, role), image);
    }
    embedded_image *known = &reader->embedded[number];
    if (!known->is_decoded) {
        TESS_TRY(decode_embedded(importer, reader->assimp->scene->mTextures[number], role, &known->image));
        known->is_decoded = true;
    }
    *image = known->image;
    return TESS_OK;
}

static tess_wrap wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Mirror ? TESS_WRAP_MIRROR
           : mode == aiTextureMapMode_Wrap ? TESS_WRAP_REPEAT
                                           : TESS_WRAP_CLAMP;
}

// FBX's UVs have their origin at the bottom left. Blender writes the reciprocal of its scale, and its angle negated and
// in radians.
static void read_fbx_transform(const tess_assimp *assimp, const struct aiMaterial *source, enum aiTextureType type,
                               tess_map_desc *map) {
    const float largest = 1e12f;
    const bool is_blender = assimp->blender_version > 0.0;
    float values[5] = {0.0f, 0.0f, 1.0f, 1.0f, 0.0f}; // As in aiUVTransform.
    aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), values, &(unsigned){TESS_COUNT(values)});
    for (size_t axis = 0; axis < 2; axis++) {
        const float scale = values[2 + axis] != 0.0f ? values[2 + axis] : 1.0f;
        map->scale[axis] = tess_clamp(is_blender ? 1.0f / scale : scale, -largest, largest);
    }
    map->rotation = tess_clamp(values[4] * (is_blender ? -1.0f : TESS_PI / 180.0f), -largest, largest);
    map->offset[0] = tess_clamp(values[0], -largest, largest) - sinf(map->rotation) * map->scale[1];
    map->offset[1] = 1.0f - tess_clamp(values[1], -largest, largest) - cosf(map->rotation) * map->scale[1];
}

// Reads the first texture of `type`, unless `map` has an image already.
static tess_status read_map(const material_reader *reader, const struct aiMaterial *source, enum aiTextureType type,
                            tess_phong_role role, tess_phong_map *map) {
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (map->image != TESS_NO_INDEX ||
        aiGetMaterialTexture(source, type, 0, &name, NULL, &uv_set, NULL, NULL, modes, NULL) != aiReturn_SUCCESS ||
        !names_an_image(&name)) {
        return TESS_OK;
    }
    map->desc.uv_set = uv_set < TESS_UV_SETS ? uv_set : 0;
    map->desc.wrap_u = wrap_of(modes[0]);
    map->desc.wrap_v = wrap_of(modes[1]);
    if (reader->assimp->format == TESS_FORMAT_FBX) {
        read_fbx_transform(reader->assimp, source, type, &map->desc);
    }
    // Blender puts roughness where the shininess belongs.
    const bool is_gloss = type == aiTextureType_SHININESS && tess_phong_is_gloss(name.data);
    map->base = is_gloss ? 1.0f : 0.0f;
    map->gain = is_gloss ? -1.0f : 1.0f;
    return find_image(reader, &name, role, &map->image);
}

// The first of a role wins.
static const struct {
    enum aiTextureType type;
    tess_phong_role role;
} uses[] = {
    {aiTextureType_BASE_COLOR, TESS_PHONG_COLOUR},   {aiTextureType_DIFFUSE, TESS_PHONG_COLOUR},
    {aiTextureType_OPACITY, TESS_PHONG_OPACITY},     {aiTextureType_DIFFUSE_ROUGHNESS, TESS_PHONG_ROUGHNESS},
    {aiTextureType_SHININESS, TESS_PHONG_ROUGHNESS}, {aiTextureType_METALNESS, TESS_PHONG_METALNESS},
    {aiTextureType_SPECULAR, TESS_PHONG_SPECULAR},   {aiTextureType_EMISSION_COLOR, TESS_PHONG_EMISSION},
    {aiTextureType_EMISSIVE, TESS_PHONG_EMISSION},   {aiTextureType_AMBIENT_OCCLUSION, TESS_PHONG_OCCLUSION},
    {aiTextureType_NORMALS, TESS_PHONG_BUMP}, // Exporters confuse the two in both ways.
    {aiTextureType_NORMAL_CAMERA, TESS_PHONG_BUMP},  {aiTextureType_HEIGHT, TESS_PHONG_BUMP},
};

static tess_status read_maps(const material_reader *reader, const struct aiMaterial *source,
                             tess_phong_material *material) {
    for (size_t i = 0; i < TESS_COUNT(uses); i++) {
        TESS_TRY(read_map(reader, source, uses[i].type, uses[i].role, &material->maps[uses[i].role]));
    }
    return TESS_OK;
}

// Lists the first file of each role, so that all can be decoded at once.
static tess_status list_files(material_reader *reader, const struct aiMaterial *source) {
    tess_arena *scratch = &reader->assimp->importer->scratch;
    bool is_filled[TESS_PHONG_ROLES] = {false};
    for (size_t i = 0; i < TESS_COUNT(uses); i++) {
        struct aiString name;
        if (is_filled[uses[i].role] ||
            aiGetMaterialString(source, AI_MATKEY_TEXTURE(uses[i].type, 0), &name) != aiReturn_SUCCESS ||
            !names_an_image(&name)) {
            continue;
        }
        is_filled[uses[i].role] = true;
        if (find_embedded(reader->assimp->scene, name.data) == TESS_NO_INDEX) {
            char *path = NULL;
            TESS_TRY(tess_text_copy(scratch, file_name_in(&name), &path));
            TESS_TRY(TESS_APPEND(scratch, reader->files, tess_phong_request(path, uses[i].role)));
        }
    }
    return TESS_OK;
}

// Every file that a material names, drawn or not.
static tess_status note_files(const tess_assimp *assimp, const struct aiMaterial *source) {
    for (unsigned i = 0; i < source->mNumProperties; i++) {
        const struct aiMaterialProperty *property = source->mProperties[i];
        const tess_text key = tess_text_of_string(property->mKey.data);
        struct aiString name;
        if ((tess_text_is(key, _AI_MATKEY_TEXTURE_BASE) || tess_text_ends_with(key, "|file")) &&
            aiGetMaterialString(source, key.at, property->mSemantic, property->mIndex, &name) == aiReturn_SUCCESS &&
            names_an_image(&name) && name.data[0] != '*') {
            char path[AI_MAXLEN];
            bare_name(&name, path);
            TESS_TRY(tess_reference_note_file(assimp->importer, path));
        }
    }
    return TESS_OK;
}

static tess_status note_file_named(tess_importer *importer, tess_text name) {
    char path[TESS_PATH_BYTES];
    if (tess_text_length(name) == 0 || tess_text_length(name) >= sizeof path) {
        return TESS_OK;
    }
    snprintf(path, sizeof path, "%.*s", (int)tess_text_length(name), name.at);
    return tess_reference_note_file(importer, path);
}

// assimp does not tell of images that no material has in a role that it knows.
static tess_status note_other_files(const tess_assimp *assimp) {
    for (size_t i = 0; i < assimp->outline.files.count; i++) {
        TESS_TRY(note_file_named(assimp->importer, assimp->outline.files.items[i]));
    }
    const tess_text file = assimp->is_collada ? tess_text_of_bytes(assimp->bytes) : tess_text_of_string("");
    tess_text images = tess_text_up_to(tess_text_after(file, "<library_images"), "</library_images");
    while (images.at < images.end) {
        images = tess_text_after(images, "<init_from>");
        tess_text_skip_space(&images);
        // Version 1.5 has the name in an element of its own.
        images.at += tess_text_starts_with(images, "<ref>") ? strlen("<ref>") : 0;
        tess_text_skip_space(&images);
        tess_text name = tess_text_up_to(images, "<");
        name = tess_text_take_line(&name);
        name.at += tess_text_starts_with(name, "file://") ? strlen("file://") : 0;
        TESS_TRY(note_file_named(assimp->importer, name));
    }
    return TESS_OK;
}

static float read_number(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                         float fallback) {
    float value = fallback;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return isfinite(value) ? value : fallback;
}

// Leaves `colour` alone if the material has none.
static void read_colour(const struct aiMaterial *source, const char *key, unsigned type, unsigned index, float high,
                        tess_vec3 *colour) {
    struct aiColor4D value;
    if (aiGetMaterialColor(source, key, type, index, &value) == aiReturn_SUCCESS) {
        *colour = tess_import_colour((const double[]){value.r, value.g, value.b}, high);
    }
}

static void read_factors(const tess_assimp *assimp, const struct aiMaterial *source, tess_phong_material *material) {
    tess_material_desc *desc = &material->factors.desc;
    // In these formats a texture takes the place of the colour.
    if (material->maps[TESS_PHONG_COLOUR].image == TESS_NO_INDEX) {
        read_colour(source, AI_MATKEY_COLOR_DIFFUSE, 1.0f, &desc->base_colour);
        read_colour(source, AI_MATKEY_BASE_COLOR, 1.0f, &desc->base_colour);
    }
    read_colour(source, AI_MATKEY_COLOR_EMISSIVE, TESS_BRIGHTEST_FACTOR, &desc->emission);
    desc->opacity = tess_clamp(read_number(source, AI_MATKEY_OPACITY, 1.0f), 0.0f, 1.0f);
    if (desc->opacity == 0.0f && material->maps[TESS_PHONG_OPACITY].image == TESS_NO_INDEX) {
        tess_import_warn(assimp->importer,
                         "materials of no opacity at all are drawn opaque, as exporters often invert it");
    }
    desc->opacity = desc->opacity == 0.0f ? 1.0f : desc->opacity;
    const float bump_strength = read_number(source, AI_MATKEY_BUMPSCALING, 0.0f);
    material->maps[TESS_PHONG_BUMP].strength = bump_strength != 0.0f ? bump_strength : 1.0f;
    desc->two_sided = read_number(source, AI_MATKEY_TWOSIDED, 0.0f) != 0.0f;
    const float roughness = tess_phong_roughness(read_number(source, AI_MATKEY_SHININESS, 0.0f));
    const float stated = read_number(source, AI_MATKEY_ROUGHNESS_FACTOR, roughness);
    // assimp takes any FBX exponent as Blender means it, which makes a mirror of all from 100 up.
    const bool is_misread = assimp->format == TESS_FORMAT_FBX && assimp->blender_version == 0.0 && stated <= 0.0f &&
                            read_number(source, AI_MATKEY_SHININESS, 0.0f) >= 100.0f;
    desc->roughness = tess_clamp(is_misread ? roughness : stated, 0.0f, 1.0f);
    const float metalness = assimp->blender_version > 0.0 ? read_number(source, AI_MATKEY_REFLECTIVITY, 0.0f) : 0.0f;
    desc->metalness = tess_clamp(read_number(source, AI_MATKEY_METALLIC_FACTOR, metalness), 0.0f, 1.0f);
}

// assimp gives faces without a material one of its own: a few greys, under a name that a file may use too.
static bool is_invented(const tess_assimp *assimp, const struct aiMaterial *source, const struct aiString *name) {
    const unsigned most_properties = assimp->format == TESS_FORMAT_FBX || assimp->is_collada ? 2 : 6;
    tess_vec3 colour = {0.6f, 0.6f, 0.6f};
    read_colour(source, AI_MATKEY_COLOR_DIFFUSE, 1.0f, &colour);
    const float tenths = 10.0f * colour.x;
    const bool is_usual_grey = colour.x == colour.y && colour.x == colour.z && fabsf(tenths - roundf(tenths)) < 1e-4f;
    return strcmp(name->data, AI_DEFAULT_MATERIAL_NAME) == 0 && source->mNumProperties <= most_properties &&
           is_usual_grey && colour.x > 0.25f && aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) == 0;
}

static tess_status read_material(material_reader *reader, const struct aiMaterial *source, uint32_t *index) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    if (is_invented(reader->assimp, source, &name) || strcmp(name.data, TESS_COLLADA_NO_MATERIAL) == 0) {
        return TESS_OK;
    }
    tess_phong_material material = tess_phong_defaults();
    TESS_TRY(tess_import_name(reader->assimp->importer, name.data, &material.factors.name));
    TESS_TRY(read_maps(reader, source, &material));
    read_factors(reader->assimp, source, &material);
    return tess_phong_add(&reader->converter, &material, index);
}

tess_status tess_assimp_read_materials(tess_assimp *assimp) {
    tess_importer *importer = assimp->importer;
    const struct aiScene *scene = assimp->scene;
    material_reader reader = {.assimp = assimp, .converter.importer = importer};
    bool *is_used = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, reader.embedded, scene->mNumTextures));
    TESS_TRY(TESS_NEW(&importer->scratch, assimp->materials, scene->mNumMaterials));
    TESS_TRY(TESS_NEW(&importer->scratch, is_used, scene->mNumMaterials));
    for (size_t i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i] != NULL && scene->mMeshes[i]->mMaterialIndex < scene->mNumMaterials) {
            is_used[scene->mMeshes[i]->mMaterialIndex] = true;
        }
    }
    for (size_t i = 0; i < scene->mNumMaterials; i++) {
        TESS_TRY(is_used[i] && scene->mMaterials[i] != NULL ? list_files(&reader, scene->mMaterials[i]) : TESS_OK);
    }
    TESS_TRY(reader.files.count > 0 ? tess_image_add_files(importer, reader.files.items, reader.files.count) : TESS_OK);
    for (size_t i = 0; i < scene->mNumMaterials; i++) {
        assimp->materials[i] = TESS_NO_INDEX;
        if (scene->mMaterials[i] != NULL) {
            TESS_TRY(is_used[i] ? read_material(&reader, scene->mMaterials[i], &assimp->materials[i]) : TESS_OK);
            TESS_TRY(note_files(assimp, scene->mMaterials[i]));
        }
    }
    TESS_TRY(note_other_files(assimp));
    return tess_image_drop_unused(importer);
}
