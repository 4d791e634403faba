// The cut that the device has drawn.
#ifndef TESTS_RENDER_CUTS_H
#define TESTS_RENDER_CUTS_H

#include "render/fixture.h"

// For a scene of one closed instance, drawn with no cull. Returns a bit for each level that the cut uses.
uint32_t assert_cut_is_closed(stage *set);

#endif
