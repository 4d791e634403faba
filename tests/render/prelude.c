// The shader prelude, against its C twins, the frame's own outputs and its reference page.
#include "render/pass_fixture.h"
#include "render/prelude_names.h"
#include "render/prelude_probes.h"

#include <ctype.h>

#define SIDE 32
#define PIXELS ((size_t)SIDE * SIDE)

#define assert_close(actual, expected, tolerance) check_close((actual), (expected), (tolerance), __LINE__)
#define assert_answer(actual, xyz, w, tolerance) \
    check_answer((actual), tess_vec4_make((xyz), (w)), (tolerance), __LINE__)
#define V(x, y, z) TESS_VEC3((x), (y), (z))

static void check_close(float actual, float expected, float tolerance, int line) {
    if (!(fabsf(actual - expected) <= tolerance)) {
        fail_msg("line %d: expected %g, got %g", line, (double)expected, (double)actual);
    }
}

static void check_answer(tess_vec4 actual, tess_vec4 expected, float tolerance, int line) {
    check_close(actual.x, expected.x, tolerance, line);
    check_close(actual.y, expected.y, tolerance, line);
    check_close(actual.z, expected.z, tolerance, line);
    check_close(actual.w, expected.w, tolerance, line);
}

static tess_vec4 answers[PIXELS][PROBE_ANSWERS];

static tess_storage add_probe(stage *set, tess_pass_desc desc) {
    const tess_pass_resource out = {.name = "out", .storage = add_storage(set, NULL, sizeof answers)};
    desc.name = "probe";
    desc.phase = desc.phase != TESS_PHASE_VISIBILITY ? desc.phase : TESS_PHASE_RESOLVE;
    desc.work.workgroups[0] = tess_max_u32(desc.work.workgroups[0], 1);
    desc.resources = &out;
    desc.resource_count = 1;
    add_pass(set, desc);
    return out.storage;
}

static tess_storage add_pixel_probe(stage *set, const char *source) {
    return add_probe(set,
                     (tess_pass_desc){.source = source, .depth = TESS_DEPTH_READ, .work.workgroups = {SIDE, SIDE}});
}

static void read_answers(stage *set, tess_storage out) {
    assert_ok(tess_scene_read_storage(set->scene, out, answers, sizeof answers, &test_error));
}

static void ask(stage *set, tess_storage out) {
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    read_answers(set, out);
}

static tess_vec4 transform(const tess_mat4 *matrix, tess_vec4 point) {
    const float factors[4] = {point.x, point.y, point.z, point.w};
    tess_vec4 sum = {0};
    for (size_t column = 0; column < 4; column++) {
        const float *m = &matrix->m[4 * column];
        sum = tess_vec4_add_scaled(sum, (tess_vec4){m[0], m[1], m[2], m[3]}, factors[column]);
    }
    return sum;
}

// `slack` is what floats lose at the eye's distance from the origin.
static void assert_functions_follow(const tess_view_camera *camera, float slack) {
    const tess_vec4 *got = answers[0];
    const tess_vec3 point = tess_vec4_xyz(got[0]);
    const tess_vec4 clip = tess_project(camera, point);
    const tess_vec2 uv = tess_screen_uv(camera, point);
    const float depth = clip.z / clip.w;
    const float ahead = tess_vec3_dot(tess_vec3_subtract(point, camera->eye), camera->forward);
    assert_close(got[0].w, depth, 1e-5f * depth);
    assert_close(tess_linear_depth(camera, depth), ahead, 1e-4f);
    assert_answer(got[1], tess_vec4_xyz(clip), clip.w, 1e-5f);
    assert_answer(got[2], V(uv.x, uv.y, tess_linear_depth(camera, 0.25f)),
                  2 * clip.w / camera->projection.m[5] / camera->size.y, 1e-5f);
    assert_answer(got[3], tess_position_at(camera, (tess_vec2){3, 7}, depth), 0, slack);
    assert_answer(got[4], point, -1, slack);
    assert_answer(got[5], V(-0.5f, 0.5f, 1), 0, 1e-6f);

    const tess_vec4 whole = tess_vec4_make(point, 1);
    assert_answer(transform(&camera->view_projection, whole), tess_vec4_xyz(clip), clip.w, 4 * slack);
    assert_answer(transform(&camera->projection, transform(&camera->view, whole)), tess_vec4_xyz(clip), clip.w,
                  4 * slack);
    assert_answer(transform(&camera->inverse_view_projection, clip), point, 1, 4 * slack);
}

static void the_camera_is_its_twins(void **state) {
    stage set = open_stage(*state, 2 * SIDE, SIDE, NULL);
    tess_view_destroy(set.view);
    assert_ok(
        tess_view_create(*state, &(tess_view_desc){2 * SIDE, SIDE, .resolution_scale = 0.5f}, &set.view, &test_error));
    set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    const tess_phase phases[2] = {TESS_PHASE_DECALS, TESS_PHASE_OVERLAY};
    tess_storage copies[2];
    tess_storage outs[2];
    for (size_t index = 0; index < 2; index++) {
        copies[index] = add_probe(&set, (tess_pass_desc){.source = camera_copy_probe, .phase = phases[index]});
        outs[index] = add_probe(&set, (tess_pass_desc){.source = camera_probe, .phase = phases[index]});
    }
    const tess_instance box = add_instance(&set, add_box(&set, 1), tess_mat4_identity());
    for (uint32_t round = 0; round < 4; round++) {
        const float far = round < 2 ? 0.0f : 8000.0f;
        move_instance(&set, box, tess_mat4_translation(V(far, 0, far)));
        set.frame.camera = (tess_camera){.eye = {far + 1, 2, far + 5},
                                         .target = {far, 0, far},
                                         .near_plane = 0.5f,
                                         .ortho_height = round % 2 == 0 ? 0.0f : 6.0f};
        ask(&set, outs[0]);
        const tess_view_camera before = tess_view_last_camera(set.view);
        set.frame.camera.eye.y++;
        set.frame.time = 1.5 + round;
        set.frame.frame_length = 0.25f;
        ask(&set, outs[0]);
        tess_view_camera cameras[2];
        for (size_t index = 0; index < 2; index++) {
            const tess_view_camera *camera = &cameras[index];
            assert_ok(tess_scene_read_storage(set.scene, copies[index], &cameras[index], sizeof *camera, &test_error));
            read_answers(&set, outs[index]);
            assert_functions_follow(camera, 2e-5f + 4 * far * FLT_EPSILON);
            assert_answer(tess_vec4_make(camera->eye, camera->time), set.frame.camera.eye, 1.5f + (float)round, 0);
            assert_answer(tess_vec4_make(camera->forward, camera->frame_length), tess_vec3_normalise(V(-1, -3, -5)),
                          0.25f, 1e-6f);
            assert_answer(tess_vec4_make(camera->up, camera->right.y), tess_vec3_cross(camera->right, camera->forward),
                          0, 1e-6f);
            assert_true(camera->frame_index == 2 * round + 1 && camera->is_orthographic == round % 2);
            assert_true(camera->size.x == (index == 0 ? SIDE : 2 * SIDE) &&
                        camera->size.y * camera->inverse_size.y == 1);
            assert_true(camera->is_orthographic || camera->near_plane == 0.5f);
            assert_true(camera->far_plane > 6);
            assert_memory_equal(&camera->previous_view_projection, &before.view_projection, sizeof(tess_mat4));
        }
        const tess_view_camera last = tess_view_last_camera(set.view);
        assert_memory_equal(&cameras[1], &last, offsetof(tess_view_camera, source));
        const tess_vec2 moved = tess_screen_uv(&cameras[0], set.frame.camera.target);
        assert_true(cameras[0].jitter.x != 0 || cameras[0].jitter.y != 0);
        assert_close((moved.x - 0.5f) * cameras[0].size.x, cameras[0].jitter.x, 1e-4f);
        assert_close((moved.y - 0.5f) * cameras[0].size.y, cameras[0].jitter.y, 1e-4f);
    }
    close_stage(&set);
}

static void spaces_colours_and_maps_are_their_twins(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    tess_material_desc material = tess_material_defaults();
    material.maps[TESS_MAP_OCCLUSION].texture = add_texel(&set, 51, 102, 153, 255, true);
    add_material(&set, &material);
    const tess_storage out = add_probe(&set, (tess_pass_desc){.source = values_probe});
    const tess_vec4 *got = answers[0];
    const tess_vec3 point = {10, 20, 40};
    const struct {
        tess_space space;
        tess_vec3 in_scene;
    } cases[] = {
        {{0}, {10, 20, 40}},
        {{.unit = 0.0254f, .up = TESS_UP_Z}, {0.254f, 1.016f, -0.508f}},
        {{.left_handed = true, .origin = {1, 2, 3}}, {9, 18, -37}},
        {{.unit = 2, .up = TESS_UP_Z, .left_handed = true, .origin = {1, 2, 3}}, {18, 74, 36}},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        const tess_space *space = &cases[index].space;
        assert_ok(tess_scene_set_space(set.scene, space, &test_error));
        ask(&set, out);
        assert_answer(got[0], cases[index].in_scene, TESS_PI, 1e-5f);
        assert_answer(got[0], tess_to_scene(space, point), TESS_PI, 1e-5f);
        assert_answer(got[0], tess_mat4_transform_point(tess_space_matrix(space), point), TESS_PI, 1e-5f);
        assert_answer(got[1], tess_from_scene(space, point), 1, 1e-3f);
        assert_answer(tess_vec4_make(point, 0), tess_to_scene(space, tess_vec4_xyz(got[1])), 0, 1e-4f);
        assert_answer(got[2], tess_direction_to_scene(space, point), 0, 0);
        assert_answer(got[3], tess_direction_from_scene(space, point), 0, 0);
    }
    const tess_vec4 colour = tess_unpack_colour(0x80ff4010u);
    const uint32_t packed = tess_pack_colour((tess_vec4){0.2f, -1, 2, 0.61f});
    assert_int_equal(packed, 0x9cff0033u);
    assert_answer(got[4], tess_vec4_xyz(colour), colour.w, 1e-6f);
    assert_answer(got[5], V((float)(packed & 0xffffu), (float)(packed >> 16), 0), 0, 0);
    assert_answer(got[6], V(tess_srgb_to_linear(0.3f), tess_linear_to_srgb(0.3f), 0), 0, 1e-5f);
    assert_true(got[7].x != 0);
    assert_close(got[7].x, got[7].w, 2e-3f);
    for (tess_map map = TESS_MAP_BASE_COLOUR; map <= TESS_MAP_EMISSION; map++) {
        assert_answer(got[8 + map], map == TESS_MAP_OCCLUSION ? V(0.2f, 0.4f, 0.6f) : V(1, 1, 1), (float)map, 2e-3f);
    }
    close_stage(&set);
}

// With geometry in a buffer, and with more than one binding holds.
static const tess_scene_desc heaps[] = {{.max_instances = 8, .geometry_bytes = 1 << 20},
                                        {.max_instances = 8, .geometry_bytes = 129 << 20}};

static void the_pictures_loaders_agree_with_its_outputs(void **state) {
    for (size_t heap = 0; heap < TESS_COUNT(heaps); heap++) {
        stage set = open_stage(*state, SIDE, SIDE, &heaps[heap]);
        set.frame.camera.ortho_height = SIDE / 4.0f;
        const tess_mesh square = add_square(&set);
        add_square_of(&set, false, tess_mat4_scaling(V(3, 3, 1)), unlit(0.5f, 0.25f, 0));
        tess_instance mover;
        assert_ok(tess_scene_add_instance(
            set.scene, &(tess_instance_desc){square, tess_mat4_translation(V(-2, 0, 1)), .dynamic = true}, &mover,
            &test_error));
        tess_mat4 turned = tess_mat4_multiply(tess_mat4_translation(V(2, 0, 2)), tess_mat4_rotation(V(0, 1, 0), 0.5f));
        const tess_draw_desc desc = {add_forward_mesh(&set, square_geometry()), &turned, 1, &(uint32_t){9},
                                     .hidden = false};
        const tess_draw draw = add_draw(&set, desc);
        const tess_storage out = add_pixel_probe(&set, picture_probe);
        ask(&set, out);
        move_instance(&set, mover, tess_mat4_translation(V(-1.5f, 0, 1)));
        turned.m[13] = 0.75f;
        assert_ok(tess_scene_set_draw(set.scene, draw, &desc, &test_error));
        set.frame.camera.eye.x = set.frame.camera.target.x = 0.25f;
        picture image = draw_once(&set);
        read_answers(&set, out);
        uint32_t seen = 0;
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            const tess_vec4 *got = answers[pixel];
            const uint32_t id = image.ids[pixel];
            const size_t row = pixel / SIDE;
            const tess_vec3 point = {((float)(pixel % SIDE) + 0.5f) / 4 - 3.75f, 4 - ((float)row + 0.5f) / 4,
                                     5 - image.depth[pixel]};
            seen |= 1u << id;
            if (id == 0) {
                assert_true(got[0].w == 0 && got[1].w == 0 && got[2].w == 0);
                continue;
            }
            assert_answer(got[0], point, image.depth[pixel], 1e-4f);
            assert_answer(got[1], id == 9 ? V(sinf(0.5f), 0, cosf(0.5f)) : V(0, 0, 1), (float)id, 2e-3f);
            assert_answer(got[2], V(id == 2 ? 1.0f : -1.0f, id == 9 ? -3.0f : 0.0f, 0), 5, 0.01f);
            assert_near(linear_colour(&image, pixel), got[3].x, got[3].y, got[3].z, 1e-3f);
            assert_close(got[3].w, got[3].x, 1e-3f);
        }
        assert_int_equal(seen, 7u | 1u << 9);
        release_picture(&image);
        close_stage(&set);
    }
}

static uint32_t count_edges(uint32_t triangles, const tess_vec4 *from, const tess_vec4 *to) {
    uint32_t count = 0;
    for (size_t corner = 0; corner < (size_t)3 * triangles; corner++) {
        const tess_vec4 *start = &answers[corner / 3][corner % 3];
        const tess_vec4 *end = &answers[corner / 3][(corner + 1) % 3];
        count += start->x == from->x && start->y == from->y && start->z == from->z && end->x == to->x &&
                 end->y == to->y && end->z == to->z;
    }
    return count;
}

// The world's triangles must be a closed ball of radius 1, facing outwards. As for any cut, a point may
// lie twice the error away: see docs/geometry.md.
static void assert_ball(tess_vec3 centre, uint32_t slot, float error) {
    const uint32_t count = (uint32_t)answers[0][0].w;
    assert_int_in_range(count, 20, PIXELS);
    for (const tess_vec4 *corners = answers[0]; corners < answers[0] + (size_t)count * PROBE_ANSWERS;
         corners += PROBE_ANSWERS) {
        tess_vec3 points[3];
        for (size_t corner = 0; corner < 3; corner++) {
            assert_int_equal(count_edges(count, &corners[(corner + 1) % 3], &corners[corner]), 1);
            points[corner] = tess_vec3_subtract(tess_vec4_xyz(corners[corner]), centre);
        }
        const tess_vec3 sum = tess_vec3_add(points[0], tess_vec3_add(points[1], points[2]));
        assert_close(tess_vec3_length(sum) / 3, 1, 2 * error);
        assert_true(tess_vec3_dot(tess_vec3_cross(points[0], points[1]), points[2]) > 0);
        assert_close(corners[1].w, (float)slot, 0);
    }
}

static void the_worlds_triangles_are_closed_and_follow_edits(void **state) {
    const float error = 0.05f;
    for (size_t heap = 0; heap < TESS_COUNT(heaps); heap++) {
        stage set = open_stage(*state, SIDE, SIDE, &heaps[heap]);
        const tess_storage out =
            add_probe(&set, (tess_pass_desc){.source = world_probe, .world_error = error, .work.workgroups = {PIXELS}});
        ask(&set, out);
        assert_true(answers[0][0].w == 0 && answers[0][2].w == 0);
        const tess_mesh ball = add_sphere(&set, 16);
        assert_ok(tess_scene_add_instance(set.scene, &(tess_instance_desc){ball, .dynamic = true}, NULL, &test_error));
        const tess_instance behind_eye = add_instance(&set, ball, tess_mat4_translation(V(0, 0, 20)));
        ask(&set, out);
        assert_ball(V(0, 0, 20), 1, error);
        move_instance(&set, behind_eye, placed(V(4, 0, 0), V(-1, 1, 1)));
        for (size_t repeat = 0; repeat < 2; repeat++) {
            ask(&set, out);
            assert_ball(V(4, 0, 0), 1, error);
        }
        assert_close(answers[0][2].w, 2, 0);
        // The box holds every level, and the coarsest reach past the ball to cover as much.
        assert_answer(answers[0][4], V(1.125f, 1.125f, 1.125f), 1, 0.126f);
        assert_answer(answers[1][3], V(4, 0, 0), 1, 1e-3f);
        assert_answer(answers[1][4], V(1.125f, 1.125f, 1.125f), 0, 0.126f);
        assert_ok(tess_scene_remove_instance(set.scene, behind_eye, &test_error));
        ask(&set, out);
        assert_true(answers[0][0].w == 0 && answers[1][3].w == 0);
        close_stage(&set);
    }
}

static void a_pass_reads_its_mesh_as_it_changes_and_stores_depth(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_forward_mesh mesh = add_forward_mesh(&set, (tess_geometry){0});
    const tess_storage out = add_probe(
        &set, (tess_pass_desc){.source = mesh_probe, .mesh = mesh, .work = {.first_vertex = 5, .first_instance = 8}});
    ask(&set, out);
    assert_true(answers[0][0].w == 0 && answers[0][1].w == 0);
    const float colours[16] = {[12] = 0.1f, 0.2f, 0.3f, 0.4f};
    tess_forward_mesh_desc desc = {.geometry = square_geometry()};
    desc.geometry.colours = colours;
    assert_ok(tess_scene_set_forward_mesh(set.scene, mesh, &desc, &test_error));
    ask(&set, out);
    assert_answer(answers[0][0], V(-1, 1, 0), 4, 0);
    assert_answer(answers[0][1], V(0, 0, 1), 2, 1e-6f);
    assert_answer(answers[0][2], V(0, 0, 6), 9, 0);
    assert_answer(answers[0][3], V(0.1f, 0.2f, 0.3f), 0.4f, 1e-4f);
    assert_fails(tess_scene_remove_forward_mesh(set.scene, mesh, &test_error), TESS_ERROR_IN_USE, "passes");

    ask(&set,
        add_probe(&set, (tess_pass_desc){
                            .source = storing_probe, .phase = TESS_PHASE_OPAQUE, .depth = TESS_DEPTH_READ_WRITE}));
    assert_answer(answers[0][0], V(1, 0, 0.5f), 0, 0);
    close_stage(&set);
}

// Returns how many of the wall's pixels are in shadow.
static uint32_t assert_wall_is_shaded_alike(stage *set, tess_storage out) {
    picture image = draw_once(set);
    read_answers(set, out);
    uint32_t shadowed = 0;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        if (image.ids[pixel] == 1) {
            const tess_vec4 *got = answers[pixel];
            assert_answer(got[1], tess_vec4_xyz(got[0]), 0, 0.005f * (1 + got[0].x));
            shadowed += got[0].w < 0.5f;
        }
    }
    release_picture(&image);
    return shadowed;
}

static void a_pass_can_shade_as_the_renderer_does(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    tess_material_desc plastic = tess_material_defaults();
    plastic.base_colour = V(0.5f, 0.4f, 0.3f);
    add_square_of(&set, false, tess_mat4_scaling(V(9, 9, 1)), plastic);
    add_square_of(&set, false, placed(V(1, 0, 1), V(0.5f, 0.5f, 1)), plastic);
    const tess_storage out = add_pixel_probe(&set, light_probe);
    assert_int_equal(assert_wall_is_shaded_alike(&set, out), 0);

    tess_environment environment = even_light(0.25f);
    environment.sun_direction = V(3, 0, 4);
    environment.sun_irradiance = V(1, 2, 3);
    environment.exposure = 0.5f;
    environment.night = 0.25f;
    environment.fog =
        (tess_fog){.radiance = {0, 0.3f, 0.6f}, .density = 0.05f, .height_density = 0.05f, .thickness = 2};
    set_environment(&set, environment);
    const tess_light_desc light = {.position = {-1, 1, 1}, .intensity = {8, 4, 0}, .range = 3, .night_only = true};
    assert_ok(tess_scene_add_light(set.scene, &light, NULL, &test_error));
    set.frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 512};
    assert_int_in_range(assert_wall_is_shaded_alike(&set, out), 30, 80);
    set.frame.camera.ortho_height = 4;
    assert_int_in_range(assert_wall_is_shaded_alike(&set, out), 30, 80);
    const tess_vec4 *got = answers[0];
    assert_answer(got[2], V(0.125f, 0.125f, 0.125f), 0.125f, 0.002f);
    assert_answer(got[3], V(0.6f, 0, 0.8f), 0.5f, 1e-6f);
    assert_answer(got[4], V(1, 2, 3), 0.25f, 0);
    assert_answer(got[5], light.position, 3, 0);
    assert_answer(got[6], V(2, 1, 0), 1, 0);
    assert_answer(got[7], V(0, -1, 0), 0, 0);
    close_stage(&set);
}

static void lights_reach_what_a_pass_draws_beyond_the_scene(void **state) {
    for (int has_instance = 0; has_instance < 2; has_instance++) {
        stage set = open_stage(*state, SIDE, SIDE, NULL);
        set_environment(&set, even_light(0));
        if (has_instance) {
            add_square_of(&set, false, placed(V(1, 1, 2), V(0.1f, 0.1f, 1)), matte(1, 1, 1));
        }
        const tess_light_desc light = {.position = {0, 0, -3}, .intensity = {2, 2, 2}, .range = 3};
        assert_ok(tess_scene_add_light(set.scene, &light, NULL, &test_error));
        ask(&set, add_probe(&set, (tess_pass_desc){.source = PROBE("put(tess_shade(tess_plastic(vec3f(1.0), vec3f(0.0, "
                                                                   "0.0, 1.0)), vec3f(0.0, 0.0, -4.0)), 0.0);")}));
        assert_true(answers[0][0].x > 0.5f);
        close_stage(&set);
    }
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool has_word(const char *text, const char *word) {
    for (const char *found = strstr(text, word); found != NULL; found = strstr(found + 1, word)) {
        if ((found == text || !is_name_byte(found[-1])) && !is_name_byte(found[strlen(word)])) {
            return true;
        }
    }
    return false;
}

static bool is_documented(const char *name) {
    static const char *const pages[] = {"prelude", "ground", "effects"};
    static char text[1 << 16];
    bool found = false;
    for (size_t page = 0; page < TESS_COUNT(pages) && !found; page++) {
        snprintf(text, sizeof text, "%s/docs/%s.md", PROJECT_FOLDER, pages[page]);
        FILE *file = fopen(text, "rb");
        if (file != NULL) {
            text[fread(text, 1, sizeof text - 1, file)] = '\0';
            fclose(file);
            found = has_word(text, name);
        }
    }
    return found;
}

static void count_if_undocumented(void *count, const char *name, const tess_program *program) {
    (void)program;
    if (!is_documented(name)) {
        print_error("the prelude's `%s` is not in the docs\n", name);
        ++*(size_t *)count;
    }
}

static void every_public_name_is_documented(void **state) {
    (void)state;
    size_t undocumented = 0;
    assert_true(visit_public_names(count_if_undocumented, &undocumented) > 60);
    assert_int_equal(undocumented, 0);
}

static void compile_use(void *renderer, const char *name, const tess_program *program) {
    tess_pipeline *pipeline = NULL;
    assert_ok(tess_pipeline_create(renderer, name, program, NULL, &pipeline, &test_error));
    tess_pipelines_release(renderer, pipeline);
}

static void every_public_name_compiles(void **state) {
    assert_true(visit_public_names(compile_use, *state) > 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_is_its_twins),
        cmocka_unit_test(spaces_colours_and_maps_are_their_twins),
        cmocka_unit_test(the_pictures_loaders_agree_with_its_outputs),
        cmocka_unit_test(the_worlds_triangles_are_closed_and_follow_edits),
        cmocka_unit_test(a_pass_reads_its_mesh_as_it_changes_and_stores_depth),
        cmocka_unit_test(a_pass_can_shade_as_the_renderer_does),
        cmocka_unit_test(lights_reach_what_a_pass_draws_beyond_the_scene),
        cmocka_unit_test(every_public_name_is_documented),
        cmocka_unit_test(every_public_name_compiles),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
