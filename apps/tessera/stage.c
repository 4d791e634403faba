#include "stage.h"

#include "layout.h"
#include "progress.h"
#include "report.h"
#include "surroundings.h"

#include <stdlib.h>
#include <string.h>

// Far more than either should take: they only keep a fault from becoming a hang.
#define MOST_SETTLING_FRAMES 256
#define MOST_ENLARGEMENTS 16

static bool open_device(stage *shown) {
    const tess_renderer_desc desc = {.adapter_name = shown->asked->adapter,
                                     .baseline_limits = shown->asked->baseline_limits != 0};
    tess_error error;
    if (!succeeded(tess_renderer_create(&desc, &shown->renderer, &error), &error)) {
        return false;
    }
    shown->adapter = tess_renderer_adapter(shown->renderer);
    if (shown->adapter.software) {
        report_note("drawing in software, on %s: the picture is right, but timings are void", shown->adapter.name);
    }
    return true;
}

static bool make_view(stage *shown) {
    tess_view_destroy(shown->view);
    shown->view = NULL;
    tess_error error;
    return succeeded(tess_view_create(shown->renderer, &shown->view_desc, &shown->view, &error), &error);
}

// A copy of the model's materials, as the options change them. To be released with free; NULL after a report.
static tess_model_material *adjust_materials(const settings *asked, const tess_model *model) {
    tess_model_material *materials = allocate(model->material_count, sizeof *materials);
    for (uint32_t i = 0; materials != NULL && i < model->material_count; i++) {
        materials[i] = model->materials[i];
        materials[i].desc.two_sided |= asked->two_sided;
    }
    return materials;
}

static bool upload(stage *shown, const tess_model_desc *desc, const surroundings *around) {
    tess_scene_desc capacities = shown->life != NULL ? shown->life->capacities : (tess_scene_desc){0};
    tess_scene_make_room(&capacities, desc);
    const tess_vec3 sun = around->environment.sun_irradiance;
    shown->has_sun = sun.x + sun.y + sun.z > 0.0f;
    tess_error error;
    return succeeded(tess_scene_create(shown->renderer, &capacities, &shown->scene, &error), &error) &&
           succeeded(tess_scene_add_model(shown->scene, desc, &error), &error) &&
           succeeded(tess_scene_set_environment(shown->scene, &around->environment, &error), &error) &&
           (around->probe == NULL || succeeded(tess_scene_set_probe(shown->scene, around->probe, &error), &error));
}

static bool make_scene(stage *shown, input *loaded, const surroundings *around) {
    const uint32_t side = shown->asked->grid;
    tess_mat4 *placements = side > 0 ? layout_grid(loaded, side) : NULL;
    tess_model_material *materials = adjust_materials(shown->asked, loaded->model);
    bool made = (side == 0 || placements != NULL) && materials != NULL && input_build(shown->asked, loaded);
    if (made) {
        tess_model model = *loaded->model;
        model.materials = materials;
        const tess_model_desc desc = {.model = &model,
                                      .hierarchies = loaded->hierarchies,
                                      .placements = placements,
                                      .placement_count = side * side};
        made = upload(shown, &desc, around);
    }
    free(materials);
    free(placements);
    return made;
}

// What the options leave out is the demo's own, unless a grid has shrunk the demo.
static tess_shadow_options choose_shadows(const settings *asked, const demo_scene *demo) {
    const tess_shadow_options *given = &asked->shadow;
    const tess_shadow_options own = demo != NULL && asked->grid == 0 ? demo->shadows : (tess_shadow_options){0};
    return (tess_shadow_options){.enabled = asked->shadows != 0,
                                 .map_size = given->map_size != 0 ? given->map_size : own.map_size,
                                 .cascades = given->cascades != 0 ? given->cascades : own.cascades,
                                 .distance = given->distance != 0.0f ? given->distance : own.distance,
                                 .slope_bias = given->slope_bias != 0.0f ? given->slope_bias : own.slope_bias,
                                 .taps = given->taps != 0 ? given->taps : own.taps};
}

static bool make_frame(stage *shown, const input *loaded) {
    const settings *asked = shown->asked;
    memcpy(shown->origin, layout_origin(asked, loaded), sizeof shown->origin);
    shown->frame = tess_frame_defaults();
    shown->frame.lod_error = asked->lod_error;
    shown->frame.culls = asked->culls;
    shown->frame.raster = (tess_raster)asked->raster;
    shown->frame.show = (tess_show)asked->show;
    if (asked->tonemap != NOT_GIVEN) {
        shown->frame.tonemap = (tess_tonemap)asked->tonemap;
    } else if (loaded->demo != NULL) {
        shown->frame.tonemap = loaded->demo->tonemap;
    }
    shown->frame.background = asked->background.kind;
    shown->frame.background_colour = asked->background.colour;
    shown->frame.shadows = choose_shadows(asked, loaded->demo);
    shown->frame.ambient_occlusion = asked->ambient_occlusion != 0;
    shown->frame.antialiasing = (tess_antialiasing)asked->antialiasing;
    return layout_camera(asked, loaded, &shown->frame.camera);
}

static bool find_life(stage *shown) {
    shown->life = input_life(&shown->loaded);
    return shown->life == NULL || shown->asked->grid == 0 ||
           FAIL("--grid cannot copy %s, because it moves", shown->asked->input);
}

bool stage_run(const settings *asked, bool (*perform)(stage *shown)) {
    stage shown = {.asked = asked,
                   .view_desc = {.width = asked->size.width,
                                 .height = asked->size.height,
                                 .max_clusters = asked->max_clusters,
                                 .resolution_scale = asked->scale,
                                 .blend_layers = asked->blend_layers}};
    input *loaded = &shown.loaded;
    surroundings around = {0};
    // The scene comes last: whatever else can fail does so before the long build of its hierarchies.
    const bool ready = input_load(asked, loaded) && find_life(&shown) &&
                       surroundings_load(asked, loaded->demo, &around) && make_frame(&shown, loaded) &&
                       open_device(&shown) && make_view(&shown) && make_scene(&shown, loaded, &around) &&
                       stage_advance(&shown, asked->time, true);
    surroundings_release(&around);
    if (shown.life == NULL) {
        input_release(loaded);
    }
    const bool performed = ready && perform(&shown);
    input_release(loaded);
    tess_view_destroy(shown.view);
    tess_scene_destroy(shown.scene);
    tess_renderer_destroy(shown.renderer);
    return performed;
}

bool stage_advance(stage *shown, double seconds, bool wait) {
    if (shown->life == NULL) {
        return true;
    }
    tess_camera camera = shown->frame.camera;
    if (!shown->life->advance(shown->life->state, shown->scene, seconds, wait, &camera)) {
        return false;
    }
    if (shown->asked->camera != NOT_GIVEN) {
        return true;
    }
    shown->frame.camera = camera;
    return layout_adjust_camera(shown->asked, shown->origin, &shown->frame.camera);
}

bool stage_draw(stage *shown) {
    tess_error error;
    const double start = clock_seconds();
    if (!succeeded(tess_view_render(shown->view, shown->scene, &shown->frame, &error), &error)) {
        return false;
    }
    shown->cpu_seconds = clock_seconds() - start;
    if (!succeeded(tess_renderer_wait(shown->renderer, &error), &error)) {
        return false;
    }
    shown->wall_seconds = clock_seconds() - start;
    return succeeded(tess_view_stats(shown->view, &shown->stats, &error), &error);
}

// Once the view has been asked for all that the frame needs, an overflow means that the device can hold no more.
static bool should_enlarge(const stage *shown) {
    return shown->stats.overflow && shown->asked->max_clusters == 0 &&
           shown->stats.needed_clusters > shown->view_desc.max_clusters;
}

static bool draw_until_settled(stage *shown) {
    for (uint32_t i = 0; i < MOST_SETTLING_FRAMES; i++) {
        if (!stage_draw(shown)) {
            return false;
        }
        // A frame that overflows is drawn again with longer lists, so refining it would be time lost.
        if (tess_view_settled(shown->view) || should_enlarge(shown)) {
            return true;
        }
    }
    report_warning("the picture had not settled after %d frames", MOST_SETTLING_FRAMES);
    return true;
}

static void warn_of_overflow(stage *shown) {
    if (shown->stats.overflow && !shown->warned_of_overflow) {
        shown->warned_of_overflow = true;
        report_warning("the frame needs %s clusters, more than %s, so it has an error of %.3g px instead of %.3g px",
                       grouped(shown->stats.needed_clusters).text,
                       shown->asked->max_clusters > 0 ? "--max-clusters allows" : "the device can hold",
                       shown->stats.lod_error, shown->frame.lod_error);
    }
}

bool stage_settle(stage *shown) {
    bool drawn = draw_until_settled(shown);
    for (uint32_t i = 0; drawn && i < MOST_ENLARGEMENTS && should_enlarge(shown); i++) {
        // An eighth to spare lets the camera move.
        const uint64_t roomy = (uint64_t)shown->stats.needed_clusters * 9 / 8;
        shown->view_desc.max_clusters = roomy < UINT32_MAX ? (uint32_t)roomy : UINT32_MAX;
        drawn = make_view(shown) && draw_until_settled(shown);
    }
    if (drawn) {
        warn_of_overflow(shown);
    }
    return drawn;
}

bool stage_make_exact(stage *shown) {
    const bool is_scaled = shown->view_desc.resolution_scale < 1.0f;
    if (!is_scaled && (!stage_effects_in_use(shown).antialiasing || tess_view_settled(shown->view))) {
        return true;
    }
    shown->frame.antialiasing = TESS_ANTIALIASING_NONE;
    shown->frame.shadows.enabled = false;
    shown->frame.ambient_occlusion = false;
    shown->view_desc.resolution_scale = 1.0f;
    return (!is_scaled || make_view(shown)) && stage_settle(shown);
}

stage_effects stage_effects_in_use(const stage *shown) {
    const tess_frame_desc *frame = &shown->frame;
    if (frame->show != TESS_SHOW_LIT) {
        return (stage_effects){0};
    }
    return (stage_effects){.shadows = frame->shadows.enabled && shown->has_sun,
                           .ambient_occlusion = frame->ambient_occlusion,
                           .antialiasing = frame->antialiasing != TESS_ANTIALIASING_NONE};
}
