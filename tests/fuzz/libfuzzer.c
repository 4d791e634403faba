// Drives a target with libFuzzer. The seeds are written to the folder that TESSERA_FUZZ_CORPUS names.
#include "target.h"

#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    make_seeds();
    const char *folder = getenv("TESSERA_FUZZ_CORPUS");
    for (size_t index = 0; folder != NULL && seed_at(index) != NULL; index++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/seed-%zu", folder, index);
        const input *seed = seed_at(index);
        FILE *file = fopen(path, "wb");
        REQUIRE(file != NULL && fwrite(seed->data, 1, seed->size, file) == seed->size && fclose(file) == 0);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed) {
    uint32_t random = seed;
    return seed % 2 == 0 && most == MOST_INPUT_BYTES ? mutate(data, size, &random) : LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_input(data, size);
    return 0;
}
