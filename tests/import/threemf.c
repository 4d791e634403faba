// 3MF.
#include "harness.h"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>
#include <string.h>

#define RELATIONSHIPS                                              \
    "<Relationships><Relationship Target='/3D/Main.model' Id='a' " \
    "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>"

// An object of two triangles, with these attributes on it and on each of them.
static const char *square(const char *object, const char *first, const char *second) {
    return text_of("<object %s><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1.5' y='0' z='0'/>"
                   "<vertex x='1.5' y='2' z='0'/><vertex z='0' y='2' x='0'/></vertices><triangles>"
                   "<triangle v1='0' v2='1' v3='2' %s/><triangle v1='0' v2='2' v3='3' %s/></triangles></mesh></object>",
                   object, first, second);
}

static const char *model_of(const char *resources, const char *items) {
    return text_of("<?xml version='1.0'?>\n<model unit='inch'><resources>%s</resources><build>%s</build></model>",
                   resources, items);
}

// `other` is a second model, or NULL. The package has a texture too: red, and then clear.
static const char *write_package(const char *root, const char *other) {
    size_t size = 0;
    const uint8_t *image = read_file(write_png("t.png", 2, 1, (const uint8_t[]){255, 0, 0, 255, 0, 0, 0, 0}), &size);
    mz_zip_archive zip = {0};
    assert_true(mz_zip_writer_init_file(&zip, "model", 0));
    assert_true(mz_zip_writer_add_mem(&zip, "_rels/.rels", RELATIONSHIPS, strlen(RELATIONSHIPS), 6));
    assert_true(mz_zip_writer_add_mem(&zip, "3D/main.model", root, strlen(root), 6));
    assert_true(mz_zip_writer_add_mem(&zip, "3D/Textures/t.png", image, size, 0));
    assert_true(other == NULL || mz_zip_writer_add_mem(&zip, "3D/Objects/other.model", other, strlen(other), 0));
    assert_true(mz_zip_writer_finalize_archive(&zip) && mz_zip_writer_end(&zip));
    return "model";
}

static const tess_model *load_square(const char *groups, const char *object, const char *first, const char *second) {
    const char *resources = text_of("%s%s", groups, square(text_of("id='9' %s", object), first, second));
    return load(write_package(model_of(resources, "<item objectid='9'/>"), NULL));
}

static const char *name_of_instance(const tess_model *model, uint32_t instance) {
    return model->nodes[model->owners[instance]].name;
}

TEST(coordinates_stay_as_written_with_z_up) {
    const tess_model *model = load_square("", "name='lid &amp; base'", "", "");
    ASSERT_SHAPE(model, 2, 0, 0, 0, 1.5, 2, 0);
    assert_int_equal(model->up, TESS_UP_Z);
    assert_string_equal(name_of_instance(model, 0), "lid & base");
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 0.7, 0.7, 0.7);
}

TEST(items_and_components_share_meshes_across_parts) {
    const char *pair =
        "<object id='1' name='pair'><components><component p:path='/3D/Objects/other.model' objectid='1'/>"
        "<component p:path='/3D/Objects/other.model' objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 3'/>"
        "</components></object>";
    const char *root = model_of(text_of("%s%s", square("id='2'", "", ""), pair),
                                "<item objectid='1'/><item objectid='1' transform='1 0 0 0 1 0 0 0 1 10 0 0'/>");
    const char *other = model_of(square("id='1'", "", ""), "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 99 0 0'/>");
    const tess_model *model = load(write_package(root, other));
    ASSERT_SHAPE(model, 8, -2, 0, 0, 11.5, 2, 3);
    assert_true(model->mesh_count == 1 && model->instance_count == 4);
    assert_string_equal(name_of_instance(model, 3), "pair");
    ASSERT_SHAPE(load(write_package(root, replaced(other, "inch", "foot"))), 8, -24, 0, 0, 28, 24, 3);
}

static const char bases[] = "<basematerials id='1'><base name='brown' displaycolor='#FF00BC'/>"
                            "<base name='glass' displaycolor='#0000ff33'/></basematerials>";

TEST(base_materials_are_srgb_by_object_or_by_triangle) {
    const char *choices[] = {"pid='1' p1='1'", "p1='1'"};
    for (size_t i = 0; i < TESS_COUNT(choices); i++) {
        const tess_model *model = load_square(bases, "pid='1' pindex='0'", "", choices[i]);
        ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 0, 0.5028865);
        const tess_model_material *glass = material_of(model, 0, 1);
        assert_string_equal(glass->name, "glass");
        assert_true(glass->desc.opacity == 0.2f && glass->desc.alpha_mode == TESS_ALPHA_BLEND);
    }
}

TEST(colours_go_by_vertex_and_leave_other_triangles_plain) {
    const char *colours = "<m:colorgroup id='1'><m:color color='#FF00BC'/><m:color color='#00FF00FF'/></m:colorgroup>";
    const tess_model *model = load_square(colours, "", "pid='1' p1='0' p2='1' p3='0'", "");
    const tess_geometry *geometry = model->geometries;
    ASSERT_FLOATS(geometry->colours + 4 * geometry->indices[0], 1, 0, 0.5028865, 1);
    ASSERT_FLOATS(geometry->colours + 4 * geometry->indices[1], 0, 1, 0, 1);
    ASSERT_FLOATS(geometry->colours + 4 * geometry->indices[3], 1, 1, 1, 1);
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 1, 1);
    ASSERT_FLOATS(&material_of(model, 0, 1)->desc.base_colour, 0.7, 0.7, 0.7);
    model = load_square(replaced(colours, "00FF00FF", "00FF0080"), "pid='1' pindex='1'", "p1='0'", "");
    assert_int_equal(material_of(model, 0, 0)->desc.alpha_mode, TESS_ALPHA_OPAQUE);
    assert_int_equal(material_of(model, 0, 1)->desc.alpha_mode, TESS_ALPHA_BLEND);
}

TEST(composites_mix_their_bases) {
    const char *groups = text_of("%s<m:compositematerials id='2' matid='1' matindices='0 1'><m:composite values='1 3'/>"
                                 "</m:compositematerials>",
                                 bases);
    ASSERT_FLOATS(load_square(groups, "pid='2' pindex='0'", "", "")->geometries->colours, 0.25, 0, 0.8757216, 0.4);
}

static const char texture[] =
    "<m:texture2d id='2' path='/3D/Textures/t.png' tilestyleu='mirror' filter='nearest'/>"
    "<m:texture2dgroup id='3' texid='2'><m:tex2coord u='0' v='0'/><m:tex2coord u='0.25' v='1'/>"
    "</m:texture2dgroup>";

TEST(textures_go_by_triangle_and_over_the_layers_below) {
    const char *groups = text_of("%s%s<m:multiproperties id='4' pids='1 3'><m:multi pindices='0'/>"
                                 "<m:multi pindices='0 1'/></m:multiproperties>",
                                 bases, texture);
    const tess_model *model = load_square(groups, "", "pid='3' p1='0' p2='1' p3='0'", "pid='4' p1='0' p2='0' p3='1'");
    const tess_geometry *geometry = model->geometries;
    ASSERT_FLOATS(geometry->uvs[0] + 2 * geometry->indices[0], 0, 1);
    ASSERT_FLOATS(geometry->uvs[0] + 2 * geometry->indices[1], 0.25, 0);
    ASSERT_FLOATS(geometry->uvs[0] + 2 * geometry->indices[5], 0.25, 0);
    const tess_map_desc *map = &material_of(model, 0, 0)->desc.maps[TESS_MAP_BASE_COLOUR];
    assert_true(map->wrap_u == TESS_WRAP_MIRROR && map->wrap_v == TESS_WRAP_REPEAT && map->nearest);
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_BASE_COLOUR, 0, 0), 0xFF0000FF);
    assert_int_equal(sample(model, material_of(model, 0, 1), TESS_MAP_BASE_COLOUR, 1, 0), 0xFF00BCFF);
}

TEST(what_is_missing_is_named_and_the_rest_loads) {
    const char *textured =
        text_of("%s%s", replaced(texture, "t.png", "lost.png"), square("id='9' pid='3' pindex='0'", "", ""));
    assert_non_null(load_warning_of(write_package(model_of(textured, "<item objectid='9'/>"), NULL), "lost.png")->loss);
    load_warning_of(write_package(model_of(square("id='9'", "pid='5' p1='0'", ""), "<item objectid='9'/>"), NULL),
                    "properties are not in the file");
}

TEST(damage_is_refused_with_its_place) {
    const char *root = model_of(square("id='9'", "", ""), "<item objectid='9'/>");
    const char *changes[][3] = {
        {"x='1.5'", "x='wide'", "3D/main.model, line 2: x is 'wide'"},
        {"v3='3'", "v3='4'", "vertex 4, but there are only 4"},
        {"</model>", "", "not XML"},
        {"\n", "<!DOCTYPE model [<!ENTITY a 'b'>]>", "DTD"},
        {"objectid='9'", "objectid='8'", "object 8, which is not there"},
        {"objectid='9'", "objectid='9' transform='1 0 0'", "twelve numbers"},
        {"objectid='9'", "objectid='9' p:path='/lost.model'", "'/lost.model' is not in the package"},
        {"<mesh>", "<component objectid='9'/><mesh>", "a component of itself"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        assert_refused(write_package(replaced(root, changes[i][0], changes[i][1]), NULL), TESS_ERROR_MALFORMED,
                       changes[i][2]);
    }
    size_t size = 0;
    const uint8_t *file = read_file(write_package(root, NULL), &size);
    assert_refused(write_bytes("short.3mf", file, size / 2), TESS_ERROR_MALFORMED, "damaged or cut short");
}

TEST(the_consortiums_samples_load) {
    const tess_model *gears = load(data_path("more/cube_gears.3mf"));
    assert_int_equal(gears->instance_count, 17);
    assert_string_equal(name_of_instance(gears, 0), "gear 1");
    assert_int_equal(load(data_path("more/sphere_logo.3mf"))->image_count, 1);
}

TEST(a_parts_name_may_have_escapes) {
    const char *root = model_of("", "<item p:path='/3D/Objects/%6Fther.model' objectid='1'/>");
    ASSERT_SHAPE(load(write_package(root, model_of(square("id='1'", "", ""), ""))), 2, 0, 0, 0, 1.5, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(coordinates_stay_as_written_with_z_up),
        IN_FOLDER(items_and_components_share_meshes_across_parts),
        IN_FOLDER(base_materials_are_srgb_by_object_or_by_triangle),
        IN_FOLDER(colours_go_by_vertex_and_leave_other_triangles_plain),
        IN_FOLDER(composites_mix_their_bases),
        IN_FOLDER(textures_go_by_triangle_and_over_the_layers_below),
        IN_FOLDER(what_is_missing_is_named_and_the_rest_loads),
        IN_FOLDER(damage_is_refused_with_its_place),
        IN_FOLDER(the_consortiums_samples_load),
        IN_FOLDER(a_parts_name_may_have_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
