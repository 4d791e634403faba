// The canonical order of a spec's parts, and its identity. Both come from content alone, never from ids.
#include "creature/body/anatomy.h"
#include "creature/spec_fields.h"

#include <string.h>

// Raise it with any change to what a spec compiles to.
#define COMPILER_VERSION 1

// The finaliser of SplitMix64, a bijection.
static uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

float tess_body_random(uint32_t seed, uint32_t index) {
    return (float)(scramble(((uint64_t)seed << 32 | index) + 0x9e3779b97f4a7c15U) >> 40) / (float)(1 << 24);
}

// Two Feistel rounds. It tells accidents apart, and is no defence against forgery.
static void absorb(tess_digest *hash, uint64_t word) {
    hash->low ^= word;
    hash->high += scramble(hash->low + 0x9e3779b97f4a7c15U);
    hash->low += scramble(hash->high);
}

static void absorb_number(tess_digest *hash, double number) {
    const double value = number == 0.0 ? 0.0 : number; // Minus zero is zero.
    uint64_t word = 0;
    memcpy(&word, &value, sizeof word);
    absorb(hash, word);
}

static void absorb_hash(tess_digest *hash, tess_digest other) {
    absorb(hash, other.low);
    absorb(hash, other.high);
}

static void absorb_fields(tess_species_identity *identity, const tess_spec_field *fields, const void *owner) {
    for (const tess_spec_field *field = fields; field->name != NULL; field++) {
        double values[3];
        const uint32_t count = tess_spec_field_get(field, owner, values);
        for (uint32_t i = 0; i < count; i++) {
            absorb_number(field->is_structural ? &identity->topology : &identity->geometry, values[i]);
        }
    }
}

static tess_species_identity identify_part(const tess_creature_part *part) {
    tess_species_identity identity = {0};
    absorb_fields(&identity, tess_part_fields, part);
    for (const tess_part_knot *knot = part->knots; knot < part->knots + part->knot_count; knot++) {
        absorb(&identity.topology, knot->joint);
        absorb_number(&identity.geometry, knot->at.x);
        absorb_number(&identity.geometry, knot->at.y);
        absorb_number(&identity.geometry, knot->at.z);
        absorb_number(&identity.geometry, knot->radius);
    }
    return identity;
}

// The order in which the field wants a part's children: masses, limbs and hollows.
static uint64_t rank(const tess_creature_part *part) {
    return part->form == TESS_FORM_HOLLOW ? UINT32_MAX : part->role;
}

// Geometry comes last, so that a change of dimensions cannot change the identity of the topology.
static bool comes_before(const tess_creature_spec *spec, const tess_species_identity *subtrees, uint32_t a,
                         uint32_t b) {
    const uint64_t keys[][2] = {{rank(&spec->parts[a]), rank(&spec->parts[b])},
                                {subtrees[a].topology.low, subtrees[b].topology.low},
                                {subtrees[a].geometry.low, subtrees[b].geometry.low}};
    const size_t deciding = keys[0][0] != keys[0][1] ? 0 : keys[1][0] != keys[1][1] ? 1 : 2;
    return keys[deciding][0] < keys[deciding][1];
}

// Appends a part's descendants to the tree's order, and then its children, sorted.
static void identify_subtree(const tess_creature_spec *spec, uint32_t index, tess_part_tree *tree, uint32_t *ordered,
                             tess_species_identity *subtrees) {
    uint32_t children[TESS_MAX_CREATURE_PARTS];
    uint32_t count = 0;
    for (uint32_t child = 0; child < spec->part_count; child++) {
        if (tree->parents[child] != index) {
            continue;
        }
        identify_subtree(spec, child, tree, ordered, subtrees);
        uint32_t place = count++;
        for (; place > 0 && comes_before(spec, subtrees, child, children[place - 1]); place--) {
            children[place] = children[place - 1];
        }
        children[place] = child;
    }
    subtrees[index] = identify_part(&spec->parts[index]);
    for (uint32_t i = 0; i < count; i++) {
        absorb_hash(&subtrees[index].topology, subtrees[children[i]].topology);
        absorb_hash(&subtrees[index].geometry, subtrees[children[i]].geometry);
        tree->order[(*ordered)++] = children[i];
    }
}

void tess_spec_identify(const tess_creature_spec *spec, uint32_t seed, tess_part_tree *tree) {
    tess_species_identity subtrees[TESS_MAX_CREATURE_PARTS] = {0};
    uint32_t ordered = 0;
    identify_subtree(spec, tree->root, tree, &ordered, subtrees);
    tree->order[ordered] = tree->root;

    tess_species_identity *identity = &tree->identity;
    *identity = subtrees[tree->root];
    tess_creature_spec whole = *spec;
    whole.cell = 0.0f;
    absorb_fields(identity, tess_creature_fields, &whole);
    absorb_fields(identity, tess_gait_fields, &spec->gait);
    absorb_fields(identity, tess_variation_fields, &spec->variation);
    for (uint32_t i = 0; i < TESS_TINT_COUNT; i++) {
        absorb(&identity->geometry, spec->palette[i]);
    }
    absorb(&identity->geometry, seed);
    absorb(&identity->settings, COMPILER_VERSION);
    absorb_number(&identity->settings, spec->cell);
}
