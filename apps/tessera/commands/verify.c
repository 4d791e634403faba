#include "commands/commands.h"

#include "base/maths.h"
#include "common/progress.h"
#include "common/report.h"
#include "report/json.h"
#include "report/statistics.h"
#include "report/totals.h"
#include "session/drawing.h"
#include "session/outputs.h"

#include <tessera/verify.h>

#include <string.h>

// Their counts share no factor, so the views go through every pairing. Distances are multiples of the first view's.
static const float distances[] = {0.45f, 1.0f, 0.15f, 3.0f};
static const float elevations[] = {0.05f, -0.6f, 0.7f, -1.3f, 1.3f};

// Only the first views are also drawn from the source triangles, which is slow.
#define DETAIL_VIEWS 3u

typedef struct verdict {
    uint32_t views, frames;
    uint64_t pages; // Of a .tess file.
    tess_verify_report total;
    tess_detail_report detail; // Only its counts.
} verdict;

static tess_camera orbit_pose(tess_camera first, uint32_t view) {
    if (view == 0) {
        return first;
    }
    const tess_vec3 offset =
        tess_direction_to_scene(&(tess_space){.up = first.up_axis}, tess_vec3_subtract(first.eye, first.target));
    const float pitch = elevations[(view - 1) % TESS_COUNT(elevations)] - atan2f(offset.y, hypotf(offset.x, offset.z));
    const float distance = distances[(view - 1) % TESS_COUNT(distances)];
    tess_camera camera = tess_camera_orbit(first, TESS_GOLDEN_ANGLE * (float)view, pitch);
    camera.eye = tess_vec3_mix(camera.target, camera.eye, distance);
    camera.ortho_height *= distance;
    return camera;
}

static bool check_frame(const tool_session *session, verdict *found) {
    tess_verify_report report;
    tess_error error;
    if (!succeeded(tess_verify_frame(session->view, session->scene, &report, &error), &error)) {
        return false;
    }
    tess_verify_report *total = &found->total;
    found->frames++;
    total->clusters += report.clusters;
    total->drawn += report.drawn;
    total->skipped_frustum += report.skipped_frustum;
    total->skipped_cone += report.skipped_cone;
    total->skipped_occlusion += report.skipped_occlusion;
    total->triangles_checked += report.triangles_checked;
    total->wrong_frustum += report.wrong_frustum;
    total->wrong_cone += report.wrong_cone;
    total->wrong_occlusion += report.wrong_occlusion;
    total->wrong_cut += report.wrong_cut;
    total->twin_mismatch += report.twin_mismatch;
    total->passed = report.passed;
    memcpy(total->first_fault, report.first_fault, sizeof total->first_fault);
    return true;
}

static bool check_detail(const tool_session *session, verdict *found) {
    tess_detail_report report;
    tess_error error;
    if (!succeeded(tess_verify_detail(session->view, session->scene, &session->frame, &report, &error), &error)) {
        return false;
    }
    found->detail.pictures += report.pictures;
    found->detail.blocks += report.blocks;
    found->detail.changed_blocks += report.changed_blocks;
    found->total.passed = report.passed;
    memcpy(found->total.first_fault, report.first_fault, sizeof report.first_fault);
    return true;
}

// Checks the frame just after the cut, whose history is all wrong, and then the settled one, whose history is right.
static bool check_view(tool_session *session, verdict *found) {
    found->views++;
    if (!draw_frame(session) || !check_frame(session, found)) {
        return false;
    }
    if (found->total.passed && !(draw_still(session) && check_frame(session, found))) {
        return false;
    }
    return !found->total.passed || found->views > DETAIL_VIEWS || check_detail(session, found);
}

// Stops at the first fault, so that the session still holds the faulty frame.
static bool check_views(tool_session *session, verdict *found) {
    const tess_camera first = session->frame.camera;
    progress_bar bar = progress_begin("Verifying");
    bool checked = true;
    while (checked && found->total.passed && found->views < session->options->views) {
        session->frame.camera = orbit_pose(first, found->views);
        checked = check_view(session, found);
        progress_update(&bar, (float)found->views / (float)session->options->views);
    }
    progress_end(&bar);
    return checked;
}

static bool check_archive(const tool_input *input, verdict *found) {
    if (input_file(input) == NULL) {
        return true;
    }
    found->pages = totals_of(input->asset).pages;
    tess_error error;
    return succeeded(tess_archive_check(input_file(input), &error), &error);
}

static json_t *describe(const tool_session *session, const verdict *found) {
    const tess_verify_report *total = &found->total;
    json_t *skipped = json_pack("{so so so}",                                       //
                                "frustum", json_from_count(total->skipped_frustum), //
                                "cone", json_from_count(total->skipped_cone),       //
                                "occlusion", json_from_count(total->skipped_occlusion));
    json_t *wrong = json_pack("{so so so so so}",                                   //
                              "frustum", json_from_count(total->wrong_frustum),     //
                              "cone", json_from_count(total->wrong_cone),           //
                              "occlusion", json_from_count(total->wrong_occlusion), //
                              "cut", json_from_count(total->wrong_cut),             //
                              "twin", json_from_count(total->twin_mismatch));
    json_t *detail = json_pack("{so so so}",                                        //
                               "pictures", json_from_count(found->detail.pictures), //
                               "blocks", json_from_count(found->detail.blocks),     //
                               "changed_blocks", json_from_count(found->detail.changed_blocks));
    return json_pack("{so so sb so so so so so so so so so so}",                     //
                     "input", json_from_text(session->options->input),               //
                     "adapter", statistics_adapter(&session->adapter),               //
                     "passed", total->passed,                                        //
                     "views", json_from_count(found->views),                         //
                     "frames", json_from_count(found->frames),                       //
                     "clusters", json_from_count(total->clusters),                   //
                     "drawn", json_from_count(total->drawn),                         //
                     "triangles_checked", json_from_count(total->triangles_checked), //
                     "pages_checked", json_from_count(found->pages),                 //
                     "skipped", skipped,                                             //
                     "wrong", wrong,                                                 //
                     "detail", detail,                                               //
                     "fault", total->passed ? json_null() : json_from_text(total->first_fault));
}

static void print_cull(const char *name, uint64_t skipped, uint64_t wrong) {
    printf("  %-11s%s skipped, %s wrongly\n", name, grouped(skipped).text, grouped(wrong).text);
}

static void print_verdict(const tool_session *session, const verdict *found) {
    const tess_verify_report *total = &found->total;
    printf("%s\n", session->options->input);
    if (input_file(&session->input) != NULL) {
        printf("  file       %s pages checked\n", grouped(found->pages).text);
    }
    printf("  views      %u, in %u frames\n", found->views, found->frames);
    printf("  clusters   %s in the cuts, %s drawn\n", grouped(total->clusters).text, grouped(total->drawn).text);
    printf("  triangles  %s checked\n", grouped(total->triangles_checked).text);
    print_cull("frustum", total->skipped_frustum, total->wrong_frustum);
    print_cull("cone", total->skipped_cone, total->wrong_cone);
    print_cull("occlusion", total->skipped_occlusion, total->wrong_occlusion);
    printf("  cut        %s clusters wrong\n", grouped(total->wrong_cut).text);
    printf("  CPU twin   %s verdicts differ\n", grouped(total->twin_mismatch).text);
    printf("  detail     %u pictures compared with the source's, %s of %s blocks changed\n", found->detail.pictures,
           grouped(found->detail.changed_blocks).text, grouped(found->detail.blocks).text);
    puts(total->passed ? "passed" : "FAILED");
}

static void report_fault(const tool_session *session, const verdict *found) {
    const tess_camera *camera = &session->frame.camera;
    const double *origin = session->rig.origin;
    char lens[48] = "";
    if (camera->ortho_height > 0.0f) {
        snprintf(lens, sizeof lens, " --ortho %.9g", camera->ortho_height);
    }
    report_error("view %u has a fault: %s", found->views, found->total.first_fault);
    report_note("its camera is --eye %.15g,%.15g,%.15g --target %.15g,%.15g,%.15g%s", origin[0] + camera->eye.x,
                origin[1] + camera->eye.y, origin[2] + camera->eye.z, origin[0] + camera->target.x,
                origin[1] + camera->target.y, origin[2] + camera->target.z, lens);
}

static bool verify(tool_session *session) {
    verdict found = {.total.passed = true};
    if (!check_archive(&session->input, &found) || !check_views(session, &found)) {
        return false;
    }
    bool printed = true;
    if (session->options->json) {
        printed = json_write(stdout, describe(session, &found));
    } else {
        print_verdict(session, &found);
    }
    if (!found.total.passed) {
        report_fault(session, &found);
    }
    return outputs_save(session) && printed && found.total.passed;
}

bool command_verify(const tool_options *options) {
    return session_run(options, verify);
}
