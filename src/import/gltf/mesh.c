// Meshes. Those that are made of the same accessors share one geometry, which is then built and stored only once.
#include "import/gltf/primitive.h"

#include "import/common/raw_mesh.h"
#include "import/common/tangents.h"

// A text that is equal for meshes whose geometry is equal.
typedef struct mesh_key {
    tess_arena *arena;
    TESS_LIST(char) text;
    bool has_failed; // jansson carries on after some failed writes.
} mesh_key;

static int append_to_key(const char *text, size_t size, void *user) {
    mesh_key *key = user;
    key->has_failed = key->has_failed || TESS_RESERVE(key->arena, key->text, size) != TESS_OK;
    if (key->has_failed) {
        return -1;
    }
    memcpy(key->text.items + key->text.count, text, size);
    key->text.count += size;
    return 0;
}

static tess_status describe_bytes(mesh_key *key, const void *bytes, size_t size) {
    return append_to_key(bytes, size, key) == 0 ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

static tess_status describe(mesh_key *key, const json_t *value) {
    if (value != NULL && json_dump_callback(value, append_to_key, key, JSON_ENCODE_ANY | JSON_SORT_KEYS) != 0) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    return describe_bytes(key, ";", 1);
}

static tess_status describe_primitives(mesh_key *key, const json_t *primitives, const char *member) {
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        TESS_TRY(describe(key, json_object_get(json_array_get(primitives, i), member)));
    }
    return TESS_OK;
}

// Tangents that the file lacks are made to suit the material, which thereby becomes part of the shape.
static tess_status describe_tangents(tess_gltf *gltf, mesh_key *key, const json_t *primitive) {
    tess_gltf_item item;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(primitive, "material"), "materials", &item));
    const bool are_made =
        item.json != NULL && json_object_get(json_object_get(primitive, "attributes"), "TANGENT") == NULL;
    const tess_model_material material =
        are_made ? gltf->importer->materials.items[item.index] : tess_model_material_defaults();
    const tess_tangent_mapping mapping = tess_material_tangent_mapping(&material);
    return describe_bytes(key, &mapping, sizeof mapping);
}

static tess_status describe_shape(tess_gltf *gltf, mesh_key *key, const json_t *primitives,
                                  const tess_gltf_pose *pose) {
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        TESS_TRY(describe_tangents(gltf, key, json_array_get(primitives, i)));
        const tess_gltf_uv_sets sets = tess_gltf_uv_sets_of(gltf, json_array_get(primitives, i));
        TESS_TRY(describe_bytes(key, &sets, sizeof sets));
    }
    static const char *const members[] = {"attributes", "indices", "mode", "targets", "extensions"};
    for (size_t i = 0; i < TESS_COUNT(members); i++) {
        TESS_TRY(describe_primitives(key, primitives, members[i]));
    }
    TESS_TRY(describe(key, pose->skin_index));
    TESS_TRY(describe_bytes(key, &pose->morph, sizeof pose->morph));
    return describe(key, pose->weights);
}

static bool recall(const tess_gltf *gltf, const mesh_key *key, size_t length, uint32_t *mesh) {
    const json_t *known = json_object_getn(gltf->shapes, key->text.items, length);
    *mesh = (uint32_t)json_integer_value(known);
    return known != NULL;
}

static tess_status remember(tess_gltf *gltf, const mesh_key *key, size_t length, uint32_t mesh) {
    const int result = json_object_setn_new_nocheck(gltf->shapes, key->text.items, length, json_integer(mesh));
    return result == 0 ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

static const json_t *mappings_of(tess_gltf *gltf, const json_t *primitive) {
    return tess_gltf_member(gltf, tess_gltf_extension(gltf, primitive, "KHR_materials_variants"), "mappings",
                            JSON_ARRAY);
}

tess_status tess_gltf_read_variants(tess_gltf *gltf) {
    tess_importer *importer = gltf->importer;
    const json_t *extension = tess_gltf_extension(gltf, gltf->root, "KHR_materials_variants");
    const json_t *variants = tess_gltf_member(gltf, extension, "variants", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(variants); i++) {
        tess_model_variant variant = {0};
        const char *name = json_string_value(json_object_get(json_array_get(variants, i), "name"));
        TESS_TRY(tess_import_name(importer, name, &variant.name));
        TESS_TRY(TESS_APPEND(&importer->kept, importer->variants, variant));
    }
    return TESS_OK;
}

static tess_status read_swaps(tess_gltf *gltf, const json_t *mappings, tess_raw_mesh *part) {
    tess_importer *importer = gltf->importer;
    TESS_LIST(tess_raw_swap) swaps = {0};
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        tess_gltf_item material;
        TESS_TRY(tess_gltf_require(gltf, json_array_get(mappings, i), "material", "materials", &material));
        const json_t *variants = tess_gltf_member(gltf, json_array_get(mappings, i), "variants", JSON_ARRAY);
        for (size_t k = 0; k < json_array_size(variants); k++) {
            const double variant = json_number_value(json_array_get(variants, k));
            if (!tess_is_count(variant, (double)importer->variants.count - 1.0)) {
                tess_import_warn(importer, "materials for a variant that the file does not list are left out");
                continue;
            }
            TESS_TRY(TESS_APPEND(&importer->scratch, swaps, ((tess_raw_swap){(uint32_t)variant, 0, material.index})));
        }
    }
    part->swap_count = (uint32_t)swaps.count;
    part->swaps = swaps.items;
    return tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, swaps.count * sizeof *swaps.items);
}

// The material that all the primitives have in every variant, or TESS_NO_INDEX.
static tess_status find_common_material(tess_gltf *gltf, const json_t *primitives, uint32_t *common) {
    *common = TESS_NO_INDEX;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        tess_gltf_item material;
        TESS_TRY(
            tess_gltf_follow(gltf, json_object_get(json_array_get(primitives, i), "material"), "materials", &material));
        const bool is_fixed = mappings_of(gltf, json_array_get(primitives, i)) == NULL;
        *common = is_fixed && (i == 0 || material.index == *common) ? material.index : TESS_NO_INDEX;
    }
    return TESS_OK;
}

static tess_status read_part(tess_gltf *gltf, const json_t *primitive, const tess_gltf_pose *pose,
                             tess_raw_mesh *part) {
    TESS_TRY(tess_gltf_read_primitive(gltf, primitive, pose, part));
    if (part->triangle_count == 0) {
        return TESS_OK;
    }
    tess_gltf_item material;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(primitive, "material"), "materials", &material));
    TESS_TRY(read_swaps(gltf, mappings_of(gltf, primitive), part));
    return tess_raw_mesh_set_material(gltf->importer, part, material.index);
}

static tess_status make_mesh(tess_gltf *gltf, const json_t *json, const tess_gltf_pose *pose, uint32_t *mesh) {
    tess_importer *importer = gltf->importer;
    const json_t *primitives = json_object_get(json, "primitives");
    tess_raw_mesh *parts = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, parts, json_array_size(primitives)));
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const tess_status status = read_part(gltf, json_array_get(primitives, i), pose, &parts[count]);
        TESS_TRY(tess_gltf_within(gltf, status, "primitive", i));
        count += parts[count].triangle_count > 0 ? 1 : 0;
    }
    TESS_TRY(tess_raw_mesh_add_parts(importer, json_string_value(json_object_get(json, "name")), parts, count, mesh));
    tess_arena_free(&importer->scratch, parts);
    return TESS_OK;
}

static tess_status share_or_make_mesh(tess_gltf *gltf, const json_t *json, const tess_gltf_pose *pose, mesh_key *key,
                                      tess_gltf_mesh *result) {
    const json_t *primitives = tess_gltf_member(gltf, json, "primitives", JSON_ARRAY);
    TESS_TRY(describe_shape(gltf, key, primitives, pose));
    const size_t shape_length = key->text.count;
    TESS_TRY(describe_primitives(key, primitives, "material"));
    *result = (tess_gltf_mesh){.is_read = true, .material = TESS_NO_INDEX};
    if (recall(gltf, key, key->text.count, &result->mesh)) {
        return TESS_OK;
    }
    // An instance can replace all of a mesh's materials by one, but not each by its own.
    uint32_t common = TESS_NO_INDEX;
    TESS_TRY(find_common_material(gltf, primitives, &common));
    if (common != TESS_NO_INDEX && recall(gltf, key, shape_length, &result->mesh)) {
        result->material = common;
        return TESS_OK;
    }
    TESS_TRY(make_mesh(gltf, json, pose, &result->mesh));
    TESS_TRY(remember(gltf, key, shape_length, result->mesh));
    return remember(gltf, key, key->text.count, result->mesh);
}

static bool has_joints(const json_t *mesh) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        if (json_object_get(json_object_get(json_array_get(primitives, i), "attributes"), "JOINTS_0") != NULL) {
            return true;
        }
    }
    return false;
}

tess_status tess_gltf_find_weights(tess_gltf *gltf, const json_t *node, const json_t **weights, uint32_t *count) {
    tess_gltf_item mesh;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(node, "mesh"), "meshes", &mesh));
    *weights = tess_gltf_member(gltf, node, "weights", JSON_ARRAY);
    *weights = *weights != NULL ? *weights : tess_gltf_member(gltf, mesh.json, "weights", JSON_ARRAY);
    *count = 0;
    const json_t *primitives = json_object_get(mesh.json, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const size_t targets = json_array_size(json_object_get(json_array_get(primitives, i), "targets"));
        *count = targets > *count ? (uint32_t)targets : *count;
    }
    return TESS_OK;
}

tess_status tess_gltf_read_mesh(tess_gltf *gltf, tess_gltf_item node, tess_gltf_mesh *result) {
    tess_gltf_item mesh;
    TESS_TRY(tess_gltf_require(gltf, node.json, "mesh", "meshes", &mesh));
    tess_gltf_pose pose = {.morph = gltf->nodes[node.index].morph, .skin_index = json_object_get(node.json, "skin")};
    if (pose.skin_index != NULL && !has_joints(mesh.json)) {
        pose.skin_index = NULL;
    }
    const bool is_same_for_all_nodes =
        pose.skin_index == NULL && pose.morph.count == 0 && json_object_get(node.json, "weights") == NULL;
    if (is_same_for_all_nodes && gltf->meshes[mesh.index].is_read) {
        *result = gltf->meshes[mesh.index];
        return TESS_OK;
    }
    TESS_TRY(tess_gltf_find_weights(gltf, node.json, &pose.weights, &(uint32_t){0}));
    TESS_TRY(tess_gltf_read_skin(gltf, pose.skin_index, &pose.skin));
    mesh_key key = {.arena = &gltf->importer->scratch};
    TESS_TRY(tess_gltf_within(gltf, share_or_make_mesh(gltf, mesh.json, &pose, &key, result), "mesh", mesh.index));
    tess_arena_free(key.arena, key.text.items);
    if (is_same_for_all_nodes) {
        gltf->meshes[mesh.index] = *result;
    }
    return TESS_OK;
}
