/// Storing a model as a `.tess` file. Needs no GPU, and any thread may call it.
#ifndef TESSERA_BAKE_H
#define TESSERA_BAKE_H

#include <tessera/model.h>
#include <tessera/reader.h>

typedef struct tess_bake_options {
    tess_build_options build; ///< Its progress is that of the whole bake.

    /// Positions are rounded to at most 2^-bits of their mesh's longest side, with `bits` from 4 to 24, unless the
    /// geometry has a `position_step` of its own. Default: as tess_hierarchy_build, which is 16 bits or more.
    /// No step is finer than 2^-24 of the mesh's largest coordinate.
    uint32_t position_bits;

    tess_texel_format texel_format; ///< In which images are stored, with their mips.

    /// For a model that is too large to hold at once, and so has no `geometries`. It is called on the calling thread
    /// for each mesh in turn, and the arrays need only last until the next call. Returning false cancels.
    bool (*supply_geometry)(void *user, uint32_t mesh, tess_geometry *geometry);
    void *supply_user;

    bool accept_loss; ///< Writes a file even of a model that has a `loss`, which is otherwise TESS_ERROR_FILE.
} tess_bake_options;

/// Writes the file whole or not at all: after a failure, or if the process is killed, what was at `path` is still
/// there. The bytes are the same for any thread count. One of the model's own `files` is refused. `options` may be
/// NULL. Native only.
TESS_API tess_status tess_bake_file(const tess_model *model, const tess_bake_options *options, const char *path,
                                    tess_error *error);

/// Gives a reader of the same bytes, which frees them when it is closed.
TESS_API tess_status tess_bake_memory(const tess_model *model, const tess_bake_options *options, tess_reader *reader,
                                      tess_error *error);

#endif
