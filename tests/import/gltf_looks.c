// glTF's materials, textures, lights and cameras.
#include "harness.h"

#include <math.h>
#include <string.h>

// Texture 0 has the image "a.png" and texture 1 "b.png", with a sampler.
static const char *write_material(const char *material) {
    write_png("a.png", 1, 1, (const uint8_t[]){1, 1, 1, 1});
    write_png("b.png", 1, 1, (const uint8_t[]){2, 2, 2, 2});
    return write_triangle_gltf(true, text_of("'nodes': [{'mesh': 0}], 'materials': [{%s}], 'images': [{'uri': "
                                             "'a.png'}, {'uri': 'b.png'}, {'uri': 'lost.png'}],"
                                             "'samplers': [{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}],"
                                             "'textures': [{'source': 0}, {'source': 1, 'sampler': 0}, {'source': 2}, "
                                             "{'extensions': {'KHR_texture_basisu': {'source': 2}}},"
                                             "{'source': 0, 'extensions': {'KHR_texture_basisu': {'source': 2}}}, "
                                             "{'source': 0, 'extensions': {'EXT_texture_webp': {'source': 1}}}]",
                                             material));
}

TEST(an_empty_material_has_the_defaults_of_gltf) {
    const tess_material_desc *desc = &load(write_material(""))->materials->desc;
    ASSERT_FLOATS(&desc->base_colour, 1, 1, 1);
    assert_true(desc->metalness == 1.0f && desc->roughness == 1.0f && desc->opacity == 1.0f && desc->ior == 1.5f);
    assert_true(desc->alpha_mode == TESS_ALPHA_OPAQUE && !desc->two_sided && !desc->unlit && desc->specular == 1.0f);
}

TEST(every_factor_is_read) {
    const tess_model_material *material =
        load(
            write_material(
                "'name': 'oak', 'doubleSided': true, 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'emissiveFactor': [1, "
                "0.5, 0],"
                "'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.4], 'metallicFactor': 0.5, "
                "'roughnessFactor': 7},"
                "'normalTexture': {'index': 0, 'scale': -2}, 'occlusionTexture': {'index': 0, 'strength': 0.75},"
                "'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_emissive_strength': {'emissiveStrength': 10},"
                "'KHR_materials_ior': {'ior': 1.25}, 'KHR_materials_transmission': {'transmissionFactor': 0.125},"
                "'KHR_materials_volume': {'thicknessFactor': 3},"
                "'KHR_materials_specular': {'specularFactor': 0.375, 'specularColorFactor': [2, 1, 0]},"
                "'KHR_materials_sheen': {'sheenColorFactor': [0, 1, 0], 'sheenRoughnessFactor': 0.625},"
                "'KHR_materials_clearcoat': {'clearcoatFactor': 0.875, 'clearcoatRoughnessFactor': 0.0625,"
                "'clearcoatNormalTexture': {'index': 0, 'scale': 4}}}"))
            ->materials;
    const tess_material_desc *desc = &material->desc;
    assert_string_equal(material->name, "oak");
    assert_true(desc->two_sided && desc->unlit && desc->alpha_mode == TESS_ALPHA_CUTOUT && desc->alpha_cutoff == 0.25f);
    ASSERT_FLOATS(&desc->base_colour, 0.1, 0.2, 0.3);
    ASSERT_FLOATS(&desc->emission, 10, 5, 0);
    ASSERT_FLOATS(&desc->specular_colour, 2, 1, 0);
    ASSERT_FLOATS(&desc->sheen_colour, 0, 1, 0);
    assert_true(desc->opacity == 0.4f && desc->metalness == 0.5f && desc->roughness == 1.0f);
    assert_true(desc->normal_scale == -2.0f && desc->occlusion_strength == 0.75f && desc->ior == 1.25f);
    assert_true(desc->transmission == 0.125f && desc->thickness == 3.0f && desc->specular == 0.375f);
    assert_true(desc->sheen_roughness == 0.625f && desc->clearcoat == 0.875f);
    assert_true(desc->clearcoat_roughness == 0.0625f && desc->clearcoat_normal_scale == 4.0f);
}

TEST(volumes_anisotropy_and_films_are_read) {
    const tess_material_desc *desc =
        &load(write_material("'extensions': {'KHR_materials_volume': {'attenuationColor': [0.5, 0.25, 0], "
                             "'attenuationDistance': 2},"
                             "'KHR_materials_anisotropy': {'anisotropyStrength': 0.75, 'anisotropyRotation': -1.5},"
                             "'KHR_materials_iridescence': {'iridescenceFactor': 0.125, 'iridescenceIor': 1.75,"
                             "'iridescenceThicknessMinimum': 900, 'iridescenceThicknessMaximum': 50}}"))
             ->materials->desc;
    ASSERT_FLOATS(&desc->attenuation_colour, 0.5, 0.25, 0);
    assert_true(desc->attenuation_distance == 2.0f && desc->anisotropy == 0.75f && desc->anisotropy_rotation == -1.5f);
    assert_true(desc->iridescence == 0.125f && desc->iridescence_ior == 1.75f);
    assert_true(desc->iridescence_least_thickness == 900.0f && desc->iridescence_thickness == 50.0f);

    desc = &load(write_material("'extensions': {'KHR_materials_volume': {}, 'KHR_materials_iridescence': {}}"))
                ->materials->desc;
    assert_true(desc->attenuation_distance == 0.0f && desc->iridescence == 0.0f && desc->iridescence_ior == 1.3f);
    assert_true(desc->iridescence_least_thickness == 100.0f && desc->iridescence_thickness == 400.0f);
}

TEST(every_map_goes_to_its_place) {
    const char *places[TESS_MAP_COUNT] = {
        [TESS_MAP_BASE_COLOUR] = "'pbrMetallicRoughness': {'baseColor@}",
        [TESS_MAP_METAL_ROUGHNESS] = "'pbrMetallicRoughness': {'metallicRoughness@}",
        [TESS_MAP_NORMAL] = "'normal@",
        [TESS_MAP_OCCLUSION] = "'occlusion@",
        [TESS_MAP_EMISSION] = "'emissive@",
        [TESS_MAP_TRANSMISSION] = "'extensions': {'KHR_materials_transmission': {'transmission@}}",
        [TESS_MAP_SPECULAR] = "'extensions': {'KHR_materials_specular': {'specular@}}",
        [TESS_MAP_SPECULAR_COLOUR] = "'extensions': {'KHR_materials_specular': {'specularColor@}}",
        [TESS_MAP_SHEEN_COLOUR] = "'extensions': {'KHR_materials_sheen': {'sheenColor@}}",
        [TESS_MAP_SHEEN_ROUGHNESS] = "'extensions': {'KHR_materials_sheen': {'sheenRoughness@}}",
        [TESS_MAP_CLEARCOAT] = "'extensions': {'KHR_materials_clearcoat': {'clearcoat@}}",
        [TESS_MAP_CLEARCOAT_ROUGHNESS] = "'extensions': {'KHR_materials_clearcoat': {'clearcoatRoughness@}}",
        [TESS_MAP_CLEARCOAT_NORMAL] = "'extensions': {'KHR_materials_clearcoat': {'clearcoatNormal@}}",
        [TESS_MAP_THICKNESS] = "'extensions': {'KHR_materials_volume': {'thickness@}}",
        [TESS_MAP_GLOSSINESS] = "'extensions': {'KHR_materials_pbrSpecularGlossiness': {'specularGlossiness@}}",
        [TESS_MAP_ANISOTROPY] = "'extensions': {'KHR_materials_anisotropy': {'anisotropy@}}",
        [TESS_MAP_IRIDESCENCE] = "'extensions': {'KHR_materials_iridescence': {'iridescence@}}",
        [TESS_MAP_IRIDESCENCE_THICKNESS] = "'extensions': {'KHR_materials_iridescence': {'iridescenceThickness@}}",
    };
    for (size_t map = 0; map < TESS_MAP_COUNT; map++) {
        const tess_model *model = load(write_material(replaced(places[map], "@", "Texture': {'index': 1}")));
        for (size_t other = 0; other < TESS_MAP_COUNT; other++) {
            const bool has_it = other == map || (map == TESS_MAP_GLOSSINESS && other == TESS_MAP_SPECULAR_COLOUR);
            assert_int_equal(model->materials->images[other], has_it ? 0 : TESS_NO_INDEX);
        }
    }
}

TEST(samplers_and_transforms_are_read_and_images_decoded_once) {
    const tess_model *model =
        load(write_material("'normalTexture': {'index': 1, 'texCoord': 1}, 'emissiveTexture': {'index': 5},"
                            "'occlusionTexture': {'index': 0, 'texCoord': 3, 'extensions': {'KHR_texture_transform': "
                            "{'texCoord': 1, 'offset': [1, 2], 'scale': [3, -4], 'rotation': 0.5}}}"));
    assert_int_equal(model->image_count, 2);
    assert_int_equal(sample(model, model->materials, TESS_MAP_EMISSION, 0, 0), 0x02020202);
    const tess_map_desc *map = &model->materials->desc.maps[TESS_MAP_NORMAL];
    assert_true(map->uv_set == 1 && map->wrap_u == TESS_WRAP_CLAMP && map->wrap_v == TESS_WRAP_MIRROR && map->nearest);
    ASSERT_FLOATS(map->scale, 1, 1);
    map = &model->materials->desc.maps[TESS_MAP_OCCLUSION];
    assert_true(map->uv_set == 1 && map->wrap_u == TESS_WRAP_REPEAT && !map->nearest && map->rotation == 0.5f);
    ASSERT_FLOATS(map->offset, 1, 2);
    ASSERT_FLOATS(map->scale, 3, -4);
}

TEST(what_cannot_be_drawn_gets_one_warning) {
    const tess_model *model = load_warning_of(
        write_material("'normalTexture': {'index': 2}, 'emissiveTexture': {'index': 2}, 'emissiveFactor': [1, 1, 1]"),
        "lost.png");
    ASSERT_FLOATS(&model->materials->desc.emission, 0, 0, 0);
    load_warning_of(write_material("'normalTexture': {'index': 3}, 'emissiveTexture': {'index': 3}"), "lost.png");
    assert_int_equal(load(write_material("'normalTexture': {'index': 4}"))->image_count, 1);
    load_warning_of(write_material("'normalTexture': {'index': 0, 'texCoord': 2}, 'emissiveTexture': {'index': 0}, "
                                   "'occlusionTexture': {'index': 0, 'texCoord': 1}"),
                    "UV set");
    load_warning_of(write_triangle_gltf(false,
                                        "'nodes': [{'mesh': 0}], 'extensionsRequired': ['KHR_materials_unheard_of'], "
                                        "'extensionsUsed': ['KHR_materials_unheard_of', 'KHR_xmp_json_ld']"),
                    "KHR_materials_unheard_of");
}

// The fallback's image is lost, and is not missed.
TEST(specular_glossiness_comes_before_its_fallback) {
    const tess_model *model = load(
        write_material("'pbrMetallicRoughness': {'roughnessFactor': 1, 'baseColorTexture': {'index': 2}},"
                       "'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1, 0.5, 0, 0.5], "
                       "'specularFactor': [0.25, 0.5, 1], 'glossinessFactor': 0.25, 'diffuseTexture': {'index': 0}}}"));
    const tess_material_desc *desc = &model->materials->desc;
    ASSERT_FLOATS(&desc->base_colour, 1, 0.5, 0);
    ASSERT_FLOATS(&desc->specular_colour, 0.25, 0.5, 1);
    assert_true(desc->metalness == 0.0f && desc->roughness == 0.75f && desc->opacity == 0.5f && desc->ior >= 1000.0f);
    assert_int_equal(sample(model, model->materials, TESS_MAP_BASE_COLOUR, 0, 0), 0x01010101);
}

TEST(lights_and_cameras_move_with_their_nodes_and_the_origin) {
    const tess_model *model = load(write_triangle_gltf(
        false, "'nodes': [{'mesh': 0, 'translation': [1000000, 0, 0], 'children': [1, 2]},"
               "{'translation': [0.125, 5, 0], 'rotation': [-1, 0, 0, 1], 'scale': [2, 2, 2], 'camera': 0, "
               "'extensions': {'KHR_lights_punctual': {'light': 1}}},"
               "{'camera': 1, 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
               "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1.0471976, 'znear': 0.25}}, {'type': "
               "'orthographic', 'orthographic': {'ymag': 3}}],"
               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'}, {'type': 'spot', 'color': "
               "[1, 0.5, 0], 'intensity': 8, 'range': 9, 'spot': {'innerConeAngle': 0.25, 'outerConeAngle': 0.5}}]}}"));
    assert_true(model->light_count == 2 && model->camera_count == 2 && model->origin[0] > 999990.0);
    const double x = 1000000.125 - model->origin[0];
    const tess_light_desc *spot = &model->lights[0];
    assert_true(spot->kind == TESS_LIGHT_SPOT && spot->range == 9.0f && spot->inner_angle == 0.25f &&
                spot->outer_angle == 0.5f);
    ASSERT_FLOATS(&spot->position, x, 5, 0);
    ASSERT_FLOATS(&spot->direction, 0, -1, 0);
    ASSERT_FLOATS(&spot->intensity, 8, 4, 0);
    assert_int_equal(model->lights[1].kind, TESS_LIGHT_DIRECTIONAL);
    ASSERT_FLOATS(&model->lights[1].direction, 0, 0, -1);

    const tess_camera *camera = &model->cameras[0];
    ASSERT_FLOATS(&camera->eye, x, 5, 0);
    ASSERT_FLOATS(&camera->up, 0, 0, -1);
    ASSERT_FLOATS(&camera->fov_degrees, 60);
    assert_true(camera->target.x == camera->eye.x && fabsf(camera->target.y) < 1.0f && camera->near_plane == 0.25f);
    assert_true(camera->ortho_height == 0.0f && model->cameras[1].ortho_height == 6.0f);
}

TEST(a_hidden_node_keeps_only_its_cameras) {
    const tess_model *model = load(write_triangle_gltf(
        false, "'nodes': [{'mesh': 0}, {'children': [2], 'extensions': {'KHR_node_visibility': {'visible': false}}},"
               "{'mesh': 0, 'camera': 0, 'translation': [0, 0, 3], "
               "'extensions': {'KHR_lights_punctual': {'light': 0}, 'KHR_node_visibility': {'visible': true}}}],"
               "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.25}}],"
               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point'}]}}"));
    assert_true(model->instance_count == 1 && model->light_count == 0);
    assert_int_equal(model->camera_count, 1);
    ASSERT_FLOATS(&model->cameras->eye, 0, 0, 3);
}

TEST(an_endless_range_becomes_one_that_a_scene_takes) {
    const tess_model *model = load(write_triangle_gltf(
        false, "'nodes': [{'mesh': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'range': 3.4028234e38}]}}"));
    assert_true(model->lights->range >= 1e9f && model->lights->range <= 1e15f);
}

TEST(a_name_ends_at_a_zero_byte_which_no_other_string_may_hold) {
    assert_string_equal(load(write_material("'name': 'oak\\u0000\\u0000'"))->materials->name, "oak");
    assert_refused(write_material("'alphaMode': 'MASK\\u0000'"), TESS_ERROR_MALFORMED, "alphaMode");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(an_empty_material_has_the_defaults_of_gltf),
        IN_FOLDER(every_factor_is_read),
        IN_FOLDER(volumes_anisotropy_and_films_are_read),
        IN_FOLDER(every_map_goes_to_its_place),
        IN_FOLDER(samplers_and_transforms_are_read_and_images_decoded_once),
        IN_FOLDER(what_cannot_be_drawn_gets_one_warning),
        IN_FOLDER(specular_glossiness_comes_before_its_fallback),
        IN_FOLDER(lights_and_cameras_move_with_their_nodes_and_the_origin),
        IN_FOLDER(a_hidden_node_keeps_only_its_cameras),
        IN_FOLDER(an_endless_range_becomes_one_that_a_scene_takes),
        IN_FOLDER(a_name_ends_at_a_zero_byte_which_no_other_string_may_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
