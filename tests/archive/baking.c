// A bake's options, its refusals, its memory, and what it leaves on the disk.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the C library's switch for O_TMPFILE.

#include "files.h"
#include "meter.h"
#include "sample.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect_same_bytes(const tess_byte_writer *expected, tess_byte_writer other) {
    assert_int_equal(other.size, expected->size);
    assert_memory_equal(other.data, expected->data, expected->size);
    tess_byte_writer_release(&other);
}

// Rocks of several sizes, each made when it is asked for and freed when the next is.
typedef struct quarry {
    const uint32_t *segments;
    tess_shape latest;
    uint32_t next_mesh, refused_mesh;
} quarry;

static tess_shape quarry_rock(const quarry *source, uint32_t mesh) {
    tess_shape rock;
    const tess_blob_desc desc = {.segments = source->segments[mesh], .seed = mesh};
    assert_int_equal(tess_shape_blob(&desc, &rock, NULL), TESS_OK);
    return rock;
}

static bool supply_rock(void *user, uint32_t mesh, tess_geometry *geometry) {
    quarry *source = user;
    assert_int_equal(mesh, source->next_mesh++);
    tess_shape_release(&source->latest);
    source->latest = quarry_rock(source, mesh);
    *geometry = source->latest.geometry;
    return mesh != source->refused_mesh;
}

static void the_bytes_depend_on_neither_threads_nor_supply(void **state) {
    (void)state;
    enum {
        COUNT = 6
    };
    quarry source = {.segments = (const uint32_t[COUNT]){3, 20, 80, 1, 9, 30}, .refused_mesh = COUNT};
    tess_shape rocks[COUNT];
    tess_geometry geometries[COUNT];
    tess_model_instance instances[COUNT];
    for (uint32_t mesh = 0; mesh < COUNT; mesh++) {
        rocks[mesh] = quarry_rock(&source, mesh);
        geometries[mesh] = rocks[mesh].geometry;
        const tess_mat4 placement = tess_mat4_translation(TESS_VEC3(3.0f * (float)mesh, 0.0f, 0.0f));
        instances[mesh] = (tess_model_instance){(mesh * 2 + 1) % 5, TESS_NO_INDEX, placement};
    }
    const tess_model_mesh meshes[COUNT] = {0};
    tess_model model = {.mesh_count = COUNT,
                        .meshes = meshes,
                        .geometries = geometries,
                        .instance_count = COUNT,
                        .instances = instances};
    tess_byte_writer expected = bake_bytes(&model, &(tess_bake_options){.build.thread_count = 1});
    expect_same_bytes(&expected, bake_bytes(&model, &(tess_bake_options){.build.thread_count = 7}));
    model.geometries = NULL;
    const tess_bake_options supplied = {
        .build.thread_count = 3, .supply_geometry = supply_rock, .supply_user = &source};
    expect_same_bytes(&expected, bake_bytes(&model, &supplied));

    source.next_mesh = 0;
    source.refused_mesh = 1;
    tess_reader reader;
    tess_error error;
    expect_failure(tess_bake_memory(&model, &supplied, &reader, &error), &error, TESS_ERROR_CANCELLED,
                   "mesh 1: supply_geometry cancelled");
    for (uint32_t mesh = 0; mesh < COUNT; mesh++) {
        tess_shape_release(&rocks[mesh]);
    }
    tess_shape_release(&source.latest);
    tess_byte_writer_release(&expected);
}

static float baked_step(const tess_model *model, uint32_t bits, uint32_t mesh) {
    tess_byte_writer file = bake_bytes(model, &(tess_bake_options){.position_bits = bits});
    tess_archive *archive = open_bytes(&file);
    const float step = tess_hierarchy_describe(tess_archive_hierarchies(archive)[mesh]).position_step;
    tess_archive_close(archive);
    tess_byte_writer_release(&file);
    return step;
}

static void position_bits_choose_the_step(void **state) {
    (void)state;
    sample *made = sample_create(4);
    // The box's longest side is 3, and its largest coordinate 1.5.
    assert_true(baked_step(&made->model, 4, 1) == 0x1p-3f);
    assert_true(baked_step(&made->model, 0, 1) == 0x1p-15f);
    assert_true(baked_step(&made->model, 24, 1) == 0x1p-23f);
    made->geometries[1].position_step = 0.25f;
    assert_true(baked_step(&made->model, 12, 1) == 0.25f);
    sample_destroy(made);
}

static void images_can_be_block_compressed(void **state) {
    (void)state;
    sample *made = sample_create(2);
    tess_byte_writer file = bake_bytes(&made->model, &(tess_bake_options){.texel_format = TESS_TEXELS_BC7});
    tess_archive *archive = open_bytes(&file);
    const tess_model *model = tess_archive_model(archive);
    assert_int_equal(model->image_count, 2);
    assert_int_equal(model->images[1].format, TESS_TEXELS_BC7);
    assert_int_equal(tess_image_bytes(&model->images[1]), 5 * 16);
    tess_archive_close(archive);
    tess_byte_writer_release(&file);
    sample_destroy(made);
}

// Bakes the sample, which the caller has spoilt, and puts a sound one in its place.
static void expect_refusal(sample **made, tess_bake_options options, tess_status status, const char *words) {
    tess_reader reader;
    tess_error error;
    expect_failure(tess_bake_memory(&(*made)->model, &options, &reader, &error), &error, status, words);
    sample_destroy(*made);
    *made = sample_create(2);
}

static void the_faulty_part_is_named(void **state) {
    (void)state;
    const tess_status invalid = TESS_ERROR_INVALID_ARGUMENT;
    const tess_bake_options usual = {0};
    sample *made = sample_create(2);
    expect_refusal(&made, (tess_bake_options){.position_bits = 25}, invalid, "position_bits is 25");
    expect_refusal(&made, (tess_bake_options){.texel_format = 9}, invalid, "texel_format is 9");
    expect_refusal(&made, (tess_bake_options){.supply_geometry = supply_rock}, invalid, "not both");
    made->model.geometries = NULL;
    expect_refusal(&made, usual, invalid, "no geometries");
    made->model.lights = NULL;
    expect_refusal(&made, usual, invalid, "light_count is 1");
    made->instances[2].mesh = 2;
    expect_refusal(&made, usual, invalid, "instance 2 names mesh 2");
    made->instances[1].transform.m[5] = NAN;
    expect_refusal(&made, usual, invalid, "instance 1: its transform is not finite");
    made->materials[2].desc.roughness = INFINITY;
    expect_refusal(&made, usual, invalid, "material 2: its roughness is not finite");
    made->materials[1].images[TESS_MAP_NORMAL] = 1;
    expect_refusal(&made, usual, invalid, "material 1 names image 1");
    made->image.pixels = NULL;
    expect_refusal(&made, usual, invalid, "material 0");
    made->meshes[0].material_count = 1;
    expect_refusal(&made, usual, invalid, "mesh 0, 'rock': its geometry has 2 material slots");
    made->geometries[1].vertex_count = 3;
    expect_refusal(&made, usual, TESS_ERROR_INVALID_GEOMETRY, "mesh 1: triangle");
    sample_destroy(made);
}

static tess_status bake_open_and_check(const tess_model *model, const tess_allocator *allocator, tess_error *error) {
    tess_reader reader;
    tess_archive *archive = NULL;
    const tess_bake_options options = {.build = {.thread_count = 1, .allocator = *allocator}};
    TESS_TRY(tess_bake_memory(model, &options, &reader, error));
    TESS_TRY(tess_archive_open(&reader, allocator, &archive, error));
    const tess_status status = tess_archive_check(archive, error);
    tess_archive_close(archive);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    sample *made = sample_create(2);
    for (size_t call = 1;; call++) {
        meter memory = {.failing = call};
        const tess_allocator allocator = weighing_allocator(&memory);
        tess_error error;
        const tess_status status = bake_open_and_check(&made->model, &allocator, &error);
        assert_int_equal(memory.live_bytes, 0);
        if (memory.allocations < call) {
            expect_success(status, &error);
            break;
        }
        expect_failure(status, &error, TESS_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    sample_destroy(made);
}

// Each test of files runs in an empty folder of its own.
static int enter_folder(void **state) {
    char *folder = need(strdup("baking-XXXXXX"));
    assert_int_equal(chdir(need(mkdtemp(folder))), 0);
    *state = folder;
    return 0;
}

static int leave_folder(void **state) {
    unlink("model.tess");
    unlink("link.tess");
    const bool is_gone = chdir("..") == 0 && rmdir(*state) == 0;
    free(*state);
    return is_gone ? 0 : -1;
}

static void memory_follows_the_largest_mesh(void **state) {
    (void)state;
    enum {
        COUNT = 4,
        SEGMENTS = 80
    };
    quarry source = {.segments = (const uint32_t[COUNT]){SEGMENTS, SEGMENTS, SEGMENTS, SEGMENTS},
                     .refused_mesh = COUNT};
    meter memory = {0};
    const tess_bake_options options = {.build = {.thread_count = 2, .allocator = weighing_allocator(&memory)},
                                       .supply_geometry = supply_rock,
                                       .supply_user = &source};
    const tess_model_mesh meshes[COUNT] = {0};
    tess_error error;
    expect_success(tess_bake_file(&(tess_model){.mesh_count = COUNT, .meshes = meshes}, &options, "model.tess", &error),
                   &error);
    const size_t bytes_a_triangle = memory.peak_bytes / source.latest.geometry.triangle_count;
    assert_true(bytes_a_triangle > 20 && bytes_a_triangle < 200);
    tess_shape_release(&source.latest);
}

static void write_earlier_file(void) {
    FILE *file = need(fopen("model.tess", "w"));
    fputs("earlier", file);
    assert_int_equal(fclose(file), 0);
}

static void expect_earlier_file(void) {
    tess_bytes bytes = {0};
    assert_int_equal(tess_file_read("model.tess", NULL, &bytes, NULL), TESS_OK);
    assert_string_equal((const char *)bytes.data, "earlier");
    tess_release(NULL, bytes.data);
}

// Returns how many there were.
static uint32_t remove_other_files(void) {
    DIR *folder = need(opendir("."));
    uint32_t count = 0;
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        count += strcmp(entry->d_name, "model.tess") != 0 && unlink(entry->d_name) == 0 ? 1 : 0;
    }
    closedir(folder);
    return count;
}

static void a_file_is_replaced_through_its_link(void **state) {
    (void)state;
    sample *made = sample_create(6);
    write_earlier_file();
    assert_int_equal(chmod("model.tess", 0640), 0);
    assert_int_equal(symlink("model.tess", "link.tess"), 0);
    tess_error error;
    expect_success(tess_bake_file(&made->model, NULL, "link.tess", &error), &error);
    struct stat facts;
    assert_true(lstat("link.tess", &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(stat("model.tess", &facts) == 0 && (facts.st_mode & 0777) == 0640);

    tess_reader reader;
    tess_byte_writer on_disk = {0};
    expect_success(tess_reader_from_file("model.tess", NULL, &reader, &error), &error);
    const size_t size = (size_t)reader.size;
    expect_success(tess_read_and_wait(&reader, 0, size, tess_put_room(&on_disk, size), &error), &error);
    expect_same_bytes(&on_disk, bake_bytes(&made->model, NULL));

    tess_archive *archive = NULL;
    expect_success(tess_archive_open(&reader, NULL, &archive, &error), &error);
    assert_int_equal(truncate("model.tess", 100), 0);
    expect_failure(tess_archive_check(archive, &error), &error, TESS_ERROR_FILE, "'model.tess': it shrank");
    tess_archive_close(archive);
    tess_byte_writer_release(&on_disk);
    sample_destroy(made);
}

typedef struct watcher {
    float latest, stop_at;
    bool kills;
} watcher;

static bool watch(void *user, float fraction) {
    watcher *own = user;
    assert_true(fraction >= own->latest && fraction <= 1.0f);
    own->latest = fraction;
    if (own->kills && fraction >= own->stop_at) {
        raise(SIGKILL);
    }
    return fraction < own->stop_at;
}

static tess_status bake_watched(const tess_model *model, watcher own, tess_error *error) {
    const tess_bake_options options = {.build = {.progress = watch, .progress_user = &own}};
    return tess_bake_file(model, &options, "model.tess", error);
}

static void a_failed_or_cancelled_bake_leaves_the_earlier_file(void **state) {
    (void)state;
    sample *made = sample_create(12);
    tess_error error;
    expect_failure(tess_bake_file(&made->model, NULL, ".", &error), &error, TESS_ERROR_FILE, "it is a folder");
    expect_failure(tess_bake_file(&made->model, NULL, "absent/../model.tess", &error), &error, TESS_ERROR_FILE,
                   "its folder does not exist");
    write_earlier_file();
    for (int tenths = 0; tenths <= 10; tenths += 2) {
        expect_failure(bake_watched(&made->model, (watcher){.stop_at = (float)tenths / 10.0f}, &error), &error,
                       TESS_ERROR_CANCELLED, "cancelled the bake");
    }

    // A limit on the size of files stands for a full disk.
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, usual.rlim_max}), 0);
    const tess_status status = tess_bake_file(&made->model, NULL, "model.tess", &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    expect_failure(status, &error, TESS_ERROR_FILE, "cannot write 'model.tess'");
    expect_earlier_file();
    assert_int_equal(remove_other_files(), 0);
    sample_destroy(made);
}

static bool has_unnamed_files(void) {
#ifdef O_TMPFILE
    const int file = open(".", O_TMPFILE | O_WRONLY, 0600);
    return file >= 0 && close(file) == 0;
#else
    return false;
#endif
}

static void a_killed_bake_leaves_the_earlier_file(void **state) {
    (void)state;
    sample *made = sample_create(12);
    write_earlier_file();
    for (int halves = 1; halves <= 2; halves++) {
        const pid_t child = fork();
        if (child == 0) {
            _exit(bake_watched(&made->model, (watcher){.stop_at = (float)halves / 2.0f, .kills = true}, NULL));
        }
        int outcome = 0;
        assert_int_equal(waitpid(child, &outcome, 0), child);
        assert_true(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL);
        expect_earlier_file();
        assert_int_equal(remove_other_files(), has_unnamed_files() ? 0 : 1);
    }
    sample_destroy(made);
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_depend_on_neither_threads_nor_supply),
        cmocka_unit_test(position_bits_choose_the_step),
        cmocka_unit_test(images_can_be_block_compressed),
        cmocka_unit_test(the_faulty_part_is_named),
        cmocka_unit_test(any_allocation_may_fail),
        IN_A_FOLDER(memory_follows_the_largest_mesh),
        IN_A_FOLDER(a_file_is_replaced_through_its_link),
        IN_A_FOLDER(a_failed_or_cancelled_bake_leaves_the_earlier_file),
        IN_A_FOLDER(a_killed_bake_leaves_the_earlier_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
