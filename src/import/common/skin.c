#include "import/common/skin.h"

#include "base/maths.h"
#include "import/common/raw_mesh.h"
#include "mesh/source.h"

#include <stdlib.h>

static tess_affine joint_at_rest(const tess_importer *importer, const tess_raw_link *joint) {
    return tess_affine_multiply(&importer->nodes.items[joint->node].world, &joint->to_node);
}

// The instance takes over the first joint's transform. That leaves the bones near the identity, whatever the file's
// units and origin, and lets its mirroring decide the winding.
void tess_raw_skin_place(const tess_importer *importer, tess_raw_skin *skin) {
    skin->transform = joint_at_rest(importer, &skin->joints[0]);
    skin->to_mesh = tess_affine_inverse(&skin->transform);
    if (!tess_affine_is_finite(&skin->to_mesh)) {
        skin->transform = tess_affine_translation(skin->transform.columns[3]);
        skin->to_mesh = tess_affine_inverse(&skin->transform);
    }
}

static size_t influence_count(const tess_raw_mesh *raw) {
    return (size_t)raw->vertex_count * TESS_BONES_PER_VERTEX;
}

tess_status tess_raw_mesh_set_skin(tess_importer *importer, tess_raw_mesh *raw, const tess_raw_skin *skin) {
    raw->skin = skin;
    TESS_TRY(TESS_NEW(&importer->kept, raw->joints, influence_count(raw)));
    return TESS_NEW(&importer->kept, raw->weights, influence_count(raw));
}

// Keeps the heaviest four. Returns false if a weight is lost.
static bool keep_influence(float *joints, float *weights, float joint, float weight) {
    size_t lightest = 0;
    for (size_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        if (weights[which] > 0.0f && joints[which] == joint) {
            weights[which] += weight;
            return true;
        }
        lightest = weights[which] < weights[lightest] ? which : lightest;
    }
    const bool has_room = weights[lightest] == 0.0f;
    if (weight > weights[lightest]) {
        joints[lightest] = joint;
        weights[lightest] = weight;
    }
    return has_room;
}

// Scales them to a sum of one. A vertex without any follows the first joint.
static void normalise_weights(float *weights) {
    const float total = weights[0] + weights[1] + weights[2] + weights[3];
    for (size_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
        weights[which] = total > 0.0f ? weights[which] / total : (float)(which == 0);
    }
}

void tess_raw_mesh_add_influence(tess_importer *importer, tess_raw_mesh *raw, size_t vertex, uint32_t joint,
                                 double weight) {
    const size_t first = vertex * TESS_BONES_PER_VERTEX;
    if (weight >= FLT_MIN &&
        !keep_influence(raw->joints + first, raw->weights + first, (float)joint, (float)fmin(weight, 1e30))) {
        importer->has_many_influences = true;
    }
}

static void transform_in_place(const tess_affine *transform, double weight, float *values) {
    const double vector[3] = {values[0], values[1], values[2]};
    double result[3];
    tess_affine_apply(transform, vector, weight, result);
    for (size_t axis = 0; axis < 3; axis++) {
        values[axis] = (float)result[axis];
    }
}

static tess_affine blend_at_rest(const tess_importer *importer, const tess_raw_mesh *raw, size_t vertex) {
    tess_affine blend = tess_affine_identity();
    double total = 0.0;
    for (size_t i = vertex * TESS_BONES_PER_VERTEX; i < (vertex + 1) * TESS_BONES_PER_VERTEX; i++) {
        if (raw->weights[i] > 0.0f) {
            const tess_affine joint = joint_at_rest(importer, &raw->skin->joints[(size_t)raw->joints[i]]);
            total += raw->weights[i];
            blend = tess_affine_mix(&blend, &joint, raw->weights[i] / total);
        }
    }
    return tess_affine_multiply(&raw->skin->to_mesh, &blend);
}

// Moves the vertices to where the joints at rest take them, and leaves the raw mesh without a skin.
static void make_rigid(tess_importer *importer, tess_raw_mesh *raw) {
    for (size_t vertex = 0; vertex < raw->vertex_count; vertex++) {
        const tess_affine blend = blend_at_rest(importer, raw, vertex);
        transform_in_place(&blend, 1.0, raw->positions + 3 * vertex);
        if (raw->normals != NULL) {
            const tess_affine for_normals = tess_affine_for_normals(&blend);
            transform_in_place(&for_normals, 0.0, raw->normals + 3 * vertex);
        }
        if (raw->tangents != NULL) {
            transform_in_place(&blend, 0.0, raw->tangents + 4 * vertex);
        }
    }
    tess_arena_free(&importer->kept, raw->joints);
    tess_arena_free(&importer->kept, raw->weights);
    raw->joints = raw->weights = NULL;
}

static bool is_usable(const tess_importer *importer, const tess_raw_skin *skin, const tess_raw_link *joint) {
    const tess_affine placed = joint_at_rest(importer, joint);
    const tess_affine bone = tess_affine_multiply(&skin->to_mesh, &placed);
    return tess_affine_is_finite(&bone) && tess_affine_is_finite(&joint->to_node) &&
           tess_affine_is_finite(&importer->nodes.items[joint->node].world);
}

static tess_status settle_skin(tess_importer *importer, tess_raw_mesh *raw) {
    bool *is_checked = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, is_checked, raw->skin->joint_count));
    bool are_usable = true;
    for (size_t i = 0; i < influence_count(raw); i++) {
        const size_t joint = (size_t)raw->joints[i];
        if (i % TESS_BONES_PER_VERTEX == 0) {
            normalise_weights(raw->weights + i);
        }
        if (raw->weights[i] > 0.0f && !is_checked[joint]) {
            is_checked[joint] = true;
            are_usable = are_usable && is_usable(importer, raw->skin, &raw->skin->joints[joint]);
        }
    }
    tess_arena_free(&importer->scratch, is_checked);
    if (!are_usable) {
        tess_import_warn(importer, "a mesh follows joints whose transform is not finite, so it stays at rest");
        make_rigid(importer, raw);
        tess_raw_mesh_mend(importer, raw);
    }
    return TESS_OK;
}

tess_status tess_settle_skins(tess_importer *importer) {
    if (importer->has_many_influences) {
        tess_import_warn(importer, "vertices that follow more than four joints keep the four with the most weight");
    }
    for (size_t mesh = 0; mesh < importer->meshes.count; mesh++) {
        tess_raw_mesh *raw = &importer->meshes.items[mesh];
        TESS_TRY(raw->joints != NULL ? settle_skin(importer, raw) : TESS_OK);
    }
    return TESS_OK;
}

// Numbering bones.

// Joints by rising number.
typedef struct palette {
    uint32_t count;
    uint32_t joints[TESS_MAX_BONES];
} palette;

// Where the joint is, or would go.
static uint32_t place_in(const palette *bones, uint32_t joint) {
    uint32_t low = 0;
    for (uint32_t high = bones->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (bones->joints[middle] < joint) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool has_joint(const palette *bones, uint32_t joint) {
    const uint32_t place = place_in(bones, joint);
    return place < bones->count && bones->joints[place] == joint;
}

// Adds the joints of some vertices, or else none of them. There are at most three.
static bool take_vertices(palette *bones, const tess_raw_mesh *raw, const uint32_t *vertices, size_t count) {
    uint32_t wanted[3 * TESS_BONES_PER_VERTEX];
    uint32_t wanted_count = 0;
    for (size_t i = 0; i < count * TESS_BONES_PER_VERTEX; i++) {
        const size_t influence =
            (size_t)vertices[i / TESS_BONES_PER_VERTEX] * TESS_BONES_PER_VERTEX + i % TESS_BONES_PER_VERTEX;
        const uint32_t joint = (uint32_t)raw->joints[influence];
        bool is_new = raw->weights[influence] > 0.0f && !has_joint(bones, joint);
        for (uint32_t other = 0; is_new && other < wanted_count; other++) {
            is_new = wanted[other] != joint;
        }
        if (is_new) {
            wanted[wanted_count++] = joint;
        }
    }
    if (bones->count + wanted_count > TESS_MAX_BONES) {
        return false;
    }
    for (uint32_t i = 0; i < wanted_count; i++) {
        uint32_t *place = bones->joints + place_in(bones, wanted[i]);
        memmove(place + 1, place, (size_t)(bones->joints + bones->count++ - place) * sizeof *place);
        *place = wanted[i];
    }
    return true;
}

static tess_status make_bones(tess_importer *importer, const palette *bones, tess_raw_mesh *raw) {
    raw->bone_count = bones->count;
    TESS_TRY(TESS_NEW(&importer->scratch, raw->links, bones->count));
    TESS_TRY(TESS_NEW(&importer->kept, raw->bones, influence_count(raw)));
    for (uint32_t bone = 0; bone < bones->count; bone++) {
        raw->links[bone] = raw->skin->joints[bones->joints[bone]];
    }
    for (size_t i = 0; i < influence_count(raw); i++) {
        raw->bones[i] = raw->weights[i] > 0.0f ? (uint8_t)place_in(bones, (uint32_t)raw->joints[i]) : 0;
    }
    tess_arena_free(&importer->kept, raw->joints);
    raw->joints = NULL;
    return TESS_OK;
}

// Cutting a mesh into pieces, which is known as bone palette partitioning. Files list joints limb by limb, so triangles
// that are taken in the order of their joints make a few pieces with short borders.

// A piece is full when so many triangles in a row have not fitted.
#define MOST_MISSES 4096u

typedef struct cutter {
    tess_importer *importer;
    tess_raw_mesh whole;
    uint64_t *waiting; // A joint, and below it a triangle.
    uint32_t first_waiting;
    uint32_t *taken;             // Triangles.
    uint32_t *sources, *numbers; // A piece's vertices, and for each of the whole's its number there plus one.
} cutter;

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint32_t heaviest_joint(const tess_raw_mesh *raw, size_t vertex) {
    size_t heaviest = vertex * TESS_BONES_PER_VERTEX;
    for (size_t i = heaviest; i < (vertex + 1) * TESS_BONES_PER_VERTEX; i++) {
        heaviest = raw->weights[i] > raw->weights[heaviest] ? i : heaviest;
    }
    return (uint32_t)raw->joints[heaviest];
}

// Returns how many it has taken. Those that it has passed over go on waiting, in their order.
static uint32_t take_triangles(cutter *work, palette *bones) {
    const tess_raw_mesh *whole = &work->whole;
    uint64_t *passed = work->waiting + work->first_waiting;
    uint32_t taken = 0;
    uint32_t left = 0;
    uint32_t next = work->first_waiting;
    for (uint32_t misses = 0; next < whole->triangle_count && misses < MOST_MISSES; next++) {
        const uint32_t triangle = (uint32_t)work->waiting[next];
        if (take_vertices(bones, whole, whole->indices + 3 * (size_t)triangle, 3)) {
            work->taken[taken++] = triangle;
            misses = 0;
        } else {
            passed[left++] = work->waiting[next];
            misses++;
        }
    }
    work->first_waiting = next - left;
    memmove(work->waiting + work->first_waiting, passed, left * sizeof *passed);
    return taken;
}

static tess_status cut_piece(cutter *work, tess_raw_mesh *piece) {
    tess_importer *importer = work->importer;
    const tess_raw_mesh *whole = &work->whole;
    palette bones = {0};
    *piece = *whole;
    piece->triangle_count = take_triangles(work, &bones);
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, bones.count * sizeof(tess_raw_link)));
    TESS_TRY(TESS_NEW(&importer->kept, piece->indices, 3 * (size_t)piece->triangle_count));
    TESS_TRY(TESS_NEW(&importer->kept, piece->material_slots, piece->triangle_count));
    uint32_t count = 0;
    for (size_t corner = 0; corner < 3 * (size_t)piece->triangle_count; corner++) {
        const size_t triangle = work->taken[corner / 3];
        const uint32_t vertex = whole->indices[3 * triangle + corner % 3];
        if (work->numbers[vertex] == 0) {
            work->sources[count++] = vertex;
            work->numbers[vertex] = count;
        }
        piece->indices[corner] = work->numbers[vertex] - 1;
        piece->material_slots[corner / 3] = whole->material_slots != NULL ? whole->material_slots[triangle] : 0;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        work->numbers[work->sources[vertex]] = 0;
    }
    TESS_TRY(tess_raw_mesh_copy_vertices(importer, piece, work->sources, count));
    return make_bones(importer, &bones, piece);
}

// The grid that the builder would have chosen for the whole.
static tess_status choose_shared_step(tess_importer *importer, tess_raw_mesh *raw) {
    const tess_geometry shape = {.vertex_count = raw->vertex_count,
                                 .triangle_count = raw->triangle_count,
                                 .positions = raw->positions,
                                 .indices = raw->indices,
                                 .position_step = raw->position_step};
    tess_source source;
    TESS_TRY(tess_source_open(&shape, &importer->options.allocator, &source, importer->error));
    raw->position_step = source.format.position_step;
    raw->keep_borders = true;
    return TESS_OK;
}

// The first piece takes the mesh's place. The others and their instances come last, so that no other's id changes.
static tess_status cut_into_pieces(tess_importer *importer, uint32_t mesh) {
    cutter work = {.importer = importer, .whole = importer->meshes.items[mesh]};
    const uint32_t count = work.whole.triangle_count;
    TESS_TRY(choose_shared_step(importer, &work.whole));
    TESS_TRY(TESS_NEW(&importer->scratch, work.waiting, count));
    TESS_TRY(TESS_NEW(&importer->scratch, work.taken, count));
    TESS_TRY(TESS_NEW(&importer->scratch, work.sources, work.whole.vertex_count));
    TESS_TRY(TESS_NEW(&importer->scratch, work.numbers, work.whole.vertex_count));
    for (size_t triangle = 0; triangle < count; triangle++) {
        work.waiting[triangle] =
            (uint64_t)heaviest_joint(&work.whole, work.whole.indices[3 * triangle]) << 32 | triangle;
    }
    qsort(work.waiting, count, sizeof *work.waiting, compare_keys);
    TESS_TRY(cut_piece(&work, &importer->meshes.items[mesh]));
    const size_t instance_count = importer->instances.count;
    while (work.first_waiting < count) {
        tess_raw_mesh piece;
        TESS_TRY(cut_piece(&work, &piece));
        TESS_TRY(TESS_APPEND(&importer->scratch, importer->meshes, piece));
        for (size_t index = 0; index < instance_count; index++) {
            tess_placed_mesh instance = importer->instances.items[index];
            instance.mesh = instance.mesh == mesh ? (uint32_t)importer->meshes.count - 1 : TESS_NO_INDEX;
            TESS_TRY(tess_import_add_instance(importer, instance));
        }
    }
    tess_raw_mesh_free_vertices(importer, &work.whole);
    tess_arena_free(&importer->kept, work.whole.indices);
    return TESS_OK;
}

tess_status tess_number_bones(tess_importer *importer) {
    for (uint32_t mesh = 0; mesh < importer->meshes.count; mesh++) {
        tess_raw_mesh *raw = &importer->meshes.items[mesh];
        if (raw->joints == NULL) {
            continue;
        }
        palette bones = {0};
        bool fits = true;
        for (uint32_t vertex = 0; fits && vertex < raw->vertex_count; vertex++) {
            fits = take_vertices(&bones, raw, &vertex, 1);
        }
        TESS_TRY(fits ? make_bones(importer, &bones, raw) : cut_into_pieces(importer, mesh));
    }
    return TESS_OK;
}
