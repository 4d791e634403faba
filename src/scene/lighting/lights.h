// A scene's lights.
#ifndef TESS_SCENE_LIGHTING_LIGHTS_H
#define TESS_SCENE_LIGHTING_LIGHTS_H

#include "base/slots.h"
#include "scene/environment_shared.h"
#include "scene/table.h"

#include <tessera/scene.h>

#define TESS_MAX_LIGHTS 16384u

typedef struct tess_lights {
    tess_slots slots;
    tess_table table; // A vacant slot has a light of no intensity.
    tess_light_desc *descs;
    uint32_t sun; // The slot of the one that is the sun, plus one.
} tess_lights;

tess_status tess_light_check(const tess_light_desc *desc, tess_error *error);

// For a description that is valid. Its default direction is down the axis `up`.
tess_light_record tess_light_describe(const tess_light_desc *desc, tess_up_axis up);

tess_status tess_lights_create(tess_scene *scene, tess_error *error);
tess_status tess_lights_reserve(tess_scene *scene, uint32_t more, tess_error *error);
void tess_lights_release(tess_renderer *renderer, tess_lights *lights);

#endif
