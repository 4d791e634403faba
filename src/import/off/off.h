// Reads Geomview's OFF and its variants, as text or binary.
#ifndef TESS_IMPORT_OFF_OFF_H
#define TESS_IMPORT_OFF_OFF_H

#include "import/common/importer.h"

// `bytes` lie in the scratch arena, and are freed.
tess_status tess_off_read(tess_importer *importer, tess_bytes bytes);

#endif
