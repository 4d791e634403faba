#include "render/coast.h"

#define SAMPLES 65
#define SPACING 0.5f

static tess_ground *create_ground(void) {
    float heights[SAMPLES * SAMPLES];
    uint8_t mask[SAMPLES * SAMPLES];
    for (uint32_t index = 0; index < SAMPLES * SAMPLES; index++) {
        const uint32_t row = index / SAMPLES;
        const float x = (float)(index % SAMPLES) * SPACING - COAST_HALF_SIDE;
        const float z = (float)row * SPACING - COAST_HALF_SIDE;
        const float ramp = tess_clamp(COAST_LEVEL + (COAST_SHORE - x) * 0.375f, -2.0f, COAST_PLATEAU);
        const float from_hollow = hypotf(x - COAST_HOLLOW.x, z - COAST_HOLLOW.y);
        const float roughness = tess_clamp((z - 6) / 3, 0, 1) * tess_noise((tess_vec3){x / 3, 0, z / 3}, 3, 1);
        heights[index] = ramp - 3.5f * tess_clamp((4.5f - from_hollow) / 2.5f, 0, 1) + roughness;
        mask[index] = from_hollow > 5;
    }
    const tess_ground_desc desc = {
        .columns = SAMPLES,
        .rows = SAMPLES,
        .heights = heights,
        .origin = {-COAST_HALF_SIDE, -COAST_HALF_SIDE},
        .spacing = SPACING,
        .tile_cells = SAMPLES / 2,
        .has_water = true,
        .water_level = COAST_LEVEL,
        .water_mask = mask,
        .open_sea = true,
    };
    tess_ground *ground = NULL;
    assert_ok(tess_ground_create(&desc, &ground, &test_error));
    return ground;
}

coast open_coast(tess_renderer *renderer, uint32_t side) {
    coast land = {.set = open_stage(renderer, side, side, NULL), .ground = create_ground()};
    set_environment(&land.set, even_light(1));
    land.set.frame.camera = map_camera();
    const tess_material_desc green = unlit(0, COAST_GREEN, 0);
    for (uint32_t tile = 0; tile < COAST_TILES; tile++) {
        tess_shape shape;
        assert_ok(tess_ground_tile(land.ground, tile, &shape, &test_error));
        const tess_mesh mesh = add_geometry(&land.set, &shape.geometry);
        land.terrain_ids[tile] = add_instance_of(&land.set, mesh, tess_mat4_identity(), &green).slot + 1;
        tess_shape_release(&shape);
    }
    assert_ok(tess_scene_set_ground(land.set.scene, land.ground, &test_error));
    return land;
}

void close_coast(coast *land) {
    tess_ground_destroy(land->ground);
    close_stage(&land->set);
}

tess_camera map_camera(void) {
    return (tess_camera){.eye = {0, 50, 0}, .ortho_height = 2 * COAST_HALF_SIDE};
}

tess_vec3 on_terrain(const coast *land, float x, float z) {
    return (tess_vec3){x, tess_ground_at(land->ground, (tess_vec2){x, z}).height, z};
}

bool is_terrain(const coast *land, uint32_t id) {
    return id >= land->terrain_ids[0] && id <= land->terrain_ids[COAST_TILES - 1];
}

size_t pixel_showing(const stage *set, tess_vec3 point) {
    const tess_view_camera camera = tess_view_last_camera(set->view);
    const tess_vec2 uv = tess_screen_uv(&camera, point);
    assert_true(uv.x >= 0 && uv.x < 1 && uv.y >= 0 && uv.y < 1);
    return (size_t)(uv.y * camera.size.y) * set->width + (size_t)(uv.x * camera.size.x);
}

tess_vec3 position_shown(const stage *set, const picture *image, size_t pixel) {
    const tess_view_camera camera = tess_view_last_camera(set->view);
    const size_t row = pixel / image->width;
    const tess_vec2 centre = {(float)(pixel % image->width) + 0.5f, (float)row + 0.5f};
    const tess_vec4 clip =
        tess_project(&camera, tess_vec3_add(camera.eye, tess_vec3_scale(camera.forward, image->depth[pixel])));
    return tess_position_at(&camera, centre, clip.z / clip.w);
}
