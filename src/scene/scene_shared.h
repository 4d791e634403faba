// A scene's tables as the device keeps them.
#ifndef TESS_SCENE_SCENE_SHARED_H
#define TESS_SCENE_SCENE_SHARED_H

#include "base/shader_types.h"
#include "scene/environment_shared.h"

#include <tessera/material.h>

// In an instance's record: it uses its mesh's materials.
#define TESS_NO_MATERIAL 0xffffffffu

#define TESS_INSTANCE_HIDDEN 1u // Vacant slots are too.
#define TESS_INSTANCE_DYNAMIC 2u
// The bits from this one up count the jumps of a slot's occupants. Motion is followed only while they stay the same.
#define TESS_INSTANCE_JUMP 256u

// A frame that cannot have the error that it asks for takes a coarser one from a ladder, whose last step leaves only
// roots. A page's priority is the first step that can do without it.
#define TESS_DETAIL_STEPS 64u
#define TESS_STEPS_PER_OCTAVE 4.0f
#define TESS_PAGE_EXACT_STEPS 12u // Up to here, every page that a step could use has a priority above it.

// No transform counts as shrinking by more than this, because shaders divide by it.
#define TESS_LEAST_STRETCH 1e-15f

// The vectors are the columns of the transform from the mesh to the world. What follows from them is left to the
// device, so that a move costs the host little more than a copy.
typedef struct tess_instance_record {
    tess_vec3 x_axis;
    uint32_t mesh_row;
    tess_vec3 y_axis;
    uint32_t material;
    tess_vec3 z_axis;
    uint32_t flags;
    tess_vec3 origin;
    uint32_t pose_row; // Zero if it has none.
} tess_instance_record;

// Materials of one kind share a shader, and pixels are binned by it.
typedef enum tess_material_kind {
    TESS_KIND_BACKGROUND,
    TESS_KIND_UNLIT,
    TESS_KIND_PLAIN,
    TESS_KIND_TEXTURED,
    TESS_KIND_COATED, // With sheen or a clear coat.
    TESS_KIND_EXOTIC, // With anisotropy or iridescence, and perhaps those too.
    TESS_KIND_HOSTS,  // With a surface function.
    TESS_KIND_COUNT
} tess_material_kind;

// Smoother surfaces reflect the environment itself, and not its filtered probe.
#define TESS_MIRROR_ROUGHNESS 0.2f

// Ways to rasterise a cluster. A blended one is also a cutout, for the parts of it that are opaque.
typedef enum tess_raster_bin {
    TESS_RASTER_BIN_SOLID,
    TESS_RASTER_BIN_CUTOUT,
    TESS_RASTER_BIN_LAYER,
    TESS_RASTER_BIN_COUNT
} tess_raster_bin;

// Which of those a material takes depends on what the picture is for.
typedef enum tess_raster_rule {
    TESS_RASTER_RULE_COLOUR,
    TESS_RASTER_RULE_SHADOW, // Every surface is two-sided, and nothing is a layer.
    TESS_RASTER_RULE_LABELS, // Nothing is a layer: what is at least half opaque is solid, glass too.
    TESS_RASTER_RULE_COUNT
} tess_raster_rule;

// Textures are cut into square tiles, which lie in one array texture for each format. To its right and below, a tile
// has a border, one block wide, that repeats its neighbours' texels, so the sampler can filter up to the next tile's
// first. A texture's tiles follow each other, level after level and row after row. The levels from TESS_TAIL_SIZE down
// share its last tile, side by side, each with its border and starting at a whole block.
#define TESS_TEXTURE_TILE_SIZE 64u
#define TESS_TEXTURE_TILE_BORDER 4u
#define TESS_TEXTURE_TILE_STRIDE 68u
#define TESS_TEXTURE_TILES_ACROSS 30u
#define TESS_TAIL_SIZE 16u

#define TESS_MAP_IS_SRGB 1u
#define TESS_MAP_IS_NEAREST 2u
#define TESS_MAP_USES_UV1 4u
#define TESS_MAP_IS_COMPRESSED 8u

typedef struct tess_map_record {
    tess_vec3 u_row; // The transformed u is the dot product of this and (u, v, 1).
    uint32_t first_tile;
    tess_vec3 v_row;
    uint32_t flags;
    tess_uvec2 size;
    tess_uvec2 wrap;
} tess_map_record;

#define TESS_MATERIAL_TWO_SIDED 1u
#define TESS_MATERIAL_NIGHT_ONLY 2u
#define TESS_MATERIAL_BLENDS 4u
#define TESS_MATERIAL_UNLIT 8u
#define TESS_MATERIAL_SHADER_SHIFT 8u // From here up, its surface function's slot plus one.

typedef struct tess_material_record {
    tess_vec4 base_colour; // With the opacity.
    tess_vec3 emission;
    uint32_t flags;
    float metalness;
    float roughness;
    uint32_t kind;
    uint32_t map_mask; // A bit for each map that it has.
    tess_vec3 specular_colour;
    float specular;
    tess_vec3 sheen_colour;
    float sheen_roughness;
    float ior;
    float transmission;
    float thickness;
    float occlusion_strength;
    float normal_scale;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    float grain;
    float relief;
    float grain_size;
    float layer_from;       // The least opacity that is drawn as a layer.
    tess_uvec3 raster_bins; // For each tess_raster_rule, a bit for each tess_raster_bin,
    float iridescence;
    tess_vec3 solid_from; // and the least opacity that is drawn as solid.
    float film_ior;
    tess_vec3 absorption; // By Beer and Lambert's law, for each world unit.
    float anisotropy;
    tess_vec2 anisotropy_direction; // In tangent space.
    tess_vec2 film_thicknesses;     // Where its map is 0, and 1.
    tess_vec4 parameters[2];
    tess_map_record maps[TESS_MAP_COUNT];
} tess_material_record;

// The records of a table that each world has its own copies of. Those of world w start at `copies` + w * `count`.
typedef struct tess_varied_span {
    uint32_t first;
    uint32_t count;
    uint32_t copies;
    uint32_t unused;
} tess_varied_span;

// A forward draw's copies are instance records, with the copy's id in place of the mesh's row.
typedef struct tess_forward_vertex {
    tess_vec3 position;
    uint32_t red_green; // Linear, 16 bits each.
    tess_vec3 normal;   // Zero for flat shading.
    uint32_t blue_alpha;
    tess_vec4 uvs;
    tess_uvec2 tangent;   // Four signed fractions of 16 bits. Zero if the mesh has none.
    tess_uvec2 influence; // As a cluster has it.
} tess_forward_vertex;

// What a pass knows of itself. A kernel fills in the first four for one that is indirect.
typedef struct tess_pass_record {
    uint32_t vertex_count;
    uint32_t instance_count;
    uint32_t first_vertex;
    uint32_t first_instance;
    uint32_t mesh_vertex_count;
    uint32_t mesh_triangle_count;
    uint32_t id;
    uint32_t unused;
} tess_pass_record;

#define TESS_PASS_WORKGROUP 8u

#endif
