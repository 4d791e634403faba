// A young antelope.
#include "creature/presets/presets.h"

// clang-format off
static const tess_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .stretch = XYZ(0.86, 1, 1), .underside = 0.36f, PATTERN(SPOTS, BELLY, 0.1),
     KNOTS(JOINT(0, 0.86, -0.35, 0.18), JOINT(0, 0.855, -0.12, 0.175), JOINT(0, 0.82, 0.15, 0.215),
           AT(0, 0.86, 0.3, 0.17))},
    {PART("rump", "body", PAINT, NONE), TINT(BELLY), .blend = 0.04f, .stretch = XYZ(0.8, 1.2, 0.7),
     KNOTS(AT(0, 0.8, -0.55, 0.14))},
    {PART("tail", "body", FLESH, TAIL), .blend = 0.02f, .underside = 0.55f, TIP(0.25, DARK),
     KNOTS(JOINT(0, 0.95, -0.48, 0.032), JOINT(0, 1.0, -0.58, 0.046), AT(0, 1.09, -0.64, 0.023))},
    {PART("neck", "body", FLESH, NECK), .blend = 0.06f, .underside = 0.4f, .low = -15, .high = 55,
     KNOTS(JOINT(0, 0.88, 0.31, 0.135), JOINT(0, 1.09, 0.45, 0.086), AT(0, 1.3, 0.5, 0.07))},
    {PART("head", "neck", FLESH, HEAD), .origin = XYZ(0, 1.36, 0.52), .blend = 0.035f, .underside = 0.33f,
     .low = -45, .high = 25,
     KNOTS(JOINT(0, 0, 0, 0.112), AT(0, -0.005, 0.05, 0.112), AT(0, -0.055, 0.18, 0.06), AT(0, -0.068, 0.235, 0.048))},
    {PART("muzzle", "head", PAINT, NONE), TINT(BELLY), .blend = 0.03f, KNOTS(AT(0, -0.1, 0.26, 0.075))},
    {PART("blaze", "head", PAINT, NONE), TINT(MARKING), .blend = 0.04f,
     KNOTS(AT(0, 0.11, 0.06, 0.045), AT(0, 0.0, 0.21, 0.025))},
    {PART("eye patch", "head", PAINT, NONE), .mirror = true, TINT(BELLY), .blend = 0.02f,
     KNOTS(AT(0.085, 0.018, 0.1, 0.052))},
    {PART("nose", "head", HARD, NONE), TINT(DARK), .stretch = XYZ(1.25, 0.85, 0.9), KNOTS(AT(0, -0.046, 0.268, 0.025))},
    {PART("mouth", "head", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK),
     KNOTS(AT(0, -0.092, 0.28, 0.003), AT(0.04, -0.098, 0.24, 0.003), AT(0.058, -0.08, 0.185, 0.002))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .clings = true, .tilt = XYZ(0, 48, 0), .pupil = 0.58f,
     .iris = 0.88f, .lid = 0.2f, KNOTS(JOINT(0.085, 0.022, 0.1, 0.043))},
    {PART("ear", "head", BLADE, EAR), .mirror = true, .stretch = XYZ(1, 1, 0.35), TIP(0.15, DARK), .stiffness = 0.8f,
     KNOTS(JOINT(0.075, 0.05, -0.03, 0.026), AT(0.17, 0.1, -0.04, 0.056), AT(0.29, 0.17, -0.05, 0.008))},
    {PART("inner ear", "ear", BLADE, NONE), TINT(ACCENT), .stretch = XYZ(1, 1, 0.3),
     KNOTS(AT(0.11, 0.068, -0.022, 0.012), AT(0.172, 0.101, -0.029, 0.038), AT(0.255, 0.15, -0.039, 0.007))},
    {PART("horn", "head", HARD, NONE), .mirror = true, TINT(HORN), TIP(0.3, DARK),
     KNOTS(AT(0.04, 0.08, 0.03, 0.028), AT(0.06, 0.18, 0.01, 0.024), AT(0.095, 0.28, -0.05, 0.018),
           AT(0.095, 0.37, -0.06, 0.011), AT(0.07, 0.44, -0.02, 0.003))},
    {PART("foreleg", "body", FLESH, LEG), .mirror = true, .blend = 0.045f, TIP(0.22, BELLY),
     KNOTS(JOINT(0.105, 0.8, 0.24, 0.1), AT(0.115, 0.61, 0.225, 0.06), JOINT(0.11, 0.42, 0.275, 0.04),
           AT(0.11, 0.29, 0.258, 0.028), JOINT(0.11, 0.11, 0.23, 0.034), AT(0.11, 0.06, 0.243, 0.03))},
    {PART("forehoof", "foreleg", HARD, NONE), TINT(DARK), KNOTS(AT(0.11, 0.055, 0.245, 0.034), AT(0.11, 0.012, 0.26, 0.044))},
    {PART("hind leg", "body", FLESH, LEG), .mirror = true, .blend = 0.045f, TIP(0.22, BELLY),
     KNOTS(JOINT(0.095, 0.82, -0.36, 0.135), AT(0.125, 0.63, -0.345, 0.085), JOINT(0.12, 0.43, -0.48, 0.041),
           AT(0.12, 0.29, -0.46, 0.029), JOINT(0.12, 0.11, -0.42, 0.034), AT(0.12, 0.06, -0.405, 0.03))},
    {PART("hind hoof", "hind leg", HARD, NONE), TINT(DARK),
     KNOTS(AT(0.12, 0.055, -0.403, 0.034), AT(0.12, 0.012, -0.388, 0.044))},
};
// clang-format on

const tess_creature_spec tess_preset_grazer = {
    .name = "grazer",
    PARTS(parts),
    .palette = {0xd08a45, 0xf7ecd9, 0xa65c2b, 0xe8a79a, 0x5a4434, 0x2b201c, 0x5c3313},
    .gait = {.crouch = 0.03f, .grazes = true},
    .cell = 0.015f,
    USUAL_VARIATION};
