// Walks every instance's cut on the CPU, and holds each of the device's cull results against its twin and the
// triangles.
#include "base/maths.h"
#include "base/memory.h"
#include "batch/batch.h"
#include "verify/reference_raster.h"
#include "verify/twins.h"

#include <tessera/verify.h>

#include <stdio.h>

// The device snaps vertices to 1/256 of a pixel, so it cannot be held to the exact triangle more closely than this.
#define SNAPPING_PIXELS 0.01
#define DEPTH_ROUNDING 1e-5
#define EDGE_ON_COSINE 1e-6

typedef struct checker {
    const tess_snapshot *snapshot;
    tess_verify_report *report;
    uint32_t instance;
    uint64_t drawn_found;
} checker;

static void note_fault(const checker *state, uint64_t *counter, const char *what) {
    ++*counter;
    if (state->report->first_fault[0] == '\0') {
        const tess_snapshot *snapshot = state->snapshot;
        char world[32] = "";
        if (snapshot->worlds != NULL) {
            snprintf(world, sizeof world, "world %u, ", snapshot->camera.world);
        }
        snprintf(state->report->first_fault, sizeof state->report->first_fault, "%sinstance %u: %s", world,
                 state->instance, what);
    }
}

static void compare(const checker *state, bool device, tess_answer twin, const char *what) {
    if (twin == (device ? TESS_NO : TESS_YES)) {
        note_fault(state, &state->report->twin_mismatch, what);
    }
}

static bool is_on(const checker *state, tess_cull cull) {
    return (state->snapshot->views.culls & (uint32_t)cull) != 0;
}

static bool is_drawn(tess_cull_result cull_result) {
    return cull_result == TESS_CULL_RESULT_EARLY || cull_result == TESS_CULL_RESULT_LATE;
}

static tess_answer both(tess_answer first, tess_answer second) {
    return first < second ? first : second;
}

static tess_answer negated(tess_answer answer) {
    return (tess_answer)(TESS_YES - answer);
}

static tess_box centred_box(tess_vec3 centre, tess_vec3 half_size) {
    return (tess_box){tess_vec3_subtract(centre, half_size), tess_vec3_add(centre, half_size)};
}

static tess_answer twin_is_outside(const checker *state, tess_box box) {
    return is_on(state, TESS_CULL_FRUSTUM) ? tess_twin_is_outside(state->snapshot, state->instance, box) : TESS_NO;
}

// What the early phase drew was tested against last frame's HZB, which is gone, and could not be wrong.
static void compare_occlusion(const checker *state, tess_cull_result cull_result, tess_box box, const char *what) {
    if (cull_result == TESS_CULL_RESULT_OCCLUDED || cull_result == TESS_CULL_RESULT_LATE) {
        const bool is_tested = is_on(state, TESS_CULL_OCCLUSION);
        compare(state, cull_result == TESS_CULL_RESULT_OCCLUDED,
                is_tested ? tess_twin_is_hidden(state->snapshot, state->instance, box) : TESS_NO, what);
    }
}

static void compare_cluster(const checker *state, const tess_cluster_record *cluster, tess_cull_result cull_result,
                            bool two_sided) {
    const tess_box box = tess_posed_cluster_box(state->snapshot, state->instance, cluster);
    compare(state, cull_result == TESS_CULL_RESULT_FRUSTUM, twin_is_outside(state, box),
            "a cluster's frustum test differs from its twin");
    if (cull_result != TESS_CULL_RESULT_FRUSTUM) {
        const bool is_tested = is_on(state, TESS_CULL_CONE) && !two_sided;
        const tess_answer is_one_sided = negated(tess_twin_shows_inside(state->snapshot, state->instance));
        const tess_answer is_cone_culled = tess_twin_faces_away(state->snapshot, state->instance, cluster);
        compare(state, cull_result == TESS_CULL_RESULT_CONE, is_tested ? both(is_one_sided, is_cone_culled) : TESS_NO,
                "a cluster's cone test differs from its twin");
    }
    compare_occlusion(state, cull_result, box, "a cluster's occlusion test differs from its twin");
}

typedef struct showing_test {
    const tess_snapshot *snapshot;
    bool would_show;
} showing_test;

static void test_fragment(void *user, const tess_reference_fragment *fragment) {
    showing_test *test = user;
    const double drawn = test->snapshot->depth[fragment->y * test->snapshot->views.size.x + fragment->x];
    const double doubt = fragment->depth * DEPTH_ROUNDING + fragment->depth_slope * SNAPPING_PIXELS;
    if (fragment->inset > SNAPPING_PIXELS && fragment->depth - doubt > drawn) {
        test->would_show = true;
    }
}

static bool contradicts(const checker *state, const tess_reference_triangle *triangle, tess_cull_result cull_result,
                        bool two_sided) {
    if (cull_result == TESS_CULL_RESULT_FRUSTUM) {
        return tess_reference_is_in_view(state->snapshot, triangle, SNAPPING_PIXELS);
    }
    const bool is_facing = two_sided || tess_reference_facing(state->snapshot, triangle) > EDGE_ON_COSINE;
    if (cull_result == TESS_CULL_RESULT_CONE || !is_facing) {
        return is_facing;
    }
    showing_test test = {.snapshot = state->snapshot};
    tess_reference_rasterise(state->snapshot, triangle, test_fragment, &test);
    return test.would_show;
}

static void check_skipped(const checker *state, const tess_cluster_record *cluster, tess_cull_result cull_result,
                          bool two_sided) {
    tess_decoded_cluster decoded;
    tess_posed_decode(state->snapshot, state->instance, cluster, &decoded);
    bool is_wrong = false;
    for (uint32_t index = 0; index < decoded.triangle_count; index++) {
        const tess_reference_triangle triangle =
            tess_reference_place(state->snapshot, state->instance, &decoded, index);
        is_wrong = is_wrong || contradicts(state, &triangle, cull_result, two_sided);
    }
    tess_verify_report *report = state->report;
    report->triangles_checked += decoded.triangle_count;
    report->skipped_frustum += cull_result == TESS_CULL_RESULT_FRUSTUM;
    report->skipped_cone += cull_result == TESS_CULL_RESULT_CONE;
    report->skipped_occlusion += cull_result == TESS_CULL_RESULT_OCCLUDED;
    if (is_wrong && cull_result == TESS_CULL_RESULT_FRUSTUM) {
        note_fault(state, &report->wrong_frustum, "a cluster was culled by the frustum, but a triangle is in view");
    } else if (is_wrong && cull_result == TESS_CULL_RESULT_CONE) {
        note_fault(state, &report->wrong_cone, "a cluster was culled by its cone, but a triangle faces the camera");
    } else if (is_wrong) {
        note_fault(state, &report->wrong_occlusion, "a cluster was culled as hidden, but a triangle would show");
    }
}

// `inherited` is the cull result for a cluster that never became a candidate, if there is a reason for that.
static void check_cluster(checker *state, const tess_cluster_record *cluster, tess_answer in_cut,
                          tess_cull_result inherited) {
    uint32_t listings = 0;
    const tess_cull_result own =
        tess_snapshot_cluster_cull_result(state->snapshot, state->instance, cluster, &listings);
    const tess_cull_result cull_result = listings > 0 ? own : inherited;
    const bool is_left_out = cull_result == TESS_CULL_RESULT_UNTESTED || cull_result == TESS_CULL_RESULT_NOT_IN_CUT;
    state->drawn_found += is_drawn(own) ? listings : 0;
    if (listings > 1) {
        note_fault(state, &state->report->wrong_cut, "a cluster was listed twice");
    } else if (is_left_out && in_cut == TESS_YES) {
        note_fault(state, &state->report->wrong_cut, "a cluster is missing from the cut");
    } else if (!is_left_out && listings > 0 && in_cut == TESS_NO) {
        note_fault(state, &state->report->wrong_cut, "a cluster was taken that is not in the cut");
    }
    if (is_left_out || in_cut == TESS_NO) {
        return;
    }
    state->report->clusters++;
    const bool two_sided =
        (tess_snapshot_material(state->snapshot, state->instance, cluster)->flags & TESS_MATERIAL_TWO_SIDED) != 0;
    if (listings > 0) {
        compare_cluster(state, cluster, cull_result, two_sided);
    }
    if (is_drawn(cull_result)) {
        state->report->drawn++;
    } else {
        check_skipped(state, cluster, cull_result, two_sided);
    }
}

static void check_instance(checker *state) {
    const tess_snapshot *snapshot = state->snapshot;
    if ((snapshot->instances[state->instance].flags & TESS_INSTANCE_HIDDEN) != 0) {
        return;
    }
    const tess_mesh_record *mesh = tess_snapshot_mesh(snapshot, state->instance);
    const tess_cull_result cull_result = tess_snapshot_instance_cull_result(snapshot, state->instance);
    const tess_mesh_record bounds = tess_posed_mesh(snapshot, state->instance);
    const tess_box box = centred_box(bounds.box_centre, bounds.box_half_size);
    compare(state, cull_result == TESS_CULL_RESULT_FRUSTUM, twin_is_outside(state, box),
            "its frustum test differs from its twin");
    compare_occlusion(state, cull_result, box, "its occlusion test differs from its twin");

    const float threshold = snapshot->state.thresholds[cull_result == TESS_CULL_RESULT_EARLY ? 0 : 1];
    const tess_group_record *groups = tess_mesh_groups(mesh);
    for (const tess_group_record *group = groups; group < groups + mesh->group_count; group++) {
        if (group->clusters_offset == 0) {
            continue;
        }
        // No group looks coarser than it would if it filled the mesh's sphere, and those that follow are finer.
        tess_group_record widest = *group;
        widest.lod_sphere = mesh->lod_sphere;
        if (tess_twin_is_too_coarse(snapshot, state->instance, &widest, threshold) == TESS_NO) {
            break;
        }
        const tess_answer is_needed = tess_twin_is_too_coarse(snapshot, state->instance, group, threshold);
        tess_cull_result inherited = is_drawn(cull_result) ? TESS_CULL_RESULT_UNTESTED : cull_result;
        const tess_group_record posed = tess_posed_group(snapshot, state->instance, group);
        if (is_drawn(cull_result) &&
            twin_is_outside(state, centred_box(posed.box_centre, posed.box_half_size)) != TESS_NO) {
            inherited = TESS_CULL_RESULT_FRUSTUM;
        }
        const tess_cluster_record *clusters = tess_group_clusters(mesh, group);
        for (const tess_cluster_record *cluster = clusters; cluster < clusters + group->cluster_count; cluster++) {
            const tess_answer is_too_coarse =
                tess_twin_is_too_coarse(snapshot, state->instance, tess_cluster_source_group(mesh, cluster), threshold);
            check_cluster(state, cluster, both(is_needed, negated(is_too_coarse)), inherited);
        }
    }
}

static void check_frame(tess_snapshot *snapshot, tess_verify_report *report) {
    checker state = {.snapshot = snapshot, .report = report};
    for (uint32_t view = 0; view < snapshot->views.count; view++) {
        tess_snapshot_select(snapshot, view);
        for (state.instance = 0; state.instance < snapshot->views.instance_count; state.instance++) {
            check_instance(&state);
        }
    }
    const uint32_t *counters = snapshot->state.counters;
    if (state.drawn_found != counters[TESS_COUNTER_EARLY_CLUSTERS] + counters[TESS_COUNTER_LATE_CLUSTERS]) {
        report->wrong_cut++;
        if (report->first_fault[0] == '\0') {
            snprintf(report->first_fault, sizeof report->first_fault,
                     "clusters were drawn that are finer than the cut, or hidden");
        }
    }
    report->passed = report->first_fault[0] == '\0';
}

// Adds to the report.
static tess_status check_view(tess_view *view, const tess_scene *scene, const tess_worlds *worlds,
                              tess_verify_report *report, tess_error *error) {
    tess_snapshot snapshot;
    const tess_status status = tess_snapshot_take(view, scene, worlds, &snapshot, error);
    if (status == TESS_OK) {
        check_frame(&snapshot, report);
    }
    tess_snapshot_release(&snapshot);
    return status;
}

tess_status tess_verify_frame(tess_view *view, tess_scene *scene, tess_verify_report *report, tess_error *error) {
    *report = (tess_verify_report){0};
    return check_view(view, scene, NULL, report, error);
}

typedef struct batch_check {
    const tess_scene *scene;
    tess_verify_report *report;
} batch_check;

static tess_status check_part(void *user, tess_view *view, const tess_shots *part, tess_error *error) {
    const batch_check *check = user;
    return check_view(view, check->scene, part->worlds, check->report, error);
}

tess_status tess_verify_batch(tess_batch *batch, tess_scene *scene, const tess_batch_step *step,
                              tess_verify_report *report, tess_error *error) {
    *report = (tess_verify_report){.passed = true};
    const tess_batch_images *images = NULL;
    // The first time leaves the lists long enough, the pages there, and a history for occlusion.
    TESS_TRY(tess_batch_render(batch, scene, step, &images, error));
    tess_batch_release(batch, images);
    batch_check check = {scene, report};
    batch->on_part = check_part;
    batch->on_part_user = &check;
    const tess_status status = tess_batch_render(batch, scene, step, &images, error);
    batch->on_part = NULL;
    tess_batch_release(batch, images);
    return status;
}
