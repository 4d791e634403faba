// Knows the kinds of file that people take for models and that are not read, so that they hear what to do instead.
#ifndef TESS_IMPORT_COMMON_UNREAD_FORMATS_H
#define TESS_IMPORT_COMMON_UNREAD_FORMATS_H

#include "import/common/importer.h"
#include "import/common/text.h"

// Each gives TESS_ERROR_UNSUPPORTED for such a file, and TESS_OK for any other.
tess_status tess_refuse_by_content(tess_importer *importer, tess_bytes bytes);
tess_status tess_refuse_by_name(tess_importer *importer, tess_text name);

// For a file that assimp has failed on: it reads only some of the valid files of these kinds.
tess_status tess_refuse_partly_read(tess_importer *importer, tess_bytes bytes);

#endif
