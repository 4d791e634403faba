// A plain rasteriser to hold the device's against: it clips polygons, works in doubles and snaps nothing.
#ifndef TESS_VERIFY_REFERENCE_RASTER_H
#define TESS_VERIFY_REFERENCE_RASTER_H

#include "verify/exact.h"

typedef struct tess_reference_triangle {
    tess_dvec3 corners[3]; // In the world, relative to the eye; counter-clockwise from the front.
} tess_reference_triangle;

typedef struct tess_reference_fragment {
    uint32_t x, y;
    double depth;
    double depth_slope; // The most that depth changes over one pixel.
    double inset;       // Pixels from the pixel's centre to the nearest edge.
} tess_reference_fragment;

typedef void (*tess_fragment_callback)(void *user, const tess_reference_fragment *fragment);

tess_reference_triangle tess_reference_place(const tess_snapshot *snapshot, uint32_t instance,
                                             const tess_decoded_cluster *cluster, uint32_t triangle);

// The cosine between the triangle's normal and the way to the eye: positive if it faces the camera, 0 if it has no
// area.
double tess_reference_facing(const tess_snapshot *snapshot, const tess_reference_triangle *triangle);

// Whether any of the triangle lies in the frustum, more than `margin` pixels within its sides.
bool tess_reference_is_in_view(const tess_snapshot *snapshot, const tess_reference_triangle *triangle, double margin);

// Calls back for each pixel whose centre the triangle covers, through any lens and from either side.
void tess_reference_rasterise(const tess_snapshot *snapshot, const tess_reference_triangle *triangle,
                              tess_fragment_callback callback, void *user);

#endif
