// Stands between the demos and tess_hierarchy_build, to count their builds and to hold them up.
#ifndef TESTS_DEMOS_WATCH_H
#define TESTS_DEMOS_WATCH_H

#include <tessera/geometry.h>

#define ANY_NUMBER UINT32_MAX

tess_status watched_build(const tess_geometry *geometries, uint32_t count, const tess_build_options *options,
                          tess_hierarchy **hierarchies, tess_error *error);

uint32_t builds_on_this_thread(void);
uint32_t builds_finished(void);

// Builds beyond this many more wait for the next call.
void allow_builds(uint32_t count);

// Until all that were allowed have finished, and another is waiting.
void wait_for_held_build(void);

#endif
