// Hosts' sources: awkward ones work, and wrong ones are refused when they are added, and harm nothing.
#include "gpu/device.h"
#include "gpu/wgsl/shader_link.h"
#include "render/pass_fixture.h"

#define OUT "#resource var<storage, read_write> out: u32;\n"
#define MAIN(body) "@compute @workgroup_size(1) fn main() { " body " }\n"
#define SURFACE(body) \
    PRELUDE "fn surface(point: TessPoint, given: TessSurface) -> TessSurface { " body " return given; }\n"

// Each leaves 7 in `out`.
static const char *const awkward[] = {
    PRELUDE OUT "alias Ray = u32; alias Rays = array<Ray, COUNT>; const COUNT = 2;\n" MAIN("out = Rays(3u, 7u)[1];"),
    PRELUDE OUT
    "override PI: u32 = 7u; @id(3) override side = 1u;\n@compute @workgroup_size(side) fn main() { out = PI; }",
    PRELUDE OUT "const depth = 7u; const_assert depth == 7u; const_assert(TESS_PI > 3.0);\n" MAIN(
        "const own = depth; const_assert own > 1u; out = own;"),
    PRELUDE "diagnostic(off, // why\n derivative_uniformity);\n" OUT "const off = 7u;\n" MAIN("out = off;"),
    "requires pointer_composite_access;\n" PRELUDE OUT MAIN("out = 7u;"),
    PRELUDE OUT "const a = 1u; const b = 2u;\n" MAIN(
        "switch a { case b: { let a = 9u; out = a; } case a, 5u: { let b = 4u; out = b; }"
        " default { } } out += a + b;"),
    PRELUDE OUT "const n = 3u;\n" MAIN("loop { let n = n + 1u; continuing { out = n; break if n == 4u; } } out += n;"),
    PRELUDE OUT "const i = 4u;\n" MAIN("for (var i = i; i < 7u; i++) { if i > 0u { out += 1u; } } out += i;"),
    PRELUDE OUT
    "struct colour { colour: u32, @size(8) other: u32 };\nfn same(colour: colour) -> colour { return colour; }\n" MAIN(
        "out = same(colour(7u, 0u)).colour;"),
    PRELUDE OUT
    "const N = 2; var<private> a: array<array<vec2<u32>, N>, N>;\nfn put(p: ptr<function, u32>) { *p = 7u; }\n" MAIN(
        "var b: u32; put(&b); a[1][1].y = b; out = select(0u, a[1][1].y, (N<3) && (N>1));"),
    PRELUDE OUT "const größe = 3u; fn 足す(δ: u32) -> u32 { return δ + größe; }\n" MAIN("out = 足す(4u);"),
    PRELUDE OUT "/* notes\n# A heading /*\n#include <none>\n*/\n@group(0) */ // /*\n" MAIN("out = 7u;"),
    PRELUDE "#resource var < storage , read_write > out : u32 ; // /* remark\nconst f = 6u; const e1 = 0u;\n" MAIN(
        "out = u32(1.f) + f + u32(0.e1) + e1;"),
    "\xef\xbb\xbf#include\t<tessera.wgsl>\t\r\n\r\n\t#resource\tvar<storage,\tread_write>\tout:\tu32;\t\r\n" MAIN(
        "\r\n\r\n\tout\t=\tu32(TESS_PI + 4.5);\r\n"),
    MAIN("out = u32(TESS_PI) + 4u;") OUT PRELUDE PRELUDE,
};

static tess_pass_desc one_thread(const char *source, const tess_pass_resource *resources, uint32_t count) {
    return (tess_pass_desc){.name = "own",
                            .source = source,
                            .phase = TESS_PHASE_RESOLVE,
                            .resources = resources,
                            .resource_count = count,
                            .work = {.workgroups = {1}}};
}

static stage open_square(tess_renderer *renderer) {
    stage set = open_stage(renderer, 16, 16, NULL);
    add_square_of(&set, false, tess_mat4_identity(), unlit(1, 0, 0));
    return set;
}

static void awkward_sources_mean_what_they_say(void **state) {
    stage set = open_square(*state);
    for (size_t index = 0; index < TESS_COUNT(awkward); index++) {
        const tess_pass_resource out = {.name = "out", .storage = add_storage(&set, NULL, 4)};
        const tess_pass pass = add_pass(&set, one_thread(awkward[index], &out, 1));
        assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
        uint32_t value = 0;
        assert_ok(tess_scene_read_storage(set.scene, out.storage, &value, sizeof value, &test_error));
        assert_int_equal(value, 7);
        remove_pass(&set, pass);
    }
    close_stage(&set);
}

static void what_could_never_run_is_refused_when_it_is_added(void **state) {
    stage set = open_square(*state);
    const picture before = draw_once(&set);
    const tess_storage storage = add_storage(&set, NULL, 16);
    const tess_pass_resource resources[] = {
        {"a", .storage = storage}, {"b", .storage = storage}, {"a", .storage = storage}};
    const char *const malformed[][2] = {
        {PRELUDE "#resource var<uniform> a: mat4x4f;\n" MAIN("_ = a[0].x;"), "`a` is given 16 bytes"},
        {"struct S { n: vec4u, r: array<u32> }\n#resource var<storage> b: S;\n" MAIN("_ = b.n;"), "`b` is given 16"},
        {PRELUDE "const c = 1; @group(0) @binding(0) var<uniform> d: f32;\n" MAIN("_ = d;"), "own:2: write #resource"},
        {PRELUDE "\nenable nothing;\n" MAIN(""), "own:3: "},
        {PRELUDE "diagnostic(off,\nderivative_uniformity);\n" MAIN("_ = missing;"), "own:4: "},
        {MAIN("") "/* /* */", "has no */"},
        {MAIN("") "// Latin-1: caf\xe9", "own:2: this line is not UTF-8"},
    };
    for (size_t index = 0; index < TESS_COUNT(malformed); index++) {
        assert_refused(&set, one_thread(malformed[index][0], resources, 2), TESS_ERROR_MALFORMED, malformed[index][1]);
    }
    const char *const invalid[][2] = {
        {"#resource var<uniform> a: u32;\n#resource var<storage, read_write> b: u32;\n" MAIN("b = a;"),
         "the same thing"},
        {"#resource var a: texture_2d<f32>;\n" MAIN("_ = textureDimensions(a);"), "not of the kind"},
        {PRELUDE MAIN("_ = tess_mesh_triangle(0u);"), "has no `mesh`"},
    };
    for (size_t index = 0; index < TESS_COUNT(invalid); index++) {
        assert_refused(&set, one_thread(invalid[index][0], resources, 2), TESS_ERROR_INVALID_ARGUMENT,
                       invalid[index][1]);
    }
    assert_refused(&set, one_thread(MAIN(""), resources, 3), TESS_ERROR_INVALID_ARGUMENT, "two resources named `a`");

    WGPUBuffer vertices = wgpuDeviceCreateBuffer(set.renderer->device,
                                                 &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Vertex, .size = 4});
    assert_refused(&set, one_thread(OUT MAIN("out = 1u;"), &(tess_pass_resource){"out", .buffer = vertices}, 1),
                   TESS_ERROR_INVALID_ARGUMENT, "`out` does not suit");
    wgpuBufferRelease(vertices);

    add_pass(&set, one_thread("#resource var<uniform> a: u32;\n#resource var<storage> b: u32;\n" MAIN("_ = a + b;"),
                              resources, 2));
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

static void a_surface_function_that_is_accepted_compiles_in_every_frame(void **state) {
    stage set = open_square(*state);
    tess_material_desc green = unlit(0, 1, 0);
    const char *accepted =
        SURFACE("") "diagnostic(off, derivative_uniformity);\n@id(1) override gain = 1.0;\n"
                    "@vertex fn vertex_main() -> @builtin(position) vec4f { return vec4f(); }\n" MAIN("");
    assert_ok(tess_scene_add_shader(set.scene, &(tess_shader_desc){"first", accepted}, &green.shader, &test_error));
    assert_ok(tess_scene_set_shader(set.scene, green.shader, &(tess_shader_desc){"first", accepted}, &test_error));
    const char *const refused[] = {
        SURFACE("workgroupBarrier();"),
        SURFACE("total = 1u;") "var<workgroup> total: u32;",
        SURFACE("_ = dpdx(point.uv);"),
        SURFACE("discard;"),
        SURFACE("") "@id(1) override gain = 2.0;",
        SURFACE("") "diagnostic(error, derivative_uniformity);",
        SURFACE("") OUT,
        SURFACE("") "/*",
    };
    for (size_t index = 0; index < TESS_COUNT(refused); index++) {
        assert_fails(tess_scene_add_shader(set.scene, &(tess_shader_desc){"second", refused[index]}, NULL, &test_error),
                     TESS_ERROR_MALFORMED, "second");
    }
    add_square_of(&set, true, tess_mat4_translation((tess_vec3){0, 0, 1}), green);
    assert_near(colour_at(&set, (tess_vec3){0, 0, 1}), 0, 1, 0, 0.01f);
    close_stage(&set);
}

static size_t pick(uint32_t *seed, size_t count) {
    return (size_t)((double)tess_random(seed) * (double)count);
}

#define GARBAGE_BYTES 1024

// One of the awkward sources, with a few stretches replaced.
static void make_garbage(uint32_t *seed, char text[GARBAGE_BYTES]) {
    static const char *const pieces[] = {"",          "{",        "}",          "(",     ")",        "<",
                                         ">",         ";",        ":",          ".",     "@",        "/*",
                                         "*/",        "//",       "\n",         "\r",    "\n#",      "\n#resource var",
                                         "@binding(", "@builtin", " fn ",       " var<", " let ",    " struct ",
                                         ";enable ",  "\xff",     "\xe2\x80",   "\x01",  "\xc2\x85", "\xe2\x80\xa8",
                                         "é",         " main ",   "tess_camera"};
    snprintf(text, GARBAGE_BYTES, "%s", awkward[pick(seed, TESS_COUNT(awkward))]);
    for (size_t edits = 1 + pick(seed, 4); edits > 0; edits--) {
        const size_t start = pick(seed, strlen(text) + 1);
        const size_t rest = strlen(text) - start;
        char tail[GARBAGE_BYTES];
        snprintf(tail, sizeof tail, "%s", text + start + pick(seed, (pick(seed, 8) == 0 ? rest : rest / 30) + 1));
        snprintf(text + start, GARBAGE_BYTES - start, "%s%.900s", pieces[pick(seed, TESS_COUNT(pieces))], tail);
    }
}

static void the_linker_takes_any_text(void **state) {
    (void)state;
    const tess_shader_file files[] = {{"tessera.wgsl", "const TESS_PI = 3.0;"}, {NULL, NULL}};
    uint32_t seed = 1;
    for (uint32_t round = 0; round < 20000; round++) {
        char texts[2][GARBAGE_BYTES];
        make_garbage(&seed, texts[0]);
        make_garbage(&seed, texts[1]);
        const tess_shader_file hosts[] = {{"first", texts[0]}, {"second", texts[1]}};
        const tess_program program = {
            .host_files = hosts, .host_file_count = 1 + round % 2, .has_surfaces = round % 3 == 0};
        tess_shader_source source;
        const tess_status status = tess_shader_build(NULL, files, &program, &source, &test_error);
        assert_true(status == TESS_OK || status == TESS_ERROR_MALFORMED);
        size_t lines = 0;
        for (size_t place = 0; place < source.length; place++) {
            lines += source.text[place] == '\n';
        }
        assert_int_equal(lines, source.line_count);
        tess_shader_source_release(NULL, &source);
    }
}

static void garbage_leaves_the_renderer_usable(void **state) {
    stage set = open_square(*state);
    const picture before = draw_once(&set);
    const tess_pass_resource out = {.name = "out", .storage = add_storage(&set, NULL, 4)};
    uint32_t seed = 2;
    for (uint32_t round = 0; round < 1000; round++) {
        char text[GARBAGE_BYTES];
        make_garbage(&seed, text);
        const tess_pass_desc desc = one_thread(text, &out, 1);
        tess_pass pass;
        if (tess_scene_add_pass(set.scene, &desc, &pass, &test_error) == TESS_OK) {
            remove_pass(&set, pass);
        } else {
            assert_non_null(strstr(test_error.message, "own"));
        }
    }
    assert_same_picture(before, draw_once(&set));
    close_stage(&set);
}

// The compiler follows each of these by recursion.
static void endless_chains_are_refused(void **state) {
    stage set = open_square(*state);
    const char *const chains[][3] = {
        {"_ = ", "(", "1;"},
        {"var a = 1; a = a", " + a", ";"},
        {"_ = ", "- ", "1;"},
        {"", "{", ""},
        {"var a = true; if a {}", " else if a {}", ""},
        {"var a = vec2f(); a = a", ".xy", ";"},
        {"var a: ", "array<", ";"},
        {"var a = 1; a = a", " + max(a, a)", ";"},
    };
    enum {
        LINKS = 50000,
        LONGEST_LINK = 16
    };
    char *text = malloc((size_t)LINKS * LONGEST_LINK);
    assert_non_null(text);
    for (size_t index = 0; index < TESS_COUNT(chains); index++) {
        char *end = text + sprintf(text, "@compute @workgroup_size(1) fn main() { %s", chains[index][0]);
        for (size_t link = 0; link < LINKS; link++) {
            end += sprintf(end, "%s", chains[index][1]);
        }
        sprintf(end, "%s }", chains[index][2]);
        assert_refused(&set, one_thread(text, NULL, 0), TESS_ERROR_MALFORMED, "own:1: ");
    }
    char *end = text;
    for (int link = 0; link < LINKS / 2; link++) {
        end += sprintf(end, "const c%d = c%d;", link, link + 1);
    }
    assert_refused(&set, one_thread(text, NULL, 0), TESS_ERROR_MALFORMED, "declarations");
    free(text);
    close_stage(&set);
}

static void the_librarys_last_uniforms_become_storage_past_a_limit(void **state) {
    (void)state;
    const tess_shader_file files[] = {
        {"own.wgsl",
         "#resource var<uniform> a: u32;\n#resource var<uniform> b: u32;\n#resource var<uniform> c: u32;\n"},
        {NULL, NULL}};
    const tess_shader_file hosts = {"host", "#resource var<uniform> d: u32;\n"};
    const tess_program program = {.file = "own.wgsl", .host_files = &hosts, .host_file_count = 1};
    const tess_allocator allocator = {0};
    tess_shader_source source;
    assert_int_equal(tess_shader_assemble(&allocator, files, &program, &source, NULL), TESS_OK);
    tess_shader_limit_uniforms(&source, 2);
    const char *const declared[] = {"var<uniform> a", "var<storage> b", "var<storage> c", "var<uniform> d"};
    for (size_t index = 0; index < 4; index++) {
        assert_non_null(strstr(source.text, declared[index]));
        assert_int_equal(source.resources[index].layout.buffer.type,
                         index % 3 == 0 ? WGPUBufferBindingType_Uniform : WGPUBufferBindingType_ReadOnlyStorage);
    }
    tess_shader_source_release(&allocator, &source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_sources_mean_what_they_say),
        cmocka_unit_test(what_could_never_run_is_refused_when_it_is_added),
        cmocka_unit_test(a_surface_function_that_is_accepted_compiles_in_every_frame),
        cmocka_unit_test(the_linker_takes_any_text),
        cmocka_unit_test(garbage_leaves_the_renderer_usable),
        cmocka_unit_test(endless_chains_are_refused),
        cmocka_unit_test(the_librarys_last_uniforms_become_storage_past_a_limit),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
