// The order of a frame: whatever the order in which passes are added, and whatever else the scene holds.
#include "render/pass_fixture.h"

#define SIDE 33
#define PIXELS ((size_t)SIDE * SIDE)

static const tess_vec3 origin = {0, 0, 0};

static void use_view(stage *set, tess_view_desc desc) {
    tess_view_destroy(set->view);
    set->width = desc.width;
    set->height = desc.height;
    assert_ok(tess_view_create(set->renderer, &desc, &set->view, &test_error));
}

// It lays half of a colour over the whole picture.
static tess_pass add_wash(stage *set, tess_pass_kind kind, tess_phase phase, int32_t order, const char *colour) {
    char source[1024];
    if (kind == TESS_PASS_COMPUTE) {
        snprintf(source, sizeof source,
                 PER_PIXEL("tess_store_colour(id.xy, mix(tess_scene_colour(id.xy), vec4f(%s, 1.0), 0.5));"), colour);
    } else {
        snprintf(source, sizeof source, SQUARE("4.0", "vec4f(%s, 0.5)"), colour);
    }
    tess_pass_desc desc = (kind == TESS_PASS_COMPUTE ? pixel_pass : square_pass)(source, phase, TESS_DEPTH_NONE);
    desc.blend = kind == TESS_PASS_RENDER ? TESS_BLEND_ALPHA : TESS_BLEND_NONE;
    desc.order = order;
    return add_pass(set, desc);
}

static float wash(float below, float colour, tess_phase phase) {
    return phase == TESS_PHASE_OVERLAY ? tess_srgb_to_linear((tess_linear_to_srgb(below) + colour) / 2)
                                       : (below + colour) / 2;
}

// A red wash in `first` and a green one in `second`, where there is a black film, and perhaps a blue wall.
static tess_vec3 expected_colour(tess_phase first, tess_phase second, bool has_wall) {
    tess_vec3 colour = {0, 0, 0};
    for (tess_phase phase = TESS_PHASE_BACKGROUND; phase <= TESS_PHASE_OVERLAY; phase++) {
        colour = phase == TESS_PHASE_OPAQUE && has_wall ? (tess_vec3){0, 0, 1} : colour;
        colour = phase == TESS_PHASE_TRANSPARENT ? tess_vec3_scale(colour, 0.5f) : colour;
        if (phase == first || phase == second) {
            colour = (tess_vec3){wash(colour.x, phase == first, phase), wash(colour.y, phase == second, phase),
                                 wash(colour.z, 0, phase)};
        }
    }
    return colour;
}

// The top has a wall and the bottom none. The left half is made of instances, and the right of draws.
static stage open_quarters(tess_renderer *renderer) {
    stage set = open_stage(renderer, SIDE, SIDE, NULL);
    set.frame.background = TESS_BACKGROUND_COLOUR;
    for (int forward = 0; forward < 2; forward++) {
        const float x = forward ? 3 : -3;
        add_square_of(&set, forward, placed((tess_vec3){x, 3, 0}, (tess_vec3){3, 3, 1}), unlit(0, 0, 1));
        add_square_of(&set, forward, placed((tess_vec3){x, 0, 1}, (tess_vec3){3, 3, 1}), film(0, 0, 0));
    }
    return set;
}

static void assert_quarters(stage *set, const picture *image, tess_phase first, tess_phase second) {
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const tess_vec3 point = {quarter % 2 == 0 ? -1 : 1, quarter < 2 ? 1 : -1, 0};
        const tess_vec3 expected = expected_colour(first, second, quarter < 2);
        assert_near(linear_colour(image, pixel_of(set, point)), expected.x, expected.y, expected.z, 0.003f);
    }
}

static void every_pair_of_phases_runs_in_order_however_it_is_added(void **state) {
    stage set = open_quarters(*state);
    for (tess_phase first = TESS_PHASE_BACKGROUND; first < TESS_PHASE_OVERLAY; first++) {
        for (tess_phase second = first + 1; second <= TESS_PHASE_OVERLAY; second++) {
            for (uint32_t variant = 0; variant < 8; variant++) {
                const tess_pass_kind kinds[2] = {variant & 1, variant >> 1 & 1};
                const bool is_hostile = variant >= 4;
                tess_pass passes[2];
                for (size_t step = 0; step < 2; step++) {
                    passes[step] = (step == 0) != is_hostile
                                       ? add_wash(&set, kinds[0], first, is_hostile ? 9 : 0, "1.0, 0.0, 0.0")
                                       : add_wash(&set, kinds[1], second, 0, "0.0, 1.0, 0.0");
                }
                picture image = draw_once(&set);
                assert_quarters(&set, &image, first, second);
                release_picture(&image);
                remove_pass(&set, passes[0]);
                remove_pass(&set, passes[1]);
            }
        }
    }
    close_stage(&set);
}

static void views_of_any_size_and_scale_share_the_passes(void **state) {
    stage sets[2] = {open_quarters(*state)};
    sets[1] = sets[0];
    sets[1].view = NULL;
    use_view(&sets[1], (tess_view_desc){.width = 71, .height = 53, .resolution_scale = 0.5f});
    sets[1].frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
    add_wash(&sets[0], TESS_PASS_COMPUTE, TESS_PHASE_OVERLAY, 0, "0.0, 1.0, 0.0");
    add_wash(&sets[0], TESS_PASS_COMPUTE, TESS_PHASE_DECALS, 0, "1.0, 0.0, 0.0");
    for (size_t round = 0; round < 4; round++) {
        picture image = draw_settled(&sets[round % 2]);
        assert_quarters(&sets[round % 2], &image, TESS_PHASE_DECALS, TESS_PHASE_OVERLAY);
        release_picture(&image);
    }
    tess_view_destroy(sets[1].view);
    close_stage(&sets[0]);
}

static void draw_when_near(void *calls, const tess_view_camera *camera, tess_pass_work *work) {
    ++*(uint32_t *)calls;
    work->vertex_count = camera->eye.z < 6 ? work->vertex_count : 0;
}

static void order_groups_and_prepare_decide_what_runs(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    set.frame.background = TESS_BACKGROUND_COLOUR;
    const tess_pass gap = add_wash(&set, TESS_PASS_RENDER, TESS_PHASE_DECALS, 0, "1.0, 1.0, 1.0");
    add_wash(&set, TESS_PASS_RENDER, TESS_PHASE_DECALS, 5, "1.0, 0.0, 0.0");
    remove_pass(&set, gap);
    add_wash(&set, TESS_PASS_COMPUTE, TESS_PHASE_DECALS, 5, "0.0, 1.0, 0.0");
    add_wash(&set, TESS_PASS_RENDER, TESS_PHASE_DECALS, -5, "0.0, 0.0, 1.0");
    assert_near(colour_at(&set, origin), 0.25f, 0.5f, 0.125f, 0.002f);

    uint32_t calls = 0;
    tess_pass_desc desc = square_pass(SQUARE("0.0", "vec4f(1.0)"), TESS_PHASE_RESOLVE, TESS_DEPTH_NONE);
    desc.groups = 6;
    desc.prepare = draw_when_near;
    desc.user = &calls;
    add_pass(&set, desc);
    set.frame.hidden_groups = 2;
    assert_near(colour_at(&set, origin), 0.25f, 0.5f, 0.125f, 0.002f);
    assert_int_equal(calls, 0);
    set.frame.hidden_groups = 1;
    assert_near(colour_at(&set, origin), 1, 1, 1, 0);
    set.frame.camera.eye.z = 7;
    assert_near(colour_at(&set, origin), 0.25f, 0.5f, 0.125f, 0.002f);
    close_stage(&set);
}

static void each_blend_mode_has_its_formula(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    add_square_of(&set, false, tess_mat4_identity(), unlit(0.4f, 0.4f, 0.4f));
    const float expected[] = {[TESS_BLEND_ALPHA] = 0.425f,
                              [TESS_BLEND_PREMULTIPLIED] = 0.8f,
                              [TESS_BLEND_ADD] = 0.9f,
                              [TESS_BLEND_MULTIPLY] = 0.2f};
    for (tess_blend blend = TESS_BLEND_ALPHA; blend <= TESS_BLEND_MULTIPLY; blend++) {
        tess_pass_desc desc = square_pass(SQUARE("1.0", "vec4f(vec3f(0.5), 0.25)"), TESS_PHASE_DECALS, TESS_DEPTH_READ);
        desc.blend = blend;
        const tess_pass pass = add_pass(&set, desc);
        assert_near(colour_at(&set, origin), expected[blend], expected[blend], expected[blend], 0.002f);
        remove_pass(&set, pass);
    }
    close_stage(&set);
}

static void each_topology_covers_its_pixels_and_the_statistics_count_them(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    // The centres of the corner pixels of a square of side 8, which runs clockwise.
    const char *source = PRELUDE
        "@vertex fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {\n"
        "return vec4f(tess_pixel_to_clip(vec2f(vec2u(index & 1u, index >> 1u) * 8u) + vec2f(4.6, 4.45)), 0.5, 1.0); }\n"
        "@fragment fn fragment_main() -> @location(0) vec4f { return vec4f(1.0); }";
    const struct {
        tess_topology topology;
        bool culls;
        uint32_t pixels;
    } cases[] = {{TESS_TOPOLOGY_TRIANGLES, false, 36},
                 {TESS_TOPOLOGY_TRIANGLE_STRIP, false, 64},
                 {TESS_TOPOLOGY_TRIANGLE_STRIP, true, 0},
                 {TESS_TOPOLOGY_LINES, false, 16},
                 {TESS_TOPOLOGY_POINTS, false, 4}};
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        tess_pass_desc desc = square_pass(source, TESS_PHASE_OPAQUE, TESS_DEPTH_WRITE);
        desc.topology = cases[index].topology;
        desc.culls_back_faces = cases[index].culls;
        const tess_pass pass = add_pass(&set, desc);
        picture image = draw_once(&set);
        uint32_t covered = 0;
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            covered += image.colour[pixel][3] != 0;
            assert_int_equal(image.colour[pixel][3] != 0, image.depth[pixel] != 0);
        }
        assert_int_equal(covered, cases[index].pixels);
        assert_int_equal(image.stats.covered_pixels, covered);
        const tess_pass_stats *stats = image.stats.passes;
        assert_int_equal(count_passes(&image, desc.name), 1);
        while (strcmp(stats->name, desc.name) != 0) {
            stats++;
        }
        assert_string_equal(stats->phase, "opaque");
        assert_string_equal(stats->depth, "write");
        assert_string_equal(stats->path, "hardware");
        release_picture(&image);
        remove_pass(&set, pass);
    }
    close_stage(&set);
}

#define VEILED(z)                                                                        \
    PER_PIXEL("let veil = tess_veil(id.xy, vec3f(0.0, 0.0, " z "));\n"                   \
              "let own = vec4f(vec3f(1.0, 0.0, 0.0) * veil.through + veil.glow, 1.0);\n" \
              "tess_store_colour(id.xy, mix(tess_scene_colour(id.xy), own, 0.5));")

static void a_pass_takes_its_place_among_the_layers(void **state) {
    for (int forward = 0; forward < 2; forward++) {
        stage set = open_stage(*state, SIDE, SIDE, NULL);
        add_square_of(&set, !forward, tess_mat4_translation((tess_vec3){0, 0, -1}), unlit(0, 0, 0));
        add_square_of(&set, forward, tess_mat4_identity(), film(0, 0, 1));
        add_square_of(&set, !forward, tess_mat4_translation((tess_vec3){0, 0, 2}), film(0, 1, 0));
        const struct {
            tess_pass_desc desc;
            tess_vec3 colour;
        } cases[] = {
            {pixel_pass(VEILED("3.0"), TESS_PHASE_TRANSPARENT, TESS_DEPTH_READ), {0.5f, 0.25f, 0.125f}},
            {pixel_pass(VEILED("1.0"), TESS_PHASE_TRANSPARENT, TESS_DEPTH_READ), {0.25f, 0.5f, 0.125f}},
            {pixel_pass(VEILED("-0.5"), TESS_PHASE_TRANSPARENT, TESS_DEPTH_READ), {0.125f, 0.5f, 0.25f}},
            {pixel_pass(VEILED("-0.5"), TESS_PHASE_DECALS, TESS_DEPTH_READ), {0.125f, 0.5f, 0.25f}},
            {square_pass(SQUARE("1.0", "vec4f(1.0, 0.0, 0.0, 1.0)"), TESS_PHASE_OPAQUE, TESS_DEPTH_READ_WRITE),
             {0.5f, 0.5f, 0}},
            {pixel_pass(PER_PIXEL("if tess_store_depth(id.xy, tess_depth_of(vec3f(0.0, 0.0, 3.0))) {\n"
                                  "tess_store_colour(id.xy, vec4f(1.0, 0.0, 0.0, 1.0)); }"),
                        TESS_PHASE_OPAQUE, TESS_DEPTH_WRITE),
             {1, 0, 0}},
        };
        for (size_t index = 0; index < TESS_COUNT(cases); index++) {
            const tess_pass pass = add_pass(&set, cases[index].desc);
            const tess_vec3 expected = cases[index].colour;
            assert_near(colour_at(&set, origin), expected.x, expected.y, expected.z, 0.002f);
            remove_pass(&set, pass);
        }
        close_stage(&set);
    }
}

static void a_pass_has_the_scenes_jitter_and_the_overlay_has_none(void **state) {
    stage sets[3];
    for (size_t index = 0; index < 3; index++) {
        sets[index] = open_stage(*state, SIDE, SIDE, NULL);
        sets[index].frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
        sets[index].frame.camera = (tess_camera){.eye = {1, 1.3f, 5}, .up = {0.3f, 1, 0}};
    }
    add_square_of(&sets[0], false, tess_mat4_identity(), unlit(1, 1, 1));
    add_pass(&sets[1], square_pass(SQUARE("0.0", "vec4f(1.0)"), TESS_PHASE_OPAQUE, TESS_DEPTH_READ_WRITE));
    add_pass(&sets[2], square_pass(SQUARE("0.0", "vec4f(1.0)"), TESS_PHASE_OVERLAY, TESS_DEPTH_NONE));
    picture first[2] = {draw_once(&sets[0]), draw_once(&sets[2])};
    assert_ok(tess_view_render(sets[1].view, sets[1].scene, &sets[1].frame, &test_error));
    uint32_t moved = 0;
    uint32_t parted = 0;
    for (size_t frame = 0; frame < 6; frame++) {
        picture images[3] = {draw_once(&sets[0]), draw_once(&sets[1]), draw_once(&sets[2])};
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            moved += images[0].ids[pixel] != first[0].ids[pixel];
            parted += (images[0].depth[pixel] != 0) != (images[1].depth[pixel] != 0);
        }
        assert_int_equal(count_differences(&images[2], &first[1]), 0);
        for (size_t index = 0; index < 3; index++) {
            release_picture(&images[index]);
        }
    }
    // The rasterisers may round an edge differently.
    assert_true(moved > 50 && parted <= 2);
    assert_int_equal(first[1].colour[PIXELS / 2][0], 255);
    release_picture(&first[0]);
    release_picture(&first[1]);
    for (size_t index = 0; index < 3; index++) {
        close_stage(&sets[index]);
    }
}

static void passes_without_work_cost_nothing(void **state) {
    stage set = open_stage(*state, 256, 256, NULL);
    add_square_of(&set, false, tess_mat4_identity(), unlit(1, 1, 1));
    picture plain = draw_settled(&set);
    const uint64_t bytes = tess_renderer_device_bytes(*state);
    tess_pass passes[TESS_PHASE_RESOLVE + 1];
    for (tess_phase phase = TESS_PHASE_BACKGROUND; phase <= TESS_PHASE_RESOLVE; phase++) {
        tess_pass_desc desc = pixel_pass(PER_PIXEL("_ = tess_scene_colour(id.xy); _ = tess_scene_id(id.xy);\n"
                                                   "_ = tess_static_depth(id.xy); _ = tess_world_triangle_count();"),
                                         phase, TESS_DEPTH_READ);
        desc.work.per_pixel = false;
        passes[phase] = add_pass(&set, desc);
    }
    const tess_draw hidden =
        add_draw(&set, (tess_draw_desc){.mesh = add_forward_mesh(&set, square_geometry()), .hidden = true});
    picture idle = draw_settled(&set);
    assert_int_equal(idle.stats.pass_count, plain.stats.pass_count);
    assert_int_equal(count_differences(&plain, &idle), 0);
    // Their records, and nothing of the picture's size.
    assert_true(tess_renderer_device_bytes(*state) - bytes < (uint64_t)set.width * set.height);
    release_picture(&idle);
    assert_ok(tess_scene_remove_draw(set.scene, hidden, &test_error));
    for (tess_phase phase = TESS_PHASE_BACKGROUND; phase <= TESS_PHASE_RESOLVE; phase++) {
        remove_pass(&set, passes[phase]);
    }
    idle = draw_settled(&set);
    assert_int_equal(idle.stats.upload_bytes, plain.stats.upload_bytes);
    assert_same_picture(plain, idle);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_phases_runs_in_order_however_it_is_added),
        cmocka_unit_test(views_of_any_size_and_scale_share_the_passes),
        cmocka_unit_test(order_groups_and_prepare_decide_what_runs),
        cmocka_unit_test(each_blend_mode_has_its_formula),
        cmocka_unit_test(each_topology_covers_its_pixels_and_the_statistics_count_them),
        cmocka_unit_test(a_pass_takes_its_place_among_the_layers),
        cmocka_unit_test(a_pass_has_the_scenes_jitter_and_the_overlay_has_none),
        cmocka_unit_test(passes_without_work_cost_nothing),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
