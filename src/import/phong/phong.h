// The materials of MTL, FBX and their like, which keep in images of their own what glTF packs into channels.
#ifndef TESS_IMPORT_PHONG_PHONG_H
#define TESS_IMPORT_PHONG_PHONG_H

#include "import/common/importer.h"
#include "import/common/key_set.h"
#include "import/image/image.h"

typedef enum tess_phong_role {
    TESS_PHONG_COLOUR,
    TESS_PHONG_OPACITY,
    TESS_PHONG_ROUGHNESS,
    TESS_PHONG_METALNESS,
    TESS_PHONG_SPECULAR,
    TESS_PHONG_EMISSION,
    TESS_PHONG_OCCLUSION,
    TESS_PHONG_NORMAL,
    TESS_PHONG_BUMP, // Heights, or as often normals.
    TESS_PHONG_ROLES
} tess_phong_role;

static inline tess_image_request tess_phong_request(const char *name, tess_phong_role role) {
    return (tess_image_request){name, role == TESS_PHONG_COLOUR || role == TESS_PHONG_SPECULAR ||
                                          role == TESS_PHONG_EMISSION};
}

typedef enum tess_channel {
    TESS_CHANNEL_RED,
    TESS_CHANNEL_GREEN,
    TESS_CHANNEL_BLUE,
    TESS_CHANNEL_ALPHA,
    TESS_CHANNEL_LUMINANCE,
    TESS_CHANNEL_USUAL // For the map's role.
} tess_channel;

typedef struct tess_phong_map {
    uint32_t image; // Or TESS_NO_INDEX.
    tess_map_desc desc;
    tess_channel channel;
    float base, gain; // A texel means base + gain * texel.
    float strength;   // Of bumps.
} tess_phong_map;

typedef struct tess_phong_material {
    tess_model_material factors; // With its name, and without images.
    tess_phong_map maps[TESS_PHONG_ROLES];

    // Without this, the colour map's alpha counts only if it is a mask: games keep gloss there.
    bool has_soft_alpha;
} tess_phong_material;

// Remembers what has been made of which images, since materials share them. Start with all but `importer` zeroed.
typedef struct tess_phong_converter {
    tess_importer *importer;
    tess_key_set recipes;
    TESS_LIST(uint32_t) results;
} tess_phong_converter;

// White, with no maps.
tess_phong_material tess_phong_defaults(void);

// The roughness whose highlight is like that of a Phong exponent.
float tess_phong_roughness(float shininess);

// Whether an image's name says that it is white where the surface is smooth.
bool tess_phong_is_gloss(const char *name);

// Adds the material to the model. Call tess_image_drop_unused after the last.
tess_status tess_phong_add(tess_phong_converter *converter, const tess_phong_material *source, uint32_t *index);

#endif
