#include "defaults/squares.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// With ' for ", which keeps the tests legible.
static const char common[] =
    "{'asset': {'version': '2.0'}, 'scene': 0,"
    "'buffers': [{'byteLength': 92, 'uri': 'data:application/octet-stream;base64,"
    "AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAACAPwAAgD8AAAAAAACAvwAAgD8AAAAA"
    "AAABAAIAAAACAAMAAAAAAAAAgD8AAAAAAAAAAAAAIEIAAAAAAAAAAAAAAEA='}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 92}],"
    "'accessors': ["
    "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'min': [-1,-1,0], 'max': [1,1,0]},"
    "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'},"
    "{'bufferView': 0, 'byteOffset': 60, 'componentType': 5126, 'count': 2, 'type': 'SCALAR', 'min': [0], 'max': [1]},"
    "{'bufferView': 0, 'byteOffset': 68, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
    "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [0.8,0.8,0.8,1], 'metallicFactor': 0}},"
    "{'pbrMetallicRoughness': {'baseColorFactor': [0.8,0.1,0.1,1], 'metallicFactor': 0}},"
    "{'pbrMetallicRoughness': {'baseColorFactor': [0,1,0,0.5]}, 'alphaMode': 'BLEND',"
    " 'extensions': {'KHR_materials_unlit': {}}},"
    "{'pbrMetallicRoughness': {'baseColorFactor': [0,0,0,1]}, 'emissiveFactor': [0.1,1,0.1],"
    " 'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 50}}}],"
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0,"
    " 'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [0]}]}}}]},"
    "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 1}]},"
    "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 2}]},"
    "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 3}]}],";

static void print(FILE *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

static void print(FILE *file, const char *format, ...) {
    char text[4096];
    va_list values;
    va_start(values, format);
    assert_int_in_range(vsnprintf(text, sizeof text, format, values), 0, sizeof text - 1);
    va_end(values);
    for (const char *letter = text; *letter != '\0'; letter++) {
        fputc(*letter == '\'' ? '"' : *letter, file);
    }
}

void write_squares(const char *path, squares content) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    print(file, "%s 'nodes': [", common);
    size_t count = 0;
    for (; count < sizeof content.nodes / sizeof *content.nodes && content.nodes[count] != NULL; count++) {
        print(file, "%s{%s}", count > 0 ? "," : "", content.nodes[count]);
    }
    print(file, "], 'scenes': [{'nodes': [0");
    for (size_t node = 1; node < count; node++) {
        print(file, ",%zu", node);
    }
    print(file, "]}],");
    if (content.cameras != NULL) {
        print(file, "'cameras': [%s],", content.cameras);
    }
    if (content.approaches) {
        print(file,
              "'animations': [{'samplers': [{'input': 2, 'output': 3}],"
              "'channels': [{'sampler': 0, 'target': {'node': %zu, 'path': 'translation'}}]}],",
              count - 1);
    }
    print(file,
          "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'swapped'}]},"
          "'KHR_lights_punctual': {'lights': [%s]}}}",
          content.lights != NULL ? content.lights : "");
    assert_int_equal(fclose(file), 0);
}

picture draw(const char *format, ...) {
    char arguments[512];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    run(0, "tessera render " SIZE_OPTION NO_EFFECTS "%s -o out.png --stats stats.json", arguments);
    return read_png("out.png");
}

picture draw_scene(tess_scene *scene, tess_camera camera) {
    tess_frame_desc frame = tess_frame_defaults();
    frame.camera = camera;
    frame.shadows.enabled = frame.ambient_occlusion = false;
    frame.antialiasing = TESS_ANTIALIASING_NONE;
    frame.tonemap = TESS_TONEMAP_NONE;
    uint8_t *pixels = harness_allocate((size_t)WIDTH * HEIGHT * 4);
    OK(tess_view_render_still(view, scene, &frame, &error));
    OK(tess_view_read_output(view, TESS_OUTPUT_COLOUR, pixels, &error));
    return (picture){WIDTH, HEIGHT, pixels};
}

uint32_t count_unlike(picture first, picture second, int tolerance) {
    uint32_t count = 0;
    for (size_t pixel = 0; pixel < (size_t)first.width * first.height; pixel++) {
        bool differs = false;
        for (size_t byte = 4 * pixel; byte < 4 * pixel + 4; byte++) {
            differs = differs || abs(first.pixels[byte] - second.pixels[byte]) > tolerance;
        }
        count += differs;
    }
    return count;
}

double linear_of(int stored) {
    return stored <= 10 ? stored / 255.0 / 12.92 : pow((stored / 255.0 + 0.055) / 1.055, 2.4);
}
