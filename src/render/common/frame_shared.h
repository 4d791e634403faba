// What the passes that turn visible triangles into a picture share with the host.
#ifndef TESS_RENDER_COMMON_FRAME_SHARED_H
#define TESS_RENDER_COMMON_FRAME_SHARED_H

#include "scene/scene_shared.h"

#define TESS_MAX_CASCADES 4u

// A cascade's error in texels, for each pixel of the frame's. The filter hides more than the eye would.
#define TESS_SHADOW_ERROR_FACTOR 2.0f

// In a batch it is loaded by view.
typedef struct tess_cascade_record {
    tess_mat4 to_clip; // From the world, relative to the view's eye.
    tess_vec3 unused;
    float texel_size; // In world units.
} tess_cascade_record;

typedef struct tess_shadow_record {
    uint32_t map_size;
    uint32_t taps;
    float slope_bias;
    float fade_distance; // 0 if they never fade.
} tess_shadow_record;

// In a batch it is loaded by view.
typedef struct tess_motion_record {
    tess_mat4 to_previous_frame; // From the world, relative to the eye, to last frame's clip space without its jitter.
} tess_motion_record;

// Below the largest 16-bit float.
#define TESS_BRIGHTEST 60000.0f

// The host's axes in the scene, at unit length, and the host's point at the scene's origin.
typedef struct tess_space_record {
    tess_vec3 x_axis;
    float unit;
    tess_vec3 y_axis;
    uint32_t unused_y;
    tess_vec3 z_axis;
    uint32_t unused_z;
    tess_vec3 origin;
    uint32_t unused;
} tess_space_record;

// What TAA does with its history.
typedef enum tess_history_use {
    TESS_HISTORY_DISCARD,
    TESS_HISTORY_REPROJECT,  // Something has changed: follow the motion, and trust it only so far.
    TESS_HISTORY_ACCUMULATE, // Nothing has: average.
    TESS_HISTORY_KEEP        // It has converged.
} tess_history_use;

// Where those lie in a batch's table, in rows. A camera comes first.
#define TESS_MOTION_ROW 16u
#define TESS_CASCADES_ROW 20u
#define TESS_HOSTS_CAMERA_ROW 40u

typedef struct tess_frame_record {
    tess_environment_record environment;
    tess_shadow_record shadows;
    tess_space_record space;
    tess_motion_record motion; // These two are the first view's.
    tess_cascade_record cascades[TESS_MAX_CASCADES];
    tess_vec3 background_colour; // Linear.
    uint32_t background;
    uint32_t show;
    uint32_t tonemap;
    uint32_t sample_count;  // That anti-aliasing averages.
    uint32_t view_capacity; // How many maps each cascade has room for.
    uint32_t light_count;
    uint32_t has_ambient_occlusion;
    float ambient_occlusion_radius;
    uint32_t sample_number; // Varies the noise that anti-aliasing averages out.
    uint32_t history_use;
    float texture_sharpness;      // Multiplies a pixel's footprint in textures.
    uint32_t has_own_motion;      // Something has moved since the view's last frame,
    uint32_t has_moved_instances; // and instances are among it.
    tess_uvec3 unused;
    uint32_t used_cascades; // By any view.
    tess_uvec3 froxels;     // How many there are across, down and deep.
    uint32_t last_round;    // The scene's round that the view's last frame showed; this frame's after a cut.
} tess_frame_record;

// The probe, for IBL, is a stack of latitude-longitude bands: reflections of rising roughness, then diffuse light. The
// last band is no panorama but the table of how much a surface reflects, by angle and roughness.
#define TESS_PROBE_WIDTH 128u
#define TESS_PROBE_BAND_HEIGHT 64u
#define TESS_PROBE_GLOSSY_BANDS 6u
#define TESS_PROBE_DIFFUSE_BAND 6u
#define TESS_PROBE_TABLE_BAND 7u
#define TESS_PROBE_BANDS 8u

// Lights are sorted into froxels, the cells of the view's frustum. The grid's buffer has rows of 16 bytes: four for
// each light, and then for each froxel a bit for each light, after one row with a bit for each of those rows that is
// not empty. One view's rows follow another's.
#define TESS_ROWS_PER_LIGHT 4u
#define TESS_LIGHTS_PER_ROW 128u

// Each kind of material has a bin: a list of the square tiles in which it shows.
#define TESS_BIN_TILE_SIZE 8u
#define TESS_BIN_REGION_SIZE 32u

typedef struct tess_bin_entry {
    uint32_t view;
    uint32_t corner; // The tile's first pixel, with y in the upper half.
    tess_uvec2 mask; // A bit for each of its pixels that has this kind.
} tess_bin_entry;

typedef struct tess_bin_state {
    tess_atomic empty_pixels;
    tess_atomic lengths[TESS_KIND_COUNT];
    tess_atomic covered_pixels; // The frame's result. The counters above are zero again by then.
} tess_bin_state;

#endif
