// What insets_pass.wgsl shares with the host.
#ifndef TESS_RENDER_INSETS_SHARED_H
#define TESS_RENDER_INSETS_SHARED_H

#include "base/shader_types.h"

#define TESS_INSET_TILE 8u

typedef struct tess_inset_record {
    int32_t x;
    int32_t y;
    uint32_t width; // 0 if there is no inset.
    uint32_t height;
    float corner_radius;
    float border;
    uint32_t border_colour;
    float opacity;
} tess_inset_record;

#endif
