// Writes every shader variant as a whole WGSL file into a folder, for other WebGPU compilers to check.
#include "gpu/wgsl/shader_link.h"
#include "render/prelude_names.h"
#include "render/prelude_probes.h"
#include "render/variants.h"

#include <stdio.h>

typedef struct dumper {
    const char *folder;
    size_t count, failures;
} dumper;

static bool write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    const bool is_written = file != NULL && fputs(text, file) >= 0;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        perror(path);
        return false;
    }
    return true;
}

static void dump_program(void *user, const char *name, const tess_program *program) {
    dumper *state = user;
    tess_shader_source source;
    tess_error error;
    if (tess_shader_build(NULL, tess_shader_files, program, &source, &error) == TESS_OK) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%03zu_%.*s.wgsl", state->folder, state->count++, (int)strcspn(name, "."), name);
        state->failures += !write_text(path, source.text);
    } else {
        fprintf(stderr, "%s\n", error.message);
        state->failures++;
    }
    tess_shader_source_release(NULL, &source);
}

static void dump(void *user, const tess_kernel *kernel, tess_shader_permutation *permutation,
                 const char *plan_defines) {
    char defines[TESS_DEFINES_BYTES];
    const tess_program program = tess_kernel_program(kernel, permutation, plan_defines, defines);
    dump_program(user, kernel->file, &program);
}

static void dump_prelude(dumper *state) {
    state->failures += visit_public_names(dump_program, state) == 0;
    for (size_t index = 0; index < TESS_COUNT(prelude_probes); index++) {
        const tess_pass_desc desc = {.depth =
                                         prelude_probes[index] == storing_probe ? TESS_DEPTH_WRITE : TESS_DEPTH_NONE};
        const tess_shader_file file = {"probe", prelude_probes[index]};
        dump_program(state, file.name,
                     &(tess_program){.defines = tess_pass_defines(&desc), .host_files = &file, .host_file_count = 1});
    }
}

// The effects' passes. Their declarations are not at hand, but show in what they call.
static void dump_passes(dumper *state) {
    for (const tess_shader_file *file = tess_shader_files; file->name != NULL; file++) {
        if (strstr(file->name, "_pass.wgsl") != NULL && strstr(file->text, "<tessera.wgsl>") != NULL) {
            const tess_pass_desc desc = {.depth = strstr(file->text, "tess_store_depth") != NULL ? TESS_DEPTH_WRITE
                                                                                                 : TESS_DEPTH_NONE};
            dump(state, &(tess_kernel){.file = file->name, .defines = tess_pass_defines(&desc)}, NULL, NULL);
            dump(state, &(tess_kernel){.file = file->name, .defines = tess_pass_defines(&desc)}, NULL, "LENS");
        }
    }
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: dump_shaders FOLDER\n");
        return 2;
    }
    dumper state = {.folder = arguments[1]};
    tess_shader_permutation permutation;
    visit_variants(dump, &state, &permutation);
    dump_passes(&state);
    dump_prelude(&state);
    return state.failures > 0;
}
