#include "viewer/watch.h"

static file_version version_of(const char *path) {
    SDL_PathInfo info;
    if (path == NULL || !sdl.GetPathInfo(path, &info) || info.type != SDL_PATHTYPE_FILE) {
        return (file_version){0};
    }
    return (file_version){info.size, info.modify_time};
}

static bool is_same(file_version a, file_version b) {
    return a.size == b.size && a.modified == b.modified;
}

watch watch_begin(const char *path) {
    const file_version version = version_of(path);
    return (watch){version, version};
}

bool watch_has_news(watch *file, const char *path) {
    const file_version version = version_of(path);
    const bool is_news = version.modified != 0 && is_same(version, file->seen) && !is_same(version, file->used);
    file->seen = version;
    if (is_news) {
        file->used = version;
    }
    return is_news;
}
