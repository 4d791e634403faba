// The tree of nodes, and the instances, lights and cameras on it. No walk recurses, so a tree may be of any depth.
#include "import/gltf/gltf.h"

#include "base/maths.h"

// A file may give the largest float for a light without end, but a scene takes no range whose square could overflow.
#define LONGEST_RANGE 1e12f

#define WIDEST_ASPECT 1000.0f

static const json_t *node_json(const tess_gltf *gltf, uint32_t node) {
    return json_array_get(json_object_get(gltf->root, "nodes"), node);
}

static tess_status adopt_children(tess_gltf *gltf, uint32_t node) {
    const json_t *children = tess_gltf_member(gltf, node_json(gltf, node), "children", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(children); i++) {
        tess_gltf_item child;
        TESS_TRY(tess_gltf_follow(gltf, json_array_get(children, i), "nodes", &child));
        if (child.json == NULL) {
            return TESS_MALFORMED(gltf->importer, "one of its children is null");
        }
        if (gltf->nodes[child.index].parent != TESS_NO_INDEX) {
            return TESS_MALFORMED(gltf->importer, "its child %u is a child of node %u already; nodes must form a tree",
                                  child.index, gltf->nodes[child.index].parent);
        }
        gltf->nodes[child.index].parent = node;
    }
    return TESS_OK;
}

// A node has a matrix, or else the other three.
typedef struct node_parts {
    tess_affine matrix;
    double translation[3], rotation[4], scale[3];
} node_parts;

// Returns the local transform.
static tess_affine read_parts(tess_gltf *gltf, const json_t *node, node_parts *parts) {
    *parts = (node_parts){tess_affine_identity(), {0.0, 0.0, 0.0}, {0.0, 0.0, 0.0, 1.0}, {1.0, 1.0, 1.0}};
    double matrix[16];
    if (tess_gltf_numbers(gltf, node, "matrix", matrix, 16)) {
        parts->matrix = tess_affine_from_matrix(matrix);
        return parts->matrix;
    }
    tess_gltf_numbers(gltf, node, "translation", parts->translation, 3);
    tess_gltf_numbers(gltf, node, "rotation", parts->rotation, 4);
    tess_gltf_numbers(gltf, node, "scale", parts->scale, 3);
    return tess_affine_compose(parts->translation, parts->rotation, parts->scale);
}

static tess_vec3 to_floats(const double values[3]) {
    return TESS_VEC3((float)values[0], (float)values[1], (float)values[2]);
}

// Its parent has been kept before it.
static tess_status keep_node(tess_gltf *gltf, uint32_t node, const node_parts *parts) {
    tess_importer *importer = gltf->importer;
    tess_gltf_node *placed = &gltf->nodes[node];
    tess_raw_node kept = {
        .node = {.parent = placed->parent != TESS_NO_INDEX ? gltf->nodes[placed->parent].place : TESS_NO_INDEX,
                 .translation = to_floats(parts->translation),
                 .rotation = tess_vec4_make(to_floats(parts->rotation), (float)parts->rotation[3]),
                 .scale = to_floats(parts->scale)},
        .frame = parts->matrix,
        .world = placed->world};
    // Equal meshes are merged and keep only one of their names, so a node without a name takes that of its own.
    const json_t *json = node_json(gltf, node);
    const json_t *mesh =
        json_array_get(json_object_get(gltf->root, "meshes"), tess_gltf_count(gltf, json, "mesh", TESS_NO_INDEX));
    const char *name = json_string_value(json_object_get(json, "name"));
    name = name != NULL && name[0] != '\0' ? name : json_string_value(json_object_get(mesh, "name"));
    TESS_TRY(tess_import_name(importer, name, &kept.node.name));
    placed->place = (uint32_t)importer->nodes.count;
    return TESS_APPEND(&importer->scratch, importer->nodes, kept);
}

// Gives `node` and its ancestors their world transforms. `path` has room for every node.
static tess_status place_node(tess_gltf *gltf, uint32_t node, uint32_t *path, size_t total) {
    size_t depth = 0;
    for (uint32_t at = node; at != TESS_NO_INDEX && !gltf->nodes[at].is_placed; at = gltf->nodes[at].parent) {
        if (depth == total) {
            return TESS_MALFORMED(gltf->importer, "node %u is its own ancestor; nodes must form a tree", at);
        }
        path[depth++] = at;
    }
    while (depth > 0) {
        tess_gltf_node *placed = &gltf->nodes[path[--depth]];
        node_parts parts;
        const tess_affine local = read_parts(gltf, node_json(gltf, path[depth]), &parts);
        const bool is_root = placed->parent == TESS_NO_INDEX;
        placed->world = is_root ? local : tess_affine_multiply(&gltf->nodes[placed->parent].world, &local);
        placed->is_placed = true;
        TESS_TRY(keep_node(gltf, path[depth], &parts));
    }
    return TESS_OK;
}

// Every node is placed, since a skin's joints may lie outside the scene.
static tess_status place_nodes(tess_gltf *gltf, size_t total) {
    for (uint32_t node = 0; node < total; node++) {
        gltf->nodes[node].parent = TESS_NO_INDEX;
    }
    for (uint32_t node = 0; node < total; node++) {
        TESS_TRY(tess_gltf_within(gltf, adopt_children(gltf, node), "node", node));
    }
    uint32_t *path = NULL;
    TESS_TRY(TESS_NEW(&gltf->importer->scratch, path, total));
    for (uint32_t node = 0; node < total; node++) {
        TESS_TRY(place_node(gltf, node, path, total));
    }
    return TESS_OK;
}

static tess_status add_gpu_instances(tess_gltf *gltf, const json_t *attributes, uint32_t place, tess_gltf_mesh mesh) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const uint32_t widths[] = {3, 4, 3};
    tess_gltf_accessor accessors[3];
    uint32_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        const json_t *reference = json_object_get(attributes, names[i]);
        TESS_TRY(tess_gltf_open_accessor(gltf, reference, widths[i], widths[i], count, &accessors[i]));
        if (accessors[i].width > 0 && accessors[i].count == 0) {
            return TESS_OK;
        }
        count = count == 0 ? accessors[i].count : count;
    }
    if (count == 0) {
        return tess_import_show_mesh(gltf->importer, place, mesh.mesh, mesh.material, NULL);
    }
    TESS_TRY(tess_import_unfold(gltf->importer, TESS_UNFOLDED_GEOMETRY, (uint64_t)count * sizeof(tess_placed_mesh)));
    for (uint32_t instance = 0; instance < count; instance++) {
        double parts[3][4] = {{0.0, 0.0, 0.0}, {0.0, 0.0, 0.0, 1.0}, {1.0, 1.0, 1.0}};
        for (size_t i = 0; i < 3; i++) {
            tess_gltf_read_element(&accessors[i], instance, parts[i]);
        }
        const tess_affine local = tess_affine_compose(parts[0], parts[1], parts[2]);
        TESS_TRY(tess_import_show_mesh(gltf->importer, place, mesh.mesh, mesh.material, &local));
    }
    return TESS_OK;
}

static tess_status add_mesh(tess_gltf *gltf, uint32_t index) {
    const json_t *node = node_json(gltf, index);
    if (tess_gltf_count(gltf, node, "mesh", TESS_NO_INDEX) == TESS_NO_INDEX) {
        return TESS_OK;
    }
    tess_gltf_mesh mesh;
    TESS_TRY(tess_gltf_read_mesh(gltf, (tess_gltf_item){index, (json_t *)node}, &mesh));
    const json_t *instancing = tess_gltf_extension(gltf, node, "EXT_mesh_gpu_instancing");
    return add_gpu_instances(gltf, tess_gltf_member(gltf, instancing, "attributes", JSON_OBJECT),
                             gltf->nodes[index].place, mesh);
}

static tess_raw_mount mount_on(const tess_gltf_node *node, tess_gltf_scalars scalars) {
    return (tess_raw_mount){.has_link = node != NULL,
                            .has_scalars = scalars.count > 0,
                            .link = {node != NULL ? node->place : TESS_NO_INDEX, tess_affine_identity()},
                            .first_scalar = scalars.first};
}

const json_t *tess_gltf_lights(tess_gltf *gltf) {
    return json_object_get(tess_gltf_extension(gltf, gltf->root, "KHR_lights_punctual"), "lights");
}

static tess_status add_light(tess_gltf *gltf, uint32_t node) {
    const json_t *reference = tess_gltf_extension(gltf, node_json(gltf, node), "KHR_lights_punctual");
    if (reference == NULL) {
        return TESS_OK;
    }
    const uint32_t index = tess_gltf_count(gltf, reference, "light", TESS_NO_INDEX);
    const json_t *lights = tess_gltf_lights(gltf);
    const json_t *json = json_array_get(lights, index);
    if (json == NULL) {
        return TESS_MALFORMED(gltf->importer, "its light is not among the file's %zu", json_array_size(lights));
    }
    tess_placed_light placed = {.transform = gltf->nodes[node].world,
                                .mount = mount_on(&gltf->nodes[node], gltf->lights[index])};
    tess_light_desc *light = &placed.light;
    const char *type = tess_gltf_string(gltf, json, "type", "");
    if (strcmp(type, "spot") == 0) {
        const json_t *spot = tess_gltf_member(gltf, json, "spot", JSON_OBJECT);
        light->kind = TESS_LIGHT_SPOT;
        light->outer_angle = tess_gltf_factor(gltf, spot, "outerConeAngle", TESS_PI / 4.0f, 1e-4f, TESS_PI / 2.0f);
        light->inner_angle = tess_gltf_factor(gltf, spot, "innerConeAngle", 0.0, 0.0f, light->outer_angle);
    } else if (strcmp(type, "directional") == 0) {
        light->kind = TESS_LIGHT_DIRECTIONAL;
    } else if (strcmp(type, "point") != 0) {
        tess_import_warn(gltf->importer, "lights of the type '%.40s' are left out", type);
        return TESS_OK;
    }
    const float strength = tess_gltf_factor(gltf, json, "intensity", 1.0, 0.0f, TESS_BRIGHTEST_FACTOR);
    const tess_vec3 colour = tess_gltf_colour(gltf, json, "color", 1.0, 1.0f);
    light->intensity = tess_vec3_scale(colour, strength);
    if (placed.mount.has_scalars) {
        float *at_rest = gltf->importer->scalars.items + placed.mount.first_scalar;
        tess_vec3_store(at_rest, colour);
        at_rest[3] = strength;
    }
    light->range = tess_gltf_factor(gltf, json, "range", 0.0, 0.0f, LONGEST_RANGE);
    return TESS_APPEND(&gltf->importer->scratch, gltf->importer->lights, placed);
}

// `node` may be NULL.
static tess_placed_camera read_camera(tess_gltf *gltf, uint32_t index, const tess_gltf_node *node) {
    const json_t *json = json_array_get(json_object_get(gltf->root, "cameras"), index);
    tess_placed_camera placed = {.transform = node != NULL ? node->world : tess_affine_identity(),
                                 .mount = mount_on(node, gltf->cameras[index])};
    tess_camera *camera = &placed.camera;
    const bool is_orthographic = strcmp(tess_gltf_string(gltf, json, "type", ""), "orthographic") == 0;
    const json_t *lens = tess_gltf_member(gltf, json, is_orthographic ? "orthographic" : "perspective", JSON_OBJECT);
    if (is_orthographic) {
        camera->ortho_height = 2.0f * fabsf(tess_gltf_factor(gltf, lens, "ymag", 1.0, -1e30f, 1e30f));
        camera->aspect = 2.0f * fabsf(tess_gltf_factor(gltf, lens, "xmag", 0.0, -1e30f, 1e30f)) / camera->ortho_height;
    } else {
        camera->fov_degrees = tess_gltf_factor(gltf, lens, "yfov", 0.0, 0.0f, 3.1f) * 180.0f / TESS_PI;
        camera->aspect = tess_gltf_factor(gltf, lens, "aspectRatio", 0.0, 0.0f, FLT_MAX);
    }
    camera->aspect = camera->aspect >= 1.0f / WIDEST_ASPECT && camera->aspect <= WIDEST_ASPECT ? camera->aspect : 0.0f;
    camera->near_plane = tess_gltf_factor(gltf, lens, "znear", 0.0, 0.0f, LONGEST_RANGE);
    const float far = tess_gltf_factor(gltf, lens, "zfar", 0.0, 0.0f, LONGEST_RANGE);
    camera->far_plane = far > camera->near_plane && far < LONGEST_RANGE ? far : 0.0f;
    if (placed.mount.has_scalars) {
        gltf->importer->scalars.items[placed.mount.first_scalar] =
            is_orthographic ? camera->ortho_height : camera->fov_degrees;
    }
    return placed;
}

// Cameras have the numbers that they have in the file. One that no node places stands at the origin.
static tess_status list_cameras(tess_gltf *gltf) {
    for (uint32_t index = 0; index < tess_gltf_total(gltf, "cameras"); index++) {
        TESS_TRY(TESS_APPEND(&gltf->importer->scratch, gltf->importer->cameras, read_camera(gltf, index, NULL)));
    }
    return TESS_OK;
}

// Each further node of the scene that has the same camera adds one after those.
static tess_status place_camera(tess_gltf *gltf, uint32_t node, bool is_in_scene) {
    tess_importer *importer = gltf->importer;
    tess_gltf_item item;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(node_json(gltf, node), "camera"), "cameras", &item));
    if (item.json == NULL) {
        return TESS_OK;
    }
    const tess_placed_camera placed = read_camera(gltf, item.index, &gltf->nodes[node]);
    if (!importer->cameras.items[item.index].mount.has_link) {
        importer->cameras.items[item.index] = placed;
        return TESS_OK;
    }
    return is_in_scene ? TESS_APPEND(&importer->scratch, importer->cameras, placed) : TESS_OK;
}

typedef struct scene_walk {
    tess_gltf *gltf;
    bool *is_reached;
    uint32_t *stack; // Has room for every node, each of which is pushed at most once.
    size_t depth;
} scene_walk;

static void push_node(scene_walk *walk, uint32_t node) {
    if (node != TESS_NO_INDEX && !walk->is_reached[node]) {
        walk->is_reached[node] = true;
        walk->stack[walk->depth++] = node;
    }
}

// Last first, so that they come off in the file's order.
static tess_status push_nodes(scene_walk *walk, const json_t *references) {
    for (size_t i = json_array_size(references); i > 0; i--) {
        tess_gltf_item node;
        TESS_TRY(tess_gltf_follow(walk->gltf, json_array_get(references, i - 1), "nodes", &node));
        push_node(walk, node.index);
    }
    return TESS_OK;
}

static tess_status visit_node(scene_walk *walk, uint32_t node) {
    tess_gltf *gltf = walk->gltf;
    const json_t *json = node_json(gltf, node);
    tess_gltf_node *placed = &gltf->nodes[node];
    placed->is_hidden = (placed->parent != TESS_NO_INDEX && gltf->nodes[placed->parent].is_hidden) ||
                        !tess_gltf_flag(gltf, tess_gltf_extension(gltf, json, "KHR_node_visibility"), "visible", true);
    if (!placed->is_hidden) {
        TESS_TRY(add_mesh(gltf, node));
        TESS_TRY(add_light(gltf, node));
    }
    // A camera is not something that shows, so hiding its node leaves it in the scene.
    TESS_TRY(place_camera(gltf, node, true));
    return push_nodes(walk, json_object_get(json, "children"));
}

// The default scene, or else the first, or else every tree in the file.
static tess_status push_roots(scene_walk *walk, size_t total) {
    tess_gltf *gltf = walk->gltf;
    tess_gltf_item scene;
    TESS_TRY(tess_gltf_follow(gltf, json_object_get(gltf->root, "scene"), "scenes", &scene));
    if (scene.json == NULL) {
        scene.json = json_array_get(tess_gltf_member(gltf, gltf->root, "scenes", JSON_ARRAY), 0);
    }
    if (scene.json != NULL) {
        return push_nodes(walk, tess_gltf_member(gltf, scene.json, "nodes", JSON_ARRAY));
    }
    for (uint32_t node = (uint32_t)total; node > 0; node--) {
        if (gltf->nodes[node - 1].parent == TESS_NO_INDEX) {
            push_node(walk, node - 1);
        }
    }
    return TESS_OK;
}

tess_status tess_gltf_read_scene(tess_gltf *gltf) {
    const size_t total = tess_gltf_total(gltf, "nodes");
    TESS_TRY(place_nodes(gltf, total));
    TESS_TRY(tess_gltf_read_clips(gltf));
    TESS_TRY(list_cameras(gltf));
    scene_walk walk = {.gltf = gltf};
    TESS_TRY(TESS_NEW(&gltf->importer->scratch, walk.is_reached, total));
    TESS_TRY(TESS_NEW(&gltf->importer->scratch, walk.stack, total));
    TESS_TRY(push_roots(&walk, total));
    while (walk.depth > 0) {
        const uint32_t node = walk.stack[--walk.depth];
        TESS_TRY(tess_gltf_within(gltf, visit_node(&walk, node), "node", node));
    }
    for (uint32_t node = 0; node < total; node++) {
        TESS_TRY(walk.is_reached[node] ? TESS_OK
                                       : tess_gltf_within(gltf, place_camera(gltf, node, false), "node", node));
    }
    return TESS_OK;
}
