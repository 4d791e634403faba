// A coast whose every place is known. From west to east it has a plateau with a dry hollow, a ramp, and the open sea.
// Its south is rough, so that it has levels of detail. The terrain is unlit green.
#ifndef TESTS_RENDER_COAST_H
#define TESTS_RENDER_COAST_H

#include "render/pass_fixture.h"

#define COAST_TILES 4
#define COAST_HALF_SIDE 16.0f
#define COAST_LEVEL 1.0f
#define COAST_PLATEAU 4.0f // West of x = -6.
#define COAST_SHORE 2.0f   // The x at which the ramp meets the level.
#define COAST_GREEN 0.5f
#define COAST_HOLLOW ((tess_vec2){-11, -10})

typedef struct coast {
    stage set;
    tess_ground *ground;
    uint32_t terrain_ids[COAST_TILES];
} coast;

// The scene has the ground, but no water surface yet.
coast open_coast(tess_renderer *renderer, uint32_t side);
void close_coast(coast *land);

// Looks straight down on all of it, as a minimap does.
tess_camera map_camera(void);

tess_vec3 on_terrain(const coast *land, float x, float z);
bool is_terrain(const coast *land, uint32_t id);

// Both are of the view's last frame. The pixel must show something.
size_t pixel_showing(const stage *set, tess_vec3 point);
tess_vec3 position_shown(const stage *set, const picture *image, size_t pixel);

#endif
