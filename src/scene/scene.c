// A scene's life, and what it hands to a frame.
#include "scene/scene.h"

#include "base/maths.h"

#define DEFAULT_MAX_INSTANCES 65536u
#define DEFAULT_MAX_MESHES 4096u
#define DEFAULT_MAX_MATERIALS 4096u
#define DEFAULT_MAX_LIGHTS 1024u
#define DEFAULT_GEOMETRY_BYTES (UINT64_C(64) << 20)

static tess_scene_desc with_defaults(const tess_scene_desc *desc) {
    tess_scene_desc result = desc != NULL ? *desc : (tess_scene_desc){0};
    result.max_instances = result.max_instances != 0 ? result.max_instances : DEFAULT_MAX_INSTANCES;
    result.max_meshes = result.max_meshes != 0 ? result.max_meshes : DEFAULT_MAX_MESHES;
    result.max_materials = result.max_materials != 0 ? result.max_materials : DEFAULT_MAX_MATERIALS;
    result.geometry_bytes = result.geometry_bytes != 0 ? result.geometry_bytes : DEFAULT_GEOMETRY_BYTES;
    result.max_lights = result.max_lights != 0 ? result.max_lights : DEFAULT_MAX_LIGHTS;
    return result;
}

static tess_status create_pools(tess_scene *scene, const tess_scene_desc *desc, tess_error *error) {
    tess_renderer *renderer = scene->renderer;
    TESS_TRY(tess_buffer_create(renderer, "the scene's geometry", desc->geometry_bytes, TESS_USAGE_STORAGE,
                                &scene->geometry, error));
    TESS_TRY(tess_table_create(renderer, "the scene's instances", desc->max_instances, sizeof(tess_instance_record),
                               &scene->instances, error));
    const uint32_t materials = tess_min_u32(desc->max_materials, UINT32_MAX - 1) + 1;
    TESS_TRY(tess_table_create(renderer, "the scene's materials", materials, sizeof(tess_material_record),
                               &scene->materials, error));
    TESS_TRY(tess_table_create(renderer, "the scene's lights", desc->max_lights, sizeof(tess_light_record),
                               &scene->lights, error));
    TESS_TRY(tess_textures_create(renderer, desc, &scene->textures, error));
    scene->material_textures = tess_allocate(&renderer->allocator, materials, sizeof *scene->material_textures);
    scene->mesh_capacity = desc->max_meshes;
    scene->meshes = tess_allocate(&renderer->allocator, desc->max_meshes, sizeof *scene->meshes);
    scene->instance_meshes = tess_allocate(&renderer->allocator, desc->max_instances, sizeof *scene->instance_meshes);
    if (scene->material_textures == NULL || scene->meshes == NULL || scene->instance_meshes == NULL) {
        return TESS_OUT_OF_MEMORY(error, "the scene's tables");
    }
    const tess_material_desc material = tess_material_defaults();
    TESS_TRY(tess_scene_add_material(scene, &material, NULL, error));
    TESS_TRY(tess_scene_set_probe(scene, NULL, error));
    const tess_environment environment = tess_environment_preset(TESS_PRESET_STUDIO);
    return tess_scene_set_environment(scene, &environment, error);
}

tess_status tess_scene_create(tess_renderer *renderer, const tess_scene_desc *desc, tess_scene **scene,
                              tess_error *error) {
    *scene = NULL;
    const tess_scene_desc capacities = with_defaults(desc);
    if (capacities.max_instances > TESS_MAX_INSTANCES) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a scene holds at most %u instances, not %u",
                         TESS_MAX_INSTANCES, capacities.max_instances);
    }
    if (capacities.max_lights > TESS_MAX_LIGHTS) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a scene holds at most %u lights, not %u", TESS_MAX_LIGHTS,
                         capacities.max_lights);
    }
    tess_scene *created = tess_allocate(&renderer->allocator, 1, sizeof *created);
    if (created == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a scene");
    }
    created->renderer = renderer;
    created->totals.bounds = tess_box_empty();
    const tess_status status = create_pools(created, &capacities, error);
    if (status != TESS_OK) {
        tess_scene_destroy(created);
        return status;
    }
    *scene = created;
    return TESS_OK;
}

void tess_scene_destroy(tess_scene *scene) {
    if (scene == NULL) {
        return;
    }
    tess_renderer *renderer = scene->renderer;
    tess_buffer_release(renderer, &scene->geometry);
    tess_table_release(renderer, &scene->instances);
    tess_table_release(renderer, &scene->materials);
    tess_table_release(renderer, &scene->lights);
    tess_textures_release(renderer, &scene->textures);
    tess_surface_release(renderer, &scene->probe_image);
    tess_release(&renderer->allocator, scene->material_textures);
    tess_release(&renderer->allocator, scene->meshes);
    tess_release(&renderer->allocator, scene->instance_meshes);
    tess_release(&renderer->allocator, scene);
}

tess_scene_info tess_scene_describe(const tess_scene *scene) {
    return (tess_scene_info){
        .instances = scene->instances.count,
        .meshes = scene->totals.meshes,
        .materials = scene->materials.count - 1,
        .textures = scene->textures.slots.count,
        .lights = scene->lights.count,
        .triangles = scene->totals.triangles,
        .resident_bytes = scene->totals.geometry_bytes,
        .bounds = scene->instances.count > 0 ? scene->totals.bounds : (tess_box){{0, 0, 0}, {0, 0, 0}},
    };
}

uint64_t tess_scene_upload(tess_scene *scene) {
    uint64_t bytes = scene->unreported_upload_bytes;
    scene->unreported_upload_bytes = 0;
    bytes += tess_table_upload(scene->renderer, &scene->instances);
    bytes += tess_table_upload(scene->renderer, &scene->materials);
    bytes += tess_table_upload(scene->renderer, &scene->lights);
    return bytes;
}

void tess_scene_bind(const tess_scene *scene, tess_bindings *bindings) {
    tess_bind_buffer(bindings, "geometry", &scene->geometry);
    tess_bind_buffer(bindings, "instances", &scene->instances.buffer);
    tess_bind_buffer(bindings, "materials", &scene->materials.buffer);
    tess_bind_buffer(bindings, "lights", &scene->lights.buffer);
    tess_textures_bind(&scene->textures, bindings);
    tess_bind_texture(bindings, "probe_image", scene->probe_image.view);
    tess_bind_sampler(bindings, "clamping_sampler", scene->renderer->clamping_sampler);
    tess_bind_sampler(bindings, "panorama_sampler", scene->renderer->panorama_sampler);
}
