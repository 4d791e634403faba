// What must hold of every hierarchy, checked on its decoded block alone.
#ifndef TESTS_GEOMETRY_CHECKS_H
#define TESTS_GEOMETRY_CHECKS_H

#include "meshes.h"

// Builds a hierarchy, and checks its layout, bounds and errors.
tess_hierarchy *build_checked(tess_geometry geometry);

// The cut whose error is at most `error` everywhere. An error of 0 gives the source.
soup cut_at(const tess_hierarchy *hierarchy, float error);

// Allows an error of `constant`, plus `slope` times the distance from the eye.
soup cut_seen_from(const tess_hierarchy *hierarchy, tess_vec3 eye, float constant, float slope);

// Stops refining at random groups, and so at all that they were made from.
soup random_cut(const tess_hierarchy *hierarchy, uint32_t *state);

// Lists errors that give cuts from the root to the finest, at least `ratio` apart. Returns how many there are.
#define MOST_CUTS 64
size_t list_cut_errors(const tess_hierarchy *hierarchy, float ratio, float errors[MOST_CUTS]);

// Whether each edge is walked as often one way as the other.
bool is_closed(const soup *mesh);

// Checks the cuts that many cameras choose, and cuts that wander through the levels at random.
void check_cuts_are_closed(const tess_hierarchy *hierarchy, uint32_t count);

// The greatest distance from points spread over either soup to the other.
float distance_between(const soup *first, const soup *second);

// Checks that no cut lies further from the source than twice its error, and returns the greatest such ratio.
float check_errors_are_honest(const tess_hierarchy *hierarchy, float ratio);

// The greatest such ratio for a skin in one pose.
float worst_ratio_in_pose(const tess_hierarchy *hierarchy, const tess_bone *pose);

// The mean area of a cut as seen from all sides.
float coverage_at(const tess_hierarchy *hierarchy, float error);

// The coarsest cut has triangles, and few enough for the rasteriser to pack.
void check_root_is_small(const tess_hierarchy *hierarchy);

#endif
