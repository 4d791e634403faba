// The table from ids to objects, and labels by name. The images of ids are made up, so nothing is drawn.
#include "support.h"

#include <string.h>

// The instances of robot.gltf have these ids.
enum {
    BODY = 1,
    LEFT_HAND,
    RIGHT_HAND,
    RIM
};

static tess_objects *list(const tess_scene *scene, const uint32_t *ids, uint32_t count, tess_worlds *worlds) {
    const tess_objects_desc desc = {.ids = ids, .width = count, .height = 1, .worlds = worlds, .world = 1};
    tess_objects *table = NULL;
    OK(tess_scene_list_objects(scene, &desc, &table, &error));
    return table;
}

static void expect_at(const tess_object_part *part, double x, double y, double z) {
    const double expected[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1};
    for (size_t entry = 0; entry < 16; entry++) {
        expect_near(part->pose[entry], expected[entry], 1e-5);
    }
}

static tess_instance instance_with(const tess_scene *scene, uint32_t id) {
    tess_actor_info actor;
    OK(tess_scene_describe_actor(scene, tess_scene_actor_at(scene, 0), &actor, &error));
    return actor.handles.instances[id - 1];
}

static void expect_label(const tess_scene *scene, uint32_t own_id, uint32_t id, uint32_t class_id) {
    tess_instance_info info;
    OK(tess_scene_describe_instance(scene, instance_with(scene, own_id), &info, &error));
    assert_int_equal(info.label.id, id);
    assert_int_equal(info.label.class_id, class_id);
}

static void each_id_has_its_node_its_pose_and_its_box(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.plays = true});
    OK(tess_scene_set_time(scene, 0.5, &error));
    const uint32_t ids[3][5] = {{0, 0, RIM, 0, 77}, {RIM, RIM, 0, RIGHT_HAND, 0}, {0, RIM, 0, 0, RIGHT_HAND}};
    tess_objects *table = NULL;
    OK(tess_scene_list_objects(scene, &(tess_objects_desc){.ids = ids[0], .width = 5, .height = 3}, &table, &error));
    assert_int_equal(table->count, 3);
    const tess_object *hand = &table->objects[0];
    const tess_object *rim = &table->objects[1];
    tess_node node;
    OK(tess_scene_find_node(scene, (tess_actor){0}, hand->whole.path, &node, &error));
    assert_int_equal(node.index, hand->whole.node.index);
    tess_scene_destroy(scene);

    assert_true(hand->id == RIGHT_HAND && hand->pixels == 2 && hand->part_count == 1);
    assert_true(hand->left == 3 && hand->top == 1 && hand->width == 2 && hand->height == 2);
    assert_true(rim->pixels == 4 && rim->left == 0 && rim->top == 0 && rim->width == 3 && rim->height == 3);
    assert_string_equal(hand->whole.name, "hand");
    assert_string_equal(hand->whole.path, "/body/right/hand");
    expect_at(&hand->whole, -2, -2, 0);
    expect_at(&rim->whole, 2, 1, 0);
    assert_true(table->objects[2].id == 77 && table->objects[2].part_count == 0);
    assert_null(table->objects[2].whole.name);
    tess_objects_destroy(table);
}

static void poses_are_in_the_coordinates_of_the_file(void **state) {
    (void)state;
    tess_scene *scene = load("far.gltf", NULL);
    tess_objects *table = list(scene, (uint32_t[]){LEFT_HAND}, 1, NULL);
    assert_string_equal(table->objects[0].whole.path, "/site/plot/body/left/hand");
    expect_at(&table->objects[0].whole, 499998, 2, 4000000);
    tess_objects_destroy(table);
    tess_scene_destroy(scene);
}

static void copies_and_forward_draws_are_named(void **state) {
    (void)state;
    enum {
        COPIES = 300
    };
    static tess_mat4 copies[COPIES];
    static uint32_t ids[4 * COPIES];
    for (uint32_t i = 0; i < 4 * COPIES; i++) {
        const uint32_t copy = i / 4;
        copies[copy] = tess_mat4_translation((tess_vec3){0, 0, (float)copy});
        ids[i] = 4 * COPIES - i;
    }
    tess_load_options options = {.actor = {.copies = copies, .copy_count = COPIES, .first_id = 1}};
    for (int forward = 0; forward < 2; forward++) {
        options.actor.forward = forward;
        tess_scene *scene = load("robot.gltf", &options);
        tess_objects *table = list(scene, ids, 4 * COPIES, NULL);
        assert_int_equal(table->count, 4 * COPIES);
        const tess_object_part *hand = &table->objects[4 * 200 + LEFT_HAND - 1].whole;
        assert_true(hand->copy == 200 && strcmp(hand->path, "/body/left/hand") == 0);
        expect_at(hand, -2, 2, 200);
        tess_objects_destroy(table);
        tess_scene_destroy(scene);
    }
    // Without ids of their own, all four are one draw.
    tess_scene *scene = load("robot.gltf", &(tess_load_options){.actor.forward = true});
    tess_objects *table = list(scene, (uint32_t[]){TESS_FIRST_DRAW_ID}, 1, NULL);
    assert_int_equal(table->objects[0].part_count, 4);
    tess_objects_destroy(table);
    expect_failure(tess_scene_label_by_name(scene, NULL, 0, &error), TESS_ERROR_UNSUPPORTED, "forward");
    tess_scene_destroy(scene);
}

static void a_shared_id_is_the_node_above_its_parts(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", NULL);
    OK(tess_scene_label_by_name(scene, &(tess_label_rule){"hand", 9, 5, true}, 1, &error));
    tess_objects *table = list(scene, (uint32_t[]){9, 9 + RIM}, 2, NULL);
    const tess_object *hands = &table->objects[0];
    assert_true(hands->class_id == 5 && hands->part_count == 2);
    assert_string_equal(hands->whole.path, "/body");
    expect_at(&hands->whole, -3, 0, 0);
    expect_at(&hands->parts[1], -2, -2, 0);
    assert_string_equal(table->objects[1].whole.name, "wheel/rim");
    tess_objects_destroy(table);

    OK(tess_scene_label_by_name(scene, &(tess_label_rule){.name = "*", .id = 3}, 1, &error));
    table = list(scene, (uint32_t[]){3}, 1, NULL);
    assert_true(table->objects[0].part_count == 4 && table->objects[0].whole.name == NULL);
    assert_true(table->objects[0].whole.pose[15] == 0.0);
    tess_objects_destroy(table);
    tess_scene_destroy(scene);
}

static void a_world_and_the_host_have_their_own_poses(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", NULL);
    const tess_instance hand = instance_with(scene, LEFT_HAND);
    tess_instance_info info;
    OK(tess_scene_describe_instance(scene, hand, &info, &error));
    const tess_mat4 places[] = {tess_mat4_translation((tess_vec3){1, 2, 3}),
                                tess_mat4_translation((tess_vec3){4, 5, 6})};
    tess_instance own;
    OK(tess_scene_add_instance(scene, &(tess_instance_desc){.mesh = info.mesh, .transform = places[0]}, &own, &error));
    tess_worlds *worlds = NULL;
    OK(tess_worlds_create(scene, &(tess_worlds_desc){.count = 2, .instances = &hand, .instance_count = 1}, &worlds,
                          &error));
    OK(tess_worlds_set(worlds, &(tess_worlds_state){.transforms = places}, &error));
    const uint32_t ids[] = {LEFT_HAND, RIM, tess_instance_id(own)};
    tess_objects *table = list(scene, ids, 3, worlds);
    expect_at(&table->objects[0].whole, 4, 5, 6);
    expect_at(&table->objects[1].whole, 2, 0, 0);
    expect_at(&table->objects[2].whole, 1, 2, 3);
    assert_true(table->objects[2].whole.instance.slot == own.slot && table->objects[2].whole.name == NULL);
    tess_objects_destroy(table);
    const tess_objects_desc beyond = {.ids = ids, .width = 3, .height = 1, .worlds = worlds, .world = 2};
    expect_failure(tess_scene_list_objects(scene, &beyond, &table, &error), TESS_ERROR_INVALID_ARGUMENT, "world");
    tess_worlds_destroy(worlds);
    tess_scene_destroy(scene);
}

static void the_nearest_name_gives_the_label(void **state) {
    (void)state;
    tess_scene *scene = load("robot.gltf", NULL);
    run(0, "echo '{\"right/hand\": {\"id\": 2}, \"l*t\": {\"class\": 0}, \"/body\": {\"id\": 40, \"class\": 7},"
           "\"wheel*\": {\"class\": 1}, \"*rim\": {\"class\": 8.0}}' >plain.json");
    run(0, "(printf '\\357\\273\\277'; sed 's/$/\\r/' plain.json) >marked.json; iconv -t UTF-16 plain.json >wide.json");
    const char *const files[] = {"plain.json", "marked.json", "wide.json"};
    for (size_t i = 0; i < 3; i++) {
        OK(tess_scene_label_by_name(scene, NULL, 0, &error));
        expect_label(scene, BODY, BODY, 0);
        OK(tess_scene_load_labels(scene, files[i], NULL, &error));
        expect_label(scene, BODY, 40, 7);
        expect_label(scene, LEFT_HAND, 40, 0);
        expect_label(scene, RIGHT_HAND, 2, 7);
        expect_label(scene, RIM, 40 + RIM, 8);
    }
    tess_scene_destroy(scene);
}

static void wrong_labels_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"body\": {\"id\": 3}, \"hnad\": {\"id\": 1}}", "no node or mesh 'hnad'; did you mean 'hand'?"},
        {"{\"body\": {\"id\": 0}}", "the id of 'body' must be a whole number from 1"},
        {"{\"body\": {\"id\": 4000000000}}", "but the highest is"},
        {"{\"body\": {\"class\": 1.5}}", "the class of 'body' must be"},
        {"{\"body\": {\"class\": \"arm\"}}", "the class of 'body' must be"},
        {"{\"body\": {\"klass\": 1}}", "has the field 'klass'"},
        {"{\"body\": 3}", "'body' needs an id, a class or both"},
        {"{\"\": {\"id\": 3}}", "needs the name"},
        {"[]", "must be an object"},
        {"{\"body\":", "the labels in 'wrong.json': line 2"},
    };
    tess_scene *scene = load("robot.gltf", NULL);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        run(0, "echo '%s' >wrong.json", cases[i][0]);
        assert_int_not_equal(tess_scene_load_labels(scene, "wrong.json", NULL, &error), TESS_OK);
        expect_text(error.message, cases[i][1]);
        expect_label(scene, BODY, BODY, 0);
    }
    expect_failure(tess_scene_load_labels(scene, "absent.json", NULL, &error), TESS_ERROR_FILE, "absent.json");
    tess_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_id_has_its_node_its_pose_and_its_box),
        cmocka_unit_test(poses_are_in_the_coordinates_of_the_file),
        cmocka_unit_test(copies_and_forward_draws_are_named),
        cmocka_unit_test(a_shared_id_is_the_node_above_its_parts),
        cmocka_unit_test(a_world_and_the_host_have_their_own_poses),
        cmocka_unit_test(the_nearest_name_gives_the_label),
        cmocka_unit_test(wrong_labels_change_nothing),
    };
    return cmocka_run_group_tests(tests, support_enter, support_leave);
}
