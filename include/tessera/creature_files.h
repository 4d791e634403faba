/// Creature specs as JSON, and species as glTF. Part of tessera_import. docs/creatures.md describes the JSON.
#ifndef TESSERA_CREATURE_FILES_H
#define TESSERA_CREATURE_FILES_H

#include <tessera/creature.h>

/// Whether a file's content is meant as a spec, be it a valid one or not.
TESS_API bool tess_creature_spec_recognise(const void *bytes, size_t size);

/// Reads a spec and checks it as tess_species_identify does. `allocator` may be NULL. A file that is not JSON, an
/// unknown key or a value of the wrong type is TESS_ERROR_MALFORMED, and a later version is TESS_ERROR_UNSUPPORTED.
TESS_API tess_status tess_creature_spec_read(const char *path, const tess_allocator *allocator,
                                             tess_creature_spec **spec, tess_error *error);

/// Frees a spec from tess_creature_spec_read. Accepts NULL.
TESS_API void tess_creature_spec_release(tess_creature_spec *spec);

/// Receives a file, piece by piece. Returning false stops the writing with TESS_ERROR_FILE.
typedef struct tess_writer {
    bool (*write)(void *user, const void *bytes, size_t size);
    void *user;
} tess_writer;

/// Reading the result gives a spec with the same identity.
TESS_API tess_status tess_creature_spec_write(const tess_creature_spec *spec, tess_writer writer, tess_error *error);

/// A binary glTF file with the species' mesh, materials, skin and clip.
TESS_API tess_status tess_species_write_glb(const tess_species *species, tess_writer writer, tess_error *error);

#endif
