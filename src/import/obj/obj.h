// Reads Wavefront OBJ and its MTL libraries: obj.c parses, mtl.c makes the materials, and objects.c the meshes.
#ifndef TESS_IMPORT_OBJ_OBJ_H
#define TESS_IMPORT_OBJ_OBJ_H

#include "import/common/key_set.h"
#include "import/common/polygon_mesh.h"
#include "import/common/text.h"

// Distinct names, by their hashes. The first is the empty one, for what comes before any is given.
typedef struct tess_obj_names {
    tess_key_set hashes;
    TESS_LIST(const char *) names;
} tess_obj_names;

// What holds for the triangles from `first_triangle` up to the next run's.
typedef struct tess_obj_run {
    uint32_t first_triangle;
    uint32_t object, group; // Numbers of names.
    uint32_t smoothing_group;
} tess_obj_run;

typedef struct tess_obj {
    tess_importer *importer;
    tess_polygon_mesh mesh; // Its numbers for materials are those of their names.
    tess_obj_names objects, groups, materials, libraries;
    TESS_LIST(tess_obj_run) runs;
    bool has_smoothing_groups, has_free_forms;
} tess_obj;

// obj.c

// `bytes` lie in the scratch arena, and are freed.
tess_status tess_obj_read(tess_importer *importer, tess_bytes bytes);

// UINT32_MAX if it is not among them.
uint32_t tess_obj_find_name(const tess_obj_names *names, tess_text name);

// A hash within a word, as in "Material#2", starts no comment.
tess_text tess_obj_without_comment(tess_text line);

// mtl.c

// Reads the libraries, and gives the mesh its `materials`.
tess_status tess_obj_read_materials(tess_obj *obj);

// objects.c

// Adds a mesh, a node and an instance for each object. The mesh must have been triangulated.
tess_status tess_obj_add_objects(tess_obj *obj);

#endif
