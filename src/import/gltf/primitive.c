#include "import/gltf/primitive.h"

#include <stdio.h>

// Primitives can use the same accessors over and over, so that a small file unfolds into any number of triangles.
// The best compression needs more than a bit for each.
#define FREE_TRIANGLES (1u << 24)
#define MOST_TRIANGLES_A_BYTE 16u

enum {
    MODE_POINTS = 0,
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
};

// Counts one value of `width` numbers for each vertex that is kept, as tess_import_unfold does.
static tess_status gltf_unfold_attribute(const tess_gltf_primitive *primitive, uint32_t width) {
    return tess_import_unfold(primitive->gltf->importer, TESS_UNFOLDED_GEOMETRY,
                              (uint64_t)primitive->raw.vertex_count * width * sizeof(float));
}

// Where a target's offsets of an attribute are kept. Those of colours and UVs only count at rest.
static float **kept_offsets(tess_raw_mesh *raw, size_t target, float **values) {
    if (target >= raw->target_count) {
        return NULL;
    }
    tess_raw_target *kept = &raw->targets[target];
    if (values == &raw->positions) {
        return &kept->positions;
    }
    return values == &raw->normals ? &kept->normals : values == &raw->tangents ? &kept->tangents : NULL;
}

// Adds the morph targets of the attribute `name` to the raw mesh's `values` of it, by their weights at rest.
static tess_status gltf_morph(tess_gltf_primitive *primitive, const char *name, uint32_t width, float **values) {
    tess_gltf *gltf = primitive->gltf;
    tess_raw_mesh *raw = &primitive->raw;
    const json_t *targets = tess_gltf_member(gltf, primitive->json, "targets", JSON_ARRAY);
    for (size_t target = 0; target < json_array_size(targets); target++) {
        const double weight = json_number_value(json_array_get(primitive->pose->weights, target));
        const json_t *reference = json_object_get(json_array_get(targets, target), name);
        float **kept = kept_offsets(raw, target, values);
        if (reference != NULL && kept == NULL && raw->target_count > 0) {
            tess_import_warn(gltf->importer, "morph targets change colours and UVs only by their weights at rest");
        }
        if ((weight == 0.0 && kept == NULL) || reference == NULL) {
            continue;
        }
        // A tangent's target leaves out its sign, and a colour's may leave out alpha.
        const uint32_t least_width = width == 4 ? 3 : width;
        tess_gltf_accessor offsets;
        const tess_status status =
            tess_gltf_open_accessor(gltf, reference, least_width, width, primitive->source_count, &offsets);
        TESS_TRY(tess_gltf_within(gltf, status, "morph target", target));
        TESS_TRY(gltf_unfold_attribute(primitive, width));
        TESS_TRY(kept != NULL ? TESS_NEW(&gltf->importer->kept, *kept, 3 * (size_t)raw->vertex_count) : TESS_OK);
        for (size_t vertex = 0; vertex < raw->vertex_count; vertex++) {
            double offset[4] = {0.0};
            tess_gltf_read_element(&offsets, primitive->sources[vertex], offset);
            for (size_t i = 0; weight != 0.0 && i < width; i++) {
                (*values)[vertex * width + i] += (float)(weight * offset[i]);
            }
            for (size_t i = 0; kept != NULL && i < 3; i++) {
                (*kept)[3 * vertex + i] = (float)offset[i];
            }
        }
    }
    return TESS_OK;
}

tess_status tess_gltf_open_attribute(tess_gltf_primitive *primitive, const char *name, uint32_t least_width,
                                     uint32_t most_width, tess_gltf_accessor *accessor) {
    tess_gltf *gltf = primitive->gltf;
    const json_t *attributes = tess_gltf_member(gltf, primitive->json, "attributes", JSON_OBJECT);
    const json_t *reference = json_object_get(attributes, name);
    const uint32_t draco_id = tess_gltf_count(gltf, primitive->draco_ids, name, TESS_NO_INDEX);
    const tess_status status =
        draco_id != TESS_NO_INDEX
            ? tess_gltf_open_draco_attribute(primitive, draco_id, reference, least_width, most_width, accessor)
            : tess_gltf_open_accessor(gltf, reference, least_width, most_width, primitive->source_count, accessor);
    if (status != TESS_OK) {
        tess_error_prefix(gltf->importer->error, "%s: ", name);
        return status;
    }
    return gltf_unfold_attribute(primitive, accessor->width);
}

// Where in the primitive's run of vertices a corner of a triangle is.
static uint32_t place_of_corner(uint32_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_STRIP) {
        return triangle + (corner == 0 || triangle % 2 == 0 ? corner : 3 - corner);
    }
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + 1 + corner;
    }
    return 3 * triangle + corner;
}

static tess_status read_triangles(tess_gltf_primitive *primitive, uint32_t mode, const tess_gltf_accessor *indices) {
    tess_importer *importer = primitive->gltf->importer;
    tess_raw_mesh *raw = &primitive->raw;
    const uint32_t length = indices->width > 0 ? indices->count : primitive->source_count;
    const uint32_t count = length < 3 ? 0 : mode == MODE_TRIANGLES ? length / 3 : length - 2;
    TESS_TRY(tess_import_check_mesh_size(importer, primitive->source_count, count));
    primitive->gltf->triangles_read += count;
    if (primitive->gltf->triangles_read > FREE_TRIANGLES + importer->bytes_read * MOST_TRIANGLES_A_BYTE) {
        return TESS_UNSUPPORTED(importer, "its meshes repeat the same data too often; use instances instead");
    }
    if (mode == MODE_TRIANGLES && length % 3 != 0) {
        tess_import_warn(importer, "a list of triangles ends in an incomplete one, which is left out");
    }
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, 3 * (uint64_t)count * sizeof(uint32_t)));
    raw->triangle_count = count;
    TESS_TRY(TESS_NEW(&importer->kept, raw->indices, 3 * (size_t)count));
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        const uint32_t place = place_of_corner(mode, corner / 3, corner % 3);
        double vertex = place;
        if (indices->width > 0) {
            tess_gltf_read_element(indices, place, &vertex);
        }
        if (!tess_is_count(vertex, primitive->source_count - 1.0)) {
            return TESS_MALFORMED(importer, "index %u is %.10g, but there are only %u vertices", place, vertex,
                                  primitive->source_count);
        }
        raw->indices[corner] = (uint32_t)vertex;
    }
    return TESS_OK;
}

// Numbers the vertices that the triangles use, in their own order.
static tess_status keep_used_vertices(tess_gltf_primitive *primitive) {
    tess_raw_mesh *raw = &primitive->raw;
    const size_t corner_count = 3 * (size_t)raw->triangle_count;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        first = raw->indices[corner] < first ? raw->indices[corner] : first;
        last = raw->indices[corner] > last ? raw->indices[corner] : last;
    }
    const uint32_t span = last - first + 1;
    uint32_t *numbers = NULL;
    TESS_TRY(TESS_NEW(&primitive->temporary, numbers, span));
    TESS_TRY(TESS_NEW(&primitive->temporary, primitive->sources, span));
    for (size_t corner = 0; corner < corner_count; corner++) {
        numbers[raw->indices[corner] - first] = 1;
    }
    for (uint32_t i = 0; i < span; i++) {
        if (numbers[i] != 0) {
            primitive->sources[raw->vertex_count] = first + i;
            numbers[i] = raw->vertex_count++;
        }
    }
    for (size_t corner = 0; corner < corner_count; corner++) {
        raw->indices[corner] = numbers[raw->indices[corner] - first];
    }
    return TESS_OK;
}

// Leaves `values` NULL if there is no such attribute. A colour without alpha is opaque.
static tess_status read_attribute(tess_gltf_primitive *primitive, const char *name, uint32_t least_width,
                                  uint32_t width, float **values) {
    tess_gltf_accessor accessor;
    TESS_TRY(tess_gltf_open_attribute(primitive, name, least_width, width, &accessor));
    if (accessor.width == 0) {
        return TESS_OK;
    }
    accessor.normalised |= strcmp(name, "COLOR_0") == 0; // Integer colours can mean nothing else.
    TESS_TRY(TESS_NEW(&primitive->gltf->importer->kept, *values, (size_t)primitive->raw.vertex_count * width));
    for (size_t vertex = 0; vertex < primitive->raw.vertex_count; vertex++) {
        double element[4] = {0.0, 0.0, 0.0, 1.0};
        tess_gltf_read_element(&accessor, primitive->sources[vertex], element);
        for (size_t i = 0; i < width; i++) {
            (*values)[vertex * width + i] = (float)element[i];
        }
    }
    return gltf_morph(primitive, name, width, values);
}

static tess_status read_attributes(tess_gltf_primitive *primitive) {
    tess_raw_mesh *raw = &primitive->raw;
    raw->target_count = primitive->pose->morph.count;
    raw->first_scalar = primitive->pose->morph.first;
    TESS_TRY(raw->target_count > 0 ? TESS_NEW(&primitive->gltf->importer->kept, raw->targets, raw->target_count)
                                   : TESS_OK);
    TESS_TRY(read_attribute(primitive, "POSITION", 3, 3, &raw->positions));
    TESS_TRY(read_attribute(primitive, "NORMAL", 3, 3, &raw->normals));
    raw->flat = raw->normals == NULL;
    if (!raw->flat) {
        TESS_TRY(read_attribute(primitive, "TANGENT", 3, 4, &raw->tangents));
    }
    TESS_TRY(read_attribute(primitive, "COLOR_0", 3, 4, &raw->colours));
    const tess_gltf_uv_sets sets = tess_gltf_uv_sets_of(primitive->gltf, primitive->json);
    for (size_t set = 0; set < TESS_UV_SETS; set++) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%u", sets.numbers[set]);
        TESS_TRY(read_attribute(primitive, name, 2, 2, &raw->uvs[set]));
    }
    return TESS_OK;
}

static tess_status read_surface(tess_gltf_primitive *primitive, uint32_t mode) {
    tess_gltf *gltf = primitive->gltf;
    tess_gltf_accessor indices;
    const json_t *draco = tess_gltf_extension(gltf, primitive->json, "KHR_draco_mesh_compression");
    if (draco != NULL) {
        TESS_TRY(tess_gltf_open_draco(primitive, draco, &indices));
        mode = MODE_TRIANGLES;
    } else {
        TESS_TRY(tess_gltf_open_accessor(gltf, json_object_get(primitive->json, "indices"), 1, 1, 0, &indices));
    }
    tess_gltf_accessor positions;
    TESS_TRY(tess_gltf_open_attribute(primitive, "POSITION", 3, 3, &positions));
    if (positions.width == 0) {
        tess_import_warn(gltf->importer, "primitives without positions are left out");
        return TESS_OK;
    }
    primitive->source_count = draco != NULL ? primitive->source_count : positions.count;
    indices.normalised = false;
    TESS_TRY(read_triangles(primitive, mode, &indices));
    if (primitive->raw.triangle_count == 0) {
        return TESS_OK;
    }
    TESS_TRY(keep_used_vertices(primitive));
    TESS_TRY(read_attributes(primitive));
    return tess_gltf_read_weights(primitive);
}

tess_status tess_gltf_read_primitive(tess_gltf *gltf, const json_t *json, const tess_gltf_pose *pose,
                                     tess_raw_mesh *raw) {
    tess_importer *importer = gltf->importer;
    *raw = (tess_raw_mesh){0};
    const uint32_t mode = tess_gltf_count(gltf, json, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN) {
        return TESS_MALFORMED(importer, "%u is not a \"mode\"", mode);
    }
    if (mode < MODE_TRIANGLES) {
        importer->has_points |= mode == MODE_POINTS;
        importer->has_lines |= mode != MODE_POINTS;
        return TESS_OK;
    }
    tess_gltf_primitive primitive = {
        .gltf = gltf, .json = json, .pose = pose, .temporary.allocator = importer->options.allocator};
    const tess_status status = read_surface(&primitive, mode);
    tess_draco_destroy(primitive.draco);
    tess_arena_release(&primitive.temporary);
    *raw = primitive.raw;
    return status;
}
