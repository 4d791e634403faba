// The rules of docs/api.md on threads, all used at once. `make tsan` finds any race that it meets.
#include "base/error.h"
#include "faults/assets.h"

#include <os.h>

#define PLAYERS 2
#define FRAMES 12
#define SIDE 24
#define HERD 130 // More than two pages.

// What every thread only reads.
typedef struct commons {
    tess_archive *archive;
    tess_ground *ground;
    tess_shape blob;
} commons;

// A thread with a renderer of its own. cmocka belongs to the main thread, so a failure is only recorded.
typedef struct player {
    const commons *shared;
    uint32_t thread_count;
    tess_error error;
    tess_renderer *renderer;
    tess_scene *scene;
    tess_view *view;
    tess_population *population;
    tess_crowd *crowd;
    uint64_t baked_bytes, loads;
    uint32_t ids[SIDE * SIDE];
} player;

static tess_status build_and_bake(player *self) {
    const tess_build_options build = {.thread_count = self->thread_count};
    const tess_geometry geometries[] = {self->shared->blob.geometry, assets.arm.geometry};
    tess_hierarchy *built[2];
    TESS_TRY(tess_hierarchy_build(geometries, 2, &build, built, &self->error));
    tess_hierarchy_destroy(built[0]);
    tess_hierarchy_destroy(built[1]);
    tess_reader reader;
    const tess_model_mesh meshes[] = {{.name = "blob"}, {.name = "blob again"}};
    const tess_model model = {.mesh_count = 2,
                              .meshes = meshes,
                              .geometries = (const tess_geometry[]){geometries[0], geometries[0]},
                              .instance_count = 1,
                              .instances =
                                  &(tess_model_instance){.material = TESS_NO_INDEX, .transform = tess_mat4_identity()}};
    TESS_TRY(tess_bake_memory(&model, &(tess_bake_options){.build = build}, &reader, &self->error));
    self->baked_bytes = reader.size;
    reader.close(reader.user);
    return tess_archive_check(self->shared->archive, &self->error);
}

static tess_status spawn_herd(player *self) {
    const tess_population_desc desc = {.species = &(tess_population_species){assets.species, HERD},
                                       .species_count = 1,
                                       .thread_count = self->thread_count};
    TESS_TRY(tess_population_create(&desc, &self->population, &self->error));
    for (uint32_t index = 0; index < HERD; index++) {
        const tess_creature_desc fish = {.position = {(float)index - 2, -1, 1}, .seed = index};
        tess_creature creature;
        TESS_TRY(tess_creature_spawn(self->population, &fish, &creature, &self->error));
        TESS_TRY(tess_creature_steer(self->population, creature, &(tess_steering){.velocity.z = 1}, &self->error));
    }
    return TESS_OK;
}

static tess_status open_scene(player *self) {
    const tess_model_desc rock = {.model = tess_archive_model(self->shared->archive),
                                  .hierarchies = tess_archive_hierarchies(self->shared->archive)};
    tess_scene_desc capacities = {.paging_threads = self->thread_count};
    tess_scene_make_room_for_model(&capacities, &rock);
    tess_scene_make_room_for_crowd(&capacities, self->population);
    TESS_TRY(tess_renderer_create(NULL, &self->renderer, &self->error));
    TESS_TRY(tess_scene_create(self->renderer, &capacities, &self->scene, &self->error));
    TESS_TRY(tess_scene_add_model(self->scene, &rock, &self->error));
    TESS_TRY(tess_scene_set_ground(self->scene, self->shared->ground, &self->error));
    TESS_TRY(tess_scene_add_crowd(self->scene, self->population, &self->crowd, &self->error));
    return tess_view_create(self->renderer, &(tess_view_desc){.width = SIDE, .height = SIDE}, &self->view,
                            &self->error);
}

static tess_status play(player *self) {
    const tess_frame_desc frame = {
        .camera.eye = {0, 0, 5}, .culls = TESS_CULL_FRUSTUM, .show = TESS_SHOW_INSTANCE, .lod_error = 0.02f};
    const tess_crowd_audience audience = {.camera = frame.camera, .width = SIDE, .height = SIDE};
    for (uint32_t index = 1; index <= FRAMES; index++) {
        TESS_TRY(tess_population_advance(self->population, (double)index / TESS_TICKS_PER_SECOND, &self->error));
        TESS_TRY(tess_crowd_update(self->crowd, index < FRAMES ? &audience : NULL, &self->error));
        TESS_TRY(tess_view_render(self->view, self->scene, &frame, &self->error));
        TESS_TRY(tess_renderer_poll(self->renderer, &self->error));
    }
    while (!tess_view_settled(self->view)) {
        TESS_TRY(tess_renderer_wait(self->renderer, &self->error));
        TESS_TRY(tess_scene_wait_for_pages(self->scene, &self->error));
        TESS_TRY(tess_view_render(self->view, self->scene, &frame, &self->error));
    }
    self->loads = tess_scene_describe_paging(self->scene).loads;
    return TESS_OK;
}

static void run_player(void *user) {
    player *self = user;
    if (build_and_bake(self) == TESS_OK && spawn_herd(self) == TESS_OK && open_scene(self) == TESS_OK) {
        play(self);
    }
}

// On another thread than the one that made it all.
static void finish_player(player *self) {
    test_error = self->error;
    assert_ok(self->error.status);
    assert_ok(tess_view_read_output(self->view, TESS_OUTPUT_IDS, self->ids, &test_error));
    assert_true(self->loads > 0 && self->ids[SIDE * SIDE / 2 + SIDE / 2] != 0);
    tess_view_destroy(self->view);
    tess_scene_destroy(self->scene);
    tess_population_destroy(self->population);
    tess_renderer_destroy(self->renderer);
}

static void renderers_on_threads_of_their_own_share_what_is_immutable(void **state) {
    (void)state;
    commons shared;
    const tess_reader reader = tess_reader_from_memory(assets.archive_bytes, assets.archive_size);
    assert_ok(tess_archive_open(&reader, NULL, &shared.archive, &test_error));
    const tess_ground_desc ground = {.columns = 2, .rows = 2, .heights = (const float[]){0, 0, 1, 0}};
    assert_ok(tess_ground_create(&ground, &shared.ground, &test_error));
    assert_ok(tess_shape_blob(&(tess_blob_desc){.segments = 18}, &shared.blob, &test_error));
    player players[PLAYERS];
    tess_thread threads[PLAYERS];
    for (uint32_t index = 0; index < PLAYERS; index++) {
        players[index] = (player){.shared = &shared, .thread_count = 2 + index};
        assert_true(tess_thread_start(&threads[index], run_player, &players[index]));
    }
    for (size_t index = 0; index < PLAYERS; index++) {
        tess_thread_join(&threads[index]);
        finish_player(&players[index]);
        assert_int_equal(players[index].baked_bytes, players[0].baked_bytes);
        assert_memory_equal(players[index].ids, players[0].ids, sizeof players[0].ids);
    }
    tess_shape_release(&shared.blob);
    tess_ground_destroy(shared.ground);
    tess_archive_close(shared.archive);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(renderers_on_threads_of_their_own_share_what_is_immutable)};
    return cmocka_run_group_tests(tests, make_assets, release_assets);
}
