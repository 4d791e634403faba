// OBJ and MTL.
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char quad[] = "v 0 0 0\nv 0.5 0 0\nv 0.5 2 0\nv 0 2 0\nvt 0 0\nvt 0.25 1\nf 1/1 2/1 3/2 4/1\n";

static const char *write_changed_quad(const char *old, const char *replacement) {
    return write_text("model.obj", replaced(quad, old, replacement));
}

static const char *write_with_material(const char *lines) {
    write_text("looks.mtl", text_of("newmtl look\n%s", lines));
    return write_changed_quad("f ", "mtllib looks.mtl\nusemtl look\nf ");
}

TEST(text_loads_alike_however_it_was_saved) {
    const char *changes[][2] = {{"v 0 0 0", "\xEF\xBB\xBFv 0 0 0"},
                                {"\n", "\r\n"},
                                {"\n", "\r"},
                                {"\n", "\n\n \t"},
                                {"\n", " # 1 2 3\n"},
                                {" ", "\t"},
                                {"0.", "0,"},
                                {"0.", "."},
                                {"0.5", "+5E-1"},
                                {"4/1\n", "4/1"},
                                {" 2 0", " \\\r\n 2 0"},
                                {"2/1 ", "2/1 \\\n"},
                                {"v", "V"},
                                {" 2 0\n", " 2 0 0.5\n"},
                                {"vt 0.25 1", "vt 0.25 1 0"},
                                {"v 0 0 0", "# a backslash \\\ng a\nv 0 0 0"},
                                {"4/1", "4/1/0"},
                                {"4/1", "4/1/"},
                                {"4/1", "-1/-2/-1#"}};
    for (size_t i = 0; i < TESS_COUNT(changes); i++) {
        const tess_model *model = load(write_changed_quad(changes[i][0], changes[i][1]));
        ASSERT_SHAPE(model, 2, 0, 0, 0, 0.5, 2, 0);
        ASSERT_FLOATS(model->geometries->uvs[0] + 2 * vertex_at(model->geometries, 0.5f, 2, 0), 0.25, 0);
        assert_true(model->geometries->normals == NULL && !model->geometries->flat);
        ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 0.7, 0.7, 0.7);
    }
    ASSERT_SHAPE(load(write_text("named.stl", quad)), 2, 0, 0, 0, 0.5, 2, 0);
}

TEST(some_vertices_may_have_colours) {
    const tess_model *model = load(write_changed_quad("v 0 2 0", "v 0 2 0 1 0 0.7372549 1"));
    const tess_geometry *geometry = model->geometries;
    ASSERT_FLOATS(geometry->colours + 4 * vertex_at(geometry, 0, 2, 0), 1, 0, 0.5028865, 1);
    ASSERT_FLOATS(geometry->colours + 4 * vertex_at(geometry, 0, 0, 0), 1, 1, 1, 1);
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 1, 1);
}

TEST(some_faces_may_have_normals) {
    const tess_model *model =
        load(write_text("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 3 4\nf 1//1 2//1 3//1\nf 1 3 4\n"));
    ASSERT_FLOATS(model->geometries->normals + 3 * vertex_at(model->geometries, 1, 0, 0), 0, 0.6, 0.8);
    ASSERT_FLOATS(model->geometries->normals + 3 * vertex_at(model->geometries, 0, 0, 1), 1, 0, 0);
}

TEST(a_survey_keeps_its_millimetres) {
    const char *path = write_text(
        "model.obj",
        "v 500000.001 -5400000.002 300\nv 500001.003 -5400000.002 300\nv 500000.001 -5400001.007 300.004\nf 1 2 3\n");
    ASSERT_SHAPE(load(path), 1, 500000.001, -5400001.007, 300, 500001.003, -5400000.002, 300.004);
}

TEST(an_object_is_one_mesh_with_a_slot_for_each_material) {
    write_text("a.mtl", "\xEF\xBB\xBFnewmtl Material #1\r\n\tKd 1 0 0 # red\r\n");
    write_text("b.mtl", "newmtl blue\nKd 0 0 1");
    const tess_model *model =
        load(write_text("model.obj", "mtllib a.mtl b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no a\nusemtl Material #1\nf 1 2 "
                                     "3\ng b\nusemtl blue\nf 1 2 3\ng c\nusemtl Material #1\nf 1 2 3\n"));
    assert_true(model->mesh_count == 1 && model->meshes->material_count == 2);
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 0, 0);
    ASSERT_FLOATS(&material_of(model, 0, 1)->desc.base_colour, 0, 0, 1);
    assert_string_equal(material_of(model, 0, 2)->name, "Material #1");
}

TEST(phong_becomes_metal_and_roughness) {
    const tess_material_desc *desc = &material_of(load(write_with_material("Ns 30\nKe 2 1 0\nd 0.25\n")), 0, 0)->desc;
    ASSERT_FLOATS(&desc->roughness, 0.5);
    ASSERT_FLOATS(&desc->emission, 2, 1, 0);
    assert_true(desc->opacity == 0.25f && desc->alpha_mode == TESS_ALPHA_BLEND && desc->metalness == 0.0f);
    desc = &material_of(load(write_with_material("Ns 30\nPr 0.125\nPm 1\n")), 0, 0)->desc;
    assert_true(desc->roughness == 0.125f && desc->metalness == 1.0f && desc->alpha_mode == TESS_ALPHA_OPAQUE);
}

TEST(separate_maps_are_packed_into_channels) {
    write_png("colour.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    write_png("mask.png", 2, 1, (const uint8_t[]){0, 0, 0, 255, 0x90, 0x90, 0x90, 255});
    write_png("grey.png", 1, 1, (const uint8_t[]){0x40, 0x40, 0x40, 255});
    write_png("blue.png", 1, 1, (const uint8_t[]){128, 128, 255, 255});
    const tess_model *model = load(write_with_material("Kd 0 0 0\nmap_Kd -clamp on colour.png\nmap_d mask.png\nmap_Pr "
                                                       "grey.png\nmap_Pm mask.png\nmap_Bump -bm 1.0 blue.png\n"));
    const tess_model_material *material = material_of(model, 0, 0);
    assert_int_equal(model->image_count, 3);
    assert_int_equal(sample(model, material, TESS_MAP_BASE_COLOUR, 0, 0), 0x01020300);
    assert_int_equal(sample(model, material, TESS_MAP_BASE_COLOUR, 1, 0), 0x01020390);
    assert_int_equal(sample(model, material, TESS_MAP_METAL_ROUGHNESS, 1, 0), 0xFF4090FF);
    assert_int_equal(sample(model, material, TESS_MAP_NORMAL, 0, 0), 0x8080FFFF);
    assert_int_equal(material->desc.alpha_mode, TESS_ALPHA_BLEND);
    assert_int_equal(material->desc.maps[TESS_MAP_BASE_COLOUR].wrap_u, TESS_WRAP_CLAMP);
    ASSERT_FLOATS(&material->desc.base_colour, 1, 1, 1);
}

TEST(maps_are_found_beside_their_library) {
    assert_int_equal(mkdir("looks", 0700), 0);
    write_png("looks/colour.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    write_text("looks/a.mtl", "newmtl look\nmap_Kd colour.png\nmap_Ke looks\\colour.png\n");
    const tess_model *model = load(write_changed_quad("f ", "mtllib looks\\a.mtl\nusemtl look\nf "));
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_BASE_COLOUR, 0, 0), 0x010203FF);
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_EMISSION, 0, 0), 0x010203FF);
}

TEST(a_library_that_was_renamed_with_its_model_is_found) {
    write_text("model.mtl", "newmtl look\nKd 1 0 0\n");
    const tess_model *model =
        load_warning_of(write_changed_quad("f ", "mtllib old.mtl\nusemtl look\nf "), "'model.mtl'");
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 0, 0);
    assert_null(model->loss);
    assert_non_null(load_warning_of(write_changed_quad("f ", "mtllib old.mtl\nusemtl other\nf "), "left out")->loss);
}

TEST(what_is_missing_is_named_and_the_rest_loads) {
    load_warning_of(write_changed_quad("f ", "mtllib lost one.mtl\nusemtl look\nf "), "'lost one.mtl'");
    load_warning_of(write_with_material("map_Kd lost.png\nmap_Ke lost.png\n"), "'lost.png'");
    const tess_model *model = load_warning_of(write_changed_quad("f ", "usemtl None\nf "), "'None' is in no MTL");
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 0.7, 0.7, 0.7);
    load_warning_of(write_with_material("Kd spectral red.rfl\n"), "spectral colours");
    load_warning_of(write_changed_quad("f ", "l 1 2\nl 2 3\nf "), "lines");
    assert_refused(write_changed_quad("f ", "# "), TESS_ERROR_NOTHING_TO_DRAW, "point cloud");
}

static const char *name_of_instance(const tess_model *model, uint32_t instance) {
    return model->nodes[model->owners[instance]].name;
}

static const char two_triangles[] = "o left one\nv -1 -1 0\nv -.1 -1 0\nv -.1 1 0\nf 1 2 3\n"
                                    "o Part #2\nv .1 -1 0\nv 1 -1 0\nv .1 1 0\nf 4 5 6\n";

TEST(objects_or_else_groups_are_named_instances) {
    const char *files[] = {two_triangles, replaced(two_triangles, "o ", "g "),
                           replaced(two_triangles, "\nf ", "\ng all\nf "), text_of("o empty\n%s", two_triangles)};
    for (size_t i = 0; i < TESS_COUNT(files); i++) {
        const tess_model *model = load(write_text("model.obj", files[i]));
        ASSERT_SHAPE(model, 2, -1, -1, 0, 1, 1, 0);
        assert_int_equal(model->instance_count, 2);
        assert_string_equal(name_of_instance(model, 0), "left one");
        assert_string_equal(name_of_instance(model, 1), "Part #2");
        assert_true(model->geometries[1].vertex_count == 3 && !model->geometries[1].keep_borders);
    }
    const tess_model *model = load(write_text("model.obj", text_of("%so left one\nf 3 2 1\n", two_triangles)));
    assert_true(model->instance_count == 2 && model->geometries[0].triangle_count == 2);
}

// Two slopes that lean by the angle whose tangent is HEIGHT.
static const char ridge[] =
    "v -1 0 0\nv 0 0 HEIGHT\nv 1 0 0\nv -1 1 0\nv 0 1 HEIGHT\nv 1 1 0\nLEFT\nf 1 2 5 4\nRIGHT\nf 2 3 6 5\n";

static const tess_model *load_ridge(const char *height, const char *left, const char *right) {
    return load(
        write_text("ridge.obj", replaced(replaced(replaced(ridge, "HEIGHT", height), "LEFT", left), "RIGHT", right)));
}

// At the foot of the ridge's top edge, on the left slope.
static const float *normal_on_ridge(const tess_geometry *geometry, float height) {
    return geometry->normals + 3 * vertex_at(geometry, 0, 0, height);
}

TEST(objects_that_share_a_seam_meet_and_shade_as_one) {
    const tess_model *model = load_ridge("0.25", "o left", "o right");
    for (size_t i = 0; i < 2; i++) {
        assert_true(model->geometries[i].keep_borders && model->geometries[i].position_step > 0.0f);
        assert_true(model->geometries[i].position_step == model->geometries[0].position_step);
        ASSERT_FLOATS(normal_on_ridge(&model->geometries[i], 0.25f), 0, 0, 1);
    }
}

TEST(groups_that_are_mere_patches_stay_one_mesh) {
    FILE *file = fopen("strip.obj", "w");
    assert_non_null(file);
    for (int i = 0; i < 2000; i++) {
        fprintf(file, "g face%d\nv %d 0 0\nv %d 0 0\nv %d 1 0\nv %d 1 0\nf -4 -3 -2 -1\n", i, i, i + 1, i + 1, i);
    }
    fclose(file);
    const tess_model *model = load("strip.obj");
    assert_true(model->instance_count == 1 && model->geometries->triangle_count == 4000);
}

TEST(smoothing_groups_decide_where_a_surface_is_smooth) {
    assert_true(load_ridge("0.75", "s off", "s 0")->geometries->flat);
    ASSERT_FLOATS(normal_on_ridge(load_ridge("0.75", "s 1", "")->geometries, 0.75f), 0, 0, 1);
    ASSERT_FLOATS(normal_on_ridge(load_ridge("0.75", "s 7\no a", "o b")->geometries, 0.75f), 0, 0, 1);
    ASSERT_FLOATS(normal_on_ridge(load_ridge("0.75", "s 1", "s 2")->geometries, 0.75f), -0.6, 0, 0.8);
    ASSERT_FLOATS(normal_on_ridge(load_ridge("0.75", "s off", "s on")->geometries, 0.75f), -0.6, 0, 0.8);
}

static const tess_model_material *load_material(const char *lines, const tess_model **model) {
    *model = load(write_with_material(lines));
    return material_of(*model, 0, 0);
}

static tess_material_desc load_desc(const char *lines) {
    const tess_model *model = NULL;
    return load_material(lines, &model)->desc;
}

static void write_pixel(const char *name, uint8_t grey, uint8_t alpha) {
    write_png(name, 1, 1, (const uint8_t[]){grey, grey, grey, alpha});
}

TEST(a_texture_replaces_vertex_colours_and_is_tinted_by_kd) {
    write_pixel("a.png", 128, 255);
    write_text("a.mtl", "newmtl DefaultMaterial\nKd 0.2 0.2 0.2\nmap_Kd a.png\n");
    const char *coloured = replaced(replaced(quad, " 0\nv", " 0 .5 .5 .5\nv"), "vt 0 0 .5 .5 .5", "vt 0 0");
    const tess_model *model =
        load(write_text("a.obj", replaced(coloured, "f ", "mtllib a.mtl\nusemtl DefaultMaterial\nf ")));
    assert_null(model->geometries->colours);
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 0.2, 0.2, 0.2);
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_BASE_COLOUR, 0, 0), 0x808080FF);
}

TEST(map_options_come_before_or_after_a_name_with_spaces) {
    write_png("my map 2.png", 1, 1, (const uint8_t[]){10, 100, 200, 255});
    tess_material_desc desc = load_desc("map_Kd -blendu off -s 4 2 1 -o 0.25 0.5 -t 1 -boost 2 my map 2.png # c\n");
    ASSERT_FLOATS(desc.maps[TESS_MAP_BASE_COLOUR].scale, 4, 2);
    ASSERT_FLOATS(desc.maps[TESS_MAP_BASE_COLOUR].offset, 0.25, -1.5);
    desc = load_desc("map_Bump \"my map 2.png\" -bm 0.25 -s 3\n");
    ASSERT_FLOATS(desc.maps[TESS_MAP_NORMAL].scale, 3, 1);
    assert_true(desc.normal_scale == 0.25f);
    const tess_model *model = NULL;
    const tess_model_material *material =
        load_material("map_Pr -imfchan r -mm 0.2 2 my map 2.png\nmap_Pm -imfchan g my map 2.png\n", &model);
    assert_int_equal(sample(model, material, TESS_MAP_METAL_ROUGHNESS, 0, 0), 0xFF4764FF);
}

TEST(a_tiled_colour_under_a_mask_keeps_its_tiling) {
    write_png("stripes.png", 2, 1, (const uint8_t[]){1, 1, 1, 255, 2, 2, 2, 255});
    write_png("mask.png", 2, 1, (const uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    const tess_model *model = NULL;
    const tess_model_material *material = load_material("map_Kd -s 2 1 stripes.png\nmap_d mask.png\n", &model);
    const uint32_t expected[] = {0x01010100, 0x02020200, 0x010101FF, 0x020202FF};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(sample(model, material, TESS_MAP_BASE_COLOUR, 0.125f + 0.25f * (float)i, 0), expected[i]);
    }
    assert_true(material->desc.maps[TESS_MAP_BASE_COLOUR].scale[0] == 1.0f);
    assert_int_equal(material->desc.alpha_mode, TESS_ALPHA_CUTOUT);
}

TEST(opacity_is_d_or_else_one_less_tr) {
    const struct {
        const char *lines;
        float opacity;
    } cases[] = {{"d 0", 0},  {"Tr 0.25", 0.75f}, {"d 0.5\nTr 0.25", 0.5f}, {"d -halo 0.5", 0.5f},
                 {"Tr 1", 1}, {"Tr 0", 1},        {"d 0\nTr 0", 1}};
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        const tess_material_desc desc = load_desc(cases[i].lines);
        assert_true(desc.opacity == cases[i].opacity);
        assert_int_equal(desc.alpha_mode == TESS_ALPHA_OPAQUE, cases[i].opacity == 1.0f);
    }
}

// A disc with an anti-aliased edge, and perhaps a window of glass in it.
static void write_disc(const char *name, bool has_window) {
    static uint8_t pixels[64][64][4];
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            const double cover = fmin(fmax(0.5 * (28.0 - hypot(x - 32, y - 32)), 0.0), 1.0);
            memset(pixels[y][x], 200, 3);
            pixels[y][x][3] = has_window && x / 16 == 1 && y / 16 == 1 ? 80 : (uint8_t)(255.0 * cover);
        }
    }
    write_png(name, 64, 64, pixels[0][0]);
}

TEST(alpha_blends_unless_it_is_a_mask) {
    write_pixel("solid.png", 9, 255);
    write_pixel("faint.png", 9, 77);
    write_disc("leaf.png", false);
    write_disc("window.png", true);
    assert_int_equal(load_desc("map_Kd solid.png").alpha_mode, TESS_ALPHA_OPAQUE);
    assert_int_equal(load_desc("map_Kd solid.png\nmap_d solid.png").alpha_mode, TESS_ALPHA_OPAQUE);
    assert_int_equal(load_desc("map_Kd faint.png").alpha_mode, TESS_ALPHA_BLEND);
    assert_int_equal(load_desc("map_Kd leaf.png").alpha_mode, TESS_ALPHA_CUTOUT);
    assert_int_equal(load_desc("map_d leaf.png").alpha_mode, TESS_ALPHA_CUTOUT);
    assert_int_equal(load_desc("map_d window.png").alpha_mode, TESS_ALPHA_BLEND);
    const tess_model *model = NULL;
    const tess_model_material *material = load_material("map_Kd faint.png\nmap_d faint.png\n", &model);
    assert_int_equal(sample(model, material, TESS_MAP_BASE_COLOUR, 0, 0), 0x0909094D);
}

TEST(heights_become_normals_that_lean_downhill) {
    uint8_t pixels[4][4][4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i / 16][i / 4 % 4][i % 4] = (uint8_t)(i % 4 == 3 ? 255 : 32 * (i / 16 + i / 4 % 4));
    }
    write_png("slope.png", 4, 4, pixels[0][0]); // It rises to the right and to the bottom, by a half a texel.
    const tess_model *model = NULL;
    const tess_model_material *material = load_material("bump -bm 2 slope.png\n", &model);
    assert_int_equal(sample(model, material, TESS_MAP_NORMAL, 0.4f, 0.4f), 0x4BB4E7FF);
    assert_true(material->desc.normal_scale == 2.0f && model->image_count == 1);
}

TEST(blender_means_roughness_and_metal) {
    write_pixel("a.png", 0x40, 255);
    write_pixel("gloss.png", 0x40, 255);
    const tess_model *model = NULL;
    const tess_model_material *material = load_material("Ns 250\nmap_Ns a.png\nmap_refl a.png\nmap_Ks a.png\n", &model);
    assert_int_equal(sample(model, material, TESS_MAP_METAL_ROUGHNESS, 0, 0), 0xFF4040FF);
    assert_int_equal(sample(model, material, TESS_MAP_SPECULAR_COLOUR, 0, 0), 0x404040FF);
    assert_true(material->desc.roughness == 1.0f && material->desc.metalness == 1.0f);
    material = load_material("map_Ns gloss.png\nrefl -type sphere a.png\n", &model);
    assert_int_equal(sample(model, material, TESS_MAP_METAL_ROUGHNESS, 0, 0), 0xFFBFFFFF);
    assert_true(material->desc.metalness == 0.0f);
    const char *path = write_with_material("");
    write_text("looks.mtl", "# Blender 4.2.1 MTL File: 'None'\nnewmtl look\nNs 250\nKa 0.75 0.75 0.75\nillum 3\n");
    material = material_of(load(path), 0, 0);
    assert_true(material->desc.roughness == 0.5f && material->desc.metalness == 0.75f);
}

TEST(images_that_are_not_drawn_are_still_the_models_files) {
    write_pixel("ambient.png", 1, 255);
    write_pixel("unused.png", 1, 255);
    const tess_model *model = load(write_with_material("map_Ka ambient.png\nnewmtl other\nmap_Kd unused.png\n"));
    assert_true(model->image_count == 0 && model->file_count == 4 && model->loss == NULL);
    assert_non_null(strstr(model->files[2].path, "ambient.png"));
    assert_non_null(strstr(model->files[3].path, "unused.png"));
}

TEST(damage_is_refused_with_its_line) {
    assert_refused(write_changed_quad("0.5 2 0", "0.5 two 0"), TESS_ERROR_MALFORMED, "line 3: a vertex needs three");
    assert_refused(write_changed_quad("4/1", "5/1"), TESS_ERROR_MALFORMED, "line 7: '5/1' is not one of the 4");
    assert_refused(write_changed_quad("4/1", "0/1"), TESS_ERROR_MALFORMED, "line 7: '0/1'");
    assert_refused(write_changed_quad("4/1", "-5/1"), TESS_ERROR_MALFORMED, "line 7: '-5/1'");
    assert_refused(write_changed_quad("4/1", "4/3"), TESS_ERROR_MALFORMED, "line 7: '4/3' is not one of the 2");
    assert_refused(write_changed_quad("vt 0.25 1", "vt 0.25 one"), TESS_ERROR_MALFORMED,
                   "line 6: 'one' is not a number");
}

TEST(in_blender_and_max_a_map_replaces_the_colour) {
    write_pixel("a.png", 0x40, 255);
    const char *path = write_with_material("");
    const char *const headers[] = {"Blender MTL File: 'a.blend'", "3ds Max Wavefront OBJ Exporter v0.97b"};
    for (size_t i = 0; i < TESS_COUNT(headers); i++) {
        write_text("looks.mtl", text_of("# %s\nnewmtl look\nKd 0.8 0 0\nmap_Kd a.png\n", headers[i]));
        ASSERT_FLOATS(&material_of(load(path), 0, 0)->desc.base_colour, 1, 1, 1);
    }
}

TEST(zbrush_keeps_its_colours_in_comments) {
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff00bc00000000\n#MRGB ff00FF00ff123456\nf 1 2 3\n";
    const tess_geometry *geometry = load(write_text("model.obj", text))->geometries;
    ASSERT_FLOATS(geometry->colours + 4 * vertex_at(geometry, 0, 0, 0), 1, 0, 0.5028865, 1);
    ASSERT_FLOATS(geometry->colours + 4 * vertex_at(geometry, 0, 1, 0), 0, 1, 0, 1);
}

TEST(a_maps_name_may_be_latin1_or_have_escapes) {
    write_pixel("b\xC3\xA9ton 2.png", 1, 255);
    assert_int_equal(load(write_with_material("map_Kd C:\\maps\\b\xE9ton 2.png\n"))->image_count, 1);
    assert_int_equal(load(write_with_material("map_Kd b%C3%A9ton%202.png\n"))->image_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(text_loads_alike_however_it_was_saved),
        IN_FOLDER(some_vertices_may_have_colours),
        IN_FOLDER(some_faces_may_have_normals),
        IN_FOLDER(a_survey_keeps_its_millimetres),
        IN_FOLDER(an_object_is_one_mesh_with_a_slot_for_each_material),
        IN_FOLDER(phong_becomes_metal_and_roughness),
        IN_FOLDER(separate_maps_are_packed_into_channels),
        IN_FOLDER(maps_are_found_beside_their_library),
        IN_FOLDER(a_library_that_was_renamed_with_its_model_is_found),
        IN_FOLDER(what_is_missing_is_named_and_the_rest_loads),
        IN_FOLDER(objects_or_else_groups_are_named_instances),
        IN_FOLDER(objects_that_share_a_seam_meet_and_shade_as_one),
        IN_FOLDER(groups_that_are_mere_patches_stay_one_mesh),
        IN_FOLDER(smoothing_groups_decide_where_a_surface_is_smooth),
        IN_FOLDER(a_texture_replaces_vertex_colours_and_is_tinted_by_kd),
        IN_FOLDER(map_options_come_before_or_after_a_name_with_spaces),
        IN_FOLDER(a_tiled_colour_under_a_mask_keeps_its_tiling),
        IN_FOLDER(opacity_is_d_or_else_one_less_tr),
        IN_FOLDER(alpha_blends_unless_it_is_a_mask),
        IN_FOLDER(heights_become_normals_that_lean_downhill),
        IN_FOLDER(blender_means_roughness_and_metal),
        IN_FOLDER(images_that_are_not_drawn_are_still_the_models_files),
        IN_FOLDER(damage_is_refused_with_its_line),
        IN_FOLDER(in_blender_and_max_a_map_replaces_the_colour),
        IN_FOLDER(zbrush_keeps_its_colours_in_comments),
        IN_FOLDER(a_maps_name_may_be_latin1_or_have_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
