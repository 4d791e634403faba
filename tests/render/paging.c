// Meshes whose pages come and go: the same picture in the end, and a whole one until then.
#include "base/os/os.h"
#include "render/baking.h"
#include "render/cuts.h"
#include "render/ledger.h"
#include "render/moody_reader.h"
#include "verify/snapshot.h"

#define WIDTH 161
#define HEIGHT 121
#define ROCK 0
#define TWINS 1 // Every triangle is there twice, in two colours, so that every pixel is a tie.

// The same meshes, baked and built.
static struct {
    uint8_t *bytes;
    size_t size;
    tess_hierarchy *built[2];
} assets;

static int open_assets(void **state) {
    tess_shape rock;
    tess_shape pebble;
    assert_ok(tess_shape_blob(&(tess_blob_desc){.segments = 110, .seed = 2, .frequency = 3}, &rock, &test_error));
    assert_ok(tess_shape_blob(&(tess_blob_desc){.segments = 24, .seed = 5}, &pebble, &test_error));
    const size_t corners = 3 * (size_t)pebble.geometry.triangle_count;
    uint32_t *indices = malloc(2 * corners * sizeof *indices);
    uint16_t *slots = calloc(2 * corners / 3, sizeof *slots);
    for (size_t corner = 0; corner < 2 * corners; corner++) {
        indices[corner] = pebble.geometry.indices[corner < corners ? corner : corner - corners];
        slots[corner / 3] = corner >= corners;
    }
    tess_geometry geometries[2] = {rock.geometry, pebble.geometry};
    geometries[TWINS].triangle_count *= 2;
    geometries[TWINS].indices = indices;
    geometries[TWINS].material_slots = slots;
    assets.bytes = bake_geometries(geometries, 2, &assets.size);
    assert_ok(tess_hierarchy_build(geometries, 2, NULL, assets.built, &test_error));
    free(indices);
    free(slots);
    tess_shape_release(&rock);
    tess_shape_release(&pebble);
    return open_baseline_renderer(state);
}

static int close_assets(void **state) {
    tess_hierarchy_destroy(assets.built[ROCK]);
    tess_hierarchy_destroy(assets.built[TWINS]);
    free(assets.bytes);
    return close_renderer(state);
}

static uint64_t rock_bytes(void) {
    return tess_hierarchy_describe(assets.built[ROCK]).device_bytes;
}

static tess_mesh add_hierarchy(stage *set, const tess_hierarchy *hierarchy) {
    tess_material_desc red = tess_material_defaults();
    red.base_colour = TESS_VEC3(1, 0.1f, 0.1f);
    const tess_material materials[] = {{0}, add_material(set, &red)};
    const tess_mesh_desc desc = {.hierarchy = hierarchy, .materials = materials, .material_count = 2};
    tess_mesh mesh;
    assert_ok(tess_scene_add_mesh(set->scene, &desc, &mesh, &test_error));
    return mesh;
}

// A rock that is paged, and beside it the same scene with everything resident. It must stay where it is.
typedef struct pair {
    moody_reader reader;
    tess_archive *archive;
    stage paged, resident;
    tess_mesh mesh;
    tess_instance instance;
} pair;

static void open_pair(pair *both, tess_renderer *renderer, uint64_t budget, uint64_t geometry_bytes) {
    both->archive = open_moody_archive(&both->reader, assets.bytes, assets.size);
    const tess_scene_desc capacities = {.max_instances = 16, .geometry_bytes = geometry_bytes, .paging_bytes = budget};
    both->paged = open_stage(renderer, WIDTH, HEIGHT, &capacities);
    both->resident = open_stage(renderer, WIDTH, HEIGHT, NULL);
    both->mesh = add_hierarchy(&both->paged, tess_archive_hierarchies(both->archive)[ROCK]);
    both->instance = add_instance(&both->paged, both->mesh, tess_mat4_identity());
    add_instance(&both->resident, add_hierarchy(&both->resident, assets.built[ROCK]), tess_mat4_identity());
    both->paged.frame.camera.eye = TESS_VEC3(0, 0, 3);
    both->paged.frame.lod_error = 0.1f;
}

static void open_roomy_pair(pair *both, tess_renderer *renderer) {
    open_pair(both, renderer, 2 * rock_bytes(), 1 << 20);
}

static void close_pair(pair *both) {
    tess_archive_close(both->archive);
    close_stage(&both->paged);
    close_stage(&both->resident);
    assert_int_equal(both->reader.closings, 1);
    assert_int_equal(both->reader.reads_on_opener, 0);
}

static void draw_and_wait(stage *set) {
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    assert_ok(tess_renderer_wait(set->renderer, &test_error));
}

// As a frame loop would: it never waits for a page.
static picture draw_until_settled(stage *set) {
    int frames = 0;
    do {
        draw_and_wait(set);
        assert_true(++frames < 5000);
    } while (!tess_view_settled(set->view));
    return draw_once(set);
}

static picture draw_resident(pair *both) {
    both->resident.frame = both->paged.frame;
    return draw_settled(&both->resident);
}

static void assert_settles_as_if_resident(pair *both) {
    assert_same_picture(draw_until_settled(&both->paged), draw_resident(both));
}

// Wherever the resident picture is covered `margin` pixels all round, this one is too.
static void assert_no_region_is_lost(pair *both, const picture *image, int margin) {
    picture whole = draw_resident(both);
    uint32_t inner_pixels = 0;
    for (int y = margin; y < HEIGHT - margin; y++) {
        for (int x = margin; x < WIDTH - margin; x++) {
            bool is_inner = true;
            for (int index = 0; index < 9; index++) {
                is_inner &= whole.ids[(y + (index / 3 - 1) * margin) * WIDTH + x + (index % 3 - 1) * margin] != 0;
            }
            inner_pixels += is_inner;
            assert_true(!is_inner || image->ids[y * WIDTH + x] != 0);
        }
    }
    assert_true(inner_pixels > 2000);
    release_picture(&whole);
}

static void a_settled_frame_equals_the_resident_one(void **state) {
    pair both;
    open_roomy_pair(&both, *state);
    const tess_hierarchy *twins[] = {tess_archive_hierarchies(both.archive)[TWINS], assets.built[TWINS]};
    stage *const stages[] = {&both.paged, &both.resident};
    for (size_t index = 0; index < 2; index++) {
        const tess_environment noon = tess_environment_preset(TESS_ENVIRONMENT_NOON);
        assert_ok(tess_scene_set_environment(stages[index]->scene, &noon, &test_error));
        const tess_mesh mesh = add_hierarchy(stages[index], twins[index]);
        add_instance(stages[index], mesh, placed((tess_vec3){1.2f, 0, 0.6f}, (tess_vec3){0.5f, 0.5f, -0.5f}));
        // Out of view, but between the sun and the rock.
        add_instance(stages[index], mesh,
                     placed(tess_vec3_scale(noon.sun_direction, 4), (tess_vec3){0.4f, 0.4f, 0.4f}));
    }
    tess_frame_desc *frame = &both.paged.frame;
    frame->lod_error = 1;
    frame->shadows = (tess_shadow_options){.enabled = true, .map_size = 256, .cascades = 2};
    frame->antialiasing = TESS_ANTIALIASING_TEMPORAL;
    frame->cut = true;
    assert_settles_as_if_resident(&both);
    const tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
    assert_true(info.resident_pages > 0 && info.resident_pages < info.pages / 2 && info.coarsening == 1);
    assert_true(info.missing_pages == 0 && info.evictions == 0 && info.loads == both.reader.reads);

    // Close to the twins, the rock is out of view, and gets no more pages.
    frame->lod_error = 0;
    frame->camera = (tess_camera){.eye = {1.5f, 0, 3}, .target = {1.6f, 0, 0.6f}, .fov_degrees = 10};
    frame->show = TESS_SHOW_CLUSTER;
    assert_settles_as_if_resident(&both);
    assert_true(verify_stage(&both.paged).passed);
    assert_true(tess_scene_describe_paging(both.paged.scene).resident_pages < info.pages * 3 / 4);
    close_pair(&both);
}

static void a_tight_budget_is_the_same_as_a_larger_error(void **state) {
    float last_error = 0;
    for (uint64_t budget = rock_bytes() / 2; budget > rock_bytes() / 600; budget /= 4) {
        pair both;
        open_pair(&both, *state, budget, 1 << 20);
        both.paged.frame.lod_error = 0.02f;
        both.paged.frame.camera = (tess_camera){.eye = {0, 0, 12}, .fov_degrees = 12};
        const picture image = draw_until_settled(&both.paged);
        const tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
        assert_true(info.resident_bytes <= budget && info.wanted_bytes > budget && info.missing_pages == 0);
        assert_float_equal(image.stats.lod_error / 0.02f, info.coarsening, info.coarsening * 1e-3f);
        // The last two budgets may both be too small for the same level.
        assert_true(image.stats.lod_error >= last_error && !image.stats.overflow);
        assert_true(image.stats.lod_error > last_error || budget < rock_bytes() / 400);
        last_error = image.stats.lod_error;
        assert_true(verify_stage(&both.paged).passed);
        both.paged.frame.lod_error = image.stats.lod_error;
        assert_same_picture(image, draw_resident(&both));
        close_pair(&both);
    }
}

// From there, most groups' errors have no bound.
static void a_tight_budget_is_still_used_with_the_eye_at_the_surface(void **state) {
    uint64_t last_triangles = UINT64_MAX;
    for (uint64_t budget = rock_bytes() / 4; budget > rock_bytes() / 100; budget /= 4) {
        pair both;
        open_pair(&both, *state, budget, 1 << 20);
        both.paged.frame.camera = (tess_camera){.eye = {0, 0, 1.35f}, .fov_degrees = 100};
        both.paged.frame.culls = 0;
        picture image = draw_until_settled(&both.paged);
        const tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
        assert_true(info.resident_bytes > budget / 4 && info.resident_bytes <= budget && info.missing_pages == 0);
        assert_true(image.stats.drawn_triangles < last_triangles);
        last_triangles = image.stats.drawn_triangles;
        assert_cut_is_closed(&both.paged);
        release_picture(&image);
        close_pair(&both);
    }
}

static void closed_meshes_stay_closed_under_random_residency(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    pair both;
    open_pair(&both, renderer, rock_bytes() / 3, 1 << 20);
    stage *set = &both.paged;
    set->frame.culls = 0;
    uint32_t random = 11;
    uint32_t mixed_cuts = 0;
    for (uint32_t trial = 0; trial < 60; trial++) {
        set_mood(&both.reader, MOOD_FAILING, trial % 3 * 15, trial);
        set->frame.camera.eye = TESS_VEC3(0, 0, 1.3f * exp2f(1.5f * tess_random(&random)));
        set->frame.camera = tess_camera_orbit(set->frame.camera, 6.3f * tess_random(&random), tess_random(&random));
        set->frame.lod_error = 0.02f * exp2f(4 * tess_random(&random));
        const size_t allocations = counts.allocations;
        draw_and_wait(set);
        // Every other trial catches the pages on their way.
        if (trial % 2 == 0) {
            tess_scene_wait_for_pages(set->scene, NULL);
        }
        draw_and_wait(set);
        assert_true(trial == 0 || counts.allocations == allocations);
        const uint32_t levels = assert_cut_is_closed(set);
        mixed_cuts += (levels & (levels - 1)) != 0;
        assert_true(verify_stage(set).passed);
    }
    const tess_paging_info info = tess_scene_describe_paging(set->scene);
    assert_true(mixed_cuts > 40 && info.evictions > info.pages && info.failures > 40);
    close_pair(&both);
    close_counted_renderer(renderer, &counts);
}

static void a_slow_read_only_delays_detail(void **state) {
    pair both;
    open_roomy_pair(&both, *state);
    set_mood(&both.reader, MOOD_STALLING, 100, 0);
    for (int frame = 0; frame < 10; frame++) {
        draw_and_wait(&both.paged);
        assert_false(tess_view_settled(both.paged.view));
    }
    await_stall(&both.reader);
    picture early = draw_once(&both.paged);
    keep_picture(&early, "pinned_levels");
    assert_no_region_is_lost(&both, &early, 12);
    const tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
    assert_true(info.resident_pages == 0 && info.missing_pages > 20 && info.failures == 0);
    stop_stalling(&both.reader);
    assert_settles_as_if_resident(&both);
    release_picture(&early);
    close_pair(&both);
}

static void a_failed_read_is_reported_and_tried_again(void **state) {
    pair both;
    open_roomy_pair(&both, *state);
    set_mood(&both.reader, MOOD_FAILING, 30, 1);
    picture patchy = draw_until_settled(&both.paged);
    assert_no_region_is_lost(&both, &patchy, 12);
    tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
    assert_true(info.failed_pages > 0 && info.missing_pages >= info.failed_pages);
    assert_non_null(strstr(info.last_failure.message, "the line is down"));
    assert_fails(tess_scene_wait_for_pages(both.paged.scene, &test_error), TESS_ERROR_FILE, "the line is down");

    set_mood(&both.reader, MOOD_HONEST, 0, 0);
    // As a viewer would, it draws only while the view has not settled.
    const double start = tess_os_seconds();
    while (tess_scene_describe_paging(both.paged.scene).missing_pages > 0) {
        assert_true(tess_os_seconds() < start + 300);
        if (tess_view_settled(both.paged.view)) {
            tess_os_sleep(0.01);
        } else {
            draw_and_wait(&both.paged);
        }
    }
    assert_settles_as_if_resident(&both);
    assert_int_equal(tess_scene_describe_paging(both.paged.scene).failed_pages, 0);
    release_picture(&patchy);
    close_pair(&both);
}

// Returns how many there are.
static uint32_t assert_pages_are_the_builders(stage *set) {
    tess_snapshot snapshot;
    assert_ok(tess_snapshot_take(set->view, set->scene, NULL, &snapshot, &test_error));
    const tess_mesh_record *mesh = tess_snapshot_mesh(&snapshot, 0);
    const tess_mesh_record *built = assets.built[ROCK]->block;
    uint32_t count = 0;
    for (uint32_t group = 0; group + 1 < mesh->group_count; group++) {
        const tess_group_record *record = &tess_mesh_groups(mesh)[group];
        const tess_group_record *original = &tess_mesh_groups(built)[group];
        if (record->clusters_offset != 0) {
            const size_t bytes = (size_t)(original[1].clusters_offset - original->clusters_offset) * TESS_ROW_BYTES;
            assert_memory_equal(tess_group_clusters(mesh, record), tess_group_clusters(built, original), bytes);
            count += record->page_number != 0;
        }
    }
    tess_snapshot_release(&snapshot);
    return count;
}

static void a_damaged_page_never_reaches_the_device(void **state) {
    uint32_t resident_pages = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        pair both;
        open_roomy_pair(&both, *state);
        set_mood(&both.reader, MOOD_DAMAGING, 15, seed);
        draw_and_wait(&both.paged);
        assert_fails(tess_scene_wait_for_pages(both.paged.scene, &test_error), TESS_ERROR_MALFORMED, "moody");
        draw_and_wait(&both.paged);
        resident_pages += assert_pages_are_the_builders(&both.paged);
        close_pair(&both);
    }
    assert_true(resident_pages > 10);
}

static void a_mesh_may_go_while_its_pages_are_on_their_way(void **state) {
    pair both;
    open_roomy_pair(&both, *state);
    set_mood(&both.reader, MOOD_STALLING, 100, 0);
    draw_and_wait(&both.paged);
    draw_and_wait(&both.paged);
    await_stall(&both.reader);

    // The other mesh takes over the numbers of those pages.
    moody_reader other_reader;
    tess_archive *other = open_moody_archive(&other_reader, assets.bytes, assets.size);
    const tess_mesh_desc twins = {.hierarchy = tess_archive_hierarchies(other)[TWINS]};
    assert_ok(tess_scene_set_mesh(both.paged.scene, both.mesh, &twins, &test_error));
    assert_ok(tess_scene_set_mesh(both.resident.scene, both.mesh, &(tess_mesh_desc){.hierarchy = assets.built[TWINS]},
                                  &test_error));
    tess_archive_close(other);
    tess_archive_close(both.archive);
    both.archive = NULL;
    draw_and_wait(&both.paged);
    assert_int_equal(both.reader.closings, 0);
    stop_stalling(&both.reader);
    assert_settles_as_if_resident(&both);
    assert_int_equal(both.reader.closings, 1);

    assert_ok(tess_scene_remove_instance(both.paged.scene, both.instance, &test_error));
    assert_ok(tess_scene_remove_mesh(both.paged.scene, both.mesh, &test_error));
    assert_int_equal(other_reader.closings, 1);
    assert_int_equal(tess_scene_describe(both.paged.scene).resident_bytes, 0);
    close_pair(&both);
}

static void views_share_the_budget_and_may_outlive_the_scene(void **state) {
    pair both;
    open_pair(&both, *state, rock_bytes() / 4, 1 << 20);
    const tess_vec3 far_away = {50, 0, 0};
    const tess_hierarchy *twins = tess_archive_hierarchies(both.archive)[TWINS];
    add_instance(&both.paged, add_hierarchy(&both.paged, twins), tess_mat4_translation(far_away));
    add_instance(&both.resident, add_hierarchy(&both.resident, assets.built[TWINS]), tess_mat4_translation(far_away));
    stage other = both.paged;
    other.view = NULL;
    renew_view(&other, 0);
    other.frame.camera = (tess_camera){.eye = {50, 0, 3}, .target = far_away};
    for (int frame = 0; !tess_view_settled(other.view) || !tess_view_settled(both.paged.view); frame++) {
        assert_true(frame < 5000);
        draw_and_wait(&other);
        draw_and_wait(&both.paged);
    }
    const tess_paging_info info = tess_scene_describe_paging(both.paged.scene);
    const picture first = draw_once(&both.paged);
    const picture second = draw_once(&other);
    assert_true(info.coarsening > 1 && first.stats.lod_error == second.stats.lod_error);
    assert_int_equal(tess_scene_describe_paging(both.paged.scene).loads, info.loads);
    both.paged.frame.lod_error = first.stats.lod_error;
    assert_same_picture(first, draw_resident(&both));
    both.paged.frame.camera = other.frame.camera;
    assert_same_picture(second, draw_resident(&both));

    // Its requests are still on their way when the scene goes.
    assert_ok(tess_view_render(other.view, other.scene, &other.frame, &test_error));
    close_pair(&both);
    assert_ok(tess_renderer_wait(other.renderer, &test_error));
    tess_view_destroy(other.view);
}

static void pages_may_lie_beyond_one_binding(void **state) {
    pair both;
    open_pair(&both, *state, rock_bytes(), 129 << 20);
    assert_settles_as_if_resident(&both);
    assert_true(assert_pages_are_the_builders(&both.paged) > 20);
    close_pair(&both);
}

static void a_scene_without_room_for_pages_says_so(void **state) {
    moody_reader reader;
    tess_archive *archive = open_moody_archive(&reader, assets.bytes, assets.size);
    const tess_mesh_desc desc = {.hierarchy = tess_archive_hierarchies(archive)[ROCK]};
    stage set = open_stage(*state, 1, 1, &(tess_scene_desc){.max_pages = 3});
    assert_fails(tess_scene_add_mesh(set.scene, &desc, NULL, &test_error), TESS_ERROR_CAPACITY, "max_pages");
    assert_int_equal(tess_scene_describe(set.scene).resident_bytes, 0);
    close_stage(&set);
    tess_archive_close(archive);
    assert_int_equal(reader.closings, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_settled_frame_equals_the_resident_one),
        cmocka_unit_test(a_tight_budget_is_the_same_as_a_larger_error),
        cmocka_unit_test(a_tight_budget_is_still_used_with_the_eye_at_the_surface),
        cmocka_unit_test(closed_meshes_stay_closed_under_random_residency),
        cmocka_unit_test(a_slow_read_only_delays_detail),
        cmocka_unit_test(a_failed_read_is_reported_and_tried_again),
        cmocka_unit_test(a_damaged_page_never_reaches_the_device),
        cmocka_unit_test(a_mesh_may_go_while_its_pages_are_on_their_way),
        cmocka_unit_test(views_share_the_budget_and_may_outlive_the_scene),
        cmocka_unit_test(pages_may_lie_beyond_one_binding),
        cmocka_unit_test(a_scene_without_room_for_pages_says_so),
    };
    return cmocka_run_group_tests(tests, open_assets, close_assets);
}
