// Adding a whole model to a scene.
#include "base/arena.h"
#include "base/maths.h"
#include "mesh/hierarchy.h"
#include "model/animation.h"
#include "model/enclosure.h"
#include "scene/growth.h"
#include "scene/model/model_motion.h"
#include "scene/model/model_textures.h"
#include "scene/scene.h"

#include <tessera/animation.h>

// The handles that the model's indices have become. Those of parts that have not been added are zeroed.
typedef struct model_handles {
    tess_model_handles parts;
    tess_texture *used_textures; // TESS_MAP_COUNT for each material.
    bool *has_lid;
} model_handles;

static uint32_t raised(uint32_t capacity, uint64_t more) {
    return (uint32_t)tess_min_u64(capacity + more, UINT32_MAX);
}

static uint64_t pose_bytes(const tess_model_desc *desc) {
    uint32_t counts[TESS_BONE_CLASSES] = {0};
    uint64_t bytes = 0;
    for (uint32_t mesh = 0; mesh < desc->model->mesh_count; mesh++) {
        const tess_hierarchy_info *info = &desc->hierarchies[mesh]->info;
        const uint32_t size = tess_pose_size(info->bone_count, info->morph_target_count);
        if (tess_model_mesh_is_posed(desc->model, mesh) && counts[tess_bone_class(size)]++ % TESS_POSES_PER_PAGE == 0) {
            bytes += tess_pose_bytes(size, 1);
        }
    }
    return bytes;
}

void tess_scene_make_room_for_model(tess_scene_desc *capacities, const tess_model_desc *desc) {
    const tess_model *model = desc->model;
    capacities->max_materials = raised(capacities->max_materials, model->material_count);
    capacities->max_lights = raised(capacities->max_lights, (uint64_t)model->light_count * tess_model_copy_count(desc));
    tess_model_textures_make_room(capacities, model);
    if (desc->forward) {
        capacities->max_forward_meshes = raised(capacities->max_forward_meshes, model->mesh_count);
        const uint64_t pairs = (uint64_t)model->mesh_count * ((uint64_t)model->material_count + 1);
        capacities->max_draws = raised(capacities->max_draws, tess_min_u64(model->instance_count, pairs));
        return;
    }
    capacities->max_instances =
        raised(capacities->max_instances, (uint64_t)model->instance_count * tess_model_copy_count(desc));
    capacities->max_meshes = raised(capacities->max_meshes, model->mesh_count);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const tess_hierarchy_info *info = &desc->hierarchies[mesh]->info;
        capacities->geometry_bytes += info->pinned_bytes;
        capacities->paging_bytes += info->device_bytes - info->pinned_bytes;
        capacities->max_pages = raised(capacities->max_pages, info->pages);
    }
    capacities->pose_bytes += pose_bytes(desc);
}

static tess_status material_handle(const tess_model *model, const model_handles *handles, uint32_t index,
                                   tess_material *material, tess_error *error) {
    if (index != TESS_NO_INDEX && index >= model->material_count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "it names material %u, but the model has %u", index,
                         model->material_count);
    }
    *material = index != TESS_NO_INDEX ? handles->parts.materials[index] : (tess_material){0};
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
        const bool has_lid = handles->has_lid[index] || mesh_desc.hierarchy->has_lid;
        status = desc->forward
                     ? tess_scene_add_forward_hierarchy(scene, &mesh_desc, &handles->parts.forward_meshes[index], error)
                     : tess_scene_add_mesh_of_model(scene, &mesh_desc, has_lid, &handles->parts.meshes[index], error);
    }
    tess_release(&scene->renderer->allocator, materials);
    return status;
}

static tess_status add_pose(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles, uint32_t mesh,
                            tess_error *error) {
    if (!tess_model_mesh_is_posed(desc->model, mesh)) {
        return TESS_OK;
    }
    tess_mesh_pose found;
    TESS_TRY(tess_model_find_pose(desc, mesh, &found, error));
    if (desc->forward) {
        return tess_scene_pose_forward_mesh(scene, handles->parts.forward_meshes[mesh], desc->hierarchies[mesh],
                                            found.bones, found.weights, error);
    }
    const tess_pose_desc pose = {.mesh = handles->parts.meshes[mesh], .bones = found.bones, .weights = found.weights};
    return tess_scene_add_pose(scene, &pose, &handles->parts.poses[mesh], error);
}

static tess_status add_instance(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                                uint32_t copy, uint32_t index, tess_error *error) {
    const tess_model_instance *instance = &desc->model->instances[index];
    tess_instance_desc placed = {.mesh = handles->parts.meshes[instance->mesh],
                                 .transform = tess_model_place_instance(desc, copy, index),
                                 .pose = handles->parts.poses[instance->mesh]};
    TESS_TRY(material_handle(desc->model, handles, instance->material, &placed.material, error));
    tess_instance *handle = &handles->parts.instances[(size_t)copy * desc->model->instance_count + index];
    return tess_scene_add_instance(scene, &placed, handle, error);
}

static tess_status add_light(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                             uint32_t copy, uint32_t index, tess_error *error) {
    tess_light *handle = &handles->parts.lights[(size_t)copy * desc->model->light_count + index];
    // A directional light reaches every copy already.
    if (desc->model->lights[index].kind == TESS_LIGHT_DIRECTIONAL && copy > 0) {
        return TESS_OK;
    }
    const tess_light_desc light = tess_model_place_light(desc, copy, index);
    return tess_scene_add_light(scene, &light, handle, error);
}

static tess_status add_material(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                                uint32_t index, tess_error *error) {
    tess_material_desc material = desc->model->materials[index].desc;
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        material.maps[map].texture = handles->used_textures[(size_t)index * TESS_MAP_COUNT + map];
    }
    material.shader = desc->shader;
    return tess_scene_add_material(scene, &material, &handles->parts.materials[index], error);
}

static tess_status blame(tess_status status, const char *part, uint32_t index, tess_error *error) {
    if (status != TESS_OK) {
        tess_error_prefix(error, "the model's %s %u: ", part, index);
    }
    return status;
}

static tess_status add_draws(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                             tess_error *error) {
    for (uint32_t index = 0; index < desc->model->instance_count; index++) {
        tess_material material;
        TESS_TRY(blame(material_handle(desc->model, handles, desc->model->instances[index].material, &material, error),
                       "instance", index, error));
    }
    return tess_model_draws_place(scene, desc, &handles->parts, error);
}

static tess_status check_meshes(const tess_model_desc *desc, tess_error *error) {
    const tess_model *model = desc->model;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        if (model->instances[index].mesh >= model->mesh_count) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the model's instance %u names mesh %u, but it has %u",
                             index, model->instances[index].mesh, model->mesh_count);
        }
    }
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        if (desc->hierarchies[index] == NULL) {
            return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                             "the model's mesh %u needs a hierarchy, from tess_hierarchy_build", index);
        }
    }
    return TESS_OK;
}

static tess_status add_parts(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                             tess_error *error) {
    const tess_model *model = desc->model;
    TESS_TRY(check_meshes(desc, error));
    if (model->geometries != NULL && !desc->forward) {
        TESS_TRY(tess_find_lidded_meshes(&scene->renderer->allocator, model, handles->has_lid, error));
    }
    tess_scene_desc more = {0};
    tess_scene_make_room_for_model(&more, desc);
    TESS_TRY(tess_scene_reserve(scene, &more, error));
    TESS_TRY(tess_model_textures_add(scene, model, handles->parts.textures, handles->used_textures, error));
    for (uint32_t index = 0; index < model->material_count; index++) {
        TESS_TRY(blame(add_material(scene, desc, handles, index, error), "material", index, error));
    }
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        TESS_TRY(blame(add_mesh(scene, desc, handles, index, error), "mesh", index, error));
        TESS_TRY(blame(add_pose(scene, desc, handles, index, error), "mesh", index, error));
    }
    if (desc->forward) {
        TESS_TRY(add_draws(scene, desc, handles, error));
    }
    for (uint32_t copy = 0; copy < tess_model_copy_count(desc); copy++) {
        for (uint32_t index = 0; index < model->instance_count && !desc->forward; index++) {
            TESS_TRY(blame(add_instance(scene, desc, handles, copy, index, error), "instance", index, error));
        }
        for (uint32_t index = 0; index < model->light_count; index++) {
            TESS_TRY(blame(add_light(scene, desc, handles, copy, index, error), "light", index, error));
        }
    }
    return TESS_OK;
}

// In reverse, so that the slots are later handed out in their order. A zeroed handle just fails.
void tess_model_remove_parts(tess_scene *scene, const tess_model_desc *desc) {
    const tess_model *model = desc->model;
    const tess_model_handles *handles = &desc->handles;
    for (size_t index = (size_t)model->light_count * tess_model_copy_count(desc); index-- > 0;) {
        tess_scene_remove_light(scene, handles->lights[index], NULL);
    }
    for (size_t index = (size_t)model->instance_count * tess_model_copy_count(desc); index-- > 0;) {
        tess_scene_remove_instance(scene, handles->instances[index], NULL);
    }
    for (size_t index = model->instance_count; index-- > 0;) {
        tess_scene_remove_draw(scene, handles->draws[index], NULL);
    }
    for (size_t index = model->mesh_count; index-- > 0;) {
        tess_scene_remove_forward_mesh(scene, handles->forward_meshes[index], NULL);
        tess_scene_remove_pose(scene, handles->poses[index], NULL);
        tess_scene_remove_mesh(scene, handles->meshes[index], NULL);
    }
    for (size_t index = model->material_count; index-- > 0;) {
        tess_scene_remove_material(scene, handles->materials[index], NULL);
    }
    tess_model_textures_remove(scene, model, handles->textures);
}

// The host's array if it has given one, zeroed in either case. It clears `has_memory` on failure.
static void *array_for(tess_arena *scratch, void *given, size_t count, size_t item_size, bool *has_memory) {
    void *array = given != NULL ? given : tess_arena_allocate(scratch, count, item_size);
    *has_memory = *has_memory && array != NULL;
    return array != NULL ? memset(array, 0, count * item_size) : NULL;
}

bool tess_model_make_handles(tess_arena *scratch, tess_model_desc *desc) {
    const tess_model *model = desc->model;
    tess_model_handles *handles = &desc->handles;
    const size_t maps = (size_t)model->material_count * TESS_MAP_COUNT;
    const size_t copies = tess_model_copy_count(desc);
    bool made = true;
    handles->materials = array_for(scratch, handles->materials, model->material_count, sizeof(tess_material), &made);
    handles->meshes = array_for(scratch, handles->meshes, model->mesh_count, sizeof(tess_mesh), &made);
    handles->textures = array_for(scratch, handles->textures, maps, sizeof(tess_texture), &made);
    handles->instances =
        array_for(scratch, handles->instances, model->instance_count * copies, sizeof(tess_instance), &made);
    handles->lights = array_for(scratch, handles->lights, model->light_count * copies, sizeof(tess_light), &made);
    handles->forward_meshes =
        array_for(scratch, handles->forward_meshes, model->mesh_count, sizeof(tess_forward_mesh), &made);
    handles->draws = array_for(scratch, handles->draws, model->instance_count, sizeof(tess_draw), &made);
    handles->poses = array_for(scratch, handles->poses, model->mesh_count, sizeof(tess_pose), &made);
    return made;
}

static bool make_handles(tess_arena *scratch, tess_model_desc *desc, model_handles *handles) {
    const tess_model *model = desc->model;
    const bool made = tess_model_make_handles(scratch, desc);
    *handles = (model_handles){.parts = desc->handles,
                               .used_textures = tess_arena_allocate(
                                   scratch, (size_t)model->material_count * TESS_MAP_COUNT, sizeof(tess_texture)),
                               .has_lid = tess_arena_allocate(scratch, model->mesh_count, sizeof(bool))};
    return made && handles->used_textures != NULL && handles->has_lid != NULL;
}

static tess_status add_whole_or_not(tess_scene *scene, const tess_model_desc *desc, const model_handles *handles,
                                    tess_error *error) {
    const tess_material_needs needs = scene->materials.needs;
    const tess_status status = add_parts(scene, desc, handles, error);
    if (status != TESS_OK) {
        tess_model_remove_parts(scene, desc);
        scene->materials.needs = needs;
    }
    return status;
}

static bool find_rest_nodes(tess_arena *scratch, tess_model_desc *desc) {
    if (desc->nodes != NULL || desc->model->node_count == 0) {
        return true;
    }
    tess_mat4 *nodes = tess_arena_allocate(scratch, desc->model->node_count, sizeof *nodes);
    if (nodes != NULL) {
        tess_model_place_nodes(desc->model, TESS_NO_INDEX, 0.0, nodes);
    }
    desc->nodes = nodes;
    return nodes != NULL;
}

tess_status tess_scene_add_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    if (desc->model == NULL || (desc->hierarchies == NULL && desc->model->mesh_count > 0)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "adding a model needs the model and its hierarchies");
    }
    TESS_TRY(tess_check_animation(desc->model, error));
    tess_arena scratch = tess_arena_make(&scene->renderer->allocator);
    tess_model_desc placed = *desc;
    model_handles handles;
    const tess_status status = find_rest_nodes(&scratch, &placed) && make_handles(&scratch, &placed, &handles)
                                   ? add_whole_or_not(scene, &placed, &handles, error)
                                   : TESS_OUT_OF_MEMORY(error, "a model's handles");
    tess_arena_release(&scratch);
    return status;
}
