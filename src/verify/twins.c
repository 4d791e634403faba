#include "verify/twins.h"

#include "base/maths.h"
#include "scene/pose_shared.h"
#include "verify/lens_reference.h"

// NULL if it has none.
static const tess_pose_record *pose_of(const tess_snapshot *snapshot, uint32_t instance) {
    const uint32_t row = snapshot->instances[instance].pose_row;
    return row != 0 ? (const void *)&snapshot->geometry[row] : NULL;
}

static const tess_bone *bones_of(const tess_snapshot *snapshot, const tess_pose_record *pose) {
    return (const void *)&snapshot->geometry[pose->bones_row];
}

// Zeroed for a cluster without morph targets.
static tess_morph_record morphs_of(const tess_snapshot *snapshot, const tess_pose_record *pose,
                                   const tess_decoded_cluster *decoded, tess_morphing *morphing) {
    tess_morph_record record = {0};
    *morphing = (tess_morphing){0};
    if (decoded->attributes & TESS_HAS_MORPHS) {
        const tess_uvec4 *row = &snapshot->geometry[pose->bones_row - TESS_ROWS_OF(tess_morph_record)];
        memcpy(&record, row, sizeof record);
        *morphing = (tess_morphing){(const uint32_t *)(const void *)snapshot->geometry + record.table_word,
                                    (const void *)(row - tess_divide_up(record.weight_count, 2)), record.weight_count};
    }
    return record;
}

static tess_vec4 sphere_of(const tess_pose_record *pose) {
    return tess_vec4_make(pose->box_centre, tess_vec3_length(pose->box_half_size));
}

tess_mesh_record tess_posed_mesh(const tess_snapshot *snapshot, uint32_t instance) {
    tess_mesh_record mesh = *tess_snapshot_mesh(snapshot, instance);
    const tess_pose_record *pose = pose_of(snapshot, instance);
    if (pose != NULL) {
        mesh.lod_sphere = sphere_of(pose);
        mesh.box_centre = pose->box_centre;
        mesh.box_half_size = pose->box_half_size;
    }
    return mesh;
}

tess_group_record tess_posed_group(const tess_snapshot *snapshot, uint32_t instance, const tess_group_record *group) {
    tess_group_record posed = *group;
    const tess_pose_record *pose = pose_of(snapshot, instance);
    if (pose != NULL) {
        posed.lod_sphere = sphere_of(pose);
        posed.box_centre = pose->box_centre;
        posed.box_half_size = pose->box_half_size;
        posed.error *= group->error >= TESS_ROOT_ERROR ? 1.0f : pose->stretch;
    }
    return posed;
}

// The bones are found from the vertices, so that a wrong list in the cluster shows. Returns how many there are.
static uint32_t mark_bones(const tess_decoded_cluster *decoded, bool *is_used) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < decoded->vertex_count; vertex++) {
        for (uint32_t which = 0; which < TESS_BONES_PER_VERTEX; which++) {
            const uint32_t bone = tess_influence_bone(decoded->influences[vertex], which);
            count += is_used[bone] ? 0 : 1;
            is_used[bone] = true;
        }
    }
    return count;
}

static tess_box overlap(tess_box first, tess_box second) {
    return (tess_box){tess_vec3_max(first.min, second.min), tess_vec3_min(first.max, second.max)};
}

tess_box tess_posed_cluster_box(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster) {
    const tess_box at_rest = tess_cluster_box(cluster);
    const tess_pose_record *pose = pose_of(snapshot, instance);
    if (pose == NULL) {
        return at_rest;
    }
    const tess_box whole = {tess_vec3_subtract(pose->box_centre, pose->box_half_size),
                            tess_vec3_add(pose->box_centre, pose->box_half_size)};
    tess_decoded_cluster decoded;
    tess_cluster_decode(cluster, &decoded);
    bool is_used[TESS_MAX_BONES] = {false};
    if (mark_bones(&decoded, is_used) > TESS_CLUSTER_BONES) {
        return whole;
    }
    const tess_morph_record morphs = morphs_of(snapshot, pose, &decoded, &(tess_morphing){0});
    const tess_box morphed =
        tess_box_sum(at_rest, (tess_box){tess_vec3_subtract(morphs.offset_centre, morphs.offset_half_size),
                                         tess_vec3_add(morphs.offset_centre, morphs.offset_half_size)});
    tess_box box = tess_box_empty();
    for (uint32_t bone = 0; bone < TESS_MAX_BONES; bone++) {
        for (uint32_t corner = 0; corner < 8 && is_used[bone]; corner++) {
            const tess_vec3 point = tess_box_corner(morphed, corner);
            box = tess_box_include(box, tess_bone_point(&bones_of(snapshot, pose)[bone], point));
        }
    }
    const tess_vec3 farthest = tess_vec3_max(whole.max, tess_vec3_scale(whole.min, -1.0f));
    const float margin = TESS_POSE_MARGIN * tess_vec3_length(farthest);
    const tess_vec3 margins = {margin, margin, margin};
    return overlap((tess_box){tess_vec3_subtract(box.min, margins), tess_vec3_add(box.max, margins)}, whole);
}

void tess_posed_decode(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster,
                       tess_decoded_cluster *decoded) {
    tess_cluster_decode(cluster, decoded);
    const tess_pose_record *pose = pose_of(snapshot, instance);
    if (pose != NULL) {
        tess_morphing morphing;
        morphs_of(snapshot, pose, decoded, &morphing);
        tess_cluster_deform(decoded, &morphing, bones_of(snapshot, pose));
    }
}

// Relative to the sizes that go into a comparison. Floats are a hundred times finer, but errors add up.
#define ROUNDING 1e-5
#define PIXEL_ROUNDING 0.02

static tess_answer exceeds(double value, double limit, double doubt) {
    if (fabs(value - limit) <= doubt) {
        return TESS_TOO_CLOSE_TO_CALL;
    }
    return value > limit ? TESS_YES : TESS_NO;
}

// How far the device may misplace a point of this instance, in world units.
static double position_doubt(const tess_snapshot *snapshot, uint32_t instance, tess_vec3 point) {
    const tess_dvec3 origin = tess_exact_place(snapshot, instance, TESS_VEC3(0, 0, 0));
    const double reach = tess_dvec3_length(tess_widen(point)) * tess_exact_stretch(snapshot, instance);
    return (tess_dvec3_length(origin) + reach) * ROUNDING / 10;
}

tess_answer tess_twin_is_too_coarse(const tess_snapshot *snapshot, uint32_t instance, const tess_group_record *group,
                                    float threshold) {
    if (group == NULL || group->clusters_offset == 0) {
        return TESS_NO;
    }
    if (group->error >= TESS_ROOT_ERROR || threshold == 0.0f) {
        return TESS_YES;
    }
    const tess_group_record posed = tess_posed_group(snapshot, instance, group);
    const tess_camera_record *camera = &snapshot->camera;
    const double stretch = tess_exact_stretch(snapshot, instance);
    const double tolerated_from = posed.error * stretch * camera->pixels_per_unit / threshold;
    if (camera->is_orthographic) {
        return exceeds(tolerated_from, 1.0, ROUNDING);
    }
    const tess_vec3 local = tess_vec4_xyz(posed.lod_sphere);
    const tess_dvec3 centre = tess_exact_place(snapshot, instance, local);
    const double middle =
        fmax(tess_dvec3_dot(centre, tess_widen(camera->forward)), tess_dvec3_length(centre) * camera->corner_cosine);
    const double nearest = fmax(middle - posed.lod_sphere.w * stretch, camera->near_plane);
    return exceeds(tolerated_from, nearest, (middle + nearest) * ROUNDING + position_doubt(snapshot, instance, local));
}

static void project_corners(const tess_snapshot *snapshot, uint32_t instance, tess_box box, tess_clip_point *corners) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        corners[corner] =
            tess_exact_project(snapshot, tess_exact_place(snapshot, instance, tess_box_corner(box, corner)));
    }
}

// The doubt about a point's distance from a plane of the frustum, in clip space.
static double plane_doubt(const tess_snapshot *snapshot, uint32_t instance, tess_box box, size_t plane) {
    const double doubt = fmax(position_doubt(snapshot, instance, box.min), position_doubt(snapshot, instance, box.max));
    const double at_eye = tess_plane_distance(tess_exact_project(snapshot, (tess_dvec3){0, 0, 0}), plane);
    const tess_dvec3 steps[3] = {{doubt, 0, 0}, {0, doubt, 0}, {0, 0, doubt}};
    double sum = fabs(at_eye) * ROUNDING;
    for (size_t axis = 0; axis < 3; axis++) {
        sum += fabs(tess_plane_distance(tess_exact_project(snapshot, steps[axis]), plane) - at_eye);
    }
    return sum;
}

tess_answer tess_twin_is_outside(const tess_snapshot *snapshot, uint32_t instance, tess_box box) {
    tess_clip_point corners[8];
    project_corners(snapshot, instance, box, corners);
    tess_answer answer = TESS_NO;
    for (size_t plane = 0; plane < TESS_FRUSTUM_PLANES; plane++) {
        double farthest_in = -DBL_MAX;
        for (size_t corner = 0; corner < 8; corner++) {
            farthest_in = fmax(farthest_in, tess_plane_distance(corners[corner], plane));
        }
        const tess_answer behind = exceeds(0.0, farthest_in, plane_doubt(snapshot, instance, box, plane));
        answer = behind > answer ? behind : answer;
    }
    return answer;
}

tess_answer tess_twin_faces_away(const tess_snapshot *snapshot, uint32_t instance, const tess_cluster_record *cluster) {
    const tess_instance_record *record = &snapshot->instances[instance];
    const tess_dvec3 x = tess_widen(record->x_axis);
    const tess_dvec3 y = tess_widen(record->y_axis);
    const tess_dvec3 z = tess_widen(record->z_axis);
    const double determinant = tess_exact_determinant(record);
    const double flatness = fabs(determinant) / pow(tess_exact_stretch(snapshot, instance), 3);
    if (flatness < ROUNDING) {
        return TESS_TOO_CLOSE_TO_CALL;
    }
    const bool is_parallel = snapshot->camera.is_orthographic;
    const tess_vec3 centre = tess_box_centre(tess_cluster_box(cluster));
    const tess_dvec3 world =
        is_parallel ? tess_widen(snapshot->camera.forward) : tess_exact_place(snapshot, instance, centre);
    // The line of sight in the mesh's space, by Cramer's rule.
    const tess_dvec3 sight = {tess_dvec3_dot(world, tess_dvec3_cross(y, z)) / determinant,
                              tess_dvec3_dot(world, tess_dvec3_cross(z, x)) / determinant,
                              tess_dvec3_dot(world, tess_dvec3_cross(x, y)) / determinant};
    const double length = tess_dvec3_length(sight);
    const double limit = (cluster->cone_sine + TESS_CONE_MARGIN) * length + (is_parallel ? 0 : cluster->sphere_radius);
    const double misplacement = is_parallel ? 0 : position_doubt(snapshot, instance, centre);
    const double doubt = (length * ROUNDING + misplacement / tess_exact_stretch(snapshot, instance)) / flatness;
    return exceeds(tess_dvec3_dot(sight, tess_widen(tess_cluster_cone_axis(cluster))), limit, doubt);
}

tess_answer tess_twin_shows_inside(const tess_snapshot *snapshot, uint32_t instance) {
    if (snapshot->views.lod_error == 0.0f || !tess_snapshot_has_lid(snapshot, instance)) {
        return TESS_NO;
    }
    const tess_vec4 sphere = tess_snapshot_mesh(snapshot, instance)->lod_sphere;
    const double distance = tess_dvec3_length(tess_exact_place(snapshot, instance, tess_vec4_xyz(sphere)));
    const double doubt = distance * ROUNDING + position_doubt(snapshot, instance, tess_vec4_xyz(sphere));
    return exceeds(distance, sphere.w * tess_exact_stretch(snapshot, instance), doubt);
}

typedef struct pixel_span {
    double first, last;
} pixel_span;

static pixel_span covered_centres(double low, double high, double margin) {
    return (pixel_span){ceil(low - 0.5 - margin), floor(high - 0.5 + margin)};
}

static float farthest_in_hzb(const tess_snapshot *snapshot, pixel_span across, pixel_span down) {
    const tess_views_record *views = &snapshot->views;
    tess_uvec2 first = {(uint32_t)fmax(across.first, 0) / 2, (uint32_t)fmax(down.first, 0) / 2};
    tess_uvec2 last = {(uint32_t)fmin(across.last, views->size.x - 1) / 2,
                       (uint32_t)fmin(down.last, views->size.y - 1) / 2};
    size_t level = 0;
    while (tess_max_u32(last.x - first.x, last.y - first.y) >= TESS_FOOTPRINT_TEXELS && level + 1 < TESS_HZB_LEVELS) {
        first = (tess_uvec2){first.x / 2, first.y / 2};
        last = (tess_uvec2){last.x / 2, last.y / 2};
        level++;
    }
    const tess_uvec4 shape = views->hzb_levels[level];
    float farthest = 1.0f;
    for (uint32_t y = first.y; y <= last.y; y++) {
        for (uint32_t x = first.x; x <= last.x; x++) {
            farthest = fminf(farthest, snapshot->hzb[shape.z + y * shape.x + x]);
        }
    }
    return farthest;
}

// `doubt` is 1 to lean towards visible, and -1 towards hidden.
static bool is_hidden_leaning(const tess_snapshot *snapshot, const tess_clip_point *corners, double near_doubt,
                              double doubt) {
    tess_dvec3 low = {DBL_MAX, DBL_MAX, DBL_MAX};
    tess_dvec3 high = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    double depth_doubt = 0;
    for (size_t corner = 0; corner < 8; corner++) {
        if (tess_plane_distance(corners[corner], 0) <= near_doubt * doubt || corners[corner].w <= 0) {
            return false;
        }
        const tess_dvec3 pixel = tess_exact_pixel(snapshot, corners[corner]);
        low = (tess_dvec3){fmin(low.x, pixel.x), fmin(low.y, pixel.y), 0};
        high = (tess_dvec3){fmax(high.x, pixel.x), fmax(high.y, pixel.y), fmax(high.z, pixel.z)};
        depth_doubt = fmax(depth_doubt, near_doubt / corners[corner].w);
    }
    const double margin = TESS_FOOTPRINT_MARGIN + PIXEL_ROUNDING * doubt;
    const bool has_lens = snapshot->lens.flags != 0;
    const tess_rectangle covered = has_lens ? tess_twin_lens_rectangle(snapshot, corners, doubt)
                                            : (tess_rectangle){{low.x, low.y}, {high.x, high.y}};
    const pixel_span across = covered_centres(covered.low[0], covered.high[0], margin);
    const pixel_span down = covered_centres(covered.low[1], covered.high[1], margin);
    const tess_uvec2 size = snapshot->views.size;
    if (across.last < 0 || down.last < 0 || across.first >= size.x || down.first >= size.y) {
        return has_lens;
    }
    if (across.first > across.last || down.first > down.last) {
        return true;
    }
    const double nearest = high.z * (1.0 + TESS_OCCLUSION_DEPTH_MARGIN + (ROUNDING + depth_doubt) * doubt);
    return nearest < farthest_in_hzb(snapshot, across, down);
}

tess_answer tess_twin_is_hidden(const tess_snapshot *snapshot, uint32_t instance, tess_box box) {
    tess_clip_point corners[8];
    project_corners(snapshot, instance, box, corners);
    const double near_doubt = plane_doubt(snapshot, instance, box, 0);
    const bool at_least = is_hidden_leaning(snapshot, corners, near_doubt, 1.0);
    const bool at_most = is_hidden_leaning(snapshot, corners, near_doubt, -1.0);
    if (at_least != at_most) {
        return TESS_TOO_CLOSE_TO_CALL;
    }
    return at_least ? TESS_YES : TESS_NO;
}
