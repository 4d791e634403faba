/// What there is to draw. A scene lives on the device; edits are uploaded with the next frame that draws it.
#ifndef TESSERA_SCENE_H
#define TESSERA_SCENE_H

#include <tessera/environment.h>
#include <tessera/model.h>
#include <tessera/renderer.h>

typedef struct tess_scene tess_scene;

typedef struct tess_mesh {
    uint32_t slot, generation;
} tess_mesh;

/// Instances take slots 0, 1, 2, ... in the order in which they are added, and id images show the slot plus one.
typedef struct tess_instance {
    uint32_t slot, generation;
} tess_instance;

/// Capacities, fixed for the scene's life.
typedef struct tess_scene_desc {
    uint32_t max_instances;  ///< Default 65,536.
    uint32_t max_meshes;     ///< Default 4,096.
    uint32_t max_materials;  ///< Default 4,096.
    uint64_t geometry_bytes; ///< Default 64 MiB. A mesh takes its hierarchy's `device_bytes`.
    uint32_t max_textures;   ///< Default 4,096.
    uint64_t texture_bytes;  ///< Default 256 MiB, taken with the first texture. See tess_texture_bytes.
    uint32_t max_lights;     ///< Default 1,024; at most 16,384.
} tess_scene_desc;

typedef struct tess_mesh_desc {
    const tess_hierarchy *hierarchy; ///< Copied to the device, so it may be destroyed afterwards.
    const tess_material *materials;  ///< One for each material slot of the hierarchy. Default: white plastic.
    uint32_t material_count;
} tess_mesh_desc;

typedef struct tess_instance_desc {
    tess_mesh mesh;
    tess_mat4 transform;    ///< Any affine transform, mirrors and shear included. All zeros means the identity.
    tess_material material; ///< Replaces all of the mesh's materials, unless zeroed.
} tess_instance_desc;

/// One or more copies of a model, which share its meshes and materials.
typedef struct tess_model_desc {
    const tess_model *model;
    tess_hierarchy *const *hierarchies; ///< One for each of the model's meshes.
    const tess_mat4 *placements;        ///< One for each copy. Default: a single copy, as it is.
    uint32_t placement_count;
} tess_model_desc;

typedef struct tess_scene_info {
    uint32_t instances;
    uint32_t meshes;
    uint32_t materials;
    uint32_t textures;
    uint32_t lights;
    uint64_t triangles;      ///< Source triangles over all instances.
    uint64_t resident_bytes; ///< Geometry on the device.
    tess_box bounds;         ///< Contains every instance, not always tightly.
} tess_scene_info;

/// `desc` may be NULL.
TESS_API tess_status tess_scene_create(tess_renderer *renderer, const tess_scene_desc *desc, tess_scene **scene,
                                       tess_error *error);

/// Accepts NULL.
TESS_API void tess_scene_destroy(tess_scene *scene);

TESS_API tess_scene_info tess_scene_describe(const tess_scene *scene);

// A call below that fails leaves the scene as it was. The handle that a call returns may be declined with NULL.

TESS_API tess_status tess_scene_add_texture(tess_scene *scene, const tess_texture_desc *desc, tess_texture *texture,
                                            tess_error *error);

/// Replaces a texture's pixels with those of an image of the same size.
TESS_API tess_status tess_scene_set_texture(tess_scene *scene, tess_texture texture, const tess_image *image,
                                            tess_error *error);
TESS_API tess_status tess_scene_add_material(tess_scene *scene, const tess_material_desc *desc, tess_material *material,
                                             tess_error *error);
TESS_API tess_status tess_scene_set_material(tess_scene *scene, tess_material material, const tess_material_desc *desc,
                                             tess_error *error);
TESS_API tess_status tess_scene_add_mesh(tess_scene *scene, const tess_mesh_desc *desc, tess_mesh *mesh,
                                         tess_error *error);
TESS_API tess_status tess_scene_add_instance(tess_scene *scene, const tess_instance_desc *desc, tess_instance *instance,
                                             tess_error *error);
TESS_API tess_status tess_scene_set_transform(tess_scene *scene, tess_instance instance, tess_mat4 transform,
                                              tess_error *error);
TESS_API tess_status tess_scene_add_light(tess_scene *scene, const tess_light_desc *desc, tess_light *light,
                                          tess_error *error);
TESS_API tess_status tess_scene_set_light(tess_scene *scene, tess_light light, const tess_light_desc *desc,
                                          tess_error *error);
TESS_API tess_status tess_scene_set_environment(tess_scene *scene, const tess_environment *environment,
                                                tess_error *error);

/// Surrounds the scene with a latitude-longitude image, whose centre lies towards +X, in place of the environment's
/// sky. NULL brings the sky back. The sun and the ambient still add to it.
TESS_API tess_status tess_scene_set_probe(tess_scene *scene, const tess_hdr_image *image, tess_error *error);

/// Adds a model's textures, materials and meshes once, and its instances and lights for each copy in turn.
/// It reads the model's geometries too, which must still be those that the hierarchies were built from.
TESS_API tess_status tess_scene_add_model(tess_scene *scene, const tess_model_desc *desc, tess_error *error);

/// Raises the capacities in `capacities` by what tess_scene_add_model needs for `desc`.
TESS_API void tess_scene_make_room(tess_scene_desc *capacities, const tess_model_desc *desc);

/// How much of a scene's `texture_bytes` a texture of this size takes, with its mips.
TESS_API uint64_t tess_texture_bytes(uint32_t width, uint32_t height);

#endif
