// A program written against release 0.1: client_0_1 CASES_FOLDER FONT.ttf
// It is never edited. If it stops compiling or passing, the library has broken its promise.
// clang-format off
// NOLINTBEGIN
#include <tessera/tessera.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 64

static tess_error error;

static void expect(bool holds, int line, const char *text) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nThe last error: %s\n", line, text, error.message);
        exit(1);
    }
}

#define EXPECT(condition) expect(condition, __LINE__, #condition)
#define OK(call) EXPECT((call) == TESS_OK)
#define NEAR(value, wanted) EXPECT(fabs((double)(value) - (wanted)) < 0.05)

static char *in_folder(const char *folder, const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void use_maths(void) {
    EXPECT(strlen(tess_version()) >= 5);
    EXPECT(strcmp(tess_status_name(TESS_ERROR_CAPACITY), "TESS_ERROR_CAPACITY") == 0);
    const tess_mat4 turn = tess_mat4_rotation((tess_vec3){0, 1, 0}, 1.5707964f);
    const tess_mat4 both = tess_mat4_multiply(tess_mat4_translation((tess_vec3){0, 2, 0}), turn);
    const tess_vec3 moved = tess_mat4_transform_point(both, (tess_vec3){1, 0, 0});
    NEAR(moved.y, 2);
    NEAR(moved.z, -1);
    NEAR(tess_mat4_transform_point(tess_mat4_inverse(both), moved).x, 1);
    EXPECT(tess_pack_colour((tess_vec4){1, 0, 0, 1}) == 0xFF0000FFu);
    NEAR(tess_unpack_colour(0xFF00FF00u).y, 1);

    const tess_space host = {.unit = 2, .up = TESS_UP_Z};
    NEAR(tess_to_scene(&host, (tess_vec3){0, 0, 1}).y, 2);
    NEAR(tess_from_scene(&host, (tess_vec3){0, 2, 0}).z, 1);

    const tess_camera camera = tess_camera_frame((tess_camera){.eye = {0, 0, 1}}, (tess_box){{-1, -1, -1}, {1, 1, 1}}, 1);
    EXPECT(camera.eye.z > 2 && tess_camera_orbit(camera, 0, 0.5f).eye.y > 1);
    tess_controls controls = tess_controls_make(camera);
    tess_controls_glide(&controls, (tess_camera){.eye = {0, 0, 9}});
    EXPECT(tess_controls_update(&controls, &(tess_gestures){.seconds = 2 * TESS_GLIDE_SECONDS}));
    NEAR(controls.camera.eye.z, 9);
}

// What the scenes below share. Their camera looks straight down on 16 by 16 units, with +X to the right.
typedef struct stage {
    tess_renderer *renderer;
    tess_scene *scene;
    tess_view *view;
    tess_frame_desc frame;
    uint8_t colours[SIDE][SIDE][4];
    uint32_t ids[SIDE][SIDE];
    float depths[SIDE][SIDE];
} stage;

#define AT(image, x, z) (image)[SIDE / 2 + (z) * SIDE / 16][SIDE / 2 + (x) * SIDE / 16]

static void open_scene(stage *set, const tess_scene_desc *capacities) {
    OK(tess_scene_create(set->renderer, capacities, &set->scene, &error));
    OK(tess_view_create(set->renderer, &(tess_view_desc){.width = SIDE, .height = SIDE}, &set->view, &error));
    set->frame = tess_frame_defaults();
    set->frame.camera = (tess_camera){.eye = {0, 20, 0}, .ortho_height = 16};
    set->frame.shadows.enabled = false;
    set->frame.ambient_occlusion = false;
    set->frame.antialiasing = TESS_ANTIALIASING_NONE;
    set->frame.tonemap = TESS_TONEMAP_NONE;
}

static void close_scene(stage *set) {
    tess_view_destroy(set->view);
    tess_scene_destroy(set->scene);
}

static void copy_ids(void *user, const void *pixels, const tess_error *failure) {
    (void)failure;
    EXPECT(pixels != NULL);
    memcpy(user, pixels, SIDE * SIDE * 4);
}

static void draw(stage *set) {
    do {
        OK(tess_view_render(set->view, set->scene, &set->frame, &error));
        OK(tess_scene_wait_for_pages(set->scene, &error));
        OK(tess_renderer_poll(set->renderer, &error));
    } while (!tess_view_settled(set->view));
    OK(tess_view_request_output(set->view, TESS_OUTPUT_IDS, copy_ids, set->ids, &error));
    OK(tess_view_read_output(set->view, TESS_OUTPUT_COLOUR, set->colours, &error));
    OK(tess_view_read_output(set->view, TESS_OUTPUT_DEPTH, set->depths, &error));
    OK(tess_renderer_wait(set->renderer, &error));
}

// Whether one of r, g and b outweighs both others.
static bool is_mostly(const uint8_t *pixel, int channel) {
    return pixel[channel] > pixel[(channel + 1) % 3] + 60 && pixel[channel] > pixel[(channel + 2) % 3] + 60;
}

static tess_mesh add_mesh(tess_scene *scene, tess_shape *shape) {
    tess_hierarchy *hierarchy;
    tess_mesh mesh;
    OK(tess_hierarchy_build(&shape->geometry, 1, &(tess_build_options){.thread_count = 1}, &hierarchy, &error));
    EXPECT(tess_hierarchy_describe(hierarchy).source_triangles == shape->geometry.triangle_count);
    OK(tess_scene_add_mesh(scene, &(tess_mesh_desc){.hierarchy = hierarchy}, &mesh, &error));
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(shape);
    return mesh;
}

static const char painted[] =
    "#include <tessera.wgsl>\n"
    "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
    "    var own = given;\n"
    "    own.base_colour = point.parameters[0].rgb * (0.9 + 0.1 * tess_value_noise(point.position).w);\n"
    "    return own;\n"
    "}\n";

static const char survey[] =
    "#include <tessera.wgsl>\n"
    "#resource var<storage, read_write> found: array<f32, 4>;\n"
    "@compute @workgroup_size(8, 8)\n"
    "fn main(@builtin(global_invocation_id) thread: vec3u) {\n"
    "    if (all(thread.xy == vec2u(tess_camera.size) / 2u)) {\n"
    "        found[1] = 2.0 * found[0];\n"
    "        found[2] = tess_scene_position(thread.xy).y;\n"
    "        found[3] = f32(tess_scene_id(thread.xy));\n"
    "    }\n"
    "}\n";

static void edit_a_scene(stage *set) {
    open_scene(set, NULL);
    tess_scene *scene = set->scene;
    tess_shape shape;
    OK(tess_shape_box(&(tess_box_desc){.size = {2, 2, 2}}, &shape, &error));
    tess_forward_mesh plain;
    OK(tess_scene_add_forward_mesh(scene, &(tess_forward_mesh_desc){.geometry = shape.geometry}, &plain, &error));
    const tess_mesh cube = add_mesh(scene, &shape);

    const uint8_t red[] = {255, 0, 0, 255};
    tess_material_desc looks = tess_material_defaults();
    tess_texture texture;
    OK(tess_scene_add_texture(scene, &(tess_texture_desc){.image = {.width = 1, .height = 1, .pixels = red}}, &texture, &error));
    looks.maps[TESS_MAP_BASE_COLOUR].texture = texture;
    tess_material textured, shaded;
    OK(tess_scene_add_material(scene, &looks, &textured, &error));
    looks = tess_material_defaults();
    looks.parameters[0] = (tess_vec4){0, 1, 0, 0};
    OK(tess_scene_add_shader(scene, &(tess_shader_desc){.name = "painted", .source = painted}, &looks.shader, &error));
    OK(tess_scene_add_material(scene, &looks, &shaded, &error));

    tess_instance first, second;
    OK(tess_scene_add_instance(scene, &(tess_instance_desc){.mesh = cube, .material = textured}, &first, &error));
    OK(tess_scene_add_instance(scene, &(tess_instance_desc){.mesh = cube, .material = shaded}, &second, &error));
    const tess_mat4 right = tess_mat4_translation((tess_vec3){4, 0, 0});
    const tess_mat4 left = tess_mat4_translation((tess_vec3){-4, 0, 0});
    OK(tess_scene_move_instances(scene, &second, &right, 1, &error));
    const uint32_t own_id = TESS_FIRST_HOST_ID + 7;
    tess_draw copy;
    OK(tess_scene_add_draw(scene, &(tess_draw_desc){.mesh = plain, .transforms = &left, .count = 1, .ids = &own_id}, &copy, &error));
    tess_light lamp;
    OK(tess_scene_add_light(scene, &(tess_light_desc){.position = {0, 5, 0}, .intensity = {1, 1, 1}}, &lamp, &error));
    tess_environment noon = tess_environment_preset(TESS_ENVIRONMENT_NOON);
    noon.fog = (tess_fog){.radiance = {1, 1, 1}, .density = 1e-4f};
    OK(tess_scene_set_environment(scene, &noon, &error));

    float found[4] = {21};
    tess_pass_resource resource = {.name = "found"};
    OK(tess_scene_add_storage(scene, NULL, sizeof found, &resource.storage, &error));
    OK(tess_scene_write_storage(scene, resource.storage, 0, found, sizeof *found, &error));
    tess_pass pass;
    OK(tess_scene_add_pass(scene, &(tess_pass_desc){.name = "survey", .source = survey, .phase = TESS_PHASE_DECALS,
        .depth = TESS_DEPTH_READ, .attachment = TESS_ATTACHMENT_NONE, .resources = &resource, .resource_count = 1,
        .work = {.per_pixel = true}}, &pass, &error));

    draw(set);
    EXPECT(is_mostly(AT(set->colours, 0, 0), 0) && is_mostly(AT(set->colours, 4, 0), 1));
    EXPECT(AT(set->ids, 4, 0) == tess_instance_id(second) && AT(set->ids, -4, 0) == own_id && AT(set->ids, 0, 4) == 0);
    NEAR(AT(set->depths, 0, 0), 19);
    OK(tess_scene_read_storage(scene, resource.storage, found, sizeof found, &error));
    NEAR(found[1], 42);
    NEAR(found[2], 1);
    NEAR(found[3], tess_instance_id(first));
    const tess_view_camera camera = tess_view_last_camera(set->view);
    NEAR(tess_screen_uv(&camera, (tess_vec3){4, 0, 0}).x, 0.75);
    tess_pick pick;
    OK(tess_view_pick(set->view, scene, SIDE * 3 / 4, SIDE / 2, &pick, &error));
    EXPECT(pick.hit && TESS_SAME_HANDLE(pick.instance, second));
    NEAR(pick.normal.y, 1);
    tess_frame_stats stats;
    OK(tess_view_stats(set->view, &stats, &error));
    EXPECT(stats.drawn_triangles > 0 && stats.forward_triangles == 12 && stats.pass_count > 0 && !stats.overflow);
    EXPECT(tess_scene_describe(scene).instances == 2 && tess_scene_describe(scene).lights == 1);

    EXPECT(tess_scene_remove_mesh(scene, cube, &error) == TESS_ERROR_IN_USE && error.status == TESS_ERROR_IN_USE);
    OK(tess_scene_remove_instance(scene, first, &error));
    EXPECT(tess_scene_remove_instance(scene, first, NULL) == TESS_ERROR_STALE_HANDLE);
    OK(tess_scene_remove_material(scene, textured, &error));
    OK(tess_scene_remove_texture(scene, texture, &error));
    OK(tess_scene_set_instance_hidden(scene, second, true, &error));
    OK(tess_scene_remove_draw(scene, copy, &error));
    OK(tess_scene_remove_light(scene, lamp, &error));
    OK(tess_scene_remove_pass(scene, pass, &error));
    OK(tess_scene_remove_storage(scene, resource.storage, &error));
    draw(set);
    EXPECT(AT(set->ids, 0, 0) == 0 && AT(set->ids, 4, 0) == 0 && AT(set->ids, -4, 0) == 0);
    close_scene(set);
}

static void draw_a_file(stage *set, const char *cases) {
    tess_model *source;
    OK(tess_import_model(in_folder(cases, "faceted_ball.stl"), &(tess_import_options){.confine_to = cases}, &source, &error));
    tess_model own = *source;
    tess_model_material blue = tess_model_material_defaults();
    blue.desc.base_colour = (tess_vec3){0, 0, 1};
    own.materials = &blue;
    EXPECT(own.material_count == 1);
    tess_reader reader;
    OK(tess_bake_memory(&own, &(tess_bake_options){.build = {.thread_count = 1}}, &reader, &error));
    tess_import_release_model(source);
    tess_archive *archive;
    OK(tess_archive_open(&reader, NULL, &archive, &error));
    OK(tess_archive_check(archive, &error));
    EXPECT(tess_archive_describe(archive).version == TESS_ARCHIVE_VERSION);

    const tess_mat4 placements[] = {tess_mat4_translation((tess_vec3){-4, 0, 0}), tess_mat4_scaling((tess_vec3){2, 2, 2})};
    tess_instance instances[2];
    const tess_model_desc desc = {.model = tess_archive_model(archive), .hierarchies = tess_archive_hierarchies(archive),
        .placements = placements, .placement_count = 2, .handles = {.instances = instances}};
    EXPECT(tess_model_triangle_count(desc.model) == 2048);
    NEAR(tess_model_bounds(desc.model).max.x, 1);
    tess_scene_desc capacities = {0};
    tess_scene_make_room_for_model(&capacities, &desc);
    open_scene(set, &capacities);
    OK(tess_scene_add_model(set->scene, &desc, &error));
    tess_archive_close(archive);
    draw(set);
    EXPECT(AT(set->ids, -4, 0) == tess_instance_id(instances[0]) && is_mostly(AT(set->colours, 1, 0), 2));
    EXPECT(tess_scene_describe_paging(set->scene).failures == 0);
    tess_verify_report report;
    OK(tess_verify_frame(set->view, set->scene, &report, &error));
    EXPECT(report.passed && report.drawn > 0);
    close_scene(set);

    OK(tess_reader_from_file(in_folder(cases, "version_1.tess"), NULL, &reader, &error));
    OK(tess_archive_open(&reader, NULL, &archive, &error));
    EXPECT(tess_archive_describe(archive).version == 1);
    tess_archive_close(archive);
    EXPECT(tess_import_model(in_folder(cases, "absent.ply"), NULL, &source, &error) == TESS_ERROR_FILE);
    tess_creature_spec *spec;
    OK(tess_creature_spec_read(in_folder(cases, "creature_version_1.json"), NULL, &spec, &error));
    EXPECT(spec->part_count > 1);
    tess_creature_spec_release(spec);
}

// Level at a height of 1, with a flooded ditch along its edge at -Z.
static tess_ground *make_ground(void) {
    float heights[17 * 17];
    for (int i = 0; i < 17 * 17; i++) {
        heights[i] = i < 17 * 4 ? -1.0f : 1.0f;
    }
    tess_ground *ground;
    OK(tess_ground_create(&(tess_ground_desc){.columns = 17, .rows = 17, .heights = heights, .origin = {-8, -8},
        .has_water = true}, &ground, &error));
    EXPECT(tess_ground_at(ground, (tess_vec2){0, -7}).is_water && !tess_ground_at(ground, (tess_vec2){99, 0}).on_ground);
    tess_scatter_spot spots[4];
    uint32_t count;
    OK(tess_ground_scatter(ground, &(tess_scatter_desc){.spacing = 2}, 4, spots, &count, &error));
    EXPECT(count == 4);
    tess_mat4 standing;
    OK(tess_ground_stand(ground, &(tess_stand_desc){.place = {2, 2}}, &standing, &error));
    NEAR(standing.m[13], 1);
    return ground;
}

static void add_effects(tess_scene *scene, uint32_t terrain_id) {
    const tess_water_surface sea = tess_water_surface_defaults();
    OK(tess_scene_set_water(scene, &sea, &error));
    const tess_cue_ring disc = {.place = {-5, 0}, .radius = 1, .colour = {1, 0, 0, 1}};
    OK(tess_scene_set_cues(scene, &(tess_cues_desc){.terrain_ids = &terrain_id, .terrain_id_count = 1, .rings = &disc,
        .ring_count = 1}, &error));
    const tess_line line = {.start = {5, 2, -1}, .end = {5, 2, 1}, .colour = {0, 1, 0, 1}, .width = 4};
    OK(tess_scene_set_lines(scene, &(tess_lines_desc){.lines = &line, .count = 1}, &error));
    const tess_particle spark = {.position = {-5, 4, 5}, .size = 3, .colour = {0, 0, 1, 1}, .emissive = true};
    OK(tess_scene_set_particles(scene, &(tess_particles_desc){.particles = &spark, .count = 1}, &error));
}

static void play(stage *set, const char *font) {
    tess_ground *ground = make_ground();
    tess_species *species;
    OK(tess_species_compile(tess_creature_preset("beetle"), NULL, &species, &error));
    const tess_landscape landscape = {.ground = ground};
    tess_population *population;
    OK(tess_population_create(&(tess_population_desc){.species = &(tess_population_species){.species = species, .capacity = 2},
        .species_count = 1, .surroundings = tess_landscape_surroundings(&landscape), .thread_count = 1}, &population, &error));
    tess_creature beetle;
    OK(tess_creature_spawn(population, &(tess_creature_desc){.position = {0, 1, -2}, .scale = 4}, &beetle, &error));
    OK(tess_creature_steer(population, beetle, &(tess_steering){.kind = TESS_STEER_TARGET}, &error));
    OK(tess_population_seek(population, 20, &error));
    OK(tess_population_advance(population, 20 + 1.0 / TESS_TICKS_PER_SECOND, &error));
    tess_creature_info info;
    OK(tess_creature_describe(population, beetle, &info, &error));
    EXPECT(info.arrived && fabsf(info.root.m[14]) < 1 && tess_population_describe(population).creatures == 1);
    tess_bone bones[TESS_MAX_CREATURE_BONES];
    EXPECT(tess_creature_pose(population, beetle, bones) == tess_species_describe(species).bone_count);

    tess_scene_desc capacities = tess_scene_defaults();
    tess_scene_make_room_for_crowd(&capacities, population);
    open_scene(set, &capacities);
    tess_scene *scene = set->scene;
    tess_shape tile;
    tess_instance terrain;
    OK(tess_ground_tile(ground, 0, &tile, &error));
    OK(tess_scene_add_instance(scene, &(tess_instance_desc){.mesh = add_mesh(scene, &tile)}, &terrain, &error));
    OK(tess_scene_set_ground(scene, ground, &error));
    add_effects(scene, tess_instance_id(terrain));
    tess_crowd *crowd;
    OK(tess_scene_add_crowd(scene, population, &crowd, &error));
    OK(tess_crowd_update(crowd, NULL, &error));
    EXPECT(tess_crowd_describe(crowd).shown == 1);
    const tess_outline outline = {.id = tess_instance_id(tess_crowd_instance(crowd, beetle)), .colour = {1, 1, 0, 1}};
    OK(tess_scene_set_outlines(scene, &(tess_outlines_desc){.outlines = &outline, .count = 1}, &error));

    tess_typeface *typeface;
    OK(tess_typeface_open(font, NULL, &typeface, &error));
    const tess_glyph_source glyphs = tess_typeface_glyphs(typeface);
    OK(tess_scene_add_font(scene, &glyphs, 1, NULL, &error));
    const tess_label label = {.text = ".", .size = 8, .anchor = {5, 1, 5}, .plate_colour = 0xFF0000FFu, .padding = {6, 2}};
    OK(tess_scene_set_labels(scene, &label, 1, &error));

    draw(set);
    EXPECT(AT(set->ids, 0, 0) == outline.id && AT(set->ids, 0, -7) == TESS_WATER_ID);
    EXPECT(is_mostly(AT(set->colours, -5, 0), 0) && is_mostly(AT(set->colours, 5, 0), 1));
    EXPECT(is_mostly(AT(set->colours, -5, 5), 2) && is_mostly(AT(set->colours, 4, 5), 0));
    tess_label_place place;
    OK(tess_view_label_places(set->view, scene, &place, 1, &error));
    EXPECT(place.state == TESS_LABEL_DRAWN && place.metrics.missing_glyphs == 0);

    OK(tess_scene_set_cues(scene, NULL, &error));
    OK(tess_scene_set_lines(scene, NULL, &error));
    OK(tess_scene_set_particles(scene, NULL, &error));
    OK(tess_scene_set_outlines(scene, NULL, &error));
    OK(tess_creature_remove(population, beetle, &error));
    OK(tess_crowd_update(crowd, NULL, &error));
    draw(set);
    EXPECT(AT(set->ids, 0, 0) == tess_instance_id(terrain) && !is_mostly(AT(set->colours, -5, 0), 0));
    EXPECT(!is_mostly(AT(set->colours, 5, 0), 1) && !is_mostly(AT(set->colours, -5, 5), 2));
    close_scene(set);
    tess_typeface_close(typeface);
    tess_population_destroy(population);
    tess_species_destroy(species);
    tess_ground_destroy(ground);
}

int main(int count, char **arguments) {
    static stage set;
    EXPECT(count == 3);
    use_maths();
    EXPECT(tess_list_adapters(NULL, 0) > 0);
    OK(tess_renderer_create(&(tess_renderer_desc){.baseline_limits = true}, &set.renderer, &error));
    EXPECT(tess_renderer_describe_adapter(set.renderer).name[0] != '\0' && tess_renderer_device(set.renderer) != NULL);
    edit_a_scene(&set);
    draw_a_file(&set, arguments[1]);
    play(&set, arguments[2]);
    tess_renderer_destroy(set.renderer);
    return 0;
}
// NOLINTEND
