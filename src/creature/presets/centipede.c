// A plump centipede, with six pairs of legs.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("body", NULL, HARD, SPINE), TINT(ACCENT), .straight = true, .stretch = XYZ(1, 0.85, 1), .underside = 0.4f,
     KNOTS(JOINT(0, 0.085, -0.27, 0.04), JOINT(0, 0.085, -0.18, 0.044), JOINT(0, 0.085, -0.09, 0.046),
           JOINT(0, 0.085, 0, 0.048), JOINT(0, 0.085, 0.09, 0.05), JOINT(0, 0.085, 0.18, 0.05),
           AT(0, 0.09, 0.26, 0.046))},
    {PART("plate", "body", HARD, NONE), .stretch = XYZ(1.15, 0.88, 0.95), .underside = 0.3f,
     PATTERN(SADDLE, MARKING, 0),
     .copies = 6, .step = XYZ(0, 0.001, 0.09), .growth = 0.03f, KNOTS(AT(0, 0.092, -0.235, 0.051))},
    {PART("stud", "plate", HARD, NONE), .mirror = true, TINT(ACCENT),
     KNOTS(AT(0.03, 0.122, -0.235, 0.011), AT(0.042, 0.15, -0.247, 0.002))},
    {PART("streamer", "body", HARD, TAIL), .mirror = true, TINT(ACCENT), TIP(0.4, MARKING), .stiffness = 0.7f,
     KNOTS(JOINT(0.015, 0.09, -0.295, 0.012), AT(0.04, 0.105, -0.36, 0.008), AT(0.045, 0.145, -0.42, 0.002))},
    {PART("head", "body", HARD, HEAD), .origin = XYZ(0, 0.115, 0.315), .stretch = XYZ(1.1, 0.95, 0.95),
     .underside = 0.35f,
     KNOTS(JOINT(0, 0, 0, 0.064))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .tilt = XYZ(-6, 20, -14), .pupil = 0.45f, .iris = 0.68f,
     .lid = 0.2f,
     KNOTS(JOINT(0.031, 0.016, 0.042, 0.025))},
    {PART("mouth", "head", BLADE, NONE), .mirror = true, TINT(DARK),
     KNOTS(AT(0, -0.026, 0.055, 0.0026), AT(0.014, -0.024, 0.0546, 0.0026), AT(0.026, -0.017, 0.054, 0.0018))},
    {PART("antenna", "head", HARD, ANTENNA), .mirror = true, TINT(MARKING), TIP(0.2, ACCENT),
     KNOTS(JOINT(0.022, 0.05, 0.005, 0.006), JOINT(0.04, 0.105, 0.02, 0.004), AT(0.062, 0.132, 0.055, 0.004),
           AT(0.068, 0.135, 0.07, 0.011))},
    {PART("leg", "body", HARD, LEG), .mirror = true, .straight = true, TINT(ACCENT), TIP(0.25, DARK), .low = -35,
     .high = 35,
     .copies = 6, .step = XYZ(0.001, 0, 0.09),
     KNOTS(JOINT(0.04, 0.07, -0.232, 0.012), JOINT(0.098, 0.078, -0.232, 0.009), AT(0.116, 0.045, -0.232, 0.01),
           AT(0.13, 0.004, -0.232, 0.004))},
};
// clang-format on

const tess_creature_spec tess_preset_centipede = {
    .name = "centipede",
    PARTS(parts),
    .palette = {0x8a4fc4, 0xf5dfb0, 0x5a2f94, 0xffb32e, 0xfff0d8, 0x2a1c38, 0x35b8a0},
    .gloss = 0.7f,
    .gait = {.sway = 0.5f},
    .cell = 0.007f,
    USUAL_VARIATION};
