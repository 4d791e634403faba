#include "render/common/kernels.h"

#include "base/maths.h"

#define COMPUTE(name, variant) \
    { .file = name ".wgsl", .defines = (variant) }
#define SHADING(name, variant) \
    { .file = name ".wgsl", .defines = (variant), .takes_surfaces = true }
#define RENDER(name, variant) \
    { .file = name ".wgsl", .defines = (variant), .render = &to_buffers }
#define RASTERISERS(variant, quick)                                   \
    {                                                                 \
        [TESS_TIER_FULL] = COMPUTE("raster_small", variant quick),    \
        [TESS_TIER_BLOCKS] = COMPUTE("raster_blocks", variant quick), \
        [TESS_TIER_TILED] = COMPUTE("raster_tiles", variant),         \
        [TESS_TIER_HARDWARE] = RENDER("raster_hardware", variant),    \
    }
#define COMPOSITORS(variant)                                                      \
    {                                                                             \
        SHADING("oit_composite", "TEXTURED COATED GLASS" variant),                \
            SHADING("oit_composite", "TEXTURED COATED GLASS KEEPS_VEILS" variant) \
    }

// One draw holds mirrored and two-sided clusters too, so the fragment shader decides about back faces.
static const tess_render_state to_buffers = {
    .targets = {{.format = TESS_RASTER_TARGET_FORMAT, .writeMask = WGPUColorWriteMask_None}},
    .target_count = 1,
    .topology = WGPUPrimitiveTopology_TriangleList,
    .cull = WGPUCullMode_None,
};

static const tess_render_state to_depth = {
    .depth_test = WGPUCompareFunction_Always,
    .writes_depth = true,
    .topology = WGPUPrimitiveTopology_TriangleList,
    .cull = WGPUCullMode_None,
};

#define TO_FORMAT(name)                                                                                            \
    {                                                                                                              \
        .targets = {{.format = WGPUTextureFormat_##name, .writeMask = WGPUColorWriteMask_All}}, .target_count = 1, \
        .topology = WGPUPrimitiveTopology_TriangleList, .cull = WGPUCullMode_None,                                 \
    }
#define PRESENT(format, variant) \
    { .file = "present.wgsl", .defines = "DRAWN " variant, .render = &to_hosts_texture[format] }

static const tess_render_state to_hosts_texture[] = {TO_FORMAT(RGBA8Unorm), TO_FORMAT(RGBA8UnormSrgb),
                                                     TO_FORMAT(BGRA8Unorm), TO_FORMAT(BGRA8UnormSrgb),
                                                     TO_FORMAT(RGBA16Float)};

const tess_kernel_set tess_kernels = {
    .clear = COMPUTE("clear", ""),
    .reset_counters = COMPUTE("reset_counters", ""),
    .instance_chunk_bounds = COMPUTE("instance_chunk_bounds", NULL),
    .cull_instances = {COMPUTE("cull_instances", ""), COMPUTE("cull_instances", "LATE")},
    .sum_blocks = COMPUTE("sum_blocks", ""),
    .cull_groups = COMPUTE("cull_groups", ""),
    .cull_groups_again = COMPUTE("cull_groups", "AGAIN"),
    .fit_budget = {COMPUTE("fit_budget", ""), COMPUTE("fit_budget", "LATE")},
    .cull_clusters = {COMPUTE("cull_clusters", ""), COMPUTE("cull_clusters", "LATE")},
    .schedule_raster = COMPUTE("schedule_raster", ""),
    .requeue = COMPUTE("requeue", ""),
    .raster =
        {
            [TESS_RASTER_BIN_SOLID] = RASTERISERS("", ""),
            [TESS_RASTER_BIN_CUTOUT] = RASTERISERS("TESTED", " QUICK"),
            [TESS_RASTER_BIN_LAYER] = RASTERISERS("TESTED LAYER", ""),
        },
    .settle_ties = COMPUTE("settle_ties", "TESTED QUICK"),
    .measure_tails = COMPUTE("allocate_tails", "MEASURE"),
    .allocate_tails = COMPUTE("allocate_tails", ""),
    .hzb = {COMPUTE("hzb", ""), COMPUTE("hzb", "UPPER")},
    .pack_priorities = COMPUTE("pack_priorities", ""),
    .instance_motion = COMPUTE("instance_motion", ""),
    .lens_rays = COMPUTE("lens_rays", ""),
    .bin_pixels = COMPUTE("bin_pixels", ""),
    .schedule_shading = COMPUTE("schedule_shading", ""),
    .shade =
        {
            [TESS_KIND_BACKGROUND] = COMPUTE("background", ""),
            [TESS_KIND_UNLIT] = COMPUTE("shade", "UNLIT TEXTURED"),
            [TESS_KIND_PLAIN] = COMPUTE("shade", ""),
            [TESS_KIND_TEXTURED] = COMPUTE("shade", "TEXTURED"),
            [TESS_KIND_COATED] = COMPUTE("shade", "TEXTURED COATED"),
            [TESS_KIND_EXOTIC] = COMPUTE("shade", "TEXTURED COATED EXOTIC"),
            [TESS_KIND_HOSTS] = SHADING("shade", "TEXTURED COATED ANY_KIND"),
        },
    .shade_exotic_hosts = SHADING("shade", "TEXTURED COATED EXOTIC ANY_KIND"),
    .ibl_prefilter = COMPUTE("ibl_prefilter", ""),
    .ibl_brdf_table = COMPUTE("ibl_prefilter", "TABLE"),
    .place_lights = COMPUTE("cull_lights", "PLACE"),
    .mask_lights = COMPUTE("cull_lights", "MASKS"),
    .summarise_lights = COMPUTE("cull_lights", "SUMMARY"),
    .ssao = COMPUTE("ssao", ""),
    .ssao_blur = COMPUTE("ssao", "SMOOTH"),
    .downsample_radiance = COMPUTE("downsample_radiance", ""),
    .oit_composite = {COMPOSITORS(""), COMPOSITORS(" EXOTIC")},
    .mark_unlit = COMPUTE("unlit", "MARK"),
    .spare_unlit = COMPUTE("unlit", ""),
    .depth_export = {.file = "depth_export.wgsl", .render = &to_depth},
    .depth_import = COMPUTE("depth_import", ""),
    .forward_depth_import = COMPUTE("depth_import", "FORWARD"),
    .reset_coverage = COMPUTE("settle_depth", "RESET"),
    .settle_depth = COMPUTE("settle_depth", ""),
    .gather_surfaces = COMPUTE("gather_surfaces", ""),
    .copy_colour = COMPUTE("copy_colour", ""),
    .world_triangles = COMPUTE("world_triangles", ""),
    .take_arguments = {COMPUTE("take_arguments", ""), COMPUTE("take_arguments", "RENDER")},
    .inspect = SHADING("inspect", "TEXTURED"),
    .taa = COMPUTE("taa", ""),
    .resolve = COMPUTE("resolve", ""),
    .resolve_temporal = COMPUTE("resolve", "TEMPORAL"),
    .export =
        {
            [TESS_OUTPUT_COLOUR] = COMPUTE("export", "COLOUR"),
            [TESS_OUTPUT_DEPTH] = COMPUTE("export", "DEPTH"),
            [TESS_OUTPUT_IDS] = COMPUTE("export", "IDS"),
            [TESS_OUTPUT_RGB] = COMPUTE("export", "RGB"),
            [TESS_OUTPUT_LINEAR] = COMPUTE("export", "LINEAR"),
            [TESS_OUTPUT_NORMALS] = SHADING("export", "NORMALS TEXTURED"),
            [TESS_OUTPUT_FLOW] = COMPUTE("export", "FLOW"),
            [TESS_OUTPUT_ALBEDO] = SHADING("export", "ALBEDO TEXTURED"),
            [TESS_OUTPUT_CLASSES] = COMPUTE("export", "CLASSES"),
        },
    .export_history = COMPUTE("export", "LINEAR HISTORY"),
    .export_sum = COMPUTE("export", "LINEAR SUMMED"),
    .pick = COMPUTE("pick", ""),
    .present_staged = {COMPUTE("present", ""), COMPUTE("present", "LINEAR")},
    .present_stored = {COMPUTE("present", "STORED"), COMPUTE("present", "STORED LINEAR")},
    .present_drawn = {PRESENT(0, ""), PRESENT(1, "LINEAR"), PRESENT(2, ""), PRESENT(3, "LINEAR"), PRESENT(4, "LINEAR")},
};

const char *tess_plan_defines(bool is_batch, bool has_lens) {
    static const char *const sets[2][2] = {{NULL, "LENS RAY_TABLE"}, {"BATCH", "BATCH LENS RAY_TABLE"}};
    return sets[is_batch][has_lens];
}

#define DISPATCH_WIDTH 32768u

static tess_step step_for(uint64_t items, uint32_t workgroup, const uint32_t *layers) {
    const uint32_t workgroups = tess_divide_up((uint32_t)items, workgroup);
    const uint32_t rows = tess_divide_up(workgroups, DISPATCH_WIDTH);
    return (tess_step){.counts = {tess_divide_up(workgroups, rows), rows, 1}, .layers = layers};
}

void tess_plan_items(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint64_t items,
                     uint32_t workgroup) {
    tess_plan_kernel(plan, kernel, bindings, step_for(items, workgroup, plan->layers));
}

static void plan_clear(tess_plan *plan, const tess_buffer *buffer, uint64_t offset, uint64_t bytes, tess_step step) {
    tess_bindings bindings = {0};
    tess_bind_range(&bindings, "cleared", buffer, offset, bytes);
    tess_plan_kernel(plan, &tess_kernels.clear, &bindings, step);
}

void tess_plan_clear_range(tess_plan *plan, const tess_buffer *buffer, uint64_t offset, uint64_t bytes) {
    plan_clear(plan, buffer, offset, bytes, step_for(bytes / sizeof(tess_uvec4), TESS_CLEAR_WORKGROUP, NULL));
}

void tess_plan_clear_views(tess_plan *plan, const tess_buffer *buffer, uint64_t offset, uint64_t bytes,
                           uint64_t view_bytes) {
    const uint64_t rows = (view_bytes + sizeof(tess_uvec4) - 1) / sizeof(tess_uvec4);
    plan_clear(plan, buffer, offset, bytes, step_for(rows, TESS_CLEAR_WORKGROUP, plan->layers));
}
