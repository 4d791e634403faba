#include "creature/presets/presets.h"

#include <string.h>

static const tess_creature_spec *const presets[] = {&tess_preset_grazer, &tess_preset_runner, &tess_preset_hopper,
                                                    &tess_preset_bird,   &tess_preset_fish,   &tess_preset_lizard,
                                                    &tess_preset_beetle, &tess_preset_crab,   &tess_preset_centipede};

const tess_creature_spec *tess_creature_preset_at(uint32_t index) {
    return index < TESS_COUNT(presets) ? presets[index] : NULL;
}

const tess_creature_spec *tess_creature_preset(const char *name) {
    for (size_t i = 0; name != NULL && i < TESS_COUNT(presets); i++) {
        if (strcmp(presets[i]->name, name) == 0) {
            return presets[i];
        }
    }
    return NULL;
}
