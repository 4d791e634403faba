#include "scene/pose_bounds.h"

#include "base/memory.h"
#include "scene/transforms.h"

// Of the reach's longest side, added all round, so that poses between and a little beyond the sampled ones fit.
#define REACH_SLACK 0.125f

static tess_vec3 half_size_of(tess_box box) {
    return tess_vec3_scale(tess_vec3_subtract(box.max, box.min), 0.5f);
}

tess_mesh_skin *tess_mesh_skin_create(const tess_allocator *allocator, const tess_hierarchy *hierarchy) {
    const uint32_t bone_count = hierarchy->info.bone_count;
    const size_t extent_bytes = hierarchy->morphs.target_count * sizeof(tess_morph_extent);
    tess_mesh_skin *skin =
        tess_allocate(allocator, 1, sizeof *skin + bone_count * sizeof(tess_bone_box) + extent_bytes);
    if (skin == NULL) {
        return NULL;
    }
    const tess_vec3 half = half_size_of(hierarchy->reach);
    const float slack = fmaxf(2.0f * REACH_SLACK * fmaxf(half.x, fmaxf(half.y, half.z)), FLT_MIN);
    skin->reach_centre = tess_box_centre(hierarchy->reach);
    skin->reach_half_size = tess_vec3_add(half, TESS_VEC3(slack, slack, slack));
    skin->bone_count = bone_count;
    skin->target_count = hierarchy->morphs.target_count;
    skin->extents = extent_bytes > 0 ? memcpy(skin->boxes + bone_count, hierarchy->morphs.extents, extent_bytes) : NULL;
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        const tess_box box = hierarchy->bone_boxes[bone];
        skin->boxes[bone] = box.min.x <= box.max.x ? (tess_bone_box){tess_box_centre(box), half_size_of(box)}
                                                   : (tess_bone_box){.half_size = {-1.0f, -1.0f, -1.0f}};
    }
    return skin;
}

// The square of tess_mat4_largest_stretch, from the rows.
static float squared_stretch(const tess_bone *bone) {
    const tess_vec3 x = tess_vec4_xyz(bone->rows[0]);
    const tess_vec3 y = tess_vec4_xyz(bone->rows[1]);
    const tess_vec3 z = tess_vec4_xyz(bone->rows[2]);
    const float xy = fabsf(tess_vec3_dot(x, y));
    const float xz = fabsf(tess_vec3_dot(x, z));
    const float yz = fabsf(tess_vec3_dot(y, z));
    return tess_greater(tess_vec3_dot(x, x) + xy + xz,
                        tess_greater(tess_vec3_dot(y, y) + xy + yz, tess_vec3_dot(z, z) + xz + yz));
}

static bool are_sane(const tess_bone *bones, uint32_t count) {
    const float *values = &bones->rows[0].x;
    int32_t faults = 0;
    for (size_t index = 0; index < count * (sizeof *bones / sizeof(float)); index++) {
        faults |= fabsf(values[index]) <= TESS_LARGEST_COORDINATE ? 0 : -1;
    }
    return faults == 0;
}

static inline bool measure(const tess_mesh_skin *skin, const tess_bone *bones, const tess_morph_record *morphs,
                           tess_pose_record *record) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX};
    float high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    float stretch = 0.0f;
    for (uint32_t bone = 0; bone < skin->bone_count; bone++) {
        tess_vec3 centre = skin->boxes[bone].centre;
        tess_vec3 half = skin->boxes[bone].half_size;
        if (half.x < 0.0f) {
            continue;
        }
        if (morphs != NULL) {
            centre = tess_vec3_add(centre, morphs->offset_centre);
            half = tess_vec3_add(half, morphs->offset_half_size);
        }
        for (size_t axis = 0; axis < 3; axis++) {
            const tess_vec4 row = bones[bone].rows[axis];
            const float middle = row.x * centre.x + row.y * centre.y + row.z * centre.z + row.w;
            const float reach = fabsf(row.x) * half.x + fabsf(row.y) * half.y + fabsf(row.z) * half.z;
            low[axis] = -tess_greater(-low[axis], reach - middle);
            high[axis] = tess_greater(high[axis], middle + reach);
        }
        stretch = tess_greater(stretch, squared_stretch(&bones[bone]));
    }
    const tess_box box = {tess_vec3_load(low), tess_vec3_load(high)};
    const float extent = tess_greater(tess_vec3_length(box.min), tess_vec3_length(box.max));
    const float margin = 2.0f * TESS_POSE_MARGIN * extent;
    record->box_centre = tess_box_centre(box);
    record->box_half_size = tess_vec3_add(half_size_of(box), TESS_VEC3(margin, margin, margin));
    record->stretch = tess_greater(sqrtf(stretch), TESS_LEAST_STRETCH);
    record->bone_count = skin->bone_count;
    return are_sane(bones, skin->bone_count) && extent <= TESS_LARGEST_COORDINATE;
}

bool tess_pose_measure(const tess_mesh_skin *skin, const tess_bone *bones, tess_pose_record *record) {
    return measure(skin, bones, NULL, record);
}

bool tess_pose_measure_morphed(const tess_mesh_skin *skin, const tess_bone *bones, const float *weights,
                               tess_pose_morphs *morphs, tess_pose_record *record) {
    const uint32_t count = tess_morph_list_weights(weights, skin->target_count, morphs->weights);
    const tess_box offsets = tess_morph_offset_box(skin->extents, morphs->weights, count);
    morphs->record = (tess_morph_record){
        .offset_centre = tess_box_centre(offsets), .offset_half_size = half_size_of(offsets), .weight_count = count};
    float sum = 0.0f;
    for (uint32_t index = 0; index < count; index++) {
        sum += fabsf(morphs->weights[index].weight);
    }
    const bool is_sane = measure(skin, bones, &morphs->record, record);
    record->stretch *= tess_greater(sum, 1.0f);
    return is_sane && sum <= TESS_LARGEST_COORDINATE;
}

uint32_t tess_pose_growth(const tess_mesh_skin *skin, const tess_pose_record *record) {
    const tess_vec3 offset = tess_vec3_subtract(record->box_centre, skin->reach_centre);
    const tess_vec3 half = record->box_half_size;
    const tess_vec3 reach = skin->reach_half_size;
    float needed =
        tess_greater((fabsf(offset.x) + half.x) / reach.x,
                     tess_greater((fabsf(offset.y) + half.y) / reach.y, (fabsf(offset.z) + half.z) / reach.z));
    uint32_t growth = 0;
    for (; needed > 1.0f && growth + 1 < TESS_GROWTH_STEPS; growth++) {
        needed *= 0.5f;
    }
    return growth;
}

tess_vec3 tess_mesh_skin_half_size(const tess_mesh_skin *skin) {
    uint32_t growth = TESS_GROWTH_STEPS - 1;
    while (growth > 0 && skin->poses_by_growth[growth] == 0) {
        growth--;
    }
    return tess_vec3_scale(skin->reach_half_size, ldexpf(1.0f, (int)growth));
}
