// Adding, changing, moving, hiding and removing instances.
#include "scene/scene.h"

#define MOVES_PER_RUN 4096u
#define MOVES_AHEAD 32u

tess_status tess_instances_prepare_moves(tess_scene *scene, tess_error *error) {
    tess_instances *instances = &scene->instances;
    const uint64_t bytes = tess_table_buffer(&instances->table)->bytes;
    if (instances->before_move.bytes < bytes) {
        TESS_TRY(tess_buffer_extend(scene->renderer, "the instances' earlier places", bytes, TESS_USAGE_STORAGE,
                                    &instances->before_move, error));
        tess_scene_note_rebinding(scene);
    }
    return TESS_OK;
}

static tess_status extend(tess_scene *scene, uint32_t capacity, tess_error *error) {
    tess_instances *instances = &scene->instances;
    const tess_allocator *allocator = &scene->renderer->allocator;
    TESS_TRY(tess_table_extend(&scene->scatter, "the scene's instances", &instances->table, capacity, error));
    tess_scene_note_rebinding(scene);
    if (instances->before_move.handle != NULL) {
        TESS_TRY(tess_instances_prepare_moves(scene, error));
    }
    if (!TESS_EXTEND(allocator, instances->links, instances->slots.capacity, capacity) ||
        !tess_extent_extend(allocator, &instances->extent, instances->slots.capacity, capacity)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's instances");
    }
    return tess_slots_extend(allocator, &instances->slots, capacity, error);
}

tess_status tess_instances_create(tess_scene *scene, tess_error *error) {
    const uint32_t stated = scene->desc.max_instances;
    if (stated > TESS_MAX_INSTANCES) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a scene holds at most %u instances, not %u",
                         TESS_MAX_INSTANCES, stated);
    }
    scene->instances.slots = tess_slots_within("instance", "max_instances", stated, TESS_MAX_INSTANCES,
                                               scene->renderer->max_buffer_bytes / sizeof(tess_instance_record));
    scene->instances.table = tess_table_empty(sizeof(tess_instance_record));
    scene->instances.labels = tess_table_empty(sizeof(tess_uvec4));
    return extend(scene, stated, error);
}

tess_status tess_instances_reserve(tess_scene *scene, uint32_t more, tess_error *error) {
    const uint32_t capacity = tess_slots_capacity_for(&scene->instances.slots, more);
    return capacity > scene->instances.slots.capacity ? extend(scene, capacity, error) : TESS_OK;
}

void tess_instances_release(tess_renderer *renderer, tess_instances *instances) {
    tess_table_release(renderer, &instances->table);
    tess_table_release(renderer, &instances->labels);
    tess_buffer_release(renderer, &instances->before_move);
    tess_slots_release(&renderer->allocator, &instances->slots);
    tess_release(&renderer->allocator, instances->links);
    tess_release(&renderer->allocator, instances->extent);
}

static void send_records(tess_instances *instances, tess_scatter *scatter) {
    instances->differing_first = tess_min_u32(instances->differing_first, instances->table.dirty_first);
    instances->differing_end = tess_max_u32(instances->differing_end, instances->table.dirty_end);
    tess_table_upload(&instances->table, scatter);
}

void tess_instances_upload(tess_instances *instances, tess_scatter *scatter) {
    send_records(instances, scatter);
    tess_table_upload(&instances->labels, scatter);
    instances->has_moved = false;
}

static const tess_instance_record *record_of(const tess_scene *scene, uint32_t slot) {
    return tess_table_read(&scene->instances.table, slot);
}

static tess_scene_mesh *mesh_of(const tess_scene *scene, uint32_t slot) {
    return &scene->meshes.records[scene->instances.links[slot].mesh];
}

static bool is_hidden(const tess_instance_record *record) {
    return (record->flags & TESS_INSTANCE_HIDDEN) != 0;
}

static void enclose(const tess_scene *scene, uint32_t slot, tess_wide_box *box) {
    const tess_mat4 transform = tess_transform_of(record_of(scene, slot));
    tess_enclose_mesh(&transform, mesh_of(scene, slot), box);
}

static void measure_slots(const void *user, uint32_t first, uint32_t end, tess_wide_box *box) {
    for (uint32_t slot = first; slot < end; slot++) {
        if (!is_hidden(record_of(user, slot))) {
            enclose(user, slot, box);
        }
    }
}

tess_box tess_instances_bounds(const tess_scene *scene) {
    return tess_extent_box(scene->instances.extent, scene->instances.slots.end, measure_slots, scene);
}

tess_box tess_instances_bounds_without(const tess_scene *scene, uint32_t first, uint32_t end) {
    tess_wide_box box = TESS_EMPTY_WIDE_BOX;
    measure_slots(scene, 0, first, &box);
    measure_slots(scene, end, scene->instances.slots.end, &box);
    return tess_narrow_box(&box);
}

// Every edit but a move takes the instance out of the scene's totals and bounds with this, changes its record, and puts
// it back with the next.
static tess_instance_record *withdraw(tess_scene *scene, uint32_t slot) {
    tess_instances *instances = &scene->instances;
    if (!is_hidden(record_of(scene, slot))) {
        const tess_mesh_counts *counts = &mesh_of(scene, slot)->counts;
        instances->totals.triangles -= counts->triangles;
        instances->totals.clusters -= counts->clusters;
        instances->totals.root_clusters -= counts->root_clusters;
        tess_extent_leave(instances->extent, slot);
    }
    tess_scene_note_edit(scene);
    return tess_table_edit(&instances->table, slot);
}

static void restore(tess_scene *scene, uint32_t slot) {
    tess_instances *instances = &scene->instances;
    tess_instance_record *record = tess_table_edit(&instances->table, slot);
    const tess_scene_mesh *mesh = mesh_of(scene, slot);
    record->mesh_row = mesh->rows.first;
    if (!is_hidden(record)) {
        instances->totals.triangles += mesh->counts.triangles;
        instances->totals.clusters += mesh->counts.clusters;
        instances->totals.root_clusters += mesh->counts.root_clusters;
        enclose(scene, slot, tess_extent_arrive(instances->extent, slot));
    }
    tess_scene_note_edit(scene);
}

void tess_instances_withdraw(tess_scene *scene, uint32_t mesh_slot) {
    const tess_scene_mesh *mesh = &scene->meshes.records[mesh_slot];
    uint32_t slot = mesh->first_instance;
    for (uint32_t done = 0; done < mesh->instance_count; done++, slot = scene->instances.links[slot].next) {
        withdraw(scene, slot);
    }
}

void tess_instances_restore(tess_scene *scene, uint32_t mesh_slot) {
    const tess_scene_mesh *mesh = &scene->meshes.records[mesh_slot];
    uint32_t slot = mesh->first_instance;
    for (uint32_t done = 0; done < mesh->instance_count; done++, slot = scene->instances.links[slot].next) {
        restore(scene, slot);
    }
}

static void join_mesh(tess_scene *scene, uint32_t slot, uint32_t mesh_slot) {
    tess_instance_links *links = scene->instances.links;
    tess_scene_mesh *mesh = &scene->meshes.records[mesh_slot];
    if (mesh->instance_count++ == 0) {
        mesh->first_instance = slot;
        links[slot].previous = slot;
    }
    const uint32_t first = mesh->first_instance;
    const uint32_t last = links[first].previous;
    links[slot] = (tess_instance_links){.mesh = mesh_slot, .previous = last, .next = first};
    links[last].next = slot;
    links[first].previous = slot;
}

static void leave_mesh(tess_scene *scene, uint32_t slot) {
    tess_instance_links *links = scene->instances.links;
    tess_scene_mesh *mesh = mesh_of(scene, slot);
    mesh->instance_count--;
    mesh->first_instance = links[slot].next;
    links[links[slot].previous].next = links[slot].next;
    links[links[slot].next].previous = links[slot].previous;
}

static void set_hidden(tess_instance_record *record, bool hidden) {
    record->flags = (record->flags & ~TESS_INSTANCE_HIDDEN) | (hidden ? TESS_INSTANCE_HIDDEN : 0);
}

static void fill_slot(tess_scene *scene, uint32_t slot, const tess_instance_desc *desc) {
    tess_instance_record *record = tess_table_edit(&scene->instances.table, slot);
    record->flags += TESS_INSTANCE_JUMP;
    record->flags = (record->flags & ~TESS_INSTANCE_DYNAMIC) | (desc->dynamic ? TESS_INSTANCE_DYNAMIC : 0);
    set_hidden(record, desc->hidden);
    tess_transform_store(tess_transform_or_identity(&desc->transform), record);
    record->material = tess_material_index(desc->material, TESS_NO_MATERIAL);
    tess_materials_hold(&scene->materials, record->material);
    join_mesh(scene, slot, desc->mesh.slot);
    record->pose_row = 0;
    if (desc->pose.generation != 0) {
        scene->instances.links[slot].pose = desc->pose.slot;
        scene->poses.slots[desc->pose.slot].users++;
        record->pose_row = tess_pose_row(&scene->poses, desc->pose.slot);
    }
    restore(scene, slot);
}

static void clear_slot(tess_scene *scene, uint32_t slot) {
    tess_instance_record *record = withdraw(scene, slot);
    set_hidden(record, true);
    tess_materials_let_go(&scene->materials, record->material);
    if (record->pose_row != 0) {
        scene->poses.slots[scene->instances.links[slot].pose].users--;
    }
    leave_mesh(scene, slot);
}

static tess_status check_desc(const tess_scene *scene, const tess_instance_desc *desc, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->meshes.slots, desc->mesh.slot, desc->mesh.generation, error));
    TESS_TRY(tess_materials_check(&scene->materials, desc->material, error));
    TESS_TRY(tess_poses_check(&scene->poses, desc->pose, desc->mesh.slot, error));
    return tess_transform_check(&desc->transform, error);
}

static tess_status check_handle(const tess_scene *scene, tess_instance instance, tess_error *error) {
    return tess_slots_check(&scene->instances.slots, instance.slot, instance.generation, error);
}

tess_status tess_scene_add_instance(tess_scene *scene, const tess_instance_desc *desc, tess_instance *instance,
                                    tess_error *error) {
    tess_slots *slots = &scene->instances.slots;
    TESS_TRY(check_desc(scene, desc, error));
    TESS_TRY(tess_instances_reserve(scene, 1, error));
    TESS_TRY(tess_slots_check_room(slots, error));
    const uint32_t slot = tess_slots_take(slots);
    fill_slot(scene, slot, desc);
    if (instance != NULL) {
        *instance = (tess_instance){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_instance(tess_scene *scene, tess_instance instance, const tess_instance_desc *desc,
                                    tess_error *error) {
    TESS_TRY(check_handle(scene, instance, error));
    TESS_TRY(check_desc(scene, desc, error));
    clear_slot(scene, instance.slot);
    fill_slot(scene, instance.slot, desc);
    return TESS_OK;
}

tess_status tess_scene_set_instance_hidden(tess_scene *scene, tess_instance instance, bool hidden, tess_error *error) {
    TESS_TRY(check_handle(scene, instance, error));
    if (hidden != is_hidden(record_of(scene, instance.slot))) {
        tess_instance_record *record = withdraw(scene, instance.slot);
        record->flags += TESS_INSTANCE_JUMP;
        set_hidden(record, hidden);
        restore(scene, instance.slot);
    }
    return TESS_OK;
}

static void write_label(tess_scene *scene, uint32_t slot, tess_instance_label label) {
    *(tess_uvec4 *)tess_table_edit(&scene->instances.labels, slot) = (tess_uvec4){label.id, label.class_id, 0, 0};
}

tess_status tess_scene_set_instance_label(tess_scene *scene, tess_instance instance, tess_instance_label label,
                                          tess_error *error) {
    tess_instances *instances = &scene->instances;
    TESS_TRY(check_handle(scene, instance, error));
    if (instance.slot >= instances->labels.capacity) {
        TESS_TRY(tess_table_extend(&scene->scatter, "the instances' labels", &instances->labels,
                                   instances->slots.capacity, error));
    }
    write_label(scene, instance.slot, label);
    tess_scene_note_edit(scene);
    return TESS_OK;
}

tess_status tess_scene_describe_instance(const tess_scene *scene, tess_instance instance, tess_instance_info *info,
                                         tess_error *error) {
    const tess_instances *instances = &scene->instances;
    TESS_TRY(check_handle(scene, instance, error));
    const uint32_t mesh = instances->links[instance.slot].mesh;
    const tess_uvec4 label = instance.slot < instances->labels.capacity
                                 ? *(const tess_uvec4 *)tess_table_read(&instances->labels, instance.slot)
                                 : (tess_uvec4){0};
    const tess_vec3 centre = scene->meshes.records[mesh].centre, half_size = scene->meshes.records[mesh].half_size;
    *info = (tess_instance_info){
        .mesh_bounds = {tess_vec3_subtract(centre, half_size), tess_vec3_add(centre, half_size)},
        .mesh = {mesh, scene->meshes.slots.generations[mesh]},
        .transform = tess_transform_of(record_of(scene, instance.slot)),
        .hidden = is_hidden(record_of(scene, instance.slot)),
        .label = {label.x != 0 ? label.x : tess_instance_id(instance), label.y},
    };
    return TESS_OK;
}

tess_status tess_scene_remove_instance(tess_scene *scene, tess_instance instance, tess_error *error) {
    TESS_TRY(check_handle(scene, instance, error));
    if (instance.slot < scene->instances.labels.capacity) {
        write_label(scene, instance.slot, (tess_instance_label){0});
    }
    clear_slot(scene, instance.slot);
    tess_slots_give_back(&scene->instances.slots, instance.slot);
    return TESS_OK;
}

static tess_status blame_move(tess_status status, uint32_t index, tess_error *error) {
    tess_error_prefix(error, "move %u: ", index);
    return status;
}

static tess_status check_handles(const tess_scene *scene, const tess_instance *instances, uint32_t count,
                                 tess_error *error) {
    for (uint32_t index = 0; index < count; index++) {
        if (!tess_slots_match(&scene->instances.slots, instances[index].slot, instances[index].generation)) {
            return blame_move(check_handle(scene, instances[index], error), index, error);
        }
    }
    return TESS_OK;
}

// Before the first move since the last frame.
static tess_status remember_places(tess_scene *scene, tess_error *error) {
    tess_instances *instances = &scene->instances;
    const tess_buffer *current = tess_table_buffer(&instances->table);
    TESS_TRY(tess_instances_prepare_moves(scene, error));
    if (instances->differing_first < instances->differing_end) {
        const uint64_t count = instances->differing_end - instances->differing_first;
        tess_buffer_copy(scene->renderer, current, &instances->before_move,
                         instances->differing_first * sizeof(tess_instance_record),
                         count * sizeof(tess_instance_record));
    }
    instances->differing_first = UINT32_MAX;
    instances->differing_end = 0;
    instances->has_moved = true;
    return TESS_OK;
}

typedef struct moves {
    const tess_instance *instances;
    const tess_mat4 *transforms;
    uint32_t count;
    uint32_t first_refused; // The count if there is none.
} moves;

// Its time is that of reading and writing memory, so it checks and stores in one go, and asks for memory ahead. It
// works on copies, which the compiler can keep in registers because no store could reach them.
static void apply_moves(tess_scene *scene, moves *all, uint32_t first, uint32_t end) {
    const moves given = *all;
    tess_table table = scene->instances.table;
    tess_extent *extent = scene->instances.extent;
    const tess_instance_links *links = scene->instances.links;
    const tess_scene_mesh *meshes = scene->meshes.records;
    for (uint32_t index = first; index < tess_min_u32(end, MOVES_AHEAD); index++) {
        TESS_PREFETCH(&given.transforms[index]);
        TESS_PREFETCH(tess_table_read(&table, given.instances[index].slot));
    }
    for (uint32_t index = first; index < end; index++) {
        if (index + MOVES_AHEAD < given.count) {
            TESS_PREFETCH(&given.transforms[index + MOVES_AHEAD]);
            TESS_PREFETCH(tess_table_read(&table, given.instances[index + MOVES_AHEAD].slot));
        }
        const tess_mat4 *source = &given.transforms[index];
        if (!tess_transform_is_sound(source)) {
            if (tess_transform_check(source, NULL) != TESS_OK) {
                all->first_refused = tess_min_u32(all->first_refused, index);
                continue;
            }
            source = tess_transform_or_identity(source);
        }
        const tess_mat4 transform = *source;
        const uint32_t slot = given.instances[index].slot;
        // A hidden one only makes its block's box looser.
        tess_enclose_mesh(&transform, &meshes[links[slot].mesh], tess_extent_arrive(extent, slot));
        tess_extent_leave(extent, slot);
        tess_transform_store(&transform, tess_table_edit(&table, slot));
    }
    scene->instances.table = table;
}

// A full run of neighbours is sent at once, while it is still in the processor's cache.
static void send_if_dense(tess_scene *scene, uint32_t count) {
    const tess_table *table = &scene->instances.table;
    if (count == MOVES_PER_RUN && table->dirty_end - table->dirty_first <= 2 * MOVES_PER_RUN) {
        send_records(&scene->instances, &scene->scatter);
        tess_scatter_flush(&scene->scatter);
    }
}

tess_status tess_scene_move_instances(tess_scene *scene, const tess_instance *instances, const tess_mat4 *transforms,
                                      uint32_t count, tess_error *error) {
    if (count == 0) {
        return TESS_OK;
    }
    if (instances == NULL || transforms == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "moving instances needs their handles and transforms");
    }
    TESS_TRY(check_handles(scene, instances, count, error));
    if (!scene->instances.has_moved) {
        TESS_TRY(remember_places(scene, error));
    }
    moves all = {instances, transforms, count, count};
    for (uint32_t first = 0, run = 0; first < count; first += run) {
        run = tess_min_u32(count - first, MOVES_PER_RUN);
        apply_moves(scene, &all, first, first + run);
        send_if_dense(scene, run);
    }
    tess_scene_note_edit(scene);
    scene->move_version = scene->edit_version;
    if (all.first_refused < count) {
        return blame_move(tess_transform_check(&transforms[all.first_refused], error), all.first_refused, error);
    }
    return TESS_OK;
}

uint32_t tess_instance_id(tess_instance instance) {
    return instance.generation != 0 ? instance.slot + 1 : 0;
}
