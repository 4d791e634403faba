// Nothing here trusts a page. Streams are read without a check for each number, since the buffer ends in more slack
// than one cluster can use, and are checked after each cluster.
#include "archive/codec/page_codec.h"

#include "archive/codec/container.h"
#include "archive/codec/prediction.h"
#include "base/memory.h"

#define OPTIONAL_ATTRIBUTES (TESS_HAS_NORMAL | TESS_HAS_COLOUR | TESS_HAS_UV0 | TESS_HAS_UV1 | TESS_HAS_TANGENT)

// Every UV, in steps of this size, is a finite float.
#define LARGEST_UV_EXPONENT (127u + 100u)

typedef struct streams {
    const uint8_t *next[TESS_STREAM_COUNT];
    const uint8_t *low_bytes;
    size_t low_bits_read;
} streams;

struct tess_page_decoder {
    tess_allocator allocator;
    tess_decompressor *decompressor;

    uint8_t content[TESS_MAX_PAGE_CONTENT + TESS_CLUSTER_LOW_BYTES];
    streams input;
    const uint8_t *stream_ends[TESS_STREAM_COUNT];
    size_t low_byte_count;

    tess_vertex vertices[1 + TESS_PAGE_VERTICES]; // Of the page so far, after one of zeros.
    uint32_t vertex_count;
    uint32_t last_twin;

    // The cluster in hand.
    tess_unpacked_cluster cluster;
    tess_front front;
    uint32_t originals[TESS_CLUSTER_VERTICES]; // The vertex of the page that each repeats in whole, or 0.
    uint32_t words[TESS_CLUSTER_WORDS];
};

tess_page_decoder *tess_page_decoder_create(const tess_allocator *allocator) {
    tess_page_decoder *decoder = tess_allocate(allocator, 1, sizeof *decoder);
    if (decoder == NULL) {
        return NULL;
    }
    decoder->allocator = allocator != NULL ? *allocator : (tess_allocator){0};
    decoder->decompressor = tess_decompressor_create(&decoder->allocator);
    if (decoder->decompressor == NULL) {
        tess_release(allocator, decoder);
        return NULL;
    }
    return decoder;
}

void tess_page_decoder_destroy(tess_page_decoder *decoder) {
    if (decoder != NULL) {
        const tess_allocator allocator = decoder->allocator;
        tess_decompressor_destroy(decoder->decompressor);
        tess_release(&allocator, decoder);
    }
}

static inline uint32_t get_token(streams *input, tess_stream stream) {
    return *input->next[stream]++;
}

static inline uint32_t get_bits(streams *input, uint32_t count) {
    const uint64_t bits = tess_load_u64(input->low_bytes + input->low_bits_read / 8) >> input->low_bits_read % 8;
    input->low_bits_read += count;
    return (uint32_t)(bits & (((uint64_t)1 << count) - 1));
}

static inline uint32_t get_number(streams *input, tess_stream stream) {
    const uint32_t token = get_token(input, stream) % 64;
    const uint32_t low_bits = tess_max_u32(token / 2, 1) - 1;
    return (token - 2 * low_bits) << low_bits | get_bits(input, low_bits);
}

static inline int32_t get_signed(streams *input, tess_stream stream) {
    const uint32_t code = get_number(input, stream);
    return (int32_t)(code >> 1) ^ -(int32_t)(code & 1);
}

static inline uint32_t get_fields(streams *input, tess_stream stream, uint32_t guess, uint32_t count, uint32_t bits) {
    uint32_t value = 0;
    for (uint32_t field = 0; field < count; field++) {
        const uint32_t sum = (guess >> (field * bits)) + (uint32_t)get_signed(input, stream);
        value |= (sum & ((1u << bits) - 1)) << (field * bits);
    }
    return value;
}

static inline bool is_on_grid(int64_t coordinate) {
    return (uint64_t)(coordinate + TESS_GRID_LIMIT) <= (uint64_t)2 * TESS_GRID_LIMIT;
}

static uint8_t get_corner(tess_page_decoder *decoder) {
    const uint32_t vertex = decoder->front.used_vertices + (uint32_t)get_signed(&decoder->input, TESS_STREAM_CORNERS);
    const uint8_t corner = (uint8_t)tess_min_u32(vertex, UINT8_MAX);
    tess_front_name(&decoder->front, corner);
    return corner;
}

static inline uint8_t get_third_corner(tess_page_decoder *decoder, uint32_t move, tess_front_gate gate) {
    switch (move) {
    case TESS_MOVE_NEW:
        return tess_front_new_vertex(&decoder->front, gate);
    case TESS_MOVE_LEFT:
        return tess_front_left(&decoder->front, gate);
    case TESS_MOVE_RIGHT:
        return tess_front_right(&decoder->front, gate);
    default:
        return get_corner(decoder);
    }
}

static bool get_triangles(tess_page_decoder *decoder) {
    tess_front *front = &decoder->front;
    tess_front_begin(front);
    const uint32_t count = decoder->cluster.triangle_count;
    uint32_t highest = 0;
    for (uint32_t triangle = 0; triangle < count;) {
        const uint32_t move = get_token(&decoder->input, TESS_STREAM_MOVES);
        uint8_t *corners = decoder->cluster.triangles[triangle];
        tess_front_gate gate;
        if (move == TESS_MOVE_START) {
            for (size_t corner = 0; corner < 3; corner++) {
                corners[corner] = get_corner(decoder);
                highest = tess_max_u32(highest, corners[corner]);
            }
            tess_front_start(front, corners);
            triangle++;
        } else if (move > TESS_MOVE_START || !tess_front_pop(front, &gate)) {
            return false;
        } else if (move != TESS_MOVE_SKIP) {
            const uint8_t third = get_third_corner(decoder, move, gate);
            tess_front_cross(front, gate, third);
            corners[0] = gate.from;
            corners[1] = gate.to;
            corners[2] = third;
            highest = tess_max_u32(highest, third);
            triangle++;
        }
    }
    return highest < decoder->cluster.vertex_count;
}

static inline bool get_position(streams *input, tess_neighbours near, uint32_t reach, int32_t position[3]) {
    tess_position_guess guess;
    tess_guess_position(near, reach, &guess);
    const int32_t first_miss = get_signed(input, TESS_STREAM_ALONG);
    const int32_t second_miss = get_signed(input, TESS_STREAM_ALONG);
    const int64_t last_miss =
        get_signed(input, TESS_STREAM_ACROSS) + tess_guess_last_miss(&guess, first_miss, second_miss);
    const int64_t first = (int64_t)guess.position[guess.axes[0]] + first_miss;
    const int64_t second = (int64_t)guess.position[guess.axes[1]] + second_miss;
    const int64_t last = guess.position[guess.axes[2]] + last_miss;
    position[guess.axes[0]] = (int32_t)first;
    position[guess.axes[1]] = (int32_t)second;
    position[guess.axes[2]] = (int32_t)last;
    return is_on_grid(first) && is_on_grid(second) && is_on_grid(last);
}

// Leaves the other attributes zero.
static bool get_positions(tess_page_decoder *decoder, tess_vertex *vertices, uint32_t reach) {
    streams input = decoder->input;
    const uint32_t count = decoder->cluster.vertex_count;
    memset(vertices, 0, count * sizeof *vertices);
    memset(decoder->originals, 0, sizeof decoder->originals);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const uint32_t kind = get_token(&input, TESS_STREAM_TWINS);
        if (kind == TESS_TWIN_NONE) {
            const tess_neighbours near = tess_find_neighbours(&decoder->front, vertices, vertex);
            if (!get_position(&input, near, reach, vertices[vertex].position)) {
                return false;
            }
            continue;
        }
        const uint32_t twin = decoder->last_twin + (uint32_t)get_signed(&input, TESS_STREAM_CORNERS);
        if (kind > TESS_TWIN_POSITION || twin == 0 || twin >= decoder->vertex_count + vertex) {
            return false;
        }
        memcpy(vertices[vertex].position, decoder->vertices[twin].position, sizeof vertices->position);
        decoder->originals[vertex] = kind == TESS_TWIN_WHOLE ? twin : 0;
        decoder->last_twin = twin;
    }
    decoder->input = input;
    return true;
}

static void get_normals(tess_page_decoder *decoder, tess_vertex *vertices) {
    streams input = decoder->input;
    const bool follows_faces = get_number(&input, TESS_STREAM_CLUSTERS) != 0;
    int64_t sums[TESS_CLUSTER_VERTICES][3];
    if (follows_faces) {
        tess_sum_face_normals(&decoder->cluster, vertices, sums);
    }
    const uint32_t count = decoder->cluster.vertex_count;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (decoder->originals[vertex] != 0) {
            vertices[vertex].normal = decoder->vertices[decoder->originals[vertex]].normal;
            continue;
        }
        const uint32_t guess = follows_faces ? tess_guess_normal(sums[vertex])
                                             : tess_find_neighbours(&decoder->front, vertices, vertex).from->normal;
        vertices[vertex].normal = get_fields(&input, TESS_STREAM_NORMALS, guess, 2, TESS_NORMAL_BITS);
    }
    decoder->input = input;
}

static bool get_other_attributes(streams *input, uint32_t attributes, tess_neighbours near, uint32_t reach,
                                 tess_vertex *vertex) {
    if (attributes & TESS_HAS_COLOUR) {
        vertex->colour = get_fields(input, TESS_STREAM_COLOURS, near.from->colour, 4, 8);
    }
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        for (size_t axis = 0; axis < 2 && tess_has_uv_set(attributes, set); axis++) {
            const int64_t guess = tess_guess_coordinate(near.from->uvs[set][axis], near.to->uvs[set][axis],
                                                        near.behind->uvs[set][axis], reach);
            const int64_t coordinate = guess + get_signed(input, TESS_STREAM_UVS);
            if (!is_on_grid(coordinate)) {
                return false;
            }
            vertex->uvs[set][axis] = (int32_t)coordinate;
        }
    }
    if (attributes & TESS_HAS_TANGENT) {
        vertex->tangent = get_fields(input, TESS_STREAM_TANGENTS, near.from->tangent, 3, TESS_TANGENT_BITS);
    }
    if (attributes & TESS_HAS_SKIN) {
        const tess_influence guess = near.from->influence;
        vertex->influence.bones = get_fields(input, TESS_STREAM_BONES, guess.bones, TESS_BONES_PER_VERTEX, 8);
        vertex->influence.weights =
            get_fields(input, TESS_STREAM_WEIGHTS, guess.weights, TESS_BONES_PER_VERTEX - 1, TESS_WEIGHT_BITS);
    }
    if (attributes & TESS_HAS_MORPHS) {
        vertex->influence.morph = near.from->influence.morph + (uint32_t)get_signed(input, TESS_STREAM_MORPHS);
    }
    return vertex->tangent >> (2 * TESS_TANGENT_BITS) <= 1;
}

static bool get_vertices(tess_page_decoder *decoder) {
    tess_unpacked_cluster *cluster = &decoder->cluster;
    const uint32_t attributes = cluster->format.attributes;
    tess_vertex *vertices = decoder->vertices + decoder->vertex_count;
    const uint32_t reach = get_number(&decoder->input, TESS_STREAM_CLUSTERS);
    if (reach > TESS_MOST_REACH || !get_positions(decoder, vertices, reach)) {
        return false;
    }
    if (attributes & TESS_HAS_NORMAL) {
        get_normals(decoder, vertices);
    }
    for (uint32_t vertex = 0; (attributes & ~TESS_HAS_NORMAL) != 0 && vertex < cluster->vertex_count; vertex++) {
        if (decoder->originals[vertex] != 0) {
            vertices[vertex] = decoder->vertices[decoder->originals[vertex]];
        } else if (!get_other_attributes(&decoder->input, attributes,
                                         tess_find_neighbours(&decoder->front, vertices, vertex), reach,
                                         &vertices[vertex])) {
            return false;
        }
    }
    memcpy(cluster->vertices, vertices, cluster->vertex_count * sizeof *vertices);
    decoder->vertex_count += cluster->vertex_count;
    return true;
}

static const char *find_influence_fault(const tess_hierarchy *hierarchy, const tess_vertex *vertex) {
    const tess_influence influence = vertex->influence;
    const tess_vec3 position = tess_vec3_scale(tess_vertex_position(vertex), hierarchy->info.position_step);
    uint32_t ceiling = TESS_WEIGHT_TOTAL;
    for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        const uint32_t bone = tess_influence_bone(influence, which);
        const uint32_t weight =
            tess_influence_weight(influence, which); // The first wraps round if the rest are too much.
        if (weight > ceiling || (weight == 0 && bone != tess_influence_bone(influence, 0))) {
            return "a vertex's weights are above their total or out of order";
        }
        if (bone >= hierarchy->info.bone_count) {
            return "a vertex names a bone that does not exist";
        }
        if (!tess_box_contains(hierarchy->bone_boxes[bone], position)) {
            return "a vertex lies outside the box of its bone";
        }
        ceiling = weight;
    }
    const uint32_t stride = tess_morph_directory_words(hierarchy->morphs.target_count);
    if (stride > 0 &&
        (influence.morph % stride != 0 || influence.morph / stride >= hierarchy->morphs.directory_count)) {
        return "a vertex names no directory of the morph table";
    }
    return NULL;
}

// The list of a cluster's bones is not stored, but made from its vertices as it is packed.
static const char *find_skin_fault(const tess_hierarchy *hierarchy, const tess_cluster_record *record,
                                   const tess_unpacked_cluster *cluster) {
    const char *fault = record->cone_sine != 1.0f ? "a cluster with a skin claims to face one way" : NULL;
    for (uint32_t vertex = 0; fault == NULL && vertex < cluster->vertex_count; vertex++) {
        fault = find_influence_fault(hierarchy, &cluster->vertices[vertex]);
    }
    return fault;
}

// A scene keeps a page's parents while it keeps the page, so a cluster may only name a source that knows of it.
static bool may_be_source(const tess_hierarchy *hierarchy, uint32_t group, uint32_t source) {
    if (source < hierarchy->pinned_groups) {
        return true;
    }
    const tess_stored_page *page = &hierarchy->pages[source - hierarchy->pinned_groups];
    for (uint32_t parent = 0; parent < page->parent_count; parent++) {
        if (hierarchy->parents[page->first_parent + parent] == group) {
            return true;
        }
    }
    return false;
}

static bool get_bounds_and_steps(tess_page_decoder *decoder, tess_cluster_record *record) {
    streams *input = &decoder->input;
    tess_vertex_format *format = &decoder->cluster.format;
    record->sphere_radius = tess_bits_float(get_bits(input, 32));
    record->cone_sine = tess_bits_float(get_bits(input, 32));
    record->cone_axis = get_bits(input, 32);
    for (uint32_t set = 0; set < TESS_UV_SETS; set++) {
        if (tess_has_uv_set(format->attributes, set)) {
            const uint32_t exponent = get_bits(input, 8);
            if (exponent == 0 || exponent > LARGEST_UV_EXPONENT) {
                return false;
            }
            format->uv_steps[set] = tess_bits_float(exponent << TESS_EXPONENT_SHIFT);
        }
    }
    return record->sphere_radius >= 0.0f && record->sphere_radius <= FLT_MAX && record->cone_sine >= 0.0f &&
           record->cone_sine <= 1.0f;
}

// Those that all of a mesh's clusters have, or none.
static uint32_t deforming_attributes(const tess_hierarchy *hierarchy) {
    return (hierarchy->info.bone_count > 0 ? TESS_HAS_SKIN : 0) |
           (hierarchy->morphs.target_count > 0 ? TESS_HAS_MORPHS : 0);
}

static const char *get_record(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                              tess_cluster_record *record, uint32_t *level) {
    streams *input = &decoder->input;
    const uint32_t spare_vertices = get_number(input, TESS_STREAM_CLUSTERS);
    const uint32_t spare_triangles = get_number(input, TESS_STREAM_CLUSTERS);
    const uint32_t attributes = get_number(input, TESS_STREAM_CLUSTERS);
    *level = get_number(input, TESS_STREAM_CLUSTERS);
    record->material_slot = get_number(input, TESS_STREAM_CLUSTERS);
    const uint32_t to_source = get_number(input, TESS_STREAM_CLUSTERS);
    if (spare_vertices >= TESS_CLUSTER_VERTICES || spare_triangles >= TESS_CLUSTER_TRIANGLES ||
        (attributes & ~OPTIONAL_ATTRIBUTES) != deforming_attributes(hierarchy) ||
        *level > tess_mesh_groups(hierarchy->block)[group].level ||
        record->material_slot >= hierarchy->info.material_slots) {
        return "a cluster's counts, attributes, level or material slot are out of range";
    }
    if (to_source >= hierarchy->group_count - group ||
        (to_source != 0 && !may_be_source(hierarchy, group, group + to_source))) {
        return "a cluster names a group that it was not made from";
    }
    const uint32_t group_rows = TESS_ROWS_OF(tess_group_record);
    record->group_offset = hierarchy->block->groups_offset + group * group_rows;
    record->source_group_offset = to_source != 0 ? record->group_offset + to_source * group_rows : 0;
    decoder->cluster.vertex_count = TESS_CLUSTER_VERTICES - spare_vertices;
    decoder->cluster.triangle_count = TESS_CLUSTER_TRIANGLES - spare_triangles;
    decoder->cluster.format =
        (tess_vertex_format){.attributes = attributes, .position_step = hierarchy->info.position_step};
    return get_bounds_and_steps(decoder, record) ? NULL : "a cluster's bounds or UV steps are out of range";
}

// Whether no stream has been read past its end or, if `exactly`, each has been read up to it.
static bool is_within_streams(const tess_page_decoder *decoder, bool exactly) {
    for (size_t stream = 0; stream < TESS_STREAM_COUNT; stream++) {
        const ptrdiff_t left = decoder->stream_ends[stream] - decoder->input.next[stream];
        if (left < 0 || (exactly && left > 0)) {
            return false;
        }
    }
    const size_t low_bytes_read = (decoder->input.low_bits_read + 7) / 8;
    return exactly ? low_bytes_read == decoder->low_byte_count : low_bytes_read <= decoder->low_byte_count;
}

static bool open_streams(tess_page_decoder *decoder, tess_bytes stored, size_t stream_count) {
    uint64_t size = 0;
    if (!tess_frame_content_size(stored, &size) || size > (uint64_t)TESS_MAX_PAGE_CONTENT ||
        !tess_decompress(decoder->decompressor, stored, decoder->content, (size_t)size)) {
        return false;
    }
    tess_cursor cursor = {.next = decoder->content, .left = (size_t)size};
    uint32_t sizes[TESS_STREAM_COUNT] = {0};
    for (size_t stream = 0; stream < stream_count; stream++) {
        sizes[stream] = tess_get(&cursor, TESS_STREAM_SIZE_BYTES);
    }
    for (size_t stream = 0; stream < TESS_STREAM_COUNT; stream++) {
        decoder->input.next[stream] = tess_get_bytes(&cursor, sizes[stream]);
        decoder->stream_ends[stream] = cursor.next;
    }
    decoder->input.low_bytes = cursor.next;
    decoder->input.low_bits_read = 0;
    decoder->low_byte_count = cursor.left;
    decoder->vertex_count = 1;
    decoder->last_twin = 0;
    return !cursor.failed;
}

// Leaves the cluster's data in `words`, padded to whole rows.
static const char *get_cluster(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                               tess_cluster_record *record, uint32_t *data_rows) {
    uint32_t level = 0;
    const char *fault = get_record(decoder, hierarchy, group, record, &level);
    if (fault != NULL) {
        return fault;
    }
    if (!get_triangles(decoder)) {
        return "a triangle names a vertex or an edge that does not exist";
    }
    if (!get_vertices(decoder)) {
        return "a vertex is out of range";
    }
    if (!is_within_streams(decoder, false)) {
        return "a stream ends too soon";
    }
    fault = hierarchy->info.bone_count > 0 ? find_skin_fault(hierarchy, record, &decoder->cluster) : NULL;
    if (fault != NULL) {
        return fault;
    }
    const uint32_t word_count = tess_cluster_pack(&decoder->cluster, level, record, decoder->words);
    memset(decoder->words + word_count, 0, TESS_ROW_BYTES);
    *data_rows = tess_divide_up(word_count, TESS_ROW_WORDS);
    return NULL;
}

const char *tess_page_expand(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                             tess_bytes stored, void *rows, uint32_t row_count) {
    if (!open_streams(decoder, stored, tess_stream_count(deforming_attributes(hierarchy)))) {
        return "it does not decompress";
    }
    const uint32_t cluster_count = tess_mesh_groups(hierarchy->block)[group].cluster_count;
    uint32_t next_row = cluster_count * TESS_ROWS_OF(tess_cluster_record);
    for (uint32_t cluster = 0; cluster < cluster_count; cluster++) {
        tess_cluster_record record = {.data_offset = next_row - cluster * TESS_ROWS_OF(tess_cluster_record)};
        uint32_t data_rows = 0;
        const char *fault = get_cluster(decoder, hierarchy, group, &record, &data_rows);
        if (fault != NULL) {
            return fault;
        }
        if (next_row + data_rows > row_count) {
            return "it is larger than its group says";
        }
        memcpy((char *)rows + cluster * sizeof record, &record, sizeof record);
        memcpy((char *)rows + (size_t)next_row * TESS_ROW_BYTES, decoder->words, (size_t)data_rows * TESS_ROW_BYTES);
        next_row += data_rows;
    }
    return next_row == row_count && is_within_streams(decoder, true) ? NULL : "it is not of the size that it should be";
}

tess_status tess_page_decode(tess_page_decoder *decoder, const tess_hierarchy *hierarchy, uint32_t group,
                             const void *stored, void *rows, tess_error *error) {
    const tess_stored_page *page = &hierarchy->pages[group - hierarchy->pinned_groups];
    const char *fault = "its checksum is wrong";
    if (tess_checksum(stored, page->stored_bytes) == page->checksum) {
        fault = tess_page_expand(decoder, hierarchy, group, (tess_bytes){stored, page->stored_bytes}, rows, page->rows);
    }
    if (fault == NULL) {
        return TESS_OK;
    }
    return TESS_FAIL(error, TESS_ERROR_MALFORMED,
                     "'%s' is damaged: the page of group %u, at byte %llu: %s; copy or bake the file again",
                     tess_archive_reader(hierarchy->archive)->name, group, (unsigned long long)page->offset, fault);
}
