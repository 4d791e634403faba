// What the passes that turn visible triangles into a picture share with the host.
#ifndef TESS_RENDER_FRAME_SHARED_H
#define TESS_RENDER_FRAME_SHARED_H

#include "scene/scene_shared.h"

typedef struct tess_frame_record {
    tess_environment_record environment;
    tess_vec3 background_colour; // Linear.
    uint32_t background;
    uint32_t show;
    uint32_t tonemap;
    tess_vec2 distance_range; // Of the scene, along the view axis.
} tess_frame_record;

// Each kind of material has a bin: a list of the square tiles in which it shows.
#define TESS_BIN_TILE_SIZE 8u

typedef struct tess_bin_entry {
    tess_uvec2 corner; // The tile's first pixel.
    tess_uvec2 mask;   // A bit for each of its pixels that has this kind.
} tess_bin_entry;

typedef struct tess_bin_state {
    tess_atomic empty_pixels;
    tess_atomic lengths[TESS_KIND_COUNT];
    uint32_t covered_pixels; // The frame's result. The counters above are zero again by then.
} tess_bin_state;

#endif
