// Depth, ids, flow and picks are true along each pixel's own ray, whatever the lens.
#include "lenses.h"
#include "render/fixture.h"
#include "render/view.h"

#define WIDTH 161u
#define HEIGHT 119u
#define BOXES 60u

// A pixel may go either way where an edge is this near to its centre. A pinhole's vertices are snapped to 1/256.
#define EDGE_PIXELS 0.01f

// Unit boxes, of few triangles or of many. The first is a room, which is seen from inside.
typedef struct room {
    stage set;
    tess_instance instances[BOXES];
    tess_mat4 transforms[BOXES], inverses[BOXES];
} room;

// From -1 to 1.
static float draw(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (float)(*seed >> 8) / 8388608.0f - 1.0f;
}

static tess_vec3 draw_vector(uint32_t *seed) {
    const float x = draw(seed);
    const float y = draw(seed);
    return TESS_VEC3(x, y, draw(seed));
}

static void place_box(room *made, uint32_t index, tess_mat4 transform) {
    made->transforms[index] = transform;
    made->inverses[index] = tess_mat4_inverse(transform);
}

static room open_room(tess_renderer *renderer, uint32_t width, uint32_t height, uint32_t wall_segments) {
    room made = {.set = open_stage(renderer, width, height, NULL)};
    stage *set = &made.set;
    set->frame.lod_error = 0.0f;
    tess_material_desc walls = tess_material_defaults();
    walls.two_sided = true;
    place_box(&made, 0, placed(TESS_VEC3(0.3f, 0.2f, -0.1f), TESS_VEC3(15, 9, 14)));
    made.instances[0] = add_instance_of(set, add_box(set, wall_segments), made.transforms[0], &walls);
    const tess_mesh meshes[] = {add_box(set, 1), add_box(set, 4), add_box(set, 16)};
    uint32_t seed = 7;
    for (uint32_t index = 1; index < BOXES; index++) {
        const tess_vec3 way = tess_vec3_normalise(draw_vector(&seed));
        const tess_vec3 centre = tess_vec3_scale(way, 4.5f + 2.0f * draw(&seed));
        const tess_vec3 shape = draw_vector(&seed);
        // Some are long and thin.
        const tess_vec3 size = {1.2f + shape.x, index % 5 == 0 ? 0.05f : 1.2f + shape.y,
                                index % 5 == 0 ? 4.0f : 1.2f + shape.z};
        const tess_mat4 turn = tess_mat4_rotation(tess_vec3_normalise(draw_vector(&seed)), (float)index);
        place_box(&made, index,
                  tess_mat4_multiply(tess_mat4_translation(centre), tess_mat4_multiply(turn, tess_mat4_scaling(size))));
        made.instances[index] = add_instance(set, meshes[index % TESS_COUNT(meshes)], made.transforms[index]);
    }
    return made;
}

static tess_camera camera_of(size_t index, float turn) {
    const calibration *given = &calibrations[index];
    return (tess_camera){.eye = {0.1f, -0.05f, 0.2f + sinf(turn) / 10},
                         .target = {3 * sinf(turn), 0.8f * cosf(3 * turn), -3 * cosf(turn)},
                         .up = {0.2f, 1, 0},
                         .intrinsics = given->intrinsics,
                         .lens = given->lens};
}

typedef struct hit {
    uint32_t id;
    double distance;
} hit;

// Where the ray goes in, or for the room where it comes out. Zero if it misses.
static double meet_box(const tess_mat4 *inverse, tess_vec3 origin, tess_vec3 direction, bool is_room) {
    double enters = -INFINITY;
    double leaves = INFINITY;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *m = inverse->m + axis;
        const double from = (double)m[0] * origin.x + (double)m[4] * origin.y + (double)m[8] * origin.z + m[12];
        const double along = (double)m[0] * direction.x + (double)m[4] * direction.y + (double)m[8] * direction.z;
        enters = fmax(enters, fmin((-0.5 - from) / along, (0.5 - from) / along));
        leaves = fmin(leaves, fmax((-0.5 - from) / along, (0.5 - from) / along));
    }
    return enters > leaves ? 0.0 : is_room ? leaves : enters;
}

static hit cast(const room *scene, const tess_view_camera *camera, tess_vec2 pixel) {
    tess_vec3 origin, direction;
    hit nearest = {0};
    const bool has_ray = tess_pixel_ray(camera, pixel, &origin, &direction);
    const double far = camera->source.far_plane > 0.0f ? camera->source.far_plane : INFINITY;
    for (uint32_t index = 0; has_ray && index < BOXES; index++) {
        const double distance = meet_box(&scene->inverses[index], origin, direction, index == 0);
        if (distance >= camera->near_plane && distance < far && (nearest.id == 0 || distance < nearest.distance)) {
            nearest = (hit){index + 1, distance};
        }
    }
    return nearest;
}

static bool agrees_near(const room *scene, const tess_view_camera *camera, tess_vec2 pixel, hit drawn) {
    double least = INFINITY;
    double most = 0.0;
    for (int around = 0; around < 9; around++) {
        const int row = around / 3;
        const tess_vec2 offset = {EDGE_PIXELS * (float)(around % 3 - 1), EDGE_PIXELS * (float)(row - 1)};
        const hit found = cast(scene, camera, (tess_vec2){pixel.x + offset.x, pixel.y + offset.y});
        least = found.id == drawn.id ? fmin(least, found.distance) : least;
        most = found.id == drawn.id ? fmax(most, found.distance) : most;
    }
    // Snapping can also give a pinhole's pixel to a face that is seen edge on, just beyond its end.
    double slack = camera->lens_limit > 0.0f ? 1e-5 : 1e-3;
    // At a fisheye's rim, the distance along the axis is the small difference of large ones.
    tess_vec3 origin, direction;
    tess_pixel_ray(camera, pixel, &origin, &direction);
    slack += 1e-6 * tess_vec3_length(direction);
    return drawn.distance >= least * (1.0 - slack) && drawn.distance <= most * (1.0 + slack);
}

// Returns how many pixels show something.
static uint32_t expect_true_labels(const room *scene, const tess_view_camera *camera, const float *depth,
                                   const uint32_t *ids) {
    const uint32_t width = (uint32_t)camera->size.x;
    uint32_t covered = 0;
    for (uint32_t index = 0; index < width * (uint32_t)camera->size.y; index++) {
        const uint32_t row = index / width;
        const tess_vec2 pixel = {(float)(index % width) + 0.5f, (float)row + 0.5f};
        const hit exact = cast(scene, camera, pixel);
        const bool is_exact = exact.id == ids[index] && fabs(exact.distance - depth[index]) <= 1e-5 * exact.distance;
        if (!is_exact && !agrees_near(scene, camera, pixel, (hit){ids[index], depth[index]})) {
            fail_msg("with fx %g, pixel %g, %g has id %u at %.7g, but its ray meets %u at %.7g",
                     (double)camera->source.intrinsics.fx, (double)pixel.x, (double)pixel.y, ids[index],
                     (double)depth[index], exact.id, exact.distance);
        }
        covered += ids[index] != 0;
    }
    return covered;
}

static uint32_t draw_and_check(room *scene, const char *name) {
    picture image = draw_settled(&scene->set);
    keep_picture(&image, name);
    const tess_view_camera camera = tess_view_last_camera(scene->set.view);
    const uint32_t covered = expect_true_labels(scene, &camera, image.depth, image.ids);
    release_picture(&image);
    return covered;
}

static void every_pixel_shows_what_its_ray_meets(void **state) {
    for (uint32_t wall_segments = 1; wall_segments <= 64; wall_segments *= 64) {
        room scene = open_room(*state, WIDTH, HEIGHT, wall_segments);
        uint64_t hidden = 0;
        for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
            scene.set.frame.camera = camera_of(index, (float)(index + wall_segments));
            const uint32_t covered = draw_and_check(&scene, calibrations[index].name);
            const bool has_corners = index != FISHEYE && index != FULL_CIRCLE && index != FOLDING;
            assert_true(has_corners ? covered == WIDTH * HEIGHT
                                    : covered > WIDTH * HEIGHT / 3 && covered < WIDTH * HEIGHT);
            const tess_verify_report report = verify_stage(&scene.set);
            assert_string_equal(report.first_fault, "");
            assert_true(report.skipped_frustum > 0);
            hidden += index != OFF_CENTRE ? report.skipped_occlusion : 0;
        }
        assert_true(hidden > 100);
        close_stage(&scene.set);
    }
}

static void the_planes_cut_along_the_view_axis(void **state) {
    room scene = open_room(*state, WIDTH, HEIGHT, 2);
    for (size_t index = BARREL; index <= FULL_CIRCLE; index += FULL_CIRCLE) {
        scene.set.frame.camera = camera_of(index, 1.0f);
        scene.set.frame.camera.near_plane = 3.0f;
        scene.set.frame.camera.far_plane = 6.5f;
        const uint32_t covered = draw_and_check(&scene, "planes");
        assert_true(covered > 1000 && covered < WIDTH * HEIGHT - 1000);
    }
    close_stage(&scene.set);
}

// Triangles of over 1,024 blocks go to the tiles, as do those that overflow the queue of blocks.
static void every_tier_agrees(void **state) {
    room scene = open_room(*state, 640, 480, 2);
    scene.set.frame.camera = camera_of(FISHEYE, 2.0f);
    draw_and_check(&scene, "large");
    picture roomy = draw_once(&scene.set);
    scene.set.view->lists.block_capacity = 50;
    assert_same_picture(roomy, draw_once(&scene.set));
    close_stage(&scene.set);
}

static void a_pick_and_a_culling_camera_follow_the_lens(void **state) {
    room scene = open_room(*state, WIDTH, HEIGHT, 4);
    stage *set = &scene.set;
    set->frame.camera = camera_of(BARREL, 0.0f);
    set->frame.has_culling_camera = true;
    set->frame.culling_camera = camera_of(FULL_CIRCLE, 0.0f);
    set->frame.culls = TESS_CULL_FRUSTUM | TESS_CULL_CONE;
    draw_and_check(&scene, "frozen");
    const tess_view_camera camera = tess_view_last_camera(set->view);
    for (uint32_t x = 0; x < WIDTH; x += 40) {
        tess_pick pick;
        assert_ok(tess_view_pick(set->view, set->scene, x, 7, &pick, &test_error));
        assert_int_equal(pick.id, cast(&scene, &camera, (tess_vec2){(float)x + 0.5f, 7.5f}).id);
        const tess_vec2 uv = tess_screen_uv(&camera, pick.position);
        assert_true(hypotf(uv.x * WIDTH - ((float)x + 0.5f), uv.y * HEIGHT - 7.5f) < 1e-3f);
    }
    close_stage(set);
}

static void expect_true_flow(const room *before, const room *now, const tess_view_camera *earlier,
                             const tess_batch_images *images, uint32_t view) {
    const tess_view_camera camera = tess_batch_camera(images, view);
    const size_t first = (size_t)view * WIDTH * HEIGHT;
    const float *depth = (const float *)images->pixels[TESS_OUTPUT_DEPTH] + first;
    const uint32_t *ids = (const uint32_t *)images->pixels[TESS_OUTPUT_IDS] + first;
    const tess_vec2 *flow = (const tess_vec2 *)images->pixels[TESS_OUTPUT_FLOW] + first;
    expect_true_labels(now, &camera, depth, ids);
    uint32_t followed = 0;
    for (uint32_t index = 0; index < WIDTH * HEIGHT; index++) {
        const uint32_t row = index / WIDTH;
        const tess_vec2 pixel = {(float)(index % WIDTH) + 0.5f, (float)row + 0.5f};
        tess_vec3 origin, direction;
        if (!tess_pixel_ray(&camera, pixel, &origin, &direction) || ids[index] == 0) {
            assert_true(flow[index].x == 0.0f && flow[index].y == 0.0f);
            continue;
        }
        const tess_vec3 local = tess_mat4_transform_point(now->inverses[ids[index] - 1],
                                                          tess_vec3_add_scaled(origin, direction, depth[index]));
        const tess_vec2 uv =
            tess_screen_uv(earlier, tess_mat4_transform_point(before->transforms[ids[index] - 1], local));
        if (fabsf(uv.x - 0.5f) < 0.6f && fabsf(uv.y - 0.5f) < 0.6f) {
            followed++;
            assert_true(hypotf(pixel.x - uv.x * WIDTH - flow[index].x, pixel.y - uv.y * HEIGHT - flow[index].y) <
                        0.02f);
        }
    }
    assert_true(followed > WIDTH * HEIGHT / 8);
}

// Each view has another lens, and changes it between the two steps.
static void a_batch_has_a_lens_for_each_view(void **state) {
    room scene = open_room(*state, WIDTH, HEIGHT, 8);
    const uint32_t outputs =
        TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS) | TESS_OUTPUT_BIT(TESS_OUTPUT_FLOW);
    tess_batch *batch;
    assert_ok(tess_batch_create(*state, &(tess_batch_desc){WIDTH, HEIGHT, .outputs = outputs}, &batch, &test_error));
    tess_batch_view views[CALIBRATION_COUNT] = {0};
    for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
        // A telephoto's picture has too little in common with any other.
        views[index].camera = camera_of(index == TELEPHOTO ? index : (index + 1) % TELEPHOTO, 0.0f);
    }
    views[BARREL].camera = camera_of(OFF_CENTRE, 0.0f);
    const tess_batch_step step = {.views = views, .view_count = CALIBRATION_COUNT, .frame = &scene.set.frame};
    const tess_batch_images *first, *second;
    assert_ok(tess_batch_render(batch, scene.set.scene, &step, &first, &test_error));

    const room before = scene;
    for (uint32_t index = 1; index < BOXES; index += 2) {
        place_box(&scene, index, tess_mat4_multiply(tess_mat4_rotation(TESS_UP, 0.05f), scene.transforms[index]));
        move_instance(&scene.set, scene.instances[index], scene.transforms[index]);
    }
    for (size_t index = 0; index < CALIBRATION_COUNT; index++) {
        views[index].camera = camera_of(index, 0.03f);
    }
    assert_ok(tess_batch_render(batch, scene.set.scene, &step, &second, &test_error));
    for (uint32_t index = 0; index < CALIBRATION_COUNT; index++) {
        const tess_view_camera earlier = tess_batch_camera(first, index);
        expect_true_flow(&before, &scene, &earlier, second, index);
    }
    tess_verify_report report;
    assert_ok(tess_verify_batch(batch, scene.set.scene, &step, &report, &test_error));
    assert_string_equal(report.first_fault, "");
    tess_batch_destroy(batch);
    close_stage(&scene.set);
}

static void what_cannot_follow_a_lens_is_refused(void **state) {
    stage set = open_stage(*state, 16, 16, NULL);
    set.frame.camera.lens.model = TESS_LENS_FISHEYE;
    set.frame.raster = TESS_RASTER_HARDWARE;
    assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_UNSUPPORTED,
                 "the hardware rasteriser cannot follow a camera's lens");
    set.frame.raster = TESS_RASTER_AUTO;

    const tess_pass_desc pass = {
        .name = "flat",
        .source = "@vertex fn vertex_main() -> @builtin(position) vec4f { return vec4f(1.0); }\n"
                  "@fragment fn fragment_main() -> @location(0) vec4f { return vec4f(1.0); }",
        .kind = TESS_PASS_RENDER,
        .phase = TESS_PHASE_OPAQUE,
        .depth = TESS_DEPTH_READ_WRITE,
        .work.vertex_count = 3,
    };
    assert_ok(tess_scene_add_pass(set.scene, &pass, NULL, &test_error));
    assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_UNSUPPORTED,
                 "a render pass");

    const tess_forward_mesh_desc mesh = {.geometry = {.vertex_count = 3,
                                                      .triangle_count = 1,
                                                      .positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
                                                      .indices = (uint32_t[]){0, 1, 2}}};
    const tess_mat4 identity = tess_mat4_identity();
    tess_draw_desc draw_desc = {.transforms = &identity, .count = 1};
    tess_draw drawn;
    assert_ok(tess_scene_add_forward_mesh(set.scene, &mesh, &draw_desc.mesh, &test_error));
    assert_ok(tess_scene_add_draw(set.scene, &draw_desc, &drawn, &test_error));
    assert_fails(tess_view_render(set.view, set.scene, &set.frame, &test_error), TESS_ERROR_UNSUPPORTED,
                 "forward draws");

    // A principal point bends nothing.
    set.frame.camera =
        (tess_camera){.eye = {0.2f, 0.2f, 5}, .target = {0.2f, 0.2f, 0}, .intrinsics = {400, 300, 2.5f, 12.5f, 16, 16}};
    picture image = draw_once(&set);
    assert_int_equal(image.ids[12 * 16 + 2], TESS_FIRST_DRAW_ID);
    release_picture(&image);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pixel_shows_what_its_ray_meets),
        cmocka_unit_test(the_planes_cut_along_the_view_axis),
        cmocka_unit_test(every_tier_agrees),
        cmocka_unit_test(a_pick_and_a_culling_camera_follow_the_lens),
        cmocka_unit_test(a_batch_has_a_lens_for_each_view),
        cmocka_unit_test(what_cannot_follow_a_lens_is_refused),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
