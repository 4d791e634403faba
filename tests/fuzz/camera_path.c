#include "target.h"

#include "asset/camera_path.h"

#include <string.h>

bool run_input(const uint8_t *data, size_t size) {
    tess_camera_path *path = NULL;
    tess_error error = {0};
    if (tess_camera_path_parse((tess_bytes){data, size}, NULL, &path, &error) != TESS_OK) {
        REQUIRE(path == NULL && error.message[0] != '\0');
        require_utf8(error.message);
        return false;
    }
    REQUIRE(path->key_count + path->recording.count > 0);
    const double origin[3] = {0};
    tess_camera_path_at(path, 0.0, origin);
    for (size_t key = 0; key < path->key_count; key++) {
        const double before = key > 0 ? path->keys[key - 1].time : path->keys[0].time - 1.0;
        REQUIRE(key == 0 || before < path->keys[key].time);
        tess_camera_path_at(path, path->keys[key].time, origin);
        tess_camera_path_at(path, 0.5 * before + 0.5 * path->keys[key].time, origin);
    }
    tess_camera_path_destroy(path);
    return true;
}

void make_seeds(void) {
    static const char flat[] = "{\"version\": 1, \"interpolation\": \"linear\", \"keys\": [\n"
                               "{\"time\": 0, \"eye\": [0, 9, 1], \"target\": [0, 0, 0], \"ortho\": 4},\n"
                               "{\"time\": 2, \"ortho\": 8, \"interpolation\": \"smooth\"}, {\"time\": 3}]}";
    static const char camera[] =
        "{\"width\": 64, \"height\": 48, \"intrinsics\": {\"fx\": 24, \"fy\": 24, \"cx\": 32, \"cy\": 24},\n"
        "\"view\": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -5]], \"axes\": \"opengl\", \"near\": 0.5, \"far\": null,\n"
        "\"distortion\": [-0.2, 0.1, 0.01, 0.02, 0, 1, 0, 0], \"source\": {\"eye\": [0, 0, 5], \"fov\": 90}}";
    add_seed(camera, strlen(camera));
    add_seed_file("cases/camera_path_1.json");
    add_seed(flat, strlen(flat));
}
