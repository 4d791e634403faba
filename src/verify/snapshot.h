// A copy of all that the device knew and decided in a view's last frame, seen from one of its cameras at a time.
#ifndef TESS_VERIFY_SNAPSHOT_H
#define TESS_VERIFY_SNAPSHOT_H

#include "mesh/hierarchy.h"
#include "render/cull/cameras.h"

#include <tessera/view.h>

typedef struct tess_rectangle {
    double low[2], high[2];
} tess_rectangle;

typedef struct tess_snapshot {
    tess_allocator allocator;
    tess_views_record views;
    tess_visibility_state state;
    tess_uvec4 *geometry;
    uint32_t *all_instance_work;
    tess_candidate *candidates; // Sorted by pair and row, so pixel ids do not index it.
    float *all_depth, *all_hzb;

    const tess_cameras *cameras; // These three are not copies.
    const tess_scene *scene;
    const tess_worlds *worlds;

    // Of the camera that is selected.
    tess_camera_record camera;
    tess_lens_record lens;
    tess_rectangle *lens_samples; // See lens_reference.h. NULL if the frame has no lens.
    uint32_t first_pair;
    tess_instance_record *instances; // As its world has them.
    const float *depth, *hzb;
} tess_snapshot;

// It starts with the first camera. `worlds` are those of the frame, or NULL. Release it on failure too.
tess_status tess_snapshot_take(tess_view *view, const tess_scene *scene, const tess_worlds *worlds,
                               tess_snapshot *snapshot, tess_error *error);
void tess_snapshot_select(tess_snapshot *snapshot, uint32_t view);
void tess_snapshot_release(tess_snapshot *snapshot);

const tess_mesh_record *tess_snapshot_mesh(const tess_snapshot *snapshot, uint32_t instance);
const tess_material_record *tess_snapshot_material(const tess_snapshot *snapshot, uint32_t instance,
                                                   const tess_cluster_record *cluster);
bool tess_snapshot_has_lid(const tess_snapshot *snapshot, uint32_t instance);
tess_cull_result tess_snapshot_instance_cull_result(const tess_snapshot *snapshot, uint32_t instance);

// TESS_CULL_RESULT_UNTESTED if the cluster was no candidate. `listings` is how many times it was one.
tess_cull_result tess_snapshot_cluster_cull_result(const tess_snapshot *snapshot, uint32_t instance,
                                                   const tess_cluster_record *cluster, uint32_t *listings);

#endif
