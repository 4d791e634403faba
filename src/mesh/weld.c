#include "mesh/weld.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <stdatomic.h>

#define RANGE_SIZE 8192
#define CELLS_AHEAD 16 // A large table is not in the cache, and an exchange waits for its cell.

// An open hash table that all threads fill at once. Which cell a position gets depends on their timing, but the index
// that ends up in it does not.
typedef struct welder {
    const tess_vec3 *positions;
    uint32_t *firsts;
    atomic_uint *cells; // An index plus one, or zero while empty.
    uint32_t cell_count;
} welder;

static uint32_t home_cell(const welder *table, tess_vec3 position) {
    const uint64_t hash = (uint64_t)(int64_t)position.x * 0x9e3779b97f4a7c15u ^
                          (uint64_t)(int64_t)position.y * 0xc2b2ae3d27d4eb4fu ^
                          (uint64_t)(int64_t)position.z * 0xd6e8feb86659fd93u;
    return (uint32_t)((hash >> 32) * table->cell_count >> 32);
}

// Returns the position's cell.
static uint32_t insert(const welder *table, uint32_t index) {
    const tess_vec3 position = table->positions[index];
    uint32_t cell = home_cell(table, position);
    for (;;) {
        unsigned held = atomic_load_explicit(&table->cells[cell], memory_order_relaxed);
        const tess_vec3 other = held != 0 ? table->positions[held - 1] : position;
        if (other.x != position.x || other.y != position.y || other.z != position.z) {
            cell = cell + 1 < table->cell_count ? cell + 1 : 0;
        } else if ((held != 0 && held <= index) ||
                   atomic_compare_exchange_weak(&table->cells[cell], &held, index + 1)) {
            return cell;
        }
    }
}

static tess_status insert_range(void *context, size_t begin, size_t end) {
    const welder *table = context;
    for (size_t index = begin; index < end; index++) {
        if (index + CELLS_AHEAD < end) {
            TESS_PREFETCH(&table->cells[home_cell(table, table->positions[index + CELLS_AHEAD])]);
        }
        table->firsts[index] = insert(table, (uint32_t)index);
    }
    return TESS_OK;
}

static tess_status resolve_range(void *context, size_t begin, size_t end) {
    const welder *table = context;
    for (size_t index = begin; index < end; index++) {
        table->firsts[index] = atomic_load_explicit(&table->cells[table->firsts[index]], memory_order_relaxed) - 1;
    }
    return TESS_OK;
}

tess_status tess_weld_positions(tess_thread_pool *pool, const tess_allocator *allocator, const tess_vec3 *positions,
                                size_t count, uint32_t *firsts) {
    welder table = {.positions = positions, .firsts = firsts};
    table.cell_count = count < UINT32_MAX / 2 ? (uint32_t)count * 2 : UINT32_MAX;
    table.cells = tess_allocate(allocator, table.cell_count, sizeof(atomic_uint));
    if (table.cells == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_thread_pool_for_ranges(pool, count, RANGE_SIZE, insert_range, &table);
    tess_thread_pool_for_ranges(pool, count, RANGE_SIZE, resolve_range, &table);
    tess_release(allocator, table.cells);
    return TESS_OK;
}

// Exporters round the weights on the two sides of a seam differently, and such a seam must stay closed.
#define LEAST_COMMON_WEIGHT (TESS_WEIGHT_TOTAL - TESS_WEIGHT_TOTAL / 32)
#define MOST_MORPH_STEPS 2.0f

static bool move_alike(const tess_vertex_format *format, tess_influence first, tess_influence second) {
    uint32_t common = 0;
    for (uint32_t own = 0; own < TESS_BONES_PER_VERTEX; own++) {
        for (uint32_t other = 0; other < TESS_BONES_PER_VERTEX; other++) {
            if (tess_influence_bone(first, own) == tess_influence_bone(second, other)) {
                common += tess_min_u32(tess_influence_weight(first, own), tess_influence_weight(second, other));
            }
        }
    }
    return common >= LEAST_COMMON_WEIGHT &&
           tess_morphs_agree(format->morphs, first.morph, second.morph, MOST_MORPH_STEPS * format->position_step);
}

static tess_influence influence_at(const tess_influence *influences, size_t stride, uint32_t vertex) {
    return *(const tess_influence *)((const char *)influences + vertex * stride);
}

tess_status tess_part_plates(tess_arena *scratch, const tess_vertex_format *format, const tess_influence *influences,
                             size_t stride, uint32_t count, uint32_t *firsts) {
    // For each first vertex, that of the next plate at its position, or 0.
    uint32_t *nexts = tess_arena_allocate(scratch, count, sizeof(uint32_t));
    if (nexts == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const tess_influence own = influence_at(influences, stride, vertex);
        uint32_t first = firsts[vertex];
        while (first != vertex && !move_alike(format, influence_at(influences, stride, first), own)) {
            nexts[first] = nexts[first] != 0 ? nexts[first] : vertex;
            first = nexts[first];
        }
        firsts[vertex] = first;
    }
    return TESS_OK;
}

typedef struct quantiser {
    const tess_source *source;
    tess_vec3 *positions;
} quantiser;

static tess_status quantise_range(void *context, size_t begin, size_t end) {
    const quantiser *work = context;
    for (size_t vertex = begin; vertex < end; vertex++) {
        work->positions[vertex] = tess_source_position(work->source, (uint32_t)vertex);
    }
    return TESS_OK;
}

tess_status tess_weld_source(tess_thread_pool *pool, tess_arena *scratch, const tess_source *source,
                             tess_vec3 **positions, uint32_t **firsts) {
    const uint32_t count = source->geometry->vertex_count;
    TESS_TRY(TESS_NEW(scratch, *positions, count));
    TESS_TRY(TESS_NEW(scratch, *firsts, count));
    TESS_TRY(tess_thread_pool_for_ranges(pool, count, RANGE_SIZE, quantise_range, &(quantiser){source, *positions}));
    TESS_TRY(tess_weld_positions(pool, &scratch->allocator, *positions, count, *firsts));
    if (tess_geometry_bone_count(source->geometry) == 0) {
        return TESS_OK;
    }
    tess_influence *influences;
    TESS_TRY(TESS_NEW(scratch, influences, count));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        influences[vertex] = tess_source_influence(source, vertex);
    }
    return tess_part_plates(scratch, &source->format, influences, sizeof *influences, count, *firsts);
}
