// What a browser's importer leaves out, to stay small: assimp, 3MF, Draco, xz and gzip. Each says so.
#include "import/assimp/assimp.h"
#include "import/common/text.h"
#include "import/gltf/primitive.h"
#include "import/threemf/threemf.h"
#include "import/unpack.h"

#define FORMATS ".tess, glTF, PLY, OBJ, STL or OFF"
#define REMEDY "`tessera bake` makes a .tess file of it"

tess_status tess_assimp_read(tess_importer *importer, tess_bytes bytes, tess_format format) {
    (void)bytes;
    if (format == TESS_FORMAT_OTHER) {
        return TESS_UNSUPPORTED(importer, "it is not " FORMATS ", which are what a browser reads");
    }
    return TESS_UNSUPPORTED(importer, "FBX is not supported in a browser; " REMEDY);
}

tess_status tess_threemf_read(tess_importer *importer, tess_bytes bytes) {
    (void)bytes;
    return TESS_UNSUPPORTED(importer, "3MF is not supported in a browser; " REMEDY);
}

tess_status tess_unpack(tess_importer *importer, tess_bytes *bytes) {
    if (tess_bytes_match(*bytes, 0, "\3757zXZ") || tess_bytes_match(*bytes, 0, "\x1F\x8B\x08")) {
        return TESS_UNSUPPORTED(importer, "it is compressed with xz or gzip; unpack it first");
    }
    return TESS_OK;
}

tess_status tess_gltf_open_draco(tess_gltf_primitive *primitive, const json_t *extension, tess_gltf_accessor *indices) {
    (void)extension;
    (void)indices;
    return TESS_UNSUPPORTED(primitive->gltf->importer, "a browser does not read Draco meshes; " REMEDY);
}

tess_status tess_gltf_open_draco_attribute(tess_gltf_primitive *primitive, uint32_t id, const json_t *reference,
                                           uint32_t least_width, uint32_t most_width, tess_gltf_accessor *accessor) {
    (void)id;
    (void)least_width;
    (void)most_width;
    return tess_gltf_open_draco(primitive, reference, accessor);
}

void tess_draco_destroy(tess_draco *mesh) {
    (void)mesh;
}
