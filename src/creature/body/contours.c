// Vertex colours show an edge cleanly only where a strip of triangles follows it. This slides the vertices on either
// side of a marking's edge towards it, so that markings are crisp without a texture or any more triangles.
#include "creature/body/figure.h"

// No triangle is made sharper than this sine, of 21 degrees, or much sharper than it was. Plates do not bend, so theirs
// need only a fraction of that.
#define SHARPEST 0.36f
#define PLATE_FRACTION 0.25f

static void pull(const tess_figure *figure, const float *distances, tess_slide *slides, uint32_t from, uint32_t to) {
    const float near = distances[from];
    const float far = distances[to];
    if ((near < 0.0f) != (far < 0.0f) && near < FLT_MAX && far < FLT_MAX) {
        const tess_figure_vertex *vertices = figure->vertices;
        const float fraction = near / (near - far);
        tess_slide *slide = &slides[from];
        slide->shift = tess_vec3_add_scaled(
            slide->shift, tess_vec3_subtract(vertices[to].position, vertices[from].position), fraction);
        slide->turn =
            tess_vec3_add_scaled(slide->turn, tess_vec3_subtract(vertices[to].normal, vertices[from].normal), fraction);
        slide->count++;
    }
}

// The sine of the smallest angle, below zero if the triangle has turned over.
static float bluntness(const tess_vec3 *at, tess_vec3 facing) {
    const float a = tess_vec3_distance(at[0], at[1]);
    const float b = tess_vec3_distance(at[1], at[2]);
    const float c = tess_vec3_distance(at[2], at[0]);
    return tess_vec3_dot(tess_face_normal(at[0], at[1], at[2]), facing) * fminf(a, fminf(b, c)) / (a * b * c + FLT_MIN);
}

// Shortens the slides of a triangle that they would spoil, and returns whether it did.
static bool restrain(const tess_figure *figure, const uint32_t *corners, tess_slide *slides) {
    if (slides[corners[0]].share + slides[corners[1]].share + slides[corners[2]].share == 0.0f) {
        return false;
    }
    tess_vec3 before[3];
    tess_vec3 after[3];
    for (uint32_t i = 0; i < 3; i++) {
        before[i] = figure->vertices[corners[i]].position;
        after[i] = tess_vec3_add_scaled(before[i], slides[corners[i]].shift, slides[corners[i]].share);
    }
    const tess_vec3 facing = tess_vec3_normalise(tess_face_normal(before[0], before[1], before[2]));
    const float fraction = corners[0] < figure->skin_vertex_count ? 1.0f : PLATE_FRACTION;
    if (bluntness(after, facing) >= fraction * fminf(SHARPEST, 0.9f * bluntness(before, facing))) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        slides[corners[i]].share = fmaxf(slides[corners[i]].share - 0.1f, 0.0f);
    }
    return true;
}

void tess_figure_follow_contour(tess_figure *figure, float half_width, float *distances, tess_slide *slides) {
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        slides[i] = (tess_slide){.is_held = slides[i].is_held};
    }
    for (uint32_t i = 0; i < 3 * figure->triangle_count; i++) {
        const uint32_t *corners = figure->triangles[i / 3].corners;
        pull(figure, distances, slides, corners[i % 3], corners[(i + 1) % 3]);
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        tess_slide *slide = &slides[i];
        if (slide->count > 0 && !slide->is_held && fabsf(distances[i]) > half_width) {
            slide->shift = tess_vec3_scale(slide->shift, 1.0f / (float)slide->count);
            slide->turn = tess_vec3_scale(slide->turn, 1.0f / (float)slide->count);
            slide->share = 1.0f - half_width / fabsf(distances[i]);
        }
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < figure->triangle_count; i++) {
            has_changed |= restrain(figure, figure->triangles[i].corners, slides);
        }
    }
    for (uint32_t i = 0; i < figure->vertex_count; i++) {
        tess_figure_vertex *vertex = &figure->vertices[i];
        if (slides[i].share > 0.0f) {
            vertex->position = tess_vec3_add_scaled(vertex->position, slides[i].shift, slides[i].share);
            vertex->normal = tess_vec3_normalise(tess_vec3_add_scaled(vertex->normal, slides[i].turn, slides[i].share));
            distances[i] *= 1.0f - slides[i].share;
        }
        slides[i].is_held |= slides[i].count > 0;
    }
}
