/// Particles: sprites that face the eye. The host moves them; each view sorts them, fogs them and cuts them softly.
#ifndef TESSERA_PARTICLES_H
#define TESSERA_PARTICLES_H

#include <tessera/scene.h>

#define TESS_MAX_PARTICLES 262144

typedef struct tess_particle {
    tess_vec3 position;
    float size;        ///< Its width in the scene. One that is smaller than a pixel grows faint instead.
    tess_vec4 colour;  ///< Linear r, g, b, which may exceed 1, and opacity.
    tess_vec3 stretch; ///< It is drawn out along this and longer by as much: its velocity times a moment, say.
    float rotation;    ///< Radians counter-clockwise on screen, for one without a stretch.

    /// Its base-colour map, with alpha, multiplies the colour. Default: a round, soft spot. The material is in use
    /// until the particle has been replaced.
    tess_material material;
    bool additive; ///< It adds its light and hides nothing.
    bool emissive; ///< Its colour is its radiance. Otherwise the sun, the surroundings and the lights shine on it.
} tess_particle;

typedef struct tess_particles_desc {
    const tess_particle *particles; ///< In any order. Copied.
    uint32_t count;
    uint32_t groups; ///< See `groups` in tess_pass_desc.
} tess_particles_desc;

/// Replaces all of the scene's particles; NULL leaves none. It keeps the rules of scene.h's edits, and takes memory
/// only when there are more than ever before.
TESS_API tess_status tess_scene_set_particles(tess_scene *scene, const tess_particles_desc *desc, tess_error *error);

#endif
