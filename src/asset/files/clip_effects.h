// Whether time changes what a scene holds. Many a file's clip only flies its camera.
#ifndef TESS_ASSET_FILES_CLIP_EFFECTS_H
#define TESS_ASSET_FILES_CLIP_EFFECTS_H

#include <tessera/actor.h>

// False only if no clip that plays can move an instance, a bone, a morph target or a light.
bool tess_clips_change_scene(const tess_scene *scene);

#endif
