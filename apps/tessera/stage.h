// Everything that the drawing commands share: the input on a device, a view of it and the frame to draw.
#ifndef TOOL_STAGE_H
#define TOOL_STAGE_H

#include "input.h"

// The time from one frame to the next, for whatever moves.
#define FRAME_SECONDS (1.0 / 60.0)

typedef struct stage {
    const settings *asked;
    input loaded;    // Released once it is on the device, unless it moves.
    demo_life *life; // NULL if the input stands still.
    tess_renderer *renderer;
    tess_adapter_info adapter;
    tess_scene *scene;
    tess_view *view;
    tess_view_desc view_desc; // What the view was made with.
    bool has_sun;
    bool warned_of_overflow;

    double origin[3];       // As layout_origin gives it.
    tess_frame_desc frame;  // Commands may move its camera.
    tess_frame_stats stats; // Of the last frame.

    double cpu_seconds;  // To submit the last frame.
    double wall_seconds; // To submit it and see it finished.
} stage;

// Sets a stage up, hands it to `perform` and takes it down again.
bool stage_run(const settings *asked, bool (*perform)(stage *shown));

// Brings whatever moves, the camera included, to `seconds`. `wait` is as in demo_life.
bool stage_advance(stage *shown, double seconds, bool wait);

// Draws one frame and waits for it.
bool stage_draw(stage *shown);

// Draws until the picture can get no better. If the view's lists overflow it makes them larger, or warns if it may not.
bool stage_settle(stage *shown);

// Leaves a frame whose depth and ids are at the full size and at pixel centres, drawing one if the last is not so.
bool stage_make_exact(stage *shown);

// What the frames really have: only a lit picture has any effect, and only a sun casts shadows.
typedef struct stage_effects {
    bool shadows, ambient_occlusion, antialiasing;
} stage_effects;

stage_effects stage_effects_in_use(const stage *shown);

#endif
