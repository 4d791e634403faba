// OpenCV's lens models, in double precision. render/common/lens.wgsl is their twin.
//
// Both move a *source* point by one rational polynomial. For TESS_LENS_OPENCV that is where the ray meets the plane at
// a distance of 1, and for TESS_LENS_FISHEYE it lies as far from the axis as the ray's angle in radians. A *radius* is
// a source point's. Here x is right, y is up and z is forward.
#ifndef TESS_CAMERA_LENS_H
#define TESS_CAMERA_LENS_H

#include "base/error.h"
#include "camera/lens_shared.h"

#include <tessera/camera.h>

typedef struct tess_lens_terms {
    bool is_fisheye;
    double numerator[4], denominator[3]; // For the radius to the power of 2, 4, 6 and 8. Each adds to 1.
    double tangential[2];
} tess_lens_terms;

// What drawing needs to know of a lens behind one picture. Lengths are in focal lengths.
typedef struct tess_lens_fit {
    tess_vec2 half_size, shift; // The picture's, as tess_projection would have them without the lens.
    float limit;                // The radius up to which no two rays share a point of the picture.
    float reach;                // No pixel's ray has a greater radius.
    tess_vec2 bounds;           // The half size of a pinhole picture that holds them all.

    // Rays are measured either on the unit sphere or on the plane at a distance of 1, whichever the lens distorts less.
    // Within the reach, a point of the picture moves and accelerates by at most this much as its ray sweeps along a
    // straight edge at a rate of 1. So an edge of length a strays from its chord by no more than bend * a * a / 8.
    bool is_spherical;
    float speed, bend;
    tess_vec2 rim; // Where rays of the reach lie in that measure: away from the axis, and along it.

    // A length at a point looks no larger than `magnification` times itself, over the greater of the point's distance
    // along the axis and `cosine` times its distance from the eye.
    float magnification, cosine;
} tess_lens_fit;

tess_status tess_lens_check(const tess_lens *lens, tess_error *error);

// False for a lens that is as good as a pinhole.
bool tess_lens_bends(const tess_lens *lens);

tess_lens_terms tess_lens_terms_of(const tess_lens *lens);

// This takes some microseconds.
tess_lens_fit tess_lens_fit_picture(const tess_lens *lens, tess_vec2 half_size, tess_vec2 shift);

// `fit` may be zeroed, for no lens.
tess_lens_record tess_lens_describe(const tess_lens *lens, const tess_lens_fit *fit);

// From a radius to the angle between its rays and the axis, and back.
double tess_lens_angle(const tess_lens_terms *terms, double radius);
double tess_lens_radius(const tess_lens_terms *terms, double angle);

// Where a direction shows. If its radius exceeds `limit`, this is false and gives the point for that limit.
bool tess_lens_distort(const tess_lens_terms *terms, double limit, const double direction[3], double point[2]);

// The x and y, at a z of 1, of the ray that shows at a point. If none within `limit` does, this is false and gives one
// at that limit.
bool tess_lens_undistort(const tess_lens_terms *terms, double limit, const double point[2], double ray[2]);

#endif
