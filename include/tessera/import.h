/// Model and image files to plain arrays. This is a library of its own, tessera_import, and needs no GPU.
#ifndef TESSERA_IMPORT_H
#define TESSERA_IMPORT_H

#include <tessera/model.h>

typedef struct tess_import_options {
    /// Told once about each kind of thing in the file that cannot be drawn. The rest of the file still loads.
    void (*warn)(void *user, const char *message);
    void *warn_user;
    tess_allocator allocator;

    /// The files that a model names must lie within this folder once links are followed, so that a downloaded one
    /// cannot read what it likes. Default: its own folder, and those beside that with the usual names for textures and
    /// materials. "/" allows any regular file. The network is never used.
    const char *confine_to;

    /// Takes the file's coordinates as they are written, with `up` as the model's. Default: as its format has it.
    bool has_up;
    tess_up_axis up;

    uint32_t thread_count; ///< The most that decode images, with the caller's. Default: one a core.

    /// A file that needs assimp or Draco, which a damaged one can crash, is TESS_ERROR_UNSUPPORTED.
    bool own_readers_only;
} tess_import_options;

/// Reads a model, whose format is told by its content. `options` may be NULL.
TESS_API tess_status tess_import_model(const char *path, const tess_import_options *options, tess_model **model,
                                       tess_error *error);

/// Frees a model from tess_import_model and all that it points to. Accepts NULL.
TESS_API void tess_import_release_model(tess_model *model);

/// Reads a Radiance `.hdr` or an OpenEXR panorama. One of more pixels than 8,192 by 4,096 is averaged down by a whole
/// factor. `options` may be NULL.
TESS_API tess_status tess_import_hdr(const char *path, const tess_import_options *options, tess_hdr_image **image,
                                     tess_error *error);

/// Frees an image from tess_import_hdr. Accepts NULL.
TESS_API void tess_import_release_hdr(tess_hdr_image *image);

#endif
