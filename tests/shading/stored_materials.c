// What version 2 of the `.tess` format adds to a material.
#include "archive/codec/transfer.h"

#include <tessera/model.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static tess_model_material unusual_material(void) {
    tess_model_material material = tess_model_material_defaults();
    tess_material_desc *desc = &material.desc;
    desc->roughness = 0.05f;
    desc->attenuation_colour = (tess_vec3){0.1f, 0.2f, 0.3f};
    desc->attenuation_distance = 0.4f;
    desc->anisotropy = 0.5f;
    desc->anisotropy_rotation = 0.6f;
    desc->iridescence = 0.7f;
    desc->iridescence_ior = 1.8f;
    desc->iridescence_thickness = 9;
    desc->iridescence_least_thickness = 10;
    for (uint32_t map = TESS_MAP_THICKNESS; map < TESS_MAP_COUNT; map++) {
        material.images[map] = map;
        desc->maps[map].rotation = (float)map;
    }
    return material;
}

// `bytes` is the record's size as docs/format.md has it, with an empty name.
static void assert_reads_back_as(uint32_t version, size_t bytes, tess_model_material expected) {
    tess_model_material material = unusual_material();
    tess_byte_writer writer = {0};
    tess_transfer_material(&(tess_transfer){.writer = &writer, .version = version}, &material);
    assert_int_equal(writer.size, bytes);

    tess_arena storage = {0};
    tess_cursor cursor = {.next = writer.data, .left = writer.size};
    tess_transfer io = {.cursor = &cursor, .storage = &storage, .version = version};
    tess_model_material read = {0};
    tess_transfer_material(&io, &read);
    assert_true(io.field == NULL && !cursor.failed && cursor.left == 0 && read.desc.roughness == 0.05f);
    assert_memory_equal(&read.desc.attenuation_colour, &expected.desc.attenuation_colour, 10 * sizeof(float));
    assert_memory_equal(read.images, expected.images, sizeof read.images);
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        assert_true(read.desc.maps[map].rotation == expected.desc.maps[map].rotation &&
                    read.desc.maps[map].scale[1] == 1);
    }
    tess_arena_release(&storage);
    tess_byte_writer_release(&writer);
}

static void version_2_keeps_it_all(void **state) {
    (void)state;
    assert_reads_back_as(2, 488 + 10 * 4 + 5 * 28, unusual_material());
}

static void version_1_gives_the_defaults(void **state) {
    (void)state;
    assert_reads_back_as(1, 488, tess_model_material_defaults());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_keeps_it_all),
        cmocka_unit_test(version_1_gives_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
