// Adding a whole model to a scene.
#include "base/maths.h"
#include "geometry/enclosure.h"
#include "scene/model_textures.h"
#include "scene/scene.h"

// The handles that the model's indices have become.
typedef struct model_handles {
    tess_material *materials;
    tess_mesh *meshes;
    tess_texture *textures, *used_textures; // TESS_MAP_COUNT for each material.
    bool *has_lid;
} model_handles;

static uint32_t copy_count(const tess_model_desc *desc) {
    return desc->placements != NULL ? desc->placement_count : 1;
}

static uint32_t raised(uint32_t capacity, uint64_t more) {
    return (uint32_t)tess_min_u64(capacity + more, UINT32_MAX);
}

void tess_scene_make_room(tess_scene_desc *capacities, const tess_model_desc *desc) {
    const tess_model *model = desc->model;
    capacities->max_instances = raised(capacities->max_instances, (uint64_t)model->instance_count * copy_count(desc));
    capacities->max_meshes = raised(capacities->max_meshes, model->mesh_count);
    capacities->max_materials = raised(capacities->max_materials, model->material_count);
    capacities->max_lights = raised(capacities->max_lights, (uint64_t)model->light_count * copy_count(desc));
    tess_model_textures_make_room(capacities, model);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        capacities->geometry_bytes += tess_hierarchy_describe(desc->hierarchies[mesh]).device_bytes;
    }
}

static tess_status material_handle(const tess_model *model, const model_handles *handles, uint32_t index,
                                   tess_material *material, tess_error *error) {
    if (index != TESS_NO_INDEX && index >= model->material_count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "it names material %u, but the model has %u", index,
                         model->material_count);
    }
    *material = index != TESS_NO_INDEX ? handles->materials[index] : (tess_material){0};
    return TESS_OK;
}

static tess_status add_mesh(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                            uint32_t index, tess_error *error) {
    const tess_model_mesh *mesh = &desc->model->meshes[index];
    tess_material *materials = tess_allocate(&scene->renderer->allocator, mesh->material_count, sizeof *materials);
    if (materials == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a mesh's materials");
    }
    tess_status status = TESS_OK;
    for (uint32_t slot = 0; slot < mesh->material_count && status == TESS_OK; slot++) {
        status = material_handle(desc->model, handles, mesh->materials[slot], &materials[slot], error);
    }
    if (status == TESS_OK) {
        const tess_mesh_desc mesh_desc = {
            .hierarchy = desc->hierarchies[index],
            .materials = mesh->material_count > 0 ? materials : NULL,
            .material_count = mesh->material_count,
        };
        status =
            tess_scene_add_mesh_of_model(scene, &mesh_desc, handles->has_lid[index], &handles->meshes[index], error);
    }
    tess_release(&scene->renderer->allocator, materials);
    return status;
}

static tess_status add_instance(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                                uint32_t copy, uint32_t index, tess_error *error) {
    const tess_model_instance *instance = &desc->model->instances[index];
    tess_instance_desc placed = {.mesh = handles->meshes[instance->mesh], .transform = instance->transform};
    TESS_TRY(material_handle(desc->model, handles, instance->material, &placed.material, error));
    if (desc->placements != NULL) {
        placed.transform = tess_mat4_multiply(desc->placements[copy], instance->transform);
    }
    return tess_scene_add_instance(scene, &placed, NULL, error);
}

static tess_status add_light(tess_scene *scene, const tess_model_desc *desc, uint32_t copy, uint32_t index,
                             tess_error *error) {
    tess_light_desc light = desc->model->lights[index];
    if (desc->placements == NULL) {
        return tess_scene_add_light(scene, &light, NULL, error);
    }
    const bool is_directional = light.kind == TESS_LIGHT_DIRECTIONAL;
    if (is_directional && copy > 0) {
        // It reaches every copy already.
        return TESS_OK;
    }
    tess_mat4 placement = desc->placements[copy];
    const float stretch = tess_mat4_largest_stretch(&placement);
    light.position = tess_mat4_transform_point(placement, light.position);
    placement.m[12] = placement.m[13] = placement.m[14] = 0.0f;
    light.direction = tess_mat4_transform_point(placement, light.direction);
    // A scaled copy is to look the same.
    light.range *= stretch;
    light.intensity = tess_vec3_scale(light.intensity, is_directional ? 1.0f : stretch * stretch);
    return tess_scene_add_light(scene, &light, NULL, error);
}

static tess_status add_material(tess_scene *scene, const tess_model *model, const model_handles *handles,
                                uint32_t index, tess_error *error) {
    tess_material_desc material = model->materials[index].desc;
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        material.maps[map].texture = handles->used_textures[(size_t)index * TESS_MAP_COUNT + map];
    }
    return tess_scene_add_material(scene, &material, &handles->materials[index], error);
}

static tess_status blame(tess_status status, const char *part, uint32_t index, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "the model's %s %u: ", part, index);
    }
    return status;
}

static tess_status add_parts(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                             tess_error *error) {
    const tess_model *model = desc->model;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        if (model->instances[index].mesh >= model->mesh_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's instance %u names mesh %u, but it has %u",
                             index, model->instances[index].mesh, model->mesh_count);
        }
    }
    if (model->geometries != NULL) {
        TESS_TRY(tess_find_lidded_meshes(&scene->renderer->allocator, model, handles->has_lid, error));
    }
    TESS_TRY(tess_model_textures_add(scene, model, handles->textures, handles->used_textures, error));
    for (uint32_t index = 0; index < model->material_count; index++) {
        TESS_TRY(blame(add_material(scene, model, handles, index, error), "material", index, error));
    }
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        TESS_TRY(blame(add_mesh(scene, desc, handles, index, error), "mesh", index, error));
    }
    for (uint32_t copy = 0; copy < copy_count(desc); copy++) {
        for (uint32_t index = 0; index < model->instance_count; index++) {
            TESS_TRY(blame(add_instance(scene, desc, handles, copy, index, error), "instance", index, error));
        }
        for (uint32_t index = 0; index < model->light_count; index++) {
            TESS_TRY(blame(add_light(scene, desc, copy, index, error), "light", index, error));
        }
    }
    return TESS_OK;
}

tess_status tess_scene_add_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    if (desc->model == NULL || (desc->hierarchies == NULL && desc->model->mesh_count > 0)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "adding a model needs the model and its hierarchies");
    }
    const tess_allocator *allocator = &scene->renderer->allocator;
    const model_handles handles = {
        .materials = tess_allocate(allocator, desc->model->material_count, sizeof(tess_material)),
        .meshes = tess_allocate(allocator, desc->model->mesh_count, sizeof(tess_mesh)),
        .has_lid = tess_allocate(allocator, desc->model->mesh_count, sizeof(bool)),
        .textures = tess_allocate(allocator, desc->model->material_count, sizeof(tess_texture[TESS_MAP_COUNT])),
        .used_textures = tess_allocate(allocator, desc->model->material_count, sizeof(tess_texture[TESS_MAP_COUNT])),
    };
    const tess_scene before = *scene;
    const bool has_memory = handles.materials != NULL && handles.meshes != NULL && handles.textures != NULL &&
                            handles.used_textures != NULL && handles.has_lid != NULL;
    const tess_status status =
        has_memory ? add_parts(scene, desc, &handles, error) : TESS_OUT_OF_MEMORY(error, "a model's handles");
    if (status != TESS_OK && has_memory) {
        for (uint32_t slot = before.materials.count; slot < scene->materials.count; slot++) {
            tess_materials_drop_textures(scene, slot);
        }
        tess_model_textures_remove(scene, desc->model, handles.textures);
        // Other additions only append, so the counts are all that there is to put back.
        scene->totals = before.totals;
        scene->instances.count = before.instances.count;
        scene->materials.count = before.materials.count;
        scene->lights.count = before.lights.count;
    }
    tess_release(allocator, handles.materials);
    tess_release(allocator, handles.meshes);
    tess_release(allocator, handles.textures);
    tess_release(allocator, handles.used_textures);
    tess_release(allocator, handles.has_lid);
    return status;
}
