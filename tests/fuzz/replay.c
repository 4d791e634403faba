// Drives a target with its seeds and the same MUTATIONS mutations of them every time.
#include "target.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// In a block of just its size, so that the sanitiser sees a read past its end.
static bool run_copy(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size > 0 ? size : 1);
    REQUIRE(copy != NULL);
    const bool accepted = run_input(memcpy(copy, data, size), size);
    free(copy);
    return accepted;
}

static void the_seeds_are_accepted(void **state) {
    (void)state;
    assert_non_null(seed_at(0));
    for (size_t index = 0; seed_at(index) != NULL; index++) {
        if (!run_copy(seed_at(index)->data, seed_at(index)->size)) {
            fail_msg("seed %zu is refused", index);
        }
    }
}

static void mutations_are_refused_or_usable(void **state) {
    (void)state;
    static uint8_t data[MOST_INPUT_BYTES];
    uint32_t random = 1;
    uint32_t accepted = 0;
    for (size_t turn = 0, next = 0; turn < MUTATIONS; turn++) {
        const input *seed = seed_at(next);
        next = seed_at(next + 1) != NULL ? next + 1 : 0;
        memcpy(data, seed->data, seed->size);
        accepted += run_copy(data, mutate(data, seed->size, &random)) ? 1 : 0;
    }
    // If nearly all went one way, the mutations would test little.
    assert_uint_in_range(accepted, MUTATIONS / 50, MUTATIONS - MUTATIONS / 50);
}

int main(void) {
    make_seeds();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seeds_are_accepted),
        cmocka_unit_test(mutations_are_refused_or_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
