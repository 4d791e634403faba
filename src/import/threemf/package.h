// A 3MF file is a zip archive of parts, most of them XML.
#ifndef TESS_IMPORT_THREEMF_PACKAGE_H
#define TESS_IMPORT_THREEMF_PACKAGE_H

#include "import/common/importer.h"

typedef struct tess_package tess_package;

// Names are given without their prefixes. A failure ends the parse.
typedef struct tess_xml_handler {
    tess_status (*begin)(void *user, const char *element, const char **attributes);
    tess_status (*end)(void *user, const char *element); // May be NULL.
    void *user;
} tess_xml_handler;

// All its memory is the scratch arena's, so it needs no closing.
tess_status tess_package_open(tess_importer *importer, tess_bytes bytes, tess_package **package);

// The number of the part at an absolute path, in any letter case, or TESS_NO_INDEX.
uint32_t tess_package_find(tess_package *package, const char *path);

// Unpacks a part into the scratch arena.
tess_status tess_package_read(tess_package *package, uint32_t part, tess_bytes *bytes);

// Parses a part while it is unpacked. A failure's message gets the part's name and the line.
tess_status tess_package_parse(tess_package *package, uint32_t part, const tess_xml_handler *handler);

// NULL if there is none of that name, with or without a prefix.
const char *tess_xml_attribute(const char **attributes, const char *name);

#endif
