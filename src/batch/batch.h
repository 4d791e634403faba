// A batch's insides. batch.c takes its steps, shots.c aims their cameras, parts.c draws them, and results.c brings
// their images to the host.
#ifndef TESS_BATCH_BATCH_H
#define TESS_BATCH_BATCH_H

#include "render/outputs/export.h"

#include <tessera/batch.h>

#define TESS_COLOUR_OUTPUTS \
    (TESS_OUTPUT_BIT(TESS_OUTPUT_COLOUR) | TESS_OUTPUT_BIT(TESS_OUTPUT_RGB) | TESS_OUTPUT_BIT(TESS_OUTPUT_LINEAR))

// One output of all of a step's views, in as many buffers as that takes.
typedef struct tess_output_store {
    tess_readback *segments;
    uint32_t segment_count, views_per_segment;
    uint8_t *joined; // Where there are several.
    size_t joined_bytes;
} tess_output_store;

// What the host knows of a frame whose counters are on their way.
typedef struct tess_counted_frame {
    tess_view *view;
    uint32_t cascade_count;
    bool could_lengthen; // Its lists.
    bool adds_up;        // Its triangles are among the step's totals.
} tess_counted_frame;

typedef enum tess_result_state {
    TESS_RESULT_FREE,
    TESS_RESULT_DRAWING,
    TESS_RESULT_FINISHED, // Nothing needs to be drawn again.
    TESS_RESULT_HELD
} tess_result_state;

// A step from its submission until the host lets go of its images.
typedef struct tess_result {
    tess_batch_images images; // First, so that the two share their address.
    struct tess_result *next;
    tess_result_state state;
    uint64_t mark;          // Of the device's queue, after its work.
    uint64_t order;         // In which it was submitted.
    uint64_t edit_version;  // The later of the scene's and the worlds', when it was drawn.
    uint64_t views_version; // The batch's, then.

    tess_scene *scene;
    tess_frame_desc frame;
    tess_shots shots;
    tess_shot *items;
    uint32_t *views;
    tess_projection *previous; // For each, if the batch has flow.
    uint32_t listed_views;     // In the step, drawn or not.
    size_t item_capacity, view_capacity, previous_capacity;

    tess_output_store stores[TESS_OUTPUT_COUNT];
    tess_readback counters;
    tess_counted_frame *frames;
    size_t frame_count, frame_capacity;
} tess_result;

// A view as it was last drawn.
typedef struct tess_earlier_view {
    tess_projection projection;
    uint32_t world;
    bool is_drawn;
} tess_earlier_view;

// What flow runs from.
typedef struct tess_flow_origin {
    tess_earlier_view *views;
    size_t view_capacity;
    tess_buffer instances; // Laid out as the worlds' table is.
    uint32_t copies;
    const tess_scene *scene;
    uint64_t worlds_identity;
    uint64_t edit_version, round;
} tess_flow_origin;

struct tess_batch {
    tess_renderer *renderer;
    tess_batch_desc desc;

    // Either may be NULL. The first makes the labels too, where its own frames have them exactly.
    tess_view *colour_view, *label_view;
    uint64_t views_version; // Renewed when one of those is replaced.
    uint32_t most_at_once;  // As far as overflows have shown. Zero until one does.
    bool knows_lists;       // A step has fitted since.
    tess_buffer exported, summed;

    tess_result *results;
    uint64_t submitted;
    tess_flow_origin flow;

    // If set, it is called when a view has finished a part.
    tess_status (*on_part)(void *user, tess_view *view, const tess_shots *part, tess_error *error);
    void *on_part_user;
};

static inline bool tess_batch_wants(const tess_batch *batch, tess_output output) {
    return (batch->desc.outputs & TESS_OUTPUT_BIT(output)) != 0;
}

// shots.c

// Fills in the result's shots and views.
tess_status tess_batch_aim(tess_batch *batch, const tess_batch_step *step, tess_result *result, tess_error *error);

// Once it has been drawn for good, later flow runs from it.
tess_status tess_batch_remember(tess_batch *batch, const tess_result *result, tess_error *error);

// parts.c

// Submits all of a result's drawing, and starts to fetch what it makes.
tess_status tess_batch_draw(tess_batch *batch, tess_result *result, tess_error *error);

// Reads the counters that have come back. If a list has overflowed it sees to it that they will fit, and returns false.
bool tess_batch_has_fitted(tess_batch *batch, tess_result *result);

// results.c

tess_status tess_result_reserve(const tess_batch *batch, tess_result *result, size_t frame_count, tess_error *error);

// Copies the images of so many views, from the start of `source`.
void tess_result_store(const tess_batch *batch, tess_result *result, tess_output output, const tess_buffer *source,
                       uint32_t first, uint32_t count);
void tess_result_fetch(const tess_batch *batch, tess_result *result);

// Waits until what has been fetched is there, and points the images at it.
tess_status tess_result_await(const tess_batch *batch, tess_result *result, tess_error *error);

// Waits if it must, and leaves the buffers ready for the device.
void tess_result_let_go(const tess_batch *batch, tess_result *result);
void tess_result_destroy(const tess_batch *batch, tess_result *result);

#endif
