// Bringing a crowd into step with its population. Threads work out each page's changes, and the caller's sends them.
#include "base/maths.h"
#include "base/range_check.h"
#include "scene/crowd.h"
#include "scene/projection.h"

#define DEFAULT_ERROR_PIXELS 0.5f

typedef struct update {
    tess_crowd *crowd;
    uint32_t first_page, end_page; // Of the batch.
    tess_projection projection;
    float corner_cosine;
    float tolerance; // In the scene's units, at a distance of 1. Zero keeps no pose.
} update;

static tess_status seat_audience(const tess_crowd_audience *audience, update *work, tess_error *error) {
    const float size[] = {(float)audience->width, (float)audience->height};
    const tess_range_check ranges[] = {{"width and height", size, 2, 1.0f, 1e9f},
                                       {"error", &audience->error, 1, 0.0f, 1e9f}};
    TESS_TRY(tess_check_ranges("audience", ranges, TESS_COUNT(ranges), error));
    const tess_box anywhere = {audience->camera.target, audience->camera.target};
    tess_projection *projection = &work->projection;
    TESS_TRY(tess_projection_from_camera(&audience->camera, size[0] / size[1], anywhere, projection, error));
    const float pixels = audience->error > 0.0f ? audience->error : DEFAULT_ERROR_PIXELS;
    work->tolerance = pixels * 2.0f * projection->half_height / size[1];
    work->corner_cosine = 1.0f / tess_vec3_length((tess_vec3){projection->half_width, projection->half_height, 1.0f});
    return TESS_OK;
}

// Distances count as for levels of detail, so creatures beside and behind the eye still cast lively shadows.
static bool may_keep_pose(const update *work, const tess_mesh_skin *skin, const tess_creature_state *state,
                          double travel) {
    const float scale = tess_vec3_length(tess_vec3_load(state->root.m));
    float distance = 1.0f;
    if (!work->projection.orthographic) {
        const tess_vec3 offset = tess_vec3_subtract(tess_vec3_load(state->root.m + 12), work->projection.eye);
        const float radius = tess_vec3_length(skin->reach_centre) + tess_vec3_length(skin->reach_half_size);
        distance =
            fmaxf(tess_vec3_dot(offset, work->projection.forward), tess_vec3_length(offset) * work->corner_cosine) -
            radius * scale;
    }
    return (float)travel * scale < work->tolerance * distance;
}

static void examine_slot(const update *work, uint32_t page, uint32_t place, tess_page_changes *changes) {
    const tess_crowd *crowd = work->crowd;
    const tess_crowd_member *member = &crowd->members[(size_t)page * TESS_CREATURES_A_PAGE + place];
    const tess_creature_state *state = &changes->states[place];
    const tess_mesh_skin *skin = tess_crowd_skin(crowd, changes->species);
    const uint64_t bit = UINT64_C(1) << place;
    if ((changes->live & bit) == 0) {
        changes->hidden |= member->generation != 0 ? bit : 0;
        return;
    }
    const bool jumps = member->generation != state->creature.generation || member->history != state->history;
    changes->jumped |= jumps ? bit : 0;
    changes->moved |= !jumps && member->root_stamp != state->root_stamp ? bit : 0;
    if (jumps || (member->pose_stamp != state->pose_stamp &&
                  !may_keep_pose(work, skin, state, fabs(state->pose_travel - member->pose_travel)))) {
        tess_bone *bones = changes->bones + (size_t)place * crowd->most_bones;
        tess_creature_pose(crowd->population, state->creature, bones);
        changes->posed |= tess_pose_measure(skin, bones, &changes->records[place]) ? bit : 0;
    }
}

static void examine_page(void *user, uint32_t page) {
    const update *work = user;
    if (page < work->first_page || page >= work->end_page) {
        return;
    }
    tess_page_changes *changes = &work->crowd->batch[page - work->first_page];
    const tess_population_page layout = tess_population_read_page(work->crowd->population, page, changes->states);
    changes->hidden = changes->jumped = changes->moved = changes->posed = 0;
    changes->live = layout.live;
    changes->species = layout.species;
    for (uint32_t place = 0; place < TESS_CREATURES_A_PAGE; place++) {
        examine_slot(work, page, place, changes);
    }
}

static tess_status show_anew(tess_crowd *crowd, tess_crowd_member *member, const tess_creature_state *state,
                             const tess_bone *bones, tess_error *error) {
    const tess_mesh mesh = crowd->species[state->species].mesh;
    const tess_pose_desc pose = {.mesh = mesh, .bones = bones, .tint = state->tint};
    const tess_instance_desc instance = {.mesh = mesh, .transform = state->root, .dynamic = true, .pose = member->pose};
    TESS_TRY(tess_scene_set_pose(crowd->scene, member->pose, &pose, error));
    TESS_TRY(tess_scene_set_instance(crowd->scene, member->instance, &instance, error));
    member->generation = state->creature.generation;
    member->history = state->history;
    return TESS_OK;
}

static tess_status send_slot(tess_crowd *crowd, tess_crowd_member *member, const tess_page_changes *changes,
                             uint32_t place, tess_error *error) {
    const uint64_t bit = UINT64_C(1) << place;
    const tess_creature_state *state = &changes->states[place];
    const tess_bone *bones = changes->bones + (size_t)place * crowd->most_bones;
    if ((changes->hidden & bit) != 0) {
        member->generation = 0;
        return tess_scene_set_hidden(crowd->scene, member->instance, true, error);
    }
    if ((changes->jumped & bit) != 0) {
        TESS_TRY(show_anew(crowd, member, state, bones, error));
    } else if ((changes->posed & bit) != 0) {
        tess_pose_write(crowd->scene, member->pose.slot, bones, changes->records[place], false);
    }
    if ((changes->posed & bit) != 0) {
        member->pose_stamp = state->pose_stamp;
        member->pose_travel = state->pose_travel;
    }
    member->root_stamp = state->root_stamp;
    return TESS_OK;
}

static uint32_t count_bits(uint64_t bits) {
    uint32_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        count++;
    }
    return count;
}

static void count_page(tess_crowd *crowd, const tess_page_changes *changes) {
    tess_crowd_statistics *statistics = &crowd->statistics;
    const uint64_t placed = changes->hidden | changes->jumped | changes->moved;
    const size_t pose_bytes =
        sizeof(tess_pose_record) + tess_crowd_skin(crowd, changes->species)->bone_count * sizeof(tess_bone);
    statistics->shown += count_bits(changes->live);
    statistics->moved += count_bits(changes->jumped | changes->moved);
    statistics->posed += count_bits(changes->posed);
    statistics->dirty_pages += (placed | changes->posed) != 0 ? 1 : 0;
    statistics->dirty_bytes +=
        count_bits(placed) * sizeof(tess_instance_record) + count_bits(changes->posed) * pose_bytes;
}

static tess_status send_page(tess_crowd *crowd, uint32_t page, const tess_page_changes *changes, tess_error *error) {
    const uint64_t changed = changes->hidden | changes->jumped | changes->moved | changes->posed;
    tess_instance instances[TESS_CREATURES_A_PAGE];
    tess_mat4 roots[TESS_CREATURES_A_PAGE];
    uint32_t moves = 0;
    for (uint32_t place = 0; place < TESS_CREATURES_A_PAGE && changed >> place != 0; place++) {
        tess_crowd_member *member = &crowd->members[(size_t)page * TESS_CREATURES_A_PAGE + place];
        TESS_TRY((changed >> place & 1u) != 0 ? send_slot(crowd, member, changes, place, error) : TESS_OK);
        if ((changes->moved >> place & 1u) != 0) {
            instances[moves] = member->instance;
            roots[moves++] = changes->states[place].root;
        }
    }
    count_page(crowd, changes);
    return tess_scene_move_instances(crowd->scene, instances, roots, moves, error);
}

tess_status tess_crowd_update(tess_crowd *crowd, const tess_crowd_audience *audience, tess_error *error) {
    update work = {.crowd = crowd, .projection.orthographic = true};
    TESS_TRY(audience != NULL ? seat_audience(audience, &work, error) : TESS_OK);
    const tess_crowd_statistics last = crowd->statistics;
    crowd->statistics =
        (tess_crowd_statistics){.pages = last.pages, .device_bytes = last.device_bytes, .host_bytes = last.host_bytes};
    for (; work.first_page < crowd->page_count; work.first_page = work.end_page) {
        work.end_page = tess_min_u32(work.first_page + TESS_PAGES_PER_BATCH, crowd->page_count);
        tess_population_for_pages(crowd->population, examine_page, &work);
        for (uint32_t page = work.first_page; page < work.end_page; page++) {
            TESS_TRY(send_page(crowd, page, &crowd->batch[page - work.first_page], error));
        }
    }
    return TESS_OK;
}
