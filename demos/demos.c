#include "demos/demos.h"

#include "base/suggest.h"
#include "common/report.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "demo:"

typedef struct demo {
    const char *name;
    demo_builder *build;
    uint32_t default_count;
    const char *summary; // Follows the count.
} demo;

static const demo demos[] = {
    {"rocks", demo_build_rocks, 2500, "rocks, each a mesh of its own, on 150 m of moor."},
    {"city", demo_build_city, 3025, "blocks of a city on a wet night."},
    {"forest", demo_build_forest, 84000, "trees around a misty lake."},
    {"voxels", demo_build_voxels, 6, "chunks in radius of an endless land, streamed and dug."},
    {"canyon", demo_build_canyon, 104, "million unique triangles of canyon, to be baked."},
    {"swarm", demo_build_swarm, 100000, "paper birds over dunes, all moving."},
    {"island", demo_build_island, 2400, "plants and stones, at most, on a strategy game's island."},
    {"herd", demo_build_herd, 3000, "creatures of nine species, on the hills around a lake."},
    {"cell", demo_build_cell, 1, "robot's arm over a cube, a ball and a can."},
};

// Stands in front of each allocation.
void *demo_allocate(demo_scene *scene, size_t count, size_t size) {
    if (scene->failed) {
        return NULL;
    }
    void *memory = reported_if_null(tess_arena_allocate(&scene->arena, count, size), count, size);
    scene->failed = memory == NULL;
    return memory;
}

void *demo_copy(demo_scene *scene, const void *data, size_t size) {
    void *copy = demo_allocate(scene, 1, size);
    return copy != NULL ? memcpy(copy, data, size) : NULL;
}

uint32_t demo_append(demo_scene *scene, demo_list *list, const void *item, size_t size) {
    if (list->count == list->capacity) {
        const uint32_t capacity = 2 * list->capacity + 16;
        void *items = demo_allocate(scene, capacity, size);
        if (items == NULL) {
            return 0;
        }
        list->items = list->count > 0 ? memcpy(items, list->items, list->count * size) : items;
        list->capacity = capacity;
    }
    memcpy((char *)list->items + list->count * size, item, size);
    return list->count++;
}

static tess_model gather_model(const demo_scene *scene) {
    tess_model model = scene->model;
    model.mesh_count = scene->meshes.count;
    model.meshes = scene->meshes.items;
    model.geometries = scene->geometries.items;
    model.instance_count = scene->instances.count;
    model.instances = scene->instances.items;
    model.material_count = scene->materials.count;
    model.materials = scene->materials.items;
    model.image_count = scene->images.count;
    model.images = scene->images.items;
    model.light_count = scene->lights.count;
    model.lights = scene->lights.items;
    model.camera_count = scene->cameras.count;
    model.cameras = scene->cameras.items;
    return model;
}

tess_model demo_take_model(demo_scene *scene) {
    const tess_model model = gather_model(scene);
    scene->meshes = scene->geometries = scene->instances = scene->materials = (demo_list){0};
    scene->images = scene->lights = scene->cameras = (demo_list){0};
    return model;
}

bool demo_is_meant(const char *input) {
    return strncmp(input, PREFIX, strlen(PREFIX)) == 0;
}

const demo *demo_find(const char *input) {
    const char *name = input + strlen(PREFIX);
    tess_suggestion nearest = tess_suggestion_begin(name, strlen(name));
    for (size_t i = 0; i < TESS_COUNT(demos); i++) {
        if (strcmp(name, demos[i].name) == 0) {
            return &demos[i];
        }
        tess_suggestion_offer(&nearest, demos[i].name);
    }
    report_error("unknown demo '%s' (the demos are: %s)%s", name, nearest.listed, nearest.advice);
    return NULL;
}

void demo_print_list(FILE *stream) {
    for (size_t i = 0; i < TESS_COUNT(demos); i++) {
        fprintf(stream, "  " PREFIX "%-21s%s %s\n", demos[i].name, grouped(demos[i].default_count).text,
                demos[i].summary);
    }
}

demo_scene *demo_create(const char *input, uint32_t seed, uint32_t count) {
    const demo *found = demo_find(input);
    demo_scene *scene = found != NULL ? allocate(1, sizeof *scene) : NULL;
    if (scene == NULL) {
        return NULL;
    }
    scene->environment = tess_environment_preset(TESS_ENVIRONMENT_NOON);
    scene->tonemap = TESS_TONEMAP_ACES;
    found->build(scene, seed, count > 0 ? count : found->default_count);
    if (scene->failed) {
        demo_destroy(scene);
        return NULL;
    }
    // Its lights were made to suit its own exposure.
    scene->environment.metering = TESS_METERING_OFF;
    scene->model = gather_model(scene);
    return scene;
}

void demo_destroy(demo_scene *scene) {
    if (scene == NULL) {
        return;
    }
    if (scene->life.destroy != NULL) {
        scene->life.destroy(scene->life.state);
    }
    tess_arena_release(&scene->arena);
    free(scene);
}
