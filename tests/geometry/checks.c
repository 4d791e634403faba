#include "checks.h"

#include "lod/simplify/bvh.h"
#include "lod/simplify/coverage.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

// Tiny ones are scaled, which is exact, since their squares would underflow.
static float distance(tess_vec3 a, tess_vec3 b) {
    const tess_vec3 between = tess_vec3_subtract(a, b);
    const float scale = tess_vec3_length(between) < 0x1p-50f ? 0x1p80f : 1.0f;
    return tess_vec3_length(tess_vec3_scale(between, scale)) / scale;
}

static bool sphere_contains(tess_vec4 outer, tess_vec4 inner) {
    return distance(tess_vec4_xyz(outer), tess_vec4_xyz(inner)) + inner.w <= outer.w;
}

static bool box_contains(tess_vec3 centre, tess_vec3 half, tess_vec3 point) {
    return fabsf(point.x - centre.x) <= half.x && fabsf(point.y - centre.y) <= half.y &&
           fabsf(point.z - centre.z) <= half.z;
}

static void check_cone(const tess_cluster_record *cluster, const tess_decoded_cluster *decoded) {
    assert_true(cluster->cone_sine >= 0.0f && cluster->cone_sine <= 1.0f);
    const tess_vec3 axis = tess_cluster_cone_axis(cluster);
    const double least_cosine = sqrt(1.0 - (double)cluster->cone_sine * cluster->cone_sine);
    for (size_t triangle = 0; cluster->cone_sine < 1.0f && triangle < decoded->triangle_count; triangle++) {
        const tess_vec3 a = decoded->positions[decoded->triangles[triangle][0]];
        const tess_vec3 u = tess_vec3_subtract(decoded->positions[decoded->triangles[triangle][1]], a);
        const tess_vec3 v = tess_vec3_subtract(decoded->positions[decoded->triangles[triangle][2]], a);
        const double x = (double)u.y * v.z - (double)u.z * v.y;
        const double y = (double)u.z * v.x - (double)u.x * v.z;
        const double z = (double)u.x * v.y - (double)u.y * v.x;
        assert_true(x * axis.x + y * axis.y + z * axis.z >= least_cosine * sqrt(x * x + y * y + z * z));
    }
}

// Returns its triangle count.
static uint32_t check_cluster(const tess_mesh_record *mesh, const tess_cluster_record *cluster) {
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    assert_true(decoded.triangle_count >= 1 && decoded.triangle_count <= TESS_CLUSTER_TRIANGLES);
    assert_true(decoded.vertex_count <= TESS_CLUSTER_VERTICES);
    for (size_t index = 0; index < (size_t)decoded.triangle_count * 3; index++) {
        assert_true(decoded.triangles[index / 3][index % 3] < decoded.vertex_count);
    }
    const tess_group_record *group = tess_cluster_group(mesh, cluster);
    const tess_box box = tess_cluster_box(cluster);
    tess_box tight = tess_box_empty();
    for (size_t vertex = 0; vertex < decoded.vertex_count; vertex++) {
        const tess_vec3 position = decoded.positions[vertex];
        tight = tess_box_include(tight, position);
        assert_true(distance(position, tess_box_centre(box)) <= cluster->sphere_radius);
        assert_true(sphere_contains(group->lod_sphere, tess_vec4_make(position, 0.0f)));
        assert_true(box_contains(group->box_centre, group->box_half_size, position) &&
                    box_contains(mesh->box_centre, mesh->box_half_size, position));
    }
    assert_true(distance(tight.min, box.min) == 0.0f && distance(tight.max, box.max) == 0.0f);
    check_cone(cluster, &decoded);
    return decoded.triangle_count;
}

// Adds the group to `found`.
static void check_group(const tess_hierarchy *hierarchy, const tess_group_record *group, tess_hierarchy_info *found) {
    assert_true(group->cluster_count >= 1 && group->cluster_count <= TESS_GROUP_CLUSTERS);
    assert_true(group->error > 0.0f && group->error <= TESS_ROOT_ERROR);
    assert_true(sphere_contains(hierarchy->block->lod_sphere, group->lod_sphere));
    float least_own_error = TESS_ROOT_ERROR;
    for (uint32_t index = 0; index < group->cluster_count; index++) {
        const tess_cluster_record *cluster = tess_group_clusters(hierarchy->block, group) + index;
        const tess_group_record *source = tess_cluster_source_group(hierarchy->block, cluster);
        assert_true(tess_cluster_group(hierarchy->block, cluster) == group);
        assert_true(cluster->material_slot < hierarchy->info.material_slots);
        assert_int_equal(cluster->counts >> 24, source != NULL ? source->level + 1 : 0);
        assert_true(source == NULL ||
                    (source->error < group->error && sphere_contains(group->lod_sphere, source->lod_sphere)));
        least_own_error = fminf(least_own_error, source != NULL ? source->error : 0.0f);
        const uint32_t triangles = check_cluster(hierarchy->block, cluster);
        found->triangles += triangles;
        found->source_triangles += source == NULL ? triangles : 0;
        found->root_triangles += group->error == TESS_ROOT_ERROR ? triangles : 0;
    }
    assert_true(group->least_own_error == least_own_error);
    found->clusters += group->cluster_count;
    found->levels = tess_max_u32(found->levels, group->level + 1);
}

tess_hierarchy *build_checked(tess_geometry geometry) {
    tess_hierarchy *hierarchy = NULL;
    tess_error error;
    if (tess_hierarchy_build(&geometry, 1, NULL, &hierarchy, &error) != TESS_OK) {
        fail_msg("%s", error.message);
        abort();
    }
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    tess_hierarchy_info found = {0};
    uint32_t root_clusters = 0;
    assert_int_equal(hierarchy->block->group_count, hierarchy->group_count);
    for (uint32_t index = 0; index < hierarchy->group_count; index++) {
        assert_true(index == 0 || groups[index].error <= groups[index - 1].error);
        check_group(hierarchy, &groups[index], &found);
        root_clusters += groups[index].error == TESS_ROOT_ERROR ? groups[index].cluster_count : 0;
    }
    const tess_hierarchy_info info = tess_hierarchy_describe(hierarchy);
    assert_true(hierarchy->block->groups_offset * TESS_ROW_BYTES >= sizeof(tess_mesh_record) + 4 * info.material_slots);
    assert_int_equal(found.source_triangles, geometry.triangle_count);
    assert_int_equal(found.source_triangles, info.source_triangles);
    assert_int_equal(found.triangles, info.triangles);
    assert_int_equal(found.clusters, info.clusters);
    assert_int_equal(found.levels, info.levels);
    assert_int_equal(found.root_triangles, info.root_triangles);
    assert_int_equal(root_clusters, hierarchy->root_clusters);
    return hierarchy;
}

static void add_cluster(soup *cut, const tess_cluster_record *cluster) {
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    for (size_t triangle = 0; triangle < decoded.triangle_count; triangle++) {
        corner corners[3];
        for (size_t index = 0; index < 3; index++) {
            const size_t vertex = decoded.triangles[triangle][index];
            corners[index] = (corner){decoded.positions[vertex], decoded.normals[vertex],
                                      decoded.colours[vertex],   {decoded.uvs[0][vertex], decoded.uvs[1][vertex]},
                                      decoded.tangents[vertex],  decoded.influences[vertex]};
        }
        soup_add(cut, corners, cluster->material_slot);
    }
}

// `needed` says of each group whether its error is too large.
static soup decode_cut(const tess_hierarchy *hierarchy, const bool *needed) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    soup cut = {0};
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        for (uint32_t index = 0; needed[group] && index < groups[group].cluster_count; index++) {
            const tess_cluster_record *cluster = tess_group_clusters(hierarchy->block, &groups[group]) + index;
            const tess_group_record *source = tess_cluster_source_group(hierarchy->block, cluster);
            if (source == NULL || !needed[source - groups]) {
                add_cluster(&cut, cluster);
            }
        }
    }
    assert_true(cut.count > 0);
    return cut;
}

soup cut_seen_from(const tess_hierarchy *hierarchy, tess_vec3 eye, float constant, float slope) {
    bool *needed = test_calloc(hierarchy->group_count, sizeof(bool));
    for (uint32_t index = 0; index < hierarchy->group_count; index++) {
        const tess_group_record *group = tess_mesh_groups(hierarchy->block) + index;
        const float away = fmaxf(distance(eye, tess_vec4_xyz(group->lod_sphere)) - group->lod_sphere.w, 0.0f);
        needed[index] = group->error > constant + slope * away;
    }
    const soup cut = decode_cut(hierarchy, needed);
    test_free(needed);
    return cut;
}

soup cut_at(const tess_hierarchy *hierarchy, float error) {
    return cut_seen_from(hierarchy, hierarchy->block->box_centre, error, 0.0f);
}

soup random_cut(const tess_hierarchy *hierarchy, uint32_t *state) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    bool *needed = test_malloc(hierarchy->group_count * sizeof(bool));
    memset(needed, true, hierarchy->group_count * sizeof(bool));
    const float chance = 0.3f * tess_random(state);
    for (uint32_t group = 0; group < hierarchy->group_count; group++) {
        if (groups[group].error < TESS_ROOT_ERROR && tess_random(state) < chance / (float)(1 + groups[group].level)) {
            needed[group] = false;
        }
        for (uint32_t index = 0; !needed[group] && index < groups[group].cluster_count; index++) {
            const tess_group_record *source = tess_cluster_source_group(
                hierarchy->block, tess_group_clusters(hierarchy->block, &groups[group]) + index);
            if (source != NULL) {
                needed[source - groups] = false;
            }
        }
    }
    const soup cut = decode_cut(hierarchy, needed);
    test_free(needed);
    return cut;
}

size_t list_cut_errors(const tess_hierarchy *hierarchy, float ratio, float errors[MOST_CUTS]) {
    const tess_group_record *groups = tess_mesh_groups(hierarchy->block);
    size_t count = 0;
    for (uint32_t index = 0; index < hierarchy->group_count && count < MOST_CUTS; index++) {
        if (groups[index].error < TESS_ROOT_ERROR && (count == 0 || groups[index].error * ratio < errors[count - 1])) {
            errors[count++] = groups[index].error;
        }
    }
    return count;
}

static int compare_edges(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool is_closed(const soup *mesh) {
    const size_t count = (size_t)mesh->count * 3;
    uint32_t *firsts = test_malloc(count * sizeof(uint32_t));
    uint64_t *forwards = test_malloc(count * sizeof(uint64_t));
    uint64_t *backwards = test_malloc(count * sizeof(uint64_t));
    meshopt_generatePositionRemap(firsts, (const float *)mesh->positions, count, sizeof(tess_vec3));
    for (size_t index = 0; index < count; index++) {
        const uint64_t from = firsts[index];
        const uint64_t to = firsts[index - index % 3 + (index + 1) % 3];
        forwards[index] = from << 32 | to;
        backwards[index] = to << 32 | from;
    }
    qsort(forwards, count, sizeof(uint64_t), compare_edges);
    qsort(backwards, count, sizeof(uint64_t), compare_edges);
    const bool closed = memcmp(forwards, backwards, count * sizeof(uint64_t)) == 0;
    test_free(firsts);
    test_free(forwards);
    test_free(backwards);
    return closed;
}

void check_cuts_are_closed(const tess_hierarchy *hierarchy, uint32_t count) {
    const tess_vec4 sphere = hierarchy->block->lod_sphere;
    uint32_t state = 1;
    for (uint32_t index = 0; index < count; index++) {
        const tess_vec3 eye =
            tess_vec3_add(tess_vec4_xyz(sphere), tess_vec3_scale(random_point(&state), 2.0f * sphere.w));
        const float slope = exp2f(2.0f - 12.0f * tess_random(&state));
        soup cut = index % 2 == 0 ? cut_seen_from(hierarchy, eye, 0.0f, slope) : random_cut(hierarchy, &state);
        assert_true(is_closed(&cut));
        soup_release(&cut);
    }
    soup root = cut_at(hierarchy, TESS_ROOT_ERROR / 2);
    assert_true(is_closed(&root));
    soup_release(&root);
}

static tess_patch as_patch(tess_arena *scratch, const soup *mesh) {
    tess_patch patch = {.vertex_count = mesh->count * 3, .triangle_count = mesh->count, .positions = mesh->positions};
    patch.indices = tess_arena_allocate(scratch, mesh->count, 3 * sizeof(uint32_t));
    for (uint32_t index = 0; index < mesh->count * 3; index++) {
        patch.indices[index] = index;
    }
    return patch;
}

float coverage_at(const tess_hierarchy *hierarchy, float error) {
    tess_arena scratch = {0};
    soup cut = cut_at(hierarchy, error);
    for (size_t index = 0; index < (size_t)cut.count * 3; index++) {
        cut.positions[index] = tess_vec3_scale(cut.positions[index], 1.0f / hierarchy->info.position_step);
    }
    const tess_patch patch = as_patch(&scratch, &cut);
    uint32_t *triangles = tess_arena_allocate(&scratch, cut.count, sizeof(uint32_t));
    uint32_t *opposites = tess_arena_allocate(&scratch, cut.count, 3 * sizeof(uint32_t));
    memset(opposites, 0xff, (size_t)cut.count * 3 * sizeof(uint32_t));
    for (uint32_t triangle = 0; triangle < cut.count; triangle++) {
        triangles[triangle] = triangle;
    }
    tess_coverage areas;
    assert_int_equal(tess_measure_coverage(&(tess_coverage_meter){.scratch = &scratch, .may_be_one_sided = true},
                                           &(tess_triangle_set){&patch, opposites, triangles, cut.count}, &areas),
                     TESS_OK);
    const float coverage = tess_mean_coverage(&areas);
    soup_release(&cut);
    tess_arena_release(&scratch);
    return coverage * hierarchy->info.position_step * hierarchy->info.position_step;
}

// From the triangles that have an area, each at points that the builder does not look at besides its corners.
static float distance_to(const soup *from, const soup *to) {
    tess_arena scratch = {0};
    const tess_patch patch = as_patch(&scratch, to);
    tess_bvh boxes;
    assert_int_equal(tess_bvh_create(&scratch, &patch, &boxes), TESS_OK);
    const uint32_t samples = 3 + 30000 / tess_max_u32(from->count, 1);
    uint32_t state = 1;
    float worst = 0.0f;
    for (size_t triangle = 0; triangle < from->count; triangle++) {
        const tess_vec3 *points = from->positions + triangle * 3;
        for (uint32_t sample = 0; sample < samples && tess_vec3_length(soup_cross(from, triangle)) > 0.0f; sample++) {
            tess_vec3 point = points[sample % 3];
            for (size_t side = 1; sample >= 3 && side < 3; side++) {
                const tess_vec3 towards = tess_vec3_subtract(points[(sample + side) % 3], point);
                point = tess_vec3_add(point, tess_vec3_scale(towards, tess_random(&state)));
            }
            worst = tess_bvh_distance(&boxes, point, worst);
        }
    }
    tess_arena_release(&scratch);
    return worst;
}

float distance_between(const soup *first, const soup *second) {
    return fmaxf(distance_to(first, second), distance_to(second, first));
}

float check_errors_are_honest(const tess_hierarchy *hierarchy, float ratio) {
    soup source = cut_at(hierarchy, 0.0f);
    float errors[MOST_CUTS];
    float worst = 0.0f;
    for (size_t index = list_cut_errors(hierarchy, ratio, errors); index-- > 0;) {
        soup cut = cut_at(hierarchy, errors[index]);
        const float apart = distance_between(&source, &cut);
        if (!(apart <= 2.0f * errors[index])) {
            fail_msg("a cut of %u triangles with an error of %g lies %g from the source", cut.count,
                     (double)errors[index], (double)apart);
        }
        worst = fmaxf(worst, apart / errors[index]);
        soup_release(&cut);
    }
    soup_release(&source);
    return worst;
}

float worst_ratio_in_pose(const tess_hierarchy *hierarchy, const tess_bone *pose) {
    soup source = cut_at(hierarchy, 0.0f);
    soup_pose(&source, pose);
    float errors[MOST_CUTS];
    float worst = 0.0f;
    for (size_t index = list_cut_errors(hierarchy, 1.3f, errors); index-- > 0;) {
        soup cut = cut_at(hierarchy, errors[index]);
        soup_pose(&cut, pose);
        worst = fmaxf(worst, distance_between(&source, &cut) / errors[index]);
        soup_release(&cut);
    }
    soup_release(&source);
    return worst;
}

void check_root_is_small(const tess_hierarchy *hierarchy) {
    const tess_group_record *root = tess_mesh_groups(hierarchy->block);
    assert_uint_in_range(hierarchy->info.root_triangles, 1, 16);
    for (uint32_t index = 0; index < root->cluster_count; index++) {
        assert_uint_in_range(tess_group_clusters(hierarchy->block, root)[index].counts & 255u, 1, 16);
    }
}
