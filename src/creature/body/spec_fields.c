#include "creature/spec_fields.h"

#include <string.h>

#define FARTHEST 1000.0f

const char *const tess_tint_names[] = {"coat", "belly", "marking", "accent", "horn", "dark", "iris", NULL};
const char *const tess_role_names[] = {"none", "spine", "neck", "head", "jaw", "leg",     "arm",
                                       "claw", "wing",  "fin",  "tail", "ear", "antenna", NULL};
static const char *const form_names[] = {"flesh", "hollow", "hard", "blade", "eye", "paint", NULL};
static const char *const pattern_names[] = {"none", "spots", "stripes", "saddle", NULL};
static const char *const locomotion_names[] = {"walker", "hopper", "flyer", "swimmer", NULL};

_Static_assert(sizeof(tess_part_form) == sizeof(uint32_t), "choices are read as 32-bit numbers");

#define FIELD(kind, member) .name = #member, .type = TESS_FIELD_##kind, .offset = offsetof(OWNER, member)
#define RANGE(from, to) .low = (from), .high = (to)
#define CHOICES(names) .choices = (names), .high = (float)sizeof(names) / sizeof(const char *) - 2

#define OWNER tess_creature_part
const tess_spec_field tess_part_fields[] = {{FIELD(CHOICE, form), CHOICES(form_names), .is_structural = true},
                                            {FIELD(CHOICE, role), CHOICES(tess_role_names), .is_structural = true},
                                            {FIELD(FLAG, mirror), RANGE(0, 1), .is_structural = true},
                                            {FIELD(VECTOR, origin), RANGE(-FARTHEST, FARTHEST)},
                                            {FIELD(FLAG, straight), RANGE(0, 1)},
                                            {FIELD(FLAG, clings), RANGE(0, 1)},
                                            {FIELD(VECTOR, stretch), RANGE(0.05f, 20)},
                                            {FIELD(VECTOR, tilt), RANGE(-360, 360)},
                                            {FIELD(NUMBER, squareness), RANGE(0, 1)},
                                            {FIELD(NUMBER, blend), RANGE(0, FARTHEST)},
                                            {FIELD(COUNT, copies), RANGE(1, 64), .is_structural = true},
                                            {FIELD(VECTOR, step), RANGE(-FARTHEST, FARTHEST)},
                                            {FIELD(VECTOR, spread), RANGE(-360, 360)},
                                            {FIELD(NUMBER, growth), RANGE(-0.5f, 0.5f)},
                                            {FIELD(VECTOR, hinge), RANGE(-FARTHEST, FARTHEST)},
                                            {FIELD(NUMBER, low), RANGE(-180, 0)},
                                            {FIELD(NUMBER, high), RANGE(0, 180)},
                                            {FIELD(NUMBER, swing), RANGE(0, 180)},
                                            {FIELD(NUMBER, stiffness), RANGE(0, 1)},
                                            {FIELD(CHOICE, tint), CHOICES(tess_tint_names)},
                                            {FIELD(NUMBER, underside), RANGE(0, 1)},
                                            {FIELD(NUMBER, tip), RANGE(0, 1)},
                                            {FIELD(CHOICE, tip_tint), CHOICES(tess_tint_names)},
                                            {FIELD(CHOICE, pattern), CHOICES(pattern_names)},
                                            {FIELD(CHOICE, pattern_tint), CHOICES(tess_tint_names)},
                                            {FIELD(NUMBER, pattern_size), RANGE(1e-4f, FARTHEST)},
                                            {FIELD(NUMBER, pupil), RANGE(0.05f, 0.95f)},
                                            {FIELD(NUMBER, iris), RANGE(0.05f, 1)},
                                            {FIELD(NUMBER, lid), RANGE(0, 1)},
                                            {0}};
#undef OWNER

#define OWNER tess_creature_gait
const tess_spec_field tess_gait_fields[] = {{FIELD(CHOICE, locomotion), CHOICES(locomotion_names)},
                                            {FIELD(NUMBER, cruise_speed), RANGE(0, FARTHEST)},
                                            {FIELD(NUMBER, top_speed), RANGE(0, FARTHEST)},
                                            {FIELD(NUMBER, turn_rate), RANGE(0, 3600)},
                                            {FIELD(NUMBER, hop_height), RANGE(0, FARTHEST)},
                                            {FIELD(NUMBER, beat_rate), RANGE(0, 30)},
                                            {FIELD(NUMBER, crouch), RANGE(-FARTHEST, FARTHEST)},
                                            {FIELD(NUMBER, sway), RANGE(0, 1)},
                                            {FIELD(NUMBER, squash), RANGE(0, 1)},
                                            {FIELD(FLAG, sideways), RANGE(0, 1)},
                                            {FIELD(FLAG, grazes), RANGE(0, 1)},
                                            {0}};
#undef OWNER

#define OWNER tess_creature_variation
const tess_spec_field tess_variation_fields[] = {{FIELD(NUMBER, size), RANGE(0, 0.5f)},
                                                 {FIELD(NUMBER, proportion), RANGE(0, 0.5f)},
                                                 {FIELD(NUMBER, colour), RANGE(0, 0.5f)},
                                                 {FIELD(NUMBER, tempo), RANGE(0, 0.5f)},
                                                 {0}};
#undef OWNER

#define OWNER tess_creature_spec
const tess_spec_field tess_creature_fields[] = {{FIELD(NUMBER, gloss), RANGE(0, 1)},
                                                {FIELD(NUMBER, cell), RANGE(1e-5f, FARTHEST)},
                                                {FIELD(COUNT, genus), RANGE(0, 64), .is_structural = true},
                                                {0}};
#undef OWNER

uint32_t tess_spec_field_get(const tess_spec_field *field, const void *owner, double values[3]) {
    const char *place = (const char *)owner + field->offset;
    const uint32_t count = field->type == TESS_FIELD_VECTOR ? 3 : 1;
    values[0] = values[1] = values[2] = 0.0;
    if (field->type == TESS_FIELD_FLAG) {
        values[0] = *(const bool *)place;
    } else if (field->type == TESS_FIELD_COUNT || field->type == TESS_FIELD_CHOICE) {
        uint32_t whole = 0;
        memcpy(&whole, place, sizeof whole);
        values[0] = whole;
    } else {
        float numbers[3] = {0};
        memcpy(numbers, place, count * sizeof(float));
        for (uint32_t i = 0; i < count; i++) {
            values[i] = numbers[i];
        }
    }
    return count;
}

void tess_spec_field_set(const tess_spec_field *field, void *owner, const double values[3]) {
    char *place = (char *)owner + field->offset;
    if (field->type == TESS_FIELD_FLAG) {
        *(bool *)place = values[0] != 0.0;
    } else if (field->type == TESS_FIELD_COUNT || field->type == TESS_FIELD_CHOICE) {
        const uint32_t whole = (uint32_t)values[0];
        memcpy(place, &whole, sizeof whole);
    } else {
        const float numbers[3] = {(float)values[0], (float)values[1], (float)values[2]};
        memcpy(place, numbers, (field->type == TESS_FIELD_VECTOR ? 3 : 1) * sizeof(float));
    }
}
