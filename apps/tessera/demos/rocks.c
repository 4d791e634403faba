// demo:rocks: where the rocks lie, and how they are lit and seen.
#include "demos/rocks.h"

#include "report.h"
#include "vectors.h"

#define ROCK_SEGMENTS 8 // 768 triangles

// The rocks that the picture is composed around: x, z, radius and stature.
static const float landmarks[][4] = {
    {-4.6f, 35.0f, 2.0f, 1.15f},  {-2.3f, 36.6f, 1.1f, 0.8f},   {-6.6f, 37.0f, 1.2f, 0.7f},  {4.2f, 39.5f, 0.9f, 0.7f},
    {7.0f, 29.0f, 1.5f, 0.8f},    {22.0f, -7.0f, 3.2f, 1.6f},   {25.5f, -6.0f, 2.8f, 1.1f},  {19.0f, -5.0f, 2.2f, 0.9f},
    {-26.0f, -48.0f, 3.4f, 1.2f}, {-30.0f, -47.0f, 2.8f, 0.9f}, {-17.0f, 11.0f, 2.2f, 0.9f}, {3.0f, 8.0f, 2.0f, 0.8f},
};

// Broken stone follows a power law: there are about four times as many rocks of half the size.
static float random_radius(uint32_t *state, float smallest, float largest) {
    const float rarest = (smallest * smallest) / (largest * largest);
    return smallest / sqrtf(random_between(state, rarest, 1.0f));
}

static rock lone_boulder(uint32_t *state) {
    const float x = random_between(state, -MOOR_HALF_WIDTH, MOOR_HALF_WIDTH);
    const float z = random_between(state, -MOOR_HALF_WIDTH, MOOR_HALF_WIDTH);
    return (rock){.centre = {x, 0.0f, z}, .radius = random_radius(state, 0.7f, 2.6f)};
}

// What has broken off `parent` lies around it, the smaller pieces further out.
static rock fragment_of(const rock *parent, uint32_t *state) {
    const float share = random_radius(state, 0.13f, 0.7f);
    const float angle = random_between(state, 0.0f, 2.0f * PI);
    const float distance = parent->radius * (0.9f - logf(1.0f - tess_random(state)) * 1.5f * (0.9f - share));
    return (rock){.centre = vec3_step(parent->centre, (tess_vec3){cosf(angle), 0.0f, sinf(angle)}, distance),
                  .radius = parent->radius * share};
}

static rock foreground_stone(uint32_t *state) {
    const float ahead = random_between(state, 5.0f, 30.0f);
    const float x = ahead * random_between(state, -0.7f, 0.7f);
    return (rock){.centre = {x, 0.0f, MOOR_VIEWPOINT_Z - ahead}, .radius = random_radius(state, 0.07f, 0.5f)};
}

// It must lie wholly on the ground, and not loom in front of the camera.
static bool is_well_placed(const rock *stone) {
    const float from_middle = fmaxf(fabsf(stone->centre.x), fabsf(stone->centre.z));
    const float from_camera = hypotf(stone->centre.x, stone->centre.z - MOOR_VIEWPOINT_Z);
    return from_middle + 2.0f * stone->radius < MOOR_HALF_WIDTH && from_camera > 18.0f * stone->radius;
}

// The first `parents` rocks stand alone, and most of the others gather around them.
static rock scatter_one(const rock *rocks, uint32_t index, uint32_t parents, uint32_t *state) {
    rock stone;
    do {
        const float kind = tess_random(state);
        if (index < parents) {
            stone = lone_boulder(state);
        } else if (kind < 0.15f) {
            stone = foreground_stone(state);
        } else {
            const size_t choices = kind < 0.3f ? COUNT_OF(landmarks) : parents;
            stone = fragment_of(&rocks[(size_t)(tess_random(state) * (float)choices) % choices], state);
        }
    } while (!is_well_placed(&stone));
    stone.stature = random_between(state, 0.55f, 0.95f);
    return stone;
}

static void scatter(uint32_t seed, rock *rocks, uint32_t count) {
    uint32_t state = seed;
    const uint32_t parents = (uint32_t)COUNT_OF(landmarks) + count / 12;
    for (uint32_t i = 0; i < count; i++) {
        rock *stone = &rocks[i];
        if (i < COUNT_OF(landmarks)) {
            const float *landmark = landmarks[i];
            *stone = (rock){.centre = {landmark[0], 0.0f, landmark[1]}, .radius = landmark[2], .stature = landmark[3]};
        } else {
            *stone = scatter_one(rocks, i, parents, &state);
        }
        const float lift = random_between(&state, 0.15f, 0.45f) * stone->radius * stone->stature;
        stone->centre.y = moor_height(seed, stone->centre.x, stone->centre.z) + lift;
        stone->seed = (uint32_t)(tess_random(&state) * 16777216.0f);
    }
}

// A unit sphere whose arrays belong to the scene.
static bool make_sphere(demo_scene *scene, tess_geometry *sphere) {
    tess_shape shape;
    tess_error error;
    if (!succeeded(tess_shape_sphere(&(tess_sphere_desc){.segments = ROCK_SEGMENTS}, &shape, &error), &error)) {
        return false;
    }
    const tess_geometry *made = &shape.geometry;
    *sphere = (tess_geometry){.vertex_count = made->vertex_count, .triangle_count = made->triangle_count};
    sphere->positions = demo_copy(scene, made->positions, sizeof(float[3]) * made->vertex_count);
    sphere->indices = demo_copy(scene, made->indices, sizeof(uint32_t[3]) * made->triangle_count);
    tess_shape_release(&shape);
    return sphere->positions != NULL && sphere->indices != NULL;
}

static tess_model_material matte_material(const char *name, float roughness) {
    tess_model_material material = {.name = name, .desc = tess_material_defaults()};
    material.desc.roughness = roughness;
    for (size_t i = 0; i < TESS_MAP_COUNT; i++) {
        material.images[i] = TESS_NO_INDEX;
    }
    return material;
}

// The ground is mesh and instance 0, and each rock has the next of both.
static bool make_model(demo_scene *scene, uint32_t seed, const rock *rocks, uint32_t count) {
    static const uint32_t turf = 0;
    static const uint32_t stone = 1;
    const tess_model_material palette[] = {matte_material("turf", 1.0f), matte_material("stone", 0.8f)};
    const tess_model_material *materials = demo_copy(scene, palette, sizeof palette);
    tess_model_mesh *meshes = demo_allocate(scene, count + 1, sizeof *meshes);
    tess_geometry *geometries = demo_allocate(scene, count + 1, sizeof *geometries);
    tess_model_instance *instances = demo_allocate(scene, count + 1, sizeof *instances);
    tess_geometry sphere;
    if (materials == NULL || meshes == NULL || geometries == NULL || instances == NULL ||
        !make_sphere(scene, &sphere) || !moor_build(scene, seed, rocks, count, &geometries[0])) {
        return false;
    }
    for (uint32_t i = 0; i <= count; i++) {
        meshes[i] = i == 0 ? (tess_model_mesh){"ground", 1, &turf} : (tess_model_mesh){"rock", 1, &stone};
        instances[i] = (tess_model_instance){.mesh = i, .material = TESS_NO_INDEX, .transform = tess_mat4_identity()};
        if (i > 0 && !boulder_build(scene, seed, &rocks[i - 1], &sphere, &geometries[i], &instances[i].transform)) {
            return false;
        }
    }
    scene->model = (tess_model){.mesh_count = count + 1,
                                .meshes = meshes,
                                .geometries = geometries,
                                .instance_count = count + 1,
                                .instances = instances,
                                .material_count = COUNT_OF(palette),
                                .materials = materials};
    return true;
}

bool demo_build_rocks(demo_scene *scene, uint32_t seed, uint32_t count) {
    rock *rocks = demo_allocate(scene, count, sizeof *rocks);
    if (rocks == NULL) {
        return false;
    }
    scatter(seed, rocks, count);

    const float eye_height = moor_height(seed, 0.0f, MOOR_VIEWPOINT_Z) + 2.6f;
    scene->camera = (tess_camera){
        .eye = {0.0f, eye_height, MOOR_VIEWPOINT_Z}, .target = {0.0f, eye_height - 3.0f, 8.0f}, .fov_degrees = 40.0f};
    scene->environment.sun_direction = (tess_vec3){0.9f, 0.36f, 0.25f};
    scene->environment.sun_irradiance = (tess_vec3){6.0f, 4.4f, 2.8f};
    scene->environment.sky_radiance = (tess_vec3){0.28f, 0.40f, 0.62f};
    scene->environment.ground_radiance = (tess_vec3){0.16f, 0.13f, 0.08f};
    scene->environment.exposure = 1.0f;
    return make_model(scene, seed, rocks, count);
}
