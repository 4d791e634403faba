// What simplified levels keep: closed surfaces, honest errors, textures, materials and foliage.
#include "checks.h"

#include "lod/simplify/bvh.h"

// Builds, and checks all that holds for a closed mesh.
static tess_hierarchy *build_closed(tess_geometry geometry, uint32_t cuts) {
    tess_hierarchy *hierarchy = build_checked(geometry);
    check_cuts_are_closed(hierarchy, cuts);
    check_errors_are_honest(hierarchy, 1.5f);
    check_root_is_small(hierarchy);
    return hierarchy;
}

// In every cut, down to a mesh of two pixels.
static void check_coverage_is_kept(const tess_hierarchy *hierarchy, float tolerance) {
    const float source = coverage_at(hierarchy, 0.0f);
    float errors[MOST_CUTS];
    for (size_t index = list_cut_errors(hierarchy, 1.3f, errors); index-- > 0;) {
        const float share = coverage_at(hierarchy, errors[index]) / source;
        if (fabsf(share - 1.0f) > tolerance && errors[index] < hierarchy->block->box_half_size.x) {
            fail_msg("a cut with an error of %g covers %g of what the source does", (double)errors[index],
                     (double)share);
        }
    }
}

static uint32_t triangles_at(const tess_hierarchy *hierarchy, float error) {
    soup cut = cut_at(hierarchy, error);
    const uint32_t count = cut.count;
    soup_release(&cut);
    return count;
}

static void the_checks_see_a_hole_and_a_distance(void **state) {
    (void)state;
    soup small = {0};
    soup large = {0};
    soup_add_shape(&small, make_box(TESS_VEC3(2, 2, 2), 5), tess_mat4_identity());
    soup_add_shape(&large, make_box(TESS_VEC3(4, 6, 6), 3), tess_mat4_identity());
    assert_float_equal(distance_between(&small, &large), 3.0f, 1e-5f);
    assert_true(is_closed(&small));
    small.count--;
    assert_false(is_closed(&small));
    soup_release(&small);
    soup_release(&large);
}

static void proximity_agrees_with_a_search_of_every_point(void **state) {
    (void)state;
    enum {
        TRIANGLES = 80,
        STEPS = 40
    };
    uint32_t seed = 3;
    tess_vec3 positions[TRIANGLES * 3];
    uint32_t indices[TRIANGLES * 3];
    for (uint32_t index = 0; index < TRIANGLES * 3; index++) {
        const tess_vec3 offset = tess_vec3_scale(random_point(&seed), index % 31 == 0 ? 0.0f : 0.2f);
        positions[index] = index % 3 == 0 ? random_point(&seed) : tess_vec3_add(positions[index - 1], offset);
        indices[index] = index;
    }
    tess_arena scratch = {0};
    tess_bvh boxes;
    const tess_patch patch = {.triangle_count = TRIANGLES, .positions = positions, .indices = indices};
    assert_int_equal(tess_bvh_create(&scratch, &patch, &boxes), TESS_OK);
    for (int query = 0; query < 60; query++) {
        const tess_vec3 point = random_point(&seed);
        float nearest = FLT_MAX;
        for (size_t sample = 0; sample < (size_t)TRIANGLES * STEPS * STEPS; sample++) {
            const tess_vec3 *corners = positions + sample / STEPS / STEPS * 3;
            const float u = (float)(sample % STEPS) / (STEPS - 1);
            const float v = (float)(sample / STEPS % STEPS) / (STEPS - 1) * (1.0f - u);
            const tess_vec3 on =
                tess_vec3_add(tess_vec3_scale(corners[0], 1.0f - u - v),
                              tess_vec3_add(tess_vec3_scale(corners[1], u), tess_vec3_scale(corners[2], v)));
            nearest = fminf(nearest, tess_vec3_length(tess_vec3_subtract(on, point)));
        }
        assert_float_equal(tess_bvh_distance(&boxes, point, 0.1f), fmaxf(nearest, 0.1f), 5e-4f);
    }
    tess_arena_release(&scratch);
}

static void a_rock_is_closed_in_every_cut(void **state) {
    (void)state;
    tess_shape rock = make_rock(42, 1);
    tess_hierarchy *hierarchy = build_closed(rock.geometry, 100);
    assert_true(hierarchy->info.triangles < 2.2 * rock.geometry.triangle_count);
    assert_true(triangles_at(hierarchy, 0.02f) < rock.geometry.triangle_count / 5);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&rock);
}

static void small_meshes_end_in_a_small_solid_root(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        tess_shape shape = seed == 0 ? make_box(TESS_VEC3(1, 1, 1), 1) : make_rock(1 + seed % 8, seed);
        tess_hierarchy *hierarchy = build_closed(shape.geometry, 4);
        soup source = cut_at(hierarchy, 0.0f);
        soup root = cut_at(hierarchy, 1e20f);
        assert_true(soup_area(&root) > 0.4 * soup_area(&source));
        soup_release(&source);
        soup_release(&root);
        tess_hierarchy_destroy(hierarchy);
        tess_shape_release(&shape);
    }
}

static void unwelded_facets_simplify(void **state) {
    (void)state;
    soup ball = {0};
    soup_add_shape(&ball, make_sphere(16), tess_mat4_identity());
    for (size_t index = 0; index < (size_t)ball.count * 3; index++) {
        ball.normals[index] = soup_cross(&ball, index / 3);
    }
    for (int variant = 0; variant < 3; variant++) {
        tess_geometry geometry = soup_geometry(&ball, variant == 0 ? TESS_HAS_NORMAL : 0);
        geometry.flat = variant == 1;
        tess_hierarchy *hierarchy = build_closed(geometry, 10);
        assert_true(triangles_at(hierarchy, 0.1f) <= 256);
        tess_hierarchy_destroy(hierarchy);
    }
    soup_release(&ball);
}

// Each of these can shrink to nothing without leaving its own planes.
static void thin_parts_and_specks_have_honest_errors(void **state) {
    (void)state;
    soup urchin = {0};
    uint32_t seed = 5;
    soup_add_shape(&urchin, make_sphere(20), tess_mat4_identity());
    for (int part = 0; part < 8; part++) {
        soup_add_shape(&urchin, make_box(TESS_VEC3(5.0f, 0.004f, 0.004f), 6), random_placement(&seed, 0.3f));
        soup_add_shape(&urchin, make_box(TESS_VEC3(0.003f, 0.003f, 0.003f), 1), random_placement(&seed, 2.0f));
    }
    soup_add_shape(&urchin, make_box(TESS_VEC3(3.0f, 0.002f, 3.0f), 10), tess_mat4_identity());
    tess_hierarchy *hierarchy = build_closed(soup_geometry(&urchin, 0), 10);
    assert_true(triangles_at(hierarchy, 0.05f) < urchin.count / 6);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&urchin);
}

static void limbs_do_not_fade_with_distance(void **state) {
    (void)state;
    tess_shape ball = make_sphere(8);
    tess_hierarchy *hierarchy = build_checked(ball.geometry);
    assert_float_equal(coverage_at(hierarchy, 0.0f), TESS_PI, 0.05f * TESS_PI);
    tess_hierarchy_destroy(hierarchy);
    tess_shape_release(&ball);

    soup star = {0};
    uint32_t seed = 2;
    for (int limb = 0; limb < 10; limb++) {
        const tess_mat4 stretch = tess_mat4_scaling(TESS_VEC3(1.0f, 0.15f, 0.15f));
        soup_add_shape(&star, make_sphere(5), tess_mat4_multiply(random_placement(&seed, 0.3f), stretch));
    }
    hierarchy = build_closed(soup_geometry(&star, TESS_HAS_NORMAL), 4);
    check_coverage_is_kept(hierarchy, 0.1f);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&star);
}

static void holes_in_a_sheet_have_honest_errors(void **state) {
    (void)state;
    soup sheet = {0};
    soup sieve = {0};
    soup_add_shape(&sheet, make_flat_field(70), tess_mat4_identity());
    for (size_t triangle = 0; triangle < sheet.count; triangle++) {
        const tess_vec3 *points = sheet.positions + triangle * 3;
        if (tess_noise(tess_vec3_scale(points[0], 6.0f), 3, 1) < 0.2f) {
            soup_add_triangle(&sieve, points[0], points[1], points[2]);
        }
    }
    tess_hierarchy *hierarchy = build_checked(soup_geometry(&sieve, 0));
    check_errors_are_honest(hierarchy, 1.2f);
    check_root_is_small(hierarchy);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&sheet);
    soup_release(&sieve);
}

static void separate_parts_merge_and_cover_as_much(void **state) {
    (void)state;
    soup parts = {0};
    uint32_t seed = 7;
    for (int part = 0; part < 500; part++) {
        soup_add_shape(&parts, make_box(TESS_VEC3(0.2f, 0.1f, 0.05f), 1), random_placement(&seed, 1.0f));
    }
    tess_hierarchy *hierarchy = build_closed(soup_geometry(&parts, TESS_HAS_NORMAL | TESS_HAS_UV0), 10);
    check_coverage_is_kept(hierarchy, 0.1f);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&parts);
}

static void tangled_input_builds(void **state) {
    (void)state;
    soup tangle = {0};
    uint32_t seed = 9;
    tess_vec3 points[307];
    for (size_t index = 0; index < 307; index++) {
        points[index] = tess_vec3_add(random_point(&seed), TESS_VEC3(0.2f * (float)index, 0.0f, 0.0f));
    }
    // Tetrahedra that share edges and faces at random, some twice over, and some with corners that coincide.
    for (uint32_t solid = 0; solid < 1500; solid++) {
        tess_vec3 picked[4];
        for (size_t index = 0; index < 4; index++) {
            picked[index] = points[solid / 5 + (uint32_t)(tess_random(&seed) * 7.0f)];
        }
        for (uint32_t face = 0; face < (solid % 10 == 0 ? 8 : 4); face++) {
            soup_add_triangle(&tangle, picked[face % 4], picked[(face + 1 + face % 2) % 4],
                              picked[(face + 2 - face % 2) % 4]);
        }
    }
    tess_hierarchy *hierarchy = build_checked(soup_geometry(&tangle, 0));
    check_cuts_are_closed(hierarchy, 10);
    assert_true(hierarchy->info.root_triangles < tangle.count / 20);
    tess_hierarchy_destroy(hierarchy);
    soup_release(&tangle);
}

static void input_without_area_builds(void **state) {
    (void)state;
    const tess_vec3 point = {1, 2, 3};
    for (uint32_t variant = 0; variant < 4; variant++) {
        soup mesh = {0};
        for (uint32_t index = 0; index < (variant == 0 ? 1 : 5000); index++) {
            const tess_vec3 along = TESS_VEC3(variant == 2 ? (float)index : 1.0f, 2, 3);
            soup_add_triangle(&mesh, point, along, variant == 3 ? TESS_VEC3(0, 0, 0) : point);
        }
        tess_hierarchy *hierarchy = build_checked(soup_geometry(&mesh, 0));
        check_root_is_small(hierarchy);
        tess_hierarchy_destroy(hierarchy);
        soup_release(&mesh);
    }
}

// Four charts and three materials meet on a flat square, where shape alone would allow any collapse.
static corner patchwork_corner(tess_vec3 position, uint32_t chart) {
    const float bend = 0.1f * sinf(6.0f * position.z);
    return (corner){.position = position,
                    .colour = {1.0f, 1.0f, 1.0f, 0.5f + 0.5f * sinf(12.0f * position.x)},
                    .uvs = {{position.x + bend + 3.0f * (float)chart, position.z}}};
}

static soup make_patchwork(void) {
    soup sheet = {0};
    soup patchwork = {0};
    soup_add_shape(&sheet, make_flat_field(64), tess_mat4_identity());
    for (size_t triangle = 0; triangle < sheet.count; triangle++) {
        const tess_vec3 *points = sheet.positions + triangle * 3;
        const uint32_t chart = (points[0].x < 0.0f ? 1u : 0u) + (points[0].z < 0.0f ? 2u : 0u);
        const corner corners[3] = {patchwork_corner(points[0], chart), patchwork_corner(points[1], chart),
                                   patchwork_corner(points[2], chart)};
        soup_add(&patchwork, corners, (points[0].x < 0.25f ? 1u : 0u) + (points[0].x < -0.25f ? 1u : 0u));
    }
    soup_release(&sheet);
    return patchwork;
}

static void check_patchwork_triangle(const soup *cut, size_t triangle, float error, bool coloured) {
    tess_vec3 middle = {0, 0, 0};
    float u = 0.0f;
    float alpha = 0.0f;
    const uint32_t chart = (uint32_t)lroundf(cut->uvs[0][triangle * 3].x / 3.0f);
    const float slot_start = 0.25f - 0.5f * (float)cut->slots[triangle];
    for (size_t index = triangle * 3; index < triangle * 3 + 3; index++) {
        assert_int_equal(lroundf(cut->uvs[0][index].x / 3.0f), chart);
        assert_float_equal(cut->positions[index].x, slot_start + 0.25f, 0.25f + 2.0f * error);
        middle = tess_vec3_add(middle, tess_vec3_scale(cut->positions[index], 1.0f / 3.0f));
        u += cut->uvs[0][index].x / 3.0f;
        alpha += cut->colours[index].w / 3.0f;
    }
    // The texture slides by no more than a surface may move, and a wrong colour covers no more than that either.
    const corner expected = patchwork_corner(middle, chart);
    const float side = sqrtf(0.5f * tess_vec3_length(soup_cross(cut, triangle)));
    assert_float_equal(u, expected.uvs[0].x, 2.0f * error + 1e-3f);
    assert_true(!coloured || fabsf(alpha - expected.colour.w) * side <= 2.0f * error + 1e-3f);
}

static void textures_colours_and_materials_stay_in_place(void **state) {
    (void)state;
    soup patchwork = make_patchwork();
    for (uint32_t colour = 0; colour <= TESS_HAS_COLOUR; colour += TESS_HAS_COLOUR) {
        tess_hierarchy *hierarchy = build_checked(soup_geometry(&patchwork, TESS_HAS_UV0 | colour));
        float errors[MOST_CUTS];
        for (size_t index = list_cut_errors(hierarchy, 1.1f, errors); index-- > 0 && errors[index] < 0.2f;) {
            soup cut = cut_at(hierarchy, errors[index]);
            for (size_t triangle = 0; triangle < cut.count; triangle++) {
                check_patchwork_triangle(&cut, triangle, errors[index], colour != 0);
            }
            soup_release(&cut);
        }
        assert_true(triangles_at(hierarchy, 0.02f) <= patchwork.count / 16);
        check_root_is_small(hierarchy);
        tess_hierarchy_destroy(hierarchy);
    }
    soup_release(&patchwork);
}

static void seams_and_materials_everywhere_still_simplify(void **state) {
    (void)state;
    soup ball = {0};
    uint32_t seed = 11;
    soup_add_shape(&ball, make_sphere(18), tess_mat4_identity());
    for (size_t index = 0; index < (size_t)ball.count * 3; index++) {
        ball.uvs[0][index].x += (float)(index / 3 % 50);
        ball.slots[index / 3] = (uint16_t)(index / 3 / 80 + (size_t)(tess_random(&seed) * 4.0f));
    }
    tess_hierarchy_destroy(build_closed(soup_geometry(&ball, TESS_HAS_NORMAL | TESS_HAS_UV0), 10));
    soup_release(&ball);
}

// Leaves have slot 1, around a solid trunk.
static soup make_tree(uint32_t leaves, uint32_t leaf_segments, bool two_sided) {
    soup tree = {0};
    uint32_t seed = 13;
    soup_add_shape(&tree, make_box(TESS_VEC3(0.1f, 2.0f, 0.1f), 4), tess_mat4_identity());
    const uint32_t trunk = tree.count;
    for (uint32_t leaf = 0; leaf < leaves; leaf++) {
        const float size = 0.03f + 0.03f * tess_random(&seed);
        const tess_mat4 place = random_placement(&seed, 1.0f);
        for (int side = 0; side < (two_sided ? 2 : 1); side++) {
            const tess_vec3 scale = {side == 0 ? size : -size, size, 2.0f * size};
            soup_add_shape(&tree, make_flat_field(leaf_segments), tess_mat4_multiply(place, tess_mat4_scaling(scale)));
        }
    }
    for (uint32_t triangle = trunk; triangle < tree.count; triangle++) {
        tree.slots[triangle] = 1;
    }
    return tree;
}

static void foliage_keeps_its_coverage(void **state) {
    (void)state;
    soup trees[] = {make_tree(6000, 1, false), make_tree(400, 4, false), make_tree(1500, 1, true)};
    for (size_t kind = 0; kind < 3; kind++) {
        tess_hierarchy *hierarchy = build_checked(soup_geometry(&trees[kind], TESS_HAS_UV0));
        check_coverage_is_kept(hierarchy, 0.1f);
        check_errors_are_honest(hierarchy, 1.5f);
        assert_uint_in_range(hierarchy->info.root_triangles, 1, TESS_CLUSTER_TRIANGLES);
        tess_hierarchy_destroy(hierarchy);
        soup_release(&trees[kind]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checks_see_a_hole_and_a_distance),
        cmocka_unit_test(proximity_agrees_with_a_search_of_every_point),
        cmocka_unit_test(a_rock_is_closed_in_every_cut),
        cmocka_unit_test(small_meshes_end_in_a_small_solid_root),
        cmocka_unit_test(unwelded_facets_simplify),
        cmocka_unit_test(thin_parts_and_specks_have_honest_errors),
        cmocka_unit_test(limbs_do_not_fade_with_distance),
        cmocka_unit_test(holes_in_a_sheet_have_honest_errors),
        cmocka_unit_test(separate_parts_merge_and_cover_as_much),
        cmocka_unit_test(tangled_input_builds),
        cmocka_unit_test(input_without_area_builds),
        cmocka_unit_test(textures_colours_and_materials_stay_in_place),
        cmocka_unit_test(seams_and_materials_everywhere_still_simplify),
        cmocka_unit_test(foliage_keeps_its_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
