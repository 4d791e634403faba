// Opening through the host's own reader, which may finish later, elsewhere or badly.
#include "files.h"
#include "sample.h"

#include <pthread.h>

#define MOST_READS 16

typedef struct host {
    tess_byte_writer file;
    uint32_t reads, failing_read, closes;
    uint64_t bytes_read;
    enum {
        AT_ONCE,
        WHEN_ASKED,
        ON_A_THREAD
    } timing;
    tess_read_request *waiting;
    pthread_t threads[MOST_READS];

    uint32_t callbacks;
    tess_archive *archive;
    tess_error error;
} host;

static void *finish_waiting(void *user) {
    host *own = user;
    tess_read_request *read = own->waiting;
    own->waiting = NULL;
    memcpy(read->destination, own->file.data + read->offset, read->size);
    const tess_error failure = {TESS_ERROR_FILE, "the disc was ejected"};
    read->finish(read, own->reads == own->failing_read ? &failure : NULL);
    return NULL;
}

static void start_read(void *user, tess_read_request *read) {
    host *own = user;
    assert_true(own->reads < MOST_READS && own->closes == 0 && own->waiting == NULL);
    assert_true(read->size > 0 && read->offset + read->size <= own->file.size);
    own->reads++;
    own->bytes_read += read->size;
    own->waiting = read;
    if (own->timing == AT_ONCE) {
        finish_waiting(own);
        assert_int_equal(own->closes, 0);
    } else if (own->timing == ON_A_THREAD) {
        assert_int_equal(pthread_create(&own->threads[own->reads - 1], NULL, finish_waiting, own), 0);
    }
}

static void count_close(void *user) {
    ((host *)user)->closes++;
}

static tess_reader reader_of(host *own) {
    return (tess_reader){
        .name = "remote", .size = own->file.size, .read = start_read, .close = count_close, .user = own};
}

static void receive(void *user, tess_archive *archive, const tess_error *error) {
    host *own = user;
    own->callbacks++;
    own->archive = archive;
    own->error = error != NULL ? *error : (tess_error){0};
}

static tess_byte_writer bake_sample(uint32_t segments) {
    sample *made = sample_create(segments);
    const tess_byte_writer file = bake_bytes(&made->model, NULL);
    sample_destroy(made);
    return file;
}

static void request_and_serve(host *own) {
    const tess_reader reader = reader_of(own);
    tess_archive_request(&reader, NULL, receive, own);
    while (own->waiting != NULL) {
        assert_int_equal(own->callbacks, 0);
        finish_waiting(own);
    }
    assert_int_equal(own->callbacks, 1);
}

static void a_request_reads_little_and_calls_back_once(void **state) {
    (void)state;
    tess_byte_writer file = bake_sample(40);
    for (uint32_t timing = AT_ONCE; timing <= WHEN_ASKED; timing++) {
        host own = {.file = file, .timing = timing};
        request_and_serve(&own);
        expect_success(own.error.status, &own.error);
        assert_int_equal(own.reads, 4);
        assert_true(own.bytes_read < file.size / 10);
        assert_int_equal(tess_archive_model(own.archive)->mesh_count, 2);

        tess_archive_retain(own.archive);
        tess_hierarchy_destroy(tess_archive_hierarchies(own.archive)[0]);
        tess_archive_close(own.archive);
        assert_int_equal(own.closes, 0);
        own.timing = AT_ONCE;
        assert_int_equal(tess_archive_check(own.archive, NULL), TESS_OK);
        tess_archive_close(own.archive);
        assert_int_equal(own.closes, 1);
    }
    tess_byte_writer_release(&file);
}

static void many_meshes_take_no_more_reads(void **state) {
    (void)state;
    enum {
        COUNT = 1500
    };
    sample *made = sample_create(1);
    tess_geometry *geometries = need(calloc(COUNT, sizeof *geometries));
    tess_model_mesh *meshes = need(calloc(COUNT, sizeof *meshes));
    for (uint32_t mesh = 0; mesh < COUNT; mesh++) {
        geometries[mesh] = made->geometries[1];
        geometries[mesh].triangle_count = 1 + mesh % 12;
    }
    host own = {.file =
                    bake_bytes(&(tess_model){.mesh_count = COUNT, .meshes = meshes, .geometries = geometries}, NULL)};
    request_and_serve(&own);
    expect_success(own.error.status, &own.error);
    assert_int_equal(own.reads, 3);
    for (uint32_t mesh = 0; mesh < COUNT; mesh++) {
        assert_int_equal(tess_archive_hierarchies(own.archive)[mesh]->info.source_triangles, 1 + mesh % 12);
    }
    tess_archive_close(own.archive);
    tess_byte_writer_release(&own.file);
    free(geometries);
    free(meshes);
    sample_destroy(made);
}

static void a_failed_read_is_reported_and_closes_the_reader(void **state) {
    (void)state;
    tess_byte_writer file = bake_sample(4);
    for (uint32_t turn = 0; turn < 8; turn++) {
        host own = {.file = file, .timing = turn % 2 == 0 ? AT_ONCE : WHEN_ASKED, .failing_read = 1 + turn / 2};
        request_and_serve(&own);
        expect_failure(own.error.status, &own.error, TESS_ERROR_FILE, "the disc was ejected");
        assert_null(own.archive);
        assert_int_equal(own.closes, 1);
    }
    tess_byte_writer_release(&file);
}

static void opening_and_checking_wait_for_other_threads(void **state) {
    (void)state;
    host own = {.file = bake_sample(8), .timing = ON_A_THREAD, .failing_read = 6};
    const tess_reader reader = reader_of(&own);
    tess_error error;
    expect_success(tess_archive_open(&reader, NULL, &own.archive, &error), &error);
    expect_success(tess_archive_check(own.archive, &error), &error);
    expect_failure(tess_archive_check(own.archive, &error), &error, TESS_ERROR_FILE, "the disc was ejected");
    for (uint32_t read = 0; read < own.reads; read++) {
        pthread_join(own.threads[read], NULL);
    }
    tess_archive_close(own.archive);
    tess_byte_writer_release(&own.file);
}

static void only_regular_files_are_read(void **state) {
    (void)state;
    tess_reader reader;
    tess_error error;
    expect_failure(tess_reader_from_file(".", NULL, &reader, &error), &error, TESS_ERROR_FILE, "it is a folder");
    expect_failure(tess_reader_from_file("absent.tess", NULL, &reader, &error), &error, TESS_ERROR_FILE,
                   "'absent.tess'");
    tess_archive *archive = NULL;
    expect_failure(tess_archive_open(&(tess_reader){0}, NULL, &archive, &error), &error, TESS_ERROR_INVALID_ARGUMENT,
                   "a read function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_reads_little_and_calls_back_once),
        cmocka_unit_test(many_meshes_take_no_more_reads),
        cmocka_unit_test(a_failed_read_is_reported_and_closes_the_reader),
        cmocka_unit_test(opening_and_checking_wait_for_other_threads),
        cmocka_unit_test(only_regular_files_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
