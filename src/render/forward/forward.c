#include "render/forward/forward.h"

#include "render/common/kernels.h"
#include "scene/transforms.h"

#define OPAQUE_CLASSES (TESS_DRAW_PLAIN | TESS_DRAW_SOLID | TESS_DRAW_GENERAL)
#define SURFACE_FORMAT WGPUTextureFormat_RGBA32Uint

// A step's number has its classes, and above them its camera: 0 for the view's, and then the cascades'.
#define CAMERA_SHIFT 8u

#define VERTEX(kind, field, location) \
    { .format = WGPUVertexFormat_##kind, .offset = offsetof(tess_forward_vertex, field), .shaderLocation = (location) }
#define COPY(kind, field, location) \
    { .format = WGPUVertexFormat_##kind, .offset = offsetof(tess_instance_record, field), .shaderLocation = (location) }

// As forward_hit.wgsl has them.
static const WGPUVertexAttribute attributes[] = {
    VERTEX(Float32x3, position, 0), VERTEX(Unorm16x2, red_green, 1),
    VERTEX(Float32x3, normal, 2),   VERTEX(Unorm16x2, blue_alpha, 3),
    VERTEX(Float32x4, uvs, 4),      VERTEX(Snorm16x4, tangent, 5),
    VERTEX(Float32x3, position, 6), COPY(Uint32x4, x_axis, 7),
    COPY(Float32x3, y_axis, 8),     COPY(Float32x3, z_axis, 9),
    COPY(Float32x3, origin, 10),    COPY(Float32x3, x_axis, 11),
    COPY(Float32x3, y_axis, 12),    COPY(Float32x3, z_axis, 13),
    COPY(Float32x3, origin, 14),    {.format = WGPUVertexFormat_Uint32, .shaderLocation = 15},
};

#define BUFFER(step, stride, first, count)                                                         \
    {                                                                                              \
        .stepMode = WGPUVertexStepMode_##step, .arrayStride = (stride), .attributeCount = (count), \
        .attributes = &attributes[first]                                                           \
    }

enum {
    VERTICES,
    EARLIER_VERTICES,
    COPIES,
    EARLIER_COPIES,
    MATERIAL,
    BUFFER_COUNT
};

static const WGPUVertexBufferLayout buffers[BUFFER_COUNT] = {
    [VERTICES] = BUFFER(Vertex, sizeof(tess_forward_vertex), 0, 6),
    [EARLIER_VERTICES] = BUFFER(Vertex, sizeof(tess_forward_vertex), 6, 1),
    [COPIES] = BUFFER(Instance, sizeof(tess_instance_record), 7, 4),
    [EARLIER_COPIES] = BUFFER(Instance, sizeof(tess_instance_record), 11, 4),
    [MATERIAL] = BUFFER(Instance, 0, 15, 1),
};

#define STATE(target, mask, test, writes, culled)                                                          \
    {                                                                                                      \
        .targets = {{.format = (target), .writeMask = WGPUColorWriteMask_##mask}}, .target_count = 1,      \
        .depth_test = WGPUCompareFunction_##test, .writes_depth = (writes),                                \
        .topology = WGPUPrimitiveTopology_TriangleList, .cull = WGPUCullMode_##culled, .buffers = buffers, \
        .buffer_count = BUFFER_COUNT,                                                                      \
    }

static const tess_render_state to_buffers = STATE(TESS_RASTER_TARGET_FORMAT, None, Undefined, false, None);
static const tess_render_state to_surface[2] = {STATE(SURFACE_FORMAT, All, GreaterEqual, true, Back),
                                                STATE(SURFACE_FORMAT, All, GreaterEqual, true, None)};
static const tess_render_state to_colour[2] = {STATE(TESS_SCENE_COLOUR_FORMAT, All, Equal, false, Back),
                                               STATE(TESS_SCENE_COLOUR_FORMAT, All, Equal, false, None)};

#define KERNEL(variant, state, shades) \
    { .file = "forward.wgsl", .defines = "FORWARD TESTED " variant, .render = &(state), .takes_surfaces = (shades) }

const tess_forward_kernel_set tess_forward_kernels = {
    .shadow = {KERNEL("SHADOW", to_buffers, false), KERNEL("SHADOW GENERAL", to_buffers, false)},
    .surface = {KERNEL("SURFACE", to_surface[0], false), KERNEL("SURFACE GENERAL", to_surface[1], false)},
    .plain_colour = KERNEL("COLOUR", to_colour[0], false),
    .colour = {KERNEL("COLOUR GENERAL TEXTURED COATED ANY_KIND", to_colour[1], true),
               KERNEL("COLOUR GENERAL TEXTURED COATED EXOTIC ANY_KIND", to_colour[1], true)},
    .inspect = KERNEL("COLOUR INSPECT GENERAL TEXTURED", to_colour[1], true),
    .layer_depth = KERNEL("LAYER LAYER_DEPTH", to_buffers, false),
    .layer_colour = {KERNEL("LAYER TEXTURED COATED GLASS", to_buffers, true),
                     KERNEL("LAYER TEXTURED COATED EXOTIC GLASS", to_buffers, true)},
};

static uint32_t material_of(const tess_scene_draw *draw, const tess_mesh_part *part) {
    return draw->material != TESS_NO_MATERIAL ? draw->material : part->material;
}

// Outside a lit frame, blended surfaces count as opaque.
static uint32_t classify(const tess_scene *scene, const tess_scene_draw *draw, const tess_mesh_part *part, bool is_lit,
                         uint32_t rule) {
    const tess_material_record *material = tess_table_read(&scene->materials.table, material_of(draw, part));
    const bool is_shadow = rule == TESS_RASTER_RULE_SHADOW;
    const uint32_t raster_bins =
        (uint32_t[]){material->raster_bins.x, material->raster_bins.y, material->raster_bins.z}[rule];
    if (part->triangle_count == 0) {
        return 0;
    }
    if (raster_bins == 1u << TESS_RASTER_BIN_SOLID) {
        if (!is_shadow && (draw->has_mirrors || (material->flags & TESS_MATERIAL_TWO_SIDED) != 0)) {
            return TESS_DRAW_GENERAL;
        }
        return material->kind == TESS_KIND_PLAIN ? TESS_DRAW_PLAIN : TESS_DRAW_SOLID;
    }
    const uint32_t blended = is_lit ? TESS_DRAW_BLENDED : TESS_DRAW_GENERAL;
    return ((raster_bins & (1u << TESS_RASTER_BIN_CUTOUT)) != 0 ? TESS_DRAW_GENERAL : 0) |
           ((raster_bins & (1u << TESS_RASTER_BIN_LAYER)) != 0 ? blended : 0);
}

uint32_t tess_draw_classes(const tess_scene *scene, bool is_lit, tess_raster_rule rule) {
    const tess_forward *all = &scene->forward;
    uint32_t classes = 0;
    for (const tess_scene_draw *draw = all->draws; draw < all->draws + all->draw_slots.end; draw++) {
        const tess_plain_mesh *mesh = &all->meshes[draw->mesh];
        for (size_t part = 0; part < mesh->part_count && tess_draw_is_shown(all, draw); part++) {
            classes |= classify(scene, draw, &mesh->parts[part], is_lit, rule);
        }
    }
    return classes;
}

// Whether all of a box's corners lie beyond one side of the picture, or behind the eye.
static bool is_out_of_view(const tess_projection *camera, tess_box box) {
    const tess_vec2 shift = tess_projection_clip_shift(camera);
    uint32_t beyond_all = UINT32_MAX;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const tess_vec3 offset = tess_vec3_subtract(tess_box_corner(box, corner), camera->eye);
        const float ahead = tess_vec3_dot(offset, camera->forward);
        const float spread = camera->orthographic ? 1.0f : ahead;
        const float x = tess_vec3_dot(offset, camera->right) / camera->half_width + shift.x * spread;
        const float y = tess_vec3_dot(offset, camera->up) / camera->half_height + shift.y * spread;
        beyond_all &= (x > spread ? 1u : 0) | (x < -spread ? 2u : 0) | (y > spread ? 4u : 0) | (y < -spread ? 8u : 0) |
                      (ahead < camera->near_plane ? 16u : 0);
    }
    return beyond_all != 0;
}

static bool is_drawn(const tess_forward_view *forward, const tess_scene_draw *draw, uint32_t camera) {
    const tess_forward *all = &forward->scene->forward;
    return tess_draw_is_shown(all, draw) && (camera == 0 || draw->casts_shadow) &&
           !is_out_of_view(&forward->cameras[camera], tess_draw_bounds(all, draw));
}

uint64_t tess_forward_count_triangles(const tess_forward_view *forward) {
    const tess_forward *all = &forward->scene->forward;
    uint64_t count = 0;
    for (const tess_scene_draw *draw = all->draws; draw < all->draws + all->draw_slots.end; draw++) {
        count += is_drawn(forward, draw, 0) ? (uint64_t)draw->count * all->meshes[draw->mesh].triangle_count : 0;
    }
    return count;
}

static void set_buffer(WGPURenderPassEncoder commands, uint32_t slot, const tess_buffer *buffer) {
    wgpuRenderPassEncoderSetVertexBuffer(commands, slot, buffer->handle, 0, buffer->bytes);
}

static void issue_draw(const tess_forward_view *forward, const tess_scene_draw *draw, uint32_t number,
                       WGPURenderPassEncoder commands) {
    const tess_forward *all = &forward->scene->forward;
    const tess_plain_mesh *mesh = &all->meshes[draw->mesh];
    const uint32_t rule = number >> CAMERA_SHIFT != 0 ? TESS_RASTER_RULE_SHADOW : forward->raster_rule;
    bool has_buffers = false;
    for (const tess_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if ((classify(forward->scene, draw, part, forward->is_lit, rule) & number) == 0) {
            continue;
        }
        if (!has_buffers) {
            has_buffers = true;
            set_buffer(commands, VERTICES, &mesh->vertices.now);
            set_buffer(commands, EARLIER_VERTICES, tess_changing_before(&mesh->vertices, forward->last_edit_version));
            set_buffer(commands, COPIES, &draw->copies.now);
            set_buffer(commands, EARLIER_COPIES, tess_changing_before(&draw->copies, forward->last_edit_version));
            wgpuRenderPassEncoderSetIndexBuffer(commands, mesh->indices.now.handle, WGPUIndexFormat_Uint32, 0,
                                                mesh->indices.now.bytes);
        }
        wgpuRenderPassEncoderSetVertexBuffer(commands, MATERIAL, all->material_numbers.handle,
                                             material_of(draw, part) * sizeof(uint32_t), sizeof(uint32_t));
        wgpuRenderPassEncoderDrawIndexed(commands, 3 * part->triangle_count, draw->count, 3 * part->first_triangle, 0,
                                         0);
    }
}

static void issue_draws(const void *context, uint32_t number, WGPURenderPassEncoder commands) {
    const tess_forward_view *forward = context;
    const tess_forward *all = &forward->scene->forward;
    for (const tess_scene_draw *draw = all->draws; draw < all->draws + all->draw_slots.end; draw++) {
        if (is_drawn(forward, draw, number >> CAMERA_SHIFT)) {
            issue_draw(forward, draw, number, commands);
        }
    }
}

tess_status tess_forward_view_reserve(tess_forward_view *forward, const tess_plan_options *options, tess_error *error) {
    tess_gpu_texture_desc desc = {
        .label = "the view's forward surfaces",
        .width = forward->size.x,
        .height = forward->size.y,
        .format = SURFACE_FORMAT,
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding,
    };
    if ((options->draw_classes & OPAQUE_CLASSES) != 0) {
        TESS_TRY(tess_gpu_texture_reserve(forward->renderer, &desc, &forward->surface, error));
    }
    if ((options->draw_classes & TESS_DRAW_BLENDED) != 0) {
        desc.label = "the view's forward layers";
        desc.usage = 0;
        desc.layers = options->layer_count;
        TESS_TRY(tess_gpu_texture_reserve(forward->renderer, &desc, &forward->layers, error));
    }
    return TESS_OK;
}

void tess_forward_view_release(tess_forward_view *forward) {
    tess_gpu_texture_release(forward->renderer, &forward->surface);
    tess_gpu_texture_release(forward->renderer, &forward->layers);
}

void tess_forward_view_bind(const tess_forward_view *forward, tess_bindings *bindings) {
    tess_bind_texture(bindings, "forward_surface", forward->surface.view);
    tess_bind_texture(bindings, "forward_layers", forward->layers.view);
    tess_bind_texture(bindings, "forward_layers_out", forward->layers.view);
}

static bool has_any(const tess_drawing *drawing, uint32_t classes) {
    return (drawing->context->options->draw_classes & classes) != 0;
}

static void add_draws(const tess_drawing *drawing, const tess_kernel *kernel, uint32_t number) {
    const tess_step step = {.draw = issue_draws, .draw_context = drawing->context->forward, .draw_number = number};
    tess_plan_kernel(drawing->plan, kernel, &drawing->bindings, step);
}

// Draws `classes` with one kernel, and the other opaque ones with another.
static void add_opaque_draws(const tess_drawing *drawing, uint32_t classes, const tess_kernel *kernel,
                             const tess_kernel *other) {
    if (has_any(drawing, classes)) {
        add_draws(drawing, kernel, classes);
    }
    if (has_any(drawing, OPAQUE_CLASSES & ~classes)) {
        add_draws(drawing, other, OPAQUE_CLASSES & ~classes);
    }
}

void tess_forward_plan_shadow(const tess_drawing *drawing, uint32_t cascade, const char *name) {
    if (drawing->context->options->draw_classes == 0) {
        return;
    }
    const uint32_t camera = (1 + cascade) << CAMERA_SHIFT;
    tess_plan_render_pass(drawing->plan, name, TESS_PHASE_VISIBILITY, tess_raster_targets(drawing->raster_target));
    add_draws(drawing, &tess_forward_kernels.shadow[0], camera | TESS_DRAW_PLAIN | TESS_DRAW_SOLID);
    if (has_any(drawing, TESS_DRAW_GENERAL | TESS_DRAW_BLENDED)) {
        add_draws(drawing, &tess_forward_kernels.shadow[1], camera | TESS_DRAW_GENERAL);
    }
}

void tess_forward_plan_surfaces(const tess_drawing *drawing, WGPUTextureView depth) {
    if (!has_any(drawing, OPAQUE_CLASSES)) {
        return;
    }
    const tess_forward_view *forward = drawing->context->forward;
    const tess_targets targets = {.colours = {forward->surface.view}, .depth = depth, .clears = true};
    tess_plan_render_pass(drawing->plan, "forward depth", TESS_PHASE_VISIBILITY, targets);
    tess_plan_declare_depth(drawing->plan, TESS_DEPTH_WRITE);
    add_opaque_draws(drawing, TESS_DRAW_PLAIN | TESS_DRAW_SOLID, &tess_forward_kernels.surface[0],
                     &tess_forward_kernels.surface[1]);
    tess_plan_compute_pass(drawing->plan, "merge forward depth", TESS_PHASE_VISIBILITY);
    tess_plan_dispatch_over(drawing->plan, &tess_kernels.forward_depth_import, &drawing->bindings, forward->size.x,
                            forward->size.y, TESS_PIXEL_WORKGROUP);
}

void tess_forward_plan_colour(const tess_drawing *drawing, WGPUTextureView colour, WGPUTextureView depth) {
    if (!has_any(drawing, OPAQUE_CLASSES)) {
        return;
    }
    tess_plan_render_pass(drawing->plan, "forward", TESS_PHASE_OPAQUE,
                          (tess_targets){.colours = {colour}, .depth = depth});
    tess_plan_declare_depth(drawing->plan, TESS_DEPTH_READ);
    if (drawing->context->options->inspect) {
        add_draws(drawing, &tess_forward_kernels.inspect, OPAQUE_CLASSES);
    } else {
        add_opaque_draws(drawing, TESS_DRAW_PLAIN, &tess_forward_kernels.plain_colour,
                         &tess_forward_kernels.colour[drawing->context->options->exotic]);
    }
}

static void plan_layers(const tess_drawing *drawing, const char *name, tess_phase phase, const tess_kernel *kernel) {
    if (has_any(drawing, TESS_DRAW_BLENDED)) {
        tess_plan_render_pass(drawing->plan, name, phase, tess_raster_targets(drawing->raster_target));
        add_draws(drawing, kernel, TESS_DRAW_BLENDED);
    }
}

void tess_forward_plan_layer_depth(const tess_drawing *drawing) {
    plan_layers(drawing, "forward layer depth", TESS_PHASE_VISIBILITY, &tess_forward_kernels.layer_depth);
}

void tess_forward_plan_layer_colour(const tess_drawing *drawing) {
    plan_layers(drawing, "forward layers", TESS_PHASE_TRANSPARENT,
                &tess_forward_kernels.layer_colour[drawing->context->options->exotic]);
}
