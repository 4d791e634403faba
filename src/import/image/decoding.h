// One image on its way from a file's bytes to 8-bit RGBA, and what the decoders of all formats share. Several images
// are decoded at once, so a decoder touches the importer only through these calls.
#ifndef TESS_IMPORT_IMAGE_DECODING_H
#define TESS_IMPORT_IMAGE_DECODING_H

#include "base/thread_pool.h"
#include "import/common/importer.h"

// Deflate shrinks one-bit pixels by at most this much.
#define TESS_MOST_PIXELS_A_BYTE 8256u

// Images that are decoded together ask for their room in order, so that the same ones fit the budget every time.
typedef struct tess_decoding_queue {
    tess_mutex lock; // Guards the importer too.
    tess_condition has_moved;
    size_t next_turn;
} tess_decoding_queue;

typedef struct tess_decoding {
    tess_bytes bytes;
    bool is_colour;         // And not data, such as normals. Linear light then becomes sRGB.
    tess_error *error;      // Its own, so TESS_MALFORMED and TESS_UNSUPPORTED take a decoding too.
    tess_arena scratch;     // Freed when the image is done.
    tess_thread_pool *pool; // For a decoder that can share out its rows.

    uint32_t width, height;
    uint8_t *pixels; // In the importer's kept arena.

    tess_importer *importer;
    tess_decoding_queue *queue;
    size_t turn;
} tess_decoding;

// Makes room for the pixels, zeroed, unless the size is past a limit or more than the bytes could hold.
tess_status tess_decoding_make_pixels(tess_decoding *decoding, uint32_t width, uint32_t height);

// Lets the later images go on, whether this one has made its pixels or not.
void tess_decoding_pass_turn(const tess_decoding *decoding);

// Whether a file of that size could hold so many pixels, at the best that compression does.
bool tess_could_hold_pixels(size_t bytes, uint64_t pixels);

// A pool with as many threads as so many compressed bytes can keep busy. NULL if there is no memory.
tess_thread_pool *tess_decoding_pool_create(const tess_importer *importer, uint64_t bytes);

static inline uint8_t *tess_decoding_row(const tess_decoding *decoding, size_t y) {
    return decoding->pixels + 4 * y * decoding->width;
}

// From a field of a packed pixel whose largest value is `largest`.
static inline uint8_t tess_widen_channel(uint32_t value, uint32_t largest) {
    return (uint8_t)(((uint64_t)value * UINT8_MAX + largest / 2) / largest);
}

void tess_decoding_mirror(const tess_decoding *decoding, bool is_right_to_left, bool is_bottom_up);

// Makes its rows its columns.
tess_status tess_decoding_transpose(tess_decoding *decoding);

typedef enum tess_stored_alpha {
    TESS_STORED_ALPHA_STRAIGHT,
    TESS_STORED_ALPHA_PREMULTIPLIED,
    TESS_STORED_ALPHA_UNUSED,
    TESS_STORED_ALPHA_DOUBTFUL // Many programs pad with zeros, so it is unused if that is all there is.
} tess_stored_alpha;

void tess_decoding_straighten_alpha(const tess_decoding *decoding, tess_stored_alpha alpha);

// Each format's decoder. TGA has no signature, so it is known by a header that makes sense.
bool tess_is_tga(tess_bytes bytes);
tess_status tess_decode_tga(tess_decoding *decoding);
tess_status tess_decode_bmp(tess_decoding *decoding);
tess_status tess_decode_ktx2(tess_decoding *decoding);

// Any other format: by the libraries in native/, or by a browser's own decoders.
tess_status tess_platform_decode_image(tess_decoding *decoding);

#endif
