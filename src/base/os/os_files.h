// Files and folders. A failure is false, NULL or below zero, and leaves its cause in errno.
#ifndef TESS_OS_FILES_H
#define TESS_OS_FILES_H

#include "os_paths.h"

#include <stdint.h>
#include <stdio.h>

#define TESS_STANDARD_OUTPUT 1

typedef enum tess_file_kind {
    TESS_FILE_REGULAR,
    TESS_FILE_FOLDER,
    TESS_FILE_DEVICE, // A terminal, the null device and their like.
    TESS_FILE_OTHER
} tess_file_kind;

typedef struct tess_file_facts {
    tess_file_kind kind;
    uint64_t size;
    uint64_t volume, number; // Together they tell one file from another.
} tess_file_facts;

// Links are followed.
bool tess_os_examine(const char *path, tess_file_facts *facts);
bool tess_os_examine_open(int descriptor, tess_file_facts *facts);

// Whether the file exists and may be written.
bool tess_os_is_writable(const char *path);

// Gives a descriptor, without waiting for a pipe's writer.
int tess_os_open_to_read(const char *path);
void tess_os_close(int descriptor);

// These give how many bytes were moved, which may be fewer than asked. Several threads may share a descriptor.
int64_t tess_os_read_at(int descriptor, uint64_t offset, void *bytes, uint32_t size);
int64_t tess_os_write_at(int descriptor, uint64_t offset, const void *bytes, uint32_t size);

// As fopen, which on Windows does not take UTF-8.
FILE *tess_os_open_stream(const char *path, const char *mode);

// The full path of what exists, with every link and ".." followed, and with forward slashes.
bool tess_os_resolve(const char *path, char result[TESS_PATH_BYTES]);

// Where writing to `path` would put the bytes. That need not exist.
bool tess_os_follow_links(const char *path, char result[TESS_PATH_BYTES]);

// Calls `visit` with each name in the folder, in any order.
bool tess_os_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

// Succeeds too if something has that name already.
bool tess_os_make_folder(const char *path);

// An extended attribute of exactly `size` bytes. Only Linux and macOS have them, and not on every file system.
bool tess_os_set_attribute(const char *path, const char *name, const void *value, size_t size);
bool tess_os_get_attribute(const char *path, const char *name, void *value, size_t size);

// What follows are the steps of base/atomic_file.c that each system takes in its own way.

// Gives the descriptor of a file in `folder` that has no name. Few systems can.
int tess_os_create_unnamed(const char *folder);

// Gives such a file a name. Both this and the next fail with EEXIST if the name is taken.
bool tess_os_name_unnamed(int descriptor, const char *path);
int tess_os_create(const char *path);

// Does what it can: the file need not exist, and some file systems have no permissions to keep.
void tess_os_copy_permissions(const char *path, int descriptor);

// A stream with a descriptor of its own.
FILE *tess_os_stream_to(int descriptor);

// Puts the content on the disk.
bool tess_os_synchronise(int descriptor);

// Atomic within one file system, and works on an open file. If `durable`, the name outlasts a power cut where the
// system can see to that.
bool tess_os_rename(const char *from, const char *to, bool durable);

void tess_os_remove(const char *path);
long tess_os_process_number(void);

#endif
