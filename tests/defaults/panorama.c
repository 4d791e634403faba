// A panorama's sun gives the light of its power, however small it is and wherever it stands.
#include "base/maths.h"
#include "defaults/squares.h"

#include <stdlib.h>

#define IRRADIANCE 2.0

typedef struct sun {
    uint32_t width, height; // Of the panorama.
    uint32_t x, y, side;    // In texels.
} sun;

// Returns the direction towards it.
static tess_vec3 set_panorama(tess_scene *scene, sun spot, double gain) {
    float *pixels = calloc((size_t)spot.width * spot.height * 3, sizeof *pixels);
    assert_non_null(pixels);
    for (uint32_t y = spot.y; y < spot.y + spot.side; y++) {
        const double steradians = 2.0 * TESS_PI / spot.width *
                                  (cos(TESS_PI * (double)y / spot.height) - cos(TESS_PI * (y + 1.0) / spot.height));
        for (size_t value = 0; value < 3 * (size_t)spot.side; value++) {
            pixels[3 * ((size_t)y * spot.width + spot.x) + value] =
                (float)(gain * IRRADIANCE / steradians / spot.side / spot.side);
        }
    }
    OK(tess_scene_set_probe(scene, &(tess_hdr_image){spot.width, spot.height, pixels}, &error));
    free(pixels);
    const double around = ((spot.x + spot.side / 2.0) / spot.width - 0.5) * 2.0 * TESS_PI;
    const double down = (spot.y + spot.side / 2.0) / spot.height * TESS_PI;
    return TESS_VEC3((float)(cos(around) * sin(down)), (float)cos(down), (float)(sin(around) * sin(down)));
}

// Under the panorama, and then under a sun of the same power.
static void draw_both(tess_scene *scene, sun spot, double gain, float rotation, picture both[2]) {
    const tess_camera camera = {.eye = {0, 3, 2}};
    tess_environment environment = {
        .sun_direction = {0, 1, 0}, .probe_gain = 1, .probe_rotation = rotation, .exposure = (float)(1.0 / gain)};
    const tess_vec3 direction = set_panorama(scene, spot, gain);
    OK(tess_scene_set_environment(scene, &environment, &error));
    both[0] = draw_scene(scene, camera);
    environment.sun_direction = tess_mat4_transform_point(tess_mat4_rotation(TESS_UP, rotation), direction);
    environment.sun_irradiance = tess_vec3_scale(TESS_VEC3(1, 1, 1), (float)(IRRADIANCE * gain));
    OK(tess_scene_set_probe(scene, NULL, &error));
    OK(tess_scene_set_environment(scene, &environment, &error));
    both[1] = draw_scene(scene, camera);
}

static tess_scene *load_ring(float metalness, float roughness) {
    tess_scene *scene = load("ring.ply", NULL);
    tess_actor_info actor;
    OK(tess_scene_describe_actor(scene, tess_scene_actor_at(scene, 0), &actor, &error));
    tess_material_desc material = tess_material_defaults();
    material.base_colour = metalness > 0.0f ? TESS_VEC3(0.1f, 0.1f, 0.1f) : TESS_VEC3(0.8f, 0.8f, 0.8f);
    material.metalness = metalness;
    material.roughness = roughness;
    material.specular = metalness;
    OK(tess_scene_set_material(scene, actor.handles.materials[0], &material, &error));
    return scene;
}

// Summed over the pixels, as a share of the second picture's light.
static double difference(const picture both[2], bool is_signed) {
    double sums[2] = {0};
    for (size_t index = 0; index < (size_t)WIDTH * HEIGHT; index++) {
        const double gap = linear_of(both[0].pixels[4 * index]) - linear_of(both[1].pixels[4 * index]);
        sums[0] += is_signed ? gap : fabs(gap);
        sums[1] += linear_of(both[1].pixels[4 * index]);
    }
    return sums[0] / sums[1];
}

static void a_matte_surface_is_lit_as_by_a_sun(void **state) {
    (void)state;
    static const sun suns[] = {{64, 32, 40, 9, 1},    {1024, 512, 700, 150, 1},  {1024, 512, 700, 150, 24},
                               {2048, 1024, 5, 0, 1}, {1001, 499, 1000, 130, 1}, {16384, 256, 12001, 70, 1}};
    tess_scene *scene = load_ring(0.0f, 1.0f);
    picture both[2];
    for (size_t index = 0; index < sizeof suns / sizeof *suns; index++) {
        draw_both(scene, suns[index], 1.0, 0.0f, both);
        expect_near(difference(both, false), 0.0, 0.02);
    }
    for (int power = -8; power <= 8; power += 16) {
        draw_both(scene, suns[1], pow(10.0, power), 0.8f, both);
        expect_near(difference(both, false), 0.0, 0.02);
    }
    tess_scene_destroy(scene);
}

// The probe's lobes are round, so their light is the same, but they lack the true ones' long tails.
static void a_glossy_surface_reflects_its_power_without_specks(void **state) {
    (void)state;
    tess_scene *scene = load_ring(1.0f, 0.52f);
    picture both[2];
    draw_both(scene, (sun){2048, 1024, 1500, 200, 1}, 1.0, 0.0f, both);
    expect_near(difference(both, true), 0.0, 0.1);
    expect_near(difference(both, false), 0.0, 0.35);
    tess_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matte_surface_is_lit_as_by_a_sun),
        cmocka_unit_test(a_glossy_surface_reflects_its_power_without_specks),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
