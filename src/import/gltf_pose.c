// Morph targets at their default weights, and skins with their joints at rest. Both are baked into the vertices.
#include "import/gltf_primitive.h"

// glTF puts four joints in a set, and no exporter writes more sets than this.
#define MOST_JOINT_SETS 8

tess_status tess_gltf_morph(tess_gltf_primitive *primitive, const char *name, uint32_t width, float *values) {
    tess_gltf *gltf = primitive->gltf;
    const json_t *targets = tess_gltf_member(gltf, primitive->json, "targets", JSON_ARRAY);
    for (size_t target = 0; target < json_array_size(targets); target++) {
        const double weight = json_number_value(json_array_get(primitive->pose->weights, target));
        const json_t *reference = json_object_get(json_array_get(targets, target), name);
        if (weight == 0.0 || reference == NULL) {
            continue;
        }
        // A tangent's target leaves out its sign, and a colour's may leave out alpha.
        const uint32_t least_width = width == 4 ? 3 : width;
        tess_gltf_accessor offsets;
        const tess_status status =
            tess_gltf_open_accessor(gltf, reference, least_width, width, primitive->source_count, &offsets);
        TESS_TRY(tess_gltf_within(gltf, status, "morph target", target));
        for (size_t vertex = 0; vertex < primitive->draft.vertex_count; vertex++) {
            double offset[4] = {0.0};
            tess_gltf_read_element(&offsets, primitive->sources[vertex], offset);
            for (size_t i = 0; i < width; i++) {
                values[vertex * width + i] += (float)(weight * offset[i]);
            }
        }
    }
    return TESS_OK;
}

static tess_status read_joints(tess_gltf *gltf, const json_t *skin, tess_gltf_pose *pose) {
    const json_t *joints = tess_gltf_member(gltf, skin, "joints", JSON_ARRAY);
    pose->joint_count = json_array_size(joints);
    if (pose->joint_count == 0) {
        return TESS_MALFORMED(gltf->importer, "it has no joints");
    }
    tess_gltf_accessor inverse_binds;
    TESS_TRY(tess_gltf_open_accessor(gltf, json_object_get(skin, "inverseBindMatrices"), 16, 16,
                                     (uint32_t)pose->joint_count, &inverse_binds));
    TESS_TRY(TESS_NEW(&gltf->importer->scratch, pose->joints, pose->joint_count));
    for (uint32_t i = 0; i < pose->joint_count; i++) {
        tess_gltf_item node;
        TESS_TRY(tess_gltf_follow(gltf, json_array_get(joints, i), "nodes", &node));
        if (node.json == NULL) {
            return TESS_MALFORMED(gltf->importer, "one of its joints is null");
        }
        double matrix[16] = {[0] = 1.0, [5] = 1.0, [10] = 1.0, [15] = 1.0};
        tess_gltf_read_element(&inverse_binds, i, matrix);
        const tess_affine inverse_bind = tess_affine_from_matrix(matrix);
        pose->joints[i] = tess_affine_multiply(&gltf->nodes[node.index].world, &inverse_bind);
    }
    return TESS_OK;
}

tess_status tess_gltf_read_skin(tess_gltf *gltf, tess_gltf_pose *pose, tess_affine *transform) {
    tess_gltf_item skin;
    TESS_TRY(tess_gltf_follow(gltf, pose->skin, "skins", &skin));
    if (skin.json == NULL) {
        return TESS_OK;
    }
    TESS_TRY(tess_gltf_within(gltf, read_joints(gltf, skin.json, pose), "skin", skin.index));

    // The instance takes over the first joint's translation, which floats might not hold, and its mirroring, which
    // decides the winding.
    const double side = tess_affine_determinant(&pose->joints[0]) < 0.0 ? -1.0 : 1.0;
    *transform = tess_affine_identity();
    transform->columns[0][0] = side;
    tess_affine inverse = *transform;
    for (size_t axis = 0; axis < 3; axis++) {
        transform->columns[3][axis] = pose->joints[0].columns[3][axis];
        inverse.columns[3][axis] = -transform->columns[3][axis] * inverse.columns[axis][axis];
    }
    for (size_t i = 0; i < pose->joint_count; i++) {
        pose->joints[i] = tess_affine_multiply(&inverse, &pose->joints[i]);
    }
    return TESS_OK;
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

// Weights are scaled to a sum of one. A vertex without any follows the first joint.
static tess_status blend_joints(const tess_gltf_primitive *primitive, const joint_sets *sets, uint32_t source,
                                tess_affine *blend) {
    const tess_gltf_pose *pose = primitive->pose;
    *blend = pose->joints[0];
    double total = 0.0;
    for (size_t set = 0; set < sets->count; set++) {
        double joints[4] = {0.0};
        double weights[4] = {0.0};
        tess_gltf_read_element(&sets->joints[set], source, joints);
        tess_gltf_read_element(&sets->weights[set], source, weights);
        for (size_t i = 0; i < 4; i++) {
            if (!(weights[i] > 0.0)) {
                continue;
            }
            if (!tess_is_count(joints[i], (double)(pose->joint_count - 1))) {
                return TESS_MALFORMED(primitive->gltf->importer, "vertex %u uses joint %.10g, but the skin has %zu",
                                      source, joints[i], pose->joint_count);
            }
            total += weights[i];
            *blend = tess_affine_mix(blend, &pose->joints[(size_t)joints[i]], weights[i] / total);
        }
    }
    return TESS_OK;
}

static void transform_in_place(const tess_affine *transform, double weight, float *values) {
    const double vector[3] = {values[0], values[1], values[2]};
    double result[3];
    tess_affine_apply(transform, vector, weight, result);
    for (size_t axis = 0; axis < 3; axis++) {
        values[axis] = (float)result[axis];
    }
}

tess_status tess_gltf_skin(tess_gltf_primitive *primitive) {
    if (primitive->pose->joint_count == 0) {
        return TESS_OK;
    }
    joint_sets sets;
    TESS_TRY(open_joint_sets(primitive, &sets));
    tess_draft *draft = &primitive->draft;
    for (size_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        tess_affine blend;
        TESS_TRY(blend_joints(primitive, &sets, primitive->sources[vertex], &blend));
        transform_in_place(&blend, 1.0, draft->positions + 3 * vertex);
        if (draft->normals != NULL) {
            const tess_affine for_normals = tess_affine_for_normals(&blend);
            transform_in_place(&for_normals, 0.0, draft->normals + 3 * vertex);
        }
        if (draft->tangents != NULL) {
            transform_in_place(&blend, 0.0, draft->tangents + 4 * vertex);
        }
    }
    return TESS_OK;
}
