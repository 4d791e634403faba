#include "import/threemf/package.h"

#include "import/common/text.h"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <expat.h>
#include <miniz/miniz.h>
#include <string.h>

// Expat counts bytes in an int.
#define LARGEST_PIECE ((size_t)1 << 20)

struct tess_package {
    tess_importer *importer;
    mz_zip_archive zip;
    bool is_out_of_memory; // miniz does not always say so.
};

// Stands before each of miniz's blocks, since it does not say how large one was when it wants it larger.
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void release(void *user, void *memory) {
    if (memory != NULL) {
        tess_arena_free(&((tess_package *)user)->importer->scratch, (block_header *)memory - 1);
    }
}

static void *reallocate(void *user, void *memory, size_t count, size_t item_size) {
    tess_package *package = user;
    const size_t size = count * item_size;
    block_header *header = NULL;
    if ((item_size != 0 && count > SIZE_MAX / 2 / item_size) ||
        TESS_NEW(&package->importer->scratch, header, size / sizeof *header + 2) != TESS_OK) {
        package->is_out_of_memory = true;
        return NULL;
    }
    header->size = size;
    if (memory != NULL) {
        const size_t old_size = ((block_header *)memory - 1)->size;
        memcpy(header + 1, memory, old_size < size ? old_size : size);
        release(user, memory);
    }
    return header + 1;
}

static void *allocate(void *user, size_t count, size_t item_size) {
    return reallocate(user, NULL, count, item_size);
}

static tess_status explain_failure(tess_package *package) {
    const mz_zip_error error = mz_zip_get_last_error(&package->zip);
    if (package->is_out_of_memory) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    if (error == MZ_ZIP_UNSUPPORTED_METHOD || error == MZ_ZIP_UNSUPPORTED_ENCRYPTION) {
        return TESS_UNSUPPORTED(package->importer, "its zip archive's %s is not supported; save it again without that",
                                error == MZ_ZIP_UNSUPPORTED_METHOD ? "compression" : "encryption");
    }
    return TESS_MALFORMED(package->importer, "its zip archive is damaged or cut short: %s",
                          mz_zip_get_error_string(error));
}

tess_status tess_package_open(tess_importer *importer, tess_bytes bytes, tess_package **package) {
    TESS_TRY(TESS_NEW(&importer->scratch, *package, 1));
    (*package)->importer = importer;
    mz_zip_archive *zip = &(*package)->zip;
    zip->m_pAlloc = allocate;
    zip->m_pRealloc = reallocate;
    zip->m_pFree = release;
    zip->m_pAlloc_opaque = *package;
    return mz_zip_reader_init_mem(zip, bytes.data, bytes.size, 0) ? TESS_OK : explain_failure(*package);
}

uint32_t tess_package_find(tess_package *package, const char *path) {
    path += path[0] == '/' ? 1 : 0;
    int part = mz_zip_reader_locate_file(&package->zip, path, NULL, 0);
    // A part's name is a URI, whose escapes only some writers keep in the archive.
    char decoded[MZ_ZIP_MAX_ARCHIVE_FILENAME_SIZE];
    if (part < 0 && strlen(path) < sizeof decoded) {
        tess_text_decode_percents(path, decoded);
        part = mz_zip_reader_locate_file(&package->zip, decoded, NULL, 0);
    }
    return part >= 0 ? (uint32_t)part : TESS_NO_INDEX;
}

static tess_status begin_part(tess_package *package, uint32_t part, mz_zip_archive_file_stat *facts) {
    if (!mz_zip_reader_file_stat(&package->zip, part, facts)) {
        return explain_failure(package);
    }
    // Deflate cannot do better.
    const uint64_t largest_ratio = 1032;
    if (facts->m_uncomp_size / largest_ratio > facts->m_comp_size) {
        return TESS_MALFORMED(package->importer, "its zip archive is damaged: a part claims more than it can hold");
    }
    return tess_import_unfold(package->importer, TESS_UNFOLDED_GEOMETRY, facts->m_uncomp_size);
}

tess_status tess_package_read(tess_package *package, uint32_t part, tess_bytes *bytes) {
    mz_zip_archive_file_stat facts;
    TESS_TRY(begin_part(package, part, &facts));
    uint8_t *content = NULL;
    TESS_TRY(TESS_NEW(&package->importer->scratch, content, (size_t)facts.m_uncomp_size));
    *bytes = (tess_bytes){content, (size_t)facts.m_uncomp_size};
    return mz_zip_reader_extract_to_mem(&package->zip, part, content, bytes->size, 0) ? TESS_OK
                                                                                      : explain_failure(package);
}

// XML. Exporters use prefixes that they never declared, so name spaces are not followed.

typedef struct xml_parse {
    tess_importer *importer;
    const tess_xml_handler *handler;
    XML_Parser parser;
    tess_status status;
} xml_parse;

static const char *without_prefix(const char *name) {
    const char *local = name;
    for (; *name != '\0'; name++) {
        local = *name == ':' ? name + 1 : local;
    }
    return local;
}

const char *tess_xml_attribute(const char **attributes, const char *name) {
    for (; attributes[0] != NULL; attributes += 2) {
        const char *local = without_prefix(attributes[0]);
        if (local[0] == name[0] && strcmp(local, name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

static void keep_status(xml_parse *parse, tess_status status) {
    if (status != TESS_OK) {
        parse->status = status;
        XML_StopParser(parse->parser, XML_FALSE);
    }
}

static void begin_element(void *user, const char *name, const char **attributes) {
    xml_parse *parse = user;
    if (parse->status == TESS_OK) {
        keep_status(parse, parse->handler->begin(parse->handler->user, without_prefix(name), attributes));
    }
}

static void end_element(void *user, const char *name) {
    xml_parse *parse = user;
    if (parse->status == TESS_OK && parse->handler->end != NULL) {
        keep_status(parse, parse->handler->end(parse->handler->user, without_prefix(name)));
    }
}

// Entities could make a small part unfold without end.
static void refuse_doctype(void *user, const char *name, const char *system, const char *public_id, int has_subset) {
    (void)name;
    (void)system;
    (void)public_id;
    xml_parse *parse = user;
    if (has_subset != 0) {
        keep_status(parse, TESS_MALFORMED(parse->importer, "3MF does not allow a DTD"));
    }
}

static void feed(xml_parse *parse, const char *text, size_t size, bool is_last) {
    if (parse->status == TESS_OK && XML_Parse(parse->parser, text, (int)size, is_last) != XML_STATUS_OK &&
        parse->status == TESS_OK) {
        const enum XML_Error error = XML_GetErrorCode(parse->parser);
        parse->status = error == XML_ERROR_NO_MEMORY
                            ? TESS_ERROR_OUT_OF_MEMORY
                            : TESS_MALFORMED(parse->importer, "it is not XML: %s", XML_ErrorString(error));
    }
}

static size_t take_unpacked(void *user, mz_uint64 offset, const void *data, size_t size) {
    (void)offset;
    xml_parse *parse = user;
    for (size_t done = 0; done < size; done += LARGEST_PIECE) {
        feed(parse, (const char *)data + done, size - done < LARGEST_PIECE ? size - done : LARGEST_PIECE, false);
    }
    return parse->status == TESS_OK ? size : 0;
}

tess_status tess_package_parse(tess_package *package, uint32_t part, const tess_xml_handler *handler) {
    mz_zip_archive_file_stat facts;
    TESS_TRY(begin_part(package, part, &facts));
    xml_parse parse = {package->importer, handler, XML_ParserCreate(NULL), TESS_OK};
    if (parse.parser == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, begin_element, end_element);
    XML_SetStartDoctypeDeclHandler(parse.parser, refuse_doctype);
    if (!mz_zip_reader_extract_to_callback(&package->zip, part, take_unpacked, &parse, 0) && parse.status == TESS_OK) {
        parse.status = explain_failure(package);
    }
    feed(&parse, "", 0, true);
    if (parse.status != TESS_OK) {
        tess_error_prefix(package->importer->error, "%.80s, line %lu: ", facts.m_filename,
                          (unsigned long)XML_GetCurrentLineNumber(parse.parser));
    }
    XML_ParserFree(parse.parser);
    return parse.status;
}
