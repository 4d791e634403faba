/// Text and icons over the finished picture, at points of the scene or of the picture. The calls that take a scene keep
/// the rules of scene.h's edits.
///
/// Text is set glyph by glyph from left to right, with kerning. There is no complex shaping: no ligatures, no joining
/// and no right-to-left order. Sizes are in the output's pixels. Colours are sRGB 0xAABBGGRR with straight alpha.
#ifndef TESSERA_LABELS_H
#define TESSERA_LABELS_H

#include <tessera/view.h>

#define TESS_MAX_LABELS 16384
#define TESS_MAX_LABEL_BYTES 4096 ///< Of one label's text.
#define TESS_MAX_LABEL_SIZE 512   ///< Of its text or its icon.
#define TESS_MAX_LABEL_OUTLINE 16
#define TESS_MAX_FONTS 64
#define TESS_MAX_FONT_SOURCES 8
#define TESS_MAX_ICONS 1024

typedef struct tess_font_metrics {
    float ascent, descent; ///< Above and below the baseline; both are positive.
    float line_height;
} tess_font_metrics;

typedef struct tess_glyph {
    uint32_t width, height;
    int32_t left, top; ///< Of its picture, right of the pen and above the baseline.
    float advance;
    const uint8_t *coverage; ///< A byte a pixel, top row first, with no padding. Valid until the source's next call.
} tess_glyph;

/// Where glyphs come from: font.h, or the host's own code. `size` is the em's height. The scene calls it only while
/// labels are set or measured.
typedef struct tess_glyph_source {
    /// The glyph for a Unicode code point, or 0 if there is none. Glyph 0 is the box that stands for a missing one.
    uint32_t (*find)(void *user, uint32_t code_point);
    tess_font_metrics (*measure)(void *user, float size);

    /// With the pen `shift` of a pixel to the right, from 0 to 1.
    tess_status (*draw)(void *user, uint32_t glyph, float size, float shift, tess_glyph *drawn, tess_error *error);

    /// What to add to the advance between two glyphs. May be NULL.
    float (*kern)(void *user, uint32_t left, uint32_t right, float size);
    void *user;
} tess_glyph_source;

typedef struct tess_font {
    uint32_t slot, generation;
} tess_font;

typedef struct tess_icon {
    uint32_t slot, generation;
} tess_icon;

typedef enum tess_align_x {
    TESS_ALIGN_CENTRE,
    TESS_ALIGN_LEFT,
    TESS_ALIGN_RIGHT
} tess_align_x;

typedef enum tess_align_y {
    TESS_ALIGN_MIDDLE,
    TESS_ALIGN_TOP,
    TESS_ALIGN_BASELINE, ///< Of the first line. An icon alone stands on it.
    TESS_ALIGN_BOTTOM
} tess_align_y;

/// Text, an icon, or an icon with text to its right.
typedef struct tess_label {
    const char *text; ///< UTF-8, with \n between lines. It is copied. May be NULL.
    tess_font font;   ///< Default: the scene's first.
    float size;       ///< The em's height. Default 16.
    uint32_t colour;  ///< Default white.

    tess_icon icon;
    float icon_size;      ///< Its height. Default: the image's.
    uint32_t icon_colour; ///< Multiplies the image. Default white.

    /// A point of the scene. If it is `fixed`, x and y run from 0, 0 at the picture's top left to 1, 1.
    tess_vec3 anchor;
    bool fixed;
    tess_vec2 offset; ///< Pixels right and down from there.

    /// The part of its bounds that lies at that point. Its lines are aligned with each other in the same way.
    tess_align_x align_x;
    tess_align_y align_y;

    float outline;           ///< The width of a rim around the glyphs and the icon.
    uint32_t outline_colour; ///< Default black.
    uint32_t plate_colour;   ///< Of a rectangle behind it. Default: none.
    float plate_radius;      ///< Of that one's corners.
    tess_vec2 padding;       ///< Added to its bounds on each side. The plate fills the bounds.
    float fade;              ///< From 0 to 1, at which none of it shows.

    /// Where two would overlap, the higher is drawn; of equals, the earlier in the array.
    int32_t priority;
    bool may_overlap; ///< It is always drawn, and keeps no other out.
    uint32_t groups;  ///< As in tess_pass_desc.
} tess_label;

typedef struct tess_label_metrics {
    uint32_t width, height; ///< Of its bounds, which hold every pixel that it draws.
    uint32_t baseline;      ///< The first line's, below their top.

    uint32_t missing_glyphs; ///< Characters that none of the font's sources has. Each shows as the first one's box.
    uint32_t first_missing;  ///< The code point of the first of them.
} tess_label_metrics;

typedef enum tess_label_state {
    TESS_LABEL_DRAWN,
    TESS_LABEL_OVERLAPPED,
    TESS_LABEL_OUTSIDE,
    TESS_LABEL_HIDDEN ///< By the frame's `hidden_groups` or `show`, or it is empty or faded out. It is not counted.
} tess_label_state;

typedef struct tess_label_place {
    tess_label_state state;
    int32_t x, y; ///< The top left of its bounds, if it is drawn or overlapped.
    tess_label_metrics metrics;
} tess_label_place;

/// Each character comes from the first of `sources` that has it. What they point to must stay valid for as long as
/// labels are set or measured with the font. `font` may be NULL.
TESS_API tess_status tess_scene_add_font(tess_scene *scene, const tess_glyph_source *sources, uint32_t source_count,
                                         tess_font *font, tess_error *error);

/// The image is TESS_TEXELS_RGBA8, in sRGB, at most 2,048 pixels a side. It is copied.
TESS_API tess_status tess_scene_add_icon(tess_scene *scene, const tess_image *image, tess_icon *icon,
                                         tess_error *error);

/// The labels that have been set keep their looks.
TESS_API tess_status tess_scene_remove_font(tess_scene *scene, tess_font font, tess_error *error);
TESS_API tess_status tess_scene_remove_icon(tess_scene *scene, tess_icon icon, tess_error *error);

/// Replaces all of the scene's labels. A label whose text and sizes are as they were at its index is not laid out
/// again, and the same array is no edit. Text that is not UTF-8 is TESS_ERROR_MALFORMED.
TESS_API tess_status tess_scene_set_labels(tess_scene *scene, const tess_label *labels, uint32_t count,
                                           tess_error *error);

TESS_API tess_status tess_scene_measure_label(tess_scene *scene, const tess_label *label, tess_label_metrics *metrics,
                                              tess_error *error);

/// Where the camera and options of the view's last frame put the scene's first `count` labels.
TESS_API tess_status tess_view_label_places(const tess_view *view, tess_scene *scene, tess_label_place *places,
                                            uint32_t count, tess_error *error);

#endif
