// Skins, and the joints and weights of a primitive's vertices.
#include "import/gltf/primitive.h"

#include "import/common/skin.h"

#include <float.h>

// glTF puts four joints in a set, and no exporter writes more sets than this.
#define MOST_JOINT_SETS 8

static tess_status read_joints(tess_gltf *gltf, const json_t *json, tess_raw_skin *skin) {
    const json_t *joints = tess_gltf_member(gltf, json, "joints", JSON_ARRAY);
    skin->joint_count = json_array_size(joints);
    if (skin->joint_count == 0 || skin->joint_count > TESS_MOST_JOINTS) {
        return TESS_MALFORMED(gltf->importer, "it has %s joints", skin->joint_count == 0 ? "no" : "too many");
    }
    tess_gltf_accessor inverse_binds;
    TESS_TRY(tess_gltf_open_accessor(gltf, json_object_get(json, "inverseBindMatrices"), 16, 16,
                                     (uint32_t)skin->joint_count, &inverse_binds));
    TESS_TRY(TESS_NEW(&gltf->importer->scratch, skin->joints, skin->joint_count));
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        tess_gltf_item node;
        TESS_TRY(tess_gltf_follow(gltf, json_array_get(joints, i), "nodes", &node));
        if (node.json == NULL) {
            return TESS_MALFORMED(gltf->importer, "one of its joints is null");
        }
        double matrix[16] = {[0] = 1.0, [5] = 1.0, [10] = 1.0, [15] = 1.0};
        tess_gltf_read_element(&inverse_binds, i, matrix);
        skin->joints[i] = (tess_raw_link){gltf->nodes[node.index].place, tess_affine_from_matrix(matrix)};
    }
    tess_raw_skin_place(gltf->importer, skin);
    return TESS_OK;
}

tess_status tess_gltf_read_skin(tess_gltf *gltf, const json_t *reference, const tess_raw_skin **skin) {
    tess_gltf_item item;
    TESS_TRY(tess_gltf_follow(gltf, reference, "skins", &item));
    *skin = item.json != NULL ? &gltf->skins[item.index] : NULL;
    if (*skin == NULL || (*skin)->joint_count > 0) {
        return TESS_OK;
    }
    return tess_gltf_within(gltf, read_joints(gltf, item.json, &gltf->skins[item.index]), "skin", item.index);
}

typedef struct joint_sets {
    size_t count;
    tess_gltf_accessor joints[MOST_JOINT_SETS];
    tess_gltf_accessor weights[MOST_JOINT_SETS];
} joint_sets;

static tess_status open_joint_sets(tess_gltf_primitive *primitive, joint_sets *sets) {
    for (sets->count = 0; sets->count < MOST_JOINT_SETS; sets->count++) {
        char name[32];
        snprintf(name, sizeof name, "JOINTS_%zu", sets->count);
        TESS_TRY(tess_gltf_open_attribute(primitive, name, 4, 4, &sets->joints[sets->count]));
        snprintf(name, sizeof name, "WEIGHTS_%zu", sets->count);
        TESS_TRY(tess_gltf_open_attribute(primitive, name, 4, 4, &sets->weights[sets->count]));
        if (sets->joints[sets->count].width == 0 || sets->weights[sets->count].width == 0) {
            break;
        }
    }
    return TESS_OK;
}

static tess_status read_influences(tess_gltf_primitive *primitive, const joint_sets *sets, size_t vertex) {
    const uint32_t source = primitive->sources[vertex];
    const size_t joint_count = primitive->raw.skin->joint_count;
    for (size_t set = 0; set < sets->count; set++) {
        double joints[4] = {0.0};
        double weights[4] = {0.0};
        tess_gltf_read_element(&sets->joints[set], source, joints);
        tess_gltf_read_element(&sets->weights[set], source, weights);
        for (size_t i = 0; i < 4; i++) {
            if (!(weights[i] >= FLT_MIN)) {
                continue;
            }
            if (!tess_is_count(joints[i], (double)(joint_count - 1))) {
                return TESS_MALFORMED(primitive->gltf->importer, "vertex %u uses joint %.10g, but the skin has %zu",
                                      source, joints[i], joint_count);
            }
            tess_raw_mesh_add_influence(primitive->gltf->importer, &primitive->raw, vertex, (uint32_t)joints[i],
                                        weights[i]);
        }
    }
    return TESS_OK;
}

tess_status tess_gltf_read_weights(tess_gltf_primitive *primitive) {
    if (primitive->pose->skin == NULL) {
        return TESS_OK;
    }
    joint_sets sets;
    TESS_TRY(open_joint_sets(primitive, &sets));
    TESS_TRY(tess_raw_mesh_set_skin(primitive->gltf->importer, &primitive->raw, primitive->pose->skin));
    for (size_t vertex = 0; vertex < primitive->raw.vertex_count; vertex++) {
        TESS_TRY(read_influences(primitive, &sets, vertex));
    }
    return TESS_OK;
}
