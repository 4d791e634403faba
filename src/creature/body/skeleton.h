// From a body's joints and roles to its rig.
#ifndef TESS_CREATURE_SKELETON_H
#define TESS_CREATURE_SKELETON_H

#include "creature/body/anatomy.h"
#include "creature/rig.h"

// Also tells each piece which bones carry it.
tess_status tess_skeleton_build(tess_anatomy *anatomy, tess_rig *rig, tess_error *error);

#endif
