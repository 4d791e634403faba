#include "commands/commands.h"

#include "json.h"
#include "products.h"
#include "progress.h"
#include "report.h"
#include "statistics.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

// A GPU needs a moment under load to raise its clocks. In software that would only waste time.
#define WARM_UP_SECONDS 0.3
#define WARM_UP_FRAMES 10
#define SOFTWARE_WARM_UP_FRAMES 1

// The camera sways about its target, so that occlusion history is always a little out of date, as in real use.
#define SWAY_RADIANS 0.05f
#define SWAY_PERIOD_FRAMES 240

// Each series has one time a frame, in milliseconds.
enum {
    SERIES_GPU,
    SERIES_CPU,
    SERIES_WALL,
    SERIES_FIRST_PASS,
    SERIES_COUNT = SERIES_FIRST_PASS + TESS_MAX_PASSES
};

typedef struct timings {
    uint32_t samples;
    double *milliseconds; // SERIES_COUNT runs of `samples`.
    bool timed;           // The device timed every frame.
    uint32_t overflowed_frames;
    uint32_t pass_count;
    tess_pass_stats passes[TESS_MAX_PASSES];
} timings;

static double *series(const timings *times, uint32_t index) {
    return times->milliseconds + (size_t)index * times->samples;
}

// Passes of one name and path count as one stage. Returns TESS_MAX_PASSES if there is no room for another.
static uint32_t find_pass(timings *times, const tess_pass_stats *pass) {
    for (uint32_t i = 0; i < times->pass_count; i++) {
        if (strcmp(times->passes[i].name, pass->name) == 0 && strcmp(times->passes[i].path, pass->path) == 0) {
            return i;
        }
    }
    if (times->pass_count == TESS_MAX_PASSES) {
        return TESS_MAX_PASSES;
    }
    times->passes[times->pass_count] = *pass;
    return times->pass_count++;
}

static bool record(timings *times, const stage *shown, uint32_t sample) {
    const tess_frame_stats *stats = &shown->stats;
    times->timed = times->timed && stats->timed;
    times->overflowed_frames += stats->overflow ? 1 : 0;
    series(times, SERIES_GPU)[sample] = stats->gpu_ms;
    series(times, SERIES_CPU)[sample] = shown->cpu_seconds * 1e3;
    series(times, SERIES_WALL)[sample] = shown->wall_seconds * 1e3;
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        const uint32_t pass = find_pass(times, &stats->passes[i]);
        if (pass == TESS_MAX_PASSES) {
            return FAIL("the frames have more than %d different passes", TESS_MAX_PASSES);
        }
        series(times, SERIES_FIRST_PASS + pass)[sample] += stats->passes[i].gpu_ms;
    }
    return true;
}

// Counting down to the last frame leaves the camera there just where it was asked to be.
static tess_camera swayed(tess_camera camera, uint32_t frames_left) {
    const float phase = (float)(frames_left % SWAY_PERIOD_FRAMES) / SWAY_PERIOD_FRAMES;
    return frames_left == 0 ? camera : tess_camera_orbit(camera, SWAY_RADIANS * sinf(2.0f * PI * phase), 0.0f);
}

static bool warm_up(stage *shown) {
    bool drawn = stage_settle(shown);
    const uint32_t frames = shown->adapter.software ? SOFTWARE_WARM_UP_FRAMES : WARM_UP_FRAMES;
    const double end = clock_seconds() + (shown->adapter.software ? 0.0 : WARM_UP_SECONDS);
    for (uint32_t i = 0; drawn && (i < frames || clock_seconds() < end); i++) {
        drawn = stage_draw(shown);
    }
    return drawn;
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

// Leaves every series sorted.
static bool measure(stage *shown, timings *times) {
    const tess_camera camera = shown->frame.camera;
    shown->frame.camera = swayed(camera, times->samples);
    bool drawn = warm_up(shown);
    progress_bar bar = progress_begin("Timing");
    for (uint32_t sample = 0; drawn && sample < times->samples; sample++) {
        shown->frame.camera = swayed(camera, times->samples - 1 - sample);
        drawn = stage_draw(shown) && record(times, shown, sample);
        progress_update(&bar, (float)(sample + 1) / (float)times->samples);
    }
    progress_end(&bar);
    for (uint32_t i = 0; i < SERIES_COUNT; i++) {
        qsort(series(times, i), times->samples, sizeof(double), compare_times);
    }
    return drawn;
}

// By nearest rank, so it is a time that some frame really took.
static double percentile(const timings *times, uint32_t index, uint32_t percent) {
    return series(times, index)[(times->samples * percent + 99) / 100 - 1];
}

static bool is_known(const timings *times, uint32_t index) {
    return times->timed || index == SERIES_CPU || index == SERIES_WALL;
}

static json_t *describe_series(const timings *times, uint32_t index) {
    if (!is_known(times, index)) {
        return json_null();
    }
    return json_pack("{so so}", "p50", json_from_measure(percentile(times, index, 50), true), "p95",
                     json_from_measure(percentile(times, index, 95), true));
}

// The last frame's statistics, with percentiles in place of its own times.
static json_t *describe(const stage *shown, const timings *times) {
    json_t *passes = json_array();
    for (uint32_t i = 0; i < times->pass_count; i++) {
        json_t *gpu_ms = describe_series(times, SERIES_FIRST_PASS + i);
        passes = json_with_item(passes, statistics_pass(&times->passes[i], gpu_ms));
    }
    json_t *measured = json_pack("{sb so sb so so so so}",                       //
                                 "overflow", times->overflowed_frames > 0,       //
                                 "samples", json_from_count(times->samples),     //
                                 "timings_void", shown->adapter.software,        //
                                 "gpu_ms", describe_series(times, SERIES_GPU),   //
                                 "cpu_ms", describe_series(times, SERIES_CPU),   //
                                 "wall_ms", describe_series(times, SERIES_WALL), //
                                 "passes", passes);
    json_t *result = statistics_frame(shown);
    if (json_object_update(result, measured) != 0) {
        json_decref(result);
        result = NULL;
    }
    json_decref(measured);
    return result;
}

static void print_series(const timings *times, uint32_t index, const char *name, const char *path) {
    if (is_known(times, index)) {
        printf("  %-24s%-9s%10.3f%10.3f\n", name, path, percentile(times, index, 50), percentile(times, index, 95));
    } else {
        printf("  %-24s%-9s%20s\n", name, path, "no timer");
    }
}

static const char *on_or_off(bool on) {
    return on ? "on" : "off";
}

static void print_timings(const stage *shown, const timings *times) {
    const tess_scene_info scene = tess_scene_describe(shown->scene);
    printf("%s at %ux%u, %u frames\n", shown->asked->input, shown->asked->size.width, shown->asked->size.height,
           times->samples);
    printf("  adapter  %s (%s)\n", shown->adapter.name, shown->adapter.backend);
    const stage_effects effects = stage_effects_in_use(shown);
    printf("  effects  shadows %s, ambient occlusion %s, anti-aliasing %s, scale %g\n", on_or_off(effects.shadows),
           on_or_off(effects.ambient_occlusion), on_or_off(effects.antialiasing), shown->view_desc.resolution_scale);
    printf("  scene    %s triangles in %s instances\n", grouped(scene.triangles).text, grouped(scene.instances).text);
    printf("  drawn    %s triangles in %s clusters, and %s for shadows\n", grouped(shown->stats.drawn_triangles).text,
           grouped(shown->stats.drawn_clusters).text, grouped(shown->stats.shadow_triangles).text);
    printf("  memory   %.1f MiB on the device, of which %.1f MiB is geometry\n",
           mebibytes(tess_renderer_device_bytes(shown->renderer)), mebibytes(scene.resident_bytes));
    printf("%-35s%10s%10s\n", shown->adapter.software ? "frame (void: software adapter)" : "frame", "p50 ms", "p95 ms");
    print_series(times, SERIES_GPU, "GPU", "");
    print_series(times, SERIES_CPU, "CPU", "");
    print_series(times, SERIES_WALL, "wall", "");
    puts("stages on the GPU");
    for (uint32_t i = 0; i < times->pass_count; i++) {
        print_series(times, SERIES_FIRST_PASS + i, times->passes[i].name, times->passes[i].path);
    }
}

static bool bench(stage *shown) {
    timings times = {.samples = shown->asked->samples, .timed = true};
    times.milliseconds = allocate((size_t)SERIES_COUNT * times.samples, sizeof(double));
    bool done = times.milliseconds != NULL && measure(shown, &times);
    if (done && times.overflowed_frames > 0) {
        report_warning("%u of the %u timed frames were drawn coarser than asked", times.overflowed_frames,
                       times.samples);
    }
    if (done && shown->asked->json) {
        done = json_write(stdout, describe(shown, &times));
    } else if (done) {
        print_timings(shown, &times);
    }
    free(times.milliseconds);
    return done && products_save(shown);
}

bool command_bench(const settings *asked) {
    return stage_run(asked, bench);
}
