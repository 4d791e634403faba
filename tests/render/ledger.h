// A baseline renderer whose allocations are counted.
#ifndef TESTS_RENDER_LEDGER_H
#define TESTS_RENDER_LEDGER_H

#include "meter.h"
#include "render/fixture.h"

tess_renderer *open_counted_renderer(meter *counts);

// Asserts that everything has been given back.
void close_counted_renderer(tess_renderer *renderer, meter *counts);

#endif
