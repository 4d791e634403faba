#include "lod/survey/survey.h"

#include "base/error.h"
#include "lod/survey/site.h"
#include "mesh/position_step.h"
#include "mesh/weld.h"

// Returns false for an instance that has no volume to search, or no mesh.
static bool place(const tess_site *site, const tess_model_instance *instance, tess_placement *made) {
    if (instance->mesh >= site->model->mesh_count) {
        return false;
    }
    const float step = site->meshes[instance->mesh].source->format.position_step;
    const float scale = 1.0f / (tess_mat4_determinant(&instance->transform) * step);
    *made = (tess_placement){.instance = instance, .origin = tess_mat4_column(&instance->transform, 3)};
    bool is_finite = tess_vec3_is_finite(made->origin);
    for (size_t axis = 0; axis < 3; axis++) {
        made->axes[axis] = tess_vec3_scale(tess_mat4_column(&instance->transform, axis), step);
        made->inverse_rows[axis] =
            tess_vec3_scale(tess_vec3_cross(tess_mat4_column(&instance->transform, (axis + 1) % 3),
                                            tess_mat4_column(&instance->transform, (axis + 2) % 3)),
                            scale);
        made->step = fmaxf(made->step, tess_vec3_hypot(made->axes[axis]));
        is_finite = is_finite && tess_vec3_is_finite(made->axes[axis]) && tess_vec3_is_finite(made->inverse_rows[axis]);
    }
    return is_finite && made->step > 0.0f;
}

// With a margin for the rounding of its positions and of its place.
static tess_box placed_box(const tess_site *site, const tess_placement *placement) {
    const tess_source *source = site->meshes[placement->instance->mesh].source;
    tess_box box = tess_box_empty();
    for (uint32_t corner = 0; corner < 8; corner++) {
        const tess_vec3 point =
            tess_vec3_scale(tess_box_corner(source->grid_bounds, corner), source->format.position_step);
        box = tess_box_include(box, tess_mat4_transform_point(placement->instance->transform, point));
    }
    const float margin = 2.0f * placement->step + 4.0f * FLT_EPSILON * tess_largest_magnitude(box);
    return (tess_box){tess_vec3_subtract(box.min, TESS_VEC3(margin, margin, margin)),
                      tess_vec3_add(box.max, TESS_VEC3(margin, margin, margin))};
}

static tess_status list_own_placements(tess_arena *scratch, const tess_site *site, uint32_t count) {
    uint32_t *list;
    TESS_TRY(TESS_NEW(scratch, list, count));
    for (tess_surveyed_mesh *mesh = site->meshes; mesh < site->meshes + site->model->mesh_count; mesh++) {
        mesh->placements = list;
        list += mesh->placement_count;
        mesh->placement_count = 0;
    }
    for (uint32_t index = 0; index < count; index++) {
        tess_surveyed_mesh *mesh = &site->meshes[site->placements[index].instance->mesh];
        mesh->placements[mesh->placement_count++] = index;
    }
    return TESS_OK;
}

static tess_status place_instances(tess_arena *scratch, tess_site *site) {
    const tess_model *model = site->model;
    tess_vec3 *corners;
    uint32_t *indices;
    uint32_t *labels;
    TESS_TRY(TESS_NEW(scratch, site->placements, model->instance_count));
    TESS_TRY(TESS_NEW(scratch, corners, (size_t)model->instance_count * 3));
    TESS_TRY(TESS_NEW(scratch, indices, (size_t)model->instance_count * 3));
    TESS_TRY(TESS_NEW(scratch, labels, model->instance_count));
    uint32_t count = 0;
    tess_box whole = tess_box_empty();
    for (const tess_model_instance *instance = model->instances; instance < model->instances + model->instance_count;
         instance++) {
        if (!place(site, instance, &site->placements[count])) {
            continue;
        }
        const tess_box box = placed_box(site, &site->placements[count]);
        if (!tess_vec3_is_finite(tess_vec3_scale(tess_vec3_add(box.min, box.max), 4.0f))) {
            continue;
        }
        const tess_vec3 points[3] = {box.min, box.max, tess_box_centre(box)};
        for (uint32_t corner = 0; corner < 3; corner++) {
            corners[(size_t)count * 3 + corner] = points[corner];
            indices[(size_t)count * 3 + corner] = count * 3 + corner;
        }
        whole = tess_box_join(whole, box);
        site->meshes[instance->mesh].placement_count++;
        labels[count] = count;
        count++;
    }
    site->size = tess_longest_side(whole);
    TESS_TRY(list_own_placements(scratch, site, count));
    return tess_search_tree_create(scratch, corners, indices, labels, count, &site->neighbours);
}

static tess_status look_at_mesh(const tess_site *site, size_t index) {
    tess_surveyed_mesh *mesh = &site->meshes[index];
    TESS_TRY(tess_weld_source(site->pool, &mesh->memory, mesh->source, &mesh->positions, &mesh->firsts));
    TESS_TRY(tess_find_borders(site, mesh));
    TESS_TRY(tess_part_touching_solids(mesh, &site->findings[index].nudges));
    return tess_prepare_for_layers(site, mesh);
}

typedef struct first_look {
    tess_arena *scratch;
    tess_site *site;
} first_look;

// A mesh on its own needs no placements, so those are made meanwhile.
static tess_status place_or_look(void *context, size_t index) {
    const first_look *work = context;
    if (index > 0) {
        return look_at_mesh(work->site, index - 1);
    }
    return work->site->model != NULL ? place_instances(work->scratch, work->site) : TESS_OK;
}

static tess_status look_around(void *context, size_t index) {
    const tess_site *site = context;
    TESS_TRY(tess_keep_met_borders(site, &site->meshes[index]));
    return tess_scout_for_layers(site, &site->meshes[index]);
}

static tess_status look_closely(void *context, size_t index) {
    const tess_site *site = context;
    return tess_measure_layers(site, &site->meshes[index]);
}

static tess_note note_at(const tess_surveyed_mesh *mesh, uint32_t first) {
    tess_note note = {.is_kept = mesh->is_kept != NULL && mesh->is_kept[first]};
    if (mesh->stitches != NULL && !note.is_kept) {
        float move[3];
        tess_vec3_store(move, tess_vec3_subtract(mesh->positions[mesh->stitches[first]], mesh->positions[first]));
        for (size_t axis = 0; axis < 3; axis++) {
            note.stitch[axis] = (int16_t)tess_within(move[axis], INT16_MIN, INT16_MAX);
        }
    }
    return note;
}

static tess_status write_findings(void *context, size_t index) {
    const tess_site *site = context;
    const tess_surveyed_mesh *mesh = &site->meshes[index];
    tess_findings *found = &site->findings[index];
    const uint32_t count = mesh->source->geometry->vertex_count;
    found->release_error = mesh->release_error;
    for (uint32_t vertex = 0; vertex < count && mesh->is_kept != NULL; vertex++) {
        const tess_note note = note_at(mesh, mesh->firsts[vertex]);
        if (tess_note_says_anything(&note)) {
            found->notes =
                found->notes != NULL ? found->notes : tess_allocate(&mesh->memory.allocator, count, sizeof note);
            TESS_TRY(found->notes != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY);
            found->notes[vertex] = note;
        }
    }
    for (uint32_t vertex = 0; vertex < count && mesh->rooms != NULL; vertex++) {
        const tess_room room = tess_room_at(mesh, mesh->firsts[vertex]);
        if (room.above > 0.0f || room.below > 0.0f) {
            found->rooms =
                found->rooms != NULL ? found->rooms : tess_allocate(&mesh->memory.allocator, count, sizeof room);
            TESS_TRY(found->rooms != NULL ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY);
            found->rooms[vertex] = room;
        }
    }
    return TESS_OK;
}

static tess_status run_steps(tess_arena *scratch, tess_site *site, uint32_t count) {
    TESS_TRY(tess_thread_pool_for(site->pool, (size_t)count + 1, place_or_look, &(first_look){scratch, site}));
    TESS_TRY(tess_thread_pool_for(site->pool, count, look_around, site));
    TESS_TRY(tess_thread_pool_for(site->pool, count, look_closely, site));
    return tess_thread_pool_for(site->pool, count, write_findings, site);
}

tess_status tess_survey(tess_thread_pool *pool, const tess_allocator *allocator, const tess_source *sources,
                        uint32_t count, const tess_model *model, tess_findings *findings) {
    tess_arena scratch = tess_arena_make(allocator);
    tess_site site = {
        .pool = pool, .model = model != NULL && model->instance_count > 1 ? model : NULL, .findings = findings};
    TESS_TRY(TESS_NEW(&scratch, site.meshes, count));
    for (uint32_t index = 0; index < count; index++) {
        site.meshes[index] = (tess_surveyed_mesh){.source = &sources[index], .memory = tess_arena_make(allocator)};
    }
    const tess_status status = run_steps(&scratch, &site, count);
    for (uint32_t index = 0; index < count; index++) {
        tess_arena_release(&site.meshes[index].memory);
    }
    tess_arena_release(&scratch);
    return status;
}

void tess_findings_release(const tess_allocator *allocator, tess_findings *findings, uint32_t count) {
    for (uint32_t index = 0; findings != NULL && index < count; index++) {
        tess_release(allocator, findings[index].notes);
        tess_release(allocator, findings[index].rooms);
        tess_release(allocator, findings[index].nudges);
        findings[index] = (tess_findings){0};
    }
}
