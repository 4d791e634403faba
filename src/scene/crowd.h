// A crowd's insides.
#ifndef TESS_SCENE_CROWD_H
#define TESS_SCENE_CROWD_H

#include "scene/scene.h"

#include <tessera/creature.h>
#include <tessera/crowd.h>

// Pages are posed this many at a time, so that their bones are still in the processor's cache when they are sent.
#define TESS_PAGES_PER_BATCH 64u

typedef struct tess_crowd_species {
    const tess_species *species;
    tess_mesh mesh;
    tess_material *materials; // NULL if it shares an earlier one's mesh.
    uint32_t material_count;
} tess_crowd_species;

// What the scene shows of a slot.
typedef struct tess_crowd_member {
    tess_instance instance;
    tess_pose pose;
    uint32_t generation; // The creature's; zero while there is none.
    uint32_t history, root_stamp, pose_stamp;
    double pose_travel;
} tess_crowd_member;

// A bit for each slot of a page, and what those slots are to get.
typedef struct tess_page_changes {
    uint64_t hidden, jumped, moved, posed;
    uint64_t live;
    uint32_t species;
    tess_creature_state states[TESS_CREATURES_A_PAGE];
    tess_pose_record records[TESS_CREATURES_A_PAGE];
    tess_bone *bones; // The crowd's `most_bones` for each slot.
} tess_page_changes;

struct tess_crowd {
    tess_scene *scene;
    tess_crowd *next; // Of the scene's.
    const tess_population *population;
    uint32_t species_count, page_count, most_bones;
    tess_crowd_species *species;
    tess_crowd_member *members;
    tess_page_changes *batch;
    tess_bone *batch_bones;
    tess_crowd_statistics statistics;
};

static inline const tess_mesh_skin *tess_crowd_skin(const tess_crowd *crowd, uint32_t species) {
    return crowd->scene->meshes.records[crowd->species[species].mesh.slot].skin;
}

#endif
