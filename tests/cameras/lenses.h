// Calibrations for the tests of cameras.
#ifndef TESTS_CAMERAS_LENSES_H
#define TESTS_CAMERAS_LENSES_H

#include <tessera/camera.h>

typedef struct calibration {
    const char *name;
    tess_intrinsics intrinsics;
    tess_lens lens;
} calibration;

typedef enum calibration_index {
    BARREL,
    MOUSTACHE,
    RATIONAL,
    FISHEYE,
    FULL_CIRCLE,
    FOLDING,
    DECENTRED,
    TELEPHOTO,
    POLE,
    S_CURVE,
    OFF_CENTRE,
    CALIBRATION_COUNT
} calibration_index;

// clang-format off
static const calibration calibrations[CALIBRATION_COUNT] = {
    {"barrel", {458.654f, 457.296f, 367.715f, 248.875f, 752, 480},
     {TESS_LENS_OPENCV, {-0.28340811f, 0.07395907f, 0.00019359f, 1.76187114e-05f}}},
    {"moustache", {517.3f, 516.5f, 319.1f, 255.8f, 640, 480},
     {TESS_LENS_OPENCV, {0.2624f, -0.9531f, -0.0054f, 0.0026f, 1.1633f}}},
    {"rational", {605.1f, 604.9f, 637.8f, 367.2f, 1280, 720},
     {TESS_LENS_OPENCV, {0.52f, -2.61f, 0.0008f, -0.0003f, 1.45f, 0.40f, -2.44f, 1.38f}}},
    {"fisheye", {190.978f, 190.973f, 255.432f, 257.397f, 512, 512},
     {TESS_LENS_FISHEYE, {0.0034823894f, 0.0007150348f, -0.0020532361f, 0.0002029367f}}},
    {"full_circle", {150.0f, 140.0f, 330.0f, 236.0f, 640, 480}, {TESS_LENS_FISHEYE, {0}}},
    {"folding", {400.0f, 400.0f, 320.0f, 240.0f, 640, 480}, {TESS_LENS_OPENCV, {-0.3f, 0.0f, 0.01f, -0.005f}}},
    {"decentred", {390.0f, 450.0f, 90.0f, 400.0f, 640, 480}, {TESS_LENS_OPENCV, {0.4f, 0.1f, -0.05f, 0.04f}}},
    {"telephoto", {3000.0f, 3000.0f, 320.0f, 240.0f, 640, 480}, {TESS_LENS_OPENCV, {8.0f, -90.0f}}},
    {"pole", {250.0f, 250.0f, 320.0f, 240.0f, 640, 480},
     {TESS_LENS_OPENCV, {0.18f, 0.08f, 0.0f, 0.005f, 0.06f, 0.2f, 0.03f, -0.18f}}},
    {"s_curve", {179.6f, 175.96f, 246.27f, 121.94f, 640, 640},
     {TESS_LENS_OPENCV, {-0.021043f, -0.005897f, 0.000158f, 0.000973f, 0.031874f, 0.000461f, -0.021885f, 0.007846f}}},
    {"off_centre", {380.0f, 520.0f, 140.0f, 350.0f, 640, 480}, {TESS_LENS_PINHOLE, {0}}},
};
// clang-format on

#endif
