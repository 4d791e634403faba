// What surrounds a scene and how it is exposed, as the host and the actors have left it.
#ifndef TESS_SCENE_LIGHTING_ENVIRONMENT_H
#define TESS_SCENE_LIGHTING_ENVIRONMENT_H

#include "scene/environment_shared.h"
#include "scene/lighting/exposure.h"
#include "scene/lighting/panorama.h"

#include <tessera/worlds.h>

typedef struct tess_lighting {
    tess_environment given;
    tess_panorama panorama;
    tess_light_reading reading;
    tess_up_axis up;
    bool host_chose_up;
} tess_lighting;

// Works out the scene's environment record again.
void tess_lighting_update(tess_scene *scene);

// The sun, if this light takes its place.
tess_sun tess_lighting_sun_of(const tess_scene *scene, const tess_light_record *light);

// For the first thing that comes into a scene. It yields to the host's choice.
void tess_lighting_offer_up_axis(tess_scene *scene, tess_up_axis up);

void tess_lighting_set_reading(tess_scene *scene, tess_light_reading reading);

#endif
