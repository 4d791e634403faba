// An incident light meter: what a model's own lights cast on its coarsest level, at rest and over its clips. It
// needs no device and no camera, so every frame, view and job gets the same answer, from a source as from its .tess
// file.
#ifndef TESS_ASSET_LIGHT_METER_H
#define TESS_ASSET_LIGHT_METER_H

#include "scene/lighting/exposure.h"

#include <tessera/scene.h>

// `desc` has its hierarchies, and indices that have been checked.
tess_status tess_meter_model(const tess_allocator *allocator, const tess_model_desc *desc, tess_light_reading *reading,
                             tess_error *error);

#endif
