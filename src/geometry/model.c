#include "geometry/source.h"

#include <tessera/model.h>

static tess_box transformed_bounds(const tess_geometry *geometry, const tess_mat4 *transform, tess_box box) {
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner++) {
        if (tess_corner_vertex(geometry, corner) < geometry->vertex_count) {
            box = tess_box_include(box, tess_mat4_transform_point(*transform, tess_corner_position(geometry, corner)));
        }
    }
    return box;
}

static bool contains(tess_box box, tess_vec3 point) {
    return point.x >= box.min.x && point.y >= box.min.y && point.z >= box.min.z && point.x <= box.max.x &&
           point.y <= box.max.y && point.z <= box.max.z;
}

static bool contains_transformed(tess_box outer, tess_box inner, const tess_mat4 *transform) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        if (!contains(outer, tess_mat4_transform_point(*transform, tess_box_corner(inner, corner)))) {
            return false;
        }
    }
    return true;
}

#define REMEMBERED_MESHES 64

tess_box tess_model_bounds(const tess_model *model) {
    // Most copies of a mesh lie inside the box so far, which the mesh's own box shows without a look at its vertices.
    struct {
        const tess_geometry *geometry;
        tess_box box;
        bool measured;
    } remembered[REMEMBERED_MESHES] = {0};
    const tess_mat4 identity = tess_mat4_identity();
    tess_box box = tess_box_empty();
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        const tess_geometry *geometry = &model->geometries[instance->mesh];
        const size_t place = instance->mesh % REMEMBERED_MESHES;
        if (remembered[place].geometry != geometry) {
            remembered[place].geometry = geometry;
            remembered[place].measured = false;
        } else if (!remembered[place].measured) {
            remembered[place].box = transformed_bounds(geometry, &identity, tess_box_empty());
            remembered[place].measured = true;
        }
        if (!remembered[place].measured || !contains_transformed(box, remembered[place].box, &instance->transform)) {
            box = transformed_bounds(geometry, &instance->transform, box);
        }
    }
    return box.min.x <= box.max.x ? box : (tess_box){0};
}

uint64_t tess_model_triangle_count(const tess_model *model) {
    uint64_t count = 0;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        count += model->geometries[model->instances[index].mesh].triangle_count;
    }
    return count;
}
