// A scene's materials.
#ifndef TESS_SCENE_MATERIALS_MATERIALS_H
#define TESS_SCENE_MATERIALS_MATERIALS_H

#include "base/slots.h"
#include "scene/scene_shared.h"
#include "scene/table.h"

#include <tessera/scene.h>

// A material's index is its slot plus one. Index 0 is the default material.
#define TESS_DEFAULT_MATERIAL 0u

typedef struct tess_material_links {
    uint32_t users;                    // Instances, and material slots of meshes.
    uint32_t shader;                   // Its slot plus one, or zero.
    uint32_t textures[TESS_MAP_COUNT]; // For each map its texture's slot plus one, or zero.
    tess_material_desc desc;
} tess_material_links;

// What a kind's shader can leave out if it is known that nothing needs it, as bits.
typedef enum tess_shading_trait {
    TESS_TRAIT_GRAIN = 1,
    TESS_TRAIT_MIRRORS = 2,
    TESS_TRAIT_OTHER_MAPS = 4, // Than the base colour's.
    TESS_TRAIT_LAMPS = 8,      // These two are not the material's.
    TESS_TRAIT_SHADOWS = 16,
    TESS_ALL_TRAITS = 31
} tess_shading_trait;

// What any material has ever needed of a frame. It does not shrink, so that edits do not keep changing the passes.
typedef struct tess_material_needs {
    uint32_t kinds;                               // A bit for each tess_material_kind.
    uint32_t raster_bins[TESS_RASTER_RULE_COUNT]; // The same for each tess_raster_bin.
    uint32_t traits[TESS_KIND_COUNT];
    bool transmission;
    bool exotic; // Anisotropy or iridescence, in a material of any kind.
    bool unlit;  // Likewise.
} tess_material_needs;

typedef struct tess_materials {
    tess_slots slots;
    tess_table table;           // By index,
    tess_material_links *links; // as these are.
    tess_material_needs needs;
} tess_materials;

tess_status tess_materials_create(tess_scene *scene, tess_error *error);
tess_status tess_materials_reserve(tess_scene *scene, uint32_t more, tess_error *error);
void tess_materials_release(tess_renderer *renderer, tess_materials *materials);

// Passes a zeroed handle too.
tess_status tess_materials_check(const tess_materials *materials, tess_material material, tess_error *error);

// The materials that a mesh with `slot_count` slots is given. None at all will do too.
tess_status tess_materials_check_slots(const tess_materials *materials, const tess_material *given,
                                       uint32_t given_count, uint32_t slot_count, tess_error *error);

// Of a handle that has passed, where a zeroed one means `otherwise`.
static inline uint32_t tess_material_index(tess_material material, uint32_t otherwise) {
    return material.generation != 0 ? material.slot + 1 : otherwise;
}

// These count a material's users, and accept TESS_NO_MATERIAL.
void tess_materials_hold(tess_materials *materials, uint32_t index);
void tess_materials_let_go(tess_materials *materials, uint32_t index);

// These change a world's copy of a material. The texture is one of the scene's, or zeroed.
void tess_material_recolour(tess_scene *scene, tess_material_record *record, tess_vec4 colour);
void tess_material_retexture(tess_scene *scene, tess_material_record *record, tess_texture texture);

// Renews the maps that use a texture, after it has moved or changed its size or format.
void tess_materials_follow_texture(tess_scene *scene, uint32_t texture_slot);

#endif
