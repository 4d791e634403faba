#include "demos/cell/arm.h"

#include "base/maths.h"

#define MOST_FILLET_STEPS 16
#define SEAM 0.002f // Half the gap between the two halves of a joint.

const float arm_rises[ARM_JOINTS] = {0.16f, 0.2f, 0.205f, 0.215f, 0.185f, 0.215f, 0.08f};

void sculpt_drum(sculpture *work, tess_vec3 base, drum_shape shape) {
    lathe_point profile[2 * MOST_FILLET_STEPS + 4] = {{0.0f, 0.0f}};
    const uint32_t last = 2 * shape.fillet_steps + 3;
    for (uint32_t step = 0; step <= shape.fillet_steps; step++) {
        const float angle = 0.5f * TESS_PI * (float)step / (float)shape.fillet_steps;
        const lathe_point low = {shape.radius - shape.fillet * (1.0f - sinf(angle)),
                                 shape.fillet * (1.0f - cosf(angle))};
        profile[1 + step] = low;
        profile[last - 1 - step] = (lathe_point){low.radius, shape.height - low.height};
    }
    profile[last] = (lathe_point){0.0f, shape.height};
    sculpt_lathe(work, base, profile, last + 1, shape.sides);
}

uint32_t finish_plain(sculpture work, const char *name, uint32_t material) {
    work.colours = (demo_list){0};
    return sculpt_finish(&work, name, &material, 1);
}

// A casting that leads from a round flange at the origin to one half of a joint, which is a drum on the side of +Z.
typedef struct yoke {
    float flange_radius, length;
    float drum_radius, drum_width;
} yoke;

static float smooth_union(float a, float b, float reach) {
    const float overlap = fmaxf(reach - fabsf(a - b), 0.0f) / reach;
    return fminf(a, b) - overlap * overlap * overlap * reach / 6.0f;
}

// From how far a point is outside a cylinder's side, and outside its ends.
static float rounded_distance(float radial, float axial, float fillet) {
    radial += fillet;
    axial += fillet;
    return fminf(fmaxf(radial, axial), 0.0f) + hypotf(fmaxf(radial, 0.0f), fmaxf(axial, 0.0f)) - fillet;
}

// A line that stays well inside it, from 0 at the flange to 1 in the middle of the drum.
static tess_vec3 yoke_spine(const yoke *shape, float share) {
    return TESS_VEC3(0.0f, share * shape->length, tess_smoothstep(0.1f, 0.8f, share) * (SEAM + shape->drum_width / 2));
}

static float yoke_distance(const yoke *shape, tess_vec3 point) {
    const float half_width = shape->drum_width / 2;
    const float share = tess_clamp(point.y / shape->length, 0.0f, 1.0f);
    const tess_vec3 away = tess_vec3_subtract(point, yoke_spine(shape, share));
    const float flattening = tess_smoothstep(0.1f, 0.75f, share);
    const float across = tess_mix(shape->flange_radius, 0.78f * shape->drum_radius, flattening);
    const float deep = tess_mix(shape->flange_radius, 0.8f * half_width, flattening);
    const float neck =
        (tess_vec3_length(TESS_VEC3(away.x / across, fmaxf(away.y, 0.0f) / deep, away.z / deep)) - 1.0f) * deep;
    const float drum = rounded_distance(hypotf(point.x, point.y - shape->length) - shape->drum_radius,
                                        fabsf(point.z - SEAM - half_width) - half_width, 0.55f * half_width);
    return smooth_union(neck, drum, 0.6f * half_width);
}

static void add_yoke_vertex(sculpture *work, const yoke *shape, tess_vec3 point, tess_vec3 outwards) {
    for (int step = 0; step < 24; step++) {
        point = tess_vec3_add_scaled(point, outwards, -yoke_distance(shape, point));
    }
    float slopes[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const tess_vec3 nudge = TESS_VEC3(axis == 0 ? 1e-3f : 0.0f, axis == 1 ? 1e-3f : 0.0f, axis == 2 ? 1e-3f : 0.0f);
        slopes[axis] =
            yoke_distance(shape, tess_vec3_add(point, nudge)) - yoke_distance(shape, tess_vec3_subtract(point, nudge));
    }
    sculpt_vertex(work, point, tess_vec3_load(slopes), 0.0f, 0.0f);
}

// Rings are blown outwards from the spine until they meet the surface. The last third closes over the drum.
static void sculpt_yoke(sculpture *work, const yoke *shape, uint32_t triangles) {
    const uint32_t sides = (uint32_t)lrintf(sqrtf((float)triangles / 2.0f));
    const uint32_t rows = (triangles + sides) / (2 * sides) + 1;
    for (uint32_t row = 0; row < rows; row++) {
        const float along = 1.5f * (float)row / (float)(rows - 1);
        const float latitude = TESS_PI * fmaxf(along - 1.0f, 0.0f);
        for (uint32_t side = 0; side <= sides; side++) {
            const tess_vec3 level = tess_vec3_heading(2.0f * TESS_PI * (float)(side % sides) / (float)sides);
            const tess_vec3 outwards =
                tess_vec3_add_scaled(tess_vec3_scale(level, fmaxf(cosf(latitude), 0.0f)), TESS_UP, sinf(latitude));
            add_yoke_vertex(work, shape, yoke_spine(shape, fminf(along, 1.0f)), outwards);
        }
    }
    sculpt_grid(work, rows, sides + 1);
}

static tess_mat4 turned_about_x(float angle, tess_vec3 position) {
    return tess_mat4_multiply(tess_mat4_translation(position), tess_mat4_rotation(TESS_VEC3(1.0f, 0.0f, 0.0f), angle));
}

static void sculpt_bolts(sculpture *work, float height, float circle_radius, float radius, uint32_t count) {
    for (uint32_t bolt = 0; bolt < count; bolt++) {
        const tess_vec3 out = tess_vec3_heading(2.0f * TESS_PI * ((float)bolt + 0.5f) / (float)count);
        sculpt_drum(work, tess_vec3_add_scaled(TESS_VEC3(0.0f, height, 0.0f), out, circle_radius),
                    (drum_shape){radius, radius, 0.3f * radius, 16, 2});
    }
}

// The link below a joint about Z.
static uint32_t make_rising_link(demo_scene *scene, const char *name, yoke shape, uint32_t triangles, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    sculpt_yoke(&work, &shape, triangles);
    return finish_plain(work, name, paint);
}

// The link above it, which is the same upside down, and so has the joint's other half.
static uint32_t make_falling_link(demo_scene *scene, const char *name, yoke shape, uint32_t triangles, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    work.place = turned_about_x(TESS_PI, TESS_VEC3(0.0f, shape.length, 0.0f));
    sculpt_yoke(&work, &shape, triangles);
    return finish_plain(work, name, paint);
}

// A cap on each face of the joint, a ring in its seam, and a collar at the link's flange.
static uint32_t make_trim(demo_scene *scene, const char *name, yoke shape, uint32_t sides, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    sculpt_drum(&work, TESS_VEC3(0.0f, shape.length - 0.012f, 0.0f),
                (drum_shape){shape.flange_radius + 0.003f, 0.014f, 0.004f, sides, 3});
    work.place = turned_about_x(TESS_PI / 2, (tess_vec3){0});
    const float reach = shape.drum_width + SEAM + 0.007f;
    sculpt_drum(&work, TESS_VEC3(0.0f, -reach, 0.0f),
                (drum_shape){0.66f * shape.drum_radius, 2.0f * reach, 0.009f, sides, 7});
    sculpt_drum(&work, TESS_VEC3(0.0f, -0.012f, 0.0f),
                (drum_shape){0.93f * shape.drum_radius, 0.024f, 0.004f, sides, 1});
    return finish_plain(work, name, paint);
}

static uint32_t make_base(demo_scene *scene, float top_radius, uint32_t paint) {
    enum {
        ROWS = 24
    };
    sculpture work = sculpt_begin(scene, 0.0f);
    sculpt_drum(&work, (tess_vec3){0}, (drum_shape){0.135f, 0.018f, 0.005f, 88, 3});
    sculpt_bolts(&work, 0.017f, 0.119f, 0.008f, 12);
    lathe_point profile[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        const float share = (float)row / (ROWS - 1);
        profile[row] = (lathe_point){tess_mix(0.104f, top_radius, tess_smoothstep(0.1f, 0.95f, share)),
                                     tess_mix(0.017f, arm_rises[0], share)};
    }
    sculpt_lathe(&work, (tess_vec3){0}, profile, ROWS, 88);
    sculpt_drum(&work, TESS_VEC3(0.0f, arm_rises[0] - 0.009f, 0.0f),
                (drum_shape){top_radius + 0.004f, 0.012f, 0.004f, 84, 2});
    return finish_plain(work, "base", paint);
}

static uint32_t make_gripper(demo_scene *scene, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    sculpt_drum(&work, (tess_vec3){0}, (drum_shape){0.047f, 0.03f, 0.008f, 64, 6});
    sculpt_bolts(&work, 0.029f, 0.036f, 0.004f, 8);
    sculpt_drum(&work, TESS_VEC3(0.0f, 0.02f, 0.0f), (drum_shape){0.027f, 0.04f, 0.004f, 48, 2});
    work.place = turned_about_x(TESS_PI / 2, TESS_VEC3(0.0f, 0.065f, 0.0f));
    sculpt_drum(&work, TESS_VEC3(0.0f, -0.062f, 0.0f), (drum_shape){0.022f, 0.124f, 0.012f, 56, 8});
    for (int finger = -1; finger <= 1; finger += 2) {
        work.place = turned_about_x(0.22f * (float)finger, TESS_VEC3(0.0f, 0.07f, 0.04f * (float)finger));
        sculpt_drum(&work, (tess_vec3){0}, (drum_shape){0.011f, 0.055f, 0.009f, 36, 7});
        work.place = turned_about_x(-0.3f * (float)finger, TESS_VEC3(0.0f, 0.112f, 0.052f * (float)finger));
        sculpt_drum(&work, (tess_vec3){0}, (drum_shape){0.009f, 0.05f, 0.008f, 34, 7});
    }
    return finish_plain(work, "gripper", paint);
}

static uint32_t make_ring(demo_scene *scene, const char *name, float radius, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    const lathe_point profile[] = {{radius - 0.003f, 0.0f}, {radius + 0.001f, 0.002f}, {radius - 0.003f, 0.005f}};
    sculpt_lathe(&work, (tess_vec3){0}, profile, TESS_COUNT(profile), 48);
    return finish_plain(work, name, paint);
}

static uint32_t make_band(demo_scene *scene, float radius, uint32_t paint) {
    sculpture work = sculpt_begin(scene, 0.0f);
    sculpt_drum(&work, (tess_vec3){0}, (drum_shape){radius + 0.003f, 0.016f, 0.002f, 64, 1});
    return finish_plain(work, "band", paint);
}

static uint32_t add_paint(demo_scene *scene, const char *name, tess_vec3 colour, float roughness) {
    const tess_model_material paint = plain_material(name, colour, roughness);
    return add_material(scene, &paint);
}

void arm_sculpt(demo_scene *scene, arm_part parts[ARM_PARTS]) {
    const uint32_t shell = add_paint(scene, "shell", TESS_VEC3(0.74f, 0.75f, 0.76f), 0.3f);
    const uint32_t trim = add_paint(scene, "trim", TESS_VEC3(0.95f, 0.26f, 0.02f), 0.35f);
    const uint32_t graphite = add_paint(scene, "graphite", TESS_VEC3(0.07f, 0.075f, 0.085f), 0.4f);
    const uint32_t rubber = add_paint(scene, "rubber", TESS_VEC3(0.01f, 0.01f, 0.01f), 0.7f);
    const float waist = 0.066f;
    const yoke shoulder = {0.076f, arm_rises[1], 0.08f, 0.084f};
    const yoke upper_arm = {waist, arm_rises[2], 0.08f, 0.084f};
    const yoke elbow = {waist, arm_rises[3], 0.07f, 0.074f};
    const yoke forearm = {waist, arm_rises[4], 0.07f, 0.074f};
    const yoke wrist = {waist, arm_rises[5], 0.056f, 0.06f};
    const yoke hand = {0.046f, arm_rises[6], 0.056f, 0.06f};
    const uint32_t band = make_band(scene, waist, graphite);
    const uint32_t seal = make_ring(scene, "seal", waist + 0.003f, rubber);
    arm_part *part = parts;
    *part++ = (arm_part){0, make_base(scene, shoulder.flange_radius, graphite), 0.0f};
    *part++ = (arm_part){1, make_rising_link(scene, "shoulder", shoulder, 9900, shell), 0.0f};
    *part++ = (arm_part){2, make_falling_link(scene, "upper arm", upper_arm, 7400, shell), 0.0f};
    *part++ = (arm_part){2, make_trim(scene, "upper arm trim", upper_arm, 60, trim), 0.0f};
    *part++ = (arm_part){3, make_rising_link(scene, "elbow", elbow, 8800, shell), 0.0f};
    *part++ = (arm_part){3, band, 0.005f};
    *part++ = (arm_part){3, seal, 0.001f};
    *part++ = (arm_part){4, make_falling_link(scene, "forearm", forearm, 7200, shell), 0.0f};
    *part++ = (arm_part){4, make_trim(scene, "forearm trim", forearm, 53, trim), 0.0f};
    *part++ = (arm_part){5, make_rising_link(scene, "wrist", wrist, 4250, shell), 0.0f};
    *part++ = (arm_part){5, band, 0.005f};
    *part++ = (arm_part){5, seal, 0.001f};
    *part++ = (arm_part){6, make_falling_link(scene, "hand", hand, 5400, shell), 0.0f};
    *part++ = (arm_part){6, make_trim(scene, "hand trim", hand, 40, trim), 0.0f};
    *part = (arm_part){7, make_gripper(scene, graphite), 0.0f};
}
