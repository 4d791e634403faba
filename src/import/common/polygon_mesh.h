// A mesh as most formats but glTF have it: points in doubles, faces of any size, and attributes that may have indices
// of their own. A reader fills one in, triangulates it, and gets raw meshes from it.
#ifndef TESS_IMPORT_COMMON_POLYGON_MESH_H
#define TESS_IMPORT_COMMON_POLYGON_MESH_H

#include "import/common/importer.h"

// The shade of tess_import_plain_material, for faces without a colour among faces with one.
#define TESS_PLAIN_GREY 0.7f

typedef enum tess_attribute_kind {
    TESS_ATTRIBUTE_NORMAL, // x, y, z
    TESS_ATTRIBUTE_UV,     // u, v, with the origin at the bottom left
    TESS_ATTRIBUTE_COLOUR, // Linear r, g, b, a
    TESS_ATTRIBUTE_KINDS
} tess_attribute_kind;

typedef TESS_LIST(uint32_t) tess_index_list;

typedef struct tess_polygon_attribute {
    TESS_LIST(float) values; // In the kept arena. There is one for each point, unless `is_indexed`.
    bool is_indexed;
    tess_index_list corners; // Which value each corner has. TESS_NO_INDEX, or the end of the list, stands for none.
} tess_polygon_attribute;

// Start with all but `importer` zeroed. Lists lie in the scratch arena unless they say otherwise.
typedef struct tess_polygon_mesh {
    tess_importer *importer;
    TESS_LIST(double) points; // x, y, z
    tess_index_list corners;  // The points of every face in turn, in the kept arena.
    tess_polygon_attribute attributes[TESS_ATTRIBUTE_KINDS];
    size_t triangle_count;

    // The reader's own numbers for materials, and the model's material for each number, or TESS_NO_INDEX.
    tess_index_list triangle_materials; // Triangles past its end have number 0.
    const uint32_t *materials;          // NULL if there are none.
    uint32_t material_count;

    tess_index_list face_sizes; // Faces past its end are triangles.
    size_t face_count;

    // Triangulating replaces `points` by these, and leaves three corners a triangle in every list of corners.
    uint32_t point_count;
    float *positions;
    double offset[3];

    uint32_t *last_vertices; // For each point and for each material, room that one extraction hands to the next.
    uint32_t *material_slots;
} tess_polygon_mesh;

static inline size_t tess_attribute_width(tess_attribute_kind kind) {
    return kind == TESS_ATTRIBUTE_NORMAL ? 3 : kind == TESS_ATTRIBUTE_UV ? 2 : 4;
}

static inline size_t tess_polygon_mesh_value_count(const tess_polygon_mesh *mesh, tess_attribute_kind kind) {
    return mesh->attributes[kind].values.count / tess_attribute_width(kind);
}

tess_status tess_polygon_mesh_add_point(tess_polygon_mesh *mesh, const double point[3]);
tess_status tess_polygon_mesh_add_value(tess_polygon_mesh *mesh, tess_attribute_kind kind, const double *value);

static inline tess_status tess_polygon_mesh_add_corner(tess_polygon_mesh *mesh, uint32_t point) {
    return TESS_APPEND(&mesh->importer->kept, mesh->corners, point);
}

// Gives a corner one of an attribute's values.
tess_status tess_polygon_mesh_set_value(tess_polygon_mesh *mesh, tess_attribute_kind kind, size_t corner,
                                        uint32_t value);

// Adds a colour, and gives it to all corners from `first` on.
tess_status tess_polygon_mesh_colour_face(tess_polygon_mesh *mesh, size_t first, const double colour[4]);

// Closes the face whose corners start at `first`. A point or a line is only noted, and its corners go.
tess_status tess_polygon_mesh_end_face(tess_polygon_mesh *mesh, size_t first, uint32_t material);

// Turns the colours from sRGB, in which `unit` is white and `alpha_unit` opaque, into linear ones from 0 to 1.
void tess_polygon_mesh_decode_colours(tess_polygon_mesh *mesh, float unit, float alpha_unit);

// What files count their colours up to is seldom stated: the least of 1, 255 and 65,535 that holds these channels.
float tess_polygon_mesh_colour_unit(const tess_polygon_mesh *mesh, size_t first_channel, size_t channel_count);

// Checks the corners' points, chooses an offset that lets floats keep the shape, and splits the faces.
tess_status tess_polygon_mesh_triangulate(tess_polygon_mesh *mesh);

// Makes a raw mesh of some triangles, with just the vertices and attributes that they use. Where only some have normals
// the rest are faceted. A texture replaces colours, since a scan's colours show the same more coarsely.
tess_status tess_polygon_mesh_extract(tess_polygon_mesh *mesh, const uint32_t *triangles, size_t count,
                                      tess_raw_mesh *raw);

// The same for all triangles, without a copy where it can. This releases the polygon mesh.
tess_status tess_polygon_mesh_take(tess_polygon_mesh *mesh, tess_raw_mesh *raw);

void tess_polygon_mesh_release(tess_polygon_mesh *mesh);

// Triangulates it, and makes it the model's only instance.
tess_status tess_polygon_mesh_add_alone(tess_polygon_mesh *mesh, bool flat);

// Adds a raw mesh, and shows it where it is by a node of its name.
tess_status tess_import_add_object(tess_importer *importer, tess_raw_mesh *raw);

#endif
