// Only glTF says whether a surface's back is hidden. In the other formats it is hidden only where nobody could see it.
#ifndef TESS_IMPORT_SIDEDNESS_H
#define TESS_IMPORT_SIDEDNESS_H

#include "import/common/importer.h"

// Makes two-sided the materials of every shell that is open, wound in mixed ways, or inside out.
tess_status tess_show_visible_backs(tess_importer *importer);

#endif
