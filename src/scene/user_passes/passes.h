// The passes that are registered with a scene: the host's, and those of the effects.
#ifndef TESS_SCENE_USER_PASSES_PASSES_H
#define TESS_SCENE_USER_PASSES_PASSES_H

#include "base/slots.h"
#include "gpu/bindings.h"
#include "gpu/pipeline.h"
#include "scene/scene_shared.h"

#include <tessera/view.h>

#define TESS_SCENE_COLOUR_FORMAT WGPUTextureFormat_RGBA16Float
#define TESS_OUTPUT_COLOUR_FORMAT WGPUTextureFormat_RGBA8Unorm

typedef struct tess_scene_pass {
    char name[TESS_PASS_NAME_BYTES];
    tess_pass_desc desc; // With its attachment chosen. Its strings and resources are the copies here.
    uint64_t sequence;
    const char *file; // Embedded, in place of a source.
    tess_pipeline *pipeline;
    const char *heap_defines;     // That it was compiled with.
    tess_pipeline *lens_pipeline; // The same with the define LENS, once a frame has needed it.

    uint32_t resource_count;
    tess_pass_resource resources[TESS_MAX_PASS_RESOURCES];
    char resource_names[TESS_MAX_PASS_RESOURCES][TESS_RESOURCE_NAME_BYTES];

    tess_buffer arguments; // If it is indirect.
    tess_buffer record;
    tess_pass_record sent; // What that holds.
    uint32_t counts[3];    // For the frame that is being drawn.
} tess_scene_pass;

// Whether its shader uses the resource of that name.
static inline bool tess_pass_reaches(const tess_scene_pass *pass, const char *name) {
    return tess_pipeline_find(pass->pipeline, name) != NULL;
}

// The frame that passes are being prepared for.
typedef struct tess_preparation {
    const tess_frame_desc *frame;
    tess_view_camera scene_camera, output_camera;
    tess_label_counts labels;
} tess_preparation;

typedef struct tess_passes {
    tess_slots slots;
    tess_scene_pass *by_slot[TESS_MAX_SCENE_PASSES];
    uint8_t in_order[TESS_MAX_SCENE_PASSES]; // The slots that are taken, as the frame runs them.
    tess_preparation *preparing;             // NULL but during their `prepare` calls.
} tess_passes;

// Release them on failure too.
tess_status tess_passes_create(const tess_allocator *allocator, tess_passes *passes, tess_error *error);
void tess_passes_release(tess_renderer *renderer, tess_passes *passes);

// As tess_scene_add_pass, with an embedded file in place of the source. The scene's parts provide its resources.
// Its name must be static, and end in _pass.wgsl, by which the tests find it.
tess_status tess_scene_add_built_in_pass(tess_scene *scene, const char *file, const tess_pass_desc *desc,
                                         tess_pass *pass, tess_error *error);

// The defines for the prelude.
const char *tess_pass_defines(const tess_pass_desc *desc);

// Lets each pass decide on its work in one frame. `active` gets a bit for each slot whose pass has some.
tess_status tess_passes_prepare(tess_scene *scene, tess_preparation *preparation, uint64_t *active, tess_error *error);

// Gives each of those a lens_pipeline.
tess_status tess_passes_compile_for_lens(tess_scene *scene, uint64_t active, tess_error *error);

// The resources that the pass's own source declares.
void tess_pass_bind_resources(const tess_scene *scene, const tess_scene_pass *pass, tess_bindings *bindings);

// NULL if none does.
const tess_scene_pass *tess_passes_find_storage_user(const tess_passes *passes, tess_storage storage);

#endif
