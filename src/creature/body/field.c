#include "creature/body/field.h"

#define PROJECTION_STEPS 12

// The polynomial smooth minimum. Whichever side is nearer keeps its piece.
static tess_nearness blend(tess_nearness a, tess_nearness b, float width) {
    tess_nearness result = b.distance < a.distance ? b : a;
    if (fabsf(a.distance - b.distance) < width) {
        const float mix = 0.5f + (a.distance - b.distance) / (2.0f * width);
        result.distance = a.distance + mix * (b.distance - a.distance) - width * mix * (1.0f - mix);
        result.gradient = tess_vec3_mix(a.gradient, b.gradient, mix);
    }
    return result;
}

static tess_nearness carve(tess_nearness body, tess_nearness hollow, float width) {
    body.distance = -body.distance;
    body.gradient = tess_vec3_scale(body.gradient, -1.0f);
    const tess_nearness outside = blend(body, hollow, width);
    body.distance = -outside.distance;
    body.gradient = tess_vec3_scale(outside.gradient, -1.0f);
    return body;
}

// A piece's children are in the order: masses, limbs, hollows. Masses blend in one after the other. Each limb blends
// with that trunk alone, and the results meet in a hard union, so that no web grows between two limbs.
static tess_nearness sample_tree(const tess_anatomy *anatomy, uint32_t index, tess_vec3 point, float reach) {
    const tess_piece *piece = &anatomy->pieces[index];
    tess_nearness trunk = tess_solid_sample(&piece->solid, point, reach);
    trunk.piece = index;
    tess_nearness whole = trunk;
    for (uint32_t i = piece->first_blended; i != TESS_NO_INDEX; i = anatomy->pieces[i].next_blended) {
        const tess_piece *child = &anatomy->pieces[i];
        const tess_nearness other = sample_tree(anatomy, i, point, reach);
        if (other.distance >= reach) {
            continue;
        }
        if (child->part->form == TESS_FORM_HOLLOW) {
            whole = carve(whole, other, child->part->blend);
        } else if (child->joint_count == 0) {
            trunk = blend(trunk, other, child->part->blend);
            whole = trunk;
        } else {
            const tess_nearness joined = blend(trunk, other, child->part->blend);
            whole = joined.distance < whole.distance ? joined : whole;
        }
    }
    return whole;
}

tess_nearness tess_field_sample(const tess_anatomy *anatomy, tess_vec3 point, float reach) {
    // What is further than a blend's width behind the nearest piece has no effect on it.
    const tess_nearness flesh = sample_tree(anatomy, 0, point, reach + 1.5f * anatomy->widest_blend);
    return carve(flesh, (tess_nearness){.distance = point.y, .gradient = {0, 1, 0}}, anatomy->cell);
}

static tess_vec3 step_from(tess_vec3 point, tess_nearness sample, float limit) {
    const float slope = tess_vec3_length(sample.gradient);
    if (slope < 1e-6f) {
        return point;
    }
    return tess_vec3_add_scaled(point, sample.gradient, -tess_within(sample.distance / slope, -limit, limit) / slope);
}

tess_vec3 tess_field_step(const tess_anatomy *anatomy, tess_vec3 point, float limit) {
    return step_from(point, tess_field_sample(anatomy, point, 2.0f * limit), limit);
}

tess_vec3 tess_field_project(const tess_anatomy *anatomy, tess_vec3 point) {
    for (uint32_t i = 0; i < PROJECTION_STEPS; i++) {
        point = tess_field_step(anatomy, point, anatomy->length);
    }
    return point;
}
