// Editing a scene between frames: what is refused, what is sent, and what is drawn.
#include "gpu/rows/scatter_shared.h"
#include "render/common/frame_shared.h"
#include "render/common/visibility_shared.h"
#include "render/fixture.h"

#define SIDE 63

static tess_mat4 at(float x, float y, float z) {
    return tess_mat4_translation(TESS_VEC3(x, y, z));
}

static void a_removed_handle_stays_stale_when_its_slot_is_reused(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_material_desc white = tess_material_defaults();
    const tess_light_desc lamp = {.intensity = {1, 1, 1}};
    const tess_mesh mesh = add_box(&set, 1);
    const tess_material material = add_material(&set, &white);
    const tess_instance instance = add_instance(&set, mesh, at(0, 0, 0));
    tess_light light;
    assert_ok(tess_scene_add_light(set.scene, &lamp, &light, &test_error));
    assert_ok(tess_scene_remove_instance(set.scene, instance, &test_error));
    assert_ok(tess_scene_remove_mesh(set.scene, mesh, &test_error));
    assert_ok(tess_scene_remove_material(set.scene, material, &test_error));
    assert_ok(tess_scene_remove_light(set.scene, light, &test_error));
    const tess_scene_info empty = tess_scene_describe(set.scene);
    assert_int_equal(empty.instances + empty.meshes + empty.materials + empty.lights, 0);
    assert_int_equal(empty.triangles + empty.resident_bytes, 0);

    const tess_mesh next_mesh = add_box(&set, 1);
    assert_int_equal(next_mesh.slot, mesh.slot);
    assert_int_equal(add_material(&set, &white).slot, material.slot);
    assert_int_equal(add_instance(&set, next_mesh, at(0, 0, 0)).slot, instance.slot);
    assert_ok(tess_scene_add_light(set.scene, &lamp, NULL, &test_error));
    const picture before = draw_once(&set);
    const tess_mat4 away = at(9, 9, 9);
    const tess_status stale = TESS_ERROR_STALE_HANDLE;
    assert_fails(tess_scene_move_instances(set.scene, &instance, &away, 1, &test_error), stale, "has been removed");
    assert_fails(tess_scene_set_instance_hidden(set.scene, instance, true, &test_error), stale, "instance");
    assert_fails(tess_scene_remove_instance(set.scene, instance, &test_error), stale, "instance");
    assert_fails(tess_scene_remove_instance(set.scene, (tess_instance){0}, &test_error), stale, "not one of");
    assert_fails(tess_scene_remove_mesh(set.scene, mesh, &test_error), stale, "mesh");
    assert_fails(tess_scene_add_instance(set.scene, &(tess_instance_desc){.mesh = mesh}, NULL, &test_error), stale,
                 "mesh");
    const tess_instance_desc painted = {.mesh = next_mesh, .material = material};
    assert_fails(tess_scene_add_instance(set.scene, &painted, NULL, &test_error), stale, "material");
    assert_fails(tess_scene_set_material(set.scene, material, &white, &test_error), stale, "material");
    assert_fails(tess_scene_remove_light(set.scene, light, &test_error), stale, "light");
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

static void what_is_in_use_cannot_be_removed(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_material_desc white = tess_material_defaults();
    const tess_material of_mesh = add_material(&set, &white);
    const tess_material of_instance = add_material(&set, &white);
    tess_hierarchy *hierarchy = build_blob(2, 1);
    tess_mesh mesh;
    const tess_mesh_desc mesh_desc = {.hierarchy = hierarchy, .materials = &of_mesh, .material_count = 1};
    assert_ok(tess_scene_add_mesh(set.scene, &mesh_desc, &mesh, &test_error));
    tess_instance instance;
    const tess_instance_desc desc = {.mesh = mesh, .material = of_instance, .hidden = true};
    assert_ok(tess_scene_add_instance(set.scene, &desc, &instance, &test_error));
    assert_fails(tess_scene_remove_mesh(set.scene, mesh, &test_error), TESS_ERROR_IN_USE, "instances (1)");
    assert_fails(tess_scene_remove_material(set.scene, of_mesh, &test_error), TESS_ERROR_IN_USE, "material");
    assert_fails(tess_scene_remove_material(set.scene, of_instance, &test_error), TESS_ERROR_IN_USE, "material");

    assert_ok(tess_scene_set_instance(set.scene, instance, &(tess_instance_desc){.mesh = mesh}, &test_error));
    assert_ok(tess_scene_remove_material(set.scene, of_instance, &test_error));
    assert_ok(tess_scene_set_mesh(set.scene, mesh, &(tess_mesh_desc){.hierarchy = hierarchy}, &test_error));
    assert_ok(tess_scene_remove_material(set.scene, of_mesh, &test_error));
    tess_hierarchy_destroy(hierarchy);
    close_stage(&set);
}

static void a_full_heap_refuses_a_mesh_but_lets_one_take_its_own_room(void **state) {
    tess_hierarchy *small = build_blob(4, 1);
    tess_hierarchy *large = build_blob(5, 2);
    const uint64_t small_bytes = tess_hierarchy_describe(small).pinned_bytes;
    const uint64_t large_bytes = tess_hierarchy_describe(large).pinned_bytes;
    assert_true(large_bytes > small_bytes && large_bytes <= 2 * small_bytes);
    stage set = open_stage(*state, SIDE, SIDE, &(tess_scene_desc){.geometry_bytes = 3 * small_bytes});
    const tess_mesh_desc small_desc = {.hierarchy = small};
    const tess_mesh_desc large_desc = {.hierarchy = large};
    tess_mesh meshes[3];
    for (size_t index = 0; index < 3; index++) {
        assert_ok(tess_scene_add_mesh(set.scene, &small_desc, &meshes[index], &test_error));
    }
    add_instance(&set, meshes[1], at(-1, 0, 0));
    add_instance(&set, meshes[1], at(1, 0, 0));
    const picture before = draw_once(&set);
    assert_fails(tess_scene_add_mesh(set.scene, &small_desc, NULL, &test_error), TESS_ERROR_CAPACITY, "geometry_bytes");
    assert_fails(tess_scene_set_mesh(set.scene, meshes[1], &large_desc, &test_error), TESS_ERROR_CAPACITY,
                 "geometry_bytes");
    assert_ok(tess_scene_set_mesh(set.scene, meshes[1], &small_desc, &test_error));
    assert_ok(tess_scene_remove_mesh(set.scene, meshes[0], &test_error));
    assert_ok(tess_scene_remove_mesh(set.scene, meshes[2], &test_error));
    assert_fails(tess_scene_add_mesh(set.scene, &large_desc, NULL, &test_error), TESS_ERROR_CAPACITY, "smaller pieces");
    assert_same_picture(before, draw_once(&set));

    assert_ok(tess_scene_set_mesh(set.scene, meshes[1], &large_desc, &test_error));
    stage fresh = open_stage(*state, SIDE, SIDE, NULL);
    const tess_mesh mesh = add_blob(&fresh, 5, 2);
    add_instance(&fresh, mesh, at(-1, 0, 0));
    add_instance(&fresh, mesh, at(1, 0, 0));
    assert_same_picture(draw_once(&set), draw_once(&fresh));
    assert_int_equal(tess_scene_describe(set.scene).triangles, tess_scene_describe(fresh.scene).triangles);
    tess_hierarchy_destroy(small);
    tess_hierarchy_destroy(large);
    close_stage(&fresh);
    close_stage(&set);
}

static void a_stale_handle_stops_every_move_and_a_bad_transform_its_own(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_mesh box = add_box(&set, 1);
    const tess_instance instances[] = {
        add_instance(&set, box, at(-1, 0, 0)), add_instance(&set, box, at(1, 0, 0)), {0}};
    const picture before = draw_once(&set);
    const tess_mat4 transforms[] = {at(0, INFINITY, 0), at(1, 1.5f, 0), at(0, 0, 0)};
    assert_fails(tess_scene_move_instances(set.scene, instances, transforms, 3, &test_error), TESS_ERROR_STALE_HANDLE,
                 "move 2: ");
    assert_same_picture(before, draw_once(&set));
    assert_fails(tess_scene_move_instances(set.scene, instances, transforms, 2, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "move 0: element 13");
    picture after = draw_once(&set);
    assert_int_equal(after.ids[pixel_of(&set, (tess_vec3){-1, 0, 0})], 1);
    assert_int_equal(after.ids[pixel_of(&set, (tess_vec3){1, 1.5f, 0})], 2);
    release_picture(&after);
    close_stage(&set);
}

static uint64_t upload_of_next_frame(stage *set) {
    return next_upload(set) - sizeof(tess_frame_record) - sizeof(tess_views_record) - sizeof(tess_camera_record);
}

static void only_what_has_changed_is_sent(void **state) {
    enum {
        COUNT = 5000
    };
    static tess_instance instances[COUNT];
    static tess_mat4 transforms[COUNT];
    stage set = open_stage(*state, SIDE, SIDE, &(tess_scene_desc){.geometry_bytes = 1 << 20});
    const tess_mesh box = add_box(&set, 1);
    for (size_t index = 0; index < COUNT; index++) {
        transforms[index] = at((float)index, 0, 0);
        instances[index] = add_instance(&set, box, transforms[index]);
    }
    assert_true(upload_of_next_frame(&set) > COUNT * sizeof(tess_instance_record));
    set.frame.camera.eye.x += 1;
    assert_int_equal(upload_of_next_frame(&set), 0);

    // Two runs at the table's ends, one of them edited twice.
    assert_ok(tess_scene_move_instances(set.scene, instances + 60, transforms, 10, &test_error));
    assert_ok(tess_scene_set_instance_hidden(set.scene, instances[65], true, &test_error));
    assert_ok(tess_scene_remove_instance(set.scene, instances[COUNT - 1], &test_error));
    assert_int_equal(upload_of_next_frame(&set), 11 * sizeof(tess_instance_record) + 2 * sizeof(tess_scatter_piece));

    assert_ok(tess_scene_move_instances(set.scene, instances, transforms, COUNT - 1, &test_error));
    // The last few hundred go through the kernel, in pieces.
    assert_int_equal(upload_of_next_frame(&set) / (COUNT - 1), sizeof(tess_instance_record));
    assert_int_equal(upload_of_next_frame(&set), 0);
    close_stage(&set);
}

static void more_scattered_moves_than_one_batch_holds_all_arrive(void **state) {
    enum {
        ACROSS = 201,
        COUNT = ACROSS * ACROSS
    };
    stage set = open_stage(*state, ACROSS, ACROSS, &(tess_scene_desc){.geometry_bytes = 1 << 20});
    set.frame.camera.ortho_height = ACROSS;
    const tess_mesh square = add_square(&set);
    static tess_instance instances[COUNT];
    for (size_t index = 0; index < COUNT; index++) {
        instances[index] = add_instance(&set, square, at(0, 999, 0));
    }
    upload_of_next_frame(&set);
    for (int index = 0; index < COUNT; index += 2) {
        const div_t cell = div(index, ACROSS);
        const tess_vec3 centre = {(float)cell.rem - (ACROSS - 1) / 2.0f, (ACROSS - 1) / 2.0f - (float)cell.quot, 0};
        move_instance(&set, instances[index], placed(centre, (tess_vec3){0.4f, 0.4f, 1}));
    }
    set.frame.lod_error = 0;
    picture image = draw_once(&set);
    for (uint32_t index = 0; index < COUNT; index++) {
        assert_int_equal(image.ids[index], index % 2 == 0 ? index + 1 : 0);
    }
    release_picture(&image);
    close_stage(&set);
}

static void bounds_shrink_when_the_outermost_instances_go(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const tess_mesh box = add_box(&set, 1);
    tess_instance instances[900];
    for (size_t index = 0; index < TESS_COUNT(instances); index++) {
        instances[index] = add_instance(&set, box, at((float)index, 0, 0));
    }
    assert_true(tess_scene_describe(set.scene).bounds.max.x == 899.5f);
    assert_ok(tess_scene_set_instance_hidden(set.scene, instances[899], true, &test_error));
    assert_ok(tess_scene_remove_instance(set.scene, instances[898], &test_error));
    move_instance(&set, instances[0], at(400, 7, 0));
    move_instance(&set, instances[899], at(0, 99, 0));
    tess_box bounds = tess_scene_describe(set.scene).bounds;
    assert_true(bounds.min.x == 0.5f && bounds.max.x == 897.5f && bounds.max.y == 7.5f);
    move_instance(&set, instances[0], at(400, 0, 0));
    assert_true(tess_scene_describe(set.scene).bounds.max.y == 0.5f);
    assert_ok(tess_scene_set_instance_hidden(set.scene, instances[899], false, &test_error));
    assert_true(tess_scene_describe(set.scene).bounds.max.y == 99.5f);
    close_stage(&set);
}

static void a_model_goes_in_whole_or_not_at_all_and_can_be_taken_out(void **state) {
    tess_hierarchy *hierarchy = build_blob(3, 1);
    const uint8_t red[4] = {255, 0, 0, 255};
    tess_model_material material = {.desc = tess_material_defaults()};
    memset(material.images, 0xff, sizeof material.images);
    material.images[TESS_MAP_BASE_COLOUR] = 0;
    const tess_model model = {
        .mesh_count = 1,
        .meshes = &(tess_model_mesh){.material_count = 1, .materials = &(uint32_t){0}},
        .instance_count = 1,
        .instances = &(tess_model_instance){.material = TESS_NO_INDEX, .transform = tess_mat4_identity()},
        .material_count = 1,
        .materials = &material,
        .image_count = 1,
        .images = &(tess_image){.width = 1, .height = 1, .pixels = red},
        .light_count = 1,
        .lights = &(tess_light_desc){.position = {0, 0, 3}, .intensity = {1, 1, 1}},
    };
    const tess_mat4 placements[] = {at(-1, 0, 0), at(1, 0, 0), at(0, 1, 0)};
    tess_mesh mesh;
    tess_material added_material;
    tess_texture textures[TESS_MAP_COUNT];
    tess_instance instances[3];
    tess_light lights[3];
    tess_model_desc desc = {
        .model = &model,
        .hierarchies = &hierarchy,
        .placements = placements,
        .placement_count = 3,
        .handles = {&mesh, &added_material, textures, instances, lights},
    };
    const tess_scene_desc capacities = {.max_instances = 2, .geometry_bytes = 1 << 20, .texture_bytes = 1 << 20};
    stage set = open_stage(*state, SIDE, SIDE, &capacities);
    const tess_scene_info empty = tess_scene_describe(set.scene);
    assert_fails(tess_scene_add_model(set.scene, &desc, &test_error), TESS_ERROR_CAPACITY, "max_instances");
    tess_scene_info info = tess_scene_describe(set.scene);
    assert_int_equal(info.instances + info.meshes + info.materials + info.textures + info.lights, 0);
    assert_int_equal(info.triangles + info.resident_bytes, 0);

    desc.placement_count = 2;
    assert_ok(tess_scene_add_model(set.scene, &desc, &test_error));
    picture image = draw_once(&set);
    assert_int_equal(image.ids[pixel_of(&set, (tess_vec3){-1, 0, 0})], 1);
    assert_int_equal(image.ids[pixel_of(&set, (tess_vec3){1, 0, 0})], 2);
    for (size_t copy = 0; copy < 2; copy++) {
        assert_ok(tess_scene_remove_instance(set.scene, instances[copy], &test_error));
        assert_ok(tess_scene_remove_light(set.scene, lights[copy], &test_error));
    }
    assert_ok(tess_scene_remove_mesh(set.scene, mesh, &test_error));
    assert_ok(tess_scene_remove_material(set.scene, added_material, &test_error));
    assert_ok(tess_scene_remove_texture(set.scene, textures[TESS_MAP_BASE_COLOUR], &test_error));
    info = tess_scene_describe(set.scene);
    assert_int_equal(info.instances + info.meshes + info.materials + info.textures + info.lights, 0);
    assert_memory_equal(&info.bounds, &empty.bounds, sizeof info.bounds);
    release_picture(&image);
    tess_hierarchy_destroy(hierarchy);
    close_stage(&set);
}

static void geometry_may_outgrow_one_binding(void **state) {
    tess_hierarchy *filler = build_blob(64, 1);
    const uint64_t binding_bytes = 128 << 20;
    stage large = open_stage(*state, SIDE, SIDE, &(tess_scene_desc){.geometry_bytes = binding_bytes + (8 << 20)});
    stage small = open_stage(*state, SIDE, SIDE, NULL);
    stage *const stages[] = {&large, &small};
    for (size_t index = 0; index < 2; index++) {
        stage *set = stages[index];
        add_instance(set, add_blob(set, 20, 2), at(-1, 0, 0));
        tess_mesh mesh;
        do {
            assert_ok(tess_scene_add_mesh(set->scene, &(tess_mesh_desc){.hierarchy = filler}, &mesh, &test_error));
        } while (set == &large && tess_scene_describe(set->scene).resident_bytes <= binding_bytes);
        add_instance(set, mesh, at(0, 1, -1));
        add_instance(set, add_blob(set, 20, 3), at(1, 0, 0));
        set->frame.lod_error = 0;
        set->frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 128};
    }
    assert_same_picture(draw_settled(&large), draw_settled(&small));
    assert_true(verify_stage(&large).passed);
    large.frame.raster = small.frame.raster = TESS_RASTER_HARDWARE;
    assert_same_picture(draw_settled(&large), draw_settled(&small));
    tess_hierarchy_destroy(filler);
    close_stage(&large);
    close_stage(&small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_handle_stays_stale_when_its_slot_is_reused),
        cmocka_unit_test(what_is_in_use_cannot_be_removed),
        cmocka_unit_test(a_full_heap_refuses_a_mesh_but_lets_one_take_its_own_room),
        cmocka_unit_test(a_stale_handle_stops_every_move_and_a_bad_transform_its_own),
        cmocka_unit_test(only_what_has_changed_is_sent),
        cmocka_unit_test(more_scattered_moves_than_one_batch_holds_all_arrive),
        cmocka_unit_test(bounds_shrink_when_the_outermost_instances_go),
        cmocka_unit_test(a_model_goes_in_whole_or_not_at_all_and_can_be_taken_out),
        cmocka_unit_test(geometry_may_outgrow_one_binding),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
