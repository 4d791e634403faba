// assimp's tree of nodes, and the lights and cameras on it.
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

// Lights and cameras.

static tess_vec3 vector_of(const struct aiVector3D *vector) {
    return TESS_VEC3(vector->x, vector->y, vector->z);
}

// Puts something on a node so that it looks along `forward`. Returns its transform at rest.
static tess_affine mount_on(const tess_assimp *assimp, uint32_t node, tess_vec3 position, tess_vec3 forward,
                            tess_vec3 up, tess_raw_mount *mount) {
    const tess_vec3 back = tess_vec3_length(forward) > 0.0f ? tess_vec3_normalise(tess_vec3_scale(forward, -1.0f))
                                                            : TESS_VEC3(0.0f, 0.0f, 1.0f);
    tess_vec3 right = tess_vec3_normalise(tess_vec3_cross(up, back));
    right = tess_vec3_length(right) > 0.5f ? right : tess_vec3_normalise(tess_vec3_across(back));
    up = tess_vec3_cross(back, right);
    const tess_affine local = {{{right.x, right.y, right.z},
                                {up.x, up.y, up.z},
                                {back.x, back.y, back.z},
                                {position.x, position.y, position.z}}};
    *mount = (tess_raw_mount){.has_link = true, .link = {node, local}};
    return tess_affine_multiply(&assimp->importer->nodes.items[node].world, &local);
}

// For 3DS, assimp gives a place in the root's space as well as a node at that place. This leaves out the node.
static uint32_t carrier_of(const tess_assimp *assimp, uint32_t node, tess_vec3 position) {
    return is_read_by(assimp, "Discreet 3DS") && tess_vec3_length(position) > 0.0f ? 0 : node;
}

// The mean of a few vertices of each instance.
static void find_middle(const tess_importer *importer, double middle[3]) {
    const size_t samples = 16;
    memset(middle, 0, 3 * sizeof *middle);
    for (size_t i = 0; i < samples * importer->instances.count; i++) {
        const tess_placed_mesh *instance = &importer->instances.items[i / samples];
        const tess_raw_mesh *mesh = &importer->meshes.items[instance->mesh];
        const float *at =
            mesh->positions + 3 * (size_t)mesh->indices[3 * (size_t)mesh->triangle_count * (i % samples) / samples];
        double point[3];
        tess_affine_apply(&instance->transform, (const double[]){at[0], at[1], at[2]}, 1.0, point);
        for (size_t axis = 0; axis < 3; axis++) {
            middle[axis] += (point[axis] - middle[axis]) / (double)(i + 1);
        }
    }
}

// Blender has written watts since 2.8. Elsewhere a light of 1 shows a white surface as white, however far that is, so
// it is given the strength that does so in the middle of the model.
static double strength_of(const tess_assimp *assimp, const tess_placed_light *placed, const double middle[3]) {
    const bool is_physical = assimp->blender_version >= 2.8;
    if (placed->light.kind == TESS_LIGHT_DIRECTIONAL) {
        return is_physical ? 1.0 : TESS_PI;
    }
    const double *at = placed->transform.columns[3];
    const double distance = hypot(hypot(at[0] - middle[0], at[1] - middle[1]), at[2] - middle[2]);
    return is_physical ? 1.0 / (4.0 * TESS_PI) : TESS_PI * (distance > 0.0 ? distance * distance : 1.0);
}

// assimp's angles are those of the whole cone. From COLLADA it takes the stated one as the inner, and guesses an outer.
static void shape_spot(const tess_assimp *assimp, const struct aiLight *source, tess_light_desc *light) {
    const float usual_share = 0.85f;
    const bool is_guessed = assimp->is_collada && source->mAngleOuterCone > source->mAngleInnerCone + 0.5f;
    const float outer = is_guessed ? source->mAngleInnerCone : source->mAngleOuterCone;
    light->kind = TESS_LIGHT_SPOT;
    light->outer_angle = tess_clamp(0.5f * outer, 1e-4f, TESS_PI / 2.0f);
    light->inner_angle =
        tess_clamp(0.5f * source->mAngleInnerCone * (is_guessed ? usual_share : 1.0f), 0.0f, light->outer_angle);
}

static tess_status read_light(tess_assimp *assimp, const struct aiLight *source, const double middle[3]) {
    uint32_t node = tess_assimp_find_node(assimp, tess_text_of_string(source->mName.data));
    while (node != TESS_NO_INDEX && assimp->nodes.items[node].has_light) {
        node = assimp->nodes.items[node].namesake;
    }
    if (node != TESS_NO_INDEX) {
        assimp->nodes.items[node].has_light = true;
    }
    // The environment stands for ambient light. An area light becomes a point.
    if (source->mType == aiLightSource_AMBIENT || (node != TESS_NO_INDEX && assimp->nodes.items[node].is_hidden)) {
        return TESS_OK;
    }
    tess_placed_light placed = {.light.kind = source->mType == aiLightSource_DIRECTIONAL ? TESS_LIGHT_DIRECTIONAL
                                                                                         : TESS_LIGHT_POINT};
    const tess_vec3 position = vector_of(&source->mPosition);
    placed.transform = mount_on(assimp, node != TESS_NO_INDEX ? carrier_of(assimp, node, position) : 0, position,
                                vector_of(&source->mDirection), vector_of(&source->mUp), &placed.mount);
    if (source->mType == aiLightSource_SPOT) {
        shape_spot(assimp, source, &placed.light);
    }
    const double strength = strength_of(assimp, &placed, middle);
    const struct aiColor3D *colour = &source->mColorDiffuse;
    placed.light.intensity = tess_import_colour(
        (const double[]){strength * colour->r, strength * colour->g, strength * colour->b}, TESS_BRIGHTEST_FACTOR);
    const bool shines = tess_vec3_length(placed.light.intensity) > 0.0f;
    return shines ? TESS_APPEND(&assimp->importer->scratch, assimp->importer->lights, placed) : TESS_OK;
}

tess_status tess_assimp_read_lights(tess_assimp *assimp) {
    const struct aiScene *scene = assimp->scene;
    double middle[3] = {0.0, 0.0, 0.0};
    if (scene->mNumLights > 0) {
        find_middle(assimp->importer, middle);
    }
    for (size_t i = 0; i < scene->mNumLights; i++) {
        TESS_TRY(scene->mLights[i] != NULL ? read_light(assimp, scene->mLights[i], middle) : TESS_OK);
    }
    return TESS_OK;
}

// FBX's aperture modes.
enum {
    APERTURE_BOTH = 0,
    APERTURE_VERTICAL = 2
};

// Zero, for the default, if it is out of range.
static float vertical_degrees(const tess_assimp *assimp, const struct aiCamera *source, const tess_fbx_object *lens,
                              float aspect) {
    // assimp gives half the angle for FBX alone.
    const float half = source->mHorizontalFOV * (assimp->format == TESS_FORMAT_FBX ? 1.0f : 0.5f);
    float degrees = 2.0f * atanf(tanf(half) / aspect) * 180.0f / TESS_PI;
    const float mode = tess_fbx_number_of(lens, TESS_FBX_APERTURE_MODE, APERTURE_VERTICAL);
    if (mode == APERTURE_VERTICAL || mode == APERTURE_BOTH) {
        degrees = tess_fbx_number_of(lens, mode == APERTURE_BOTH ? TESS_FBX_FIELD_OF_VIEW_Y : TESS_FBX_FIELD_OF_VIEW,
                                     degrees);
    }
    // COLLADA may give the vertical angle alone. assimp then loses it, and takes its own default for degrees.
    const bool is_lost = assimp->is_collada && source->mAspect == 0.0f && source->mHorizontalFOV < 0.014f;
    return degrees > 0.0f && degrees < 178.0f && !is_lost ? degrees : 0.0f;
}

// assimp gives COLLADA's orthographic cameras as perspective ones, with half their width for an angle in degrees.
static double collada_half_width(const tess_assimp *assimp, const struct aiCamera *source) {
    const double degrees = source->mHorizontalFOV * 180.0 / TESS_PI;
    const tess_text file = tess_text_of_bytes(assimp->bytes);
    for (tess_text rest = tess_text_after(file, "<library_cameras"); rest.at < rest.end;) {
        rest = tess_text_after(rest, "<");
        if (tess_text_starts_with(rest, "/library_cameras")) {
            break;
        }
        tess_text content =
            tess_text_starts_with(rest, "xmag") ? tess_text_after(rest, ">") : (tess_text){rest.at, rest.at};
        const char *end = memchr(content.at, '<', tess_text_length(content));
        content.end = end != NULL ? end : content.end;
        double half_width = 0.0;
        if (tess_text_take_number(&content, &half_width) && fabs(half_width - degrees) <= 1e-5 * degrees) {
            return half_width;
        }
    }
    return 0.0;
}

// Zero for a perspective camera. Blender's zoom is its longer side in metres, and Maya's counts widths of 30 units.
static float ortho_height(const tess_assimp *assimp, const struct aiCamera *source, const tess_fbx_object *lens,
                          float aspect) {
    double width =
        2.0 * (assimp->is_collada ? collada_half_width(assimp, source) : source->mOrthographicWidth) * assimp->metres;
    if (tess_fbx_number_of(lens, TESS_FBX_PROJECTION, 0.0f) == 1.0f) {
        width = tess_fbx_number_of(lens, TESS_FBX_ORTHO_ZOOM, 1.0f) *
                (assimp->blender_version > 0.0 ? fminf(aspect, 1.0f) : 30.0 * assimp->metres);
    }
    return tess_clamp((float)(width / aspect), 0.0f, TESS_BRIGHTEST_FACTOR);
}

static tess_camera read_lens(const tess_assimp *assimp, const struct aiCamera *source, const tess_fbx_object *model) {
    const float widest_aspect = 100.0f;
    const float longest_range = 1e12f;
    const tess_fbx_object *lens = tess_fbx_next_child(model, "NodeAttribute", &(size_t){0});
    const bool has_aspect = source->mAspect >= 1.0f / widest_aspect && source->mAspect <= widest_aspect;
    const float aspect = has_aspect ? source->mAspect : 4.0f / 3.0f;
    tess_camera camera = {.aspect = aspect, .ortho_height = ortho_height(assimp, source, lens, aspect)};
    camera.fov_degrees = camera.ortho_height == 0.0f ? vertical_degrees(assimp, source, lens, aspect) : 0.0f;
    // Where a file gives no planes, assimp has its own, which could cut the model away.
    const bool has_planes =
        !(source->mClipPlaneNear <= 0.1f && source->mClipPlaneFar == (lens != NULL ? 100.0f : 1000.0f));
    if (has_planes) {
        const float far = (float)(source->mClipPlaneFar * assimp->metres);
        camera.near_plane = tess_clamp((float)(source->mClipPlaneNear * assimp->metres), 0.0f, longest_range);
        camera.far_plane = far > camera.near_plane && far < longest_range ? far : 0.0f;
    }
    return camera;
}

static tess_status read_camera(tess_assimp *assimp, const struct aiCamera *source) {
    uint32_t node = tess_assimp_find_node(assimp, tess_text_of_string(source->mName.data));
    while (node != TESS_NO_INDEX && assimp->nodes.items[node].has_camera) {
        node = assimp->nodes.items[node].namesake;
    }
    if (node != TESS_NO_INDEX) {
        assimp->nodes.items[node].has_camera = true;
    }
    tess_placed_camera placed = {
        .camera = read_lens(assimp, source, node != TESS_NO_INDEX ? assimp->nodes.items[node].fbx : NULL)};
    const tess_vec3 position = vector_of(&source->mPosition);
    placed.transform = mount_on(assimp, node != TESS_NO_INDEX ? carrier_of(assimp, node, position) : 0, position,
                                vector_of(&source->mLookAt), vector_of(&source->mUp), &placed.mount);
    return TESS_APPEND(&assimp->importer->scratch, assimp->importer->cameras, placed);
}

tess_status tess_assimp_read_cameras(tess_assimp *assimp) {
    for (size_t i = 0; i < assimp->scene->mNumCameras; i++) {
        TESS_TRY(assimp->scene->mCameras[i] != NULL ? read_camera(assimp, assimp->scene->mCameras[i]) : TESS_OK);
    }
    return TESS_OK;
}
