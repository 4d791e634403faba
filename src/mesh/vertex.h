// A quantised vertex, and the codes of its attributes.
#ifndef TESS_MESH_VERTEX_H
#define TESS_MESH_VERTEX_H

#include "base/maths.h"
#include "mesh/morph.h"
#include "mesh/skin.h"

#include <tessera/geometry.h>

// No grid coordinate is larger, so that a float holds each exactly.
#define TESS_GRID_LIMIT 16777216

// How one mesh is quantised.
typedef struct tess_vertex_format {
    uint32_t attributes; // TESS_HAS_ bits.
    float position_step;
    float uv_steps[TESS_UV_SETS];
    const tess_morph_table *morphs; // Only while a mesh that has any is built.
} tess_vertex_format;

// Has no padding, and absent attributes are zero, so equal vertices have equal bytes.
typedef struct tess_vertex {
    int32_t position[3]; // In position steps.
    uint32_t material_slot;
    uint32_t normal;
    uint32_t colour;
    uint32_t tangent;
    int32_t uvs[TESS_UV_SETS][2]; // In UV steps.
    tess_influence influence;
} tess_vertex;

static inline bool tess_has_uv_set(uint32_t attributes, uint32_t set) {
    return (attributes & (TESS_HAS_UV0 << set)) != 0;
}

// In position steps.
static inline tess_vec3 tess_vertex_position(const tess_vertex *vertex) {
    return TESS_VEC3((float)vertex->position[0], (float)vertex->position[1], (float)vertex->position[2]);
}

static inline float tess_longest_side(tess_box box) {
    const tess_vec3 size = tess_vec3_subtract(box.max, box.min);
    return fmaxf(size.x, fmaxf(size.y, size.z));
}

// The nearest whole number of steps, within the grid's limit.
static inline int32_t tess_grid_round(float steps) {
    const float limit = (float)TESS_GRID_LIMIT;
    return (int32_t)rintf(steps < -limit ? -limit : (steps > limit ? limit : steps));
}

// To the nearest point of the grid.
static inline void tess_vertex_move(tess_vertex *vertex, tess_vec3 position) {
    vertex->position[0] = tess_grid_round(position.x);
    vertex->position[1] = tess_grid_round(position.y);
    vertex->position[2] = tess_grid_round(position.z);
}

static inline tess_vec3 tess_scale_about(tess_vec3 point, tess_vec3 centre, float factor) {
    return tess_vec3_add(centre, tess_vec3_scale(tess_vec3_subtract(point, centre), factor));
}

// Octahedral u and v (Cigolle et al., 2014) of `bits` each. The direction may have any length; one without a length is
// coded as +Z.
uint32_t tess_direction_encode(tess_vec3 direction, uint32_t bits);
tess_vec3 tess_direction_decode(uint32_t code, uint32_t bits);

uint32_t tess_tangent_encode(tess_vec4 tangent);
tess_vec4 tess_tangent_decode(uint32_t code);

// From and to linear colour.
uint32_t tess_colour_encode(tess_vec4 colour);
tess_vec4 tess_colour_decode(uint32_t code);

#endif
