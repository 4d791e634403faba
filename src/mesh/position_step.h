// Choosing the grid to which a mesh's positions are rounded.
#ifndef TESS_MESH_POSITION_STEP_H
#define TESS_MESH_POSITION_STEP_H

#include <tessera/geometry.h>

float tess_largest_magnitude(tess_box box);

// But no less than TESS_FINEST_STEP.
float tess_power_of_two_at_most(float value);

// The finest step with which the whole box lies within the grid's limit.
float tess_finest_step(tess_box box);

// For a geometry that has passed its checks, and lies in `box`. It fails only for want of memory.
tess_status tess_default_position_step(const tess_geometry *geometry, const tess_allocator *allocator, tess_box box,
                                       float *step);

#endif
