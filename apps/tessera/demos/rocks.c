// demo:rocks: where the rocks lie, and how they are lit and seen.
#include "demos/rocks.h"

#include "report.h"
#include "vectors.h"

#define ROCK_SEGMENTS 8 // 768 triangles

typedef struct landmark {
    float x, z;
    float lift; // Of its centre above the ground.
    float radius, stature;
} landmark;

// The rocks that the picture is composed around.
static const landmark landmarks[] = {
    // An outcrop in the left foreground, answered by a smaller one on the right.
    {-6.6f, 29.5f, 0.9f, 1.5f, 1.25f},
    {-4.7f, 30.6f, 0.4f, 1.2f, 0.8f},
    {-8.4f, 30.8f, 0.4f, 1.3f, 0.75f},
    {-5.9f, 32.2f, 0.2f, 0.9f, 0.6f},
    {5.6f, 34.5f, 0.25f, 0.9f, 0.7f},
    {8.5f, 24.0f, 0.4f, 1.4f, 0.8f},
    // A tor of stacked slabs on the near hill.
    {17.0f, -5.0f, 0.7f, 4.2f, 0.5f},
    {17.3f, -5.0f, 2.7f, 3.6f, 0.36f},
    {16.8f, -5.0f, 4.1f, 3.1f, 0.38f},
    {17.4f, -5.0f, 5.3f, 2.3f, 0.4f},
    {22.2f, -4.5f, 0.5f, 3.2f, 0.55f},
    {21.9f, -4.5f, 2.1f, 2.5f, 0.45f},
    {13.2f, -3.0f, 0.6f, 2.2f, 0.7f},
    // Another on the skyline, and stepping stones for the eye between them.
    {-27.0f, -48.0f, 0.6f, 3.6f, 0.55f},
    {-26.8f, -48.0f, 2.4f, 2.6f, 0.45f},
    {-31.5f, -47.0f, 0.6f, 2.6f, 0.7f},
    {-18.0f, 8.0f, 0.5f, 2.0f, 0.8f},
    {1.0f, 6.0f, 0.5f, 1.8f, 0.8f},
};

// Broken stone follows a power law: there are about four times as many rocks of half the size.
static float random_radius(uint32_t *state, float smallest, float largest) {
    const float rarest = (smallest * smallest) / (largest * largest);
    return smallest / sqrtf(random_between(state, rarest, 1.0f));
}

// Somewhere in the camera's view, between these distances ahead of it.
static tess_vec3 random_place_in_view(uint32_t *state, float nearest, float farthest) {
    const float ahead = random_between(state, nearest, farthest);
    return (tess_vec3){ahead * random_between(state, -0.6f, 0.6f), 0.0f, MOOR_VIEWPOINT_Z - ahead};
}

static rock lone_boulder(uint32_t *state) {
    rock stone = {.radius = random_radius(state, 0.7f, 2.4f)};
    if (tess_random(state) < 0.6f) {
        stone.centre = random_place_in_view(state, 20.0f, 105.0f);
    } else {
        stone.centre.x = random_between(state, -MOOR_HALF_WIDTH, MOOR_HALF_WIDTH);
        stone.centre.z = random_between(state, -MOOR_HALF_WIDTH, MOOR_HALF_WIDTH);
    }
    return stone;
}

// What has broken off `parent` lies around it, the smaller pieces further out.
static rock fragment_of(const rock *parent, uint32_t *state) {
    const float share = random_radius(state, 0.12f, 0.6f);
    const float angle = random_between(state, 0.0f, 2.0f * PI);
    const float distance = parent->radius * (0.9f - logf(1.0f - tess_random(state)) * 1.5f * (0.9f - share));
    return (rock){.centre = vec3_step(parent->centre, (tess_vec3){cosf(angle), 0.0f, sinf(angle)}, distance),
                  .radius = parent->radius * share};
}

static rock foreground_stone(uint32_t *state) {
    const tess_vec3 place = random_place_in_view(state, 9.0f, 35.0f);
    return (rock){.centre = place, .radius = random_radius(state, 0.09f, 0.5f)};
}

// It must lie wholly on the ground, and not loom in front of the camera.
static bool is_well_placed(const rock *stone) {
    const float from_middle = fmaxf(fabsf(stone->centre.x), fabsf(stone->centre.z));
    const float from_camera = hypotf(stone->centre.x, stone->centre.z - MOOR_VIEWPOINT_Z);
    return from_middle + 2.0f * stone->radius < MOOR_HALF_WIDTH && from_camera > 21.0f * stone->radius;
}

// The first `parents` rocks stand alone, and most of the others gather around them.
static rock scatter_one(const rock *rocks, uint32_t index, uint32_t parents, uint32_t *state) {
    rock stone;
    do {
        const float kind = tess_random(state);
        if (index < parents) {
            stone = lone_boulder(state);
        } else if (kind < 0.07f) {
            stone = foreground_stone(state);
        } else {
            const size_t choices = kind < 0.27f ? COUNT_OF(landmarks) : parents;
            stone = fragment_of(&rocks[(size_t)(tess_random(state) * (float)choices) % choices], state);
        }
    } while (!is_well_placed(&stone));
    stone.stature = random_between(state, 0.5f, 0.9f);
    stone.centre.y = random_between(state, -0.05f, 0.35f) * stone.radius * stone.stature;
    return stone;
}

static void scatter(uint32_t seed, rock *rocks, uint32_t count) {
    uint32_t state = seed;
    const uint32_t parents = (uint32_t)COUNT_OF(landmarks) + count / 16;
    for (uint32_t i = 0; i < count; i++) {
        rock *stone = &rocks[i];
        if (i < COUNT_OF(landmarks)) {
            const landmark *mark = &landmarks[i];
            *stone = (rock){.centre = {mark->x, mark->lift, mark->z}, .radius = mark->radius, .stature = mark->stature};
        } else {
            *stone = scatter_one(rocks, i, parents, &state);
        }
        stone->centre.y += moor_height(seed, stone->centre.x, stone->centre.z);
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

    const float eye_height = moor_height(seed, 0.0f, MOOR_VIEWPOINT_Z) + 4.2f;
    scene->camera = (tess_camera){
        .eye = {0.0f, eye_height, MOOR_VIEWPOINT_Z}, .target = {0.0f, eye_height - 4.9f, 8.0f}, .fov_degrees = 36.0f};
    scene->environment.sun_direction = (tess_vec3){-0.92f, 0.29f, 0.14f};
    scene->environment.sun_irradiance = (tess_vec3){9.0f, 6.4f, 3.8f};
    scene->environment.sky_radiance = (tess_vec3){0.31f, 0.44f, 0.66f};
    scene->environment.ground_radiance = (tess_vec3){0.30f, 0.24f, 0.15f};
    scene->environment.exposure = 1.0f;
    return make_model(scene, seed, rocks, count);
}
