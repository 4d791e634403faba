// The signed distance of a body's flesh: the tree of its pieces, each blended into its parent.
#ifndef TESS_CREATURE_FIELD_H
#define TESS_CREATURE_FIELD_H

#include "creature/body/anatomy.h"

// The first piece must be flesh. Distances are exact up to `reach`, and beyond it at least that.
tess_nearness tess_field_sample(const tess_anatomy *anatomy, tess_vec3 point, float reach);

// One Newton step towards the surface, of at most `limit`.
tess_vec3 tess_field_step(const tess_anatomy *anatomy, tess_vec3 point, float limit);

// The point of the surface that the gradient leads to, from anywhere.
tess_vec3 tess_field_project(const tess_anatomy *anatomy, tess_vec3 point);

#endif
