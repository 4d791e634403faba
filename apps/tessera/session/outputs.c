#include "session/outputs.h"

#include "base/atomic_file.h"
#include "base/output_names.h"
#include "common/report.h"
#include "report/json.h"
#include "report/statistics.h"

#include <stdlib.h>

// A frame's, a creature's, and bake's.
#define NAME_COUNT (OUTPUT_COUNT + CREATURE_OUTPUT_COUNT + 1)

typedef struct output_list {
    tess_output_name names[NAME_COUNT];
    char numbered[OUTPUT_COUNT][TESS_PATH_BYTES];
} output_list;

static bool list_outputs(const tool_options *options, uint32_t frame, output_list *list) {
    const char *const *paths = options->paths;
    *list = (output_list){.names = {{"-o", tess_output_formats(TESS_OUTPUT_COLOUR), paths[OUTPUT_PICTURE]},
                                    {"--stats", ".json", paths[OUTPUT_STATS]},
                                    {"--cameras", ".json", paths[OUTPUT_CAMERAS]},
                                    {"--depth", tess_output_formats(TESS_OUTPUT_DEPTH), paths[OUTPUT_DEPTH]},
                                    {"--ids", tess_output_formats(TESS_OUTPUT_IDS), paths[OUTPUT_IDS]},
                                    {"--normals", tess_output_formats(TESS_OUTPUT_NORMALS), paths[OUTPUT_NORMALS]},
                                    {"--flow", tess_output_formats(TESS_OUTPUT_FLOW), paths[OUTPUT_FLOW]},
                                    {"--albedo", tess_output_formats(TESS_OUTPUT_ALBEDO), paths[OUTPUT_ALBEDO]},
                                    {"--classes", tess_output_formats(TESS_OUTPUT_CLASSES), paths[OUTPUT_CLASSES]},
                                    {"--objects", ".json", paths[OUTPUT_OBJECTS]},
                                    {"-o", ".glb", options->creature_paths[CREATURE_MODEL]},
                                    {"--report", ".json", options->creature_paths[CREATURE_REPORT]},
                                    {"--spec", ".json", options->creature_paths[CREATURE_SPEC]},
                                    {"-o", ".tess", options->archive_path}}};
    for (size_t i = 0; options->frames.given && i < OUTPUT_COUNT; i++) {
        tess_output_name *name = &list->names[i];
        tess_error error;
        if (name->path != NULL &&
            !file_succeeded(tess_expand_pattern(name->what, name->path, frame, list->numbered[i], &error), &error)) {
            return false;
        }
        name->path = name->path != NULL ? list->numbered[i] : NULL;
    }
    return true;
}

static bool spares_inputs(const tool_options *options, const tess_output_name *name) {
    const struct {
        const char *path, *what;
    } inputs[] = {{options->input, "the input"},
                  {options->camera_path, "the camera path"},
                  {options->camera.name, "the camera's file"},
                  {options->shader_path, "the shader"},
                  {options->labels_path, "the labels"},
                  {options->probe_path, "the image of --env"}};
    for (size_t i = 0; name->path != NULL && i < TESS_COUNT(inputs); i++) {
        if (inputs[i].path != NULL && tess_paths_collide(name->path, inputs[i].path)) {
            return FAIL("%s '%s' would overwrite %s", name->what, name->path, inputs[i].what);
        }
    }
    return true;
}

static bool all_spare_inputs(const tool_options *options, const output_list *list) {
    bool spared = true;
    for (size_t i = 0; spared && i < NAME_COUNT; i++) {
        spared = spares_inputs(options, &list->names[i]);
    }
    return spared;
}

static bool check_writable(const tool_options *options, const output_list *list) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        const char *path = list->names[i].path;
        tess_error error;
        if (path != NULL && !file_succeeded(path == options->archive_path ? tess_atomic_file_check_regular(path, &error)
                                                                          : tess_atomic_file_check(path, &error),
                                            &error)) {
            return false;
        }
    }
    return true;
}

bool outputs_check_names(const tool_options *options) {
    output_list list;
    tess_error error;
    return list_outputs(options, options->frames.first, &list) && all_spare_inputs(options, &list) &&
           file_succeeded(tess_check_output_names(list.names, NAME_COUNT, &error), &error);
}

bool outputs_spare_model(const tool_options *options, const tess_model *model) {
    output_list list;
    bool spared = list_outputs(options, options->frames.first, &list);
    tess_error error;
    for (const tess_output_name *name = list.names; name < list.names + NAME_COUNT; name++) {
        for (uint32_t file = 0; spared && name->path != NULL && file < model->file_count; file++) {
            spared = file_succeeded(
                tess_check_input_is_spared(name->path, model->files[file].path, options->input, &error), &error);
        }
    }
    return spared;
}

bool outputs_check_writable(const tool_options *options) {
    output_list list;
    return list_outputs(options, options->frames.first, &list) && check_writable(options, &list);
}

bool outputs_spare_inputs(const tool_options *options, uint32_t frame) {
    output_list list;
    return list_outputs(options, frame, &list) && all_spare_inputs(options, &list);
}

tess_frame_files outputs_files(const tool_options *options) {
    const char *const *paths = options->paths;
    return (tess_frame_files){.colour = paths[OUTPUT_PICTURE],
                              .depth = paths[OUTPUT_DEPTH],
                              .ids = paths[OUTPUT_IDS],
                              .camera = paths[OUTPUT_CAMERAS],
                              .notes = paths[OUTPUT_STATS],
                              .normals = paths[OUTPUT_NORMALS],
                              .flow = paths[OUTPUT_FLOW],
                              .albedo = paths[OUTPUT_ALBEDO],
                              .classes = paths[OUTPUT_CLASSES],
                              .objects = paths[OUTPUT_OBJECTS]};
}

bool outputs_save(tool_session *session) {
    const tess_frame_files files = outputs_files(session->options);
    char *statistics = files.notes != NULL ? json_to_text(statistics_frame(session)) : NULL;
    tess_error error;
    const bool saved =
        (files.notes == NULL || statistics != NULL) &&
        succeeded(tess_view_save_files(session->view, session->scene, &files, statistics, &error), &error);
    free(statistics);
    return saved;
}
