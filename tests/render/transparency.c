// Cutouts, foliage, blended surfaces and glass, on both rasterisers.
#include "render/common/visibility_shared.h"
#include "render/flat_light.h"

static const tess_vec3 origin = {0, 0, 0};

// A round leaf in the middle of its texture, with slits. What is absent is red, to show if it bleeds.
static tess_material_desc leaf_material(stage *set) {
    static uint8_t pixels[128][128][4];
    for (int y = 0; y < 128; y++) {
        for (int x = 0; x < 128; x++) {
            const bool is_there = hypot(x - 63.5, y - 63.5) < 60 && (x + y / 4) % 8 < 4;
            memcpy(pixels[y][x], is_there ? "\0\xff\0\xff" : "\xff\0\0\0", 4);
        }
    }
    tess_material_desc material = unlit(1, 1, 1);
    material.alpha_mode = TESS_ALPHA_CUTOUT;
    material.two_sided = true;
    const tess_texture_desc desc = {.image = {.width = 128, .height = 128, .pixels = pixels[0][0]},
                                    .alpha_cutoff = material.alpha_cutoff};
    material.maps[TESS_MAP_BASE_COLOUR].texture = add_texture(set, desc);
    return material;
}

static void cutouts_agree_in_every_rasteriser(void **state) {
    const uint32_t cells[] = {2, 4, 41};
    picture images[2 * TESS_COUNT(cells)];
    for (size_t index = 0; index < TESS_COUNT(images); index++) {
        stage set = open_stage(*state, 301, 251, NULL);
        const tess_material_desc leaf = leaf_material(&set);
        tess_shape sheet;
        const tess_height_field_desc desc = {.columns = cells[index / 2], .rows = cells[index / 2]};
        assert_ok(tess_shape_height_field(&desc, &sheet, &test_error));
        add_instance_of(&set, add_geometry(&set, &sheet.geometry), tess_mat4_identity(), &leaf);
        tess_shape_release(&sheet);
        add_instance(&set, add_sphere(&set, 8), placed((tess_vec3){0, -0.4f, 0}, (tess_vec3){0.2f, 0.2f, 0.2f}));
        set.frame.camera.eye = TESS_VEC3(0.1f, 0.45f, 0.3f);
        set.frame.lod_error = 0;
        set.frame.raster = index % 2 == 0 ? TESS_RASTER_COMPUTE : TESS_RASTER_HARDWARE;
        images[index] = draw_settled(&set);
        assert_true(verify_stage(&set).passed);
        close_stage(&set);
    }
    keep_picture(&images[0], "cutout");
    uint32_t counts[3] = {0};
    for (size_t index = 1; index < TESS_COUNT(images); index++) {
        uint32_t differing = 0;
        for (size_t pixel = 0; pixel < (size_t)301 * 251; pixel++) {
            differing += images[index].ids[pixel] != images[0].ids[pixel];
            counts[images[index].ids[pixel]]++;
        }
        assert_uint_in_range(differing, 0, 301 * 251 / 500);
        release_picture(&images[index]);
    }
    // The background, the leaf, and the ball through its slits.
    assert_true(counts[0] > 50000 && counts[1] > 50000 && counts[2] > 5000);
    release_picture(&images[0]);
}

static picture draw_sheets(tess_renderer *renderer, uint32_t side, uint32_t cells, const char *kinds) {
    stage set = open_stage(renderer, side, side, NULL);
    const tess_material_desc leaf = leaf_material(&set);
    tess_material_desc turned = leaf;
    turned.maps[TESS_MAP_BASE_COLOUR].offset[0] = 3.0f / 128;
    const tess_material_desc solid = unlit(0, 0, 1);
    tess_shape sheet;
    assert_ok(tess_shape_height_field(&(tess_height_field_desc){.columns = cells, .rows = cells}, &sheet, &test_error));
    const tess_mesh mesh = add_geometry(&set, &sheet.geometry);
    tess_shape_release(&sheet);
    for (const char *kind = kinds; *kind != '\0'; kind++) {
        add_instance_of(&set, mesh, tess_mat4_identity(), *kind == 'l' ? &leaf : *kind == 't' ? &turned : &solid);
    }
    set.frame.camera = (tess_camera){.eye = {0, 2, 0}, .ortho_height = 1.03f};
    set.frame.lod_error = 0;
    set.frame.raster = TESS_RASTER_COMPUTE;
    const picture image = draw_once(&set);
    close_stage(&set);
    return image;
}

// Two leaves and a solid sheet in one plane: with few ties, and with more than can be listed.
static void in_a_tie_the_first_that_is_present_wins(void **state) {
    const uint32_t sides[] = {45, 131};
    const uint32_t cells[] = {3, 41};
    assert_true(2 * sides[0] * sides[0] < TESS_MOST_TIES && sides[1] * sides[1] > TESS_MOST_TIES);
    for (size_t index = 0; index < 4; index++) {
        const uint32_t side = sides[index / 2];
        picture first = draw_sheets(*state, side, cells[index % 2], "l");
        picture second = draw_sheets(*state, side, cells[index % 2], "t");
        picture pair = draw_sheets(*state, side, cells[index % 2], "lt");
        picture backed = draw_sheets(*state, side, cells[index % 2], "lts");
        uint32_t counts[3] = {0};
        for (size_t pixel = 0; pixel < (size_t)side * side; pixel++) {
            const uint32_t expected = first.ids[pixel] != 0 ? 1 : second.ids[pixel] != 0 ? 2 : 0;
            assert_int_equal(pair.ids[pixel], expected);
            assert_int_equal(backed.ids[pixel], expected != 0 || backed.depth[pixel] == 0 ? expected : 3);
            counts[expected]++;
        }
        assert_true(counts[0] > side && counts[1] > side && counts[2] > side);
        release_picture(&first);
        release_picture(&second);
        release_picture(&pair);
        release_picture(&backed);
    }
}

static tess_mesh add_bush(stage *set, uint32_t leaves, float leaf_size) {
    float(*positions)[4][3] = calloc(leaves, sizeof *positions);
    float(*uvs)[4][2] = calloc(leaves, sizeof *uvs);
    uint32_t(*indices)[6] = calloc(leaves, sizeof *indices);
    uint32_t random = 3;
    for (uint32_t leaf = 0; leaf < leaves; leaf++) {
        float numbers[7];
        for (size_t index = 0; index < 7; index++) {
            numbers[index] = 2 * tess_random(&random) - 1;
        }
        const tess_mat4 place =
            tess_mat4_multiply(tess_mat4_translation(tess_vec3_load(numbers)),
                               tess_mat4_rotation(tess_vec3_load(numbers + 3), TESS_PI * numbers[6]));
        for (uint32_t corner = 0; corner < 4; corner++) {
            uvs[leaf][corner][0] = (float)(corner & 1);
            uvs[leaf][corner][1] = (float)(corner >> 1);
            const tess_vec3 local = {leaf_size * uvs[leaf][corner][0], leaf_size * uvs[leaf][corner][1], 0};
            const tess_vec3 point = tess_mat4_transform_point(place, local);
            memcpy(positions[leaf][corner], &point, sizeof point);
        }
        const uint32_t first = 4 * leaf;
        memcpy(indices[leaf], (uint32_t[]){first, first + 1, first + 3, first, first + 3, first + 2}, sizeof *indices);
    }
    const tess_geometry geometry = {.vertex_count = 4 * leaves,
                                    .triangle_count = 2 * leaves,
                                    .positions = positions[0][0],
                                    .uvs = {uvs[0][0]},
                                    .indices = indices[0]};
    const tess_mesh mesh = add_geometry(set, &geometry);
    free(positions);
    free(uvs);
    free(indices);
    return mesh;
}

// The mean of several frames, each shifted by part of a pixel.
static double covered_area(stage *set, float height, int frames, uint64_t *triangles) {
    const float pixel = height / (float)set->height;
    double area = 0;
    for (int frame = 0; frame < frames; frame++) {
        set->frame.camera.target = TESS_VEC3(0.7549f * pixel * (float)frame, 0.5698f * pixel * (float)frame, 0);
        set->frame.camera.eye = tess_vec3_add(set->frame.camera.target, TESS_VEC3(0, 0, 5));
        set->frame.camera.ortho_height = height;
        picture image = draw_once(set);
        area += image.stats.covered_pixels * (double)pixel * pixel / frames;
        *triangles = image.stats.drawn_triangles;
        release_picture(&image);
    }
    return area;
}

// Many copies, each turned and off the pixel grid, so that even the smallest give a sound count.
static void assert_coverage_holds(tess_renderer *renderer, float leaf_size, tess_alpha_mode mode) {
    stage set = open_stage(renderer, 401, 401, &(tess_scene_desc){.max_instances = 144});
    tess_material_desc leaf = leaf_material(&set);
    leaf.alpha_mode = mode;
    const tess_instance_desc bush = {.mesh = add_bush(&set, 6000, leaf_size), .material = add_material(&set, &leaf)};
    uint32_t random = 11;
    for (int copy = 0; copy < 144; copy++) {
        const div_t place = div(copy, 12);
        tess_instance_desc desc = bush;
        const tess_vec3 position = {((float)place.rem - 5.5f) * 4 + tess_random(&random) * 0.4f,
                                    ((float)place.quot - 5.5f) * 4 + tess_random(&random) * 0.4f, 0};
        desc.transform = tess_mat4_multiply(tess_mat4_translation(position),
                                            tess_mat4_rotation(TESS_VEC3(1, 2, 3), 6 * tess_random(&random)));
        assert_ok(tess_scene_add_instance(set.scene, &desc, NULL, &test_error));
    }
    uint64_t source_triangles = 0;
    uint64_t triangles = 0;
    set.frame.lod_error = 0;
    const double source_area = covered_area(&set, 50, 1, &source_triangles);
    set.frame.lod_error = 1;
    double worst = 0;
    for (int halving = 0; halving < 5; halving++) {
        const float height = 50.0f * (float)(1 << halving);
        const double ratio = covered_area(&set, height, 1 << halving, &triangles) / source_area;
        print_message("%.0f px a bush: %.3f of the coverage, %.4f of the triangles\n", 802.0 / height, ratio,
                      (double)triangles / (double)source_triangles);
        worst = fmax(worst, fabs(ratio - 1));
    }
    assert_true(worst <= 0.1);
    assert_true(triangles * 50 < source_triangles);
    close_stage(&set);
}

static void what_is_cut_out_does_not_bleed_into_distant_leaves(void **state) {
    stage set = open_stage(*state, 9, 9, NULL);
    const tess_material_desc leaf = leaf_material(&set);
    add_instance_of(&set, add_square(&set), tess_mat4_identity(), &leaf);
    set.frame.camera.ortho_height = 1;
    picture image = draw_once(&set);
    assert_uint_in_range(image.stats.covered_pixels, 30, 51);
    for (size_t pixel = 0; pixel < 81; pixel++) {
        assert_near(linear_colour(&image, pixel), 0, image.ids[pixel] != 0 ? 1.0f : 0.0f, 0, 0.003f);
    }
    release_picture(&image);
    close_stage(&set);
}

static void foliage_keeps_its_coverage_at_any_distance(void **state) {
    assert_coverage_holds(*state, 0.04f, TESS_ALPHA_CUTOUT);
    assert_coverage_holds(*state, 0.1f, TESS_ALPHA_CUTOUT);
    assert_coverage_holds(*state, 0.06f, TESS_ALPHA_OPAQUE);
}

static tess_material_desc veil(float red, float green, float blue, float opacity) {
    tess_material_desc material = unlit(red, green, blue);
    material.alpha_mode = TESS_ALPHA_BLEND;
    material.opacity = opacity;
    return material;
}

// Two sheets cross each other, so no order of whole surfaces would be right. A third is behind the opaque one.
static void blending_does_not_depend_on_the_order_of_submission(void **state) {
    const tess_material_desc materials[] = {veil(1, 0, 0, 0.5f), veil(0, 1, 0, 0.25f), unlit(0, 0, 1),
                                            veil(1, 1, 1, 0.9f)};
    const tess_mat4 transforms[] = {
        tess_mat4_rotation(TESS_VEC3(0, 1, 0), 0.5f),
        tess_mat4_rotation(TESS_VEC3(0, 1, 0), -0.5f),
        placed((tess_vec3){0, -1, -1}, (tess_vec3){2, 1, 1}),
        placed((tess_vec3){0, -1, -2}, (tess_vec3){1, 0.8f, 1}),
    };
    const size_t orders[][4] = {{0, 1, 2, 3}, {3, 2, 1, 0}, {1, 3, 0, 2}};
    for (size_t index = 0; index < 2 * TESS_COUNT(orders); index++) {
        stage set = open_stage(*state, 41, 41, NULL);
        const tess_mesh square = add_square(&set);
        for (size_t step = 0; step < 4; step++) {
            const size_t which = orders[index / 2][step];
            add_instance_of(&set, square, transforms[which], &materials[which]);
        }
        set.frame.camera.ortho_height = 3;
        set.frame.raster = index % 2 == 0 ? TESS_RASTER_COMPUTE : TESS_RASTER_HARDWARE;
        picture image = draw_settled(&set);
        assert_near(linear_colour(&image, pixel_of(&set, TESS_VEC3(-0.5f, -0.5f, 0))), 0.5f, 0.125f, 0.375f, 0);
        assert_near(linear_colour(&image, pixel_of(&set, TESS_VEC3(0.5f, -0.5f, 0))), 0.375f, 0.25f, 0.375f, 0);
        // Over nothing, alpha is straight.
        const size_t open = pixel_of(&set, TESS_VEC3(-0.5f, 0.5f, 0));
        assert_near(linear_colour(&image, open), 0.8f, 0.2f, 0, 0);
        assert_int_equal(image.colour[open][3], lroundf(0.625f * 255));
        assert_float_equal(image.depth[open], 5 - 0.5f * tanf(0.5f), 0.03f);
        release_picture(&image);
        close_stage(&set);
    }
}

static void a_blended_texture_may_be_clear_see_through_or_solid(void **state) {
    stage set = open_stage(*state, 21, 21, NULL);
    const tess_mesh square = add_square(&set);
    for (int sheet = 0; sheet < 18; sheet++) {
        // From the front: six that are clear, six at half opacity, and then opaque ones.
        tess_material_desc material = veil(1, 0, sheet < 12 ? 0 : 1, 1);
        material.maps[TESS_MAP_BASE_COLOUR].texture = add_texel(&set, sheet < 12 ? 255 : 0, 255, 255,
                                                                sheet < 6    ? 0
                                                                : sheet < 12 ? 128
                                                                             : 255,
                                                                false);
        add_instance_of(&set, square, tess_mat4_translation(TESS_VEC3(0, 0, -0.1f * (float)sheet)), &material);
    }
    const float behind = powf(127.0f / 255, 6);
    assert_near(colour_at(&set, origin), 1 - behind, 0, behind, 0);
    tess_view_destroy(set.view);
    assert_ok(tess_view_create(*state, &(tess_view_desc){.width = 21, .height = 21, .blend_layers = 8}, &set.view,
                               &test_error));
    assert_near(colour_at(&set, origin), 1 - behind, 0, behind, 0);
    close_stage(&set);
}

// The red channel of a pane of glass in front of a wall that is black on the left and white on the right.
static void look_through_glass(tess_renderer *renderer, tess_material_desc glass, float turn, tess_raster raster,
                               float *row) {
    stage set = open_stage(renderer, 101, 101, NULL);
    set_environment(&set, even_light(0));
    const tess_mesh square = add_square(&set);
    const tess_material_desc black = unlit(0, 0, 0);
    const tess_material_desc white = unlit(1, 1, 1);
    add_instance_of(&set, square, placed((tess_vec3){-2, 0, -2}, (tess_vec3){2, 2, 1}), &black);
    add_instance_of(&set, square, placed((tess_vec3){2, 0, -2}, (tess_vec3){2, 2, 1}), &white);
    add_instance_of(&set, square, tess_mat4_rotation(TESS_VEC3(0, 1, 0), turn), &glass);
    set.frame.camera.ortho_height = 2.02f;
    set.frame.raster = raster;
    picture image = draw_settled(&set);
    for (size_t x = 0; x < 101; x++) {
        row[x] = linear_colour(&image, (size_t)50 * 101 + x).x;
    }
    release_picture(&image);
    close_stage(&set);
}

static void glass_tints_bends_and_blurs(void **state) {
    for (tess_raster raster = TESS_RASTER_COMPUTE; raster <= TESS_RASTER_HARDWARE; raster++) {
        tess_material_desc glass = tess_material_defaults();
        glass.base_colour.x = 0.5f;
        glass.transmission = 1;
        glass.roughness = 0;
        float row[101];
        look_through_glass(*state, glass, 0, raster, row);
        assert_float_equal(row[48], 0, 0.001f);
        assert_float_equal(row[52], 0.5f * 0.96f, 0.006f);

        // By Snell's law the ray leaves its line by this much, away from the pane's normal.
        glass.thickness = 1;
        look_through_glass(*state, glass, 0.7f, raster, row);
        const size_t edge = 50 + (size_t)lroundf(sinf(0.7f - asinf(sinf(0.7f) / 1.5f)) * 50);
        assert_true(row[edge - 2] < 0.01f && row[edge + 2] > 0.45f);

        glass.thickness = 0;
        glass.roughness = 0.6f;
        look_through_glass(*state, glass, 0, raster, row);
        assert_true(row[46] > 0.05f && row[54] < 0.43f && row[46] < row[54]);
        assert_float_equal(row[90], 0.48f, 0.015f);
    }
}

static void only_two_sided_surfaces_show_their_backs_and_those_are_lit_as_fronts(void **state) {
    stage set = open_stage(*state, 41, 21, NULL);
    tess_environment environment = even_light(0);
    environment.sun_direction = TESS_VEC3(0, 0, 1);
    environment.sun_irradiance.x = TESS_PI / 2;
    set_environment(&set, environment);
    tess_material_desc material = matte(1, 1, 1);
    const tess_mesh square = add_square(&set);
    add_instance_of(&set, square, placed((tess_vec3){-1, 0, 0}, (tess_vec3){-1, 1, -1}), &material);
    material.two_sided = true;
    add_instance_of(&set, square, placed((tess_vec3){1, 0, 0}, (tess_vec3){-1, 1, -1}), &material);
    for (set.frame.raster = TESS_RASTER_COMPUTE; set.frame.raster <= TESS_RASTER_HARDWARE; set.frame.raster++) {
        picture image = draw_once(&set);
        assert_int_equal(image.ids[pixel_of(&set, TESS_VEC3(-1, 0, 0))], 0);
        assert_near(linear_colour(&image, pixel_of(&set, TESS_VEC3(1, 0, 0))), 0.5f, 0, 0, 0);
        release_picture(&image);
    }
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutouts_agree_in_every_rasteriser),
        cmocka_unit_test(in_a_tie_the_first_that_is_present_wins),
        cmocka_unit_test(what_is_cut_out_does_not_bleed_into_distant_leaves),
        cmocka_unit_test(foliage_keeps_its_coverage_at_any_distance),
        cmocka_unit_test(blending_does_not_depend_on_the_order_of_submission),
        cmocka_unit_test(a_blended_texture_may_be_clear_see_through_or_solid),
        cmocka_unit_test(glass_tints_bends_and_blurs),
        cmocka_unit_test(only_two_sided_surfaces_show_their_backs_and_those_are_lit_as_fronts),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
