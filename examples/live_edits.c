// Adds, moves, repaints and removes pebbles between frames, and writes the last frame: live_edits > pebbles.pam
#include <tessera/tessera.h>

#include <stdio.h>

#define PEBBLES 8

typedef struct ring {
    tess_mesh mesh;
    tess_material stone, red;
    tess_instance pebbles[PEBBLES];
} ring;

static tess_mat4 place(uint32_t pebble, uint32_t step) {
    const float angle = 6.2831853f * (float)pebble / PEBBLES + 0.05f * (float)(PEBBLES - 1 - step);
    return tess_mat4_multiply(tess_mat4_rotation((tess_vec3){0, 1, 0}, angle),
                              tess_mat4_translation((tess_vec3){0, 0, 3.5f}));
}

// Each step adds a pebble and turns the ring. Only what has changed goes to the device, with the next frame.
static bool edit(tess_scene *scene, ring *all, uint32_t step, tess_error *error) {
    tess_mat4 transforms[PEBBLES];
    for (uint32_t pebble = 0; pebble <= step; pebble++) {
        transforms[pebble] = place(pebble, step);
    }
    tess_instance_desc desc = {.mesh = all->mesh, .transform = transforms[step], .material = all->stone};
    if (tess_scene_add_instance(scene, &desc, &all->pebbles[step], error) ||
        tess_scene_move_instances(scene, all->pebbles, transforms, step, error)) {
        return true;
    }
    // The last one also paints the nearest pebble, and takes the farthest away.
    desc = (tess_instance_desc){.mesh = all->mesh, .transform = transforms[0], .material = all->red};
    return step == PEBBLES - 1 && (tess_scene_set_instance(scene, all->pebbles[0], &desc, error) ||
                                   tess_scene_remove_instance(scene, all->pebbles[PEBBLES / 2], error));
}

int main(void) {
    static uint8_t pixels[360][640][4];
    tess_shape pebble = {0};
    tess_hierarchy *hierarchy = NULL;
    tess_renderer *renderer = NULL;
    tess_scene *scene = NULL;
    tess_view *view = NULL;
    tess_error error;
    ring all;
    tess_material_desc stone = tess_material_defaults();
    stone.base_colour = (tess_vec3){0.42f, 0.4f, 0.36f};
    stone.roughness = 0.3f;
    stone.grain = 0.6f;
    tess_material_desc red = stone;
    red.base_colour = (tess_vec3){0.5f, 0.04f, 0.02f};
    tess_frame_desc frame = tess_frame_defaults();
    frame.camera = (tess_camera){.eye = {0, 7, 9}, .target = {0, -0.7f, 0}};
    frame.shadows.enabled = false;

    bool failed =
        tess_shape_blob(&(tess_blob_desc){.segments = 16, .amplitude = 0.15f, .facets = 14}, &pebble, &error) ||
        tess_hierarchy_build(&pebble.geometry, 1, NULL, &hierarchy, &error) ||
        tess_renderer_create(NULL, &renderer, &error) || tess_scene_create(renderer, NULL, &scene, &error) ||
        tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &all.mesh, &error) ||
        tess_scene_add_material(scene, &stone, &all.stone, &error) ||
        tess_scene_add_material(scene, &red, &all.red, &error) ||
        tess_view_create(renderer, &(tess_view_desc){.width = 640, .height = 360}, &view, &error);
    for (uint32_t step = 0; step < PEBBLES && !failed; step++) {
        failed = edit(scene, &all, step, &error) || tess_view_render(view, scene, &frame, &error) ||
                 tess_renderer_poll(renderer, &error);
    }
    failed = failed || tess_view_read_output(view, TESS_OUTPUT_COLOUR, pixels, &error);
    tess_view_destroy(view);
    tess_scene_destroy(scene);
    tess_renderer_destroy(renderer);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&pebble);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("P7\nWIDTH 640\nHEIGHT 360\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    return fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? 0 : 1;
}
