/// What there is to draw. A scene lives on the device; edits are uploaded with the next frame that draws it.
#ifndef TESSERA_SCENE_H
#define TESSERA_SCENE_H

#include <tessera/environment.h>
#include <tessera/model.h>
#include <tessera/renderer.h>
#include <tessera/space.h>

typedef struct tess_scene tess_scene;

typedef struct tess_mesh {
    uint32_t slot, generation;
} tess_mesh;

/// Instances take slots 0, 1, 2, ... in the order in which they are added, but first those that removals have left.
typedef struct tess_instance {
    uint32_t slot, generation;
} tess_instance;

// An id is how id images, picks, outlines and cues tell surfaces apart. Zero is no surface, instances have ids from 1,
// and those above TESS_LAST_HOST_ID are for built-in effects.

#define TESS_FIRST_DRAW_ID 0x01000000u ///< The id of a draw that brings none is this plus its slot.
#define TESS_FIRST_HOST_ID 0x02000000u ///< From this to the next, ids are the host's alone to give out.
#define TESS_LAST_HOST_ID 0x3EFFFFFFu
#define TESS_ID_LIMIT 0x40000000u ///< All ids are below this.

/// Its slot plus one, or zero for a zeroed handle.
TESS_API uint32_t tess_instance_id(tess_instance instance);

/// The bones of a skinned mesh; see pose.h.
typedef struct tess_pose {
    uint32_t slot, generation;
} tess_pose;

#define TESS_DEFAULT_GEOMETRY_BUDGET (UINT64_C(1) << 30)

/// A capacity that is zero grows by itself, up to what the device holds, and never shrinks. One that is stated is taken
/// up front and is a limit, so that edits within it neither allocate nor copy.
typedef struct tess_scene_desc {
    uint32_t max_instances;
    uint32_t max_meshes;
    uint32_t max_materials;
    uint64_t geometry_bytes; ///< A mesh takes its hierarchy's `pinned_bytes`.
    uint32_t max_textures;
    uint64_t texture_bytes; ///< Taken with the first RGBA8 texture. See tess_texture_bytes.
    uint32_t max_lights;    ///< At most 16,384.

    /// As `texture_bytes`, for block-compressed images. A renderer without `compressed_textures` holds as many, but
    /// decoded, in four times the bytes.
    uint64_t compressed_texture_bytes;

    /// The room for the pages of archives' meshes, on top of `geometry_bytes`. Where the pages that a frame wants do
    /// not fit, it is drawn evenly coarser. Default: it follows `geometry_budget`.
    uint64_t paging_bytes;
    uint32_t max_pages; ///< On the device or not. A mesh takes its hierarchy's `pages`.

    /// That read and decode pages, from the first mesh that has any. Default: half the cores, from 2 to 8.
    uint32_t paging_threads;

    uint32_t max_forward_meshes;
    uint32_t max_draws;

    uint64_t pose_bytes; ///< See tess_pose_bytes.

    /// Where `paging_bytes` is zero, the room for pages grows to hold all pages of the scene's meshes, until it and the
    /// room for pinned geometry take this much together. More pinned geometry then takes room from the pages. If the
    /// budget is stated, pinned geometry beyond it is TESS_ERROR_CAPACITY. Default TESS_DEFAULT_GEOMETRY_BUDGET.
    uint64_t geometry_budget;
} tess_scene_desc;

/// Stated capacities that suit a modest scene: 65,536 instances and pages; 4,096 meshes, materials and textures; 1,024
/// lights, forward meshes and draws; 64 MiB of geometry, 256 of RGBA8 textures and 64 of compressed ones.
TESS_API tess_scene_desc tess_scene_defaults(void);

typedef struct tess_mesh_desc {
    const tess_hierarchy *hierarchy; ///< It may be destroyed, or its archive closed, afterwards.
    const tess_material *materials;  ///< One for each material slot of the hierarchy. Default: white plastic.
    uint32_t material_count;
} tess_mesh_desc;

typedef struct tess_instance_desc {
    tess_mesh mesh;
    tess_mat4 transform;    ///< Any affine transform, mirrors and shear included. All zeros means the identity.
    tess_material material; ///< Replaces all of the mesh's materials, unless zeroed.
    bool hidden;            ///< It keeps its slot, but is not drawn and casts no shadow.
    bool dynamic;           ///< It is no part of the static world, whose depth and triangles passes can ask for.
    tess_pose pose;         ///< One of its mesh's. Zeroed, the mesh is at rest.
} tess_instance_desc;

/// What the host calls an instance, in the images of ids and of classes. Any number may share a label.
typedef struct tess_instance_label {
    uint32_t id; ///< Default: tess_instance_id, which picks, outlines and shaders always have.
    uint32_t class_id;
} tess_instance_label;

typedef struct tess_instance_info {
    tess_mesh mesh;
    tess_mat4 transform;
    bool hidden;
    tess_instance_label label; ///< With its default filled in.
    tess_box mesh_bounds;      ///< In the mesh's space, with room for its poses.
} tess_instance_info;

/// These two are of the forward pipeline; see forward.h.
typedef struct tess_forward_mesh {
    uint32_t slot, generation;
} tess_forward_mesh;

typedef struct tess_draw {
    uint32_t slot, generation;
} tess_draw;

/// Arrays for the handles that a model's parts get, so that they can be edited or removed. Each may be NULL.
typedef struct tess_model_handles {
    tess_mesh *meshes;        ///< One for each mesh.
    tess_material *materials; ///< One for each material.
    tess_texture *textures; ///< TESS_MAP_COUNT for each material. A texture stands at its first use; others are zeroed.
    tess_instance *instances; ///< One for each instance, copy after copy.
    tess_light *lights;       ///< The same. Directional lights are added once, and zeroed in later copies.
    tess_pose *poses;         ///< One for each mesh, shared by all copies. Zeroed for a mesh without a skin.

    /// In place of meshes and instances, for a model that is drawn forward.
    tess_forward_mesh *forward_meshes; ///< One for each mesh.
    tess_draw *draws; ///< One for each instance. Those of one mesh and material share the first's; others are zeroed.
} tess_model_handles;

/// One or more copies of a model, which share its meshes and materials.
typedef struct tess_model_desc {
    const tess_model *model;
    tess_hierarchy *const *hierarchies; ///< One for each of the model's meshes.
    const tess_mat4 *placements;        ///< One for each copy. Default: a single copy, as it is.
    uint32_t placement_count;
    const tess_mat4 *nodes; ///< From tess_model_place_nodes. Default: at rest.
    tess_model_handles handles;

    /// Draw every source triangle through the forward pipeline. With an archive's hierarchies this waits for
    /// their pages.
    bool forward;

    /// For a model that is drawn forward: the ids of its instances count up from this, copy after copy. Take it from
    /// TESS_FIRST_HOST_ID on. Default: each has the id of its draw.
    uint32_t first_id;

    tess_shader shader; ///< For all of the model's materials. Default: none.

    const float *scalars; ///< From tess_model_place_scalars, for morph targets and lights. Default: at rest.
} tess_model_desc;

typedef struct tess_scene_info {
    uint32_t instances;
    uint32_t meshes;
    uint32_t materials;
    uint32_t textures;
    uint32_t lights;
    uint32_t poses, pose_pages;
    uint64_t triangles;      ///< Source triangles over all instances and draws that are not hidden.
    uint64_t resident_bytes; ///< Geometry on the device, pages and poses included.
    tess_box bounds;         ///< Contains every instance and draw that is not hidden, not always tightly.
    uint64_t pinned_bytes;   ///< Of `resident_bytes`, what its meshes always have there.
} tess_scene_info;

/// The light as the environment, the lights and metering leave it.
typedef struct tess_lighting_info {
    tess_vec3 sun_direction; ///< In the scene's axes, and of unit length.
    bool has_sun;
    bool is_metered;
    float exposure;              ///< Multiplies the lights.
    float surroundings_exposure; ///< Multiplies the sky or the probe image. Without metering, the two are the same.
} tess_lighting_info;

typedef struct tess_paging_info {
    uint32_t pages;          ///< Of all meshes, apart from what is pinned.
    uint32_t resident_pages; ///< Those on the device.
    uint32_t missing_pages;  ///< Wanted by a view and within the budget, but not there yet.
    uint32_t failed_pages;   ///< Of those missing, how many could not be read. They are tried again now and then.
    uint64_t resident_bytes; ///< Of `room_bytes`.
    uint64_t wanted_bytes;   ///< What the views' pages would take at the errors that they ask for.
    float coarsening;        ///< The factor on those errors that the budget forces; 1 if everything fits.

    /// Totals over the scene's life.
    uint64_t loads, evictions, failures, read_bytes;
    tess_error last_failure; ///< Its status is TESS_OK if there has been none.

    uint64_t room_bytes; ///< The room that pages have now.
} tess_paging_info;

/// `desc` may be NULL, for a scene in which everything grows.
TESS_API tess_status tess_scene_create(tess_renderer *renderer, const tess_scene_desc *desc, tess_scene **scene,
                                       tess_error *error);

/// Accepts NULL.
TESS_API void tess_scene_destroy(tess_scene *scene);

TESS_API tess_scene_info tess_scene_describe(const tess_scene *scene);

TESS_API tess_lighting_info tess_scene_describe_lighting(const tess_scene *scene);

TESS_API tess_paging_info tess_scene_describe_paging(const tess_scene *scene);

/// Waits until the pages that the views have asked for so far are on the device. Frames never need this, but a still
/// picture settles in fewer of them. It fails if a page cannot be read in three attempts. Native only.
TESS_API tess_status tess_scene_wait_for_pages(tess_scene *scene, tess_error *error);

// A call below that fails leaves the scene as it was, though it keeps any room that it has gained. The handle that a
// call returns may be declined with NULL.
// A removed thing's handle is stale for good. What is still used cannot be removed: that is TESS_ERROR_IN_USE.

TESS_API tess_status tess_scene_add_texture(tess_scene *scene, const tess_texture_desc *desc, tess_texture *texture,
                                            tess_error *error);

/// Replaces a texture with one of any size and format. The materials that use it follow.
TESS_API tess_status tess_scene_set_texture(tess_scene *scene, tess_texture texture, const tess_texture_desc *desc,
                                            tess_error *error);
TESS_API tess_status tess_scene_remove_texture(tess_scene *scene, tess_texture texture, tess_error *error);

TESS_API tess_status tess_scene_add_material(tess_scene *scene, const tess_material_desc *desc, tess_material *material,
                                             tess_error *error);
TESS_API tess_status tess_scene_set_material(tess_scene *scene, tess_material material, const tess_material_desc *desc,
                                             tess_error *error);
TESS_API tess_status tess_scene_describe_material(const tess_scene *scene, tess_material material,
                                                  tess_material_desc *desc, tess_error *error);
TESS_API tess_status tess_scene_remove_material(tess_scene *scene, tess_material material, tess_error *error);

TESS_API tess_status tess_scene_add_mesh(tess_scene *scene, const tess_mesh_desc *desc, tess_mesh *mesh,
                                         tess_error *error);

/// Replaces a mesh's geometry and materials under all of its instances, between one frame and the next. It may take the
/// room that the old one had.
TESS_API tess_status tess_scene_set_mesh(tess_scene *scene, tess_mesh mesh, const tess_mesh_desc *desc,
                                         tess_error *error);
TESS_API tess_status tess_scene_remove_mesh(tess_scene *scene, tess_mesh mesh, tess_error *error);

TESS_API tess_status tess_scene_add_instance(tess_scene *scene, const tess_instance_desc *desc, tess_instance *instance,
                                             tess_error *error);

/// Changes everything about an instance but its slot. It jumps: the change has no motion vector.
TESS_API tess_status tess_scene_set_instance(tess_scene *scene, tess_instance instance, const tess_instance_desc *desc,
                                             tess_error *error);

/// Moves `count` instances. Their motion vectors run from where the last frame drew them, for which a scene's first
/// move takes another 64 bytes on the device for each instance that it has room for.
///
/// A stale handle stops all the moves. A transform that is not valid stops only its own, and the first is reported.
TESS_API tess_status tess_scene_move_instances(tess_scene *scene, const tess_instance *instances,
                                               const tess_mat4 *transforms, uint32_t count, tess_error *error);
TESS_API tess_status tess_scene_set_instance_hidden(tess_scene *scene, tess_instance instance, bool hidden,
                                                    tess_error *error);

/// Until the instance is removed.
TESS_API tess_status tess_scene_set_instance_label(tess_scene *scene, tess_instance instance, tess_instance_label label,
                                                   tess_error *error);
TESS_API tess_status tess_scene_describe_instance(const tess_scene *scene, tess_instance instance,
                                                  tess_instance_info *info, tess_error *error);
TESS_API tess_status tess_scene_remove_instance(tess_scene *scene, tess_instance instance, tess_error *error);

TESS_API tess_status tess_scene_add_light(tess_scene *scene, const tess_light_desc *desc, tess_light *light,
                                          tess_error *error);
TESS_API tess_status tess_scene_set_light(tess_scene *scene, tess_light light, const tess_light_desc *desc,
                                          tess_error *error);
TESS_API tess_status tess_scene_describe_light(const tess_scene *scene, tess_light light, tess_light_desc *desc,
                                               tess_error *error);
TESS_API tess_status tess_scene_remove_light(tess_scene *scene, tess_light light, tess_error *error);

TESS_API tess_status tess_scene_set_environment(tess_scene *scene, const tess_environment *environment,
                                                tess_error *error);

/// Says which of the scene's axes points up. The environment, the probe image, framing and a camera's default `up`
/// follow it, and no coordinate changes. Ground, water, cues and crowds always take Y as up.
///
/// Until this is called, a scene takes the axis of each actor that comes into it while it is empty. At first it has Y.
TESS_API tess_status tess_scene_set_up_axis(tess_scene *scene, tess_up_axis up, tess_error *error);
TESS_API tess_up_axis tess_scene_up_axis(const tess_scene *scene);

/// Tells shaders the host's space. Everything in this API stays in the scene's.
TESS_API tess_status tess_scene_set_space(tess_scene *scene, const tess_space *space, tess_error *error);

/// Surrounds the scene with a latitude-longitude image, whose centre lies towards +X, in place of the environment's
/// sky. NULL brings the sky back. The sun and the ambient still add to it. It may have any size and brightness: one
/// with over 8,192 texels on a side is reduced.
TESS_API tess_status tess_scene_set_probe(tess_scene *scene, const tess_hdr_image *image, tess_error *error);

/// Adds a model's textures, materials and meshes once, and its instances and lights for each copy in turn.
/// Each pool that has to grow for them does so once, and in an empty scene by exactly what they need.
/// If the model has geometries it reads them too, so they must still be those that the hierarchies were built from.
TESS_API tess_status tess_scene_add_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error);

/// Moves the instances, poses and lights of a model to `desc->nodes` and `desc->scalars`. The rest of `desc` is as it
/// was added, with its handles. A failure leaves what came before it moved. A model that is drawn forward is deformed
/// on the CPU, and sent again.
TESS_API tess_status tess_scene_move_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error);

/// For a scene of stated capacities: raises them by what tess_scene_add_model needs for `desc`. That gives
/// `paging_bytes` room for every page: lower it to a budget. Start from tess_scene_defaults, or from zeros for an exact
/// fit.
TESS_API void tess_scene_make_room_for_model(tess_scene_desc *capacities, const tess_model_desc *desc);

/// How much a texture takes, with its mips, of a scene's `texture_bytes`, or for BC7 of its `compressed_texture_bytes`.
/// It is the same on every device.
TESS_API uint64_t tess_texture_bytes(uint32_t width, uint32_t height, tess_texel_format format);

#endif
