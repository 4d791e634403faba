#include "os_process.h"

#ifdef _WIN32

#include "windows_support.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>

// The C library calls each handler once, and then forgets it.
static const int signals[] = {SIGINT, SIGTERM, SIGBREAK};
#define SIGNAL_COUNT (sizeof signals / sizeof signals[0])

// One block, which lasts as long as the process: the list, and then the texts.
static char **narrow_all(wchar_t *const *wide, int count) {
    int room = 0;
    for (int i = 0; i < count; i++) {
        room += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
    }
    char **list = calloc(1, ((size_t)count + 1) * sizeof *list + (size_t)room);
    if (list == NULL) {
        return NULL;
    }
    char *texts = (char *)(list + count + 1);
    for (int i = 0, used = 0; i < count; i++) {
        list[i] = texts + used;
        used += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, list[i], room - used, NULL, NULL);
    }
    return list;
}

// main's own arguments have lost whatever the system's code page lacks.
char **tess_os_begin_program(char **arguments) {
    _setmode(_fileno(stdout), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    arguments = wide != NULL ? narrow_all(wide, count) : NULL;
    LocalFree(wide);
    return arguments;
}

void tess_os_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000.0));
}

// _isatty also counts the null device.
bool tess_os_is_terminal(FILE *stream) {
    const intptr_t handle = _get_osfhandle(_fileno(stream));
    DWORD mode = 0;
    return GetConsoleMode((HANDLE)handle, &mode);
}

void *tess_os_load_library(const char *name, const char **cause) {
    *cause = "its DLL is neither beside the program nor on PATH";
    return LoadLibraryA(name);
}

tess_os_function tess_os_find_function(void *library, const char *name) {
    return (tess_os_function)GetProcAddress(library, name);
}

uint64_t tess_os_peak_resident_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

void tess_os_return_large_blocks(void) {
}

uint32_t tess_os_catch_signals(void (*handler)(int signal)) {
    uint32_t caught = 0;
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        void (*const earlier)(int) = signal(signals[i], handler);
        if (earlier == SIG_DFL) {
            caught |= 1u << i;
        } else if (earlier != SIG_ERR) {
            signal(signals[i], earlier);
        }
    }
    return caught;
}

void tess_os_release_signals(uint32_t caught) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        if ((caught >> i & 1) != 0) {
            signal(signals[i], SIG_DFL);
        }
    }
}

#endif
