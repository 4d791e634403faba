#ifndef TESTS_TOOL_MODELS_H
#define TESTS_TOOL_MODELS_H

// Writes these to the current folder:
//   steps.ply   two squares that face +Z: a red one from (-2,0,0) to (0,2,0), and a green one from (0,-2,1) to (2,0,1)
//   survey.ply  the same in doubles, moved by (500000.25, 100, 4000000.125)
//   ring.ply    a closed torus of 16,384 triangles around the Y axis, with radii of 1 and 0.4
void write_models(void);

#endif
