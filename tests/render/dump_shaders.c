// Writes every shader variant as a whole WGSL file into a folder, for other WebGPU compilers to check.
#include "render/variants.h"

#include <stdio.h>

static bool dump(variant shader, size_t number, const char *folder) {
    tess_shader_source source;
    tess_error error;
    bool done =
        tess_kernel_assemble(NULL, tess_shader_files, shader.kernel, shader.more_switches, &source, &error) == TESS_OK;
    if (done) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%03zu_%s", folder, number, shader.kernel->file);
        FILE *file = fopen(path, "wb");
        done = file != NULL && fputs(source.text, file) >= 0;
        done = file != NULL && fclose(file) == 0 && done;
        if (!done) {
            perror(path);
        }
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    tess_release(NULL, source.text);
    return done;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: dump_shaders FOLDER\n");
        return 2;
    }
    for (size_t index = 0; index < VARIANT_COUNT; index++) {
        if (!dump(variant_at(index), index, arguments[1])) {
            return 1;
        }
    }
    return 0;
}
