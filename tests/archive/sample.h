// A small model with some of everything that an archive holds.
#ifndef TESTS_ARCHIVE_SAMPLE_H
#define TESTS_ARCHIVE_SAMPLE_H

#include <tessera/model.h>
#include <tessera/shapes.h>

#define SAMPLE_IMAGE_WIDTH 8
#define SAMPLE_IMAGE_HEIGHT 4

// Mesh 0 is a rock of two materials with every vertex attribute, and mesh 1 a flat-shaded box without a name.
typedef struct sample {
    tess_model model;
    tess_shape shapes[2];
    tess_geometry geometries[2];
    tess_model_mesh meshes[2];
    uint32_t rock_materials[2];
    tess_model_instance instances[3];
    tess_model_material materials[3];
    tess_image image;
    uint8_t pixels[SAMPLE_IMAGE_HEIGHT][SAMPLE_IMAGE_WIDTH][4];
    tess_light_desc light;
    tess_camera camera;
} sample;

// The rock has 12 * segments^2 triangles.
sample *sample_create(uint32_t segments);
void sample_destroy(sample *made);

#endif
