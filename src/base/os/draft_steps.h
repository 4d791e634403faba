// The steps of a draft that each system takes in its own way. They fail as those of os_files.h do.
#ifndef TESS_OS_DRAFT_STEPS_H
#define TESS_OS_DRAFT_STEPS_H

#include "os_files.h"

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
