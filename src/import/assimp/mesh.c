// assimp's meshes, with their skins and morph targets.
#include "import/assimp/assimp.h"

#include "base/maths.h"
#include "import/common/polygon.h"
#include "import/common/raw_mesh.h"
#include "import/common/skin.h"

#include <assimp/scene.h>
#include <string.h>

// The meshes of one node, which become one of the model's.
typedef struct mesh_reader {
    const tess_assimp *assimp;
    uint32_t place;
    tess_raw_skin *skin; // NULL if none has bones.
    tess_key_set joints;
} mesh_reader;

// Vertices and faces.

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

// Skins.

// Of several nodes with a bone's name, as in a file with two characters, it means the nearest in the tree.
static uint32_t find_bone_node(const mesh_reader *reader, const struct aiString *name) {
    const tess_assimp *assimp = reader->assimp;
    const uint32_t first = tess_assimp_find_node(assimp, tess_text_of_string(name->data));
    if (first == TESS_NO_INDEX || assimp->nodes.items[first].namesake == TESS_NO_INDEX) {
        return first;
    }
    for (uint32_t above = reader->place; above != TESS_NO_INDEX;
         above = assimp->importer->nodes.items[above].node.parent) {
        for (uint32_t node = first; node != TESS_NO_INDEX; node = assimp->nodes.items[node].namesake) {
            if (node >= above && node < assimp->nodes.items[above].end && node != reader->place) {
                return node;
            }
        }
    }
    return first;
}

// The pieces of a mesh each list its bones again. Those of one node and one bind pose are one joint.
static tess_status find_joint(mesh_reader *reader, uint32_t node, const tess_affine *to_node, uint32_t *joint) {
    const struct {
        uint64_t node;
        tess_affine to_node;
    } key = {node, *to_node};
    reader->joints.key_size = sizeof key;
    TESS_TRY(tess_key_set_add(&reader->joints, &key, joint));
    reader->skin->joints[*joint] = (tess_raw_link){node, *to_node};
    reader->skin->joint_count = reader->joints.count;
    return TESS_OK;
}

// The first joint is the mesh's own node, for the vertices that no bone moves.
static tess_status begin_skin(mesh_reader *reader, uint64_t bone_count) {
    tess_importer *importer = reader->assimp->importer;
    if (bone_count >= TESS_MOST_JOINTS) {
        return TESS_UNSUPPORTED(importer, "a mesh has over %u bones; split it", TESS_MOST_JOINTS);
    }
    TESS_TRY(TESS_NEW(&importer->scratch, reader->skin, 1));
    TESS_TRY(TESS_NEW(&importer->scratch, reader->skin->joints, (size_t)bone_count + 1));
    const tess_affine identity = tess_affine_identity();
    TESS_TRY(find_joint(reader, reader->place, &identity, &(uint32_t){0}));
    tess_raw_skin_place(importer, reader->skin);
    return TESS_OK;
}

static tess_status read_bones(mesh_reader *reader, const struct aiMesh *mesh, tess_raw_mesh *part) {
    tess_importer *importer = reader->assimp->importer;
    TESS_TRY(tess_raw_mesh_set_skin(importer, part, reader->skin));
    for (size_t i = 0; mesh->mBones != NULL && i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const uint32_t node = bone != NULL ? find_bone_node(reader, &bone->mName) : TESS_NO_INDEX;
        if (node == TESS_NO_INDEX) {
            tess_import_warn(importer, "bones that are not in the file's tree are left out");
            continue;
        }
        const tess_affine to_node = tess_assimp_affine(&bone->mOffsetMatrix);
        uint32_t joint = 0;
        TESS_TRY(find_joint(reader, node, &to_node, &joint));
        for (size_t j = 0; bone->mWeights != NULL && j < bone->mNumWeights; j++) {
            if (bone->mWeights[j].mVertexId < part->vertex_count) {
                tess_raw_mesh_add_influence(importer, part, bone->mWeights[j].mVertexId, joint,
                                            bone->mWeights[j].mWeight);
            }
        }
    }
    return TESS_OK;
}

// Morph targets.

// assimp names a shape after its channel, to which it may add a full stop and the name of its geometry.
static bool is_shape_of(const char *name, const tess_fbx_object *channel) {
    const size_t length = tess_text_length(channel->name);
    return strncmp(name, channel->name.at, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

// assimp says 1 for a weight of 0, and in FBX for any.
static float weight_at_rest(const mesh_reader *reader, const struct aiAnimMesh *target) {
    const tess_fbx_object *model = reader->assimp->nodes.items[reader->place].fbx;
    if (model == NULL) {
        return target->mWeight != 1.0f && isfinite(target->mWeight) ? target->mWeight : 0.0f;
    }
    const tess_fbx_object *geometry = tess_fbx_next_child(model, "Geometry", &(size_t){0});
    const tess_fbx_object *best = NULL;
    size_t deformers = 0;
    for (const tess_fbx_object *shapes = tess_fbx_next_child(geometry, "Deformer", &deformers); shapes != NULL;
         shapes = tess_fbx_next_child(geometry, "Deformer", &deformers)) {
        for (size_t i = 0; i < shapes->children.count; i++) {
            const tess_fbx_object *channel = shapes->children.items[i];
            const bool is_closer = best == NULL || tess_text_length(channel->name) > tess_text_length(best->name);
            best = is_closer && is_shape_of(target->mName.data, channel) ? channel : best;
        }
    }
    return tess_fbx_number_of(best, TESS_FBX_DEFORM_PERCENT, 0.0f) / 100.0f;
}

// Adds to `values` the way from `base` to `shape`, by its weight, and keeps that in `offsets` unless it is NULL.
// `base` is NULL if the shape is that way already.
static tess_status apply_shape(tess_importer *importer, const struct aiVector3D *base, const struct aiVector3D *shape,
                               size_t count, float weight, float *values, float **offsets) {
    if (shape == NULL || values == NULL) {
        return TESS_OK;
    }
    bool moves = false;
    TESS_TRY(offsets != NULL ? TESS_NEW(&importer->kept, *offsets, 3 * count) : TESS_OK);
    for (size_t i = 0; i < count; i++) {
        const tess_vec3 from = base != NULL ? TESS_VEC3(base[i].x, base[i].y, base[i].z) : TESS_VEC3(0.0f, 0.0f, 0.0f);
        const tess_vec3 offset = tess_vec3_subtract(TESS_VEC3(shape[i].x, shape[i].y, shape[i].z), from);
        moves |= tess_vec3_length(offset) > 0.0f;
        if (weight != 0.0f) {
            tess_vec3_store(values + 3 * i, tess_vec3_add_scaled(tess_vec3_load(values + 3 * i), offset, weight));
        }
        if (offsets != NULL) {
            tess_vec3_store(*offsets + 3 * i, offset);
        }
    }
    if (offsets != NULL && !moves) {
        tess_arena_free(&importer->kept, *offsets);
        *offsets = NULL;
    }
    return TESS_OK;
}

static tess_status read_targets(const mesh_reader *reader, const struct aiMesh *mesh, tess_raw_mesh *part) {
    tess_importer *importer = reader->assimp->importer;
    const tess_assimp_node *node = &reader->assimp->nodes.items[reader->place];
    part->target_count = node->target_count;
    part->first_scalar = node->first_scalar;
    TESS_TRY(node->target_count > 0 ? TESS_NEW(&importer->kept, part->targets, node->target_count) : TESS_OK);
    const bool is_relative = reader->assimp->is_collada && mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE;
    for (size_t i = 0; mesh->mAnimMeshes != NULL && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        if (shape == NULL || shape->mNumVertices != mesh->mNumVertices) {
            continue;
        }
        const float weight = weight_at_rest(reader, shape);
        tess_raw_target *kept = i < node->target_count ? &part->targets[i] : NULL;
        if (kept != NULL) {
            importer->scalars.items[node->first_scalar + i] = weight;
        } else if (weight == 0.0f) {
            continue;
        }
        TESS_TRY(apply_shape(importer, is_relative ? NULL : mesh->mVertices, shape->mVertices, part->vertex_count,
                             weight, part->positions, kept != NULL ? &kept->positions : NULL));
        TESS_TRY(apply_shape(importer, is_relative ? NULL : mesh->mNormals, shape->mNormals, part->vertex_count, weight,
                             part->normals, kept != NULL ? &kept->normals : NULL));
    }
    return TESS_OK;
}

// Nodes' meshes.

static tess_status read_part(mesh_reader *reader, const struct aiMesh *mesh, tess_raw_mesh *part) {
    const tess_assimp *assimp = reader->assimp;
    *part = (tess_raw_mesh){0};
    TESS_TRY(count_triangles(assimp->importer, mesh, &part->triangle_count));
    if (part->triangle_count == 0) {
        return TESS_OK;
    }
    TESS_TRY(copy_vertices(assimp, mesh, part));
    TESS_TRY(split_faces(assimp->importer, mesh, part));
    TESS_TRY(reader->skin != NULL ? read_bones(reader, mesh, part) : TESS_OK);
    TESS_TRY(read_targets(reader, mesh, part));
    const bool has_material = mesh->mMaterialIndex < assimp->scene->mNumMaterials;
    return tess_raw_mesh_set_material(assimp->importer, part,
                                      has_material ? assimp->materials[mesh->mMaterialIndex] : TESS_NO_INDEX);
}

// assimp splits a mesh by material. The pieces go back together, so that no crack can open between them.
static tess_status join_meshes(const tess_assimp *assimp, uint32_t place, uint64_t bone_count, uint32_t *mesh) {
    tess_importer *importer = assimp->importer;
    const struct aiNode *node = assimp->nodes.items[place].source;
    mesh_reader reader = {.assimp = assimp, .place = place, .joints.arena = &importer->scratch};
    tess_raw_mesh *parts = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, parts, node->mNumMeshes));
    TESS_TRY(bone_count > 0 ? begin_skin(&reader, bone_count) : TESS_OK);
    size_t count = 0;
    for (size_t i = 0; i < node->mNumMeshes; i++) {
        TESS_TRY(read_part(&reader, assimp->scene->mMeshes[node->mMeshes[i]], &parts[count]));
        count += parts[count].triangle_count > 0 ? 1 : 0;
    }
    TESS_TRY(tess_raw_mesh_add_parts(importer, importer->nodes.items[place].node.name, parts, count, mesh));
    tess_arena_free(&importer->scratch, parts);
    tess_key_set_release(&reader.joints);
    return TESS_OK;
}

// A node whose meshes have been joined into one of the model's, which others may show too.
typedef struct joined_node {
    const struct aiNode *node;
    uint32_t mesh;
} joined_node;

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes && memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

// `joined` has an entry for each of the scene's meshes, about the last node whose meshes began with it.
static tess_status show_meshes(const tess_assimp *assimp, uint32_t place, joined_node *joined) {
    const struct aiScene *scene = assimp->scene;
    const struct aiNode *node = assimp->nodes.items[place].source;
    uint64_t bone_count = 0;
    for (size_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes || scene->mMeshes[node->mMeshes[i]] == NULL) {
            return TESS_MALFORMED(assimp->importer, "a node uses mesh %u, which is not there", node->mMeshes[i]);
        }
        bone_count += scene->mMeshes[node->mMeshes[i]]->mNumBones;
    }
    joined_node own = {0};
    const bool is_rigid = bone_count == 0 && assimp->nodes.items[place].target_count == 0;
    joined_node *known = is_rigid ? &joined[node->mMeshes[0]] : &own;
    if (known->node == NULL || !have_same_meshes(known->node, node)) {
        TESS_TRY(join_meshes(assimp, place, bone_count, &known->mesh));
        known->node = node;
    }
    return tess_import_show_mesh(assimp->importer, place, known->mesh, TESS_NO_INDEX, NULL);
}

tess_status tess_assimp_read_meshes(tess_assimp *assimp) {
    tess_importer *importer = assimp->importer;
    joined_node *joined = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, joined, assimp->scene->mNumMeshes));
    bool hides_any = false;
    for (uint32_t place = 0; place < assimp->nodes.count; place++) {
        const tess_assimp_node *node = &assimp->nodes.items[place];
        hides_any |= node->source->mNumMeshes > 0 && node->is_hidden;
        TESS_TRY(node->source->mNumMeshes > 0 && !node->is_hidden ? show_meshes(assimp, place, joined) : TESS_OK);
    }
    if (hides_any && importer->instances.count == 0) {
        return TESS_FAIL(importer->error, TESS_ERROR_NOTHING_TO_DRAW, "nothing to draw: all its meshes are hidden");
    }
    return TESS_OK;
}
