/// The host's own WGSL in the frame: passes, the buffers that they use, and surface functions for materials.
///
/// A source may `#include <tessera.wgsl>`, the prelude. One that does not compile is TESS_ERROR_MALFORMED, with its
/// name and line, and leaves everything as it was. The calls keep the rules of scene.h's edits.
#ifndef TESSERA_PASS_H
#define TESSERA_PASS_H

#include <tessera/scene.h>

#define TESS_MAX_SCENE_PASSES 64 ///< With those behind water, labels and the like.
#define TESS_MAX_PASS_RESOURCES 16
#define TESS_MAX_STORAGES 256
#define TESS_MAX_SHADERS 64
#define TESS_PASS_NAME_BYTES 32

/// In the order of the frame. Within each, Tessera's own shading comes first.
typedef enum tess_phase {
    TESS_PHASE_VISIBILITY,  ///< Tessera's alone.
    TESS_PHASE_BACKGROUND,  ///< Over the sky. The scene's surfaces then cover what it draws.
    TESS_PHASE_OPAQUE,      ///< The only one that may write depth.
    TESS_PHASE_DECALS,      ///< On opaque surfaces, under blended ones.
    TESS_PHASE_TRANSPARENT, ///< After blended surfaces. The prelude's tess_veil puts a colour behind nearer ones.
    TESS_PHASE_RESOLVE,     ///< On the whole linear picture, before anti-aliasing and the tone curve.
    TESS_PHASE_OVERLAY      ///< On the finished picture, at its full size, with no jitter and no depth.
} tess_phase;

/// A render pass that reads depth is tested against it. One that only writes it is not.
typedef enum tess_depth_access {
    TESS_DEPTH_NONE,
    TESS_DEPTH_READ,
    TESS_DEPTH_WRITE,
    TESS_DEPTH_READ_WRITE
} tess_depth_access;

typedef enum tess_pass_kind {
    TESS_PASS_COMPUTE, ///< Its entry point is `main`.
    TESS_PASS_RENDER   ///< Its entry points are `vertex_main` and `fragment_main`. It has no vertex buffers.
} tess_pass_kind;

/// The picture that a pass draws into.
typedef enum tess_attachment {
    TESS_ATTACHMENT_OF_PHASE,
    TESS_ATTACHMENT_SCENE,  ///< Linear radiance times exposure, multiplied by its alpha. Every phase but the overlay's.
    TESS_ATTACHMENT_OUTPUT, ///< sRGB values from 0 to 1, with straight alpha. The overlay's.
    TESS_ATTACHMENT_NONE
} tess_attachment;

typedef enum tess_blend {
    TESS_BLEND_NONE,
    TESS_BLEND_ALPHA,
    TESS_BLEND_PREMULTIPLIED,
    TESS_BLEND_ADD,
    TESS_BLEND_MULTIPLY
} tess_blend;

typedef enum tess_topology {
    TESS_TOPOLOGY_TRIANGLES,
    TESS_TOPOLOGY_TRIANGLE_STRIP,
    TESS_TOPOLOGY_LINES,
    TESS_TOPOLOGY_POINTS
} tess_topology;

typedef struct tess_pass {
    uint32_t slot, generation;
} tess_pass;

/// A buffer on the device, which passes bind as a uniform or as storage.
typedef struct tess_storage {
    uint32_t slot, generation;
} tess_storage;

/// What a line `#resource var... NAME: ...;` of the source is bound to. Give one of the last four.
typedef struct tess_pass_resource {
    const char *name;
    tess_storage storage;

    /// Objects of the renderer's device. The pass keeps a reference.
    struct WGPUBufferImpl *buffer;
    struct WGPUTextureViewImpl *texture;
    struct WGPUSamplerImpl *sampler;
} tess_pass_resource;

/// How much a pass does in a frame. One with nothing to do costs nothing.
typedef struct tess_pass_work {
    bool per_pixel;         ///< Compute: a thread for each pixel. It must have `@workgroup_size(8, 8)`.
    uint32_t workgroups[3]; ///< Compute, otherwise. Zeros after the first mean 1.

    uint32_t vertex_count;   ///< Render.
    uint32_t instance_count; ///< Default 1.
    uint32_t first_vertex, first_instance;
} tess_pass_work;

typedef struct tess_pass_desc {
    const char *name; ///< For messages and statistics. This and all else is copied.
    const char *source;
    tess_pass_kind kind;
    tess_phase phase;
    tess_depth_access depth;
    tess_attachment attachment;
    int32_t order;   ///< Within its phase, lower ones run first; equal ones as they were added.
    uint32_t groups; ///< Bits of the host's choice. A frame that has any among its `hidden_groups` omits the pass.
    uint32_t id;     ///< What id images show where it has written depth. Below TESS_ID_LIMIT.

    /// For render passes.
    tess_blend blend;
    tess_topology topology;
    bool culls_back_faces;
    bool no_depth_test; ///< It reads depth only through the prelude, which spares handing that to the hardware.

    const tess_pass_resource *resources;
    uint32_t resource_count;
    tess_forward_mesh mesh; ///< Whose vertices and triangles the prelude gives it.
    float world_error;      ///< Of the prelude's coarse triangles, in world units. Default 1/500 of the scene's size.

    tess_pass_work work;

    /// Unless zeroed, the work is what an earlier pass left at the start of this buffer: the three counts of
    /// workgroups, or the counts of vertices and instances and then the first of each.
    tess_storage indirect;

    /// Called before each frame of each view that has the pass, with that view's camera, but no jitter. It may change
    /// `work`, which starts as above, and write to storage; it must not otherwise edit the scene. May be NULL.
    void (*prepare)(void *user, const tess_view_camera *camera, tess_pass_work *work);
    void *user;
} tess_pass_desc;

/// Compiles the pass, and refuses one that its phase cannot have, with the reason. It runs in every lit frame.
TESS_API tess_status tess_scene_add_pass(tess_scene *scene, const tess_pass_desc *desc, tess_pass *pass,
                                         tess_error *error);

/// Compiles it anew. It keeps its place among passes of equal order.
TESS_API tess_status tess_scene_set_pass(tess_scene *scene, tess_pass pass, const tess_pass_desc *desc,
                                         tess_error *error);
TESS_API tess_status tess_scene_set_pass_work(tess_scene *scene, tess_pass pass, const tess_pass_work *work,
                                              tess_error *error);
TESS_API tess_status tess_scene_remove_pass(tess_scene *scene, tess_pass pass, tess_error *error);

/// `content` may be NULL for zeros. Sizes and offsets are multiples of 4.
TESS_API tess_status tess_scene_add_storage(tess_scene *scene, const void *content, size_t bytes, tess_storage *storage,
                                            tess_error *error);
TESS_API tess_status tess_scene_write_storage(tess_scene *scene, tess_storage storage, size_t offset,
                                              const void *content, size_t bytes, tess_error *error);

/// Waits for the frames so far, and copies its first bytes. Native only.
TESS_API tess_status tess_scene_read_storage(tess_scene *scene, tess_storage storage, void *content, size_t bytes,
                                             tess_error *error);
TESS_API tess_status tess_scene_remove_storage(tess_scene *scene, tess_storage storage, tess_error *error);

/// A surface function, for the `shader` of materials in either pipeline.
typedef struct tess_shader_desc {
    const char *name;
    const char *source; ///< Defines `fn surface(point: TessPoint, given: TessSurface) -> TessSurface`.
} tess_shader_desc;

/// Each of these makes the next frame compile its shading anew.
TESS_API tess_status tess_scene_add_shader(tess_scene *scene, const tess_shader_desc *desc, tess_shader *shader,
                                           tess_error *error);
TESS_API tess_status tess_scene_set_shader(tess_scene *scene, tess_shader shader, const tess_shader_desc *desc,
                                           tess_error *error);
TESS_API tess_status tess_scene_remove_shader(tess_scene *scene, tess_shader shader, tess_error *error);

#endif
