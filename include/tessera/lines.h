/// Debug lines: smooth segments whose width is in pixels. Light, exposure and fog leave them alone.
#ifndef TESSERA_LINES_H
#define TESSERA_LINES_H

#include <tessera/scene.h>

#define TESS_MAX_LINES 262144
#define TESS_MAX_LINE_WIDTH 256

typedef struct tess_line {
    tess_vec3 start, end;
    tess_vec4 colour;     ///< Linear r, g, b, and opacity.
    float width;          ///< In pixels of the finished picture. Default 1.
    float hidden_opacity; ///< Multiplies its opacity behind opaque surfaces: 0 hides it there, and 1 ignores depth.
} tess_line;

typedef struct tess_lines_desc {
    const tess_line *lines; ///< Later ones lie on top. Copied.
    uint32_t count;
    uint32_t groups; ///< See `groups` in tess_pass_desc.
} tess_lines_desc;

/// Replaces all of the scene's lines; NULL leaves none. It keeps the rules of scene.h's edits, and takes memory only
/// when there are more than ever before.
TESS_API tess_status tess_scene_set_lines(tess_scene *scene, const tess_lines_desc *desc, tess_error *error);

#endif
