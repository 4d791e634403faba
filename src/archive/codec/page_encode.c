#include "archive/codec/page_codec.h"

#include "archive/codec/prediction.h"
#include "base/memory.h"

#define TWIN_SLOTS (2u * TESS_PAGE_VERTICES)

struct tess_page_encoder {
    const tess_allocator *allocator;
    tess_compressor *compressor;

    uint8_t tokens[TESS_STREAM_COUNT][TESS_GROUP_CLUSTERS * TESS_CLUSTER_TOKENS];
    uint32_t token_counts[TESS_STREAM_COUNT];
    uint8_t low_bytes[TESS_GROUP_CLUSTERS * TESS_CLUSTER_LOW_BYTES];
    size_t low_bit_count;

    tess_vertex vertices[1 + TESS_PAGE_VERTICES]; // Of the page so far, after one of zeros.
    uint32_t vertex_count;
    uint32_t last_twin;
    uint16_t latest_at_position[TWIN_SLOTS];              // A hash table of vertex numbers.
    uint16_t earlier_at_position[1 + TESS_PAGE_VERTICES]; // Lists of those that share a position.

    // The cluster in hand.
    tess_unpacked_cluster cluster;
    const tess_vertex *own_vertices;
    tess_front front;
    bool is_repeat[TESS_CLUSTER_VERTICES];
};

tess_page_encoder *tess_page_encoder_create(const tess_allocator *allocator) {
    tess_page_encoder *encoder = tess_allocate(allocator, 1, sizeof *encoder);
    tess_compressor *compressor = encoder != NULL ? tess_compressor_create(allocator) : NULL;
    if (compressor == NULL) {
        tess_release(allocator, encoder);
        return NULL;
    }
    encoder->allocator = allocator;
    encoder->compressor = compressor;
    return encoder;
}

void tess_page_encoder_destroy(tess_page_encoder *encoder) {
    if (encoder != NULL) {
        tess_compressor_destroy(encoder->compressor);
        tess_release(encoder->allocator, encoder);
    }
}

static uint32_t bit_length(uint32_t value) {
    uint32_t length = 0;
    for (uint32_t step = 16; step > 0; step /= 2) {
        const uint32_t shift = value >> step != 0 ? step : 0;
        value >>= shift;
        length += shift;
    }
    return length + value;
}

static uint32_t zigzag(int32_t value) {
    return value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1;
}

static void put_token(tess_page_encoder *encoder, tess_stream stream, uint32_t token) {
    encoder->tokens[stream][encoder->token_counts[stream]++] = (uint8_t)token;
}

static void put_bits(tess_page_encoder *encoder, uint32_t value, uint32_t count) {
    uint8_t *bytes = encoder->low_bytes + encoder->low_bit_count / 8;
    const uint32_t taken = encoder->low_bit_count % 8;
    tess_store(bytes, (bytes[0] & ((1u << taken) - 1)) | (uint64_t)value << taken, 8);
    encoder->low_bit_count += count;
}

// The token gives the number's length and its two highest bits.
static void put_number(tess_page_encoder *encoder, tess_stream stream, uint32_t value) {
    const uint32_t low_bits = tess_max_u32(bit_length(value), 2) - 2;
    put_token(encoder, stream, 2 * low_bits + (value >> low_bits));
    put_bits(encoder, value & ((1u << low_bits) - 1), low_bits);
}

static void put_signed(tess_page_encoder *encoder, tess_stream stream, int32_t value) {
    put_number(encoder, stream, zigzag(value));
}

// The shorter way round from one field of a packed guess to that of the value.
static int32_t field_miss(uint32_t value, uint32_t guess, uint32_t field, uint32_t bits) {
    const uint32_t half = 1u << (bits - 1);
    const uint32_t difference = (value >> (field * bits)) - (guess >> (field * bits));
    return (int32_t)((difference + half) & (2 * half - 1)) - (int32_t)half;
}

static void put_fields(tess_page_encoder *encoder, tess_stream stream, uint32_t value, uint32_t guess, uint32_t count,
                       uint32_t bits) {
    for (uint32_t field = 0; field < count; field++) {
        put_signed(encoder, stream, field_miss(value, guess, field, bits));
    }
}

static void put_corner(tess_page_encoder *encoder, uint8_t vertex) {
    put_signed(encoder, TESS_STREAM_CORNERS, (int32_t)vertex - (int32_t)encoder->front.used_vertices);
    tess_front_name(&encoder->front, vertex);
}

static bool is_gate_to(tess_front_gate gate, const uint8_t corners[3]) {
    return !gate.is_closed && gate.from == corners[0] && gate.to == corners[1];
}

// Skips to the gate with which the triangle begins, if one is waiting.
static bool reach_gate(tess_page_encoder *encoder, const uint8_t corners[3], tess_front_gate *gate) {
    tess_front *front = &encoder->front;
    uint32_t found = front->head;
    while (found < front->count && !is_gate_to(front->gates[found], corners)) {
        found++;
    }
    if (found == front->count) {
        return false;
    }
    while (tess_front_pop(front, gate) && !is_gate_to(*gate, corners)) {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_SKIP);
    }
    return true;
}

static void put_triangle(tess_page_encoder *encoder, const uint8_t corners[3]) {
    tess_front *front = &encoder->front;
    tess_front_gate gate = {0};
    if (!reach_gate(encoder, corners, &gate)) {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_START);
        for (size_t corner = 0; corner < 3; corner++) {
            put_corner(encoder, corners[corner]);
        }
        tess_front_start(front, corners);
        return;
    }
    if (corners[2] == front->used_vertices) {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_NEW);
        tess_front_new_vertex(front, gate);
    } else if (corners[2] == tess_front_left(front, gate)) {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_LEFT);
    } else if (corners[2] == tess_front_right(front, gate)) {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_RIGHT);
    } else {
        put_token(encoder, TESS_STREAM_MOVES, TESS_MOVE_FAR);
        put_corner(encoder, corners[2]);
    }
    tess_front_cross(front, gate, corners[2]);
}

static tess_neighbours neighbours_of(const tess_page_encoder *encoder, uint32_t vertex) {
    return tess_find_neighbours(&encoder->front, encoder->own_vertices, vertex);
}

static uint32_t choose_reach(const tess_page_encoder *encoder) {
    uint32_t costs[TESS_MOST_REACH + 1] = {0};
    for (uint32_t vertex = 0; vertex < encoder->cluster.vertex_count; vertex++) {
        const tess_neighbours near = neighbours_of(encoder, vertex);
        for (uint32_t reach = 0; reach <= TESS_MOST_REACH; reach++) {
            uint32_t miss = 0;
            for (size_t axis = 0; axis < 3; axis++) {
                const int32_t guess = tess_guess_coordinate(near.from->position[axis], near.to->position[axis],
                                                            near.behind->position[axis], reach);
                miss += (uint32_t)abs(encoder->own_vertices[vertex].position[axis] - guess);
            }
            costs[reach] += bit_length(miss);
        }
    }
    uint32_t best = TESS_MOST_REACH;
    for (uint32_t reach = 0; reach < TESS_MOST_REACH; reach++) {
        best = costs[reach] < costs[best] ? reach : best;
    }
    return best;
}

// Files the vertex under its position, and finds the latest earlier one that is the same, or else lies there too.
static tess_twin find_twin(tess_page_encoder *encoder, uint32_t number, uint32_t *twin) {
    const tess_vertex *vertex = &encoder->vertices[number];
    const int32_t *position = vertex->position;
    const uint32_t hash =
        (uint32_t)position[0] * 0x9E3779B1u + (uint32_t)position[1] * 0x85EBCA77u + (uint32_t)position[2] * 0xC2B2AE3Du;
    uint32_t slot = (hash >> 16) % TWIN_SLOTS;
    while (encoder->latest_at_position[slot] != 0 &&
           memcmp(encoder->vertices[encoder->latest_at_position[slot]].position, position, sizeof vertex->position) !=
               0) {
        slot = (slot + 1) % TWIN_SLOTS;
    }
    *twin = encoder->latest_at_position[slot];
    encoder->earlier_at_position[number] = (uint16_t)*twin;
    encoder->latest_at_position[slot] = (uint16_t)number;
    for (uint32_t other = *twin; other != 0; other = encoder->earlier_at_position[other]) {
        if (memcmp(&encoder->vertices[other], vertex, sizeof *vertex) == 0) {
            *twin = other;
            return TESS_TWIN_WHOLE;
        }
    }
    return *twin != 0 ? TESS_TWIN_POSITION : TESS_TWIN_NONE;
}

static void put_position(tess_page_encoder *encoder, uint32_t vertex, uint32_t reach) {
    uint32_t twin = 0;
    const tess_twin kind = find_twin(encoder, encoder->vertex_count + vertex, &twin);
    encoder->is_repeat[vertex] = kind == TESS_TWIN_WHOLE;
    put_token(encoder, TESS_STREAM_TWINS, kind);
    if (kind != TESS_TWIN_NONE) {
        put_signed(encoder, TESS_STREAM_CORNERS, (int32_t)twin - (int32_t)encoder->last_twin);
        encoder->last_twin = twin;
        return;
    }
    tess_position_guess guess;
    tess_guess_position(neighbours_of(encoder, vertex), reach, &guess);
    int32_t misses[3];
    for (size_t turn = 0; turn < 3; turn++) {
        misses[turn] = encoder->own_vertices[vertex].position[guess.axes[turn]] - guess.position[guess.axes[turn]];
    }
    put_signed(encoder, TESS_STREAM_ALONG, misses[0]);
    put_signed(encoder, TESS_STREAM_ALONG, misses[1]);
    put_signed(encoder, TESS_STREAM_ACROSS, misses[2] - (int32_t)tess_guess_last_miss(&guess, misses[0], misses[1]));
}

static uint32_t normal_cost(uint32_t normal, uint32_t guess) {
    return bit_length(zigzag(field_miss(normal, guess, 0, TESS_NORMAL_BITS))) +
           bit_length(zigzag(field_miss(normal, guess, 1, TESS_NORMAL_BITS)));
}

// Normals are guessed from the faces, or from a neighbour where they do not follow the faces, as those of leaves.
static void put_normals(tess_page_encoder *encoder) {
    int64_t sums[TESS_CLUSTER_VERTICES][3];
    tess_sum_face_normals(&encoder->cluster, encoder->own_vertices, sums);
    const uint32_t count = encoder->cluster.vertex_count;
    uint32_t guesses[2][TESS_CLUSTER_VERTICES];
    uint32_t costs[2] = {0};
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        guesses[0][vertex] = neighbours_of(encoder, vertex).from->normal;
        guesses[1][vertex] = tess_guess_normal(sums[vertex]);
        for (size_t way = 0; way < 2 && !encoder->is_repeat[vertex]; way++) {
            costs[way] += normal_cost(encoder->own_vertices[vertex].normal, guesses[way][vertex]);
        }
    }
    const uint32_t follows_faces = costs[1] < costs[0] ? 1 : 0;
    put_number(encoder, TESS_STREAM_CLUSTERS, follows_faces);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (!encoder->is_repeat[vertex]) {
            put_fields(encoder, TESS_STREAM_NORMALS, encoder->own_vertices[vertex].normal,
                       guesses[follows_faces][vertex], 2, TESS_NORMAL_BITS);
        }
    }
}

static void put_other_attributes(tess_page_encoder *encoder, uint32_t index, uint32_t reach) {
    const uint32_t attributes = encoder->cluster.format.attributes;
    const tess_vertex *vertex = &encoder->own_vertices[index];
    const tess_neighbours near = neighbours_of(encoder, index);
    if (attributes & TESS_HAS_COLOUR) {
        put_fields(encoder, TESS_STREAM_COLOURS, vertex->colour, near.from->colour, 4, 8);
    }
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        for (size_t axis = 0; axis < 2 && tess_has_uv_set(attributes, set); axis++) {
            const int32_t guess = tess_guess_coordinate(near.from->uvs[set][axis], near.to->uvs[set][axis],
                                                        near.behind->uvs[set][axis], reach);
            put_signed(encoder, TESS_STREAM_UVS, vertex->uvs[set][axis] - guess);
        }
    }
    if (attributes & TESS_HAS_TANGENT) {
        put_fields(encoder, TESS_STREAM_TANGENTS, vertex->tangent, near.from->tangent, 3, TESS_TANGENT_BITS);
    }
    if (attributes & TESS_HAS_SKIN) {
        const tess_influence guess = near.from->influence;
        put_fields(encoder, TESS_STREAM_BONES, vertex->influence.bones, guess.bones, TESS_BONES_PER_VERTEX, 8);
        put_fields(encoder, TESS_STREAM_WEIGHTS, vertex->influence.weights, guess.weights, TESS_BONES_PER_VERTEX - 1,
                   TESS_WEIGHT_BITS);
    }
    if (attributes & TESS_HAS_MORPHS) {
        put_signed(encoder, TESS_STREAM_MORPHS, (int32_t)(vertex->influence.morph - near.from->influence.morph));
    }
}

static void put_record(tess_page_encoder *encoder, const tess_cluster_record *record) {
    const tess_vertex_format *format = &encoder->cluster.format;
    const uint32_t source_rows =
        record->source_group_offset != 0 ? record->source_group_offset - record->group_offset : 0;
    put_number(encoder, TESS_STREAM_CLUSTERS, TESS_CLUSTER_VERTICES - tess_record_vertex_count(record));
    put_number(encoder, TESS_STREAM_CLUSTERS, TESS_CLUSTER_TRIANGLES - tess_record_triangle_count(record));
    put_number(encoder, TESS_STREAM_CLUSTERS, format->attributes);
    put_number(encoder, TESS_STREAM_CLUSTERS, tess_record_level(record));
    put_number(encoder, TESS_STREAM_CLUSTERS, record->material_slot);
    put_number(encoder, TESS_STREAM_CLUSTERS, source_rows / TESS_ROWS_OF(tess_group_record));
    put_bits(encoder, tess_float_bits(record->sphere_radius), 32);
    put_bits(encoder, tess_float_bits(record->cone_sine), 32);
    put_bits(encoder, record->cone_axis, 32);
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (tess_has_uv_set(format->attributes, set)) {
            put_bits(encoder, tess_float_bits(format->uv_steps[set]) >> TESS_EXPONENT_SHIFT, 8);
        }
    }
}

static void put_cluster(tess_page_encoder *encoder, const tess_cluster_record *record) {
    tess_unpacked_cluster *cluster = &encoder->cluster;
    tess_cluster_unpack(record, (const uint32_t *)((const char *)record + (size_t)record->data_offset * TESS_ROW_BYTES),
                        cluster);
    tess_vertex *vertices = encoder->vertices + encoder->vertex_count;
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        vertices[vertex] = cluster->vertices[vertex];
        vertices[vertex].material_slot = 0;
    }
    encoder->own_vertices = vertices;

    put_record(encoder, record);
    tess_front_begin(&encoder->front);
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        put_triangle(encoder, cluster->triangles[triangle]);
    }
    const uint32_t reach = choose_reach(encoder);
    put_number(encoder, TESS_STREAM_CLUSTERS, reach);
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        put_position(encoder, vertex, reach);
    }
    if (cluster->format.attributes & TESS_HAS_NORMAL) {
        put_normals(encoder);
    }
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        if (!encoder->is_repeat[vertex]) {
            put_other_attributes(encoder, vertex, reach);
        }
    }
    encoder->vertex_count += cluster->vertex_count;
}

void tess_page_encode(tess_page_encoder *encoder, const tess_mesh_record *mesh, uint32_t group,
                      tess_byte_writer *writer) {
    memset(encoder->token_counts, 0, sizeof encoder->token_counts);
    memset(encoder->latest_at_position, 0, sizeof encoder->latest_at_position);
    encoder->low_bit_count = 0;
    encoder->vertex_count = 1;
    encoder->last_twin = 0;
    const tess_group_record *record = &tess_mesh_groups(mesh)[group];
    for (uint32_t cluster = 0; cluster < record->cluster_count; cluster++) {
        put_cluster(encoder, &tess_group_clusters(mesh, record)[cluster]);
    }

    const size_t streams = tess_stream_count(encoder->cluster.format.attributes);
    uint8_t sizes[TESS_STREAM_COUNT][TESS_STREAM_SIZE_BYTES];
    tess_bytes parts[TESS_STREAM_COUNT + 2] = {{sizes[0], streams * TESS_STREAM_SIZE_BYTES}};
    for (size_t stream = 0; stream < streams; stream++) {
        tess_store(sizes[stream], encoder->token_counts[stream], TESS_STREAM_SIZE_BYTES);
        parts[1 + stream] = (tess_bytes){encoder->tokens[stream], encoder->token_counts[stream]};
    }
    parts[1 + streams] = (tess_bytes){encoder->low_bytes, (encoder->low_bit_count + 7) / 8};
    tess_compress(encoder->compressor, TESS_CONTENT_TOKENS, parts, streams + 2, writer);
}
