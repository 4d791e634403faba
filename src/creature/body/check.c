// What can be told to be wrong with a spec by reading it.
#include "base/error.h"
#include "creature/body/anatomy.h"
#include "creature/spec_fields.h"

#include <string.h>

#define SMALLEST 1e-4f
#define LARGEST 1000.0f

#define REFUSE(...) TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

uint32_t tess_part_joint_count(const tess_creature_part *part) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->knot_count; i++) {
        count += part->knots[i].joint;
    }
    return count;
}

static tess_status check_fields(const tess_spec_field *fields, const void *owner, const char *prefix,
                                tess_error *error) {
    for (const tess_spec_field *field = fields; field->name != NULL; field++) {
        double values[3];
        const uint32_t count = tess_spec_field_get(field, owner, values);
        const bool is_default = values[0] == 0.0 && values[1] == 0.0 && values[2] == 0.0;
        for (uint32_t i = 0; !is_default && i < count; i++) {
            if (!(values[i] >= field->low && values[i] <= field->high)) {
                return REFUSE("%s%s: %g is not from %g to %g", prefix, field->name, values[i], (double)field->low,
                              (double)field->high);
            }
        }
    }
    return TESS_OK;
}

static tess_status check_knots(const tess_creature_part *part, tess_error *error) {
    if (part->knots == NULL || part->knot_count == 0 || part->knot_count > TESS_MAX_PART_KNOTS) {
        return REFUSE("knots: there must be from 1 to %d, not %u", TESS_MAX_PART_KNOTS,
                      part->knots != NULL ? part->knot_count : 0);
    }
    for (uint32_t i = 0; i < part->knot_count; i++) {
        const tess_part_knot *knot = &part->knots[i];
        if (!(tess_vec3_length(knot->at) <= LARGEST)) {
            return REFUSE("knots[%u].at: it must be finite, and within %g m of the origin", i, (double)LARGEST);
        }
        if (!(knot->radius >= SMALLEST && knot->radius <= LARGEST)) {
            return REFUSE("knots[%u].radius: %g is not from %g to %g", i, (double)knot->radius, (double)SMALLEST,
                          (double)LARGEST);
        }
        if (i > 0 && tess_vec3_distance(knot->at, knot[-1].at) < SMALLEST) {
            return REFUSE("knots[%u].at: it is in the same place as the knot before it", i);
        }
    }
    if (part->knot_count > 1 && part->knots[part->knot_count - 1].joint) {
        return REFUSE("knots[%u].joint: the last knot ends a bone, so it cannot start one", part->knot_count - 1);
    }
    return part->form != TESS_FORM_EYE || part->knot_count == 1 ? TESS_OK : REFUSE("knots: an eye has just one");
}

static tess_status check_joints(const tess_creature_part *part, tess_error *error) {
    const uint32_t joints = tess_part_joint_count(part);
    const char *role = tess_role_names[part->role];
    const bool is_solid =
        part->form == TESS_FORM_FLESH || part->form == TESS_FORM_HARD || part->form == TESS_FORM_BLADE;
    if (part->role == TESS_ROLE_NONE) {
        return joints == 0 || part->form == TESS_FORM_EYE ? TESS_OK : REFUSE("role: a part with joints needs one");
    }
    if (!is_solid) {
        return REFUSE("role: hollows, eyes and paint have none");
    }
    if (part->role == TESS_ROLE_LEG && joints != 2 && joints != 3) {
        return REFUSE("knots: a leg has 2 or 3 joints, not %u", joints);
    }
    if ((part->role == TESS_ROLE_HEAD || part->role == TESS_ROLE_JAW) && joints != 1) {
        return REFUSE("knots: a %s has 1 joint, not %u", role, joints);
    }
    return joints > 0 ? TESS_OK : REFUSE("knots: the role \"%s\" needs a joint", role);
}

static tess_status check_part(const tess_creature_part *part, tess_error *error) {
    TESS_TRY(check_fields(tess_part_fields, part, "", error));
    TESS_TRY(check_knots(part, error));
    TESS_TRY(check_joints(part, error));
    if ((part->pattern == TESS_PATTERN_SPOTS || part->pattern == TESS_PATTERN_STRIPES) && part->pattern_size == 0.0f) {
        return REFUSE("pattern_size: spots and stripes need one");
    }
    if (part->clings && (part->form == TESS_FORM_FLESH || part->form == TESS_FORM_HOLLOW)) {
        return REFUSE("clings: flesh and hollows make the skin, so they cannot cling to it");
    }
    return TESS_OK;
}

static uint32_t find_part(const tess_creature_spec *spec, const char *id) {
    for (uint32_t i = 0; i < spec->part_count; i++) {
        if (strcmp(spec->parts[i].id, id) == 0) {
            return i;
        }
    }
    return TESS_NO_INDEX;
}

static tess_status link_root(const tess_creature_spec *spec, uint32_t index, tess_part_tree *tree, tess_error *error) {
    const tess_creature_part *part = &spec->parts[index];
    if (tree->root != TESS_NO_INDEX) {
        return REFUSE("parent: it needs one, since \"%s\" is the root", spec->parts[tree->root].id);
    }
    if (part->role != TESS_ROLE_SPINE) {
        return REFUSE("role: a part without a parent is the root, and must be a spine");
    }
    if (part->mirror || part->copies > 1) {
        return REFUSE("%s: there is only one of the root", part->mirror ? "mirror" : "copies");
    }
    tree->root = index;
    tree->parents[index] = TESS_NO_INDEX;
    return TESS_OK;
}

static tess_status link_part(const tess_creature_spec *spec, uint32_t index, tess_part_tree *tree, tess_error *error) {
    const tess_creature_part *part = &spec->parts[index];
    if (find_part(spec, part->id) != index) {
        return REFUSE("id: another part has it too");
    }
    if (part->parent == NULL) {
        return link_root(spec, index, tree, error);
    }
    tree->parents[index] = find_part(spec, part->parent);
    if (tree->parents[index] == TESS_NO_INDEX) {
        return REFUSE("parent: no part has the id \"%s\"", part->parent);
    }
    const tess_part_form carrier = spec->parts[tree->parents[index]].form;
    if (carrier == TESS_FORM_HOLLOW || carrier == TESS_FORM_PAINT || carrier == TESS_FORM_EYE) {
        return REFUSE("parent: \"%s\" is a hollow, an eye or paint, which carry nothing", part->parent);
    }
    if (carrier != TESS_FORM_FLESH && (part->form == TESS_FORM_FLESH || part->form == TESS_FORM_HOLLOW)) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                         "parent: \"%s\" is not flesh, so the skin would split, which is unsupported", part->parent);
    }
    return TESS_OK;
}

static tess_status check_ancestry(const tess_creature_spec *spec, uint32_t index, const tess_part_tree *tree,
                                  tess_error *error) {
    uint32_t ancestor = tree->parents[index];
    for (uint32_t steps = 0; ancestor != TESS_NO_INDEX && steps < spec->part_count; steps++) {
        if (ancestor == index) {
            return REFUSE("parent: it is its own ancestor, through \"%s\"", spec->parts[index].parent);
        }
        ancestor = tree->parents[ancestor];
    }
    if (spec->parts[index].clings && tree->root != TESS_NO_INDEX && spec->parts[tree->root].form != TESS_FORM_FLESH) {
        return REFUSE("clings: this body has no skin");
    }
    return TESS_OK;
}

static tess_status check_whole(const tess_creature_spec *spec, tess_error *error) {
    if (spec->parts == NULL || spec->part_count == 0 || spec->part_count > TESS_MAX_CREATURE_PARTS) {
        return REFUSE("parts: there must be from 1 to %d, not %u", TESS_MAX_CREATURE_PARTS,
                      spec->parts != NULL ? spec->part_count : 0);
    }
    for (uint32_t i = 0; i < spec->part_count; i++) {
        if (spec->parts[i].id == NULL || spec->parts[i].id[0] == '\0') {
            return REFUSE("parts[%u]: id: every part needs one", i);
        }
    }
    for (uint32_t i = 0; i < TESS_TINT_COUNT; i++) {
        if (spec->palette[i] > 0xffffff) {
            return REFUSE("palette.%s: 0x%x is not of the form 0xRRGGBB", tess_tint_names[i], spec->palette[i]);
        }
    }
    TESS_TRY(check_fields(tess_creature_fields, spec, "", error));
    TESS_TRY(check_fields(tess_gait_fields, &spec->gait, "gait.", error));
    return check_fields(tess_variation_fields, &spec->variation, "variation.", error);
}

tess_status tess_spec_check(const tess_creature_spec *spec, tess_part_tree *tree, tess_error *error) {
    TESS_TRY(check_whole(spec, error));
    tree->root = TESS_NO_INDEX;
    // Each stage relies on the one before having passed for every part.
    for (uint32_t stage = 0; stage < 3; stage++) {
        for (uint32_t i = 0; i < spec->part_count; i++) {
            const tess_status status = stage == 0   ? check_part(&spec->parts[i], error)
                                       : stage == 1 ? link_part(spec, i, tree, error)
                                                    : check_ancestry(spec, i, tree, error);
            if (status != TESS_OK) {
                tess_error_prefix(error, "part \"%s\": ", spec->parts[i].id);
                return status;
            }
        }
    }
    return TESS_OK;
}
