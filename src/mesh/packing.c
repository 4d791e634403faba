#include "mesh/packing.h"

#include <string.h>

#define TRIANGLE_BITS (3 * TESS_INDEX_BITS)
#define INDEX_MASK ((1u << TESS_INDEX_BITS) - 1)

typedef struct bit_writer {
    uint32_t *next;
    uint64_t pending;
    uint32_t pending_bits;
} bit_writer;

typedef struct bit_reader {
    const uint32_t *next;
    uint64_t pending;
    uint32_t pending_bits;
} bit_reader;

// The values that one coordinate takes within a cluster.
typedef struct span {
    int32_t minimum;
    uint32_t size;
    uint32_t bits;
} span;

static inline void write_bits(bit_writer *writer, uint32_t value, uint32_t bits) {
    writer->pending |= (uint64_t)value << writer->pending_bits;
    writer->pending_bits += bits;
    if (writer->pending_bits >= 32) {
        *writer->next++ = (uint32_t)writer->pending;
        writer->pending >>= 32;
        writer->pending_bits -= 32;
    }
}

static void finish_word(bit_writer *writer) {
    write_bits(writer, 0, (32 - writer->pending_bits) % 32);
}

static uint32_t read_bits(bit_reader *reader, uint32_t bits) {
    if (reader->pending_bits < bits) {
        reader->pending |= (uint64_t)*reader->next++ << reader->pending_bits;
        reader->pending_bits += 32;
    }
    const uint32_t value = (uint32_t)(reader->pending & (((uint64_t)1 << bits) - 1));
    reader->pending >>= bits;
    reader->pending_bits -= bits;
    return value;
}

static span make_span(int32_t minimum, uint32_t size) {
    span made = {.minimum = minimum, .size = size};
    while (size >> made.bits != 0) {
        made.bits++;
    }
    return made;
}

// `offset` is that of the coordinate within a vertex.
static span measure_span(const tess_unpacked_cluster *cluster, size_t offset) {
    int32_t low = INT32_MAX;
    int32_t high = INT32_MIN;
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        int32_t value;
        memcpy(&value, (const char *)&cluster->vertices[vertex] + offset, sizeof(value));
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    return make_span(low, (uint32_t)high - (uint32_t)low);
}

static void write_coordinate(bit_writer *writer, int32_t value, span range) {
    write_bits(writer, (uint32_t)(value - range.minimum), range.bits);
}

static int32_t read_coordinate(bit_reader *reader, span range) {
    return range.minimum + (int32_t)read_bits(reader, range.bits);
}

static void write_triangles(bit_writer *writer, const tess_unpacked_cluster *cluster) {
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        const uint8_t *corners = cluster->triangles[triangle];
        const uint32_t code =
            corners[0] | (uint32_t)corners[1] << TESS_INDEX_BITS | (uint32_t)corners[2] << (2 * TESS_INDEX_BITS);
        write_bits(writer, code, TRIANGLE_BITS);
    }
    finish_word(writer);
}

static void write_positions(bit_writer *writer, const tess_unpacked_cluster *cluster, tess_cluster_record *record) {
    span spans[3];
    for (size_t axis = 0; axis < 3; axis++) {
        spans[axis] = measure_span(cluster, offsetof(tess_vertex, position) + axis * sizeof(int32_t));
    }
    record->grid_min = (tess_ivec3){spans[0].minimum, spans[1].minimum, spans[2].minimum};
    record->grid_size = (tess_uvec3){spans[0].size, spans[1].size, spans[2].size};
    record->grid_step = cluster->format.position_step;
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            write_coordinate(writer, cluster->vertices[vertex].position[axis], spans[axis]);
        }
    }
    finish_word(writer);
}

static void write_bone_list(bit_writer *writer, const tess_unpacked_cluster *cluster) {
    bool moves[TESS_MAX_BONES] = {0};
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            moves[tess_influence_bone(cluster->vertices[vertex].influence, which)] = true;
        }
    }
    uint8_t bones[TESS_MAX_BONES] = {0};
    uint32_t count = 0;
    for (uint32_t bone = 0; bone < TESS_MAX_BONES; bone++) {
        if (moves[bone]) {
            bones[count++] = (uint8_t)bone;
        }
    }
    if (count > TESS_CLUSTER_BONES) {
        write_bits(writer, TESS_MANY_BONES, 32);
        write_bits(writer, 0, 32);
        return;
    }
    for (uint32_t place = 0; place < TESS_CLUSTER_BONES; place++) {
        write_bits(writer, bones[tess_min_u32(place, tess_max_u32(count, 1) - 1)], 8);
    }
}

static void write_skin(bit_writer *writer, const tess_unpacked_cluster *cluster) {
    write_bone_list(writer, cluster);
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        write_bits(writer, cluster->vertices[vertex].influence.bones, 32);
        write_bits(writer, cluster->vertices[vertex].influence.weights, 32);
    }
    for (uint32_t vertex = 0; (cluster->format.attributes & TESS_HAS_MORPHS) && vertex < cluster->vertex_count;
         vertex++) {
        write_bits(writer, cluster->vertices[vertex].influence.morph, 32);
    }
}

static void write_uv_range(bit_writer *writer, const tess_unpacked_cluster *cluster, size_t set, span spans[2]) {
    for (size_t axis = 0; axis < 2; axis++) {
        spans[axis] = measure_span(cluster, offsetof(tess_vertex, uvs) + (set * 2 + axis) * sizeof(int32_t));
    }
    const float step = cluster->format.uv_steps[set];
    const tess_uv_range range = {.minimum = {(float)spans[0].minimum * step, (float)spans[1].minimum * step},
                                 .step = step,
                                 .bits = spans[0].bits | spans[1].bits << 8};
    memcpy(writer->next, &range, sizeof(range));
    writer->next += sizeof(range) / sizeof(uint32_t);
}

static uint32_t bits_if(uint32_t attributes, uint32_t attribute, uint32_t bits) {
    return (attributes & attribute) != 0 ? bits : 0;
}

static void write_attributes(bit_writer *writer, const tess_unpacked_cluster *cluster) {
    const uint32_t attributes = cluster->format.attributes;
    span uv_spans[TESS_UV_SETS][2] = {0};
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (tess_has_uv_set(attributes, set)) {
            write_uv_range(writer, cluster, set, uv_spans[set]);
        }
    }
    for (uint32_t index = 0; index < cluster->vertex_count; index++) {
        const tess_vertex *vertex = &cluster->vertices[index];
        if (attributes & TESS_HAS_NORMAL) {
            write_bits(writer, vertex->normal, 2 * TESS_NORMAL_BITS);
        }
        if (attributes & TESS_HAS_COLOUR) {
            write_bits(writer, vertex->colour, 32);
        }
        for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
            if (tess_has_uv_set(attributes, set)) {
                write_coordinate(writer, vertex->uvs[set][0], uv_spans[set][0]);
                write_coordinate(writer, vertex->uvs[set][1], uv_spans[set][1]);
            }
        }
        if (attributes & TESS_HAS_TANGENT) {
            write_bits(writer, vertex->tangent, 2 * TESS_TANGENT_BITS + 1);
        }
    }
    finish_word(writer);
}

uint32_t tess_cluster_pack(const tess_unpacked_cluster *cluster, uint32_t level, tess_cluster_record *record,
                           uint32_t *words) {
    record->counts =
        cluster->vertex_count | cluster->triangle_count << 8 | cluster->format.attributes << 16 | level << 24;
    bit_writer writer = {.next = words};
    write_triangles(&writer, cluster);
    write_positions(&writer, cluster, record);
    if (cluster->format.attributes & TESS_HAS_SKIN) {
        write_skin(&writer, cluster);
    }
    write_attributes(&writer, cluster);
    return (uint32_t)(writer.next - words);
}

// Returns the first word after the positions.
static const uint32_t *read_positions(const tess_cluster_record *record, const uint32_t *words, tess_vec3 *positions) {
    bit_reader reader = {.next = words + tess_divide_up(tess_record_triangle_count(record) * TRIANGLE_BITS, 32)};
    const span x = make_span(record->grid_min.x, record->grid_size.x);
    const span y = make_span(record->grid_min.y, record->grid_size.y);
    const span z = make_span(record->grid_min.z, record->grid_size.z);
    for (uint32_t vertex = 0; vertex < tess_record_vertex_count(record); vertex++) {
        positions[vertex].x = (float)read_coordinate(&reader, x);
        positions[vertex].y = (float)read_coordinate(&reader, y);
        positions[vertex].z = (float)read_coordinate(&reader, z);
    }
    return reader.next;
}

void tess_cluster_unpack_positions(const tess_cluster_record *record, const uint32_t *words, tess_vec3 *positions) {
    read_positions(record, words, positions);
}

// Returns the first word after the skin.
static const uint32_t *read_skin(const uint32_t *words, tess_unpacked_cluster *cluster) {
    words += TESS_CLUSTER_BONES / sizeof(uint32_t);
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++, words += 2) {
        cluster->vertices[vertex].influence = (tess_influence){.bones = words[0], .weights = words[1]};
    }
    for (uint32_t vertex = 0; (cluster->format.attributes & TESS_HAS_MORPHS) && vertex < cluster->vertex_count;
         vertex++) {
        cluster->vertices[vertex].influence.morph = *words++;
    }
    return words;
}

// Returns the step.
static float read_uv_range(bit_reader *reader, span spans[2]) {
    tess_uv_range range;
    memcpy(&range, reader->next, sizeof(range));
    reader->next += sizeof(range) / sizeof(uint32_t);
    spans[0] = (span){.minimum = (int32_t)(range.minimum.x / range.step), .bits = range.bits & 255u};
    spans[1] = (span){.minimum = (int32_t)(range.minimum.y / range.step), .bits = range.bits >> 8 & 255u};
    return range.step;
}

static void read_attributes(const uint32_t *words, tess_unpacked_cluster *cluster) {
    const uint32_t attributes = cluster->format.attributes;
    bit_reader reader = {.next = words};
    span uv_spans[TESS_UV_SETS][2] = {0};
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (tess_has_uv_set(attributes, set)) {
            cluster->format.uv_steps[set] = read_uv_range(&reader, uv_spans[set]);
        }
    }
    for (uint32_t index = 0; index < cluster->vertex_count; index++) {
        tess_vertex *vertex = &cluster->vertices[index];
        vertex->normal = read_bits(&reader, bits_if(attributes, TESS_HAS_NORMAL, 2 * TESS_NORMAL_BITS));
        vertex->colour = read_bits(&reader, bits_if(attributes, TESS_HAS_COLOUR, 32));
        for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
            vertex->uvs[set][0] = read_coordinate(&reader, uv_spans[set][0]);
            vertex->uvs[set][1] = read_coordinate(&reader, uv_spans[set][1]);
        }
        vertex->tangent = read_bits(&reader, bits_if(attributes, TESS_HAS_TANGENT, 2 * TESS_TANGENT_BITS + 1));
    }
}

void tess_cluster_unpack(const tess_cluster_record *record, const uint32_t *words, tess_unpacked_cluster *cluster) {
    cluster->format =
        (tess_vertex_format){.attributes = tess_record_attributes(record), .position_step = record->grid_step};
    cluster->vertex_count = tess_record_vertex_count(record);
    cluster->triangle_count = tess_record_triangle_count(record);
    bit_reader reader = {.next = words};
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        const uint32_t code = read_bits(&reader, TRIANGLE_BITS);
        for (uint32_t corner = 0; corner < 3; corner++) {
            cluster->triangles[triangle][corner] = (uint8_t)(code >> (corner * TESS_INDEX_BITS) & INDEX_MASK);
        }
    }
    tess_vec3 positions[TESS_CLUSTER_VERTICES];
    const uint32_t *attribute_words = read_positions(record, words, positions);
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        const tess_vec3 position = positions[vertex];
        cluster->vertices[vertex] =
            (tess_vertex){.position = {(int32_t)position.x, (int32_t)position.y, (int32_t)position.z},
                          .material_slot = (uint16_t)record->material_slot};
    }
    if (cluster->format.attributes & TESS_HAS_SKIN) {
        attribute_words = read_skin(attribute_words, cluster);
    }
    read_attributes(attribute_words, cluster);
}
