// Reads text and binary STL, with the colours of Magics and VisCAM.
#ifndef TESS_IMPORT_STL_STL_H
#define TESS_IMPORT_STL_STL_H

#include "import/common/importer.h"

// `bytes` lie in the scratch arena, and are freed.
tess_status tess_stl_read_text(tess_importer *importer, tess_bytes bytes);
tess_status tess_stl_read_binary(tess_importer *importer, tess_bytes bytes);

#endif
