// What INPUT names, a file or a demo, as a model with its hierarchies. Needs no GPU.
#ifndef TOOL_INPUT_H
#define TOOL_INPUT_H

#include "demos/demos.h"
#include "options.h"

typedef struct input {
    const tess_model *model; // Points into one of the next two.
    tess_model *imported;
    demo_scene *demo;

    tess_box bounds;              // Relative to the model's origin.
    tess_hierarchy **hierarchies; // One a mesh, once they are built.
} input;

// Call input_release whether or not these succeed.
bool input_load(const settings *asked, input *loaded);
bool input_build(const settings *asked, input *loaded);

// The part of a demo that moves, or NULL if the input stands still.
demo_life *input_life(const input *loaded);

void input_release(input *loaded);

#endif
