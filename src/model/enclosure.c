#include "model/enclosure.h"

#include "base/maths.h"
#include "base/memory.h"
#include "mesh/source.h"
#include "model/animation.h"

#include <tessera/shapes.h>

#define MOST_TRIANGLES 250000u
#define MOST_RAY_TESTS 20000000u

// Rays leave the back faces. A mesh is closed if it stops the first few itself, and its inside is hidden if all but a
// few are stopped at all: no lid fits perfectly.
#define RAYS 256u
#define RAYS_FOR_CLOSED 48u
#define MOST_ESCAPES 2u

typedef struct face {
    tess_vec3 corner, first_edge, second_edge;
    tess_vec3 normal; // Of the front, with a length of twice the area. Zero if one can see through it, or it moves.
    bool two_sided;
} face;

typedef struct survey {
    face *faces;
    size_t face_count;
    uint64_t tests;
} survey;

static const tess_material_desc *material_of(const tess_model *model, const tess_model_instance *instance,
                                             size_t triangle) {
    const tess_model_mesh *mesh = &model->meshes[instance->mesh];
    const uint16_t *slots = model->geometries[instance->mesh].material_slots;
    const uint32_t slot = slots != NULL ? slots[triangle] : 0;
    uint32_t index = instance->material;
    if (index == TESS_NO_INDEX && slot < mesh->material_count) {
        index = mesh->materials[slot];
    }
    return index < model->material_count ? &model->materials[index].desc : NULL;
}

static void place_faces(const tess_model *model, const tess_model_instance *instance, face *faces) {
    const tess_geometry *geometry = &model->geometries[instance->mesh];
    const bool moves = tess_geometry_bone_count(geometry) > 0 ||
                       tess_model_is_attached(model, (uint32_t)(instance - model->instances));
    const float handedness = tess_mat4_determinant(&instance->transform) < 0.0f ? -1.0f : 1.0f;
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        tess_vec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            corners[corner] =
                tess_mat4_transform_point(instance->transform, tess_corner_position(geometry, triangle * 3 + corner));
        }
        const tess_material_desc *material = material_of(model, instance, triangle);
        face *placed = &faces[triangle];
        placed->corner = corners[0];
        placed->first_edge = tess_vec3_subtract(corners[1], corners[0]);
        placed->second_edge = tess_vec3_subtract(corners[2], corners[0]);
        placed->two_sided = material != NULL && material->two_sided;
        const bool is_solid =
            material == NULL || (material->alpha_mode == TESS_ALPHA_OPAQUE && material->transmission == 0.0f);
        if (is_solid && !moves) {
            placed->normal = tess_vec3_scale(tess_vec3_cross(placed->first_edge, placed->second_edge), handedness);
        }
    }
}

// Whether the face would hide `origin` from an eye far along the ray (Möller and Trumbore, 1997).
static bool hides(const face *other, tess_vec3 origin, tess_vec3 direction) {
    const float facing = tess_vec3_dot(other->normal, direction);
    if (facing == 0.0f || (facing < 0.0f && !other->two_sided)) {
        return false;
    }
    const tess_vec3 offset = tess_vec3_subtract(origin, other->corner);
    const tess_vec3 across = tess_vec3_cross(direction, other->second_edge);
    const float scale = 1.0f / tess_vec3_dot(other->first_edge, across);
    const float u = tess_vec3_dot(offset, across) * scale;
    const float v = tess_vec3_dot(direction, tess_vec3_cross(offset, other->first_edge)) * scale;
    return u >= 0.0f && v >= 0.0f && u + v <= 1.0f && tess_vec3_dot(other->normal, offset) * facing < 0.0f;
}

static bool any_hides(survey *work, const face *first, const face *end, const face *start, tess_vec3 direction) {
    const tess_vec3 origin = tess_vec3_add(
        start->corner, tess_vec3_scale(tess_vec3_add(start->first_edge, start->second_edge), 1.0f / 3.0f));
    for (const face *other = first; other < end; other++, work->tests++) {
        if (other != start && hides(other, origin, direction)) {
            return true;
        }
    }
    return false;
}

static bool is_lidded(survey *work, const face *own, uint32_t count) {
    uint32_t random = count;
    uint32_t left_mesh = 0;
    uint32_t escaped = 0;
    for (uint32_t ray = 0; ray < RAYS; ray++) {
        if (escaped > MOST_ESCAPES || (ray == RAYS_FOR_CLOSED && left_mesh == 0) || work->tests > MOST_RAY_TESTS) {
            return false;
        }
        const face *start = &own[(uint32_t)((double)tess_random(&random) * count)];
        // Anywhere within a cone around the way straight back.
        tess_vec3 direction = tess_vec3_scale(tess_vec3_normalise(start->normal), -1.0f);
        direction.x += tess_random(&random) - 0.5f;
        direction.y += tess_random(&random) - 0.5f;
        direction.z += tess_random(&random) - 0.5f;
        if (start->two_sided || tess_vec3_length(start->normal) == 0.0f ||
            any_hides(work, own, own + count, start, direction)) {
            continue;
        }
        left_mesh++;
        const bool is_stopped = any_hides(work, work->faces, own, start, direction) ||
                                any_hides(work, own + count, work->faces + work->face_count, start, direction);
        escaped += is_stopped ? 0 : 1;
    }
    return escaped <= MOST_ESCAPES && left_mesh > 8 * MOST_ESCAPES;
}

tess_status tess_find_lidded_meshes(const tess_allocator *allocator, const tess_model *model, bool *has_lid,
                                    tess_error *error) {
    if (model->instance_count < 2 || tess_model_triangle_count(model) > MOST_TRIANGLES) {
        return TESS_OK;
    }
    survey work = {.faces = tess_allocate(allocator, (size_t)tess_model_triangle_count(model), sizeof(face))};
    uint32_t *uses = tess_allocate(allocator, model->mesh_count, sizeof *uses);
    const bool has_memory = work.faces != NULL && uses != NULL;
    const tess_model_instance *end = model->instances + (has_memory ? model->instance_count : 0);
    for (const tess_model_instance *instance = model->instances; instance < end; instance++) {
        place_faces(model, instance, work.faces + work.face_count);
        work.face_count += model->geometries[instance->mesh].triangle_count;
        uses[instance->mesh]++;
    }
    const face *own = work.faces;
    for (const tess_model_instance *instance = model->instances; instance < end; instance++) {
        const uint32_t count = model->geometries[instance->mesh].triangle_count;
        has_lid[instance->mesh] = uses[instance->mesh] == 1 && count > 0 && is_lidded(&work, own, count);
        own += count;
    }
    tess_release(allocator, work.faces);
    tess_release(allocator, uses);
    return has_memory ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a model's triangles");
}
