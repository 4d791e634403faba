// The copies of --grid.
#ifndef TOOL_SESSION_GRID_H
#define TOOL_SESSION_GRID_H

#include "session/input.h"

bool grid_check(const tool_options *options, const tool_input *input);

// The side * side placements, on level ground: if Y is up, row by row from -X, -Z. To be released with free; NULL
// after a report.
tess_mat4 *grid_place(const tess_model *model, uint32_t side);

// One that looks across them.
tess_camera grid_camera(uint32_t side, tess_up_axis up);

#endif
