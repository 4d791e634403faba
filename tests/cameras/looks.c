// Behind a lens, each ray has the colour that a pinhole camera finds along it.
#include "lenses.h"
#include "render/flat_light.h"

#define WIDTH 161u
#define HEIGHT 119u
#define PATCH 9u // The side of the pinhole's picture of one pixel.

static tess_material_desc veil_of(tess_material_desc material, tess_alpha_mode mode, float opacity) {
    material.alpha_mode = mode;
    material.opacity = opacity;
    return material;
}

static tess_mat4 lying(float height, float half_size) {
    return tess_mat4_multiply(placed(TESS_VEC3(0, height, 0), TESS_VEC3(half_size, 1, half_size)),
                              tess_mat4_rotation(TESS_VEC3(1, 0, 0), -TESS_PI / 2));
}

// A wide floor with small lamps all over it, under a sun whose light some boxes catch.
static stage open_yard(tess_renderer *renderer) {
    stage set = open_stage(renderer, WIDTH, HEIGHT, NULL);
    set.frame.background = TESS_BACKGROUND_SKY;
    set.frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 512};
    tess_environment light = even_light(0.05f);
    light.sun_direction = TESS_VEC3(0.3f, 1, 0.2f);
    light.sun_irradiance = TESS_VEC3(1, 1, 1);
    set_environment(&set, light);
    const tess_material_desc grey = matte(0.8f, 0.8f, 0.8f);
    add_instance_of(&set, add_square(&set), lying(0, 60), &grey);
    const tess_mesh box = add_box(&set, 1);
    for (uint32_t index = 0; index < 81; index++) {
        const uint32_t row = index / 9;
        const tess_vec3 place = {2.0f * (float)(index % 9) - 8.0f, 0.6f, 2.0f * (float)row - 8.0f};
        const tess_light_desc lamp = {.position = place,
                                      .intensity = {0.5f * (float)(index % 2), 0.3f, 0.2f * (float)(index % 3)},
                                      .range = 1.5f};
        tess_light added;
        assert_ok(tess_scene_add_light(set.scene, &lamp, &added, &test_error));
        if (index % 4 == 1) {
            add_instance_of(&set, box, placed(TESS_VEC3(place.x, 6, place.z), TESS_VEC3(2, 0.2f, 2)), &grey);
        }
    }
    return set;
}

// The views of a batch are narrow pinholes, each about one pixel's ray.
static uint32_t count_unlike_pinholes(stage *set, tess_batch *batch, const picture *image, uint32_t *compared) {
    enum {
        STRIDE = 97,
        COUNT = WIDTH * HEIGHT / STRIDE
    };
    const tess_view_camera camera = tess_view_last_camera(set->view);
    tess_batch_view views[COUNT] = {0};
    bool has_ray[COUNT];
    for (uint32_t index = 0; index < COUNT; index++) {
        const uint32_t row = index * STRIDE / WIDTH;
        tess_vec3 origin, direction;
        has_ray[index] = tess_pixel_ray(&camera, (tess_vec2){(float)(index * STRIDE % WIDTH) + 0.5f, (float)row + 0.5f},
                                        &origin, &direction);
        views[index].camera =
            (tess_camera){.eye = origin, .target = tess_vec3_add(origin, direction), .fov_degrees = 3};
    }
    const tess_batch_images *images;
    assert_ok(tess_batch_render(batch, set->scene,
                                &(tess_batch_step){.views = views, .view_count = COUNT, .frame = &set->frame}, &images,
                                &test_error));
    uint32_t unlike = 0;
    for (size_t index = 0; index < COUNT; index++) {
        const uint8_t *own = image->colour[index * STRIDE];
        const uint8_t *patch = (const uint8_t *)images->pixels[TESS_OUTPUT_COLOUR] + index * PATCH * PATCH * 4;
        if (!has_ray[index]) {
            assert_memory_equal(own, "\0\0\0\xff", 4);
            continue;
        }
        bool is_like = true;
        for (size_t channel = 0; channel < 3; channel++) {
            int low = 255;
            int high = 0;
            for (size_t pixel = 0; pixel < (size_t)PATCH * PATCH; pixel++) {
                low = patch[4 * pixel + channel] < low ? patch[4 * pixel + channel] : low;
                high = patch[4 * pixel + channel] > high ? patch[4 * pixel + channel] : high;
            }
            is_like = is_like && own[channel] >= low - 2 && own[channel] <= high + 2;
        }
        unlike += !is_like;
        ++*compared;
    }
    tess_batch_release(batch, images);
    return unlike;
}

static void lamps_and_the_sky_are_a_pinholes(void **state) {
    stage set = open_yard(*state);
    set.frame.shadows.enabled = false;
    tess_batch *batch;
    assert_ok(tess_batch_create(*state, &(tess_batch_desc){PATCH, PATCH, .samples = 1}, &batch, &test_error));
    static const calibration_index chosen[] = {RATIONAL, FULL_CIRCLE, FOLDING, DECENTRED, OFF_CENTRE};
    for (size_t index = 0; index < TESS_COUNT(chosen); index++) {
        const calibration *given = &calibrations[chosen[index]];
        set.frame.camera = (tess_camera){
            .eye = {0.5f, 3, 1}, .target = {1.5f, 0, -2}, .intrinsics = given->intrinsics, .lens = given->lens};
        picture image = draw_settled(&set);
        keep_picture(&image, given->name);
        uint32_t compared = 0;
        assert_int_equal(count_unlike_pinholes(&set, batch, &image, &compared), 0);
        assert_true(compared > 100);
        release_picture(&image);
    }
    tess_batch_destroy(batch);
    close_stage(&set);
}

// One map of the whole floor would have texels as large as the roof. That stands where the picture ends.
static void shadows_stay_sharp_out_to_a_fisheyes_rim(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    set.frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 512};
    tess_environment light = even_light(0.0f);
    light.sun_direction = TESS_UP;
    light.sun_irradiance = TESS_VEC3(2, 2, 2);
    set_environment(&set, light);
    const tess_material_desc white = matte(1, 1, 1);
    const tess_mesh square = add_square(&set);
    add_instance_of(&set, square, lying(0, 250), &white);
    add_instance_of(&set, square, tess_mat4_multiply(tess_mat4_translation(TESS_VEC3(1.5f, 0, -0.5f)), lying(3, 0.75f)),
                    &white);
    const calibration *given = &calibrations[FULL_CIRCLE];
    set.frame.camera =
        (tess_camera){.eye = {0, 2, 0}, .target = {0, 2, -1}, .intrinsics = given->intrinsics, .lens = given->lens};
    picture image = draw_settled(&set);
    keep_picture(&image, "shadow");
    const tess_view_camera camera = tess_view_last_camera(set.view);
    uint32_t shaded = 0;
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++) {
        const size_t row = pixel / WIDTH;
        tess_vec3 origin, direction;
        tess_pixel_ray(&camera, (tess_vec2){(float)(pixel % WIDTH) + 0.5f, (float)row + 0.5f}, &origin, &direction);
        const tess_vec3 point = tess_vec3_add_scaled(origin, direction, image.depth[pixel]);
        const float outside = fmaxf(fabsf(point.x - 1.5f), fabsf(point.z + 0.5f)) - 0.75f;
        if (image.ids[pixel] == 1 && fabsf(outside) > 0.15f) {
            assert_float_equal(linear_colour(&image, pixel).x, outside > 0.0f ? 2.0f / TESS_PI : 0.0f, 0.03f);
            shaded += outside < 0.0f;
        }
    }
    assert_true(shaded > 50);
    release_picture(&image);
    close_stage(&set);
}

// The square's diagonal runs through the centres of pixels, and the corner of the others through the middle one.
static void no_pixel_is_blended_twice(void **state) {
    stage set = open_stage(*state, 65, 65, NULL);
    const tess_material_desc veil = veil_of(unlit(1, 1, 1), TESS_ALPHA_BLEND, 0.5f);
    const tess_mesh square = add_square(&set);
    for (int corner = 0; corner < 4; corner++) {
        const tess_vec3 centre = {corner % 2 == 0 ? -8.0f : 8.0f, corner < 2 ? -8.0f : 8.0f, 0};
        add_instance_of(&set, square, placed(centre, TESS_VEC3(8, 8, 1)), &veil);
    }
    set.frame.camera.lens = (tess_lens){TESS_LENS_FISHEYE, {0.1f}};
    picture image = draw_settled(&set);
    for (size_t pixel = 0; pixel < (size_t)65 * 65; pixel++) {
        assert_true(image.colour[pixel][3] == 127 || image.colour[pixel][3] == 128);
    }
    release_picture(&image);
    close_stage(&set);
}

static tess_vec3 on_wall(const tess_view_camera *camera, size_t pixel) {
    tess_vec3 origin, direction;
    const size_t row = pixel / WIDTH;
    assert_true(
        tess_pixel_ray(camera, (tess_vec2){(float)(pixel % WIDTH) + 0.5f, (float)row + 0.5f}, &origin, &direction));
    return tess_vec3_add_scaled(origin, direction, -origin.z / direction.z);
}

static tess_camera facing_wall(calibration_index index) {
    return (tess_camera){
        .eye = {0.2f, 0.1f, 3}, .intrinsics = calibrations[index].intrinsics, .lens = calibrations[index].lens};
}

static void a_cutout_has_its_holes_on_the_rays(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    uint8_t texels[8 * 8][4];
    for (size_t texel = 0; texel < TESS_COUNT(texels); texel++) {
        memset(texels[texel], (texel + texel / 8) % 2 == 0 ? 255 : 0, 4);
    }
    tess_material_desc fence = veil_of(unlit(1, 1, 1), TESS_ALPHA_CUTOUT, 1.0f);
    fence.maps[TESS_MAP_BASE_COLOUR].texture = add_texture(&set, (tess_texture_desc){.image = {8, 8, texels[0]}});
    add_instance_of(&set, add_square(&set), tess_mat4_scaling(TESS_VEC3(4, 4, 1)), &fence);
    set.frame.camera = facing_wall(BARREL);
    picture image = draw_settled(&set);
    const tess_view_camera camera = tess_view_last_camera(set.view);
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++) {
        const tess_vec3 point = on_wall(&camera, pixel);
        const float inset = fminf(fabsf(point.x - roundf(point.x)), fabsf(point.y - roundf(point.y)));
        if (inset > 0.05f && fmaxf(fabsf(point.x), fabsf(point.y)) < 4.0f) {
            assert_int_equal(image.ids[pixel], ((int)(point.x + 4.0f) + (int)(4.0f - point.y) + 1) % 2);
        }
    }
    release_picture(&image);
    close_stage(&set);
}

// Stripes that are two pixels wide on the axis must be averaged away wherever the lens squeezes them below one.
static void textures_are_filtered_for_the_lens(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    static const uint8_t stripes[2][4] = {{255, 255, 255, 255}, {0, 0, 0, 255}};
    tess_material_desc paper = unlit(1, 1, 1);
    paper.maps[TESS_MAP_BASE_COLOUR].texture = add_texture(&set, (tess_texture_desc){.image = {2, 1, stripes[0]}});
    paper.maps[TESS_MAP_BASE_COLOUR].scale[0] = 300.0f;
    add_instance_of(&set, add_square(&set), tess_mat4_scaling(TESS_VEC3(60, 60, 1)), &paper);
    set.frame.camera = facing_wall(FULL_CIRCLE);
    picture image = draw_settled(&set);
    const size_t row = (size_t)HEIGHT / 2 * WIDTH;
    float contrast = 0.0f;
    for (size_t x = 78; x < 85; x++) {
        contrast = fmaxf(contrast, fabsf(linear_colour(&image, row + x).x - 0.5f));
        assert_float_equal(linear_colour(&image, row + x + 56).x, 0.5f, 0.05f);
    }
    assert_true(contrast > 0.3f);
    release_picture(&image);
    close_stage(&set);
}

static void lines_bend_and_passes_have_the_lenss_rays(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    set.frame.camera = facing_wall(BARREL);
    const tess_line line = {{-50, 1.3f, 0}, {50, 1.3f, 0}, {1, 0, 0, 1}, .width = 2};
    assert_ok(tess_scene_set_lines(set.scene, &(tess_lines_desc){.lines = &line, .count = 1}, &test_error));
    const tess_pass_desc floor = {
        .name = "wall",
        .source = "#include <tessera.wgsl>\n"
                  "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                  "    let ray = tess_ray(vec2f(id.xy) + 0.5);\n"
                  "    let point = ray.origin - ray.direction * (ray.origin.z / ray.direction.z);\n"
                  "    if distance(tess_screen_uv(point) * tess_camera.size, vec2f(id.xy) + 0.5) < 0.01 {\n"
                  "        tess_store_depth(id.xy, tess_depth_of(point));\n"
                  "        tess_store_colour(id.xy, vec4f(0.0, 0.0, 0.0, 1.0));\n"
                  "    }\n"
                  "}",
        .phase = TESS_PHASE_OPAQUE,
        .depth = TESS_DEPTH_WRITE,
        .id = 77,
        .work.per_pixel = true,
    };
    assert_ok(tess_scene_add_pass(set.scene, &floor, NULL, &test_error));
    picture image = draw_settled(&set);
    keep_picture(&image, "line");
    const tess_view_camera camera = tess_view_last_camera(set.view);
    uint32_t on_line = 0;
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++) {
        const tess_vec3 point = on_wall(&camera, pixel);
        assert_int_equal(image.ids[pixel], 77);
        assert_float_equal(image.depth[pixel], tess_vec3_dot(tess_vec3_subtract(point, camera.eye), camera.forward),
                           1e-4);
        const float away = fabsf(point.y - 1.3f);
        assert_true(away > 0.015f || image.colour[pixel][0] > 240);
        assert_true(away < 0.12f || image.colour[pixel][0] == 0);
        on_line += away <= 0.015f;
    }
    assert_true(on_line > WIDTH / 2);
    release_picture(&image);

    // The same passes then serve a camera without a lens.
    set.frame.camera = facing_wall(OFF_CENTRE);
    image = draw_settled(&set);
    assert_int_equal(image.stats.covered_pixels, WIDTH * HEIGHT);
    release_picture(&image);
    close_stage(&set);
}

// Jitter must move the rays, and be taken out again.
static void anti_aliasing_leaves_an_edge_where_it_is(void **state) {
    stage set = open_stage(*state, WIDTH, HEIGHT, NULL);
    const tess_material_desc white = unlit(1, 1, 1);
    add_instance_of(&set, add_square(&set), placed(TESS_VEC3(0, 21.3f, 0), TESS_VEC3(20, 20, 1)), &white);
    set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    set.frame.camera = facing_wall(BARREL);
    picture image = draw_settled(&set);
    const tess_view_camera camera = tess_view_last_camera(set.view);
    for (size_t x = 0; x < WIDTH; x++) {
        float covered = 0.0f;
        for (size_t y = 0; y < HEIGHT; y++) {
            covered += (float)image.colour[y * WIDTH + x][3] / 255.0f;
        }
        tess_vec3 origin, direction;
        tess_pixel_ray(&camera, (tess_vec2){(float)x + 0.5f, covered}, &origin, &direction);
        assert_float_equal(origin.y - direction.y * origin.z / direction.z, 1.3f, 0.008f);
    }
    release_picture(&image);
    close_stage(&set);
}

static void a_view_of_a_batch_equals_the_same_view_alone(void **state) {
    stage set = open_yard(*state);
    set.frame.shadows.map_size = 64;
    tess_batch *batch;
    assert_ok(tess_batch_create(*state, &(tess_batch_desc){WIDTH, HEIGHT, .samples = 1}, &batch, &test_error));
    tess_batch_view views[CALIBRATION_COUNT] = {0};
    for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
        views[index].camera = (tess_camera){.eye = {0.5f, 3, 1},
                                            .target = {1.5f, 0, -2},
                                            .intrinsics = calibrations[index].intrinsics,
                                            .lens = calibrations[index].lens};
    }
    const tess_batch_images *all;
    tess_batch_step step = {.views = views, .view_count = CALIBRATION_COUNT, .frame = &set.frame};
    assert_ok(tess_batch_render(batch, set.scene, &step, &all, &test_error));
    for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
        set.frame.camera = views[index].camera;
        picture alone = draw_settled(&set);
        const uint8_t *colours = (const uint8_t *)all->pixels[TESS_OUTPUT_COLOUR] + index * WIDTH * HEIGHT * 4;
        for (size_t byte = 0; byte < (size_t)WIDTH * HEIGHT * 4; byte++) {
            assert_true(abs(colours[byte] - alone.colour[byte / 4][byte % 4]) <= 1);
        }
        release_picture(&alone);
    }
    tess_batch_destroy(batch);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lamps_and_the_sky_are_a_pinholes),
        cmocka_unit_test(shadows_stay_sharp_out_to_a_fisheyes_rim),
        cmocka_unit_test(no_pixel_is_blended_twice),
        cmocka_unit_test(a_cutout_has_its_holes_on_the_rays),
        cmocka_unit_test(textures_are_filtered_for_the_lens),
        cmocka_unit_test(lines_bend_and_passes_have_the_lenss_rays),
        cmocka_unit_test(anti_aliasing_leaves_an_edge_where_it_is),
        cmocka_unit_test(a_view_of_a_batch_equals_the_same_view_alone),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
