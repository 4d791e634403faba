// Runs assimp, and takes its meshes and nodes.
#include "import/assimp/assimp.h"

#include "base/maths.h"
#include "import/common/polygon.h"
#include "import/common/raw_mesh.h"
#include "import/common/reference.h"
#include "import/common/unread_formats.h"
#include "model/animation.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

// Runs assimp on files that are served to it from memory.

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

// assimp picks its reader by the extension, and by the content only if it does not know the extension.
static const struct aiScene *load_as(file_server *server, const char *extension) {
    const tess_text name = tess_format_file_name(server->assimp->importer);
    snprintf(server->model_name, sizeof server->model_name, "%.*s%s", (int)tess_text_length(name), name.at, extension);
    struct aiFileIO io = {.OpenProc = open_for_reading, .CloseProc = close_file, .UserData = (char *)server};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    // A node is to have the name that its author sees, and not its id in the XML.
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    const unsigned steps = aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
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

// A node whose meshes have been joined into one of the model's.
typedef struct joined_node {
    const struct aiNode *node;
    uint32_t mesh;
} joined_node;

static tess_status copy_vectors(tess_importer *importer, const struct aiVector3D *from, size_t count, float **to) {
    if (from != NULL) {
        TESS_TRY(TESS_NEW(&importer->kept, *to, 3 * count));
        for (size_t i = 0; i < count; i++) {
            const float values[3] = {from[i].x, from[i].y, from[i].z};
            memcpy(*to + 3 * i, values, sizeof values);
        }
    }
    return TESS_OK;
}

// assimp has the origin at the bottom left.
static tess_status copy_uvs(tess_importer *importer, const struct aiVector3D *from, size_t count, float **to) {
    if (from != NULL) {
        TESS_TRY(TESS_NEW(&importer->kept, *to, 2 * count));
        for (size_t i = 0; i < count; i++) {
            (*to)[2 * i] = from[i].x;
            (*to)[2 * i + 1] = 1.0f - from[i].y;
        }
    }
    return TESS_OK;
}

// Outside glTF, programs write vertex colours as sRGB, and some as 0 to 255.
static tess_status copy_colours(tess_importer *importer, const struct aiColor4D *from, size_t count, float **to) {
    if (from == NULL) {
        return TESS_OK;
    }
    float unit = 1.0f;
    for (size_t i = 0; i < count; i++) {
        unit = fmaxf(fmaxf(from[i].r, from[i].g), from[i].b) > 1.5f ? 255.0f : unit;
    }
    TESS_TRY(TESS_NEW(&importer->kept, *to, 4 * count));
    for (size_t i = 0; i < count; i++) {
        const float values[4] = {tess_srgb_to_linear(from[i].r / unit), tess_srgb_to_linear(from[i].g / unit),
                                 tess_srgb_to_linear(from[i].b / unit), from[i].a};
        memcpy(*to + 4 * i, values, sizeof values);
    }
    return TESS_OK;
}

static bool has_any_normal(const struct aiMesh *mesh) {
    for (size_t i = 0; mesh->mNormals != NULL && i < mesh->mNumVertices; i++) {
        if (fabsf(mesh->mNormals[i].x) + fabsf(mesh->mNormals[i].y) + fabsf(mesh->mNormals[i].z) > 0.0f) {
            return true;
        }
    }
    return false;
}

static tess_status copy_vertices(const tess_assimp *assimp, const struct aiMesh *mesh, tess_raw_mesh *part) {
    tess_importer *importer = assimp->importer;
    const size_t count = mesh->mNumVertices;
    part->vertex_count = mesh->mNumVertices;
    TESS_TRY(copy_vectors(importer, mesh->mVertices, count, &part->positions));
    if (has_any_normal(mesh)) {
        TESS_TRY(copy_vectors(importer, mesh->mNormals, count, &part->normals));
    }
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        TESS_TRY(copy_uvs(importer, mesh->mTextureCoords[set], count, &part->uvs[set]));
    }
    return copy_colours(importer, mesh->mColors[0], count, &part->colours);
}

static tess_status count_triangles(tess_importer *importer, const struct aiMesh *mesh, uint32_t *count) {
    uint64_t total = 0;
    for (size_t i = 0; mesh->mFaces != NULL && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (size_t corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices == NULL || mesh->mVertices == NULL || face->mIndices[corner] >= mesh->mNumVertices) {
                return TESS_MALFORMED(importer, "a face of the mesh '%s' uses a vertex that is not there",
                                      mesh->mName.data);
            }
        }
        importer->has_points |= face->mNumIndices == 1;
        importer->has_lines |= face->mNumIndices == 2;
        total += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
    }
    importer->has_points |= mesh->mNumFaces == 0 && mesh->mNumVertices > 0;
    *count = (uint32_t)total;
    return tess_import_check_mesh_size(importer, mesh->mNumVertices, total);
}

static tess_status split_faces(tess_importer *importer, const struct aiMesh *mesh, tess_raw_mesh *part) {
    TESS_TRY(TESS_NEW(&importer->kept, part->indices, 3 * (size_t)part->triangle_count));
    tess_polygon_splitter splitter = {.importer = importer};
    uint32_t *index = part->indices;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices >= 3) {
            TESS_TRY(tess_polygon_split(&splitter, part->positions, face->mIndices, face->mNumIndices));
            for (size_t i = 0; i < 3 * (size_t)(face->mNumIndices - 2); i++) {
                *index++ = face->mIndices[splitter.triangles.items[i]];
            }
        }
    }
    return TESS_OK;
}

static tess_status read_part(const tess_assimp *assimp, unsigned index, tess_raw_mesh *part) {
    const struct aiScene *scene = assimp->scene;
    if (index >= scene->mNumMeshes || scene->mMeshes[index] == NULL) {
        return TESS_MALFORMED(assimp->importer, "a node uses mesh %u, which is not there", index);
    }
    const struct aiMesh *mesh = scene->mMeshes[index];
    *part = (tess_raw_mesh){0};
    TESS_TRY(count_triangles(assimp->importer, mesh, &part->triangle_count));
    if (part->triangle_count == 0) {
        return TESS_OK;
    }
    if (mesh->mNumBones > 0) {
        tess_import_warn(assimp->importer, "skins are left out, so meshes stay in their bind pose; glTF keeps them");
    }
    TESS_TRY(copy_vertices(assimp, mesh, part));
    TESS_TRY(split_faces(assimp->importer, mesh, part));
    const bool has_material = mesh->mMaterialIndex < scene->mNumMaterials;
    return tess_raw_mesh_set_material(assimp->importer, part,
                                      has_material ? assimp->materials[mesh->mMaterialIndex] : TESS_NO_INDEX);
}

// assimp splits a mesh by material. The pieces go back together, so that no crack can open between them.
static tess_status join_meshes(const tess_assimp *assimp, const struct aiNode *node, uint32_t *mesh) {
    tess_importer *importer = assimp->importer;
    tess_raw_mesh *parts = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, parts, node->mNumMeshes));
    size_t count = 0;
    for (size_t i = 0; i < node->mNumMeshes; i++) {
        TESS_TRY(read_part(assimp, node->mMeshes[i], &parts[count]));
        count += parts[count].triangle_count > 0 ? 1 : 0;
    }
    TESS_TRY(tess_raw_mesh_add_parts(importer, node->mName.data, parts, count, mesh));
    tess_arena_free(&importer->scratch, parts);
    return TESS_OK;
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes && memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

// `joined` has an entry for each of the scene's meshes, about the last node whose meshes began with it.
static tess_status add_instance(const tess_assimp *assimp, const struct aiNode *node, uint32_t place,
                                joined_node *joined) {
    joined_node *known = &joined[node->mMeshes[0] < assimp->scene->mNumMeshes ? node->mMeshes[0] : 0];
    if (known->node == NULL || !have_same_meshes(known->node, node)) {
        TESS_TRY(join_meshes(assimp, node, &known->mesh));
        known->node = node;
    }
    const tess_affine *world = &assimp->importer->nodes.items[place].world;
    return tess_import_add_instance(assimp->importer, (tess_placed_mesh){known->mesh, TESS_NO_INDEX, place, *world});
}

static tess_status add_node(const tess_assimp *assimp, const struct aiNode *node, uint32_t parent) {
    tess_importer *importer = assimp->importer;
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const tess_affine local = {
        {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}}};
    const bool is_root = parent == TESS_NO_INDEX;
    const tess_affine above = is_root ? tess_affine_identity() : importer->nodes.items[parent].world;
    tess_raw_node kept = {.node = tess_fixed_node(NULL, parent, tess_mat4_identity()),
                          .world = tess_affine_multiply(&above, &local)};
    kept.frame = is_root ? kept.world : local;
    // FBX has no named root, so assimp makes a name up.
    const bool is_made_up = is_root && assimp->format != TESS_FORMAT_OTHER;
    TESS_TRY(tess_import_name(importer, is_made_up ? NULL : node->mName.data, &kept.node.name));
    return TESS_APPEND(&importer->scratch, importer->nodes, kept);
}

// This recurses no deeper than assimp did when it built the tree.
static tess_status add_tree(const tess_assimp *assimp, const struct aiNode *node, uint32_t parent,
                            joined_node *joined) {
    if (node == NULL) {
        return TESS_OK;
    }
    const uint32_t place = (uint32_t)assimp->importer->nodes.count;
    TESS_TRY(add_node(assimp, node, parent));
    if (node->mNumMeshes > 0) {
        TESS_TRY(add_instance(assimp, node, place, joined));
    }
    for (size_t i = 0; i < node->mNumChildren; i++) {
        TESS_TRY(add_tree(assimp, node->mChildren[i], place, joined));
    }
    return TESS_OK;
}

static tess_status read_scene(tess_assimp *assimp) {
    TESS_TRY(assimp_load(assimp));
    TESS_TRY(tess_assimp_read_materials(assimp));
    if (assimp->scene->mNumLights > 0) {
        tess_import_warn(assimp->importer, "lights are left out; they are read only from glTF");
    }
    if (assimp->scene->mNumCameras > 0) {
        tess_import_warn(assimp->importer, "cameras are left out; they are read only from glTF");
    }
    joined_node *joined = NULL;
    TESS_TRY(TESS_NEW(&assimp->importer->scratch, joined, (size_t)assimp->scene->mNumMeshes + 1));
    return add_tree(assimp, assimp->scene->mRootNode, TESS_NO_INDEX, joined);
}

tess_status tess_assimp_read(tess_importer *importer, tess_bytes bytes, tess_format format) {
    tess_assimp assimp = {.importer = importer, .format = format, .bytes = bytes};
    const tess_status status = read_scene(&assimp);
    aiReleaseImport(assimp.scene);
    return status;
}
