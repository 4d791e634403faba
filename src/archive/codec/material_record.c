// A material's record.
#include "archive/codec/transfer.h"

#include <tessera/model.h>

static void transfer_map(tess_transfer *io, tess_map_desc *map) {
    map->uv_set = tess_transfer_choice(io, "map's uv_set", map->uv_set, TESS_UV_SETS - 1);
    map->wrap_u = tess_transfer_choice(io, "map's wrap_u", map->wrap_u, TESS_WRAP_MIRROR);
    map->wrap_v = tess_transfer_choice(io, "map's wrap_v", map->wrap_v, TESS_WRAP_MIRROR);
    tess_transfer_flag(io, "map's nearest", &map->nearest);
    tess_transfer_floats(io, "map's scale", map->scale, 2);
    tess_transfer_floats(io, "map's rotation", &map->rotation, 1);
    tess_transfer_floats(io, "map's offset", map->offset, 2);
}

// How many maps each version has.
#define VERSION_1_MAPS 13u
#define VERSION_2_MAPS 18u
_Static_assert(TESS_MAP_COUNT == VERSION_2_MAPS, "a new map needs a new version");

static void transfer_maps(tess_transfer *io, tess_model_material *material, size_t first, size_t end) {
    for (size_t map = first; map < end; map++) {
        material->images[map] = tess_transfer_number(io, material->images[map], 4);
        transfer_map(io, &material->desc.maps[map]);
    }
}

static void transfer_version_2(tess_transfer *io, tess_model_material *material) {
    tess_material_desc *desc = &material->desc;
    TESS_TRANSFER_FLOATS(io, desc, attenuation_colour, 3);
    TESS_TRANSFER_FLOATS(io, desc, attenuation_distance, 1);
    TESS_TRANSFER_FLOATS(io, desc, anisotropy, 1);
    TESS_TRANSFER_FLOATS(io, desc, anisotropy_rotation, 1);
    TESS_TRANSFER_FLOATS(io, desc, iridescence, 1);
    TESS_TRANSFER_FLOATS(io, desc, iridescence_ior, 1);
    TESS_TRANSFER_FLOATS(io, desc, iridescence_thickness, 1);
    TESS_TRANSFER_FLOATS(io, desc, iridescence_least_thickness, 1);
    transfer_maps(io, material, VERSION_1_MAPS, VERSION_2_MAPS);
}

void tess_transfer_material(tess_transfer *io, void *record) {
    tess_model_material *material = record;
    tess_material_desc *desc = &material->desc;
    if (io->writer == NULL) {
        *material = tess_model_material_defaults(); // For what an earlier version lacks.
    }
    tess_transfer_name(io, &material->name);
    desc->alpha_mode = tess_transfer_choice(io, "alpha_mode", desc->alpha_mode, TESS_ALPHA_BLEND);
    tess_transfer_flag(io, "two_sided", &desc->two_sided);
    tess_transfer_flag(io, "unlit", &desc->unlit);
    tess_transfer_flag(io, "night_only", &desc->night_only);
    TESS_TRANSFER_FLOATS(io, desc, base_colour, 3);
    TESS_TRANSFER_FLOATS(io, desc, opacity, 1);
    TESS_TRANSFER_FLOATS(io, desc, metalness, 1);
    TESS_TRANSFER_FLOATS(io, desc, roughness, 1);
    TESS_TRANSFER_FLOATS(io, desc, emission, 3);
    TESS_TRANSFER_FLOATS(io, desc, alpha_cutoff, 1);
    TESS_TRANSFER_FLOATS(io, desc, normal_scale, 1);
    TESS_TRANSFER_FLOATS(io, desc, occlusion_strength, 1);
    TESS_TRANSFER_FLOATS(io, desc, ior, 1);
    TESS_TRANSFER_FLOATS(io, desc, specular, 1);
    TESS_TRANSFER_FLOATS(io, desc, specular_colour, 3);
    TESS_TRANSFER_FLOATS(io, desc, transmission, 1);
    TESS_TRANSFER_FLOATS(io, desc, thickness, 1);
    TESS_TRANSFER_FLOATS(io, desc, sheen_colour, 3);
    TESS_TRANSFER_FLOATS(io, desc, sheen_roughness, 1);
    TESS_TRANSFER_FLOATS(io, desc, clearcoat, 1);
    TESS_TRANSFER_FLOATS(io, desc, clearcoat_roughness, 1);
    TESS_TRANSFER_FLOATS(io, desc, clearcoat_normal_scale, 1);
    TESS_TRANSFER_FLOATS(io, desc, grain, 1);
    TESS_TRANSFER_FLOATS(io, desc, relief, 1);
    TESS_TRANSFER_FLOATS(io, desc, grain_size, 1);
    transfer_maps(io, material, 0, VERSION_1_MAPS);
    if (io->version >= 2) {
        transfer_version_2(io, material);
    }
}
