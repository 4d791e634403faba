#include <tessera/base.h>

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *tess_version(void) {
    return VERSION_TEXT(TESS_VERSION_MAJOR, TESS_VERSION_MINOR, TESS_VERSION_PATCH);
}
