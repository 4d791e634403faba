// File names with a place for a frame's number: %d, or %0Nd for at least N digits. %% is a per cent sign.
#ifndef TOOL_BATCH_PATTERN_H
#define TOOL_BATCH_PATTERN_H

#include <os.h>

// Fills in `name`, which has room for TESS_PATH_BYTES. `option` is for messages.
bool pattern_expand(const char *option, const char *pattern, uint32_t frame, char *name);

#endif
