#include "lod/simplify/collapse.h"

#include "base/error.h"
#include "mesh/meshopt_bridge.h"

#include <meshoptimizer.h>
#include <string.h>

#define RIGID_ATTRIBUTES (3 + 4 + 2 * TESS_UV_SETS)

// Each costs time. Where a patch has more bones, they share.
#define BONE_COLUMNS 16u

// As many as the simplifier takes. Morph targets share what the others leave, up to these many offsets.
#define MOST_ATTRIBUTES 32u
#define MOST_MORPH_SUMS 4u

// A change of an attribute by 1 over a square counts as a move by this many times the square's side.
#define NORMAL_WEIGHT 0.25f
#define COLOUR_WEIGHT 1.0f
#define LEAST_BONE_WEIGHT 0.25f

// A wrong weight moves a point by that share of the lever. It shows in two columns, and levers are the longest found.
#define LEVER_SHARE 0.3f

// The attributes that the simplifier weighs, as floats.
typedef struct weighed {
    size_t count;
    float weights[MOST_ATTRIBUTES];
    size_t stride;
    float *values; // `stride` a vertex.
} weighed;

static float *add_columns(weighed *attributes, size_t count, float weight) {
    float *first = attributes->values + attributes->count;
    for (size_t column = 0; column < count; column++) {
        attributes->weights[attributes->count++] = weight;
    }
    return first;
}

// The weight with which a texture that slides along the surface counts as much as a surface that moves as far.
static float uv_weight(const tess_patch *patch, uint32_t set) {
    double area = 0.0;
    for (size_t corner = 0; corner < (size_t)patch->triangle_count * 3; corner += 3) {
        const int32_t *a = patch->vertices[patch->indices[corner]].uvs[set];
        const int32_t *b = patch->vertices[patch->indices[corner + 1]].uvs[set];
        const int32_t *c = patch->vertices[patch->indices[corner + 2]].uvs[set];
        area += fabs((double)(b[0] - a[0]) * (c[1] - a[1]) - (double)(b[1] - a[1]) * (c[0] - a[0]));
    }
    // The simplifier's figure grows with the side of the area that changes, which is at least four triangles.
    return 1.0f / (float)fmax(sqrt(area / patch->triangle_count * 2.0), 16.0);
}

static void weigh_attributes(const tess_patch *patch, weighed *attributes) {
    if (patch->format.attributes & TESS_HAS_NORMAL) {
        float *values = add_columns(attributes, 3, NORMAL_WEIGHT);
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
            const tess_vec3 normal = tess_direction_decode(patch->vertices[vertex].normal, TESS_NORMAL_BITS);
            memcpy(values + vertex * attributes->stride, &normal, sizeof(normal));
        }
    }
    for (uint32_t channel = 0; (patch->format.attributes & TESS_HAS_COLOUR) && channel < 4; channel++) {
        float *values = add_columns(attributes, 1, COLOUR_WEIGHT / 255.0f);
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
            values[vertex * attributes->stride] = (float)(patch->vertices[vertex].colour >> (8 * channel) & 255u);
        }
    }
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (!tess_has_uv_set(patch->format.attributes, set)) {
            continue;
        }
        float *values = add_columns(attributes, 2, uv_weight(patch, set));
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
            for (size_t axis = 0; axis < 2; axis++) {
                values[vertex * attributes->stride + axis] =
                    (float)(patch->vertices[vertex].uvs[set][axis] - patch->vertices[0].uvs[set][axis]);
            }
        }
    }
}

// Of the square that four triangles make.
static float usual_side(const tess_patch *patch) {
    double area = 0.0;
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        area += tess_vec3_length(tess_patch_cross(patch, triangle));
    }
    return (float)fmax(sqrt(area / patch->triangle_count * 2.0), 1.0);
}

static void weigh_bones(const tess_patch *patch, const tess_bending *bending, weighed *attributes) {
    const float side = usual_side(patch);
    const size_t first_column = attributes->count;
    uint8_t columns[TESS_MAX_BONES] = {0};
    uint32_t count = 0;
    for (uint32_t bone = 0; bone < TESS_MAX_BONES; bone++) {
        if (bending->blends[bone]) {
            columns[bone] = (uint8_t)(first_column + count++ % BONE_COLUMNS);
            const float weight = fmaxf(LEVER_SHARE * bending->levers[bone] / side, LEAST_BONE_WEIGHT);
            attributes->weights[columns[bone]] = fmaxf(attributes->weights[columns[bone]], fminf(weight, 1e3f));
        }
    }
    attributes->count += tess_min_u32(count, BONE_COLUMNS);
    for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        const tess_influence influence = patch->vertices[vertex].influence;
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            const uint32_t bone = tess_influence_bone(influence, which);
            if (bending->blends[bone]) {
                attributes->values[vertex * attributes->stride + columns[bone]] +=
                    (float)tess_influence_weight(influence, which) / (float)TESS_WEIGHT_TOTAL;
            }
        }
    }
}

// Targets are summed into a few offsets. The signs vary, lest two that undo each other, as left and right do, cancel.
static void weigh_morphs(const tess_patch *patch, weighed *attributes) {
    const tess_morph_table *table = patch->format.morphs;
    const size_t sum_count =
        tess_min_u64(tess_min_u32(table->target_count, MOST_MORPH_SUMS), (MOST_ATTRIBUTES - attributes->count) / 3);
    float *values = add_columns(attributes, 3 * sum_count, 1.0f / usual_side(patch));
    for (size_t vertex = 0; vertex < patch->vertex_count; vertex++, values += attributes->stride) {
        tess_vec3 offsets[TESS_MAX_MORPH_TARGETS];
        memset(offsets, 0, table->target_count * sizeof *offsets);
        tess_morph_add_offsets(table, patch->vertices[vertex].influence.morph, 1.0f, offsets);
        tess_morph_add_offsets(table, patch->vertices[0].influence.morph, -1.0f, offsets);
        for (uint32_t target = 0; target < table->target_count; target++) {
            const float sign = (target * 0x9e3779b9u >> 31) != 0 ? -1.0f : 1.0f;
            float *sum = values + 3 * (target % sum_count);
            tess_vec3_store(
                sum, tess_vec3_add_scaled(tess_vec3_load(sum), offsets[target], sign / patch->format.position_step));
        }
    }
}

// The simplifier takes equal positions for one point, so each further plate at a position is moved by a hair.
static const tess_vec3 *part_positions(tess_arena *scratch, const tess_patch *patch, const tess_vec3 *given) {
    tess_vec3 *positions = tess_arena_allocate(scratch, patch->vertex_count, sizeof(tess_vec3));
    uint32_t *places = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint32_t));
    uint32_t *plate_counts = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint32_t));
    if (positions == NULL || places == NULL || plate_counts == NULL ||
        tess_meshopt_remap_positions(places, &given->x, patch->vertex_count) != TESS_OK) {
        return NULL;
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        if (patch->firsts[vertex] != vertex) {
            positions[vertex] = positions[patch->firsts[vertex]];
            continue;
        }
        positions[vertex] = given[vertex];
        const float hair = fmaxf(fabsf(positions[vertex].x) * FLT_EPSILON, 0x1p-10f);
        positions[vertex].x += hair * (float)plate_counts[places[vertex]]++;
    }
    return positions;
}

// Normals and colours may blend across a seam, at a price. UVs and materials may not.
static bool is_hard_seam(const tess_vertex *a, const tess_vertex *b) {
    return a->material_slot != b->material_slot || memcmp(a->uvs, b->uvs, sizeof(a->uvs)) != 0;
}

tess_status tess_collapse_edges(tess_arena *scratch, tess_patch *patch, const tess_collapse_desc *desc, float *error) {
    const tess_bending *bending = desc->bending;
    weighed attributes = {.stride = bending != NULL ? MOST_ATTRIBUTES : RIGID_ATTRIBUTES};
    attributes.values = tess_arena_allocate(scratch, patch->vertex_count, attributes.stride * sizeof(float));
    const tess_vec3 *positions = bending != NULL ? part_positions(scratch, patch, desc->positions) : desc->positions;
    uint8_t *flags = tess_arena_allocate(scratch, patch->vertex_count, sizeof(uint8_t));
    if (attributes.values == NULL || positions == NULL || flags == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    weigh_attributes(patch, &attributes);
    if (bending != NULL) {
        weigh_bones(patch, bending, &attributes);
    }
    if (patch->format.morphs != NULL) {
        weigh_morphs(patch, &attributes);
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        const uint32_t first = patch->firsts[vertex];
        const bool seam = first != vertex && is_hard_seam(&patch->vertices[vertex], &patch->vertices[first]);
        flags[vertex] = (uint8_t)((patch->locked[vertex] || desc->pinned[first] ? meshopt_SimplifyVertex_Lock : 0) |
                                  (seam ? meshopt_SimplifyVertex_Protect : 0));
    }
    const tess_meshopt_mesh mesh = {patch->indices, (size_t)patch->triangle_count * 3, positions, patch->vertex_count};
    const tess_meshopt_attributes given = {attributes.values, attributes.stride * sizeof(float), attributes.weights,
                                           attributes.count, flags};
    size_t index_count = (size_t)tess_min_u32(desc->target, patch->triangle_count) * 3;
    TESS_TRY(tess_meshopt_simplify(&mesh, &given, desc->limit, patch->indices, &index_count, error));
    patch->triangle_count = (uint32_t)(index_count / 3);
    return TESS_OK;
}
