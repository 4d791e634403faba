// A baseline renderer whose allocations are counted.
#ifndef TESTS_RENDER_LEDGER_H
#define TESTS_RENDER_LEDGER_H

#include "render/fixture.h"

#include <stdatomic.h>

typedef struct ledger {
    atomic_size_t allocations, releases;
} ledger;

tess_renderer *open_counted_renderer(ledger *counts);

// Asserts that everything has been given back.
void close_counted_renderer(tess_renderer *renderer, ledger *counts);

#endif
