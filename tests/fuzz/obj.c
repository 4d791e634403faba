// An input may name itself as its library of materials.
#include "target.h"

bool run_input(const uint8_t *data, size_t size) {
    write_input("a.tga", SMALL_TGA, sizeof SMALL_TGA - 1);
    return import_unless_for_assimp("model.obj", data, size);
}

void make_seeds(void) {
    add_seed_file("fuzz/seeds/obj/objects.obj");
    add_seed_file("fuzz/seeds/obj/materials.obj");
    add_seed_file("cases/concave_u.obj");
    add_seed_file("cases/relative_indices.obj");
}
