// Which of its images a glTF texture gets, and when that is a loss.
#include "texture.h"

#define BASIS(source) "'extensions': {'KHR_texture_basisu': {'source': " #source "}}"

// The images are a PNG, a KTX2 that is 37 wide, one that is missing, and an AVIF.
static const char *write_texture(const char *texture, const char *required) {
    size_t size = 0;
    const uint8_t *ktx2 = read_file(case_path("images/etc1s_grey.ktx2"), &size);
    write_bytes("b.ktx2", ktx2, size);
    write_png("a.png", 1, 1, (const uint8_t[]){1, 2, 3, 4});
    write_bytes("d.avif", "\0\0\0\34ftypavif", 12);
    return write_triangle_gltf(
        true, text_of("'nodes': [{'mesh': 0}], 'extensionsRequired': [%s], 'textures': [{%s}], 'images': [{'uri': "
                      "'a.png'}, {'uri': 'b.ktx2'}, {'uri': 'c.ktx2'}, {'uri': 'd.avif'}], 'materials': "
                      "[{'emissiveTexture': {'index': 0}, 'occlusionTexture': {'index': 0}}]",
                      required, texture));
}

static void assert_chosen(const tess_model *model, uint32_t width) {
    assert_int_equal(model->image_count, 1);
    assert_int_equal(model->images[model->materials->images[TESS_MAP_OCCLUSION]].width, width);
    assert_null(model->loss);
}

TEST(ktx2_is_taken_where_nothing_better_loads) {
    assert_chosen(load(write_texture("'source': 0, " BASIS(1), "")), 1);
    assert_chosen(load(write_texture(BASIS(1), "'KHR_texture_basisu'")), 37);
    assert_chosen(load_warning_of(write_texture("'source': 3, " BASIS(1), ""), "other image is used"), 37);
}

TEST(a_fallback_that_loads_is_no_loss) {
    assert_chosen(load(write_texture("'source': 0, " BASIS(2), "")), 1);
    assert_chosen(load(write_texture("'source': 0, 'extensions': {'EXT_texture_avif': {'source': 3}}", "")), 1);
    assert_chosen(
        load_warning_of(write_texture("'source': 0, 'extensions': {'EXT_texture_webp': {'source': 2}}", ""), "c.ktx2"),
        1);
}

TEST(a_texture_with_no_image_to_be_had_is_a_loss) {
    assert_non_null(load_warning_of(write_texture(BASIS(2), ""), "c.ktx2")->loss);
    assert_non_null(
        load_warning_of(write_texture("'extensions': {'EXT_texture_avif': {'source': 3}}", ""), "AVIF is not supported")
            ->loss);
    assert_non_null(load_warning_of(write_texture("'extensions': {'ACME_paint': {}}", ""), "ACME_paint")->loss);
    assert_null(load(write_texture("", ""))->loss);
}

TEST(an_image_of_a_required_extension_is_decoded_or_an_error) {
    assert_refused(write_texture(BASIS(2), "'KHR_texture_basisu'"), TESS_ERROR_MALFORMED,
                   "requires KHR_texture_basisu, but the image 'c.ktx2'");
}

// Enough bytes for several threads. Every fourth image is damaged.
TEST(images_that_are_decoded_at_once_keep_their_places) {
    const char *images = "";
    const char *textures = "";
    const char *materials = "";
    static uint8_t noise[4 * 64 * 64];
    uint32_t random = 1;
    for (uint32_t i = 0; i < 16; i++) {
        for (size_t byte = 0; byte < sizeof noise; byte++) {
            noise[byte] = (uint8_t)(byte < 4 ? i : next_random(&random));
        }
        const char *name = text_of("%u.png", i);
        assert_non_null(i % 4 == 1 ? write_text(name, "\x89PNG") : write_png(name, 64, 64, noise));
        const char *comma = i > 0 ? "," : "";
        images = text_of("%s%s{'uri': '%s'}", images, comma, name);
        textures = text_of("%s%s{'source': %u}", textures, comma, i);
        materials = text_of("%s%s{'emissiveTexture': {'index': %u}}", materials, comma, i);
    }
    const tess_model *model = load_with_warnings(
        write_triangle_gltf(true, text_of("'nodes': [{'mesh': 0}], 'images': [%s], 'textures': [%s], 'materials': [%s]",
                                          images, textures, materials)));
    assert_int_equal(model->image_count, 12);
    assert_non_null(strstr(model->loss, "'1.png'"));
    for (uint32_t i = 0; i < 16; i++) {
        const uint32_t image = model->materials[i].images[TESS_MAP_EMISSION];
        assert_true(i % 4 == 1 ? image == TESS_NO_INDEX : pixel_at(&model->images[image], 0) == i * 0x01010101);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(ktx2_is_taken_where_nothing_better_loads),
        IN_FOLDER(a_fallback_that_loads_is_no_loss),
        IN_FOLDER(a_texture_with_no_image_to_be_had_is_a_loss),
        IN_FOLDER(an_image_of_a_required_extension_is_decoded_or_an_error),
        IN_FOLDER(images_that_are_decoded_at_once_keep_their_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
