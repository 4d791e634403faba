// Hard pieces and blades: a closed, swept surface for each bone. The round ends of two meet in a ball over their pivot.
#include "creature/body/figure.h"

#define FEWEST_AROUND 8
#define MOST_AROUND 80
#define MOST_STEPS 32
#define STRAIGHT_ENOUGH 0.98f

// Edges, in cells: a plate needs short ones only to show markings.
#define MARKED_SPACING 0.9f
#define PLAIN_SPACING 1.7f

typedef struct sweeper {
    tess_figure *figure;
    const tess_solid *solid;
    tess_figure_vertex vertex; // What all of this plate's have in common.
    uint32_t around;
    float spacing;  // The wanted length of an edge, in creature space.
    float exponent; // Of the cross-section's superellipse.
    tess_vec3 axis; // At the last sample that got a ring.
    tess_vec3 side; // Carried from ring to ring without twisting.
} sweeper;

// Vertices are in the shape's space until `finish_plate`.
static void add_point(sweeper *work, tess_vec3 position) {
    work->vertex.position = position;
    tess_figure_add_vertex(work->figure, &work->vertex);
}

// The ring of a ball whose latitude, towards `axis`, has this sine.
static void add_ring(sweeper *work, tess_vec3 centre, float radius, tess_vec3 axis, float sine) {
    work->side = tess_vec3_normalise(tess_vec3_add_scaled(work->side, axis, -tess_vec3_dot(work->side, axis)));
    const tess_vec3 other = tess_vec3_cross(axis, work->side);
    const tess_vec3 middle = tess_vec3_add_scaled(centre, axis, radius * sine);
    for (uint32_t i = 0; i < work->around; i++) {
        const float angle = 2.0f * TESS_PI * (float)i / (float)work->around;
        const float x = cosf(angle);
        const float y = sinf(angle);
        const float norm = powf(powf(fabsf(x), work->exponent) + powf(fabsf(y), work->exponent), 1.0f / work->exponent);
        const float reach = radius * sqrtf(1.0f - sine * sine) / norm;
        add_point(work, tess_vec3_add_scaled(tess_vec3_add_scaled(middle, work->side, x * reach), other, y * reach));
    }
}

static uint32_t steps_for(const sweeper *work, float length, uint32_t fewest, uint32_t most) {
    return (uint32_t)tess_within(ceilf(length / work->spacing), (float)fewest, (float)most);
}

static float most_stretch(const tess_solid *solid) {
    return fmaxf(solid->stretch.x, fmaxf(solid->stretch.y, solid->stretch.z));
}

// The rings strictly between two latitudes.
static void add_cap(sweeper *work, const tess_sample *ball, tess_vec3 axis, float from, float to) {
    const uint32_t steps = steps_for(work, (to - from) * ball->radius * most_stretch(work->solid), 3, MOST_STEPS);
    work->vertex.along = ball->along;
    for (uint32_t step = 1; step < steps; step++) {
        add_ring(work, ball->centre, ball->radius, axis, sinf(from + (to - from) * (float)step / (float)steps));
    }
}

typedef struct slant {
    tess_vec3 axis;
    float sine;
} slant;

// Where the surface touches a sample's ball, given the cones on either side that belong to this plate.
static slant slant_at(const tess_sample *sample, const tess_sample *first, const tess_sample *last) {
    if (first == last) {
        return (slant){{0, 0, 1}, 0.0f};
    }
    const tess_sample *before = sample > first ? sample - 1 : sample;
    const tess_sample *after = sample < last ? sample : sample - 1;
    const tess_vec3 sum = tess_vec3_add(before->axis, after->axis);
    return (slant){tess_vec3_length(sum) > 1e-3f ? tess_vec3_normalise(sum) : (tess_vec3){0, 0, 1},
                   tess_within(0.5f * (before->taper + after->taper), -0.9f, 0.9f)};
}

// The rings of the cone that starts at `from`. Between knots, one that adds little to the last ring is passed over.
static void add_cone(sweeper *work, const tess_sample *from, slant start, slant end, bool is_first) {
    const float length = from[1].along - from[0].along;
    const bool is_on_knot = is_first || from[-1].knot != from->knot;
    const bool is_straight = tess_vec3_dot(start.axis, work->axis) > STRAIGHT_ENOUGH;
    if (!is_on_knot && is_straight && from->along + length - work->vertex.along < 1.5f * work->spacing) {
        return;
    }
    work->axis = start.axis;
    const uint32_t steps = steps_for(work, 0.9f * length, 1, MOST_STEPS);
    for (uint32_t step = 0; step < steps; step++) {
        const float fraction = (float)step / (float)steps;
        work->vertex.along = from->along + length * fraction;
        add_ring(work, tess_vec3_mix(from[0].centre, from[1].centre, fraction),
                 from[0].radius + (from[1].radius - from[0].radius) * fraction,
                 tess_vec3_normalise(tess_vec3_mix(start.axis, end.axis, fraction)),
                 start.sine + (end.sine - start.sine) * fraction);
    }
}

// The thinnest direction that is not along the axis, so that a blade has vertices on its edges.
static tess_vec3 first_side(const tess_solid *solid, tess_vec3 axis) {
    const float x = fabsf(axis.x) > 0.8f ? FLT_MAX : solid->stretch.x;
    const float y = fabsf(axis.y) > 0.8f ? FLT_MAX : solid->stretch.y;
    const float z = fabsf(axis.z) > 0.8f ? FLT_MAX : solid->stretch.z;
    return x <= y && x <= z ? (tess_vec3){1, 0, 0} : y <= z ? (tess_vec3){0, 1, 0} : (tess_vec3){0, 0, 1};
}

// Normals are found in the shape's space, where triangles are even, and then everything moves to the creature's.
static void finish_plate(const sweeper *work, uint32_t first_vertex, uint32_t first_triangle, bool is_mirrored) {
    tess_figure_vertex *vertices = work->figure->vertices;
    for (uint32_t i = first_triangle; i < work->figure->triangle_count; i++) {
        const uint32_t *corners = work->figure->triangles[i].corners;
        const tess_vec3 normal = tess_vec3_normalise(tess_face_normal(
            vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position));
        for (uint32_t corner = 0; corner < 3; corner++) {
            tess_vec3 *sum = &vertices[corners[corner]].normal;
            *sum = tess_vec3_add_scaled(*sum, normal, is_mirrored ? -1.0f : 1.0f);
        }
    }
    for (uint32_t i = first_vertex; i < work->figure->vertex_count; i++) {
        tess_figure_vertex *vertex = &vertices[i];
        vertex->normal = tess_vec3_normalise(tess_solid_leave_normal(work->solid, vertex->normal));
        vertex->position = tess_solid_leave(work->solid, vertex->position);
        if (vertex->position.y < 0.0f || tess_vec3_length(vertex->normal) == 0.0f) {
            vertex->position.y = fmaxf(vertex->position.y, 0.0f);
            vertex->normal = (tess_vec3){0, -1, 0};
        }
    }
}

static void add_plate(sweeper *work, const tess_piece *piece, const tess_sample *first, const tess_sample *last) {
    const uint32_t first_vertex = work->figure->vertex_count;
    const uint32_t first_triangle = work->figure->triangle_count;
    float widest = 0.0f;
    for (const tess_sample *sample = first; sample <= last; sample++) {
        widest = fmaxf(widest, sample->radius * most_stretch(work->solid));
    }
    const float girth = TESS_PI * widest * (1.0f + work->solid->least_stretch / most_stretch(work->solid));
    work->around = 4 * steps_for(work, 0.25f * girth, FEWEST_AROUND / 4, MOST_AROUND / 4);

    const slant start = slant_at(first, first, last);
    const slant end = slant_at(last, first, last);
    work->side = first_side(work->solid, start.axis);
    work->vertex.along = first->along;
    add_point(work, tess_vec3_add_scaled(first->centre, start.axis, -first->radius));
    add_cap(work, first, start.axis, -0.5f * TESS_PI, asinf(start.sine));
    for (const tess_sample *sample = first; sample < last; sample++) {
        add_cone(work, sample, slant_at(sample, first, last), slant_at(sample + 1, first, last), sample == first);
    }
    work->vertex.along = last->along;
    add_ring(work, last->centre, last->radius, end.axis, end.sine);
    add_cap(work, last, end.axis, asinf(end.sine), 0.5f * TESS_PI);
    add_point(work, tess_vec3_add_scaled(last->centre, end.axis, last->radius));

    const tess_finish finish = piece->part->form == TESS_FORM_HARD ? TESS_FINISH_HORN : TESS_FINISH_SKIN;
    tess_figure_close_rings(work->figure, first_vertex, work->around, piece->is_mirrored, finish);
    finish_plate(work, first_vertex, first_triangle, piece->is_mirrored);
}

static bool is_marked(const tess_anatomy *anatomy, uint32_t index) {
    const tess_part_pattern pattern = anatomy->pieces[index].part->pattern;
    bool has_marks = pattern == TESS_PATTERN_SPOTS || pattern == TESS_PATTERN_STRIPES;
    for (uint32_t i = index + 1; i < anatomy->piece_count; i++) {
        has_marks |= anatomy->pieces[i].parent == index && anatomy->pieces[i].part->form == TESS_FORM_PAINT;
    }
    return has_marks;
}

void tess_figure_add_plates(tess_figure *figure, const tess_anatomy *anatomy, uint32_t index, tess_binding binding) {
    const tess_piece *piece = &anatomy->pieces[index];
    sweeper work = {.figure = figure,
                    .solid = &piece->solid,
                    .vertex = {.piece = index},
                    .spacing = anatomy->cell * (is_marked(anatomy, index) ? MARKED_SPACING : PLAIN_SPACING),
                    .exponent = 2.0f + 4.0f * piece->part->squareness};
    const tess_sample *first = piece->solid.samples;
    const tess_sample *end = first + piece->solid.sample_count - 1;
    do {
        const uint32_t bone = piece->bones[first->knot];
        const tess_sample *last = first;
        while (last < end && piece->bones[last->knot] == bone) {
            last++;
        }
        work.vertex.binding = piece->joint_count > 0 && bone >= piece->first_bone ? tess_binding_rigid(bone) : binding;
        work.vertex.owner = work.vertex.binding.bones[0];
        add_plate(&work, piece, first, last);
        first = last;
    } while (first < end);
}
