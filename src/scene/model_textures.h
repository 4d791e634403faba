// A model's images as textures. An image becomes one texture for each way in which materials need it filtered.
#ifndef TESS_SCENE_MODEL_TEXTURES_H
#define TESS_SCENE_MODEL_TEXTURES_H

#include <tessera/scene.h>

void tess_model_textures_make_room(tess_scene_desc *capacities, const tess_model *model);

// Adds the textures that a material is the first to use, and puts the handles of all of its own into `desc`.
// `textures` has TESS_MAP_COUNT handles for each material, and those of the earlier materials have been filled in.
tess_status tess_model_textures_add(tess_scene *scene, const tess_model *model, uint32_t material,
                                    tess_texture *textures, tess_material_desc *desc, tess_error *error);

#endif
