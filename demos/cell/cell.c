// demo:cell: a robot's arm over three things on a chequered floor. It is a model with named nodes and one clip.
#include "demos/cell/cell.h"

#include "base/error.h"
#include "base/maths.h"
#include "common/report.h"
#include "demos/cell/arm.h"
#include "demos/common/textures.h"
#include "demos/hosting.h"

#include <tessera/actor.h>
#include <tessera/animation.h>

#define CLIP_SECONDS 8.0f
#define KEYS 193u
#define BALL_RADIUS 0.06f
#define ROLL_RADIUS (2.0f * BALL_RADIUS) // So that the ball has turned a whole number of times after each round.

// The arm's links come first, from its base.
enum {
    NODE_CUBE = ARM_JOINTS + 1,
    NODE_BALL,
    NODE_CAN,
    NODE_FLOOR,
    NODE_COUNT
};

static const char *const node_names[NODE_COUNT] = {"base",  "link1", "link2", "link3", "link4", "link5",
                                                   "link6", "link7", "cube",  "ball",  "can",   "floor"};

typedef struct placing {
    tess_vec3 position;
    tess_vec4 rotation;
} placing;

static tess_vec4 turn_about(tess_vec3 axis, float angle) {
    return tess_vec4_make(tess_vec3_scale(axis, sinf(angle / 2)), cosf(angle / 2));
}

// The gripper keeps looking down, more or less, and passes over all three things.
static float joint_angle(uint32_t joint, float phase) {
    const float shoulder = -0.42f - 0.24f * sinf(2.0f * phase - 1.2f);
    const float elbow = -1.42f + 0.2f * sinf(3.0f * phase + 0.4f);
    const float angles[ARM_JOINTS] = {0.8f * sinf(phase + 0.25f),        shoulder,
                                      0.3f * sinf(2.0f * phase + 0.3f),  elbow,
                                      0.45f * sinf(3.0f * phase - 0.2f), -2.9f - shoulder - elbow + 0.2f * sinf(phase),
                                      1.4f * sinf(2.0f * phase + 0.5f)};
    return angles[joint];
}

// Like a coin on its edge: it goes round the circle while it turns about the line to the circle's middle.
static placing roll_ball(float phase) {
    const float spin = -phase * ROLL_RADIUS / BALL_RADIUS / 2;
    const tess_vec3 axis = tess_vec3_heading(phase / 2);
    return (placing){tess_vec3_add_scaled(TESS_VEC3(0.38f, BALL_RADIUS, 0.24f), tess_vec3_heading(phase), ROLL_RADIUS),
                     {axis.x * sinf(spin), -axis.z * cosf(spin), axis.z * sinf(spin), axis.x * cosf(spin)}};
}

// `phase` goes once round in the clip.
static placing place_node(uint32_t node, float phase) {
    switch (node) {
    case 0:
    case NODE_FLOOR:
        return (placing){.rotation = {.w = 1.0f}};
    case NODE_CUBE:
        return (placing){TESS_VEC3(0.58f + 0.03f * sinf(phase), 0.05f, -0.1f), turn_about(TESS_UP, phase)};
    case NODE_BALL:
        return roll_ball(phase);
    case NODE_CAN:
        return (placing){tess_vec3_add_scaled(TESS_VEC3(0.3f, 0.07f, -0.38f), tess_vec3_heading(-phase), 0.04f),
                         turn_about(TESS_UP, -phase)};
    default:
        return (placing){
            TESS_VEC3(0.0f, arm_rises[node - 1], 0.0f),
            turn_about(node % 2 == 1 ? TESS_UP : TESS_VEC3(0.0f, 0.0f, 1.0f), joint_angle(node - 1, phase))};
    }
}

static void add_channel(demo_scene *scene, demo_list *channels, uint32_t node, tess_clip_property property) {
    float times[KEYS];
    tess_vec4 values[KEYS];
    for (uint32_t key = 0; key < KEYS; key++) {
        const float share = (float)key / (KEYS - 1);
        const placing place = place_node(node, 2.0f * TESS_PI * share);
        times[key] = CLIP_SECONDS * share;
        values[key] = property == TESS_PROPERTY_ROTATION ? place.rotation : tess_vec4_make(place.position, 0.0f);
    }
    tess_clip_channel channel = {.node = node, .property = property, .key_count = KEYS};
    channel.times = demo_copy(scene, times, sizeof times);
    channel.values = demo_copy(scene, values, sizeof values);
    demo_append(scene, channels, &channel, sizeof channel);
}

// At rest it is as the clip starts.
static void add_tree(demo_scene *scene) {
    tess_model_node nodes[NODE_COUNT];
    demo_list channels = {0};
    for (uint32_t node = 0; node < NODE_COUNT; node++) {
        const placing start = place_node(node, 0.0f);
        nodes[node] = (tess_model_node){.name = node_names[node],
                                        .parent = node > 0 && node <= ARM_JOINTS ? node - 1 : TESS_NO_INDEX,
                                        .translation = start.position,
                                        .rotation = start.rotation,
                                        .scale = {1.0f, 1.0f, 1.0f},
                                        .frame = tess_mat4_identity()};
        if (node >= NODE_CUBE && node < NODE_FLOOR) {
            add_channel(scene, &channels, node, TESS_PROPERTY_TRANSLATION);
        }
        if (node > 0 && node < NODE_FLOOR) {
            add_channel(scene, &channels, node, TESS_PROPERTY_ROTATION);
        }
    }
    const tess_model_clip clip = {"work", CLIP_SECONDS, channels.count, channels.items};
    scene->model.node_count = NODE_COUNT;
    scene->model.nodes = demo_copy(scene, nodes, sizeof nodes);
    scene->model.clip_count = 1;
    scene->model.clips = demo_copy(scene, &clip, sizeof clip);
}

static texel paint_floor(float u, float v, uint32_t seed) {
    const grid_cell tile = grid_cell_at(u, v, 2, 2, 0.0f);
    const tess_vec3 colour =
        (tile.column + tile.row) % 2 == 0 ? TESS_VEC3(0.52f, 0.48f, 0.4f) : TESS_VEC3(0.13f, 0.125f, 0.12f);
    const float to_joint = fminf(fminf(tile.u, 1.0f - tile.u), fminf(tile.v, 1.0f - tile.v));
    const tess_vec3 mottled = tess_vec3_scale(colour, 1.0f + 0.06f * repeating_noise(u, v, 8, 8, 5, seed));
    return (texel){
        .colour = tess_vec3_mix(TESS_VEC3(0.08f, 0.078f, 0.072f), mottled, tess_smoothstep(0.002f, 0.008f, to_joint))};
}

static uint32_t make_floor(demo_scene *scene, uint32_t seed) {
    tess_model_material tiles = canvas_finish(canvas_paint(scene, 512, paint_floor, seed), "tiles", MAPS_COLOUR);
    tiles.desc.roughness = 0.55f;
    sculpture work = sculpt_begin(scene, 1.0f);
    sculpt_panel(&work, TESS_VEC3(-4.0f, 0.0f, 4.0f), TESS_VEC3(8.0f, 0.0f, 0.0f), TESS_VEC3(0.0f, 0.0f, -8.0f));
    return finish_plain(work, "floor", add_material(scene, &tiles));
}

static uint32_t make_thing(demo_scene *scene, uint32_t node) {
    static const tess_vec3 colours[] = {{0.62f, 0.025f, 0.012f}, {0.012f, 0.2f, 0.62f}, {0.035f, 0.45f, 0.055f}};
    sculpture work = sculpt_begin(scene, 0.0f);
    if (node == NODE_CUBE) {
        sculpt_box(&work, TESS_VEC3(-0.05f, -0.05f, -0.05f), TESS_VEC3(0.05f, 0.05f, 0.05f));
    } else if (node == NODE_BALL) {
        sculpt_ball(&work, (tess_vec3){0}, BALL_RADIUS, 40);
    } else {
        sculpt_drum(&work, TESS_VEC3(0.0f, -0.07f, 0.0f), (drum_shape){0.04f, 0.14f, 0.004f, 40, 2});
    }
    const tess_model_material plastic = plain_material(node_names[node], colours[node - NODE_CUBE], 0.35f);
    return finish_plain(work, node_names[node], add_material(scene, &plastic));
}

static void add_instances(demo_scene *scene, const arm_part *parts, uint32_t count) {
    tess_node_link *links = demo_allocate(scene, count, sizeof *links);
    uint32_t *owners = demo_allocate(scene, count, sizeof *owners);
    if (owners == NULL) {
        return;
    }
    tess_mat4 nodes[NODE_COUNT];
    tess_model_place_nodes(&scene->model, TESS_NO_INDEX, 0.0, nodes);
    for (uint32_t index = 0; index < count; index++) {
        owners[index] = parts[index].link;
        links[index] = (tess_node_link){owners[index], tess_mat4_translation(TESS_VEC3(0.0f, parts[index].rise, 0.0f))};
        add_instance(scene, parts[index].mesh, tess_mat4_multiply(nodes[owners[index]], links[index].to_node));
    }
    scene->model.attachment_count = scene->model.owner_count = count;
    scene->model.attachments = links;
    scene->model.owners = owners;
}

void demo_build_cell(demo_scene *scene, uint32_t seed, uint32_t count) {
    if (count != 1) {
        report_error("demo:cell has one arm, so it takes no --count; --grid N draws copies of it");
        scene->failed = true;
        return;
    }
    arm_part parts[CELL_INSTANCES + 1];
    arm_sculpt(scene, parts);
    for (uint32_t node = NODE_CUBE; node < NODE_COUNT; node++) {
        const uint32_t mesh = node == NODE_FLOOR ? make_floor(scene, seed) : make_thing(scene, node);
        parts[ARM_PARTS + node - NODE_CUBE] = (arm_part){.link = node, .mesh = mesh};
    }
    add_tree(scene);
    add_instances(scene, parts, TESS_COUNT(parts));
    add_camera(scene, TESS_VEC3(1.5f, 1.1f, 0.9f), TESS_VEC3(0.11f, 0.454f, -0.02f), 50.0f);
    scene->environment = tess_environment_preset(TESS_ENVIRONMENT_STUDIO);
    scene->environment.sun_direction = TESS_VEC3(1.0f, 3.0f, 1.0f);
    scene->tonemap = TESS_TONEMAP_NEUTRAL;
}

static tess_status add_cell(tess_renderer *renderer, tess_asset *asset, robot_cell *cell, tess_error *error) {
    TESS_TRY(tess_asset_build(asset, NULL, error));
    TESS_TRY(tess_scene_create(renderer, NULL, &cell->scene, error));
    tess_actor actor;
    TESS_TRY(tess_scene_add_actor(cell->scene, asset, NULL, &actor, error));
    tess_actor_info info;
    TESS_TRY(tess_scene_describe_actor(cell->scene, actor, &info, error));
    cell->instances = info.handles.instances;
    cell->camera = cell->demo->model.cameras[0];
    return tess_scene_set_environment(cell->scene, &cell->demo->environment, error);
}

bool cell_open(tess_renderer *renderer, robot_cell *cell) {
    *cell = (robot_cell){.demo = demo_create("demo:cell", 0, 0)};
    tess_asset *asset = NULL;
    tess_error error;
    const bool opened = cell->demo != NULL &&
                        succeeded(demo_make_asset(cell->demo, "demo:cell", false, &asset, &error), &error) &&
                        succeeded(add_cell(renderer, asset, cell, &error), &error);
    tess_asset_close(asset);
    return opened;
}

void cell_close(robot_cell *cell) {
    tess_scene_destroy(cell->scene);
    demo_destroy(cell->demo);
    *cell = (robot_cell){0};
}

void cell_pose_worlds(const demo_scene *demo, uint32_t world_count, uint32_t step, tess_mat4 *transforms) {
    for (uint32_t world = 0; world < world_count; world++) {
        const double lead = CLIP_SECONDS * TESS_GOLDEN_ANGLE / (2.0 * TESS_PI) * world;
        tess_mat4 nodes[NODE_COUNT];
        tess_model_place_nodes(&demo->model, 0, fmod(lead + step * CELL_STEP_SECONDS, CLIP_SECONDS), nodes);
        for (uint32_t instance = 0; instance < CELL_INSTANCES; instance++) {
            *transforms++ = tess_model_instance_transform(&demo->model, nodes, instance);
        }
    }
}
