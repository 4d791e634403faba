#include "arrays.h"

#include "harness.h"

#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t row_bytes(array image) {
    return (size_t)image.width * image.channels * (image.type == 'b' ? 1 : 4);
}

array read_npy(const char *path) {
    size_t size = 0;
    const char *file = read_file(path, &size);
    assert_memory_equal(file, "\x93NUMPY\x01\x00", 8);
    const size_t start = 10 + (size_t)(uint8_t)file[8] + 256 * (size_t)(uint8_t)file[9];
    assert_true(start % 64 == 0 && start <= size && file[start - 1] == '\n');
    const char *header = file + 10;
    expect_text(header, "'fortran_order': False");
    array image = {.channels = 1, .bytes = (const uint8_t *)file + start};
    image.type = (char)(strstr(header, "'<f4'") != NULL ? 'f' : strstr(header, "'<u4'") != NULL ? 'u' : 'b');
    char *rest = strstr(header, "'shape': (");
    assert_non_null(rest);
    image.height = (uint32_t)strtoul(strchr(rest, '(') + 1, &rest, 10);
    image.width = (uint32_t)strtoul(rest + 1, &rest, 10);
    image.channels = *rest == ',' ? (uint32_t)strtoul(rest + 1, &rest, 10) : 1;
    assert_int_equal(size - start, row_bytes(image) * image.height);
    return image;
}

array read_any_pfm(const char *path) {
    size_t size = 0;
    char *file = read_file(path, &size);
    assert_true(strncmp(file, "Pf\n", 3) == 0 || strncmp(file, "PF\n", 3) == 0);
    char *rest = NULL;
    array image = {.width = (uint32_t)strtoul(file + 3, &rest, 10), .channels = file[1] == 'f' ? 1 : 3, .type = 'f'};
    image.height = (uint32_t)strtoul(rest, &rest, 10);
    assert_memory_equal(rest, "\n-1.0\n", 6);
    rest += 6;
    assert_int_equal(size, (size_t)(rest - file) + row_bytes(image) * image.height);
    uint8_t *bytes = harness_allocate(size);
    for (size_t y = 0; y < image.height; y++) {
        memcpy(bytes + y * row_bytes(image), rest + (image.height - 1 - y) * row_bytes(image), row_bytes(image));
    }
    image.bytes = bytes;
    return image;
}

static size_t place_among(const char *names, const char *name) {
    char word[32];
    snprintf(word, sizeof word, "%s ", name);
    const char *found = strstr(names, word);
    assert_non_null(found);
    size_t place = 0;
    for (const char *letter = names; letter < found; letter++) {
        place += *letter == ' ' ? 1 : 0;
    }
    return place;
}

array read_exr(const char *path, const char *names) {
    exr_context_t file = NULL;
    const exr_attr_chlist_t *list = NULL;
    exr_attr_box2i_t window;
    assert_int_equal(exr_start_read(&file, path, NULL), EXR_ERR_SUCCESS);
    assert_int_equal(exr_get_channels(file, 0, &list), EXR_ERR_SUCCESS);
    assert_int_equal(exr_get_data_window(file, 0, &window), EXR_ERR_SUCCESS);
    array image = {(uint32_t)window.max.x + 1, (uint32_t)window.max.y + 1, (uint32_t)list->num_channels,
                   list->entries[0].pixel_type == EXR_PIXEL_UINT ? 'u' : 'f', NULL};
    uint8_t *bytes = harness_allocate(row_bytes(image) * image.height);
    exr_chunk_info_t chunk = {0};
    for (uint32_t y = 0; y < image.height; y += (uint32_t)chunk.height) {
        exr_decode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
        assert_int_equal(exr_read_scanline_chunk_info(file, 0, (int)y, &chunk), EXR_ERR_SUCCESS);
        assert_int_equal(exr_decoding_initialize(file, 0, &chunk, &pipeline), EXR_ERR_SUCCESS);
        for (int16_t index = 0; index < pipeline.channel_count; index++) {
            exr_coding_channel_info_t *channel = &pipeline.channels[index];
            assert_int_equal(channel->bytes_per_element, 4);
            channel->decode_to_ptr = bytes + y * row_bytes(image) + 4 * place_among(names, channel->channel_name);
            channel->user_pixel_stride = (int32_t)image.channels * 4;
            channel->user_line_stride = (int32_t)row_bytes(image);
        }
        assert_int_equal(exr_decoding_choose_default_routines(file, 0, &pipeline), EXR_ERR_SUCCESS);
        assert_int_equal(exr_decoding_run(file, 0, &pipeline), EXR_ERR_SUCCESS);
        exr_decoding_destroy(file, &pipeline);
    }
    exr_finish(&file);
    image.bytes = bytes;
    return image;
}

double element_at(array image, uint32_t x, uint32_t y, uint32_t channel) {
    assert_true(x < image.width && y < image.height && channel < image.channels);
    const size_t index = ((size_t)y * image.width + x) * image.channels + channel;
    if (image.type == 'b') {
        return image.bytes[index];
    }
    float real = 0.0f;
    uint32_t label = 0;
    memcpy(&real, image.bytes + 4 * index, sizeof real);
    memcpy(&label, image.bytes + 4 * index, sizeof label);
    return image.type == 'f' ? (double)real : (double)label;
}
