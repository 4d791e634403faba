// From a camera's JSON to the camera.
//
// The pose and the intrinsics decide. But floats do not come through those unchanged, and neither has a target, so each
// gives way to what the frame was given, in `source`, for as long as the two agree.
#include "asset/files/camera_json.h"

#include "camera/projection.h"

#include <stdio.h>
#include <string.h>

#define REFUSE TESS_JSON_REFUSE

#define LARGEST_SIDE 1e6
#define MOST_OPENCV_COEFFICIENTS 14

// What rounding may do to a float, and to a double that is written with 15 digits.
#define FLOAT_ROUNDING 1e-6
#define DOUBLE_ROUNDING 1e-13

typedef struct camera_file {
    tess_json_reader *reader;
    json_t *root;
    bool is_orthographic;
    double intrinsics[4];
    tess_recorded_camera *recorded;
} camera_file;

// Of an object within the file's.
static tess_json_reader reader_within(const camera_file *file, const char *name) {
    tess_json_reader inner = {.error = file->reader->error};
    snprintf(inner.place, sizeof inner.place, "in '%s', ", name);
    return inner;
}

static bool read_side(const camera_file *file, const char *name, uint32_t *side) {
    double number = 0.0;
    if (!tess_json_read_number(file->reader, file->root, name, 1.0, LARGEST_SIDE, &number)) {
        return false;
    }
    *side = (uint32_t)number;
    return *side == number || REFUSE(file->reader, "'%s' must be a whole number", name);
}

static bool take_rows(const json_t *matrix, double rows[4][4]) {
    const size_t count = json_array_size(matrix);
    bool fits = count == 3 || count == 4;
    for (size_t row = 0; fits && row < count; row++) {
        fits = tess_json_take_numbers(json_array_get(matrix, row), 4, rows[row]);
    }
    return fits;
}

// Of a rotation that may scale evenly, and a translation. The last row stays, to be checked.
static void invert(double rows[4][4]) {
    const double square = rows[0][0] * rows[0][0] + rows[0][1] * rows[0][1] + rows[0][2] * rows[0][2];
    double inverse[3][4] = {{0}};
    for (size_t row = 0; row < 3 && square > 1e-24; row++) {
        for (size_t column = 0; column < 3; column++) {
            inverse[row][column] = rows[column][row] / square;
            inverse[row][3] -= inverse[row][column] * rows[column][3];
        }
    }
    memcpy(rows, inverse, sizeof inverse);
}

// The camera stands at its own origin, which keeps a survey's coordinates.
static bool read_pose(const camera_file *file) {
    const bool is_inverse = !tess_json_has(file->root, "camera_to_world") && tess_json_has(file->root, "view");
    const char *name = is_inverse ? "view" : "camera_to_world";
    double rows[4][4] = {[3][3] = 1.0};
    if (!take_rows(json_object_get(file->root, name), rows)) {
        return REFUSE(file->reader, "'%s' must be there, as three or four rows of four numbers", name);
    }
    if (is_inverse) {
        invert(rows);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        file->recorded->origin[axis] = rows[axis][3];
        rows[axis][3] = 0.0;
    }
    tess_mat4 pose;
    for (size_t index = 0; index < 16; index++) {
        pose.m[index] = (float)rows[index % 4][index / 4];
    }
    bool is_opencv = false;
    tess_error fault;
    return tess_json_read_choice(file->reader, file->root, "axes", "opengl", "opencv", &is_opencv) &&
           (tess_camera_set_pose(&file->recorded->camera, pose, is_opencv ? TESS_AXES_OPENCV : TESS_AXES_OPENGL,
                                 &fault) == TESS_OK ||
            REFUSE(file->reader, "in '%s', %s", name, fault.message));
}

static bool is_near(double value, double expected, double scale) {
    return fabs(value - expected) <= FLOAT_ROUNDING * scale;
}

// `given` has fx, fy, cx and cy.
static bool has_intrinsics(const camera_file *file, const double given[4]) {
    const double *own = file->intrinsics;
    return is_near(given[0], own[0], own[0]) && is_near(given[1], own[1], own[1]) &&
           is_near(given[2], own[2], file->recorded->width) && is_near(given[3], own[3], file->recorded->height);
}

static bool read_intrinsics(camera_file *file) {
    static const char *const fields[] = {"fx", "fy", "cx", "cy", NULL};
    const tess_json_reader inner = reader_within(file, "intrinsics");
    json_t *object = json_object_get(file->root, "intrinsics");
    double *numbers = file->intrinsics;
    bool is_read = tess_json_check_fields(&inner, object, fields, 4);
    for (size_t i = 0; is_read && i < 4; i++) {
        is_read = tess_json_read_number(&inner, object, fields[i], i < 2 ? 1e-15 : -1e7, 1e20, &numbers[i]);
    }
    tess_recorded_camera *recorded = file->recorded;
    if (!is_read || !file->is_orthographic) {
        recorded->camera.intrinsics = (tess_intrinsics){(float)numbers[0], (float)numbers[1], (float)numbers[2],
                                                        (float)numbers[3], recorded->width,   recorded->height};
        return is_read;
    }
    recorded->camera.ortho_height = (float)(recorded->height / numbers[1]);
    return has_intrinsics(file, (double[]){numbers[1], numbers[1], recorded->width / 2.0, recorded->height / 2.0}) ||
           REFUSE(&inner, "an orthographic camera needs fx and fy alike, and cx and cy at the picture's centre");
}

static bool read_lens(const camera_file *file) {
    const json_t *distortion = json_object_get(file->root, "distortion");
    const json_t *fisheye = json_object_get(file->root, "fisheye");
    double numbers[MOST_OPENCV_COEFFICIENTS] = {0};
    const size_t count = json_array_size(distortion);
    const bool has_known_count = count == 4 || count == 5 || count == 8 || count == 12 || count == 14;
    if (distortion != NULL && fisheye != NULL) {
        return REFUSE(file->reader, "'distortion' and 'fisheye' cannot both be given");
    }
    if (fisheye != NULL && !tess_json_take_numbers(fisheye, 4, numbers)) {
        return REFUSE(file->reader, "'fisheye' must be the four numbers k1, k2, k3, k4");
    }
    if (distortion != NULL && !(has_known_count && tess_json_take_numbers(distortion, count, numbers))) {
        return REFUSE(file->reader,
                      "'distortion' must be the numbers k1, k2, p1, p2, then maybe k3, then maybe k4 to k6");
    }
    tess_lens *lens = &file->recorded->camera.lens;
    lens->model = fisheye != NULL ? TESS_LENS_FISHEYE : distortion != NULL ? TESS_LENS_OPENCV : TESS_LENS_PINHOLE;
    for (size_t i = 0; i < MOST_OPENCV_COEFFICIENTS; i++) {
        if (i < TESS_LENS_COEFFICIENTS) {
            lens->coefficients[i] = (float)numbers[i];
        } else if (numbers[i] != 0.0) {
            return REFUSE(file->reader, "'distortion' has a thin prism or a tilted sensor, which cannot be drawn");
        }
    }
    return true;
}

static bool read_float(const tess_json_reader *reader, const json_t *object, const char *name, float *value) {
    double number = 0.0;
    const bool is_read = json_is_null(json_object_get(object, name)) ||
                         tess_json_read_number(reader, object, name, 0.0, FLT_MAX, &number);
    *value = is_read ? (float)number : 0.0f;
    return is_read;
}

static bool read_point(const tess_json_reader *reader, const json_t *object, const char *name, tess_vec3 *point) {
    double xyz[3] = {0};
    const bool is_read = tess_json_read_vector(reader, object, name, xyz);
    *point = is_read ? TESS_VEC3((float)xyz[0], (float)xyz[1], (float)xyz[2]) : (tess_vec3){0};
    return is_read;
}

static tess_status project(const tess_recorded_camera *recorded, tess_view_camera *described, tess_error *error) {
    tess_projection projection;
    const tess_box nothing = {recorded->camera.target, recorded->camera.target};
    const float aspect = (float)recorded->width / (float)recorded->height;
    TESS_TRY(tess_projection_from_camera(&recorded->camera, aspect, nothing, &projection, error));
    *described = tess_projection_describe(&projection, &projection, (tess_uvec2){recorded->width, recorded->height});
    return TESS_OK;
}

static bool has_pose(const tess_recorded_camera *recorded, const double origin[3], const tess_view_camera *other) {
    const tess_camera *own = &recorded->camera;
    const double eye[3] = {origin[0] + other->eye.x, origin[1] + other->eye.y, origin[2] + other->eye.z};
    bool agrees = tess_vec3_distance(own->target, other->forward) <= FLOAT_ROUNDING &&
                  tess_vec3_distance(own->up, other->up) <= FLOAT_ROUNDING;
    const double size =
        fabs(eye[0]) + fabs(eye[1]) + fabs(eye[2]) + fabs(origin[0]) + fabs(origin[1]) + fabs(origin[2]);
    for (size_t axis = 0; axis < 3; axis++) {
        agrees = agrees && fabs(eye[axis] - recorded->origin[axis]) <= DOUBLE_ROUNDING * size;
    }
    return agrees;
}

static void take_what_agrees(const camera_file *file, const tess_recorded_camera *source) {
    tess_view_camera described;
    if (project(source, &described, NULL) != TESS_OK) {
        return;
    }
    tess_camera *camera = &file->recorded->camera;
    if (has_pose(file->recorded, source->origin, &described)) {
        memcpy(file->recorded->origin, source->origin, sizeof source->origin);
        camera->eye = source->camera.eye;
        camera->target = source->camera.target;
        camera->up = source->camera.up;
    }
    double intrinsics[4];
    tess_camera_json_intrinsics(&described, intrinsics);
    if ((described.is_orthographic != 0) == file->is_orthographic && has_intrinsics(file, intrinsics)) {
        camera->intrinsics = (tess_intrinsics){0};
        camera->fov_degrees = source->camera.fov_degrees;
        camera->ortho_height = source->camera.ortho_height;
        camera->aspect = fmaxf(camera->aspect, source->camera.aspect);
    }
}

static bool read_source(const camera_file *file) {
    static const char *const fields[] = {"origin", "eye", "target", "up", "fov", "ortho", "aspect", NULL};
    json_t *object = json_object_get(file->root, "source");
    const tess_json_reader inner = reader_within(file, "source");
    tess_recorded_camera source = {.width = file->recorded->width, .height = file->recorded->height};
    tess_camera *camera = &source.camera;
    if (!tess_json_check_fields(&inner, object, fields, 0) ||
        !tess_json_read_vector(&inner, object, "origin", source.origin) ||
        !read_point(&inner, object, "eye", &camera->eye) || !read_point(&inner, object, "target", &camera->target) ||
        !read_point(&inner, object, "up", &camera->up) || !read_float(&inner, object, "fov", &camera->fov_degrees) ||
        !read_float(&inner, object, "ortho", &camera->ortho_height) ||
        !read_float(&inner, object, "aspect", &camera->aspect)) {
        return false;
    }
    take_what_agrees(file, &source);
    return true;
}

static bool read_heading(camera_file *file) {
    static const char *const fields[] = {"width",   "height",     "intrinsics",  "camera_to_world",
                                         "view",    "axes",       "distortion",  "fisheye",
                                         "near",    "far",        "type",        "source",
                                         "version", "frame",      "time",        "up_axis",
                                         "eye",     "projection", "conventions", "note",
                                         NULL};
    if (!json_is_object(file->root)) {
        return REFUSE(file->reader, "it must be an object, with 'width', 'height', 'intrinsics' and 'camera_to_world'");
    }
    const json_t *version = json_object_get(file->root, "version");
    if (version != NULL && json_number_value(version) != TESS_CAMERA_JSON_VERSION) {
        return REFUSE(file->reader, "'version' is %g, but this release reads version %d", json_number_value(version),
                      TESS_CAMERA_JSON_VERSION);
    }
    return tess_json_check_fields(file->reader, file->root, fields, 3) &&
           read_side(file, "width", &file->recorded->width) && read_side(file, "height", &file->recorded->height) &&
           tess_json_read_choice(file->reader, file->root, "type", "perspective", "orthographic",
                                 &file->is_orthographic);
}

bool tess_camera_json_read(tess_json_reader *reader, json_t *root, tess_recorded_camera *recorded) {
    *recorded = (tess_recorded_camera){0};
    camera_file file = {.reader = reader, .root = root, .recorded = recorded};
    tess_camera *camera = &recorded->camera;
    if (!read_heading(&file) || !read_pose(&file) || !read_intrinsics(&file) || !read_lens(&file) ||
        !read_float(reader, root, "near", &camera->near_plane) ||
        !read_float(reader, root, "far", &camera->far_plane)) {
        return false;
    }
    camera->aspect = (float)recorded->width / (float)recorded->height;
    tess_view_camera described;
    tess_error fault;
    return read_source(&file) &&
           (project(recorded, &described, &fault) == TESS_OK || REFUSE(reader, "%s", fault.message));
}
