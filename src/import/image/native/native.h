// The decoders that libraries supply, which a browser's importer goes without.
#ifndef TESS_IMPORT_IMAGE_NATIVE_NATIVE_H
#define TESS_IMPORT_IMAGE_NATIVE_NATIVE_H

#include "import/image/decoding.h"

// The file's first image.
tess_status tess_decode_tiff(tess_decoding *decoding);

#endif
