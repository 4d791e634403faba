// A shore crab.
#include "creature/presets/presets.h"

// clang-format off
static const tess_creature_part parts[] = {
    {PART("shell", NULL, HARD, SPINE), .stretch = XYZ(1.3, 0.55, 1), .underside = 0.42f, PATTERN(SPOTS, ACCENT, 0.042),
     KNOTS(JOINT(0, 0.135, 0, 0.11))},
    {PART("belly", "shell", HARD, NONE), TINT(BELLY), .stretch = XYZ(1.25, 0.5, 1), KNOTS(AT(0, 0.105, 0, 0.092))},
    {PART("spike", "shell", HARD, NONE), .mirror = true, TIP(0.4, HORN), .stretch = XYZ(1, 0.6, 1), .copies = 3,
     .step = XYZ(-0.011, 0, 0.027), .spread = XYZ(0, -18, 0), .growth = -0.15f,
     KNOTS(AT(0.128, 0.143, 0, 0.02), AT(0.175, 0.155, 0.005, 0.003))},
    {PART("mouth", "shell", BLADE, NONE), .mirror = true, TINT(DARK),
     KNOTS(AT(0, 0.122, 0.1075, 0.003), AT(0.018, 0.125, 0.1075, 0.003), AT(0.033, 0.135, 0.107, 0.002))},
    {PART("stalk", "shell", HARD, NONE), .mirror = true,
     KNOTS(AT(0.036, 0.165, 0.07, 0.014), AT(0.042, 0.195, 0.078, 0.009), AT(0.046, 0.225, 0.08, 0.01))},
    {PART("eye", "stalk", EYE, NONE), .tilt = XYZ(0, 6, -8), .pupil = 0.46f, .iris = 0.6f, .lid = 0.2f,
     KNOTS(AT(0.047, 0.238, 0.082, 0.026))},
    {PART("arm", "shell", HARD, CLAW), .mirror = true, .straight = true, .underside = 0.3f, .low = -15, .high = 15,
     KNOTS(JOINT(0.09, 0.115, 0.05, 0.017), AT(0.135, 0.115, 0.085, 0.022), JOINT(0.17, 0.118, 0.115, 0.016),
           AT(0.165, 0.128, 0.15, 0.02))},
    {PART("palm", "arm", HARD, NONE), .stretch = XYZ(0.75, 1, 1), .tilt = XYZ(0, -35, 0), .underside = 0.25f,
     TIP(0.25, HORN),
     KNOTS(AT(0.16, 0.135, 0.165, 0.036), AT(0.142, 0.138, 0.192, 0.047), AT(0.11, 0.116, 0.238, 0.022),
           AT(0.08, 0.132, 0.278, 0.004))},
    {PART("finger", "arm", HARD, CLAW), .stretch = XYZ(0.8, 1, 1), .tilt = XYZ(0, -35, 0), TIP(0.45, HORN),
     .hinge = XYZ(-0.82, 0, -0.57),
     KNOTS(JOINT(0.135, 0.165, 0.202, 0.022), AT(0.108, 0.184, 0.24, 0.018), AT(0.08, 0.162, 0.279, 0.004))},
    {PART("leg", "shell", HARD, LEG), .mirror = true, .straight = true, TIP(0.22, HORN), .low = -30, .high = 30,
     .copies = 4, .step = XYZ(-0.008, 0, -0.029), .spread = XYZ(0, 20, 0),
     KNOTS(JOINT(0.1, 0.105, 0.025, 0.012), AT(0.15, 0.125, 0.034, 0.017), JOINT(0.2, 0.14, 0.043, 0.011),
           AT(0.232, 0.085, 0.049, 0.014), AT(0.255, 0.003, 0.053, 0.003))},
};
// clang-format on

const tess_creature_spec tess_preset_crab = {
    .name = "crab",
    PARTS(parts),
    .palette = {0xe8502e, 0xfbe3c0, 0xb52d22, 0xffa65c, 0xfff0d8, 0x3a1a18, 0x3a2414},
    .gloss = 0.6f,
    .gait = {.sideways = true},
    .cell = 0.0072f,
    USUAL_VARIATION};
