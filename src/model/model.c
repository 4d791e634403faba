#include "model/model.h"

#include "mesh/source.h"
#include "model/animation.h"

#include <tessera/model.h>

// With the weights as they were given, so that the bounds are the source's.
static tess_vec3 blend(const tess_skin *skin, const tess_bone *pose, uint32_t vertex, tess_vec3 position) {
    tess_vec3 mean = position;
    float total = 0.0f;
    for (size_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        const uint8_t bone = skin->bones[(size_t)vertex * TESS_BONES_PER_VERTEX + which];
        const float weight = skin->weights[(size_t)vertex * TESS_BONES_PER_VERTEX + which];
        if (weight > 0.0f && bone < skin->bone_count) {
            total += weight;
            mean = tess_vec3_add(tess_vec3_scale(mean, 1.0f - weight / total),
                                 tess_vec3_scale(tess_bone_point(&pose[bone], position), weight / total));
        }
    }
    return mean;
}

static inline tess_vec3 posed_corner(const tess_geometry *geometry, const tess_bone *pose, size_t corner) {
    const tess_vec3 position = tess_corner_position(geometry, corner);
    return pose != NULL && geometry->skin.bone_count > 0
               ? blend(&geometry->skin, pose, tess_corner_vertex(geometry, corner), position)
               : position;
}

static tess_box transformed_bounds(const tess_geometry *geometry, const tess_bone *pose, const tess_mat4 *transform,
                                   tess_box box) {
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner++) {
        if (tess_corner_vertex(geometry, corner) < geometry->vertex_count) {
            box = tess_box_include(box, tess_mat4_transform_point(*transform, posed_corner(geometry, pose, corner)));
        }
    }
    return box;
}

static bool contains_transformed(tess_box outer, tess_box inner, const tess_mat4 *transform) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        if (!tess_box_contains(outer, tess_mat4_transform_point(*transform, tess_box_corner(inner, corner)))) {
            return false;
        }
    }
    return true;
}

tess_box tess_geometry_bounds(const tess_geometry *geometry, const tess_bone *pose) {
    tess_box box = tess_box_empty();
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner++) {
        if (tess_corner_vertex(geometry, corner) < geometry->vertex_count) {
            box = tess_box_include(box, posed_corner(geometry, pose, corner));
        }
    }
    return box;
}

void tess_geometry_extreme_points(const tess_geometry *geometry, const tess_bone *pose, tess_box own_bounds,
                                  tess_extreme_points *extremes) {
    tess_extremes_finder finder;
    tess_extremes_finder_begin(&finder, own_bounds, extremes);
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner++) {
        if (tess_corner_vertex(geometry, corner) < geometry->vertex_count) {
            tess_extremes_finder_add(&finder, posed_corner(geometry, pose, corner));
        }
    }
}

tess_box tess_include_instance(tess_box box, const tess_geometry *geometry, const tess_bone *pose, tess_box own_bounds,
                               const tess_mat4 *transform) {
    // Most copies of a mesh lie inside the box so far, which the mesh's own box shows without a look at its vertices.
    return contains_transformed(box, own_bounds, transform) ? box : transformed_bounds(geometry, pose, transform, box);
}

tess_box tess_finish_bounds(tess_box box) {
    // Adding zero takes the sign off a zero, which is all that the order could change.
    const tess_vec3 zero = {0};
    return box.min.x <= box.max.x ? (tess_box){tess_vec3_add(box.min, zero), tess_vec3_add(box.max, zero)}
                                  : (tess_box){0};
}

#define REMEMBERED_MESHES 64

tess_box tess_model_bounds(const tess_model *model) {
    if (model->geometries == NULL) {
        return model->summary != NULL ? model->summary->bounds : (tess_box){0};
    }
    struct {
        const tess_geometry *geometry;
        tess_box box;
        bool measured;
    } remembered[REMEMBERED_MESHES] = {0};
    tess_box box = tess_box_empty();
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        const tess_geometry *geometry = &model->geometries[instance->mesh];
        tess_bone bones[TESS_MAX_BONES];
        const tess_bone *pose = tess_model_rest_pose(model, instance->mesh, bones);
        const size_t place = instance->mesh % REMEMBERED_MESHES;
        if (remembered[place].geometry != geometry) {
            remembered[place].geometry = geometry;
            remembered[place].measured = false;
        } else if (!remembered[place].measured) {
            remembered[place].box = tess_geometry_bounds(geometry, pose);
            remembered[place].measured = true;
        }
        box = remembered[place].measured
                  ? tess_include_instance(box, geometry, pose, remembered[place].box, &instance->transform)
                  : transformed_bounds(geometry, pose, &instance->transform, box);
    }
    return tess_finish_bounds(box);
}

uint64_t tess_model_triangle_count(const tess_model *model) {
    if (model->geometries == NULL) {
        return model->summary != NULL ? model->summary->triangle_count : 0;
    }
    uint64_t count = 0;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        count += model->geometries[model->instances[index].mesh].triangle_count;
    }
    return count;
}

static void find_instances_extremes(const tess_model *model, tess_model_summary *summary) {
    tess_extremes_finder finder;
    tess_extremes_finder_begin(&finder, summary->bounds, &summary->extremes);
    tess_extreme_points own;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        if (index == 0 || instance->mesh != instance[-1].mesh) {
            const tess_geometry *geometry = &model->geometries[instance->mesh];
            tess_bone bones[TESS_MAX_BONES];
            const tess_bone *pose = tess_model_rest_pose(model, instance->mesh, bones);
            tess_geometry_extreme_points(geometry, pose, tess_geometry_bounds(geometry, pose), &own);
        }
        for (uint32_t point = 0; point < own.count; point++) {
            tess_extremes_finder_add(&finder, tess_mat4_transform_point(instance->transform, own.points[point]));
        }
    }
}

void tess_model_summarise(const tess_model *model, tess_model_summary *summary) {
    if (model->geometries == NULL) {
        *summary = model->summary != NULL ? *model->summary : (tess_model_summary){0};
        return;
    }
    *summary =
        (tess_model_summary){.triangle_count = tess_model_triangle_count(model), .bounds = tess_model_bounds(model)};
    if (summary->triangle_count <= TESS_MAX_TRIANGLES_FOR_EXTREMES) {
        find_instances_extremes(model, summary);
    }
}

void tess_framing_keep_model(tess_framing *framing, const tess_model_summary *summary, tess_mat4 placement) {
    for (uint32_t point = 0; point < summary->extremes.count; point++) {
        tess_framing_keep(framing, tess_mat4_transform_point(placement, summary->extremes.points[point]));
    }
    for (uint32_t corner = 0; summary->extremes.count == 0 && corner < 8; corner++) {
        tess_framing_keep(framing, tess_mat4_transform_point(placement, tess_box_corner(summary->bounds, corner)));
    }
}

tess_camera tess_model_frame(tess_camera camera, const tess_model *model, float aspect) {
    camera.up_axis = model->up;
    tess_model_summary summary;
    tess_model_summarise(model, &summary);
    tess_framing framing = tess_framing_begin(camera, summary.bounds, aspect);
    tess_framing_keep_model(&framing, &summary, tess_mat4_identity());
    return tess_framing_end(framing);
}
