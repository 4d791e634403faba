// Reads 3MF: its core, and its extensions for materials and for production.
#ifndef TESS_IMPORT_THREEMF_THREEMF_H
#define TESS_IMPORT_THREEMF_THREEMF_H

#include "import/common/importer.h"

tess_status tess_threemf_read(tess_importer *importer, tess_bytes bytes);

#endif
