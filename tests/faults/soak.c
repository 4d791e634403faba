// Ten thousand frames of edits, paging, resizing and spawning take no more memory at the end than near the start.
#include "faults/driver_cache.h"
#include "faults/story.h"
#include "render/pass_fixture.h"

#include <inttypes.h>
#include <malloc.h>

#define FRAMES 10000
#define ROUND 500 // Frames, after which everything is as it was before them.
#define WARM_ROUNDS 4
#define KEPT 3

// The C library's heap also holds what wgpu and the driver cache. A leak of one small block a frame would exceed this.
#define HEAP_SLACK (200 << 10)

typedef struct game {
    world made;
    tess_mesh ball;
    tess_crowd *crowd;
    tess_instance instances[KEPT];
    tess_creature creatures[KEPT];
    tess_light light;
    uint32_t images, picks;
} game;

static void open_game(game *play, tess_renderer *renderer) {
    *play = (game){0};
    world *made = &play->made;
    world_begin(made, renderer);
    stage *set = &made->set;
    tess_scene_destroy(set->scene);
    const tess_model_desc rock = {.model = tess_archive_model(made->archive),
                                  .hierarchies = tess_archive_hierarchies(made->archive)};
    tess_scene_desc capacities = {.max_instances = KEPT,
                                  .max_meshes = 2,
                                  .max_materials = 2,
                                  .geometry_bytes = 1 << 20,
                                  .texture_bytes = 1 << 20};
    tess_scene_make_room_for_model(&capacities, &rock);
    tess_scene_make_room_for_crowd(&capacities, made->population);
    capacities.paging_bytes = capacities.paging_bytes * 2 / 3;
    assert_ok(tess_scene_create(renderer, &capacities, &set->scene, &test_error));
    assert_ok(tess_scene_add_model(set->scene, &rock, &test_error));
    assert_ok(tess_scene_add_crowd(set->scene, made->population, &play->crowd, &test_error));
    assert_ok(
        tess_scene_add_mesh(set->scene, &(tess_mesh_desc){.hierarchy = made->hierarchy}, &play->ball, &test_error));
    set->frame = (tess_frame_desc){.culls = TESS_CULL_FRUSTUM | TESS_CULL_CONE, .raster = TESS_RASTER_COMPUTE};
}

static void replace_one_of_each(game *play, uint32_t frame) {
    tess_scene *scene = play->made.set.scene;
    tess_instance *instance = &play->instances[frame % KEPT];
    tess_creature *creature = &play->creatures[frame % KEPT];
    if (frame >= KEPT) {
        assert_ok(tess_scene_remove_instance(scene, *instance, &test_error));
        assert_ok(tess_creature_remove(play->made.population, *creature, &test_error));
    }
    if (frame > 0) {
        assert_ok(tess_scene_remove_light(scene, play->light, &test_error));
    }
    const tess_vec3 place = {(float)(frame % 7) - 3, 0, -3};
    *instance = add_instance(&play->made.set, play->ball, tess_mat4_identity());
    move_instance(&play->made.set, *instance, tess_mat4_translation(place));
    const tess_light_desc lamp = {.position = place, .intensity = {1, 1, 1}};
    assert_ok(tess_scene_add_light(scene, &lamp, &play->light, &test_error));
    const tess_creature_desc fish = {.position = place, .seed = frame};
    assert_ok(tess_creature_spawn(play->made.population, &fish, creature, &test_error));
    assert_ok(tess_population_advance(play->made.population, (double)frame / TESS_TICKS_PER_SECOND, &test_error));
    assert_ok(tess_crowd_update(play->crowd, NULL, &test_error));
}

// Each of these has memory of its own.
static void add_and_remove_larger_things(game *play) {
    stage *set = &play->made.set;
    const tess_texture texture = add_texel(set, 1, 2, 3, 255, false);
    const tess_storage storage = add_storage(set, NULL, 1024);
    const tess_forward_mesh mesh = add_forward_mesh(set, square_geometry());
    const tess_draw draw = add_draw(set, (tess_draw_desc){.mesh = mesh});
    assert_ok(
        tess_scene_set_mesh(set->scene, play->ball, &(tess_mesh_desc){.hierarchy = play->made.hierarchy}, &test_error));
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    assert_ok(tess_scene_remove_draw(set->scene, draw, &test_error));
    assert_ok(tess_scene_remove_forward_mesh(set->scene, mesh, &test_error));
    assert_ok(tess_scene_remove_storage(set->scene, storage, &test_error));
    assert_ok(tess_scene_remove_texture(set->scene, texture, &test_error));
}

static void count_image(void *user, const void *pixels, const tess_error *error) {
    *(uint32_t *)user += pixels != NULL && error == NULL;
}

static void count_pick(void *user, const tess_pick *pick, const tess_error *error) {
    count_image(user, pick, error);
}

static void play_frame(game *play, uint32_t frame) {
    stage *set = &play->made.set;
    const uint32_t moment = frame % ROUND;
    if (moment % 100 == 0) {
        set->width = 8 + moment / 50;
        set->height = 8;
        renew_view(set, 0);
    }
    // Now and then it looks closely at another side of the rock, whose pages do not all fit.
    const float angle = 2 * TESS_PI * (float)moment / ROUND;
    set->frame.camera = (tess_camera){.eye = {2 * sinf(angle), 0, 2 * cosf(angle)}};
    set->frame.lod_error = moment % 50 < 3 ? 0.002f : 2;
    replace_one_of_each(play, frame);
    if (moment % 250 == 60) {
        add_and_remove_larger_things(play);
    }
    assert_ok(tess_view_render(set->view, set->scene, &set->frame, &test_error));
    if (moment % 50 == 1) {
        assert_ok(tess_view_request_pick(set->view, set->scene, 4, 4, count_pick, &play->picks, &test_error));
        assert_ok(tess_view_request_output(set->view, TESS_OUTPUT_COLOUR, count_image, &play->images, &test_error));
        assert_ok(tess_renderer_wait(set->renderer, &test_error));
        assert_ok(tess_scene_wait_for_pages(set->scene, &test_error));
    }
    // A game waits for its window, which keeps it from running ahead of the device.
    assert_ok(frame % 4 == 3 ? tess_renderer_wait(set->renderer, &test_error)
                             : tess_renderer_poll(set->renderer, &test_error));
}

typedef struct books {
    uint64_t allocated, device, heap, loads, evictions;
} books;

static books read_books(const stage *set) {
    const struct mallinfo2 heap = mallinfo2();
    const tess_paging_info paging = tess_scene_describe_paging(set->scene);
    return (books){trial_live_bytes(), tess_renderer_device_bytes(set->renderer), heap.uordblks + heap.hblkhd,
                   paging.loads, paging.evictions};
}

static void memory_stays_flat(void **state) {
    (void)state;
    tess_renderer *renderer = NULL;
    assert_ok(tess_renderer_create(&(tess_renderer_desc){.allocator = trial_allocator()}, &renderer, &test_error));
    fill_driver_cache(renderer);
    game play;
    open_game(&play, renderer);
    books rounds[FRAMES / ROUND];
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        play_frame(&play, frame);
        if (frame % ROUND == ROUND - 1) {
            const books now = read_books(&play.made.set);
            print_message("Frame %u: %" PRIu64 " bytes allocated, %" PRIu64 " on the device, %" PRIu64
                          " in the heap, %" PRIu64 " evictions\n",
                          frame + 1, now.allocated, now.device, now.heap, now.evictions);
            rounds[frame / ROUND] = now;
        }
    }
    const books *warm = &rounds[WARM_ROUNDS - 1];
    for (const books *round = warm + 1; round < rounds + TESS_COUNT(rounds); round++) {
        assert_int_equal(round->allocated, warm->allocated);
        assert_int_equal(round->device, warm->device);
        assert_true(round->loads > round[-1].loads && round->evictions > round[-1].evictions);
    }
    // Apart and last, so that a failure tells the driver's memory from Tessera's.
    for (const books *round = warm + 1; round < rounds + TESS_COUNT(rounds); round++) {
        assert_true(round->heap <= warm->heap + HEAP_SLACK);
    }
    assert_true(play.images == FRAMES / 50 && play.picks == play.images);
    world_end(&play.made);
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    tess_renderer_destroy(renderer);
    assert_int_equal(trial_live_bytes(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_stays_flat)};
    return cmocka_run_group_tests(tests, make_assets, release_assets);
}
