/// Surfaces, in the metal-roughness model of glTF 2.0, and the images that they use.
#ifndef TESSERA_MATERIAL_H
#define TESSERA_MATERIAL_H

#include <tessera/maths.h>

/// Handles name things in one scene. A zeroed handle names nothing.
typedef struct tess_material {
    uint32_t slot, generation;
} tess_material;

typedef struct tess_texture {
    uint32_t slot, generation;
} tess_texture;

/// A surface function; see pass.h.
typedef struct tess_shader {
    uint32_t slot, generation;
} tess_shader;

#define TESS_MATERIAL_PARAMETERS 2

typedef enum tess_texel_format {
    TESS_TEXELS_RGBA8, ///< Eight-bit r, g, b, a.

    /// 16 bytes for each block of 4 by 4 texels. It needs `has_mips`. Where a level's side is no multiple of 4, the
    /// first texels past its edge should repeat those at the opposite edge: TESS_WRAP_REPEAT filters with them.
    TESS_TEXELS_BC7
} tess_texel_format;

/// Colours with straight alpha, top row first, with no padding between rows.
typedef struct tess_image {
    uint32_t width, height;
    const uint8_t *pixels;
    tess_texel_format format;

    /// Every smaller level follows the image in `pixels`, each side halved and rounded down, to one texel.
    bool has_mips;
} tess_image;

/// How many bytes its `pixels` have.
TESS_API uint64_t tess_image_bytes(const tess_image *image);

#define TESS_MAX_TEXTURE_SIZE 16384

/// An image, with what is needed to filter it. Unless it has mips, they are made when it is added.
typedef struct tess_texture_desc {
    tess_image image; ///< Of any size up to TESS_MAX_TEXTURE_SIZE.
    bool linear;      ///< It holds data, such as normals or roughness. Otherwise r, g and b are sRGB colours.

    /// For the base colour of a cutout: the alpha below which the surface is absent. Mips then keep the covered area.
    float alpha_cutoff;
} tess_texture_desc;

/// Linear r, g, b radiance, top row first.
typedef struct tess_hdr_image {
    uint32_t width, height;
    const float *pixels;
} tess_hdr_image;

/// What a texture does for a material. Each multiplies its factor. Textures that hold no colour are `linear`.
typedef enum tess_map {
    TESS_MAP_BASE_COLOUR,           ///< rgb colour, a opacity
    TESS_MAP_METAL_ROUGHNESS,       ///< g roughness, b metalness
    TESS_MAP_NORMAL,                ///< rgb, in tangent space
    TESS_MAP_OCCLUSION,             ///< r
    TESS_MAP_EMISSION,              ///< rgb colour
    TESS_MAP_TRANSMISSION,          ///< r
    TESS_MAP_SPECULAR,              ///< a
    TESS_MAP_SPECULAR_COLOUR,       ///< rgb colour
    TESS_MAP_SHEEN_COLOUR,          ///< rgb colour
    TESS_MAP_SHEEN_ROUGHNESS,       ///< a
    TESS_MAP_CLEARCOAT,             ///< r
    TESS_MAP_CLEARCOAT_ROUGHNESS,   ///< g
    TESS_MAP_CLEARCOAT_NORMAL,      ///< rgb, in tangent space
    TESS_MAP_THICKNESS,             ///< g
    TESS_MAP_GLOSSINESS,            ///< a. It multiplies 1 - roughness.
    TESS_MAP_ANISOTROPY,            ///< rg direction, in tangent space; b strength
    TESS_MAP_IRIDESCENCE,           ///< r
    TESS_MAP_IRIDESCENCE_THICKNESS, ///< g, from the film's least thickness to its full one
    TESS_MAP_COUNT
} tess_map;

typedef enum tess_wrap {
    TESS_WRAP_REPEAT,
    TESS_WRAP_CLAMP,
    TESS_WRAP_MIRROR
} tess_wrap;

/// How one map is sampled. UVs are scaled, then turned, then offset, as in KHR_texture_transform.
typedef struct tess_map_desc {
    tess_texture texture; ///< Zeroed: the material has no such map.
    uint32_t uv_set;
    tess_wrap wrap_u, wrap_v;
    bool nearest;   ///< Magnify without smoothing.
    float scale[2]; ///< 1, 1 in tess_material_defaults, so change a map's fields rather than replace it.
    float rotation; ///< Radians.
    float offset[2];
} tess_map_desc;

typedef enum tess_alpha_mode {
    TESS_ALPHA_OPAQUE,
    TESS_ALPHA_CUTOUT, ///< Absent where opacity is below `alpha_cutoff`.
    TESS_ALPHA_BLEND
} tess_alpha_mode;

/// Start from tess_material_defaults. Factors run from 0 to 1 unless they say otherwise.
typedef struct tess_material_desc {
    tess_vec3 base_colour;
    float opacity;
    float metalness;
    float roughness;
    tess_vec3 emission; ///< Radiance; may exceed 1.
    bool night_only;    ///< Its emission is multiplied by the environment's `night`.
    bool two_sided;
    bool unlit; ///< It shows its base colour as it is, whatever the light, the exposure and the tone curve.
    tess_alpha_mode alpha_mode;
    float alpha_cutoff;
    float normal_scale;
    float occlusion_strength;
    float ior; ///< Index of refraction, at least 1.
    float specular;
    tess_vec3 specular_colour;
    float transmission;
    float thickness; ///< Of a transmissive body, in the mesh's units. Zero is a thin wall, which does not bend light.
    tess_vec3 sheen_colour;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;

    /// Solid noise that gives untextured surfaces some life. It needs no UVs, and moves with the instance.
    float grain;      ///< How much it mottles the base colour.
    float relief;     ///< How much it tilts the normal.
    float grain_size; ///< Of its broadest features, in world units. Above zero; default 1.

    tess_map_desc maps[TESS_MAP_COUNT];

    /// Has the last word on the surface, unless zeroed. Models and archives keep neither it nor its parameters.
    tess_shader shader;
    tess_vec4 parameters[TESS_MATERIAL_PARAMETERS];

    /// White light has this colour after that distance through a body with a `thickness`.
    tess_vec3 attenuation_colour;
    float attenuation_distance; ///< In world units. Zero: the body absorbs nothing.

    /// Stretches highlights along the tangent, as grooves across it do on brushed metal.
    float anisotropy;
    float anisotropy_rotation; ///< Radians, from the tangent towards the bitangent.

    /// A thin film, such as soap or oil, whose interference colours the reflections.
    float iridescence;
    float iridescence_ior;             ///< The film's, at least 1.
    float iridescence_thickness;       ///< In nanometres.
    float iridescence_least_thickness; ///< The same where its map is 0.

    /// A batch's depth and ids have it even where it is less than half opaque. Archives do not keep this.
    bool always_labelled;
} tess_material_desc;

/// Opaque, one-sided white plastic of roughness 0.5. Everything else is as glTF has it by default.
TESS_API tess_material_desc tess_material_defaults(void);

#endif
