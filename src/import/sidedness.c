// A shell is closed and consistently wound if its triangles walk each edge as often one way as the other. That needs no
// table of edges: give each position two random numbers p and q, and sum p(a) q(b) - p(b) q(a) over all edges from a to
// b. Opposite edges cancel, and any that are left make the sum other than zero, but for a chance of about 2^-58.
#include "import/sidedness.h"

#include "base/maths.h"
#include "import/common/key_set.h"
#include "mesh/meshopt_bridge.h"
#include "mesh/union_find.h"

#include <string.h>

// Of the sum of its terms' sizes. Faces that lie back to back enclose nothing, give or take the rounding.
#define NEGLIGIBLE_VOLUME 1e-9

typedef struct shell {
    uint64_t boundary;
    double volume, volume_size;
    uint32_t apex; // One more than the vertex from which the volume is measured.
} shell;

static uint64_t hash_position(const tess_raw_mesh *mesh, uint32_t vertex) {
    uint32_t bits[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float value = mesh->positions[3 * (size_t)vertex + axis] + 0.0f; // Minus zero becomes zero.
        memcpy(&bits[axis], &value, sizeof value);
    }
    return tess_mix_bits(tess_mix_bits(((uint64_t)bits[0] << 32 | bits[1]) + 1) + bits[2]);
}

static uint64_t boundary_of(const uint64_t *hashes, const uint32_t corners[3]) {
    uint64_t sum = 0;
    for (size_t i = 0; i < 3; i++) {
        const uint64_t next = hashes[corners[(i + 1) % 3]];
        const uint64_t previous = hashes[corners[(i + 2) % 3]];
        const uint64_t own = hashes[corners[i]];
        sum += (own << 32 | own >> 32) * (next - previous);
    }
    return sum;
}

// Six times the signed volume of the tetrahedron from the shell's apex to the triangle.
static void add_volume(const tess_raw_mesh *mesh, const uint32_t corners[3], shell *whole) {
    whole->apex = whole->apex != 0 ? whole->apex : corners[0] + 1;
    const float *apex = mesh->positions + 3 * (size_t)(whole->apex - 1);
    double edges[3][3];
    for (size_t corner = 0; corner < 3; corner++) {
        for (size_t axis = 0; axis < 3; axis++) {
            edges[corner][axis] = (double)mesh->positions[3 * (size_t)corners[corner] + axis] - apex[axis];
        }
    }
    for (size_t x = 0; x < 3; x++) {
        const size_t y = (x + 1) % 3;
        const size_t z = (x + 2) % 3;
        const double term = edges[0][x] * (edges[1][y] * edges[2][z] - edges[1][z] * edges[2][y]);
        whole->volume += term;
        whole->volume_size += fabs(term);
    }
}

// Numbers the sets of connected triangles, and gives each vertex the number of its own.
static tess_status find_shells(const tess_raw_mesh *mesh, uint32_t *numbers, uint32_t *count) {
    TESS_TRY(tess_meshopt_remap_positions(numbers, mesh->positions, mesh->vertex_count));
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + 3 * (size_t)mesh->triangle_count;
         corners += 3) {
        tess_union_find_join(numbers, corners[0], corners[1]);
        tess_union_find_join(numbers, corners[0], corners[2]);
    }
    // A parent comes before its children, so it has its number by then.
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        numbers[vertex] = numbers[vertex] == vertex ? (*count)++ : numbers[numbers[vertex]];
    }
    return TESS_OK;
}

static void show_back(tess_importer *importer, const tess_raw_mesh *mesh, size_t triangle) {
    const uint32_t slot = mesh->material_count > 1 ? mesh->material_slots[triangle] : 0;
    importer->materials.items[mesh->materials[slot]].desc.two_sided = true;
}

static tess_status judge_shells(tess_importer *importer, const tess_raw_mesh *mesh, const uint64_t *hashes) {
    uint32_t *numbers = NULL;
    uint32_t count = 0;
    shell *shells = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, numbers, mesh->vertex_count));
    TESS_TRY(find_shells(mesh, numbers, &count));
    TESS_TRY(TESS_NEW(&importer->scratch, shells, count));
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        shells[numbers[corners[0]]].boundary += boundary_of(hashes, corners);
        add_volume(mesh, corners, &shells[numbers[corners[0]]]);
    }
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const shell *own = &shells[numbers[mesh->indices[3 * triangle]]];
        if (own->boundary != 0 || own->volume < -NEGLIGIBLE_VOLUME * own->volume_size) {
            show_back(importer, mesh, triangle);
        }
    }
    tess_arena_free(&importer->scratch, numbers);
    tess_arena_free(&importer->scratch, shells);
    return TESS_OK;
}

static bool is_open(const tess_raw_mesh *mesh, const uint64_t *hashes) {
    uint64_t boundary = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        boundary += boundary_of(hashes, mesh->indices + 3 * triangle);
    }
    return boundary != 0;
}

static tess_status judge_mesh(tess_importer *importer, const tess_raw_mesh *mesh) {
    uint64_t *hashes = NULL;
    TESS_TRY(TESS_NEW(&importer->scratch, hashes, mesh->vertex_count));
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        hashes[vertex] = hash_position(mesh, vertex);
    }
    // That settles most scans, without finding their shells.
    if (mesh->material_count == 1 && is_open(mesh, hashes)) {
        show_back(importer, mesh, 0);
    } else {
        TESS_TRY(judge_shells(importer, mesh, hashes));
    }
    tess_arena_free(&importer->scratch, hashes);
    return TESS_OK;
}

tess_status tess_show_visible_backs(tess_importer *importer) {
    for (size_t index = 0; index < importer->meshes.count; index++) {
        const tess_raw_mesh *mesh = &importer->meshes.items[index];
        bool hides_backs = false;
        for (uint32_t slot = 0; slot < mesh->material_count; slot++) {
            hides_backs |= !importer->materials.items[mesh->materials[slot]].desc.two_sided;
        }
        TESS_TRY(hides_backs ? judge_mesh(importer, mesh) : TESS_OK);
    }
    return TESS_OK;
}
