/// Glyphs from TrueType and OpenType files, by FreeType. Link tessera_font for these.
#ifndef TESSERA_FONT_H
#define TESSERA_FONT_H

#include <tessera/labels.h>

/// It belongs to one thread at a time.
typedef struct tess_typeface tess_typeface;

/// `allocator` may be NULL.
TESS_API tess_status tess_typeface_open(const char *path, const tess_allocator *allocator, tess_typeface **typeface,
                                        tess_error *error);

/// The bytes are copied.
TESS_API tess_status tess_typeface_open_memory(const void *bytes, size_t size, const tess_allocator *allocator,
                                               tess_typeface **typeface, tess_error *error);

/// Accepts NULL.
TESS_API void tess_typeface_close(tess_typeface *typeface);

/// For tess_scene_add_font. It is valid until the typeface is closed.
TESS_API tess_glyph_source tess_typeface_glyphs(tess_typeface *typeface);

#endif
