#include "harness.h"

#include "models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_ALLOCATIONS 4096

static char folder[] = "/tmp/tessera-test-XXXXXX";
static void *allocations[MOST_ALLOCATIONS];
static size_t allocation_count;
static json_t *documents;

int harness_enter(void **state) {
    (void)state;
    documents = json_array();
    if (mkdtemp(folder) == NULL || chdir(folder) != 0) {
        return -1;
    }
    write_models();
    return 0;
}

int harness_leave(void **state) {
    (void)state;
    json_decref(documents);
    while (allocation_count > 0) {
        free(allocations[--allocation_count]);
    }
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", folder);
    return chdir("/") == 0 ? system(command) : -1;
}

void *harness_allocate(size_t size) {
    void *memory = calloc(size, 1);
    if (memory == NULL || allocation_count == MOST_ALLOCATIONS) {
        abort();
    }
    allocations[allocation_count++] = memory;
    return memory;
}

char *read_file(const char *path, size_t *size) {
    struct stat status = {0};
    if (stat(path, &status) != 0) {
        fail_msg("there is no file %s", path);
    }
    char *content = harness_allocate((size_t)status.st_size + 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    if (size != NULL) {
        *size = (size_t)status.st_size;
    }
    return content;
}

void copy_damaged(const char *from, const char *to, size_t offset, size_t count) {
    size_t size = 0;
    char *content = read_file(from, &size);
    assert_true(offset + count <= size);
    for (size_t i = offset; i < offset + count; i++) {
        content[i] = (char)~content[i];
    }
    FILE *file = fopen(to, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

outcome run(int status, const char *format, ...) {
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    char script[8192];
    snprintf(script, sizeof script, "PATH=\"%s:$PATH\"; (%s\n) >.out 2>.err </dev/null", PROGRAM_FOLDERS, command);
    const int ending = system(script);
    const outcome result = {read_file(".out", NULL), read_file(".err", NULL)};
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status) {
        fail_msg("%s\nended with %d instead of %d, and said:\n%s", command, WEXITSTATUS(ending), status, result.err);
    }
    return result;
}

void expect_text(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        fail_msg("\"%s\" is missing from:\n%s", part, text);
    }
}

void expect_no_text(const char *text, const char *part) {
    if (strstr(text, part) != NULL) {
        fail_msg("\"%s\" should not be in:\n%s", part, text);
    }
}

void expect_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance)) {
        fail_msg("%.12g is not within %g of %.12g", value, tolerance, expected);
    }
}

json_t *parse_json(const char *text) {
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (root == NULL) {
        fail_msg("%s in:\n%s", error.text, text);
    }
    json_array_append_new(documents, root);
    return root;
}

json_t *read_json(const char *path) {
    return parse_json(read_file(path, NULL));
}

json_t *value_at(json_t *root, const char *path) {
    char keys[128];
    snprintf(keys, sizeof keys, "%s", path);
    for (const char *key = strtok(keys, "."); key != NULL; key = strtok(NULL, ".")) {
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10)) : json_object_get(root, key);
    }
    if (root == NULL) {
        fail_msg("the JSON has no %s", path);
    }
    return root;
}

double number_at(json_t *root, const char *path) {
    const json_t *value = value_at(root, path);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

bool flag_at(json_t *root, const char *path) {
    const json_t *value = value_at(root, path);
    assert_true(json_is_boolean(value));
    return json_is_true(value);
}

const char *text_at(json_t *root, const char *path) {
    const char *text = json_string_value(value_at(root, path));
    assert_non_null(text);
    return text;
}
