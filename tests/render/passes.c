// The host's passes and surface functions: what is refused, what a fault says, and what each kind of pass can do.
#include "render/pass_fixture.h"

#define SIDE 45
#define CENTRE (SIDE * SIDE / 2)

// The left half of the picture has a blue wall at z = 0.
static stage open_wall(tess_renderer *renderer) {
    stage set = open_stage(renderer, SIDE, SIDE, NULL);
    set_environment(&set, even_light(1));
    const tess_material_desc blue = unlit(0, 0, 1);
    add_instance_of(&set, add_square(&set), placed((tess_vec3){-5, 0, 0}, (tess_vec3){4.9f, 9, 1}), &blue);
    return set;
}

static void illegal_declarations_are_refused_with_the_reason(void **state) {
    stage set = open_wall(*state);
    const char *square = SQUARE("0.0", "vec4f(1.0)");
    const tess_status invalid = TESS_ERROR_INVALID_ARGUMENT;
    for (tess_phase phase = TESS_PHASE_DECALS; phase <= TESS_PHASE_RESOLVE; phase++) {
        assert_refused(&set, square_pass(square, phase, TESS_DEPTH_READ_WRITE), invalid, "once decals have begun");
    }
    assert_refused(&set, square_pass(square, TESS_PHASE_OVERLAY, TESS_DEPTH_READ), invalid, "overlay has no depth");
    assert_refused(&set, square_pass(square, TESS_PHASE_BACKGROUND, TESS_DEPTH_WRITE), invalid, "background may not");
    assert_refused(&set, square_pass(square, TESS_PHASE_VISIBILITY, TESS_DEPTH_NONE), invalid, "needs a phase");
    tess_pass_desc desc = square_pass(square, TESS_PHASE_OPAQUE, TESS_DEPTH_WRITE);
    desc.blend = TESS_BLEND_ALPHA;
    assert_refused(&set, desc, invalid, "the pass `square`: it blends and writes depth");
    desc = square_pass(square, TESS_PHASE_DECALS, TESS_DEPTH_NONE);
    desc.attachment = TESS_ATTACHMENT_OUTPUT;
    assert_refused(&set, desc, invalid, "attachment does not match");
    const char *integers = PRELUDE "@vertex fn vertex_main() -> @builtin(position) vec4f { return vec4f(); }\n"
                                   "@fragment fn fragment_main() -> @location(0) vec4u { return vec4u(); }";
    assert_refused(&set, square_pass(integers, TESS_PHASE_DECALS, TESS_DEPTH_NONE), TESS_ERROR_MALFORMED, "ormat");
    assert_refused(&set, pixel_pass(PER_PIXEL("_ = tess_scene_depth(id.xy);"), TESS_PHASE_DECALS, TESS_DEPTH_NONE),
                   invalid, "has no read");
    assert_refused(&set, pixel_pass(PER_PIXEL("_ = tess_store_depth(id.xy, 0.5);"), TESS_PHASE_OPAQUE, TESS_DEPTH_READ),
                   TESS_ERROR_MALFORMED, "tess_store_depth");
    assert_refused(
        &set,
        pixel_pass("#resource var<uniform> tint: vec4f;\n" PER_PIXEL("_ = tint;"), TESS_PHASE_DECALS, TESS_DEPTH_NONE),
        invalid, "uses `tint`");
    assert_refused(&set, pixel_pass(square, TESS_PHASE_DECALS, TESS_DEPTH_NONE), TESS_ERROR_MALFORMED,
                   "@compute fn main");
    close_stage(&set);
}

static void declarations_that_do_not_add_up_are_refused(void **state) {
    stage set = open_wall(*state);
    const picture before = draw_once(&set);
    const tess_pass_resource empty = {.name = "tint"};
    const tess_pass_resource large = {"tint", .storage = add_storage(&set, NULL, 1 << 17)};
    const struct {
        tess_pass_desc desc;
        const char *words;
    } cases[] = {
        {{.kind = TESS_PASS_RENDER, .phase = TESS_PHASE_BACKGROUND, .depth = TESS_DEPTH_READ}, "has no depth test"},
        {{.no_depth_test = true}, "no_depth_test is for"},
        {{.blend = TESS_BLEND_ADD}, "only a render pass with an attachment can blend"},
        {{.kind = TESS_PASS_RENDER, .attachment = TESS_ATTACHMENT_NONE}, "needs an attachment or depth"},
        {{.phase = TESS_PHASE_OVERLAY, .attachment = TESS_ATTACHMENT_SCENE}, "attachment does not match"},
        {{.resource_count = 1}, "needs its `resources`"},
        {{.resources = &empty, .resource_count = 1}, "just one thing to bind"},
        {{.work.workgroups = {1, 1 << 16}}, "along one axis"},
        {{.id = TESS_ID_LIMIT}, "id"},
        {{.world_error = -1}, "world_error"},
        {{.source = "#resource var<uniform> tint: vec4f;\n" PER_PIXEL("_ = tint;"),
          .resources = &large,
          .resource_count = 1},
         "too large for a uniform"},
        {{.source = PER_PIXEL("tess_store_colour(id.xy, vec4f());"), .attachment = TESS_ATTACHMENT_NONE},
         "stores colours"},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        tess_pass_desc desc = cases[index].desc;
        desc.name = "own";
        desc.source = desc.source != NULL ? desc.source : PER_PIXEL("");
        desc.phase = desc.phase != TESS_PHASE_VISIBILITY ? desc.phase : TESS_PHASE_DECALS;
        assert_refused(&set, desc, TESS_ERROR_INVALID_ARGUMENT, cases[index].words);
    }
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

static void a_fault_names_the_hosts_own_line_and_changes_nothing(void **state) {
    stage set = open_wall(*state);
    const tess_pass pass = add_pass(&set, square_pass(SQUARE("1.0", "vec4f(1.0)"), TESS_PHASE_DECALS, TESS_DEPTH_NONE));
    const picture before = draw_once(&set);
    const char *const cases[][2] = {
        {PER_PIXEL("let a = 1;\nlet b = missing(a);"), "pixels:5: "},
        {PER_PIXEL("let a = 1;\r\nlet b = missing(a);"), "\n    let b = missing(a);"},
        {PER_PIXEL("let a = 1.0;\n\nlet b: u32 = tess_linear_depth(a);"), "pixels:6: "},
        {PER_PIXEL("\n_ = tess_project(vec2f());"), "pixels:5: "},
        {PER_PIXEL("let a = 1\nlet b = 2;"), "pixels:5: "},
        {PER_PIXEL("{"), "pixels:5: "},
        {PER_PIXEL("_ = camera.size;"), "`camera`"},
        {"fn own() -> f32 { return 1.0; }\n" PER_PIXEL("_ = own(2);"), "pixels:5: "},
        {"\nfn tess_mine() {}\n" PER_PIXEL(""), "pixels:2: `tess_mine` starts as"},
        {"\n\n#include <camera.wgsl>\n", "pixels:3: this directive"},
        {"@group(0) @binding(0) var<uniform> a: f32;", "pixels:1: write #resource"},
        {"", "@compute fn main"},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        const tess_pass_desc desc = pixel_pass(cases[index][0], TESS_PHASE_DECALS, TESS_DEPTH_NONE);
        assert_fails(tess_scene_set_pass(set.scene, pass, &desc, &test_error), TESS_ERROR_MALFORMED, cases[index][1]);
        assert_null(strstr(test_error.message, "_host"));
    }
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

static void the_hosts_names_never_meet_the_renderers(void **state) {
    stage set = open_wall(*state);
    const float green[4] = {0, 0.25f, 0, 0};
    tess_pass_resource resource = {.name = "camera"};
    assert_ok(tess_scene_add_storage(set.scene, green, sizeof green, &resource.storage, &test_error));
    // Each of these is also a name within the prelude, or one of WGSL's own that the prelude calls.
    const char *source =
        "\xef\xbb\xbf  #resource var<uniform> camera: vec4f;\n"
        "struct Ray { depth: f32, frame: f32 }\nconst PI = 0.5;\n"
        "/* a /* nested */ comment with fn { */ fn project(depth: f32) -> f32 { return depth; }\n"
        "fn fma(a: f32) -> f32 { for (var PI = 0; PI < 1; PI++) {} let project = project(a); return project + PI; "
        "}\n" PER_PIXEL("let ray = Ray(tess_project(vec3f()).w, 0.0);\n"
                        "tess_store_colour(id.xy, vec4f(fma(0.0), camera.g, ray.depth / 5.0, 1.0));");
    tess_pass_desc desc = pixel_pass(source, TESS_PHASE_RESOLVE, TESS_DEPTH_NONE);
    desc.resources = &resource;
    desc.resource_count = 1;
    const tess_pass pass = add_pass(&set, desc);
    assert_near(colour_at(&set, (tess_vec3){0, 0, 0}), 0.5f, 0.25f, 1, 0.002f);
    assert_fails(tess_scene_remove_storage(set.scene, resource.storage, &test_error), TESS_ERROR_IN_USE, "`pixels`");
    assert_ok(tess_scene_remove_pass(set.scene, pass, &test_error));
    assert_ok(tess_scene_remove_storage(set.scene, resource.storage, &test_error));
    close_stage(&set);
}

static void depth_is_handed_over_only_for_passes_that_need_it(void **state) {
    stage set = open_wall(*state);
    const picture plain = draw_once(&set);
    tess_pass_desc idle = square_pass(SQUARE("-1.0", "vec4f(1.0, 0.0, 0.0, 1.0)"), TESS_PHASE_DECALS, TESS_DEPTH_READ);
    idle.work.vertex_count = 0;
    const tess_pass behind = add_pass(&set, idle);
    picture image = draw_once(&set);
    // The first frame also filtered the probe.
    assert_int_equal(image.stats.pass_count, plain.stats.pass_count - 2);
    assert_same_picture(plain, image);

    add_pass(&set, pixel_pass(PER_PIXEL("_ = tess_scene_depth(id.xy);"), TESS_PHASE_DECALS, TESS_DEPTH_READ));
    image = draw_once(&set);
    assert_int_equal(count_passes(&image, "depth to hardware"), 0);
    release_picture(&image);

    assert_ok(tess_scene_set_pass_work(set.scene, behind, &(tess_pass_work){.vertex_count = 4}, &test_error));
    add_pass(&set, square_pass(SQUARE("-9.0", "vec4f(0.0, 1.0, 0.0, 1.0)"), TESS_PHASE_TRANSPARENT, TESS_DEPTH_READ));
    image = draw_once(&set);
    assert_int_equal(count_passes(&image, "depth to hardware"), 1);
    assert_int_equal(count_passes(&image, "depth from hardware"), 0);
    assert_near(linear_colour(&image, pixel_of(&set, (tess_vec3){-0.6f, 0, -1})), 0, 0, 1, 0);
    assert_near(linear_colour(&image, pixel_of(&set, (tess_vec3){0.8f, 0, -1})), 1, 0, 0, 0);
    release_picture(&image);
    close_stage(&set);
}

static void written_depth_shows_in_every_output(void **state) {
    stage set = open_wall(*state);
    tess_pass_desc desc =
        square_pass(SQUARE("1.0", "vec4f(1.0, 0.0, 0.0, 1.0)"), TESS_PHASE_OPAQUE, TESS_DEPTH_READ_WRITE);
    desc.id = 77;
    add_pass(&set, desc);
    desc = pixel_pass(
        PER_PIXEL("if id.y != 22u { return; }\nif tess_store_depth(id.xy, tess_depth_of(vec3f(0.0, 0.0, 0.5))) {\n"
                  "tess_store_colour(id.xy, vec4f(0.0, 1.0, 0.0, 1.0)); }"),
        TESS_PHASE_OPAQUE, TESS_DEPTH_READ_WRITE);
    desc.id = 78;
    add_pass(&set, desc);
    picture image = draw_once(&set);
    const uint32_t row = SIDE * (SIDE / 2);
    assert_true(image.ids[0] == 1 && image.ids[CENTRE] == 77 && image.ids[row] == 78 &&
                image.ids[row + SIDE - 1] == 78);
    assert_float_equal(image.depth[CENTRE], 4, 1e-4f);
    assert_float_equal(image.depth[row], 4.5f, 1e-4f);
    assert_near(linear_colour(&image, CENTRE), 1, 0, 0, 0);
    assert_near(linear_colour(&image, row), 0, 1, 0, 0);
    uint32_t covered = 0;
    for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
        covered += image.colour[pixel][3] != 0;
    }
    assert_int_equal(image.stats.covered_pixels, covered);
    release_picture(&image);
    close_stage(&set);
}

static void an_indirect_draw_has_its_bases(void **state) {
    stage set = open_wall(*state);
    tess_pass_resource resource = {.name = "work"};
    assert_ok(tess_scene_add_storage(set.scene, NULL, 16, &resource.storage, &test_error));
    add_pass(&set,
             (tess_pass_desc){.name = "decide",
                              .phase = TESS_PHASE_BACKGROUND,
                              .attachment = TESS_ATTACHMENT_NONE,
                              .resources = &resource,
                              .resource_count = 1,
                              .work = {.workgroups = {1}},
                              .source = "#resource var<storage, read_write> work: vec4u;\n"
                                        "@compute @workgroup_size(1) fn main() { work = vec4u(2u, 2u, 30u, 7u); }"});
    add_pass(&set,
             (tess_pass_desc){
                 .name = "dots",
                 .kind = TESS_PASS_RENDER,
                 .phase = TESS_PHASE_OVERLAY,
                 .topology = TESS_TOPOLOGY_POINTS,
                 .indirect = resource.storage,
                 .source = PRELUDE
                 "@vertex fn vertex_main(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32)\n"
                 "-> @builtin(position) vec4f {\n"
                 "let pixel = vec2u(tess_vertex_number(v), tess_instance_number(i));\n"
                 "return vec4f(tess_pixel_to_clip(vec2f(pixel) + 0.5), 0.0, 1.0); }\n"
                 "@fragment fn fragment_main() -> @location(0) vec4f { return tess_unpack_colour(0xff203040u); }"});
    picture image = draw_once(&set);
    for (size_t pixel = 0; pixel < (size_t)SIDE * SIDE; pixel++) {
        const bool is_dot = pixel % SIDE - 30 < 2 && pixel / SIDE - 7 < 2;
        assert_int_equal(memcmp(image.colour[pixel], "\x40\x30\x20\xff", 4) == 0, is_dot);
    }
    release_picture(&image);
    close_stage(&set);
}

static void an_indirect_dispatch_beyond_the_limit_does_nothing(void **state) {
    stage set = open_wall(*state);
    const tess_pass_resource resource = {"runs", .storage = add_storage(&set, NULL, sizeof(uint32_t))};
    const tess_storage work = add_storage(&set, NULL, sizeof(uint32_t[3]));
    add_pass(&set, (tess_pass_desc){.name = "count",
                                    .phase = TESS_PHASE_BACKGROUND,
                                    .attachment = TESS_ATTACHMENT_NONE,
                                    .resources = &resource,
                                    .resource_count = 1,
                                    .indirect = work,
                                    .source = "#resource var<storage, read_write> runs: atomic<u32>;\n"
                                              "@compute @workgroup_size(1) fn main() { atomicAdd(&runs, 1u); }"});
    // Only the first is within the limit.
    const uint32_t counts[][3] = {{65535, 1, 1}, {65536, 1, 1}, {1, 65536, 1}, {1, 1, 65536}};
    for (size_t index = 0; index < TESS_COUNT(counts); index++) {
        assert_ok(tess_scene_write_storage(set.scene, work, 0, counts[index], sizeof counts[index], &test_error));
        picture image = draw_once(&set);
        release_picture(&image);
        uint32_t runs = 0;
        assert_ok(tess_scene_read_storage(set.scene, resource.storage, &runs, sizeof runs, &test_error));
        assert_int_equal(runs, 65535);
    }
    close_stage(&set);
}

static void a_depth_out_of_range_is_not_stored(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    const float depths[] = {1.0f, 1e-30f, 0.0f, -0.0f, -0.5f, 1.0001f, 1e-40f, INFINITY, NAN, -NAN};
    const tess_pass_resource resource = {"depths", .storage = add_storage(&set, depths, sizeof depths)};
    tess_pass_desc desc =
        pixel_pass("#resource var<storage, read> depths: array<f32>;\n" PER_PIXEL(
                       "if id.y == 0u && id.x < arrayLength(&depths) { _ = tess_store_depth(id.xy, depths[id.x]); }"),
                   TESS_PHASE_OPAQUE, TESS_DEPTH_WRITE);
    desc.resources = &resource;
    desc.resource_count = 1;
    desc.id = 78;
    add_pass(&set, desc);
    picture image = draw_once(&set);
    for (size_t pixel = 0; pixel < TESS_COUNT(depths); pixel++) {
        assert_int_equal(image.ids[pixel], pixel < 2 ? 78 : 0);
    }
    release_picture(&image);
    close_stage(&set);
}

static void a_surface_function_works_in_both_pipelines_and_can_be_replaced(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    set_environment(&set, even_light(1));
#define SURFACE(body)                                                             \
    PRELUDE "fn tint(point: TessPoint) -> vec3f { return " body "; }\n"           \
            "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n" \
            "var own = given; own.base_colour *= tint(point); return own; }"
    tess_material_desc descs[2] = {matte(1, 1, 0.5f), matte(1, 1, 1)};
    descs[0].parameters[1].x = 0.4f;
    tess_shader_desc source = {"first", SURFACE("vec3f(point.parameters[1].x, step(0.5, point.uv.x), 1.0)")};
    assert_ok(tess_scene_add_shader(set.scene, &source, &descs[0].shader, &test_error));
    source = (tess_shader_desc){"second", SURFACE("vec3f(tess_camera.time)")};
    assert_ok(tess_scene_add_shader(set.scene, &source, &descs[1].shader, &test_error));
    set.frame.time = 0.25;

    const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const tess_forward_mesh_desc square = {
        .geometry = {.vertex_count = 4, .triangle_count = 2, .positions = positions, .uvs = {uvs}, .indices = indices}};
    tess_draw_desc draw = {.count = 1};
    assert_ok(tess_scene_add_forward_mesh(set.scene, &square, &draw.mesh, &test_error));
    for (size_t index = 0; index < 2; index++) {
        const float y = index == 0 ? 1.0f : -1.0f;
        const tess_mat4 right = tess_mat4_translation((tess_vec3){1, y, 0});
        draw.transforms = &right;
        draw.material = add_material(&set, &descs[index]);
        assert_ok(tess_scene_add_draw(set.scene, &draw, NULL, &test_error));
        add_instance_of(&set, add_square(&set), tess_mat4_translation((tess_vec3){-1, y, 0}), &descs[index]);
    }
    for (float x = -1; x <= 1; x += 2) { // NOLINT(cert-flp30-c,clang-analyzer-security.FloatLoopCounter)
        assert_near(colour_at(&set, (tess_vec3){x - 0.5f, 1, 0}), 0.4f, 0, 0.5f, 0.01f);
        assert_near(colour_at(&set, (tess_vec3){x + 0.5f, 1, 0}), 0.4f, 1, 0.5f, 0.01f);
        assert_near(colour_at(&set, (tess_vec3){x, -1, 0}), 0.25f, 0.25f, 0.25f, 0.01f);
    }

    const char *const faults[][2] = {
        {SURFACE("vec3f(nothing)"), "second:2: "},
        {SURFACE("vec3f(tess_scene_depth(vec2u()))"), "tess_scene_depth"},
        {"fn other() {}", "second: it must define fn surface"},
        {"fn surface(a: f32) -> f32 { return a; }", "second"},
    };
    for (size_t index = 0; index < TESS_COUNT(faults); index++) {
        source.source = faults[index][0];
        assert_fails(tess_scene_set_shader(set.scene, descs[1].shader, &source, &test_error), TESS_ERROR_MALFORMED,
                     faults[index][1]);
    }
    assert_near(colour_at(&set, (tess_vec3){1, -1, 0}), 0.25f, 0.25f, 0.25f, 0.01f);
    source.source = SURFACE("vec3f(0.0, 0.6, 0.0)");
    assert_ok(tess_scene_set_shader(set.scene, descs[1].shader, &source, &test_error));
    assert_near(colour_at(&set, (tess_vec3){1, -1, 0}), 0, 0.6f, 0, 0.01f);
    assert_near(colour_at(&set, (tess_vec3){-1, -1, 0}), 0, 0.6f, 0, 0.01f);
    assert_fails(tess_scene_remove_shader(set.scene, descs[1].shader, &test_error), TESS_ERROR_IN_USE, "material");
    close_stage(&set);
}

// The function shows one of its point's fields at a time.
static void both_pipelines_give_a_surface_function_the_same_point(void **state) {
    stage sets[2];
    tess_material materials[2];
    tess_material_desc descs[2];
    const char *source = PRELUDE
        "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
        "let fields = array(point.position * 0.25 + 0.5, point.local_position * 0.5 + 0.5, point.normal * 0.5 + 0.5,\n"
        "    vec3f(point.uv, point.pixel_size), vec3f(abs(point.uv_right.x), abs(point.uv_down.y), 0.0) * 10.0,\n"
        "    vec3f(point.pixel / tess_camera.size, f32(point.is_back)), vec3f(vec2f(vec2u(point.id, point.material)) * "
        "0.25, point.colour.a));\n"
        "var own = given; own.base_colour = fields[u32(tess_camera.time)]; own.opacity = point.parameters[0].x; return "
        "own; }";
    const tess_mat4 transform = tess_mat4_multiply(placed((tess_vec3){0.5f, 0, 1}, (tess_vec3){1, 1, 1}),
                                                   tess_mat4_rotation((tess_vec3){1, 0, 0}, TESS_PI));
    for (size_t index = 0; index < 2; index++) {
        stage *set = &sets[index];
        *set = open_stage(*state, SIDE, SIDE, NULL);
        set->frame.camera.ortho_height = 4.5f;
        set->frame.background = TESS_BACKGROUND_COLOUR;
        descs[index] = unlit(1, 1, 1);
        descs[index].two_sided = true;
        descs[index].parameters[0].x = 0.5f;
        assert_ok(tess_scene_add_shader(set->scene, &(tess_shader_desc){"fields", source}, &descs[index].shader,
                                        &test_error));
        materials[index] = add_material(set, &descs[index]);
    }
    assert_ok(tess_scene_add_instance(sets[0].scene,
                                      &(tess_instance_desc){add_square(&sets[0]), transform, .material = materials[0]},
                                      NULL, &test_error));
    add_draw(&sets[1], (tess_draw_desc){add_forward_mesh(&sets[1], square_geometry()), &transform, 1, &(uint32_t){1},
                                        .material = materials[1]});
    const tess_vec3 expected[] = {{0.5f, 0.625f, 0.75f}, {0.25f, 0.25f, 0.5f}, {0.5f, 0.5f, 1},
                                  {0.25f, 0.75f, 0.1f},  {0.5f, 0.5f, 0},      {0.5f, 17.5f / SIDE, 1},
                                  {0.25f, 0.25f, 1}};
    for (size_t round = 0; round < 4; round++) {
        stage *set = &sets[round % 2];
        descs[round % 2].alpha_mode = round < 2 ? TESS_ALPHA_OPAQUE : TESS_ALPHA_BLEND;
        assert_ok(tess_scene_set_material(set->scene, materials[round % 2], &descs[round % 2], &test_error));
        for (size_t field = 0; field < TESS_COUNT(expected); field++) {
            set->frame.time = (double)field;
            const tess_vec3 colour = tess_vec3_scale(expected[field], round < 2 ? 1 : 0.5f);
            assert_near(colour_at(set, (tess_vec3){0, 0.5f, 1}), colour.x, colour.y, colour.z, 0.003f);
        }
    }
    close_stage(&sets[0]);
    close_stage(&sets[1]);
}

static void a_surface_function_samples_maps_in_both_pipelines(void **state) {
    stage set = open_stage(*state, SIDE, SIDE, NULL);
    tess_material_desc palette = tess_material_defaults();
    palette.maps[TESS_MAP_EMISSION].texture = add_texel(&set, 51, 102, 153, 255, true);
    tess_material_desc desc = unlit(1, 1, 1);
    desc.parameters[0].x = (float)add_material(&set, &palette).slot;
    const char *source =
        PRELUDE "fn surface(point: TessPoint, given: TessSurface) -> TessSurface {\n"
                "let palette = tess_material(u32(point.parameters[0].x));\n"
                "let colour = tess_sample_map(palette, TESS_MAP_EMISSION, point.uv, point.uv_right, point.uv_down);\n"
                "return tess_plastic(colour.rgb, given.normal); }";
    assert_ok(tess_scene_add_shader(set.scene, &(tess_shader_desc){"palette", source}, &desc.shader, &test_error));
    add_square_of(&set, false, tess_mat4_translation((tess_vec3){-1, 0, 0}), desc);
    add_square_of(&set, true, tess_mat4_translation((tess_vec3){1, 0, 0}), desc);
    for (set.frame.show = TESS_SHOW_LIT; set.frame.show <= TESS_SHOW_ALBEDO; set.frame.show++) {
        assert_near(colour_at(&set, (tess_vec3){-1, 0, 0}), 0.2f, 0.4f, 0.6f, 0.003f);
        assert_near(colour_at(&set, (tess_vec3){1, 0, 0}), 0.2f, 0.4f, 0.6f, 0.003f);
    }
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(illegal_declarations_are_refused_with_the_reason),
        cmocka_unit_test(declarations_that_do_not_add_up_are_refused),
        cmocka_unit_test(a_fault_names_the_hosts_own_line_and_changes_nothing),
        cmocka_unit_test(the_hosts_names_never_meet_the_renderers),
        cmocka_unit_test(depth_is_handed_over_only_for_passes_that_need_it),
        cmocka_unit_test(written_depth_shows_in_every_output),
        cmocka_unit_test(an_indirect_draw_has_its_bases),
        cmocka_unit_test(an_indirect_dispatch_beyond_the_limit_does_nothing),
        cmocka_unit_test(a_depth_out_of_range_is_not_stored),
        cmocka_unit_test(a_surface_function_works_in_both_pipelines_and_can_be_replaced),
        cmocka_unit_test(both_pipelines_give_a_surface_function_the_same_point),
        cmocka_unit_test(a_surface_function_samples_maps_in_both_pipelines),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
