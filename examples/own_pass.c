// Draws rings on the ground around a sphere with a compute pass of its own: own_pass > rings.pam
#include <tessera/tessera.h>

#include <stdio.h>

static const char rings[] =
    "#include <tessera.wgsl>\n"
    "struct Rings { colour: vec3f, spacing: f32 }\n"
    "#resource var<uniform> rings: Rings;\n"
    "@compute @workgroup_size(8, 8)\n"
    "fn main(@builtin(global_invocation_id) pixel: vec3u) {\n"
    "    let position = tess_scene_position(pixel.xy);\n"
    "    if tess_scene_depth(pixel.xy) == 0.0 || position.y > 0.01 { return; }\n"
    "    let radius = length(position.xz);\n"
    "    let gap = abs(fract(radius / rings.spacing - tess_camera.time) - 0.5);\n"
    "    let strength = (1.0 - smoothstep(0.04, 0.08, gap)) * (1.0 - smoothstep(2.0, 4.0, radius));\n"
    "    tess_store_colour(pixel.xy, mix(tess_scene_colour(pixel.xy), vec4f(rings.colour, 1.0), strength));\n"
    "}\n";

static bool add_rings(tess_scene *scene, tess_error *error) {
    const float settings[4] = {1.0f, 0.25f, 0.02f, 0.6f};
    tess_pass_resource resource = {.name = "rings"};
    const tess_pass_desc pass = {
        .name = "rings",
        .source = rings,
        .phase = TESS_PHASE_DECALS,
        .depth = TESS_DEPTH_READ,
        .resources = &resource,
        .resource_count = 1,
        .work = {.per_pixel = true},
    };
    return tess_scene_add_storage(scene, settings, sizeof settings, &resource.storage, error) ||
           tess_scene_add_pass(scene, &pass, NULL, error);
}

static bool add_shape(tess_scene *scene, const tess_shape *shape, float height, tess_vec3 colour, tess_error *error) {
    tess_material_desc material = tess_material_defaults();
    material.base_colour = colour;
    tess_hierarchy *hierarchy = NULL;
    tess_instance_desc instance = {.transform = tess_mat4_translation((tess_vec3){0, height, 0})};
    const bool failed = tess_hierarchy_build(&shape->geometry, 1, NULL, &hierarchy, error) ||
                        tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &instance.mesh, error) ||
                        tess_scene_add_material(scene, &material, &instance.material, error) ||
                        tess_scene_add_instance(scene, &instance, NULL, error);
    tess_hierarchy_destroy(hierarchy);
    return failed;
}

int main(void) {
    static uint8_t pixels[360][640][4];
    tess_shape sphere = {0};
    tess_shape slab = {0};
    tess_renderer *renderer = NULL;
    tess_scene *scene = NULL;
    tess_view *view = NULL;
    tess_error error;
    tess_frame_desc frame = tess_frame_defaults();
    frame.camera = (tess_camera){.eye = {0, 3.5f, 6}, .target = {0, 0.3f, 0}};
    frame.shadows.map_size = 1024;
    frame.shadows.distance = 15;

    const bool failed =
        tess_shape_sphere(&(tess_sphere_desc){.segments = 32}, &sphere, &error) ||
        tess_shape_box(&(tess_box_desc){.size = {90, 1, 90}}, &slab, &error) ||
        tess_renderer_create(NULL, &renderer, &error) || tess_scene_create(renderer, NULL, &scene, &error) ||
        add_shape(scene, &sphere, 1, (tess_vec3){0.7f, 0.72f, 0.75f}, &error) ||
        add_shape(scene, &slab, -0.5f, (tess_vec3){0.03f, 0.06f, 0.09f}, &error) || add_rings(scene, &error) ||
        tess_view_create(renderer, &(tess_view_desc){.width = 640, .height = 360}, &view, &error) ||
        tess_view_render(view, scene, &frame, &error) ||
        tess_view_read_output(view, TESS_OUTPUT_COLOUR, pixels, &error);
    tess_view_destroy(view);
    tess_scene_destroy(scene);
    tess_renderer_destroy(renderer);
    tess_shape_release(&slab);
    tess_shape_release(&sphere);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("P7\nWIDTH 640\nHEIGHT 360\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
    return fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? 0 : 1;
}
