// The light and the air around the input, as the options ask for them.
#ifndef TOOL_SESSION_SURROUNDINGS_H
#define TOOL_SESSION_SURROUNDINGS_H

#include "cli/options.h"
#include "demos/demos.h"

typedef struct surroundings {
    tess_environment environment;
    tess_hdr_image *probe; // NULL without --env.
} surroundings;

// `demo` is NULL for a file, and `up` is the input's axis.
tess_environment surroundings_environment(const tool_options *options, const demo_scene *demo, tess_up_axis up);

// The same, with the panorama. Call surroundings_release whether or not this succeeds.
bool surroundings_load(const tool_options *options, const demo_scene *demo, tess_up_axis up, surroundings *around);

void surroundings_release(surroundings *around);

#endif
