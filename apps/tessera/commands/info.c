#include "commands/commands.h"

#include "input.h"
#include "json.h"
#include "report.h"

#include <float.h>
#include <stdlib.h>

typedef struct model_summary {
    uint64_t triangles;
    double min[3], max[3]; // In the file's own coordinates.

    // Over all meshes, each counted once.
    uint64_t clusters, root_triangles, device_bytes;
    uint32_t levels; // Of the deepest.
    double mean_cluster_triangles;
} model_summary;

// The shortest decimal that gives this float: 0.1, where a plain conversion would print as 0.100000001490116.
static double as_written(float value) {
    char text[32];
    for (int digits = FLT_DIG; digits < FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value) {
            return strtod(text, NULL);
        }
    }
    snprintf(text, sizeof text, "%.*g", FLT_DECIMAL_DIG, value);
    return strtod(text, NULL);
}

static void to_file_coordinates(const tess_model *model, tess_vec3 point, double *xyz) {
    xyz[0] = model->origin[0] + as_written(point.x);
    xyz[1] = model->origin[1] + as_written(point.y);
    xyz[2] = model->origin[2] + as_written(point.z);
}

static model_summary summarise(const input *loaded) {
    model_summary summary = {.triangles = tess_model_triangle_count(loaded->model)};
    to_file_coordinates(loaded->model, loaded->bounds.min, summary.min);
    to_file_coordinates(loaded->model, loaded->bounds.max, summary.max);
    uint64_t cluster_triangles = 0;
    for (uint32_t i = 0; i < loaded->model->mesh_count; i++) {
        const tess_hierarchy_info info = tess_hierarchy_describe(loaded->hierarchies[i]);
        summary.clusters += info.clusters;
        summary.root_triangles += info.root_triangles;
        summary.device_bytes += info.device_bytes;
        summary.levels = info.levels > summary.levels ? info.levels : summary.levels;
        cluster_triangles += info.triangles;
    }
    summary.mean_cluster_triangles = summary.clusters > 0 ? (double)cluster_triangles / (double)summary.clusters : 0.0;
    return summary;
}

static json_t *describe(const char *name, const tess_model *model, const model_summary *summary) {
    const double *min = summary->min;
    const double *max = summary->max;
    json_t *bounds = json_pack("{s[fff] s[fff]}", "min", min[0], min[1], min[2], "max", max[0], max[1], max[2]);
    json_t *hierarchy = json_pack("{so so so so so}",                                                                 //
                                  "clusters", json_from_count(summary->clusters),                                     //
                                  "levels", json_from_count(summary->levels),                                         //
                                  "root_triangles", json_from_count(summary->root_triangles),                         //
                                  "mean_cluster_triangles", json_from_measure(summary->mean_cluster_triangles, true), //
                                  "device_bytes", json_from_count(summary->device_bytes));
    return json_pack("{so so so so so so so so so so}",                   //
                     "input", json_from_text(name),                       //
                     "triangles", json_from_count(summary->triangles),    //
                     "bounds", bounds,                                    //
                     "meshes", json_from_count(model->mesh_count),        //
                     "instances", json_from_count(model->instance_count), //
                     "materials", json_from_count(model->material_count), //
                     "images", json_from_count(model->image_count),       //
                     "lights", json_from_count(model->light_count),       //
                     "cameras", json_from_count(model->camera_count),     //
                     "hierarchy", hierarchy);
}

static void print_summary(const char *name, const tess_model *model, const model_summary *summary) {
    printf("%s\n", name);
    printf("  triangles       %s\n", grouped(summary->triangles).text);
    printf("  bounds          %.12g,%.12g,%.12g to %.12g,%.12g,%.12g\n", summary->min[0], summary->min[1],
           summary->min[2], summary->max[0], summary->max[1], summary->max[2]);
    printf("  meshes          %s\n", grouped(model->mesh_count).text);
    printf("  instances       %s\n", grouped(model->instance_count).text);
    printf("  materials       %s\n", grouped(model->material_count).text);
    printf("  images          %s\n", grouped(model->image_count).text);
    printf("  lights          %s\n", grouped(model->light_count).text);
    printf("  cameras         %s\n", grouped(model->camera_count).text);
    printf("hierarchy\n");
    printf("  clusters        %s, of %.1f triangles on average\n", grouped(summary->clusters).text,
           summary->mean_cluster_triangles);
    printf("  levels          %u\n", summary->levels);
    printf("  root triangles  %s\n", grouped(summary->root_triangles).text);
    printf("  device bytes    %s (%.1f MiB)\n", grouped(summary->device_bytes).text, mebibytes(summary->device_bytes));
}

bool command_info(const settings *asked) {
    input loaded;
    bool done = input_load(asked, &loaded) && input_build(asked, &loaded);
    if (done) {
        const model_summary summary = summarise(&loaded);
        if (asked->json) {
            done = json_write(stdout, describe(asked->input, loaded.model, &summary));
        } else {
            print_summary(asked->input, loaded.model, &summary);
        }
    }
    input_release(&loaded);
    return done;
}
