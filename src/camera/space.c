#include "base/maths.h"

#include <tessera/space.h>

static float unit_of(const tess_space *space) {
    return space->unit != 0.0f ? space->unit : 1.0f;
}

tess_vec3 tess_direction_to_scene(const tess_space *space, tess_vec3 direction) {
    const float hand = space->left_handed ? -1.0f : 1.0f;
    if (space->up == TESS_UP_Z) {
        return TESS_VEC3(direction.x, direction.z, -direction.y * hand);
    }
    if (space->up == TESS_UP_X) {
        return TESS_VEC3(-direction.y, direction.x, direction.z * hand);
    }
    return TESS_VEC3(direction.x, direction.y, direction.z * hand);
}

tess_vec3 tess_direction_from_scene(const tess_space *space, tess_vec3 direction) {
    const float hand = space->left_handed ? -1.0f : 1.0f;
    if (space->up == TESS_UP_Z) {
        return TESS_VEC3(direction.x, -direction.z * hand, direction.y);
    }
    if (space->up == TESS_UP_X) {
        return TESS_VEC3(direction.y, -direction.x, direction.z * hand);
    }
    return TESS_VEC3(direction.x, direction.y, direction.z * hand);
}

tess_vec3 tess_to_scene(const tess_space *space, tess_vec3 position) {
    return tess_vec3_scale(tess_direction_to_scene(space, tess_vec3_subtract(position, space->origin)), unit_of(space));
}

tess_vec3 tess_from_scene(const tess_space *space, tess_vec3 position) {
    return tess_vec3_add(tess_vec3_scale(tess_direction_from_scene(space, position), 1.0f / unit_of(space)),
                         space->origin);
}

tess_mat4 tess_space_matrix(const tess_space *space) {
    const float unit = unit_of(space);
    const tess_vec3 x = tess_direction_to_scene(space, TESS_VEC3(unit, 0.0f, 0.0f));
    const tess_vec3 y = tess_direction_to_scene(space, TESS_VEC3(0.0f, unit, 0.0f));
    const tess_vec3 z = tess_direction_to_scene(space, TESS_VEC3(0.0f, 0.0f, unit));
    const tess_vec3 origin = tess_to_scene(space, TESS_VEC3(0.0f, 0.0f, 0.0f));
    return (tess_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}
