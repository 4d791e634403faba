// A small, quick dinosaur.
#include "creature/presets/presets.h"

// clang-format off
static const tess_part parts[] = {
    {PART("body", NULL, FLESH, SPINE), .stretch = XYZ(0.88, 1, 1), .underside = 0.38f, PATTERN(STRIPES, MARKING, 0.15),
     KNOTS(JOINT(0, 0.76, -0.1, 0.17), JOINT(0, 0.76, 0.1, 0.195), AT(0, 0.83, 0.27, 0.14))},
    {PART("tail", "body", FLESH, TAIL), .blend = 0.04f, .underside = 0.33f, PATTERN(STRIPES, MARKING, 0.15),
     .stiffness = 0.75f, .swing = 18,
     KNOTS(JOINT(0, 0.78, -0.2, 0.135), JOINT(0, 0.79, -0.42, 0.088), JOINT(0, 0.8, -0.63, 0.056),
           JOINT(0, 0.85, -0.82, 0.036), AT(0, 0.94, -0.98, 0.022))},
    {PART("plume", "tail", BLADE, NONE), TINT(ACCENT), TIP(0.25, BELLY), .stretch = XYZ(0.3, 1, 1), .copies = 4,
     .spread = XYZ(-22, 0, 0), KNOTS(AT(0, 0.93, -0.965, 0.012), AT(0, 1.05, -1.03, 0.034), AT(0, 1.13, -1.07, 0.008))},
    {PART("ridge", "body", BLADE, NONE), TINT(ACCENT), .stretch = XYZ(0.35, 1, 1), .copies = 4,
     .step = XYZ(0, -0.013, -0.095), .growth = -0.06f, KNOTS(AT(0, 0.94, 0.16, 0.048), AT(0, 1.03, 0.12, 0.008))},
    {PART("neck", "body", FLESH, NECK), .blend = 0.05f, .underside = 0.45f,
     KNOTS(JOINT(0, 0.85, 0.28, 0.115), JOINT(0, 1.0, 0.38, 0.08), AT(0, 1.16, 0.39, 0.072))},
    {PART("head", "neck", FLESH, HEAD), .origin = XYZ(0, 1.23, 0.41), .blend = 0.035f, .underside = 0.38f,
     KNOTS(JOINT(0, 0, 0, 0.12), AT(0, 0.005, 0.05, 0.122), AT(0, -0.025, 0.18, 0.082), AT(0, -0.03, 0.255, 0.072))},
    {PART("mask", "head", PAINT, NONE), .mirror = true, TINT(MARKING), .blend = 0.02f,
     KNOTS(AT(0.095, 0.04, 0.09, 0.06), AT(0.1, 0.03, -0.06, 0.025))},
    {PART("mouth", "head", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK),
     KNOTS(AT(0, -0.055, 0.33, 0.005), AT(0.06, -0.058, 0.285, 0.005), AT(0.08, -0.06, 0.17, 0.005),
           AT(0.11, -0.035, 0.07, 0.003))},
    {PART("tooth", "head", HARD, NONE), .mirror = true, TINT(HORN), .copies = 2, .step = XYZ(0.008, 0, -0.055),
     KNOTS(AT(0.064, -0.06, 0.255, 0.009), AT(0.067, -0.086, 0.255, 0.002))},
    {PART("nostril", "head", BLADE, NONE), .mirror = true, .clings = true, TINT(DARK), KNOTS(AT(0.032, 0.015, 0.305, 0.008))},
    {PART("eye", "head", EYE, NONE), .mirror = true, .clings = true, .tilt = XYZ(0, 50, 0), .pupil = 0.48f,
     .iris = 0.8f, .lid = 0.26f, TINT(MARKING), KNOTS(JOINT(0.09, 0.05, 0.1, 0.05))},
    {PART("crest", "head", BLADE, NONE), TINT(ACCENT), TIP(0.25, BELLY), .stretch = XYZ(0.35, 1, 1), .copies = 4,
     .spread = XYZ(-24, 0, 0), .step = XYZ(0, -0.012, -0.025), .growth = -0.06f,
     KNOTS(AT(0, 0.09, 0.02, 0.018), AT(0, 0.2, -0.01, 0.036), AT(0, 0.28, -0.07, 0.007))},
    {PART("arm", "body", FLESH, ARM), .mirror = true, .blend = 0.02f,
     KNOTS(JOINT(0.11, 0.78, 0.26, 0.048), JOINT(0.18, 0.67, 0.29, 0.03), AT(0.165, 0.66, 0.39, 0.024),
           AT(0.16, 0.645, 0.42, 0.028))},
    {PART("finger", "arm", HARD, NONE), TINT(HORN), .copies = 3, .step = XYZ(0.014, 0, 0), .spread = XYZ(0, 18, 0),
     KNOTS(AT(0.146, 0.64, 0.435, 0.011), AT(0.138, 0.62, 0.462, 0.008), AT(0.136, 0.592, 0.465, 0.002))},
    {PART("leg", "body", FLESH, LEG), .mirror = true, .blend = 0.04f, TIP(0.4, MARKING),
     KNOTS(JOINT(0.125, 0.73, -0.06, 0.135), AT(0.155, 0.55, -0.01, 0.092), JOINT(0.15, 0.34, -0.2, 0.044),
           AT(0.15, 0.21, -0.135, 0.034), JOINT(0.15, 0.06, -0.04, 0.042), AT(0.15, 0.035, 0.0, 0.042))},
    {PART("toe", "leg", FLESH, NONE), .blend = 0.012f, TINT(MARKING), .copies = 3, .spread = XYZ(0, 36, 0),
     KNOTS(AT(0.15, 0.03, -0.005, 0.028), AT(0.09, 0.022, 0.08, 0.024))},
    {PART("claw", "toe", HARD, NONE), TINT(HORN), KNOTS(AT(0.083, 0.024, 0.09, 0.017), AT(0.055, 0.006, 0.13, 0.003))},
};
// clang-format on

const tess_creature_spec tess_preset_runner = {
    .name = "runner",
    PARTS(parts),
    .palette = {0x3fa294, 0xf3e6bf, 0x1d5566, 0xf2762e, 0xf5eedc, 0x1b2428, 0xf2b21c},
    .gloss = 0.35f,
    .gait = {.cruise_speed = 2.4f, .top_speed = 6.0f},
    .cell = 0.014f,
    USUAL_VARIATION};
