// assimp's tree of nodes, in the file's conventions.
#include "import/assimp/assimp.h"

#include "base/checksum.h"
#include "base/maths.h"
#include "model/animation.h"

#include <assimp/commonMetaData.h>
#include <assimp/scene.h>
#include <string.h>

// What the file says of itself.

static const void *find_metadata(const struct aiScene *scene, const char *key, aiMetadataType type) {
    const struct aiMetadata *all = scene->mMetaData;
    for (size_t i = 0; all != NULL && i < all->mNumProperties; i++) {
        if (strcmp(all->mKeys[i].data, key) == 0 && all->mValues[i].mType == type) {
            return all->mValues[i].mData;
        }
    }
    return NULL;
}

static tess_text metadata_text(const struct aiScene *scene, const char *key) {
    const struct aiString *text = find_metadata(scene, key, AI_AISTRING);
    return tess_text_of_string(text != NULL ? text->data : "");
}

static bool is_read_by(const tess_assimp *assimp, const char *reader) {
    return tess_text_holds(metadata_text(assimp->scene, AI_METADATA_SOURCE_FORMAT), reader);
}

// From "Blender 4.2.1 commit" or "Blender (stable FBX IO) - 2.79 (sub 0)", the first two parts.
static double blender_version(tess_text generator) {
    if (!tess_text_starts_with(generator, "Blender")) {
        return 0.0;
    }
    while (generator.at < generator.end && (*generator.at < '0' || *generator.at > '9')) {
        generator.at++;
    }
    generator.end = tess_text_length(generator) > strlen("2.7") ? generator.at + strlen("2.7") : generator.end;
    double version = 1.0;
    tess_text_take_number(&generator, &version);
    return version;
}

// FBX counts its unit in centimetres. One is also the default, which means nothing unless an exporter stands for it.
static double fbx_metres(const struct aiScene *scene) {
    const float *single = find_metadata(scene, "UnitScaleFactor", AI_FLOAT);
    const double *wide = find_metadata(scene, "UnitScaleFactor", AI_DOUBLE);
    const double factor = single != NULL ? *single : wide != NULL ? *wide : 0.0;
    const bool is_meant = factor != 1.0 || tess_text_length(metadata_text(scene, AI_METADATA_SOURCE_GENERATOR)) > 0;
    return is_meant && factor > 1e-12 && factor < 1e12 ? factor / 100.0 : 1.0;
}

// These have Z up and no root of their own, so assimp makes one that turns them.
static bool has_turning_root(const tess_assimp *assimp) {
    static const char *const readers[] = {"Discreet 3DS", "(DXF)", "ASE Importer", "(IFC)",
                                          "Quake",        "MD5",   "Wolfenstein"};
    bool has = false;
    for (size_t i = 0; i < TESS_COUNT(readers); i++) {
        has |= is_read_by(assimp, readers[i]);
    }
    return has;
}

static tess_affine scaling(double factor) {
    return (tess_affine){{{factor, 0.0, 0.0}, {0.0, factor, 0.0}, {0.0, 0.0, factor}, {0.0, 0.0, 0.0}}};
}

tess_affine tess_assimp_affine(const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 *m = matrix;
    return (tess_affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}}};
}

// Learns where the file comes from, and returns the transform of its root.
static tess_affine read_conventions(tess_assimp *assimp) {
    const struct aiScene *scene = assimp->scene;
    const tess_affine root = tess_assimp_affine(&scene->mRootNode->mTransformation);
    const double root_scale = hypot(hypot(root.columns[0][0], root.columns[0][1]), root.columns[0][2]);
    const bool keeps_axes = assimp->importer->options.has_up;
    assimp->is_3ds = is_read_by(assimp, "Discreet 3DS");
    assimp->is_collada = is_read_by(assimp, "Collada");
    assimp->blender_version = blender_version(metadata_text(scene, AI_METADATA_SOURCE_GENERATOR));
    assimp->metres = assimp->is_collada ? root_scale : 1.0;
    if (is_read_by(assimp, "Blender") || is_read_by(assimp, "(AMF)")) {
        assimp->importer->up = TESS_UP_Z;
    }
    if (assimp->format == TESS_FORMAT_FBX) {
        assimp->metres = fbx_metres(scene);
        const tess_affine to_metres = scaling(assimp->metres / root_scale);
        return keeps_axes ? scaling(assimp->metres) : tess_affine_multiply(&to_metres, &root);
    }
    return keeps_axes && has_turning_root(assimp) ? scaling(root_scale) : root;
}

// The tree.

// assimp adds nodes for FBX's pivots, and names those that have no name.
static bool is_made_up(const struct aiNode *node) {
    const tess_text name = tess_text_of_string(node->mName.data);
    return tess_text_holds(name, "$AssimpFbx$") || tess_text_starts_with(name, "$ColladaAutoName$");
}

// Where the walk stands among the models of an FBX file, which come in the order of assimp's nodes.
typedef struct fbx_place {
    const tess_fbx_object *parent;
    size_t next_child;
    uint32_t shown_count;
    bool hides_children;
} fbx_place;

// In Blender a hidden parent hides only itself. A group of levels of detail shows its first, which is the finest.
static fbx_place match_model(const tess_assimp *assimp, fbx_place *among, tess_assimp_node *node) {
    node->fbx = tess_fbx_next_child(among->parent, "Model", &among->next_child);
    const bool is_coarse =
        among->parent != NULL && tess_text_is(among->parent->subtype, "LodGroup") && among->shown_count++ > 0;
    const bool inherits = tess_fbx_number_of(node->fbx, TESS_FBX_INHERITS_VISIBILITY, 1.0f) != 0.0f;
    const bool is_invisible = tess_fbx_number_of(node->fbx, TESS_FBX_VISIBILITY, 1.0f) <= 0.0f ||
                              (among->hides_children && inherits) || is_coarse;
    node->is_hidden = is_invisible || tess_fbx_number_of(node->fbx, TESS_FBX_SHOW, 1.0f) == 0.0f;
    return (fbx_place){.parent = node->fbx, .hides_children = is_invisible && assimp->blender_version == 0.0};
}

static tess_status add_node(tess_assimp *assimp, const struct aiNode *source, uint32_t parent,
                            const tess_affine *local) {
    tess_importer *importer = assimp->importer;
    const bool is_root = parent == TESS_NO_INDEX;
    const tess_raw_node node = {.node = tess_fixed_node("", parent, tess_mat4_identity()),
                                .frame = *local,
                                .world = is_root ? *local
                                                 : tess_affine_multiply(&importer->nodes.items[parent].world, local)};
    TESS_TRY(TESS_APPEND(&importer->scratch, importer->nodes, node));
    if (!is_made_up(source) && !(is_root && (assimp->format == TESS_FORMAT_FBX || source->mName.data[0] == '<'))) {
        TESS_TRY(tess_import_name(importer, source->mName.data,
                                  &importer->nodes.items[importer->nodes.count - 1].node.name));
    }
    return TESS_APPEND(&importer->scratch, assimp->nodes, (tess_assimp_node){.source = source});
}

// This recurses no deeper than assimp did when it built the tree.
static tess_status add_children(tess_assimp *assimp, uint32_t parent, fbx_place *among) {
    const struct aiNode *source = assimp->nodes.items[parent].source;
    for (size_t i = 0; source->mChildren != NULL && i < source->mNumChildren; i++) {
        const struct aiNode *child = source->mChildren[i];
        if (child == NULL) {
            continue;
        }
        const uint32_t place = (uint32_t)assimp->nodes.count;
        const tess_affine local = tess_assimp_affine(&child->mTransformation);
        TESS_TRY(add_node(assimp, child, parent, &local));
        if (is_made_up(child)) {
            TESS_TRY(add_children(assimp, place, among));
        } else {
            fbx_place below = match_model(assimp, among, &assimp->nodes.items[place]);
            TESS_TRY(add_children(assimp, place, &below));
        }
    }
    assimp->nodes.items[parent].end = (uint32_t)assimp->nodes.count;
    return TESS_OK;
}

static tess_status index_names(tess_assimp *assimp) {
    tess_arena *scratch = &assimp->importer->scratch;
    assimp->names = (tess_key_set){.arena = scratch, .key_size = sizeof(uint64_t)};
    // Their root stands for the scene, whose name a node may have too.
    const uint32_t first = assimp->format == TESS_FORMAT_FBX || assimp->is_collada ? 1 : 0;
    for (uint32_t place = (uint32_t)assimp->nodes.count; place-- > first;) {
        const char *name = assimp->nodes.items[place].source->mName.data;
        uint32_t number = 0;
        TESS_TRY(tess_key_set_add(&assimp->names, &(uint64_t){tess_checksum(name, strlen(name))}, &number));
        if (number == assimp->named_nodes.count) {
            TESS_TRY(TESS_APPEND(scratch, assimp->named_nodes, TESS_NO_INDEX));
        }
        assimp->nodes.items[place].namesake = assimp->named_nodes.items[number];
        assimp->named_nodes.items[number] = place;
    }
    return TESS_OK;
}

tess_status tess_assimp_read_nodes(tess_assimp *assimp) {
    const tess_affine root = read_conventions(assimp);
    TESS_TRY(add_node(assimp, assimp->scene->mRootNode, TESS_NO_INDEX, &root));
    TESS_TRY(add_children(assimp, 0, &(fbx_place){.parent = assimp->outline.root}));
    return index_names(assimp);
}

uint32_t tess_assimp_find_node(const tess_assimp *assimp, tess_text name) {
    const uint64_t hash = tess_checksum(name.at, tess_text_length(name));
    const uint32_t number = tess_key_set_find(&assimp->names, &hash);
    return number != UINT32_MAX ? assimp->named_nodes.items[number] : TESS_NO_INDEX;
}
