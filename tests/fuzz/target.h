// A fuzz target is one file that defines the two functions at the top. It is linked with replay.c for the tests, which
// are seeded and work with any compiler, or with libfuzzer.c for `make fuzz`.
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <tessera/import.h>

// Gives the bytes to the parser and uses what it makes of them. Returns whether they were accepted.
bool run_input(const uint8_t *data, size_t size);

// Calls add_seed or its like for inputs that must all be accepted.
void make_seeds(void);

void add_seed(const void *data, size_t size);
void add_seed_file(const char *name); // Relative to the tests' folder.

#define MOST_INPUT_BYTES 32768

typedef struct input {
    uint8_t *data;
    size_t size;
} input;

// The seeds that have been added. NULL past the last.
const input *seed_at(size_t index);

// The caller frees the data.
input read_test_file(const char *name);

// Ends the process, which both drivers take as a finding.
#define REQUIRE(condition) ((condition) ? (void)0 : report_finding(__FILE__, __LINE__, #condition))
_Noreturn void report_finding(const char *file, int line, const char *condition);

// Whether the call succeeded. If not, it must have left a message in UTF-8, and not have wanted memory.
bool is_accepted(tess_status status, const tess_error *error);

void require_utf8(const char *text);

// A copy with a zero after it, which the caller frees.
char *copy_as_text(const uint8_t *data, size_t size);

// No input is large enough to deserve more than this gives at once, so asking for more is a finding.
tess_allocator modest_allocator(void);

// Writes a file into a folder of the process's own, and returns its path.
const char *write_input(const char *name, const void *data, size_t size);

// They confine a model to that folder.
tess_import_options confined_options(void);

// Imports the bytes with one of Tessera's own readers, unless their content would send them to assimp.
bool import_unless_for_assimp(const char *name, const void *data, size_t size);

// Two texels, of which one is see-through.
#define SMALL_TGA "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x08\1\2\3\xFF\4\5\6\x80"

// Changes data that has room for MOST_INPUT_BYTES, and returns its new size. `random` is as for tess_random.
size_t mutate(uint8_t *data, size_t size, uint32_t *random);

// Imports the file, requires a sound model, and uses it.
bool import_and_use(const char *path);

// Whatever a host may ask of a model, with or without geometries.
void use_model(const tess_model *model);

#endif
