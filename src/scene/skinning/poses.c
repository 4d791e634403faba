// Adding, moving and removing poses.
#include "base/range_check.h"
#include "scene/growth.h"
#include "scene/scene.h"
#include "scene/transforms.h"

#include <inttypes.h>

#define RECORD_ROWS TESS_ROWS_OF(tess_pose_record)

#define MORPH_RECORD_ROWS TESS_ROWS_OF(tess_morph_record)

static const uint32_t class_bones[TESS_BONE_CLASSES] = {16, 32, 64, TESS_MAX_BONES, 448};

static uint32_t weight_rows(uint32_t count) {
    return tess_divide_up(count * (uint32_t)sizeof(tess_morph_weight), TESS_ROW_BYTES);
}

static uint32_t morph_rows(uint32_t target_count) {
    return target_count > 0 ? weight_rows(target_count) + MORPH_RECORD_ROWS : 0;
}

uint32_t tess_pose_size(uint32_t bone_count, uint32_t target_count) {
    return bone_count + tess_divide_up(morph_rows(target_count), TESS_BONE_ROWS);
}

uint32_t tess_bone_class(uint32_t pose_size) {
    uint32_t bone_class = 0;
    while (bone_class + 1 < TESS_BONE_CLASSES && class_bones[bone_class] < pose_size) {
        bone_class++;
    }
    return bone_class;
}

static uint32_t block_rows(uint32_t bone_class) {
    return TESS_POSES_PER_PAGE * (RECORD_ROWS + 2 * class_bones[bone_class] * TESS_BONE_ROWS);
}

uint64_t tess_pose_bytes(uint32_t bone_count, uint32_t pose_count) {
    return (uint64_t)tess_divide_up(pose_count, TESS_POSES_PER_PAGE) * block_rows(tess_bone_class(bone_count)) *
           TESS_ROW_BYTES;
}

tess_status tess_poses_fit_to_heap(tess_scene *scene, tess_error *error) {
    tess_poses *poses = &scene->poses;
    const tess_allocator *allocator = &scene->renderer->allocator;
    const size_t before = poses->block_capacity;
    const size_t capacity = tess_most_pose_blocks((uint64_t)scene->heap.posed.size * TESS_ROW_BYTES);
    if (capacity > before &&
        (!TESS_EXTEND(allocator, poses->blocks, before, capacity) ||
         !TESS_EXTEND(allocator, poses->slots, before * TESS_POSES_PER_PAGE, capacity * TESS_POSES_PER_PAGE))) {
        return TESS_OUT_OF_MEMORY(error, "the scene's poses");
    }
    poses->block_capacity = (uint32_t)capacity;
    return TESS_OK;
}

void tess_poses_release(const tess_allocator *allocator, tess_poses *poses) {
    tess_release(allocator, poses->blocks);
    tess_release(allocator, poses->slots);
}

static tess_status check_handle(const tess_poses *poses, tess_pose pose, tess_error *error) {
    if (pose.slot / TESS_POSES_PER_PAGE < poses->block_capacity && pose.generation % 2 == 1 &&
        poses->slots[pose.slot].generation == pose.generation) {
        return TESS_OK;
    }
    return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE,
                     "the handle names no pose of this scene: it is zeroed, another scene's, or has been removed");
}

tess_status tess_poses_check(const tess_poses *poses, tess_pose pose, uint32_t mesh_slot, tess_error *error) {
    if (pose.generation == 0 && pose.slot == 0) {
        return TESS_OK;
    }
    TESS_TRY(check_handle(poses, pose, error));
    if (poses->slots[pose.slot].mesh != mesh_slot) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the pose was added for another mesh");
    }
    return TESS_OK;
}

uint32_t tess_pose_row(const tess_poses *poses, uint32_t slot) {
    return poses->blocks[slot / TESS_POSES_PER_PAGE].rows.first + slot % TESS_POSES_PER_PAGE * RECORD_ROWS;
}

static uint32_t side_row(const tess_poses *poses, uint32_t slot, uint32_t side) {
    const tess_pose_block *block = &poses->blocks[slot / TESS_POSES_PER_PAGE];
    const uint32_t place = side * TESS_POSES_PER_PAGE + slot % TESS_POSES_PER_PAGE;
    return block->rows.first + TESS_POSES_PER_PAGE * RECORD_ROWS +
           place * class_bones[block->bone_class] * TESS_BONE_ROWS;
}

static tess_mesh_skin *skin_of(const tess_scene *scene, uint32_t slot) {
    return scene->meshes.records[scene->poses.slots[slot].mesh].skin;
}

static void refit_mesh(tess_scene *scene, uint32_t mesh_slot) {
    tess_scene_mesh *mesh = &scene->meshes.records[mesh_slot];
    const tess_vec3 half_size = tess_mesh_skin_half_size(mesh->skin);
    if (half_size.x != mesh->half_size.x) {
        tess_instances_withdraw(scene, mesh_slot);
        mesh->half_size = half_size;
        tess_instances_restore(scene, mesh_slot);
    }
}

static void set_growth(tess_scene *scene, uint32_t slot, uint32_t growth) {
    tess_pose_slot *state = &scene->poses.slots[slot];
    if (growth != state->growth) {
        skin_of(scene, slot)->poses_by_growth[state->growth]--;
        skin_of(scene, slot)->poses_by_growth[growth]++;
        state->growth = (uint8_t)growth;
        refit_mesh(scene, state->mesh);
    }
}

// Completes a measured record, which the caller then sends with its bones.
static void prepare_write(tess_scene *scene, uint32_t slot, tess_pose_record *record, bool jumps) {
    tess_poses *poses = &scene->poses;
    tess_pose_slot *state = &poses->slots[slot];
    if (state->round != (uint32_t)scene->round) {
        state->side ^= 1u;
        state->has_jumped = false;
    } else if (state->flush == scene->scatter.flush_count) {
        // What is staged for these rows must land first.
        tess_scatter_flush(&scene->scatter);
    }
    state->has_jumped = state->has_jumped || jumps;
    state->round = (uint32_t)scene->round;
    const uint32_t before_bones = morph_rows(skin_of(scene, slot)->target_count);
    record->bones_row = side_row(poses, slot, state->side) + before_bones;
    record->earlier_bones_row =
        state->has_jumped ? record->bones_row : side_row(poses, slot, state->side ^ 1u) + before_bones;
    record->round = state->round;
    record->tint = state->tint;
    set_growth(scene, slot, tess_pose_growth(skin_of(scene, slot), record));
    scene->heap.end_row = tess_max_u32(scene->heap.end_row, record->bones_row + record->bone_count * TESS_BONE_ROWS);
    tess_scene_note_edit(scene);
    poses->move_version = jumps ? poses->move_version : scene->edit_version;
}

// A pose that has passed its checks.
typedef struct checked_pose {
    tess_pose_record record;
    const tess_bone *bones;
    tess_bone rest[TESS_MAX_BONES];
    tess_pose_morphs morphs;
} checked_pose;

static void write_morphs(tess_scene *scene, uint32_t slot, tess_pose_morphs *morphs, uint32_t end_row) {
    const tess_scene_mesh *mesh = &scene->meshes.records[scene->poses.slots[slot].mesh];
    const uint32_t count = morphs->record.weight_count;
    morphs->record.table_word = (mesh->rows.first + tess_morph_table_row(mesh->material_count)) * TESS_ROW_WORDS;
    tess_heap_write(&scene->heap, end_row - MORPH_RECORD_ROWS, &morphs->record, MORPH_RECORD_ROWS);
    if (count % 2 != 0) {
        morphs->weights[count] = (tess_morph_weight){0};
    }
    if (count > 0) {
        tess_heap_write(&scene->heap, end_row - morph_rows(count), morphs->weights, weight_rows(count));
    }
}

static void write_pose(tess_scene *scene, uint32_t slot, checked_pose *pose, bool jumps) {
    tess_pose_record *record = &pose->record;
    prepare_write(scene, slot, record, jumps);
    tess_heap_write(&scene->heap, tess_pose_row(&scene->poses, slot), record, RECORD_ROWS);
    tess_heap_write(&scene->heap, record->bones_row, pose->bones, record->bone_count * TESS_BONE_ROWS);
    if (skin_of(scene, slot)->target_count > 0) {
        write_morphs(scene, slot, &pose->morphs, record->bones_row);
    }
    scene->poses.slots[slot].flush = scene->scatter.flush_count;
}

void tess_poses_move_packed(tess_scene *scene, const uint32_t *slots, uint32_t count, void *packed) {
    if (count == 0) {
        return;
    }
    tess_scatter_piece pieces[TESS_POSES_PER_PAGE][2];
    const uint32_t bone_rows = skin_of(scene, slots[0])->bone_count * TESS_BONE_ROWS;
    // Other threads have written the records, so each is a wait unless all are asked for first.
    for (size_t index = 0; index < count; index++) {
        TESS_PREFETCH((tess_uvec4 *)packed + index * (RECORD_ROWS + bone_rows));
        TESS_PREFETCH(&scene->poses.slots[slots[index]]);
    }
    for (uint32_t index = 0, row = 0; index < count; index++, row += RECORD_ROWS + bone_rows) {
        tess_pose_record *record = (void *)((tess_uvec4 *)packed + row);
        prepare_write(scene, slots[index], record, false);
        pieces[index][0] = (tess_scatter_piece){
            .source_row = row, .target_row = tess_pose_row(&scene->poses, slots[index]), .row_count = RECORD_ROWS};
        pieces[index][1] = (tess_scatter_piece){
            .source_row = row + RECORD_ROWS, .target_row = record->bones_row, .row_count = bone_rows};
    }
    tess_scatter_write_pieces(&scene->scatter, &scene->heap.device, (const void *)pieces, 2 * count, packed);
    for (uint32_t index = 0; index < count; index++) {
        scene->poses.slots[slots[index]].flush = scene->scatter.flush_count;
    }
}

static tess_status measure(const tess_mesh_skin *skin, const tess_bone *bones, const float *weights,
                           checked_pose *checked, tess_error *error) {
    for (uint32_t bone = 0; bone < skin->bone_count && bones == NULL; bone++) {
        checked->rest[bone] = tess_bone_identity();
    }
    checked->bones = bones != NULL ? bones : checked->rest;
    if (!tess_pose_measure_morphed(skin, checked->bones, weights, &checked->morphs, &checked->record)) {
        return TESS_FAIL(
            error, TESS_ERROR_INVALID_ARGUMENT,
            "the pose's bones and weights, and the places to which they take the mesh, must be numbers within %g",
            (double)TESS_LARGEST_COORDINATE);
    }
    return TESS_OK;
}

static uint32_t pack_tint(tess_vec3 tint) {
    const bool is_default = tint.x == 0.0f && tint.y == 0.0f && tint.z == 0.0f;
    const float channels[] = {tint.x, tint.y, tint.z};
    uint32_t packed = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const uint32_t code = (uint32_t)((is_default ? 1.0f : channels[channel]) * TESS_TINT_ONE + 0.5f);
        packed |= tess_min_u32(code, (1u << TESS_TINT_BITS) - 1) << (channel * TESS_TINT_BITS);
    }
    return packed;
}

static tess_status check_desc(const tess_scene *scene, const tess_pose_desc *desc, checked_pose *checked,
                              tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->meshes.slots, desc->mesh.slot, desc->mesh.generation, error));
    const tess_mesh_skin *skin = scene->meshes.records[desc->mesh.slot].skin;
    if (skin == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT,
                         "the mesh has no skin and no morph targets, so it takes no pose");
    }
    const tess_range_check tint = {"tint", &desc->tint, 3, 0.0f, (float)(1u << TESS_TINT_BITS) / TESS_TINT_ONE};
    TESS_TRY(tess_check_ranges("pose", &tint, 1, error));
    checked->record = (tess_pose_record){.tint = pack_tint(desc->tint)};
    return measure(skin, desc->bones, desc->weights, checked, error);
}

static bool has_room(const tess_pose_block *block, uint32_t bone_class) {
    return block->rows.count > 0 && block->bone_class == bone_class && block->taken != UINT64_MAX;
}

static tess_status open_block(tess_scene *scene, uint32_t pose_size, uint32_t *index, tess_error *error) {
    tess_poses *poses = &scene->poses;
    const uint32_t bone_class = tess_bone_class(pose_size);
    for (*index = poses->first_open[bone_class]; *index < poses->block_capacity; ++*index) {
        if (has_room(&poses->blocks[*index], bone_class)) {
            return TESS_OK;
        }
    }
    tess_range rows = {0};
    TESS_TRY(tess_scene_reserve_rows(scene, (tess_heap_rows){.posed = block_rows(bone_class)}, rows, error));
    TESS_TRY(tess_poses_fit_to_heap(scene, error));
    if (!tess_ranges_replace(&scene->heap.posed, &rows, block_rows(bone_class))) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                         "the pose needs another page of %" PRIu64 " bytes, which the scene has no room for; raise "
                         "pose_bytes",
                         tess_pose_bytes(pose_size, 1));
    }
    for (*index = 0; poses->blocks[*index].rows.count > 0;) {
        ++*index;
    }
    poses->blocks[*index] = (tess_pose_block){.rows = rows, .bone_class = bone_class};
    poses->block_count++;
    return TESS_OK;
}

static uint32_t take_slot(tess_poses *poses, uint32_t block_index) {
    tess_pose_block *block = &poses->blocks[block_index];
    uint32_t place = 0;
    while ((block->taken >> place & 1u) != 0) {
        place++;
    }
    block->taken |= UINT64_C(1) << place;
    poses->first_open[block->bone_class] = block_index;
    poses->count++;
    return block_index * TESS_POSES_PER_PAGE + place;
}

tess_status tess_scene_add_pose(tess_scene *scene, const tess_pose_desc *desc, tess_pose *pose, tess_error *error) {
    checked_pose checked;
    TESS_TRY(check_desc(scene, desc, &checked, error));
    uint32_t block = 0;
    const uint32_t target_count = scene->meshes.records[desc->mesh.slot].skin->target_count;
    TESS_TRY(open_block(scene, tess_pose_size(checked.record.bone_count, target_count), &block, error));
    if (target_count > 0 && !scene->heap.has_morphs) {
        scene->heap.has_morphs = true;
        tess_scene_follow_heap(scene);
    }
    const uint32_t slot = take_slot(&scene->poses, block);
    tess_pose_slot *state = &scene->poses.slots[slot];
    state->generation++;
    state->mesh = desc->mesh.slot;
    state->tint = checked.record.tint;
    skin_of(scene, slot)->pose_count++;
    skin_of(scene, slot)->poses_by_growth[0]++;
    write_pose(scene, slot, &checked, true);
    if (pose != NULL) {
        *pose = (tess_pose){.slot = slot, .generation = state->generation};
    }
    return TESS_OK;
}

tess_status tess_scene_set_pose(tess_scene *scene, tess_pose pose, const tess_pose_desc *desc, tess_error *error) {
    checked_pose checked;
    TESS_TRY(check_handle(&scene->poses, pose, error));
    TESS_TRY(check_desc(scene, desc, &checked, error));
    TESS_TRY(tess_poses_check(&scene->poses, pose, desc->mesh.slot, error));
    scene->poses.slots[pose.slot].tint = checked.record.tint;
    write_pose(scene, pose.slot, &checked, true);
    return TESS_OK;
}

tess_status tess_scene_morph_pose(tess_scene *scene, tess_pose pose, const tess_bone *bones, const float *weights,
                                  tess_error *error) {
    checked_pose checked;
    TESS_TRY(check_handle(&scene->poses, pose, error));
    TESS_TRY(measure(skin_of(scene, pose.slot), bones, weights, &checked, error));
    write_pose(scene, pose.slot, &checked, false);
    return TESS_OK;
}

tess_status tess_scene_move_pose(tess_scene *scene, tess_pose pose, const tess_bone *bones, tess_error *error) {
    return bones != NULL ? tess_scene_morph_pose(scene, pose, bones, NULL, error)
                         : TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "moving a pose needs its bones");
}

static void give_slot_back(tess_scene *scene, uint32_t slot) {
    tess_poses *poses = &scene->poses;
    const uint32_t block_index = slot / TESS_POSES_PER_PAGE;
    tess_pose_block *block = &poses->blocks[block_index];
    block->taken &= ~(UINT64_C(1) << slot % TESS_POSES_PER_PAGE);
    poses->first_open[block->bone_class] = tess_min_u32(poses->first_open[block->bone_class], block_index);
    poses->count--;
    if (block->taken == 0) {
        tess_ranges_give_back(&scene->heap.posed, &block->rows);
        poses->block_count--;
        // What is staged for these rows must land before their next owner's does.
        tess_scatter_flush(&scene->scatter);
    }
}

tess_status tess_scene_remove_pose(tess_scene *scene, tess_pose pose, tess_error *error) {
    TESS_TRY(check_handle(&scene->poses, pose, error));
    tess_pose_slot *state = &scene->poses.slots[pose.slot];
    if (state->users > 0) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE, "the pose still has instances (%u); change or remove those first",
                         state->users);
    }
    set_growth(scene, pose.slot, 0);
    skin_of(scene, pose.slot)->poses_by_growth[0]--;
    skin_of(scene, pose.slot)->pose_count--;
    state->generation++;
    give_slot_back(scene, pose.slot);
    tess_scene_note_edit(scene);
    return TESS_OK;
}
