// What the command line asks for. One table in options.c both reads it and makes the help.
#ifndef TOOL_CLI_OPTIONS_H
#define TOOL_CLI_OPTIONS_H

#include "cli/values.h"

#include <tessera/save.h>

typedef enum command_id {
    COMMAND_RENDER = 1,
    COMMAND_INFO = 2,
    COMMAND_VERIFY = 4,
    COMMAND_BENCH = 8,
    COMMAND_ADAPTERS = 16,
    COMMAND_BAKE = 32,
    COMMAND_CREATURE = 64,
    COMMAND_VIEW = 128
} command_id;

// The commands that draw, and those that take an INPUT.
#define COMMANDS_DRAWING (COMMAND_RENDER | COMMAND_VERIFY | COMMAND_BENCH | COMMAND_VIEW)
#define COMMANDS_LOADING (COMMANDS_DRAWING | COMMAND_INFO | COMMAND_BAKE)

// The budget for the geometry of a paged scene, unless --memory gives one.
#define DEFAULT_MEMORY_MIB 1024
_Static_assert((uint64_t)DEFAULT_MEMORY_MIB << 20 == TESS_DEFAULT_GEOMETRY_BUDGET, "the help must tell the truth");

// In seconds.
#define DEFAULT_DURATION 10
#define LATEST_TIME 1e6

// The files that can be made from a frame.
typedef enum output_kind {
    OUTPUT_PICTURE,
    OUTPUT_STATS,
    OUTPUT_CAMERAS,
    OUTPUT_DEPTH,
    OUTPUT_IDS,
    OUTPUT_NORMALS,
    OUTPUT_FLOW,
    OUTPUT_ALBEDO,
    OUTPUT_CLASSES,
    OUTPUT_OBJECTS,
    OUTPUT_COUNT
} output_kind;

// The files that can be made from a creature.
typedef enum creature_output {
    CREATURE_MODEL,
    CREATURE_REPORT,
    CREATURE_SPEC,
    CREATURE_OUTPUT_COUNT
} creature_output;

#define MOST_OPTIONS 128

// Where a comment names no other meaning, zero or NULL leaves the choice to the scene or the library.
typedef struct tool_options {
    bool help;
    bool json;

    const char *input;
    const char *confine;
    uint32_t up;   // Or NOT_GIVEN.
    uint32_t seed; // Zero is a seed like any other.
    uint32_t count;
    uint32_t threads;
    uint32_t grid;
    bool two_sided;
    const char *shader_path;
    const char *labels_path;
    double memory; // In MiB.

    double time;
    const char *clip;
    const char *variant;
    uint32_t marks;
    bool plays; // A model stays in its rest pose unless a time or a clip is given, or frames follow each other.
    bool fly, turntable;
    double duration; // Of the flight, or of one turn.
    const char *camera_path;
    const tess_camera_path *read_cameras; // What that file holds, or the one of `camera`. It outlives the command.

    frame_range frames;
    double frame_rate;
    bool skip_finished;

    picture_size size;
    bool has_size;        // If it was left out, a camera's file may have one.
    index_or_name camera; // One of the model's, or a file.
    point_value eye, target;
    number_list pose;
    uint32_t pose_axes; // Or NOT_GIVEN.
    float fov, ortho, near_plane, far_plane;
    number_list intrinsics, distortion, fisheye;
    picture_size calibrated_size; // What the intrinsics are for. A window may change `size`.

    // As in tess_frame_desc.
    float lod_error;
    uint32_t culls, raster, show;
    uint32_t forward;
    uint32_t tonemap; // Or NOT_GIVEN.
    background_value background;
    uint32_t shadows, ambient_occlusion, antialiasing;
    tess_shadow_options shadow; // All but `enabled`.

    uint32_t preset; // Or NOT_GIVEN.
    const char *probe_path;
    float probe_degrees;
    point_value sun;
    exposure_value exposure;
    float fog; // Below zero if it was left out.

    // As in tess_view_desc.
    float scale;
    uint32_t blend_layers;
    uint32_t max_clusters;

    uint32_t baseline_limits;
    index_or_name adapter;

    const char *paths[OUTPUT_COUNT];
    uint32_t samples;
    float frames_per_second;
    uint32_t views;

    // What bake writes, and how; as in tess_bake_options.
    const char *archive_path;
    uint32_t position_bits, texel_format;
    bool accept_loss;

    const char *creature_paths[CREATURE_OUTPUT_COUNT];
    bool list;

    uint64_t value_checksums[MOST_OPTIONS]; // Of those that were given and decide what is drawn, by their rows.
} tool_options;

// Reads the arguments that follow the command's name. `out` points into them. False means wrong usage.
bool options_parse(command_id command, const char *command_name, char *const *arguments, tool_options *out);

// Whether they ask for any of a frame's files.
bool options_name_an_output(const tool_options *options);

// What the command line calls one of an option's choices, or NULL if it has no such value.
const char *options_choice_name(const char *option_name, uint32_t value);

void options_print_help(command_id command);

// The rows of the table, and NULL after the last.
const option *options_at(size_t index);

#endif
