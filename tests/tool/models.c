#include "models.h"

#include "harness.h"

#include <math.h>
#include <stdio.h>

#define RING_AROUND 128
#define RING_ACROSS 64

static FILE *begin_ply(const char *path, int vertices, int faces) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file,
            "ply\nformat ascii 1.0\nelement vertex %d\nproperty double x\nproperty double y\nproperty double z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
            vertices, faces);
    return file;
}

static void write_steps(const char *path, double x, double y, double z) {
    static const double corners[8][3] = {{-2, 0, 0}, {0, 0, 0},  {0, 2, 0}, {-2, 2, 0},
                                         {0, -2, 1}, {2, -2, 1}, {2, 0, 1}, {0, 0, 1}};
    FILE *file = begin_ply(path, 8, 2);
    for (int i = 0; i < 8; i++) {
        fprintf(file, "%.3f %.3f %.3f %s\n", x + corners[i][0], y + corners[i][1], z + corners[i][2],
                i < 4 ? "255 0 0" : "0 255 0");
    }
    fputs("4 0 1 2 3\n4 4 5 6 7\n", file);
    assert_int_equal(fclose(file), 0);
}

static int ring_vertex(int around, int across) {
    return around % RING_AROUND * RING_ACROSS + across % RING_ACROSS;
}

static void write_ring(const char *path) {
    const int count = RING_AROUND * RING_ACROSS;
    FILE *file = begin_ply(path, count, count);
    for (int around = 0; around < RING_AROUND; around++) {
        for (int across = 0; across < RING_ACROSS; across++) {
            const double turn = 2.0 * M_PI * around / RING_AROUND;
            const double twist = 2.0 * M_PI * across / RING_ACROSS;
            const double radius = 1.0 + 0.4 * cos(twist);
            fprintf(file, "%.6f %.6f %.6f 255 255 255\n", radius * cos(turn), 0.4 * sin(twist), radius * sin(turn));
        }
    }
    for (int i = 0; i < count; i++) {
        const int around = i / RING_ACROSS;
        fprintf(file, "4 %d %d %d %d\n", ring_vertex(around, i), ring_vertex(around, i + 1),
                ring_vertex(around + 1, i + 1), ring_vertex(around + 1, i));
    }
    assert_int_equal(fclose(file), 0);
}

void write_models(void) {
    write_steps("steps.ply", 0.0, 0.0, 0.0);
    write_steps("survey.ply", 500000.25, 100.0, 4000000.125);
    write_ring("ring.ply");
}
