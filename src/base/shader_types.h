// The C side of the WGSL vector types that shared structs use, beside those of tessera/maths.h.
//
// A header named *_shared.h is the one definition of what C and WGSL both need: cmake/shared_to_wgsl.cmake turns its
// constants and structs into the WGSL header of the same name. That script lists the few forms that it reads, and
// refuses a struct that the two languages would lay out differently.
#ifndef TESS_BASE_SHADER_TYPES_H
#define TESS_BASE_SHADER_TYPES_H

#include <tessera/maths.h>

typedef struct tess_uvec2 {
    uint32_t x, y;
} tess_uvec2;

typedef struct tess_ivec3 {
    int32_t x, y, z;
} tess_ivec3;

typedef struct tess_uvec3 {
    uint32_t x, y, z;
} tess_uvec3;

typedef struct tess_uvec4 {
    uint32_t x, y, z, w;
} tess_uvec4;

// A word that shaders update atomically.
typedef uint32_t tess_atomic;

#endif
