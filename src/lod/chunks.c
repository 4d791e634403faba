// Level 0. The source is halved at its median, as for a k-d tree, until the chunks are small, and each is cut into
// clusters on its own.
#include "lod/builder.h"

#include "base/error.h"
#include "base/memory.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/normals.h"

// Small enough for a core's own cache, and large enough that few clusters end at a chunk's straight border.
#define CHUNK_TRIANGLES (64 * TESS_CLUSTER_TRIANGLES)
#define COVERING_GAPS 4.0f
#define RANGE_SIZE 16384

typedef struct chunker {
    tess_builder *builder;
    uint32_t *corner_normals; // NULL unless they are derived.
    tess_sort_item *items;
    tess_cluster_list *lists; // One a chunk.
} chunker;

// A run of items that starts on a chunk's border.
typedef struct region {
    const chunker *work;
    size_t begin;
    size_t end;
} region;

// What tells one corner's vertex from another's, before the cost of quantising it.
typedef struct corner_key {
    uint32_t vertex;
    uint32_t normal;
    uint32_t material_slot;
    tess_nudge nudge;
} corner_key;

static tess_status find_centres(void *context, size_t begin, size_t end) {
    const chunker *work = context;
    const tess_geometry *geometry = work->builder->source.geometry;
    for (size_t triangle = begin; triangle < end; triangle++) {
        tess_vec3 sum = tess_corner_position(geometry, triangle * 3);
        sum = tess_vec3_add(sum, tess_corner_position(geometry, triangle * 3 + 1));
        sum = tess_vec3_add(sum, tess_corner_position(geometry, triangle * 3 + 2));
        work->items[triangle] = (tess_sort_item){{sum.x, sum.y, sum.z}, (uint32_t)triangle};
    }
    return TESS_OK;
}

static void list_corners(const region *chunk, corner_key *keys) {
    const tess_geometry *geometry = chunk->work->builder->source.geometry;
    const tess_nudge *nudges = chunk->work->builder->findings->nudges;
    const uint32_t *normals = chunk->work->corner_normals;
    for (size_t item = chunk->begin; item < chunk->end; item++) {
        const size_t triangle = chunk->work->items[item].number;
        const uint32_t slot = geometry->material_slots != NULL ? geometry->material_slots[triangle] : 0;
        for (size_t corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
            *keys++ = (corner_key){tess_corner_vertex(geometry, corner), normals != NULL ? normals[corner] : 0, slot,
                                   nudges != NULL ? nudges[corner] : (tess_nudge){{0}}};
        }
    }
}

// Puts witnesses halfway to a layer on one side of a triangle: over its middle, its corners and its sides.
static void witness_layer(tess_patch *patch, uint32_t triangle, float room, float side) {
    const tess_vec3 offset = tess_vec3_scale(tess_vec3_normalise(tess_patch_cross(patch, triangle)), -side * room);
    tess_vec3 middle = offset;
    for (size_t corner = (size_t)triangle * 3; corner < (size_t)triangle * 3 + 3; corner++) {
        const tess_vec3 point = tess_patch_corner(patch, corner);
        const tess_vec3 edge = tess_patch_edge(patch, corner);
        middle = tess_vec3_add_scaled(middle, point, 1.0f / 3.0f);
        // Of the two triangles on an edge, one does for both.
        for (int half = 0; half < 2 && patch->firsts[patch->indices[corner]] <
                                           patch->firsts[patch->indices[tess_next_corner(corner)]];
             half++) {
            patch->witnesses[patch->witness_count++] = (tess_witness){
                tess_vec3_add_scaled(tess_vec3_add(point, offset), edge, 0.5f * (float)(half + 1)), triangle, side};
        }
    }
    patch->witnesses[patch->witness_count++] = (tess_witness){middle, triangle, side};
}

static tess_status witness_layers(tess_arena *scratch, const tess_room *rooms, const corner_key *keys,
                                  tess_patch *patch) {
    TESS_TRY(TESS_NEW(scratch, patch->witnesses, (size_t)patch->triangle_count * 10));
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++, keys += 3) {
        if (tess_vec3_length(tess_patch_cross(patch, triangle)) == 0.0f) {
            continue;
        }
        const tess_room own[3] = {rooms[keys[0].vertex], rooms[keys[1].vertex], rooms[keys[2].vertex]};
        const float above = fminf(own[0].above, fminf(own[1].above, own[2].above));
        const float below = fminf(own[0].below, fminf(own[1].below, own[2].below));
        if (above > 0.0f) {
            witness_layer(patch, triangle, above, -1.0f);
        }
        // Where it is covered about as closely, what lies below it does not show.
        if (below > 0.0f && (above == 0.0f || above > COVERING_GAPS * below)) {
            witness_layer(patch, triangle, below, 1.0f);
        }
    }
    return TESS_OK;
}

static tess_status read_chunk(const region *chunk, tess_arena *scratch, tess_patch *patch) {
    const tess_source *source = &chunk->work->builder->source;
    const size_t corner_count = (chunk->end - chunk->begin) * 3;
    corner_key *keys = tess_arena_allocate(scratch, corner_count, sizeof(corner_key));
    uint32_t *remap = tess_arena_allocate(scratch, corner_count, sizeof(uint32_t));
    if (keys == NULL || remap == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    list_corners(chunk, keys);
    size_t count;
    TESS_TRY(tess_meshopt_remap_vertices(remap, NULL, corner_count, keys, corner_count, sizeof(corner_key), &count));
    TESS_TRY(tess_patch_create(scratch, &source->format, (uint32_t)count, (uint32_t)(corner_count / 3), patch));
    const tess_note *notes = chunk->work->builder->findings->notes;
    TESS_TRY(notes != NULL ? TESS_NEW(scratch, patch->notes, count) : TESS_OK);
    uint32_t made = 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        patch->indices[corner] = remap[corner];
        if (remap[corner] == made) {
            if (notes != NULL) {
                patch->notes[made] = notes[keys[corner].vertex];
            }
            tess_vertex *vertex = &patch->vertices[made++];
            *vertex = tess_source_vertex(source, keys[corner].vertex);
            for (size_t axis = 0; axis < 3; axis++) {
                vertex->position[axis] += keys[corner].nudge.steps[axis];
            }
            vertex->normal |= keys[corner].normal;
            vertex->material_slot = keys[corner].material_slot;
        }
    }
    TESS_TRY(tess_patch_weld(scratch, patch));
    const tess_room *rooms = chunk->work->builder->findings->rooms;
    return rooms != NULL ? witness_layers(scratch, rooms, keys, patch) : TESS_OK;
}

static tess_status cut_chunk(const region *chunk) {
    const tess_builder *builder = chunk->work->builder;
    TESS_TRY(tess_progress_advance(builder->progress, (chunk->end - chunk->begin) * TESS_WORK_TO_CLUSTERISE));
    tess_arena scratch = tess_arena_make(builder->allocator);
    tess_patch patch;
    tess_status status = read_chunk(chunk, &scratch, &patch);
    if (status == TESS_OK) {
        status = tess_clusterise(&scratch, &patch, 0, &chunk->work->lists[chunk->begin / CHUNK_TRIANGLES]);
    }
    tess_arena_release(&scratch);
    return status;
}

static tess_status cut_region(void *context, size_t index) {
    const region *whole = (const region *)context + index;
    const uint32_t count = (uint32_t)(whole->end - whole->begin);
    if (count <= CHUNK_TRIANGLES) {
        return cut_chunk(whole);
    }
    tess_sort_item *items = whole->work->items + whole->begin;
    const uint32_t middle = tess_divide_up(count, CHUNK_TRIANGLES) / 2 * CHUNK_TRIANGLES;
    tess_split_in_space(items, count, middle);
    region halves[2] = {{whole->work, whole->begin, whole->begin + middle},
                        {whole->work, whole->begin + middle, whole->end}};
    return tess_thread_pool_for(whole->work->builder->pool, 2, cut_region, halves);
}

static tess_status cut_source(chunker *work, tess_arena *scratch) {
    const tess_builder *builder = work->builder;
    const tess_geometry *geometry = builder->source.geometry;
    if (geometry->normals == NULL && !geometry->flat) {
        work->corner_normals = tess_arena_allocate(scratch, geometry->triangle_count, 3 * sizeof(uint32_t));
        if (work->corner_normals == NULL) {
            return TESS_ERROR_OUT_OF_MEMORY;
        }
        TESS_TRY(tess_derive_normals(builder->pool, builder->allocator, &builder->source, work->corner_normals));
    }
    work->items = tess_arena_allocate(scratch, geometry->triangle_count, sizeof(tess_sort_item));
    if (work->items == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    TESS_TRY(tess_thread_pool_for_ranges(builder->pool, geometry->triangle_count, RANGE_SIZE, find_centres, work));
    region whole = {work, 0, geometry->triangle_count};
    return cut_region(&whole, 0);
}

tess_status tess_build_source_clusters(tess_builder *builder) {
    const size_t chunk_count = tess_divide_up(builder->source.geometry->triangle_count, CHUNK_TRIANGLES);
    tess_arena scratch = tess_arena_make(builder->allocator);
    chunker work = {.builder = builder, .lists = tess_arena_allocate(&scratch, chunk_count, sizeof(tess_cluster_list))};
    if (work.lists == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_status status = cut_source(&work, &scratch);
    for (size_t chunk = 0; chunk < chunk_count; chunk++) {
        tess_cluster_list *list = &work.lists[chunk];
        if (status == TESS_OK) {
            status = tess_cluster_list_take(builder->allocator, &builder->loose, list->items, list->count);
        }
        tess_cluster_list_release(builder->allocator, list);
    }
    tess_arena_release(&scratch);
    return status;
}
