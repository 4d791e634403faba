#include "lod/simplify/bvh.h"

#define WIDTH 8

// The boxes of a node's children, laid out so that the compiler tests them all at once. Doing so for a leaf's
// triangles too would save only 4%, since branches bound the search.
typedef struct tess_bvh_node {
    float low[3][WIDTH];
    float high[3][WIDTH];
} node;

// Distances are squared.
typedef struct search {
    tess_vec3 point;
    float nearest;
    float enough;          // The search ends at a triangle this near.
    const uint64_t *kinds; // If not NULL, only triangles with a bit of `wanted` count.
    uint64_t wanted;
} search;

static void store_box(node *nodes, uint32_t child, tess_box box) {
    node *parent = &nodes[child / WIDTH];
    const uint32_t lane = child % WIDTH;
    parent->low[0][lane] = box.min.x;
    parent->low[1][lane] = box.min.y;
    parent->low[2][lane] = box.min.z;
    parent->high[0][lane] = box.max.x;
    parent->high[1][lane] = box.max.y;
    parent->high[2][lane] = box.max.z;
}

static tess_box child_box(const tess_bvh *boxes, uint32_t level, uint32_t child) {
    tess_box box = tess_box_empty();
    if (level == 0) {
        for (size_t corner = (size_t)child * 3; corner < (size_t)child * 3 + 3; corner++) {
            box = tess_box_include(box, boxes->patch->positions[boxes->patch->indices[corner]]);
        }
        return box;
    }
    const node *below = &boxes->levels[level - 1][child];
    for (uint32_t lane = 0; lane < tess_min_u32(WIDTH, boxes->child_counts[level - 1] - child * WIDTH); lane++) {
        box.min = tess_vec3_min(box.min, (tess_vec3){below->low[0][lane], below->low[1][lane], below->low[2][lane]});
        box.max = tess_vec3_max(box.max, (tess_vec3){below->high[0][lane], below->high[1][lane], below->high[2][lane]});
    }
    return box;
}

tess_status tess_bvh_create(tess_arena *scratch, const tess_patch *patch, tess_bvh *boxes) {
    *boxes = (tess_bvh){.patch = patch};
    for (uint32_t count = patch->triangle_count;; count = tess_divide_up(count, WIDTH)) {
        node *nodes = tess_arena_allocate(scratch, tess_divide_up(count, WIDTH), sizeof(node));
        if (nodes == NULL) {
            return TESS_ERROR_OUT_OF_MEMORY;
        }
        boxes->levels[boxes->top] = nodes;
        boxes->child_counts[boxes->top] = count;
        for (uint32_t child = 0; child < count; child++) {
            store_box(nodes, child, child_box(boxes, boxes->top, child));
        }
        if (count <= WIDTH) {
            return TESS_OK;
        }
        boxes->top++;
    }
}

// From the origin to the segment from `start` along `edge`.
static inline float segment_distance(tess_vec3 start, tess_vec3 edge) {
    const float along = -tess_vec3_dot(start, edge) / tess_greater(tess_vec3_dot(edge, edge), FLT_MIN);
    const tess_vec3 nearest = tess_vec3_add(start, tess_vec3_scale(edge, tess_lesser(tess_greater(along, 0.0f), 1.0f)));
    return tess_vec3_dot(nearest, nearest);
}

float tess_square_distance(const tess_patch *patch, size_t triangle, tess_vec3 point, float limit) {
    const uint32_t *corners = patch->indices + triangle * 3;
    const tess_vec3 a = tess_vec3_subtract(patch->positions[corners[0]], point);
    const tess_vec3 b = tess_vec3_subtract(patch->positions[corners[1]], point);
    const tess_vec3 c = tess_vec3_subtract(patch->positions[corners[2]], point);
    const tess_vec3 ab = tess_vec3_subtract(b, a);
    const tess_vec3 bc = tess_vec3_subtract(c, b);
    const tess_vec3 ca = tess_vec3_subtract(a, c);
    const tess_vec3 normal = tess_vec3_cross(ab, bc);
    const float normal_square = tess_vec3_dot(normal, normal);
    // Twice the areas of the triangles that the point's foot makes with each side, times the normal's length.
    const float inside_ab = tess_vec3_dot(tess_vec3_cross(a, ab), normal);
    const float inside_bc = tess_vec3_dot(tess_vec3_cross(b, bc), normal);
    const float inside = tess_lesser(tess_lesser(inside_ab, inside_bc), normal_square - inside_ab - inside_bc);
    if (inside > 0.0f) {
        const float height = tess_vec3_dot(a, normal);
        return height / normal_square * height;
    }
    const float longest =
        tess_greater(tess_vec3_dot(ab, ab), tess_greater(tess_vec3_dot(bc, bc), tess_vec3_dot(ca, ca)));
    if (inside / tess_greater(normal_square, FLT_MIN) * inside > limit * longest) {
        return FLT_MAX;
    }
    return tess_lesser(segment_distance(a, ab), tess_lesser(segment_distance(b, bc), segment_distance(c, ca)));
}

static float gap(float low, float high, float value) {
    const float outside = value - tess_lesser(tess_greater(value, low), high);
    return outside * outside;
}

// Removes from the list the lane with the least gap.
static uint32_t take_nearest(uint32_t *lanes, uint32_t count, const float *gaps) {
    uint32_t best = 0;
    for (uint32_t place = 1; place < count; place++) {
        best = gaps[lanes[place]] < gaps[lanes[best]] ? place : best;
    }
    const uint32_t lane = lanes[best];
    lanes[best] = lanes[count - 1];
    return lane;
}

// Searches below a node, except below the child `skipped`. Returns true once a triangle is near enough.
static bool search_below(tess_bvh *boxes, uint32_t level, uint32_t index, uint32_t skipped, search *query) {
    const node *here = &boxes->levels[level][index];
    const tess_vec3 point = query->point;
    float gaps[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        gaps[lane] = gap(here->low[0][lane], here->high[0][lane], point.x) +
                     gap(here->low[1][lane], here->high[1][lane], point.y) +
                     gap(here->low[2][lane], here->high[2][lane], point.z);
    }
    uint32_t lanes[WIDTH];
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < tess_min_u32(WIDTH, boxes->child_counts[level] - index * WIDTH); lane++) {
        lanes[count] = lane;
        count += (uint32_t)(gaps[lane] <= query->nearest) & (uint32_t)(index * WIDTH + lane != skipped);
    }
    while (count > 0) {
        const uint32_t lane = take_nearest(lanes, count--, gaps);
        const uint32_t child = index * WIDTH + lane;
        if (gaps[lane] > query->nearest) {
            break;
        }
        if (level > 0) {
            if (search_below(boxes, level - 1, child, UINT32_MAX, query)) {
                return true;
            }
            continue;
        }
        if (query->kinds != NULL && (query->kinds[child] & query->wanted) == 0) {
            continue;
        }
        const float distance = tess_square_distance(boxes->patch, child, point, query->nearest);
        if (distance < query->nearest) {
            query->nearest = distance;
            boxes->last_hit = child;
        }
        if (distance <= query->enough) {
            return true;
        }
    }
    return false;
}

// Widens the search from the last triangle found.
static bool search_outwards(tess_bvh *boxes, search *query) {
    uint32_t child = boxes->last_hit;
    for (uint32_t level = 0; level <= boxes->top; level++, child /= WIDTH) {
        if (search_below(boxes, level, child / WIDTH, child, query)) {
            return true;
        }
    }
    return false;
}

float tess_bvh_distance(tess_bvh *boxes, tess_vec3 point, float near) {
    // Most points are near, and a search with so small a radius looks at few triangles.
    search query = {.point = point, .nearest = near * near, .enough = near * near};
    if (tess_square_distance(boxes->patch, boxes->last_hit, point, query.enough) <= query.enough ||
        search_outwards(boxes, &query)) {
        return near;
    }
    query.nearest = tess_square_distance(boxes->patch, boxes->last_hit, point, FLT_MAX);
    search_outwards(boxes, &query);
    return sqrtf(query.nearest);
}

void tess_bvh_find_kin(tess_bvh *boxes, tess_vec3 point, const uint64_t *kinds, uint64_t wanted) {
    search query = {.point = point, .nearest = FLT_MAX, .kinds = kinds, .wanted = wanted};
    if ((kinds[boxes->last_hit] & wanted) != 0) {
        query.nearest = tess_square_distance(boxes->patch, boxes->last_hit, point, FLT_MAX);
    }
    search_outwards(boxes, &query);
}

typedef struct sweeper {
    const tess_bvh *boxes;
    float middle[3], inverse_reach[3], margin;
    void (*visit)(void *context, uint32_t triangle);
    void *context;
} sweeper;

// The slab test (Kay and Kajiya, 1986).
static void sweep_node(const sweeper *work, uint32_t level, uint32_t index) {
    const node *here = &work->boxes->levels[level][index];
    float entries[WIDTH] = {-1.0f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f};
    float exits[WIDTH] = {1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t lane = 0; lane < WIDTH; lane++) {
            const float low = (here->low[axis][lane] - work->middle[axis] - work->margin) * work->inverse_reach[axis];
            const float high = (here->high[axis][lane] - work->middle[axis] + work->margin) * work->inverse_reach[axis];
            entries[lane] = tess_greater(entries[lane], tess_lesser(low, high));
            exits[lane] = tess_lesser(exits[lane], tess_greater(low, high));
        }
    }
    for (uint32_t lane = 0; lane < tess_min_u32(WIDTH, work->boxes->child_counts[level] - index * WIDTH); lane++) {
        if (entries[lane] <= exits[lane] && level > 0) {
            sweep_node(work, level - 1, index * WIDTH + lane);
        } else if (entries[lane] <= exits[lane]) {
            work->visit(work->context, index * WIDTH + lane);
        }
    }
}

void tess_bvh_sweep(const tess_bvh *boxes, const tess_sweep *sweep, void (*visit)(void *context, uint32_t triangle),
                    void *context) {
    sweeper work = {.boxes = boxes, .margin = sweep->margin, .visit = visit, .context = context};
    tess_vec3_store(work.middle, sweep->middle);
    tess_vec3_store(work.inverse_reach, sweep->reach);
    for (size_t axis = 0; axis < 3; axis++) {
        work.inverse_reach[axis] =
            1.0f / (fabsf(work.inverse_reach[axis]) > 1e-30f ? work.inverse_reach[axis] : 1e-30f);
    }
    if (boxes->patch != NULL) {
        sweep_node(&work, boxes->top, 0);
    }
}
