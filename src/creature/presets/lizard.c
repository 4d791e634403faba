// A gecko.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .stretch = XYZ(1, 0.8, 1), .underside = 0.4f, PATTERN(SPOTS, ACCENT, 0.04),
     .swing = 20,
     KNOTS(JOINT(0, 0.092, -0.12, 0.046), JOINT(0, 0.095, -0.03, 0.064), JOINT(0, 0.102, 0.06, 0.057),
           AT(0, 0.112, 0.12, 0.044))},
    {PART("tail", "body", FLESH, TAIL), .blend = 0.006f, .underside = 0.35f, PATTERN(STRIPES, MARKING, 0.05),
     KNOTS(JOINT(0, 0.09, -0.15, 0.035), JOINT(0, 0.078, -0.24, 0.032), JOINT(0, 0.064, -0.33, 0.024),
           JOINT(0, 0.066, -0.41, 0.017), JOINT(0, 0.095, -0.475, 0.012), AT(0, 0.145, -0.49, 0.009))},
    {PART("neck", "body", FLESH, NECK), .blend = 0.008f, .underside = 0.45f, .low = -15, .high = 15,
     KNOTS(JOINT(0, 0.113, 0.125, 0.035), AT(0, 0.14, 0.18, 0.034))},
    {PART("head", "neck", FLESH, HEAD), .origin = XYZ(0, 0.155, 0.205), .blend = 0.014f, .stretch = XYZ(1, 0.7, 1),
     .underside = 0.42f, .low = -15, .high = 15,
     KNOTS(JOINT(0, 0, 0, 0.054), AT(0, 0, 0.025, 0.059), AT(0, -0.005, 0.09, 0.033))},
    {PART("brow", "head", FLESH, NONE), .mirror = true, .blend = 0.01f, KNOTS(AT(0.033, 0.028, 0.03, 0.024))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .tilt = XYZ(-14, 46, -16), .pupil = 0.52f, .iris = 0.88f,
     .lid = 0.22f,
     KNOTS(JOINT(0.04, 0.032, 0.04, 0.025))},
    {PART("mouth", "head", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK),
     KNOTS(AT(0, -0.01, 0.124, 0.0018), AT(0.028, -0.011, 0.106, 0.0018), AT(0.048, -0.012, 0.062, 0.0018),
           AT(0.06, -0.001, 0.018, 0.0012))},
    {PART("nostril", "head", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK),
     KNOTS(AT(0.011, 0.008, 0.114, 0.0026))},
    {PART("foreleg", "body", FLESH, LEG), .mirror = true, .blend = 0.01f, .underside = 0.25f, .low = -45, .high = 45,
     KNOTS(JOINT(0.04, 0.095, 0.095, 0.024), JOINT(0.112, 0.085, 0.065, 0.017), JOINT(0.13, 0.018, 0.11, 0.013),
           AT(0.135, 0.01, 0.122, 0.016))},
    {PART("finger", "foreleg", BLADE, NONE), TIP(0.3, ACCENT), .copies = 4, .spread = XYZ(0, 42, 0),
     KNOTS(AT(0.135, 0.009, 0.122, 0.008), AT(0.115, 0.006, 0.146, 0.0055), AT(0.107, 0.006, 0.156, 0.009))},
    {PART("hind leg", "body", FLESH, LEG), .mirror = true, .blend = 0.01f, .underside = 0.25f, .low = -45, .high = 45,
     KNOTS(JOINT(0.035, 0.088, -0.12, 0.029), JOINT(0.118, 0.085, -0.085, 0.02), JOINT(0.14, 0.018, -0.14, 0.013),
           AT(0.152, 0.01, -0.138, 0.016))},
    {PART("toe", "hind leg", BLADE, NONE), TIP(0.3, ACCENT), .copies = 4, .spread = XYZ(0, 42, 0),
     KNOTS(AT(0.152, 0.009, -0.138, 0.008), AT(0.155, 0.006, -0.104, 0.0055), AT(0.156, 0.006, -0.091, 0.009))},
};
// clang-format on

const tess_creature_spec tess_preset_lizard = {
    .name = "lizard",
    PARTS(parts),
    .palette = {0x6cbf3a, 0xf2f0b8, 0x2f8f4f, 0xf2662e, 0xf5eedc, 0x1d2a18, 0xf5b81e},
    .gloss = 0.45f,
    .gait = {.sway = 1.0f},
    .cell = 0.0058f,
    USUAL_VARIATION};
