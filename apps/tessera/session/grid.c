#include "session/grid.h"

#include "base/maths.h"
#include "common/report.h"

#define GRID_SPACING 2.2
#define GRID_COPY_SIZE 2.0f
#define GRID_FOV 55.0f

bool grid_check(const tool_options *options, const tool_input *input) {
    const uint32_t side = options->grid;
    if (side > 0 && input_life(input) != NULL) {
        return FAIL("--grid cannot copy %s, because it moves", options->input);
    }
    const uint64_t instances = (uint64_t)side * side * input_model(input)->instance_count;
    return instances < UINT32_MAX ||
           FAIL("--grid %u makes %s instances, which is more than a scene can hold", side, grouped(instances).text);
}

tess_mat4 *grid_place(const tess_model *model, uint32_t side) {
    const tess_box bounds = tess_model_bounds(model);
    const tess_vec3 extent = tess_vec3_subtract(bounds.max, bounds.min);
    const float scale = GRID_COPY_SIZE / fmaxf(extent.x, fmaxf(extent.y, extent.z));
    if (!isnormal(scale)) {
        report_error("--grid cannot scale this model, because it has no size");
        return NULL;
    }
    tess_mat4 *placements = allocate((size_t)side * side, sizeof *placements);
    if (placements == NULL) {
        return NULL;
    }
    const tess_vec3 centre = tess_vec3_mix(bounds.min, bounds.max, 0.5f);
    const tess_mat4 centred = tess_mat4_multiply(tess_mat4_scaling((tess_vec3){scale, scale, scale}),
                                                 tess_mat4_translation(tess_vec3_scale(centre, -1.0f)));
    const double middle = (side - 1) / 2.0;
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const tess_vec3 level = {(float)((column - middle) * GRID_SPACING), 0.0f,
                                     (float)((row - middle) * GRID_SPACING)};
            const tess_vec3 place = tess_direction_from_scene(&(tess_space){.up = model->up}, level);
            tess_mat4 *placement = &placements[(size_t)row * side + column];
            *placement = centred;
            tess_vec3_store(&placement->m[12], tess_vec3_add(tess_mat4_column(&centred, 3), place));
        }
    }
    return placements;
}

tess_camera grid_camera(uint32_t side, tess_up_axis up) {
    const float reach = (float)(side * GRID_SPACING / 2.0);
    const tess_vec3 eye = {0.0f, 1.0f + 0.4f * reach, reach + 2.0f};
    return (tess_camera){.eye = tess_direction_from_scene(&(tess_space){.up = up}, eye), .fov_degrees = GRID_FOV};
}
