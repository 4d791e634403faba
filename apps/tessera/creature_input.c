#include "creature_input.h"

#include "report.h"
#include "suggest.h"

#include <string.h>

#define PREFIX "preset:"

bool preset_is_meant(const char *input) {
    return strncmp(input, PREFIX, strlen(PREFIX)) == 0;
}

const tess_creature_spec *preset_find(const char *input) {
    const char *name = input + strlen(PREFIX);
    const tess_creature_spec *found = tess_creature_preset(name);
    if (found == NULL) {
        suggestion nearest = suggestion_begin(name, strlen(name));
        for (uint32_t i = 0; tess_creature_preset_at(i) != NULL; i++) {
            suggestion_offer(&nearest, tess_creature_preset_at(i)->name);
        }
        report_error("unknown preset '%s' (the presets are %s)%s", name, nearest.listed, nearest.advice);
    }
    return found;
}
