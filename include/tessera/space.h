/// The host's own units and axes, and the way between them and those of a right-handed scene in which Y is up.
#ifndef TESSERA_SPACE_H
#define TESSERA_SPACE_H

#include <tessera/maths.h>

typedef enum tess_up_axis {
    TESS_UP_Y,
    TESS_UP_Z, ///< The host's x, y, z are the scene's x, -z, y.
    TESS_UP_X  ///< The host's x, y, z are the scene's y, -x, z.
} tess_up_axis;

/// Zeroed, it is the scene's own space.
typedef struct tess_space {
    /// How long one of the host's units is in the scene: 0.0254 for inches in a scene of metres. Default 1.
    float unit;
    tess_up_axis up;
    bool left_handed; ///< The host's axis that becomes the scene's z runs the other way.
    tess_vec3 origin; ///< The host's point that lies at the scene's origin.
} tess_space;

/// From the host's space to the scene's. Put it in front of the host's own transforms.
TESS_API tess_mat4 tess_space_matrix(const tess_space *space);

// The twins of the shader prelude's functions of the same names. A direction keeps its length.

TESS_API tess_vec3 tess_to_scene(const tess_space *space, tess_vec3 position);
TESS_API tess_vec3 tess_from_scene(const tess_space *space, tess_vec3 position);
TESS_API tess_vec3 tess_direction_to_scene(const tess_space *space, tess_vec3 direction);
TESS_API tess_vec3 tess_direction_from_scene(const tess_space *space, tess_vec3 direction);

#endif
