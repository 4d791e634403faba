// The table from a picture's ids to what they stand for.
#include "asset/actor.h"

#include "base/maths.h"
#include "scene/model/model_motion.h"
#include "scene/scene.h"

#include <tessera/objects.h>

#include <stdlib.h>
#include <string.h>

#define FIRST_BUCKETS 64u

typedef struct owned_objects {
    tess_objects table;
    tess_arena memory;
} owned_objects;

// One instance or copy of a draw that has an id in the picture.
typedef struct found_part {
    uint32_t object;
    uint32_t order;
    uint32_t class_id;
    tess_instance instance;
    tess_mat4 transform;            // As it is now, in the scene.
    const tess_actor_record *actor; // NULL for the host's own, and then the rest is not set.
    tess_actor handle;
    uint32_t copy, index; // Among the model's instances.
} found_part;

// The table's own copies of an actor's texts, which all of its copies share.
typedef struct kept_texts {
    const char **names, **paths, **meshes;
} kept_texts;

typedef struct lister {
    const tess_scene *scene;
    const tess_objects_desc *desc;
    tess_arena *kept;
    tess_arena scratch;
    tess_error *error;

    TESS_LIST(tess_object) objects;
    uint32_t *buckets; // Open addressing by id: an object's index plus one, or zero.
    uint32_t bucket_count;

    TESS_LIST(found_part) found;
    bool *has_actor;   // For each slot of the instances.
    kept_texts *texts; // For each slot of the actors.
} lister;

static uint32_t *bucket_of(const lister *work, uint32_t id) {
    uint32_t place = (uint32_t)((uint64_t)(id * 0x9E3779B1u) * work->bucket_count >> 32);
    while (work->buckets[place] != 0 && work->objects.items[work->buckets[place] - 1].id != id) {
        place = (place + 1) & (work->bucket_count - 1);
    }
    return &work->buckets[place];
}

static tess_status fill_buckets(lister *work, uint32_t count) {
    tess_arena_free(&work->scratch, work->buckets);
    TESS_TRY(TESS_NEW(&work->scratch, work->buckets, count));
    work->bucket_count = count;
    for (uint32_t index = 0; index < work->objects.count; index++) {
        *bucket_of(work, work->objects.items[index].id) = index + 1;
    }
    return TESS_OK;
}

// Rows come from the top down.
static tess_status count_run(lister *work, uint32_t id, uint32_t y, uint32_t start, uint32_t end) {
    if (2 * work->objects.count >= work->bucket_count) {
        TESS_TRY(fill_buckets(work, 2 * work->bucket_count));
    }
    uint32_t *bucket = bucket_of(work, id);
    if (*bucket == 0) {
        TESS_TRY(TESS_APPEND(work->kept, work->objects, ((tess_object){.id = id, .left = start, .top = y})));
        *bucket = (uint32_t)work->objects.count;
    }
    tess_object *object = &work->objects.items[*bucket - 1];
    const uint32_t right = tess_max_u32(object->left + object->width, end);
    object->left = tess_min_u32(object->left, start);
    object->width = right - object->left;
    object->height = y + 1 - object->top;
    object->pixels += end - start;
    return TESS_OK;
}

static int compare_objects(const void *left, const void *right) {
    const tess_object *a = left;
    const tess_object *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static tess_status measure_picture(lister *work) {
    const tess_objects_desc *desc = work->desc;
    TESS_TRY(TESS_RESERVE(work->kept, work->objects, 1));
    TESS_TRY(fill_buckets(work, FIRST_BUCKETS));
    for (uint32_t y = 0; y < desc->height; y++) {
        const uint32_t *row = desc->ids + (size_t)y * desc->width;
        for (uint32_t start = 0, end = 0; start < desc->width; start = end) {
            while (end < desc->width && row[end] == row[start]) {
                end++;
            }
            TESS_TRY(row[start] != 0 ? count_run(work, row[start], y, start, end) : TESS_OK);
        }
    }
    qsort(work->objects.items, work->objects.count, sizeof *work->objects.items, compare_objects);
    return fill_buckets(work, work->bucket_count);
}

static bool is_in_picture(const lister *work, uint32_t id) {
    return *bucket_of(work, id) != 0;
}

static tess_status add_found(lister *work, uint32_t id, found_part part) {
    part.object = *bucket_of(work, id) - 1;
    part.order = (uint32_t)work->found.count;
    return TESS_APPEND(&work->scratch, work->found, part);
}

static tess_status consider_instance(lister *work, const found_part *candidate) {
    tess_instance_info info;
    // The host may have removed one of an actor's.
    if (tess_scene_describe_instance(work->scene, candidate->instance, &info, NULL) != TESS_OK) {
        return TESS_OK;
    }
    work->has_actor[candidate->instance.slot] = candidate->actor != NULL;
    if (!is_in_picture(work, info.label.id)) {
        return TESS_OK;
    }
    found_part part = *candidate;
    part.transform = info.transform;
    part.class_id = info.label.class_id;
    if (work->desc->worlds != NULL) {
        TESS_TRY(
            tess_worlds_transform(work->desc->worlds, work->desc->world, part.instance, &part.transform, work->error));
    }
    return add_found(work, info.label.id, part);
}

// Without ids of their own, the instances of one mesh and material have that of the first one's draw.
static uint32_t forward_id(const tess_actor_record *actor, uint32_t copy, uint32_t index) {
    const tess_model *model = &actor->model;
    if (actor->desc.first_id != 0) {
        return actor->desc.first_id + copy * model->instance_count + index;
    }
    uint32_t first = actor->desc.handles.draws[index].generation != 0 ? index : 0;
    while (model->instances[first].mesh != model->instances[index].mesh ||
           model->instances[first].material != model->instances[index].material) {
        first++;
    }
    return TESS_FIRST_DRAW_ID + actor->desc.handles.draws[first].slot;
}

static tess_status consider_forward(lister *work, found_part part) {
    const uint32_t id = forward_id(part.actor, part.copy, part.index);
    if (!is_in_picture(work, id)) {
        return TESS_OK;
    }
    part.transform = tess_model_place_instance(&part.actor->desc, part.copy, part.index);
    return add_found(work, id, part);
}

static tess_status search_actor(lister *work, const tess_actor_record *actor, tess_actor handle) {
    found_part part = {.actor = actor, .handle = handle};
    const tess_instance *instance = actor->desc.handles.instances;
    for (part.copy = 0; part.copy < actor->desc.placement_count; part.copy++) {
        for (part.index = 0; part.index < actor->model.instance_count; part.index++) {
            part.instance = actor->desc.forward ? (tess_instance){0} : *instance++;
            TESS_TRY(actor->desc.forward ? consider_forward(work, part) : consider_instance(work, &part));
        }
    }
    return TESS_OK;
}

static int compare_found(const void *left, const void *right) {
    const found_part *a = left;
    const found_part *b = right;
    return a->object != b->object ? (a->object > b->object) - (a->object < b->object)
                                  : (a->order > b->order) - (a->order < b->order);
}

static tess_status search_scene(lister *work) {
    const tess_slots *slots = &work->scene->instances.slots;
    const tess_actors *actors = tess_scene_actors(work->scene);
    TESS_TRY(TESS_NEW(&work->scratch, work->has_actor, slots->end));
    TESS_TRY(TESS_NEW(&work->scratch, work->texts, actors->capacity));
    TESS_TRY(TESS_RESERVE(&work->scratch, work->found, work->objects.count + 1));
    for (uint32_t slot = 0; slot < actors->capacity; slot++) {
        const tess_actor_slot *held = &actors->slots[slot];
        TESS_TRY(held->record != NULL ? search_actor(work, held->record, (tess_actor){slot, held->generation})
                                      : TESS_OK);
    }
    found_part part = {0};
    for (uint32_t slot = 0; slot < slots->end; slot++) {
        part.instance = (tess_instance){slot, slots->generations[slot]};
        TESS_TRY(work->has_actor[slot] ? TESS_OK : consider_instance(work, &part));
    }
    qsort(work->found.items, work->found.count, sizeof *work->found.items, compare_found);
    return TESS_OK;
}

static tess_status keep_text(lister *work, const char *text, const char **kept) {
    if (*kept == NULL) {
        text = text != NULL ? text : "";
        *kept = tess_arena_copy(work->kept, text, strlen(text) + 1, 1);
    }
    return *kept != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

// Nodes without a name are left out, and a first slash promises a root's name.
static tess_status keep_path(lister *work, const tess_model *model, uint32_t node, const char **kept) {
    if (*kept != NULL) {
        return TESS_OK;
    }
    size_t length = 0;
    for (uint32_t above = node; above != TESS_NO_INDEX; above = model->nodes[above].parent) {
        length += strlen(model->nodes[above].name) + 1;
    }
    char *path = NULL;
    TESS_TRY(TESS_NEW(work->kept, path, length + 1));
    size_t size = 0;
    char *start = path + length;
    for (uint32_t above = node; above != TESS_NO_INDEX; above = model->nodes[above].parent) {
        size = strlen(model->nodes[above].name);
        if (size > 0) {
            start -= size + 1;
            start[0] = '/';
            memcpy(start + 1, model->nodes[above].name, size);
        }
    }
    *kept = size == 0 && start[0] == '/' ? start + 1 : start;
    return TESS_OK;
}

static tess_status name_part(lister *work, const found_part *found, uint32_t node, tess_object_part *part) {
    const tess_model *model = &found->actor->model;
    kept_texts *texts = &work->texts[found->handle.slot];
    if (texts->meshes == NULL) {
        TESS_TRY(TESS_NEW(&work->scratch, texts->names, model->node_count));
        TESS_TRY(TESS_NEW(&work->scratch, texts->paths, model->node_count));
        TESS_TRY(TESS_NEW(&work->scratch, texts->meshes, model->mesh_count));
    }
    const uint32_t mesh = model->instances[found->index].mesh;
    TESS_TRY(keep_text(work, model->meshes[mesh].name, &texts->meshes[mesh]));
    part->mesh = texts->meshes[mesh];
    part->node = (tess_node){found->handle, node};
    part->copy = found->copy;
    if (node != TESS_NO_INDEX) {
        TESS_TRY(keep_text(work, model->nodes[node].name, &texts->names[node]));
        TESS_TRY(keep_path(work, model, node, &texts->paths[node]));
        part->name = texts->names[node];
        part->path = texts->paths[node];
    }
    return TESS_OK;
}

static uint32_t owner_of(const found_part *found) {
    return found->actor != NULL && found->actor->model.owner_count > 0 ? found->actor->model.owners[found->index]
                                                                       : TESS_NO_INDEX;
}

// Whether its node shows the mesh many times over, as with glTF's EXT_mesh_gpu_instancing. The node's place then says
// nothing of one of them.
static bool is_one_of_many(const found_part *found) {
    const tess_model *model = &found->actor->model;
    bool has_twin = false;
    for (uint32_t step = 0; step < 2; step++) {
        const uint32_t other = step == 0 ? found->index - 1 : found->index + 1;
        has_twin = has_twin || (other < model->instance_count && model->owners[other] == model->owners[found->index] &&
                                model->instances[other].mesh == model->instances[found->index].mesh);
    }
    return has_twin;
}

// The host, or a world, may have put the instance somewhere else than its actor has. What is above it goes along.
static tess_mat4 carried_along(const found_part *found, tess_mat4 in_model) {
    const tess_mat4 in_scene = tess_mat4_multiply(tess_actor_placement(found->actor, found->copy), in_model);
    const tess_mat4 expected = tess_model_place_instance(&found->actor->desc, found->copy, found->index);
    bool is_in_place = true;
    for (size_t entry = 0; entry < TESS_COUNT(expected.m); entry++) {
        is_in_place = is_in_place && expected.m[entry] == found->transform.m[entry];
    }
    if (is_in_place) {
        return in_scene;
    }
    const tess_mat4 back = tess_mat4_inverse(expected);
    return back.m[15] != 0.0f ? tess_mat4_multiply(found->transform, tess_mat4_multiply(back, in_scene))
                              : found->transform;
}

// `from` is where `transform` has its zero, in the space that the pose starts from.
static void store_pose(const lister *work, tess_mat4 transform, const double from[3], double pose[16]) {
    for (size_t entry = 0; entry < 16; entry++) {
        pose[entry] = transform.m[entry];
    }
    const double *origin = tess_scene_actors(work->scene)->origin;
    for (size_t row = 0; row < 3; row++) {
        pose[12 + row] += origin[row] - (pose[row] * from[0] + pose[4 + row] * from[1] + pose[8 + row] * from[2]);
    }
}

static void pose_part(const lister *work, const found_part *found, uint32_t node, double pose[16]) {
    static const double zero[3] = {0.0, 0.0, 0.0};
    const double *origin = found->actor != NULL ? found->actor->model.origin : zero;
    if (node != TESS_NO_INDEX) {
        store_pose(work, carried_along(found, found->actor->nodes[node]), zero, pose);
    } else if (owner_of(found) == TESS_NO_INDEX && (origin[0] != 0.0 || origin[1] != 0.0 || origin[2] != 0.0)) {
        // The importer has taken the origin off its vertices.
        store_pose(work, carried_along(found, tess_mat4_identity()), origin, pose);
    } else {
        store_pose(work, found->transform, zero, pose);
    }
}

static tess_status describe_part(lister *work, const found_part *found, tess_object_part *part) {
    const uint32_t node = owner_of(found);
    part->instance = found->instance;
    pose_part(work, found, node != TESS_NO_INDEX && !is_one_of_many(found) ? node : TESS_NO_INDEX, part->pose);
    return found->actor != NULL ? name_part(work, found, node, part) : TESS_OK;
}

// A parent comes before its children.
static uint32_t lowest_above_both(const tess_model *model, uint32_t a, uint32_t b) {
    while (a != b && a != TESS_NO_INDEX && b != TESS_NO_INDEX) {
        uint32_t *later = a > b ? &a : &b;
        *later = model->nodes[*later].parent;
    }
    return a == b ? a : TESS_NO_INDEX;
}

static tess_status describe_whole(lister *work, const found_part *found, tess_object *object) {
    uint32_t node = owner_of(found);
    const found_part *highest = found;
    const char *mesh = object->parts[0].mesh;
    for (uint32_t index = 1; index < object->part_count; index++) {
        const found_part *other = &found[index];
        const bool is_akin = node != TESS_NO_INDEX && other->actor == found->actor && other->copy == found->copy;
        node = is_akin ? lowest_above_both(&found->actor->model, node, owner_of(other)) : TESS_NO_INDEX;
        highest = owner_of(other) < owner_of(highest) ? other : highest;
        mesh = object->parts[index].mesh == mesh ? mesh : NULL;
    }
    if (node != TESS_NO_INDEX) {
        TESS_TRY(name_part(work, highest, node, &object->whole));
        pose_part(work, highest, node, object->whole.pose);
    }
    object->whole.mesh = mesh;
    return TESS_OK;
}

static tess_status describe_objects(lister *work) {
    const found_part *found = work->found.items;
    tess_object_part *parts = NULL;
    TESS_TRY(TESS_NEW(work->kept, parts, work->found.count));
    for (size_t first = 0, end = 0; first < work->found.count; first = end) {
        for (; end < work->found.count && found[end].object == found[first].object; end++) {
            TESS_TRY(describe_part(work, &found[end], &parts[end]));
        }
        tess_object *object = &work->objects.items[found[first].object];
        object->class_id = found[first].class_id;
        object->parts = &parts[first];
        object->part_count = (uint32_t)(end - first);
        if (object->part_count == 1) {
            object->whole = parts[first];
        } else {
            TESS_TRY(describe_whole(work, &found[first], object));
        }
    }
    return TESS_OK;
}

static tess_status list_objects(lister *work, owned_objects **owned) {
    TESS_TRY(TESS_NEW(work->kept, *owned, 1));
    TESS_TRY(measure_picture(work));
    TESS_TRY(search_scene(work));
    return describe_objects(work);
}

tess_status tess_scene_list_objects(const tess_scene *scene, const tess_objects_desc *desc, tess_objects **objects,
                                    tess_error *error) {
    *objects = NULL;
    if (desc->ids == NULL || desc->width > TESS_MAX_VIEW_SIZE || desc->height > TESS_MAX_VIEW_SIZE) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "listing objects needs an image of ids, at most %u a side",
                         TESS_MAX_VIEW_SIZE);
    }
    tess_arena kept = tess_arena_make(&scene->renderer->allocator);
    lister work = {.scene = scene, .desc = desc, .kept = &kept, .scratch = kept, .error = error};
    owned_objects *owned = NULL;
    const tess_status status = list_objects(&work, &owned);
    tess_arena_release(&work.scratch);
    if (status != TESS_OK) {
        tess_arena_release(&kept);
        return status == TESS_ERROR_OUT_OF_MEMORY ? TESS_OUT_OF_MEMORY(error, "a table of objects") : status;
    }
    *owned = (owned_objects){{(uint32_t)work.objects.count, work.objects.items}, kept};
    *objects = &owned->table;
    return TESS_OK;
}

void tess_objects_destroy(tess_objects *objects) {
    if (objects != NULL) {
        tess_arena memory = ((owned_objects *)objects)->memory; // The table itself is among what goes.
        tess_arena_release(&memory);
    }
}
