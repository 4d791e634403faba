#include "import/common/importer.h"

#include "base/checksum.h"
#include "base/maths.h"
#include "import/common/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Together they stay below 2 GiB, and the largest image fits.
#define FREE_GEOMETRY_BYTES ((uint64_t)512 << 20)
#define FREE_IMAGE_BYTES ((uint64_t)1280 << 20)
#define MOST_BYTES_A_BYTE 256u

void tess_import_warn(tess_importer *importer, const char *format, ...) {
    if (importer->options.warn == NULL || importer->warning_count == TESS_COUNT(importer->warned)) {
        return;
    }
    char message[sizeof importer->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tess_text_make_printable(message);

    const uint64_t hash = tess_checksum(message, strlen(message));
    for (size_t i = 0; i < importer->warning_count; i++) {
        if (importer->warned[i] == hash) {
            return;
        }
    }
    importer->warned[importer->warning_count++] = hash;
    const bool is_last = importer->warning_count == TESS_COUNT(importer->warned);
    importer->options.warn(importer->options.warn_user, is_last ? "further warnings are left out" : message);
}

tess_status tess_import_lose(tess_importer *importer, const char *format, ...) {
    char message[sizeof importer->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tess_import_warn(importer, "%s", message);
    return importer->loss == NULL ? tess_import_name(importer, message, &importer->loss) : TESS_OK;
}

tess_status tess_import_note_file(tess_importer *importer, const char *path, tess_bytes content) {
    char *copy = NULL;
    TESS_TRY(tess_text_copy(&importer->kept, tess_text_of_string(path), &copy));
    const tess_model_file file = {copy, content.size > 0 ? tess_checksum(content.data, content.size) : 0};
    return TESS_APPEND(&importer->kept, importer->files, file);
}

tess_status tess_import_name(tess_importer *importer, const char *name, const char **copy) {
    if (name == NULL || name[0] == '\0') {
        *copy = "";
        return TESS_OK;
    }
    char *text = NULL;
    TESS_TRY(tess_text_copy(&importer->kept, tess_text_of_string(name), &text));
    tess_text_make_printable(text);
    *copy = text;
    return TESS_OK;
}

tess_vec3 tess_import_colour(const double values[3], float high) {
    return TESS_VEC3(tess_clamp((float)values[0], 0.0f, high), tess_clamp((float)values[1], 0.0f, high),
                     tess_clamp((float)values[2], 0.0f, high));
}

tess_model_material tess_import_matte_material(float shade) {
    tess_model_material material = tess_model_material_defaults();
    material.desc.base_colour = TESS_VEC3(shade, shade, shade);
    material.desc.roughness = 0.8f;
    return material;
}

tess_status tess_import_plain_material(tess_importer *importer, bool has_colours, uint32_t *material) {
    uint32_t *known = &importer->plain_materials[has_colours ? 1 : 0];
    if (*known == TESS_NO_INDEX) {
        tess_model_material plain = tess_import_matte_material(has_colours ? 1.0f : 0.7f);
        plain.name = "default";
        *known = (uint32_t)importer->materials.count;
        TESS_TRY(TESS_APPEND(&importer->kept, importer->materials, plain));
    }
    *material = *known;
    return TESS_OK;
}

tess_status tess_import_unfold(tess_importer *importer, tess_unfolded kind, uint64_t bytes) {
    const bool is_image = kind == TESS_UNFOLDED_IMAGES;
    const uint64_t limit =
        (is_image ? FREE_IMAGE_BYTES : FREE_GEOMETRY_BYTES) + importer->bytes_read * MOST_BYTES_A_BYTE;
    if (bytes > limit - importer->unfolded_bytes[kind]) {
        return TESS_UNSUPPORTED(importer, "the model's %s would unfold into over %llu MiB from only %llu bytes; %s",
                                is_image ? "images" : "geometry", (unsigned long long)(limit >> 20),
                                (unsigned long long)importer->bytes_read,
                                is_image ? "make them smaller" : "use instances, or export it without compression");
    }
    importer->unfolded_bytes[kind] += bytes;
    return TESS_OK;
}

tess_status tess_import_check_mesh_size(tess_importer *importer, uint64_t vertex_count, uint64_t triangle_count) {
    if (vertex_count > TESS_MAX_MESH_ITEMS || triangle_count > TESS_MAX_MESH_ITEMS) {
        return TESS_UNSUPPORTED(importer, "a mesh has over %u vertices or triangles; split it", TESS_MAX_MESH_ITEMS);
    }
    return TESS_OK;
}

tess_status tess_import_add_instance(tess_importer *importer, tess_placed_mesh instance) {
    if (instance.mesh == TESS_NO_INDEX) {
        return TESS_OK;
    }
    if (!tess_affine_is_finite(&instance.transform)) {
        tess_import_warn(importer, "instances whose transform is not finite are left out");
        return TESS_OK;
    }
    if (importer->instances.count == TESS_MAX_MODEL_INSTANCES) {
        return TESS_UNSUPPORTED(importer, "it has more than %u instances; split it", TESS_MAX_MODEL_INSTANCES);
    }
    return TESS_APPEND(&importer->scratch, importer->instances, instance);
}

tess_status tess_import_show_mesh(tess_importer *importer, uint32_t node, uint32_t mesh, uint32_t material,
                                  const tess_affine *local) {
    if (mesh == TESS_NO_INDEX) {
        return TESS_OK;
    }
    const tess_raw_skin *skin = importer->meshes.items[mesh].skin;
    const tess_affine *world = skin != NULL ? &skin->transform : &importer->nodes.items[node].world;
    const tess_affine transform = local != NULL ? tess_affine_multiply(world, local) : *world;
    const size_t index = importer->instances.count;
    TESS_TRY(tess_import_add_instance(importer, (tess_placed_mesh){mesh, material, node, transform}));
    if (skin != NULL || !importer->nodes.items[node].moves || importer->instances.count == index) {
        return TESS_OK;
    }
    const tess_raw_attachment attachment = {(uint32_t)index, {node, local != NULL ? *local : tess_affine_identity()}};
    return TESS_APPEND(&importer->scratch, importer->attachments, attachment);
}
