// One model on one canvas. Each viewer has a worker and a module of its own, and ends with them, so there is one of
// these and nothing is ever released. Functions that return false have told the host why.
#ifndef WEB_VIEWER_H
#define WEB_VIEWER_H

#include "host.h"

#include <tessera/controls.h>

// What a source gives the viewer.
typedef struct content {
    const tess_model *model;
    tess_hierarchy *const *hierarchies;
    tess_scene_desc capacities; // On top of the model's.
    tess_environment environment;
    tess_frame_desc frame;
    bool has_camera; // In `frame`. Otherwise the model is framed.

    // For content that lives. Each may be NULL.
    bool (*advance)(double seconds, tess_camera *camera);
    bool (*fit)(void);                                   // Follows each new `view`.
    bool (*prepare_frame)(const tess_frame_desc *frame); // Does what depends on its camera, and draws other views.
    void (*pick)(const tess_pick *picked);
} content;

typedef struct viewer_state {
    tess_renderer *renderer;
    tess_scene *scene;
    tess_view *view;
    tess_view_desc view_desc;

    content shown;
    tess_model_desc placed; // Its `nodes` are set if a clip plays.
    tess_mat4 *nodes;
    tess_frame_desc frame;

    tess_controls controls;
    bool is_steered; // Until then the camera is the content's.
    bool is_stale;   // The content has to advance again, even to the same time.
} viewer_state;

extern viewer_state viewer;

// A model under the studio's light.
content viewer_plain_content(const tess_model *model, tess_hierarchy *const *hierarchies);

// Puts it on the device, and ends in host_opened.
bool viewer_show(const content *shown);

// The same, for content that has no hierarchies yet.
bool viewer_build_and_show(const content *shown);

float viewer_aspect(void);

#endif
