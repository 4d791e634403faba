// A scene's tables as the device keeps them.
#ifndef TESS_SCENE_SCENE_SHARED_H
#define TESS_SCENE_SCENE_SHARED_H

#include "base/shader_types.h"

// In an instance's record: it uses its mesh's materials.
#define TESS_NO_MATERIAL 0xffffffffu

typedef struct tess_instance_record {
    tess_vec4 rows[3]; // Of the transform from the mesh to the world.
    uint32_t mesh_row;
    uint32_t material;
    float handedness; // -1 if the transform mirrors, else 1.
    float stretch;    // No length grows by more than this. Above zero.
} tess_instance_record;

// Materials of one kind share a shader, and pixels are binned by it.
typedef enum tess_material_kind {
    TESS_KIND_BACKGROUND,
    TESS_KIND_UNLIT,
    TESS_KIND_PLAIN,
    TESS_KIND_COUNT
} tess_material_kind;

#define TESS_MATERIAL_TWO_SIDED 1u

typedef struct tess_material_record {
    tess_vec4 base_colour; // With the opacity.
    tess_vec3 emission;
    uint32_t flags;
    float metalness;
    float roughness;
    uint32_t kind;
    uint32_t unused;
} tess_material_record;

typedef struct tess_environment_record {
    tess_vec3 sun_direction;
    float exposure;
    tess_vec3 sun_irradiance;
    uint32_t unused;
    tess_vec4 sky_radiance;
    tess_vec4 ground_radiance;
} tess_environment_record;

#endif
