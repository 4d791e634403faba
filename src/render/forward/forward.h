// Draws the scene's forward draws: into shadow maps, as opaque surfaces and as layers.
//
// They have a depth texture to themselves, and meet the clusters in the scene's depth buffer afterwards. So depth never
// has to be handed to the hardware for their sake.
#ifndef TESS_RENDER_FORWARD_FORWARD_H
#define TESS_RENDER_FORWARD_FORWARD_H

#include "render/raster/draw_steps.h"

// How a part of a draw must be drawn, as bits. A blended one may be in two classes, for where it is opaque.
typedef enum tess_draw_class {
    TESS_DRAW_PLAIN = 1,   // One-sided, solid, not mirrored, and with a material that has no maps or coats.
    TESS_DRAW_SOLID = 2,   // The same with any material.
    TESS_DRAW_GENERAL = 4, // Any other that is opaque somewhere.
    TESS_DRAW_BLENDED = 8
} tess_draw_class;

typedef struct tess_forward_kernel_set {
    tess_kernel shadow[2], surface[2]; // The second of each is for the general class.
    // The second of each of these pairs is for a scene that has exotic materials.
    tess_kernel plain_colour, colour[2];
    tess_kernel layer_depth, layer_colour[2];
    tess_kernel inspect;
} tess_forward_kernel_set;

extern const tess_forward_kernel_set tess_forward_kernels;

// What a frame's draws are issued from. It must stay where it is.
typedef struct tess_forward_view {
    tess_renderer *renderer;
    tess_uvec2 size;
    tess_gpu_texture surface, layers;

    const tess_scene *scene;
    bool is_lit;
    uint32_t raster_rule;
    uint64_t last_edit_version; // That motion vectors run from.
    tess_projection cameras[1 + TESS_MAX_CASCADES];
} tess_forward_view;

// The classes that the scene's draws have now.
uint32_t tess_draw_classes(const tess_scene *scene, bool is_lit, tess_raster_rule rule);

tess_status tess_forward_view_reserve(tess_forward_view *forward, const tess_plan_options *options, tess_error *error);
void tess_forward_view_release(tess_forward_view *forward);
void tess_forward_view_bind(const tess_forward_view *forward, tess_bindings *bindings);

// Each of these adds passes of its own, unless the frame has no such draws.
void tess_forward_plan_shadow(const tess_drawing *drawing, uint32_t cascade, const char *name);
void tess_forward_plan_surfaces(const tess_drawing *drawing, WGPUTextureView depth);
void tess_forward_plan_colour(const tess_drawing *drawing, WGPUTextureView colour, WGPUTextureView depth);
void tess_forward_plan_layer_depth(const tess_drawing *drawing);
void tess_forward_plan_layer_colour(const tess_drawing *drawing);

// Of the draws in view.
uint64_t tess_forward_count_triangles(const tess_forward_view *forward);

#endif
