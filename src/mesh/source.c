#include "mesh/source.h"

#include "base/memory.h"
#include "mesh/position_step.h"

// Corners are numbered in 32 bits.
#define MOST_TRIANGLES (UINT32_MAX / 4)

// Squared distances must fit a float.
#define LARGEST_COORDINATE 1e18f

#define UV_STEPS_A_TEXTURE 32768.0f

typedef struct extents {
    tess_box positions;
    tess_box uvs[TESS_UV_SETS];
    float longest_offset; // Of the morph targets, on any axis.
} extents;

static tess_status check_counts(const tess_geometry *geometry, tess_error *error) {
    if (geometry->triangle_count == 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "there are no triangles");
    }
    if (geometry->positions == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "positions is NULL");
    }
    if (geometry->triangle_count > MOST_TRIANGLES) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "%u triangles are more than the %u of one mesh; split it",
                         geometry->triangle_count, MOST_TRIANGLES);
    }
    if (geometry->indices == NULL && geometry->vertex_count < geometry->triangle_count * 3) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY,
                         "%u triangles without indices need %u vertices, but vertex_count is %u",
                         geometry->triangle_count, geometry->triangle_count * 3, geometry->vertex_count);
    }
    if (geometry->morph_target_count > TESS_MAX_MORPH_TARGETS) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "%u morph targets are more than the %d of one mesh",
                         geometry->morph_target_count, TESS_MAX_MORPH_TARGETS);
    }
    if (geometry->morph_target_count > 0 && geometry->morph_targets == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "morph_targets is NULL, but morph_target_count is %u",
                         geometry->morph_target_count);
    }
    return TESS_OK;
}

static tess_status mark_used_vertices(const tess_geometry *geometry, bool *used, tess_error *error) {
    for (size_t corner = 0; corner < (size_t)geometry->triangle_count * 3; corner++) {
        const uint32_t vertex = tess_corner_vertex(geometry, corner);
        if (vertex >= geometry->vertex_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY, "triangle %zu has index %u, but vertex_count is %u",
                             corner / 3, vertex, geometry->vertex_count);
        }
        used[vertex] = true;
    }
    return TESS_OK;
}

static tess_status check_values(const float *values, uint32_t vertex, size_t width, const char *name,
                                tess_error *error) {
    for (size_t index = 0; values != NULL && index < width; index++) {
        const float value = values[vertex * width + index];
        if (!(fabsf(value) <= LARGEST_COORDINATE)) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_GEOMETRY,
                             "the %s of vertex %u holds %g; values must be finite and within %g", name, vertex,
                             (double)value, (double)LARGEST_COORDINATE);
        }
    }
    return TESS_OK;
}

static tess_status measure_targets(const tess_geometry *geometry, uint32_t vertex, extents *found, tess_error *error) {
    for (uint32_t index = 0; index < geometry->morph_target_count; index++) {
        const tess_morph_target *target = &geometry->morph_targets[index];
        TESS_TRY(check_values(target->positions, vertex, 3, "morph target", error));
        TESS_TRY(check_values(target->normals, vertex, 3, "morph target", error));
        TESS_TRY(check_values(target->tangents, vertex, 3, "morph target", error));
        for (size_t axis = 0; target->positions != NULL && axis < 3; axis++) {
            found->longest_offset = fmaxf(found->longest_offset, fabsf(target->positions[3 * (size_t)vertex + axis]));
        }
    }
    return TESS_OK;
}

static tess_status measure_vertex(const tess_geometry *geometry, uint32_t vertex, extents *found, tess_error *error) {
    TESS_TRY(check_values(geometry->positions, vertex, 3, "position", error));
    TESS_TRY(check_values(geometry->flat ? NULL : geometry->normals, vertex, 3, "normal", error));
    TESS_TRY(check_values(geometry->tangents, vertex, 4, "tangent", error));
    TESS_TRY(check_values(geometry->colours, vertex, 4, "colour", error));
    TESS_TRY(geometry->skin.bone_count > 0 ? tess_influence_check(&geometry->skin, vertex, error) : TESS_OK);
    TESS_TRY(measure_targets(geometry, vertex, found, error));
    found->positions = tess_box_include(found->positions, tess_vec3_load(geometry->positions + (size_t)vertex * 3));
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        if (geometry->uvs[set] != NULL) {
            TESS_TRY(check_values(geometry->uvs[set], vertex, 2, "UV", error));
            const float *uv = geometry->uvs[set] + (size_t)vertex * 2;
            found->uvs[set] = tess_box_include(found->uvs[set], TESS_VEC3(uv[0], uv[1], 0.0f));
        }
    }
    return TESS_OK;
}

static tess_status measure(const tess_geometry *geometry, const tess_allocator *allocator, extents *found,
                           tess_error *error) {
    bool *used = tess_allocate(allocator, geometry->vertex_count, sizeof(bool));
    if (used == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    *found = (extents){tess_box_empty(), {tess_box_empty(), tess_box_empty()}, 0.0f};
    tess_status status = mark_used_vertices(geometry, used, error);
    for (uint32_t vertex = 0; status == TESS_OK && vertex < geometry->vertex_count; vertex++) {
        if (used[vertex]) {
            status = measure_vertex(geometry, vertex, found, error);
        }
    }
    tess_release(allocator, used);
    return status;
}

static tess_status choose_position_step(const tess_geometry *geometry, const tess_allocator *allocator,
                                        const extents *found, float *step, tess_error *error) {
    const tess_box box = found->positions;
    const float finest = tess_finest_step(box);
    const float asked = geometry->position_step;
    if (asked == 0.0f) {
        TESS_TRY(tess_default_position_step(geometry, allocator, box, step));
        // A mesh that grows out of a point has no size to go by.
        *step = fmaxf(*step, tess_power_of_two_at_most(found->longest_offset / (float)TESS_GRID_LIMIT));
        return TESS_OK;
    }
    if (!(asked > 0.0f && asked <= LARGEST_COORDINATE) || tess_power_of_two_at_most(asked) != asked) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "position_step is %g; give a power of two, such as 1.0f / 1024, or 0 for the default",
                         (double)asked);
    }
    if (asked < finest) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "position_step %g is too fine for a coordinate of %g; give at least %.9g, or move the mesh "
                         "nearer its origin",
                         (double)asked, (double)tess_largest_magnitude(box), (double)finest);
    }
    *step = asked;
    return TESS_OK;
}

// UVs that span less than a texture may be stretched by a texture transform, so they get as many steps.
static float choose_uv_step(tess_box box) {
    return fmaxf(tess_power_of_two_at_most(fminf(tess_longest_side(box), 1.0f) / UV_STEPS_A_TEXTURE),
                 tess_finest_step(box));
}

uint32_t tess_count_material_slots(const tess_geometry *geometry) {
    uint32_t highest = 0;
    for (size_t triangle = 0; geometry->material_slots != NULL && triangle < geometry->triangle_count; triangle++) {
        highest = tess_max_u32(highest, geometry->material_slots[triangle]);
    }
    return highest + 1;
}

static tess_vec3 to_grid(tess_vec3 position, float step) {
    return TESS_VEC3((float)tess_grid_round(position.x / step), (float)tess_grid_round(position.y / step),
                     (float)tess_grid_round(position.z / step));
}

static tess_status check(const tess_geometry *geometry, const tess_allocator *allocator, extents *found,
                         tess_error *error) {
    TESS_TRY(check_counts(geometry, error));
    TESS_TRY(tess_skin_check(&geometry->skin, error));
    return measure(geometry, allocator, found, error);
}

tess_status tess_source_check(const tess_geometry *geometry, const tess_allocator *allocator, tess_error *error) {
    extents found;
    TESS_TRY(check(geometry, allocator, &found, error));
    float step;
    return geometry->position_step != 0.0f ? choose_position_step(geometry, allocator, &found, &step, error) : TESS_OK;
}

tess_status tess_source_open(const tess_geometry *geometry, const tess_allocator *allocator, tess_source *source,
                             tess_error *error) {
    extents found;
    TESS_TRY(check(geometry, allocator, &found, error));

    tess_vertex_format format = {0};
    TESS_TRY(choose_position_step(geometry, allocator, &found, &format.position_step, error));
    format.attributes = (geometry->flat ? 0 : TESS_HAS_NORMAL) | (geometry->colours != NULL ? TESS_HAS_COLOUR : 0) |
                        (geometry->tangents != NULL ? TESS_HAS_TANGENT : 0) |
                        (tess_geometry_bone_count(geometry) > 0 ? TESS_HAS_SKIN : 0) |
                        (geometry->morph_target_count > 0 ? TESS_HAS_MORPHS : 0);
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (geometry->uvs[set] != NULL) {
            format.attributes |= TESS_HAS_UV0 << set;
            format.uv_steps[set] = choose_uv_step(found.uvs[set]);
        }
    }
    *source = (tess_source){.geometry = geometry,
                            .format = format,
                            .material_slots = tess_count_material_slots(geometry),
                            .grid_bounds = {to_grid(found.positions.min, format.position_step),
                                            to_grid(found.positions.max, format.position_step)}};
    return TESS_OK;
}

tess_vec3 tess_source_position(const tess_source *source, uint32_t vertex) {
    const tess_vec3 position = tess_vec3_load(source->geometry->positions + (size_t)vertex * 3);
    return tess_vec3_is_finite(position) ? to_grid(position, source->format.position_step) : source->grid_bounds.min;
}

tess_influence tess_source_influence(const tess_source *source, uint32_t vertex) {
    const tess_skin *skin = &source->geometry->skin;
    const bool has_bones = skin->bone_count > 0 && tess_influence_check(skin, vertex, NULL) == TESS_OK;
    tess_influence influence = has_bones ? tess_influence_encode(skin, vertex) : (tess_influence){0};
    influence.morph = source->vertex_morphs != NULL ? source->vertex_morphs[vertex] : 0;
    return influence;
}

static tess_vec4 load_vec4(const float *values, size_t vertex) {
    return tess_vec4_make(tess_vec3_load(values + vertex * 4), values[vertex * 4 + 3]);
}

tess_vertex tess_source_vertex(const tess_source *source, uint32_t vertex) {
    const tess_geometry *geometry = source->geometry;
    const tess_vec3 position = tess_source_position(source, vertex);
    tess_vertex made = {.position = {(int32_t)position.x, (int32_t)position.y, (int32_t)position.z}};
    if (geometry->normals != NULL && !geometry->flat) {
        made.normal = tess_direction_encode(tess_vec3_load(geometry->normals + (size_t)vertex * 3), TESS_NORMAL_BITS);
    }
    if (geometry->colours != NULL) {
        made.colour = tess_colour_encode(load_vec4(geometry->colours, vertex));
    }
    if (geometry->tangents != NULL) {
        made.tangent = tess_tangent_encode(load_vec4(geometry->tangents, vertex));
    }
    if (source->format.attributes & TESS_HAS_SKIN) {
        made.influence = tess_source_influence(source, vertex);
    }
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        for (size_t axis = 0; geometry->uvs[set] != NULL && axis < 2; axis++) {
            const float value = geometry->uvs[set][(size_t)vertex * 2 + axis];
            made.uvs[set][axis] = tess_grid_round(value / source->format.uv_steps[set]);
        }
    }
    return made;
}
