// The kinds of value that options take, and how each is read.
#ifndef TOOL_CLI_VALUES_H
#define TOOL_CLI_VALUES_H

#include <tessera/view.h>

typedef struct option option;

// Stores `text` in `field`, or reports what is wrong with it.
typedef bool value_parser(const option *self, const char *text, void *field);

// A list of these ends with a NULL name.
typedef struct choice {
    const char *name;
    uint32_t value;
} choice;

struct option {
    const char *name;
    const char *placeholder; // What the help calls its value. NULL if it takes none.
    uint32_t commands;       // Bits of command_id.
    value_parser *parse;
    size_t offset; // Of its field in `settings`.
    const char *help;
    double low, high;      // For numbers: the range, ends included.
    const choice *choices; // For choices and lists of them.
    uint32_t lengths;      // For lists of numbers: bit N is set if they may be N.
};

typedef struct picture_size {
    uint32_t width, height;
} picture_size;

// In doubles, since a survey's coordinates do not fit a float.
typedef struct point_value {
    bool given;
    double xyz[3];
} point_value;

#define MOST_LISTED_NUMBERS 16

// It is empty if it was left out.
typedef struct number_list {
    uint32_t count;
    double numbers[MOST_LISTED_NUMBERS];
} number_list;

// For a number or a choice that was left out, where zero has a meaning of its own.
#define NOT_GIVEN UINT32_MAX

// One of a list by its place there, or something by its name.
typedef struct index_or_name {
    uint32_t index;   // NOT_GIVEN unless it was given so.
    const char *name; // NULL unless it was given so.
} index_or_name;

// Both ends are included.
typedef struct frame_range {
    bool given;
    uint32_t first, last;
} frame_range;

typedef struct background_value {
    tess_background kind;
    tess_vec3 colour;
} background_value;

typedef struct exposure_value {
    tess_metering metering; // The default if it was left out.
    float factor;
} exposure_value;

value_parser parse_flag;       // bool
value_parser parse_text;       // const char *
value_parser parse_whole;      // uint32_t
value_parser parse_real;       // float
value_parser parse_precise;    // double
value_parser parse_size;       // picture_size
value_parser parse_frames;     // frame_range
value_parser parse_point;      // point_value
value_parser parse_numbers;    // number_list
value_parser parse_camera;     // index_or_name
value_parser parse_adapter;    // index_or_name
value_parser parse_background; // background_value
value_parser parse_exposure;   // exposure_value
value_parser parse_choice;     // uint32_t
value_parser parse_choices;    // uint32_t: the bits of every choice in a list

#endif
