// Adding, changing and removing materials.
#include "base/maths.h"
#include "base/range_check.h"
#include "scene/scene.h"

#define LEAST_VISIBLE_OPACITY (0.5f / 255.0f)
#define HALF_OPAQUE 0.5f // From here on, a blended surface casts a shadow and has labels.
#define NO_TEXTURE 0u

tess_status tess_materials_check(const tess_materials *materials, tess_material material, tess_error *error) {
    if (material.slot == 0 && material.generation == 0) {
        return TESS_OK;
    }
    return tess_slots_check(&materials->slots, material.slot, material.generation, error);
}

tess_status tess_materials_check_slots(const tess_materials *materials, const tess_material *given,
                                       uint32_t given_count, uint32_t slot_count, tess_error *error) {
    if (given == NULL && given_count == 0) {
        return TESS_OK;
    }
    if (given == NULL || given_count < slot_count) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the mesh has %u material slots, but %u materials",
                         slot_count, given != NULL ? given_count : 0);
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        TESS_TRY(tess_materials_check(materials, given[slot], error));
    }
    return TESS_OK;
}

void tess_materials_hold(tess_materials *materials, uint32_t index) {
    if (index != TESS_NO_MATERIAL) {
        materials->links[index].users++;
    }
}

void tess_materials_let_go(tess_materials *materials, uint32_t index) {
    if (index != TESS_NO_MATERIAL) {
        materials->links[index].users--;
    }
}

static tess_status check_material(const tess_material_desc *desc, tess_error *error) {
    const tess_range_check checks[] = {
        {"base_colour", &desc->base_colour, 3, 0.0f, FLT_MAX},
        {"opacity", &desc->opacity, 1, 0.0f, 1.0f},
        {"metalness", &desc->metalness, 1, 0.0f, 1.0f},
        {"roughness", &desc->roughness, 1, 0.0f, 1.0f},
        {"emission", &desc->emission, 3, 0.0f, FLT_MAX},
        {"alpha_cutoff", &desc->alpha_cutoff, 1, 0.0f, FLT_MAX},
        {"normal_scale", &desc->normal_scale, 1, -FLT_MAX, FLT_MAX},
        {"occlusion_strength", &desc->occlusion_strength, 1, 0.0f, 1.0f},
        {"ior", &desc->ior, 1, 1.0f, FLT_MAX},
        {"specular", &desc->specular, 1, 0.0f, 1.0f},
        {"specular_colour", &desc->specular_colour, 3, 0.0f, FLT_MAX},
        {"transmission", &desc->transmission, 1, 0.0f, 1.0f},
        {"thickness", &desc->thickness, 1, 0.0f, FLT_MAX},
        {"sheen_colour", &desc->sheen_colour, 3, 0.0f, 1.0f},
        {"sheen_roughness", &desc->sheen_roughness, 1, 0.0f, 1.0f},
        {"clearcoat", &desc->clearcoat, 1, 0.0f, 1.0f},
        {"clearcoat_roughness", &desc->clearcoat_roughness, 1, 0.0f, 1.0f},
        {"clearcoat_normal_scale", &desc->clearcoat_normal_scale, 1, -FLT_MAX, FLT_MAX},
        {"grain", &desc->grain, 1, 0.0f, 1.0f},
        {"relief", &desc->relief, 1, 0.0f, 1.0f},
        {"grain_size", &desc->grain_size, 1, 1e-15f, FLT_MAX},
        {"attenuation_colour", &desc->attenuation_colour, 3, 0.0f, 1.0f},
        {"attenuation_distance", &desc->attenuation_distance, 1, 0.0f, FLT_MAX},
        {"anisotropy", &desc->anisotropy, 1, 0.0f, 1.0f},
        {"anisotropy_rotation", &desc->anisotropy_rotation, 1, -FLT_MAX, FLT_MAX},
        {"iridescence", &desc->iridescence, 1, 0.0f, 1.0f},
        {"iridescence_ior", &desc->iridescence_ior, 1, desc->iridescence > 0.0f ? 1.0f : 0.0f, FLT_MAX},
        {"iridescence_thickness", &desc->iridescence_thickness, 1, 0.0f, FLT_MAX},
        {"iridescence_least_thickness", &desc->iridescence_least_thickness, 1, 0.0f, FLT_MAX},
    };
    TESS_TRY(tess_check_ranges("material", checks, TESS_COUNT(checks), error));
    const tess_choice_check mode = {"alpha_mode", desc->alpha_mode, TESS_ALPHA_BLEND};
    return tess_check_choices("material", &mode, 1, error);
}

static tess_status describe_map(const tess_scene *scene, const tess_map_desc *desc, tess_map_record *record,
                                tess_error *error) {
    const tess_range_check ranges[] = {
        {"scale", desc->scale, 2, -FLT_MAX, FLT_MAX},
        {"rotation", &desc->rotation, 1, -FLT_MAX, FLT_MAX},
        {"offset", desc->offset, 2, -FLT_MAX, FLT_MAX},
    };
    TESS_TRY(tess_check_ranges("map", ranges, TESS_COUNT(ranges), error));
    const tess_choice_check choices[] = {
        {"uv_set", desc->uv_set, TESS_UV_SETS - 1},
        {"wrap_u", desc->wrap_u, TESS_WRAP_MIRROR},
        {"wrap_v", desc->wrap_v, TESS_WRAP_MIRROR},
    };
    TESS_TRY(tess_check_choices("map", choices, TESS_COUNT(choices), error));
    TESS_TRY(tess_textures_check(&scene->textures, desc->texture, error));
    const float cosine = cosf(desc->rotation);
    const float sine = sinf(desc->rotation);
    *record = (tess_map_record){
        .u_row = {cosine * desc->scale[0], sine * desc->scale[1], desc->offset[0]},
        .v_row = {-sine * desc->scale[0], cosine * desc->scale[1], desc->offset[1]},
        .flags = (desc->nearest ? TESS_MAP_IS_NEAREST : 0) | (desc->uv_set == 1 ? TESS_MAP_USES_UV1 : 0),
        .wrap = {desc->wrap_u, desc->wrap_v},
    };
    tess_textures_describe(&scene->textures, desc->texture.slot, record);
    return TESS_OK;
}

static float absorption_of(float colour, float distance) {
    const double most = 1e30; // Finite, so that no way through the body at all still absorbs nothing.
    return distance > 0.0f ? (float)fmin(-log((double)colour) / (double)distance, most) : 0.0f;
}

static bool is_exotic(const tess_material_desc *desc) {
    return !desc->unlit && (desc->anisotropy > 0.0f || desc->iridescence > 0.0f);
}

static tess_material_kind choose_kind(const tess_material_desc *desc, uint32_t map_mask) {
    if (desc->shader.generation != 0) {
        return TESS_KIND_HOSTS;
    }
    if (desc->unlit) {
        return TESS_KIND_UNLIT;
    }
    if (is_exotic(desc)) {
        return TESS_KIND_EXOTIC;
    }
    if (desc->clearcoat > 0.0f || tess_vec3_length(desc->sheen_colour) > 0.0f) {
        return TESS_KIND_COATED;
    }
    return map_mask != 0 ? TESS_KIND_TEXTURED : TESS_KIND_PLAIN;
}

#define SOLID (1u << TESS_RASTER_BIN_SOLID)
#define CUTOUT (1u << TESS_RASTER_BIN_CUTOUT)
#define LAYER (1u << TESS_RASTER_BIN_LAYER)

// Where a blended surface is opaque, or not there at all, it spends none of a pixel's few layers.
static void fit_bins_to_opacity(tess_material_record *record) {
    const float opacity = record->base_colour.w;
    const tess_vec3 from = record->solid_from;
    if ((record->flags & TESS_MATERIAL_BLENDS) != 0) {
        record->raster_bins = (tess_uvec3){LAYER | (opacity >= from.x ? CUTOUT : 0), opacity >= from.y ? CUTOUT : 0,
                                           opacity >= from.z ? CUTOUT : 0};
    }
}

static void choose_raster_bins(const tess_material_desc *desc, tess_material_record *record) {
    const bool is_cutout = desc->alpha_mode == TESS_ALPHA_CUTOUT;
    const bool blends = desc->alpha_mode == TESS_ALPHA_BLEND;
    const uint32_t bin = is_cutout ? CUTOUT : SOLID;
    const float from = blends ? HALF_OPAQUE : desc->alpha_cutoff;
    record->raster_bins = (tess_uvec3){bin, bin, bin};
    record->solid_from = TESS_VEC3(from, from, from);
    if (record->transmission > 0.0f) {
        // Glass casts no shadow.
        record->raster_bins = (tess_uvec3){LAYER, 0, bin};
        record->solid_from = TESS_VEC3(FLT_MAX, FLT_MAX, from);
        record->layer_from = is_cutout ? desc->alpha_cutoff : blends ? LEAST_VISIBLE_OPACITY : -1.0f;
    } else if (blends) {
        // Only shading knows what a surface function makes of the opacity.
        record->solid_from.x = desc->shader.generation != 0 ? FLT_MAX : 1.0f - LEAST_VISIBLE_OPACITY;
        record->layer_from = LEAST_VISIBLE_OPACITY;
    }
    if (blends && desc->always_labelled) {
        record->solid_from.z = LEAST_VISIBLE_OPACITY;
    }
    fit_bins_to_opacity(record);
}

static void note_needs(tess_material_needs *needs, const tess_material_record *record) {
    const uint32_t roughness_maps = 1u << TESS_MAP_METAL_ROUGHNESS | 1u << TESS_MAP_GLOSSINESS;
    const bool may_mirror = record->roughness < TESS_MIRROR_ROUGHNESS || (record->map_mask & roughness_maps) != 0;
    needs->kinds |= 1u << record->kind;
    needs->traits[record->kind] |=
        (record->grain > 0.0f || record->relief > 0.0f ? TESS_TRAIT_GRAIN : 0) | (may_mirror ? TESS_TRAIT_MIRRORS : 0) |
        ((record->map_mask & ~(1u << TESS_MAP_BASE_COLOUR)) != 0 ? TESS_TRAIT_OTHER_MAPS : 0);
    needs->raster_bins[TESS_RASTER_RULE_COLOUR] |= record->raster_bins.x;
    needs->raster_bins[TESS_RASTER_RULE_SHADOW] |= record->raster_bins.y;
    needs->raster_bins[TESS_RASTER_RULE_LABELS] |= record->raster_bins.z;
}

void tess_material_recolour(tess_scene *scene, tess_material_record *record, tess_vec4 colour) {
    record->base_colour = colour;
    fit_bins_to_opacity(record);
    note_needs(&scene->materials.needs, record);
}

void tess_material_retexture(tess_scene *scene, tess_material_record *record, tess_texture texture) {
    const uint32_t bit = 1u << TESS_MAP_BASE_COLOUR;
    tess_map_record *map = &record->maps[TESS_MAP_BASE_COLOUR];
    record->map_mask &= ~bit;
    if (texture.generation == 0) {
        return;
    }
    if (map->size.x == 0) {
        *map = (tess_map_record){.u_row.x = 1.0f, .v_row.y = 1.0f, .wrap = {TESS_WRAP_REPEAT, TESS_WRAP_REPEAT}};
    }
    tess_textures_describe(&scene->textures, texture.slot, map);
    record->map_mask |= bit;
    record->kind = record->kind == TESS_KIND_PLAIN ? TESS_KIND_TEXTURED : record->kind;
    note_needs(&scene->materials.needs, record);
}

static tess_status describe_material(const tess_scene *scene, const tess_material_desc *desc,
                                     tess_material_record *record, tess_error *error) {
    TESS_TRY(check_material(desc, error));
    *record = (tess_material_record){
        .base_colour = tess_vec4_make(desc->base_colour, desc->opacity),
        .emission = desc->emission,
        .flags = (desc->two_sided ? TESS_MATERIAL_TWO_SIDED : 0) | (desc->night_only ? TESS_MATERIAL_NIGHT_ONLY : 0) |
                 (desc->alpha_mode == TESS_ALPHA_BLEND ? TESS_MATERIAL_BLENDS : 0),
        .metalness = desc->metalness,
        .roughness = desc->roughness,
        .specular_colour = desc->specular_colour,
        .specular = desc->specular,
        .sheen_colour = desc->sheen_colour,
        .sheen_roughness = desc->sheen_roughness,
        .ior = desc->ior,
        .transmission = desc->unlit ? 0.0f : desc->transmission,
        .thickness = desc->thickness,
        .occlusion_strength = desc->occlusion_strength,
        .normal_scale = desc->normal_scale,
        .clearcoat = desc->clearcoat,
        .clearcoat_roughness = desc->clearcoat_roughness,
        .clearcoat_normal_scale = desc->clearcoat_normal_scale,
        .grain = desc->grain,
        .relief = desc->relief,
        .grain_size = desc->grain_size,
        .absorption = {absorption_of(desc->attenuation_colour.x, desc->attenuation_distance),
                       absorption_of(desc->attenuation_colour.y, desc->attenuation_distance),
                       absorption_of(desc->attenuation_colour.z, desc->attenuation_distance)},
        .anisotropy = desc->anisotropy,
        .anisotropy_direction = {cosf(desc->anisotropy_rotation), sinf(desc->anisotropy_rotation)},
        .film_thicknesses = {desc->iridescence_least_thickness, desc->iridescence_thickness},
        .iridescence = desc->iridescence,
        .film_ior = desc->iridescence_ior,
    };
    for (uint32_t map = 0; map < TESS_MAP_COUNT; map++) {
        if (desc->maps[map].texture.generation != 0 || desc->maps[map].texture.slot != 0) {
            TESS_TRY(describe_map(scene, &desc->maps[map], &record->maps[map], error));
            record->map_mask |= 1u << map;
        }
    }
    record->flags |= desc->unlit ? TESS_MATERIAL_UNLIT : 0;
    if (desc->shader.generation != 0 || desc->shader.slot != 0) {
        TESS_TRY(tess_slots_check(&scene->shaders.slots, desc->shader.slot, desc->shader.generation, error));
        record->flags |= (desc->shader.slot + 1) << TESS_MATERIAL_SHADER_SHIFT;
    }
    _Static_assert(sizeof record->parameters == sizeof desc->parameters, "shaders must see every parameter");
    memcpy(record->parameters, desc->parameters, sizeof record->parameters);
    record->kind = choose_kind(desc, record->map_mask);
    choose_raster_bins(desc, record);
    return TESS_OK;
}

void tess_materials_follow_texture(tess_scene *scene, uint32_t texture_slot) {
    tess_materials *materials = &scene->materials;
    for (uint32_t index = 1; index <= materials->slots.end; index++) {
        for (uint32_t map = 0; map < TESS_MAP_COUNT; map++) {
            if (materials->links[index].textures[map] == texture_slot + 1) {
                tess_material_record *record = tess_table_edit(&materials->table, index);
                tess_textures_describe(&scene->textures, texture_slot, &record->maps[map]);
            }
        }
    }
}

static void let_go_of_textures(tess_scene *scene, uint32_t index) {
    for (uint32_t map = 0; map < TESS_MAP_COUNT; map++) {
        uint32_t *texture = &scene->materials.links[index].textures[map];
        if (*texture != NO_TEXTURE) {
            scene->textures.records[*texture - 1].users--;
            *texture = NO_TEXTURE;
        }
    }
}

static void hold_textures(tess_scene *scene, uint32_t index, const tess_material_desc *desc, uint32_t map_mask) {
    for (uint32_t map = 0; map < TESS_MAP_COUNT; map++) {
        if ((map_mask >> map & 1u) != 0) {
            scene->materials.links[index].textures[map] = desc->maps[map].texture.slot + 1;
            scene->textures.records[desc->maps[map].texture.slot].users++;
        }
    }
}

static void write_material(tess_scene *scene, uint32_t index, const tess_material_desc *desc,
                           const tess_material_record *record) {
    let_go_of_textures(scene, index);
    hold_textures(scene, index, desc, record->map_mask);
    scene->materials.links[index].desc = *desc;
    scene->materials.links[index].shader = record->flags >> TESS_MATERIAL_SHADER_SHIFT;
    *(tess_material_record *)tess_table_edit(&scene->materials.table, index) = *record;
    tess_material_needs *needs = &scene->materials.needs;
    note_needs(needs, record);
    needs->transmission |= record->transmission > 0.0f;
    needs->exotic |= is_exotic(desc);
    needs->unlit |= desc->unlit;
    tess_scene_note_edit(scene);
}

static tess_status extend(tess_scene *scene, uint32_t capacity, tess_error *error) {
    tess_materials *materials = &scene->materials;
    const tess_allocator *allocator = &scene->renderer->allocator;
    const uint32_t index_count = tess_min_u32(capacity, UINT32_MAX - 1) + 1;
    TESS_TRY(tess_table_extend(&scene->scatter, "the scene's materials", &materials->table, index_count, error));
    tess_scene_note_rebinding(scene);
    if (!TESS_EXTEND(allocator, materials->links, materials->slots.capacity + 1, index_count)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's materials");
    }
    return tess_slots_extend(allocator, &materials->slots, capacity, error);
}

tess_status tess_materials_reserve(tess_scene *scene, uint32_t more, tess_error *error) {
    const uint32_t capacity = tess_slots_capacity_for(&scene->materials.slots, more);
    return capacity > scene->materials.slots.capacity ? extend(scene, capacity, error) : TESS_OK;
}

tess_status tess_materials_create(tess_scene *scene, tess_error *error) {
    const uint32_t stated = scene->desc.max_materials;
    scene->materials.slots = tess_slots_within("material", "max_materials", stated, UINT32_MAX,
                                               scene->renderer->max_buffer_bytes / sizeof(tess_material_record) - 1);
    scene->materials.table = tess_table_empty(sizeof(tess_material_record));
    TESS_TRY(extend(scene, stated, error));
    const tess_material_desc desc = tess_material_defaults();
    tess_material_record record;
    TESS_TRY(describe_material(scene, &desc, &record, error));
    write_material(scene, TESS_DEFAULT_MATERIAL, &desc, &record);
    return TESS_OK;
}

void tess_materials_release(tess_renderer *renderer, tess_materials *materials) {
    tess_table_release(renderer, &materials->table);
    tess_slots_release(&renderer->allocator, &materials->slots);
    tess_release(&renderer->allocator, materials->links);
}

tess_status tess_scene_add_material(tess_scene *scene, const tess_material_desc *desc, tess_material *material,
                                    tess_error *error) {
    tess_slots *slots = &scene->materials.slots;
    tess_material_record record;
    TESS_TRY(describe_material(scene, desc, &record, error));
    TESS_TRY(tess_materials_reserve(scene, 1, error));
    TESS_TRY(tess_slots_check_room(slots, error));
    const uint32_t slot = tess_slots_take(slots);
    write_material(scene, slot + 1, desc, &record);
    if (material != NULL) {
        *material = (tess_material){.slot = slot, .generation = slots->generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_material(tess_scene *scene, tess_material material, const tess_material_desc *desc,
                                    tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->materials.slots, material.slot, material.generation, error));
    tess_material_record record;
    TESS_TRY(describe_material(scene, desc, &record, error));
    write_material(scene, material.slot + 1, desc, &record);
    return TESS_OK;
}

tess_status tess_scene_describe_material(const tess_scene *scene, tess_material material, tess_material_desc *desc,
                                         tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->materials.slots, material.slot, material.generation, error));
    *desc = scene->materials.links[material.slot + 1].desc;
    return TESS_OK;
}

tess_status tess_scene_remove_material(tess_scene *scene, tess_material material, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->materials.slots, material.slot, material.generation, error));
    const uint32_t users = scene->materials.links[material.slot + 1].users;
    if (users > 0) {
        return TESS_FAIL(error, TESS_ERROR_IN_USE,
                         "the material is still used by meshes, instances or draws (%u); change or remove those first",
                         users);
    }
    let_go_of_textures(scene, material.slot + 1);
    scene->materials.links[material.slot + 1].shader = 0;
    tess_slots_give_back(&scene->materials.slots, material.slot);
    return TESS_OK;
}
