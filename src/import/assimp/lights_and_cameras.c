// The lights and cameras on assimp's nodes.
#include "import/assimp/assimp.h"

#include "base/maths.h"

#include <assimp/scene.h>
#include <string.h>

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
    return assimp->is_3ds && tess_vec3_length(position) > 0.0f ? 0 : node;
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

#define USUAL_ASPECT (4.0f / 3.0f)
#define WIDEST_ASPECT 100.0f
#define WIDEST_DEGREES 177.0f
#define LONGEST_RANGE 1e12f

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
    return degrees > 0.0f && degrees <= WIDEST_DEGREES ? degrees : 0.0f;
}

// Zero for a perspective camera. Blender's zoom is its longer side in metres, and Maya's counts widths of 30 units.
static float ortho_height(const tess_assimp *assimp, const struct aiCamera *source, const tess_fbx_object *lens,
                          float aspect) {
    double width = 2.0 * source->mOrthographicWidth * assimp->metres;
    if (tess_fbx_number_of(lens, TESS_FBX_PROJECTION, 0.0f) == 1.0f) {
        width = tess_fbx_number_of(lens, TESS_FBX_ORTHO_ZOOM, 1.0f) *
                (assimp->blender_version > 0.0 ? fminf(aspect, 1.0f) : 30.0 * assimp->metres);
    }
    return tess_clamp((float)(width / aspect), 0.0f, LONGEST_RANGE);
}

static bool is_usable_aspect(float aspect) {
    return aspect >= 1.0f / WIDEST_ASPECT && aspect <= WIDEST_ASPECT;
}

static void set_planes(const tess_assimp *assimp, float near_plane, float far_plane, tess_camera *camera) {
    const float farthest = (float)(far_plane * assimp->metres);
    camera->near_plane = tess_clamp((float)(near_plane * assimp->metres), 0.0f, LONGEST_RANGE);
    camera->far_plane = farthest > camera->near_plane && farthest < LONGEST_RANGE ? farthest : 0.0f;
}

static tess_camera read_lens(const tess_assimp *assimp, const struct aiCamera *source, const tess_fbx_object *model) {
    const tess_fbx_object *lens = tess_fbx_next_child(model, "NodeAttribute", &(size_t){0});
    const float aspect = is_usable_aspect(source->mAspect) ? source->mAspect : USUAL_ASPECT;
    tess_camera camera = {.aspect = aspect, .ortho_height = ortho_height(assimp, source, lens, aspect)};
    camera.fov_degrees = camera.ortho_height == 0.0f ? vertical_degrees(assimp, source, lens, aspect) : 0.0f;
    // Where a file gives no planes, assimp has its own, which could cut the model away.
    if (source->mClipPlaneNear > 0.1f || source->mClipPlaneFar != (lens != NULL ? 100.0f : 1000.0f)) {
        set_planes(assimp, source->mClipPlaneNear, source->mClipPlaneFar, &camera);
    }
    return camera;
}

// assimp takes COLLADA's orthographic cameras for perspective ones, and loses the lens of one that has only a vertical
// angle, as SketchUp's do, or no name. So their numbers are taken from the text.

// The content of the first element that opens so, or else zero.
static float number_in(tess_text text, const char *opening) {
    tess_text content = tess_text_up_to(tess_text_after(tess_text_after(text, opening), ">"), "<");
    double number = 0.0;
    return tess_text_take_number(&content, &number) && number > 0.0 && number < 1e12 ? (float)number : 0.0f;
}

static tess_text quoted_after(tess_text text, const char *name) {
    text = tess_text_after(text, name);
    const char *end = text.at < text.end ? memchr(text.at + 1, *text.at, tess_text_length(text) - 1) : NULL;
    return end != NULL ? (tess_text){text.at + 1, end} : (tess_text){text.at, text.at};
}

// The camera that the next <instance_camera> names, which may be empty.
static tess_text take_collada_camera(tess_text library, tess_text *scenes) {
    *scenes = tess_text_after(*scenes, "<instance_camera");
    const tess_text url = quoted_after(tess_text_up_to(*scenes, ">"), "url=");
    while (library.at < library.end) {
        library = tess_text_after(library, "<camera");
        const tess_text id = quoted_after(tess_text_up_to(library, ">"), "id=");
        if (tess_text_length(url) == tess_text_length(id) + 1 && memcmp(url.at + 1, id.at, tess_text_length(id)) == 0) {
            break;
        }
    }
    return tess_text_up_to(library, "</camera>");
}

static void use_collada_lens(const tess_assimp *assimp, tess_text element, tess_camera *camera) {
    const float to_half_angle = TESS_PI / 360.0f;
    const bool is_flat = tess_text_holds(element, "<orthographic");
    const float x = is_flat ? number_in(element, "<xmag") : tanf(to_half_angle * number_in(element, "<xfov"));
    const float y = is_flat ? number_in(element, "<ymag") : tanf(to_half_angle * number_in(element, "<yfov"));
    if (!(x > 0.0f || y > 0.0f)) {
        return;
    }
    const float aspect = x > 0.0f && y > 0.0f ? x / y : number_in(element, "<aspect_ratio");
    const float half_height = y > 0.0f ? y : x / (is_usable_aspect(aspect) ? aspect : USUAL_ASPECT);
    *camera = (tess_camera){.aspect = is_usable_aspect(aspect) ? aspect : 0.0f};
    camera->ortho_height = is_flat ? (float)fmin(2.0 * half_height * assimp->metres, LONGEST_RANGE) : 0.0f;
    camera->fov_degrees = is_flat ? 0.0f : fminf(atanf(half_height) / to_half_angle, WIDEST_DEGREES);
    set_planes(assimp, number_in(element, "<znear"), number_in(element, "<zfar"), camera);
}

// `element` is its text in a COLLADA file, or empty.
static tess_status read_camera(tess_assimp *assimp, const struct aiCamera *source, tess_text element) {
    uint32_t node = tess_assimp_find_node(assimp, tess_text_of_string(source->mName.data));
    while (node != TESS_NO_INDEX && assimp->nodes.items[node].has_camera) {
        node = assimp->nodes.items[node].namesake;
    }
    if (node != TESS_NO_INDEX) {
        assimp->nodes.items[node].has_camera = true;
    }
    tess_placed_camera placed = {
        .camera = read_lens(assimp, source, node != TESS_NO_INDEX ? assimp->nodes.items[node].fbx : NULL)};
    use_collada_lens(assimp, element, &placed.camera);
    const tess_vec3 position = vector_of(&source->mPosition);
    placed.transform = mount_on(assimp, node != TESS_NO_INDEX ? node : 0, position, vector_of(&source->mLookAt),
                                vector_of(&source->mUp), &placed.mount);
    return TESS_APPEND(&assimp->importer->scratch, assimp->importer->cameras, placed);
}

// assimp lists COLLADA's cameras in the order of the scene's text, unless nodes are shared.
tess_status tess_assimp_read_cameras(tess_assimp *assimp) {
    const struct aiScene *scene = assimp->scene;
    if (assimp->is_3ds && scene->mNumCameras > 0) {
        tess_import_warn(assimp->importer, "the cameras of 3DS files are left out, as assimp loses their aim");
        return TESS_OK;
    }
    const tess_text file =
        assimp->is_collada && scene->mNumCameras > 0 ? tess_text_of_bytes(assimp->bytes) : tess_text_of_string("");
    const tess_text library = tess_text_up_to(tess_text_after(file, "<library_cameras"), "</library_cameras");
    tess_text scenes = tess_text_after(file, "<library_visual_scenes");
    size_t count = 0;
    for (tess_text rest = tess_text_after(scenes, "<instance_camera"); rest.at < rest.end;
         rest = tess_text_after(rest, "<instance_camera")) {
        count++;
    }
    for (size_t i = 0; i < scene->mNumCameras; i++) {
        const tess_text element =
            count == scene->mNumCameras ? take_collada_camera(library, &scenes) : tess_text_of_string("");
        TESS_TRY(scene->mCameras[i] != NULL ? read_camera(assimp, scene->mCameras[i], element) : TESS_OK);
    }
    return TESS_OK;
}
