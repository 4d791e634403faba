// The state of one import, which the reader of each format fills in.
#ifndef TESS_IMPORT_COMMON_IMPORTER_H
#define TESS_IMPORT_COMMON_IMPORTER_H

#include "base/arena.h"
#include "base/file.h"
#include "import/common/affine.h"

#include <tessera/import.h>

// As tess_node_link.
typedef struct tess_raw_link {
    uint32_t node;
    tess_affine to_node;
} tess_raw_link;

// Joints are numbered as in their file, and may be any number. It lies in the scratch arena.
typedef struct tess_raw_skin {
    size_t joint_count;
    tess_raw_link *joints;
    tess_affine transform, to_mesh; // Of its instances, and the inverse; see tess_raw_skin_place.
} tess_raw_skin;

// As tess_morph_target.
typedef struct tess_raw_target {
    float *positions, *normals, *tangents;
} tess_raw_target;

typedef struct tess_raw_swap {
    uint32_t variant, slot, material;
} tess_raw_swap;

// A mesh in the making. Its arrays are as in tess_geometry and lie in the kept arena; `indices` is never NULL.
typedef struct tess_raw_mesh {
    const char *name;
    uint32_t vertex_count;
    uint32_t triangle_count;
    float *positions;
    float *normals;
    float *tangents;
    float *colours;
    float *uvs[TESS_UV_SETS];
    uint32_t *indices;
    uint16_t *material_slots;
    bool flat;
    float position_step; // These two are for pieces of one surface, which must meet.
    bool keep_borders;
    uint32_t material_count;
    uint32_t *materials;
    double offset[3]; // Has been taken from every position.

    // See skin.h. Until the model is assembled, `joints` stands for `bones` and `links`.
    const tess_raw_skin *skin;
    float *joints;
    float *weights;
    uint8_t *bones;
    uint32_t bone_count;
    tess_raw_link *links; // One a bone, in the scratch arena.

    // Only if a clip changes their weights. The mesh itself has the shape that those give at rest.
    uint32_t target_count;
    tess_raw_target *targets;
    uint32_t first_scalar;

    uint32_t swap_count; // For variants, in the scratch arena.
    tess_raw_swap *swaps;
} tess_raw_mesh;

typedef struct tess_raw_node {
    tess_model_node node; // Without its frame.
    tess_affine frame;
    tess_affine world; // At rest.
    bool moves;        // In some clip, by itself or with an ancestor.
} tess_raw_node;

typedef struct tess_raw_attachment {
    uint32_t instance;
    tess_raw_link link;
} tess_raw_attachment;

// Instances, lights and cameras keep their transforms in doubles until the model's origin is known.
typedef struct tess_placed_mesh {
    uint32_t mesh;
    uint32_t material;
    uint32_t owner; // Among the nodes, or TESS_NO_INDEX.
    tess_affine transform;
} tess_placed_mesh;

// As tess_model_mount. Zeroed, nothing changes it.
typedef struct tess_raw_mount {
    bool has_link, has_scalars;
    tess_raw_link link;
    uint32_t first_scalar;
} tess_raw_mount;

typedef struct tess_placed_light {
    tess_light_desc light;
    tess_affine transform; // The light shines along -Z.
    tess_raw_mount mount;
} tess_placed_light;

typedef struct tess_placed_camera {
    tess_camera camera;
    tess_affine transform; // The camera looks along -Z, with +Y up.
    tess_raw_mount mount;
} tess_placed_camera;

typedef struct tess_named_image {
    const char *name;
    uint32_t image;
} tess_named_image;

// What a file's data unfolds into, each with a budget of its own.
typedef enum tess_unfolded {
    TESS_UNFOLDED_GEOMETRY,
    TESS_UNFOLDED_IMAGES,
    TESS_UNFOLDED_KINDS
} tess_unfolded;

typedef struct tess_importer {
    const char *path;
    tess_import_options options;
    tess_error *error;  // Never NULL.
    tess_arena kept;    // Lives as long as the result.
    tess_arena scratch; // Freed when the import ends.

    tess_up_axis up;  // Readers set it, and the options have the last word.
    const char *loss; // See tess_import_lose.

    TESS_LIST(tess_model_file) files; // These six are in the kept arena.
    TESS_LIST(tess_model_material) materials;
    TESS_LIST(tess_image) images;
    TESS_LIST(tess_model_clip) clips;
    TESS_LIST(float) scalars;
    TESS_LIST(tess_model_variant) variants; // Without their swaps.
    TESS_LIST(tess_raw_node) nodes;
    TESS_LIST(tess_raw_attachment) attachments;
    TESS_LIST(tess_raw_mesh) meshes;
    TESS_LIST(tess_placed_mesh) instances;
    TESS_LIST(tess_placed_light) lights;
    TESS_LIST(tess_placed_camera) cameras;
    TESS_LIST(tess_named_image) image_files;

    uint64_t unfolded_bytes[TESS_UNFOLDED_KINDS];
    uint64_t bytes_read;         // From all files, unpacked.
    uint32_t plain_materials[2]; // Grey and white, once they are needed.
    uint64_t warned[64];         // Hashes of the warnings given.
    size_t warning_count;
    bool has_points, has_lines, has_many_influences;
} tess_importer;

#define TESS_MALFORMED(importer, ...) TESS_FAIL((importer)->error, TESS_ERROR_MALFORMED, __VA_ARGS__)
#define TESS_UNSUPPORTED(importer, ...) TESS_FAIL((importer)->error, TESS_ERROR_UNSUPPORTED, __VA_ARGS__)

// The most vertices, or triangles, in one mesh: three times as many still fit 32 bits.
#define TESS_MAX_MESH_ITEMS (1u << 30)
#define TESS_MAX_MODEL_INSTANCES (1u << 23)

// Far brighter than the sun, and still safe to multiply in floats.
#define TESS_BRIGHTEST_FACTOR 1e12f

// Tells the host, unless it has heard the same words already.
void tess_import_warn(tess_importer *importer, const char *format, ...) TESS_PRINTF(2);

// The same, for something that the file names and that could not be had. The model is then not fit to be baked.
tess_status tess_import_lose(tess_importer *importer, const char *format, ...) TESS_PRINTF(2);

// Lists a file among the model's. `content` is empty if it was not read.
tess_status tess_import_note_file(tess_importer *importer, const char *path, tess_bytes content);

// Copies a name into the kept arena as valid UTF-8. NULL becomes the empty name.
tess_status tess_import_name(tess_importer *importer, const char *name, const char **copy);

// Brings each value into the range from 0 to `high`. NaN becomes 0.
tess_vec3 tess_import_colour(const double values[3], float high);

// The same, matte and of one shade of grey.
tess_model_material tess_import_matte_material(float shade);

// The material of surfaces that have none: matte grey, or white under vertex colours.
tess_status tess_import_plain_material(tess_importer *importer, bool has_colours, uint32_t *material);

// Compression, and data that is used over and over, let a small file claim any amount of memory. Ask this before
// allocating or working for such a claim: it refuses once the total is out of all proportion to the bytes read.
tess_status tess_import_unfold(tess_importer *importer, tess_unfolded kind, uint64_t bytes);

tess_status tess_import_check_mesh_size(tess_importer *importer, uint64_t vertex_count, uint64_t triangle_count);

// Its mesh may be TESS_NO_INDEX, for one that turned out to have no triangles.
tess_status tess_import_add_instance(tess_importer *importer, tess_placed_mesh instance);

// The same for a mesh on a node, which it then follows unless it has a skin. Add the clips first. `local` leads from
// the mesh's space to the node's, and may be NULL.
tess_status tess_import_show_mesh(tess_importer *importer, uint32_t node, uint32_t mesh, uint32_t material,
                                  const tess_affine *local);

#endif
