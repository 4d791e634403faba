#include "asset/files/camera_json.h"

#include "asset/files/capture.h"
#include "camera/projection.h"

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

void tess_camera_json_intrinsics(const tess_view_camera *camera, double intrinsics[4]) {
    const tess_intrinsics *given = &camera->source.intrinsics;
    const bool is_as_given = (float)given->width == camera->size.x && (float)given->height == camera->size.y;
    const float *m = camera->projection.m;
    intrinsics[0] = is_as_given ? given->fx : m[0] * (camera->size.x / 2.0);
    intrinsics[1] = is_as_given ? given->fy : m[5] * (camera->size.y / 2.0);
    intrinsics[2] = is_as_given ? given->cx : (1.0 - m[8]) * (camera->size.x / 2.0);
    intrinsics[3] = is_as_given ? given->cy : (1.0 + m[9]) * (camera->size.y / 2.0);
}

static json_t *describe_intrinsics(const tess_view_camera *camera) {
    double numbers[4];
    tess_camera_json_intrinsics(camera, numbers);
    return json_pack("{sf sf sf sf}", "fx", numbers[0], "fy", numbers[1], "cx", numbers[2], "cy", numbers[3]);
}

// As few as OpenCV would have.
static json_t *describe_coefficients(const tess_lens *lens) {
    const float *k = lens->coefficients;
    if (lens->model == TESS_LENS_FISHEYE) {
        return json_pack("[ffff]", k[0], k[1], k[2], k[3]);
    }
    const bool is_rational = k[5] != 0.0f || k[6] != 0.0f || k[7] != 0.0f;
    return json_pack(is_rational ? "[ffffffff]" : "[fffff]", k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]);
}

static json_t *describe_point(tess_vec3 point) {
    return json_pack("[fff]", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

static json_t *describe_setting(float value) {
    return value > 0.0f ? json_real(value) : json_null();
}

// The default `up` is spelt out, since the scene that reads it may have another vertical.
static json_t *describe_source(const tess_view_camera *camera, const double *origin) {
    const tess_camera *source = &camera->source;
    const bool has_up = tess_vec3_hypot(source->up) > 0.0f;
    return json_pack("{s[fff] so so so so so so}",              //
                     "origin", origin[0], origin[1], origin[2], //
                     "eye", describe_point(source->eye),        //
                     "target", describe_point(source->target),  //
                     "up",
                     describe_point(has_up ? source->up : tess_camera_default_up(camera->forward, source->up_axis)), //
                     "fov", describe_setting(source->fov_degrees),                                                   //
                     "ortho", describe_setting(source->ortho_height),                                                //
                     "aspect", describe_setting(source->aspect));
}

static const char *describe_unprojection(const tess_view_camera *camera) {
    if (camera->is_orthographic) {
        return "camera_to_world * [(u - cx) / fx, (cy - v) / fy, -depth, 1]";
    }
    return camera->lens_limit > 0.0f
               ? "camera_to_world * [depth * x, -depth * y, -depth, 1], where x, y is (u - cx) / fx, (v - cy) / fy "
                 "undistorted as by OpenCV"
               : "camera_to_world * [depth * (u - cx) / fx, depth * (cy - v) / fy, -depth, 1]";
}

static json_t *describe_conventions(const tess_view_camera *camera, tess_up_axis up) {
    char world[80];
    snprintf(world, sizeof world, "the input's own coordinates, or the grid's; right-handed, %c up", "YZX"[up]);
    return json_pack("{ss ss ss ss ss ss}",                                                                 //
                     "world", world,                                                                        //
                     "matrices", "arrays of rows, which multiply column vectors",                           //
                     "camera", "x right, y up, looking along -z",                                           //
                     "clip", "x right and y up from -1 to 1; z from 1 at the near plane to 0 far away",     //
                     "pixels", "u right and v down from the top left corner; centres are at 0.5, 1.5, ...", //
                     "unproject", describe_unprojection(camera));
}

static json_t *describe_camera(const tess_capture *capture) {
    const tess_view_camera camera = capture->camera;
    const double *origin = capture->origin;
    const double eye[3] = {origin[0] + camera.eye.x, origin[1] + camera.eye.y, origin[2] + camera.eye.z};
    const tess_lens *lens = &camera.source.lens;
    matrix view;
    matrix to_world;
    place_camera(&camera, eye, &view, &to_world);
    return json_pack("{si sf si si ss sf so ss# so so so* so* so so so so so}",                          //
                     "version", TESS_CAMERA_JSON_VERSION,                                                //
                     "time", capture->time,                                                              //
                     "width", (int)camera.size.x,                                                        //
                     "height", (int)camera.size.y,                                                       //
                     "type", camera.is_orthographic ? "orthographic" : "perspective",                    //
                     "near", (double)camera.near_plane,                                                  //
                     "far", describe_setting(camera.source.far_plane),                                   //
                     "up_axis", &"yzx"[capture->up], 1,                                                  //
                     "eye", json_pack("[fff]", eye[0] + 0.0, eye[1] + 0.0, eye[2] + 0.0),                //
                     "intrinsics", describe_intrinsics(&camera),                                         //
                     "distortion", lens->model == TESS_LENS_OPENCV ? describe_coefficients(lens) : NULL, //
                     "fisheye", lens->model == TESS_LENS_FISHEYE ? describe_coefficients(lens) : NULL,   //
                     "view", describe_matrix(&view),                                                     //
                     "camera_to_world", describe_matrix(&to_world),                                      //
                     "projection", describe_projection(&camera),                                         //
                     "source", describe_source(&camera, origin),                                         //
                     "conventions", describe_conventions(&camera, capture->up));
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
