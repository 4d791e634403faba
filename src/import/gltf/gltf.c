// The container, the version and the list of extensions.
#include "import/gltf/gltf.h"

#include "base/utf8.h"
#include "import/common/reference.h"
#include "import/common/text.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static tess_status split_container(tess_gltf *gltf, tess_bytes file, tess_bytes *json) {
    tess_importer *importer = gltf->importer;
    const uint32_t version = file.size >= GLB_HEADER_SIZE ? tess_load_u32(file.data + 4, false) : 2;
    if (version != 2) {
        return TESS_UNSUPPORTED(importer, "it is GLB version %u; convert it to glTF 2.0", version);
    }
    const size_t size = file.size >= GLB_HEADER_SIZE ? tess_load_u32(file.data + 8, false) : GLB_HEADER_SIZE;
    if (size > file.size) {
        return TESS_MALFORMED(importer, "it is cut short: it has %zu bytes of %zu", file.size, size);
    }
    *json = (tess_bytes){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        const tess_bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, tess_load_u32(file.data + at, false)};
        if (chunk.size > size - at - CHUNK_HEADER_SIZE) {
            return TESS_MALFORMED(importer, "the GLB chunk at byte %zu runs past the end of the file", at);
        }
        if (memcmp(file.data + at + 4, "JSON", 4) == 0 && json->data == NULL) {
            *json = chunk;
        } else if (memcmp(file.data + at + 4, "BIN", 4) == 0 && gltf->binary_chunk.data == NULL) {
            gltf->binary_chunk = chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return json->data != NULL ? TESS_OK : TESS_MALFORMED(importer, "the GLB file has no JSON chunk");
}

// Whether `text` starts with the escape of a UTF-16 surrogate whose second hexadecimal digit is one of `digits`.
static bool is_surrogate(const char *text, const char *digits) {
    return strncmp(text, "\\u", 2) == 0 && (text[2] == 'd' || text[2] == 'D') && text[3] != '\0' &&
           strchr(digits, text[3]) != NULL && text[4] != '\0' && text[5] != '\0';
}

// Exporters write names in the machine's own code page, and cut them short in the middle of a surrogate pair. A name is
// not worth the model, so those letters become question marks.
static void mend_strings(char *text) {
    while (*text != '\0') {
        uint32_t letter = 0;
        size_t length = tess_utf8_decode(text, &letter);
        if (is_surrogate(text, "89abAB") && is_surrogate(text + 6, "cdefCDEF")) {
            length = 12;
        } else if (is_surrogate(text, "89abcdefABCDEF")) {
            memcpy(text + 2, "003F", 4); // NOLINT(bugprone-not-null-terminated-result)
        } else if (text[0] == '\\' && text[1] == '\\') {
            length = 2;
        } else if (length == 0) {
            *text = '?';
        }
        text += length;
    }
}

static tess_status parse_json(tess_gltf *gltf, tess_bytes bytes) {
    tess_text text = tess_text_of_bytes(bytes);
    while (text.end > text.at && text.end[-1] == '\0') {
        text.end--; // Some exporters pad with zeros instead of spaces.
    }
    json_error_t failure;
    const size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    gltf->root = json_loadb(text.at, tess_text_length(text), flags, &failure);
    if (gltf->root == NULL && json_error_code(&failure) != json_error_out_of_memory) {
        char *mended = NULL;
        TESS_TRY(tess_text_copy(&gltf->importer->scratch, text, &mended));
        mend_strings(mended);
        gltf->root = json_loadb(mended, tess_text_length(text), flags, &failure);
    }
    if (gltf->root == NULL) {
        if (json_error_code(&failure) == json_error_out_of_memory) {
            return TESS_ERROR_OUT_OF_MEMORY;
        }
        return TESS_MALFORMED(gltf->importer, "line %d, column %d: not valid JSON: %s", failure.line, failure.column,
                              failure.text);
    }
    return TESS_OK;
}

static tess_status check_version(tess_gltf *gltf) {
    const json_t *asset = tess_gltf_member(gltf, gltf->root, "asset", JSON_OBJECT);
    // A later minor version can be read as 2.0, unless the file says that it cannot.
    const char *least = tess_gltf_string(gltf, asset, "minVersion", "2.0");
    if (strcmp(least, "2.0") > 0) {
        return TESS_UNSUPPORTED(gltf->importer, "it needs a reader of glTF %.20s; export it as glTF 2.0", least);
    }
    const json_t *number = json_object_get(asset, "version");
    if (json_is_number(number)) {
        const bool is_two = json_number_value(number) >= 2.0 && json_number_value(number) < 3.0;
        return is_two ? TESS_OK : TESS_UNSUPPORTED(gltf->importer, "it is not glTF 2.0; convert it to that");
    }
    const char *version = tess_gltf_string(gltf, asset, "version", NULL);
    if (version == NULL) {
        return TESS_UNSUPPORTED(gltf->importer, "it is JSON, but not glTF: it has no \"asset\" with a \"version\"");
    }
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0')) {
        return TESS_UNSUPPORTED(gltf->importer, "it is glTF %.20s; convert it to glTF 2.0", version);
    }
    return TESS_OK;
}

static bool is_known_extension(const char *name) {
    static const char *const known[] = {
        "EXT_mesh_gpu_instancing",  "EXT_meshopt_compression",    "EXT_texture_webp",
        "KHR_animation_pointer",    "KHR_draco_mesh_compression", "KHR_lights_punctual",
        "KHR_materials_anisotropy", "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
        "KHR_materials_ior",        "KHR_materials_iridescence",  "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_sheen",      "KHR_materials_specular",     "KHR_materials_transmission",
        "KHR_materials_unlit",      "KHR_materials_variants",     "KHR_materials_volume",
        "KHR_mesh_quantization",    "KHR_meshopt_compression",    "KHR_node_visibility",
        "KHR_texture_basisu",       "KHR_texture_transform",
    };
    for (size_t i = 0; i < TESS_COUNT(known); i++) {
        if (strcmp(name, known[i]) == 0) {
            return true;
        }
    }
    return false;
}

// Without one of these the shape is still right, so the model is drawn even if the file calls it required.
static bool changes_only_looks(const char *name) {
    return strstr(name, "_materials_") != NULL || strstr(name, "_texture_") != NULL || strstr(name, "_lights_") != NULL;
}

static tess_status check_extensions(tess_gltf *gltf, const char *list, bool are_required) {
    const json_t *names = tess_gltf_member(gltf, gltf->root, list, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name == NULL || is_known_extension(name)) {
            continue;
        }
        if (changes_only_looks(name)) {
            tess_import_warn(gltf->importer, "the extension %.100s is not read; the model is drawn without it", name);
        } else if (are_required) {
            return TESS_UNSUPPORTED(gltf->importer, "it requires the extension %.100s; export it without that", name);
        }
    }
    return TESS_OK;
}

// Such as that of another scene, or a fallback for compressed data.
static tess_status note_unread_buffers(tess_gltf *gltf) {
    const json_t *buffers = json_object_get(gltf->root, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(buffers, i), "uri"));
        TESS_TRY(uri != NULL && gltf->buffers[i].data == NULL ? tess_reference_note_uri(gltf->importer, uri) : TESS_OK);
    }
    return TESS_OK;
}

static tess_status read_document(tess_gltf *gltf) {
    TESS_TRY(check_version(gltf));
    TESS_TRY(check_extensions(gltf, "extensionsRequired", true));
    TESS_TRY(check_extensions(gltf, "extensionsUsed", false));
    tess_arena *scratch = &gltf->importer->scratch;
    TESS_TRY(TESS_NEW(scratch, gltf->buffers, tess_gltf_total(gltf, "buffers")));
    TESS_TRY(TESS_NEW(scratch, gltf->views, tess_gltf_total(gltf, "bufferViews")));
    TESS_TRY(TESS_NEW(scratch, gltf->nodes, tess_gltf_total(gltf, "nodes")));
    TESS_TRY(TESS_NEW(scratch, gltf->meshes, tess_gltf_total(gltf, "meshes")));
    TESS_TRY(TESS_NEW(scratch, gltf->images, tess_gltf_total(gltf, "images")));
    TESS_TRY(TESS_NEW(scratch, gltf->uv_sets, tess_gltf_total(gltf, "materials")));
    TESS_TRY(TESS_NEW(scratch, gltf->skins, tess_gltf_total(gltf, "skins")));
    TESS_TRY(TESS_NEW(scratch, gltf->cameras, tess_gltf_total(gltf, "cameras")));
    TESS_TRY(TESS_NEW(scratch, gltf->lights, json_array_size(tess_gltf_lights(gltf))));
    gltf->shapes = json_object();
    if (gltf->shapes == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_gltf_read_materials_and_images(gltf));
    TESS_TRY(tess_gltf_read_variants(gltf));
    TESS_TRY(tess_gltf_read_scene(gltf));
    return note_unread_buffers(gltf);
}

tess_status tess_gltf_read(tess_importer *importer, tess_bytes bytes) {
    tess_gltf gltf = {.importer = importer};
    tess_bytes json = bytes;
    if (tess_bytes_match(bytes, 0, "glTF")) {
        TESS_TRY(split_container(&gltf, bytes, &json));
    }
    TESS_TRY(parse_json(&gltf, json));
    tess_status status = read_document(&gltf);
    if (gltf.fault.status != TESS_OK) {
        // Any later failure is likely to have followed from the default that stood in.
        *importer->error = gltf.fault;
        status = gltf.fault.status;
    }
    json_decref(gltf.shapes);
    json_decref(gltf.root);
    return status;
}
