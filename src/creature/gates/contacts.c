// Which of the skin's triangles cut each other, and how far a point is from them.
#include "creature/gates/gates.h"

#define NEIGHBOURS 27

typedef struct corners {
    tess_vec3 at[3];
} corners;

static corners corners_of(const tess_surveyor *survey, uint32_t triangle) {
    const uint32_t *indices = survey->body->figure.triangles[triangle].corners;
    return (corners){{survey->positions[indices[0]], survey->positions[indices[1]], survey->positions[indices[2]]}};
}

// Of the cell that holds a point, which is neighbour 13, or of one around it.
static uint32_t bucket_of(const tess_surveyor *survey, tess_vec3 point, uint32_t neighbour) {
    const uint32_t x = (uint32_t)(int64_t)floorf(point.x / survey->spacing) + neighbour % 3;
    const uint32_t y = (uint32_t)(int64_t)floorf(point.y / survey->spacing) + neighbour / 3 % 3;
    const uint32_t z = (uint32_t)(int64_t)floorf(point.z / survey->spacing) + neighbour / 9;
    return (x + 41 * y + 1697 * z) % TESS_SURVEY_BUCKETS;
}

void tess_survey_index_skin(tess_surveyor *survey) {
    const uint32_t count = survey->body->figure.skin_triangle_count;
    survey->spacing = 3.0f * survey->body->anatomy.cell;
    for (uint32_t i = 0; i < count; i++) {
        const corners face = corners_of(survey, i);
        const tess_vec3 centre = tess_vec3_mix(face.at[0], tess_vec3_mix(face.at[1], face.at[2], 0.5f), 2.0f / 3.0f);
        const float radius =
            fmaxf(tess_vec3_distance(centre, face.at[0]),
                  fmaxf(tess_vec3_distance(centre, face.at[1]), tess_vec3_distance(centre, face.at[2])));
        survey->spheres[i] = tess_vec4_make(centre, radius);
        survey->spacing = fmaxf(survey->spacing, 2.0f * radius);
    }
    for (uint32_t bucket = 0; bucket < TESS_SURVEY_BUCKETS; bucket++) {
        survey->bucket_heads[bucket] = TESS_NO_INDEX;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *head = &survey->bucket_heads[bucket_of(survey, tess_vec4_xyz(survey->spheres[i]), NEIGHBOURS / 2)];
        survey->next_in_bucket[i] = *head;
        *head = i;
    }
}

// Whether a point lies over or under the triangle.
static bool is_over(const corners *face, tess_vec3 normal, tess_vec3 point) {
    for (uint32_t i = 0; i < 3; i++) {
        if (tess_vec3_dot(tess_face_normal(face->at[i], face->at[(i + 1) % 3], point), normal) <= 0.0f) {
            return false;
        }
    }
    return true;
}

// Edges that end at a corner of the other triangle only touch it.
static bool pierces(const tess_surveyor *survey, uint32_t piercer, uint32_t pierced) {
    const uint32_t *ends = survey->body->figure.triangles[piercer].corners;
    const uint32_t *own = survey->body->figure.triangles[pierced].corners;
    const corners face = corners_of(survey, pierced);
    const tess_vec3 normal = tess_face_normal(face.at[0], face.at[1], face.at[2]);
    float heights[3];
    for (uint32_t i = 0; i < 3; i++) {
        const bool is_shared = ends[i] == own[0] || ends[i] == own[1] || ends[i] == own[2];
        heights[i] =
            is_shared ? 0.0f : tess_vec3_dot(tess_vec3_subtract(survey->positions[ends[i]], face.at[0]), normal);
    }
    for (uint32_t i = 0, j = 2; i < 3; j = i++) {
        if (((heights[i] < 0.0f && heights[j] > 0.0f) || (heights[i] > 0.0f && heights[j] < 0.0f)) &&
            is_over(&face, normal,
                    tess_vec3_mix(survey->positions[ends[i]], survey->positions[ends[j]],
                                  heights[i] / (heights[i] - heights[j])))) {
            return true;
        }
    }
    return false;
}

// Whether some bone moves both.
static bool share_a_crease(const tess_surveyor *survey, uint32_t first, uint32_t second) {
    const tess_figure *figure = &survey->body->figure;
    const tess_binding *a = &figure->vertices[figure->triangles[first].corners[0]].binding;
    const tess_binding *b = &figure->vertices[figure->triangles[second].corners[0]].binding;
    for (uint32_t i = 0; i < TESS_BONES_PER_VERTEX; i++) {
        for (uint32_t j = 0; j < TESS_BONES_PER_VERTEX; j++) {
            if (a->weights[i] > 0 && b->weights[j] > 0 && a->bones[i] == b->bones[j]) {
                return true;
            }
        }
    }
    return false;
}

static bool is_crossed(const tess_surveyor *survey, uint32_t triangle, bool spares_creases) {
    const tess_vec4 sphere = survey->spheres[triangle];
    for (uint32_t neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
        uint32_t other = survey->bucket_heads[bucket_of(survey, tess_vec4_xyz(sphere), neighbour)];
        for (; other != TESS_NO_INDEX; other = survey->next_in_bucket[other]) {
            const tess_vec3 offset = tess_vec3_subtract(tess_vec4_xyz(sphere), tess_vec4_xyz(survey->spheres[other]));
            const float reach = sphere.w + survey->spheres[other].w;
            if (tess_vec3_dot(offset, offset) < reach * reach &&
                !(spares_creases && share_a_crease(survey, triangle, other)) &&
                (pierces(survey, triangle, other) || pierces(survey, other, triangle))) {
                return true;
            }
        }
    }
    return false;
}

uint32_t tess_survey_crossings(const tess_surveyor *survey, bool spares_creases) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < survey->body->figure.skin_triangle_count; i++) {
        count += is_crossed(survey, i, spares_creases);
    }
    return count;
}

static float distance_to(const corners *face, tess_vec3 point) {
    const tess_vec3 normal = tess_vec3_normalise(tess_face_normal(face->at[0], face->at[1], face->at[2]));
    if (is_over(face, normal, point)) {
        return fabsf(tess_vec3_dot(tess_vec3_subtract(point, face->at[0]), normal));
    }
    float least = FLT_MAX;
    for (uint32_t i = 0, j = 2; i < 3; j = i++) {
        const tess_vec3 edge = tess_vec3_subtract(face->at[j], face->at[i]);
        const float travel =
            tess_vec3_dot(tess_vec3_subtract(point, face->at[i]), edge) / (tess_vec3_dot(edge, edge) + FLT_MIN);
        least =
            fminf(least, tess_vec3_distance(point, tess_vec3_add_scaled(face->at[i], edge, tess_within(travel, 0, 1))));
    }
    return least;
}

float tess_survey_distance(const tess_surveyor *survey, tess_vec3 point) {
    float least = 0.5f * survey->spacing;
    for (uint32_t i = 0; i < NEIGHBOURS; i++) {
        uint32_t other = survey->bucket_heads[bucket_of(survey, point, (i + NEIGHBOURS / 2) % NEIGHBOURS)];
        for (; other != TESS_NO_INDEX; other = survey->next_in_bucket[other]) {
            const tess_vec3 offset = tess_vec3_subtract(point, tess_vec4_xyz(survey->spheres[other]));
            const float reach = least + survey->spheres[other].w;
            if (tess_vec3_dot(offset, offset) < reach * reach) {
                const corners face = corners_of(survey, other);
                least = fminf(least, distance_to(&face, point));
            }
        }
    }
    return least;
}
