// NaN, infinite and extreme numbers in every field that places something, and matrices that have no inverse.
#include "faults/assets.h"
#include "render/pass_fixture.h"

#include <float.h>

#define SIDE 33

static const float poisons[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN};

static tess_renderer *renderer;

// Tries each poison in each float of `field`, and ends with the call as it was meant.
#define POISON(field, call) POISON_FIRST(field, sizeof(field), call)
#define POISON_FIRST(field, size, call)                                                    \
    do {                                                                                   \
        poisoning state_ = {.floats = (float *)&(field), .bytes = (size), .name = #field}; \
        while (poison_next(&state_)) {                                                     \
            judge(&state_, (call));                                                        \
        }                                                                                  \
        assert_ok(call);                                                                   \
    } while (false)

typedef struct poisoning {
    float *floats;
    size_t bytes;
    const char *name;
    size_t turn;
    float usual;
    size_t mistakes;
} poisoning;

static bool poison_next(poisoning *state) {
    const size_t index = state->turn / TESS_COUNT(poisons);
    if (index == state->bytes / sizeof(float)) {
        assert_int_equal(state->mistakes, 0);
        return false;
    }
    state->usual = state->floats[index];
    state->floats[index] = poisons[state->turn % TESS_COUNT(poisons)];
    test_error.status = TESS_OK;
    return true;
}

// What is not finite must be refused. What is only extreme may be accepted.
static void judge(poisoning *state, tess_status status) {
    const size_t index = state->turn++ / TESS_COUNT(poisons);
    const float poison = state->floats[index];
    state->floats[index] = state->usual;
    const bool is_refused = status == TESS_ERROR_INVALID_ARGUMENT || status == TESS_ERROR_INVALID_GEOMETRY;
    if (is_refused ? test_error.status != status : status != TESS_OK || !isfinite(poison)) {
        print_error("%g in float %zu of %s: %s\n", (double)poison, index, state->name, tess_status_name(status));
        state->mistakes++;
    }
}

static stage open_lit_stage(void) {
    const tess_scene_desc capacities = {.max_instances = 8, .geometry_bytes = 1 << 20, .pose_bytes = 1 << 20};
    stage set = open_stage(renderer, SIDE, SIDE, &capacities);
    set.frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 64, .cascades = 1};
    add_instance(&set, add_sphere(&set, 3), placed((tess_vec3){-1.3f, 0, 0}, (tess_vec3){0.5f, 0.5f, 0.5f}));
    return set;
}

// Whatever the scene has accepted, a frame of it has no NaN, and the sphere at the left is still there unless hidden.
static tess_status drawn(stage *set, tess_status status) {
    if (status == TESS_OK) {
        picture image = draw_once(set);
        for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
            assert_true(isfinite(image.depth[pixel]));
        }
        assert_int_not_equal(image.ids[pixel_of(set, (tess_vec3){-1.3f, 0, 0})], 0);
        release_picture(&image);
    }
    return status;
}

static tess_status look(stage *set) {
    const tess_status status = tess_view_render(set->view, set->scene, &set->frame, &test_error);
    if (status == TESS_OK) {
        const tess_view_camera camera = tess_view_last_camera(set->view);
        for (size_t index = 0; index < 16; index++) {
            assert_true(isfinite(camera.view_projection.m[index]) && isfinite(camera.inverse_view_projection.m[index]));
        }
        assert_ok(tess_renderer_wait(renderer, &test_error));
    }
    return status;
}

static void cameras(void **state) {
    (void)state;
    stage set = open_lit_stage();
    const picture before = draw_settled(&set);
    tess_camera *camera = &set.frame.camera;
    const tess_camera usual = *camera;
    POISON_FIRST(*camera, offsetof(tess_camera, up_axis), look(&set));
    camera->ortho_height = 4;
    POISON_FIRST(*camera, offsetof(tess_camera, up_axis), look(&set));
    const tess_camera singular[] = {{.eye = {1, 1, 1}, .target = {1, 1, 1}},
                                    {.eye = {0, 0, 5}, .up = {0, 0, 1}},
                                    {.eye = {0, 0, 5}, .fov_degrees = 180}};
    for (size_t index = 0; index < TESS_COUNT(singular); index++) {
        *camera = singular[index];
        assert_fails(look(&set), TESS_ERROR_INVALID_ARGUMENT, "camera");
    }
    *camera = usual;
    camera->intrinsics = (tess_intrinsics){SIDE, SIDE, SIDE / 2.0f, SIDE / 2.0f, SIDE, SIDE};
    POISON(camera->intrinsics.fx, look(&set));
    POISON(camera->intrinsics.fy, look(&set));
    POISON(camera->intrinsics.cx, look(&set));
    POISON(camera->intrinsics.cy, look(&set));
    camera->lens.model = TESS_LENS_OPENCV;
    POISON(camera->lens.coefficients, look(&set));
    *camera = usual;
    set.frame.has_culling_camera = true;
    set.frame.culling_camera = usual;
    POISON(set.frame.culling_camera.eye, look(&set));
    set.frame.has_culling_camera = false;
    assert_same_picture(before, draw_settled(&set));
    close_stage(&set);
}

static tess_pose add_arm(stage *set, tess_mat4 transform) {
    tess_instance_desc desc = {.transform = transform};
    assert_ok(
        tess_scene_add_mesh(set->scene, &(tess_mesh_desc){.hierarchy = assets.arm.hierarchy}, &desc.mesh, &test_error));
    assert_ok(tess_scene_add_pose(set->scene, &(tess_pose_desc){.mesh = desc.mesh}, &desc.pose, &test_error));
    assert_ok(tess_scene_add_instance(set->scene, &desc, NULL, &test_error));
    return desc.pose;
}

static void instances_draws_and_bones(void **state) {
    (void)state;
    stage set = open_lit_stage();
    tess_scene *scene = set.scene;
    tess_instance_desc desc = {.mesh = add_sphere(&set, 3), .transform = tess_mat4_identity()};
    const tess_instance instance = add_instance(&set, desc.mesh, desc.transform);
    POISON(desc.transform, drawn(&set, tess_scene_set_instance(scene, instance, &desc, &test_error)));
    POISON(desc.transform, tess_scene_move_instances(scene, &instance, &desc.transform, 1, &test_error));
    const tess_draw_desc copies = {
        .mesh = add_forward_mesh(&set, square_geometry()), .transforms = &desc.transform, .count = 1};
    const tess_draw draw = add_draw(&set, copies);
    POISON(desc.transform, drawn(&set, tess_scene_set_draw(scene, draw, &copies, &test_error)));
    const tess_pose pose = add_arm(&set, desc.transform);
    tess_bone bones[TENTACLE_BONES];
    bend_tentacle(1, bones);
    POISON(bones[3], drawn(&set, tess_scene_move_pose(scene, pose, bones, &test_error)));
    close_stage(&set);
}

static void lights_and_spaces(void **state) {
    (void)state;
    stage set = open_lit_stage();
    tess_light_desc lamp = {.kind = TESS_LIGHT_SPOT, .position = {0, 0, 2}, .intensity = {1, 1, 1}};
    tess_light light;
    assert_ok(tess_scene_add_light(set.scene, &lamp, &light, &test_error));
    POISON(lamp.position, drawn(&set, tess_scene_set_light(set.scene, light, &lamp, &test_error)));
    POISON(lamp.direction, drawn(&set, tess_scene_set_light(set.scene, light, &lamp, &test_error)));
    POISON(lamp.intensity, drawn(&set, tess_scene_set_light(set.scene, light, &lamp, &test_error)));
    POISON(lamp.range, drawn(&set, tess_scene_set_light(set.scene, light, &lamp, &test_error)));
    POISON(lamp.outer_angle, drawn(&set, tess_scene_set_light(set.scene, light, &lamp, &test_error)));
    tess_space space = {0};
    POISON(space.unit, tess_scene_set_space(set.scene, &space, &test_error));
    POISON(space.origin, tess_scene_set_space(set.scene, &space, &test_error));
    close_stage(&set);
}

static tess_status try_ground(const tess_ground_desc *desc, const tess_stand_desc *prop) {
    tess_ground *ground = NULL;
    tess_status status = tess_ground_create(desc, &ground, &test_error);
    tess_mat4 transform = {0};
    if (status == TESS_OK) {
        assert_true(isfinite(tess_ground_at(ground, prop->place).height));
        status = tess_ground_stand(ground, prop, &transform, &test_error);
    }
    for (size_t index = 0; index < 16 && status == TESS_OK; index++) {
        assert_true(isfinite(transform.m[index]));
    }
    tess_ground_destroy(ground);
    return status;
}

static void grounds(void **state) {
    (void)state;
    float heights[4] = {0, 0, 1, 0};
    tess_ground_desc desc = {.columns = 2, .rows = 2, .heights = heights, .has_water = true};
    tess_stand_desc prop = {.place = {0.5f, 0.5f}, .base_radius = 0.1f, .tilt = 0.5f};
    POISON(heights, try_ground(&desc, &prop));
    POISON(desc.origin, try_ground(&desc, &prop));
    POISON(desc.spacing, try_ground(&desc, &prop));
    POISON(desc.position_step, try_ground(&desc, &prop));
    POISON(desc.water_level, try_ground(&desc, &prop));
    POISON(prop, try_ground(&desc, &prop));
}

static void cues(void **state) {
    (void)state;
    stage set = open_lit_stage();
    const tess_vec4 red = {1, 0, 0, 1};
    tess_vec2 points[2] = {{0, 0}, {1, 1}};
    tess_cue_path path = {.points = points, .point_count = 2, .width = 1, .dash = 1, .gap = 1, .colour = red};
    tess_cue_ring ring = {.radius = 1, .colour = red};
    tess_cue_footprint print = {.half_size = {1, 1}, .colour = red};
    tess_cue_blob_shadow blob = {.radius = 1, .opacity = 1};
    const tess_cues_desc all = {.terrain_ids = (const uint32_t[]){1},
                                .terrain_id_count = 1,
                                .footprints = &print,
                                .footprint_count = 1,
                                .paths = &path,
                                .path_count = 1,
                                .blob_shadows = &blob,
                                .blob_shadow_count = 1,
                                .rings = &ring,
                                .ring_count = 1};
    POISON(points, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(path.width, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(path.dash, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(ring.place, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(ring.radius, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(print.half_size, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(print.yaw, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    POISON(blob, drawn(&set, tess_scene_set_cues(set.scene, &all, &test_error)));
    close_stage(&set);
}

static void labels(void **state) {
    (void)state;
    stage set = open_lit_stage();
    tess_label label = {0};
    const tess_image image = {.width = 1, .height = 1, .pixels = (const uint8_t[]){255, 0, 0, 255}};
    assert_ok(tess_scene_add_icon(set.scene, &image, &label.icon, &test_error));
    POISON(label.anchor, drawn(&set, tess_scene_set_labels(set.scene, &label, 1, &test_error)));
    POISON(label.offset, drawn(&set, tess_scene_set_labels(set.scene, &label, 1, &test_error)));
    POISON(label.icon_size, drawn(&set, tess_scene_set_labels(set.scene, &label, 1, &test_error)));
    POISON(label.padding, drawn(&set, tess_scene_set_labels(set.scene, &label, 1, &test_error)));
    label.anchor = set.frame.camera.eye;
    assert_ok(drawn(&set, tess_scene_set_labels(set.scene, &label, 1, &test_error)));
    tess_label_place place;
    assert_ok(tess_view_label_places(set.view, set.scene, &place, 1, &test_error));
    assert_int_equal(place.state, TESS_LABEL_OUTSIDE);
    close_stage(&set);
}

// Whatever has been accepted, the creature has a finite place and pose half a second later.
static tess_status try_creature(const tess_species *species, const tess_creature_desc *desc,
                                const tess_steering *steering) {
    const tess_population_desc herd = {
        .species = &(tess_population_species){species, 1}, .species_count = 1, .thread_count = 1};
    tess_population *population = NULL;
    assert_ok(tess_population_create(&herd, &population, &test_error));
    tess_creature creature;
    tess_status status = tess_creature_spawn(population, desc, &creature, &test_error);
    status = status == TESS_OK ? tess_creature_steer(population, creature, steering, &test_error) : status;
    if (status == TESS_OK) {
        assert_ok(tess_population_seek(population, 0.5, &test_error));
        tess_creature_skeleton skeleton;
        assert_ok(tess_creature_inspect(population, creature, &skeleton, &test_error));
        for (size_t bone = 0; bone < skeleton.bone_count; bone++) {
            assert_true(isfinite(skeleton.tips[bone].x + skeleton.tips[bone].y + skeleton.tips[bone].z));
        }
    }
    tess_population_destroy(population);
    return status;
}

static void spawning_and_steering(void **state) {
    (void)state;
    const char *const presets[] = {"fish", "hopper", "beetle", "bird"};
    for (size_t index = 0; index < TESS_COUNT(presets); index++) {
        tess_species *species = NULL;
        assert_ok(tess_species_compile(tess_creature_preset(presets[index]), NULL, &species, &test_error));
        tess_creature_desc desc = {0};
        tess_steering order = {.velocity = {1, 0, 0}, .path = {.radii = {5, 5}}};
        POISON(desc.position, try_creature(species, &desc, &order));
        POISON(desc.heading, try_creature(species, &desc, &order));
        POISON(desc.scale, try_creature(species, &desc, &order));
        POISON(order.velocity, try_creature(species, &desc, &order));
        // The target is where the creature is, so there is no direction to it.
        for (order.kind = TESS_STEER_TARGET; order.kind <= TESS_STEER_FACE; order.kind++) {
            POISON(order.target, try_creature(species, &desc, &order));
            POISON(order.speed, try_creature(species, &desc, &order));
        }
        if (strcmp(presets[index], "bird") == 0) {
            POISON(order.path.centre, try_creature(species, &desc, &order));
            POISON(order.path.radii, try_creature(species, &desc, &order));
            POISON(order.path.rise, try_creature(species, &desc, &order));
            POISON(order.path.start, try_creature(species, &desc, &order));
        }
        tess_species_destroy(species);
    }
}

typedef enum carrier {
    BY_AN_INSTANCE,
    BY_A_DRAW,
    BY_BONES,
    CARRIER_COUNT
} carrier;

static picture draw_squashed(carrier kind, tess_vec3 scale) {
    stage set = open_lit_stage();
    const tess_mat4 place = tess_mat4_translation((tess_vec3){0.5f, -2, 0});
    const tess_mat4 transform = tess_mat4_multiply(place, tess_mat4_scaling(scale));
    if (kind == BY_AN_INSTANCE) {
        add_instance(&set, add_geometry(&set, &assets.arm.shape.geometry), transform);
    } else if (kind == BY_A_DRAW) {
        const tess_forward_mesh mesh = add_forward_mesh(&set, assets.arm.shape.geometry);
        add_draw(&set, (tess_draw_desc){.mesh = mesh, .transforms = &transform, .count = 1});
    } else {
        tess_bone bones[TENTACLE_BONES];
        for (size_t bone = 0; bone < TENTACLE_BONES; bone++) {
            bones[bone] = tess_bone_from_mat4(tess_mat4_scaling(scale));
        }
        assert_ok(tess_scene_move_pose(set.scene, add_arm(&set, place), bones, &test_error));
    }
    const picture image = draw_settled(&set);
    assert_true(verify_stage(&set).passed);
    close_stage(&set);
    return image;
}

static void a_flattened_thing_looks_like_a_very_thin_one(void **state) {
    (void)state;
    for (carrier kind = 0; kind < CARRIER_COUNT; kind++) {
        picture flat = draw_squashed(kind, (tess_vec3){1, 1, 0});
        picture thin = draw_squashed(kind, (tess_vec3){1, 1, 1e-4f});
        picture line = draw_squashed(kind, (tess_vec3){0, 1, 0});
        picture point = draw_squashed(kind, (tess_vec3){0, 0, 0});
        assert_true(flat.stats.covered_pixels > point.stats.covered_pixels + 50);
        for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
            assert_int_equal(flat.ids[pixel], thin.ids[pixel]);
            // Bones carry each vertex's normal by itself, and at the rim a flat one points either way.
            const bool is_at_rim = pixel % SIDE == 0 || pixel % SIDE == SIDE - 1 ||
                                   flat.ids[pixel - 1] != flat.ids[pixel] || flat.ids[pixel + 1] != flat.ids[pixel];
            assert_true((kind == BY_BONES && is_at_rim) || abs(flat.colour[pixel][1] - thin.colour[pixel][1]) <= 2);
            assert_true(line.ids[pixel] == point.ids[pixel] && point.ids[pixel] <= 1);
            assert_true(point.ids[pixel] == 0 || point.colour[pixel][1] > 0);
        }
        release_picture(&flat);
        release_picture(&thin);
        release_picture(&line);
        release_picture(&point);
    }
}

static int set_up(void **state) {
    open_baseline_renderer(state);
    renderer = *state;
    return make_assets(state);
}

static int tear_down(void **state) {
    release_assets(state);
    return close_renderer(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cameras),
        cmocka_unit_test(instances_draws_and_bones),
        cmocka_unit_test(lights_and_spaces),
        cmocka_unit_test(grounds),
        cmocka_unit_test(cues),
        cmocka_unit_test(labels),
        cmocka_unit_test(spawning_and_steering),
        cmocka_unit_test(a_flattened_thing_looks_like_a_very_thin_one),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
