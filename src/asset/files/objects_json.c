// A frame's table of objects, as the JSON that docs/batch.md describes.
#include "asset/files/capture.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define OBJECTS_JSON_VERSION 1

static json_t *describe_text(const tess_capture *capture, const char *text) {
    if (text == NULL) {
        return json_null();
    }
    char *mended = tess_allocate(capture->allocator, TESS_MENDED_BYTES(strlen(text)), 1);
    json_t *string = mended != NULL ? json_string(tess_utf8_mend(text, mended)) : NULL;
    tess_release(capture->allocator, mended);
    return string;
}

// By rows. Adding zero turns -0 into 0.
static json_t *describe_pose(const double pose[16]) {
    bool is_known = pose[15] != 0.0;
    for (size_t entry = 0; entry < 16; entry++) {
        is_known = is_known && isfinite(pose[entry]);
    }
    json_t *rows[4];
    for (size_t row = 0; is_known && row < 4; row++) {
        rows[row] =
            json_pack("[ffff]", pose[row] + 0.0, pose[4 + row] + 0.0, pose[8 + row] + 0.0, pose[12 + row] + 0.0);
    }
    return is_known ? json_pack("[oooo]", rows[0], rows[1], rows[2], rows[3]) : json_null();
}

static json_t *describe_part(const tess_capture *capture, const tess_object_part *part) {
    const bool has_actor = part->node.actor.generation != 0;
    return json_pack("{so so so so so so}",                                                     //
                     "name", describe_text(capture, part->name),                                //
                     "path", describe_text(capture, part->path),                                //
                     "mesh", describe_text(capture, part->mesh),                                //
                     "node", part->name != NULL ? json_integer(part->node.index) : json_null(), //
                     "copy", has_actor ? json_integer(part->copy) : json_null(),                //
                     "pose", describe_pose(part->pose));
}

static json_t *describe_object(const tess_capture *capture, const tess_object *object) {
    json_t *described =
        json_pack("{sI sI sI s[IIII]}", "id", (json_int_t)object->id, "class", (json_int_t)object->class_id, "pixels",
                  (json_int_t)object->pixels, "box", (json_int_t)object->left, (json_int_t)object->top,
                  (json_int_t)object->width, (json_int_t)object->height);
    bool is_whole = json_object_update_new(described, describe_part(capture, &object->whole)) == 0;
    if (is_whole && object->part_count > 1) {
        json_t *parts = json_array();
        is_whole = json_object_set_new(described, "parts", parts) == 0;
        for (uint32_t part = 0; is_whole && part < object->part_count; part++) {
            is_whole = json_array_append_new(parts, describe_part(capture, &object->parts[part])) == 0;
        }
    }
    if (!is_whole) {
        json_decref(described);
    }
    return is_whole ? described : NULL;
}

// An object a line, and one at a time, since a picture can have a million.
tess_status tess_encode_objects(FILE *stream, const tess_capture *capture, tess_error *error) {
    fprintf(stream, "{\n  \"version\": %d,\n", OBJECTS_JSON_VERSION);
    if (capture->is_numbered) {
        fprintf(stream, "  \"frame\": %u,\n", capture->number);
    }
    fprintf(stream,
            "  \"width\": %u,\n  \"height\": %u,\n"
            "  \"conventions\": {\n"
            "    \"box\": \"left, top, width and height of the pixels that show it\",\n"
            "    \"pose\": \"rows of the matrix from the node's space to the camera file's world\"\n"
            "  },\n  \"objects\": [",
            capture->width, capture->height);
    for (uint32_t index = 0; index < capture->objects->count; index++) {
        json_t *described = describe_object(capture, &capture->objects->objects[index]);
        if (described == NULL) {
            return TESS_OUT_OF_MEMORY(error, "the objects' JSON");
        }
        fputs(index > 0 ? ",\n    " : "\n    ", stream);
        json_dumpf(described, stream, JSON_REAL_PRECISION(15));
        json_decref(described);
    }
    fputs("\n  ]\n}\n", stream);
    return TESS_OK;
}
