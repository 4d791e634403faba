// A bluebird, on the wing.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .origin = XYZ(0, 0.13, 0), .underside = 0.45f,
     KNOTS(AT(0, 0.012, -0.14, 0.024), JOINT(0, 0, -0.05, 0.062), AT(0, 0, 0.03, 0.08))},
    {PART("breast", "body", PAINT, NONE), TINT(ACCENT), .blend = 0.03f, KNOTS(AT(0, -0.035, 0.1, 0.072))},
    {PART("head", "body", FLESH, HEAD), .origin = XYZ(0, 0.055, 0.11), .blend = 0.02f, .low = -15, .high = 15,
     KNOTS(JOINT(0, -0.02, -0.025, 0.045), AT(0, 0.004, 0.006, 0.06))},
    {PART("cheek", "head", PAINT, NONE), .mirror = true, TINT(BELLY), .blend = 0.008f,
     KNOTS(AT(0.042, 0.005, 0.04, 0.028), AT(0.055, -0.008, 0.008, 0.018))},
    {PART("beak", "head", HARD, NONE), TINT(HORN), .stretch = XYZ(1, 0.75, 1),
     KNOTS(AT(0, 0.002, 0.056, 0.02), AT(0, 0.001, 0.085, 0.012), AT(0, -0.007, 0.113, 0.002))},
    {PART("lower beak", "head", HARD, NONE), TINT(ACCENT), .stretch = XYZ(1, 0.6, 1),
     KNOTS(AT(0, -0.012, 0.054, 0.016), AT(0, -0.015, 0.097, 0.002))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .clings = true, .tilt = XYZ(-10, 46, -16), .pupil = 0.62f,
     .iris = 0.88f, .lid = 0.15f, KNOTS(JOINT(0.042, 0.018, 0.042, 0.02))},
    {PART("crest", "head", BLADE, NONE), TIP(0.4, MARKING), .stretch = XYZ(0.45, 1, 1), .copies = 3,
     .spread = XYZ(-22, 0, 0), .step = XYZ(0, -0.003, -0.012),
     KNOTS(AT(0, 0.052, 0.018, 0.009), AT(0, 0.082, -0.002, 0.013), AT(0, 0.104, -0.035, 0.003))},
    {PART("wing", "body", FLESH, WING), .mirror = true, .blend = 0.008f, .stretch = XYZ(1, 0.4, 1), .underside = 0.4f,
     KNOTS(JOINT(0.05, 0.035, 0.015, 0.05), JOINT(0.14, 0.048, 0.035, 0.04), JOINT(0.22, 0.055, 0.05, 0.03),
           AT(0.28, 0.055, 0.04, 0.022))},
    {PART("secondary", "wing", BLADE, NONE), TIP(0.4, MARKING), .stretch = XYZ(1, 0.2, 1), .tilt = XYZ(-3, 0, 12),
     .copies = 6, .step = XYZ(0.029, 0.0035, 0.005), .spread = XYZ(0, -4, 0), .growth = 0.02f,
     KNOTS(AT(0.07, 0.036, 0.005, 0.014), AT(0.072, 0.032, -0.06, 0.022), AT(0.073, 0.03, -0.09, 0.014))},
    {PART("primary", "wing", BLADE, NONE), TIP(0.55, MARKING), .stretch = XYZ(1, 0.2, 1), .tilt = XYZ(-8, 0, 8),
     .copies = 5, .step = XYZ(0.009, 0, 0.003), .spread = XYZ(0, -14, 0), .growth = 0.055f,
     KNOTS(AT(0.235, 0.054, 0.035, 0.011), AT(0.28, 0.054, -0.04, 0.021), AT(0.303, 0.056, -0.078, 0.009))},
    {PART("covert", "wing", BLADE, NONE), TIP(0.25, BELLY), .stretch = XYZ(1, 0.25, 1), .tilt = XYZ(-8, 0, 10),
     .copies = 7, .step = XYZ(0.027, 0.0025, 0.006), .spread = XYZ(0, -7, 0),
     KNOTS(AT(0.085, 0.048, 0.005, 0.013), AT(0.087, 0.042, -0.038, 0.016))},
    {PART("tail", "body", BLADE, TAIL), TIP(0.5, MARKING), .stretch = XYZ(1, 0.25, 1), .stiffness = 0.9f,
     KNOTS(JOINT(0, 0.02, -0.13, 0.016), AT(0, 0.03, -0.23, 0.022), AT(0, 0.034, -0.265, 0.014))},
    {PART("tail feather", "tail", BLADE, NONE), .mirror = true, TIP(0.55, MARKING), .stretch = XYZ(1, 0.2, 1),
     .copies = 2, .spread = XYZ(0, -13, 0), .step = XYZ(0.003, -0.003, 0), .growth = 0.14f,
     KNOTS(AT(0.005, 0.017, -0.135, 0.012), AT(0.03, 0.026, -0.235, 0.02), AT(0.04, 0.03, -0.28, 0.007))},
    {PART("shank", "body", HARD, NONE), .mirror = true, TINT(HORN),
     KNOTS(AT(0.025, -0.045, -0.04, 0.007), AT(0.027, -0.066, -0.085, 0.005))},
    {PART("toe", "shank", HARD, NONE), TINT(HORN), .copies = 3, .spread = XYZ(0, -25, 0),
     KNOTS(AT(0.027, -0.066, -0.085, 0.005), AT(0.016, -0.074, -0.11, 0.003))},
};
// clang-format on

const tess_creature_spec tess_preset_bird = {
    .name = "bird",
    PARTS(parts),
    .palette = {0x3b82d9, 0xfaf3e6, 0x1f3f8c, 0xf28a3c, 0xf5b82e, 0x1c1c28, 0x4a2a14},
    .gait = {.locomotion = TESS_LOCOMOTION_FLYER},
    .cell = 0.0058f,
    USUAL_VARIATION};
