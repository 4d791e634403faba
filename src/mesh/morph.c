#include "mesh/morph.h"

#include "base/checksum.h"
#include "base/error.h"
#include "mesh/source.h"

#include <string.h>

#define FIELD_MASK ((1u << TESS_MORPH_BITS) - 1)
#define NO_TURN (TESS_MORPH_ZERO | TESS_MORPH_ZERO << TESS_MORPH_BITS | TESS_MORPH_ZERO << 2 * TESS_MORPH_BITS)

// How far a number read from a file may take a vertex.
#define LONGEST_OFFSET 1e19f

typedef struct morph_entry {
    tess_vec3 position;
    uint32_t normal, tangent;
} morph_entry;
_Static_assert(sizeof(morph_entry) == TESS_MORPH_ENTRY_WORDS * sizeof(uint32_t), "entries lie end to end");

static uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        count++;
    }
    return count;
}

static morph_entry load_entry(const uint32_t *words) {
    morph_entry entry;
    memcpy(&entry, words, sizeof entry);
    return entry;
}

static uint32_t encode_turn(const float *offsets, size_t vertex) {
    uint32_t code = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float steps = offsets != NULL ? offsets[3 * vertex + axis] / TESS_MORPH_STEP : 0.0f;
        code |= (uint32_t)tess_clamp(rintf(steps) + TESS_MORPH_ZERO, 0.0f, FIELD_MASK) << axis * TESS_MORPH_BITS;
    }
    return code;
}

static tess_vec3 decode_turn(uint32_t code) {
    float turn[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        turn[axis] = ((float)(code >> axis * TESS_MORPH_BITS & FIELD_MASK) - TESS_MORPH_ZERO) * TESS_MORPH_STEP;
    }
    return tess_vec3_load(turn);
}

// Building the table. Vertices that move alike share a directory, so that those which are equal stay so.

typedef struct table_builder {
    tess_arena *arena;
    const tess_geometry *geometry;
    float position_step;
    uint32_t directory_words;
    TESS_LIST(uint32_t) directories; // Until the end, they count entries from the first.
    TESS_LIST(morph_entry) entries;
    uint32_t *cells; // An open hash table of directories' words.
    size_t cell_count;
    tess_morph_extent *extents;
} table_builder;

// Rounding also rids a target of the noise that exporters leave on the vertices which it does not move.
static morph_entry read_entry(const table_builder *work, const tess_morph_target *target, size_t vertex) {
    float position[3] = {0};
    for (size_t axis = 0; target->positions != NULL && axis < 3; axis++) {
        const double steps = rint((double)target->positions[3 * vertex + axis] / work->position_step);
        position[axis] = (float)(steps * work->position_step) + 0.0f;
    }
    return (morph_entry){tess_vec3_load(position), encode_turn(work->geometry->flat ? NULL : target->normals, vertex),
                         encode_turn(work->geometry->tangents != NULL ? target->tangents : NULL, vertex)};
}

// Appends its entries, and fills in a directory for them.
static void list_entries(table_builder *work, size_t vertex, uint32_t *directory) {
    const tess_vec3 at_rest = tess_vec3_load(work->geometry->positions + 3 * vertex);
    for (uint32_t target = 0; target < work->geometry->morph_target_count; target++) {
        uint32_t *pair = directory + 2 * (size_t)(target / 32);
        if (target % 32 == 0) {
            pair[0] = 0;
            pair[1] = (uint32_t)work->entries.count;
        }
        const morph_entry entry = read_entry(work, &work->geometry->morph_targets[target], vertex);
        tess_morph_extent *extent = &work->extents[target];
        extent->offsets = tess_box_include(extent->offsets, entry.position);
        extent->shape = tess_box_include(extent->shape, tess_vec3_add(at_rest, entry.position));
        const bool moves = entry.position.x != 0.0f || entry.position.y != 0.0f || entry.position.z != 0.0f;
        if (moves || entry.normal != NO_TURN || entry.tangent != NO_TURN) {
            pair[0] |= 1u << target % 32;
            work->entries.items[work->entries.count++] = entry;
        }
    }
}

static bool is_same_directory(const table_builder *work, const uint32_t *first, const uint32_t *second, size_t bytes) {
    bool same = true;
    for (uint32_t word = 0; word < work->directory_words; word += 2) {
        same = same && first[word] == second[word];
    }
    return same && memcmp(work->entries.items + first[1], work->entries.items + second[1], bytes) == 0;
}

static tess_status add_vertex(table_builder *work, size_t vertex, uint32_t *morph) {
    TESS_TRY(TESS_RESERVE(work->arena, work->directories, work->directory_words));
    TESS_TRY(TESS_RESERVE(work->arena, work->entries, work->geometry->morph_target_count));
    uint32_t *own = work->directories.items + work->directories.count;
    list_entries(work, vertex, own);
    const size_t bytes = (work->entries.count - own[1]) * sizeof(morph_entry);
    if (bytes == 0) {
        return TESS_OK;
    }
    uint64_t hash = tess_checksum(work->entries.items + own[1], bytes);
    for (uint32_t word = 0; word < work->directory_words; word += 2) {
        tess_checksum_add(&hash, &own[word], sizeof *own);
    }
    size_t cell = (size_t)(hash % work->cell_count);
    while (work->cells[cell] != 0 &&
           !is_same_directory(work, work->directories.items + work->cells[cell], own, bytes)) {
        cell = (cell + 1) % work->cell_count;
    }
    if (work->cells[cell] != 0) {
        work->entries.count = own[1];
    } else {
        work->cells[cell] = (uint32_t)work->directories.count;
        work->directories.count += work->directory_words;
    }
    *morph = work->cells[cell];
    const bool fits = work->directories.count + work->entries.count * TESS_MORPH_ENTRY_WORDS <= TESS_MOST_MORPH_WORDS;
    return fits ? TESS_OK : TESS_ERROR_OUT_OF_MEMORY;
}

static tess_status join_table(table_builder *work, tess_morph_table *table) {
    const size_t first_entry = work->directories.count;
    const size_t entry_words = work->entries.count * TESS_MORPH_ENTRY_WORDS;
    TESS_TRY(TESS_RESERVE(work->arena, work->directories, entry_words));
    uint32_t *words = work->directories.items;
    for (size_t word = 1; word < first_entry; word += 2) {
        words[word] = (uint32_t)first_entry + words[word] * TESS_MORPH_ENTRY_WORDS;
    }
    memcpy(words + first_entry, work->entries.items, entry_words * sizeof *words);
    tess_arena_free(work->arena, work->entries.items);
    *table = (tess_morph_table){work->geometry->morph_target_count, (uint32_t)first_entry / work->directory_words,
                                (uint32_t)(first_entry + entry_words), words, work->extents};
    return TESS_OK;
}

tess_status tess_morph_table_build(tess_arena *arena, const tess_geometry *geometry, float position_step,
                                   tess_morph_table *table, const uint32_t **vertex_morphs) {
    table_builder work = {.arena = arena,
                          .geometry = geometry,
                          .position_step = position_step,
                          .directory_words = tess_morph_directory_words(geometry->morph_target_count),
                          .cell_count = 2 * (size_t)geometry->vertex_count};
    uint32_t *morphs = NULL;
    bool *is_listed = NULL;
    TESS_TRY(TESS_NEW(arena, morphs, geometry->vertex_count));
    TESS_TRY(TESS_NEW(arena, is_listed, geometry->vertex_count));
    TESS_TRY(TESS_NEW(arena, work.cells, work.cell_count));
    TESS_TRY(TESS_NEW(arena, work.extents, geometry->morph_target_count));
    TESS_TRY(TESS_RESERVE(arena, work.directories, work.directory_words));
    memset(work.directories.items, 0, work.directory_words * sizeof(uint32_t));
    work.directories.count = work.directory_words;
    for (uint32_t target = 0; target < geometry->morph_target_count; target++) {
        work.extents[target].shape = tess_box_empty();
    }
    // By way of the triangles, so that neighbours' entries lie close, and unused vertices are never read.
    for (size_t corner = 0; corner < 3 * (size_t)geometry->triangle_count; corner++) {
        const uint32_t vertex = tess_corner_vertex(geometry, corner);
        TESS_TRY(is_listed[vertex] ? TESS_OK : add_vertex(&work, vertex, &morphs[vertex]));
        is_listed[vertex] = true;
    }
    *vertex_morphs = morphs;
    return join_table(&work, table);
}

// Reading it.

bool tess_morph_table_is_sound(const tess_morph_table *table) {
    const uint64_t first_entry = (uint64_t)table->directory_count * tess_morph_directory_words(table->target_count);
    bool sound = first_entry > 0 && first_entry <= table->word_count &&
                 (table->word_count - first_entry) % TESS_MORPH_ENTRY_WORDS == 0;
    for (size_t word = 0; sound && word < first_entry; word += 2) {
        const uint64_t start = table->words[word + 1];
        sound = start >= first_entry && (start - first_entry) % TESS_MORPH_ENTRY_WORDS == 0 &&
                start + (uint64_t)count_bits(table->words[word]) * TESS_MORPH_ENTRY_WORDS <= table->word_count;
    }
    for (size_t word = (size_t)first_entry; sound && word < table->word_count; word += TESS_MORPH_ENTRY_WORDS) {
        const tess_vec3 offset = load_entry(table->words + word).position;
        sound = fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z) <= LONGEST_OFFSET;
    }
    return sound;
}

void tess_morph_add_offsets(const tess_morph_table *table, uint32_t morph, float factor, tess_vec3 *sums) {
    for (uint32_t first = 0; morph != 0 && first < table->target_count; first += 32) {
        const uint32_t *pair = table->words + morph + first / 16;
        const uint32_t *entry = table->words + pair[1];
        for (uint32_t bits = pair[0], target = first; bits != 0; bits >>= 1, target++) {
            if ((bits & 1) != 0) {
                sums[target] = tess_vec3_add_scaled(sums[target], load_entry(entry).position, factor);
                entry += TESS_MORPH_ENTRY_WORDS;
            }
        }
    }
}

float tess_morph_longest(const tess_morph_table *table, const tess_vec3 *sums) {
    float longest = 0.0f;
    for (uint32_t target = 0; target < table->target_count; target++) {
        longest = tess_greater(longest, tess_vec3_dot(sums[target], sums[target]));
    }
    return sqrtf(longest);
}

bool tess_morphs_agree(const tess_morph_table *table, uint32_t first, uint32_t second, float tolerance) {
    if (first == second) {
        return true;
    }
    tess_vec3 sums[TESS_MAX_MORPH_TARGETS];
    memset(sums, 0, table->target_count * sizeof *sums);
    tess_morph_add_offsets(table, first, 1.0f, sums);
    tess_morph_add_offsets(table, second, -1.0f, sums);
    return tess_morph_longest(table, sums) <= tolerance;
}

uint32_t tess_morph_list_weights(const float *weights, uint32_t target_count, tess_morph_weight *listed) {
    uint32_t count = 0;
    for (uint32_t target = 0; weights != NULL && target < target_count; target++) {
        if (weights[target] != 0.0f) {
            listed[count++] = (tess_morph_weight){target, weights[target]};
        }
    }
    return count;
}

void tess_morph_vertex(const tess_morphing *morphing, uint32_t morph, tess_vec3 *position, tess_vec3 *normal,
                       tess_vec3 *tangent) {
    for (uint32_t index = 0; index < morphing->weight_count; index++) {
        const tess_morph_weight each = morphing->weights[index];
        const uint32_t *pair = morphing->table_words + morph + 2 * (size_t)(each.target / 32);
        const uint32_t bit = 1u << each.target % 32;
        if ((pair[0] & bit) != 0) {
            const size_t earlier = count_bits(pair[0] & (bit - 1));
            const morph_entry entry = load_entry(morphing->table_words + pair[1] + earlier * TESS_MORPH_ENTRY_WORDS);
            *position = tess_vec3_add_scaled(*position, entry.position, each.weight);
            *normal = tess_vec3_add_scaled(*normal, decode_turn(entry.normal), each.weight);
            *tangent = tess_vec3_add_scaled(*tangent, decode_turn(entry.tangent), each.weight);
        }
    }
}

static tess_box add_scaled_box(tess_box sum, tess_box box, float factor) {
    const tess_vec3 ends[] = {tess_vec3_scale(box.min, factor), tess_vec3_scale(box.max, factor)};
    return tess_box_sum(sum, (tess_box){tess_vec3_min(ends[0], ends[1]), tess_vec3_max(ends[0], ends[1])});
}

tess_box tess_morph_offset_box(const tess_morph_extent *extents, const tess_morph_weight *weights, uint32_t count) {
    tess_box box = {0};
    for (uint32_t index = 0; index < count; index++) {
        box = add_scaled_box(box, extents[weights[index].target].offsets, weights[index].weight);
    }
    return box;
}

// The sum of all offsets would be a bound, but for a face with dozens of small targets a very loose one.
tess_box tess_morphed_box(tess_box rest, const tess_morph_extent *extents, const tess_morph_weight *weights,
                          uint32_t count) {
    const tess_vec3 zero = {0};
    tess_box box = rest;
    for (uint32_t index = 0; index < count; index++) {
        const tess_morph_extent *extent = &extents[weights[index].target];
        const tess_box growth = {tess_vec3_min(tess_vec3_subtract(extent->shape.min, rest.min), zero),
                                 tess_vec3_max(tess_vec3_subtract(extent->shape.max, rest.max), zero)};
        const float usual = tess_clamp(weights[index].weight, 0.0f, 1.0f);
        box = add_scaled_box(add_scaled_box(box, growth, usual), extent->offsets, weights[index].weight - usual);
    }
    return box;
}
