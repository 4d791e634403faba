// A species' skeleton and what each bone is for, as plain data. The compiler fills it in, and motion reads it.
//
// Everything is in creature space, in the spread bind pose: metres, Y up, facing +Z, the left side at +X, the origin on
// the ground under the body (for flyers and swimmers, anywhere under or in it). A bone of a pose takes bind positions
// to posed ones, so the bind pose is all identities. Bone 0 is the trunk, which carries the rest. It has no other job,
// so a zero in any field that names a bone means "none". A bone that nothing names holds its `rest` angle.
#ifndef TESS_CREATURE_RIG_H
#define TESS_CREATURE_RIG_H

#include <tessera/skin.h>

#define TESS_RIG_MAX_BONES 64
#define TESS_RIG_MAX_RUN 12
#define TESS_RIG_MAX_LEGS 16
#define TESS_RIG_MAX_EYES 4
#define TESS_RIG_MAX_LIMBS 12
#define TESS_RIG_MAX_CHAINS 6
#define TESS_RIG_SWEEP_POSES 256

typedef struct tess_rig_bone {
    uint8_t parent; // Below the bone's own index. Bone 0 has 0.
    // Makes this a helper, which turns half as far as that bone does. It has the same parent and pivot, and comes
    // later.
    uint8_t halves;
    tess_vec3 pivot, tip;
    tess_vec3 axis;  // Of the hinge: unit length. Angles are radians from the bind pose, anticlockwise from its tip.
    float low, high; // The limits about `axis`: low <= rest <= high.
    float rest;      // The angle when standing: it lowers a spread arm or folds a wing. Legs ignore it.
    float swing;     // The limit about the other two axes, each way. Zero for a pure hinge.
} tess_rig_bone;

// Bones of which each is the parent of the next.
typedef struct tess_rig_run {
    uint8_t count;
    uint8_t bones[TESS_RIG_MAX_RUN];
} tess_rig_run;

// Each bone is the parent of the next: yaw, upper, lower, foot. The hip is the pivot of `upper`, the knee that of
// `lower`, and the ankle its tip. The knee's hinge follows from those and `bend`; the limits of `lower` count flexion
// as positive. The hip is a ball, which strays from the bind pose by no more than the largest of its limits.
typedef struct tess_rig_leg {
    uint8_t yaw; // Optional, for sprawling and hard-shell legs: turns about its axis, near +Y, to face the foot.
    uint8_t upper, lower;
    uint8_t foot;   // Optional. It is level in the bind pose, and is kept square to the ground, whatever its limits.
    tess_vec3 bend; // Roughly where the knee points.
    tess_vec3 sole; // The point that touches the ground, in the bind pose. Without a foot, at or near the ankle.
    // Where the sole goes when standing, with y = 0. It should take 80 to 90% of the leg's reach, to leave room for a
    // stride. The sign of x gives the side, and z the order; sideways walkers too.
    tess_vec3 home;
} tess_rig_leg;

typedef struct tess_rig_eye {
    uint8_t eye; // Turns about its pivot to follow the gaze, within `swing`.
    uint8_t lid; // Optional. Open at its `rest` angle, and shut at `high`.
} tess_rig_eye;

typedef enum tess_rig_limb_kind {
    TESS_RIG_ARM,  // Swings about its bones' axes with the stride, around `rest`.
    TESS_RIG_CLAW, // Held at `rest` and waved; its last bone is a finger that opens towards `high`.
    TESS_RIG_WING, // Spread along X. A flyer's beats about Z, within `swing` or the limits; a walker's stays at `rest`.
    TESS_RIG_FIN,  // Paddles about its axes.
} tess_rig_limb_kind;

typedef struct tess_rig_limb {
    tess_rig_limb_kind kind;
    tess_rig_run run;
} tess_rig_limb;

typedef enum tess_rig_chain_kind {
    TESS_RIG_TAIL, // A swimmer's carries the body's wave.
    TESS_RIG_EAR,
    TESS_RIG_ANTENNA,
} tess_rig_chain_kind;

// A part that lags behind the body and springs back. Each bone bends every way, so give it a `swing`.
typedef struct tess_rig_chain {
    tess_rig_chain_kind kind;
    tess_rig_run run;
    float stiffness; // From 0, floppy, to 1.
} tess_rig_chain;

typedef enum tess_rig_locomotion {
    TESS_RIG_WALKER,
    TESS_RIG_HOPPER,
    TESS_RIG_FLYER,
    TESS_RIG_SWIMMER,
} tess_rig_locomotion;

// Zero chooses what suits the body's size.
typedef struct tess_rig_gait {
    tess_rig_locomotion locomotion;
    float cruise_speed, top_speed; // Metres a second.
    float turn_rate;               // Radians a second.
    float hop_height;
    float beat_rate; // Of wings, in beats a second.
    float sway;      // How far a walker's spine and tail wind from side to side, from 0, not at all, to 1, a lizard's.
    float squash;    // How much a hopper squashes and stretches, from 0, not at all, to 1, by 28%.
    bool sideways;   // Walks along X, as a crab.
    bool rigid;      // A hard shell: no bone is ever scaled, so it neither breathes nor squashes.
    bool grazes;     // Lowers its head now and then while it stands.
} tess_rig_gait;

// How far individuals differ from the species, each way, as shares of 1. Zero makes them alike.
typedef struct tess_rig_variation {
    float size, tempo;
    float brightness; // Of the tint, in all channels together.
    float hue;        // Of the tint, in each channel apart.
} tess_rig_variation;

typedef struct tess_rig {
    uint32_t bone_count;
    tess_rig_bone bones[TESS_RIG_MAX_BONES];
    float length;     // The body's: L in tolerances.
    float stand_lift; // Added to the trunk's height when standing; below zero it crouches from the bind pose.

    tess_rig_run spine; // From the trunk towards the head, without bone 0. May be empty, as may all that follows.
    tess_rig_run neck;
    uint8_t head;
    uint8_t jaw; // Shut at `rest`; opens towards `high`.

    uint32_t eye_count, leg_count, limb_count, chain_count;
    tess_rig_eye eyes[TESS_RIG_MAX_EYES];
    tess_rig_leg legs[TESS_RIG_MAX_LEGS];
    tess_rig_limb limbs[TESS_RIG_MAX_LIMBS];
    tess_rig_chain chains[TESS_RIG_MAX_CHAINS];

    tess_rig_gait gait;
    tess_rig_variation variation;
} tess_rig;

typedef struct tess_species tess_species;

// The compiler's side of the bargain. The rig lives as long as the species.
const tess_rig *tess_species_rig(const tess_species *species);

// Names the first bone, leg or run that breaks the rules above. The functions below take only rigs that pass. They are
// pure, allocate nothing, and write `bone_count` bones for each pose.
tess_status tess_rig_check(const tess_rig *rig, tess_error *error);

// At ease on level ground; a flyer glides.
void tess_rig_stand(const tess_rig *rig, tess_bone *pose);

// One loop of walking, hopping, flapping or swimming on the spot at cruising speed. `phase` runs from 0 to 1.
void tess_rig_cycle(const tess_rig *rig, float phase, tess_bone *pose);
float tess_rig_cycle_seconds(const tess_rig *rig);

// TESS_RIG_SWEEP_POSES poses: every gait, turns, slopes, the extremes of squash, and the joints at their limits.
void tess_rig_sweep(const tess_rig *rig, tess_bone *poses);

#endif
