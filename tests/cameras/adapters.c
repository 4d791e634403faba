// Choosing among adapters, some of which have one name.
#include "gpu/adapters.h"
#include "render/fixture.h"

static const tess_adapter_info listed[] = {
    {.name = "NVIDIA H100", .backend = "vulkan"},      {.name = "NVIDIA H100", .backend = "vulkan"},
    {.name = "GeForce RTX 4090", .backend = "vulkan"}, {.name = "NVIDIA H100", .backend = "d3d12"},
    {.name = "NVIDIA H100", .backend = "d3d12"},       {.name = "llvmpipe", .backend = "vulkan"},
};

static tess_status find(tess_adapter_choice *choice, uint32_t *place) {
    return tess_adapter_find(listed, TESS_COUNT(listed), choice, place, &test_error);
}

static void an_index_counts_those_that_match(void **state) {
    (void)state;
    static const struct {
        tess_adapter_choice choice;
        uint32_t place, index_in_backend;
    } cases[] = {{{NULL, 0}, 0, 0},   {{NULL, 1}, 1, 1},   {{NULL, 4}, 4, 1},  {{NULL, 5}, 5, 3},
                 {{"4090", 0}, 2, 0}, {{"h100", 1}, 1, 1}, {{"h100", 2}, 3, 0}};
    for (size_t i = 0; i < TESS_COUNT(cases); i++) {
        tess_adapter_choice choice = cases[i].choice;
        uint32_t place = 0;
        assert_ok(find(&choice, &place));
        assert_int_equal(place, cases[i].place);
        assert_int_equal(choice.index, cases[i].index_in_backend);
    }
}

static void a_refusal_lists_them_with_their_indices(void **state) {
    (void)state;
    uint32_t place = 0;
    assert_fails(find(&(tess_adapter_choice){NULL, 6}, &place), TESS_ERROR_NO_ADAPTER,
                 "no adapter 6; this machine has 0 \"NVIDIA H100\", 1 \"NVIDIA H100\", 2 ");
    assert_fails(find(&(tess_adapter_choice){"H100", 4}, &place), TESS_ERROR_NO_ADAPTER, "among the 4 whose names");
    assert_fails(find(&(tess_adapter_choice){"A100", 0}, &place), TESS_ERROR_NO_ADAPTER, "no adapter's name contains");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_counts_those_that_match),
        cmocka_unit_test(a_refusal_lists_them_with_their_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
