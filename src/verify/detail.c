// Holds the levels of detail against the source triangles, by their pictures. A frame with several times the error
// shows the cut of a smaller picture, with many samples to each of its pixels, so one exact frame serves every size.
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "render/view.h"

#include <tessera/still.h>
#include <tessera/verify.h>

#include <stdio.h>

// Samples along the side of a pixel.
static const float scales[] = {4.0f, 16.0f};

// The exact frame is coarser if it needs more clusters than this, but must still be this much finer than the others.
#define MOST_CLUSTERS 65536u
#define LEAST_REFINEMENT 4.0f

// An outline that moves by a pixel changes a block of this side by a sixteenth. A few may have several outlines.
#define BLOCK_PIXELS 16.0f
#define MOST_BLOCK_CHANGE 0.15f
#define MOST_CHANGED_BLOCKS 0.05f

// Of the covered area, besides what its outline can account for.
#define MOST_AREA_CHANGE 0.1f
#define OUTLINE_ALLOWANCE 2.0f

typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels;
    float lod_error; // After any coarsening.
} picture;

typedef struct comparer {
    picture exact, coarse;
    float linear[256];
    tess_detail_report *report;
} comparer;

static tess_status draw(tess_view *view, tess_scene *scene, const tess_frame_desc *frame, picture *made,
                        tess_error *error) {
    TESS_TRY(tess_view_render_still(view, scene, frame, error));
    tess_frame_stats stats;
    TESS_TRY(tess_view_stats(view, &stats, error));
    made->lod_error = stats.lod_error;
    return tess_view_read_output(view, TESS_OUTPUT_COLOUR, made->pixels, error);
}

// Linear and premultiplied, in whole blocks.
static tess_vec4 sum_block(const comparer *work, const picture *of, uint32_t left, uint32_t top, uint32_t side) {
    tess_vec4 sum = {0};
    for (size_t y = top; y < tess_min_u32(top + side, of->height); y++) {
        tess_vec4 row = {0};
        for (size_t x = left; x < tess_min_u32(left + side, of->width); x++) {
            const uint8_t *pixel = of->pixels + (y * of->width + x) * 4;
            const tess_vec4 colour = {work->linear[pixel[0]], work->linear[pixel[1]], work->linear[pixel[2]], 1.0f};
            row = tess_vec4_add_scaled(row, colour, (float)pixel[3] / 255.0f);
        }
        sum = tess_vec4_add_scaled(sum, row, 1.0f / ((float)side * (float)side));
    }
    return sum;
}

// `pixel` is the coarse picture's error in samples.
static void compare(const comparer *work, float pixel) {
    const uint32_t side = (uint32_t)fminf(ceilf(BLOCK_PIXELS * pixel), 2.0f * TESS_MAX_VIEW_SIZE);
    float areas[2] = {0.0f, 0.0f}; // In pixels.
    uint32_t blocks = 0;
    uint32_t changed = 0;
    for (uint32_t top = 0; top < work->exact.height; top += side) {
        for (uint32_t left = 0; left < work->exact.width; left += side) {
            const tess_vec4 exact = sum_block(work, &work->exact, left, top, side);
            const tess_vec4 coarse = sum_block(work, &work->coarse, left, top, side);
            const tess_vec4 change = tess_vec4_add_scaled(coarse, exact, -1.0f);
            areas[0] += exact.w * BLOCK_PIXELS * BLOCK_PIXELS;
            areas[1] += coarse.w * BLOCK_PIXELS * BLOCK_PIXELS;
            blocks += exact.w + coarse.w > 0.0f ? 1 : 0;
            changed += fmaxf(fmaxf(fabsf(change.x), fabsf(change.y)), fmaxf(fabsf(change.z), fabsf(change.w))) >
                               MOST_BLOCK_CHANGE
                           ? 1
                           : 0;
        }
    }
    tess_detail_report *report = work->report;
    report->pictures++;
    report->blocks += blocks;
    report->changed_blocks += changed;
    if (!report->passed) {
        return;
    }
    if (fabsf(areas[1] - areas[0]) > MOST_AREA_CHANGE * areas[0] + OUTLINE_ALLOWANCE * (sqrtf(areas[0]) + 1.0f)) {
        snprintf(report->first_fault, sizeof report->first_fault,
                 "in a picture 1/%.0f the size, the levels of detail cover %.0f pixels, and the source %.0f",
                 (double)pixel, (double)areas[1], (double)areas[0]);
    } else if ((float)changed > MOST_CHANGED_BLOCKS * (float)blocks + 1.0f) {
        snprintf(report->first_fault, sizeof report->first_fault,
                 "in a picture 1/%.0f the size, the levels of detail differ from the source in %u of %u blocks",
                 (double)pixel, changed, blocks);
    }
    report->passed = report->first_fault[0] == '\0';
}

static tess_status compare_sizes(comparer *work, tess_view *view, tess_scene *scene, tess_frame_desc frame,
                                 tess_error *error) {
    frame.show = TESS_SHOW_ALBEDO;
    frame.background = TESS_BACKGROUND_TRANSPARENT;
    frame.has_culling_camera = false;
    frame.lod_error = 0.0f;
    TESS_TRY(draw(view, scene, &frame, &work->exact, error));
    for (size_t index = 0; index < TESS_COUNT(scales); index++) {
        frame.lod_error = scales[index];
        if (work->exact.lod_error * LEAST_REFINEMENT <= frame.lod_error) {
            TESS_TRY(draw(view, scene, &frame, &work->coarse, error));
            compare(work, work->coarse.lod_error);
        }
    }
    return TESS_OK;
}

tess_status tess_verify_detail(tess_view *view, tess_scene *scene, const tess_frame_desc *frame,
                               tess_detail_report *report, tess_error *error) {
    *report = (tess_detail_report){.passed = true};
    const tess_view_info size = tess_view_describe(view);
    comparer work = {{size.width, size.height, NULL, 0.0f}, {size.width, size.height, NULL, 0.0f}, .report = report};
    for (size_t code = 0; code < TESS_COUNT(work.linear); code++) {
        work.linear[code] = tess_srgb_to_linear((float)code / 255.0f);
    }
    const size_t bytes = (size_t)size.width * size.height * 4;
    work.exact.pixels = tess_allocate(&view->renderer->allocator, 2, bytes);
    if (work.exact.pixels == NULL) {
        return TESS_OUT_OF_MEMORY(error, "two pictures");
    }
    work.coarse.pixels = work.exact.pixels + bytes;
    const tess_view_desc desc = {.width = size.width, .height = size.height, .max_clusters = MOST_CLUSTERS};
    tess_view *own = NULL;
    tess_status status = tess_view_create(view->renderer, &desc, &own, error);
    status = status == TESS_OK ? compare_sizes(&work, own, scene, *frame, error) : status;
    tess_view_destroy(own);
    tess_release(&view->renderer->allocator, work.exact.pixels);
    return status;
}
