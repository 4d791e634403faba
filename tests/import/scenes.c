// FBX and COLLADA: their trees, materials, clips, skins, lights and cameras.
#include "harness.h"

#include "base/maths.h"

#include <tessera/animation.h>

#include <string.h>

// One concave face and one material, shown by two nodes.
static const char fbx[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    "Objects: {\n"
    "Geometry: 1, 'Geometry::', 'Mesh' {\n"
    "Vertices: *12 {\na: 0,0,0,2,1,0,4,0,0,2,4,0\n}\n"
    "PolygonVertexIndex: *4 {\na: 3,0,1,-3\n}\n"
    "LayerElementMaterial: 0 {\nMappingInformationType: 'AllSame'\n"
    "ReferenceInformationType: 'IndexToDirect'\nMaterials: *1 {\na: 0\n}\n}\n"
    "Layer: 0 {\nLayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n"
    "}\n"
    "Model: 2, 'Model::near', 'Mesh' {\nVersion: 232\n}\n"
    "Model: 3, 'Model::far', 'Mesh' {\nVersion: 232\n"
    "Properties70: {\nP: 'Lcl Translation', 'Lcl Translation', '', 'A',10,0,1\n}\n}\n"
    "Material: 4, 'Material::red', '' {\n"
    "Properties70: {\nP: 'DiffuseColor', 'Color', '', 'A',1,0,0\n}\n}\n"
    "}\n"
    "Connections: {\nC: 'OO',2,0\nC: 'OO',3,0\nC: 'OO',1,2\nC: 'OO',1,3\nC: 'OO',4,2\nC: 'OO',4,3\n}\n";

TEST(fbx_keeps_its_instances_and_materials) {
    const tess_model *model = load(write_text("named.obj", replaced(fbx, "'", "\"")));
    ASSERT_SHAPE(model, 4, 0, 0, 0, 14, 4, 1);
    assert_true(model->mesh_count == 1 && model->instance_count == 2);
    ASSERT_FLOATS(&material_of(model, 1, 0)->desc.base_colour, 1, 0, 0);
    double front = 0.0;
    double back = 0.0;
    measure_areas(model->geometries, &front, &back);
    assert_true(front == 6.0 && back == 0.0);
}

static const tess_model *load_fbx(const char *text) {
    return load(write_text("model.fbx", replaced(text, "'", "\"")));
}

// With more objects, and more connections.
static const char *extended(const char *text, const char *objects, const char *connections) {
    return replaced(text, "}\nConnections: {\n", text_of("%s}\nConnections: {\n%s", objects, connections));
}

static const char *name_of_instance(const tess_model *model, uint32_t instance) {
    return model->nodes[model->owners[instance]].name;
}

static uint32_t instance_named(const tess_model *model, const char *name) {
    for (uint32_t instance = 0; instance < model->instance_count; instance++) {
        if (strcmp(name_of_instance(model, instance), name) == 0) {
            return instance;
        }
    }
    return TESS_NO_INDEX;
}

TEST(a_material_may_be_called_default_material) {
    const tess_model *model = load_fbx(replaced(fbx, "Material::red", "Material::DefaultMaterial"));
    ASSERT_FLOATS(&material_of(model, 0, 0)->desc.base_colour, 1, 0, 0);
    ASSERT_FLOATS(&material_of(load_fbx(replaced(fbx, "C: 'OO',4,2\nC: 'OO',4,3\n", "")), 0, 0)->desc.base_colour, 0.7,
                  0.7, 0.7);
}

TEST(fbx_maps_are_found_by_a_stale_path_and_shininess_is_roughness) {
    write_png("t.png", 1, 1, (const uint8_t[]){0x40, 0x40, 0x40, 255});
    const char *texture =
        "Texture: 5, 'Texture::t', '' {\nFileName: 'C:/work/t.png'\nRelativeFilename: '..\\work\\t.png'\n}\n";
    const tess_model *model = load_fbx(extended(fbx, texture, "C: 'OP',5,4,'ShininessExponent'\n"));
    assert_int_equal(sample(model, material_of(model, 0, 0), TESS_MAP_METAL_ROUGHNESS, 0, 0), 0xFF40FFFF);
    model = load_fbx(extended(fbx, texture, "C: 'OP',5,4,'AmbientColor'\n"));
    assert_true(model->image_count == 0 && model->file_count > 1);
    assert_non_null(strstr(model->files[1].path, "t.png"));
}

TEST(hidden_models_and_their_children_are_not_drawn) {
    const char *ways[] = {"P: 'Visibility', 'Visibility', '', 'A',0\n", "P: 'Show', 'bool', '', '',0\n"};
    const char *twins = replaced(fbx, "Model::far", "Model::near");
    for (size_t i = 0; i < TESS_COUNT(ways); i++) {
        ASSERT_SHAPE(load_fbx(replaced(twins, "P: 'Lcl T", text_of("%sP: 'Lcl T", ways[i]))), 2, 0, 0, 0, 4, 4, 0);
    }
    const char *family = replaced(replaced(fbx, "P: 'Lcl T", text_of("%sP: 'Lcl T", ways[0])), "'OO',2,0", "'OO',2,3");
    assert_refused(write_text("model.fbx", replaced(family, "'", "\"")), TESS_ERROR_NOTHING_TO_DRAW, "hidden");
}

TEST(a_group_of_levels_shows_its_finest) {
    const char *grouped = replaced(fbx, "C: 'OO',2,0\nC: 'OO',3,0\n", "C: 'OO',2,5\nC: 'OO',3,5\n");
    ASSERT_SHAPE(
        load_fbx(extended(grouped, "Model: 5, 'Model::levels', 'LodGroup' {\nVersion: 232\n}\n", "C: 'OO',5,0\n")), 2,
        0, 0, 0, 4, 4, 0);
}

static const char *with_settings(const char *properties) {
    return replaced(fbx, "Objects:", text_of("GlobalSettings: {\nProperties70: {\n%s}\n}\nObjects:", properties));
}

TEST(fbx_comes_in_metres) {
    const char *inches = with_settings("P: 'UnitScaleFactor', 'double', 'Number', '',2.54\n");
    ASSERT_SHAPE(load_fbx(inches), 4, 0, 0, 0, 0.3556, 0.1016, 0.0254);
    const char *centimetres =
        replaced(replaced(inches, "2.54", "1"), "FBXVersion: 7400\n", "FBXVersion: 7400\nCreator: 'FBX SDK'\n");
    ASSERT_SHAPE(load_fbx(centimetres), 4, 0, 0, 0, 0.14, 0.04, 0.01);
}

static const char collada[] =
    "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset>"
    "<library_cameras><camera id='c' "
    "><optics><technique_common><perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio>"
    "<znear>0.5</znear><zfar>50</zfar></perspective></technique_common></optics></camera></library_cameras>"
    "<library_lights><light id='l'><technique_common><directional><color>1 0.5 0</color></directional>"
    "</technique_common></light></library_lights><library_geometries>"
    "<geometry id='g'><mesh><source id='p'><float_array id='a' count='9'>0 0 0 1 0 0 0 2 3</float_array>"
    "<technique_common><accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
    "<param name='Z'/></accessor></technique_common></source><vertices id='v'>"
    "<input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
    "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
    "</library_geometries><library_visual_scenes><visual_scene id='s'><node id='n' name='part'><instance_geometry "
    "url='#g'/>"
    "</node><node id='m' name='rig'><translate>0 0 5</translate><instance_light url='#l'/><instance_camera "
    "url='#c'/></node>"
    "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";

TEST(files_are_turned_upright_unless_the_up_axis_is_given) {
    const char *z_up = with_settings("P: 'UpAxis', 'int', 'Integer', '',2\nP: 'FrontAxis', 'int', 'Integer', '',1\n"
                                     "P: 'FrontAxisSign', 'int', 'Integer', '',-1\n");
    ASSERT_SHAPE(load_fbx(z_up), 4, 0, 0, -4, 14, 1, 0);
    ASSERT_SHAPE(load(write_text("part.dae", collada)), 1, 0, 0, -2, 1, 3, 0);
    import_options()->has_up = true;
    import_options()->up = TESS_UP_Z;
    ASSERT_SHAPE(load_fbx(z_up), 4, 0, 0, 0, 14, 4, 1);
    const tess_model *model = load("part.dae");
    ASSERT_SHAPE(model, 1, 0, 0, 0, 1, 2, 3);
    assert_int_equal(model->up, TESS_UP_Z);
}

TEST(collada_has_lights_and_cameras) {
    const tess_model *model = load(write_text("lit.dae", collada));
    assert_true(model->light_count == 1 && model->camera_count == 1);
    assert_string_equal(name_of_instance(model, 0), "part");
    ASSERT_FLOATS(&model->lights->direction, 0, -1, 0);
    ASSERT_FLOATS(&model->lights->intensity, TESS_PI, 0.5 * TESS_PI, 0);
    const tess_camera *camera = model->cameras;
    ASSERT_FLOATS(&camera->eye, 0, 5, 0);
    ASSERT_FLOATS(&camera->up, 0, 0, -1);
    ASSERT_FLOATS(&camera->fov_degrees, 53.130102);
    assert_true(camera->aspect == 2.0f && camera->near_plane == 0.5f && camera->far_plane == 50.0f);
    const char *flat =
        replaced(replaced(replaced(collada, "perspective", "orthographic"), "xfov", "xmag"), ">90<", ">3<");
    ASSERT_FLOATS(&load(write_text("flat.dae", flat))->cameras->ortho_height, 3);
    const char *upright = replaced(replaced(collada, "xfov", "yfov"), "<aspect_ratio>2</aspect_ratio>", "");
    ASSERT_FLOATS(&load(write_text("upright.dae", upright))->cameras->fov_degrees, 90);
}

#define MOST_NODES 32

TEST(a_clip_moves_a_node_about_its_pivots) {
    const char *curves = "AnimationStack: 5, 'AnimStack::turn', '' {\n}\nAnimationLayer: 6, 'AnimLayer::l', '' {\n}\n"
                         "AnimationCurveNode: 7, 'AnimCurveNode::R', '' {\n}\nAnimationCurve: 8, 'AnimCurve::', '' {\n"
                         "KeyTime: *2 {\na: 0,92372316000\n}\nKeyValueFloat: *2 {\na: 0,90\n}\n}\n";
    const char *pivoted = replaced(fbx, "P: 'Lcl T", "P: 'RotationPivot', 'Vector3D', 'Vector', '',1,0,0\nP: 'Lcl T");
    const tess_model *model = load_fbx(
        extended(pivoted, curves, "C: 'OO',6,5\nC: 'OO',7,6\nC: 'OP',7,3,'Lcl Rotation'\nC: 'OP',8,7,'d|Z'\n"));
    assert_true(model->clip_count == 1 && model->clips->duration == 2.0f && model->node_count <= MOST_NODES);
    assert_string_equal(model->clips->name, "turn");
    tess_mat4 nodes[MOST_NODES];
    tess_model_place_nodes(model, 0, 2.0, nodes);
    const tess_mat4 transform = tess_model_instance_transform(model, nodes, instance_named(model, "far"));
    ASSERT_FLOATS(&transform.m[12], 11, -1, 1);
}

static const tess_model *load_blender_scene(void) {
    const tess_model *model = load(case_path("blender_scene.fbx.xz"));
    assert_true(model->node_count <= MOST_NODES && model->clip_count == 1 && model->clips->duration == 1.0f);
    return model;
}

TEST(blenders_objects_keep_their_looks) {
    const tess_model *model = load_blender_scene();
    assert_int_equal(model->instance_count, 4);
    assert_int_equal(instance_named(model, "hidden"), TESS_NO_INDEX);
    const tess_material_desc *gold = &material_of(model, instance_named(model, "morph"), 0)->desc;
    ASSERT_FLOATS(&gold->roughness, 0.3);
    assert_true(gold->metalness == 1.0f && !gold->two_sided);
}

TEST(blenders_lights_and_cameras_are_as_in_its_gltf) {
    const tess_model *model = load_blender_scene();
    assert_true(model->light_count == 3 && model->camera_count == 2);
    const tess_light_desc *spot = &model->lights[1];
    ASSERT_FLOATS(&spot->position, 2, 3, 2);
    ASSERT_FLOATS(&spot->direction, 0, -1, 0);
    ASSERT_FLOATS(&spot->intensity.z, 500 / (4 * TESS_PI));
    ASSERT_FLOATS(&spot->outer_angle, TESS_PI / 8);
    ASSERT_FLOATS(&model->lights[2].intensity, 2, 2, 2);
    ASSERT_FLOATS(&model->cameras[0].fov_degrees, 30.21915); // 50 mm on a film 27 mm high.
    ASSERT_FLOATS(&model->cameras[0].far_plane, 100);
    ASSERT_FLOATS(&model->cameras[1].eye, 0, 1, 8);
    ASSERT_FLOATS(&model->cameras[1].ortho_height, 4.5);
}

// The limb stands on y = -1. Its upper bone starts at y = 0, is 1 long, and bends by 1.2 radians.
TEST(blenders_skin_bends) {
    const tess_model *model = load_blender_scene();
    const uint32_t limb = instance_named(model, "limb");
    const tess_geometry *geometry = &model->geometries[model->instances[limb].mesh];
    tess_mat4 nodes[MOST_NODES];
    tess_bone bones[TESS_MAX_BONES];
    tess_model_place_nodes(model, 0, 1.0, nodes);
    assert_int_equal(tess_model_mesh_bones(model, nodes, model->instances[limb].mesh, bones), 2);
    float top = -INFINITY;
    float bottom = INFINITY;
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        const tess_mat4 bone = tess_skin_blend(&geometry->skin, (uint32_t)vertex, bones);
        const tess_vec3 posed = tess_mat4_transform_point(bone, tess_vec3_load(geometry->positions + 3 * vertex));
        const float height = tess_mat4_transform_point(model->instances[limb].transform, posed).y;
        top = fmaxf(top, height);
        bottom = fminf(bottom, height);
    }
    ASSERT_FLOATS(&bottom, -1);
    ASSERT_FLOATS(&top, cos(1.2) + 0.3 * sin(1.2));
}

// A unit cube has shapes that are twice as deep, three times as tall and three times as wide. The second is animated,
// and the third stays at a half.
TEST(blenders_shapes_rest_and_play) {
    const tess_model *model = load_blender_scene();
    const uint32_t mesh = model->instances[instance_named(model, "morph")].mesh;
    float scalars[3];
    float weights[3];
    assert_int_equal(model->scalar_count, 3);
    ASSERT_FLOATS(model->scalars, 0, 0, 0.5);
    const size_t corner = vertex_at(&model->geometries[mesh], 1, 0.5f, 0.5f);
    ASSERT_FLOATS(model->geometries[mesh].morph_targets[1].positions + 3 * corner, 0, 0, 1);
    tess_model_place_scalars(model, 0, 1.0, scalars);
    assert_int_equal(tess_model_mesh_weights(model, scalars, mesh, weights), 3);
    ASSERT_FLOATS(weights, 0, 1, 0);
}

static const char *by_blender(const char *text) {
    return replaced(text, "FBXVersion: 7400\n", "FBXVersion: 7400\nCreator: 'Blender (stable FBX IO) - 4.2.1'\n");
}

TEST(fbx_maps_are_scaled_and_turned_as_their_exporter_means) {
    write_png("t.png", 1, 1, (const uint8_t[]){0x40, 0x40, 0x40, 255});
    const char *texture = "Texture: 5, 'Texture::t', '' {\nRelativeFilename: 't.png'\nProperties70: {\n"
                          "P: 'Translation', 'Vector', '', 'A',0.25,0.5,0\nP: 'Scaling', 'Vector', '', 'A',0.5,0.25,1\n"
                          "P: 'Rotation', 'Vector', '', 'A',0,0,0\n}\n}\n";
    const char *text = extended(fbx, texture, "C: 'OP',5,4,'DiffuseColor'\n");
    const tess_map_desc *map = &material_of(load_fbx(text), 0, 0)->desc.maps[TESS_MAP_BASE_COLOUR];
    ASSERT_FLOATS(map->scale, 0.5, 0.25);
    ASSERT_FLOATS(map->offset, 0.25, 0.25);
    text = by_blender(replaced(text, "'A',0,0,0", "'A',0,0,-1.5707963"));
    map = &material_of(load_fbx(text), 0, 0)->desc.maps[TESS_MAP_BASE_COLOUR];
    ASSERT_FLOATS(map->scale, 2, 4);
    ASSERT_FLOATS(&map->rotation, TESS_PI / 2);
    ASSERT_FLOATS(map->offset, -3.75, 0.5);
}

// A stack that takes one coordinate of a model's translation through two values. It uses four ids.
static const char *with_action(const char *text, int id, const char *name, int model, char axis, const char *values) {
    const char *objects =
        text_of("AnimationStack: %d, 'AnimStack::%s', '' {\n}\nAnimationLayer: %d, 'AnimLayer::l', '' {\n}\n"
                "AnimationCurveNode: %d, 'AnimCurveNode::T', '' {\n}\nAnimationCurve: %d, 'AnimCurve::', '' {\n"
                "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: %s\n}\n}\n",
                id, name, id + 1, id + 2, id + 3, values);
    return extended(text, objects,
                    text_of("C: 'OO',%d,%d\nC: 'OO',%d,%d\nC: 'OP',%d,%d,'Lcl Translation'\nC: 'OP',%d,%d,'d|%c'\n",
                            id + 1, id, id + 2, id + 1, id + 2, model, id + 3, id + 2, axis));
}

TEST(blenders_objects_play_their_own_actions) {
    const char *text = with_action(fbx, 10, "near|CubeAction", 2, 'X', "10,20");
    text = with_action(text, 20, "near|Rise", 2, 'Y', "0,3");
    text = with_action(text, 30, "far|Rise", 3, 'Y', "1,3");
    text = with_action(text, 40, "far|CubeAction", 3, 'X', "10,20");
    assert_int_equal(load_fbx(text)->clip_count, 4);
    const tess_model *model = load_fbx(by_blender(text));
    assert_true(model->clip_count == 5 && model->node_count <= MOST_NODES);
    assert_string_equal(model->clips->name, "Scene");
    tess_mat4 nodes[MOST_NODES];
    tess_model_place_nodes(model, 0, 1.0, nodes);
    const tess_mat4 first = tess_model_instance_transform(model, nodes, instance_named(model, "near"));
    const tess_mat4 second = tess_model_instance_transform(model, nodes, instance_named(model, "far"));
    const float unit = first.m[0];
    ASSERT_FLOATS(&first.m[12], 0, 3 * unit, 0);
    ASSERT_FLOATS(&second.m[12], 20 * unit, 0, unit);
}

TEST(collada_faces_without_a_material_are_plain) {
    const char *red = "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
                      "<color>1 0 0 1</color></diffuse></lambert></technique></profile_COMMON></effect>"
                      "</library_effects><library_materials><material id='0'><instance_effect url='#e'/></material>"
                      "</library_materials><library_geometries>";
    const char *painted = "<node id='r' name='red'><instance_geometry url='#g'><bind_material><technique_common>"
                          "<instance_material symbol='s' target='#0'/></technique_common></bind_material>"
                          "</instance_geometry></node></visual_scene>";
    const tess_model *model =
        load(write_text("a.dae", replaced(replaced(collada, "<library_geometries>", red), "</visual_scene>", painted)));
    ASSERT_FLOATS(&material_of(model, instance_named(model, "red"), 0)->desc.base_colour, 1, 0, 0);
    ASSERT_FLOATS(&material_of(model, instance_named(model, "part"), 0)->desc.base_colour, 0.7, 0.7, 0.7);
}

TEST(images_that_no_material_has_are_still_the_models_files) {
    write_png("spare map.png", 1, 1, (const uint8_t[]){1, 2, 3, 255});
    const tess_model *model =
        load_fbx(extended(fbx, "Texture: 5, 'Texture::t', '' {\nRelativeFilename: 'spare map.png'\n}\n", ""));
    assert_string_equal(model->files[model->file_count - 1].path, "spare map.png");
    const char *images = "<library_images><image id='i'><init_from>\n "
                         "spare%20map.png\n</init_from></image></library_images><library_lights>";
    model = load(write_text("a.dae", replaced(collada, "<library_lights>", images)));
    assert_string_equal(model->files[model->file_count - 1].path, "spare map.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(fbx_keeps_its_instances_and_materials),
        IN_FOLDER(a_material_may_be_called_default_material),
        IN_FOLDER(fbx_maps_are_found_by_a_stale_path_and_shininess_is_roughness),
        IN_FOLDER(hidden_models_and_their_children_are_not_drawn),
        IN_FOLDER(a_group_of_levels_shows_its_finest),
        IN_FOLDER(fbx_comes_in_metres),
        IN_FOLDER(files_are_turned_upright_unless_the_up_axis_is_given),
        IN_FOLDER(collada_has_lights_and_cameras),
        IN_FOLDER(a_clip_moves_a_node_about_its_pivots),
        IN_FOLDER(blenders_objects_keep_their_looks),
        IN_FOLDER(blenders_lights_and_cameras_are_as_in_its_gltf),
        IN_FOLDER(blenders_skin_bends),
        IN_FOLDER(blenders_shapes_rest_and_play),
        IN_FOLDER(fbx_maps_are_scaled_and_turned_as_their_exporter_means),
        IN_FOLDER(blenders_objects_play_their_own_actions),
        IN_FOLDER(collada_faces_without_a_material_are_plain),
        IN_FOLDER(images_that_no_material_has_are_still_the_models_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
