// What the tests of smoke, particles, lines and outlines share.
#ifndef TESTS_RENDER_EFFECT_STAGE_H
#define TESTS_RENDER_EFFECT_STAGE_H

#include "render/flat_light.h"

#define EFFECT_WIDTH 75
#define EFFECT_HEIGHT 61

// An orthographic camera of this height has ten pixels to a unit, and the origin at a pixel's centre.
#define EFFECT_ORTHO_HEIGHT (0.1f * EFFECT_HEIGHT)

// Even white light, and a camera at z = 8.
static inline stage open_effect_stage(tess_renderer *renderer) {
    stage set = open_stage(renderer, EFFECT_WIDTH, EFFECT_HEIGHT, NULL);
    set_environment(&set, even_light(1));
    set.frame.camera = (tess_camera){.eye = {0, 0, 8}, .fov_degrees = 45};
    return set;
}

// It fills the picture.
static inline void add_wall(stage *set, float z, tess_material_desc material) {
    add_instance_of(set, add_square(set), placed((tess_vec3){0, 0, z}, (tess_vec3){30, 30, 1}), &material);
}

// Half-transparent and green.
static inline void add_pane(stage *set, float z) {
    tess_material_desc pane = unlit(0, 1, 0);
    pane.alpha_mode = TESS_ALPHA_BLEND;
    pane.opacity = 0.5f;
    add_wall(set, z, pane);
}

// The same density all through a box, at once and for ever.
static inline tess_smoke_desc even_smoke(tess_box box, float density, tess_vec3 colour) {
    static const uint8_t full = UINT8_MAX;
    return (tess_smoke_desc){.box = box, .voxels = &full, .size = {1, 1, 1}, .density = density, .colour = colour};
}

static inline tess_smoke add_cloud(stage *set, tess_smoke_desc desc) {
    tess_smoke smoke;
    assert_ok(tess_scene_add_smoke(set->scene, &desc, &smoke, &test_error));
    return smoke;
}

static inline tess_status try_particles(stage *set, const tess_particle *particles, uint32_t count) {
    const tess_particles_desc desc = {.particles = particles, .count = count};
    return tess_scene_set_particles(set->scene, &desc, &test_error);
}

static inline tess_status try_lines(stage *set, const tess_line *lines, uint32_t count) {
    return tess_scene_set_lines(set->scene, &(tess_lines_desc){.lines = lines, .count = count}, &test_error);
}

static inline tess_status try_outlines(stage *set, tess_outlines_desc desc) {
    return tess_scene_set_outlines(set->scene, &desc, &test_error);
}

// The linear colour of one frame, summed over its pixels.
static inline tess_vec3 sum_of_colours(stage *set) {
    picture image = draw_once(set);
    tess_vec3 sum = {0};
    for (size_t pixel = 0; pixel < (size_t)image.width * image.height; pixel++) {
        sum = tess_vec3_add(sum, linear_colour(&image, pixel));
    }
    release_picture(&image);
    return sum;
}

#endif
