// MikkTSpace's tangents, on meshes small enough to work them out by hand.
#include "import/common/tangents.h"

#include "base/maths.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

// The meshes lie in the plane of x and y, and face +Z.
typedef struct flat_vertex {
    float x, y, u, v;
} flat_vertex;

typedef struct bench {
    tess_importer importer;
    tess_error error;
    tess_model_material material;
    uint32_t slots[1];
    tess_raw_mesh raw;
} bench;

static int open_bench(void **state) {
    bench *work = calloc(1, sizeof *work);
    if (work == NULL) {
        return -1;
    }
    work->material = tess_model_material_defaults();
    work->material.images[TESS_MAP_NORMAL] = 0;
    work->importer.error = &work->error;
    work->importer.materials.items = &work->material;
    work->importer.materials.count = 1;
    *state = work;
    return 0;
}

static int close_bench(void **state) {
    bench *work = *state;
    tess_arena_release(&work->importer.kept);
    tess_arena_release(&work->importer.scratch);
    free(work);
    return 0;
}

// The second UV set is the first with u and v exchanged.
static void generate(bench *work, const flat_vertex *vertices, uint32_t count, const uint32_t *indices,
                     uint32_t triangles) {
    tess_arena *kept = &work->importer.kept;
    tess_raw_mesh *raw = &work->raw;
    *raw = (tess_raw_mesh){
        .vertex_count = count,
        .triangle_count = triangles,
        .positions = tess_arena_allocate(kept, count, sizeof(tess_vec3)),
        .normals = tess_arena_allocate(kept, count, sizeof(tess_vec3)),
        .uvs = {tess_arena_allocate(kept, count, sizeof(tess_vec2)),
                tess_arena_allocate(kept, count, sizeof(tess_vec2))},
        .indices = tess_arena_copy(kept, indices, triangles, 3 * sizeof *indices),
        .material_count = 1,
        .materials = work->slots,
    };
    for (size_t i = 0; i < count; i++) {
        tess_vec3_store(raw->positions + 3 * i, TESS_VEC3(vertices[i].x, vertices[i].y, 0));
        raw->normals[3 * i + 2] = 1;
        raw->uvs[0][2 * i] = raw->uvs[1][2 * i + 1] = vertices[i].u;
        raw->uvs[0][2 * i + 1] = raw->uvs[1][2 * i] = vertices[i].v;
    }
    assert_int_equal(tess_generate_tangents(&work->importer, raw), TESS_OK);
    for (size_t corner = 0; corner < 3 * (size_t)triangles; corner++) {
        assert_memory_equal(raw->positions + 3 * (size_t)raw->indices[corner], &vertices[indices[corner]],
                            2 * sizeof(float));
    }
}

static void assert_tangent(const bench *work, size_t corner, float angle, float side) {
    const float *tangent = work->raw.tangents + 4 * (size_t)work->raw.indices[corner];
    assert_float_equal(tangent[0], cosf(angle), 1e-5f);
    assert_float_equal(tangent[1], sinf(angle), 1e-5f);
    assert_true(tangent[2] == 0 && tangent[3] == side);
}

static const flat_vertex upright[] = {{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-1, 0, 1, 0}};
static const uint32_t halves[] = {0, 1, 2, 0, 2, 3};

static void vertices_are_split_where_uvs_are_mirrored(void **state) {
    bench *work = *state;
    generate(work, upright, 4, halves, 2);
    assert_int_equal(work->raw.vertex_count, 6);
    for (size_t corner = 0; corner < 6; corner++) {
        assert_tangent(work, corner, corner < 3 ? 0 : TESS_PI, corner < 3 ? 1 : -1);
    }
}

// At the origin the first triangle has 90 degrees and its u grows along 0; the second has 45, and 45. The second is
// much the larger, and has vertices of its own.
static void a_fan_is_weighted_by_angle_and_welded_by_value(void **state) {
    const flat_vertex vertices[] = {{0, 0, 0, 0},     {1, 0, 1, 0},  {0, 1, 0, -1},
                                    {-0.0f, 0, 0, 0}, {0, 1, 0, -1}, {-9, 9, -9, -18}};
    bench *work = *state;
    generate(work, vertices, 6, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 2);
    const float mean = atan2f(sqrtf(0.5f), 2 + sqrtf(0.5f));
    assert_tangent(work, 0, mean, 1);
    assert_tangent(work, 3, mean, 1);
    assert_tangent(work, 5, TESS_PI / 4, 1);
}

static void triangles_that_share_no_edge_keep_their_own(void **state) {
    const flat_vertex vertices[] = {{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-1, 0, 0, -1}, {0, -1, -1, 0}};
    bench *work = *state;
    generate(work, vertices, 5, (const uint32_t[]){0, 1, 2, 0, 3, 4}, 2);
    assert_tangent(work, 0, 0, 1);
    assert_tangent(work, 3, TESS_PI / 2, 1);
}

static void triangles_without_area_take_their_neighbours(void **state) {
    const flat_vertex vertices[] = {{0, 0, 0, 0}, {1, 0, 0, 1}, {0, 1, 1, 0}, {-1, 0, 0, 0}};
    bench *work = *state;
    generate(work, vertices, 4, (const uint32_t[]){0, 2, 3, 1, 1, 2, 0, 1, 2}, 3);
    assert_int_equal(work->raw.vertex_count, 4);
    assert_tangent(work, 0, TESS_PI / 2, 1);
    assert_tangent(work, 3, TESS_PI / 2, 1);
    assert_float_equal(tess_vec3_length(tess_vec3_load(work->raw.tangents + 12)), 1, 1e-6f);
}

static void they_follow_the_maps_uv_set_and_transform(void **state) {
    bench *work = *state;
    tess_map_desc *map = &work->material.desc.maps[TESS_MAP_NORMAL];
    map->uv_set = 1;
    generate(work, upright, 3, halves, 1);
    assert_tangent(work, 0, -TESS_PI / 2, -1);
    map->uv_set = 0;
    map->rotation = 0.5f;
    generate(work, upright, 3, halves, 1);
    assert_tangent(work, 0, -0.5f, 1);
}

static void only_materials_that_need_them_get_them(void **state) {
    bench *work = *state;
    work->material.images[TESS_MAP_NORMAL] = TESS_NO_INDEX;
    generate(work, upright, 4, halves, 2);
    assert_true(work->raw.tangents == NULL && work->raw.vertex_count == 4);
    work->material.desc.anisotropy = 0.5f;
    generate(work, upright, 4, halves, 2);
    assert_tangent(work, 0, 0, 1);
}

static tess_model *import_case(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/missing_tangents/%s", getenv("TESSERA_CASES"), name);
    tess_model *model = NULL;
    assert_int_equal(tess_import_model(path, NULL, &model, NULL), TESS_OK);
    return model;
}

// Both files have the same ball, and the first its exact tangents. On the seam, MikkTSpace sees only one side.
static void a_file_without_them_gets_those_that_it_should_have_had(void **state) {
    (void)state;
    tess_model *with = import_case("with.gltf");
    tess_model *without = import_case("without.gltf");
    const tess_geometry *exact = &with->geometries[0];
    const tess_geometry *made = &without->geometries[0];
    assert_int_equal(made->triangle_count, exact->triangle_count);
    for (size_t corner = 0; corner < 3 * (size_t)made->triangle_count; corner++) {
        const float u = made->uvs[0][2 * (size_t)made->indices[corner]];
        const bool is_seam = u == floorf(u);
        for (size_t i = 0; i < 4 && !is_seam; i++) {
            assert_float_equal(made->tangents[4 * (size_t)made->indices[corner] + i],
                               exact->tangents[4 * (size_t)exact->indices[corner] + i], 1e-3f);
        }
    }
    tess_import_release_model(with);
    tess_import_release_model(without);
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, open_bench, close_bench)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BENCH(vertices_are_split_where_uvs_are_mirrored),
        ON_BENCH(a_fan_is_weighted_by_angle_and_welded_by_value),
        ON_BENCH(triangles_that_share_no_edge_keep_their_own),
        ON_BENCH(triangles_without_area_take_their_neighbours),
        ON_BENCH(they_follow_the_maps_uv_set_and_transform),
        ON_BENCH(only_materials_that_need_them_get_them),
        cmocka_unit_test(a_file_without_them_gets_those_that_it_should_have_had),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
