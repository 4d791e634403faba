// Draws one material of its own through both pipelines, as an instance and as a draw: own_material > marble.pam
#include <tessera/tessera.h>

#include <stdio.h>

// Stone with veins of gold, as many as the material's first parameter says.
static const char marble[] =
    "#include <tessera.wgsl>\n"
    "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
    "    let place = point.local_position;\n"
    "    let swirl = tess_value_noise(1.5 * place).w + 0.3 * tess_value_noise(5.0 * place).w;\n"
    "    let wave = sin(point.parameters[0].x * (place.y + 0.5 * place.x + 0.4 * swirl));\n"
    "    let vein = smoothstep(0.85, 0.9, wave);\n"
    "    var own = given;\n"
    "    own.base_colour = mix(given.base_colour, vec3f(1.0, 0.71, 0.29), vein);\n"
    "    own.metalness = vein;\n"
    "    own.roughness = mix(0.15, 0.4, vein);\n"
    "    return own;\n"
    "}\n";

static bool add_spheres(tess_scene *scene, const tess_shape *sphere, const tess_hierarchy *hierarchy,
                        tess_error *error) {
    tess_material_desc material = tess_material_defaults();
    material.base_colour = (tess_vec3){0.01f, 0.06f, 0.16f};
    material.parameters[0].x = 12;
    const tess_mat4 right = tess_mat4_translation((tess_vec3){1.2f, 0, 0});
    tess_instance_desc instance = {.transform = tess_mat4_translation((tess_vec3){-1.2f, 0, 0})};
    tess_draw_desc draw = {.transforms = &right, .count = 1};
    if (tess_scene_add_shader(scene, &(tess_shader_desc){.name = "marble", .source = marble}, &material.shader,
                              error) ||
        tess_scene_add_material(scene, &material, &instance.material, error)) {
        return true;
    }
    draw.material = instance.material;
    return tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &instance.mesh, error) ||
           tess_scene_add_instance(scene, &instance, NULL, error) ||
           tess_scene_add_forward_mesh(scene, &(tess_forward_mesh_desc){.geometry = sphere->geometry}, &draw.mesh,
                                       error) ||
           tess_scene_add_draw(scene, &draw, NULL, error);
}

int main(void) {
    static uint8_t pixels[360][640][4];
    tess_shape sphere = {0};
    tess_hierarchy *hierarchy = NULL;
    tess_renderer *renderer = NULL;
    tess_scene *scene = NULL;
    tess_view *view = NULL;
    tess_error error;
    tess_frame_desc frame = tess_frame_defaults();
    frame.camera = (tess_camera){.eye = {0, 1, 8}, .fov_degrees = 22};
    frame.shadows.map_size = 1024;

    const bool failed = tess_shape_sphere(&(tess_sphere_desc){.segments = 32}, &sphere, &error) ||
                        tess_hierarchy_build(&sphere.geometry, 1, NULL, &hierarchy, &error) ||
                        tess_renderer_create(NULL, &renderer, &error) ||
                        tess_scene_create(renderer, NULL, &scene, &error) ||
                        add_spheres(scene, &sphere, hierarchy, &error) ||
                        tess_view_create(renderer, &(tess_view_desc){.width = 640, .height = 360}, &view, &error) ||
                        tess_view_render(view, scene, &frame, &error) ||
                        tess_view_read_output(view, TESS_OUTPUT_COLOUR, pixels, &error);
    tess_view_destroy(view);
    tess_scene_destroy(scene);
    tess_renderer_destroy(renderer);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&sphere);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("P7\nWIDTH 640\nHEIGHT 360\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    return fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? 0 : 1;
}
