// Turning a frame's targets into the images that the host reads.
#ifndef TESS_RENDER_OUTPUTS_EXPORT_H
#define TESS_RENDER_OUTPUTS_EXPORT_H

#include "render/view.h"

// One view's image, in whole words.
uint64_t tess_output_stride(tess_output output, uint32_t width, uint32_t height);

typedef struct tess_export {
    tess_output output;
    const tess_buffer *target; // For all views of the frame.

    // These are for the outputs that only a batch has. With a scene, linear colour is summed over the samples.
    tess_scene *scene;
    const tess_worlds *worlds;
    const tess_buffer *earlier_instances;
} tess_export;

// Of the view's last frame.
tess_status tess_view_export(tess_view *view, const tess_export *export, tess_error *error);

// As tess_view_read_output. With the scene, which may be NULL, ids are those of the instances' labels.
tess_status tess_view_read_image(tess_view *view, tess_scene *scene, tess_output output, void *pixels,
                                 tess_error *error);

#endif
