// A ball in each of 64 worlds, with its own place and colour, drawn in one batch. It prints what the camera measures.
#include <tessera/tessera.h>

#include <stdio.h>

#define WORLDS 64
#define SIDE 32

static tess_status draw_worlds(tess_scene *scene, tess_worlds *worlds, tess_batch *batch, tess_error *error) {
    static tess_mat4 transforms[WORLDS];
    static tess_vec4 colours[WORLDS];
    static tess_batch_view views[WORLDS];
    for (uint32_t world = 0; world < WORLDS; world++) {
        const float share = (float)world / WORLDS;
        transforms[world] = tess_mat4_translation((tess_vec3){0.0f, 0.0f, -4.0f * share});
        colours[world] = (tess_vec4){share, 0.2f, 1.0f - share, 1.0f};
        views[world] = (tess_batch_view){.camera = {.eye = {0, 0, 4}}, .world = world};
    }
    const tess_worlds_state state = {.transforms = transforms, .colours = colours};
    const tess_batch_step step = {.views = views, .view_count = WORLDS, .worlds = worlds};
    const tess_batch_images *images = NULL;
    if (tess_worlds_set(worlds, &state, error) || tess_batch_render(batch, scene, &step, &images, error)) {
        return error->status;
    }
    const uint8_t *rgb = images->pixels[TESS_OUTPUT_RGB];
    const float *depth = images->pixels[TESS_OUTPUT_DEPTH];
    for (uint32_t world = 0; world < WORLDS; world += 16) {
        const uint32_t centre = (world * SIDE + SIDE / 2) * SIDE + SIDE / 2;
        printf("world %u: red %u at %.1f\n", world, rgb[3 * centre], depth[centre]);
    }
    tess_batch_release(batch, images);
    return TESS_OK;
}

int main(void) {
    tess_shape sphere = {0};
    tess_hierarchy *hierarchy = NULL;
    tess_renderer *renderer = NULL;
    tess_scene *scene = NULL;
    tess_worlds *worlds = NULL;
    tess_batch *batch = NULL;
    tess_instance_desc ball = {0};
    tess_instance instance;
    tess_error error;
    const tess_material_desc plastic = tess_material_defaults();
    const tess_worlds_desc varied = {
        .count = WORLDS, .instances = &instance, .instance_count = 1, .materials = &ball.material, .material_count = 1};
    const tess_batch_desc pictures = {.width = SIDE,
                                      .height = SIDE,
                                      .outputs = TESS_OUTPUT_BIT(TESS_OUTPUT_RGB) | TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH)};

    // TESS_OK is zero, so the first call that fails ends the chain and leaves its message in `error`.
    const bool failed =
        tess_shape_sphere(&(tess_sphere_desc){.segments = 32}, &sphere, &error) ||
        tess_hierarchy_build(&sphere.geometry, 1, NULL, &hierarchy, &error) ||
        tess_renderer_create(NULL, &renderer, &error) || tess_scene_create(renderer, NULL, &scene, &error) ||
        tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &ball.mesh, &error) ||
        tess_scene_add_material(scene, &plastic, &ball.material, &error) ||
        tess_scene_add_instance(scene, &ball, &instance, &error) ||
        tess_worlds_create(scene, &varied, &worlds, &error) || tess_batch_create(renderer, &pictures, &batch, &error) ||
        draw_worlds(scene, worlds, batch, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    tess_batch_destroy(batch);
    tess_worlds_destroy(worlds);
    tess_scene_destroy(scene);
    tess_renderer_destroy(renderer);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&sphere);
    return failed;
}
