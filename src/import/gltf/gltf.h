// glTF 2.0, as JSON or in a GLB container. This header joins the reader's files.
#ifndef TESS_IMPORT_GLTF_GLTF_H
#define TESS_IMPORT_GLTF_GLTF_H

#include "import/common/importer.h"
#include "import/common/scalar.h"

#include <jansson.h>

// A run of the model's scalars, which is made when a clip first changes one of them.
typedef struct tess_gltf_scalars {
    uint32_t first, count;
} tess_gltf_scalars;

typedef struct tess_gltf_node {
    uint32_t parent;
    bool is_placed;
    bool is_hidden; // By itself or by an ancestor. Known once the scene's walk has reached it.
    uint32_t place; // Among the importer's nodes, if it keeps them.
    tess_affine world;
    tess_gltf_scalars morph;
} tess_gltf_node;

// What a glTF mesh has become.
typedef struct tess_gltf_mesh {
    bool is_read;
    uint32_t mesh;
    uint32_t material;
} tess_gltf_mesh;

// The numbers of the file's UV sets that a material has as its first and its second.
typedef struct tess_gltf_uv_sets {
    uint32_t numbers[TESS_UV_SETS];
} tess_gltf_uv_sets;

typedef struct tess_gltf_image {
    bool is_wanted, is_read, is_colour;
    uint32_t image;
    const char *failure; // As in tess_image_source.
} tess_gltf_image;

typedef struct tess_gltf {
    tess_importer *importer;
    json_t *root;
    tess_bytes binary_chunk;

    // The first property of the wrong type or range. Its getter carries on with the default, which keeps callers
    // short, and the import fails at the end.
    tess_error fault;

    // One for each item of the file's arrays, filled in when first needed.
    tess_bytes *buffers;
    tess_bytes *views;
    tess_gltf_node *nodes;
    tess_gltf_mesh *meshes;
    tess_gltf_image *images;
    tess_gltf_uv_sets *uv_sets; // For the materials.
    tess_raw_skin *skins;
    tess_gltf_scalars *lights, *cameras;
    bool is_listing_images; // Textures then get no image, and only mark the one that they want.

    uint64_t triangles_read, keys_read;
    json_t *shapes; // From a description of a mesh's geometry to the model's mesh that has it.
} tess_gltf;

// Numbers in place in a buffer.
typedef struct tess_gltf_accessor {
    uint32_t count;
    uint32_t width; // Numbers in one element. Zero if there is no such accessor.
    tess_scalar type;
    bool normalised;
    const uint8_t *data; // NULL stands for zeros.
    size_t stride;

    uint32_t sparse_count;
    tess_scalar sparse_index_type;
    const uint8_t *sparse_indices;
    const uint8_t *sparse_values;
} tess_gltf_accessor;

// gltf.c

tess_status tess_gltf_read(tess_importer *importer, tess_bytes bytes);

// json.c. Any `object` may be NULL.

// A number, brought into the range from `low` to `high`.
float tess_gltf_factor(tess_gltf *gltf, const json_t *object, const char *key, double fallback, float low, float high);

// Leaves `values` alone if the key is absent, and returns whether it is there.
bool tess_gltf_numbers(tess_gltf *gltf, const json_t *object, const char *key, double *values, size_t count);

// Three numbers, brought into the range from 0 to `high`.
tess_vec3 tess_gltf_colour(tess_gltf *gltf, const json_t *object, const char *key, double fallback, float high);

// A whole number from 0 to 2^32 - 2.
uint32_t tess_gltf_count(tess_gltf *gltf, const json_t *object, const char *key, uint32_t fallback);
bool tess_gltf_flag(tess_gltf *gltf, const json_t *object, const char *key, bool fallback);
const char *tess_gltf_string(tess_gltf *gltf, const json_t *object, const char *key, const char *fallback);

// A member that is an object or an array, as `type` says, or NULL.
json_t *tess_gltf_member(tess_gltf *gltf, const json_t *object, const char *key, json_type type);
json_t *tess_gltf_extension(tess_gltf *gltf, const json_t *object, const char *name);

// The length of one of the file's top-level arrays.
size_t tess_gltf_total(tess_gltf *gltf, const char *array);

// An item of one of the file's top-level arrays.
typedef struct tess_gltf_item {
    uint32_t index;
    json_t *json;
} tess_gltf_item;

// Follows `reference`, an index into the top-level `array`. A NULL reference gives TESS_NO_INDEX and NULL.
tess_status tess_gltf_follow(tess_gltf *gltf, const json_t *reference, const char *array, tess_gltf_item *item);

// Follows the member `key`, which must be there.
tess_status tess_gltf_require(tess_gltf *gltf, const json_t *object, const char *key, const char *array,
                              tess_gltf_item *item);

// Passes `status` on. If it is a failure, puts "KIND INDEX: " in front of the message.
tess_status tess_gltf_within(tess_gltf *gltf, tess_status status, const char *kind, size_t index);

// accessor.c

// The bytes of the buffer view that `object` names, decompressed. `stride` may be NULL.
tess_status tess_gltf_view_bytes(tess_gltf *gltf, const json_t *object, tess_bytes *bytes, size_t *stride);

tess_status tess_gltf_component_type(tess_gltf *gltf, const json_t *object, tess_scalar *type);

// Opens the accessor that `reference` names, if it is not NULL. It must have from `least_width` to `most_width`
// numbers an element, and `count` elements unless that is zero.
tess_status tess_gltf_open_accessor(tess_gltf *gltf, const json_t *reference, uint32_t least_width, uint32_t most_width,
                                    uint32_t count, tess_gltf_accessor *accessor);

// Writes the accessor's `width` numbers.
void tess_gltf_read_element(const tess_gltf_accessor *accessor, uint32_t index, double *values);

// texture.c

// Reads the materials, and on all cores the images that they use.
tess_status tess_gltf_read_materials_and_images(tess_gltf *gltf);

// TESS_NO_INDEX if none can be had.
tess_status tess_gltf_choose_image(tess_gltf *gltf, const json_t *texture, tess_map map, uint32_t *index);

// material.c

// Those that the material of a primitive needs.
tess_gltf_uv_sets tess_gltf_uv_sets_of(tess_gltf *gltf, const json_t *primitive);

// The model's materials then have the same indices as the file's.
tess_status tess_gltf_read_materials(tess_gltf *gltf);

// mesh.c

// Finds or makes the mesh that a node shows.
tess_status tess_gltf_read_mesh(tess_gltf *gltf, tess_gltf_item node, tess_gltf_mesh *result);

// The weights of a node's morph targets at rest, which may be NULL, and how many targets its mesh has.
tess_status tess_gltf_find_weights(tess_gltf *gltf, const json_t *node, const json_t **weights, uint32_t *count);

tess_status tess_gltf_read_variants(tess_gltf *gltf);

// clips.c

// Needs the importer's nodes, and marks those that move.
tess_status tess_gltf_read_clips(tess_gltf *gltf);

// scene.c

// The array of KHR_lights_punctual, or NULL.
const json_t *tess_gltf_lights(tess_gltf *gltf);

tess_status tess_gltf_read_scene(tess_gltf *gltf);

#endif
