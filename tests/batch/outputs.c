// A batch's images, held against the reference rasteriser, against each other by reprojection, and against known
// values.
#include "batch/batch.h"
#include "batch/workshop.h"
#include "verify/reference_raster.h"
#include "verify/twins.h"

#define PIXELS (WIDTH * HEIGHT)
#define CENTRE (HEIGHT / 2 * WIDTH + WIDTH / 2)

typedef struct view_images {
    tess_view_camera camera;
    const float *depth;
    const uint32_t *ids;
    const tess_vec3 *normals, *albedo;
    const tess_vec2 *flow;
} view_images;

static view_images view_of(const tess_batch_images *images, uint32_t index) {
    return (view_images){tess_batch_camera(images, index),
                         image_of(images, TESS_OUTPUT_DEPTH, index),
                         image_of(images, TESS_OUTPUT_IDS, index),
                         image_of(images, TESS_OUTPUT_NORMALS, index),
                         image_of(images, TESS_OUTPUT_ALBEDO, index),
                         image_of(images, TESS_OUTPUT_FLOW, index)};
}

static tess_vec2 centre_of(uint32_t pixel) {
    const uint32_t row = pixel / WIDTH;
    return (tess_vec2){(float)(pixel % WIDTH) + 0.5f, (float)row + 0.5f};
}

// From the depth, by the rule that the manual gives.
static tess_vec3 point_of(const view_images *view, uint32_t pixel) {
    const tess_view_camera *camera = &view->camera;
    const tess_vec2 centre = centre_of(pixel);
    const float spread = camera->is_orthographic ? 1.0f : view->depth[pixel];
    const float x = spread * (2.0f * centre.x / WIDTH - 1.0f) / camera->projection.m[0];
    const float y = spread * (1.0f - 2.0f * centre.y / HEIGHT) / camera->projection.m[5];
    const tess_vec3 ahead = tess_vec3_add_scaled(camera->eye, camera->forward, view->depth[pixel]);
    return tess_vec3_add_scaled(tess_vec3_add_scaled(ahead, camera->right, x), camera->up, y);
}

typedef struct reference {
    double depth[PIXELS], doubt[PIXELS];
    uint32_t ids[PIXELS], id;
} reference;

static void keep_nearest(void *user, const tess_reference_fragment *fragment) {
    reference *image = user;
    const size_t pixel = fragment->y * WIDTH + fragment->x;
    if (fragment->depth > image->depth[pixel]) {
        image->depth[pixel] = fragment->depth;
        image->doubt[pixel] = 1e-5 * fragment->depth + 0.01 * fragment->depth_slope;
        image->ids[pixel] = image->id;
    }
}

static void draw_reference(const tess_snapshot *snapshot, reference *image) {
    memset(image, 0, sizeof *image);
    for (uint32_t index = 0; index < snapshot->state.candidate_count; index++) {
        const tess_candidate candidate = snapshot->candidates[index];
        const uint32_t instance = (candidate.pair_word & TESS_CANDIDATE_PAIR_MASK) - snapshot->first_pair;
        if (instance >= snapshot->views.instance_count ||
            candidate.pair_word >> TESS_CULL_RESULT_SHIFT == TESS_CULL_RESULT_NOT_IN_CUT) {
            continue;
        }
        const tess_cluster_record *cluster = (const void *)&snapshot->geometry[candidate.cluster_row];
        tess_decoded_cluster decoded;
        tess_posed_decode(snapshot, instance, cluster, &decoded);
        image->id = instance + 1;
        for (uint32_t number = 0; number < decoded.triangle_count; number++) {
            const tess_reference_triangle triangle = tess_reference_place(snapshot, instance, &decoded, number);
            if ((candidate.pair_word & TESS_CANDIDATE_TWO_SIDED) != 0 ||
                tess_reference_facing(snapshot, &triangle) > 0) {
                tess_reference_rasterise(snapshot, &triangle, keep_nearest, image);
            }
        }
    }
}

static void depth_and_ids_are_the_references_under_antialiasing(void **state) {
    workshop shop = open_workshop(*state, false);
    // The reference knows no textures.
    assert_ok(tess_scene_set_material(shop.set.scene, shop.descs[FENCE].material, &shop.paint, &test_error));
    tess_batch *batch = open_batch(&shop, (tess_batch_desc){.outputs = ALL_OUTPUTS});
    const tess_batch_images *images = draw_step(batch, &shop, step_of(&shop));
    tess_snapshot snapshot;
    assert_ok(tess_snapshot_take(batch->label_view, shop.set.scene, shop.worlds, &snapshot, &test_error));
    static reference image;
    uint32_t wrong = 0;
    for (uint32_t index = 0; index < VIEWS; index++) {
        const view_images view = view_of(images, index);
        tess_snapshot_select(&snapshot, index);
        draw_reference(&snapshot, &image);
        for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
            const float near = tess_linear_depth(&view.camera, (float)(image.depth[pixel] + image.doubt[pixel]));
            const float far = tess_linear_depth(&view.camera, (float)(image.depth[pixel] - image.doubt[pixel]));
            const bool is_right = image.ids[pixel] == 0 ? view.depth[pixel] == 0.0f
                                                        : view.depth[pixel] >= near && view.depth[pixel] <= far;
            wrong += view.ids[pixel] != image.ids[pixel] || !is_right;
        }
    }
    // Centres within the snapping of an edge.
    assert_int_in_range(wrong, 0, VIEWS * PIXELS / 500);
    tess_snapshot_release(&snapshot);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

// Returns the longest flow.
static float expect_flow(const workshop *shop, const view_images *now, const tess_view_camera *before, uint32_t world,
                         uint32_t step, uint32_t earlier_step) {
    const world_state current = state_of(shop, world, step);
    const world_state earlier = state_of(shop, world, earlier_step);
    float longest = 0.0f;
    for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
        const uint32_t part = now->ids[pixel] - tess_instance_id(shop->parts[0]);
        tess_vec3 point = point_of(now, pixel);
        const tess_vec3 sight = tess_vec3_normalise(tess_vec3_subtract(point, now->camera.eye));
        if (now->ids[pixel] != 0 && fabsf(tess_vec3_dot(now->normals[pixel], sight)) < 0.06f) {
            // Edge on, the snapping of vertices moves the depth by pixels.
            continue;
        }
        if (part < PARTS) {
            const tess_vec3 local = tess_mat4_transform_point(tess_mat4_inverse(current.transforms[part]), point);
            point = tess_mat4_transform_point(earlier.transforms[part], local);
        }
        const tess_vec2 uv = tess_screen_uv(before, point);
        const tess_vec2 expected = {centre_of(pixel).x - uv.x * WIDTH, centre_of(pixel).y - uv.y * HEIGHT};
        assert_float_equal(now->flow[pixel].x, now->ids[pixel] != 0 ? expected.x : 0.0f, 0.02f);
        assert_float_equal(now->flow[pixel].y, now->ids[pixel] != 0 ? expected.y : 0.0f, 0.02f);
        longest = fmaxf(longest, fabsf(now->flow[pixel].x));
    }
    return longest;
}

static const tess_batch_desc labels_only = {.outputs = ALL_OUTPUTS & ~TESS_COLOUR_OUTPUTS};

static void flow_leads_back_to_the_last_step_that_drew_the_view(void **state) {
    workshop shop = open_workshop(*state, false);
    tess_batch *batch = open_batch(&shop, labels_only);
    shop.views[0].camera.fov_degrees = 12.0f;
    const tess_batch_images *first = draw_step(batch, &shop, step_of(&shop));
    for (size_t word = 0; word < (size_t)VIEWS * PIXELS * 2; word++) {
        assert_true(((const float *)first->pixels[TESS_OUTPUT_FLOW])[word] == 0.0f);
    }
    for (uint32_t world = 0; world < WORLDS; world++) {
        set_world(&shop, world, 1);
    }
    tess_batch_step some = step_of(&shop);
    some.only_worlds = (uint32_t[]){1, 3};
    some.only_world_count = 2;
    assert_int_equal(draw_step(batch, &shop, some)->count, 4);

    // The scene's table grows, too.
    for (uint32_t index = 0; index < 100; index++) {
        assert_ok(tess_scene_add_instance(
            shop.set.scene, &(tess_instance_desc){.mesh = shop.descs[0].mesh, .hidden = true}, NULL, &test_error));
    }
    for (uint32_t index = 0; index < VIEWS; index++) {
        set_world(&shop, index % WORLDS, 2);
        shop.views[index].camera.target.x += 1.5f;
    }
    const tess_batch_images *last = draw_step(batch, &shop, step_of(&shop));
    float longest = 0.0f;
    for (uint32_t index = 0; index < VIEWS; index++) {
        const view_images view = view_of(last, index);
        const tess_view_camera before = tess_batch_camera(first, index);
        longest = fmaxf(longest, expect_flow(&shop, &view, &before, index % WORLDS, 2, index % WORLDS % 2));
    }
    assert_true(longest > 40.0f);
    assert_null(batch->colour_view);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void flow_follows_the_scenes_own_moves_and_bones(void **state) {
    workshop shop = open_workshop(*state, false);
    become_world(&shop, 0, 0);
    tess_batch *batch = open_batch(&shop, labels_only);
    tess_batch_view view = {.camera = {.eye = {0.0f, 6.0f, 0.5f}}};
    const tess_batch_step step = {.views = &view, .view_count = 1};
    draw_step(batch, &shop, step);
    const world_state moved = state_of(&shop, 0, 1);
    assert_ok(tess_scene_move_instances(shop.set.scene, shop.parts, moved.transforms, PARTS, &test_error));
    const tess_camera earlier = {.eye = {0.5f, 6.0f, 0.5f}};
    view.earlier_camera = &earlier;
    view_images now = view_of(draw_step(batch, &shop, step), 0);
    view = (tess_batch_view){.camera = earlier};
    const tess_view_camera before = tess_batch_camera(draw_step(batch, &shop, step), 0);
    assert_true(expect_flow(&shop, &now, &before, 0, 1, 0) > 2.0f);

    tess_bone bones[TENTACLE_BONES];
    bend_tentacle(0.5f, bones);
    assert_ok(tess_scene_move_pose(shop.set.scene, shop.poses[0], bones, &test_error));
    now = view_of(draw_step(batch, &shop, step), 0);
    float longest = 0.0f;
    for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
        const float length = hypotf(now.flow[pixel].x, now.flow[pixel].y);
        assert_true(length < 1e-3f || now.ids[pixel] == tess_instance_id(shop.parts[ARM]));
        longest = fmaxf(longest, length);
    }
    assert_true(longest > 1.0f);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void normals_albedo_and_classes_are_the_surfaces(void **state) {
    workshop shop = open_workshop(*state, false);
    const tess_instance_label label = {4000000000u, 7};
    assert_ok(tess_scene_set_instance_label(shop.set.scene, shop.parts[SIGN], label, &test_error));
    tess_batch *batch = open_batch(&shop, labels_only);
    const tess_batch_images *images = draw_step(batch, &shop, step_of(&shop));
    uint32_t signs = 0;
    for (uint32_t index = 0; index < VIEWS; index++) {
        const view_images view = view_of(images, index);
        const uint32_t *classes = image_of(images, TESS_OUTPUT_CLASSES, index);
        const tess_vec3 front =
            tess_vec3_normalise(tess_vec3_load(&state_of(&shop, index % WORLDS, 0).transforms[SIGN].m[8]));
        for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
            assert_int_equal(classes[pixel], view.ids[pixel] == label.id ? label.class_id : 0);
            assert_float_equal(tess_vec3_length(view.normals[pixel]), view.ids[pixel] != 0, 1e-5f);
            if (view.ids[pixel] == label.id) {
                signs++;
                assert_float_equal(fabsf(tess_vec3_dot(view.normals[pixel], front)), 1.0f, 1e-4f);
                assert_true(tess_vec3_dot(view.normals[pixel], view.camera.forward) < 0.5f);
                assert_true(tess_vec3_equal(view.albedo[pixel], TESS_VEC3(1.0f, 1.0f, 0.0f)));
            } else if (view.ids[pixel] == tess_instance_id(shop.floor)) {
                assert_float_equal(view.normals[pixel].y, 1.0f, 1e-4f);
                assert_float_equal(point_of(&view, pixel).y, 0.0f, 2e-3f);
            }
        }
    }
    assert_true(signs > 100);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

static void labels_pass_through_what_is_less_than_half_opaque(void **state) {
    for (uint32_t forward = 0; forward < 2; forward++) {
        workshop shop = {.set = open_stage(*state, WIDTH, HEIGHT, NULL)};
        const float opacities[] = {0.6f, 0.45f, 0.02f};
        for (size_t index = 0; index < TESS_COUNT(opacities); index++) {
            tess_material_desc pane = film(1.0f, 1.0f, 1.0f);
            pane.opacity = opacities[index];
            add_square_of(&shop.set, forward, tess_mat4_translation(TESS_VEC3(0.0f, 0.0f, (float)index)), pane);
        }
        tess_batch *batch = open_batch(&shop, (tess_batch_desc){.outputs = ALL_OUTPUTS, .samples = 1});
        const tess_batch_view view = {.camera.eye.z = 5.0f};
        const tess_batch_step step = {.views = &view, .view_count = 1};
        assert_float_equal(view_of(draw_step(batch, &shop, step), 0).depth[CENTRE], 5.0f, 1e-4f);

        tess_material_desc glass = tess_material_defaults();
        glass.transmission = 1.0f;
        add_square_of(&shop.set, forward, tess_mat4_translation(TESS_VEC3(0.0f, 0.0f, 0.5f)), glass);
        assert_float_equal(view_of(draw_step(batch, &shop, step), 0).depth[CENTRE], 4.5f, 1e-4f);

        tess_material_desc faint = film(1.0f, 1.0f, 1.0f);
        faint.opacity = 0.05f;
        faint.always_labelled = true;
        add_square_of(&shop.set, forward, tess_mat4_translation(TESS_VEC3(0.0f, 0.0f, 1.5f)), faint);
        assert_float_equal(view_of(draw_step(batch, &shop, step), 0).depth[CENTRE], 3.5f, 1e-4f);
        tess_batch_destroy(batch);
        close_stage(&shop.set);
    }
}

static void linear_colour_is_the_mean_of_the_samples(void **state) {
    workshop shop = {.set = open_stage(*state, WIDTH, HEIGHT, NULL)};
    tess_material_desc lamp = tess_material_defaults();
    lamp.base_colour = TESS_VEC3(0, 0, 0);
    lamp.specular = 0.0f;
    lamp.emission = TESS_VEC3(100.0f, 2.0f, 0.25f);
    // Its right edge runs through the middle of a column.
    add_square_of(&shop.set, false, tess_mat4_translation(TESS_VEC3(-1.0f, 0.0f, 0.0f)), lamp);
    for (uint32_t outputs = 0; outputs < 2; outputs++) {
        tess_batch *batch = open_batch(
            &shop, (tess_batch_desc){.outputs = outputs * ALL_OUTPUTS | TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR)});
        tess_frame_desc frame = tess_batch_frame(batch);
        frame.background = TESS_BACKGROUND_COLOUR;
        const tess_batch_view view = {.camera.eye.z = 5.0f};
        const tess_batch_images *images =
            draw_step(batch, &shop, (tess_batch_step){.views = &view, .view_count = 1, .frame = &frame});
        const tess_vec4 *linear = images->pixels[TESS_OUTPUT_LINEAR];
        for (uint32_t column = 0; column < 3; column++) {
            const tess_vec4 value = linear[CENTRE + 1 - column];
            assert_float_equal(value.x, 50.0f * (float)column, 0.1f);
            assert_float_equal(value.z, 0.125f * (float)column, 1e-3f);
            assert_true(value.w == 1.0f);
        }
        tess_batch_destroy(batch);
    }
    close_stage(&shop.set);
}

static void rgb_is_the_colour_without_its_alpha(void **state) {
    workshop shop = open_workshop(*state, false);
    const uint32_t outputs = TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_RGB);
    tess_batch *batch = open_batch(&shop, (tess_batch_desc){.outputs = outputs, .samples = 1});
    const tess_batch_images *images = draw_step(batch, &shop, step_of(&shop));
    assert_int_equal(images->strides[TESS_OUTPUT_RGB], (3 * PIXELS + 3) / 4 * 4);
    for (uint32_t index = 0; index < VIEWS; index++) {
        const uint8_t *colour = image_of(images, TESS_OUTPUT_COLOUR, index);
        const uint8_t *rgb = image_of(images, TESS_OUTPUT_RGB, index);
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            assert_memory_equal(rgb + 3 * pixel, colour + 4 * pixel, 3);
        }
    }
    assert_null(images->pixels[TESS_OUTPUT_DEPTH]);
    assert_null(batch->label_view);
    tess_batch_destroy(batch);
    close_workshop(&shop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_and_ids_are_the_references_under_antialiasing),
        cmocka_unit_test(flow_leads_back_to_the_last_step_that_drew_the_view),
        cmocka_unit_test(flow_follows_the_scenes_own_moves_and_bones),
        cmocka_unit_test(normals_albedo_and_classes_are_the_surfaces),
        cmocka_unit_test(labels_pass_through_what_is_less_than_half_opaque),
        cmocka_unit_test(linear_colour_is_the_mean_of_the_samples),
        cmocka_unit_test(rgb_is_the_colour_without_its_alpha),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
