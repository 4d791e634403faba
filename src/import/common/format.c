#include "import/common/format.h"

#include "base/os/os_paths.h"
#include "import/common/scalar.h"
#include "import/common/unread_formats.h"

#include <tessera/archive.h>

tess_text tess_format_file_name(const tess_importer *importer) {
    tess_text name = tess_text_of_string(importer->path + tess_folder_length(importer->path));
    if (tess_text_ends_with(name, ".gz") || tess_text_ends_with(name, ".xz")) {
        name.end -= strlen(".gz");
    }
    return name;
}

static uint64_t binary_stl_size(tess_bytes bytes) {
    const uint64_t count =
        bytes.size >= TESS_STL_HEADER_SIZE ? tess_load_u32(bytes.data + TESS_STL_HEADER_SIZE - 4, false) : 0;
    return TESS_STL_HEADER_SIZE + count * TESS_STL_FACET_SIZE;
}

static tess_status trim_binary_stl(tess_importer *importer, tess_bytes *bytes) {
    const uint64_t size = binary_stl_size(*bytes);
    if (size > bytes->size) {
        return TESS_MALFORMED(importer, "it is cut short, or not STL: its header promises %llu bytes, and it has %zu",
                              (unsigned long long)size, bytes->size);
    }
    if (size == TESS_STL_HEADER_SIZE) {
        return TESS_FAIL(importer->error, TESS_ERROR_NOTHING_TO_DRAW,
                         "nothing to draw: its header counts no triangles");
    }
    if (bytes->size - size >= TESS_STL_FACET_SIZE) {
        tess_import_warn(importer, "the STL file has more data than its header counts; the rest is left out");
    }
    bytes->size = (size_t)size;
    return TESS_OK;
}

// The first word of the first line that is neither blank nor a comment.
static tess_text first_keyword(tess_text text) {
    for (tess_text_skip_space(&text); tess_text_starts_with(text, "#"); tess_text_skip_space(&text)) {
        tess_text_take_line(&text);
    }
    return tess_text_take_word(&text);
}

static bool is_obj_keyword(tess_text word) {
    static const char *const keywords[] = {"v", "vt", "vn", "f", "o", "g", "s", "mtllib", "usemtl"};
    for (size_t i = 0; i < TESS_COUNT(keywords); i++) {
        if (tess_text_is(word, keywords[i])) {
            return true;
        }
    }
    return false;
}

// [ST][C][N][4][n]OFF, to which a count may cling.
static bool is_off_keyword(tess_text word) {
    while (word.at < word.end && *word.at != '\0' && strchr("STCN4n", *word.at) != NULL) {
        word.at++;
    }
    return tess_text_length(word) >= 3 && memcmp(word.at, "OFF", 3) == 0 &&
           (tess_text_length(word) == 3 || word.at[3] == '#' || (word.at[3] >= '0' && word.at[3] <= '9'));
}

// A zip archive ends in the names of its files.
static bool is_3mf(tess_bytes bytes) {
    const size_t directory_bytes = 1 << 16;
    tess_text end = tess_text_of_bytes(bytes);
    end.at = bytes.size > directory_bytes ? end.end - directory_bytes : end.at;
    return tess_bytes_match(bytes, 0, "PK\3\4") && tess_text_holds(end, ".model") &&
           (tess_text_holds(end, "3D/") || tess_text_holds(end, "_rels/.rels"));
}

static tess_format format_of_content(tess_bytes bytes) {
    tess_text text = tess_text_of_bytes(bytes);
    tess_text_skip_space(&text);
    tess_text rest = text;
    const tess_text word = tess_text_take_word(&rest);
    if (tess_text_is(word, "ply")) {
        return TESS_FORMAT_PLY;
    }
    if (tess_bytes_match(bytes, 0, "glTF") || tess_text_starts_with(text, "{")) {
        return TESS_FORMAT_GLTF;
    }
    if (tess_text_starts_with(text, "Kaydara FBX Binary") || tess_text_starts_with(text, "; FBX") ||
        tess_text_starts_with(text, "FBXHeaderExtension")) {
        return TESS_FORMAT_FBX;
    }
    if (is_3mf(bytes)) {
        return TESS_FORMAT_3MF;
    }
    if (is_off_keyword(first_keyword(text))) {
        return TESS_FORMAT_OFF;
    }
    // Many binary files begin with "solid" too, but their count of triangles has a zero byte.
    const bool is_text =
        memchr(bytes.data, 0, bytes.size < TESS_STL_HEADER_SIZE ? bytes.size : TESS_STL_HEADER_SIZE) == NULL;
    if (tess_text_starts_with(text, "solid")) {
        return is_text ? TESS_FORMAT_TEXT_STL : TESS_FORMAT_BINARY_STL;
    }
    return is_text && is_obj_keyword(first_keyword(text)) ? TESS_FORMAT_OBJ : TESS_FORMAT_OTHER;
}

// What downloads and checkouts leave in place of a model.
static tess_status refuse_impostors(tess_importer *importer, tess_text text) {
    tess_text_skip_space(&text);
    if (tess_text_length(text) == 0) {
        return TESS_MALFORMED(importer, "the file is empty");
    }
    if (tess_text_starts_with(text, "version https://git-lfs")) {
        return TESS_MALFORMED(importer, "it is a Git LFS pointer, not the model itself; run 'git lfs pull'");
    }
    if (tess_text_starts_with(text, "<!DOCTYPE html") || tess_text_starts_with(text, "<html")) {
        return TESS_MALFORMED(importer, "it is a web page, not a model; download the raw file");
    }
    return TESS_OK;
}

// OBJ and binary STL have no signature, so where the content leaves it open the name decides.
static tess_status format_of_name(tess_importer *importer, tess_format *format) {
    const tess_text name = tess_format_file_name(importer);
    if (tess_text_ends_with(name, ".obj")) {
        *format = TESS_FORMAT_OBJ;
    } else if (tess_text_ends_with(name, ".stl")) {
        *format = TESS_FORMAT_BINARY_STL;
    } else if (tess_text_ends_with(name, ".off")) {
        *format = TESS_FORMAT_OFF;
    } else if (tess_text_ends_with(name, ".3mf")) {
        *format = TESS_FORMAT_3MF;
    } else if (tess_text_ends_with(name, ".fbx")) {
        *format = TESS_FORMAT_FBX;
    } else if (tess_text_ends_with(name, ".ply")) {
        return TESS_MALFORMED(importer, "it is not PLY, whose first line is 'ply'");
    } else if (tess_text_ends_with(name, ".gltf") || tess_text_ends_with(name, ".glb")) {
        return TESS_MALFORMED(importer, "it is not glTF, which begins with '{' or 'glTF'");
    } else if (tess_text_ends_with(name, ".tess")) {
        return TESS_MALFORMED(importer, "it does not begin as a .tess file does, so it is damaged or something else");
    }
    return tess_refuse_by_name(importer, name);
}

tess_status tess_format_detect(tess_importer *importer, tess_bytes *bytes, tess_format *format) {
    if (tess_archive_recognise(bytes->data, bytes->size)) {
        return TESS_FAIL(importer->error, TESS_ERROR_UNSUPPORTED,
                         "it is a .tess file, which is not imported but opened, uncompressed, with tess_archive_open");
    }
    *format = TESS_FORMAT_BINARY_STL;
    if (binary_stl_size(*bytes) != bytes->size || bytes->size == TESS_STL_HEADER_SIZE) {
        TESS_TRY(tess_refuse_by_content(importer, *bytes));
        TESS_TRY(tess_text_from_utf16(&importer->scratch, bytes));
        *format = format_of_content(*bytes);
    }
    if (*format == TESS_FORMAT_OBJ && tess_text_ends_with(tess_format_file_name(importer), ".nff")) {
        *format = TESS_FORMAT_OTHER; // The neutral file format has some of the same keywords.
    }
    if (*format == TESS_FORMAT_OTHER) {
        TESS_TRY(refuse_impostors(importer, tess_text_of_bytes(*bytes)));
        TESS_TRY(format_of_name(importer, format));
    }
    return *format == TESS_FORMAT_BINARY_STL ? trim_binary_stl(importer, bytes) : TESS_OK;
}
