/// The forward pipeline: ordinary draws of plain triangles, for meshes that change too often to have a hierarchy.
///
/// They have the scene's materials, lights, shadows and fog, and hide, shadow and blend with its instances in whatever
/// order they were added. They have no levels of detail, and go through the hardware rasteriser.
#ifndef TESSERA_FORWARD_H
#define TESSERA_FORWARD_H

#include <tessera/scene.h>

typedef struct tess_forward_mesh_desc {
    /// Copied. Without normals, each vertex gets the mean of its triangles'. It may have no triangles.
    tess_geometry geometry;
    const tess_material *materials; ///< One for each material slot. Default: white plastic.
    uint32_t material_count;
} tess_forward_mesh_desc;

typedef struct tess_draw_desc {
    tess_forward_mesh mesh;
    const tess_mat4 *transforms; ///< One for each copy. Default: a single copy, as it is.
    uint32_t count;
    const uint32_t *ids;    ///< One for each copy, above zero. Default: see TESS_FIRST_DRAW_ID.
    tess_material material; ///< Replaces all of the mesh's materials, unless zeroed.
    bool hidden;
    bool casts_no_shadow;
    bool jumps; ///< This change has no motion vectors.
} tess_draw_desc;

// These keep the rules of scene.h's edits. A mesh or a draw has device memory of its own, and takes more only when it
// grows or first changes. A change that keeps the count of vertices, or of copies, gives them motion vectors.

TESS_API tess_status tess_scene_add_forward_mesh(tess_scene *scene, const tess_forward_mesh_desc *desc,
                                                 tess_forward_mesh *mesh, tess_error *error);
TESS_API tess_status tess_scene_set_forward_mesh(tess_scene *scene, tess_forward_mesh mesh,
                                                 const tess_forward_mesh_desc *desc, tess_error *error);
TESS_API tess_status tess_scene_remove_forward_mesh(tess_scene *scene, tess_forward_mesh mesh, tess_error *error);

TESS_API tess_status tess_scene_add_draw(tess_scene *scene, const tess_draw_desc *desc, tess_draw *draw,
                                         tess_error *error);
TESS_API tess_status tess_scene_set_draw(tess_scene *scene, tess_draw draw, const tess_draw_desc *desc,
                                         tess_error *error);
TESS_API tess_status tess_scene_remove_draw(tess_scene *scene, tess_draw draw, tess_error *error);

#endif
