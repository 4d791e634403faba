#include "render/tentacle.h"

#define SAMPLE_POSES 5
#define BONE_LENGTH (TENTACLE_LENGTH / TENTACLE_BONES)

void bend_tentacle(float radians, tess_bone *bones) {
    tess_mat4 carried = tess_mat4_identity();
    for (uint32_t bone = 0; bone < TENTACLE_BONES; bone++) {
        const float height = (float)bone * BONE_LENGTH;
        carried = tess_mat4_multiply(carried, tess_mat4_translation((tess_vec3){0, height, 0}));
        carried = tess_mat4_multiply(carried, tess_mat4_rotation((tess_vec3){0, 0, 1}, radians / TENTACLE_BONES));
        carried = tess_mat4_multiply(carried, tess_mat4_translation((tess_vec3){0, -height, 0}));
        bones[bone] = tess_bone_from_mat4(carried);
    }
}

// A cubic B-spline, so that most vertices have four bones.
static void weigh(float height, uint8_t *bones, float *weights) {
    const float along = height / BONE_LENGTH - 0.5f;
    const float t = along - floorf(along);
    const float shares[] = {(1 - t) * (1 - t) * (1 - t), 3 * t * t * t - 6 * t * t + 4,
                            -3 * t * t * t + 3 * t * t + 3 * t + 1, t * t * t};
    for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        bones[which] = (uint8_t)tess_clamp(floorf(along) - 1 + (float)which, 0, TENTACLE_BONES - 1);
        weights[which] = shares[which];
    }
}

tentacle make_tentacle(uint32_t segments) {
    tentacle made = {0};
    assert_ok(tess_shape_blob(&(tess_blob_desc){.segments = segments, .amplitude = 0.15f, .frequency = 3}, &made.shape,
                              &test_error));
    const size_t count = made.shape.geometry.vertex_count;
    float *positions = calloc(count, 3 * sizeof(float));
    float *normals = calloc(count, 3 * sizeof(float));
    float *weights = calloc(count, TESS_BONES_PER_VERTEX * sizeof(float));
    uint8_t *bones = calloc(count, TESS_BONES_PER_VERTEX);
    tess_bone *poses = calloc(SAMPLE_POSES, TENTACLE_BONES * sizeof(tess_bone));
    const float scale[] = {0.4f, TENTACLE_LENGTH / 2, 0.4f};
    for (size_t index = 0; index < 3 * count; index++) {
        positions[index] = (made.shape.geometry.positions[index] + (index % 3 == 1 ? 1.0f : 0.0f)) * scale[index % 3];
        normals[index] = made.shape.geometry.normals[index] / scale[index % 3];
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        weigh(positions[3 * vertex + 1], bones + 4 * vertex, weights + 4 * vertex);
    }
    for (size_t pose = 0; pose < SAMPLE_POSES; pose++) {
        bend_tentacle(1.5f * ((float)pose - 2), poses + pose * TENTACLE_BONES);
    }
    made.geometry = (tess_geometry){.vertex_count = (uint32_t)count,
                                    .triangle_count = made.shape.geometry.triangle_count,
                                    .positions = positions,
                                    .normals = normals,
                                    .indices = made.shape.geometry.indices,
                                    .skin = {TENTACLE_BONES, bones, weights, poses, SAMPLE_POSES}};
    made.hierarchy = build_hierarchy(&made.geometry);
    return made;
}

void release_tentacle(tentacle *made) {
    tess_hierarchy_destroy(made->hierarchy);
    free((void *)made->geometry.positions);
    free((void *)made->geometry.normals);
    free((void *)made->geometry.skin.bones);
    free((void *)made->geometry.skin.weights);
    free((void *)made->geometry.skin.poses);
    tess_shape_release(&made->shape);
}

tess_mesh add_deformed_tentacle(stage *set, const tentacle *made, const tess_bone *bones) {
    tess_geometry rigid = made->geometry;
    tess_vec3 *positions = calloc(rigid.vertex_count, sizeof *positions);
    tess_vec3 *normals = calloc(rigid.vertex_count, sizeof *normals);
    for (uint32_t vertex = 0; vertex < rigid.vertex_count; vertex++) {
        const tess_mat4 blend = tess_skin_blend(&rigid.skin, vertex, bones);
        const tess_mat4 inverse = tess_mat4_inverse(blend);
        const tess_vec3 normal = tess_vec3_load(rigid.normals + (size_t)3 * vertex);
        positions[vertex] = tess_mat4_transform_point(blend, tess_vec3_load(rigid.positions + (size_t)3 * vertex));
        normals[vertex] = (tess_vec3){tess_vec3_dot(tess_vec3_load(inverse.m), normal),
                                      tess_vec3_dot(tess_vec3_load(inverse.m + 4), normal),
                                      tess_vec3_dot(tess_vec3_load(inverse.m + 8), normal)};
    }
    rigid.positions = &positions->x;
    rigid.normals = &normals->x;
    rigid.skin = (tess_skin){0};
    const tess_mesh mesh = add_geometry(set, &rigid);
    free(positions);
    free(normals);
    return mesh;
}
