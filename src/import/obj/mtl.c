// Reads MTL libraries: Wavefront's statements, those of the PBR extension, and what Blender means by them.
#include "import/obj/obj.h"

#include "base/maths.h"
#include "base/os/os_paths.h"
#include "import/common/format.h"
#include "import/common/reference.h"
#include "import/image/image.h"
#include "import/phong/phong.h"

#include <stdio.h>
#include <string.h>

typedef enum dialect {
    DIALECT_USUAL,
    DIALECT_BLENDER,
    DIALECT_3DS_MAX
} dialect;

typedef struct library {
    const char *folder; // Relative to the model's, with a slash at its end unless it is empty.
    dialect dialect;
} library;

// A material that a face uses. Numbers that it does not give are NaN.
typedef struct definition {
    bool has_colour;
    dialect dialect;
    tess_phong_material phong;
    const char *files[TESS_PHONG_ROLES];
    int ranks[TESS_PHONG_ROLES]; // Of the statements that gave the files.
    float dissolve, transparency, shininess, roughness, metalness, ambient, illumination;
} definition;

typedef struct mtl_reader {
    tess_obj *obj;
    tess_importer *importer;
    definition **definitions; // For each of the names that faces use, or NULL.
    bool lacks_a_library;
} mtl_reader;

// Maps.

typedef struct map_statement {
    const char *keyword;
    tess_phong_role role; // TESS_PHONG_ROLES if it is not drawn.
    int rank;             // Of two with one role, the higher wins.
} map_statement;

static const map_statement *find_map_statement(tess_text keyword) {
    static const map_statement statements[] = {
        {"map_Kd", TESS_PHONG_COLOUR, 1},       {"map_d", TESS_PHONG_OPACITY, 2},
        {"map_opacity", TESS_PHONG_OPACITY, 2}, {"map_Tr", TESS_PHONG_OPACITY, 1},
        {"map_Pr", TESS_PHONG_ROUGHNESS, 2},    {"map_Ns", TESS_PHONG_ROUGHNESS, 1},
        {"map_Pm", TESS_PHONG_METALNESS, 2},    {"map_refl", TESS_PHONG_METALNESS, 1},
        {"refl", TESS_PHONG_METALNESS, 1},      {"map_Ks", TESS_PHONG_SPECULAR, 1},
        {"map_Ke", TESS_PHONG_EMISSION, 1},     {"map_emissive", TESS_PHONG_EMISSION, 1},
        {"map_ao", TESS_PHONG_OCCLUSION, 1},    {"norm", TESS_PHONG_NORMAL, 1},
        {"map_Kn", TESS_PHONG_NORMAL, 1},       {"map_normal", TESS_PHONG_NORMAL, 1},
        {"bump", TESS_PHONG_BUMP, 2},           {"map_bump", TESS_PHONG_BUMP, 2},
        {"disp", TESS_PHONG_BUMP, 1},           {"map_disp", TESS_PHONG_BUMP, 1},
    };
    static const map_statement other = {"", TESS_PHONG_ROLES, 0};
    for (size_t i = 0; i < TESS_COUNT(statements); i++) {
        if (tess_text_is(keyword, statements[i].keyword)) {
            return &statements[i];
        }
    }
    return tess_text_starts_with(keyword, "map_") || tess_text_is(keyword, "decal") ? &other : NULL;
}

// Takes up to `most` numbers. Those that are not there, or not finite, stay as they are.
static size_t take_floats(tess_text *line, float *values, size_t most) {
    size_t count = 0;
    for (double number = 0.0; count < most && tess_text_take_number(line, &number); count++) {
        values[count] = fabs(number) < 1e30 ? (float)number : values[count];
    }
    return count;
}

static tess_channel channel_named(tess_text word) {
    static const char *const names[] = {"r", "g", "b", "m", "l"};
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        if (tess_text_is(word, names[i])) {
            return (tess_channel)i;
        }
    }
    return TESS_CHANNEL_USUAL;
}

typedef struct map_options {
    tess_phong_map map;
    float scale[3], offset[3], range[2];
    bool is_environment;
} map_options;

// Takes the next word and its arguments, if it is an option.
static bool take_option(tess_text *line, map_options *options) {
    static const char *const without_effect[] = {"-blendu", "-blendv", "-cc", "-boost", "-texres", "-colorspace"};
    tess_text rest = *line;
    const tess_text name = tess_text_take_word(&rest);
    bool is_known = true;
    if (tess_text_is(name, "-s") || tess_text_is(name, "-o")) {
        take_floats(&rest, tess_text_is(name, "-s") ? options->scale : options->offset, 3);
    } else if (tess_text_is(name, "-t")) {
        take_floats(&rest, (float[3]){0.0f}, 3);
    } else if (tess_text_is(name, "-mm")) {
        take_floats(&rest, options->range, 2);
    } else if (tess_text_is(name, "-bm")) {
        take_floats(&rest, &options->map.strength, 1);
    } else if (tess_text_is(name, "-clamp")) {
        options->map.desc.wrap_u = tess_text_is(tess_text_take_word(&rest), "on") ? TESS_WRAP_CLAMP : TESS_WRAP_REPEAT;
        options->map.desc.wrap_v = options->map.desc.wrap_u;
    } else if (tess_text_is(name, "-imfchan")) {
        options->map.channel = channel_named(tess_text_take_word(&rest));
    } else {
        options->is_environment |= tess_text_is(name, "-type");
        is_known = tess_text_is(name, "-type");
        for (size_t i = 0; i < TESS_COUNT(without_effect); i++) {
            is_known |= tess_text_is(name, without_effect[i]);
        }
        tess_text_take_word(&rest);
    }
    *line = is_known ? rest : *line;
    return is_known;
}

// Options stand before the file's name, which may hold spaces, and sometimes after it.
static tess_text take_options(tess_text line, map_options *options) {
    tess_text name = {NULL, NULL};
    for (tess_text_skip_blanks(&line); line.at < line.end; tess_text_skip_blanks(&line)) {
        if (!take_option(&line, options)) {
            const tess_text word = tess_text_take_word(&line);
            name = (tess_text){name.at != NULL ? name.at : word.at, word.end};
        }
    }
    return name.at != NULL ? name : line;
}

// MTL's UVs have their origin at the bottom left.
static tess_phong_map finish_map(const map_options *options) {
    tess_phong_map map = options->map;
    memcpy(map.desc.scale, options->scale, sizeof map.desc.scale);
    map.desc.offset[0] = options->offset[0];
    map.desc.offset[1] = 1.0f - options->scale[1] - options->offset[1];
    map.base = options->range[0];
    map.gain = options->range[1];
    return map;
}

static void invert(tess_phong_map *map) {
    map->base = 1.0f - map->base;
    map->gain = -map->gain;
}

// Exporters disagree on whether a map's name starts from the library's folder or from the model's. A hash in it is
// seldom a comment.
static tess_status find_map_file(tess_importer *importer, const library *from, tess_text name, const char **file) {
    const tess_text names[2] = {tess_text_unquote(name), tess_text_unquote(tess_obj_without_comment(name))};
    const size_t size = strlen(from->folder) + tess_text_length(name) + 1;
    char *path = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, path, size));
    *file = path;
    for (size_t i = 0; i < 4; i++) {
        const bool is_new = (i < 2 || names[0].end != names[1].end) && (i % 2 == 1 || from->folder[0] != '\0');
        snprintf(path, size, "%s%.*s", i % 2 == 0 ? from->folder : "",
                 (int)tess_min_u64(tess_text_length(names[i / 2]), INT16_MAX), names[i / 2].at);
        if (is_new && tess_reference_exists(importer, path)) {
            break;
        }
    }
    return TESS_OK;
}

// `material` is NULL for one that no face uses.
static tess_status read_map(const mtl_reader *reader, const library *from, const map_statement *statement,
                            tess_text line, definition *material) {
    map_options options = {.map = tess_phong_defaults().maps[0], .scale = {1.0f, 1.0f, 1.0f}, .range = {0.0f, 1.0f}};
    const tess_text name = take_options(line, &options);
    if (tess_text_length(name) == 0 || tess_text_is(name, ".")) {
        return TESS_OK; // Blender's name for an image that was never saved.
    }
    const char *file = NULL;
    TESS_TRY(find_map_file(reader->importer, from, name, &file));
    const tess_phong_role role = statement->role;
    // Blender writes metalness as the reflection and roughness as the shininess, where 3ds Max means what it says.
    const bool is_classic = statement->rank == 1 && from->dialect == DIALECT_3DS_MAX;
    const bool is_environment = role == TESS_PHONG_METALNESS && (options.is_environment || is_classic);
    if (material == NULL || role == TESS_PHONG_ROLES || is_environment || statement->rank < material->ranks[role]) {
        return tess_reference_note_file(reader->importer, file);
    }
    if (material->files[role] != NULL) {
        TESS_TRY(tess_reference_note_file(reader->importer, material->files[role]));
    }
    material->files[role] = file;
    material->ranks[role] = statement->rank;
    material->phong.maps[role] = finish_map(&options);
    if (role == TESS_PHONG_ROUGHNESS && statement->rank == 1 && (is_classic || tess_phong_is_gloss(file))) {
        invert(&material->phong.maps[role]);
    }
    return TESS_OK;
}

// Factors.

// One number stands for a grey, and "xyz" comes before CIE XYZ.
static bool read_colour(tess_importer *importer, tess_text line, float high, tess_vec3 *colour) {
    tess_text after_word = line;
    const tess_text word = tess_text_take_word(&after_word);
    float v[3] = {0.0f, 0.0f, 0.0f};
    const size_t count = take_floats(tess_text_is(word, "xyz") ? &after_word : &line, v, 3);
    if (tess_text_is(word, "spectral")) {
        tess_import_warn(importer, "spectral colours in MTL files are left out");
    }
    if (count == 0) {
        return false;
    }
    v[1] = count < 3 ? v[0] : v[1];
    v[2] = count < 3 ? v[0] : v[2];
    const double as_written[3] = {v[0], v[1], v[2]};
    const double from_xyz[3] = {3.2406 * v[0] - 1.5372 * v[1] - 0.4986 * v[2],
                                -0.9689 * v[0] + 1.8758 * v[1] + 0.0415 * v[2],
                                0.0557 * v[0] - 0.2040 * v[1] + 1.0570 * v[2]};
    *colour = tess_import_colour(tess_text_is(word, "xyz") ? from_xyz : as_written, high);
    return true;
}

static void read_factor(tess_importer *importer, tess_text keyword, tess_text line, definition *material) {
    tess_material_desc *desc = &material->phong.factors.desc;
    const struct {
        const char *keyword;
        float *value;
        float high;
    } numbers[] = {{"d", &material->dissolve, 1.0f},          {"Tr", &material->transparency, 1.0f},
                   {"Ns", &material->shininess, 1e6f},        {"Pr", &material->roughness, 1.0f},
                   {"Pm", &material->metalness, 1.0f},        {"Ka", &material->ambient, 1.0f},
                   {"illum", &material->illumination, 10.0f}, {"Pc", &desc->clearcoat, 1.0f},
                   {"Pcr", &desc->clearcoat_roughness, 1.0f}};
    if (tess_text_is(keyword, "Kd")) {
        material->has_colour |= read_colour(importer, line, 1.0f, &desc->base_colour);
    } else if (tess_text_is(keyword, "Ke")) {
        read_colour(importer, line, TESS_BRIGHTEST_FACTOR, &desc->emission);
    } else if (tess_text_is(keyword, "Ps")) {
        read_colour(importer, line, 1.0f, &desc->sheen_colour);
    }
    line = tess_text_trim(line);
    line.at += tess_text_starts_with(line, "-halo") ? strlen("-halo") : 0;
    for (size_t i = 0; i < TESS_COUNT(numbers); i++) {
        float value = 0.0f;
        if (tess_text_is(keyword, numbers[i].keyword) && take_floats(&line, &value, 1) == 1) {
            *numbers[i].value = tess_clamp(value, 0.0f, numbers[i].high);
        }
    }
}

// Tr is one less d, but MeshLab and others write "Tr 1" for opaque. Nor is a material meant to be invisible if it has
// a map of its opacity, or says "Tr 0" too.
static float opacity_of(const definition *material) {
    if (isnan(material->dissolve)) {
        return material->transparency < 1.0f ? 1.0f - material->transparency : 1.0f;
    }
    const bool is_contradicted = material->files[TESS_PHONG_OPACITY] != NULL || material->transparency == 0.0f;
    return material->dissolve == 0.0f && is_contradicted ? 1.0f : material->dissolve;
}

// Blender writes Ns as 1000 (1 - roughness)^2, and the metalness of a metal as Ka, with a model that reflects.
static void finish_factors(definition *material) {
    tess_material_desc *desc = &material->phong.factors.desc;
    const bool is_blender = material->dialect == DIALECT_BLENDER;
    desc->opacity = opacity_of(material);
    desc->roughness = is_blender && !isnan(material->shininess)
                          ? fmaxf(1.0f - sqrtf(material->shininess / 1000.0f), 0.0f)
                          : tess_phong_roughness(material->shininess);
    desc->roughness = isnan(material->roughness) ? desc->roughness : material->roughness;
    desc->sheen_roughness = tess_vec3_length(desc->sheen_colour) > 0.0f ? 0.5f : 0.0f;
    if (is_blender && (material->illumination == 3.0f || material->illumination == 6.0f)) {
        desc->metalness = fmaxf(material->ambient, 0.0f);
    }
    desc->metalness = isnan(material->metalness) ? desc->metalness : material->metalness;
    // In Blender and 3ds Max a map takes the place of the colour, which they write nonetheless.
    if (material->dialect != DIALECT_USUAL && material->phong.maps[TESS_PHONG_COLOUR].image != TESS_NO_INDEX) {
        desc->base_colour = TESS_VEC3(1.0f, 1.0f, 1.0f);
    }
    const bool is_black = tess_vec3_length(desc->base_colour) == 0.0f;
    const bool lost_its_map =
        material->files[TESS_PHONG_COLOUR] != NULL && material->phong.maps[TESS_PHONG_COLOUR].image == TESS_NO_INDEX;
    if (material->phong.maps[TESS_PHONG_COLOUR].image == TESS_NO_INDEX &&
        (!material->has_colour || (lost_its_map && is_black))) {
        desc->base_colour = TESS_VEC3(TESS_PLAIN_GREY, TESS_PLAIN_GREY, TESS_PLAIN_GREY);
    }
}

// Libraries.

// Leaves `material` NULL for one that no face uses, or that has been defined before.
static tess_status begin_material(mtl_reader *reader, const library *from, tess_text name, definition **material) {
    uint32_t number = tess_obj_find_name(&reader->obj->materials, name);
    if (number == UINT32_MAX) {
        number = tess_obj_find_name(&reader->obj->materials, tess_obj_without_comment(name));
    }
    *material = NULL;
    if (number == UINT32_MAX || reader->definitions[number] != NULL) {
        return TESS_OK;
    }
    TESS_TRY(TESS_NEW(&reader->importer->scratch, *material, 1));
    **material = (definition){.dialect = from->dialect,
                              .phong = tess_phong_defaults(),
                              .dissolve = NAN,
                              .transparency = NAN,
                              .shininess = NAN,
                              .roughness = NAN,
                              .metalness = NAN};
    (*material)->phong.has_soft_alpha = true;
    reader->definitions[number] = *material;
    return tess_import_name(reader->importer, reader->obj->materials.names.items[number],
                            &(*material)->phong.factors.name);
}

static tess_status read_statements(mtl_reader *reader, library *from, tess_text rest) {
    definition *material = NULL;
    while (rest.at < rest.end) {
        tess_text line = tess_text_take_line(&rest);
        const tess_text keyword = tess_text_take_word(&line);
        line = tess_text_trim(line);
        const map_statement *map = find_map_statement(keyword);
        if (tess_text_is(keyword, "#")) {
            from->dialect = tess_text_starts_with(line, "Blender")   ? DIALECT_BLENDER
                            : tess_text_starts_with(line, "3ds Max") ? DIALECT_3DS_MAX
                                                                     : from->dialect;
        } else if (tess_text_is(keyword, "newmtl")) {
            TESS_TRY(begin_material(reader, from, line, &material));
        } else if (map != NULL) {
            TESS_TRY(read_map(reader, from, map, line, material));
        } else if (material != NULL) {
            read_factor(reader->importer, keyword, line, material);
        }
    }
    return TESS_OK;
}

static tess_status read_library(mtl_reader *reader, tess_text name) {
    tess_importer *importer = reader->importer;
    char *path = NULL;
    tess_bytes bytes;
    TESS_TRY(tess_text_copy(&importer->scratch, name, &path));
    TESS_TRY(tess_reference_read_file(importer, path, &bytes));
    TESS_TRY(tess_text_from_utf16(&importer->scratch, &bytes));
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        path[--length] = '\0';
    }
    library from = {.folder = path};
    TESS_TRY(read_statements(reader, &from, tess_text_of_bytes(bytes)));
    tess_arena_free(&importer->scratch, bytes.data);
    return TESS_OK;
}

// People rename a model and its library, and not the name that is inside.
static tess_status read_namesake(mtl_reader *reader, tess_text lost, bool *is_found) {
    tess_text stem = tess_format_file_name(reader->importer);
    stem.end -= tess_text_ends_with(stem, ".obj") ? strlen(".obj") : 0;
    char name[TESS_PATH_BYTES];
    snprintf(name, sizeof name, "%.*s.mtl", (int)tess_text_length(stem), stem.at);
    if (reader->obj->libraries.names.count > 2 || !tess_reference_exists(reader->importer, name)) {
        return TESS_OK;
    }
    const tess_status status = read_library(reader, tess_text_of_string(name));
    for (size_t i = 0; status == TESS_OK && i < reader->obj->materials.names.count; i++) {
        *is_found |= reader->definitions[i] != NULL;
    }
    if (*is_found) {
        tess_import_warn(reader->importer, "'%.*s' is not there, so the materials are those of '%.100s'",
                         TESS_QUOTE(lost), name);
    }
    return status == TESS_ERROR_OUT_OF_MEMORY ? status : TESS_OK;
}

// The format lists several names, but exporters write one name with spaces in it. Both are tried.
static tess_status read_libraries(mtl_reader *reader, tess_text names) {
    tess_status status = read_library(reader, tess_text_unquote(names));
    if (status == TESS_OK || status == TESS_ERROR_OUT_OF_MEMORY) {
        return status;
    }
    const tess_error failure = *reader->importer->error;
    bool has_one = false;
    bool lacks_one = tess_text_length(tess_obj_without_comment(names)) == 0;
    for (tess_text rest = tess_obj_without_comment(names); rest.at < rest.end;) {
        status = read_library(reader, tess_text_unquote(tess_text_take_word(&rest)));
        TESS_TRY(status == TESS_ERROR_OUT_OF_MEMORY ? status : TESS_OK);
        lacks_one |= status != TESS_OK;
        has_one |= status == TESS_OK;
    }
    bool has_namesake = false;
    TESS_TRY(lacks_one && !has_one ? read_namesake(reader, names, &has_namesake) : TESS_OK);
    lacks_one &= !has_namesake;
    reader->lacks_a_library |= lacks_one;
    return lacks_one ? tess_import_lose(reader->importer, "the materials in '%.*s' are left out: %s", TESS_QUOTE(names),
                                        failure.message)
                     : TESS_OK;
}

// All at once, which is quicker.
static tess_status decode_images(const mtl_reader *reader) {
    TESS_LIST(tess_image_request) files = {0};
    for (size_t i = 0; i < reader->obj->materials.names.count; i++) {
        for (size_t role = 0; reader->definitions[i] != NULL && role < TESS_PHONG_ROLES; role++) {
            const char *file = reader->definitions[i]->files[role];
            TESS_TRY(file != NULL ? TESS_APPEND(&reader->importer->scratch, files, tess_phong_request(file, role))
                                  : TESS_OK);
        }
    }
    return files.count > 0 ? tess_image_add_files(reader->importer, files.items, files.count) : TESS_OK;
}

static tess_status add_material(tess_phong_converter *converter, definition *material, uint32_t *index) {
    for (size_t role = 0; role < TESS_PHONG_ROLES; role++) {
        if (material->files[role] != NULL) {
            TESS_TRY(tess_image_add_file(converter->importer, tess_phong_request(material->files[role], role),
                                         &material->phong.maps[role].image));
        }
    }
    finish_factors(material);
    return tess_phong_add(converter, &material->phong, index);
}

// Blender's names for having no material.
static bool means_none(const char *name) {
    return name[0] == '\0' || strcmp(name, "(null)") == 0;
}

tess_status tess_obj_read_materials(tess_obj *obj) {
    tess_importer *importer = obj->importer;
    mtl_reader reader = {.obj = obj, .importer = importer};
    const size_t count = obj->materials.names.count;
    uint32_t *materials = NULL;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    TESS_TRY(TESS_NEW(&importer->scratch, reader.definitions, count));
    TESS_TRY(TESS_NEW(&importer->scratch, materials, count));
    for (size_t i = 1; i < obj->libraries.names.count; i++) {
        TESS_TRY(read_libraries(&reader, tess_text_of_string(obj->libraries.names.items[i])));
    }
    TESS_TRY(decode_images(&reader));
    tess_phong_converter converter = {.importer = importer};
    for (size_t i = 0; i < count; i++) {
        const char *name = obj->materials.names.items[i];
        materials[i] = TESS_NO_INDEX;
        if (reader.definitions[i] != NULL) {
            TESS_TRY(add_material(&converter, reader.definitions[i], &materials[i]));
        } else if (!reader.lacks_a_library && !means_none(name)) {
            tess_import_warn(importer, "the material '%.100s' is in no MTL file, so its faces are plain", name);
        }
    }
    obj->mesh.materials = materials;
    obj->mesh.material_count = (uint32_t)count;
    return tess_image_drop_unused(importer);
}
