// An INPUT that is a creature: preset:NAME, or the file of a spec.
#ifndef TOOL_CREATURE_INPUT_H
#define TOOL_CREATURE_INPUT_H

#include <tessera/creature.h>

bool preset_is_meant(const char *input);

// NULL after a report.
const tess_creature_spec *preset_find(const char *input);

#endif
