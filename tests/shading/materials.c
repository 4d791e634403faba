// Volumes, glossiness, anisotropy and iridescence, against values worked out by hand.
#include "render/pass_fixture.h"

static const tess_vec3 origin = {0, 0, 0};

static stage open_under(tess_renderer *renderer, tess_environment environment) {
    stage set = open_stage(renderer, 11, 11, NULL);
    set_environment(&set, environment);
    set.frame.background = TESS_BACKGROUND_COLOUR;
    set.frame.camera.ortho_height = 1;
    return set;
}

static tess_vec3 colour_of(tess_renderer *renderer, tess_environment environment, bool forward,
                           tess_material_desc material, tess_map map, const uint8_t texel[4]) {
    stage set = open_under(renderer, environment);
    if (texel != NULL) {
        material.maps[map].texture = add_texel(&set, texel[0], texel[1], texel[2], texel[3], true);
    }
    add_square_of(&set, forward, tess_mat4_identity(), material);
    const tess_vec3 colour = colour_at(&set, origin);
    close_stage(&set);
    return colour;
}

static tess_material_desc amber(void) {
    tess_material_desc glass = matte(1, 1, 1);
    glass.transmission = 1;
    glass.roughness = 0;
    glass.thickness = 0.5f;
    glass.attenuation_distance = 0.5f;
    glass.attenuation_colour = TESS_VEC3(0.8f, 0.3f, 0);
    return glass;
}

static void a_volume_absorbs_along_the_way_through_it(void **state) {
    const struct {
        tess_vec3 scale;
        uint8_t texel;
        float distances;
    } cases[] = {
        {{1, 1, 1}, 255, 1}, {{2, 2, 2}, 255, 2}, {{3, 3, 0.5f}, 255, 0.5f}, {{1, 1, 1}, 51, 0.2f}, {{1, 1, 1}, 0, 0}};
    for (size_t index = 0; index < 2 * TESS_COUNT(cases); index++) {
        stage set = open_under(*state, even_light(0));
        add_square_of(&set, false, tess_mat4_translation(TESS_VEC3(0, 0, -2)), unlit(1, 1, 1));
        tess_material_desc glass = amber();
        glass.maps[TESS_MAP_THICKNESS].texture = add_texel(&set, 9, cases[index / 2].texel, 9, 255, true);
        add_square_of(&set, index % 2 == 1, placed(origin, cases[index / 2].scale), glass);
        const float distances = cases[index / 2].distances;
        assert_near(colour_at(&set, origin), powf(0.8f, distances), powf(0.3f, distances), powf(0, distances), 0.003f);
        close_stage(&set);
    }
}

static void a_two_sided_volume_absorbs_once_and_a_thin_wall_not_at_all(void **state) {
    for (uint32_t is_thin = 0; is_thin < 2; is_thin++) {
        stage set = open_under(*state, even_light(0));
        add_square_of(&set, false, tess_mat4_translation(TESS_VEC3(0, 0, -3)), unlit(1, 1, 1));
        tess_material_desc glass = amber();
        glass.two_sided = true;
        glass.thickness = is_thin ? 0.0f : 0.5f;
        add_instance_of(&set, add_box(&set, 1), tess_mat4_identity(), &glass);
        assert_near(colour_at(&set, origin), is_thin ? 1.0f : 0.8f, is_thin ? 1.0f : 0.3f, (float)is_thin, 0.003f);
        close_stage(&set);
    }
}

static tess_environment sun_from(tess_vec3 direction) {
    tess_environment environment = even_light(0);
    environment.sun_direction = direction;
    environment.sun_irradiance = TESS_VEC3(0.5f, 0.5f, 0.5f);
    return environment;
}

static tess_material_desc metal(float roughness) {
    tess_material_desc material = tess_material_defaults();
    material.metalness = 1;
    material.roughness = roughness;
    return material;
}

static void an_infinite_index_gives_specular_glossiness(void **state) {
    tess_material_desc gold = tess_material_defaults();
    gold.base_colour = origin;
    gold.ior = 1000;
    gold.specular_colour = TESS_VEC3(1, 0.75f, 0.3f);
    gold.roughness = 0.2f;
    assert_near(colour_of(*state, even_light(0.5f), false, gold, 0, NULL), 0.5f, 0.375f, 0.15f, 0.004f);

    // A glossiness of 0.8 times 0.6.
    tess_material_desc same = metal(0.52f);
    same.base_colour = gold.specular_colour;
    const tess_environment sun = sun_from(TESS_VEC3(0, 0, 1));
    const tess_vec3 expected = colour_of(*state, sun, false, same, 0, NULL);
    const tess_vec3 mapped = colour_of(*state, sun, false, gold, TESS_MAP_GLOSSINESS, (const uint8_t[]){0, 0, 0, 153});
    assert_near(mapped, expected.x, expected.y, expected.z, 0.006f);
}

// KHR_materials_anisotropy's lobe for a strength of 0.6 and a roughness of 0.3, seen straight on under sun_from.
static float stretched_highlight(float angle, bool is_along) {
    const float across = 0.09f;
    const float along = tess_mix(across, 1, 0.36f);
    const float alpha = is_along ? along : across;
    const float spread = powf(sinf(angle / 2) / alpha, 2) + powf(cosf(angle / 2), 2);
    const float visibility = 0.5f / (cosf(angle) + hypotf(alpha * sinf(angle), cosf(angle)));
    return 0.5f * cosf(angle) * visibility / (TESS_PI * along * across * spread * spread);
}

static void anisotropy_stretches_highlights_in_its_direction(void **state) {
    // The last map points along the bitangent, which is +Y, and is then turned back by an eighth.
    const struct {
        float rotation, direction;
        const uint8_t *texel;
    } cases[] = {{0, 0, NULL}, {0.6f, 0.6f, NULL}, {-TESS_PI / 4, TESS_PI / 4, (const uint8_t[]){128, 255, 153, 255}}};
    for (size_t index = 0; index < 2 * TESS_COUNT(cases); index++) {
        tess_material_desc brushed = metal(0.3f);
        brushed.anisotropy = cases[index / 2].texel != NULL ? 1.0f : 0.6f;
        brushed.anisotropy_rotation = cases[index / 2].rotation;
        const bool is_along = index % 2 == 0;
        const float bearing = cases[index / 2].direction + (is_along ? 0 : TESS_PI / 2);
        const tess_vec3 sun = {cosf(bearing) * sinf(0.5f), sinf(bearing) * sinf(0.5f), cosf(0.5f)};
        const float expected = stretched_highlight(0.5f, is_along);
        assert_near(
            colour_of(*state, sun_from(sun), index / 2 == 1, brushed, TESS_MAP_ANISOTROPY, cases[index / 2].texel),
            expected, expected, expected, 0.02f * expected);
    }
}

// The sky is dark at the horizon, which the square faces.
static void and_reflections_too(void **state) {
    tess_environment sky = even_light(1);
    sky.horizon_radiance = origin;
    tess_material_desc brushed = metal(0.2f);
    const float plain = colour_of(*state, sky, false, brushed, 0, NULL).x;
    brushed.anisotropy = 0.7f;
    const float sideways = colour_of(*state, sky, false, brushed, 0, NULL).x;
    brushed.anisotropy_rotation = TESS_PI / 2;
    const float upwards = colour_of(*state, sky, false, brushed, 0, NULL).x;
    assert_true(fabsf(sideways - plain) < 0.12f && upwards > sideways + 0.25f);
    assert_near(colour_of(*state, even_light(0.5f), false, brushed, 0, NULL), 0.5f, 0.5f, 0.5f, 0.004f);
}

// A film whose index is the root of its base's cancels light of four times its optical thickness, and does nothing to
// light of twice. Green is at about 540 nm. The colours are those of Airy's formula, summed over every nanometre of the
// CIE's colour matching functions.
static void a_thin_film_cancels_some_colours(void **state) {
    tess_material_desc coated = tess_material_defaults();
    coated.base_colour = origin;
    coated.roughness = 0;
    coated.ior = 4;
    coated.iridescence = 1;
    coated.iridescence_ior = 2;
    coated.iridescence_least_thickness = 540.0f / 8;
    coated.iridescence_thickness = 540.0f / 4;
    const tess_environment light = even_light(1);
    const uint8_t none[4] = {0, 0, 0, 255};
    const tess_vec3 half_wave = colour_of(*state, light, false, coated, 0, NULL);
    const tess_vec3 quarter_wave = colour_of(*state, light, false, coated, TESS_MAP_IRIDESCENCE_THICKNESS, none);
    assert_near(half_wave, 0.314f, 0.366f, 0.254f, 0.01f);
    assert_near(quarter_wave, 0.026f, 0, 0.058f, 0.004f);
    assert_near(colour_of(*state, light, false, coated, TESS_MAP_IRIDESCENCE, none), 0.36f, 0.36f, 0.36f, 0.004f);

    // A bubble is a layer.
    coated.transmission = 1;
    assert_near(colour_of(*state, light, false, coated, 0, NULL), half_wave.x, half_wave.y, half_wave.z, 0.002f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_volume_absorbs_along_the_way_through_it),
        cmocka_unit_test(a_two_sided_volume_absorbs_once_and_a_thin_wall_not_at_all),
        cmocka_unit_test(an_infinite_index_gives_specular_glossiness),
        cmocka_unit_test(anisotropy_stretches_highlights_in_its_direction),
        cmocka_unit_test(and_reflections_too),
        cmocka_unit_test(a_thin_film_cancels_some_colours),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
