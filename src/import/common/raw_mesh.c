#include "import/common/raw_mesh.h"

#include "base/maths.h"
#include "import/common/tangents.h"

#include <string.h>

enum {
    OWN_ATTRIBUTES = 6 + TESS_UV_SETS,
    TARGET_ATTRIBUTES = 3
};

typedef struct attribute {
    float **values;
    size_t width;
    float absent[4]; // For a part that lacks what the other parts have.
} attribute;

static size_t attribute_count(const tess_raw_mesh *raw) {
    return OWN_ATTRIBUTES + (size_t)raw->target_count * TARGET_ATTRIBUTES;
}

static attribute attribute_of(tess_raw_mesh *raw, size_t index) {
    if (index >= OWN_ATTRIBUTES) {
        tess_raw_target *target = &raw->targets[(index - OWN_ATTRIBUTES) / TARGET_ATTRIBUTES];
        float **arrays[TARGET_ATTRIBUTES] = {&target->positions, &target->normals, &target->tangents};
        return (attribute){arrays[(index - OWN_ATTRIBUTES) % TARGET_ATTRIBUTES], 3, {0.0f}};
    }
    switch (index) {
    case 0:
        return (attribute){&raw->positions, 3, {0.0f}};
    case 1:
        return (attribute){&raw->normals, 3, {0.0f}};
    case 2:
        return (attribute){&raw->tangents, 4, {1.0f, 0.0f, 0.0f, 1.0f}};
    case 3:
        return (attribute){&raw->colours, 4, {1.0f, 1.0f, 1.0f, 1.0f}};
    case 4:
        return (attribute){&raw->joints, TESS_BONES_PER_VERTEX, {0.0f}};
    case 5:
        return (attribute){&raw->weights, TESS_BONES_PER_VERTEX, {1.0f}};
    default:
        return (attribute){&raw->uvs[index - 6], 2, {0.0f}};
    }
}

static void drop(tess_importer *importer, float **values) {
    tess_arena_free(&importer->kept, *values);
    *values = NULL;
}

tess_status tess_raw_mesh_set_material(tess_importer *importer, tess_raw_mesh *raw, uint32_t material) {
    if (material == TESS_NO_INDEX) {
        TESS_TRY(tess_import_plain_material(importer, raw->colours != NULL, &material));
    }
    TESS_TRY(TESS_NEW(&importer->kept, raw->materials, 1));
    raw->materials[0] = material;
    raw->material_count = 1;
    return TESS_OK;
}

tess_status tess_raw_mesh_copy_vertices(tess_importer *importer, tess_raw_mesh *raw, const uint32_t *sources,
                                        uint32_t count) {
    raw->targets = raw->target_count > 0
                       ? tess_arena_copy(&importer->kept, raw->targets, raw->target_count, sizeof *raw->targets)
                       : NULL;
    if (raw->target_count > 0 && raw->targets == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (size_t index = 0; index < attribute_count(raw); index++) {
        const attribute each = attribute_of(raw, index);
        const float *old = *each.values;
        TESS_TRY(old != NULL ? TESS_NEW(&importer->kept, *each.values, count * each.width) : TESS_OK);
        for (size_t vertex = 0; old != NULL && vertex < count; vertex++) {
            memcpy(*each.values + vertex * each.width, old + sources[vertex] * each.width, each.width * sizeof *old);
        }
    }
    raw->vertex_count = count;
    return TESS_OK;
}

void tess_raw_mesh_free_vertices(tess_importer *importer, tess_raw_mesh *raw) {
    for (size_t index = 0; index < attribute_count(raw); index++) {
        drop(importer, attribute_of(raw, index).values);
    }
}

tess_status tess_raw_mesh_select_vertices(tess_importer *importer, tess_raw_mesh *raw, const uint32_t *sources,
                                          uint32_t count) {
    tess_raw_mesh old = *raw;
    TESS_TRY(tess_raw_mesh_copy_vertices(importer, raw, sources, count));
    tess_raw_mesh_free_vertices(importer, &old);
    return TESS_OK;
}

tess_status tess_raw_mesh_unweld(tess_importer *importer, tess_raw_mesh *raw) {
    const uint32_t corner_count = 3 * raw->triangle_count;
    TESS_TRY(tess_raw_mesh_select_vertices(importer, raw, raw->indices, corner_count));
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        raw->indices[corner] = corner;
    }
    return TESS_OK;
}

static tess_vec3 corner_position(const tess_raw_mesh *raw, size_t corner) {
    return tess_vec3_load(raw->positions + 3 * (size_t)raw->indices[corner]);
}

static bool all_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        finite &= fabsf(values[i]) <= FLT_MAX;
    }
    return finite;
}

// Range scanners write NaN where they saw nothing.
static void drop_broken_triangles(tess_importer *importer, tess_raw_mesh *raw) {
    uint32_t kept = 0;
    for (size_t triangle = 0; triangle < raw->triangle_count; triangle++) {
        if (!tess_vec3_is_finite(corner_position(raw, 3 * triangle)) ||
            !tess_vec3_is_finite(corner_position(raw, 3 * triangle + 1)) ||
            !tess_vec3_is_finite(corner_position(raw, 3 * triangle + 2))) {
            continue;
        }
        memmove(raw->indices + 3 * (size_t)kept, raw->indices + 3 * triangle, 3 * sizeof *raw->indices);
        if (raw->material_slots != NULL) {
            raw->material_slots[kept] = raw->material_slots[triangle];
        }
        kept++;
    }
    if (kept < raw->triangle_count) {
        tess_import_warn(importer, "triangles with a position that is not a finite number are left out");
    }
    raw->triangle_count = kept;
}

static void zero_broken_values(tess_raw_mesh *raw) {
    for (size_t index = 0; index < attribute_count(raw); index++) {
        const attribute each = attribute_of(raw, index);
        float *values = *each.values;
        for (size_t i = 0; values != NULL && i < raw->vertex_count * each.width; i++) {
            values[i] = isfinite(values[i]) ? values[i] : 0.0f;
        }
    }
    for (size_t i = 0; raw->colours != NULL && i < 4 * (size_t)raw->vertex_count; i++) {
        raw->colours[i] = raw->colours[i] < 0.0f ? 0.0f : raw->colours[i] > 1.0f ? 1.0f : raw->colours[i];
    }
}

// Scales the first three values of each vertex to unit length, and returns how many had none.
static uint32_t normalise_all(float *values, size_t width, uint32_t count) {
    uint32_t missing = 0;
    for (size_t vertex = 0; vertex < count; vertex++) {
        const tess_vec3 direction = tess_vec3_normalise(tess_vec3_load(values + width * vertex));
        tess_vec3_store(values + width * vertex, direction);
        missing += tess_vec3_dot(direction, direction) < 0.5f ? 1 : 0;
    }
    return missing;
}

// A vertex without a normal takes that of its first triangle with an area.
static void fill_missing_normals(tess_raw_mesh *raw) {
    for (size_t corner = 0; corner < 3 * (size_t)raw->triangle_count; corner++) {
        float *normal = raw->normals + 3 * (size_t)raw->indices[corner];
        if (tess_vec3_length(tess_vec3_load(normal)) < 0.5f) {
            const size_t first = corner - corner % 3;
            const tess_vec3 a = corner_position(raw, first);
            const tess_vec3 ab = tess_vec3_normalise(tess_vec3_subtract(corner_position(raw, first + 1), a));
            const tess_vec3 ac = tess_vec3_normalise(tess_vec3_subtract(corner_position(raw, first + 2), a));
            const tess_vec3 across = tess_vec3_normalise(tess_vec3_cross(ab, ac));
            tess_vec3_store(normal, tess_vec3_is_finite(across) ? across : TESS_VEC3(0.0f, 0.0f, 0.0f));
        }
    }
    for (size_t vertex = 0; vertex < raw->vertex_count; vertex++) {
        if (tess_vec3_length(tess_vec3_load(raw->normals + 3 * vertex)) < 0.5f) {
            tess_vec3_store(raw->normals + 3 * vertex, TESS_VEC3(0.0f, 1.0f, 0.0f));
        }
    }
}

// Exporters write zeros where they have no normals or tangents.
static void mend_directions(tess_importer *importer, tess_raw_mesh *raw) {
    const uint32_t missing = raw->normals != NULL ? normalise_all(raw->normals, 3, raw->vertex_count) : 0;
    if (missing == raw->vertex_count) {
        drop(importer, &raw->normals);
    } else if (missing > 0) {
        fill_missing_normals(raw);
    }
    if (raw->tangents != NULL &&
        (raw->normals == NULL || normalise_all(raw->tangents, 4, raw->vertex_count) > raw->vertex_count / 2)) {
        drop(importer, &raw->tangents);
    }
}

void tess_raw_mesh_mend(tess_importer *importer, tess_raw_mesh *raw) {
    zero_broken_values(raw);
    mend_directions(importer, raw);
}

tess_status tess_raw_mesh_add(tess_importer *importer, tess_raw_mesh *raw, uint32_t *mesh) {
    *mesh = TESS_NO_INDEX;
    if (!all_finite(raw->positions, 3 * (size_t)raw->vertex_count)) {
        drop_broken_triangles(importer, raw);
    }
    if (raw->triangle_count == 0) {
        return TESS_OK;
    }
    tess_raw_mesh_mend(importer, raw);
    TESS_TRY(tess_generate_tangents(importer, raw));
    TESS_TRY(tess_import_name(importer, raw->name, &raw->name));
    *mesh = (uint32_t)importer->meshes.count;
    return TESS_APPEND(&importer->scratch, importer->meshes, *raw);
}

static tess_status give_flat_normals(tess_importer *importer, tess_raw_mesh *part) {
    TESS_TRY(tess_raw_mesh_unweld(importer, part));
    TESS_TRY(TESS_NEW(&importer->kept, part->normals, 3 * (size_t)part->vertex_count));
    fill_missing_normals(part);
    part->flat = false;
    return TESS_OK;
}

// One mesh has normals and tangents for all its vertices or for none.
static tess_status reconcile_parts(tess_importer *importer, tess_raw_mesh *parts, size_t count) {
    bool any_normals = false;
    for (size_t i = 0; i < count; i++) {
        if (tess_needs_tangents(importer, &parts[i])) {
            tess_raw_mesh_mend(importer, &parts[i]);
        }
        any_normals |= parts[i].normals != NULL;
    }
    for (size_t i = 0; i < count && any_normals; i++) {
        TESS_TRY(parts[i].normals == NULL ? give_flat_normals(importer, &parts[i]) : TESS_OK);
        TESS_TRY(tess_generate_tangents(importer, &parts[i]));
    }
    return TESS_OK;
}

static tess_status join_attribute(tess_importer *importer, tess_raw_mesh *parts, size_t count, size_t index,
                                  tess_raw_mesh *whole) {
    bool present = false;
    for (size_t i = 0; i < count; i++) {
        present |= *attribute_of(&parts[i], index).values != NULL;
    }
    if (!present) {
        return TESS_OK;
    }
    const attribute joined = attribute_of(whole, index);
    TESS_TRY(TESS_NEW(&importer->kept, *joined.values, whole->vertex_count * joined.width));
    float *to = *joined.values;
    for (size_t i = 0; i < count; i++) {
        float **from = attribute_of(&parts[i], index).values;
        for (size_t value = 0; value < parts[i].vertex_count * joined.width; value++) {
            *to++ = *from != NULL ? (*from)[value] : joined.absent[value % joined.width];
        }
        drop(importer, from);
    }
    return TESS_OK;
}

// `shared` has for each slot its material, or TESS_NO_INDEX if variants change it, and so no other part may have it.
static tess_status find_slot(tess_importer *importer, tess_raw_mesh *whole, uint32_t *shared, const tess_raw_mesh *part,
                             uint16_t *slot) {
    const uint32_t material = part->materials[0];
    uint32_t found = part->swap_count > 0 ? whole->material_count : 0;
    while (found < whole->material_count && shared[found] != material) {
        found++;
    }
    if (found > UINT16_MAX) {
        return TESS_UNSUPPORTED(importer, "a mesh has more than 65,536 materials; split it");
    }
    shared[found] = part->swap_count > 0 ? TESS_NO_INDEX : material;
    whole->materials[found] = material;
    whole->material_count = tess_max_u32(whole->material_count, found + 1);
    for (uint32_t swap = 0; swap < part->swap_count; swap++) {
        whole->swaps[whole->swap_count++] =
            (tess_raw_swap){part->swaps[swap].variant, found, part->swaps[swap].material};
    }
    *slot = (uint16_t)found;
    return TESS_OK;
}

static tess_status join_triangles(tess_importer *importer, tess_raw_mesh *parts, size_t count, tess_raw_mesh *whole) {
    TESS_TRY(TESS_NEW(&importer->kept, whole->indices, 3 * (size_t)whole->triangle_count));
    TESS_TRY(TESS_NEW(&importer->kept, whole->material_slots, whole->triangle_count));
    TESS_TRY(TESS_NEW(&importer->kept, whole->materials, count));
    size_t swap_count = 0;
    for (size_t i = 0; i < count; i++) {
        swap_count += parts[i].swap_count;
    }
    uint32_t *shared = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, shared, count));
    TESS_TRY(TESS_NEW(&importer->scratch, whole->swaps, swap_count));
    size_t corner = 0;
    uint32_t first_vertex = 0;
    for (const tess_raw_mesh *part = parts; part < parts + count; part++) {
        uint16_t slot = 0;
        TESS_TRY(find_slot(importer, whole, shared, part, &slot));
        for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i++, corner++) {
            whole->indices[corner] = first_vertex + part->indices[i];
            whole->material_slots[corner / 3] = slot;
        }
        first_vertex += part->vertex_count;
        tess_arena_free(&importer->kept, part->indices);
        tess_arena_free(&importer->kept, part->materials);
    }
    tess_arena_free(&importer->scratch, shared);
    return TESS_OK;
}

static tess_status join_parts(tess_importer *importer, tess_raw_mesh *parts, size_t count, tess_raw_mesh *whole) {
    TESS_TRY(reconcile_parts(importer, parts, count));
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += parts[i].vertex_count;
        triangle_count += parts[i].triangle_count;
    }
    TESS_TRY(tess_import_check_mesh_size(importer, vertex_count, triangle_count));
    *whole = (tess_raw_mesh){.vertex_count = (uint32_t)vertex_count,
                             .triangle_count = (uint32_t)triangle_count,
                             .flat = parts[0].flat,
                             .skin = parts[0].skin,
                             .target_count = parts[0].target_count,
                             .first_scalar = parts[0].first_scalar};
    TESS_TRY(TESS_NEW(&importer->kept, whole->targets, whole->target_count));
    for (size_t index = 0; index < attribute_count(whole); index++) {
        TESS_TRY(join_attribute(importer, parts, count, index, whole));
    }
    return join_triangles(importer, parts, count, whole);
}

tess_status tess_raw_mesh_join(tess_importer *importer, const char *name, tess_raw_mesh *parts, size_t count,
                               tess_raw_mesh *whole) {
    *whole = parts[0];
    if (count > 1) {
        TESS_TRY(join_parts(importer, parts, count, whole));
    }
    whole->name = name;
    return TESS_OK;
}

tess_status tess_raw_mesh_add_parts(tess_importer *importer, const char *name, tess_raw_mesh *parts, size_t count,
                                    uint32_t *mesh) {
    if (count == 0) {
        *mesh = TESS_NO_INDEX;
        return TESS_OK;
    }
    tess_raw_mesh whole;
    TESS_TRY(tess_raw_mesh_join(importer, name, parts, count, &whole));
    return tess_raw_mesh_add(importer, &whole, mesh);
}
