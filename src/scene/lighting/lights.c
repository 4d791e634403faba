// Adding, changing and removing lights.
#include "base/maths.h"
#include "base/range_check.h"
#include "camera/projection.h"
#include "scene/scene.h"

// A light without a range ends where its irradiance has fallen to this: under one step of an sRGB image.
#define DIMMEST_IRRADIANCE 1e-3f

static tess_status extend(tess_scene *scene, uint32_t capacity, tess_error *error) {
    TESS_TRY(tess_table_extend(&scene->scatter, "the scene's lights", &scene->lights.table, capacity, error));
    tess_scene_note_rebinding(scene);
    if (!TESS_EXTEND(&scene->renderer->allocator, scene->lights.descs, scene->lights.slots.capacity, capacity)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's lights");
    }
    return tess_slots_extend(&scene->renderer->allocator, &scene->lights.slots, capacity, error);
}

tess_status tess_lights_create(tess_scene *scene, tess_error *error) {
    const uint32_t stated = scene->desc.max_lights;
    if (stated > TESS_MAX_LIGHTS) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a scene holds at most %u lights, not %u", TESS_MAX_LIGHTS,
                         stated);
    }
    scene->lights.slots = tess_slots_within("light", "max_lights", stated, TESS_MAX_LIGHTS, UINT64_MAX);
    scene->lights.table = tess_table_empty(sizeof(tess_light_record));
    return extend(scene, stated, error);
}

tess_status tess_lights_reserve(tess_scene *scene, uint32_t more, tess_error *error) {
    const uint32_t capacity = tess_slots_capacity_for(&scene->lights.slots, more);
    return capacity > scene->lights.slots.capacity ? extend(scene, capacity, error) : TESS_OK;
}

void tess_lights_release(tess_renderer *renderer, tess_lights *lights) {
    tess_slots_release(&renderer->allocator, &lights->slots);
    tess_table_release(renderer, &lights->table);
    tess_release(&renderer->allocator, lights->descs);
}

tess_status tess_light_check(const tess_light_desc *desc, tess_error *error) {
    const tess_range_check checks[] = {
        {"position", &desc->position, 3, -1e15f, 1e15f},       {"direction", &desc->direction, 3, -1e15f, 1e15f},
        {"intensity", &desc->intensity, 3, 0.0f, 1e27f},       {"range", &desc->range, 1, 0.0f, 1e15f},
        {"inner_angle", &desc->inner_angle, 1, 0.0f, TESS_PI}, {"outer_angle", &desc->outer_angle, 1, 0.0f, TESS_PI},
    };
    TESS_TRY(tess_check_ranges("light", checks, TESS_COUNT(checks), error));
    const tess_choice_check kind = {"kind", desc->kind, TESS_LIGHT_DIRECTIONAL};
    return tess_check_choices("light", &kind, 1, error);
}

tess_light_record tess_light_describe(const tess_light_desc *desc, tess_up_axis up) {
    const bool has_direction = tess_vec3_length(desc->direction) > 0.0f;
    tess_light_record record = {
        .position = desc->position,
        .intensity = desc->intensity,
        .direction = has_direction ? tess_vec3_normalise(desc->direction) : tess_from_upright(up, TESS_VEC3(0, -1, 0)),
        .cone_offset = 1.0f,
        .has_default_range = desc->range == 0.0f,
        .may_be_sun = desc->is_sun && desc->kind == TESS_LIGHT_DIRECTIONAL,
        .is_night_only = desc->night_only,
    };
    if (desc->kind != TESS_LIGHT_DIRECTIONAL) {
        const float usual_range = sqrtf(tess_brightness(desc->intensity) / DIMMEST_IRRADIANCE);
        // A device may read the smallest floats as zero, which marks a directional light.
        record.range = fmaxf(desc->range > 0.0f ? desc->range : usual_range, 1e-15f);
    }
    if (desc->kind == TESS_LIGHT_SPOT) {
        const float outer_cosine = cosf(desc->outer_angle > 0.0f ? desc->outer_angle : TESS_PI / 4.0f);
        record.cone_scale = 1.0f / fmaxf(cosf(desc->inner_angle) - outer_cosine, 1e-4f);
        record.has_no_falloff = desc->no_falloff;
        record.cone_offset = -outer_cosine * record.cone_scale;
    }
    return record;
}

static void choose_sun(tess_lights *lights) {
    float strongest = -1.0f;
    lights->sun = 0;
    for (uint32_t slot = 0; slot < lights->slots.end; slot++) {
        const tess_light_record *record = tess_table_read(&lights->table, slot);
        if (record->may_be_sun != 0 && tess_brightness(record->intensity) > strongest) {
            strongest = tess_brightness(record->intensity);
            lights->sun = slot + 1;
        }
    }
}

static void write_light(tess_scene *scene, uint32_t slot, const tess_light_desc *desc) {
    tess_light_record *record = tess_table_edit(&scene->lights.table, slot);
    *record = tess_light_describe(desc, scene->lighting.up);
    scene->lights.descs[slot] = *desc;
    if (record->may_be_sun != 0 || scene->lights.sun == slot + 1) {
        choose_sun(&scene->lights);
        tess_lighting_update(scene);
    }
    tess_scene_note_edit(scene);
}

tess_status tess_scene_add_light(tess_scene *scene, const tess_light_desc *desc, tess_light *light, tess_error *error) {
    TESS_TRY(tess_light_check(desc, error));
    TESS_TRY(tess_lights_reserve(scene, 1, error));
    TESS_TRY(tess_slots_check_room(&scene->lights.slots, error));
    const uint32_t slot = tess_slots_take(&scene->lights.slots);
    write_light(scene, slot, desc);
    if (light != NULL) {
        *light = (tess_light){.slot = slot, .generation = scene->lights.slots.generations[slot]};
    }
    return TESS_OK;
}

tess_status tess_scene_set_light(tess_scene *scene, tess_light light, const tess_light_desc *desc, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->lights.slots, light.slot, light.generation, error));
    TESS_TRY(tess_light_check(desc, error));
    write_light(scene, light.slot, desc);
    return TESS_OK;
}

tess_status tess_scene_describe_light(const tess_scene *scene, tess_light light, tess_light_desc *desc,
                                      tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->lights.slots, light.slot, light.generation, error));
    *desc = scene->lights.descs[light.slot];
    return TESS_OK;
}

tess_status tess_scene_remove_light(tess_scene *scene, tess_light light, tess_error *error) {
    TESS_TRY(tess_slots_check(&scene->lights.slots, light.slot, light.generation, error));
    write_light(scene, light.slot, &(tess_light_desc){0});
    tess_slots_give_back(&scene->lights.slots, light.slot);
    return TESS_OK;
}
