// One primitive of a glTF mesh, on its way to becoming part of a raw mesh.
#ifndef TESS_IMPORT_GLTF_PRIMITIVE_H
#define TESS_IMPORT_GLTF_PRIMITIVE_H

#include "import/gltf/draco_bridge.h"
#include "import/gltf/gltf.h"

// How a node bends its mesh.
typedef struct tess_gltf_pose {
    const json_t *weights;   // Of the morph targets at rest, or NULL.
    tess_gltf_scalars morph; // Where clips change those.
    const json_t *skin_index;
    const tess_raw_skin *skin;
} tess_gltf_pose;

typedef struct tess_gltf_primitive {
    tess_gltf *gltf;
    const json_t *json;
    const tess_gltf_pose *pose;
    tess_arena temporary;
    tess_draco *draco;
    const json_t *draco_ids; // For each attribute in `draco`, its number there.
    uint32_t source_count;   // Vertices in the accessors. Primitives may share those, and each keeps only what it uses.
    uint32_t *sources;       // For each vertex of the raw mesh, its place in the accessors.
    tess_raw_mesh raw;
} tess_gltf_primitive;

// primitive.c

// Gives a raw mesh without a material, and with no triangles if the primitive has none.
tess_status tess_gltf_read_primitive(tess_gltf *gltf, const json_t *json, const tess_gltf_pose *pose,
                                     tess_raw_mesh *raw);

// As tess_gltf_open_accessor, for one of the primitive's attributes.
tess_status tess_gltf_open_attribute(tess_gltf_primitive *primitive, const char *name, uint32_t least_width,
                                     uint32_t most_width, tess_gltf_accessor *accessor);

// draco.c

// Decodes the primitive, and gives its triangles as `indices`.
tess_status tess_gltf_open_draco(tess_gltf_primitive *primitive, const json_t *extension, tess_gltf_accessor *indices);

// `reference` names the accessor that describes the attribute.
tess_status tess_gltf_open_draco_attribute(tess_gltf_primitive *primitive, uint32_t id, const json_t *reference,
                                           uint32_t least_width, uint32_t most_width, tess_gltf_accessor *accessor);

// skin.c

// A NULL reference gives NULL.
tess_status tess_gltf_read_skin(tess_gltf *gltf, const json_t *reference, const tess_raw_skin **skin);

// Gives the raw mesh its `joints` and `weights`, if the pose has a skin.
tess_status tess_gltf_read_weights(tess_gltf_primitive *primitive);

#endif
