// What importers and scenes both start a material from.
#include <tessera/model.h>

tess_material_desc tess_material_defaults(void) {
    tess_material_desc desc = {
        .base_colour = {1.0f, 1.0f, 1.0f},
        .opacity = 1.0f,
        .roughness = 0.5f,
        .alpha_cutoff = 0.5f,
        .normal_scale = 1.0f,
        .occlusion_strength = 1.0f,
        .ior = 1.5f,
        .specular = 1.0f,
        .specular_colour = {1.0f, 1.0f, 1.0f},
        .clearcoat_normal_scale = 1.0f,
        .grain_size = 1.0f,
        .attenuation_colour = {1.0f, 1.0f, 1.0f},
        .iridescence_ior = 1.3f,
        .iridescence_thickness = 400.0f,
        .iridescence_least_thickness = 100.0f,
    };
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        desc.maps[map].scale[0] = 1.0f;
        desc.maps[map].scale[1] = 1.0f;
    }
    return desc;
}

tess_model_material tess_model_material_defaults(void) {
    tess_model_material material = {.name = "", .desc = tess_material_defaults()};
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        material.images[map] = TESS_NO_INDEX;
    }
    return material;
}
