// Files, paths and the process, as every system must provide them. It works in the current folder.
#include "base/atomic_file.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/os/os.h"
#include "base/thread_pool.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// In no one code page of Windows.
#define NAME "syst\xc3\xa8me-\xe6\xa8\xa1\xe5\x9e\x8b.txt"

#ifdef _WIN32
#define ON_WINDOWS true
#else
#define ON_WINDOWS false
#endif

static void write_text(const char *path, const char *text, bool commit) {
    tess_atomic_file file;
    assert_int_equal(tess_atomic_file_open(path, &file, NULL), TESS_OK);
    assert_int_equal(tess_atomic_file_write_at(&file, 1, text + 1, strlen(text) - 1, NULL), TESS_OK);
    assert_int_equal(tess_atomic_file_write_at(&file, 0, text, 1, NULL), TESS_OK);
    assert_true(!commit || tess_atomic_file_commit(&file, NULL) == TESS_OK);
    tess_atomic_file_end(&file);
}

static void expect_text(const char *path, const char *text) {
    tess_bytes bytes;
    assert_int_equal(tess_file_read(path, NULL, &bytes, NULL), TESS_OK);
    assert_string_equal((const char *)bytes.data, text);
    tess_release(NULL, (void *)bytes.data);
}

typedef struct census {
    const char *start;
    int count;
} census;

static void count_name(void *user, const char *name) {
    census *names = user;
    names->count += strncmp(name, names->start, strlen(names->start)) == 0;
}

static int count_files(const char *start) {
    census names = {.start = start};
    assert_true(tess_os_list(".", count_name, &names));
    return names.count;
}

static void a_file_is_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    write_text(NAME, "first\n", true);
    write_text(NAME, "abandoned\n", false);
    expect_text(NAME, "first\n");
    write_text(NAME, "second\n", true);
    expect_text(NAME, "second\n");
    assert_int_equal(count_files(NAME), 1);
    assert_int_equal(count_files(".tessera-"), 0);
}

static void two_files_stream_into_one_folder(void **state) {
    (void)state;
    const char *const names[] = {"left.txt", "right.txt"};
    tess_atomic_file files[2];
    for (int i = 0; i < 2; i++) {
        write_text(names[i], "earlier", true);
        assert_int_equal(tess_atomic_file_open_stream(names[i], &files[i], NULL), TESS_OK);
        fprintf(files[i].stream, "%d\n", i);
        assert_int_equal(tess_atomic_file_close_stream(&files[i], NULL), TESS_OK);
        expect_text(names[i], "earlier");
    }
    for (int i = 0; i < 2; i++) {
        assert_int_equal(tess_atomic_file_commit(&files[i], NULL), TESS_OK);
        tess_atomic_file_end(&files[i]);
    }
    expect_text(names[0], "0\n");
    expect_text(names[1], "1\n");
}

static void failures_name_their_cause(void **state) {
    (void)state;
    tess_error error;
    tess_atomic_file output;
    assert_int_equal(tess_atomic_file_open("missing/../file", &output, &error), TESS_ERROR_FILE);
    assert_non_null(strstr(error.message, "its folder does not exist"));
    tess_file file;
    assert_int_equal(tess_file_open(".", &file, &error), TESS_ERROR_FILE);
    assert_non_null(strstr(error.message, "it is a folder"));
    assert_int_equal(tess_file_open(ON_WINDOWS ? "NUL" : "/dev/null", &file, &error), TESS_ERROR_FILE);
    assert_non_null(strstr(error.message, "not a regular file"));
    assert_int_equal(tess_file_open("missing", &file, &error), TESS_ERROR_FILE);
    assert_non_null(strstr(error.message, strerror(ENOENT)));

    write_text(NAME, "short", true);
    char bytes[8];
    assert_int_equal(tess_file_open(NAME, &file, NULL), TESS_OK);
    assert_int_equal(tess_file_read_at(&file, 3, sizeof bytes, bytes, &error), TESS_ERROR_FILE);
    assert_non_null(strstr(error.message, "it shrank"));
    // An offset cut to 32 bits would find the file's start.
    assert_int_equal(tess_os_read_at(file.descriptor, (uint64_t)1 << 32, bytes, 1), 0);
    tess_file_close(&file);
}

static void a_resolved_path_names_the_same_file(void **state) {
    (void)state;
    write_text(NAME, "one", true);
    write_text("other.txt", "two", true);
    char folder[TESS_PATH_BYTES];
    char path[TESS_PATH_BYTES];
    assert_true(tess_os_resolve(".", folder) && tess_os_resolve("./" NAME, path));
    assert_memory_equal(path, folder, strlen(folder));
    assert_string_equal(path + strlen(folder), "/" NAME);

    tess_file_facts facts[3] = {0};
    assert_true(tess_os_examine(NAME, &facts[0]) && tess_os_examine(path, &facts[1]) &&
                tess_os_examine("other.txt", &facts[2]));
    assert_true(facts[0].number == facts[1].number && facts[0].number != facts[2].number);
    FILE *stream = tess_os_open_stream(path, "rb");
    assert_non_null(stream);
    assert_int_equal(fgetc(stream), 'o');
    fclose(stream);
}

static void paths_divide_as_their_system_has_it(void **state) {
    (void)state;
    char path[TESS_PATH_BYTES];
    assert_true(tess_path_beside("ships/hull.obj", "maps/a.png", path));
    assert_string_equal(path, "ships/maps/a.png");
    assert_true(tess_path_beside("ships\\hull.obj", "a.png", path));
    assert_string_equal(path, ON_WINDOWS ? "ships\\a.png" : "a.png");
    assert_true(tess_path_beside("ships/hull.obj", "D:/a.png", path));
    assert_string_equal(path, ON_WINDOWS ? "D:/a.png" : "ships/D:/a.png");
    assert_int_equal(tess_path_is_remote("//server/share/a.png"), ON_WINDOWS);
    assert_false(tess_path_is_remote("/maps/a.png"));
    assert_true(tess_names_match(".PNG", ".png", SIZE_MAX) && tess_names_match("--Size", "--sizes", 6));
    assert_false(tess_names_match(".png", ".pngs", SIZE_MAX));
}

static volatile sig_atomic_t last_signal;

static void remember(int signal) {
    last_signal = signal;
}

static void signals_are_caught_unless_ignored(void **state) {
    (void)state;
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    const uint32_t caught = tess_os_catch_signals(remember);
    raise(SIGINT);
    assert_int_equal(last_signal, 0);
    raise(SIGTERM);
    assert_int_equal(last_signal, SIGTERM);
    tess_os_release_signals(caught);
    assert_true(signal(SIGINT, SIG_DFL) == SIG_IGN && signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

static void the_process_knows_itself(void **state) {
    (void)state;
    const double start = tess_os_seconds();
    tess_os_sleep(0.02);
    assert_true(tess_os_seconds() > start);
    assert_true(tess_os_peak_resident_bytes() > 100000);
    char *given[] = {"base_system", NULL};
    char **arguments = tess_os_begin_program(given);
    assert_true(strstr(arguments[0], "base_system") != NULL && arguments[1] == NULL);
}

typedef struct errand {
    tess_background_job job;
    tess_thread_id thread;
} errand;

static bool note_thread(tess_background_job *job, uint32_t worker) {
    (void)worker;
    ((errand *)job)->thread = tess_thread_current();
    return true;
}

static void a_job_runs_on_another_thread(void **state) {
    (void)state;
    tess_thread_pool *workers = tess_thread_pool_create(NULL, 3);
    errand work = {.job = {.run = note_thread}, .thread = tess_thread_current()};
    tess_thread_pool_push(workers, &work.job);
    assert_true(tess_thread_pool_collect(workers, true) == &work.job);
    assert_false(tess_thread_is_current(work.thread));
    tess_thread_pool_destroy(workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(two_files_stream_into_one_folder),
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(a_resolved_path_names_the_same_file),
        cmocka_unit_test(paths_divide_as_their_system_has_it),
        cmocka_unit_test(signals_are_caught_unless_ignored),
        cmocka_unit_test(the_process_knows_itself),
        cmocka_unit_test(a_job_runs_on_another_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
