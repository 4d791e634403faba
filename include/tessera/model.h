/// A whole model as plain arrays: what the importer returns, and what a host may fill in by itself.
///
/// These are data, not descriptors: an index of zero names the first item, and a scale of zero is no size.
#ifndef TESSERA_MODEL_H
#define TESSERA_MODEL_H

#include <tessera/camera.h>
#include <tessera/geometry.h>
#include <tessera/light.h>
#include <tessera/material.h>
#include <tessera/space.h>

/// In place of an index into one of a model's arrays.
#define TESS_NO_INDEX UINT32_MAX

/// Start from tess_model_material_defaults.
typedef struct tess_model_material {
    const char *name;
    tess_material_desc desc;         ///< Its texture handles are ignored: `images` stands for them.
    uint32_t images[TESS_MAP_COUNT]; ///< For each map an index into the model's images, or TESS_NO_INDEX.
} tess_model_material;

/// tess_material_defaults with an empty name and no images, however many maps a release has.
TESS_API tess_model_material tess_model_material_defaults(void);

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

/// A place in the file's tree, which clips may move. It scales, turns, translates and then applies `frame`, into its
/// parent's space.
typedef struct tess_model_node {
    const char *name;
    uint32_t parent; ///< An earlier node, or TESS_NO_INDEX.
    tess_vec3 translation;
    tess_vec4 rotation; ///< A quaternion x, y, z, w.
    tess_vec3 scale;
    tess_mat4 frame; ///< The part that no clip changes. Usually the identity.
} tess_model_node;

/// Ties an instance or a bone to a node.
typedef struct tess_node_link {
    uint32_t node;
    tess_mat4 to_node; ///< From the mesh's space. For a bone, this is glTF's inverse bind matrix.
} tess_node_link;

/// The nodes that move a mesh's bones. Zeroed for a rigid mesh.
typedef struct tess_model_skin {
    uint32_t joint_count;
    const tess_node_link *joints; ///< One for each bone.
    tess_mat4 to_mesh;            ///< From the model's space. It undoes the transform of the mesh's instance.
} tess_model_skin;

typedef enum tess_clip_property {
    TESS_PROPERTY_TRANSLATION,
    TESS_PROPERTY_ROTATION,
    TESS_PROPERTY_SCALE,
    TESS_PROPERTY_SCALAR ///< One of the model's `scalars`, in x. Its node is TESS_NO_INDEX.
} tess_clip_property;

typedef enum tess_interpolation {
    TESS_INTERPOLATION_LINEAR, ///< Rotations take the shorter arc, at a steady speed.
    TESS_INTERPOLATION_STEP,
    TESS_INTERPOLATION_CUBIC ///< Three values a key: the slope into it, its value, and the slope out of it.
} tess_interpolation;

/// How one property of a node, or one scalar, changes.
typedef struct tess_clip_channel {
    uint32_t node;
    tess_clip_property property;
    tess_interpolation interpolation;
    uint32_t key_count; ///< At least one.
    const float *times; ///< In seconds, never falling.
    const tess_vec4 *values;
    uint32_t scalar;
} tess_clip_channel;

typedef struct tess_model_clip {
    const char *name;
    float duration; ///< The time of its last key.
    uint32_t channel_count;
    const tess_clip_channel *channels; ///< In the order of their nodes.
} tess_model_clip;

/// The scalars that weigh a mesh's morph targets. Its geometry is the shape that they give at rest.
typedef struct tess_model_morph {
    uint32_t target_count; ///< Zero if the mesh has none.
    uint32_t first_scalar;
} tess_model_morph;

/// What moves a light or a camera, which looks along -Z with +Y up in the space that `link` starts from.
typedef struct tess_model_mount {
    tess_node_link link; ///< Its node is TESS_NO_INDEX for one that stands still.

    /// Or TESS_NO_INDEX. A light has four: r, g, b and a strength, whose product is its `intensity`. A camera has one:
    /// its `fov_degrees`, or its `ortho_height`.
    uint32_t first_scalar;
} tess_model_mount;

typedef struct tess_material_swap {
    uint32_t mesh, slot, material;
} tess_material_swap;

/// Another choice of materials, such as a product's other colour.
typedef struct tess_model_variant {
    const char *name;
    uint32_t swap_count;
    const tess_material_swap *swaps;
} tess_model_variant;

/// A file that a model was read from, or that it names.
typedef struct tess_model_file {
    const char *path;
    uint64_t checksum; ///< Changes with its content. Zero if it was not read.
} tess_model_file;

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

    /// What animation.h samples. A model that stands still may have nodes, but has none of the others.
    uint32_t node_count;
    const tess_model_node *nodes;
    uint32_t skin_count; ///< Zero, or one for each mesh.
    const tess_model_skin *skins;
    uint32_t attachment_count; ///< Zero, or one for each instance, whose node is TESS_NO_INDEX if it stands still.
    const tess_node_link *attachments;
    uint32_t clip_count;
    const tess_model_clip *clips;

    /// Add this to a point of the model to get the file's own coordinates. It is zero unless the file lies so far from
    /// its origin that floats would lose its shape.
    double origin[3];

    /// An archive sets this. Where `geometries` is NULL it answers the three calls below, for the archive's instances.
    const tess_model_summary *summary;

    /// Zero, or one for each instance: the node that shows it in the file, or TESS_NO_INDEX. Only `attachments` move
    /// it.
    uint32_t owner_count;
    const uint32_t *owners;

    tess_up_axis up; ///< Which of its axes points up.

    /// Its own file, and then the others. Nothing in Tessera writes over them.
    uint32_t file_count;
    const tess_model_file *files;

    /// NULL, or why an image or a library of materials that its file names is missing from it.
    const char *loss;

    uint32_t scalar_count; ///< The numbers that clips may change besides nodes, as they are at rest.
    const float *scalars;
    uint32_t morph_count; ///< Zero, or one for each mesh.
    const tess_model_morph *morphs;
    uint32_t light_mount_count; ///< Zero, or one for each light.
    const tess_model_mount *light_mounts;
    uint32_t camera_mount_count; ///< Zero, or one for each camera.
    const tess_model_mount *camera_mounts;

    uint32_t variant_count;
    const tess_model_variant *variants;
} tess_model;

/// The tight box around every vertex that an instance's triangles use, relative to the model's `origin`, with its
/// nodes at rest.
TESS_API tess_box tess_model_bounds(const tess_model *model);

/// As tess_camera_frame, but it comes as close as the model's outermost vertices allow, which is closer than its box
/// does. Above 20 million triangles it uses the box, to stay quick.
TESS_API tess_camera tess_model_frame(tess_camera camera, const tess_model *model, float aspect);

/// Finds a variant by its name, or else by its index in decimal digits. The error lists those that there are.
TESS_API tess_status tess_model_find_variant(const tess_model *model, const char *name, uint32_t *variant,
                                             tess_error *error);

/// Triangles over all instances.
TESS_API uint64_t tess_model_triangle_count(const tess_model *model);

#endif
