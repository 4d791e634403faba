// Every whole shader that the library can compile.
#ifndef TESTS_RENDER_VARIANTS_H
#define TESTS_RENDER_VARIANTS_H

#include "render/common/kernels.h"
#include "render/forward/forward.h"

// Each kernel is visited with no permutation, and then with geometry in a texture, poses and a surface function.
// Those that a batch can have are visited as it has them, too, with lenses and without.
static inline void visit_variants(void (*visit)(void *user, const tess_kernel *kernel,
                                                tess_shader_permutation *permutation, const char *plan_defines),
                                  void *user, tess_shader_permutation *permutation) {
    static const tess_shader_file surface = {
        "stripes",
        "#include <tessera.wgsl>\nfn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
        "return tess_plastic(given.base_colour * fract(point.position + tess_camera.time), given.normal); }"};
    *permutation =
        (tess_shader_permutation){.defines = tess_heap_define_sets[1][2], .surfaces = &surface, .surface_count = 1};
    const struct {
        const void *kernels;
        size_t bytes;
    } sets[] = {
        {&tess_kernels, sizeof tess_kernels},
        {&tess_forward_kernels, sizeof tess_forward_kernels},
        {tess_scatter_kernels, sizeof tess_scatter_kernels},
        {&tess_surface_trial, sizeof tess_surface_trial},
    };
    for (size_t set = 0; set < TESS_COUNT(sets); set++) {
        for (size_t offset = 0; offset < sets[set].bytes; offset += sizeof(tess_kernel)) {
            const tess_kernel *kernel = (const void *)((const char *)sets[set].kernels + offset);
            visit(user, kernel, NULL, NULL);
            visit(user, kernel, permutation, NULL);
            if (sets[set].kernels == &tess_kernels) {
                visit(user, kernel, permutation, tess_plan_defines(true, false));
                visit(user, kernel, permutation, tess_plan_defines(true, true));
            }
        }
    }
}

#endif
