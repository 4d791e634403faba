#include "batch/workshop.h"

static tess_texture add_chequers(stage *set, uint32_t first, uint32_t second) {
    uint32_t texels[64];
    for (uint32_t index = 0; index < 64; index++) {
        texels[index] = (index / 2 + index / 16) % 2 == 0 ? first : second;
    }
    const tess_texture_desc desc = {.image = {8, 8, (const uint8_t *)texels}};
    tess_texture texture;
    assert_ok(tess_scene_add_texture(set->scene, &desc, &texture, &test_error));
    return texture;
}

static tess_shader add_stripes(stage *set) {
    const tess_shader_desc desc = {
        .name = "stripes",
        .source =
            PRELUDE "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
                    "let stripe = fract(2.0 * distance(point.position, tess_camera.eye) + tess_camera.time);\n"
                    "return tess_plastic(vec3f(stripe, 0.5, tess_environment().sun_direction.y), given.normal); }"};
    tess_shader shader;
    assert_ok(tess_scene_add_shader(set->scene, &desc, &shader, &test_error));
    return shader;
}

static void describe_materials(workshop *shop, bool has_layers, tess_material_desc materials[PARTS]) {
    for (size_t part = 0; part < PARTS; part++) {
        materials[part] = tess_material_defaults();
        materials[part].two_sided = part >= FENCE;
    }
    materials[BLOB].metalness = 1.0f;
    materials[ARM].base_colour = TESS_VEC3(0.9f, 0.4f, 0.1f);
    materials[FENCE].alpha_mode = TESS_ALPHA_CUTOUT;
    materials[FENCE].maps[TESS_MAP_BASE_COLOUR].texture = add_chequers(&shop->set, 0xff20c020, 0);
    if (has_layers) {
        materials[PANE] = film(0.1f, 0.2f, 1.0f);
        materials[PANE].opacity = 0.3f;
        materials[GLASS].transmission = 1.0f;
        materials[GLASS].thickness = 0.5f;
    }
    materials[SIGN].unlit = true;
    materials[SIGN].base_colour = TESS_VEC3(1.0f, 1.0f, 0.0f);
    materials[STRIPED].shader = add_stripes(&shop->set);
    shop->paint = materials[CRATE];
}

static void add_parts(workshop *shop, bool has_layers) {
    stage *set = &shop->set;
    const tess_mesh square = add_square(set);
    const tess_mesh box = add_box(set, 2);
    const tess_mesh ball = add_sphere(set, 12);
    tess_mesh arm;
    assert_ok(tess_scene_add_mesh(set->scene, &(tess_mesh_desc){.hierarchy = shop->arm.hierarchy}, &arm, &test_error));
    for (uint32_t world = 0; world < WORLDS; world++) {
        tess_bone bones[TENTACLE_BONES];
        bend_tentacle(0.5f * (float)world - 1.0f, bones);
        assert_ok(tess_scene_add_pose(set->scene, &(tess_pose_desc){.mesh = arm, .bones = bones}, &shop->poses[world],
                                      &test_error));
    }
    const tess_mesh meshes[PARTS] = {add_blob(set, 40, 3), box, arm, square, square, ball, square, ball};
    tess_material_desc materials[PARTS];
    describe_materials(shop, has_layers, materials);
    const tess_mat4 flat =
        tess_mat4_multiply(tess_mat4_rotation(TESS_VEC3(1, 0, 0), -TESS_PI / 2), tess_mat4_scaling(TESS_VEC3(9, 9, 9)));
    shop->floor = add_instance(set, square, flat);
    for (size_t part = 0; part < PARTS; part++) {
        shop->descs[part] = (tess_instance_desc){.mesh = meshes[part], .material = add_material(set, &materials[part])};
        assert_ok(tess_scene_add_instance(set->scene, &shop->descs[part], &shop->parts[part], &test_error));
    }
    add_instance(set, box, placed(TESS_VEC3(1.5f, 0.8f, 0.0f), TESS_VEC3(0.1f, 1.6f, 2.0f)));
}

workshop open_workshop(tess_renderer *renderer, bool has_layers) {
    workshop shop = {.set = open_stage(renderer, WIDTH, HEIGHT, NULL), .arm = make_tentacle(8)};
    const tess_environment noon = tess_environment_preset(TESS_ENVIRONMENT_NOON);
    assert_ok(tess_scene_set_environment(shop.set.scene, &noon, &test_error));
    shop.textures[0] = add_chequers(&shop.set, 0xffffffff, 0xff000000);
    shop.textures[1] = add_chequers(&shop.set, 0xff8080ff, 0xffff8080);
    add_parts(&shop, has_layers);
    for (size_t lamp = 0; lamp < 2; lamp++) {
        assert_ok(tess_scene_add_light(shop.set.scene, &(tess_light_desc){0}, &shop.lamps[lamp], &test_error));
    }
    const tess_worlds_desc desc = {WORLDS, shop.parts, PARTS, &shop.descs[CRATE].material, 1, shop.lamps, 2, NULL};
    assert_ok(tess_worlds_create(shop.set.scene, &desc, &shop.worlds, &test_error));
    for (uint32_t index = 0; index < VIEWS; index++) {
        const float angle = 0.9f * (float)index;
        const tess_camera camera = {.eye = {5.0f * sinf(angle), 2.0f, 5.0f * cosf(angle)},
                                    .target = {0.0f, 0.6f, 0.0f},
                                    .ortho_height = index == 3 ? 4.0f : 0.0f};
        shop.views[index] = (tess_batch_view){.camera = camera, .world = index % WORLDS, .time = 0.1 * index};
    }
    for (uint32_t world = 0; world < WORLDS; world++) {
        set_world(&shop, world, 0);
    }
    return shop;
}

void close_workshop(workshop *shop) {
    tess_worlds_destroy(shop->worlds);
    close_stage(&shop->set);
    release_tentacle(&shop->arm);
}

world_state state_of(const workshop *shop, uint32_t world, uint32_t step) {
    const float share = (float)world / WORLDS;
    world_state state = {
        .colour = {share, 1.0f - share, 0.3f + 0.1f * (float)step, 1.0f},
        .texture = world % 3 < 2 ? shop->textures[world % 3] : (tess_texture){0},
        .lamps = {{.position = {2.0f * share - 1.0f, 1.5f, 2.0f}, .intensity = {4.0f, 4.0f * share, 0.0f}},
                  {.kind = TESS_LIGHT_SPOT, .position = {-2.0f, 3.0f, share}, .intensity = {0.0f, 0.0f, 20.0f}}},
        .sun = {{1.0f - 2.0f * share, 1.0f, 0.5f}, {world == 2 ? 0.0f : 2.0f, world == 2 ? 0.0f : 1.5f, 0.0f}},
    };
    for (size_t part = 0; part < PARTS; part++) {
        const float angle = 0.785f * (float)part + 1.3f * (float)world + 0.25f * (float)step;
        const float size = part == ARM ? 0.4f : 0.6f;
        const tess_mat4 place = placed(TESS_VEC3(0.0f, part == ARM ? 0.0f : 0.7f, 1.7f), TESS_VEC3(size, size, size));
        state.transforms[part] = tess_mat4_multiply(tess_mat4_rotation(TESS_UP, angle), place);
        state.hidden[part] = part == (world + step) % PARTS && world > 0;
    }
    state.poses[ARM] = shop->poses[world];
    return state;
}

void set_world(workshop *shop, uint32_t world, uint32_t step) {
    const world_state own = state_of(shop, world, step);
    const tess_worlds_state state = {&world,       1,         own.transforms, own.hidden,     own.poses, &own.colour,
                                     &own.texture, own.lamps, &own.sun,       .offsets = NULL};
    assert_ok(tess_worlds_set(shop->worlds, &state, &test_error));
}

void become_world(workshop *shop, uint32_t world, uint32_t step) {
    tess_scene *scene = shop->set.scene;
    const world_state state = state_of(shop, world, step);
    for (size_t part = 0; part < PARTS; part++) {
        tess_instance_desc desc = shop->descs[part];
        desc.transform = state.transforms[part];
        desc.hidden = state.hidden[part];
        desc.pose = state.poses[part];
        assert_ok(tess_scene_set_instance(scene, shop->parts[part], &desc, &test_error));
    }
    tess_material_desc paint = shop->paint;
    paint.base_colour = TESS_VEC3(state.colour.x, state.colour.y, state.colour.z);
    paint.maps[TESS_MAP_BASE_COLOUR].texture = state.texture;
    assert_ok(tess_scene_set_material(scene, shop->descs[CRATE].material, &paint, &test_error));
    for (size_t lamp = 0; lamp < 2; lamp++) {
        assert_ok(tess_scene_set_light(scene, shop->lamps[lamp], &state.lamps[lamp], &test_error));
    }
    tess_environment environment = tess_environment_preset(TESS_ENVIRONMENT_NOON);
    environment.sun_direction = state.sun.direction;
    environment.sun_irradiance = state.sun.irradiance;
    assert_ok(tess_scene_set_environment(scene, &environment, &test_error));
}

tess_batch *open_batch(const workshop *shop, tess_batch_desc desc) {
    desc.width = desc.width != 0 ? desc.width : WIDTH;
    desc.height = desc.height != 0 ? desc.height : HEIGHT;
    tess_batch *batch = NULL;
    assert_ok(tess_batch_create(shop->set.renderer, &desc, &batch, &test_error));
    return batch;
}

tess_batch_step step_of(const workshop *shop) {
    return (tess_batch_step){.views = shop->views, .view_count = VIEWS, .worlds = shop->worlds};
}

const tess_batch_images *draw_step(tess_batch *batch, const workshop *shop, tess_batch_step step) {
    const tess_batch_images *images = NULL;
    assert_ok(tess_batch_render(batch, shop->set.scene, &step, &images, &test_error));
    return images;
}

void assert_same_view(const tess_batch_images *first, uint32_t first_index, const tess_batch_images *second,
                      uint32_t second_index, uint32_t outputs) {
    for (tess_output output = 0; output < TESS_OUTPUT_COUNT; output++) {
        const size_t bytes = (size_t)first->width * first->height * tess_output_pixel_bytes(output);
        if ((outputs & TESS_OUTPUT_BIT(output)) != 0 &&
            memcmp(image_of(first, output, first_index), image_of(second, output, second_index), bytes) != 0) {
            fail_msg("output %d of view %u differs", (int)output, first_index);
        }
    }
}

void keep_images(const tess_batch_images *images, const char *name) {
    const picture all = {.width = images->width,
                         .height = images->height * images->count,
                         .colour = (void *)images->pixels[TESS_OUTPUT_COLOUR]};
    keep_picture(&all, name);
}
