// The built-in specs, and the shorthand in which they are written.
#ifndef TESS_CREATURE_PRESETS_H
#define TESS_CREATURE_PRESETS_H

#include "base/memory.h"

#include <tessera/creature.h>

// clang-format off
#define AT(x, y, z, radius) {{(float)(x), (float)(y), (float)(z)}, (float)(radius), false}
#define JOINT(x, y, z, radius) {{(float)(x), (float)(y), (float)(z)}, (float)(radius), true}
#define XYZ(x, y, z) {(float)(x), (float)(y), (float)(z)}
// clang-format on
#define KNOTS(...)                                  \
    .knots = (const tess_part_knot[]){__VA_ARGS__}, \
    .knot_count = sizeof((const tess_part_knot[]){__VA_ARGS__}) / sizeof(tess_part_knot)
#define PART(name, carrier, made_of, moves_as) \
    .id = (name), .parent = (carrier), .form = TESS_FORM_##made_of, .role = TESS_ROLE_##moves_as
#define TINT(name) .tint = TESS_TINT_##name
#define TIP(fraction, name) .tip = (float)(fraction), .tip_tint = TESS_TINT_##name
#define PATTERN(kind, name, size) \
    .pattern = TESS_PATTERN_##kind, .pattern_tint = TESS_TINT_##name, .pattern_size = (float)(size)
#define PARTS(array) .parts = (array), .part_count = TESS_COUNT(array)
#define USUAL_VARIATION .variation = {.size = 0.12f, .proportion = 0.08f, .colour = 0.25f, .tempo = 0.1f}

extern const tess_creature_spec tess_preset_grazer, tess_preset_runner, tess_preset_hopper, tess_preset_bird,
    tess_preset_fish, tess_preset_lizard, tess_preset_beetle, tess_preset_crab, tess_preset_centipede;

#endif
