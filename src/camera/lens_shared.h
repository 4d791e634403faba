// A lens behind one picture, as shaders have it. lens.h says what the words mean.
#ifndef TESS_CAMERA_LENS_SHARED_H
#define TESS_CAMERA_LENS_SHARED_H

#include "base/shader_types.h"

#define TESS_LENS_IS_PRESENT 1u
#define TESS_LENS_IS_FISHEYE 2u
#define TESS_LENS_IS_SPHERICAL 4u

// What a lens does not see is put this many times as far from the view axis as the nearest that it does.
#define TESS_UNSEEN_DISTANCE 10000.0f

// Zeroed, it is no lens. In a batch it is loaded by view.
typedef struct tess_lens_record {
    tess_vec4 numerator;
    tess_vec3 denominator;
    uint32_t flags;
    tess_vec2 tangential;
    tess_vec2 bounds;
    tess_vec2 scale; // With `shift`, from focal lengths to the picture's half size.
    tess_vec2 shift;
    float limit;
    float reach;
    float speed;
    float bend;
    tess_vec2 rim;
    tess_vec2 unused;
} tess_lens_record;

#endif
