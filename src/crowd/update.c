// Bringing a crowd into step with its population. All of the population's threads work out what each page needs. The
// caller's, which alone may edit the scene, sends the pages that are ready between its own turns.
#include "base/maths.h"
#include "base/range_check.h"
#include "base/thread_pool.h"
#include "camera/projection.h"
#include "crowd/crowd.h"
#include "scene/scene.h"

#include <tessera/crowd.h>

// How much of a crowd's work an audience could see.

// Zeroed, it sees everything exactly.
typedef struct tess_onlooker {
    bool is_seated;
    tess_projection projection;
    tess_vec4 sides[4];   // The frustum's planes, relative to the eye. Normals have unit length and point inwards.
    tess_vec3 shadow_run; // How far a shadow moves for each unit that it falls.
    float floor;          // Below which nothing could receive one.
    bool has_endless_shadows;
    float corner_cosine;
    float tolerance; // In the scene's units, at a distance of 1.
} tess_onlooker;

#define DEFAULT_ERROR_PIXELS 1.0f

// The sine of a sun so low that a shadow could reach anywhere.
#define LOW_SUN 0.02f

static tess_vec4 side_plane(const tess_projection *projection, tess_vec3 inwards, float half_size) {
    if (projection->orthographic) {
        return tess_vec4_make(inwards, half_size);
    }
    return tess_vec4_make(tess_vec3_normalise(tess_vec3_add(inwards, tess_vec3_scale(projection->forward, half_size))),
                          0.0f);
}

static void follow_sun(const tess_scene *scene, tess_onlooker *onlooker) {
    const tess_vec3 sun = scene->environment.sun_direction;
    const bool shines = tess_vec3_length(scene->environment.sun_irradiance) > 0.0f;
    onlooker->has_endless_shadows = shines && sun.y < LOW_SUN;
    onlooker->shadow_run = shines && sun.y >= LOW_SUN ? tess_vec3_scale(sun, -1.0f / sun.y) : (tess_vec3){0};
    onlooker->floor = tess_scene_describe(scene).bounds.min.y;
}

static tess_status onlooker_seat(const tess_scene *scene, const tess_crowd_audience *audience, tess_onlooker *onlooker,
                                 tess_error *error) {
    const float size[] = {(float)audience->width, (float)audience->height};
    const tess_range_check ranges[] = {{"width and height", size, 2, 1.0f, 1e9f},
                                       {"error", &audience->error, 1, 0.0f, 1e9f}};
    TESS_TRY(tess_check_ranges("audience", ranges, TESS_COUNT(ranges), error));
    const tess_box anywhere = {audience->camera.target, audience->camera.target};
    tess_projection *view = &onlooker->projection;
    TESS_TRY(tess_projection_from_camera(&audience->camera, size[0] / size[1], anywhere, view, error));
    const float pixels = audience->error > 0.0f ? audience->error : DEFAULT_ERROR_PIXELS;
    const tess_detail_scale detail =
        tess_projection_detail_scale(view, (tess_uvec2){audience->width, audience->height});
    onlooker->tolerance = pixels / detail.pixels_per_unit;
    onlooker->corner_cosine = detail.corner_cosine;
    const tess_vec2 extent = tess_projection_extent(view);
    onlooker->sides[0] = side_plane(view, view->right, extent.x);
    onlooker->sides[1] = side_plane(view, tess_vec3_scale(view->right, -1.0f), extent.x);
    onlooker->sides[2] = side_plane(view, view->up, extent.y);
    onlooker->sides[3] = side_plane(view, tess_vec3_scale(view->up, -1.0f), extent.y);
    follow_sun(scene, onlooker);
    onlooker->is_seated = true;
    return TESS_OK;
}

// Whether a sphere or its shadow may be in view.
static bool onlooker_may_see(const tess_onlooker *onlooker, tess_vec3 centre, float radius) {
    if (!onlooker->is_seated || onlooker->has_endless_shadows) {
        return true;
    }
    const float fall = centre.y + radius > onlooker->floor ? centre.y + radius - onlooker->floor : 0.0f;
    const tess_vec3 start = tess_vec3_subtract(centre, onlooker->projection.eye);
    const tess_vec3 end = tess_vec3_add(start, tess_vec3_scale(onlooker->shadow_run, fall));
    for (const tess_vec4 *side = onlooker->sides; side < onlooker->sides + TESS_COUNT(onlooker->sides); side++) {
        const tess_vec3 normal = tess_vec4_xyz(*side);
        if (tess_vec3_dot(normal, start) + side->w < -radius && tess_vec3_dot(normal, end) + side->w < -radius) {
            return false;
        }
    }
    return true;
}

// How far something within the sphere may be from where it should be. Zero or less if not at all.
// Distances count as they do for levels of detail.
static float onlooker_tolerates(const tess_onlooker *onlooker, tess_vec3 centre, float radius) {
    if (!onlooker->is_seated || onlooker->projection.orthographic) {
        return onlooker->tolerance;
    }
    const tess_vec3 offset = tess_vec3_subtract(centre, onlooker->projection.eye);
    const float ahead = tess_vec3_dot(offset, onlooker->projection.forward);
    const float aside = tess_vec3_length(offset) * onlooker->corner_cosine;
    return onlooker->tolerance * ((ahead > aside ? ahead : aside) - radius);
}

// A page that nobody sees has its places sent in one update of this many.
#define UNSEEN_PERIOD 16u

typedef struct update {
    tess_crowd *crowd;
    tess_onlooker onlooker;
    tess_thread_id caller;
    atomic_size_t used_bytes; // Of the crowd's workspace.
    uint32_t next_to_send;    // No page before it is ready and unsent.
    tess_error error;
} update;

static tess_crowd_member *member_at(const tess_crowd *crowd, uint32_t page, uint32_t place) {
    return &crowd->members[(size_t)page * TESS_CREATURES_PER_PAGE + place];
}

static bool has_bit(uint64_t bits, uint32_t place) {
    return (bits >> place & 1u) != 0;
}

static uint32_t count_bits(uint64_t bits) {
    uint32_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        count++;
    }
    return count;
}

static size_t pose_bytes(const tess_mesh_skin *skin) {
    return sizeof(tess_pose_record) + skin->bone_count * sizeof(tess_bone);
}

static void examine_creature(const update *work, uint32_t page, const tess_creature_info *state,
                             tess_page_changes *changes) {
    const uint32_t place = state->creature.slot % TESS_CREATURES_PER_PAGE;
    const uint64_t bit = UINT64_C(1) << place;
    const tess_crowd_member *member = member_at(work->crowd, page, place);
    if (member->generation != state->creature.generation || member->history != state->history) {
        changes->jumped |= bit;
        return;
    }
    const tess_vec3 position = tess_vec3_load(state->root.m + 12);
    const float scale = tess_vec3_length(tess_vec3_load(state->root.m));
    const float radius = scale * work->crowd->species[state->species].radius;
    const bool is_seen = onlooker_may_see(&work->onlooker, position, radius);
    if (member->root_stamp != state->root_stamp &&
        (is_seen || (page + work->crowd->update_count) % UNSEEN_PERIOD == 0 ||
         onlooker_may_see(&work->onlooker, member->position, radius))) {
        changes->moved |= bit;
    }
    const float travel = scale * (float)fabs(state->pose_travel - member->pose_travel);
    if (member->pose_stamp != state->pose_stamp && is_seen &&
        travel >= onlooker_tolerates(&work->onlooker, position, radius)) {
        changes->posed |= bit;
    }
}

static void write_changes(const tess_crowd *crowd, uint32_t page, const tess_creature_info *states,
                          tess_page_changes *changes) {
    const tess_mesh_skin *skin = tess_crowd_skin(crowd, changes->species);
    tess_mat4 *root = (tess_mat4 *)(void *)changes->data;
    unsigned char *pose = (unsigned char *)(root + count_bits(changes->moved));
    for (uint32_t place = 0; place < TESS_CREATURES_PER_PAGE; place++) {
        tess_crowd_member *member = member_at(crowd, page, place);
        if (has_bit(changes->moved, place)) {
            *root++ = states[place].root;
            member->root_stamp = states[place].root_stamp;
            member->position = tess_vec3_load(states[place].root.m + 12);
        }
        if (has_bit(changes->posed, place)) {
            tess_pose_record *record = (tess_pose_record *)(void *)pose;
            tess_bone *bones = (tess_bone *)(void *)(record + 1);
            tess_creature_pose(crowd->population, states[place].creature, bones);
            changes->is_unsound = !tess_pose_measure(skin, bones, record) || changes->is_unsound;
            member->pose_stamp = states[place].pose_stamp;
            member->pose_travel = states[place].pose_travel;
            pose += pose_bytes(skin);
        }
    }
}

// It stays waiting if the workspace is full.
static void examine_page(update *work, uint32_t page) {
    tess_crowd *crowd = work->crowd;
    tess_page_changes *changes = &crowd->changes[page];
    tess_creature_info states[TESS_CREATURES_PER_PAGE];
    const tess_population_page layout = tess_population_read_page(crowd->population, page, states);
    changes->jumped = changes->moved = changes->posed = 0;
    changes->hidden = changes->live & ~layout.live;
    changes->species = layout.species;
    changes->is_unsound = false;
    for (uint32_t place = 0; place < TESS_CREATURES_PER_PAGE; place++) {
        if (has_bit(layout.live, place)) {
            examine_creature(work, page, &states[place], changes);
        }
    }
    const size_t bytes = count_bits(changes->moved) * sizeof(tess_mat4) +
                         count_bits(changes->posed) * pose_bytes(tess_crowd_skin(crowd, layout.species));
    const size_t offset = bytes > 0 ? atomic_fetch_add(&work->used_bytes, bytes) : 0;
    if (offset + bytes <= crowd->workspace_bytes) {
        changes->data = crowd->workspace + offset;
        changes->live = layout.live;
        write_changes(crowd, page, states, changes);
        atomic_store(&changes->progress, TESS_PAGE_READY);
    }
}

static tess_status show_anew(tess_crowd *crowd, uint32_t page, uint64_t jumped, tess_error *error) {
    tess_creature_info states[TESS_CREATURES_PER_PAGE];
    tess_population_read_page(crowd->population, page, states);
    for (uint32_t place = 0; place < TESS_CREATURES_PER_PAGE; place++) {
        if (!has_bit(jumped, place)) {
            continue;
        }
        const tess_creature_info *state = &states[place];
        tess_crowd_member *member = member_at(crowd, page, place);
        const tess_crowd_handles *handles = &crowd->handles[state->creature.slot];
        tess_bone bones[TESS_MAX_CREATURE_BONES];
        tess_creature_pose(crowd->population, state->creature, bones);
        const tess_mesh mesh = crowd->species[state->species].mesh;
        const tess_pose_desc pose = {.mesh = mesh, .bones = bones, .tint = state->tint};
        const tess_instance_desc shown = {
            .mesh = mesh, .transform = state->root, .dynamic = true, .pose = handles->pose};
        TESS_TRY(tess_scene_set_pose(crowd->scene, handles->pose, &pose, error));
        TESS_TRY(tess_scene_set_instance(crowd->scene, handles->instance, &shown, error));
        *member = (tess_crowd_member){.generation = state->creature.generation,
                                      .history = state->history,
                                      .root_stamp = state->root_stamp,
                                      .pose_stamp = state->pose_stamp,
                                      .pose_travel = state->pose_travel,
                                      .position = tess_vec3_load(state->root.m + 12)};
    }
    return TESS_OK;
}

static void count_page(tess_crowd *crowd, const tess_page_changes *changes) {
    tess_crowd_info *statistics = &crowd->statistics;
    const uint64_t placed = changes->hidden | changes->jumped | changes->moved;
    const uint32_t posed = count_bits(changes->jumped | changes->posed);
    statistics->shown += count_bits(changes->live);
    statistics->moved += count_bits(changes->jumped | changes->moved);
    statistics->posed += posed;
    statistics->dirty_pages += (placed | changes->posed) != 0 ? 1 : 0;
    statistics->dirty_bytes += count_bits(placed) * sizeof(tess_instance_record) +
                               posed * pose_bytes(tess_crowd_skin(crowd, changes->species));
}

static tess_status send_page(tess_crowd *crowd, uint32_t page, tess_error *error) {
    const tess_page_changes *changes = &crowd->changes[page];
    if (changes->is_unsound) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "a creature of page %u has a pose that is no number",
                         page);
    }
    const tess_mat4 *roots = (const tess_mat4 *)(const void *)changes->data;
    const uint64_t changed = changes->hidden | changes->moved | changes->posed;
    tess_instance instances[TESS_CREATURES_PER_PAGE];
    uint32_t poses[TESS_CREATURES_PER_PAGE];
    uint32_t moves = 0;
    uint32_t pose_count = 0;
    for (uint32_t place = 0; place < TESS_CREATURES_PER_PAGE && changed >> place != 0; place++) {
        const tess_crowd_handles *handles = &crowd->handles[(size_t)page * TESS_CREATURES_PER_PAGE + place];
        if (has_bit(changes->hidden, place)) {
            member_at(crowd, page, place)->generation = 0;
            TESS_TRY(tess_scene_set_instance_hidden(crowd->scene, handles->instance, true, error));
        }
        if (has_bit(changes->moved, place)) {
            instances[moves++] = handles->instance;
        }
        if (has_bit(changes->posed, place)) {
            poses[pose_count++] = handles->pose.slot;
        }
    }
    tess_poses_move_packed(crowd->scene, poses, pose_count, changes->data + moves * sizeof *roots);
    count_page(crowd, changes);
    TESS_TRY(changes->jumped != 0 ? show_anew(crowd, page, changes->jumped, error) : TESS_OK);
    return tess_scene_move_instances(crowd->scene, instances, roots, moves, error);
}

// In order, as far as they are ready. With `skips` it passes over those that wait, and returns whether any does.
static bool send_pages(update *work, bool skips) {
    tess_crowd *crowd = work->crowd;
    bool any_waits = false;
    for (; work->next_to_send < crowd->page_count; work->next_to_send++) {
        atomic_uint *progress = &crowd->changes[work->next_to_send].progress;
        const unsigned int state = atomic_load(progress);
        if (state == TESS_PAGE_WAITING && !skips) {
            return true;
        }
        if (state == TESS_PAGE_READY) {
            send_page(crowd, work->next_to_send, work->error.status == TESS_OK ? &work->error : NULL);
            atomic_store(progress, TESS_PAGE_SENT);
        }
        any_waits = any_waits || state == TESS_PAGE_WAITING;
    }
    return any_waits;
}

static void visit_page(void *user, uint32_t page) {
    update *work = user;
    if (atomic_load(&work->crowd->changes[page].progress) == TESS_PAGE_WAITING) {
        examine_page(work, page);
    }
    if (tess_thread_is_current(work->caller)) {
        send_pages(work, false);
    }
}

tess_status tess_crowd_update(tess_crowd *crowd, const tess_crowd_audience *audience, tess_error *error) {
    update work = {.crowd = crowd, .caller = tess_thread_current()};
    TESS_TRY(audience != NULL ? onlooker_seat(crowd->scene, audience, &work.onlooker, error) : TESS_OK);
    const tess_crowd_info last = crowd->statistics;
    crowd->statistics =
        (tess_crowd_info){.pages = last.pages, .device_bytes = last.device_bytes, .host_bytes = last.host_bytes};
    crowd->update_count++;
    for (uint32_t page = 0; page < crowd->page_count; page++) {
        atomic_store_explicit(&crowd->changes[page].progress, TESS_PAGE_WAITING, memory_order_relaxed);
    }
    do {
        atomic_store(&work.used_bytes, 0);
        work.next_to_send = 0;
        tess_population_for_pages(crowd->population, visit_page, &work);
    } while (send_pages(&work, true));
    if (work.error.status != TESS_OK && error != NULL) {
        *error = work.error;
    }
    return work.error.status;
}
