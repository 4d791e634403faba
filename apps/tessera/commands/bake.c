#include "commands/commands.h"

#include "cli/interrupt.h"
#include "common/progress.h"
#include "common/report.h"
#include "report/json.h"
#include "report/totals.h"
#include "session/input.h"

#include <tessera/bake.h>
#include <tessera/load.h>

#include <os.h>
#include <stdlib.h>

typedef struct baking {
    const tool_options *options;
    tool_input source;
    progress_bar bar;

    // Making the meshes of a demo that supplies them one by one counts as loading.
    double load_seconds, bake_seconds, supply_seconds;
    uint64_t load_peak_bytes, peak_bytes;
} baking;

static bool load(baking *work) {
    const char *name = work->options->input;
    const double start = clock_seconds();
    if (!input_open(work->options, &work->source)) {
        return false;
    }
    if (input_file(&work->source) != NULL) {
        return FAIL("%s is a .tess file already; bake its source to change the precision or the textures", name);
    }
    work->load_seconds = clock_seconds() - start;
    work->load_peak_bytes = tess_os_peak_resident_bytes();
    return input_life(&work->source) == NULL ||
           FAIL("%s moves, and a .tess file holds only what stands still; render it directly", name);
}

static bool on_progress(void *user, float fraction) {
    baking *work = user;
    progress_update(&work->bar, fraction);
    return !interrupt_is_pending();
}

static bool on_supply(void *user, uint32_t mesh, tess_geometry *geometry) {
    baking *work = user;
    const demo_scene *demo = work->source.demo;
    const double start = clock_seconds();
    const bool supplied = !interrupt_is_pending() && demo->supply_geometry(demo->supply_user, mesh, geometry);
    work->supply_seconds += clock_seconds() - start;
    return supplied;
}

static bool write_model(baking *work, const tess_model *model) {
    const tool_options *options = work->options;
    const demo_scene *demo = work->source.demo;
    const tess_bake_options wanted = {
        .build = {.thread_count = options->threads, .progress = on_progress, .progress_user = work},
        .position_bits = options->position_bits,
        .texel_format = (tess_texel_format)options->texel_format,
        .supply_geometry = demo != NULL && demo->supply_geometry != NULL ? on_supply : NULL,
        .supply_user = work,
        .accept_loss = options->accept_loss,
    };
    work->bar = progress_begin("Baking");
    tess_error error;
    interrupt_defer();
    const tess_status status = tess_bake_file(model, &wanted, options->archive_path, &error);
    progress_end(&work->bar);
    if (status == TESS_ERROR_CANCELLED && interrupt_is_pending()) {
        report_error("interrupted, so '%s' is as it was", options->archive_path);
    } else if (status != TESS_OK) {
        report_error("%s: %s (%s)", options->input, error.message, tess_status_name(status));
    }
    interrupt_resume();
    return status == TESS_OK;
}

static bool bake(baking *work) {
    const double start = clock_seconds();
    const bool written = write_model(work, input_model(&work->source));
    work->bake_seconds = clock_seconds() - start - work->supply_seconds;
    work->load_seconds += work->supply_seconds;
    work->peak_bytes = tess_os_peak_resident_bytes();
    return written;
}

static double per_triangle(uint64_t bytes, uint64_t triangles) {
    return (double)bytes / (double)triangles;
}

static json_t *describe(const baking *work, const tess_asset *stored) {
    const totals sum = totals_of(stored);
    const tess_archive_info file = tess_archive_describe(tess_asset_describe(stored).archive);
    const uint64_t unique = sum.source_triangles;
    json_t *ratios =
        json_pack("{so so so so}",                                                                //
                  "file", json_from_measure(per_triangle(file.file_bytes, unique), true),         //
                  "geometry", json_from_measure(per_triangle(file.geometry_bytes, unique), true), //
                  "device", json_from_measure(per_triangle(sum.device_bytes, unique), true),      //
                  "peak_resident", json_from_measure(per_triangle(work->peak_bytes, sum.largest_mesh_triangles), true));
    json_t *seconds = json_pack("{so so}",                                           //
                                "load", json_from_measure(work->load_seconds, true), //
                                "bake", json_from_measure(work->bake_seconds, true));
    return json_pack("{so so so so so so so so so so so so so so so so}",                                        //
                     "input", json_from_text(work->options->input),                                              //
                     "output", json_from_text(work->options->archive_path),                                      //
                     "triangles", json_from_count(tess_model_triangle_count(tess_asset_describe(stored).model)), //
                     "unique_triangles", json_from_count(unique),                                                //
                     "largest_mesh_triangles", json_from_count(sum.largest_mesh_triangles),                      //
                     "meshes", json_from_count(tess_asset_describe(stored).model->mesh_count),                   //
                     "pages", json_from_count(sum.pages),                                                        //
                     "file_bytes", json_from_count(file.file_bytes),                                             //
                     "geometry_bytes", json_from_count(file.geometry_bytes),                                     //
                     "texture_bytes", json_from_count(file.texture_bytes),                                       //
                     "device_bytes", json_from_count(sum.device_bytes),                                          //
                     "pinned_bytes", json_from_count(sum.pinned_bytes),                                          //
                     "bytes_per_triangle", ratios,                                                               //
                     "seconds", seconds,                                                                         //
                     "load_peak_resident_bytes", json_from_count(work->load_peak_bytes),                         //
                     "peak_resident_bytes", json_from_count(work->peak_bytes));
}

static void print_summary(const baking *work, const tess_asset *stored) {
    const totals sum = totals_of(stored);
    const tess_archive_info file = tess_archive_describe(tess_asset_describe(stored).archive);
    printf("%s\n", work->options->archive_path);
    printf("  triangles  %s unique, %s with instances\n", grouped(sum.source_triangles).text,
           grouped(tess_model_triangle_count(tess_asset_describe(stored).model)).text);
    printf("  file       %s, of which %s is textures; geometry takes %.1f bytes a triangle\n",
           sized(file.file_bytes).text, sized(file.texture_bytes).text,
           per_triangle(file.geometry_bytes, sum.source_triangles));
    printf("  device     %s of geometry, of which %s is pinned; %.1f bytes a triangle\n", sized(sum.device_bytes).text,
           sized(sum.pinned_bytes).text, per_triangle(sum.device_bytes, sum.source_triangles));
    printf("  took       %.2f s to load and %.2f s to bake, in %s of memory\n", work->load_seconds, work->bake_seconds,
           sized(work->peak_bytes).text);
}

// The figures are those of the file as it opens, not of what was meant to go into it.
static bool report_result(const baking *work) {
    tess_asset *stored = NULL;
    tess_error error;
    bool done = succeeded(tess_asset_open(work->options->archive_path, NULL, &stored, &error), &error);
    if (done && work->options->json) {
        done = json_write(stdout, describe(work, stored));
    } else if (done) {
        print_summary(work, stored);
        if (demo_is_meant(work->options->input)) {
            report_note("the file has the demo's cameras (--camera 0), but not its sky, fog, shadows and tone curve");
        }
    }
    tess_asset_close(stored);
    return done;
}

bool command_bake(const tool_options *options) {
    tess_os_return_large_blocks();
    baking work = {.options = options};
    const bool baked = load(&work) && bake(&work);
    input_close(&work.source);
    return baked && report_result(&work);
}
