// A rabbit.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .stretch = XYZ(0.9, 1, 1), .underside = 0.33f, PATTERN(SADDLE, MARKING, 0),
     KNOTS(JOINT(0, 0.185, -0.08, 0.125), JOINT(0, 0.2, 0.01, 0.108), AT(0, 0.225, 0.085, 0.085))},
    {PART("bib", "body", PAINT, NONE), TINT(BELLY), .blend = 0.03f, .stretch = XYZ(0.75, 1.3, 1),
     KNOTS(AT(0, 0.21, 0.18, 0.07))},
    {PART("tail", "body", FLESH, TAIL), .blend = 0.01f, TINT(BELLY), .stiffness = 0.9f,
     KNOTS(JOINT(0, 0.17, -0.19, 0.025), AT(0, 0.19, -0.232, 0.046))},
    {PART("head", "body", FLESH, HEAD), .origin = XYZ(0, 0.345, 0.135), .blend = 0.02f, .underside = 0.3f,
     .low = -15, .high = 15, .swing = 20,
     KNOTS(JOINT(0, -0.045, -0.02, 0.05), AT(0, 0.005, 0, 0.08), AT(0, -0.02, 0.065, 0.046))},
    {PART("cheek", "head", FLESH, NONE), .mirror = true, .blend = 0.02f, .underside = 0.5f,
     KNOTS(AT(0.04, -0.03, 0.02, 0.047))},
    {PART("muzzle", "head", FLESH, NONE), .mirror = true, .blend = 0.008f, TINT(BELLY),
     KNOTS(AT(0.018, -0.032, 0.094, 0.024))},
    {PART("nose", "head", BLADE, NONE), TINT(ACCENT), .stretch = XYZ(1.3, 0.85, 0.9),
     KNOTS(AT(0, -0.01, 0.111, 0.011))},
    {PART("tooth", "head", HARD, NONE), .mirror = true, TINT(HORN), .stretch = XYZ(1, 1, 0.5), .squareness = 0.5f,
     KNOTS(AT(0.006, -0.048, 0.102, 0.006), AT(0.006, -0.064, 0.102, 0.006))},
    {PART("whisker", "head", BLADE, NONE), .mirror = true, TINT(BELLY), .copies = 3, .spread = XYZ(0, 0, -15),
     KNOTS(AT(0.034, -0.03, 0.1, 0.0013), AT(0.12, -0.012, 0.1, 0.0006))},
    {PART("eye patch", "head", PAINT, NONE), .mirror = true, TINT(BELLY), .blend = 0.012f,
     KNOTS(AT(0.052, 0.022, 0.055, 0.031))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .clings = true, .tilt = XYZ(-10, 40, -16), .pupil = 0.6f,
     .iris = 0.9f, .lid = 0.14f, KNOTS(JOINT(0.052, 0.022, 0.055, 0.027))},
    {PART("ear", "head", FLESH, EAR), .mirror = true, .blend = 0.008f, .stretch = XYZ(1, 1, 0.62),
     .tilt = XYZ(-12, 25, 0),
     TIP(0.15, MARKING), .stiffness = 0.6f, .swing = 20,
     KNOTS(JOINT(0.032, 0.062, -0.015, 0.02), JOINT(0.058, 0.15, -0.042, 0.035), AT(0.078, 0.215, -0.062, 0.031),
           AT(0.092, 0.26, -0.076, 0.018))},
    {PART("ear cup", "ear", HOLLOW, NONE), .blend = 0.008f,
     KNOTS(AT(0.049, 0.1, -0.008, 0.01), AT(0.07, 0.16, -0.018, 0.024), AT(0.094, 0.24, -0.052, 0.01))},
    {PART("inner ear", "ear", PAINT, NONE), TINT(ACCENT), .blend = 0.008f,
     KNOTS(AT(0.049, 0.1, -0.008, 0.014), AT(0.07, 0.16, -0.018, 0.028), AT(0.094, 0.24, -0.052, 0.014))},
    {PART("foreleg", "body", FLESH, LEG), .mirror = true, .blend = 0.018f, TIP(0.3, BELLY), .low = -40, .high = 40,
     KNOTS(JOINT(0.052, 0.19, 0.09, 0.04), JOINT(0.052, 0.105, 0.075, 0.025), JOINT(0.048, 0.026, 0.11, 0.02),
           AT(0.048, 0.016, 0.138, 0.023))},
    {PART("hind leg", "body", FLESH, LEG), .mirror = true, .blend = 0.014f, TIP(0.35, BELLY), .low = -40, .high = 40,
     KNOTS(JOINT(0.07, 0.195, -0.09, 0.074), JOINT(0.11, 0.12, -0.05, 0.036), JOINT(0.11, 0.024, -0.11, 0.019),
           AT(0.115, 0.016, -0.04, 0.02), AT(0.122, 0.016, 0.015, 0.027))},
};
// clang-format on

const tess_creature_spec tess_preset_hopper = {
    .name = "hopper",
    PARTS(parts),
    .palette = {0xbfa184, 0xfbf5ec, 0x8f7059, 0xf0a3a3, 0xfffaf0, 0x33261f, 0x4a2a14},
    .gait = {.locomotion = TESS_LOCOMOTION_HOPPER, .squash = 0.5f},
    .cell = 0.007f,
    USUAL_VARIATION};
