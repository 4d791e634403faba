#include "render/ledger.h"

tess_renderer *open_counted_renderer(meter *counts) {
    const tess_renderer_desc desc = {.baseline_limits = true, .allocator = counting_allocator(counts)};
    tess_renderer *renderer = NULL;
    assert_ok(tess_renderer_create(&desc, &renderer, &test_error));
    return renderer;
}

void close_counted_renderer(tess_renderer *renderer, meter *counts) {
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    tess_renderer_destroy(renderer);
    assert_int_equal(counts->live, 0);
}
