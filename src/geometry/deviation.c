#include "geometry/deviation.h"

#include "base/error.h"

#define WIDTH 8
#define MOST_DEPTH 8

// The boxes of a node's children, laid out so that the compiler tests them all at once.
typedef struct node {
    float low[3][WIDTH];
    float high[3][WIDTH];
} node;

// A tree of boxes over a patch's triangles in their own order, in which neighbours are already close together.
typedef struct tree {
    const tess_patch *patch;
    node *levels[MOST_DEPTH]; // The children of level 0 are triangles.
    uint32_t child_counts[MOST_DEPTH];
    uint32_t top;
    uint32_t last_hit;
} tree;

// Distances are squared.
typedef struct search {
    tess_vec3 point;
    float nearest;
    float enough; // The search ends at a triangle this near.
} search;

static float smaller(float a, float b) {
    return a < b ? a : b;
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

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

static tess_box child_box(const tree *boxes, uint32_t level, uint32_t child) {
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

static tess_status plant_tree(tess_scratch *scratch, const tess_patch *patch, tree *boxes) {
    *boxes = (tree){.patch = patch};
    for (uint32_t count = patch->triangle_count;; count = tess_divide_up(count, WIDTH)) {
        node *nodes = tess_scratch_take(scratch, tess_divide_up(count, WIDTH), sizeof(node));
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
static float segment_distance(tess_vec3 start, tess_vec3 edge) {
    const float along = -tess_vec3_dot(start, edge) / larger(tess_vec3_dot(edge, edge), FLT_MIN);
    const tess_vec3 nearest = tess_vec3_add(start, tess_vec3_scale(edge, smaller(larger(along, 0.0f), 1.0f)));
    return tess_vec3_dot(nearest, nearest);
}

static float triangle_distance(const tess_patch *patch, size_t triangle, tess_vec3 point) {
    const uint32_t *corners = patch->indices + triangle * 3;
    const tess_vec3 a = tess_vec3_subtract(patch->positions[corners[0]], point);
    const tess_vec3 b = tess_vec3_subtract(patch->positions[corners[1]], point);
    const tess_vec3 c = tess_vec3_subtract(patch->positions[corners[2]], point);
    const tess_vec3 ab = tess_vec3_subtract(b, a);
    const tess_vec3 bc = tess_vec3_subtract(c, b);
    const tess_vec3 ca = tess_vec3_subtract(a, c);
    const tess_vec3 normal = tess_vec3_cross(ab, bc);
    if (tess_vec3_dot(tess_vec3_cross(a, ab), normal) <= 0.0f) {
        return smaller(segment_distance(a, ab), smaller(segment_distance(b, bc), segment_distance(c, ca)));
    }
    if (tess_vec3_dot(tess_vec3_cross(b, bc), normal) <= 0.0f) {
        return smaller(segment_distance(b, bc), segment_distance(c, ca));
    }
    if (tess_vec3_dot(tess_vec3_cross(c, ca), normal) <= 0.0f) {
        return segment_distance(c, ca);
    }
    const float height = tess_vec3_dot(a, normal);
    return height / tess_vec3_dot(normal, normal) * height;
}

static float gap(float low, float high, float value) {
    const float outside = value - smaller(larger(value, low), high);
    return outside * outside;
}

// Returns true once a triangle is near enough.
static bool visit(tree *boxes, uint32_t level, uint32_t index, search *query) {
    const node *here = &boxes->levels[level][index];
    const tess_vec3 point = query->point;
    float gaps[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        gaps[lane] = gap(here->low[0][lane], here->high[0][lane], point.x) +
                     gap(here->low[1][lane], here->high[1][lane], point.y) +
                     gap(here->low[2][lane], here->high[2][lane], point.z);
    }
    for (uint32_t lane = 0; lane < tess_min_u32(WIDTH, boxes->child_counts[level] - index * WIDTH); lane++) {
        const uint32_t child = index * WIDTH + lane;
        if (gaps[lane] > query->nearest) {
            continue;
        }
        if (level > 0) {
            if (visit(boxes, level - 1, child, query)) {
                return true;
            }
            continue;
        }
        const float distance = triangle_distance(boxes->patch, child, point);
        query->nearest = smaller(query->nearest, distance);
        if (distance <= query->enough) {
            boxes->last_hit = child;
            return true;
        }
    }
    return false;
}

// Raises `worst` to the point's distance from the tree's triangles, if that is greater.
static void probe(tree *boxes, tess_vec3 point, float *worst) {
    search query = {.point = point, .nearest = *worst, .enough = *worst};
    // One point follows close on another, so the search widens from the last triangle found.
    uint32_t index = boxes->last_hit;
    for (uint32_t level = 0; level <= boxes->top; level++) {
        index /= WIDTH;
        if (visit(boxes, level, index, &query)) {
            return;
        }
    }
    query.nearest = triangle_distance(boxes->patch, boxes->last_hit, point);
    visit(boxes, boxes->top, 0, &query);
    *worst = larger(*worst, query.nearest);
}

static void probe_vertices(tree *boxes, const tess_patch *patch, float *worst) {
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++) {
        if (patch->firsts[vertex] == vertex && !patch->locked[vertex]) {
            probe(boxes, patch->positions[vertex], worst);
        }
    }
}

static void probe_faces(tree *boxes, const tess_patch *patch, float *worst) {
    for (size_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        const uint32_t *corners = patch->indices + triangle * 3;
        const tess_vec3 a = patch->positions[corners[0]];
        const tess_vec3 ab = tess_vec3_subtract(patch->positions[corners[1]], a);
        const tess_vec3 ac = tess_vec3_subtract(patch->positions[corners[2]], a);
        probe(boxes, tess_vec3_add(a, tess_vec3_scale(tess_vec3_add(ab, ac), 1.0f / 3.0f)), worst);
    }
}

tess_status tess_measure_deviation(tess_scratch *scratch, const tess_patch *fine, const tess_patch *coarse, float floor,
                                   float *deviation) {
    tree fine_boxes;
    tree coarse_boxes;
    TESS_TRY(plant_tree(scratch, fine, &fine_boxes));
    TESS_TRY(plant_tree(scratch, coarse, &coarse_boxes));
    float worst = floor * floor;
    probe_vertices(&coarse_boxes, fine, &worst);
    probe_faces(&fine_boxes, coarse, &worst);
    *deviation = sqrtf(worst);
    return TESS_OK;
}
