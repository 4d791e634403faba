// The files that a frame leaves: its picture, depth, ids and statistics. The checks cover bake's file too.
#ifndef TOOL_PRODUCTS_H
#define TOOL_PRODUCTS_H

#include "stage.h"

// Refuses a name that promises another format, or that the input or another product has too. False means wrong usage.
bool products_check_names(const settings *asked);

bool products_check_writable(const settings *asked);

// Writes those that were asked for, from the last frame. No file is replaced until all have been written.
// Depth and ids may take a frame of their own, after which the stage has no effects.
bool products_save(stage *shown);

#endif
