// One primitive of a glTF mesh, on its way to becoming part of a draft.
#ifndef TESS_IMPORT_GLTF_PRIMITIVE_H
#define TESS_IMPORT_GLTF_PRIMITIVE_H

#include "import/gltf.h"

// How a node bends its mesh.
typedef struct tess_gltf_pose {
    const json_t *weights; // Of the morph targets, or NULL.
    size_t joint_count;    // Zero without a skin.
    const tess_affine *joints;
} tess_gltf_pose;

typedef struct tess_gltf_primitive {
    tess_gltf *gltf;
    const json_t *json;
    tess_pool temporary;
    uint32_t source_count; // Vertices in the accessors. Primitives may share those, and each keeps only what it uses.
    uint32_t *sources;     // For each vertex of the draft, its place in the accessors.
    tess_draft draft;
} tess_gltf_primitive;

// gltf_primitive.c

// Gives a draft without a material, and with no triangles if the primitive has none.
tess_status tess_gltf_read_primitive(tess_gltf *gltf, const json_t *json, const tess_gltf_pose *pose,
                                     tess_draft *draft);

// As tess_gltf_open_accessor, for one of the primitive's attributes.
tess_status tess_gltf_open_attribute(tess_gltf_primitive *primitive, const char *name, uint32_t least_width,
                                     uint32_t most_width, tess_gltf_accessor *accessor);

#endif
