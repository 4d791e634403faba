// A 3MF file's resources, and how its groups of properties colour a triangle.
#ifndef TESS_IMPORT_THREEMF_RESOURCES_H
#define TESS_IMPORT_THREEMF_RESOURCES_H

#include "import/common/key_set.h"
#include "import/common/polygon_mesh.h"
#include "import/threemf/package.h"

typedef enum tess_threemf_kind {
    TESS_THREEMF_OBJECT,
    TESS_THREEMF_BASE_MATERIALS,
    TESS_THREEMF_COLOURS, // Composite materials become these too.
    TESS_THREEMF_TEXTURE,
    TESS_THREEMF_UVS,
    TESS_THREEMF_LAYERS,  // Its word is multiproperties.
    TESS_THREEMF_FINISHES // Metallic display properties.
} tess_threemf_kind;

// One entry of a group.
typedef struct tess_threemf_property {
    const char *name;
    float values[4];   // A linear colour, or u and v, or metalness and roughness.
    uint32_t material; // The reader's number for what has been made of a base material, or zero.
} tess_threemf_property;

// An object's use of another, or an item of the build.
typedef struct tess_threemf_reference {
    uint32_t part, id;
    tess_affine transform;
} tess_threemf_reference;

typedef struct tess_threemf_resource {
    tess_threemf_kind kind;
    uint32_t part;
    const char *name; // Of an object, or a texture's path.

    TESS_LIST(tess_threemf_property) properties;
    uint32_t partner;        // The id of a group's texture, base materials or finishes.
    tess_index_list members; // The ids of the layers, or the indices of the materials that are mixed.
    tess_index_list indices; // For each entry of layers, one for each layer.

    tess_map_desc sampling;
    bool is_decoded;
    uint32_t image;

    double unit;        // In metres.
    tess_raw_mesh *raw; // Until it is first placed, when it becomes `mesh`.
    uint32_t mesh;
    TESS_LIST(tess_threemf_reference) components;
    bool is_being_placed;
} tess_threemf_resource;

// Start with all but `importer` and `package` zeroed, and then call tess_threemf_begin_resources.
typedef struct tess_threemf_resources {
    tess_importer *importer;
    tess_package *package;
    tess_key_set ids; // Of a part and an id, in the order of `all`.
    TESS_LIST(tess_threemf_resource *) all;

    tess_index_list materials; // The model's, by the reader's numbers. Number 0 is for triangles without properties.
    tess_key_set looks;        // What those from number 1 on were made of, but for base materials.
    tess_index_list look_materials;
    tess_key_set values[TESS_ATTRIBUTE_KINDS]; // Those of the mesh at hand.
} tess_threemf_resources;

tess_status tess_threemf_begin_resources(tess_threemf_resources *resources);

tess_status tess_threemf_add_resource(tess_threemf_resources *resources, uint32_t part, uint32_t id,
                                      tess_threemf_kind kind, tess_threemf_resource **resource);

// NULL if there is none.
tess_threemf_resource *tess_threemf_find_resource(const tess_threemf_resources *resources, uint32_t part, uint32_t id);

// Gives the last three corners of `mesh` what these entries of a group ask for, and finds the number of their material.
tess_status tess_threemf_apply_properties(tess_threemf_resources *resources, tess_threemf_resource *group,
                                          const uint32_t entries[3], tess_polygon_mesh *mesh, uint32_t *material);

#endif
