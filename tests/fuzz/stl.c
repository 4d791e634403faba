#include "target.h"

#include <stdlib.h>
#include <string.h>

bool run_input(const uint8_t *data, size_t size) {
    return import_unless_for_assimp("model.stl", data, size);
}

void make_seeds(void) {
    add_seed_file("fuzz/seeds/stl/facets.stl");
    const input binary = read_test_file("cases/binary_named_solid.stl");
    add_seed(binary.data, binary.size);
    binary.data[binary.size - 1] = 0xFC;
    add_seed(binary.data, binary.size);
    memcpy(binary.data, "COLOR=red", sizeof "COLOR=red");
    add_seed(binary.data, binary.size);
    free(binary.data);
}
