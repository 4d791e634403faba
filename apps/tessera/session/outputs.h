// The files that a frame leaves: its images, objects, statistics and camera. The checks cover every command's.
#ifndef TOOL_SESSION_OUTPUTS_H
#define TOOL_SESSION_OUTPUTS_H

#include "session/session.h"

#include <tessera/save.h>

// Refuses a name that promises another format, or that the input or another output has too. False means wrong usage.
bool outputs_check_names(const tool_options *options);

// Of a sequence, those of its first frame.
bool outputs_check_writable(const tool_options *options);

// That no file of this frame of a sequence is one that the options name. The library sees to the other checks.
bool outputs_spare_inputs(const tool_options *options, uint32_t frame);

// The statistics are their notes.
tess_frame_files outputs_files(const tool_options *options);

// Writes those of the last frame.
bool outputs_save(tool_session *session);

// That none is a file which the model uses. The library would refuse that too, but only after the work is done.
bool outputs_spare_model(const tool_options *options, const tess_model *model);

#endif
