/// An open `.tess` file: a whole model, whose finer geometry stays in the file until a scene wants it. Needs no GPU.
#ifndef TESSERA_ARCHIVE_H
#define TESSERA_ARCHIVE_H

#include <tessera/model.h>
#include <tessera/reader.h>

/// The format that tess_bake_file writes. This and every earlier one can be opened.
#define TESS_ARCHIVE_VERSION 2

/// Immutable, and any thread may use it.
typedef struct tess_archive tess_archive;

typedef struct tess_archive_info {
    uint32_t version;
    uint64_t file_bytes;
    uint64_t geometry_bytes; ///< Of the file's bytes, those that hold hierarchies.
    uint64_t texture_bytes;  ///< And those that hold images.
} tess_archive_info;

/// Receives the archive, or NULL and the reason.
typedef void (*tess_archive_callback)(void *user, tess_archive *archive, const tess_error *error);

/// Reads and checks everything but the pages. It takes the reader over, and closes it on failure too. `callback` runs
/// exactly once, on this thread or on one that finishes a read, possibly before this returns. `allocator` may be NULL.
TESS_API void tess_archive_request(const tess_reader *reader, const tess_allocator *allocator,
                                   tess_archive_callback callback, void *user);

/// The same, but waits. Native only.
TESS_API tess_status tess_archive_open(const tess_reader *reader, const tess_allocator *allocator,
                                       tess_archive **archive, tess_error *error);

/// Scenes that hold its meshes keep it alive for as long as they need it. Accepts NULL.
TESS_API void tess_archive_close(tess_archive *archive);

/// Whether these first bytes of a file, of which it needs 8, are those of a `.tess` file.
TESS_API bool tess_archive_recognise(const void *bytes, size_t size);

TESS_API tess_archive_info tess_archive_describe(const tess_archive *archive);

/// These two are what tess_scene_add_model takes, and live until the archive is closed. The model has no `geometries`,
/// but tess_model_bounds, tess_model_frame and tess_model_triangle_count answer as they did for its source.
TESS_API const tess_model *tess_archive_model(const tess_archive *archive);
TESS_API tess_hierarchy *const *tess_archive_hierarchies(const tess_archive *archive);

/// Reads and checks every page, and reports the first that is damaged. Native only.
TESS_API tess_status tess_archive_check(const tess_archive *archive, tess_error *error);

#endif
