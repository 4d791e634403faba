/// Triangles in, a cluster hierarchy out. Needs no GPU, and any thread may call it.
#ifndef TESSERA_GEOMETRY_H
#define TESSERA_GEOMETRY_H

#include <tessera/skin.h>

#define TESS_UV_SETS 2

/// A triangle mesh as tightly packed arrays that the caller owns. Only `positions` is required.
/// Vertices need not be shared: the builder finds neighbours by position.
typedef struct tess_geometry {
    uint32_t vertex_count;
    uint32_t triangle_count;
    const float *positions;         ///< x, y, z
    const float *normals;           ///< x, y, z. NULL derives them, with a crease at edges sharper than 45 degrees.
    const float *tangents;          ///< x, y, z and the bitangent's sign. NULL derives them from the UVs when shading.
    const float *colours;           ///< Linear r, g, b, a from 0 to 1; they multiply the material's base colour.
    const float *uvs[TESS_UV_SETS]; ///< u, v, with the origin at the image's top left.
    const uint32_t *indices;        ///< Three a triangle. NULL takes the vertices three at a time.
    const uint16_t *material_slots; ///< One a triangle: which of the mesh's materials it has. NULL means the first.
    bool flat;                      ///< Shade each triangle with its own normal, and ignore `normals`.

    /// Positions are rounded to multiples of this power of two, so meshes with one step meet exactly. The default is
    /// at most 1/65,536 of the longest side, and finer for short edges, thin layers and wide surfaces.
    float position_step;

    /// All open borders keep every source vertex at every level, so the coarsest is no smaller than they are. Without
    /// this, those do that the build's `model` shows to be met, or that look cut from a larger surface. It is for other
    /// tiles that are built apart, such as the chunks of a cave.
    bool keep_borders;

    tess_skin skin;

    /// Each level of detail knows its error under any weights. With targets but no skin, a mesh has a single bone.
    uint32_t morph_target_count;
    const tess_morph_target *morph_targets;
} tess_geometry;

typedef struct tess_build_options {
    uint32_t thread_count; ///< Default: one a core. The result is the same, byte for byte, for any count.

    /// Called now and then on the calling thread with the fraction done, from 0 to 1. Returning false cancels.
    bool (*progress)(void *user, float fraction);
    void *progress_user;

    tess_allocator allocator;

    /// The model whose meshes the geometries are, or NULL. Its instances tell where meshes meet and where one lies
    /// close upon another, so that those borders stay shut and those layers in order. Assets and bakes give their own.
    const struct tess_model *model;
} tess_build_options;

/// Every level of detail of one mesh, quantised in the form that the device keeps. Immutable, so threads may share it.
typedef struct tess_hierarchy tess_hierarchy;

typedef struct tess_hierarchy_info {
    uint32_t source_triangles;
    uint32_t clusters; ///< Over all levels.
    uint32_t levels;
    uint32_t root_triangles; ///< In the coarsest cut.
    uint64_t triangles;      ///< Over all levels.
    uint64_t device_bytes;   ///< With every level on the device.
    uint64_t pinned_bytes;   ///< What is always there: all of it, unless the hierarchy is an archive's.
    uint32_t pages;          ///< Into which the rest is cut.
    uint32_t material_slots;
    float position_step;
    tess_box bounds;     ///< Of the quantised positions, at rest.
    uint32_t bone_count; ///< Zero if it is rigid.
    uint32_t morph_target_count;
} tess_hierarchy_info;

/// Builds `hierarchies[i]` from `geometries[i]`, sharing the threads among them. The arrays are not kept.
/// `options` may be NULL. On failure no hierarchy is left, and the message says which geometry was at fault.
TESS_API tess_status tess_hierarchy_build(const tess_geometry *geometries, uint32_t count,
                                          const tess_build_options *options, tess_hierarchy **hierarchies,
                                          tess_error *error);

TESS_API tess_hierarchy_info tess_hierarchy_describe(const tess_hierarchy *hierarchy);

/// Accepts NULL. It does nothing to an archive's hierarchy.
TESS_API void tess_hierarchy_destroy(tess_hierarchy *hierarchy);

#endif
