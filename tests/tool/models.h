#ifndef TESTS_TOOL_MODELS_H
#define TESTS_TOOL_MODELS_H

// Writes these to the current folder:
//   steps.ply   two squares that face +Z: a red one from (-2,0,0) to (0,2,0), and a green one from (0,-2,1) to (2,0,1)
//   survey.ply  the same in doubles, moved by (500000.25, 100, 4000000.125)
//   ring.ply    a closed torus of 16,384 triangles around the Y axis, with radii of 1 and 0.4
//   table.ply   a white floor from (-4,0,-4) to (4,0,4), and 1 above it a square from (-1,1,-1) to (1,1,1)
//   panes.gltf  squares from (-1,-1) to (1,1) that face +Z: a white one at z = 0 with a green lamp just before it, and
//               at x + 3 a half-clear red one at z = 1 before a half-clear blue one at z = 0, both unlit. Camera 0
//               looks at the white one in perspective, and camera 1 at the others, orthographic and 4 tall
//   sky.hdr     a panorama of radiance 0.5: red where z < 0, and blue where z > 0
void write_models(void);

#define HILLS_COLUMNS 400
#define HILLS_ROWS 100
#define HILLS_TRIANGLES (2 * HILLS_COLUMNS * HILLS_ROWS)

// Writes hills.gltf: rough ground from (-16,-4) to (16,4) in X and Z, within 0.4 of Y = 0, which is large enough to be
// paged. Three cameras look straight down on it from (-12,4,0), (-9,4,0) and (12,4,0), and see nothing else.
void write_hills(void);

#endif
