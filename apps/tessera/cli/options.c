#include "cli/options.h"

#include "base/checksum.h"
#include "base/suggest.h"
#include "cli/options_check.h"
#include "common/report.h"

#include <tessera/crowd.h>

#include <stdio.h>
#include <string.h>

#define DEFAULT_SAMPLES 100
#define DEFAULT_VIEWS 12

#define STRING_OF(value) #value
#define EXPANDED(macro) STRING_OF(macro)
#define DEFAULT_IS(macro) " (" STRING_OF(macro) ")"
#define FIELD(parser, member) parser, offsetof(tool_options, member)
#define RANGE(from, to) .low = (from), .high = (to)
#define OF(count) (1u << (count))
#define DRAWING COMMANDS_DRAWING
#define LOADING COMMANDS_LOADING
#define REPORTING (COMMAND_INFO | COMMAND_VERIFY | COMMAND_BENCH | COMMAND_ADAPTERS | COMMAND_BAKE)

// clang-format off
static const choice mark_choices[] = {{"none", 0}, {"skeleton", TESS_MARK_SKELETON}, {"feet", TESS_MARK_FEET},
                                      {"bounds", TESS_MARK_BOUNDS}, {0}};
static const choice cull_choices[] = {
    {"all", TESS_CULL_ALL}, {"none", 0},
    {"frustum", TESS_CULL_FRUSTUM}, {"cone", TESS_CULL_CONE}, {"occlusion", TESS_CULL_OCCLUSION}, {0}};
static const choice raster_choices[] = {
    {"auto", TESS_RASTER_AUTO}, {"compute", TESS_RASTER_COMPUTE}, {"hardware", TESS_RASTER_HARDWARE}, {0}};
static const choice pipeline_choices[] = {{"gpu-driven", false}, {"forward", true}, {0}};
static const choice show_choices[] = {
    {"lit", TESS_SHOW_LIT}, {"albedo", TESS_SHOW_ALBEDO}, {"normal", TESS_SHOW_NORMAL}, {"depth", TESS_SHOW_DEPTH},
    {"cluster", TESS_SHOW_CLUSTER}, {"triangle", TESS_SHOW_TRIANGLE}, {"instance", TESS_SHOW_INSTANCE},
    {"lod", TESS_SHOW_LOD}, {"material", TESS_SHOW_MATERIAL}, {"motion", TESS_SHOW_MOTION},
    {"overdraw", TESS_SHOW_OVERDRAW}, {"weights", TESS_SHOW_WEIGHTS}, {"segments", TESS_SHOW_SEGMENTS}, {0}};
static const choice tonemap_choices[] = {
    {"none", TESS_TONEMAP_NONE}, {"aces", TESS_TONEMAP_ACES}, {"agx", TESS_TONEMAP_AGX},
    {"neutral", TESS_TONEMAP_NEUTRAL}, {0}};
static const choice switch_choices[] = {{"on", true}, {"off", false}, {0}};
static const choice antialiasing_choices[] = {
    {"none", TESS_ANTIALIASING_NONE}, {"taa", TESS_ANTIALIASING_TEMPORAL}, {0}};
static const choice preset_choices[] = {
    {"studio", TESS_ENVIRONMENT_STUDIO}, {"noon", TESS_ENVIRONMENT_NOON}, {"dusk", TESS_ENVIRONMENT_DUSK},
    {"night", TESS_ENVIRONMENT_NIGHT}, {"overcast", TESS_ENVIRONMENT_OVERCAST}, {0}};
static const choice up_choices[] = {{"x", TESS_UP_X}, {"y", TESS_UP_Y}, {"z", TESS_UP_Z}, {0}};
static const choice axes_choices[] = {{"opengl", TESS_AXES_OPENGL}, {"opencv", TESS_AXES_OPENCV}, {0}};
static const choice texel_choices[] = {{"plain", TESS_TEXELS_RGBA8}, {"bc7", TESS_TEXELS_BC7}, {0}};
static const choice limits_choices[] = {{"adapter", false}, {"baseline", true}, {0}};

static const option option_table[] = {
    {"-o", "OUT.png", DRAWING, FIELD(parse_text, paths[OUTPUT_PICTURE]),
     .help = "write the picture, or linear colour to .exr, .pfm or .npy; - is standard output"},
    {"-o", "OUT.tess", COMMAND_BAKE, FIELD(parse_text, archive_path),
     .help = "the file to write; an earlier one stays until the new one is complete"},
    {"-o", "OUT.glb", COMMAND_CREATURE, FIELD(parse_text, creature_paths[CREATURE_MODEL]),
     .help = "write the skinned model, with one loop of its gait"},
    {"--report", "OUT.json", COMMAND_CREATURE, FIELD(parse_text, creature_paths[CREATURE_REPORT]),
     .help = "write its identity, its sizes and the measured value of every gate"},
    {"--spec", "OUT.json", COMMAND_CREATURE, FIELD(parse_text, creature_paths[CREATURE_SPEC]),
     .help = "write its spec, to start a new one from"},
    {"--list", NULL, COMMAND_CREATURE, FIELD(parse_flag, list),
     .help = "print the names that SPEC can have after preset:"},
    {"--precision", "BITS", COMMAND_BAKE, FIELD(parse_whole, position_bits), RANGE(4, 24),
     .help = "round positions to 2^-BITS of a mesh's longest side (16, or more for short edges)"},
    {"--textures", "FORMAT", COMMAND_BAKE, FIELD(parse_choice, texel_format), .choices = texel_choices,
     .help = "bc7 takes a quarter of the room on the device, and loses a little (plain)"},
    {"--accept-loss", NULL, COMMAND_BAKE, FIELD(parse_flag, accept_loss),
     .help = "bake even if an image or a material that the model names cannot be had"},
    {"--depth", "OUT.pfm", DRAWING, FIELD(parse_text, paths[OUTPUT_DEPTH]),
     .help = "write distances along the view axis, 0 where nothing is; also .exr or .npy"},
    {"--ids", "OUT.png", DRAWING, FIELD(parse_text, paths[OUTPUT_IDS]),
     .help = "write instance ids as r + 256 g + 65536 b, 0 where nothing is; also .exr or .npy"},
    {"--normals", "OUT.pfm", DRAWING, FIELD(parse_text, paths[OUTPUT_NORMALS]),
     .help = "write unit normals, in the file's axes; also .exr or .npy"},
    {"--flow", "OUT.pfm", COMMAND_RENDER, FIELD(parse_text, paths[OUTPUT_FLOW]),
     .help = "write pixels moved since the frame before, right and down; also .exr or .npy"},
    {"--albedo", "OUT.png", DRAWING, FIELD(parse_text, paths[OUTPUT_ALBEDO]),
     .help = "write base colours without light; also linear, to .exr, .pfm or .npy"},
    {"--classes", "OUT.png", DRAWING, FIELD(parse_text, paths[OUTPUT_CLASSES]),
     .help = "write the classes that --labels gives, as --ids writes ids"},
    {"--objects", "OUT.json", DRAWING, FIELD(parse_text, paths[OUTPUT_OBJECTS]),
     .help = "write the name, path, mesh, class, pose, box and pixels of each id in view"},
    {"--labels", "FILE.json", DRAWING, FIELD(parse_text, labels_path),
     .help = "ids and classes by name, as in {\"wheel*\": {\"id\": 7, \"class\": 2}}"},
    {"--stats", "OUT.json", DRAWING, FIELD(parse_text, paths[OUTPUT_STATS]),
     .help = "write the frame's statistics"},
    {"--cameras", "OUT.json", DRAWING, FIELD(parse_text, paths[OUTPUT_CAMERAS]),
     .help = "write the frame's camera matrices and intrinsics"},
    {"--frames", "A:B", COMMAND_RENDER, FIELD(parse_frames, frames), RANGE(0, 999999999),
     .help = "draw frames A to B, both included, to names such as frame%04d.png"},
    {"--fps", "N", COMMAND_RENDER, FIELD(parse_precise, frame_rate), RANGE(0.001, 1e6),
     .help = "frame F shows the moment F / N seconds after --time" DEFAULT_IS(TESS_DEFAULT_FRAME_RATE)},
    {"--skip-finished", NULL, COMMAND_RENDER, FIELD(parse_flag, skip_finished),
     .help = "leave out the frames that the same input and options have finished"},
    {"--json", NULL, REPORTING, FIELD(parse_flag, json),
     .help = "print the results as JSON"},
    {"--samples", "N", COMMAND_BENCH, FIELD(parse_whole, samples), RANGE(1, 100000),
     .help = "frames to time" DEFAULT_IS(DEFAULT_SAMPLES)},
    {"--fps", "N", COMMAND_BENCH, FIELD(parse_real, frames_per_second), RANGE(0.1, 10000),
     .help = "start at most N frames a second, as a display would (no limit)"},
    {"--views", "N", COMMAND_VERIFY, FIELD(parse_whole, views), RANGE(1, 100000),
     .help = "camera poses to check" DEFAULT_IS(DEFAULT_VIEWS)},
    {"--size", "WxH", DRAWING, FIELD(parse_size, size), RANGE(1, TESS_MAX_VIEW_SIZE),
     .help = "in pixels (1280x720, or that of a camera's file)"},
    {"--scale", "F", DRAWING, FIELD(parse_real, scale), RANGE(0.25, 1),
     .help = "draw the scene at this fraction of the size, and enlarge it (1)"},
    {"--camera", "N|FILE", DRAWING, FIELD(parse_camera, camera), RANGE(0, 1000000),
     .help = "look through one of the model's cameras, counted from 0, or one that --cameras wrote"},
    {"--fly", NULL, DRAWING, FIELD(parse_flag, fly),
     .help = "move the camera through the file's cameras, in order"},
    {"--turntable", NULL, COMMAND_RENDER | COMMAND_VIEW, FIELD(parse_flag, turntable),
     .help = "move the camera around its target, anticlockwise as seen from above"},
    {"--camera-path", "FILE", COMMAND_RENDER | COMMAND_BENCH | COMMAND_VIEW, FIELD(parse_text, camera_path),
     .help = "move the camera through the keys of a JSON file, or files such as camera%04d.json"},
    {"--duration", "SECONDS", DRAWING & ~COMMAND_BENCH, FIELD(parse_precise, duration), RANGE(1e-3, 1e6),
     .help = "how long the flight or one turn takes" DEFAULT_IS(DEFAULT_DURATION)},
    {"--eye", "x,y,z", DRAWING, FIELD(parse_point, eye),
     .help = "the camera's place, in the file's coordinates (frames the model)"},
    {"--target", "x,y,z", DRAWING, FIELD(parse_point, target),
     .help = "the point that it looks at (the model's centre)"},
    {"--pose", "MATRIX", DRAWING, FIELD(parse_numbers, pose), .lengths = OF(12) | OF(16),
     .help = "from the camera to the file's coordinates: 3 or 4 rows of 4 numbers, with commas between"},
    {"--pose-axes", "AXES", DRAWING, FIELD(parse_choice, pose_axes), .choices = axes_choices,
     .help = "that camera looks along -z with y up, or along +z with y down (opengl)"},
    {"--fov", "DEG", DRAWING, FIELD(parse_real, fov), RANGE(0.01, 179),
     .help = "vertical field of view (45)"},
    {"--ortho", "HEIGHT", DRAWING, FIELD(parse_real, ortho), RANGE(1e-12, 1e12),
     .help = "an orthographic camera that sees HEIGHT units from bottom to top"},
    {"--intrinsics", "fx,fy,cx,cy", DRAWING, FIELD(parse_numbers, intrinsics), .lengths = OF(4),
     .help = "in pixels, whose centres are at 0.5, 1.5, ...: add 0.5 to OpenCV's cx and cy"},
    {"--distortion", "k1,k2,p1,p2,k3", DRAWING, FIELD(parse_numbers, distortion), .lengths = OF(4) | OF(5) | OF(8),
     .help = "OpenCV's lens distortion; k3 may be left out, or k4,k5,k6 may follow (none)"},
    {"--fisheye", "k1,k2,k3,k4", DRAWING, FIELD(parse_numbers, fisheye), .lengths = OF(4),
     .help = "OpenCV's fisheye lens"},
    {"--near", "DISTANCE", DRAWING, FIELD(parse_real, near_plane), RANGE(1e-12, 1e12),
     .help = "draw nothing nearer (in perspective, 1/10,000 of the way to the target)"},
    {"--far", "DISTANCE", DRAWING, FIELD(parse_real, far_plane), RANGE(1e-12, 1e12),
     .help = "draw nothing farther (no limit)"},
    {"--grid", "N", DRAWING, FIELD(parse_whole, grid), RANGE(1, 4000),
     .help = "N x N copies, 2.2 apart, each scaled to a longest side of 2"},
    {"--two-sided", NULL, DRAWING | COMMAND_BAKE, FIELD(parse_flag, two_sided),
     .help = "draw the back of every triangle too"},
    {"--shader", "FILE.wgsl", DRAWING, FIELD(parse_text, shader_path),
     .help = "a surface function for all of the input's materials"},
    {"--lod-error", "PX", DRAWING, FIELD(parse_real, lod_error), RANGE(0, 1e6),
     .help = "largest geometric error on screen; 0 draws every source triangle (1)"},
    {"--cull", "LIST", DRAWING, FIELD(parse_choices, culls), .choices = cull_choices,
     .help = "the culls to use, with commas between (all)"},
    {"--marks", "LIST", DRAWING, FIELD(parse_choices, marks), .choices = mark_choices,
     .help = "lines to draw over a crowd, with commas between (none)"},
    {"--raster", "PATH", DRAWING, FIELD(parse_choice, raster), .choices = raster_choices,
     .help = "the rasteriser (auto)"},
    {"--pipeline", "NAME", DRAWING, FIELD(parse_choice, forward), .choices = pipeline_choices,
     .help = "forward draws every source triangle, as ordinary instanced draws (gpu-driven)"},
    {"--show", "MODE", DRAWING, FIELD(parse_choice, show), .choices = show_choices,
     .help = "what the picture shows (lit)"},
    {"--tonemap", "CURVE", DRAWING, FIELD(parse_choice, tonemap), .choices = tonemap_choices,
     .help = "the tone curve (neutral)"},
    {"--background", "r,g,b", DRAWING, FIELD(parse_background, background),
     .help = "an sRGB colour from 0 to 1, or transparent (the sky)"},
    {"--preset", "NAME", DRAWING, FIELD(parse_choice, preset), .choices = preset_choices,
     .help = "the sky and the sun (studio)"},
    {"--env", "FILE", DRAWING, FIELD(parse_text, probe_path),
     .help = "an .hdr or .exr panorama, in place of the preset's sky and sun"},
    {"--env-rotation", "DEG", DRAWING, FIELD(parse_real, probe_degrees), RANGE(-360, 360),
     .help = "turn the panorama anticlockwise, as seen from above (0)"},
    {"--sun", "x,y,z", DRAWING, FIELD(parse_point, sun),
     .help = "the direction towards the sun (the file's, or the preset's)"},
    {"--exposure", "FACTOR|auto", DRAWING, FIELD(parse_exposure, exposure), RANGE(1e-9, 1e9),
     .help = "multiply all light by this, or meter it (auto if the file has lights, else 1)"},
    {"--fog", "DENSITY", DRAWING, FIELD(parse_real, fog), RANGE(0, 1e9),
     .help = "the fraction of light lost in a unit of distance (0)"},
    {"--aa", "KIND", DRAWING, FIELD(parse_choice, antialiasing), .choices = antialiasing_choices,
     .help = "anti-aliasing (taa; none for verify)"},
    {"--ao", "SWITCH", DRAWING, FIELD(parse_choice, ambient_occlusion), .choices = switch_choices,
     .help = "ambient occlusion (as --shadows)"},
    {"--shadows", "SWITCH", DRAWING, FIELD(parse_choice, shadows), .choices = switch_choices,
     .help = "the sun's shadows (on; off for verify)"},
    {"--shadow-size", "N", DRAWING, FIELD(parse_whole, shadow.map_size), RANGE(64, TESS_MAX_VIEW_SIZE),
     .help = "texels along a side of a shadow map, a multiple of 8 (to suit the size, up to 2048)"},
    {"--shadow-cascades", "N", DRAWING, FIELD(parse_whole, shadow.cascades), RANGE(1, 4),
     .help = "use at most this many shadow maps (4)"},
    {"--shadow-distance", "D", DRAWING, FIELD(parse_real, shadow.distance), RANGE(1e-12, 1e12),
     .help = "how far from the eye shadows reach (all the way)"},
    {"--shadow-bias", "F", DRAWING, FIELD(parse_real, shadow.slope_bias), RANGE(0.001, 1000),
     .help = "raise it against speckles, lower it if shadows come loose (1)"},
    {"--shadow-taps", "N", DRAWING, FIELD(parse_whole, shadow.taps), RANGE(1, 9),
     .help = "the width of a shadow's soft edge, in texels (3)"},
    {"--blend-layers", "N", DRAWING, FIELD(parse_whole, blend_layers), RANGE(1, TESS_MAX_BLEND_LAYERS),
     .help = "see-through surfaces that each pixel has room for; more are folded (4)"},
    {"--time", "SECONDS", DRAWING, FIELD(parse_precise, time), RANGE(0, LATEST_TIME),
     .help = "the moment of the animation, of a demo that moves, or of the flight (0)"},
    {"--clip", "NAME|INDEX", DRAWING, FIELD(parse_text, clip),
     .help = "play only this animation (the first, with all others that move other things)"},
    {"--variant", "NAME|INDEX", DRAWING, FIELD(parse_text, variant),
     .help = "one of the model's variants of materials (those that its meshes name)"},
    {"--up", "AXIS", LOADING, FIELD(parse_choice, up), .choices = up_choices,
     .help = "take the file's coordinates as written, with this axis up (as its format has it)"},
    {"--confine", "DIR", LOADING, FIELD(parse_text, confine),
     .help = "the folder that the model may read from (its own, and ../textures and the like)"},
    {"--seed", "N", LOADING | COMMAND_CREATURE, FIELD(parse_whole, seed), RANGE(0, UINT32_MAX),
     .help = "a demo's random seed, or a creature's variant (0)"},
    {"--count", "N", LOADING, FIELD(parse_whole, count), RANGE(1, 100000),
     .help = "a demo's population"},
    {"--threads", "N", LOADING, FIELD(parse_whole, threads), RANGE(1, 1024),
     .help = "threads that decode images, build the hierarchy and encode frames (one a core)"},
    {"--memory", "MIB", DRAWING, FIELD(parse_precise, memory), RANGE(0.001, 1e6),
     .help = "the budget for geometry on the device (none; for a .tess file, " EXPANDED(DEFAULT_MEMORY_MIB) ")"},
    {"--max-clusters", "N", DRAWING, FIELD(parse_whole, max_clusters), RANGE(1, UINT32_MAX),
     .help = "draw coarser rather than consider more clusters (as many as needed)"},
    {"--limits", "SET", DRAWING, FIELD(parse_choice, baseline_limits), .choices = limits_choices,
     .help = "baseline is WebGPU's default limits and no optional feature (adapter)"},
    {"--adapter", "N|NAME", DRAWING, FIELD(parse_adapter, adapter), RANGE(0, 99),
     .help = "by its number in 'tessera adapters', or the first whose name contains NAME (0)"},
    {"--help", NULL, LOADING | COMMAND_ADAPTERS | COMMAND_CREATURE, FIELD(parse_flag, help),
     .help = "print this help"},
};

static const struct { const char *alias, *name; } aliases[] = {{"--output", "-o"}, {"-h", "--help"}};
// clang-format on

_Static_assert(TESS_COUNT(option_table) <= MOST_OPTIONS, "each option has a checksum");

static tool_options default_settings(command_id command) {
    const tess_frame_desc frame = tess_frame_defaults();
    const bool is_for_looks = command != COMMAND_VERIFY;
    return (tool_options){
        .lod_error = frame.lod_error,
        .culls = frame.culls,
        .raster = frame.raster,
        .show = frame.show,
        .tonemap = NOT_GIVEN,
        .background = {frame.background, frame.background_colour},
        .shadows = is_for_looks,
        .ambient_occlusion = NOT_GIVEN,
        .antialiasing = is_for_looks ? TESS_ANTIALIASING_TEMPORAL : TESS_ANTIALIASING_NONE,
        .camera = {.index = NOT_GIVEN},
        .pose_axes = NOT_GIVEN,
        .adapter = {.index = NOT_GIVEN},
        .preset = NOT_GIVEN,
        .up = NOT_GIVEN,
        .exposure = {.factor = 1.0f},
        .fog = -1.0f,
        .scale = 1.0f,
        .duration = DEFAULT_DURATION,
        .frame_rate = TESS_DEFAULT_FRAME_RATE,
        .samples = DEFAULT_SAMPLES,
        .views = DEFAULT_VIEWS,
    };
}

// Whether `argument` is `name`, or `name=value`.
static bool names(const char *argument, const char *name) {
    const size_t length = strcspn(argument, "=");
    return strlen(name) == length && strncmp(argument, name, length) == 0;
}

// Where commands give one name different meanings, that of `command` wins.
static const option *find_option(command_id command, const char *argument) {
    for (size_t i = 0; i < TESS_COUNT(aliases); i++) {
        if (names(argument, aliases[i].alias)) {
            argument = aliases[i].name;
        }
    }
    const option *found = NULL;
    for (size_t i = 0; i < TESS_COUNT(option_table); i++) {
        if (names(argument, option_table[i].name) && (found == NULL || (option_table[i].commands & command) != 0)) {
            found = &option_table[i];
        }
    }
    return found;
}

static void refuse_option(command_id command, const char *argument) {
    tess_suggestion nearest = tess_suggestion_begin(argument, strcspn(argument, "="));
    for (size_t i = 0; i < TESS_COUNT(option_table); i++) {
        if ((option_table[i].commands & command) != 0) {
            tess_suggestion_offer(&nearest, option_table[i].name);
        }
    }
    report_error("unknown option '%.*s'%s", (int)nearest.length, argument, nearest.advice);
}

// A sequence's files are the same whatever these are, or else the library sees to them.
static bool decides_pictures(const option *given) {
    static const char *const idle[] = {"--frames", "--threads", "--confine",     "--adapter",      "--env",
                                       "--shader", "--labels",  "--camera-path", "--skip-finished"};
    const size_t paths = offsetof(tool_options, paths);
    bool decides = given->offset < paths || given->offset >= paths + OUTPUT_COUNT * sizeof(const char *);
    for (size_t i = 0; i < TESS_COUNT(idle); i++) {
        decides = decides && strcmp(given->name, idle[i]) != 0;
    }
    return decides;
}

static bool take_value(const option *given, const char *value, tool_options *out) {
    if (decides_pictures(given)) {
        out->value_checksums[given - option_table] = value != NULL ? tess_checksum(value, strlen(value)) : 1;
    }
    return given->parse(given, value, (char *)out + given->offset);
}

// Reads the option at `arguments[0]` and returns how many arguments it took, or 0 on failure.
static size_t read_option(command_id command, const char *command_name, char *const *arguments, tool_options *out) {
    const option *found = find_option(command, arguments[0]);
    if (found == NULL) {
        refuse_option(command, arguments[0]);
        return 0;
    }
    if ((found->commands & command) == 0) {
        report_error("%s does not apply to %s", found->name, command_name);
        return 0;
    }
    const char *equals = strchr(arguments[0], '=');
    if (equals != NULL || found->placeholder == NULL) {
        return take_value(found, equals != NULL ? equals + 1 : NULL, out) ? 1 : 0;
    }
    // A value may start with a minus sign, but one that names an option means that the value was left out.
    if (arguments[1] == NULL || find_option(command, arguments[1]) != NULL) {
        report_error("%s needs a value: %s %s", found->name, found->name, found->placeholder);
        return 0;
    }
    return take_value(found, arguments[1], out) ? 2 : 0;
}

static bool read_input(command_id command, const char *command_name, const char *argument, tool_options *out) {
    if ((command & (COMMANDS_LOADING | COMMAND_CREATURE)) == 0) {
        return FAIL("%s takes no input, but was given '%s'", command_name, argument);
    }
    if (out->input != NULL) {
        return FAIL("%s takes one input, but was given '%s' and '%s'", command_name, out->input, argument);
    }
    out->input = argument;
    return true;
}

bool options_parse(command_id command, const char *command_name, char *const *arguments, tool_options *out) {
    *out = default_settings(command);
    out->time = NOT_GIVEN;
    bool options_ended = false;
    while (*arguments != NULL && !out->help) {
        size_t taken = 1;
        if (options_ended || arguments[0][0] != '-') {
            taken = read_input(command, command_name, *arguments, out) ? 1 : 0;
        } else if (strcmp(*arguments, "--") == 0) {
            options_ended = true;
        } else {
            taken = read_option(command, command_name, arguments, out);
        }
        if (taken == 0) {
            return false;
        }
        arguments += taken;
    }
    if (!out->help && command == COMMAND_CREATURE) {
        return options_check_creature(out);
    }
    if (out->help || (command & COMMANDS_LOADING) == 0) {
        return true;
    }
    out->plays = out->time != NOT_GIVEN || out->clip != NULL || out->frames.given || command == COMMAND_BENCH ||
                 command == COMMAND_VIEW;
    out->time = out->time != NOT_GIVEN ? out->time : 0.0;
    out->has_size = out->size.width > 0;
    out->size = out->has_size ? out->size : (picture_size){1280, 720};
    if (out->ambient_occlusion == NOT_GIVEN) {
        out->ambient_occlusion = out->shadows;
    }
    return options_check(command, command_name, out);
}

bool options_name_an_output(const tool_options *options) {
    bool is_named = false;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        is_named = is_named || options->paths[i] != NULL;
    }
    return is_named;
}

const option *options_at(size_t index) {
    return index < TESS_COUNT(option_table) ? &option_table[index] : NULL;
}

const char *options_choice_name(const char *option_name, uint32_t value) {
    const choice *item = find_option(COMMAND_RENDER, option_name)->choices;
    while (item->name != NULL && item->value != value) {
        item++;
    }
    return item->name;
}

void options_print_help(command_id command) {
    for (const option *each = option_table; each < option_table + TESS_COUNT(option_table); each++) {
        if ((each->commands & command) == 0) {
            continue;
        }
        char usage[48];
        snprintf(usage, sizeof usage, "%s %s", each->name, each->placeholder != NULL ? each->placeholder : "");
        printf("  %-23s %s", usage, each->help);
        for (const choice *item = each->choices; item != NULL && item->name != NULL; item++) {
            if (item == each->choices) {
                printf("\n%27s", "");
            }
            printf(" %s", item->name);
        }
        putchar('\n');
    }
}
