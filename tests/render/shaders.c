// The shader assembler, and that every variant compiles at WebGPU's default limits.
#include "render/fixture.h"
#include "render/variants.h"

static void compile_variant(void *renderer, const tess_kernel *kernel, tess_shader_permutation *permutation,
                            const char *defines) {
    const tess_pipeline *pipeline = NULL;
    assert_ok(tess_pipeline_get(renderer, kernel, permutation, defines, &pipeline, &test_error));
}

static void every_variant_compiles(void **state) {
    tess_shader_permutation permutation;
    visit_variants(compile_variant, *state, &permutation);
    tess_pipelines_release(*state, permutation.pipelines);
}

static void directives_choose_lines_and_number_resources(void **state) {
    (void)state;
    const tess_shader_file files[] = {
        {"main.wgsl", "#include <part.wgsl>\n#include <part.wgsl>\n#if ONE\n#if !TWO\nkept\n#else\ndropped\n#endif\n"
                      "#else\n#include <absent.wgsl>\n#endif\n#resource var<storage, read_write> b: u32;"},
        {"part.wgsl", "#resource var<uniform> a: u32;\r\n"},
        {NULL, NULL},
    };
    tess_shader_source source;
    assert_ok(tess_shader_assemble(NULL, files, &(tess_program){.file = "main.wgsl", .defines = "TWOFOLD ONE"}, &source,
                                   &test_error));
    assert_string_equal(source.text, "@group(0) @binding(0) var<uniform> a: u32;\nkept\n"
                                     "@group(0) @binding(1) var<storage, read_write> b: u32;\n");
    assert_int_equal(source.resource_count, 2);
    assert_false(source.resources[0].written);
    assert_true(source.resources[1].written);
    tess_shader_source_release(NULL, &source);
}

static void bad_directives_are_refused_with_their_place(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\n#include <../CMakeLists.txt>", "main.wgsl:2: there is no built-in shader file"},
        {"#if ONE", "no #endif"},
        {"#endif", "main.wgsl:1: this directive is unknown or out of place"},
        {"#resource var image: texture_external;", "cannot be bound"},
    };
    for (size_t index = 0; index < TESS_COUNT(cases); index++) {
        const tess_shader_file files[] = {{"main.wgsl", cases[index][0]}, {NULL, NULL}};
        tess_shader_source source;
        assert_fails(tess_shader_assemble(NULL, files, &(tess_program){.file = "main.wgsl"}, &source, &test_error),
                     TESS_ERROR_MALFORMED, cases[index][1]);
        tess_shader_source_release(NULL, &source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_compiles),
        cmocka_unit_test(directives_choose_lines_and_number_resources),
        cmocka_unit_test(bad_directives_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
