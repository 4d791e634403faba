// wgpu reuses its command buffers, and NVIDIA's driver keeps several kilobytes for each from the first time that it
// dispatches or draws. Ordinary frames take over 60,000 to reach them all, which looks like a slow leak.
#ifndef TESTS_FAULTS_DRIVER_CACHE_H
#define TESTS_FAULTS_DRIVER_CACHE_H

#include <tessera/renderer.h>

// Dispatches and draws in more command buffers than frames ever use at once, so that the heap has no more to grow.
void fill_driver_cache(tess_renderer *renderer);

#endif
