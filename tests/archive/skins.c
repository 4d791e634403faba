// Skins, nodes and clips in archives. tests/cases/skinned.tess was baked from the model here. Every later release must
// read the same from it, so neither the file nor the facts about it may ever change.
#include "files.h"

#include "archive/codec/container.h"
#include "archive/codec/page_codec.h"
#include "mesh/packing.h"

#include <tessera/animation.h>
#include <tessera/shapes.h>

#include <stdio.h>

#define BONES 4 // The last moves nothing.

static const float times[] = {0.0f, 2.0f};
static const tess_vec4 turns[] = {{0.0f, 0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, 0.6f, 0.8f}};
static const tess_vec4 moves[] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {2, 1, 0, 0}, {0, 0, 0, 0}};

// A ball that bends, and a box that rides on it.
typedef struct puppet {
    tess_model model;
    tess_shape shapes[2];
    tess_geometry geometries[2];
    tess_model_mesh meshes[2];
    tess_model_instance instances[2];
    tess_model_node nodes[3];
    tess_node_link joints[BONES], attachments[2];
    tess_model_skin skins[2];
    tess_clip_channel channels[2];
    tess_model_clip clip;
    tess_bone pose[BONES];
    uint8_t (*bones)[TESS_BONES_PER_VERTEX];
    float (*weights)[TESS_BONES_PER_VERTEX];
    tess_byte_writer file;
} puppet;

static void weigh_ball(puppet *made) {
    tess_geometry *ball = &made->geometries[0];
    made->bones = need(calloc(ball->vertex_count, sizeof *made->bones));
    made->weights = need(calloc(ball->vertex_count, sizeof *made->weights));
    for (size_t vertex = 0; vertex < ball->vertex_count; vertex++) {
        for (uint8_t bone = 0; bone < 3; bone++) {
            made->bones[vertex][bone] = bone;
            made->weights[vertex][bone] = fmaxf(1.4f - fabsf(ball->positions[vertex * 3] + 1.0f - bone), 0.0f);
        }
    }
    ball->skin = (tess_skin){BONES, *made->bones, *made->weights, made->pose, 1};
}

static void rig(puppet *made) {
    const tess_mat4 identity = tess_mat4_identity();
    for (uint32_t node = 0; node < 3; node++) {
        made->nodes[node] = (tess_model_node){.name = node == 1 ? "waist" : NULL,
                                              .parent = node > 0 ? node - 1 : TESS_NO_INDEX,
                                              .translation = {1.0f, 0.25f * (float)node, 0.0f},
                                              .rotation = turns[0],
                                              .scale = {1.0f, 1.0f, 1.0f},
                                              .frame = identity};
    }
    for (uint32_t bone = 0; bone < BONES; bone++) {
        made->joints[bone] = (tess_node_link){bone % 3, tess_mat4_translation(TESS_VEC3(-1.0f - (float)bone, 0, 0))};
    }
    made->skins[0] = (tess_model_skin){BONES, made->joints, identity};
    made->attachments[0].node = TESS_NO_INDEX;
    made->attachments[1] = (tess_node_link){2, identity};
    made->channels[0] = (tess_clip_channel){1, TESS_PROPERTY_ROTATION, TESS_INTERPOLATION_LINEAR, 2, times, turns, 0};
    made->channels[1] = (tess_clip_channel){2, TESS_PROPERTY_TRANSLATION, TESS_INTERPOLATION_CUBIC, 2, times, moves, 0};
    made->clip = (tess_model_clip){"bow", 2.0f, 2, made->channels};
}

static int make_puppet(void **state) {
    puppet *made = need(calloc(1, sizeof *made));
    assert_int_equal(tess_shape_sphere(&(tess_sphere_desc){.segments = 6}, &made->shapes[0], NULL), TESS_OK);
    assert_int_equal(tess_shape_box(&(tess_box_desc){.size = {1.0f, 1.0f, 1.0f}}, &made->shapes[1], NULL), TESS_OK);
    for (uint32_t mesh = 0; mesh < 2; mesh++) {
        made->geometries[mesh] = made->shapes[mesh].geometry;
        made->instances[mesh] = (tess_model_instance){mesh, TESS_NO_INDEX, tess_mat4_identity()};
    }
    made->instances[1].transform = tess_mat4_translation(TESS_VEC3(3.0f, 0.75f, 0.0f));
    weigh_ball(made);
    rig(made);
    made->model = (tess_model){.mesh_count = 2,
                               .meshes = made->meshes,
                               .geometries = made->geometries,
                               .instance_count = 2,
                               .instances = made->instances,
                               .node_count = 3,
                               .nodes = made->nodes,
                               .skin_count = 2,
                               .skins = made->skins,
                               .attachment_count = 2,
                               .attachments = made->attachments,
                               .clip_count = 1,
                               .clips = &made->clip};
    tess_mat4 nodes[3];
    tess_model_place_nodes(&made->model, 0, 2.0, nodes);
    tess_model_mesh_bones(&made->model, nodes, 0, made->pose);
    made->file = bake_bytes(&made->model, NULL);
    *state = made;
    return 0;
}

static int release_puppet(void **state) {
    puppet *made = *state;
    tess_byte_writer_release(&made->file);
    tess_shape_release(&made->shapes[0]);
    tess_shape_release(&made->shapes[1]);
    free(made->bones);
    free(made->weights);
    free(made);
    return 0;
}

static void expect_same_motion(const tess_model *stored, const tess_model *source) {
    assert_int_equal(stored->node_count, 3);
    assert_string_equal(stored->nodes[1].name, "waist");
    assert_string_equal(stored->clips->name, "bow");
    assert_true(stored->clip_count == 1 && stored->clips->duration == 2.0f);
    const uint32_t clips[] = {0, TESS_NO_INDEX};
    for (size_t clip = 0; clip < TESS_COUNT(clips); clip++) {
        tess_bone bones[2][BONES + 1];
        for (size_t side = 0; side < 2; side++) {
            const tess_model *model = side == 0 ? stored : source;
            tess_mat4 nodes[3];
            tess_model_place_nodes(model, clips[clip], 0.7, nodes);
            assert_int_equal(tess_model_mesh_bones(model, nodes, 1, bones[side]), 0);
            assert_int_equal(tess_model_mesh_bones(model, nodes, 0, bones[side]), BONES);
            bones[side][BONES] = tess_bone_from_mat4(tess_model_instance_transform(model, nodes, 1));
        }
        assert_memory_equal(bones[0], bones[1], sizeof bones[0]);
    }
}

static void a_skinned_model_comes_out_as_it_went_in(void **state) {
    const puppet *made = *state;
    tess_archive *archive = open_bytes(&made->file);
    expect_same_motion(tess_archive_model(archive), &made->model);
    const tess_box bounds[2] = {tess_model_bounds(tess_archive_model(archive)), tess_model_bounds(&made->model)};
    assert_memory_equal(&bounds[0], &bounds[1], sizeof bounds[0]);

    const tess_hierarchy *stored = tess_archive_hierarchies(archive)[0];
    tess_hierarchy *built = NULL;
    assert_int_equal(tess_hierarchy_build(made->geometries, 1, NULL, &built, NULL), TESS_OK);
    assert_true(stored->info.bone_count == BONES && stored->info.pages > 0);
    assert_memory_equal(stored->bone_boxes, built->bone_boxes, BONES * sizeof(tess_box));
    assert_memory_equal(&stored->reach, &built->reach, sizeof(tess_box));
    for (uint32_t group = 0; group < built->group_count; group++) {
        uint32_t rows[2];
        void *pages[2] = {load_page(stored, group, &rows[0]), load_page(built, group, &rows[1])};
        assert_int_equal(rows[0], rows[1]);
        assert_memory_equal(pages[0], pages[1], (size_t)rows[0] * TESS_ROW_BYTES);
        free(pages[0]);
        free(pages[1]);
    }
    tess_hierarchy_destroy(built);
    tess_archive_close(archive);
}

static bool supply(void *user, uint32_t mesh, tess_geometry *geometry) {
    puppet *made = user;
    *geometry = made->geometries[mesh];
    // What was supplied before need not last.
    if (mesh == 1) {
        memset(made->weights, 0, made->geometries[0].vertex_count * sizeof *made->weights);
        memset(made->pose, 0, sizeof made->pose);
    }
    return true;
}

static void a_supplied_skin_gives_the_same_file(void **state) {
    puppet *made = *state;
    tess_model model = made->model;
    model.geometries = NULL;
    tess_byte_writer file = bake_bytes(&model, &(tess_bake_options){.supply_geometry = supply, .supply_user = made});
    assert_int_equal(file.size, made->file.size);
    assert_memory_equal(file.data, made->file.data, file.size);
    tess_byte_writer_release(&file);
}

static void a_bad_model_is_not_baked(void **state) {
    puppet *made = *state;
    tess_reader reader;
    tess_error error;
    made->skins[0].joint_count = 3;
    expect_failure(tess_bake_memory(&made->model, NULL, &reader, &error), &error, TESS_ERROR_INVALID_ARGUMENT,
                   "has 4 bones, but its skin has 3 joints");
    made->nodes[0].parent = 2;
    expect_failure(tess_bake_memory(&made->model, NULL, &reader, &error), &error, TESS_ERROR_INVALID_ARGUMENT,
                   "node 0 has the parent 2");
}

// Offsets as docs/format.md gives them.
#define BONE_COUNT (4 + 97)
#define FIRST_CHANNEL (4 + 4 + 3 + 4 + 4)

static void damaged_tables_are_named(void **state) {
    const puppet *made = *state;
    const struct {
        uint32_t chunk, offset, value;
        const char *words;
    } cases[] = {
        {TESS_CHUNK_NODES, 8, 2, "node 0 has the parent 2"},
        {TESS_CHUNK_NODES, 8, 0, "node 0 has the parent 0"},
        {TESS_CHUNK_NODES, 12, 0x7fc00000, "its translation is not finite"},
        {TESS_CHUNK_SKINS, 68, UINT32_MAX, "SKIN chunk: it is too short"},
        {TESS_CHUNK_SKINS, 72, 3, "skin 0 names node 3"},
        {TESS_CHUNK_ATTACHMENTS, 4, 3, "attachment 0 names node 3"},
        {TESS_CHUNK_CLIPS, FIRST_CHANNEL, 3, "clip 0 names node 3"},
        {TESS_CHUNK_CLIPS, FIRST_CHANNEL + 6, UINT32_MAX, "ANIM chunk: it is too short"},
        {TESS_CHUNK_CLIPS, FIRST_CHANNEL + 10, 0x41000000, "never fall"},
        {TESS_CHUNK_HIERARCHIES, BONE_COUNT, TESS_MAX_BONES + 1, "number of bones is out of range"},
        {TESS_CHUNK_HIERARCHIES, BONE_COUNT + 4, 0x7fc00000, "its reach"},
        {TESS_CHUNK_HIERARCHIES, BONE_COUNT + 28, 0x41000000, "outside the box of its bone"},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        chunk_list chunks = split_chunks(&made->file);
        tess_store(find_chunk(&chunks, cases[index].chunk)->data + cases[index].offset, cases[index].value, 4);
        tess_byte_writer file = join_chunks(&chunks);
        tess_error error;
        expect_failure(open_and_check(file.data, file.size, &error), &error, TESS_ERROR_MALFORMED, cases[index].words);
        tess_byte_writer_release(&file);
        release_chunks(&chunks);
    }
}

static void spoilt_chunks_are_refused_or_can_be_sampled(void **state) {
    const puppet *made = *state;
    chunk_list chunks = split_chunks(&made->file);
    const uint32_t ids[] = {TESS_CHUNK_NODES, TESS_CHUNK_SKINS, TESS_CHUNK_ATTACHMENTS, TESS_CHUNK_CLIPS,
                            TESS_CHUNK_HIERARCHIES};
    const uint32_t rounds = 1500;
    uint32_t random = 5;
    uint32_t accepted = 0;
    for (uint32_t turn = 0; turn < rounds; turn++) {
        tess_byte_writer *content = find_chunk(&chunks, ids[turn % TESS_COUNT(ids)]);
        uint8_t *byte = content->data + (size_t)((double)tess_random(&random) * (double)content->size);
        const uint8_t original = *byte;
        *byte = (uint8_t)(tess_random(&random) * (turn % 2 == 0 ? 6.0f : 256.0f));
        tess_byte_writer file = join_chunks(&chunks);
        *byte = original;
        tess_error error;
        const tess_status status = open_and_check(file.data, file.size, &error);
        if (status == TESS_OK) {
            tess_archive *archive = open_bytes(&file);
            const tess_model *model = tess_archive_model(archive);
            tess_mat4 nodes[3];
            tess_bone bones[BONES];
            assert_int_equal(model->node_count, 3);
            tess_model_place_nodes(model, 0, 0.7, nodes);
            assert_int_equal(tess_model_mesh_bones(model, nodes, 0, bones), BONES);
            tess_model_instance_transform(model, nodes, 1);
            tess_archive_close(archive);
            accepted++;
        } else {
            expect_failure(status, &error, TESS_ERROR_MALFORMED, "is damaged: ");
        }
        tess_byte_writer_release(&file);
    }
    assert_uint_in_range(accepted, rounds / 20, rounds - rounds / 20);
    release_chunks(&chunks);
}

// Stores the root's page with one vertex changed, and returns what the decoder finds wrong with it.
static const char *fault_with(const tess_hierarchy *hierarchy, tess_influence influence) {
    const tess_group_record *root = tess_mesh_groups(hierarchy->block);
    tess_cluster_record *record = (tess_cluster_record *)tess_group_clusters(hierarchy->block, root);
    uint32_t *words = (uint32_t *)record + (size_t)record->data_offset * TESS_ROW_BYTES / 4;
    tess_unpacked_cluster cluster;
    tess_cluster_unpack(record, words, &cluster);
    cluster.vertices[0].influence = influence;
    tess_cluster_pack(&cluster, tess_record_level(record), record, words);

    tess_page_encoder *encoder = need(tess_page_encoder_create(NULL));
    tess_page_decoder *decoder = need(tess_page_decoder_create(NULL));
    tess_byte_writer stored = {0};
    tess_page_encode(encoder, hierarchy->block, 0, &stored);
    uint32_t rows = 0;
    void *page = load_page(hierarchy, 0, &rows);
    const char *fault = tess_page_expand(decoder, hierarchy, 0, (tess_bytes){stored.data, stored.size}, page, rows);
    free(page);
    tess_byte_writer_release(&stored);
    tess_page_decoder_destroy(decoder);
    tess_page_encoder_destroy(encoder);
    return fault != NULL ? fault : "";
}

static void damaged_influences_never_leave_the_decoder(void **state) {
    const puppet *made = *state;
    tess_hierarchy *built = NULL;
    assert_int_equal(tess_hierarchy_build(made->geometries, 1, NULL, &built, NULL), TESS_OK);
    for (size_t bone = 0; bone < 3; bone++) {
        ((tess_box *)built->bone_boxes)[bone] = built->reach;
    }
    assert_string_equal(fault_with(built, (tess_influence){0x00000100, 300, 0}), "");
    assert_non_null(strstr(fault_with(built, (tess_influence){0x00000400, 300, 0}), "bone that does not exist"));
    assert_non_null(strstr(fault_with(built, (tess_influence){0x00000300, 300, 0}), "outside the box"));
    assert_non_null(strstr(fault_with(built, (tess_influence){0xff000100, 300, 0}), "weights"));
    assert_non_null(strstr(fault_with(built, (tess_influence){0x00020100, 600 | 600 << TESS_WEIGHT_BITS, 0}), "total"));
    tess_hierarchy_destroy(built);
}

static uint64_t digest_of(const tess_hierarchy *hierarchy) {
    tess_byte_writer facts = {0};
    tess_put_floats(&facts, &hierarchy->reach, 6);
    tess_put_floats(&facts, hierarchy->bone_boxes, (size_t)BONES * 6);
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        uint32_t rows = 0;
        tess_cluster_record *clusters = load_page(hierarchy, group, &rows);
        for (uint32_t index = 0; index < tess_mesh_groups(hierarchy->block)[group].cluster_count; index++) {
            tess_decoded_cluster cluster;
            tess_cluster_decode(&clusters[index], &cluster);
            tess_put_bytes(&facts, cluster.triangles, cluster.triangle_count * sizeof cluster.triangles[0]);
            for (uint32_t vertex = 0; vertex < cluster.vertex_count; vertex++) {
                tess_put_floats(&facts, &cluster.positions[vertex], 3);
                tess_put(&facts, cluster.influences[vertex].bones, 4);
                tess_put(&facts, cluster.influences[vertex].weights, 4);
            }
        }
        free(clusters);
    }
    const uint64_t digest = tess_checksum(facts.data, facts.size);
    tess_byte_writer_release(&facts);
    return digest;
}

static void the_kept_file_reads_as_recorded(void **state) {
    const puppet *made = *state;
    char path[4096];
    snprintf(path, sizeof path, "%s/skinned.tess", (const char *)need(getenv("TESSERA_CASES")));
    tess_reader reader;
    tess_archive *archive = NULL;
    tess_error error;
    expect_success(tess_reader_from_file(path, NULL, &reader, &error), &error);
    expect_success(tess_archive_open(&reader, NULL, &archive, &error), &error);
    expect_same_motion(tess_archive_model(archive), &made->model);
    const tess_hierarchy *ball = tess_archive_hierarchies(archive)[0];
    assert_int_equal(ball->info.bone_count, BONES);
    assert_true(digest_of(ball) == 0x8242554e06e11d5bu);
    tess_archive_close(archive);
}

#define WITH_PUPPET(name) cmocka_unit_test_setup_teardown(name, make_puppet, release_puppet)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PUPPET(a_skinned_model_comes_out_as_it_went_in),
        WITH_PUPPET(a_supplied_skin_gives_the_same_file),
        WITH_PUPPET(a_bad_model_is_not_baked),
        WITH_PUPPET(damaged_tables_are_named),
        WITH_PUPPET(spoilt_chunks_are_refused_or_can_be_sampled),
        WITH_PUPPET(damaged_influences_never_leave_the_decoder),
        WITH_PUPPET(the_kept_file_reads_as_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
