// Putting a model's instances, draws, bones and lights where its nodes and its placements are.
#include "scene/model/model_motion.h"

#include "base/maths.h"
#include "model/animation.h"
#include "scene/scene.h"

#include <tessera/animation.h>

#include <stdlib.h>

tess_mat4 tess_model_place_instance(const tess_model_desc *desc, uint32_t copy, uint32_t instance) {
    const tess_mat4 transform = desc->nodes != NULL ? tess_model_instance_transform(desc->model, desc->nodes, instance)
                                                    : desc->model->instances[instance].transform;
    return desc->placements != NULL ? tess_mat4_multiply(desc->placements[copy], transform) : transform;
}

static float strength_of(const tess_light_desc *light) {
    return light->intensity.x + light->intensity.y + light->intensity.z;
}

// The first of its strongest directional lights is a model's sun, unless it names one.
static bool is_sun(const tess_model *model, uint32_t index) {
    const tess_light_desc *light = &model->lights[index];
    bool wins = light->kind == TESS_LIGHT_DIRECTIONAL && strength_of(light) > 0.0f;
    for (const tess_light_desc *other = model->lights; wins && other < model->lights + model->light_count; other++) {
        const bool is_ahead =
            other < light ? strength_of(other) >= strength_of(light) : strength_of(other) > strength_of(light);
        wins = other->kind != TESS_LIGHT_DIRECTIONAL || !(is_ahead || other->is_sun);
    }
    return wins || light->is_sun;
}

tess_light_desc tess_model_place_light(const tess_model_desc *desc, uint32_t copy, uint32_t index) {
    tess_light_desc light = tess_model_light(desc->model, desc->nodes, desc->scalars, index);
    light.is_sun = is_sun(desc->model, index);
    if (desc->placements == NULL) {
        return light;
    }
    tess_mat4 placement = desc->placements[copy];
    const float stretch = tess_mat4_largest_stretch(&placement);
    light.position = tess_mat4_transform_point(placement, light.position);
    placement.m[12] = placement.m[13] = placement.m[14] = 0.0f;
    light.direction = tess_mat4_transform_point(placement, light.direction);
    // A scaled copy is to look the same.
    light.range *= stretch;
    light.intensity = tess_vec3_scale(light.intensity, light.kind == TESS_LIGHT_DIRECTIONAL ? 1.0f : stretch * stretch);
    return light;
}

bool tess_model_mesh_is_posed(const tess_model *model, uint32_t mesh) {
    return tess_model_joint_count(model, mesh) > 0 || tess_model_target_count(model, mesh) > 0;
}

tess_status tess_model_find_pose(const tess_model_desc *desc, uint32_t mesh, tess_mesh_pose *pose, tess_error *error) {
    if (desc->hierarchies != NULL) {
        const tess_hierarchy_info *info = &desc->hierarchies[mesh]->info;
        TESS_TRY(tess_check_deformers(desc->model, mesh, info->bone_count, info->morph_target_count, error));
    }
    if (tess_model_mesh_bones(desc->model, desc->nodes, mesh, pose->bones) == 0) {
        for (size_t bone = 0; bone < TESS_MAX_BONES; bone++) {
            pose->bones[bone] = tess_bone_identity();
        }
    }
    if (tess_model_mesh_weights(desc->model, desc->scalars, mesh, pose->weights) == 0) {
        memset(pose->weights, 0, sizeof pose->weights);
    }
    return TESS_OK;
}

typedef struct sorted_instance {
    uint64_t key; // The mesh, and below it the material.
    uint32_t index;
} sorted_instance;

typedef struct batcher {
    const tess_model_desc *desc;
    uint32_t copy_count;
    sorted_instance *sorted;
    tess_mat4 *transforms;
    uint32_t *ids;
} batcher;

static int compare_instances(const void *left, const void *right) {
    const sorted_instance *a = left;
    const sorted_instance *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static tess_status add_batch(tess_scene *scene, const batcher *work, const tess_model_handles *handles, uint32_t first,
                             uint32_t end, tess_error *error) {
    const tess_model *model = work->desc->model;
    const tess_model_instance *leader = &model->instances[work->sorted[first].index];
    tess_draw_desc draw = {
        .mesh = handles->forward_meshes[leader->mesh],
        .transforms = work->transforms,
        .ids = work->desc->first_id != 0 ? work->ids : NULL,
        .material = leader->material != TESS_NO_INDEX ? handles->materials[leader->material] : (tess_material){0},
    };
    for (uint32_t copy = 0; copy < work->copy_count; copy++) {
        for (uint32_t place = first; place < end; place++, draw.count++) {
            const uint32_t index = work->sorted[place].index;
            work->transforms[draw.count] = tess_model_place_instance(work->desc, copy, index);
            work->ids[draw.count] = work->desc->first_id + copy * model->instance_count + index;
        }
    }
    tess_draw *handle = &handles->draws[work->sorted[first].index];
    return handle->generation != 0 ? tess_scene_set_draw(scene, *handle, &draw, error)
                                   : tess_scene_add_draw(scene, &draw, handle, error);
}

static tess_status add_batches(tess_scene *scene, const batcher *work, const tess_model_handles *handles,
                               tess_error *error) {
    const tess_model *model = work->desc->model;
    for (uint32_t index = 0; index < model->instance_count; index++) {
        const tess_model_instance *instance = &model->instances[index];
        work->sorted[index] = (sorted_instance){(uint64_t)instance->mesh << 32 | instance->material, index};
    }
    qsort(work->sorted, model->instance_count, sizeof *work->sorted, compare_instances);
    for (uint32_t first = 0, end = 0; first < model->instance_count; first = end) {
        while (end < model->instance_count && work->sorted[end].key == work->sorted[first].key) {
            end++;
        }
        TESS_TRY(add_batch(scene, work, handles, first, end, error));
    }
    return TESS_OK;
}

tess_status tess_model_draws_place(tess_scene *scene, const tess_model_desc *desc, const tess_model_handles *handles,
                                   tess_error *error) {
    batcher work = {.desc = desc, .copy_count = tess_model_copy_count(desc)};
    const uint64_t total = (uint64_t)work.copy_count * desc->model->instance_count;
    if (desc->first_id + total > TESS_ID_LIMIT) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "a model that is drawn forward has too many instances for ids from %u to below %u",
                         desc->first_id, TESS_ID_LIMIT);
    }
    tess_arena scratch = tess_arena_make(&scene->renderer->allocator);
    work.sorted = tess_arena_allocate(&scratch, desc->model->instance_count, sizeof *work.sorted);
    work.transforms = tess_arena_allocate(&scratch, (size_t)total, sizeof *work.transforms);
    work.ids = tess_arena_allocate(&scratch, (size_t)total, sizeof *work.ids);
    const tess_status status = work.sorted != NULL && work.transforms != NULL && work.ids != NULL
                                   ? add_batches(scene, &work, handles, error)
                                   : TESS_OUT_OF_MEMORY(error, "a model's draws");
    tess_arena_release(&scratch);
    return status;
}

static tess_status move_mesh(tess_scene *scene, const tess_model_desc *desc, uint32_t mesh, tess_error *error) {
    tess_mesh_pose pose;
    TESS_TRY(tess_model_find_pose(desc, mesh, &pose, error));
    if (desc->forward) {
        return tess_scene_pose_forward_mesh(scene, desc->handles.forward_meshes[mesh], desc->hierarchies[mesh],
                                            pose.bones, pose.weights, error);
    }
    return tess_scene_morph_pose(scene, desc->handles.poses[mesh], pose.bones, pose.weights, error);
}

static tess_status move_copies(tess_scene *scene, const tess_model_desc *desc, uint32_t index, tess_error *error) {
    for (uint32_t copy = 0; copy < tess_model_copy_count(desc); copy++) {
        const tess_mat4 transform = tess_model_place_instance(desc, copy, index);
        const tess_instance *instance = &desc->handles.instances[(size_t)copy * desc->model->instance_count + index];
        TESS_TRY(tess_scene_move_instances(scene, instance, &transform, 1, error));
    }
    return TESS_OK;
}

static tess_status move_lights(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    const tess_model *model = desc->model;
    for (uint32_t copy = 0; copy < tess_model_copy_count(desc); copy++) {
        for (uint32_t index = 0; index < model->light_count; index++) {
            const tess_light handle = desc->handles.lights[(size_t)copy * model->light_count + index];
            const tess_light_desc light = tess_model_place_light(desc, copy, index);
            TESS_TRY(handle.generation != 0 ? tess_scene_set_light(scene, handle, &light, error) : TESS_OK);
        }
    }
    return TESS_OK;
}

tess_status tess_model_follow_nodes(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    const tess_model *model = desc->model;
    TESS_TRY(model->light_mount_count > 0 && desc->handles.lights != NULL ? move_lights(scene, desc, error) : TESS_OK);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const tess_status status =
            tess_model_mesh_is_posed(model, mesh) ? move_mesh(scene, desc, mesh, error) : TESS_OK;
        if (status != TESS_OK) {
            tess_error_prefix(error, "the model's mesh %u: ", mesh);
            return status;
        }
    }
    if (desc->forward) {
        return model->attachment_count > 0 ? tess_model_draws_place(scene, desc, &desc->handles, error) : TESS_OK;
    }
    for (uint32_t index = 0; index < model->attachment_count; index++) {
        TESS_TRY(tess_model_is_attached(model, index) ? move_copies(scene, desc, index, error) : TESS_OK);
    }
    return TESS_OK;
}

tess_status tess_model_follow_placements(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    const tess_model *model = desc->model;
    TESS_TRY(desc->forward ? tess_model_draws_place(scene, desc, &desc->handles, error) : TESS_OK);
    for (uint32_t index = 0; !desc->forward && index < model->instance_count; index++) {
        TESS_TRY(move_copies(scene, desc, index, error));
    }
    return move_lights(scene, desc, error);
}

tess_status tess_scene_move_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error) {
    const tess_model_handles *handles = &desc->handles;
    const bool has_handles =
        desc->forward ? handles->forward_meshes != NULL && handles->draws != NULL && handles->materials != NULL
                      : handles->poses != NULL && handles->instances != NULL;
    if (desc->model == NULL || desc->hierarchies == NULL || (desc->nodes == NULL && desc->model->node_count > 0) ||
        !has_handles) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "moving a model needs it, its hierarchies, its nodes, and the handles of its %s",
                         desc->forward ? "forward meshes, draws and materials" : "poses and instances");
    }
    return tess_model_follow_nodes(scene, desc, error);
}
