#include "models.h"

#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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

static void write_table(const char *path) {
    FILE *file = begin_ply(path, 8, 2);
    for (int i = 0; i < 8; i++) {
        const int reach = i < 4 ? 4 : 1;
        fprintf(file, "%d %d %d 255 255 255\n", i % 4 < 2 ? -reach : reach, i / 4, (i + 1) % 4 < 2 ? -reach : reach);
    }
    fputs("4 0 1 2 3\n4 4 5 6 7\n", file);
    assert_int_equal(fclose(file), 0);
}

static void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, size, 1, file), 1);
    assert_int_equal(fclose(file), 0);
}

// Single quotes in `text` stand for double ones.
static void write_json(const char *path, char *text) {
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    write_bytes(path, text, strlen(text));
}

static void write_panes(void) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    char text[] =
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1,2,3,4,5]}],"
        "'extensionsUsed':['KHR_lights_punctual','KHR_materials_unlit'],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','color':[0,1,0],'intensity':1}]}},"
        "'nodes':[{'mesh':0},{'mesh':1,'translation':[3,0,1]},{'mesh':2,'translation':[3,0,0]},"
        "{'camera':0,'translation':[0,0,5]},{'camera':1,'translation':[3,0,5]},"
        "{'translation':[0,0,0.5],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}},"
        "{'type':'orthographic','orthographic':{'xmag':2,'ymag':2,'znear':0.1,'zfar':10}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'material':1}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'material':2}]}],"
        "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0}},"
        "{'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{}},"
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5]}},"
        "{'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{}},"
        "'pbrMetallicRoughness':{'baseColorFactor':[0,0,1,0.5]}}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]}],"
        "'bufferViews':[{'buffer':0,'byteLength':72}],'buffers':[{'uri':'panes.bin','byteLength':72}]}";
    write_json("panes.gltf", text);
    write_bytes("panes.bin", corners, sizeof corners);
}

static void write_sky(const char *path) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n", file);
    for (int i = 0; i < 8 * 16; i++) {
        const uint8_t texel[4] = {i % 16 < 8 ? 128 : 0, 0, i % 16 < 8 ? 0 : 128, 128};
        assert_int_equal(fwrite(texel, sizeof texel, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);
}

void write_models(void) {
    write_table("table.ply");
    write_panes();
    write_sky("sky.hdr");
    write_steps("steps.ply", 0.0, 0.0, 0.0);
    write_steps("survey.ply", 500000.25, 100.0, 4000000.125);
    write_ring("ring.ply");
}

static void write_hills_buffer(const char *path) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (int row = 0; row <= HILLS_ROWS; row++) {
        for (int column = 0; column <= HILLS_COLUMNS; column++) {
            const float x = 32.0f * (float)column / HILLS_COLUMNS - 16.0f;
            const float z = 8.0f * (float)row / HILLS_ROWS - 4.0f;
            const float position[3] = {x, 0.3f * sinf(2.0f * x) * cosf(3.0f * z) + 0.1f * sinf(9.0f * x + 7.0f * z), z};
            assert_int_equal(fwrite(position, sizeof position, 1, file), 1);
        }
    }
    for (uint32_t cell = 0; cell < HILLS_COLUMNS * HILLS_ROWS; cell++) {
        const uint32_t back = cell + cell / HILLS_COLUMNS;
        const uint32_t front = back + HILLS_COLUMNS + 1;
        const uint32_t indices[6] = {back, front, back + 1, back + 1, front, front + 1};
        assert_int_equal(fwrite(indices, sizeof indices, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);
}

void write_hills(void) {
    const int vertices = (HILLS_COLUMNS + 1) * (HILLS_ROWS + 1);
    const int indices = 3 * HILLS_TRIANGLES;
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1,2,3]}],'nodes':[{'mesh':0},"
             "{'camera':0,'translation':[-12,4,0],'rotation':[-0.70710678,0,0,0.70710678]},"
             "{'camera':0,'translation':[-9,4,0],'rotation':[-0.70710678,0,0,0.70710678]},"
             "{'camera':0,'translation':[12,4,0],'rotation':[-0.70710678,0,0,0.70710678]}],"
             "'cameras':[{'type':'perspective','perspective':{'yfov':0.8,'znear':0.1}}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':%d,'type':'VEC3',"
             "'min':[-16,-0.4,-4],'max':[16,0.4,4]},{'bufferView':1,'componentType':5125,'count':%d,'type':'SCALAR'}],"
             "'bufferViews':[{'buffer':0,'byteLength':%d},{'buffer':0,'byteOffset':%d,'byteLength':%d}],"
             "'buffers':[{'uri':'hills.bin','byteLength':%d}]}",
             vertices, indices, 12 * vertices, 12 * vertices, 4 * indices, 12 * vertices + 4 * indices);
    write_json("hills.gltf", text);
    write_hills_buffer("hills.bin");
}
