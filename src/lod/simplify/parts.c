#include "lod/simplify/parts.h"

#include "base/error.h"

// A stretch of a larger surface has at most this share of its edges on borders that are free to move.
#define MOST_FREE_BORDER 0.02f
#define LEAST_STRETCH_TRIANGLES 24u

// Of its box's faces. A triangle has a quarter of them, and a ball half.
#define LEAST_FILLING_SHEET 0.2f
#define LEAST_FILLING_SOLID 0.4f

// Past this, two triangles lie back to back, and the edge between them is a border.
#define FOLD_COSINE (-0.9f)

// Keeps a mitre short at a sharp tip, and still where its planes say nothing.
#define MITRE_DAMPING 0.02f

static void add_up_triangles(const tess_patch *patch, const tess_parts *parts) {
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        tess_part *part = &parts->items[parts->of_vertex[patch->indices[triangle * 3]]];
        const tess_vec3 cross = tess_patch_cross(patch, triangle);
        part->triangle_count++;
        part->area += 0.5f * tess_vec3_length(cross);
        part->facing = tess_vec3_add_scaled(part->facing, cross, 0.5f);
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        parts->items[parts->of_vertex[vertex]].is_locked |= patch->locked[vertex];
    }
    for (tess_part *part = parts->items; part < parts->items + parts->count; part++) {
        part->is_sheet = tess_is_sheet(part->facing, part->area);
    }
}

static bool is_free_border(const tess_patch *patch, const uint32_t *opposites, size_t corner) {
    return opposites[corner] == TESS_NO_CORNER &&
           !(patch->locked[patch->indices[corner]] && patch->locked[patch->indices[tess_next_corner(corner)]]);
}

static tess_status is_plain_surface(tess_arena *scratch, const tess_patch *patch, const tess_parts *parts,
                                    bool *is_plain) {
    uint32_t elsewhere = 0;
    for (const tess_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (!part->is_locked && part->triangle_count > 0) {
            return TESS_OK;
        }
        elsewhere += part->is_sheet ? 0 : part->triangle_count;
    }
    bool *is_open;
    TESS_TRY(tess_patch_find_open_vertices(scratch, patch, &is_open));
    uint32_t free_border = 0;
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        free_border += is_open[vertex] && !patch->locked[vertex] ? 1 : 0;
    }
    *is_plain =
        elsewhere < LEAST_STRETCH_TRIANGLES && (float)free_border <= MOST_FREE_BORDER * (float)patch->triangle_count;
    return TESS_OK;
}

static tess_status list_triangles(tess_arena *scratch, const tess_patch *patch, const tess_parts *parts) {
    uint32_t *list;
    TESS_TRY(TESS_NEW(scratch, list, patch->triangle_count));
    for (tess_part *part = parts->items; part < parts->items + parts->count; part++) {
        part->triangles = list;
        list += part->triangle_count;
        part->triangle_count = 0;
    }
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        tess_part *part = &parts->items[parts->of_vertex[patch->indices[(size_t)triangle * 3]]];
        part->triangles[part->triangle_count++] = triangle;
    }
    return TESS_OK;
}

tess_box tess_extent_in(const tess_frame_box *frame, const tess_patch *patch, const uint32_t *triangles,
                        uint32_t count) {
    tess_box extent = tess_box_empty();
    for (size_t corner = 0; corner < (size_t)count * 3; corner++) {
        const tess_vec3 offset =
            tess_vec3_subtract(tess_patch_corner(patch, (size_t)triangles[corner / 3] * 3 + corner % 3), frame->centre);
        extent = tess_box_include(extent, TESS_VEC3(tess_vec3_dot(offset, frame->axes[0]),
                                                    tess_vec3_dot(offset, frame->axes[1]),
                                                    tess_vec3_dot(offset, frame->axes[2])));
    }
    return extent;
}

// Principal axes are arbitrary for a square bar, so the box lies along a side of the largest triangle instead.
static void fit_box(const tess_patch *patch, size_t largest, tess_part *part) {
    const tess_vec3 cross = tess_patch_cross(patch, largest);
    const tess_vec3 normal = part->area > 0.0f ? tess_vec3_normalise(cross) : TESS_UP;
    float least = FLT_MAX;
    for (size_t corner = largest * 3; corner < largest * 3 + 3; corner++) {
        const tess_vec3 along = tess_vec3_normalise(tess_patch_edge(patch, corner));
        tess_frame_box box = {.axes = {along, tess_vec3_cross(normal, along), normal},
                              .centre = tess_patch_corner(patch, corner)};
        const tess_box extent = tess_extent_in(&box, patch, part->triangles, part->triangle_count);
        const tess_vec3 size = tess_vec3_subtract(extent.max, extent.min);
        if (size.x * size.y < least) {
            least = size.x * size.y;
            float middle[3];
            tess_vec3_store(middle, tess_box_centre(extent));
            tess_vec3_store(box.half_sizes, tess_vec3_scale(size, 0.5f));
            for (size_t axis = 0; axis < 3; axis++) {
                box.centre = tess_vec3_add_scaled(box.centre, box.axes[axis], middle[axis]);
            }
            part->box = box;
        }
    }
    const float *half = part->box.half_sizes;
    const float faces = 8.0f * (half[0] * half[1] + half[1] * half[2] + half[2] * half[0]);
    part->fills_box = part->area >= (part->is_sheet ? LEAST_FILLING_SHEET : LEAST_FILLING_SOLID) * faces;
}

// Dilating adds a strip along each edge, as wide as the turn there (Steiner's formula). Each side of it brings half.
static float strip_width(const tess_patch *patch, const uint32_t *opposites, const tess_vec3 *normals, size_t corner) {
    if (opposites[corner] == TESS_NO_CORNER) {
        return is_free_border(patch, opposites, corner) ? 1.0f : 0.0f;
    }
    const tess_vec3 own = normals[corner / 3];
    const tess_vec3 other = normals[opposites[corner] / 3];
    const bool is_convex = tess_vec3_dot(own, other) < FOLD_COSINE ||
                           tess_vec3_dot(tess_vec3_cross(own, other), tess_patch_edge(patch, corner)) > 0.0f;
    return (is_convex ? 0.5f : -0.5f) * tess_vec3_distance(own, other);
}

static void measure_edges(const tess_patch *patch, const uint32_t *opposites, const tess_vec3 *normals,
                          uint32_t vertex_count, tess_part *part) {
    float gain = 0.0f;
    float squares = 0.0f;
    uint32_t open_edges = 0;
    for (size_t index = 0; index < (size_t)part->triangle_count * 3; index++) {
        const size_t corner = (size_t)part->triangles[index / 3] * 3 + index % 3;
        const float length = tess_vec3_length(tess_patch_edge(patch, corner));
        gain += length * strip_width(patch, opposites, normals, corner);
        squares += length * length;
        open_edges += opposites[corner] == TESS_NO_CORNER ? 1 : 0;
    }
    part->thickness = part->area / fmaxf(fabsf(gain), 1.0f);
    part->edge_length = sqrtf(squares / (float)(part->triangle_count * 3));
    // From its Euler characteristic.
    const uint32_t edges = (part->triangle_count * 3 + open_edges) / 2;
    part->hole_count = edges + 1 - tess_min_u32(vertex_count + part->triangle_count, edges + 1);
}

// Returns its largest triangle.
static uint32_t find_look(const tess_patch *patch, tess_part *part) {
    uint32_t largest = part->triangles[0];
    float most = 0.0f;
    uint32_t code = 0;
    tess_vec4 colour = {0};
    for (uint32_t index = 0; index < part->triangle_count; index++) {
        const uint32_t triangle = part->triangles[index];
        const uint32_t vertex = patch->indices[(size_t)triangle * 3];
        const float area = 0.5f * tess_vec3_length(tess_patch_cross(patch, triangle));
        largest = area > most ? triangle : largest;
        most = tess_greater(most, area);
        if (patch->vertices[vertex].colour != code) {
            code = patch->vertices[vertex].colour;
            colour = tess_colour_decode(code);
        }
        part->colour = tess_vec4_add_scaled(part->colour, colour, area / fmaxf(part->area, FLT_MIN));
    }
    part->slot = patch->vertices[patch->indices[(size_t)largest * 3]].material_slot;
    return largest;
}

static tess_status describe_parts(tess_arena *scratch, const tess_patch *patch, const tess_parts *parts) {
    tess_vec3 *normals;
    uint32_t *vertex_counts;
    TESS_TRY(TESS_NEW(scratch, normals, patch->triangle_count));
    TESS_TRY(TESS_NEW(scratch, vertex_counts, parts->count));
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        normals[triangle] = tess_vec3_normalise(tess_patch_cross(patch, triangle));
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        vertex_counts[parts->of_vertex[vertex]] += patch->firsts[vertex] == vertex ? 1 : 0;
    }
    for (uint32_t index = 0; index < patch->witness_count; index++) {
        const tess_witness *witness = &patch->witnesses[index];
        parts->items[parts->of_vertex[patch->indices[(size_t)witness->triangle * 3]]].is_layer |= witness->side > 0.0f;
    }
    for (uint32_t index = 0; index < parts->count; index++) {
        tess_part *part = &parts->items[index];
        if (part->triangle_count > 0) {
            fit_box(patch, find_look(patch, part), part);
            measure_edges(patch, parts->opposites, normals, vertex_counts[index], part);
        }
    }
    return TESS_OK;
}

tess_status tess_find_parts(tess_arena *scratch, const tess_patch *patch, tess_parts *parts) {
    *parts = (tess_parts){0};
    TESS_TRY(tess_patch_number_parts(scratch, patch, &parts->of_vertex, &parts->count));
    TESS_TRY(TESS_NEW(scratch, parts->items, parts->count));
    add_up_triangles(patch, parts);
    bool is_plain = false;
    TESS_TRY(is_plain_surface(scratch, patch, parts, &is_plain));
    if (is_plain) {
        *parts = (tess_parts){0};
        return TESS_OK;
    }
    TESS_TRY(list_triangles(scratch, patch, parts));
    TESS_TRY(tess_patch_find_opposites(scratch, patch, &parts->opposites));
    return describe_parts(scratch, patch, parts);
}

// The normal equations of the planes that meet at a vertex.
typedef struct planes {
    tess_vec3 rows[3];
    tess_vec3 sum;
    float weight;
} planes;

static void add_plane(planes *all, tess_vec3 normal, float offset, float weight) {
    all->rows[0] = tess_vec3_add_scaled(all->rows[0], normal, normal.x * weight);
    all->rows[1] = tess_vec3_add_scaled(all->rows[1], normal, normal.y * weight);
    all->rows[2] = tess_vec3_add_scaled(all->rows[2], normal, normal.z * weight);
    all->sum = tess_vec3_add_scaled(all->sum, normal, offset * weight);
    all->weight += weight;
}

// Faces count by their angles, in right angles, so that it does not matter how a box's sides were split.
static void add_planes(const tess_patch *patch, const uint32_t *opposites, size_t triangle, bool is_sheet,
                       planes *all) {
    const tess_vec3 cross = tess_patch_cross(patch, triangle);
    const float area = tess_vec3_length(cross);
    const tess_vec3 normal = tess_vec3_normalise(cross);
    for (size_t corner = triangle * 3; corner < triangle * 3 + 3 && area > 0.0f; corner++) {
        const size_t next = tess_next_corner(corner);
        const tess_vec3 edge = tess_patch_edge(patch, corner);
        const float along = -tess_vec3_dot(edge, tess_patch_edge(patch, next));
        const float acute = area / (area + fabsf(along));
        planes *at_end = &all[patch->firsts[patch->indices[next]]];
        add_plane(at_end, normal, is_sheet ? 0.0f : 1.0f, along >= 0.0f ? acute : 2.0f - acute);
        if (opposites[corner] == TESS_NO_CORNER ||
            tess_vec3_dot(normal, tess_vec3_normalise(tess_patch_cross(patch, opposites[corner] / 3))) < FOLD_COSINE) {
            const tess_vec3 outwards = tess_vec3_normalise(tess_vec3_cross(edge, normal));
            add_plane(&all[patch->firsts[patch->indices[corner]]], outwards, 1.0f, 1.0f);
            add_plane(at_end, outwards, 1.0f, 1.0f);
        }
    }
}

tess_status tess_find_mitres(tess_arena *scratch, const tess_patch *patch, const uint32_t *opposites,
                             const tess_parts *parts, tess_vec3 **mitres) {
    planes *all;
    TESS_TRY(TESS_NEW(scratch, all, patch->vertex_count));
    TESS_TRY(TESS_NEW(scratch, *mitres, patch->vertex_count));
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        add_planes(patch, opposites, triangle, parts->items[parts->of_vertex[patch->indices[triangle * 3]]].is_sheet,
                   all);
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        planes *own = &all[vertex];
        if (own->weight > 0.0f) {
            own->rows[0].x += MITRE_DAMPING * own->weight;
            own->rows[1].y += MITRE_DAMPING * own->weight;
            own->rows[2].z += MITRE_DAMPING * own->weight;
            (*mitres)[vertex] = tess_vec3_scale(tess_solve_symmetric(own->rows, own->sum), 1.0f + 3.0f * MITRE_DAMPING);
        }
    }
    tess_arena_free(scratch, all);
    return TESS_OK;
}
