// Every whole shader that the library can compile.
#ifndef TESTS_RENDER_VARIANTS_H
#define TESTS_RENDER_VARIANTS_H

#include "render/kernels.h"
#include "scene/heap.h"

typedef struct variant {
    const tess_kernel *kernel;
    const char *more_switches;
} variant;

#define VARIANT_COUNT (2 * TESS_KERNEL_COUNT + TESS_COUNT(tess_scatter_kernels))

static inline variant variant_at(size_t index) {
    if (index >= 2 * TESS_KERNEL_COUNT) {
        return (variant){&tess_scatter_kernels[index - 2 * TESS_KERNEL_COUNT], NULL};
    }
    return (variant){tess_kernel_at(index / 2), index % 2 == 1 ? tess_heap_texture_switches : NULL};
}

#endif
