// KHR_draco_mesh_compression. What Draco decodes is dressed up as accessors, so the rest of the reader is the same.
#include "import/gltf/primitive.h"

// About what Draco's tables take for each triangle and vertex.
#define DECODER_BYTES_AN_ITEM 32u

tess_status tess_gltf_open_draco(tess_gltf_primitive *primitive, const json_t *extension, tess_gltf_accessor *indices) {
    tess_importer *importer = primitive->gltf->importer;
    if (importer->options.own_readers_only) {
        return TESS_UNSUPPORTED(importer, "it needs Draco, and own_readers_only is set");
    }
    tess_bytes bytes;
    TESS_TRY(tess_gltf_view_bytes(primitive->gltf, extension, &bytes, NULL));
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY,
                                tess_draco_claimed_items(bytes.data, bytes.size) * DECODER_BYTES_AN_ITEM));
    TESS_TRY(tess_draco_decode(bytes.data, bytes.size, &primitive->draco, importer->error));
    primitive->draco_ids = tess_gltf_member(primitive->gltf, extension, "attributes", JSON_OBJECT);
    primitive->source_count = tess_draco_vertex_count(primitive->draco);
    const uint32_t triangle_count = tess_draco_triangle_count(primitive->draco);
    TESS_TRY(tess_import_check_mesh_size(importer, primitive->source_count, triangle_count));
    uint32_t *values = NULL;
    TESS_TRY(TESS_NEW(&primitive->temporary, values, 3 * (size_t)triangle_count));
    tess_draco_read_indices(primitive->draco, values);
    *indices = (tess_gltf_accessor){.count = 3 * triangle_count,
                                    .width = 1,
                                    .type = TESS_UINT32,
                                    .data = (const uint8_t *)values,
                                    .stride = sizeof *values};
    return TESS_OK;
}

tess_status tess_gltf_open_draco_attribute(tess_gltf_primitive *primitive, uint32_t id, const json_t *reference,
                                           uint32_t least_width, uint32_t most_width, tess_gltf_accessor *accessor) {
    tess_gltf *gltf = primitive->gltf;
    const tess_draco_attribute attribute = tess_draco_describe(primitive->draco, id);
    if (attribute.width < least_width || attribute.width > most_width) {
        return TESS_MALFORMED(gltf->importer, "its Draco data has no attribute %u of %u numbers", id, least_width);
    }
    const size_t count = (size_t)primitive->source_count * attribute.width;
    float *values = NULL;
    TESS_TRY(TESS_NEW(&primitive->temporary, values, count));
    if (!tess_draco_read_attribute(primitive->draco, id, values)) {
        return TESS_MALFORMED(gltf->importer, "attribute %u of its Draco data is damaged", id);
    }
    tess_gltf_item declared;
    TESS_TRY(tess_gltf_follow(gltf, reference, "accessors", &declared));
    if (attribute.is_integer && tess_gltf_flag(gltf, declared.json, "normalized", false)) {
        tess_scalar type = TESS_FLOAT32;
        TESS_TRY(tess_gltf_component_type(gltf, declared.json, &type));
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)tess_scalar_normalise(type, values[i]);
        }
    }
    *accessor = (tess_gltf_accessor){.count = primitive->source_count,
                                     .width = attribute.width,
                                     .type = TESS_FLOAT32,
                                     .data = (const uint8_t *)values,
                                     .stride = attribute.width * sizeof *values};
    return TESS_OK;
}
