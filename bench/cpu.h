// The benchmark's measures that need no GPU. Each prints one JSON object, or says why it cannot and returns false.
#ifndef BENCH_CPU_H
#define BENCH_CPU_H

#include <tessera/base.h>

// A model's whole hierarchy on 1, 2 and 16 threads, and one call of meshopt_buildMeshlets on it.
bool measure_hierarchy(const char *path);

// Baking one mesh of about that many triangles, and one of ten times as many, on one thread.
bool measure_scaling(uint32_t triangles);

// Compiling each preset, and ticking a mixed crowd of that size, on one thread.
bool measure_creatures(uint32_t count);

// Prints the error, if there is one.
bool succeeded(tess_status status, const tess_error *error);

#endif
