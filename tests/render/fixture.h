// What the tests of the renderer share: a device at baseline limits, small scenes, and pictures to compare.
#ifndef TESTS_RENDER_FIXTURE_H
#define TESTS_RENDER_FIXTURE_H

#include "base/maths.h"
#include "base/memory.h"

#include <tessera/tessera.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Pass this to calls within assert_ok and assert_fails, which print its message.
extern tess_error test_error;

#define assert_ok(call) check_status((call), TESS_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) check_status((call), (status), (words), __FILE__, __LINE__)
void check_status(tess_status status, tess_status expected, const char *words, const char *file, int line);

// As a group's set-up and tear-down: the state is the tess_renderer.
int open_baseline_renderer(void **state);
int close_renderer(void **state);

// A scene, a view of it, and the options of its next frame.
typedef struct stage {
    tess_renderer *renderer;
    tess_scene *scene;
    tess_view *view;
    uint32_t width, height;
    tess_frame_desc frame;
} stage;

// The frame starts with a transparent background, no tone curve or other effect, and a camera on +Z that looks at the
// origin.
stage open_stage(tess_renderer *renderer, uint32_t width, uint32_t height, const tess_scene_desc *capacities);
void close_stage(stage *set);

// Replaces the view, and so forgets its history.
void renew_view(stage *set, uint32_t max_clusters);

tess_hierarchy *build_hierarchy(const tess_geometry *geometry);
tess_hierarchy *build_blob(uint32_t segments, uint32_t seed);

tess_material add_material(stage *set, const tess_material_desc *desc);
tess_mesh add_geometry(stage *set, const tess_geometry *geometry);
tess_mesh add_sphere(stage *set, uint32_t segments);
tess_mesh add_blob(stage *set, uint32_t segments, uint32_t seed);
tess_mesh add_box(stage *set, uint32_t segments);

// Two triangles that face +Z, from -1 to 1 in x and y, with the UV square's origin at the top left.
tess_mesh add_square(stage *set);

tess_instance add_instance(stage *set, tess_mesh mesh, tess_mat4 transform);
tess_instance add_instance_of(stage *set, tess_mesh mesh, tess_mat4 transform, const tess_material_desc *material);
void move_instance(stage *set, tess_instance instance, tess_mat4 transform);

// Scales, and then moves.
tess_mat4 placed(tess_vec3 position, tess_vec3 scale);

typedef struct picture {
    uint32_t width, height;
    uint8_t (*colour)[4];
    float *depth;
    uint32_t *ids;
    tess_frame_stats stats;
} picture;

picture draw_once(stage *set);
picture draw_settled(stage *set);
void release_picture(picture *image);

// Draws a frame, and gives the bytes that were sent for it.
uint64_t next_upload(stage *set);

// Pixels that differ at all in colour, depth or id.
uint32_t count_differences(const picture *first, const picture *second);

// Releases both.
void assert_same_picture(picture first, picture second);

// The pixel in which a point of the world shows, worked out from the camera's description alone.
size_t pixel_of(const stage *set, tess_vec3 point);

// If the variable TESSERA_PICTURES names a folder, writes the picture there as NAME.pam, to be looked at.
void keep_picture(const picture *image, const char *name);

tess_verify_report verify_stage(stage *set);

#endif
