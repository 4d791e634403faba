// The clouds as one frame of one view has them.
#ifndef TESS_PRELUDE_SMOKE_SHARED_H
#define TESS_PRELUDE_SMOKE_SHARED_H

#include "base/shader_types.h"

// The voxels and the light of the clouds are cubes, stacked along z by their slots.
#define TESS_SMOKE_SLOTS 32u
#define TESS_SMOKE_SIDE 64u
#define TESS_SMOKE_LIGHT_SIDE 32u
#define TESS_SMOKE_LIGHT_WORKGROUP 4u

// The billows repeat after this many texels. Their texture has one more, a copy of the first.
#define TESS_SMOKE_BILLOW_SIDE 48u

typedef struct tess_smoke_record {
    tess_vec3 low;
    float density; // Zero outside its life.
    tess_vec3 inverse_extent;
    float step_length;
    tess_vec3 colour;
    float detail;
    tess_vec3 billow_scale; // From the box's unit cube to repeats of the billows.
    float age;
    tess_vec3 billow_offset;
    float time_left;
    tess_uvec3 size;
    uint32_t slot;
    tess_vec3 extent;
    float wear; // From 0 to 1 as it fades.
    tess_uvec2 first_pixel;
    tess_uvec2 end_pixel;
} tess_smoke_record;

typedef struct tess_smoke_table {
    tess_uvec2 first_pixel; // Of those in view.
    uint32_t count;
    uint32_t shown; // A bit for each that is alive and in no hidden group,
    tess_uvec3 unused;
    uint32_t in_view; // and for each of those that covers any pixel.
    tess_smoke_record clouds[TESS_SMOKE_SLOTS];
} tess_smoke_table;

#endif
