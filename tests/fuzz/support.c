#include "target.h"

#include "base/memory.h"
#include "base/os/os_files.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_BYTES_AT_ONCE ((size_t)512 << 20)

static input seeds[256];
static size_t seed_count;
static char folder[1024];
static char path[1100];

void report_finding(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

char *copy_as_text(const uint8_t *data, size_t size) {
    char *text = malloc(size + 1);
    REQUIRE(text != NULL);
    memcpy(text, data, size);
    text[size] = '\0';
    return text;
}

void add_seed(const void *data, size_t size) {
    REQUIRE(seed_count < TESS_COUNT(seeds) && size <= MOST_INPUT_BYTES);
    seeds[seed_count++] = (input){(uint8_t *)copy_as_text(data, size), size};
}

const input *seed_at(size_t index) {
    return index < seed_count ? &seeds[index] : NULL;
}

input read_test_file(const char *name) {
    char whole[1024];
    snprintf(whole, sizeof whole, "%s/%s", TESTS_FOLDER, name);
    FILE *file = fopen(whole, "rb");
    REQUIRE(file != NULL && fseek(file, 0, SEEK_END) == 0);
    const long size = ftell(file);
    REQUIRE(size > 0 && fseek(file, 0, SEEK_SET) == 0);
    const input content = {malloc((size_t)size), (size_t)size};
    REQUIRE(content.data != NULL && fread(content.data, 1, content.size, file) == content.size);
    fclose(file);
    return content;
}

void add_seed_file(const char *name) {
    const input content = read_test_file(name);
    add_seed(content.data, content.size);
    free(content.data);
}

void require_utf8(const char *text) {
    while (*text != '\0') {
        uint32_t code_point = 0;
        const size_t length = tess_utf8_decode(text, &code_point);
        REQUIRE(length > 0);
        text += length;
    }
}

bool is_accepted(tess_status status, const tess_error *error) {
    if (status != TESS_OK) {
        REQUIRE(status != TESS_ERROR_OUT_OF_MEMORY);
        REQUIRE(error->status == status && error->message[0] != '\0');
        require_utf8(error->message);
    }
    return status == TESS_OK;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    REQUIRE(size <= MOST_BYTES_AT_ONCE);
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

tess_allocator modest_allocator(void) {
    return (tess_allocator){.allocate = allocate, .release = release};
}

static void remove_file(void *user, const char *name) {
    (void)user;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path);
}

static void remove_folder(void) {
    tess_os_list(folder, remove_file, NULL);
    rmdir(folder);
}

const char *write_input(const char *name, const void *data, size_t size) {
    if (folder[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/tessera-fuzz-XXXXXX", parent != NULL ? parent : "/tmp");
        REQUIRE(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path); // Some file systems flush a file that is overwritten, which is slow.
    FILE *file = fopen(path, "wb");
    REQUIRE(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

static void check_warning(void *user, const char *message) {
    (void)user;
    require_utf8(message);
}

tess_import_options confined_options(void) {
    return (tess_import_options){.warn = check_warning, .allocator = modest_allocator(), .confine_to = folder};
}
