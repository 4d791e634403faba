// A model's images as an archive stores them.
#include "texture/prepare.h"

#include "base/maths.h"
#include "base/memory.h"
#include "texture/bc7.h"
#include "texture/uses.h"

#include <tessera/shapes.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct prepared {
    tess_image images[8];
    uint32_t count;
    uint32_t numbers[4][TESS_MAP_COUNT];
    tess_error error;
} prepared;

static tess_status keep_image(void *user, const tess_image *image, tess_error *error) {
    (void)error;
    prepared *result = user;
    assert_true(result->count < TESS_COUNT(result->images));
    const size_t bytes = (size_t)tess_image_bytes(image);
    result->images[result->count] = *image;
    result->images[result->count++].pixels = memcpy(malloc(bytes), image->pixels, bytes);
    return TESS_OK;
}

static prepared prepare(const tess_model *model, tess_texel_format format, uint32_t threads) {
    prepared result = {0};
    tess_thread_pool *pool = tess_thread_pool_create(NULL, threads);
    result.error.status = tess_prepare_model_images(NULL, pool, model, format, keep_image, &result,
                                                    (uint32_t *)result.numbers, &result.error);
    tess_thread_pool_destroy(pool);
    return result;
}

static void release_prepared(prepared *result) {
    for (uint32_t index = 0; index < result->count; index++) {
        free((void *)result->images[index].pixels);
    }
}

// A cutout, if `cutoff` is above zero.
static tess_model_material material_with(tess_map map, uint32_t image, float cutoff) {
    tess_model_material material = {.desc = tess_material_defaults()};
    memset(material.images, 0xff, sizeof material.images);
    material.images[map] = image;
    material.desc.alpha_mode = cutoff > 0 ? TESS_ALPHA_CUTOUT : TESS_ALPHA_OPAQUE;
    material.desc.alpha_cutoff = cutoff;
    return material;
}

static prepared prepare_one(tess_image image, float cutoff, tess_texel_format format, uint32_t threads) {
    const tess_model_material material = material_with(TESS_MAP_BASE_COLOUR, 0, cutoff);
    const tess_model model = {.material_count = 1, .materials = &material, .image_count = 1, .images = &image};
    return prepare(&model, format, threads);
}

static tess_image noise_image(uint32_t width, uint32_t height) {
    uint8_t *pixels = malloc((size_t)width * height * 4);
    uint32_t random = width;
    for (size_t index = 0; index < (size_t)width * height * 4; index++) {
        pixels[index] = (uint8_t)(256 * tess_random(&random));
    }
    return (tess_image){.width = width, .height = height, .pixels = pixels};
}

static void an_image_counts_whole_blocks_on_every_level(void **state) {
    (void)state;
    tess_image image = {.width = 9, .height = 5};
    assert_int_equal(tess_image_bytes(&image), 9 * 5 * 4);
    image.has_mips = true;
    assert_int_equal(tess_image_bytes(&image), (9 * 5 + 4 * 2 + 2 + 1) * 4);
    image.format = TESS_TEXELS_BC7;
    assert_int_equal(tess_image_bytes(&image), (3 * 2 + 1 + 1 + 1) * TESS_BLOCK_BYTES);
}

static void an_image_is_prepared_once_for_each_way_of_filtering_it(void **state) {
    (void)state;
    const tess_image images[] = {noise_image(3, 3), noise_image(8, 4)};
    tess_model_material materials[] = {
        material_with(TESS_MAP_BASE_COLOUR, 1, 0.5f),
        material_with(TESS_MAP_BASE_COLOUR, 1, 0.25f),
        material_with(TESS_MAP_BASE_COLOUR, 1, 0),
        material_with(TESS_MAP_BASE_COLOUR, 1, 0.25f),
    };
    materials[3].images[TESS_MAP_NORMAL] = 1;
    materials[3].images[TESS_MAP_OCCLUSION] = 1;
    materials[3].images[TESS_MAP_EMISSION] = 1;
    const tess_model model = {.material_count = 4, .materials = materials, .image_count = 2, .images = images};
    prepared result = prepare(&model, TESS_TEXELS_RGBA8, 1);
    assert_int_equal(result.count, 4);
    const uint32_t first[] = {0, TESS_NO_INDEX};
    const uint32_t last[] = {1, TESS_NO_INDEX, 3, 3, 2, TESS_NO_INDEX};
    assert_memory_equal(result.numbers[0], first, sizeof first);
    assert_memory_equal(result.numbers[3], last, sizeof last);
    assert_true(result.images[3].has_mips);
    assert_memory_equal(result.images[3].pixels, images[1].pixels, tess_image_bytes(&images[1]));
    release_prepared(&result);
    free((void *)images[0].pixels);
    free((void *)images[1].pixels);
}

#define MANY_IMAGES ((size_t)1500)

static tess_status check_first_use(void *user, size_t use, size_t first_use, tess_error *error) {
    (void)error;
    assert_int_equal(first_use, use % (MANY_IMAGES * TESS_MAP_COUNT));
    ++*(size_t *)user;
    return TESS_OK;
}

static void every_use_among_many_images_finds_its_first(void **state) {
    (void)state;
    tess_image *images = calloc(MANY_IMAGES, sizeof *images);
    tess_model_material *materials = calloc(3 * MANY_IMAGES, sizeof *materials);
    for (size_t index = 0; index < 3 * MANY_IMAGES; index++) {
        materials[index] = material_with(TESS_MAP_NORMAL, (uint32_t)(index * 7 % MANY_IMAGES), 0);
    }
    const tess_model model = {
        .material_count = 3 * MANY_IMAGES, .materials = materials, .image_count = MANY_IMAGES, .images = images};
    size_t visits = 0;
    assert_int_equal(tess_visit_uses(&model, check_first_use, &visits, NULL), TESS_OK);
    assert_int_equal(visits, 3 * MANY_IMAGES);
    free(images);
    free(materials);
}

static void the_bytes_are_the_same_for_any_pool_and_when_prepared_again(void **state) {
    (void)state;
    const tess_image image = noise_image(201, 150);
    prepared alone = prepare_one(image, 0, TESS_TEXELS_BC7, 1);
    prepared shared = prepare_one(image, 0, TESS_TEXELS_BC7, 5);
    prepared again = prepare_one(alone.images[0], 0, TESS_TEXELS_BC7, 2);
    assert_int_equal(alone.images[0].format, TESS_TEXELS_BC7);
    assert_memory_equal(alone.images[0].pixels, shared.images[0].pixels, tess_image_bytes(&alone.images[0]));
    assert_memory_equal(alone.images[0].pixels, again.images[0].pixels, tess_image_bytes(&alone.images[0]));
    release_prepared(&alone);
    release_prepared(&shared);
    release_prepared(&again);
    free((void *)image.pixels);
}

static void a_compressed_cutout_has_the_same_coverage_in_every_mip(void **state) {
    (void)state;
    const tess_image image = noise_image(150, 77);
    prepared plain = prepare_one(image, 0.7f, TESS_TEXELS_RGBA8, 1);
    prepared compressed = prepare_one(image, 0.7f, TESS_TEXELS_BC7, 2);
    prepared decoded = prepare_one(compressed.images[0], 0.7f, TESS_TEXELS_RGBA8, 2);
    double present = 0;
    double count = 0;
    for (size_t alpha = (size_t)tess_image_bytes(&image) + 3; alpha < tess_image_bytes(&plain.images[0]); alpha += 4) {
        assert_int_equal(decoded.images[0].pixels[alpha], plain.images[0].pixels[alpha]);
        present += decoded.images[0].pixels[alpha] == 255;
        count++;
    }
    assert_true(fabs(present / count - 0.3) < 0.02);
    release_prepared(&plain);
    release_prepared(&compressed);
    release_prepared(&decoded);
    free((void *)image.pixels);
}

static void padding_repeats_the_opposite_edge(void **state) {
    (void)state;
    uint8_t pixels[3][5][4] = {0};
    memset(pixels[0][0], 255, 4);
    prepared result =
        prepare_one((tess_image){.width = 5, .height = 3, .pixels = (uint8_t *)pixels}, 0, TESS_TEXELS_BC7, 1);
    uint8_t last[TESS_BLOCK_SIZE][TESS_BLOCK_SIZE][4];
    tess_bc7_decode(result.images[0].pixels + TESS_BLOCK_BYTES, (uint8_t *)last, sizeof last[0]);
    uint8_t expected[TESS_BLOCK_SIZE][TESS_BLOCK_SIZE][4] = {0};
    memset(expected[0][1], 255, 4);
    memset(expected[3][1], 255, 4);
    assert_memory_equal(last, expected, sizeof last);
    release_prepared(&result);
}

static void assert_refused(prepared result, const char *words) {
    assert_int_equal(result.error.status, TESS_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(result.error.message, words));
    assert_int_equal(result.count, 0);
}

static void bad_images_are_named_errors(void **state) {
    (void)state;
    const uint8_t pixels[TESS_BLOCK_BYTES] = {0};
    tess_image image = {.width = 1, .pixels = pixels};
    assert_refused(prepare_one(image, 0, TESS_TEXELS_BC7, 1), "material 0: a texture cannot be 1x0");
    image.height = 1;
    assert_refused(prepare_one(image, 0, (tess_texel_format)7, 1), "format");
    image.format = TESS_TEXELS_BC7;
    assert_refused(prepare_one(image, 0, TESS_TEXELS_BC7, 1), "has_mips");
    const tess_model_material material = material_with(TESS_MAP_NORMAL, 4, 0);
    assert_refused(prepare(&(tess_model){.material_count = 1, .materials = &material}, TESS_TEXELS_BC7, 1), "image 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_counts_whole_blocks_on_every_level),
        cmocka_unit_test(an_image_is_prepared_once_for_each_way_of_filtering_it),
        cmocka_unit_test(every_use_among_many_images_finds_its_first),
        cmocka_unit_test(the_bytes_are_the_same_for_any_pool_and_when_prepared_again),
        cmocka_unit_test(a_compressed_cutout_has_the_same_coverage_in_every_mip),
        cmocka_unit_test(padding_repeats_the_opposite_edge),
        cmocka_unit_test(bad_images_are_named_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
