// A glyph source on FreeType.
#include "base/file.h"
#include "base/memory.h"

#include <tessera/font.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_OUTLINE_H

#include <math.h>
#include <string.h>

// FreeType's pixels have 6 bits after the point, and those of unhinted advances 16.
#define SUBPIXELS 64.0f
#define ADVANCE_SUBPIXELS 65536.0f

struct tess_typeface {
    tess_allocator allocator;
    tess_bytes file;
    struct FT_MemoryRec_ memory;
    FT_Library library;
    FT_Face face;
    float size; // That the face is set to.

    // An allocation has failed in this call. FreeType may go on without it, or blame the font.
    bool is_starved;
};

static void *allocate_block(FT_Memory memory, long size) {
    tess_typeface *typeface = memory->user;
    void *block = tess_allocate(&typeface->allocator, 1, (size_t)size);
    typeface->is_starved |= block == NULL;
    return block;
}

static void release_block(FT_Memory memory, void *block) {
    tess_release(&((tess_typeface *)memory->user)->allocator, block);
}

static void *resize_block(FT_Memory memory, long old_size, long size, void *block) {
    void *resized = allocate_block(memory, size);
    if (resized != NULL && block != NULL) {
        memcpy(resized, block, (size_t)(size < old_size ? size : old_size));
        release_block(memory, block);
    }
    return resized;
}

static tess_status explain(tess_typeface *typeface, FT_Error fault, const char *what, tess_error *error) {
    if (fault == FT_Err_Out_Of_Memory || typeface->is_starved) {
        typeface->is_starved = false;
        return TESS_OUT_OF_MEMORY(error, "a font");
    }
    return fault == 0 ? TESS_OK : TESS_FAIL(error, TESS_ERROR_MALFORMED, "%s (FreeType's error 0x%02x)", what, fault);
}

static tess_status open_face(tess_typeface *typeface, tess_error *error) {
    typeface->memory = (struct FT_MemoryRec_){typeface, allocate_block, release_block, resize_block};
    TESS_TRY(explain(typeface, FT_New_Library(&typeface->memory, &typeface->library), "FreeType did not start", error));
    FT_Add_Default_Modules(typeface->library);
    TESS_TRY(explain(typeface, 0, "FreeType did not start", error));
    const FT_Error fault =
        FT_New_Memory_Face(typeface->library, typeface->file.data, (FT_Long)typeface->file.size, 0, &typeface->face);
    TESS_TRY(explain(typeface, fault, "it is not a TrueType or OpenType font, or it is damaged", error));
    if (!FT_IS_SCALABLE(typeface->face) || FT_Select_Charmap(typeface->face, FT_ENCODING_UNICODE) != 0) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a font needs outlines and a Unicode character map");
    }
    return TESS_OK;
}

// Takes over the bytes.
static tess_status open_bytes(tess_bytes file, const tess_allocator *allocator, tess_typeface **typeface,
                              tess_error *error) {
    tess_typeface *opened = tess_allocate(allocator, 1, sizeof *opened);
    if (opened == NULL) {
        tess_release(allocator, file.data);
        return TESS_OUT_OF_MEMORY(error, "a font");
    }
    opened->allocator = allocator != NULL ? *allocator : (tess_allocator){0};
    opened->file = file;
    const tess_status status = open_face(opened, error);
    if (status != TESS_OK) {
        tess_typeface_close(opened);
        return status;
    }
    *typeface = opened;
    return TESS_OK;
}

tess_status tess_typeface_open(const char *path, const tess_allocator *allocator, tess_typeface **typeface,
                               tess_error *error) {
    *typeface = NULL;
    tess_bytes file;
    TESS_TRY(tess_file_read(path, allocator, &file, error));
    const tess_status status = open_bytes(file, allocator, typeface, error);
    if (status != TESS_OK) {
        tess_error_prefix(error, "%s: ", path);
    }
    return status;
}

tess_status tess_typeface_open_memory(const void *bytes, size_t size, const tess_allocator *allocator,
                                      tess_typeface **typeface, tess_error *error) {
    *typeface = NULL;
    if (bytes == NULL || size == 0) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "the font has no bytes");
    }
    uint8_t *copy = tess_allocate(allocator, size, 1);
    if (copy == NULL) {
        return TESS_OUT_OF_MEMORY(error, "a font");
    }
    memcpy(copy, bytes, size);
    return open_bytes((tess_bytes){copy, size}, allocator, typeface, error);
}

void tess_typeface_close(tess_typeface *typeface) {
    if (typeface == NULL) {
        return;
    }
    if (typeface->library != NULL) {
        FT_Done_Library(typeface->library);
    }
    const tess_allocator allocator = typeface->allocator;
    tess_release(&allocator, typeface->file.data);
    tess_release(&allocator, typeface);
}

static uint32_t find_glyph(void *user, uint32_t code_point) {
    const tess_typeface *typeface = user;
    return FT_Get_Char_Index(typeface->face, code_point);
}

static tess_font_metrics measure_font(void *user, float size) {
    FT_Face face = ((const tess_typeface *)user)->face;
    const float scale = size / (float)face->units_per_EM;
    return (tess_font_metrics){(float)face->ascender * scale, (float)-face->descender * scale,
                               (float)face->height * scale};
}

static float kern_pair(void *user, uint32_t left, uint32_t right, float size) {
    FT_Face face = ((const tess_typeface *)user)->face;
    FT_Vector kerning = {0};
    FT_Get_Kerning(face, left, right, FT_KERNING_UNSCALED, &kerning);
    return (float)kerning.x * size / (float)face->units_per_EM;
}

static tess_status draw_glyph(void *user, uint32_t glyph, float size, float shift, tess_glyph *drawn,
                              tess_error *error) {
    tess_typeface *typeface = user;
    FT_Face face = typeface->face;
    if (size != typeface->size) {
        typeface->size = 0.0f;
        TESS_TRY(explain(typeface, FT_Set_Char_Size(face, 0, lroundf(size * SUBPIXELS), 0, 0), "the size is refused",
                         error));
        typeface->size = size;
    }
    // Light hinting fits only heights to the pixels, so it goes with any shift.
    TESS_TRY(explain(typeface, FT_Load_Glyph(face, glyph, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP), "it is damaged",
                     error));
    FT_GlyphSlot slot = face->glyph;
    FT_Outline_Translate(&slot->outline, lroundf(shift * SUBPIXELS), 0);
    TESS_TRY(explain(typeface, FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL), "its outline is damaged", error));
    const FT_Bitmap *bitmap = &slot->bitmap;
    if (bitmap->rows > 0 && (bitmap->pixel_mode != FT_PIXEL_MODE_GRAY || bitmap->pitch != (int)bitmap->width)) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "it is not a plain outline");
    }
    *drawn = (tess_glyph){
        .width = bitmap->width,
        .height = bitmap->rows,
        .left = slot->bitmap_left,
        .top = slot->bitmap_top,
        .advance = (float)slot->linearHoriAdvance / ADVANCE_SUBPIXELS,
        .coverage = bitmap->buffer,
    };
    return TESS_OK;
}

tess_glyph_source tess_typeface_glyphs(tess_typeface *typeface) {
    return (tess_glyph_source){find_glyph, measure_font, draw_glyph, kern_pair, typeface};
}
