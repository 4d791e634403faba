// Small files that claim a great deal are refused with the reason, within 2 GiB, and mostly within far less.
#include "documents.h"

#include "import/common/importer.h"
#include "skip.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEBIBYTE ((size_t)1 << 20)

typedef struct block {
    alignas(max_align_t) size_t size;
} block;

static size_t room;

static void *allocate(void *user, size_t size) {
    (void)user;
    block *made = size <= room ? malloc(sizeof *made + size) : NULL;
    if (made == NULL) {
        return NULL;
    }
    room -= size;
    made->size = size;
    return made + 1;
}

static void release(void *user, void *memory) {
    (void)user;
    block *made = (block *)memory - 1;
    room += made->size;
    free(made);
}

// To want more would be TESS_ERROR_OUT_OF_MEMORY.
static void assert_refused_within(size_t mebibytes, const char *path, tess_status status, const char *words) {
    room = mebibytes * MEBIBYTE;
    import_options()->allocator = (tess_allocator){.allocate = allocate, .release = release};
    assert_refused(path, status, words);
    assert_int_equal(room, mebibytes * MEBIBYTE);
}

TEST(counts_in_headers_are_not_believed) {
    const char *ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uint int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    const char *claims[][2] = {
        {"vertex 3", "vertex 1000000000"}, {"face 1", "face 1000000000"}, {"3 0 1 2", "4000000000 0 1 2"}};
    for (size_t i = 0; i < TESS_COUNT(claims); i++) {
        assert_refused_within(1, write_text("a.ply", replaced(ply, claims[i][0], claims[i][1])), TESS_ERROR_MALFORMED,
                              "");
    }
    uint8_t stl[200] = {0};
    memset(stl + 80, 0x7f, 4);
    assert_refused_within(1, write_bytes("a.stl", stl, sizeof stl), TESS_ERROR_MALFORMED, "its header promises");

    tess_hdr_image *image = NULL;
    const char *sky = write_text("a.hdr", "#?RADIANCE\n\n-Y 32767 +X 32767\nabcd");
    assert_int_equal(tess_import_hdr(sky, import_options(), &image, NULL), TESS_ERROR_MALFORMED);
}

static const char *repeated(const char *item, size_t count) {
    const char *list = item;
    while (--count > 0) {
        list = joined(list, item);
    }
    return list;
}

#define MILLION "{'componentType': 5126, 'count': 1048575, 'type': 'VEC3'}"

TEST(accessors_without_data_unfold_only_so_far) {
    const char *mesh = "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]";
    assert_refused_within(1, write_gltf(text_of("%s, 'accessors': [%s]", mesh, replaced(MILLION, "1048575", "4e9"))),
                          TESS_ERROR_UNSUPPORTED, "has no buffer view");

    // Each node places a million instances of a mesh that has no triangles.
    const char *node = "{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0}}}}";
    const char *crowd =
        text_of("'accessors': [" MILLION "], 'meshes': [{'primitives': []}], 'nodes': [%s]", repeated(node, 100));
    assert_refused_within(1, write_gltf(crowd), TESS_ERROR_UNSUPPORTED, "geometry would unfold");
}

// `view` has the members of a view of all of the file "data.bin", and `primitive` those of the one primitive.
static const char *write_packed(const void *data, size_t size, const char *view, const char *primitive) {
    write_bytes("data.bin", data, size);
    return write_gltf(text_of("'buffers': [{'uri': 'data.bin'}], 'bufferViews': [{'buffer': 0, 'byteLength': %zu%s}],"
                              "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
                              "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}%s}]}], 'nodes': [{'mesh': 0}]",
                              size, view, primitive));
}

TEST(meshopt_data_may_not_claim_too_much) {
    static const uint8_t data[4000000];
    const char *view = ", 'extensions': {'EXT_meshopt_compression': {'buffer': 0, 'byteLength': 4000000, "
                       "'byteStride': 256, 'count': 15000000, 'mode': 'ATTRIBUTES'}}";
    assert_refused_within(8, write_packed(data, sizeof data, view, ""), TESS_ERROR_UNSUPPORTED,
                          "geometry would unfold");
    assert_refused_within(1, write_packed(data, 100, replaced(view, "4000000", "100"), ""), TESS_ERROR_MALFORMED,
                          "cannot hold");
}

#define BILLION_AS_VARINT "\x80\x94\xeb\xdc\x03"
#define BILLION "\x00\xca\x9a\x3b"
#define HEADER(bytes) \
    { bytes, sizeof(bytes) - 1 }

// Draco has the C library's memory, so only the message shows that it was never asked.
TEST(draco_data_may_not_claim_too_much) {
    static const struct {
        const char *bytes;
        size_t size;
    } headers[] = {
        HEADER("DRACO\2\2\1\1\0\0\0" BILLION_AS_VARINT BILLION_AS_VARINT),
        HEADER("DRACO\2\2\1\0\0\0\1" BILLION_AS_VARINT),
        HEADER("DRACO\2\2\1\1\0\x80\0\0\0\0\3" BILLION_AS_VARINT), // With empty metadata.
        HEADER("DRACO\2\1\1\1\0\0\0\0\3" BILLION_AS_VARINT),
        HEADER("DRACO\2\1\1\0\0\0\1\0\0\0" BILLION),
    };
    const char *draco = ", 'extensions': {'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {}}}";
    for (size_t i = 0; i < TESS_COUNT(headers); i++) {
        assert_refused_within(1, write_packed(headers[i].bytes, headers[i].size, "", draco), TESS_ERROR_UNSUPPORTED,
                              "geometry would unfold");
    }
}

// Each header claims 64 MiB, which one image may. None decodes, so that the test stays small.
TEST(images_have_one_budget_between_them) {
    static const uint8_t webp[4096] = "RIFF\x16\0\0\0WEBPVP8L\x0a\0\0\0\x2f\xff\xcf\xff\x03\xff\xff\xff\xff";
    const char *images = NULL;
    const char *textures = NULL;
    const char *materials = NULL;
    const size_t count = 24;
    for (size_t i = 0; i < count; i++) {
        images = joined(images, text_of("{'uri': '%s'}", write_bytes(text_of("%zu.webp", i), webp, sizeof webp)));
        textures = joined(textures, text_of("{'source': %zu}", i));
        materials = joined(materials, text_of("{'normalTexture': {'index': %zu}}", i));
    }
    load_with_warnings(
        write_triangle_gltf(true, text_of("'nodes': [{'mesh': 0}], 'images': [%s], 'textures': [%s], 'materials': [%s]",
                                          images, textures, materials)));
    // On any number of threads, it is the last that do not fit.
    for (size_t i = 0; i < count; i++) {
        assert_non_null(strstr(warnings(), text_of("'%zu.webp' is left out: %s", i,
                                                   i < 20 ? "it is" : "the model's images would unfold")));
    }
}

TEST(budgets_grow_with_the_file_and_hold_the_largest_image) {
    tess_error error;
    tess_importer importer = {.error = &error};
    const uint64_t largest_image = (uint64_t)4 * TESS_MAX_TEXTURE_SIZE * TESS_MAX_TEXTURE_SIZE;
    assert_int_equal(tess_import_unfold(&importer, TESS_UNFOLDED_IMAGES, largest_image), TESS_OK);
    assert_int_equal(tess_import_unfold(&importer, TESS_UNFOLDED_IMAGES, largest_image), TESS_ERROR_UNSUPPORTED);
    importer.bytes_read = 4 * MEBIBYTE;
    assert_int_equal(tess_import_unfold(&importer, TESS_UNFOLDED_IMAGES, largest_image), TESS_OK);
    assert_int_equal(tess_import_unfold(&importer, TESS_UNFOLDED_GEOMETRY, UINT64_MAX), TESS_ERROR_UNSUPPORTED);
}

// jansson and assimp's XML parser then report a fault in the text.
TEST(a_library_that_runs_out_of_memory_does_not_blame_the_file) {
#if defined(__linux__) && !defined(TESTS_ARE_SANITISED)
    const char *starts[] = {"{\"extras\": [", "<?xml version='1.0'?><COLLADA version='1.4.1'>"};
    const char *items[] = {"[],", "<a/>"};
    const char *names[] = {"large.gltf", "large.dae"};
    for (size_t i = 0; i < TESS_COUNT(names); i++) {
        FILE *file = fopen(names[i], "w");
        assert_non_null(file);
        fputs(starts[i], file);
        for (size_t item = 0; item < 4000000; item++) {
            fputs(items[i], file);
        }
        fclose(file);
        char statistics[64] = "";
        file = fopen("/proc/self/statm", "r");
        assert_true(file != NULL && fgets(statistics, sizeof statistics, file) != NULL && fclose(file) == 0);
        const size_t size = strtoul(statistics, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
        struct rlimit usual;
        assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
        assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){size + 64 * MEBIBYTE, usual.rlim_max}), 0);
        tess_model *model = NULL;
        tess_error error;
        const tess_status status = tess_import_model(names[i], NULL, &model, &error);
        assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
        assert_int_equal(status, TESS_ERROR_OUT_OF_MEMORY);
        assert_non_null(strstr(error.message, "out of memory"));
    }
#else
    skip_because("this build cannot limit its address space");
#endif
}

TEST(endless_nesting_is_refused) {
    static char text[200000] = "{\"extras\": ";
    memset(text + strlen(text), '[', sizeof text - 1 - strlen(text));
    assert_refused_within(1, write_text("deep.gltf", text), TESS_ERROR_MALFORMED, "depth");
}

static pthread_t caller;
static atomic_bool is_called_by_others;

static void *allocate_and_watch(void *user, size_t size) {
    (void)user;
    if (!pthread_equal(pthread_self(), caller)) {
        is_called_by_others = true;
    }
    return malloc(size);
}

static void release_watched(void *user, void *memory) {
    (void)user;
    free(memory);
}

TEST(one_thread_decodes_if_asked) {
    static uint8_t noise[512 * 512 * 4];
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)next_random(&seed);
    }
    write_png("a.png", 512, 512, noise);
    const char *materials = NULL;
    const char *textures = NULL;
    const size_t count = 16;
    for (size_t i = 0; i < count; i++) {
        textures = joined(textures, text_of("{'source': %zu}", i));
        materials = joined(materials, text_of("{'emissiveTexture': {'index': %zu}}", i));
    }
    caller = pthread_self();
    import_options()->allocator = (tess_allocator){.allocate = allocate_and_watch, .release = release_watched};
    import_options()->thread_count = 1;
    const char *members = text_of("'nodes': [{'mesh': 0}], 'images': [%s], 'textures': [%s], 'materials': [%s]",
                                  repeated("{'uri': 'a.png'}", count), textures, materials);
    assert_int_equal(load(write_triangle_gltf(true, members))->image_count, count);
    assert_false(is_called_by_others);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(counts_in_headers_are_not_believed),
        IN_FOLDER(accessors_without_data_unfold_only_so_far),
        IN_FOLDER(meshopt_data_may_not_claim_too_much),
        IN_FOLDER(draco_data_may_not_claim_too_much),
        IN_FOLDER(images_have_one_budget_between_them),
        IN_FOLDER(budgets_grow_with_the_file_and_hold_the_largest_image),
        IN_FOLDER(a_library_that_runs_out_of_memory_does_not_blame_the_file),
        IN_FOLDER(endless_nesting_is_refused),
        IN_FOLDER(one_thread_decodes_if_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
