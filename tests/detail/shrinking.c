// Simplified surfaces lie as much outside the source as inside. The real models are skipped without TESSERA_DATA.
#include "picture.h"
#include "skip.h"

#include <tessera/import.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct likeness {
    float area; // As a share of the source's.
    float iou;  // Of the masks.
    float bias; // The median of how much too far it lies, in widths of a pixel.
} likeness;

static int compare_floats(const void *left, const void *right) {
    return (*(const float *)left > *(const float *)right) - (*(const float *)left < *(const float *)right);
}

static void add_view(const subject *drawn, tess_vec3 eye, float share, likeness *sum) {
    picture *coarse = draw(drawn, eye, 1.0f);
    picture *exact = draw(drawn, eye, 0.0f);
    float *gaps = test_malloc(sizeof coarse->depths);
    size_t both = 0;
    size_t either = 0;
    for (size_t y = 0; y < PICTURE_HEIGHT; y++) {
        for (size_t x = 0; x < PICTURE_WIDTH; x++) {
            gaps[both] = (coarse->depths[y][x] - exact->depths[y][x]) * PIXELS_A_UNIT / tess_vec3_length(eye);
            both += coarse->depths[y][x] > 0.0f && exact->depths[y][x] > 0.0f;
            either += coarse->depths[y][x] > 0.0f || exact->depths[y][x] > 0.0f;
        }
    }
    qsort(gaps, both, sizeof *gaps, compare_floats);
    sum->area += share * covered_area(coarse) / covered_area(exact);
    sum->iou += share * (float)both / (float)either;
    sum->bias += share * gaps[both / 2];
    test_free(gaps);
    test_free(coarse);
    test_free(exact);
}

// The mean over three sides, for a mesh whose longest side is so many pixels.
static void check_likeness(const tess_geometry *geometry, const float *lengths, size_t count) {
    tess_hierarchy *hierarchy = build_checked(*geometry);
    const tess_box box = hierarchy->info.bounds;
    const tess_vec3 size = tess_vec3_subtract(box.max, box.min);
    const tess_model_instance centred = {0, 0, tess_mat4_translation(tess_vec3_scale(tess_box_centre(box), -1.0f))};
    const subject drawn = {1, 1, {hierarchy}, &centred, true};
    const tess_vec3 sides[] = {{0.0f, 0.0f, 1.0f}, {0.6f, 0.3f, 0.74f}, {-0.5f, 0.6f, -0.62f}};
    for (size_t index = 0; index < count; index++) {
        likeness found = {0};
        for (size_t side = 0; side < TESS_COUNT(sides); side++) {
            const float distance = fmaxf(size.x, fmaxf(size.y, size.z)) * PIXELS_A_UNIT / lengths[index];
            add_view(&drawn, tess_vec3_scale(sides[side], distance), 1.0f / 3.0f, &found);
        }
        print_message("%g px: area %.3f, IoU %.3f, bias %.3f px\n", (double)lengths[index], (double)found.area,
                      (double)found.iou, (double)found.bias);
        assert_float_equal(found.area, 1.0f, 0.02f);
        assert_true(found.iou >= 0.93f);
        assert_float_equal(found.bias, 0.0f, 0.1f);
    }
    tess_hierarchy_destroy(hierarchy);
}

static void a_ball_and_a_rock_do_not_shrink(void **state) {
    (void)state;
    tess_shape shapes[] = {make_sphere(40), make_rock(40, 3)};
    for (size_t index = 0; index < TESS_COUNT(shapes); index++) {
        check_likeness(&shapes[index].geometry, (const float[]){16.0f, 30.0f, 100.0f}, 3);
        tess_shape_release(&shapes[index]);
    }
}

static void the_dragon_and_the_duck_do_not_shrink(void **state) {
    (void)state;
    const char *folder = getenv("TESSERA_DATA");
    const char *names[] = {"scans/dragon_vrip.ply.xz", "gltf/Duck.glb"};
    for (size_t index = 0; index < TESS_COUNT(names); index++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder != NULL ? folder : "", names[index]);
        if (access(path, R_OK) != 0) {
            skip_without_data();
        }
        tess_model *model = NULL;
        assert_int_equal(tess_import_model(path, NULL, &model, NULL), TESS_OK);
        // As from 2 m in a picture of 320 by 240, the duck at a tenth of its size.
        check_likeness(&model->geometries[0], (const float[]){index == 0 ? 30.0f : 24.0f}, 1);
        tess_import_release_model(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_and_a_rock_do_not_shrink),
        cmocka_unit_test(the_dragon_and_the_duck_do_not_shrink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
