// A frame's camera as the JSON that docs/cameras.md describes. capture.h declares its writer.
#ifndef TESS_ASSET_FILES_CAMERA_JSON_H
#define TESS_ASSET_FILES_CAMERA_JSON_H

#include "asset/camera_path.h"
#include "asset/files/json_fields.h"

#define TESS_CAMERA_JSON_VERSION 1

// In pixels of the camera's own picture: fx, fy, cx and cy.
void tess_camera_json_intrinsics(const tess_view_camera *camera, double intrinsics[4]);

bool tess_camera_json_read(tess_json_reader *reader, json_t *root, tess_recorded_camera *recorded);

#endif
