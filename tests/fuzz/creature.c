// Creature specs: each is read and checked, and must survive being written. Compiling is slow, so few are compiled.
#include "target.h"

#include <tessera/creature_files.h>

#include <string.h>

#define COMPILED_ONE_IN 256u

typedef struct written {
    char text[8 * MOST_INPUT_BYTES];
    size_t size;
} written;

static bool append(void *user, const void *bytes, size_t size) {
    written *file = user;
    REQUIRE(size <= sizeof file->text - file->size);
    memcpy(file->text + file->size, bytes, size);
    file->size += size;
    return true;
}

static const written *write_spec(const tess_creature_spec *spec) {
    static written file;
    file.size = 0;
    REQUIRE(tess_creature_spec_write(spec, (tess_writer){.write = append, .user = &file}, NULL) == TESS_OK);
    return &file;
}

static tess_creature_spec *read_spec(const void *data, size_t size, tess_species_identity *identity) {
    const tess_allocator allocator = modest_allocator();
    tess_creature_spec *spec = NULL;
    tess_error error = {0};
    if (is_accepted(tess_creature_spec_read(write_input("spec.json", data, size), &allocator, &spec, &error), &error)) {
        REQUIRE(tess_creature_spec_recognise(data, size));
        REQUIRE(tess_species_identify(spec, NULL, identity, NULL) == TESS_OK);
    }
    return spec;
}

static void compile(const tess_creature_spec *spec) {
    const tess_species_options options = {.allocator = modest_allocator()};
    tess_species *species = NULL;
    tess_error error = {0};
    if (is_accepted(tess_species_compile(spec, &options, &species, &error), &error)) {
        use_model(tess_species_model(species));
    }
    tess_species_destroy(species);
}

bool run_input(const uint8_t *data, size_t size) {
    tess_species_identity identity = {0};
    tess_creature_spec *spec = read_spec(data, size, &identity);
    if (spec == NULL) {
        return false;
    }
    const written *file = write_spec(spec);
    tess_species_identity again = {0};
    tess_creature_spec *copy = read_spec(file->text, file->size, &again);
    REQUIRE(copy != NULL && memcmp(&identity, &again, sizeof again) == 0);
    if (identity.geometry.low % COMPILED_ONE_IN == 0) {
        compile(spec);
    }
    tess_creature_spec_release(copy);
    tess_creature_spec_release(spec);
    return true;
}

void make_seeds(void) {
    add_seed_file("cases/creature_version_1.json");
    for (uint32_t index = 0; tess_creature_preset_at(index) != NULL; index++) {
        const written *file = write_spec(tess_creature_preset_at(index));
        add_seed(file->text, file->size);
    }
}
