// A reef fish.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .origin = XYZ(0, 0.2, 0), .stretch = XYZ(0.58, 1, 1),
     PATTERN(SADDLE, MARKING, 0),
     KNOTS(JOINT(0, 0.003, 0.06, 0.115), AT(0, -0.003, 0.11, 0.098), AT(0, -0.022, 0.185, 0.042))},
    {PART("tail", "body", FLESH, TAIL), .stretch = XYZ(0.58, 1, 1), .blend = 0.002f, PATTERN(SADDLE, MARKING, 0),
     .low = -8, .high = 8, .swing = 20,
     KNOTS(JOINT(0, 0.003, 0.04, 0.115), JOINT(0, 0.002, -0.03, 0.098), JOINT(0, 0, -0.095, 0.06),
           JOINT(0, 0, -0.15, 0.033), AT(0, 0, -0.185, 0.03))},
    {PART("band edge", "body", PAINT, NONE), TINT(DARK), .stretch = XYZ(8, 8, 1), .copies = 3,
     .step = XYZ(0, 0, -0.125),
     .growth = -0.13f, KNOTS(AT(0, 0, 0.095, 0.031))},
    {PART("band", "body", PAINT, NONE), TINT(BELLY), .stretch = XYZ(10, 10, 1), .copies = 3,
     .step = XYZ(0, 0, -0.125), .growth = -0.2f, KNOTS(AT(0, 0, 0.095, 0.019))},
    {PART("lip", "body", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK),
     KNOTS(AT(0, -0.034, 0.228, 0.003), AT(0.018, -0.034, 0.213, 0.003), AT(0.033, -0.026, 0.185, 0.0018))},
    {PART("eye", "body", EYE, NONE), .mirror = true, .clings = true, .tilt = XYZ(0, 55, 0), .pupil = 0.56f,
     .iris = 0.8f, KNOTS(JOINT(0.045, 0.022, 0.165, 0.029))},
    {PART("tail fin", "tail", BLADE, NONE), TIP(0.14, DARK), .stretch = XYZ(0.16, 1, 1), .copies = 7,
     .spread = XYZ(-13, 0, 0), .step = XYZ(0, -0.004, 0),
     KNOTS(AT(0, 0.012, -0.18, 0.014), AT(0, 0.072, -0.255, 0.022), AT(0, 0.086, -0.272, 0.017))},
    {PART("dorsal fin", "body", BLADE, NONE), TIP(0.2, DARK), .stretch = XYZ(0.18, 1, 1), .copies = 8,
     .spread = XYZ(-6, 0, 0), .step = XYZ(0, -0.007, -0.023), .growth = -0.01f,
     KNOTS(AT(0, 0.1, 0.085, 0.02), AT(0, 0.145, 0.065, 0.019), AT(0, 0.158, 0.056, 0.013))},
    {PART("anal fin", "tail", BLADE, NONE), TIP(0.2, DARK), .stretch = XYZ(0.18, 1, 1), .copies = 3,
     .spread = XYZ(10, 0, 0), .step = XYZ(0, 0.012, -0.018),
     KNOTS(AT(0, -0.075, -0.05, 0.016), AT(0, -0.11, -0.075, 0.018), AT(0, -0.118, -0.083, 0.013))},
    {PART("side fin", "body", BLADE, FIN), .mirror = true, TINT(ACCENT), TIP(0.15, DARK), .stretch = XYZ(0.2, 1, 1),
     .tilt = XYZ(0, -42, 0),
     KNOTS(JOINT(0.058, -0.03, 0.075, 0.012), AT(0.105, -0.045, 0.023, 0.021), AT(0.118, -0.049, 0.008, 0.015))},
    {PART("upper ray", "side fin", BLADE, NONE), TINT(ACCENT), TIP(0.15, DARK), .stretch = XYZ(0.2, 1, 1),
     .tilt = XYZ(0, -42, 0),
     KNOTS(AT(0.058, -0.028, 0.075, 0.01), AT(0.104, -0.022, 0.024, 0.018), AT(0.115, -0.02, 0.012, 0.013))},
    {PART("lower ray", "side fin", BLADE, NONE), TINT(ACCENT), TIP(0.15, DARK), .stretch = XYZ(0.2, 1, 1),
     .tilt = XYZ(0, -42, 0),
     KNOTS(AT(0.058, -0.032, 0.075, 0.01), AT(0.096, -0.064, 0.033, 0.017), AT(0.105, -0.073, 0.023, 0.012))},
    {PART("belly fin", "body", BLADE, NONE), .mirror = true, TIP(0.25, DARK), .stretch = XYZ(0.22, 1, 1),
     .tilt = XYZ(0, 0, 20),
     KNOTS(AT(0.02, -0.095, 0.07, 0.012), AT(0.034, -0.132, 0.045, 0.02), AT(0.04, -0.15, 0.022, 0.008))},
};
// clang-format on

const tess_creature_spec tess_preset_fish = {
    .name = "fish",
    PARTS(parts),
    .palette = {0xff7a1f, 0xfffaf2, 0xe04e10, 0xffb03a, 0xfff2d0, 0x241a1c, 0xe89a1c},
    .gloss = 0.7f,
    .gait = {.locomotion = TESS_LOCOMOTION_SWIMMER},
    .cell = 0.0042f,
    USUAL_VARIATION};
