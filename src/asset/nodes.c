// Finding, moving and hiding the nodes of a scene's actors.
#include "asset/actor.h"

#include "base/maths.h"
#include "base/suggest.h"
#include "model/animation.h"
#include "scene/scene.h"
#include "scene/transforms.h"

#include <string.h>

static const tess_node no_node;

static tess_status find_actor_of(const tess_scene *scene, tess_node node, tess_actor_record **actor,
                                 tess_error *error) {
    TESS_TRY(tess_actor_find(scene, node.actor, actor, error));
    return node.index < (*actor)->model.node_count
               ? TESS_OK
               : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there is no node %u: the actor has %u", node.index,
                           (*actor)->model.node_count);
}

// If the first `length` bytes of `path` end in this name, takes it off them, with the slash before it. Names may have
// slashes of their own, so the path cannot be split beforehand.
static bool take_last_name(const char *path, size_t *length, const tess_model_node *node) {
    const size_t size = strlen(node->name);
    if (size == 0 || size > *length || memcmp(path + *length - size, node->name, size) != 0) {
        return false;
    }
    const size_t rest = *length - size;
    if ((rest > 0 && path[rest - 1] != '/') || (rest == 1 && node->parent != TESS_NO_INDEX)) {
        return false;
    }
    *length = rest > 0 ? rest - 1 : 0;
    return true;
}

bool tess_node_lies_at(const tess_model *model, uint32_t node, const char *path) {
    size_t length = strlen(path);
    if (!take_last_name(path, &length, &model->nodes[node])) {
        return false;
    }
    while (length > 0 && (node = model->nodes[node].parent) != TESS_NO_INDEX) {
        take_last_name(path, &length, &model->nodes[node]);
    }
    return length == 0;
}

static const tess_model *model_to_search(const tess_actors *actors, uint32_t slot, tess_actor only) {
    const tess_actor_record *record = actors->slots[slot].record;
    return record != NULL && (only.generation == 0 || only.slot == slot) ? &record->model : NULL;
}

static tess_status refuse_name(const tess_actors *actors, tess_actor only, const char *name, tess_error *error) {
    tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
    for (uint32_t slot = 0; slot < actors->capacity; slot++) {
        const tess_model *model = model_to_search(actors, slot, only);
        for (uint32_t index = 0; model != NULL && index < model->node_count; index++) {
            tess_suggestion_offer(&nearest, model->nodes[index].name);
        }
    }
    return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "there is no node '%.200s'%s", name, nearest.advice);
}

tess_status tess_scene_find_node(const tess_scene *scene, tess_actor actor, const char *name, tess_node *node,
                                 tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(actor.generation != 0 ? tess_actor_find(scene, actor, &record, error) : TESS_OK);
    const tess_actors *actors = tess_scene_actors(scene);
    uint32_t matches = 0;
    tess_node found = no_node;
    for (uint32_t slot = 0; slot < actors->capacity; slot++) {
        const tess_model *model = model_to_search(actors, slot, actor);
        for (uint32_t index = 0; model != NULL && index < model->node_count; index++) {
            if (tess_node_lies_at(model, index, name)) {
                found = (tess_node){{slot, actors->slots[slot].generation}, index};
                matches++;
            }
        }
    }
    if (matches > 1) {
        return TESS_FAIL(
            error, TESS_ERROR_INVALID_ARGUMENT,
            "%u nodes are called '%.200s'; say which actor's, or give a path, as in 'parent/name' or '/root'", matches,
            name);
    }
    if (matches == 0) {
        return refuse_name(actors, actor, name, error);
    }
    *node = found;
    return TESS_OK;
}

tess_status tess_scene_describe_node(const tess_scene *scene, tess_node node, tess_node_info *info, tess_error *error) {
    tess_actor_record *actor = NULL;
    TESS_TRY(find_actor_of(scene, node, &actor, error));
    const tess_model_node *own = &actor->model.nodes[node.index];
    const bool is_overridden = actor->is_overridden != NULL && actor->is_overridden[node.index];
    *info = (tess_node_info){
        .name = own->name,
        .parent = own->parent != TESS_NO_INDEX ? (tess_node){node.actor, own->parent} : no_node,
        .local = tess_node_local(&actor->model, is_overridden ? (tess_model_clip){0} : tess_actor_clip(actor),
                                 tess_actor_clip_time(scene, actor), node.index),
        .in_scene =
            tess_mat4_multiply(actor->desc.placement_count > 0 ? tess_actor_placement(actor, 0) : actor->transform,
                               actor->nodes[node.index])};
    return TESS_OK;
}

static bool shows_instance(const tess_model *model, uint32_t node, uint32_t instance) {
    uint32_t owner = model->owner_count > 0 ? model->owners[instance] : TESS_NO_INDEX;
    // A parent comes before its children.
    while (owner != TESS_NO_INDEX && owner > node) {
        owner = model->nodes[owner].parent;
    }
    return owner == node;
}

static tess_instance handle_of(const tess_actor_record *actor, uint32_t copy, uint32_t instance) {
    return actor->desc.handles.instances[(size_t)copy * actor->model.instance_count + instance];
}

uint32_t tess_scene_node_instances(const tess_scene *scene, tess_node node, tess_instance *instances,
                                   uint32_t capacity) {
    tess_actor_record *actor = NULL;
    if (find_actor_of(scene, node, &actor, NULL) != TESS_OK || actor->desc.forward) {
        return 0;
    }
    uint32_t count = 0;
    for (uint32_t instance = 0; instance < actor->model.instance_count; instance++) {
        const uint32_t copies = shows_instance(&actor->model, node.index, instance) ? actor->desc.placement_count : 0;
        for (uint32_t copy = 0; copy < copies; copy++, count++) {
            if (count < capacity) {
                instances[count] = handle_of(actor, copy, instance);
            }
        }
    }
    return count;
}

// A `node` of TESS_NO_INDEX is above every instance.
static tess_status hide_below(tess_scene *scene, const tess_actor_record *actor, uint32_t node, bool hidden,
                              tess_error *error) {
    if (actor->desc.forward) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "an actor that is drawn forward cannot be hidden");
    }
    for (uint32_t instance = 0; instance < actor->model.instance_count; instance++) {
        const bool is_below = node == TESS_NO_INDEX || shows_instance(&actor->model, node, instance);
        for (uint32_t copy = 0; is_below && copy < actor->desc.placement_count; copy++) {
            TESS_TRY(tess_scene_set_instance_hidden(scene, handle_of(actor, copy, instance), hidden, error));
        }
    }
    return TESS_OK;
}

tess_status tess_scene_set_node_hidden(tess_scene *scene, tess_node node, bool hidden, tess_error *error) {
    tess_actor_record *actor = NULL;
    TESS_TRY(find_actor_of(scene, node, &actor, error));
    return hide_below(scene, actor, node.index, hidden, error);
}

tess_status tess_scene_set_actor_hidden(tess_scene *scene, tess_actor actor, bool hidden, tess_error *error) {
    tess_actor_record *record = NULL;
    TESS_TRY(tess_actor_find(scene, actor, &record, error));
    return hide_below(scene, record, TESS_NO_INDEX, hidden, error);
}

// Instances that no clip moves have only a transform. This ties those below the node to their own nodes. A skin needs
// no tie, since its bones carry it.
static bool attach_instances(tess_actor_record *actor, uint32_t node) {
    tess_model *model = &actor->model;
    tess_node_link *attachments = (tess_node_link *)model->attachments;
    if (model->attachment_count == 0) {
        attachments = tess_arena_allocate(&actor->memory, model->instance_count, sizeof *attachments);
        if (attachments == NULL) {
            return false;
        }
        for (uint32_t instance = 0; instance < model->instance_count; instance++) {
            attachments[instance].node = TESS_NO_INDEX;
        }
        model->attachments = attachments;
        model->attachment_count = model->instance_count;
    }
    for (uint32_t instance = 0; instance < model->instance_count; instance++) {
        if (!tess_model_is_attached(model, instance) && shows_instance(model, node, instance) &&
            tess_model_joint_count(model, model->instances[instance].mesh) == 0) {
            const uint32_t owner = model->owners[instance];
            const tess_mat4 to_node = tess_mat4_inverse(actor->nodes[owner]);
            // A node that is scaled to nothing has no inverse. Its mesh then lies in the node's own space.
            attachments[instance] = (tess_node_link){
                owner, to_node.m[15] != 0.0f ? tess_mat4_multiply(to_node, model->instances[instance].transform)
                                             : tess_mat4_identity()};
        }
    }
    return true;
}

tess_status tess_scene_move_node(tess_scene *scene, tess_node node, tess_mat4 local, tess_error *error) {
    tess_actor_record *actor = NULL;
    TESS_TRY(find_actor_of(scene, node, &actor, error));
    TESS_TRY(tess_transform_check(&local, error));
    // That check lets only a matrix of all zeros have a zero there.
    local = local.m[15] != 0.0f ? local : tess_mat4_identity();
    if (actor->is_overridden == NULL) {
        actor->is_overridden = tess_arena_allocate(&actor->memory, actor->model.node_count, sizeof(bool));
    }
    if (actor->is_overridden == NULL || (!actor->is_overridden[node.index] && !attach_instances(actor, node.index))) {
        return TESS_OUT_OF_MEMORY(error, "an actor's nodes");
    }
    // The model is the actor's own copy.
    tess_model_node *moved = (tess_model_node *)&actor->model.nodes[node.index];
    *moved = tess_fixed_node(moved->name, moved->parent, local);
    actor->is_overridden[node.index] = true;
    return tess_actor_update(scene, actor, error);
}
