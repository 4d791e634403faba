// From dials to the driven joints' own turns, four joints at a time, in loops that compilers turn into vector code.
#include "creature/motion/pose.h"

typedef struct quartet_angles {
    float about[3][4];
} quartet_angles;

static quartet_angles sum_drives(const tess_motion_plan *plan, const tess_quartet *quartet, const float *dials) {
    tess_vec4 sums[3] = {quartet->rest};
    const tess_drive *drives = &plan->drives[quartet->first_drive];
    for (uint32_t drive = 0; drive < quartet->drive_count; drive++) {
        for (size_t axis = 0; axis < 3; axis++) {
            sums[axis] = tess_lanes_add_scaled(sums[axis], drives[drive].angles[axis], dials[drives[drive].dial]);
        }
    }
    quartet_angles angles;
    memcpy(&angles, sums, sizeof angles);
    return angles;
}

static void add_strains(const tess_quartet *quartet, const tess_vec3 *strains, quartet_angles *angles) {
    for (size_t lane = 0; lane < 4; lane++) {
        angles->about[0][lane] += strains[quartet->bones[lane]].x;
        angles->about[1][lane] += strains[quartet->bones[lane]].y;
        angles->about[2][lane] += strains[quartet->bones[lane]].z;
    }
}

static inline tess_vec3 in_lane(const float (*vectors)[4], size_t lane) {
    return (tess_vec3){vectors[0][lane], vectors[1][lane], vectors[2][lane]};
}

static void turn_quartet(const tess_quartet *restrict quartet, const quartet_angles *restrict angles,
                         tess_bone *restrict turns) {
    float entries[12][4];
    for (size_t lane = 0; lane < 4; lane++) {
        const float swing = quartet->swing[lane];
        const float hinge = tess_within(angles->about[0][lane], quartet->low[lane], quartet->high[lane]);
        tess_vec3 turn = tess_vec3_scale(in_lane(quartet->axes[0], lane), hinge);
        turn = tess_vec3_add_scaled(turn, in_lane(quartet->axes[1], lane),
                                    tess_within(angles->about[1][lane], -swing, swing));
        turn = tess_vec3_add_scaled(turn, in_lane(quartet->axes[2], lane),
                                    tess_within(angles->about[2][lane], -swing, swing));
        const tess_bone bone = tess_bone_from_turn(turn, in_lane(quartet->pivot, lane));
        for (size_t row = 0; row < 3; row++) {
            entries[4 * row][lane] = bone.rows[row].x;
            entries[4 * row + 1][lane] = bone.rows[row].y;
            entries[4 * row + 2][lane] = bone.rows[row].z;
            entries[4 * row + 3][lane] = bone.rows[row].w;
        }
    }
    for (size_t lane = 0; lane < 4; lane++) {
        for (size_t row = 0; row < 3; row++) {
            turns[quartet->bones[lane]].rows[row] = (tess_vec4){entries[4 * row][lane], entries[4 * row + 1][lane],
                                                                entries[4 * row + 2][lane], entries[4 * row + 3][lane]};
        }
    }
}

void tess_find_turns(const tess_motion_plan *plan, const tess_posture *posture, tess_bone *turns) {
    for (const tess_quartet *quartet = plan->quartets; quartet < plan->quartets + plan->quartet_count; quartet++) {
        quartet_angles angles = sum_drives(plan, quartet, posture->dials);
        if (posture->strains != NULL) {
            add_strains(quartet, posture->strains, &angles);
        }
        turn_quartet(quartet, &angles, turns);
    }
}
