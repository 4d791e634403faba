// Morph targets on the device: pictures, culling, detail, motion, shadows and archives.
#include "mesh/hierarchy.h"
#include "render/baking.h"
#include "render/tentacle.h"

#define SIDE 121
#define CELLS 64
#define VERTICES ((size_t)(CELLS + 1) * (CELLS + 1))

// More than 32, so that directories have two parts.
enum {
    BUMP,
    SHIFT,
    RIPPLE = 33,
    TARGETS
};

// A flat square from -2 to 2 that faces +Z. All of its shape is in its targets.
typedef struct sheet {
    tess_vec3 positions[VERTICES], normals[VERTICES];
    tess_vec3 offsets[3][VERTICES], turns[VERTICES];
    uint32_t indices[CELLS * CELLS * 6];
    tess_morph_target targets[TARGETS];
    tess_geometry geometry;
} sheet;

static sheet *make_sheet(void) {
    sheet *made = calloc(1, sizeof *made);
    assert_non_null(made);
    for (uint32_t vertex = 0, corner = 0; vertex < VERTICES; vertex++) {
        const uint32_t column = vertex % (CELLS + 1);
        const uint32_t row = vertex / (CELLS + 1);
        const float x = 4.0f * (float)column / CELLS - 2.0f;
        const float y = 4.0f * (float)row / CELLS - 2.0f;
        const float bump = fmaxf(1.0f - (x - 0.5f) * (x - 0.5f) - y * y, 0.0f);
        made->positions[vertex] = (tess_vec3){x, y, 0};
        made->normals[vertex] = (tess_vec3){0, 0, 1};
        made->offsets[0][vertex] = (tess_vec3){0, 0, bump * bump};
        made->turns[vertex] = (tess_vec3){bump * (x - 0.5f), bump * y, 0};
        made->offsets[1][vertex] = (tess_vec3){1, 0, 0};
        made->offsets[2][vertex] = (tess_vec3){0, 0, 0.2f * sinf(3.0f * y)};
        const uint32_t corners[] = {0, 1, CELLS + 2, 0, CELLS + 2, CELLS + 1};
        for (size_t i = 0; column < CELLS && row < CELLS && i < 6; i++) {
            made->indices[corner++] = vertex + corners[i];
        }
    }
    made->targets[BUMP] = (tess_morph_target){&made->offsets[0]->x, &made->turns->x, NULL};
    made->targets[SHIFT].positions = &made->offsets[1]->x;
    made->targets[RIPPLE].positions = &made->offsets[2]->x;
    made->geometry = (tess_geometry){.vertex_count = VERTICES,
                                     .triangle_count = CELLS * CELLS * 2,
                                     .positions = &made->positions->x,
                                     .normals = &made->normals->x,
                                     .indices = made->indices,
                                     .morph_target_count = TARGETS,
                                     .morph_targets = made->targets};
    return made;
}

static tess_mesh add_morphed_on_the_cpu(stage *set, const float *weights) {
    sheet *made = make_sheet();
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        const float used[] = {weights[BUMP], weights[SHIFT], weights[RIPPLE]};
        for (size_t i = 0; i < TESS_COUNT(used); i++) {
            made->positions[vertex] = tess_vec3_add_scaled(made->positions[vertex], made->offsets[i][vertex], used[i]);
        }
        made->normals[vertex] = tess_vec3_add_scaled(made->normals[vertex], made->turns[vertex], weights[BUMP]);
    }
    made->geometry.morph_target_count = 0;
    const tess_mesh mesh = add_geometry(set, &made->geometry);
    free(made);
    return mesh;
}

typedef struct bench {
    stage set;
    tess_instance_desc posed;
    tess_instance instance;
} bench;

static bench open_bench(tess_renderer *renderer, const tess_hierarchy *hierarchy) {
    bench made = {.set = open_stage(renderer, SIDE, SIDE, NULL)};
    tess_scene *scene = made.set.scene;
    made.set.frame.camera = (tess_camera){.eye = {0, -5, 4}, .fov_degrees = 50};
    made.set.frame.show = TESS_SHOW_NORMAL;
    add_box(&made.set, 1); // So that its rows do not start at zero.
    assert_ok(tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &made.posed.mesh, &test_error));
    assert_ok(tess_scene_add_pose(scene, &(tess_pose_desc){.mesh = made.posed.mesh}, &made.posed.pose, &test_error));
    assert_ok(tess_scene_add_instance(scene, &made.posed, &made.instance, &test_error));
    return made;
}

static bench open_sheet(tess_renderer *renderer) {
    sheet *flat = make_sheet();
    tess_hierarchy *hierarchy = build_hierarchy(&flat->geometry);
    const bench made = open_bench(renderer, hierarchy);
    tess_hierarchy_destroy(hierarchy);
    free(flat);
    return made;
}

static void weigh(bench *made, const float *weights) {
    assert_ok(tess_scene_morph_pose(made->set.scene, made->posed.pose, NULL, weights, &test_error));
}

// Releases both.
static uint32_t count_unlike(picture first, picture second, int levels, float distance) {
    uint32_t count = 0;
    for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
        bool is_unlike = fabsf(first.depth[pixel] - second.depth[pixel]) > distance;
        for (size_t channel = 0; channel < 3; channel++) {
            is_unlike = is_unlike || abs(first.colour[pixel][channel] - second.colour[pixel][channel]) > levels;
        }
        count += is_unlike ? 1 : 0;
    }
    release_picture(&first);
    release_picture(&second);
    return count;
}

static void weights_draw_as_the_mesh_morphed_on_the_cpu(void **state) {
    bench made = open_sheet(*state);
    stage *set = &made.set;
    const float weights[TARGETS] = {[BUMP] = 1.3f, [SHIFT] = -0.4f, [RIPPLE] = 0.7f};
    const tess_instance_desc rigid = {.mesh = add_morphed_on_the_cpu(set, weights)};
    // The same cascades for both, whatever their bounds.
    add_instance(set, add_box(set, 1), placed((tess_vec3){0, 0, -4}, (tess_vec3){20, 20, 6}));
    add_instance(set, add_box(set, 1), placed((tess_vec3){0, 10, 8}, (tess_vec3){1, 1, 1}));
    set->frame.lod_error = 0;
    set->frame.shadows = (tess_shadow_options){.enabled = true, .map_size = 256, .distance = 12};
    weigh(&made, weights);
    for (uint32_t way = 0; way < 3; way++) {
        set->frame.show = way == 2 ? TESS_SHOW_LIT : TESS_SHOW_NORMAL;
        set->frame.raster = way == 1 ? TESS_RASTER_HARDWARE : TESS_RASTER_COMPUTE;
        assert_ok(tess_scene_set_instance(set->scene, made.instance, &rigid, &test_error));
        const picture expected = draw_settled(set);
        assert_ok(tess_scene_set_instance(set->scene, made.instance, &made.posed, &test_error));
        const picture image = draw_settled(set);
        keep_picture(&image, "morphed");
        assert_uint_in_range(count_unlike(image, expected, 4, 0.01f), 0, 6);
    }
    close_stage(set);
}

static void coarse_levels_keep_shapes_that_only_the_targets_have(void **state) {
    bench made = open_sheet(*state);
    stage *set = &made.set;
    set->frame.camera = (tess_camera){.eye = {0, 0, 9}, .ortho_height = 3.9f};
    const float pixel = 3.9f / SIDE;
    const float poses[][TARGETS] = {{[BUMP] = 1}, {[RIPPLE] = -1}, {[BUMP] = 2, [RIPPLE] = 1}};
    for (size_t pose = 0; pose < TESS_COUNT(poses); pose++) {
        weigh(&made, poses[pose]);
        set->frame.lod_error = 0;
        const picture exact = draw_settled(set);
        set->frame.lod_error = 1;
        const picture coarse = draw_settled(set);
        assert_true(coarse.stats.drawn_triangles <= exact.stats.drawn_triangles / 4);
        // Depth is measured along Z, which on the bump's flank is longer than the way to the nearest point.
        assert_int_equal(count_unlike(coarse, exact, 255, 2.5f * pixel), 0);
    }
    close_stage(set);
}

static void culling_follows_the_weights(void **state) {
    bench made = open_sheet(*state);
    stage *set = &made.set;
    set->frame.camera = (tess_camera){.eye = {31, 1, 9}, .target = {31, 1, 0}, .ortho_height = 1.5f};
    set->frame.lod_error = 0;
    picture image = draw_settled(set);
    assert_int_equal(image.stats.culled_instances.frustum, 1);
    release_picture(&image);
    weigh(&made, (const float[TARGETS]){[SHIFT] = 30, [BUMP] = 1});
    assert_true(tess_scene_describe(set->scene).bounds.max.x >= 32);
    image = draw_settled(set);
    assert_int_equal(image.stats.covered_pixels, SIDE * SIDE);
    const tess_verify_report report = verify_stage(set);
    assert_true(report.passed);
    set->frame.culls = 0;
    assert_same_picture(image, draw_settled(set));
    assert_fails(
        tess_scene_morph_pose(set->scene, made.posed.pose, NULL, (const float[TARGETS]){[2] = NAN}, &test_error),
        TESS_ERROR_INVALID_ARGUMENT, "weights");
    close_stage(set);
}

static void motion_runs_from_the_last_weights(void **state) {
    bench made = open_sheet(*state);
    stage *set = &made.set;
    set->frame.camera = (tess_camera){.eye = {0, 0, 9}, .ortho_height = SIDE / 10.0f};
    set->frame.show = TESS_SHOW_MOTION;
    const float shifts[] = {0, 1, 0.5f, 0.5f};
    for (size_t frame = 0; frame < TESS_COUNT(shifts); frame++) {
        weigh(&made, (const float[TARGETS]){[SHIFT] = shifts[frame], [RIPPLE] = (float)(frame % 2)});
        picture image = draw_once(set);
        const float moved = frame > 0 ? shifts[frame] - shifts[frame - 1] : 0;
        assert_float_equal(image.colour[pixel_of(set, (tess_vec3){0})][0], 128 + 4 * 10 * moved, 1);
        release_picture(&image);
    }
    close_stage(set);
}

static void targets_come_before_bones(void **state) {
    tentacle body = make_tentacle(12);
    tess_vec3 *offsets = calloc(body.geometry.vertex_count, sizeof *offsets);
    assert_non_null(offsets);
    for (size_t vertex = 0; vertex < body.geometry.vertex_count; vertex++) {
        offsets[vertex].y = 1;
    }
    body.geometry.morph_target_count = 1;
    body.geometry.morph_targets = &(tess_morph_target){.positions = &offsets->x};
    tess_hierarchy *hierarchy = build_hierarchy(&body.geometry);
    bench made = open_bench(*state, hierarchy);
    made.set.frame.camera = (tess_camera){.eye = {0, 0, 9}, .ortho_height = 12};
    tess_bone bones[TENTACLE_BONES];
    for (size_t bone = 0; bone < TENTACLE_BONES; bone++) {
        bones[bone] = tess_bone_from_mat4(tess_mat4_rotation((tess_vec3){0, 0, 1}, TESS_PI / 2));
    }
    assert_ok(tess_scene_morph_pose(made.set.scene, made.posed.pose, bones, (const float[]){1.5f}, &test_error));
    picture image = draw_settled(&made.set);
    assert_int_equal(image.ids[pixel_of(&made.set, (tess_vec3){-1, 0, 0})], 0);
    assert_int_equal(image.ids[pixel_of(&made.set, (tess_vec3){-5, 0, 0})], 1);
    assert_true(verify_stage(&made.set).passed);
    release_picture(&image);
    close_stage(&made.set);
    tess_hierarchy_destroy(hierarchy);
    free(offsets);
    release_tentacle(&body);
}

static void an_archive_keeps_the_targets(void **state) {
    sheet *flat = make_sheet();
    size_t size = 0;
    uint8_t *bytes = bake_geometries(&flat->geometry, 1, &size);
    tess_archive *archive = open_baked(bytes, size);
    const tess_hierarchy *stored = tess_archive_hierarchies(archive)[0];
    assert_true(stored->info.pages > 0 && stored->info.morph_target_count == TARGETS);
    bench benches[] = {open_sheet(*state), open_bench(*state, stored)};
    picture images[2];
    for (size_t i = 0; i < 2; i++) {
        weigh(&benches[i], (const float[TARGETS]){[BUMP] = 1, [RIPPLE] = 1});
        assert_ok(
            tess_view_render_still(benches[i].set.view, benches[i].set.scene, &benches[i].set.frame, &test_error));
        images[i] = draw_settled(&benches[i].set);
        close_stage(&benches[i].set);
    }
    assert_same_picture(images[0], images[1]);

    // No directory of a damaged table may lead past its end.
    tess_morph_table table = stored->morphs;
    assert_true(tess_morph_table_is_sound(&table));
    table.word_count -= TESS_MORPH_ENTRY_WORDS;
    assert_false(tess_morph_table_is_sound(&table));
    tess_archive_close(archive);
    free(bytes);
    free(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_draw_as_the_mesh_morphed_on_the_cpu),
        cmocka_unit_test(coarse_levels_keep_shapes_that_only_the_targets_have),
        cmocka_unit_test(culling_follows_the_weights),
        cmocka_unit_test(motion_runs_from_the_last_weights),
        cmocka_unit_test(targets_come_before_bones),
        cmocka_unit_test(an_archive_keeps_the_targets),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
