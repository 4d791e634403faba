// Reading the host's arrays of poses.
#ifndef TESS_BASE_POSE_ARRAYS_H
#define TESS_BASE_POSE_ARRAYS_H

#include "base/memory.h"

#include <tessera/maths.h>

#include <float.h>
#include <math.h>
#include <string.h>

static inline float tess_number_at(const tess_numbers *numbers, const uint8_t *item, int64_t offset) {
    float single;
    double wide;
    if (!numbers->are_doubles) {
        memcpy(&single, item + offset, sizeof single);
        return single;
    }
    memcpy(&wide, item + offset, sizeof wide);
    return fabs(wide) <= FLT_MAX ? (float)wide : NAN;
}

static inline const uint8_t *tess_numbers_item(const tess_numbers *numbers, size_t row, size_t item) {
    return (const uint8_t *)numbers->first + (int64_t)row * numbers->strides[0] + (int64_t)item * numbers->strides[1];
}

static inline void tess_turn_by_quaternion(const tess_numbers *numbers, const uint8_t *item, tess_mat4 *pose) {
    const int64_t stride = numbers->strides[2];
    const float w = tess_number_at(numbers, item, 0), x = tess_number_at(numbers, item, stride);
    const float y = tess_number_at(numbers, item, 2 * stride), z = tess_number_at(numbers, item, 3 * stride);
    const float s = 2.0f / (w * w + x * x + y * y + z * z);
    const float columns[3][4] = {{1.0f - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                                 {s * (x * y - w * z), 1.0f - s * (x * x + z * z), s * (y * z + w * x)},
                                 {s * (x * z + w * y), s * (y * z - w * x), 1.0f - s * (x * x + y * y)}};
    memcpy(pose->m, columns, sizeof columns);
}

static inline tess_mat4 tess_pose_at(const tess_pose_arrays *poses, size_t row, size_t item) {
    tess_mat4 pose = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const tess_numbers *rotations = &poses->rotations;
    const uint8_t *position = tess_numbers_item(&poses->positions, row, item);
    // Not all of a simulator's bodies are drawn, so the processor cannot guess what it will need of the next row.
    TESS_PREFETCH(position + poses->positions.strides[0]);
    for (int64_t axis = 0; axis < 3; axis++) {
        pose.m[12 + axis] = tess_number_at(&poses->positions, position, axis * poses->positions.strides[2]);
    }
    if (rotations->first == NULL) {
        if (poses->quaternions.first != NULL) {
            tess_turn_by_quaternion(&poses->quaternions, tess_numbers_item(&poses->quaternions, row, item), &pose);
        }
        return pose;
    }
    const uint8_t *rotation = tess_numbers_item(rotations, row, item);
    TESS_PREFETCH(rotation + rotations->strides[0]);
    TESS_PREFETCH(rotation + rotations->strides[0] + 2 * (rotations->strides[2] + rotations->strides[3]));
    for (int64_t column = 0; column < 3; column++) {
        for (int64_t axis = 0; axis < 3; axis++) {
            pose.m[4 * column + axis] =
                tess_number_at(rotations, rotation, axis * rotations->strides[2] + column * rotations->strides[3]);
        }
    }
    return pose;
}

#endif
