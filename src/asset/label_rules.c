// Giving ids and classes to actors' instances by the names of their nodes and meshes.
#include "asset/actor.h"

#include "base/maths.h"
#include "base/suggest.h"
#include "scene/scene.h"

#include <tessera/objects.h>

#include <string.h>

// The rules that have the last word on something, or NULL.
typedef struct ruling {
    const tess_label_rule *id, *class_id;
} ruling;

typedef struct actor_rulings {
    ruling *nodes, *meshes;
} actor_rulings;

typedef struct labeller {
    tess_scene *scene;
    const tess_actors *actors;
    actor_rulings *rulings; // For each of their slots.
    tess_arena scratch;
    tess_error *error;
} labeller;

// After a mismatch, only the last star need take one more character.
static bool fits_pattern(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star != NULL) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static const char *mesh_name(const tess_model *model, uint32_t mesh) {
    return model->meshes[mesh].name != NULL ? model->meshes[mesh].name : "";
}

static ruling first_of(ruling strong, ruling weak) {
    return (ruling){strong.id != NULL ? strong.id : weak.id, strong.class_id != NULL ? strong.class_id : weak.class_id};
}

// Returns whether it picks anything.
static bool apply_rule(const tess_model *model, const tess_label_rule *rule, const actor_rulings *rulings) {
    const ruling given = {rule->id != 0 ? rule : NULL, rule->has_class ? rule : NULL};
    const bool has_star = strchr(rule->name, '*') != NULL;
    bool picks = false;
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (has_star ? fits_pattern(rule->name, model->nodes[node].name) : tess_node_lies_at(model, node, rule->name)) {
            rulings->nodes[node] = first_of(given, rulings->nodes[node]);
            picks = true;
        }
    }
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        if (fits_pattern(rule->name, mesh_name(model, mesh))) {
            rulings->meshes[mesh] = first_of(given, rulings->meshes[mesh]);
            picks = true;
        }
    }
    return picks;
}

static tess_status refuse_rule(const labeller *work, const char *name) {
    tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
    for (size_t slot = 0; slot < work->actors->capacity; slot++) {
        const tess_actor_record *actor = work->actors->slots[slot].record;
        for (uint32_t node = 0; actor != NULL && node < actor->model.node_count; node++) {
            tess_suggestion_offer(&nearest, actor->model.nodes[node].name);
        }
        for (uint32_t mesh = 0; actor != NULL && mesh < actor->model.mesh_count; mesh++) {
            tess_suggestion_offer(&nearest, mesh_name(&actor->model, mesh));
        }
    }
    return TESS_FAIL(work->error, TESS_ERROR_INVALID_ARGUMENT, "there is no node or mesh '%.200s'%s", name,
                     nearest.advice);
}

static tess_status prepare_rulings(labeller *work) {
    bool has_room = TESS_NEW(&work->scratch, work->rulings, work->actors->capacity) == TESS_OK;
    for (size_t slot = 0; has_room && slot < work->actors->capacity; slot++) {
        const tess_actor_record *actor = work->actors->slots[slot].record;
        if (actor != NULL && actor->desc.forward) {
            return TESS_FAIL(work->error, TESS_ERROR_UNSUPPORTED, "an actor that is drawn forward cannot be labelled");
        }
        has_room =
            actor == NULL || (TESS_NEW(&work->scratch, work->rulings[slot].nodes, actor->model.node_count) == TESS_OK &&
                              TESS_NEW(&work->scratch, work->rulings[slot].meshes, actor->model.mesh_count) == TESS_OK);
    }
    return has_room ? TESS_OK : TESS_OUT_OF_MEMORY(work->error, "labels");
}

static tess_status follow_rule(const labeller *work, const tess_label_rule *rule) {
    if (rule->name == NULL || rule->name[0] == '\0') {
        return TESS_FAIL(work->error, TESS_ERROR_INVALID_ARGUMENT, "a label needs the name of a node or a mesh");
    }
    // The instances that get no id are numbered after the highest.
    if (rule->id > TESS_LAST_HOST_ID - TESS_MAX_INSTANCES) {
        return TESS_FAIL(work->error, TESS_ERROR_INVALID_ARGUMENT, "the id of '%.200s' is %u, but the highest is %u",
                         rule->name, rule->id, TESS_LAST_HOST_ID - TESS_MAX_INSTANCES);
    }
    bool picks = false;
    for (size_t slot = 0; slot < work->actors->capacity; slot++) {
        const tess_actor_record *actor = work->actors->slots[slot].record;
        picks = (actor != NULL && apply_rule(&actor->model, rule, &work->rulings[slot])) || picks;
    }
    return picks ? TESS_OK : refuse_rule(work, rule->name);
}

static ruling ruling_for(const tess_model *model, const actor_rulings *rulings, uint32_t instance) {
    uint32_t node = model->owner_count > 0 ? model->owners[instance] : TESS_NO_INDEX;
    const ruling by_mesh = rulings->meshes[model->instances[instance].mesh];
    ruling found = node != TESS_NO_INDEX ? first_of(rulings->nodes[node], by_mesh) : by_mesh;
    for (; node != TESS_NO_INDEX; node = model->nodes[node].parent) {
        found = first_of(found, rulings->nodes[node]);
    }
    return found;
}

static tess_status label_actor(const labeller *work, size_t slot, uint32_t highest_id) {
    const tess_actor_record *actor = work->actors->slots[slot].record;
    for (uint32_t index = 0; actor != NULL && index < actor->model.instance_count; index++) {
        const ruling found = ruling_for(&actor->model, &work->rulings[slot], index);
        for (uint32_t copy = 0; copy < actor->desc.placement_count; copy++) {
            const tess_instance instance =
                actor->desc.handles.instances[(size_t)copy * actor->model.instance_count + index];
            const tess_instance_label label = {found.id != NULL ? found.id->id
                                                                : highest_id + tess_instance_id(instance),
                                               found.class_id != NULL ? found.class_id->class_id : 0};
            TESS_TRY(tess_scene_set_instance_label(work->scene, instance, label, work->error));
        }
    }
    return TESS_OK;
}

static tess_status label_actors(labeller *work, const tess_label_rule *rules, uint32_t count) {
    TESS_TRY(prepare_rulings(work));
    uint32_t highest_id = 0;
    for (uint32_t rule = 0; rule < count; rule++) {
        TESS_TRY(follow_rule(work, &rules[rule]));
        highest_id = tess_max_u32(highest_id, rules[rule].id);
    }
    for (size_t slot = 0; slot < work->actors->capacity; slot++) {
        TESS_TRY(label_actor(work, slot, highest_id));
    }
    return TESS_OK;
}

tess_status tess_scene_label_by_name(tess_scene *scene, const tess_label_rule *rules, uint32_t count,
                                     tess_error *error) {
    labeller work = {.scene = scene,
                     .actors = tess_scene_actors(scene),
                     .scratch = tess_arena_make(&scene->renderer->allocator),
                     .error = error};
    const tess_status status = label_actors(&work, rules, count);
    tess_arena_release(&work.scratch);
    return status;
}
