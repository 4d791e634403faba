// How a sequence tells a frame that is finished from one that another model, size or option has left under its name.
//
// A file's record is one checksum of both its content and all that went into it. That is kept in an extended attribute,
// so that equal pictures have equal bytes however they were made, and a folder of frames holds nothing else. The file
// systems of many clusters have no such attributes, so there it lies in a folder `.tessera` beside the file.
#ifndef TESS_ASSET_FILES_FRAME_RECORDS_H
#define TESS_ASSET_FILES_FRAME_RECORDS_H

#include "asset/files/capture.h"

// Of all that decides the sequence's pictures, but not of its range or its names. `frame` has its camera placed.
uint64_t tess_sequence_recipe(const tess_view *view, const tess_scene *scene, const tess_sequence_desc *desc,
                              const tess_frame_desc *frame);

// Both take the names and the number from `capture`. A frame that cannot be recorded is just drawn again.
void tess_frame_record(const tess_capture *capture, uint64_t recipe);
bool tess_frame_is_finished(const tess_capture *capture, uint64_t recipe);

#endif
