// A polygon's triangles cover it exactly: none faces the other way, and together they have its area.
#include "harness.h"

#include <math.h>
#include <stdio.h>

// Writes one face through the points, each an x and a y, tilted out of the plane.
static const char *write_polygon(const double *points, size_t count) {
    FILE *file = fopen("polygon.ply", "w");
    assert_non_null(file);
    fprintf(file, "ply\nformat ascii 1.0\nelement vertex %zu\nproperty float x\nproperty float y\nproperty float z\n",
            count);
    fprintf(file, "element face 1\nproperty list int int vertex_indices\nend_header\n");
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%.9g %.9g %.9g\n", points[2 * i], points[2 * i + 1], points[2 * i] * (double)(count % 4));
    }
    fprintf(file, "%zu", count);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, " %zu", i);
    }
    assert_int_equal(fclose(file), 0);
    return "polygon.ply";
}

static void assert_covered(const double *points, size_t count) {
    double area = 0.0;
    for (size_t i = 0; i < count; i++) {
        const double *next = points + 2 * ((i + 1) % count);
        area += 0.5 * (points[2 * i] * next[1] - points[2 * i + 1] * next[0]);
    }
    const tess_geometry *geometry = load(write_polygon(points, count))->geometries;
    assert_int_equal(geometry->triangle_count, count - 2);
    double front = 0.0;
    double back = 0.0;
    measure_areas(geometry, &front, &back);
    assert_true(fabs(front - fmax(area, 0.0)) < 1e-4 && fabs(back - fmax(-area, 0.0)) < 1e-4);
}

static void assert_covered_from_every_corner(const double *points, size_t count) {
    for (size_t start = 0; start < 2 * count; start++) {
        double turned[64];
        for (size_t i = 0; i < count; i++) {
            const size_t from = (start < count ? start + i : start + count - i) % count;
            turned[2 * i] = points[2 * from];
            turned[2 * i + 1] = points[2 * from + 1];
        }
        assert_covered(turned, count);
    }
}

TEST(a_dart) {
    assert_covered_from_every_corner((const double[]){0, 0, 2, 1, 4, 0, 2, 4}, 4);
}

TEST(corners_in_a_line_and_repeated_ones) {
    assert_covered_from_every_corner((const double[]){0, 0, 1, 0, 2, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2, 0, 1}, 9);
}

TEST(a_hole_joined_by_a_bridge) {
    assert_covered_from_every_corner((const double[]){0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1}, 10);
}

TEST(random_stars) {
    uint32_t random = 7;
    for (size_t count = 5; count < 120; count++) {
        double points[240];
        for (size_t i = 0; i < count; i++) {
            const double radius = 0.1 + (double)(next_random(&random) % 1000) / 1000.0;
            points[2 * i] = radius * cos(2.0 * M_PI * (double)i / (double)count);
            points[2 * i + 1] = radius * sin(2.0 * M_PI * (double)i / (double)count);
        }
        assert_covered(points, count);
    }
}

TEST(tangles_and_lines_still_give_their_count_of_triangles) {
    const double bow_tie[] = {0, 0, 2, 2, 2, 0, 0, 2, 1, 5};
    const double line[] = {0, 0, 1, 0, 2, 0, 3, 0, 4, 0};
    assert_int_equal(load(write_polygon(bow_tie, 5))->geometries->triangle_count, 3);
    assert_int_equal(load(write_polygon(line, 5))->geometries->triangle_count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_dart),
        IN_FOLDER(corners_in_a_line_and_repeated_ones),
        IN_FOLDER(a_hole_joined_by_a_bridge),
        IN_FOLDER(random_stars),
        IN_FOLDER(tangles_and_lines_still_give_their_count_of_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
