/// For hosts that use WebGPU themselves. The pointers are webgpu.h's handles, such as WGPUDevice, so that this header
/// needs no variant of that one. tess_renderer_desc takes the host's own device.
#ifndef TESSERA_WEBGPU_H
#define TESSERA_WEBGPU_H

#include <tessera/view.h>

struct WGPUDeviceImpl;
struct WGPUTextureImpl;

/// No reference is added: it is valid for as long as the renderer is.
TESS_API struct WGPUDeviceImpl *tess_renderer_device(const tess_renderer *renderer);

/// Submits commands that put the view's last frame into the first level and layer of a texture of the renderer's
/// device.
///
/// It is two-dimensional, of the view's size, and not multisampled. RGBA8Unorm, BGRA8Unorm and their sRGB twins get the
/// bytes of TESS_OUTPUT_COLOUR; RGBA16Float gets the same colours as linear values. Its usage has CopyDst, or
/// StorageBinding for RGBA8Unorm and RGBA16Float, or RenderAttachment, which alone takes a render pass.
TESS_API tess_status tess_view_copy_to_texture(tess_view *view, struct WGPUTextureImpl *texture, tess_error *error);

#endif
