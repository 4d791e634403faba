// Pictures of hierarchies drawn on the CPU, which shares nothing with how the builder measures them.
#ifndef TESTS_DETAIL_PICTURE_H
#define TESTS_DETAIL_PICTURE_H

#include "checks.h"

#include <tessera/model.h>

#define PICTURE_WIDTH 200
#define PICTURE_HEIGHT 150
#define PIXELS_A_UNIT 181.0f // At a distance of 1.
#define RED_FROM_U 10.0f

// Each hierarchy is drawn once for each of its instances, or once where there are none.
typedef struct subject {
    uint32_t mesh_count, instance_count;
    tess_hierarchy *hierarchies[4];
    const tess_model_instance *instances;
    bool two_sided;
} subject;

typedef struct picture {
    // Linear and premultiplied, each the mean of 16 samples. Slot 1, instances with material 1 and
    // UVs past RED_FROM_U are red.
    tess_vec4 pixels[PICTURE_HEIGHT][PICTURE_WIDTH];
    float depths[PICTURE_HEIGHT][PICTURE_WIDTH]; // Of one sample near the middle, or 0 where it shows nothing.
    uint32_t triangles;                          // In the cut.
} picture;

// Looks at the origin. Free it with test_free.
picture *draw(const subject *drawn, tess_vec3 eye, float error_in_pixels);

// In pixels.
float covered_area(const picture *drawn);
float red_area(const picture *drawn);

// Fails unless a picture at one pixel of error keeps both, within this share. Red that should be hidden counts tenfold
// against the covered area. Returns the triangles of its cut.
uint32_t check_picture(const subject *drawn, tess_vec3 eye, float tolerance, const char *name);

#endif
