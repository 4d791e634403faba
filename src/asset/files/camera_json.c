// A frame's camera as the matrices that docs/batch.md describes.
#include "asset/files/capture.h"

#include "base/memory.h"

#include <jansson.h>
#include <math.h>

#define CAMERA_JSON_VERSION 1

typedef struct matrix {
    double rows[4][4];
} matrix;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Far from the origin, axes that are square only to a float's precision would make a view matrix whose inverse is
// metres out.
static void make_orthonormal(double axes[3][3]) {
    for (size_t i = 0; i < 3; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            const double shared = dot(axes[i], axes[earlier]);
            for (size_t k = 0; k < 3; k++) {
                axes[i][k] -= shared * axes[earlier][k];
            }
        }
        const double length = sqrt(dot(axes[i], axes[i]));
        for (size_t k = 0; k < 3; k++) {
            axes[i][k] /= length;
        }
    }
}

static void place_camera(const tess_view_camera *camera, const double *eye, matrix *view, matrix *to_world) {
    double axes[3][3] = {{camera->right.x, camera->right.y, camera->right.z},
                         {camera->up.x, camera->up.y, camera->up.z},
                         {-camera->forward.x, -camera->forward.y, -camera->forward.z}};
    make_orthonormal(axes);
    *view = (matrix){.rows[3][3] = 1.0};
    *to_world = *view;
    for (size_t i = 0; i < 3; i++) {
        for (size_t k = 0; k < 3; k++) {
            view->rows[i][k] = axes[i][k];
            to_world->rows[k][i] = axes[i][k];
        }
        view->rows[i][3] = -dot(axes[i], eye);
        to_world->rows[i][3] = eye[i];
    }
}

// Adding zero turns -0 into 0.
static json_t *describe_row(const double row[4]) {
    return json_pack("[ffff]", row[0] + 0.0, row[1] + 0.0, row[2] + 0.0, row[3] + 0.0);
}

static json_t *describe_matrix(const matrix *described) {
    return json_pack("[oooo]", describe_row(described->rows[0]), describe_row(described->rows[1]),
                     describe_row(described->rows[2]), describe_row(described->rows[3]));
}

static json_t *describe_projection(const tess_view_camera *camera) {
    matrix projection;
    for (size_t i = 0; i < 16; i++) {
        projection.rows[i % 4][i / 4] = camera->projection.m[i];
    }
    return describe_matrix(&projection);
}

static json_t *describe_intrinsics(const tess_view_camera *camera) {
    const double half_width = camera->size.x / 2.0;
    const double half_height = camera->size.y / 2.0;
    return json_pack("{sf sf sf sf}", "fx", camera->projection.m[0] * half_width, "fy",
                     camera->projection.m[5] * half_height, "cx", half_width, "cy", half_height);
}

static json_t *describe_conventions(bool is_orthographic, tess_up_axis up) {
    char world[80];
    snprintf(world, sizeof world, "the input's own coordinates, or the grid's; right-handed, %c up", "YZX"[up]);
    return json_pack("{ss ss ss ss ss ss}",                                                                 //
                     "world", world,                                                                        //
                     "matrices", "arrays of rows, which multiply column vectors",                           //
                     "camera", "x right, y up, looking along -z",                                           //
                     "clip", "x right and y up from -1 to 1; z from 1 at the near plane to 0 far away",     //
                     "pixels", "u right and v down from the top left corner; centres are at 0.5, 1.5, ...", //
                     "unproject",
                     is_orthographic ? "camera_to_world * [(u - cx) / fx, (cy - v) / fy, -depth, 1]"
                                     : "camera_to_world * [depth * (u - cx) / fx, depth * (cy - v) / fy, -depth, 1]");
}

static json_t *describe_camera(const tess_capture *capture) {
    const tess_view_camera camera = capture->camera;
    const double *origin = capture->origin;
    const double eye[3] = {origin[0] + camera.eye.x, origin[1] + camera.eye.y, origin[2] + camera.eye.z};
    matrix view;
    matrix to_world;
    place_camera(&camera, eye, &view, &to_world);
    return json_pack("{si sf si si ss sf ss# so so so so so so}",                         //
                     "version", CAMERA_JSON_VERSION,                                      //
                     "time", capture->time,                                               //
                     "width", (int)camera.size.x,                                         //
                     "height", (int)camera.size.y,                                        //
                     "type", camera.is_orthographic ? "orthographic" : "perspective",     //
                     "near", (double)camera.near_plane,                                   //
                     "up_axis", &"yzx"[capture->up], 1,                                   //
                     "eye", json_pack("[fff]", eye[0] + 0.0, eye[1] + 0.0, eye[2] + 0.0), //
                     "intrinsics", describe_intrinsics(&camera),                          //
                     "view", describe_matrix(&view),                                      //
                     "camera_to_world", describe_matrix(&to_world),                       //
                     "projection", describe_projection(&camera),                          //
                     "conventions", describe_conventions(camera.is_orthographic != 0, capture->up));
}

tess_status tess_encode_camera(FILE *stream, const tess_capture *capture, tess_error *error) {
    json_t *described = describe_camera(capture);
    const bool is_whole =
        described != NULL &&
        (!capture->is_numbered || json_object_set_new(described, "frame", json_integer(capture->number)) == 0);
    if (is_whole) {
        json_dumpf(described, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        fputc('\n', stream);
    }
    json_decref(described);
    return is_whole ? TESS_OK : TESS_OUT_OF_MEMORY(error, "a camera's JSON");
}
