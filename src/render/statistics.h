// Brings each frame's counters and times back to the host, without ever making it wait.
#ifndef TESS_RENDER_STATISTICS_H
#define TESS_RENDER_STATISTICS_H

#include "gpu/plan.h"
#include "gpu/readback.h"

#define TESS_REPORTS_IN_FLIGHT 4

typedef struct tess_report {
    struct tess_statistics *owner;
    tess_readback readback;
    tess_frame_stats stats; // What the host knew when it submitted the frame.
} tess_report;

// It must stay where it is.
typedef struct tess_statistics {
    tess_renderer *renderer;
    const tess_buffer *visibility_state, *bin_state;
    WGPUQuerySet timestamps; // NULL where the device has no timer.
    tess_buffer times;
    tess_report reports[TESS_REPORTS_IN_FLIGHT];
    tess_frame_stats waiting; // The last frame, if it found no report free; else `frame` is 0.
    tess_frame_stats newest;
} tess_statistics;

tess_status tess_statistics_create(tess_renderer *renderer, const tess_buffer *visibility_state,
                                   const tess_buffer *bin_state, tess_statistics *statistics, tess_error *error);
void tess_statistics_release(tess_statistics *statistics);

// Submits the plan as one frame, and starts to fetch its statistics.
tess_status tess_statistics_submit_frame(tess_statistics *statistics, const tess_plan *plan, uint64_t frame,
                                         uint64_t upload_bytes, tess_error *error);

#endif
