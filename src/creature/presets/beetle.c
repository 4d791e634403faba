// A rhinoceros beetle.
#include "creature/presets/presets.h"

// clang-format off
static const tess_part parts[] = {
    {PART("body", NULL, HARD, SPINE), TINT(DARK), .stretch = XYZ(1, 0.6, 1),
     KNOTS(JOINT(0, 0.1, -0.09, 0.085), AT(0, 0.1, 0.06, 0.07))},
    {PART("wing case", "body", HARD, NONE), .mirror = true, .stretch = XYZ(0.8, 0.85, 1),
     KNOTS(AT(0.036, 0.14, -0.025, 0.088), AT(0.036, 0.138, -0.075, 0.092), AT(0.022, 0.115, -0.14, 0.06))},
    {PART("front spot", "wing case", PAINT, NONE), TINT(ACCENT), KNOTS(AT(0.072, 0.203, -0.03, 0.022))},
    {PART("side spot", "wing case", PAINT, NONE), TINT(ACCENT), KNOTS(AT(0.106, 0.16, -0.078, 0.019))},
    {PART("rear spot", "wing case", PAINT, NONE), TINT(ACCENT), KNOTS(AT(0.05, 0.195, -0.133, 0.022))},
    {PART("shield", "body", HARD, NONE), TINT(MARKING), .stretch = XYZ(1.15, 0.9, 0.8), KNOTS(AT(0, 0.14, 0.075, 0.076))},
    {PART("collar", "body", HARD, NONE), TINT(ACCENT), .stretch = XYZ(1.18, 0.92, 0.3), KNOTS(AT(0, 0.137, 0.04, 0.076))},
    {PART("spur", "shield", HARD, NONE), TINT(MARKING), TIP(0.4, ACCENT),
     KNOTS(AT(0, 0.185, 0.08, 0.026), AT(0, 0.228, 0.11, 0.014), AT(0, 0.24, 0.155, 0.003))},
    {PART("head", "body", HARD, HEAD), .origin = XYZ(0, 0.115, 0.14), TINT(HORN), .stretch = XYZ(1.15, 0.9, 1),
     .low = -12, .high = 12, .swing = 15, KNOTS(JOINT(0, 0, -0.01, 0.048), AT(0, -0.003, 0.018, 0.046))},
    {PART("horn", "head", HARD, NONE), TINT(HORN), TIP(0.35, ACCENT),
     KNOTS(AT(0, 0.008, 0.045, 0.022), AT(0, 0.04, 0.095, 0.016), AT(0, 0.095, 0.118, 0.011), AT(0, 0.14, 0.105, 0.009))},
    {PART("prong", "horn", HARD, NONE), .mirror = true, TINT(ACCENT),
     KNOTS(AT(0, 0.135, 0.107, 0.009), AT(0.018, 0.157, 0.097, 0.007), AT(0.026, 0.178, 0.078, 0.002))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .tilt = XYZ(-8, 32, -14), .pupil = 0.5f, .iris = 0.68f, .lid = 0.22f,
     TINT(HORN), KNOTS(JOINT(0.036, 0.012, 0.04, 0.024))},
    {PART("mandible", "head", HARD, NONE), .mirror = true, TINT(ACCENT),
     KNOTS(AT(0.02, -0.026, 0.045, 0.009), AT(0.02, -0.032, 0.068, 0.006), AT(0.006, -0.034, 0.08, 0.002))},
    {PART("antenna", "head", HARD, ANTENNA), .mirror = true, TINT(HORN), TIP(0.25, ACCENT), .stiffness = 0.8f,
     KNOTS(JOINT(0.04, -0.012, 0.035, 0.004), AT(0.075, -0.002, 0.06, 0.003), AT(0.09, 0.018, 0.085, 0.004),
           AT(0.094, 0.026, 0.095, 0.009))},
    {PART("foreleg", "body", HARD, LEG), .mirror = true, .straight = true, TINT(HORN), TIP(0.15, ACCENT), .low = -40, .high = 40,
     KNOTS(JOINT(0.05, 0.085, 0.07, 0.012), AT(0.09, 0.095, 0.095, 0.016), JOINT(0.125, 0.105, 0.118, 0.01),
           AT(0.148, 0.058, 0.15, 0.013), AT(0.168, 0.004, 0.178, 0.004))},
    {PART("middle leg", "body", HARD, LEG), .mirror = true, .straight = true, TINT(HORN), TIP(0.15, ACCENT), .low = -40, .high = 40,
     KNOTS(JOINT(0.06, 0.082, 0, 0.012), AT(0.11, 0.092, 0, 0.016), JOINT(0.155, 0.102, 0, 0.01),
           AT(0.186, 0.056, -0.003, 0.013), AT(0.213, 0.004, -0.006, 0.004))},
    {PART("hind leg", "body", HARD, LEG), .mirror = true, .straight = true, TINT(HORN), TIP(0.15, ACCENT), .low = -40, .high = 40,
     KNOTS(JOINT(0.06, 0.08, -0.07, 0.012), AT(0.105, 0.09, -0.095, 0.017), JOINT(0.148, 0.1, -0.12, 0.01),
           AT(0.172, 0.055, -0.155, 0.013), AT(0.192, 0.004, -0.188, 0.004))},
};
// clang-format on

const tess_creature_spec tess_preset_beetle = {
    .name = "beetle",
    PARTS(parts),
    .palette = {0x1f9a8a, 0xf0d9a0, 0x2a4fa8, 0xf2b632, 0x3a2a4a, 0x231c2e, 0xf2a21c},
    .gloss = 1.0f,
    .cell = 0.0074f,
    USUAL_VARIATION};
