// MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008), the tangents against which normal maps
// are baked. Vertices that agree in position, normal and UVs count as one. Around each, a fan of triangles that share
// edges, and whose UVs are all mirrored or all not, has one tangent: the mean of theirs in the normal's plane, weighted
// by their angles there. Neither the order of the triangles nor how they share vertices changes the result.
#include "import/common/tangents.h"

#include "base/maths.h"
#include "import/common/raw_mesh.h"
#include "mesh/meshopt_bridge.h"

#include <string.h>

typedef struct face {
    tess_vec3 tangent; // The direction in which u grows. Zero if its UVs have no area.
    int8_t side;       // The bitangent's sign. Zero until a fan takes in a face whose UVs have no area.
    bool is_degenerate;
    uint8_t done; // A bit for each corner that a fan has taken.
} face;

// What was last made of one of the mesh's own vertices.
typedef struct vertex_use {
    uint32_t fan; // Counted from 1.
    uint32_t vertex;
} vertex_use;

typedef struct generator {
    tess_arena *arena;
    tess_raw_mesh *raw;
    tess_tangent_mapping *mappings; // For each material slot.
    face *faces;

    size_t welded_count;
    uint32_t *welded;  // For each corner.
    uint32_t *corners; // Sorted by that.
    uint32_t *ends;    // For each welded vertex, where its run of those ends.

    // For each neighbour of the vertex in hand: the corner here whose next vertex it is, and whose previous one.
    uint32_t *by_neighbour[2];
    TESS_LIST(uint32_t) fan;
    uint32_t fan_count;

    vertex_use *uses;
    uint32_t *corner_vertices;     // The result's indices.
    TESS_LIST(uint32_t) sources;   // For each vertex of the result,
    TESS_LIST(tess_vec4) tangents; // as these are.
} generator;

// Choosing the UVs.

tess_tangent_mapping tess_material_tangent_mapping(const tess_model_material *material) {
    static const tess_map maps[] = {TESS_MAP_NORMAL, TESS_MAP_CLEARCOAT_NORMAL, TESS_MAP_ANISOTROPY};
    for (size_t i = 0; i < TESS_COUNT(maps); i++) {
        const tess_map_desc *map = &material->desc.maps[maps[i]];
        if (material->images[maps[i]] != TESS_NO_INDEX) {
            // Of the scale, only what turns a tangent is kept.
            const float ratio = map->rotation != 0.0f && map->scale[0] != 0.0f ? map->scale[1] / map->scale[0] : 1.0f;
            return (tess_tangent_mapping){map->uv_set,
                                          {copysignf(1.0f, map->scale[0]), copysignf(ratio, map->scale[1])},
                                          cosf(map->rotation),
                                          sinf(map->rotation)};
        }
    }
    return (tess_tangent_mapping){material->desc.anisotropy > 0.0f ? 0 : TESS_NO_INDEX, {1.0f, 1.0f}, 1.0f, 0.0f};
}

static bool has_uvs_for(const tess_raw_mesh *raw, tess_tangent_mapping mapping) {
    return mapping.uv_set < TESS_UV_SETS && raw->uvs[mapping.uv_set] != NULL;
}

static tess_tangent_mapping mapping_of(const tess_importer *importer, uint32_t material) {
    return tess_material_tangent_mapping(&importer->materials.items[material]);
}

// Of the first material that needs tangents and can have them, in any variant.
static tess_tangent_mapping first_mapping(const tess_importer *importer, const tess_raw_mesh *raw) {
    for (uint32_t i = 0; i < raw->material_count + raw->swap_count; i++) {
        const uint32_t material =
            i < raw->material_count ? raw->materials[i] : raw->swaps[i - raw->material_count].material;
        if (has_uvs_for(raw, mapping_of(importer, material))) {
            return mapping_of(importer, material);
        }
    }
    return (tess_tangent_mapping){.uv_set = TESS_NO_INDEX};
}

bool tess_needs_tangents(const tess_importer *importer, const tess_raw_mesh *raw) {
    return first_mapping(importer, raw).uv_set != TESS_NO_INDEX;
}

// Materials that need no tangents go along with one that does, as in a baker.
static tess_status choose_mappings(generator *work, const tess_importer *importer) {
    const tess_raw_mesh *raw = work->raw;
    const tess_tangent_mapping first = first_mapping(importer, raw);
    TESS_TRY(TESS_NEW(work->arena, work->mappings, raw->material_count));
    for (uint32_t slot = 0; slot < raw->material_count; slot++) {
        const tess_tangent_mapping own = mapping_of(importer, raw->materials[slot]);
        work->mappings[slot] = has_uvs_for(raw, own) ? own : first;
    }
    return TESS_OK;
}

static const tess_tangent_mapping *mapping_at(const generator *work, size_t corner) {
    return &work->mappings[work->raw->material_slots != NULL ? work->raw->material_slots[corner / 3] : 0];
}

static bool is_same_mapping(const tess_tangent_mapping *a, const tess_tangent_mapping *b) {
    return a == b || (a->uv_set == b->uv_set && a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] &&
                      a->cosine == b->cosine && a->sine == b->sine);
}

// Finding neighbours.

// Adding zero turns a negative zero into a positive one, so that equal values have equal bits.
static float *append_key(float *key, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        key[i] = values[i] + 0.0f;
    }
    return key + count;
}

static tess_status weld(generator *work) {
    const tess_raw_mesh *raw = work->raw;
    bool is_used[TESS_UV_SETS] = {false};
    size_t width = 6;
    for (uint32_t slot = 0; slot < raw->material_count; slot++) {
        width += is_used[work->mappings[slot].uv_set] ? 0 : 2;
        is_used[work->mappings[slot].uv_set] = true;
    }
    float *keys = NULL;
    uint32_t *remap = NULL;
    TESS_TRY(TESS_NEW(work->arena, keys, raw->vertex_count * width));
    TESS_TRY(TESS_NEW(work->arena, remap, raw->vertex_count));
    float *key = keys;
    for (size_t vertex = 0; vertex < raw->vertex_count; vertex++) {
        key = append_key(append_key(key, raw->positions + 3 * vertex, 3), raw->normals + 3 * vertex, 3);
        for (size_t set = 0; set < TESS_UV_SETS; set++) {
            key = is_used[set] ? append_key(key, raw->uvs[set] + 2 * vertex, 2) : key;
        }
    }
    TESS_TRY(tess_meshopt_remap_vertices(remap, NULL, raw->vertex_count, keys, raw->vertex_count, width * sizeof *keys,
                                         &work->welded_count));
    tess_arena_free(work->arena, keys);
    TESS_TRY(TESS_NEW(work->arena, work->welded, 3 * (size_t)raw->triangle_count));
    for (size_t corner = 0; corner < 3 * (size_t)raw->triangle_count; corner++) {
        work->welded[corner] = remap[raw->indices[corner]];
    }
    tess_arena_free(work->arena, remap);
    return TESS_OK;
}

static tess_status sort_corners(generator *work) {
    const uint32_t count = 3 * work->raw->triangle_count;
    TESS_TRY(TESS_NEW(work->arena, work->corners, count));
    TESS_TRY(TESS_NEW(work->arena, work->ends, work->welded_count + 1));
    for (uint32_t corner = 0; corner < count; corner++) {
        work->ends[work->welded[corner] + 1]++;
    }
    for (size_t vertex = 0; vertex < work->welded_count; vertex++) {
        work->ends[vertex + 1] += work->ends[vertex];
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        work->corners[work->ends[work->welded[corner]]++] = corner;
    }
    return TESS_OK;
}

// In its triangle: the next corner if `way` is 0, and the previous one if it is 1.
static uint32_t corner_beside(uint32_t corner, uint32_t way) {
    return corner - corner % 3 + (corner + 1 + way) % 3;
}

// The corner at the same vertex on the other side of one of this one's edges, or TESS_NO_INDEX.
static uint32_t corner_across(const generator *work, uint32_t corner, uint32_t way) {
    const uint32_t neighbour = work->welded[corner_beside(corner, way)];
    const uint32_t other = work->by_neighbour[1 - way][neighbour];
    return other != TESS_NO_INDEX && work->welded[other] == work->welded[corner] ? other : TESS_NO_INDEX;
}

// Tangents.

static tess_vec3 position_at(const generator *work, size_t corner) {
    return tess_vec3_load(work->raw->positions + 3 * (size_t)work->raw->indices[corner]);
}

static tess_vec3 normal_at(const generator *work, size_t corner) {
    return tess_vec3_normalise(tess_vec3_load(work->raw->normals + 3 * (size_t)work->raw->indices[corner]));
}

// In the map's image, with v upwards as bakers have it.
static tess_vec2 uv_edge(const generator *work, size_t from, size_t to) {
    const tess_tangent_mapping *mapping = mapping_at(work, from);
    const float *start = work->raw->uvs[mapping->uv_set] + 2 * (size_t)work->raw->indices[from];
    const float *end = work->raw->uvs[mapping->uv_set] + 2 * (size_t)work->raw->indices[to];
    const float u = (end[0] - start[0]) * mapping->scale[0];
    const float v = (end[1] - start[1]) * mapping->scale[1];
    return (tess_vec2){mapping->cosine * u + mapping->sine * v, mapping->sine * u - mapping->cosine * v};
}

static face describe_face(const generator *work, size_t first) {
    const tess_vec3 a = position_at(work, first);
    const tess_vec3 b = position_at(work, first + 1);
    const tess_vec3 c = position_at(work, first + 2);
    if (tess_vec3_equal(a, b) || tess_vec3_equal(b, c) || tess_vec3_equal(c, a)) {
        return (face){.is_degenerate = true};
    }
    const tess_vec2 to_b = uv_edge(work, first, first + 1);
    const tess_vec2 to_c = uv_edge(work, first, first + 2);
    const float area = to_b.x * to_c.y - to_b.y * to_c.x;
    const tess_vec3 along =
        tess_vec3_add_scaled(tess_vec3_scale(tess_vec3_subtract(b, a), to_c.y), tess_vec3_subtract(c, a), -to_b.y);
    const float length = tess_vec3_length(along);
    if (!(fabsf(area) > FLT_MIN && length > FLT_MIN && length <= FLT_MAX)) {
        return (face){0};
    }
    return (face){.tangent = tess_vec3_scale(along, copysignf(1.0f / length, area)), .side = area > 0.0f ? 1 : -1};
}

static tess_vec3 in_plane(tess_vec3 vector, tess_vec3 normal) {
    return tess_vec3_normalise(tess_vec3_reject(vector, normal));
}

static tess_vec3 fan_tangent(const generator *work) {
    const tess_vec3 normal = normal_at(work, work->fan.items[0]);
    const tess_vec3 centre = position_at(work, work->fan.items[0]);
    tess_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (size_t i = 0; i < work->fan.count; i++) {
        const uint32_t corner = work->fan.items[i];
        const tess_vec3 next = tess_vec3_subtract(position_at(work, corner_beside(corner, 0)), centre);
        const tess_vec3 previous = tess_vec3_subtract(position_at(work, corner_beside(corner, 1)), centre);
        const float cosine = tess_vec3_dot(in_plane(next, normal), in_plane(previous, normal));
        const float angle = acosf(tess_clamp(cosine, -1.0f, 1.0f));
        sum = tess_vec3_add_scaled(sum, in_plane(work->faces[corner / 3].tangent, normal), angle);
    }
    return tess_vec3_length(sum) > FLT_MIN ? tess_vec3_normalise(sum) : tess_vec3_across(normal);
}

// Fans.

static bool is_free(const generator *work, uint32_t corner) {
    return (work->faces[corner / 3].done >> corner % 3 & 1u) == 0;
}

static void take(generator *work, uint32_t corner, int8_t side) {
    work->faces[corner / 3].done |= (uint8_t)(1u << corner % 3);
    work->faces[corner / 3].side = side;
    work->fan.items[work->fan.count++] = corner;
}

static void gather_fan(generator *work, uint32_t start) {
    const int8_t side = work->faces[start / 3].side;
    work->fan.count = 0;
    take(work, start, side);
    for (uint32_t way = 0; way < 2; way++) {
        uint32_t corner = corner_across(work, start, way);
        while (corner != TESS_NO_INDEX && is_free(work, corner) && work->faces[corner / 3].side != -side &&
               is_same_mapping(mapping_at(work, start), mapping_at(work, corner))) {
            take(work, corner, side);
            corner = corner_across(work, corner, way);
        }
    }
}

// A vertex keeps its number for its first fan, and is copied for each further one.
static tess_status give_to_fan(generator *work, tess_vec4 tangent) {
    work->fan_count++;
    for (size_t i = 0; i < work->fan.count; i++) {
        const uint32_t index = work->raw->indices[work->fan.items[i]];
        vertex_use *use = &work->uses[index];
        if (use->fan == 0) {
            *use = (vertex_use){work->fan_count, index};
            work->tangents.items[index] = tangent;
        } else if (use->fan != work->fan_count) {
            *use = (vertex_use){work->fan_count, (uint32_t)work->sources.count};
            TESS_TRY(TESS_APPEND(work->arena, work->sources, index));
            TESS_TRY(TESS_APPEND(work->arena, work->tangents, tangent));
        }
        work->corner_vertices[work->fan.items[i]] = use->vertex;
    }
    return TESS_OK;
}

// Corners that no fan takes have no direction of their own, and share any that the vertex has.
static tess_status visit_vertex(generator *work, const uint32_t *corners, uint32_t count) {
    work->fan.count = 0;
    TESS_TRY(TESS_RESERVE(work->arena, work->fan, count));
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t way = 0; way < 2 && !work->faces[corners[i] / 3].is_degenerate; way++) {
            work->by_neighbour[way][work->welded[corner_beside(corners[i], way)]] = corners[i];
        }
    }
    tess_vec4 tangent = tess_vec4_make(tess_vec3_across(normal_at(work, corners[0])), 1.0f);
    for (uint32_t i = 0; i < count; i++) {
        const face *own = &work->faces[corners[i] / 3];
        if (is_free(work, corners[i]) && tess_vec3_dot(own->tangent, own->tangent) > 0.0f) {
            gather_fan(work, corners[i]);
            tangent = tess_vec4_make(fan_tangent(work), own->side);
            TESS_TRY(give_to_fan(work, tangent));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = work->raw->indices[corners[i]];
        if (work->uses[vertex].fan == 0) {
            work->tangents.items[vertex] = tangent;
        }
    }
    return TESS_OK;
}

static tess_status prepare(generator *work) {
    const tess_raw_mesh *raw = work->raw;
    TESS_TRY(weld(work));
    TESS_TRY(sort_corners(work));
    TESS_TRY(TESS_NEW(work->arena, work->faces, raw->triangle_count));
    for (size_t triangle = 0; triangle < raw->triangle_count; triangle++) {
        work->faces[triangle] = describe_face(work, 3 * triangle);
    }
    for (size_t way = 0; way < 2; way++) {
        TESS_TRY(TESS_NEW(work->arena, work->by_neighbour[way], work->welded_count));
        memset(work->by_neighbour[way], 0xff, work->welded_count * sizeof(uint32_t));
    }
    work->corner_vertices = tess_arena_copy(work->arena, raw->indices, raw->triangle_count, 3 * sizeof *raw->indices);
    if (work->corner_vertices == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(TESS_NEW(work->arena, work->uses, raw->vertex_count));
    TESS_TRY(TESS_RESERVE(work->arena, work->sources, raw->vertex_count));
    TESS_TRY(TESS_RESERVE(work->arena, work->tangents, raw->vertex_count));
    for (uint32_t vertex = 0; vertex < raw->vertex_count; vertex++) {
        work->sources.items[work->sources.count++] = vertex;
        work->tangents.items[work->tangents.count++] = (tess_vec4){1.0f, 0.0f, 0.0f, 1.0f};
    }
    return TESS_OK;
}

static tess_status generate(generator *work, tess_importer *importer) {
    tess_raw_mesh *raw = work->raw;
    TESS_TRY(choose_mappings(work, importer));
    TESS_TRY(prepare(work));
    uint32_t first = 0;
    for (size_t vertex = 0; vertex < work->welded_count; first = work->ends[vertex++]) {
        if (work->ends[vertex] > first) {
            TESS_TRY(visit_vertex(work, work->corners + first, work->ends[vertex] - first));
        }
    }
    if (work->sources.count > raw->vertex_count) {
        TESS_TRY(tess_import_check_mesh_size(importer, work->sources.count, raw->triangle_count));
        TESS_TRY(tess_raw_mesh_select_vertices(importer, raw, work->sources.items, (uint32_t)work->sources.count));
        memcpy(raw->indices, work->corner_vertices, 3 * (size_t)raw->triangle_count * sizeof *raw->indices);
    }
    raw->tangents = tess_arena_copy(&importer->kept, work->tangents.items, work->tangents.count, sizeof(tess_vec4));
    return raw->tangents != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

tess_status tess_generate_tangents(tess_importer *importer, tess_raw_mesh *raw) {
    if (raw->tangents != NULL || raw->normals == NULL || raw->flat || !tess_needs_tangents(importer, raw)) {
        return TESS_OK;
    }
    tess_arena arena = tess_arena_make(&importer->scratch.allocator);
    const tess_status status = generate(&(generator){.arena = &arena, .raw = raw}, importer);
    tess_arena_release(&arena);
    return status;
}
