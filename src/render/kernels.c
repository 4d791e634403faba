#include "render/kernels.h"

#define COMPUTE(name, variant) \
    { .file = name ".wgsl", .switches = (variant) }
#define RENDER(name, variant) \
    { .file = name ".wgsl", .switches = (variant), .is_render = true }

const tess_kernel_set tess_kernels = {
    .clear = COMPUTE("clear", ""),
    .select_instances = {COMPUTE("select_instances", ""), COMPUTE("select_instances", "LATE")},
    .sum_blocks = COMPUTE("sum_blocks", ""),
    .select_groups = COMPUTE("select_groups", ""),
    .reselect_groups = COMPUTE("select_groups", "AGAIN"),
    .fit_budget = {COMPUTE("fit_budget", ""), COMPUTE("fit_budget", "LATE")},
    .cull_clusters = {COMPUTE("cull_clusters", ""), COMPUTE("cull_clusters", "LATE")},
    .schedule_raster = COMPUTE("schedule_raster", ""),
    .raster =
        {
            [TESS_TIER_FULL] = COMPUTE("raster_small", ""),
            [TESS_TIER_PACKED] = COMPUTE("raster_small", "PACKED"),
            [TESS_TIER_TILED] = COMPUTE("raster_tiles", ""),
            [TESS_TIER_HARDWARE] = RENDER("raster_hardware", ""),
        },
    .pyramid = {COMPUTE("pyramid", ""), COMPUTE("pyramid", "UPPER")},
    .bin_pixels = COMPUTE("bin_pixels", ""),
    .schedule_shading = COMPUTE("schedule_shading", ""),
    .shade =
        {
            [TESS_KIND_BACKGROUND] = COMPUTE("background", ""),
            [TESS_KIND_UNLIT] = COMPUTE("shade", "UNLIT"),
            [TESS_KIND_PLAIN] = COMPUTE("shade", ""),
        },
    .inspect = COMPUTE("inspect", ""),
    .resolve = COMPUTE("resolve", ""),
    .export = {COMPUTE("export", "COLOUR"), COMPUTE("export", "DEPTH"), COMPUTE("export", "IDS")},
};
