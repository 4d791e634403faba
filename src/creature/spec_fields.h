// The fields of a spec as tables, from which come its checks, its identity and its JSON form.
#ifndef TESS_CREATURE_SPEC_FIELDS_H
#define TESS_CREATURE_SPEC_FIELDS_H

#include <tessera/creature.h>

typedef enum tess_field_type {
    TESS_FIELD_FLAG,   // bool
    TESS_FIELD_COUNT,  // uint32_t
    TESS_FIELD_CHOICE, // An enumeration.
    TESS_FIELD_NUMBER, // float
    TESS_FIELD_VECTOR, // tess_vec3
} tess_field_type;

// A field that is all zeros has its default. Otherwise its numbers lie from `low` to `high`.
typedef struct tess_spec_field {
    const char *name;
    tess_field_type type;
    size_t offset;
    float low, high;
    const char *const *choices; // Ends with NULL.
    bool is_structural;         // It is a matter of topology rather than of geometry.
} tess_spec_field;

// Each ends with a field that has no name. They leave out text, lists and the palette.
extern const tess_spec_field tess_part_fields[];
extern const tess_spec_field tess_gait_fields[];
extern const tess_spec_field tess_variation_fields[];
extern const tess_spec_field tess_creature_fields[];

extern const char *const tess_tint_names[];
extern const char *const tess_role_names[];

// Any field's value as up to three numbers. Returns how many.
uint32_t tess_spec_field_get(const tess_spec_field *field, const void *owner, double values[3]);
void tess_spec_field_set(const tess_spec_field *field, void *owner, const double values[3]);

#endif
