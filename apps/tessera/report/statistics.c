#include "report/statistics.h"

#include "report/json.h"
#include "session/crowd_display.h"

json_t *statistics_adapter(const tess_adapter_info *adapter) {
    return json_pack("{so so so sb sb}",                          //
                     "name", json_from_text(adapter->name),       //
                     "backend", json_from_text(adapter->backend), //
                     "driver", json_from_text(adapter->driver),   //
                     "software", adapter->software,               //
                     "timer", adapter->timer);
}

json_t *statistics_pass(const tess_pass_stats *pass, json_t *gpu_ms) {
    return json_pack("{ss ss ss ss so}", "name", pass->name, "phase", pass->phase, "depth", pass->depth, "path",
                     pass->path, "gpu_ms", gpu_ms);
}

static json_t *describe_scene(const tess_scene_info *scene) {
    return json_pack("{so so so so so so}",                          //
                     "triangles", json_from_count(scene->triangles), //
                     "instances", json_from_count(scene->instances), //
                     "meshes", json_from_count(scene->meshes),       //
                     "materials", json_from_count(scene->materials), //
                     "textures", json_from_count(scene->textures),   //
                     "lights", json_from_count(scene->lights));
}

static json_t *describe_effects(const tool_session *session) {
    const session_effects effects = session_effects_in_use(session);
    return json_pack("{sb sb sb so}",                                //
                     "shadows", effects.shadows,                     //
                     "ambient_occlusion", effects.ambient_occlusion, //
                     "antialiasing", effects.antialiasing,           //
                     "scale", json_from_measure(session->options->scale, true));
}

static json_t *describe_exposure(const tess_scene *scene) {
    const tess_lighting_info light = tess_scene_describe_lighting(scene);
    return json_pack("{sb sf sf}", "metered", light.is_metered, "lights", (double)light.exposure, "surroundings",
                     (double)light.surroundings_exposure);
}

static json_t *describe_drawn(const tess_frame_stats *stats) {
    return json_pack("{so so so so so}",                                                              //
                     "triangles", json_from_count(stats->drawn_triangles + stats->forward_triangles), //
                     "shadow_triangles", json_from_count(stats->shadow_triangles),                    //
                     "clusters", json_from_count(stats->drawn_clusters),                              //
                     "hardware_clusters", json_from_count(stats->hardware_clusters),                  //
                     "late_clusters", json_from_count(stats->late_clusters));
}

static json_t *describe_culls(uint64_t frustum, uint64_t cone, uint64_t occlusion) {
    return json_pack("{so so so}", "frustum", json_from_count(frustum), "cone", json_from_count(cone), "occlusion",
                     json_from_count(occlusion));
}

static json_t *describe_culled(const tess_frame_stats *stats) {
    const tess_cull_counts instances = stats->culled_instances;
    const tess_cull_counts groups = stats->culled_groups;
    const tess_cull_counts clusters = stats->culled_clusters;
    return json_pack("{so so so so so so so}",                                                                    //
                     "frustum", json_from_count((uint64_t)instances.frustum + groups.frustum + clusters.frustum), //
                     "cone", json_from_count((uint64_t)instances.cone + groups.cone + clusters.cone),             //
                     "occlusion",
                     json_from_count((uint64_t)instances.occlusion + groups.occlusion + clusters.occlusion),
                     "instance_pages", json_from_count(stats->culled_instance_pages),                     //
                     "instances", describe_culls(instances.frustum, instances.cone, instances.occlusion), //
                     "groups", describe_culls(groups.frustum, groups.cone, groups.occlusion),             //
                     "clusters", describe_culls(clusters.frustum, clusters.cone, clusters.occlusion));
}

static json_t *describe_passes(const tess_frame_stats *stats) {
    json_t *passes = json_array();
    for (const tess_pass_stats *pass = stats->passes; pass < stats->passes + stats->pass_count; pass++) {
        passes = json_with_item(passes, statistics_pass(pass, json_from_measure(pass->gpu_ms, stats->passes_timed)));
    }
    return passes;
}

static json_t *describe_paging(const tool_session *session) {
    const tess_paging_info *paging = &session->paging;
    if (paging->pages == 0) {
        return json_null();
    }
    return json_pack("{so so so so so so so so so so so so so}",                                        //
                     "budget_bytes", json_from_count(session_budget(session->options)),                 //
                     "pinned_bytes", json_from_count(tess_scene_describe(session->scene).pinned_bytes), //
                     "resident_bytes", json_from_count(paging->resident_bytes),                         //
                     "wanted_bytes", json_from_count(paging->wanted_bytes),                             //
                     "coarsening", json_from_measure(paging->coarsening, true),                         //
                     "pages", json_from_count(paging->pages),                                           //
                     "resident_pages", json_from_count(paging->resident_pages),                         //
                     "missing_pages", json_from_count(paging->missing_pages),                           //
                     "failed_pages", json_from_count(paging->failed_pages),                             //
                     "loads", json_from_count(paging->loads),                                           //
                     "evictions", json_from_count(paging->evictions),                                   //
                     "failures", json_from_count(paging->failures),                                     //
                     "read_bytes", json_from_count(paging->read_bytes));
}

static json_t *describe_labels(tess_label_counts labels) {
    return json_pack("{so so so}", "drawn", json_from_count(labels.drawn), "overlapped",
                     json_from_count(labels.overlapped), "outside", json_from_count(labels.outside));
}

static json_t *describe_inset(const tool_session *session) {
    const tess_inset *place = &session->inset.place;
    const tess_frame_stats *stats = &session->inset_stats;
    if (place->view == NULL) {
        return json_null();
    }
    return json_pack("{si si si si so so}",                                    //
                     "x", (int)place->x, "y", (int)place->y,                   //
                     "width", (int)place->width, "height", (int)place->height, //
                     "drawn", describe_drawn(stats),                           //
                     "labels", describe_labels(stats->labels));
}

json_t *statistics_frame(const tool_session *session) {
    const tess_frame_stats *stats = &session->stats;
    const tess_scene_info scene = tess_scene_describe(session->scene);
    return json_pack("{so so si si so so so so so sb so so so so so so so so so so so so so so}",    //
                     "input", json_from_text(session->options->input),                               //
                     "adapter", statistics_adapter(&session->adapter),                               //
                     "width", (int)session->options->size.width,                                     //
                     "height", (int)session->options->size.height,                                   //
                     "effects", describe_effects(session),                                           //
                     "exposure", describe_exposure(session->scene),                                  //
                     "scene", describe_scene(&scene),                                                //
                     "drawn", describe_drawn(stats),                                                 //
                     "culled", describe_culled(stats),                                               //
                     "overflow", stats->overflow,                                                    //
                     "needed_clusters", json_from_count(stats->needed_clusters),                     //
                     "lod_error", json_from_measure(stats->lod_error, true),                         //
                     "covered_pixels", json_from_count(stats->covered_pixels),                       //
                     "folded_pixels", json_from_count(stats->folded_pixels),                         //
                     "approximate_pixels", json_from_count(stats->approximate_pixels),               //
                     "resident_bytes", json_from_count(scene.resident_bytes),                        //
                     "device_bytes", json_from_count(tess_renderer_device_bytes(session->renderer)), //
                     "upload_bytes", json_from_count(stats->upload_bytes),                           //
                     "labels", describe_labels(stats->labels),                                       //
                     "inset", describe_inset(session),                                               //
                     "crowd", crowd_display_describe(session),                                       //
                     "paging", describe_paging(session),                                             //
                     "gpu_ms", json_from_measure(stats->gpu_ms, stats->timed),                       //
                     "passes", describe_passes(stats));
}

json_t *statistics_frame_of_sequence(const tool_session *session) {
    json_t *stats = statistics_frame(session);
    static const char *const of_frame[] = {"gpu_ms", "upload_bytes", "device_bytes", "resident_bytes"};
    static const char *const of_paging[] = {"resident_bytes", "resident_pages", "loads",
                                            "evictions",      "failures",       "read_bytes"};
    for (size_t i = 0; i < TESS_COUNT(of_frame); i++) {
        json_object_set_new(stats, of_frame[i], json_null());
    }
    json_t *paging = json_object_get(stats, "paging");
    if (json_is_object(paging)) {
        for (size_t i = 0; i < TESS_COUNT(of_paging); i++) {
            json_object_set_new(paging, of_paging[i], json_null());
        }
        // These count what lies out of view too, in pages that earlier frames have left.
        json_object_set_new(stats, "culled", json_null());
        json_object_set_new(stats, "needed_clusters", json_null());
    }
    const json_t *passes = json_object_get(stats, "passes");
    for (size_t i = 0; i < json_array_size(passes); i++) {
        json_object_set_new(json_array_get(passes, i), "gpu_ms", json_null());
    }
    return stats;
}
