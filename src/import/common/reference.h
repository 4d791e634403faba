// The other files that a model names. Only regular files are ever opened, and never the network.
#ifndef TESS_IMPORT_COMMON_REFERENCE_H
#define TESS_IMPORT_COMMON_REFERENCE_H

#include "import/common/importer.h"

// Reads a file, named relative to the model's folder, into the scratch arena, if the model's confinement allows that.
// It understands backslashes, another letter case, and folders that exist only on the author's machine.
tess_status tess_reference_read_file(tess_importer *importer, const char *name, tess_bytes *bytes);

bool tess_reference_exists(const tess_importer *importer, const char *name);

// Reads the same way from a percent-encoded or a data URI.
tess_status tess_reference_read_uri(tess_importer *importer, const char *uri, tess_bytes *bytes);

// Lists a file that the model names, but that is not read, so that no output replaces it.
tess_status tess_reference_note_file(tess_importer *importer, const char *name);
tess_status tess_reference_note_uri(tess_importer *importer, const char *uri);

#endif
