#include "sample.h"

#include "files.h"

static void dress_rock(tess_geometry *rock) {
    float(*colours)[4] = need(calloc(rock->vertex_count, sizeof *colours));
    float(*tangents)[4] = need(calloc(rock->vertex_count, sizeof *tangents));
    float(*uvs)[2] = need(calloc(rock->vertex_count, sizeof *uvs));
    uint16_t *slots = need(calloc(rock->triangle_count, sizeof *slots));
    for (size_t vertex = 0; vertex < rock->vertex_count; vertex++) {
        const tess_vec3 at = tess_vec3_load(rock->positions + vertex * 3);
        const float colour[4] = {0.5f + at.x / 3.0f, 0.5f + at.y / 3.0f, 0.5f + at.z / 3.0f, 0.8f + at.x / 8.0f};
        const float tangent[4] = {-at.z, 0.1f, at.x, at.y < 0.0f ? -1.0f : 1.0f};
        memcpy(colours[vertex], colour, sizeof colour);
        memcpy(tangents[vertex], tangent, sizeof tangent);
        uvs[vertex][0] = 3.0f * at.x;
        uvs[vertex][1] = -3.0f * at.z;
    }
    for (size_t triangle = rock->triangle_count / 2; triangle < rock->triangle_count; triangle++) {
        slots[triangle] = 1;
    }
    rock->colours = colours[0];
    rock->tangents = tangents[0];
    rock->uvs[1] = uvs[0];
    rock->material_slots = slots;
}

// No two of its numbers are the same, so that any two fields that were swapped would show.
static tess_material_desc unusual_material(void) {
    tess_material_desc desc = {.base_colour = {0.01f, 0.02f, 0.03f},
                               .opacity = 0.04f,
                               .metalness = 0.05f,
                               .roughness = 0.06f,
                               .emission = {0.07f, 0.08f, 0.09f},
                               .night_only = true,
                               .alpha_mode = TESS_ALPHA_BLEND,
                               .alpha_cutoff = 0.1f,
                               .normal_scale = 0.11f,
                               .occlusion_strength = 0.12f,
                               .ior = 1.13f,
                               .specular = 0.14f,
                               .specular_colour = {0.15f, 0.16f, 0.17f},
                               .transmission = 0.18f,
                               .thickness = 0.19f,
                               .sheen_colour = {0.2f, 0.21f, 0.22f},
                               .sheen_roughness = 0.23f,
                               .clearcoat = 0.24f,
                               .clearcoat_roughness = 0.25f,
                               .clearcoat_normal_scale = 0.26f,
                               .grain = 0.27f,
                               .relief = 0.28f,
                               .grain_size = 0.29f};
    for (uint32_t map = 0; map < TESS_MAP_COUNT; map++) {
        const float number = (float)map + 2.0f;
        desc.maps[map] = (tess_map_desc){.uv_set = map % 2,
                                         .wrap_u = map % 3,
                                         .wrap_v = (map + 1) % 3,
                                         .nearest = map % 4 == 0,
                                         .scale = {number, number + 0.125f},
                                         .rotation = number + 0.25f,
                                         .offset = {number + 0.5f, number + 0.75f}};
    }
    // The sample stays what version 1 can hold.
    const tess_material_desc defaults = tess_material_defaults();
    for (uint32_t map = TESS_MAP_THICKNESS; map < TESS_MAP_COUNT; map++) {
        desc.maps[map] = defaults.maps[map];
    }
    desc.attenuation_colour = defaults.attenuation_colour;
    desc.iridescence_ior = defaults.iridescence_ior;
    desc.iridescence_thickness = defaults.iridescence_thickness;
    desc.iridescence_least_thickness = defaults.iridescence_least_thickness;
    return desc;
}

static void add_materials(sample *made) {
    made->materials[0] = (tess_model_material){.name = "painted", .desc = tess_material_defaults()};
    made->materials[1] = (tess_model_material){.name = "verre d\xc3\xa9poli", .desc = unusual_material()};
    made->materials[2] = (tess_model_material){.name = "", .desc = tess_material_defaults()};
    for (size_t material = 0; material < 3; material++) {
        memset(made->materials[material].images, 0xff, sizeof made->materials->images);
    }
    made->materials[0].images[TESS_MAP_BASE_COLOUR] = 0;
    made->materials[0].desc.two_sided = true;
    made->materials[1].images[TESS_MAP_CLEARCOAT_NORMAL] = 0;
    made->materials[2].desc.unlit = true;
    for (uint32_t y = 0; y < SAMPLE_IMAGE_HEIGHT; y++) {
        for (uint32_t x = 0; x < SAMPLE_IMAGE_WIDTH; x++) {
            const uint8_t texel[4] = {(uint8_t)(x * 32), (uint8_t)(y * 64), (uint8_t)((x ^ y) % 2 * 255), 255};
            memcpy(made->pixels[y][x], texel, sizeof texel);
        }
    }
    made->image =
        (tess_image){.width = SAMPLE_IMAGE_WIDTH, .height = SAMPLE_IMAGE_HEIGHT, .pixels = made->pixels[0][0]};
}

sample *sample_create(uint32_t segments) {
    sample *made = need(calloc(1, sizeof *made));
    assert_int_equal(tess_shape_blob(&(tess_blob_desc){.segments = segments, .seed = 5}, &made->shapes[0], NULL),
                     TESS_OK);
    assert_int_equal(tess_shape_box(&(tess_box_desc){.size = {1.0f, 2.0f, 3.0f}}, &made->shapes[1], NULL), TESS_OK);
    made->geometries[0] = made->shapes[0].geometry;
    made->geometries[1] = made->shapes[1].geometry;
    made->geometries[1].flat = true;
    made->geometries[1].uvs[0] = NULL;
    dress_rock(&made->geometries[0]);
    add_materials(made);
    made->rock_materials[0] = 1;
    made->meshes[0] = (tess_model_mesh){.name = "rock", .material_count = 2, .materials = made->rock_materials};
    const tess_mat4 skewed = {{0, 0, -2, 0, 0.5f, 1, 0, 0, 1, 0, 0, 0, -3, 1, 0.25f, 1}};
    made->instances[0] = (tess_model_instance){0, TESS_NO_INDEX, tess_mat4_identity()};
    made->instances[1] = (tess_model_instance){1, 2, tess_mat4_translation((tess_vec3){3.0f, 0.0f, 0.0f})};
    made->instances[2] = (tess_model_instance){0, TESS_NO_INDEX, skewed};
    made->light =
        (tess_light_desc){TESS_LIGHT_SPOT, {1, 2, 3}, {-4, -5, -6}, {7, 8, 9}, 10.0f, 0.25f, 0.5f, true, false, false};
    made->camera = (tess_camera){.eye = {1, 2, 13},
                                 .target = {0.5f, 0.25f, 0.125f},
                                 .up = {0.1f, 0.9f, 0.2f},
                                 .fov_degrees = 35.0f,
                                 .ortho_height = 7.0f,
                                 .near_plane = 0.01f};
    made->model = (tess_model){.mesh_count = 2,
                               .meshes = made->meshes,
                               .geometries = made->geometries,
                               .instance_count = 3,
                               .instances = made->instances,
                               .material_count = 3,
                               .materials = made->materials,
                               .image_count = 1,
                               .images = &made->image,
                               .light_count = 1,
                               .lights = &made->light,
                               .camera_count = 1,
                               .cameras = &made->camera,
                               .origin = {500000.125, -20.5, 4000000.001}};
    return made;
}

void sample_destroy(sample *made) {
    free((void *)made->geometries[0].colours);
    free((void *)made->geometries[0].tangents);
    free((void *)made->geometries[0].uvs[1]);
    free((void *)made->geometries[0].material_slots);
    tess_shape_release(&made->shapes[0]);
    tess_shape_release(&made->shapes[1]);
    free(made);
}
