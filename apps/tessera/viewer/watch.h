// Notices that a file has been saved.
#ifndef VIEWER_WATCH_H
#define VIEWER_WATCH_H

#include "viewer/sdl.h"

typedef struct file_version {
    uint64_t size;
    SDL_Time modified; // Zero if there is no such file.
} file_version;

typedef struct watch {
    file_version used, seen;
} watch;

// `path` may be NULL, or name something that is no file.
watch watch_begin(const char *path);

// True once for each new version, when two calls in a row have seen it: editors write a file in steps.
bool watch_has_news(watch *file, const char *path);

#endif
