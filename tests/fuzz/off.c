#include "target.h"

bool run_input(const uint8_t *data, size_t size) {
    return import_unless_for_assimp("model.off", data, size);
}

void make_seeds(void) {
    static const char binary[] = "OFF BINARY\n\0\0\0\1\0\0\0\1\0\0\0\0"
                                 "\x3F\0\0\0\x3F\0\0\0\x3F\0\0\0"
                                 "\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    add_seed_file("fuzz/seeds/off/colours.off");
    add_seed_file("fuzz/seeds/off/vertices.off");
    add_seed(binary, sizeof binary - 1);
}
