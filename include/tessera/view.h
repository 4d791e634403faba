/// A view draws frames of a scene, and keeps what one frame hands to the next.
#ifndef TESSERA_VIEW_H
#define TESSERA_VIEW_H

#include <tessera/camera.h>
#include <tessera/pass.h>
#include <tessera/scene.h>

#define TESS_MAX_VIEW_SIZE 8192
#define TESS_MAX_FRAME_PASSES 128
#define TESS_MAX_BLEND_LAYERS 16

typedef struct tess_view tess_view;

typedef struct tess_view_desc {
    uint32_t width, height; ///< From 1 to TESS_MAX_VIEW_SIZE. Default 1280 by 720.

    /// A limit on how many clusters a frame may consider. A frame that needs more is drawn evenly coarser and says so
    /// in its statistics. It is lowered to what the scene can need or the device can hold, and raised to what the
    /// scene's coarsest cut needs. Default: none. The view then starts with 2^20, and two more for each instance, and
    /// lengthens its lists when it hears that a frame has overflowed them.
    uint32_t max_clusters;

    /// The scene is drawn at this fraction of the width and height, from 0.25 to 1, and enlarged when it is resolved.
    /// Anti-aliasing wins the detail back over several frames. `lod_error` is in the smaller picture's pixels.
    /// Default 1.
    float resolution_scale;

    /// How many blended or transmissive surfaces each pixel has room for. Any more are folded into the last, through a
    /// pool that all pixels share. Each takes 8 bytes a pixel, in a scene that has such materials. Default 4.
    uint32_t blend_layers;
} tess_view_desc;

/// Ways to skip what cannot be seen, as bits. None of them changes a pixel.
typedef enum tess_cull {
    TESS_CULL_FRUSTUM = 1,
    TESS_CULL_CONE = 2,
    TESS_CULL_OCCLUSION = 4,
    TESS_CULL_ALL = 7
} tess_cull;

typedef enum tess_raster {
    TESS_RASTER_AUTO,    ///< Splits clusters between the two by their size on screen, as suits the adapter.
    TESS_RASTER_COMPUTE, ///< The frame has no render pass.
    TESS_RASTER_HARDWARE
} tess_raster;

/// Everything but TESS_SHOW_LIT shows the nearest surface as if it were opaque, with no anti-aliasing or tone curve.
typedef enum tess_show {
    TESS_SHOW_LIT,
    TESS_SHOW_ALBEDO,
    TESS_SHOW_NORMAL, ///< World space; a stored value is 255 * (n + 1) / 2.
    TESS_SHOW_DEPTH,  ///< White at the scene's nearest, dark at its farthest.
    TESS_SHOW_CLUSTER,
    TESS_SHOW_TRIANGLE,
    TESS_SHOW_INSTANCE,
    TESS_SHOW_LOD,
    TESS_SHOW_MATERIAL,
    TESS_SHOW_OVERDRAW, ///< How many triangles were rasterised at each pixel, from blue (one) to white.
    TESS_SHOW_MOTION,   ///< Pixels moved since the last frame: r is 128 + 4 * right, and g is 128 + 4 * down.
    TESS_SHOW_WEIGHTS,  ///< A colour for each bone, mixed by the skin's weights. What has no skin is grey.
    TESS_SHOW_SEGMENTS  ///< The colour of the bone with the most weight.
} tess_show;

typedef enum tess_tonemap {
    TESS_TONEMAP_NEUTRAL, ///< Khronos PBR Neutral: base colours stay as authored.
    TESS_TONEMAP_NONE,
    TESS_TONEMAP_ACES,
    TESS_TONEMAP_AGX,
    TESS_TONEMAP_RAW ///< Not even sRGB's curve: values are stored as they are, as fixed-function OpenGL does.
} tess_tonemap;

typedef enum tess_background {
    TESS_BACKGROUND_SKY, ///< The environment's.
    TESS_BACKGROUND_COLOUR,
    TESS_BACKGROUND_TRANSPARENT
} tess_background;

typedef enum tess_antialiasing {
    TESS_ANTIALIASING_NONE,
    TESS_ANTIALIASING_TEMPORAL ///< Each frame samples another point of its pixels. A frame that repeats converges.
} tess_antialiasing;

/// The sun's shadows. Cascades are maps of one size that cover ever more of the view, each with its own cut.
typedef struct tess_shadow_options {
    bool enabled;
    /// Texels along a side: a multiple of 8, from 64 to 8,192. Default: about four for each pixel along the picture's
    /// longer side, up to 2,048.
    uint32_t map_size;
    uint32_t cascades; ///< At most this many, from 1 to 4. Default 4.
    float distance;    ///< From the eye, at which shadows have faded out. Default: the whole scene has them.
    float slope_bias;  ///< Multiplies how far a surface is lifted to keep it from shadowing itself. Default 1.
    uint32_t taps;     ///< The filter's width in texels, from 1 to 9. Default 3.
} tess_shadow_options;

/// Start from tess_frame_defaults.
typedef struct tess_frame_desc {
    tess_camera camera;
    float lod_error; ///< The largest geometric error on screen, in pixels. Zero draws every source triangle.
    uint32_t culls;  ///< Bits of tess_cull.
    tess_raster raster;
    tess_show show;
    tess_tonemap tonemap;
    tess_background background;
    tess_vec3 background_colour; ///< sRGB from 0 to 1, and shown as it is, whatever the exposure and tone curve.
    tess_shadow_options shadows;
    tess_antialiasing antialiasing;
    bool ambient_occlusion;
    float ambient_occlusion_radius; ///< In world units. Default: whatever spans a twelfth of the picture's height.

    /// This frame does not follow from the one before, so anti-aliasing starts afresh. It has no effect on a repeat.
    bool cut;

    /// Seconds, for whatever is animated in shaders. A frame whose time has changed is no repeat, if the scene has any.
    double time;
    float frame_length; ///< Seconds since the frame before. Only the host's shaders read it.

    uint32_t hidden_groups; ///< See `groups` in tess_pass_desc.

    /// For looking at a cut from outside: instances are detailed, culled and paged as `culling_camera` would have them,
    /// and what is left is drawn from `camera`. Depth is rasterised twice. Shadows, draws and passes follow `camera`.
    bool has_culling_camera;
    tess_camera culling_camera;

    bool time_passes; ///< Time each pass, and not only the whole. That makes the frame a little slower.
} tess_frame_desc;

/// A lit frame at 1 pixel of error with every cull, shadows, ambient occlusion and anti-aliasing. It has no camera yet.
TESS_API tess_frame_desc tess_frame_defaults(void);

typedef struct tess_pass_stats {
    char name[TESS_PASS_NAME_BYTES];
    const char *phase; ///< As in "decals". This string and the next two live as long as the library.
    const char *depth; ///< Its use of scene depth: "none", "read", "write" or "read-write".
    const char *path;  ///< "compute" or "hardware".
    double gpu_ms;     ///< Only if the frame's `passes_timed`.
} tess_pass_stats;

/// How many things each cull removed.
typedef struct tess_cull_counts {
    uint32_t frustum, cone, occlusion;
} tess_cull_counts;

typedef struct tess_label_counts {
    uint32_t drawn;
    uint32_t overlapped; ///< Left out, because others that matter more were in the way.
    uint32_t outside;    ///< Of the picture, or behind the eye.
} tess_label_counts;

typedef struct tess_frame_stats {
    uint64_t frame; ///< Which of the view's frames this describes, counting from 1.
    uint64_t drawn_triangles;
    uint32_t drawn_clusters;
    uint32_t hardware_clusters; ///< Of those drawn, how many went to the hardware rasteriser.
    uint32_t late_clusters;     ///< Of those drawn, how many last frame's depth had hidden.

    /// A thing is counted where it was removed, so a culled instance counts once, whatever it holds.
    tess_cull_counts culled_instances, culled_groups, culled_clusters;
    uint32_t culled_instance_pages; ///< Runs of 64 slots that lay outside the frustum whole. Their instances count too.

    bool overflow;            ///< The view's lists were too short, so the frame is coarser than asked.
    uint32_t needed_clusters; ///< The `max_clusters` that the frame needed.
    float lod_error;          ///< The error in pixels that the frame was drawn with, after any coarsening.

    uint64_t shadow_triangles; ///< In all the cascades that the frame used.

    uint64_t forward_triangles; ///< Of the draws in view. They are not among `drawn_triangles`.
    tess_label_counts labels;

    uint32_t covered_pixels; ///< At the resolution of the scene.
    uint64_t upload_bytes;
    bool timed;        ///< Whether the device could time the frame.
    bool passes_timed; ///< And each pass, as `time_passes` asks.
    double gpu_ms;
    uint32_t pass_count;
    tess_pass_stats passes[TESS_MAX_FRAME_PASSES];

    uint32_t folded_pixels;      ///< Those with more see-through surfaces than `blend_layers`.
    uint32_t approximate_pixels; ///< Of those, how many took a neighbour's last layer, as the pool was full.
} tess_frame_stats;

/// The images of a frame. Each has its top row first, and no padding. Where nothing is, all but colours are zero.
///
/// From a batch, all but colours are exact at the pixels' centres, and pass through whatever is less than half opaque.
/// A view has those up to TESS_OUTPUT_LINEAR. Its depth and ids are of the nearest surface, blended ones included, as
/// the scene's resolution has them, and anti-aliasing moves their samples by up to half a pixel until it has settled.
typedef enum tess_output {
    TESS_OUTPUT_COLOUR, ///< Eight-bit sRGB r, g, b and straight alpha.
    TESS_OUTPUT_DEPTH,  ///< A float: distance along the view axis.
    TESS_OUTPUT_IDS, ///< A uint32_t: an instance's, a draw's or a pass's id, or in a batch that of an instance's label.
    TESS_OUTPUT_RGB, ///< The colour without its alpha, in three bytes.

    /// Four floats: linear r, g and b, exposed but before the tone curve, and straight alpha. A batch has the plain
    /// mean of its samples, where a view's anti-aliasing weighs bright ones less.
    TESS_OUTPUT_LINEAR,

    TESS_OUTPUT_NORMALS, ///< Three floats: the unit normal that is shaded, in the scene's axes.
    TESS_OUTPUT_FLOW,    ///< Two floats: by how many pixels the point has moved since the last frame, right and down.
    TESS_OUTPUT_ALBEDO,  ///< Three floats: the linear base colour. Forward draws and passes have none.
    TESS_OUTPUT_CLASSES, ///< A uint32_t: the class in an instance's label.
    TESS_OUTPUT_COUNT
} tess_output;

TESS_API uint32_t tess_output_pixel_bytes(tess_output output);

/// `desc` may be NULL.
TESS_API tess_status tess_view_create(tess_renderer *renderer, const tess_view_desc *desc, tess_view **view,
                                      tess_error *error);

/// Accepts NULL.
TESS_API void tess_view_destroy(tess_view *view);

typedef struct tess_view_info {
    uint32_t width, height;
    float resolution_scale;
    uint32_t blend_layers;
    uint32_t max_clusters;  ///< How many the last frame had room for. Zero before the first.
    uint32_t cluster_limit; ///< The `max_clusters` of its description.
    uint32_t inset_count;
} tess_view_info;

TESS_API tess_view_info tess_view_describe(const tess_view *view);
TESS_API tess_renderer *tess_view_renderer(const tess_view *view);

/// Forgets all history: earlier frames and their count, shadow maps, statistics, claims on pages and how long its lists
/// had to be. What follows is the same, byte for byte, as with a new view. It keeps its insets and its device objects,
/// and does not wait. Images and picks that have been requested still arrive.
TESS_API void tess_view_reset(tess_view *view);

/// Changes the size and resets the view, whose lists stay as long as they are. The size that it has already does
/// nothing, and so does a failure. Images that have been requested still arrive, at their own size.
TESS_API tess_status tess_view_resize(tess_view *view, uint32_t width, uint32_t height, tess_error *error);

/// Submits one frame and returns without waiting for it. Its CPU time does not depend on the scene's size. It creates
/// device objects only when the scene or the view's lists have grown, or an option changes which passes run.
///
/// Natively, a repeat waits for earlier frames if four are unfinished and the view cannot settle without their results.
TESS_API tess_status tess_view_render(tess_view *view, tess_scene *scene, const tess_frame_desc *frame,
                                      tess_error *error);

/// Whether drawing the last frame again would improve nothing: anti-aliasing has converged, the lists are long enough
/// and the pages have arrived, apart from those that cannot be read. It turns false again when it is time to try those
/// once more. A still picture is done once this is true. That takes no polls, but a browser delivers results only
/// between two turns of its event loop.
TESS_API bool tess_view_settled(const tess_view *view);

/// That of the last frame, for the whole picture and without the jitter. Zeroed before the first.
TESS_API tess_view_camera tess_view_last_camera(const tess_view *view);

/// What it drew last, with the defaults filled in. `cut` tells that nothing can have moved in it: it was a cut, a
/// repeat or the first.
TESS_API tess_frame_desc tess_view_last_frame(const tess_view *view);

/// The scene of that frame. NULL if there is none, or if it has been edited or destroyed since.
TESS_API tess_scene *tess_view_last_scene(const tess_view *view);

/// The statistics of the newest frame that has finished, as of the last poll or wait. TESS_ERROR_NOT_READY before that.
TESS_API tess_status tess_view_stats(const tess_view *view, tess_frame_stats *stats, tess_error *error);

/// Receives an image that is valid until it returns, or NULL and the reason.
typedef void (*tess_output_callback)(void *user, const void *pixels, const tess_error *error);

/// Starts to read an image of the last frame. Unless this fails, `callback` runs once, from a later poll or wait.
TESS_API tess_status tess_view_request_output(tess_view *view, tess_output output, tess_output_callback callback,
                                              void *user, tess_error *error);

/// The same, but waits, and writes the image to `pixels`. Native only.
TESS_API tess_status tess_view_read_output(tess_view *view, tess_output output, void *pixels, tess_error *error);

#endif
