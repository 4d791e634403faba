// Actors with all that clips can change, and with variants, from a glTF file and from its bake.
#include "asset/support.h"

#include <stdio.h>

// The square from (0,0) to (1,1), twice. "slide" takes the left one up by 2 in a second, and "grow" makes the right one
// 3 high in two. "other" would move the left one too. "dolly" takes the camera and its lamp up by 2.
static const char show[] =
    "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0, 'translation': [-2, 0, 0]}, {'mesh': 0},"
    "{'translation': [-2, 0, 0], 'children': [3]},"
    "{'translation': [0.5, 0.5, 1], 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
    "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}],"
    "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'range': 1.5}]},"
    "'KHR_materials_variants': {'variants': [{'name': 'green'}]}},"
    "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1], 'metallicFactor': 0}},"
    "{'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 1]}}],"
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0, 'targets': [{'POSITION': 1}],"
    "'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [0]}]}}}]}], 'animations': ["
    "{'name': 'slide', 'samplers': [{'input': 2, 'output': 4}],"
    "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]},"
    "{'name': 'other', 'samplers': [{'input': 3, 'output': 4}],"
    "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]},"
    "{'name': 'grow', 'samplers': [{'input': 3, 'output': 2}],"
    "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'weights'}}]},"
    "{'name': 'dolly', 'samplers': [{'input': 2, 'output': 4}],"
    "'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'translation'}}]}],"
    "'buffers': [{'uri': 'show.bin', 'byteLength': 184}], 'bufferViews': [{'buffer': 0, 'byteLength': 184}],"
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 6, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 144, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
    "{'bufferView': 0, 'byteOffset': 152, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
    "{'bufferView': 0, 'byteOffset': 160, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}]}";

// The last was baked from it too. Every later release must show the same, so that file may never change.
static const char *const files[] = {"show.gltf", "show.tess", "version_2.tess"};
#define FILES (sizeof files / sizeof *files)

static int enter(void **state) {
    static const float numbers[] = {0, 0, 0, 1, 0,  0, 1, 1,  0, 0, 0, 0, 1, 1, 0, 0, 1, 0, //
                                    0, 0, 0, 0, 0,  0, 0, 2,  0, 0, 0, 0, 0, 2, 0, 0, 2, 0, //
                                    0, 1, 0, 2, -2, 0, 0, -2, 2, 0};
    const int status = support_enter(state);
    FILE *file = fopen("show.bin", "wb");
    fwrite(numbers, sizeof numbers, 1, file);
    fclose(file);
    file = fopen("show.gltf", "w");
    for (const char *letter = show; *letter != '\0'; letter++) {
        fputc(*letter == '\'' ? '"' : *letter, file);
    }
    fclose(file);
    run(0, "tessera bake show.gltf -o show.tess && cp \"$TESSERA_CASES/version_2.tess\" .");
    return status;
}

static tess_scene *load_playing(const char *path, bool forward) {
    return load(path, &(tess_load_options){
                          .actor = {.plays = true, .clip = TESS_ALL_CLIPS, .forward = forward, .first_id = 1}});
}

static void clips_with_separate_targets_share_a_timeline(void **state) {
    (void)state;
    for (size_t way = 0; way < 2 * FILES; way++) {
        tess_scene *scene = load_playing(files[way % FILES], way >= FILES);
        OK(tess_scene_set_time(scene, 1.5, &error));
        assert_int_equal(id_seen_at(scene, -1.5f, 2.8f), 1);
        assert_int_equal(id_seen_at(scene, 0.5f, 2.3f), 2);
        assert_int_equal(id_seen_at(scene, 0.5f, 2.7f), 0);
        OK(tess_scene_play_clip(scene, tess_scene_actor_at(scene, 0), 2, &error));
        assert_int_equal(id_seen_at(scene, -1.5f, 0.5f), 1);
        assert_int_equal(id_seen_at(scene, 0.5f, 2.3f), 2);
        tess_scene_destroy(scene);
    }
}

static const uint8_t *colour_seen(tess_scene *scene, tess_frame_desc frame, int x, int y) {
    uint8_t(*pixels)[WIDTH][4] = harness_allocate((size_t)WIDTH * HEIGHT * 4);
    OK(tess_view_render_still(view, scene, &frame, &error));
    OK(tess_view_read_output(view, TESS_OUTPUT_COLOUR, pixels, &error));
    return pixels[y][x];
}

static void a_camera_and_a_lamp_go_with_their_node(void **state) {
    (void)state;
    for (size_t file = 0; file < FILES; file++) {
        tess_scene *scene = load_playing(files[file], false);
        OK(tess_scene_set_environment(scene, &(tess_environment){.sun_direction = {0, 1, 0}, .exposure = 1}, &error));
        tess_frame_desc frame = front_frame();
        int reds[2];
        for (int second = 0; second < 2; second++) {
            OK(tess_scene_set_time(scene, second, &error));
            OK(tess_scene_actor_camera(scene, tess_scene_actor_at(scene, 0), 0, &frame.camera, &error));
            expect_near(frame.camera.eye.y, 0.5 + 2 * second, 1e-6);
            reds[second] = colour_seen(scene, frame, WIDTH / 2, HEIGHT / 2)[0];
        }
        assert_true(reds[0] > 80);
        expect_near(reds[1], reds[0], 1);
        expect_failure(tess_scene_actor_camera(scene, tess_scene_actor_at(scene, 0), 1, &frame.camera, &error),
                       TESS_ERROR_INVALID_ARGUMENT, "no camera 1");
        tess_scene_destroy(scene);
    }
}

static void the_default_camera_leaves_room_for_what_grows(void **state) {
    (void)state;
    tess_scene *scene = load("show.gltf", &(tess_load_options){.actor = {.plays = true, .clip = 2}});
    expect_near(tess_scene_frame(scene, (tess_camera){0}, 1.0f).target.y, 1.5, 1e-3);
    tess_scene_destroy(scene);
}

static void a_variant_changes_the_materials(void **state) {
    (void)state;
    tess_frame_desc frame = front_frame();
    frame.show = TESS_SHOW_ALBEDO;
    for (size_t way = 0; way < 2 * FILES; way++) {
        tess_scene *scene =
            load(files[way % FILES], &(tess_load_options){.actor.variant = way >= FILES ? "green" : NULL});
        assert_int_equal(colour_seen(scene, frame, WIDTH / 2 + 4, HEIGHT / 2 - 4)[way >= FILES ? 1 : 0], 255);
        tess_scene_destroy(scene);
    }
    tess_scene *scene = NULL;
    expect_failure(
        tess_scene_load(renderer, "show.tess", &(tess_load_options){.actor.variant = "blue"}, &scene, &error),
        TESS_ERROR_INVALID_ARGUMENT, "0 (green)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_with_separate_targets_share_a_timeline),
        cmocka_unit_test(a_camera_and_a_lamp_go_with_their_node),
        cmocka_unit_test(the_default_camera_leaves_room_for_what_grows),
        cmocka_unit_test(a_variant_changes_the_materials),
    };
    return cmocka_run_group_tests(tests, enter, support_leave);
}
