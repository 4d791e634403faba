#include "session/input.h"

#include "common/progress.h"
#include "common/report.h"
#include "demos/hosting.h"
#include "session/outputs.h"
#include "session/presets.h"

#include <tessera/load.h>

#include <os.h>
#include <stdlib.h>

static void on_warning(void *user, const char *message) {
    (void)user;
    report_warning("%s", message);
}

// assimp and Draco can crash on a damaged file, and nothing in the process can be trusted after that.
static tess_status open_file(const char *path, const tess_load_options *loading, tess_asset **asset,
                             tess_error *error) {
    char words[TESS_PATH_BYTES + 256];
    snprintf(words, sizeof words,
             "tessera: error: %.*s: the importer crashed, so the file is probably damaged; export it again, as glTF "
             "without Draco if you can. The cause was ",
             TESS_PATH_BYTES, path);
    tess_os_begin_crash_handler(words, EXIT_FAILURE);
    const tess_status status = tess_asset_open(path, loading, asset, error);
    tess_os_end_crash_handler();
    return status;
}

static bool open_demo(const tool_options *options, tess_up_axis up, tool_input *input) {
    input->demo = demo_create(options->input, options->seed, options->count);
    if (input->demo == NULL) {
        return false;
    }
    if (up != TESS_UP_Y && input_life(input) != NULL) {
        return FAIL("--up cannot turn %s, because what moves in it takes Y as up", options->input);
    }
    if (options->labels_path != NULL && input_life(input) != NULL) {
        return FAIL("--labels cannot label %s, because what moves in it has no names", options->input);
    }
    input->demo->model.up = up;
    tess_error error;
    return succeeded(demo_make_asset(input->demo, options->input, options->two_sided, &input->asset, &error), &error);
}

bool input_open(const tool_options *options, tool_input *input) {
    const char *name = options->input;
    const tess_load_options loading = {
        .import = {.warn = on_warning,
                   .confine_to = options->confine,
                   .has_up = options->up != NOT_GIVEN,
                   .up = options->up != NOT_GIVEN ? (tess_up_axis)options->up : TESS_UP_Y,
                   .thread_count = options->threads},
        .seed = options->seed,
        .two_sided = options->two_sided};
    *input = (tool_input){0};
    tess_error error;
    if (demo_is_meant(name)) {
        return open_demo(options, loading.import.up, input);
    }
    if (preset_is_meant(name)) {
        const tess_creature_spec *spec = preset_find(name);
        return spec != NULL && succeeded(tess_asset_compile(spec, name, &loading, &input->asset, &error), &error);
    }
    return succeeded(open_file(name, &loading, &input->asset, &error), &error) &&
           outputs_spare_model(options, input_model(input));
}

static bool on_progress(void *bar, float fraction) {
    progress_update(bar, fraction);
    return true;
}

bool input_fit(const tool_options *options, tool_input *input, uint64_t budget) {
    progress_bar bar = progress_begin("Building the hierarchy");
    const tess_build_options building = {
        .thread_count = options->threads, .progress = on_progress, .progress_user = &bar};
    tess_error error;
    const tess_status status = tess_asset_fit(input->asset, budget, &building, &error);
    progress_end(&bar);
    return succeeded(status, &error);
}

demo_life *input_life(const tool_input *input) {
    return input->demo != NULL && input->demo->life.advance != NULL ? &input->demo->life : NULL;
}

const tess_archive *input_file(const tool_input *input) {
    const tess_asset_info info = input->asset != NULL ? tess_asset_describe(input->asset) : (tess_asset_info){0};
    return info.baked ? NULL : info.archive;
}

void input_close(tool_input *input) {
    tess_asset_close(input->asset);
    demo_destroy(input->demo);
    *input = (tool_input){0};
}
