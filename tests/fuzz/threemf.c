// An input is a whole package, or else a model's XML, which is packed here so that its checksum is right.
#include "target.h"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>
#include <stdlib.h>

static input pack(const uint8_t *xml, size_t size) {
    mz_zip_archive zip = {0};
    void *data = NULL;
    REQUIRE(mz_zip_writer_init_heap(&zip, 0, 0));
    REQUIRE(mz_zip_writer_add_mem(&zip, "3D/3dmodel.model", xml, size, MZ_NO_COMPRESSION));
    REQUIRE(mz_zip_writer_add_mem(&zip, "a.tga", SMALL_TGA, sizeof SMALL_TGA - 1, MZ_BEST_SPEED));
    REQUIRE(mz_zip_writer_finalize_heap_archive(&zip, &data, &size) && mz_zip_writer_end(&zip));
    return (input){data, size};
}

bool run_input(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == 'P') {
        return import_unless_for_assimp("model.3mf", data, size);
    }
    const input package = pack(data, size);
    const bool is_read = import_unless_for_assimp("model.3mf", package.data, package.size);
    mz_free(package.data);
    return is_read;
}

void make_seeds(void) {
    const input xml = read_test_file("fuzz/seeds/threemf/all.model");
    const input package = pack(xml.data, xml.size);
    add_seed(xml.data, xml.size);
    add_seed(package.data, package.size);
    mz_free(package.data);
    free(xml.data);
}
