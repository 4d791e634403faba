// Adding and changing materials.
#include "base/maths.h"
#include "base/range_check.h"
#include "scene/scene.h"

tess_status tess_scene_material_slot(const tess_scene *scene, tess_material material, uint32_t otherwise,
                                     uint32_t *slot, tess_error *error) {
    if (material.slot == 0 && material.generation == 0) {
        *slot = otherwise;
        return TESS_OK;
    }
    if (material.generation != TESS_FIRST_GENERATION || material.slot == 0 || material.slot >= scene->materials.count) {
        return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "the material is not one of this scene's");
    }
    *slot = material.slot;
    return TESS_OK;
}

static tess_status check_material(const tess_material_desc *desc, tess_error *error) {
    const tess_range_check checks[] = {
        {"base_colour", &desc->base_colour, 3, 0.0f, FLT_MAX}, {"opacity", &desc->opacity, 1, 0.0f, 1.0f},
        {"metalness", &desc->metalness, 1, 0.0f, 1.0f},        {"roughness", &desc->roughness, 1, 0.0f, 1.0f},
        {"emission", &desc->emission, 3, 0.0f, FLT_MAX},
    };
    return tess_check_ranges("material", checks, TESS_COUNT(checks), error);
}

static void write_material(tess_scene *scene, uint32_t slot, const tess_material_desc *desc) {
    tess_material_record *record = tess_table_edit(&scene->materials, slot);
    *record = (tess_material_record){
        .base_colour = tess_vec4_make(desc->base_colour, desc->opacity),
        .emission = desc->emission,
        .flags = desc->two_sided ? TESS_MATERIAL_TWO_SIDED : 0,
        .metalness = desc->metalness,
        .roughness = desc->roughness,
        .kind = desc->unlit ? TESS_KIND_UNLIT : TESS_KIND_PLAIN,
    };
    scene->totals.material_kinds |= 1u << record->kind;
    scene->revision++;
}

tess_status tess_scene_add_material(tess_scene *scene, const tess_material_desc *desc, tess_material *material,
                                    tess_error *error) {
    TESS_TRY(check_material(desc, error));
    if (scene->materials.count == scene->materials.capacity) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY, "the scene already has its %u materials; raise max_materials",
                         scene->materials.capacity - 1);
    }
    const uint32_t slot = scene->materials.count++;
    write_material(scene, slot, desc);
    if (material != NULL) {
        *material = (tess_material){.slot = slot, .generation = TESS_FIRST_GENERATION};
    }
    return TESS_OK;
}

tess_status tess_scene_set_material(tess_scene *scene, tess_material material, const tess_material_desc *desc,
                                    tess_error *error) {
    uint32_t slot = 0;
    TESS_TRY(tess_scene_material_slot(scene, material, 0, &slot, error));
    if (slot == 0) {
        return TESS_FAIL(error, TESS_ERROR_STALE_HANDLE, "a zeroed handle names no material to change");
    }
    TESS_TRY(check_material(desc, error));
    write_material(scene, slot, desc);
    return TESS_OK;
}
