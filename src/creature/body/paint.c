// Vertex colours: each part's tints and pattern, then the paint parts, then the shade of creases.
#include "base/memory.h"
#include "creature/body/field.h"
#include "creature/body/figure.h"

#include <tessera/shapes.h>

#define MOST_SPOTS 256
#define SEAM_PASSES 4
#define DEEPEST_SHADE 0.55f

static void tint(tess_figure_vertex *vertex, tess_vec3 colour, float amount) {
    vertex->colour = tess_vec3_blend(vertex->colour, colour, amount);
}

// 1 inside, 0 outside, and a ramp between that is wide enough for the mesh to show without jags.
static float coverage(const tess_anatomy *anatomy, float distance, float softness) {
    const float half_width = fmaxf(0.7f * anatomy->cell, 0.5f * softness);
    return 1.0f - tess_ramp(-half_width, half_width, distance);
}

static float underside(const tess_part *part, const tess_figure_vertex *vertex) {
    const float edge = cosf(TESS_PI * part->underside);
    return part->underside > 0.0f ? tess_ramp(edge - 0.2f, edge + 0.2f, -vertex->normal.y) : 0.0f;
}

// Stripes go round the part, and thin to points on its flanks.
static float stripes(const tess_anatomy *anatomy, const tess_part *part, const tess_figure_vertex *vertex) {
    const float size = part->pattern_size;
    const tess_vec3 place = {fabsf(vertex->position.x), vertex->position.y, vertex->position.z};
    const float phase =
        vertex->along / size + 0.15f * tess_noise(tess_vec3_scale(place, 1.0f / size), 1, anatomy->seed);
    const float half_width = 0.25f * size * tess_limit(0.9f * vertex->normal.y + 0.45f, -1.0f, 1.0f);
    return coverage(anatomy, fabsf(phase - floorf(phase) - 0.5f) * size - half_width, 0.0f);
}

static void apply_tints(const tess_anatomy *anatomy, tess_figure_vertex *vertex) {
    const tess_piece *piece = &anatomy->pieces[vertex->piece];
    const tess_part *part = piece->part;
    vertex->colour = anatomy->palette[part->tint];
    if (part->pattern == TESS_PATTERN_STRIPES) {
        tint(vertex, anatomy->palette[part->pattern_tint], stripes(anatomy, part, vertex));
    } else if (part->pattern == TESS_PATTERN_SADDLE) {
        tint(vertex, anatomy->palette[part->pattern_tint], tess_ramp(0.2f, 1.0f, vertex->normal.y));
    }
    tint(vertex, anatomy->palette[TESS_TINT_BELLY], underside(part, vertex));
    if (part->tip > 0.0f) {
        const float length = tess_solid_length(&piece->solid);
        const float before = (1.0f - part->tip) * length - vertex->along;
        tint(vertex, anatomy->palette[part->tip_tint], coverage(anatomy, before, 0.6f * part->tip * length));
    }
}

// Blurs the seams between pieces, which would otherwise follow the triangles.
static void soften_seams(tess_figure *figure, const tess_hide *hide, uint8_t *rings) {
    for (uint8_t pass = 1; pass <= SEAM_PASSES; pass++) {
        for (uint32_t i = 0; i < hide->vertex_count; i++) {
            tess_figure_vertex *vertex = &figure->vertices[i];
            tess_vec3 sum = vertex->colour;
            for (uint32_t which = 0; which < hide->fans[i].count; which++) {
                const uint32_t other = tess_hide_neighbour(hide, i, which);
                const bool is_near = figure->vertices[other].piece != vertex->piece || (rings[other] == 1 && pass > 1);
                rings[i] = rings[i] == 0 && is_near ? pass : rings[i];
                sum = tess_vec3_add(sum, figure->vertices[other].colour);
            }
            if (rings[i] != 0) {
                vertex->colour = tess_vec3_scale(sum, 1.0f / (float)(hide->fans[i].count + 1));
            }
        }
    }
}

static bool is_clear_of(const tess_vec4 *spots, uint32_t count, tess_vec3 place, float spacing) {
    for (uint32_t i = 0; i < count; i++) {
        if (tess_vec3_separation(tess_vec4_xyz(spots[i]), place) < spacing) {
            return false;
        }
    }
    return true;
}

// Throws darts at the vertices that face up, and keeps those that land apart.
static void apply_spots(tess_figure *figure, const tess_anatomy *anatomy) {
    tess_vec4 spots[MOST_SPOTS];
    tess_tint tints[MOST_SPOTS];
    uint32_t count = 0;
    for (uint32_t dart = 0; dart < figure->vertex_count && count < MOST_SPOTS; dart++) {
        const uint32_t chosen = (uint32_t)(tess_body_random(anatomy->seed, 2 * dart) * (float)figure->vertex_count);
        const tess_figure_vertex *vertex = &figure->vertices[tess_min_u32(chosen, figure->vertex_count - 1)];
        const tess_part *part = anatomy->pieces[vertex->piece].part;
        if (part->pattern == TESS_PATTERN_SPOTS && !vertex->is_coloured && vertex->normal.y > 0.1f &&
            is_clear_of(spots, count, vertex->position, part->pattern_size)) {
            const float radius = part->pattern_size * (0.17f + 0.13f * tess_body_random(anatomy->seed, 2 * dart + 1));
            tints[count] = part->pattern_tint;
            spots[count++] = tess_vec4_make(vertex->position, radius);
        }
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        tess_figure_vertex *vertex = &figure->vertices[i];
        const bool takes_spots =
            i < figure->skin_vertex_count || anatomy->pieces[vertex->piece].part->pattern == TESS_PATTERN_SPOTS;
        for (uint32_t spot = 0; takes_spots && !vertex->is_coloured && spot < count; spot++) {
            const float distance = tess_vec3_separation(vertex->position, tess_vec4_xyz(spots[spot])) - spots[spot].w;
            if (distance < anatomy->cell) {
                tint(vertex, anatomy->palette[tints[spot]], coverage(anatomy, distance, 0.0f));
            }
        }
    }
}

// To first order, a stretched shape's distance is its value over its slope.
static float true_distance(tess_nearness sample) {
    const float slope = tess_vec3_length(sample.gradient);
    return slope > 0.05f ? sample.distance / slope : FLT_MAX;
}

// Paint on flesh colours all of the skin inside it. Paint on anything else colours that piece alone.
static void apply_paint(tess_figure *figure, const tess_anatomy *anatomy, const tess_piece *paint) {
    const bool is_on_skin = anatomy->pieces[paint->parent].part->form == TESS_FORM_FLESH;
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        tess_figure_vertex *vertex = &figure->vertices[i];
        if (is_on_skin ? i < figure->skin_vertex_count : vertex->piece == paint->parent) {
            const float reach = anatomy->cell + paint->part->blend;
            const float distance = true_distance(tess_solid_sample(&paint->solid, vertex->position, reach));
            tint(vertex, anatomy->palette[paint->part->tint], coverage(anatomy, distance, paint->part->blend));
        }
    }
}

static float clearance(const tess_anatomy *anatomy, bool has_flesh, tess_vec3 point, float reach) {
    float least = has_flesh ? fminf(reach, true_distance(tess_field_sample(anatomy, point, reach))) : reach;
    for (uint32_t i = 0; i < anatomy->piece_count; i++) {
        const tess_piece *piece = &anatomy->pieces[i];
        if (piece->part->form == TESS_FORM_HARD || piece->part->form == TESS_FORM_EYE) {
            least = fminf(least, true_distance(tess_solid_sample(&piece->solid, point, least)));
        }
    }
    return fmaxf(least, 0.0f);
}

// Where the body is nearer to a point off the surface than that point's height, something hangs over it. The shade
// deepens the colour as well as darkening it, as light does that has bounced about a crease.
static void shade(const tess_anatomy *anatomy, bool has_flesh, tess_figure_vertex *vertex) {
    static const float heights[] = {0.015f, 0.05f};
    float occlusion = 0.0f;
    for (size_t i = 0; i < TESS_COUNT(heights); i++) {
        const float height = heights[i] * anatomy->length;
        const tess_vec3 point = tess_vec3_advance(vertex->position, vertex->normal, height);
        occlusion += 0.5f * tess_limit(1.0f - clearance(anatomy, has_flesh, point, height) / (0.85f * height), 0, 1);
    }
    const tess_vec3 colour = vertex->colour;
    const tess_vec3 deep = {colour.x * (0.1f + 0.3f * colour.x), colour.y * (0.1f + 0.2f * colour.y),
                            colour.z * (0.1f + 0.2f * colour.z)};
    tint(vertex, deep, DEEPEST_SHADE * occlusion);
}

tess_status tess_figure_paint(tess_figure *figure, const tess_anatomy *anatomy, const tess_hide *hide,
                              tess_scratch *scratch, tess_error *error) {
    uint8_t *rings = tess_scratch_take(scratch, hide->vertex_count, sizeof *rings);
    if (rings == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a creature's colours");
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        if (!figure->vertices[i].is_coloured) {
            apply_tints(anatomy, &figure->vertices[i]);
        }
    }
    soften_seams(figure, hide, rings);
    apply_spots(figure, anatomy);
    for (uint32_t i = 0; i < anatomy->piece_count; i++) {
        if (anatomy->pieces[i].part->form == TESS_FORM_PAINT) {
            apply_paint(figure, anatomy, &anatomy->pieces[i]);
        }
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        if (!figure->vertices[i].is_coloured) {
            shade(anatomy, hide->vertex_count > 0, &figure->vertices[i]);
        }
    }
    return TESS_OK;
}
