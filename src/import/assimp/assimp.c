// Runs assimp on files that are served to it from memory.
#include "import/assimp/assimp.h"

#include "base/maths.h"
#include "import/common/reference.h"
#include "import/common/unread_formats.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

// Of what comes before an XML file's root.
#define LONGEST_PROLOGUE 4096u

typedef struct file_server {
    tess_assimp *assimp;
    char model_name[320];
    bool is_out_of_memory; // assimp cannot be told, and would take the file for missing.
} file_server;

typedef struct open_file {
    struct aiFile file;
    tess_bytes bytes;
    size_t offset;
    bool owns_bytes;
} open_file;

static size_t read_items(struct aiFile *file, char *to, size_t size, size_t count) {
    open_file *open = (open_file *)file;
    const size_t left = size > 0 ? (open->bytes.size - open->offset) / size : 0;
    count = count < left ? count : left;
    if (count > 0) {
        memcpy(to, open->bytes.data + open->offset, count * size);
    }
    open->offset += count * size;
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((open_file *)file)->offset;
}

static size_t measure(struct aiFile *file) {
    return ((open_file *)file)->bytes.size;
}

// A step backwards comes as a large offset that wraps around.
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *open = (open_file *)file;
    const size_t place = offset + (origin == aiOrigin_SET   ? 0
                                   : origin == aiOrigin_CUR ? open->offset
                                                            : open->bytes.size);
    if (place > open->bytes.size) {
        return aiReturn_FAILURE;
    }
    open->offset = place;
    return aiReturn_SUCCESS;
}

static tess_status find_content(file_server *server, const char *name, open_file *open) {
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    if (strcmp(name, server->model_name) == 0) {
        open->bytes = server->assimp->bytes;
        return TESS_OK;
    }
    open->owns_bytes = true;
    return tess_reference_read_file(server->assimp->importer, name, &open->bytes);
}

static struct aiFile *open_for_reading(struct aiFileIO *io, const char *name, const char *mode) {
    file_server *server = (file_server *)(void *)io->UserData;
    tess_arena *scratch = &server->assimp->importer->scratch;
    open_file *open = NULL;
    if (mode[0] != 'r') {
        return NULL;
    }
    tess_status status = TESS_NEW(scratch, open, 1);
    if (status == TESS_OK) {
        status = find_content(server, name, open);
    }
    if (status != TESS_OK) {
        server->is_out_of_memory |= status == TESS_ERROR_OUT_OF_MEMORY;
        tess_arena_free(scratch, open);
        return NULL;
    }
    open->file = (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek};
    return &open->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    tess_arena *scratch = &((file_server *)(void *)io->UserData)->assimp->importer->scratch;
    const open_file *open = (open_file *)file;
    if (open != NULL && open->owns_bytes) {
        tess_arena_free(scratch, open->bytes.data);
    }
    tess_arena_free(scratch, open);
}

// To COLLADA's faces without a material, assimp gives the one whose id sorts first. So the file gets one for them.
static tess_status offer_no_material(tess_assimp *assimp) {
    static const char addition[] =
        "<library_effects><effect id='!effect'><profile_COMMON/></effect></library_effects><library_materials>"
        "<material id='!' name='" TESS_COLLADA_NO_MATERIAL "'><instance_effect url='#!effect'/></material>"
        "</library_materials>";
    static const char opening[] = "<library_materials";
    const tess_bytes before = assimp->bytes;
    const char *start = (const char *)before.data;
    const bool is_collada =
        tess_text_holds((tess_text){start, start + tess_min_u64(before.size, LONGEST_PROLOGUE)}, "<COLLADA");
    const tess_text rest = tess_text_after((tess_text){start, start + (is_collada ? before.size : 0)}, opening);
    if (tess_text_length(rest) == 0) {
        return TESS_OK;
    }
    const size_t place = (size_t)(rest.at - start) - (sizeof opening - 1);
    const size_t added = sizeof addition - 1;
    uint8_t *after = NULL;
    TESS_TRY(TESS_NEW(&assimp->importer->scratch, after, before.size + added));
    memcpy(after, start, place);
    memcpy(after + place, addition, added);
    memcpy(after + place + added, start + place, before.size - place);
    tess_arena_free(&assimp->importer->scratch, before.data);
    assimp->bytes = (tess_bytes){after, before.size + added};
    return TESS_OK;
}

// assimp picks its reader by the extension, and by the content only if it does not know the extension.
static const struct aiScene *load_as(file_server *server, const char *extension) {
    const tess_text name = tess_format_file_name(server->assimp->importer);
    snprintf(server->model_name, sizeof server->model_name, "%.*s%s", (int)tess_text_length(name), name.at, extension);
    struct aiFileIO io = {.OpenProc = open_for_reading, .CloseProc = close_file, .UserData = (char *)server};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const int keeps_axes = server->assimp->importer->options.has_up ? 1 : 0;
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, keeps_axes);
    // A node is to have the name that its author sees, and not its id in the XML.
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    // FBX's maps keep their own transforms, which material.c reads.
    const bool is_fbx = server->assimp->format == TESS_FORMAT_FBX;
    const unsigned steps = aiProcess_GenUVCoords | (is_fbx ? 0 : aiProcess_TransformUVCoords);
    const struct aiScene *scene = aiImportFileExWithProperties(server->model_name, steps, &io, properties);
    aiReleasePropertyStore(properties);
    return scene;
}

static tess_status explain_failure(const tess_assimp *assimp) {
    tess_importer *importer = assimp->importer;
    const tess_text message = tess_text_of_string(aiGetErrorString());
    if (errno == ENOMEM || tess_text_holds(message, "bad_alloc")) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_refuse_partly_read(importer, assimp->bytes));
    if (tess_text_holds(message, "No suitable reader")) {
        return TESS_UNSUPPORTED(importer, "it is not a model in any known format, or its format is not supported; "
                                          "export it as glTF, PLY, OBJ or STL");
    }
    if (tess_text_holds(message, "unsupported") || tess_text_holds(message, "not supported") ||
        tess_text_holds(message, "not implemented")) {
        return TESS_UNSUPPORTED(importer, "what it holds is not supported; export it as glTF. assimp says: %s",
                                message.at);
    }
    return TESS_MALFORMED(importer, "assimp cannot read it: %s",
                          message.at < message.end ? message.at : "no reason given");
}

// Sets `scene`, to be freed with aiReleaseImport. Every file that assimp asks for goes through reference.h.
static tess_status assimp_load(tess_assimp *assimp) {
    file_server server = {.assimp = assimp};
    errno = 0;
    assimp->scene = load_as(&server, assimp->format == TESS_FORMAT_FBX ? ".fbx" : "");
    tess_status status = assimp->scene != NULL ? TESS_OK : explain_failure(assimp);
    if (status == TESS_ERROR_MALFORMED && assimp->format == TESS_FORMAT_OTHER) {
        // Its extension may be wrong. If this fails too, the first reason is the one that the user needs.
        const tess_error failure = *assimp->importer->error;
        assimp->scene = load_as(&server, ".unknown");
        *assimp->importer->error = failure;
        status = assimp->scene != NULL ? TESS_OK : status;
    }
    return server.is_out_of_memory ? TESS_ERROR_OUT_OF_MEMORY : status;
}

static tess_status read_scene(tess_assimp *assimp) {
    TESS_TRY(offer_no_material(assimp));
    TESS_TRY(assimp_load(assimp));
    if (assimp->scene->mRootNode == NULL) {
        return TESS_OK;
    }
    if (assimp->format == TESS_FORMAT_FBX) {
        TESS_TRY(tess_fbx_read_outline(assimp->importer, assimp->bytes, &assimp->outline));
    }
    TESS_TRY(tess_assimp_read_nodes(assimp));
    TESS_TRY(tess_assimp_read_materials(assimp));
    TESS_TRY(tess_assimp_read_clips(assimp));
    TESS_TRY(tess_assimp_read_meshes(assimp));
    TESS_TRY(tess_assimp_read_lights(assimp));
    return tess_assimp_read_cameras(assimp);
}

tess_status tess_assimp_read(tess_importer *importer, tess_bytes bytes, tess_format format) {
    if (importer->options.own_readers_only) {
        return TESS_UNSUPPORTED(importer, "it is in no format that Tessera reads itself, and own_readers_only is set");
    }
    tess_assimp assimp = {.importer = importer, .format = format, .bytes = bytes};
    const tess_status status = read_scene(&assimp);
    aiReleaseImport(assimp.scene);
    return status;
}
