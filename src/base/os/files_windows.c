#include "os_files.h"

#ifdef _WIN32

#include "windows_support.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

// As on other systems, an open file may be renamed and removed.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// Lifts the limit of 260 letters from a full path.
#define LONG_PREFIX L"\\\\?\\"
#define LONG_PREFIX_LENGTH 4

typedef struct wide_path {
    wchar_t text[LONG_PREFIX_LENGTH + TESS_PATH_BYTES];
} wide_path;

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
        return EINVAL;
    default:
        return EIO;
    }
}

// Passes on whether a call of Windows succeeded, with the cause of a failure in errno.
static bool checked(bool succeeded) {
    if (!succeeded) {
        errno = errno_of(GetLastError());
    }
    return succeeded;
}

static bool fits(DWORD length) {
    if (length >= TESS_PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    return checked(length > 0);
}

static bool widen(const char *path, wide_path *wide) {
    wchar_t given[TESS_PATH_BYTES];
    wchar_t full[TESS_PATH_BYTES];
    if (!checked(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, TESS_PATH_BYTES) > 0) ||
        !fits(GetFullPathNameW(given, TESS_PATH_BYTES, full, NULL))) {
        return false;
    }
    wcscpy(wide->text, full[1] == L':' ? LONG_PREFIX : L"");
    wcscat(wide->text, full);
    return true;
}

static bool narrow(const wchar_t *wide, char text[TESS_PATH_BYTES]) {
    return checked(WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, TESS_PATH_BYTES, NULL, NULL) > 0);
}

// NULL on failure.
static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags) {
    wide_path wide;
    if (!widen(path, &wide)) {
        return NULL;
    }
    HANDLE handle = CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, flags, NULL);
    return checked(handle != INVALID_HANDLE_VALUE) ? handle : NULL;
}

// Of a file or a folder, with no right to its content.
static HANDLE open_to_examine(const char *path) {
    return open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static int descriptor_of(HANDLE handle, int flags) {
    const int descriptor = handle != NULL ? _open_osfhandle((intptr_t)handle, flags | _O_NOINHERIT) : -1;
    if (handle != NULL && descriptor < 0) {
        CloseHandle(handle);
    }
    return descriptor;
}

static HANDLE handle_of(int descriptor) {
    const intptr_t handle = _get_osfhandle(descriptor);
    return (HANDLE)handle;
}

static bool examine(HANDLE handle, tess_file_facts *facts) {
    const DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) {
        *facts = (tess_file_facts){.kind = type == FILE_TYPE_CHAR ? TESS_FILE_DEVICE : TESS_FILE_OTHER};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION about;
    if (!checked(GetFileInformationByHandle(handle, &about))) {
        return false;
    }
    *facts = (tess_file_facts){.kind = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? TESS_FILE_FOLDER
                                                                                                : TESS_FILE_REGULAR,
                               .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                               .volume = about.dwVolumeSerialNumber,
                               .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
    return true;
}

bool tess_os_examine(const char *path, tess_file_facts *facts) {
    HANDLE handle = open_to_examine(path);
    if (handle == NULL) {
        return false;
    }
    const bool examined = examine(handle, facts);
    CloseHandle(handle);
    return examined;
}

bool tess_os_examine_open(int descriptor, tess_file_facts *facts) {
    return examine(handle_of(descriptor), facts);
}

bool tess_os_is_writable(const char *path) {
    HANDLE handle = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    return handle != NULL && CloseHandle(handle);
}

int tess_os_open_to_read(const char *path) {
    return descriptor_of(open_handle(path, GENERIC_READ, OPEN_EXISTING, 0), _O_RDONLY);
}

void tess_os_close(int descriptor) {
    _close(descriptor);
}

static OVERLAPPED position_at(uint64_t offset) {
    OVERLAPPED position = {0};
    position.Offset = (DWORD)offset;
    position.OffsetHigh = (DWORD)(offset >> 32);
    return position;
}

int64_t tess_os_read_at(int descriptor, uint64_t offset, void *bytes, uint32_t size) {
    OVERLAPPED position = position_at(offset);
    DWORD moved = 0;
    const bool done = ReadFile(handle_of(descriptor), bytes, size, &moved, &position);
    return checked(done || GetLastError() == ERROR_HANDLE_EOF) ? (int64_t)moved : -1;
}

int64_t tess_os_write_at(int descriptor, uint64_t offset, const void *bytes, uint32_t size) {
    OVERLAPPED position = position_at(offset);
    DWORD moved = 0;
    return checked(WriteFile(handle_of(descriptor), bytes, size, &moved, &position)) ? (int64_t)moved : -1;
}

FILE *tess_os_open_stream(const char *path, const char *mode) {
    wide_path wide;
    wchar_t wide_mode[8];
    const bool widened = widen(path, &wide) && checked(MultiByteToWideChar(CP_UTF8, 0, mode, -1, wide_mode, 8) > 0);
    return widened ? _wfopen(wide.text, wide_mode) : NULL;
}

// Windows answers with \\?\C:\folder or \\?\UNC\server\share.
static const wchar_t *without_long_prefix(wchar_t *path) {
    if (wcsncmp(path, LONG_PREFIX L"UNC\\", LONG_PREFIX_LENGTH + 4) == 0) {
        path[LONG_PREFIX_LENGTH + 2] = L'\\';
        return path + LONG_PREFIX_LENGTH + 2;
    }
    return wcsncmp(path, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0 ? path + LONG_PREFIX_LENGTH : path;
}

bool tess_os_resolve(const char *path, char result[TESS_PATH_BYTES]) {
    HANDLE handle = open_to_examine(path);
    if (handle == NULL) {
        return false;
    }
    wchar_t full[TESS_PATH_BYTES];
    const bool resolved = fits(GetFinalPathNameByHandleW(handle, full, TESS_PATH_BYTES, FILE_NAME_NORMALIZED)) &&
                          narrow(without_long_prefix(full), result);
    CloseHandle(handle);
    for (char *letter = result; resolved && *letter != '\0'; letter++) {
        *letter = *letter == '\\' ? '/' : *letter;
    }
    return resolved;
}

// A link that leads nowhere is taken for a free name.
bool tess_os_follow_links(const char *path, char result[TESS_PATH_BYTES]) {
    return tess_os_resolve(path, result) || tess_path_beside("", path, result);
}

bool tess_os_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    char text[TESS_PATH_BYTES + 2];
    snprintf(text, sizeof text, "%s/*", folder);
    wide_path pattern;
    if (!widen(text, &pattern)) {
        return false;
    }
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern.text, &entry);
    if (!checked(listing != INVALID_HANDLE_VALUE)) {
        return false;
    }
    do {
        if (narrow(entry.cFileName, text)) {
            visit(user, text);
        }
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

int tess_os_create_unnamed(const char *folder) {
    (void)folder;
    errno = ENOSYS;
    return -1;
}

bool tess_os_name_unnamed(int descriptor, const char *path) {
    (void)descriptor;
    (void)path;
    errno = ENOSYS;
    return false;
}

int tess_os_create(const char *path) {
    return descriptor_of(open_handle(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL), _O_WRONLY);
}

// A new file has the permissions that its folder hands down.
void tess_os_copy_permissions(const char *path, int descriptor) {
    (void)path;
    (void)descriptor;
}

FILE *tess_os_stream_to(int descriptor) {
    const int copy = _dup(descriptor);
    FILE *stream = copy >= 0 ? _fdopen(copy, "wb") : NULL;
    if (copy >= 0 && stream == NULL) {
        _close(copy);
    }
    return stream;
}

bool tess_os_synchronise(int descriptor) {
    return checked(FlushFileBuffers(handle_of(descriptor)));
}

bool tess_os_rename(const char *from, const char *to, bool durable) {
    wide_path source;
    wide_path destination;
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (durable ? MOVEFILE_WRITE_THROUGH : 0);
    return widen(from, &source) && widen(to, &destination) &&
           checked(MoveFileExW(source.text, destination.text, flags));
}

bool tess_os_make_folder(const char *path) {
    wide_path wide;
    return widen(path, &wide) && (_wmkdir(wide.text) == 0 || errno == EEXIST);
}

bool tess_os_set_attribute(const char *path, const char *name, const void *value, size_t size) {
    (void)path, (void)name, (void)value, (void)size;
    errno = ENOTSUP;
    return false;
}

bool tess_os_get_attribute(const char *path, const char *name, void *value, size_t size) {
    return tess_os_set_attribute(path, name, value, size);
}

void tess_os_remove(const char *path) {
    wide_path wide;
    if (widen(path, &wide)) {
        DeleteFileW(wide.text);
    }
}

long tess_os_process_number(void) {
    return (long)GetCurrentProcessId();
}

#endif
