// Only Tessera's own look into an FBX file. The rest is assimp's.
#include "target.h"

#include "import/assimp/fbx_outline.h"

#include <string.h>

bool run_input(const uint8_t *data, size_t size) {
    tess_error error = {0};
    tess_importer importer = {.error = &error, .scratch.allocator = modest_allocator()};
    tess_fbx_outline outline;
    REQUIRE(tess_fbx_read_outline(&importer, (tess_bytes){data, size}, &outline) == TESS_OK);
    const tess_fbx_object *model = tess_fbx_next_child(outline.root, "Model", &(size_t){0});
    const bool is_found = tess_fbx_number_of(model, TESS_FBX_VISIBILITY, 1.0f) == 0.0f;
    tess_arena_release(&importer.scratch);
    return is_found;
}

typedef struct writer {
    uint8_t bytes[512];
    size_t size;
} writer;

static void put(writer *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

// Returns where the record starts, which is where its end belongs.
static size_t begin_record(writer *to, const char *name, const char *values, size_t size) {
    const size_t start = to->size;
    put(to, (const uint8_t[13]){[8] = (uint8_t)size, [12] = (uint8_t)strlen(name)}, 13);
    put(to, name, strlen(name));
    put(to, values, size);
    return start;
}

static void end_record(writer *to, size_t start) {
    to->bytes[start] = (uint8_t)to->size;
    to->bytes[start + 1] = (uint8_t)(to->size >> 8);
}

#define BEGIN(to, name, values) begin_record(to, name, values, sizeof(values) - 1)

static void add_binary_seed(void) {
    writer seed = {0};
    put(&seed, "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0", 27);
    const size_t objects = BEGIN(&seed, "Objects", "");
    const size_t model = BEGIN(&seed, "Model", "L\7\0\0\0\0\0\0\0S\3\0\0\0a\0\1S\0\0\0\0");
    const size_t properties = BEGIN(&seed, "Properties70", "");
    end_record(&seed, BEGIN(&seed, "P", "S\12\0\0\0VisibilityC\1Y\1\1I\0\0\0\0D\0\0\0\0\0\0\0\0"));
    end_record(&seed, properties);
    end_record(&seed, model);
    end_record(&seed, objects);
    const size_t connections = BEGIN(&seed, "Connections", "");
    end_record(&seed, BEGIN(&seed, "C", "S\2\0\0\0OOL\7\0\0\0\0\0\0\0L\0\0\0\0\0\0\0\0"));
    end_record(&seed, connections);
    add_seed(seed.bytes, seed.size);
}

void make_seeds(void) {
    static const char text[] =
        "; FBX 7.4.0\nObjects: {\nModel: 7, \"Model::a\", \"Mesh\" {\nProperties70: {\n"
        "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n}\n}\n}\nConnections: {\nC: \"OO\",7,0\n}\n";
    add_seed(text, sizeof text - 1);
    add_binary_seed();
}
