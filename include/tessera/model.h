/// A whole model as plain arrays: what the importer returns, and what a host may fill in by itself.
#ifndef TESSERA_MODEL_H
#define TESSERA_MODEL_H

#include <tessera/camera.h>
#include <tessera/geometry.h>
#include <tessera/light.h>
#include <tessera/material.h>

/// In place of an index into one of a model's arrays.
#define TESS_NO_INDEX UINT32_MAX

typedef struct tess_model_material {
    const char *name;
    tess_material_desc desc;         ///< Its texture handles are ignored: `images` stands for them.
    uint32_t images[TESS_MAP_COUNT]; ///< For each map an index into the model's images, or TESS_NO_INDEX.
} tess_model_material;

typedef struct tess_model_mesh {
    const char *name;
    uint32_t material_count;
    const uint32_t *materials; ///< For each material slot of the geometry, an index into the model's materials.
} tess_model_mesh;

typedef struct tess_model_instance {
    uint32_t mesh;
    uint32_t material; ///< Replaces all of the mesh's materials, unless it is TESS_NO_INDEX.
    tess_mat4 transform;
} tess_model_instance;

/// What a model without geometries remembers of them.
typedef struct tess_model_summary tess_model_summary;

typedef struct tess_model {
    uint32_t mesh_count;
    const tess_model_mesh *meshes;
    const tess_geometry *geometries; ///< One a mesh, ready for tess_hierarchy_build. NULL in an archive's model.
    uint32_t instance_count;
    const tess_model_instance *instances;
    uint32_t material_count;
    const tess_model_material *materials;
    uint32_t image_count;
    const tess_image *images;
    uint32_t light_count;
    const tess_light_desc *lights;
    uint32_t camera_count;
    const tess_camera *cameras;

    /// Add this to a point of the model to get the file's own coordinates. It is zero unless the file lies so far from
    /// its origin that floats would lose its shape.
    double origin[3];

    /// An archive sets this. Where `geometries` is NULL it answers the three calls below, for the archive's instances.
    const tess_model_summary *summary;
} tess_model;

/// The tight box around every vertex that an instance's triangles use, relative to the model's `origin`.
TESS_API tess_box tess_model_bounds(const tess_model *model);

/// As tess_camera_frame, but it comes as close as the model's outermost vertices allow, which is closer than its box
/// does. Above 20 million triangles it uses the box, to stay quick.
TESS_API tess_camera tess_model_frame(tess_camera camera, const tess_model *model, float aspect);

/// Triangles over all instances.
TESS_API uint64_t tess_model_triangle_count(const tess_model *model);

#endif
