// PNG, JPEG and WebP, by their own libraries. EXIF's orientation, colour profiles and gamma are ignored, as glTF asks.
//
// libpng and libjpeg report failure by a long jump. Whatever must outlive one lies in the caller of the function that
// calls setjmp.
#include "import/common/scalar.h"
#include "import/common/text.h"
#include "import/image/native/native.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs it first.
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>
#include <png.h>
#include <webp/decode.h>

// Each scan of a progressive JPEG is a pass over the whole picture. Encoders write about ten.
#define MOST_JPEG_SCANS 100

typedef struct guarded_decoding {
    tess_decoding *decoding;
    size_t offset;
    tess_status status;
    jmp_buf escape;
} guarded_decoding;

static void on_png_error(png_structp png, png_const_charp message) {
    guarded_decoding *state = png_get_error_ptr(png);
    state->status = TESS_MALFORMED(state->decoding, "it is a damaged PNG (%s)", message);
    longjmp(state->escape, 1);
}

// libpng warns only about chunks that do not change the pixels.
static void on_png_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_png_bytes(png_structp png, png_bytep to, size_t size) {
    guarded_decoding *state = png_get_io_ptr(png);
    if (size > state->decoding->bytes.size - state->offset) {
        png_error(png, "cut short");
    }
    memcpy(to, state->decoding->bytes.data + state->offset, size);
    state->offset += size;
}

static tess_status read_png_pixels(guarded_decoding *state, png_structp png, png_infop info) {
    png_set_read_fn(png, state, read_png_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    TESS_TRY(
        tess_decoding_make_pixels(state->decoding, png_get_image_width(png, info), png_get_image_height(png, info)));
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t row = 0; row < state->decoding->height; row++) {
            png_read_row(png, tess_decoding_row(state->decoding, row), NULL);
        }
    }
    return TESS_OK;
}

static void guard_png(guarded_decoding *state, png_structp *png, png_infop *info) {
    if (setjmp(state->escape) == 0) {
        *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, state, on_png_error, on_png_warning);
        *info = png_create_info_struct(*png);
        state->status = *info != NULL ? read_png_pixels(state, *png, *info) : TESS_ERROR_OUT_OF_MEMORY;
    }
}

static tess_status decode_png(guarded_decoding *state) {
    png_structp png = NULL;
    png_infop info = NULL;
    guard_png(state, &png, &info);
    png_destroy_read_struct(&png, &info, NULL);
    return state->status;
}

static void on_jpeg_error(j_common_ptr jpeg) {
    guarded_decoding *state = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    state->status = TESS_MALFORMED(state->decoding, "it is a JPEG that cannot be decoded (%s)", message);
    longjmp(state->escape, 1);
}

// Left alone, libjpeg would print, and fill what is missing with grey.
static void on_jpeg_message(j_common_ptr jpeg, int level) {
    if (level < 0 && (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER)) {
        on_jpeg_error(jpeg);
    }
}

static void on_jpeg_progress(j_common_ptr jpeg) {
    guarded_decoding *state = jpeg->client_data;
    if (((j_decompress_ptr)jpeg)->input_scan_number > MOST_JPEG_SCANS) {
        state->status = TESS_UNSUPPORTED(state->decoding, "it is a JPEG of more than %d scans", MOST_JPEG_SCANS);
        longjmp(state->escape, 1);
    }
}

// From CMYK to RGBA, with no profile. Adobe's programs store the light that an ink leaves, and not the ink.
static void convert_inks(uint8_t *row, size_t width, bool is_inverted) {
    const uint32_t flip = is_inverted ? 0 : UINT8_MAX;
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            pixel[channel] = tess_widen_channel((pixel[channel] ^ flip) * (pixel[3] ^ flip), UINT8_MAX * UINT8_MAX);
        }
        pixel[3] = UINT8_MAX;
    }
}

static tess_status read_jpeg_pixels(guarded_decoding *state, j_decompress_ptr jpeg) {
    struct jpeg_progress_mgr progress = {.progress_monitor = on_jpeg_progress};
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, state->decoding->bytes.data, (unsigned long)state->decoding->bytes.size);
    jpeg_read_header(jpeg, TRUE);
    TESS_TRY(tess_decoding_make_pixels(state->decoding, jpeg->image_width, jpeg->image_height));
    const bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg->progress = &progress;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < state->decoding->height) {
        JSAMPROW row = tess_decoding_row(state->decoding, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (has_inks) {
            convert_inks(row, state->decoding->width, jpeg->saw_Adobe_marker);
        }
    }
    jpeg->progress = NULL;
    return TESS_OK;
}

static void guard_jpeg(guarded_decoding *state, j_decompress_ptr jpeg) {
    if (setjmp(state->escape) == 0) {
        state->status = read_jpeg_pixels(state, jpeg);
    }
}

static tess_status decode_jpeg(guarded_decoding *state) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = state};
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_message;
    guard_jpeg(state, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    return state->status;
}

static tess_status decode_webp(tess_decoding *decoding) {
    const tess_bytes bytes = decoding->bytes;
    int width = 0;
    int height = 0;
    if (WebPGetInfo(bytes.data, bytes.size, &width, &height) != 0) {
        TESS_TRY(tess_decoding_make_pixels(decoding, (uint32_t)width, (uint32_t)height));
        const size_t size = 4 * (size_t)decoding->width * decoding->height;
        if (WebPDecodeRGBAInto(bytes.data, bytes.size, decoding->pixels, size, 4 * width) != NULL) {
            return TESS_OK;
        }
    }
    return TESS_MALFORMED(decoding, "it is a damaged or animated WebP");
}

// The classic form or BigTIFF, in either byte order.
static bool is_tiff(tess_bytes bytes) {
    if (bytes.size < 4 || !(tess_bytes_match(bytes, 0, "II") || tess_bytes_match(bytes, 0, "MM"))) {
        return false;
    }
    const uint16_t version = tess_load_u16(bytes.data + 2, bytes.data[0] == 'M');
    return version == 42 || version == 43;
}

static tess_status refuse_format(const tess_decoding *decoding) {
    static const struct {
        size_t offset;
        const char *signature, *name;
    } unread[] = {
        {4, "ftypavi", "AVIF"}, {0, "DDS ", "DDS"}, {0, "GIF8", "GIF"}, {0, "\xABKTX 11", "KTX 1"}, {0, "8BPS", "PSD"}};
    for (size_t i = 0; i < TESS_COUNT(unread); i++) {
        if (tess_bytes_match(decoding->bytes, unread[i].offset, unread[i].signature)) {
            return TESS_UNSUPPORTED(decoding, "%s is not supported as a texture; convert it to PNG", unread[i].name);
        }
    }
    return TESS_UNSUPPORTED(decoding,
                            "it is not PNG, JPEG, WebP, KTX2, TGA, BMP, TIFF, EXR or HDR; convert it to one of those");
}

tess_status tess_platform_decode_image(tess_decoding *decoding) {
    const tess_bytes bytes = decoding->bytes;
    guarded_decoding state = {.decoding = decoding};
    if (tess_bytes_match(bytes, 0, "\x89PNG")) {
        return decode_png(&state);
    }
    if (tess_bytes_match(bytes, 0, "\xFF\xD8\xFF")) {
        return decode_jpeg(&state);
    }
    if (tess_bytes_match(bytes, 0, "RIFF") && tess_bytes_match(bytes, 8, "WEBP")) {
        return decode_webp(decoding);
    }
    return is_tiff(bytes) ? tess_decode_tiff(decoding) : refuse_format(decoding);
}
