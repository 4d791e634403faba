// Picking, on tilted squares whose planes are known.
#include "render/flat_light.h"
#include "render/ledger.h"

#define WIDTH 91
#define HEIGHT 61
#define TILT 0.6f
#define DRAW_ID 1u // As the first instance's is.
#define PASS_ID 77u

static tess_mat4 tilted_at(tess_vec3 centre) {
    return tess_mat4_multiply(placed(centre, (tess_vec3){0.4f, 0.4f, 0.4f}),
                              tess_mat4_rotation((tess_vec3){0, 1, 0}, TILT));
}

static stage open_picker(tess_renderer *renderer) {
    stage set = open_stage(renderer, WIDTH, HEIGHT, NULL);
    set.frame.camera = (tess_camera){.eye = {0.5f, 0.3f, 4}, .fov_degrees = 45};
    return set;
}

static void render(stage *set) {
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
}

static tess_pick pick_at(stage *set, tess_vec3 point) {
    const uint32_t pixel = (uint32_t)pixel_of(set, point);
    tess_pick pick;
    assert_ok(tess_view_pick(set->view, set->scene, pixel % WIDTH, pixel / WIDTH, &pick, &test_error));
    return pick;
}

static void assert_on_square(tess_pick pick, tess_vec3 centre, uint32_t id, tess_instance instance) {
    const tess_vec3 normal = {sinf(TILT), 0, cosf(TILT)};
    const tess_vec3 offset = tess_vec3_subtract(pick.position, centre);
    assert_true(pick.hit);
    assert_int_equal(pick.id, id);
    assert_memory_equal(&pick.instance, &instance, sizeof instance);
    assert_float_equal(tess_vec3_dot(offset, normal), 0, 2e-3f);
    assert_true(tess_vec3_length(offset) < 0.2f);
    assert_true(tess_vec3_dot(pick.normal, normal) > 0.999f);
}

static void add_draw(stage *set, tess_vec3 centre, const tess_material_desc *material, uint32_t id) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const tess_forward_mesh_desc mesh = {
        .geometry = {.positions = positions, .vertex_count = 4, .indices = indices, .triangle_count = 2}};
    const tess_mat4 transform = tilted_at(centre);
    tess_draw_desc draw = {.transforms = &transform, .count = 1, .ids = &id, .material = add_material(set, material)};
    assert_ok(tess_scene_add_forward_mesh(set->scene, &mesh, &draw.mesh, &test_error));
    assert_ok(tess_scene_add_draw(set->scene, &draw, NULL, &test_error));
}

static void add_square_pass(stage *set, tess_vec3 centre) {
    char source[512];
    snprintf(source, sizeof source,
             "#include <tessera.wgsl>\n"
             "@vertex fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {\n"
             "    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 0.8 - 0.4;\n"
             "    return tess_project(vec3f(%f, %f, 0.0) + corner.xyx * vec3f(%f, 1.0, %f));\n}\n"
             "@fragment fn fragment_main() -> @location(0) vec4f { return vec4f(1.0); }\n",
             centre.x, centre.y, cosf(TILT), -sinf(TILT));
    const tess_pass_desc desc = {.name = "square",
                                 .source = source,
                                 .kind = TESS_PASS_RENDER,
                                 .phase = TESS_PHASE_OPAQUE,
                                 .depth = TESS_DEPTH_READ_WRITE,
                                 .id = PASS_ID,
                                 .topology = TESS_TOPOLOGY_TRIANGLE_STRIP,
                                 .work = {.vertex_count = 4}};
    assert_ok(tess_scene_add_pass(set->scene, &desc, NULL, &test_error));
}

static void every_kind_of_surface_is_picked(void **state) {
    stage set = open_picker(*state);
    const tess_vec3 centres[] = {{-1.2f, 0.6f, 0}, {0, 0.6f, 0}, {1.2f, 0.6f, 0}, {-1.2f, -0.6f, 0}, {0, -0.6f, 0}};
    const tess_material_desc solid = unlit(1, 0, 0);
    tess_material_desc glass = solid;
    glass.alpha_mode = TESS_ALPHA_BLEND;
    glass.opacity = 0.5f;
    const tess_mesh square = add_square(&set);
    const tess_instance opaque = add_instance_of(&set, square, tilted_at(centres[0]), &solid);
    const tess_instance blended = add_instance_of(&set, square, tilted_at(centres[1]), &glass);
    add_draw(&set, centres[2], &solid, DRAW_ID);
    add_draw(&set, centres[3], &glass, DRAW_ID + 1);
    add_square_pass(&set, centres[4]);
    // A wall behind the blended ones.
    add_instance_of(&set, square, placed((tess_vec3){-1.2f, 0, -1}, (tess_vec3){1.6f, 2, 1}), &solid);

    for (uint32_t round = 0; round < 3; round++) {
        if (round == 1) {
            tess_view_destroy(set.view);
            const tess_view_desc desc = {.width = WIDTH, .height = HEIGHT, .resolution_scale = 0.6f};
            assert_ok(tess_view_create(set.renderer, &desc, &set.view, &test_error));
            set.frame.antialiasing = TESS_ANTIALIASING_TEMPORAL;
            render(&set);
        }
        set.frame.camera.ortho_height = round == 2 ? 3.0f : 0.0f;
        render(&set);
        assert_on_square(pick_at(&set, centres[0]), centres[0], opaque.slot + 1, opaque);
        assert_on_square(pick_at(&set, centres[1]), centres[1], blended.slot + 1, blended);
        assert_on_square(pick_at(&set, centres[2]), centres[2], DRAW_ID, (tess_instance){0});
        assert_on_square(pick_at(&set, centres[3]), centres[3], DRAW_ID + 1, (tess_instance){0});
        assert_on_square(pick_at(&set, centres[4]), centres[4], PASS_ID, (tess_instance){0});
        const tess_pick nothing = pick_at(&set, (tess_vec3){1.4f, -0.8f, 0});
        assert_false(nothing.hit);
        assert_int_equal(nothing.id, 0);
    }
    close_stage(&set);
}

static void keep_pick(void *user, const tess_pick *pick, const tess_error *error) {
    *(tess_pick *)user = error == NULL ? *pick : (tess_pick){0};
}

static void picks_in_flight_outlive_edits_and_the_scene(void **state) {
    stage set = open_picker(*state);
    const tess_vec3 centre = {0, 0, 0};
    const tess_mesh square = add_square(&set);
    tess_pick picks[TESS_PICKS_IN_FLIGHT] = {0};
    assert_fails(tess_view_pick(set.view, set.scene, 0, 0, picks, &test_error), TESS_ERROR_NOT_READY, "no frame");
    const tess_instance first = add_instance(&set, square, tilted_at(centre));
    render(&set);
    assert_fails(tess_view_pick(set.view, set.scene, WIDTH, 0, picks, &test_error), TESS_ERROR_INVALID_ARGUMENT,
                 "outside");
    for (uint32_t index = 0; index < TESS_PICKS_IN_FLIGHT; index++) {
        assert_ok(tess_view_request_pick(set.view, set.scene, index % 2 == 0 ? WIDTH / 2 : index, HEIGHT / 2, keep_pick,
                                         &picks[index], &test_error));
    }
    assert_ok(tess_scene_remove_instance(set.scene, first, &test_error));
    assert_int_equal(add_instance(&set, square, tess_mat4_identity()).slot, first.slot);
    assert_fails(tess_view_pick(set.view, set.scene, 0, 0, picks, &test_error), TESS_ERROR_NOT_READY, "edited");
    render(&set);
    close_stage(&set);
    for (uint32_t index = 0; index < TESS_PICKS_IN_FLIGHT; index += 2) {
        assert_on_square(picks[index], centre, first.slot + 1, first);
        assert_int_equal(picks[index + 1].x, index + 1);
        assert_false(picks[index + 1].hit);
    }
}

static void picking_every_frame_allocates_nothing(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    stage set = open_picker(renderer);
    const tess_instance instance = add_instance(&set, add_square(&set), tess_mat4_identity());
    size_t allocations = 0;
    for (uint32_t frame = 0; frame < 8; frame++) {
        allocations = frame == 3 ? counts.allocations : allocations;
        const tess_vec3 centre = {0.1f * (float)frame, 0, 0};
        move_instance(&set, instance, tilted_at(centre));
        render(&set);
        assert_on_square(pick_at(&set, centre), centre, instance.slot + 1, instance);
    }
    assert_int_equal(counts.allocations, allocations);
    close_stage(&set);
    close_counted_renderer(renderer, &counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_surface_is_picked),
        cmocka_unit_test(picks_in_flight_outlive_edits_and_the_scene),
        cmocka_unit_test(picking_every_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
