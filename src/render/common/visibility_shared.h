// What the passes that find a camera's visible triangles share with each other and with the host.
#ifndef TESS_RENDER_COMMON_VISIBILITY_SHARED_H
#define TESS_RENDER_COMMON_VISIBILITY_SHARED_H

#include "camera/lens_shared.h"
#include "scene/scene_shared.h"

#define TESS_HZB_LEVELS 10u
#define TESS_HZB_LEVELS_PER_STEP 5u

// A box must be this much farther than what is in front of it, as a fraction of its depth, to count as hidden.
#define TESS_OCCLUSION_DEPTH_MARGIN 1e-4f
// Pixels by which a box's picture is grown, to cover rounding and the snapping of vertices.
#define TESS_FOOTPRINT_MARGIN 0.03125f
// An occlusion test reads at most this many texels across.
#define TESS_FOOTPRINT_TEXELS 4u
// Added to a cone's sine, so that rounding never removes a triangle that faces the camera.
#define TESS_CONE_MARGIN 1e-3f

#define TESS_CAMERA_HAS_HISTORY 1u // Its HZB holds its last frame.
#define TESS_CAMERA_IS_IDLE 2u     // It draws nothing: its view needs fewer cascades than others of the batch.
#define TESS_CAMERA_IS_CUT 4u      // It has no last frame for motion to run from.

// All that differs between the views that one chain of dispatches draws. In a batch it is loaded by view.
typedef struct tess_camera_record {
    tess_mat4 to_clip;          // From the world, relative to `eye`.
    tess_mat4 to_previous_clip; // From the same space to that of the frame which built the HZB.
    tess_vec3 eye;
    uint32_t is_orthographic;
    tess_vec3 forward;
    float near_plane;
    tess_vec3 right; // From the picture's centre to its edge, at a distance of 1.
    float far_plane;
    tess_vec3 up;
    float pixels_per_unit;    // At a distance of 1.
    tess_vec2 shift;          // Where the view axis lies in clip space.
    tess_vec2 distance_range; // Of its world, along the view axis.
    float corner_cosine;      // Of the angle between the view axis and the picture's corner.
    uint32_t flags;
    uint32_t world;
    uint32_t first_hzb_texel;
    tess_vec3 sun_direction;
    uint32_t cascade_count; // 0 without shadows.
    tess_vec3 sun_irradiance;
    uint32_t unused;
} tess_camera_record;

// Where a batch's table has a view's lens, and then that of its last frame.
#define TESS_LENS_ROW 66u

// What those views have in common.
typedef struct tess_views_record {
    tess_uvec2 size;
    tess_uvec2 output_size; // After anti-aliasing, which may enlarge the picture.
    tess_uvec2 grid;        // Their pictures lie side by side in each texture: so many across and down.
    uint32_t count;
    uint32_t instance_count;
    float lod_error;
    uint32_t culls;
    uint32_t capacity;      // Of the candidate list and of each queue.
    uint32_t root_clusters; // Over all views and instances.
    float hardware_size;    // Clusters whose triangles are about this many pixels across, or more, go to the hardware.
    uint32_t raster_rule;
    uint32_t layer_count;    // 0 if the scene has no blended surface.
    uint32_t block_capacity; // Of each queue of blocks.
    uint32_t least_step;     // Of the detail ladder: the finest that the budget for pages allows.
    uint32_t tail_capacity;  // Words in the pool of the layers' tails,
    uint32_t tail_stride;    // and for each fragment there.
    uint32_t keeps_unlit;    // 1 if the tone curve must spare unlit surfaces, and so comes before anti-aliasing.
    tess_vec2 jitter;        // How far the picture is moved, in units of its half size.
    uint32_t unused;
    uint32_t skipped_flags; // Instances with any of these are left out.
    tess_varied_span instances;
    tess_varied_span materials;
    tess_varied_span lights;
    tess_uvec4 hzb_levels[TESS_HZB_LEVELS]; // Width, height and first texel. Level 0 has half the size.
} tess_views_record;

// What became of an instance or a cluster. It is kept in the top bits of its word, for the late phase and for checks.
typedef enum tess_cull_result {
    TESS_CULL_RESULT_UNTESTED,
    TESS_CULL_RESULT_EARLY,
    TESS_CULL_RESULT_LATE,
    TESS_CULL_RESULT_FRUSTUM,
    TESS_CULL_RESULT_CONE,
    TESS_CULL_RESULT_OCCLUDED,
    TESS_CULL_RESULT_NOT_IN_CUT
} tess_cull_result;
#define TESS_CULL_RESULT_SHIFT 29u

// Culling works on pairs of a view and an instance, numbered view by view, and selects them in blocks. Below its cull
// result, a pair's word holds how many groups must be looked at for it and for those before it in its block.
// Sums stop at the most that a phase will look at.
#define TESS_INSTANCE_BLOCK 256u
#define TESS_MAX_GROUP_WORK 0x10000000u

// The instances of neighbouring slots, which are first tested as one.
#define TESS_INSTANCES_PER_CHUNK 64u

typedef struct tess_instance_chunk {
    tess_vec3 box_centre; // In the world.
    uint32_t shown_low;   // A bit for each that is not hidden.
    tess_vec3 box_half_size;
    uint32_t shown_high;
} tess_instance_chunk;

// A cluster of one instance that may belong to one view's cut.
typedef struct tess_candidate {
    uint32_t pair_word; // The pair, the two flags below and the cull result.
    uint32_t cluster_row;
} tess_candidate;
#define TESS_CANDIDATE_PAIR_MASK 0x00ffffffu
#define TESS_CANDIDATE_TWO_SIDED 0x01000000u
#define TESS_CANDIDATE_MIRRORED 0x02000000u
#define TESS_MAX_CANDIDATES 0x00ffffffu

// A pixel's id is its candidate's index plus one, with the triangle in the bits below. 0 means none.
#define TESS_PIXEL_TRIANGLE_BITS 7u

// A foreign id is of a pixel that a forward draw or a pass has taken, and holds what id images show for it.
#define TESS_ID_FOREIGN 0x80000000u
#define TESS_ID_FORWARD 0x40000000u
#define TESS_ID_VALUE_MASK 0x3fffffffu

// Blended fragments that do not fit a pixel's layers are its tail; see layers.wgsl. The buffer of the layers' ids goes
// on with a header and then the pool of tails. A fragment there is its depth and id, and for a forward draw its
// shading.
#define TESS_TAIL_HEADER_WORDS 8u
#define TESS_TAIL_ADDRESS_BITS 25u
#define TESS_TAIL_CLUSTER_WORDS 2u
#define TESS_TAIL_FORWARD_WORDS 6u
#define TESS_TAIL_TILE_SIZE 8u // The largest square of pixels that may share one tail.
#define TESS_TAIL_WORKGROUP 8u // Tiles along a side.

// The compositor's two steps. Their indirect arguments follow those of the kinds of material.
typedef enum tess_layer_step {
    TESS_LAYER_STEP_FOLD,
    TESS_LAYER_STEP_COMPOSITE,
    TESS_LAYER_STEP_COUNT
} tess_layer_step;

typedef enum tess_counter {
    TESS_COUNTER_CHUNKS_FRUSTUM,
    TESS_COUNTER_INSTANCES_FRUSTUM,
    TESS_COUNTER_INSTANCES_OCCLUDED,
    TESS_COUNTER_GROUPS_FRUSTUM,
    TESS_COUNTER_CLUSTERS_FRUSTUM,
    TESS_COUNTER_CLUSTERS_CONE,
    TESS_COUNTER_CLUSTERS_OCCLUDED,
    TESS_COUNTER_EARLY_CLUSTERS,
    TESS_COUNTER_LATE_CLUSTERS,
    TESS_COUNTER_HARDWARE_CLUSTERS,
    TESS_COUNTER_TRIANGLES,
    TESS_COUNTER_FOLDED_PIXELS,
    TESS_COUNTER_APPROXIMATE_PIXELS,
    TESS_COUNTER_COUNT
} tess_counter;

typedef struct tess_visibility_state {
    tess_atomic counters[TESS_COUNTER_COUNT];
    tess_atomic candidate_count;
    uint32_t early_candidates;
    uint32_t early_demand; // How many candidates the early phase has at the least step.
    uint32_t needed_capacity;
    uint32_t detail_step;
    uint32_t overflowed;
    uint32_t is_too_fine; // A phase had more than TESS_MAX_GROUP_WORK groups to look at, and drew nothing.
    float thresholds[2];  // The error in pixels at which each phase cut its instances.
    tess_atomic demand[TESS_DETAIL_STEPS]; // How many candidates the current phase would have at each step.
} tess_visibility_state;

// Visible clusters are queued by what will rasterise them.
typedef enum tess_tier {
    TESS_TIER_FULL,   // A workgroup for each cluster, and a thread for each small triangle.
    TESS_TIER_BLOCKS, // Triangles that are too large for that, cut into blocks of pixels.
    TESS_TIER_TILED,  // Clusters with larger ones still: a workgroup for each tile of the picture.
    TESS_TIER_HARDWARE,
    TESS_TIER_PACKED, // Clusters so small that several share a workgroup. They are part of the first tier's dispatch.
    TESS_TIER_COUNT
} tess_tier;
#define TESS_PACKED_CLUSTER_SIZE 16u
// Other sizes of blocks and of workgroups are no faster on an H100.
#define TESS_BLOCKS_PER_WORKGROUP 16u // At most. A short queue is spread more thinly, so that it ends sooner.
#define TESS_RASTER_TILE_SIZE 32u
#define TESS_TILED_CLUSTERS_PER_WORKGROUP 128u

// There is a queue for each raster bin and tier. Their buffer starts with each one's length, then its length when the
// phase began. For each raster bin and unit of capacity it then has one word that full and packed clusters share, one
// for the hardware and two for tiled clusters.
#define TESS_QUEUE_HEADER_WORDS 32u
#define TESS_MOST_TIES 8192u // Of two words each, after the header; see cutout_ties.wgsl.
#define TESS_QUEUE_FIRST_REGION 16416u
#define TESS_QUEUE_WORDS_PER_CLUSTER 4u
#define TESS_QUEUE_WORDS_PER_BLOCK 2u // The queue of blocks follows those three.

// What rasterising a triangle does at each pixel.
typedef enum tess_raster_stage {
    TESS_STAGE_DEPTH,
    TESS_STAGE_IDS,
    TESS_STAGE_QUICK_IDS,
    TESS_STAGE_OVERDRAW,
    TESS_STAGE_COUNT
} tess_raster_stage;

// An indirect step's work, as a step before it worked it out: its size, and the uniform `args` that it reads.
typedef struct tess_indirect_args {
    tess_uvec4 arguments;
    uint32_t first;
    uint32_t count;
    uint32_t mode;   // A step of the detail ladder, or a raster stage.
    float threshold; // In pixels.
    uint32_t packed_first;
    uint32_t packed_count;
    uint32_t share; // Blocks for each workgroup.
    uint32_t unused;
} tess_indirect_args;

// Uniform bindings start at multiples of 256 bytes.
typedef struct tess_indirect_args_slot {
    tess_indirect_args args;
    tess_uvec4 unused[13];
} tess_indirect_args_slot;

typedef enum tess_indirect_args_index {
    TESS_ARGS_CULL_GROUPS,
    TESS_ARGS_CULL_GROUPS_AGAIN,
    TESS_ARGS_CULL_CLUSTERS,
    TESS_ARGS_FIRST_RASTER // Then one for each stage and queue.
} tess_indirect_args_index;

// A thread packs the priorities of this many pages into a word.
#define TESS_PRIORITIES_PER_WORD 4u
#define TESS_PRIORITY_WORKGROUP 64u

#define TESS_GROUP_WORKGROUP 64u
#define TESS_CULL_WORKGROUP 128u
#define TESS_CLEAR_WORKGROUP 256u
#define TESS_EXPORT_WORKGROUP 256u

// Kernels that run once for each pixel have square workgroups of this side, unless they work on bins.
#define TESS_PIXEL_WORKGROUP 16u

#endif
