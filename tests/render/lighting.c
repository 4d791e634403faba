// The lighting function and the environment, against values worked out by hand.
#include "render/flat_light.h"

static const tess_vec3 origin = {0, 0, 0};

// A square that faces an orthographic camera, with a material that the test goes on to change.
typedef struct swatch {
    stage set;
    tess_material material;
} swatch;

static swatch open_swatch(tess_renderer *renderer, tess_environment environment) {
    swatch sample = {.set = open_stage(renderer, 21, 21, NULL)};
    const tess_material_desc white = matte(1, 1, 1);
    sample.material = add_material(&sample.set, &white);
    const tess_instance_desc desc = {.mesh = add_square(&sample.set), .material = sample.material};
    assert_ok(tess_scene_add_instance(sample.set.scene, &desc, NULL, &test_error));
    sample.set.frame.camera.ortho_height = 2;
    set_environment(&sample.set, environment);
    return sample;
}

static tess_vec3 show(swatch *sample, tess_material_desc material) {
    assert_ok(tess_scene_set_material(sample->set.scene, sample->material, &material, &test_error));
    return colour_at(&sample->set, origin);
}

static tess_environment sun_only(tess_vec3 direction, float irradiance) {
    tess_environment environment = even_light(0);
    environment.sun_direction = direction;
    environment.sun_irradiance = TESS_VEC3(irradiance, irradiance, irradiance);
    return environment;
}

// White spheres of every kind: by row plastic, metal, a mix, under sheen, under a clear coat; by column rougher.
static stage open_furnace(tess_renderer *renderer, float least_roughness, uint32_t rows) {
    stage set = open_stage(renderer, 5 * 25, rows * 25, NULL);
    const tess_mesh sphere = add_sphere(&set, 12);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < 5; column++) {
            tess_material_desc material = tess_material_defaults();
            material.roughness = least_roughness + (1 - least_roughness) * (float)column / 4;
            material.metalness = row == 1 ? 1.0f : row == 2 ? 0.5f : 0.0f;
            material.sheen_colour = row == 3 ? TESS_VEC3(1, 1, 1) : origin;
            material.sheen_roughness = material.clearcoat_roughness = material.roughness;
            material.clearcoat = row == 4 ? 1.0f : 0.0f;
            const tess_vec3 position = {(float)column - 2, (float)(rows - 1) / 2 - (float)row, 0};
            add_instance_of(&set, sphere, placed(position, (tess_vec3){0.48f, 0.48f, 0.48f}), &material);
        }
    }
    set.frame.camera.ortho_height = (float)rows;
    return set;
}

static void white_surfaces_vanish_in_a_white_furnace(void **state) {
    stage set = open_furnace(*state, 0, 5);
    set_environment(&set, even_light(0.5f));
    set.frame.background = TESS_BACKGROUND_SKY;
    picture image = draw_once(&set);
    assert_true(image.stats.covered_pixels > 10000);
    for (size_t pixel = 0; pixel < (size_t)image.width * image.height; pixel++) {
        assert_near(linear_colour(&image, pixel), 0.5f, 0.5f, 0.5f, 0.002f);
    }
    release_picture(&image);
    close_stage(&set);
}

// The surroundings conserve energy by their construction. This holds the lobes that lights use to the same standard.
static void a_furnace_made_of_lights_gives_the_same(void **state) {
    const int count = 1000;
    stage set = open_furnace(*state, 0.45f, 5);
    set_environment(&set, even_light(0));
    for (int index = 0; index < count; index++) {
        const float y = 1 - (2 * (float)index + 1) / (float)count;
        const float turn = 2.39996323f * (float)index;
        const float share = 0.5f * 4 * TESS_PI / (float)count;
        const tess_light_desc light = {.kind = TESS_LIGHT_DIRECTIONAL,
                                       .direction = {cosf(turn) * sqrtf(1 - y * y), y, sinf(turn) * sqrtf(1 - y * y)},
                                       .intensity = {share, share, share}};
        assert_ok(tess_scene_add_light(set.scene, &light, NULL, &test_error));
    }
    picture image = draw_once(&set);
    for (size_t sphere = 0; sphere < 25; sphere++) {
        // From the centre out to 55 degrees.
        for (size_t offset = 0; offset <= 10; offset += 5) {
            const size_t pixel = (sphere / 5 * 25 + 12) * image.width + sphere % 5 * 25 + 12 + offset;
            assert_near(linear_colour(&image, pixel), 0.5f, 0.5f, 0.5f, 0.015f);
        }
    }
    release_picture(&image);
    close_stage(&set);
}

static void the_sun_follows_lamberts_law_and_makes_a_highlight(void **state) {
    swatch sample = open_swatch(*state, sun_only(TESS_VEC3(sqrtf(3), 0, 1), TESS_PI));
    assert_near(show(&sample, matte(1, 0.5f, 0.25f)), 0.5f, 0.25f, 0.125f, 0);

    // Straight on, GGX gives reflectance / (4 pi alpha^2), and alpha is roughness squared.
    set_environment(&sample.set, sun_only(TESS_VEC3(0, 0, 1), 1));
    tess_material_desc black = tess_material_defaults();
    black.base_colour = origin;
    black.roughness = 0.3f;
    const float peak = 0.04f / (4 * TESS_PI * powf(0.3f, 4));
    assert_near(show(&sample, black), peak, peak, peak, 0.005f);
    black.specular_colour = TESS_VEC3(1, 0.5f, 0);
    black.specular = 0.5f;
    assert_near(show(&sample, black), peak / 2, peak / 4, 0, 0.005f);
    black.ior = 2;
    assert_near(show(&sample, black), peak / 0.04f / 9 / 2, peak / 0.04f / 9 / 4, 0, 0.005f);
    black = matte(0, 0, 0);
    black.clearcoat = 0.5f;
    black.clearcoat_roughness = 0.3f;
    assert_near(show(&sample, black), peak / 2, peak / 2, peak / 2, 0.005f);
    close_stage(&sample.set);
}

static void rough_glass_glows_with_a_light_behind_it(void **state) {
    swatch sample = open_swatch(*state, sun_only(TESS_VEC3(0, 0, -1), 1));
    sample.set.frame.background = TESS_BACKGROUND_COLOUR;
    tess_material_desc glass = matte(1, 0.5f, 0);
    glass.roughness = 0.7f;
    assert_near(show(&sample, glass), 0, 0, 0, 0);
    glass.transmission = 1;
    const float peak = 1 / (4 * TESS_PI * powf(0.7f, 4));
    assert_near(show(&sample, glass), peak, peak / 2, 0, 0.005f);
    close_stage(&sample.set);
}

static void each_class_of_material_shows_its_own_light(void **state) {
    tess_environment environment = even_light(0.5f);
    swatch sample = open_swatch(*state, environment);
    tess_material_desc metal = tess_material_defaults();
    metal.base_colour = TESS_VEC3(1, 0.6f, 0.2f);
    metal.metalness = 1;
    metal.roughness = 0;
    assert_near(show(&sample, metal), 0.5f, 0.3f, 0.1f, 0.002f);

    tess_material_desc velvet = matte(0, 0, 0);
    velvet.sheen_colour = TESS_VEC3(0, 0, 1);
    velvet.sheen_roughness = 0.6f;
    const tess_vec3 straight_on = show(&sample, velvet);
    sample.set.frame.camera.eye = TESS_VEC3(5, 0, 1);
    const tess_vec3 grazing = show(&sample, velvet);
    assert_true(straight_on.z > 0.01f && grazing.z > 2 * straight_on.z && grazing.x == 0);

    environment.exposure = 0.5f;
    environment.emissive_gain = 3;
    environment.night = 0.25f;
    set_environment(&sample.set, environment);
    assert_near(show(&sample, matte(1, 1, 0)), 0.25f, 0.25f, 0, 0);
    assert_near(show(&sample, unlit(0.8f, 0.4f, 0)), 0.8f, 0.4f, 0, 0);
    tess_material_desc lamp = matte(0, 0, 0);
    lamp.emission = TESS_VEC3(0.4f, 0.2f, 0);
    assert_near(show(&sample, lamp), 0.6f, 0.3f, 0, 0);
    lamp.night_only = true;
    assert_near(show(&sample, lamp), 0.15f, 0.075f, 0, 0);
    close_stage(&sample.set);
}

static void each_map_does_its_job(void **state) {
    swatch sample = open_swatch(*state, even_light(0.5f));
    stage *set = &sample.set;
    const float half = tess_srgb_to_linear(128.0f / 255);
    tess_material_desc material = matte(1, 1, 0.5f);
    material.maps[TESS_MAP_BASE_COLOUR].texture = add_texel(set, 255, 128, 255, 0, false);
    assert_near(show(&sample, material), 0.5f, 0.5f * half, 0.25f, 0);
    material.maps[TESS_MAP_OCCLUSION].texture = add_texel(set, 51, 0, 0, 255, true);
    material.occlusion_strength = 0.5f;
    assert_near(show(&sample, material), 0.3f, 0.3f * half, 0.15f, 0);

    material = matte(0, 0, 0);
    material.emission = TESS_VEC3(2, 2, 2);
    material.maps[TESS_MAP_EMISSION].texture = add_texel(set, 128, 0, 128, 255, false);
    assert_near(show(&sample, material), 2 * half, 0, 2 * half, 0);

    // A map that halves both factors equals the halved factors.
    set_environment(set, sun_only(TESS_VEC3(0.2f, 0.1f, 1), 1));
    material = tess_material_defaults();
    material.base_colour = TESS_VEC3(0.5f, 0.2f, 0.1f);
    material.roughness = 0.6f;
    material.metalness = 0.4f;
    const tess_vec3 plain = show(&sample, material);
    material.roughness = material.metalness = 1;
    material.maps[TESS_MAP_METAL_ROUGHNESS].texture = add_texel(set, 0, 153, 102, 255, true);
    assert_near(show(&sample, material), plain.x, plain.y, plain.z, 0);
    close_stage(set);
}

// A texel of 0.4 must equal a factor of 0.4, and differ from one of 1.
static void the_maps_of_extensions_scale_their_factors(void **state) {
    swatch sample = open_swatch(*state, sun_only(TESS_VEC3(0.8f, 0, 1), 2));
    sample.set.frame.camera.eye = TESS_VEC3(-2.5f, 2, 5);
    sample.set.frame.background = TESS_BACKGROUND_COLOUR;
    tess_material_desc material;
    const struct {
        tess_map map;
        float *factor;
        uint8_t texel[4];
    } cases[] = {
        {TESS_MAP_TRANSMISSION, &material.transmission, {102, 255, 255, 255}},
        {TESS_MAP_SPECULAR, &material.specular, {255, 255, 255, 102}},
        {TESS_MAP_SPECULAR_COLOUR, &material.specular_colour.x, {102, 255, 255, 255}},
        {TESS_MAP_SHEEN_COLOUR, &material.sheen_colour.x, {102, 255, 255, 255}},
        {TESS_MAP_SHEEN_ROUGHNESS, &material.sheen_roughness, {255, 255, 255, 102}},
        {TESS_MAP_CLEARCOAT, &material.clearcoat, {102, 255, 255, 255}},
        {TESS_MAP_CLEARCOAT_ROUGHNESS, &material.clearcoat_roughness, {255, 102, 255, 255}},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        const tess_map map = cases[index].map;
        // A sheen shows when the eye is on the side of the light, and a highlight when it is opposite.
        const bool is_sheen = map == TESS_MAP_SHEEN_COLOUR || map == TESS_MAP_SHEEN_ROUGHNESS;
        sample.set.frame.camera.eye.x = is_sheen ? 8.0f : -2.5f;
        material = tess_material_defaults();
        material.base_colour.x = map == TESS_MAP_TRANSMISSION ? 0.5f : 0.0f;
        material.sheen_roughness = material.clearcoat_roughness = 0.5f;
        material.sheen_colour.x = map == TESS_MAP_SHEEN_ROUGHNESS ? 1.0f : 0.0f;
        material.clearcoat = map == TESS_MAP_CLEARCOAT_ROUGHNESS ? 1.0f : 0.0f;
        *cases[index].factor = 0.4f;
        const float scaled = show(&sample, material).x;
        *cases[index].factor = 1;
        assert_true(fabsf(show(&sample, material).x - scaled) > 0.006f);
        const uint8_t *texel = cases[index].texel;
        material.maps[map].texture = add_texel(&sample.set, texel[0], texel[1], texel[2], texel[3], true);
        assert_float_equal(show(&sample, material).x, scaled, 0.002f);
    }

    // A clear coat's own normal map turns its highlight away, and leaves the layer below alone.
    material = matte(0, 0.5f, 0);
    material.clearcoat = 1;
    material.clearcoat_roughness = 0.4f;
    const tess_vec3 level = show(&sample, material);
    material.maps[TESS_MAP_CLEARCOAT_NORMAL].texture = add_texel(&sample.set, 128, 80, 245, 255, true);
    const tess_vec3 leaning = show(&sample, material);
    assert_true(leaning.x < level.x / 2);
    assert_float_equal(leaning.y - leaning.x, level.y - level.x, 0.02f);
    close_stage(&sample.set);
}

static void stored_tangents_overrule_the_uvs(void **state) {
    stage set = open_stage(*state, 21, 21, NULL);
    const float positions[] = {-1, -1, 0, 2, -1, 0, -1, 2, 0};
    const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
    const float uvs[] = {0, 1, 1, 1, 0, 0};
    // Along +Y, with a bitangent along +X.
    const float tangents[] = {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1};
    const tess_geometry geometry = {.vertex_count = 3,
                                    .triangle_count = 1,
                                    .positions = positions,
                                    .normals = normals,
                                    .tangents = tangents,
                                    .uvs = {uvs}};
    tess_material_desc material = matte(1, 1, 1);
    material.maps[TESS_MAP_NORMAL].texture = add_texel(&set, 204, 189, 209, 255, true);
    add_instance_of(&set, add_geometry(&set, &geometry), tess_mat4_identity(), &material);
    set.frame.show = TESS_SHOW_NORMAL;
    picture image = draw_once(&set);
    const uint8_t *stored = image.colour[pixel_of(&set, origin)];
    assert_true(abs(stored[0] - 189) <= 1 && abs(stored[1] - 204) <= 1 && abs(stored[2] - 209) <= 1);
    release_picture(&image);
    close_stage(&set);
}

static void normal_maps_lean_the_right_way_on_mirrors_and_backs(void **state) {
    stage set = open_stage(*state, 61, 21, NULL);
    tess_material_desc material = matte(1, 1, 1);
    material.two_sided = true;
    // (0.6, 0.48, 0.64): to the right of the image, and towards its top.
    material.maps[TESS_MAP_NORMAL].texture = add_texel(&set, 204, 189, 209, 255, true);
    const tess_mesh square = add_square(&set);
    add_instance_of(&set, square, placed((tess_vec3){-2, 0, 0}, (tess_vec3){1, 1, 1}), &material);
    add_instance_of(&set, square, placed((tess_vec3){0, 0, 0}, (tess_vec3){-1, 1, 1}), &material);
    add_instance_of(&set, square, placed((tess_vec3){2, 0, 0}, (tess_vec3){-1, 1, -1}), &material);
    set.frame.camera.ortho_height = 2;
    set.frame.show = TESS_SHOW_NORMAL;
    picture image = draw_once(&set);
    const int expected[3][3] = {{204, 189, 209}, {51, 189, 209}, {204, 66, 209}};
    for (size_t index = 0; index < 9; index++) {
        const uint8_t *stored = image.colour[pixel_of(&set, TESS_VEC3(2.0f * (float)(int)(index / 3) - 2, 0, 0))];
        assert_true(abs(stored[index % 3] - expected[index / 3][index % 3]) <= 1);
    }
    release_picture(&image);
    close_stage(&set);
}

static void vertex_colours_multiply_the_base_colour(void **state) {
    stage set = open_stage(*state, 41, 41, NULL);
    const float positions[] = {-1, -1, 0, 2, -1, 0, -1, 2, 0};
    const float colours[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    const tess_geometry geometry = {.vertex_count = 3, .triangle_count = 1, .positions = positions, .colours = colours};
    const tess_material_desc material = unlit(1, 1, 0.5f);
    add_instance_of(&set, add_geometry(&set, &geometry), tess_mat4_identity(), &material);
    set.frame.camera.eye = TESS_VEC3(2, 1, 1.5f);
    assert_near(colour_at(&set, origin), 1.0f / 3, 1.0f / 3, 1.0f / 6, 0);
    close_stage(&set);
}

static void grain_and_relief_vary_a_surface_about_its_mean(void **state) {
    swatch sample = open_swatch(*state, sun_only(TESS_VEC3(1, 0, 1), TESS_PI / sqrtf(0.5f)));
    for (int is_relief = 0; is_relief < 2; is_relief++) {
        tess_material_desc material = matte(0.4f, 0.4f, 0.4f);
        *(is_relief ? &material.relief : &material.grain) = 0.5f;
        material.grain_size = 0.3f;
        show(&sample, material);
        picture image = draw_once(&sample.set);
        float sum = 0;
        float spread = 0;
        for (size_t pixel = 0; pixel < (size_t)21 * 21; pixel++) {
            sum += linear_colour(&image, pixel).x / (21 * 21);
            spread += fabsf(linear_colour(&image, pixel).x - 0.4f) / (21 * 21);
        }
        assert_float_equal(sum, 0.4f, 0.025f);
        assert_true(spread > 0.02f);
        release_picture(&image);
        // Too fine to see, it leaves no noise.
        material.grain_size = 0.001f;
        assert_near(show(&sample, material), 0.4f, 0.4f, 0.4f, 0);
    }
    close_stage(&sample.set);
}

static void ambient_light_and_probe_images_come_from_their_direction(void **state) {
    stage set = open_stage(*state, 65, 65, NULL);
    const tess_material_desc white = matte(1, 1, 1);
    add_instance_of(&set, add_box(&set, 1), tess_mat4_identity(), &white);
    tess_environment environment = even_light(0);
    environment.ambient_above.x = environment.ambient_below.z = 0.6f;
    set_environment(&set, environment);
    set.frame.camera.eye = TESS_VEC3(2, 2, 2);
    const tess_vec3 top = {0, 0.5f, 0};
    const tess_vec3 right = {0.5f, 0, 0};
    const tess_vec3 front = {0, 0, 0.5f};
    assert_near(colour_at(&set, top), 0.5f, 0, 0.1f, 0.003f);
    assert_near(colour_at(&set, right), 0.3f, 0, 0.3f, 0.003f);

    // Green over the half that faces +X.
    static float pixels[64][128][3];
    for (size_t texel = 0; texel < (size_t)64 * 64; texel++) {
        pixels[texel / 64][32 + texel % 64][1] = 0.4f;
    }
    environment = even_light(9);
    environment.probe_gain = 2;
    set_environment(&set, environment);
    assert_ok(tess_scene_set_probe(set.scene, &(tess_hdr_image){128, 64, pixels[0][0]}, &test_error));
    assert_near(colour_at(&set, right), 0, 0.8f, 0, 0.03f);
    assert_near(colour_at(&set, front), 0, 0.4f, 0, 0.02f);
    environment.probe_rotation = -TESS_PI / 2;
    set_environment(&set, environment);
    assert_near(colour_at(&set, front), 0, 0.8f, 0, 0.03f);
    set.frame.background = TESS_BACKGROUND_SKY;
    set.frame.camera = (tess_camera){.eye = {0, 0, 2}, .target = {0, 0, 3}, .fov_degrees = 45};
    assert_near(colour_at(&set, set.frame.camera.target), 0, 0.8f, 0, 0);
    assert_ok(tess_scene_set_probe(set.scene, NULL, &test_error));
    assert_near(colour_at(&set, set.frame.camera.target), 1, 1, 1, 0);
    close_stage(&set);
}

static void point_and_spot_lights_fall_off_as_gltf_says(void **state) {
    swatch sample = open_swatch(*state, even_light(0));
    tess_light_desc light = {.position = {0, 0, 2}, .direction = {0, 0, -1}, .intensity = {2 * TESS_PI, TESS_PI, 0}};
    tess_light handle;
    assert_ok(tess_scene_add_light(sample.set.scene, &light, &handle, &test_error));
    assert_near(colour_at(&sample.set, origin), 0.5f, 0.25f, 0, 0);
    light.range = 2 * sqrtf(2);
    assert_ok(tess_scene_set_light(sample.set.scene, handle, &light, &test_error));
    assert_near(colour_at(&sample.set, origin), 0.375f, 0.1875f, 0, 0);
    light.range = 0;
    light.kind = TESS_LIGHT_SPOT;
    light.inner_angle = 0.1f;
    light.outer_angle = 0.3f;
    assert_ok(tess_scene_set_light(sample.set.scene, handle, &light, &test_error));
    assert_near(colour_at(&sample.set, origin), 0.5f, 0.25f, 0, 0);
    assert_near(colour_at(&sample.set, TESS_VEC3(0.8f, 0, 0)), 0, 0, 0, 0);
    light.night_only = true;
    assert_ok(tess_scene_set_light(sample.set.scene, handle, &light, &test_error));
    assert_near(colour_at(&sample.set, origin), 0, 0, 0, 0);
    close_stage(&sample.set);
}

static void a_spot_without_falloff_is_as_bright_from_afar(void **state) {
    swatch sample = open_swatch(*state, even_light(0));
    const tess_light_desc light = {.kind = TESS_LIGHT_SPOT,
                                   .position = {0, 0, 7},
                                   .direction = {0, 0, -1},
                                   .intensity = {TESS_PI / 2, TESS_PI / 4, 0},
                                   .range = 1000,
                                   .outer_angle = 0.1f,
                                   .no_falloff = true};
    assert_ok(tess_scene_add_light(sample.set.scene, &light, NULL, &test_error));
    assert_near(colour_at(&sample.set, origin), 0.5f, 0.25f, 0, 0);
    assert_near(colour_at(&sample.set, TESS_VEC3(0.8f, 0, 0)), 0, 0, 0, 0);
    close_stage(&sample.set);
}

static void a_headlight_follows_the_camera(void **state) {
    tess_environment environment = even_light(0);
    environment.headlight = TESS_VEC3(TESS_PI / 2, TESS_PI / 4, 0);
    swatch sample = open_swatch(*state, environment);
    assert_near(colour_at(&sample.set, origin), 0.5f, 0.25f, 0, 0);
    sample.set.frame.camera.eye = TESS_VEC3(3, 0, 4);
    assert_near(colour_at(&sample.set, origin), 0.4f, 0.2f, 0, 0);
    close_stage(&sample.set);
}

static void a_backdrop_gives_no_light(void **state) {
    tess_environment environment = even_light(0.25f);
    environment.probe_is_backdrop = true;
    swatch sample = open_swatch(*state, environment);
    const tess_hdr_image red = {.width = 2, .height = 1, .pixels = (const float[]){0.5f, 0, 0, 0.5f, 0, 0}};
    assert_ok(tess_scene_set_probe(sample.set.scene, &red, &test_error));
    sample.set.frame.background = TESS_BACKGROUND_SKY;
    sample.set.frame.camera.ortho_height = 4;
    assert_near(colour_at(&sample.set, origin), 0.25f, 0.25f, 0.25f, 0.002f);
    assert_near(colour_at(&sample.set, TESS_VEC3(1.7f, 0, 0)), 0.5f, 0, 0, 0.002f);
    close_stage(&sample.set);
}

static tess_light_desc street_lamp(int index) {
    const div_t place = div(index, 45);
    const float strength = 0.05f + 0.01f * (float)(index % 7);
    return (tess_light_desc){.position = {(float)place.rem - 22, 0.4f, 10 - (float)place.quot},
                             .intensity = {strength, strength, strength},
                             .range = 0.9f + 0.5f * (float)(index % 3)};
}

static void two_thousand_lights_each_reach_all_their_pixels(void **state) {
    const int count = 45 * 45;
    stage set = open_stage(*state, 161, 91, &(tess_scene_desc){.max_instances = 1, .max_lights = (uint32_t)count});
    const tess_material_desc white = matte(1, 1, 1);
    add_instance_of(&set, add_box(&set, 1), placed((tess_vec3){0, -0.5f, -12}, (tess_vec3){48, 1, 48}), &white);
    set_environment(&set, even_light(0));
    for (int index = 0; index < count; index++) {
        const tess_light_desc light = street_lamp(index);
        assert_ok(tess_scene_add_light(set.scene, &light, NULL, &test_error));
    }
    set.frame.camera = (tess_camera){.eye = {0, 2, 6}, .target = {0, 0, 0}, .fov_degrees = 60};
    picture image = draw_once(&set);
    const tess_vec3 forward = tess_vec3_normalise(TESS_VEC3(0, -2, -6));
    const tess_vec3 up = {0, -forward.z, forward.y};
    const float step = 2 * tanf(TESS_PI / 6) / 91;
    for (int pixel = 0; pixel < 161 * 91; pixel += 3) {
        const div_t place = div(pixel, 161);
        tess_vec3 ray = tess_vec3_add(forward, tess_vec3_scale(up, (float)(45 - place.quot) * step));
        ray.x = (float)(place.rem - 80) * step;
        const tess_vec3 point = tess_vec3_add(set.frame.camera.eye, tess_vec3_scale(ray, -2 / ray.y));
        float expected = 0;
        for (int index = 0; index < count && image.ids[pixel] != 0; index++) {
            const tess_light_desc light = street_lamp(index);
            const float distance = tess_vec3_length(tess_vec3_subtract(light.position, point));
            const float window = fmaxf(1 - powf(distance / light.range, 4), 0);
            expected += light.intensity.x * window * 0.4f / powf(distance, 3) / TESS_PI;
        }
        assert_near(linear_colour(&image, (size_t)pixel), expected, expected, expected, 0.001f);
    }
    assert_true(image.stats.covered_pixels > 8000);
    release_picture(&image);
    close_stage(&set);
}

static void fog_and_water_follow_beers_law(void **state) {
    tess_environment environment = even_light(0);
    environment.fog = (tess_fog){.radiance = {0, 0, 1}, .density = 0.1f, .thickness = 2};
    swatch sample = open_swatch(*state, environment);
    float through = expf(-0.5f);
    assert_near(show(&sample, unlit(1, 0, 0)), through, 0, 1 - through, 0);

    // Down a slope of length 5, from a height of 3 to 0.
    sample.set.frame.camera.eye = TESS_VEC3(0, 3, 4);
    environment.fog.density = 0;
    environment.fog.height_density = 0.3f;
    set_environment(&sample.set, environment);
    through = expf(-0.3f * 5 * (1 - expf(-1.5f)) / 1.5f);
    assert_near(colour_at(&sample.set, origin), through, 0, 1 - through, 0);

    environment.fog.height_density = 0;
    environment.water = (tess_water_fog){.level = 1.2f, .radiance = {0, 0.5f, 0}, .absorption = {0.5f, 0.2f, 0}};
    set_environment(&sample.set, environment);
    assert_near(show(&sample, unlit(1, 0, 1)), expf(-1), 0.5f * (1 - expf(-0.4f)), 1, 0);
    close_stage(&sample.set);
}

static void every_preset_lights_a_grey_ball_at_any_scale(void **state) {
    for (tess_environment_kind preset = TESS_ENVIRONMENT_STUDIO; preset <= TESS_ENVIRONMENT_OVERCAST; preset++) {
        tess_vec3 colours[2];
        for (size_t index = 0; index < 2; index++) {
            const float size = index == 0 ? 1e-3f : 1e3f;
            stage set = open_stage(*state, 33, 33, NULL);
            const tess_material_desc grey = matte(0.5f, 0.5f, 0.5f);
            add_instance_of(&set, add_sphere(&set, 8), tess_mat4_scaling(TESS_VEC3(size, size, size)), &grey);
            set_environment(&set, tess_environment_preset(preset));
            set.frame = tess_frame_defaults();
            set.frame.shadows.map_size = 128;
            set.frame.camera =
                tess_camera_frame((tess_camera){.fov_degrees = 45}, tess_scene_describe(set.scene).bounds, 1);
            colours[index] = colour_at(&set, origin);
            close_stage(&set);
        }
        assert_true(colours[0].z > 0.02f && colours[0].x < 0.9f);
        assert_near(colours[1], colours[0].x, colours[0].y, colours[0].z, 0.003f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_surfaces_vanish_in_a_white_furnace),
        cmocka_unit_test(a_furnace_made_of_lights_gives_the_same),
        cmocka_unit_test(the_sun_follows_lamberts_law_and_makes_a_highlight),
        cmocka_unit_test(rough_glass_glows_with_a_light_behind_it),
        cmocka_unit_test(each_class_of_material_shows_its_own_light),
        cmocka_unit_test(each_map_does_its_job),
        cmocka_unit_test(the_maps_of_extensions_scale_their_factors),
        cmocka_unit_test(stored_tangents_overrule_the_uvs),
        cmocka_unit_test(normal_maps_lean_the_right_way_on_mirrors_and_backs),
        cmocka_unit_test(vertex_colours_multiply_the_base_colour),
        cmocka_unit_test(grain_and_relief_vary_a_surface_about_its_mean),
        cmocka_unit_test(ambient_light_and_probe_images_come_from_their_direction),
        cmocka_unit_test(point_and_spot_lights_fall_off_as_gltf_says),
        cmocka_unit_test(a_spot_without_falloff_is_as_bright_from_afar),
        cmocka_unit_test(a_headlight_follows_the_camera),
        cmocka_unit_test(a_backdrop_gives_no_light),
        cmocka_unit_test(two_thousand_lights_each_reach_all_their_pixels),
        cmocka_unit_test(fog_and_water_follow_beers_law),
        cmocka_unit_test(every_preset_lights_a_grey_ball_at_any_scale),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
