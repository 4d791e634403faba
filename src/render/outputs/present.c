// Putting a frame into the host's texture.
#include "base/maths.h"
#include "render/common/kernels.h"
#include "render/view.h"

#include <tessera/webgpu.h>

// WebGPU copies rows of a buffer that start at multiples of this.
#define ROW_ALIGNMENT 256u
#define REFUSE(...) TESS_FAIL(error, TESS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

// The ways into a texture of one format.
typedef struct routes {
    WGPUTextureFormat format;
    uint32_t texel_bytes;
    const tess_kernel *staged; // NULL if the view's picture can be copied as it is.
    const tess_kernel *stored; // NULL if the format is none for storage.
    const tess_kernel *drawn;
} routes;

static const routes all_routes[] = {
    {WGPUTextureFormat_RGBA8Unorm, 4, NULL, &tess_kernels.present_stored[0], &tess_kernels.present_drawn[0]},
    {WGPUTextureFormat_RGBA8UnormSrgb, 4, NULL, NULL, &tess_kernels.present_drawn[1]},
    {WGPUTextureFormat_BGRA8Unorm, 4, &tess_kernels.present_staged[0], NULL, &tess_kernels.present_drawn[2]},
    {WGPUTextureFormat_BGRA8UnormSrgb, 4, &tess_kernels.present_staged[0], NULL, &tess_kernels.present_drawn[3]},
    {WGPUTextureFormat_RGBA16Float, 8, &tess_kernels.present_staged[1], &tess_kernels.present_stored[1],
     &tess_kernels.present_drawn[4]},
};

static tess_status find_routes(const tess_view *view, WGPUTexture texture, const routes **found, tess_error *error) {
    if (texture == NULL) {
        return REFUSE("the texture is NULL");
    }
    if (wgpuTextureGetDimension(texture) != WGPUTextureDimension_2D || wgpuTextureGetSampleCount(texture) != 1) {
        return REFUSE("the texture must be two-dimensional and not multisampled");
    }
    if (wgpuTextureGetWidth(texture) != view->desc.width || wgpuTextureGetHeight(texture) != view->desc.height) {
        return REFUSE("the texture's size is %ux%u, but the view's is %ux%u", wgpuTextureGetWidth(texture),
                      wgpuTextureGetHeight(texture), view->desc.width, view->desc.height);
    }
    for (size_t index = 0; index < TESS_COUNT(all_routes); index++) {
        *found = &all_routes[index];
        if ((*found)->format == wgpuTextureGetFormat(texture)) {
            return TESS_OK;
        }
    }
    return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED,
                     "the texture's format must be RGBA8Unorm, BGRA8Unorm, the sRGB twin of either, or RGBA16Float");
}

static WGPUExtent3D extent_of(const tess_view *view) {
    return (WGPUExtent3D){.width = view->desc.width, .height = view->desc.height, .depthOrArrayLayers = 1};
}

static WGPUTexelCopyTextureInfo start_of(WGPUTexture texture) {
    return (WGPUTexelCopyTextureInfo){.texture = texture, .aspect = WGPUTextureAspect_All};
}

static tess_status copy_directly(tess_view *view, WGPUTexture texture, tess_error *error) {
    const WGPUTexelCopyTextureInfo source = start_of(view->resolve.colour.handle);
    const WGPUTexelCopyTextureInfo target = start_of(texture);
    const WGPUExtent3D extent = extent_of(view);
    WGPUCommandEncoder encoder = tess_gpu_begin_commands(view->renderer);
    wgpuCommandEncoderCopyTextureToTexture(encoder, &source, &target, &extent);
    return tess_gpu_submit(view->renderer, encoder, error);
}

// Runs a kernel over the picture, and leaves the encoder open. `target` is for a render kernel.
static tess_status encode_kernel(tess_view *view, const tess_kernel *kernel, tess_bindings *bindings,
                                 WGPUTextureView target, WGPUCommandEncoder *encoder, tess_error *error) {
    tess_plan *plan = &view->presenting;
    plan->renderer = view->renderer;
    tess_bind_texture(bindings, "colour", view->resolve.colour.view);
    if (kernel->render != NULL) {
        tess_plan_render_pass(plan, "present", TESS_PHASE_OVERLAY, (tess_targets){.colours = {target}, .clears = true});
        tess_plan_kernel(plan, kernel, bindings, (tess_step){.counts = {3, 1}});
    } else {
        tess_plan_compute_pass(plan, "present", TESS_PHASE_OVERLAY);
        tess_plan_dispatch_over(plan, kernel, bindings, view->desc.width, view->desc.height, TESS_PIXEL_WORKGROUP);
    }
    TESS_TRY(tess_plan_finish(plan, error));
    *encoder = tess_gpu_begin_commands(view->renderer);
    tess_plan_encode(plan, 0, *encoder, (tess_timing){0});
    tess_plan_clear(plan);
    return TESS_OK;
}

static tess_status copy_staged(tess_view *view, const routes *ways, WGPUTexture texture, tess_error *error) {
    const uint32_t row_bytes = tess_divide_up(view->desc.width * ways->texel_bytes, ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const tess_buffer_need need = {&view->exported, "an image to copy", (uint64_t)row_bytes * view->desc.height,
                                   TESS_USAGE_STORAGE};
    TESS_TRY(tess_buffers_reserve(view->renderer, &need, 1, NULL, error));
    tess_bindings bindings = {0};
    tess_bind_range(&bindings, "staged", &view->exported, 0, need.bytes);
    WGPUCommandEncoder encoder = NULL;
    TESS_TRY(encode_kernel(view, ways->staged, &bindings, NULL, &encoder, error));
    const WGPUTexelCopyBufferInfo source = {
        .layout = {.bytesPerRow = row_bytes, .rowsPerImage = view->desc.height},
        .buffer = view->exported.handle,
    };
    const WGPUTexelCopyTextureInfo target = start_of(texture);
    const WGPUExtent3D extent = extent_of(view);
    wgpuCommandEncoderCopyBufferToTexture(encoder, &source, &target, &extent);
    return tess_gpu_submit(view->renderer, encoder, error);
}

static tess_status write_with(tess_view *view, const tess_kernel *kernel, WGPUTextureView target, tess_error *error) {
    tess_bindings bindings = {0};
    tess_bind_texture(&bindings, "hosts_texture", target);
    WGPUCommandEncoder encoder = NULL;
    TESS_TRY(encode_kernel(view, kernel, &bindings, target, &encoder, error));
    return tess_gpu_submit(view->renderer, encoder, error);
}

static tess_status take_cheapest_route(tess_view *view, const routes *ways, WGPUTexture texture, WGPUTextureView target,
                                       tess_error *error) {
    const WGPUTextureUsage usage = wgpuTextureGetUsage(texture);
    const bool takes_copies = (usage & WGPUTextureUsage_CopyDst) != 0;
    if (takes_copies && ways->staged == NULL) {
        return copy_directly(view, texture, error);
    }
    if ((usage & WGPUTextureUsage_StorageBinding) != 0 && ways->stored != NULL) {
        return write_with(view, ways->stored, target, error);
    }
    if (takes_copies) {
        return copy_staged(view, ways, texture, error);
    }
    if ((usage & WGPUTextureUsage_RenderAttachment) != 0) {
        return write_with(view, ways->drawn, target, error);
    }
    return REFUSE("the texture's usage needs CopyDst%s or RenderAttachment",
                  ways->stored != NULL ? ", StorageBinding" : "");
}

tess_status tess_view_copy_to_texture(tess_view *view, WGPUTexture texture, tess_error *error) {
    const routes *ways = NULL;
    TESS_TRY(find_routes(view, texture, &ways, error));
    if (view->repeats == 0) {
        return TESS_FAIL(error, TESS_ERROR_NOT_READY, "the view has no frame to copy; render one first");
    }
    const WGPUTextureViewDescriptor descriptor = {
        .dimension = WGPUTextureViewDimension_2D,
        .mipLevelCount = 1,
        .arrayLayerCount = 1,
        .aspect = WGPUTextureAspect_All,
    };
    // A copy needs no view, but making one finds a texture that has been destroyed, at which a submit would abort.
    tess_gpu_begin_checks(view->renderer);
    WGPUTextureView target = wgpuTextureCreateView(texture, &descriptor);
    tess_status status = tess_gpu_end_checks(view->renderer, error);
    if (status == TESS_OK) {
        status = take_cheapest_route(view, ways, texture, target, error);
    }
    wgpuTextureViewRelease(target);
    return status;
}
