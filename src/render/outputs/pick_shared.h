// What pick.wgsl shares with the host.
#ifndef TESS_RENDER_PICK_SHARED_H
#define TESS_RENDER_PICK_SHARED_H

#include "base/shader_types.h"

typedef enum tess_picked {
    TESS_PICKED_NOTHING,
    TESS_PICKED_INSTANCE,
    TESS_PICKED_OTHER
} tess_picked;

// The host gives the pixel, and the device the rest.
typedef struct tess_pick_record {
    tess_vec3 position;
    uint32_t id;
    tess_vec3 normal;
    uint32_t picked;
    tess_uvec2 pixel;
    tess_uvec2 output_size;
} tess_pick_record;

#endif
