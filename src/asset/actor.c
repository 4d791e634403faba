#include "asset/actor.h"

#include "archive/codec/tables.h"
#include "asset/asset.h"
#include "base/maths.h"
#include "model/animation.h"
#include "model/files.h"
#include "model/model.h"
#include "scene/model/model_motion.h"
#include "scene/scene.h"
#include "scene/transforms.h"

#include <string.h>

static void put_at(tess_actor_record **link, tess_actor_record *actor) {
    *link = actor;
    if (actor != NULL) {
        actor->link = link;
    }
}

static void destroy_record(const tess_allocator *allocator, tess_actor_record *actor) {
    if (actor != NULL) {
        put_at(actor->link, actor->next);
        tess_asset_close(actor->held);
        tess_arena_release(&actor->memory);
        tess_release(allocator, actor);
    }
}

static void release_actors(tess_renderer *renderer, void *state) {
    tess_actors *actors = state;
    for (size_t slot = 0; slot < actors->capacity; slot++) {
        destroy_record(&renderer->allocator, actors->slots[slot].record);
    }
    tess_release(&renderer->allocator, actors->slots);
}

static const tess_part_kind actors_kind = {.state_bytes = sizeof(tess_actors), .release = release_actors};

const tess_actors *tess_scene_actors(const tess_scene *scene) {
    static const tess_actors none = {0};
    const tess_actors *actors = tess_scene_find_part(scene, &actors_kind);
    return actors != NULL ? actors : &none;
}

tess_status tess_actor_find(const tess_scene *scene, tess_actor actor, tess_actor_record **record, tess_error *error) {
    const tess_actors *actors = tess_scene_actors(scene);
    const bool matches = actor.slot < actors->capacity && actors->slots[actor.slot].generation == actor.generation;
    *record = matches ? actors->slots[actor.slot].record : NULL;
    return *record != NULL ? TESS_OK
                           : TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the handle names no actor of this scene");
}

static bool has_entries_of(const tess_mat4 *matrix, tess_mat4 other) {
    bool same = true;
    for (size_t entry = 0; entry < TESS_COUNT(other.m); entry++) {
        same = same && matrix->m[entry] == other.m[entry];
    }
    return same;
}

static tess_mat4 complete_transform(const tess_actors *actors, const tess_model *model, tess_mat4 transform) {
    return has_entries_of(&transform, (tess_mat4){0})
               ? tess_mat4_translation(tess_vec3_relative_to(actors->origin, model->origin))
               : transform;
}

// A million copies are common, and their actor's transform seldom more than the identity.
static tess_status set_transform(tess_actor_record *actor, tess_mat4 transform, tess_error *error) {
    TESS_TRY(tess_transform_check(&transform, error));
    const uint32_t count = actor->desc.placement_count;
    if (actor->placements == NULL && !has_entries_of(&transform, tess_mat4_identity())) {
        actor->placements = tess_arena_allocate(&actor->memory, count, sizeof *actor->placements);
        if (actor->placements == NULL) {
            return TESS_OUT_OF_MEMORY(error, "an actor's copies");
        }
    }
    for (uint32_t copy = 0; actor->placements != NULL && copy < count; copy++) {
        actor->placements[copy] =
            actor->copies != NULL ? tess_mat4_multiply(transform, actor->copies[copy]) : transform;
    }
    actor->transform = transform;
    actor->desc.placements = actor->placements != NULL ? actor->placements : actor->copies;
    return TESS_OK;
}

tess_mat4 tess_actor_placement(const tess_actor_record *actor, uint32_t copy) {
    return actor->desc.placements != NULL ? actor->desc.placements[copy] : tess_mat4_identity();
}

tess_model_clip tess_actor_clip(const tess_actor_record *actor) {
    return actor->clip == TESS_ALL_CLIPS ? actor->all_clips : tess_clip_or_rest(&actor->model, actor->clip);
}

double tess_actor_clip_time(const tess_scene *scene, const tess_actor_record *actor) {
    const double seconds = tess_scene_actors(scene)->time;
    const double duration = tess_actor_clip(actor).duration;
    // A clip's last moment still shows its last key.
    if (duration <= 0.0 || (seconds >= 0.0 && seconds <= duration)) {
        return seconds;
    }
    return fmod(seconds, duration) + (seconds < 0.0 ? duration : 0.0);
}

void tess_actor_sample(tess_actor_record *actor, double seconds) {
    tess_place_nodes_but(&actor->model, tess_actor_clip(actor), seconds, actor->is_overridden, actor->nodes);
    tess_place_scalars(&actor->model, tess_actor_clip(actor), seconds, actor->scalars);
}

tess_status tess_actor_update(tess_scene *scene, tess_actor_record *actor, tess_error *error) {
    tess_actor_sample(actor, tess_actor_clip_time(scene, actor));
    return tess_model_follow_nodes(scene, &actor->desc, error);
}

static tess_status check_clip(const tess_model *model, uint32_t clip, tess_error *error) {
    return clip == TESS_NO_INDEX || clip == TESS_ALL_CLIPS || clip < model->clip_count
               ? TESS_OK
               : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there is no clip %u: the model has %u", clip,
                           model->clip_count);
}

static bool has_poses(const tess_model *model) {
    bool found = false;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        found = found || tess_model_mesh_is_posed(model, mesh);
    }
    return found;
}

static bool keep_copies(const tess_actor_desc *desc, tess_actor_record *actor) {
    if (desc->copies == NULL) {
        return true;
    }
    tess_mat4 *copies = tess_arena_allocate(&actor->memory, desc->copy_count, sizeof *copies);
    for (uint32_t copy = 0; copies != NULL && copy < desc->copy_count; copy++) {
        copies[copy] = has_entries_of(&desc->copies[copy], (tess_mat4){0}) ? tess_mat4_identity() : desc->copies[copy];
    }
    actor->copies = copies;
    return copies != NULL;
}

static bool keep_mesh_bounds(const tess_asset *asset, tess_actor_record *actor) {
    const uint32_t count = asset->model.mesh_count;
    actor->mesh_boxes = tess_arena_allocate(&actor->memory, count, sizeof *actor->mesh_boxes);
    actor->morph_extents = tess_arena_allocate(&actor->memory, count, sizeof(tess_morph_extent *));
    bool kept = actor->mesh_boxes != NULL && actor->morph_extents != NULL;
    for (uint32_t mesh = 0; kept && mesh < count; mesh++) {
        const tess_morph_table *table = &asset->hierarchies[mesh]->morphs;
        actor->mesh_boxes[mesh] = asset->hierarchies[mesh]->info.bounds;
        if (table->target_count > 0 && table->target_count == tess_model_target_count(&asset->model, mesh)) {
            actor->morph_extents[mesh] =
                tess_arena_copy(&actor->memory, table->extents, table->target_count, sizeof *table->extents);
            kept = actor->morph_extents[mesh] != NULL;
        }
    }
    return kept;
}

// The model is the actor's own copy.
static void wear_variant(tess_actor_record *actor) {
    const tess_model *model = &actor->model;
    for (uint32_t index = 0; actor->variant != TESS_NO_INDEX && index < model->variants[actor->variant].swap_count;
         index++) {
        const tess_material_swap swap = model->variants[actor->variant].swaps[index];
        ((uint32_t *)model->meshes[swap.mesh].materials)[swap.slot] = swap.material;
    }
}

static tess_status fill_record(const tess_scene *scene, tess_asset *asset, const tess_actor_desc *desc,
                               tess_actor_record *actor, tess_error *error) {
    const tess_model *model = &asset->model;
    actor->clip = desc->plays && model->clip_count > 0 ? desc->clip : TESS_NO_INDEX;
    TESS_TRY(check_clip(model, actor->clip, error));
    if (desc->copies == NULL && desc->copy_count > 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "copy_count is %u, but `copies` is NULL",
                         desc->copy_count);
    }
    TESS_TRY(tess_check_references(model, error));
    actor->variant = TESS_NO_INDEX;
    TESS_TRY(desc->variant != NULL ? tess_model_find_variant(model, desc->variant, &actor->variant, error) : TESS_OK);
    actor->memory = tess_arena_make(&scene->renderer->allocator);
    actor->scalars = tess_arena_allocate(&actor->memory, model->scalar_count, sizeof *actor->scalars);
    actor->nodes = tess_arena_allocate(&actor->memory, model->node_count, sizeof *actor->nodes);
    actor->desc = (tess_model_desc){.model = model,
                                    .hierarchies = asset->hierarchies,
                                    .placements = desc->copies,
                                    .placement_count = desc->copies != NULL ? desc->copy_count : 1,
                                    .nodes = actor->nodes,
                                    .forward = desc->forward,
                                    .first_id = desc->first_id,
                                    .shader = desc->shader,
                                    .scalars = actor->scalars};
    if (actor->nodes == NULL || actor->scalars == NULL || !keep_mesh_bounds(asset, actor) ||
        !keep_copies(desc, actor) || !tess_model_copy_tree(model, &actor->memory, &actor->model) ||
        !tess_join_clips(&actor->model, &actor->memory, &actor->all_clips) ||
        !tess_model_make_handles(&actor->memory, &actor->desc)) {
        return TESS_OUT_OF_MEMORY(error, "an actor");
    }
    wear_variant(actor);
    tess_actor_measure_travel(actor);
    actor->held = desc->forward && has_poses(model) ? tess_asset_hold(asset) : NULL;
    tess_actor_sample(actor, tess_actor_clip_time(scene, actor));
    return set_transform(actor, complete_transform(tess_scene_actors(scene), model, desc->transform), error);
}

// NULL if there is no memory.
static tess_actor_slot *find_vacant_slot(const tess_allocator *allocator, tess_actors *actors) {
    tess_actor_slot *slots = tess_grow(allocator, actors->slots, &actors->capacity, actors->count + 1, sizeof *slots);
    if (slots == NULL) {
        return NULL;
    }
    actors->slots = slots;
    while (slots->record != NULL) {
        slots++;
    }
    return slots;
}

static void choose_origin(tess_actors *actors, const tess_model *model, const tess_actor_desc *desc) {
    const bool is_placed = desc->copies != NULL || !has_entries_of(&desc->transform, (tess_mat4){0});
    for (size_t axis = 0; axis < 3; axis++) {
        actors->origin[axis] = is_placed ? 0.0 : model->origin[axis];
    }
}

// Copies are placed from the model's own space, wherever its file has that.
static tess_actor_desc complete_desc(const tess_actor_desc *given) {
    tess_actor_desc desc = given != NULL ? *given : (tess_actor_desc){0};
    if (desc.copies != NULL && has_entries_of(&desc.transform, (tess_mat4){0})) {
        desc.transform = tess_mat4_identity();
    }
    return desc;
}

// The scene is exposed for its brightest actor.
static void follow_readings(tess_scene *scene, const tess_actors *actors) {
    tess_light_reading brightest = {0};
    for (size_t slot = 0; slot < actors->capacity; slot++) {
        if (actors->slots[slot].record != NULL) {
            brightest = tess_brighter_reading(brightest, actors->slots[slot].record->reading);
        }
    }
    tess_lighting_set_reading(scene, brightest);
}

tess_status tess_scene_add_actor(tess_scene *scene, tess_asset *asset, const tess_actor_desc *desc, tess_actor *actor,
                                 tess_error *error) {
    if (!tess_asset_is_built(asset)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s has no hierarchies yet: call tess_asset_build first",
                         asset->name);
    }
    const tess_allocator *allocator = &scene->renderer->allocator;
    tess_actors *actors = tess_scene_need_part(scene, &actors_kind);
    tess_actor_slot *slot = actors != NULL ? find_vacant_slot(allocator, actors) : NULL;
    tess_actor_record *record = slot != NULL ? tess_allocate(allocator, 1, sizeof *record) : NULL;
    if (record == NULL) {
        return TESS_OUT_OF_MEMORY(error, "an actor");
    }
    put_at(&record->next, scene->renderer->actors);
    put_at(&scene->renderer->actors, record);
    const tess_actors before = *actors;
    const tess_actor_desc completed = complete_desc(desc);
    if (actors->count == 0) {
        choose_origin(actors, &asset->model, &completed);
    }
    const uint64_t triangles = tess_scene_describe(scene).triangles;
    tess_status status = fill_record(scene, asset, &completed, record, error);
    // With the materials and images that the actor's copy lacks, but with that one's choice among them.
    tess_model whole = asset->model;
    whole.meshes = record->model.meshes;
    record->desc.model = &whole;
    status = status == TESS_OK ? tess_meter_model(allocator, &record->desc, &record->reading, error) : status;
    status = status == TESS_OK ? tess_scene_add_model(scene, &record->desc, error) : status;
    if (status != TESS_OK) {
        *actors = before;
        destroy_record(allocator, record);
        return status;
    }
    record->triangles = tess_scene_describe(scene).triangles - triangles;
    record->desc.model = &record->model;
    record->desc.hierarchies = record->held != NULL ? asset->hierarchies : NULL;
    slot->record = record;
    slot->generation++;
    if (actors->count++ == 0 && triangles == 0) {
        tess_lighting_offer_up_axis(scene, asset->model.up);
    }
    follow_readings(scene, actors);
    if (actor != NULL) {
        *actor = (tess_actor){(uint32_t)(slot - actors->slots), slot->generation};
    }
    return TESS_OK;
}

tess_status tess_scene_remove_actor(tess_scene *scene, tess_actor actor, tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    tess_model_remove_parts(scene, &record->desc);
    destroy_record(&scene->renderer->allocator, record);
    tess_actors *actors = tess_scene_find_part(scene, &actors_kind);
    actors->slots[actor.slot] = (tess_actor_slot){.generation = actor.generation + 1};
    actors->count--;
    follow_readings(scene, actors);
    return TESS_OK;
}

tess_actor tess_scene_actor_at(const tess_scene *scene, uint32_t index) {
    const tess_actors *actors = tess_scene_actors(scene);
    for (uint32_t slot = 0; slot < actors->capacity; slot++) {
        if (actors->slots[slot].record != NULL && index-- == 0) {
            return (tess_actor){slot, actors->slots[slot].generation};
        }
    }
    return (tess_actor){0};
}

tess_status tess_scene_describe_actor(const tess_scene *scene, tess_actor actor, tess_actor_info *info,
                                      tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    *info = (tess_actor_info){.model = &record->model,
                              .handles = record->desc.handles,
                              .transform = record->transform,
                              .copy_count = record->desc.placement_count,
                              .clip = record->clip,
                              .duration = tess_actor_clip(record).duration,
                              .variant = record->variant};
    return TESS_OK;
}

tess_status tess_scene_move_actor(tess_scene *scene, tess_actor actor, tess_mat4 transform, tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    const tess_actor_desc moved = complete_desc(&(tess_actor_desc){.transform = transform, .copies = record->copies});
    TESS_TRY(
        set_transform(record, complete_transform(tess_scene_actors(scene), &record->model, moved.transform), error));
    return tess_model_follow_placements(scene, &record->desc, error);
}

void tess_scene_origin(const tess_scene *scene, double origin[3]) {
    memcpy(origin, tess_scene_actors(scene)->origin, 3 * sizeof *origin);
}

tess_status tess_renderer_check_output(const tess_renderer *renderer, const char *path, tess_error *error) {
    for (const tess_actor_record *actor = renderer->actors; actor != NULL; actor = actor->next) {
        TESS_TRY(tess_model_check_output(&actor->model, path, error));
    }
    return TESS_OK;
}

tess_status tess_scene_actor_camera(const tess_scene *scene, tess_actor actor, uint32_t index, tess_camera *camera,
                                    tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    if (index >= record->model.camera_count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there is no camera %u: the model has %u", index,
                         record->model.camera_count);
    }
    const bool is_at_rest = record->clip == TESS_NO_INDEX && record->is_overridden == NULL;
    *camera = tess_model_camera(&record->model, is_at_rest ? NULL : record->nodes, record->scalars, index);
    tess_mat4 placement = record->desc.placement_count > 0 ? tess_actor_placement(record, 0) : record->transform;
    const float stretch = tess_mat4_largest_stretch(&placement);
    camera->eye = tess_mat4_transform_point(placement, camera->eye);
    camera->target = tess_mat4_transform_point(placement, camera->target);
    placement.m[12] = placement.m[13] = placement.m[14] = 0.0f;
    camera->up = tess_mat4_transform_point(placement, camera->up);
    camera->up_axis = tess_scene_up_axis(scene);
    camera->ortho_height *= stretch;
    camera->near_plane *= stretch;
    camera->far_plane *= stretch;
    return TESS_OK;
}

tess_status tess_scene_play_clip(tess_scene *scene, tess_actor actor, uint32_t clip, tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    TESS_TRY(check_clip(&record->model, clip, error));
    record->clip = clip;
    tess_actor_measure_travel(record);
    return tess_actor_update(scene, record, error);
}

tess_status tess_scene_set_time(tess_scene *scene, double seconds, tess_error *error) {
    if (!isfinite(seconds)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a scene's time must be finite");
    }
    // A frame that repeats can settle only if the scene is left alone.
    if (seconds == tess_scene_actors(scene)->time) {
        return TESS_OK;
    }
    tess_actors *actors = tess_scene_need_part(scene, &actors_kind);
    if (actors == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a scene's actors");
    }
    actors->time = seconds;
    for (size_t slot = 0; slot < actors->capacity; slot++) {
        tess_actor_record *record = actors->slots[slot].record;
        if (record != NULL && record->clip != TESS_NO_INDEX) {
            TESS_TRY(tess_actor_update(scene, record, error));
        }
    }
    return TESS_OK;
}

double tess_scene_time(const tess_scene *scene) {
    return tess_scene_actors(scene)->time;
}
