/// Where an archive's bytes come from: a file, memory, or the host's own source. Needs no GPU.
#ifndef TESSERA_READER_H
#define TESSERA_READER_H

#include <tessera/base.h>

/// One range of bytes that is wanted. It belongs to the library, and lives until `finish` is called.
typedef struct tess_read_request {
    uint64_t offset;
    size_t size;
    void *destination;

    /// Call this exactly once, from any thread: with NULL when `destination` is filled, or with the reason why not.
    void (*finish)(struct tess_read_request *read, const tess_error *error);
} tess_read_request;

typedef struct tess_reader {
    const char *name; ///< For messages. It is copied.
    uint64_t size;    ///< No read reaches past it.

    /// Performs or starts a read: it may block, or return at once and finish later. Pages are asked for on a scene's
    /// own threads, several at a time, and never on the frame's. tess_archive_request may ask from within a `finish`.
    void (*read)(void *user, tess_read_request *read);

    /// Called once, when every read has finished and no more will come. May be NULL. If tess_archive_request fails,
    /// this may be called from within the last `finish`.
    void (*close)(void *user);
    void *user;
} tess_reader;

/// A reader of a regular file, which it keeps open. `allocator` may be NULL. Native only.
TESS_API tess_status tess_reader_from_file(const char *path, const tess_allocator *allocator, tess_reader *reader,
                                           tess_error *error);

/// A reader of bytes that the caller keeps until the archive, and every scene that uses it, has gone.
TESS_API tess_reader tess_reader_from_memory(const void *bytes, size_t size);

#endif
