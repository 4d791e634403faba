// The tessera command: finds the command that was asked for, and turns its outcome into an exit status.
#include "base/suggest.h"
#include "cli/manual.h"
#include "commands/commands.h"
#include "common/report.h"
#include "demos/demos.h"
#include "session/camera.h"
#include "session/outputs.h"

#include <os.h>
#include <stdio.h>
#include <string.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2
} exit_status;

static const command commands[] = {
    {"render", "INPUT -o OUT.png", COMMAND_RENDER, command_render, "Draws a picture, headless."},
    {"info", "INPUT", COMMAND_INFO, command_info, "Describes a model and its hierarchy. Needs no GPU."},
    {"bake", "INPUT -o OUT.tess", COMMAND_BAKE, command_bake, "Stores a model, ready to be paged in. Needs no GPU."},
    {"verify", "INPUT", COMMAND_VERIFY, command_verify,
     "Orbits the scene and checks every cull against the triangles."},
    {"bench", "INPUT", COMMAND_BENCH, command_bench, "Times frames, with a camera that sways or flies."},
    {"view", "INPUT", COMMAND_VIEW, command_view, "Opens a window. H lists its keys."},
    {"creature", "SPEC -o OUT.glb", COMMAND_CREATURE, command_creature,
     "Compiles a creature into a skinned model. Needs no GPU."},
    {"adapters", "", COMMAND_ADAPTERS, command_adapters, "Lists the adapters, the default one first."},
};

static void print_help(FILE *stream) {
    fputs("Usage: tessera COMMAND [OPTIONS]\n\nCommands:\n", stream);
    for (size_t i = 0; i < TESS_COUNT(commands); i++) {
        const int padding = 25 - (int)strlen(commands[i].name);
        fprintf(stream, "  %s %-*s%s\n", commands[i].name, padding, commands[i].arguments, commands[i].summary);
    }
    fputs("\nINPUT is a model file, a .tess file, a creature's spec, preset:NAME or one of these:\n", stream);
    demo_print_list(stream);
    fputs("\n'tessera COMMAND --help' lists a command's options, and 'tessera --version' prints the version.\n"
          "Exit status: 0 done, 1 failed, 2 wrong usage.\n",
          stream);
}

static void print_command_help(const command *chosen) {
    printf("Usage: tessera %s %s%s[OPTIONS]\n\n%s\n\nOptions, with defaults in brackets:\n", chosen->name,
           chosen->arguments, chosen->arguments[0] != '\0' ? " " : "", chosen->summary);
    options_print_help(chosen->id);
    if ((chosen->id & COMMANDS_DRAWING) != 0) {
        puts("\nA demo has its own defaults for the camera, light, fog, shadows and tone curve.");
    }
}

static const command *find_command(const char *name) {
    tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
    for (size_t i = 0; i < TESS_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return &commands[i];
        }
        tess_suggestion_offer(&nearest, commands[i].name);
    }
    report_error("unknown command '%s' (the commands are %s)%s", name, nearest.listed, nearest.advice);
    return NULL;
}

static exit_status run_command(const command *chosen, char *const *arguments) {
    tool_options options;
    if (!options_parse(chosen->id, chosen->name, arguments, &options) ||
        (!options.help && !outputs_check_names(&options))) {
        report_note("'tessera %s --help' lists the options", chosen->name);
        return EXIT_USAGE;
    }
    if (options.help) {
        print_command_help(chosen);
        return EXIT_DONE;
    }
    tess_camera_path *cameras = NULL;
    const bool is_done =
        outputs_check_writable(&options) && camera_read_files(&options, &cameras) && chosen->run(&options);
    tess_camera_path_destroy(cameras);
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

static exit_status run(char *const *arguments) {
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0) {
        printf("tessera %s\n", tess_version());
        return EXIT_DONE;
    }
    if (strcmp(first, "--manual") == 0) {
        manual_print(commands, TESS_COUNT(commands));
        return EXIT_DONE;
    }
    const bool help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (help && arguments[1] == NULL) {
        print_help(stdout);
        return EXIT_DONE;
    }
    const command *chosen = find_command(help ? arguments[1] : first);
    if (chosen == NULL) {
        return EXIT_USAGE;
    }
    if (help) {
        print_command_help(chosen);
        return EXIT_DONE;
    }
    return run_command(chosen, arguments + 1);
}

int main(int argument_count, char **arguments) {
    if (argument_count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    arguments = tess_os_begin_program(arguments);
    if (arguments == NULL) {
        report_error("out of memory");
        return EXIT_FAILED;
    }
    const exit_status status = run(arguments + 1);
    if (status == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        report_error("cannot write the results to standard output");
        return EXIT_FAILED;
    }
    return (int)status;
}
