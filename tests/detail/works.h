// Things that are built of many small parts or of close layers, in grey and red. Each lies around the origin.
#ifndef TESTS_DETAIL_WORKS_H
#define TESTS_DETAIL_WORKS_H

#include "meshes.h"

typedef struct work {
    const char *name;
    void (*make)(soup *mesh);
    float distance;   // From which it about fills the picture.
    float most_drawn; // The share of its triangles that it may need from four times as far.
    float tolerance;  // Of its area and its red. Above a tenth for slivers of red, slits and zigzags.
} work;

extern const work works_of_parts[];
extern const size_t works_of_parts_count;
extern const work works_of_layers[];
extern const size_t works_of_layers_count;

// A test for each, which holds its pictures against the source's from two sides and at three distances.
int run_works(const work *works, size_t count);

// Part of a globe, so many radians around and up, which faces +Z.
void add_globe(soup *mesh, float radius, uint32_t columns, uint32_t rows, float around, float up, bool is_red);

#endif
