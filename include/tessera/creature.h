/// Procedural creatures: a dimensioned spec, compiled once into a skinned body with a rig and levels of detail.
/// Needs no GPU, and any thread may call it. docs/creatures.md explains specs; population.h makes them move.
///
/// Creature space is in metres, with Y up, the face towards +Z, the left side at +X and the ground at y = 0. Angles are
/// in degrees. Zero means the default throughout.
#ifndef TESSERA_CREATURE_H
#define TESSERA_CREATURE_H

#include <tessera/model.h>

#define TESS_MAX_CREATURE_PARTS 128
#define TESS_MAX_PART_KNOTS 12

/// What a part is made of.
typedef enum tess_part_form {
    TESS_FORM_FLESH,  ///< Blends into its parent, which must be flesh too, to make one skin.
    TESS_FORM_HOLLOW, ///< Is carved out of its parent's flesh.
    TESS_FORM_HARD,   ///< Horn or shell: a closed, rigid, glossy plate from each joint to the next.
    TESS_FORM_BLADE,  ///< The same with the skin's finish, for what is too thin to be flesh: feathers, fins and ears.
    TESS_FORM_EYE,    ///< One knot, which looks along +Z turned by `tilt`. As a joint it follows the gaze, and blinks.
    TESS_FORM_PAINT   ///< Only colours the surface that lies inside it.
} tess_part_form;

/// How a part's joints move. A part with the role of its parent continues it, unless it is a leg.
typedef enum tess_part_role {
    TESS_ROLE_NONE,  ///< It has no joints, and rides on its parent.
    TESS_ROLE_SPINE, ///< From the hips to the chest. The root has this role.
    TESS_ROLE_NECK,
    TESS_ROLE_HEAD, ///< One joint.
    TESS_ROLE_JAW,  ///< One joint.
    TESS_ROLE_LEG,  ///< A hip, a knee and, if it has a foot, an ankle. The knee bends further the way that it is bent.
    TESS_ROLE_ARM,
    TESS_ROLE_CLAW, ///< Its last joint is a finger, which opens.
    TESS_ROLE_WING,
    TESS_ROLE_FIN,
    TESS_ROLE_TAIL,
    TESS_ROLE_EAR,
    TESS_ROLE_ANTENNA
} tess_part_role;

/// The colours of a palette.
typedef enum tess_part_tint {
    TESS_TINT_COAT,
    TESS_TINT_BELLY,
    TESS_TINT_MARKING,
    TESS_TINT_ACCENT,
    TESS_TINT_HORN,
    TESS_TINT_DARK,
    TESS_TINT_IRIS,
    TESS_TINT_COUNT
} tess_part_tint;

typedef enum tess_part_pattern {
    TESS_PATTERN_NONE,
    TESS_PATTERN_SPOTS,
    TESS_PATTERN_STRIPES,
    TESS_PATTERN_SADDLE ///< Fades in towards the top.
} tess_part_pattern;

/// A ball on a part's centre line.
typedef struct tess_part_knot {
    tess_vec3 at; ///< From the part's origin.
    float radius;
    bool joint; ///< A bone starts here, and runs to the next joint or the last knot.
} tess_part_knot;

/// The solid that a ball sweeps as it runs through the knots. Whatever reaches below the ground is cut flat.
typedef struct tess_creature_part {
    const char *id;     ///< Unique. Neither the ids nor the order of the parts has any effect on the result.
    const char *parent; ///< NULL for the one root.
    tess_part_form form;
    tess_part_role role;
    bool mirror; ///< It has a twin across x = 0, with twins of all that it carries.

    tess_vec3 origin; ///< From the parent's origin.
    uint32_t knot_count;
    const tess_part_knot *knots;
    bool straight;     ///< Join the knots by straight lines, rather than by a curve.
    bool clings;       ///< Move the centre line onto the skin. Not for flesh or hollows.
    tess_vec3 stretch; ///< Of the ball along its own axes, from 0.05 to 20 (1, 1, 1).
    tess_vec3 tilt;    ///< Turns those axes about X, then Y, then Z.
    float squareness;  ///< Of the cross-section of a plate or blade, from 0 to 1.
    float blend;       ///< The width of the fillet with the parent, or of the edge of paint.

    /// Makes a row or a fan. Each copy is the one before moved by `step`, and about the first knot turned by `spread`
    /// and enlarged by the fraction `growth`.
    uint32_t copies;
    tess_vec3 step, spread;
    float growth;

    tess_vec3 hinge; ///< The axis of its joints (as suits the role). Legs ignore it.
    float low, high; ///< Their limits about it, from -180 to 0 and from 0 to 180; of a leg, the hip's.
    float swing;     ///< Their limit about the other two axes, each way.
    float stiffness; ///< Of a tail, an ear or an antenna, up to 1 (0.5).

    tess_part_tint tint; ///< Of an eye, the lid's.
    float underside;     ///< The fraction of the way round that has the belly's colour.
    float tip;           ///< The fraction of its length that has `tip_tint`.
    tess_part_tint tip_tint;
    tess_part_pattern pattern;
    tess_part_tint pattern_tint;
    float pattern_size; ///< From one spot or stripe to the next.

    float pupil, iris; ///< As fractions of an eye's width (0.5 and 0.8).
    float lid;         ///< How far down the open lid hangs, from 0, where there is none, to 1.
} tess_creature_part;

typedef enum tess_locomotion {
    TESS_LOCOMOTION_WALKER,
    TESS_LOCOMOTION_HOPPER,
    TESS_LOCOMOTION_FLYER,
    TESS_LOCOMOTION_SWIMMER
} tess_locomotion;

/// Zero chooses what suits the body's size.
typedef struct tess_creature_gait {
    tess_locomotion locomotion;
    float cruise_speed, top_speed; ///< Metres a second.
    float turn_rate;               ///< Degrees a second.
    float hop_height;
    float beat_rate; ///< Of wings, in beats a second.
    float crouch;    ///< How much lower than in the spec it stands.
    float sway;      ///< How far a walker winds from side to side, from 0 to 1, a lizard's.
    float squash;    ///< How much a hopper squashes and stretches, from 0 to 1.
    bool sideways;   ///< It walks as a crab does.
    bool grazes;
} tess_creature_gait;

/// The envelope of variation: the most by which each may differ from the spec, each way, as a fraction of up to 0.5.
/// A species' seed varies the first three. Individuals in a population vary in all but proportion.
typedef struct tess_creature_variation {
    float size;
    float proportion; ///< Of the width, the height, the length and the head, each apart.
    float colour;     ///< Of each linear channel of the palette.
    float tempo;
} tess_creature_variation;

typedef struct tess_creature_spec {
    const char *name; ///< Optional.
    uint32_t part_count;
    const tess_creature_part *parts;
    uint32_t palette[TESS_TINT_COUNT]; ///< sRGB, as 0xRRGGBB.
    float gloss;                       ///< Of the skin, from 0, furry, to 1, wet.
    tess_creature_gait gait;
    tess_creature_variation variation;
    float cell;     ///< The size of the mesh's details. At most, and by default, the thinnest flesh's radius over 1.5.
    uint32_t genus; ///< How many holes pass through the skin.
} tess_creature_spec;

/// The built-in specs, from index 0 on. NULL past the last, or for an unknown name.
TESS_API const tess_creature_spec *tess_creature_preset_at(uint32_t index);
TESS_API const tess_creature_spec *tess_creature_preset(const char *name);

typedef struct tess_species_options {
    uint32_t seed; ///< Picks a variant within the spec's envelope. Zero is the spec itself.
    tess_allocator allocator;
} tess_species_options;

/// A hash of 128 bits. A later release may give another for the same spec.
typedef struct tess_digest {
    uint64_t low, high;
} tess_digest;

/// Two species whose identities are equal in all three are the same, and can share everything.
typedef struct tess_species_identity {
    tess_digest settings; ///< The compiler's version and the cell size.
    tess_digest topology; ///< The tree of parts and joints.
    tess_digest geometry; ///< Every dimension and colour, the gait, the envelope and the seed.
} tess_species_identity;

/// A compiled spec. Immutable, so threads may share it.
typedef struct tess_species tess_species;

/// Keeps nothing of the spec. `options` may be NULL. A bad spec is TESS_ERROR_INVALID_ARGUMENT, and one whose skin
/// would split or merge with itself is TESS_ERROR_UNSUPPORTED; the message names the part and the field.
TESS_API tess_status tess_species_compile(const tess_creature_spec *spec, const tess_species_options *options,
                                          tess_species **species, tess_error *error);

/// The identity that the species would have, for the cost of checking its spec: the key to a cache.
TESS_API tess_status tess_species_identify(const tess_creature_spec *spec, const tess_species_options *options,
                                           tess_species_identity *identity, tess_error *error);

typedef struct tess_species_info {
    tess_species_identity identity;
    uint32_t bone_count; ///< Of each of its poses.
} tess_species_info;

TESS_API tess_species_info tess_species_describe(const tess_species *species);

/// One instance of one skinned mesh, with materials for skin, horn and eyes and one loop of its gait as a clip; and
/// that mesh's hierarchy. They live as long as the species.
TESS_API const tess_model *tess_species_model(const tess_species *species);
TESS_API tess_hierarchy *const *tess_species_hierarchies(const tess_species *species);

/// Accepts NULL.
TESS_API void tess_species_destroy(tess_species *species);

#define TESS_MAX_GATES 48

/// A measure of a body's quality, and the range that it should lie in. docs/creatures.md lists them.
typedef struct tess_gate {
    const char *name; ///< It lives as long as the library.
    double value, low, high;
    bool passed;
} tess_gate;

typedef struct tess_gate_report {
    uint32_t count;
    tess_gate gates[TESS_MAX_GATES];
} tess_gate_report;

/// Compiles the body and measures it, at rest and over a sweep of poses. A gate that is missed is not a failure.
TESS_API tess_status tess_creature_spec_measure(const tess_creature_spec *spec, const tess_species_options *options,
                                                tess_gate_report *report, tess_error *error);

#endif
