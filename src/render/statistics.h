// Brings each frame's counters and times back to the host, without ever making it wait.
#ifndef TESS_RENDER_STATISTICS_H
#define TESS_RENDER_STATISTICS_H

#include "gpu/plan.h"
#include "gpu/readback.h"
#include "render/views/shadows.h"

#define TESS_REPORTS_IN_FLIGHT 4

typedef struct tess_counter_buffers {
    const tess_buffer *visibility, *cascades, *bins;
} tess_counter_buffers;

// A copy of those.
typedef struct tess_frame_counters {
    union {
        tess_visibility_state state;
        uint8_t slot[TESS_CASCADE_STATE_STRIDE];
    } cascades[TESS_MAX_CASCADES];
    tess_visibility_state visibility;
    tess_bin_state bins;
} tess_frame_counters;

void tess_counters_copy(tess_counter_buffers counters, WGPUCommandEncoder encoder, const tess_buffer *target,
                        uint64_t offset);

// Fills in the counts, and returns whether any cut of the frame was too fine to draw.
bool tess_counters_read(const tess_frame_counters *copy, uint32_t cascade_count, tess_frame_stats *stats);

typedef struct tess_submission {
    uint64_t frame;
    uint64_t upload_bytes;
    uint32_t conditions; // That the frame meets.
    bool times_passes;
    uint32_t cascade_count;
    uint64_t forward_triangles;
    tess_label_counts labels;
} tess_submission;

// What the host knew of a frame when it submitted it.
typedef struct tess_frame_summary {
    tess_frame_stats stats;
    uint32_t cascade_count;
} tess_frame_summary;

typedef struct tess_report {
    struct tess_statistics *owner;
    tess_readback readback;
    tess_frame_summary summary;
} tess_report;

// It must stay where it is.
typedef struct tess_statistics {
    tess_renderer *renderer;
    tess_counter_buffers counters;
    WGPUQuerySet timestamps; // NULL where the device has no timer.
    tess_buffer times;
    tess_report reports[TESS_REPORTS_IN_FLIGHT];
    tess_frame_summary waiting; // The last frame, if it found no report free; else `frame` is 0.
    tess_frame_stats newest;
    uint32_t most_needed_clusters; // By any frame that has overflowed.
} tess_statistics;

tess_status tess_statistics_create(tess_renderer *renderer, tess_counter_buffers counters, tess_statistics *statistics,
                                   tess_error *error);
void tess_statistics_release(tess_statistics *statistics);

// As if there had been no frame. Reports that are on their way are ignored.
void tess_statistics_forget(tess_statistics *statistics);

// Whether the device is so many frames behind that the next would take the last one's counters with it.
static inline bool tess_statistics_are_behind(const tess_statistics *statistics) {
    return statistics->waiting.stats.frame != 0;
}

// Submits the commands that `encoder` has for the plan, and starts to fetch its statistics.
tess_status tess_statistics_submit_frame(tess_statistics *statistics, const tess_plan *plan,
                                         const tess_submission *submission, WGPUCommandEncoder encoder,
                                         tess_error *error);

#endif
