// Times a batch from new poses on the host to pictures on the host, and prints one JSON object.
#include "apps/common/report.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/os/os_threads.h"
#include "demos/cell/cell.h"
#include "demos/hosting.h"

#include <tessera/tessera.h>

#include <stdlib.h>
#include <string.h>

#define WARM_UP_STEPS 3u
#define MOST_STEPS 1000u
#define PATH_SECONDS 4.0
#define SHEET_SIDE 8u

static const char usage[] =
    "usage: bench_batch INPUT VIEWS SIZE STEPS [WORD...]\n"
    "  demo:cell has a moving world for each view. Any other input needs path=FILE, along which the cameras stand.\n"
    "  Words: samples=N, shadows, labels (depth and ids), culls=BITS, mib=N (to work in), passes (times each), "
    "picture=FILE.ppm";

typedef struct settings {
    const char *input, *path, *picture;
    uint32_t views, size, steps, samples, culls, mebibytes;
    bool shadows, labels, passes;
} settings;

typedef struct workload {
    tess_renderer *renderer;
    robot_cell cell; // Only its demo and its scene, for other inputs.
    tess_worlds *worlds;
    tess_camera_path *path;
    tess_batch *batch;
    tess_batch_view *views;
    tess_mat4 *transforms;
} workload;

static const char *value_of(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 ? word + strlen(key) : NULL;
}

static uint32_t number_in(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static bool read_word(const char *word, settings *chosen) {
    if (value_of(word, "samples=") != NULL) {
        chosen->samples = number_in(value_of(word, "samples="));
    } else if (value_of(word, "culls=") != NULL) {
        chosen->culls = number_in(value_of(word, "culls="));
    } else if (value_of(word, "mib=") != NULL) {
        chosen->mebibytes = number_in(value_of(word, "mib="));
    } else if (value_of(word, "path=") != NULL) {
        chosen->path = value_of(word, "path=");
    } else if (value_of(word, "picture=") != NULL) {
        chosen->picture = value_of(word, "picture=");
    } else if (strcmp(word, "shadows") == 0) {
        chosen->shadows = true;
    } else if (strcmp(word, "labels") == 0) {
        chosen->labels = true;
    } else if (strcmp(word, "passes") == 0) {
        chosen->passes = true;
    } else {
        return false;
    }
    return true;
}

static tess_status add_demo(workload *work, tess_asset *asset, tess_error *error) {
    TESS_TRY(tess_asset_build(asset, NULL, error));
    TESS_TRY(tess_scene_create(work->renderer, NULL, &work->cell.scene, error));
    TESS_TRY(tess_scene_add_actor(work->cell.scene, asset, NULL, NULL, error));
    return tess_scene_set_environment(work->cell.scene, &work->cell.demo->environment, error);
}

static tess_status open_model(const settings *chosen, workload *work, tess_error *error) {
    TESS_TRY(tess_camera_path_read(chosen->path, NULL, &work->path, error));
    if (!demo_is_meant(chosen->input)) {
        TESS_TRY(tess_scene_load(work->renderer, chosen->input, NULL, &work->cell.scene, error));
        const tess_environment noon = tess_environment_preset(TESS_ENVIRONMENT_NOON);
        return tess_scene_set_environment(work->cell.scene, &noon, error);
    }
    work->cell.demo = demo_create(chosen->input, 0, 0);
    if (work->cell.demo == NULL) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s", report_last_error());
    }
    tess_asset *asset = NULL;
    TESS_TRY(demo_make_asset(work->cell.demo, chosen->input, false, &asset, error));
    const tess_status status = add_demo(work, asset, error);
    tess_asset_close(asset);
    return status;
}

static tess_status open_workload(const settings *chosen, workload *work, tess_error *error) {
    work->views = calloc(chosen->views, sizeof *work->views);
    work->transforms = calloc(chosen->views, CELL_INSTANCES * sizeof *work->transforms);
    if (work->views == NULL || work->transforms == NULL) {
        return TESS_FAIL(error, TESS_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    TESS_TRY(tess_renderer_create(NULL, &work->renderer, error));
    const uint32_t labels = TESS_OUTPUT_BIT(TESS_OUTPUT_DEPTH) | TESS_OUTPUT_BIT(TESS_OUTPUT_IDS);
    const tess_batch_desc desc = {.width = chosen->size,
                                  .height = chosen->size,
                                  .outputs = TESS_OUTPUT_BIT(TESS_OUTPUT_RGB) | (chosen->labels ? labels : 0),
                                  .samples = chosen->samples,
                                  .working_bytes = (uint64_t)chosen->mebibytes << 20};
    TESS_TRY(tess_batch_create(work->renderer, &desc, &work->batch, error));
    if (chosen->path != NULL) {
        return open_model(chosen, work, error);
    }
    if (!cell_open(work->renderer, &work->cell)) {
        return TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, "%s", report_last_error());
    }
    const tess_worlds_desc worlds = {
        .count = chosen->views, .instances = work->cell.instances, .instance_count = CELL_INSTANCES};
    return tess_worlds_create(work->cell.scene, &worlds, &work->worlds, error);
}

static void close_workload(workload *work) {
    tess_batch_destroy(work->batch);
    tess_worlds_destroy(work->worlds);
    cell_close(&work->cell);
    tess_camera_path_destroy(work->path);
    tess_renderer_destroy(work->renderer);
    free(work->views);
    free(work->transforms);
}

// What a simulator would do, and so not timed. On a path each camera looks another way, and walks and turns a little.
static void simulate(const settings *chosen, const workload *work, uint32_t step) {
    for (uint32_t index = 0; index < chosen->views; index++) {
        tess_batch_view *view = &work->views[index];
        if (work->worlds != NULL) {
            *view = (tess_batch_view){.camera = work->cell.camera, .world = index};
            continue;
        }
        const double seconds = PATH_SECONDS * (index + step * 0.5) / chosen->views;
        const tess_camera along = tess_scene_camera_on_path(work->cell.scene, work->path, seconds);
        const tess_mat4 turn = tess_mat4_rotation(TESS_UP, TESS_GOLDEN_ANGLE * (float)index + 0.02f * (float)step);
        view->camera = along;
        view->camera.target =
            tess_vec3_add(along.eye, tess_mat4_transform_point(turn, tess_vec3_subtract(along.target, along.eye)));
    }
    if (work->worlds != NULL) {
        cell_pose_worlds(work->cell.demo, chosen->views, step, work->transforms);
    }
}

// The first views, side by side.
static void write_sheet(const char *path, const tess_batch_images *images) {
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        report_warning("cannot write %s", path);
        return;
    }
    const uint32_t across = tess_min_u32(images->count, SHEET_SIDE);
    const uint32_t down = tess_min_u32(images->count / across, SHEET_SIDE);
    const size_t row_bytes = 3 * (size_t)images->width;
    fprintf(file, "P6\n%u %u\n255\n", across * images->width, down * images->height);
    for (uint32_t y = 0; y < down * images->height; y++) {
        for (size_t view = y / images->height * across; view < (y / images->height + 1) * across; view++) {
            const uint8_t *pixels = images->pixels[TESS_OUTPUT_RGB];
            fwrite(pixels + view * images->strides[TESS_OUTPUT_RGB] + y % images->height * row_bytes, 1, row_bytes,
                   file);
        }
    }
    fclose(file);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(double *seconds, uint32_t count) {
    qsort(seconds, count, sizeof *seconds, compare_doubles);
    return 1000.0 * seconds[count / 2];
}

// From the start of a step until its poses are set, until it is submitted, and until its images are there.
typedef struct step_times {
    double set[MOST_STEPS], submitted[MOST_STEPS], collected[MOST_STEPS];
} step_times;

static void print_result(const settings *chosen, const workload *work, const tess_batch_images *images,
                         step_times *times) {
    const tess_adapter_info adapter = tess_renderer_describe_adapter(work->renderer);
    const double wall_ms = median_ms(times->collected, chosen->steps);
    printf("{\"adapter\": {\"name\": \"%s\", \"software\": %s}, \"timings_void\": %s,\n", adapter.name,
           adapter.software ? "true" : "false", adapter.software ? "true" : "false");
    printf(" \"views_per_second\": %.0f, \"step_ms\": %.3f, \"set_ms\": %.3f, \"submitted_ms\": %.3f,\n",
           1000.0 * chosen->views / wall_ms, wall_ms, median_ms(times->set, chosen->steps),
           median_ms(times->submitted, chosen->steps));
    printf(" \"device_mib\": %.1f, \"parts\": %u, \"drawn_triangles\": %llu, \"shadow_triangles\": %llu,\n",
           (double)tess_renderer_device_bytes(work->renderer) / (1 << 20), images->parts,
           (unsigned long long)images->drawn_triangles, (unsigned long long)images->shadow_triangles);
    tess_frame_stats stats = {0};
    tess_batch_stats(work->batch, &stats, NULL);
    printf(" \"last_frame_gpu_ms\": %.3f, \"passes\": [", stats.gpu_ms);
    for (uint32_t pass = 0; pass < stats.pass_count && stats.passes_timed; pass++) {
        printf("%s[\"%s\", %.3f]", pass > 0 ? ", " : "", stats.passes[pass].name, stats.passes[pass].gpu_ms);
    }
    printf("]}\n");
}

static tess_status run_steps(const settings *chosen, const workload *work, tess_error *error) {
    static step_times times;
    tess_frame_desc frame = tess_batch_frame(work->batch);
    frame.shadows.enabled = chosen->shadows;
    frame.culls = chosen->culls;
    frame.time_passes = chosen->passes;
    const tess_batch_step step = {
        .views = work->views, .view_count = chosen->views, .worlds = work->worlds, .frame = &frame};
    const tess_batch_images *images = NULL;
    for (uint32_t number = 0; number < WARM_UP_STEPS + chosen->steps; number++) {
        const uint32_t place = tess_max_u32(number, WARM_UP_STEPS) - WARM_UP_STEPS;
        simulate(chosen, work, number);
        const double start = tess_os_seconds();
        tess_batch_release(work->batch, images);
        if (work->worlds != NULL) {
            TESS_TRY(tess_worlds_set(work->worlds, &(tess_worlds_state){.transforms = work->transforms}, error));
        }
        times.set[place] = tess_os_seconds() - start;
        TESS_TRY(tess_batch_submit(work->batch, work->cell.scene, &step, error));
        times.submitted[place] = tess_os_seconds() - start;
        TESS_TRY(tess_batch_collect(work->batch, &images, error));
        times.collected[place] = tess_os_seconds() - start;
    }
    TESS_TRY(tess_renderer_wait(work->renderer, error));
    if (chosen->picture != NULL) {
        write_sheet(chosen->picture, images);
    }
    print_result(chosen, work, images, &times);
    return TESS_OK;
}

static bool read_settings(int count, char **arguments, settings *chosen) {
    if (count < 5) {
        return false;
    }
    *chosen = (settings){.input = arguments[1],
                         .views = number_in(arguments[2]),
                         .size = number_in(arguments[3]),
                         .steps = number_in(arguments[4]),
                         .samples = 1,
                         .culls = TESS_CULL_ALL};
    bool is_valid = chosen->views > 0 && chosen->steps > 0 && chosen->steps <= MOST_STEPS;
    for (int index = 5; index < count; index++) {
        is_valid = is_valid && read_word(arguments[index], chosen);
    }
    return is_valid && (chosen->path != NULL || strcmp(chosen->input, "demo:cell") == 0);
}

int main(int count, char **arguments) {
    settings chosen;
    if (!read_settings(count, arguments, &chosen)) {
        fprintf(stderr, "%s\n", usage);
        return 2;
    }
    workload work = {0};
    tess_error error;
    const bool failed =
        open_workload(&chosen, &work, &error) != TESS_OK || run_steps(&chosen, &work, &error) != TESS_OK;
    if (failed) {
        report_error("%s", error.message);
    }
    close_workload(&work);
    return failed;
}
