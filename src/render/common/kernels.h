// Every shader variant that a frame can use. The one list lets tests compile them all under other WebGPU compilers.
#ifndef TESS_RENDER_COMMON_KERNELS_H
#define TESS_RENDER_COMMON_KERNELS_H

#include "gpu/pipeline.h"
#include "gpu/plan.h"
#include "render/common/frame_shared.h"
#include "render/common/visibility_shared.h"

// The attachment of a hardware rasteriser. Fragments go to storage buffers, so it only gives the pass its size.
#define TESS_RASTER_TARGET_FORMAT WGPUTextureFormat_R8Unorm

// Nothing but kernels, so it can be walked as an array of them. Pairs are for the early and the late phase.
typedef struct tess_kernel_set {
    tess_kernel clear, reset_counters;
    tess_kernel instance_chunk_bounds;
    tess_kernel cull_instances[2];
    tess_kernel sum_blocks;
    tess_kernel cull_groups, cull_groups_again;
    tess_kernel fit_budget[2];
    tess_kernel cull_clusters[2];
    tess_kernel schedule_raster;
    tess_kernel requeue;
    tess_kernel raster[TESS_RASTER_BIN_COUNT][TESS_TIER_PACKED]; // That last tier has no kernel of its own.
    tess_kernel settle_ties;
    tess_kernel measure_tails, allocate_tails;
    tess_kernel hzb[2];
    tess_kernel pack_priorities;
    tess_kernel instance_motion;
    tess_kernel lens_rays;
    tess_kernel bin_pixels;
    tess_kernel schedule_shading;
    tess_kernel shade[TESS_KIND_COUNT];
    tess_kernel shade_exotic_hosts;
    tess_kernel ibl_prefilter, ibl_brdf_table;
    tess_kernel place_lights, mask_lights, summarise_lights;
    tess_kernel ssao, ssao_blur;
    tess_kernel downsample_radiance;
    tess_kernel oit_composite[2][2]; // By whether there are exotic materials, and whether it keeps each layer's veil.
    tess_kernel mark_unlit, spare_unlit;
    tess_kernel depth_export, depth_import, forward_depth_import;
    tess_kernel reset_coverage, settle_depth;
    tess_kernel gather_surfaces, copy_colour, world_triangles;
    tess_kernel take_arguments[2]; // By tess_pass_kind.
    tess_kernel inspect;
    tess_kernel taa;
    tess_kernel resolve, resolve_temporal;
    tess_kernel export[TESS_OUTPUT_COUNT], export_history, export_sum;
    tess_kernel pick;
    tess_kernel present_staged[2], present_stored[2]; // The second of each writes 16-bit floats.
    tess_kernel present_drawn[5];                     // For each format that present.c takes.
} tess_kernel_set;

extern const tess_kernel_set tess_kernels;

// For a plan. LENS lets views have lenses, and with RAY_TABLE their rays have been stored. NULL if there are none.
const char *tess_plan_defines(bool is_batch, bool has_lens);

// A thread for each of so many items, in each of the plan's layers. The workgroups are folded into rows.
void tess_plan_items(tess_plan *plan, const tess_kernel *kernel, const tess_bindings *bindings, uint64_t items,
                     uint32_t workgroup);

// Zeroing a buffer as a step of the current pass. The second takes at least `view_bytes` for each of the plan's layers,
// from the start of the range, and nothing beyond its end.
void tess_plan_clear_range(tess_plan *plan, const tess_buffer *buffer, uint64_t offset, uint64_t bytes);
void tess_plan_clear_views(tess_plan *plan, const tess_buffer *buffer, uint64_t offset, uint64_t bytes,
                           uint64_t view_bytes);

#endif
