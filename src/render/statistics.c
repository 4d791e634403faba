#include "render/statistics.h"

#include "base/maths.h"

// What a report's buffer holds.
typedef struct report_bytes {
    uint64_t times[2 * TESS_MAX_FRAME_PASSES];
    tess_frame_counters counters;
} report_bytes;

tess_status tess_statistics_create(tess_renderer *renderer, tess_counter_buffers counters, tess_statistics *statistics,
                                   tess_error *error) {
    statistics->renderer = renderer;
    statistics->counters = counters;
    for (size_t index = 0; index < TESS_REPORTS_IN_FLIGHT; index++) {
        statistics->reports[index].owner = statistics;
        TESS_TRY(tess_readback_create(renderer, sizeof(report_bytes), &statistics->reports[index].readback, error));
    }
    if (!renderer->info.timer) {
        return TESS_OK;
    }
    TESS_TRY(tess_buffer_create(renderer, "the view's times", sizeof(uint64_t[2 * TESS_MAX_FRAME_PASSES]),
                                WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, &statistics->times, error));
    tess_gpu_begin_checks(renderer);
    statistics->timestamps =
        wgpuDeviceCreateQuerySet(renderer->device, &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp,
                                                                             .count = 2 * TESS_MAX_FRAME_PASSES});
    return tess_gpu_end_checks(renderer, error);
}

void tess_statistics_release(tess_statistics *statistics) {
    statistics->waiting.stats.frame = 0;
    for (size_t index = 0; index < TESS_REPORTS_IN_FLIGHT; index++) {
        tess_readback_release(&statistics->reports[index].readback);
    }
    if (statistics->timestamps != NULL) {
        wgpuQuerySetRelease(statistics->timestamps);
    }
    tess_buffer_release(statistics->renderer, &statistics->times);
}

void tess_statistics_forget(tess_statistics *statistics) {
    for (size_t index = 0; index < TESS_REPORTS_IN_FLIGHT; index++) {
        statistics->reports[index].summary.stats.frame = 0;
    }
    statistics->waiting.stats.frame = 0;
    statistics->newest.frame = 0;
    statistics->most_needed_clusters = 0;
}

static void read_views(const tess_frame_counters *copy, tess_frame_stats *stats) {
    const tess_visibility_state *state = &copy->visibility;
    const uint32_t *counters = state->counters;
    stats->drawn_triangles = counters[TESS_COUNTER_TRIANGLES];
    stats->drawn_clusters = counters[TESS_COUNTER_EARLY_CLUSTERS] + counters[TESS_COUNTER_LATE_CLUSTERS];
    stats->hardware_clusters = counters[TESS_COUNTER_HARDWARE_CLUSTERS];
    stats->late_clusters = counters[TESS_COUNTER_LATE_CLUSTERS];
    stats->culled_instance_pages = counters[TESS_COUNTER_CHUNKS_FRUSTUM];
    stats->culled_instances.frustum = counters[TESS_COUNTER_INSTANCES_FRUSTUM];
    stats->culled_instances.occlusion = counters[TESS_COUNTER_INSTANCES_OCCLUDED];
    stats->culled_groups.frustum = counters[TESS_COUNTER_GROUPS_FRUSTUM];
    stats->culled_clusters.frustum = counters[TESS_COUNTER_CLUSTERS_FRUSTUM];
    stats->culled_clusters.cone = counters[TESS_COUNTER_CLUSTERS_CONE];
    stats->culled_clusters.occlusion = counters[TESS_COUNTER_CLUSTERS_OCCLUDED];
    stats->folded_pixels = counters[TESS_COUNTER_FOLDED_PIXELS];
    stats->approximate_pixels = counters[TESS_COUNTER_APPROXIMATE_PIXELS];
    stats->overflow = state->overflowed != 0;
    stats->needed_clusters = state->needed_capacity;
    stats->lod_error = state->thresholds[1];
    stats->covered_pixels = copy->bins.covered_pixels;
}

bool tess_counters_read(const tess_frame_counters *copy, uint32_t cascade_count, tess_frame_stats *stats) {
    read_views(copy, stats);
    bool is_too_fine = copy->visibility.is_too_fine;
    for (size_t cascade = 0; cascade < cascade_count; cascade++) {
        const tess_visibility_state *state = &copy->cascades[cascade].state;
        stats->shadow_triangles += state->counters[TESS_COUNTER_TRIANGLES];
        stats->overflow |= state->overflowed != 0;
        stats->needed_clusters = tess_max_u32(stats->needed_clusters, state->needed_capacity);
        is_too_fine |= state->is_too_fine != 0;
    }
    return is_too_fine;
}

// A timer may be reset between two readings, which must not look like a long time.
static double milliseconds(const tess_renderer *renderer, uint64_t start, uint64_t end) {
    return end > start ? (double)(end - start) * renderer->nanoseconds_per_tick * 1e-6 : 0.0;
}

static uint32_t time_count(const tess_frame_stats *stats) {
    return 2 * (stats->passes_timed ? stats->pass_count : 1);
}

static void read_times(const tess_renderer *renderer, const uint64_t *times, tess_frame_stats *stats) {
    for (size_t pass = 0; pass < stats->pass_count && stats->passes_timed; pass++) {
        stats->passes[pass].gpu_ms = milliseconds(renderer, times[2 * pass], times[2 * pass + 1]);
    }
    stats->gpu_ms = milliseconds(renderer, times[0], times[time_count(stats) - 1]);
}

void tess_counters_copy(tess_counter_buffers counters, WGPUCommandEncoder encoder, const tess_buffer *target,
                        uint64_t offset) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, counters.cascades->handle, 0, target->handle,
                                         offset + offsetof(tess_frame_counters, cascades), counters.cascades->bytes);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, counters.visibility->handle, 0, target->handle,
                                         offset + offsetof(tess_frame_counters, visibility),
                                         sizeof(tess_visibility_state));
    wgpuCommandEncoderCopyBufferToBuffer(encoder, counters.bins->handle, 0, target->handle,
                                         offset + offsetof(tess_frame_counters, bins), sizeof(tess_bin_state));
}

static void encode_report(const tess_statistics *statistics, const tess_report *report, WGPUCommandEncoder encoder) {
    WGPUBuffer target = report->readback.buffer.handle;
    if (statistics->timestamps != NULL) {
        wgpuCommandEncoderResolveQuerySet(encoder, statistics->timestamps, 0, time_count(&report->summary.stats),
                                          statistics->times.handle, 0);
        wgpuCommandEncoderCopyBufferToBuffer(encoder, statistics->times.handle, 0, target, 0, statistics->times.bytes);
    }
    tess_counters_copy(statistics->counters, encoder, &report->readback.buffer, offsetof(report_bytes, counters));
}

// NULL unless more than `reserved` are free.
static tess_report *free_report(tess_statistics *statistics, size_t reserved) {
    for (size_t index = 0; index < TESS_REPORTS_IN_FLIGHT; index++) {
        if (!statistics->reports[index].readback.busy && reserved-- == 0) {
            return &statistics->reports[index];
        }
    }
    return NULL;
}

static void on_report(void *user, const void *bytes, const tess_error *error);

static tess_status submit_with_report(tess_statistics *statistics, tess_report *report, WGPUCommandEncoder encoder,
                                      tess_error *error) {
    encode_report(statistics, report, encoder);
    TESS_TRY(tess_gpu_submit(statistics->renderer, encoder, error));
    tess_readback_start(&report->readback, on_report, report);
    return TESS_OK;
}

// The device still holds the last frame's counters, so a frame that found no report free is fetched as soon as one is.
static void catch_up(tess_statistics *statistics) {
    tess_report *report = free_report(statistics, 0);
    if (statistics->waiting.stats.frame == 0 || report == NULL) {
        return;
    }
    report->summary = statistics->waiting;
    statistics->waiting.stats.frame = 0;
    tess_error error;
    if (submit_with_report(statistics, report, tess_gpu_begin_commands(statistics->renderer), &error) != TESS_OK) {
        tess_gpu_raise(statistics->renderer, &error);
    }
}

static void on_report(void *user, const void *bytes, const tess_error *error) {
    tess_report *report = user;
    tess_statistics *statistics = report->owner;
    if (bytes == NULL) {
        tess_gpu_raise(statistics->renderer, error);
        return;
    }
    report_bytes content;
    memcpy(&content, bytes, sizeof content);
    tess_frame_stats *stats = &report->summary.stats;
    const bool is_too_fine = tess_counters_read(&content.counters, report->summary.cascade_count, stats);
    if (stats->timed) {
        read_times(statistics->renderer, content.times, stats);
    }
    if (stats->frame > statistics->newest.frame) {
        statistics->newest = *stats;
    }
    if (stats->frame != 0 && stats->overflow) {
        statistics->most_needed_clusters = tess_max_u32(statistics->most_needed_clusters, stats->needed_clusters);
    }
    catch_up(statistics);
    if (is_too_fine) {
        tess_error fault;
        tess_error_set(&fault, TESS_ERROR_CAPACITY,
                       "a frame was not drawn, because its cut spans more than %u groups of clusters; raise lod_error",
                       TESS_MAX_GROUP_WORK);
        tess_gpu_raise(statistics->renderer, &fault);
    }
}

tess_status tess_statistics_submit_frame(tess_statistics *statistics, const tess_plan *plan,
                                         const tess_submission *submission, WGPUCommandEncoder encoder,
                                         tess_error *error) {
    tess_frame_summary summary = {
        .stats = {.frame = submission->frame,
                  .upload_bytes = submission->upload_bytes,
                  .forward_triangles = submission->forward_triangles,
                  .labels = submission->labels,
                  .timed = statistics->timestamps != NULL,
                  .passes_timed = submission->times_passes},
        .cascade_count = submission->cascade_count,
    };
    for (const tess_planned_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        if (tess_pass_runs(pass, submission->conditions)) {
            summary.stats.passes[summary.stats.pass_count++] = tess_pass_describe(pass);
        }
    }
    statistics->waiting.stats.frame = 0;
    // One report is kept back for catching up.
    tess_report *report = free_report(statistics, 1);
    if (report != NULL) {
        report->summary = summary;
        return submit_with_report(statistics, report, encoder, error);
    }
    TESS_TRY(tess_gpu_submit(statistics->renderer, encoder, error));
    statistics->waiting = summary;
    if (free_report(statistics, 1) != NULL) {
        // Submitting ran the callbacks that would have caught up.
        catch_up(statistics);
    }
    return TESS_OK;
}
