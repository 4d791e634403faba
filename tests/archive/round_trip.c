// What comes out of an archive is what went in. Files under TESSERA_DATA are skipped where that folder is absent.
#include "files.h"
#include "sample.h"

#include "archive/codec/page_codec.h"
#include "mesh/packing.h"
#include "mesh/source.h"
#include "model/enclosure.h"

// After source.h, whose parameters would shadow one of its types.
#include "../geometry/meshes.h"
#include "skip.h"

#include <tessera/import.h>

#include <stdio.h>
#include <unistd.h>

static void expect_same_description(const tess_hierarchy *stored, const tess_hierarchy *built) {
    const tess_hierarchy_info *a = &stored->info;
    const tess_hierarchy_info *b = &built->info;
    assert_memory_equal(a, b, offsetof(tess_hierarchy_info, pinned_bytes));
    assert_int_equal(a->material_slots, b->material_slots);
    assert_true(a->position_step == b->position_step);
    assert_memory_equal(&a->bounds, &b->bounds, sizeof b->bounds);
    assert_int_equal(a->pages, built->group_count - stored->pinned_groups);
    assert_int_equal(stored->group_count, built->group_count);
    assert_int_equal(stored->root_clusters, built->root_clusters);
    assert_memory_equal(stored->block, built->block, (size_t)built->block->groups_offset * TESS_ROW_BYTES);
    const uint8_t zeros[TESS_ROW_BYTES] = {0};
    assert_memory_equal((const char *)stored->block + a->pinned_bytes - TESS_ROW_BYTES, zeros, TESS_ROW_BYTES);
}

static bool is_made_from(const tess_mesh_record *mesh, uint32_t parent, uint32_t group) {
    const tess_group_record *groups = tess_mesh_groups(mesh);
    for (uint32_t cluster = 0; cluster < groups[parent].cluster_count; cluster++) {
        if (tess_cluster_source_group(mesh, &tess_group_clusters(mesh, &groups[parent])[cluster]) == &groups[group]) {
            return true;
        }
    }
    return false;
}

static void expect_parents(const tess_hierarchy *stored, const tess_hierarchy *built, uint32_t group) {
    const tess_stored_page *page = &stored->pages[group - stored->pinned_groups];
    uint32_t found = 0;
    for (uint32_t parent = 0; parent < group; parent++) {
        if (is_made_from(built->block, parent, group)) {
            assert_true(found < page->parent_count);
            assert_int_equal(stored->parents[page->first_parent + found++], parent);
        }
    }
    assert_int_equal(found, page->parent_count);
}

static void expect_same_hierarchy(const tess_hierarchy *stored, const tess_hierarchy *built) {
    expect_same_description(stored, built);
    const uint64_t allowance = built->info.device_bytes <= 1024 ? UINT64_MAX : built->info.device_bytes / 256;
    uint64_t page_bytes = 0;
    for (uint32_t group = 0; group < built->group_count; group++) {
        uint32_t rows = 0;
        uint32_t built_rows = 0;
        void *page = load_page(stored, group, &rows);
        void *built_page = load_page(built, group, &built_rows);
        assert_int_equal(rows, built_rows);
        assert_memory_equal(page, built_page, (size_t)rows * TESS_ROW_BYTES);
        free(page);
        free(built_page);

        page_bytes += (uint64_t)rows * TESS_ROW_BYTES;
        tess_group_record record = tess_mesh_groups(built->block)[group];
        assert_int_equal(group < stored->pinned_groups, record.error == TESS_ROOT_ERROR || page_bytes <= allowance);
        if (group >= stored->pinned_groups) {
            record.clusters_offset = 0;
            expect_parents(stored, built, group);
        }
        assert_memory_equal(&tess_mesh_groups(stored->block)[group], &record, sizeof record);
    }
}

static void expect_same_summary(const tess_model *stored, const tess_model *source) {
    const tess_box bounds[2] = {tess_model_bounds(stored), tess_model_bounds(source)};
    assert_memory_equal(&bounds[0], &bounds[1], sizeof bounds[0]);
    assert_int_equal(tess_model_triangle_count(stored), tess_model_triangle_count(source));
    const tess_camera cameras[] = {{.fov_degrees = 0.0f}, {.eye = {-3.0f, 5.0f, -1.0f}, .fov_degrees = 100.0f}};
    for (size_t index = 0; index < TESS_COUNT(cameras); index++) {
        const float aspect = index == 0 ? 16.0f / 9.0f : 0.4f;
        const tess_camera framed[2] = {tess_model_frame(cameras[index], stored, aspect),
                                       tess_model_frame(cameras[index], source, aspect)};
        assert_memory_equal(&framed[0], &framed[1], sizeof framed[0]);
    }
}

static void expect_same_images(const tess_model *stored, const tess_model *source) {
    for (size_t use = 0; use < (size_t)source->material_count * TESS_MAP_COUNT; use++) {
        const uint32_t index = source->materials[use / TESS_MAP_COUNT].images[use % TESS_MAP_COUNT];
        if (index != TESS_NO_INDEX) {
            const tess_image *image =
                &stored->images[stored->materials[use / TESS_MAP_COUNT].images[use % TESS_MAP_COUNT]];
            assert_true(image->has_mips);
            assert_int_equal(image->width, source->images[index].width);
            assert_int_equal(image->height, source->images[index].height);
            assert_memory_equal(image->pixels, source->images[index].pixels,
                                (size_t)tess_image_bytes(&source->images[index]));
        }
    }
}

// Returns the file's size.
static size_t round_trip(const tess_model *model) {
    tess_byte_writer file = bake_bytes(model, NULL);
    tess_archive *archive = open_bytes(&file);
    const tess_model copy = *tess_archive_model(archive);
    assert_null(copy.geometries);
    expect_same_tables(&copy, model);
    expect_same_images(&copy, model);
    expect_same_summary(&copy, model);
    bool *has_lid = need(calloc(model->mesh_count + 1, sizeof *has_lid));
    assert_int_equal(tess_find_lidded_meshes(NULL, model, has_lid, NULL), TESS_OK);
    tess_hierarchy **built = need(calloc(model->mesh_count + 1, sizeof(tess_hierarchy *)));
    assert_int_equal(
        tess_hierarchy_build(model->geometries, model->mesh_count, &(tess_build_options){.model = model}, built, NULL),
        TESS_OK);
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        expect_same_hierarchy(tess_archive_hierarchies(archive)[mesh], built[mesh]);
        assert_int_equal(tess_archive_hierarchies(archive)[mesh]->has_lid, has_lid[mesh]);
        tess_hierarchy_destroy(built[mesh]);
    }
    free((void *)built);
    const tess_archive_info info = tess_archive_describe(archive);
    assert_int_equal(info.version, TESS_ARCHIVE_VERSION);
    assert_int_equal(info.file_bytes, file.size);
    assert_true(info.geometry_bytes + info.texture_bytes < info.file_bytes);
    free(has_lid);
    tess_archive_close(archive);
    tess_byte_writer_release(&file);
    return (size_t)info.file_bytes;
}

static void round_trip_soup(soup *mesh, uint32_t attributes, float position_step) {
    tess_geometry geometry = soup_geometry(mesh, attributes);
    geometry.position_step = position_step;
    const tess_model_instance instance = {0, TESS_NO_INDEX, tess_mat4_identity()};
    round_trip(&(tess_model){.mesh_count = 1,
                             .meshes = &(tess_model_mesh){0},
                             .geometries = &geometry,
                             .instance_count = 1,
                             .instances = &instance});
    soup_release(mesh);
}

static void a_model_with_everything(void **state) {
    (void)state;
    sample *made = sample_create(40);
    round_trip(&made->model);
    sample_destroy(made);
}

static void an_empty_model(void **state) {
    (void)state;
    round_trip(&(tess_model){0});
}

#define ALL_ATTRIBUTES (TESS_HAS_NORMAL | TESS_HAS_COLOUR | TESS_HAS_UV0 | TESS_HAS_UV1 | TESS_HAS_TANGENT)

static corner random_corner(uint32_t *random, float uv_range) {
    corner made = {.position = random_point(random), .normal = random_point(random)};
    made.colour = tess_vec4_make(random_point(random), tess_random(random));
    made.tangent = tess_vec4_make(random_point(random), tess_random(random) - 0.5f);
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        const tess_vec3 uv = tess_vec3_scale(random_point(random), uv_range);
        made.uvs[set] = (tess_vec2){uv.x, uv.y};
    }
    return made;
}

static void noise_over_the_whole_grid(void **state) {
    (void)state;
    uint32_t random = 1;
    soup mesh = {0};
    for (uint32_t triangle = 0; triangle < 1500; triangle++) {
        corner corners[3];
        for (size_t index = 0; index < 3; index++) {
            corners[index] = random_corner(&random, 1e6f);
        }
        soup_add(&mesh, corners, triangle % 7 == 0 ? UINT16_MAX : 0);
    }
    round_trip_soup(&mesh, ALL_ATTRIBUTES, 1.0f / TESS_GRID_LIMIT);
}

// Triangles among a few vertices share edges in any number and direction, repeat, and have corners in common.
static void tangled_and_degenerate_triangles(void **state) {
    (void)state;
    uint32_t random = 2;
    for (uint32_t attributes = 0; attributes <= ALL_ATTRIBUTES; attributes++) {
        corner pool[40];
        const uint32_t count = 3 + attributes;
        for (size_t index = 0; index < count; index++) {
            pool[index] = random_corner(&random, 1.0f);
        }
        pool[count - 1].position = pool[count - 2].position;
        soup mesh = {0};
        for (uint32_t triangle = 0; triangle < 200; triangle++) {
            corner corners[3];
            for (size_t index = 0; index < 3; index++) {
                corners[index] = pool[(uint32_t)(tess_random(&random) * (float)count)];
            }
            soup_add(&mesh, corners, 0);
        }
        round_trip_soup(&mesh, attributes, 0.0f);
    }
}

static void fill_randomly(tess_unpacked_cluster *cluster, uint32_t *random) {
    *cluster = (tess_unpacked_cluster){.format = {.attributes = TESS_HAS_NORMAL, .position_step = 1.0f}};
    cluster->vertex_count = 1 + (uint32_t)(tess_random(random) * tess_random(random) * TESS_CLUSTER_VERTICES);
    cluster->triangle_count = 1 + (uint32_t)(tess_random(random) * TESS_CLUSTER_TRIANGLES);
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        tess_vertex_move(&cluster->vertices[vertex], tess_vec3_scale(random_point(random), 1.5f * TESS_GRID_LIMIT));
        cluster->vertices[vertex].normal = (uint32_t)(tess_random(random) * (1 << 2 * TESS_NORMAL_BITS));
    }
    for (uint32_t index = 0; index < 3 * cluster->triangle_count; index++) {
        cluster->triangles[index / 3][index % 3] = (uint8_t)(tess_random(random) * (float)cluster->vertex_count);
    }
}

// The codec does not depend on the order that the builder happens to give.
static void clusters_in_any_order(void **state) {
    (void)state;
    struct {
        tess_mesh_record mesh;
        tess_group_record group;
        tess_cluster_record cluster;
        uint32_t words[TESS_CLUSTER_WORDS];
    } block, copy;
    const tess_hierarchy hierarchy = {
        .info = {.material_slots = 1, .position_step = 1.0f}, .group_count = 1, .block = &block.mesh};
    tess_page_encoder *encoder = need(tess_page_encoder_create(NULL));
    tess_page_decoder *decoder = need(tess_page_decoder_create(NULL));
    uint32_t random = 3;
    for (int turn = 0; turn < 2000; turn++) {
        memset(&block, 0, sizeof block);
        block.mesh.groups_offset = TESS_ROWS_OF(tess_mesh_record);
        block.group.clusters_offset = block.mesh.groups_offset + TESS_ROWS_OF(tess_group_record);
        block.group.cluster_count = 1;
        block.cluster.group_offset = block.mesh.groups_offset;
        block.cluster.data_offset = TESS_ROWS_OF(tess_cluster_record);
        tess_unpacked_cluster cluster;
        fill_randomly(&cluster, &random);
        const uint32_t rows =
            block.cluster.data_offset + tess_divide_up(tess_cluster_pack(&cluster, 0, &block.cluster, block.words), 4);
        tess_byte_writer stored = {0};
        tess_page_encode(encoder, &block.mesh, 0, &stored);
        assert_null(
            tess_page_expand(decoder, &hierarchy, 0, (tess_bytes){stored.data, stored.size}, &copy.cluster, rows));
        assert_memory_equal(&copy.cluster, &block.cluster, (size_t)rows * TESS_ROW_BYTES);
        tess_byte_writer_release(&stored);
    }
    tess_page_encoder_destroy(encoder);
    tess_page_decoder_destroy(decoder);
}

static void a_lid_is_remembered(void **state) {
    (void)state;
    tess_shape box = make_box(TESS_VEC3(1.0f, 1.0f, 1.0f), 1);
    tess_geometry parts[2] = {box.geometry, box.geometry};
    parts[0].triangle_count = 10;
    parts[1].triangle_count = 2;
    parts[1].indices += 30;
    const tess_model_mesh meshes[2] = {0};
    const tess_model_instance instances[2] = {{0, TESS_NO_INDEX, tess_mat4_identity()},
                                              {1, TESS_NO_INDEX, tess_mat4_identity()}};
    tess_byte_writer file = bake_bytes(
        &(tess_model){
            .mesh_count = 2, .meshes = meshes, .geometries = parts, .instance_count = 2, .instances = instances},
        NULL);
    tess_archive *archive = open_bytes(&file);
    assert_true(tess_archive_hierarchies(archive)[0]->has_lid);
    tess_archive_close(archive);
    tess_byte_writer_release(&file);
    tess_shape_release(&box);
}

static void a_model_too_large_to_outline(void **state) {
    (void)state;
    sample *made = sample_create(20);
    made->model.instance_count = TESS_MAX_TRIANGLES_FOR_EXTREMES / made->geometries[0].triangle_count + 1;
    tess_model_instance *instances = need(calloc(made->model.instance_count, sizeof *instances));
    uint32_t random = 4;
    for (uint32_t index = 0; index < made->model.instance_count; index++) {
        instances[index] = (tess_model_instance){0, TESS_NO_INDEX, random_placement(&random, 500.0f)};
    }
    made->model.instances = instances;
    round_trip(&made->model);
    free(instances);
    sample_destroy(made);
}

// Every vertex is in the picture, and the outermost lies near the margin that framing leaves, at 1 / 1.12.
static void expect_well_framed(const tess_model *model) {
    const tess_camera camera = tess_model_frame((tess_camera){.fov_degrees = 45.0f}, model, 1.5f);
    const tess_vec3 forward = tess_vec3_normalise(tess_vec3_subtract(camera.target, camera.eye));
    const tess_vec3 axis = model->up == TESS_UP_Z ? TESS_VEC3(0.0f, 0.0f, 1.0f) : TESS_VEC3(0.0f, 1.0f, 0.0f);
    const tess_vec3 right = tess_vec3_normalise(tess_vec3_cross(forward, axis));
    const tess_vec3 up = tess_vec3_cross(right, forward);
    float outermost = 0.0f;
    for (const tess_model_instance *copy = model->instances; copy < model->instances + model->instance_count; copy++) {
        const tess_geometry *geometry = &model->geometries[copy->mesh];
        for (size_t index = 0; index < (size_t)geometry->triangle_count * 3; index++) {
            const tess_vec3 point = tess_mat4_transform_point(copy->transform, tess_corner_position(geometry, index));
            const tess_vec3 offset = tess_vec3_subtract(point, camera.eye);
            const float across = fmaxf(fabsf(tess_vec3_dot(offset, right)) / 1.5f, fabsf(tess_vec3_dot(offset, up)));
            outermost = fmaxf(outermost, across / (tess_vec3_dot(offset, forward) * tanf(TESS_PI / 8.0f)));
        }
    }
    assert_float_equal(outermost * 1.12f, 1.0f, 0.02f);
}

static tess_model *import(const char *name) {
    const char *folder = getenv("TESSERA_DATA");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder != NULL ? folder : "", name);
    if (access(path, R_OK) != 0) {
        skip_without_data();
    }
    tess_model *model = NULL;
    tess_error error;
    expect_success(tess_import_model(path, NULL, &model, &error), &error);
    return model;
}

static void real_models(void **state) {
    (void)state;
    const char *names[] = {"gltf/CesiumMan.glb",
                           "gltf/Duck.glb",
                           "gltf/Fox.glb",
                           "gltf/LightsPunctualLamp-512.glb",
                           "gltf/MetalRoughSpheresNoTextures.glb",
                           "gltf/NegativeScaleTest.glb",
                           "gltf/OrientationTest.glb",
                           "gltf/SheenChair/SheenChair.gltf",
                           "gltf/SimpleInstancing.glb",
                           "gltf/TextureSettingsTest.glb",
                           "gltf/TransmissionTest.glb",
                           "gltf/VertexColorTest.glb",
                           "stl/Spider_binary.stl",
                           "stl/plate_holes.STL"};
    for (size_t index = 0; index < TESS_COUNT(names); index++) {
        tess_model *model = import(names[index]);
        round_trip(model);
        expect_well_framed(model);
        tess_import_release_model(model);
    }
}

static void the_dragon_is_small(void **state) {
    (void)state;
    tess_model *model = import("scans/dragon_vrip.ply.xz");
    assert_true(round_trip(model) <= 8 * tess_model_triangle_count(model));
    expect_well_framed(model);
    tess_import_release_model(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_with_everything),      cmocka_unit_test(an_empty_model),
        cmocka_unit_test(noise_over_the_whole_grid),    cmocka_unit_test(tangled_and_degenerate_triangles),
        cmocka_unit_test(clusters_in_any_order),        cmocka_unit_test(a_lid_is_remembered),
        cmocka_unit_test(a_model_too_large_to_outline), cmocka_unit_test(real_models),
        cmocka_unit_test(the_dragon_is_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
