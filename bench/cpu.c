#include "cpu.h"

#include <os.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST 10
#define MOST 10000000

bool succeeded(tess_status status, const tess_error *error) {
    if (status != TESS_OK) {
        fprintf(stderr, "error: %s (%s)\n", error->message, tess_status_name(status));
    }
    return status == TESS_OK;
}

int main(int argument_count, char **arguments) {
    if (argument_count == 3 && strcmp(arguments[1], "hierarchy") == 0) {
        return measure_hierarchy(arguments[2]) ? 0 : 1;
    }
    char *end = NULL;
    const long count = argument_count == 3 ? strtol(arguments[2], &end, 10) : 0;
    const bool is_count = count >= FEWEST && count <= MOST && *end == '\0';
    if (is_count && strcmp(arguments[1], "scaling") == 0) {
        return measure_scaling((uint32_t)count) ? 0 : 1;
    }
    if (is_count && strcmp(arguments[1], "creatures") == 0) {
        return measure_creatures((uint32_t)count) ? 0 : 1;
    }
    fprintf(stderr, "usage: bench_cpu hierarchy MODEL | scaling TRIANGLES | creatures COUNT, from %d to %d\n", FEWEST,
            MOST);
    return 2;
}
