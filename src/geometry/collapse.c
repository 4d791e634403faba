#include "geometry/collapse.h"

#include "base/error.h"

#include <meshoptimizer.h>
#include <string.h>

#define MOST_ATTRIBUTES (3 + 4 + 2 * TESS_UV_SETS)

// A change of an attribute by 1 over a square counts as a move by this many times the square's side.
#define NORMAL_WEIGHT 0.25f
#define COLOUR_WEIGHT 1.0f

// The attributes that the simplifier weighs, as floats.
typedef struct weighed {
    size_t count;
    float weights[MOST_ATTRIBUTES];
    float *values; // MOST_ATTRIBUTES a vertex.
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
            memcpy(values + vertex * MOST_ATTRIBUTES, &normal, sizeof(normal));
        }
    }
    for (uint32_t channel = 0; (patch->format.attributes & TESS_HAS_COLOUR) && channel < 4; channel++) {
        float *values = add_columns(attributes, 1, COLOUR_WEIGHT / 255.0f);
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
            values[vertex * MOST_ATTRIBUTES] = (float)(patch->vertices[vertex].colour >> (8 * channel) & 255u);
        }
    }
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (!tess_has_uv_set(patch->format.attributes, set)) {
            continue;
        }
        float *values = add_columns(attributes, 2, uv_weight(patch, set));
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++) {
            for (size_t axis = 0; axis < 2; axis++) {
                values[vertex * MOST_ATTRIBUTES + axis] =
                    (float)(patch->vertices[vertex].uvs[set][axis] - patch->vertices[0].uvs[set][axis]);
            }
        }
    }
}

// Normals and colours may blend across a seam, at a price. UVs and materials may not.
static bool is_hard_seam(const tess_vertex *a, const tess_vertex *b) {
    return a->material_slot != b->material_slot || memcmp(a->uvs, b->uvs, sizeof(a->uvs)) != 0;
}

tess_status tess_collapse_edges(tess_scratch *scratch, tess_patch *patch, const bool *pinned, uint32_t target,
                                float *error) {
    weighed attributes = {.values = tess_scratch_take(scratch, patch->vertex_count, MOST_ATTRIBUTES * sizeof(float))};
    uint8_t *flags = tess_scratch_take(scratch, patch->vertex_count, sizeof(uint8_t));
    if (attributes.values == NULL || flags == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    weigh_attributes(patch, &attributes);
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        const uint32_t first = patch->firsts[vertex];
        const bool seam = first != vertex && is_hard_seam(&patch->vertices[vertex], &patch->vertices[first]);
        flags[vertex] = (uint8_t)((patch->locked[vertex] || pinned[first] ? meshopt_SimplifyVertex_Lock : 0) |
                                  (seam ? meshopt_SimplifyVertex_Protect : 0));
    }
    tess_patch_drop_collapsed(patch);
    const size_t index_count = meshopt_simplifyWithAttributes(
        patch->indices, patch->indices, (size_t)patch->triangle_count * 3, &patch->positions->x, patch->vertex_count,
        sizeof(tess_vec3), attributes.values, MOST_ATTRIBUTES * sizeof(float), attributes.weights, attributes.count,
        flags, (size_t)tess_min_u32(target, patch->triangle_count) * 3, FLT_MAX,
        meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive, error);
    patch->triangle_count = (uint32_t)(index_count / 3);
    return TESS_OK;
}
