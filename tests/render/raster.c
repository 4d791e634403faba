// The compute rasteriser, the hardware's, a mix of the two and the CPU reference all draw the same.
#include "render/fixture.h"
#include "render/view.h"
#include "verify/reference_raster.h"

#define LEAST_AGREEMENT 0.998

// Depths agree if they differ by no more than rounding, and a move of the surface by a few subpixels.
#define DEPTH_ROUNDING 1e-4
#define SNAPPING_PIXELS 0.02

// TESS_RASTER_AUTO mixes the two here, as it does on a desktop GPU.
static const tess_raster rasters[] = {TESS_RASTER_COMPUTE, TESS_RASTER_HARDWARE, TESS_RASTER_AUTO};

static int open_mixing_renderer(void **state) {
    open_baseline_renderer(state);
    ((tess_renderer *)*state)->has_weak_raster_hardware = false;
    return 0;
}

typedef struct reference {
    uint32_t width;
    double *depth;
    double *slope; // Of depth, for each pixel.
    uint32_t *ids;
    uint32_t current_id;
} reference;

static void keep_nearest(void *user, const tess_reference_fragment *fragment) {
    reference *image = user;
    const size_t pixel = (size_t)fragment->y * image->width + fragment->x;
    if (fragment->depth > image->depth[pixel]) {
        image->depth[pixel] = fragment->depth;
        image->slope[pixel] = fragment->depth_slope;
        image->ids[pixel] = image->current_id;
    }
}

static void draw_reference_cluster(const tess_snapshot *snapshot, tess_candidate candidate, reference *image) {
    const uint32_t instance = candidate.pair_word & TESS_CANDIDATE_PAIR_MASK;
    const tess_cluster_record *cluster = (const void *)&snapshot->geometry[candidate.cluster_row];
    const bool two_sided = (tess_snapshot_material(snapshot, instance, cluster)->flags & TESS_MATERIAL_TWO_SIDED) != 0;
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    image->current_id = instance + 1;
    for (uint32_t index = 0; index < decoded.triangle_count; index++) {
        const tess_reference_triangle triangle = tess_reference_place(snapshot, instance, &decoded, index);
        if (two_sided || tess_reference_facing(snapshot, &triangle) > 0) {
            tess_reference_rasterise(snapshot, &triangle, keep_nearest, image);
        }
    }
}

// Of the last frame's whole cut, whatever the device culled. Depth becomes distance, as in a picture.
static reference draw_reference(stage *set) {
    tess_snapshot snapshot;
    assert_ok(tess_snapshot_take(set->view, set->scene, NULL, &snapshot, &test_error));
    const size_t count = (size_t)set->width * set->height;
    reference image = {set->width, calloc(count, sizeof(double)), calloc(count, sizeof(double)),
                       calloc(count, sizeof(uint32_t)), 0};
    for (uint32_t index = 0; index < snapshot.state.candidate_count; index++) {
        if (snapshot.candidates[index].pair_word >> TESS_CULL_RESULT_SHIFT != TESS_CULL_RESULT_NOT_IN_CUT) {
            draw_reference_cluster(&snapshot, snapshot.candidates[index], &image);
        }
    }
    const tess_camera_record *camera = &snapshot.camera;
    for (size_t pixel = 0; pixel < count; pixel++) {
        if (image.ids[pixel] != 0 && camera->is_orthographic) {
            image.depth[pixel] = camera->far_plane + (camera->near_plane - camera->far_plane) * image.depth[pixel];
            image.slope[pixel] *= camera->far_plane - camera->near_plane;
        } else if (image.ids[pixel] != 0) {
            image.slope[pixel] *= camera->near_plane / (image.depth[pixel] * image.depth[pixel]);
            image.depth[pixel] = camera->near_plane / image.depth[pixel];
        }
    }
    tess_snapshot_release(&snapshot);
    return image;
}

static void assert_agreement(size_t agreeing, size_t count) {
    if ((double)agreeing < LEAST_AGREEMENT * (double)count) {
        fail_msg("only %zu of %zu pixels agree", agreeing, count);
    }
}

// A pinhole shows something farther away, or nothing, where the reference has one smooth surface all around.
static bool is_pinhole(const reference *expected, const picture *image, size_t pixel) {
    const size_t x = pixel % image->width;
    const size_t y = pixel / image->width;
    if (x == 0 || y == 0 || x + 1 == image->width || y + 1 == image->height || expected->ids[pixel] == 0) {
        return false;
    }
    double farthest = 0;
    for (size_t neighbour = 0; neighbour < 9; neighbour++) {
        const size_t other = (y - 1 + neighbour / 3) * image->width + x - 1 + neighbour % 3;
        if (expected->ids[other] != expected->ids[pixel]) {
            return false;
        }
        farthest = fmax(farthest, expected->depth[other]);
    }
    return image->ids[pixel] == 0 || image->depth[pixel] > farthest * 1.001;
}

static void assert_matches(const reference *expected, const picture *image) {
    const size_t count = (size_t)image->width * image->height;
    size_t agreeing = 0;
    size_t pinholes = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        const double tolerance = DEPTH_ROUNDING * expected->depth[pixel] + SNAPPING_PIXELS * expected->slope[pixel];
        agreeing += image->ids[pixel] == expected->ids[pixel] &&
                    fabs(image->depth[pixel] - expected->depth[pixel]) <= tolerance;
        pinholes += is_pinhole(expected, image, pixel);
        // The id stage must find every depth that the depth stage wrote.
        assert_int_equal(image->ids[pixel] != 0, image->depth[pixel] != 0);
    }
    assert_int_equal(pinholes, 0);
    assert_agreement(agreeing, count);
}

// The same triangle must win in all of them too. Returns the statistics of the mixed frame.
static tess_frame_stats assert_all_agree(stage *set, const char *name) {
    set->frame.show = TESS_SHOW_TRIANGLE;
    picture images[TESS_COUNT(rasters)];
    for (size_t index = 0; index < TESS_COUNT(rasters); index++) {
        set->frame.raster = rasters[index];
        images[index] = draw_once(set);
    }
    keep_picture(&images[0], name);
    const reference expected = draw_reference(set);
    const size_t count = (size_t)set->width * set->height;
    for (size_t index = 0; index < TESS_COUNT(rasters); index++) {
        assert_matches(&expected, &images[index]);
        size_t agreeing = 0;
        for (size_t pixel = 0; pixel < count; pixel++) {
            agreeing += memcmp(images[0].colour[pixel], images[index].colour[pixel], 4) == 0;
        }
        assert_agreement(agreeing, count);
    }
    assert_int_equal(images[0].stats.hardware_clusters, 0);
    assert_int_equal(images[1].stats.hardware_clusters, images[1].stats.drawn_clusters);
    const tess_frame_stats mixed = images[2].stats;
    for (size_t index = 0; index < TESS_COUNT(rasters); index++) {
        release_picture(&images[index]);
    }
    free(expected.depth);
    free(expected.slope);
    free(expected.ids);
    return mixed;
}

static void triangles_of_every_size_agree(void **state) {
    stage set = open_stage(*state, 317, 211, NULL);
    const tess_mesh blob = add_blob(&set, 24, 3);
    add_instance(&set, blob, placed((tess_vec3){-1, 0, 0}, (tess_vec3){1, 1, 1}));
    add_instance(&set, blob, placed((tess_vec3){0.5f, 0.2f, -0.3f}, (tess_vec3){-1, 0.8f, 1}));
    add_instance(&set, add_sphere(&set, 3), placed((tess_vec3){2, 0.5f, 1}, (tess_vec3){1, 1, 1}));
    for (int index = 0; index < 40; index++) {
        add_instance(&set, blob, placed((tess_vec3){(float)index * 3 - 60, 30, -150}, (tess_vec3){1, 1, 1}));
    }
    // A floor that reaches far behind the eye.
    add_instance(&set, add_box(&set, 1), placed((tess_vec3){0, -2, 0}, (tess_vec3){400, 1, 400}));
    set.frame.camera.eye = TESS_VEC3(0.3f, 0.6f, 5);
    const tess_frame_stats mixed = assert_all_agree(&set, "sizes");
    assert_uint_in_range(mixed.hardware_clusters, 1, mixed.drawn_clusters - 1);
    set.frame.camera.ortho_height = 5;
    assert_all_agree(&set, "sizes_parallel");
    close_stage(&set);
}

static void flying_through_a_mesh_agrees(void **state) {
    stage set = open_stage(*state, 161, 121, NULL);
    tess_material_desc material = tess_material_defaults();
    material.two_sided = true;
    add_instance_of(&set, add_blob(&set, 10, 9), tess_mat4_identity(), &material);
    // From inside a closed room, any pixel of background is a hole.
    add_instance_of(&set, add_box(&set, 2), tess_mat4_scaling(TESS_VEC3(6, 6, 6)), &material);
    for (int step = 0; step < 25; step++) {
        const tess_vec3 eye = {0.3f, 0.1f, 1.5f - 0.125f * (float)step};
        set.frame.camera = (tess_camera){.eye = eye,
                                         .target = tess_vec3_add(eye, TESS_VEC3(sinf((float)step), 0.2f, -0.6f)),
                                         .fov_degrees = 80,
                                         .near_plane = step % 2 == 0 ? 0.2f : 0};
        assert_int_equal(assert_all_agree(&set, step == 4 ? "flight_4" : "flight").covered_pixels, 161 * 121);
    }
    close_stage(&set);
}

// Vertices fall exactly on pixel centres and edges run exactly through them, in every tier of the compute rasteriser.
static void shared_edges_cover_each_pixel_once(void **state) {
    const uint32_t cells[] = {1, 4, 32, 128};
    for (size_t index = 0; index < TESS_COUNT(cells); index++) {
        stage set = open_stage(*state, 129, 129, NULL);
        const float side = index < 2 ? 256 * 256 : 256;
        add_instance(&set, add_box(&set, cells[index]), placed((tess_vec3){0, 0, 0}, (tess_vec3){side, side, 1}));
        set.frame.camera.ortho_height = 129;
        set.frame.lod_error = 0;
        set.frame.show = TESS_SHOW_OVERDRAW;
        for (size_t raster = 0; raster < TESS_COUNT(rasters); raster++) {
            set.frame.raster = rasters[raster];
            picture image = draw_once(&set);
            const uint8_t drawn_once[4] = {0, 0, 255, 255};
            for (size_t pixel = 0; pixel < (size_t)129 * 129; pixel++) {
                assert_memory_equal(image.colour[pixel], drawn_once, 4);
            }
            release_picture(&image);
        }
        close_stage(&set);
    }
}

static void a_slit_of_one_pixel_stays_open(void **state) {
    stage set = open_stage(*state, 133, 67, NULL);
    const tess_mesh square = add_square(&set);
    add_instance(&set, square, placed((tess_vec3){-50 + 6.5f, 0, 0}, (tess_vec3){50, 50, 1}));
    add_instance(&set, square, placed((tess_vec3){50 + 7.5f, 0, 0}, (tess_vec3){50, 50, 1}));
    // Occlusion culling must not take the two walls for one.
    add_instance(&set, add_sphere(&set, 12), placed((tess_vec3){7, 0, -30}, (tess_vec3){20, 20, 20}));
    set.frame.camera.ortho_height = 67;
    for (size_t raster = 0; raster < TESS_COUNT(rasters); raster++) {
        set.frame.raster = rasters[raster];
        picture image = draw_settled(&set);
        for (size_t y = 33 - 18; y <= 33 + 18; y++) {
            const uint32_t expected[] = {1, 3, 2};
            assert_memory_equal(&image.ids[y * 133 + 66 + 6], expected, sizeof expected);
        }
        release_picture(&image);
    }
    assert_all_agree(&set, "slit");
    close_stage(&set);
}

static void sheets_a_centimetre_apart_at_100_metres_stay_apart(void **state) {
    const uint32_t cells[] = {1, 60};
    for (size_t index = 0; index < 2 * TESS_COUNT(cells); index++) {
        stage set = open_stage(*state, 151, 101, NULL);
        const tess_mat4 tilt = tess_mat4_rotation(TESS_VEC3(1, 1, 0), 0.6f);
        // The hidden sheet comes first, so that it would win a tie.
        const tess_mat4 behind = placed((tess_vec3){0, 0, -0.51f}, (tess_vec3){130, 130, 1});
        const tess_mat4 in_front = placed((tess_vec3){0, 0, -0.5f}, (tess_vec3){140, 140, 1});
        add_instance(&set, add_box(&set, cells[index % 2]), tess_mat4_multiply(tilt, behind));
        add_instance(&set, add_box(&set, cells[index / 2]), tess_mat4_multiply(tilt, in_front));
        set.frame.camera = (tess_camera){.eye = {0, 0, 100}, .fov_degrees = 30};
        set.frame.lod_error = 0;
        for (size_t raster = 0; raster < TESS_COUNT(rasters); raster++) {
            set.frame.raster = rasters[raster];
            picture image = draw_once(&set);
            for (size_t pixel = 0; pixel < (size_t)151 * 101; pixel++) {
                assert_int_equal(image.ids[pixel], 2);
            }
            assert_float_equal(image.depth[50 * 151 + 75], 100.0f, 0.002f);
            release_picture(&image);
        }
        close_stage(&set);
    }
}

static void exact_ties_go_to_the_first_instance(void **state) {
    stage set = open_stage(*state, 99, 77, NULL);
    const tess_mesh blob = add_blob(&set, 12, 1);
    for (int copy = 0; copy < 300; copy++) {
        add_instance(&set, blob, tess_mat4_identity());
    }
    for (size_t raster = 0; raster < 2; raster++) {
        set.frame.raster = rasters[raster];
        picture image = draw_settled(&set);
        assert_true(image.stats.covered_pixels > 500);
        for (size_t pixel = 0; pixel < (size_t)99 * 77; pixel++) {
            assert_uint_in_range(image.ids[pixel], 0, 1);
        }
        release_picture(&image);
    }
    close_stage(&set);
}

static void a_full_queue_of_blocks_changes_no_pixel(void **state) {
    stage set = open_stage(*state, 203, 177, NULL);
    tess_material_desc veil = tess_material_defaults();
    veil.alpha_mode = TESS_ALPHA_BLEND;
    veil.opacity = 0.5f;
    add_instance(&set, add_blob(&set, 8, 1), tess_mat4_identity());
    add_instance_of(&set, add_sphere(&set, 6), placed((tess_vec3){0.5f, 0, 0}, (tess_vec3){1, 1, 1}), &veil);
    set.frame.camera.eye.z = 2.5f;
    set.frame.raster = TESS_RASTER_COMPUTE;
    picture roomy = draw_settled(&set);
    const uint32_t capacities[] = {0, 1, 300};
    for (size_t index = 0; index < TESS_COUNT(capacities); index++) {
        set.view->lists.block_capacity = capacities[index];
        picture cramped = draw_once(&set);
        assert_true(cramped.stats.covered_pixels > 20000);
        assert_int_equal(count_differences(&roomy, &cramped), 0);
        release_picture(&cramped);
    }
    release_picture(&roomy);
    close_stage(&set);
}

static void the_compute_frame_has_no_render_pass(void **state) {
    stage set = open_stage(*state, 33, 21, NULL);
    add_instance(&set, add_box(&set, 1), tess_mat4_identity());
    for (size_t raster = 0; raster < 2; raster++) {
        set.frame.raster = rasters[raster];
        picture image = draw_once(&set);
        uint32_t render_passes = 0;
        for (uint32_t pass = 0; pass < image.stats.pass_count; pass++) {
            render_passes += strcmp(image.stats.passes[pass].path, "hardware") == 0;
        }
        assert_int_equal(render_passes > 0, rasters[raster] == TESS_RASTER_HARDWARE);
        assert_true(image.stats.covered_pixels > 0);
        release_picture(&image);
    }
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_of_every_size_agree),
        cmocka_unit_test(flying_through_a_mesh_agrees),
        cmocka_unit_test(shared_edges_cover_each_pixel_once),
        cmocka_unit_test(a_slit_of_one_pixel_stays_open),
        cmocka_unit_test(sheets_a_centimetre_apart_at_100_metres_stay_apart),
        cmocka_unit_test(exact_ties_go_to_the_first_instance),
        cmocka_unit_test(a_full_queue_of_blocks_changes_no_pixel),
        cmocka_unit_test(the_compute_frame_has_no_render_pass),
    };
    return cmocka_run_group_tests(tests, open_mixing_renderer, close_renderer);
}
