// The presets as a scene has them, over their sweeps: bounds, levels of detail, and shells that hold together.
#include "creature/rig.h"
#include "render/fixture.h"
#include "scene/pose_bounds.h"

#define SIDE 81
#define MOST_PRESETS 16

static tess_species *presets[MOST_PRESETS];

static const tess_geometry *geometry_of(const tess_species *species) {
    return &tess_species_model(species)->geometries[0];
}

static const tess_bone *sweep_pose(const tess_skin *skin, size_t pose) {
    return skin->poses + pose * skin->bone_count;
}

static tess_vec3 posed_vertex(const tess_geometry *geometry, uint32_t vertex, const tess_bone *pose) {
    return tess_mat4_transform_point(tess_skin_blend(&geometry->skin, vertex, pose),
                                     tess_vec3_load(geometry->positions + (size_t)3 * vertex));
}

static float diagonal(tess_box box) {
    return tess_vec3_length(tess_vec3_subtract(box.max, box.min));
}

static void posed_bounds_hold_every_vertex_closely(void **state) {
    (void)state;
    for (size_t index = 0; presets[index] != NULL; index++) {
        const tess_geometry *geometry = geometry_of(presets[index]);
        const tess_hierarchy *hierarchy = tess_species_hierarchies(presets[index])[0];
        tess_mesh_skin *skin = tess_mesh_skin_create(NULL, hierarchy);
        // The hierarchy has rounded the vertices by up to half a step each way.
        const float rounding = 2.0f * hierarchy->info.position_step;
        float loosest = 0;
        for (size_t pose = 0; pose < geometry->skin.pose_count; pose += 5) {
            tess_pose_record record;
            assert_true(tess_pose_measure(skin, sweep_pose(&geometry->skin, pose), &record));
            assert_int_equal(tess_pose_growth(skin, &record), 0);
            tess_box tight = tess_box_empty();
            for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
                tight = tess_box_include(tight, posed_vertex(geometry, vertex, sweep_pose(&geometry->skin, pose)));
            }
            const tess_vec3 reach = tess_vec3_max(tess_vec3_subtract(tight.max, record.box_centre),
                                                  tess_vec3_subtract(record.box_centre, tight.min));
            const tess_vec3 beyond = tess_vec3_subtract(reach, record.box_half_size);
            assert_true(beyond.x <= rounding && beyond.y <= rounding && beyond.z <= rounding);
            loosest = fmaxf(loosest, 2 * tess_vec3_length(record.box_half_size) / diagonal(tight));
        }
        print_message("%s: bounds at most %.2f times the tight ones\n", tess_creature_preset_at((uint32_t)index)->name,
                      (double)loosest);
        // The bounds hold every level, and coarse ones reach past the source.
        assert_true(loosest <= 1.5f);
        tess_release(NULL, skin);
    }
}

// Pixels whose coverage no pixel next to them has in the other picture.
static uint32_t count_strays(const picture *image, const picture *other) {
    uint32_t strays = 0;
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            bool is_matched = false;
            for (int near = 0; near < 9; near++) {
                is_matched |= other->ids[(y + near / 3 - 1) * SIDE + x + near % 3 - 1] == image->ids[y * SIDE + x];
            }
            strays += is_matched ? 0 : 1;
        }
    }
    return strays;
}

static void silhouettes_stay_within_a_pixel(void **state) {
    for (size_t index = 0; presets[index] != NULL; index++) {
        const tess_skin *skin = &geometry_of(presets[index])->skin;
        const tess_hierarchy *hierarchy = tess_species_hierarchies(presets[index])[0];
        stage set =
            open_stage(*state, SIDE, SIDE, &(tess_scene_desc){.pose_bytes = tess_pose_bytes(skin->bone_count, 1)});
        tess_instance_desc shown = {0};
        assert_ok(tess_scene_add_mesh(set.scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &shown.mesh, &test_error));
        assert_ok(tess_scene_add_pose(set.scene, &(tess_pose_desc){.mesh = shown.mesh}, &shown.pose, &test_error));
        assert_ok(tess_scene_add_instance(set.scene, &shown, NULL, &test_error));
        set.frame.show = TESS_SHOW_INSTANCE;
        set.frame.camera = tess_camera_frame((tess_camera){0}, hierarchy->info.bounds, 1);
        uint32_t strays = 0;
        uint32_t covered = 0;
        for (size_t pose = 3; pose < skin->pose_count; pose += 43) {
            assert_ok(tess_scene_move_pose(set.scene, shown.pose, sweep_pose(skin, pose), &test_error));
            set.frame.camera = tess_camera_orbit(set.frame.camera, 1.1f, 0);
            set.frame.lod_error = 0;
            picture exact = draw_once(&set);
            set.frame.lod_error = 1;
            picture coarse = draw_once(&set);
            assert_true(coarse.stats.drawn_triangles < exact.stats.drawn_triangles * 2 / 3);
            strays += count_strays(&coarse, &exact) + count_strays(&exact, &coarse);
            covered += exact.stats.covered_pixels;
            release_picture(&exact);
            release_picture(&coarse);
        }
        print_message("%s: %u strays among %u pixels\n", tess_creature_preset_at((uint32_t)index)->name, strays,
                      covered);
        // What is thinner than a pixel, such as a whisker, falls on a pixel's centre or misses it by chance.
        assert_true(strays <= covered / 100);
        close_stage(&set);
    }
}

// By the solid angle that the bone's closed plates span around the point.
static bool is_within_bone(const tess_geometry *geometry, const tess_vec3 *posed, uint32_t bone, tess_vec3 point) {
    float angle = 0;
    for (const uint32_t *corners = geometry->indices;
         corners < geometry->indices + (size_t)3 * geometry->triangle_count; corners += 3) {
        if (geometry->skin.bones[(size_t)TESS_BONES_PER_VERTEX * corners[0]] == bone) {
            const tess_vec3 a = tess_vec3_normalise(tess_vec3_subtract(posed[corners[0]], point));
            const tess_vec3 b = tess_vec3_normalise(tess_vec3_subtract(posed[corners[1]], point));
            const tess_vec3 c = tess_vec3_normalise(tess_vec3_subtract(posed[corners[2]], point));
            angle += 2 * atan2f(tess_vec3_dot(a, tess_vec3_cross(b, c)),
                                1 + tess_vec3_dot(a, b) + tess_vec3_dot(b, c) + tess_vec3_dot(c, a));
        }
    }
    return angle > 2 * TESS_PI;
}

static bool reaches_into(const tess_geometry *geometry, const tess_vec3 *posed, uint32_t bone, uint32_t other) {
    tess_box box = tess_box_empty();
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        box =
            geometry->skin.bones[TESS_BONES_PER_VERTEX * vertex] == other ? tess_box_include(box, posed[vertex]) : box;
    }
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        if (geometry->skin.bones[TESS_BONES_PER_VERTEX * vertex] == bone && box.min.x <= box.max.x &&
            diagonal(tess_box_include(box, posed[vertex])) == diagonal(box) &&
            is_within_bone(geometry, posed, other, posed[vertex])) {
            return true;
        }
    }
    return false;
}

static bool has_plates(const tess_geometry *geometry, uint32_t bone) {
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        if (geometry->skin.bones[TESS_BONES_PER_VERTEX * vertex] == bone) {
            return true;
        }
    }
    return false;
}

static void a_shells_plates_always_overlap_those_that_carry_them(void **state) {
    (void)state;
    for (size_t index = 0; presets[index] != NULL; index++) {
        const char *name = tess_creature_preset_at((uint32_t)index)->name;
        if (strcmp(name, "beetle") != 0 && strcmp(name, "crab") != 0 && strcmp(name, "centipede") != 0) {
            continue;
        }
        const tess_geometry *geometry = geometry_of(presets[index]);
        const tess_rig *rig = tess_species_rig(presets[index]);
        tess_vec3 *posed = calloc(geometry->vertex_count, sizeof *posed);
        for (size_t pose = 0; pose < geometry->skin.pose_count; pose += 23) {
            for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
                posed[vertex] = posed_vertex(geometry, vertex, sweep_pose(&geometry->skin, pose));
            }
            for (uint32_t bone = 1; bone < rig->bone_count; bone++) {
                bool is_held = !has_plates(geometry, bone);
                for (uint32_t carrier = bone; carrier > 0 && !is_held;) {
                    carrier = rig->bones[carrier].parent;
                    is_held =
                        reaches_into(geometry, posed, bone, carrier) || reaches_into(geometry, posed, carrier, bone);
                }
                if (!is_held) {
                    fail_msg("in pose %zu, bone %u of the %s hangs in the air", pose, bone, name);
                }
            }
        }
        free(posed);
    }
}

int main(void) {
    for (uint32_t index = 0; index + 1 < MOST_PRESETS && tess_creature_preset_at(index) != NULL; index++) {
        if (tess_species_compile(tess_creature_preset_at(index), NULL, &presets[index], &test_error) != TESS_OK) {
            fprintf(stderr, "%s\n", test_error.message);
            return 1;
        }
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(posed_bounds_hold_every_vertex_closely),
        cmocka_unit_test(silhouettes_stay_within_a_pixel),
        cmocka_unit_test(a_shells_plates_always_overlap_those_that_carry_them),
    };
    const int failures = cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
    for (size_t index = 0; presets[index] != NULL; index++) {
        tess_species_destroy(presets[index]);
    }
    return failures;
}
