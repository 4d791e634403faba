// The triangles around a position form a fan. Creases cut it into sectors, and each sector gets one normal.
#include "mesh/normals.h"

#include "base/memory.h"
#include "mesh/union_find.h"
#include "mesh/weld.h"

#include <stdatomic.h>
#include <stdlib.h>

#define RANGE_SIZE 8192

// Just past 45 degrees, so that rounding does not decide each edge of an octagon on its own.
#define CREASE_COSINE 0.7065f
#define HALF_CREASE_COSINE 0.9239f

typedef struct deriver {
    const tess_allocator *allocator;
    const tess_source *source;
    uint32_t *firsts;   // For each vertex, the first with its position.
    atomic_uint *heads; // For each first vertex, one of its corners plus one.
    uint32_t *links;    // For each corner, the next at its position plus one; then its normal.
} deriver;

// A triangle, seen from one of its corners.
typedef struct blade {
    uint32_t corner;
    float weight; // Zero if it is too thin to have a direction.
    tess_vec3 normal;
    tess_vec3 sector_sum;
} blade;

typedef struct fan {
    tess_arena scratch;
    uint32_t capacity;
    uint32_t count;
    blade *blades;
    uint32_t *sectors;
    uint64_t *spokes; // Two a blade: the vertex at an edge's far end, above the blade's number.
} fan;

static uint32_t first_at(const deriver *work, size_t corner) {
    return work->firsts[tess_corner_vertex(work->source->geometry, corner)];
}

static tess_status link_range(void *context, size_t begin, size_t end) {
    const deriver *work = context;
    for (size_t corner = begin; corner < end; corner++) {
        work->links[corner] =
            atomic_exchange_explicit(&work->heads[first_at(work, corner)], (uint32_t)corner + 1, memory_order_relaxed);
    }
    return TESS_OK;
}

static uint32_t turn(uint32_t corner, uint32_t turns) {
    return corner - corner % 3 + (corner + turns) % 3;
}

static blade make_blade(const tess_source *source, uint32_t corner) {
    const tess_vec3 hub = tess_corner_position(source->geometry, corner);
    tess_vec3 edges[2];
    for (uint32_t side = 0; side < 2; side++) {
        const tess_vec3 tip = tess_corner_position(source->geometry, turn(corner, side + 1));
        edges[side] = tess_vec3_scale(tess_vec3_subtract(tip, hub), 1.0f / source->format.position_step);
    }
    const tess_vec3 cross = tess_vec3_cross(edges[0], edges[1]);
    const float area = tess_vec3_length(cross);
    if (!(area > 0.0f)) {
        return (blade){.corner = corner};
    }
    // Weighing by area quietens slivers, and by angle makes up for how a quad was split. This stand-in for the angle
    // counts right angles, and is exact for two that add up to one.
    const float along = tess_vec3_dot(edges[0], edges[1]);
    const float acute = area / (area + fabsf(along));
    return (blade){.corner = corner,
                   .weight = area * (along >= 0.0f ? acute : 2.0f - acute),
                   .normal = tess_vec3_scale(cross, 1.0f / area)};
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// Most fans are far too small for qsort to pay.
static void sort_keys(uint64_t *keys, size_t count) {
    if (count > 32) {
        qsort(keys, count, sizeof(uint64_t), compare_keys);
        return;
    }
    for (size_t next = 1; next < count; next++) {
        const uint64_t key = keys[next];
        size_t place = next;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
}

static tess_status gather_fan(const deriver *work, uint32_t head, fan *around) {
    around->count = 0;
    for (uint32_t link = head; link != 0; link = work->links[link - 1]) {
        around->count++;
    }
    if (around->count > around->capacity) {
        tess_arena_release(&around->scratch);
        around->capacity = around->count + 32;
        around->blades = tess_arena_allocate(&around->scratch, around->capacity, sizeof(blade));
        around->sectors = tess_arena_allocate(&around->scratch, around->capacity, sizeof(uint32_t));
        around->spokes = tess_arena_allocate(&around->scratch, around->capacity, 2 * sizeof(uint64_t));
    }
    if (around->blades == NULL || around->sectors == NULL || around->spokes == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    // The list's order depends on the threads' timing, and sums of floats would show that.
    uint64_t *corners = around->spokes;
    uint32_t left = around->count;
    for (uint32_t link = head; link != 0; link = work->links[link - 1]) {
        corners[--left] = link - 1;
    }
    sort_keys(corners, around->count);
    for (uint32_t index = 0; index < around->count; index++) {
        around->blades[index] = make_blade(work->source, (uint32_t)corners[index]);
    }
    return TESS_OK;
}

static tess_vec3 mean_normal(const fan *around) {
    tess_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (uint32_t index = 0; index < around->count; index++) {
        sum = tess_vec3_add(sum, tess_vec3_scale(around->blades[index].normal, around->blades[index].weight));
    }
    return tess_vec3_normalise(sum);
}

static bool is_plainly_smooth(const fan *around, tess_vec3 mean) {
    for (uint32_t index = 0; index < around->count; index++) {
        const blade *each = &around->blades[index];
        if (each->weight > 0.0f && tess_vec3_dot(each->normal, mean) < HALF_CREASE_COSINE) {
            return false;
        }
    }
    return true;
}

static void join_sectors(const deriver *work, const fan *around) {
    size_t count = 0;
    for (uint32_t index = 0; index < around->count; index++) {
        around->sectors[index] = index;
        for (uint32_t side = 1; side <= 2 && around->blades[index].weight > 0.0f; side++) {
            around->spokes[count++] = (uint64_t)first_at(work, turn(around->blades[index].corner, side)) << 32 | index;
        }
    }
    sort_keys(around->spokes, count);
    // Where more than two triangles share an edge, each is compared with the few before it.
    for (size_t spoke = 1; spoke < count; spoke++) {
        for (size_t back = 1; back <= 3 && back <= spoke; back++) {
            const uint64_t a = around->spokes[spoke];
            const uint64_t b = around->spokes[spoke - back];
            if (a >> 32 == b >> 32 &&
                tess_vec3_dot(around->blades[(uint32_t)a].normal, around->blades[(uint32_t)b].normal) > CREASE_COSINE) {
                tess_union_find_join(around->sectors, (uint32_t)a, (uint32_t)b);
            }
        }
    }
}

static void shade_sectors(const deriver *work, const fan *around) {
    uint32_t heaviest = 0;
    for (uint32_t index = 0; index < around->count; index++) {
        const blade *each = &around->blades[index];
        blade *first = &around->blades[tess_union_find_root(around->sectors, index)];
        first->sector_sum = tess_vec3_add(first->sector_sum, tess_vec3_scale(each->normal, each->weight));
        heaviest = each->weight > around->blades[heaviest].weight ? index : heaviest;
    }
    for (uint32_t index = 0; index < around->count; index++) {
        const blade *each = &around->blades[index];
        const uint32_t sector = tess_union_find_root(around->sectors, each->weight > 0.0f ? index : heaviest);
        work->links[each->corner] = tess_direction_encode(around->blades[sector].sector_sum, TESS_NORMAL_BITS);
    }
}

static void shade_fan(const deriver *work, const fan *around) {
    const tess_vec3 mean = mean_normal(around);
    if (!is_plainly_smooth(around, mean)) {
        join_sectors(work, around);
        shade_sectors(work, around);
        return;
    }
    const uint32_t code = tess_direction_encode(mean, TESS_NORMAL_BITS);
    for (uint32_t index = 0; index < around->count; index++) {
        work->links[around->blades[index].corner] = code;
    }
}

static tess_status shade_range(void *context, size_t begin, size_t end) {
    const deriver *work = context;
    fan around = {.scratch = tess_arena_make(work->allocator)};
    tess_status status = TESS_OK;
    for (size_t vertex = begin; status == TESS_OK && vertex < end; vertex++) {
        const uint32_t head = atomic_load_explicit(&work->heads[vertex], memory_order_relaxed);
        if (head != 0) {
            status = gather_fan(work, head, &around);
        }
        if (head != 0 && status == TESS_OK) {
            shade_fan(work, &around);
        }
    }
    tess_arena_release(&around.scratch);
    return status;
}

static tess_status derive(tess_thread_pool *pool, tess_arena *scratch, deriver *work) {
    const tess_geometry *geometry = work->source->geometry;
    tess_vec3 *positions;
    TESS_TRY(tess_weld_source(pool, scratch, work->source, &positions, &work->firsts));
    tess_arena_free(scratch, positions);
    TESS_TRY(TESS_NEW(scratch, work->heads, geometry->vertex_count));
    TESS_TRY(tess_thread_pool_for_ranges(pool, (size_t)geometry->triangle_count * 3, RANGE_SIZE, link_range, work));
    return tess_thread_pool_for_ranges(pool, geometry->vertex_count, RANGE_SIZE, shade_range, work);
}

tess_status tess_derive_normals(tess_thread_pool *pool, const tess_allocator *allocator, const tess_source *source,
                                uint32_t *corner_normals) {
    tess_arena scratch = tess_arena_make(allocator);
    deriver work = {.allocator = allocator, .source = source, .links = corner_normals};
    const tess_status status = derive(pool, &scratch, &work);
    tess_arena_release(&scratch);
    return status;
}
