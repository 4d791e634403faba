// Every choice that changes which steps a frame has or what they bind. While these stay the same, so does the plan.
#ifndef TESS_RENDER_COMMON_OPTIONS_H
#define TESS_RENDER_COMMON_OPTIONS_H

#include "gpu/texture.h"
#include "render/common/frame_shared.h"
#include "scene/scene.h"

#include <tessera/view.h>

// What a frame does only for the passes that need it.
typedef enum tess_pass_need {
    TESS_NEEDS_HARDWARE_DEPTH = 1,
    TESS_NEEDS_SCENE_COPY = 2,
    TESS_NEEDS_OUTPUT_COPY = 4,
    TESS_NEEDS_SURFACE_DATA = 8,
    TESS_NEEDS_STATIC_DEPTH = 16,
    TESS_NEEDS_WORLD_TRIANGLES = 32,
    TESS_NEEDS_VEILS = 64,
    TESS_NEEDS_SETTLED_DEPTH = 128,
    TESS_NEEDS_COPY_BEFORE_PASSES = 256 // Only if the frame keeps unlit colours.
} tess_pass_need;

// How far a frame is taken.
typedef enum tess_purpose {
    TESS_FOR_COLOUR,
    TESS_FOR_RADIANCE, // It is not resolved.
    TESS_FOR_LABELS    // By TESS_RASTER_RULE_LABELS. It is shaded only if it has passes, since those may write depth.
} tess_purpose;

// Flags are whole words, so that there is no padding and two of these can be compared as bytes.
typedef struct tess_plan_options {
    uint64_t active_passes; // A bit for each of the scene's slots.
    uint32_t pass_needs;    // Bits of tess_pass_need, over those passes.
    float world_error;
    uint32_t draw_classes; // Bits of tess_draw_class.
    uint32_t has_culling_camera;
    uint32_t compute, hardware;
    uint32_t occlusion;
    uint32_t raster_rule;
    uint32_t raster_bins, shadow_raster_bins; // As the scene's materials need them.
    uint32_t is_shaded, is_resolved;
    uint32_t is_batch; // Kernels have the define BATCH.
    uint32_t has_lens; // The same for LENS.
    uint32_t unused;
    uint32_t view_capacity;
    tess_uvec2 grid;
    tess_uvec3 froxels;
    uint32_t material_kinds;
    uint32_t spared_by_plain, spared_by_textured; // Bits of tess_shading_trait.
    uint32_t layer_count;
    uint32_t transmission;
    uint32_t exotic; // The kernels that shade any material must know anisotropy and iridescence.
    uint32_t keeps_unlit;
    uint32_t light_rows; // Of each froxel's mask.
    uint32_t cascades;   // 0 without shadows.
    uint32_t shadow_map_size;
    uint32_t ambient_occlusion;
    uint32_t temporal;
    uint32_t instance_motion;
    uint32_t inspect, overdraw;
} tess_plan_options;
_Static_assert(offsetof(tess_plan_options, overdraw) + sizeof(uint32_t) == sizeof(tess_plan_options),
               "an odd count of words leaves padding at the end");

// Of a texture that holds a picture of this size for each view.
static inline tess_gpu_texture_desc tess_grid_texture(const tess_plan_options *options, const char *label,
                                                      tess_uvec2 size) {
    return (tess_gpu_texture_desc){
        .label = label, .width = size.x * options->grid.x, .height = size.y * options->grid.y};
}

// Over all views.
static inline uint64_t tess_pixel_capacity(const tess_plan_options *options, tess_uvec2 size) {
    return (uint64_t)size.x * size.y * options->view_capacity;
}

// Passes that only some frames need, as bits.
#define TESS_WHEN_PROBE_IS_NEW 1u
#define TESS_WHEN_PROBE_IS_STALE 2u
#define TESS_WHEN_INSTANCES_HAVE_MOVED 4u
#define TESS_WHEN_WORLD_IS_STALE 8u
#define TESS_WHEN_SCENE_IS_EDITED 16u
#define TESS_WHEN_CASCADE_IS_STALE(cascade) (32u << (cascade))

// The side of a shadow map with so many texels for each pixel along the picture's longer side, within sane bounds.
uint32_t tess_shadow_map_size(tess_uvec2 size, uint32_t texels_per_pixel);

// Checks a frame's description, and copies it with the defaults for this size filled in and the padding zeroed.
tess_status tess_frame_complete(const tess_scene *scene, tess_uvec2 size, const tess_frame_desc *given,
                                tess_frame_desc *frame, tess_error *error);

#endif
