#include "commands/commands.h"

#include "common/report.h"
#include "report/json.h"
#include "report/totals.h"
#include "session/input.h"

#include <float.h>
#include <stdlib.h>

typedef struct model_summary {
    uint64_t triangles;
    double min[3], max[3]; // In the file's own coordinates.
    totals sum;
    uint64_t bones, morph_targets; // Over all meshes.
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

static const char *name_or(const char *name, const char *otherwise) {
    return name != NULL && name[0] != '\0' ? name : otherwise;
}

// Zero if it is orthographic.
static float fov_of(const tess_camera *camera) {
    if (camera->ortho_height > 0.0f) {
        return 0.0f;
    }
    return camera->fov_degrees > 0.0f ? camera->fov_degrees : TESS_DEFAULT_FOV_DEGREES;
}

static model_summary summarise(const tool_input *input) {
    model_summary summary = {.triangles = tess_model_triangle_count(input_model(input)),
                             .sum = totals_of(input->asset)};
    const tess_box bounds = tess_model_bounds(input_model(input));
    to_file_coordinates(input_model(input), bounds.min, summary.min);
    to_file_coordinates(input_model(input), bounds.max, summary.max);
    for (uint32_t mesh = 0; mesh < input_model(input)->mesh_count; mesh++) {
        const tess_hierarchy_info info = tess_hierarchy_describe(tess_asset_describe(input->asset).hierarchies[mesh]);
        summary.bones += info.bone_count;
        summary.morph_targets += info.morph_target_count;
    }
    if (summary.sum.clusters > 0) {
        summary.mean_cluster_triangles = (double)summary.sum.cluster_triangles / (double)summary.sum.clusters;
    }
    return summary;
}

static json_t *describe_file(const tool_input *input, const totals *sum) {
    if (input_file(input) == NULL) {
        return json_null();
    }
    const tess_archive_info file = tess_archive_describe(input_file(input));
    return json_pack("{so so so so so so}",                                  //
                     "version", json_from_count(file.version),               //
                     "bytes", json_from_count(file.file_bytes),              //
                     "geometry_bytes", json_from_count(file.geometry_bytes), //
                     "texture_bytes", json_from_count(file.texture_bytes),   //
                     "pages", json_from_count(sum->pages),                   //
                     "pinned_bytes", json_from_count(sum->pinned_bytes));
}

static json_t *describe_clips(const tess_model *model) {
    json_t *clips = json_array();
    for (uint32_t index = 0; index < model->clip_count; index++) {
        const tess_model_clip *clip = &model->clips[index];
        clips = json_with_item(clips, json_pack("{so sf}", "name", json_from_text(name_or(clip->name, "")), "duration",
                                                as_written(clip->duration)));
    }
    return clips;
}

static json_t *describe_variants(const tess_model *model) {
    json_t *variants = json_array();
    for (uint32_t index = 0; index < model->variant_count; index++) {
        variants = json_with_item(variants,
                                  json_pack("{so}", "name", json_from_text(name_or(model->variants[index].name, ""))));
    }
    return variants;
}

// Zero stands for a default.
static json_t *describe_setting(float value) {
    return value > 0.0f ? json_real(as_written(value)) : json_null();
}

static json_t *describe_cameras(const tess_model *model) {
    json_t *cameras = json_array();
    for (uint32_t index = 0; index < model->camera_count; index++) {
        const tess_camera *camera = &model->cameras[index];
        double eye[3];
        to_file_coordinates(model, camera->eye, eye);
        cameras = json_with_item(cameras, json_pack("{s[fff] so so so so so}", "eye", eye[0], eye[1], eye[2], //
                                                    "fov", describe_setting(fov_of(camera)),                  //
                                                    "ortho", describe_setting(camera->ortho_height),          //
                                                    "aspect", describe_setting(camera->aspect),               //
                                                    "near", describe_setting(camera->near_plane),             //
                                                    "far", describe_setting(camera->far_plane)));
    }
    return cameras;
}

static json_t *describe(const char *name, const tool_input *input, const model_summary *summary) {
    const tess_model *model = input_model(input);
    const double *min = summary->min;
    const double *max = summary->max;
    json_t *bounds = json_pack("{s[fff] s[fff]}", "min", min[0], min[1], min[2], "max", max[0], max[1], max[2]);
    json_t *hierarchy = json_pack("{so so so so so}",                                                                 //
                                  "clusters", json_from_count(summary->sum.clusters),                                 //
                                  "levels", json_from_count(summary->sum.levels),                                     //
                                  "root_triangles", json_from_count(summary->sum.root_triangles),                     //
                                  "mean_cluster_triangles", json_from_measure(summary->mean_cluster_triangles, true), //
                                  "device_bytes", json_from_count(summary->sum.device_bytes));
    return json_pack("{so so so ss so so so so so so so so so so so so so}",   //
                     "input", json_from_text(name),                            //
                     "triangles", json_from_count(summary->triangles),         //
                     "bounds", bounds,                                         //
                     "up_axis", options_choice_name("--up", model->up),        //
                     "meshes", json_from_count(model->mesh_count),             //
                     "instances", json_from_count(model->instance_count),      //
                     "materials", json_from_count(model->material_count),      //
                     "images", json_from_count(model->image_count),            //
                     "lights", json_from_count(model->light_count),            //
                     "cameras", json_from_count(model->camera_count),          //
                     "camera_list", describe_cameras(model),                   //
                     "morph_targets", json_from_count(summary->morph_targets), //
                     "variants", describe_variants(model),                     //
                     "bones", json_from_count(summary->bones),                 //
                     "clips", describe_clips(model),                           //
                     "hierarchy", hierarchy,                                   //
                     "file", describe_file(input, &summary->sum));
}

static void print_bytes(const char *name, uint64_t bytes) {
    printf("  %-16s%s (%.1f MiB)\n", name, grouped(bytes).text, mebibytes(bytes));
}

static void print_cameras(const tess_model *model) {
    printf("  cameras         %s\n", grouped(model->camera_count).text);
    for (uint32_t index = 0; index < model->camera_count; index++) {
        const tess_camera *camera = &model->cameras[index];
        double eye[3];
        to_file_coordinates(model, camera->eye, eye);
        const bool is_orthographic = camera->ortho_height > 0.0f;
        printf("    %-14uat %.12g,%.12g,%.12g, %s %.4g\n", index, eye[0], eye[1], eye[2],
               is_orthographic ? "ortho" : "fov", is_orthographic ? camera->ortho_height : fov_of(camera));
    }
}

static void print_choices(const tess_model *model) {
    printf("  clips           %s\n", grouped(model->clip_count).text);
    for (uint32_t index = 0; index < model->clip_count; index++) {
        const tess_model_clip *clip = &model->clips[index];
        printf("    %-14u%s, %.4g s\n", index, name_or(clip->name, "unnamed"), clip->duration);
    }
    printf("  variants        %s\n", grouped(model->variant_count).text);
    for (uint32_t index = 0; index < model->variant_count; index++) {
        printf("    %-14u%s\n", index, name_or(model->variants[index].name, "unnamed"));
    }
}

static void print_summary(const char *name, const tess_model *model, const model_summary *summary) {
    printf("%s\n", name);
    printf("  triangles       %s\n", grouped(summary->triangles).text);
    printf("  bounds          %.12g,%.12g,%.12g to %.12g,%.12g,%.12g\n", summary->min[0], summary->min[1],
           summary->min[2], summary->max[0], summary->max[1], summary->max[2]);
    printf("  up axis         %s\n", options_choice_name("--up", model->up));
    printf("  meshes          %s\n", grouped(model->mesh_count).text);
    printf("  instances       %s\n", grouped(model->instance_count).text);
    printf("  materials       %s\n", grouped(model->material_count).text);
    printf("  images          %s\n", grouped(model->image_count).text);
    printf("  lights          %s\n", grouped(model->light_count).text);
    print_cameras(model);
    printf("  bones           %s\n", grouped(summary->bones).text);
    printf("  morph targets   %s\n", grouped(summary->morph_targets).text);
    print_choices(model);
    printf("hierarchy\n");
    printf("  clusters        %s, of %.1f triangles on average\n", grouped(summary->sum.clusters).text,
           summary->mean_cluster_triangles);
    printf("  levels          %u\n", summary->sum.levels);
    printf("  root triangles  %s\n", grouped(summary->sum.root_triangles).text);
    print_bytes("device bytes", summary->sum.device_bytes);
}

static void print_file(const tool_input *input, const totals *sum) {
    if (input_file(input) == NULL) {
        return;
    }
    const tess_archive_info file = tess_archive_describe(input_file(input));
    printf("file\n");
    printf("  version         %u\n", file.version);
    print_bytes("bytes", file.file_bytes);
    print_bytes("geometry bytes", file.geometry_bytes);
    print_bytes("texture bytes", file.texture_bytes);
    printf("  pages           %s\n", grouped(sum->pages).text);
    print_bytes("pinned bytes", sum->pinned_bytes);
}

bool command_info(const tool_options *options) {
    tool_input input;
    bool done = input_open(options, &input) && input_fit(options, &input, 0);
    if (done) {
        const model_summary summary = summarise(&input);
        if (options->json) {
            done = json_write(stdout, describe(options->input, &input, &summary));
        } else {
            print_summary(options->input, input_model(&input), &summary);
            print_file(&input, &summary.sum);
        }
    }
    if (done && input_life(&input) != NULL) {
        report_note("this is only the part of %s that stands still; render --stats counts the rest", options->input);
    }
    input_close(&input);
    return done;
}
