#include "import/common/polygon_mesh.h"

#include "base/maths.h"
#include "import/common/origin.h"
#include "import/common/polygon.h"
#include "import/common/raw_mesh.h"
#include "import/common/scalar.h"
#include "model/animation.h"

// A corner looks no further among its point's vertices for its equal. The builder welds what is left over.
#define MOST_VERTICES_SEARCHED 16

// Filling in.

tess_status tess_polygon_mesh_add_point(tess_polygon_mesh *mesh, const double point[3]) {
    TESS_TRY(TESS_RESERVE(&mesh->importer->scratch, mesh->points, 3));
    memcpy(mesh->points.items + mesh->points.count, point, 3 * sizeof *point);
    mesh->points.count += 3;
    return TESS_OK;
}

tess_status tess_polygon_mesh_add_value(tess_polygon_mesh *mesh, tess_attribute_kind kind, const double *value) {
    tess_polygon_attribute *attribute = &mesh->attributes[kind];
    TESS_TRY(TESS_RESERVE(&mesh->importer->kept, attribute->values, tess_attribute_width(kind)));
    for (size_t i = 0; i < tess_attribute_width(kind); i++) {
        attribute->values.items[attribute->values.count++] = (float)value[i];
    }
    return TESS_OK;
}

static tess_status lengthen(tess_importer *importer, tess_index_list *list, size_t count, uint32_t filling) {
    if (list->count < count) {
        TESS_TRY(TESS_RESERVE(&importer->scratch, *list, count - list->count));
    }
    while (list->count < count) {
        list->items[list->count++] = filling;
    }
    return TESS_OK;
}

tess_status tess_polygon_mesh_set_value(tess_polygon_mesh *mesh, tess_attribute_kind kind, size_t corner,
                                        uint32_t value) {
    tess_polygon_attribute *attribute = &mesh->attributes[kind];
    attribute->is_indexed = true;
    TESS_TRY(lengthen(mesh->importer, &attribute->corners, corner + 1, TESS_NO_INDEX));
    attribute->corners.items[corner] = value;
    return TESS_OK;
}

tess_status tess_polygon_mesh_colour_face(tess_polygon_mesh *mesh, size_t first, const double colour[4]) {
    size_t count = tess_polygon_mesh_value_count(mesh, TESS_ATTRIBUTE_COLOUR);
    bool repeats_last = count > 0; // Then neighbours can share their vertices.
    for (size_t i = 0; repeats_last && i < 4; i++) {
        repeats_last = mesh->attributes[TESS_ATTRIBUTE_COLOUR].values.items[4 * (count - 1) + i] == (float)colour[i];
    }
    if (!repeats_last) {
        TESS_TRY(tess_polygon_mesh_add_value(mesh, TESS_ATTRIBUTE_COLOUR, colour));
        count++;
    }
    for (size_t corner = first; corner < mesh->corners.count; corner++) {
        TESS_TRY(tess_polygon_mesh_set_value(mesh, TESS_ATTRIBUTE_COLOUR, corner, (uint32_t)count - 1));
    }
    return TESS_OK;
}

tess_status tess_polygon_mesh_end_face(tess_polygon_mesh *mesh, size_t first, uint32_t material) {
    tess_importer *importer = mesh->importer;
    const size_t size = mesh->corners.count - first;
    if (size < 3) {
        importer->has_points |= size == 1;
        importer->has_lines |= size == 2;
        mesh->corners.count = first;
        for (size_t kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
            mesh->attributes[kind].corners.count = (size_t)tess_min_u64(mesh->attributes[kind].corners.count, first);
        }
        return TESS_OK;
    }
    if (size > 3) {
        TESS_TRY(tess_import_check_mesh_size(importer, 0, size - 2));
        TESS_TRY(lengthen(importer, &mesh->face_sizes, mesh->face_count, 3));
        TESS_TRY(TESS_APPEND(&importer->scratch, mesh->face_sizes, (uint32_t)size));
    }
    if (material != 0) {
        TESS_TRY(lengthen(importer, &mesh->triangle_materials, mesh->triangle_count, 0));
        TESS_TRY(lengthen(importer, &mesh->triangle_materials, mesh->triangle_count + size - 2, material));
    }
    mesh->face_count++;
    mesh->triangle_count += size - 2;
    return TESS_OK;
}

float tess_polygon_mesh_colour_unit(const tess_polygon_mesh *mesh, size_t first_channel, size_t channel_count) {
    const tess_polygon_attribute *colours = &mesh->attributes[TESS_ATTRIBUTE_COLOUR];
    float largest = 0.0f;
    for (size_t colour = 0; colour < colours->values.count; colour += 4) {
        for (size_t channel = first_channel; channel < first_channel + channel_count; channel++) {
            const float value = colours->values.items[colour + channel];
            largest = value > largest && isfinite(value) ? value : largest;
        }
    }
    return largest <= 1.5f ? 1.0f : largest <= 255.5f ? 255.0f : 65535.0f;
}

void tess_polygon_mesh_decode_colours(tess_polygon_mesh *mesh, float unit, float alpha_unit) {
    const tess_polygon_attribute *colours = &mesh->attributes[TESS_ATTRIBUTE_COLOUR];
    float of_byte[256];
    for (size_t i = 0; i < TESS_COUNT(of_byte); i++) {
        of_byte[i] = tess_srgb_to_linear((float)i / 255.0f);
    }
    for (size_t i = 0; i < colours->values.count; i++) {
        float *value = &colours->values.items[i];
        if (i % 4 == 3) {
            *value = tess_clamp(*value / alpha_unit, 0.0f, 1.0f);
        } else if (unit == 255.0f && tess_is_count(*value, 255.0)) {
            *value = of_byte[(size_t)*value];
        } else {
            *value = tess_srgb_to_linear(tess_clamp(*value / unit, 0.0f, 1.0f));
        }
    }
}

// Triangulating.

static tess_status measure_used_points(const tess_polygon_mesh *mesh, tess_file_extent *extent) {
    bool *is_used = NULL;
    TESS_TRY(TESS_NEW(&mesh->importer->scratch, is_used, mesh->point_count));
    for (size_t i = 0; i < mesh->corners.count; i++) {
        if (mesh->corners.items[i] >= mesh->point_count) {
            return TESS_MALFORMED(mesh->importer, "a face uses vertex %d, but there are only %u, counted from 0",
                                  (int32_t)mesh->corners.items[i], mesh->point_count);
        }
        is_used[mesh->corners.items[i]] = true;
    }
    *extent = tess_file_extent_empty();
    for (size_t point = 0; point < mesh->point_count; point++) {
        if (is_used[point]) {
            tess_file_extent_include(extent, mesh->points.items + 3 * point);
        }
    }
    tess_arena_free(&mesh->importer->scratch, is_used);
    return TESS_OK;
}

static tess_status narrow_points(tess_polygon_mesh *mesh) {
    tess_file_extent extent;
    TESS_TRY(measure_used_points(mesh, &extent));
    tess_file_extent_choose_origin(&extent, mesh->offset);
    TESS_TRY(TESS_NEW(&mesh->importer->kept, mesh->positions, mesh->points.count));
    for (size_t i = 0; i < mesh->points.count; i += 3) {
        for (size_t axis = 0; axis < 3; axis++) {
            mesh->positions[i + axis] = (float)(mesh->points.items[i + axis] - mesh->offset[axis]);
        }
    }
    tess_arena_free(&mesh->importer->scratch, mesh->points.items);
    mesh->points.items = NULL;
    return TESS_OK;
}

// Gives the triangles as places in the list of corners.
static tess_status split_faces(const tess_polygon_mesh *mesh, uint32_t *places) {
    tess_polygon_splitter splitter = {.importer = mesh->importer};
    size_t first = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const uint32_t size = face < mesh->face_sizes.count ? mesh->face_sizes.items[face] : 3;
        TESS_TRY(tess_polygon_split(&splitter, mesh->positions, mesh->corners.items + first, size));
        for (size_t i = 0; i < 3 * (size_t)(size - 2); i++) {
            *places++ = (uint32_t)first + splitter.triangles.items[i];
        }
        first += size;
    }
    return TESS_OK;
}

static uint32_t index_at(const tess_index_list *list, size_t place) {
    return place < list->count ? list->items[place] : TESS_NO_INDEX;
}

static tess_status gather(tess_arena *arena, tess_index_list *list, const uint32_t *places, size_t count) {
    uint32_t *gathered = NULL;
    TESS_TRY(TESS_NEW(arena, gathered, count));
    for (size_t i = 0; i < count; i++) {
        gathered[i] = index_at(list, places[i]);
    }
    tess_arena_free(arena, list->items);
    *list = (tess_index_list){gathered, count, count};
    return TESS_OK;
}

tess_status tess_polygon_mesh_triangulate(tess_polygon_mesh *mesh) {
    tess_importer *importer = mesh->importer;
    TESS_TRY(tess_import_check_mesh_size(importer, mesh->points.count / 3, mesh->triangle_count));
    mesh->point_count = (uint32_t)(mesh->points.count / 3);
    importer->has_points |= mesh->triangle_count == 0 && mesh->point_count > 0;
    TESS_TRY(narrow_points(mesh));
    if (mesh->face_sizes.count == 0) {
        return TESS_OK;
    }
    const size_t count = 3 * mesh->triangle_count;
    uint32_t *places = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, places, count));
    TESS_TRY(split_faces(mesh, places));
    TESS_TRY(gather(&importer->kept, &mesh->corners, places, count));
    for (size_t kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        if (mesh->attributes[kind].corners.count > 0) {
            TESS_TRY(gather(&importer->scratch, &mesh->attributes[kind].corners, places, count));
        }
    }
    tess_arena_free(&importer->scratch, places);
    return TESS_OK;
}

// Making raw meshes.

typedef struct vertex {
    uint32_t point;
    uint32_t values[TESS_ATTRIBUTE_KINDS];
    uint32_t older; // One more than the number of the vertex of this point before it, or zero.
} vertex;

typedef struct extraction {
    tess_polygon_mesh *mesh;
    const uint32_t *triangles; // NULL for all.
    size_t count;
    bool has[TESS_ATTRIBUTE_KINDS];
    TESS_LIST(vertex) vertices;
} extraction;

static size_t triangle_at(const extraction *work, size_t index) {
    return work->triangles != NULL ? work->triangles[index] : index;
}

static uint32_t material_number(const tess_polygon_mesh *mesh, size_t triangle) {
    return triangle < mesh->triangle_materials.count ? mesh->triangle_materials.items[triangle] : 0;
}

static bool is_textured(const tess_polygon_mesh *mesh, size_t triangle) {
    const uint32_t material =
        mesh->materials != NULL ? mesh->materials[material_number(mesh, triangle)] : TESS_NO_INDEX;
    return material != TESS_NO_INDEX &&
           mesh->importer->materials.items[material].images[TESS_MAP_BASE_COLOUR] != TESS_NO_INDEX;
}

static uint32_t value_at(const tess_polygon_mesh *mesh, tess_attribute_kind kind, size_t corner) {
    const tess_polygon_attribute *attribute = &mesh->attributes[kind];
    const uint32_t value = attribute->is_indexed ? index_at(&attribute->corners, corner) : mesh->corners.items[corner];
    if ((uint64_t)value * tess_attribute_width(kind) >= attribute->values.count) {
        return TESS_NO_INDEX;
    }
    const bool is_replaced = kind == TESS_ATTRIBUTE_COLOUR && is_textured(mesh, corner / 3) &&
                             mesh->attributes[TESS_ATTRIBUTE_UV].values.count > 0;
    return is_replaced ? TESS_NO_INDEX : value;
}

static void find_attributes(extraction *work) {
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        const size_t count = work->mesh->attributes[kind].values.count > 0 ? 3 * work->count : 0;
        for (size_t i = 0; i < count && !work->has[kind]; i++) {
            work->has[kind] = value_at(work->mesh, kind, 3 * triangle_at(work, i / 3) + i % 3) != TESS_NO_INDEX;
        }
    }
}

static tess_status find_vertex(extraction *work, size_t corner, uint32_t *index) {
    const tess_polygon_mesh *mesh = work->mesh;
    vertex wanted = {.point = mesh->corners.items[corner]};
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        wanted.values[kind] = work->has[kind] ? value_at(mesh, kind, corner) : TESS_NO_INDEX;
    }
    wanted.older = mesh->last_vertices[wanted.point];
    // A vertex without a normal will get its triangle's, so it cannot be shared.
    const bool is_faceted = work->has[TESS_ATTRIBUTE_NORMAL] && wanted.values[TESS_ATTRIBUTE_NORMAL] == TESS_NO_INDEX;
    uint32_t link = is_faceted ? 0 : wanted.older;
    for (size_t searched = 0; link != 0 && searched < MOST_VERTICES_SEARCHED; searched++) {
        const vertex *known = &work->vertices.items[link - 1];
        if (memcmp(known->values, wanted.values, sizeof wanted.values) == 0) {
            *index = link - 1;
            return TESS_OK;
        }
        link = known->older;
    }
    *index = (uint32_t)work->vertices.count;
    mesh->last_vertices[wanted.point] = *index + 1;
    return TESS_APPEND(&mesh->importer->scratch, work->vertices, wanted);
}

static float **array_of(tess_raw_mesh *raw, tess_attribute_kind kind) {
    return kind == TESS_ATTRIBUTE_NORMAL ? &raw->normals : kind == TESS_ATTRIBUTE_UV ? &raw->uvs[0] : &raw->colours;
}

static tess_status copy_attribute(const extraction *work, tess_attribute_kind kind, float **to) {
    const size_t width = tess_attribute_width(kind);
    const float *values = work->mesh->attributes[kind].values.items;
    const float absent = kind == TESS_ATTRIBUTE_COLOUR ? 1.0f : 0.0f;
    TESS_TRY(TESS_NEW(&work->mesh->importer->kept, *to, width * work->vertices.count));
    for (size_t index = 0; index < work->vertices.count; index++) {
        const uint32_t value = work->vertices.items[index].values[kind];
        for (size_t i = 0; i < width; i++) {
            (*to)[width * index + i] = value != TESS_NO_INDEX ? values[width * value + i] : absent;
        }
    }
    return TESS_OK;
}

static tess_status copy_vertices(extraction *work, tess_raw_mesh *raw) {
    tess_polygon_mesh *mesh = work->mesh;
    tess_importer *importer = mesh->importer;
    if (mesh->last_vertices == NULL) {
        TESS_TRY(TESS_NEW(&importer->scratch, mesh->last_vertices, mesh->point_count));
    }
    TESS_TRY(TESS_NEW(&importer->kept, raw->indices, 3 * work->count));
    for (size_t i = 0; i < 3 * work->count; i++) {
        TESS_TRY(find_vertex(work, 3 * triangle_at(work, i / 3) + i % 3, &raw->indices[i]));
    }
    raw->vertex_count = (uint32_t)work->vertices.count;
    TESS_TRY(TESS_NEW(&importer->kept, raw->positions, 3 * work->vertices.count));
    for (size_t index = 0; index < work->vertices.count; index++) {
        const size_t point = work->vertices.items[index].point;
        memcpy(raw->positions + 3 * index, mesh->positions + 3 * point, 3 * sizeof(float));
        mesh->last_vertices[point] = 0;
    }
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        TESS_TRY(work->has[kind] ? copy_attribute(work, kind, array_of(raw, kind)) : TESS_OK);
    }
    tess_arena_free(&importer->scratch, work->vertices.items);
    return TESS_OK;
}

// Whether the points are the vertices already.
static bool can_move_vertices(const extraction *work) {
    const tess_polygon_mesh *mesh = work->mesh;
    bool can = work->triangles == NULL && !(work->has[TESS_ATTRIBUTE_COLOUR] && mesh->triangle_materials.count > 0);
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        const tess_polygon_attribute *attribute = &mesh->attributes[kind];
        const bool follows_points =
            !attribute->is_indexed ||
            (work->has[kind] && attribute->corners.count == mesh->corners.count &&
             memcmp(attribute->corners.items, mesh->corners.items, mesh->corners.count * sizeof(uint32_t)) == 0);
        can &= !work->has[kind] || (follows_points && tess_polygon_mesh_value_count(mesh, kind) == mesh->point_count);
    }
    return can;
}

static void move_vertices(const extraction *work, tess_raw_mesh *raw) {
    tess_polygon_mesh *mesh = work->mesh;
    raw->vertex_count = mesh->point_count;
    raw->positions = mesh->positions;
    raw->indices = mesh->corners.items;
    mesh->positions = NULL;
    mesh->corners.items = NULL;
    for (tess_attribute_kind kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        if (work->has[kind]) {
            *array_of(raw, kind) = mesh->attributes[kind].values.items;
            mesh->attributes[kind].values.items = NULL;
        }
    }
}

// Leaves in `numbers` the reader's number for each slot.
static tess_status assign_slots(const extraction *work, tess_raw_mesh *raw, tess_index_list *numbers) {
    tess_polygon_mesh *mesh = work->mesh;
    tess_importer *importer = mesh->importer;
    if (mesh->material_slots == NULL) {
        TESS_TRY(TESS_NEW(&importer->scratch, mesh->material_slots, mesh->material_count));
    }
    TESS_TRY(TESS_NEW(&importer->kept, raw->material_slots, work->count));
    for (size_t i = 0; i < work->count; i++) {
        const uint32_t number = material_number(mesh, triangle_at(work, i));
        if (mesh->material_slots[number] == 0) {
            TESS_TRY(TESS_APPEND(&importer->scratch, *numbers, number));
            mesh->material_slots[number] = (uint32_t)numbers->count;
        }
        raw->material_slots[i] = (uint16_t)(mesh->material_slots[number] - 1);
    }
    if (numbers->count > UINT16_MAX + 1u) {
        return TESS_UNSUPPORTED(importer, "a mesh has more than 65,536 materials; split it");
    }
    return TESS_OK;
}

static tess_status give_materials(const extraction *work, tess_raw_mesh *raw) {
    const tess_polygon_mesh *mesh = work->mesh;
    tess_importer *importer = mesh->importer;
    if (mesh->materials == NULL || mesh->triangle_materials.count == 0) {
        return tess_raw_mesh_set_material(importer, raw, mesh->materials != NULL ? mesh->materials[0] : TESS_NO_INDEX);
    }
    tess_index_list numbers = {0};
    TESS_TRY(assign_slots(work, raw, &numbers));
    raw->material_count = (uint32_t)numbers.count;
    TESS_TRY(TESS_NEW(&importer->kept, raw->materials, numbers.count));
    for (size_t slot = 0; slot < numbers.count; slot++) {
        mesh->material_slots[numbers.items[slot]] = 0;
        raw->materials[slot] = mesh->materials[numbers.items[slot]];
        if (raw->materials[slot] == TESS_NO_INDEX) {
            TESS_TRY(tess_import_plain_material(importer, raw->colours != NULL, &raw->materials[slot]));
        }
    }
    tess_arena_free(&importer->scratch, numbers.items);
    return TESS_OK;
}

tess_status tess_polygon_mesh_extract(tess_polygon_mesh *mesh, const uint32_t *triangles, size_t count,
                                      tess_raw_mesh *raw) {
    extraction work = {.mesh = mesh, .triangles = triangles, .count = count};
    *raw = (tess_raw_mesh){.triangle_count = (uint32_t)count};
    memcpy(raw->offset, mesh->offset, sizeof raw->offset);
    if (count == 0) {
        return TESS_OK;
    }
    find_attributes(&work);
    if (can_move_vertices(&work)) {
        move_vertices(&work, raw);
    } else {
        TESS_TRY(copy_vertices(&work, raw));
    }
    for (size_t index = 0; raw->uvs[0] != NULL && index < raw->vertex_count; index++) {
        raw->uvs[0][2 * index + 1] = 1.0f - raw->uvs[0][2 * index + 1];
    }
    return give_materials(&work, raw);
}

void tess_polygon_mesh_release(tess_polygon_mesh *mesh) {
    tess_importer *importer = mesh->importer;
    for (size_t kind = 0; kind < TESS_ATTRIBUTE_KINDS; kind++) {
        tess_arena_free(&importer->kept, mesh->attributes[kind].values.items);
        tess_arena_free(&importer->scratch, mesh->attributes[kind].corners.items);
    }
    tess_arena_free(&importer->kept, mesh->positions);
    tess_arena_free(&importer->kept, mesh->corners.items);
    tess_arena_free(&importer->scratch, mesh->points.items);
    tess_arena_free(&importer->scratch, mesh->triangle_materials.items);
    tess_arena_free(&importer->scratch, mesh->face_sizes.items);
    tess_arena_free(&importer->scratch, mesh->last_vertices);
    tess_arena_free(&importer->scratch, mesh->material_slots);
    *mesh = (tess_polygon_mesh){.importer = importer};
}

tess_status tess_polygon_mesh_take(tess_polygon_mesh *mesh, tess_raw_mesh *raw) {
    TESS_TRY(tess_polygon_mesh_extract(mesh, NULL, mesh->triangle_count, raw));
    tess_polygon_mesh_release(mesh);
    return TESS_OK;
}

static tess_status add_in_place(tess_importer *importer, tess_raw_mesh *raw, uint32_t owner) {
    tess_placed_mesh instance = {.material = TESS_NO_INDEX, .owner = owner, .transform = tess_affine_identity()};
    TESS_TRY(tess_raw_mesh_add(importer, raw, &instance.mesh));
    return tess_import_add_instance(importer, instance);
}

tess_status tess_polygon_mesh_add_alone(tess_polygon_mesh *mesh, bool flat) {
    tess_raw_mesh raw;
    TESS_TRY(tess_polygon_mesh_triangulate(mesh));
    TESS_TRY(tess_polygon_mesh_take(mesh, &raw));
    raw.flat = flat;
    return add_in_place(mesh->importer, &raw, TESS_NO_INDEX);
}

tess_status tess_import_add_object(tess_importer *importer, tess_raw_mesh *raw) {
    tess_raw_node node = {.node = tess_fixed_node(NULL, TESS_NO_INDEX, tess_mat4_identity()),
                          .frame = tess_affine_identity(),
                          .world = tess_affine_identity()};
    TESS_TRY(tess_import_name(importer, raw->name, &node.node.name));
    TESS_TRY(TESS_APPEND(&importer->scratch, importer->nodes, node));
    return add_in_place(importer, raw, (uint32_t)importer->nodes.count - 1);
}
