// How long hierarchies and bakes take. Other work only ever adds time, so each figure is the least of a few tries.
#include "cpu.h"

#include <tessera/bake.h>
#include <tessera/import.h>
#include <tessera/shapes.h>

#include <math.h>
#include <meshoptimizer.h>
#include <os.h>
#include <stdlib.h>

#define TRIES 2
#define GROWTH 10

// Vertices and triangles, as in the reference builder.
#define MESHLET_SIZE 128

static bool out_of_memory(void) {
    fputs("error: out of memory\n", stderr);
    return false;
}

static bool time_meshlets(const tess_geometry *mesh, double *seconds) {
    const size_t index_count = 3 * (size_t)mesh->triangle_count;
    const size_t most = meshopt_buildMeshletsBound(index_count, MESHLET_SIZE, MESHLET_SIZE);
    struct meshopt_Meshlet *meshlets = calloc(most, sizeof *meshlets);
    unsigned *vertices = calloc(index_count, sizeof *vertices);
    unsigned char *triangles = calloc(index_count, 1);
    const bool has_room = meshlets != NULL && vertices != NULL && triangles != NULL;
    if (has_room) {
        const double start = tess_os_seconds();
        meshopt_buildMeshlets(meshlets, vertices, triangles, mesh->indices, index_count, mesh->positions,
                              mesh->vertex_count, sizeof(float[3]), MESHLET_SIZE, MESHLET_SIZE, 0.0f);
        *seconds = fmin(*seconds, tess_os_seconds() - start);
    }
    free(meshlets);
    free(vertices);
    free(triangles);
    return has_room || out_of_memory();
}

static bool time_hierarchy(const tess_geometry *mesh, uint32_t threads, double *seconds) {
    tess_hierarchy *hierarchy = NULL;
    tess_error error;
    const double start = tess_os_seconds();
    const tess_status status =
        tess_hierarchy_build(mesh, 1, &(tess_build_options){.thread_count = threads}, &hierarchy, &error);
    *seconds = fmin(*seconds, tess_os_seconds() - start);
    tess_hierarchy_destroy(hierarchy);
    return succeeded(status, &error);
}

static bool compare_builders(const tess_geometry *mesh) {
    double meshlets = INFINITY;
    double one = INFINITY;
    double two = INFINITY;
    double sixteen = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        if (!time_meshlets(mesh, &meshlets) || !time_hierarchy(mesh, 1, &one) || !time_hierarchy(mesh, 2, &two) ||
            !time_hierarchy(mesh, 16, &sixteen)) {
            return false;
        }
    }
    printf("{\"triangles\": %u, \"meshlets_s\": %g, \"threads_1_s\": %g, \"threads_2_s\": %g, \"threads_16_s\": %g}\n",
           mesh->triangle_count, meshlets, one, two, sixteen);
    return true;
}

bool measure_hierarchy(const char *path) {
    tess_model *model = NULL;
    tess_error error;
    if (!succeeded(tess_import_model(path, NULL, &model, &error), &error)) {
        return false;
    }
    const bool is_suited = model->mesh_count == 1 && model->geometries[0].indices != NULL;
    if (!is_suited) {
        fprintf(stderr, "error: '%s' is not one indexed mesh\n", path);
    }
    const bool measured = is_suited && compare_builders(&model->geometries[0]);
    tess_import_release_model(model);
    return measured;
}

// Hills of `side` samples each way, a unit apart. More samples give more of the same.
static float *make_hills(uint32_t side) {
    float *heights = calloc((size_t)side * side, sizeof *heights);
    for (uint32_t row = 0; heights != NULL && row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const float x = (float)column;
            const float z = (float)row;
            heights[(size_t)row * side + column] =
                7.0f * sinf(0.04f * x) * cosf(0.03f * z) + 0.3f * sinf(0.5f * x + 0.2f * z) * sinf(0.37f * z);
        }
    }
    return heights;
}

static bool time_bake(const tess_geometry *geometry, double *seconds) {
    tess_model_material material = {.name = "hills", .desc = tess_material_defaults()};
    for (size_t i = 0; i < TESS_MAP_COUNT; i++) {
        material.images[i] = TESS_NO_INDEX;
    }
    const tess_model model = {.mesh_count = 1,
                              .meshes = &(tess_model_mesh){"hills", 1, &(uint32_t){0}},
                              .geometries = geometry,
                              .instance_count = 1,
                              .instances = &(tess_model_instance){0, TESS_NO_INDEX, tess_mat4_identity()},
                              .material_count = 1,
                              .materials = &material};
    *seconds = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        tess_reader baked;
        tess_error error;
        const double start = tess_os_seconds();
        if (!succeeded(tess_bake_memory(&model, &(tess_bake_options){.build.thread_count = 1}, &baked, &error),
                       &error)) {
            return false;
        }
        *seconds = fmin(*seconds, tess_os_seconds() - start);
        baked.close(baked.user);
    }
    return true;
}

// Rounds `triangles` to what a square of hills can have.
static bool time_hills(uint32_t *triangles, double *seconds) {
    const uint32_t side = (uint32_t)lround(sqrt(*triangles / 2.0)) + 1;
    float *heights = make_hills(side);
    if (heights == NULL) {
        return out_of_memory();
    }
    const tess_height_field_desc desc = {
        .columns = side, .rows = side, .width = (float)side, .depth = (float)side, .heights = heights};
    tess_shape hills;
    tess_error error;
    bool timed = succeeded(tess_shape_height_field(&desc, &hills, &error), &error);
    free(heights);
    if (timed) {
        *triangles = hills.geometry.triangle_count;
        timed = time_bake(&hills.geometry, seconds);
        tess_shape_release(&hills);
    }
    return timed;
}

bool measure_scaling(uint32_t triangles) {
    uint32_t more_triangles = GROWTH * triangles;
    double seconds = 0.0;
    double more_seconds = 0.0;
    if (!time_hills(&triangles, &seconds) || !time_hills(&more_triangles, &more_seconds)) {
        return false;
    }
    printf("{\"small_triangles\": %u, \"small_s\": %g, \"large_triangles\": %u, \"large_s\": %g}\n", triangles, seconds,
           more_triangles, more_seconds);
    return true;
}
