#include "render/ledger.h"

static void *counted_allocate(void *user, size_t size) {
    ((ledger *)user)->allocations++;
    return malloc(size);
}

static void counted_release(void *user, void *memory) {
    ((ledger *)user)->releases++;
    free(memory);
}

tess_renderer *open_counted_renderer(ledger *counts) {
    const tess_renderer_desc desc = {.baseline_limits = true, .allocator = {counted_allocate, counted_release, counts}};
    tess_renderer *renderer = NULL;
    assert_ok(tess_renderer_create(&desc, &renderer, &test_error));
    return renderer;
}

void close_counted_renderer(tess_renderer *renderer, ledger *counts) {
    assert_int_equal(tess_renderer_device_bytes(renderer), 0);
    tess_renderer_destroy(renderer);
    assert_int_equal(counts->allocations, counts->releases);
}
