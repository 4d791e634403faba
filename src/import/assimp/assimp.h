// FBX, COLLADA and the long tail of formats, through assimp. This header joins the reader's files.
#ifndef TESS_IMPORT_ASSIMP_ASSIMP_H
#define TESS_IMPORT_ASSIMP_ASSIMP_H

#include "import/assimp/fbx_outline.h"
#include "import/common/format.h"
#include "import/common/key_set.h"

struct aiMatrix4x4;
struct aiString;

// The name of the material that stands for none in a COLLADA file.
#define TESS_COLLADA_NO_MATERIAL "!none"

// What goes with each of the importer's nodes. A node's descendants follow it.
typedef struct tess_assimp_node {
    const struct aiNode *source;
    const tess_fbx_object *fbx; // May be NULL.
    uint32_t end;               // Of its descendants.
    uint32_t namesake;          // The next node with its name, or TESS_NO_INDEX.
    bool is_hidden, has_light, has_camera;
    uint32_t target_count; // Zero unless a clip changes the weights of its meshes' morph targets.
    uint32_t first_scalar;
} tess_assimp_node;

typedef struct tess_assimp {
    tess_importer *importer;
    tess_format format;
    tess_bytes bytes;
    const struct aiScene *scene;
    tess_fbx_outline outline; // Empty for other formats.

    bool is_collada, is_3ds;
    double blender_version; // Of the exporter, or zero if that is another.
    double metres;          // In one of the file's units.

    uint32_t *materials; // For each of the scene's, the model's index for it, or TESS_NO_INDEX.
    TESS_LIST(tess_assimp_node) nodes;
    tess_key_set names;              // By their hashes.
    TESS_LIST(uint32_t) named_nodes; // The first with each.
} tess_assimp;

// assimp.c

// `bytes` lie in the scratch arena.
tess_status tess_assimp_read(tess_importer *importer, tess_bytes bytes, tess_format format);

// material.c

// Fills `materials`.
tess_status tess_assimp_read_materials(tess_assimp *assimp);

// nodes.c

tess_affine tess_assimp_affine(const struct aiMatrix4x4 *matrix);

// Gives the importer its nodes, in metres and turned upright, and fills in all that concerns them here.
tess_status tess_assimp_read_nodes(tess_assimp *assimp);

// The first node of that name, or TESS_NO_INDEX.
uint32_t tess_assimp_find_node(const tess_assimp *assimp, tess_text name);

// lights_and_cameras.c

// These need the instances.
tess_status tess_assimp_read_lights(tess_assimp *assimp);
tess_status tess_assimp_read_cameras(tess_assimp *assimp);

// clips.c

tess_status tess_assimp_read_clips(tess_assimp *assimp);

// mesh.c

// Adds each node's meshes, with their skins and morph targets, and shows them. It comes after the clips.
tess_status tess_assimp_read_meshes(tess_assimp *assimp);

#endif
