// Lays out a finished build as hierarchy_shared.h describes.
#include "base/memory.h"
#include "lod/builder.h"
#include "mesh/bounds.h"
#include "mesh/hierarchy.h"
#include "mesh/packing.h"

#include <stdlib.h>
#include <string.h>

// The order of a cluster's triangles and vertices. Drawing does not mind it, but an archive stores it best.

#define NO_EDGE UINT16_MAX
#define NO_VERTEX UINT8_MAX

// Edge 3t + c runs from corner c of triangle t to the next.
typedef struct walk {
    const tess_unpacked_cluster *cluster;
    uint16_t first_edge[TESS_CLUSTER_VERTICES]; // Lists of the edges that leave each vertex.
    uint16_t next_edge[3 * TESS_CLUSTER_TRIANGLES];
    uint8_t edge_end[3 * TESS_CLUSTER_TRIANGLES];
    bool is_taken[TESS_CLUSTER_TRIANGLES];
    uint8_t (*taken)[3];
    uint32_t taken_count;
} walk;

static void list_edges(walk *state) {
    memset(state->first_edge, 0xff, sizeof state->first_edge);
    for (uint32_t triangle = 0; triangle < state->cluster->triangle_count; triangle++) {
        const uint8_t *corners = state->cluster->triangles[triangle];
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t edge = triangle * 3 + corner;
            state->edge_end[edge] = corners[(corner + 1) % 3];
            state->next_edge[edge] = state->first_edge[corners[corner]];
            state->first_edge[corners[corner]] = (uint16_t)edge;
        }
    }
}

static void take(walk *state, uint32_t edge) {
    const uint8_t *corners = state->cluster->triangles[edge / 3];
    uint8_t *taken = state->taken[state->taken_count++];
    for (uint32_t corner = 0; corner < 3; corner++) {
        taken[corner] = corners[(edge + corner) % 3];
    }
    state->is_taken[edge / 3] = true;
}

static void take_neighbour(walk *state, uint8_t from, uint8_t to) {
    for (uint32_t edge = state->first_edge[from]; edge != NO_EDGE; edge = state->next_edge[edge]) {
        if (state->edge_end[edge] == to && !state->is_taken[edge / 3]) {
            take(state, edge);
            return;
        }
    }
}

static void spread_from(walk *state, uint32_t triangle) {
    uint32_t visited = state->taken_count;
    take(state, triangle * 3);
    take_neighbour(state, state->taken[visited][1], state->taken[visited][0]);
    for (; visited < state->taken_count; visited++) {
        const uint8_t *corners = state->taken[visited];
        take_neighbour(state, corners[2], corners[1]);
        take_neighbour(state, corners[0], corners[2]);
    }
}

static uint8_t number_vertex(const tess_unpacked_cluster *cluster, uint8_t vertex, uint8_t *numbers,
                             tess_unpacked_cluster *ordered) {
    if (numbers[vertex] == NO_VERTEX) {
        numbers[vertex] = (uint8_t)ordered->vertex_count;
        ordered->vertices[ordered->vertex_count++] = cluster->vertices[vertex];
    }
    return numbers[vertex];
}

// Triangles spread breadth first across shared edges, and each starts with the edge by which it was reached. Vertices
// are numbered by first use.
static void cluster_order(const tess_unpacked_cluster *cluster, tess_unpacked_cluster *ordered) {
    walk state = {.cluster = cluster, .taken = ordered->triangles};
    list_edges(&state);
    for (uint32_t triangle = 0; triangle < cluster->triangle_count; triangle++) {
        if (!state.is_taken[triangle]) {
            spread_from(&state, triangle);
        }
    }
    ordered->format = cluster->format;
    ordered->triangle_count = state.taken_count;
    ordered->vertex_count = 0;
    uint8_t numbers[TESS_CLUSTER_VERTICES];
    memset(numbers, NO_VERTEX, sizeof numbers);
    for (uint32_t triangle = 0; triangle < state.taken_count; triangle++) {
        uint8_t *corners = ordered->triangles[triangle];
        for (uint32_t corner = 0; corner < 3; corner++) {
            corners[corner] = number_vertex(cluster, corners[corner], numbers, ordered);
        }
    }
    // Any that no triangle uses come last.
    for (uint32_t vertex = 0; vertex < cluster->vertex_count; vertex++) {
        number_vertex(cluster, (uint8_t)vertex, numbers, ordered);
    }
}

#define GROUPS_A_TURN 32

// Where a group's parts go, in rows.
typedef struct placement {
    uint32_t group;
    float error;
    size_t clusters_row;
    size_t data_row;
} placement;

typedef struct layout {
    const tess_builder *builder;
    placement *placements; // By falling error.
    size_t *group_rows;    // By the builder's group numbers.
    size_t row_count;
    char *block;
} layout;

static int compare_placements(const void *left, const void *right) {
    const placement *a = left;
    const placement *b = right;
    if (a->error != b->error) {
        return a->error > b->error ? -1 : 1;
    }
    return (a->group < b->group) - (a->group > b->group);
}

static void place_groups(layout *plan) {
    const tess_builder *builder = plan->builder;
    for (uint32_t group = 0; group < builder->group_count; group++) {
        plan->placements[group] = (placement){.group = group, .error = builder->groups[group].record.error};
    }
    qsort(plan->placements, builder->group_count, sizeof(placement), compare_placements);

    const size_t groups_row = tess_morph_table_row(builder->source.material_slots) +
                              tess_divide_up(builder->morphs.word_count, TESS_ROW_WORDS);
    size_t row = groups_row + builder->group_count * TESS_ROWS_OF(tess_group_record);
    for (size_t index = 0; index < builder->group_count; index++) {
        placement *place = &plan->placements[index];
        const tess_group *group = &builder->groups[place->group];
        plan->group_rows[place->group] = groups_row + index * TESS_ROWS_OF(tess_group_record);
        place->clusters_row = row;
        row += group->record.cluster_count * TESS_ROWS_OF(tess_cluster_record);
        place->data_row = row;
        for (size_t member = 0; member < group->record.cluster_count; member++) {
            row += tess_divide_up(builder->grouped.items[group->first_cluster + member].word_count, TESS_ROW_WORDS);
        }
    }
    plan->row_count = row + 1; // Readers may load past the last word.
}

static void write_rows(const layout *plan, size_t row, const void *content, size_t size) {
    memcpy(plan->block + row * TESS_ROW_BYTES, content, size);
}

static void write_data(const layout *plan, size_t row, const tess_cluster *cluster) {
    tess_cluster_record record = cluster->record;
    tess_unpacked_cluster unpacked;
    tess_unpacked_cluster ordered;
    tess_cluster_unpack(&record, cluster->words, &unpacked);
    cluster_order(&unpacked, &ordered);
    tess_cluster_pack(&ordered, tess_record_level(&record), &record, (uint32_t *)(plan->block + row * TESS_ROW_BYTES));
}

static void write_group(const layout *plan, const placement *place) {
    const tess_group *group = &plan->builder->groups[place->group];
    tess_group_record group_record = group->record;
    group_record.clusters_offset = (uint32_t)place->clusters_row;
    write_rows(plan, plan->group_rows[place->group], &group_record, sizeof(group_record));

    size_t data_row = place->data_row;
    for (size_t member = 0; member < group_record.cluster_count; member++) {
        const tess_cluster *cluster = &plan->builder->grouped.items[group->first_cluster + member];
        const size_t row = place->clusters_row + member * TESS_ROWS_OF(tess_cluster_record);
        tess_cluster_record record = cluster->record;
        record.data_offset = (uint32_t)(data_row - row);
        record.group_offset = (uint32_t)plan->group_rows[place->group];
        if (cluster->source_group != TESS_NO_GROUP) {
            record.source_group_offset = (uint32_t)plan->group_rows[cluster->source_group];
        }
        write_rows(plan, row, &record, sizeof(record));
        write_data(plan, data_row, cluster);
        data_row += tess_divide_up(cluster->word_count, TESS_ROW_WORDS);
    }
}

static tess_status write_groups(void *context, size_t begin, size_t end) {
    const layout *plan = context;
    for (size_t index = begin; index < end; index++) {
        write_group(plan, &plan->placements[index]);
    }
    return TESS_OK;
}

static tess_mesh_record describe_mesh(const layout *plan) {
    const tess_builder *builder = plan->builder;
    tess_box box = tess_box_empty();
    for (size_t group = 0; group < builder->group_count; group++) {
        box = tess_box_include(tess_box_include(box, builder->groups[group].box.min), builder->groups[group].box.max);
    }
    // Coarse levels reach past the source unevenly, but hosts' shaders take this box's centre for the mesh's.
    const tess_vec3 centre =
        tess_vec3_scale(tess_box_centre(builder->source.grid_bounds), builder->source.format.position_step);
    box = tess_box_join(box,
                        (tess_box){tess_scale_about(box.max, centre, -1.0f), tess_scale_about(box.min, centre, -1.0f)});
    return (tess_mesh_record){.lod_sphere = tess_enclose_spheres(&builder->groups->record.lod_sphere,
                                                                 builder->group_count, sizeof(tess_group)),
                              .box_centre = tess_box_centre(box),
                              .group_count = (uint32_t)builder->group_count,
                              .box_half_size = tess_box_half_size(box),
                              .groups_offset = (uint32_t)plan->group_rows[plan->placements[0].group]};
}

static void describe_hierarchy(const layout *plan, tess_hierarchy *hierarchy) {
    const tess_builder *builder = plan->builder;
    const tess_source *source = &builder->source;
    const float step = source->format.position_step;
    tess_hierarchy_info info = {
        .source_triangles = source->geometry->triangle_count,
        .clusters = (uint32_t)builder->grouped.count,
        .device_bytes = (uint64_t)plan->row_count * TESS_ROW_BYTES,
        .pinned_bytes = (uint64_t)plan->row_count * TESS_ROW_BYTES,
        .material_slots = source->material_slots,
        .position_step = step,
        .bounds = {tess_vec3_scale(source->grid_bounds.min, step), tess_vec3_scale(source->grid_bounds.max, step)}};
    for (size_t index = 0; index < builder->group_count; index++) {
        const tess_group *group = &builder->groups[index];
        uint32_t triangles = 0;
        for (size_t member = 0; member < group->record.cluster_count; member++) {
            triangles += tess_record_triangle_count(&builder->grouped.items[group->first_cluster + member].record);
        }
        info.triangles += triangles;
        info.levels = tess_max_u32(info.levels, group->record.level + 1);
        if (group->record.error == TESS_ROOT_ERROR) {
            info.root_triangles += triangles;
            hierarchy->root_clusters += group->record.cluster_count;
        }
    }
    hierarchy->allocator = *builder->allocator;
    hierarchy->info = info;
    hierarchy->group_count = (uint32_t)builder->group_count;
    hierarchy->pinned_groups = hierarchy->group_count;
}

static tess_status write_block(layout *plan, tess_hierarchy **hierarchy) {
    const tess_builder *builder = plan->builder;
    place_groups(plan);
    tess_hierarchy *made = tess_allocate(builder->allocator, 1, sizeof(tess_hierarchy));
    // Offsets have 32 bits, and a device has less memory than they can count.
    tess_mesh_record *block =
        plan->row_count <= UINT32_MAX ? tess_allocate(builder->allocator, plan->row_count, TESS_ROW_BYTES) : NULL;
    if (made == NULL || block == NULL) {
        tess_release(builder->allocator, made);
        tess_release(builder->allocator, block);
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    plan->block = (char *)block;
    *block = describe_mesh(plan);
    tess_thread_pool_for_ranges(builder->pool, builder->group_count, GROUPS_A_TURN, write_groups, plan);
    made->block = block;
    describe_hierarchy(plan, made);
    *hierarchy = made;
    return TESS_OK;
}

tess_status tess_build_block(tess_builder *builder, tess_hierarchy **hierarchy) {
    tess_arena scratch = tess_arena_make(builder->allocator);
    layout plan = {.builder = builder};
    plan.placements = tess_arena_allocate(&scratch, builder->group_count, sizeof(placement));
    plan.group_rows = tess_arena_allocate(&scratch, builder->group_count, sizeof(size_t));
    const tess_status status =
        plan.placements != NULL && plan.group_rows != NULL ? write_block(&plan, hierarchy) : TESS_ERROR_OUT_OF_MEMORY;
    tess_arena_release(&scratch);
    return status;
}

// The bounds of a skin: the space that each bone moves, and where the poses take it.

static void include_cluster(const tess_cluster *cluster, tess_box *boxes) {
    tess_unpacked_cluster unpacked;
    tess_cluster_unpack(&cluster->record, cluster->words, &unpacked);
    for (const tess_vertex *vertex = unpacked.vertices; vertex < unpacked.vertices + unpacked.vertex_count; vertex++) {
        const tess_vec3 position = tess_vec3_scale(tess_vertex_position(vertex), cluster->record.grid_step);
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            tess_box *box = &boxes[tess_influence_bone(vertex->influence, which)];
            *box = tess_box_include(*box, position);
        }
    }
}

// A blend lies between the places to which its bones take it, so the carried boxes hold it.
static tess_box find_reach(const tess_skin *skin, const tess_hierarchy *hierarchy) {
    tess_box offsets = {0};
    for (uint32_t target = 0; target < hierarchy->morphs.target_count; target++) {
        offsets = tess_box_join(offsets, hierarchy->morphs.extents[target].offsets);
    }
    tess_box reach = tess_box_empty();
    for (uint32_t bone = 0; bone < hierarchy->info.bone_count; bone++) {
        const tess_box box = tess_box_sum(hierarchy->bone_boxes[bone], offsets);
        reach = tess_box_join(reach, box);
        for (size_t pose = 0; pose < skin->pose_count && box.min.x <= box.max.x; pose++) {
            const tess_bone *carrier = &skin->poses[pose * skin->bone_count + bone];
            for (uint32_t corner = 0; corner < 8; corner++) {
                reach = tess_box_include(reach, tess_bone_point(carrier, tess_box_corner(box, corner)));
            }
        }
    }
    return reach;
}

static tess_status keep_morphs(const tess_builder *builder, tess_hierarchy *hierarchy) {
    const tess_morph_table *built = &builder->morphs;
    tess_morph_extent *extents = tess_allocate(builder->allocator, built->target_count, sizeof *extents);
    if (extents == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    tess_uvec4 *rows = (tess_uvec4 *)(void *)hierarchy->block + tess_morph_table_row(hierarchy->info.material_slots);
    hierarchy->morphs = *built;
    hierarchy->morphs.words = memcpy(rows, built->words, built->word_count * sizeof *built->words);
    hierarchy->morphs.extents = memcpy(extents, built->extents, built->target_count * sizeof *extents);
    hierarchy->info.morph_target_count = built->target_count;
    return TESS_OK;
}

tess_status tess_build_bone_boxes(const tess_builder *builder, tess_hierarchy *hierarchy) {
    TESS_TRY(builder->morphs.target_count > 0 ? keep_morphs(builder, hierarchy) : TESS_OK);
    const uint32_t bone_count = tess_geometry_bone_count(builder->source.geometry);
    tess_box *boxes = tess_allocate(builder->allocator, bone_count, sizeof(tess_box));
    if (boxes == NULL) {
        return TESS_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        boxes[bone] = tess_box_empty();
    }
    for (size_t cluster = 0; cluster < builder->grouped.count; cluster++) {
        include_cluster(&builder->grouped.items[cluster], boxes);
    }
    hierarchy->info.bone_count = bone_count;
    hierarchy->bone_boxes = boxes;
    hierarchy->reach = find_reach(&builder->source.geometry->skin, hierarchy);
    return TESS_OK;
}
