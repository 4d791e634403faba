// Makes one of meshoptimizer's allocations throw, as it does when memory runs out.
#ifndef TESTS_GEOMETRY_FAILING_MESHOPT_H
#define TESTS_GEOMETRY_FAILING_MESHOPT_H

#include <tessera/base.h>

// Counts from 1, and from now. Zero fails none. For one thread.
TESS_API void fail_meshopt_allocation(size_t number);

TESS_API bool has_meshopt_failed(void);
TESS_API size_t live_meshopt_allocations(void);

#endif
