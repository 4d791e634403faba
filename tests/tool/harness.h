// Runs the built programs through a shell, as a user would, in a scratch folder that holds a few small models.
#ifndef TESTS_TOOL_HARNESS_H
#define TESTS_TOOL_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

// A group's set-up and tear-down. What the functions below return lives until the tear-down.
int harness_enter(void **state);
int harness_leave(void **state);

// Memory that lives until the tear-down.
void *harness_allocate(size_t size);

// Options that leave out what is costly in software.
#define NO_EFFECTS "--shadows off --aa none "

typedef struct outcome {
    const char *out, *err;
} outcome;

// Fails the test unless the command exits with `status`.
outcome run(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// With a NUL after its last byte. `size` may be NULL.
char *read_file(const char *path, size_t *size);

// Copies a file, with every bit inverted in `count` bytes from `offset` on.
void copy_damaged(const char *from, const char *to, size_t offset, size_t count);

void expect_text(const char *text, const char *part);
void expect_no_text(const char *text, const char *part);
void expect_near(double value, double expected, double tolerance);

json_t *parse_json(const char *text);
json_t *read_json(const char *path);

// `path` is keys and indices with dots between, such as "bounds.min.0". It must exist, with the right type.
json_t *value_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
bool flag_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);

#endif
