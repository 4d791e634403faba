// What --cameras writes: the last frame's camera, in the coordinates that the user works in.
#ifndef TOOL_BATCH_CAMERA_REPORT_H
#define TOOL_BATCH_CAMERA_REPORT_H

#include "json.h"
#include "stage.h"

json_t *camera_report(const stage *shown);

#endif
