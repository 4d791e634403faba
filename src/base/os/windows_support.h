// Windows' own header, for Windows 8 and later, without what nothing here uses.
#ifndef TESS_OS_WINDOWS_SUPPORT_H
#define TESS_OS_WINDOWS_SUPPORT_H

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#endif
