// A scene with something of every kind, worlds of it that differ in every way, and scenes that are one of those worlds.
#ifndef TESTS_BATCH_WORKSHOP_H
#define TESTS_BATCH_WORKSHOP_H

#include "render/pass_fixture.h"
#include "render/tentacle.h"

#define WIDTH 43u // Nothing divides these, so views share no alignment.
#define HEIGHT 29u
#define WORLDS 5u
#define VIEWS (2 * WORLDS)
#define ALL_OUTPUTS (TESS_OUTPUT_BIT(TESS_OUTPUT_COUNT) - 1)

// The parts that differ by world. A floor before them and a wall after them are shared.
enum {
    BLOB,
    CRATE,
    ARM,
    FENCE,
    PANE,
    GLASS,
    SIGN,
    STRIPED,
    PARTS
};

typedef struct workshop {
    stage set;
    tentacle arm;
    tess_instance floor, parts[PARTS];
    tess_instance_desc descs[PARTS];
    tess_material_desc paint; // The crate's.
    tess_texture textures[2];
    tess_pose poses[WORLDS];
    tess_light lamps[2];
    tess_worlds *worlds;
    tess_batch_view views[VIEWS];
} workshop;

// What one world has at one step.
typedef struct world_state {
    tess_mat4 transforms[PARTS];
    bool hidden[PARTS];
    tess_pose poses[PARTS];
    tess_vec4 colour;
    tess_texture texture;
    tess_light_desc lamps[2];
    tess_sun sun;
} world_state;

// Without `has_layers`, the pane and the glass are opaque. The worlds are at step 0.
workshop open_workshop(tess_renderer *renderer, bool has_layers);
void close_workshop(workshop *shop);

world_state state_of(const workshop *shop, uint32_t world, uint32_t step);
void set_world(workshop *shop, uint32_t world, uint32_t step);

// Edits the scene itself, by the calls that know nothing of worlds.
void become_world(workshop *shop, uint32_t world, uint32_t step);

tess_batch *open_batch(const workshop *shop, tess_batch_desc desc);
tess_batch_step step_of(const workshop *shop);
const tess_batch_images *draw_step(tess_batch *batch, const workshop *shop, tess_batch_step step);

static inline const void *image_of(const tess_batch_images *images, tess_output output, uint32_t index) {
    return (const uint8_t *)images->pixels[output] + index * images->strides[output];
}

// In every output of `outputs`.
void assert_same_view(const tess_batch_images *first, uint32_t first_index, const tess_batch_images *second,
                      uint32_t second_index, uint32_t outputs);

// If the variable TESSERA_PICTURES names a folder, writes the colours there, one below another.
void keep_images(const tess_batch_images *images, const char *name);

#endif
